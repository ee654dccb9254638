(** Inversion by jump divsteps is right.

    After i batches of k steps, fg holds the state of the plain iteration from (0, p, g0), and d and
    e are the second column of its matrix, times [first_e] / 2^(64 i) modulo p. At the end g is 0, so
    f divides p and g0. It is then 1 or -1, unless g0 is 0. *)

From Coq Require Import ZArith Znumtheory List Bool Lia.
From Limbsmith Require Import Numbers.Congruence Word.Program Word.Signature Word.Contract Word.ContractProof.
From Limbsmith Require Import Field.Representation Field.RepresentationProof Field.Operation Field.OperationProof Field.MeaningProof.
From Limbsmith Require Import Divstep.Divstep Divstep.DivstepProof.
From Limbsmith Require Import Drivers.Script Drivers.Jump Drivers.JumpProof Drivers.Safegcd Drivers.Plan.
From Limbsmith Require Import Drivers.Specification Drivers.ScriptProof Drivers.PowerProof Drivers.BatchProof.
Import ListNotations.
Local Open Scope Z_scope.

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

  Record suitable : Prop := {
    batched : is_batching r s = true;
    short_runs : 1 <= first_run s <= 20 /\ 1 <= second_run s <= 20 /\ 1 <= third_run s <= 20;
    runs_add_up : k = first_run s + second_run s + third_run s;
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
    split; repeat split; solve [assumption | now apply Z.leb_le | now apply Z.ltb_lt | now apply Z.eqb_eq].
  Qed.

  Let Hbatched := batched is_suitable.

  Definition d_in (cells : list Z) : Z := number cells 2 (de_words s).
  Definition e_in (cells : list Z) : Z := number cells (2 + de_words s) (de_words s).
  Definition de_valid (cells : list Z) : Prop := are_words (de_length s) cells /\ d_in cells <= de_max s /\ e_in cells <= de_max s.

  Ltac kernel_contract_as H k inputs := pose proof (Hworks k ltac:(cbn; tauto) inputs) as H; cbn [stages_of] in H; open_contract H.

  Lemma start_de_sound : let de := behaviour StartDe [] in de_valid de /\ d_in de = 0 /\ e_in de = first_e s.
  Proof.
    kernel_contract_as Hcontract StartDe (@nil Z). destruct (Hcontract (Forall2_nil _) I) as (Hwords & Hd & He & _).
    pose proof (de_fit is_suitable). unfold de_valid, d_in, e_in. repeat split; try assumption; lia.
  Qed.

  Lemma jump_sound fg state : fg_holds s fg (z_word (d_of state)) state -> f_of state mod 2 = 1 -> Z.abs (d_of state) <= 2 ^ 60 ->
    behaviour JumpSteps fg = z_word (d_of (divsteps (Z.to_nat k) state)) :: biased k (transition (Z.to_nat k) state).
  Proof.
    intros (Hz & _ & Hf & Hg)%(fg_inputs r s Hr Hbatched) Hodd Hd. rewrite (Hworks JumpSteps ltac:(cbn; tauto) fg), (runs_add_up is_suitable). cbn [map].
    change (N.to_nat 0) with O. rewrite Hz. destruct (short_runs is_suitable) as (Hfirst & Hsecond & Hthird). now apply jump_stages_sound.
  Qed.

  Lemma update_de_sound de d m : de_valid de -> entries_within (2 ^ k) m ->
    let de' := behaviour UpdateDe ((z_word d :: biased k m) ++ de) in
    de_valid de' /\ 2 ^ 64 * d_in de' == first_row m (d_in de) (e_in de) [mod p] /\
    2 ^ 64 * e_in de' == second_row m (d_in de) (e_in de) [mod p].
  Proof.
    intros (Hwords & Hd & He) Hentries. destruct (matrix_fits r s Hbatched (- d - 1) m _ _ Hentries Hwords) as [Hfit Hbounded].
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

  Definition batch : list invocation := [fills JumpSteps 4 [2]; fills UpdateFg 2 [4; 2]; fills UpdateDe 3 [4; 3]]%N.

  Definition after_batches (g : Z) (i : nat) (t : store) : Prop :=
    let steps := (i * Z.to_nat k)%nat in
    let de := arrays t 3%N in
    fg_holds s (arrays t 2%N) (z_word (d_of (state_after r s g i))) (state_after r s g i) /\ de_valid de /\
    2 ^ (64 * Z.of_nat i) * d_in de == first_e s * entry_v (transition steps (0, p, g)) [mod p] /\
    2 ^ (64 * Z.of_nat i) * e_in de == first_e s * entry_r (transition steps (0, p, g)) [mod p].

  Lemma batch_sound g i t : 0 <= g < p -> Z.of_nat i <= 4096 ->
    after_batches g i t -> after_batches g (S i) (fold_left (invoke behaviour) batch t).
  Proof.
    intros Hg Hi (Hfg & Hde & Hd & He). destruct (batch_range r s Hbatched) as [Hk _], (state_in_range r s Hr Hbatched g i Hi) as [Hodd Hdelta].
    unfold after_batches. change (S i * Z.to_nat k)%nat with (Z.to_nat k + i * Z.to_nat k)%nat. rewrite transition_add.
    fold (state_after r s g i). set (state := state_after r s g i) in *. unfold batch. open_calls.
    rewrite !app_nil_r, (jump_sound _ _ Hfg Hodd Hdelta).
    pose proof (transition_within state (Z.to_nat k) Hodd) as Hentries. rewrite Z2Nat.id in Hentries by lia. split.
    { rewrite state_next at 1. exact (update_fg_follows r s behaviour Hr Hbatched (Hworks UpdateFg ltac:(cbn; tauto)) g i _ _ _ Hg Hfg). }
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

  Lemma is_negative_sound fg first state : fg_holds s fg first state -> hd 0 (behaviour IsNegative fg) = Meaning.flag (f_of state <? 0).
  Proof.
    intros Hfg. pose proof Hfg as (Hwords & _ & Hsign & _). kernel_contract_as Hcontract IsNegative fg.
    destruct (Hcontract Hwords Hsign) as [_ Hanswer]. transitivity (nth 1 fg 0); [now destruct (behaviour IsNegative fg) |].
    apply (fg_inputs r s Hr Hbatched _ _ _ Hfg).
  Qed.

  Hypothesis Hprime : prime p.
  Let power_of_two_cancels := power_of_two_cancels r Hr Hprime.

  (** From the last state, with [y] the element that d stands for. *)
  Lemma inverse_found x g y t : 0 <= g < p -> g == x * montgomery_factor r [mod p] ->
    after_batches g (N.to_nat (batches s)) t -> y * montgomery_factor r == d_in (arrays t 3%N) [mod p] ->
    let inverse := if f_of (divsteps (N.to_nat (batches s) * Z.to_nat k) (0, p, g)) <? 0 then - y else y in
    (x == 0 [mod p] -> inverse == 0 [mod p]) /\ (~ x == 0 [mod p] -> x * inverse == 1 [mod p]).
  Proof.
    intros Hg Hx (_ & _ & Hd & _) Hy. destruct (batch_range r s Hbatched) as [Hk _]. destruct (is_representation_spec r Hr) as [Hlarge Hodd _ _ Hfactor _].
    rewrite <- Hy, N_nat_Z in Hd. set (n := (N.to_nat (batches s) * Z.to_nat k)%nat) in *. unfold montgomery_factor in *.
    assert (Hn : Z.of_nat n = k * Z.of_N (batches s)) by lia. cbv zeta. split.
    - intros Hzero. rewrite Hzero in Hx. apply congruent_close in Hx; [| lia]. subst g. cbn [Z.mul] in *.
      rewrite (zero_stays_first n p Hodd) in Hd. enough (y == 0 [mod p]) as Hy0 by (destruct (_ <? 0); now rewrite Hy0).
      apply (power_of_two_cancels _ _ _ Hfactor), (power_of_two_cancels (64 * Z.of_N (batches s))); [lia |].
      rewrite (Z.mul_comm _ y), Hd. apply congruent_eq. ring.
    - intros Hunit. destruct (last_state r s Hr Hbatched g Hg (start_coprime r Hr Hprime x g Hx Hunit)) as [_ Hsign]. unfold state_after in Hsign. fold n in Hsign.
      destruct (transition_linear (0, p, g) n Hodd) as [Hlinear _]. set (f := f_of (divsteps n _)) in *. clearbody f. open_entries.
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
    intros t x Hx. destruct (start_fg_sound r s behaviour Hr (Hworks StartFg ltac:(cbn; tauto)) _ _ Hx) as (g & Hg & Hgx & Hfg).
    destruct start_de_sound as (Hde & Hd & He).
    unfold run_script. cbn [script_of safegcd_script loops last_invocation operation_of specified].
    rewrite !run_loops_app, run_times. set (t0 := run_loops _ (once _) t). fold batch.
    assert (Hloop : forall i, Z.of_nat i <= 4096 -> after_batches g i (Nat.iter i (fold_left (invoke behaviour) batch) t0)).
    { induction i as [| i IH]; intros Hi; [| apply batch_sound, IH; lia].
      unfold after_batches, t0. rewrite run_once.
      cbn [Nat.iter nat_rect]. open_calls.
      rewrite !app_nil_r, Hd, He. do 2 (split; [assumption |]). split; apply congruent_eq; cbn [Nat.mul transition entry_v entry_r]; change (2 ^ _) with 1; ring. }
    specialize (Hloop (N.to_nat (batches s)) ltac:(pose proof (few_batches _ _ (is_sufficient r s Hbatched)); lia)).
    set (t1 := Nat.iter _ _ t0) in *. clearbody t1. destruct (leave_de_sound _ (proj1 (proj2 Hloop))) as (y & Hy & Hyd).
    eexists. split; [| exact (inverse_found x g y t1 Hg Hgx Hloop Hyd)]. rewrite run_once.
    open_calls.
    rewrite !app_nil_r, (is_negative_sound _ _ _ (proj1 Hloop)), <- app_assoc. unfold state_after.
    pose proof (library_means _ _ _ Hr FieldNeg _ (Hworks (Library FieldNeg) ltac:(cbn; tauto)) _ Hy) as Hnegated.
    rewrite (library_means _ _ _ Hr FieldSelect _ (Hworks (Library FieldSelect) ltac:(cbn; tauto)) _ _ _ eq_refl (proj1 Hy) (proj1 Hnegated));
      now destruct (_ <? 0).
  Qed.
End Inversion.
