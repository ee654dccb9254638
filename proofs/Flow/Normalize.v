(** Symbolic evaluation of expressions. Each rule takes constant time, and gives one shape to the
    ways in which a source and an instruction may say the same thing. *)

From Coq Require Import ZArith List Bool.
From Limbsmith Require Word.Program.
From Limbsmith Require Import Flow.Term Flow.Dag.
Import ListNotations.
Local Open Scope Z_scope.

(** * Commutative operations *)

Definition commutes (o : operator) : bool :=
  match o with
  | Lanes (Add | Mul | MulHigh | MulHighSigned | EqualMask) _ _ | Bitwise _ _ | Test (Equal | Carry) _ => true
  | _ => false
  end.

Fixpoint precedes (a b : cells) : bool :=
  match a, b with
  | x :: a, y :: b => if cell_code x =? cell_code y then precedes a b else cell_code x <? cell_code y
  | _, _ => true
  end.

(** A constant comes second. *)
Definition in_order (a b : cells) : bool :=
  match known b with
  | Some _ => true
  | None => match known a with Some _ => false | None => precedes a b end
  end.

Definition plain (g : dag) (o : operator) (a b c : cells) : dag * cells :=
  if (if commutes o then in_order a b else true) then intern g (Operation o a b c)
  else intern g (Operation o b a c).

(** * Scalar sums

    Constant terms and factors float outwards, and other terms stay as they were grouped. *)

Definition as_affine (g : dag) (n : nat) (v : cells) : affine :=
  match known v with
  | Some bytes => Affine [] 0 (number bytes)
  | None =>
      match node_of g v with
      | Some (Linear n' a) => if Nat.eqb n' n then a else Affine v 1 0
      | _ => Affine v 1 0
      end
  end.

Definition linear (g : dag) (n : nat) (a : affine) : dag * cells :=
  let m := span n in
  let k := scale a mod m in
  let c := shift a mod m in
  if k =? 0 then (g, constants (bytes_of n c))
  else if (k =? 1) && (c =? 0) then (g, cut n (base a))
  else intern g (Linear n (Affine (base a) k c)).

Definition times (a : affine) (k : Z) : affine := Affine (base a) (scale a * k) (shift a * k).

Definition sum (g : dag) (n : nat) (a b : affine) : dag * cells :=
  let c := shift a + shift b in
  if scale a =? 0 then linear g n (Affine (base b) (scale b) c)
  else if scale b =? 0 then linear g n (Affine (base a) (scale a) c)
  else if same_cells (base a) (base b) then linear g n (Affine (base a) (scale a + scale b) c)
  else
    let (g, x) := linear g n (Affine (base a) (scale a) 0) in
    let (g, y) := linear g n (Affine (base b) (scale b) 0) in
    let (g, total) := plain g (Lanes Add n 1) x y [] in
    linear g n (Affine total 1 c).

Definition scalar (g : dag) (f : lane_op) (n : nat) (a b c : cells) : dag * cells :=
  match f with
  | Add => sum g n (as_affine g n (cut n a)) (as_affine g n (cut n b))
  | Sub => sum g n (as_affine g n (cut n a)) (times (as_affine g n (cut n b)) (-1))
  | Mul =>
      let x := as_affine g n (cut n a) in
      let y := as_affine g n (cut n b) in
      if scale y =? 0 then linear g n (times x (shift y))
      else if scale x =? 0 then linear g n (times y (shift x))
      else plain g (Lanes f n 1) a b c
  | _ => plain g (Lanes f n 1) a b c
  end.

(** * Bitwise operations *)

Definition with_constant (f : Program.bit_op) (x : cell) (c : Z) : option cell :=
  match f with
  | Program.And => if c =? 0 then Some (Known 0) else if c =? 255 then Some x else None
  | _ => if c =? 0 then Some x else None
  end.

Definition on_cell (f : Program.bit_op) (x y : cell) : option cell :=
  match x, y with
  | Known c, Known d => Some (Known (Program.bitwise f (c mod 256) (d mod 256)))
  | _, Known d => with_constant f x d
  | Known c, _ => with_constant f y c
  | _, _ => if same_cell x y then Some match f with Program.Xor => Known 0 | _ => x end else None
  end.

Fixpoint on_cells (f : Program.bit_op) (n : nat) (a b : cells) : option cells :=
  match n with
  | O => Some []
  | S n =>
      match on_cell f (hd (Known 0) a) (hd (Known 0) b) with
      | Some x => match on_cells f n (tl a) (tl b) with Some rest => Some (x :: rest) | None => None end
      | None => None
      end
  end.

(** [a xor (a xor y)] is [y]. That is how a signed comparison is read from the flags. *)
Definition cancelled (g : dag) (a b : cells) : option cells :=
  match node_of g b with
  | Some (Operation (Bitwise Program.Xor n) x y _) =>
      if negb (Nat.eqb n 1) then None
      else if same_cells a x then Some (cut 1 y) else if same_cells a y then Some (cut 1 x) else None
  | _ => None
  end.

Definition bitwise (g : dag) (f : Program.bit_op) (n : nat) (a b c : cells) : dag * cells :=
  match on_cells f n a b with
  | Some v => (g, v)
  | None =>
      match (if same_operator (Bitwise f n) (Bitwise Program.Xor 1) then cancelled g a b else None) with
      | Some v => (g, v)
      | None => plain g (Bitwise f n) a b c
      end
  end.

(** * Conditions *)

Fixpoint trimmed (v : cells) : cells :=
  match v with
  | [] => []
  | x :: rest =>
      match trimmed rest with
      | [] => if same_cell x (Known 0) then [] else [x]
      | more => x :: more
      end
  end.

(** Strips comparisons with zero, and says whether their number was even. *)
Fixpoint core_within (fuel : nat) (g : dag) (v : cells) : cells * bool :=
  let v := trimmed v in
  match fuel, node_of g v with
  | S fuel, Some (Operation (Test Equal w) a b _) =>
      match trimmed (cut w b) with
      | [] => let (inner, even) := core_within fuel g (cut w a) in (inner, negb even)
      | _ => (v, true)
      end
  | _, _ => (v, true)
  end.

Definition core (g : dag) (v : cells) : cells * bool := core_within 8 g v.

(** * Expressions *)

Definition no_rows : rows := fun _ _ _ _ => [].

Definition folded (o : operator) (a b c : cells) : option cells :=
  match o, known a with
  | Opaque _ _, _ | _, None => None
  | _, Some x =>
      match known b, known c with
      | Some y, Some z => Some (constants (apply no_rows o x y z))
      | _, _ => None
      end
  end.

Definition operate (g : dag) (o : operator) (a b c : cells) : dag * cells :=
  match folded o a b c with
  | Some v => (g, v)
  | None =>
      match o with
      | Lanes f n count => if Nat.eqb count 1 then scalar g f n a b c else plain g o a b c
      | Bitwise f n => bitwise g f n a b c
      | Select _ =>
          let (condition, even) := core g c in
          if even then plain g o a b condition else plain g o b a condition
      | Shuffle n =>
          match known b with
          | Some mask => (g, cut n (pick (Known 0) a (shuffled (length a) 0 mask)))
          | None => plain g o a b c
          end
      | _ => plain g o a b c
      end
  end.

Fixpoint normalize (names : leaf -> cells) (g : dag) (e : term) : dag * cells :=
  match e with
  | Named l => (g, names l)
  | Const bytes => (g, constants bytes)
  | Slice e start size => let (g, v) := normalize names g e in (g, cut size (skipn start v))
  | Concat low high =>
      let (g, a) := normalize names g low in
      let (g, b) := normalize names g high in
      (g, a ++ b)
  | Pick e positions => let (g, v) := normalize names g e in (g, pick (Known 0) v positions)
  | Apply o a b c =>
      let (g, a) := normalize names g a in
      let (g, b) := normalize names g b in
      let (g, c) := normalize names g c in
      operate g o a b c
  end.

Fixpoint normalize_all {A} (names : leaf -> cells) (g : dag) (items : list (A * term))
  : dag * list (A * cells) :=
  match items with
  | [] => (g, [])
  | (key, e) :: rest =>
      let (g, v) := normalize names g e in
      let (g, others) := normalize_all names g rest in
      (g, (key, v) :: others)
  end.
