(** Explaining a definition keeps a graph true of any solution. *)

From Coq Require Import ZArith List Bool Lia.
From Limbsmith Require Import Word.Table Word.TableProof Word.Program Word.BitsProof Word.Bounds Word.BoundsProof
  Meets.Poly Meets.PolyProof Meets.Range Meets.RangeProof Meets.Problem Meets.ProblemProof Meets.Context
  Meets.ContextProof Meets.Rules Meets.RulesProof Same.Graph Same.GraphProof Same.Explain.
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

  Lemma vanishes_at_sound x p : vanishes_at x (env x) p = true -> eval p = 0.
  Proof.
    assert (Hterm : forall c m, term_value env (substitute_term x (env x) c m) = c * monomial_value env m).
    { intros c m. induction m as [|y m IH]; [reflexivity|]. cbn [substitute_term monomial_value].
      destruct (substitute_term x (env x) c m) as [d n]. rewrite Z.mul_shuffle3, <- IH. unfold term_value.
      destruct (N.eqb_spec y x) as [->|_]; cbn [fst snd monomial_value]; ring. }
    intros <-%(is_nil_value env). rewrite normalize_value.
    induction p as [|[c m] p IH]; [reflexivity|]. cbn [map]. now rewrite !cons_value, Hterm, <- IH.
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

    Lemma opposite_quotient_sound p m : 0 < m -> stands_for env (opposite_quotient g p m) (eval p / m).
    Proof.
      intros Hm. unfold opposite_quotient. destruct (split_by _ _) as [high low] eqn:Hsplit.
      apply split_by_value in Hsplit. rewrite minus_value, constant_value in Hsplit.
      pose proof (recall_sound env g Hg (Quotient low m)) as Hq. destruct (recall _ _); [|exact I].
      cbn [stands_for computation_value] in *.
      now rewrite minus_value, plus_value, constant_value, Hq, (opposite_div (eval p)), Hsplit, add_multiple_div.
    Qed.

    Lemma known_quotient_sound p m : 0 < m -> stands_for env (known_quotient g p m) (eval p / m).
    Proof.
      intros Hm. unfold known_quotient.
      pose proof (recall_sound env g Hg (Quotient p m)) as Hrecalled. destruct (recall _ _); [assumption|].
      pose proof (opposite_quotient_sound p m Hm) as Hopposite. destruct (opposite_quotient _ _ _); [assumption|].
      destruct (fixed_quotient _ m) as [c|] eqn:Hfixed; [|apply two_valued_quotient_sound].
      rewrite (fixed_quotient_sound _ _ _ _ Hm (range_encloses env g Hg p) Hfixed). apply constant_value.
    Qed.

    Lemma as_variable_value p x : as_variable p = Some x -> eval p = env x.
    Proof.
      unfold as_variable. destruct (as_linear p) as [[[a y] c]|] eqn:Hp; [|discriminate].
      destruct (_ && _) eqn:Hcheck; intros [= <-]. apply andb_true_iff in Hcheck as [->%Z.eqb_eq ->%Z.eqb_eq].
      rewrite (as_linear_value env _ _ _ _ Hp). ring.
    Qed.

    Lemma unnested_sound p m low p' m' : 0 < m -> unnested g p m low = Some (p', m') -> 0 < m' /\ eval p / m = eval p' / m'.
    Proof.
      intros Hm. unfold unnested. destruct (as_variable low) as [x|]; [|discriminate].
      destruct (lookup _ x) as [[inner n]|] eqn:Hx; [|discriminate]. apply (dividends_hold env g Hg) in Hx as [Hn Hx].
      cbn [fst snd] in Hn, Hx. destruct (n <=? _); intros [= <- <-]. split; [nia|]. autorewrite with poly.
      rewrite <- Z.div_div, (Z.add_comm (eval inner)), add_multiple_div, <- Hx by lia. f_equal. ring.
    Qed.

    Definition gives_form (result : graph * poly) (x : Z) : Prop := graph_holds env (fst result) /\ eval (snd result) = x.

    Lemma known_or_else p m high low otherwise :
      0 < m -> split_by m p = (high, low) -> gives_form otherwise (eval p / m) ->
      gives_form (match known_quotient g low m with Some q => (g, plus high q) | None => otherwise end) (eval p / m).
    Proof.
      intros Hm Hsplit%split_by_value Hotherwise. pose proof (known_quotient_sound low m Hm) as Hknown.
      destruct (known_quotient g low m); [|assumption]. split; [assumption|]. cbn [snd].
      now rewrite plus_value, Hknown, Hsplit, add_multiple_div.
    Qed.

    Lemma introduce_sound p m high low new :
      0 < m -> split_by m p = (high, low) -> eval new = eval p / m -> gives_form (introduce g p m high low new) (eval p / m).
    Proof.
      intros Hm Hsplit%split_by_value Hnew. split; [|assumption]. cbn [introduce fst].
      assert (Hremembered : graph_holds env (remember g (Quotient low m) (minus new high))).
      { apply (remember_holds env g Hg). rewrite minus_value, Hnew, Hsplit, add_multiple_div by assumption.
        cbn [computation_value]. ring. }
      destruct (as_variable new) as [x|] eqn:Hx; [|assumption].
      apply with_dividend_holds; [assumption.. | now rewrite <- (as_variable_value _ _ Hx)].
    Qed.

    Lemma quotient_form_sound p m new g' q :
      0 < m -> eval new = eval p / m -> quotient_form g p m new = (g', q) -> graph_holds env g' /\ eval q = eval p / m.
    Proof.
      intros Hm Hnew Hform. change (gives_form (g', q) (eval p / m)). rewrite <- Hform. clear Hform. revert Hnew.
      unfold quotient_form. destruct (lowest_terms g p m) as [p1 m1] eqn:Hlowest.
      apply (lowest_terms_sound _ _ _ _ Hm) in Hlowest as [Hm1 ->]. destruct (split_by m1 p1) as [high low] eqn:Hsplit.
      intros Hnew. apply (known_or_else _ _ _ _ _ Hm1 Hsplit).
      destruct (unnested g p1 m1 low) as [[p2 m2]|] eqn:Hunnested; [|now apply introduce_sound].
      apply (unnested_sound _ _ _ _ _ Hm1) in Hunnested as [Hm2 Hsame]. rewrite Hsame in *. unfold plain_quotient_form.
      destruct (split_by m2 p2) as [high2 low2] eqn:Hsplit2. now apply known_or_else, introduce_sound.
    Qed.

    Lemma explain_division_holds i p m :
      0 < m -> defines env i (Divide p m) -> graph_holds env (explain_division how g i p m).
    Proof.
      intros Hm [Hr Hq]. unfold explain_division. pose proof (range_encloses env g Hg p) as Hrange.
      destruct (quotient_form _ _ _ _) as [g1 q] eqn:Hform.
      apply (quotient_form_sound _ _ _ _ _ Hm) in Hform; rewrite (form_of_value env g Hg) in *.
      - destruct Hform as [Hg1 Hvalue]. apply assign_holds; [apply assign_holds; [|congruence]|].
        + apply with_range_holds; [apply with_range_holds; [apply with_range_holds; [assumption|]|]|].
          * rewrite Hr. now apply aligned_range_sound.
          * rewrite Hr. now apply remainder_range_sound.
          * rewrite Hq. now apply quotient_range_sound.
        + rewrite minus_value, scale_value, (form_of_value env g Hg), Hvalue, Hr, Z.mod_eq; lia.
      - destruct (fixed_quotient _ m) eqn:Hfixed; [|now rewrite variable_value].
        now rewrite constant_value, (fixed_quotient_sound _ _ _ _ Hm Hrange Hfixed).
    Qed.

    Lemma are_exclusive_sound p q : are_exclusive g p q = true -> eval p = 0 \/ eval q = 0.
    Proof.
      destruct p as [|[c m] rest]; [discriminate|]. intros (x & _ & Hx)%existsb_exists. unfold switches in Hx.
      destruct (lookup _ x) as [[lo hi]|] eqn:Hr; [|discriminate]. apply Hranges in Hr as [Hlo Hhi]. cbn [fst snd] in *.
      apply andb_true_iff in Hx as [[Htwo%Z.eqb_eq Hp]%andb_true_iff Hq].
      assert (Hcases : env x = lo \/ env x = hi) by (clear - Hlo Hhi Htwo; lia).
      destruct Hcases as [<- | <-]; [left | right]; now apply (vanishes_at_sound x).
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
        rewrite times_value, (short_form_value env g Hg), Hsplit, Hrest, Z.add_0_r.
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
      - destruct (are_exclusive _ _ _) eqn:Hexclusive; [|exact I]. apply are_exclusive_sound in Hexclusive.
        rewrite !(long_form_value env g Hg) in Hexclusive. destruct Hexclusive as [-> | ->]; now rewrite ?Z.land_0_r.
    Qed.

    Lemma logic_form_sound f bits a b most_a most_b :
      0 < bits -> 0 <= val a <= most_a /\ most_a < 2 ^ bits -> 0 <= val b <= most_b /\ most_b < 2 ^ bits ->
      stands_for env (logic_form g f bits a b most_a most_b) (bitwise f (val a) (val b)).
    Proof.
      intros Hbits Ha Hb. unfold logic_form.
      assert (Hfrom : forall both, eval both = Z.land (val a) (val b) ->
        eval (from_conjunction f (long_form g a) (long_form g b) both) = bitwise f (val a) (val b)).
      { intros both Hboth. destruct f; cbn [from_conjunction bitwise]; autorewrite with poly;
          now rewrite ?(long_form_value env g Hg), Hboth, ?lor_as_sum, ?lxor_as_sum. }
      pose proof (conjunction_form_sound bits a b most_b Hbits Hb) as Hab. destruct (conjunction_form g bits a b _); [now apply Hfrom|].
      pose proof (conjunction_form_sound bits b a most_a Hbits Ha) as Hba. rewrite Z.land_comm in Hba.
      destruct (conjunction_form g bits b a _); [now apply Hfrom|].
      rewrite <- !(short_form_value env g Hg). apply (recall_sound env g Hg (Gated _ _ _)).
    Qed.

    Lemma word_bound_sound bits a most : word_bound g bits a = Some most -> 0 <= val a <= most /\ most < 2 ^ bits.
    Proof.
      unfold word_bound. pose proof (range_encloses env g Hg (poly_of a)) as Hr. rewrite poly_of_value in Hr.
      destruct (poly_range _ _) as [[lo hi]|]; [|discriminate]. destruct Hr as [Hlo Hhi]. cbn [fst snd] in *.
      destruct (_ && _) eqn:Hcheck; intros [= <-]. lia.
    Qed.

    Lemma explain_logic_holds i f bits a b :
      0 < bits -> defines env i (Logic f bits a b) -> graph_holds env (explain_logic how g (first_var i) f bits a b).
    Proof.
      intros Hbits Hx. unfold explain_logic. destruct (word_bound g bits a) as [most_a|] eqn:Ha; [|assumption].
      destruct (word_bound g bits b) as [most_b|] eqn:Hb; [|assumption]. apply word_bound_sound in Ha, Hb.
      cbn [defines] in Hx. rewrite Z.mod_small in Hx by (apply bitwise_fits; lia).
      cbv zeta. set (g' := with_range g _ _). assert (Hg' : graph_holds env g').
      { apply (with_range_holds env g Hg). rewrite Hx. destruct f; [|apply bitwise_at_most; lia..].
        unfold encloses, within. cbn [bitwise fst snd].
        pose proof (land_at_most (val a) (val b)). pose proof (land_at_most (val b) (val a)) as Hba.
        rewrite Z.land_comm in Hba. lia. }
      pose proof (logic_form_sound f bits a b _ _ Hbits Ha Hb) as Hform. destruct (logic_form _ _ _ _ _ _ _).
      - apply assign_holds; [assumption | now rewrite Hx].
      - apply (remember_holds env g' Hg'). cbn [computation_value]. now rewrite variable_value, !(short_form_value env g Hg).
    Qed.

    Lemma explain_holds i d : defines env i d -> graph_holds env (explain how g i d).
    Proof.
      intros Hd. destruct d as [bits|p|p m|f bits a b|c a b]; cbn [explain].
      - assumption.
      - apply assign_holds; [apply (with_range_holds env g Hg)|]; rewrite Hd;
          [now apply range_encloses | now apply form_of_value].
      - destruct (Z.ltb_spec 0 m); [now apply explain_division_holds | assumption].
      - destruct (Z.ltb_spec 0 bits); [now apply explain_logic_holds | assumption].
      - apply assign_holds; [apply (with_range_holds env g Hg)|]; rewrite Hd.
        + destruct (choice_range _ c a b) eqn:Hr; [|exact I]. rewrite <- choice_poly_value.
          exact (choice_range_sound env _ _ _ _ _ Hranges Hr).
        + unfold choice_form. autorewrite with poly. now rewrite !(short_form_value env g Hg).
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
  End OneGraph.

  Lemma explain_all_holds ds : forall g i, graph_holds env g -> defines_all env i ds -> graph_holds env (explain_all how g i ds).
  Proof. induction ds as [|d ds IH]; intros g i Hg; [trivial|]. intros [Hd Hds]. apply IH; [now apply explain_holds | assumption]. Qed.

  Lemma assume_all_holds cs : Forall (is_true_of env) cs -> forall g, graph_holds env g -> graph_holds env (fold_left assume cs g).
  Proof. induction 1 as [|c cs Hc _ IH]; intros g Hg; [assumption | now apply IH, assume_holds]. Qed.
End Explaining.
