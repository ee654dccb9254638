(** A program that [performs] some stages computes what they do. *)

From Coq Require Import ZArith NArith List Bool Lia.
From Limbsmith Require Import Word.Table Word.TableProof Word.Program Drivers.Script Drivers.Pattern.
Import ListNotations.
Local Open Scope Z_scope.

Lemma pairwise_map {A B C} (test : A -> B -> bool) (f : A -> C) (g : B -> C) :
  (forall x y, test x y = true -> f x = g y) -> forall xs ys, pairwise test xs ys = true -> map f xs = map g ys.
Proof.
  intros Htest. induction xs as [| x xs IH]; intros [| y ys]; cbn; try easy.
  intros [Hhead%Htest Htail%IH]%andb_prop. congruence.
Qed.

Lemma same_atom_eq a b : same_atom a b = true -> a = b.
Proof. destruct a, b; cbn; rewrite ?Z.eqb_eq, ?N.eqb_eq; congruence. Qed.

Lemma evaluate_operands v v' s : (forall a, In a (operands (operator s)) -> v a = v' a) -> evaluate v s = evaluate v' s.
Proof.
  unfold evaluate. destruct (operator s); cbn [operands In]; intros Hsame; rewrite !Hsame by tauto; reflexivity.
Qed.

Section Results.
  Variable inputs : list Z.

  Let extend results s := results ++ [evaluate (atom_value inputs results) s].

  Lemma results_extend body : forall results, exists later, fold_left extend body results = results ++ later.
  Proof.
    induction body as [| s body IH]; intros results; cbn [fold_left]; [exists []; now rewrite app_nil_r |].
    destruct (IH (extend results s)) as [later ->]. unfold extend. rewrite <- app_assoc. now eexists.
  Qed.

  (** Each statement holds of the final results, since later ones do not change its operands. *)
  Lemma results_final body : forall results i s,
    uses_earlier (N.of_nat (length results)) body = true -> nth_error body i = Some s ->
    let final := fold_left extend body results in
    nth (length results + i) final (0, 0) = evaluate (atom_value inputs final) s.
  Proof.
    induction body as [| first body IH]; intros results [| i] s Hscoped Hs; try discriminate;
      cbn [uses_earlier nth_error fold_left] in *;
      (destruct (forallb _ _) eqn:Hoperands; [| discriminate]).
    - injection Hs as ->. destruct (results_extend body (extend results s)) as [later ->]. unfold extend.
      rewrite <- app_assoc, app_nth2_plus. cbn [app nth]. apply evaluate_operands.
      intros a Ha%(proj1 (forallb_forall _ _) Hoperands).
      destruct a; cbn in Ha |- *; try reflexivity; apply N.ltb_lt in Ha; now rewrite app_nth1 by lia.
    - assert (Hlength : length (extend results first) = S (length results)) by apply last_length.
      rewrite Nat.add_succ_r, <- Nat.add_succ_l, <- Hlength. apply IH; [| exact Hs].
      now rewrite Hlength, Nat2N.inj_succ.
  Qed.
End Results.

Section Matching.
  Variables (inputs : list Z) (body : list statement).
  Hypothesis Hscoped : uses_earlier 0 body = true.

  Let value := atom_value inputs (results_of inputs body).

  Lemma operands_as_sound f o a b c : operands_as f o = Some (a, b, c) ->
    evaluate value (Statement 64 o) =
    evaluate (atom_value [] []) (Statement 64 (op_of f (Const (value a)) (Const (value b)) (Const (value c)))).
  Proof.
    destruct f, o; cbn [operands_as]; try discriminate;
      try (destruct f; try discriminate); try (destruct (Z.eqb_spec k k0) as [-> |]; [| discriminate]);
      now intros [= <- <- <-].
  Qed.

  Lemma formed_from_sound f x a b c : formed_from (table_of body) f x = Some (a, b, c) ->
    value x = form f (value a) (value b) (value c).
  Proof.
    unfold formed_from, form. destruct x as [| | i | i], (uses_high f); try discriminate; rewrite lookup_table_of;
      (destruct (nth_error body (N.to_nat i)) as [[bits o] |] eqn:Hs; [| discriminate]); cbn [word_size operator];
      (destruct (Z.eqb_spec bits 64) as [-> |]; [| discriminate]); intros <-%operands_as_sound;
      cbn [value atom_value]; f_equal; exact (results_final inputs body [] _ _ Hscoped Hs).
  Qed.

  Lemma matches_sound stack e : forall x, matches (table_of body) stack e x = true ->
    pattern_value (map value stack) e = value x.
  Proof.
    induction e as [i | c | f a IHa b IHb c IHc]; cbn [matches pattern_value]; intros x.
    - intros ->%same_atom_eq. exact (map_nth value stack (Const 0) _).
    - now intros ->%same_atom_eq.
    - destruct (formed_from _ f x) as [[[u v] w] |] eqn:Hformed; [| discriminate].
      intros [[->%IHa ->%IHb]%andb_prop ->%IHc]%andb_prop. symmetry. now apply formed_from_sound.
  Qed.

  Lemma stack_before_sound s after before : stack_before (table_of body) s after = Some before ->
    run_stage (map value before) s = map value after.
  Proof.
    unfold stack_before, run_stage. set (used := map _ (seq 0 (consumed s))).
    assert (Hused : length used = consumed s) by (unfold used; now rewrite map_length, seq_length).
    destruct (pairwise _ _ _) eqn:Hmatches; [| discriminate]. intros [= <-].
    rewrite (pairwise_map _ _ value (matches_sound _) _ _ Hmatches), skipn_map, <- map_app. f_equal.
    now rewrite skipn_app, <- Hused, skipn_all, Nat.sub_diag; apply firstn_skipn.
  Qed.

  Lemma stack_before_all_sound after stages : forall before,
    stack_before_all (table_of body) stages after = Some before -> run_stages stages (map value before) = map value after.
  Proof.
    induction stages as [| s later IH]; intros before; cbn [stack_before_all run_stages fold_left]; [congruence |].
    destruct (stack_before_all _ later after) as [between |]; [| discriminate].
    intros ->%stack_before_sound. now apply IH.
  Qed.
End Matching.

Theorem performs_sound p stages start inputs : performs p stages start = true ->
  run p inputs = run_stages stages (map (fun i => nth (N.to_nat i) inputs 0) start).
Proof.
  unfold performs, run. intros [Hscoped Hstages]%andb_prop.
  destruct (stack_before_all _ _ _) as [stack |] eqn:Hstack; [| discriminate].
  rewrite <- (stack_before_all_sound inputs _ Hscoped _ _ _ Hstack). f_equal.
  revert Hstages. apply pairwise_map. now intros x i ->%same_atom_eq.
Qed.
