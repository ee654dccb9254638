(** Code that spells a script runs it: by induction over the loops, with one trace for all operands. *)

From Coq Require Import ZArith List Bool Lia.
From Limbsmith Require Import Word.Signature Machine.Map Machine.MapProof Machine.Instruction Machine.State Machine.StateProof.
From Limbsmith Require Import Machine.Micro Machine.Step Machine.Call.
From Limbsmith Require Import Drivers.Script Drivers.Plan Drivers.Linkage.
From Limbsmith Require Import Drivers.InstructionProof Drivers.FrameProof Drivers.InvocationProof.
Import ListNotations.
Local Open Scope Z_scope.

(** What the theorem of [lift] says of the code that a call enters. *)
Definition behaves (c : call) (behaviour : list Z -> list Z) : Prop :=
  exists events, forall s, callable c s -> exists s' clobbers,
    executes (process_of c) s s' /\ returned c clobbers s s' /\ outputs c s' = behaviour (inputs c s) /\
    trace s' = events ++ trace s /\ Forall (own_event c) events.

Section Linkage.
  Variables (A : activation) (signatures : kernel -> signature) (entries : list (kernel * Z)) (behaviour : kernel -> list Z -> list Z).
  Hypothesis HA : in_order A.
  Local Notation c := (outer A).
  Local Notation d := (script_run A).
  Local Notation p := (process_of c).
  Local Notation abi := (convention_of c).
  Local Notation text := (image_of (process_of c)).
  Local Notation sp := (stack_pointer c).
  Local Notation fp := (stack_pointer c - frame_size d).

  (** Of the state at entry, and the present one. *)
  Definition assertion := state -> state -> Prop.

  Definition leads (P Q : assertion) : Prop :=
    exists events, forall s0 s, callable c s0 -> P s0 s ->
      exists s', executes p s s' /\ trace s' = events ++ trace s /\ Forall (own_event c) events /\ Q s0 s'.

  Lemma leads_now (P Q : assertion) : (forall s0 s, callable c s0 -> P s0 s -> Q s0 s) -> leads P Q.
  Proof. intros Himplies. exists []. intros s0 s Hcall HP. exists s. repeat split; auto using executes_none. Qed.

  Lemma leads_trans P Q R : leads P Q -> leads Q R -> leads P R.
  Proof.
    intros [first Hfirst] [second Hsecond]. exists (second ++ first). intros s0 s Hcall HP.
    destruct (Hfirst s0 s Hcall HP) as (s1 & Hrun1 & Htrace1 & Hown1 & HQ), (Hsecond s0 s1 Hcall HQ) as (s2 & Hrun2 & Htrace2 & Hown2 & HR).
    exists s2. rewrite Forall_app, Htrace2, Htrace1, app_assoc. eauto 6 using executes_trans.
  Qed.

  Definition at_offset (offset : Z) (P : assertion) : assertion := fun s0 s => rip s = code_at p offset /\ P s0 s.

  Definition runs (instructions : list instruction) (P Q : assertion) : Prop :=
    forall first last, spells text first instructions = Some last -> leads (at_offset first P) (at_offset last Q).

  Lemma runs_nil (P Q : assertion) : (forall s0 s, callable c s0 -> P s0 s -> Q s0 s) -> runs [] P Q.
  Proof. intros Himplies first last [= <-]. apply leads_now. intros s0 s Hcall [Hrip HP]. split; auto. Qed.

  Lemma runs_app first second P Q R : runs first P Q -> runs second Q R -> runs (first ++ second) P R.
  Proof. intros Hfirst Hsecond start last (middle & H1%Hfirst & H2%Hsecond)%spells_app. exact (leads_trans _ _ _ H1 H2). Qed.

  Lemma leads_step (P Q : assertion) here accesses :
    (forall s0 s, callable c s0 -> rip s = code_at p here -> P s0 s ->
       exists s' address r x m, stepped p s s' address (accesses ++ [Fetch (code_at p here)]) r x m /\ Forall (own_event c) accesses /\ Q s0 s') ->
    leads (at_offset here P) Q.
  Proof.
    intros Hstep. eexists. intros s0 s Hcall [Hrip HP]. destruct (Hstep s0 s Hcall Hrip HP) as (s' & ? & ? & ? & ? & [Hrun _ Htrace _ _] & Hown & HQ).
    exists s'. do 2 (split; [eassumption |]). split; [| exact HQ]. apply Forall_app. split; [exact Hown | repeat constructor].
  Qed.

  Lemma runs_one i (P Q : assertion) accesses :
    (forall s0 s here next, callable c s0 -> rip s = code_at p here -> fetch text here = Some (i, next) -> P s0 s ->
       exists s' r x m, stepped p s s' (code_at p next) (accesses ++ [Fetch (code_at p here)]) r x m /\ Forall (own_event c) accesses /\ Q s0 s') ->
    runs [i] P Q.
  Proof.
    intros Hstep here last (next & Hfetch & [= <-])%spells_cons. apply (leads_step _ _ _ accesses). intros s0 s Hcall Hrip HP.
    destruct (Hstep s0 s here next Hcall Hrip Hfetch HP) as (s' & r & x & m & Hstepped & Hown & HQ).
    exists s', (code_at p next), r, x, m. repeat (split; [assumption |]). split; [apply Hstepped | exact HQ].
  Qed.

  (** * Single instructions on the frame *)

  (** The preserved registers that the body leaves as they were. *)
  Definition is_kept (r : N) : Prop := In r (preserved abi) /\ ~ (with_frame_pointer A = true /\ r = rbp).

  Definition framed (s0 s : state) : Prop := register s rsp = fp /\ forall r, is_kept r -> register s r = register s0 r.

  Lemma still_framed s0 s s' address events r x m : stepped p s s' address events r x m -> framed s0 s ->
    r = rsp /\ x = fp \/ r <> rsp /\ ~ In r (preserved abi) -> framed s0 s'.
  Proof.
    intros [_ _ _ Hregisters _] [Hrsp Hkept] Hr. destruct (convention_facts A HA) as (_ & _ & Hvolatile & _). split.
    - rewrite Hregisters. destruct (N.eqb_spec rsp r); intuition congruence.
    - intros q Hq. rewrite Hregisters. destruct (N.eqb_spec q r); [exfalso; destruct Hq; intuition congruence | now apply Hkept].
  Qed.

  Definition is_move (w bytes : Z) : Prop := (w, bytes) = (64, 8) \/ (w, bytes) = (32, 4).

  Lemma header_access s0 writes offset bytes : callable c s0 -> 32 <= offset <= 56 -> bytes <= 8 ->
    wrap (fp + offset) = fp + offset /\ accessible p writes (fp + offset) bytes = true /\ own_event c (Access writes (fp + offset) bytes fp).
  Proof.
    intros Hcall Hoffset Hbytes. pose proof (frame_large A HA). split; [apply (stack_wraps A HA s0 Hcall) | apply (stack_access A HA s0 Hcall)]; lia.
  Qed.

  Lemma runs_load w bytes r offset (P Q : assertion) : is_move w bytes -> 32 <= offset <= 56 -> r <> rsp /\ ~ In r (preserved abi) ->
    (forall s0 s, P s0 s -> framed s0 s /\ forall s', framed s0 s' -> memory s' = memory s ->
       (forall q, register s' q = if N.eqb q r then load (memory s) (fp + offset) bytes else register s q) -> Q s0 s') ->
    runs [MOV w (Gpr r) (Memory (in_frame offset))] P Q.
  Proof.
    intros Hmove Hoffset Hr HPQ. apply (runs_one _ _ _ [Access false (fp + offset) bytes fp]). intros s0 s here next Hcall Hrip Hfetch [Hframed HQ]%HPQ.
    destruct (header_access s0 false offset bytes Hcall Hoffset) as (Hwrap & Haccessible & Hown); [destruct Hmove as [[= _ ->] | [= _ ->]]; lia |].
    destruct (load_steps p s here next Hrip w bytes r offset (fp + offset) Hmove Hfetch) as [s' Hstepped]; rewrite ?(proj1 Hframed) in *; try assumption.
    do 4 eexists. split; [exact Hstepped | split; [auto |]]. apply HQ; [apply (still_framed _ _ _ _ _ _ _ _ Hstepped); tauto | apply Hstepped ..].
  Qed.

  Lemma store_confined m a bytes x : confined A a bytes m (State.store m a bytes x).
  Proof. intros other Hother _. now apply store_elsewhere. Qed.

  Lemma runs_store w bytes source offset (P Q : assertion) : is_move w bytes -> 32 <= offset <= 56 ->
    (exists r, source = Gpr r) \/ (exists x, source = Immediate x) ->
    (forall s0 s, callable c s0 -> P s0 s -> framed s0 s /\ forall s', framed s0 s' -> (forall q, register s' q = register s q) ->
       memory s' = State.store (memory s) (fp + offset) bytes (operand_value s source mod 2 ^ w) ->
       load (memory s') (fp + offset) bytes = operand_value s source mod 2 ^ w -> Q s0 s') ->
    runs [MOV w (Memory (in_frame offset)) source] P Q.
  Proof.
    intros Hmove Hoffset Hsource HPQ. apply (runs_one _ _ _ [Access true (fp + offset) bytes fp]).
    intros s0 s here next Hcall Hrip Hfetch [Hframed HQ]%(HPQ _ _ Hcall).
    assert (Hbytes : 0 <= bytes <= 8 /\ w = 8 * bytes) by (destruct Hmove as [[= -> ->] | [= -> ->]]; lia).
    destruct (header_access s0 true offset bytes Hcall Hoffset) as (Hwrap & Haccessible & Hown); [lia |].
    destruct (store_steps p s here next Hrip w bytes source offset (fp + offset) Hmove Hsource Hfetch) as [s' Hstepped];
      rewrite ?(proj1 Hframed) in *; try assumption.
    do 4 eexists. split; [exact Hstepped | split; [auto |]]. apply HQ; [apply (still_framed _ _ _ _ _ _ _ _ Hstepped); tauto | | apply Hstepped |].
    - intros q. rewrite (stepped_registers _ _ _ _ _ _ _ _ Hstepped), <- (proj1 Hframed). symmetry. apply unchanged_registers.
    - rewrite (stepped_memory _ _ _ _ _ _ _ _ Hstepped), load_store, <- (proj2 Hbytes) by lia. apply Zmod_mod.
  Qed.

  (** * Calls *)

  (** [t] gives the store from the state at entry. *)
  Definition holding (finished : bool) (counter : option Z) (t : state -> Script.store) : assertion :=
    fun s0 s => framed s0 s /\ remembers A s0 finished counter (t s0) (memory s).

  Definition passing_some counter t (arguments : list actual) : assertion :=
    fun s0 s => holding false counter t s0 s /\ passes A (t s0) arguments s.

  Lemma runs_pass counter t earlier a : (length earlier < 4)%nat -> (forall slot, slot_of a = Some slot -> usable A false slot) ->
    runs [pass d (argument_register abi (length earlier)) a] (passing_some counter t earlier) (passing_some counter t (earlier ++ [a])).
  Proof.
    intros Hfew Husable. destruct (convention_facts A HA) as (_ & _ & _ & _ & _ & Hregister).
    destruct (Hregister _ Hfew) as (Hnot_rsp & Hvolatile & Hdistinct). clear Hregister. set (r := argument_register abi _) in *.
    assert (Hdone : forall s0 s s' x, passing_some counter t earlier s0 s -> framed s0 s' -> memory s' = memory s ->
              (forall q, register s' q = if N.eqb q r then x else register s q) -> x = actual_value A (t s0) a ->
              passing_some counter t (earlier ++ [a]) s0 s').
    { intros s0 s s' x [[_ Hremembers] Hpasses] Hframed Hmemory Hregisters ->. split; [split; [exact Hframed | now rewrite Hmemory] |].
      intros j b. rewrite Hregisters. destruct (Nat.lt_ge_cases j (length earlier)) as [Hj | Hj].
      - rewrite nth_error_app1, (proj2 (N.eqb_neq _ _) (Hdistinct j Hj)) by exact Hj. apply Hpasses.
      - rewrite nth_error_app2 by exact Hj. destruct (j - length earlier)%nat as [| [|]] eqn:Hlast; try discriminate.
        intros [= <-]. replace j with (length earlier) by lia. now rewrite N.eqb_refl. }
    assert (Hslot : forall slot, slot_of a = Some slot ->
              runs [pass d r (Written slot)] (passing_some counter t earlier) (passing_some counter t (earlier ++ [a]))).
    { intros slot Ha. unfold actual_value in Hdone. rewrite Ha in Hdone. cbn [pass]. destruct (N.ltb slot 2) eqn:Hargument.
      - pose proof (pointer_offset_range slot Hargument). apply (runs_load 64 8); [now left | lia | tauto |]. intros s0 s HP. split; [apply HP |].
        intros s' Hframed Hmemory Hregisters. apply (Hdone _ _ _ _ HP Hframed Hmemory Hregisters). now apply HP.
      - apply (runs_one _ _ _ []). intros s0 s here next Hcall Hrip Hfetch HP. destruct (lea_steps p s here next Hrip _ _ Hfetch) as [s' Hstepped].
        do 4 eexists. split; [exact Hstepped | split; [constructor |]].
        eapply (Hdone _ _ _ _ HP); [apply (still_framed _ _ _ _ _ _ _ _ Hstepped); [apply HP | tauto] | apply Hstepped | apply Hstepped |].
        destruct (Husable _ Ha) as [(_ & -> & _ & Hplace)%(local_place A) | [[-> _] | [-> _]]]; [| discriminate ..].
        rewrite (proj1 (proj1 (proj1 HP))). apply (stack_wraps A HA s0 Hcall). unfold size in Hplace. lia. }
    destruct a as [slot | slot |]; [exact (Hslot slot eq_refl) .. |].
    apply (runs_load 32 4); [now right | now unfold flag_offset | tauto |]. intros s0 s HP. split; [apply HP |].
    intros s' Hframed Hmemory Hregisters. apply (Hdone _ _ _ _ HP Hframed Hmemory Hregisters). apply HP.
  Qed.

  Lemma runs_pass_all counter t rest : forall earlier, (length (earlier ++ rest) <= 4)%nat ->
    (forall a slot, In a rest -> slot_of a = Some slot -> usable A false slot) ->
    runs (pass_all abi d (length earlier) rest) (passing_some counter t earlier) (passing_some counter t (earlier ++ rest)).
  Proof.
    induction rest as [| a rest IH]; intros earlier Hfew Husable; [rewrite app_nil_r; now apply runs_nil |].
    specialize (IH (earlier ++ [a])). rewrite last_length, <- app_assoc in IH.
    apply (runs_app [_] _ _ (passing_some counter t (earlier ++ [a]))); [apply runs_pass | apply IH]; eauto using in_eq, in_cons.
    rewrite app_length in Hfew. cbn in Hfew. lia.
  Qed.

  Definition is_ready (i : invocation) : Prop :=
    admissible A i (signatures (invoked i)) /\
    behaves (inner A i (signatures (invoked i)) (value_for 0 entries (invoked i))) (behaviour (invoked i)).

  Definition finishes (i : invocation) : bool := match target i with Some slot => N.eqb slot 0 | None => false end.

  Lemma runs_call counter t i : is_ready i ->
    runs [CALL (value_for 0 entries (invoked i))] (passing_some counter t (actuals i))
      (fun s0 s => match target i with
                   | Some _ => holding (finishes i) counter (fun s0 => invoke behaviour (t s0) i) s0 s
                   | None => holding false counter t s0 s /\ register s rax mod 2 ^ 32 = last_flag (invoke behaviour (t s0) i)
                   end).
  Proof.
    intros [Hi [events Hkernel]] here last (next & Hfetch & [= <-])%spells_cons. set (offset := value_for _ _ _) in *.
    exists (events ++ [Access true (fp - 8) 8 (fp - 8); Fetch (code_at p here)]). intros s0 s Hcall (Hrip & [[Hrsp Hkept] Hremembers] & Hpasses).
    pose proof (frame_large A HA) as Hframe. destruct (convention_facts A HA) as (_ & _ & Hvolatile & _ & _ & Hregister).
    destruct (stack_access A HA s0 Hcall true (fp - 8) 8 (fp - 8)) as [Haccessible Hown]; [lia .. |].
    destruct (call_steps p s here next Hrip offset (fp - 8) Hfetch) as [s1 [Hrun1 Hrip1 Htrace1 Hregisters1 Hmemory1]];
      [rewrite Hrsp; apply (stack_wraps A HA s0 Hcall (-8)); lia | exact Haccessible |].
    assert (Hremembers1 : remembers A s0 false counter (t s0) (memory s1)).
    { apply (remembers_scratch A HA s0 Hcall _ _ _ _ _ Hremembers). intros a _ Ha. rewrite Hmemory1. apply store_elsewhere. lia. }
    assert (Hpasses1 : passes A (t s0) (actuals i) s1).
    { intros j a Ha. rewrite Hregisters1, (proj2 (N.eqb_neq _ _)); [now apply Hpasses |]. apply Hregister.
      destruct (signature_facts A i _ Hi) as (_ & Hfew & _). enough (j < length (actuals i))%nat by lia. apply nth_error_Some. congruence. }
    destruct (Hkernel s1 (inner_callable A i _ offset HA Hi s0 Hcall counter _ s1 Hrip1 (Hregisters1 rsp) Hpasses1 Hremembers1))
      as (s2 & clobbers & Hrun2%executes_entered & Hreturned & Houtputs & Htrace2 & Hown2).
    exists s2. split; [exact (executes_trans _ _ _ _ Hrun1 Hrun2) | split; [now rewrite Htrace2, Htrace1, app_assoc | split; [| split]]].
    - apply Forall_app. split; [revert Hown2; apply Forall_impl, (outer_event A i _ offset HA Hi) | repeat constructor; exact Hown].
    - rewrite (at_caller _ _ _ _ Hreturned). unfold return_address. rewrite Hregisters1, Hmemory1, N.eqb_refl, load_store by lia. apply Zmod_mod.
    - assert (Hframed : framed s0 s2).
      { split.
        - rewrite (stack_popped _ _ _ _ Hreturned). cbn [stack_pointer inner]. rewrite Z.sub_add, <- (Z.add_0_r fp). apply (stack_wraps A HA s0 Hcall). lia.
        - intros r Hr. rewrite (convention_kept _ _ _ _ Hreturned r (proj1 Hr)), Hregisters1, (proj2 (N.eqb_neq _ _)); [now apply Hkept | destruct Hr; congruence]. }
      rewrite (inner_inputs A i _ offset HA Hi s0 counter _ _ Hpasses1 Hremembers1), (inner_outputs A i _ offset Hi) in Houtputs.
      apply (inner_confined A i _ offset HA Hi) in Hreturned. unfold holding, invoke, finishes. rewrite <- Houtputs.
      destruct (target i) as [slot |] eqn:Htarget.
      + split; [exact Hframed |]. apply (remembers_filled A HA s0 Hcall _ _ _ _ _ Hremembers1); [now apply (target_usable _ _ _ Hi) | exact Hreturned].
      + split; [split; [exact Hframed |] | reflexivity]. exact (remembers_scratch A HA s0 Hcall _ _ _ _ _ Hremembers1 Hreturned).
  Qed.

  Lemma runs_invocation counter t i : is_ready i ->
    runs (invocation_code abi d entries i) (holding false counter t) (holding (finishes i) counter (fun s0 => invoke behaviour (t s0) i)).
  Proof.
    intros Hready. apply (runs_app [] _ _ (passing_some counter t [])); [apply runs_nil; intros s0 s _ HP; split; [exact HP | now intros [|]] |].
    eapply runs_app; [apply (runs_pass_all counter t (actuals i) []) | eapply (runs_app [_]); [now apply runs_call |]].
    - apply (signature_facts A i _ (proj1 Hready)).
    - intros a slot [j Hj]%In_nth_error Hslot. exact (usable_read _ _ _ (actual_usable A i _ (proj1 Hready) j a slot Hj Hslot)).
    - unfold finishes, invoke. destruct (target i); [now apply runs_nil |].
      apply (runs_store 32 4); [now right | now unfold flag_offset | eauto |]. intros s0 s Hcall [[Hframed Hremembers] Hrax]. split; [exact Hframed |].
      intros s' Hframed' _ Hmemory Hloaded. split; [exact Hframed' |].
      apply (remembers_scalars A HA s0 Hcall _ _ _ _ 56 4 _ _ _ Hremembers); [rewrite Hmemory; apply store_confined | lia | lia | now left | right].
      exact (eq_trans Hloaded Hrax).
  Qed.

  (** * Loops *)

  Definition is_inner (i : invocation) : Prop := is_ready i /\ finishes i = false.

  Lemma runs_calls counter calls : Forall is_inner calls -> forall t,
    runs (flat_map (invocation_code abi d entries) calls) (holding false counter t)
      (holding false counter (fun s0 => fold_left (invoke behaviour) calls (t s0))).
  Proof.
    induction 1 as [| i calls [Hready Hinner] _ IH]; intros t; [now apply runs_nil |].
    apply (runs_invocation counter t) in Hready. rewrite Hinner in Hready. exact (runs_app _ _ _ _ _ Hready (IH _)).
  Qed.

  Lemma counter_stored s0 old t m n : callable c s0 -> remembers A s0 false old t m -> 0 <= n < 2 ^ 64 ->
    remembers A s0 false (Some n) t (State.store m (fp + counter_offset) 8 n).
  Proof.
    intros Hcall Hremembers Hn. destruct t as [held flag].
    apply (remembers_scalars A HA s0 Hcall _ _ _ _ 48 8 _ _ _ Hremembers (store_confined _ _ _ _)); [lia | lia | right | now left].
    intros ? [= <-]. rewrite load_store by lia. now apply Z.mod_small.
  Qed.

  Lemma round_leads calls top last n t : Forall is_inner calls -> 0 <= n < 2 ^ 64 ->
    spells text top (flat_map (invocation_code abi d entries) calls
                     ++ [Binary SUB 64 (Memory (in_frame counter_offset)) (Immediate 1); JCC (IfNot IfZero) top]) = Some last ->
    leads (at_offset top (holding false (Some (n + 1)) t))
      (at_offset (if n =? 0 then last else top) (holding false (Some n) (fun s0 => fold_left (invoke behaviour) calls (t s0)))).
  Proof.
    intros Hcalls Hn (count & Hbody & (branch & Hcount & (next & Hbranch & [= <-])%spells_cons)%spells_cons)%spells_app.
    apply (leads_trans _ _ _ (runs_calls _ _ Hcalls t _ _ Hbody)). set (t' := fun s0 => fold_left _ _ _).
    apply (leads_trans _ (at_offset branch (fun s0 s => holding false (Some n) t' s0 s /\ flag_value s ZF = Some (if n =? 0 then 1 else 0)))).
    - apply (leads_step _ _ _ [Access true (fp + counter_offset) 8 fp; Access false (fp + counter_offset) 8 fp]). intros s0 s Hcall Hrip [Hframed Hremembers].
      destruct (header_access s0 true counter_offset 8 Hcall) as (Hwrap & Hwritable & Hown); [now unfold counter_offset .. |].
      destruct (header_access s0 false counter_offset 8 Hcall) as (_ & Hreadable & Hown'); [now unfold counter_offset .. |].
      destruct (count_steps p s _ _ Hrip _ (fp + counter_offset) n Hcount) as (s' & Hstepped & Hzero); rewrite ?(proj1 Hframed) in *; try assumption; [now apply Hremembers |].
      do 5 eexists. split; [exact Hstepped | split; [auto | split; [apply Hstepped | split; [split | exact Hzero]]]].
      + apply (still_framed _ _ _ _ _ _ _ _ Hstepped); tauto.
      + rewrite (stepped_memory _ _ _ _ _ _ _ _ Hstepped). exact (counter_stored _ _ _ _ _ Hcall Hremembers Hn).
    - apply (leads_step _ _ _ []). intros s0 s Hcall Hrip [[Hframed Hremembers] Hzero].
      destruct (branch_steps p s _ _ Hrip _ _ Hbranch Hzero) as [s' Hstepped].
      do 5 eexists. split; [exact Hstepped | split; [constructor | split; [apply Hstepped | split]]].
      + apply (still_framed _ _ _ _ _ _ _ _ Hstepped Hframed). left. split; [reflexivity | apply Hframed].
      + now rewrite (stepped_memory _ _ _ _ _ _ _ _ Hstepped).
  Qed.

  Definition is_sound_loop (l : loop) : Prop := (0 < rounds l < 2 ^ 31)%N /\ Forall is_inner (invocations l).

  Lemma loop_leads l first last t : is_sound_loop l -> spells_loop abi text d entries first l = Some last ->
    leads (at_offset first (holding false None t)) (at_offset last (holding false None (fun s0 => run_loop behaviour (t s0) l))).
  Proof.
    intros [Hrounds Hcalls]. unfold spells_loop, run_loop. destruct (N.eqb_spec (rounds l) 1) as [-> | _]; [now apply runs_calls |].
    destruct (spells text first [_]) as [top |] eqn:Hset; [| discriminate]. intros Hround.
    assert (Hdone : forall i, (i <= N.to_nat (rounds l))%nat -> let n := Z.of_N (rounds l) - Z.of_nat i in
              leads (at_offset first (holding false None t))
                (at_offset (if n =? 0 then last else top) (holding false (Some n) (fun s0 => Nat.iter i (fold_left (invoke behaviour) (invocations l)) (t s0))))).
    { induction i as [| i IH]; intros Hi; cbv zeta in *.
      - rewrite Z.sub_0_r, (proj2 (Z.eqb_neq _ _)) by lia. revert Hset. apply (runs_store 64 8); [now left | now unfold counter_offset | eauto |].
        intros s0 s Hcall [Hframed Hremembers]. split; [exact Hframed |]. intros s' Hframed' _ Hmemory _. split; [exact Hframed' |].
        rewrite Hmemory. cbn [operand_value]. rewrite Z.mod_small by lia. apply (counter_stored _ _ _ _ _ Hcall Hremembers). lia.
      - apply (leads_trans _ _ _ (IH ltac:(lia))). rewrite (proj2 (Z.eqb_neq _ _)) by lia.
        replace (Z.of_N (rounds l) - Z.of_nat i) with (Z.of_N (rounds l) - Z.of_nat (S i) + 1) by lia.
        apply (round_leads _ _ _ _ _ Hcalls); [lia | exact Hround]. }
    apply (leads_trans _ _ _ (Hdone _ (le_n _))). rewrite N_nat_Z, Z.sub_diag. apply leads_now.
    intros s0 s _ (Hrip & Hframed & []). do 2 (split; [assumption |]). now split.
  Qed.

  Lemma loops_lead body last : Forall is_sound_loop body -> forall first t, spells_loops abi text d entries first body = Some last ->
    leads (at_offset first (holding false None t)) (at_offset last (holding false None (fun s0 => run_loops behaviour body (t s0)))).
  Proof.
    induction 1 as [| l body Hl _ IH]; intros first t; cbn [spells_loops]; [intros [= <-]; now apply leads_now |].
    destruct (spells_loop _ _ _ _ first l) as [middle |] eqn:Hloop; [| discriminate]. intros Hrest.
    exact (leads_trans _ _ _ (loop_leads _ _ _ t Hl Hloop) (IH _ _ Hrest)).
  Qed.

  (** * Entry *)

  Definition untouched : assertion := fun s0 s => (forall q, register s q = register s0 q) /\ memory s = memory s0.

  Definition first_store (s0 : state) : Script.store := Store (words_at A (memory s0)) (load (memory s0) (fp + flag_offset) 4).

  Lemma entry_leads : leads (fun s0 s => s = s0) (at_offset (prologue_start text) untouched).
  Proof.
    apply (leads_trans _ (at_offset (entry text) untouched)); [apply leads_now; intros s0 s Hcall ->; now split; [apply Hcall |] |].
    unfold prologue_start. destruct (spells text _ [NOP]) eqn:Hnop; [revert Hnop | now apply leads_now].
    apply (runs_one _ _ _ []). intros s0 s here next _ Hrip Hfetch HP. do 4 eexists. split; [exact (nop_steps p s here next Hrip Hfetch) | now split].
  Qed.

  Lemma pointer_argument s0 slot : callable c s0 -> N.ltb slot 2 = true ->
    register s0 (argument_register abi (if with_result A then N.to_nat slot else O)) mod 2 ^ 64 = slot_address A slot.
  Proof.
    intros Hcall Hslot. rewrite Z.mod_small by apply wrap_range. unfold slot_address, slot_block, slot_offset. rewrite Hslot, Z.add_0_r.
    pose proof (arguments_passed _ _ Hcall) as Hpassed. rewrite (driver_parameters A HA) in Hpassed.
    assert (slot = 0 \/ slot = 1)%N as [-> | ->] by (apply N.ltb_lt in Hslot; lia);
      destruct (with_result A); rewrite <- (argument_in_register A HA) by (cbn; lia);
      first [exact (Hpassed 0%N _ eq_refl) | exact (Hpassed 1%N _ eq_refl)].
  Qed.

  (** The frame is [depth] bytes deep so far, and [bytes] of the pointers are saved in it. *)
  Definition opening (depth bytes : Z) : assertion := fun s0 s =>
    register s rsp = sp - depth /\
    (forall q, q <> rsp -> ~ (with_frame_pointer A = true /\ q = rbp) -> register s q = register s0 q) /\
    (forall a, ~ fp + 32 <= a < fp + 32 + bytes -> ~ sp - 8 <= a < sp -> byte_at (memory s) a = byte_at (memory s0) a) /\
    (with_frame_pointer A = true -> load (memory s) (sp - 8) 8 = register s0 rbp).

  Lemma depth_wraps s0 depth : callable c s0 -> 0 <= depth <= frame_size d -> wrap (sp - depth) = sp - depth.
  Proof. intros Hcall Hdepth. replace (sp - depth) with (fp + (frame_size d - depth)) by ring. apply (stack_wraps A HA s0 Hcall). lia. Qed.

  Lemma runs_deeper depth more : depth + more = frame_size d -> runs [Binary SUB 64 (Gpr rsp) (Immediate more)] (opening depth 0) (opening (frame_size d) 0).
  Proof.
    intros Hsum. pose proof (frame_large A HA). apply (runs_one _ _ _ []). intros s0 s here next Hcall Hrip Hfetch (Hrsp & Hothers & Hmemory).
    destruct (stack_steps p s here next Hrip SUB _ (or_intror eq_refl) Hfetch) as [s' Hstepped]. do 4 eexists. split; [exact Hstepped | split; [constructor |]].
    destruct Hstepped as [_ _ _ Hregisters Hmemory']. unfold opening. rewrite Hmemory'. split; [| split; [| exact Hmemory]].
    - rewrite Hregisters, N.eqb_refl, Hrsp, <- Z.sub_add_distr, Hsum. apply (depth_wraps s0 _ Hcall). lia.
    - intros q Hq Hkept. now rewrite Hregisters, (proj2 (N.eqb_neq _ _) Hq), Hothers.
  Qed.

  Lemma runs_open_frame : runs (open_frame (with_frame_pointer A) d) untouched (opening (frame_size d) 0).
  Proof.
    pose proof (frame_large A HA) as Hframe. unfold open_frame. destruct (with_frame_pointer A) eqn:Hpointer.
    - apply (runs_app [_] [_; _] _ (opening 8 0)); [| apply (runs_app [_] [_] _ (opening 8 0)); [| apply runs_deeper; ring]].
      + apply (runs_one _ _ _ [Access true (sp - 8) 8 (sp - 8)]). intros s0 s here next Hcall Hrip Hfetch [Hsame Hmemory].
        destruct (stack_access A HA s0 Hcall true (sp - 8) 8 (sp - 8)) as [Haccessible Hown]; [lia .. |].
        destruct (push_steps p s here next Hrip rbp (sp - 8) Hfetch) as [s' Hstepped];
          [rewrite Hsame, (stack_set _ _ Hcall); apply (depth_wraps s0 8 Hcall); lia | exact Haccessible |].
        do 4 eexists. split; [exact Hstepped | split; [auto |]]. destruct Hstepped as [_ _ _ Hregisters Hmemory'].
        unfold opening. rewrite Hmemory', Hmemory, Hsame. split; [apply Hregisters | split; [| split]].
        * intros q Hq%N.eqb_neq _. now rewrite Hregisters, Hq.
        * intros a _ Ha. apply store_elsewhere. lia.
        * intros _. rewrite load_store by easy. exact (eq_trans (wrap_wrap _) (wrap_wrap _)) || now rewrite !wrap_wrap.
      + apply (runs_one _ _ _ []). intros s0 s here next Hcall Hrip Hfetch (Hrsp & Hothers & Hmemory).
        destruct (copy_steps p s here next Hrip _ _ Hfetch) as (s' & x & Hstepped). do 4 eexists. split; [exact Hstepped | split; [constructor |]].
        destruct Hstepped as [_ _ _ Hregisters Hmemory']. unfold opening. rewrite Hmemory', Hregisters. split; [exact Hrsp | split; [| exact Hmemory]].
        intros q Hq Hkept. rewrite Hregisters, (proj2 (N.eqb_neq _ _)) by tauto. now apply Hothers.
    - apply (runs_app [] _ _ (opening 0 0)); [apply runs_nil | now apply runs_deeper]. intros s0 s Hcall [Hsame Hmemory]. unfold opening.
      rewrite Hmemory, Hsame, (stack_set _ _ Hcall), Hpointer, Z.sub_0_r. now repeat split.
  Qed.

  Lemma runs_prologue : runs (prologue abi (with_result A) (with_frame_pointer A) d) untouched (holding false None first_store).
  Proof.
    pose proof (frame_large A HA) as Hframe. destruct (convention_facts A HA) as (_ & _ & Hvolatile & _ & _ & Hregister).
    assert (Hopened : forall bytes s0 s, opening (frame_size d) bytes s0 s ->
              framed s0 s /\ forall i, (i < 4)%nat -> register s (argument_register abi i) = register s0 (argument_register abi i)).
    { intros bytes s0 s (Hrsp & Hothers & _). split; [split; [exact Hrsp |]; intros r [Hr Hkept]; apply Hothers; [congruence | exact Hkept] |].
      intros i (Hnot_rsp & Hfree & _)%Hregister. apply (Hothers _ Hnot_rsp). intros [Hrbp%(pointer_preserved A HA) Hsame]. congruence. }
    assert (Hbelow : forall m offset x, offset <= 40 -> load (State.store m (fp + offset) 8 x) (sp - 8) 8 = load m (sp - 8) 8).
    { intros m offset x Hoffset. apply load_same. intros a Ha. apply store_elsewhere. lia. }
    apply (runs_app _ _ _ _ _ runs_open_frame), (runs_app [_] [_] _ (fun s0 s => opening (frame_size d) 8 s0 s /\ load (memory s) (fp + 32) 8 = slot_address A 0)).
    - apply (runs_store 64 8 _ 32); [now left | lia | eauto |]. intros s0 s Hcall HP. destruct (Hopened _ _ _ HP) as [Hframed Harguments]. split; [exact Hframed |].
      destruct HP as (_ & Hothers & Hbytes & Hpushed). intros s' Hframed' Hregisters Hmemory Hloaded. split; [split; [apply Hframed' | split; [| split]] |].
      + intros q Hq Hkept. now rewrite Hregisters, Hothers.
      + intros a Ha Ha'. rewrite Hmemory, store_elsewhere, Hbytes by lia. reflexivity.
      + now rewrite Hmemory, Hbelow.
      + rewrite Hloaded, <- (pointer_argument s0 0 Hcall eq_refl). cbn [operand_value]. rewrite Harguments by lia. now destruct (with_result A).
    - apply (runs_store 64 8 _ 40); [now left | lia | eauto |]. intros s0 s Hcall [HP Hfirst]. destruct (Hopened _ _ _ HP) as [Hframed Harguments]. split; [exact Hframed |].
      destruct HP as (_ & _ & Hbytes & Hpushed). intros s' Hframed' _ Hmemory Hloaded. split; [exact Hframed' |].
      assert (Hsame : forall a, ~ fp + 32 <= a < fp + 48 -> ~ sp - 8 <= a < sp -> byte_at (memory s') a = byte_at (memory s0) a).
      { intros a Ha Ha'. rewrite Hmemory, store_elsewhere, Hbytes by lia. reflexivity. }
      split; [| | discriminate | | | now rewrite Hmemory, Hbelow].
      + intros a Ha. unfold may_change in Ha. apply Hsame; lia.
      + intros slot Hslot%N.ltb_lt. assert (slot = 0 \/ slot = 1)%N as [-> | ->] by lia.
        * rewrite <- Hfirst, Hmemory. apply load_same. intros a Ha. apply store_elsewhere. change (pointer_offset 0) with 32 in Ha. lia.
        * apply (eq_trans Hloaded). rewrite <- (pointer_argument s0 1 Hcall eq_refl). cbn [operand_value].
          rewrite Harguments by (destruct (with_result A); cbn; lia). now destruct (with_result A).
      + apply load_same. intros a Ha. unfold flag_offset in Ha. apply Hsame; lia.
      + intros slot Hplace%live_usable%(slot_place A HA s0 Hcall). apply map_ext_in. intros k Hk%in_up_to.
        apply load_same. intros a Ha. unfold size in Hplace. apply Hsame; lia.
  Qed.
End Linkage.
