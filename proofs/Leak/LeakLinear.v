(** Linear forms over symbols, and what is known of the symbols.

    A symbol is an integer that is the same in both runs: a public length, a loop's count, the
    address of a block. Symbols never change, so what a branch teaches of one holds for every copy
    of it, in registers and in memory alike. *)

From Coq Require Import ZArith List Bool.
From Limbsmith Require Import Word.Table Leak.LeakLanguage.
Import ListNotations.
Local Open Scope Z_scope.

(** Symbols with their coefficients, sorted by symbol. *)
Definition terms : Type := list (N * Z).

Fixpoint add_term (s : N) (c : Z) (t : terms) : terms :=
  match t with
  | [] => [(s, c)]
  | (u, d) :: rest =>
      match N.compare s u with
      | Lt => (s, c) :: t
      | Eq => if c + d =? 0 then rest else (u, c + d) :: rest
      | Gt => (u, d) :: add_term s c rest
      end
  end.

(** k·a + b. *)
Fixpoint add_scaled (k : Z) (a b : terms) : terms :=
  match a with
  | [] => b
  | (s, c) :: rest => if k =? 0 then b else add_term s (k * c) (add_scaled k rest b)
  end.

(** A symbol without a range may be any integer. Each limit bounds a sum of terms from above. *)
Record knowledge := Knowledge { ranges : table (Z * Z); limits : list (terms * Z) }.

(** An upper bound of k·t, from the ranges alone. *)
Fixpoint box_upper (r : table (Z * Z)) (k : Z) (t : terms) : option Z :=
  match t with
  | [] => Some 0
  | (s, c) :: rest =>
      match lookup r s, box_upper r k rest with
      | Some (lo, hi), Some u => let d := k * c in Some (u + d * if 0 <? d then hi else lo)
      | _, _ => None
      end
  end.

Fixpoint coefficient (s : N) (t : terms) : Z :=
  match t with [] => 0 | (u, c) :: rest => if N.eqb s u then c else coefficient s rest end.

(** The multiple of a limit that cancels a symbol of [t], or 0. *)
Fixpoint multiple (limit t : terms) : Z :=
  match limit with
  | [] => 0
  | (s, c) :: rest => let q := coefficient s t / c in if 0 <? q then q else multiple rest t
  end.

Definition lesser (a b : option Z) : option Z :=
  match a, b with Some x, Some y => Some (Z.min x y) | None, _ => b | _, None => a end.

(** Improves on [best] by taking one limit out of [t] and bounding what is left with [inner]. *)
Fixpoint with_limits (inner : terms -> option Z) (ls : list (terms * Z)) (t : terms)
  (best : option Z) : option Z :=
  match ls with
  | [] => best
  | (l, bound) :: rest =>
      let q := multiple l t in
      with_limits inner rest t
        (if 0 <? q
         then match inner (add_scaled (- q) l t) with
              | Some u => lesser best (Some (u + q * bound))
              | None => best
              end
         else best)
  end.

Fixpoint chained_upper (depth : nat) (k : knowledge) (t : terms) : option Z :=
  match depth with
  | O => box_upper (ranges k) 1 t
  | S depth => with_limits (chained_upper depth k) (limits k) t (box_upper (ranges k) 1 t)
  end.

(** An upper bound of sign·t, from the ranges and up to two limits. *)
Definition upper (k : knowledge) (sign : Z) (t : terms) : option Z :=
  match t, limits k with
  | [], _ => Some 0
  | _, [] => box_upper (ranges k) sign t
  | _, _ => chained_upper 2 k (add_scaled sign t [])
  end.

Definition at_most (k : knowledge) (sign : Z) (t : terms) (bound : Z) : bool :=
  match upper k sign t with Some u => u <=? bound | None => false end.

(** Narrows the range of each symbol of [each], given that [t] is at most [bound]. *)
Fixpoint tighten (r : table (Z * Z)) (each t : terms) (bound : Z) : table (Z * Z) :=
  match each with
  | [] => r
  | (s, c) :: rest =>
      tighten
        match lookup r s, box_upper r (-1) (add_term s (- c) t) with
        | Some (lo, hi), Some u =>
            if 0 <? c then insert r s (lo, Z.min hi ((bound + u) / c))
            else if c <? 0 then insert r s (Z.max lo (- ((bound + u) / - c)), hi) else r
        | _, _ => r
        end rest t bound
  end.

Fixpoint common_factor (t : terms) : Z :=
  match t with [] => 0 | (_, c) :: rest => Z.gcd c (common_factor rest) end.

Fixpoint divide (t : terms) (g : Z) : terms :=
  match t with [] => [] | (s, c) :: rest => (s, c / g) :: divide rest g end.

Definition record_limit (k : knowledge) (t : terms) (bound : Z) : knowledge :=
  let r := tighten (ranges k) t t bound in
  Knowledge r
    (if at_most (Knowledge r []) 1 t bound then limits k else (t, bound) :: firstn 11 (limits k)).

(** Learns that [t] is at most [bound]. [None] if it cannot be. *)
Definition assume_at_most (k : knowledge) (t : terms) (bound : Z) : option knowledge :=
  if at_most k (-1) t (- bound - 1) then None
  else if at_most k 1 t bound then Some k
  else let g := common_factor t in
       Some (if 1 <? g then record_limit k (divide t g) (bound / g) else record_limit k t bound).

(** The terms plus some number from [least] to [most]. *)
Record linear := Linear { terms_of : terms; least : Z; most : Z }.

Definition exactly (c : Z) : linear := Linear [] c c.

Definition plus (a b : linear) : linear :=
  Linear (add_scaled 1 (terms_of b) (terms_of a)) (least a + least b) (most a + most b).

Definition minus (a b : linear) : linear :=
  Linear (add_scaled (-1) (terms_of b) (terms_of a)) (least a - most b) (most a - least b).

Definition times (c : Z) (a : linear) : linear :=
  let t := add_scaled c (terms_of a) [] in
  if 0 <=? c then Linear t (c * least a) (c * most a) else Linear t (c * most a) (c * least a).

Definition shifted (a : linear) (c : Z) : linear := Linear (terms_of a) (least a + c) (most a + c).

Definition bounds (k : knowledge) (a : linear) : option (Z * Z) :=
  match upper k (-1) (terms_of a), upper k 1 (terms_of a) with
  | Some l, Some u => Some (least a - l, most a + u)
  | _, _ => None
  end.

Fixpoint without_multiples (m : Z) (t : terms) : terms :=
  match t with
  | [] => []
  | (s, c) :: rest =>
      if c mod m =? 0 then without_multiples m rest else (s, c) :: without_multiples m rest
  end.

(** The residue of [a] modulo [m] that lies from [base] on, if [a] cannot wrap around there. *)
Definition window (k : knowledge) (m base : Z) (a : linear) : option linear :=
  let a := if m =? W then a else Linear (without_multiples m (terms_of a)) (least a) (most a) in
  match bounds k a with
  | Some (lo, hi) =>
      if (base <=? lo) && (hi <? base + m) then Some a
      else let c := (lo - base) / m * m in
           if hi - c <? base + m then Some (shifted a (- c)) else None
  | None => None
  end.

Definition residue (k : knowledge) (m base : Z) (a : linear) : linear :=
  match window k m base a with Some b => b | None => Linear [] base (base + m - 1) end.

(** The range of [a] as an unsigned word. *)
Definition interval (k : knowledge) (a : linear) : Z * Z :=
  match bounds k (residue k W 0 a) with
  | Some (lo, hi) => (Z.max 0 lo, hi)
  | None => (0, W - 1)
  end.

(** Learns that [a], as an integer, is at most [bound]. *)
Definition assume_below (k : knowledge) (a : linear) (bound : Z) : option knowledge :=
  assume_at_most k (terms_of a) (bound - least a).

Definition assume_order (k : knowledge) (base : Z) (a b : linear) (less : bool) : option knowledge :=
  let a := residue k W base a in
  let b := residue k W base b in
  if less then assume_below k (minus a b) (-1) else assume_below k (minus b a) 0.

(** Learns whether [d] is a multiple of 2^64, where it can be only one such multiple. *)
Definition assume_zero (k : knowledge) (d : linear) (zero : bool) : option knowledge :=
  match bounds k d with
  | Some (lo, hi) =>
      let c := - (- lo / W * W) in
      if hi <? c + W then
        if zero
        then match assume_below k d c with
             | Some k => assume_below k (times (-1) d) (- c)
             | None => None
             end
        else if lo =? c then assume_below k (times (-1) d) (- c - 1)
        else if hi =? c then assume_below k d (c - 1) else Some k
      else Some k
  | None => Some k
  end.

Definition assume (k : knowledge) (r : relation) (a b : linear) (truth : bool) : option knowledge :=
  match r with
  | Equal => assume_zero k (minus a b) truth
  | Below => assume_order k 0 a b truth
  | Less => assume_order k (- HALF) a b truth
  end.
