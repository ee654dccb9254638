(** What is known when a function is entered. *)

From Coq Require Import ZArith List Bool.
From Limbsmith Require Import Word.Table Word.Program Word.Bounds Word.Signature.
From Limbsmith Require Import Machine.Map Machine.Instruction Machine.Call.
From Limbsmith Require Import Lift.Value Lift.Bytes Lift.Symbolic.
Import ListNotations.
Local Open Scope Z_scope.

Definition is_passing (how : passing) : bool :=
  match how with
  | Scalar bits => is_width bits
  | Array bits _ _ => is_width bits && (bits mod 8 =? 0)
  | _ => true
  end.

Definition is_signature (sg : signature) : bool :=
  forallb is_passing (parameters sg) && match returns sg with Some bits => is_width bits | None => true end.

Definition is_output (sg : signature) (i : N) : bool :=
  match item (parameters sg) i with Some (Array _ _ a) => is_written a | _ => false end.

(** Whether two arrays that are only read are one array changes nothing. *)
Definition hazards (sg : signature) : list (N * N) :=
  filter (fun p => is_output sg (fst p) || is_output sg (snd p)) (may_alias sg).

Definition is_pair (pairs : list (N * N)) (i j : N) : bool :=
  existsb (fun p => N.eqb (fst p) i && N.eqb (snd p) j || N.eqb (fst p) j && N.eqb (snd p) i) pairs.

Definition coincide (equal : list (N * N)) (p q : place) : bool :=
  match p, q with
  | InArray i offset bits, InArray j offset' bits' =>
      (offset =? offset') && (bits =? bits') && (N.eqb i j || is_pair equal i j)
  | _, _ => false
  end.

(** Inputs that are one cell, because their pointers are equal, go by the first one's index. *)
Definition first_name (equal : list (N * N)) (places : list (N * place)) (i : N) : N :=
  match equal with
  | [] => i
  | _ =>
      match item places i with
      | Some p => match find (fun q => coincide equal (snd p) (snd q)) places with
                  | Some q => fst q
                  | None => i
                  end
      | None => i
      end
  end.

Inductive fact :=
| RegisterHolds (r : N) (v : value)
| MemoryHolds (b : block) (offset size : Z) (v : value).

Definition argument_holds (abi : convention) (i : N) (v : value) : fact :=
  match item (argument_registers abi) i with
  | Some r => RegisterHolds r v
  | None => MemoryHolds Stack (stack_slot abi (Z.of_N i)) 8 v
  end.

Definition constants_fill (b : block) (size : Z) (items : list Z) : list fact :=
  map (fun x => MemoryHolds b (size * Z.of_N (fst x)) size (constant (snd x))) (numbered items).

Definition parameter_facts (abi : convention) (parameter : N * passing) : list fact :=
  let i := fst parameter in
  let points := argument_holds abi i (Pointer (At (Argument i)) 0) in
  match snd parameter with
  | Scalar _ => []
  | Array _ _ _ => [points]
  | FixedScalar word => [argument_holds abi i (constant word)]
  | FixedArray words => points :: constants_fill (Argument i) 8 words
  end.

Definition input_facts (abi : convention) (start : Z) (name : N) (p : place) : list fact :=
  match p with
  | InArgument i bits =>
      [argument_holds abi i (Prefix bits (bounded (Input name) (2 ^ bits - 1)) (Unknown AboveArgument start))]
  | InArray i offset bits => [MemoryHolds (Argument i) offset (bits / 8) (bounded (Input name) (2 ^ bits - 1))]
  | InResult _ => []
  end.

Definition entry_facts (c : setting) (sg : signature) : list fact :=
  let places := numbered (input_places sg) in
  let equal := equal_pairs (aliasing_of c) in
  [RegisterHolds rsp (Pointer (At Stack) 0); MemoryHolds Stack 0 8 (Pointer Caller 0)]
  ++ flat_map (parameter_facts (abi_of c)) (numbered (parameters sg))
  ++ flat_map (fun p => input_facts (abi_of c) (entry (text_of c)) (first_name equal places (fst p)) (snd p))
              places
  ++ flat_map (fun d => constants_fill (Data (fst d)) 1 (contents (snd d))) (numbered (segments (text_of c))).

Definition learn (k : knowledge) (f : fact) : knowledge :=
  match f with
  | RegisterHolds r v => with_register k r v
  | MemoryHolds b offset size v => with_heap k (note (stored k) b offset size v)
  end.

Definition on_entry (c : setting) (sg : signature) : knowledge :=
  fold_left (fun k f => learn k f) (entry_facts c sg)
    (Knowledge (Pointer Code (entry (text_of c))) empty_table empty_table empty_table []).
