(** Basic facts about operands, definitions and claims. *)

From Coq Require Import ZArith List Lia.
From Limbsmith Require Import Word.ContractProof Meets.Poly Meets.PolyProof Meets.Problem Meets.Lower.
Import ListNotations.
Local Open Scope Z_scope.

Lemma poly_of_value env a : poly_value env (poly_of a) = operand_value env a.
Proof. destruct a; [apply variable_value | apply constant_value]. Qed.

Fixpoint weighted_sum (env : valuation) (terms : list (Z * operand)) : Z :=
  match terms with [] => 0 | (c, a) :: rest => c * operand_value env a + weighted_sum env rest end.

Lemma affine_value env c terms : poly_value env (affine c terms) = c + weighted_sum env terms.
Proof.
  unfold affine. rewrite <- (constant_value env c) at 2. generalize (constant c).
  induction terms as [|[d a] rest IH]; intros p; cbn [fold_left weighted_sum fst snd]; [ring|].
  rewrite IH, plus_value, scale_value, poly_of_value. ring.
Qed.

#[export] Hint Rewrite poly_of_value affine_value : poly.

Lemma count_up A (items : list A) : forall n, fold_left (fun i _ => N.succ i) items n = (n + N.of_nat (length items))%N.
Proof. induction items as [|x rest IH]; intros n; cbn [fold_left length]; rewrite ?IH; lia. Qed.

Lemma defines_all_app env ds es : forall n,
  defines_all env n (ds ++ es) <-> defines_all env n ds /\ defines_all env (after n ds) es.
Proof.
  unfold after. induction ds as [|d ds IH]; intros n; cbn [app defines_all fold_left]; [|rewrite IH]; tauto.
Qed.

Section ClaimInduction.
  Variable P : claim -> Prop.
  Hypothesis Hzero : forall p, P (IsZero p).
  Hypothesis Hnon_negative : forall p, P (IsNonNegative p).
  Hypothesis Hmultiple : forall p m, P (IsMultiple p m).
  Hypothesis Hall : forall parts, Forall P parts -> P (AllOf parts).
  Hypothesis Hany : forall parts, P (AnyOf parts).

  Fixpoint conjunction_induction (c : claim) : P c :=
    match c with
    | IsZero p => Hzero p
    | IsNonNegative p => Hnon_negative p
    | IsMultiple p m => Hmultiple p m
    | AllOf parts => Hall parts (on_each conjunction_induction parts)
    | AnyOf parts => Hany parts
    end.
End ClaimInduction.

Lemma all_of_spec env parts : is_true_of env (AllOf parts) <-> Forall (is_true_of env) parts.
Proof. symmetry. apply Forall_fold_right. Qed.

Lemma any_of_spec env parts : is_true_of env (AnyOf parts) <-> Exists (is_true_of env) parts.
Proof. symmetry. apply Exists_fold_right. Qed.

Lemma conjuncts_true env c : is_true_of env c -> Forall (is_true_of env) (conjuncts c).
Proof.
  induction c as [| | |parts IH|] using conjunction_induction; try (now constructor).
  intros Hparts%all_of_spec. apply Forall_flat_map. rewrite Forall_forall in *. auto.
Qed.
