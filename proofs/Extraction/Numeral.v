(** How the Rust kernel writes a number for Coq: [num 5], at whichever type is expected. *)

From Coq Require Import ZArith.

Class Numeral (A : Type) := of_integer : Z -> A.

#[export] Instance numeral_Z : Numeral Z := fun n => n.
#[export] Instance numeral_N : Numeral N := Z.to_N.
#[export] Instance numeral_positive : Numeral positive := Z.to_pos.
#[export] Instance numeral_nat : Numeral nat := Z.to_nat.

Definition num {A} {numeral : Numeral A} (n : Z) : A := of_integer n.
Arguments num {A numeral} n%Z.
