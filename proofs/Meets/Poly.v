(** Sparse polynomials with integer coefficients.

    In normal form each monomial lists its variables in descending order, the terms descend
    lexicographically, and no coefficient is 0. Multiplying by a term keeps that order, so every
    sum and product is a merge of sorted runs, and merging them in a balanced tree takes
    n log n steps. Soundness never depends on the order: it only makes equal polynomials look equal. *)

From Coq Require Import ZArith List Bool.
Import ListNotations.
Local Open Scope Z_scope.

Definition var := N.
Definition monomial := list var.
Definition term := (Z * monomial)%type.
Definition poly := list term.

Definition valuation := var -> Z.

Fixpoint monomial_value (env : valuation) (m : monomial) : Z :=
  match m with [] => 1 | x :: rest => env x * monomial_value env rest end.

Fixpoint poly_value (env : valuation) (p : poly) : Z :=
  match p with [] => 0 | (c, m) :: rest => c * monomial_value env m + poly_value env rest end.

Fixpoint compare_monomials (m n : monomial) : comparison :=
  match m, n with
  | [], [] => Eq
  | [], _ :: _ => Lt
  | _ :: _, [] => Gt
  | x :: m', y :: n' =>
      match N.compare x y with Eq => compare_monomials m' n' | Lt => Lt | Gt => Gt end
  end.

Fixpoint times_var (x : var) (m : monomial) : monomial :=
  match m with
  | [] => [x]
  | y :: rest => if N.ltb x y then y :: times_var x rest else x :: m
  end.

(** In order if [n] is. *)
Fixpoint times_monomial (m n : monomial) : monomial :=
  match m with [] => n | x :: rest => times_monomial rest (times_var x n) end.

(** Moves the terms of [q] that come before [t] onto [done], and then [t]. *)
Fixpoint merge_term (t : term) (q done : poly) : poly * poly :=
  match q with
  | [] => (t :: done, q)
  | u :: rest =>
      match compare_monomials (snd t) (snd u) with
      | Gt => (t :: done, q)
      | Eq => let c := fst t + fst u in (if c =? 0 then done else (c, snd t) :: done, rest)
      | Lt => merge_term t rest (u :: done)
      end
  end.

Fixpoint merge (p q done : poly) : poly :=
  match p, q with
  | [], _ => rev_append done q
  | _, [] => rev_append done p
  | t :: rest, _ => let (done', q') := merge_term t q done in merge rest q' done'
  end.

Definition plus (p q : poly) : poly := merge p q [].

(** A sum in progress, kept like a binary counter: entry i is the sum of 2^i runs, if present. *)
Definition partial_sum := list (option poly).

Fixpoint add_run (s : partial_sum) (p : poly) : partial_sum :=
  match s with
  | [] => [Some p]
  | None :: rest => Some p :: rest
  | Some q :: rest => None :: add_run rest (plus p q)
  end.

Fixpoint total_onto (s : partial_sum) (p : poly) : poly :=
  match s with
  | [] => p
  | None :: rest => total_onto rest p
  | Some q :: rest => total_onto rest (plus p q)
  end.

Definition total (s : partial_sum) : poly := total_onto s [].

Definition scale (c : Z) (p : poly) : poly :=
  if c =? 0 then [] else if c =? 1 then p else map (fun t => (c * fst t, snd t)) p.

Definition times_term (t : term) (p : poly) : poly :=
  match snd t with
  | [] => scale (fst t) p
  | _ => map (fun u => (fst u, times_monomial (snd t) (snd u))) (scale (fst t) p)
  end.

(** Adds [p * q]. Only [q] need be in normal form. *)
Fixpoint add_product (s : partial_sum) (p q : poly) : partial_sum :=
  match p with [] => s | t :: rest => add_product (add_run s (times_term t q)) rest q end.

Definition times (p q : poly) : poly := total (add_product [] p q).

Definition constant (c : Z) : poly := if c =? 0 then [] else [(c, [])].
Definition variable (x : var) : poly := [(1, [x])].

Definition normalize (p : poly) : poly := times p [(1, [])].
Definition negate (p : poly) : poly := scale (-1) p.
Definition minus (p q : poly) : poly := plus p (negate q).

Definition is_nil {A} (items : list A) : bool := match items with [] => true | _ => false end.

Definition same_poly (p q : poly) : bool := is_nil (minus p q).

Definition divides_all (m : Z) (p : poly) : bool := forallb (fun t => fst t mod m =? 0) p.
Definition divide_all (m : Z) (p : poly) : poly := map (fun t => (fst t / m, snd t)) p.
