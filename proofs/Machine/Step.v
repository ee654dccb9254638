(** The machine: one entry for each instruction, and the step that fetches and executes one. *)

From Coq Require Import ZArith List Bool.
From Limbsmith Require Import Word.Table Word.Program Machine.Map Machine.Instruction Machine.State.
From Limbsmith Require Import Machine.Micro Machine.Operands Machine.Integer Machine.Vector.
Import ListNotations.
Local Open Scope Z_scope.

Definition count_term (w : Z) (o : operand) : expression :=
  match o with Gpr r => Truncate w (Reg r) | Immediate c => Lit c | _ => zero end.

(** The count or index that decides which micro-operations an instruction has. *)
Definition control (i : instruction) : expression :=
  match i with
  | Shift _ _ _ n | ShiftX _ _ _ _ n | SHLD _ _ _ n | SHRD _ _ _ n
  | BZHI _ _ _ n | BitTest _ _ _ n => count_term 8 n
  | BEXTR _ _ _ n => count_term 16 n
  | STOS true _ | MOVS true _ => Reg rcx
  | _ => zero
  end.

Definition advance (r : N) (bytes : Z) : micro := Put r (plus 64 (Reg r) (Lit bytes)).
Definition push (x : expression) : list micro := [advance rsp (-8); Store 8 (Reg rsp) x].
Definition pop (t : N) : list micro := [Load t 8 (Reg rsp); advance rsp 8].

(** A repeated instruction takes one step for each element, and jumps to itself. *)
Definition string_meaning (repeated : bool) (here n : Z) (element : list micro) : list micro :=
  if repeated
  then if n =? 0 then [] else element ++ [advance rcx (-1); JumpIf one (CodeAt here)]
  else element.

(** [n] is the value of [control i]. The instruction lies between offsets [here] and [next]. *)
Definition meaning (i : instruction) (here next n : Z) : list micro :=
  let A := Temp ta in
  let B := Temp tb in
  match i with
  | NOP => []
  | MOV w dst src => [read w ta src; write w dst A]
  | MOVZX w from dst src => [read from ta src; write w dst A]
  | MOVSX w from dst src => [read from ta src; write w dst (sar w (w - from) (shl w (w - from) A))]
  | MOVBE w dst src => read w ta src :: reverse_bytes w ++ [write w dst (Temp tlow)]
  | LEA w dst a => [write w dst (address_term a)]
  | XCHG w dst r => [read w ta dst; read w tb r; write w dst B; write w r A]
  | CMOV c w dst src =>
      read_flags c ++ [read w tb src; read w ta dst; write w dst (First w Choose B A (condition_term c))]
  | SETCC c dst => read_flags c ++ [write 8 dst (condition_term c)]
  | Binary o w dst src => binary_meaning o w dst src
  | Unary o w dst => unary_meaning o w dst
  | ANDN w dst a b => andn_meaning w dst a b
  | MUL w src => widening_meaning false w src
  | IMUL1 w src => widening_meaning true w src
  | IMUL w dst a b => imul_meaning w dst a b
  | MULX w high low src => mulx_meaning w high low src
  | Shift o w dst _ => shift_meaning o w dst n
  | ShiftX o w dst src _ => shiftx_meaning o w dst src n
  | SHLD w dst src _ => shld_meaning w dst src n
  | SHRD w dst src _ => shrd_meaning w dst src n
  | BZHI w dst src _ => bzhi_meaning w dst src n
  | BEXTR w dst src _ => bextr_meaning w dst src n
  | BitTest o w dst index => bit_test_meaning o w dst index n
  | CLC => [SetFlag CF zero]
  | STC => [SetFlag CF one]
  | CMC => [GetFlag ta CF; SetFlag CF (complement 1 A)]
  | CQO w => [write w (Gpr rdx) (sar w (w - 1) (Reg rax))]
  | PUSH src => read 64 ta src :: push A
  | POP r => pop ta ++ [Put r A]
  | LEAVE => Put rsp (Reg rbp) :: pop ta ++ [Put rbp A]
  | JMP target => [JumpIf one (CodeAt target)]
  | JCC c target => read_flags c ++ [JumpIf (condition_term c) (CodeAt target)]
  | JRCXZ target => [JumpIf (is_zero 64 (Reg rcx)) (CodeAt target)]
  | CALL target => push (CodeAt next) ++ [JumpIf one (CodeAt target)]
  | RET => pop ta ++ [JumpIf one A]
  | STOS repeated w =>
      string_meaning repeated here n [Store (w / 8) (Reg rdi) (Reg rax); advance rdi (w / 8)]
  | MOVS repeated w =>
      string_meaning repeated here n
        [Load ta (w / 8) (Reg rsi); Store (w / 8) (Reg rdi) A; advance rsi (w / 8); advance rdi (w / 8)]
  | MOVDQ e dst src => movdq_meaning e dst src
  | Packed o e dst a b => packed_meaning o e dst a b
  | MOVD e w dst src => movd_meaning e w dst src
  | PINSR e w dst a src index => pinsr_meaning e w dst a src index
  | PEXTR w dst src index => pextr_meaning w dst src index
  | BROADCASTQ e dst src => broadcast_meaning e dst src
  | INSERT128 dst a b half => insert128_meaning dst a b half
  | EXTRACT128 dst src half => extract128_meaning dst src half
  | VZEROUPPER => vzeroupper_meaning
  end.

(** Code is smaller than 2 GiB, the reach of a relative jump. *)
Definition fetch (text : image) (offset : Z) : option (instruction * Z) :=
  if (0 <=? offset) && (offset <? 2 ^ 31) then find_at (code text) offset else None.

Definition step (p : process) (s : state) : outcome state :=
  let here := wrap (rip s - code_origin p) in
  match fetch (image_of p) here with
  | None => Faulted NoInstruction
  | Some (i, next) =>
      let started := set_rip (observe s (Fetch (rip s))) (wrap (code_origin p + next)) in
      let n := term_value p started empty_table (control i) in
      execute_all p (meaning i here next n) started empty_table
  end.

(** Some number of steps, none of which faults, lead from one state to the other. *)
Inductive executes (p : process) : state -> state -> Prop :=
| executes_none s : executes p s s
| executes_step s s' s'' : step p s = Continue s' -> executes p s' s'' -> executes p s s''.
