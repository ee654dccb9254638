(** A program meets its contract if the problem that they pose is solved.

    The proof fixes one solution of the finished list of definitions. It then solves every
    earlier draft too, which gives each operand and polynomial its intended value. *)

From Coq Require Import ZArith Nnat List Bool Lia.
From Limbsmith Require Import Word.Table Word.TableProof Word.Program Word.Bounds Word.BoundsProof
  Word.Signature Word.Contract Word.ContractProof Meets.Poly Meets.PolyProof Meets.Problem Meets.ProblemProof
  Meets.Lower Meets.LowerProof Meets.Flatten.
Import ListNotations.
Local Open Scope Z_scope.

(** The valuation holds these inputs, from definition [start] on. *)
Definition holds_inputs (env : valuation) (start : N) (inputs : list Z) : Prop :=
  forall j x, nth_error inputs j = Some x -> env (first_var (start + N.of_nat j)) = x.

Lemma same_widths_spec xs : forall ys, same_widths xs ys = true -> xs = ys.
Proof.
  induction xs as [|x xs IH]; intros [|y ys]; cbn [same_widths]; try easy.
  destruct (Z.eqb_spec x y) as [->|]; [|discriminate]. destruct (is_width y); [|discriminate]. now intros ->%IH.
Qed.

Section Flattening.
  Variables (env : valuation) (inputs : list Z).
  Hypothesis Hinputs : holds_inputs env 0 inputs.
  Notation val := (operand_value env).

  Definition numbered (d : draft) : Prop := next d = after 0 (rev (newest_first d)).
  Definition solves (d : draft) : Prop := defines_all env 0 (rev (newest_first d)).

  (** [d'] extends [d], and [P] is true if the valuation solves it. *)
  Definition extends (d d' : draft) (P : Prop) : Prop :=
    numbered d -> numbered d' /\ (solves d' -> solves d /\ P).

  Lemma extends_refl d (P : Prop) : P -> extends d d P.
  Proof. unfold extends. tauto. Qed.

  Lemma extends_trans d d' d'' (P Q R : Prop) : extends d d' P -> extends d' d'' Q -> (P -> Q -> R) -> extends d d'' R.
  Proof. unfold extends. tauto. Qed.

  Lemma extends_weaken d d' (P Q : Prop) : extends d d' P -> (P -> Q) -> extends d d' Q.
  Proof. unfold extends. tauto. Qed.

  Lemma extend_extends d ds : extends d (extend d ds) (defines_all env (next d) ds).
  Proof.
    unfold extends, numbered, solves. cbn [extend next newest_first]. intros ->.
    rewrite rev_append_rev, rev_app_distr, rev_involutive, defines_all_app.
    unfold after. now rewrite fold_left_app.
  Qed.

  (** ** Statements *)

  Definition names_results (known : table (operand * operand)) (results : list (Z * Z)) : Prop :=
    every (fun i r => nth_error results (N.to_nat i) = Some (val (fst r), val (snd r))) known.

  Lemma input_value i x : nth_error inputs (N.to_nat i) = Some x -> env (first_var i) = nth (N.to_nat i) inputs 0.
  Proof. intros Hx. rewrite (nth_error_nth _ _ _ Hx), <- (Hinputs _ _ Hx). now rewrite N2Nat.id. Qed.

  Lemma name_of_value b known results a :
    describes b inputs results -> names_results known results -> is_named known a = true -> 0 <= largest b a ->
    val (name_of known a) = atom_value inputs results a.
  Proof.
    intros Hb Hknown. destruct a as [c|i|i|i]; cbn [is_named name_of atom_value largest]; unfold has.
    - reflexivity.
    - destruct (lookup (input_bounds b) i) as [m|] eqn:Hi; [|lia]. intros _ _.
      destruct (inputs_bounded _ _ _ Hb i m Hi) as (x & Hx & _). exact (input_value i x Hx).
    - destruct (lookup known i) as [r|] eqn:Hi; [|discriminate]. now rewrite (nth_error_nth _ _ _ (Hknown i r Hi)).
    - destruct (lookup known i) as [r|] eqn:Hi; [|discriminate]. now rewrite (nth_error_nth _ _ _ (Hknown i r Hi)).
  Qed.

  (** Flattening has gone from [f] to [f'] while the run went from [results] to [results']. *)
  Definition keeps_pace (f f' : flat) (results results' : list (Z * Z)) : Prop :=
    describes (flat_bounds f') inputs results' /\
    extends (flat_draft f) (flat_draft f') (names_results (names f) results -> names_results (names f') results').

  Lemma flatten_statement_sound needed f f' s results :
    describes (flat_bounds f) inputs results -> flatten_statement needed f s = Some f' ->
    keeps_pace f f' results (advance inputs results s).
  Proof.
    intros Hb. unfold flatten_statement. destruct (in_order _ s) eqn:Hs; [|discriminate].
    pose proof (describes_after _ _ _ _ Hb Hs) as Hafter. apply in_order_spec in Hs.
    assert (Hold : names_results (names f) results -> names_results (names f) (advance inputs results s)).
    { intros Hknown i r Hi. now apply nth_error_snoc_old, Hknown. }
    destruct (has needed _); [destruct (forallb _ _) eqn:Hnamed; [|discriminate]|];
      intros [= <-]; (split; [exact Hafter|]); cbn [flat_draft names].
    - eapply extends_weaken; [apply extend_extends|]. intros Hds Hknown. apply every_insert; [now apply Hold|].
      rewrite (counted _ _ _ Hb). unfold advance. rewrite nth_error_snoc_new. cbn [fst snd]. f_equal. symmetry.
      apply lower_sound; [assumption | now apply describes_bounded | | assumption].
      intros a Ha. apply (name_of_value _ _ _ _ Hb Hknown).
      + exact (proj1 (forallb_forall _ _) Hnamed a Ha).
      + apply (proj1 (Forall_forall _ _) (operands_fit _ _ Hs) a Ha).
    - now apply extends_refl.
  Qed.

  Lemma flatten_statements_sound needed body : forall f f' results,
    describes (flat_bounds f) inputs results -> flatten_statements needed f body = (f', true) ->
    keeps_pace f f' results (fold_left (advance inputs) body results).
  Proof.
    induction body as [|s rest IH]; intros f f' results Hb; cbn [flatten_statements fold_left].
    - intros [= <-]. split; [assumption | now apply extends_refl].
    - destruct (flatten_statement needed f s) as [g|] eqn:Hs; [|discriminate]. intros Hrest.
      destruct (flatten_statement_sound _ _ _ _ _ Hb Hs) as [Hg Hfirst].
      destruct (IH _ _ _ Hg Hrest) as [Hf' Hsecond]. split; [assumption|].
      apply (extends_trans _ _ _ _ _ _ Hfirst Hsecond). tauto.
  Qed.

  Lemma flatten_program_sound p f (results := results_of inputs (statements p)) :
    fit (input_widths p) inputs -> flatten_program p = (f, true) ->
    describes (flat_bounds f) inputs results /\ numbered (flat_draft f) /\
    (solves (flat_draft f) -> names_results (names f) results).
  Proof.
    intros Hfit Hp. apply flatten_statements_sound with (results := []) in Hp; [|now apply describes_inputs].
    destruct Hp as [Hb Hextends]. destruct Hextends as [Hnumbered Hnames]; [now apply extend_extends|].
    split; [exact Hb|]. split; [assumption|]. intros Hsolved. apply (Hnames Hsolved), every_empty.
  Qed.

  Lemma width_claims_sound f results :
    describes (flat_bounds f) inputs results -> names_results (names f) results ->
    forall widths atoms cs, width_claims f widths atoms = Some cs ->
    map val (map (name_of (names f)) atoms) = map (atom_value inputs results) atoms /\
    (Forall (is_true_of env) cs -> fit widths (map (atom_value inputs results) atoms)).
  Proof.
    intros Hb Hknown. induction widths as [|bits widths IH]; intros [|a atoms] cs; cbn [width_claims map]; try discriminate.
    - split; constructor.
    - destruct (_ && _) eqn:Hcheck; [|discriminate].
      apply andb_true_iff in Hcheck as [[_ [Hdefined _]%below_spec]%andb_true_iff Hnamed].
      destruct (width_claims f widths atoms) as [others|] eqn:Hothers; [|discriminate].
      destruct (IH _ _ Hothers) as [-> Hfit]. pose proof (describes_bounded _ _ _ Hb a Hdefined) as Hbound.
      pose proof (name_of_value _ _ _ _ Hb Hknown Hnamed Hdefined) as Ha. rewrite Ha.
      destruct (Z.ltb_spec (largest (flat_bounds f) a) (2 ^ bits)); intros [= <-]; (split; [reflexivity|]); intros Hcs.
      + constructor; [lia | now apply Hfit].
      + apply Forall_cons_iff in Hcs as [Hclaim Hcs]. cbn [is_true_of] in Hclaim.
        rewrite affine_value in Hclaim. cbn [weighted_sum] in Hclaim. constructor; [lia | now apply Hfit].
  Qed.

  (** ** Contracts *)

  Lemma find_division_sound p m i ds : forall count,
    count = after 0 (rev ds) -> defines_all env 0 (rev ds) -> find_division p m ds count = Some i ->
    env (first_var i) = poly_value env p mod m.
  Proof.
    induction ds as [|d ds IH]; intros count Hcount; cbn [find_division rev] in *; [discriminate|].
    assert (Hpred : N.pred count = after 0 (rev ds)).
    { rewrite Hcount. unfold after. rewrite fold_left_app. apply N.pred_succ. }
    intros [Hds [Hd _]]%defines_all_app. rewrite Hpred.
    destruct d as [| |q m'| |]; try now apply IH.
    destruct (Z.eqb_spec m m') as [<-|_]; [|now apply IH]. destruct (same_poly p q) eqn:Hsame; [|now apply IH].
    intros [= <-]. rewrite (same_poly_value env _ _ Hsame). apply Hd.
  Qed.

  Lemma remainder_sound d p m d' r :
    remainder d p m = Some (d', r) -> extends d d' (0 < m /\ poly_value env r = poly_value env p mod m).
  Proof.
    unfold remainder. destruct (Z.ltb_spec 0 m) as [Hm|]; [|discriminate].
    destruct (find_division _ _ _ _) as [i|] eqn:Hfound; intros [= <- <-]; rewrite variable_value.
    - intros Hnumbered. split; [assumption|]. intros Hsolved.
      now rewrite (find_division_sound _ _ _ _ _ Hnumbered Hsolved Hfound).
    - eapply extends_weaken; [apply extend_extends|]. now intros [[Hr _] _].
  Qed.

  Lemma flatten_each_sound A B (f : draft -> A -> option (draft * B)) (R : A -> B -> Prop) items :
    Forall (fun x => forall d d' y, f d x = Some (d', y) -> extends d d' (R x y)) items ->
    forall d d' ys, flatten_each f d items = Some (d', ys) -> extends d d' (Forall2 R items ys).
  Proof.
    induction 1 as [|x rest Hx _ IH]; intros d d' ys; cbn [flatten_each].
    - intros [= <- <-]. now apply extends_refl.
    - destruct (f d x) as [[d1 y]|] eqn:Hfirst; [|discriminate].
      destruct (flatten_each f d1 rest) as [[d2 others]|] eqn:Hrest; [|discriminate]. intros [= <- <-].
      apply (extends_trans _ _ _ _ _ _ (Hx _ _ _ Hfirst) (IH _ _ _ Hrest)). now constructor.
  Qed.

  Section Formulas.
    Variable output_names : list operand.
    Let s := Scope (N.of_nat (length inputs)) (table_of output_names).
    Notation value := (expr_value inputs (map val output_names)).
    Notation true_here := (holds inputs (map val output_names)).

    Lemma sum_of_runs es ps : Forall2 (fun e p => poly_value env p = value e) es ps ->
      forall so_far, partial_value env (fold_left add_run ps so_far) = partial_value env so_far + value (Sum es).
    Proof.
      induction 1 as [|e p es ps Hp _ IH]; intros so_far; cbn [fold_left expr_value fold_right] in *; [ring|].
      rewrite IH, add_run_value, Hp. ring.
    Qed.

    Lemma product_of_polys es ps : Forall2 (fun e p => poly_value env p = value e) es ps ->
      forall so_far, poly_value env (fold_left times ps so_far) = poly_value env so_far * value (Product es).
    Proof.
      induction 1 as [|e p es ps Hp _ IH]; intros so_far; cbn [fold_left expr_value fold_right] in *; [ring|].
      rewrite IH, times_value, Hp. ring.
    Qed.

    Lemma flatten_expr_sound e : forall d d' p,
      flatten_expr s d e = Some (d', p) -> extends d d' (poly_value env p = value e).
    Proof.
      induction e as [c|i|i|terms IH|factors IH|e m IH] using expr_induction; intros d d' p; cbn [flatten_expr].
      - intros [= <- <-]. apply extends_refl, constant_value.
      - destruct (N.ltb_spec i (input_count s)) as [Hi|]; [|discriminate]. intros [= <- <-].
        apply extends_refl. rewrite variable_value. eapply input_value, (nth_error_nth' _ 0). cbn in Hi. lia.
      - unfold s. cbn [outputs]. rewrite lookup_table_of. destruct (nth_error _ _) as [a|] eqn:Ha; [|discriminate].
        intros [= <- <-]. apply extends_refl. rewrite poly_of_value. symmetry. now apply nth_error_nth, map_nth_error.
      - destruct (flatten_each _ d terms) as [[d1 ps]|] eqn:Hterms; [|discriminate]. intros [= <- <-].
        apply (extends_weaken _ _ _ _ (flatten_each_sound _ _ _ _ _ IH _ _ _ Hterms)).
        intros Hps. now rewrite total_value, (sum_of_runs _ _ Hps).
      - destruct (flatten_each _ d factors) as [[d1 ps]|] eqn:Hfactors; [|discriminate]. intros [= <- <-].
        apply (extends_weaken _ _ _ _ (flatten_each_sound _ _ _ _ _ IH _ _ _ Hfactors)).
        intros Hps. rewrite (product_of_polys _ _ Hps). apply Z.mul_1_l.
      - destruct (flatten_expr s d e) as [[d1 q]|] eqn:He; [|discriminate]. intros Hp%remainder_sound.
        apply (extends_trans _ _ _ _ _ _ (IH _ _ _ He) Hp). now intros -> [_ ->].
    Qed.

    Lemma flatten_difference_sound d a b d' p :
      flatten_difference s d a b = Some (d', p) -> extends d d' (poly_value env p = value a - value b).
    Proof.
      intros Hp%flatten_expr_sound. apply (extends_weaken _ _ _ _ Hp). intros ->. cbn [expr_value fold_right]. ring.
    Qed.

    Lemma flatten_formula_sound is_assumed f : forall d d' c,
      flatten_formula s is_assumed d f = Some (d', c) -> extends d d' (is_true_of env c <-> true_here f).
    Proof.
      induction f as [a b|a b|a b m|parts IH|parts IH] using formula_induction; intros d d' c; cbn [flatten_formula].
      - destruct (flatten_difference s d a b) as [[d1 p]|] eqn:Hp; [|discriminate]. intros [= <- <-].
        apply (extends_weaken _ _ _ _ (flatten_difference_sound _ _ _ _ _ Hp)). cbn [is_true_of holds]. lia.
      - destruct (flatten_difference s d b a) as [[d1 p]|] eqn:Hp; [|discriminate]. intros [= <- <-].
        apply (extends_weaken _ _ _ _ (flatten_difference_sound _ _ _ _ _ Hp)). cbn [is_true_of holds]. lia.
      - destruct (flatten_difference s d a b) as [[d1 p]|] eqn:Hp; [|discriminate].
        apply flatten_difference_sound in Hp. destruct is_assumed.
        + destruct (remainder d1 p m) as [[d2 r]|] eqn:Hr; [|discriminate]. intros [= <- <-].
          apply (extends_trans _ _ _ _ _ _ Hp (remainder_sound _ _ _ _ _ Hr)). cbn [is_true_of holds].
          intros -> [Hm ->]. now rewrite congruent_iff_divide, Z.mod_divide by lia.
        + destruct (Z.ltb_spec 0 m) as [Hm|]; [|discriminate]. intros [= <- <-].
          apply (extends_weaken _ _ _ _ Hp). cbn [is_true_of holds]. intros ->. now rewrite congruent_iff_divide by lia.
      - destruct (flatten_each _ d parts) as [[d1 cs]|] eqn:Hparts; [|discriminate]. intros [= <- <-].
        apply (extends_weaken _ _ _ _ (flatten_each_sound _ _ _ _ _ IH _ _ _ Hparts)). clear.
        induction 1; cbn [is_true_of holds fold_right] in *; tauto.
      - destruct (flatten_each _ d parts) as [[d1 cs]|] eqn:Hparts; [|discriminate]. intros [= <- <-].
        apply (extends_weaken _ _ _ _ (flatten_each_sound _ _ _ _ _ IH _ _ _ Hparts)). clear.
        induction 1; cbn [is_true_of holds fold_right] in *; tauto.
    Qed.
  End Formulas.

  Theorem problem_of_sound p c q origin start :
    problem_of p c = Posed q origin start -> fit (input_widths p) inputs ->
    defines_all env 0 (definitions q) -> (Forall (is_true_of env) (assumptions q) -> is_true_of env (goal q)) ->
    precondition c inputs ->
    fit (widths_out (signature_of c)) (run p inputs) /\ postcondition c inputs (run p inputs).
  Proof.
    unfold problem_of, pose_contract. intros Hq Hfit. destruct (same_widths _ _); [|discriminate].
    destruct (flatten_program p) as [f [|]] eqn:Hf; [|discriminate].
    destruct (width_claims _ _ _) as [fitting|] eqn:Hfitting; [|discriminate].
    rewrite count_up, N.add_0_l, (fit_length _ _ Hfit) in Hq.
    destruct (flatten_formula _ true _ _) as [[d pre]|] eqn:Hpre; [|discriminate].
    destruct (flatten_formula _ false _ _) as [[d' post]|] eqn:Hpost; [|discriminate].
    injection Hq as <- _ _. cbn [definitions assumptions goal]. rewrite <- rev_alt. intros Hsolved Hgoal Hrequires.
    destruct (flatten_program_sound _ _ Hfit Hf) as (Hb & Hnumbered & Hnames).
    destruct (flatten_formula_sound [] _ _ _ _ _ Hpre Hnumbered) as [Hnumbered_d Hpre_means].
    destruct (flatten_formula_sound _ _ _ _ _ _ Hpost Hnumbered_d) as [_ Hpost_means].
    destruct (Hpost_means Hsolved) as [Hsolved_d Hpost_iff]. destruct (Hpre_means Hsolved_d) as [Hsolved_f Hpre_iff].
    destruct (width_claims_sound _ _ Hb (Hnames Hsolved_f) _ _ _ Hfitting) as [Houtputs Hwidths].
    rewrite Houtputs in Hpost_iff. specialize (Hgoal (conjuncts_true _ _ (proj2 Hpre_iff Hrequires))).
    assert (Hboth : Forall (is_true_of env) (post :: fitting)).
    { destruct fitting; [now constructor | now apply all_of_spec]. }
    apply Forall_cons_iff in Hboth as [Hpost_true Hfitting_true].
    split; [now apply Hwidths | now apply Hpost_iff].
  Qed.
End Flattening.

Lemma posed_inputs p c q origin start :
  problem_of p c = Posed q origin start -> input_widths p = widths_in (signature_of c).
Proof. unfold problem_of. destruct (same_widths _ _) eqn:Hsame; [|discriminate]. intros _. now apply same_widths_spec. Qed.

Lemma flatten_statements_bounds needed body : forall f f',
  flatten_statements needed f body = (f', true) -> bound_statements (flat_bounds f) body = (flat_bounds f', true).
Proof.
  induction body as [|s rest IH]; intros f f'; cbn [flatten_statements bound_statements]; [now intros [= <-]|].
  unfold flatten_statement. destruct (in_order _ s); [|discriminate].
  destruct (has needed _); [destruct (forallb _ _); [|discriminate]|]; apply IH.
Qed.

Lemma same_widths_are_widths xs : forall ys, same_widths xs ys = true -> forallb is_width xs = true.
Proof.
  induction xs as [|x xs IH]; intros [|y ys]; cbn [same_widths forallb]; try easy.
  destruct (x =? y), (is_width x); try discriminate. apply IH.
Qed.

Lemma width_claims_defined f widths : forall atoms cs,
  width_claims f widths atoms = Some cs -> forallb (fun a => below (2 ^ 64) (largest (flat_bounds f) a)) atoms = true.
Proof.
  induction widths as [|bits widths IH]; intros [|a atoms] cs; cbn [width_claims forallb]; try easy.
  destruct (is_width bits), (below _ _), (is_named _ _); try discriminate.
  destruct (width_claims f widths atoms) eqn:Hrest; [|discriminate]. intros _. exact (IH _ _ Hrest).
Qed.

Lemma posed_well_formed p c q origin start : problem_of p c = Posed q origin start -> well_formed p = true.
Proof.
  unfold problem_of, well_formed, bounds_of. destruct (same_widths _ _) eqn:Hwidths; [|discriminate].
  destruct (flatten_program p) as [f [|]] eqn:Hf; [|discriminate]. apply flatten_statements_bounds in Hf.
  destruct (width_claims _ _ _) eqn:Houtputs; [|discriminate]. intros _. cbn [flat_bounds] in Hf.
  now rewrite (same_widths_are_widths _ _ Hwidths), Hf, (width_claims_defined _ _ _ _ Houtputs).
Qed.
