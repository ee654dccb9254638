(** How division steps change the Jacobi symbol of 2g over |f| (Hamburg, "Computing the Jacobi
    symbol using Bernstein-Yang", 2021).

    One step changes it by the low bits of f before and after, and if f turns negative. A batch
    does not know the sign of f. But every step keeps the orientation of the plane, so all vectors
    wind round the origin together: f turns negative as often as the matrix entry v does, up to a
    correction that depends only on the signs at both ends. *)

From Coq Require Import ZArith Bool.
From Limbsmith Require Import Numbers.Jacobi Divstep.Divstep.
Local Open Scope Z_scope.

(** The parity of the number of the first [n] neighbours in [x] that pass the test. *)
Fixpoint parity_along (test : Z -> Z -> bool) (x : nat -> Z) (n : nat) : bool :=
  match n with O => false | S i => xorb (parity_along test x i) (test (x i) (x (S i))) end.

Definition low_flip (f f' : Z) : bool := xorb (two_negative f) (turns f f').

Definition f_after (s : Z * Z * Z) (n : nat) : Z := snd (fst (divsteps n s)).
Definition v_after (s : Z * Z * Z) (n : nat) : Z := entry_v (transition n s).

(** Whether [n] steps change the symbol. *)
Definition flips (n : nat) (s : Z * Z * Z) : bool := xorb (parity_along low_flip (f_after s) n) (parity_along falls (f_after s) n).

(** What d and the low n + 2 bits of f and g tell of that. *)
Definition tally (n : nat) (s : Z * Z * Z) : bool := xorb (parity_along low_flip (f_after s) n) (parity_along falls (v_after s) n).

(** A vector whose first coordinate went from [x] to [x'] turned negative once more, or once less,
    than the entry that is now [v]. *)
Definition laps (x v x' : Z) : bool := xorb (x <? 0) (x' <? 0) && xorb (v <? 0) (x' <? 0).
