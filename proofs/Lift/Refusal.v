(** Why code was not lifted. A refusal claims nothing, so none of this is trusted. *)

From Coq Require Import ZArith List.
From Limbsmith Require Import Machine.State Machine.Call Lift.Value.

Inductive reason :=
| BadSignature
| TooManyAliases
| MissingInstruction
| UnmodelledCase
| TooLong
| ReadsUndefinedFlag (f : flag)
| BranchesOn (v : value)
| CountsBy (v : value)
| AddressesBy (v : value)
| JumpsTo (v : value)
| MaybeMisaligned
| OutOfBounds (writes : bool) (b : block) (offset size : Z)
| BelowRedZone
| LosesStackPointer
| Clobbers (r : N)
| OutputUnknown (output : place) (v : value).

(** [refused_at] is the offset of the instruction. *)
Inductive attempt (A : Type) := Done (x : A) | Refused (refused_at : Z) (why : reason).
Arguments Done {A}.
Arguments Refused {A}.
