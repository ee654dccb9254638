(** The certificate checker.

    Fix a solution of all definitions that meets the assumptions. Every range and every fact that
    the checker holds is true of that solution, so the goal is too. *)

From Coq Require Import ZArith List Bool.
From Limbsmith Require Import Word.Table Word.Program Word.Contract Meets.Poly Meets.Range Meets.Problem
  Meets.Flatten Meets.Certificate Meets.Context Meets.Rules.
Import ListNotations.
Local Open Scope Z_scope.

(** The way to the part of a certificate that was refused. *)
Inductive turn := AtDefinition (i : N) | AtStep (i : N) | InCase (i : N) | AtEnd.

Inductive outcome (A : Type) := Done (result : A) | Refused (path : list turn).
Arguments Done {A}.
Arguments Refused {A}.

Definition inside {A} (t : turn) (o : outcome A) : outcome A :=
  match o with Done x => Done x | Refused path => Refused (t :: path) end.

Definition pushing (k : knowledge) (f : option fact) : outcome knowledge :=
  match f with Some f' => Done (push k f') | None => Refused [] end.

(** p >= 0, and its negation. *)
Definition supposing (k : knowledge) (p : poly) : knowledge := push k (Known false p).
Definition denying (k : knowledge) (p : poly) : knowledge := push k (Known false (minus (constant (-1)) p)).

Section Steps.
  Variable check : knowledge -> step -> outcome knowledge.

  Fixpoint take_steps (k : knowledge) (i : N) (steps : list step) : outcome knowledge :=
    match steps with
    | [] => Done k
    | x :: rest =>
        match check k x with
        | Done k' => take_steps k' (N.succ i) rest
        | Refused path => Refused (AtStep i :: path)
        end
    end.
End Steps.

Fixpoint facts_named (s : setting) (k : knowledge) (premises : list premise) : option (list fact) :=
  match premises with
  | [] => Some []
  | a :: rest =>
      match fact_named s k a, facts_named s k rest with Some f, Some fs => Some (f :: fs) | _, _ => None end
  end.

(** The conclusions of a case, or [None] if it cannot arise. *)
Definition conclusions (s : setting) (o : outcome knowledge) (e : ending) : outcome (option (list fact)) :=
  match o, e with
  | Refused path, _ => Refused path
  | Done k, Concludes premises =>
      match facts_named s k premises with Some fs => Done (Some fs) | None => Refused [AtEnd] end
  | Done k, Contradicts a => if is_false s k a then Done None else Refused [AtEnd]
  end.

Fixpoint same_facts (fs gs : list fact) : bool :=
  match fs, gs with
  | [], [] => true
  | f :: fs', g :: gs' =>
      if Bool.eqb (is_equation f) (is_equation g) && same_poly (body f) (body g) then same_facts fs' gs' else false
  | _, _ => false
  end.

Definition rejoin (k : knowledge) (first second : outcome (option (list fact))) : outcome knowledge :=
  match first, second with
  | Refused path, _ => Refused (InCase 0 :: path)
  | _, Refused path => Refused (InCase 1 :: path)
  | Done None, Done None => Done k
  | Done (Some fs), Done None | Done None, Done (Some fs) => Done (fold_left push fs k)
  | Done (Some fs), Done (Some gs) => if same_facts fs gs then Done (fold_left push fs k) else Refused []
  end.

Fixpoint check_step (s : setting) (k : knowledge) (x : step) {struct x} : outcome knowledge :=
  match x with
  | Combine sum => pushing k (combined s k sum)
  | Multiply a b => pushing k (multiplied s k a b)
  | Bound p factor sum =>
      let q := normalize p in if bounds_below s k q factor sum then Done (supposing k q) else Refused []
  | Cancel a divisor => pushing k (cancelled s k a divisor)
  | Squeeze a b => pushing k (squeezed s k a b)
  | Narrow a =>
      match fact_named s k a with
      | Some f => match narrowed k f with Some k' => Done k' | None => Refused [] end
      | None => Refused []
      end
  | TruthTable bits leaves terms => pushing k (tabulated s k bits leaves terms)
  | Disjoint i position first_is_high sum => pushing k (disjoint s k i position first_is_high sum)
  | Evaluate i => pushing k (evaluated s k i)
  | SameOperands i sum => pushing k (idempotent s k i sum)
  | ByCases p steps_if end_if steps_else end_else =>
      let q := normalize p in
      rejoin k
        (conclusions s (take_steps (fun k' y => check_step s k' y) (supposing k q) 0 steps_if) end_if)
        (conclusions s (take_steps (fun k' y => check_step s k' y) (denying k q) 0 steps_else) end_else)
  end.

Section Parts.
  Variable check : claim -> proof -> outcome unit.

  (** One proof for each claim. *)
  Fixpoint check_parts (i : N) (claims : list claim) (proofs : list proof) {struct proofs} : outcome unit :=
    match proofs, claims with
    | [], [] => Done tt
    | x :: proofs', c :: claims' =>
        match check c x with
        | Done _ => check_parts (N.succ i) claims' proofs'
        | Refused path => Refused (InCase i :: path)
        end
    | _, _ => Refused [AtEnd]
    end.
End Parts.

Definition assuming (k : knowledge) (c : claim) : knowledge :=
  fold_left (fun k' part => match fact_of_claim part with Some f => push k' f | None => k' end) (conjuncts c) k.

Definition shows (s : setting) (k : knowledge) (c : claim) (sum : combination) : bool :=
  match c with
  | IsZero p => shows_zero s k p sum
  | IsNonNegative p => bounds_below s k p 1 sum
  | IsMultiple p m => shows_multiple s k p m sum
  | _ => false
  end.

Definition ends_if (ok : bool) : outcome unit := if ok then Done tt else Refused [AtEnd].

Fixpoint check_proof (s : setting) (k : knowledge) (c : claim) (x : proof) {struct x} : outcome unit :=
  match x with
  | After steps rest =>
      match take_steps (fun k' y => check_step s k' y) k 0 steps with
      | Done k' => inside (InCase 0) (check_proof s k' c rest)
      | Refused path => Refused path
      end
  | Cases p proof_if proof_else =>
      let q := normalize p in
      match check_proof s (supposing k q) c proof_if with
      | Done _ => inside (InCase 1) (check_proof s (denying k q) c proof_else)
      | Refused path => Refused (InCase 0 :: path)
      end
  | Alternatives i cases =>
      match lookup (assumed s) i with
      | Some (AnyOf parts) => check_parts (fun part y => check_proof s (assuming k part) c y) 0 parts cases
      | _ => Refused [AtEnd]
      end
  | Impossible a => ends_if (is_false s k a)
  | Each proofs =>
      match c with
      | AllOf parts => check_parts (fun part y => check_proof s k part y) 0 parts proofs
      | _ => Refused [AtEnd]
      end
  | Choose i y =>
      match c with
      | AnyOf parts =>
          match lookup (table_of parts) i with
          | Some part => inside (InCase 0) (check_proof s k part y)
          | None => Refused [AtEnd]
          end
      | _ => Refused [AtEnd]
      end
  | By sum => ends_if (shows s k c sum)
  end.

(** The problem must start with inputs of these widths. *)
Definition check_problem (widths : list Z) (q : problem) (cert : certificate) : outcome unit :=
  let ds := rev_append (rev_append (definitions q) []) (extra_definitions cert) in
  match define_all widths (Setting empty_table empty_table (table_of (assumptions q))) empty_table 0 ds with
  | Started s known => check_proof s (Knowledge known empty_table 0) (goal q) (main_proof cert)
  | Unusable i => Refused [AtDefinition i]
  end.

(** Whether the certificate shows that the program meets the contract. *)
Definition meets (p : program) (c : contract) (cert : certificate) : bool :=
  match problem_of p c with
  | Posed q _ _ =>
      match check_problem (input_widths p) q cert with
      | Done _ => true
      | Refused _ => false
      end
  | _ => false
  end.
