From Coq Require Import ZArith List Bool Lia.
From Limbsmith Require Import Word.Table Word.TableProof Leak.LeakLanguage Leak.LeakLinear Leak.LeakMeaning.
Import ListNotations.
Local Open Scope Z_scope.

(** Turns the boolean tests among the hypotheses into propositions. *)
Ltac reflect_tests := repeat match goal with
  | H : _ && _ = true |- _ => apply andb_prop in H; destruct H
  | H : (_ <=? _) = true |- _ => apply Z.leb_le in H
  | H : (_ <=? _) = false |- _ => apply Z.leb_gt in H
  | H : (_ <? _) = true |- _ => apply Z.ltb_lt in H
  | H : (_ <? _) = false |- _ => apply Z.ltb_ge in H
  | H : (_ =? _) = true |- _ => apply Z.eqb_eq in H
  | H : (_ =? _) = false |- _ => apply Z.eqb_neq in H
  | H : N.leb _ _ = true |- _ => apply N.leb_le in H
  end.

(** Splits on the outermost test of the goal. *)
Ltac test := match goal with |- context [if ?c then _ else _] => destruct c eqn:? end.

Ltac divisions := Z.div_mod_to_equations; lia.

Lemma sum_add_term rho s c t : sum rho (add_term s c t) = c * rho s + sum rho t.
Proof.
  induction t as [|[u d] t IH]; cbn [add_term sum]; [reflexivity|].
  destruct (N.compare_spec s u) as [->|_|_]; [destruct (Z.eqb_spec (c + d) 0)| |]; cbn [sum]; nia.
Qed.

Lemma sum_add_scaled rho k a b : sum rho (add_scaled k a b) = k * sum rho a + sum rho b.
Proof.
  induction a as [|[s c] a IH]; cbn [add_scaled sum]; [lia|].
  destruct (Z.eqb_spec k 0) as [->|_]; [|rewrite sum_add_term, IH]; lia.
Qed.

Section Valuation.
Variable rho : valuation.

Definition bounded (x : Z) (o : option Z) : Prop := forall u, o = Some u -> x <= u.

Lemma box_upper_sound r k t : in_ranges rho r -> bounded (k * sum rho t) (box_upper r k t).
Proof.
  intros Hr. induction t as [|[s c] t IH]; cbn [box_upper sum]; intros u.
  - intros [= <-]. lia.
  - destruct (lookup r s) as [[lo hi]|] eqn:Hs; [|discriminate]. apply Hr in Hs.
    destruct (box_upper r k t) as [v|]; [|discriminate]. specialize (IH v eq_refl).
    intros [= <-]. replace (k * (c * rho s + sum rho t)) with (k * c * rho s + k * sum rho t) by ring.
    generalize (k * c). intros d. destruct (Z.ltb_spec 0 d); nia.
Qed.

Lemma with_limits_sound inner ls t :
  (forall t, bounded (sum rho t) (inner t)) -> Forall (fun l => sum rho (fst l) <= snd l) ls ->
  forall best, bounded (sum rho t) best -> bounded (sum rho t) (with_limits inner ls t best).
Proof.
  intros Hinner Hls. induction Hls as [|[l bound] ls Hl _ IH]; intros best Hbest; [exact Hbest|].
  cbn [with_limits fst snd] in *. apply IH. destruct (Z.ltb_spec 0 (multiple l t)); [|exact Hbest].
  destruct (inner _) as [u|] eqn:Hu; [|exact Hbest]. apply Hinner in Hu. rewrite sum_add_scaled in Hu.
  destruct best as [b|]; [specialize (Hbest b eq_refl)|]; intros v [= <-]; nia.
Qed.

Lemma chained_upper_sound k depth : knows rho k -> forall t, bounded (sum rho t) (chained_upper depth k t).
Proof.
  intros [Hr Hl].
  assert (Hbox : forall t, bounded (sum rho t) (box_upper (ranges k) 1 t)).
  { intros t. rewrite <- (Z.mul_1_l (sum rho t)). now apply box_upper_sound. }
  induction depth as [|depth IH]; intros t; cbn [chained_upper]; auto using with_limits_sound.
Qed.

Lemma upper_sound k sign t u : knows rho k -> upper k sign t = Some u -> sign * sum rho t <= u.
Proof.
  intros Hk. unfold upper. destruct t as [|term t]; [intros [= <-]; cbn; lia|].
  destruct (limits k).
  - apply box_upper_sound, Hk.
  - intros Hu. apply (chained_upper_sound _ _ Hk) in Hu. rewrite sum_add_scaled in Hu.
    change (sum rho []) with 0 in Hu. lia.
Qed.

Lemma at_most_sound k sign t bound : knows rho k -> at_most k sign t bound = true -> sign * sum rho t <= bound.
Proof.
  unfold at_most. intros Hk. destruct (upper k sign t) eqn:Hu; [|discriminate].
  apply (upper_sound _ _ _ _ Hk) in Hu. lia.
Qed.

Lemma in_ranges_insert r s lo hi : in_ranges rho r -> lo <= rho s <= hi -> in_ranges rho (insert r s (lo, hi)).
Proof.
  intros Hr Hs u l h. rewrite lookup_insert. destruct (N.eqb_spec u s) as [->|_]; [|apply Hr].
  now intros [= <- <-].
Qed.

Lemma tighten_sound t bound each :
  sum rho t <= bound -> forall r, in_ranges rho r -> in_ranges rho (tighten r each t bound).
Proof.
  intros Ht. induction each as [|[s c] each IH]; intros r Hr; [exact Hr|]. cbn [tighten]. apply IH.
  destruct (lookup r s) as [[lo hi]|] eqn:Hs; [|exact Hr]. apply Hr in Hs.
  destruct (box_upper _ _ _) as [u|] eqn:Hu; [|exact Hr].
  apply (box_upper_sound _ _ _ Hr) in Hu. rewrite sum_add_term in Hu.
  destruct (Z.ltb_spec 0 c); [|destruct (Z.ltb_spec c 0); [|exact Hr]]; apply in_ranges_insert; auto.
  - enough (rho s <= (bound + u) / c) by lia. apply Z.div_le_lower_bound; lia.
  - enough (- rho s <= (bound + u) / - c) by lia. apply Z.div_le_lower_bound; lia.
Qed.

Lemma sum_divide t : forall g, g <> 0 -> (g | common_factor t) -> sum rho t = g * sum rho (divide t g).
Proof.
  induction t as [|[s c] t IH]; intros g Hg Hdivides; cbn [sum divide common_factor] in *; [lia|].
  rewrite (IH g Hg) by (eapply Z.divide_trans; [exact Hdivides|apply Z.gcd_divide_r]).
  destruct (Z.divide_trans _ _ _ Hdivides (Z.gcd_divide_l _ _)) as [q ->]. rewrite Z.div_mul by exact Hg. ring.
Qed.

Lemma record_limit_sound k t bound : knows rho k -> sum rho t <= bound -> knows rho (record_limit k t bound).
Proof.
  intros [Hr Hl] Ht. split; cbn [record_limit ranges limits]; [now apply tighten_sound|].
  test; [exact Hl|]. constructor; [exact Ht|].
  rewrite <- (firstn_skipn 11 (limits k)) in Hl. now apply Forall_app in Hl.
Qed.

(** The assumption was not refuted, and what it taught is true. *)
Definition learned (o : option knowledge) : Prop := match o with Some k => knows rho k | None => False end.

Lemma assume_at_most_sound k t bound : knows rho k -> sum rho t <= bound -> learned (assume_at_most k t bound).
Proof.
  intros Hk Ht. unfold assume_at_most. destruct (at_most k (-1) t _) eqn:Habove.
  { apply (at_most_sound _ _ _ _ Hk) in Habove. lia. }
  destruct (at_most k 1 t bound); [exact Hk|]. cbn [learned].
  destruct (Z.ltb_spec 1 (common_factor t)); apply record_limit_sound; auto.
  apply Z.div_le_lower_bound; [lia|]. rewrite <- sum_divide; [exact Ht|lia|reflexivity].
Qed.

Lemma equals_plus a b x y : equals rho a x -> equals rho b y -> equals rho (plus a b) (x + y).
Proof. unfold equals. cbn [plus terms_of least most]. rewrite sum_add_scaled. lia. Qed.

Lemma equals_minus a b x y : equals rho a x -> equals rho b y -> equals rho (minus a b) (x - y).
Proof. unfold equals. cbn [minus terms_of least most]. rewrite sum_add_scaled. lia. Qed.

Lemma equals_times c a x : equals rho a x -> equals rho (times c a) (c * x).
Proof.
  unfold equals, times. destruct (Z.leb_spec 0 c); cbn [terms_of least most];
    rewrite sum_add_scaled; cbn [sum]; nia.
Qed.

Lemma equals_shifted a c x : equals rho a x -> equals rho (shifted a c) (x + c).
Proof. unfold equals. cbn. lia. Qed.

Lemma equals_range lo hi x : lo <= x <= hi -> equals rho (Linear [] lo hi) x.
Proof. unfold equals. cbn. lia. Qed.

(** The one way in which [fits] is shown. *)
Lemma fits_of a x y q : equals rho a y -> y = x + q * W -> fits rho a x.
Proof. intros Hy ->. now exists q. Qed.

Lemma equals_fits a x : equals rho a x -> fits rho a x.
Proof. intros Hx. apply (fits_of _ _ _ 0 Hx). lia. Qed.

Lemma fits_wrap a x : fits rho a x -> fits rho a (x mod W).
Proof. intros [q Hq]. apply (fits_of _ _ _ (q + x / W) Hq). divisions. Qed.

Lemma fits_plus a b x y : fits rho a x -> fits rho b y -> fits rho (plus a b) (x + y).
Proof. intros [q Hq] [r Hr]. apply (fits_of _ _ _ (q + r) (equals_plus _ _ _ _ Hq Hr)). lia. Qed.

Lemma fits_minus a b x y : fits rho a x -> fits rho b y -> fits rho (minus a b) (x - y).
Proof. intros [q Hq] [r Hr]. apply (fits_of _ _ _ (q - r) (equals_minus _ _ _ _ Hq Hr)). lia. Qed.

Lemma fits_times c a x : fits rho a x -> fits rho (times c a) (x * c).
Proof. intros [q Hq]. apply (fits_of _ _ _ (c * q) (equals_times c _ _ Hq)). lia. Qed.

Lemma fits_shifted a c x : fits rho a x -> fits rho (shifted a c) (x + c).
Proof. intros [q Hq]. apply (fits_of _ _ _ q (equals_shifted _ c _ Hq)). lia. Qed.

Lemma bounds_sound k a x lo hi : knows rho k -> equals rho a x -> bounds k a = Some (lo, hi) -> lo <= x <= hi.
Proof.
  unfold bounds, equals. intros Hk Hx.
  destruct (upper k (-1) _) eqn:Hl; [|discriminate]. destruct (upper k 1 _) eqn:Hu; [|discriminate].
  apply (upper_sound _ _ _ _ Hk) in Hl, Hu. intros [= <- <-]. lia.
Qed.

Lemma sum_without_multiples m t : 0 < m -> exists q, sum rho (without_multiples m t) = sum rho t + q * m.
Proof.
  intros Hm. induction t as [|[s c] t [q IH]]; cbn [without_multiples sum]; [now exists 0|].
  destruct (Z.eqb_spec (c mod m) 0) as [Hc|_]; cbn [sum]; [|exists q; lia].
  apply Z.mod_divide in Hc; [|lia]. destruct Hc as [n ->]. exists (q - n * rho s). lia.
Qed.

Definition modulus (m : Z) : Prop := 0 < m /\ (m | W).

Lemma window_sound k m base a b x y :
  knows rho k -> modulus m -> fits rho a x -> (m | y - x) -> base <= y < base + m ->
  window k m base a = Some b -> equals rho b y.
Proof.
  intros Hk [Hm [n Hn]] [q Hq] [j Hj] Hy. unfold window.
  set (c := if m =? W then a else _).
  assert (Hc : exists i, equals rho c (y + i * m)).
  { subst c. rewrite Hn in Hq. unfold equals in *. destruct (m =? W).
    - exists (q * n - j). lia.
    - destruct (sum_without_multiples m (terms_of a) Hm) as [i Hi]. exists (q * n - j + i).
      cbn [terms_of least most]. lia. }
  clearbody c. destruct Hc as [i Hi]. clear Hq Hn Hj.
  destruct (bounds k c) as [[lo hi]|] eqn:Hb; [|discriminate]. apply (bounds_sound _ _ _ _ _ Hk Hi) in Hb.
  test; [|test; [|discriminate]]; intros [= <-].
  - reflect_tests. assert (i = 0) as -> by nia. now rewrite Z.add_0_r in Hi.
  - reflect_tests. pose proof (Z.mul_div_le (lo - base) m Hm) as Hfloor.
    set (d := (lo - base) / m) in *. clearbody d. assert (i = d) as -> by nia.
    unfold equals in *. cbn [shifted terms_of least most]. lia.
Qed.

Lemma residue_sound k m base a x y :
  knows rho k -> modulus m -> fits rho a x -> (m | y - x) -> base <= y < base + m ->
  equals rho (residue k m base a) y.
Proof.
  intros Hk Hm Hx Hxy Hy. unfold residue. destruct (window k m base a) eqn:Hw.
  - eapply window_sound; eassumption.
  - apply equals_range. lia.
Qed.

Lemma modulus_W : modulus W.
Proof. split; [lia|reflexivity]. Qed.

Lemma divides_mod m x : 0 < m -> (m | x mod m - x).
Proof. intros Hm. exists (- (x / m)). rewrite Z.mod_eq; lia. Qed.

Lemma residue_low k m a x : knows rho k -> modulus m -> fits rho a x -> equals rho (residue k m 0 a) (x mod m).
Proof.
  intros Hk Hm Hx. apply (residue_sound _ _ _ _ x); auto; [apply divides_mod|apply Z.mod_pos_bound]; apply Hm.
Qed.

Lemma residue_unsigned k a x : knows rho k -> word x -> fits rho a x -> equals rho (residue k W 0 a) x.
Proof. intros Hk Hw Hx. rewrite <- (Z.mod_small x W Hw). apply residue_low; auto using modulus_W. Qed.

Lemma residue_signed k a x :
  knows rho k -> word x -> fits rho a x -> equals rho (residue k W (- HALF) a) (signed x).
Proof.
  intros Hk Hw Hx. unfold word in Hw.
  apply (residue_sound _ _ _ _ x); auto using modulus_W; unfold signed; destruct (Z.ltb_spec x HALF); try lia.
  - exists 0. lia.
  - exists (-1). lia.
Qed.

Lemma interval_sound k a x :
  knows rho k -> word x -> fits rho a x -> 0 <= fst (interval k a) <= x /\ x <= snd (interval k a).
Proof.
  intros Hk Hw Hx. pose proof (residue_unsigned k a x Hk Hw Hx) as Hr. unfold interval, word in *.
  destruct (bounds k _) as [[lo hi]|] eqn:Hb; [apply (bounds_sound _ _ _ _ _ Hk Hr) in Hb|]; cbn [fst snd]; lia.
Qed.

Lemma assume_below_sound k a x bound :
  knows rho k -> equals rho a x -> x <= bound -> learned (assume_below k a bound).
Proof. unfold equals. intros Hk Hx Hb. apply assume_at_most_sound; [exact Hk|lia]. Qed.

Lemma assume_order_sound k base a b x y :
  knows rho k -> equals rho (residue k W base a) x -> equals rho (residue k W base b) y ->
  learned (assume_order k base a b (x <? y)).
Proof.
  intros Hk Hx Hy. unfold assume_order.
  destruct (Z.ltb_spec x y); (eapply assume_below_sound; [exact Hk|apply equals_minus; eassumption|lia]).
Qed.

Lemma assume_zero_sound k d x :
  knows rho k -> - W < x < W -> fits rho d x -> learned (assume_zero k d (x =? 0)).
Proof.
  intros Hk Hx [q Hq]. unfold assume_zero. destruct (bounds k d) as [[lo hi]|] eqn:Hb; [|exact Hk].
  apply (bounds_sound _ _ _ _ _ Hk Hq) in Hb. pose proof (equals_times (-1) _ _ Hq) as Hopposite.
  assert (Hceiling : lo <= - (- lo / W * W) < lo + W) by divisions.
  set (n := - lo / W) in *. clearbody n. test; [|exact Hk]. reflect_tests.
  destruct (Z.eqb_spec x 0).
  - assert (Hfirst : learned (assume_below k d (- (n * W)))) by (eapply assume_below_sound; eauto; lia).
    destruct (assume_below k d _); [|exact Hfirst]. eapply assume_below_sound; eauto. lia.
  - test; [|test; [|exact Hk]]; reflect_tests; eapply assume_below_sound; eauto; lia.
Qed.

Lemma assume_sound k r a b x y :
  knows rho k -> word x -> word y -> fits rho a x -> fits rho b y -> learned (assume k r a b (related r x y)).
Proof.
  intros Hk Hx Hy Ha Hb. destruct r; cbn [assume related].
  - replace (x =? y) with (x - y =? 0) by lia. unfold word in *.
    apply assume_zero_sound; [exact Hk|lia|now apply fits_minus].
  - apply assume_order_sound; auto using residue_unsigned.
  - apply assume_order_sound; auto using residue_signed.
Qed.

End Valuation.
