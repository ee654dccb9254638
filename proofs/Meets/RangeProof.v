(** A polynomial's value lies in its range whenever its variables lie in theirs. *)

From Coq Require Import ZArith List Bool Lia.
From Limbsmith Require Import Word.Table Word.TableProof Meets.Poly Meets.PolyProof Meets.Range.
Import ListNotations.
Local Open Scope Z_scope.

Definition in_ranges (env : valuation) (ranges : table range) : Prop := every (fun x r => within r (env x)) ranges.

Lemma product_between a b x y : a <= x <= b -> Z.min (a * y) (b * y) <= x * y <= Z.max (a * y) (b * y).
Proof.
  intros Hx. destruct (Z.le_ge_cases 0 y).
  - assert (a * y <= x * y <= b * y) by nia. lia.
  - assert (b * y <= x * y <= a * y) by nia. lia.
Qed.

Lemma range_product_sound r s x y : within r x -> within s y -> within (range_product r s) (x * y).
Proof.
  destruct r as [a b], s as [c d]. unfold within, range_product. cbn [fst snd]. intros Hx Hy.
  destruct ((0 <=? a) && (0 <=? c)) eqn:Hsigns; cbn [fst snd].
  - split; apply Z.mul_le_mono_nonneg; lia.
  - pose proof (product_between a b x y Hx) as Hxy.
    pose proof (product_between c d y a Hy) as Ha. pose proof (product_between c d y b Hy) as Hb.
    rewrite !(Z.mul_comm _ a) in Ha. rewrite !(Z.mul_comm _ b) in Hb. split.
    + etransitivity; [|apply Hxy]. apply Z.min_le_compat; [apply Ha | apply Hb].
    + etransitivity; [apply Hxy|]. apply Z.max_le_compat; [apply Ha | apply Hb].
Qed.

Section Sound.
  Variables (env : valuation) (ranges : table range).
  Hypothesis Hranges : in_ranges env ranges.

  Lemma monomial_range_sound m : forall r, monomial_range ranges m = Some r -> within r (monomial_value env m).
  Proof.
    induction m as [|x m IH]; intros r; cbn [monomial_range monomial_value].
    - now intros [= <-].
    - destruct m as [|y m].
      + intros Hx. rewrite Z.mul_1_r. now apply Hranges.
      + destruct (lookup ranges x) as [rx|] eqn:Hx; [|discriminate].
        destruct (monomial_range ranges (y :: m)) as [rm|]; [|discriminate].
        intros [= <-]. apply range_product_sound; [now apply Hranges | now apply IH].
  Qed.

  Lemma least_onto_sound p : forall sum lo, least_onto ranges p sum = Some lo -> lo <= sum + poly_value env p.
  Proof.
    induction p as [|[c m] p IH]; intros sum lo; cbn [least_onto poly_value].
    - intros [= <-]. lia.
    - destruct (monomial_range ranges m) as [[a b]|] eqn:Hm; [|discriminate].
      apply monomial_range_sound in Hm. unfold within in Hm. cbn [fst snd] in Hm.
      intros Hlo%IH. destruct (Z.ltb_spec c 0); nia.
  Qed.

  Lemma least_sound p lo : least ranges p = Some lo -> lo <= poly_value env p.
  Proof. apply least_onto_sound. Qed.

  Lemma poly_range_sound p r : poly_range ranges p = Some r -> within r (poly_value env p).
  Proof.
    unfold poly_range, within. destruct (least ranges p) as [lo|] eqn:Hlo; [|discriminate].
    destruct (least ranges (negate p)) as [hi|] eqn:Hhi; [|discriminate]. intros [= <-].
    apply least_sound in Hlo, Hhi. rewrite negate_value in Hhi. cbn [fst snd]. lia.
  Qed.

  Lemma exceeds_sound p c : exceeds ranges p c = true -> c < poly_value env p.
  Proof. unfold exceeds. destruct (least ranges p) eqn:Hlo; [|discriminate]. apply least_sound in Hlo. lia. Qed.

  Lemma stays_below_sound p limit : stays_below ranges p limit = true -> 0 <= poly_value env p < limit.
  Proof. intros [Hlo%exceeds_sound Hhi%exceeds_sound]%andb_true_iff. rewrite negate_value in Hhi. lia. Qed.
End Sound.
