(** Calls of the library's kernels, read as arithmetic on the elements that the slots stand for. *)

From Coq Require Import ZArith List Bool Lia.
From Limbsmith Require Import Numbers.Congruence Word.Program Word.Signature Word.Contract Word.ContractProof.
From Limbsmith Require Import Field.Representation Field.RepresentationProof Field.Operation Field.OperationProof.
From Limbsmith Require Import Field.Meaning Field.MeaningProof.
From Limbsmith Require Import Drivers.Script Drivers.Pattern Drivers.Safegcd Drivers.Plan.
Import ListNotations.
Local Open Scope Z_scope.

(** What [check_kernel] establishes. *)
Definition works (r : representation) (how : plan) (behaviour : kernel -> list Z -> list Z) (k : kernel) : Prop :=
  forall inputs,
    match stages_of how k with
    | Some (stages, start) => behaviour k inputs = run_stages stages (map (fun i => nth (N.to_nat i) inputs 0) start)
    | None => keeps (kernel_contract r how k) inputs (behaviour k inputs)
    end.

Lemma run_loops_app behaviour first second s :
  run_loops behaviour (first ++ second) s = run_loops behaviour second (run_loops behaviour first s).
Proof. apply fold_left_app. Qed.

Lemma run_once behaviour calls s : run_loops behaviour (once calls) s = fold_left (invoke behaviour) calls s.
Proof. reflexivity. Qed.

Lemma run_times behaviour n calls s :
  run_loops behaviour (times n calls) s = Nat.iter (N.to_nat n) (fold_left (invoke behaviour) calls) s.
Proof. now destruct n. Qed.

Lemma represents_congruent r limbs x y : represents r limbs x -> x == y [mod modulus r] -> represents r limbs y.
Proof.
  intros [Hvalid Hvalue] Hxy. split; [exact Hvalid |]. rewrite Hvalue.
  change (x * montgomery_factor r == y * montgomery_factor r [mod modulus r]). now rewrite Hxy.
Qed.

(** The element in each slot and the flag, where they are known. *)
Record view := View { element_in : N -> option Z; flag_is : option bool }.

Definition nothing_known : view := View (fun _ => None) None.

Definition with_element (v : view) (slot : N) (x : Z) : view :=
  View (fun other => if N.eqb other slot then Some x else element_in v other) (flag_is v).

Section Elements.
  Variables (r : representation) (how : plan) (behaviour : kernel -> list Z -> list Z).
  Hypothesis Hr : is_representation r = true.
  Local Notation p := (modulus r).

  Definition available (calls : list invocation) : Prop := Forall (fun i => works r how behaviour (invoked i)) calls.

  Lemma available_app first second :
    available (flat_map invocations (first ++ second)) ->
    available (flat_map invocations first) /\ available (flat_map invocations second).
  Proof. rewrite flat_map_app. apply Forall_app. Qed.

  Lemma available_once calls : available (flat_map invocations (once calls)) -> available calls.
  Proof. cbn. now rewrite app_nil_r. Qed.

  Definition shows (v : view) (s : store) : Prop :=
    (forall slot x, element_in v slot = Some x -> represents r (arrays s slot) x) /\
    (forall b, flag_is v = Some b -> last_flag s = flag b).

  Lemma shows_nothing s : shows nothing_known s.
  Proof. split; discriminate. Qed.

  Lemma shows_also v s slot x : shows v s -> represents r (arrays s slot) x -> shows (with_element v slot x) s.
  Proof.
    intros [Helements Hflag] Hx. split; [| exact Hflag]. intros other y. cbn.
    destruct (N.eqb_spec other slot) as [-> |]; [now intros [= <-] | apply Helements].
  Qed.

  Definition new_element (k : kernel) (operands : list (option Z)) (condition : option bool) (flagged : bool) : option Z :=
    match flagged, operands, k with
    | false, [], Library FieldZero => Some 0
    | false, [], Library FieldOne => Some 1
    | false, [], RootOfUnity => Some match how with TonelliShanks _ _ _ c => c | _ => 0 end
    | false, [Some x], CopyElement => Some x
    | false, [Some x], Library FieldNeg => Some (- x)
    | false, [Some x], Library FieldSquare => Some (x * x)
    | false, [Some x; Some y], Library FieldMul => Some (x * y)
    | true, [Some x; Some y], Library FieldSelect => option_map (fun b : bool => if b then y else x) condition
    | _, _, _ => None
    end.

  Definition new_flag (k : kernel) (operands : list (option Z)) (flagged : bool) : option bool :=
    match flagged, operands, k with
    | false, [Some x], Library FieldIsZero => Some (x mod p =? 0)
    | false, [Some x], Library FieldIsOdd => Some (Z.odd (x mod p))
    | false, [Some x; Some y], Library FieldEqual => Some (x mod p =? y mod p)
    | _, _, _ => None
    end.

  Definition view_after (v : view) (i : invocation) : view :=
    let operands := map (element_in v) (sources i) in
    match target i with
    | Some slot =>
        let x := new_element (invoked i) operands (flag_is v) (takes_flag i) in
        View (fun other => if N.eqb other slot then x else element_in v other) (flag_is v)
    | None => View (element_in v) (new_flag (invoked i) operands (takes_flag i))
    end.

  Lemma library_means o inputs : works r how behaviour (Library o) -> meaning r inputs (behaviour (Library o) inputs) o.
  Proof. intros Hworks. apply (field_contract_sound _ _ _ _ Hr), Hworks. Qed.

  Lemma copy_means a x : works r how behaviour CopyElement -> represents r a x -> behaviour CopyElement a = a.
  Proof.
    intros Hworks Ha. pose proof (is_representation_spec r Hr) as Hsensible.
    destruct (one_argument r Hsensible a x Ha) as (Hfit & Hvalid & _). specialize (Hworks a).
    unfold keeps, widths_in, widths_out in Hworks. cbn in Hworks. unfold limb_count in Hworks.
    rewrite to_nat_count, !app_nil_r in Hworks. destruct (Hworks Hfit Hvalid) as [Hfit' Hsame].
    apply fit_repeat_length in Hfit, Hfit'. apply all_spec, equalities_spec in Hsame; unfold result, first_argument in *;
      rewrite all_inputs_value, all_outputs_value in * by assumption; congruence.
  Qed.

  Lemma root_means : works r how behaviour RootOfUnity ->
    represents r (behaviour RootOfUnity []) match how with TonelliShanks _ _ _ c => c | _ => 0 end.
  Proof.
    intros Hworks. exact (constructor_means r (is_representation_spec r Hr) [] _ [] [] _ (Hworks []) eq_refl (Forall2_nil _)).
  Qed.

  (** Splits on the flag's use, on the operands and on the kernel, as [new_element] and [new_flag] do. *)
  Ltac each_shape v i Helements :=
    destruct i as [k into from flagged]; unfold inputs_of; cbn [invoked sources takes_flag];
    destruct flagged, from as [| a [| b [| c rest]]]; cbn [map flat_map new_element new_flag]; try discriminate;
    repeat match goal with |- context [element_in v ?slot] =>
      let H := fresh "Hknown" in destruct (element_in v slot) eqn:H; [apply Helements in H | try discriminate] end;
    try discriminate; (destruct k as [[] | | | | | | | | | | | | | |]; try discriminate); rewrite ?app_nil_r.

  Lemma new_element_sound v s i x : shows v s -> works r how behaviour (invoked i) ->
    new_element (invoked i) (map (element_in v) (sources i)) (flag_is v) (takes_flag i) = Some x ->
    represents r (behaviour (invoked i) (inputs_of i s)) x.
  Proof.
    intros [Helements Hflag]. each_shape v i Helements; intros Hworks.
    - destruct (flag_is v) as [condition |]; [| discriminate]. intros [= <-]. rewrite (Hflag _ eq_refl), <- app_assoc.
      rewrite (library_means FieldSelect _ Hworks _ _ _ eq_refl (proj1 Hknown) (proj1 Hknown0)); now destruct condition.
    - intros [= <-]. exact (library_means FieldZero _ Hworks eq_refl).
    - intros [= <-]. exact (library_means FieldOne _ Hworks eq_refl).
    - intros [= <-]. exact (root_means Hworks).
    - intros [= <-]. exact (library_means FieldNeg _ Hworks _ Hknown).
    - intros [= <-]. exact (library_means FieldSquare _ Hworks _ Hknown).
    - intros [= <-]. now rewrite (copy_means _ _ Hworks Hknown).
    - intros [= <-]. exact (library_means FieldMul _ Hworks _ _ _ _ eq_refl Hknown Hknown0).
  Qed.

  Lemma new_flag_sound v s i answer : shows v s -> works r how behaviour (invoked i) ->
    new_flag (invoked i) (map (element_in v) (sources i)) (takes_flag i) = Some answer ->
    behaviour (invoked i) (inputs_of i s) = [flag answer].
  Proof.
    intros [Helements _]. each_shape v i Helements; intros Hworks [= <-].
    - exact (library_means FieldIsZero _ Hworks _ Hknown).
    - now rewrite (library_means FieldIsOdd _ Hworks _ Hknown), Zmod_odd.
    - exact (library_means FieldEqual _ Hworks _ _ _ _ eq_refl Hknown Hknown0).
  Qed.

  Lemma view_after_sound v s i : shows v s -> works r how behaviour (invoked i) -> shows (view_after v i) (invoke behaviour s i).
  Proof.
    intros Hshows Hworks. unfold view_after, invoke. destruct (target i) as [slot |]; split; cbn; try apply Hshows.
    - intros other x. destruct (N.eqb other slot); [now apply new_element_sound | apply Hshows].
    - intros b Hb. now rewrite (new_flag_sound v s i b).
  Qed.

  Theorem calls_sound calls : forall v s, shows v s -> available calls ->
    shows (fold_left view_after calls v) (fold_left (invoke behaviour) calls s).
  Proof.
    induction calls as [| i calls IH]; intros v s Hshows; [easy |].
    intros [Hworks Hrest]%Forall_cons_iff. apply IH; [now apply view_after_sound | exact Hrest].
  Qed.

  Theorem once_sound calls v s : shows v s -> available (flat_map invocations (once calls)) ->
    shows (fold_left view_after calls v) (run_loops behaviour (once calls) s).
  Proof. intros Hshows Hcalls%available_once. now apply calls_sound. Qed.

  Theorem square_in_place_sound v s slot n x : shows v s -> element_in v slot = Some x ->
    available (flat_map invocations (times n [fills (Library FieldSquare) slot [slot]])) ->
    shows (with_element v slot (x ^ 2 ^ Z.of_N n)) (run_loops behaviour (times n [fills (Library FieldSquare) slot [slot]]) s).
  Proof.
    intros Hshows Hx Havailable. rewrite run_times, <- N_nat_Z.
    assert (Hworks : N.to_nat n <> O -> works r how behaviour (Library FieldSquare)).
    { destruct n; [easy |]. intros _. exact (Forall_inv Havailable). }
    clear Havailable. induction (N.to_nat n) as [| m IH].
    - rewrite Z.pow_1_r. apply shows_also; [exact Hshows | now apply Hshows].
    - specialize (Hworks (Nat.neq_succ_0 m)).
      destruct (view_after_sound _ _ (fills (Library FieldSquare) slot [slot]) (IH (fun _ => Hworks)) Hworks) as [Helements Hflag].
      split; [| exact Hflag]. intros other y Hy. apply Helements. revert Hy.
      rewrite Nat2Z.inj_succ, Z.pow_succ_r, (Z.mul_comm 2), Z.pow_mul_r, Z.pow_2_r by lia.
      cbn. rewrite N.eqb_refl. now destruct (N.eqb other slot).
  Qed.
End Elements.
