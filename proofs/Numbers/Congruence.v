(** Congruence modulo m, as a relation to rewrite with. *)

From Coq Require Import ZArith Znumtheory Lia Morphisms.
Local Open Scope Z_scope.

Definition congruent (m a b : Z) : Prop := a mod m = b mod m.

Notation "a == b [mod m ]" := (congruent m a b) (at level 70, b at next level).

Definition is_square (m a : Z) : Prop := exists x, x * x == a [mod m].

Global Instance congruent_equivalence m : Equivalence (congruent m) := eqm_setoid m.
Global Instance congruent_add m : Proper (congruent m ==> congruent m ==> congruent m) Z.add := Zplus_eqm m.
Global Instance congruent_sub m : Proper (congruent m ==> congruent m ==> congruent m) Z.sub := Zminus_eqm m.
Global Instance congruent_mul m : Proper (congruent m ==> congruent m ==> congruent m) Z.mul := Zmult_eqm m.
Global Instance congruent_opp m : Proper (congruent m ==> congruent m) Z.opp := Zopp_eqm m.

Global Instance congruent_pow m : Proper (congruent m ==> eq ==> congruent m) Z.pow.
Proof.
  intros a b Hab e _ <-. destruct (Z.neg_nonneg_cases e) as [Hneg | Hpos].
  - now rewrite !Z.pow_neg_r.
  - pattern e. apply natlike_ind; [reflexivity | | exact Hpos].
    intros n Hn IH. rewrite !Z.pow_succ_r by exact Hn. now apply congruent_mul.
Qed.

Lemma congruent_eq m a b : a = b -> a == b [mod m].
Proof. now intros ->. Qed.

Lemma mod_congruent m a : a mod m == a [mod m].
Proof. apply Zmod_mod. Qed.

Lemma congruent_by m a b k : a = b + k * m -> a == b [mod m].
Proof. intros ->. apply Z_mod_plus_full. Qed.

Lemma congruent_witness m a b : a == b [mod m] -> exists k, a = b + k * m.
Proof.
  unfold congruent. intros H. exists (a / m - b / m).
  pose proof (Z_div_mod_eq_full a m). pose proof (Z_div_mod_eq_full b m). lia.
Qed.

Lemma congruent_divide m a b : a == b [mod m] <-> (m | a - b).
Proof.
  split.
  - intros [k Hk]%congruent_witness. exists k. lia.
  - intros [k Hk]. apply congruent_by with k. lia.
Qed.

(** Congruent numbers less than m apart are equal. *)
Lemma congruent_close m a b : a == b [mod m] -> - m < a - b < m -> a = b.
Proof. intros [k ->]%congruent_witness Hclose. assert (k = 0) by nia. lia. Qed.

Lemma congruent_factor m n a b : (n | m) -> a == b [mod m] -> a == b [mod n].
Proof. rewrite !congruent_divide. apply Z.divide_trans. Qed.

Lemma congruent_dec m a b : a == b [mod m] \/ ~ a == b [mod m].
Proof. apply Z.eq_decidable. Qed.

Lemma prime_product p a b : prime p -> a * b == 0 [mod p] -> a == 0 [mod p] \/ b == 0 [mod p].
Proof. rewrite !congruent_divide, !Z.sub_0_r. intros Hp. now apply prime_mult. Qed.

Lemma prime_cancel p c a b : prime p -> ~ c == 0 [mod p] -> c * a == c * b [mod p] -> a == b [mod p].
Proof.
  rewrite !congruent_divide, Z.sub_0_r, <- Z.mul_sub_distr_l.
  intros Hp Hc [Hdivides | Hdivides]%(prime_mult _ Hp); tauto.
Qed.

(** A number has at most two square roots. *)
Lemma prime_roots p x y : prime p -> x * x == y * y [mod p] -> x == y [mod p] \/ x == - y [mod p].
Proof.
  rewrite !congruent_divide. intros Hp. replace (x * x - y * y) with ((x - y) * (x - - y)) by ring.
  now apply prime_mult.
Qed.

Lemma prime_inverse p a : prime p -> ~ a == 0 [mod p] -> exists b, a * b == 1 [mod p].
Proof.
  rewrite congruent_divide, Z.sub_0_r. intros Hp Ha.
  destruct (rel_prime_bezout _ _ (prime_rel_prime p Hp a Ha)) as [u v Huv].
  exists v. apply congruent_by with (- u). lia.
Qed.

Lemma small_nonzero m a : 0 < a < m -> ~ a == 0 [mod m].
Proof. intros Ha Hzero%congruent_close; lia. Qed.

Lemma prime_power_nonzero p a e : prime p -> 0 <= e -> ~ a == 0 [mod p] -> ~ a ^ e == 0 [mod p].
Proof.
  intros Hp He Ha. pattern e. apply natlike_ind; [| | exact He].
  - apply small_nonzero. pose proof (prime_ge_2 p Hp). cbn. lia.
  - intros n Hn IH. rewrite Z.pow_succ_r by exact Hn. intros [H | H]%(prime_product _ _ _ Hp); tauto.
Qed.

Global Typeclasses Opaque congruent.
