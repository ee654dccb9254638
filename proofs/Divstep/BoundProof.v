(** After [steps_needed bits] division steps, g is 0.

    With r steps to go, a state with d = 0 lies in the polygon magnified by rate^-r. A state with
    another d is described by the state with d = 0 that it would have come from, had every step
    since then halved g but for one swap. With no steps to go, the polygon is so small that its
    only integer points with f odd have g = 0. *)

From Coq Require Import ZArith List Bool Lia.
From Limbsmith Require Import Divstep.Divstep Divstep.DivstepProof Divstep.Bound Divstep.HullProof.
Import ListNotations.
Local Open Scope Z_scope.

Local Notation N := rate_numerator.
Local Notation D := rate_denominator.

(** (x/w, y/w) lies in the polygon magnified by rate^(1 - t). *)
Definition near (t x y w : Z) : Prop := inside (N ^ t * D * x) (N ^ t * D * y) (D ^ t * N * w).

(** The state has t - 1 steps to go. *)
Definition on_course (t : Z) (state : Z * Z * Z) : Prop :=
  let '(d, f, g) := state in
  (0 <= d -> near (t + d) f (2 ^ d * g) 1) /\
  (d = -1 -> near (t - 1) (2 * f) g 2 /\ near (t - 1) (2 * f) (g + f) 2) /\
  (d <= -2 -> near (t - d + 1) (f - 2 * g) (2 ^ (- d) * f) 1).

Lemma inside_same x y w x' y' w' : inside x y w -> x = x' -> y = y' -> w = w' -> inside x' y' w'.
Proof. now intros Hinside <- <- <-. Qed.

Lemma near_scaled c t x y w t' x' y' w' : near t x y w ->
  0 < c -> t = t' -> x = c * x' -> y = c * y' -> w = c * w' -> near t' x' y' w'.
Proof.
  intros Hnear Hc <- -> -> ->. apply (inside_cancel c _ _ _ Hc), (inside_same _ _ _ _ _ _ Hnear); ring.
Qed.

Lemma near_map (index : nat) t x y :
  match nth_error step_maps index with
  | Some (StepMap k (Matrix u v q r) e) =>
      near t x y 1 -> 0 <= k <= t -> 0 <= e -> near (t - k) (u * x + v * y) (q * x + r * y) e
  | None => True
  end.
Proof.
  destruct (nth_error step_maps index) as [[k [u v q r] e] |] eqn:Hmap; [| exact I].
  apply nth_error_In in Hmap. intros Hnear Hk He. unfold near in *.
  replace t with (k + (t - k)) in Hnear by ring. rewrite !Z.pow_add_r in Hnear by lia.
  eapply inside_same.
  - apply (inside_map k u v q r e (N ^ (t - k) * D * x) (N ^ (t - k) * D * y) (D ^ (t - k) * N) Hmap He); [| lia].
    apply (inside_same _ _ _ _ _ _ Hnear); ring.
  - ring.
  - ring.
  - ring.
Qed.

(** Applies the step map with this index, and divides the coordinates by [c]. *)
Ltac by_map index c Hnear := eapply (near_scaled c); [apply (near_map index _ _ _ Hnear) | ..]; lia.

(** A shear by 1/(2K), for K >= 8, lies between the shears by 1/16 and -1/16. *)
Lemma near_shear t x f K sign x' : near t x (2 * K * f) 1 -> 2 <= t -> 4 <= K -> -1 <= sign <= 1 ->
  2 * x' = x + sign * f -> near (t - 2) x' (K * f) 1.
Proof.
  intros Hnear Ht HK Hsign Hx'.
  pose proof (near_map 7 _ _ _ Hnear ltac:(lia) ltac:(lia)) as Hright.
  pose proof (near_map 8 _ _ _ Hnear ltac:(lia) ltac:(lia)) as Hleft.
  apply (inside_cancel (32 * K)); [lia |]. replace x with (2 * x' - sign * f) in Hright, Hleft by lia.
  eapply inside_same; [apply (inside_add (K + 4 * sign) (K - 4 * sign)); [lia | lia | exact Hright | exact Hleft] | ..];
    ring.
Qed.

Lemma rises_on_course t d f g b g' : 1 <= t -> d < 0 -> b = 0 \/ b = 1 -> 2 * g' = g + b * f ->
  on_course (t + 1) (d, f, g) -> on_course t (d + 1, f, g').
Proof.
  intros Ht Hd Hb Hg' (_ & Hlast & Hearlier). split; [| split]; intros Hd'.
  - assert (d = -1) as -> by lia. destruct (Hlast eq_refl) as [Heven Hodd]. change (2 ^ (-1 + 1)) with 1.
    destruct Hb as [-> | ->]; [apply (near_scaled 2 _ _ _ _ _ _ _ _ Heven) | apply (near_scaled 2 _ _ _ _ _ _ _ _ Hodd)]; lia.
  - assert (d = -2) as -> by lia. specialize (Hearlier ltac:(lia)). change (2 ^ (- -2)) with 4 in Hearlier.
    destruct Hb as [-> | ->]; split.
    + by_map 3%nat 16 Hearlier.
    + by_map 5%nat 16 Hearlier.
    + by_map 4%nat 16 Hearlier.
    + by_map 6%nat 16 Hearlier.
  - specialize (Hearlier ltac:(lia)). replace (- d) with (Z.succ (- (d + 1))) in Hearlier by lia.
    rewrite Z.pow_succ_r in Hearlier by lia. replace (t - (d + 1) + 1) with (t + 1 - d + 1 - 2) by ring.
    apply (near_shear _ _ _ _ (1 - 2 * b) _ Hearlier); [lia | | lia | lia].
    apply (Z.pow_le_mono_r 2 2); lia.
Qed.

Lemma step_on_course t d f g : 1 <= t -> f mod 2 = 1 ->
  on_course (t + 1) (d, f, g) -> on_course t (divstep (d, f, g)).
Proof.
  intros Ht Hf Hcourse. destruct (divstep_cases d f g Hf) as [g' Hd _ Hg' | g' Hd _ Hg' | g' _ Hg'].
  - apply proj1 in Hcourse. specialize (Hcourse Hd). split; [| split]; intros Hd'.
    + assert (d = 0) as -> by lia. change (2 ^ 0) with 1 in Hcourse. change (2 ^ (- 0)) with 1. by_map 0%nat 2 Hcourse.
    + assert (d = 1) as -> by lia. change (2 ^ 1) with 2 in Hcourse.
      split; [by_map 1%nat 4 Hcourse | by_map 2%nat 4 Hcourse].
    + rewrite Z.opp_involutive. apply (near_scaled 1 _ _ _ _ _ _ _ _ Hcourse); lia.
  - apply (rises_on_course t d f g 1); assumption || lia.
  - destruct (Z.neg_nonneg_cases d) as [Hd | Hd]; [apply (rises_on_course t d f g 0); assumption || lia |].
    apply proj1 in Hcourse. specialize (Hcourse Hd). split; [intros _ | lia].
    rewrite Z.pow_add_r by lia. subst g. apply (near_scaled 1 _ _ _ _ _ _ _ _ Hcourse); lia.
Qed.

Lemma steps_on_course n : forall t s, 1 <= t -> f_of s mod 2 = 1 ->
  on_course (t + Z.of_nat n) s -> on_course t (divsteps n s).
Proof.
  induction n as [| n IH]; intros t s Ht Hf Hcourse; [now rewrite Z.add_0_r in Hcourse |].
  specialize (IH (t + 1) s ltac:(lia) Hf). pose proof (divsteps_odd n s Hf) as Hodd. cbn [divsteps].
  destruct (divsteps n s) as [[d f] g]. apply (step_on_course t d f g Ht Hodd), IH.
  now replace (t + 1 + Z.of_nat n) with (t + Z.of_nat (S n)) by lia.
Qed.

(** Doubling y outruns the magnification. *)
Lemma near_small t j k x y : near (t + k) x (2 ^ (j + k) * y) 1 -> 0 <= t -> 0 <= j -> 0 <= k ->
  6 * (D ^ t * N) < 5 * (N ^ t * D * 2 ^ j) -> y = 0.
Proof.
  intros [_ Hheight]%inside_box Ht Hj Hk Hlarge. rewrite !Z.pow_add_r in Hheight by assumption.
  assert (Houtruns : D ^ k <= 2 ^ k * N ^ k) by (rewrite <- Z.pow_mul_l; now apply Z.pow_le_mono_l).
  assert (HDk : 0 < D ^ k) by now apply Z.pow_pos_nonneg.
  assert (HDt : 0 < D ^ t * N) by (apply Z.mul_pos_pos; [now apply Z.pow_pos_nonneg | reflexivity]).
  replace (N ^ t * N ^ k * D * (2 ^ j * 2 ^ k * y)) with (N ^ t * D * 2 ^ j * (2 ^ k * N ^ k) * y) in Hheight by ring.
  replace (D ^ t * D ^ k * N * 1) with (D ^ t * N * D ^ k) in Hheight by ring.
  revert Hheight Hlarge Houtruns HDk HDt. generalize (N ^ t * D * 2 ^ j) (2 ^ k * N ^ k) (D ^ t * N) (D ^ k). clear.
  intros a b c e Hheight Hlarge Houtruns He Hc. assert (Hproduct : 6 * (c * e) < 5 * (a * b)) by nia.
  assert (0 < c * e) by nia. nia.
Qed.

Lemma arrived d f g : f mod 2 = 1 -> on_course 1 (d, f, g) -> g = 0.
Proof.
  intros Hf (Hrising & Hlast & Hearlier). assert (Hf0 : f <> 0) by now intros ->.
  assert (d = 0 \/ d = -1 \/ 1 <= d \/ d <= -2) as [-> | [-> | [Hd | Hd]]] by lia.
  - specialize (Hrising ltac:(lia)). pose proof (inside_box _ _ _ Hrising) as Hbox.
    change (1 + 0) with 1 in Hbox. rewrite !Z.pow_1_r, Z.pow_0_r in Hbox. unfold N, D in Hbox.
    apply inside_iff in Hrising; [| discriminate].
    assert (g = 0 \/ (f = 1 \/ f = -1) /\ (g = 1 \/ g = -1)) as [Hg | [[-> | ->] [-> | ->]]] by lia;
      [exact Hg | vm_compute in Hrising; discriminate ..].
  - destruct (Hlast eq_refl) as [Heven Hodd]. pose proof (inside_box _ _ _ Heven) as Hbox.
    change (1 - 1) with 0 in Hbox. rewrite !Z.pow_0_r in Hbox. unfold N, D in Hbox.
    apply inside_iff in Heven, Hodd; [| discriminate ..].
    assert (g = 0 \/ (f = 1 \/ f = -1) /\ (g = 1 \/ g = -1)) as [Hg | [[-> | ->] [-> | ->]]] by lia;
      [exact Hg | vm_compute in Heven, Hodd; discriminate ..].
  - apply (near_small 2 1 (d - 1) f); [| lia .. | reflexivity].
    replace (1 + (d - 1)) with d by ring. apply (near_scaled 1 _ _ _ _ _ _ _ _ (Hrising ltac:(lia))); lia.
  - destruct Hf0. apply (near_small 4 2 (- d - 2) (f - 2 * g)); [| lia .. | reflexivity].
    replace (2 + (- d - 2)) with (- d) by ring. apply (near_scaled 1 _ _ _ _ _ _ _ _ (Hearlier Hd)); lia.
Qed.

(** 2^bits * rate^steps <= size / 2^40. *)
Definition shrunk_to (bits steps size : Z) : Prop := 2 ^ 40 * (2 ^ bits * N ^ steps) <= size * D ^ steps.

Lemma shrunk_further bits steps size more : 0 <= steps -> shrunk_to bits steps size ->
  shrunk_to bits (steps + Z.of_nat more) (Nat.iter more shrink_rounding_up size).
Proof.
  intros Hsteps Hshrunk. induction more as [| more IH]; [now rewrite Z.add_0_r |].
  change (Nat.iter (S more) ?f size) with (f (Nat.iter more f size)). set (before := Nat.iter more _ size) in *.
  unfold shrunk_to in *. rewrite Nat2Z.inj_succ, Z.add_succ_r, !Z.pow_succ_r by lia.
  assert (Hround : before * N <= shrink_rounding_up before * D).
  { unfold shrink_rounding_up, D. Z.div_mod_to_equations. lia. }
  apply (Z.mul_le_mono_nonneg_r _ _ (D ^ (steps + Z.of_nat more))) in Hround; [| now apply Z.pow_nonneg].
  apply (Z.mul_le_mono_nonneg_r _ _ N) in IH; [lia | discriminate].
Qed.

Lemma counts_suffice_sound count : forall bits steps size, counts_suffice count bits steps size = true ->
  0 <= bits -> 0 <= steps <= steps_needed bits -> shrunk_to bits steps size ->
  forall b, bits <= b < bits + Z.of_nat count -> shrunk_to b (steps_needed b) start_size.
Proof.
  induction count as [| count IH]; intros bits steps size Hcheck Hbits Hsteps Hshrunk b Hb; [lia |].
  cbn [counts_suffice] in Hcheck. apply andb_prop in Hcheck as [Hsmall%Z.leb_le Hrest].
  apply (shrunk_further _ _ _ (Z.to_nat (steps_needed bits - steps))) in Hshrunk; [| lia].
  rewrite Z2Nat.id, Zplus_minus in Hshrunk by lia. destruct (Z.eq_dec b bits) as [-> | Hlater].
  - eapply Z.le_trans; [exact Hshrunk |]. apply Z.mul_le_mono_nonneg_r; [now apply Z.pow_nonneg | exact Hsmall].
  - apply (IH _ _ _ Hrest); [lia | | | lia].
    + unfold steps_needed. Z.div_mod_to_equations. lia.
    + unfold shrunk_to in *. rewrite Z.pow_add_r by lia. lia.
Qed.

Lemma divsteps_stay n s : g_of s = 0 -> g_of (divsteps n s) = 0.
Proof.
  intros Hg. induction n as [| n IH]; [exact Hg |]. cbn [divsteps].
  destruct (divsteps n s) as [[d f] g]. cbn in IH. subst g. cbn. now rewrite andb_false_r.
Qed.

Theorem divsteps_bound bits n f g : 0 <= bits <= 1024 -> f mod 2 = 1 -> 0 <= g <= f -> f <= 2 ^ bits ->
  9437 * bits + 1 <= 4096 * Z.of_nat n -> g_of (divsteps n (0, f, g)) = 0.
Proof.
  intros Hbits Hodd Hg Hf Hn. set (least := Z.to_nat (steps_needed bits)).
  assert (Hleast : Z.of_nat least = steps_needed bits /\ (least <= n)%nat).
  { unfold least, steps_needed. Z.div_mod_to_equations. lia. }
  replace n with (n - least + least)%nat by lia. rewrite divsteps_add. apply divsteps_stay.
  assert (Hshrunk : shrunk_to bits (steps_needed bits) start_size).
  { apply (counts_suffice_sound (Z.to_nat 1025) 0 0 (2 ^ 40)); [now vm_compute | lia | now split | discriminate | lia]. }
  assert (Hstart : on_course (1 + Z.of_nat least) (0, f, g)).
  { split; [intros _ | lia]. unfold near. rewrite Z.add_0_r, !Z.pow_add_r, Z.pow_0_r, (proj1 Hleast) by lia.
    assert (Hpower : 0 <= N ^ steps_needed bits) by now apply Z.pow_nonneg.
    apply (Z.mul_le_mono_nonneg_l _ _ _ Hpower) in Hf. unfold shrunk_to in Hshrunk. rewrite !Z.pow_1_r.
    revert Hpower Hf Hshrunk. generalize (N ^ steps_needed bits) (D ^ steps_needed bits) (2 ^ bits).
    intros a b c Hpower Hf Hshrunk. apply inside_triangle; unfold N, D; [clear - Hg Hpower; nia | lia]. }
  apply (steps_on_course least 1 (0, f, g) (Z.le_refl 1) Hodd) in Hstart.
  pose proof (divsteps_odd least (0, f, g) Hodd) as Hodd'. destruct (divsteps least (0, f, g)) as [[d' f'] g'].
  exact (arrived d' f' g' Hodd' Hstart).
Qed.

Example steps_at_256_and_381_bits : (steps_needed 256, steps_needed 381) = (590, 878).
Proof. reflexivity. Qed.
