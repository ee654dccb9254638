(** The meaning of the vector instructions, on 64-bit lanes.

    Sources are read into temporaries before the destination is written. Most 256-bit forms
    do to each 128-bit half what the 128-bit form does. *)

From Coq Require Import ZArith List Bool.
From Limbsmith Require Import Word.Program.
From Limbsmith Require Import Machine.Map Machine.Instruction Machine.State Machine.Micro Machine.Operands.
Import ListNotations.
Local Open Scope Z_scope.

Definition lane_count (e : encoding) : Z := match e with Vex256 => 4 | _ => 2 end.

(** The lanes of the first source are numbered from 0, and those of the second from 4. *)
Definition tlane (i : Z) : N := Z.to_N (10 + i).
Definition source (i : Z) : expression := Temp (tlane i).

Definition lane_address (a : address) (i : Z) : expression := plus 64 (address_term a) (Lit (8 * i)).

Definition alignment_check (lanes : Z) (o : vector_operand) : list micro :=
  match o with Aligned a => [RequireAligned (8 * lanes) (address_term a)] | _ => [] end.

Definition read_lanes (lanes first : Z) (o : vector_operand) : list micro :=
  alignment_check lanes o ++
  map (fun i => match o with
                | Ymm v => Assign (tlane (first + i)) (Reg (lane v i))
                | Unaligned a | Aligned a => Load (tlane (first + i)) 8 (lane_address a i)
                end) (up_to lanes).

Definition clear_upper (v : N) : list micro := [Put (lane v 2) zero; Put (lane v 3) zero].

Definition write_lanes (e : encoding) (o : vector_operand) (result : Z -> expression) : list micro :=
  alignment_check (lane_count e) o ++
  map (fun i => match o with
                | Ymm v => Put (lane v i) (result i)
                | Unaligned a | Aligned a => Store 8 (lane_address a i) (result i)
                end) (up_to (lane_count e)) ++
  match e, o with Vex128, Ymm v => clear_upper v | _, _ => [] end.

(** The 32-bit element with this index, counted through both sources. *)
Definition dword (j : Z) : expression :=
  if j mod 2 =? 0 then Truncate 32 (source (j / 2)) else shr 64 32 (source (j / 2)).

Definition dwords (low high : Z) : expression :=
  if (low mod 2 =? 0) && (high =? low + 1) then source (low / 2)
  else join 64 32 (dword low) (dword high).

(** Lane [i] of an operation on the 32-bit elements of both sources. *)
Definition by_dword (f : expression -> expression -> expression) (i : Z) : expression :=
  join 64 32 (f (dword (2 * i)) (dword (8 + 2 * i))) (f (dword (2 * i + 1)) (dword (9 + 2 * i))).

Definition equal_mask (w : Z) (x y : expression) : expression := minus w zero (is_zero w (logic Xor w x y)).

(** Field [j] of an immediate that has fields of [width] bits. *)
Definition field (imm width j : Z) : Z := (imm / 2 ^ (width * j)) mod 2 ^ width.

(** The eight bytes from [offset] of some lanes, which are surrounded by zeros. *)
Definition window (lanes : list expression) (offset : Z) : expression :=
  let at_index j := if j <? 0 then zero else nth (Z.to_nat j) lanes zero in
  funnel 64 (8 * (offset mod 8)) (at_index (offset / 8 + 1)) (at_index (offset / 8)).

(** Lane [i] of the result. It is lane [j] of the half that starts at lane [h]. *)
Definition packed_lane (o : packed) (i : Z) : expression :=
  let a := source i in
  let b := source (4 + i) in
  let j := i mod 2 in
  let h := i - j in
  let shuffled first imm := dwords (first + field imm 2 (2 * j)) (first + field imm 2 (2 * j + 1)) in
  match o with
  | PXOR => logic Xor 64 a b
  | PAND => logic And 64 a b
  | PANDN => logic And 64 (complement 64 a) b
  | POR => logic Or 64 a b
  | PADDQ => plus 64 a b
  | PSUBQ => minus 64 a b
  | PMULUDQ => First 64 Times (Truncate 32 a) (Truncate 32 b) zero
  | PADDD => by_dword (fun x y => plus 32 x y) i
  | PSUBD => by_dword (fun x y => minus 32 x y) i
  | PCMPEQD => by_dword (fun x y => equal_mask 32 x y) i
  | PCMPEQQ => equal_mask 64 a b
  | PUNPCKLQDQ => source (4 * j + h)
  | PUNPCKHQDQ => source (4 * j + h + 1)
  | PUNPCKLDQ => dwords (2 * h + j) (8 + 2 * h + j)
  | PUNPCKHDQ => dwords (2 * h + 2 + j) (10 + 2 * h + j)
  | MOVHLPS => if j =? 0 then source 5 else a
  | MOVSD => if j =? 0 then b else a
  | MOVQ => if j =? 0 then b else zero
  | SHUFPD imm => source (4 * j + h + field imm 1 i)
  | SHUFPS imm => shuffled (8 * j + 2 * h) imm
  | PSHUFD imm => shuffled (8 + 2 * h) imm
  | PBLENDD imm => dwords (2 * i + 8 * field imm 1 (2 * i)) (2 * i + 1 + 8 * field imm 1 (2 * i + 1))
  | PERMQ imm => source (4 + field imm 2 i)
  | PSLLQ n => shl 64 n b
  | PSRLQ n => shr 64 n b
  | PSLLD n => by_dword (fun _ y => shl 32 n y) i
  | PSRLD n => by_dword (fun _ y => shr 32 n y) i
  | PSRAD n => by_dword (fun _ y => sar 32 n y) i
  | PSLLDQ n => window [source (4 + h); source (5 + h)] (8 * j - n)
  | PSRLDQ n => window [source (4 + h); source (5 + h)] (8 * j + n)
  | PALIGNR n => window [source (4 + h); source (5 + h); source h; source (1 + h)] (8 * j + n)
  end.

(** On one register twice, these give the same result whatever it holds. *)
Definition cancels_lanes (o : packed) (a : N) (b : vector_operand) : bool :=
  match o, b with
  | (PXOR | PANDN | PSUBQ | PSUBD | PCMPEQD | PCMPEQQ), Ymm v => N.eqb a v
  | _, _ => false
  end.

Definition packed_meaning (o : packed) (e : encoding) (dst a : N) (b : vector_operand) : list micro :=
  (if cancels_lanes o a b then map (fun i => Assign (tlane i) zero) (up_to 8)
   else read_lanes (lane_count e) 0 (Ymm a) ++ read_lanes (lane_count e) 4 b)
  ++ write_lanes e (Ymm dst) (fun i => packed_lane o i).

Definition movdq_meaning (e : encoding) (dst src : vector_operand) : list micro :=
  read_lanes (lane_count e) 0 src ++ write_lanes e dst (fun i => source i).

Definition movd_meaning (e : encoding) (w : Z) (dst : N) (src : operand) : list micro :=
  read w ta src :: write_lanes e (Ymm dst) (fun i => if i =? 0 then Temp ta else zero).

(** The word [x], with its [w] bits from [start] replaced. *)
Definition deposit (w start : Z) (bits x : expression) : expression :=
  let upper := if start + w =? 64 then bits else join 64 w bits (shr 64 (start + w) x) in
  if start =? 0 then upper else join 64 start x upper.

Definition pinsr_meaning (e : encoding) (w : Z) (dst a : N) (src : operand) (index : Z) : list micro :=
  let start := (w * index) mod 128 in
  read w ta src :: read_lanes 2 0 (Ymm a) ++
  write_lanes e (Ymm dst)
    (fun i => if i =? start / 64 then deposit w (start mod 64) (Temp ta) (source i) else source i).

(** A register receives the element with zeros above it. *)
Definition pextr_meaning (w : Z) (dst : operand) (src : N) (index : Z) : list micro :=
  let start := (w * index) mod 128 in
  [write (match dst with Gpr _ => 64 | _ => w end) dst
         (Truncate w (shr 64 (start mod 64) (Reg (lane src (start / 64)))))].

Definition broadcast_meaning (e : encoding) (dst : N) (src : vector_operand) : list micro :=
  read_lanes 1 0 src ++ write_lanes e (Ymm dst) (fun _ => source 0).

Definition insert128_meaning (dst a : N) (b : vector_operand) (half : Z) : list micro :=
  read_lanes 4 0 (Ymm a) ++ read_lanes 2 (2 * (half mod 2)) b
  ++ write_lanes Vex256 (Ymm dst) (fun i => source i).

Definition extract128_meaning (dst : vector_operand) (src : N) (half : Z) : list micro :=
  read_lanes 4 0 (Ymm src) ++ write_lanes Vex128 dst (fun i => source (2 * (half mod 2) + i)).

Definition vzeroupper_meaning : list micro := flat_map (fun v => clear_upper (Z.to_N v)) (up_to 16).
