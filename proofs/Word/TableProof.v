(** What a table holds. *)

From Coq Require Import NArith List FMapPositive Lia.
From Limbsmith Require Import Word.Table.

Lemma lookup_empty A i : lookup (@empty_table A) i = None.
Proof. apply PositiveMap.gempty. Qed.

Lemma lookup_insert A (t : table A) i x j :
  lookup (insert t i x) j = if N.eqb j i then Some x else lookup t j.
Proof.
  unfold lookup, insert. destruct (N.eqb_spec j i) as [->|Hne].
  - apply PositiveMap.gss.
  - apply PositiveMap.gso. intros Heq. apply (f_equal Npos) in Heq.
    rewrite !N.succ_pos_spec in Heq. lia.
Qed.

Lemma lookup_insert_from A (items : list A) : forall t i j,
  (forall k, (i <= k)%N -> lookup t k = None) ->
  lookup (insert_from t i items) j =
  if N.ltb j i then lookup t j else nth_error items (N.to_nat (j - i)).
Proof.
  induction items as [|x rest IH]; intros t i j Hfree; cbn [insert_from].
  - destruct (N.ltb_spec j i); [reflexivity|]. rewrite Hfree by assumption.
    now destruct (N.to_nat (j - i)).
  - rewrite IH.
    + rewrite lookup_insert.
      destruct (N.ltb_spec j (N.succ i)), (N.eqb_spec j i), (N.ltb_spec j i); try lia.
      * subst. now rewrite N.sub_diag.
      * reflexivity.
      * now replace (N.to_nat (j - i)) with (S (N.to_nat (j - N.succ i))) by lia.
    + intros k Hk. rewrite lookup_insert. destruct (N.eqb_spec k i); [lia|]. apply Hfree. lia.
Qed.

Lemma lookup_table_of A (items : list A) i : lookup (table_of items) i = nth_error items (N.to_nat i).
Proof.
  unfold table_of. rewrite lookup_insert_from by (intros; apply lookup_empty).
  destruct (N.ltb_spec i 0); [lia|]. now rewrite N.sub_0_r.
Qed.

(** Every entry has a property. *)
Definition every {A} (P : N -> A -> Prop) (t : table A) : Prop :=
  forall i x, lookup t i = Some x -> P i x.

Lemma every_empty A (P : N -> A -> Prop) : every P empty_table.
Proof. intros i x. now rewrite lookup_empty. Qed.

Lemma every_insert A (P : N -> A -> Prop) t i x : every P t -> P i x -> every P (insert t i x).
Proof.
  intros Ht Hx j y. rewrite lookup_insert. destruct (N.eqb_spec j i) as [->|_].
  - now intros [= <-].
  - apply Ht.
Qed.
