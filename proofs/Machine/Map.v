(** Finite maps from addresses and offsets, and lists numbered by position. *)

From Coq Require Import ZArith List.
From Limbsmith Require Import Word.Table.
Import ListNotations.
Local Open Scope Z_scope.

Definition key (z : Z) : N := Z.to_N (if z <? 0 then -1 - 2 * z else 2 * z).

Definition find_at {A} (m : table A) (z : Z) : option A := lookup m (key z).
Definition add_at {A} (m : table A) (z : Z) (x : A) : table A := insert m (key z) x.

(** Puts the items at [start], [start + 1], and so on. *)
Fixpoint fill {A} (m : table A) (start : Z) (items : list A) : table A :=
  match items with
  | [] => m
  | x :: rest => fill (add_at m start x) (start + 1) rest
  end.

Fixpoint count_from (start : Z) (n : nat) : list Z :=
  match n with O => [] | S n => start :: count_from (start + 1) n end.

(** The numbers from 0 up to, but not including, [n]. *)
Definition up_to (n : Z) : list Z := count_from 0 (Z.to_nat n).

Fixpoint numbered_from {A} (i : N) (items : list A) : list (N * A) :=
  match items with [] => [] | x :: rest => (i, x) :: numbered_from (N.succ i) rest end.

Definition numbered {A} (items : list A) : list (N * A) := numbered_from 0%N items.

Definition item {A} (items : list A) (i : N) : option A := nth_error items (N.to_nat i).

Definition size_of {A} (items : list A) : Z := fold_left (fun n _ => n + 1) items 0.
