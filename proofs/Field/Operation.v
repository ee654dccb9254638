(** The contract of each straight-line function of a field library.

    Contracts are computed from the representation alone. [Meaning] says what they amount to. *)

From Coq Require Import ZArith List.
From Limbsmith Require Import Word.Signature Word.Contract Field.Representation.
Import ListNotations.
Local Open Scope Z_scope.

Inductive operation :=
| FieldFromBytes | FieldToBytes | FieldFromBytesBe | FieldToBytesBe | FieldFromWide | FieldFromU64
| FieldZero | FieldOne | FieldAdd | FieldSub | FieldNeg | FieldMul | FieldSquare
| FieldSelect | FieldCswap | FieldEqual | FieldIsZero | FieldIsOdd.

(** One consecutive index for each item. *)
Fixpoint indices {A} (start : N) (items : list A) : list N :=
  match items with [] => [] | _ :: rest => start :: indices (N.succ start) rest end.

Definition inputs_from (start : N) (positions : list Z) : list expr := map InputAt (indices start positions).
Definition outputs_from (start : N) (positions : list Z) : list expr := map OutputAt (indices start positions).

Fixpoint weighted_terms (positions : list Z) (limbs : list expr) : list expr :=
  match positions, limbs with
  | w :: positions', x :: limbs' => Product [Number (2 ^ w); x] :: weighted_terms positions' limbs'
  | _, _ => []
  end.

Definition value_of (positions : list Z) (limbs : list expr) : expr := Sum (weighted_terms positions limbs).

Fixpoint limb_bounds (most : list Z) (limbs : list expr) : list formula :=
  match most, limbs with
  | m :: most', x :: limbs' => AtMost x (Number m) :: limb_bounds most' limbs'
  | _, _ => []
  end.

Definition is_valid (r : representation) (limbs : list expr) : formula :=
  All (limb_bounds (limb_max r) limbs ++ [AtMost (value_of (weights r) limbs) (Number (value_max r))]).

Fixpoint equalities (xs ys : list expr) : list formula :=
  match xs, ys with x :: xs', y :: ys' => Equal x y :: equalities xs' ys' | _, _ => [] end.

(** 0, 8, 16 and so on. *)
Definition little_endian (bytes : N) : list Z :=
  map (fun i => 8 * Z.of_N i) (indices 0 (repeat tt (N.to_nat bytes))).

Definition big_endian (bytes : N) : list Z := rev_append (little_endian bytes) [].

Definition difference (a b : expr) : expr := Sum [a; Product [Number (-1); b]].

(** [yes] holds if [x] is 0, and [no] if it is positive. *)
Definition if_zero (x : expr) (yes no : list formula) : formula :=
  Any [All (Equal x (Number 0) :: yes); All (AtMost (Number 1) x :: no)].

Definition limb_count (r : representation) : N := count (weights r).
Definition element (r : representation) (a : access) : passing := Array (word_bits r) (limb_count r) a.

Definition first_argument (r : representation) : list expr := inputs_from 0 (weights r).
Definition second_argument (r : representation) : list expr := inputs_from (limb_count r) (weights r).
Definition result (r : representation) : list expr := outputs_from 0 (weights r).

Definition first_value (r : representation) : expr := value_of (weights r) (first_argument r).
Definition second_value (r : representation) : expr := value_of (weights r) (second_argument r).
Definition result_value (r : representation) : expr := value_of (weights r) (result r).

Definition first_valid (r : representation) : formula := is_valid r (first_argument r).
Definition both_valid (r : representation) : formula := All [first_valid r; is_valid r (second_argument r)].

Definition times_factor (r : representation) (x : expr) : expr := Product [x; Number (montgomery_factor r)].

(** The result is valid, and a = b modulo p. *)
Definition valid_with (r : representation) (a b : expr) : formula :=
  All [is_valid r (result r); Congruent a b (modulus r)].

(** The result stands for the integer [x]. *)
Definition stands_for (r : representation) (x : expr) : formula := valid_with r (result_value r) (times_factor r x).

Definition constructor (r : representation) (others : list passing) (aliases : list (N * N)) (x : expr) : contract :=
  Contract (Signature (element r Write :: others) None aliases) (All []) (stands_for r x).

Definition unary (r : representation) (a b : expr) : contract :=
  Contract (Signature [element r Write; element r Read] None [(0, 1)%N]) (first_valid r) (valid_with r a b).

Definition any_two_of_three : list (N * N) := [(0, 1); (0, 2); (1, 2)]%N.

Definition binary (r : representation) (a b : expr) : contract :=
  Contract (Signature [element r Write; element r Read; element r Read] None any_two_of_three)
    (both_valid r) (valid_with r a b).

Definition int_bits : Z := 32.

Definition from_bytes (r : representation) (positions : list Z) : contract :=
  let x := value_of positions (inputs_from 0 positions) in
  let answer := OutputAt (limb_count r) in
  Contract (Signature [element r Write; Array 8 (count positions) Read] (Some int_bits) [(0, 1)%N]) (All [])
    (All [stands_for r x;
          Any [All [AtMost x (Number (modulus r - 1)); Equal answer (Number 1)];
               All [AtMost (Number (modulus r)) x; Equal answer (Number 0)]]]).

Definition to_bytes (r : representation) (positions : list Z) : contract :=
  let x := value_of positions (outputs_from 0 positions) in
  Contract (Signature [Array 8 (count positions) Write; element r Read] None [(0, 1)%N]) (first_valid r)
    (All [AtMost x (Number (modulus r - 1)); Congruent (times_factor r x) (first_value r) (modulus r)]).

(** Returns 1 if p divides [x], and else 0. *)
Definition tests_zero (r : representation) (x : expr) : formula :=
  if_zero (Mod x (modulus r)) [Equal (OutputAt 0) (Number 1)] [Equal (OutputAt 0) (Number 0)].

(** 2^-montgomery_bits modulo p, by halving that many times. *)
Definition inverse_factor (r : representation) : Z :=
  fold_left (fun x _ => (if x mod 2 =? 0 then x else x + modulus r) / 2)
    (repeat tt (Z.to_nat (montgomery_bits r))) 1.

Definition contract_of (r : representation) (o : operation) : contract :=
  let a := first_value r in
  let b := second_value r in
  let out := result_value r in
  let condition := InputAt (2 * limb_count r) in
  match o with
  | FieldFromBytes => from_bytes r (little_endian (byte_count r))
  | FieldToBytes => to_bytes r (little_endian (byte_count r))
  | FieldFromBytesBe => from_bytes r (big_endian (byte_count r))
  | FieldToBytesBe => to_bytes r (big_endian (byte_count r))
  | FieldFromWide =>
      let positions := little_endian (2 * byte_count r) in
      constructor r [Array 8 (count positions) Read] [(0, 1)%N] (value_of positions (inputs_from 0 positions))
  | FieldFromU64 => constructor r [Scalar 64] [] (InputAt 0)
  | FieldZero => constructor r [] [] (Number 0)
  | FieldOne => constructor r [] [] (Number 1)
  | FieldAdd => binary r out (Sum [a; b])
  | FieldSub => binary r out (difference a b)
  | FieldNeg => unary r out (Product [Number (-1); a])
  | FieldMul => binary r (times_factor r out) (Product [a; b])
  | FieldSquare => unary r (times_factor r out) (Product [a; a])
  | FieldSelect =>
      Contract (Signature [element r Write; element r Read; element r Read; Scalar 64] None any_two_of_three)
        (both_valid r)
        (if_zero condition (equalities (result r) (first_argument r)) (equalities (result r) (second_argument r)))
  | FieldCswap =>
      let results := result r ++ outputs_from (limb_count r) (weights r) in
      Contract (Signature [element r ReadWrite; element r ReadWrite; Scalar 64] None [(0, 1)%N]) (both_valid r)
        (if_zero condition (equalities results (first_argument r ++ second_argument r))
                           (equalities results (second_argument r ++ first_argument r)))
  | FieldEqual =>
      Contract (Signature [element r Read; element r Read] (Some int_bits) [(0, 1)%N]) (both_valid r)
        (tests_zero r (difference a b))
  | FieldIsZero => Contract (Signature [element r Read] (Some int_bits) []) (first_valid r) (tests_zero r a)
  | FieldIsOdd =>
      Contract (Signature [element r Read] (Some int_bits) []) (first_valid r)
        (Equal (OutputAt 0) (Mod (Mod (Product [a; Number (inverse_factor r)]) (modulus r)) 2))
  end.

Definition checked_contract_of (r : representation) (o : operation) : option contract :=
  if is_representation r then Some (contract_of r o) else None.
