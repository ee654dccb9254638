(** In any solution of a statement's definitions, the operands that name its results have their values. *)

From Coq Require Import ZArith List Bool Lia.
From Limbsmith Require Import Word.Program Word.BitsProof Word.Bounds Word.BoundsProof
  Meets.Poly Meets.PolyProof Meets.Problem Meets.ProblemProof Meets.Lower.
Import ListNotations.
Local Open Scope Z_scope.

Section Lowering.
  Variable env : valuation.
  Notation val := (operand_value env).

  Definition yields (n : N) (l : lowered) (r : Z * Z) : Prop :=
    defines_all env n (added l) -> (val (low l), val (high l)) = r.

  Lemma division_yields n p m t : poly_value env p = t -> yields n (division n p m) (t mod m, t / m).
  Proof. intros <- [[Hr Hq] _]. now rewrite <- Hr, <- Hq. Qed.

  Lemma ending_in_yields n ds d x :
    (defines_all env n ds -> defines env (after n ds) d -> env (first_var (after n ds)) = x) ->
    yields n (ending_in n ds d) (x, 0).
  Proof. intros Hx [Hds [Hd _]]%defines_all_app. now rewrite <- (Hx Hds Hd). Qed.

  Lemma name_yields n ds c terms x :
    (defines_all env n ds -> c + weighted_sum env terms = x) ->
    yields n (ending_in n ds (Name (affine c terms))) (x, 0).
  Proof. intros Hx. apply ending_in_yields. intros Hds ->. rewrite affine_value. auto. Qed.

  Lemma cut_spec n a k fits :
    (fits = true -> 0 <= val a < 2 ^ k) -> defines_all env n (added (cut n a k fits)) ->
    val (low (cut n a k fits)) = val a mod 2 ^ k /\ val (high (cut n a k fits)) = val a / 2 ^ k.
  Proof.
    intros Hfits Hds. apply pair_equal_spec. revert Hds. unfold cut. destruct fits.
    - intros _. now rewrite Z.mod_small, Z.div_small by auto.
    - destruct (Z.eqb_spec k 0) as [->|_].
      + intros _. now rewrite Z.mod_1_r, Z.div_1_r.
      + apply division_yields, poly_of_value.
  Qed.

  Lemma lower_mask_yields n bits f a lo hi :
    0 <= lo <= hi -> 0 <= val a < 2 ^ bits ->
    yields n (lower_mask n bits f a lo hi) (bitwise f (val a) (2 ^ hi - 2 ^ lo), 0).
  Proof.
    intros Hlo Ha. unfold lower_mask.
    set (bottom := cut n a lo false). set (top := cut _ (high bottom) _ _).
    assert (Hfields : defines_all env n (added bottom ++ added top) ->
      Z.land (val a) (2 ^ hi - 2 ^ lo) = 2 ^ lo * val (low top) /\
      val a = val (low bottom) + 2 ^ lo * val (low top) + 2 ^ hi * val (high top)).
    { intros [Hbottom Htop]%defines_all_app.
      apply cut_spec in Hbottom as [Hr Hq]; [|discriminate]. fold bottom in Hr, Hq.
      pose proof (pow2_pos lo ltac:(lia)) as Hpos. pose proof (pow2_split lo hi Hlo) as Hsplit.
      apply cut_spec in Htop as [Hm Ht].
      - fold top in Hm, Ht. rewrite Hr, Hm, Ht, Hq. split; [now apply land_mask|].
        rewrite Hsplit, !Zmod_eq_full by (pose proof (pow2_pos (hi - lo)); lia). ring.
      - intros Hwide%Z.leb_le%pow2_le. rewrite Hq. split; [apply Z.div_pos | apply Z.div_lt_upper_bound]; lia. }
    clearbody top. destruct f; cbn [bitwise].
    - destruct (Z.eqb_spec lo 0) as [Hzero|_].
      + intros [-> _]%Hfields. now rewrite Hzero, Z.mul_1_l.
      + apply name_yields. intros [-> _]%Hfields. cbn [weighted_sum]. ring.
    - apply name_yields. intros [Hand Hsum]%Hfields. rewrite lor_as_sum. cbn [weighted_sum]. lia.
    - apply name_yields. intros [Hand Hsum]%Hfields. rewrite lxor_as_sum. cbn [weighted_sum]. lia.
  Qed.

  Lemma as_mask_spec a lo hi : as_mask a = Some (lo, hi) -> 0 <= lo <= hi /\ val a = 2 ^ hi - 2 ^ lo.
  Proof.
    destruct a as [|c]; [discriminate|]. cbn [as_mask operand_value].
    generalize (if c =? 0 then 0 else Z.log2 (Z.lxor c (c - 1))), (if c =? 0 then 0 else Z.log2 c + 1).
    intros lo' hi'. destruct (_ && _) eqn:Hcheck; [|discriminate]. intros [= <- <-]. lia.
  Qed.

  Lemma lower_bitwise_yields n bits f a b :
    0 <= bits -> 0 <= val a < 2 ^ bits -> 0 <= val b < 2 ^ bits ->
    yields n (lower_bitwise n bits f a b) (bitwise f (val a) (val b), 0).
  Proof.
    intros Hbits Ha Hb. unfold lower_bitwise.
    destruct (as_mask b) as [[lo hi]|] eqn:Hmask_b; [|destruct (as_mask a) as [[lo hi]|] eqn:Hmask_a].
    - apply as_mask_spec in Hmask_b as [Hlo ->]. now apply lower_mask_yields.
    - apply as_mask_spec in Hmask_a as [Hlo ->]. rewrite bitwise_comm. now apply lower_mask_yields.
    - apply ending_in_yields. intros _ ->. now apply Z.mod_small, bitwise_fits.
  Qed.

  Lemma lower_join_yields n bits a b k most_a most_b :
    0 <= k <= bits -> 0 <= val a <= most_a -> 0 <= val b <= most_b ->
    yields n (lower_join n bits a b k most_a most_b) ((val a mod 2 ^ k + 2 ^ k * val b) mod 2 ^ bits, 0).
  Proof.
    intros Hk Ha Hb. apply name_yields. intros [Hbottom Htop]%defines_all_app. cbn [weighted_sum].
    apply cut_spec in Htop as [-> _]; [|lia]. apply cut_spec in Hbottom as [-> _]; [|lia].
    rewrite join_as_sum by assumption. ring.
  Qed.

  Lemma lower_sar_yields n bits a k :
    0 < k < bits -> 0 <= val a < 2 ^ bits ->
    yields n (lower_sar n bits a k) ((signed bits (val a) / 2 ^ k) mod 2 ^ bits, 0).
  Proof.
    intros Hk Ha. rewrite sar_as_sum by assumption. unfold lower_sar.
    destruct (Z.eqb_spec k (bits - 1)) as [->|_]; apply name_yields; cbn [weighted_sum second_of operand_value].
    - intros [[_ ->] _]. rewrite poly_of_value. replace (bits - (bits - 1)) with 1 by ring. ring.
    - intros ([_ ->] & [_ ->] & _). rewrite poly_of_value. ring.
  Qed.

  Lemma lower_mul_signed_yields n bits a b (t := signed bits (val a) * signed bits (val b)) :
    yields n (lower_mul_signed n bits a b) (t mod 2 ^ bits, (t / 2 ^ bits) mod 2 ^ bits).
  Proof.
    intros ([_ Ha] & [_ Hb] & [Hlow Hq] & [Hhigh _] & _). cbn [lower_mul_signed low high first_of operand_value].
    rewrite Hlow, Hhigh, poly_of_value. cbn [second_of operand_value]. rewrite Hq.
    replace (poly_value env (times _ _)) with t; [reflexivity|].
    rewrite times_value, !affine_value. cbn [weighted_sum second_of operand_value].
    rewrite Ha, Hb, !poly_of_value. unfold t, signed. ring.
  Qed.

  Theorem lower_sound n o m v s :
    orderly m s -> bounded m v -> (forall a, In a (operands (operator s)) -> val (o a) = v a) ->
    yields n (lower n o m s) (evaluate v s).
  Proof.
    intros Hs Hm Ho%of_each_intro. pose proof (of_each_intro _ _ (fun a => operand_fits m v s a Hs Hm)) as Hfit.
    destruct Hs as [Hsize _ Hside], s as [bits operation]. unfold lower, evaluate, of_each in *.
    cbn [word_size operator] in *.
    destruct operation as [a b c|a b c|a b|a b|a k|a b k|a k|a k|f a b|c a b|a]; cbn [operands fold_right] in *.
    - apply division_yields. rewrite affine_value. cbn [weighted_sum]. lia.
    - intros ([Hr Hq] & Hborrow & _). cbn [low high first_of operand_value].
      rewrite Hborrow, Hr, (affine_value env 0 [_]). cbn [weighted_sum second_of operand_value]. rewrite Hq.
      replace (poly_value env _) with (v a - v b - v c) by (rewrite affine_value; cbn [weighted_sum]; lia).
      f_equal. ring.
    - apply division_yields. destruct Ho as (<- & <- & _). now autorewrite with poly.
    - destruct Ho as (<- & <- & _). apply lower_mul_signed_yields.
    - apply division_yields. now rewrite poly_of_value.
    - destruct Ho as (Ha & Hb & _). rewrite <- Ha, <- Hb. apply lower_join_yields; lia.
    - apply ending_in_yields. intros _ [-> _]. destruct Ho as (<- & _).
      rewrite affine_value. cbn [weighted_sum]. f_equal. ring.
    - destruct Ho as (Ha & _). rewrite <- Ha. apply lower_sar_yields; lia.
    - destruct Ho as (Ha & Hb & _). rewrite <- Ha, <- Hb. apply lower_bitwise_yields; lia.
    - apply ending_in_yields. intros _ ->. destruct Ho as (-> & -> & -> & _).
      assert (Hbit : v c = 0 \/ v c = 1) by lia. destruct Hbit as [-> | ->]; cbn [Z.eqb]; ring.
    - intros [[_ Hq] _]. cbn [low high second_of operand_value].
      rewrite Hq, affine_value, <- (nonzero_as_carry (2 ^ bits)) by lia. cbn [weighted_sum]. do 2 f_equal. lia.
  Qed.
End Lowering.
