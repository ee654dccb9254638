(** Whether two word programs compute the same outputs.

    Both are flattened, over the same inputs, into one list of definitions, as for [meets].
    [Explain] gives every variable a form, and the outputs must have the same ones. *)

From Coq Require Import ZArith List Bool.
From Limbsmith Require Import Word.Table Word.Program Word.Bounds Word.Contract Meets.Poly Meets.Problem
  Meets.Flatten Meets.Context Same.Graph Same.Eliminate Same.Explain.
Import ListNotations.
Local Open Scope Z_scope.

Definition needed_by (p : program) : table unit :=
  mark_needed (rev_append (statements p) []) (fold_left (fun i _ => N.succ i) (statements p) 0%N)
    (fold_left mark (output_atoms p) empty_table).

(** Appends a program's definitions, and names its outputs. *)
Definition flatten_after (d : draft) (p : program) : option (draft * list operand) :=
  let (f, complete) :=
    flatten_statements (needed_by p) (Flat d (bounds_of_inputs (input_widths p)) empty_table []) (statements p) in
  if complete && forallb (fun a => is_named (names f) a && (0 <=? largest (flat_bounds f) a)) (output_atoms p)
  then Some (flat_draft f, map (name_of (names f)) (output_atoms p))
  else None.

Inductive verdict := Equivalent | OutputUnmatched (i : N) | Incomparable.

Fixpoint compare_outputs (g : graph) (i : N) (xs ys : list operand) : verdict :=
  match xs, ys with
  | [], [] => Equivalent
  | x :: xs', y :: ys' =>
      if same_poly (short_form g x) (short_form g y) || same_poly (long_form g x) (long_form g y)
      then compare_outputs g (N.succ i) xs' ys' else OutputUnmatched i
  | _, _ => Incomparable
  end.

Definition graph_of (how : policy) (widths : list Z) (pre : claim) (ds : list definition) : option graph :=
  match define_all widths (Setting empty_table empty_table empty_table) empty_table 0 ds with
  | Started _ known =>
      Some (explain_all how (fold_left assume (conjuncts pre) (Graph known empty_table empty_table empty_table)) 0 ds)
  | Unusable _ => None
  end.

Definition same_in_order (effort : tuning) (required : formula) (source target : program) : verdict :=
  let widths := input_widths source in
  let inputs := extend (Draft [] 0) (map Given widths) in
  if same_widths widths (input_widths target) then
    match flatten_formula (Scope (N.of_nat (length widths)) empty_table) true inputs required with
    | Some (d, pre) =>
        match flatten_after d source with
        | Some (d1, xs) =>
            match flatten_after d1 target with
            | Some (d2, ys) =>
                let used := used_variables (newest_first d2) (next d2) (mark_operands (mark_operands empty_table xs) ys) in
                match graph_of (Policy effort (first_var (next d1)) used) widths pre (rev_append (newest_first d2) []) with
                | Some g => compare_outputs g 0 xs ys
                | None => Incomparable
                end
            | None => Incomparable
            end
        | None => Incomparable
        end
    | None => Incomparable
    end
  else Incomparable.

(** Compares them on the inputs that satisfy [required]. *)
Definition same (effort : tuning) (required : formula) (source target : program) : verdict :=
  if target_first effort then
    if same_widths (input_widths source) (input_widths target) then same_in_order effort required target source else Incomparable
  else same_in_order effort required source target.
