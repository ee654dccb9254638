(** The checker of a driver's machine code.

    The driver's own instructions must be exactly those that its script stands for, and each kernel
    that they call is lifted and checked where it lies. The driver keeps everything in its frame,
    so it touches no register that it must preserve, but for rbp if that is a frame pointer. The
    frame's last word is the caller's rbp, or padding:

<<
    rsp +  0   shadow space       rsp + 48   loop counter
    rsp + 32   result pointer     rsp + 56   flag
    rsp + 40   operand pointer    rsp + 64   locals, one to a stride
>> *)

From Coq Require Import ZArith List Bool.
From Limbsmith Require Import Word.Program Word.Signature Meets.Certificate Field.Representation.
From Limbsmith Require Import Machine.Instruction Machine.Step Machine.Call.
From Limbsmith Require Import Lift.Bytes Lift.Refusal Lift.Symbolic Lift.Entry Lift.Lift Checker.
From Limbsmith Require Import Drivers.Script Drivers.Plan.
Import ListNotations.
Local Open Scope Z_scope.

Definition stride (d : script) : Z := 16 * ((Z.of_N (fold_right N.max 0%N (lengths d)) + 1) / 2).

(** It leaves rsp a multiple of 16. *)
Definition frame_size (d : script) : Z := 72 + stride d * Z.of_nat (length (lengths d) - 2).

Definition local_offset (d : script) (slot : N) : Z := 64 + stride d * (Z.of_N slot - 2).
Definition pointer_offset (slot : N) : Z := 32 + 8 * Z.of_N slot.
Definition counter_offset : Z := 48.
Definition flag_offset : Z := 56.

Definition in_frame (offset : Z) : address := Address (BaseRegister rsp) None offset.

Definition argument_register (abi : convention) (i : nat) : N := nth i (argument_registers abi) rax.

(** The first four arguments go in distinct registers that a function may change. *)
Definition is_driver_convention (abi : convention) : bool :=
  match argument_registers abi with
  | a :: b :: c :: d :: _ =>
      negb (N.eqb a b || N.eqb a c || N.eqb a d || N.eqb b c || N.eqb b d || N.eqb c d)
      && forallb (fun r => negb (N.eqb r rsp)) [a; b; c; d]
      && forallb (fun r => forallb (fun kept => negb (N.eqb r kept)) (preserved abi)) [rsp; rax; a; b; c; d]
      && (0 <=? shadow_space abi) && (shadow_space abi <=? 32) && (0 <=? red_zone abi)
  | _ => false
  end.

Definition pass (d : script) (r : N) (a : actual) : instruction :=
  match a with
  | Written slot | Consulted slot =>
      if N.ltb slot 2 then MOV 64 (Gpr r) (Memory (in_frame (pointer_offset slot)))
      else LEA 64 (Gpr r) (in_frame (local_offset d slot))
  | TheFlag => MOV 32 (Gpr r) (Memory (in_frame flag_offset))
  end.

Fixpoint pass_all (abi : convention) (d : script) (position : nat) (arguments : list actual) : list instruction :=
  match arguments with
  | [] => []
  | a :: rest => pass d (argument_register abi position) a :: pass_all abi d (S position) rest
  end.

Definition operand_position (has_result : bool) : nat := if has_result then 1%nat else 0%nat.

Definition open_frame (frame_pointer : bool) (d : script) : list instruction :=
  if frame_pointer then [PUSH (Gpr rbp); MOV 64 (Gpr rbp) (Gpr rsp); Binary SUB 64 (Gpr rsp) (Immediate (frame_size d - 8))]
  else [Binary SUB 64 (Gpr rsp) (Immediate (frame_size d))].

Definition prologue (abi : convention) (has_result frame_pointer : bool) (d : script) : list instruction :=
  open_frame frame_pointer d ++
  [MOV 64 (Memory (in_frame (pointer_offset result_slot))) (Gpr (argument_register abi 0));
   MOV 64 (Memory (in_frame (pointer_offset operand_slot))) (Gpr (argument_register abi (operand_position has_result)))].

Definition load_answer : instruction := MOV 32 (Gpr rax) (Memory (in_frame flag_offset)).

Definition close_frame (frame_pointer : bool) (d : script) : list instruction :=
  if frame_pointer then [Binary ADD 64 (Gpr rsp) (Immediate (frame_size d - 8)); POP rbp]
  else [Binary ADD 64 (Gpr rsp) (Immediate (frame_size d))].

(** * Comparing instructions *)

Definition frame_offset_of (a : address) : option Z :=
  match anchor_of a, index_of a with
  | BaseRegister r, None => if N.eqb r rsp then Some (displacement a) else None
  | _, _ => None
  end.

Definition same_address (a b : address) : bool :=
  match frame_offset_of a, frame_offset_of b with Some x, Some y => x =? y | _, _ => false end.

Definition same_operand (a b : operand) : bool :=
  match a, b with
  | Gpr r, Gpr r' => N.eqb r r'
  | Immediate c, Immediate c' => c =? c'
  | Memory x, Memory y => same_address x y
  | _, _ => false
  end.

(** Equality, on the few forms that a driver uses. *)
Definition same_instruction (i j : instruction) : bool :=
  match i, j with
  | MOV w a b, MOV w' a' b' | Binary ADD w a b, Binary ADD w' a' b' | Binary SUB w a b, Binary SUB w' a' b' =>
      (w =? w') && same_operand a a' && same_operand b b'
  | LEA w a x, LEA w' a' x' => (w =? w') && same_operand a a' && same_address x x'
  | JCC (IfNot IfZero) t, JCC (IfNot IfZero) t' | CALL t, CALL t' => t =? t'
  | PUSH a, PUSH a' => same_operand a a'
  | POP r, POP r' => N.eqb r r'
  | NOP, NOP | RET, RET => true
  | _, _ => false
  end.

(** Where these instructions end, if they start at [offset]. *)
Fixpoint spells (text : image) (offset : Z) (expected : list instruction) : option Z :=
  match expected with
  | [] => Some offset
  | i :: rest =>
      match fetch text offset with
      | Some (found, next) => if same_instruction i found then spells text next rest else None
      | None => None
      end
  end.

Definition invocation_code (abi : convention) (d : script) (entries : list (kernel * Z)) (i : invocation) : list instruction :=
  pass_all abi d 0 (actuals i) ++ CALL (value_for 0 entries (invoked i))
  :: match target i with Some _ => [] | None => [MOV 32 (Memory (in_frame flag_offset)) (Gpr rax)] end.

Definition spells_loop (abi : convention) (text : image) (d : script) (entries : list (kernel * Z)) (offset : Z) (l : loop) : option Z :=
  let body := flat_map (fun i => invocation_code abi d entries i) (invocations l) in
  let counter := Memory (in_frame counter_offset) in
  if N.eqb (rounds l) 1 then spells text offset body
  else match spells text offset [MOV 64 counter (Immediate (Z.of_N (rounds l)))] with
       | Some top => spells text top (body ++ [Binary SUB 64 counter (Immediate 1); JCC (IfNot IfZero) top])
       | None => None
       end.

Fixpoint spells_loops (abi : convention) (text : image) (d : script) (entries : list (kernel * Z)) (offset : Z) (body : list loop) : option Z :=
  match body with
  | [] => Some offset
  | l :: rest =>
      match spells_loop abi text d entries offset l with
      | Some next => spells_loops abi text d entries next rest
      | None => None
      end
  end.

(** The prologue may follow an endbr64. *)
Definition prologue_start (text : image) : Z :=
  match spells text (entry text) [NOP] with Some next => next | None => entry text end.

Definition is_among (r : N) (registers : list N) : bool := existsb (fun other => N.eqb r other) registers.

Definition keeps_frame_pointer (abi : convention) (text : image) : bool :=
  match spells text (prologue_start text) [PUSH (Gpr rbp)] with Some _ => is_among rbp (preserved abi) | None => false end.

(** Once the answer is in eax, a driver may overwrite its frame, and any register but those [needed]. *)
Definition wipes (needed : list N) (d : script) (i : instruction) : bool :=
  match i with
  | MOV w (Gpr r) (Immediate c) => (w =? 32) && (c =? 0) && negb (is_among r needed)
  | MOV w (Memory a) (Gpr _) =>
      match frame_offset_of a with Some offset => (w =? 64) && (0 <=? offset) && (offset <=? frame_size d - 16) | None => false end
  | _ => false
  end.

Fixpoint after_wiping (text : image) (needed : list N) (d : script) (fuel : nat) (offset : Z) : Z :=
  match fuel, fetch text offset with
  | S fuel', Some (i, next) => if wipes needed d i then after_wiping text needed d fuel' next else offset
  | _, _ => offset
  end.

Definition needed_at_exit (abi : convention) (answers : bool) : list N := rsp :: preserved abi ++ if answers then [rax] else [].

Definition spells_exit (abi : convention) (text : image) (answers : bool) (d : script) (offset : Z) : bool :=
  let wiped := after_wiping text (needed_at_exit abi answers) d (Z.to_nat (frame_size d / 8 + 16)) offset in
  match spells text wiped (close_frame (keeps_frame_pointer abi text) d ++ [RET]) with Some _ => true | None => false end.

Definition spells_script (abi : convention) (text : image) (o : driver_operation) (d : script) (entries : list (kernel * Z)) : bool :=
  match spells text (prologue_start text) (prologue abi (has_result o) (keeps_frame_pointer abi text) d) with
  | Some first =>
      match spells_loops abi text d entries first (loops d) with
      | Some last =>
          match spells text last (invocation_code abi d entries (last_invocation d) ++ [load_answer]) with
          | Some loaded => spells_exit abi text (has_answer o) d loaded
          | None => false
          end
      | None => false
      end
  | None => false
  end.

(** * Kernels *)

Fixpoint next_call (text : image) (fuel : nat) (offset : Z) : Z * Z :=
  match fuel, fetch text offset with
  | S _, Some (CALL callee, next) => (callee, next)
  | S fuel', Some (_, next) => next_call text fuel' next
  | _, _ => (0, offset)
  end.

(** A guess at where each kernel starts, from the calls in the code. [spells_script] checks it. *)
Fixpoint entries_from (text : image) (fuel : nat) (offset : Z) (calls : list invocation) (found : list (kernel * Z)) : list (kernel * Z) :=
  match calls with
  | [] => found
  | i :: rest =>
      let (callee, next) := next_call text fuel offset in
      entries_from text fuel next rest
        (if existsb (fun known => same_kernel (fst known) (invoked i)) found then found else (invoked i, callee) :: found)
  end.

Definition kernel_entries (text : image) (d : script) : list (kernel * Z) := entries_from text 16 (entry text) (invocations_of d) [].

Definition entered_at (text : image) (offset : Z) : image := Image (code text) (segments text) offset.

(** One pass, for every aliasing that the signature allows. *)
Definition lift_kernel (abi : convention) (text : image) (entries : list (kernel * Z)) (sg : signature) (k : kernel) : attempt lifted :=
  lift (Setting abi (entered_at text (value_for 0 entries k)) (Aliasing [] (hazards sg))) sg.

(** The most stack that one of the kernels uses, if all are accepted. *)
Fixpoint check_kernels (abi : convention) (text : image) (entries : list (kernel * Z)) (r : representation) (how : plan)
    (kernels : list kernel) (certificates : list certificate) : option Z :=
  match kernels, certificates with
  | [], [] => Some 0
  | k :: kernels', cert :: certificates' =>
      match lift_kernel abi text entries (kernel_signature r how k) k with
      | Done l =>
          if check_kernel r how k (lifted_program l) cert then
            match check_kernels abi text entries r how kernels' certificates' with
            | Some depth => Some (Z.max (depth_used l) depth)
            | None => None
            end
          else None
      | Refused _ _ => None
      end
  | _, _ => None
  end.

(** Takes one certificate for each of [kernels_of]. *)
Definition check_driver_code (abi : convention) (text : image) (r : representation) (how : plan)
    (certificates : list certificate) : option footprint :=
  if check_plan r how && (word_bits r =? 64) && is_driver_convention abi then
    let d := script_of r how in
    let entries := kernel_entries text d in
    if (frame_size d <? 2 ^ 31) && spells_script abi text (operation_of how) d entries then
      match check_kernels abi text entries r how (kernels_of d) certificates with
      | Some depth =>
          Some (Footprint (frame_size d + 8 + depth)
                  (filter (fun x => negb (existsb (fun kept => N.eqb x kept) (rsp :: preserved abi))) all_registers))
      | None => None
      end
    else None
  else None.
