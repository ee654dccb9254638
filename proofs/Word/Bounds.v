(** The check that a program can be computed in fixed-width words.

    Each value gets an upper bound that holds for all inputs of the declared widths. A statement
    is in order when its operands are defined and fit its word size, its carry or selector is a
    bit, and its shift count lies strictly between 0 and the word size. *)

From Coq Require Import ZArith List Bool.
From Limbsmith Require Import Word.Table Word.Program.
Import ListNotations.
Local Open Scope Z_scope.

(** The largest value of each input, and of the results of each statement so far. *)
Record bounds := Bounds {
  input_bounds : table Z;
  result_bounds : table (Z * Z);
  statement_count : N
}.

(** Negative for an operand that is not defined. *)
Definition largest (b : bounds) (a : atom) : Z :=
  match a with
  | Const c => c
  | Input i => match lookup (input_bounds b) i with Some m => m | None => -1 end
  | Low i => match lookup (result_bounds b) i with Some m => fst m | None => -1 end
  | High i => match lookup (result_bounds b) i with Some m => snd m | None => -1 end
  end.

Definition is_width (bits : Z) : bool := (0 <? bits) && (bits <=? 64).

Definition below (limit x : Z) : bool := (0 <=? x) && (x <? limit).

Definition in_order (m : atom -> Z) (s : statement) : bool :=
  let bits := word_size s in
  if is_width bits then
    let W := 2 ^ bits in
    forallb (fun a => below W (m a)) (operands (operator s)) &&
    match operator s with
    | Add _ _ c | Sub _ _ c | Select c _ _ => m c <=? 1
    | Split _ k | Join _ _ k | Shl _ k | Sar _ k => (0 <? k) && (k <? bits)
    | _ => true
    end
  else false.

(** The least 2^k - 1 that is at least [x]. *)
Definition all_ones_above (x : Z) : Z := if x =? 0 then 0 else 2 ^ (Z.log2 x + 1) - 1.

Definition largest_results (m : atom -> Z) (s : statement) : Z * Z :=
  let W := 2 ^ word_size s in
  match operator s with
  | Add a b c => let t := m a + m b + m c in (Z.min t (W - 1), t / W)
  | Sub _ _ _ => (W - 1, 1)
  | Mul a b => let t := m a * m b in (Z.min t (W - 1), t / W)
  | MulSigned _ _ => (W - 1, W - 1)
  | Split a k => (Z.min (m a) (2 ^ k - 1), m a / 2 ^ k)
  | Join a b k => (Z.min (Z.min (m a) (2 ^ k - 1) + 2 ^ k * m b) (W - 1), 0)
  | Shl a k => (Z.min (m a * 2 ^ k) (W - 1), 0)
  | Sar _ _ => (W - 1, 0)
  | Bitwise And a b => (Z.min (m a) (m b), 0)
  | Bitwise _ a b => (all_ones_above (Z.max (m a) (m b)), 0)
  | Select _ a b => (Z.max (m a) (m b), 0)
  | NonZero _ => (1, 0)
  end.

Definition bounds_after (b : bounds) (s : statement) : bounds :=
  Bounds (input_bounds b)
    (insert (result_bounds b) (statement_count b) (largest_results (largest b) s))
    (N.succ (statement_count b)).

(** Stops at the first statement that is not in order, whose index is then the count. *)
Fixpoint bound_statements (b : bounds) (body : list statement) : bounds * bool :=
  match body with
  | [] => (b, true)
  | s :: rest => if in_order (largest b) s then bound_statements (bounds_after b s) rest else (b, false)
  end.

Definition bounds_of_inputs (widths : list Z) : bounds :=
  Bounds (table_of (map (fun bits => 2 ^ bits - 1) widths)) empty_table 0.

Definition bounds_of (p : program) : option bounds :=
  if forallb is_width (input_widths p) then
    let (b, complete) := bound_statements (bounds_of_inputs (input_widths p)) (statements p) in
    if complete && forallb (fun a => below (2 ^ 64) (largest b a)) (output_atoms p)
    then Some b else None
  else None.

Definition well_formed (p : program) : bool :=
  match bounds_of p with Some _ => true | None => false end.
