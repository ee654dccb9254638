(** Accepted steps compute their formula. *)

From Coq Require Import ZArith Znumtheory List Bool Lia Setoid Morphisms.
From Limbsmith Require Import Word.Table Word.TableProof Word.Program Word.Signature Word.Contract Word.ContractProof.
From Limbsmith Require Import Meets.Poly Meets.PolyProof Meets.CheckProof Numbers.Congruence.
From Limbsmith Require Import Field.Representation Field.RepresentationProof Field.Operation Field.OperationProof Field.MeaningProof.
From Limbsmith Require Import Formula.Formulas Formula.Circuit Formula.CircuitProof Formula.Steps Formula.StepsProof Formula.Fused.
Import ListNotations.
Local Open Scope Z_scope.

(** * Pieces *)

Definition is_proved (prime : Z) (p : piece) : Prop :=
  is_piece prime p = true /\ satisfies (piece_program p) (piece_contract prime p).

Lemma check_pieces_sound prime ps : forall certs, check_pieces prime ps certs = true -> Forall (is_proved prime) ps.
Proof.
  induction ps as [|p ps IH]; intros certs; [constructor|]. destruct certs as [|cert certs]; [discriminate|]. cbn [check_pieces].
  destruct (is_piece prime p) eqn:Hpiece; [|discriminate]. destruct (Check.meets _ _ cert) eqn:Hmeets; [|discriminate].
  intros Hrest%IH. constructor; [|assumption]. split; [assumption|now apply meets_sound with cert].
Qed.

Fixpoint values_in (shapes : list representation) (words : list (list Z)) : list Z :=
  match shapes, words with s :: shapes', limbs :: words' => value s limbs :: values_in shapes' words' | _, _ => [] end.

Lemma operands_sound inputs outputs shapes words :
  Forall2 valid shapes words -> forallb (fun s => is_representation s) shapes = true ->
  forall start before, inputs = before ++ concat words -> length before = N.to_nat start ->
  fit (flat_map widths_read (map (fun s => element s Read) shapes)) (concat words) /\
  Forall (holds inputs outputs) (operands_valid start shapes) /\
  map (expr_value inputs outputs) (operand_values start shapes) = values_in shapes words.
Proof.
  induction 1 as [|s limbs shapes words Hvalid _ IH]; [repeat constructor|].
  intros [Hs%is_representation_spec Hshapes]%andb_prop start before Hinputs Hstart. cbn [concat] in Hinputs.
  pose proof (valid_length s Hs _ Hvalid) as Hlength. pose proof (valid_fits s Hs _ Hvalid) as Hfit.
  pose proof (inputs_from_value inputs outputs start _ _ _ _ Hinputs Hstart Hlength) as Hlimbs.
  destruct (IH Hshapes (start + limb_count s)%N (before ++ limbs)) as (Hfits & Hvalids & Hvalues).
  { now rewrite <- app_assoc. }
  { unfold limb_count. rewrite app_length, count_length. lia. }
  cbn [map flat_map concat operands_valid operand_values values_in]. repeat split.
  - apply Forall2_app; [|assumption]. cbn [element widths_read is_read]. unfold limb_count. now rewrite to_nat_count.
  - constructor; [|assumption]. apply is_valid_spec; now rewrite ?Hlimbs.
  - now rewrite value_of_value, Hlimbs, Hvalues.
Qed.

Lemma poly_expr_value inputs outputs values p :
  expr_value inputs outputs (poly_expr values p) =
  poly_value (fun i => nth (N.to_nat i) (map (expr_value inputs outputs) values) 0) p.
Proof.
  induction p as [|[c m] rest IH]; [reflexivity|]. cbn [poly_value]. rewrite <- IH.
  cbn [poly_expr map expr_value fold_right fst snd]. do 2 f_equal. clear IH.
  induction m as [|x m IH]; [reflexivity|]. cbn [map fold_right monomial_value]. rewrite IH. f_equal.
  symmetry. exact (map_nth (expr_value inputs outputs) _ (Number 0) _).
Qed.

Lemma evaluation_sound prime p shapes q divisor words :
  is_proved prime p -> effect_of p = Evaluates shapes q divisor -> Forall2 valid shapes words ->
  let out := run (piece_program p) (concat words) in
  valid (result_shape p) out /\ Z.gcd prime divisor = 1 /\
  value (result_shape p) out * divisor == poly_value (fun i => nth (N.to_nat i) (values_in shapes words) 0) q [mod prime].
Proof.
  unfold is_proved, is_piece, piece_contract. intros [Hpiece Hsatisfies] Heffect Hwords. set (out := run _ _). rewrite Heffect in Hpiece, Hsatisfies.
  apply andb_prop in Hpiece as [Hshape%is_representation_spec Hpiece]. apply andb_prop in Hpiece as [Hshapes Hgcd]. rewrite Z.eqb_eq in Hgcd.
  destruct (operands_sound (concat words) [] _ _ Hwords Hshapes 0%N [] eq_refl eq_refl) as (Hfit & Hrequired & _).
  destruct (operands_sound (concat words) out _ _ Hwords Hshapes 0%N [] eq_refl eq_refl) as (_ & _ & Hvalues).
  destruct (Hsatisfies (concat words) Hfit (proj2 (all_spec _ _ _) Hrequired)) as (Hout & Hvalid & Hcongruent & _).
  fold out in Hout, Hvalid, Hcongruent.
  assert (Hwords_out : fit (repeat (word_bits (result_shape p)) (length (weights (result_shape p)))) out).
  { unfold widths_out in Hout. cbn [signature_of parameters returns flat_map] in Hout.
    replace (flat_map widths_written _) with (@nil Z) in Hout by (clear; now induction shapes).
    rewrite !app_nil_r in Hout. now rewrite <- to_nat_count. }
  pose proof (all_outputs_value (concat words) out _ (fit_repeat_length _ _ _ Hwords_out)) as Hlimbs. split; [|split].
  - rewrite <- Hlimbs. apply is_valid_spec; now rewrite ?Hlimbs.
  - assumption.
  - change (expr_value (concat words) out (Product [result_value (result_shape p); Number divisor]) ==
            expr_value (concat words) out (poly_expr (operand_values 0 shapes) q) [mod prime]) in Hcongruent.
    unfold result_value, result in Hcongruent.
    now rewrite product_value, value_of_value, Hlimbs, poly_expr_value, Hvalues in Hcongruent.
Qed.

Lemma selection_sound prime p a b c :
  is_proved prime p -> effect_of p = Selects -> valid (result_shape p) a -> valid (result_shape p) b -> 0 <= c < 2 ^ 64 ->
  run (piece_program p) (a ++ b ++ [c]) = if c =? 0 then a else b.
Proof.
  unfold is_proved, is_piece, piece_contract. intros [[Hshape _]%andb_prop Hsatisfies] Heffect. rewrite Heffect in Hsatisfies.
  now apply (field_program_sound _ FieldSelect _ _ Hshape Hsatisfies a b c).
Qed.

(** * Bounds *)

Lemma is_within_sound s t limbs : is_within s t = true -> valid s limbs -> valid t limbs /\ value t limbs = value s limbs.
Proof.
  unfold is_within, valid, value. intros [[Hweights Hlimbs]%andb_prop Hvalue]%andb_prop [Hbounds Hmost].
  assert (Hsame : weights s = weights t).
  { clear - Hweights. revert Hweights. generalize (weights t). induction (weights s) as [|x xs IH]; intros [|y ys]; try easy.
    cbn [pairwise]. destruct (Z.eqb_spec x y) as [->|]; [|discriminate]. now intros ->%IH. }
  rewrite <- Hsame. repeat split; [|lia]. clear - Hlimbs Hbounds. revert Hlimbs. generalize (limb_max t).
  induction Hbounds as [|most x others rest Hx _ IH]; intros [|y ys]; try easy.
  cbn [pairwise]. destruct (Z.leb_spec most y); [|discriminate]. constructor; [lia|auto].
Qed.

Section Wires.
  Variables (prime : Z) (wires : N -> Z) (gs : table gate).
  Hypothesis Hzero : wires 0%N = 0.
  Hypothesis Hgates : every (fun i g => wires i = gate_value wires g) gs.
  Notation "a === b" := (a == b [mod prime]) (at level 70).
  Notation eval := (poly_value wires).

  (** * Identities *)

  Lemma instantiate_value f (values : N -> Z) p :
    (forall i, eval (f i) === values i) -> eval (instantiate f p) === poly_value values p.
  Proof.
    intros Hf. induction p as [|[c m] rest IH]; [reflexivity|]. cbn [instantiate poly_value].
    rewrite plus_value, scale_value, IH. apply congruent_add; [|reflexivity]. apply congruent_mul; [reflexivity|]. clear IH.
    induction m as [|x m IH]; cbn [instantiate_monomial monomial_value].
    - now rewrite constant_value.
    - now rewrite times_value, IH, Hf.
  Qed.

  Lemma reduced_terms_value p : eval (reduced_terms prime p) === eval p.
  Proof.
    induction p as [|[c m] rest IH]; [reflexivity|]. cbn [reduced_terms poly_value]. pose proof (mod_congruent prime c) as Hc.
    destruct (Z.eqb_spec (c mod prime) 0) as [Hnone|_]; cbn [poly_value].
    - rewrite Hnone in Hc. now rewrite IH, <- Hc.
    - now rewrite IH, Hc.
  Qed.

  Lemma unfolding_value x : eval (unfolding gs x) = wires x.
  Proof.
    assert (Hitself : eval (if N.eqb x 0 then [] else variable x) = wires x).
    { destruct (N.eqb_spec x 0) as [->|_]; [now rewrite Hzero|apply variable_value]. }
    unfold unfolding. destruct (lookup gs x) as [g|] eqn:Hg; [|assumption]. apply Hgates in Hg.
    destruct g; try assumption; now rewrite Hg, ?constant_value, ?plus_value, ?minus_value, ?times_value, ?variable_value.
  Qed.

  Lemma vanishes_sound xs : forall p, vanishes prime gs xs p = true -> eval p === 0.
  Proof.
    induction xs as [|x xs IH]; intros p Hvanishes; cbn [vanishes] in Hvanishes; rewrite <- reduced_terms_value;
      destruct (reduced_terms prime p) as [|t q]; try easy.
    destruct (is_modest _); [|discriminate]. apply IH in Hvanishes. rewrite <- Hvanishes. symmetry.
    apply instantiate_value. intros y. destruct (N.eqb_spec y x) as [->|_]; now rewrite ?unfolding_value, ?variable_value.
  Qed.

  Lemma vanishes_minus xs p q : vanishes prime gs xs (minus p q) = true -> eval p === eval q.
  Proof. intros Hvanishes%vanishes_sound. now rewrite minus_value, congruent_divide, Z.sub_0_r, <- congruent_divide in Hvanishes. Qed.

  (** * Steps *)

  Definition contains (limbs : list Z) (c : content) : Prop :=
    match c with
    | Limbs s p => valid s limbs /\ value s limbs === eval p
    | Condition wire => limbs = [wires wire] /\ 0 <= wires wire < 2 ^ 64
    end.

  Definition tracks (known : table content) (variables : N -> list Z) : Prop := every (fun i => contains (variables i)) known.

  Section Known.
    Variables (known : table content) (variables : N -> list Z).
    Hypothesis Hknown : tracks known variables.

    Lemma operand_in_sound shape i p : operand_in known shape i = Some p -> contains (variables i) (Limbs shape p).
    Proof.
      unfold operand_in. destruct (lookup known i) as [[s q|]|] eqn:Hi; try discriminate.
      destruct (is_within s shape) eqn:Hwithin; [|discriminate]. intros [= <-]. apply Hknown in Hi as [Hvalid Hvalue].
      destruct (is_within_sound _ _ _ Hwithin Hvalid) as [Hvalid' Hsame]. split; [assumption|now rewrite Hsame].
    Qed.

    Lemma operands_in_sound shapes : forall js ps, operands_in known shapes js = Some ps ->
      Forall2 valid shapes (map variables js) /\
      forall n, eval (nth n ps []) === nth n (values_in shapes (map variables js)) 0.
    Proof.
      induction shapes as [|s shapes IH]; intros [|i js] ps; try discriminate; cbn [operands_in map values_in].
      - intros [= <-]. split; [constructor|now intros []].
      - destruct (operand_in known s i) as [p|] eqn:Hp; [|discriminate]. apply operand_in_sound in Hp as [Hvalid Hvalue].
        destruct (operands_in known shapes js) as [others|] eqn:Hothers; [|discriminate]. apply IH in Hothers as [Hvalids Hvalues].
        intros [= <-]. split; [now constructor|]. intros [|n]; cbn [nth]; [now symmetry|apply Hvalues].
    Qed.

    Lemma carries_sound shape xs factor i wire : carries prime gs known shape xs factor i wire = true ->
      valid shape (variables i) /\ value shape (variables i) === factor * wires wire.
    Proof.
      unfold carries. destruct (operand_in known shape i) as [p|] eqn:Hp; [|discriminate].
      apply operand_in_sound in Hp as [Hvalid Hvalue]. intros Hsame%vanishes_minus.
      rewrite scale_value, variable_value in Hsame. split; [assumption|now rewrite Hvalue].
    Qed.

    Lemma is_step_sound p s : is_proved prime p -> is_step prime gs known p s = true ->
      contains (run (piece_program p) (concat (map variables (sources s)))) (Limbs (result_shape p) (claimed s)).
    Proof.
      intros Hp. unfold is_step. destruct (effect_of p) as [shapes q divisor|] eqn:Heffect.
      - destruct (operands_in _ _ _) as [ps|] eqn:Hps; [|discriminate]. apply operands_in_sound in Hps as [Hvalids Hvalues].
        intros Hsame%vanishes_minus. destruct (evaluation_sound _ _ _ _ _ _ Hp Heffect Hvalids) as (Hvalid & Hgcd & Hvalue).
        split; [assumption|].
        rewrite scale_value, (instantiate_value _ _ q (fun i => Hvalues (N.to_nat i))), <- Hvalue in Hsame.
        symmetry. apply congruent_divide, Z.gauss with divisor; [|assumption].
        apply congruent_divide in Hsame. now rewrite Z.mul_sub_distr_l, (Z.mul_comm divisor (value _ _)).
      - unfold is_selection. destruct (sources s) as [|i [|j [|k [|]]]]; try discriminate.
        destruct (claimed s) as [|[factor [|wire [|]]] [|]]; try discriminate.
        destruct (lookup gs wire) as [[| | | |a b c]|] eqn:Hgate; try discriminate. apply Hgates in Hgate.
        destruct (lookup known k) as [[|c']|] eqn:Hk; try discriminate. apply Hknown in Hk as [Hk Hrange].
        intros [[<-%N.eqb_eq [Ha Hfirst]%carries_sound]%andb_prop [Hb Hsecond]%carries_sound]%andb_prop.
        cbn [map concat contains poly_value monomial_value gate_value] in *.
        rewrite Hk, app_nil_r, (selection_sound _ _ _ _ _ Hp Heffect Ha Hb Hrange), Hgate, Z.mul_1_r, Z.add_0_r.
        now destruct (wires c =? 0).
    Qed.
  End Known.

  Lemma follow_sound ps steps : every (fun _ => is_proved prime) ps -> forall known variables last,
    tracks known variables -> follow prime gs ps known steps = Some last -> tracks last (fold_left (run_step ps) steps variables).
  Proof.
    intros Hps. induction steps as [|s rest IH]; intros known variables last Hknown; cbn [follow fold_left]; [now intros [= <-]|].
    destruct (lookup ps (piece_index s)) as [p|] eqn:Hp; [|discriminate].
    destruct (is_step _ _ _ p s) eqn:Hstep; [|discriminate]. apply IH.
    intros i c. unfold run_step, program_at. rewrite lookup_insert, Hp. destruct (N.eqb i _); [|apply Hknown].
    intros [= <-]. exact (is_step_sound _ _ Hknown _ _ (Hps _ _ Hp) Hstep).
  Qed.
End Wires.

Lemma are_results_sound r wires gs known variables :
  wires 0%N = 0 -> every (fun i g => wires i = gate_value wires g) gs -> tracks (modulus r) wires known variables ->
  forall found outs, are_results (modulus r) gs r known found outs = true ->
  Forall2 (represents r) (map (fun result => variables (fst result)) found) (map wires outs).
Proof.
  intros Hzero Hgates Hknown. induction found as [|[i xs] found IH]; intros [|wire outs]; try discriminate; [constructor|].
  cbn [are_results map fst]. destruct (carries _ _ _ _ _ _ _ _) eqn:Hcarries; [|discriminate]. constructor; [|auto].
  destruct (carries_sound _ _ _ Hzero Hgates _ _ Hknown _ _ _ _ _ Hcarries) as [Hvalid Hvalue]. split; [assumption|].
  now rewrite Z.mul_comm.
Qed.

Lemma arguments_sound r wires ks words xs : passes r ks words xs -> forall start n c,
  map wires (indices start ks) = xs -> nth_error (argument_contents r start ks) n = Some c ->
  contains (modulus r) wires (nth n words []) c.
Proof.
  induction 1 as [|ks words xs limbs x [Hvalid Hvalue] _ IH|ks words xs bit Hbit _ IH]; intros start [|n] c; try discriminate;
    cbn [indices map argument_contents nth_error nth]; intros [= Hwire Hothers]; try now apply IH.
  - intros [= <-]. split; [assumption|]. now rewrite scale_value, variable_value, Hwire, Z.mul_comm.
  - intros [= <-]. cbn [contains]. now rewrite Hwire.
Qed.

Lemma gate_table_sound wires c : obeys wires (gates c) -> every (fun i g => wires i = gate_value wires g) (gate_table c).
Proof.
  unfold gate_table. intros Hobeys. generalize (every_empty gate (fun i g => wires i = gate_value wires g)).
  generalize (@empty_table gate). induction Hobeys as [|p rest Hp _ IH]; intros t Ht; [assumption|].
  now apply IH, every_insert.
Qed.

Theorem check_formula_steps r f plan certs words xs :
  check_formula r f plan certs = true -> passes r (kinds (main f)) words xs ->
  Forall2 (represents r) (run_steps plan words) (formula_values f xs).
Proof.
  unfold check_formula. destruct (is_representation r); [|discriminate].
  destruct (check_steps r f plan) eqn:Hsteps; [|discriminate]. intros Hpieces%check_pieces_sound Hpasses.
  unfold check_steps in Hsteps. destruct (circuit_of f) as [outs c] eqn:Hcircuit.
  destruct (is_acyclic _ _ _) eqn:Hacyclic; [|discriminate]. destruct (follow _ _ _ _ _) as [known|] eqn:Hfollow; [|discriminate].
  destruct (circuit_sound f outs c xs Hcircuit Hacyclic) as (wires & Hzero & Hgates%gate_table_sound & Harguments & <-).
  { clear - Hpasses. induction Hpasses; cbn [length]; congruence. }
  refine (are_results_sound _ _ _ _ _ Hzero Hgates _ _ _ Hsteps). refine (follow_sound _ _ _ Hzero Hgates _ _ _ _ _ _ _ Hfollow).
  - intros i p. rewrite lookup_table_of. intros Hp%nth_error_In. now apply (proj1 (Forall_forall _ _) Hpieces).
  - intros i content. rewrite lookup_table_of. now apply (arguments_sound _ _ _ _ _ Hpasses).
Qed.

Theorem check_formula_program r f plan certs inputs :
  check_formula r f plan certs = true -> computes_formula r f inputs (run (formula_program r f plan) inputs).
Proof.
  intros Hcheck words xs -> Hpasses. exists (run_steps plan words). split; [|now apply check_formula_steps with certs].
  unfold check_formula in Hcheck. destruct (is_representation r) eqn:Hr; [|discriminate]. apply is_representation_spec in Hr.
  apply inlined_sound. clear Hcheck. induction Hpasses as [|? ? ? ? ? [Hvalid _]|]; constructor; trivial.
  rewrite map_length. now apply valid_length.
Qed.
