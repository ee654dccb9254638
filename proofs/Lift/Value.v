(** What symbolic execution knows about a word, and the word program that it builds. *)

From Coq Require Import ZArith List Bool.
From Limbsmith Require Import Word.Program Word.Bounds Machine.Micro Machine.Call.
Import ListNotations.
Local Open Scope Z_scope.

(** A function of the inputs. Whatever is computed from one bit and constants stays a
    [Choice], so saving a flag, making it a mask and restoring it add no statement. *)
Inductive number :=
| Constant (c : Z)
| Word (a : atom) (at_most : Z)
| Choice (bit : atom) (if_set if_clear : Z).

(** A word that is fixed for one call, but is no function of the inputs. *)
Inductive base := At (b : block) | Code | Caller | Initial (r : N).

(** Why nothing is known. It serves messages only. *)
Inductive cause :=
| UnsetMemory
| UnsetRegister (r : N)
| AboveArgument
| OverwrittenInPlace
| AddressArithmetic
| IllFormed.

(** How a word came from two others, kept so that a later operation can undo it. *)
Inductive recipe :=
| Selected (bit : atom)  (** The first if the bit is set, and else the second. *)
| Xored
| Joined (k : Z).        (** The first is its low [k] bits, and the second the rest. *)

Inductive value :=
| Known (n : number)
| Pointer (b : base) (offset : Z)
| Prefix (k : Z) (low all : value)  (** [low] describes the low [k] bits of what [all] does. *)
| Made (how : recipe) (first second all : value)
| Unknown (why : cause) (origin : Z).

(** A statement, its index, and the offset of the instruction that it came from. *)
Record line := Line { line_index : N; line_origin : Z; line_statement : statement }.

(** [lines] has the newest first. [current] is the offset of the instruction being executed. *)
Record builder := Builder { lines : list line; line_count : N; current : Z }.

Definition append (s : statement) (b : builder) : builder :=
  Builder (Line (line_count b) (current b) s :: lines b) (N.succ (line_count b)) (current b).

Definition constant (c : Z) : value := Known (Constant c).

Definition choice (bit : atom) (if_set if_clear : Z) : value :=
  if if_set =? if_clear then constant if_set else Known (Choice bit if_set if_clear).

Definition bounded (a : atom) (at_most : Z) : value :=
  if at_most =? 0 then constant 0
  else if at_most =? 1 then Known (Choice a 1 0)
  else Known (Word a at_most).

Fixpoint whole (v : value) : value := match v with Prefix _ _ all | Made _ _ _ all => whole all | _ => v end.

(** Certainly a number below 2^[k]. *)
Definition fits (k : Z) (v : value) : bool :=
  match whole v with
  | Known (Constant c) => below (2 ^ k) c
  | Known (Word _ m) => m <? 2 ^ k
  | Known (Choice _ x y) => below (2 ^ k) x && below (2 ^ k) y
  | _ => false
  end.

(** Keeps [low] only where it may say more than [all]. *)
Definition prefix (k : Z) (low all : value) : value :=
  match low, whole all with
  | Unknown _ _, v => v
  | _, Known (Word a m) => if m <? 2 ^ k then Known (Word a m) else Prefix k low (Known (Word a m))
  | _, Known n => Known n
  | _, v => Prefix k low v
  end.

Definition atom_eqb (a b : atom) : bool :=
  match a, b with
  | Const x, Const y => x =? y
  | Input i, Input j | Low i, Low j | High i, High j => N.eqb i j
  | _, _ => false
  end.

Definition block_key (b : block) : N :=
  match b with Stack => 0 | Argument i => 2 * i + 1 | Data n => 2 * n + 2 end%N.

Definition base_eqb (a b : base) : bool :=
  match a, b with
  | At x, At y => N.eqb (block_key x) (block_key y)
  | Code, Code | Caller, Caller => true
  | Initial r, Initial r' => N.eqb r r'
  | _, _ => false
  end.

(** The two are certainly one word. *)
Definition same (v v' : value) : bool :=
  match whole v, whole v' with
  | Known (Constant c), Known (Constant c') => c =? c'
  | Known (Word a _), Known (Word a' _) => atom_eqb a a'
  | Known (Choice a x y), Known (Choice a' x' y') => atom_eqb a a' && (x =? x') && (y =? y')
  | Pointer b o, Pointer b' o' => base_eqb b b' && (o =? o')
  | _, _ => false
  end.

Definition is_constant (c : Z) (v : value) : bool :=
  match v with Known (Constant c') => c' =? c | _ => false end.

(** What comes of computing with a value that is not a number. *)
Definition spoiled (v : value) (here : Z) : value :=
  match whole v with
  | Unknown why origin => Unknown why origin
  | Pointer (Initial r) _ => Unknown (UnsetRegister r) here
  | _ => Unknown AddressArithmetic here
  end.

(** An atom for a number below 2^[w], and its largest value. *)
Definition materialize (w : Z) (n : number) (b : builder) : (atom * Z) * builder :=
  match n with
  | Constant c => ((Const c, c), b)
  | Word a m => ((a, m), b)
  | Choice bit x y =>
      if (x =? 1) && (y =? 0) then ((bit, 1), b)
      else ((Low (line_count b), Z.max x y), append (Statement w (Select bit (Const x) (Const y))) b)
  end.

Definition of_three (x y z : Z) (a : atom) : Z :=
  match a with Low _ => x | High _ => y | _ => z end.

(** An operation whose operands [of_three] tells apart. *)
Definition shape (w : Z) (o : primitive) : statement :=
  Statement w (operation o (Low 0) (High 0) (Input 0)).

(** Appends a statement. Its results get the bounds that [Bounds.well_formed] will find. *)
Definition emit (w : Z) (o : primitive) (x y z : atom * Z) (b : builder) : (value * value) * builder :=
  let limits := fun a => of_three (snd x) (snd y) (snd z) a in
  if in_order limits (shape w o) then
    let m := largest_results limits (shape w o) in
    ((bounded (Low (line_count b)) (fst m), bounded (High (line_count b)) (snd m)),
     append (Statement w (operation o (fst x) (fst y) (fst z))) b)
  else ((Unknown IllFormed (current b), Unknown IllFormed (current b)), b).

(** The low [k] bits. *)
Fixpoint narrow (k : Z) (v : value) (b : builder) : value * builder :=
  match v with
  | Known (Constant c) => (constant (c mod 2 ^ k), b)
  | Known (Choice bit x y) => (choice bit (x mod 2 ^ k) (y mod 2 ^ k), b)
  | Known (Word a m) =>
      if m <? 2 ^ k then (v, b)
      else let (r, b) := emit 64 (SplitAt k) (a, m) (Const 0, 0) (Const 0, 0) b in (fst r, b)
  | Pointer _ _ => (if k =? 64 then v else spoiled v (current b), b)
  | Prefix j low all =>
      if (0 <=? k) && (k <=? j) then narrow k low b
      else let (all, b) := narrow k all b in
           (if (0 <=? j) && (j <=? k) then prefix j low all else all, b)
  | Made how low high all =>
      if fits k all then (v, b)
      else match how with
           | Joined j =>
               if (0 <=? k) && (k <=? j) then narrow k low b
               else if (0 <=? j) && (j <=? k) then
                 let (high, b) := narrow (k - j) high b in
                 let (all, b) := narrow k all b in
                 (match all with Known (Word _ _) => Made how low high all | _ => all end, b)
               else narrow k all b
           | _ => narrow k all b
           end
  | Unknown _ _ => (v, b)
  end.
