(** Symbolic execution simulates the machine, provided the accesses that it records are allowed. *)

From Coq Require Import ZArith Znumtheory List Bool Lia ZifyBool.
From Limbsmith Require Import Word.Table Word.TableProof Machine.Map Machine.MapProof Machine.Instruction.
From Limbsmith Require Import Machine.State Machine.StateProof Machine.Micro Machine.Step Machine.Call.
From Limbsmith Require Import Lift.Value Lift.Operate Lift.Bytes Lift.Refusal Lift.Symbolic Lift.Denotation.
From Limbsmith Require Import Lift.ValueProof Lift.OperateProof Lift.BytesProof.
Import ListNotations.
Local Open Scope Z_scope.

Lemma symbolic_sound V regs temps e : forall b,
  yields V b (symbolic regs temps e b) (fun v => forall s concrete,
    registers_true V regs s -> temps_true V temps concrete ->
    denotes V v (term_value (process_of (call_of V)) s concrete e)).
Proof.
  induction e as [c|r|t|offset|n offset|w x IHx|w x IHx y IHy|w o x IHx y IHy z IHz|w o x IHx y IHy z IHz];
    intros b; cbn [symbolic term_value].
  1-5: now apply yields_return.
  - bind IHx as vx. apply (yields_weaken (narrow_sound V _ _ _)). auto.
  - bind IHx as vx. bind IHy as vy. apply (yields_weaken (overlay_sound V _ _ _ _)). auto.
  - bind IHx as vx. bind IHy as vy. bind IHz as vz. bind operate_sound as r. apply yields_return.
    intros Hr Hz Hy Hx s concrete Hregs Htemps. apply Hr; auto.
  - bind IHx as vx. bind IHy as vy. bind IHz as vz. bind operate_sound as r. apply yields_return.
    intros Hr Hz Hy Hx s concrete Hregs Htemps. apply Hr; auto.
Qed.

(** * Updates that keep the states related *)

Lemma no_temps V : temps_true V empty_table empty_table.
Proof. intros t. unfold temp_value. now rewrite !lookup_empty. Qed.

Lemma temps_insert V temps concrete t v x :
  temps_true V temps concrete -> denotes V v x -> temps_true V (insert temps t v) (insert concrete t x).
Proof. intros Htemps Hx t'. unfold temp_value. rewrite !lookup_insert. destruct (N.eqb t' t); [assumption|apply Htemps]. Qed.

Lemma related_target V k s v a : related V k s -> denotes V v a -> related V (with_target k v) (set_rip s a).
Proof. intros [] Ha. now split. Qed.

Lemma related_register V k s r v x :
  related V k s -> denotes V v (wrap x) -> related V (with_register k r v) (set_register s r x).
Proof.
  intros [? Hregs] Hx. split; try assumption. intros r'. unfold register_value. cbn [with_register values].
  rewrite register_set, lookup_insert. destruct (N.eqb r' r); [assumption|apply Hregs].
Qed.

Lemma related_flag V k s f d x :
  related V k s -> (forall known, d = Some known -> deferred_true V known x) ->
  related V (with_flag k f d) (set_flag s f x).
Proof.
  intros [? ? Hflags] Hd. split; try assumption. intros f' known. unfold flag_value. cbn [with_flag conditions set_flag flags].
  rewrite !lookup_insert. destruct (N.eqb _ _); [intros [= Hknown]; auto|apply Hflags].
Qed.

Lemma related_same_flag V k s f d : related V k s -> deferred_true V d (flag_value s f) -> related V (with_flag k f (Some d)) s.
Proof.
  intros [? ? Hflags] Hd. split; try assumption. intros f' known. cbn [with_flag conditions]. rewrite lookup_insert.
  destruct (N.eqb_spec (flag_index f') (flag_index f)) as [Hsame|_]; [|apply Hflags].
  intros [= <-]. unfold flag_value. now rewrite Hsame.
Qed.

Lemma related_note V k s b offset size v :
  related V k s -> denotes V v (load (memory s) (block_address (call_of V) b + offset) size) ->
  related V (with_heap k (note (stored k) b offset size v)) s.
Proof. intros [] Hv. split; try assumption. now apply note_sound. Qed.

Lemma related_footstep V k s f : related V k s -> related V (with_footstep k f) (observe s (event_of (call_of V) f)).
Proof. intros [? ? ? ? ? Htrace]. split; try assumption. cbn [observe trace]. now rewrite Htrace. Qed.

Lemma within_read c writes b offset : within c writes b offset -> within c false b offset.
Proof. now intros [Hinside _]. Qed.

Lemma release_sound V red k v here k' : release red k v here = Some k' ->
  footsteps k' = footsteps k /\ forall s, related V k s -> related V k' s.
Proof.
  unfold release. destruct (stack_offset _); [|discriminate]. destruct (stack_offset v); [|discriminate].
  intros [= <-]. split; [reflexivity|]. intros s Hs. now apply related_note.
Qed.

Section Simulation.
  Variables (V : valuation) (al : aliasing).
  Local Notation c := (call_of V).
  Local Notation p := (process_of (call_of V)).
  Hypothesis Hcall : callable c (entered V).
  Hypothesis Hal : covers al c.

  Lemma related_store k s b offset size v x here :
    related V k s -> denotes V v x -> (forall i, 0 <= i < size -> within c true b (offset + i)) ->
    related V (with_heap k (store_value al (stored k) b offset size v here))
      (set_memory s (store (memory s) (block_address c b + offset) size x)).
  Proof.
    intros [? ? ? Hheap Hrest] Hx Hwithin. split; try assumption.
    - now apply (store_value_sound V (entered V)).
    - intros a Houtside. cbn [set_memory memory]. rewrite byte_at_store. destruct (_ && _) eqn:Hinside; [|auto].
      destruct (Houtside b (offset + (a - (block_address c b + offset)))); [apply Hwithin|]; lia.
  Qed.

  Lemma no_wrap writes b offset : within c writes b offset -> wrap (block_address c b + offset) = block_address c b + offset.
  Proof. intros Hwithin. eapply wrap_small, permits_range, (blocks_mapped c _ Hcall), Hwithin. Qed.

  Lemma locate_sound k s v a at_ here writes size :
    locate k v = Some at_ -> related V k s -> denotes V v a ->
    allowed c (Touch here writes (block_of at_) (offset_of at_) size (top_of at_)) ->
    a = block_address c (block_of at_) + offset_of at_ /\
    register s rsp = stack_pointer c + top_of at_ /\ accessible p writes a size = true.
  Proof.
    unfold locate, stack_offset. intros Hat Hs Ha%whole_sound. pose proof (registers_related _ _ _ Hs rsp) as Htop.
    destruct (whole v) as [|[b| | |] offset| | |]; try discriminate.
    destruct (register_value _ rsp) as [|[[]| | |] top| | |]; try discriminate.
    destruct (_ <=? _); [|discriminate]. injection Hat as <-. cbn [allowed block_of offset_of top_of denotes base_value] in *.
    intros (Hsize & Hwithin & _ & Hstack & _). rewrite (no_wrap _ _ _ Hstack) in Htop.
    rewrite (no_wrap writes) in Ha by (rewrite <- (Z.add_0_r offset); apply Hwithin; lia). repeat split; trivial.
    apply forallb_forall. intros i Hi%in_up_to. rewrite Ha, <- Z.add_assoc. apply (blocks_mapped c _ Hcall). auto.
  Qed.

  Lemma is_aligned_sound size v a : is_aligned (image_of p) size v = true -> denotes V v a -> a mod size = 0.
  Proof.
    unfold is_aligned. intros [[Hsize%Z.ltb_lt Hword%Z.eqb_eq]%andb_true_iff Hv]%andb_true_iff Ha%whole_sound.
    assert (Hreduce : forall m x, 0 < m -> m mod size = 0 -> (x mod m) mod size = x mod size).
    { intros m x Hm Hdivides. symmetry. apply Zmod_div_mod; trivial. apply Z.mod_divide; [lia|assumption]. }
    destruct (whole v) as [|[[|i|n]| | |] offset| | |]; try discriminate; rewrite Ha; unfold wrap;
      rewrite Hreduce, <- Zplus_mod_idemp_l by easy; cbn [base_value].
    - apply andb_true_iff in Hv as [Hdivides%Z.eqb_eq Hoffset%Z.eqb_eq]. cbn [block_address].
      now rewrite <- (Hreduce 16 (stack_pointer c)), (stack_aligned c _ Hcall), Zplus_mod_idemp_l.
    - destruct (item _ n) as [d|] eqn:Hd; [|discriminate]. destruct (data_loaded c _ Hcall n d Hd) as [Horigin _].
      apply andb_true_iff in Hv as [[Hpositive%Z.ltb_lt Hdivides%Z.eqb_eq]%andb_true_iff Hoffset%Z.eqb_eq].
      now rewrite <- (Hreduce (alignment d) (block_address _ _)), Horigin.
  Qed.

  (** If the later footsteps are allowed then so are the earlier, and the claim holds. *)
  Definition provided (k k' : knowledge) (claim : Prop) : Prop :=
    Forall (allowed c) (footsteps k') -> Forall (allowed c) (footsteps k) /\ claim.

  Lemma lift_micro_sound m k temps b :
    may_yield V b (lift_micro (setting_of c al) m k temps b) (fun r => provided k (fst r)
      (forall s concrete, related V k s -> temps_true V temps concrete ->
       exists s' concrete', execute_micro p m s concrete = Continue (s', concrete') /\
         related V (fst r) s' /\ temps_true V (snd r) concrete')).
  Proof.
    pose proof (registers_related V k) as Hregs.
    destruct m as [t x|low high w o x y z|r x|t f|f x|f|t size a|size a x|size a|bit destination|];
      cbn [lift_micro execute_micro].
    - bind symbolic_sound as v. apply yields_return. intros Hv Hpath. split; [assumption|].
      intros s concrete Hs Htemps. do 2 eexists. split; [reflexivity|]. split; [assumption|]. apply temps_insert; auto.
    - bind symbolic_sound as vx. bind symbolic_sound as vy. bind symbolic_sound as vz. bind operate_sound as r.
      apply yields_return. intros Hr Hz Hy Hx Hpath. split; [assumption|].
      intros s concrete Hs Htemps. do 2 eexists. split; [reflexivity|]. split; [assumption|].
      apply temps_insert; [apply temps_insert; [assumption|]|]; apply Hr; auto.
    - bind symbolic_sound as v. destruct (if N.eqb r rsp then _ else _) as [k'|] eqn:Hk'; [|exact I].
      assert (Hreleased : footsteps k' = footsteps k /\ forall s, related V k s -> related V k' s).
      { destruct (N.eqb r rsp); [exact (release_sound V _ _ _ _ _ Hk')|now injection Hk' as <-]. }
      destruct Hreleased as [Hsame Hreleased]. apply yields_return. intros Hv Hpath. split; [now rewrite <- Hsame|].
      intros s concrete Hs Htemps. do 2 eexists. split; [reflexivity|]. split; [|assumption].
      apply related_register; [auto|]. apply (Hv s concrete); auto.
    - destruct (lookup _ _) as [[d|]|] eqn:Hd; try exact I. bind symbolic_sound as v. apply yields_return.
      intros Hv Hpath. split; [assumption|]. intros s concrete Hs Htemps.
      destruct (flags_related _ _ _ Hs f d Hd) as (earlier & old & Hearlier & Hold & Hflag). rewrite Hflag.
      pose proof (temps_insert V _ _ t _ _ Htemps (Hv earlier old Hearlier Hold)) as Htemps'.
      do 2 eexists. split; [reflexivity|]. split; [|assumption]. apply related_same_flag; [assumption|].
      exists s. eexists. split; [now apply Hregs|]. split; [exact Htemps'|].
      cbn [formula term_value]. now rewrite lookup_insert, N.eqb_refl.
    - apply yields_return. intros Hpath. split; [assumption|].
      intros s concrete Hs Htemps. do 2 eexists. split; [reflexivity|]. split; [|assumption].
      apply related_flag; [assumption|]. intros known [= <-]. exists s, concrete. auto.
    - apply yields_return. intros Hpath. split; [assumption|].
      intros s concrete Hs Htemps. do 2 eexists. split; [reflexivity|]. split; [|assumption]. now apply related_flag.
    - bind symbolic_sound as va. destruct (locate k va) as [at_|] eqn:Hat; [|exact I].
      bind load_value_sound as v. apply yields_return. intros Hv Ha [Hallowed Hpath]%Forall_cons_iff.
      split; [assumption|]. intros s concrete Hs Htemps.
      destruct (locate_sound _ _ _ _ _ _ _ _ Hat Hs (Ha s concrete (Hregs s Hs) Htemps) Hallowed) as (Haddress & -> & ->).
      rewrite Haddress. do 2 eexists. split; [reflexivity|]. split; [exact (related_footstep V k s (Touch _ _ _ _ _ _) Hs)|].
      apply temps_insert, Hv; [assumption|apply Hs|apply Hallowed].
    - bind symbolic_sound as va. bind symbolic_sound as v. destruct (locate k va) as [at_|] eqn:Hat; [|exact I].
      apply yields_return. intros Hv Ha [Hallowed Hpath]%Forall_cons_iff. split; [assumption|]. intros s concrete Hs Htemps.
      destruct (locate_sound _ _ _ _ _ _ _ _ Hat Hs (Ha s concrete (Hregs s Hs) Htemps) Hallowed) as (Haddress & -> & ->).
      rewrite Haddress. do 2 eexists. split; [reflexivity|]. split; [|assumption].
      apply (related_footstep V _ _ (Touch _ true _ _ _ _)), related_store; [assumption|auto|apply Hallowed].
    - bind symbolic_sound as va. destruct (is_aligned _ _ _) eqn:Haligned; [|exact I].
      apply yields_return. intros Ha Hpath. split; [assumption|]. intros s concrete Hs Htemps.
      rewrite (is_aligned_sound _ _ _ Haligned (Ha s concrete (Hregs s Hs) Htemps)). now exists s, concrete.
    - bind symbolic_sound as vbit. bind symbolic_sound as v. destruct (whole vbit) as [[n| |]| | | |] eqn:Hwhole; try exact I.
      apply yields_return. intros Hv Hbit Hpath. split; [now destruct (n =? 0)|]. intros s concrete Hs Htemps.
      pose proof (whole_sound (Hbit s concrete (Hregs s Hs) Htemps)) as Hn. rewrite Hwhole in Hn. rewrite Hn.
      do 2 eexists. split; [reflexivity|]. split; [|assumption]. destruct (n =? 0); [assumption|]. apply related_target; auto.
    - exact I.
  Qed.

  Lemma lift_all_sound body : forall k temps b,
    may_yield V b (lift_all (setting_of c al) body k temps b) (fun k' => provided k k'
      (forall s concrete, related V k s -> temps_true V temps concrete ->
       exists s', execute_all p body s concrete = Continue s' /\ related V k' s')).
  Proof.
    induction body as [|m rest IH]; intros k temps b; cbn [lift_all execute_all].
    - apply yields_return. intros Hpath. eauto.
    - pose proof (lift_micro_sound m k temps b) as Hm. destruct (lift_micro _ m k temps b) as [[[k1 temps1] b1]|]; [|exact I].
      apply (may_yield_then Hm (IH k1 temps1 b1)). intros k' Hfirst Hrest [[Hpath Hmicro]%Hfirst Hlater]%Hrest.
      split; [assumption|]. intros s concrete Hs Htemps.
      destruct (Hmicro s concrete Hs Htemps) as (s1 & concrete1 & -> & Hs1 & Htemps1). auto.
  Qed.

  Definition simulates (k k' : knowledge) : Prop :=
    provided k k' (forall s, related V k s -> exists s', executes p s s' /\ related V k' s').

  Lemma fetch_offset text here found origin : fetch text here = Some found -> wrap (wrap (origin + here) - origin) = here.
  Proof.
    unfold fetch. destruct (_ && _) eqn:Hhere; [intros _|discriminate]. unfold wrap.
    rewrite Zminus_mod_idemp_l, Z.add_simpl_l. apply Z.mod_small. lia.
  Qed.

  Theorem lift_step_sound k b : may_yield V b (lift_step (setting_of c al) k b) (simulates k).
  Proof.
    unfold lift_step. destruct (whole (target k)) as [|[| | |] here| | |] eqn:Htarget; try exact I.
    destruct (fetch _ here) as [[i next]|] eqn:Hfetch; [|exact I]. set (started := with_target _ _).
    change (may_yield V b) with (@may_yield knowledge V (Builder (lines b) (line_count b) here)).
    bind symbolic_sound as count. destruct (whole count) as [[n| |]| | | |] eqn:Hcount; try exact I.
    apply (may_yield_then (yields_return _ V _ tt (fun _ => True) I) (lift_all_sound _ started empty_table _)).
    intros k' _ Hbody Hn [[_ Hpath]%Forall_cons_iff Hall]%Hbody. split; [assumption|]. intros s Hs.
    pose proof (whole_sound (rip_related _ _ _ Hs)) as Hrip. rewrite Htarget in Hrip. cbn [denotes base_value] in Hrip.
    pose proof (related_target V _ _ (Pointer Code next) _ (related_footstep V k s (Visit here) Hs) eq_refl) as Hstarted.
    destruct (Hall _ _ Hstarted (no_temps V)) as (s' & Hexecutes & Hs'). exists s'. split; [|assumption].
    apply (executes_step p s s'); [|constructor].
    pose proof (whole_sound (Hn _ _ (registers_related _ _ _ Hstarted) (no_temps V))) as Hvalue. rewrite Hcount in Hvalue.
    cbn [text_of setting_of denotes is_number event_of base_value] in Hfetch, Hvalue, Hexecutes.
    unfold step. now rewrite Hrip, (fetch_offset _ _ _ _ Hfetch), Hfetch, Hvalue.
  Qed.

  Theorem lift_steps_sound doublings : forall k b, may_yield V b (lift_steps (setting_of c al) doublings k b) (simulates k).
  Proof.
    assert (Hstay : forall k b, yields V b (k, b) (simulates k)).
    { intros k b. apply yields_return. intros Hpath. eauto using executes_none. }
    induction doublings as [|n IH]; intros k b; cbn [lift_steps]; (destruct (has_returned k); [apply Hstay|]).
    - apply lift_step_sound.
    - pose proof (IH k b) as Hhalf. destruct (lift_steps _ n k b) as [[k1 b1]|]; [|exact I].
      apply (may_yield_then Hhalf (IH k1 b1)). intros k' Hfirst Hsecond [[Hpath Hearly]%Hfirst Hlate]%Hsecond.
      split; [assumption|]. intros s (s1 & Hs1 & (s' & Hs' & Hrelated)%Hlate)%Hearly. eauto using executes_trans.
  Qed.
End Simulation.
