(** Bounds on many words at once.

    Intervals cannot see that a row of products fits its words, so that its last carry is zero.
    Putting (p - r) / m for each quotient p / m, the newest first, makes the words in between cancel,
    and leaves the whole sum, which intervals do bound. *)

From Coq Require Import ZArith List Bool.
From Limbsmith Require Import Word.Table Meets.Poly Meets.Range Meets.Problem Same.Graph.
Import ListNotations.
Local Open Scope Z_scope.

(** At most a positive multiple of c x + rest, where x = p / m. *)
Definition without_quotient (c : Z) (p : poly) (m : Z) (rest : poly) : poly :=
  let rounded := if 0 <? c then plus p (constant (1 - m)) else p in
  if c mod m =? 0 then plus (scale (c / m) rounded) rest else plus (scale c rounded) (scale m rest).

Definition dividend_of (g : graph) (n : monomial) : option (poly * Z) :=
  match n with [x] => lookup (dividends g) x | _ => None end.

(** Removes terms up to and including the first quotient. [floor] bounds those already removed. *)
Fixpoint eliminate_newest (g : graph) (p : poly) (floor : Z) : option poly :=
  match p with
  | [] => None
  | (c, n) :: rest =>
      match dividend_of g n with
      | Some (q, m) => Some (without_quotient c q m (plus rest (constant floor)))
      | None =>
          match least_onto (intervals g) [(c, n)] floor with
          | Some floor' => eliminate_newest g rest floor'
          | None => None
          end
      end
  end.

Fixpoint is_positive (steps : nat) (g : graph) (p : poly) : bool :=
  if exceeds (intervals g) p 0 then true
  else match steps with
       | O => false
       | S fewer => match eliminate_newest g p 0 with Some p' => is_positive fewer g p' | None => false end
       end.

(** Narrows a range of [p] that holds one multiple of [m] to one side of it, if it can. *)
Definition one_sided (steps : Z) (g : graph) (p : poly) (m : Z) (r : option range) : option range :=
  match r with
  | Some (lo, hi) =>
      let edge := m * (hi / m) in
      if negb (hi / m =? lo / m + 1) then r
      else if 0 <? edge then
        if is_positive (Z.to_nat steps) g (minus (constant edge) p) then Some (lo, edge - 1) else r
      else if is_positive (Z.to_nat steps) g (minus p (constant (edge - 1))) then Some (edge, hi) else r
  | None => None
  end.

(** ** Which carries are dropped

    This only says where to spend the effort, so it needs no proof. *)

Definition mark_poly (used : table unit) (p : poly) : table unit :=
  fold_left (fun t u => fold_left (fun t' x => insert t' x tt) (snd u) t) p used.

Definition mark_operands (used : table unit) (operands : list operand) : table unit :=
  fold_left (fun t a => mark_poly t (poly_of a)) operands used.

(** A borrow is a name for minus a quotient, so a name that nothing reads must not count. *)
Fixpoint used_variables (last_first : list definition) (count : N) (used : table unit) : table unit :=
  match last_first with
  | [] => used
  | d :: rest =>
      let i := N.pred count in
      used_variables rest i
        match d with
        | Given _ => used
        | Name p => match lookup used (first_var i) with Some _ => mark_poly used p | None => used end
        | Divide p _ => mark_poly used p
        | Logic _ _ a b => mark_operands used [a; b]
        | Choice c a b => mark_operands used [c; a; b]
        end
  end.
