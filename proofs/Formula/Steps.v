(** A formula's implementation: calls of a few small word programs, on numbered variables.

    [run_steps] is its meaning, and [inlined] is the same as one word program. *)

From Coq Require Import ZArith List.
From Limbsmith Require Import Word.Table Word.Program Meets.Poly Field.Representation Field.Operation.
Import ListNotations.
Local Open Scope Z_scope.

(** What a piece does. Variable i of the polynomial is the value of operand i. *)
Inductive effect :=
| Evaluates (operands : list representation) (p : poly) (divisor : Z)  (** p / divisor, modulo the prime. *)
| Selects.                                                             (** As the library's select. *)

(** Of the representations in a piece, only the weights and the bounds matter. *)
Record piece := Piece { effect_of : effect; result_shape : representation; piece_program : program }.

(** [claimed] is what the result is congruent to, as a polynomial in the circuit's wires. To see
    that, the wires of [unfolded] are replaced by their gates, in that order. *)
Record fused_step := FusedStep {
  piece_index : N;
  sources : list N;
  destination : N;
  claimed : poly;
  unfolded : list N
}.

(** The arguments are in the first variables. Each result is a variable, with wires to unfold. *)
Record fusion := Fusion { pieces : list piece; fused_steps : list fused_step; fused_results : list (N * list N) }.

Definition program_at (ps : table piece) (i : N) : program :=
  match lookup ps i with Some p => piece_program p | None => Program [] [] [] end.

Definition run_step (ps : table piece) (variables : N -> list Z) (s : fused_step) : N -> list Z :=
  fun i => if N.eqb i (destination s) then run (program_at ps (piece_index s)) (concat (map variables (sources s)))
           else variables i.

Definition run_steps (plan : fusion) (arguments : list (list Z)) : list (list Z) :=
  let variables := fold_left (run_step (table_of (pieces plan))) (fused_steps plan) (fun i => nth (N.to_nat i) arguments []) in
  map (fun result => variables (fst result)) (fused_results plan).

(** * Inlining *)

(** An operand of a program whose first [known] statements have been placed from [base] on. *)
Definition placed_atom (arguments : list atom) (base known : N) (a : atom) : atom :=
  match a with
  | Const c => Const c
  | Input i => nth (N.to_nat i) arguments (Const 0)
  | Low i => if N.ltb i known then Low (base + i) else Const 0
  | High i => if N.ltb i known then High (base + i) else Const 0
  end.

Definition map_operands (f : atom -> atom) (o : op) : op :=
  match o with
  | Add a b c => Add (f a) (f b) (f c)
  | Sub a b c => Sub (f a) (f b) (f c)
  | Mul a b => Mul (f a) (f b)
  | MulSigned a b => MulSigned (f a) (f b)
  | Split a k => Split (f a) k
  | Join a b k => Join (f a) (f b) k
  | Shl a k => Shl (f a) k
  | Sar a k => Sar (f a) k
  | Bitwise g a b => Bitwise g (f a) (f b)
  | Select c a b => Select (f c) (f a) (f b)
  | NonZero a => NonZero (f a)
  end.

(** Pushes statements onto [done], newest first, and counts them. *)
Fixpoint place_statements (arguments : list atom) (base known : N) (body done : list statement) : N * list statement :=
  match body with
  | [] => (known, done)
  | s :: rest =>
      place_statements arguments base (N.succ known) rest
        (Statement (word_size s) (map_operands (fun a => placed_atom arguments base known a) (operator s)) :: done)
  end.

Record inlining := Inlining { placed : list statement; placed_count : N; atoms_in : table (list atom) }.

Definition atoms_at (t : table (list atom)) (i : N) : list atom :=
  match lookup t i with Some atoms => atoms | None => [] end.

Definition inline_step (ps : table piece) (state : inlining) (s : fused_step) : inlining :=
  let p := program_at ps (piece_index s) in
  let arguments := flat_map (fun i => atoms_at (atoms_in state) i) (sources s) in
  let base := placed_count state in
  let (known, done) := place_statements arguments base 0 (statements p) (placed state) in
  Inlining done (base + known)
    (insert (atoms_in state) (destination s) (map (fun a => placed_atom arguments base known a) (output_atoms p))).

Fixpoint argument_atoms (start : N) (widths : list (list Z)) : list (list atom) :=
  match widths with
  | [] => []
  | w :: rest => map (fun i => Input i) (indices start w) :: argument_atoms (start + count w) rest
  end.

(** [widths] has the widths of each argument's words. *)
Definition inlined (widths : list (list Z)) (plan : fusion) : program :=
  let ps := table_of (pieces plan) in
  let state := fold_left (fun state s => inline_step ps state s) (fused_steps plan)
                 (Inlining [] 0 (table_of (argument_atoms 0 widths))) in
  Program (flat_map (fun w => w) widths) (rev_append (placed state) [])
    (flat_map (fun result => atoms_at (atoms_in state) (fst result)) (fused_results plan)).
