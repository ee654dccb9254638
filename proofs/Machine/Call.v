(** What it means to call a function and for it to return: the vocabulary of the theorems. *)

From Coq Require Import ZArith List Bool.
From Limbsmith Require Import Word.Signature Machine.Map Machine.Instruction Machine.State.
Import ListNotations.
Local Open Scope Z_scope.

Record convention := Convention {
  argument_registers : list N;  (** Later arguments are on the stack, eight bytes each. *)
  preserved : list N;
  shadow_space : Z;             (** Bytes between the return address and those arguments. *)
  red_zone : Z                  (** Bytes below rsp that no interrupt overwrites. *)
}.

Definition system_v : convention :=
  Convention [rdi; rsi; rdx; rcx; r8; r9] [rbx; rbp; r12; r13; r14; r15] 0 128.

Definition win64 : convention :=
  Convention [rcx; rdx; r8; r9]
    ([rbx; rbp; rsi; rdi; r12; r13; r14; r15]
     ++ flat_map (fun v => [lane v 0; lane v 1]) [6; 7; 8; 9; 10; 11; 12; 13; 14; 15]%N)
    32 0.

(** Where argument [i] lies if it is on the stack, from rsp at entry. *)
Definition stack_slot (abi : convention) (i : Z) : Z :=
  8 + shadow_space abi + 8 * Z.max 0 (i - size_of (argument_registers abi)).

Definition argument (abi : convention) (s : state) (i : N) : Z :=
  match item (argument_registers abi) i with
  | Some r => register s r
  | None => load (memory s) (register s rsp + stack_slot abi (Z.of_N i)) 8
  end.

Definition return_address (s : state) : Z := load (memory s) (register s rsp) 8.

(** * The memory that a function owns *)

Inductive block := Stack | Argument (i : N) | Data (segment : N).

(** The offsets from [extent_start] up to, but not including, [extent_end]. *)
Record extent := Extent { extent_start : Z; extent_end : Z; extent_writable : bool }.

(** The stack reaches from [depth] bytes below the return address to the last argument. *)
Definition extent_of (abi : convention) (text : image) (sg : signature) (depth : Z) (b : block) : extent :=
  match b with
  | Stack => Extent (- depth) (stack_slot abi (size_of (parameters sg))) true
  | Argument i =>
      match item (parameters sg) i with
      | Some (Array bits len a) => Extent 0 (bits / 8 * Z.of_N len) (is_written a)
      | Some (FixedArray words) => Extent 0 (8 * size_of words) false
      | _ => Extent 0 0 false
      end
  | Data n =>
      match item (segments text) n with
      | Some d => Extent 0 (size_of (contents d)) false
      | None => Extent 0 0 false
      end
  end.

(** Everything public about one call. *)
Record call := Call {
  convention_of : convention;
  process_of : process;
  callee : signature;
  stack_depth : Z;
  stack_pointer : Z;  (** rsp at entry. *)
  pointer : N -> Z    (** The address of each array argument. *)
}.

Definition block_address (c : call) (b : block) : Z :=
  match b with
  | Stack => stack_pointer c
  | Argument i => pointer c i
  | Data n => data_origin (process_of c) n
  end.

(** The byte at this offset belongs to the block, which may be written if [writes]. *)
Definition within (c : call) (writes : bool) (b : block) (offset : Z) : Prop :=
  let e := extent_of (convention_of c) (image_of (process_of c)) (callee c) (stack_depth c) b in
  extent_start e <= offset < extent_end e /\ (writes = true -> extent_writable e = true).

Definition may_coincide (pairs : list (N * N)) (b b' : block) : Prop :=
  exists i j, b = Argument i /\ b' = Argument j /\ (In (i, j) pairs \/ In (j, i) pairs).

(** * Calling *)

Definition passed (c : call) (s : state) (i : N) (how : passing) : Prop :=
  let x := argument (convention_of c) s i in
  match how with
  | Scalar _ => True
  | Array _ _ _ => x = pointer c i
  | FixedScalar word => x = word
  | FixedArray words =>
      x = pointer c i /\
      forall k word, item words k = Some word -> load (memory s) (x + 8 * Z.of_N k) 8 = word
  end.

Definition loaded (s : state) (origin : Z) (d : segment) : Prop :=
  origin mod alignment d = 0 /\
  forall k byte, item (contents d) k = Some byte -> byte_at (memory s) (origin + Z.of_N k) = byte.

(** The state just after a call instruction. Nothing is asked of the flags, of the other
    registers, of the bits above a narrow scalar, or of the rest of memory. *)
Record callable (c : call) (s : state) : Prop := {
  at_entry : rip s = wrap (code_origin (process_of c) + entry (image_of (process_of c)));
  stack_set : register s rsp = stack_pointer c;
  stack_aligned : stack_pointer c mod 16 = 8;
  arguments_passed : forall i how, item (parameters (callee c)) i = Some how -> passed c s i how;
  data_loaded : forall n d,
    item (segments (image_of (process_of c))) n = Some d -> loaded s (block_address c (Data n)) d;
  blocks_mapped : forall writes b offset,
    within c writes b offset -> permits (process_of c) writes (block_address c b + offset) = true;
  (** A block that may be written overlaps no other, unless the signature lets the two
      pointers be equal and they are. *)
  blocks_apart : forall b offset b' offset',
    within c true b offset -> within c false b' offset' ->
    block_address c b + offset = block_address c b' + offset' ->
    b = b' \/ (may_coincide (may_alias (callee c)) b b' /\ offset = offset')
}.

(** * Inputs and outputs *)

Inductive place :=
| InArgument (i : N) (bits : Z)
| InArray (i : N) (offset bits : Z)
| InResult (bits : Z).

Definition cells (i : N) (bits : Z) (len : N) : list place :=
  map (fun k => InArray i (bits / 8 * k) bits) (up_to (Z.of_N len)).

Definition places_read (parameter : N * passing) : list place :=
  match snd parameter with
  | Scalar bits => [InArgument (fst parameter) bits]
  | Array bits len a => if is_read a then cells (fst parameter) bits len else []
  | _ => []
  end.

Definition places_written (parameter : N * passing) : list place :=
  match snd parameter with
  | Array bits len a => if is_written a then cells (fst parameter) bits len else []
  | _ => []
  end.

Definition input_places (sg : signature) : list place := flat_map places_read (numbered (parameters sg)).

Definition output_places (sg : signature) : list place :=
  flat_map places_written (numbered (parameters sg))
  ++ match returns sg with Some bits => [InResult bits] | None => [] end.

Definition value_at (c : call) (s : state) (where_ : place) : Z :=
  match where_ with
  | InArgument i bits => argument (convention_of c) s i mod 2 ^ bits
  | InArray i offset bits => load (memory s) (pointer c i + offset) (bits / 8)
  | InResult bits => register s rax mod 2 ^ bits
  end.

Definition inputs (c : call) (s : state) : list Z := map (value_at c s) (input_places (callee c)).
Definition outputs (c : call) (s : state) : list Z := map (value_at c s) (output_places (callee c)).

(** * Returning *)

(** The event stays in the function's own memory, and on the stack above the red zone's end.
    The caller's frame is never left exposed below rsp. *)
Definition own_event (c : call) (e : event) : Prop :=
  match e with
  | Fetch _ => True
  | Access writes a size top =>
      exists b offset,
        a = block_address c b + offset /\
        (forall i, 0 <= i < size -> within c writes b (offset + i)) /\
        top <= stack_pointer c /\
        (b = Stack -> top - red_zone (convention_of c) <= a)
  end.

(** [s'] is a return from the call made in [s], which changed no register outside [clobbers]. *)
Record returned (c : call) (clobbers : list N) (s s' : state) : Prop := {
  at_caller : rip s' = return_address s;
  stack_popped : register s' rsp = wrap (stack_pointer c + 8);
  convention_kept : forall r, In r (preserved (convention_of c)) -> register s' r = register s r;
  others_kept : forall r,
    In r all_registers -> r <> rsp -> ~ In r clobbers -> register s' r = register s r;
  memory_kept : forall a,
    (forall b offset, within c true b offset -> a <> block_address c b + offset) ->
    byte_at (memory s') a = byte_at (memory s) a
}.
