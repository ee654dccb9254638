(** The certificate behind the number of division steps: one polygon that the steps shrink.

    This follows Bernstein's "hull-light" argument (cr.yp.to/2023/hull-light-20230416.sage), with a
    single polygon, and in homogeneous coordinates so that every number is an integer. *)

From Coq Require Import ZArith List Bool.
From Limbsmith Require Import Divstep.Divstep Divstep.Hull.
Import ListNotations.
Local Open Scope Z_scope.

(** The least n with 9437 * bits + 1 <= 4096 * n. *)
Definition steps_needed (bits : Z) : Z := 9437 * bits / 4096 + 1.

(** Each step shrinks the polygon by this factor. *)
Definition rate_numerator : Z := 740187.
Definition rate_denominator : Z := 1000000.

(** The points (x/w, y/w) with a*x + b*y <= c*w. *)
Record half_plane := HalfPlane { normal_x : Z; normal_y : Z; reach : Z }.

Definition neighbours {A} (ring : list A) : list (A * A) := combine ring (tl ring ++ firstn 1 ring).

Definition edge (ends : (Z * Z) * (Z * Z)) : half_plane :=
  let '((x, y), (x', y')) := ends in HalfPlane (2 ^ 20 * (y' - y)) (2 ^ 20 * (x - x')) (x * y' - x' * y).

Definition edges : list half_plane :=
  map edge (neighbours (half_hull ++ map (fun point => (- fst point, - snd point)) half_hull)).

Definition contains (x y w : Z) (h : half_plane) : bool := normal_x h * x + normal_y h * y <=? reach h * w.

Definition in_hull (x y w : Z) : bool := forallb (contains x y w) edges.

(** Farkas's lemma: a non-negative combination of two edges gives scale * (a*x + b*y) <= c*w. *)
Definition follows_from (scale a b c : Z) (pair : half_plane * half_plane) : bool :=
  let (g, h) := pair in
  let m := a * normal_y h - b * normal_x h in
  if m <? 0 then false else
  let n := normal_x g * b - normal_y g * a in
  if n <? 0 then false else
  let determinant := normal_x g * normal_y h - normal_y g * normal_x h in
  (0 <? determinant) && (scale * (m * reach g + n * reach h) <=? determinant * c).

Definition follows (scale a b c : Z) : bool := existsb (follows_from scale a b c) (neighbours edges).

(** A linear map, [linear] / [divisor], that stands for this many steps. *)
Record step_map := StepMap { duration : Z; linear : matrix; divisor : Z }.

Definition shrinks (s : step_map) : bool :=
  let m := linear s in
  let scale := rate_denominator ^ duration s in
  let allowed := divisor s * rate_numerator ^ duration s in
  forallb (fun h => follows scale (normal_x h * entry_u m + normal_y h * entry_q m)
                      (normal_x h * entry_v m + normal_y h * entry_r m) (reach h * allowed)) edges.

(** The ways from d = 0 back to d = 0 in one, three and five steps, and the two extreme shears
    by which a longer way differs from one that is two steps shorter. *)
Definition step_maps : list step_map :=
  [StepMap 1 (Matrix 0 2 (-1) 1) 2;
   StepMap 3 (Matrix 0 4 (-2) 1) 8; StepMap 3 (Matrix 0 4 (-2) 3) 8;
   StepMap 5 (Matrix 0 8 (-4) 1) 32; StepMap 5 (Matrix 0 8 (-4) 3) 32;
   StepMap 5 (Matrix 0 8 (-4) 5) 32; StepMap 5 (Matrix 0 8 (-4) 7) 32;
   StepMap 2 (Matrix 8 1 0 8) 16; StepMap 2 (Matrix 8 (-1) 0 8) 16].

(** The polygon holds the triangle 0 <= y <= x <= [start_size] / 2^40. *)
Definition start_size : Z := 2 ^ 40 - 2 ^ 26.

Definition shrink_rounding_up (size : Z) : Z := size * rate_numerator / rate_denominator + 1.

(** For [count] sizes from [bits] on, 2^bits * rate^(steps_needed bits) <= [start_size] / 2^40.
    [size] / 2^40 is at least 2^bits * rate^steps. *)
Fixpoint counts_suffice (count : nat) (bits steps size : Z) : bool :=
  match count with
  | O => true
  | S count' =>
      let more := Z.to_nat (steps_needed bits - steps) in
      let size' := Nat.iter more shrink_rounding_up size in
      (size' <=? start_size) && counts_suffice count' (bits + 1) (steps_needed bits) (2 * size')
  end.
