(** The code of an accepted block ends as its terminator does. *)

From Coq Require Import ZArith List Bool Lia.
From Limbsmith Require Import Word.Table Machine.Map Machine.Instruction Machine.State Machine.StateProof Machine.Call.
From Limbsmith Require Import Flow.Term Flow.TermProof Flow.Source Flow.Target Flow.Dag Flow.Reading Flow.DagProof.
From Limbsmith Require Import Flow.Normalize Flow.NormalizeProof Flow.StackFrame Flow.Lockstep Flow.Validate Flow.Correctness.
From Limbsmith Require Import Flow.StackFrameProof Flow.SummaryProof Flow.AccessProof Flow.LockstepProof Flow.FactsProof.
From Limbsmith Require Import Flow.GrowthProof.
Import ListNotations.
Local Open Scope Z_scope.

(** The machine is where the certificate says that it is when the source enters block [l]. *)
Definition at_block (k : activation) (table_ : table boundary) (l : N) (from : store) (s : state) : Prop :=
  exists b, lookup table_ l = Some b /\ at_offset k (start b) s /\
    Forall (holds (locate k) s) (values_of (world k) (variables from) (facts b)) /\ agrees k (heap from) s /\ intact k s.

(** The function has returned, whatever its trace. *)
Record finished (k : activation) (results : list (place * value)) (h : Z -> Z) (s : state) : Prop := {
  finished_at : rip s = number (read_bytes (byte_at (memory (first_state k))) (entry_sp k) 8);
  finished_popped : register s rsp = wrap (entry_sp k + 8);
  finished_preserved : forall x, In x (preserved system_v) -> register s x = register (first_state k) x;
  finished_results : Forall (holds (Z.add (entry_sp k)) s) results;
  finished_memory : agrees k h s;
  finished_intact : intact k s
}.

Lemma initial_value k vars x : laid_out k -> value_of (world k) vars (word Initial x) = bytes_of 8 (register (first_state k) x).
Proof. intros Hlaid. apply eval_word, (names_fixed _ Hlaid). Qed.

Lemma return_address_value k vars : laid_out k ->
  value_of (world k) vars (word ReturnAddress 0) = read_bytes (byte_at (memory (first_state k))) (entry_sp k) 8.
Proof.
  intros Hlaid. unfold value_of, word. cbn [eval scope origin_of leaf_id leaf_size]. rewrite (names_fixed _ Hlaid). apply resize_memory.
Qed.

Section Ending.
  Variables (v : scene) (table_ : table boundary) (effort : nat) (frame_cells stack_arrays : cells).
  Variables (vars : table cells) (actual : N -> value).
  Notation k := (running v).
  Notation r := (values v).
  Notation w := (world k).
  Notation x := (Context (rules v) table_ effort frame_cells stack_arrays).
  Hypothesis v_coherent : coherent v.
  Hypothesis r_reads : reads_world r w stack_arrays.
  Hypothesis frame_shown : denote r frame_cells = bytes_of 8 (frame_base k).
  Hypothesis vars_tracked : tracks r vars actual.
  Let k_ready := is_ready _ v_coherent.
  Let k_laid_out := is_laid_out _ k_ready.

  Lemma facts_after_sound g known_vars values_ e b g' wanted :
    facts_after x g known_vars e b = (g', wanted) -> models r g' -> tracks r known_vars values_ ->
    denote_all r wanted = values_of w (follow w e values_) (facts b).
  Proof.
    unfold facts_after. cbn [arrays]. destruct (normalize_all _ g _) as [g1 moves] eqn:Hmoves.
    intros Hwanted [[_ Hmoved]%(source_values _ _ _ r_reads _ _ _ _ _ _ Hmoves) Hfacts]%(source_values _ _ _ r_reads _ _ _ _ _ _ Hwanted) Hvars.
    apply Hfacts. unfold follow. rewrite <- (Hmoved _ Hvars). now apply tracks_insert_all.
  Qed.

  (** Along the edge [e], with this store before its moves, the code shows these events. *)
  Definition arrives (e : edge) (before : store) (events : list event) (s : state) : Prop :=
    exists s', runs_to k s s' /\ trace s' = events ++ earlier v /\
      at_block k table_ (target e) (Store (follow w e (variables before)) (heap before)) s'.

  Lemma arrives_later e before events s s' : runs_to k s s' -> arrives e before events s' -> arrives e before events s.
  Proof. intros Hfirst (s'' & Hrest & Hend). exists s''. split; [eapply reaches_trans; eassumption|assumption]. Qed.

  Lemma check_edge_sound e pc g p g' seen s : check_edge x vars e pc g p = Accepted (g', seen) -> models r g' ->
    depicts v p s -> at_offset k pc s -> arrives e (Store actual (last_heap v)) (events_of v seen) s.
  Proof.
    unfold check_edge, boundary_at. cbn [boundary_table setting_of fuel]. destruct (lookup table_ _) as [b|] eqn:Hb; [|discriminate].
    destruct (trace_lines _ _ _ _ _ _) as [result|] eqn:Hlines; [|discriminate]. destruct (halted result) eqn:Hhalt; try discriminate.
    destruct (facts_after _ _ _ _ _) as [g1 wanted] eqn:Hwanted. destruct (stores_done _ _) as [[]|] eqn:Hstores; [|discriminate].
    destruct (confirm _ _ _ _) as [[]|] eqn:Hconfirmed; [|discriminate]. intros [= <- <-] Hmodels Hp Hpc.
    destruct (trace_lines_sound v v_coherent _ _ _ _ _ _ Hlines (facts_after_back _ _ _ _ _ _ _ _ Hwanted Hmodels)) as [_ Hruns].
    destruct (Hruns s Hp Hpc) as (s' & Hreaches & Hp' & Hstops). rewrite Hhalt in Hstops.
    exists s'. split; [assumption|]. split; [apply Hp'|]. exists b. cbn [variables heap].
    rewrite <- (facts_after_sound _ _ _ _ _ _ _ Hwanted Hmodels vars_tracked). do 2 (split; [assumption|]). split; [|split].
    - apply (confirm_sound _ _ _ _ _ _ Hconfirmed). intros where_ n found. now apply contents_sound.
    - eapply stores_done_sound; eassumption.
    - apply Hp'.
  Qed.

  Lemma check_branch_sound condition yes no result g' first second goal s :
    check_branch x vars condition yes no result = Accepted (g', (first, second)) -> models r g' ->
    depicts v (last_picture result) s -> stops v goal (halted result) s ->
    let way := is_true (value_of w actual condition) in
    arrives (if way then yes else no) (Store actual (last_heap v)) (events_of v (if way then first else second)) s.
  Proof.
    unfold check_branch. cbn [arrays]. destruct (halted result) as [|bit if_true if_false|]; try discriminate.
    destruct (normalize _ _ _) as [g1 wanted] eqn:Hwanted.
    destruct (core g1 wanted) as [ours even] eqn:Hours. destruct (core g1 bit) as [theirs even'] eqn:Htheirs.
    destruct (same_cells ours theirs) eqn:Hsame; [apply same_cells_eq in Hsame as <-|discriminate].
    destruct (check_edge _ _ yes _ _ _) as [[g2 seen]|] eqn:Hyes; [|discriminate].
    destruct (check_edge _ _ no _ _ _) as [[g3 seen']|] eqn:Hno; [|discriminate]. intros [= <- <- <-] Hmodels3 Hp.
    pose proof (check_edge_back _ _ _ _ _ _ _ _ _ Hno Hmodels3) as Hmodels2. pose proof (check_edge_back _ _ _ _ _ _ _ _ _ Hyes Hmodels2) as Hmodels1.
    destruct (source_value _ _ _ r_reads _ _ _ _ _ Hwanted Hmodels1) as [_ Hvalue]. rewrite <- (Hvalue _ vars_tracked). cbn [stops].
    rewrite (core_sound _ _ _ _ _ Hmodels1 Hours), (core_sound _ _ _ _ _ Hmodels1 Htheirs). intros Hstops.
    destruct (eqb even (is_true _)) eqn:Hway.
    - apply (check_edge_sound _ _ _ _ _ _ _ Hyes Hmodels2 Hp). now destruct even, even', (is_true (denote r ours)).
    - apply (check_edge_sound _ _ _ _ _ _ _ Hno Hmodels3 Hp). now destruct even, even', (is_true (denote r ours)).
  Qed.

  Lemma check_departure_sound e result g' goal s : check_departure x vars e result = Accepted g' -> models r g' ->
    depicts v (last_picture result) s -> stops v goal (halted result) s ->
    rip s = as_address (value_of w actual e) /\ agrees k (last_heap v) s.
  Proof.
    unfold check_departure. cbn [arrays]. destruct (halted result) as [| |address]; try discriminate.
    destruct (normalize _ _ _) as [g1 wanted] eqn:Hwanted.
    destruct (same_cells _ _) eqn:Hsame; [apply same_cells_eq in Hsame as <-|discriminate].
    destruct (stores_done _ _) as [[]|] eqn:Hstores; [|discriminate].
    intros [= <-] [_ Hvalue]%(source_value _ _ _ r_reads _ _ _ _ _ Hwanted) Hp Hstops. split; [|eapply stores_done_sound; eassumption].
    cbn [stops] in Hstops. now rewrite Hstops, denote_cut, (Hvalue _ vars_tracked).
  Qed.

  Lemma check_return_sound results result g' goal s : check_return x vars results result = Accepted g' -> models r g' ->
    depicts v (last_picture result) s -> stops v goal (halted result) s -> finished k (values_of w actual results) (last_heap v) s.
  Proof.
    unfold check_return. cbn [arrays setting_of]. destruct (check_departure _ _ _ _) as [g1|] eqn:Hleft; [|discriminate].
    destruct (normalize_all _ _ _) as [g2 wanted] eqn:Hwanted. destruct (confirm _ _ _ _) as [[]|] eqn:Hconfirmed; [|discriminate].
    intros [= <-] [Hmodels Hvalues]%(source_values _ _ _ r_reads _ _ _ _ _ _ Hwanted) Hp Hstops.
    destruct (check_departure_sound _ _ _ _ _ Hleft Hmodels Hp Hstops) as [Hrip Hagrees].
    apply (confirm_sound r _ _ _ (holds (Z.add (entry_sp k)) s)) in Hconfirmed; [|intros where_ n found; now apply result_contents_sound].
    rewrite (Hvalues _ vars_tracked) in Hconfirmed. unfold values_of in Hconfirmed. rewrite map_app in Hconfirmed.
    apply Forall_app in Hconfirmed as [Hexit Hresults]. rewrite Forall_map in Hexit.
    apply Forall_cons_iff in Hexit as [Hrsp Hkept]. unfold kept_registers in Hkept. rewrite Forall_map, Forall_forall in Hkept.
    cbn [fst snd] in Hrsp, Hkept. constructor; try assumption; [| | |apply Hp].
    - rewrite Hrip, return_address_value by assumption. unfold as_address. now rewrite resize_memory.
    - apply (holds_word (Z.add (entry_sp k))). unfold value_of in Hrsp. erewrite <- eval_plus; [exact Hrsp|]. apply initial_value, k_laid_out.
    - intros y Hy%Hkept. rewrite (initial_value _ _ _ k_laid_out) in Hy. rewrite (holds_word _ _ _ _ Hy). apply wrap_register.
  Qed.

  Lemma call_facts_sound back s : Forall (holds (Z.add (frame_base k - 8)) s) (values_of w actual (call_facts (its_frame k) back)) ->
    register s rsp = frame_base k - 8 /\
    number (read_bytes (byte_at (memory s)) (frame_base k - 8) 8) = wrap (code_origin (host k) + back).
  Proof.
    intros [Hrsp [Hback _]%Forall_cons_iff]%Forall_cons_iff. cbn [fst snd] in *. unfold value_of in *. split.
    - rewrite (eval_plus _ _ _ _ (frame_base k)) in Hrsp by (apply (base_term_value _ k_ready), (names_fixed _ k_laid_out)).
      pose proof (frame_bounds _ k_ready). rewrite (holds_word _ _ _ _ Hrsp), wrap_small; lia.
    - rewrite (eval_plus _ _ _ _ (code_origin (host k))) in Hback by apply eval_word, (names_fixed _ k_laid_out).
      unfold holds in Hback. cbn [fst snd] in Hback. rewrite bytes_of_length, Z.add_0_r in Hback. rewrite <- Hback. apply number_word.
  Qed.

  Lemma check_call_sound callee passed results e result g' goal s h events :
    check_call x vars callee passed results e result = Accepted g' -> models r g' ->
    depicts v (last_picture result) s -> stops v goal (halted result) s -> callees_answer k ->
    let answer := whole_value r Answer in
    answers w (as_address (value_of w actual callee)) (values_of w actual passed) (last_heap v) (received port_place answer results) h events ->
    arrives e (Store (assign_all actual (received port_variable answer results)) h) (events ++ events_of v (marks (last_picture result))) s.
  Proof.
    unfold check_call, boundary_at. cbn [arrays setting_of boundary_table base_cells]. rewrite (layout_set _ v_coherent).
    destruct (lookup table_ _) as [b|] eqn:Hb; [|discriminate]. destruct (divides 16 _) eqn:Haligned; [|discriminate].
    destruct (check_departure _ _ _ _) as [g1|] eqn:Hleft; [|discriminate].
    destruct (normalize_all _ g1 _) as [g2 linkage] eqn:Hlinkage. destruct (normalize_all _ g2 _) as [g3 args] eqn:Hargs.
    destruct (confirm _ g3 _ _) as [[]|] eqn:Hpassed; [|discriminate].
    replace (sizes args) with (sizes (denote_all r args)) by (unfold sizes, denote_all; rewrite map_map; apply map_ext; intros item; cbn; now rewrite denote_length).
    destruct (Z.leb_spec (stack_used (sizes (denote_all r args)) - 8) (slots (its_frame k))) as [Hused|]; [|discriminate].
    destruct (facts_after _ _ _ _ _) as [g4 wanted] eqn:Hwanted. destruct (confirm _ g4 _ _) as [[]|] eqn:Hconfirmed; [|discriminate].
    intros [= <-] Hmodels4 Hp Hstops Hcallees Hanswers.
    destruct (source_values _ _ _ r_reads _ _ _ _ _ _ Hargs (facts_after_back _ _ _ _ _ _ _ _ Hwanted Hmodels4))
      as [[Hmodels1 Hlinked]%(source_values _ _ _ r_reads _ _ _ _ _ _ Hlinkage) Hvalues].
    destruct (check_departure_sound _ _ _ _ _ Hleft Hmodels1 Hp Hstops) as [Hrip Hagrees].
    apply (confirm_sound r _ _ _ (holds (Z.add (frame_base k - 8)) s)) in Hpassed; [|intros where_ n found; now apply argument_contents_sound].
    unfold denote_all in Hpassed at 1. rewrite map_app in Hpassed. apply Forall_app in Hpassed as [Hcall Hheld].
    fold (denote_all r linkage) in Hcall. rewrite (Hlinked _ vars_tracked) in Hcall. apply call_facts_sound in Hcall as [Hsp Hback].
    rewrite <- (Hvalues _ vars_tracked) in Hanswers.
    destruct (Hcallees _ _ _ _ _ _ s Hanswers Hsp) as (s' & Hreaches & Hdeparted).
    { constructor; rewrite ?Hsp; try assumption. rewrite Z.sub_add. apply (Z.divide_trans _ _ _ (divides_sound _ _ Haligned)), base_aligned. }
    exists s'. split; [assumption|]. split; [now rewrite (events_shown _ _ _ _ _ _ _ Hdeparted), (marks_shown _ _ _ Hp), app_assoc|].
    exists b. cbn [variables heap]. split; [assumption|]. split; [|split; [|split]].
    - unfold at_offset. now rewrite (at_return_address _ _ _ _ _ _ _ Hdeparted), Hsp.
    - erewrite <- facts_after_sound; [|eassumption..|].
      + apply (confirm_sound _ _ _ _ _ _ Hconfirmed). intros where_ n found. now eapply contents_after_sound; eauto.
      + replace (received _ _ _) with (denote_all r (map (fun port_ => (port_variable port_, answer_cells port_)) results)); [now apply tracks_insert_all|].
        unfold denote_all. rewrite map_map. apply map_ext. intros port_. cbn [fst snd]. unfold answer_cells. now rewrite denote_parts.
    - apply Hdeparted.
    - intros a Hfixed Hapart. rewrite (rest_untouched _ _ _ _ _ _ _ Hdeparted); [now apply Hp|assumption|].
      pose proof (frame_bounds _ k_ready). lia.
  Qed.
End Ending.
