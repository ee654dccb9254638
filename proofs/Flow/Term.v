(** Values and expressions, in which both the source and the instruction table are written.

    A value is a string of bytes, least significant first. Sizes are in bytes, and an operand that
    is shorter than its operation is padded with zeros. *)

From Coq Require Import ZArith List Bool.
From Limbsmith Require Word.Program.
Import ListNotations.
Local Open Scope Z_scope.

Definition value := list Z.

Fixpoint resize (n : nat) (v : value) : value :=
  match n with O => [] | S n => hd 0 v mod 256 :: resize n (tl v) end.

Fixpoint bytes_of (n : nat) (x : Z) : value :=
  match n with O => [] | S n => x mod 256 :: bytes_of n (x / 256) end.

Fixpoint number (v : value) : Z := match v with [] => 0 | b :: rest => b + 256 * number rest end.

Definition span (n : nat) : Z := 256 ^ Z.of_nat n.
Definition with_sign (n : nat) (x : Z) : Z := if 2 * x <? span n then x else x - span n.
Definition is_true (v : value) : bool := negb (number v =? 0).
Definition as_address (v : value) : Z := number (resize 8 v).

Fixpoint pick {A} (zero : A) (v : list A) (positions : list nat) : list A :=
  match positions with [] => [] | i :: rest => nth i v zero :: pick zero v rest end.

(** * Operations *)

Inductive lane_op :=
| Add | Sub | Mul | MulHigh | MulHighSigned | Shl | Shr | Sar
| EqualMask | GreaterMask | RoundDown | Quotient | Remainder.

Inductive test := Equal | Less | Carry | Borrow.

Inductive operator :=
| Lanes (f : lane_op) (lane count : nat)
| Bitwise (f : Program.bit_op) (size : nat)
| Test (t : test) (operand_size : nat)
| Select (size : nat)
| Shuffle (size : nat)
| Opaque (row : Z) (size : nat).

(** The result is taken modulo [span w]. *)
Definition on_lane (f : lane_op) (w : nat) (a b c : Z) : Z :=
  let power (n : Z) := 2 ^ Z.min n (8 * Z.of_nat w) in
  match f with
  | Add => a + b
  | Sub => a - b
  | Mul => a * b
  | MulHigh => a * b / span w
  | MulHighSigned => with_sign w a * with_sign w b / span w
  | Shl => a * power b
  | Shr => a / power b
  | Sar => with_sign w a / power b
  | EqualMask => if a =? b then -1 else 0
  | GreaterMask => if with_sign w b <? with_sign w a then -1 else 0
  | RoundDown => a - a mod b
  | Quotient => (a + span w * c) / b
  | Remainder => (a + span w * c) mod b
  end.

Fixpoint on_lanes (f : lane_op) (w count : nat) (a b c : value) : value :=
  match count with
  | O => []
  | S count =>
      bytes_of w (on_lane f w (number (resize w a)) (number (resize w b)) (number (resize w c)))
      ++ on_lanes f w count (skipn w a) (skipn w b) (skipn w c)
  end.

Fixpoint on_bytes (f : Program.bit_op) (n : nat) (a b : value) : value :=
  match n with
  | O => []
  | S n => Program.bitwise f (hd 0 a) (hd 0 b) :: on_bytes f n (tl a) (tl b)
  end.

Definition passes (t : test) (w : nat) (a b c : Z) : bool :=
  match t with
  | Equal => a =? b
  | Less => with_sign w a <? with_sign w b
  | Carry => span w <=? a + b + c
  | Borrow => a - b - c <? 0
  end.

(** Where pshufb takes each byte from, the first being byte [i] of the result. *)
Fixpoint shuffled (nowhere : nat) (i : Z) (mask : value) : list nat :=
  match mask with
  | [] => []
  | m :: rest =>
      (if m <? 128 then Z.to_nat (i - i mod 16 + m mod 16) else nowhere) :: shuffled nowhere (i + 1) rest
  end.

Definition result_size (o : operator) : nat :=
  match o with
  | Lanes _ w count => w * count
  | Test _ _ => 1
  | Bitwise _ n | Select n | Shuffle n | Opaque _ n => n
  end%nat.

(** What the opaque rows of the table compute. The theorems hold whatever it is. *)
Definition rows := Z -> value -> value -> value -> value.

Definition apply (opaque : rows) (o : operator) (a b c : value) : value :=
  resize (result_size o)
    match o with
    | Lanes f w count => on_lanes f w count a b c
    | Bitwise f n => on_bytes f n a b
    | Test t w => [if passes t w (number (resize w a)) (number (resize w b)) (number c) then 1 else 0]
    | Select _ => if is_true c then a else b
    | Shuffle _ => pick 0 a (shuffled (length a) 0 b)
    | Opaque row _ => opaque row a b c
    end.

(** * Expressions *)

(** A source names variables, the addresses of symbols, and the address of its stack arrays. An
    instruction also names registers and the address of the code. A certificate also names what
    the registers held at entry, and the return address. *)
Inductive origin := Var | Symbol | Locals | Register | Code | Initial | ReturnAddress.

Record leaf := Leaf { origin_of : origin; leaf_id : N; leaf_size : nat }.

Inductive term :=
| Named (l : leaf)
| Const (bytes : value)
| Slice (e : term) (start size : nat)
| Concat (low high : term)
| Pick (e : term) (positions : list nat)
| Apply (o : operator) (a b c : term).

Fixpoint eval (opaque : rows) (env : origin -> N -> value) (e : term) : value :=
  match e with
  | Named l => resize (leaf_size l) (env (origin_of l) (leaf_id l))
  | Const bytes => resize (length bytes) bytes
  | Slice e start size => resize size (skipn start (eval opaque env e))
  | Concat low high => eval opaque env low ++ eval opaque env high
  | Pick e positions => pick 0 (eval opaque env e) positions
  | Apply o a b c => apply opaque o (eval opaque env a) (eval opaque env b) (eval opaque env c)
  end.

(** * Variables and memory *)

Definition assign (variables : N -> value) (x : N) (v : value) (y : N) : value :=
  if N.eqb y x then v else variables y.

Fixpoint read_bytes (m : Z -> Z) (a : Z) (n : nat) : value :=
  match n with O => [] | S n => m a :: read_bytes m (a + 1) n end.

Definition write_bytes (m : Z -> Z) (a : Z) (v : value) (x : Z) : Z :=
  if (a <=? x) && (x <? a + Z.of_nat (length v)) then nth (Z.to_nat (x - a)) v 0 else m x.
