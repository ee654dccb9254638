(** How a function receives its inputs and hands back its outputs. *)

From Coq Require Import ZArith List.
Import ListNotations.
Local Open Scope Z_scope.

Inductive access := Read | Write | ReadWrite.

Inductive passing :=
| Scalar (bits : Z)                             (** One input, by value. *)
| Array (cell_bits : Z) (len : N) (a : access)  (** A pointer to little-endian cells. *)
| FixedScalar (word : Z)                        (** A public 64-bit value that is always passed. *)
| FixedArray (words : list Z).                  (** A pointer to such values. *)

(** The inputs are the scalars and the cells read, in the order of the parameters. The outputs
    are the cells written, in that order, and then the returned value.

    [may_alias] lists the pairs of array parameters that may be the same pointer. Otherwise an
    array that is written overlaps no other. *)
Record signature := Signature {
  parameters : list passing;
  returns : option Z;
  may_alias : list (N * N)
}.

Definition is_read (a : access) : bool := match a with Write => false | _ => true end.
Definition is_written (a : access) : bool := match a with Read => false | _ => true end.

Definition widths_read (p : passing) : list Z :=
  match p with
  | Scalar bits => [bits]
  | Array bits len a => if is_read a then repeat bits (N.to_nat len) else []
  | _ => []
  end.

Definition widths_written (p : passing) : list Z :=
  match p with
  | Array bits len a => if is_written a then repeat bits (N.to_nat len) else []
  | _ => []
  end.

(** The width of each input. *)
Definition widths_in (s : signature) : list Z := flat_map widths_read (parameters s).

(** The width of each output. *)
Definition widths_out (s : signature) : list Z :=
  flat_map widths_written (parameters s) ++ match returns s with Some bits => [bits] | None => [] end.
