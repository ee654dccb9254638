(** A formula as an arithmetic circuit: calls are expanded, and powers become products.

    Wire 0 carries 0, the next wires carry the arguments, and each gate drives one more. *)

From Coq Require Import ZArith List Bool.
From Limbsmith Require Import Field.Representation Field.Operation Formula.Formulas.
Import ListNotations.
Local Open Scope Z_scope.

Inductive gate :=
| Constant (c : Z)
| Addition (a b : N)
| Subtraction (a b : N)
| Multiplication (a b : N)
| Selection (a b c : N).

Definition gate_value (wires : N -> Z) (g : gate) : Z :=
  match g with
  | Constant c => c
  | Addition a b => wires a + wires b
  | Subtraction a b => wires a - wires b
  | Multiplication a b => wires a * wires b
  | Selection a b c => if wires c =? 0 then wires a else wires b
  end.

(** The newest gate is the first. *)
Record circuit := Circuit { gates : list (N * gate); next_wire : N }.

Definition add_gate (g : gate) (c : circuit) : N * circuit :=
  (next_wire c, Circuit ((next_wire c, g) :: gates c) (N.succ (next_wire c))).

(** Square and multiply. *)
Fixpoint add_power (x : N) (k : positive) (c : circuit) : N * circuit :=
  match k with
  | xH => (x, c)
  | xO half => let (y, c) := add_power x half c in add_gate (Multiplication y y) c
  | xI half =>
      let (y, c) := add_power x half c in
      let (z, c) := add_gate (Multiplication y y) c in add_gate (Multiplication z x) c
  end.

(** A power of a literal is worked out, unless it is very long. *)
Definition literal_power (a : expression) (k : N) : option Z :=
  match a with
  | Literal x => if Z.log2 (Z.abs x) * Z.of_N k <=? 8192 then Some (x ^ Z.of_N k) else None
  | _ => None
  end.

Section Each.
  Variable expand : expression -> circuit -> N * circuit.

  Fixpoint expand_each (terms : list expression) (c : circuit) : list N * circuit :=
    match terms with
    | [] => ([], c)
    | e :: rest => let (x, c) := expand e c in let (xs, c) := expand_each rest c in (x :: xs, c)
    end.
End Each.

Section Expansion.
  Variable call : N -> list N -> circuit -> list N * circuit.

  Fixpoint expand_term (names : list N) (e : expression) (c : circuit) {struct e} : N * circuit :=
    match e with
    | Literal x => add_gate (Constant x) c
    | Named i => (nth (N.to_nat i) names 0%N, c)
    | Plus a b =>
        let (x, c) := expand_term names a c in let (y, c) := expand_term names b c in add_gate (Addition x y) c
    | Minus a b =>
        let (x, c) := expand_term names a c in let (y, c) := expand_term names b c in add_gate (Subtraction x y) c
    | Times a b =>
        let (x, c) := expand_term names a c in let (y, c) := expand_term names b c in add_gate (Multiplication x y) c
    | Opposite a => let (x, c) := expand_term names a c in add_gate (Subtraction 0 x) c
    | Power a k =>
        match literal_power a k, k with
        | Some x, _ => add_gate (Constant x) c
        | None, N0 => add_gate (Constant 1) c
        | None, Npos k' => let (x, c) := expand_term names a c in add_power x k' c
        end
    | Selected a b bit =>
        let (x, c) := expand_term names a c in
        let (y, c) := expand_term names b c in
        let (z, c) := expand_term names bit c in add_gate (Selection x y z) c
    | Applied f arguments =>
        let (xs, c) := expand_each (fun e' c' => expand_term names e' c') arguments c in
        let (ys, c) := call f xs c in (nth 0 ys 0%N, c)
    end.

  Definition expand_line (names : list N) (l : line) (c : circuit) : list N * circuit :=
    match l with
    | Assigned e => let (x, c) := expand_term names e c in ([x], c)
    | Swapped a b bit =>
        let (x, c) := expand_term names a c in
        let (y, c) := expand_term names b c in
        let (z, c) := expand_term names bit c in
        let (first, c) := add_gate (Selection x y z) c in
        let (second, c) := add_gate (Selection y x z) c in ([first; second], c)
    | Called f arguments =>
        let (xs, c) := expand_each (fun e c' => expand_term names e c') arguments c in call f xs c
    end.

  Fixpoint expand_lines (names : list N) (ls : list line) (c : circuit) : list N * circuit :=
    match ls with
    | [] => (names, c)
    | l :: rest => let (xs, c) := expand_line names l c in expand_lines (names ++ xs) rest c
    end.

  Definition expand_block (b : block) (arguments : list N) (c : circuit) : list N * circuit :=
    let (names, c) := expand_lines arguments (lines b) c in
    (map (fun i => nth (N.to_nat i) names 0%N) (results b), c).
End Expansion.

Fixpoint expand_call (blocks : list block) (f : N) (arguments : list N) (c : circuit) : list N * circuit :=
  match blocks with
  | [] => ([], c)
  | b :: later =>
      if N.eqb f 0 then expand_block (fun g xs c' => expand_call later g xs c') b arguments c
      else expand_call later (N.pred f) arguments c
  end.

Definition first_gate (f : written) : N := N.succ (count (kinds (main f))).

(** The wires of the results, and the circuit. *)
Definition circuit_of (f : written) : list N * circuit :=
  expand_call (main f :: callees f) 0 (indices 1 (kinds (main f))) (Circuit [] (first_gate f)).

Definition reads_below (i : N) (g : gate) : bool :=
  match g with
  | Constant _ => true
  | Addition a b | Subtraction a b | Multiplication a b => N.ltb a i && N.ltb b i
  | Selection a b c => N.ltb a i && N.ltb b i && N.ltb c i
  end.

(** The gates drive descending wires from [first] up to [limit], and each reads only earlier ones. *)
Fixpoint is_acyclic (first limit : N) (gs : list (N * gate)) : bool :=
  match gs with
  | [] => true
  | (i, g) :: earlier => if N.leb first i && N.ltb i limit && reads_below i g then is_acyclic first i earlier else false
  end.
