(** Word programs: straight-line single-assignment code over words and bits.

    [run] is their meaning, over the integers. It agrees with fixed-width arithmetic when
    every operand fits its statement, which [Bounds.well_formed] checks. *)

From Coq Require Import ZArith List.
Import ListNotations.
Local Open Scope Z_scope.

(** An operand. [Low i] and [High i] are the two results of statement [i]. *)
Inductive atom :=
| Const (c : Z)
| Input (i : N)
| Low (i : N)
| High (i : N).

Inductive bit_op := And | Or | Xor.

Inductive op :=
| Add (a b carry : atom)
| Sub (a b borrow : atom)
| Mul (a b : atom)
| MulSigned (a b : atom)
| Split (a : atom) (k : Z)
| Join (a b : atom) (k : Z)
| Shl (a : atom) (k : Z)
| Sar (a : atom) (k : Z)
| Bitwise (f : bit_op) (a b : atom)
| Select (bit a b : atom)
| NonZero (a : atom).

(** An operation at a word size. *)
Record statement := Statement { word_size : Z; operator : op }.

Record program := Program {
  input_widths : list Z;
  statements : list statement;
  output_atoms : list atom
}.

Definition bitwise (f : bit_op) (a b : Z) : Z :=
  match f with And => Z.land a b | Or => Z.lor a b | Xor => Z.lxor a b end.

(** A word read in two's complement. *)
Definition signed (bits a : Z) : Z := a - 2 ^ bits * (a / 2 ^ (bits - 1)).

(** The low and high results, given the value [v] of each operand. *)
Definition evaluate (v : atom -> Z) (s : statement) : Z * Z :=
  let bits := word_size s in
  let W := 2 ^ bits in
  match operator s with
  | Add a b c => let t := v a + v b + v c in (t mod W, t / W)
  | Sub a b c => let t := v a - v b - v c in (t mod W, - (t / W))
  | Mul a b => let t := v a * v b in (t mod W, t / W)
  | MulSigned a b =>
      let t := signed bits (v a) * signed bits (v b) in (t mod W, (t / W) mod W)
  | Split a k => (v a mod 2 ^ k, v a / 2 ^ k)
  | Join a b k => ((v a mod 2 ^ k + 2 ^ k * v b) mod W, 0)
  | Shl a k => ((v a * 2 ^ k) mod W, 0)
  | Sar a k => ((signed bits (v a) / 2 ^ k) mod W, 0)
  | Bitwise f a b => (bitwise f (v a) (v b), 0)
  | Select c a b => (if v c =? 0 then v b else v a, 0)
  | NonZero a => (if v a =? 0 then 0 else 1, 0)
  end.

Definition operands (o : op) : list atom :=
  match o with
  | Add a b c | Sub a b c | Select a b c => [a; b; c]
  | Mul a b | MulSigned a b | Join a b _ | Bitwise _ a b => [a; b]
  | Split a _ | Shl a _ | Sar a _ | NonZero a => [a]
  end.

(** The value of an operand, given the inputs and the results so far. *)
Definition atom_value (inputs : list Z) (results : list (Z * Z)) (a : atom) : Z :=
  match a with
  | Const c => c
  | Input i => nth (N.to_nat i) inputs 0
  | Low i => fst (nth (N.to_nat i) results (0, 0))
  | High i => snd (nth (N.to_nat i) results (0, 0))
  end.

(** The results of each statement, in order. *)
Definition results_of (inputs : list Z) (body : list statement) : list (Z * Z) :=
  fold_left (fun results s => results ++ [evaluate (atom_value inputs results) s]) body [].

(** The outputs for these inputs. *)
Definition run (p : program) (inputs : list Z) : list Z :=
  map (atom_value inputs (results_of inputs (statements p))) (output_atoms p).

(** There is one value for each width, and it has at most that many bits. *)
Definition fit (widths values : list Z) : Prop :=
  Forall2 (fun bits x => 0 <= x < 2 ^ bits) widths values.
