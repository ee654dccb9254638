(** Inversion by jump divsteps is right.

    After i batches of k steps, fg holds the state of the plain iteration from (0, p, g0), and d and
    e are the second column of its matrix, times [first_e] / 2^(64 i) modulo p. At the end g is 0, so
    f divides p and g0. It is then 1 or -1, unless g0 is 0. *)

From Coq Require Import ZArith Znumtheory List Bool Lia.
From Limbsmith Require Import Numbers.Congruence Word.Program Word.Signature Word.Contract Word.ContractProof.
From Limbsmith Require Import Field.Representation Field.RepresentationProof Field.Operation Field.OperationProof Field.MeaningProof.
From Limbsmith Require Import Divstep.Divstep Divstep.DivstepProof Divstep.BoundProof.
From Limbsmith Require Import Drivers.Script Drivers.Jump Drivers.JumpProof Drivers.Safegcd Drivers.Plan.
From Limbsmith Require Import Drivers.Specification Drivers.ScriptProof Drivers.PowerProof.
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

Lemma row_bounded K most u v x y : row_within K u v -> 0 <= x <= most -> 0 <= y <= most -> - (K * most) <= u * x + v * y <= K * most.
Proof.
  intros [Hrow _] Hx Hy. apply Z.abs_le. eapply Z.le_trans; [apply Z.abs_triangle |].
  rewrite !Z.abs_mul, (Z.abs_eq x), (Z.abs_eq y) by lia. pose proof (Z.abs_nonneg u) as Hu. pose proof (Z.abs_nonneg v) as Hv.
  revert Hrow Hu Hv. generalize (Z.abs u) (Z.abs v). intros a b Hrow Ha Hb. transitivity ((a + b) * most); nia.
Qed.

Lemma zero_stays_first n p : p mod 2 = 1 -> entry_v (transition n (0, p, 0)) = 0.
Proof.
  intros Hodd. apply (divsteps_ind (fun _ s m => g_of s = 0 /\ entry_v m = 0) (0, p, 0) Hodd); [now split |].
  intros i d f g m s' m' _ [Hg Hv] Hcase. open_entries. subst g. destruct Hcase; try discriminate. open_entries. lia.
Qed.

Section Inversion.
  Variables (r : representation) (s : safegcd) (behaviour : kernel -> list Z -> list Z).
  Hypothesis Hr : is_representation r = true.
  Hypothesis Hs : is_safegcd r s = true.
  Hypothesis Hworks : forall k, In k [StartFg; StartDe; JumpSteps; UpdateFg; UpdateDe; LeaveDe; IsNegative; Library FieldNeg; Library FieldSelect] ->
    works r (BernsteinYang s) behaviour k.

  Local Notation p := (modulus r).
  Local Notation k := (batch_steps s).
  Local Notation W := (2 ^ (64 * Z.of_N (fg_words s))).

  Record suitable : Prop := {
    small_prime : Z.log2 p + 1 <= 1024;
    short_runs : 1 <= first_run s <= 20 /\ 1 <= second_run s <= 20 /\ 1 <= third_run s <= 20;
    few_batches : (batches s <= 4096)%N;
    enough_steps : 9437 * (Z.log2 p + 1) + 1 <= 4096 * (k * Z.of_N (batches s));
    fg_fit : p < W;
    de_fit : 0 <= first_e s <= de_max s /\ de_max s < 2 ^ (64 * Z.of_N (de_words s));
    offset_vanishes : de_offset s == 0 [mod p];
    de_stay : 2 ^ k * de_max s <= de_offset s /\ 2 ^ k * de_max s + de_offset s + 2 ^ 64 * p <= 2 ^ 64 * de_max s;
    twos_cancel : first_e s * 2 ^ (k * Z.of_N (batches s))
                  == montgomery_factor r * montgomery_factor r * 2 ^ (64 * Z.of_N (batches s)) [mod p]
  }.

  Lemma is_suitable : suitable.
  Proof.
    pose proof Hs as Hcheck. unfold is_safegcd, is_run in Hcheck. cbv zeta in Hcheck.
    destruct (_ && N.leb (de_words s) 64) eqn:Hlimits; [| discriminate].
    repeat match goal with H : _ && _ = true |- _ => apply andb_prop in H as [? ?] end.
    split; repeat split; solve [now apply Z.leb_le | now apply Z.ltb_lt | now apply N.leb_le | now apply Z.eqb_eq].
  Qed.

  Lemma batch_range : 3 <= k <= 60 /\ 0 < 2 ^ k <= 2 ^ 60.
  Proof.
    pose proof (short_runs is_suitable). assert (3 <= k <= 60) by (unfold batch_steps; lia).
    split; [assumption | split; [apply Z.pow_pos_nonneg | apply Z.pow_le_mono_r]; lia].
  Qed.

  Definition fg_holds (cells : list Z) (state : Z * Z * Z) : Prop :=
    are_words (fg_length s) cells /\ nth 0 cells 0 = z_word (d_of state) /\ nth 1 cells 0 <= 1 /\ nth 2 cells 0 <= 1 /\
    f_of state = number cells 5 (fg_words s) - W * nth 1 cells 0 /\
    g_of state = number cells (5 + fg_words s) (fg_words s) - W * nth 2 cells 0.

  Definition d_in (cells : list Z) : Z := number cells 2 (de_words s).
  Definition e_in (cells : list Z) : Z := number cells (2 + de_words s) (de_words s).
  Definition de_valid (cells : list Z) : Prop := are_words (de_length s) cells /\ d_in cells <= de_max s /\ e_in cells <= de_max s.

  (** Spells out what a kernel's contract says. *)
  Ltac open_contract H :=
    unfold keeps, precondition, postcondition, widths_in, widths_out, kernel_contract, start_fg_contract, start_de_contract,
      update_fg_contract, update_de_contract, leave_de_contract, is_negative_contract, update_signature, words_of, element,
      limb_count, entries_bounded, row_times, with_sign, scaled, at_most in H;
    cbn [signature_of requires ensures parameters returns flat_map widths_read widths_written is_read is_written
         map holds expr_value fold_right] in H;
    rewrite ?to_nat_count, ?app_nil_r, ?app_nil_l, ?input_number_value, ?output_number_value in H;
    repeat match type of H with context [nth (N.to_nat ?i)] => let n := eval cbv in (N.to_nat i) in change (N.to_nat i) with n in H end.

  Ltac kernel_contract_as H k inputs := pose proof (Hworks k ltac:(cbn; tauto) inputs) as H; cbv beta iota in H; open_contract H.

  Lemma start_fg_sound a x : represents r a x ->
    exists g, 0 <= g < p /\ g == x * montgomery_factor r [mod p] /\ fg_holds (behaviour StartFg a) (0, p, g).
  Proof.
    intros (Hfit & Hvalid & Hvalue)%(one_argument r (is_representation_spec r Hr)). kernel_contract_as Hcontract StartFg a.
    destruct (Hcontract Hfit Hvalid) as (Hwords & Hz & Hf_sign & Hg_sign & Hf & Hsmall & Hg & _). clear Hcontract.
    pose proof (number_range _ _ (5 + fg_words s) (fg_words s) Hwords) as [Hpositive _].
    eexists. split; [split; [exact Hpositive | lia] | split; [exact (eq_trans Hg (Hvalue _)) |]].
    unfold fg_holds. open_entries. rewrite Hf_sign, Hg_sign. repeat split; try assumption; lia.
  Qed.

  Lemma start_de_sound : let de := behaviour StartDe [] in de_valid de /\ d_in de = 0 /\ e_in de = first_e s.
  Proof.
    kernel_contract_as Hcontract StartDe (@nil Z). destruct (Hcontract (Forall2_nil _) I) as (Hwords & Hd & He & _).
    pose proof (de_fit is_suitable). unfold de_valid, d_in, e_in. repeat split; try assumption; lia.
  Qed.

  Lemma jump_sound fg state : fg_holds fg state -> f_of state mod 2 = 1 -> Z.abs (d_of state) <= 2 ^ 60 ->
    behaviour JumpSteps fg = z_word (d_of (divsteps (Z.to_nat k) state)) :: biased k (transition (Z.to_nat k) state).
  Proof.
    intros (_ & Hz & _ & _ & Hf & Hg) Hodd Hd. rewrite (Hworks JumpSteps ltac:(cbn; tauto) fg). cbn [map].
    assert (Hwords : (0 < fg_words s)%N).
    { pose proof (fg_fit is_suitable) as Hfit. pose proof (modulus_halved r Hr) as [_ Hlarge]. destruct (fg_words s); [cbn in Hfit |]; lia. }
    change (N.to_nat 0) with O. rewrite Hz. destruct (short_runs is_suitable) as (Hfirst & Hsecond & Hthird).
    apply jump_stages_sound; try assumption; [rewrite Hf | rewrite Hg]; now apply low_word.
  Qed.

  Lemma matrix_fits d m len cells : entries_within (2 ^ k) m -> are_words len cells ->
    fit (repeat 64 (N.to_nat 5) ++ repeat 64 (N.to_nat len)) ((z_word d :: biased k m) ++ cells) /\
    2 ^ k + entry_u m <= 2 * 2 ^ k /\ 2 ^ k + entry_v m <= 2 * 2 ^ k /\
    2 ^ k + entry_q m <= 2 * 2 ^ k /\ 2 ^ k + entry_r m <= 2 * 2 ^ k /\ True.
  Proof.
    intros [[Huv _] [Hqr _]] Hwords. destruct batch_range as [_ Hk]. split; [| lia]. apply Forall2_app; [| exact Hwords].
    constructor; [now apply Z.mod_pos_bound |]. repeat (constructor; [lia |]). constructor.
  Qed.

  Lemma update_fg_sound fg state state' m : fg_holds fg state -> entries_within (2 ^ k) m ->
    2 ^ k * f_of state' = first_row m (f_of state) (g_of state) -> 2 ^ k * g_of state' = second_row m (f_of state) (g_of state) ->
    Z.abs (f_of state') <= p -> Z.abs (g_of state') <= p ->
    fg_holds (behaviour UpdateFg ((z_word (d_of state') :: biased k m) ++ fg)) state'.
  Proof.
    intros (Hwords & _ & Hf_sign & Hg_sign & Hf & Hg) Hentries Hf' Hg' Hf_small Hg_small.
    destruct (matrix_fits (d_of state') m _ _ Hentries Hwords) as [Hfit Hbounded]. destruct batch_range as [_ [Hk _]].
    kernel_contract_as Hcontract UpdateFg ((z_word (d_of state') :: biased k m) ++ fg). specialize (Hcontract Hfit).
    set (fg' := behaviour UpdateFg _) in *. clearbody fg'. cbn [biased app nth] in Hcontract.
    rewrite (number_behind_matrix _ _ _ _ _ _ 10 5), (number_behind_matrix _ _ _ _ _ _ _ (5 + fg_words s)) in Hcontract by lia.
    destruct Hcontract as (Hwords' & Hz & (Hf_sign' & Hf_low & Hf_row & _) & (Hg_sign' & Hg_low & Hg_row & _) & _); [tauto |].
    assert (Hrow : forall start sign low wanted, nth sign fg' 0 <= 1 -> nth low fg' 0 <= 2 ^ k - 1 -> Z.abs wanted <= p ->
              2 ^ k * (number fg' start (fg_words s) - W * nth sign fg' 0) + nth low fg' 0 == 2 ^ k * wanted [mod 2 ^ k * (2 * W)] ->
              wanted = number fg' start (fg_words s) - W * nth sign fg' 0).
    { clear - Hwords' Hk Hs. intros start sign low wanted Hsign Hlow Hwanted Hcongruent. symmetry.
      pose proof (word_range _ _ sign Hwords'). pose proof (word_range _ _ low Hwords').
      pose proof (number_range _ _ start (fg_words s) Hwords'). pose proof (fg_fit is_suitable).
      apply (exact_shift (2 ^ k) W _ (nth low fg' 0)); try assumption; try lia.
      assert (nth sign fg' 0 = 0 \/ nth sign fg' 0 = 1) as [-> | ->]; lia. }
    do 4 (split; [assumption |]). split.
    - apply (Hrow _ 1%nat 3%nat _ Hf_sign' Hf_low Hf_small). rewrite Hf', Hf, Hg. unfold first_row.
      refine (eq_trans _ (eq_trans Hf_row _)); f_equal; ring.
    - apply (Hrow _ 2%nat 4%nat _ Hg_sign' Hg_low Hg_small). rewrite Hg', Hf, Hg. unfold second_row.
      refine (eq_trans _ (eq_trans Hg_row _)); f_equal; ring.
  Qed.

  Lemma update_de_sound de d m : de_valid de -> entries_within (2 ^ k) m ->
    let de' := behaviour UpdateDe ((z_word d :: biased k m) ++ de) in
    de_valid de' /\ 2 ^ 64 * d_in de' == first_row m (d_in de) (e_in de) [mod p] /\
    2 ^ 64 * e_in de' == second_row m (d_in de) (e_in de) [mod p].
  Proof.
    intros (Hwords & Hd & He) Hentries. destruct (matrix_fits d m _ _ Hentries Hwords) as [Hfit Hbounded].
    kernel_contract_as Hcontract UpdateDe ((z_word d :: biased k m) ++ de). specialize (Hcontract Hfit).
    set (de' := behaviour UpdateDe _) in *. clearbody de'. cbn [biased app nth] in Hcontract. cbv zeta.
    rewrite (number_behind_matrix _ _ _ _ _ _ 7 2), (number_behind_matrix _ _ _ _ _ _ _ (2 + de_words s)) in Hcontract by lia.
    fold (d_in de) (e_in de) (d_in de') (e_in de') in Hcontract.
    destruct Hcontract as (Hwords' & Hd_row & He_row & _); [tauto |].
    assert (Hrow : forall start cell u v, row_within (2 ^ k) u v -> let x := number de' start (de_words s) in
              2 ^ 64 * x == u * d_in de + v * e_in de + de_offset s + p * nth cell de' 0 [mod 2 ^ 64 * 2 ^ (64 * Z.of_N (de_words s))] ->
              x <= de_max s /\ 2 ^ 64 * x == u * d_in de + v * e_in de [mod p]).
    { clear - Hwords Hwords' Hd He Hs Hr. intros start cell u v Hwithin x Hcongruent.
      apply (row_bounded _ (de_max s) _ _ (d_in de) (e_in de)) in Hwithin;
        [| split; [apply (number_range _ _ _ _ Hwords) | assumption] ..].
      pose proof (word_range _ _ cell Hwords') as Hcell. pose proof (number_range _ _ start (de_words s) Hwords') as Hx. fold x in Hx.
      pose proof (de_fit is_suitable). pose proof (de_stay is_suitable). destruct (modulus_halved r Hr) as [_ Hlarge].
      assert (0 <= p * nth cell de' 0 <= 2 ^ 64 * p) by (clear - Hcell Hlarge; nia).
      apply congruent_close in Hcongruent; [| lia]. split; [lia |].
      rewrite Hcongruent, (offset_vanishes is_suitable). apply congruent_by with (nth cell de' 0). ring. }
    destruct (Hrow 2%N 0%nat _ _ (proj1 Hentries)) as [Hd_small Hd']; [refine (eq_trans _ (eq_trans Hd_row _)); f_equal; unfold d_in; ring |].
    destruct (Hrow (2 + de_words s)%N 1%nat _ _ (proj2 Hentries)) as [He_small He']; [refine (eq_trans _ (eq_trans He_row _)); f_equal; unfold e_in; ring |].
    now repeat split.
  Qed.

  (** Spells out what a few calls leave in each slot. *)
  Ltac open_calls :=
    cbn [fold_left invoke fills tests selects target]; unfold inputs_of;
    cbn [fills tests selects result_slot invoked sources takes_flag arrays last_flag flat_map N.eqb Pos.eqb].

  Definition batch : list invocation := [fills JumpSteps 4 [2]; fills UpdateFg 2 [4; 2]; fills UpdateDe 3 [4; 3]]%N.

  Definition after_batches (g : Z) (i : nat) (t : store) : Prop :=
    let steps := (i * Z.to_nat k)%nat in
    let de := arrays t 3%N in
    fg_holds (arrays t 2%N) (divsteps steps (0, p, g)) /\ de_valid de /\
    2 ^ (64 * Z.of_nat i) * d_in de == first_e s * entry_v (transition steps (0, p, g)) [mod p] /\
    2 ^ (64 * Z.of_nat i) * e_in de == first_e s * entry_r (transition steps (0, p, g)) [mod p].

  Lemma batch_sound g i t : 0 <= g < p -> Z.of_nat i <= 4096 ->
    after_batches g i t -> after_batches g (S i) (fold_left (invoke behaviour) batch t).
  Proof.
    intros Hg Hi (Hfg & Hde & Hd & He). destruct batch_range as [Hk _].
    pose proof (modulus_odd r (is_representation_spec r Hr) : f_of (0, p, g) mod 2 = 1) as Hp_odd.
    destruct (divsteps_within (0, p, g) (S i * Z.to_nat k) p Hp_odd) as [Hf_small Hg_small]; [open_entries; lia .. |].
    pose proof (divsteps_odd (i * Z.to_nat k) _ Hp_odd) as Hodd. pose proof (divsteps_delta _ (i * Z.to_nat k) Hp_odd) as Hdelta.
    unfold after_batches. change (S i * Z.to_nat k)%nat with (Z.to_nat k + i * Z.to_nat k)%nat in *.
    rewrite transition_add. rewrite divsteps_add in *. set (state := divsteps (i * _) _) in *.
    unfold batch. open_calls.
    rewrite !app_nil_r, (jump_sound _ _ Hfg Hodd) by (change (d_of (0, p, g)) with 0 in Hdelta; clear - Hdelta Hi Hk; nia).
    pose proof (transition_within state (Z.to_nat k) Hodd) as Hentries. destruct (transition_linear state (Z.to_nat k) Hodd) as [Hf' Hg'].
    rewrite Z2Nat.id in Hentries, Hf', Hg' by lia. split; [now apply (update_fg_sound _ state) |].
    destruct (update_de_sound _ (d_of (divsteps (Z.to_nat k) state)) _ Hde Hentries) as (Hvalid & Hd' & He'). split; [exact Hvalid |].
    assert (Hrow : forall u v x, 2 ^ 64 * x == u * d_in (arrays t 3%N) + v * e_in (arrays t 3%N) [mod p] ->
              2 ^ (64 * Z.of_nat (S i)) * x
              == u * (2 ^ (64 * Z.of_nat i) * d_in (arrays t 3%N)) + v * (2 ^ (64 * Z.of_nat i) * e_in (arrays t 3%N)) [mod p]).
    { clear. intros u v x Hx. rewrite Nat2Z.inj_succ, Z.mul_succ_r, Z.pow_add_r, <- Z.mul_assoc, Hx by lia. apply congruent_eq. ring. }
    split; [rewrite (Hrow _ _ _ Hd'), Hd, He | rewrite (Hrow _ _ _ He'), Hd, He]; apply congruent_eq; open_entries; ring.
  Qed.

  Lemma leave_de_sound de : de_valid de -> exists y, represents r (behaviour LeaveDe de) y /\ y * montgomery_factor r == d_in de [mod p].
  Proof.
    intros (Hwords & Hd & _). pose proof (is_representation_spec r Hr) as Hsensible. kernel_contract_as Hcontract LeaveDe de.
    assert (Hy : d_in de * inverse_factor r * montgomery_factor r == d_in de [mod p]).
    { rewrite Z.mul_shuffle0. exact (remove_factor r Hsensible _). }
    eexists. split; [| exact Hy]. apply (only_result r Hsensible de _ _ _ _ (Hcontract Hwords Hd)).
    rewrite input_number_value. intros Hvalue. exact (eq_trans Hvalue (eq_sym Hy)).
  Qed.

  Lemma is_negative_sound fg state : fg_holds fg state -> hd 0 (behaviour IsNegative fg) = Meaning.flag (f_of state <? 0).
  Proof.
    intros (Hwords & _ & Hsign & _ & Hf & _). kernel_contract_as Hcontract IsNegative fg.
    destruct (Hcontract Hwords Hsign) as [_ Hanswer]. transitivity (nth 1 fg 0); [now destruct (behaviour IsNegative fg) |].
    pose proof (word_range _ _ 1 Hwords). pose proof (number_range _ _ 5 (fg_words s) Hwords).
    assert (nth 1 fg 0 = 0 \/ nth 1 fg 0 = 1) as [Hbit | Hbit] by lia; rewrite Hbit in *; destruct (Z.ltb_spec (f_of state) 0); cbn; lia.
  Qed.

  Hypothesis Hprime : prime p.

  Lemma power_of_two_cancels e a b : 0 <= e -> 2 ^ e * a == 2 ^ e * b [mod p] -> a == b [mod p].
  Proof.
    intros He. destruct (modulus_halved r Hr) as [_ Hlarge].
    apply (prime_cancel _ _ _ _ Hprime), (prime_power_nonzero _ _ _ Hprime He), small_nonzero. lia.
  Qed.

  (** From the last state, with [y] the element that d stands for. *)
  Lemma inverse_found x g y t : 0 <= g < p -> g == x * montgomery_factor r [mod p] ->
    after_batches g (N.to_nat (batches s)) t -> y * montgomery_factor r == d_in (arrays t 3%N) [mod p] ->
    let inverse := if f_of (divsteps (N.to_nat (batches s) * Z.to_nat k) (0, p, g)) <? 0 then - y else y in
    (x == 0 [mod p] -> inverse == 0 [mod p]) /\ (~ x == 0 [mod p] -> x * inverse == 1 [mod p]).
  Proof.
    intros Hg Hx (_ & _ & Hd & _) Hy. destruct batch_range as [Hk _]. destruct (is_representation_spec r Hr) as [Hlarge Hodd _ _ Hfactor _].
    rewrite <- Hy, N_nat_Z in Hd. set (n := (N.to_nat (batches s) * Z.to_nat k)%nat) in *. unfold montgomery_factor in *.
    assert (Hn : Z.of_nat n = k * Z.of_N (batches s)) by lia. cbv zeta. split.
    - intros Hzero. rewrite Hzero in Hx. apply congruent_close in Hx; [| lia]. subst g. cbn [Z.mul] in *.
      rewrite (zero_stays_first n p Hodd) in Hd. enough (y == 0 [mod p]) as Hy0 by (destruct (_ <? 0); now rewrite Hy0).
      apply (power_of_two_cancels _ _ _ Hfactor), (power_of_two_cancels (64 * Z.of_N (batches s))); [lia |].
      rewrite (Z.mul_comm _ y), Hd. apply congruent_eq. ring.
    - intros Hunit. assert (Hend : g_of (divsteps n (0, p, g)) = 0).
      { pose proof (Z.log2_nonneg p). pose proof (small_prime is_suitable).
        apply (divsteps_bound (Z.log2 p + 1)); [lia | exact Hodd | lia | | rewrite Hn; exact (enough_steps is_suitable)].
        apply Z.lt_le_incl, Z.log2_spec. lia. }
      destruct (divsteps_divisor (0, p, g) n _ Hodd (Z.divide_refl _)) as [Hdivides_p Hdivides_g]; [rewrite Hend; apply Z.divide_0_r |].
      destruct (transition_linear (0, p, g) n Hodd) as [Hlinear _]. set (f := f_of (divsteps n _)) in *. clearbody f. open_entries.
      assert (Hsign : f = -1 \/ f = 1).
      { assert (Hg_unit : ~ (p | g)).
        { rewrite <- (Z.sub_0_r g), <- congruent_divide, Hx. intros Hzero. apply Hunit, (power_of_two_cancels _ _ _ Hfactor).
          now rewrite Z.mul_0_r, Z.mul_comm. }
        destruct (prime_divisors p Hprime f Hdivides_p) as [Hf | [Hf | [-> | ->]]]; [tauto .. | now apply -> Z.divide_opp_l in Hdivides_g]. }
      assert (Hproduct : x * y == f [mod p]).
      { apply (power_of_two_cancels _ _ _ Hfactor), (power_of_two_cancels _ _ _ Hfactor), (power_of_two_cancels (64 * Z.of_N (batches s))); [lia |].
        pose proof (twos_cancel is_suitable) as Htwos. unfold montgomery_factor in Htwos. rewrite <- Hn in Htwos.
        set (R := 2 ^ montgomery_bits r) in *. set (T := 2 ^ (64 * Z.of_N (batches s))) in *.
        transitivity (T * (y * R) * (x * R)); [apply congruent_eq; ring |]. rewrite Hd, <- Hx.
        transitivity (R * R * T * f); [| apply congruent_eq; ring]. rewrite <- Htwos, <- (Z.mul_assoc _ _ f), Hlinear.
        apply congruent_by with (- first_e s * entry_u (transition n (0, p, g))). ring. }
      destruct Hsign as [-> | ->]; cbn [Z.ltb Z.compare]; now rewrite ?Z.mul_opp_r, Hproduct.
  Qed.

  Theorem bernstein_yang_sound : script_meets r (BernsteinYang s) behaviour.
  Proof.
    intros t x Hx. destruct (start_fg_sound _ _ Hx) as (g & Hg & Hgx & Hfg). destruct start_de_sound as (Hde & Hd & He).
    unfold run_script. cbn [script_of safegcd_script loops last_invocation operation_of specified].
    rewrite !run_loops_app, run_times. set (t0 := run_loops _ (once _) t). fold batch.
    assert (Hloop : forall i, Z.of_nat i <= 4096 -> after_batches g i (Nat.iter i (fold_left (invoke behaviour) batch) t0)).
    { induction i as [| i IH]; intros Hi; [| apply batch_sound, IH; lia].
      unfold after_batches, t0. rewrite run_once.
      cbn [Nat.iter nat_rect]. open_calls.
      rewrite !app_nil_r, Hd, He. do 2 (split; [assumption |]). split; apply congruent_eq; cbn [Nat.mul transition entry_v entry_r]; change (2 ^ _) with 1; ring. }
    specialize (Hloop (N.to_nat (batches s)) ltac:(pose proof (few_batches is_suitable); lia)).
    set (t1 := Nat.iter _ _ t0) in *. clearbody t1. destruct (leave_de_sound _ (proj1 (proj2 Hloop))) as (y & Hy & Hyd).
    eexists. split; [| exact (inverse_found x g y t1 Hg Hgx Hloop Hyd)]. rewrite run_once.
    open_calls.
    rewrite !app_nil_r, (is_negative_sound _ _ (proj1 Hloop)), <- app_assoc.
    pose proof (library_means _ _ _ Hr FieldNeg _ (Hworks (Library FieldNeg) ltac:(cbn; tauto)) _ Hy) as Hnegated.
    rewrite (library_means _ _ _ Hr FieldSelect _ (Hworks (Library FieldSelect) ltac:(cbn; tauto)) _ _ _ eq_refl (proj1 Hy) (proj1 Hnegated));
      now destruct (_ <? 0).
  Qed.
End Inversion.
