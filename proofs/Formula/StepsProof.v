(** The inlined program computes what the steps do. *)

From Coq Require Import ZArith List Lia.
From Limbsmith Require Import Word.Table Word.TableProof Word.Program Field.Representation Field.RepresentationProof
  Field.Operation Field.OperationProof Formula.Steps.
Import ListNotations.
Local Open Scope Z_scope.

Lemma results_of_snoc inputs body s :
  results_of inputs (body ++ [s]) = results_of inputs body ++ [evaluate (atom_value inputs (results_of inputs body)) s].
Proof. unfold results_of. now rewrite fold_left_app. Qed.

Lemma evaluate_mapped v v' f s : (forall a, v (f a) = v' a) ->
  evaluate v (Statement (word_size s) (map_operands f (operator s))) = evaluate v' s.
Proof. intros Hf. destruct s as [bits []]; unfold evaluate; cbn [word_size operator map_operands]; now rewrite !Hf. Qed.

Section Inlining.
  Variable inputs : list Z.

  (** The atoms have these values, whatever statements follow. *)
  Definition settled (results : list (Z * Z)) (atoms : list atom) (values : list Z) : Prop :=
    forall more, map (atom_value inputs (results ++ more)) atoms = values.

  Lemma settled_flat_map A results (atoms : A -> list atom) values items :
    (forall i, settled results (atoms i) (values i)) -> settled results (flat_map atoms items) (concat (map values items)).
  Proof. intros Heach more. induction items as [|i rest IH]; cbn [flat_map map concat]; now rewrite ?map_app, ?IH, ?Heach. Qed.

  Section Piece.
    Variables (before : list (Z * Z)) (arguments : list atom) (xs : list Z).
    Hypothesis Harguments : settled before arguments xs.
    Let base := N.of_nat (length before).

    Lemma placed_atom_value own more a :
      atom_value inputs (before ++ own ++ more) (placed_atom arguments base (N.of_nat (length own)) a) = atom_value xs own a.
    Proof.
      assert (Hown : forall i, (i < N.of_nat (length own))%N ->
        nth (N.to_nat (base + i)) (before ++ own ++ more) (0, 0) = nth (N.to_nat i) own (0, 0)).
      { intros i Hi. unfold base. rewrite app_nth2, app_nth1 by lia. f_equal. lia. }
      destruct a as [c|i|i|i]; cbn [placed_atom].
      - reflexivity.
      - cbn [atom_value]. rewrite <- (Harguments (own ++ more)). symmetry. exact (map_nth (atom_value inputs (before ++ own ++ more)) _ (Const 0) _).
      - destruct (N.ltb_spec i (N.of_nat (length own))); cbn [atom_value]; [now rewrite Hown|now rewrite nth_overflow by lia].
      - destruct (N.ltb_spec i (N.of_nat (length own))); cbn [atom_value]; [now rewrite Hown|now rewrite nth_overflow by lia].
    Qed.

    Lemma place_statements_sound body : forall earlier done,
      results_of inputs (rev done) = before ++ results_of xs earlier ->
      let grown := place_statements arguments base (N.of_nat (length (results_of xs earlier))) body done in
      fst grown = N.of_nat (length (results_of xs (earlier ++ body))) /\
      results_of inputs (rev (snd grown)) = before ++ results_of xs (earlier ++ body).
    Proof.
      induction body as [|s rest IH]; intros earlier done Hdone; cbn [place_statements]; [now rewrite app_nil_r|].
      change (earlier ++ s :: rest) with (earlier ++ [s] ++ rest). rewrite app_assoc.
      replace (N.succ _) with (N.of_nat (length (results_of xs (earlier ++ [s]))))
        by (rewrite results_of_snoc, app_length; cbn [length]; lia).
      apply IH. cbn [rev]. rewrite !results_of_snoc, Hdone, <- app_assoc. do 3 f_equal.
      apply evaluate_mapped. intros a. rewrite <- (placed_atom_value _ []). now rewrite app_nil_r.
    Qed.
  End Piece.

  Definition mirrors (state : inlining) (variables : N -> list Z) : Prop :=
    let results := results_of inputs (rev (placed state)) in
    placed_count state = N.of_nat (length results) /\
    forall i, settled results (atoms_at (atoms_in state) i) (variables i).

  Lemma inline_step_mirrors ps state variables s :
    mirrors state variables -> mirrors (inline_step ps state s) (run_step ps variables s).
  Proof.
    intros [Hcount Hatoms]. unfold inline_step, run_step. rewrite Hcount.
    pose proof (settled_flat_map _ _ _ _ (sources s) Hatoms) as Harguments.
    pose proof (place_statements_sound _ _ _ Harguments (statements (program_at ps (piece_index s))) [] (placed state)
                  (eq_sym (app_nil_r _))) as Hplaced.
    change (N.of_nat (length (results_of _ []))) with 0%N in Hplaced. cbn [app] in Hplaced.
    destruct (place_statements _ _ _ _ _) as [known done]. cbn [fst snd] in Hplaced. destruct Hplaced as [-> Hresults].
    unfold mirrors. cbn [placed placed_count atoms_in]. rewrite Hresults, app_length. split; [lia|].
    intros i more. unfold atoms_at at 1. rewrite lookup_insert, <- app_assoc. destruct (N.eqb i _); [|apply Hatoms].
    rewrite map_map. apply map_ext. intros a. now apply placed_atom_value.
  Qed.

  Lemma argument_atoms_settled widths words : Forall2 (fun (w limbs : list Z) => length limbs = length w) widths words ->
    forall start before i, inputs = before ++ concat words -> length before = N.to_nat start ->
    settled [] (nth i (argument_atoms start widths) []) (nth i words []).
  Proof.
    induction 1 as [|w limbs widths words Hlength _ IH]; intros start before [|i] Hinputs Hstart; try easy;
      cbn [argument_atoms nth concat] in *.
    - intros more. rewrite map_map, Hinputs. now apply indices_slice.
    - apply IH with (before ++ limbs); [now rewrite <- app_assoc|]. rewrite app_length, count_length. lia.
  Qed.
End Inlining.

Theorem inlined_sound widths plan words : Forall2 (fun (w limbs : list Z) => length limbs = length w) widths words ->
  run (inlined widths plan) (concat words) = concat (run_steps plan words).
Proof.
  intros Hwords. unfold inlined, run_steps, run. cbn [statements output_atoms].
  assert (Hstart : mirrors (concat words) (Inlining [] 0 (table_of (argument_atoms 0 widths))) (fun i => nth (N.to_nat i) words [])).
  { split; [reflexivity|]. intros i. unfold atoms_at. cbn [atoms_in]. rewrite lookup_table_of.
    change (match nth_error ?l ?n with Some x => x | None => ?d end) with (nth_default d l n). rewrite nth_default_eq.
    now apply (argument_atoms_settled _ _ _ Hwords 0%N []). }
  revert Hstart. generalize (Inlining [] 0 (table_of (argument_atoms 0 widths))), (fun i => nth (N.to_nat i) words []).
  induction (fused_steps plan) as [|s rest IH]; intros state variables Hmirrors; cbn [fold_left].
  - destruct Hmirrors as [_ Hatoms]. rewrite <- rev_alt, <- (app_nil_r (results_of _ _)).
    apply (settled_flat_map _ _ _ _ (fun result => variables (fst result))). intros result. apply Hatoms.
  - now apply IH, inline_step_mirrors.
Qed.
