(** The premises of the soundness theorems can be met, and a wrong program does not meet them. *)

From Coq Require Import ZArith List Lia.
From Limbsmith Require Import Word.Program Word.Contract Meets.Poly Meets.Certificate Meets.Check Meets.CheckProof
  Field.Representation Field.Operation Field.Meaning Field.MeaningProof.
Import ListNotations.
Local Open Scope Z_scope.

(** The field of 2^31 - 1 elements, in one limb of at most 2^32. *)
Definition mersenne : representation := Representation (2 ^ 31 - 1) 64 [0] [2 ^ 32] (2 ^ 32) 0.

Example mersenne_is_representation : is_representation mersenne = true.
Proof. reflexivity. Qed.

Example even_modulus_refused : is_representation (Representation (2 ^ 31) 64 [0] [2 ^ 32] (2 ^ 32) 0) = false.
Proof. reflexivity. Qed.

(** Adds, and then folds the bits above position [k] back in. *)
Definition add_and_fold (k : Z) : program :=
  Program [64; 64]
    [Statement 64 (Add (Input 0) (Input 1) (Const 0));
     Statement 64 (Split (Low 0) k);
     Statement 64 (Add (Low 1) (High 1) (Const 0))]
    [Low 2].

(** Neither sum carries (variables 5 and 9), and the bits above position 31 (variable 7) are at most 4. *)
Definition add_certificate : certificate :=
  let times c (a : premise) := (constant c, a) in
  let inputs_small := [times 1 (Assumption 0); times 1 (Assumption 2); times 1 (Equation 2)] in
  let result_small := By [times 1 (Equation 4)] in
  Certificate []
    (After
       [Bound [(-1, [5%N])] (2 ^ 64) inputs_small; Narrow (Derived 0);
        Bound [(4, []); (-1, [7%N])] (2 ^ 31) (times 1 (Equation 3) :: inputs_small); Narrow (Derived 1)]
       (Each [Each [result_small; result_small];
              By [times (-1) (Equation 2); times (-1) (Equation 3); times (-1) (Equation 4);
                  times (- 2 ^ 64) (Fixed 5%N); times (- 2 ^ 64) (Fixed 9%N)]])).

Example add_accepted : meets (add_and_fold 31) (contract_of mersenne FieldAdd) add_certificate = true.
Proof. vm_compute. reflexivity. Qed.

Example wrong_fold_refused : meets (add_and_fold 32) (contract_of mersenne FieldAdd) add_certificate = false.
Proof. vm_compute. reflexivity. Qed.

Example limb_represents : represents mersenne [2 ^ 32] 2.
Proof. repeat split; [repeat constructor|]; discriminate. Qed.

Example add_adds : represents mersenne (run (add_and_fold 31) [2 ^ 32; 2 ^ 32]) (2 + 2).
Proof.
  exact (field_program_sound mersenne FieldAdd _ [2 ^ 32; 2 ^ 32] mersenne_is_representation (meets_sound _ _ _ add_accepted)
           [2 ^ 32] [2 ^ 32] 2 2 eq_refl limb_represents limb_represents).
Qed.
