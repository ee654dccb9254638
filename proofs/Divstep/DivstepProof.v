(** What jumping over n division steps rests on: the steps are a linear map, with small entries,
    that depends only on d and on the low n bits of f and g. *)

From Coq Require Import ZArith Znumtheory Zpow_facts Lia Bool.
From Limbsmith Require Import Numbers.Congruence Divstep.Divstep.
Local Open Scope Z_scope.

Definition d_of (state : Z * Z * Z) : Z := fst (fst state).
Definition f_of (state : Z * Z * Z) : Z := snd (fst state).
Definition g_of (state : Z * Z * Z) : Z := snd state.

Definition first_row (m : matrix) (x y : Z) : Z := entry_u m * x + entry_v m * y.
Definition second_row (m : matrix) (x y : Z) : Z := entry_q m * x + entry_r m * y.

Lemma power_step n : 2 ^ Z.of_nat (S n) = 2 * 2 ^ Z.of_nat n.
Proof. rewrite Nat2Z.inj_succ. apply Z.pow_succ_r. lia. Qed.

Lemma power_positive n : 0 < 2 ^ Z.of_nat n.
Proof. apply Z.pow_pos_nonneg; lia. Qed.

(** The three kinds of step, without division. *)
Inductive step_case (d f g : Z) : Z * Z * Z -> matrix -> Prop :=
| Swaps g' : 0 <= d -> g mod 2 = 1 -> 2 * g' = g - f -> step_case d f g (- d, g, g') (Matrix 0 2 (-1) 1)
| Adds g' : d < 0 -> g mod 2 = 1 -> 2 * g' = g + f -> step_case d f g (d + 1, f, g') (Matrix 2 0 1 1)
| Halves g' : g mod 2 = 0 -> 2 * g' = g -> step_case d f g (d + 1, f, g') (Matrix 2 0 0 1).

Lemma divstep_cases d f g : f mod 2 = 1 -> step_case d f g (divstep (d, f, g)) (step_matrix (d, f, g)).
Proof.
  intros Hf. unfold divstep, step_matrix. pose proof (Zmod_odd g) as Hg.
  destruct (Z.odd g), (Z.leb_spec 0 d); cbn [andb]; rewrite ?Hg; constructor; try assumption;
    Z.div_mod_to_equations; lia.
Qed.

Lemma divsteps_odd n s : f_of s mod 2 = 1 -> f_of (divsteps n s) mod 2 = 1.
Proof.
  intros Hf. induction n as [| n IH]; [exact Hf |]. cbn [divsteps].
  destruct (divsteps n s) as [[d f] g]. now destruct (divstep_cases d f g IH).
Qed.

(** Induction over the steps, with the state and the matrix in view. *)
Lemma divsteps_ind (P : nat -> Z * Z * Z -> matrix -> Prop) s : f_of s mod 2 = 1 ->
  P O s (Matrix 1 0 0 1) ->
  (forall n d f g m s' m', f mod 2 = 1 -> P n (d, f, g) m -> step_case d f g s' m' -> P (S n) s' (matrix_product m' m)) ->
  forall n, P n (divsteps n s) (transition n s).
Proof.
  intros Hf Hstart Hstep. induction n as [| n IH]; [exact Hstart |]. cbn [divsteps transition].
  pose proof (divsteps_odd n s Hf) as Hodd. destruct (divsteps n s) as [[d f] g].
  apply (Hstep n d f g); [exact Hodd | exact IH | now apply divstep_cases].
Qed.

Ltac open_entries :=
  unfold first_row, second_row, matrix_product, d_of, f_of, g_of in *;
  cbn [entry_u entry_v entry_q entry_r fst snd] in *.

Theorem transition_linear s n : f_of s mod 2 = 1 ->
  2 ^ Z.of_nat n * f_of (divsteps n s) = first_row (transition n s) (f_of s) (g_of s) /\
  2 ^ Z.of_nat n * g_of (divsteps n s) = second_row (transition n s) (f_of s) (g_of s).
Proof.
  intros Hf. apply (divsteps_ind (fun n s' m => 2 ^ Z.of_nat n * f_of s' = first_row m (f_of s) (g_of s) /\
    2 ^ Z.of_nat n * g_of s' = second_row m (f_of s) (g_of s)) s Hf).
  - open_entries. change (2 ^ Z.of_nat 0) with 1. lia.
  - clear n. intros n d f g m s' m' _ [IHf IHg] Hcase. rewrite power_step.
    destruct Hcase as [g' _ _ Hg' | g' _ _ Hg' | g' _ Hg']; open_entries;
      apply (f_equal (Z.mul (2 ^ Z.of_nat n))) in Hg'; lia.
Qed.

(** No entry reaches the negative bound, so a negated entry fits one bit more than n. *)
Definition row_within (bound x y : Z) : Prop := Z.abs x + Z.abs y <= bound /\ - bound < x /\ - bound < y.

Definition entries_within (bound : Z) (m : matrix) : Prop :=
  row_within bound (entry_u m) (entry_v m) /\ row_within bound (entry_q m) (entry_r m).

Theorem transition_within s n : f_of s mod 2 = 1 -> entries_within (2 ^ Z.of_nat n) (transition n s).
Proof.
  intros Hf. apply (divsteps_ind (fun n _ m => entries_within (2 ^ Z.of_nat n) m) s Hf); unfold entries_within, row_within.
  - cbn. lia.
  - clear n. intros n d f g m s' m' _ IH Hcase. rewrite power_step. destruct Hcase; open_entries; lia.
Qed.

Theorem divsteps_within s n bound : f_of s mod 2 = 1 -> Z.abs (f_of s) <= bound -> Z.abs (g_of s) <= bound ->
  Z.abs (f_of (divsteps n s)) <= bound /\ Z.abs (g_of (divsteps n s)) <= bound.
Proof.
  intros Hf Hf_within Hg_within.
  apply (divsteps_ind (fun _ s' _ => Z.abs (f_of s') <= bound /\ Z.abs (g_of s') <= bound) s Hf); [tauto |].
  clear. intros n d f g m s' m' _ IH Hcase. destruct Hcase; open_entries; lia.
Qed.

Theorem divsteps_delta s n : f_of s mod 2 = 1 -> Z.abs (d_of (divsteps n s)) <= Z.abs (d_of s) + Z.of_nat n.
Proof.
  intros Hf. apply (divsteps_ind (fun n s' _ => Z.abs (d_of s') <= Z.abs (d_of s) + Z.of_nat n) s Hf); [lia |].
  clear. intros n d f g m s' m' _ IH Hcase. destruct Hcase; open_entries; lia.
Qed.

(** Steps create no common divisor. *)
Theorem divsteps_divisor s n x : f_of s mod 2 = 1 ->
  (x | f_of (divsteps n s)) -> (x | g_of (divsteps n s)) -> (x | f_of s) /\ (x | g_of s).
Proof.
  intros Hf.
  apply (divsteps_ind (fun _ s' _ => (x | f_of s') -> (x | g_of s') -> (x | f_of s) /\ (x | g_of s)) s Hf); [tauto |].
  clear. intros n d f g m s' m' _ IH Hcase [a Ha] [b Hb]. destruct Hcase; open_entries; apply IH.
  - exists (a - 2 * b). lia.
  - now exists a.
  - now exists a.
  - exists (2 * b - a). lia.
  - now exists a.
  - exists (2 * b). lia.
Qed.

Theorem divsteps_add a b s : divsteps (a + b) s = divsteps a (divsteps b s).
Proof. induction a as [| a IH]; cbn [plus divsteps]; congruence. Qed.

Theorem transition_add a b s :
  transition (a + b) s = matrix_product (transition a (divsteps b s)) (transition b s).
Proof.
  induction a as [| a IH]; cbn [plus transition].
  - destruct (transition b s). open_entries. f_equal; ring.
  - rewrite IH, divsteps_add. open_entries. f_equal; ring.
Qed.

Section LowBits.
  Variables d f g f' g' bits : Z.
  Hypothesis Hodd : f mod 2 = 1.
  Hypothesis Hodd' : f' mod 2 = 1.
  Hypothesis Hf : f' == f [mod 2 ^ bits].
  Hypothesis Hg : g' == g [mod 2 ^ bits].

  (** Each step uses up one bit of agreement. *)
  Lemma agreement_left n : Z.of_nat n <= bits -> transition n (d, f', g') = transition n (d, f, g) ->
    f_of (divsteps n (d, f', g')) == f_of (divsteps n (d, f, g)) [mod 2 ^ (bits - Z.of_nat n)] /\
    g_of (divsteps n (d, f', g')) == g_of (divsteps n (d, f, g)) [mod 2 ^ (bits - Z.of_nat n)].
  Proof.
    intros Hn Hsame.
    destruct (transition_linear (d, f, g) n Hodd) as [Lf Lg], (transition_linear (d, f', g') n Hodd') as [Lf' Lg'].
    rewrite Hsame in Lf', Lg'. destruct (congruent_witness _ _ _ Hf) as [a Ha], (congruent_witness _ _ _ Hg) as [b Hb].
    replace bits with (Z.of_nat n + (bits - Z.of_nat n)) in Ha, Hb by lia. rewrite Z.pow_add_r in Ha, Hb by lia.
    pose proof (power_positive n). set (m := transition n (d, f, g)) in *.
    split; [apply congruent_by with (first_row m a b) | apply congruent_by with (second_row m a b)];
      apply (Z.mul_reg_l _ _ (2 ^ Z.of_nat n)); try lia; rewrite Z.mul_add_distr_l.
    - rewrite Lf, Lf', Ha, Hb. open_entries. ring.
    - rewrite Lg, Lg', Ha, Hb. open_entries. ring.
  Qed.

  Theorem low_bits_decide n : Z.of_nat n <= bits ->
    d_of (divsteps n (d, f', g')) = d_of (divsteps n (d, f, g)) /\ transition n (d, f', g') = transition n (d, f, g).
  Proof.
    induction n as [| n IH]; intros Hn; [now split |]. destruct IH as [Hd Hsame]; [lia |].
    destruct (agreement_left n ltac:(lia) Hsame) as [_ Hparity].
    apply (congruent_factor _ 2) in Hparity; [| apply Zpower_divide; lia].
    cbn [divsteps transition]. rewrite Hsame.
    destruct (divsteps n (d, f, g)) as [[d1 f1] g1], (divsteps n (d, f', g')) as [[d2 f2] g2].
    unfold d_of, g_of, congruent in *. cbn [fst snd] in Hd, Hparity. subst d2.
    unfold divstep, step_matrix. rewrite !Zodd_mod, Hparity. now destruct (_ && _).
  Qed.
End LowBits.
