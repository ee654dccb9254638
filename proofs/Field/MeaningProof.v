(** Whatever keeps the contract of a field operation has that operation's meaning. *)

From Coq Require Import ZArith Nnat List Lia Setoid Morphisms.
From Limbsmith Require Import Word.Program Word.Signature Word.Contract Word.ContractProof Field.Representation
  Field.RepresentationProof Field.Operation Field.OperationProof Field.Meaning.
Import ListNotations.
Local Open Scope Z_scope.

#[local] Existing Instances eqm_setoid Zplus_eqm Zminus_eqm Zmult_eqm Zopp_eqm.

(** One call keeps the contract. *)
Definition keeps (c : contract) (inputs outputs : list Z) : Prop :=
  fit (widths_in (signature_of c)) inputs -> precondition c inputs ->
  fit (widths_out (signature_of c)) outputs /\ postcondition c inputs outputs.

Section Calls.
  Variable r : representation.
  Hypothesis Hr : sensible r.
  Notation "a == b" := (eqm (modulus r) a b) (at level 70).
  Notation R := (montgomery_factor r).
  Notation words := (repeat (word_bits r) (length (weights r))).

  (** Spells out the widths of a signature. *)
  Local Ltac unfold_contract :=
    unfold keeps, precondition, postcondition, widths_in, widths_out, element, limb_count;
    cbn [signature_of requires ensures parameters returns flat_map widths_read widths_written is_read is_written];
    rewrite ?to_nat_count, ?app_nil_r, ?app_nil_l.

  Lemma first_argument_value a behind outputs :
    valid r a -> map (expr_value (a ++ behind) outputs) (first_argument r) = a.
  Proof. intros Ha. apply (inputs_from_value _ _ _ _ [] a behind); [reflexivity.. | now apply valid_length]. Qed.

  Lemma second_argument_value a b behind outputs :
    valid r a -> valid r b -> map (expr_value (a ++ b ++ behind) outputs) (second_argument r) = b.
  Proof.
    intros Ha Hb. apply (inputs_from_value _ _ _ _ a b behind); [reflexivity | unfold limb_count; rewrite to_nat_count |];
      now apply valid_length.
  Qed.

  Lemma first_is_valid a behind : valid r a -> holds (a ++ behind) [] (first_valid r).
  Proof. intros Ha. apply (is_valid_spec _ _ _ _ Hr); rewrite first_argument_value; auto using valid_fits. Qed.

  Lemma both_are_valid a b behind : valid r a -> valid r b -> holds (a ++ b ++ behind) [] (both_valid r).
  Proof.
    intros Ha Hb. split; [now apply first_is_valid|]. split; [|exact I].
    apply (is_valid_spec _ _ _ _ Hr); rewrite second_argument_value; auto using valid_fits.
  Qed.

  Lemma one_argument a x : represents r a x ->
    fit words a /\ holds a [] (first_valid r) /\ forall outputs, expr_value a outputs (first_value r) == x * R.
  Proof.
    intros [Ha Hx]. split; [now apply valid_fits|]. rewrite <- (app_nil_r a). split; [now apply first_is_valid|].
    intros outputs. unfold first_value. now rewrite value_of_value, first_argument_value.
  Qed.

  Lemma two_arguments a b x y : represents r a x -> represents r b y ->
    fit (words ++ words) (a ++ b) /\ holds (a ++ b) [] (both_valid r) /\ forall outputs,
    expr_value (a ++ b) outputs (first_value r) == x * R /\ expr_value (a ++ b) outputs (second_value r) == y * R.
  Proof.
    intros [Ha Hx] [Hb Hy]. split; [apply Forall2_app; now apply valid_fits|].
    rewrite <- (app_nil_r b). split; [now apply both_are_valid|]. intros outputs. unfold first_value, second_value.
    now rewrite !value_of_value, first_argument_value, second_argument_value.
  Qed.

  Lemma valid_with_spec inputs limbs behind a b z (ev := expr_value inputs (limbs ++ behind)) :
    fit words limbs -> holds inputs (limbs ++ behind) (valid_with r a b) ->
    (ev a == ev b -> ev (result_value r) == z * R) -> represents r limbs z.
  Proof.
    intros Hfit (Hvalid & Hcongruent & _) Hvalue.
    assert (Hresult : map ev (result r) = limbs).
    { apply (outputs_from_value _ _ _ _ [] limbs behind); [reflexivity.. | exact (fit_repeat_length _ _ _ Hfit)]. }
    subst ev. split.
    - rewrite <- Hresult. apply (is_valid_spec _ _ _ _ Hr); [now rewrite Hresult | assumption].
    - specialize (Hvalue Hcongruent). unfold result_value in Hvalue. now rewrite value_of_value, Hresult in Hvalue.
  Qed.

  Variables inputs outputs : list Z.
  Notation ev := (expr_value inputs outputs).

  Lemma only_result a b z :
    fit words outputs /\ holds inputs outputs (valid_with r a b) ->
    (ev a == ev b -> ev (result_value r) == z * R) -> represents r outputs z.
  Proof.
    intros [Hfit Hpost]. pose proof (valid_with_spec inputs outputs [] a b z Hfit) as Hspec.
    rewrite app_nil_r in Hspec. now apply Hspec.
  Qed.

  Lemma constructor_means others aliases x :
    keeps (constructor r others aliases x) inputs outputs -> flat_map widths_written others = [] ->
    fit (flat_map widths_read others) inputs -> represents r outputs (ev x).
  Proof.
    unfold constructor. unfold_contract. intros Hkeeps Hnone Hfit. rewrite Hnone, app_nil_r in Hkeeps.
    apply (only_result _ _ _ (Hkeeps Hfit I)). now rewrite times_factor_value.
  Qed.

  Lemma unary_means a b (f : Z -> Z) :
    keeps (unary r a b) inputs outputs ->
    (forall x, ev (first_value r) == x * R -> ev a == ev b -> ev (result_value r) == f x * R) ->
    of_one r inputs (fun x => represents r outputs (f x)).
  Proof.
    unfold unary. unfold_contract. intros Hkeeps Hf x (Hfit & Hpre & Hx)%one_argument.
    apply (only_result _ _ _ (Hkeeps Hfit Hpre)), Hf, Hx.
  Qed.

  Lemma binary_means a b (f : Z -> Z -> Z) :
    keeps (binary r a b) inputs outputs ->
    (forall x y, ev (first_value r) == x * R -> ev (second_value r) == y * R -> ev a == ev b ->
                 ev (result_value r) == f x y * R) ->
    of_two r inputs (fun x y => represents r outputs (f x y)).
  Proof.
    unfold binary. unfold_contract. intros Hkeeps Hf first second x y Hinputs Hx Hy.
    destruct (two_arguments _ _ _ _ Hx Hy) as (Hfit & Hpre & Hvalues). rewrite <- Hinputs in *.
    apply (only_result _ _ _ (Hkeeps Hfit Hpre)), Hf; apply Hvalues.
  Qed.

  Lemma from_bytes_means positions : keeps (from_bytes r positions) inputs outputs -> reads_bytes r inputs outputs positions.
  Proof.
    unfold from_bytes. unfold_contract. intros Hkeeps Hbytes. destruct (Hkeeps Hbytes I) as [Hfit (Hvalue & Hanswer & _)].
    apply Forall2_app_inv_l in Hfit as (limbs & last & Hlimbs & Hlast & ->).
    apply fit_length in Hlast. destruct last as [|answer [|]]; try discriminate.
    assert (Hx : expr_value inputs (limbs ++ [answer]) (value_of positions (inputs_from 0 positions)) = weighted positions inputs).
    { now rewrite value_of_value, (all_inputs_value _ _ _ (fit_repeat_length _ _ _ Hbytes)). }
    exists limbs. split.
    - do 2 f_equal. cbn [holds fold_right] in Hanswer. rewrite Hx in Hanswer. cbn [expr_value] in Hanswer.
      rewrite to_nat_count, <- (fit_repeat_length _ _ _ Hlimbs), nth_middle in Hanswer.
      clear - Hanswer. destruct (Z.ltb_spec (weighted positions inputs) (modulus r)); cbn [flag]; lia.
    - apply (valid_with_spec _ _ _ _ _ _ Hlimbs Hvalue). now rewrite times_factor_value, Hx.
  Qed.

  Lemma weighted_non_negative widths xs : fit widths xs -> forall positions, 0 <= weighted positions xs.
  Proof.
    induction 1 as [|bits x widths' xs' Hx _ IH]; intros [|w positions]; try reflexivity.
    cbn [weighted]. pose proof (Z.pow_nonneg 2 w). specialize (IH positions). nia.
  Qed.

  Lemma to_bytes_means positions : keeps (to_bytes r positions) inputs outputs -> writes_bytes r inputs outputs positions.
  Proof.
    unfold to_bytes. unfold_contract. intros Hkeeps x (Hfit & Hpre & Hx)%one_argument.
    destruct (Hkeeps Hfit Hpre) as [Hbytes (Hbelow & Hcongruent & _)]. split; [exact Hbytes|].
    cbn [holds] in Hbelow, Hcongruent. rewrite times_factor_value in Hcongruent.
    rewrite value_of_value, (all_outputs_value _ _ _ (fit_repeat_length _ _ _ Hbytes)) in Hbelow, Hcongruent.
    rewrite <- (proj1 (cancel_factor r Hr _ _) (eq_trans Hcongruent (Hx outputs))). symmetry. apply Z.mod_small.
    pose proof (weighted_non_negative _ _ Hbytes positions) as Hsign. cbn [expr_value] in Hbelow. clear - Hsign Hbelow. lia.
  Qed.

  Lemma only_answer : fit [int_bits] outputs -> outputs = [ev (OutputAt 0)].
  Proof. intros Hlength%fit_length. now destruct outputs as [|answer [|]]. Qed.

  Lemma tests_zero_means e z : fit [int_bits] outputs /\ holds inputs outputs (tests_zero r e) -> ev e == z * R ->
    outputs = [flag (z mod modulus r =? 0)].
  Proof.
    intros [Hfit Hanswer%if_zero_spec] Hz. rewrite (only_answer Hfit) at 1. f_equal.
    change (ev (Mod e (modulus r))) with (ev e mod modulus r) in Hanswer. rewrite Hz in Hanswer.
    pose proof (cancel_factor r Hr z 0) as Hcancel. unfold eqm in Hcancel. rewrite Z.mul_0_l, Zmod_0_l in Hcancel.
    destruct (Z.eqb_spec ((z * R) mod modulus r) 0), (Z.eqb_spec (z mod modulus r) 0); try tauto;
      exact (Forall_inv Hanswer).
  Qed.

  Lemma with_condition a b c : inputs = a ++ b ++ [c] -> valid r a -> valid r b -> 0 <= c < 2 ^ 64 ->
    fit (words ++ words ++ [64]) inputs /\ holds inputs [] (both_valid r) /\
    map ev (first_argument r) = a /\ map ev (second_argument r) = b /\ ev (InputAt (2 * count (weights r))) = c.
  Proof.
    intros -> Ha Hb Hc. split; [repeat apply Forall2_app; try (now apply valid_fits); now constructor|].
    split; [now apply both_are_valid|]. split; [now apply first_argument_value|]. split; [now apply second_argument_value|].
    cbn [expr_value]. rewrite app_assoc. replace (N.to_nat _) with (length (a ++ b)); [apply nth_middle|].
    rewrite app_length, count_length, (valid_length r Hr a Ha), (valid_length r Hr b Hb). lia.
  Qed.

  Lemma select_means : keeps (contract_of r FieldSelect) inputs outputs -> meaning r inputs outputs FieldSelect.
  Proof.
    cbn [contract_of]. unfold_contract. intros Hkeeps a b c Hinputs Ha Hb Hc.
    destruct (with_condition a b c Hinputs Ha Hb Hc) as (Hfit & Hpre & Hfirst & Hsecond & Hcondition).
    destruct (Hkeeps Hfit Hpre) as [Hlength%fit_repeat_length Hpost%if_zero_spec]. rewrite Hcondition in Hpost.
    pose proof (all_outputs_value inputs _ _ Hlength) as Hresult. apply (valid_length r Hr) in Ha, Hb. unfold result in Hpost.
    destruct (c =? 0); apply equalities_spec in Hpost; congruence.
  Qed.

  Lemma cswap_means : keeps (contract_of r FieldCswap) inputs outputs -> meaning r inputs outputs FieldCswap.
  Proof.
    cbn [contract_of]. unfold_contract. intros Hkeeps a b c Hinputs Ha Hb Hc.
    destruct (with_condition a b c Hinputs Ha Hb Hc) as (Hfit & Hpre & Hfirst & Hsecond & Hcondition).
    destruct (Hkeeps Hfit Hpre) as [Hwords Hpost%if_zero_spec]. rewrite Hcondition in Hpost.
    apply Forall2_app_inv_l in Hwords as (a' & b' & Ha'%fit_repeat_length & Hb'%fit_repeat_length & Houtputs).
    pose proof (outputs_from_value inputs outputs 0 _ [] a' b' Houtputs eq_refl Ha') as Hleft.
    pose proof (outputs_from_value inputs outputs (count (weights r)) (weights r) a' b' []) as Hright.
    rewrite app_nil_r, to_nat_count in Hright. specialize (Hright Houtputs Ha' Hb').
    apply (valid_length r Hr) in Ha, Hb. unfold result in Hpost.
    destruct (c =? 0); apply equalities_spec in Hpost; rewrite !map_app, ?app_length in *; congruence.
  Qed.

  Lemma equal_means : keeps (contract_of r FieldEqual) inputs outputs -> meaning r inputs outputs FieldEqual.
  Proof.
    cbn [contract_of]. unfold_contract. intros Hkeeps a b x y Hinputs Hx Hy.
    destruct (two_arguments _ _ _ _ Hx Hy) as (Hfit & Hpre & Hvalues). rewrite <- Hinputs in *.
    destruct (Hvalues outputs) as [Hfirst Hsecond]. rewrite (tests_zero_means _ (x - y) (Hkeeps Hfit Hpre)).
    - do 2 f_equal. apply Bool.eq_true_iff_eq. pose proof (modulus_large r Hr) as Hlarge.
      now rewrite !Z.eqb_eq, congruent_iff_divide, Z.mod_divide by (clear - Hlarge; lia).
    - now rewrite difference_value, Hfirst, Hsecond, Z.mul_sub_distr_r.
  Qed.

  Lemma is_odd_means : keeps (contract_of r FieldIsOdd) inputs outputs -> meaning r inputs outputs FieldIsOdd.
  Proof.
    cbn [contract_of]. unfold_contract. intros Hkeeps x (Hfit & Hpre & Hx)%one_argument.
    destruct (Hkeeps Hfit Hpre) as [Hint Hanswer]. rewrite (only_answer Hint). cbn [holds] in Hanswer. rewrite Hanswer.
    assert (Hvalue : ev (Product [first_value r; Number (inverse_factor r)]) == x).
    { rewrite product_value, Hx. now apply remove_factor. }
    now rewrite <- Hvalue.
  Qed.

  Lemma product_means x y z : z * R == x * R * (y * R) -> z == x * y * R.
  Proof. intros Hz. apply (cancel_factor r Hr). rewrite Hz. unfold eqm. f_equal. ring. Qed.

  Lemma keeps_means o : keeps (contract_of r o) inputs outputs -> meaning r inputs outputs o.
  Proof.
    destruct o; intros Hkeeps.
    - now apply from_bytes_means.
    - now apply to_bytes_means.
    - now apply from_bytes_means.
    - now apply to_bytes_means.
    - intros Hbytes. rewrite <- (all_inputs_value _ outputs _ (fit_repeat_length _ _ _ Hbytes)), <- value_of_value.
      apply (constructor_means _ _ _ Hkeeps eq_refl). cbn [flat_map widths_read is_read]. now rewrite to_nat_count, app_nil_r.
    - intros x Hinputs Hx. replace x with (ev (InputAt 0)) by now rewrite Hinputs.
      apply (constructor_means _ _ _ Hkeeps eq_refl). rewrite Hinputs. now constructor.
    - intros Hinputs. apply (constructor_means _ _ _ Hkeeps eq_refl). rewrite Hinputs. constructor.
    - intros Hinputs. apply (constructor_means _ _ _ Hkeeps eq_refl). rewrite Hinputs. constructor.
    - apply (binary_means _ _ Z.add Hkeeps). intros x y Hx Hy. now rewrite sum_value, Hx, Hy, Z.mul_add_distr_r.
    - apply (binary_means _ _ Z.sub Hkeeps). intros x y Hx Hy. now rewrite difference_value, Hx, Hy, Z.mul_sub_distr_r.
    - apply (unary_means _ _ Z.opp Hkeeps). intros x Hx. now rewrite product_value, Hx, Z.mul_assoc.
    - apply (binary_means _ _ Z.mul Hkeeps). intros x y Hx Hy.
      rewrite times_factor_value, product_value, Hx, Hy. apply product_means.
    - apply (unary_means _ _ (fun x => x * x) Hkeeps). intros x Hx.
      rewrite times_factor_value, product_value, Hx. apply product_means.
    - now apply select_means.
    - now apply cswap_means.
    - now apply equal_means.
    - revert Hkeeps. cbn [contract_of]. unfold_contract. intros Hkeeps x (Hfit & Hpre & Hx)%one_argument.
      exact (tests_zero_means _ x (Hkeeps Hfit Hpre) (Hx outputs)).
    - now apply is_odd_means.
  Qed.
End Calls.

(** A call that keeps an operation's contract keeps the invariant, and computes the operation. *)
Theorem field_contract_sound r o inputs outputs :
  is_representation r = true -> keeps (contract_of r o) inputs outputs -> meaning r inputs outputs o.
Proof. intros Hr%is_representation_spec. now apply keeps_means. Qed.

Corollary field_program_sound r o p inputs :
  is_representation r = true -> satisfies p (contract_of r o) -> meaning r inputs (run p inputs) o.
Proof. intros Hr Hp. exact (field_contract_sound r o _ _ Hr (Hp inputs)). Qed.
