(** Each rule derives a true fact from true ones. *)

From Coq Require Import ZArith List Bool Lia.
From Limbsmith Require Import Word.Table Word.TableProof Word.Program Word.BitsProof Word.Bounds Word.BoundsProof
  Meets.Poly Meets.PolyProof Meets.Range Meets.RangeProof Meets.Problem Meets.ProblemProof Meets.Lower
  Meets.Certificate Meets.Context Meets.ContextProof Meets.TruthTable Meets.TruthTableProof Meets.Rules.
Import ListNotations.
Local Open Scope Z_scope.

Section Rules.
  Variables (env : valuation) (s : setting) (k : knowledge).
  Hypothesis Hs : setting_holds env s.
  Hypothesis Hk : knowledge_holds env k.
  Notation eval := (poly_value env).
  Notation val := (operand_value env).

  Let named a f := fact_named_sound env s k a f Hs Hk.
  Let Hranges := ranges_hold env k Hk.

  Definition derives (result : option fact) : Prop := match result with Some f => fact_holds env f | None => True end.

  Lemma non_negative_constant_value p : is_non_negative_constant p = true -> 0 <= eval p.
  Proof.
    induction p as [|[c [|x m]] p IH]; cbn [is_non_negative_constant forallb poly_value monomial_value is_nil fst snd andb].
    - reflexivity.
    - intros [Hc Hp%IH]%andb_true_iff. lia.
    - discriminate.
  Qed.

  Lemma combine_onto_sound sum : forall exact so_far,
    0 <= partial_value env so_far -> (exact = true -> partial_value env so_far = 0) ->
    derives (combine_onto s k sum exact so_far).
  Proof.
    induction sum as [|[multiplier a] rest IH]; intros exact so_far Hsign Hexact; cbn [combine_onto].
    - split; cbn [body is_equation]; now rewrite total_value.
    - destruct (fact_named s k a) as [f|] eqn:Hf; [|exact I]. apply named in Hf as [Hf_sign Hf_exact].
      destruct (is_equation f); cbn [orb].
      + apply IH; rewrite add_product_value, Hf_exact, Z.mul_0_r, Z.add_0_r, ?andb_true_r by reflexivity; assumption.
      + destruct (is_non_negative_constant multiplier) eqn:Hm; [|exact I]. apply non_negative_constant_value in Hm.
        apply IH; [rewrite add_product_value; nia | now rewrite andb_false_r].
  Qed.

  Lemma combined_sound sum : derives (combined s k sum).
  Proof. now apply combine_onto_sound. Qed.

  Lemma bounds_below_sound p factor sum : bounds_below s k p factor sum = true -> 0 <= eval p.
  Proof.
    unfold bounds_below. pose proof (combined_sound sum) as Hf. destruct (combined s k sum) as [f|]; [|discriminate].
    intros [Hfactor%Z.ltb_lt Hrest%(exceeds_sound env _ Hranges)]%andb_true_iff.
    autorewrite with poly in Hrest. destruct Hf as [Hf _]. nia.
  Qed.

  Lemma shows_zero_sound p sum : shows_zero s k p sum = true -> eval p = 0.
  Proof.
    unfold shows_zero. pose proof (combined_sound sum) as Hf. destruct (combined s k sum) as [f|]; [|discriminate].
    intros [Hexact ->%(same_poly_value env)]%andb_true_iff. now apply Hf.
  Qed.

  Lemma shows_multiple_sound p m sum : shows_multiple s k p m sum = true -> (m | eval p).
  Proof.
    unfold shows_multiple. pose proof (combined_sound sum) as Hf. destruct (combined s k sum) as [f|]; [|discriminate].
    intros [Hzero%(proj2 Hf) Hrest%(divide_all_value env)]%andb_true_iff.
    rewrite minus_value, Hzero, Z.sub_0_r in Hrest. rewrite Hrest. apply Z.divide_factor_l.
  Qed.

  Lemma never_false a : is_false s k a = true -> False.
  Proof.
    unfold is_false. destruct (fact_named s k a) as [f|] eqn:Hf; [|discriminate]. apply named in Hf as [Hsign Hexact].
    intros [Hnegative|[Hzero%Hexact Hpositive]%andb_true_iff]%orb_true_iff.
    - apply (exceeds_sound env _ Hranges) in Hnegative. rewrite negate_value in Hnegative. lia.
    - apply (exceeds_sound env _ Hranges) in Hpositive. lia.
  Qed.

  Lemma multiplied_sound a b : derives (multiplied s k a b).
  Proof.
    unfold multiplied. destruct (fact_named s k a) as [f|] eqn:Hf; [|exact I].
    destruct (fact_named s k b) as [g|] eqn:Hg; [|exact I]. apply named in Hf, Hg.
    apply inequality_holds. rewrite times_value. apply Z.mul_nonneg_nonneg; [apply Hf | apply Hg].
  Qed.

  Lemma cancelled_sound a divisor : derives (cancelled s k a divisor).
  Proof.
    unfold cancelled. destruct (fact_named s k a) as [f|] eqn:Hf; [|exact I]. apply named in Hf as [_ Hexact].
    destruct (Z.eqb_spec divisor 0) as [|Hdivisor]; [exact I|]. destruct (_ && _) eqn:Hcheck; [|exact I].
    apply andb_true_iff in Hcheck as [Hzero%Hexact Hdivides%(divide_all_value env)]. apply equation_holds. nia.
  Qed.

  Lemma squeezed_sound a b : derives (squeezed s k a b).
  Proof.
    unfold squeezed. destruct (fact_named s k a) as [f|] eqn:Hf; [|exact I].
    destruct (fact_named s k b) as [g|] eqn:Hg; [|exact I]. apply named in Hf as [Hf _]. apply named in Hg as [Hg _].
    destruct (is_nil _) eqn:Hsum; [|exact I]. apply (is_nil_value env) in Hsum. rewrite plus_value in Hsum.
    apply equation_holds. lia.
  Qed.

  Lemma as_linear_value p a x c : as_linear p = Some (a, x, c) -> eval p = a * env x + c.
  Proof.
    destruct p as [|[a' [|x' [|]]] [|[c' [|]] [|]]]; intros [= <- <- <-]; cbn [poly_value monomial_value]; ring.
  Qed.

  Lemma narrowed_sound f k' : fact_holds env f -> narrowed k f = Some k' -> knowledge_holds env k'.
  Proof.
    unfold narrowed, fact_holds. destruct (as_linear (body f)) as [[[a x] c]|] eqn:Hlinear; [|discriminate].
    rewrite (as_linear_value _ _ _ _ Hlinear). intros Hf.
    destruct (lookup (ranges k) x) as [r|] eqn:Hr; [|discriminate]. apply Hranges in Hr.
    destruct (narrow_range _ _ _ _) as [r'|] eqn:Hnarrow; intros [= <-]. split; [|apply Hk].
    apply every_insert; [assumption|]. unfold narrow_range, within in *.
    destruct (Z.eqb_spec a 1) as [->|_]; [|destruct (Z.eqb_spec a (-1)) as [->|_]; [|discriminate]];
      injection Hnarrow as <-; destruct (is_equation f); cbn [fst snd]; lia.
  Qed.

  Lemma is_word_sound bits a : is_word k bits a = true -> 0 <= val a < 2 ^ bits.
  Proof. rewrite <- poly_of_value. now apply stays_below_sound. Qed.

  Lemma tabulated_sound bits leaves terms : derives (tabulated s k bits leaves terms).
  Proof.
    unfold tabulated. destruct (is_width bits) eqn:Hbits; [|exact I]. apply is_width_spec in Hbits.
    destruct (true && _); [|exact I]. destruct (circuits_of _ _ _ _) as [gs|] eqn:Hgs; [|exact I].
    destruct (_ && _) eqn:Hcheck; [|exact I]. apply andb_true_iff in Hcheck as [Hleaves Hsigns].
    rewrite forallb_forall in Hleaves, Hsigns.
    pose proof (truth_table_sound env _ bits leaves (defined_hold _ _ Hs) ltac:(lia)
                  (fun a Ha => is_word_sound _ _ (Hleaves a Ha))) as Htable.
    split; cbn [body is_equation]; rewrite affine_value, Z.add_0_l.
    - apply (Htable (fun x => 0 <= x) _ gs); [reflexivity | clear; nia | assumption|].
      intros row Hrow. apply Z.leb_le, Hsigns. now apply (in_map (fun r => row_sum r gs)).
    - rewrite forallb_forall. intros Hzeros. apply (Htable (fun x => x = 0) _ gs); [reflexivity | clear; nia | assumption|].
      intros row Hrow. apply Z.eqb_eq, Hzeros. now apply (in_map (fun r => row_sum r gs)).
  Qed.

  Lemma logic_value i f bits a b :
    lookup (defined s) i = Some (Logic f bits a b) -> env (first_var i) = bitwise f (val a) (val b) mod 2 ^ bits.
  Proof. apply (defined_hold _ _ Hs). Qed.

  Lemma disjoint_sound i position first_is_high sum : derives (disjoint s k i position first_is_high sum).
  Proof.
    unfold disjoint. destruct (lookup (defined s) i) as [[| | |f bits a b|]|] eqn:Hx; try exact I.
    apply logic_value in Hx. destruct (_ && _) eqn:Hposition; [|exact I].
    destruct (_ && shows_multiple _ _ _ _ _) eqn:Hcheck; [|exact I].
    apply andb_true_iff in Hcheck as [[Hupper%is_word_sound Hlower%is_word_sound]%andb_true_iff Hmultiple%shows_multiple_sound].
    rewrite poly_of_value in Hmultiple. pose proof (pow2_le position bits ltac:(lia)) as Hle.
    pose proof (land_multiple_small _ _ position ltac:(lia) Hmultiple Hlower) as Hland.
    assert (Hand : Z.land (val a) (val b) = 0) by (destruct first_is_high; [|rewrite Z.land_comm]; assumption).
    rewrite Z.mod_small in Hx by (apply bitwise_fits; destruct first_is_high; lia).
    apply equation_holds. clear - Hx Hand.
    destruct f; autorewrite with poly; cbn [bitwise weighted_sum first_of operand_value] in *;
      rewrite ?lor_as_sum, ?lxor_as_sum in Hx; lia.
  Qed.

  Lemma only_value_sound a x : only_value k a = Some x -> val a = x.
  Proof.
    unfold only_value. destruct (poly_range _ _) as [[lo hi]|] eqn:Hr; [|discriminate].
    apply (poly_range_sound env _ Hranges) in Hr. rewrite poly_of_value in Hr. unfold within in Hr. cbn [fst snd] in Hr.
    destruct (Z.eqb_spec lo hi); intros [= <-]. lia.
  Qed.

  Lemma evaluated_sound i : derives (evaluated s k i).
  Proof.
    unfold evaluated. destruct (lookup (defined s) i) as [[| | |f bits a b|]|] eqn:Hx; try exact I.
    destruct (only_value k a) as [x|] eqn:Ha; [|exact I]. destruct (only_value k b) as [y|] eqn:Hb; [|exact I].
    apply equation_holds. rewrite affine_value. cbn [weighted_sum first_of operand_value].
    rewrite (logic_value _ _ _ _ _ Hx), (only_value_sound _ _ Ha), (only_value_sound _ _ Hb). ring.
  Qed.

  Lemma idempotent_sound i sum : derives (idempotent s k i sum).
  Proof.
    unfold idempotent. destruct (lookup (defined s) i) as [[| | |f bits a b|]|] eqn:Hx; try exact I.
    destruct (shows_zero _ _ _ _) eqn:Hsame; [|exact I]. apply shows_zero_sound in Hsame.
    rewrite affine_value in Hsame. cbn [weighted_sum] in Hsame.
    apply logic_value in Hx. replace (val b) with (val a) in Hx by lia.
    assert (Hkeeps : env (first_var i) = val a mod 2 ^ bits ->
      derives (if is_word k bits a then Some (Known true (affine 0 [(1, first_of i); (-1, a)])) else None)).
    { intros Hvalue. destruct (is_word k bits a) eqn:Ha; [|exact I]. apply equation_holds.
      rewrite affine_value. cbn [weighted_sum first_of operand_value].
      rewrite Hvalue, Z.mod_small by now apply is_word_sound. ring. }
    destruct f; cbn [bitwise] in Hx.
    - apply Hkeeps. now rewrite Z.land_diag in Hx.
    - apply Hkeeps. now rewrite Z.lor_diag in Hx.
    - apply equation_holds. now rewrite variable_value, Hx, Z.lxor_nilpotent.
  Qed.
End Rules.
