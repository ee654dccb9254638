(** Accepted code follows its source from boundary to boundary, and so to its return. *)

From Coq Require Import ZArith Nnat List Bool Lia.
From Limbsmith Require Import Word.Table Word.TableProof Machine.Map Machine.Instruction Machine.State Machine.Call.
From Limbsmith Require Import Flow.Term Flow.TermProof Flow.Source Flow.Target Flow.Dag Flow.Reading Flow.DagProof.
From Limbsmith Require Import Flow.Normalize Flow.NormalizeProof Flow.StackFrame Flow.Lockstep Flow.Validate Flow.Correctness.
From Limbsmith Require Import Flow.StackFrameProof Flow.SummaryProof Flow.AccessProof Flow.LockstepProof Flow.FactsProof.
From Limbsmith Require Import Flow.GrowthProof Flow.EndingProof.
Import ListNotations.
Local Open Scope Z_scope.

Lemma check_blocks_sound t rest : forall first events, check_blocks t first rest = Valid events ->
  forall i b, nth_error rest i = Some b ->
    exists from, lookup (task_boundaries t) (first + N.of_nat i)%N = Some from /\ check_block t b from = Accepted (nth i events ([], [])).
Proof.
  induction rest as [|b rest IH]; intros first events; cbn [check_blocks]; [now intros _ [|i]|].
  destruct (lookup _ first) as [from|] eqn:Hfrom; [|discriminate]. destruct (check_block t b from) eqn:Hblock; [|discriminate].
  destruct (check_blocks t _ rest) eqn:Hrest; [|discriminate]. intros [= <-] [|i] b'.
  - intros [= <-]. exists from. now rewrite N.add_0_r.
  - replace (first + N.of_nat (S i))%N with (N.succ first + N.of_nat i)%N by lia. exact (IH _ _ Hrest i b').
Qed.

Section Function.
  Variables (k : activation) (table_ : table boundary) (effort : nat).
  Hypothesis k_ready : ready k.
  Hypothesis callees : callees_answer k.
  Notation w := (world k).
  Notation fr := (its_frame k).
  Notation task_ := (Task (compiled k) (Z.of_nat (length (pool (compiled k)))) fr (locals (source k)) (incoming (source k)) table_ effort).
  Notation shown := (visit_events (host k) (source k) fr (entry_sp k)).
  Let k_laid_out := is_laid_out _ k_ready.

  (** What the symbols of a block stand for, on a visit that starts from [from] and [s]. *)
  Definition reading_for (b : block) (from : store) (s : state) (answer : N -> value) : reading :=
    let whole_value kind id :=
      match kind with
      | Given Var => variables from id
      | Given Register => bytes_of 8 (register s id)
      | Given o => fixed_value k o id
      | _ => answer id
      end in
    Reading (opaque_rows w) whole_value (fun offset => byte_at (memory s) (locate k offset)) (heap_at w (body b) from).

  Lemma given_term r g e g' x : normalize given_names g e = (g', x) -> models r g' ->
    whole_value r (Given Initial) rsp = bytes_of 8 (entry_sp k) ->
    exists env, env Initial rsp = bytes_of 8 (entry_sp k) /\ denote r x = eval (row_values r) env e.
  Proof.
    intros Hx [_ Hvalue]%(normalize_sound r _ _ _ _ _ Hx) Hrsp.
    exists (fun o id => match o with Locals | Register => [] | _ => whole_value r (Given o) id end). split; [assumption|].
    apply Hvalue. intros [[] id n]; unfold given_names, source_names; cbn [origin_of leaf_id leaf_size];
      rewrite ?lookup_empty, ?denote_parts, ?denote_cut; reflexivity.
  Qed.

  (** All that [check_ending] needs, after a block's boundary and its source have been read. *)
  Lemma block_opens b boundary_ by_edge from seen after s answer :
    check_block task_ b boundary_ = Accepted by_edge -> runs w (body b) from seen after ->
    Forall (holds (locate k) s) (values_of w (variables from) (facts boundary_)) -> agrees k (heap from) s -> intact k s ->
    exists r c frame_cells stack_arrays vars g p g',
      let v := Scene k r c seen (heap after) (trace s) in
      check_ending (Context c table_ effort frame_cells stack_arrays) vars (ending b) (start boundary_) g p = Accepted (g', by_edge) /\
      models r g' /\ coherent v /\ reads_world r w stack_arrays /\ denote r frame_cells = bytes_of 8 (frame_base k) /\
      tracks r vars (variables after) /\ depicts v p s /\ whole_value r Answer = answer.
  Proof.
    unfold check_block. cbn [task_frame task_boundaries task_fuel].
    destruct (normalize _ empty_dag _) as [g1 frame_cells] eqn:Hframe. destruct (normalize _ g1 _) as [g2 stack_arrays] eqn:Harrays.
    destruct (normalize_all _ g2 _) as [g3 given] eqn:Hgiven. set (result := summarize _ _ _ _ _ _). set (c := setting_for _ _ _).
    destruct (suppose _ _ _ _) as [p|] eqn:Hsupposed; [|discriminate].
    destruct (check_ending _ _ _ _ _ _) as [[g' seen']|] eqn:Hending; [|discriminate]. destruct (acyclic g') eqn:Hacyclic; [|discriminate].
    intros [= ->] Hruns Hfacts Hagrees Hintact.
    destruct (acyclic_has_reading (reading_for b from s answer) _ Hacyclic) as [computed Hmodels]. set (r := with_nodes _ _) in Hmodels.
    pose proof (check_ending_back _ _ _ _ _ _ _ _ _ Hending Hmodels) as Hmodels4. pose proof (summarize_models _ _ _ _ _ _ _ Hmodels4) as Hmodels3.
    pose proof (normalize_all_back _ _ _ _ _ _ _ Hgiven Hmodels3) as Hmodels2. pose proof (normalize_back _ _ _ _ _ _ Harrays Hmodels2) as Hmodels1.
    assert (Hbase : denote r frame_cells = bytes_of 8 (frame_base k)).
    { destruct (given_term _ _ _ _ _ Hframe Hmodels1 eq_refl) as (env & Henv & ->). now apply base_term_value. }
    assert (Hreads : reads_world r w stack_arrays).
    { constructor; [reflexivity| | |]; intros; rewrite (names_fixed _ k_laid_out); [now destruct o| |reflexivity].
      destruct (given_term _ _ _ _ _ Harrays Hmodels2 eq_refl) as (env & Henv & ->). now apply eval_plus, base_term_value. }
    assert (Hvars : tracks r empty_table (variables from)) by (intros x; now rewrite lookup_empty).
    destruct (summarize_sound _ _ _ Hreads seen _ _ _ _ Hruns _ _ _ _ Hmodels4 Hvars) as (Hfinal & Hpending & Hassumed);
      [intros j; now rewrite Nat.add_0_r..|].
    set (v := Scene k r c seen (heap after) (trace s)).
    assert (Hcoherent : coherent v).
    { constructor; try assumption; try reflexivity; [now intros []|]. now apply (address_value v). }
    exists r, c, frame_cells, stack_arrays, (final_variables result), (summary_dag result), p, g'.
    repeat (split; [assumption|]). split; [|reflexivity]. apply (suppose_sound v Hcoherent _ _ _ _ _ Hsupposed).
    - destruct (source_values _ _ _ Hreads _ _ _ _ _ _ Hgiven Hmodels3) as [_ Hvalues]. cbn [values v]. now rewrite (Hvalues _ Hvars).
    - constructor; try easy; [| | |now exists (heap from)].
      + intros x. unfold register_cells. cbn [held]. rewrite lookup_empty, denote_parts. apply resize_bytes_of.
      + intros i x. cbn [flagged]. now rewrite lookup_empty.
      + intros offset _. unfold slot_cell, find_at. cbn [spilled]. rewrite lookup_empty. apply Zmod_mod.
  Qed.

  Lemma block_returns l b boundary_ by_edge from seen after results s :
    lookup table_ l = Some boundary_ -> check_block task_ b boundary_ = Accepted by_edge ->
    runs w (body b) from seen after -> ending b = Return results -> at_block k table_ l from s ->
    exists s', runs_to k s s' /\ trace s' = shown by_edge (Visit l seen true []) ++ trace s /\
      finished k (values_of w (variables after) results) (heap after) s'.
  Proof.
    intros Hboundary Hblock Hruns Hreturn (same & Hsame & Hpc & Hfacts & Hagrees & Hintact). replace same with boundary_ in * by congruence.
    destruct (block_opens _ _ _ _ _ _ _ (fun _ => []) Hblock Hruns Hfacts Hagrees Hintact)
      as (r & c & frame_cells & stack_arrays & vars & g & p & g' & Hending & Hmodels & Hcoherent & Hreads & Hbase & Hvars & Hp & _).
    rewrite Hreturn in Hending. cbn [check_ending setting_of fuel] in Hending.
    destruct (trace_lines _ _ _ _ _ _) as [result|] eqn:Hlines; [|discriminate].
    destruct (check_return _ _ _ _) eqn:Hchecked; [|discriminate]. injection Hending as -> <-.
    destruct (trace_lines_sound _ Hcoherent _ _ _ _ _ _ Hlines (check_return_back _ _ _ _ _ _ Hchecked Hmodels)) as [_ Hstretch].
    destruct (Hstretch s Hp Hpc) as (s' & Hreaches & Hp' & Hstops). exists s'. split; [assumption|]. split; [apply Hp'|].
    exact (check_return_sound _ _ _ _ _ _ _ Hcoherent Hreads Hvars _ _ _ _ _ Hchecked Hmodels Hp' Hstops).
  Qed.

  Lemma block_leaves l b boundary_ by_edge from seen after way events e next s :
    lookup table_ l = Some boundary_ -> check_block task_ b boundary_ = Accepted by_edge ->
    runs w (body b) from seen after -> leaves w (ending b) after way events e next -> at_block k table_ l from s ->
    exists s', runs_to k s s' /\ trace s' = shown by_edge (Visit l seen way events) ++ trace s /\
      at_block k table_ (target e) (Store (follow w e (variables next)) (heap next)) s'.
  Proof.
    intros Hboundary Hblock Hruns Hleaves (same & Hsame & Hpc & Hfacts & Hagrees & Hintact). replace same with boundary_ in * by congruence.
    pose proof (fun answer => block_opens _ _ _ _ _ _ _ answer Hblock Hruns Hfacts Hagrees Hintact) as Hopens. clear Hblock Hruns.
    destruct Hleaves as [e after|condition yes no after way|callee passed results e after answer h events Hanswers];
      [specialize (Hopens (fun _ => []))..|specialize (Hopens answer)];
      destruct Hopens as (r & c & frame_cells & stack_arrays & vars & g & p & g' & Hending & Hmodels & Hcoherent & Hreads & Hbase & Hvars & Hp & Hanswer);
      cbn [check_ending setting_of fuel] in Hending; set (v := Scene _ _ _ _ _ _) in *.
    - destruct (check_edge _ _ _ _ _ _) as [[g1 marks_]|] eqn:Hedge; [|discriminate]. injection Hending as -> <-.
      exact (check_edge_sound v _ _ _ _ _ _ Hcoherent Hreads Hvars _ _ _ _ _ _ _ Hedge Hmodels Hp Hpc).
    - destruct (trace_lines _ _ _ _ _ _) as [result|] eqn:Hlines; [|discriminate]. destruct by_edge as [first second].
      destruct (trace_lines_sound _ Hcoherent _ _ _ _ _ _ Hlines (check_branch_back _ _ _ _ _ _ _ _ _ Hending Hmodels)) as [_ Hstretch].
      destruct (Hstretch s Hp Hpc) as (s' & Hreaches & Hp' & Hstops).
      exact (arrives_later v _ _ _ _ _ _ Hreaches (check_branch_sound v _ _ _ _ _ _ Hcoherent Hreads Hvars _ _ _ _ _ _ _ _ _ Hending Hmodels Hp' Hstops)).
    - destruct (trace_lines _ _ _ _ _ _) as [result|] eqn:Hlines; [|discriminate].
      destruct (check_call _ _ _ _ _ _ _) eqn:Hchecked; [|discriminate]. injection Hending as -> <-. subst answer.
      destruct (trace_lines_sound _ Hcoherent _ _ _ _ _ _ Hlines (check_call_back _ _ _ _ _ _ _ _ _ Hchecked Hmodels)) as [_ Hstretch].
      destruct (Hstretch s Hp Hpc) as (s' & Hreaches & Hp' & Hstops).
      exact (arrives_later v _ _ _ _ _ _ Hreaches
               (check_call_sound v _ _ _ _ _ _ Hcoherent Hreads Hbase Hvars _ _ _ _ _ _ _ _ _ _ Hchecked Hmodels Hp' Hstops callees Hanswers)).
  Qed.

  Lemma function_returns by_block l from visits results h :
    check_blocks task_ 0 (blocks (source k)) = Valid by_block -> returns w (source k) l from visits results h ->
    forall s, at_block k table_ l from s ->
      exists s', runs_to k s s' /\ trace s' = trace_for (host k) (source k) fr (entry_sp k) by_block visits ++ trace s /\ finished k results h s'.
  Proof.
    intros Hvalid. induction 1 as [l b from seen after results Hb Hruns Hreturn|l b from seen after way events e next visits results h Hb Hruns Hleaves _ IH];
      intros s Hs; destruct (check_blocks_sound _ _ _ _ Hvalid _ _ Hb) as (boundary_ & Hboundary & Hblock);
      rewrite N.add_0_l, N2Nat.id in Hboundary.
    - exact (block_returns _ _ _ _ _ _ _ _ _ Hboundary Hblock Hruns Hreturn Hs).
    - destruct (block_leaves _ _ _ _ _ _ _ _ _ _ _ _ Hboundary Hblock Hruns Hleaves Hs) as (s1 & Hfirst & Htrace & Hs1).
      destruct (IH s1 Hs1) as (s' & Hrest & Hlater & Hfinished). exists s'. split; [eapply reaches_trans; eassumption|].
      split; [|assumption]. now rewrite Hlater, Htrace, app_assoc.
  Qed.

  Lemma entry_facts vars : Forall (holds (Z.add (entry_sp k)) (first_state k)) (received port_place vars (parameters (source k))) ->
    Forall (holds (locate k) (first_state k)) (values_of w vars (facts (entry_boundary fr (source k)))).
  Proof.
    assert (Hregister : forall x, holds (locate k) (first_state k) (InRegister x, value_of w vars (word Initial x))).
    { intros x. rewrite (initial_value _ _ _ k_laid_out). apply word_holds. }
    assert (Habove : forall offset, 0 <= offset -> locate k (offset + drop fr) = entry_sp k + offset).
    { intros offset Hoffset. pose proof (frame_bounds _ k_ready). pose proof (locate_cases k (offset + drop fr)). lia. }
    unfold values_of, received. rewrite !Forall_map. intros Hargs. constructor; [apply Hregister|]. constructor; [|apply Forall_app; split].
    - unfold holds. cbn [fst snd]. rewrite return_address_value, read_bytes_length by assumption.
      now rewrite (Habove 0 (Z.le_refl 0) : locate k (drop fr) = _), Z.add_0_r.
    - apply Forall_map, Forall_forall. intros x _. apply Hregister.
    - apply Forall_map, Forall_forall. intros p Hp. pose proof (proj1 (Forall_forall _ _) Hargs p Hp) as Hholds.
      destruct (andb_prop _ _ (frame_fitting _ k_ready)) as [_ Hports]. rewrite forallb_forall in Hports. specialize (Hports p Hp).
      unfold holds in *. cbn [fst snd] in *. destruct (port_place p) as [|offset]; [exact Hholds|].
      cbn [moved]. rewrite Habove by now apply Z.leb_le. exact Hholds.
  Qed.
End Function.

Theorem validate_sound : forall k hints effort by_block,
  validate (source k) (compiled k) hints effort = Valid by_block -> its_frame k = frame_of hints ->
  laid_out k -> callees_answer k ->
  forall vars h visits results h',
    let args := received port_place vars (parameters (source k)) in
    entered k (wrap (code_origin (host k))) args h (first_state k) ->
    returns (world k) (source k) 0 (Store vars h) visits results h' ->
    exists s', runs_to k (first_state k) s' /\
      departed k args (first_state k) results h' (trace_for (host k) (source k) (its_frame k) (entry_sp k) by_block visits) s'.
Proof.
  intros k hints effort by_block Hvalid Hframe Hlaid Hcallees vars h visits results h' args [Hrip Haligned Hargs Hagrees] Hreturns.
  unfold validate, task_for in Hvalid. rewrite <- Hframe in Hvalid. destruct (frame_fits _ _) eqn:Hfits; [|discriminate].
  assert (Hready : ready k) by now constructor.
  destruct (function_returns k _ _ Hready Hcallees _ _ _ _ _ _ Hvalid Hreturns (first_state k)) as (s' & Hreaches & Htrace & []).
  - eexists. rewrite lookup_table_of. split; [reflexivity|]. split; [|split; [now apply entry_facts|easy]].
    unfold at_offset. cbn [entry_boundary start]. now rewrite Z.add_0_r.
  - exists s'. split; [assumption|]. constructor; try assumption.
    replace (stack_used (sizes args)) with (incoming (source k)); [assumption|].
    unfold incoming, sizes, args, received. rewrite map_map. f_equal. apply map_ext. intros p. cbn [fst snd]. now rewrite resize_length.
Qed.
