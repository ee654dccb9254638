(** What the maps and lists of [Map] hold. *)

From Coq Require Import ZArith Nnat List Bool Lia ZifyBool.
From Limbsmith Require Import Word.Table Word.TableProof Machine.Map.
Import ListNotations.
Local Open Scope Z_scope.

Lemma find_add A (m : table A) z x z' : find_at (add_at m z x) z' = if z' =? z then Some x else find_at m z'.
Proof.
  unfold find_at, add_at. rewrite lookup_insert.
  replace (N.eqb (key z') (key z)) with (z' =? z); [reflexivity|].
  unfold key. destruct (Z.ltb_spec z 0), (Z.ltb_spec z' 0); lia.
Qed.

Lemma find_fill_from A (f : Z -> A) n : forall m start first z,
  find_at (fill m start (map f (count_from first n))) z =
  if (start <=? z) && (z <? start + Z.of_nat n) then Some (f (first + (z - start))) else find_at m z.
Proof.
  induction n as [|n IH]; intros m start first z; cbn [count_from map fill].
  - now destruct (_ && _) eqn:Hin; [lia|].
  - rewrite IH, find_add.
    destruct ((start + 1 <=? z) && _) eqn:Hlater, ((start <=? z) && _) eqn:Hin, (z =? start) eqn:Hfirst;
      try lia; try reflexivity; do 2 f_equal; lia.
Qed.

Lemma find_fill A (f : Z -> A) m start size z :
  find_at (fill m start (map f (up_to size))) z =
  if (start <=? z) && (z <? start + size) then Some (f (z - start)) else find_at m z.
Proof.
  unfold up_to. rewrite find_fill_from.
  now replace ((start <=? z) && (z <? start + Z.of_nat (Z.to_nat size)))
    with ((start <=? z) && (z <? start + size)) by lia.
Qed.

Lemma in_count_from n : forall first i, In i (count_from first n) <-> first <= i < first + Z.of_nat n.
Proof. induction n as [|n IH]; intros first i; cbn [count_from In]; [|rewrite IH]; lia. Qed.

Lemma in_up_to n i : In i (up_to n) <-> 0 <= i < n.
Proof. unfold up_to. rewrite in_count_from. lia. Qed.

Lemma count_from_length n : forall first, length (count_from first n) = n.
Proof. induction n as [|n IH]; intros first; cbn; congruence. Qed.

Lemma nth_numbered_from A (items : list A) : forall first k,
  nth_error (numbered_from first items) k = option_map (pair (first + N.of_nat k)%N) (nth_error items k).
Proof.
  induction items as [|x rest IH]; intros first [|k]; cbn [numbered_from nth_error option_map]; try reflexivity.
  - now rewrite N.add_0_r.
  - rewrite IH. do 2 f_equal. lia.
Qed.

Lemma item_numbered A (items : list A) i : item (numbered items) i = option_map (pair i) (item items i).
Proof. unfold item, numbered. now rewrite nth_numbered_from, N2Nat.id. Qed.

Lemma in_numbered A (items : list A) i x : In (i, x) (numbered items) -> item items i = Some x.
Proof.
  intros [k Hk]%In_nth_error. unfold numbered in Hk. rewrite nth_numbered_from in Hk.
  destruct (nth_error items k) eqn:Hitem; [|discriminate]. injection Hk as <- <-.
  unfold item. now rewrite Nat2N.id.
Qed.
