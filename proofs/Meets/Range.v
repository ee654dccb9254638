(** Interval arithmetic: the least and greatest values of a polynomial, term by term. *)

From Coq Require Import ZArith List Bool.
From Limbsmith Require Import Word.Table Meets.Poly.
Import ListNotations.
Local Open Scope Z_scope.

(** Both ends are included. *)
Definition range := (Z * Z)%type.

Definition within (r : range) (x : Z) : Prop := fst r <= x <= snd r.

Definition range_product (r s : range) : range :=
  let (a, b) := r in
  let (c, d) := s in
  if (0 <=? a) && (0 <=? c) then (a * c, b * d)
  else (Z.min (Z.min (a * c) (a * d)) (Z.min (b * c) (b * d)),
        Z.max (Z.max (a * c) (a * d)) (Z.max (b * c) (b * d))).

(** [None] if a variable has no range. *)
Fixpoint monomial_range (ranges : table range) (m : monomial) : option range :=
  match m with
  | [] => Some (1, 1)
  | [x] => lookup ranges x
  | x :: rest =>
      match lookup ranges x, monomial_range ranges rest with
      | Some r, Some s => Some (range_product r s)
      | _, _ => None
      end
  end.

Fixpoint least_onto (ranges : table range) (p : poly) (sum : Z) : option Z :=
  match p with
  | [] => Some sum
  | (c, m) :: rest =>
      match monomial_range ranges m with
      | Some (lo, hi) => least_onto ranges rest (sum + c * (if c <? 0 then hi else lo))
      | None => None
      end
  end.

Definition least (ranges : table range) (p : poly) : option Z := least_onto ranges p 0.

Definition poly_range (ranges : table range) (p : poly) : option range :=
  match least ranges p, least ranges (negate p) with
  | Some lo, Some negated => Some (lo, - negated)
  | _, _ => None
  end.

(** The whole range of [p] lies above [c]. *)
Definition exceeds (ranges : table range) (p : poly) (c : Z) : bool :=
  match least ranges p with Some lo => c <? lo | None => false end.

(** The whole range of [p] lies in [0, limit). *)
Definition stays_below (ranges : table range) (p : poly) (limit : Z) : bool :=
  exceeds ranges p (-1) && exceeds ranges (negate p) (- limit).
