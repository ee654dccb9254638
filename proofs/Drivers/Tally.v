(** The kernel that takes a batch of division steps, and also follows the Jacobi symbol.

    Its runs are those of [Jump], but of at most 18 steps, since the symbol depends on two more
    bits. With h = (F - 1)/2, a step changes the symbol by
      bit 1 of h + bit 0 of (h or h') + the sign of h + the sign of (h or h'),
    so two words, X and Y, gather (h or h') and h by exclusive or. That follows the signs of the
    packed F. The sign bit of a third word, L, gathers the [Symbol.laps] that turn them into
    those of the batch's entry v.

    The last correction needs the sign of the next f, which is not known yet. So the word that
    holds z has two more bits below it: the symbol so far if that f is positive, and whether it is
    the opposite if f is negative. *)

From Coq Require Import ZArith List.
From Limbsmith Require Import Drivers.Pattern Drivers.Jump.
Import ListNotations.
Local Open Scope Z_scope.

Definition xor_of : pattern -> pattern -> pattern := of_two XorOf.
Definition and_of : pattern -> pattern -> pattern := of_two AndOf.
Definition shifted_left (k : Z) : pattern -> pattern := of_one (ShiftedLeft k).
Definition negation_of : pattern -> pattern := of_two DifferenceOf (Fixed 0).

(** The first word, the sign of f, f, g become z, f, g, X, Y, L. *)
Definition enter_stage : stage :=
  let word := Given 0 in
  Stage 4 [of_one (ShiftedSigned 2) word; Given 2; Given 3; shifted_left 2 word; shifted_left 2 word;
           xor_of (shifted_left 62 word) (shifted_left 63 (and_of word (Given 1)))].

Definition tallied_step : list stage :=
  [Stage 3 [Given 0; Given 1; Given 2; Given 1]; step_stage;
   Stage 6 [Given 0; Given 1; Given 2; xor_of (Given 4) (of_two OrOf (Given 3) (Given 1)); xor_of (Given 5) (Given 3)]].

(** z, f, g, X, Y become z, u, v, q, r, X, Y. *)
Definition tallied_run (n : Z) : list stage :=
  pack_stage n :: concat (repeat tallied_step (Z.to_nat n))
  ++ [unpack_stage; Stage 5 (Given 0 :: map (fun i => negation_of (Given i)) [1; 2; 3; 4]%N)].

(** Between runs, the stack is z, the matrix so far, X, Y, L. *)
Definition first_matrix_stage : stage := Stage 8 (map Given [0; 1; 2; 3; 4; 5; 6]%N ++ [xor_of (Given 7) (Given 2)]).

(** That, and the batch's f and g, become z, the present f and g, X, Y, the matrix, L. *)
Definition resume_stage (taken : Z) : stage :=
  let row := fun a b => of_one (BitsAbove taken) (dot (Given a) (Given 8) (Given b) (Given 9)) in
  Stage 10 ([Given 0; row 1 2; row 3 4] ++ map Given [5; 6; 1; 2; 3; 4; 7])%N.

Definition later_matrix_stage : stage :=
  let product := product_entries (map Given [1; 2; 3; 4]%N) (map Given [7; 8; 9; 10]%N) in
  let v := nth 1 product (Fixed 0) in
  Stage 12 (Given 0 :: product ++ [Given 5; Given 6; xor_of (xor_of (Given 11) (Given 2)) (and_of (xor_of (Given 8) v) (xor_of (Given 2) v))]).

(** With the sign of f, it becomes the first word, and the matrix plus 2^steps. *)
Definition leave_stage (steps : Z) : stage :=
  let v := Given 2 in
  let negative := Given 8 in
  let gathered := xor_of (xor_of (xor_of (xor_of (Given 7) (Given 5)) (Given 6)) (shifted_left 63 (Given 5))) (shifted_left 62 (Given 6)) in
  let if_positive := and_of (of_one (BitsAbove 62) (xor_of gathered (and_of (shifted_left 63 negative) v))) (Fixed 2) in
  let differs := and_of (xor_of (xor_of negative (Fixed 1)) (of_one (BitsAbove 63) v)) (Fixed 1) in
  Stage 9 (of_two SumOf (of_two SumOf (shifted_left 2 (Given 0)) if_positive) differs
           :: map (fun i => offset_by (2 ^ steps) (Given i)) [1; 2; 3; 4]%N).

Fixpoint later_runs (taken : Z) (runs : list Z) : list stage :=
  match runs with
  | [] => [leave_stage taken]
  | n :: rest => resume_stage taken :: tallied_run n ++ later_matrix_stage :: later_runs (n + taken) rest
  end.

Definition tally_stages (runs : list Z) : list stage :=
  match runs with
  | [] => []
  | n :: rest => enter_stage :: tallied_run n ++ first_matrix_stage :: later_runs n rest
  end.

(** What the stages start from. Every run takes f and g. *)
Definition tally_start {A} (runs : list Z) (word negative f g : A) : list A :=
  word :: negative :: flat_map (fun _ => [f; g]) runs ++ [negative].

(** Each run starts with 20 bits of f and g still right, and the last ends at [steps]. *)
Fixpoint runs_reach (steps taken : Z) (runs : list Z) : bool :=
  match runs with
  | [] => taken =? steps
  | n :: rest => (1 <=? n) && (n <=? 18) && (taken <=? 44) && runs_reach steps (n + taken) rest
  end.
