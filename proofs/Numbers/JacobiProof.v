(** The laws of the Jacobi symbol: it is periodic, obeys reciprocity and its two supplements, and
    modulo a prime tells squares from the rest. All but the first rest on Gauss's observation that
    a, 2a, ..., ha are 1, 2, ..., h up to order and sign. *)

From Coq Require Import ZArith Znumtheory Lia List Bool Permutation.
From Limbsmith Require Import Numbers.Congruence Numbers.Euler Numbers.Jacobi.
Import ListNotations.
Local Open Scope Z_scope.

Ltac divisions := Z.div_mod_to_equations; lia.

(** * Sums *)

Lemma total_cons term x xs : total term (x :: xs) = term x + total term xs.
Proof. reflexivity. Qed.

Lemma total_ext f g xs : (forall x, In x xs -> f x = g x) -> total f xs = total g xs.
Proof. induction xs as [| x xs IH]; intros Hsame; [reflexivity |]. rewrite !total_cons, Hsame, IH; auto using in_eq, in_cons. Qed.

Lemma total_add f g xs : total (fun x => f x + g x) xs = total f xs + total g xs.
Proof. induction xs as [| x xs IH]; [reflexivity |]. rewrite !total_cons. lia. Qed.

Lemma total_scale c f xs : total (fun x => c * f x) xs = c * total f xs.
Proof. induction xs as [| x xs IH]; [now rewrite Z.mul_0_r |]. rewrite !total_cons. lia. Qed.

Lemma total_constant c xs : total (fun _ => c) xs = c * Z.of_nat (length xs).
Proof. induction xs as [| x xs IH]; [now rewrite Z.mul_0_r |]. rewrite total_cons. cbn [length]. lia. Qed.

Lemma total_exchange (f : Z -> Z -> Z) xs ys : total (fun x => total (f x) ys) xs = total (fun y => total (fun x => f x y) xs) ys.
Proof. induction xs as [| x xs IH]; [symmetry; apply (total_constant 0) |]. now rewrite total_cons, IH, <- total_add. Qed.

Lemma total_parity f g xs : (forall x, In x xs -> Z.odd (f x) = Z.odd (g x)) -> Z.odd (total f xs) = Z.odd (total g xs).
Proof. induction xs as [| x xs IH]; intros Hsame; [reflexivity |]. rewrite !total_cons, !Z.odd_add, Hsame, IH; auto using in_eq, in_cons. Qed.

Lemma total_permutation f xs ys : Permutation xs ys -> total f xs = total f ys.
Proof. induction 1; rewrite ?total_cons; lia. Qed.

Lemma total_map f g xs : total f (map g xs) = total (fun x => f (g x)) xs.
Proof. induction xs as [| x xs IH]; [reflexivity |]. cbn [map]. now rewrite !total_cons, IH. Qed.

Lemma total_last f n : total f (map Z.of_nat (seq 1 (S n))) = f (Z.of_nat n + 1) + total f (map Z.of_nat (seq 1 n)).
Proof.
  rewrite seq_S, map_app, (total_permutation _ _ _ (Permutation_app_comm _ _)). cbn [map app]. rewrite total_cons. do 2 f_equal. lia.
Qed.

Lemma lower_half_in m i : In i (lower_half m) <-> 1 <= i <= m / 2.
Proof.
  unfold lower_half. rewrite in_map_iff. split.
  - intros (n & <- & Hn%in_seq). lia.
  - intros Hi. exists (Z.to_nat i). rewrite in_seq. lia.
Qed.

Lemma lower_half_length m : 0 <= m -> Z.of_nat (length (lower_half m)) = m / 2.
Proof. intros Hm. unfold lower_half. rewrite map_length, seq_length. divisions. Qed.

Lemma count_up_to c m : 0 <= c <= m / 2 -> total (fun j => Z.b2z (j <=? c)) (lower_half m) = c.
Proof.
  intros Hc. unfold lower_half. transitivity (Z.min c (Z.of_nat (Z.to_nat (m / 2)))); [| lia].
  induction (Z.to_nat (m / 2)) as [| n IH]; [cbn; lia |]. rewrite total_last, IH. destruct (Z.leb_spec (Z.of_nat n + 1) c); cbn [Z.b2z]; lia.
Qed.

Lemma lower_half_parity m : 0 < m -> m mod 2 = 1 -> Z.odd (total (fun i => i) (lower_half m)) = two_negative m.
Proof.
  intros Hm Hodd. unfold lower_half. replace m with (2 * Z.of_nat (Z.to_nat (m / 2)) + 1) at 2 by divisions.
  induction (Z.to_nat (m / 2)) as [| n IH]; [reflexivity |]. rewrite total_last, Z.odd_add, IH, Zodd_mod, Nat2Z.inj_succ. unfold two_negative.
  generalize (Z.of_nat n). clear. intros h. set (c := h mod 4).
  replace ((2 * h + 1) mod 8) with (2 * c + 1) by (unfold c; divisions).
  replace ((2 * Z.succ h + 1) mod 8) with ((2 * c + 3) mod 8) by (unfold c; divisions).
  replace ((h + 1) mod 2) with ((c + 1) mod 2) by (unfold c; divisions).
  now assert (c = 0 \/ c = 1 \/ c = 2 \/ c = 3) as [-> | [-> | [-> | ->]]] by (unfold c; divisions).
Qed.

Lemma distinct_images (f : Z -> Z) xs : (forall x y, In x xs -> In y xs -> f x = f y -> x = y) -> NoDup xs -> NoDup (map f xs).
Proof.
  intros Hinjective. induction 1 as [| x xs Hnew _ IH]; constructor; [| auto using in_cons].
  intros (y & Hsame & Hy)%in_map_iff. apply Hnew. now rewrite <- (Hinjective y x) by auto using in_eq, in_cons.
Qed.

(** * Gauss's lemma *)

Section Gauss.
  Variables a m : Z.
  Hypothesis Hm : 0 < m.
  Hypothesis Hodd : m mod 2 = 1.
  Hypothesis Hcoprime : rel_prime m a.

  Lemma no_small_multiple i q : a * i = q * m -> - m < i < m -> i = 0.
  Proof. intros Hmultiple Hsmall. destruct (Gauss m a i) as [c ->]; [now exists q | exact Hcoprime |]. assert (c = 0) by nia. lia. Qed.

  (** The distance from ai to the nearest multiple of m. *)
  Definition folded (i : Z) : Z := Z.min (a * i mod m) (m - a * i mod m).

  Lemma folded_cases i : 1 <= i <= m / 2 -> 1 <= folded i <= m / 2 /\
    (2 * a * i / m = 2 * (a * i / m) /\ a * i = m * (a * i / m) + folded i \/
     2 * a * i / m = 2 * (a * i / m) + 1 /\ a * i = m * (a * i / m + 1) - folded i).
  Proof.
    intros Hi. unfold folded. pose proof (Z.div_mod (a * i) m ltac:(lia)) as Hsplit. pose proof (Z.mod_pos_bound (a * i) m Hm) as Hrest.
    pose proof (Z.div_mod m 2 ltac:(lia)) as Hhalf. rewrite Hodd in Hhalf. pose proof (no_small_multiple i (a * i / m)) as Hnonzero.
    split; [lia |]. destruct (Z.le_gt_cases (a * i mod m) (m / 2)); [left | right]; (split; [symmetry | lia]).
    - apply Z.div_unique with (2 * (a * i mod m)); lia.
    - apply Z.div_unique with (2 * (a * i mod m) - m); lia.
  Qed.

  Lemma folded_permutes : Permutation (map folded (lower_half m)) (lower_half m).
  Proof.
    apply NoDup_Permutation_bis; [| now rewrite map_length |].
    - apply distinct_images; [| apply FinFun.Injective_map_NoDup; [exact Nat2Z.inj | apply seq_NoDup]].
      intros i j Hi%lower_half_in Hj%lower_half_in Hsame. assert (Hhalf : 2 * (m / 2) < m) by (clear - Hodd; divisions).
      destruct (folded_cases i Hi) as [_ [[_ Hai] | [_ Hai]]], (folded_cases j Hj) as [_ [[_ Haj] | [_ Haj]]].
      + pose proof (no_small_multiple (i - j) (a * i / m - a * j / m)). lia.
      + pose proof (no_small_multiple (i + j) (a * i / m + a * j / m + 1)). lia.
      + pose proof (no_small_multiple (i + j) (a * i / m + a * j / m + 1)). lia.
      + pose proof (no_small_multiple (i - j) (a * i / m - a * j / m)). lia.
    - intros x (i & <- & Hi%lower_half_in)%in_map_iff. now apply lower_half_in, folded_cases.
  Qed.

  (** Summing the multiples modulo 2. *)
  Lemma doubled_slope : Z.odd (points_under (2 * a) m) = xorb (Z.odd (points_under a m)) (negb (Z.odd a) && two_negative m).
  Proof.
    assert (Hm_odd : Z.odd m = true) by now rewrite Zodd_mod, Hodd.
    unfold points_under. rewrite (total_parity _ (fun i => a * i / m + (a * i + folded i))).
    - rewrite !total_add, (total_scale a (fun i => i)), <- (total_map (fun i => i) folded), (total_permutation _ _ _ folded_permutes).
      rewrite !Z.odd_add, Z.odd_mul, lower_half_parity by assumption. now destruct (Z.odd a), (two_negative m).
    - intros i [_ Hcases]%lower_half_in%folded_cases. set (q := a * i / m) in *.
      destruct Hcases as [[-> ->] | [-> ->]]; rewrite !Z.odd_add, ?Z.odd_sub, !Z.odd_mul, ?Z.odd_add, Hm_odd; now destruct (Z.odd q), (Z.odd (folded i)).
  Qed.

  Lemma opposite_slope : Z.odd (points_under (2 * - a) m) = xorb (Z.odd (points_under (2 * a) m)) (Z.odd (m / 2)).
  Proof.
    rewrite <- Z.odd_add, <- lower_half_length, <- (Z.mul_1_l (Z.of_nat _)), <- total_constant by lia. unfold points_under. rewrite <- total_add.
    apply total_parity. intros i Hi%lower_half_in. replace (2 * - a * i) with (- (2 * a * i)) by ring.
    rewrite Z.div_opp_l_nz, Z.odd_sub, Z.odd_opp, Z.odd_add; [reflexivity | lia |].
    intros [q Hq]%Z.mod_divide; [| lia]. assert (2 * (m / 2) < m) by (clear - Hodd; divisions). pose proof (no_small_multiple (2 * i) q). lia.
  Qed.

  (** Multiplying them modulo m. *)
  Lemma multiples_product xs : incl xs (lower_half m) ->
    a ^ Z.of_nat (length xs) * product xs
    == (if Z.odd (total (fun i => 2 * a * i / m) xs) then -1 else 1) * product (map folded xs) [mod m].
  Proof.
    induction xs as [| i xs IH]; [reflexivity |]. intros [[_ Hcases]%lower_half_in%folded_cases Hrest%IH]%incl_cons_inv.
    cbn [length map product fold_right]. fold (product xs) (product (map folded xs)). rewrite Nat2Z.inj_succ, Z.pow_succ_r by lia.
    rewrite Z.mul_shuffle1, Hrest, total_cons, Z.odd_add. set (q := a * i / m) in *. set (others := product _).
    destruct Hcases as [[-> ->] | [-> ->]]; rewrite ?Z.odd_add, Z.odd_mul; destruct (Z.odd (total _ xs)); cbn [Z.odd andb xorb].
    - apply congruent_by with (- q * others). ring.
    - apply congruent_by with (q * others). ring.
    - apply congruent_by with (- (q + 1) * others). ring.
    - apply congruent_by with ((q + 1) * others). ring.
  Qed.

  Lemma gauss_lemma : prime m -> a ^ (m / 2) == (if jacobi_negative a m then -1 else 1) [mod m].
  Proof.
    intros Hprime. apply (prime_cancel m (product (lower_half m)) _ _ Hprime).
    - assert (Hsmall : Forall (fun i => 0 < i < m) (lower_half m)) by (apply Forall_forall; intros i Hi%lower_half_in; divisions).
      induction Hsmall as [| i xs Hi _ IH]; [apply small_nonzero; pose proof (prime_ge_2 m Hprime); cbn; lia |].
      intros [Hzero | Hzero]%(prime_product _ _ _ Hprime); [exact (small_nonzero m i Hi Hzero) | exact (IH Hzero)].
    - rewrite !(Z.mul_comm (product _)), <- lower_half_length, (multiples_product _ (incl_refl _)), (product_permutation _ _ folded_permutes) by lia.
      unfold jacobi_negative. now rewrite Z.abs_eq by lia.
  Qed.

  Lemma points_as_pairs : 0 < a -> a mod 2 = 1 ->
    points_under a m = total (fun i => total (fun j => Z.b2z (m * j <=? a * i)) (lower_half a)) (lower_half m).
  Proof.
    intros Ha Ha_odd. apply total_ext. intros i Hi%lower_half_in. rewrite <- (count_up_to (a * i / m) a).
    - apply total_ext. intros j _. f_equal. pose proof (Z.div_le_lower_bound (a * i) m j Hm). pose proof (Z.mul_div_le (a * i) m Hm).
      destruct (Z.leb_spec j (a * i / m)), (Z.leb_spec (m * j) (a * i)); (reflexivity || nia).
    - assert (2 * i < m /\ a < 2 * (a / 2 + 1)) as [Hlow Hhalf] by divisions. split; [apply Z.div_pos; nia |].
      apply Z.lt_succ_r, Z.div_lt_upper_bound; nia.
  Qed.
End Gauss.

(** Eisenstein's count: each point of the rectangle lies on one side of its diagonal. *)
Lemma rectangle a m : 0 < a -> 0 < m -> a mod 2 = 1 -> m mod 2 = 1 -> rel_prime m a ->
  points_under a m + points_under m a = a / 2 * (m / 2).
Proof.
  intros Ha Hm Ha_odd Hm_odd Hcoprime. rewrite (points_as_pairs a m), (points_as_pairs m a), (total_exchange _ (lower_half a)) by assumption.
  rewrite <- total_add, <- (lower_half_length m), <- total_constant by lia. apply total_ext. intros i Hi%lower_half_in.
  rewrite <- total_add, <- (lower_half_length a), <- (Z.mul_1_l (Z.of_nat _)), <- total_constant by lia. apply total_ext. intros j _.
  assert (m / 2 < m) by (clear - Hm; divisions). pose proof (no_small_multiple a m Hm Hcoprime i j).
  destruct (Z.leb_spec (m * j) (a * i)), (Z.leb_spec (a * i) (m * j)); cbn [Z.b2z]; lia.
Qed.

(** * The laws, for a modulus of either sign *)

Lemma size_facts m a : m mod 2 = 1 -> rel_prime m a -> 0 < Z.abs m /\ Z.abs m mod 2 = 1 /\ rel_prime (Z.abs m) a.
Proof. intros Hodd Hcoprime. do 2 (split; [divisions |]). apply (rel_prime_div m _ _ Hcoprime), Z.divide_abs_l, Z.divide_refl. Qed.

Lemma coprime_opposite m a : rel_prime m a -> rel_prime m (- a).
Proof. rewrite <- !Zgcd_1_rel_prime. now rewrite Z.gcd_opp_r. Qed.

Lemma coprime_double m a : m mod 2 = 1 -> rel_prime m a -> rel_prime m (2 * a).
Proof. intros Hodd. apply rel_prime_mult, bezout_rel_prime. apply (Bezout_intro _ _ _ 1 (- (m / 2))). divisions. Qed.

Theorem jacobi_periodic a b m : m <> 0 -> a == b [mod m] -> jacobi_negative a m = jacobi_negative b m.
Proof.
  intros Hm [c ->]%(congruent_factor _ (Z.abs m))%congruent_witness; [| apply Z.divide_abs_l, Z.divide_refl].
  apply total_parity. intros i _. replace (2 * (b + c * Z.abs m) * i) with (2 * b * i + 2 * (c * i) * Z.abs m) by ring.
  now rewrite Z.div_add, Z.odd_add_mul_2 by lia.
Qed.

Theorem jacobi_double a m : m mod 2 = 1 -> rel_prime m a -> jacobi_negative (2 * a) m = xorb (jacobi_negative a m) (two_negative m).
Proof.
  intros Hodd Hcoprime. destruct (size_facts m _ Hodd (coprime_double _ _ Hodd Hcoprime)) as (Hpositive & Hsize_odd & Hsize_coprime).
  unfold jacobi_negative. rewrite doubled_slope, Z.odd_mul by assumption. f_equal. cbn [Z.odd andb negb]. unfold two_negative.
  destruct (Z.abs_spec m) as [[_ ->] | [_ ->]]; [reflexivity |]. replace (- m mod 8) with (8 - m mod 8) by (clear - Hodd; divisions).
  now assert (m mod 8 = 1 \/ m mod 8 = 3 \/ m mod 8 = 5 \/ m mod 8 = 7) as [-> | [-> | [-> | ->]]] by (clear - Hodd; divisions).
Qed.

Lemma half_parity m : m mod 2 = 1 -> Z.odd (Z.abs m / 2) = xorb (m <? 0) (m mod 4 =? 3).
Proof.
  intros Hodd. rewrite Zodd_mod. destruct (Z.ltb_spec m 0), (Z.eqb_spec (m mod 4) 3);
    [replace (_ mod 2) with 0 | replace (_ mod 2) with 1 | replace (_ mod 2) with 1 | replace (_ mod 2) with 0]; (reflexivity || divisions).
Qed.

Lemma jacobi_opposite a m : m mod 2 = 1 -> rel_prime m a -> jacobi_negative (- a) m = xorb (jacobi_negative a m) (Z.odd (Z.abs m / 2)).
Proof. intros Hodd (? & ? & ?)%(size_facts _ _ Hodd). now apply opposite_slope. Qed.

Lemma jacobi_as_points a m : m mod 2 = 1 -> a mod 2 = 1 -> rel_prime m a ->
  jacobi_negative a m = xorb (Z.odd (points_under (Z.abs a) (Z.abs m))) ((a <? 0) && Z.odd (Z.abs m / 2)).
Proof.
  intros Hm_odd Ha_odd Hcoprime. destruct (size_facts a m Ha_odd (rel_prime_sym _ _ Hcoprime)) as (_ & Hsize_odd & Hsize_coprime%rel_prime_sym).
  replace (Z.odd (points_under (Z.abs a) _)) with (jacobi_negative (Z.abs a) m).
  - destruct (Z.ltb_spec a 0); [| now rewrite Z.abs_eq, xorb_false_r]. cbn [andb]. rewrite <- jacobi_opposite by assumption. f_equal. lia.
  - destruct (size_facts m _ Hm_odd Hsize_coprime) as (? & ? & ?). unfold jacobi_negative.
    rewrite doubled_slope, (Zodd_mod (Z.abs a)), Hsize_odd by assumption. apply xorb_false_r.
Qed.

(** Reciprocity, in the form that a division step needs. *)
Theorem jacobi_exchange f g : f mod 2 = 1 -> g mod 2 = 1 -> rel_prime f g ->
  jacobi_negative (- f) g = xorb (jacobi_negative g f) (xorb (turns f g) (falls f g)).
Proof.
  intros Hf Hg Hcoprime. pose proof (rel_prime_sym _ _ Hcoprime) as Hcoprime'. rewrite jacobi_opposite, !jacobi_as_points by assumption.
  destruct (size_facts g f Hg Hcoprime') as (Hg_positive & Hg_odd & Hsize%rel_prime_sym), (size_facts f _ Hf Hsize) as (Hf_positive & Hf_odd & Hsizes).
  pose proof (rectangle _ _ Hg_positive Hf_positive Hg_odd Hf_odd Hsizes) as ->%Z.add_move_l.
  rewrite Z.odd_sub, Z.odd_mul, !half_parity by assumption. unfold turns, falls.
  replace (f mod 4 =? 1) with (negb (f mod 4 =? 3)) by now assert (f mod 4 = 1 \/ f mod 4 = 3) as [-> | ->] by (clear - Hf; divisions).
  now destruct (f <? 0), (g <? 0), (f mod 4 =? 3), (g mod 4 =? 3), (Z.odd _).
Qed.

Theorem jacobi_shifted e a m : 0 <= e -> m mod 2 = 1 -> rel_prime m a ->
  rel_prime m (2 ^ e * a) /\ jacobi_negative (2 ^ e * a) m = xorb (jacobi_negative a m) (Z.odd e && two_negative m).
Proof.
  intros He Hodd Hcoprime. pattern e. apply natlike_ind; [now rewrite Z.mul_1_l, xorb_false_r | | exact He].
  intros n Hn [IHcoprime IH]. rewrite Z.pow_succ_r, <- Z.mul_assoc by exact Hn. split; [now apply coprime_double |].
  rewrite jacobi_double, IH, Z.odd_succ, <- Z.negb_odd by assumption. now destruct (jacobi_negative a m), (Z.odd n), (two_negative m).
Qed.

Theorem jacobi_prime a p : prime p -> p mod 2 = 1 -> ~ a == 0 [mod p] ->
  (is_square p a -> jacobi_negative a p = false) /\ (~ is_square p a -> jacobi_negative a p = true).
Proof.
  intros Hprime Hodd Hunit. pose proof (prime_ge_2 p Hprime) as Hlarge. assert (Hhalf : p = 2 * (p / 2) + 1) by divisions.
  assert (Hcoprime : rel_prime p a) by (apply (prime_rel_prime _ Hprime); now rewrite congruent_divide, Z.sub_0_r in Hunit).
  pose proof (gauss_lemma a p ltac:(lia) Hodd Hcoprime Hprime) as Hpower. split; intros Hkind.
  - rewrite (euler_square _ _ Hprime Hhalf a Hkind Hunit) in Hpower. destruct (jacobi_negative a p); [apply congruent_close in Hpower; lia | reflexivity].
  - rewrite (euler_non_square _ _ Hprime Hhalf a Hkind) in Hpower. destruct (jacobi_negative a p); [reflexivity | apply congruent_close in Hpower; lia].
Qed.

(** 2 is no square modulo 15, though its symbol is 1. *)
Example small_symbols : map (fun a => jacobi_negative a 15) [1; 2; 7; -1] = [false; false; true; true].
Proof. reflexivity. Qed.
