(** The checkers of drivers can accept, and can refuse. *)

From Coq Require Import ZArith Znumtheory List Lia ZifyBool.
From Limbsmith Require Import Word.Table Word.Program Meets.Certificate Field.Representation.
From Limbsmith Require Import Machine.Map Machine.Instruction Machine.State Machine.Call Checker.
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

(** As if each instruction were one byte long. *)
Definition framed_copying (frame_pointer : bool) (wiping : list instruction) (copied : operand) : image :=
  let start := (if frame_pointer then 15 else 12) + Z.of_nat (length wiping) in
  let d := script_of three by_copying in
  let cell := fun r => Memory (Address (BaseRegister r) None 0) in
  let body := prologue system_v true frame_pointer d ++ flat_map (invocation_code system_v d [(CopyElement, start)]) (invocations_of d)
              ++ load_answer :: wiping ++ close_frame frame_pointer d ++ [RET; MOV 64 (Gpr rax) (cell rsi); MOV 64 (cell rdi) copied; RET] in
  Image (code_of (map (fun i => (Z.of_N (fst i), (snd i, Z.of_N (fst i) + 1))) (numbered body))) [] 0.

Definition copying : operand -> image := framed_copying false [].

Example code_accepted :
  option_map stack_bytes (check_driver_code system_v (copying (Gpr rax)) three by_copying [by_cancelling]) = Some 96.
Proof. now vm_compute. Qed.

Example wrong_kernel_refused : check_driver_code system_v (copying (Immediate 1)) three by_copying [by_cancelling] = None.
Proof. now vm_compute. Qed.

Definition accepts_wiping (wiping : list instruction) : bool :=
  if check_driver_code system_v (framed_copying true wiping (Gpr rax)) three by_copying [by_cancelling] then true else false.

Example wiping_accepted : accepts_wiping [MOV 32 (Gpr rax) (Immediate 0); MOV 64 (Memory (in_frame 72)) (Gpr rax)] = true.
Proof. now vm_compute. Qed.

Example wiping_the_callers_registers_refused :
  map (fun i => accepts_wiping [i]) [MOV 32 (Gpr rbx) (Immediate 0); MOV 64 (Memory (in_frame 80)) (Gpr rax)] = [false; false].
Proof. now vm_compute. Qed.

(** * A call of that inversion *)

Definition an_inversion : Call.call :=
  Call.Call system_v
    (Process (copying (Gpr rax)) 4096 [] [Mapping 904 104 true; Mapping 2000 8 true; Mapping 3000 8 false])
    (driver_signature three (operation_of by_copying)) 96 1000 (fun i => 2000 + 1000 * Z.of_N i).

Definition before_it : State.state :=
  State.State 4096 (insert (insert (insert empty_table rsp 1000) rdi 2000) rsi 3000) empty_table empty_table [].

Lemma blocks_of_an_inversion writes b offset :
  within an_inversion writes b offset ->
  (b = Stack /\ -96 <= offset < 8) \/ (b = Call.Argument 0 /\ 0 <= offset < 8)
  \/ (b = Call.Argument 1 /\ 0 <= offset < 8 /\ writes = false).
Proof.
  intros [Hoffset Hwrites]. destruct b as [|i|n]; cbn in Hoffset, Hwrites; unfold item in Hoffset, Hwrites.
  - auto.
  - destruct (N.to_nat i) as [|[|[]]] eqn:Hi; cbn in Hoffset, Hwrites; [| |lia..].
    + replace i with 0%N by lia. auto.
    + replace i with 1%N by lia. destruct writes; [now specialize (Hwrites eq_refl) | auto].
  - destruct (N.to_nat n); cbn in Hoffset; lia.
Qed.

Example the_inversion_is_callable : callable an_inversion before_it.
Proof.
  split; try reflexivity.
  - intros i how. unfold item. destruct (N.to_nat i) as [|[|[]]] eqn:Hi; [| |discriminate..]; intros [= <-].
    + now replace i with 0%N by lia.
    + now replace i with 1%N by lia.
  - intros n d. unfold item. now destruct (N.to_nat n).
  - intros writes b offset [[-> Hoffset] | [[-> Hoffset] | [-> Hoffset]]]%blocks_of_an_inversion; unfold permits;
      cbn [an_inversion block_address process_of stack_pointer Call.pointer mappings existsb mapping_start mapping_size mapping_writable];
      lia.
  - intros b offset b' offset' Hb%blocks_of_an_inversion Hb'%blocks_of_an_inversion.
    destruct Hb as [[-> Hb] | [[-> Hb] | [-> Hb]]], Hb' as [[-> Hb'] | [[-> Hb'] | [-> Hb']]];
      cbn [an_inversion block_address stack_pointer Call.pointer]; auto; lia.
Qed.

(** * A prime of 61 bits needs 141 division steps *)

Definition mersenne : Z := 2 ^ 61 - 1.
Definition mersenne_field : representation := Representation mersenne 64 [0] [mersenne] mersenne 0.

Definition three_batches (last_run : Z) : bool :=
  let first_e := 2 ^ (3 * (64 - 32 - last_run)) mod mersenne in
  check_plan mersenne_field
    (BernsteinYang (Safegcd (Batching 3 (32 + last_run) 1) 16 16 last_run 1 (2 * mersenne) (2 ^ 50 * mersenne) first_e)).

Example enough_steps_accepted : three_batches 15 = true.
Proof. now vm_compute. Qed.

Example too_few_steps_refused : three_batches 14 = false.
Proof. now vm_compute. Qed.

Example symbol_accepted : check_plan mersenne_field (Hamburg (Batching 3 47 1) [16; 16; 15]) = true.
Proof. now vm_compute. Qed.

Example short_symbol_refused : check_plan mersenne_field (Hamburg (Batching 3 46 1) [16; 15; 15]) = false.
Proof. now vm_compute. Qed.

(** The last steps of a longer run would read bits of f that the packed word does not hold. *)
Example long_run_refused : check_plan mersenne_field (Hamburg (Batching 3 47 1) [19; 14; 14]) = false.
Proof. now vm_compute. Qed.
