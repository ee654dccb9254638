(** Contracts: what a function requires of its inputs and ensures of its outputs. *)

From Coq Require Import ZArith List.
From Limbsmith Require Import Word.Program Word.Signature.
Import ListNotations.
Local Open Scope Z_scope.

Inductive expr :=
| Number (c : Z)
| InputAt (i : N)
| OutputAt (i : N)
| Sum (terms : list expr)
| Product (factors : list expr)
| Mod (e : expr) (m : Z).

Inductive formula :=
| Equal (a b : expr)
| AtMost (a b : expr)
| Congruent (a b : expr) (m : Z)
| All (parts : list formula)
| Any (parts : list formula).

Record contract := Contract {
  signature_of : signature;
  requires : formula;
  ensures : formula
}.

Fixpoint expr_value (inputs outputs : list Z) (e : expr) : Z :=
  match e with
  | Number c => c
  | InputAt i => nth (N.to_nat i) inputs 0
  | OutputAt i => nth (N.to_nat i) outputs 0
  | Sum terms => fold_right (fun t total => expr_value inputs outputs t + total) 0 terms
  | Product factors => fold_right (fun f total => expr_value inputs outputs f * total) 1 factors
  | Mod e m => expr_value inputs outputs e mod m
  end.

Fixpoint holds (inputs outputs : list Z) (f : formula) : Prop :=
  match f with
  | Equal a b => expr_value inputs outputs a = expr_value inputs outputs b
  | AtMost a b => expr_value inputs outputs a <= expr_value inputs outputs b
  | Congruent a b m => expr_value inputs outputs a mod m = expr_value inputs outputs b mod m
  | All parts => fold_right (fun part rest => holds inputs outputs part /\ rest) True parts
  | Any parts => fold_right (fun part rest => holds inputs outputs part \/ rest) False parts
  end.

(** The precondition sees no output. *)
Definition precondition (c : contract) (inputs : list Z) : Prop := holds inputs [] (requires c).

Definition postcondition (c : contract) (inputs outputs : list Z) : Prop :=
  holds inputs outputs (ensures c).

(** What [Meets.meets] establishes. *)
Definition satisfies (p : program) (c : contract) : Prop :=
  forall inputs,
    fit (widths_in (signature_of c)) inputs ->
    precondition c inputs ->
    fit (widths_out (signature_of c)) (run p inputs) /\ postcondition c inputs (run p inputs).
