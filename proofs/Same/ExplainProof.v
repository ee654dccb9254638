(** Explaining a definition keeps a graph true of any solution. *)

From Coq Require Import ZArith List Bool Lia.
From Limbsmith Require Import Word.Table Word.TableProof Word.Program Word.BitsProof Word.Bounds Word.BoundsProof
  Meets.Poly Meets.PolyProof Meets.Range Meets.RangeProof Meets.Problem Meets.ProblemProof Meets.Context
  Meets.ContextProof Meets.Lower Meets.LowerProof Meets.Rules Meets.RulesProof Same.Graph Same.GraphProof Same.Eliminate
  Same.EliminateProof Same.Explain.
Import ListNotations.
Local Open Scope Z_scope.

Lemma add_multiple_div m high low : 0 < m -> (m * high + low) / m = high + low / m.
Proof. intros Hm. rewrite Z.mul_comm. apply Z.div_add_l. lia. Qed.

Lemma opposite_div x m : 0 < m -> x / m = -1 - (-1 - x) / m.
Proof.
  intros Hm. pose proof (Z_div_mod_eq_full x m). pose proof (Z.mod_pos_bound x m Hm).
  rewrite <- (Z.div_unique (-1 - x) m (-1 - x / m) (m - 1 - x mod m)); lia.
Qed.

Lemma fixed_quotient_sound r m x q : 0 < m -> encloses r x -> fixed_quotient r m = Some q -> x / m = q.
Proof.
  destruct r as [[lo hi]|]; [|discriminate]. intros Hm [Hlo Hhi]. cbn [fixed_quotient fst snd] in *.
  apply (Z.div_le_mono _ _ m Hm) in Hlo, Hhi. destruct (Z.eqb_spec (lo / m) (hi / m)); intros [= <-]. lia.
Qed.

Lemma quotient_range_sound r m x : 0 < m -> encloses r x -> encloses (quotient_range r m) (x / m).
Proof. destruct r as [[lo hi]|]; [|trivial]. intros Hm [Hlo Hhi]. split; now apply Z.div_le_mono. Qed.

Lemma remainder_range_sound r m x : 0 < m -> encloses r x -> encloses (remainder_range r m) (x mod m).
Proof.
  intros Hm Hr. unfold remainder_range. destruct r as [[lo hi]|]; [|exact I].
  destruct (fixed_quotient _ m) as [q|] eqn:Hq; [|exact I].
  rewrite Z.mod_eq, (fixed_quotient_sound _ _ _ _ Hm Hr Hq) by lia. destruct Hr as [Hlo Hhi].
  split; now apply Z.sub_le_mono_r.
Qed.

Lemma narrow_borrow_sound r m x : 0 < m -> encloses r x -> is_narrow_borrow r m = true -> x / m = x / word.
Proof.
  destruct r as [[lo hi]|]; [|discriminate]. intros Hm [Hlo Hhi]. unfold is_narrow_borrow. cbn [fst snd] in *.
  generalize word. intros W Hnarrow. destruct (Z.lt_ge_cases x 0).
  - rewrite <- (Z.div_unique x m (-1) (x + m)), <- (Z.div_unique x W (-1) (x + W)); lia.
  - rewrite !Z.div_small; lia.
Qed.

Section Explaining.
  Variables (env : valuation) (how : policy).
  Notation eval := (poly_value env).
  Notation val := (operand_value env).

  Lemma split_by_value m p : forall high low, split_by m p = (high, low) -> eval p = m * eval high + eval low.
  Proof.
    induction p as [|[c n] p IH]; intros high low; cbn [split_by]; [intros [= <- <-]; cbn [poly_value]; ring|].
    destruct (split_by m p) as [high' low']. pose proof (Z_div_mod_eq_full c m) as Hc. unfold Z.div, Z.modulo in Hc.
    destruct (Z.div_eucl c m) as [q r]. intros [= <- <-]. cbn [poly_value]. rewrite (IH _ _ eq_refl), Hc.
    destruct (Z.eqb_spec q 0) as [->|_], (Z.eqb_spec r 0) as [->|_]; cbn [poly_value]; ring.
  Qed.

  Lemma aligned_range_sound p m : 0 < m -> encloses (aligned_range p m) (eval p mod m).
  Proof.
    intros Hm. unfold aligned_range. generalize (common_factor p m). intros d. destruct (_ && _) eqn:Hcheck; [|exact I].
    apply andb_true_iff in Hcheck as [[Hd%Z.ltb_lt Hdivides%Z.eqb_eq]%andb_true_iff ->%(divide_all_value env)].
    apply Z.div_exact in Hdivides; [|lia]. revert Hm. rewrite Hdivides. generalize (m / d). intros n Hm.
    assert (Hn : 0 < n) by nia. rewrite Z.mul_mod_distr_l by lia.
    pose proof (Z.mod_pos_bound (eval (divide_all d p)) n Hn) as Hrest. split; cbn [fst snd]; nia.
  Qed.

  Lemma substituted_value x p : eval (substituted x (env x) p) = eval p.
  Proof.
    assert (Hterm : forall c m, term_value env (substitute_term x (env x) c m) = c * monomial_value env m).
    { intros c m. induction m as [|y m IH]; [reflexivity|]. cbn [substitute_term monomial_value].
      destruct (substitute_term x (env x) c m) as [d n]. rewrite Z.mul_shuffle3, <- IH. unfold term_value.
      destruct (N.eqb_spec y x) as [->|_]; cbn [fst snd monomial_value]; ring. }
    unfold substituted. rewrite normalize_value.
    induction p as [|[c m] p IH]; [reflexivity|]. cbn [map]. now rewrite !cons_value, Hterm, <- IH.
  Qed.

  Lemma as_constant_value p c : as_constant p = Some c -> eval p = c.
  Proof. destruct p as [|[d [|]] [|]]; intros [= <-]; cbn [poly_value monomial_value]; ring. Qed.

  Lemma constant_conjunction_value p q c : constant_conjunction p q = Some c -> Z.land (eval p) (eval q) = c.
  Proof.
    unfold constant_conjunction. destruct (as_constant p) eqn:Hp, (as_constant q) eqn:Hq; intros [= <-].
    now rewrite (as_constant_value _ _ Hp), (as_constant_value _ _ Hq).
  Qed.

  Lemma from_opposite_sound p m high low found :
    0 < m -> split_by m (minus (constant (-1)) p) = (high, low) -> stands_for env found (eval low / m) ->
    stands_for env (from_opposite high found) (eval p / m).
  Proof.
    intros Hm Hsplit%split_by_value Hq. rewrite minus_value, constant_value in Hsplit. destruct found; [|exact I].
    cbn [from_opposite stands_for] in *.
    now rewrite minus_value, plus_value, constant_value, Hq, (opposite_div (eval p)), Hsplit, add_multiple_div.
  Qed.

  Lemma remember_gate_holds g f p q x :
    graph_holds env g -> env x = bitwise f (eval p) (eval q) -> graph_holds env (remember_gate g f p q x).
  Proof.
    intros Hg Hx. assert (Hgate : graph_holds env (remember g (Gated f p q) (variable x))).
    { apply (remember_holds env g Hg). now rewrite variable_value. }
    destruct f; [assumption..|]. apply remember_holds; [apply remember_holds; [assumption|]|];
      cbn [computation_value]; rewrite variable_value, Hx; cbn [bitwise]; [rewrite (Z.lxor_comm (eval p))|];
      now rewrite Z.lxor_assoc, Z.lxor_nilpotent, Z.lxor_0_r.
  Qed.

  Lemma as_variable_value p x : as_variable p = Some x -> eval p = env x.
  Proof.
    unfold as_variable. destruct (as_linear p) as [[[a y] c]|] eqn:Hp; [|discriminate].
    destruct (_ && _) eqn:Hcheck; intros [= <-]. apply andb_true_iff in Hcheck as [->%Z.eqb_eq ->%Z.eqb_eq].
    rewrite (as_linear_value env _ _ _ _ Hp). ring.
  Qed.

  Definition answers (found : inquiry) (x : Z) : Prop :=
    match found with
    | Met q => eval q = x
    | Unmet p m high low => 0 < m /\ eval p / m = x /\ eval p = m * eval high + eval low
    end.

  Lemma introduce_holds g p m high low new :
    graph_holds env g -> answers (Unmet p m high low) (eval new) -> graph_holds env (introduce g p m high low new).
  Proof.
    intros Hg (Hm & Hnew & Hsplit). unfold introduce.
    assert (Hremembered : graph_holds env (remember g (Quotient low m) (minus new high))).
    { apply (remember_holds env g Hg). rewrite minus_value, <- Hnew, Hsplit, add_multiple_div by assumption.
      cbn [computation_value]. ring. }
    destruct (as_variable new) as [x|] eqn:Hx; [|assumption].
    apply with_dividend_holds; [assumption.. | now rewrite <- (as_variable_value _ _ Hx)].
  Qed.

  Section OneGraph.
    Variable g : graph.
    Hypothesis Hg : graph_holds env g.
    Let Hranges := intervals_hold env g Hg.

    Lemma lowest_terms_sound p m p' m' : 0 < m -> lowest_terms g p m = (p', m') -> 0 < m' /\ eval p / m = eval p' / m'.
    Proof.
      intros Hm. unfold lowest_terms. generalize (common_factor p m). intros d.
      destruct (Z.ltb_spec 1 d) as [Hd|]; [|now intros [= <- <-]]. destruct (split_by d p) as [high low] eqn:Hsplit.
      destruct (_ && _) eqn:Hcheck; intros [= <- <-]; [|easy].
      apply andb_true_iff in Hcheck as [Hdivides%Z.eqb_eq Hlow%(stays_below_sound env _ Hranges)].
      apply Z.div_exact in Hdivides; [|lia]. assert (Hrest : 0 < m / d) by nia. split; [assumption|].
      rewrite Hdivides at 1. rewrite <- Z.div_div, (split_by_value _ _ _ _ Hsplit), add_multiple_div by lia.
      now rewrite (Z.div_small (eval low)), Z.add_0_r.
    Qed.

    Lemma two_valued_quotient_sound p m : stands_for env (two_valued_quotient g p m) (eval p / m).
    Proof.
      unfold two_valued_quotient. destruct (as_linear p) as [[[a x] c]|] eqn:Hp; [|exact I].
      destruct (lookup _ x) as [[lo hi]|] eqn:Hx; [|exact I]. apply Hranges in Hx as [Hlo Hhi]. cbn [fst snd] in *.
      destruct (Z.leb_spec hi (lo + 1)); [|exact I]. cbn [stands_for]. autorewrite with poly.
      rewrite (as_linear_value env _ _ _ _ Hp).
      assert (Hcases : env x = lo \/ env x = lo + 1) by lia. destruct Hcases as [-> | ->]; ring.
    Qed.

    Lemma evident_quotient_sound p m : 0 < m -> stands_for env (evident_quotient g p m) (eval p / m).
    Proof.
      intros Hm. unfold evident_quotient. destruct (fixed_quotient _ m) as [c|] eqn:Hfixed; [|apply two_valued_quotient_sound].
      rewrite (fixed_quotient_sound _ _ _ _ Hm (range_encloses env g Hg p) Hfixed). apply constant_value.
    Qed.

    Lemma known_quotient_sound p m : 0 < m -> stands_for env (known_quotient g p m) (eval p / m).
    Proof.
      intros Hm. unfold known_quotient.
      pose proof (recall_sound env g Hg (Quotient p m)) as Hrecalled. destruct (recall _ _); [assumption|].
      destruct (split_by _ _) as [high low] eqn:Hsplit.
      pose proof (from_opposite_sound _ _ _ _ _ Hm Hsplit (recall_sound env g Hg (Quotient low m))) as Hopposite.
      destruct (from_opposite high (recall _ _)); [assumption|].
      pose proof (evident_quotient_sound p m Hm) as Hevident. destruct (evident_quotient g p m); [assumption|].
      now apply (from_opposite_sound _ _ _ low), evident_quotient_sound.
    Qed.

    Lemma unnested_sound p m low p' m' : 0 < m -> unnested g p m low = Some (p', m') -> 0 < m' /\ eval p / m = eval p' / m'.
    Proof.
      intros Hm. unfold unnested. destruct (as_variable low) as [x|]; [|discriminate].
      destruct (lookup _ x) as [[inner n]|] eqn:Hx; [|discriminate]. apply (dividends_hold env g Hg) in Hx as [Hn Hx].
      cbn [fst snd] in Hn, Hx. destruct (n <=? _); intros [= <- <-]. split; [nia|]. autorewrite with poly.
      rewrite <- Z.div_div, (Z.add_comm (eval inner)), add_multiple_div, <- Hx by lia. f_equal. ring.
    Qed.

    Lemma inquire_plainly_sound p m : 0 < m -> answers (inquire_plainly g p m) (eval p / m).
    Proof.
      intros Hm. unfold inquire_plainly. destruct (split_by m p) as [high low] eqn:Hsplit. apply split_by_value in Hsplit.
      pose proof (known_quotient_sound low m Hm) as Hknown. destruct (known_quotient g low m); [|now repeat split].
      cbn [answers]. now rewrite plus_value, Hknown, Hsplit, add_multiple_div.
    Qed.

    Lemma inquire_sound p m : 0 < m -> answers (inquire g p m) (eval p / m).
    Proof.
      intros Hm. unfold inquire. destruct (lowest_terms g p m) as [p' m'] eqn:Hlowest.
      apply (lowest_terms_sound _ _ _ _ Hm) in Hlowest as [Hm' ->]. pose proof (inquire_plainly_sound p' m' Hm') as Hplain.
      destruct (inquire_plainly g p' m') as [q|p1 m1 high low]; [assumption|].
      destruct (unnested g p1 m1 low) as [[p2 m2]|] eqn:Hunnested; [|assumption]. destruct Hplain as (Hm1 & <- & _).
      apply (unnested_sound _ _ _ _ _ Hm1) in Hunnested as [Hm2 ->]. now apply inquire_plainly_sound.
    Qed.

    Lemma word_quotient_sound p new :
      eval new = eval p / word -> graph_holds env (fst (word_quotient g p new)) /\ eval (snd (word_quotient g p new)) = eval p / word.
    Proof.
      intros Hnew. unfold word_quotient. pose proof (inquire_sound p word eq_refl) as Hanswer.
      destruct (inquire _ _ _); [now split|]. split; [|assumption]. apply introduce_holds; [assumption | now rewrite Hnew].
    Qed.

    Lemma assign_word_holds x p : eval p = env x -> graph_holds env (assign_word how g x p).
    Proof.
      intros Hp. apply assign_holds; [|assumption]. destruct (_ && _) eqn:Hcheck; [|assumption].
      apply andb_true_iff in Hcheck as [_ Hword%(stays_below_sound env _ Hranges)]. rewrite variable_value, <- Hp in Hword.
      apply word_quotient_sound. now rewrite Z.div_small.
    Qed.

    Lemma tabulated_conjunction_sound p q : stands_for env (tabulated_conjunction g p q) (Z.land (eval p) (eval q)).
    Proof.
      unfold tabulated_conjunction. destruct (as_linear p) as [[[a x] c]|].
      - destruct (lower_of_two g x) as [lo|] eqn:Hx; [|exact I].
        destruct (constant_conjunction (substituted x lo p) _) as [first|] eqn:Hfirst; [|exact I].
        destruct (constant_conjunction (substituted x (lo + 1) p) _) as [second|] eqn:Hsecond; [|exact I].
        apply constant_conjunction_value in Hfirst, Hsecond. cbn [stands_for].
        rewrite plus_value, scale_value, minus_value, variable_value, !constant_value.
        rewrite <- (substituted_value x p), <- (substituted_value x q).
        apply (lower_of_two_sound env g Hg) in Hx as [-> | ->]; [rewrite Hfirst | rewrite Hsecond]; ring.
      - destruct (constant_conjunction p q) eqn:Hboth; [|exact I].
        rewrite (constant_conjunction_value _ _ _ Hboth). apply constant_value.
    Qed.

    Lemma shifted_right_sound p k : 0 <= k -> stands_for env (shifted_right g p k) (eval p / 2 ^ k).
    Proof.
      intros Hk. unfold shifted_right. destruct (Z.eqb_spec k 0) as [->|_]; [symmetry; apply Z.div_1_r|].
      pose proof (inquire_sound p (2 ^ k) (pow2_pos k Hk)) as Hanswer. now destruct (inquire _ _ _).
    Qed.

    Lemma masked_form_sound p k c : 0 <= k -> 0 <= eval p < 2 ^ k -> stands_for env (masked_form g p k c) (Z.land c (eval p)).
    Proof.
      intros Hk Hp. unfold masked_form. destruct (as_mask _) as [[lo hi]|] eqn:Hmask; [|exact I].
      apply (as_mask_spec env) in Hmask as [Hrun Hmask]. cbn [operand_value] in Hmask.
      replace (Z.land c (eval p)) with (Z.land (eval p) (c mod 2 ^ k)).
      2: { rewrite <- (Z.mod_small (eval p) (2 ^ k)) at 2 by assumption. rewrite <- !Z.land_ones by assumption.
           now rewrite !Z.land_assoc, (Z.land_comm c). }
      rewrite Hmask, land_mask by assumption.
      pose proof (shifted_right_sound p lo (proj1 Hrun)) as Habove. destruct (shifted_right g p lo) as [above|]; [|exact I].
      pose proof (pow2_pos lo (proj1 Hrun)) as Hlo. assert (Hwidth : 0 < 2 ^ (hi - lo)) by (apply pow2_pos; lia).
      cbn [stands_for] in Habove. set (found := if k <=? hi then _ else _).
      assert (Htop : stands_for env found (eval above / 2 ^ (hi - lo))).
      { subst found. destruct (Z.leb_spec k hi) as [Hall%pow2_le|_]; [|apply shifted_right_sound; lia].
        rewrite Habove, Z.div_div, <- pow2_split by lia. symmetry. apply Z.div_small. lia. }
      destruct found; [|exact I]. cbn [stands_for] in *.
      rewrite scale_value, minus_value, scale_value, Htop, Habove, Z.mod_eq by lia. reflexivity.
    Qed.

    Lemma evaluated_conjunction_sound a b most :
      0 <= val b <= most -> stands_for env (evaluated_conjunction g a b most) (Z.land (val a) (val b)).
    Proof.
      intros Hb. unfold evaluated_conjunction. pose proof (tabulated_conjunction_sound (short_form g a) (short_form g b)) as Htable.
      rewrite !(short_form_value env g Hg) in Htable.
      destruct (tabulated_conjunction _ _ _); [cbn [stands_for]; now rewrite (lengthened_value env g Hg)|].
      destruct (as_constant _) as [c|] eqn:Hc; [|exact I]. apply as_constant_value in Hc.
      rewrite (short_form_value env g Hg) in Hc. rewrite Hc. rewrite <- (long_form_value env g Hg b) in Hb |- *.
      pose proof (Z.log2_nonneg most). apply masked_form_sound; [lia|].
      pose proof (Z.log2_spec most) as Hlog. unfold Z.succ in Hlog. pose proof (pow2_pos (Z.log2 most + 1)). lia.
    Qed.

    Lemma given_value x p : eval (given g x (env x) p) = eval p.
    Proof. unfold given. now rewrite substituted_value, (lengthened_value env g Hg), substituted_value. Qed.

    Lemma are_exclusive_sound p q : are_exclusive g p q = true -> eval p = 0 \/ eval q = 0.
    Proof.
      intros (x & _ & Hswitches)%existsb_exists. unfold switches in Hswitches.
      destruct (lower_of_two g x) as [lo|] eqn:Hx; [|discriminate]. rewrite <- (given_value x p), <- (given_value x q).
      destruct (is_nil (given g x lo p)) eqn:Hfirst; [|destruct (is_nil (given g x (lo + 1) p)) eqn:Hsecond; [|discriminate]];
        apply (lower_of_two_sound env g Hg) in Hx as [-> | ->]; [left | right | right | left]; now apply is_nil_value.
    Qed.

    Lemma conjunction_form_sound bits a b most :
      0 < bits -> 0 <= val b <= most /\ most < 2 ^ bits ->
      stands_for env (conjunction_form g bits a b most) (Z.land (val a) (val b)).
    Proof.
      intros Hbits Hb. unfold conjunction_form. destruct (split_by _ _) as [bit rest] eqn:Hsplit.
      apply split_by_value in Hsplit. rewrite (short_form_value env g Hg) in Hsplit.
      destruct (_ && _) eqn:Hmask; [|destruct (divides_all _ _) eqn:Hmultiple; [|destruct (same_poly _ _) eqn:Hsame]];
        cbn [stands_for].
      - apply andb_true_iff in Hmask as [Hrest%(is_nil_value env) Hbit%(stays_below_sound env _ Hranges)].
        rewrite (lengthened_value env g Hg), times_value, (short_form_value env g Hg), Hsplit, Hrest, Z.add_0_r.
        assert (Hcases : eval bit = 0 \/ eval bit = 1) by lia. destruct Hcases as [-> | ->].
        + now rewrite Z.mul_0_r.
        + rewrite Z.mul_1_r, Z.sub_1_r, <- Z.ones_equiv, Z.land_comm, Z.land_ones, Z.mod_small; lia.
      - apply (divide_all_value env) in Hmultiple. rewrite (long_form_value env g Hg) in Hmultiple.
        pose proof (Z.log2_nonneg most). symmetry. apply (land_multiple_small _ _ (Z.log2 most + 1)).
        + lia.
        + rewrite Hmultiple. apply Z.divide_factor_l.
        + pose proof (Z.log2_spec most) as Hlog. unfold Z.succ in Hlog. pose proof (pow2_pos (Z.log2 most + 1)). lia.
      - apply (same_poly_value env) in Hsame. rewrite !(short_form_value env g Hg) in Hsame.
        now rewrite (long_form_value env g Hg), <- Hsame, Z.land_diag.
      - destruct (are_exclusive _ _ _) eqn:Hexclusive; [|now apply evaluated_conjunction_sound].
        apply are_exclusive_sound in Hexclusive.
        rewrite !(long_form_value env g Hg) in Hexclusive. destruct Hexclusive as [-> | ->]; now rewrite ?Z.land_0_r.
    Qed.

    Lemma branch_form_sound f a b x : stands_for env (branch_form g f a b x (env x)) (bitwise f (val a) (val b)).
    Proof.
      assert (Hgiven : forall c, eval (given g x (env x) (long_form g c)) = val c).
      { intros c. now rewrite given_value, long_form_value. }
      pose proof (short_form_value env g Hg b) as Hb. unfold branch_form. rewrite <- (Hgiven a).
      destruct (is_nil _) eqn:Hzero; [|destruct (same_poly _ _) eqn:Hsame].
      - rewrite (is_nil_value env _ Hzero). now destruct f.
      - rewrite (same_poly_value env _ _ Hsame), Hgiven.
        destruct f; cbn [stands_for bitwise]; now rewrite ?Z.land_diag, ?Z.lor_diag, ?Z.lxor_nilpotent.
      - rewrite <- Hb. apply (recall_sound env g Hg (Gated _ _ _)).
    Qed.

    Lemma through_select_sound f a b : stands_for env (through_select g f a b) (bitwise f (val a) (val b)).
    Proof.
      unfold through_select. destruct (selector _ _) as [x|]; [|exact I]. destruct (lower_of_two g x) as [lo|] eqn:Hx; [|exact I].
      pose proof (branch_form_sound f a b x) as Hbranch.
      destruct (branch_form g f a b x lo) as [p|] eqn:Hp; [|exact I].
      destruct (branch_form g f a b x (lo + 1)) as [q|] eqn:Hq; [|exact I]. cbn [stands_for].
      rewrite (lengthened_value env g Hg), plus_value, times_value, !minus_value, variable_value, constant_value.
      apply (lower_of_two_sound env g Hg) in Hx as [Hx|Hx]; rewrite Hx in Hbranch |- *;
        [rewrite Hp in Hbranch | rewrite Hq in Hbranch]; rewrite <- Hbranch; ring.
    Qed.

    Lemma logic_form_sound f bits a b most_a most_b :
      0 < bits -> 0 <= val a <= most_a /\ most_a < 2 ^ bits -> 0 <= val b <= most_b /\ most_b < 2 ^ bits ->
      stands_for env (logic_form g f bits a b most_a most_b) (bitwise f (val a) (val b)).
    Proof.
      intros Hbits Ha Hb. unfold logic_form. pose proof (recall_sound env g Hg (Gated f (short_form g a) (short_form g b))) as Hrecalled.
      cbn [computation_value] in Hrecalled. rewrite !(short_form_value env g Hg) in Hrecalled.
      destruct (recall _ _); [cbn [stands_for]; now rewrite (lengthened_value env g Hg)|].
      assert (Hfrom : forall both, eval both = Z.land (val a) (val b) ->
        eval (from_conjunction f (long_form g a) (long_form g b) both) = bitwise f (val a) (val b)).
      { intros both Hboth. destruct f; cbn [from_conjunction bitwise]; autorewrite with poly;
          now rewrite ?(long_form_value env g Hg), Hboth, ?lor_as_sum, ?lxor_as_sum. }
      pose proof (conjunction_form_sound bits a b most_b Hbits Hb) as Hab. destruct (conjunction_form g bits a b _); [now apply Hfrom|].
      pose proof (conjunction_form_sound bits b a most_a Hbits Ha) as Hba. rewrite Z.land_comm in Hba.
      destruct (conjunction_form g bits b a _); [now apply Hfrom|].
      pose proof (through_select_sound f a b) as Hselect. destruct (through_select g f a b); [assumption|].
      rewrite bitwise_comm. apply through_select_sound.
    Qed.

    Lemma word_bound_sound bits a most : word_bound g bits a = Some most -> 0 <= val a <= most /\ most < 2 ^ bits.
    Proof.
      unfold word_bound. pose proof (range_encloses env g Hg (poly_of a)) as Hr. rewrite poly_of_value in Hr.
      destruct (poly_range _ _) as [[lo hi]|]; [|discriminate]. destruct Hr as [Hlo Hhi]. cbn [fst snd] in *.
      destruct (_ && _) eqn:Hcheck; intros [= <-]. lia.
    Qed.
  End OneGraph.

  Lemma settle_division_holds g i p dividend m r q :
    graph_holds env g -> 0 < m -> defines env i (Divide p m) -> eval dividend = eval p -> encloses r (eval p) ->
    eval q = eval p / m -> graph_holds env (settle_division how g i p dividend m r q).
  Proof.
    intros Hg Hm [Hr Hq] Hdividend Hrange Hvalue. unfold settle_division. cbv zeta. set (g' := assign_word how _ (second_var i) q).
    assert (Hg' : graph_holds env g').
    { apply assign_word_holds; [|congruence].
      apply with_range_holds; [apply with_range_holds; [apply with_range_holds; [assumption|]|]|].
      - rewrite Hr. now apply aligned_range_sound.
      - rewrite Hr. now apply remainder_range_sound.
      - rewrite Hq. now apply quotient_range_sound. }
    assert (Hrest : eval (minus dividend (scale m q)) = env (first_var i)).
    { rewrite minus_value, scale_value, Hdividend, Hvalue, Hr, Z.mod_eq; lia. }
    destruct (m <? word); [now apply assign_word_holds | now apply assign_holds].
  Qed.

  Section OneDefinition.
    Variable g : graph.
    Hypothesis Hg : graph_holds env g.
    Let Hranges := intervals_hold env g Hg.

    Lemma explain_division_holds i p m :
      0 < m -> defines env i (Divide p m) -> graph_holds env (explain_division how g i p m).
    Proof.
      intros Hm Hd. unfold explain_division. pose proof (range_encloses env g Hg p) as Hrange.
      pose proof (form_of_value env g Hg p) as Hform. pose proof (inquire_sound g Hg (form_of g p) m Hm) as Hanswer.
      rewrite Hform in Hanswer. destruct (inquire _ _ _) as [q|p' m' high low].
      { apply settle_division_holds; [|assumption..]. destruct (is_narrow_borrow _ m) eqn:Hnarrow; [|assumption].
        apply (word_quotient_sound g Hg). now rewrite Hform, <- (narrow_borrow_sound _ _ _ Hm Hrange Hnarrow). }
      cbv zeta. set (r := if is_worth_bounding _ _ then _ else _). assert (Hr : encloses r (eval p)).
      { rewrite <- Hform in Hrange |- *. pose proof (meet_encloses _ _ _ Hrange (range_encloses env g Hg (form_of g p))).
        subst r. destruct (is_worth_bounding _ _); [now apply one_sided_sound | assumption]. }
      assert (Hnew : eval (new_quotient i r m) = eval p / m).
      { unfold new_quotient. destruct (fixed_quotient r m) eqn:Hfixed; [|rewrite variable_value; apply Hd].
        now rewrite constant_value, (fixed_quotient_sound _ _ _ _ Hm Hr Hfixed). }
      set (both := if is_narrow_borrow r m then _ else _).
      assert (Hboth : graph_holds env (fst both) /\ eval (snd both) = eval p / m).
      { subst both. destruct (is_narrow_borrow r m) eqn:Hnarrow; [|now split].
        rewrite (narrow_borrow_sound _ _ _ Hm Hr Hnarrow) in Hnew |- *. rewrite <- Hform in Hnew |- *.
        now apply (word_quotient_sound g Hg). }
      destruct both as [g' q]. destruct Hboth as [Hg' Hq]. cbn [fst snd] in Hg', Hq.
      apply settle_division_holds; [apply introduce_holds; [|rewrite Hq] |..]; assumption.
    Qed.

    Lemma explain_logic_holds i f bits a b :
      0 < bits -> defines env i (Logic f bits a b) -> graph_holds env (explain_logic how g (first_var i) f bits a b).
    Proof.
      intros Hbits Hx. unfold explain_logic. destruct (word_bound g bits a) as [most_a|] eqn:Ha; [|assumption].
      destruct (word_bound g bits b) as [most_b|] eqn:Hb; [|assumption]. apply (word_bound_sound g Hg) in Ha, Hb.
      cbn [defines] in Hx. rewrite Z.mod_small in Hx by (apply bitwise_fits; lia).
      cbv zeta. set (g' := with_range g _ _). assert (Hg' : graph_holds env g').
      { apply (with_range_holds env g Hg). rewrite Hx. destruct f; [|apply bitwise_at_most; lia..].
        unfold encloses, within. cbn [bitwise fst snd].
        pose proof (land_at_most (val a) (val b)). pose proof (land_at_most (val b) (val a)) as Hba.
        rewrite Z.land_comm in Hba. lia. }
      pose proof (logic_form_sound g Hg f bits a b _ _ Hbits Ha Hb) as Hform. destruct (logic_form _ _ _ _ _ _ _) as [p|].
      - assert (Hassigned : graph_holds env (assign_word how g' (first_var i) p)) by (apply assign_word_holds; now rewrite ?Hx).
        apply (remember_holds env _ Hassigned). cbn [computation_value].
        now rewrite (short_form_value env _ Hassigned), !(short_form_value env g Hg).
      - apply (remember_gate_holds g' _ _ _ _ Hg'). now rewrite !(short_form_value env g Hg).
    Qed.

    Lemma explain_holds i d : defines env i d -> graph_holds env (explain how g i d).
    Proof.
      intros Hd. destruct d as [bits|p|p m|f bits a b|c a b]; cbn [explain].
      - assumption.
      - apply assign_word_holds; [apply (with_range_holds env g Hg)|]; rewrite Hd;
          [now apply range_encloses | now apply form_of_value].
      - destruct (Z.ltb_spec 0 m); [now apply explain_division_holds | assumption].
      - destruct (Z.ltb_spec 0 bits); [now apply explain_logic_holds | assumption].
      - apply assign_word_holds; [apply (with_range_holds env g Hg)|]; rewrite Hd.
        + destruct (choice_range _ c a b) eqn:Hr; [|exact I]. rewrite <- choice_poly_value.
          exact (choice_range_sound env _ _ _ _ _ Hranges Hr).
        + unfold choice_form. rewrite (lengthened_value env g Hg). autorewrite with poly. now rewrite !(short_form_value env g Hg).
    Qed.

    Lemma assume_holds c : is_true_of env c -> graph_holds env (assume g c).
    Proof.
      intros Hc.
      assert (Hnarrow : graph_holds env
        match fact_of_claim c with
        | Some f => match narrowed (Knowledge (intervals g) empty_table 0) f with
                    | Some k => Graph (ranges k) (forms g) (memo g) (dividends g) | None => g end
        | None => g
        end).
      { destruct (fact_of_claim c) as [f|] eqn:Hf; [|assumption]. destruct (narrowed _ f) as [k|] eqn:Hk; [|assumption].
        split; [|apply Hg..]. refine (ranges_hold _ _ (narrowed_sound env _ _ f k (fact_of_claim_sound _ _ _ Hc Hf) Hk)).
        split; [exact Hranges | apply every_empty]. }
      destruct c as [[|[a [|x [|]]] [|[b [|y [|]]] [|]]]| | | |]; try exact Hnarrow. clear Hnarrow. cbn [assume].
      destruct (_ && _) eqn:Hopposite; [|assumption]. cbn [is_true_of poly_value monomial_value] in Hc.
      assert (Hxy : env y = env x) by (replace b with (- a) in Hc by lia; apply (Z.mul_reg_l _ _ a); lia).
      apply with_forms_holds; now rewrite ?variable_value.
    Qed.
  End OneDefinition.

  Lemma explain_all_holds ds : forall g i, graph_holds env g -> defines_all env i ds -> graph_holds env (explain_all how g i ds).
  Proof. induction ds as [|d ds IH]; intros g i Hg; [trivial|]. intros [Hd Hds]. apply IH; [now apply explain_holds | assumption]. Qed.

  Lemma assume_all_holds cs : Forall (is_true_of env) cs -> forall g, graph_holds env g -> graph_holds env (fold_left assume cs g).
  Proof. induction 1 as [|c cs Hc _ IH]; intros g Hg; [assumption | now apply IH, assume_holds]. Qed.
End Explaining.
