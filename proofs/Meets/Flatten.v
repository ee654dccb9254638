(** The problem that a program and a contract pose.

    The inputs come first, then each statement that an output needs, then the remainders that
    the precondition and the postcondition mention. *)

From Coq Require Import ZArith List Bool.
From Limbsmith Require Import Word.Table Word.Program Word.Bounds Word.Signature Word.Contract
  Meets.Poly Meets.Problem Meets.Lower.
Import ListNotations.
Local Open Scope Z_scope.

(** The definitions so far, newest first, and their number. *)
Record draft := Draft { newest_first : list definition; next : N }.

Definition extend (d : draft) (ds : list definition) : draft :=
  Draft (rev_append ds (newest_first d)) (after (next d) ds).

(** ** Statements *)

Definition mark (needed : table unit) (a : atom) : table unit :=
  match a with Low i | High i => insert needed i tt | _ => needed end.

Definition has {A} (t : table A) (i : N) : bool := match lookup t i with Some _ => true | None => false end.

(** A guess that needs no proof: flattening fails if it meets a statement that was left out. *)
Fixpoint mark_needed (last_first : list statement) (count : N) (needed : table unit) : table unit :=
  match last_first with
  | [] => needed
  | s :: rest =>
      let i := N.pred count in
      mark_needed rest i (if has needed i then fold_left mark (operands (operator s)) needed else needed)
  end.

Definition is_named (names : table (operand * operand)) (a : atom) : bool :=
  match a with Low i | High i => has names i | _ => true end.

Definition name_of (names : table (operand * operand)) (a : atom) : operand :=
  match a with
  | Const c => Literal c
  | Input i => first_of i
  | Low i => match lookup names i with Some r => fst r | None => Literal 0 end
  | High i => match lookup names i with Some r => snd r | None => Literal 0 end
  end.

(** [origins] pairs each flattened statement with the index of its first definition, newest first. *)
Record flat := Flat {
  flat_draft : draft;
  flat_bounds : bounds;
  names : table (operand * operand);
  origins : list (N * N)
}.

Definition flatten_statement (needed : table unit) (f : flat) (s : statement) : option flat :=
  let b := flat_bounds f in
  let i := statement_count b in
  if in_order (largest b) s then
    if has needed i then
      if forallb (is_named (names f)) (operands (operator s)) then
        let n := next (flat_draft f) in
        let l := lower n (name_of (names f)) (largest b) s in
        Some (Flat (extend (flat_draft f) (added l)) (bounds_after b s)
                (insert (names f) i (low l, high l)) ((i, n) :: origins f))
      else None
    else Some (Flat (flat_draft f) (bounds_after b s) (names f) (origins f))
  else None.

(** Stops at the first statement that is not in order. *)
Fixpoint flatten_statements (needed : table unit) (f : flat) (body : list statement) : flat * bool :=
  match body with
  | [] => (f, true)
  | s :: rest =>
      match flatten_statement needed f s with
      | Some f' => flatten_statements needed f' rest
      | None => (f, false)
      end
  end.

Definition flatten_program (p : program) : flat * bool :=
  let count := fold_left (fun i _ => N.succ i) (statements p) 0%N in
  let needed := mark_needed (rev_append (statements p) []) count (fold_left mark (output_atoms p) empty_table) in
  let inputs := extend (Draft [] 0) (map Given (input_widths p)) in
  flatten_statements needed (Flat inputs (bounds_of_inputs (input_widths p)) empty_table []) (statements p).

(** ** Contracts *)

Fixpoint find_division (p : poly) (m : Z) (last_first : list definition) (count : N) : option N :=
  match last_first with
  | [] => None
  | d :: rest =>
      let found := match d with Divide q m' => if m =? m' then same_poly p q else false | _ => false end in
      if found then Some (N.pred count) else find_division p m rest (N.pred count)
  end.

(** Equal remainders share a variable. *)
Definition remainder (d : draft) (p : poly) (m : Z) : option (draft * poly) :=
  if 0 <? m then
    match find_division p m (newest_first d) (next d) with
    | Some i => Some (d, variable (first_var i))
    | None => Some (extend d [Divide p m], variable (first_var (next d)))
    end
  else None.

Section Each.
  Context {A B : Type} (f : draft -> A -> option (draft * B)).

  Fixpoint flatten_each (d : draft) (items : list A) : option (draft * list B) :=
    match items with
    | [] => Some (d, [])
    | x :: rest =>
        match f d x with
        | Some (d', y) =>
            match flatten_each d' rest with Some (d'', ys) => Some (d'', y :: ys) | None => None end
        | None => None
        end
    end.
End Each.

(** The operands that a formula may mention. *)
Record scope := Scope { input_count : N; outputs : table operand }.

Fixpoint flatten_expr (s : scope) (d : draft) (e : expr) {struct e} : option (draft * poly) :=
  match e with
  | Number c => Some (d, constant c)
  | InputAt i => if N.ltb i (input_count s) then Some (d, variable (first_var i)) else None
  | OutputAt i => match lookup (outputs s) i with Some a => Some (d, poly_of a) | None => None end
  | Sum terms =>
      match flatten_each (fun d' t => flatten_expr s d' t) d terms with
      | Some (d', ps) => Some (d', total (fold_left add_run ps []))
      | None => None
      end
  | Product factors =>
      match flatten_each (fun d' t => flatten_expr s d' t) d factors with
      | Some (d', ps) => Some (d', fold_left times ps (constant 1))
      | None => None
      end
  | Mod a m => match flatten_expr s d a with Some (d', p) => remainder d' p m | None => None end
  end.

Definition flatten_difference (s : scope) (d : draft) (a b : expr) : option (draft * poly) :=
  flatten_expr s d (Sum [a; Product [Number (-1); b]]).

(** An assumed congruence becomes a division, whose quotient a proof can then use. *)
Fixpoint flatten_formula (s : scope) (assumed : bool) (d : draft) (f : formula) {struct f} : option (draft * claim) :=
  match f with
  | Equal a b => match flatten_difference s d a b with Some (d', p) => Some (d', IsZero p) | None => None end
  | AtMost a b =>
      match flatten_difference s d b a with Some (d', p) => Some (d', IsNonNegative p) | None => None end
  | Congruent a b m =>
      match flatten_difference s d a b with
      | Some (d', p) =>
          if assumed then match remainder d' p m with Some (d'', r) => Some (d'', IsZero r) | None => None end
          else if 0 <? m then Some (d', IsMultiple p m) else None
      | None => None
      end
  | All parts =>
      match flatten_each (fun d' g => flatten_formula s assumed d' g) d parts with
      | Some (d', cs) => Some (d', AllOf cs)
      | None => None
      end
  | Any parts =>
      match flatten_each (fun d' g => flatten_formula s assumed d' g) d parts with
      | Some (d', cs) => Some (d', AnyOf cs)
      | None => None
      end
  end.

(** What is left to show for each output to fit its width. *)
Fixpoint width_claims (f : flat) (widths : list Z) (atoms : list atom) : option (list claim) :=
  match widths, atoms with
  | [], [] => Some []
  | bits :: widths', a :: atoms' =>
      let m := largest (flat_bounds f) a in
      if is_width bits && below (2 ^ 64) m && is_named (names f) a then
        match width_claims f widths' atoms' with
        | Some cs =>
            Some (if m <? 2 ^ bits then cs
                  else IsNonNegative (affine (2 ^ bits - 1) [(-1, name_of (names f) a)]) :: cs)
        | None => None
        end
      else None
  | _, _ => None
  end.

Fixpoint same_widths (xs ys : list Z) : bool :=
  match xs, ys with
  | [], [] => true
  | x :: xs', y :: ys' => if (x =? y) && is_width x then same_widths xs' ys' else false
  | _, _ => false
  end.

Inductive posed :=
| Posed (q : problem) (statement_origins : list (N * N)) (contract_origin : N)
| WrongInputs
| WrongStatement (i : N)
| WrongOutputs
| WrongContract.

Definition pose_contract (f : flat) (p : program) (c : contract) (fitting : list claim) : posed :=
  let count := fold_left (fun i _ => N.succ i) (input_widths p) 0%N in
  let results := table_of (map (name_of (names f)) (output_atoms p)) in
  match flatten_formula (Scope count empty_table) true (flat_draft f) (requires c) with
  | Some (d, pre) =>
      match flatten_formula (Scope count results) false d (ensures c) with
      | Some (d', post) =>
          let wanted := if is_nil fitting then post else AllOf (post :: fitting) in
          Posed (Problem (rev_append (newest_first d') []) (conjuncts pre) wanted) (origins f) (next (flat_draft f))
      | None => WrongContract
      end
  | None => WrongContract
  end.

Definition problem_of (p : program) (c : contract) : posed :=
  if same_widths (input_widths p) (widths_in (signature_of c)) then
    let (f, complete) := flatten_program p in
    if complete then
      match width_claims f (widths_out (signature_of c)) (output_atoms p) with
      | Some fitting => pose_contract f p c fitting
      | None => WrongOutputs
      end
    else WrongStatement (statement_count (flat_bounds f))
  else WrongInputs.
