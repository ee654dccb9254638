(** The checkers of drivers can accept, and can refuse. *)

From Coq Require Import ZArith Znumtheory List.
From Limbsmith Require Import Word.Program Meets.Certificate Field.Representation.
From Limbsmith Require Import Machine.Map Machine.Instruction Machine.Call Checker.
From Limbsmith Require Import Drivers.Script Drivers.Chain Drivers.Safegcd Drivers.Plan Drivers.Linkage.
Import ListNotations.
Local Open Scope Z_scope.

(** * Inversion in the field of 3 elements, where a^(p-2) is a copy *)

Definition three : representation := Representation 3 64 [0] [2] 2 0.
Definition by_copying : plan := Fermat 3 [Copied 2 1].
Definition by_cancelling : certificate := Certificate [] (Each [By []]).

Example three_is_prime : prime (modulus three).
Proof. exact prime_3. Qed.

Example portable_accepted : check_driver three by_copying [(CopyElement, Program [64] [] [Input 0])] [by_cancelling] = true.
Proof. now vm_compute. Qed.

Example wrong_exponent_refused : check_plan three (Fermat 3 [Squared 2 1]) = false.
Proof. now vm_compute. Qed.

(** As if each instruction were one byte long. The kernel starts at 12. *)
Definition copying (copied : operand) : image :=
  let d := script_of three by_copying in
  let cell := fun r => Memory (Address (BaseRegister r) None 0) in
  let body := prologue system_v true d ++ flat_map (invocation_code system_v d [(CopyElement, 12)]) (invocations_of d) ++ epilogue d
              ++ [MOV 64 (Gpr rax) (cell rsi); MOV 64 (cell rdi) copied; RET] in
  Image (code_of (map (fun i => (Z.of_N (fst i), (snd i, Z.of_N (fst i) + 1))) (numbered body))) [] 0.

Example code_accepted :
  option_map stack_bytes (check_driver_code system_v (copying (Gpr rax)) three by_copying [by_cancelling]) = Some 96.
Proof. now vm_compute. Qed.

Example wrong_kernel_refused : check_driver_code system_v (copying (Immediate 1)) three by_copying [by_cancelling] = None.
Proof. now vm_compute. Qed.

(** * A prime of 61 bits needs 141 division steps *)

Definition mersenne : Z := 2 ^ 61 - 1.

Definition three_batches (last_run : Z) : bool :=
  let first_e := 2 ^ (3 * (64 - 32 - last_run)) mod mersenne in
  check_plan (Representation mersenne 64 [0] [mersenne] mersenne 0)
    (BernsteinYang (Safegcd 3 16 16 last_run 1 1 (2 * mersenne) (2 ^ 50 * mersenne) first_e)).

Example enough_steps_accepted : three_batches 15 = true.
Proof. now vm_compute. Qed.

Example too_few_steps_refused : three_batches 14 = false.
Proof. now vm_compute. Qed.
