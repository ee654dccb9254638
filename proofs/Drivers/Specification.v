(** What inversion, square roots and Legendre symbols must give. *)

From Coq Require Import ZArith List.
From Limbsmith Require Import Numbers.Congruence Field.Representation Drivers.Script Drivers.Plan.
Import ListNotations.
Local Open Scope Z_scope.

(** For an operand that stands for [x]: [limbs] is the result, and [answer] the returned [int]. *)
Definition specified (r : representation) (o : driver_operation) (x : Z) (limbs : list Z) (answer : Z) : Prop :=
  let p := modulus r in
  match o with
  | Inverse =>
      exists y, represents r limbs y /\ (x == 0 [mod p] -> y == 0 [mod p]) /\ (~ x == 0 [mod p] -> x * y == 1 [mod p])
  | SquareRoot =>
      (is_square p x ->
         answer = 1 /\ exists y, represents r limbs y /\ 0 <= y < p /\ y mod 2 = 0 /\ y * y == x [mod p]) /\
      (~ is_square p x -> answer = 0 /\ represents r limbs 0)
  | LegendreSymbol =>
      (x == 0 [mod p] -> answer = 0) /\
      (is_square p x -> ~ x == 0 [mod p] -> answer = 1) /\
      (~ is_square p x -> answer = 2 ^ 32 - 1)
  end.

(** The result's limbs and the returned [int], in the order of [outputs]. *)
Definition driver_outputs (o : driver_operation) (limbs : list Z) (answer : Z) : list Z :=
  match o with Inverse => limbs | SquareRoot => limbs ++ [answer] | LegendreSymbol => [answer] end.
