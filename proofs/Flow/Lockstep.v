(** Symbolic execution of one block: first its source, then its code.

    The source leaves an agenda of its accesses to memory. An access by the code is either to the
    frame or the pool, at a known offset, or must be on the agenda: a store must be the next store
    there, and a load must be one of those before it. *)

From Coq Require Import ZArith List Bool.
From Limbsmith Require Import Word.Table Machine.Map Machine.Instruction Machine.State.
From Limbsmith Require Import Flow.Term Flow.Source Flow.Target Flow.Dag Flow.Normalize Flow.StackFrame.
Import ListNotations.
Local Open Scope Z_scope.

Inductive subject := StoreAddress | StoredValue | Condition | Destination | Contents (where_ : place).

Inductive reason :=
| Differs (what : subject) (g : dag) (expected found : cells)
| NoSuchLoad (g : dag) (address : cells)
| NoSuchStore | MissingStore | NotAligned | MayFault | FlagUndefined | LostStackPointer
| OutsideFrame (where_ : place) | NotKept (where_ : place)
| NoLine | WrongTransfer | Endless | NoBoundary | BadFrame | Cyclic.

Inductive verdict (A : Type) := Accepted (x : A) | Rejected (offset : Z) (why : reason).
Arguments Accepted {A}.
Arguments Rejected {A}.

Notation "'let*' x ':=' e 'in' rest" :=
  (match e with Accepted x => rest | Rejected offset why => Rejected offset why end)
  (at level 200, x pattern, right associativity).

Notation "'require' c 'at' offset 'else' why 'in' rest" :=
  (if c then rest else Rejected offset why) (at level 200, right associativity).

(** * The source *)

(** The access with this [position] among those of the block. *)
Record errand := Errand {
  is_store : bool; position : nat; promised : Z; errand_address : cells; errand_value : cells
}.

Definition source_names (arrays : cells) (vars : table cells) (l : leaf) : cells :=
  let n := leaf_size l in
  match origin_of l with
  | Var => match lookup vars (leaf_id l) with Some v => cut n v | None => parts (Given Var) (leaf_id l) n end
  | Locals => cut n arrays
  | Register => cut n []
  | o => parts (Given o) (leaf_id l) n
  end.

Record summary := Summary {
  summary_dag : dag; final_variables : table cells; errands : list errand; assumptions : list cells
}.

Definition with_errand (e : errand) (r : summary) : summary :=
  Summary (summary_dag r) (final_variables r) (e :: errands r) (assumptions r).

Fixpoint summarize (arrays : cells) (code : list statement) (g : dag) (vars : table cells)
    (accesses stores : nat) : summary :=
  match code with
  | [] => Summary g vars [] []
  | Assign x e :: rest =>
      let (g, v) := normalize (source_names arrays vars) g e in
      summarize arrays rest g (insert vars x v) accesses stores
  | Read x size alignment a :: rest =>
      let (g, a) := normalize (source_names arrays vars) g a in
      let (g, v) := intern g (Loaded size stores (cut 8 a)) in
      with_errand (Errand false accesses alignment (cut 8 a) v)
                  (summarize arrays rest g (insert vars x v) (S accesses) stores)
  | Write alignment a e :: rest =>
      let (g, a) := normalize (source_names arrays vars) g a in
      let (g, v) := normalize (source_names arrays vars) g e in
      with_errand (Errand true accesses alignment (cut 8 a) v)
                  (summarize arrays rest g vars (S accesses) (S stores))
  | Assume e :: rest =>
      let (g, v) := normalize (source_names arrays vars) g e in
      let r := summarize arrays rest g vars accesses stores in
      Summary (summary_dag r) (final_variables r) (errands r) (v :: assumptions r)
  end.

(** * The code *)

Inductive spot := InFrame (offset : Z) | InPool (offset : Z) | AsSource (position : nat).

(** An event, in terms of what is public. [top] is the offset of rsp in the frame. *)
Inductive mark := Fetched (offset : Z) | Touched (writes : bool) (at_spot : spot) (size : nat) (top : Z).

Record picture := Picture {
  held : table cells;  (** Registers. *)
  flagged : table (option cells);
  spilled : table cell;
  agenda : list errand;
  marks : list mark  (** Newest first. *)
}.

(** What does not change within a block. Offsets from [upper] to [limit] lie above the gap. *)
Record setting := Setting {
  text_of : text; pool_size : Z; layout : frame; upper : Z; limit : Z; base_address : affine;
  assumed : list cells
}.

Definition register_cells (p : picture) (r : N) : cells :=
  match lookup (held p) r with Some v => v | None => parts (Given Register) r 8 end.

Fixpoint slot_cells (t : table cell) (offset : Z) (n : nat) : cells :=
  match n with
  | O => []
  | S n => match find_at t offset with Some x => x | None => Slot offset end :: slot_cells t (offset + 1) n
  end.

Definition machine_names (p : picture) (temps : table cells) (l : leaf) : cells :=
  let n := leaf_size l in
  match origin_of l with
  | Var => cut n match lookup temps (leaf_id l) with Some v => v | None => [] end
  | Register => cut n (register_cells p (leaf_id l))
  | Symbol => parts (Given Symbol) (leaf_id l) n
  | Code => parts (Given Code) (leaf_id l) n
  | _ => cut n []
  end.

Definition distance (a from : affine) : option Z :=
  if same_cells (base a) (base from) && (scale a =? scale from)
  then Some (with_sign 8 (wrap (shift a - shift from))) else None.

Definition entry_rsp : affine := Affine (parts (Given Initial) rsp 8) 1 0.
Definition pool_address : affine := Affine (parts (Given Symbol) 0 8) 1 0.

(** The offset of an address whose distance from [from], plus [bias], is in a range. *)
Definition offset_within (a from : affine) (bias low high : Z) : option Z :=
  match distance a from with
  | Some d => if (low <=? d + bias) && (d + bias <? high) then Some (d + bias) else None
  | None => None
  end.

Definition frame_offset (c : setting) (a : affine) : option Z :=
  match offset_within a (base_address c) 0 (-8) (upper c) with
  | Some offset => Some offset
  | None => offset_within a entry_rsp (drop (layout c)) (upper c) (limit c)
  end.

(** These bytes are the compiler's. A call pushes its return address just below the base. *)
Definition is_slot (c : setting) (offset : Z) (n : nat) : bool :=
  let end_ := offset + Z.of_nat n in
  (-8 <=? offset) && (end_ <=? slots (layout c)) || (upper c <=? offset) && (end_ <=? limit c).

Definition slot_offset (c : setting) (a : affine) (n : nat) : option Z :=
  match frame_offset c a with
  | Some offset => if is_slot c offset n then Some offset else None
  | None => None
  end.

Definition slot_aligned (c : setting) (alignment offset : Z) : bool :=
  if offset <? upper c then divides alignment (frame_alignment (layout c)) && divides alignment offset
  else divides alignment 16 && divides alignment (offset - drop (layout c) + 8).

Fixpoint find_load (a : cells) (n : nat) (list_ : list errand) : option errand :=
  match list_ with
  | [] => None
  | e :: rest =>
      if is_store e then None
      else if (if same_cells a (errand_address e) then Nat.eqb (length (errand_value e)) n else false)
      then Some e else find_load a n rest
  end.

Fixpoint next_store (list_ : list errand) : option (errand * list errand) :=
  match list_ with
  | [] => None
  | e :: rest => if is_store e then Some (e, rest) else next_store rest
  end.

Definition marked (p : picture) (m : mark) : picture :=
  Picture (held p) (flagged p) (spilled p) (agenda p) (m :: marks p).

(** Nothing in use lies below rsp, where a signal handler might write. *)
Definition stack_top (c : setting) (g : dag) (pc : Z) (p : picture) (lowest : Z) : verdict Z :=
  match frame_offset c (as_affine g 8 (register_cells p rsp)) with
  | Some top => require top <=? lowest at pc else LostStackPointer in Accepted top
  | None => Rejected pc LostStackPointer
  end.

Definition load_cells (c : setting) (g : dag) (pc : Z) (p : picture) (alignment : Z) (a : cells) (n : nat)
  : verdict (picture * cells) :=
  let address := as_affine g 8 a in
  match slot_offset c address n with
  | Some offset =>
      let* top := stack_top c g pc p offset in
      require slot_aligned c alignment offset at pc else NotAligned in
      Accepted (marked p (Touched false (InFrame offset) n top), slot_cells (spilled p) offset n)
  | None =>
      let* top := stack_top c g pc p 0 in
      match offset_within address pool_address 0 0 (pool_size c + 1 - Z.of_nat (Nat.max n 1)) with
      | Some offset =>
          require divides alignment 32 && divides alignment offset at pc else NotAligned in
          Accepted (marked p (Touched false (InPool offset) n top),
                    constants (resize n (skipn (Z.to_nat offset) (pool (text_of c)))))
      | None =>
          match find_load a n (agenda p) with
          | Some e =>
              require divides alignment (promised e) at pc else NotAligned in
              Accepted (marked p (Touched false (AsSource (position e)) n top), errand_value e)
          | None => Rejected pc (NoSuchLoad g a)
          end
      end
  end.

Definition store_cells (c : setting) (g : dag) (pc : Z) (p : picture) (alignment : Z) (a v : cells)
  : verdict picture :=
  let n := length v in
  match slot_offset c (as_affine g 8 a) n with
  | Some offset =>
      let* top := stack_top c g pc p offset in
      require slot_aligned c alignment offset at pc else NotAligned in
      Accepted (Picture (held p) (flagged p) (fill (spilled p) offset v) (agenda p)
                        (Touched true (InFrame offset) n top :: marks p))
  | None =>
      let* top := stack_top c g pc p 0 in
      match next_store (agenda p) with
      | Some (e, rest) =>
          require same_cells a (errand_address e) at pc else Differs StoreAddress g (errand_address e) a in
          require same_cells v (errand_value e) at pc else Differs StoredValue g (errand_value e) v in
          require divides alignment (promised e) at pc else NotAligned in
          Accepted (Picture (held p) (flagged p) (spilled p) rest
                            (Touched true (AsSource (position e)) n top :: marks p))
      | None => Rejected pc NoSuchStore
      end
  end.

Definition with_register (p : picture) (r : N) (v : cells) : picture :=
  Picture (insert (held p) r v) (flagged p) (spilled p) (agenda p) (marks p).

Definition with_flag (p : picture) (f : flag) (v : option cells) : picture :=
  Picture (held p) (insert (flagged p) (flag_index f) v) (spilled p) (agenda p) (marks p).

Definition surely_true (c : setting) (v : cells) : bool :=
  match known v with Some bytes => is_true bytes | None => existsb (same_cells v) (assumed c) end.

Definition trace_effect (c : setting) (pc : Z) (x : effect) (g : dag) (p : picture) (temps : table cells)
  : verdict (dag * picture * table cells) :=
  let names := machine_names p temps in
  match x with
  | Bind t e => let (g, v) := normalize names g e in Accepted (g, p, insert temps t v)
  | ToRegister r e => let (g, v) := normalize names g e in Accepted (g, with_register p r (cut 8 v), temps)
  | FromFlag t f =>
      match lookup (flagged p) (flag_index f) with
      | Some (Some v) => Accepted (g, p, insert temps t (cut 1 v))
      | _ => Rejected pc FlagUndefined
      end
  | ToFlag f e => let (g, v) := normalize names g e in Accepted (g, with_flag p f (Some v), temps)
  | Forget f => Accepted (g, with_flag p f None, temps)
  | FromMemory t n alignment a =>
      let (g, a) := normalize names g a in
      let* (p, v) := load_cells c g pc p alignment (cut 8 a) n in
      Accepted (g, p, insert temps t v)
  | ToMemory alignment a e =>
      let (g, a) := normalize names g a in
      let (g, v) := normalize names g e in
      let* p := store_cells c g pc p alignment (cut 8 a) v in
      Accepted (g, p, temps)
  | FaultUnless e =>
      let (g, v) := normalize names g e in
      require surely_true c v at pc else MayFault in Accepted (g, p, temps)
  end.

Fixpoint trace_effects (c : setting) (pc : Z) (xs : list effect) (g : dag) (p : picture) (temps : table cells)
  : verdict (dag * picture * table cells) :=
  match xs with
  | [] => Accepted (g, p, temps)
  | x :: rest => let* (g, p, temps) := trace_effect c pc x g p temps in trace_effects c pc rest g p temps
  end.

(** Where a stretch of code ends: at the offset asked for, or after a branch, call or return. *)
Inductive halt := Arrived | Forked (condition : cells) (yes no : Z) | Left (address : cells).

Record stretch := Stretch { last_dag : dag; last_picture : picture; last_offset : Z; halted : halt }.

(** No code is at offset -1, so that is the [goal] of a stretch that has none. *)
Fixpoint trace_lines (fuel : nat) (c : setting) (goal pc : Z) (g : dag) (p : picture) : verdict stretch :=
  if pc =? goal then Accepted (Stretch g p pc Arrived) else
  match fuel, find_at (lines (text_of c)) (wrap pc) with
  | O, _ => Rejected pc Endless
  | _, None => Rejected pc NoLine
  | S fuel, Some l =>
      let* (g, p, temps) := trace_effects c pc (effects l) g (marked p (Fetched pc)) empty_table in
      match then_ l with
      | Goto next => trace_lines fuel c goal next g p
      | GotoIf e yes no =>
          let (g, v) := normalize (machine_names p temps) g e in Accepted (Stretch g p pc (Forked v yes no))
      | GotoAddress e =>
          let (g, v) := normalize (machine_names p temps) g e in Accepted (Stretch g p pc (Left (cut 8 v)))
      end
  end.
