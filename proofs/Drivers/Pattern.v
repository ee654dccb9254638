(** Recognizing a word program as a sequence of known stages, in whatever order it is scheduled.

    A stage replaces the first few words of a stack by expressions over them. The program is read
    backwards from its outputs: [bind] guesses which of its values the last stage started from, and
    [matches] checks the guess. *)

From Coq Require Import ZArith List Bool.
From Limbsmith Require Import Word.Table Word.Program Drivers.Script.
Import ListNotations.
Local Open Scope Z_scope.

(** An operation on 64-bit words, of which one result is used. *)
Inductive former :=
| SumOf | DifferenceOf | ProductOf | BitsBelow (k : Z) | BitsAbove (k : Z)
| ShiftedLeft (k : Z) | ShiftedSigned (k : Z) | AndOf | OrOf | XorOf | ChoiceOf.

Inductive pattern := Given (i : N) | Fixed (c : Z) | Formed (f : former) (a b c : pattern).

Record stage := Stage { consumed : nat; produced : list pattern }.

Definition op_of (f : former) (a b c : atom) : op :=
  match f with
  | SumOf => Add a b c
  | DifferenceOf => Sub a b c
  | ProductOf => Mul a b
  | BitsBelow k | BitsAbove k => Split a k
  | ShiftedLeft k => Shl a k
  | ShiftedSigned k => Sar a k
  | AndOf => Bitwise And a b
  | OrOf => Bitwise Or a b
  | XorOf => Bitwise Xor a b
  | ChoiceOf => Select a b c
  end.

Definition uses_high (f : former) : bool := match f with BitsAbove _ => true | _ => false end.

Definition form (f : former) (x y z : Z) : Z :=
  let both := evaluate (atom_value [] []) (Statement 64 (op_of f (Const x) (Const y) (Const z))) in
  if uses_high f then snd both else fst both.

Fixpoint pattern_value (stack : list Z) (e : pattern) : Z :=
  match e with
  | Given i => nth (N.to_nat i) stack 0
  | Fixed c => c
  | Formed f a b c => form f (pattern_value stack a) (pattern_value stack b) (pattern_value stack c)
  end.

Definition run_stage (stack : list Z) (s : stage) : list Z :=
  map (pattern_value stack) (produced s) ++ skipn (consumed s) stack.

Definition run_stages (stages : list stage) (stack : list Z) : list Z := fold_left run_stage stages stack.

(** * Matching *)

Definition same_atom (a b : atom) : bool :=
  match a, b with
  | Const x, Const y => x =? y
  | Input i, Input j | Low i, Low j | High i, High j => N.eqb i j
  | _, _ => false
  end.

Definition operands_as (f : former) (o : op) : option (atom * atom * atom) :=
  let none := Const 0 in
  match f, o with
  | SumOf, Add a b c | DifferenceOf, Sub a b c | ChoiceOf, Select a b c => Some (a, b, c)
  | ProductOf, Mul a b | AndOf, Bitwise And a b | OrOf, Bitwise Or a b | XorOf, Bitwise Xor a b => Some (a, b, none)
  | BitsBelow k, Split a j | BitsAbove k, Split a j | ShiftedLeft k, Shl a j | ShiftedSigned k, Sar a j =>
      if k =? j then Some (a, none, none) else None
  | _, _ => None
  end.

(** The operands from which [f] forms [x], if it does. *)
Definition formed_from (body : table statement) (f : former) (x : atom) : option (atom * atom * atom) :=
  match x, uses_high f with
  | Low i, false | High i, true =>
      match lookup body i with
      | Some s => if word_size s =? 64 then operands_as f (operator s) else None
      | None => None
      end
  | _, _ => None
  end.

Fixpoint matches (body : table statement) (stack : list atom) (e : pattern) (x : atom) : bool :=
  match e with
  | Given i => same_atom x (nth (N.to_nat i) stack (Const 0))
  | Fixed c => same_atom x (Const c)
  | Formed f a b c =>
      match formed_from body f x with
      | Some (u, v, w) => matches body stack a u && matches body stack b v && matches body stack c w
      | None => false
      end
  end.

Fixpoint bind (body : table statement) (found : table atom) (e : pattern) (x : atom) : table atom :=
  match e with
  | Given i => insert found i x
  | Fixed _ => found
  | Formed f a b c =>
      match formed_from body f x with
      | Some (u, v, w) => bind body (bind body (bind body found a u) b v) c w
      | None => found
      end
  end.

Definition stack_before (body : table statement) (s : stage) (after : list atom) : option (list atom) :=
  let made := firstn (length (produced s)) after in
  let found := fold_left (fun t pair => bind body t (fst pair) (snd pair)) (combine (produced s) made) empty_table in
  let used := map (fun i => match lookup found (N.of_nat i) with Some x => x | None => Const 0 end) (seq 0 (consumed s)) in
  let before := used ++ skipn (length (produced s)) after in
  if pairwise (matches body before) (produced s) made then Some before else None.

Fixpoint stack_before_all (body : table statement) (stages : list stage) (after : list atom) : option (list atom) :=
  match stages with
  | [] => Some after
  | s :: later =>
      match stack_before_all body later after with Some between => stack_before body s between | None => None end
  end.

Definition is_before (position : N) (x : atom) : bool :=
  match x with Low i | High i => N.ltb i position | _ => true end.

Fixpoint uses_earlier (position : N) (body : list statement) : bool :=
  match body with
  | [] => true
  | s :: rest =>
      if forallb (is_before position) (operands (operator s)) then uses_earlier (N.succ position) rest else false
  end.

(** The program's outputs are what the stages make of the inputs with these indices. *)
Definition performs (p : program) (stages : list stage) (start : list N) : bool :=
  uses_earlier 0 (statements p) &&
  match stack_before_all (table_of (statements p)) stages (output_atoms p) with
  | Some stack => pairwise (fun x i => same_atom x (Input i)) stack start
  | None => false
  end.
