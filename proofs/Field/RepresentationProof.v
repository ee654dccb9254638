(** What follows from [is_representation]. *)

From Coq Require Import ZArith Nnat List Bool Lia Setoid Morphisms.
From Limbsmith Require Import Word.Program Word.BitsProof Word.ContractProof Field.Representation Field.Operation.
Import ListNotations.
Local Open Scope Z_scope.

#[local] Existing Instances eqm_setoid Zmult_eqm.

Lemma count_length A (items : list A) : count items = N.of_nat (length items).
Proof.
  unfold count. rewrite <- (N.add_0_l (N.of_nat _)). generalize 0%N.
  induction items as [|x rest IH]; intros n; cbn [fold_left length]; rewrite ?IH; lia.
Qed.

Lemma to_nat_count A (items : list A) : N.to_nat (count items) = length items.
Proof. now rewrite count_length, Nat2N.id. Qed.

Record sensible (r : representation) : Prop := {
  modulus_large : 3 <= modulus r;
  modulus_odd : modulus r mod 2 = 1;
  limbs_are_words : Forall (fun most => 0 <= most < 2 ^ word_bits r) (limb_max r);
  one_bound_each : length (limb_max r) = length (weights r);
  factor_is_whole : 0 <= montgomery_bits r;
  spans_the_field : modulus r - 1 <= value_max r
}.

Lemma is_representation_spec r : is_representation r = true -> sensible r.
Proof.
  unfold is_representation. rewrite !andb_true_iff, !count_length, N.eqb_eq, !Z.leb_le, Z.eqb_eq.
  intros ((((((((Hlarge & Hodd) & _) & Hwords) & _) & Hlength) & _) & Hfactor) & Hspan). split; try assumption.
  - destruct (_ || _); [|discriminate]. rewrite forallb_forall in Hwords. apply Forall_forall.
    clear - Hwords. intros most Hmost%Hwords. lia.
  - now apply Nat2N.inj.
  - clear - Hfactor. unfold is_position in Hfactor. lia.
Qed.

Section Sensible.
  Variable r : representation.
  Hypothesis Hr : sensible r.
  Notation "a == b" := (eqm (modulus r) a b) (at level 70).

  Lemma valid_length limbs : valid r limbs -> length limbs = length (weights r).
  Proof. intros [Hlimbs _]. rewrite <- (one_bound_each r Hr). induction Hlimbs; cbn [length]; congruence. Qed.

  Lemma valid_fits limbs : valid r limbs -> fit (repeat (word_bits r) (length (weights r))) limbs.
  Proof.
    intros [Hlimbs _]. rewrite <- (one_bound_each r Hr). pose proof (limbs_are_words r Hr) as Hwords.
    induction Hlimbs as [|most x others limbs' Hx _ IH]; [constructor|].
    apply Forall_cons_iff in Hwords as [Hmost Hwords]. constructor; [lia | now apply IH].
  Qed.

  (** So every precondition can be met. *)
  Lemma zero_limbs_represent_zero : represents r (map (fun _ => 0) (limb_max r)) 0.
  Proof.
    assert (Hzero : forall positions (items : list Z), weighted positions (map (fun _ => 0) items) = 0).
    { induction positions as [|w positions IH]; intros [|x items]; cbn [map weighted]; rewrite ?IH; ring. }
    unfold represents, valid, value. rewrite Hzero. destruct Hr as [Hlarge _ Hwords _ _ Hspan]. repeat split; [|lia].
    induction Hwords; constructor; [lia | assumption].
  Qed.

  Lemma inverse_factor_spec : inverse_factor r * montgomery_factor r == 1.
  Proof.
    unfold inverse_factor, montgomery_factor.
    rewrite <- (Z2Nat.id (montgomery_bits r)) at 2 by apply Hr. generalize (Z.to_nat (montgomery_bits r)), 1.
    induction n as [|n IH]; intros x; cbn [repeat fold_left].
    - now rewrite Z.mul_1_r.
    - rewrite Nat2Z.inj_succ, Z.pow_succ_r, (Z.mul_comm 2), Z.mul_assoc, IH by lia.
      pose proof (modulus_odd r Hr) as Hodd. pose proof (modulus_large r Hr) as Hlarge. clear IH.
      destruct (Z.eqb_spec (x mod 2) 0) as [Heven|Hx].
      + now replace (x / 2 * 2) with x by (Z.div_mod_to_equations; lia).
      + replace ((x + modulus r) / 2 * 2) with (x + 1 * modulus r) by (Z.div_mod_to_equations; lia). apply Z_mod_plus_full.
  Qed.

  Lemma remove_factor x : x * montgomery_factor r * inverse_factor r == x.
  Proof. now rewrite <- Z.mul_assoc, (Z.mul_comm (montgomery_factor r)), inverse_factor_spec, Z.mul_1_r. Qed.

  Lemma cancel_factor x y : x * montgomery_factor r == y * montgomery_factor r <-> x == y.
  Proof. split; intros Hxy; [rewrite <- (remove_factor x), <- (remove_factor y)|]; now rewrite Hxy. Qed.
End Sensible.
