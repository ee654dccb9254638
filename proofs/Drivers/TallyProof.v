(** Tallied divsteps compute the transition matrix, and the change of the Jacobi symbol. *)

From Coq Require Import ZArith List Bool Lia Btauto.
From Limbsmith Require Import Numbers.Congruence Numbers.Jacobi Word.Program.
From Limbsmith Require Import Divstep.Divstep Divstep.DivstepProof Divstep.Symbol Divstep.SymbolProof.
From Limbsmith Require Import Drivers.Pattern Drivers.Jump Drivers.JumpProof Drivers.Tally.
Import ListNotations.
Local Open Scope Z_scope.

(** * Bits of words *)

Lemma xor_bit a b i : Z.testbit (form XorOf a b 0) i = xorb (Z.testbit a i) (Z.testbit b i).
Proof. apply Z.lxor_spec. Qed.

Lemma and_bit a b i : Z.testbit (form AndOf a b 0) i = Z.testbit a i && Z.testbit b i.
Proof. apply Z.land_spec. Qed.

Lemma or_bit a b i : Z.testbit (form OrOf a b 0) i = Z.testbit a i || Z.testbit b i.
Proof. apply Z.lor_spec. Qed.

Lemma left_bit k a i : 0 <= k -> i < 64 -> Z.testbit (form (ShiftedLeft k) a 0 0) i = Z.testbit a (i - k).
Proof. intros Hk Hi. change (Z.testbit ((a * 2 ^ k) mod 2 ^ 64) i = Z.testbit a (i - k)). now rewrite Z.mod_pow2_bits_low, Z.mul_pow2_bits. Qed.

Lemma above_bit k a i : 0 <= k -> 0 <= i -> Z.testbit (form (BitsAbove k) a 0 0) i = Z.testbit a (i + k).
Proof. apply Z.div_pow2_bits. Qed.

Lemma bit_by a i b : 0 <= i -> (a / 2 ^ i) mod 2 = Z.b2z b -> Z.testbit a i = b.
Proof. intros Hi Hb. apply Z.b2z_inj. now rewrite Z.testbit_spec'. Qed.

Lemma sign_bit x : is_signed x -> Z.testbit (word_of x) 63 = (x <? 0).
Proof. intros Hx. apply bit_by; [easy |]. destruct (Z.ltb_spec x 0); cbn [Z.b2z]; word_arithmetic. Qed.

Lemma one_bit i a : 0 <= i -> form AndOf a (2 ^ i) 0 = if Z.testbit a i then 2 ^ i else 0.
Proof.
  intros Hi. apply Z.bits_inj'. intros j _. rewrite and_bit.
  destruct (Z.testbit a i) eqn:Hbit; rewrite ?Z.bits_0, Z.pow2_bits_eqb by exact Hi; destruct (Z.eqb_spec i j) as [<- |]; rewrite ?Hbit; btauto.
Qed.

Lemma negated_word x : form DifferenceOf 0 (word_of (- x)) 0 = word_of x.
Proof. change (0 - word_of (- x) - 0 == x [mod 2 ^ 64]). rewrite word_congruent. apply congruent_eq. ring. Qed.

Ltac open_stages :=
  unfold run_stage, xor_of, and_of, shifted_left, negation_of; cbn [produced map app nth product_entries]; open_stage.

(** * Steps *)

Definition gathered (X Y : Z) : bool := xorb (xorb (Z.testbit X 0) (Z.testbit X 63)) (xorb (Z.testbit Y 1) (Z.testbit Y 63)).

Lemma half_bits f : f mod 2 = 1 -> is_signed f -> let h := word_of (f / 2) in
  Z.testbit h 0 = (f mod 4 =? 3) /\ Z.testbit h 1 = xorb (two_negative f) (f mod 4 =? 3) /\ Z.testbit h 63 = (f <? 0) /\
  (f mod 4 =? 1) = negb (f mod 4 =? 3).
Proof.
  intros Hodd Hf h. assert (Hsign : Z.testbit h 63 = (f <? 0)).
  { unfold h. rewrite sign_bit by word_arithmetic. destruct (Z.ltb_spec f 0); [apply Z.ltb_lt | apply Z.ltb_ge]; word_arithmetic. }
  assert (Hlow : forall i, 0 <= i < 2 -> Z.testbit h i = Z.testbit (f mod 2 ^ 3) (i + 1)).
  { intros i Hi. unfold h, word_of. rewrite !Z.mod_pow2_bits_low by lia. now apply (Z.div_pow2_bits f 1). }
  rewrite !Hlow, Hsign by easy. unfold two_negative. change (2 ^ 3) with 8. replace (f mod 4) with (f mod 8 mod 4) by (clear; word_arithmetic).
  now assert (f mod 8 = 1 \/ f mod 8 = 3 \/ f mod 8 = 5 \/ f mod 8 = 7) as [-> | [-> | [-> | ->]]] by (clear - Hodd; word_arithmetic).
Qed.

Lemma steps_tallied n s X Y rest : f_of s mod 2 = 1 -> Z.abs (d_of s) + Z.of_nat n <= 2 ^ 62 ->
  Z.abs (f_of s) <= 2 ^ 62 -> Z.abs (g_of s) <= 2 ^ 62 ->
  exists X' Y', gathered X' Y' = xorb (gathered X Y) (flips n s) /\
    run_stages (concat (repeat tallied_step n)) (packed s (X :: Y :: rest)) = packed (divsteps n s) (X' :: Y' :: rest).
Proof.
  intros Hodd Hd Hf Hg. induction n as [| n IH]; [exists X, Y; now rewrite xorb_false_r |]. destruct IH as (X1 & Y1 & Hgathered & Hrun); [lia |].
  cbn [repeat]. rewrite repeat_cons, concat_app, run_stages_app, Hrun, flips_next, <- xorb_assoc, <- Hgathered. clear Hrun Hgathered.
  pose proof (divsteps_delta s n Hodd) as Hdelta. pose proof (divsteps_within s n _ Hodd Hf Hg) as [Hf1 Hg1].
  pose proof (divsteps_within s (S n) _ Hodd Hf Hg) as [Hf2 _]. pose proof (divsteps_odd n s Hodd) as Hodd1. pose proof (divsteps_odd (S n) s Hodd) as Hodd2.
  cbn [divsteps] in *. destruct (divsteps n s) as [[d f] g].
  exists (form XorOf X1 (form OrOf (word_of (f / 2)) (word_of (f_of (divstep (d, f, g)) / 2)) 0) 0), (form XorOf Y1 (word_of (f / 2)) 0). split.
  - change (f_of (d, f, g)) with f in *. unfold gathered, low_flip, turns, falls. rewrite !xor_bit, !or_bit.
    destruct (half_bits f Hodd1) as (-> & -> & -> & ->); [unfold is_signed; lia |].
    destruct (half_bits _ Hodd2) as (-> & _ & -> & _); [unfold is_signed; lia |]. btauto.
  - cbn [concat app tallied_step]. rewrite !run_stages_cons.
    change (run_stage (packed (d, f, g) _) _) with (packed (d, f, g) (word_of (f / 2) :: X1 :: Y1 :: rest)).
    rewrite step_packed; [reflexivity | exact Hodd1 | clear - Hd Hdelta | clear - Hg1]; unfold is_signed; open_entries; lia.
Qed.

(** * One run *)

Definition entries (m : matrix) (rest : list Z) : list Z :=
  word_of (entry_u m) :: word_of (entry_v m) :: word_of (entry_q m) :: word_of (entry_r m) :: rest.

Lemma run_tallied n s x y X Y rest : 1 <= n <= 18 -> f_of s mod 2 = 1 -> Z.abs (d_of s) <= 2 ^ 61 ->
  x == f_of s [mod 2 ^ 20] -> y == g_of s [mod 2 ^ 20] ->
  exists X' Y', gathered X' Y' = xorb (xorb (gathered X Y) (tally (Z.to_nat n) s)) (v_after s (Z.to_nat n) <? 0) /\
    run_stages (tallied_run n) (z_word (d_of s) :: x :: y :: X :: Y :: rest)
    = z_word (d_of (divsteps (Z.to_nat n) s)) :: entries (transition (Z.to_nat n) s) (X' :: Y' :: rest).
Proof.
  destruct s as [[d f] g]. change (d_of (d, f, g)) with d. change (f_of (d, f, g)) with f. change (g_of (d, f, g)) with g. intros Hn Hodd Hd Hx Hy.
  destruct (packed_run n d f g x y) as (F & G & f' & g' & Hpack & HF_odd & HF & HG & HF_small & HG_small & Hend & Hf' & Hg' & Hentries); [assumption || lia .. |].
  destruct (steps_tallied (Z.to_nat n) (d, F, G) X Y rest) as (X' & Y' & Hgathered & Hsteps); [exact HF_odd | clear - Hn Hd HF_small HG_small; open_entries; lia .. |].
  exists X', Y'. split.
  - rewrite Hgathered, (flips_from_tally _ (d, F, G) HF_odd), (low_bits_tally d f g F G 20), Hend, xorb_assoc by (assumption || (clear - Hn; lia)).
    do 2 f_equal. unfold v_after. destruct (low_bits_decide d f g F G 20 Hodd HF_odd HF HG (Z.to_nat n)) as [_ ->]; [clear - Hn; lia |].
    destruct Hentries as [[Hrow _] _]. clear - Hrow Hf' HF_small. unfold laps. open_entries. rewrite (proj2 (Z.ltb_lt F 0)) by lia.
    set (m := transition _ _) in *. destruct (Z.ltb_spec (entry_v m) 0); [| btauto]. now rewrite (proj2 (Z.ltb_ge _ 0)) by lia.
  - unfold tallied_run. rewrite run_stages_cons, Hpack, run_stages_app, Hsteps, Hend, !run_stages_cons, unpack_packed by assumption.
    unfold run_stages, negated. cbn [fold_left]. open_stages. now rewrite !negated_word.
Qed.

(** * A batch *)

(** z, and the two bits from which the next sign of f gives the symbol. *)
Definition tally_word (d : Z) (if_positive differs : bool) : Z := word_of (4 * (- d - 1) + 2 * Z.b2z if_positive + Z.b2z differs).

Definition holds_symbol (word : Z) (s : Z * Z * Z) (symbol : bool) : Prop :=
  exists if_positive differs, word = tally_word (d_of s) if_positive differs /\ xorb if_positive (differs && (f_of s <? 0)) = symbol.

Section Batch.
  Variables (s : Z * Z * Z) (x y : Z) (symbol : bool).
  Hypothesis Hodd : f_of s mod 2 = 1.
  Hypothesis Hd : Z.abs (d_of s) <= 2 ^ 60.
  Hypothesis Hx : x == f_of s [mod 2 ^ 64].
  Hypothesis Hy : y == g_of s [mod 2 ^ 64].
  Local Notation negative := (Z.b2z (f_of s <? 0)).

  Definition between_runs (n : nat) (rest stack : list Z) : Prop :=
    exists X Y L, xorb (gathered X Y) (Z.testbit L 63) = xorb symbol (tally n s) /\
      stack = z_word (d_of (divsteps n s)) :: entries (transition n s) (X :: Y :: L :: rest).

  Lemma entry_sign t n : f_of t mod 2 = 1 -> (n <= 62)%nat -> Z.testbit (word_of (entry_v (transition n t))) 63 = (v_after t n <? 0).
  Proof.
    intros Ht Hn. apply sign_bit. destruct (transition_within t n Ht) as [[Hrow _] _].
    pose proof (Z.pow_le_mono_r 2 (Z.of_nat n) 62 eq_refl ltac:(clear - Hn; lia)) as Hpower. clear - Hrow Hpower. unfold is_signed, v_after. lia.
  Qed.

  Lemma first_run_sound n word rest : 1 <= n <= 18 -> holds_symbol word s symbol ->
    between_runs (Z.to_nat n) rest (run_stage (run_stages (tallied_run n) (run_stage (word :: negative :: x :: y :: rest) enter_stage)) first_matrix_stage).
  Proof.
    intros Hn (if_positive & differs & Hword & Hsymbol).
    assert (Hparts : form (ShiftedSigned 2) word 0 0 = z_word (d_of s) /\ Z.testbit word 1 = if_positive /\ Z.testbit word 0 = differs).
    { rewrite Hword. clear - Hd. assert (0 <= Z.b2z if_positive <= 1 /\ 0 <= Z.b2z differs <= 1) by now destruct if_positive, differs.
      unfold tally_word, z_word. rewrite shift_signed_word by word_arithmetic.
      split; [f_equal | split; apply bit_by; try easy; unfold word_of; rewrite ?Z.div_1_r]; word_arithmetic. }
    destruct Hparts as (Hz & Hhigh & Hlow). unfold enter_stage. unfold run_stage at 2. unfold xor_of, and_of, shifted_left. open_stage. rewrite Hz.
    edestruct (run_tallied n s x y) as (X & Y & Hgathered & ->); [exact Hn | exact Hodd | clear - Hd; lia | now apply (fewer_bits 64) .. |].
    unfold first_matrix_stage, entries. open_stages. do 3 eexists. split; [| reflexivity].
    rewrite Hgathered. unfold gathered. rewrite !xor_bit, !left_bit, entry_sign by (assumption || (clear - Hn; lia)).
    change (63 - 62) with 1. change (63 - 63) with 0. rewrite and_bit, Z.b2z_bit0, Hhigh, Hlow, <- Hsymbol, (Z.testbit_neg_r word (0 - 2)), (Z.testbit_neg_r word (1 - 2)) by easy.
    btauto.
  Qed.

  Lemma later_run_sound taken n stack rest : 0 <= taken <= 44 -> 1 <= n <= 18 -> between_runs (Z.to_nat taken) (x :: y :: rest) stack ->
    between_runs (Z.to_nat (n + taken)) rest (run_stage (run_stages (tallied_run n) (run_stage stack (resume_stage taken))) later_matrix_stage).
  Proof.
    intros Htaken Hn (X & Y & L & Hsymbol & ->). rewrite Z2Nat.inj_add by (clear - Htaken Hn; lia).
    pose proof (divsteps_odd (Z.to_nat taken) s Hodd) as Hodd'. pose proof (divsteps_delta s (Z.to_nat taken) Hodd) as Hdelta.
    destruct (transition_linear s (Z.to_nat taken) Hodd) as [Lf Lg]. rewrite Z2Nat.id in Lf, Lg by apply Htaken.
    assert (Hrow : forall a b z, 2 ^ taken * z = a * f_of s + b * g_of s ->
              form (BitsAbove taken) (form SumOf (form ProductOf (word_of a) x 0) (form ProductOf (word_of b) y 0) 0) 0 0 == z [mod 2 ^ 20]).
    { clear - Htaken Hx Hy. intros a b z Hz. apply (fewer_bits (64 - taken)); [lia |].
      rewrite <- (row_advances taken 64 a b x y _ _ z ltac:(lia) ltac:(lia) Hx Hy Hz). apply congruent_eq. apply (f_equal (fun w => w / 2 ^ taken)).
      change (word_of (word_of a * x) + word_of (word_of b * y) + 0 == - a * (0 - x) + - b * (0 - y) + 0 [mod 2 ^ 64]).
      rewrite !word_congruent. apply congruent_eq. ring. }
    unfold resume_stage, entries. unfold run_stage at 2. cbn [app map]. open_stage.
    edestruct (run_tallied n (divsteps (Z.to_nat taken) s)) as (X' & Y' & Hgathered & ->);
      [exact Hn | exact Hodd' | clear - Hd Hdelta Htaken; lia | exact (Hrow _ _ _ Lf) | exact (Hrow _ _ _ Lg) |].
    unfold later_matrix_stage, entries. open_stages. rewrite !product_words, !sum_words, !Z.add_0_r.
    pose proof (entry_sign s (Z.to_nat n + Z.to_nat taken) Hodd ltac:(clear - Htaken Hn; lia)) as Hsign.
    unfold between_runs. rewrite transition_add in *. rewrite divsteps_add. do 3 eexists. split; [| reflexivity]. cbn [matrix_product entry_v] in Hsign.
    rewrite Hgathered, (tally_add _ _ _ Hodd), !xor_bit, and_bit, !xor_bit, Hsign, !entry_sign by (assumption || (clear - Htaken Hn; lia)).
    apply xorb_move_l_r_1 in Hsymbol as ->. unfold laps. btauto.
  Qed.

  Definition batch_result (k : Z) (outputs : list Z) : Prop :=
    exists word, holds_symbol word (divsteps (Z.to_nat k) s) (xorb symbol (flips (Z.to_nat k) s)) /\
      outputs = word :: biased k (transition (Z.to_nat k) s).

  Lemma leave_sound k stack : 0 <= k <= 60 -> between_runs (Z.to_nat k) [negative] stack -> batch_result k (run_stage stack (leave_stage k)).
  Proof.
    intros Hk (X & Y & L & Hsymbol & ->). unfold leave_stage, entries. open_stages. eexists. split.
    2: { rewrite !sum_words, !Z.add_0_r, !(Z.add_comm _ (2 ^ k)). apply f_equal. exact (biased_fits k s Hk Hodd). }
    rewrite (one_bit 1), (one_bit 0) by easy. set (if_positive := Z.testbit _ 1). set (differs := Z.testbit _ 0). exists if_positive, differs. split.
    - clearbody if_positive differs. unfold tally_word, z_word. generalize (- d_of (divsteps (Z.to_nat k) s) - 1). clear. intros z.
      change (word_of (word_of (word_of z * 2 ^ 2) + (if if_positive then 2 else 0) + 0) + (if differs then 1 else 0) + 0
              == 4 * z + 2 * Z.b2z if_positive + Z.b2z differs [mod 2 ^ 64]).
      rewrite !word_congruent. apply congruent_eq. destruct if_positive, differs; cbn [Z.b2z]; ring.
    - unfold if_positive, differs. rewrite !xor_bit, !above_bit, !xor_bit, and_bit, !left_bit by easy.
      change (1 + 62) with 63. change (0 + 63) with 63. change (63 - 63) with 0. change (63 - 62) with 1. change (Z.testbit 1 0) with true.
      rewrite Z.b2z_bit0, entry_sign, (flips_from_tally _ _ Hodd) by (assumption || (clear - Hk; lia)).
      apply xorb_move_l_r_1 in Hsymbol as ->. unfold gathered, laps. btauto.
  Qed.

  Lemma later_runs_sound k runs : k <= 60 -> forall taken stack, 0 <= taken -> runs_reach k taken runs = true ->
    between_runs (Z.to_nat taken) (flat_map (fun _ => [x; y]) runs ++ [negative]) stack -> batch_result k (run_stages (later_runs taken runs) stack).
  Proof.
    intros Hk. induction runs as [| n runs IH]; intros taken stack Htaken; cbn [runs_reach later_runs].
    - intros ->%Z.eqb_eq. now apply leave_sound.
    - intros [[[Hsome%Z.leb_le Hfew%Z.leb_le]%andb_prop Hearly%Z.leb_le]%andb_prop Hrest]%andb_prop Hstack.
      rewrite run_stages_cons, run_stages_app, run_stages_cons. apply IH; [clear - Hsome Htaken; lia | exact Hrest | now apply later_run_sound].
  Qed.

  Theorem tally_stages_sound k runs word : 1 <= k <= 60 -> runs_reach k 0 runs = true -> holds_symbol word s symbol ->
    batch_result k (run_stages (tally_stages runs) (tally_start runs word negative x y)).
  Proof.
    intros Hk Hreach Hword. destruct runs as [| n runs]; cbn [runs_reach] in Hreach; [apply Z.eqb_eq in Hreach; lia |].
    apply andb_prop in Hreach as [[[Hsome%Z.leb_le Hfew%Z.leb_le]%andb_prop _]%andb_prop Hrest]. rewrite Z.add_0_r in Hrest.
    cbn [tally_stages]. rewrite run_stages_cons, run_stages_app, run_stages_cons.
    apply later_runs_sound; [apply Hk | clear - Hsome; lia | exact Hrest | now apply first_run_sound].
  Qed.
End Batch.
