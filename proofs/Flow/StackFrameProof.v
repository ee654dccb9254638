(** Reading and filling memory, and where the bytes of a frame lie. *)

From Coq Require Import ZArith Znumtheory List Bool Lia ZifyBool.
From Limbsmith Require Import Word.Table Machine.Map Machine.MapProof Machine.Instruction Machine.State.
From Limbsmith Require Import Machine.Micro Machine.StateProof.
From Limbsmith Require Import Flow.Term Flow.TermProof Flow.Source Flow.Target Flow.StackFrame Flow.Correctness.
Import ListNotations.
Local Open Scope Z_scope.

(** * Memory *)

Lemma read_bytes_length m n : forall a, length (read_bytes m a n) = n.
Proof. induction n as [|n IH]; intros a; cbn; congruence. Qed.

Lemma read_bytes_ext m m' n : forall a a',
  (forall i, 0 <= i < Z.of_nat n -> m (a + i) = m' (a' + i)) -> read_bytes m a n = read_bytes m' a' n.
Proof.
  induction n as [|n IH]; intros a a' Hsame; [easy|]. cbn [read_bytes]. f_equal.
  - rewrite <- (Z.add_0_r a), <- (Z.add_0_r a'). apply Hsame. lia.
  - apply IH. intros i Hi. rewrite <- !Z.add_assoc. apply Hsame. lia.
Qed.

Lemma resize_read_bytes m n : forall a, resize n (read_bytes m a n) = read_bytes (fun x => m x mod 256) a n.
Proof. induction n as [|n IH]; intros a; [easy|]. cbn [read_bytes resize hd tl]. now rewrite IH. Qed.

Lemma resize_memory m a n : resize n (read_bytes (byte_at m) a n) = read_bytes (byte_at m) a n.
Proof. rewrite resize_read_bytes. apply read_bytes_ext. intros i _. apply Zmod_mod. Qed.

Lemma resize_skipn v n : forall i,
  resize n (skipn i v) = read_bytes (fun x => nth (Z.to_nat x) v 0 mod 256) (Z.of_nat i) n.
Proof.
  assert (Hskip : forall i (v : value), hd 0 (skipn i v) = nth i v 0 /\ tl (skipn i v) = skipn (S i) v).
  { induction i as [|i IH]; intros [|b rest]; try easy. apply IH. }
  induction n as [|n IH]; intros i; [easy|]. cbn [resize read_bytes]. destruct (Hskip i v) as [-> ->].
  now rewrite IH, Nat2Z.id, Nat2Z.inj_succ.
Qed.

Lemma find_filled A (default : A) items : forall m a x,
  find_at (fill m a items) x =
  if (a <=? x) && (x <? a + Z.of_nat (length items)) then Some (nth (Z.to_nat (x - a)) items default) else find_at m x.
Proof.
  induction items as [|item rest IH]; intros m a x; cbn [fill length].
  - now destruct (_ && _) eqn:Hin; [lia|].
  - rewrite IH, find_add.
    destruct ((a + 1 <=? x) && _) eqn:Hlater, ((a <=? x) && _) eqn:Hin, (x =? a) eqn:Hfirst; try lia; trivial.
    + now replace (Z.to_nat (x - a)) with (S (Z.to_nat (x - (a + 1)))) by lia.
    + now replace (x - a) with 0 by lia.
Qed.

Lemma byte_at_fill m a v x : byte_at (fill m a v) x = write_bytes (byte_at m) a v x mod 256.
Proof.
  unfold write_bytes, byte_at. rewrite (find_filled _ 0). destruct (_ && _); [reflexivity|now rewrite Zmod_mod].
Qed.

Lemma byte_at_beside m a v x : ~ a <= x < a + Z.of_nat (length v) -> byte_at (fill m a v) x = byte_at m x.
Proof. intros Hx. rewrite byte_at_fill. unfold write_bytes. destruct (_ && _) eqn:Hin; [lia|apply Zmod_mod]. Qed.

Lemma nth_read_bytes m n : forall a i, (i < n)%nat -> nth i (read_bytes m a n) 0 = m (a + Z.of_nat i).
Proof.
  induction n as [|n IH]; intros a [|i] Hi; try lia; cbn [read_bytes nth]; [|rewrite IH by lia]; f_equal; lia.
Qed.

Lemma number_word x : number (bytes_of 8 x) = wrap x.
Proof. apply number_bytes_of. Qed.

Lemma word_wrap x : bytes_of 8 (wrap x) = bytes_of 8 x.
Proof. apply (bytes_of_mod 8). Qed.

Lemma wrap_register s r : wrap (register s r) = register s r.
Proof. apply Zmod_mod. Qed.

Lemma divides_sound d x : divides d x = true -> (d | x).
Proof. unfold divides. intros Hzero. exists (x / d). pose proof (Z_div_mod_eq_full x d). lia. Qed.

Lemma permits_reading p writes a : permits p true a = true -> permits p writes a = true.
Proof.
  unfold permits. intros [-> [m [Hm Hwithin]]%existsb_exists]%andb_prop. apply existsb_exists.
  exists m. split; [assumption|]. destruct writes; lia.
Qed.

Lemma access_succeeds p writes alignment a n s :
  (alignment | a) -> (forall x, a <= x < a + Z.of_nat n -> permits p writes x = true) ->
  access p writes alignment a n s = Continue (observe s (Access writes a (Z.of_nat n) (register s rsp))).
Proof.
  intros Haligned Hmapped. unfold access. rewrite (Zdivide_mod _ _ Haligned). cbn [Z.eqb negb].
  replace (accessible _ _ _ _) with true; [reflexivity|].
  symmetry. apply forallb_forall. intros i Hi%in_up_to. apply Hmapped. lia.
Qed.

Lemma reaches_trans opaque p code s s' s'' :
  reaches opaque p code s s' -> reaches opaque p code s' s'' -> reaches opaque p code s s''.
Proof. induction 1; [trivial|]. intros Hrest. eapply reaches_step; eauto. Qed.

(** * Terms *)

Lemma eval_word opaque env o id x : env o id = bytes_of 8 x -> eval opaque env (word o id) = bytes_of 8 x.
Proof. intros Hx. cbn [word eval leaf_size origin_of leaf_id]. now rewrite Hx, resize_bytes_of. Qed.

Lemma eval_with_word opaque env f e c x : eval opaque env e = bytes_of 8 x ->
  eval opaque env (with_word f e c) = bytes_of 8 (on_lane f 8 (wrap x) (wrap c) 0).
Proof.
  intros Hx. unfold with_word. cbn [eval]. now rewrite apply_scalar, Hx, bytes_of_length, !resize_bytes_of, !number_word.
Qed.

Lemma eval_plus opaque env e c x : eval opaque env e = bytes_of 8 x ->
  eval opaque env (with_word Add e c) = bytes_of 8 (x + c).
Proof.
  intros Hx. rewrite (eval_with_word _ _ _ _ _ _ Hx). apply bytes_of_congruent. symmetry. apply Zplus_mod.
Qed.

Lemma stack_used_least passed : 8 <= stack_used passed.
Proof. induction passed as [|[[] size] rest IH]; cbn [stack_used]; lia. Qed.

(** * The frame *)

Record ready (k : activation) : Prop := {
  is_laid_out : laid_out k;
  frame_fitting : frame_fits (its_frame k) (source k) = true;
  entry_aligned : (16 | entry_sp k + 8)
}.

Definition locate (k : activation) : Z -> Z := frame_address (source k) (its_frame k) (entry_sp k).

Definition gap_offset (k : activation) : Z := slots (its_frame k) + locals (source k).
Definition end_offset (k : activation) : Z := drop (its_frame k) + incoming (source k).

(** The byte at this offset is the compiler's. *)
Definition own (k : activation) (offset : Z) : Prop :=
  -8 <= offset < slots (its_frame k) \/ gap_offset k <= offset < end_offset k.

Lemma locate_cases k offset :
  offset < gap_offset k /\ locate k offset = frame_base k + offset \/
  gap_offset k <= offset /\ locate k offset = entry_sp k - drop (its_frame k) + offset.
Proof. unfold locate, frame_address, frame_base, gap_offset. destruct (Z.ltb_spec offset (slots (its_frame k) + locals (source k))); auto. Qed.

Section Frame.
  Variable k : activation.
  Hypothesis k_ready : ready k.
  Notation fr := (its_frame k).

  Lemma frame_bounds :
    0 <= stack_floor k <= frame_base k - 8 /\ frame_base k <= entry_sp k - drop fr /\
    0 <= slots fr <= gap_offset k /\ gap_offset k <= drop fr /\ 8 <= incoming (source k) /\
    entry_sp k + incoming (source k) <= 2 ^ 64 /\ 0 < frame_alignment fr < 2 ^ 64.
  Proof.
    destruct k_ready as [Hlaid Hfits _]. unfold frame_fits in Hfits. apply andb_prop in Hfits as [Hfits _].
    pose proof (frame_has_room _ Hlaid) as Hroom. assert (Hincoming : 8 <= incoming (source k)) by apply stack_used_least.
    assert (Hbase : frame_base k <= entry_sp k - drop fr).
    { unfold frame_base. pose proof (Z.mod_pos_bound (entry_sp k - drop fr) (frame_alignment fr)). lia. }
    assert (Hrange : forall a, in_stack k a -> 0 <= a < 2 ^ 64) by (intros a Ha; eapply permits_range, stack_mapped; eassumption).
    unfold in_stack, gap_offset in *.
    pose proof (Hrange (stack_floor k)). pose proof (Hrange (entry_sp k + incoming (source k) - 1)). lia.
  Qed.

  Lemma base_aligned : (frame_alignment fr | frame_base k).
  Proof.
    unfold frame_base. set (x := entry_sp k - drop fr). exists (x / frame_alignment fr).
    pose proof (Z_div_mod_eq_full x (frame_alignment fr)). lia.
  Qed.

  Lemma base_term_value opaque env : env Initial rsp = bytes_of 8 (entry_sp k) ->
    eval opaque env (base_term fr) = bytes_of 8 (frame_base k).
  Proof.
    intros Hlowered%(eval_word opaque)%(eval_plus _ _ _ (- drop fr)). rewrite Z.add_opp_r in Hlowered.
    unfold base_term. destruct (is_static fr) eqn:Hstatic.
    - apply andb_prop in Hstatic as [Hsixteen%divides_sound Hdrop%divides_sound].
      rewrite Hlowered. unfold frame_base. rewrite Zdivide_mod; [now rewrite Z.sub_0_r|].
      replace (entry_sp k - drop fr) with (entry_sp k + 8 - (drop fr + 8)) by lia.
      apply Z.divide_sub_r; [|assumption]. apply (Z.divide_trans _ _ _ Hsixteen), k_ready.
    - pose proof frame_bounds. now rewrite (eval_with_word _ _ _ _ _ _ Hlowered), !wrap_small by lia.
  Qed.

  Lemma own_in_stack offset : own k offset -> in_stack k (locate k offset).
  Proof. pose proof frame_bounds. pose proof (locate_cases k offset). unfold own, in_stack, end_offset. lia. Qed.

  Lemma own_is_private offset writes : own k offset -> ~ may_access (world k) writes (locate k offset).
  Proof.
    intros Hown Hmay. pose proof (source_apart _ (is_laid_out _ k_ready) _ _ Hmay (own_in_stack _ Hown)).
    pose proof frame_bounds. pose proof (locate_cases k offset). unfold own, arrays_address, gap_offset in *. lia.
  Qed.

  Lemma locate_injective a b : locate k a = locate k b -> a = b.
  Proof. pose proof frame_bounds. pose proof (locate_cases k a). pose proof (locate_cases k b). lia. Qed.
End Frame.
