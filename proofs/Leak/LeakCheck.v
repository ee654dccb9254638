(** The checker of certificates for constant time.

    A certificate is a list of nodes, each a fact at an address. One address may have any number
    of them: one for each call stack, or each turn of an unrolled loop. From each node the checker
    runs the code along the node's route, until every path has stopped or has arrived at a node
    whose fact it implies. The facts are then an invariant of every pair of runs. *)

From Coq Require Import ZArith List Bool FMapPositive.
From Limbsmith Require Import Word.Table.
From Limbsmith Require Import Leak.LeakLanguage Leak.LeakLinear Leak.LeakValue Leak.LeakMemory Leak.LeakTransfer.
Import ListNotations.
Local Open Scope Z_scope.

(** The symbols of the fact arrived at, in terms of those on the way there. A symbol that is left
    out stands for itself. *)
Definition witness : Type := table affine.

Definition entries {A} (t : table A) : list (N * A) :=
  map (fun entry => (Pos.pred_N (fst entry), snd entry)) (PositiveMap.elements t).

Definition meaning_of (w : witness) (s : N) : affine :=
  match lookup w s with Some a => a | None => ([(s, 1)], 0) end.

Fixpoint substitute (w : witness) (t : terms) : affine :=
  match t with
  | [] => ([], 0)
  | (s, c) :: rest =>
      let (u, x) := meaning_of w s in
      let (v, y) := substitute w rest in
      (add_scaled c u v, c * x + y)
  end.

(** What is known on the way, and how to read the [arrival_symbols] symbols of the target. *)
Record arrival := Arrival { arrival_known : knowledge; arrival_symbols : N; arrival_witness : witness }.

Definition implies_limit (r : arrival) (t : terms) (bound : Z) : bool :=
  let (u, c) := substitute (arrival_witness r) t in
  scoped (arrival_symbols r) t && at_most (arrival_known r) 1 u (bound - c).

Definition implies_number (r : arrival) (n target : number) : bool :=
  match target with
  | Any => true
  | Form t =>
      let (u, c) := substitute (arrival_witness r) (terms_of t) in
      let excess := minus (linear_of n) (linear_from (u, c + least t)) in
      scoped (arrival_symbols r) (terms_of t) && (snd (interval (arrival_known r) excess) <=? most t - least t)
  | Truth _ _ _ => false
  end.

Definition implies_value (r : arrival) (v target : value) : bool :=
  N.leb (public_bits target) (public_bits v) &&
  (negb (is_some (origin target)) || is_some (same_origin (origin v) (origin target))) &&
  implies_number r (number_of v) (number_of target).

Definition implies_content (r : arrival) (c target : content) : bool :=
  match target, c with
  | Secret, _ | Zeros, Zeros => true
  | Public, _ => plain c
  | Image shift, Image other => shift =? other
  | _, _ => false
  end.

Fixpoint all_imply (r : arrival) (rs : runs) (hi : Z) (target : content) : bool :=
  match rs with
  | [] => alike target Secret
  | (upto, c) :: rest => implies_content r c target && ((hi <=? upto) || all_imply r rest hi target)
  end.

(** [rs] start at [lo], in a block of at least [size] bytes. A word comes from a word at the same
    place, or from plain pieces. *)
Definition implies_run (image : Z -> Z) (r : arrival) (size : Z) (rs : runs) (lo hi : Z)
  (target : content) : bool :=
  match target with
  | Word start t =>
      match rs with
      | (upto, Word other v) :: _ => (start =? other) && (hi <=? upto) && implies_value r v t
      | _ => false
      end ||
      (start =? lo) && (hi <=? Z.min size (lo + 8)) && (hi <=? plain_until lo hi rs) &&
      implies_value r (assemble image rs lo (hi - lo)) t
  | _ => all_imply r rs hi target
  end.

Fixpoint implies_runs (image : Z -> Z) (r : arrival) (size : Z) (rs : runs) (lo : Z) (target : runs) : bool :=
  match target with
  | [] => true
  | (hi, c) :: rest =>
      let rs := skip lo rs in
      ((hi <=? lo) || implies_run image r size rs lo hi c) && implies_runs image r size rs (Z.max lo hi) rest
  end.

Definition keeps (r : arrival) (t : terms) : bool :=
  scoped (arrival_symbols r) t && forallb (fun term => negb (is_some (lookup (arrival_witness r) (fst term)))) t.

Definition least_size (k : knowledge) (b : block) : Z :=
  match upper k (-1) (fst (block_size b)) with Some l => snd (block_size b) - l | None => 0 end.

Fixpoint implies_blocks (image : Z -> Z) (r : arrival) (a target : fact) (bs : list block) (i : N) : bool :=
  match bs with
  | [] => true
  | b :: rest =>
      keeps r (fst (block_base b)) && keeps r (fst (block_size b)) &&
      implies_runs image r (least_size (known a) b) (runs_in a i) 0 (runs_in target i) &&
      implies_blocks image r a target rest (N.succ i)
  end.

Definition implies_range (r : arrival) (entry : N * (Z * Z)) : bool :=
  let '(s, (lo, hi)) := entry in implies_limit r [(s, 1)] hi && implies_limit r [(s, -1)] (- lo).

Definition implies (p : subject) (a target : fact) (w : witness) : bool :=
  let r := Arrival (known a) (symbols target) w in
  let vs := values a in
  forallb (implies_range r) (entries (ranges (known target))) &&
  forallb (fun limit => implies_limit r (fst limit) (snd limit)) (limits (known target)) &&
  forallb (fun entry => implies_value r (variable vs (fst entry)) (snd entry)) (entries (values target)) &&
  implies_blocks (image p) r a target (blocks p) 0.

(** Where the paths from a node go. *)
Inductive route :=
| Arrive (node : N) (w : witness)
| Steps (count : nat) (next : route)  (** Instructions with one successor each. *)
| Fork (non_zero zero : route)  (** One branch that may go either way. *)
| Cases (t : terms) (bound : Z) (at_most above : route)  (** Runs nothing. An empty case is skipped. *)
| Finish.  (** One instruction that stops. *)

Record node := Node { node_pc : Z; node_fact : fact; node_route : route }.

Fixpoint advance_by (p : subject) (count : nat) (pc : Z) (a : fact) : option (Z * fact) :=
  match count with
  | O => Some (pc, a)
  | S count => match advance p pc a with Next pc a => advance_by p count pc a | _ => None end
  end.

(** [moved] says that an instruction has run since the last node: a cycle of arrivals alone would
    prove nothing. *)
Fixpoint follow (p : subject) (nodes : table node) (r : route) (moved : bool) (pc : Z) (a : fact) : bool :=
  match r with
  | Arrive i w =>
      match lookup nodes i with
      | Some n => moved && (pc =? node_pc n) && implies p a (node_fact n) w
      | None => false
      end
  | Steps count next =>
      match advance_by p count pc a with
      | Some (pc, a) => follow p nodes next (moved || Nat.ltb 0 count) pc a
      | None => false
      end
  | Fork non_zero zero =>
      match advance p pc a with
      | Forked yes a no b => follow p nodes non_zero true yes a && follow p nodes zero true no b
      | _ => false
      end
  | Cases t bound low high =>
      scoped (symbols a) t &&
      match assume_at_most (known a) t bound with
      | Some k => follow p nodes low moved pc (knowing a k)
      | None => true
      end &&
      match assume_at_most (known a) (add_scaled (-1) t []) (- bound - 1) with
      | Some k => follow p nodes high moved pc (knowing a k)
      | None => true
      end
  | Finish => match advance p pc a with Halted => true | _ => false end
  end.

Definition check_node (p : subject) (nodes : table node) (n : node) : bool :=
  follow p nodes (node_route n) false (node_pc n) (node_fact n).

(** Accepts the code from [pc], in every pair of states that [entry] describes. *)
Definition check_leaks (p : subject) (pc : Z) (entry : fact) (first : route) (nodes : list node) : bool :=
  let numbered := table_of nodes in
  follow p numbered first true pc entry && forallb (check_node p numbered) nodes.
