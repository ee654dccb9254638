(** One statement as definitions over the integers.

    Nearly everything is a division by a power of two: a sum or product by the word size, a mask
    or right shift by its bit position, and a sign bit is the quotient by half the word size.
    Each function takes [n], the index that its first definition will have. *)

From Coq Require Import ZArith List Bool.
From Limbsmith Require Import Word.Program Meets.Poly Meets.Problem.
Import ListNotations.
Local Open Scope Z_scope.

(** New definitions, and the two results. *)
Record lowered := Lowered { added : list definition; low : operand; high : operand }.

Definition first_of (n : N) : operand := Var (first_var n).
Definition second_of (n : N) : operand := Var (second_var n).

(** c + the sum of the weighted operands. *)
Definition affine (c : Z) (terms : list (Z * operand)) : poly :=
  fold_left (fun p t => plus p (scale (fst t) (poly_of (snd t)))) terms (constant c).

Definition after (n : N) (ds : list definition) : N := fold_left (fun i _ => N.succ i) ds n.

Definition division (n : N) (p : poly) (m : Z) : lowered :=
  Lowered [Divide p m] (first_of n) (second_of n).

(** Follows [ds] with one more definition, which is the only result. *)
Definition ending_in (n : N) (ds : list definition) (d : definition) : lowered :=
  Lowered (ds ++ [d]) (first_of (after n ds)) (Literal 0).

(** The remainder and quotient of [a] by 2^k, where [fits] says that a < 2^k. *)
Definition cut (n : N) (a : operand) (k : Z) (fits : bool) : lowered :=
  if fits then Lowered [] a (Literal 0)
  else if k =? 0 then Lowered [] (Literal 0) a
  else division n (poly_of a) (2 ^ k).

(** [a f (2^hi - 2^lo)], from the three fields of [a] that the mask parts. *)
Definition lower_mask (n : N) (bits : Z) (f : bit_op) (a : operand) (lo hi : Z) : lowered :=
  let bottom := cut n a lo false in
  let top := cut (after n (added bottom)) (high bottom) (hi - lo) (bits <=? hi) in
  let ds := added bottom ++ added top in
  let mask := 2 ^ hi - 2 ^ lo in
  match f with
  | And =>
      if lo =? 0 then Lowered ds (low top) (Literal 0)
      else ending_in n ds (Name (affine 0 [(2 ^ lo, low top)]))
  | Or => ending_in n ds (Name (affine mask [(1, low bottom); (2 ^ hi, high top)]))
  | Xor => ending_in n ds (Name (affine mask [(1, low bottom); (- 2 ^ lo, low top); (2 ^ hi, high top)]))
  end.

(** [Some (lo, hi)] for the constant 2^hi - 2^lo. *)
Definition as_mask (a : operand) : option (Z * Z) :=
  match a with
  | Var _ => None
  | Literal c =>
      let lo := if c =? 0 then 0 else Z.log2 (Z.lxor c (c - 1)) in
      let hi := if c =? 0 then 0 else Z.log2 c + 1 in
      if (0 <=? lo) && (lo <=? hi) && (c =? 2 ^ hi - 2 ^ lo) then Some (lo, hi) else None
  end.

Definition lower_bitwise (n : N) (bits : Z) (f : bit_op) (a b : operand) : lowered :=
  match as_mask b, as_mask a with
  | Some (lo, hi), _ => lower_mask n bits f a lo hi
  | None, Some (lo, hi) => lower_mask n bits f b lo hi
  | None, None => ending_in n [] (Logic f bits a b)
  end.

Definition lower_join (n : N) (bits : Z) (a b : operand) (k largest_a largest_b : Z) : lowered :=
  let bottom := cut n a k (largest_a <? 2 ^ k) in
  let top := cut (after n (added bottom)) b (bits - k) (largest_b <? 2 ^ (bits - k)) in
  ending_in n (added bottom ++ added top) (Name (affine 0 [(1, low bottom); (2 ^ k, low top)])).

Definition lower_sar (n : N) (bits : Z) (a : operand) (k : Z) : lowered :=
  let sign := Divide (poly_of a) (2 ^ (bits - 1)) in
  if k =? bits - 1 then ending_in n [sign] (Name (affine 0 [(2 ^ bits - 1, second_of n)]))
  else ending_in n [sign; Divide (poly_of a) (2 ^ k)]
         (Name (affine 0 [(1, second_of (N.succ n)); (2 ^ bits - 2 ^ (bits - k), second_of n)])).

Definition lower_mul_signed (n : N) (bits : Z) (a b : operand) : lowered :=
  let W := 2 ^ bits in
  let product := N.succ (N.succ n) in
  let signed_a := affine 0 [(1, a); (- W, second_of n)] in
  let signed_b := affine 0 [(1, b); (- W, second_of (N.succ n))] in
  Lowered
    [Divide (poly_of a) (2 ^ (bits - 1)); Divide (poly_of b) (2 ^ (bits - 1));
     Divide (times signed_a signed_b) W; Divide (poly_of (second_of product)) W]
    (first_of product) (first_of (N.succ product)).

(** [o] names each operand, and [largest] bounds it. *)
Definition lower (n : N) (o : atom -> operand) (largest : atom -> Z) (s : statement) : lowered :=
  let bits := word_size s in
  let W := 2 ^ bits in
  match operator s with
  | Add a b c => division n (affine 0 [(1, o a); (1, o b); (1, o c)]) W
  | Sub a b c =>
      Lowered [Divide (affine 0 [(1, o a); (-1, o b); (-1, o c)]) W; Name (affine 0 [(-1, second_of n)])]
        (first_of n) (first_of (N.succ n))
  | Mul a b => division n (times (poly_of (o a)) (poly_of (o b))) W
  | MulSigned a b => lower_mul_signed n bits (o a) (o b)
  | Split a k => division n (poly_of (o a)) (2 ^ k)
  | Join a b k => lower_join n bits (o a) (o b) k (largest a) (largest b)
  | Shl a k => ending_in n [] (Divide (affine 0 [(2 ^ k, o a)]) W)
  | Sar a k => lower_sar n bits (o a) k
  | Bitwise f a b => lower_bitwise n bits f (o a) (o b)
  | Select c a b => ending_in n [] (Choice (o c) (o a) (o b))
  | NonZero a => Lowered [Divide (affine (W - 1) [(1, o a)]) W] (second_of n) (Literal 0)
  end.
