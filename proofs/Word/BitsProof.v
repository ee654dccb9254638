(** Facts about powers of two and bitwise operations on integers. *)

From Coq Require Import ZArith Bool Lia.
From Limbsmith Require Import Word.Program.
Local Open Scope Z_scope.

Lemma pow2_pos k : 0 <= k -> 0 < 2 ^ k.
Proof. intros Hk. now apply Z.pow_pos_nonneg. Qed.

Lemma pow2_split k bits : 0 <= k <= bits -> 2 ^ bits = 2 ^ k * 2 ^ (bits - k).
Proof. intros Hk. rewrite <- Z.pow_add_r by lia. f_equal. lia. Qed.

Lemma pow2_le j k : j <= k -> 2 ^ j <= 2 ^ k.
Proof. intros Hk. now apply Z.pow_le_mono_r. Qed.

Lemma add_disjoint a b : Z.land a b = 0 -> a + b = Z.lor a b.
Proof. intros Hab. now rewrite Z.add_nocarry_lxor, Z.lxor_lor. Qed.

(** Proves an identity between bitwise expressions in [a] and [b], one bit at a time. *)
Local Ltac by_bits a b :=
  apply Z.bits_inj'; intros j _;
  repeat rewrite ?Z.land_spec, ?Z.lor_spec, ?Z.lxor_spec, ?Z.ldiff_spec, ?Z.bits_0;
  now destruct (Z.testbit a j), (Z.testbit b j).

Lemma ldiff_plus_land a b : Z.ldiff a b + Z.land a b = a.
Proof. rewrite add_disjoint; by_bits a b. Qed.

Lemma lor_as_sum a b : Z.lor a b = a + b - Z.land a b.
Proof.
  assert (Hor : Z.ldiff a b + b = Z.lor a b) by (rewrite add_disjoint; by_bits a b).
  pose proof (ldiff_plus_land a b). lia.
Qed.

Lemma lxor_as_sum a b : Z.lxor a b = a + b - 2 * Z.land a b.
Proof.
  assert (Hxor : Z.lxor a b + Z.land a b = Z.lor a b) by (rewrite add_disjoint; by_bits a b).
  pose proof (lor_as_sum a b). lia.
Qed.

Lemma land_at_most a b : 0 <= a -> 0 <= Z.land a b <= a.
Proof.
  intros Ha. pose proof (ldiff_plus_land a b).
  assert (0 <= Z.ldiff a b) by (apply Z.ldiff_nonneg; now left).
  assert (0 <= Z.land a b) by (apply Z.land_nonneg; now left). lia.
Qed.

Lemma bitwise_comm f a b : bitwise f a b = bitwise f b a.
Proof. destruct f; [apply Z.land_comm | apply Z.lor_comm | apply Z.lxor_comm]. Qed.

Lemma bitwise_mod f a b k : 0 <= k -> bitwise f a b mod 2 ^ k = bitwise f (a mod 2 ^ k) (b mod 2 ^ k).
Proof.
  intros Hk. rewrite <- !Z.land_ones by assumption. generalize (Z.ones k). intros c.
  apply Z.bits_inj'. intros j _.
  destruct f; cbn [bitwise]; repeat rewrite ?Z.land_spec, ?Z.lor_spec, ?Z.lxor_spec;
    now destruct (Z.testbit a j), (Z.testbit b j), (Z.testbit c j).
Qed.

Lemma bitwise_fits f a b k : 0 <= k -> 0 <= a < 2 ^ k -> 0 <= b < 2 ^ k -> 0 <= bitwise f a b < 2 ^ k.
Proof.
  intros Hk Ha Hb. rewrite <- (Z.mod_small a (2 ^ k)), <- (Z.mod_small b (2 ^ k)) by assumption.
  rewrite <- bitwise_mod by assumption. apply Z.mod_pos_bound. lia.
Qed.

(** A contiguous mask picks out a field. *)
Lemma land_mask a lo hi :
  0 <= lo <= hi -> Z.land a (2 ^ hi - 2 ^ lo) = 2 ^ lo * ((a / 2 ^ lo) mod 2 ^ (hi - lo)).
Proof.
  intros Hlo.
  replace (2 ^ hi - 2 ^ lo) with (Z.ones (hi - lo) * 2 ^ lo)
    by (rewrite Z.ones_equiv, (pow2_split lo hi) by assumption; lia).
  rewrite (Z.mul_comm (2 ^ lo)), <- Z.land_ones by lia.
  apply Z.bits_inj'. intros j Hj. rewrite Z.land_spec, !Z.mul_pow2_bits, Z.land_spec by lia.
  destruct (Z.lt_ge_cases j lo) as [Hlow|Hhigh].
  - now rewrite !(Z.testbit_neg_r _ (j - lo)), andb_false_r by lia.
  - rewrite Z.div_pow2_bits by lia. now replace (j - lo + lo) with j by lia.
Qed.

Lemma land_multiple_small a b k : 0 <= k -> (2 ^ k | a) -> 0 <= b < 2 ^ k -> Z.land a b = 0.
Proof.
  intros Hk [q ->] Hb. rewrite <- (Z.mod_small b (2 ^ k)) by assumption.
  apply Z.bits_inj'. intros j Hj. rewrite Z.land_spec, Z.bits_0.
  destruct (Z.lt_ge_cases j k) as [Hlow|Hhigh].
  - now rewrite Z.mul_pow2_bits_low.
  - now rewrite Z.mod_pow2_bits_high, andb_false_r by lia.
Qed.

Lemma mod_next_bit x j : 0 <= j -> x mod 2 ^ Z.succ j = x mod 2 ^ j + 2 ^ j * Z.b2z (Z.testbit x j).
Proof.
  intros Hj. pose proof (pow2_pos j Hj).
  rewrite Z.pow_succ_r, (Z.mul_comm 2), Z.rem_mul_r, Z.testbit_spec' by lia. reflexivity.
Qed.

Lemma sign_is_bit bits a : 0 < bits -> 0 <= a < 2 ^ bits ->
  a / 2 ^ (bits - 1) = 0 /\ a < 2 ^ (bits - 1) \/ a / 2 ^ (bits - 1) = 1 /\ 2 ^ (bits - 1) <= a.
Proof.
  intros Hbits Ha. rewrite (pow2_split 1 bits), Z.pow_1_r in Ha by lia.
  destruct (Z.lt_ge_cases a (2 ^ (bits - 1))) as [Hlow|Hhigh]; [left|right]; split; try assumption.
  - apply Z.div_small. lia.
  - symmetry. apply Z.div_unique with (r := a - 2 ^ (bits - 1)); lia.
Qed.

(** An arithmetic shift is a logical one with the sign copied into the top bits. *)
Lemma sar_as_sum bits a k : 0 < k < bits -> 0 <= a < 2 ^ bits ->
  (signed bits a / 2 ^ k) mod 2 ^ bits = a / 2 ^ k + (2 ^ bits - 2 ^ (bits - k)) * (a / 2 ^ (bits - 1)).
Proof.
  intros Hk Ha. unfold signed.
  pose proof (pow2_pos k ltac:(lia)) as Hpos. pose proof (pow2_split k bits ltac:(lia)) as Hsplit.
  pose proof (pow2_le (bits - k) bits ltac:(lia)) as Hle.
  assert (Hq : 0 <= a / 2 ^ k < 2 ^ (bits - k)).
  { split; [apply Z.div_pos | apply Z.div_lt_upper_bound]; lia. }
  destruct (sign_is_bit bits a ltac:(lia) Ha) as [[-> _]|[-> _]].
  - rewrite !Z.mul_0_r, Z.sub_0_r, Z.mod_small; lia.
  - replace (a - 2 ^ bits * 1) with (a + - 2 ^ (bits - k) * 2 ^ k) by lia.
    rewrite Z.div_add by lia. symmetry. apply Z.mod_unique with (q := -1); lia.
Qed.

Lemma join_as_sum bits a b k : 0 <= k <= bits ->
  (a mod 2 ^ k + 2 ^ k * b) mod 2 ^ bits = a mod 2 ^ k + 2 ^ k * (b mod 2 ^ (bits - k)).
Proof.
  intros Hk. pose proof (pow2_pos k ltac:(lia)) as Hlow. pose proof (pow2_pos (bits - k) ltac:(lia)) as Hhigh.
  rewrite (pow2_split k bits), Z.rem_mul_r, (Z.mul_comm (2 ^ k) b) by lia.
  now rewrite Z.mod_add, Z.div_add, Z.mod_mod, (Z.div_small (a mod _)) by (try apply Z.mod_pos_bound; lia).
Qed.

Lemma nonzero_as_carry W a : 0 <= a < W -> (W - 1 + a) / W = if a =? 0 then 0 else 1.
Proof.
  intros Ha. symmetry. destruct (Z.eqb_spec a 0).
  - apply Z.div_unique with (r := W - 1); lia.
  - apply Z.div_unique with (r := a - 1); lia.
Qed.
