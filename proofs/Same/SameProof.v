(** Programs that [same] finds equivalent give the same outputs. *)

From Coq Require Import ZArith List Bool Lia.
From Limbsmith Require Import Word.Table Word.TableProof Word.Program Word.Bounds Word.BoundsProof Word.Contract
  Word.ContractProof Meets.Poly Meets.PolyProof Meets.Problem Meets.ProblemProof Meets.Flatten Meets.FlattenProof
  Meets.Context Meets.ContextProof Same.Graph Same.GraphProof Same.Explain Same.ExplainProof Same.Same.
Import ListNotations.
Local Open Scope Z_scope.

Lemma flatten_after_sound env inputs d p d' xs :
  holds_inputs env 0 inputs -> fit (input_widths p) inputs -> flatten_after d p = Some (d', xs) ->
  extends env d d' (map (operand_value env) xs = run p inputs).
Proof.
  intros Hinputs Hfit. unfold flatten_after. destruct (flatten_statements _ _ _) as [f [|]] eqn:Hf; [|discriminate].
  cbn [andb]. destruct (forallb _ _) eqn:Houtputs; intros [= <- <-].
  apply (flatten_statements_sound env inputs Hinputs) with (results := []) in Hf; [|now apply describes_inputs].
  destruct Hf as [Hb Hextends]. apply (extends_weaken _ _ _ _ _ Hextends). intros Hnames.
  rewrite map_map. apply map_ext_in. intros a Ha. rewrite forallb_forall in Houtputs.
  apply Houtputs, andb_true_iff in Ha as [Hnamed Hdefined%Z.leb_le].
  exact (name_of_value env inputs Hinputs _ _ _ _ Hb (Hnames (every_empty _ _)) Hnamed Hdefined).
Qed.

Lemma compare_outputs_sound env g xs : graph_holds env g -> forall i ys,
  compare_outputs g i xs ys = Equivalent -> map (operand_value env) xs = map (operand_value env) ys.
Proof.
  intros Hg. induction xs as [|x xs IH]; intros i [|y ys]; cbn [compare_outputs map]; try easy.
  destruct (_ || _) eqn:Hsame; [|discriminate]. intros ->%IH. f_equal.
  apply orb_true_iff in Hsame as [Hsame|Hsame]; apply (same_poly_value env) in Hsame.
  - now rewrite !short_form_value in Hsame.
  - now rewrite !long_form_value in Hsame.
Qed.

Lemma graph_of_sound how widths pre ds g inputs :
  graph_of how widths pre ds = Some g -> fit widths inputs ->
  exists env, holds_inputs env 0 inputs /\ defines_all env 0 ds /\ (is_true_of env pre -> graph_holds env g).
Proof.
  unfold graph_of. destruct (define_all _ _ _ _ _) as [s known|] eqn:Hstart; intros [= <-] Hfit.
  destruct (solution_exists _ _ _ _ _ _ _ _ (fun _ => 0) Hstart Hfit) as (env & _ & Hds & Hinputs).
  exists env. split; [assumption|]. split; [assumption|]. intros Hpre%conjuncts_true.
  apply explain_all_holds; [|assumption]. apply (assume_all_holds _ _ Hpre). split; [|apply every_empty..].
  apply (define_all_sound env _ _ _ _ _ _ _ Hstart Hds); [split|]; apply every_empty.
Qed.

Lemma same_in_order_sound effort required source target inputs :
  same_in_order effort required source target = Equivalent -> fit (input_widths source) inputs -> holds inputs [] required ->
  run target inputs = run source inputs.
Proof.
  unfold same_in_order. intros Hsame Hfit Hrequired. destruct (same_widths _ _) eqn:Hwidths; [|discriminate].
  apply same_widths_spec in Hwidths. rewrite (fit_length _ _ Hfit) in Hsame.
  destruct (flatten_formula _ _ _ _) as [[d pre]|] eqn:Hpre; [|discriminate].
  destruct (flatten_after d source) as [[d1 xs]|] eqn:Hsource; [|discriminate].
  destruct (flatten_after d1 target) as [[d2 ys]|] eqn:Htarget; [|discriminate].
  cbv zeta in Hsame. destruct (graph_of _ _ _ _) as [g|] eqn:Hgraph; [|discriminate]. rewrite <- rev_alt in Hgraph.
  destruct (graph_of_sound _ _ _ _ _ _ Hgraph Hfit) as (env & Hinputs & Hsolved & Hg).
  apply (flatten_formula_sound env inputs Hinputs []) in Hpre.
  apply (flatten_after_sound env inputs _ _ _ _ Hinputs Hfit) in Hsource. rewrite Hwidths in Hfit.
  apply (flatten_after_sound env inputs _ _ _ _ Hinputs Hfit) in Htarget.
  destruct Hpre as [Hd Hpre]; [now apply (extend_extends env)|].
  destruct (Hsource Hd) as [Hd1 Hxs]. destruct (Htarget Hd1) as [_ Hys].
  destruct (Hys Hsolved) as [Hsolved1 <-]. destruct (Hxs Hsolved1) as [Hsolved0 <-].
  symmetry. apply (compare_outputs_sound env g xs) with (2 := Hsame). now apply Hg, (Hpre Hsolved0).
Qed.

Theorem same_sound effort required source target inputs :
  same effort required source target = Equivalent -> fit (input_widths source) inputs -> holds inputs [] required ->
  run target inputs = run source inputs.
Proof.
  unfold same. destruct (target_first effort); [|apply same_in_order_sound].
  destruct (same_widths _ _) eqn:Hwidths; [|discriminate]. apply same_widths_spec in Hwidths as ->.
  intros Hsame Hfit Hrequired. symmetry. exact (same_in_order_sound _ _ _ _ _ Hsame Hfit Hrequired).
Qed.

Definition usual : tuning := Tuning 100 true 8 false false.

(** Adds three words in this order, and returns the low word and the total carry. *)
Definition sum_of_three (x y z : N) : program :=
  Program [64; 64; 64]
    [Statement 64 (Add (Input x) (Input y) (Const 0)); Statement 64 (Add (Low 0) (Input z) (Const 0));
     Statement 64 (Add (High 0) (Const 0) (High 1))]
    [Low 1; Low 2].

Example reassociation_accepted : same usual (All []) (sum_of_three 0 1 2) (sum_of_three 2 1 0) = Equivalent.
Proof. vm_compute. reflexivity. Qed.

Example wrong_operand_refused : same usual (All []) (sum_of_three 0 1 2) (sum_of_three 2 1 1) = OutputUnmatched 0.
Proof. vm_compute. reflexivity. Qed.

(** The words of a b + c + d, and [top] above them. *)
Definition product_plus_two (top : atom) : program :=
  Program [64; 64; 64; 64]
    [Statement 64 (Mul (Input 0) (Input 1)); Statement 64 (Add (Low 0) (Input 2) (Const 0));
     Statement 64 (Add (Low 1) (Input 3) (Const 0)); Statement 64 (Add (High 0) (High 1) (High 2))]
    [Low 2; Low 3; top].

Example carry_is_zero_by_the_whole_sum :
  same (Tuning 100 true 8 true false) (All []) (product_plus_two (High 3)) (product_plus_two (Const 0)) = Equivalent.
Proof. vm_compute. reflexivity. Qed.

Example possible_carry_refused :
  same (Tuning 100 true 8 true false) (All []) (product_plus_two (High 2)) (product_plus_two (Const 0)) = OutputUnmatched 2.
Proof. vm_compute. reflexivity. Qed.
