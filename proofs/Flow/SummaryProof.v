(** The summary of a block's source says what its run does. *)

From Coq Require Import ZArith List Bool Lia.
From Limbsmith Require Import Word.Table Word.TableProof.
From Limbsmith Require Import Flow.Term Flow.TermProof Flow.Source Flow.Dag Flow.Reading Flow.DagProof.
From Limbsmith Require Import Flow.Normalize Flow.NormalizeProof Flow.Lockstep Flow.Validate.
Import ListNotations.
Local Open Scope Z_scope.

(** Memory after some of a block's stores. *)
Fixpoint heap_at (w : surroundings) (code : list statement) (s : store) (stores : nat) : Z -> Z :=
  match stores, code with
  | O, _ | _, [] => heap s
  | S fewer, st :: rest => heap_at w rest (perform w st s) match st with Write _ _ _ => fewer | _ => stores end
  end.

Lemma heap_at_0 w code s : heap_at w code s 0 = heap s.
Proof. now destruct code. Qed.

Definition denote_all {A} (r : reading) (items : list (A * cells)) : list (A * value) :=
  map (fun item => (fst item, denote r (snd item))) items.

(** The reading gives the source's names their values. *)
Record reads_world (r : reading) (w : surroundings) (stack_arrays : cells) : Prop := {
  same_rows : row_values r = opaque_rows w;
  same_names : forall o id, o <> Var -> o <> Register -> whole_value r (Given o) id = fixed w o id;
  same_arrays : forall id, denote r stack_arrays = fixed w Locals id;
  no_registers : forall id, fixed w Register id = []
}.

Definition tracks (r : reading) (vars : table cells) (values : N -> value) : Prop :=
  forall x, match lookup vars x with Some v => denote r v | None => whole_value r (Given Var) x end = values x.

(** These errands lead from memory [h] to memory [last]. [seen] has the block's addresses. *)
Fixpoint pending (r : reading) (w : surroundings) (seen : list Z) (last : Z -> Z) (todo : list errand) (h : Z -> Z) : Prop :=
  match todo with
  | [] => h = last
  | e :: rest =>
      let a := number (denote r (errand_address e)) in
      let v := denote r (errand_value e) in
      nth (position e) seen 0 = a /\ valid_access w (is_store e) (promised e) a (length v) /\
      if is_store e then pending r w seen last rest (write_bytes h a v)
      else v = resize (length v) (read_bytes h a (length v)) /\ pending r w seen last rest h
  end.

Lemma tracks_insert r vars values x v : tracks r vars values -> tracks r (insert vars x v) (assign values x (denote r v)).
Proof. intros Hvars y. unfold assign. rewrite lookup_insert. now destruct (N.eqb y x). Qed.

Lemma tracks_insert_all r items : forall vars values,
  tracks r vars values -> tracks r (insert_all vars items) (assign_all values (denote_all r items)).
Proof. induction items as [|[x v] rest IH]; intros vars values Hvars; [assumption|]. now apply IH, tracks_insert. Qed.

Lemma summarize_models r stack_arrays code : forall g vars accesses stores,
  models r (summary_dag (summarize stack_arrays code g vars accesses stores)) -> models r g.
Proof.
  assert (Hback : forall names e g g' v, normalize names g e = (g', v) -> models r g' -> models r g).
  { intros names e g g' v Hv Hmodels. now apply (normalize_sound r _ _ _ _ _ Hv). }
  induction code as [|[x e|x size alignment a|alignment a e|e] rest IH]; intros g vars accesses stores; cbn [summarize]; [easy|..].
  - destruct (normalize _ g e) eqn:Hv. eauto.
  - destruct (normalize _ g a) as [g1 address] eqn:Ha. pose proof (intern_sound r g1 (Loaded size stores (cut 8 address))) as Hv.
    destruct (intern _ _). intros [Hmodels _]%IH%Hv. eauto.
  - destruct (normalize _ g a) as [g1 address] eqn:Ha. destruct (normalize _ g1 e) eqn:Hv. cbn. eauto.
  - destruct (normalize _ g e) eqn:Hv. cbn. eauto.
Qed.

Section Summary.
  Variables (r : reading) (w : surroundings) (stack_arrays : cells).
  Hypothesis r_reads : reads_world r w stack_arrays.

  Lemma source_names_agree vars values : tracks r vars values -> names_agree r (source_names stack_arrays vars) (scope w values).
  Proof.
    intros Hvars [o id n]. unfold source_names. cbn [origin_of leaf_id leaf_size].
    destruct o; cbn [scope]; try now rewrite denote_parts, (same_names _ _ _ r_reads).
    - rewrite <- (Hvars id). destruct (lookup vars id); [apply denote_cut|apply denote_parts].
    - now rewrite denote_cut, (same_arrays _ _ _ r_reads id).
    - now rewrite denote_cut, (no_registers _ _ _ r_reads).
  Qed.

  Lemma source_value vars g e g' v : normalize (source_names stack_arrays vars) g e = (g', v) -> models r g' ->
    models r g /\ forall values, tracks r vars values -> denote r v = value_of w values e.
  Proof.
    intros Hv [Hmodels Hvalue]%(normalize_sound r _ _ _ _ _ Hv). split; [assumption|]. intros values Hvars.
    unfold value_of. rewrite <- (same_rows _ _ _ r_reads). now apply Hvalue, source_names_agree.
  Qed.

  Lemma source_values A vars g (items : list (A * term)) g' results :
    normalize_all (source_names stack_arrays vars) g items = (g', results) -> models r g' ->
    models r g /\ forall values, tracks r vars values -> denote_all r results = values_of w values items.
  Proof.
    intros Hv [Hmodels Hvalue]%(normalize_all_sound r _ _ _ _ _ _ Hv). split; [assumption|]. intros values Hvars.
    unfold values_of, value_of. rewrite <- (same_rows _ _ _ r_reads). now apply Hvalue, source_names_agree.
  Qed.

  Lemma summarize_sound all code s seen s' : runs w code s seen s' -> forall g vars accesses stores,
    let result := summarize stack_arrays code g vars accesses stores in
    models r (summary_dag result) -> tracks r vars (variables s) ->
    (forall j, nth (j + accesses) all 0 = nth j seen 0) ->
    (forall j, heap_after r (j + stores) = heap_at w code s j) ->
    tracks r (final_variables result) (variables s') /\ pending r w all (heap s') (errands result) (heap s) /\
    Forall (fun v => is_true (denote r v) = true) (assumptions result).
  Proof.
    induction 1 as [s|st rest s later s' Hdefined _ IH]; intros g vars accesses stores; [cbn; auto|].
    assert (Hunchanged : match st with Write _ _ _ => False | _ => True end ->
              forall j, heap_at w (st :: rest) s j = heap_at w rest (perform w st s) j).
    { intros Hst [|j]; [rewrite !heap_at_0|]; now destruct st. }
    destruct st as [x e|x size alignment a|alignment a e|e]; cbn [summarize].
    - destruct (normalize _ g e) as [g1 v] eqn:Hv. intros Hmodels Hvars Hseen Hheaps.
      destruct (source_value _ _ _ _ _ Hv (summarize_models _ _ _ _ _ _ _ Hmodels)) as [_ Hvalue].
      apply (IH _ _ _ _ Hmodels); [|assumption|intros j; now rewrite <- Hunchanged].
      cbn [perform variables]. rewrite <- (Hvalue _ Hvars). now apply tracks_insert.
    - destruct (normalize _ g a) as [g1 address] eqn:Ha.
      pose proof (intern_sound r g1 (Loaded size stores (cut 8 address))) as Hv. destruct (intern _ _) as [g2 v].
      cbn [with_errand summary_dag final_variables errands assumptions]. intros Hmodels Hvars Hseen Hheaps.
      destruct (Hv (summarize_models _ _ _ _ _ _ _ Hmodels)) as [[_ Haddress]%(source_value _ _ _ _ _ Ha) Hvalue].
      cbn [snd node_value] in Hvalue. rewrite denote_cut, as_address_resize, (Haddress _ Hvars), (Hheaps 0%nat : heap_after r stores = _) in Hvalue.
      destruct (IH _ _ _ _ Hmodels) as (Hfinal & Hpending & Hassumed).
      + cbn [perform variables]. cbn [heap_at] in Hvalue. rewrite <- Hvalue. now apply tracks_insert.
      + intros j. rewrite Nat.add_succ_r. apply (Hseen (S j)).
      + intros j. now rewrite <- Hunchanged.
      + split; [assumption|]. split; [|assumption]. cbn [pending is_store position promised errand_address errand_value].
        rewrite denote_cut, (Haddress _ Hvars), Hvalue, resize_length. split; [apply (Hseen 0%nat)|]. auto.
    - destruct (normalize _ g a) as [g1 address] eqn:Ha. destruct (normalize _ g1 e) as [g2 v] eqn:Hv.
      cbn [with_errand summary_dag final_variables errands assumptions]. intros Hmodels Hvars Hseen Hheaps.
      destruct (source_value _ _ _ _ _ Hv (summarize_models _ _ _ _ _ _ _ Hmodels))
        as [[_ Haddress]%(source_value _ _ _ _ _ Ha) Hvalue].
      destruct (IH _ _ _ _ Hmodels Hvars) as (Hfinal & Hpending & Hassumed).
      + intros j. rewrite Nat.add_succ_r. apply (Hseen (S j)).
      + intros j. rewrite Nat.add_succ_r. apply (Hheaps (S j)).
      + split; [assumption|]. split; [|assumption]. cbn [pending is_store position promised errand_address errand_value].
        rewrite denote_cut, (Haddress _ Hvars), (Hvalue _ Hvars). split; [apply (Hseen 0%nat)|]. auto.
    - destruct (normalize _ g e) as [g1 v] eqn:Hv. cbn [summary_dag final_variables errands assumptions].
      intros Hmodels Hvars Hseen Hheaps.
      destruct (source_value _ _ _ _ _ Hv (summarize_models _ _ _ _ _ _ _ Hmodels)) as [_ Hvalue].
      destruct (IH _ _ _ _ Hmodels Hvars Hseen) as (Hfinal & Hpending & Hassumed); [intros j; now rewrite <- Hunchanged|].
      repeat split; try assumption. constructor; [|assumption]. now rewrite (Hvalue _ Hvars).
  Qed.
End Summary.
