(** The wires of a formula's circuit carry the formula's values. *)

From Coq Require Import ZArith List Bool Lia ZifyBool.
From Limbsmith Require Import Word.ContractProof Field.Representation Field.RepresentationProof Field.Operation.
From Limbsmith Require Import Formula.Formulas Formula.Circuit.
Import ListNotations.
Local Open Scope Z_scope.

Definition obeys (wires : N -> Z) (gs : list (N * gate)) : Prop :=
  Forall (fun p => wires (fst p) = gate_value wires (snd p)) gs.

Section Wires.
  Variable wires : N -> Z.
  Hypothesis Hzero : wires 0%N = 0.

  (** Wires that obey the grown circuit obey [c] too, and what was added carries the value [v]. *)
  Definition yields {A B} (read : A -> B) (c : circuit) (grown : A * circuit) (v : B) : Prop :=
    obeys wires (gates (snd grown)) -> obeys wires (gates c) /\ read (fst grown) = v.

  Lemma yields_now A B (read : A -> B) c x v : read x = v -> yields read c (x, c) v.
  Proof. now split. Qed.

  Lemma yields_then A B A' B' (read : A -> B) (read' : A' -> B') c first v next v' :
    yields read c first v ->
    (forall x c', exists u, yields read' c' (next x c') u /\ (read x = v -> u = v')) ->
    yields read' c (let (x, c') := first in next x c') v'.
  Proof.
    destruct first as [x c']. intros Hfirst Hnext Hobeys. destruct (Hnext x c') as (u & Hu & Hv).
    destruct (Hu Hobeys) as [[Hc Hx]%Hfirst ->]. auto.
  Qed.

  Lemma add_gate_yields g c : yields wires c (add_gate g c) (gate_value wires g).
  Proof. intros [Hg Hc]%Forall_cons_iff. now split. Qed.

  (** Steps over a part whose value [H] gives. It leaves the rest, and that its value is the one wanted. *)
  Ltac after H := eapply yields_then; [apply H|]; intros ? ?; eexists; split.

  Lemma add_power_yields x k : forall c, yields wires c (add_power x k c) (wires x ^ Z.pos k).
  Proof.
    induction k as [half IH|half IH|]; intros c; cbn [add_power].
    - after IH; [after add_gate_yields; [apply add_gate_yields|cbn [gate_value]; intros ->; reflexivity]|].
      intros ->. rewrite Pos2Z.inj_xI, Z.pow_add_r, Z.pow_twice_r, Z.pow_1_r by lia. reflexivity.
    - after IH; [apply add_gate_yields|]. cbn [gate_value]. intros ->. now rewrite (Pos2Z.inj_xO half), Z.pow_twice_r.
    - apply yields_now. now rewrite Z.pow_1_r.
  Qed.

  Lemma expand_each_yields expand value terms :
    Forall (fun e => forall c, yields wires c (expand e c) (value e)) terms ->
    forall c, yields (map wires) c (expand_each expand terms c) (map value terms).
  Proof.
    induction 1 as [|e rest He _ IH]; intros c; cbn [expand_each map]; [now apply yields_now|].
    after He; [after IH; [now apply yields_now|cbn [map]; intros ->; reflexivity]|now intros ->].
  Qed.

  Lemma nth_wire names i : wires (nth i names 0%N) = nth i (map wires names) 0.
  Proof. rewrite <- Hzero. symmetry. apply map_nth. Qed.

  Section Calls.
    Variables (expand : N -> list N -> circuit -> list N * circuit) (call : N -> list Z -> list Z).
    Hypothesis Hcall : forall f xs c, yields (map wires) c (expand f xs c) (call f (map wires xs)).

    Ltac last_gate := [> apply add_gate_yields|cbn [gate_value]; intros ->; reflexivity].

    Lemma expand_term_yields names : forall e c,
      yields wires c (expand_term expand names e c) (term_value call (map wires names) e).
    Proof.
      fix IH 1. intros [x|i|a b|a b|a b|a|a k|a b bit|f arguments] c; cbn [expand_term term_value].
      - apply add_gate_yields.
      - apply yields_now, nth_wire.
      - after (IH a); [after (IH b); last_gate|now intros ->].
      - after (IH a); [after (IH b); last_gate|now intros ->].
      - after (IH a); [after (IH b); last_gate|now intros ->].
      - after (IH a); [apply add_gate_yields|]. cbn [gate_value]. intros ->. now rewrite Hzero.
      - pose proof (IH a) as Ha. clear IH. destruct (literal_power a k) as [x|] eqn:Hliteral.
        + destruct a; try discriminate. cbn [literal_power] in Hliteral. destruct (_ <=? _); [|discriminate].
          injection Hliteral as <-. apply add_gate_yields.
        + destruct k as [|k]; [apply add_gate_yields|]. after Ha; [apply add_power_yields|now intros ->].
      - after (IH a); [after (IH b); [after (IH bit); last_gate|intros ->; reflexivity]|now intros ->].
      - pose proof (expand_each_yields _ _ _ (on_each IH arguments)) as Harguments. clear IH.
        after Harguments; [after Hcall; [apply yields_now, nth_wire|intros ->; reflexivity]|now intros ->].
    Qed.

    Lemma expand_line_yields names l c :
      yields (map wires) c (expand_line expand names l c) (line_values call (map wires names) l).
    Proof.
      destruct l as [e|a b bit|f arguments]; cbn [expand_line line_values term_value].
      - after expand_term_yields; [now apply yields_now|]. cbn [map]. now intros ->.
      - after expand_term_yields; [after expand_term_yields; [after expand_term_yields|]|].
        + after add_gate_yields; [after add_gate_yields; [now apply yields_now|]|].
          * cbn [map gate_value]. intros ->. reflexivity.
          * cbn [gate_value]. intros ->. reflexivity.
        + intros ->. reflexivity.
        + intros ->. reflexivity.
        + now intros ->.
      - after (expand_each_yields _ _ _ (on_each (expand_term_yields names) arguments)); [apply Hcall|now intros ->].
    Qed.

    Lemma expand_lines_yields ls : forall names c,
      yields (map wires) c (expand_lines expand names ls c)
        (fold_left (fun values l => values ++ line_values call values l) ls (map wires names)).
    Proof.
      induction ls as [|l rest IH]; intros names c; cbn [expand_lines fold_left]; [now apply yields_now|].
      after expand_line_yields; [apply IH|]. rewrite map_app. now intros ->.
    Qed.

    Lemma expand_block_yields b xs c :
      yields (map wires) c (expand_block expand b xs c) (block_values call b (map wires xs)).
    Proof.
      unfold expand_block, block_values. after expand_lines_yields; [now apply yields_now|].
      intros <-. rewrite map_map. apply map_ext. intros i. apply nth_wire.
    Qed.
  End Calls.

  Lemma expand_call_yields blocks : forall f xs c,
    yields (map wires) c (expand_call blocks f xs c) (call_among blocks f (map wires xs)).
  Proof.
    induction blocks as [|b later IH]; intros f xs c; cbn [expand_call call_among]; [now apply yields_now|].
    destruct (N.eqb f 0); [now apply expand_block_yields|apply IH].
  Qed.
End Wires.

Lemma gate_value_ext wires wires' i g :
  reads_below i g = true -> (forall j, (j < i)%N -> wires' j = wires j) -> gate_value wires' g = gate_value wires g.
Proof. destruct g; cbn [reads_below gate_value]; intros Hbelow Hsame; rewrite ?Hsame by lia; reflexivity. Qed.

(** The wires of an acyclic circuit can be driven. What lies on those from [limit] up plays no part. *)
Lemma acyclic_wires (given : N -> Z) first gs : forall limit, is_acyclic first limit gs = true ->
  exists wires, (forall j, (j < first)%N -> wires j = given j) /\
    forall wires', (forall j, (j < limit)%N -> wires' j = wires j) -> obeys wires' gs.
Proof.
  induction gs as [|[i g] earlier IH]; intros limit; cbn [is_acyclic].
  - exists given. split; [reflexivity|constructor].
  - destruct (_ && _) eqn:Hgate; [|discriminate]. apply andb_true_iff in Hgate as [Hrange Hreads].
    intros (wires & Hgiven & Hobeys)%IH. exists (fun j => if N.eqb j i then gate_value wires g else wires j). split.
    + intros j Hj. destruct (N.eqb_spec j i); [lia|auto].
    + intros wires' Hsame. assert (Hbelow : forall j, (j < i)%N -> wires' j = wires j).
      { intros j Hj. rewrite Hsame by lia. destruct (N.eqb_spec j i); [lia|reflexivity]. }
      constructor; [|now apply Hobeys]. cbn [fst snd]. rewrite Hsame, N.eqb_refl by lia.
      symmetry. now apply gate_value_ext with i.
Qed.

Lemma wires_of_arguments (wires : N -> Z) (ks : list kind) : forall start xs, length xs = length ks ->
  (forall j, (j < length ks)%nat -> wires (start + N.of_nat j)%N = nth j xs 0) -> map wires (indices start ks) = xs.
Proof.
  induction ks as [|k ks IH]; intros start [|x xs] Hlength Hwires; try easy. cbn [indices map length] in *. f_equal.
  - rewrite <- (N.add_0_r start). apply (Hwires 0%nat). lia.
  - apply IH; [lia|]. intros j Hj. specialize (Hwires (S j) ltac:(lia)). cbn [nth] in Hwires. rewrite <- Hwires. f_equal. lia.
Qed.

Theorem circuit_sound f outs c xs :
  circuit_of f = (outs, c) -> is_acyclic (first_gate f) (next_wire c) (gates c) = true ->
  length xs = length (kinds (main f)) ->
  exists wires, wires 0%N = 0 /\ obeys wires (gates c) /\
    map wires (indices 1 (kinds (main f))) = xs /\ map wires outs = formula_values f xs.
Proof.
  intros Hcircuit Hacyclic Hlength.
  destruct (acyclic_wires (fun j => nth (N.to_nat j) (0 :: xs) 0) _ _ _ Hacyclic) as (wires & Hgiven & Hobeys).
  specialize (Hobeys wires (fun _ _ => eq_refl)). unfold first_gate in Hgiven. rewrite count_length in Hgiven.
  assert (Hzero : wires 0%N = 0) by (apply Hgiven; lia).
  assert (Harguments : map wires (indices 1 (kinds (main f))) = xs).
  { apply wires_of_arguments; [assumption|]. intros j Hj. rewrite Hgiven by lia.
    now replace (N.to_nat (1 + N.of_nat j)) with (S j) by lia. }
  exists wires. repeat split; try assumption.
  pose proof (expand_call_yields wires Hzero (main f :: callees f) 0 (indices 1 (kinds (main f))) (Circuit [] (first_gate f))) as Hyields.
  fold (circuit_of f) in Hyields. rewrite Hcircuit, Harguments in Hyields. now apply Hyields.
Qed.
