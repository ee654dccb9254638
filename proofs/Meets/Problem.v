(** What remains of "this program meets this contract" once words have become integers. *)

From Coq Require Import ZArith List.
From Limbsmith Require Import Word.Program Meets.Poly.
Import ListNotations.
Local Open Scope Z_scope.

Inductive operand := Var (x : var) | Literal (c : Z).

(** Definition i gives variable 2i and, if it is a division, the quotient 2i + 1. *)
Inductive definition :=
| Given (bits : Z)
| Name (p : poly)
| Divide (p : poly) (m : Z)
| Logic (f : bit_op) (bits : Z) (a b : operand)
| Choice (c a b : operand).

Inductive claim :=
| IsZero (p : poly)
| IsNonNegative (p : poly)
| IsMultiple (p : poly) (m : Z)
| AllOf (parts : list claim)
| AnyOf (parts : list claim).

Record problem := Problem {
  definitions : list definition;
  assumptions : list claim;
  goal : claim
}.

Definition first_var (i : N) : var := (2 * i)%N.
Definition second_var (i : N) : var := (2 * i + 1)%N.

Definition poly_of (a : operand) : poly :=
  match a with Var x => variable x | Literal c => constant c end.

Definition operand_value (env : valuation) (a : operand) : Z :=
  match a with Var x => env x | Literal c => c end.

(** The valuation gives the variables of definition [i] their values. *)
Definition defines (env : valuation) (i : N) (d : definition) : Prop :=
  let x := env (first_var i) in
  let v := operand_value env in
  match d with
  | Given bits => 0 <= x < 2 ^ bits
  | Name p => x = poly_value env p
  | Divide p m => x = poly_value env p mod m /\ env (second_var i) = poly_value env p / m
  | Logic f bits a b => x = bitwise f (v a) (v b) mod 2 ^ bits
  | Choice c a b => x = v b + v c * (v a - v b)
  end.

(** The same, for a list of definitions that is numbered from [i]. *)
Fixpoint defines_all (env : valuation) (i : N) (ds : list definition) : Prop :=
  match ds with
  | [] => True
  | d :: rest => defines env i d /\ defines_all env (N.succ i) rest
  end.

Fixpoint is_true_of (env : valuation) (c : claim) : Prop :=
  match c with
  | IsZero p => poly_value env p = 0
  | IsNonNegative p => 0 <= poly_value env p
  | IsMultiple p m => (m | poly_value env p)
  | AllOf parts => fold_right (fun part rest => is_true_of env part /\ rest) True parts
  | AnyOf parts => fold_right (fun part rest => is_true_of env part \/ rest) False parts
  end.

(** The parts of a conjunction, however it is nested. *)
Fixpoint conjuncts (c : claim) : list claim :=
  match c with AllOf parts => flat_map conjuncts parts | _ => [c] end.
