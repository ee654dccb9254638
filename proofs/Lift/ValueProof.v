(** The functions of [Value] respect what values denote. *)

From Coq Require Import ZArith List Bool Lia ZifyBool.
From Limbsmith Require Import Word.Program Word.Bounds Word.BoundsProof.
From Limbsmith Require Import Machine.State Machine.StateProof Machine.Micro Machine.Call.
From Limbsmith Require Import Lift.Value Lift.Refusal Lift.Denotation.
Import ListNotations.
Local Open Scope Z_scope.

(** * Sequencing *)

Lemma yields_return A V b (a : A) (P : A -> Prop) : P a -> yields V b (a, b) P.
Proof. now split. Qed.

Lemma yields_weaken {A V b m} {P Q : A -> Prop} : yields V b m P -> (forall a, P a -> Q a) -> yields V b m Q.
Proof. intros Hm HQ Hlines. destruct (Hm Hlines). auto. Qed.

Lemma yields_bind {A B V b} {m : A * builder} {P} {k : A -> builder -> B * builder} {Q : B -> Prop} :
  yields V b m P ->
  (forall a b', yields V b' (k a b') (fun r => P a -> Q r)) -> yields V b (let (a, b') := m in k a b') Q.
Proof. destruct m as [a b']. intros Hm Hk Hlines. destruct (Hk a b' Hlines) as [[? ?]%Hm ?]. auto. Qed.

Lemma may_yield_bind {A B V b} {m : A * builder} {P} {k : A -> builder -> attempt (B * builder)} {Q : B -> Prop} :
  yields V b m P ->
  (forall a b', may_yield V b' (k a b') (fun r => P a -> Q r)) -> may_yield V b (let (a, b') := m in k a b') Q.
Proof.
  destruct m as [a b']. intros Hm Hk. specialize (Hk a b'). destruct (k a b'); [|exact I].
  intros Hlines. destruct (Hk Hlines) as [[? ?]%Hm ?]. auto.
Qed.

Lemma may_yield_then {A B V b b'} {a : A} {P} {m : attempt (B * builder)} {Q R : B -> Prop} :
  yields V b (a, b') P -> may_yield V b' m Q -> (forall r, P a -> Q r -> R r) -> may_yield V b m R.
Proof.
  destruct m; [|trivial]. intros Hfirst Hm HR Hlines. destruct (Hm Hlines) as [[? ?]%Hfirst ?]. auto.
Qed.

(** Passes over one [let]. What the lemma says of its result becomes a premise of the goal. *)
Tactic Notation "bind" uconstr(lemma) "as" ident(result) :=
  let b := fresh "b" in
  first [eapply yields_bind; [apply lemma|] | eapply may_yield_bind; [apply lemma|]]; intros result b.

(** * Values *)

Lemma choice_sound V bit if_set if_clear x :
  is_number V (Choice bit if_set if_clear) x -> denotes V (choice bit if_set if_clear) x.
Proof.
  intros Hx. unfold choice. destruct (Z.eqb_spec if_set if_clear) as [->|_]; [|exact Hx].
  destruct Hx as [_ ->]. now destruct (_ =? 0).
Qed.

Lemma bit_sound V bit : 0 <= val V bit <= 1 -> is_number V (Choice bit 1 0) (val V bit).
Proof. intros Hbit. split; [assumption|]. destruct (Z.eqb_spec (val V bit) 0); lia. Qed.

Lemma bounded_sound V a m x : x = val V a -> 0 <= x <= m -> denotes V (bounded a m) x.
Proof.
  intros -> Hx. unfold bounded. destruct (Z.eqb_spec m 0); [cbn; lia|].
  destruct (Z.eqb_spec m 1); [apply bit_sound; lia|now split].
Qed.

Lemma whole_sound {V v x} : denotes V v x -> denotes V (whole v) x.
Proof. induction v; cbn [whole denotes]; tauto. Qed.

Lemma fits_sound {V k v x} : fits k v = true -> denotes V v x -> 0 <= x < 2 ^ k.
Proof.
  unfold fits, below. intros Hfits Hx%whole_sound.
  destruct (whole v) as [[| |bit if_set if_clear]| | | |]; try discriminate; cbn [denotes is_number] in Hx; [lia..|].
  destruct (val V bit =? 0); lia.
Qed.

Lemma prefix_sound V k low all x : denotes V low (x mod 2 ^ k) -> denotes V all x -> denotes V (prefix k low all) x.
Proof.
  intros Hlow Hall%whole_sound. pose proof (conj Hlow Hall : denotes V (Prefix k low (whole all)) x) as Hboth.
  unfold prefix. destruct (whole all) as [[|a m|]| | | |], low; try assumption; now destruct (m <? 2 ^ k).
Qed.

Lemma spoiled_sound V v here x : denotes V (spoiled v here) x.
Proof. unfold spoiled. now destruct (whole v) as [|[]| | |]. Qed.

Lemma atom_eqb_sound a b : atom_eqb a b = true -> a = b.
Proof. destruct a, b; cbn; try discriminate; intros Heq; f_equal; lia. Qed.

Lemma block_key_injective a b : block_key a = block_key b -> a = b.
Proof. destruct a, b; unfold block_key; intros Heq; trivial; try lia; f_equal; lia. Qed.

Lemma base_eqb_sound a b : base_eqb a b = true -> a = b.
Proof.
  destruct a, b; cbn; try easy; intros Heq%N.eqb_eq; f_equal; auto using block_key_injective.
Qed.

Lemma same_sound {V v v' x x'} : same v v' = true -> denotes V v x -> denotes V v' x' -> x = x'.
Proof.
  unfold same. intros Hsame Hx%whole_sound Hx'%whole_sound.
  destruct (whole v) as [[]| | | |], (whole v') as [[]| | | |]; try discriminate; cbn in Hx, Hx'.
  - lia.
  - apply atom_eqb_sound in Hsame as ->. lia.
  - apply andb_true_iff in Hsame as [[->%atom_eqb_sound ->%Z.eqb_eq]%andb_true_iff ->%Z.eqb_eq]. lia.
  - apply andb_true_iff in Hsame as [->%base_eqb_sound ->%Z.eqb_eq]. congruence.
Qed.

Lemma is_constant_sound {V c v x} : is_constant c v = true -> denotes V v x -> x = c.
Proof. destruct v as [[]| | | |]; cbn; try discriminate. lia. Qed.

(** * Emitting *)

Lemma append_sound A V b s (a : A) (P : A -> Prop) :
  ((val V (Low (line_count b)), val V (High (line_count b))) = evaluate (val V) s -> P a) ->
  yields V b (a, append s b) P.
Proof. intros HP Hlines. inversion Hlines. auto. Qed.

Lemma materialize_sound V w n b :
  yields V b (materialize w n b) (fun r => forall x, is_number V n x -> val V (fst r) = x /\ x <= snd r).
Proof.
  destruct n as [c|a m|bit if_set if_clear]; cbn [materialize].
  - apply yields_return. now intros x ->.
  - apply yields_return. cbn. lia.
  - destruct (_ && _) eqn:Hplain.
    + apply yields_return. intros x [Hbit ->]. cbn [fst snd]. destruct (Z.eqb_spec (val V bit) 0); lia.
    + apply append_sound. intros Hline%(f_equal fst) x [_ ->]. split; [exact Hline|].
      cbn [snd]. destruct (_ =? 0) in |- *; lia.
Qed.

Definition in_bounds (V : valuation) (x : atom * Z) : Prop := 0 <= val V (fst x) <= snd x.

Lemma emit_sound V w o x y z b :
  yields V b (emit w o x y z b) (fun r => in_bounds V x -> in_bounds V y -> in_bounds V z ->
    denote_both V r (on_constants w o (val V (fst x)) (val V (fst y)) (val V (fst z)))).
Proof.
  unfold emit. destruct (in_order _ _) eqn:Horder; [|now apply yields_return].
  apply append_sound. intros Hline Hx Hy Hz.
  set (v := of_three (val V (fst x)) (val V (fst y)) (val V (fst z))).
  destruct (largest_results_sound _ v _ (in_order_spec _ _ Horder)) as [Hlow Hhigh]; [now intros []|].
  replace (evaluate (val V) _) with (evaluate v (shape w o)) in Hline by now destruct o.
  replace (on_constants _ _ _ _ _) with (evaluate v (shape w o)) by now destruct o.
  split; apply bounded_sound; try assumption; now rewrite <- Hline.
Qed.

Lemma narrow_sound V v : forall k b,
  yields V b (narrow k v b) (fun r => forall x, denotes V v x -> denotes V r (x mod 2 ^ k)).
Proof.
  induction v as [[c|a m|bit if_set if_clear]|base offset|j low IHlow all IHall|how low IHlow high IHhigh all IHall|why origin]; intros k b; cbn [narrow].
  - apply yields_return. now intros x ->.
  - destruct (Z.ltb_spec m (2 ^ k)).
    + apply yields_return. intros x Hx. rewrite Z.mod_small; [assumption|]. cbn in Hx. lia.
    + bind emit_sound as r. apply yields_return. intros Hr x [-> Hx]. now apply Hr.
  - apply yields_return. intros x [Hbit ->]. apply choice_sound. split; [assumption|]. now destruct (_ =? 0).
  - apply yields_return. intros x Hx. destruct (Z.eqb_spec k 64) as [->|_]; [|apply spoiled_sound].
    rewrite Hx. apply Zmod_mod.
  - destruct ((0 <=? k) && _) eqn:Hinside.
    + apply (yields_weaken (IHlow k b)). intros r Hr x [Hlow _]. rewrite <- (mod_mod_pow2 x k j) by lia. auto.
    + bind IHall as r. apply yields_return. intros Hr x [Hlow Hall]. destruct ((0 <=? j) && _) eqn:Hj; [|auto].
      apply prefix_sound; [|auto]. now rewrite mod_mod_pow2 by lia.
  - destruct (fits k all) eqn:Hfits.
    { apply yields_return. intros x Hx. now rewrite Z.mod_small by apply (fits_sound Hfits (proj1 Hx)). }
    assert (Hall : yields V b (narrow k all b) (fun r => forall x, denotes V (Made how low high all) x -> denotes V r (x mod 2 ^ k))).
    { apply (yields_weaken (IHall k b)). intros r Hr x [Hx _]. auto. }
    destruct how as [| |j]; try exact Hall. destruct (_ && _) eqn:Hinside.
    { apply (yields_weaken (IHlow k b)). intros r Hr x (_ & Hlow & _). rewrite <- (mod_mod_pow2 x k j) by lia. auto. }
    destruct ((0 <=? j) && _) eqn:Hj; [|exact Hall]. bind IHhigh as upper. bind IHall as r. apply yields_return.
    intros Hr Hupper x (Hx%Hr & Hlow & Hhigh%Hupper). destruct r as [[]| | | |]; try exact Hx.
    split; [exact Hx|]. now rewrite mod_mod_pow2, div_of_mod by lia.
  - now apply yields_return.
Qed.
