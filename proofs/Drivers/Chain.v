(** Addition chains: any sequence of products and squares of the operand is accepted, and the
    exponent that each local ends with is computed from it. *)

From Coq Require Import ZArith List Bool.
From Limbsmith Require Import Word.Table Field.Operation Drivers.Script.
Import ListNotations.
Local Open Scope Z_scope.

Inductive link :=
| Copied (slot source : N)
| Multiplied (slot a b : N)
| Squared (slot source : N)
| SquaredAgain (slot repeats : N).  (** In place. *)

Definition square_in_place (slot repeats : N) : list loop := times repeats [fills (Library FieldSquare) slot [slot]].

Definition link_loops (l : link) : list loop :=
  match l with
  | Copied slot source => once [fills CopyElement slot [source]]
  | Multiplied slot a b => once [fills (Library FieldMul) slot [a; b]]
  | Squared slot source => once [fills (Library FieldSquare) slot [source]]
  | SquaredAgain slot repeats => square_in_place slot repeats
  end.

Definition chain_loops (chain : list link) : list loop := flat_map link_loops chain.

(** The slot that a link fills, and its exponent, if those of the sources are [known]. *)
Definition link_exponent (known : table Z) (l : link) : N * option Z :=
  match l with
  | Copied slot source => (slot, lookup known source)
  | Multiplied slot a b =>
      (slot, match lookup known a, lookup known b with Some x, Some y => Some (x + y) | _, _ => None end)
  | Squared slot source => (slot, match lookup known source with Some x => Some (x + x) | None => None end)
  | SquaredAgain slot repeats =>
      (slot, match lookup known slot with
             | Some x => if N.leb repeats 8192 then Some (x * 2 ^ Z.of_N repeats) else None
             | None => None
             end)
  end.

Fixpoint exponents_after (known : table Z) (chain : list link) : option (table Z) :=
  match chain with
  | [] => Some known
  | l :: rest =>
      match link_exponent known l with
      | (slot, Some e) => exponents_after (insert known slot e) rest
      | (_, None) => None
      end
  end.

(** The chain leaves each of these slots with this power of the operand. *)
Definition computes (chain : list link) (powers : list (N * Z)) : bool :=
  match exponents_after (insert empty_table operand_slot 1) chain with
  | Some known =>
      forallb (fun power => match lookup known (fst power) with Some e => e =? snd power | None => false end) powers
  | None => false
  end.
