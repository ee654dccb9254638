(** The checker of machine code against a word program: [lift], then [same], for each way that
    arguments can alias. *)

From Coq Require Import ZArith List Bool.
From Limbsmith Require Import Word.Program Word.Signature Word.Contract Machine.Map Machine.Instruction Machine.Call.
From Limbsmith Require Import Lift.Bytes Lift.Symbolic Lift.Entry Lift.Lift Checker Same.Graph Same.Same.
Import ListNotations.
Local Open Scope Z_scope.

(** The precondition, and that the cells of equal pointers are equal. *)
Definition required_in (o : obligation) (sg : signature) (required : Contract.formula) : Contract.formula :=
  let places := numbered (input_places sg) in
  let coincides := fun place => Equal (InputAt (first_name (equal_pairs (case_of o)) places (fst place))) (InputAt (fst place)) in
  All (required :: map coincides places).

Definition computes (effort : tuning) (sg : signature) (required : Contract.formula) (source : program) (o : obligation) : bool :=
  match Same.same effort (required_in o sg required) source (lifted_program (lifted_of o)) with
  | Equivalent => true
  | _ => false
  end.

Definition check_against (abi : convention) (text : image) (sg : signature) (required : Contract.formula)
    (source : program) (effort : tuning) : option footprint :=
  if Flatten.same_widths (input_widths source) (widths_in sg) then
    match obligations abi text (Contract sg required (All [])) with
    | Owes cases => if forallb (computes effort sg required source) cases then Some (footprint_of cases) else None
    | Declines _ _ _ => None
    end
  else None.
