(** A driver's way out: it may wipe its frame, and then restores the caller's registers and returns. *)

From Coq Require Import ZArith List Bool Lia.
From Limbsmith Require Import Word.Signature Machine.Map Machine.MapProof Machine.Instruction Machine.State Machine.StateProof.
From Limbsmith Require Import Machine.Micro Machine.Step Machine.Call.
From Limbsmith Require Import Drivers.Script Drivers.Plan Drivers.Linkage.
From Limbsmith Require Import Drivers.InstructionProof Drivers.FrameProof Drivers.InvocationProof Drivers.LinkageProof.
Import ListNotations.
Local Open Scope Z_scope.

Lemma is_among_spec r registers : is_among r registers = true <-> In r registers.
Proof. unfold is_among. rewrite existsb_exists. split; [now intros (q & Hq & ->%N.eqb_eq) | eauto using N.eqb_refl]. Qed.

Section Exit.
  Variables (A : activation) (answers : bool) (t : state -> Script.store).
  Hypothesis HA : in_order A.
  Local Notation c := (outer A).
  Local Notation d := (script_run A).
  Local Notation p := (process_of c).
  Local Notation abi := (convention_of c).
  Local Notation text := (image_of (process_of c)).
  Local Notation sp := (stack_pointer c).
  Local Notation fp := (stack_pointer c - frame_size d).

  (** What the caller will see, and no longer depends on the frame. *)
  Definition delivered (s0 : state) (answer : Z) (m : Table.table Z) : Prop :=
    (answers = true -> answer mod 2 ^ 32 = last_flag (t s0)) /\
    (with_result A = true -> words_at A m 0 = arrays (t s0) 0%N) /\
    forall a, ~ may_change A a -> byte_at m a = byte_at (memory s0) a.

  Definition leaving (top : Z) : assertion := fun s0 s =>
    register s rsp = top /\ (forall r, is_kept A r -> register s r = register s0 r) /\
    (with_frame_pointer A = true -> load (memory s) (sp - 8) 8 = register s0 rbp) /\ delivered s0 (register s rax) (memory s).

  Definition closed (top : Z) : assertion := fun s0 s =>
    register s rsp = top /\ (forall r, In r (preserved abi) -> register s r = register s0 r) /\ delivered s0 (register s rax) (memory s).

  Definition has_left : assertion := fun s0 s => rip s = return_address s0 /\ closed (wrap (sp + 8)) s0 s.

  Lemma runs_load_answer : runs A [load_answer] (holding A (with_result A) None t) (leaving fp).
  Proof.
    destruct (convention_facts A HA) as (_ & _ & _ & Hrax_free & _).
    apply (runs_load A HA 32 4); [now right | now unfold flag_offset | now split |]. intros s0 s [Hframed [Hrest _ _ Hflag Harrays Hpushed]]. split; [exact Hframed |].
    intros s' [Hrsp Hkept] Hmemory Hregisters. unfold leaving. rewrite Hmemory, (Hregisters rax), N.eqb_refl. do 3 (split; [assumption |]). split; [| split].
    - intros _. rewrite <- Hflag. apply Z.mod_small. now apply (load_range _ _ 4).
    - intros Hresult. apply Harrays. unfold is_live. now rewrite Hresult.
    - exact Hrest.
  Qed.

  (** A step that writes a register which the caller does not need, or rsp. *)
  Lemma still_leaving s0 s s' address events r x top top' : stepped p s s' address events r x (memory s) -> leaving top s0 s ->
    ~ In r (preserved abi) -> (answers = true -> r <> rax) -> top' = (if N.eqb rsp r then x else top) -> leaving top' s0 s'.
  Proof.
    intros [_ _ _ Hregisters Hmemory] (Hrsp & Hkept & Hpushed & Hanswer & Hrest) Hfree Hnot_rax ->. unfold leaving. rewrite Hmemory, !Hregisters, Hrsp.
    split; [reflexivity | split; [| split; [exact Hpushed | split; [| exact Hrest]]]].
    - intros q Hq. rewrite Hregisters, (proj2 (N.eqb_neq _ _)); [now apply Hkept | destruct Hq; congruence].
    - intros Hanswers. rewrite (proj2 (N.eqb_neq _ _)); [auto | apply not_eq_sym; auto].
  Qed.

  Lemma runs_clear r : ~ In r (needed_at_exit abi answers) -> runs A [MOV 32 (Gpr r) (Immediate 0)] (leaving fp) (leaving fp).
  Proof.
    unfold needed_at_exit. cbn [In]. rewrite in_app_iff. intros Hfree. apply (runs_one A _ _ _ []). intros s0 s here next _ Hrip Hfetch HP.
    destruct (clear_steps p s here next Hrip r Hfetch) as [s' Hstepped]. do 4 eexists. split; [exact Hstepped | split; [constructor |]].
    apply (still_leaving _ _ _ _ _ _ _ _ _ Hstepped HP); [tauto | | now rewrite (proj2 (N.eqb_neq _ _)) by tauto].
    intros Hanswers ->. rewrite Hanswers in Hfree. cbn [In] in Hfree. tauto.
  Qed.

  Lemma runs_overwrite offset r : 0 <= offset <= frame_size d - 16 -> runs A [MOV 64 (Memory (in_frame offset)) (Gpr r)] (leaving fp) (leaving fp).
  Proof.
    intros Hoffset. pose proof (frame_large A HA) as Hframe. apply (runs_one A _ _ _ [Access true (fp + offset) 8 fp]).
    intros s0 s here next Hcall Hrip Hfetch (Hrsp & Hkept & Hpushed & Hanswer & Hresult & Hrest).
    destruct (stack_access A HA s0 Hcall true (fp + offset) 8 fp) as [Haccessible Hown]; [lia .. |].
    destruct (store_steps p s here next Hrip 64 8 (Gpr r) offset (fp + offset)) as [s' Hstepped];
      [now left | eauto | exact Hfetch | rewrite Hrsp; apply (stack_wraps A HA s0 Hcall); lia | exact Haccessible |].
    pose proof (fun q => eq_trans (stepped_registers _ _ _ _ _ _ _ _ Hstepped q) (eq_sym (unchanged_registers s q))) as Hregisters.
    rewrite Hrsp in Hstepped. do 4 eexists. split; [exact Hstepped | split; [auto |]]. unfold leaving, delivered.
    rewrite (stepped_memory _ _ _ _ _ _ _ _ Hstepped), !Hregisters. repeat split; try assumption.
    - intros q Hq. now rewrite Hregisters, Hkept.
    - intros <-%Hpushed. apply load_same. intros a Ha. apply store_elsewhere. lia.
    - intros Hwith. rewrite <- (Hresult Hwith). assert (Husable : usable A false 0) by (unfold usable; tauto).
      apply (confined_words A HA s0 Hcall _ _ _ _ _ (store_confined A _ _ _ _) Husable).
      destruct (argument_off_stack A HA s0 Hcall 0 Husable eq_refl); unfold apart; lia.
    - intros a Ha. rewrite <- (Hrest a Ha). apply store_elsewhere. unfold may_change in Ha. lia.
  Qed.

  Lemma wiping_leads fuel : forall offset,
    leads A (at_offset A offset (leaving fp)) (at_offset A (after_wiping text (needed_at_exit abi answers) d fuel offset) (leaving fp)).
  Proof.
    induction fuel as [| fuel IH]; intros offset; cbn [after_wiping]; [now apply leads_now |].
    destruct (fetch text offset) as [[i next] |] eqn:Hfetch; [| now apply leads_now]. destruct (wipes _ d i) eqn:Hwipes; [| now apply leads_now].
    refine (leads_trans A _ _ _ _ (IH next)). destruct i; try discriminate. destruct dst as [r | | | a], src as [q | | x |]; try discriminate; cbn [wipes] in Hwipes.
    - apply andb_prop in Hwipes as [[->%Z.eqb_eq ->%Z.eqb_eq]%andb_prop Hfree%negb_true_iff]. apply (runs_clear r).
      + rewrite <- is_among_spec. congruence.
      + cbn [spells]. rewrite Hfetch. cbn. now rewrite N.eqb_refl.
    - destruct (frame_offset_of a) as [place |] eqn:Hplace; [| discriminate].
      apply andb_prop in Hwipes as [[->%Z.eqb_eq Hlow%Z.leb_le]%andb_prop Hhigh%Z.leb_le]. apply (runs_overwrite place q (conj Hlow Hhigh)).
      cbn [spells]. rewrite Hfetch. cbn [same_instruction same_operand]. unfold same_address. rewrite Hplace. cbn. now rewrite Z.eqb_refl, N.eqb_refl.
  Qed.

  Lemma runs_shallower depth : 0 <= depth <= 8 ->
    runs A [Binary ADD 64 (Gpr rsp) (Immediate (frame_size d - depth))] (leaving fp) (leaving (sp - depth)).
  Proof.
    intros Hdepth. pose proof (frame_large A HA). destruct (convention_facts A HA) as (_ & _ & Hrsp_free & _).
    apply (runs_one A _ _ _ []). intros s0 s here next Hcall Hrip Hfetch HP.
    destruct (stack_steps p s _ _ Hrip ADD _ (or_introl eq_refl) Hfetch) as [s' Hstepped]. do 4 eexists. split; [exact Hstepped | split; [constructor |]].
    apply (still_leaving _ _ _ _ _ _ _ _ _ Hstepped HP Hrsp_free); [discriminate |]. rewrite N.eqb_refl, (proj1 HP), (stack_wraps A HA s0 Hcall); lia.
  Qed.

  Lemma runs_close_frame : runs A (close_frame (with_frame_pointer A) d) (leaving fp) (closed sp).
  Proof.
    pose proof (frame_large A HA) as Hframe. destruct (convention_facts A HA) as (_ & _ & Hrsp_free & _).
    unfold close_frame. destruct (with_frame_pointer A) eqn:Hpointer.
    - apply (runs_app A [_] [_] _ _ _ (runs_shallower 8 ltac:(lia))). intros here last (next & Hfetch & [= <-])%spells_cons.
      exists [Access false (sp - 8) 8 (sp - 8); Fetch (code_at p here)]. intros s0 s Hcall (Hrip & Hrsp & Hkept & Hpushed & Hdelivered).
      destruct (stack_access A HA s0 Hcall false (sp - 8) 8 (sp - 8)) as [Haccessible Hown]; [lia .. |].
      destruct (pop_steps p s here next Hrip rbp Hfetch) as (s' & Hrun & Hrip' & Htrace & Hmemory & Hregisters); rewrite Hrsp in *; [exact Haccessible |].
      exists s'. do 2 (split; [assumption |]). split; [now repeat constructor | split; [exact Hrip' |]]. unfold closed. rewrite Hmemory, !Hregisters.
      split; [| split; [| exact Hdelivered]].
      + cbn [N.eqb rsp rbp Pos.eqb]. rewrite Z.sub_add, <- (Z.sub_0_r sp). apply (depth_wraps A HA s0 0 Hcall). lia.
      + intros r Hr. rewrite Hregisters. destruct (N.eqb_spec r rbp) as [-> | Hother]; [rewrite (Hpushed Hpointer); apply wrap_wrap |].
        rewrite (proj2 (N.eqb_neq _ _)) by congruence. apply Hkept. split; tauto.
    - rewrite <- (Z.sub_0_r (frame_size d)) at 1. apply (runs_app A [_] [] _ _ _ (runs_shallower 0 ltac:(lia))), runs_nil.
      intros s0 s _ (Hrsp & Hkept & _ & Hdelivered). split; [lia | split; [| exact Hdelivered]]. intros r Hr. apply Hkept. split; [exact Hr | now rewrite Hpointer].
  Qed.

  Lemma return_leads here next : fetch text here = Some (RET, next) -> leads A (at_offset A here (closed sp)) has_left.
  Proof.
    intros Hfetch. pose proof (frame_large A HA) as Hframe. destruct (convention_facts A HA) as (_ & _ & Hrsp_free & _).
    apply (leads_step A _ _ _ [Access false sp 8 sp]). intros s0 s Hcall Hrip (Hrsp & Hkept & Hdelivered).
    destruct (stack_access A HA s0 Hcall false sp 8 sp) as [Haccessible Hown]; [lia .. |].
    destruct (return_steps p s _ _ Hrip Hfetch) as [s' Hstepped]; rewrite Hrsp in *; [exact Haccessible |].
    do 5 eexists. split; [exact Hstepped | split; [auto |]]. destruct Hstepped as [_ Hrip' _ Hregisters Hmemory]. split.
    - rewrite Hrip'. unfold return_address. rewrite (stack_set _ _ Hcall). apply load_same. intros a Ha.
      apply Hdelivered. intros [Hstack | [Hresult Hinside]]; [lia |].
      destruct (argument_off_stack A HA s0 Hcall 0); [unfold usable; tauto | reflexivity | lia ..].
    - unfold closed. rewrite Hmemory, !Hregisters. split; [reflexivity | split; [| exact Hdelivered]].
      intros r Hr. rewrite Hregisters, (proj2 (N.eqb_neq _ _)); [now apply Hkept | congruence].
  Qed.

  Lemma exit_leads offset : keeps_frame_pointer abi text = with_frame_pointer A -> spells_exit abi text answers d offset = true ->
    leads A (at_offset A offset (leaving fp)) has_left.
  Proof.
    unfold spells_exit. intros ->. destruct (spells text _ _) eqn:Hspells; [intros _ | discriminate].
    apply spells_app in Hspells as (middle & Hclose%runs_close_frame & (next & Hret%return_leads & _)%spells_cons).
    exact (leads_trans A _ _ _ (wiping_leads _ _) (leads_trans A _ _ _ Hclose Hret)).
  Qed.
End Exit.

Theorem script_leads A o signatures entries behaviour : in_order A ->
  let abi := convention_of (outer A) in let text := image_of (process_of (outer A)) in let d := script_run A in
  has_result o = with_result A -> keeps_frame_pointer abi text = with_frame_pointer A -> spells_script abi text o d entries = true ->
  Forall (is_sound_loop A signatures entries behaviour) (loops d) -> is_ready A signatures entries behaviour (last_invocation d) ->
  finishes (last_invocation d) = with_result A ->
  leads A (fun s0 s => s = s0) (has_left A (has_answer o) (fun s0 => run_script behaviour d (first_store A s0))).
Proof.
  intros HA abi text d Hresult Hpointer. unfold spells_script. rewrite Hresult, Hpointer.
  destruct (spells text (prologue_start _) _) as [first |] eqn:Hprologue; [| discriminate].
  destruct (spells_loops _ _ _ _ _ _) as [last |] eqn:Hloops; [| discriminate].
  destruct (spells text last _) as [loaded |] eqn:Hend; [| discriminate]. apply spells_app in Hend as (middle & Hlast & Hload).
  intros Hexit Hsound Hready Hfinishes.
  apply (leads_trans A _ _ _ (entry_leads A)), (leads_trans A _ _ _ (runs_prologue A HA _ _ Hprologue)).
  apply (leads_trans A _ _ _ (loops_lead A _ _ _ HA _ _ Hsound _ _ Hloops)), (leads_trans A _ _ _ (runs_invocation A _ _ _ HA _ _ _ Hready _ _ Hlast)).
  rewrite Hfinishes. exact (leads_trans A _ _ _ (runs_load_answer A _ _ HA _ _ Hload) (exit_leads A _ _ HA _ Hpointer Hexit)).
Qed.
