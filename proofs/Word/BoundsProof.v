(** The bounds of [Bounds] hold for all inputs of the declared widths. *)

From Coq Require Import ZArith Nnat List Bool Lia.
From Limbsmith Require Import Word.Table Word.TableProof Word.Program Word.BitsProof Word.Bounds.
Import ListNotations.
Local Open Scope Z_scope.

(** [m] bounds [v] wherever it is defined. *)
Definition bounded (m v : atom -> Z) : Prop := forall a, 0 <= m a -> 0 <= v a <= m a.

(** What [in_order] checks. *)
Record orderly (m : atom -> Z) (s : statement) : Prop := {
  size_in_range : 0 < word_size s <= 64;
  operands_fit : Forall (fun a => 0 <= m a < 2 ^ word_size s) (operands (operator s));
  side_condition :
    match operator s with
    | Add _ _ c | Sub _ _ c | Select c _ _ => m c <= 1
    | Split _ k | Join _ _ k | Shl _ k | Sar _ k => 0 < k < word_size s
    | _ => True
    end
}.

Lemma is_width_spec bits : is_width bits = true -> 0 < bits <= 64.
Proof. unfold is_width. lia. Qed.

Lemma below_spec limit x : below limit x = true -> 0 <= x < limit.
Proof. unfold below. lia. Qed.

Lemma in_order_spec m s : in_order m s = true -> orderly m s.
Proof.
  unfold in_order. destruct (is_width (word_size s)) eqn:Hwidth; [|discriminate].
  intros [Hfit Hside]%andb_true_iff. split.
  - now apply is_width_spec.
  - apply Forall_forall. intros a Ha. apply below_spec. exact (proj1 (forallb_forall _ _) Hfit a Ha).
  - destruct (operator s); lia.
Qed.

(** A property of each operand, as a conjunction. *)
Definition of_each (P : atom -> Prop) (o : op) : Prop := fold_right (fun a rest => P a /\ rest) True (operands o).

Lemma of_each_intro (P : atom -> Prop) o : (forall a, In a (operands o) -> P a) -> of_each P o.
Proof. intros HP. apply Forall_fold_right, Forall_forall, HP. Qed.

Lemma operand_fits m v s a : orderly m s -> bounded m v -> In a (operands (operator s)) ->
  0 <= v a <= m a /\ m a < 2 ^ word_size s.
Proof.
  intros [_ Hfit _] Hm Ha. rewrite Forall_forall in Hfit. specialize (Hfit a Ha). specialize (Hm a). lia.
Qed.

Lemma remainder_at_most t m W : 0 < W -> 0 <= t <= m -> 0 <= t mod W <= Z.min m (W - 1).
Proof. intros HW Ht. pose proof (Z.mod_pos_bound t W HW). pose proof (Z.mod_le t W). lia. Qed.

Lemma quotient_at_most t m W : 0 < W -> 0 <= t <= m -> 0 <= t / W <= m / W.
Proof. intros HW Ht. split; [apply Z.div_pos | apply Z.div_le_mono]; lia. Qed.

Lemma remainder_is_word t W : 0 < W -> 0 <= t mod W <= W - 1.
Proof. intros HW. pose proof (Z.mod_pos_bound t W HW). lia. Qed.

Lemma bitwise_at_most f a b m : 0 <= a <= m -> 0 <= b <= m -> 0 <= bitwise f a b <= all_ones_above m.
Proof.
  intros Ha Hb. unfold all_ones_above. destruct (Z.eqb_spec m 0) as [->|Hm].
  - pose proof (bitwise_fits f a b 0). lia.
  - pose proof (Z.log2_spec m ltac:(lia)) as [_ Hlog]. pose proof (Z.log2_nonneg m).
    pose proof (bitwise_fits f a b (Z.log2 m + 1)). unfold Z.succ in Hlog. lia.
Qed.

Definition pair_at_most (r m : Z * Z) : Prop := 0 <= fst r <= fst m /\ 0 <= snd r <= snd m.

Lemma largest_results_sound m v s : orderly m s -> bounded m v -> pair_at_most (evaluate v s) (largest_results m s).
Proof.
  intros Hs Hm. pose proof (of_each_intro _ _ (fun a => operand_fits m v s a Hs Hm)) as Hfit.
  destruct Hs as [Hsize _ Hside], s as [bits o]. unfold pair_at_most, evaluate, largest_results, of_each in *.
  cbn [word_size operator] in *. pose proof (pow2_pos bits ltac:(lia)) as HW.
  destruct o as [a b c|a b c|a b|a b|a k|a b k|a k|a k|f a b|c a b|a]; cbn [operands fold_right fst snd] in *.
  - split; [apply remainder_at_most | apply quotient_at_most]; lia.
  - split; [now apply remainder_is_word|].
    assert (-1 <= (v a - v b - v c) / 2 ^ bits) by (apply Z.div_le_lower_bound; lia).
    assert ((v a - v b - v c) / 2 ^ bits < 1) by (apply Z.div_lt_upper_bound; lia). lia.
  - split; [apply remainder_at_most | apply quotient_at_most]; nia.
  - split; now apply remainder_is_word.
  - pose proof (pow2_pos k). split; [apply remainder_at_most | apply quotient_at_most]; lia.
  - pose proof (pow2_pos k ltac:(lia)) as Hk. pose proof (remainder_at_most (v a) (m a) (2 ^ k) Hk ltac:(lia)).
    split; [apply remainder_at_most; nia | lia].
  - pose proof (pow2_pos k ltac:(lia)). split; [apply remainder_at_most; nia | lia].
  - split; [now apply remainder_is_word | lia].
  - pose proof (bitwise_at_most f (v a) (v b) (Z.max (m a) (m b)) ltac:(lia) ltac:(lia)) as Hwide.
    destruct f; cbn [fst snd]; [|lia..]. cbn [bitwise].
    pose proof (land_at_most (v a) (v b)). pose proof (land_at_most (v b) (v a)) as Hb.
    rewrite Z.land_comm in Hb. lia.
  - destruct (v c =? 0); lia.
  - destruct (v a =? 0); lia.
Qed.

(** The bounds are those of a run that has got as far as [results]. *)
Record describes (b : bounds) (inputs : list Z) (results : list (Z * Z)) : Prop := {
  counted : statement_count b = N.of_nat (length results);
  inputs_bounded :
    every (fun i m => exists x, nth_error inputs (N.to_nat i) = Some x /\ 0 <= x <= m) (input_bounds b);
  results_bounded :
    every (fun i m => exists r, nth_error results (N.to_nat i) = Some r /\ pair_at_most r m) (result_bounds b)
}.

Lemma describes_bounded b inputs results : describes b inputs results -> bounded (largest b) (atom_value inputs results).
Proof.
  intros [_ Hin Hres] [c|i|i|i]; cbn [largest atom_value].
  - lia.
  - destruct (lookup _ i) as [m|] eqn:Hi; [|lia]. destruct (Hin i m Hi) as (x & Hx & Hm).
    now rewrite (nth_error_nth _ _ _ Hx).
  - destruct (lookup _ i) as [m|] eqn:Hi; [|lia]. destruct (Hres i m Hi) as (r & Hr & Hm & _).
    now rewrite (nth_error_nth _ _ _ Hr).
  - destruct (lookup _ i) as [m|] eqn:Hi; [|lia]. destruct (Hres i m Hi) as (r & Hr & _ & Hm).
    now rewrite (nth_error_nth _ _ _ Hr).
Qed.

Lemma nth_error_snoc_old A (items : list A) x i y : nth_error items i = Some y -> nth_error (items ++ [x]) i = Some y.
Proof. intros Hi. rewrite nth_error_app1; [assumption|]. apply nth_error_Some. congruence. Qed.

Lemma nth_error_snoc_new A (items : list A) x : nth_error (items ++ [x]) (N.to_nat (N.of_nat (length items))) = Some x.
Proof. now rewrite Nat2N.id, nth_error_app2, Nat.sub_diag. Qed.

(** The results after one more statement, and after several. *)
Definition advance (inputs : list Z) (results : list (Z * Z)) (s : statement) : list (Z * Z) :=
  results ++ [evaluate (atom_value inputs results) s].

Lemma results_of_advance inputs body : results_of inputs body = fold_left (advance inputs) body [].
Proof. reflexivity. Qed.

Lemma describes_after b inputs results s :
  describes b inputs results -> in_order (largest b) s = true ->
  describes (bounds_after b s) inputs (advance inputs results s).
Proof.
  intros Hb Hs%in_order_spec. pose proof (describes_bounded _ _ _ Hb) as Hm.
  destruct Hb as [Hcount Hin Hres]. unfold advance. split; cbn [bounds_after statement_count input_bounds result_bounds].
  - rewrite app_length. cbn [length]. lia.
  - assumption.
  - apply every_insert.
    + intros i m Hi. destruct (Hres i m Hi) as (r & Hr & Hrm). exists r. split; [now apply nth_error_snoc_old|assumption].
    + rewrite Hcount. eexists. split; [apply nth_error_snoc_new | now apply largest_results_sound].
Qed.

Lemma describes_inputs widths inputs : fit widths inputs -> describes (bounds_of_inputs widths) inputs [].
Proof.
  intros Hfit. split; [reflexivity| |apply every_empty].
  intros i m. cbn [bounds_of_inputs input_bounds]. rewrite lookup_table_of. generalize (N.to_nat i).
  induction Hfit as [|bits x widths' inputs' Hx _ IH]; intros [|j]; cbn [map nth_error]; try discriminate.
  - intros [= <-]. exists x. split; [reflexivity|lia].
  - apply IH.
Qed.

Lemma bound_statements_sound inputs body : forall b results b',
  describes b inputs results -> bound_statements b body = (b', true) ->
  describes b' inputs (fold_left (advance inputs) body results).
Proof.
  induction body as [|s rest IH]; intros b results b' Hb; cbn [bound_statements fold_left].
  - now intros [= <-].
  - destruct (in_order (largest b) s) eqn:Hs; [|discriminate]. apply IH. now apply describes_after.
Qed.

(** Every value of a well-formed program keeps to its bound. *)
Theorem bounds_of_sound p b inputs :
  bounds_of p = Some b -> fit (input_widths p) inputs ->
  bounded (largest b) (atom_value inputs (results_of inputs (statements p))).
Proof.
  unfold bounds_of. intros Hp Hfit. destruct (forallb is_width _); [|discriminate].
  destruct (bound_statements _ _) as [b' [|]] eqn:Hb; [|discriminate].
  destruct (true && _); [|discriminate]. injection Hp as <-.
  apply describes_bounded. exact (bound_statements_sound _ _ _ _ _ (describes_inputs _ _ Hfit) Hb).
Qed.
