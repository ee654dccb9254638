(** What the checker knows of a word, and the value of an expression. *)

From Coq Require Import ZArith List Bool.
From Limbsmith Require Import Word.Table Leak.LeakLanguage Leak.LeakLinear.
Import ListNotations.
Local Open Scope Z_scope.

(** What holds of a word in each run, modulo 2^64. A flag remembers its comparison. *)
Inductive number := Any | Form (a : linear) | Truth (r : relation) (a b : linear).

(** The low [public_bits] are the same in both runs. *)
Record value := Value { public_bits : N; origin : option Z; number_of : number }.

Definition unknown : value := Value 0 None Any.

Definition is_public (v : value) : bool := N.leb 64 (public_bits v).

Definition linear_of (n : number) : linear :=
  match n with Any => Linear [] 0 (W - 1) | Form a => a | Truth _ _ _ => Linear [] 0 1 end.

Fixpoint modest (room : Z) (t : terms) : bool :=
  match t with
  | [] => true
  | (_, c) :: rest => (0 <? room) && (Z.abs c <? W) && modest (room - 1) rest
  end.

(** Keeps forms short, and their constants within a signed word. *)
Definition form (a : linear) : number :=
  if (most a - least a <? W - 1) && modest 6 (terms_of a)
  then Form (if (- HALF <=? least a) && (least a <? HALF) then a
             else shifted a (- ((least a + HALF) / W * W)))
  else Any.

Definition constant (c : Z) : number := form (exactly c).
Definition between (lo hi : Z) : number := form (Linear [] lo hi).

(** The word, if the number names no symbol and leaves no choice. *)
Definition literal (n : number) : option Z :=
  match n with
  | Form (Linear [] lo hi) => if lo =? hi then Some (lo mod W) else None
  | _ => None
  end.

(** The low bits of [a], as many as [m] has zeros, where they are constant. *)
Definition low_constant (k : knowledge) (m : Z) (a : linear) : option Z :=
  let (lo, hi) := interval k (residue k m 0 a) in if lo =? hi then Some lo else None.

(** [a] and a constant. Masks of low bits truncate, and masks of high bits align. *)
Definition masked (k : knowledge) (a : linear) (hi mask : Z) : number :=
  let low := span (Z.to_N (Z.log2 (mask + 1))) in
  let unit := span (Z.to_N (Z.log2 (W - mask))) in
  if mask =? low - 1 then form (residue k low 0 a)
  else match (if mask =? W - unit then low_constant k unit a else None) with
       | Some c => form (shifted a (- c))
       | None => between 0 (Z.min hi mask)
       end.

(** Compilers add a constant with [or] where they know that the low bits are clear. *)
Definition clear_below (k : knowledge) (a : linear) (c : Z) : bool :=
  let m := span (Z.to_N (Z.log2 c + 1)) in
  (c <? m) && match low_constant k m a with Some low => low =? 0 | None => false end.

Definition by_intervals (k : knowledge) (o : operator) (a b : linear) : number :=
  let (al, ah) := interval k a in
  let (bl, bh) := interval k b in
  if (al =? ah) && (bl =? bh) then constant (apply o al bl) else
  match o with
  | Mul =>
      if bl =? bh then form (times (signed bl) a)
      else if al =? ah then form (times (signed al) b)
      else if (ah <? HALF) && (bh <? HALF) then between (al * bl) (ah * bh) else Any
  | MulHigh => if bl =? bh then between (al * bl / W) (ah * bl / W) else Any
  | Div => if (bl =? bh) && (0 <? bl) then between (al / bl) (ah / bl) else Any
  | Rem => if 0 <? bl then between 0 (bh - 1) else Any
  | And =>
      if bl =? bh then masked k a ah bl
      else if al =? ah then masked k b bh al else between 0 (Z.min ah bh)
  | Or =>
      if (bl =? bh) && clear_below k a bl then form (shifted a bl) else between 0 (ah + bh)
  | Xor => between 0 (ah + bh)
  | Shl => if bl =? bh then form (times (2 ^ (bl mod 64)) a) else Any
  | Shr =>
      if bl =? bh then let d := 2 ^ (bl mod 64) in between (al / d) (ah / d) else between 0 ah
  | Sar =>
      if (bl =? bh) && (ah <? HALF)
      then let d := 2 ^ (bl mod 64) in between (al / d) (ah / d) else Any
  | Add | Sub => Any
  end.

Definition operate (k : knowledge) (o : operator) (a b : number) : number :=
  match a, b with
  | Any, Any => Any
  | _, _ =>
      match o with
      | Add => form (plus (linear_of a) (linear_of b))
      | Sub => form (minus (linear_of a) (linear_of b))
      | _ => by_intervals k o (linear_of a) (linear_of b)
      end
  end.

Definition compare (k : knowledge) (r : relation) (a b : number) : number :=
  match a, b with
  | Any, _ | _, Any => Form (Linear [] 0 1)
  | _, _ =>
      let a := linear_of a in
      let b := linear_of b in
      match assume k r a b true with
      | None => Form (exactly 0)
      | Some _ => match assume k r a b false with None => Form (exactly 1) | Some _ => Truth r a b end
      end
  end.

(** Learns whether a word is other than 0. *)
Definition suppose (k : knowledge) (n : number) (non_zero : bool) : option knowledge :=
  match n with
  | Any => Some k
  | Form a => assume_zero k a (negb non_zero)
  | Truth r a b => assume k r a b non_zero
  end.

(** A word is public if the symbols fix it, or if it has no bits but its public ones. *)
Definition finish (k : knowledge) (bits : N) (o : option Z) (n : number) : value :=
  Value
    (if N.leb 64 bits then bits
     else match n with
          | Form a =>
              if least a =? most a then 64%N
              else if N.eqb bits 0 then bits
              else if snd (interval k a) <? span bits then 64%N else bits
          | _ => bits
          end) o n.

Definition both_public (a b : value) : N := if is_public a && is_public b then 64%N else 0%N.

(** The low bits of these results depend on the low bits of the operands alone. *)
Definition bits_after (o : operator) (a b : value) : N :=
  match o with
  | Add | Sub | Mul | And | Or | Xor => N.min 64 (N.min (public_bits a) (public_bits b))
  | _ => both_public a b
  end.

Definition has_origin (a : option Z) : bool := match a with Some x => negb (x =? 0) | None => false end.

(** A masked or scaled distance between two blocks may lead from one to the other. Forgetting its
    origin keeps the checker from leaning on the premise on memory safety where that would be false. *)
Definition origins (o : operator) (a b : option Z) : option Z :=
  match o with
  | Add | Sub => match a, b with Some x, Some y => Some (origin_after o x y) | _, _ => None end
  | _ => if has_origin a || has_origin b then None else Some 0
  end.

Definition if_low_public (bits : N) (a : value) : N := if N.leb bits (public_bits a) then 64%N else 0%N.

Definition truncated (k : knowledge) (bits : N) (a : value) : value :=
  finish k (if N.leb bits (public_bits a) then 64%N else public_bits a) (Some 0)
    (form (residue k (span bits) 0 (linear_of (number_of a)))).

Definition extended (k : knowledge) (bits : N) (a : value) : value :=
  let m := span bits in
  finish k (if_low_public bits a) (Some 0) (form (residue k m (- (m / 2)) (linear_of (number_of a)))).

Definition merged (k : knowledge) (bits : N) (old new : value) : value :=
  let m := span bits in
  let rest := linear_of (number_of old) in
  finish k (if N.leb bits (public_bits new) then if is_public old then 64%N else N.min 64 bits else 0%N)
    (Some 0)
    (if snd (interval k rest) <? m then form (residue k m 0 (linear_of (number_of new))) else Any).

Definition same_origin (a b : option Z) : option Z :=
  match a, b with Some x, Some y => if x =? y then a else None | _, _ => None end.

(** Covers [a] under [ka] and [b] under [kb]. Pointers into one block stay so. *)
Definition hull (ka kb : knowledge) (a b : linear) : number :=
  match terms_of (minus a b) with
  | [] => form (Linear (terms_of a) (Z.min (least a) (least b)) (Z.max (most a) (most b)))
  | _ :: _ =>
      let (al, ah) := interval ka a in
      let (bl, bh) := interval kb b in
      between (Z.min al bl) (Z.max ah bh)
  end.

Definition selected (k : knowledge) (c a b : value) : value :=
  match suppose k (number_of c) true, suppose k (number_of c) false with
  | None, _ => b
  | _, None => a
  | Some ka, Some kb =>
      finish k (if is_public c then N.min (public_bits a) (public_bits b) else 0%N)
        (same_origin (origin a) (origin b))
        (hull ka kb (linear_of (number_of a)) (linear_of (number_of b)))
  end.

Definition variable (vs : table value) (v : N) : value :=
  match lookup vs v with Some x => x | None => unknown end.

Fixpoint evaluate (k : knowledge) (vs : table value) (e : expression) : value :=
  match e with
  | Lit c => Value 64 (Some 0) (constant c)
  | Var v => variable vs v
  | Binary o a b =>
      let x := evaluate k vs a in
      let y := evaluate k vs b in
      finish k (bits_after o x y) (origins o (origin x) (origin y))
        (operate k o (number_of x) (number_of y))
  | Compare r a b =>
      let x := evaluate k vs a in
      let y := evaluate k vs b in
      finish k (both_public x y) (Some 0) (compare k r (number_of x) (number_of y))
  | Low bits a => truncated k bits (evaluate k vs a)
  | Extend bits a => extended k bits (evaluate k vs a)
  | Merge bits a b => merged k bits (evaluate k vs a) (evaluate k vs b)
  | Select c a b => selected k (evaluate k vs c) (evaluate k vs a) (evaluate k vs b)
  end.
