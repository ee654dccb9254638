(** The machine follows the symbolic execution of its code. *)

From Coq Require Import ZArith List Bool Lia.
From Limbsmith Require Import Word.Table Word.TableProof Machine.Map Machine.Instruction Machine.State.
From Limbsmith Require Import Machine.Micro Machine.StateProof.
From Limbsmith Require Import Flow.Term Flow.TermProof Flow.Source Flow.Target Flow.Dag Flow.Reading Flow.DagProof.
From Limbsmith Require Import Flow.Normalize Flow.NormalizeProof Flow.StackFrame Flow.Lockstep Flow.Correctness.
From Limbsmith Require Import Flow.StackFrameProof Flow.SummaryProof Flow.AccessProof.
Import ListNotations.
Local Open Scope Z_scope.

Definition at_offset (k : activation) (pc : Z) (s : state) : Prop := rip s = wrap (code_origin (host k) + pc).

Lemma depicts_rip v p s a : depicts v p s -> depicts v p (set_rip s a).
Proof. intros []. now constructor. Qed.

Section Lockstep.
  Variable v : scene.
  Hypothesis v_coherent : coherent v.
  Notation k := (running v).
  Notation r := (values v).
  Notation c := (rules v).
  Notation opaque := (opaque_rows (world k)).

  Definition temps_shown (temps : table cells) (actual : N -> value) : Prop :=
    forall t, denote r match lookup temps t with Some x => x | None => [] end = actual t.

  Lemma temps_insert temps actual t x : temps_shown temps actual -> temps_shown (insert temps t x) (assign actual t (denote r x)).
  Proof. intros Htemps t'. unfold assign. rewrite lookup_insert. now destruct (N.eqb t' t). Qed.

  Lemma machine_value p temps g e g' x : normalize (machine_names p temps) g e = (g', x) -> models r g' ->
    models r g /\ forall s actual, depicts v p s -> temps_shown temps actual ->
      eval opaque (machine_scope (host k) s actual) e = denote r x.
  Proof.
    intros Hx [Hmodels Hvalue]%(normalize_sound r _ _ _ _ _ Hx). split; [assumption|]. intros s actual Hp Htemps.
    rewrite <- (rows_read _ v_coherent). symmetry. apply Hvalue. intros [o id n]. unfold machine_names.
    cbn [origin_of leaf_id leaf_size]. destruct o; rewrite ?denote_cut, ?denote_parts, ?(names_read _ v_coherent); try easy.
    - now rewrite Htemps.
    - now rewrite (registers_shown _ _ _ Hp).
  Qed.

  Lemma cut_word a : denote r (cut 8 a) = bytes_of 8 (number (denote r a)).
  Proof. now rewrite denote_cut, bytes_of_number by apply denote_bytes. Qed.

  Lemma address_wraps a : as_address (denote r a) = wrap (number (denote r a)).
  Proof. apply (number_resize 8), denote_bytes. Qed.

  Lemma register_cells_set p x items y : register_cells (with_register p x items) y = if N.eqb y x then items else register_cells p y.
  Proof. unfold register_cells. cbn [with_register held]. rewrite lookup_insert. now destruct (N.eqb y x). Qed.

  Lemma depicts_register p s x items : depicts v p s ->
    depicts v (with_register p x (cut 8 items)) (set_register s x (number (denote r items))).
  Proof.
    intros []. constructor; try assumption. intros y. rewrite register_cells_set, register_set.
    destruct (N.eqb y x); [|trivial]. now rewrite word_wrap, cut_word.
  Qed.

  Lemma depicts_flag p s f x : depicts v p s ->
    depicts v (with_flag p f x) (set_flag s f (option_map (fun items => number (denote r items)) x)).
  Proof.
    intros []. constructor; try assumption. intros i y. cbn [with_flag flagged set_flag flags]. rewrite !lookup_insert.
    destruct (N.eqb i _); [now intros [= ->]|auto].
  Qed.

  Lemma surely_true_sound x : surely_true c x = true -> is_true (denote r x) = true.
  Proof.
    unfold surely_true. destruct (known x) eqn:Hknown; [now rewrite (known_sound r _ _ Hknown)|].
    intros [y [Hy ->%same_cells_eq]]%existsb_exists. exact (proj1 (Forall_forall _ _) (assumed_true _ v_coherent) _ Hy).
  Qed.

  (** [step] leads from any state that [p] depicts to one that [p'] depicts. *)
  Definition follows (step : state -> (N -> value) -> outcome (state * (N -> value))) p temps p' temps' : Prop :=
    forall s actual, depicts v p s -> temps_shown temps actual ->
      exists s' actual', step s actual = Continue (s', actual') /\ depicts v p' s' /\ temps_shown temps' actual'.

  Lemma trace_effect_sound pc x g p temps g' p' temps' :
    trace_effect c pc x g p temps = Accepted (g', p', temps') -> models r g' ->
    models r g /\ follows (take_effect opaque (host k) x) p temps p' temps'.
  Proof.
    unfold follows. destruct x as [t e|x e|t f|f e|f|t n alignment a|alignment a e|e]; cbn [trace_effect take_effect].
    - destruct (normalize _ g e) eqn:He. intros [= <- <- <-] [Hmodels Hvalue]%(machine_value _ _ _ _ _ _ He).
      split; [assumption|]. intros s actual Hp Htemps. rewrite Hvalue by assumption. eauto 6 using temps_insert.
    - destruct (normalize _ g e) eqn:He. intros [= <- <- <-] [Hmodels Hvalue]%(machine_value _ _ _ _ _ _ He).
      split; [assumption|]. intros s actual Hp Htemps. rewrite Hvalue by assumption. eauto 6 using depicts_register.
    - destruct (lookup _ _) as [[bit|]|] eqn:Hbit; try discriminate. intros [= <- <- <-] Hmodels.
      split; [assumption|]. intros s actual Hp Htemps. unfold flag_value. rewrite (flags_shown _ _ _ Hp _ _ Hbit).
      rewrite bytes_of_number, <- denote_cut by apply denote_bytes. eauto 6 using temps_insert.
    - destruct (normalize _ g e) as [g1 bit] eqn:He. intros [= <- <- <-] [Hmodels Hvalue]%(machine_value _ _ _ _ _ _ He).
      split; [assumption|]. intros s actual Hp Htemps. rewrite Hvalue by assumption.
      pose proof (depicts_flag _ _ f (Some bit) Hp). eauto.
    - intros [= <- <- <-] Hmodels. split; [assumption|]. intros s actual Hp Htemps.
      pose proof (depicts_flag _ _ f None Hp). eauto.
    - destruct (normalize _ g a) as [g1 address] eqn:Ha. destruct (load_cells _ _ _ _ _ _ _) as [[p1 loaded]|] eqn:Hload; [|discriminate].
      intros [= <- <- <-] Hlast. destruct (machine_value _ _ _ _ _ _ Ha Hlast) as [Hmodels Haddress].
      split; [assumption|]. intros s actual Hp Htemps. rewrite Haddress, address_wraps by assumption.
      destruct (load_cells_sound v v_coherent _ _ _ _ _ _ _ _ _ _ Hlast Hp (cut_word address) Hload) as (s' & -> & Hp' & <-).
      eauto 6 using temps_insert.
    - destruct (normalize _ g a) as [g1 address] eqn:Ha. destruct (normalize _ g1 e) as [g2 items] eqn:He.
      destruct (store_cells _ _ _ _ _ _ _) as [p1|] eqn:Hstore; [|discriminate]. intros [= <- <- <-] Hlast.
      destruct (machine_value _ _ _ _ _ _ He Hlast) as [[Hmodels Haddress]%(machine_value _ _ _ _ _ _ Ha) Hvalue].
      split; [assumption|]. intros s actual Hp Htemps. rewrite Haddress, Hvalue, address_wraps, denote_length by assumption.
      destruct (store_cells_sound v v_coherent _ _ _ _ _ _ _ _ _ Hlast Hp (cut_word address) Hstore) as (s' & -> & Hp'). eauto.
    - destruct (normalize _ g e) as [g1 bit] eqn:He. destruct (surely_true c bit) eqn:Htrue; [|discriminate].
      intros [= <- <- <-] [Hmodels Hvalue]%(machine_value _ _ _ _ _ _ He).
      split; [assumption|]. intros s actual Hp Htemps. rewrite Hvalue, (surely_true_sound _ Htrue) by assumption. eauto.
  Qed.

  Lemma trace_effects_sound pc xs : forall g p temps g' p' temps',
    trace_effects c pc xs g p temps = Accepted (g', p', temps') -> models r g' ->
    models r g /\ follows (take_effects opaque (host k) xs) p temps p' temps'.
  Proof.
    induction xs as [|x rest IH]; intros g p temps g' p' temps'; cbn [trace_effects].
    - intros [= <- <- <-] Hmodels. split; [assumption|]. intros s actual Hp Htemps. cbn. eauto.
    - destruct (trace_effect _ _ _ _ _ _) as [[[g1 p1] temps1]|] eqn:Hfirst; [|discriminate].
      intros Hrest [[Hmodels Hone]%(trace_effect_sound _ _ _ _ _ _ _ _ Hfirst) Hothers]%(IH _ _ _ _ _ _ Hrest).
      split; [assumption|]. intros s actual Hp Htemps. cbn [take_effects].
      destruct (Hone _ _ Hp Htemps) as (s1 & actual1 & -> & Hp1 & Htemps1). now apply Hothers.
  Qed.

  Definition stops (goal : Z) (how : halt) (s : state) : Prop :=
    match how with
    | Arrived => at_offset k goal s
    | Forked condition yes no => at_offset k (if is_true (denote r condition) then yes else no) s
    | Left address => rip s = number (denote r address)
    end.

  Lemma line_runs pc l p p' temps s : find_at (lines (text_of c)) (wrap pc) = Some l ->
    follows (take_effects opaque (host k) (effects l)) (marked p (Fetched pc)) empty_table p' temps ->
    depicts v p s -> at_offset k pc s ->
    exists s' actual, depicts v p' s' /\ temps_shown temps actual /\
      runs_to k s (set_rip s' (destination opaque (host k) (then_ l) s' actual)).
  Proof.
    rewrite (text_set _ v_coherent). intros Hline Hfollows Hp Hpc.
    destruct (Hfollows (observe s (Fetch (rip s))) (fun _ => [])) as (s' & actual & Hstep & Hp' & Htemps).
    - apply depicts_marked; [assumption|]. now rewrite Hpc.
    - intros t. now rewrite lookup_empty.
    - exists s', actual. split; [assumption|]. split; [assumption|]. eapply reaches_step; [|constructor]. unfold Target.advance.
      replace (wrap (rip s - _)) with (wrap pc); [now rewrite Hline, Hstep|].
      rewrite Hpc. unfold wrap. rewrite Zminus_mod_idemp_l. f_equal. lia.
  Qed.

  Theorem trace_lines_sound goal fuel : forall pc g p result,
    trace_lines fuel c goal pc g p = Accepted result -> models r (last_dag result) ->
    models r g /\ forall s, depicts v p s -> at_offset k pc s ->
      exists s', runs_to k s s' /\ depicts v (last_picture result) s' /\ stops goal (halted result) s'.
  Proof.
    induction fuel as [|fuel IH]; intros pc g p result; cbn [trace_lines]; destruct (Z.eqb_spec pc goal) as [->|_];
      try discriminate; try (intros [= <-] Hmodels; split; [assumption|]; intros s Hp Hpc; exists s; now split; [constructor|]).
    destruct (find_at _ _) as [l|] eqn:Hline; [|discriminate].
    destruct (trace_effects _ _ _ _ _ _) as [[[g1 p1] temps]|] eqn:Heffects; [|discriminate].
    pose proof (trace_effects_sound _ _ _ _ _ _ _ _ Heffects) as Hsound. pose proof (line_runs pc l p p1 temps) as Hruns.
    destruct (then_ l) as [next|e yes no|e]; cbn [destination] in Hruns.
    - intros Hrest [[Hmodels Hfollows]%Hsound Hlater]%(IH _ _ _ _ Hrest). split; [assumption|]. intros s Hp Hpc.
      destruct (Hruns s Hline Hfollows Hp Hpc) as (s1 & actual & Hp1 & _ & Hfirst).
      destruct (Hlater (set_rip s1 (wrap (code_origin (host k) + next)))) as (s' & Hothers & Hend); [now apply depicts_rip|reflexivity|].
      exists s'. split; [eapply reaches_trans; eassumption|assumption].
    - destruct (normalize _ g1 e) eqn:He. intros [= <-] [[Hmodels Hfollows]%Hsound Hvalue]%(machine_value _ _ _ _ _ _ He).
      split; [assumption|]. intros s Hp Hpc. destruct (Hruns s Hline Hfollows Hp Hpc) as (s1 & actual & Hp1 & Htemps & Hfirst).
      rewrite Hvalue in Hfirst by assumption. eexists. split; [eassumption|]. split; [now apply depicts_rip|reflexivity].
    - destruct (normalize _ g1 e) eqn:He. intros [= <-] [[Hmodels Hfollows]%Hsound Hvalue]%(machine_value _ _ _ _ _ _ He).
      split; [assumption|]. intros s Hp Hpc. destruct (Hruns s Hline Hfollows Hp Hpc) as (s1 & actual & Hp1 & Htemps & Hfirst).
      rewrite Hvalue in Hfirst by assumption. eexists. split; [eassumption|]. split; [now apply depicts_rip|].
      cbn [halted stops]. now rewrite denote_cut.
  Qed.
End Lockstep.
