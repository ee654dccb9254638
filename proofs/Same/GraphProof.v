(** Every form, range and memo entry of a graph is true of the valuation. *)

From Coq Require Import ZArith List Bool Lia.
From Limbsmith Require Import Word.Table Word.TableProof Word.Program Word.BitsProof Meets.Poly Meets.PolyProof
  Meets.Range Meets.RangeProof Meets.Problem Same.Graph.
Import ListNotations.
Local Open Scope Z_scope.

Section Truth.
  Variable env : valuation.
  Notation eval := (poly_value env).

  Definition entry_holds (entry : computation * poly) : Prop := eval (snd entry) = computation_value env (fst entry).

  Record graph_holds (g : graph) : Prop := {
    intervals_hold : in_ranges env (intervals g);
    forms_hold : every (fun x both => eval (fst both) = env x /\ eval (snd both) = env x) (forms g);
    memo_holds : every (fun _ found => Forall entry_holds found) (memo g);
    dividends_hold : every (fun x d => 0 < snd d /\ env x = eval (fst d) / snd d) (dividends g)
  }.

  (** If there is a form, it has this value. *)
  Definition stands_for (found : option poly) (x : Z) : Prop := match found with Some p => eval p = x | None => True end.

  Definition encloses (r : option range) (x : Z) : Prop := match r with Some r' => within r' x | None => True end.

  Lemma meet_encloses r s x : encloses r x -> encloses s x -> encloses (meet r s) x.
  Proof. destruct r as [[a b]|], s as [[c d]|]; trivial. unfold meet, encloses, within. cbn [fst snd]. lia. Qed.

  Lemma same_computation_value c d : same_computation c d = true -> computation_value env c = computation_value env d.
  Proof.
    destruct c as [p|p m|f p q], d as [p'|p' m'|f' p' q']; try discriminate; cbn [same_computation computation_value].
    - apply same_poly_value.
    - now intros [->%Z.eqb_eq ->%(same_poly_value env)]%andb_true_iff.
    - intros [Hf Hoperands]%andb_true_iff. replace f' with f by now destruct f, f'.
      apply orb_true_iff in Hoperands as [Hboth|Hboth];
        apply andb_true_iff in Hboth as [->%(same_poly_value env) ->%(same_poly_value env)];
        [reflexivity | apply bitwise_comm].
  Qed.

  Section Reading.
    Variable g : graph.
    Hypothesis Hg : graph_holds g.

    Lemma forms_of_value x : eval (fst (forms_of g x)) = env x /\ eval (snd (forms_of g x)) = env x.
    Proof.
      unfold forms_of. destruct (lookup _ x) eqn:Hx; [now apply (forms_hold g Hg) | split; apply variable_value].
    Qed.

    Lemma long_form_value a : eval (long_form g a) = operand_value env a.
    Proof. destruct a; [apply forms_of_value | apply constant_value]. Qed.

    Lemma short_form_value a : eval (short_form g a) = operand_value env a.
    Proof. destruct a; [apply forms_of_value | apply constant_value]. Qed.

    Lemma product_form_value m : eval (product_form g m) = monomial_value env m.
    Proof. induction m as [|x m IH]; [reflexivity|]. cbn [product_form]. now rewrite times_value, short_form_value, IH. Qed.

    Lemma lower_of_two_sound x lo : lower_of_two g x = Some lo -> env x = lo \/ env x = lo + 1.
    Proof.
      unfold lower_of_two. destruct (lookup _ x) as [[lo' hi]|] eqn:Hx; [|discriminate].
      apply (intervals_hold g Hg) in Hx as [Hlo Hhi]. cbn [fst snd] in *. destruct (Z.leb_spec hi (lo' + 1)); intros [= <-]. lia.
    Qed.

    Lemma lengthened_monomial_value m : eval (lengthened_monomial g m) = monomial_value env m.
    Proof.
      assert (Hitself : eval [(1, m)] = monomial_value env m) by (cbn [poly_value]; ring).
      destruct m as [|x [|y [|]]]; try exact Hitself; cbn [lengthened_monomial].
      - rewrite long_form_value. cbn [monomial_value operand_value]. ring.
      - destruct (N.eqb_spec x y) as [<-|_]; [|exact Hitself]. destruct (lower_of_two g x) as [lo|] eqn:Hx; [|exact Hitself].
        rewrite minus_value, scale_value, constant_value, long_form_value. cbn [monomial_value operand_value].
        apply lower_of_two_sound in Hx as [-> | ->]; ring.
    Qed.

    Lemma lengthened_value p : eval (lengthened g p) = eval p.
    Proof.
      induction p as [|[c m] p IH]; [reflexivity|]. cbn [lengthened poly_value].
      now rewrite plus_value, scale_value, IH, lengthened_monomial_value.
    Qed.

    Lemma form_of_value p : eval (form_of g p) = eval p.
    Proof.
      induction p as [|[c m] p IH]; [reflexivity|]. cbn [form_of poly_value]. rewrite plus_value, scale_value, IH.
      do 2 f_equal. destruct m as [|x [|]]; cbn [monomial_form]; try (rewrite lengthened_value; apply product_form_value).
      cbn [monomial_value]. now rewrite long_form_value, Z.mul_1_r.
    Qed.

    Lemma entries_hold bucket : Forall entry_holds (entries g bucket).
    Proof. unfold entries. destruct (lookup _ _) eqn:Hfound; [exact (memo_holds g Hg _ _ Hfound) | constructor]. Qed.

    Lemma recall_sound c : stands_for (recall g c) (computation_value env c).
    Proof.
      unfold recall. induction (entries_hold (bucket_of c)) as [|[d p] rest Hp _ IH]; [exact I|]. cbn [search_entries].
      destruct (same_computation c d) eqn:Hsame; [|assumption]. now rewrite (same_computation_value _ _ Hsame).
    Qed.

    Lemma range_encloses p : encloses (poly_range (intervals g) p) (eval p).
    Proof. destruct (poly_range _ p) eqn:Hr; [|exact I]. exact (poly_range_sound _ _ (intervals_hold g Hg) _ _ Hr). Qed.

    Lemma remember_holds c p : eval p = computation_value env c -> graph_holds (remember g c p).
    Proof.
      intros Hp. split; [apply Hg | apply Hg | | apply Hg]. apply every_insert; [apply Hg|]. constructor; [exact Hp | apply entries_hold].
    Qed.

    Lemma with_range_holds x r : encloses r (env x) -> graph_holds (with_range g x r).
    Proof. destruct r; [|trivial]. intros Hr. split; [|apply Hg..]. apply every_insert; [apply Hg | exact Hr]. Qed.

    Lemma narrow_to_holds x short : eval short = env x -> graph_holds (narrow_to g x short).
    Proof.
      intros Hshort. apply with_range_holds, meet_encloses; [|rewrite <- Hshort; apply range_encloses].
      destruct (lookup _ x) eqn:Hx; [exact (intervals_hold g Hg _ _ Hx) | exact I].
    Qed.

    Lemma with_forms_holds x long short : eval long = env x -> eval short = env x -> graph_holds (with_forms g x long short).
    Proof. intros Hlong Hshort. split; [apply Hg | | apply Hg..]. apply every_insert; [apply Hg | now split]. Qed.

    Lemma with_dividend_holds x p m : 0 < m -> env x = eval p / m -> graph_holds (with_dividend g x p m).
    Proof. intros Hm Hx. split; [apply Hg..|]. apply every_insert; [apply Hg | now split]. Qed.

    Lemma abbreviate_holds how x long short :
      eval long = env x -> eval short = env x -> graph_holds (abbreviate how g x long short).
    Proof. intros Hlong Hshort. unfold abbreviate. destruct (is_cut _ _ _ _); now apply with_forms_holds. Qed.
  End Reading.

  Lemma assign_holds how g x p : graph_holds g -> eval p = env x -> graph_holds (assign how g x p).
  Proof.
    intros Hg Hp. unfold assign. destruct (is_short p); [apply with_forms_holds; [now apply narrow_to_holds | assumption..]|].
    pose proof (recall_sound g Hg (Itself p)) as Hshort. destruct (recall g (Itself p)) as [short|].
    - cbn [stands_for computation_value] in Hshort. rewrite Hp in Hshort.
      apply abbreviate_holds; [now apply narrow_to_holds | assumption..].
    - apply abbreviate_holds; [apply (remember_holds g Hg) | assumption |]; now rewrite variable_value.
  Qed.
End Truth.
