(** Each operation on polynomials computes that operation on their values. *)

From Coq Require Import ZArith List Bool Lia.
From Limbsmith Require Import Meets.Poly.
Import ListNotations.
Local Open Scope Z_scope.

Section Values.
  Variable env : valuation.
  Notation eval := (poly_value env).

  Definition term_value (t : term) : Z := fst t * monomial_value env (snd t).

  Lemma cons_value t p : eval (t :: p) = term_value t + eval p.
  Proof. now destruct t. Qed.

  Lemma compare_monomials_eq m : forall n, compare_monomials m n = Eq -> m = n.
  Proof.
    induction m as [|x m IH]; intros [|y n]; cbn [compare_monomials]; try easy.
    destruct (N.compare_spec x y) as [->| |]; try discriminate. now intros ->%IH.
  Qed.

  Lemma times_var_value x m : monomial_value env (times_var x m) = env x * monomial_value env m.
  Proof.
    induction m as [|y m IH]; cbn [times_var]; [reflexivity|].
    destruct (N.ltb x y); cbn [monomial_value]; rewrite ?IH; ring.
  Qed.

  Lemma times_monomial_value m : forall n,
    monomial_value env (times_monomial m n) = monomial_value env m * monomial_value env n.
  Proof.
    induction m as [|x m IH]; intros n; cbn [times_monomial monomial_value]; rewrite ?IH, ?times_var_value; ring.
  Qed.

  Lemma rev_append_value p : forall q, eval (rev_append p q) = eval p + eval q.
  Proof. induction p as [|t p IH]; intros q; cbn [rev_append]; [reflexivity|]. rewrite IH, !cons_value. ring. Qed.

  Lemma merge_term_value t q : forall done,
    eval (fst (merge_term t q done)) + eval (snd (merge_term t q done)) = term_value t + eval q + eval done.
  Proof.
    induction q as [|u q IH]; intros done; cbn [merge_term].
    - cbn [fst snd]. rewrite cons_value. ring.
    - destruct (compare_monomials (snd t) (snd u)) eqn:Horder.
      + apply compare_monomials_eq in Horder. cbn [fst snd].
        assert (Hsum : term_value t + term_value u = (fst t + fst u) * monomial_value env (snd t))
          by (unfold term_value; rewrite Horder; ring).
        rewrite (cons_value u). destruct (Z.eqb_spec (fst t + fst u) 0) as [Hzero|_].
        * rewrite Hzero in Hsum. lia.
        * cbn [poly_value]. lia.
      + rewrite IH, !cons_value. ring.
      + cbn [fst snd]. rewrite !cons_value. ring.
  Qed.

  Lemma merge_value p : forall q done, eval (merge p q done) = eval p + eval q + eval done.
  Proof.
    induction p as [|t p IH]; intros q done; cbn [merge].
    - rewrite rev_append_value. cbn [poly_value]. ring.
    - destruct q as [|u q].
      + rewrite rev_append_value. change (eval []) with 0. ring.
      + pose proof (merge_term_value t (u :: q) done) as Hterm.
        destruct (merge_term t (u :: q) done) as [done' q']. cbn [fst snd] in Hterm.
        rewrite IH, (cons_value t). lia.
  Qed.

  Lemma plus_value p q : eval (plus p q) = eval p + eval q.
  Proof. unfold plus. rewrite merge_value. apply Z.add_0_r. Qed.

  Fixpoint partial_value (s : partial_sum) : Z :=
    match s with [] => 0 | None :: rest => partial_value rest | Some p :: rest => eval p + partial_value rest end.

  Lemma add_run_value s : forall p, partial_value (add_run s p) = partial_value s + eval p.
  Proof. induction s as [|[q|] s IH]; intros p; cbn [add_run partial_value]; rewrite ?IH, ?plus_value; ring. Qed.

  Lemma total_onto_value s : forall p, eval (total_onto s p) = partial_value s + eval p.
  Proof. induction s as [|[q|] s IH]; intros p; cbn [total_onto partial_value]; rewrite ?IH, ?plus_value; ring. Qed.

  Lemma total_value s : eval (total s) = partial_value s.
  Proof. unfold total. rewrite total_onto_value. apply Z.add_0_r. Qed.

  Lemma scale_value c p : eval (scale c p) = c * eval p.
  Proof.
    unfold scale. destruct (Z.eqb_spec c 0) as [->|_]; [reflexivity|].
    destruct (Z.eqb_spec c 1) as [->|_]; [ring|].
    induction p as [|[d m] p IH]; cbn [map poly_value fst snd]; rewrite ?IH; ring.
  Qed.

  Lemma times_term_value t p : eval (times_term t p) = term_value t * eval p.
  Proof.
    assert (Hmap : forall m q,
      eval (map (fun u => (fst u, times_monomial m (snd u))) q) = monomial_value env m * eval q).
    { intros m q. induction q as [|[d n] q IH]; cbn [map poly_value fst snd]; rewrite ?IH, ?times_monomial_value; ring. }
    unfold times_term, term_value. destruct (snd t); rewrite ?Hmap, scale_value; cbn [monomial_value]; ring.
  Qed.

  Lemma add_product_value p q : forall s, partial_value (add_product s p q) = partial_value s + eval p * eval q.
  Proof.
    induction p as [|t p IH]; intros s; cbn [add_product].
    - cbn [poly_value]. ring.
    - rewrite IH, add_run_value, times_term_value, cons_value. ring.
  Qed.

  Lemma times_value p q : eval (times p q) = eval p * eval q.
  Proof. unfold times. now rewrite total_value, add_product_value. Qed.

  Lemma constant_value c : eval (constant c) = c.
  Proof. unfold constant. destruct (Z.eqb_spec c 0); cbn [poly_value monomial_value]; lia. Qed.

  Lemma variable_value x : eval (variable x) = env x.
  Proof. cbn [variable poly_value monomial_value]. ring. Qed.

  Lemma normalize_value p : eval (normalize p) = eval p.
  Proof. unfold normalize. rewrite times_value. apply Z.mul_1_r. Qed.

  Lemma negate_value p : eval (negate p) = - eval p.
  Proof. unfold negate. rewrite scale_value. ring. Qed.

  Lemma minus_value p q : eval (minus p q) = eval p - eval q.
  Proof. unfold minus. now rewrite plus_value, negate_value. Qed.

  Lemma is_nil_value p : is_nil p = true -> eval p = 0.
  Proof. now destruct p. Qed.

  Lemma same_poly_value p q : same_poly p q = true -> eval p = eval q.
  Proof. intros Hsame%is_nil_value. rewrite minus_value in Hsame. lia. Qed.

  Lemma divide_all_value m p : divides_all m p = true -> eval p = m * eval (divide_all m p).
  Proof.
    induction p as [|[c n] p IH]; cbn [divides_all divide_all forallb map poly_value fst snd]; [lia|].
    intros [Hc%Z.eqb_eq Hp%IH]%andb_true_iff. rewrite Hp. unfold divide_all.
    rewrite (Z_div_mod_eq_full c m) at 1. rewrite Hc. ring.
  Qed.
End Values.

#[export] Hint Rewrite plus_value scale_value times_value constant_value variable_value normalize_value
  negate_value minus_value : poly.
