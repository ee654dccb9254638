(** Micro-operations: the small language in which every instruction is defined.

    Its arithmetic is that of word programs. [lift] interprets the same micro-operations
    symbolically, so its proof does not mention any instruction. *)

From Coq Require Import ZArith List Bool.
From Limbsmith Require Import Word.Table Word.Program Machine.Map Machine.Instruction Machine.State.
Import ListNotations.
Local Open Scope Z_scope.

(** A word operation without its operands, which are two words and a bit. *)
Inductive primitive :=
| Plus | Minus | Times | TimesSigned
| SplitAt (k : Z) | JoinAt (k : Z) | ShiftLeft (k : Z) | ShiftSigned (k : Z)
| Logic (f : bit_op) | Choose | IsNonZero.

Definition operation (o : primitive) (a b c : atom) : op :=
  match o with
  | Plus => Add a b c
  | Minus => Sub a b c
  | Times => Mul a b
  | TimesSigned => MulSigned a b
  | SplitAt k => Split a k
  | JoinAt k => Join a b k
  | ShiftLeft k => Shl a k
  | ShiftSigned k => Sar a k
  | Logic f => Bitwise f a b
  | Choose => Select c a b
  | IsNonZero => NonZero a
  end.

Definition on_constants (w : Z) (o : primitive) (x y z : Z) : Z * Z :=
  evaluate (atom_value [] []) (Statement w (operation o (Const x) (Const y) (Const z))).

(** Both results of an operation on the low [w] bits of [x] and [y], and the low bit of [z]. *)
Definition perform (w : Z) (o : primitive) (x y z : Z) : Z * Z :=
  on_constants w o (x mod 2 ^ w) (y mod 2 ^ w) (z mod 2 ^ 1).

Inductive expression :=
| Lit (c : Z)
| Reg (r : N)
| Temp (t : N)
| CodeAt (offset : Z)
| DataAt (segment : N) (offset : Z)
| Truncate (w : Z) (x : expression)
| Merge (w : Z) (low rest : expression)  (** The word [rest], with its low [w] bits replaced. *)
| First (w : Z) (o : primitive) (x y z : expression)
| Second (w : Z) (o : primitive) (x y z : expression).

(** Temporaries last for one instruction. *)
Inductive micro :=
| Assign (t : N) (x : expression)
| Compute (low high : N) (w : Z) (o : primitive) (x y z : expression)
| Put (r : N) (x : expression)
| GetFlag (t : N) (f : flag)
| SetFlag (f : flag) (x : expression)
| Undefine (f : flag)
| Load (t : N) (size : Z) (a : expression)
| Store (size : Z) (a x : expression)
| RequireAligned (size : Z) (a : expression)
| JumpIf (bit target : expression)
| Fault.  (** A case that the model leaves out. *)

Definition merge (w low rest : Z) : Z :=
  fst (perform 64 (JoinAt w) (low mod 2 ^ w) (snd (perform 64 (SplitAt w) rest 0 0)) 0).

Fixpoint term_value (p : process) (s : state) (temps : table Z) (e : expression) : Z :=
  match e with
  | Lit c => c
  | Reg r => register s r
  | Temp t => or_zero (lookup temps t)
  | CodeAt offset => wrap (code_origin p + offset)
  | DataAt segment offset => wrap (data_origin p segment + offset)
  | Truncate w x => term_value p s temps x mod 2 ^ w
  | Merge w low rest => merge w (term_value p s temps low) (term_value p s temps rest)
  | First w o x y z =>
      fst (perform w o (term_value p s temps x) (term_value p s temps y) (term_value p s temps z))
  | Second w o x y z =>
      snd (perform w o (term_value p s temps x) (term_value p s temps y) (term_value p s temps z))
  end.

Definition set_rip (s : state) (a : Z) : state :=
  State a (registers s) (flags s) (memory s) (trace s).
Definition set_register (s : state) (r : N) (x : Z) : state :=
  State (rip s) (insert (registers s) r x) (flags s) (memory s) (trace s).
Definition set_flag (s : state) (f : flag) (x : option Z) : state :=
  State (rip s) (registers s) (insert (flags s) (flag_index f) x) (memory s) (trace s).
Definition set_memory (s : state) (m : table Z) : state :=
  State (rip s) (registers s) (flags s) m (trace s).
Definition observe (s : state) (e : event) : state :=
  State (rip s) (registers s) (flags s) (memory s) (e :: trace s).

Inductive fault :=
| NoInstruction
| UndefinedFlag (f : flag)
| Forbidden (writes : bool) (a : Z)
| Misaligned (a : Z)
| NotModelled.

Inductive outcome (A : Type) := Continue (x : A) | Faulted (why : fault).
Arguments Continue {A}.
Arguments Faulted {A}.

Definition accessible (p : process) (writes : bool) (a size : Z) : bool :=
  forallb (fun i => permits p writes (a + i)) (up_to size).

Definition execute_micro (p : process) (m : micro) (s : state) (temps : table Z)
  : outcome (state * table Z) :=
  let value := term_value p s temps in
  match m with
  | Assign t x => Continue (s, insert temps t (value x))
  | Compute low high w o x y z =>
      let r := perform w o (value x) (value y) (value z) in
      Continue (s, insert (insert temps low (fst r)) high (snd r))
  | Put r x => Continue (set_register s r (value x), temps)
  | GetFlag t f =>
      match flag_value s f with
      | Some x => Continue (s, insert temps t x)
      | None => Faulted (UndefinedFlag f)
      end
  | SetFlag f x => Continue (set_flag s f (Some (value x)), temps)
  | Undefine f => Continue (set_flag s f None, temps)
  | Load t size a =>
      let a := value a in
      if accessible p false a size
      then Continue (observe s (Access false a size (register s rsp)),
                     insert temps t (load (memory s) a size))
      else Faulted (Forbidden false a)
  | Store size a x =>
      let a := value a in
      if accessible p true a size
      then Continue (observe (set_memory s (store (memory s) a size (value x)))
                             (Access true a size (register s rsp)), temps)
      else Faulted (Forbidden true a)
  | RequireAligned size a =>
      if value a mod size =? 0 then Continue (s, temps) else Faulted (Misaligned (value a))
  | JumpIf bit target => Continue (if value bit =? 0 then s else set_rip s (value target), temps)
  | Fault => Faulted NotModelled
  end.

Fixpoint execute_all (p : process) (body : list micro) (s : state) (temps : table Z)
  : outcome state :=
  match body with
  | [] => Continue s
  | m :: rest =>
      match execute_micro p m s temps with
      | Continue (s', temps') => execute_all p rest s' temps'
      | Faulted why => Faulted why
      end
  end.
