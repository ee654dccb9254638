(** Test functions for the translation to Rust. The kernel's tests evaluate their extracted form,
    and have Coq confirm each result. Between them they use every arithmetic function that the
    translator replaces, and every form of term that it translates. *)

From Coq Require Import ZArith List FMapPositive.
Import ListNotations.
Local Open Scope Z_scope.

Definition on_integers (a b : Z) :=
  ([a + b; a - b; a * b; a / b; a mod b; Z.quot a b; Z.rem a b; Z.gcd a b; Z.min a b; Z.max a b;
    Z.land a b; Z.lor a b; Z.lxor a b; Z.ldiff a b; Z.lnot a; - a; Z.abs a; Z.sgn a; Z.succ a;
    Z.pred a; Z.double a; Z.div2 a; Z.log2 a; Zpos (Z.to_pos a); Z.of_N (Z.to_N a);
    Z.of_N (Z.abs_N a); match a with Z0 => 7 | Zpos p => Zneg p~1 | Zneg p => Zpos p~0 end],
   [a =? b; a <? b; a <=? b; a >? b; a >=? b; Z.even a; Z.odd a;
    if Z.eq_dec a b then true else false],
   a ?= b, Z.div_eucl a b).

(** [k] is small, and may be negative. *)
Definition on_exponents (a k : Z) :=
  let n := Z.abs_N a in let j := Z.abs_N k in let p := Z.to_pos a in
  ([Z.shiftl a k; Z.shiftr a k; 2 ^ k; a ^ (Z.rem k 4)], Z.testbit a k,
   [N.shiftl n j; N.shiftr n j; N.pow n (j mod 4)], N.testbit n j,
   [Pos.shiftl p j; Pos.pow p (N.succ_pos (j mod 4))]).

Definition on_naturals (a b : N) :=
  ([a + b; a - b; a * b; a / b; a mod b; N.gcd a b; N.min a b; N.max a b; N.land a b; N.lor a b;
    N.lxor a b; N.ldiff a b; N.succ a; N.pred a; N.double a; N.div2 a; N.log2 a;
    match a with N0 => 7 | Npos p => Pos.pred_N p end],
   [a =? b; a <? b; a <=? b; N.even a; N.odd a; if N.eq_dec a b then true else false],
   a ?= b, N.div_eucl a b)%N.

Definition on_positives (a b : positive) :=
  ([a + b; a * b; Pos.gcd a b; Pos.min a b; Pos.max a b; Pos.lor a b; Pos.succ a;
    match a with xH => b | xO p => p | xI p => p~0 end],
   [a =? b; a <? b; a <=? b; if Pos.eq_dec a b then true else false], a ?= b)%positive.

Definition on_unary (a b : nat) :=
  ([a + b; a - b; a * b; a / b; a mod b; a ^ b; Nat.gcd a b; Nat.min a b; Nat.max a b;
    Nat.land a b; Nat.lor a b; Nat.lxor a b; Nat.ldiff a b; Nat.shiftl a b; Nat.shiftr a b;
    Nat.succ a; Nat.pred a; Nat.double a; Nat.div2 a; Nat.log2 a; N.to_nat (N.of_nat a);
    Pos.to_nat (Pos.of_nat a); Pos.to_nat (Pos.of_succ_nat a); Z.to_nat (Z.of_nat a - 2);
    Z.abs_nat (Z.of_nat a - 2); match a with O => b | S n => S (S n) end],
   [a =? b; a <? b; a <=? b; Nat.even a; Nat.odd a; Nat.testbit a b;
    if Nat.eq_dec a b then true else false], a ?= b)%nat.

Inductive tree (A : Type) := Leaf | Node (label : A) (children : list (tree A)) (next : chain A)
with chain (A : Type) := Stop | Link (first : tree A).
Arguments Leaf {A}. Arguments Node {A}. Arguments Stop {A}. Arguments Link {A}.

Fixpoint labels {A} (t : tree A) : list A :=
  match t with
  | Leaf => []
  | Node x children next =>
      x :: (fix all ts := match ts with [] => [] | t' :: ts' => labels t' ++ all ts' end) children
        ++ chain_labels next
  end
with chain_labels {A} (c : chain A) : list A :=
  match c with Stop => [] | Link t => labels t end.

Fixpoint merge (xs : list Z) : list Z -> list Z :=
  fix onto ys :=
    match xs, ys with
    | [], _ => ys
    | _, [] => xs
    | x :: xs', y :: ys' => if x <=? y then x :: merge xs' ys else y :: onto ys'
    end.

(** The parameters trade places, so a loop must assign them all at once. *)
Fixpoint fibonacci (n : nat) (a b : Z) : Z :=
  match n with O => a | S n' => fibonacci n' b ((a + b) mod 2 ^ 200) end.

Record counter := { count : Z; advance : Z -> Z -> Z }.

Definition action (A : Type) := counter -> option (A * counter).

Definition bind {A B} (first : action A) (next : A -> action B) : action B :=
  fun c => match first c with Some (x, c') => next x c' | None => None end.

Definition tick (x : Z) : action Z :=
  fun c => if x =? 13 then None
           else Some (count c, {| count := advance c (count c) x; advance := advance c |}).

Fixpoint ticks (xs : list Z) : action (list Z) :=
  match xs with
  | [] => fun c => Some ([], c)
  | x :: xs' => bind (tick x) (fun y => bind (ticks xs') (fun ys c => Some (y :: ys, c)))
  end.

(** Extraction merges the last two cases into one variable pattern. *)
Definition negate_positive (a : Z) : Z :=
  match a + 1 with Zpos p => Zneg p | Z0 => Z0 | Zneg p => Zneg p end.

Definition large := 0x123456789abcdef0123456789abcdef0123456789.

Definition on_structures (t : tree Z) :=
  let xs := labels t in
  let table := fold_left (fun m x => PositiveMap.add (Z.to_pos x) (x, t) m) xs (PositiveMap.empty _) in
  (merge xs (map (Z.sub large) (map negate_positive xs)),
   map (fun x => PositiveMap.find (Z.to_pos (x + 1)) table) xs,
   option_map fst (ticks xs {| count := 1; advance := Z.sub |}),
   (fix sum xs total := match xs with [] => total | x :: xs' => sum xs' (x + 2 * total) end) xs 0).
