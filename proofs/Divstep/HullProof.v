(** The polygon is convex, bounded, and shrunk by each of the step maps. *)

From Coq Require Import ZArith List Bool Lia.
From Limbsmith Require Import Divstep.Divstep Divstep.Bound.
Import ListNotations.
Local Open Scope Z_scope.

Lemma all_shrink : forallb shrinks step_maps = true.
Proof. now vm_compute. Qed.

Lemma box_follows : follows 2 1 0 3 && follows 2 (-1) 0 3 && follows 5 0 1 6 && follows 5 0 (-1) 6 = true.
Proof. now vm_compute. Qed.

Lemma neighbours_in {A} (ring : list A) a b : In (a, b) (neighbours ring) -> In a ring /\ In b ring.
Proof.
  intros Hpair. split; [exact (in_combine_l _ _ _ _ Hpair) |]. apply in_combine_r, in_app_or in Hpair.
  destruct ring; cbn in *; tauto.
Qed.

(** The point (x/w, y/w) lies in the polygon. *)
Definition inside (x y w : Z) : Prop :=
  0 <= w /\ forall h, In h edges -> normal_x h * x + normal_y h * y <= reach h * w.

Lemma inside_iff x y w : 0 <= w -> inside x y w <-> in_hull x y w = true.
Proof.
  unfold inside, in_hull, contains. rewrite forallb_forall. setoid_rewrite Z.leb_le. tauto.
Qed.

Lemma inside_add m n x y w x' y' w' : 0 <= m -> 0 <= n -> inside x y w -> inside x' y' w' ->
  inside (m * x + n * x') (m * y + n * y') (m * w + n * w').
Proof.
  intros Hm Hn [Hw Hfirst] [Hw' Hsecond]. split; [nia |]. intros h Hh.
  pose proof (Z.mul_le_mono_nonneg_l _ _ m Hm (Hfirst h Hh)).
  pose proof (Z.mul_le_mono_nonneg_l _ _ n Hn (Hsecond h Hh)). lia.
Qed.

Lemma inside_cancel c x y w : 0 < c -> inside (c * x) (c * y) (c * w) -> inside x y w.
Proof.
  intros Hc [Hw Hedges]. split; [nia |]. intros h Hh%Hedges. apply (Z.mul_le_mono_pos_l _ _ c Hc). lia.
Qed.

Lemma follows_sound scale a b c x y w : 0 <= scale -> follows scale a b c = true -> inside x y w ->
  scale * (a * x + b * y) <= c * w.
Proof.
  intros Hscale ([g h] & [Hg Hh]%neighbours_in & Hfarkas)%existsb_exists [Hw Hedges].
  apply Hedges in Hg, Hh. clear Hedges. unfold follows_from in Hfarkas.
  destruct (Z.ltb_spec (a * normal_y h - b * normal_x h) 0) as [| Hm]; [discriminate |].
  destruct (Z.ltb_spec (normal_x g * b - normal_y g * a) 0) as [| Hn]; [discriminate |].
  apply andb_prop in Hfarkas as [Hdeterminant%Z.ltb_lt Hreach%Z.leb_le].
  apply (Z.mul_le_mono_pos_l _ _ _ Hdeterminant).
  apply (Z.mul_le_mono_nonneg_l _ _ _ Hm), (Z.mul_le_mono_nonneg_l _ _ _ Hscale) in Hg.
  apply (Z.mul_le_mono_nonneg_l _ _ _ Hn), (Z.mul_le_mono_nonneg_l _ _ _ Hscale) in Hh.
  apply (Z.mul_le_mono_nonneg_l _ _ _ Hw) in Hreach. lia.
Qed.

Lemma inside_box x y w : inside x y w -> 2 * Z.abs x <= 3 * w /\ 5 * Z.abs y <= 6 * w.
Proof.
  intros Hinside. pose proof box_follows as [[[Hright Hleft]%andb_prop Htop]%andb_prop Hbottom]%andb_prop.
  apply follows_sound with (x := x) (y := y) (w := w) in Hright, Hleft, Htop, Hbottom; assumption || lia.
Qed.

Lemma inside_map k u v q r e x y w : In (StepMap k (Matrix u v q r) e) step_maps -> 0 <= e ->
  inside (rate_numerator ^ k * x) (rate_numerator ^ k * y) (rate_denominator ^ k * w) -> 0 <= k ->
  inside (u * x + v * y) (q * x + r * y) (e * w).
Proof.
  intros Hmap%(proj1 (forallb_forall _ _) all_shrink) He Hinside Hk.
  unfold shrinks in Hmap. rewrite forallb_forall in Hmap.
  cbn [duration linear divisor entry_u entry_v entry_q entry_r] in Hmap.
  assert (HN : 0 < rate_numerator ^ k) by now apply Z.pow_pos_nonneg.
  assert (HD : 0 < rate_denominator ^ k) by now apply Z.pow_pos_nonneg.
  split; [destruct Hinside as [Hw _]; clear Hmap; nia |]. intros h Hh%Hmap.
  eapply follows_sound in Hh; [| lia | exact Hinside].
  apply (Z.mul_le_mono_pos_l _ _ _ HN), (Z.mul_le_mono_pos_l _ _ _ HD). lia.
Qed.

Lemma inside_triangle x y w : 0 <= y <= x -> 2 ^ 40 * x <= start_size * w -> inside x y w.
Proof.
  intros Hxy Hsize. apply (inside_cancel start_size); [reflexivity |].
  assert (Hcorners : inside start_size 0 (2 ^ 40) /\ inside start_size start_size (2 ^ 40) /\ inside 0 0 1).
  { split; [| split]; (apply inside_iff; [discriminate | now vm_compute]). }
  destruct Hcorners as (Hlow & Hhigh & Horigin).
  pose proof (inside_add (x - y) y _ _ _ _ _ _ ltac:(lia) ltac:(lia) Hlow Hhigh) as Hside.
  pose proof (inside_add 1 (start_size * w - 2 ^ 40 * x) _ _ _ _ _ _ ltac:(lia) ltac:(lia) Hside Horigin) as Hpoint.
  refine (eq_ind _ (fun P => P) Hpoint _ _). f_equal; ring.
Qed.
