(** Word operations on symbolic values. A statement is emitted only when no rule applies. *)

From Coq Require Import ZArith List Bool.
From Limbsmith Require Import Word.Program Machine.State Machine.Micro Lift.Value.
Import ListNotations.
Local Open Scope Z_scope.

Record request := Request { asked : primitive; left : value; right : value; third : value }.

Definition simplicity (v : value) : Z :=
  match v with Known (Constant _) => 2 | Known (Choice _ _ _) => 1 | _ => 0 end.

(** Where the order does not matter, the simpler operand goes on the right. *)
Definition commute (q : request) : request :=
  match asked q with
  | Plus | Logic _ =>
      if simplicity (right q) <? simplicity (left q)
      then Request (asked q) (right q) (left q) (third q) else q
  | _ => q
  end.

Definition set_if (bit : atom) : value := Known (Choice bit 1 0).

(** A mask selects, a small constant hides the upper bits, and equal operands cancel. *)
Definition restate (w : Z) (q : request) : request :=
  match asked q with
  | Logic And =>
      match right q, left q with
      | Known (Choice bit x y), _ =>
          if (x =? 2 ^ w - 1) && (y =? 0) then Request Choose (left q) (constant 0) (set_if bit)
          else if (x =? 0) && (y =? 2 ^ w - 1) then Request Choose (constant 0) (left q) (set_if bit)
          else q
      | Known (Constant c), Prefix k low _ =>
          if (0 <=? k) && (c <? 2 ^ k) then Request (Logic And) low (right q) (third q) else q
      | _, _ => q
      end
  | Minus | Logic Xor =>
      if same (left q) (right q) then Request (asked q) (constant 0) (constant 0) (third q) else q
  | Choose =>
      match third q with
      | Known (Choice bit x y) =>
          if (x =? 0) && (y =? 1) then Request Choose (right q) (left q) (set_if bit) else q
      | _ => q
      end
  | _ => q
  end.

(** Operations whose first result is an operand or zero, and whose second is zero. *)
Definition identity (w : Z) (q : request) : option value :=
  let x := left q in
  let y := right q in
  match asked q with
  | Plus | Minus => if is_constant 0 y && is_constant 0 (third q) then Some x else None
  | Logic And =>
      if is_constant 0 y then Some y
      else if is_constant (2 ^ w - 1) y || same x y then Some x else None
  | Logic Or => if is_constant 0 y || same x y then Some x else None
  | Logic Xor => if is_constant 0 y then Some x else None
  | Choose =>
      if is_constant 0 (third q) then Some y
      else if is_constant 1 (third q) || same x y then Some x else None
  | SplitAt k => if fits k x then Some x else None
  | JoinAt k => if is_constant 0 y && fits k x then Some x else None
  | _ => None
  end.

(** x xor y, if y was made as an xor with x. *)
Definition uncrossed (x y : value) : option value :=
  match y with
  | Made Xored a b _ => if same x a then Some b else if same x b then Some a else None
  | _ => None
  end.

(** A bitwise result that takes no statement. *)
Definition shortcut (w : Z) (f : bit_op) (x y : value) : option value :=
  if fits w x && fits w y then
    match identity w (commute (Request (Logic f) x y (constant 0))), f with
    | Some v, _ => Some v
    | None, Xor => match uncrossed x y with Some v => Some v | None => uncrossed y x end
    | None, _ => None
    end
  else None.

(** The value when the bit is [set] or not. *)
Definition branch (bit : atom) (set : bool) (v : value) : value :=
  match v with
  | Made (Selected bit') a b _ => if atom_eqb bit' bit then if set then a else b else v
  | _ => v
  end.

Definition selector (v : value) : option atom := match v with Made (Selected bit) _ _ _ => Some bit | _ => None end.

(** Both ways of selecting with a mask m, (a & m) | (b & ~m) and b ^ ((a ^ b) & m), are selects. *)
Definition through_select (w : Z) (q : request) : request :=
  match asked q, (match selector (right q) with Some bit => Some bit | None => selector (left q) end) with
  | Logic f, Some bit =>
      match shortcut w f (branch bit true (left q)) (branch bit true (right q)),
            shortcut w f (branch bit false (left q)) (branch bit false (right q)) with
      | Some a, Some b => Request Choose a b (set_if bit)
      | _, _ => q
      end
  | _, _ => q
  end.

(** Offsets are kept between -2^63 and 2^63. *)
Definition moved (b : base) (offset : Z) : value := Pointer b (wrap (offset + 2 ^ 63) - 2 ^ 63).

Definition pointer_arithmetic (w : Z) (q : request) : option value :=
  if (w =? 64) && is_constant 0 (third q) then
    match asked q, whole (left q), whole (right q) with
    | Plus, Pointer b o, Known (Constant c) => Some (moved b (o + c))
    | Minus, Pointer b o, Known (Constant c) => Some (moved b (o - c))
    | Minus, Pointer b o, Pointer b' o' => if base_eqb b b' then Some (constant (wrap (o - o'))) else None
    | _, _, _ => None
    end
  else None.

Definition deciding_bit (n : number) (otherwise : atom) : atom :=
  match n with Choice bit _ _ => bit | _ => otherwise end.

(** The values when the bit is set and when it is clear, if nothing else matters. *)
Definition by_bit (bit : atom) (n : number) : option (Z * Z) :=
  match n with
  | Constant c => Some (c, c)
  | Choice bit' x y => if atom_eqb bit' bit then Some (x, y) else None
  | Word _ _ => None
  end.

Definition on_numbers (w : Z) (o : primitive) (x y z : number) (b : builder) : (value * value) * builder :=
  let bit := deciding_bit x (deciding_bit y (deciding_bit z (Const 0))) in
  match by_bit bit x, by_bit bit y, by_bit bit z with
  | Some x, Some y, Some z =>
      let set := on_constants w o (fst x) (fst y) (fst z) in
      let clear := on_constants w o (snd x) (snd y) (snd z) in
      ((choice bit (fst set) (fst clear), choice bit (snd set) (snd clear)), b)
  | _, _, _ =>
      let (x, b) := materialize w x b in
      let (y, b) := materialize w y b in
      let (z, b) := materialize w z b in
      emit w o x y z b
  end.

Definition answer (w : Z) (q : request) (b : builder) : (value * value) * builder :=
  match identity w q with
  | Some v => ((v, constant 0), b)
  | None =>
      match whole (left q), whole (right q), whole (third q) with
      | Known x, Known y, Known z => on_numbers w (asked q) x y z b
      | x, y, z =>
          let culprit := match x, y with Known _, Known _ => z | Known _, _ => y | _, _ => x end in
          let lost := spoiled culprit (current b) in
          ((match pointer_arithmetic w q with Some v => v | None => lost end, lost), b)
      end
  end.

(** The bits from [k] up, if a join put them there. *)
Fixpoint above (k : Z) (v : value) : option value :=
  match v with
  | Made (Joined j) _ high _ =>
      if k =? j then Some high else if (0 <=? j) && (j <? k) then above (k - j) high else None
  | _ => None
  end.

(** Notes how a new word was made, and lets a split undo a join. *)
Definition remember (w : Z) (q : request) (r : value * value) : value * value :=
  let made how := match fst r with Known (Word _ _) => (Made how (left q) (right q) (fst r), snd r) | _ => r end in
  match asked q with
  | Choose =>
      match third q with
      | Known (Choice bit x y) => if (x =? 1) && (y =? 0) then made (Selected bit) else r
      | _ => r
      end
  | Logic Xor => made Xored
  | JoinAt k => if (0 <=? k) && (k <=? w) && fits k (left q) && fits (w - k) (right q) then made (Joined k) else r
  | SplitAt k =>
      (match left q with Made (Joined j) low _ _ => if k =? j then low else fst r | _ => fst r end,
       match above k (left q) with Some high => high | None => snd r end)
  | _ => r
  end.

Definition at_width (w : Z) (o : primitive) (x y z : value) (b : builder) : (value * value) * builder :=
  let (x, b) := narrow w x b in
  let (y, b) := narrow w y b in
  let (z, b) := narrow 1 z b in
  let q := through_select w (restate w (commute (Request o x y z))) in
  let (r, b) := answer w q b in
  (remember w q r, b).

(** The low bits of the first result depend only on the low bits of the operands. *)
Definition is_modular (o : primitive) : bool :=
  match o with Plus | Minus | Times | ShiftLeft _ | Logic _ | Choose => true | _ => false end.

Definition prefix_width (v : value) (w : Z) : Z := match v with Prefix k _ _ => Z.min k w | _ => w end.

(** [Micro.perform], symbolically. Compilers compute with whole registers of which only the low
    byte was set, so an operation on a prefix is also done at the prefix's width. *)
Definition operate (w : Z) (o : primitive) (x y z : value) (b : builder) : (value * value) * builder :=
  if 0 <? w then
    let (r, b) := at_width w o x y z b in
    let k := prefix_width x (prefix_width y w) in
    if (k <? w) && (0 <? k) && is_modular o then
      let (low, b) := at_width k o x y z b in ((prefix k (fst low) (fst r), snd r), b)
    else (r, b)
  else ((Unknown IllFormed (current b), Unknown IllFormed (current b)), b).

(** [Micro.merge], symbolically. *)
Definition overlay (w : Z) (low rest : value) (b : builder) : value * builder :=
  let (low, b) := narrow w low b in
  let (high, b) := operate 64 (SplitAt w) rest (constant 0) (constant 0) b in
  let (all, b) := operate 64 (JoinAt w) low (snd high) (constant 0) b in
  (if (0 <=? w) && (w <=? 64) then prefix w low (fst all) else fst all, b).
