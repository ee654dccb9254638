(** Formulas as they are written, and what it means to compute one.

    A formula is read over the integers. Reducing modulo p is left to [represents]. *)

From Coq Require Import ZArith List.
From Limbsmith Require Import Word.Signature Field.Representation Field.Operation.
Import ListNotations.
Local Open Scope Z_scope.

(** Names are numbered as they are introduced: the parameters, then what each line defines. *)
Inductive expression :=
| Literal (c : Z)
| Named (i : N)
| Plus (a b : expression)
| Minus (a b : expression)
| Times (a b : expression)
| Opposite (a : expression)
| Power (a : expression) (k : N)
| Selected (a b c : expression)
| Applied (callee : N) (arguments : list expression).

Inductive line :=
| Assigned (e : expression)                          (** x = e *)
| Swapped (a b c : expression)                       (** x, y = cswap(a, b, c) *)
| Called (callee : N) (arguments : list expression). (** x, y, ... = f(a, b, ...) *)

Inductive kind := Element | Bit.

Record block := Block { kinds : list kind; lines : list line; results : list N }.

Section Values.
  Variable call : N -> list Z -> list Z.

  Fixpoint term_value (names : list Z) (e : expression) : Z :=
    match e with
    | Literal c => c
    | Named i => nth (N.to_nat i) names 0
    | Plus a b => term_value names a + term_value names b
    | Minus a b => term_value names a - term_value names b
    | Times a b => term_value names a * term_value names b
    | Opposite a => - term_value names a
    | Power a k => term_value names a ^ Z.of_N k
    | Selected a b c => if term_value names c =? 0 then term_value names a else term_value names b
    | Applied f arguments => nth 0 (call f (map (term_value names) arguments)) 0
    end.

  Definition line_values (names : list Z) (l : line) : list Z :=
    match l with
    | Assigned e => [term_value names e]
    | Swapped a b c => [term_value names (Selected a b c); term_value names (Selected b a c)]
    | Called f arguments => call f (map (term_value names) arguments)
    end.

  Definition block_values (b : block) (arguments : list Z) : list Z :=
    let names := fold_left (fun names l => names ++ line_values names l) (lines b) arguments in
    map (fun i => nth (N.to_nat i) names 0) (results b).
End Values.

(** A block calls only those after it in the list, and numbers them from 0. *)
Fixpoint call_among (blocks : list block) (f : N) (arguments : list Z) : list Z :=
  match blocks with
  | [] => []
  | b :: later =>
      if N.eqb f 0 then block_values (call_among later) b arguments else call_among later (N.pred f) arguments
  end.

Record written := Written { main : block; callees : list block }.

Definition formula_values (f : written) (arguments : list Z) : list Z :=
  block_values (call_among (callees f)) (main f) arguments.

(** The words of each argument stand for its value. Any condition but 0 counts as true. *)
Inductive passes (r : representation) : list kind -> list (list Z) -> list Z -> Prop :=
| PassesNothing : passes r [] [] []
| PassesElement ks words xs limbs x :
    represents r limbs x -> passes r ks words xs -> passes r (Element :: ks) (limbs :: words) (x :: xs)
| PassesBit ks words xs c :
    0 <= c < 2 ^ 64 -> passes r ks words xs -> passes r (Bit :: ks) ([c] :: words) (c :: xs).

(** On valid arguments, the outputs are valid elements that stand for the formula's results. *)
Definition computes_formula (r : representation) (f : written) (inputs outputs : list Z) : Prop :=
  forall words xs, inputs = concat words -> passes r (kinds (main f)) words xs ->
  exists elements, outputs = concat elements /\ Forall2 (represents r) elements (formula_values f xs).

(** The outputs come first. Each may be the same array as any input. *)
Definition formula_signature (r : representation) (b : block) : signature :=
  let passed := fun k => match k with Element => element r Read | Bit => Scalar 64 end in
  let arrays := flat_map (fun p => match snd p with Element => [fst p] | Bit => [] end)
                  (combine (indices (count (results b)) (kinds b)) (kinds b)) in
  Signature (map (fun _ => element r Write) (results b) ++ map passed (kinds b)) None
    (flat_map (fun i => map (fun j => (i, j)) arrays) (indices 0 (results b))).
