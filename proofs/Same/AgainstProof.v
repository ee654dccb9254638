(** Code that [check_against] accepts computes what its source program does. *)

From Coq Require Import ZArith List Bool Lia.
From Limbsmith Require Import Word.Program Word.Signature Word.Contract Word.ContractProof Meets.FlattenProof.
From Limbsmith Require Import Machine.State Machine.Step Machine.Call Lift.Symbolic Lift.Entry Lift.Lift.
From Limbsmith Require Import Lift.Denotation Lift.EntryProof Lift.LiftProof Checker CheckerProof.
From Limbsmith Require Import Same.Same Same.SameProof Same.Against.
Import ListNotations.
Local Open Scope Z_scope.

Lemma identical_atoms a b : Value.atom_eqb a b = true <-> a = b.
Proof. destruct a, b; cbn [Value.atom_eqb]; rewrite ?Z.eqb_eq, ?N.eqb_eq; split; congruence. Qed.

Lemma is_identical_op_sound o o' : is_identical_op o o' = true -> o = o'.
Proof.
  assert (Hgate : forall f g, Graph.same_bit_op f g = true <-> f = g) by now intros [] [].
  destruct o, o'; try discriminate; cbn [is_identical_op]; rewrite ?andb_true_iff, ?identical_atoms, ?Z.eqb_eq, ?Hgate;
    clear Hgate; intuition congruence.
Qed.

Lemma are_alike_sound A (test : A -> A -> bool) : (forall x y, test x y = true -> x = y) ->
  forall xs ys, are_alike test xs ys = true -> xs = ys.
Proof.
  intros Htest. induction xs as [|x xs IH]; intros [|y ys]; try easy. cbn [are_alike].
  destruct (test x y) eqn:Hxy; [|discriminate]. intros ->%IH. now rewrite (Htest _ _ Hxy).
Qed.

Lemma is_identical_sound p q xs : is_identical p q = true -> run q xs = run p xs.
Proof.
  intros [Hstatements Houtputs]%andb_prop. unfold run.
  apply are_alike_sound in Houtputs; [|apply identical_atoms]. apply are_alike_sound in Hstatements; [now rewrite Hstatements, Houtputs|].
  intros [bits o] [bits' o'] [Hbits Hop%is_identical_op_sound]%andb_prop. rewrite Z.eqb_eq in Hbits. cbn [word_size operator] in *. congruence.
Qed.

Theorem check_against_calls c required source effort used :
  check_against (convention_of c) (image_of (process_of c)) (callee c) required source effort = Some used ->
  stack_bytes used <= stack_depth c ->
  exists events, forall s, callable c s -> exists s',
    executes (process_of c) s s' /\ returned c (clobbers used) s s' /\
    trace s' = events ++ trace s /\ Forall (own_event c) events /\
    (Contract.holds (inputs c s) [] required -> outputs c s' = run source (inputs c s)).
Proof.
  unfold check_against. destruct (Flatten.same_widths _ _) eqn:Hwidths; [|discriminate]. apply same_widths_spec in Hwidths.
  destruct (obligations _ _ _) as [cases|] eqn:Hcases; [|discriminate].
  destruct (forallb _ cases) eqn:Hall; [|discriminate]. intros Hused Hdepth.
  replace used with (footprint_of cases) in * by congruence.
  destruct (obligations_cover _ _ _ _ c Hcases eq_refl) as (o & Ho & Hcovers & Hlift & _). cbn [signature_of] in Hlift.
  exists (map (event_of c) (path (lifted_of o))). intros s Hcall. pose proof (footprint_depth cases o Ho) as Hdeep.
  destruct (lift_sound c _ _ s Hlift ltac:(lia) Hcovers Hcall) as (s' & Hexecutes & Hreturned & Houtputs & Htrace & Hown).
  exists s'. refine (conj Hexecutes (conj (footprint_clobbers _ _ _ _ _ Ho Hreturned) (conj Htrace (conj Hown _)))).
  intros Hrequired. pose proof (proj1 (forallb_forall _ _) Hall o Ho) as Hcomputes. unfold computes in Hcomputes.
  destruct (is_identical _ _) eqn:Hidentical; [rewrite Houtputs; now apply is_identical_sound|].
  destruct (Same.same _ _ _ _) eqn:Hsame; try discriminate. rewrite Houtputs. apply (same_sound _ _ _ _ _ Hsame).
  - rewrite Hwidths. exact (inputs_fit c s (lift_signature _ _ _ Hlift)).
  - apply all_spec. constructor; [assumption|]. apply Forall_map, Forall_forall. intros place _.
    cbn [Contract.holds expr_value]. now apply first_name_sound.
Qed.
