(** One instruction, run on what is known of two runs at once. *)

From Coq Require Import ZArith List Bool.
From Limbsmith Require Import Word.Table.
From Limbsmith Require Import Leak.LeakLanguage Leak.LeakLinear Leak.LeakValue Leak.LeakMemory.
Import ListNotations.
Local Open Scope Z_scope.

(** Terms and a constant, with no choice and no wrapping. *)
Definition affine : Type := terms * Z.

Definition linear_from (a : affine) : linear := Linear (fst a) (snd a) (snd a).

(** A stack, an argument's buffer or a section. It has at least [block_size] bytes. A [tag] other
    than 0 puts it under the premise that pointers of that origin stay within it. *)
Record block := Block { block_base : affine; block_size : affine; tag : Z }.

(** [blocks] are numbered from 0, and tried in order. [image] gives the file's bytes. *)
Record subject := Subject { code : Z -> option instruction; image : Z -> Z; blocks : list block }.

(** Symbols from [symbols] on are unused. What the tables leave out is secret. *)
Record fact := Fact {
  symbols : N;
  known : knowledge;
  values : table value;
  contents : table runs
}.

Inductive objection :=
| SecretAddress
| SecretLength
| SecretOperand
| SecretBranch
| SecretTarget
| StrayStore  (** It may land outside every block. *)
| UnknownTarget
| NoInstruction.

Inductive result := Done (a : fact) | Objected (why : objection).

Definition value_in (a : fact) (e : expression) : value := evaluate (known a) (values a) e.

Definition runs_in (a : fact) (b : N) : runs := match lookup (contents a) b with Some rs => rs | None => [] end.

(** Only small secrets keep their ranges, for use as indices. *)
Definition useless (v : value) : bool :=
  N.eqb (public_bits v) 0 &&
  match number_of v with
  | Any => true
  | Form (Linear [] lo hi) => 1048576 <? hi - lo
  | _ => false
  end.

Definition is_unknown (v : value) : bool :=
  match v with Value bits None Any => N.eqb bits 0 | _ => false end.

Definition bind (a : fact) (v : N) (x : value) : fact :=
  Fact (symbols a) (known a) (insert (values a) v x) (contents a).

Definition assign (a : fact) (v : N) (x : value) : fact :=
  if useless x then if is_unknown (variable (values a) v) then a else bind a v unknown else bind a v x.

(** The bytes of an access lie in block [place_block], from [place_lo] up to [place_hi]. *)
Record place := Place { place_block : N; place_lo : Z; place_hi : Z }.

Definition within (k : knowledge) (b : block) (i : N) (address length : linear) : option place :=
  match window k W 0 (minus address (linear_from (block_base b))) with
  | Some offset =>
      let last := plus offset length in
      let excess := minus last (linear_from (block_size b)) in
      if at_most k 1 (terms_of excess) (- most excess)
      then match upper k (-1) (terms_of offset), upper k 1 (terms_of last) with
           | Some l, Some u => Some (Place i (least offset - l) (most last + u))
           | _, _ => None
           end
      else None
  | None => None
  end.

Fixpoint by_bounds (k : knowledge) (bs : list block) (i : N) (address length : linear) : option place :=
  match bs with
  | [] => None
  | b :: rest =>
      match within k b i address length with
      | Some p => Some p
      | None => by_bounds k rest (N.succ i) address length
      end
  end.

Fixpoint by_origin (bs : list block) (i : N) (o : Z) : option place :=
  match bs with
  | [] => None
  | b :: rest => if tag b =? o then Some (Place i 0 W) else by_origin rest (N.succ i) o
  end.

(** [length] is an integer here, not a residue. *)
Definition locate (p : subject) (k : knowledge) (address : value) (length : linear) : option place :=
  match by_bounds k (blocks p) 0 (linear_of (number_of address)) length with
  | Some found => Some found
  | None =>
      match origin address with
      | Some o => if o =? 0 then None else by_origin (blocks p) 0 o
      | None => None
      end
  end.

Definition overwrite (a : fact) (at_ : place) (middle : runs) : fact :=
  let rs := runs_in a (place_block at_) in
  if blank (place_hi at_) middle && blank (place_hi at_) (skip (place_lo at_) rs) then a
  else Fact (symbols a) (known a) (values a)
         (insert (contents a) (place_block at_) (splice (place_lo at_) (place_hi at_) middle rs)).

(** Stores at least [size] bytes. If they fill the place, it becomes [exact]. If not, each byte
    may keep what it held, and stays public only if the new bytes are plain too. *)
Definition update (a : fact) (at_ : place) (size : Z) (exact : runs) (new_plain : bool) : fact :=
  overwrite a at_
    (if place_hi at_ <=? place_lo at_ + size then exact
     else if new_plain then blur (skip (place_lo at_) (runs_in a (place_block at_))) else []).

Definition load (p : subject) (a : fact) (address : value) (size : Z) : value :=
  match locate p (known a) address (exactly size) with
  | Some at_ =>
      fetch (image p) (known a) (runs_in a (place_block at_)) (place_lo at_) (place_hi at_) size
  | None => secret_bytes size
  end.

Definition store (p : subject) (a : fact) (address : value) (size : Z) (x : value) : result :=
  match locate p (known a) address (exactly size) with
  | Some at_ =>
      let x := narrowed (known a) size x in
      Done (update a at_ size [(place_hi at_, content_of (place_lo at_) size x)] (is_public x && no_origin x))
  | None => Objected StrayStore
  end.

(** What a run of bytes is filled from. *)
Inductive source := Uniform (c : content) | From (address : value).

Definition pour (p : subject) (a : fact) (at_ : place) (length : linear) (size : Z) (s : source) : fact :=
  match s with
  | Uniform c => update a at_ size [(place_hi at_, c)] (plain c)
  | From address =>
      match locate p (known a) address length with
      | Some (Place b lo hi) =>
          let rs := skip lo (runs_in a b) in
          let all_plain := hi <=? plain_until lo hi rs in
          update a at_ size
            (if hi <=? lo + size then move (place_lo at_ - lo) rs
             else if all_plain then [(place_hi at_, Public)] else [])
            all_plain
      | None => update a at_ size [] false
      end
  end.

Definition store_many (p : subject) (a : fact) (address length : value) (s : source) : result :=
  if negb (is_public address) then Objected SecretAddress
  else if negb (is_public length) then Objected SecretLength
  else
    let n := linear_of (number_of length) in
    let (lo, hi) := interval (known a) n in
    let n := residue (known a) W 0 n in
    if hi <=? 0 then Done a
    else match locate p (known a) address n with
         | Some at_ => Done (pour p a at_ n lo s)
         | None => Objected StrayStore
         end.

Definition filling (x : value) : content :=
  match literal (number_of x) with
  | Some c => if c =? 0 then Zeros else Public
  | None => if N.leb 8 (public_bits x) then Public else Secret
  end.

Fixpoint all_public (a : fact) (es : list expression) : bool :=
  match es with [] => true | e :: rest => is_public (value_in a e) && all_public a rest end.

Fixpoint assign_all (a : fact) (vs : list N) (x : value) : fact :=
  match vs with [] => a | v :: rest => assign_all (assign a v x) rest x end.

Fixpoint scoped (n : N) (t : terms) : bool :=
  match t with [] => true | (s, _) :: rest => N.ltb s n && scoped n rest end.

(** Takes the next symbol, with a range, and describes [v] by a form that mentions it. *)
Definition introduce (a : fact) (v : N) (lo hi : Z) (l : linear) : fact :=
  Fact (N.succ (symbols a))
    (Knowledge (insert (ranges (known a)) (symbols a) (lo, hi)) (limits (known a)))
    (insert (values a) v (Value 64 (origin (variable (values a) v)) (Form l)))
    (contents a).

(** Names the part of the public [v] that its form leaves open. *)
Definition name_rest (a : fact) (v : N) : fact :=
  let x := variable (values a) v in
  let l := linear_of (number_of x) in
  if is_public x && (least l <? most l) && scoped (symbols a) (terms_of l)
  then introduce a v (least l) (most l) (Linear (add_term (symbols a) 1 (terms_of l)) 0 0)
  else a.

Definition is_some {A} (x : option A) : bool := match x with Some _ => true | None => false end.

(** Makes the low bits of [v] a form that does not wrap, so that comparisons can narrow it. A
    pointer keeps its form in any case. *)
Definition name (p : subject) (a : fact) (v bits : N) : fact :=
  let x := variable (values a) v in
  let l := linear_of (number_of x) in
  let m := span bits in
  if negb (is_public x) then a
  else if is_some (window (known a) m 0 l) || is_some (window (known a) m (- (m / 2)) l)
  then match number_of x with Truth _ _ _ => a | _ => name_rest a v end
  else if is_some (by_bounds (known a) (blocks p) 0 l (exactly 0)) then a
  else if m =? W then introduce a v 0 (W - 1) (Linear [(symbols a, 1)] 0 0)
  else name_rest (introduce a v 0 ((W - 1) / m) (Linear [(symbols a, m)] 0 (m - 1))) v.

Definition transfer (p : subject) (a : fact) (c : statement) : result :=
  match c with
  | Assign v x => Done (assign a v (value_in a x))
  | Opaque _ outputs inputs =>
      Done (assign_all a outputs (if all_public a inputs then Value 64 (Some 0) Any else unknown))
  | Load v size address =>
      let address := value_in a address in
      if is_public address then Done (assign a v (load p a address (width size)))
      else Objected SecretAddress
  | Store size address x =>
      let address := value_in a address in
      if is_public address then store p a address (width size) (value_in a x) else Objected SecretAddress
  | Copy target from length =>
      let from := value_in a from in
      if is_public from then store_many p a (value_in a target) (value_in a length) (From from)
      else Objected SecretAddress
  | Fill target x length =>
      store_many p a (value_in a target) (value_in a length) (Uniform (filling (value_in a x)))
  | Observe x => if is_public (value_in a x) then Done a else Objected SecretOperand
  | Reveal v => let x := variable (values a) v in Done (bind a v (Value 64 (origin x) (number_of x)))
  | RevealBytes address length => store_many p a (value_in a address) (value_in a length) (Uniform Public)
  | Name v bits => Done (name p a v bits)
  end.

Fixpoint transfer_all (p : subject) (a : fact) (cs : list statement) : result :=
  match cs with
  | [] => Done a
  | c :: rest => match transfer p a c with Done a => transfer_all p a rest | objected => objected end
  end.

(** [Halted] also where no run can be. *)
Inductive outcome :=
| Halted
| Next (pc : Z) (a : fact)
| Forked (non_zero : Z) (a : fact) (zero : Z) (b : fact)
| Stuck (why : objection).

Definition knowing (a : fact) (k : knowledge) : fact := Fact (symbols a) k (values a) (contents a).

Definition leave (a : fact) (e : exit) : outcome :=
  match e with
  | Goto target => Next target a
  | Branch c non_zero zero =>
      let c := value_in a c in
      if is_public c
      then match suppose (known a) (number_of c) true, suppose (known a) (number_of c) false with
           | Some yes, Some no => Forked non_zero (knowing a yes) zero (knowing a no)
           | Some _, None => Next non_zero a
           | None, Some _ => Next zero a
           | None, None => Halted
           end
      else Stuck SecretBranch
  | Jump target =>
      let target := value_in a target in
      let (lo, hi) := interval (known a) (linear_of (number_of target)) in
      if lo =? hi then Next lo a else Stuck (if is_public target then UnknownTarget else SecretTarget)
  | Stop => Halted
  end.

Definition advance (p : subject) (pc : Z) (a : fact) : outcome :=
  match code p pc with
  | Some i => match transfer_all p a (body i) with Done a => leave a (ending i) | Objected why => Stuck why end
  | None => Stuck NoInstruction
  end.
