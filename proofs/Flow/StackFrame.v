(** The stack frame, and the certificate.

    The frame's base is [drop] bytes below rsp at entry, rounded down. From the base up lie the
    compiler's slots, the source's stack arrays, the gap that rounding left, the pushed registers,
    the return address and the arguments. Offsets count from the base, and skip the gap. *)

From Coq Require Import ZArith List Bool.
From Limbsmith Require Import Machine.Instruction Machine.Call Flow.Term Flow.Source.
Import ListNotations.
Local Open Scope Z_scope.

Record frame := Frame { drop : Z; frame_alignment : Z; slots : Z }.

(** Where a block's code starts, and what is where at that point. Offsets are the frame's. *)
Record boundary := Boundary { start : Z; facts : list (place * term) }.

(** There is a boundary for each block but the first. *)
Record certificate := Certificate { frame_of : frame; boundaries : list boundary }.

(** How far above rsp a callee may write: the return address, and arguments of these sizes. *)
Fixpoint stack_used (passed : list (place * nat)) : Z :=
  match passed with
  | [] => 8
  | (OnStack offset, size) :: rest => Z.max (offset + Z.max 8 (Z.of_nat size)) (stack_used rest)
  | _ :: rest => stack_used rest
  end.

Definition sizes {A} (passed : list (place * list A)) : list (place * nat) :=
  map (fun item => (fst item, length (snd item))) passed.

Definition incoming (f : function) : Z :=
  stack_used (map (fun p => (port_place p, port_size p)) (parameters f)).

Definition divides (d x : Z) : bool := x mod d =? 0.

(** Given that rsp + 8 is a multiple of 16 at entry, there is nothing to round. *)
Definition is_static (fr : frame) : bool :=
  divides (frame_alignment fr) 16 && divides (frame_alignment fr) (drop fr + 8).

Definition word (o : origin) (id : N) : term := Named (Leaf o id 8).

Definition with_word (f : lane_op) (e : term) (c : Z) : term :=
  Apply (Lanes f 8 1) e (Const (bytes_of 8 c)) (Const []).

Definition base_term (fr : frame) : term :=
  let lowered := with_word Add (word Initial rsp) (- drop fr) in
  if is_static fr then lowered else with_word RoundDown lowered (frame_alignment fr).

Definition moved (by_ : Z) (where_ : place) : place :=
  match where_ with OnStack offset => OnStack (offset + by_) | _ => where_ end.

Definition kept_registers : list (place * term) :=
  map (fun r => (InRegister r, word Initial r)) (preserved system_v).

Definition entry_boundary (fr : frame) (f : function) : boundary :=
  Boundary 0
    ((InRegister rsp, word Initial rsp) :: (OnStack (drop fr), word ReturnAddress 0) :: kept_registers
     ++ map (fun p => (moved (drop fr) (port_place p), Named (Leaf Var (port_variable p) (port_size p))))
            (parameters f)).

Definition exit_facts : list (place * term) :=
  (InRegister rsp, with_word Add (word Initial rsp) 8) :: kept_registers.

Definition above_rsp (where_ : place) : bool := match where_ with OnStack offset => 0 <=? offset | _ => true end.

Definition frame_fits (fr : frame) (f : function) : bool :=
  (0 <=? slots fr) && (0 <=? locals f) && (slots fr + locals f <=? drop fr)
  && (0 <? frame_alignment fr) && (frame_alignment fr <? 2 ^ 64)
  && forallb (fun p => above_rsp (port_place p)) (parameters f).
