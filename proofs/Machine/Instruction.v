(** Decoded x86-64 instructions, and the image that holds them.

    Operands are in Intel's order, destination first. [w] is the operand size in bits. A code
    address is an offset from the start of the code, wherever that is loaded. *)

From Coq Require Import ZArith List.
From Limbsmith Require Import Word.Table Machine.Map.
Import ListNotations.
Local Open Scope Z_scope.

(** A register is 64 bits of state: one of the 16 general registers, numbered as they are
    encoded, or one of the four lanes of a ymm register. *)
Definition rax := 0%N.  Definition rcx := 1%N.  Definition rdx := 2%N.  Definition rbx := 3%N.
Definition rsp := 4%N.  Definition rbp := 5%N.  Definition rsi := 6%N.  Definition rdi := 7%N.
Definition r8 := 8%N.   Definition r9 := 9%N.   Definition r10 := 10%N. Definition r11 := 11%N.
Definition r12 := 12%N. Definition r13 := 13%N. Definition r14 := 14%N. Definition r15 := 15%N.
Definition lane (vector : N) (index : Z) : N := (16 + 4 * vector + Z.to_N index)%N.

Definition all_registers : list N := map Z.to_N (up_to 80).

(** What a displacement counts from. The last two stand for operands relative to rip. *)
Inductive anchor := NoBase | BaseRegister (r : N) | InCode | InData (segment : N).

(** anchor + index * 2^shift + displacement, modulo 2^64. *)
Record address := Address { anchor_of : anchor; index_of : option (N * Z); displacement : Z }.

Inductive operand :=
| Gpr (r : N)       (** The low [w] bits of a general register. *)
| HighByte (r : N)  (** ah, ch, dh or bh. *)
| Immediate (c : Z)
| Memory (a : address).

Inductive vector_operand :=
| Ymm (v : N)
| Unaligned (a : address)
| Aligned (a : address).  (** Faults unless the address is a multiple of the vector's size. *)

(** Legacy SSE leaves the upper half of a ymm register alone, and 128-bit VEX clears it. *)
Inductive encoding := Sse | Vex128 | Vex256.

Inductive condition :=
| IfOverflow | IfBelow | IfZero | IfBelowOrEqual | IfSign | IfParity | IfLess | IfLessOrEqual
| IfNot (c : condition).

Inductive binary := ADD | ADC | SUB | SBB | CMP | AND | OR | XOR | TEST | ADCX | ADOX.
Inductive unary := NEG | NOT | INC | DEC.
Inductive shift := SHL | SHR | SAR | ROL | ROR | RCL | RCR.
Inductive bit_test := BT | BTS | BTR | BTC.

(** Operations on two vectors. Those with one source ignore the first. *)
Inductive packed :=
| PXOR | PAND | PANDN | POR | PADDQ | PSUBQ | PMULUDQ | PADDD | PSUBD | PCMPEQD | PCMPEQQ
| PUNPCKLQDQ | PUNPCKHQDQ | PUNPCKLDQ | PUNPCKHDQ | MOVHLPS | MOVSD | MOVQ
| SHUFPD (imm : Z) | SHUFPS (imm : Z) | PSHUFD (imm : Z) | PBLENDD (imm : Z) | PERMQ (imm : Z)
| PSLLQ (count : Z) | PSRLQ (count : Z) | PSLLD (count : Z) | PSRLD (count : Z) | PSRAD (count : Z)
| PSLLDQ (bytes : Z) | PSRLDQ (bytes : Z) | PALIGNR (bytes : Z).

Inductive instruction :=
| NOP
| MOV (w : Z) (dst src : operand)
| MOVZX (w from : Z) (dst src : operand)
| MOVSX (w from : Z) (dst src : operand)
| MOVBE (w : Z) (dst src : operand)                (** Also bswap, with one register twice. *)
| LEA (w : Z) (dst : operand) (a : address)
| XCHG (w : Z) (dst : operand) (r : operand)       (** A memory operand comes first. *)
| CMOV (c : condition) (w : Z) (dst src : operand)
| SETCC (c : condition) (dst : operand)
| Binary (o : binary) (w : Z) (dst src : operand)
| Unary (o : unary) (w : Z) (dst : operand)
| ANDN (w : Z) (dst a b : operand)
| MUL (w : Z) (src : operand)
| IMUL1 (w : Z) (src : operand)
| IMUL (w : Z) (dst a b : operand)
| MULX (w : Z) (high low src : operand)
| Shift (o : shift) (w : Z) (dst count : operand)
| ShiftX (o : shift) (w : Z) (dst src count : operand)  (** shlx, shrx, sarx and rorx. *)
| SHLD (w : Z) (dst src count : operand)
| SHRD (w : Z) (dst src count : operand)
| BZHI (w : Z) (dst src index : operand)
| BEXTR (w : Z) (dst src control : operand)
| BitTest (o : bit_test) (w : Z) (dst index : operand)
| CLC | STC | CMC
| CQO (w : Z)                                      (** Also cdq and cwd. *)
| PUSH (src : operand)
| POP (r : N)
| LEAVE
| JMP (target : Z)
| JCC (c : condition) (target : Z)
| JRCXZ (target : Z)
| CALL (target : Z)
| RET
| STOS (repeated : bool) (w : Z)
| MOVS (repeated : bool) (w : Z)
| MOVDQ (e : encoding) (dst src : vector_operand)  (** Every move of a whole vector. *)
| Packed (o : packed) (e : encoding) (dst a : N) (b : vector_operand)
| MOVD (e : encoding) (w : Z) (dst : N) (src : operand)  (** And movq: the other bits become 0. *)
| PINSR (e : encoding) (w : Z) (dst a : N) (src : operand) (index : Z)  (** And movhps, movlps. *)
| PEXTR (w : Z) (dst : operand) (src : N) (index : Z)  (** And movd, movq, movhps, movlps. *)
| BROADCASTQ (e : encoding) (dst : N) (src : vector_operand)
| INSERT128 (dst a : N) (b : vector_operand) (half : Z)
| EXTRACT128 (dst : vector_operand) (src : N) (half : Z)
| VZEROUPPER.

(** Read-only bytes, loaded at some multiple of the alignment. *)
Record segment := Segment { alignment : Z; contents : list Z }.

(** [code] maps an offset to the instruction there and the offset of the next. *)
Record image := Image { code : table (instruction * Z); segments : list segment; entry : Z }.

Definition code_of (listing : list (Z * (instruction * Z))) : table (instruction * Z) :=
  fold_left (fun m line => add_at m (fst line) (snd line)) listing empty_table.
