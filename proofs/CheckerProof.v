(** Some obligation covers every call, and its certificate gives the contract. *)

From Coq Require Import ZArith List Bool Lia.
From Limbsmith Require Import Word.Program Word.Signature Word.Contract Meets.CheckProof.
From Limbsmith Require Import Machine.Map Machine.Instruction Machine.State Machine.Step Machine.Call.
From Limbsmith Require Import Lift.Bytes Lift.Refusal Lift.Symbolic Lift.Entry Lift.Lift.
From Limbsmith Require Import Lift.Denotation Lift.EntryProof Lift.LiftProof Checker.
Import ListNotations.
Local Open Scope Z_scope.

Section Renaming.
  Variables (name : N -> N) (xs ys : list Z).
  Hypothesis Hname : forall i, nth (N.to_nat (name i)) xs 0 = nth (N.to_nat i) xs 0.

  Lemma rename_expr_sound : forall e, expr_value xs ys (rename_expr name e) = expr_value xs ys e.
  Proof.
    fix IH 1. intros [c|i|i|parts|parts|e m]; cbn [rename_expr expr_value]; trivial.
    1, 2: induction parts as [|part rest IHrest]; cbn [map fold_right]; [reflexivity|now rewrite IH, IHrest].
    now rewrite IH.
  Qed.

  Lemma rename_formula_sound : forall f, holds xs ys (rename_formula name f) <-> holds xs ys f.
  Proof.
    fix IH 1. intros [a b|a b|a b m|parts|parts]; cbn [rename_formula holds].
    1-3: now rewrite !rename_expr_sound.
    all: induction parts as [|part rest IHrest]; cbn [map fold_right]; [reflexivity|pose proof (IH part) as Hpart; clear IH; tauto].
  Qed.
End Renaming.

Definition arises (abi : convention) (text : image) (spec : contract) (o : obligation) : Prop :=
  lift (Setting abi text (case_of o)) (signature_of spec) = Done (lifted_of o) /\
  owed o = in_place (equal_pairs (case_of o)) spec.

Lemma lift_cases_sound abi text spec cases : forall found al,
  lift_cases abi text spec cases = Owes found -> In al cases ->
  exists o, In o found /\ case_of o = al /\ arises abi text spec o.
Proof.
  induction cases as [|first rest IH]; intros found al; [easy|]. cbn [lift_cases].
  destruct (lift _ _) as [l|] eqn:Hlift; [|discriminate].
  destruct (lift_cases abi text spec rest) as [others|]; [|discriminate]. intros [= <-] [<-|Hrest].
  - eexists. split; [now left|]. now repeat split.
  - destruct (IH others al eq_refl Hrest) as (o & Ho & Hcase). exists o. split; [now right|assumption].
Qed.

Lemma filter_is_sublist A (keep : A -> bool) items : In (filter keep items) (sublists items).
Proof.
  induction items as [|x rest IH]; cbn [filter sublists]; [now left|]. apply in_or_app.
  destruct (keep x); [right; now apply in_map|now left].
Qed.

Theorem obligations_cover abi text spec found c :
  obligations abi text spec = Owes found -> callee c = signature_of spec ->
  exists o, In o found /\ covers (case_of o) c /\ arises abi text spec o.
Proof.
  unfold obligations. intros Hfound Hcallee. rewrite <- Hcallee in Hfound.
  destruct (lift_cases abi text spec [Aliasing [] (hazards _)]) as [once|] eqn:Honce.
  - injection Hfound as <-. destruct (lift_cases_sound _ _ _ _ _ _ Honce (or_introl eq_refl)) as (o & Ho & Hcase & Harises).
    exists o. rewrite Hcase. refine (conj Ho (conj _ Harises)). split; [easy|now right].
  - destruct (_ <=? _); [|now destruct (lift_cases abi text spec [Aliasing [] []])].
    pose proof (filter_is_sublist _ (fun p => pointer c (fst p) =? pointer c (snd p)) (hazards (callee c))) as Hactual.
    apply (in_map (fun equal => Aliasing equal [])) in Hactual.
    destruct (lift_cases_sound _ _ _ _ _ _ Hfound Hactual) as (o & Ho & Hcase & Harises).
    exists o. rewrite Hcase. refine (conj Ho (conj _ Harises)). split; cbn [equal_pairs]; intros i j; rewrite filter_In, Z.eqb_eq; tauto.
Qed.

Lemma discharged_sound cases : forall certs o,
  discharged cases certs = true -> In o cases -> satisfies (lifted_program (lifted_of o)) (owed o).
Proof.
  induction cases as [|first rest IH]; intros [|cert certs] o; try easy. cbn [discharged].
  destruct (Check.meets _ _ cert) eqn:Hmeets; [|discriminate]. intros Hrest [<-|Ho]; eauto using meets_sound.
Qed.

Lemma footprint_depth cases o : In o cases -> depth_used (lifted_of o) <= stack_bytes (footprint_of cases).
Proof.
  cbn [footprint_of stack_bytes]. induction cases as [|first rest IH]; [easy|]. cbn [fold_right].
  intros [<-|Ho%IH]; lia.
Qed.

Lemma footprint_clobbers cases o c s s' : In o cases ->
  returned c (clobbered (lifted_of o)) s s' -> returned c (clobbers (footprint_of cases)) s s'.
Proof.
  intros Ho [? ? ? Hothers ?]. split; try assumption. intros r Hr Hrsp Hclobbers. apply Hothers; trivial.
  intros Hclobbered. apply Hclobbers, filter_In. split; [assumption|].
  apply existsb_exists. exists o. split; [assumption|]. apply existsb_exists. exists r. now rewrite N.eqb_refl.
Qed.

Theorem check_calls spec certs used c :
  check (convention_of c) (image_of (process_of c)) spec certs = Some used ->
  callee c = signature_of spec -> stack_bytes used <= stack_depth c ->
  exists events, forall s, callable c s -> exists s',
    executes (process_of c) s s' /\ returned c (clobbers used) s s' /\
    trace s' = events ++ trace s /\ Forall (own_event c) events /\
    fit (widths_in (signature_of spec)) (inputs c s) /\
    (precondition spec (inputs c s) ->
     fit (widths_out (signature_of spec)) (outputs c s') /\ postcondition spec (inputs c s) (outputs c s')).
Proof.
  unfold check. destruct (obligations _ _ spec) as [cases|] eqn:Hcases; [|discriminate].
  destruct (discharged cases certs) eqn:Hdischarged; [|discriminate]. intros Hused Hcallee Hdepth.
  replace used with (footprint_of cases) in * by congruence.
  destruct (obligations_cover _ _ _ _ c Hcases Hcallee) as (o & Ho & Hcovers & Hlift & Howed). rewrite <- Hcallee in Hlift.
  exists (map (event_of c) (path (lifted_of o))). intros s Hcall. pose proof (footprint_depth cases o Ho) as Hdeep.
  destruct (lift_sound c _ _ s Hlift ltac:(lia) Hcovers Hcall) as (s' & Hexecutes & Hreturned & Houtputs & Htrace & Hown).
  exists s'. refine (conj Hexecutes (conj (footprint_clobbers _ _ _ _ _ Ho Hreturned) (conj Htrace (conj Hown _)))).
  pose proof (discharged_sound _ _ o Hdischarged Ho (inputs c s)) as Hmeets. rewrite Howed, <- Houtputs in Hmeets.
  unfold precondition, postcondition, in_place in *. cbn [signature_of requires ensures] in Hmeets.
  rewrite <- Hcallee, !rename_formula_sound in Hmeets by (intros i; now apply first_name_sound).
  pose proof (inputs_fit c s (lift_signature _ _ _ Hlift)) as Hfit. rewrite <- Hcallee. auto.
Qed.
