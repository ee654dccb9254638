(** Packed divsteps compute the transition matrix. *)

From Coq Require Import ZArith Zpow_facts List Bool Lia.
From Limbsmith Require Import Numbers.Congruence Word.Program Divstep.Divstep Divstep.DivstepProof.
From Limbsmith Require Import Drivers.Pattern Drivers.Jump.
Import ListNotations.
Local Open Scope Z_scope.

(** * Operations on words in two's complement *)

Definition is_signed (x : Z) : Prop := - 2 ^ 63 <= x < 2 ^ 63.

Ltac word_arithmetic := unfold is_signed, word_of, signed in *; Z.div_mod_to_equations; lia.

Lemma word_congruent x : word_of x == x [mod 2 ^ 64].
Proof. apply mod_congruent. Qed.

Lemma sum_words a b c : form SumOf (word_of a) (word_of b) c = word_of (a + b + c).
Proof. change (word_of a + word_of b + c == a + b + c [mod 2 ^ 64]). now rewrite !word_congruent. Qed.

Lemma offset_word a b : form SumOf a (word_of b) 0 = word_of (a + b).
Proof. change (a + word_of b + 0 == a + b [mod 2 ^ 64]). now rewrite word_congruent, Z.add_0_r. Qed.

Lemma difference_word a b : form DifferenceOf a b 0 = word_of (a - b).
Proof. change (word_of (a - b - 0) = word_of (a - b)). now rewrite Z.sub_0_r. Qed.

Lemma product_words a b : form ProductOf (word_of a) (word_of b) 0 = word_of (a * b).
Proof. change (word_of a * word_of b == a * b [mod 2 ^ 64]). now rewrite !word_congruent. Qed.

Lemma shift_signed_word k x : is_signed x -> form (ShiftedSigned k) (word_of x) 0 0 = word_of (x / 2 ^ k).
Proof.
  intros Hx. change (word_of (signed 64 (word_of x) / 2 ^ k) = word_of (x / 2 ^ k)). do 2 f_equal.
  unfold signed. change (64 - 1) with 63. word_arithmetic.
Qed.

Lemma mask_word k x : 0 <= k -> form AndOf x (2 ^ k - 1) 0 = x mod 2 ^ k.
Proof. intros Hk. rewrite <- Z.land_ones, Z.ones_equiv by exact Hk. reflexivity. Qed.

Lemma complement_word x : form XorOf (word_of x) (word_of (-1)) 0 = word_of (- x - 1).
Proof.
  change (Z.lxor (word_of x) (word_of (-1)) = word_of (Z.lnot x)). unfold word_of. rewrite <- !Z.land_ones by lia.
  apply Z.bits_inj'. intros i Hi. rewrite Z.lxor_spec, !Z.land_spec, Z.lnot_spec, Z.bits_m1 by exact Hi.
  now destruct (Z.testbit x i), (Z.testbit (Z.ones 64) i).
Qed.

Ltac open_stage :=
  cbn [run_stage consumed produced map pattern_value skipn app of_one of_two literal offset_by dot];
  repeat match goal with |- context [N.to_nat ?i] => let n := eval cbv in (N.to_nat i) in change (N.to_nat i) with n end;
  cbn [nth].

Lemma run_stages_app first second stack : run_stages (first ++ second) stack = run_stages second (run_stages first stack).
Proof. apply fold_left_app. Qed.

Lemma run_stages_cons s later stack : run_stages (s :: later) stack = run_stages later (run_stage stack s).
Proof. reflexivity. Qed.

(** * One run *)

Definition z_word (d : Z) : Z := word_of (- d - 1).

Definition packed (s : Z * Z * Z) (rest : list Z) : list Z :=
  z_word (d_of s) :: word_of (f_of s / 2) :: word_of (g_of s) :: rest.

Lemma step_packed d f g rest : f mod 2 = 1 -> is_signed d -> is_signed g ->
  run_stage (packed (d, f, g) rest) step_stage = packed (divstep (d, f, g)) rest.
Proof.
  intros Hf Hd Hg. unfold step_stage, packed at 1, run_stage. open_entries. open_stage.
  assert (Hsign : form (BitsAbove 63) (z_word d) 0 0 = if 0 <=? d then 1 else 0).
  { change (word_of (- d - 1) / 2 ^ 63 = if 0 <=? d then 1 else 0). destruct (Z.leb_spec 0 d); word_arithmetic. }
  assert (Hparity : word_of g mod 2 ^ 1 = g mod 2) by (change (2 ^ 1) with 2; word_arithmetic).
  assert (Hswaps : form AndOf (word_of g) (if 0 <=? d then 1 else 0) 0 = if 0 <=? d then g mod 2 else 0).
  { destruct (0 <=? d); [rewrite <- Hparity; now apply (mask_word 1) | apply Z.land_0_r]. }
  change (form (BitsBelow 1) (word_of g) 0 0) with (word_of g mod 2 ^ 1).
  rewrite Hsign, Hswaps, Hparity, (shift_signed_word 1 g Hg), difference_word, offset_word. change (2 ^ 1) with 2.
  assert (Hyes : forall a b, form ChoiceOf 1 a b = a) by reflexivity.
  assert (Hno : forall a b, form ChoiceOf 0 a b = b) by reflexivity.
  assert (Hkept : form XorOf (word_of (f / 2)) 0 0 = word_of (f / 2)) by apply Z.lxor_0_r.
  clear Hsign Hswaps Hparity Hd Hg. unfold packed, z_word.
  destruct (divstep_cases d f g Hf) as [g' Hd Hparity Hg' | g' Hd Hparity Hg' | g' Hparity Hg']; rewrite Hparity; open_entries.
  - apply Z.leb_le in Hd. rewrite Hd, !Hyes, complement_word, sum_words. f_equal; [| do 3 f_equal]; word_arithmetic.
  - apply Z.leb_gt in Hd. rewrite Hd, !Hno, Hyes, Hkept, sum_words. f_equal; [| do 3 f_equal]; word_arithmetic.
  - replace (if 0 <=? d then 0 else 0) with 0 by now destruct (0 <=? d).
    rewrite !Hno, (sum_words 0). f_equal; [| do 3 f_equal]; word_arithmetic.
Qed.

Lemma steps_packed n s rest : f_of s mod 2 = 1 -> Z.abs (d_of s) + Z.of_nat n <= 2 ^ 62 ->
  Z.abs (f_of s) <= 2 ^ 62 -> Z.abs (g_of s) <= 2 ^ 62 ->
  run_stages (repeat step_stage n) (packed s rest) = packed (divsteps n s) rest.
Proof.
  intros Hodd Hd Hf Hg. induction n as [| n IH]; [reflexivity |].
  cbn [repeat divsteps]. rewrite repeat_cons, run_stages_app, IH by lia.
  pose proof (divsteps_odd n s Hodd). pose proof (divsteps_delta s n Hodd).
  pose proof (divsteps_within s n _ Hodd Hf Hg) as [_ Hsmall].
  destruct (divsteps n s) as [[d f] g]. apply step_packed; unfold is_signed; open_entries; lia.
Qed.

Definition negated (m : matrix) (rest : list Z) : list Z :=
  word_of (- entry_u m) :: word_of (- entry_v m) :: word_of (- entry_q m) :: word_of (- entry_r m) :: rest.

Lemma fields_packed k stack e x low a b : k = 20 \/ k = 21 -> pattern_value stack e = word_of x ->
  x = low + 2 ^ k * a + 2 ^ (k + 21) * b ->
  - 2 ^ (k - 1) <= low < 2 ^ (k - 1) -> - 2 ^ 20 <= a < 2 ^ 20 -> - 2 ^ 20 <= b < 2 ^ 20 ->
  pattern_value stack (middle_field k e) = word_of a /\ pattern_value stack (top_field k e) = word_of b.
Proof.
  intros Hk He Hx Hlow Ha Hb. unfold middle_field, top_field. open_stage. rewrite He, !sum_words. split.
  - replace (form (ShiftedLeft (43 - k)) _ 0 0) with (word_of (2 ^ (43 - k) * (low + 2 ^ (k - 1)) + 2 ^ 43 * a)).
    + rewrite shift_signed_word; [f_equal |]; destruct Hk as [-> | ->]; word_arithmetic.
    + symmetry. change (word_of (x + 2 ^ (k - 1) + 0) * 2 ^ (43 - k) == 2 ^ (43 - k) * (low + 2 ^ (k - 1)) + 2 ^ 43 * a [mod 2 ^ 64]).
      rewrite word_congruent. apply congruent_by with b. destruct Hk as [-> | ->]; lia.
  - rewrite shift_signed_word; [f_equal |]; destruct Hk as [-> | ->]; word_arithmetic.
Qed.

Lemma unpack_packed d f g m rest : Z.abs f < 2 ^ 20 -> Z.abs g < 2 ^ 20 -> entries_within (2 ^ 20) m ->
  run_stage (packed (d, f - first_row m (2 ^ 21) (2 ^ 42), g - second_row m (2 ^ 21) (2 ^ 42)) rest) unpack_stage
  = z_word d :: negated m rest.
Proof.
  intros Hf Hg [Hfirst Hsecond]. unfold row_within in *. set (stack := packed _ rest).
  destruct (fields_packed 20 stack (Given 1) _ (f / 2) (- entry_u m) (- entry_v m) (or_introl eq_refl) eq_refl) as [Hu Hv];
    [open_entries; word_arithmetic .. |].
  destruct (fields_packed 21 stack (Given 2) _ g (- entry_q m) (- entry_r m) (or_intror eq_refl) eq_refl) as [Hq Hr];
    [open_entries; lia .. |].
  unfold run_stage, unpack_stage. cbn [produced map]. now rewrite Hu, Hv, Hq, Hr.
Qed.

Lemma pack_packed n d x y rest : 0 <= n -> x mod 2 = 1 ->
  run_stage (z_word d :: x :: y :: rest) (pack_stage n)
  = packed (d, x mod 2 ^ 20 - 2 ^ n * 2 ^ 21, y mod 2 ^ 20 - 2 ^ n * 2 ^ 42) rest.
Proof.
  intros Hn Hx. unfold pack_stage, packed, run_stage. open_stage. open_entries.
  change (form (BitsAbove 1) x 0 0) with (x / 2). rewrite !mask_word, !offset_word, !Z.pow_add_r by lia.
  f_equal. f_equal; [| f_equal]; f_equal; word_arithmetic.
Qed.

(** Packing gives words F and G on which n steps leave the matrix, above small numbers f' and g'. *)
Lemma packed_run n d f g x y : 1 <= n <= 20 -> f mod 2 = 1 -> x == f [mod 2 ^ 20] -> y == g [mod 2 ^ 20] ->
  let m := transition (Z.to_nat n) (d, f, g) in
  exists F G f' g', (forall rest, run_stage (z_word d :: x :: y :: rest) (pack_stage n) = packed (d, F, G) rest) /\
    F mod 2 = 1 /\ F == f [mod 2 ^ 20] /\ G == g [mod 2 ^ 20] /\ - 2 ^ 62 <= F < 0 /\ - 2 ^ 62 <= G < 0 /\
    divsteps (Z.to_nat n) (d, F, G)
    = (d_of (divsteps (Z.to_nat n) (d, f, g)), f' - first_row m (2 ^ 21) (2 ^ 42), g' - second_row m (2 ^ 21) (2 ^ 42)) /\
    Z.abs f' < 2 ^ 20 /\ Z.abs g' < 2 ^ 20 /\ entries_within (2 ^ 20) m.
Proof.
  intros Hn Hodd Hx Hy m. set (f0 := f mod 2 ^ 20). set (g0 := g mod 2 ^ 20).
  assert (Hpower : 2 ^ 0 <= 2 ^ n <= 2 ^ 20) by (split; apply Z.pow_le_mono_r; lia).
  assert (Hf0 : 0 <= f0 < 2 ^ 20) by now apply Z.mod_pos_bound. assert (Hg0 : 0 <= g0 < 2 ^ 20) by now apply Z.mod_pos_bound.
  assert (Hodd0 : f0 mod 2 = 1) by (clear - Hodd; unfold f0; word_arithmetic).
  set (F := f0 - 2 ^ n * 2 ^ 21). set (G := g0 - 2 ^ n * 2 ^ 42).
  exists F, G, (f_of (divsteps (Z.to_nat n) (d, f0, g0))), (g_of (divsteps (Z.to_nat n) (d, f0, g0))). split.
  { intros rest. rewrite pack_packed, Hx, Hy; [reflexivity | lia | unfold congruent in Hx; clear - Hx Hodd; word_arithmetic]. }
  assert (HF : F == f [mod 2 ^ 20]) by (rewrite <- (mod_congruent _ f); apply congruent_by with (- 2 * 2 ^ n); unfold F, f0; ring).
  assert (HG : G == g [mod 2 ^ 20]) by (rewrite <- (mod_congruent _ g); apply congruent_by with (- 2 ^ 22 * 2 ^ n); unfold G, g0; ring).
  assert (HF_odd : F mod 2 = 1) by (rewrite <- Hodd0; apply congruent_by with (- 2 ^ 20 * 2 ^ n); unfold F; ring).
  destruct (low_bits_decide d f g f0 g0 20 Hodd Hodd0 (mod_congruent _ f) (mod_congruent _ g) (Z.to_nat n)) as [_ Hlow_same]; [clear - Hn; lia |].
  destruct (low_bits_decide d f g F G 20 Hodd HF_odd HF HG (Z.to_nat n)) as [<- Hsame]; [clear - Hn; lia |].
  clearbody f0 g0. do 3 (split; [assumption |]). do 2 (split; [clear - Hpower Hf0 Hg0; lia |]).
  destruct (transition_linear (d, F, G) (Z.to_nat n) HF_odd) as [LF LG], (transition_linear (d, f0, g0) (Z.to_nat n) Hodd0) as [Lf Lg].
  destruct (divsteps_within (d, f0, g0) (Z.to_nat n) (2 ^ 20 - 1) Hodd0) as [Hf' Hg']; [clear - Hf0 Hg0; open_entries; lia .. |].
  pose proof (transition_within (d, f, g) (Z.to_nat n) Hodd) as Hentries.
  rewrite Hsame in LF, LG. rewrite Hlow_same in Lf, Lg. rewrite Z2Nat.id in * by (clear - Hn; lia). fold m in LF, LG, Lf, Lg, Hentries. split.
  - clear - LF LG Lf Lg Hpower. destruct (divsteps _ (d, F, G)) as [[D' F'] G'].
    apply f_equal2; [apply f_equal |]; apply (Z.mul_reg_l _ _ (2 ^ n)); open_entries; lia.
  - clear - Hf' Hg' Hentries Hpower. unfold entries_within, row_within in *. lia.
Qed.

Lemma run_packed n d f g x y rest : 1 <= n <= 20 -> f mod 2 = 1 -> Z.abs d <= 2 ^ 61 ->
  x == f [mod 2 ^ 20] -> y == g [mod 2 ^ 20] ->
  run_stages (run_of n) (z_word d :: x :: y :: rest)
  = z_word (d_of (divsteps (Z.to_nat n) (d, f, g))) :: negated (transition (Z.to_nat n) (d, f, g)) rest.
Proof.
  intros Hn Hodd Hd Hx Hy.
  destruct (packed_run n d f g x y Hn Hodd Hx Hy) as (F & G & f' & g' & Hpack & HF_odd & _ & _ & HF & HG & Hend & Hf' & Hg' & Hentries).
  unfold run_of. rewrite run_stages_cons, Hpack, run_stages_app, steps_packed, Hend; [now apply unpack_packed | exact HF_odd | ..];
    clear - Hn Hd HF HG; open_entries; lia.
Qed.

(** * Three runs *)

(** Dividing a row's sum by 2^n leaves n bits fewer that are right. *)
Lemma row_advances n bits a b x y f g f' : 0 <= n <= bits -> bits <= 64 ->
  x == f [mod 2 ^ bits] -> y == g [mod 2 ^ bits] -> 2 ^ n * f' = a * f + b * g ->
  word_of (- a * (0 - x) + - b * (0 - y) + 0) / 2 ^ n == f' [mod 2 ^ (bits - n)].
Proof.
  intros Hn Hbits Hx Hy Hrow. set (sum := word_of _).
  assert (Hsum : sum == 2 ^ n * f' [mod 2 ^ bits]).
  { rewrite Hrow, <- Hx, <- Hy. apply (congruent_factor (2 ^ 64)).
    - exists (2 ^ (64 - bits)). rewrite <- Z.pow_add_r by lia. f_equal. ring.
    - unfold sum. rewrite word_congruent. apply congruent_eq. ring. }
  apply congruent_witness in Hsum as [k ->]. apply congruent_by with k.
  assert (2 ^ bits = 2 ^ n * 2 ^ (bits - n)) as -> by (rewrite <- Z.pow_add_r by lia; f_equal; ring).
  symmetry. apply Z.div_unique_exact; [apply Z.pow_nonzero; lia | ring].
Qed.

Lemma fewer_bits bits x y : 20 <= bits -> x == y [mod 2 ^ bits] -> x == y [mod 2 ^ 20].
Proof. intros Hbits. apply congruent_factor. exists (2 ^ (bits - 20)). rewrite <- Z.pow_add_r by lia. f_equal. ring. Qed.

Lemma advancing_run n bits s x y rest : 1 <= n <= 20 -> 20 <= bits <= 64 -> f_of s mod 2 = 1 -> Z.abs (d_of s) <= 2 ^ 61 ->
  x == f_of s [mod 2 ^ bits] -> y == g_of s [mod 2 ^ bits] ->
  let s' := divsteps (Z.to_nat n) s in
  exists x' y', x' == f_of s' [mod 2 ^ (bits - n)] /\ y' == g_of s' [mod 2 ^ (bits - n)] /\
    run_stages (advancing_run_of n) (z_word (d_of s) :: x :: y :: rest)
    = z_word (d_of s') :: x' :: y' :: negated (transition (Z.to_nat n) s) rest.
Proof.
  intros Hn Hbits Hodd Hd Hx Hy s'. destruct (transition_linear s (Z.to_nat n) Hodd) as [Lf Lg].
  rewrite Z2Nat.id in Lf, Lg by lia. do 2 eexists. split; [| split].
  - exact (row_advances n bits _ _ _ _ _ _ _ ltac:(lia) ltac:(lia) Hx Hy Lf).
  - exact (row_advances n bits _ _ _ _ _ _ _ ltac:(lia) ltac:(lia) Hx Hy Lg).
  - unfold advancing_run_of. rewrite run_stages_cons, run_stages_app. unfold keep_stage, run_stage. open_stage.
    destruct s as [[d f] g]. rewrite (run_packed n d f g) by (try apply (fewer_bits bits); assumption || lia).
    unfold run_stages, advance_stage, negated. cbn [fold_left]. unfold run_stage. open_stage.
    rewrite !difference_word, !product_words, !sum_words. reflexivity.
Qed.

Definition biased (k : Z) (m : matrix) : list Z :=
  [2 ^ k + entry_u m; 2 ^ k + entry_v m; 2 ^ k + entry_q m; 2 ^ k + entry_r m].

Lemma biased_fits k s : 0 <= k <= 60 -> f_of s mod 2 = 1 ->
  map word_of (biased k (transition (Z.to_nat k) s)) = biased k (transition (Z.to_nat k) s).
Proof.
  intros Hrange Hodd. destruct (transition_within s (Z.to_nat k) Hodd) as [[Huv _] [Hqr _]]. rewrite (Z2Nat.id k (proj1 Hrange)) in Huv, Hqr.
  pose proof (Z.pow_le_mono_r 2 k 60 eq_refl (proj2 Hrange)) as Hk. clear - Huv Hqr Hk.
  unfold biased, word_of. cbn [map]. now rewrite !Z.mod_small by lia.
Qed.

Lemma product_negated k z a b c :
  run_stage (z :: negated a (negated b (negated c []))) (product_stage k)
  = z :: map word_of (biased k (matrix_product a (matrix_product b c))).
Proof.
  unfold product_stage, negated, biased, run_stage. cbn [product_entries]. open_stage.
  rewrite !product_words, !sum_words, !product_words, !sum_words, !difference_word.
  assert (Hentry : forall x y, x = - y -> word_of (2 ^ k - word_of x) = word_of (2 ^ k + y)).
  { intros x y ->. change (2 ^ k - word_of (- y) == 2 ^ k + y [mod 2 ^ 64]). now rewrite word_congruent, Z.sub_opp_r. }
  open_entries. repeat (apply f_equal2; [try apply Hentry; ring |]). reflexivity.
Qed.

Theorem jump_stages_sound first second third s x y :
  1 <= first <= 20 -> 1 <= second <= 20 -> 1 <= third <= 20 -> f_of s mod 2 = 1 -> Z.abs (d_of s) <= 2 ^ 60 ->
  x == f_of s [mod 2 ^ 64] -> y == g_of s [mod 2 ^ 64] ->
  let k := first + second + third in
  run_stages (jump_stages first second third) [z_word (d_of s); x; y]
  = z_word (d_of (divsteps (Z.to_nat k) s)) :: biased k (transition (Z.to_nat k) s).
Proof.
  intros Hfirst Hsecond Hthird Hodd Hd Hx Hy k. unfold jump_stages. rewrite !run_stages_app.
  destruct (advancing_run first 64 s x y [] Hfirst) as (x1 & y1 & Hx1 & Hy1 & ->); [assumption || lia .. |].
  pose proof (divsteps_odd (Z.to_nat first) s Hodd) as Hodd1. pose proof (divsteps_delta s (Z.to_nat first) Hodd) as Hd1.
  destruct (advancing_run second (64 - first) (divsteps (Z.to_nat first) s) x1 y1 (negated (transition (Z.to_nat first) s) []))
    as (x2 & y2 & Hx2 & Hy2 & ->); [assumption || lia .. |].
  pose proof (divsteps_odd (Z.to_nat second) _ Hodd1) as Hodd2. pose proof (divsteps_delta _ (Z.to_nat second) Hodd1) as Hd2.
  apply fewer_bits in Hx2, Hy2; [| lia ..].
  rewrite <- (biased_fits k s ltac:(clear - Hfirst Hsecond Hthird; lia) Hodd).
  replace (Z.to_nat k) with (Z.to_nat third + (Z.to_nat second + Z.to_nat first))%nat by (clear - Hfirst Hsecond Hthird; lia).
  rewrite !transition_add, !divsteps_add. destruct (divsteps (Z.to_nat second) _) as [[d2 f2] g2].
  rewrite (run_packed third d2 f2 g2) by (assumption || (open_entries; lia)). apply product_negated.
Qed.
