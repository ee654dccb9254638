(** Symbolic execution of micro-operations, and so of every instruction.

    Branch conditions must be constants, and addresses must be a block plus a constant.
    Accesses are only recorded here: [Lift.lift] checks them once the stack depth is known. *)

From Coq Require Import ZArith List Bool.
From Limbsmith Require Import Word.Table Machine.Map Machine.Instruction Machine.State Machine.Micro.
From Limbsmith Require Import Machine.Step Machine.Call Lift.Value Lift.Operate Lift.Bytes Lift.Refusal.
Import ListNotations.
Local Open Scope Z_scope.

(** Most flags are never read, so a flag is kept as its expression until it is. *)
Record deferred := Deferred { saved_registers : table value; saved_temps : table value; formula : expression }.

(** An event, relative to the addresses of the call. [top] is rsp, as an offset in the stack. *)
Inductive footstep :=
| Visit (offset : Z)
| Touch (origin : Z) (writes : bool) (b : block) (offset size top : Z).

Record knowledge := Knowledge {
  target : value;
  values : table value;
  conditions : table (option deferred);
  stored : heap;
  footsteps : list footstep  (** Newest first. *)
}.

Record setting := Setting { abi_of : convention; text_of : image; aliasing_of : aliasing }.

Definition register_value (values : table value) (r : N) : value :=
  match lookup values r with Some v => v | None => Pointer (Initial r) 0 end.

Definition temp_value (temps : table value) (t : N) : value :=
  match lookup temps t with Some v => v | None => constant 0 end.

Fixpoint symbolic (regs temps : table value) (e : expression) (b : builder) : value * builder :=
  match e with
  | Lit c => (constant c, b)
  | Reg r => (register_value regs r, b)
  | Temp t => (temp_value temps t, b)
  | CodeAt offset => (Pointer Code offset, b)
  | DataAt segment offset => (Pointer (At (Data segment)) offset, b)
  | Truncate w x => let (x, b) := symbolic regs temps x b in narrow w x b
  | Merge w low rest =>
      let (low, b) := symbolic regs temps low b in
      let (rest, b) := symbolic regs temps rest b in
      overlay w low rest b
  | First w o x y z =>
      let (x, b) := symbolic regs temps x b in
      let (y, b) := symbolic regs temps y b in
      let (z, b) := symbolic regs temps z b in
      let (r, b) := operate w o x y z b in (fst r, b)
  | Second w o x y z =>
      let (x, b) := symbolic regs temps x b in
      let (y, b) := symbolic regs temps y b in
      let (z, b) := symbolic regs temps z b in
      let (r, b) := operate w o x y z b in (snd r, b)
  end.

Definition with_target (k : knowledge) (v : value) : knowledge :=
  Knowledge v (values k) (conditions k) (stored k) (footsteps k).
Definition with_register (k : knowledge) (r : N) (v : value) : knowledge :=
  Knowledge (target k) (insert (values k) r v) (conditions k) (stored k) (footsteps k).
Definition with_flag (k : knowledge) (f : flag) (d : option deferred) : knowledge :=
  Knowledge (target k) (values k) (insert (conditions k) (flag_index f) d) (stored k) (footsteps k).
Definition with_heap (k : knowledge) (h : heap) : knowledge :=
  Knowledge (target k) (values k) (conditions k) h (footsteps k).
Definition with_footstep (k : knowledge) (f : footstep) : knowledge :=
  Knowledge (target k) (values k) (conditions k) (stored k) (f :: footsteps k).

Definition stack_limit : Z := 2 ^ 20.

Definition stack_offset (v : value) : option Z :=
  match v with
  | Pointer (At Stack) offset => if Z.abs offset <=? stack_limit then Some offset else None
  | _ => None
  end.

(** When rsp rises, an interrupt may overwrite whatever has left the red zone. *)
Definition release (red_zone : Z) (k : knowledge) (new_top : value) (here : Z) : option knowledge :=
  match stack_offset (register_value (values k) rsp), stack_offset new_top with
  | Some old, Some new =>
      Some (with_heap k (note (stored k) Stack (old - red_zone) (new - old) (Unknown UnsetMemory here)))
  | _, _ => None
  end.

Definition is_aligned (text : image) (size : Z) (v : value) : bool :=
  (0 <? size) && (2 ^ 64 mod size =? 0) &&
  match whole v with
  | Pointer (At Stack) offset => (16 mod size =? 0) && ((8 + offset) mod size =? 0)
  | Pointer (At (Data n)) offset =>
      match item (segments text) n with
      | Some d => (0 <? alignment d) && (alignment d mod size =? 0) && (offset mod size =? 0)
      | None => false
      end
  | _ => false
  end.

Record position := Position { block_of : block; offset_of : Z; top_of : Z }.

Definition locate (k : knowledge) (a : value) : option position :=
  match whole a, stack_offset (register_value (values k) rsp) with
  | Pointer (At b) offset, Some top => Some (Position b offset top)
  | _, _ => None
  end.

Definition touch (k : knowledge) (here : Z) (writes : bool) (at_ : position) (size : Z) : knowledge :=
  with_footstep k (Touch here writes (block_of at_) (offset_of at_) size (top_of at_)).

Definition lift_micro (c : setting) (m : micro) (k : knowledge) (temps : table value) (b : builder)
  : attempt (knowledge * table value * builder) :=
  let here := current b in
  match m with
  | Assign t x => let (v, b) := symbolic (values k) temps x b in Done (k, insert temps t v, b)
  | Compute low high w o x y z =>
      let (x, b) := symbolic (values k) temps x b in
      let (y, b) := symbolic (values k) temps y b in
      let (z, b) := symbolic (values k) temps z b in
      let (r, b) := operate w o x y z b in
      Done (k, insert (insert temps low (fst r)) high (snd r), b)
  | Put r x =>
      let (v, b) := symbolic (values k) temps (Truncate 64 x) b in
      match (if N.eqb r rsp then release (red_zone (abi_of c)) k v here else Some k) with
      | Some k => Done (with_register k r v, temps, b)
      | None => Refused here LosesStackPointer
      end
  | GetFlag t f =>
      match lookup (conditions k) (flag_index f) with
      | Some (Some d) =>
          let (v, b) := symbolic (saved_registers d) (saved_temps d) (formula d) b in
          let temps := insert temps t v in
          Done (with_flag k f (Some (Deferred (values k) temps (Temp t))), temps, b)
      | _ => Refused here (ReadsUndefinedFlag f)
      end
  | SetFlag f x => Done (with_flag k f (Some (Deferred (values k) temps x)), temps, b)
  | Undefine f => Done (with_flag k f None, temps, b)
  | Load t size a =>
      let (a, b) := symbolic (values k) temps a b in
      match locate k a with
      | Some at_ =>
          let (v, b) := load_value (stored k) (block_of at_) (offset_of at_) size b in
          Done (touch k here false at_ size, insert temps t v, b)
      | None => Refused here (AddressesBy a)
      end
  | Store size a x =>
      let (a, b) := symbolic (values k) temps a b in
      let (v, b) := symbolic (values k) temps x b in
      match locate k a with
      | Some at_ =>
          let h := store_value (aliasing_of c) (stored k) (block_of at_) (offset_of at_) size v here in
          Done (touch (with_heap k h) here true at_ size, temps, b)
      | None => Refused here (AddressesBy a)
      end
  | RequireAligned size a =>
      let (a, b) := symbolic (values k) temps a b in
      if is_aligned (text_of c) size a then Done (k, temps, b) else Refused here MaybeMisaligned
  | JumpIf bit destination =>
      let (bit, b) := symbolic (values k) temps bit b in
      let (destination, b) := symbolic (values k) temps destination b in
      match whole bit with
      | Known (Constant x) => Done (if x =? 0 then k else with_target k destination, temps, b)
      | _ => Refused here (BranchesOn bit)
      end
  | Fault => Refused here UnmodelledCase
  end.

Fixpoint lift_all (c : setting) (body : list micro) (k : knowledge) (temps : table value) (b : builder)
  : attempt (knowledge * builder) :=
  match body with
  | [] => Done (k, b)
  | m :: rest =>
      match lift_micro c m k temps b with
      | Done (k, temps, b) => lift_all c rest k temps b
      | Refused here why => Refused here why
      end
  end.

Definition lift_step (c : setting) (k : knowledge) (b : builder) : attempt (knowledge * builder) :=
  match whole (target k) with
  | Pointer Code here =>
      match fetch (text_of c) here with
      | Some (i, next) =>
          let k := with_target (with_footstep k (Visit here)) (Pointer Code next) in
          let b := Builder (lines b) (line_count b) here in
          let (n, b) := symbolic (values k) empty_table (control i) b in
          match whole n with
          | Known (Constant n) => lift_all c (meaning i here next n) k empty_table b
          | _ => Refused here (CountsBy n)
          end
      | None => Refused here MissingInstruction
      end
  | v => Refused (current b) (JumpsTo v)
  end.

Definition has_returned (k : knowledge) : bool := same (target k) (Pointer Caller 0).

(** Takes up to 2^[doublings] steps, until the code returns. *)
Fixpoint lift_steps (c : setting) (doublings : nat) (k : knowledge) (b : builder)
  : attempt (knowledge * builder) :=
  if has_returned k then Done (k, b) else
  match doublings with
  | O => lift_step c k b
  | S n =>
      match lift_steps c n k b with
      | Done (k, b) => lift_steps c n k b
      | Refused here why => Refused here why
      end
  end.
