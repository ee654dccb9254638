(** The checker of machine code against a word program: [lift], then [same], for each way that
    arguments can alias. *)

From Coq Require Import ZArith List Bool.
From Limbsmith Require Import Word.Program Word.Signature Word.Contract Machine.Map Machine.Instruction Machine.Call.
From Limbsmith Require Import Lift.Bytes Lift.Symbolic Lift.Entry Lift.Lift Checker Same.Graph Same.Same.
From Limbsmith Require Lift.Value.
Import ListNotations.
Local Open Scope Z_scope.

(** The precondition, and that the cells of equal pointers are equal. *)
Definition required_in (o : obligation) (sg : signature) (required : Contract.formula) : Contract.formula :=
  let places := numbered (input_places sg) in
  let coincides := fun place => Equal (InputAt (first_name (equal_pairs (case_of o)) places (fst place))) (InputAt (fst place)) in
  All (required :: map coincides places).

Definition is_identical_op (o o' : op) : bool :=
  match o, o' with
  | Add a b c, Add a' b' c' | Sub a b c, Sub a' b' c' | Select a b c, Select a' b' c' =>
      Value.atom_eqb a a' && Value.atom_eqb b b' && Value.atom_eqb c c'
  | Program.Mul a b, Program.Mul a' b' | MulSigned a b, MulSigned a' b' => Value.atom_eqb a a' && Value.atom_eqb b b'
  | Split a k, Split a' k' | Shl a k, Shl a' k' | Sar a k, Sar a' k' => Value.atom_eqb a a' && (k =? k')
  | Join a b k, Join a' b' k' => Value.atom_eqb a a' && Value.atom_eqb b b' && (k =? k')
  | Bitwise f a b, Bitwise f' a' b' => same_bit_op f f' && Value.atom_eqb a a' && Value.atom_eqb b b'
  | NonZero a, NonZero a' => Value.atom_eqb a a'
  | _, _ => false
  end.

Fixpoint are_alike {A} (test : A -> A -> bool) (xs ys : list A) : bool :=
  match xs, ys with
  | [], [] => true
  | x :: xs', y :: ys' => if test x y then are_alike test xs' ys' else false
  | _, _ => false
  end.

(** Code that lifts to the very statements of its source needs no graph. *)
Definition is_identical (p q : program) : bool :=
  are_alike (fun s t => (word_size s =? word_size t) && is_identical_op (operator s) (operator t)) (statements p) (statements q)
  && are_alike (fun a b => Value.atom_eqb a b) (output_atoms p) (output_atoms q).

Definition computes (effort : tuning) (sg : signature) (required : Contract.formula) (source : program) (o : obligation) : bool :=
  if is_identical source (lifted_program (lifted_of o)) then true else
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
