(** What the pieces of a contract say about the lists of inputs and outputs. *)

From Coq Require Import ZArith Nnat List Lia.
From Limbsmith Require Import Word.Program Word.Contract Word.ContractProof
  Field.Representation Field.RepresentationProof Field.Operation.
Import ListNotations.
Local Open Scope Z_scope.

Lemma indices_slice (positions : list Z) : forall start (before xs behind : list Z),
  length before = N.to_nat start -> length xs = length positions ->
  map (fun i => nth (N.to_nat i) (before ++ xs ++ behind) 0) (indices start positions) = xs.
Proof.
  induction positions as [|w positions IH]; intros start before [|x xs] behind Hstart Hlength; try easy.
  cbn [indices map]. f_equal.
  - rewrite <- Hstart. apply nth_middle.
  - change (before ++ (x :: xs) ++ behind) with (before ++ [x] ++ xs ++ behind). rewrite app_assoc.
    apply IH; rewrite ?app_length; cbn [length] in *; lia.
Qed.

Lemma fit_repeat_length bits n xs : fit (repeat bits n) xs -> length xs = n.
Proof. intros <-%fit_length. apply repeat_length. Qed.

Section Pieces.
  Variables inputs outputs : list Z.
  Notation ev := (expr_value inputs outputs).
  Notation true_here := (holds inputs outputs).

  Lemma inputs_from_value start positions before xs behind :
    inputs = before ++ xs ++ behind -> length before = N.to_nat start -> length xs = length positions ->
    map ev (inputs_from start positions) = xs.
  Proof. intros ->. unfold inputs_from. rewrite map_map. apply indices_slice. Qed.

  Lemma outputs_from_value start positions before xs behind :
    outputs = before ++ xs ++ behind -> length before = N.to_nat start -> length xs = length positions ->
    map ev (outputs_from start positions) = xs.
  Proof. intros ->. unfold outputs_from. rewrite map_map. apply indices_slice. Qed.

  Lemma all_inputs_value positions : length inputs = length positions -> map ev (inputs_from 0 positions) = inputs.
  Proof. apply (inputs_from_value _ _ [] _ []); [now rewrite app_nil_r | reflexivity]. Qed.

  Lemma all_outputs_value positions : length outputs = length positions -> map ev (outputs_from 0 positions) = outputs.
  Proof. apply (outputs_from_value _ _ [] _ []); [now rewrite app_nil_r | reflexivity]. Qed.

  Lemma value_of_value positions : forall limbs, ev (value_of positions limbs) = weighted positions (map ev limbs).
  Proof.
    induction positions as [|w positions IH]; intros [|x limbs]; try reflexivity.
    cbn [map weighted]. rewrite <- IH. cbn [value_of weighted_terms expr_value fold_right]. ring.
  Qed.

  Lemma limb_bounds_spec bits most : forall limbs, fit (repeat bits (length most)) (map ev limbs) ->
    Forall true_here (limb_bounds most limbs) <-> Forall2 (fun m x => 0 <= x <= m) most (map ev limbs).
  Proof.
    induction most as [|m most IH]; intros [|x limbs] Hfit; inversion_clear Hfit as [|? ? ? ? Hx Hrest].
    - split; constructor.
    - cbn [limb_bounds map]. rewrite Forall_cons_iff, (IH _ Hrest). cbn [holds expr_value]. split.
      + intros [Hm Hothers]. constructor; [lia | assumption].
      + intros Hall. inversion_clear Hall. split; [lia | assumption].
  Qed.

  Lemma is_valid_spec r limbs : sensible r -> fit (repeat (word_bits r) (length (weights r))) (map ev limbs) ->
    true_here (is_valid r limbs) <-> valid r (map ev limbs).
  Proof.
    intros Hr. rewrite <- (one_bound_each r Hr). intros Hfit. unfold is_valid, valid, value.
    rewrite all_spec, Forall_app, (limb_bounds_spec _ _ _ Hfit), Forall_cons_iff, Forall_nil_iff, <- value_of_value.
    cbn [holds]. change (ev (Number (value_max r))) with (value_max r). tauto.
  Qed.

  Lemma equalities_spec xs : forall ys,
    length (map ev xs) = length (map ev ys) -> Forall true_here (equalities xs ys) -> map ev xs = map ev ys.
  Proof.
    induction xs as [|x xs IH]; intros [|y ys]; try easy. intros [= Hlength] [Hxy Hrest]%Forall_cons_iff.
    cbn [map]. f_equal; [exact Hxy | now apply IH].
  Qed.

  Lemma if_zero_spec x yes no : true_here (if_zero x yes no) -> Forall true_here (if ev x =? 0 then yes else no).
  Proof.
    intros [[Hx Hcase]|[[Hx Hcase]|[]]]; cbn [holds expr_value] in Hx; destruct (Z.eqb_spec (ev x) 0);
      try lia; now apply all_spec.
  Qed.

  Lemma difference_value a b : ev (difference a b) = ev a - ev b.
  Proof. cbn [difference expr_value fold_right]. ring. Qed.

  Lemma product_value a b : ev (Product [a; b]) = ev a * ev b.
  Proof. cbn [expr_value fold_right]. ring. Qed.

  Lemma sum_value a b : ev (Sum [a; b]) = ev a + ev b.
  Proof. cbn [expr_value fold_right]. ring. Qed.

  Lemma times_factor_value r x : ev (times_factor r x) = ev x * montgomery_factor r.
  Proof. apply product_value. Qed.
End Pieces.
