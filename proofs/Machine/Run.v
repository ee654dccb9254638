(** Running the machine on given values, for tests and counterexamples. *)

From Coq Require Import ZArith.
From Limbsmith Require Import Machine.State Machine.Micro Machine.Step.
Local Open Scope Z_scope.

Inductive progress := Running (s : state) | Arrived (s : state) | Stopped (s : state) (why : fault).

Definition step_towards (p : process) (goal : Z) (s : state) : progress :=
  if rip s =? goal then Arrived s
  else match step p s with Continue s' => Running s' | Faulted why => Stopped s why end.

(** Takes up to 2^[doublings] steps, until rip is [goal]. *)
Fixpoint run_until (p : process) (goal : Z) (doublings : nat) (s : state) : progress :=
  match doublings with
  | O => step_towards p goal s
  | S n => match run_until p goal n s with Running s' => run_until p goal n s' | other => other end
  end.
