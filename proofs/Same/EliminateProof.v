(** What elimination of quotients finds positive is positive. *)

From Coq Require Import ZArith List Bool Lia.
From Limbsmith Require Import Word.Table Word.TableProof Meets.Poly Meets.PolyProof Meets.Range Meets.RangeProof
  Same.Graph Same.GraphProof Same.Eliminate.
Import ListNotations.
Local Open Scope Z_scope.

Section Bounding.
  Variables (env : valuation) (g : graph).
  Hypothesis Hg : graph_holds env g.
  Notation eval := (poly_value env).
  Let Hranges := intervals_hold env g Hg.

  Lemma without_quotient_sound c p m rest :
    0 < m -> 0 < eval (without_quotient c p m rest) -> 0 < c * (eval p / m) + eval rest.
  Proof.
    intros Hm. unfold without_quotient. set (rounded := if 0 <? c then _ else _).
    assert (Hrounded : c * eval rounded <= m * (c * (eval p / m))).
    { pose proof (Z_div_mod_eq_full (eval p) m) as Hp. pose proof (Z.mod_pos_bound (eval p) m Hm) as Hr.
      subst rounded. destruct (Z.ltb_spec 0 c); rewrite ?plus_value, ?constant_value;
        revert Hp Hr; generalize (eval p / m), (eval p mod m); intros q r -> Hr; nia. }
    revert Hrounded. generalize (c * (eval p / m)). intros whole Hrounded.
    destruct (Z.eqb_spec (c mod m) 0) as [Hexact%Z.div_exact|_]; rewrite ?plus_value, ?scale_value; [|lia|nia].
    rewrite Hexact, <- Z.mul_assoc in Hrounded. apply Z.mul_le_mono_pos_l in Hrounded; lia.
  Qed.

  Lemma eliminate_newest_sound p : forall floor p',
    eliminate_newest g p floor = Some p' -> 0 < eval p' -> 0 < eval p + floor.
  Proof.
    induction p as [|[c n] rest IH]; intros floor p'; [discriminate|]. cbn [eliminate_newest poly_value].
    destruct (dividend_of g n) as [[q m]|] eqn:Hn.
    - destruct n as [|x [|]]; try discriminate. apply (dividends_hold env g Hg) in Hn as [Hm Hx]. cbn [fst snd] in Hm, Hx.
      intros [= <-] Hpositive%(without_quotient_sound _ _ _ _ Hm). rewrite plus_value, constant_value, <- Hx in Hpositive.
      cbn [monomial_value]. lia.
    - destruct (least_onto _ _ _) as [floor'|] eqn:Hfloor; [|discriminate].
      apply (least_onto_sound env _ Hranges) in Hfloor. cbn [poly_value] in Hfloor.
      intros Hrest Hpositive. specialize (IH _ _ Hrest Hpositive). lia.
  Qed.

  Lemma is_positive_sound steps : forall p, is_positive steps g p = true -> 0 < eval p.
  Proof.
    induction steps as [|steps IH]; intros p; cbn [is_positive];
      (destruct (exceeds _ p 0) eqn:Hplain; [intros _; exact (exceeds_sound env _ Hranges _ _ Hplain)|]); [discriminate|].
    destruct (eliminate_newest g p 0) as [p'|] eqn:Hp'; [|discriminate].
    intros Hpositive%IH. pose proof (eliminate_newest_sound _ _ _ Hp' Hpositive). lia.
  Qed.

  Lemma one_sided_sound steps p m r : encloses r (eval p) -> encloses (one_sided steps g p m r) (eval p).
  Proof.
    destruct r as [[lo hi]|]; [|trivial]. intros Hr. cbn [one_sided]. destruct (negb _); [assumption|].
    generalize (m * (hi / m)). intros edge.
    destruct (0 <? edge); (destruct (is_positive _ _ _) eqn:Hside; [|assumption]); apply is_positive_sound in Hside;
      rewrite minus_value, constant_value in Hside; unfold encloses, within in *; cbn [fst snd] in *; lia.
  Qed.
End Bounding.
