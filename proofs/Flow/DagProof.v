(** Equal cells have equal values, interning keeps a node's value, and a graph without cycles has a
    reading. *)

From Coq Require Import ZArith Nnat List Bool Lia.
From Limbsmith Require Import Word.Table Word.TableProof Flow.Term Flow.TermProof Flow.Dag Flow.Reading.
Import ListNotations.
Local Open Scope Z_scope.

(** * Equality *)

Lemma whole_code_inj k k' : whole_code k = whole_code k' -> k = k'.
Proof. now destruct k as [| |[]], k' as [| |[]]. Qed.

Lemma same_cell_eq x y : same_cell x y = true -> x = y.
Proof.
  destruct x, y; cbn; try discriminate; try now intros ->%Z.eqb_eq.
  now intros [[->%N.eqb_eq ->%Nat.eqb_eq]%andb_prop ->%Z.eqb_eq%whole_code_inj]%andb_prop.
Qed.

Lemma same_cells_eq a : forall b, same_cells a b = true -> a = b.
Proof.
  induction a as [|x a IH]; intros [|y b]; cbn; try easy.
  destruct (same_cell x y) eqn:Hxy; [|discriminate]. intros ->%IH. now rewrite (same_cell_eq _ _ Hxy).
Qed.

Lemma same_operator_eq o o' : same_operator o o' = true -> o = o'.
Proof.
  destruct o as [f|f|f| | |], o' as [f'|f'|f'| | |]; cbn; try discriminate; try now intros ->%Nat.eqb_eq.
  - intros [[Hf ->%Nat.eqb_eq]%andb_prop ->%Nat.eqb_eq]%andb_prop. now destruct f, f'.
  - intros [Hf ->%Nat.eqb_eq]%andb_prop. now destruct f, f'.
  - intros [Hf ->%Nat.eqb_eq]%andb_prop. now destruct f, f'.
  - now intros [->%Z.eqb_eq ->%Nat.eqb_eq]%andb_prop.
Qed.

Lemma same_node_eq x y : same_node x y = true -> x = y.
Proof.
  destruct x as [|n []|], y as [|n' []|]; cbn; try discriminate; rewrite !andb_true_iff.
  - now intros [[[->%same_operator_eq ->%same_cells_eq] ->%same_cells_eq] ->%same_cells_eq].
  - now intros [[[->%Nat.eqb_eq ->%same_cells_eq] ->%Z.eqb_eq] ->%Z.eqb_eq].
  - now intros [[->%Nat.eqb_eq ->%Nat.eqb_eq] ->%same_cells_eq].
Qed.

Lemma parts_length k id n : length (parts k id n) = n.
Proof. unfold parts. generalize 0%nat. induction n as [|n IH]; intros i; cbn; congruence. Qed.

Lemma among_found g x id candidates : among g x candidates = Some id -> node_at g id = Some x.
Proof.
  induction candidates as [|first rest IH]; cbn; [discriminate|].
  destruct (node_at g first) as [y|] eqn:Hy; [|exact IH]. destruct (same_node x y) eqn:Hxy; [|exact IH].
  intros [= <-]. now rewrite (same_node_eq _ _ Hxy).
Qed.

Section Values.
  Variable r : reading.
  Notation denote := (denote r).

  Lemma denote_bytes v : all_bytes (denote v).
  Proof. induction v; constructor; [apply mod_is_byte|assumption]. Qed.

  Lemma denote_length v : length (denote v) = length v.
  Proof. apply map_length. Qed.

  Lemma denote_app a b : denote (a ++ b) = denote a ++ denote b.
  Proof. apply map_app. Qed.

  Lemma denote_skipn n v : denote (skipn n v) = skipn n (denote v).
  Proof. symmetry. apply skipn_map. Qed.

  Lemma denote_firstn n v : denote (firstn n v) = firstn n (denote v).
  Proof. symmetry. apply firstn_map. Qed.

  Lemma denote_hd v : hd 0 (denote v) = cell_value r (hd (Known 0) v).
  Proof. now destruct v. Qed.

  Lemma denote_tl v : tl (denote v) = denote (tl v).
  Proof. now destruct v. Qed.

  Lemma cell_value_mod x : cell_value r x mod 256 = cell_value r x.
  Proof. apply Zmod_mod. Qed.

  Lemma denote_pick v positions : denote (pick (Known 0) v positions) = pick 0 (denote v) positions.
  Proof.
    induction positions as [|i rest IH]; [easy|]. cbn [pick]. rewrite <- IH. cbn [Reading.denote map].
    f_equal. symmetry. apply (map_nth (cell_value r) v (Known 0)).
  Qed.

  Lemma denote_constants v : denote (constants v) = resize (length v) v.
  Proof. induction v as [|b v IH]; [easy|]. cbn [length resize hd tl]. now rewrite <- IH. Qed.

  Lemma denote_constant_bytes v : all_bytes v -> denote (constants v) = v.
  Proof. intros Hv. now rewrite denote_constants, resize_same. Qed.

  Lemma denote_cut n v : denote (cut n v) = resize n (denote v).
  Proof.
    unfold cut. destruct (Nat.eqb_spec (length v) n) as [<-|_].
    - now rewrite <- denote_length, resize_same by apply denote_bytes.
    - revert v. induction n as [|n IH]; intros v; [easy|]. cbn [padded resize].
      now rewrite denote_hd, denote_tl, cell_value_mod, <- IH.
  Qed.

  Lemma denote_parts k id n : denote (parts k id n) = resize n (whole_value r k id).
  Proof.
    unfold parts. change (whole_value r k id) with (skipn 0 (whole_value r k id)). generalize 0%nat.
    assert (Hskip : forall i (v : value), hd 0 (skipn i v) = nth i v 0 /\ tl (skipn i v) = skipn (S i) v).
    { induction i as [|i IH]; intros [|b v]; try easy. apply IH. }
    induction n as [|n IH]; intros i; [easy|]. cbn [parts_from resize].
    destruct (Hskip i (whole_value r k id)) as [-> ->]. now rewrite <- IH.
  Qed.

  Lemma known_sound v : forall bytes, known v = Some bytes -> denote v = bytes.
  Proof.
    induction v as [|[c| |] v IH]; cbn [known]; intros bytes; try discriminate; [now intros [= <-]|].
    destruct (known v); [|discriminate]. intros [= <-]. now rewrite <- (IH _ eq_refl).
  Qed.

  Lemma models_empty : models r empty_dag.
  Proof. intros id x. unfold node_at. cbn. now destruct id. Qed.

  Lemma intern_sound g x : yields r g (intern g x) (node_value r x).
  Proof.
    unfold yields, intern. destruct (among _ _ _) as [id|] eqn:Hfound; cbn [fst snd]; intros Hmodels.
    - split; [assumption|]. eapply Hmodels, among_found, Hfound.
    - split.
      + intros id y Hy. apply Hmodels. revert Hy. unfold node_at. cbn [node_count nodes]. rewrite lookup_insert.
        destruct (N.ltb_spec id (node_count g)); [|discriminate].
        destruct (N.ltb_spec id (N.succ (node_count g))), (N.eqb_spec id (node_count g)); trivial; lia.
      + apply Hmodels. unfold node_at. cbn [node_count nodes]. rewrite lookup_insert, N.eqb_refl.
        destruct (N.ltb_spec (node_count g) (N.succ (node_count g))); [reflexivity|lia].
  Qed.

  Lemma node_of_sound g v x : models r g -> node_of g v = Some x -> denote v = node_value r x.
  Proof.
    intros Hmodels. unfold node_of. destruct v as [|[|[] id i|] rest]; try discriminate.
    destruct (node_at g id) as [y|] eqn:Hy; [|discriminate].
    destruct (same_cells _ _) eqn:Hsame; [|discriminate]. intros [= <-].
    rewrite (same_cells_eq _ _ Hsame). now apply Hmodels.
  Qed.
End Values.

(** * A reading for a graph without cycles *)

Lemma resize_node_value r x : resize (node_size x) (node_value r x) = node_value r x.
Proof. destruct x; [apply resize_resize|apply resize_bytes_of|apply resize_resize]. Qed.

Section Agreeing.
  Variables (r : reading) (f f' : N -> value) (id : N).
  Hypothesis agree_below : forall id', (id' < id)%N -> f id' = f' id'.

  Lemma denote_older v : older id v = true -> denote (with_nodes r f) v = denote (with_nodes r f') v.
  Proof.
    unfold denote. induction v as [|x v IH]; [easy|]. cbn [older map].
    destruct x as [|[] id' i|]; try (intros Hv; now rewrite IH).
    destruct (N.ltb_spec id' id); [|discriminate]. intros Hv. rewrite IH by assumption.
    unfold cell_value. cbn. now rewrite agree_below.
  Qed.

  Lemma node_value_older x :
    node_older id x = true -> node_value (with_nodes r f) x = node_value (with_nodes r f') x.
  Proof.
    destruct x; cbn [node_older node_value]; unfold affine_value.
    - now intros [[->%denote_older ->%denote_older]%andb_prop ->%denote_older]%andb_prop.
    - now intros ->%denote_older.
    - now intros ->%denote_older.
  Qed.
End Agreeing.

Lemma reading_below r g n : acyclic_below g n = true ->
  exists f, forall id x, (id < N.of_nat n)%N -> node_at g id = Some x ->
    node_older id x = true /\ f id = node_value (with_nodes r f) x.
Proof.
  induction n as [|n IH]; cbn [acyclic_below].
  - exists (fun _ => []). lia.
  - destruct (node_at g (N.of_nat n)) as [y|] eqn:Hy; [|discriminate].
    destruct (node_older _ y) eqn:Holder; [|discriminate]. intros [f Hf]%IH.
    set (f' := assign f (N.of_nat n) (node_value (with_nodes r f) y)).
    assert (Hagree : forall id, (id < N.of_nat n)%N -> f' id = f id).
    { intros id Hid. unfold f', assign. destruct (N.eqb_spec id (N.of_nat n)); [lia|reflexivity]. }
    exists f'. intros id x Hid Hx. destruct (N.eq_dec id (N.of_nat n)) as [->|Hearlier].
    + replace x with y by congruence. split; [assumption|].
      rewrite (node_value_older r f' f _ Hagree _ Holder). unfold f', assign. now rewrite N.eqb_refl.
    + destruct (Hf id x) as [Hxolder Hvalue]; [lia|assumption|]. split; [assumption|].
      rewrite Hagree, Hvalue by lia. apply (node_value_older r f f' id); [|assumption].
      intros id' Hid'. symmetry. apply Hagree. lia.
Qed.

Theorem acyclic_has_reading r g : acyclic g = true -> exists computed, models (with_nodes r computed) g.
Proof.
  intros [f Hf]%(reading_below r). exists f. intros id x Hx.
  destruct (Hf id x) as [_ Hvalue]; [|assumption|].
  - rewrite N2Nat.id. unfold node_at in Hx. now destruct (N.ltb_spec id (node_count g)).
  - rewrite denote_parts. cbn [with_nodes whole_value]. rewrite Hvalue. apply resize_node_value.
Qed.
