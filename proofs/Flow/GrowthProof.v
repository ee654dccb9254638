(** The graph only grows, so a reading that models the last graph of a block models all before it. *)

From Coq Require Import ZArith List.
From Limbsmith Require Import Word.Table Machine.Map Flow.Term Flow.Source Flow.Target Flow.Dag Flow.Reading.
From Limbsmith Require Import Flow.Normalize Flow.NormalizeProof Flow.Lockstep Flow.Validate.

Section Growth.
  Variable r : reading.

  Lemma normalize_back names g e g' v : normalize names g e = (g', v) -> models r g' -> models r g.
  Proof. intros Hv Hmodels. now apply (normalize_sound r _ _ _ _ _ Hv). Qed.

  Lemma normalize_all_back A names g (items : list (A * term)) g' v : normalize_all names g items = (g', v) -> models r g' -> models r g.
  Proof. intros Hv Hmodels. now apply (normalize_all_sound r _ _ _ _ _ _ Hv). Qed.

  Local Hint Resolve normalize_back normalize_all_back : growth.

  (** Follows a check along its accepting path, and chains what is known of each step. *)
  Local Ltac accepted :=
    repeat match goal with
           | |- match ?step with _ => _ end = _ -> _ => destruct step eqn:?; try discriminate
           end;
    intros [=]; subst; cbn [last_dag]; eauto 8 with growth.

  Lemma trace_effect_back c pc x g p temps g' p' temps' :
    trace_effect c pc x g p temps = Accepted (g', p', temps') -> models r g' -> models r g.
  Proof. unfold trace_effect. accepted. Qed.
  Local Hint Resolve trace_effect_back : growth.

  Lemma trace_effects_back c pc xs : forall g p temps g' p' temps',
    trace_effects c pc xs g p temps = Accepted (g', p', temps') -> models r g' -> models r g.
  Proof. induction xs; intros g p temps g' p' temps'; cbn [trace_effects]; accepted. Qed.
  Local Hint Resolve trace_effects_back : growth.

  Lemma trace_lines_back c goal fuel : forall pc g p result,
    trace_lines fuel c goal pc g p = Accepted result -> models r (last_dag result) -> models r g.
  Proof. induction fuel; intros pc g p result; cbn [trace_lines]; accepted. Qed.
  Local Hint Resolve trace_lines_back : growth.

  Lemma facts_after_back x g vars e b g' wanted : facts_after x g vars e b = (g', wanted) -> models r g' -> models r g.
  Proof. unfold facts_after. accepted. Qed.
  Local Hint Resolve facts_after_back : growth.

  Lemma check_edge_back x vars e pc g p g' seen : check_edge x vars e pc g p = Accepted (g', seen) -> models r g' -> models r g.
  Proof. unfold check_edge. accepted. Qed.
  Local Hint Resolve check_edge_back : growth.

  Lemma check_branch_back x vars condition yes no result g' seen :
    check_branch x vars condition yes no result = Accepted (g', seen) -> models r g' -> models r (last_dag result).
  Proof. unfold check_branch. cbv zeta. accepted. Qed.

  Lemma check_departure_back x vars e result g' : check_departure x vars e result = Accepted g' -> models r g' -> models r (last_dag result).
  Proof. unfold check_departure. accepted. Qed.
  Local Hint Resolve check_departure_back : growth.

  Lemma check_return_back x vars results result g' :
    check_return x vars results result = Accepted g' -> models r g' -> models r (last_dag result).
  Proof. unfold check_return. accepted. Qed.

  Lemma check_call_back x vars callee passed results e result g' :
    check_call x vars callee passed results e result = Accepted g' -> models r g' -> models r (last_dag result).
  Proof. unfold check_call. cbv zeta. accepted. Qed.
  Local Hint Resolve check_branch_back check_return_back check_call_back : growth.

  Lemma check_ending_back x vars t pc g p g' seen : check_ending x vars t pc g p = Accepted (g', seen) -> models r g' -> models r g.
  Proof. unfold check_ending. accepted. Qed.
End Growth.
