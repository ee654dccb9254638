(** What each function of a field library does, in terms of the elements that limbs stand for.

    [represents r limbs x] includes the invariant, so every result is a valid argument again. *)

From Coq Require Import ZArith List.
From Limbsmith Require Import Word.Program Field.Representation Field.Operation.
Import ListNotations.
Local Open Scope Z_scope.

(** One byte for each position. *)
Definition is_bytes (positions bytes : list Z) : Prop := fit (repeat 8 (length positions)) bytes.

Definition flag (b : bool) : Z := if b then 1 else 0.

Section Meaning.
  Variables (r : representation) (inputs outputs : list Z).
  Let p := modulus r.

  Definition reads_bytes (positions : list Z) : Prop :=
    let x := weighted positions inputs in
    is_bytes positions inputs -> exists limbs, outputs = limbs ++ [flag (x <? p)] /\ represents r limbs x.

  Definition writes_bytes (positions : list Z) : Prop :=
    forall x, represents r inputs x -> is_bytes positions outputs /\ weighted positions outputs = x mod p.

  Definition of_one (ensured : Z -> Prop) : Prop := forall x, represents r inputs x -> ensured x.

  Definition of_two (ensured : Z -> Z -> Prop) : Prop :=
    forall a b x y, inputs = a ++ b -> represents r a x -> represents r b y -> ensured x y.

  Definition on_condition (if_zero otherwise : list Z -> list Z -> list Z) : Prop :=
    forall a b c, inputs = a ++ b ++ [c] -> valid r a -> valid r b -> 0 <= c < 2 ^ 64 ->
    outputs = if c =? 0 then if_zero a b else otherwise a b.

  Definition meaning (o : operation) : Prop :=
    match o with
    | FieldFromBytes => reads_bytes (little_endian (byte_count r))
    | FieldToBytes => writes_bytes (little_endian (byte_count r))
    | FieldFromBytesBe => reads_bytes (big_endian (byte_count r))
    | FieldToBytesBe => writes_bytes (big_endian (byte_count r))
    | FieldFromWide =>
        let positions := little_endian (2 * byte_count r) in
        is_bytes positions inputs -> represents r outputs (weighted positions inputs)
    | FieldFromU64 => forall x, inputs = [x] -> 0 <= x < 2 ^ 64 -> represents r outputs x
    | FieldZero => inputs = [] -> represents r outputs 0
    | FieldOne => inputs = [] -> represents r outputs 1
    | FieldAdd => of_two (fun x y => represents r outputs (x + y))
    | FieldSub => of_two (fun x y => represents r outputs (x - y))
    | FieldNeg => of_one (fun x => represents r outputs (- x))
    | FieldMul => of_two (fun x y => represents r outputs (x * y))
    | FieldSquare => of_one (fun x => represents r outputs (x * x))
    | FieldSelect => on_condition (fun a _ => a) (fun _ b => b)
    | FieldCswap => on_condition (fun a b => a ++ b) (fun a b => b ++ a)
    | FieldEqual => of_two (fun x y => outputs = [flag (x mod p =? y mod p)])
    | FieldIsZero => of_one (fun x => outputs = [flag (x mod p =? 0)])
    | FieldIsOdd => of_one (fun x => outputs = [(x mod p) mod 2])
    end.
End Meaning.
