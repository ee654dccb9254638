(** The rules that derive one fact from others. Each gives [None] where it does not apply. *)

From Coq Require Import ZArith List Bool.
From Limbsmith Require Import Word.Table Word.Program Word.Bounds Meets.Poly Meets.Range Meets.Problem
  Meets.Lower Meets.Certificate Meets.Context Meets.TruthTable.
Import ListNotations.
Local Open Scope Z_scope.

Definition is_non_negative_constant (p : poly) : bool :=
  forallb (fun t => is_nil (snd t) && (0 <=? fst t)) p.

Fixpoint combine_onto (s : setting) (k : knowledge) (sum : combination) (exact : bool) (so_far : partial_sum)
  : option fact :=
  match sum with
  | [] => Some (Known exact (total so_far))
  | (multiplier, a) :: rest =>
      match fact_named s k a with
      | Some f =>
          if is_equation f || is_non_negative_constant multiplier
          then combine_onto s k rest (exact && is_equation f) (add_product so_far multiplier (body f))
          else None
      | None => None
      end
  end.

Definition combined (s : setting) (k : knowledge) (sum : combination) : option fact :=
  combine_onto s k sum true [].

(** p >= 0, since factor * p > sum - factor >= - factor, and p is an integer. *)
Definition bounds_below (s : setting) (k : knowledge) (p : poly) (factor : Z) (sum : combination) : bool :=
  match combined s k sum with
  | Some f => (0 <? factor) && exceeds (ranges k) (minus (scale factor p) (body f)) (- factor)
  | None => false
  end.

Definition shows_zero (s : setting) (k : knowledge) (p : poly) (sum : combination) : bool :=
  match combined s k sum with Some f => is_equation f && same_poly p (body f) | None => false end.

Definition shows_multiple (s : setting) (k : knowledge) (p : poly) (m : Z) (sum : combination) : bool :=
  match combined s k sum with Some f => is_equation f && divides_all m (minus p (body f)) | None => false end.

(** The fact fails over the whole range of its polynomial. *)
Definition is_false (s : setting) (k : knowledge) (a : premise) : bool :=
  match fact_named s k a with
  | Some f => exceeds (ranges k) (negate (body f)) 0 || (is_equation f && exceeds (ranges k) (body f) 0)
  | None => false
  end.

Definition multiplied (s : setting) (k : knowledge) (a b : premise) : option fact :=
  match fact_named s k a, fact_named s k b with
  | Some f, Some g => Some (Known false (times (body f) (body g)))
  | _, _ => None
  end.

Definition cancelled (s : setting) (k : knowledge) (a : premise) (divisor : Z) : option fact :=
  match fact_named s k a with
  | Some f =>
      if divisor =? 0 then None
      else if is_equation f && divides_all divisor (body f) then Some (Known true (divide_all divisor (body f)))
      else None
  | None => None
  end.

Definition squeezed (s : setting) (k : knowledge) (a b : premise) : option fact :=
  match fact_named s k a, fact_named s k b with
  | Some f, Some g => if is_nil (plus (body f) (body g)) then Some (Known true (body f)) else None
  | _, _ => None
  end.

(** [Some (a, x, c)] for a * x + c. *)
Definition as_linear (p : poly) : option (Z * var * Z) :=
  match p with
  | [(a, [x])] => Some (a, x, 0)
  | [(a, [x]); (c, [])] => Some (a, x, c)
  | _ => None
  end.

Definition narrow_range (r : range) (exact : bool) (a c : Z) : option range :=
  if a =? 1 then Some (Z.max (fst r) (- c), if exact then Z.min (snd r) (- c) else snd r)
  else if a =? -1 then Some (if exact then Z.max (fst r) c else fst r, Z.min (snd r) c)
  else None.

Definition narrowed (k : knowledge) (f : fact) : option knowledge :=
  match as_linear (body f) with
  | Some (a, x, c) =>
      match lookup (ranges k) x with
      | Some r =>
          match narrow_range r (is_equation f) a c with
          | Some r' => Some (Knowledge (insert (ranges k) x r') (facts k) (height k))
          | None => None
          end
      | None => None
      end
  | None => None
  end.

Definition is_word (k : knowledge) (bits : Z) (a : operand) : bool := stays_below (ranges k) (poly_of a) (2 ^ bits).

Definition most_leaves : Z := 8.

Definition tabulated (s : setting) (k : knowledge) (bits : Z) (leaves : list operand) (terms : list (Z * operand))
  : option fact :=
  if is_width bits && (fold_left (fun n _ => n + 1) leaves 0 <=? most_leaves) then
    match circuits_of (defined s) bits leaves terms with
    | Some gs =>
        let sums := map (fun row => row_sum row gs) (rows leaves) in
        if forallb (is_word k bits) leaves && forallb (fun x => 0 <=? x) sums
        then Some (Known (forallb (fun x => x =? 0) sums) (affine 0 terms))
        else None
    | None => None
    end
  else None.

(** A multiple of 2^position shares no bit with a number below 2^position. *)
Definition disjoint (s : setting) (k : knowledge) (i : N) (position : Z) (first_is_high : bool) (sum : combination)
  : option fact :=
  match lookup (defined s) i with
  | Some (Logic f bits a b) =>
      let upper := if first_is_high then a else b in
      let lower := if first_is_high then b else a in
      if (0 <=? position) && (position <=? bits) then
        if is_word k bits upper && is_word k position lower && shows_multiple s k (poly_of upper) (2 ^ position) sum
        then Some (Known true
                     match f with
                     | And => variable (first_var i)
                     | _ => affine 0 [(1, a); (1, b); (-1, first_of i)]
                     end)
        else None
      else None
  | _ => None
  end.

Definition only_value (k : knowledge) (a : operand) : option Z :=
  match poly_range (ranges k) (poly_of a) with
  | Some (lo, hi) => if lo =? hi then Some lo else None
  | None => None
  end.

(** A bitwise definition whose operands are known. *)
Definition evaluated (s : setting) (k : knowledge) (i : N) : option fact :=
  match lookup (defined s) i with
  | Some (Logic f bits a b) =>
      match only_value k a, only_value k b with
      | Some x, Some y => Some (Known true (affine (- (bitwise f x y mod 2 ^ bits)) [(1, first_of i)]))
      | _, _ => None
      end
  | _ => None
  end.

(** A bitwise definition whose operands are equal. *)
Definition idempotent (s : setting) (k : knowledge) (i : N) (sum : combination) : option fact :=
  match lookup (defined s) i with
  | Some (Logic f bits a b) =>
      if shows_zero s k (affine 0 [(1, a); (-1, b)]) sum then
        match f with
        | Xor => Some (Known true (variable (first_var i)))
        | _ => if is_word k bits a then Some (Known true (affine 0 [(1, first_of i); (-1, a)])) else None
        end
      else None
  | _ => None
  end.
