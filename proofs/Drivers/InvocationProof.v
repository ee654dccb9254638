(** A call of a kernel from a driver's frame meets the premises of the kernel's own theorem, and
    what that theorem gives is one step of the script. *)

From Coq Require Import ZArith List Bool Lia.
From Limbsmith Require Import Word.Signature Machine.Map Machine.MapProof Machine.Instruction Machine.State Machine.StateProof.
From Limbsmith Require Import Machine.Micro Machine.Step Machine.Call.
From Limbsmith Require Import Drivers.Script Drivers.PatternProof Drivers.Linkage Drivers.InstructionProof Drivers.FrameProof.
Import ListNotations.
Local Open Scope Z_scope.

Lemma same_passing_eq a b : same_passing a b = true -> a = b.
Proof.
  destruct a as [| ? ? [] | |], b as [| ? ? [] | |]; try discriminate; cbn; rewrite ?andb_true_iff, ?Z.eqb_eq, ?N.eqb_eq; intuition congruence.
Qed.

Lemma aliases_allowed_sound allowed slot from : forall position j, aliases_allowed allowed slot position from = true ->
  nth_error from j = Some slot -> In (0, position + N.of_nat j)%N allowed.
Proof.
  induction from as [| source from IH]; intros position [| j]; try discriminate; intros [Hfirst Hrest]%andb_prop.
  - intros [= ->]. rewrite N.eqb_refl in Hfirst.
    apply existsb_exists in Hfirst as ([x y] & Hin & [Hx%N.eqb_eq Hy%N.eqb_eq]%andb_prop). cbn in Hx, Hy. subst. now rewrite N.add_0_r.
  - intros Hj%(IH _ _ Hrest). now replace (position + N.of_nat (S j))%N with (N.succ position + N.of_nat j)%N by lia.
Qed.

Lemma actuals_at i j a : nth_error (actuals i) j = Some a ->
  match a with
  | Written slot => j = O /\ target i = Some slot
  | Consulted slot => exists k, nth_error (sources i) k = Some slot /\ j = if target i then S k else k
  | TheFlag => True
  end.
Proof.
  assert (Hrest : forall k, nth_error (map Consulted (sources i) ++ if takes_flag i then [TheFlag] else []) k = Some a ->
            match a with Written _ => False | Consulted slot => nth_error (sources i) k = Some slot | TheFlag => True end).
  { induction (sources i) as [| x rest IH]; intros [| k]; cbn; [| | | apply IH]; try destruct (takes_flag i); try destruct k; try discriminate; now intros [= <-]. }
  unfold actuals. destruct (target i); [destruct j; [now intros [= <-] |] |]; intros Ha%Hrest; destruct a; try easy; eauto.
Qed.

Definition slot_of (a : actual) : option N := match a with Written slot | Consulted slot => Some slot | TheFlag => None end.

Section Invocation.
  Variables (A : activation) (i : invocation) (sg : signature) (offset : Z).
  Local Notation c := (outer A).
  Local Notation d := (script_run A).
  Local Notation p := (process_of c).
  Local Notation abi := (convention_of c).
  Local Notation fp := (stack_pointer c - frame_size d).

  Definition slot_at (j : N) : N := match item (actuals i) j with Some (Written slot | Consulted slot) => slot | _ => 0 end.

  Definition inner : call :=
    Call abi (entered p offset) sg (stack_depth c - frame_size d - 8) (fp - 8) (fun j => slot_address A (slot_at j)).

  Record admissible : Prop := {
    fits : fits_kernel 64 d sg i = true;
    sources_live : forall slot, In slot (sources i) -> is_live A false slot;
    target_usable : forall slot, target i = Some slot ->
      usable A true slot /\ forall source, In source (sources i) -> is_local d slot = true \/ is_local d source = true
  }.

  Hypothesis HA : in_order A.
  Hypothesis Hi : admissible.

  Lemma signature_facts : parameters sg = map (passing_for 64 d) (actuals i) /\ (length (actuals i) <= 4)%nat /\
    match target i with
    | Some slot => returns sg = None /\ aliases_allowed (may_alias sg) slot 1 (sources i) = true
    | None => returns sg = Some 32
    end.
  Proof.
    pose proof (fits Hi) as [[Hparameters Hfew%Nat.leb_le]%andb_prop Hrest]%andb_prop.
    apply (pairwise_map _ id id same_passing_eq) in Hparameters. rewrite !map_id in Hparameters. do 2 (split; [assumption |]).
    destruct (target i), (returns sg); try easy. now apply Z.eqb_eq in Hrest as ->.
  Qed.

  Lemma parameter_at j : item (parameters sg) j = option_map (passing_for 64 d) (item (actuals i) j).
  Proof. rewrite (proj1 signature_facts). apply nth_error_map. Qed.

  Lemma actual_usable j a slot : nth_error (actuals i) j = Some a -> slot_of a = Some slot ->
    usable A (match a with Written _ => true | _ => false end) slot.
  Proof.
    intros Ha%actuals_at. destruct a; intros [= ->].
    - now apply (target_usable Hi).
    - destruct Ha as (k & Hk%nth_error_In & _). now apply (live_usable A false), (sources_live Hi).
  Qed.

  Lemma inner_within writes b k : within inner writes b k ->
    match b with
    | Stack => - stack_depth inner <= k < 40
    | Argument j => 0 <= k < size A (slot_at j) /\ usable A writes (slot_at j) /\
        (item (actuals i) j = Some (Written (slot_at j)) \/ writes = false /\ item (actuals i) j = Some (Consulted (slot_at j)))
    | Data n => writes = false /\ within c false b k
    end.
  Proof.
    unfold within. destruct b as [| j | n]; cbn [extent_of inner convention_of callee process_of stack_depth entered image_of entered_at segments].
    - destruct signature_facts as (Hparameters & Hfew & _), (convention_facts A HA) as (Hshadow & _).
      rewrite (no_stack_arguments A HA) by now rewrite Hparameters, map_length. cbn [extent_start extent_end]. lia.
    - unfold slot_at. rewrite parameter_at. destruct (item (actuals i) j) as [[slot | slot |] |] eqn:Ha;
        cbn [option_map passing_for extent_start extent_end extent_writable is_written]; try lia;
        intros [Hk Hwrites]; (split; [exact Hk |]); pose proof (actual_usable _ _ _ Ha eq_refl) as Husable.
      + split; [destruct writes; eauto using usable_read | now left].
      + destruct writes; [now specialize (Hwrites eq_refl) | tauto].
    - destruct (item (segments _) n); cbn; (destruct writes; [intros [_ Hwrites]; now specialize (Hwrites eq_refl) | tauto]).
  Qed.

  Definition outer_block (b : block) : block := match b with Argument j => slot_block A (slot_at j) | _ => b end.
  Definition outer_offset (b : block) : Z :=
    match b with Stack => - frame_size d - 8 | Argument j => slot_offset A (slot_at j) | Data _ => 0 end.

  Lemma outer_address b k : block_address inner b + k = block_address c (outer_block b) + (outer_offset b + k).
  Proof. destruct b; cbn [block_address inner outer_block outer_offset stack_pointer pointer]; unfold slot_address; try ring. reflexivity. Qed.

  Lemma outer_within writes b k : within inner writes b k -> within c writes (outer_block b) (outer_offset b + k).
  Proof.
    intros Hwithin%inner_within. pose proof (frame_large A HA). destruct b as [| j | n].
    - apply (stack_within A HA). cbn [stack_depth inner outer_offset] in *. lia.
    - now apply (slot_within A HA).
    - now destruct Hwithin as [-> Hwithin].
  Qed.

  Variable s0 : state.
  Hypothesis Hcall : callable c s0.

  Lemma outer_event e : own_event inner e -> own_event c e.
  Proof.
    destruct e as [| writes a bytes top]; [easy |]. intros (b & k & Ha & Hwithin & Htop & Hzone).
    cbn [stack_pointer convention_of inner] in Htop, Hzone. pose proof (frame_large A HA). destruct (convention_facts A HA) as (_ & Hred & _).
    destruct (Z.le_gt_cases bytes 0) as [Hempty | Hbytes].
    { exists (Data 0), (a - block_address c (Data 0)). repeat split; try discriminate; lia. }
    exists (outer_block b), (outer_offset b + k). split; [now rewrite <- outer_address | split; [| split; [lia |]]].
    - intros x Hx%Hwithin%outer_within. now rewrite <- Z.add_assoc.
    - destruct b as [| j | n]; [exact Hzone | | discriminate]. intros Hstack.
      destruct (inner_within _ _ _ (Hwithin 0 ltac:(lia))) as (Hk & [Hlocal | Hargument] & _).
      + apply (local_place A) in Hlocal. cbn [block_address pointer inner] in Ha. lia.
      + cbn [outer_block] in Hstack. destruct Hargument as [[Hslot _] | [Hslot _]]; now rewrite Hslot in Hstack.
  Qed.

  Lemma inner_apart b k b' k' : within inner true b k -> within inner false b' k' ->
    block_address inner b + k = block_address inner b' + k' -> b = b' \/ (may_coincide (may_alias sg) b b' /\ k = k').
  Proof.
    intros Hb Hb' Haddress. pose proof (inner_within _ _ _ Hb) as Hplace. pose proof (inner_within _ _ _ Hb') as Hplace'.
    pose proof (frame_large A HA) as Hframe. destruct b as [| j | n]; [| | easy]; destruct b' as [| j' | n'].
    - now left.
    - destruct Hplace' as (Hk' & Hslot%(slot_place A HA s0 Hcall) & _). cbn [block_address inner stack_pointer stack_depth pointer] in *. lia.
    - rewrite !outer_address in Haddress.
      now destruct (blocks_apart _ _ Hcall _ _ _ _ (outer_within _ _ _ Hb) (outer_within _ _ _ Hb') Haddress) as [| [(? & ? & ? & _) _]].
    - destruct Hplace as (Hk & Hslot%usable_read%(slot_place A HA s0 Hcall) & _). cbn [block_address inner stack_pointer stack_depth pointer] in *. lia.
    - destruct Hplace as (Hk & Husable%usable_read & [[Hj Htarget]%actuals_at | [[=] _]]).
      destruct Hplace' as (Hk' & Husable' & [[Hj' _]%actuals_at | [_ (position & Hsource & Hj')%actuals_at]]); [left; f_equal; lia | right].
      rewrite Htarget in Hj'. cbn [block_address inner pointer] in Haddress. destruct (N.eq_dec (slot_at j) (slot_at j')) as [Hsame | Hdistinct].
      + rewrite <- Hsame in *. split; [| lia]. exists j, j'. do 2 (split; [reflexivity |]). left.
        destruct signature_facts as (_ & _ & Hallowed). rewrite Htarget in Hallowed.
        replace (j, j') with (0, 1 + N.of_nat position)%N by (f_equal; lia). exact (aliases_allowed_sound _ _ _ _ _ (proj2 Hallowed) Hsource).
      + destruct (slots_apart A HA s0 Hcall _ _ Husable Husable' Hdistinct); [| lia ..].
        apply (target_usable Hi _ Htarget), (nth_error_In _ _ Hsource).
    - rewrite !outer_address in Haddress.
      destruct (blocks_apart _ _ Hcall _ _ _ _ (outer_within _ _ _ Hb) (outer_within _ _ _ Hb') Haddress) as [Hsame | [(? & ? & _ & [=] & _) _]].
      cbn in Hsame. unfold slot_block in Hsame. now destruct (N.ltb _ 2).
  Qed.

  Definition actual_value (t : store) (a : actual) : Z := match slot_of a with Some slot => slot_address A slot | None => last_flag t end.

  Definition passes (t : store) (arguments : list actual) (s : state) : Prop :=
    forall j a, nth_error arguments j = Some a -> register s (argument_register abi j) = actual_value t a.

  Lemma argument_passed t s j a : passes t (actuals i) s -> item (actuals i) j = Some a -> argument abi s j = actual_value t a.
  Proof.
    intros Hpasses Ha. rewrite <- (Hpasses _ _ Ha), <- (argument_in_register A HA), Nnat.N2Nat.id; [reflexivity |].
    destruct signature_facts as (_ & Hfew & _). enough (N.to_nat j < length (actuals i))%nat by lia. apply nth_error_Some. unfold item in Ha. congruence.
  Qed.

  Theorem inner_callable counter t s : rip s = code_at p offset -> register s rsp = fp - 8 -> passes t (actuals i) s ->
    remembers A s0 false counter t (memory s) -> callable inner s.
  Proof.
    intros Hrip Hrsp Hpasses Hremembers. split; [exact Hrip | exact Hrsp | | | | | exact inner_apart].
    - pose proof (stack_aligned _ _ Hcall) as Haligned. cbn [stack_pointer inner]. unfold frame_size, stride. rewrite <- Z.mul_assoc.
      revert Haligned. generalize (stack_pointer c). match goal with |- context [16 * ?x] => generalize x end. clear. intros. Z.div_mod_to_equations. lia.
    - intros j how. cbn [callee inner]. rewrite parameter_at. destruct (item (actuals i) j) as [a |] eqn:Ha; [| discriminate]. intros [= <-].
      unfold passed. cbn [convention_of inner pointer]. unfold slot_at. rewrite (argument_passed _ _ _ _ Hpasses Ha), Ha. now destruct a.
    - intros n segment. exact (data_still_loaded A HA s0 Hcall _ _ _ _ n segment Hremembers).
    - intros writes b k Hwithin%outer_within. rewrite outer_address. exact (blocks_mapped _ _ Hcall _ _ _ Hwithin).
  Qed.

  Lemma over_parameters s (places : N * passing -> list place) (values : actual -> list Z) :
    (forall j a, item (actuals i) j = Some a -> map (value_at inner s) (places (j, passing_for 64 d a)) = values a) ->
    map (value_at inner s) (flat_map places (numbered (parameters sg))) = flat_map values (actuals i).
  Proof.
    intros Heach. rewrite (proj1 signature_facts). unfold numbered.
    assert (Hsuffix : forall j a, nth_error (actuals i) j = Some a -> item (actuals i) (0 + N.of_nat j) = Some a).
    { intros j a. unfold item. now rewrite N.add_0_l, Nnat.Nat2N.id. }
    revert Hsuffix. generalize 0%N. generalize (actuals i) at 1 3 4. intros rest.
    induction rest as [| a rest IH]; intros start Hsuffix; [reflexivity |]. cbn [map numbered_from flat_map]. rewrite map_app, Heach, IH; [reflexivity | |].
    - intros j b Hb. rewrite <- (Hsuffix (S j) b Hb). f_equal. lia.
    - now rewrite <- (Hsuffix O a eq_refl), N.add_0_r.
  Qed.

  Lemma cells_at s j : map (value_at inner s) (cells j 64 (length_of d (slot_at j))) = words_at A (memory s) (slot_at j).
  Proof. unfold cells. now rewrite map_map. Qed.

  Theorem inner_inputs counter t s : passes t (actuals i) s -> remembers A s0 false counter t (memory s) -> inputs inner s = inputs_of i t.
  Proof.
    intros Hpasses Hremembers. unfold inputs, input_places. cbn [callee inner].
    rewrite (over_parameters s _ (fun a => match a with Written _ => [] | Consulted slot => arrays t slot | TheFlag => [last_flag t] end)).
    - unfold actuals, inputs_of. rewrite !flat_map_app, (flat_map_concat_map _ (map _ _)), map_map, <- flat_map_concat_map.
      now destruct (target i), (takes_flag i).
    - intros j [slot | slot |] Ha; [reflexivity | |].
      + pose proof (cells_at s j) as Hcells. unfold slot_at in Hcells. rewrite Ha in Hcells. apply (eq_trans Hcells).
        apply actuals_at in Ha as (k & Hk%nth_error_In & _). now apply (arrays_saved _ _ _ _ _ _ Hremembers), (sources_live Hi).
      + cbn [places_read passing_for fst snd map value_at convention_of inner]. rewrite (argument_passed _ _ _ _ Hpasses Ha).
        cbn [actual_value slot_of]. rewrite <- (flag_saved _ _ _ _ _ _ Hremembers), Z.mod_small by now apply load_range. reflexivity.
  Qed.

  Theorem inner_outputs s :
    outputs inner s = match target i with Some slot => words_at A (memory s) slot | None => [register s rax mod 2 ^ 32] end.
  Proof.
    unfold outputs, output_places. cbn [callee inner].
    rewrite map_app, (over_parameters s _ (fun a => match a with Written slot => words_at A (memory s) slot | _ => [] end)).
    - destruct signature_facts as (_ & _ & Hreturns). unfold actuals. rewrite !flat_map_app.
      replace (flat_map _ (map Consulted (sources i))) with (@nil Z) by (clear; now induction (sources i)).
      destruct (target i); [apply proj1 in Hreturns |]; rewrite Hreturns; destruct (takes_flag i); cbn [flat_map app map]; now rewrite ?app_nil_r.
    - intros j [slot | slot |] Ha; [| reflexivity ..]. pose proof (cells_at s j) as Hcells. unfold slot_at in Hcells. now rewrite Ha in Hcells.
  Qed.

  Theorem inner_confined clobbers s s' : returned inner clobbers s s' ->
    match target i with
    | Some slot => confined A (slot_address A slot) (size A slot) (memory s) (memory s')
    | None => confined A (fp + 56) 0 (memory s) (memory s')
    end.
  Proof.
    intros Hreturned. destruct (target i) as [slot |] eqn:Htarget; intros a Hother Habove; apply (memory_kept _ _ _ _ Hreturned);
      intros [| j | n] k Hplace%inner_within; try easy; cbn [block_address inner stack_pointer stack_depth pointer] in *; try lia;
      destruct Hplace as (Hk & _ & [[_ Hslot]%actuals_at | [[=] _]]); rewrite Htarget in Hslot; [injection Hslot as ->; lia | discriminate].
  Qed.
End Invocation.
