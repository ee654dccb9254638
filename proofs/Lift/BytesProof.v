(** Symbolic loads and stores agree with the machine's. *)

From Coq Require Import ZArith List Bool Lia ZifyBool.
From Limbsmith Require Import Word.Table Word.TableProof Word.Program Word.BitsProof Word.Signature.
From Limbsmith Require Import Machine.Map Machine.MapProof Machine.State Machine.StateProof Machine.Micro Machine.Call.
From Limbsmith Require Import Lift.Value Lift.Operate Lift.Bytes Lift.Entry Lift.Denotation Lift.ValueProof Lift.OperateProof.
Import ListNotations.
Local Open Scope Z_scope.

(** * Loads *)

Definition bytes_of (x first size : Z) : Z := (x / 2 ^ (8 * first)) mod 2 ^ (8 * size).

Lemma bytes_of_range x first size : 0 <= size -> 0 <= bytes_of x first size < 2 ^ (8 * size).
Proof. intros Hsize. apply Z.mod_pos_bound, pow2_pos. lia. Qed.

Lemma bytes_of_next x first size : 0 <= first -> 0 <= size ->
  bytes_of x first (size + 1) = bytes_of x first size + 2 ^ (8 * size) * byte_of x (first + size).
Proof.
  intros Hfirst Hsize. pose proof (pow2_pos (8 * first)). pose proof (pow2_pos (8 * size)).
  unfold bytes_of, byte_of. now rewrite next_byte, Z.rem_mul_r, Z.div_div, Z.mul_add_distr_l, Z.pow_add_r by lia.
Qed.

Lemma slice_sound V c size b : 0 <= size ->
  yields V b (slice c size b) (fun r => forall x, denotes V (cell_value c) x -> denotes V r (bytes_of x (cell_byte c) size)).
Proof.
  intros Hsize. unfold slice, bytes_of. destruct (Z.eqb_spec (cell_byte c) 0) as [->|_].
  - apply (yields_weaken (narrow_sound V _ _ _)). intros r Hr x Hx. rewrite Z.div_1_r. auto.
  - destruct (_ && _) eqn:Hinside; [|apply yields_return; auto using spoiled_sound]. bind operate_sound as high.
    apply (yields_weaken (narrow_sound V _ _ _)). intros r Hr Hhigh x Hx.
    rewrite <- (bits_of_mod x 64) by lia. apply Hr. now apply (Hhigh x 0 0).
Qed.

Lemma concatenate_sound V k low high b :
  yields V b (concatenate k low high b) (fun r => forall x y, denotes V low x -> denotes V high y ->
    0 <= x < 2 ^ k -> 0 <= y -> x + 2 ^ k * y < 2 ^ 64 -> denotes V r (x + 2 ^ k * y)).
Proof.
  unfold concatenate. bind operate_sound as r. apply yields_return. intros Hr x y Hx Hy Hlow Hhigh Hfits.
  destruct (Hr x y 0 Hx Hy eq_refl) as [Hall _]. revert Hall. unfold perform. open_operation.
  rewrite (Z.mod_small x), (Z.mod_small y), (Z.mod_small x), Z.mod_small by nia.
  intros Hall. destruct (fst r); try assumption. apply prefix_sound; [|assumption].
  now rewrite Z.mul_comm, Z_mod_plus_full, Z.mod_small.
Qed.

Lemma cells_non_negative V cells bytes : Forall2 (cell_true V) cells bytes -> 0 <= little_endian bytes.
Proof.
  induction 1 as [|c byte ? ? (_ & x & _ & ->) _ IH]; [easy|]. unfold little_endian in *. cbn [fold_right].
  pose proof (Z.mod_pos_bound (x / 2 ^ (8 * cell_byte c)) 256). unfold byte_of. lia.
Qed.

Lemma gather_sound V others : forall first size b, 0 <= size ->
  yields V b (gather first size others b) (fun r => forall x bytes,
    denotes V (cell_value first) x -> 0 <= cell_byte first -> Forall2 (cell_true V) others bytes ->
    let total := bytes_of x (cell_byte first) size + 2 ^ (8 * size) * little_endian bytes in
    total < 2 ^ 64 -> denotes V r total).
Proof.
  induction others as [|c rest IH]; intros first size b Hsize; cbn [gather].
  { apply (yields_weaken (slice_sound V first size b Hsize)). intros r Hr x bytes Hx _ Hbytes _.
    inversion Hbytes. rewrite Z.mul_0_r, Z.add_0_r. auto. }
  destruct (_ && _) eqn:Hcontinues.
  - apply andb_true_iff in Hcontinues as [Hindex%Z.eqb_eq Hsame].
    apply (yields_weaken (IH first (size + 1) b ltac:(lia))). intros r Hr x bytes Hx Hfirst Hbytes.
    inversion Hbytes as [|? byte ? later (_ & y & Hy & ->) Hlater]. subst. specialize (Hr x later Hx Hfirst Hlater).
    rewrite <- (same_sound Hsame Hx Hy), Hindex. rewrite bytes_of_next, next_byte in Hr by assumption.
    change (little_endian (?b :: later)) with (b + 256 * little_endian later).
    now rewrite Z.mul_add_distr_l, Z.add_assoc, Z.mul_assoc.
  - bind (slice_sound V first size b Hsize) as low. bind (IH c 1 _ Z.le_0_1) as high.
    apply (yields_weaken (concatenate_sound V _ _ _ _)). intros r Hr Hhigh Hlow x bytes Hx _ Hbytes Hfits.
    pose proof (cells_non_negative _ _ _ Hbytes) as Hrest. pose proof (bytes_of_range x (cell_byte first) size Hsize) as Hrange.
    apply Hr; auto. assert (Hsmall : little_endian bytes < 2 ^ 64) by (clear - Hfits Hrest Hrange; nia).
    inversion Hbytes as [|? byte ? later (Hindex & y & Hy & ->) Hlater]. subst.
    exact (Hhigh y later Hy Hindex Hlater Hsmall).
Qed.

Lemma Forall2_map_both A B C (R : B -> C -> Prop) (f : A -> B) (g : A -> C) items :
  (forall x, In x items -> R (f x) (g x)) -> Forall2 R (map f items) (map g items).
Proof. induction items; cbn; constructor; auto. Qed.

Theorem load_value_sound V h bl offset size b :
  yields V b (load_value h bl offset size b) (fun r => forall m, heap_true V h m ->
    (forall i, 0 <= i < size -> within (call_of V) false bl (offset + i)) ->
    denotes V r (load m (block_address (call_of V) bl + offset) size)).
Proof.
  unfold load_value. destruct (map _ _) as [|first others] eqn:Hcells; [now apply yields_return|].
  destruct (Z.leb_spec size 8) as [Hsize|_]; [|now apply yields_return].
  apply (yields_weaken (gather_sound V others first 1 b Z.le_0_1)). intros r Hr m Hheap Hwithin.
  set (a := block_address _ _ + offset).
  assert (Hpositive : 0 <= size) by now destruct size.
  pose proof (proj2 (load_range m a size 64 ltac:(lia))) as Hfits. unfold load in *.
  assert (Hbytes : Forall2 (cell_true V) (first :: others) (map (fun i => byte_at m (a + i)) (up_to size))).
  { rewrite <- Hcells. apply Forall2_map_both. intros i Hi%in_up_to. unfold cell_at, a. rewrite <- Z.add_assoc.
    destruct (find_at _ _) eqn:Hcell; [auto|]. split; [easy|]. eexists. split; [exact I|].
    symmetry. etransitivity; [|apply Zmod_mod]. unfold byte_of. now rewrite Z.div_1_r. }
  destruct (map (fun i => byte_at m (a + i)) _) as [|byte later]; inversion Hbytes as [|? ? ? ? (Hindex & x & Hx & ->) Hlater].
  subst byte. exact (Hr x later Hx Hindex Hlater Hfits).
Qed.

(** * Stores *)

(** Memory holds the low [size] bytes of [v] at [a]. *)
Definition stores (V : valuation) (m : table Z) (a size : Z) (v : value) : Prop :=
  exists x, denotes V v x /\ forall i, 0 <= i < size -> byte_at m (a + i) = byte_of x i.

Lemma stores_load V m a size v : denotes V v (load m a size) -> stores V m a size v.
Proof. intros Hv. exists (load m a size). split; [assumption|]. intros i Hi. now rewrite byte_of_load. Qed.

Lemma cell_of_sound V v x i : 0 <= i -> denotes V v x -> cell_true V (cell_of v i) (byte_of x i).
Proof.
  intros Hi Hx. assert (Hplain : cell_true V (Cell v i) (byte_of x i)) by (split; eauto).
  destruct v as [| |k low []| |]; try exact Hplain. split; [assumption|]. cbn [cell_of cell_value cell_byte].
  destruct (Z.leb_spec (8 * (i + 1)) k); [|now exists x]. exists (x mod 2 ^ k). split; [apply Hx|].
  symmetry. apply (bits_of_mod x k (8 * i) 8); lia.
Qed.

(** [heap_true], at the places that have the property. *)
Definition true_where (V : valuation) (P : block -> Z -> Prop) (h : heap) (m : table Z) : Prop :=
  forall b offset c, P b offset -> within (call_of V) false b offset -> find_at (block_cells h b) offset = Some c ->
    cell_true V c (byte_at m (block_address (call_of V) b + offset)).

Lemma note_where V P h m b offset size v :
  true_where V P h m -> stores V m (block_address (call_of V) b + offset) size v ->
  true_where V (fun b' o => P b' o \/ b = b' /\ offset <= o < offset + size) (note h b offset size v) m.
Proof.
  intros Hheap (x & Hx & Hbytes) b' o c Hplace Hwithin. unfold note, block_cells at 1. rewrite lookup_insert.
  destruct (N.eqb_spec (block_key b') (block_key b)) as [->%block_key_injective|Hother].
  - rewrite find_fill. destruct (_ && _) eqn:Hinside.
    + intros [= <-]. replace (_ + o) with (block_address (call_of V) b + offset + (o - offset)) by lia.
      rewrite Hbytes by lia. apply cell_of_sound; [lia|assumption].
    + apply Hheap; [|assumption]. destruct Hplace; [assumption|lia].
  - apply Hheap; [|assumption]. now destruct Hplace as [|[-> _]].
Qed.

Lemma note_sound V h m b offset size v :
  heap_true V h m -> denotes V v (load m (block_address (call_of V) b + offset) size) ->
  heap_true V (note h b offset size v) m.
Proof.
  intros Hheap Hv%stores_load b' o c.
  apply (note_where V (fun _ _ => True) h m b offset size v); [intros ? ? ? _; apply Hheap|assumption|now left].
Qed.

Lemma note_all_where V m offset size v blocks : forall P h,
  true_where V P h m -> (forall b, In b blocks -> stores V m (block_address (call_of V) b + offset) size v) ->
  true_where V (fun b o => P b o \/ In b blocks /\ offset <= o < offset + size) (note_all h blocks offset size v) m.
Proof.
  induction blocks as [|b rest IH]; intros P h Hheap Hstores b' o c Hplace; cbn [In] in *.
  - apply Hheap. tauto.
  - apply (IH _ _ (note_where V P h m b offset size v Hheap ltac:(auto))); [auto|tauto].
Qed.

Lemma in_partners pairs b b' : In b' (partners pairs b) <-> may_coincide pairs b b'.
Proof.
  unfold may_coincide. destruct b as [|i|n]; cbn [partners]; try (split; [easy|now intros (? & ? & ? & _)]).
  rewrite in_flat_map. split.
  - intros ([j j'] & Hpair & [Hin|Hin]%in_app_or); cbn [fst snd] in Hin.
    + destruct (N.eqb_spec j i) as [->|]; [|easy]. destruct Hin as [<-|[]]. eauto 6.
    + destruct (N.eqb_spec j' i) as [->|]; [|easy]. destruct Hin as [<-|[]]. eauto 6.
  - intros (? & j & [= <-] & -> & [Hpair|Hpair]); eexists; (split; [exact Hpair|]);
      cbn [fst snd]; rewrite N.eqb_refl, in_app_iff; cbn; auto.
Qed.

Lemma written_is_output c i offset : within c true (Argument i) offset -> is_output (callee c) i = true.
Proof.
  intros [_ Hwritable]. specialize (Hwritable eq_refl). unfold is_output. cbn [extent_of] in Hwritable.
  now destruct (item _ i) as [[]|].
Qed.

(** Two names for a byte that may be written have one offset, in blocks that the aliasing pairs. *)
Lemma overlap_is_listed c s al b offset b' offset' : callable c s -> covers al c ->
  within c true b offset -> within c false b' offset' ->
  block_address c b + offset = block_address c b' + offset' ->
  offset = offset' /\ (b = b' \/ may_coincide (equal_pairs al) b b' \/ may_coincide (possible_pairs al) b b').
Proof.
  intros Hcall Hal Hb Hb' Hsame.
  destruct (blocks_apart c s Hcall _ _ _ _ Hb Hb' Hsame) as [<-|[(i & j & -> & -> & Hpair) <-]]; [split; [lia|auto]|].
  split; [reflexivity|right]. apply written_is_output in Hb. cbn [block_address] in Hsame. unfold may_coincide.
  destruct Hpair as [Hpair|Hpair].
  - destruct (equal_are_listed al c Hal i j); [|lia|eauto 7..]. apply filter_In. cbn. now rewrite Hb.
  - destruct (equal_are_listed al c Hal j i); [|lia|eauto 7..]. apply filter_In. cbn. now rewrite Hb, orb_true_r.
Qed.

Theorem store_value_sound V s al h m b offset size v x here :
  callable (call_of V) s -> covers al (call_of V) -> heap_true V h m -> denotes V v x ->
  (forall i, 0 <= i < size -> within (call_of V) true b (offset + i)) ->
  heap_true V (store_value al h b offset size v here) (store m (block_address (call_of V) b + offset) size x).
Proof.
  intros Hcall Hal Hheap Hx Hwithin. set (a := block_address _ b + offset). set (m' := store m a size x).
  assert (Huntouched : true_where V (fun b' o => ~ a <= block_address (call_of V) b' + o < a + size) h m').
  { intros b' o c Houtside. unfold m'. rewrite byte_at_store. destruct (_ && _) eqn:Hinside; [lia|apply Hheap]. }
  assert (Hwritten : stores V m' a size v).
  { exists x. split; [assumption|]. intros i Hi. unfold m'. rewrite byte_at_store.
    destruct (_ && _) eqn:Hinside; [f_equal|]; lia. }
  pose proof (note_all_where V m' offset size (Unknown OverwrittenInPlace here) (partners (possible_pairs al) b) _ _
                Huntouched (fun b' _ => stores_load V m' _ size (Unknown _ _) I)) as Hspoiled.
  intros b' o c Hb'. apply (note_all_where V m' offset size v _ _ _ Hspoiled); [| |assumption].
  - intros b'' [<-|(i & j & -> & -> & Hpair)%in_partners]; [assumption|].
    replace (block_address _ (Argument j)) with (pointer (call_of V) i); [assumption|].
    now destruct Hpair as [Hpair%(equal_are_equal _ _ Hal)|Hpair%(equal_are_equal _ _ Hal)].
  - set (i := block_address (call_of V) b' + o - a).
    assert (Hcases : 0 <= i < size \/ ~ 0 <= i < size) by lia. destruct Hcases as [Hi|Hi]; [|left; left; lia].
    destruct (overlap_is_listed _ s al b (offset + i) b' o Hcall Hal (Hwithin i Hi) Hb' ltac:(lia)) as [Ho Hblocks].
    assert (Hrange : offset <= o < offset + size) by lia. cbn [In]. rewrite !in_partners. tauto.
Qed.
