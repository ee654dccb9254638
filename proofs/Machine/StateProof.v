(** Words, bytes, and what loads and stores do to them. *)

From Coq Require Import ZArith List Bool Lia ZifyBool.
From Limbsmith Require Import Word.Table Word.TableProof Word.BitsProof.
From Limbsmith Require Import Machine.Map Machine.MapProof Machine.State Machine.Micro Machine.Step.
Import ListNotations.
Local Open Scope Z_scope.

Lemma wrap_range x : 0 <= wrap x < 2 ^ 64.
Proof. now apply Z.mod_pos_bound. Qed.

Lemma wrap_small x : 0 <= x < 2 ^ 64 -> wrap x = x.
Proof. apply Z.mod_small. Qed.

(** Bits [start] to [start + n - 1] do not depend on the bits above. *)
Lemma bits_of_mod x k start n : 0 <= start -> 0 <= n -> start + n <= k ->
  (x mod 2 ^ k / 2 ^ start) mod 2 ^ n = (x / 2 ^ start) mod 2 ^ n.
Proof.
  intros Hstart Hn Hk. apply Z.bits_inj'. intros j Hj. destruct (Z.lt_ge_cases j n).
  - now rewrite !Z.mod_pow2_bits_low, !Z.div_pow2_bits, Z.mod_pow2_bits_low by lia.
  - now rewrite !Z.mod_pow2_bits_high by lia.
Qed.

Lemma mod_mod_pow2 x j k : 0 <= j <= k -> (x mod 2 ^ k) mod 2 ^ j = x mod 2 ^ j.
Proof. intros Hj. pose proof (bits_of_mod x k 0 j) as Hbits. rewrite !Z.div_1_r in Hbits. apply Hbits; lia. Qed.

Lemma div_of_mod x j k : 0 <= j <= k -> x mod 2 ^ k / 2 ^ j = (x / 2 ^ j) mod 2 ^ (k - j).
Proof.
  intros Hj. pose proof (pow2_pos j). pose proof (pow2_pos (k - j)).
  rewrite (pow2_split j k), Z.rem_mul_r, Z.mul_comm, Z.div_add, Z.div_small by (try apply Z.mod_pos_bound; lia).
  reflexivity.
Qed.

Lemma byte_at_range m a : 0 <= byte_at m a < 256.
Proof. now apply Z.mod_pos_bound. Qed.

Lemma next_byte n : 0 <= n -> 2 ^ (8 * (n + 1)) = 2 ^ (8 * n) * 256.
Proof. intros Hn. now rewrite Z.mul_add_distr_l, Z.pow_add_r by lia. Qed.

Section Bytes.
  Variable f : Z -> Z.
  Hypothesis f_range : forall i, 0 <= f i < 256.

  Lemma little_endian_range items : 0 <= little_endian (map f items) < 2 ^ (8 * Z.of_nat (length items)).
  Proof.
    induction items as [|i rest IH]; [easy|]. unfold little_endian in *. cbn [map fold_right length].
    rewrite Nat2Z.inj_succ, <- Z.add_1_r, next_byte by lia. specialize (f_range i). lia.
  Qed.

  Lemma byte_of_little_endian n : forall first i, 0 <= i < Z.of_nat n ->
    byte_of (little_endian (map f (count_from first n))) i = f (first + i).
  Proof.
    induction n as [|n IH]; intros first i Hi; [lia|].
    unfold byte_of, little_endian in *. cbn [count_from map fold_right]. rewrite (Z.mul_comm 256).
    destruct (Z.eq_dec i 0) as [->|Hlater].
    - now rewrite Z.div_1_r, Z.mod_add, Z.mod_small, Z.add_0_r.
    - pose proof (pow2_pos (8 * (i - 1))). replace i with (i - 1 + 1) at 1 by lia.
      rewrite next_byte, (Z.mul_comm (2 ^ _)), <- Z.div_div, Z.div_add, (Z.div_small (f first)) by (auto; lia).
      rewrite Z.add_0_l, IH by lia. f_equal. lia.
  Qed.
End Bytes.

Lemma load_range m a size bits : 0 <= 8 * size <= bits -> 0 <= load m a size < 2 ^ bits.
Proof.
  intros Hsize. pose proof (little_endian_range _ (fun i => byte_at_range m (a + i)) (up_to size)) as Hrange.
  unfold up_to in Hrange at 3. rewrite count_from_length, Z2Nat.id in Hrange by lia.
  pose proof (pow2_le (8 * size) bits (proj2 Hsize)). unfold load. lia.
Qed.

Lemma byte_of_load m a size i : 0 <= i < size -> byte_of (load m a size) i = byte_at m (a + i).
Proof. intros Hi. apply (byte_of_little_endian (fun i => byte_at m (a + i))); [intros; apply byte_at_range|lia]. Qed.

Lemma load_byte m a : load m a 1 = byte_at m a.
Proof. change (byte_at m (a + 0) + 0 = byte_at m a). now rewrite !Z.add_0_r. Qed.

Lemma byte_at_store m a size x a' :
  byte_at (store m a size x) a' = if (a <=? a') && (a' <? a + size) then byte_of x (a' - a) else byte_at m a'.
Proof. unfold byte_at, store. rewrite find_fill. destruct (_ && _); [apply Zmod_mod|reflexivity]. Qed.

Lemma register_set s r x r' : register (set_register s r x) r' = if N.eqb r' r then wrap x else register s r'.
Proof. unfold register. cbn [set_register registers]. rewrite lookup_insert. now destruct (N.eqb r' r). Qed.

Lemma permits_range p writes a : permits p writes a = true -> 0 <= a < 2 ^ 64.
Proof. unfold permits. lia. Qed.

Lemma executes_trans p s s' s'' : executes p s s' -> executes p s' s'' -> executes p s s''.
Proof. induction 1; [trivial|]. intros Hrest. eapply executes_step; eauto. Qed.
