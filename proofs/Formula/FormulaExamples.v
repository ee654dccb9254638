(** The premises of the theorems on formulas can be met, and the checker can refuse. *)

From Coq Require Import ZArith List Lia.
From Limbsmith Require Import Word.Program Word.Contract Field.Representation Machine.Call Checker Same.Against.
From Limbsmith Require Import Formula.Formulas Formula.Steps Formula.Fused Examples.
Import ListNotations.
Local Open Scope Z_scope.

(** f(a) = square(a) - a^k, which is 0 if k is 2. *)
Definition square_minus_power (k : N) : written :=
  Written (Block [Element] [Assigned (Minus (Applied 0 [Named 0]) (Power (Named 0) k))] [1%N])
    [Block [Element] [Assigned (Times (Named 0) (Named 0))] [1%N]].

(** One step, whose piece claims to give 0, and gives the word [c]. *)
Definition constant_steps (c : Z) : fusion :=
  Fusion [Piece (Evaluates [] [] 1) thirteen (Program [] [] [Const c])] [FusedStep 0 [] 1 [] []] [(1, [5; 4; 3; 2])%N].

Example steps_accepted : check_formula thirteen (square_minus_power 2) (constant_steps 0) [by_evaluation] = true.
Proof. vm_compute. reflexivity. Qed.

Example other_formula_refused : check_formula thirteen (square_minus_power 3) (constant_steps 0) [by_evaluation] = false.
Proof. vm_compute. reflexivity. Qed.

Example wrong_piece_refused : check_formula thirteen (square_minus_power 2) (constant_steps 1) [by_evaluation] = false.
Proof. vm_compute. reflexivity. Qed.

Example code_accepted :
  check_against system_v zeroing (formula_signature thirteen (main (square_minus_power 2))) (All [])
    (formula_program thirteen (square_minus_power 2) (constant_steps 0)) (Graph.Tuning 32 true 0 false false) = Some (Footprint 0 []).
Proof. vm_compute. reflexivity. Qed.

Example an_argument_is_passed : passes thirteen [Element; Bit] [[5]; [7]] [18; 7].
Proof. repeat constructor; cbn; lia. Qed.
