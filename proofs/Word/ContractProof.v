(** Induction over expressions and formulas, and basic facts about them. *)

From Coq Require Import ZArith List Lia.
From Limbsmith Require Import Word.Program Word.Contract.
Import ListNotations.
Local Open Scope Z_scope.

(** Transparent, so that a nested recursive call through it passes the guard check. *)
Definition on_each {A} {P : A -> Prop} (prove : forall x, P x) : forall items, Forall P items :=
  fix go items := match items with [] => Forall_nil P | x :: rest => Forall_cons x (prove x) (go rest) end.

Lemma expr_induction (P : expr -> Prop) :
  (forall c, P (Number c)) -> (forall i, P (InputAt i)) -> (forall i, P (OutputAt i)) ->
  (forall terms, Forall P terms -> P (Sum terms)) -> (forall factors, Forall P factors -> P (Product factors)) ->
  (forall e m, P e -> P (Mod e m)) -> forall e, P e.
Proof.
  intros Hnumber Hinput Houtput Hsum Hproduct Hmod. fix IH 1. intros [c|i|i|terms|factors|e m].
  - apply Hnumber.
  - apply Hinput.
  - apply Houtput.
  - apply Hsum, (on_each IH).
  - apply Hproduct, (on_each IH).
  - apply Hmod, IH.
Qed.

Lemma formula_induction (P : formula -> Prop) :
  (forall a b, P (Equal a b)) -> (forall a b, P (AtMost a b)) -> (forall a b m, P (Congruent a b m)) ->
  (forall parts, Forall P parts -> P (All parts)) -> (forall parts, Forall P parts -> P (Any parts)) ->
  forall f, P f.
Proof.
  intros Hequal Hat_most Hcongruent Hall Hany. fix IH 1. intros [a b|a b|a b m|parts|parts].
  - apply Hequal.
  - apply Hat_most.
  - apply Hcongruent.
  - apply Hall, (on_each IH).
  - apply Hany, (on_each IH).
Qed.

Lemma all_spec inputs outputs parts : holds inputs outputs (All parts) <-> Forall (holds inputs outputs) parts.
Proof. symmetry. apply Forall_fold_right. Qed.

Lemma congruent_iff_divide a b m : m <> 0 -> a mod m = b mod m <-> (m | a - b).
Proof.
  intros Hm. split.
  - intros Hab. apply Z.mod_divide; [assumption|]. now rewrite Zminus_mod, Hab, Z.sub_diag.
  - intros [q Hq]. replace a with (b + q * m) by lia. now apply Z.mod_add.
Qed.

Lemma fit_length widths values : fit widths values -> length widths = length values.
Proof. induction 1; cbn [length]; congruence. Qed.
