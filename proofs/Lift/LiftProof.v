(** Lifted code returns, and its outputs are those of the word program. *)

From Coq Require Import ZArith Nnat List Bool Lia ZifyBool.
From Limbsmith Require Import Word.Program Word.Signature Machine.Map Machine.Instruction Machine.State.
From Limbsmith Require Import Machine.Step Machine.Call Lift.Value Lift.Bytes Lift.Refusal Lift.Symbolic Lift.Entry Lift.Lift.
From Limbsmith Require Import Lift.Denotation Lift.ValueProof Lift.BytesProof Lift.SymbolicProof Lift.EntryProof.
Import ListNotations.
Local Open Scope Z_scope.

(** * Running the program makes its lines true *)

Lemma evaluate_ext v v' s : (forall a, In a (operands (operator s)) -> v a = v' a) -> evaluate v s = evaluate v' s.
Proof. destruct s as [w []]; unfold evaluate; cbn [operator operands In]; intros Hsame; now rewrite !Hsame by auto. Qed.

Lemma well_scoped_sound given newest_first : forall count, well_scoped count newest_first = true ->
  let results := results_of given (map line_statement (rev newest_first)) in
  length results = N.to_nat count /\ forall later, Forall (true_line (atom_value given (results ++ later))) newest_first.
Proof.
  induction newest_first as [|l earlier IH]; intros count; cbn [well_scoped rev].
  - now intros ->%N.eqb_eq.
  - destruct (_ && _) eqn:Hl; [|discriminate]. apply andb_true_iff in Hl as [->%N.eqb_eq Hoperands].
    intros [Hlength Hearlier]%IH. unfold results_of in *. rewrite map_app, fold_left_app. cbn [map fold_left].
    set (results := fold_left _ _ []) in *. split; [rewrite app_length; cbn [length]; lia|].
    intros later. rewrite <- app_assoc. constructor; [|apply Hearlier].
    unfold true_line. cbn [atom_value app]. rewrite <- surjective_pairing, <- Hlength, nth_middle. apply evaluate_ext.
    intros a Ha%(proj1 (forallb_forall _ _) Hoperands). destruct a; cbn [is_earlier atom_value] in *; trivial.
    all: now rewrite app_nth1 by lia.
Qed.

(** * The final checks *)

Section Checks.
  Variables (c : call) (depth : Z).
  Hypothesis Hdepth : depth <= stack_depth c.
  Let extents := fun b => extent_of (convention_of c) (image_of (process_of c)) (callee c) depth b.

  Lemma in_extent_sound b writes offset size : in_extent (extents b) writes offset size = true ->
    0 < size /\ forall i, 0 <= i < size -> within c writes b (offset + i).
  Proof.
    unfold in_extent, within, extents. intros Hinside. split; [lia|]. intros i Hi.
    destruct b; [cbn [extent_of extent_start extent_end extent_writable] in *; lia|..].
    all: change (extent_of ?abi ?text ?sg (stack_depth c) ?b) with (extent_of abi text sg depth b); lia.
  Qed.

  Lemma trespass_sound f : trespass (convention_of c) extents f = None -> allowed c f.
  Proof.
    destruct f as [|origin writes b offset size top]; [easy|]. cbn [trespass allowed].
    destruct (_ && _) eqn:Htop; [|discriminate]. apply andb_true_iff in Htop as [Htop [_ Hstack]%in_extent_sound].
    destruct (in_extent (extents b) _ _ _) eqn:Hinside; [|discriminate]. apply in_extent_sound in Hinside as [Hsize Hwithin].
    specialize (Hstack 0). rewrite Z.add_0_r in Hstack. cbn [negb]. intros Hred.
    refine (conj Hsize (conj Hwithin (conj _ (conj (Hstack _) _)))); [lia..|].
    intros ->. now destruct (Z.leb_spec (top - red_zone (convention_of c)) offset).
  Qed.

  Lemma first_trespass_sound steps : forall later,
    first_trespass (convention_of c) extents steps later = None -> later = None /\ Forall (allowed c) steps.
  Proof.
    induction steps as [|f earlier IH]; intros later; cbn [first_trespass]; [auto|].
    intros [Hf Hearlier]%IH. destruct (trespass _ _ f) eqn:Hallowed; [discriminate|]. auto using trespass_sound.
  Qed.

  Lemma output_value_sound V k p b : call_of V = c ->
    yields V b (output_value extents k p b) (fun v => forall s, related V k s -> denotes V v (value_at c s p)).
  Proof.
    intros Hc. destruct p as [|i offset bits|bits]; cbn [output_value value_at].
    - now apply yields_return.
    - destruct (in_extent _ _ _ _) eqn:Hinside; [|now apply yields_return]. apply in_extent_sound in Hinside as [_ Hwithin].
      apply (yields_weaken (load_value_sound V _ _ _ _ _)). rewrite Hc. intros v Hv s Hs. apply Hv; [apply Hs|assumption].
    - apply (yields_weaken (narrow_sound V _ _ _)). intros v Hv s Hs. apply Hv, Hs.
  Qed.

  Lemma read_outputs_sound V k places : call_of V = c -> forall b,
    may_yield V b (read_outputs extents k places b)
      (fun atoms => forall s, related V k s -> map (value_at c s) places = map (val V) atoms).
  Proof.
    intros Hc. induction places as [|p rest IH]; intros b; cbn [read_outputs]; [now apply yields_return|].
    bind (output_value_sound V k p b Hc) as v. destruct (whole v) as [n| | | |] eqn:Hwhole; try exact I.
    bind materialize_sound as a. specialize (IH b1). destruct (read_outputs _ k rest b1) as [[atoms b2]|]; [|exact I].
    intros [Hlines Hrest]%IH. split; [assumption|]. intros Ha Hv s Hs. cbn [map fst]. f_equal; [|now apply Hrest].
    symmetry. apply Ha. pose proof (whole_sound (Hv s Hs)) as Hn. now rewrite Hwhole in Hn.
  Qed.
End Checks.

Lemma allowed_is_own c f : allowed c f -> own_event c (event_of c f).
Proof.
  destruct f as [|origin writes b offset size top]; [easy|]. intros (_ & Hwithin & Htop & _ & Hred).
  exists b, offset. refine (conj eq_refl (conj Hwithin (conj _ _))); [lia|].
  intros ->. specialize (Hred eq_refl). cbn [block_address]. lia.
Qed.

Lemma exit_sound V before after s' :
  exit_fault (convention_of (call_of V)) before after = None -> related V before (entered V) -> related V after s' ->
  returned (call_of V) (filter (fun r => negb (N.eqb r rsp || is_kept before after r)) all_registers) (entered V) s'.
Proof.
  unfold exit_fault. intros Hexit Hbefore Hafter.
  destruct (has_returned after) eqn:Hreturned; [|discriminate]. destruct (same _ _) eqn:Hstack in Hexit; [|discriminate].
  destruct (find _ _) eqn:Hpreserved; [discriminate|].
  assert (Hkept : forall r, is_kept before after r = true -> register s' r = register (entered V) r).
  { intros r Hr. apply (same_sound (V := V) Hr); [apply Hafter|apply Hbefore]. }
  split.
  - rewrite (same_sound Hreturned (rip_related _ _ _ Hafter) eq_refl), Z.add_0_r.
    now apply StateProof.wrap_small, StateProof.load_range.
  - exact (same_sound Hstack (registers_related _ _ _ Hafter rsp) eq_refl).
  - intros r Hr%(find_none _ _ Hpreserved)%negb_false_iff. auto.
  - intros r Hr Hother%N.eqb_neq Hclobbers. apply Hkept. rewrite filter_In, Hother in Hclobbers.
    destruct (is_kept before after r); tauto.
  - apply Hafter.
Qed.

Lemma lift_signature context sg l : lift context sg = Done l -> is_signature sg = true.
Proof. unfold lift. now destruct (is_signature sg). Qed.

(** The image, and so the entry, is any. So is a stack depth of at least [depth_used]. *)
Theorem lift_sound c al l s :
  lift (setting_of c al) (callee c) = Done l -> depth_used l <= stack_depth c -> covers al c -> callable c s ->
  exists s',
    executes (process_of c) s s' /\ returned c (clobbered l) s s' /\
    outputs c s' = run (lifted_program l) (inputs c s) /\
    trace s' = map (event_of c) (path l) ++ trace s /\ Forall (own_event c) (map (event_of c) (path l)).
Proof.
  intros Hlift Hdepth Hal Hcall. pose proof (lift_signature _ _ _ Hlift) as Hsignature.
  unfold lift in Hlift. rewrite Hsignature in Hlift. set (before := on_entry _ _) in Hlift.
  destruct (lift_steps _ _ before _) as [[after b]|] eqn:Hsteps; [|discriminate].
  unfold conclude in Hlift. set (depth := fold_left _ (footsteps after) 0) in Hlift.
  destruct (first_trespass _ _ _ _) as [[]|] eqn:Htrespass; [discriminate|].
  destruct (exit_fault _ _ _) eqn:Hexit; [discriminate|].
  destruct (read_outputs _ _ _ b) as [[atoms b']|] eqn:Houtputs; [|discriminate].
  destruct (well_scoped _ _) eqn:Hscoped; [|discriminate]. rewrite <- rev_alt in Hlift.
  set (clobbers := filter _ all_registers) in Hlift. pose proof (eq_refl : clobbers = filter _ all_registers) as Hclobbers.
  clearbody clobbers. injection Hlift as <-. cbn [depth_used clobbered path lifted_program] in *. rewrite Hclobbers.
  set (V := Valuation c s (inputs c s) (results_of (inputs c s) (map line_statement (rev (lines b'))))).
  pose proof (proj2 (well_scoped_sound (inputs c s) _ _ Hscoped) []) as Hlines'. rewrite app_nil_r in Hlines'.
  apply (first_trespass_sound c depth Hdepth) in Htrespass as [_ Hallowed].
  pose proof (read_outputs_sound c depth Hdepth V after (output_places (callee c)) eq_refl b) as Hread.
  cbn [abi_of text_of setting_of] in Houtputs. rewrite Houtputs in Hread. destruct (Hread Hlines') as [Hlines Hatoms].
  pose proof (lift_steps_sound V al Hcall Hal step_doublings before (Builder [] 0 (entry (text_of (setting_of c al))))) as Hrun.
  cbn [call_of V] in Hrun. rewrite Hsteps in Hrun. destruct (Hrun Hlines) as [_ Hsimulates].
  pose proof (on_entry_sound V al Hcall Hal Hsignature eq_refl) as Hbefore.
  destruct (proj2 (Hsimulates Hallowed) s Hbefore) as (s' & Hexecutes & Hafter).
  exists s'. refine (conj Hexecutes (conj _ (conj (Hatoms s' Hafter) (conj (trace_related _ _ _ Hafter) _)))).
  - exact (exit_sound V before after s' Hexit Hbefore Hafter).
  - apply Forall_map. exact (Forall_impl _ (allowed_is_own c) Hallowed).
Qed.
