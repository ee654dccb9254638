(** What inversion and the Jacobi symbol share: the array fg follows the plain iteration from
    (0, p, g), a batch at a time, and the iteration ends with f = 1 or -1 unless g was 0. *)

From Coq Require Import ZArith Znumtheory List Bool Lia.
From Limbsmith Require Import Numbers.Congruence Word.Program Word.Signature Word.Contract Word.ContractProof.
From Limbsmith Require Import Field.Representation Field.RepresentationProof Field.Operation Field.OperationProof Field.MeaningProof.
From Limbsmith Require Import Divstep.Divstep Divstep.DivstepProof Divstep.BoundProof.
From Limbsmith Require Import Drivers.Script Drivers.Jump Drivers.JumpProof Drivers.Safegcd Drivers.Plan.
Import ListNotations.
Local Open Scope Z_scope.

(** * Numbers of several words *)

Fixpoint horner (cells : list Z) (start count : nat) : Z :=
  match count with O => 0 | S count' => nth start cells 0 + 2 ^ 64 * horner cells (S start) count' end.

Definition number (cells : list Z) (start words : N) : Z := horner cells (N.to_nat start) (N.to_nat words).

Definition are_words (len : N) (cells : list Z) : Prop := fit (repeat 64 (N.to_nat len)) cells.

Lemma weighted_horner cells count : forall first start,
  let positions := map (fun i => 64 * Z.of_nat i) (seq first count) in
  weighted positions (map (fun i => nth (N.to_nat i) cells 0) (indices start positions))
  = 2 ^ (64 * Z.of_nat first) * horner cells (N.to_nat start) count.
Proof.
  induction count as [| count IH]; intros first start; cbn [seq map indices weighted horner]; [ring |].
  rewrite IH, Nnat.N2Nat.inj_succ, Nat2Z.inj_succ, Z.mul_succ_r, Z.pow_add_r by lia. ring.
Qed.

Lemma input_number_value inputs outputs start words : expr_value inputs outputs (input_number start words) = number inputs start words.
Proof. unfold input_number, inputs_from. rewrite value_of_value, map_map, <- (Z.mul_1_l (number _ _ _)). exact (weighted_horner inputs _ 0 start). Qed.

Lemma output_number_value inputs outputs start words : expr_value inputs outputs (output_number start words) = number outputs start words.
Proof. unfold output_number, outputs_from. rewrite value_of_value, map_map, <- (Z.mul_1_l (number _ _ _)). exact (weighted_horner outputs _ 0 start). Qed.

Lemma number_behind_matrix z u v q r cells start start' words : start = (5 + start')%N ->
  number (z :: u :: v :: q :: r :: cells) start words = number cells start' words.
Proof.
  intros ->. unfold number. replace (N.to_nat (5 + start')) with (5 + N.to_nat start')%nat by lia. generalize (N.to_nat start').
  induction (N.to_nat words) as [| count IH]; intros i; [reflexivity |]. cbn [horner]. now rewrite <- (IH (S i)).
Qed.

Lemma word_range len cells i : are_words len cells -> 0 <= nth i cells 0 < 2 ^ 64.
Proof.
  unfold are_words. revert cells i. induction (N.to_nat len) as [| n IH]; intros cells [| i]; inversion_clear 1; cbn [nth]; auto; lia.
Qed.

Lemma number_range len cells start words : are_words len cells -> 0 <= number cells start words < 2 ^ (64 * Z.of_N words).
Proof.
  intros Hwords. unfold number. rewrite <- N_nat_Z. generalize (N.to_nat start).
  induction (N.to_nat words) as [| count IH]; intros i; [now cbn |]. cbn [horner]. specialize (IH (S i)).
  pose proof (word_range _ _ i Hwords). rewrite Nat2Z.inj_succ, Z.mul_succ_r, Z.pow_add_r by lia. lia.
Qed.

Lemma low_word cells start words sign : (0 < words)%N ->
  nth (N.to_nat start) cells 0 == number cells start words - 2 ^ (64 * Z.of_N words) * sign [mod 2 ^ 64].
Proof.
  intros Hwords. unfold number. rewrite <- N_nat_Z. destruct (N.to_nat words) as [| count] eqn:Hcount; [lia |]. cbn [horner].
  rewrite Nat2Z.inj_succ, Z.mul_succ_r, Z.pow_add_r by lia.
  apply congruent_by with (2 ^ (64 * Z.of_nat count) * sign - horner cells (S (N.to_nat start)) count). ring.
Qed.

(** * What the congruences of the contracts imply *)

Lemma exact_shift K W found low wanted : 0 < K -> 0 <= low < K -> - W <= found < W -> - W < wanted < W ->
  K * found + low == K * wanted [mod K * (2 * W)] -> found = wanted.
Proof. intros HK Hlow Hfound Hwanted Hequal%congruent_close; nia. Qed.

(** Spells out what a kernel's contract says. *)
Ltac open_contract H :=
  unfold keeps, precondition, postcondition, widths_in, widths_out, kernel_contract, start_fg_contract, start_de_contract,
    update_fg_contract, update_de_contract, leave_de_contract, is_negative_contract, read_tally_contract, signed_unit_contract,
    update_signature, words_of, element,
    limb_count, entries_bounded, row_times, with_sign, scaled, at_most in H;
  cbn [signature_of requires ensures parameters returns flat_map widths_read widths_written is_read is_written
       map holds expr_value fold_right] in H;
  rewrite ?to_nat_count, ?app_nil_r, ?app_nil_l, ?input_number_value, ?output_number_value in H;
  repeat match type of H with context [nth (N.to_nat ?i)] => let n := eval cbv in (N.to_nat i) in change (N.to_nat i) with n in H end.

(** Spells out what a few calls leave in each slot. *)
Ltac open_calls :=
  cbn [fold_left invoke fills tests selects target]; unfold inputs_of;
  cbn [fills tests selects result_slot invoked sources takes_flag arrays last_flag flat_map N.eqb Pos.eqb].

Section Batches.
  Variables (r : representation) (s : batching) (behaviour : kernel -> list Z -> list Z).
  Hypothesis Hr : is_representation r = true.
  Hypothesis Hs : is_batching r s = true.
  Hypothesis Hstart : forall inputs, keeps (start_fg_contract r s) inputs (behaviour StartFg inputs).
  Hypothesis Hupdate : forall inputs, keeps (update_fg_contract s) inputs (behaviour UpdateFg inputs).

  Local Notation p := (modulus r).
  Local Notation k := (batch_steps s).
  Local Notation W := (2 ^ (64 * Z.of_N (fg_words s))).

  Record sufficient : Prop := {
    small_prime : Z.log2 p + 1 <= 1024;
    short_batches : 1 <= k <= 60;
    few_batches : (batches s <= 4096)%N;
    enough_steps : 9437 * (Z.log2 p + 1) + 1 <= 4096 * (k * Z.of_N (batches s));
    fg_fit : p < W
  }.

  Lemma is_sufficient : sufficient.
  Proof.
    pose proof Hs as Hcheck. unfold is_batching in Hcheck. cbv zeta in Hcheck. destruct (_ && N.leb (fg_words s) 64) eqn:Hlimits; [| discriminate].
    repeat match goal with H : _ && _ = true |- _ => apply andb_prop in H as [? ?] end.
    repeat split; solve [now apply Z.leb_le | now apply Z.ltb_lt | now apply N.leb_le].
  Qed.

  Lemma batch_range : 1 <= k <= 60 /\ 0 < 2 ^ k <= 2 ^ 60.
  Proof. pose proof (short_batches is_sufficient). split; [assumption | split; [apply Z.pow_pos_nonneg | apply Z.pow_le_mono_r]; lia]. Qed.

  Lemma some_batches : batches s <> 0%N.
  Proof. pose proof (enough_steps is_sufficient) as Hsteps. pose proof (Z.log2_nonneg p). intros Hnone. rewrite Hnone in Hsteps. lia. Qed.

  (** [first] is the word of z. *)
  Definition fg_holds (cells : list Z) (first : Z) (state : Z * Z * Z) : Prop :=
    are_words (fg_length s) cells /\ nth 0 cells 0 = first /\ nth 1 cells 0 <= 1 /\ nth 2 cells 0 <= 1 /\
    f_of state = number cells 5 (fg_words s) - W * nth 1 cells 0 /\
    g_of state = number cells (5 + fg_words s) (fg_words s) - W * nth 2 cells 0.

  Lemma fg_inputs cells first state : fg_holds cells first state ->
    nth 0 cells 0 = first /\ nth 1 cells 0 = Z.b2z (f_of state <? 0) /\
    nth 5 cells 0 == f_of state [mod 2 ^ 64] /\ nth (N.to_nat (5 + fg_words s)) cells 0 == g_of state [mod 2 ^ 64].
  Proof.
    intros (Hwords & Hfirst & Hsign & _ & Hf & Hg). assert (Hsome : (0 < fg_words s)%N).
    { pose proof (fg_fit is_sufficient) as Hfit. pose proof (modulus_large r (is_representation_spec r Hr)). destruct (fg_words s); [cbn in Hfit |]; lia. }
    split; [exact Hfirst | split; [| split; [rewrite Hf; now apply (low_word _ 5) | rewrite Hg; now apply low_word]]].
    pose proof (word_range _ _ 1 Hwords). pose proof (number_range _ _ 5 (fg_words s) Hwords).
    assert (nth 1 cells 0 = 0 \/ nth 1 cells 0 = 1) as [Hbit | Hbit] by lia; rewrite Hbit in *; destruct (Z.ltb_spec (f_of state) 0); cbn [Z.b2z]; lia.
  Qed.

  Lemma start_fg_sound a x : represents r a x ->
    exists g, 0 <= g < p /\ g == x * montgomery_factor r [mod p] /\ fg_holds (behaviour StartFg a) (z_word 0) (0, p, g).
  Proof.
    intros (Hfit & Hvalid & Hvalue)%(one_argument r (is_representation_spec r Hr)). pose proof (Hstart a) as Hcontract. open_contract Hcontract.
    destruct (Hcontract Hfit Hvalid) as (Hwords & Hz & Hf_sign & Hg_sign & Hf & Hsmall & Hg & _). clear Hcontract.
    pose proof (number_range _ _ (5 + fg_words s) (fg_words s) Hwords) as [Hpositive _].
    eexists. split; [split; [exact Hpositive | lia] | split; [exact (eq_trans Hg (Hvalue _)) |]].
    unfold fg_holds. open_entries. rewrite Hf_sign, Hg_sign. repeat split; try assumption; lia.
  Qed.

  Lemma matrix_fits z m len cells : entries_within (2 ^ k) m -> are_words len cells ->
    fit (repeat 64 (N.to_nat 5) ++ repeat 64 (N.to_nat len)) ((word_of z :: biased k m) ++ cells) /\
    2 ^ k + entry_u m <= 2 * 2 ^ k /\ 2 ^ k + entry_v m <= 2 * 2 ^ k /\
    2 ^ k + entry_q m <= 2 * 2 ^ k /\ 2 ^ k + entry_r m <= 2 * 2 ^ k /\ True.
  Proof.
    intros [[Huv _] [Hqr _]] Hwords. destruct batch_range as [_ Hk]. split; [| lia]. apply Forall2_app; [| exact Hwords].
    constructor; [now apply Z.mod_pos_bound |]. repeat (constructor; [lia |]). constructor.
  Qed.

  Lemma update_fg_sound fg first z state state' m : fg_holds fg first state -> entries_within (2 ^ k) m ->
    2 ^ k * f_of state' = first_row m (f_of state) (g_of state) -> 2 ^ k * g_of state' = second_row m (f_of state) (g_of state) ->
    Z.abs (f_of state') <= p -> Z.abs (g_of state') <= p ->
    fg_holds (behaviour UpdateFg ((word_of z :: biased k m) ++ fg)) (word_of z) state'.
  Proof.
    intros (Hwords & _ & Hf_sign & Hg_sign & Hf & Hg) Hentries Hf' Hg' Hf_small Hg_small.
    destruct (matrix_fits z m _ _ Hentries Hwords) as [Hfit Hbounded]. destruct batch_range as [_ [Hk _]].
    pose proof (Hupdate ((word_of z :: biased k m) ++ fg)) as Hcontract. open_contract Hcontract. specialize (Hcontract Hfit).
    set (fg' := behaviour UpdateFg _) in *. clearbody fg'. cbn [biased app nth] in Hcontract.
    rewrite (number_behind_matrix _ _ _ _ _ _ 10 5), (number_behind_matrix _ _ _ _ _ _ _ (5 + fg_words s)) in Hcontract by lia.
    destruct Hcontract as (Hwords' & Hz & (Hf_sign' & Hf_low & Hf_row & _) & (Hg_sign' & Hg_low & Hg_row & _) & _); [tauto |].
    assert (Hrow : forall start sign low wanted, nth sign fg' 0 <= 1 -> nth low fg' 0 <= 2 ^ k - 1 -> Z.abs wanted <= p ->
              2 ^ k * (number fg' start (fg_words s) - W * nth sign fg' 0) + nth low fg' 0 == 2 ^ k * wanted [mod 2 ^ k * (2 * W)] ->
              wanted = number fg' start (fg_words s) - W * nth sign fg' 0).
    { clear - Hwords' Hk Hs. intros start sign low wanted Hsign Hlow Hwanted Hcongruent. symmetry.
      pose proof (word_range _ _ sign Hwords'). pose proof (word_range _ _ low Hwords').
      pose proof (number_range _ _ start (fg_words s) Hwords'). pose proof (fg_fit is_sufficient).
      apply (exact_shift (2 ^ k) W _ (nth low fg' 0)); try assumption; try lia.
      assert (nth sign fg' 0 = 0 \/ nth sign fg' 0 = 1) as [-> | ->]; lia. }
    do 4 (split; [assumption |]). split.
    - apply (Hrow _ 1%nat 3%nat _ Hf_sign' Hf_low Hf_small). rewrite Hf', Hf, Hg. unfold first_row.
      refine (eq_trans _ (eq_trans Hf_row _)); f_equal; ring.
    - apply (Hrow _ 2%nat 4%nat _ Hg_sign' Hg_low Hg_small). rewrite Hg', Hf, Hg. unfold second_row.
      refine (eq_trans _ (eq_trans Hg_row _)); f_equal; ring.
  Qed.

  Definition state_after (g : Z) (i : nat) : Z * Z * Z := divsteps (i * Z.to_nat k) (0, p, g).

  Lemma state_next g i : state_after g (S i) = divsteps (Z.to_nat k) (state_after g i).
  Proof. apply (divsteps_add (Z.to_nat k)). Qed.

  Lemma state_in_range g i : Z.of_nat i <= 4096 -> f_of (state_after g i) mod 2 = 1 /\ Z.abs (d_of (state_after g i)) <= 2 ^ 60.
  Proof.
    intros Hi. pose proof (modulus_odd r (is_representation_spec r Hr) : f_of (0, p, g) mod 2 = 1) as Hodd. split; [now apply divsteps_odd |].
    apply (Z.le_trans _ _ _ (divsteps_delta _ _ Hodd)). destruct batch_range as [Hk _]. clear - Hi Hk. open_entries. nia.
  Qed.

  Theorem update_fg_follows g i fg first z : 0 <= g < p -> fg_holds fg first (state_after g i) ->
    fg_holds (behaviour UpdateFg ((word_of z :: biased k (transition (Z.to_nat k) (state_after g i))) ++ fg)) (word_of z) (state_after g (S i)).
  Proof.
    intros Hg Hfg. destruct batch_range as [Hk _]. pose proof (modulus_odd r (is_representation_spec r Hr) : f_of (0, p, g) mod 2 = 1) as Hp_odd.
    destruct (divsteps_within (0, p, g) (S i * Z.to_nat k) p Hp_odd) as [Hf_small Hg_small]; [clear - Hg; open_entries; lia .. |].
    pose proof (divsteps_odd (i * Z.to_nat k) _ Hp_odd) as Hodd. pose proof (transition_within _ (Z.to_nat k) Hodd) as Hentries.
    destruct (transition_linear _ (Z.to_nat k) Hodd) as [Hf' Hg']. rewrite Z2Nat.id in Hentries, Hf', Hg' by (clear - Hk; lia).
    apply (update_fg_sound _ _ _ _ _ _ Hfg Hentries); [now rewrite state_next .. | exact Hf_small | exact Hg_small].
  Qed.

  Theorem last_state g : 0 <= g < p -> rel_prime p g -> let last := state_after g (N.to_nat (batches s)) in
    g_of last = 0 /\ (f_of last = 1 \/ f_of last = -1).
  Proof.
    intros Hg [_ _ Hcoprime] last. destruct (is_representation_spec r Hr) as [Hlarge Hodd _ _ _ _], is_sufficient as [Hsmall Hk _ Hsteps _].
    assert (Hend : g_of last = 0).
    { pose proof (Z.log2_nonneg p). apply (divsteps_bound (Z.log2 p + 1)); [lia | exact Hodd | lia | | lia]. apply Z.lt_le_incl, Z.log2_spec. lia. }
    split; [exact Hend |]. destruct (divsteps_divisor (0, p, g) (N.to_nat (batches s) * Z.to_nat k) _ Hodd (Z.divide_refl _)) as [Hp Hg'].
    - fold (state_after g (N.to_nat (batches s))) last. rewrite Hend. apply Z.divide_0_r.
    - apply Z.divide_1_r, Hcoprime; assumption.
  Qed.

  Hypothesis Hprime : prime p.

  Lemma power_of_two_cancels e a b : 0 <= e -> 2 ^ e * a == 2 ^ e * b [mod p] -> a == b [mod p].
  Proof.
    intros He. pose proof (modulus_large r (is_representation_spec r Hr)).
    apply (prime_cancel _ _ _ _ Hprime), (prime_power_nonzero _ _ _ Hprime He), small_nonzero. lia.
  Qed.

  Lemma start_coprime x g : g == x * montgomery_factor r [mod p] -> ~ x == 0 [mod p] -> rel_prime p g.
  Proof.
    intros Hg Hunit. apply (prime_rel_prime _ Hprime). rewrite <- (Z.sub_0_r g), <- congruent_divide, Hg. intros Hzero.
    apply Hunit, (power_of_two_cancels _ _ _ (factor_is_whole r (is_representation_spec r Hr))). now rewrite Z.mul_0_r, Z.mul_comm.
  Qed.
End Batches.
