(** What it means for compiled code to do what its source does: the vocabulary of the theorem.

    The same two records, [entered] and [departed], say what is promised of a function and what is
    asked of its callees. *)

From Coq Require Import ZArith List.
From Limbsmith Require Import Machine.Instruction Machine.State Machine.Call.
From Limbsmith Require Import Flow.Term Flow.Source Flow.Target Flow.StackFrame Flow.Lockstep.
Import ListNotations.
Local Open Scope Z_scope.

(** A place starts with these bytes. [locate] gives the address of a place on the stack. *)
Definition holds (locate : Z -> Z) (s : state) (item : place * value) : Prop :=
  snd item = match fst item with
             | InRegister r => firstn (length (snd item)) (bytes_of 8 (register s r))
             | OnStack offset => read_bytes (byte_at (memory s)) (locate offset) (length (snd item))
             end.

(** One call of a compiled function. *)
Record activation := Activation {
  source : function;
  compiled : text;
  its_frame : frame;
  host : process;
  world : surroundings;
  stack_floor : Z;  (** The lowest address that it and its callees may use as stack. *)
  first_state : state
}.

Section Activation.
  Variable k : activation.

  Definition entry_sp : Z := register (first_state k) rsp.

  Definition frame_base : Z :=
    let lowered := entry_sp - drop (its_frame k) in lowered - lowered mod frame_alignment (its_frame k).

  Definition arrays_address : Z := frame_base + slots (its_frame k).

  Definition in_stack (a : Z) : Prop := stack_floor k <= a < entry_sp + incoming (source k).

  (** Memory is the source's wherever the source may read it. *)
  Definition agrees (h : Z -> Z) (s : state) : Prop :=
    forall a, may_access (world k) false a -> byte_at (memory s) a = h a mod 256.

  (** Nothing has changed but what the source may write, and the stack below [top]. *)
  Definition untouched (top : Z) (s s' : state) : Prop :=
    forall a, ~ may_access (world k) true a -> ~ stack_floor k <= a < top ->
      byte_at (memory s') a = byte_at (memory s) a.

  (** The state just after a call of this address. *)
  Record entered (address : Z) (args : list (place * value)) (h : Z -> Z) (s : state) : Prop := {
    at_address : rip s = address;
    call_aligned : (16 | register s rsp + 8);
    arguments_held : Forall (holds (Z.add (register s rsp)) s) args;
    memory_given : agrees h s
  }.

  (** [s'] is the return from the call made in [s]. *)
  Record departed (args : list (place * value)) (s : state)
      (results : list (place * value)) (h : Z -> Z) (events : list event) (s' : state) : Prop := {
    at_return_address : rip s' = number (read_bytes (byte_at (memory s)) (register s rsp) 8);
    address_popped : register s' rsp = wrap (register s rsp + 8);
    registers_preserved : forall r, In r (preserved system_v) -> register s' r = register s r;
    results_held : Forall (holds (Z.add (register s rsp)) s') results;
    memory_returned : agrees h s';
    rest_untouched : untouched (register s rsp + stack_used (sizes args)) s s';
    events_shown : trace s' = events ++ trace s
  }.

  Definition runs_to : state -> state -> Prop := reaches (opaque_rows (world k)) (host k) (compiled k).

  (** Called from this frame, each callee's code does what the source takes it to do. *)
  Definition callees_answer : Prop :=
    forall address args h results h' events s,
      answers (world k) address args h results h' events ->
      register s rsp = frame_base - 8 -> entered address args h s ->
      exists s', runs_to s s' /\ departed args s results h' events s'.

  (** A source names only symbols and its stack arrays. The other names are for certificates. *)
  Definition fixed_value (o : origin) (id : N) : value :=
    match o with
    | Symbol => bytes_of 8 (data_origin (host k) id)
    | Locals => bytes_of 8 arrays_address
    | Code => bytes_of 8 (code_origin (host k))
    | Initial => bytes_of 8 (register (first_state k) id)
    | ReturnAddress => read_bytes (byte_at (memory (first_state k))) entry_sp 8
    | Var | Register => []
    end.

  (** Where everything lies. Of the stack, the source may touch only its own arrays. *)
  Record laid_out : Prop := {
    names_fixed : forall o id, fixed (world k) o id = fixed_value o id;
    frame_has_room : stack_floor k <= frame_base - 8;
    stack_mapped : forall a, in_stack a -> permits (host k) true a = true;
    source_mapped : forall writes a, may_access (world k) writes a -> permits (host k) writes a = true;
    source_apart : forall writes a, may_access (world k) writes a -> in_stack a ->
      arrays_address <= a < arrays_address + locals (source k);
    pool_aligned : (32 | data_origin (host k) 0);
    pool_loaded : forall i, (i < length (pool (compiled k)))%nat ->
      let a := data_origin (host k) 0 + Z.of_nat i in
      permits (host k) false a = true /\ ~ may_access (world k) true a /\ ~ in_stack a /\
      byte_at (memory (first_state k)) a = nth i (pool (compiled k)) 0 mod 256
  }.
End Activation.

(** * The trace

    It is a function of what is public: the load addresses, rsp at entry, and the source's own trace. *)

Section Trace.
  Variables (p : process) (f : function) (fr : frame) (sp : Z).

  Definition frame_address (offset : Z) : Z :=
    let lowered := sp - drop fr in
    if offset <? slots fr + locals f then lowered - lowered mod frame_alignment fr + offset else lowered + offset.

  Definition event_of (source_addresses : list Z) (m : mark) : event :=
    match m with
    | Fetched offset => Fetch (wrap (code_origin p + offset))
    | Touched writes at_spot size top =>
        let a := match at_spot with
                 | InFrame offset => frame_address offset
                 | InPool offset => data_origin p 0 + offset
                 | AsSource i => nth i source_addresses 0
                 end in
        Access writes a (Z.of_nat size) (frame_address top)
    end.

  Definition visit_events (by_edge : list mark * list mark) (v : visit) : list event :=
    callee_events v ++ map (event_of (addresses v)) (if taken v then fst by_edge else snd by_edge).

  (** [by_block] is what [validate] returns. *)
  Fixpoint trace_for (by_block : list (list mark * list mark)) (visits : list visit) : list event :=
    match visits with
    | [] => []
    | v :: later => trace_for by_block later ++ visit_events (nth (N.to_nat (label v)) by_block ([], [])) v
    end.
End Trace.
