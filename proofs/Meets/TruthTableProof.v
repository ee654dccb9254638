(** What holds of each row of a truth table holds of whole words. *)

From Coq Require Import ZArith List Bool Lia.
From Limbsmith Require Import Word.Table Word.TableProof Word.Program Word.BitsProof
  Meets.Poly Meets.Problem Meets.ProblemProof Meets.TruthTable.
Import ListNotations.
Local Open Scope Z_scope.

Lemma is_among_spec a items : is_among a items = true <-> In a items.
Proof.
  assert (Hsame : forall b, same_operand a b = true <-> a = b).
  { intros b. destruct a, b; cbn [same_operand]; rewrite ?N.eqb_eq, ?Z.eqb_eq; split; congruence. }
  unfold is_among. rewrite existsb_exists. split.
  - now intros (b & Hb & ->%Hsame).
  - intros Ha. exists a. now rewrite Hsame.
Qed.

Lemma filter_is_row (keep : operand -> bool) leaves : In (filter keep leaves) (rows leaves).
Proof.
  induction leaves as [|a rest IH]; cbn [filter rows]; [now left|].
  apply in_or_app. destruct (keep a); [left; now apply in_map | now right].
Qed.

Lemma bitwise_bit f a b j : Z.testbit (bitwise f a b) j = gate f (Z.testbit a j) (Z.testbit b j).
Proof. destruct f; [apply Z.land_spec | apply Z.lor_spec | apply Z.lxor_spec]. Qed.

Section Table.
  Variables (env : valuation) (defined : table definition) (bits : Z) (leaves : list operand).
  Notation val := (operand_value env).
  Hypothesis Hdefined : every (defines env) defined.
  Hypothesis Hbits : 0 <= bits.
  Hypothesis Hleaves : forall a, In a leaves -> 0 <= val a < 2 ^ bits.

  Definition row_at (j : Z) : list operand := filter (fun a => Z.testbit (val a) j) leaves.

  Definition computes (g : circuit) (x : Z) : Prop :=
    0 <= x < 2 ^ bits /\ forall j, 0 <= j < bits -> Z.testbit x j = output_bit (row_at j) g.

  Lemma leaf_computes a : is_among a leaves = true -> computes (Leaf a) (val a).
  Proof.
    intros Ha%is_among_spec. split; [now apply Hleaves|]. intros j _. apply eq_true_iff_eq.
    cbn [output_bit]. unfold row_at. rewrite is_among_spec, filter_In. tauto.
  Qed.

  Lemma literal_computes c g :
    (if c =? 0 then Some Zeros else if c =? 2 ^ bits - 1 then Some Ones else None) = Some g -> computes g c.
  Proof.
    pose proof (pow2_pos bits Hbits).
    destruct (Z.eqb_spec c 0) as [->|_]; [|destruct (Z.eqb_spec c (2 ^ bits - 1)) as [->|_]];
      intros [= <-]; (split; [lia|]); intros j Hj.
    - apply Z.bits_0.
    - rewrite Z.sub_1_r, <- Z.ones_equiv. now apply Z.ones_spec_low.
  Qed.

  Lemma circuit_of_sound depth : forall a g, circuit_of depth defined bits leaves a = Some g -> computes g (val a).
  Proof.
    induction depth as [|depth IH]; intros a g; cbn [circuit_of];
      (destruct (is_among a leaves) eqn:Hleaf; [intros [= <-]; now apply leaf_computes|]);
      (destruct a as [x|c]; [|apply literal_computes]); [discriminate|].
    destruct (lookup defined _) as [[| | |f width b c|]|] eqn:Hd; try discriminate. apply Hdefined in Hd.
    destruct (_ && _) eqn:Hcheck; [|discriminate]. apply andb_true_iff in Hcheck as [Hx%N.eqb_eq Hwidth%Z.leb_le%pow2_le].
    destruct (circuit_of depth _ _ _ b) as [gb|] eqn:Hb; [|discriminate].
    destruct (circuit_of depth _ _ _ c) as [gc|] eqn:Hc; [|discriminate]. intros [= <-].
    apply IH in Hb as [Hb_fits Hb_bits]. apply IH in Hc as [Hc_fits Hc_bits].
    pose proof (bitwise_fits f _ _ _ Hbits Hb_fits Hc_fits) as Hfits.
    cbn [operand_value defines] in *. rewrite Hx, Hd, Z.mod_small by lia. split; [assumption|].
    intros j Hj. now rewrite bitwise_bit, Hb_bits, Hc_bits.
  Qed.

  (** The weighted sum of the low [j] bits of each term. *)
  Fixpoint low_sum (j : Z) (terms : list (Z * operand)) : Z :=
    match terms with [] => 0 | (c, a) :: rest => c * (val a mod 2 ^ j) + low_sum j rest end.

  Lemma low_sum_none terms : low_sum 0 terms = 0.
  Proof. induction terms as [|[c a] rest IH]; cbn [low_sum]; [reflexivity|]. rewrite IH, Z.mod_1_r. ring. Qed.

  Lemma circuits_of_sound terms : forall gs, circuits_of defined bits leaves terms = Some gs ->
    low_sum bits terms = weighted_sum env terms /\
    forall j, 0 <= j < bits -> low_sum (Z.succ j) terms = low_sum j terms + 2 ^ j * row_sum (row_at j) gs.
  Proof.
    induction terms as [|[c a] rest IH]; intros gs; cbn [circuits_of].
    - intros [= <-]. split; [reflexivity|]. intros j _. cbn [low_sum row_sum]. ring.
    - destruct (circuit_of _ _ _ _ a) as [g|] eqn:Hg; [|discriminate]. apply circuit_of_sound in Hg as [Hfits Hbit].
      destruct (circuits_of _ _ _ rest) as [others|]; [|discriminate]. destruct (IH _ eq_refl) as [Hall Hnext].
      intros [= <-]. cbn [low_sum weighted_sum row_sum]. split.
      + now rewrite Z.mod_small, Hall.
      + intros j Hj. rewrite Hnext, mod_next_bit, Hbit by lia. destruct (output_bit _ g); cbn [Z.b2z]; ring.
  Qed.

  (** For any property that 0 has and that sums with non-negative weights keep. *)
  Theorem truth_table_sound (P : Z -> Prop) terms gs :
    P 0 -> (forall x w y, 0 < w -> P x -> P y -> P (x + w * y)) ->
    circuits_of defined bits leaves terms = Some gs ->
    (forall row, In row (rows leaves) -> P (row_sum row gs)) -> P (weighted_sum env terms).
  Proof.
    intros Hzero Hsum [<- Hnext]%circuits_of_sound Hrows.
    assert (Hupto : forall j, 0 <= j -> j <= bits -> P (low_sum j terms)); [|apply Hupto; lia].
    apply (natlike_ind (fun j => j <= bits -> P (low_sum j terms))).
    - now rewrite low_sum_none.
    - intros j Hj IH Hlimit. rewrite Hnext by lia.
      apply Hsum; [now apply pow2_pos | apply IH; lia | apply Hrows, filter_is_row].
  Qed.
End Table.
