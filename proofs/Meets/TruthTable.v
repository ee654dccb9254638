(** Linear facts about bitwise functions.

    A word is the sum of its bits times powers of two, and a bitwise function acts on each
    position alike. So a weighted sum of such functions is 0, or non-negative, on words if it is
    so for every choice of one bit per argument. *)

From Coq Require Import ZArith List Bool.
From Limbsmith Require Import Word.Table Word.Program Meets.Poly Meets.Problem.
Import ListNotations.
Local Open Scope Z_scope.

Inductive circuit := Leaf (a : operand) | Zeros | Ones | Gate (f : bit_op) (a b : circuit).

Definition same_operand (a b : operand) : bool :=
  match a, b with
  | Var x, Var y => N.eqb x y
  | Literal c, Literal d => c =? d
  | _, _ => false
  end.

Definition is_among (a : operand) (items : list operand) : bool := existsb (same_operand a) items.

(** Unfolds bitwise definitions down to the leaves. *)
Fixpoint circuit_of (depth : nat) (defined : table definition) (bits : Z) (leaves : list operand) (a : operand)
  : option circuit :=
  if is_among a leaves then Some (Leaf a) else
  match a, depth with
  | Literal c, _ => if c =? 0 then Some Zeros else if c =? 2 ^ bits - 1 then Some Ones else None
  | Var _, O => None
  | Var x, S depth' =>
      let i := N.div x 2 in
      match lookup defined i with
      | Some (Logic f width b c) =>
          if N.eqb x (first_var i) && (bits <=? width) then
            match circuit_of depth' defined bits leaves b, circuit_of depth' defined bits leaves c with
            | Some b', Some c' => Some (Gate f b' c')
            | _, _ => None
            end
          else None
      | _ => None
      end
  end.

Definition deepest_circuit : nat := 16.

Fixpoint circuits_of (defined : table definition) (bits : Z) (leaves : list operand) (terms : list (Z * operand))
  : option (list (Z * circuit)) :=
  match terms with
  | [] => Some []
  | (c, a) :: rest =>
      match circuit_of deepest_circuit defined bits leaves a, circuits_of defined bits leaves rest with
      | Some g, Some gs => Some ((c, g) :: gs)
      | _, _ => None
      end
  end.

Definition gate (f : bit_op) (a b : bool) : bool :=
  match f with And => a && b | Or => a || b | Xor => xorb a b end.

(** A row of the table lists the leaves whose bit is 1. *)
Fixpoint output_bit (row : list operand) (g : circuit) : bool :=
  match g with
  | Leaf a => is_among a row
  | Zeros => false
  | Ones => true
  | Gate f a b => gate f (output_bit row a) (output_bit row b)
  end.

Fixpoint row_sum (row : list operand) (terms : list (Z * circuit)) : Z :=
  match terms with
  | [] => 0
  | (c, g) :: rest => (if output_bit row g then c else 0) + row_sum row rest
  end.

Fixpoint rows (leaves : list operand) : list (list operand) :=
  match leaves with
  | [] => [[]]
  | a :: rest => let others := rows rest in map (fun row => a :: row) others ++ others
  end.
