(** The Jacobi symbol, defined by Gauss's lemma in Eisenstein's form.

    The floor of 2ai/m is odd just when ai mod m lies in the upper half. So the sum of those floors
    has the parity of Gauss's count, and (a|m) is -1 to that power, for every odd m prime to a. *)

From Coq Require Import ZArith List Bool.
Local Open Scope Z_scope.

(** 1, 2, ..., (m - 1)/2. *)
Definition lower_half (m : Z) : list Z := map Z.of_nat (seq 1 (Z.to_nat (m / 2))).

Definition total (term : Z -> Z) (xs : list Z) : Z := fold_right (fun x sum => term x + sum) 0 xs.

(** The lattice points above the lower half and under the line of slope a/m. *)
Definition points_under (a m : Z) : Z := total (fun i => a * i / m) (lower_half m).

(** The symbol of a over |m| is -1. *)
Definition jacobi_negative (a m : Z) : bool := Z.odd (points_under (2 * a) (Z.abs m)).

(** (2|m) is -1. *)
Definition two_negative (m : Z) : bool := (m mod 8 =? 3) || (m mod 8 =? 5).

(** The two ways in which exchanging f for g can change the symbol. *)
Definition turns (f g : Z) : bool := (f mod 4 =? 1) && (g mod 4 =? 3).
Definition falls (f g : Z) : bool := negb (f <? 0) && (g <? 0).
