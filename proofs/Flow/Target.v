(** The machine of [Machine.Step], extended by instructions that carry their own meaning.

    States, permissions, faults and the trace are the same. A decoded instruction is a [line]: its
    row of the instruction table, with its operands filled in. So a new instruction needs no proof.
    Where there is no line, the machine steps as before. *)

From Coq Require Import ZArith List Bool.
From Limbsmith Require Import Word.Table Machine.Map Machine.Instruction Machine.State Machine.Micro.
From Limbsmith Require Machine.Step.
From Limbsmith Require Import Flow.Term.
Import ListNotations.
Local Open Scope Z_scope.

(** Variables are temporaries, which last for one instruction. *)
Inductive effect :=
| Bind (t : N) (e : term)
| ToRegister (r : N) (e : term)
| FromFlag (t : N) (f : flag)
| ToFlag (f : flag) (e : term)
| Forget (f : flag)
| FromMemory (t : N) (size : nat) (alignment : Z) (address : term)
| ToMemory (alignment : Z) (address e : term)
| FaultUnless (e : term).

(** Targets are offsets in the code, except that of a call or a return. *)
Inductive transfer := Goto (next : Z) | GotoIf (condition : term) (yes no : Z) | GotoAddress (e : term).

Record line := Line { effects : list effect; then_ : transfer }.

(** Symbol [n] is at [data_origin p n]. The pool is read-only data, at symbol 0. *)
Record text := Text { lines : table line; pool : value }.

Definition lines_of (listing : list (Z * line)) : table line :=
  fold_left (fun m entry => add_at m (fst entry) (snd entry)) listing empty_table.

Definition machine_scope (p : process) (s : state) (temps : N -> value) (o : origin) (id : N) : value :=
  match o with
  | Var => temps id
  | Register => bytes_of 8 (register s id)
  | Symbol => bytes_of 8 (data_origin p id)
  | Code => bytes_of 8 (code_origin p)
  | _ => []
  end.

Definition access (p : process) (writes : bool) (alignment a : Z) (size : nat) (s : state) : outcome state :=
  if negb (a mod alignment =? 0) then Faulted (Misaligned a)
  else if accessible p writes a (Z.of_nat size)
  then Continue (observe s (Access writes a (Z.of_nat size) (register s rsp)))
  else Faulted (Forbidden writes a).

Definition take_effect (opaque : rows) (p : process) (x : effect) (s : state) (temps : N -> value)
  : outcome (state * (N -> value)) :=
  let v (e : term) := eval opaque (machine_scope p s temps) e in
  match x with
  | Bind t e => Continue (s, assign temps t (v e))
  | ToRegister r e => Continue (set_register s r (number (v e)), temps)
  | FromFlag t f =>
      match flag_value s f with
      | Some bit => Continue (s, assign temps t (bytes_of 1 bit))
      | None => Faulted (UndefinedFlag f)
      end
  | ToFlag f e => Continue (set_flag s f (Some (number (v e))), temps)
  | Forget f => Continue (set_flag s f None, temps)
  | FromMemory t size alignment a =>
      let a := as_address (v a) in
      match access p false alignment a size s with
      | Continue s' => Continue (s', assign temps t (read_bytes (byte_at (memory s)) a size))
      | Faulted why => Faulted why
      end
  | ToMemory alignment a e =>
      let a := as_address (v a) in
      match access p true alignment a (length (v e)) s with
      | Continue s' => Continue (set_memory s' (fill (memory s) a (v e)), temps)
      | Faulted why => Faulted why
      end
  | FaultUnless e => if is_true (v e) then Continue (s, temps) else Faulted NotModelled
  end.

Fixpoint take_effects (opaque : rows) (p : process) (xs : list effect) (s : state) (temps : N -> value)
  : outcome (state * (N -> value)) :=
  match xs with
  | [] => Continue (s, temps)
  | x :: rest =>
      match take_effect opaque p x s temps with
      | Continue (s', temps') => take_effects opaque p rest s' temps'
      | Faulted why => Faulted why
      end
  end.

Definition destination (opaque : rows) (p : process) (t : transfer) (s : state) (temps : N -> value) : Z :=
  let v (e : term) := eval opaque (machine_scope p s temps) e in
  match t with
  | Goto next => wrap (code_origin p + next)
  | GotoIf c yes no => wrap (code_origin p + if is_true (v c) then yes else no)
  | GotoAddress e => as_address (v e)
  end.

Definition advance (opaque : rows) (p : process) (code : text) (s : state) : outcome state :=
  match find_at (lines code) (wrap (rip s - code_origin p)) with
  | None => Step.step p s
  | Some l =>
      match take_effects opaque p (effects l) (observe s (Fetch (rip s))) (fun _ => []) with
      | Continue (s', temps) => Continue (set_rip s' (destination opaque p (then_ l) s' temps))
      | Faulted why => Faulted why
      end
  end.

(** Some number of steps, none of which faults, lead from one state to the other. *)
Inductive reaches (opaque : rows) (p : process) (code : text) : state -> state -> Prop :=
| reaches_none s : reaches opaque p code s s
| reaches_step s s' s'' :
    advance opaque p code s = Continue s' -> reaches opaque p code s' s'' -> reaches opaque p code s s''.
