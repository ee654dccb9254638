(** Euler's criterion and Fermat's little theorem, by Dirichlet's pairing.

    Pair each x in 1 .. p-1 with the y for which x * y = a. Only the square roots of a pair with
    themselves. So (p-1)! is a^((p-1)/2) if a has no root, and its negative if it has two. The case
    a = 1 is Wilson's theorem, which gives the value of (p-1)!. *)

From Coq Require Import ZArith Znumtheory Lia List Permutation.
From Limbsmith Require Import Numbers.Congruence.
Import ListNotations.
Local Open Scope Z_scope.

Definition product (factors : list Z) : Z := fold_right Z.mul 1 factors.

Lemma product_permutation xs ys : Permutation xs ys -> product xs = product ys.
Proof. unfold product. induction 1; cbn [fold_right]; try congruence. ring. Qed.

Lemma take_out (x : Z) xs : NoDup xs -> In x xs ->
  exists rest, Permutation xs (x :: rest) /\ NoDup rest /\ forall y, In y rest <-> In y xs /\ y <> x.
Proof.
  intros Hdistinct (before & after & ->)%in_split. exists (before ++ after).
  apply NoDup_remove in Hdistinct as [Hdistinct Hgone].
  split; [symmetry; apply Permutation_middle | split; [exact Hdistinct |]].
  intros y. rewrite !in_app_iff in *. cbn [In]. intuition congruence.
Qed.

Section OddPrime.
  Variables p h : Z.
  Hypothesis Hprime : prime p.
  Hypothesis Hhalf : p = 2 * h + 1.

  Let half_positive : 1 <= h.
  Proof. pose proof (prime_ge_2 p Hprime). lia. Qed.

  Lemma partner_unique a x y z : 0 < x < p -> 0 < y < p -> 0 < z < p ->
    x * y == a [mod p] -> x * z == a [mod p] -> y = z.
  Proof.
    intros Hx Hy Hz Hxy Hxz. apply (congruent_close p); [| lia].
    apply (prime_cancel p x); [exact Hprime | now apply small_nonzero | now rewrite Hxy, Hxz].
  Qed.

  Lemma partner_exists a x : ~ a == 0 [mod p] -> 0 < x < p -> exists y, 0 < y < p /\ x * y == a [mod p].
  Proof.
    intros Ha Hx. destruct (prime_inverse p x Hprime (small_nonzero p x Hx)) as [i Hi].
    assert (Hpartner : x * ((i * a) mod p) == a [mod p]).
    { rewrite mod_congruent, Z.mul_assoc, Hi. now rewrite Z.mul_1_l. }
    exists ((i * a) mod p). split; [| exact Hpartner].
    pose proof (Z.mod_pos_bound (i * a) p ltac:(lia)).
    enough ((i * a) mod p <> 0) by lia. intros Hzero. now rewrite Hzero, Z.mul_0_r in Hpartner; symmetry in Hpartner.
  Qed.

  (** Units, each with a partner other than itself. *)
  Definition paired (a : Z) (xs : list Z) : Prop :=
    forall x, In x xs -> 0 < x < p /\ exists y, In y xs /\ y <> x /\ x * y == a [mod p].

  Lemma paired_product a n : forall xs, length xs = (2 * n)%nat -> NoDup xs -> paired a xs ->
    product xs == a ^ Z.of_nat n [mod p].
  Proof.
    induction n as [| n IH]; intros [| x xs] Hlength Hdistinct Hpaired; try (cbn in Hlength; lia); [reflexivity |].
    destruct (Hpaired x (or_introl eq_refl)) as (Hx & y & Hy_in & Hyx & Hxy).
    destruct (Hpaired y Hy_in) as [Hy _]. destruct Hy_in as [Hy_in | Hy_in]; [congruence |].
    apply NoDup_cons_iff in Hdistinct as [Hx_gone Hdistinct].
    destruct (take_out y xs Hdistinct Hy_in) as (rest & Hperm & Hrest_distinct & Hrest).
    change (x * product xs == a ^ Z.of_nat (S n) [mod p]). rewrite (product_permutation _ _ Hperm).
    change (product (y :: rest)) with (y * product rest).
    rewrite Nat2Z.inj_succ, Z.pow_succ_r, Z.mul_assoc, Hxy, (IH rest) by
      first [ lia | assumption | (apply Permutation_length in Hperm; cbn in Hlength, Hperm; lia) | shelve ].
    reflexivity. Unshelve.
    intros z [Hz_in Hzy]%Hrest. destruct (Hpaired z (or_intror Hz_in)) as (Hz & w & Hw_in & Hwz & Hzw).
    split; [exact Hz |]. exists w. split; [| tauto]. rewrite Z.mul_comm in Hzw.
    destruct Hw_in as [<- | Hw_in].
    - destruct Hzy. now apply (partner_unique a x).
    - apply Hrest. split; [exact Hw_in |]. intros ->. apply Hx_gone. rewrite Z.mul_comm in Hxy.
      now rewrite (partner_unique a y x z).
  Qed.

  Definition units : list Z := map Z.of_nat (seq 1 (2 * Z.to_nat h)).

  Lemma units_in x : In x units <-> 0 < x < p.
  Proof.
    unfold units. rewrite in_map_iff. split.
    - intros (n & <- & Hn%in_seq). lia.
    - intros Hx. exists (Z.to_nat x). rewrite in_seq. lia.
  Qed.

  Lemma units_distinct : NoDup units.
  Proof. apply FinFun.Injective_map_NoDup; [exact Nat2Z.inj | apply seq_NoDup]. Qed.

  Lemma units_length : length units = (2 * Z.to_nat h)%nat.
  Proof. unfold units. now rewrite map_length, seq_length. Qed.

  Lemma factorial_non_square a : ~ is_square p a -> product units == a ^ h [mod p].
  Proof.
    intros Hnone. rewrite <- (Z2Nat.id h) by lia.
    apply paired_product; [exact units_length | exact units_distinct |].
    intros x Hx%units_in. split; [exact Hx |]. destruct (partner_exists a x) as (y & Hy & Hxy).
    - intros Hzero. apply Hnone. now exists 0.
    - exact Hx.
    - exists y. rewrite units_in. split; [exact Hy | split; [| exact Hxy]]. intros ->. apply Hnone. now exists x.
  Qed.

  Lemma factorial_square b : 0 < b < p -> product units == - (b * b) ^ h [mod p].
  Proof.
    intros Hb. assert (Hother : (p - b) * (p - b) == b * b [mod p]) by (apply congruent_by with (p - 2 * b); ring).
    destruct (take_out b units units_distinct) as (others & Hperm & Hdistinct & Hothers); [now apply units_in |].
    destruct (take_out (p - b) others Hdistinct) as (rest & Hperm' & Hdistinct' & Hrest).
    { rewrite Hothers, units_in. lia. }
    assert (Hin : forall x, In x rest <-> 0 < x < p /\ x <> b /\ x <> p - b).
    { intros x. rewrite Hrest, Hothers, units_in. tauto. }
    assert (Hpairs : product rest == (b * b) ^ Z.of_nat (Z.to_nat (h - 1)) [mod p]).
    { apply paired_product; [| exact Hdistinct' |].
      - apply Permutation_length in Hperm, Hperm'. rewrite units_length in Hperm. cbn [length] in *. lia.
      - intros x (Hx & Hxb & Hxb')%Hin. split; [exact Hx |].
        destruct (partner_exists (b * b) x) as (y & Hy & Hxy); [| exact Hx |].
        { intros [H | H]%(prime_product _ _ _ Hprime); now apply (small_nonzero p b). }
        exists y. rewrite Hin. repeat split; try lia; try exact Hxy; intros ->.
        + apply Hxb. rewrite Z.mul_comm in Hxy. now apply (partner_unique (b * b) b).
        + apply Hxb'. rewrite Z.mul_comm in Hxy. apply (partner_unique (b * b) (p - b)); assumption || lia.
        + apply (prime_roots _ _ _ Hprime) in Hxy as [Hroot | Hroot].
          * apply congruent_close in Hroot; lia.
          * apply Hxb', (congruent_close p); [| lia]. rewrite Hroot. apply congruent_by with (-1). ring. }
    rewrite (product_permutation _ _ Hperm). change (product (b :: others)) with (b * product others).
    rewrite (product_permutation _ _ Hperm'). change (product (p - b :: rest)) with ((p - b) * product rest).
    rewrite Hpairs, Z2Nat.id by lia. replace h with (Z.succ (h - 1)) at 2 by lia. rewrite Z.pow_succ_r by lia.
    apply congruent_by with (b * (b * b) ^ (h - 1)). ring.
  Qed.

  Lemma wilson : product units == -1 [mod p].
  Proof. rewrite (factorial_square 1) by lia. cbn [Z.mul Pos.mul]. now rewrite Z.pow_1_l by lia. Qed.

  Theorem euler_square a : is_square p a -> ~ a == 0 [mod p] -> a ^ h == 1 [mod p].
  Proof.
    intros [b Hb] Ha. rewrite <- (mod_congruent p b) in Hb.
    assert (Hunit : 0 < b mod p < p).
    { pose proof (Z.mod_pos_bound b p ltac:(lia)). enough (b mod p <> 0) by lia.
      intros Hzero. apply Ha. now rewrite <- Hb, Hzero. }
    rewrite <- Hb, <- (Z.opp_involutive (_ ^ h)), <- (factorial_square _ Hunit), wilson. reflexivity.
  Qed.

  Theorem euler_non_square a : ~ is_square p a -> a ^ h == -1 [mod p].
  Proof. intros Hnone. now rewrite <- factorial_non_square, wilson. Qed.

  Theorem fermat a : ~ a == 0 [mod p] -> a ^ (p - 1) == 1 [mod p].
  Proof.
    intros Ha. replace (p - 1) with (2 * h) by lia. rewrite Z.pow_mul_r, Z.pow_2_r by lia.
    apply euler_square; [now exists a |]. intros [H | H]%(prime_product _ _ _ Hprime); tauto.
  Qed.
End OddPrime.
