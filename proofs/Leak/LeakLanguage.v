(** The language that the leak checker reads, and what an attacker sees of a run.

    Each machine instruction becomes a few statements over 64-bit variables, which stand for
    registers, vector lanes, flags and temporaries, and over one flat memory of bytes.

    Every word also carries an _origin_, a ghost number that no value and no branch depends on. A
    pointer to a buffer of unknown length starts with that buffer's tag as its origin. Sums and
    differences add and subtract origins, and 8-byte moves keep them. Origins serve only to say
    "a pointer derived from this buffer" in the premise on memory safety. *)

From Coq Require Import ZArith List Bool.
From Limbsmith Require Import Machine.Map.
Import ListNotations.
Local Open Scope Z_scope.

(** 2^64 and 2^63. *)
Notation W := 18446744073709551616 (only parsing).
Notation HALF := 9223372036854775808 (only parsing).

(** Shift counts are taken modulo 64. [MulHigh], [Div], [Rem] and [Below] are unsigned, and [Less]
    is signed. *)
Inductive operator := Add | Sub | Mul | MulHigh | Div | Rem | And | Or | Xor | Shl | Shr | Sar.
Inductive relation := Equal | Below | Less.

Inductive expression :=
| Lit (c : Z)
| Var (v : N)
| Binary (o : operator) (a b : expression)
| Compare (r : relation) (a b : expression)  (** 1 or 0. *)
| Low (bits : N) (a : expression)  (** Zero-extends the low bits. *)
| Extend (bits : N) (a : expression)  (** Sign-extends the low bits. *)
| Merge (bits : N) (old new : expression)  (** [old], with the low bits of [new]. *)
| Select (c a b : expression).  (** [a] unless [c] is 0, without a branch. *)

Inductive statement :=
| Assign (v : N) (x : expression)
| Opaque (function : Z) (outputs : list N) (inputs : list expression)  (** Any function at all. *)
| Load (v : N) (size : N) (address : expression)  (** At most 8 bytes, zero-extended. *)
| Store (size : N) (address x : expression)
| Copy (target source length : expression)  (** As [memmove]. *)
| Fill (target x length : expression)  (** As [memset]. *)
| Observe (x : expression)  (** An operand that the running time depends on. *)
| Reveal (v : N)  (** A declared leak. *)
| RevealBytes (address length : expression)
| Name (v : N) (bits : N).  (** Does nothing. It asks the checker to name the low bits of [v]. *)

(** A call stores its return address and jumps, and a return loads one and jumps. *)
Inductive exit :=
| Goto (target : Z)
| Branch (c : expression) (non_zero zero : Z)
| Jump (target : expression)
| Stop.

Record instruction := Instruction { body : list statement; ending : exit }.

Definition signed (x : Z) : Z := if x <? HALF then x else x - W.

Definition apply (o : operator) (x y : Z) : Z :=
  match o with
  | Add => x + y
  | Sub => x - y
  | Mul => x * y
  | MulHigh => x * y / W
  | Div => x / y
  | Rem => x mod y
  | And => Z.land x y
  | Or => Z.lor x y
  | Xor => Z.lxor x y
  | Shl => x * 2 ^ (y mod 64)
  | Shr => x / 2 ^ (y mod 64)
  | Sar => signed x / 2 ^ (y mod 64)
  end mod W.

Definition related (r : relation) (x y : Z) : bool :=
  match r with Equal => x =? y | Below => x <? y | Less => signed x <? signed y end.

Definition span (bits : N) : Z := 2 ^ Z.min (Z.of_N bits) 64.

Definition extend (m x : Z) : Z := ((x + m / 2) mod m - m / 2) mod W.

Definition merge (m old new : Z) : Z := (old - old mod m + new mod m) mod W.

(** A word or a byte, with its origin. *)
Record datum := Datum { bits_of : Z; origin_of : Z }.

Record machine := Machine { variables : N -> datum; memory : Z -> datum }.

Definition origin_after (o : operator) (a b : Z) : Z :=
  match o with Add => a + b | Sub => a - b | _ => 0 end.

Fixpoint compute (s : machine) (e : expression) : datum :=
  match e with
  | Lit c => Datum (c mod W) 0
  | Var v => let x := variables s v in Datum (bits_of x mod W) (origin_of x)
  | Binary o a b =>
      let x := compute s a in
      let y := compute s b in
      Datum (apply o (bits_of x) (bits_of y)) (origin_after o (origin_of x) (origin_of y))
  | Compare r a b => Datum (Z.b2z (related r (bits_of (compute s a)) (bits_of (compute s b)))) 0
  | Low bits a => Datum (bits_of (compute s a) mod span bits) 0
  | Extend bits a => Datum (extend (span bits) (bits_of (compute s a))) 0
  | Merge bits a b => Datum (merge (span bits) (bits_of (compute s a)) (bits_of (compute s b))) 0
  | Select c a b => if bits_of (compute s c) =? 0 then compute s b else compute s a
  end.

Definition byte_of (x i : Z) : Z := (x / 256 ^ i) mod 256.

Definition byte_at (m : Z -> datum) (a : Z) : Z := bits_of (m a) mod 256.

Fixpoint little_endian (m : Z -> datum) (a : Z) (n : nat) : Z :=
  match n with O => 0 | S n => byte_at m a + 256 * little_endian m (a + 1) n end.

Definition width (size : N) : Z := Z.max 1 (Z.min (Z.of_N size) 8).

Definition narrow (size : Z) (x : datum) : datum :=
  if size =? 8 then x else Datum (bits_of x mod span (Z.to_N (8 * size))) 0.

Definition read (m : Z -> datum) (a size : Z) : datum :=
  Datum (little_endian m a (Z.to_nat size)) (if size =? 8 then origin_of (m a) else 0).

Definition set (s : machine) (v : N) (x : datum) : machine :=
  Machine (fun u => if N.eqb u v then x else variables s u) (memory s).

Definition write (s : machine) (a length : Z) (bytes : Z -> datum) : machine :=
  Machine (variables s) (fun b => if (a <=? b) && (b <? a + length) then bytes (b - a) else memory s b).

(** What the attacker sees, and what the program gives away on purpose. *)
Inductive event :=
| Fetch (address : Z)
| Access (address length : Z)
| Operand (x : Z)
| Declared (values : list Z).

(** The meaning of [Opaque]: from the function, the output and the inputs, to a word. *)
Definition oracle : Type := Z -> N -> list Z -> Z.

Fixpoint set_all (s : machine) (outputs : list N) (result : N -> Z) : machine :=
  match outputs with
  | [] => s
  | v :: rest => set_all (set s v (Datum (result v) 0)) rest result
  end.

Definition effect (f : oracle) (s : machine) (c : statement) : machine :=
  match c with
  | Assign v x => set s v (compute s x)
  | Opaque function outputs inputs =>
      let values := map (fun x => bits_of (compute s x)) inputs in
      set_all s outputs (fun v => f function v values)
  | Load v size a => set s v (read (memory s) (bits_of (compute s a)) (width size))
  | Store size a x =>
      let x := narrow (width size) (compute s x) in
      write s (bits_of (compute s a)) (width size) (fun i => Datum (byte_of (bits_of x) i) (origin_of x))
  | Copy a b n =>
      let b := bits_of (compute s b) in
      write s (bits_of (compute s a)) (bits_of (compute s n)) (fun i => memory s (b + i))
  | Fill a x n =>
      let x := bits_of (compute s x) in
      write s (bits_of (compute s a)) (bits_of (compute s n)) (fun _ => Datum x 0)
  | RevealBytes a n =>
      let a := bits_of (compute s a) in
      write s a (bits_of (compute s n)) (fun i => Datum (byte_at (memory s) (a + i)) 0)
  | Observe _ | Reveal _ | Name _ _ => s
  end.

(** The pointer and the length of each access to memory. *)
Definition accesses (s : machine) (c : statement) : list (datum * Z) :=
  match c with
  | Load _ size a | Store size a _ => [(compute s a, width size)]
  | Copy a b n => [(compute s a, bits_of (compute s n)); (compute s b, bits_of (compute s n))]
  | Fill a _ n | RevealBytes a n => [(compute s a, bits_of (compute s n))]
  | _ => []
  end.

Definition events (s : machine) (c : statement) : list event :=
  map (fun access => Access (bits_of (fst access)) (snd access)) (accesses s c) ++
  match c with
  | Observe x => [Operand (bits_of (compute s x))]
  | Reveal v => [Declared [bits_of (compute s (Var v))]]
  | RevealBytes a n =>
      let a := bits_of (compute s a) in
      [Declared (map (fun i => byte_at (memory s) (a + i)) (up_to (bits_of (compute s n))))]
  | _ => []
  end.

Definition successor (s : machine) (e : exit) : option Z :=
  match e with
  | Goto target => Some target
  | Branch c non_zero zero => Some (if bits_of (compute s c) =? 0 then zero else non_zero)
  | Jump target => Some (bits_of (compute s target))
  | Stop => None
  end.

Fixpoint effects (f : oracle) (s : machine) (cs : list statement) : machine :=
  match cs with [] => s | c :: rest => effects f (effect f s c) rest end.

(** What [note] says of each statement, in the state that it runs in. *)
Fixpoint notes {A} (note : machine -> statement -> list A) (f : oracle) (s : machine)
  (cs : list statement) : list A :=
  match cs with [] => [] | c :: rest => note s c ++ notes note f (effect f s c) rest end.

(** The same for the first [n] instructions from [pc], with what [fetch] says of their addresses. *)
Fixpoint history {A} (fetch : Z -> list A) (note : machine -> statement -> list A)
  (f : oracle) (code : Z -> option instruction) (n : nat) (pc : Z) (s : machine) : list A :=
  match n, code pc with
  | S n, Some i =>
      let after := effects f s (body i) in
      fetch pc ++ notes note f s (body i) ++
      match successor after (ending i) with
      | Some next => history fetch note f code n next after
      | None => []
      end
  | _, _ => fetch pc
  end.

Definition trace (f : oracle) (code : Z -> option instruction) (n : nat) (pc : Z) (s : machine)
  : list event :=
  history (fun pc => [Fetch pc]) events f code n pc s.

Definition declared (t : list event) : list event :=
  filter (fun e => match e with Declared _ => true | _ => false end) t.
