(** What symbolic values stand for. *)

From Coq Require Import ZArith List.
From Limbsmith Require Import Flow.Term Flow.Dag.
Import ListNotations.
Local Open Scope Z_scope.

(** A value for each whole and each byte of the frame, and memory after each number of stores. *)
Record reading := Reading {
  row_values : rows; whole_value : whole -> N -> value; slot_value : Z -> Z; heap_after : nat -> Z -> Z
}.

Section Meaning.
  Variable r : reading.

  Definition cell_value (x : cell) : Z :=
    match x with Known c => c | Part k id i => nth i (whole_value r k id) 0 | Slot o => slot_value r o end mod 256.

  Definition denote (v : cells) : value := map cell_value v.

  Definition affine_value (a : affine) : Z := scale a * number (denote (base a)) + shift a.

  Definition node_value (x : node) : value :=
    match x with
    | Operation o a b c => apply (row_values r) o (denote a) (denote b) (denote c)
    | Linear n a => bytes_of n (affine_value a)
    | Loaded n stores a => resize n (read_bytes (heap_after r stores) (as_address (denote a)) n)
    end.

  (** The reading gives each node the value that the node computes. *)
  Definition models (g : dag) : Prop :=
    forall id x, node_at g id = Some x -> denote (parts Computed id (node_size x)) = node_value x.

  (** The result of a function that extends [g]. The reading is chosen for the final graph, so
      that it models a graph is known backwards in time. *)
  Definition yields (g : dag) (result : dag * cells) (v : value) : Prop :=
    models (fst result) -> models g /\ denote (snd result) = v.

  Definition names_agree (names : leaf -> cells) (env : origin -> N -> value) : Prop :=
    forall l, denote (names l) = resize (leaf_size l) (env (origin_of l) (leaf_id l)).
End Meaning.

(** The same reading, with these values for the nodes. *)
Definition with_nodes (r : reading) (computed : N -> value) : reading :=
  Reading (row_values r) (fun k => match k with Computed => computed | _ => whole_value r k end)
          (slot_value r) (heap_after r).
