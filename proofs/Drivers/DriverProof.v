(** What [check_driver_code] accepts runs its script with kernels that work, so it meets its specification. *)

From Coq Require Import ZArith Znumtheory List Bool Lia.
From Limbsmith Require Import Word.Program Word.Signature Field.Representation Field.Operation.
From Limbsmith Require Import Machine.Map Machine.Instruction Machine.State Machine.Step Machine.Call.
From Limbsmith Require Import Lift.Bytes Lift.Refusal Lift.Symbolic Lift.Entry Lift.Lift Lift.Denotation Lift.LiftProof Checker.
From Limbsmith Require Import Drivers.Script Drivers.Plan Drivers.Linkage Drivers.Specification Drivers.PowerProof Drivers.PlanProof.
From Limbsmith Require Import Drivers.InstructionProof Drivers.FrameProof Drivers.InvocationProof Drivers.LinkageProof Drivers.ExitProof.
Import ListNotations.
Local Open Scope Z_scope.

Lemma check_kernels_sound abi text entries r how kernels : forall certificates depth,
  check_kernels abi text entries r how kernels certificates = Some depth ->
  0 <= depth /\ forall k, In k kernels -> exists l cert,
    lift_kernel abi text entries (kernel_signature r how k) k = Done l /\ depth_used l <= depth /\
    check_kernel r how k (lifted_program l) cert = true.
Proof.
  induction kernels as [| first kernels IH]; intros [| cert certificates] depth; cbn [check_kernels]; try discriminate; [now intros [= <-] |].
  destruct (lift_kernel _ _ _ _ first) as [l |] eqn:Hlift; [| discriminate]. destruct (check_kernel _ _ _ _ _) eqn:Hcheck; [| discriminate].
  destruct (check_kernels _ _ _ _ _ _ _) as [others |] eqn:Hothers; [| discriminate]. intros [= <-].
  apply IH in Hothers as [Hpositive Hothers]. split; [lia |].
  intros k [<- | (l' & cert' & ? & ? & ?)%Hothers]; [exists l, cert | exists l', cert']; repeat split; assumption || lia.
Qed.

Section Fitting.
  Variables (A : activation) (signatures : kernel -> signature).
  Local Notation d := (script_run A).
  Hypothesis Hfits : script_fits 64 signatures (with_result A) d = true.

  Lemma last_admissible : admissible A (last_invocation d) (signatures (invoked (last_invocation d))) /\ finishes (last_invocation d) = with_result A.
  Proof.
    pose proof Hfits as [[[_ Hlast]%andb_prop Hsources]%andb_prop Htarget]%andb_prop. rewrite forallb_forall in Hsources. split; [split |].
    - exact Hlast.
    - intros slot Hslot%Hsources. now right.
    - intros slot Hslot. rewrite Hslot in Htarget. apply andb_prop in Htarget as [Hresult ->%N.eqb_eq]. unfold usable. auto 6.
    - unfold finishes. destruct (target _), (with_result A); easy.
  Qed.

  Lemma loop_admissible l : In l (loops d) ->
    (0 < rounds l < 2 ^ 31)%N /\ forall i, In i (invocations l) -> admissible A i (signatures (invoked i)) /\ finishes i = false.
  Proof.
    pose proof Hfits as [[[Hloops _]%andb_prop _]%andb_prop _]%andb_prop. rewrite forallb_forall in Hloops.
    intros [[Hsome%N.ltb_lt Hfew%N.ltb_lt]%andb_prop Hcalls]%Hloops%andb_prop. split; [now split |]. rewrite forallb_forall in Hcalls.
    intros i [[Hi Htarget]%andb_prop Hsources]%Hcalls%andb_prop. rewrite forallb_forall in Hsources. unfold targets in Htarget. split; [split |].
    - exact Hi.
    - intros slot [Hslot%N.eqb_eq | Hslot]%Hsources%orb_prop; [now left | now right].
    - intros slot Hslot. rewrite Hslot in Htarget. unfold usable. auto.
    - unfold finishes. now destruct (target i) as [[] |].
  Qed.
End Fitting.

Lemma driver_places c d r o frame_pointer s : callee c = driver_signature r o -> word_bits r = 64 ->
  length_of d 0 = limb_count r -> length_of d 1 = limb_count r ->
  let A := Activation c d (has_result o) frame_pointer in
  inputs c s = words_at A (memory s) 1 /\ outputs c s = driver_outputs o (words_at A (memory s) 0) (register s rax mod 2 ^ 32).
Proof.
  intros Hcallee Hbits Hresult Hoperand. unfold inputs, outputs, words_at, slot_address. cbn [script_run outer]. rewrite Hcallee, Hresult, Hoperand.
  destruct o; unfold driver_signature, element, input_places, output_places, numbered; rewrite Hbits;
    cbn [parameters returns numbered_from flat_map places_read places_written fst snd is_read is_written app driver_outputs];
    unfold cells; rewrite ?app_nil_r, ?map_app, ?map_map; cbn [slot_offset N.ltb N.compare Pos.compare Pos.compare_cont]; now rewrite !Z.add_0_r.
Qed.

Theorem check_driver_code_calls c r how certificates used :
  check_driver_code (convention_of c) (image_of (process_of c)) r how certificates = Some used ->
  callee c = driver_signature r (operation_of how) -> stack_bytes used <= stack_depth c ->
  exists events, forall s, callable c s -> exists s',
    executes (process_of c) s s' /\ returned c (clobbers used) s s' /\ trace s' = events ++ trace s /\ Forall (own_event c) events /\
    (prime (modulus r) -> forall x, represents r (inputs c s) x ->
       exists limbs answer, outputs c s' = driver_outputs (operation_of how) limbs answer /\ specified r (operation_of how) x limbs answer).
Proof.
  unfold check_driver_code. destruct (_ && is_driver_convention _) eqn:Hchecks; [| discriminate].
  apply andb_prop in Hchecks as [[Hplan Hbits%Z.eqb_eq]%andb_prop Hconvention]. cbv zeta.
  set (d := script_of r how). set (entries := kernel_entries _ d). clearbody entries.
  destruct (_ && spells_script _ _ _ _ _) eqn:Hspells; [apply andb_prop, proj2 in Hspells | discriminate].
  destruct (check_kernels _ _ _ _ _ _ _) as [depth |] eqn:Hkernels; [apply check_kernels_sound in Hkernels as [Hdepth Hkernels] | discriminate].
  set (volatile := filter _ all_registers).
  assert (Hvolatile : forall q, In q all_registers -> q <> rsp -> ~ In q volatile -> In q (preserved (convention_of c))).
  { intros q Hq Hnot_rsp. unfold volatile. rewrite filter_In. destruct (existsb _ _) eqn:Hkept; [intros _ | tauto].
    apply existsb_exists in Hkept as (kept & [<- | Hkept] & ->%N.eqb_eq); easy. }
  clearbody volatile. intros Hused. assert (used = Footprint (frame_size d + 8 + depth) volatile) as -> by congruence.
  cbn [stack_bytes clobbers]. intros Hcallee Hroom. clear Hused.
  pose proof Hplan as [[Hr _]%andb_prop [[Hresult%N.eqb_eq Hoperand%N.eqb_eq]%andb_prop Hfits]%andb_prop]%andb_prop.
  fold d in Hresult, Hoperand, Hfits. rewrite Hbits in Hfits. unfold result_slot, operand_slot in *.
  set (A := Activation c d (has_result (operation_of how)) (keeps_frame_pointer (convention_of c) (image_of (process_of c)))).
  assert (HA : in_order A).
  { split; cbn [A outer script_run with_result with_frame_pointer]; rewrite ?Hresult, ?Hoperand; [exact Hconvention | | | lia |].
    - rewrite Hcallee, <- Hbits. now destruct (operation_of how).
    - unfold is_representation in Hr. rewrite !andb_true_iff, N.ltb_lt in Hr. tauto.
    - unfold keeps_frame_pointer. destruct (spells _ _ _); [apply is_among_spec | discriminate]. }
  set (programs := fun k => match lift_kernel (convention_of c) (image_of (process_of c)) entries (kernel_signature r how k) k with
                            | Done l => lifted_program l | Refused _ _ => Program [] [] [] end).
  assert (Hbehaves : forall i, In i (invocations_of d) ->
            behaves (inner A i (kernel_signature r how (invoked i)) (value_for 0 entries (invoked i))) (run (programs (invoked i)))).
  { intros i (l & _ & Hlift & Hl & _)%kernels_of_all%Hkernels. unfold programs. rewrite Hlift. set (c' := inner _ _ _ _).
    exists (map (event_of c') (path l)). intros s Hcall.
    destruct (lift_sound c' (Aliasing [] (hazards (callee c'))) l s Hlift) as (s' & Hrun); [cbn [c' inner stack_depth A outer script_run]; lia | | exact Hcall | eauto].
    split; [easy | now right]. }
  destruct (last_admissible A _ Hfits) as [Hlast Hfinishes].
  destruct (script_leads A (operation_of how) (kernel_signature r how) entries (fun k => run (programs k)) HA eq_refl eq_refl Hspells) as [events Hleads]; [| | exact Hfinishes |].
  - apply Forall_forall. intros l Hl. destruct (loop_admissible A _ Hfits l Hl) as [Hrounds Hcalls]. split; [exact Hrounds |].
    apply Forall_forall. intros i Hi. destruct (Hcalls i Hi). split; [split |]; try assumption. apply Hbehaves, in_or_app. left. apply in_flat_map. eauto.
  - split; [exact Hlast | apply Hbehaves, in_elt].
  - exists events. intros s Hcall. destruct (Hleads s s Hcall eq_refl) as (s' & Hrun & Htrace & Hown & Hrip & Hrsp & Hkept & Hrax & Hlimbs & Hrest).
    exists s'. split; [exact Hrun | split; [| split; [exact Htrace | split; [exact Hown |]]]].
    + split; [exact Hrip | exact Hrsp | exact Hkept | auto |]. intros a Ha. apply Hrest.
      intros (b & offset & Hwithin & Haddress & _)%(may_change_writable A HA). exact (Ha b offset Hwithin Haddress).
    + intros Hprime x. rewrite (proj1 (driver_places c d r _ (with_frame_pointer A) s Hcallee Hbits Hresult Hoperand)), (proj2 (driver_places c d r _ (with_frame_pointer A) s' Hcallee Hbits Hresult Hoperand)).
      intros Hx. do 2 eexists. split; [| apply (plan_sound r how (fun k => run (programs k)) Hplan Hprime) with (s := first_store A s); [| exact Hx]].
      * cbv beta in Hrax, Hlimbs. cbn [A with_result] in Hlimbs. change (script_run A) with d in Hrax, Hlimbs. fold d. unfold result_slot.
        destruct (operation_of how); cbn [driver_outputs]; now rewrite <- ?(Hrax eq_refl), <- ?(Hlimbs eq_refl).
      * intros k (l & cert & Hlift & _ & Hcheck)%Hkernels. apply (check_kernel_sound r how programs k cert). unfold programs. now rewrite Hlift.
Qed.
