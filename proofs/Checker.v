(** The checker of machine code: [lift], then [meets], for each way that arguments can alias.

    One pass covers every aliasing if no result needs a byte that a store through another
    pointer may have changed. Otherwise each set of equal pairs is lifted on its own. *)

From Coq Require Import ZArith List Bool.
From Limbsmith Require Import Word.Program Word.Signature Word.Contract Meets.Certificate Meets.Check.
From Limbsmith Require Import Field.Representation Field.Operation.
From Limbsmith Require Import Machine.Map Machine.Instruction Machine.Call.
From Limbsmith Require Import Lift.Bytes Lift.Refusal Lift.Symbolic Lift.Entry Lift.Lift.
Import ListNotations.
Local Open Scope Z_scope.

Fixpoint rename_expr (name : N -> N) (e : expr) : expr :=
  match e with
  | InputAt i => InputAt (name i)
  | Sum terms => Sum (map (fun t => rename_expr name t) terms)
  | Product factors => Product (map (fun f => rename_expr name f) factors)
  | Mod e m => Mod (rename_expr name e) m
  | Number _ | OutputAt _ => e
  end.

Fixpoint rename_formula (name : N -> N) (f : Contract.formula) : Contract.formula :=
  match f with
  | Equal a b => Equal (rename_expr name a) (rename_expr name b)
  | AtMost a b => AtMost (rename_expr name a) (rename_expr name b)
  | Congruent a b m => Congruent (rename_expr name a) (rename_expr name b) m
  | All parts => All (map (fun part => rename_formula name part) parts)
  | Any parts => Any (map (fun part => rename_formula name part) parts)
  end.

(** The contract when these pairs of pointers are equal, and so their cells are. *)
Definition in_place (equal : list (N * N)) (spec : contract) : contract :=
  let places := numbered (input_places (signature_of spec)) in
  let name := fun i => first_name equal places i in
  Contract (signature_of spec) (rename_formula name (requires spec)) (rename_formula name (ensures spec)).

(** To show: the lifted program meets the contract [owed]. *)
Record obligation := Obligation { case_of : aliasing; lifted_of : lifted; owed : contract }.

Inductive lifting :=
| Owes (cases : list obligation)
| Declines (equal : list (N * N)) (here : Z) (why : reason).

Fixpoint lift_cases (abi : convention) (text : image) (spec : contract) (cases : list aliasing) : lifting :=
  match cases with
  | [] => Owes []
  | al :: rest =>
      match lift (Setting abi text al) (signature_of spec) with
      | Done l =>
          match lift_cases abi text spec rest with
          | Owes others => Owes (Obligation al l (in_place (equal_pairs al) spec) :: others)
          | declined => declined
          end
      | Refused here why => Declines (equal_pairs al) here why
      end
  end.

Fixpoint sublists {A} (items : list A) : list (list A) :=
  match items with
  | [] => [[]]
  | x :: rest => let others := sublists rest in others ++ map (fun l => x :: l) others
  end.

Definition most_hazards : Z := 8.

Definition obligations (abi : convention) (text : image) (spec : contract) : lifting :=
  let pairs := hazards (signature_of spec) in
  match lift_cases abi text spec [Aliasing [] pairs] with
  | Owes cases => Owes cases
  | Declines _ here _ =>
      if size_of pairs <=? most_hazards
      then lift_cases abi text spec (map (fun equal => Aliasing equal []) (sublists pairs))
      else match lift_cases abi text spec [Aliasing [] []] with
           | Owes _ => Declines [] here TooManyAliases
           | declined => declined
           end
  end.

(** What a caller must allow for: bytes of stack below the return address, and registers. *)
Record footprint := Footprint { stack_bytes : Z; clobbers : list N }.

Fixpoint discharged (cases : list obligation) (certs : list certificate) : bool :=
  match cases, certs with
  | [], [] => true
  | o :: cases, cert :: certs =>
      if meets (lifted_program (lifted_of o)) (owed o) cert then discharged cases certs else false
  | _, _ => false
  end.

Definition footprint_of (cases : list obligation) : footprint :=
  Footprint (fold_right (fun o depth => Z.max (depth_used (lifted_of o)) depth) 0 cases)
    (filter (fun r => existsb (fun o => existsb (fun r' => N.eqb r r') (clobbered (lifted_of o))) cases)
            all_registers).

(** Takes one certificate for each obligation. *)
Definition check (abi : convention) (text : image) (spec : contract) (certs : list certificate)
  : option footprint :=
  match obligations abi text spec with
  | Owes cases => if discharged cases certs then Some (footprint_of cases) else None
  | Declines _ _ _ => None
  end.

(** The same for a function of the field library, whose contract is computed here. *)
Definition check_operation (abi : convention) (text : image) (r : representation) (o : Operation.operation)
    (certs : list certificate) : option footprint :=
  match checked_contract_of r o with
  | Some spec => check abi text spec certs
  | None => None
  end.
