(** Certificates: proofs of a problem, in a form that [Check] replays. *)

From Coq Require Import ZArith List.
From Limbsmith Require Import Meets.Poly Meets.Problem.

(** Names a fact. *)
Inductive premise :=
| Equation (i : N)    (** The equation of definition i. *)
| Assumption (i : N)  (** Assumption i, if it is an equation or an inequality. *)
| Derived (i : N)     (** The fact at height i of the stack. *)
| Lower (x : var)     (** x - lo >= 0, for the present range of x. *)
| Upper (x : var)     (** hi - x >= 0. *)
| Fixed (x : var).    (** x - lo = 0, if lo = hi. *)

(** A sum of multiples of facts. An inequality takes only a non-negative constant. *)
Definition combination := list (poly * premise).

(** How one case of a lemma ends. *)
Inductive ending := Concludes (facts : list premise) | Contradicts (fact : premise).

Inductive step :=
| Combine (sum : combination)
| Multiply (a b : premise)
| Bound (p : poly) (factor : Z) (sum : combination)
| Cancel (a : premise) (divisor : Z)
| Squeeze (a b : premise)
| Narrow (a : premise)
| TruthTable (bits : Z) (leaves : list operand) (terms : list (Z * operand))
| Disjoint (i : N) (position : Z) (first_is_high : bool) (multiple : combination)
| Evaluate (i : N)
| SameOperands (i : N) (sum : combination)
| ByCases (p : poly) (steps_if : list step) (end_if : ending) (steps_else : list step) (end_else : ending).

Inductive proof :=
| After (steps : list step) (rest : proof)
| Cases (p : poly) (proof_if proof_else : proof)
| Alternatives (i : N) (cases : list proof)
| Impossible (fact : premise)
| Each (parts : list proof)
| Choose (i : N) (part : proof)
| By (sum : combination).

(** The extra definitions are numbered after the problem's. *)
Record certificate := Certificate { extra_definitions : list definition; main_proof : proof }.
