(** How limbs stand for an element of the field of integers modulo p. *)

From Coq Require Import ZArith List Bool.
Import ListNotations.
Local Open Scope Z_scope.

Record representation := Representation {
  modulus : Z;
  word_bits : Z;
  weights : list Z;     (** The bit position of each limb. *)
  limb_max : list Z;    (** The largest value of each limb. *)
  value_max : Z;        (** The largest value of all limbs together. *)
  montgomery_bits : Z   (** The exponent of the Montgomery factor, or 0. *)
}.

(** The sum of limb * 2^weight. *)
Fixpoint weighted (positions limbs : list Z) : Z :=
  match positions, limbs with
  | w :: positions', x :: limbs' => 2 ^ w * x + weighted positions' limbs'
  | _, _ => 0
  end.

Definition value (r : representation) (limbs : list Z) : Z := weighted (weights r) limbs.

Definition montgomery_factor (r : representation) : Z := 2 ^ montgomery_bits r.

(** The invariant that every function of a library requires and keeps. *)
Definition valid (r : representation) (limbs : list Z) : Prop :=
  Forall2 (fun most x => 0 <= x <= most) (limb_max r) limbs /\ value r limbs <= value_max r.

(** The limbs are valid, and stand for [x] modulo p. *)
Definition represents (r : representation) (limbs : list Z) (x : Z) : Prop :=
  valid r limbs /\ value r limbs mod modulus r = (x * montgomery_factor r) mod modulus r.

Definition count {A} (items : list A) : N := fold_left (fun n _ => N.succ n) items 0%N.

(** The length of an element as a byte string. *)
Definition byte_count (r : representation) : N := Z.to_N (Z.log2 (modulus r) / 8 + 1).

(** Keeps a stored representation from asking for absurd powers of two. *)
Definition is_position (k : Z) : bool := (0 <=? k) && (k <=? 8192).

(** An odd modulus makes the Montgomery factor invertible, and bounds that are not negative
    make zero limbs valid, so that no contract holds for want of inputs. *)
Definition is_representation (r : representation) : bool :=
  (3 <=? modulus r) && (modulus r mod 2 =? 1) && is_position (Z.log2 (modulus r))
  && (if (word_bits r =? 32) || (word_bits r =? 64)
      then forallb (fun most => (0 <=? most) && (most <? 2 ^ word_bits r)) (limb_max r) else false)
  && N.ltb 0 (count (weights r)) && N.eqb (count (weights r)) (count (limb_max r))
  && forallb is_position (weights r) && is_position (montgomery_bits r)
  && (modulus r - 1 <=? value_max r).
