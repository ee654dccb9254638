(** The vocabulary of the instruction definitions: terms, operands, flags and conditions. *)

From Coq Require Import ZArith List Bool.
From Limbsmith Require Import Word.Program Machine.Instruction Machine.State Machine.Micro.
Import ListNotations.
Local Open Scope Z_scope.

(** Temporaries: two operands, a carry, two results, and the flags that a condition reads. *)
Definition ta := 0%N.  Definition tb := 1%N.  Definition tc := 2%N.
Definition tlow := 3%N.  Definition thigh := 4%N.
Definition tflag (f : flag) : N := (5 + flag_index f)%N.

Definition zero : expression := Lit 0.
Definition one : expression := Lit 1.

Definition plus (w : Z) (x y : expression) : expression := First w Plus x y zero.
Definition minus (w : Z) (x y : expression) : expression := First w Minus x y zero.
Definition logic (f : bit_op) (w : Z) (x y : expression) : expression := First w (Logic f) x y zero.
Definition complement (w : Z) (x : expression) : expression := logic Xor w x (Lit (2 ^ w - 1)).
Definition non_zero (w : Z) (x : expression) : expression := First w IsNonZero x zero zero.

(** The low [k] bits of [low], under [high]. *)
Definition join (w k : Z) (low high : expression) : expression := First w (JoinAt k) low high zero.

Definition shl (w n : Z) (x : expression) : expression :=
  if n =? 0 then Truncate w x else if n <? w then First w (ShiftLeft n) x zero zero else zero.

Definition shr (w n : Z) (x : expression) : expression :=
  if n =? 0 then Truncate w x else if n <? w then Second w (SplitAt n) x zero zero else zero.

Definition bit (n : Z) (x : expression) : expression := shr (n + 1) n x.
Definition sign (w : Z) (x : expression) : expression := bit (w - 1) x.

Definition sar (w n : Z) (x : expression) : expression :=
  if n =? 0 then Truncate w x
  else if n <? w - 1 then First w (ShiftSigned n) x zero zero
  else minus w zero (sign w x).

(** Bits [n] to [n + w - 1] of the double word [high:low], for 0 <= n <= w. *)
Definition funnel (w n : Z) (high low : expression) : expression :=
  if n =? 0 then low else if n =? w then high else join w (w - n) (shr w n low) high.

Definition low_bits (n : Z) (x : expression) : expression := if n =? 0 then zero else Truncate n x.

Definition address_term (a : address) : expression :=
  let d := displacement a in
  let offset x := if d =? 0 then x else plus 64 x (Lit d) in
  let indexed x := match index_of a with Some (r, n) => plus 64 x (shl 64 n (Reg r)) | None => x end in
  match anchor_of a with
  | NoBase => offset (indexed zero)
  | BaseRegister r => offset (indexed (Reg r))
  | InCode => indexed (CodeAt d)
  | InData segment => indexed (DataAt segment d)
  end.

Definition read (w : Z) (t : N) (o : operand) : micro :=
  match o with
  | Gpr r => Assign t (Truncate w (Reg r))
  | HighByte r => Assign t (shr 16 8 (Reg r))
  | Immediate c => Assign t (Lit (c mod 2 ^ w))
  | Memory a => Load t (w / 8) (address_term a)
  end.

(** Writing 32 bits of a register clears the rest, and writing 8 or 16 keeps it. *)
Definition write (w : Z) (o : operand) (x : expression) : micro :=
  match o with
  | Gpr r => Put r (if w =? 64 then x else if w =? 32 then Truncate 32 x else Merge w x (Reg r))
  | HighByte r => Put r (Merge 16 (join 16 8 (Reg r) x) (Reg r))
  | Immediate _ => Fault
  | Memory a => Store (w / 8) (address_term a) x
  end.

Definition same_register (a b : operand) : bool :=
  match a, b with Gpr r, Gpr r' => N.eqb r r' | _, _ => false end.

(** 1 if the low byte has an even number of ones. *)
Definition parity (x : expression) : expression :=
  let nibble := logic Xor 4 x (shr 8 4 x) in
  let pair := logic Xor 2 nibble (shr 4 2 nibble) in
  complement 1 (logic Xor 1 pair (shr 2 1 pair)).

Definition is_zero (w : Z) (x : expression) : expression := complement 1 (non_zero w x).

Definition result_flags (w : Z) (r : expression) : list micro :=
  [SetFlag ZF (is_zero w r); SetFlag SF (sign w r); SetFlag PF (parity r)].

(** A sum overflows when its sign differs from that of both operands. *)
Definition sum_overflows (w : Z) (a b r : expression) : expression :=
  logic And 1 (logic Xor 1 (sign w a) (sign w r)) (logic Xor 1 (sign w b) (sign w r)).

Definition difference_overflows (w : Z) (a b r : expression) : expression :=
  logic And 1 (logic Xor 1 (sign w a) (sign w r)) (logic Xor 1 (sign w a) (sign w b)).

Fixpoint flags_read (c : condition) : list flag :=
  match c with
  | IfOverflow => [OF] | IfBelow => [CF] | IfZero => [ZF] | IfBelowOrEqual => [CF; ZF]
  | IfSign => [SF] | IfParity => [PF] | IfLess => [SF; OF] | IfLessOrEqual => [ZF; SF; OF]
  | IfNot c => flags_read c
  end.

Definition read_flags (c : condition) : list micro :=
  map (fun f => GetFlag (tflag f) f) (flags_read c).

Definition flag_term (f : flag) : expression := Temp (tflag f).

(** The condition as a bit, after [read_flags]. *)
Fixpoint condition_term (c : condition) : expression :=
  match c with
  | IfOverflow => flag_term OF
  | IfBelow => flag_term CF
  | IfZero => flag_term ZF
  | IfBelowOrEqual => logic Or 1 (flag_term CF) (flag_term ZF)
  | IfSign => flag_term SF
  | IfParity => flag_term PF
  | IfLess => logic Xor 1 (flag_term SF) (flag_term OF)
  | IfLessOrEqual => logic Or 1 (flag_term ZF) (logic Xor 1 (flag_term SF) (flag_term OF))
  | IfNot c => complement 1 (condition_term c)
  end.
