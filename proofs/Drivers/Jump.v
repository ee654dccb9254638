(** The kernel that takes up to 60 division steps on the low words of f and g.

    It takes them in three runs of n <= 20. A run packs each row of its matrix into the word that
    holds the low 20 bits of f or g: F = f - 2^(21+n) and G = g - 2^(42+n). These agree with f and g
    in their low n bits, so n steps on (F, G) make the same choices, and by linearity end with
    F = f' - 2^21 u - 2^42 v and G = g' - 2^21 q - 2^42 r.

    The words of a run are z = -d - 1, whose sign bit says that d >= 0; (F - 1)/2; and G. *)

From Coq Require Import ZArith List.
From Limbsmith Require Import Drivers.Pattern.
Import ListNotations.
Local Open Scope Z_scope.

Definition word_of (x : Z) : Z := x mod 2 ^ 64.

Definition literal (c : Z) : pattern := Fixed (word_of c).
Definition of_one (f : former) (a : pattern) : pattern := Formed f a (Fixed 0) (Fixed 0).
Definition of_two (f : former) (a b : pattern) : pattern := Formed f a b (Fixed 0).
Definition offset_by (c : Z) (a : pattern) : pattern := of_two SumOf a (literal c).

(** a*x + b*y. *)
Definition dot (a x b y : pattern) : pattern := of_two SumOf (of_two ProductOf a x) (of_two ProductOf b y).

(** z, f, g become z, f, g, -f, -g. *)
Definition keep_stage : stage :=
  let negated := of_two DifferenceOf (Fixed 0) in
  Stage 3 [Given 0; Given 1; Given 2; negated (Given 1); negated (Given 2)].

Definition pack_stage (n : Z) : stage :=
  Stage 3 [Given 0;
           offset_by (- 2 ^ (20 + n)) (of_two AndOf (of_one (BitsAbove 1) (Given 1)) (Fixed (2 ^ 19 - 1)));
           offset_by (- 2 ^ (42 + n)) (of_two AndOf (Given 2) (Fixed (2 ^ 20 - 1)))].

(** With F = 2f + 1 and G = 2h + 1, (G + F)/2 is h + f + 1 and (G - F)/2 is h + ~f + 1. *)
Definition step_stage : stage :=
  let z := Given 0 in
  let f := Given 1 in
  let g := Given 2 in
  let may_swap := of_one (BitsAbove 63) z in
  let odd := of_one (BitsBelow 1) g in
  let half := of_one (ShiftedSigned 1) g in
  let swaps := of_two AndOf g may_swap in
  let addend := of_two XorOf f (Formed ChoiceOf may_swap (literal (-1)) (Fixed 0)) in
  Stage 3 [Formed ChoiceOf swaps (of_two DifferenceOf (literal (-2)) z) (offset_by (-1) z);
           Formed ChoiceOf swaps half f;
           Formed SumOf (Formed ChoiceOf odd addend (Fixed 0)) half odd].

(** The signed field of 21 bits above the lowest [k] of [x], and the one above that. *)
Definition middle_field (k : Z) (x : pattern) : pattern :=
  of_one (ShiftedSigned 43) (of_one (ShiftedLeft (43 - k)) (offset_by (2 ^ (k - 1)) x)).
Definition top_field (k : Z) (x : pattern) : pattern :=
  of_one (ShiftedSigned (k + 21)) (offset_by (2 ^ (k - 1) + 2 ^ (k + 20)) x).

(** The three words of a run become z, -u, -v, -q, -r. *)
Definition unpack_stage : stage :=
  Stage 3 [Given 0; middle_field 20 (Given 1); top_field 20 (Given 1); middle_field 21 (Given 2); top_field 21 (Given 2)].

(** z, the negated matrix, -f, -g become z, the next f and g, the negated matrix. *)
Definition advance_stage (n : Z) : stage :=
  let row := fun a b => of_one (BitsAbove n) (dot (Given a) (Given 5) (Given b) (Given 6)) in
  Stage 7 [Given 0; row 1%N 2%N; row 3%N 4%N; Given 1; Given 2; Given 3; Given 4].

Definition product_entries (a b : list pattern) : list pattern :=
  match a, b with
  | [u; v; q; r], [u'; v'; q'; r'] => [dot u u' v q'; dot u v' v r'; dot q u' r q'; dot q v' r r']
  | _, _ => []
  end.

(** z and three negated matrices, the latest first, become z and their product plus 2^steps. *)
Definition product_stage (steps : Z) : stage :=
  let at_ := fun i => [Given i; Given (i + 1); Given (i + 2); Given (i + 3)]%N in
  Stage 13 (Given 0 :: map (of_two DifferenceOf (Fixed (2 ^ steps)))
                           (product_entries (at_ 1%N) (product_entries (at_ 5%N) (at_ 9%N)))).

Definition run_of (n : Z) : list stage := pack_stage n :: repeat step_stage (Z.to_nat n) ++ [unpack_stage].
Definition advancing_run_of (n : Z) : list stage := keep_stage :: run_of n ++ [advance_stage n].

Definition jump_stages (first second third : Z) : list stage :=
  advancing_run_of first ++ advancing_run_of second ++ run_of third ++ [product_stage (first + second + third)].
