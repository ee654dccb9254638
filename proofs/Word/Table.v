(** Finite maps from indices. *)

From Coq Require Import NArith List FMapPositive.

Definition table (A : Type) : Type := PositiveMap.t A.

Definition empty_table {A} : table A := PositiveMap.empty A.
Definition lookup {A} (t : table A) (i : N) : option A := PositiveMap.find (N.succ_pos i) t.
Definition insert {A} (t : table A) (i : N) (x : A) : table A := PositiveMap.add (N.succ_pos i) x t.

Fixpoint insert_from {A} (t : table A) (i : N) (items : list A) : table A :=
  match items with
  | nil => t
  | x :: rest => insert_from (insert t i x) (N.succ i) rest
  end.

(** Maps each position of the list to its item. *)
Definition table_of {A} (items : list A) : table A := insert_from empty_table 0%N items.
