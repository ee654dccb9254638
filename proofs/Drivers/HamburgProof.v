(** The Legendre symbol by tallied divsteps is right.

    After each batch, the word of z holds whether the steps so far have changed the Jacobi symbol
    of 2g over |f|. At the end that is the symbol of 0 over 1, which is 1. *)

From Coq Require Import ZArith Znumtheory List Bool Lia Btauto.
From Limbsmith Require Import Numbers.Congruence Numbers.Jacobi Numbers.JacobiProof Word.Program Word.Signature Word.Contract Word.ContractProof.
From Limbsmith Require Import Field.Representation Field.RepresentationProof Field.Operation Field.Meaning Field.MeaningProof.
From Limbsmith Require Import Divstep.Divstep Divstep.DivstepProof Divstep.Symbol Divstep.SymbolProof.
From Limbsmith Require Import Drivers.Script Drivers.Jump Drivers.JumpProof Drivers.Tally Drivers.TallyProof Drivers.Safegcd Drivers.Plan.
From Limbsmith Require Import Drivers.Specification Drivers.ScriptProof Drivers.PowerProof Drivers.BatchProof.
Import ListNotations.
Local Open Scope Z_scope.

Lemma map_tally_start {A B} (h : A -> B) runs a b c d : map h (tally_start runs a b c d) = tally_start runs (h a) (h b) (h c) (h d).
Proof. unfold tally_start. cbn [map]. do 2 f_equal. induction runs as [| n runs IH]; cbn; congruence. Qed.

Section Symbol.
  Variables (r : representation) (s : batching) (runs : list Z) (behaviour : kernel -> list Z -> list Z).
  Hypothesis Hr : is_representation r = true.
  Hypothesis Hs : is_batching r s = true.
  Hypothesis Hruns : runs_reach (batch_steps s) 0 runs = true.
  Hypothesis Hworks : forall k, In k [StartFg; TallySteps; UpdateFg; ReadTally; Library FieldIsZero; SignedUnit] -> works r (Hamburg s runs) behaviour k.

  Local Notation p := (modulus r).
  Local Notation k := (batch_steps s).
  Local Notation twos := (Z.odd (1 + montgomery_bits r) && two_negative p).

  Definition tallied (g : Z) (i : nat) (fg : list Z) : Prop :=
    exists word, fg_holds s fg word (state_after r s g i) /\ holds_symbol word (state_after r s g i) (negb (flips (i * Z.to_nat k) (0, p, g))).

  Lemma batch_tallied g i fg : 0 <= g < p -> Z.of_nat i <= 4096 -> tallied g i fg -> tallied g (S i) (behaviour UpdateFg (behaviour TallySteps fg ++ fg)).
  Proof.
    intros Hg Hi (word & Hfg & Hword). destruct (batch_range r s Hs) as [Hk _], (state_in_range r s Hr Hs g i Hi) as [Hodd Hdelta].
    destruct (fg_inputs r s Hr Hs _ _ _ Hfg) as (Hfirst & Hsign & Hf & Hg').
    rewrite (Hworks TallySteps ltac:(cbn; tauto) fg), map_tally_start. change (N.to_nat 0) with O. change (N.to_nat 1) with 1%nat. rewrite Hfirst, Hsign.
    destruct (tally_stages_sound _ (nth (N.to_nat 5) fg 0) _ _ Hodd Hdelta Hf Hg' k runs word Hk Hruns Hword) as (word' & Hword' & ->). exists word'. split.
    - destruct Hword' as (if_positive & differs & -> & _).
      exact (update_fg_follows r s behaviour Hr Hs (Hworks UpdateFg ltac:(cbn; tauto)) g i _ _ _ Hg Hfg).
    - change (S i * Z.to_nat k)%nat with (Z.to_nat k + i * Z.to_nat k)%nat. now rewrite state_next, flips_add, negb_xorb_l.
  Qed.

  Lemma answer_sound g i fg (zero : bool) : tallied g i fg ->
    hd 0 (behaviour SignedUnit (behaviour ReadTally fg ++ [flag zero]))
    = if zero then 0 else if xorb (flips (i * Z.to_nat k) (0, p, g)) twos then 2 ^ 32 - 1 else 1.
  Proof.
    intros (word & Hfg & if_positive & differs & Hword & Hsymbol). destruct (fg_inputs r s Hr Hs _ _ _ Hfg) as (Hfirst & Hsign & _).
    pose proof (Hworks ReadTally ltac:(cbn; tauto) fg) as Hread. cbn [stages_of] in Hread. open_contract Hread.
    destruct (Hread (proj1 Hfg) I) as (Hbits & Hlow & Hhigh & Hsum & _). clear Hread. set (negative := xorb (flips _ _) _).
    assert (Hnegative : nth 1 (behaviour ReadTally fg) 0 = Z.b2z negative).
    { pose proof (word_range 2 _ 0 Hbits) as Hlow'. pose proof (word_range 2 _ 1 Hbits) as Hhigh'. unfold negative.
      apply negb_sym in Hsymbol as ->. rewrite Hfirst, Hsign, Hword in Hsum. unfold tally_word in Hsum.
      apply (congruent_witness 4) in Hsum as [c Hsum]. unfold word_of in Hsum. rewrite Z.mod_eq in Hsum by easy. clear - Hsum Hlow Hhigh Hlow' Hhigh'.
      destruct if_positive, differs, (f_of _ <? 0), twos; cbn [Z.b2z xorb andb negb] in *; lia. }
    clear Hsum Hlow. pose proof (Hworks SignedUnit ltac:(cbn; tauto) (behaviour ReadTally fg ++ [flag zero])) as Hunit.
    destruct (behaviour ReadTally fg) as [| low [| high [| ? ?]]]; try (apply fit_length in Hbits; discriminate). cbn [nth] in Hnegative. subst high.
    destruct Hunit as [Hfit Hanswer]; [apply (Forall2_app Hbits); repeat constructor; now destruct zero | now destruct negative, zero |].
    destruct (behaviour SignedUnit _) as [| answer rest]; inversion_clear Hfit as [| ? ? ? ? Hrange _]. cbn [hd].
    rewrite <- (Z.mod_small answer _ Hrange). apply (eq_trans Hanswer). now destruct negative, zero.
  Qed.

  Hypothesis Hprime : prime p.

  Lemma symbol_found x g : 0 <= g < p -> g == x * montgomery_factor r [mod p] -> ~ x == 0 [mod p] ->
    xorb (flips (N.to_nat (batches s) * Z.to_nat k) (0, p, g)) twos = jacobi_negative x p.
  Proof.
    intros Hg Hx Hunit. destruct (is_representation_spec r Hr) as [Hlarge Hodd _ _ Hfactor _].
    pose proof (start_coprime r Hr Hprime x g Hx Hunit) as Hcoprime. destruct (last_state r s Hr Hs g Hg Hcoprime) as [_ Hend].
    pose proof (divsteps_symbol (N.to_nat (batches s) * Z.to_nat k) (0, p, g) Hodd Hcoprime) as Hsymbol.
    replace (symbol_of (divsteps _ _)) with false in Hsymbol by (unfold symbol_of, state_after in *; now destruct Hend as [-> | ->]).
    apply eq_sym, xorb_eq in Hsymbol as <-. change (symbol_of _) with (jacobi_negative (2 * g) p).
    rewrite (jacobi_periodic _ (2 ^ (1 + montgomery_bits r) * x)); [| lia | rewrite Hx, Z.pow_add_r by easy; apply congruent_eq; unfold montgomery_factor; ring].
    destruct (jacobi_shifted (1 + montgomery_bits r) x p) as [_ ->]; [lia | exact Hodd | | btauto].
    apply (prime_rel_prime _ Hprime). now rewrite congruent_divide, Z.sub_0_r in Hunit.
  Qed.

  Theorem hamburg_sound : script_meets r (Hamburg s runs) behaviour.
  Proof.
    intros t x Hx. destruct (start_fg_sound r s behaviour Hr (Hworks StartFg ltac:(cbn; tauto)) _ _ Hx) as (g & Hg & Hgx & Hfg).
    unfold run_script. cbn [script_of jacobi_script loops last_invocation operation_of specified].
    rewrite !run_loops_app, run_times. set (t0 := run_loops _ (once _) t). set (batch := fold_left _ [_; _]).
    assert (Hloop : forall i, Z.of_nat i <= 4096 -> arrays (Nat.iter i batch t0) 1%N = arrays t 1%N /\ tallied g i (arrays (Nat.iter i batch t0) 2%N)).
    { induction i as [| i IH]; intros Hi.
      - split; [reflexivity |]. exists (z_word 0). split; [| exists true, true; split; [reflexivity |]].
        + rewrite <- (app_nil_r (arrays t operand_slot)), <- app_nil_r with (l := _ ++ []) in Hfg. exact Hfg.
        + change (f_of _) with p. now rewrite (proj2 (Z.ltb_ge p 0)) by lia.
      - destruct IH as [Hoperand IH]; [lia |]. change (Nat.iter (S i) batch t0) with (batch (Nat.iter i batch t0)).
        revert Hoperand IH. generalize (Nat.iter i batch t0). intros t1 Hoperand IH. unfold batch. open_calls. rewrite !app_nil_r.
        split; [exact Hoperand | apply batch_tallied; [exact Hg | lia | exact IH]]. }
    destruct (Hloop (N.to_nat (batches s))) as [Hoperand Htallied]; [pose proof (few_batches _ _ (is_sufficient r s Hs)); lia |]. clear Hloop.
    set (t1 := Nat.iter _ _ t0) in *. clearbody t1. rewrite run_once. unfold operand_slot in *. open_calls.
    rewrite !app_nil_r, Hoperand, (library_means _ _ _ Hr FieldIsZero _ (Hworks (Library FieldIsZero) ltac:(cbn; tauto)) _ Hx). cbn [hd].
    rewrite (answer_sound _ _ _ _ Htallied). pose proof (modulus_odd r (is_representation_spec r Hr)) as Hodd.
    assert (Hzero : x mod p = 0 <-> x == 0 [mod p]) by (unfold congruent; now rewrite Zmod_0_l).
    destruct (Z.eqb_spec (x mod p) 0) as [Hx0%Hzero | Hunit].
    - split; [reflexivity | split; [tauto |]]. intros []. now exists 0.
    - rewrite Hzero in Hunit. rewrite (symbol_found x g Hg Hgx Hunit). destruct (jacobi_prime x p Hprime Hodd Hunit) as [Hsquare Hnone].
      split; [tauto | split; [now intros ->%Hsquare | now intros ->%Hnone]].
  Qed.
End Symbol.
