(** [flips] is the change of the symbol, and can be had from [tally] and three signs. *)

From Coq Require Import ZArith Znumtheory Zpow_facts Lia Bool Btauto.
From Limbsmith Require Import Numbers.Congruence Numbers.Jacobi Numbers.JacobiProof Divstep.Divstep Divstep.DivstepProof Divstep.Symbol.
Local Open Scope Z_scope.

Lemma parity_along_ext test test' x x' n : (forall i, (i < n)%nat -> test (x i) (x (S i)) = test' (x' i) (x' (S i))) ->
  parity_along test x n = parity_along test' x' n.
Proof. induction n as [| n IH]; intros Hsame; [reflexivity |]. cbn [parity_along]. now rewrite IH, Hsame by auto. Qed.

Lemma parity_along_add test x x' a b : (forall i, x (i + b)%nat = x' i) ->
  parity_along test x (a + b) = xorb (parity_along test x b) (parity_along test x' a).
Proof. intros Hlater. induction a as [| a IH]; cbn [plus parity_along]; [btauto |]. rewrite IH, <- !Hlater. cbn [plus]. btauto. Qed.

Lemma f_after_add s b i : f_after s (i + b) = f_after (divsteps b s) i.
Proof. unfold f_after. now rewrite divsteps_add. Qed.

Theorem flips_add a b s : flips (a + b) s = xorb (flips b s) (flips a (divsteps b s)).
Proof. unfold flips. rewrite !(parity_along_add _ _ _ _ _ (f_after_add s b)). btauto. Qed.

Lemma flips_next n s : flips (S n) s
  = xorb (flips n s) (xorb (low_flip (f_of (divsteps n s)) (f_of (divstep (divsteps n s)))) (falls (f_of (divsteps n s)) (f_of (divstep (divsteps n s))))).
Proof. unfold flips. cbn [parity_along]. unfold f_after, f_of. cbn [divsteps]. btauto. Qed.

(** * The symbol *)

Definition symbol_of (s : Z * Z * Z) : bool := jacobi_negative (2 * g_of s) (f_of s).

Lemma divsteps_coprime n s : f_of s mod 2 = 1 -> rel_prime (f_of s) (g_of s) -> rel_prime (f_of (divsteps n s)) (g_of (divsteps n s)).
Proof.
  intros Hodd [_ _ Hgreatest]. split; try apply Z.divide_1_l. intros x Hf Hg. apply Hgreatest; now apply (divsteps_divisor s n).
Qed.

Theorem divsteps_symbol n s : f_of s mod 2 = 1 -> rel_prime (f_of s) (g_of s) -> symbol_of (divsteps n s) = xorb (symbol_of s) (flips n s).
Proof.
  intros Hodd Hcoprime. induction n as [| n IH]; [now rewrite xorb_false_r |]. rewrite flips_next, <- xorb_assoc, <- IH. cbn [divsteps].
  apply (divsteps_coprime n _ Hodd) in Hcoprime. apply (divsteps_odd n) in Hodd. clear IH. destruct (divsteps n s) as [[d f] g].
  unfold symbol_of, low_flip. change (f mod 2 = 1) in Hodd. change (rel_prime f g) in Hcoprime.
  assert (Hstays : turns f f = false /\ falls f f = false).
  { unfold turns, falls. split; [now destruct (Z.eqb_spec (f mod 4) 1) as [-> |] | btauto]. }
  destruct (divstep_cases d f g Hodd) as [g' _ Hg Hg' | g' _ _ Hg' | g' _ Hg']; open_entries; rewrite Hg', (jacobi_double g f) by assumption.
  - rewrite (jacobi_periodic (g - f) (- f)), jacobi_exchange; [btauto | assumption .. | now intros -> | apply congruent_by with 1; ring].
  - rewrite (jacobi_periodic (g + f) g), (proj1 Hstays), (proj2 Hstays); [btauto | now intros -> | apply congruent_by with 1; ring].
  - rewrite (proj1 Hstays), (proj2 Hstays). btauto.
Qed.

(** * Winding *)

Lemma sign_scaled c x : 0 < c -> (c * x <? 0) = (x <? 0).
Proof. intros Hc. destruct (Z.ltb_spec (c * x) 0), (Z.ltb_spec x 0); (reflexivity || nia). Qed.

Lemma transition_facts s n : f_of s mod 2 = 1 -> let m := transition n s in
  0 < entry_u m * entry_r m - entry_v m * entry_q m /\ entry_v m mod 2 = 0 /\ entry_r m mod 2 = 1 /\ (entry_v m <> 0 \/ 0 < entry_r m).
Proof.
  intros Hodd. apply (divsteps_ind (fun _ _ m => 0 < entry_u m * entry_r m - entry_v m * entry_q m /\
    entry_v m mod 2 = 0 /\ entry_r m mod 2 = 1 /\ (entry_v m <> 0 \/ 0 < entry_r m)) s Hodd); [cbn; lia |].
  clear. intros n d f g m s' m' _ [Hpositive IH] Hcase. destruct Hcase; open_entries; (split; [lia | clear - IH; divisions]).
Qed.

(** A swap takes the vectors (a, b) and (v, r) to ones that start with b and r. Neither can pass the other. *)
Lemma swap_laps x a b v r : 0 < x * (a * r - b * v) \/ x = 0 /\ (a <? 0) = (v <? 0) /\ (b <? 0) = (r <? 0) ->
  xorb (falls a b) (laps x v a) = xorb (falls v r) (laps x r b).
Proof.
  unfold falls, laps. intros [Horder | (-> & -> & ->)]; [| btauto]. apply Z.lt_0_mul in Horder.
  destruct (Z.ltb_spec x 0), (Z.ltb_spec a 0), (Z.ltb_spec b 0), (Z.ltb_spec v 0), (Z.ltb_spec r 0); (reflexivity || exfalso; nia).
Qed.

Theorem winding s x y n : f_of s mod 2 = 1 -> x <> 0 \/ 0 < y ->
  parity_along falls (fun i => first_row (transition i s) x y) n
  = xorb (parity_along falls (v_after s) n) (laps x (v_after s n) (first_row (transition n s) x y)).
Proof.
  intros Hodd Hvector. induction n as [| n IH].
  - replace (first_row _ x y) with x by (cbn [transition]; open_entries; ring). unfold laps. cbn [parity_along]. btauto.
  - cbn [parity_along]. rewrite IH, !xorb_assoc. f_equal. clear IH. unfold v_after. cbn [transition].
    destruct (transition_facts s n Hodd) as [Hpositive _]. apply (divsteps_odd n) in Hodd. destruct (divsteps n s) as [[d f] g].
    set (m := transition n s) in *. set (a := first_row m x y). set (b := second_row m x y).
    assert (Hkept : forall c, xorb (laps x (entry_v m) a) (falls a (first_row (matrix_product (Matrix 2 0 c 1) m) x y))
              = xorb (falls (entry_v m) (2 * entry_v m)) (laps x (2 * entry_v m) (first_row (matrix_product (Matrix 2 0 c 1) m) x y))).
    { intros c. replace (first_row (matrix_product _ m) x y) with (2 * a) by (unfold a; open_entries; ring).
      unfold laps, falls. rewrite !sign_scaled by easy. btauto. }
    destruct (divstep_cases d f g Hodd);
      [| replace (entry_v (matrix_product _ m)) with (2 * entry_v m) by (open_entries; ring); apply Hkept ..].
    replace (entry_v (matrix_product _ m)) with (2 * entry_r m) by (open_entries; ring).
    replace (first_row (matrix_product _ m) x y) with (2 * b) by (unfold b; open_entries; ring).
    rewrite xorb_comm. unfold laps, falls. rewrite !sign_scaled by easy. apply swap_laps. destruct (Z.eq_dec x 0) as [-> | Hx]; [right | left].
    + unfold a, b, first_row, second_row. now rewrite !Z.mul_0_r, !Z.add_0_l, !(Z.mul_comm _ y), !sign_scaled by lia.
    + replace (x * _) with (x * x * (entry_u m * entry_r m - entry_v m * entry_q m)) by (unfold a, b, first_row, second_row; ring).
      apply Z.mul_pos_pos; [clear - Hx; nia | exact Hpositive].
Qed.

Theorem flips_from_tally n s : f_of s mod 2 = 1 -> flips n s = xorb (tally n s) (laps (f_of s) (v_after s n) (f_of (divsteps n s))).
Proof.
  intros Hodd. assert (Hsigns : forall i, (first_row (transition i s) (f_of s) (g_of s) <? 0) = (f_after s i <? 0)).
  { intros i. rewrite <- (proj1 (transition_linear s i Hodd)). apply sign_scaled, power_positive. }
  unfold flips, tally. rewrite (parity_along_ext falls falls (f_after s) (fun i => first_row (transition i s) (f_of s) (g_of s))).
  - rewrite winding, xorb_assoc; [unfold laps; now rewrite Hsigns | exact Hodd | left; now destruct (f_of s)].
  - intros i _. unfold falls. now rewrite !Hsigns.
Qed.

Theorem tally_add a b s : f_of s mod 2 = 1 ->
  tally (a + b) s = xorb (xorb (tally b s) (tally a (divsteps b s))) (laps (v_after s b) (v_after (divsteps b s) a) (v_after s (a + b))).
Proof.
  intros Hodd. set (column := fun i => first_row (transition i (divsteps b s)) (v_after s b) (entry_r (transition b s))).
  assert (Hcolumn : forall i, v_after s (i + b) = column i) by (intros i; unfold v_after; now rewrite transition_add).
  unfold tally. rewrite (parity_along_add _ _ _ _ _ (f_after_add s b)), (parity_along_add _ _ _ _ _ Hcolumn), Hcolumn. unfold column.
  rewrite winding; [btauto | now apply divsteps_odd | now apply transition_facts].
Qed.

Theorem low_bits_tally d f g f' g' bits n : f mod 2 = 1 -> f' mod 2 = 1 -> f' == f [mod 2 ^ bits] -> g' == g [mod 2 ^ bits] ->
  Z.of_nat n + 2 <= bits -> tally n (d, f', g') = tally n (d, f, g).
Proof.
  intros Hodd Hodd' Hf Hg Hn.
  assert (Hsame : forall i, (i <= n)%nat -> transition i (d, f', g') = transition i (d, f, g)).
  { intros i Hi. apply (low_bits_decide d f g f' g' bits); assumption || lia. }
  assert (Hlow : forall i k, (i <= n)%nat -> 0 <= k <= bits - Z.of_nat i -> f_after (d, f', g') i mod 2 ^ k = f_after (d, f, g) i mod 2 ^ k).
  { intros i k Hi Hk. apply (congruent_factor (2 ^ (bits - Z.of_nat i))).
    - exists (2 ^ (bits - Z.of_nat i - k)). rewrite <- Z.pow_add_r by lia. f_equal. ring.
    - apply (agreement_left d f g f' g' bits); auto; lia. }
  unfold tally. f_equal; apply parity_along_ext; intros i Hi.
  - unfold low_flip, two_negative, turns. change 8 with (2 ^ 3). change 4 with (2 ^ 2). now rewrite !Hlow by lia.
  - unfold v_after. now rewrite !Hsame by lia.
Qed.
