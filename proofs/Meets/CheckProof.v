(** A program that [meets] accepts satisfies its contract. *)

From Coq Require Import ZArith List Bool Lia.
From Limbsmith Require Import Word.Table Word.TableProof Word.Program Word.Bounds Word.Signature Word.Contract Word.ContractProof
  Meets.Poly Meets.PolyProof Meets.RangeProof Meets.Problem Meets.ProblemProof Meets.Flatten Meets.FlattenProof
  Meets.Certificate Meets.Context Meets.ContextProof Meets.Rules Meets.RulesProof Meets.Check.
Import ListNotations.
Local Open Scope Z_scope.

Lemma step_induction (P : step -> Prop) :
  (forall x, match x with ByCases _ first _ second _ => Forall P first /\ Forall P second | _ => True end -> P x) ->
  forall x, P x.
Proof. intros Hstep. fix IH 1. intros x. apply Hstep. destruct x; try exact I. split; apply (on_each IH). Qed.

Lemma proof_induction (P : proof -> Prop) :
  (forall x,
     match x with
     | After _ y | Choose _ y => P y
     | Cases _ y z => P y /\ P z
     | Alternatives _ ys | Each ys => Forall P ys
     | Impossible _ | By _ => True
     end -> P x) ->
  forall x, P x.
Proof.
  intros Hstep. fix IH 1. intros x. apply Hstep.
  destruct x; [apply IH | split; apply IH | apply (on_each IH) | exact I | apply (on_each IH) | apply IH | exact I].
Qed.

(** If the check succeeds, its result has the property. *)
Definition gives {A} (o : outcome A) (P : A -> Prop) : Prop := match o with Done x => P x | Refused _ => True end.

Lemma gives_inside A t (o : outcome A) P : gives o P -> gives (inside t o) P.
Proof. now destruct o. Qed.

Section Checking.
  Variables (env : valuation) (s : setting).
  Hypothesis Hs : setting_holds env s.
  Notation sound := (knowledge_holds env).

  Lemma pushing_sound k f : sound k -> derives env f -> gives (pushing k f) sound.
  Proof. intros Hk. destruct f; [now apply push_holds | trivial]. Qed.

  Lemma one_case_holds k p : sound k -> sound (supposing k p) \/ sound (denying k p).
  Proof.
    intros Hk. destruct (Z.le_gt_cases 0 (poly_value env p)); [left|right];
      apply (push_holds _ _ _ Hk), inequality_holds; autorewrite with poly; lia.
  Qed.

  Definition step_is_sound (x : step) : Prop := forall k, sound k -> gives (check_step s k x) sound.

  Lemma take_steps_sound steps : Forall step_is_sound steps ->
    forall k i, sound k -> gives (take_steps (fun k' y => check_step s k' y) k i steps) sound.
  Proof.
    induction 1 as [|x rest Hx _ IH]; intros k i Hk; cbn [take_steps]; [assumption|].
    specialize (Hx k Hk). destruct (check_step s k x); [now apply IH | exact I].
  Qed.

  Lemma facts_named_sound k premises : sound k ->
    forall fs, facts_named s k premises = Some fs -> Forall (fact_holds env) fs.
  Proof.
    intros Hk. induction premises as [|a rest IH]; intros fs; cbn [facts_named]; [now intros [= <-]|].
    destruct (fact_named s k a) as [f|] eqn:Hf; [|discriminate]. destruct (facts_named s k rest); intros [= <-].
    constructor; [now apply (fact_named_sound env s k a) | now apply IH].
  Qed.

  (** What the case that arises gives. *)
  Definition concluded (result : option (list fact)) : Prop :=
    match result with Some fs => Forall (fact_holds env) fs | None => False end.

  Lemma conclusions_sound o e : gives o sound -> gives (conclusions s o e) concluded.
  Proof.
    destruct o as [k|]; [|trivial]. intros Hk. destruct e as [premises|a]; cbn [conclusions].
    - destruct (facts_named s k premises) eqn:Hfs; [|exact I]. now apply (facts_named_sound k premises).
    - destruct (is_false s k a) eqn:Hfalse; [|exact I]. now apply (never_false env s k Hs Hk a).
  Qed.

  Lemma push_all_holds fs : Forall (fact_holds env) fs -> forall k, sound k -> sound (fold_left push fs k).
  Proof. induction 1 as [|f fs Hf _ IH]; intros k Hk; [assumption | now apply IH, push_holds]. Qed.

  Lemma same_facts_sound fs : forall gs, same_facts fs gs = true -> Forall (fact_holds env) gs -> Forall (fact_holds env) fs.
  Proof.
    induction fs as [|f fs IH]; intros [|g gs]; cbn [same_facts]; try easy.
    destruct (_ && _) eqn:Hsame; [|discriminate]. apply andb_true_iff in Hsame as [Hkind%eqb_prop Hbody%(same_poly_value env)].
    intros Hrest [Hg Hgs]%Forall_cons_iff. constructor; [|now apply (IH gs)]. unfold fact_holds. now rewrite Hkind, Hbody.
  Qed.

  Lemma rejoin_sound k first second :
    sound k -> gives first concluded \/ gives second concluded -> gives (rejoin k first second) sound.
  Proof.
    intros Hk. destruct first as [[fs|]|], second as [[gs|]|]; cbn [rejoin gives concluded]; trivial.
    - destruct (same_facts fs gs) eqn:Hsame; [|exact (fun _ => I)].
      intros [Hfs|Hfs%(same_facts_sound _ _ Hsame)]; now apply push_all_holds.
    - intros [Hfs|[]]. now apply push_all_holds.
    - intros [[]|Hgs]. now apply push_all_holds.
  Qed.

  Lemma check_step_sound x : step_is_sound x.
  Proof.
    induction x as [x IH] using step_induction. intros k Hk.
    destruct x as [| |p factor sum| | |a| | | | |p first end_if second end_else]; cbn [check_step].
    - now apply pushing_sound, combined_sound.
    - now apply pushing_sound, multiplied_sound.
    - destruct (bounds_below _ _ _ _ _) eqn:Hbound; [|exact I].
      apply (push_holds _ _ _ Hk), inequality_holds, (bounds_below_sound env s k Hs Hk _ _ _ Hbound).
    - now apply pushing_sound, cancelled_sound.
    - now apply pushing_sound, squeezed_sound.
    - destruct (fact_named s k a) as [f|] eqn:Hf; [|exact I]. destruct (narrowed k f) as [k'|] eqn:Hnarrowed; [|exact I].
      exact (narrowed_sound env k Hk f k' (fact_named_sound _ _ _ _ _ Hs Hk Hf) Hnarrowed).
    - now apply pushing_sound, tabulated_sound.
    - now apply pushing_sound, disjoint_sound.
    - now apply pushing_sound, evaluated_sound.
    - now apply pushing_sound, idempotent_sound.
    - apply (rejoin_sound _ _ _ Hk).
      destruct (one_case_holds k (normalize p) Hk); [left|right]; now apply conclusions_sound, take_steps_sound.
  Qed.

  Lemma check_parts_sound check (P : claim -> Prop) proofs :
    Forall (fun x => forall c, gives (check c x) (fun _ => P c)) proofs ->
    forall i claims, gives (check_parts check i claims proofs) (fun _ => Forall P claims).
  Proof.
    induction 1 as [|x proofs Hx _ IH]; intros i [|c claims]; cbn [check_parts gives]; trivial.
    specialize (Hx c). destruct (check c x); [|exact I].
    specialize (IH (N.succ i) claims). destruct (check_parts _ _ _ _); [now constructor | exact I].
  Qed.

  Lemma assuming_sound k c : sound k -> is_true_of env c -> sound (assuming k c).
  Proof.
    intros Hk Hc%conjuncts_true. unfold assuming. revert k Hk.
    induction Hc as [|part parts Hpart _ IH]; intros k Hk; [assumption|]. apply IH.
    destruct (fact_of_claim part) eqn:Hf; [|assumption]. now apply push_holds, (fact_of_claim_sound env part).
  Qed.

  Lemma shows_sound k c sum : sound k -> shows s k c sum = true -> is_true_of env c.
  Proof.
    intros Hk. destruct c; try discriminate;
      [now apply shows_zero_sound | now apply bounds_below_sound | now apply shows_multiple_sound].
  Qed.

  Definition proof_is_sound (x : proof) : Prop :=
    forall k c, gives (check_proof s k c x) (fun _ => sound k -> is_true_of env c).

  Lemma check_proof_sound x : proof_is_sound x.
  Proof.
    induction x as [x IH] using proof_induction. intros k c.
    destruct x as [steps rest|p first second|i cases|a|proofs|i y|sum]; cbn [check_proof].
    - pose proof (take_steps_sound steps (on_each check_step_sound steps) k 0) as Hsteps.
      destruct (take_steps _ _ _ _) as [k'|]; [|exact I]. apply gives_inside.
      specialize (IH k' c). destruct (check_proof s k' c rest); cbn [gives] in *; auto.
    - pose proof (proj1 IH (supposing k (normalize p)) c) as Hfirst. destruct (check_proof s _ c first); [|exact I].
      pose proof (proj2 IH (denying k (normalize p)) c) as Hsecond. destruct (check_proof s _ c second); [|exact I].
      intros [Hk|Hk]%(one_case_holds k (normalize p)); [now apply Hfirst | now apply Hsecond].
    - destruct (lookup (assumed s) i) as [[| | | |parts]|] eqn:Hany; try exact I.
      apply (assumed_hold _ _ Hs), any_of_spec, Exists_exists in Hany as (part & Hin & Hpart).
      pose proof (check_parts_sound (fun part y => check_proof s (assuming k part) c y)
        (fun part => sound (assuming k part) -> is_true_of env c) cases
        (Forall_impl _ (fun y (Hy : proof_is_sound y) part => Hy (assuming k part) c) IH) 0 parts) as Hcases.
      destruct (check_parts _ _ _ _); [|exact I]. intros Hk.
      now apply (proj1 (Forall_forall _ _) Hcases part Hin), assuming_sound.
    - destruct (is_false s k a) eqn:Hfalse; [|exact I]. intros Hk. destruct (never_false env s k Hs Hk a Hfalse).
    - destruct c as [| | |parts|]; try exact I.
      pose proof (check_parts_sound (fun part y => check_proof s k part y)
        (fun part => sound k -> is_true_of env part) proofs (Forall_impl _ (fun y (Hy : proof_is_sound y) => Hy k) IH) 0 parts) as Hparts.
      destruct (check_parts _ _ _ _); [|exact I]. intros Hk.
      apply all_of_spec, (Forall_impl _ (fun part (Hpart : sound k -> is_true_of env part) => Hpart Hk) Hparts).
    - destruct c as [| | | |parts]; try exact I. rewrite lookup_table_of.
      destruct (nth_error parts _) as [part|] eqn:Hin; [|exact I]. apply nth_error_In in Hin.
      specialize (IH k part). destruct (check_proof s k part y); [|exact I].
      intros Hk. apply any_of_spec, Exists_exists. exists part. split; [assumption | now apply IH].
    - destruct (shows s k c sum) eqn:Hshows; [|exact I]. intros Hk. now apply (shows_sound k c sum).
  Qed.
End Checking.

Theorem check_problem_sound widths q cert inputs :
  check_problem widths q cert = Done tt -> fit widths inputs ->
  exists env, holds_inputs env 0 inputs /\ defines_all env 0 (definitions q) /\
    (Forall (is_true_of env) (assumptions q) -> is_true_of env (goal q)).
Proof.
  unfold check_problem. rewrite <- rev_alt, rev_append_rev, rev_involutive.
  destruct (define_all _ _ _ _ _) as [s known|] eqn:Hstart; [|discriminate]. intros Hproof Hfit.
  destruct (solution_exists _ _ _ _ _ _ _ _ (fun _ => 0) Hstart Hfit) as (env & _ & Hds & Hinputs).
  exists env. split; [assumption|]. split; [now apply defines_all_app in Hds|]. intros Hassumed.
  destruct (define_all_sound env _ _ _ _ _ _ _ Hstart Hds) as [Hs Hknown]; [|apply every_empty|].
  - split; [apply every_empty..|]. intros i c. cbn [assumed]. rewrite lookup_table_of.
    intros Hc%nth_error_In. exact (proj1 (Forall_forall _ _) Hassumed c Hc).
  - pose proof (check_proof_sound env s Hs (main_proof cert) (Knowledge known empty_table 0) (goal q)) as Hgoal.
    rewrite Hproof in Hgoal. apply Hgoal. split; [assumption | apply every_empty].
Qed.

(** An accepted program has the signature's inputs. *)
Lemma meets_inputs p c cert : meets p c cert = true -> input_widths p = widths_in (signature_of c).
Proof. unfold meets. destruct (problem_of p c) eqn:Hq; try discriminate. intros _. exact (posed_inputs _ _ _ _ _ Hq). Qed.

Theorem meets_sound p c cert : meets p c cert = true -> satisfies p c.
Proof.
  intros Hmeets inputs Hfit. rewrite <- (meets_inputs _ _ _ Hmeets) in Hfit. unfold meets in Hmeets.
  destruct (problem_of p c) as [q origin start| | | |] eqn:Hq; try discriminate.
  destruct (check_problem _ q cert) as [[]|] eqn:Hcheck; [|discriminate].
  destruct (check_problem_sound _ _ _ _ Hcheck Hfit) as (env & Hinputs & Hsolved & Hgoal).
  exact (problem_of_sound env inputs Hinputs p c q origin start Hq Hfit Hsolved Hgoal).
Qed.

(** So it can be printed with fixed-width types. *)
Theorem meets_well_formed p c cert : meets p c cert = true -> well_formed p = true.
Proof. unfold meets. destruct (problem_of p c) eqn:Hq; try discriminate. intros _. exact (posed_well_formed _ _ _ _ _ Hq). Qed.
