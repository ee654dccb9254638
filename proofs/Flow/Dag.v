(** Symbolic values, and the graph in which equal computations share one node.

    A symbolic value is a string of cells, each a constant or one byte of something. Moving bytes
    about only moves cells, so shuffles, extensions and casts need no rules. *)

From Coq Require Import ZArith List Bool.
From Limbsmith Require Word.Program.
From Limbsmith Require Import Word.Table Flow.Term.
Import ListNotations.
Local Open Scope Z_scope.

(** A node's result, a callee's result, or a leaf as it was at the start of the block. *)
Inductive whole := Computed | Answer | Given (o : origin).

Inductive cell :=
| Known (c : Z)
| Part (k : whole) (id : N) (index : nat)
| Slot (offset : Z).  (** What the frame held at the start of the block. *)

Definition cells := list cell.

(** [scale * base + shift]. *)
Record affine := Affine { base : cells; scale : Z; shift : Z }.

Inductive node :=
| Operation (o : operator) (a b c : cells)
| Linear (size : nat) (a : affine)
| Loaded (size : nat) (stores_before : nat) (address : cells).

(** Only the nodes have a meaning. [by_hash] is for finding them. *)
Record dag := Dag { node_count : N; nodes : table node; by_hash : table (list N) }.

Definition empty_dag : dag := Dag 0 empty_table empty_table.

(** * Strings of cells *)

Fixpoint parts_from (k : whole) (id : N) (i n : nat) : cells :=
  match n with O => [] | S n => Part k id i :: parts_from k id (S i) n end.

Definition parts (k : whole) (id : N) (n : nat) : cells := parts_from k id 0 n.

Fixpoint constants (v : value) : cells := match v with [] => [] | c :: rest => Known c :: constants rest end.

Fixpoint padded (n : nat) (v : cells) : cells :=
  match n with O => [] | S n => hd (Known 0) v :: padded n (tl v) end.

Definition cut (n : nat) (v : cells) : cells := if Nat.eqb (length v) n then v else padded n v.

Fixpoint known (v : cells) : option value :=
  match v with
  | [] => Some []
  | Known c :: rest => match known rest with Some bytes => Some (c mod 256 :: bytes) | None => None end
  | _ => None
  end.

(** * Equality *)

Definition whole_code (k : whole) : Z :=
  match k with
  | Computed => 0 | Answer => 1 | Given Var => 2 | Given Symbol => 3 | Given Locals => 4
  | Given Register => 5 | Given Code => 6 | Given Initial => 7 | Given ReturnAddress => 8
  end.

Definition same_cell (x y : cell) : bool :=
  match x, y with
  | Known c, Known d | Slot c, Slot d => c =? d
  | Part k id i, Part k' id' i' => N.eqb id id' && Nat.eqb i i' && (whole_code k =? whole_code k')
  | _, _ => false
  end.

Fixpoint same_cells (a b : cells) : bool :=
  match a, b with
  | [], [] => true
  | x :: a, y :: b => if same_cell x y then same_cells a b else false
  | _, _ => false
  end.

Definition lane_code (f : lane_op) : Z :=
  match f with
  | Add => 0 | Sub => 1 | Mul => 2 | MulHigh => 3 | MulHighSigned => 4 | Shl => 5 | Shr => 6 | Sar => 7
  | EqualMask => 8 | GreaterMask => 9 | RoundDown => 10 | Quotient => 11 | Remainder => 12
  end.

Definition bit_code (f : Program.bit_op) : Z :=
  match f with Program.And => 0 | Program.Or => 1 | Program.Xor => 2 end.

Definition test_code (t : test) : Z := match t with Equal => 0 | Less => 1 | Carry => 2 | Borrow => 3 end.

Definition same_operator (o o' : operator) : bool :=
  match o, o' with
  | Lanes f w n, Lanes f' w' n' => (lane_code f =? lane_code f') && Nat.eqb w w' && Nat.eqb n n'
  | Bitwise f n, Bitwise f' n' => (bit_code f =? bit_code f') && Nat.eqb n n'
  | Test t n, Test t' n' => (test_code t =? test_code t') && Nat.eqb n n'
  | Select n, Select n' | Shuffle n, Shuffle n' => Nat.eqb n n'
  | Opaque row n, Opaque row' n' => (row =? row') && Nat.eqb n n'
  | _, _ => false
  end.

Definition same_node (x y : node) : bool :=
  match x, y with
  | Operation o a b c, Operation o' a' b' c' =>
      same_operator o o' && same_cells a a' && same_cells b b' && same_cells c c'
  | Linear n a, Linear n' a' =>
      Nat.eqb n n' && same_cells (base a) (base a') && (scale a =? scale a') && (shift a =? shift a')
  | Loaded n k a, Loaded n' k' a' => Nat.eqb n n' && Nat.eqb k k' && same_cells a a'
  | _, _ => false
  end.

(** * Sharing *)

Definition cell_code (x : cell) : Z :=
  match x with
  | Known c | Slot c => c
  | Part k id i => 256 + whole_code k + 16 * Z.of_nat i + 1024 * Z.of_N id
  end.

Fixpoint hash_cells (h : Z) (v : cells) : Z :=
  match v with [] => h | x :: rest => hash_cells (Z.land (h * 40503 + cell_code x) 68719476735) rest end.

Definition hash (x : node) : N :=
  Z.to_N (match x with
          | Operation _ a b c => hash_cells (hash_cells (hash_cells 1 a) b) c
          | Linear _ a => hash_cells (scale a * 257 + shift a) (base a)
          | Loaded _ k a => hash_cells (Z.of_nat k) a
          end mod 32749).

Definition node_size (x : node) : nat :=
  match x with Operation o _ _ _ => result_size o | Linear n _ | Loaded n _ _ => n end.

Definition node_at (g : dag) (id : N) : option node :=
  if N.ltb id (node_count g) then lookup (nodes g) id else None.

Fixpoint among (g : dag) (x : node) (candidates : list N) : option N :=
  match candidates with
  | [] => None
  | id :: rest =>
      match node_at g id with
      | Some y => if same_node x y then Some id else among g x rest
      | None => among g x rest
      end
  end.

Definition intern (g : dag) (x : node) : dag * cells :=
  let h := hash x in
  let bucket := match lookup (by_hash g) h with Some ids => ids | None => [] end in
  match among g x bucket with
  | Some id => (g, parts Computed id (node_size x))
  | None =>
      let id := node_count g in
      (Dag (N.succ id) (insert (nodes g) id x) (insert (by_hash g) h (id :: bucket)),
       parts Computed id (node_size x))
  end.

(** The node whose whole result this is. *)
Definition node_of (g : dag) (v : cells) : option node :=
  match v with
  | Part Computed id _ :: _ =>
      match node_at g id with
      | Some x => if same_cells v (parts Computed id (node_size x)) then Some x else None
      | None => None
      end
  | _ => None
  end.

(** * No cycles

    The graph is built without any. Checking that at the end spares the proof an invariant. *)

Fixpoint older (id : N) (v : cells) : bool :=
  match v with
  | [] => true
  | Part Computed id' _ :: rest => if N.ltb id' id then older id rest else false
  | _ :: rest => older id rest
  end.

Definition node_older (id : N) (x : node) : bool :=
  match x with
  | Operation _ a b c => older id a && older id b && older id c
  | Linear _ a => older id (base a)
  | Loaded _ _ a => older id a
  end.

Fixpoint acyclic_below (g : dag) (n : nat) : bool :=
  match n with
  | O => true
  | S n =>
      match node_at g (N.of_nat n) with
      | Some x => if node_older (N.of_nat n) x then acyclic_below g n else false
      | None => false
      end
  end.

Definition acyclic (g : dag) : bool := acyclic_below g (N.to_nat (node_count g)).
