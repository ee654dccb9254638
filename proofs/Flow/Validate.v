(** The validator. From the facts at a block's boundary, it runs the block's source and its code,
    and checks that the code reaches the next boundary, with the facts there.

    It returns, for each block, the events of its code along either edge. *)

From Coq Require Import ZArith List Bool.
From Limbsmith Require Import Word.Table Machine.Map Machine.Instruction Machine.State Machine.Call.
From Limbsmith Require Import Flow.Term Flow.Source Flow.Target Flow.Dag Flow.Normalize Flow.StackFrame.
From Limbsmith Require Import Flow.Lockstep.
Import ListNotations.
Local Open Scope Z_scope.

(** * Facts *)

Fixpoint suppose (c : setting) (pc : Z) (given : list (place * cells)) (p : picture) : verdict picture :=
  match given with
  | [] => Accepted p
  | (InRegister r, v) :: rest =>
      suppose c pc rest (with_register p r (v ++ skipn (length v) (register_cells p r)))
  | (OnStack offset, v) :: rest =>
      require is_slot c offset (length v) at pc else OutsideFrame (OnStack offset) in
      suppose c pc rest (Picture (held p) (flagged p) (fill (spilled p) offset v) (agenda p) (marks p))
  end.

Definition contents (c : setting) (p : picture) (where_ : place) (n : nat) : option cells :=
  match where_ with
  | InRegister r => Some (firstn n (register_cells p r))
  | OnStack offset => if is_slot c offset n then Some (slot_cells (spilled p) offset n) else None
  end.

(** At a call, rsp is 8 below the base. *)
Definition argument_contents (c : setting) (p : picture) (where_ : place) (n : nat) : option cells :=
  match where_ with
  | InRegister _ => contents c p where_ n
  | OnStack offset => if offset - 8 <? upper c then contents c p (OnStack (offset - 8)) n else None
  end.

Definition result_contents (c : setting) (p : picture) (where_ : place) (n : nat) : option cells :=
  match where_ with InRegister _ => contents c p where_ n | OnStack _ => None end.

Definition arrives_in (r : N) (result : port) : bool :=
  match port_place result with InRegister r' => N.eqb r' r | OnStack _ => false end.

Definition answer_cells (result : port) : cells := parts Answer (port_variable result) (port_size result).

(** What is known once a callee has returned. It may have written [used] bytes above its rsp. *)
Definition contents_after (c : setting) (p : picture) (frame_base : cells) (used : Z) (results : list port)
    (where_ : place) (n : nat) : option cells :=
  match where_ with
  | OnStack offset => if used - 8 <=? offset then contents c p where_ n else None
  | InRegister r =>
      if N.eqb r rsp then Some (firstn n frame_base)
      else if existsb (N.eqb r) (preserved system_v) then contents c p where_ n
      else match find (arrives_in r) results with
           | Some result => Some (firstn n (answer_cells result))
           | None => None
           end
  end.

Fixpoint confirm (look : place -> nat -> option cells) (g : dag) (pc : Z) (wanted : list (place * cells))
  : verdict unit :=
  match wanted with
  | [] => Accepted tt
  | (where_, v) :: rest =>
      match look where_ (length v) with
      | Some found =>
          require same_cells v found at pc else Differs (Contents where_) g v found in confirm look g pc rest
      | None => Rejected pc (NotKept where_)
      end
  end.

(** * Terminators *)

Definition stores_done (pc : Z) (p : picture) : verdict unit :=
  match next_store (agenda p) with Some _ => Rejected pc MissingStore | None => Accepted tt end.

Definition insert_all (vars : table cells) (items : list (N * cells)) : table cells :=
  fold_left (fun vars item => insert vars (fst item) (snd item)) items vars.

(** What a block's terminator is checked with. [fuel] bounds the length of a stretch of code. *)
Record context := Context {
  setting_of : setting; boundary_table : table boundary; fuel : nat; base_cells : cells; arrays : cells
}.

Definition boundary_at (x : context) (pc : Z) (l : N) : verdict boundary :=
  match lookup (boundary_table x) l with Some b => Accepted b | None => Rejected pc NoBoundary end.

Definition facts_after (x : context) (g : dag) (vars : table cells) (e : edge) (b : boundary)
  : dag * list (place * cells) :=
  let (g, moves) := normalize_all (source_names (arrays x) vars) g (arguments e) in
  normalize_all (source_names (arrays x) (insert_all vars moves)) g (facts b).

Definition check_edge (x : context) (vars : table cells) (e : edge) (pc : Z) (g : dag) (p : picture)
  : verdict (dag * list mark) :=
  let* b := boundary_at x pc (target e) in
  let* r := trace_lines (fuel x) (setting_of x) (start b) pc g p in
  match halted r with
  | Arrived =>
      let (g, wanted) := facts_after x (last_dag r) vars e b in
      let* _ := stores_done (start b) (last_picture r) in
      let* _ := confirm (contents (setting_of x) (last_picture r)) g (start b) wanted in
      Accepted (g, marks (last_picture r))
  | _ => Rejected (last_offset r) WrongTransfer
  end.

Definition check_branch (x : context) (vars : table cells) (condition : term) (yes no : edge) (r : stretch)
  : verdict (dag * (list mark * list mark)) :=
  match halted r with
  | Forked v if_true if_false =>
      let (g, wanted) := normalize (source_names (arrays x) vars) (last_dag r) condition in
      let (ours, even) := core g wanted in
      let (theirs, even') := core g v in
      require same_cells ours theirs at last_offset r else Differs Condition g ours theirs in
      let alike := Bool.eqb even even' in
      let* (g, first) := check_edge x vars yes (if alike then if_true else if_false) g (last_picture r) in
      let* (g, second) := check_edge x vars no (if alike then if_false else if_true) g (last_picture r) in
      Accepted (g, (first, second))
  | _ => Rejected (last_offset r) WrongTransfer
  end.

(** The stretch has made all its stores, and left for the address [e]. *)
Definition check_departure (x : context) (vars : table cells) (e : term) (r : stretch) : verdict dag :=
  match halted r with
  | Left a =>
      let (g, wanted) := normalize (source_names (arrays x) vars) (last_dag r) e in
      require same_cells (cut 8 wanted) a at last_offset r else Differs Destination g wanted a in
      let* _ := stores_done (last_offset r) (last_picture r) in
      Accepted g
  | _ => Rejected (last_offset r) WrongTransfer
  end.

Definition check_return (x : context) (vars : table cells) (results : list (place * term)) (r : stretch)
  : verdict dag :=
  let* g := check_departure x vars (word ReturnAddress 0) r in
  let (g, wanted) := normalize_all (source_names (arrays x) vars) g (exit_facts ++ results) in
  let* _ := confirm (result_contents (setting_of x) (last_picture r)) g (last_offset r) wanted in
  Accepted g.

Definition call_facts (fr : frame) (back : Z) : list (place * term) :=
  [(InRegister rsp, with_word Add (base_term fr) (-8)); (OnStack 0, with_word Add (word Code 0) back)].

Definition check_call (x : context) (vars : table cells) (callee : term) (passed : list (place * term))
    (results : list port) (e : edge) (r : stretch) : verdict dag :=
  let c := setting_of x in
  let p := last_picture r in
  let pc := last_offset r in
  let* b := boundary_at x pc (target e) in
  require divides 16 (frame_alignment (layout c)) at pc else BadFrame in
  let* g := check_departure x vars callee r in
  let (g, linkage) := normalize_all (source_names (arrays x) vars) g (call_facts (layout c) (start b)) in
  let (g, values) := normalize_all (source_names (arrays x) vars) g passed in
  let* _ := confirm (argument_contents c p) g pc (linkage ++ values) in
  let used := stack_used (sizes values) in
  require used - 8 <=? slots (layout c) at pc else BadFrame in
  let answers := map (fun result => (port_variable result, answer_cells result)) results in
  let (g, wanted) := facts_after x g (insert_all vars answers) e b in
  let* _ := confirm (contents_after c p (base_cells x) used results) g (start b) wanted in
  Accepted g.

Definition check_ending (x : context) (vars : table cells) (t : terminator) (pc : Z) (g : dag) (p : picture)
  : verdict (dag * (list mark * list mark)) :=
  match t with
  | Jump e => let* (g, seen) := check_edge x vars e pc g p in Accepted (g, (seen, []))
  | Branch condition yes no =>
      let* r := trace_lines (fuel x) (setting_of x) (-1) pc g p in
      check_branch x vars condition yes no r
  | Invoke callee passed results e =>
      let* r := trace_lines (fuel x) (setting_of x) (-1) pc g p in
      let* g := check_call x vars callee passed results e r in
      Accepted (g, (marks (last_picture r), []))
  | Return results =>
      let* r := trace_lines (fuel x) (setting_of x) (-1) pc g p in
      let* g := check_return x vars results r in
      Accepted (g, (marks (last_picture r), []))
  | Unreachable => Accepted (g, ([], []))
  end.

(** * Blocks and functions *)

(** What all blocks share. *)
Record task := Task {
  task_text : text; task_pool_size : Z; task_frame : frame; task_locals : Z; task_incoming : Z;
  task_boundaries : table boundary; task_fuel : nat
}.

Definition setting_for (t : task) (frame_base : affine) (known_true : list cells) : setting :=
  let fr := task_frame t in
  Setting (task_text t) (task_pool_size t) fr (slots fr + task_locals t) (drop fr + task_incoming t)
          frame_base known_true.

Definition given_names (l : leaf) : cells := source_names [] empty_table l.

Definition check_block (t : task) (b : block) (from : boundary) : verdict (list mark * list mark) :=
  let (g, frame_base) := normalize given_names empty_dag (base_term (task_frame t)) in
  let (g, stack_arrays) := normalize given_names g (with_word Add (base_term (task_frame t)) (slots (task_frame t))) in
  let (g, given) := normalize_all (source_names stack_arrays empty_table) g (facts from) in
  let r := summarize stack_arrays (body b) g empty_table 0 0 in
  let c := setting_for t (as_affine g 8 frame_base) (assumptions r) in
  let* p := suppose c (start from) given (Picture empty_table empty_table empty_table (errands r) []) in
  let x := Context c (task_boundaries t) (task_fuel t) frame_base stack_arrays in
  let* (g, seen) := check_ending x (final_variables r) (ending b) (start from) (summary_dag r) p in
  require acyclic g at start from else Cyclic in Accepted seen.

Inductive report :=
| Valid (events : list (list mark * list mark))
| Invalid (in_block : N) (offset : Z) (why : reason).

Fixpoint check_blocks (t : task) (l : N) (rest : list block) : report :=
  match rest, lookup (task_boundaries t) l with
  | [], _ => Valid []
  | _, None => Invalid l 0 NoBoundary
  | b :: rest, Some from =>
      match check_block t b from with
      | Rejected offset why => Invalid l offset why
      | Accepted seen =>
          match check_blocks t (N.succ l) rest with Valid others => Valid (seen :: others) | bad => bad end
      end
  end.

Definition task_for (f : function) (code : text) (hints : certificate) (effort : nat) : task :=
  Task code (Z.of_nat (length (pool code))) (frame_of hints) (locals f) (incoming f)
       (table_of (entry_boundary (frame_of hints) f :: boundaries hints)) effort.

(** [effort] is the most instructions that one stretch of code may have. *)
Definition validate (f : function) (code : text) (hints : certificate) (effort : nat) : report :=
  if frame_fits (frame_of hints) f then check_blocks (task_for f code hints effort) 0 (blocks f)
  else Invalid 0 0 BadFrame.
