(** What a fact says of two states, and the premises of the theorem on constant time. *)

From Coq Require Import ZArith List Bool.
From Limbsmith Require Import Word.Table Machine.Map.
From Limbsmith Require Import Leak.LeakLanguage Leak.LeakLinear Leak.LeakValue Leak.LeakMemory Leak.LeakTransfer.
Import ListNotations.
Local Open Scope Z_scope.

(** The value of each symbol, which both runs share. *)
Definition valuation : Type := N -> Z.

Fixpoint sum (rho : valuation) (t : terms) : Z :=
  match t with [] => 0 | (s, c) :: rest => c * rho s + sum rho rest end.

Definition in_ranges (rho : valuation) (r : table (Z * Z)) : Prop :=
  forall s lo hi, lookup r s = Some (lo, hi) -> lo <= rho s <= hi.

Definition knows (rho : valuation) (k : knowledge) : Prop :=
  in_ranges rho (ranges k) /\ Forall (fun limit => sum rho (fst limit) <= snd limit) (limits k).

Definition word (x : Z) : Prop := 0 <= x < W.

Definition equals (rho : valuation) (a : linear) (x : Z) : Prop :=
  least a <= x - sum rho (terms_of a) <= most a.

Definition fits (rho : valuation) (a : linear) (x : Z) : Prop := exists q, equals rho a (x + q * W).

Definition is_number (rho : valuation) (n : number) (x : Z) : Prop :=
  match n with
  | Any => True
  | Form a => fits rho a x
  | Truth r a b =>
      exists u v, word u /\ word v /\ fits rho a u /\ fits rho b v /\ x = Z.b2z (related r u v)
  end.

Definition has (rho : valuation) (v : value) (d : datum) : Prop :=
  word (bits_of d) /\ is_number rho (number_of v) (bits_of d) /\
  forall o, origin v = Some o -> origin_of d = o.

Definition agree (bits : N) (x y : Z) : Prop := x mod span bits = y mod span bits.

(** [d] is the word in one run, and [e] in the other. *)
Definition twins (rho : valuation) (v : value) (d e : datum) : Prop :=
  has rho v d /\ has rho v e /\ agree (public_bits v) (bits_of d) (bits_of e).

(** Some offsets, each with its byte in either run. *)
Definition view : Type := Z -> datum -> datum -> Prop.

Definition from (lo : Z) (V : view) : view := fun i d e => V i d e /\ lo <= i.
Definition below (hi : Z) (V : view) : view := fun i d e => V i d e /\ i < hi.

Definition byte (d : datum) : Z := bits_of d mod 256.

Definition plain_pair (d e : datum) : Prop := byte d = byte e /\ origin_of d = 0 /\ origin_of e = 0.

Definition part (x : datum) (i : Z) (d : datum) : Prop :=
  byte d = byte_of (bits_of x) i /\ origin_of d = origin_of x.

Definition content_holds (image : Z -> Z) (rho : valuation) (c : content) (V : view) : Prop :=
  forall i d e, V i d e ->
  match c with
  | Secret => True
  | Public => plain_pair d e
  | Zeros => plain_pair d e /\ byte d = 0
  | Image shift => plain_pair d e /\ byte d = image (i + shift) mod 256
  | Word start v =>
      exists x y, twins rho v x y /\
                  forall j d e, V j d e -> part x (j - start) d /\ part y (j - start) e
  end.

Fixpoint runs_hold (image : Z -> Z) (rho : valuation) (rs : runs) (V : view) : Prop :=
  match rs with
  | [] => True
  | (upto, c) :: rest => content_holds image rho c (below upto V) /\ runs_hold image rho rest (from upto V)
  end.

(** Where each block lies, in both runs. *)
Record layout := Layout { start_of : N -> Z; length_of : N -> Z }.

(** The blocks lie in the address space, and do not overlap. *)
Definition laid_out (p : subject) (L : layout) : Prop :=
  forall i b, item (blocks p) i = Some b ->
    0 <= start_of L i /\ start_of L i + length_of L i < W /\
    forall j c, item (blocks p) j = Some c -> i <> j ->
      start_of L i + length_of L i <= start_of L j \/ start_of L j + length_of L j <= start_of L i.

Definition affine_value (rho : valuation) (a : affine) : Z := sum rho (fst a) + snd a.

Definition placed (p : subject) (L : layout) (rho : valuation) : Prop :=
  forall i b, item (blocks p) i = Some b ->
    start_of L i = affine_value rho (block_base b) /\ affine_value rho (block_size b) <= length_of L i.

Definition block_view (L : layout) (s t : machine) (b : N) : view := fun i d e =>
  0 <= i < length_of L b /\ d = memory s (start_of L b + i) /\ e = memory t (start_of L b + i).

Record holds (p : subject) (L : layout) (rho : valuation) (a : fact) (s t : machine) : Prop := {
  holds_known : knows rho (known a);
  holds_placed : placed p L rho;
  holds_values : forall v, twins rho (variable (values a) v) (compute s (Var v)) (compute t (Var v));
  holds_contents : forall i b, item (blocks p) i = Some b ->
    runs_hold (image p) rho (runs_in a i) (block_view L s t i)
}.

Definition same_below (n : N) (rho sigma : valuation) : Prop := forall s, (s < n)%N -> sigma s = rho s.

(** The fact holds for some values of its symbols, whatever the unused ones are. So the states agree
    on all that it calls public, and may differ in any way elsewhere. *)
Definition describes (p : subject) (L : layout) (a : fact) (s t : machine) : Prop :=
  exists rho, forall sigma, same_below (symbols a) rho sigma -> holds p L sigma a s t.

(** An access through a pointer derived from a tagged block stays in that block. *)
Definition contained (p : subject) (L : layout) (access : datum * Z) : Prop :=
  let (pointer, length) := access in
  forall i b, item (blocks p) i = Some b -> tag b <> 0 -> origin_of pointer = tag b -> 0 < length ->
    start_of L i <= bits_of pointer /\ bits_of pointer + length <= start_of L i + length_of L i.

(** The premise on memory safety, for [n] instructions. It is void if no block has a tag. *)
Definition stays_in_tagged_blocks (p : subject) (L : layout) (f : oracle) (n : nat) (pc : Z)
  (s : machine) : Prop :=
  Forall (contained p L) (history (fun _ => []) accesses f (code p) n pc s).
