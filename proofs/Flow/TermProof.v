(** Strings of bytes, and the numbers that they spell. *)

From Coq Require Import ZArith List Bool Lia.
From Limbsmith Require Import Flow.Term.
Import ListNotations.
Local Open Scope Z_scope.

Definition is_byte (b : Z) : Prop := 0 <= b < 256.
Definition all_bytes (v : value) : Prop := Forall is_byte v.

Lemma mod_is_byte x : is_byte (x mod 256).
Proof. now apply Z.mod_pos_bound. Qed.

Lemma span_S n : span (S n) = 256 * span n.
Proof. unfold span. now rewrite Nat2Z.inj_succ, Z.pow_succ_r by lia. Qed.

Lemma span_pos n : 0 < span n.
Proof. apply Z.pow_pos_nonneg; lia. Qed.

Lemma resize_length n : forall v, length (resize n v) = n.
Proof. induction n as [|n IH]; intros v; cbn; congruence. Qed.

Lemma bytes_of_length n : forall x, length (bytes_of n x) = n.
Proof. induction n as [|n IH]; intros x; cbn; congruence. Qed.

Lemma resize_bytes n : forall v, all_bytes (resize n v).
Proof. induction n as [|n IH]; intros v; constructor; [apply mod_is_byte|apply IH]. Qed.

Lemma bytes_of_bytes n : forall x, all_bytes (bytes_of n x).
Proof. induction n as [|n IH]; intros x; constructor; [apply mod_is_byte|apply IH]. Qed.

Lemma resize_same v : all_bytes v -> resize (length v) v = v.
Proof. induction 1 as [|b v Hb _ IH]; cbn; [reflexivity|]. now rewrite IH, Z.mod_small. Qed.

Lemma resize_resize n v : resize n (resize n v) = resize n v.
Proof. rewrite <- (resize_length n v) at 1. apply resize_same, resize_bytes. Qed.

Lemma resize_bytes_of n x : resize n (bytes_of n x) = bytes_of n x.
Proof. rewrite <- (bytes_of_length n x) at 1. apply resize_same, bytes_of_bytes. Qed.

Lemma number_bytes_of n : forall x, number (bytes_of n x) = x mod span n.
Proof.
  induction n as [|n IH]; intros x; cbn [bytes_of number].
  - now rewrite Z.mod_1_r.
  - pose proof (span_pos n). now rewrite IH, span_S, Z.rem_mul_r by lia.
Qed.

Lemma split_number b x : is_byte b -> (b + 256 * x) mod 256 = b /\ (b + 256 * x) / 256 = x.
Proof. unfold is_byte. intros Hb. split; Z.div_mod_to_equations; lia. Qed.

Lemma bytes_of_number n : forall v, all_bytes v -> bytes_of n (number v) = resize n v.
Proof.
  induction n as [|n IH]; intros v Hv; [reflexivity|]. destruct Hv as [|b v Hb Hv].
  - cbn [bytes_of resize hd tl]. f_equal. apply (IH []). constructor.
  - cbn [bytes_of resize hd tl number]. destruct (split_number b (number v) Hb) as [-> ->].
    now rewrite IH, Z.mod_small.
Qed.

Lemma number_resize n v : all_bytes v -> number (resize n v) = number v mod span n.
Proof. intros Hv. now rewrite <- bytes_of_number, number_bytes_of. Qed.

Lemma bytes_of_mod n x : bytes_of n (x mod span n) = bytes_of n x.
Proof. now rewrite <- number_bytes_of, bytes_of_number, resize_bytes_of by apply bytes_of_bytes. Qed.

Lemma bytes_of_congruent n x y : x mod span n = y mod span n -> bytes_of n x = bytes_of n y.
Proof. intros Hxy. now rewrite <- bytes_of_mod, Hxy, bytes_of_mod. Qed.

Lemma number_range v : all_bytes v -> 0 <= number v < span (length v).
Proof.
  induction 1 as [|b v Hb _ IH]; [easy|]. cbn [number length]. rewrite span_S. unfold is_byte in Hb. lia.
Qed.

Lemma as_address_resize v : as_address (resize 8 v) = as_address v.
Proof. unfold as_address. now rewrite resize_resize. Qed.

Lemma pick_bytes v positions : all_bytes v -> all_bytes (pick 0 v positions).
Proof.
  intros Hv. induction positions as [|i rest IH]; constructor; [|exact IH].
  destruct (nth_in_or_default i v 0) as [Hin| ->]; [|easy]. now apply (proj1 (Forall_forall _ _) Hv).
Qed.

Lemma eval_bytes opaque env e : all_bytes (eval opaque env e).
Proof.
  induction e; cbn [eval]; try apply resize_bytes.
  - now apply Forall_app.
  - now apply pick_bytes.
Qed.

(** * Operations *)

Lemma apply_scalar opaque f n a b c :
  apply opaque (Lanes f n 1) a b c =
  bytes_of n (on_lane f n (number (resize n a)) (number (resize n b)) (number (resize n c))).
Proof. unfold apply. cbn [result_size on_lanes]. now rewrite Nat.mul_1_r, app_nil_r, resize_bytes_of. Qed.

Lemma on_lanes_commute f w : (forall a b c, on_lane f w a b c = on_lane f w b a c) ->
  forall count a b c, on_lanes f w count a b c = on_lanes f w count b a c.
Proof. intros Hf. induction count as [|count IH]; intros a b c; cbn [on_lanes]; [easy|]. now rewrite Hf, IH. Qed.

Lemma on_bytes_commute f n : forall a b, on_bytes f n a b = on_bytes f n b a.
Proof.
  induction n as [|n IH]; intros a b; cbn [on_bytes]; [easy|]. rewrite IH. f_equal.
  destruct f; [apply Z.land_comm|apply Z.lor_comm|apply Z.lxor_comm].
Qed.

Lemma lxor_mod x y : Z.lxor x (y mod 256) mod 256 = Z.lxor x y mod 256.
Proof.
  change 256 with (2 ^ 8). apply Z.bits_inj'. intros j Hj. destruct (Z.lt_ge_cases j 8).
  - now rewrite !Z.mod_pow2_bits_low, !Z.lxor_spec, Z.mod_pow2_bits_low by lia.
  - now rewrite !Z.mod_pow2_bits_high by lia.
Qed.
