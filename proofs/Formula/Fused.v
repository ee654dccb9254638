(** The checker of a formula's steps.

    Each piece is proved once, by [meets], against a contract that is computed here. The steps are
    then followed with no look at any word: the checker knows the bounds of each variable, and a
    polynomial in the circuit's wires that it is congruent to. A step unfolds only the few gates
    that it fuses, so the work is linear in the number of steps. *)

From Coq Require Import ZArith List Bool.
From Limbsmith Require Import Word.Table Word.Program Word.Signature Word.Contract Meets.Poly Meets.Certificate Meets.Check.
From Limbsmith Require Import Field.Representation Field.Operation Formula.Formulas Formula.Circuit Formula.Steps.
Import ListNotations.
Local Open Scope Z_scope.

(** * Pieces *)

Fixpoint operands_valid (start : N) (shapes : list representation) : list formula :=
  match shapes with
  | [] => []
  | s :: rest => is_valid s (inputs_from start (weights s)) :: operands_valid (start + limb_count s) rest
  end.

Fixpoint operand_values (start : N) (shapes : list representation) : list expr :=
  match shapes with
  | [] => []
  | s :: rest => value_of (weights s) (inputs_from start (weights s)) :: operand_values (start + limb_count s) rest
  end.

Definition poly_expr (values : list expr) (p : poly) : expr :=
  Sum (map (fun t => Product (Number (fst t) :: map (fun i => nth (N.to_nat i) values (Number 0)) (snd t))) p).

Definition piece_contract (prime : Z) (p : piece) : contract :=
  let out := result_shape p in
  match effect_of p with
  | Evaluates shapes q divisor =>
      Contract (Signature (element out Write :: map (fun s => element s Read) shapes) None [])
        (All (operands_valid 0 shapes))
        (All [is_valid out (result out);
              Congruent (Product [result_value out; Number divisor]) (poly_expr (operand_values 0 shapes) q) prime])
  | Selects => contract_of out FieldSelect
  end.

(** Whether the piece has a contract that means something. *)
Definition is_piece (prime : Z) (p : piece) : bool :=
  is_representation (result_shape p) &&
  match effect_of p with
  | Evaluates shapes _ divisor => forallb (fun s => is_representation s) shapes && (Z.gcd prime divisor =? 1)
  | Selects => true
  end.

Fixpoint check_pieces (prime : Z) (ps : list piece) (certs : list certificate) : bool :=
  match ps, certs with
  | [], _ => true
  | p :: ps', cert :: certs' =>
      if is_piece prime p then
        if meets (piece_program p) (piece_contract prime p) cert then check_pieces prime ps' certs' else false
      else false
  | _, [] => false
  end.

(** * Identities between wires *)

Fixpoint instantiate_monomial (f : N -> poly) (m : monomial) : poly :=
  match m with [] => constant 1 | x :: rest => times (f x) (instantiate_monomial f rest) end.

Fixpoint instantiate (f : N -> poly) (p : poly) : poly :=
  match p with [] => [] | (c, m) :: rest => plus (scale c (instantiate_monomial f m)) (instantiate f rest) end.

Fixpoint reduced_terms (prime : Z) (p : poly) : poly :=
  match p with
  | [] => []
  | (c, m) :: rest => if c mod prime =? 0 then reduced_terms prime rest else (c mod prime, m) :: reduced_terms prime rest
  end.

(** What a wire equals. An argument and a selection are only themselves. *)
Definition unfolding (gs : table gate) (x : N) : poly :=
  match lookup gs x with
  | Some (Constant c) => constant c
  | Some (Addition a b) => plus (variable a) (variable b)
  | Some (Subtraction a b) => minus (variable a) (variable b)
  | Some (Multiplication a b) => times (variable a) (variable b)
  | _ => if N.eqb x 0 then [] else variable x
  end.

(** Keeps a wrong list of wires from multiplying out the whole circuit. *)
Definition is_modest (p : poly) : bool := N.leb (count p) 512 && forallb (fun t => N.leb (count (snd t)) 64) p.

Fixpoint vanishes (prime : Z) (gs : table gate) (wires : list N) (p : poly) : bool :=
  match reduced_terms prime p, wires with
  | [], _ => true
  | _, [] => false
  | q, x :: rest =>
      if is_modest q
      then vanishes prime gs rest (instantiate (fun y => if N.eqb y x then unfolding gs x else variable y) q)
      else false
  end.

(** * Steps *)

Inductive content :=
| Limbs (shape : representation) (congruent_to : poly)
| Condition (wire : N).

Fixpoint pairwise (test : Z -> Z -> bool) (xs ys : list Z) : bool :=
  match xs, ys with
  | [], [] => true
  | x :: xs', y :: ys' => if test x y then pairwise test xs' ys' else false
  | _, _ => false
  end.

Definition is_within (s t : representation) : bool :=
  pairwise (fun x y => x =? y) (weights s) (weights t) && pairwise (fun x y => x <=? y) (limb_max s) (limb_max t)
  && (value_max s <=? value_max t).

(** What a variable is congruent to, if it is valid in this shape. *)
Definition operand_in (known : table content) (shape : representation) (i : N) : option poly :=
  match lookup known i with
  | Some (Limbs s p) => if is_within s shape then Some p else None
  | _ => None
  end.

Fixpoint operands_in (known : table content) (shapes : list representation) (variables : list N) : option (list poly) :=
  match shapes, variables with
  | [], [] => Some []
  | s :: shapes', i :: variables' =>
      match operand_in known s i, operands_in known shapes' variables' with
      | Some p, Some ps => Some (p :: ps)
      | _, _ => None
      end
  | _, _ => None
  end.

Section Following.
  Variables (prime : Z) (gs : table gate).

  (** The variable is valid in this shape, and congruent to a multiple of the wire. *)
  Definition carries (known : table content) (shape : representation) (wires : list N) (factor : Z) (i wire : N) : bool :=
    match operand_in known shape i with
    | Some p => vanishes prime gs wires (minus p (scale factor (variable wire)))
    | None => false
    end.

  Definition is_selection (known : table content) (shape : representation) (s : fused_step) : bool :=
    match sources s, claimed s with
    | [i; j; k], [(factor, [wire])] =>
        match lookup gs wire, lookup known k with
        | Some (Selection a b c), Some (Condition c') =>
            N.eqb c c' && carries known shape (unfolded s) factor i a && carries known shape (unfolded s) factor j b
        | _, _ => false
        end
    | _, _ => false
    end.

  Definition is_step (known : table content) (p : piece) (s : fused_step) : bool :=
    match effect_of p with
    | Evaluates shapes q divisor =>
        match operands_in known shapes (sources s) with
        | Some ps =>
            vanishes prime gs (unfolded s)
              (minus (scale divisor (claimed s)) (instantiate (fun i => nth (N.to_nat i) ps []) q))
        | None => false
        end
    | Selects => is_selection known (result_shape p) s
    end.

  Fixpoint follow (ps : table piece) (known : table content) (steps : list fused_step) : option (table content) :=
    match steps with
    | [] => Some known
    | s :: rest =>
        match lookup ps (piece_index s) with
        | Some p =>
            if is_step known p s then follow ps (insert known (destination s) (Limbs (result_shape p) (claimed s))) rest
            else None
        | None => None
        end
    end.

  Fixpoint are_results (r : representation) (known : table content) (found : list (N * list N)) (outs : list N) : bool :=
    match found, outs with
    | [], [] => true
    | (i, wires) :: found', wire :: outs' =>
        if carries known r wires (montgomery_factor r) i wire then are_results r known found' outs' else false
    | _, _ => false
    end.
End Following.

Fixpoint argument_contents (r : representation) (wire : N) (ks : list kind) : list content :=
  match ks with
  | [] => []
  | k :: rest =>
      match k with Element => Limbs r (scale (montgomery_factor r) (variable wire)) | Bit => Condition wire end
      :: argument_contents r (N.succ wire) rest
  end.

Definition gate_table (c : circuit) : table gate := fold_left (fun t p => insert t (fst p) (snd p)) (gates c) empty_table.

(** Whether the steps compute the formula, if each piece meets its contract. *)
Definition check_steps (r : representation) (f : written) (plan : fusion) : bool :=
  let (outs, c) := circuit_of f in
  let gs := gate_table c in
  if is_acyclic (first_gate f) (next_wire c) (gates c) then
    match follow (modulus r) gs (table_of (pieces plan)) (table_of (argument_contents r 1 (kinds (main f)))) (fused_steps plan) with
    | Some known => are_results (modulus r) gs r known (fused_results plan) outs
    | None => false
    end
  else false.

(** Takes one certificate for each piece. *)
Definition check_formula (r : representation) (f : written) (plan : fusion) (certs : list certificate) : bool :=
  if is_representation r then if check_steps r f plan then check_pieces (modulus r) (pieces plan) certs else false else false.

(** The steps as one word program, which machine code is checked against. *)
Definition formula_program (r : representation) (f : written) (plan : fusion) : program :=
  inlined (map (fun k => match k with Element => map (fun _ => word_bits r) (weights r) | Bit => [64] end) (kinds (main f))) plan.
