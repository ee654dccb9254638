(** The definitions have a solution, and all that the checker starts with is true of it. *)

From Coq Require Import ZArith List Bool Lia.
From Limbsmith Require Import Word.Table Word.TableProof Word.Program Word.BitsProof Word.Bounds Word.BoundsProof
  Meets.Poly Meets.PolyProof Meets.Range Meets.RangeProof Meets.Problem Meets.ProblemProof Meets.FlattenProof
  Meets.Certificate Meets.Context.
Import ListNotations.
Local Open Scope Z_scope.

Section Truth.
  Variable env : valuation.

  Definition fact_holds (f : fact) : Prop :=
    0 <= poly_value env (body f) /\ (is_equation f = true -> poly_value env (body f) = 0).

  Record setting_holds (s : setting) : Prop := {
    defined_hold : every (defines env) (defined s);
    equations_hold : every (fun _ p => poly_value env p = 0) (equations s);
    assumed_hold : every (fun _ c => is_true_of env c) (assumed s)
  }.

  Record knowledge_holds (k : knowledge) : Prop := {
    ranges_hold : in_ranges env (ranges k);
    facts_hold : every (fun _ f => fact_holds f) (facts k)
  }.

  Lemma equation_holds p : poly_value env p = 0 -> fact_holds (Known true p).
  Proof. unfold fact_holds. cbn [body]. lia. Qed.

  Lemma inequality_holds p : 0 <= poly_value env p -> fact_holds (Known false p).
  Proof. now split. Qed.

  Lemma push_holds k f : knowledge_holds k -> fact_holds f -> knowledge_holds (push k f).
  Proof. intros [Hranges Hfacts] Hf. split; [assumption | now apply every_insert]. Qed.

  Lemma fact_of_claim_sound c f : is_true_of env c -> fact_of_claim c = Some f -> fact_holds f.
  Proof. destruct c; intros Hc [= <-]; [now apply equation_holds | now apply inequality_holds]. Qed.

  Lemma fact_named_sound s k a f : setting_holds s -> knowledge_holds k -> fact_named s k a = Some f -> fact_holds f.
  Proof.
    intros [_ Hequations Hassumed] [Hranges Hfacts].
    assert (Hlinear : forall c x d, poly_value env ((c, [x]) :: constant d) = c * env x + d).
    { intros c x d. cbn [poly_value monomial_value]. rewrite constant_value. ring. }
    assert (Hrange : forall x lo hi, lookup (ranges k) x = Some (lo, hi) -> lo <= env x <= hi)
      by (intros x lo hi; apply Hranges).
    destruct a as [i|i|i|x|x|x]; cbn [fact_named].
    - destruct (lookup _ i) as [p|] eqn:Hi; intros [= <-]. exact (equation_holds _ (Hequations i p Hi)).
    - destruct (lookup _ i) as [c|] eqn:Hi; [|discriminate]. exact (fact_of_claim_sound _ _ (Hassumed i c Hi)).
    - apply Hfacts.
    - destruct (lookup _ x) as [[lo hi]|] eqn:Hx; intros [= <-]. apply Hrange in Hx.
      apply inequality_holds. rewrite Hlinear. lia.
    - destruct (lookup _ x) as [[lo hi]|] eqn:Hx; intros [= <-]. apply Hrange in Hx.
      apply inequality_holds. rewrite Hlinear. lia.
    - destruct (lookup _ x) as [[lo hi]|] eqn:Hx; [|discriminate]. apply Hrange in Hx.
      destruct (Z.eqb_spec lo hi); intros [= <-]. apply equation_holds. rewrite Hlinear. lia.
  Qed.

  Lemma choice_poly_value c a b (v := operand_value env) : poly_value env (choice_poly c a b) = v b + v c * (v a - v b).
  Proof. unfold choice_poly. now autorewrite with poly. Qed.

  Lemma equation_of_sound i d p : defines env i d -> equation_of i d = Some p -> poly_value env p = 0.
  Proof.
    destruct d as [|q|q m| |c a b]; cbn [defines equation_of]; intros Hd Hp; try discriminate;
      apply (f_equal (fun o => match o with Some r => poly_value env r | None => 0 end)) in Hp;
      rewrite <- Hp, plus_value, ?normalize_value, ?choice_poly_value; cbn [poly_value monomial_value].
    - lia.
    - destruct Hd as [-> ->]. pose proof (Z_div_mod_eq_full (poly_value env q) m). lia.
    - lia.
  Qed.

  Lemma choice_range_sound known c a b r :
    in_ranges env known -> choice_range known c a b = Some r -> within r (poly_value env (choice_poly c a b)).
  Proof.
    intros Hknown. unfold choice_range. destruct (stays_below _ _ _) eqn:Hc; [|now apply poly_range_sound].
    destruct (poly_range known (poly_of a)) as [ra|] eqn:Ha; [|discriminate].
    destruct (poly_range known (poly_of b)) as [rb|] eqn:Hb; [|discriminate]. intros [= <-].
    apply (stays_below_sound env _ Hknown) in Hc. apply (poly_range_sound env _ Hknown) in Ha, Hb.
    rewrite poly_of_value in Ha, Hb, Hc. rewrite choice_poly_value. unfold within in *. cbn [fst snd].
    assert (Hbit : operand_value env c = 0 \/ operand_value env c = 1) by lia. destruct Hbit as [-> | ->]; lia.
  Qed.

  Lemma add_ranges_sound known i d known' :
    in_ranges env known -> defines env i d -> add_ranges known i d = Some known' -> in_ranges env known'.
  Proof.
    intros Hknown. destruct d as [bits|p|p m|f bits a b|c a b]; cbn [defines add_ranges]; intros Hd.
    - destruct (is_width bits); intros [= <-]. apply every_insert; [assumption|]. unfold within. cbn [fst snd]. lia.
    - destruct (poly_range _ _) as [r|] eqn:Hr; intros [= <-]. apply every_insert; [assumption|].
      rewrite Hd, <- normalize_value. now apply (poly_range_sound _ known).
    - destruct (poly_range _ _) as [[lo hi]|] eqn:Hr; [|discriminate].
      apply (poly_range_sound env _ Hknown) in Hr. rewrite normalize_value in Hr. destruct Hd as [Hrem Hquot].
      destruct (Z.ltb_spec 0 m) as [Hm|]; intros [= <-]. repeat apply every_insert; [assumption| |].
      + rewrite Hrem. now apply remainder_is_word.
      + rewrite Hquot. split; apply Z.div_le_mono; (assumption || apply Hr).
    - destruct (is_width bits) eqn:Hbits; intros [= <-]. apply is_width_spec in Hbits.
      apply every_insert; [assumption|]. rewrite Hd. apply remainder_is_word, pow2_pos. lia.
    - destruct (choice_range _ _ _ _) as [r|] eqn:Hr; intros [= <-]. apply every_insert; [assumption|].
      rewrite Hd, <- choice_poly_value. now apply (choice_range_sound known).
  Qed.

  Lemma record_holds s i d : setting_holds s -> defines env i d -> setting_holds (record s i d).
  Proof.
    intros [Hdefined Hequations Hassumed] Hd. split; cbn [record defined equations assumed].
    - now apply every_insert.
    - destruct (equation_of i d) as [p|] eqn:Hp; [|assumption].
      apply every_insert; [assumption | now apply (equation_of_sound i d)].
    - assumption.
  Qed.

  Lemma define_all_sound ds : forall pending s known i s' known',
    define_all pending s known i ds = Started s' known' ->
    defines_all env i ds -> setting_holds s -> in_ranges env known -> setting_holds s' /\ in_ranges env known'.
  Proof.
    induction ds as [|d ds IH]; intros pending s known i s' known'; cbn [define_all].
    - destruct (is_nil pending); [|discriminate]. now intros [= <- <-].
    - destruct (add_ranges known i d) as [wider|] eqn:Hwider; [|discriminate].
      destruct (is_due pending i d); [|discriminate]. intros Hrest [Hd Hds] Hs Hknown.
      apply (IH _ _ _ _ _ _ Hrest Hds); [now apply record_holds | now apply (add_ranges_sound known i d)].
  Qed.
End Truth.

(** ** There is a solution *)

Definition agree_below (limit : var) (env env' : valuation) : Prop := forall x, (x < limit)%N -> env' x = env x.

Lemma poly_before_value limit env env' p :
  agree_below limit env env' -> poly_before limit p = true -> poly_value env' p = poly_value env p.
Proof.
  intros Hagree. induction p as [|[c m] p IH]; cbn [poly_before forallb poly_value snd]; [reflexivity|].
  intros [Hm ->%IH]%andb_true_iff. do 2 f_equal.
  induction m as [|x m IHm]; cbn [forallb monomial_value] in *; [reflexivity|].
  apply andb_true_iff in Hm as [Hx%N.ltb_lt Hm]. now rewrite Hagree, IHm.
Qed.

Lemma operand_before_value limit env env' a :
  agree_below limit env env' -> operand_before limit a = true -> operand_value env' a = operand_value env a.
Proof. intros Hagree. destruct a; [|reflexivity]. intros Hx%N.ltb_lt. now apply Hagree. Qed.

(** What the two variables of definition [i] must be, given the earlier ones. *)
Definition demands (env : valuation) (i : N) (d : definition) (x y : Z) : Prop :=
  forall env', agree_below (first_var i) env env' -> env' (first_var i) = x -> env' (second_var i) = y -> defines env' i d.

Lemma solvable_demands env i d : is_solvable i d = true -> exists x y, demands env i d x y.
Proof.
  pose (v := operand_value env). destruct d as [|p|p m|f bits a b|c a b]; cbn [is_solvable]; unfold demands; cbn [defines].
  - discriminate.
  - intros Hp. exists (poly_value env p), 0. intros env' Hagree. now rewrite (poly_before_value _ _ _ _ Hagree Hp).
  - intros Hp. exists (poly_value env p mod m), (poly_value env p / m). intros env' Hagree.
    now rewrite (poly_before_value _ _ _ _ Hagree Hp).
  - intros [Ha Hb]%andb_true_iff. exists (bitwise f (v a) (v b) mod 2 ^ bits), 0. intros env' Hagree.
    now rewrite !(operand_before_value _ _ _ _ Hagree) by assumption.
  - intros [[Hc Ha]%andb_true_iff Hb]%andb_true_iff. exists (v b + v c * (v a - v b)), 0. intros env' Hagree.
    now rewrite !(operand_before_value _ _ _ _ Hagree) by assumption.
Qed.

Lemma due_demands env pending inputs i d : fit pending inputs -> is_due pending i d = true ->
  exists x y, demands env i d x y /\ hd x inputs = x.
Proof.
  intros [|bits x widths rest Hx _]; cbn [is_due].
  - intros (x & y & Hd)%(solvable_demands env). now exists x, y.
  - destruct d; try discriminate. intros <-%Z.eqb_eq. exists x, 0. split; [|reflexivity].
    intros env' _ Hfirst _. cbn [defines]. now rewrite Hfirst.
Qed.

Theorem solution_exists ds : forall pending inputs s known i s' known' env,
  define_all pending s known i ds = Started s' known' -> fit pending inputs ->
  exists env', agree_below (first_var i) env env' /\ defines_all env' i ds /\ holds_inputs env' i inputs.
Proof.
  induction ds as [|d ds IH]; intros pending inputs s known i s' known' env; cbn [define_all].
  - intros Hstart Hfit. destruct Hfit; [|discriminate]. exists env. repeat split. now intros [|j].
  - destruct (add_ranges known i d); [|discriminate]. destruct (is_due pending i d) eqn:Hdue; [|discriminate].
    intros Hrest Hfit. destruct (due_demands env _ _ _ _ Hfit Hdue) as (x & y & Hd & Hhead).
    assert (Htail : fit (tl pending) (tl inputs)) by (destruct Hfit; [constructor | assumption]).
    pose (wider := fun z => if N.ltb z (first_var i) then env z else if N.eqb z (first_var i) then x else y).
    destruct (IH _ _ _ _ _ _ _ wider Hrest Htail) as (env' & Hagree & Hds & Hinputs).
    assert (Hold : agree_below (first_var i) env env').
    { intros z Hz. rewrite Hagree by (unfold first_var in *; lia). unfold wider. now rewrite (proj2 (N.ltb_lt _ _) Hz). }
    assert (Hx : env' (first_var i) = x).
    { rewrite Hagree by (unfold first_var; lia). unfold wider. now rewrite N.ltb_irrefl, N.eqb_refl. }
    assert (Hy : env' (second_var i) = y).
    { rewrite Hagree by (unfold first_var, second_var; lia). unfold wider.
      now rewrite (proj2 (N.ltb_ge _ _)), (proj2 (N.eqb_neq _ _)) by (unfold first_var, second_var; lia). }
    exists env'. split; [assumption|]. split; [split; [now apply Hd | assumption]|].
    destruct inputs as [|first others]; intros [|j] z; cbn [nth_error hd tl] in *; try discriminate.
    + intros [= <-]. rewrite N.add_0_r. congruence.
    + intros <-%Hinputs. do 2 f_equal. lia.
Qed.
