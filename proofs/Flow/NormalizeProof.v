(** Each rule of [Normalize] keeps the value. *)

From Coq Require Import ZArith Zdiv List Bool Lia Morphisms.
From Limbsmith Require Import Flow.Term Flow.TermProof Flow.Dag Flow.Reading Flow.DagProof Flow.Normalize.
Import ListNotations.
Local Open Scope Z_scope.

Local Existing Instances eqm_setoid Zplus_eqm Zminus_eqm Zmult_eqm Zopp_eqm.

Lemma apply_commutes opaque o a b c : commutes o = true -> apply opaque o a b c = apply opaque o b a c.
Proof.
  intros Ho. unfold apply. f_equal. destruct o as [f| |t| | |]; try discriminate.
  - apply on_lanes_commute. intros x y z. destruct f; try discriminate; cbn [on_lane].
    + lia.
    + lia.
    + now rewrite Z.mul_comm.
    + now rewrite Z.mul_comm.
    + now rewrite Z.eqb_sym.
  - apply on_bytes_commute.
  - destruct t; try discriminate; cbn [passes]; [now rewrite Z.eqb_sym|].
    now rewrite (Z.add_comm (number (resize _ a))).
Qed.

Section Rules.
  Variable r : reading.
  Notation denote := (denote r).
  Notation yields := (yields r).
  Notation applied o a b c := (apply (row_values r) o (denote a) (denote b) (denote c)).

  Lemma yields_here g v x : (models r g -> denote v = x) -> yields g (g, v) x.
  Proof. intros Hv Hmodels. auto. Qed.

  Lemma yields_equal g result x y : yields g result x -> (models r g -> x = y) -> yields g result y.
  Proof. intros Hx Hxy [Hmodels ->]%Hx. auto. Qed.

  Lemma plain_sound g o a b c : yields g (plain g o a b c) (applied o a b c).
  Proof.
    unfold plain. destruct (commutes o) eqn:Ho; [destruct (in_order a b)|].
    - apply (intern_sound r g (Operation o a b c)).
    - rewrite apply_commutes by assumption. apply (intern_sound r g (Operation o b a c)).
    - apply (intern_sound r g (Operation o a b c)).
  Qed.

  (** * Scalar sums *)

  Lemma as_affine_sound g n v : models r g -> eqm (span n) (affine_value r (as_affine g n v)) (number (denote v)).
  Proof.
    intros Hmodels. unfold as_affine.
    assert (Hitself : eqm (span n) (affine_value r (Affine v 1 0)) (number (denote v))).
    { unfold affine_value, eqm. cbn [scale base shift]. f_equal. lia. }
    destruct (known v) as [bytes|] eqn:Hknown; [now rewrite (known_sound r _ _ Hknown)|].
    destruct (node_of g v) as [[|n' a|]|] eqn:Hnode; try assumption.
    destruct (Nat.eqb_spec n' n) as [->|_]; [|assumption].
    rewrite (node_of_sound r _ _ _ Hmodels Hnode). cbn [node_value]. now rewrite number_bytes_of, Zmod_eqm.
  Qed.

  Lemma linear_sound g n a : yields g (linear g n a) (bytes_of n (affine_value r a)).
  Proof.
    unfold linear. set (k := scale a mod _). set (c := shift a mod _).
    replace (bytes_of n (affine_value r a)) with (bytes_of n (k * number (denote (base a)) + c)).
    2: { apply bytes_of_congruent. change (eqm (span n) (k * number (denote (base a)) + c) (affine_value r a)).
         unfold k, c. now rewrite !Zmod_eqm. }
    destruct (Z.eqb_spec k 0) as [->|_].
    - apply yields_here. intros _. apply denote_constant_bytes, bytes_of_bytes.
    - destruct (_ && _) eqn:Hunit; [|apply (intern_sound r g (Linear n (Affine (base a) k c)))].
      apply andb_prop in Hunit as [->%Z.eqb_eq ->%Z.eqb_eq]. apply yields_here. intros _.
      now rewrite Z.mul_1_l, Z.add_0_r, bytes_of_number, denote_cut by apply denote_bytes.
  Qed.

  Lemma linear_equal g n a x : affine_value r a = x -> yields g (linear g n a) (bytes_of n x).
  Proof. intros <-. apply linear_sound. Qed.

  Lemma times_value a k : affine_value r (times a k) = affine_value r a * k.
  Proof. unfold affine_value. cbn [times scale base shift]. ring. Qed.

  Lemma sum_sound g n a b : yields g (sum g n a b) (bytes_of n (affine_value r a + affine_value r b)).
  Proof.
    unfold sum. destruct (Z.eqb_spec (scale a) 0) as [Ha|_]; [|destruct (Z.eqb_spec (scale b) 0) as [Hb|_]].
    - apply linear_equal. unfold affine_value. cbn [scale base shift]. rewrite Ha. ring.
    - apply linear_equal. unfold affine_value. cbn [scale base shift]. rewrite Hb. ring.
    - destruct (same_cells _ _) eqn:Hsame.
      + apply linear_equal. unfold affine_value. cbn [scale base shift]. rewrite (same_cells_eq _ _ Hsame). ring.
      + pose proof (linear_sound g n (Affine (base a) (scale a) 0)) as Hx. destruct (linear g n _) as [g1 x].
        pose proof (linear_sound g1 n (Affine (base b) (scale b) 0)) as Hy. destruct (linear g1 n _) as [g2 y].
        pose proof (plain_sound g2 (Lanes Add n 1) x y []) as Htotal. destruct (plain g2 _ _ _ _) as [g3 total].
        intros [Hmodels ->]%linear_sound. apply Htotal in Hmodels as [Hmodels Htotal'].
        apply Hy in Hmodels as [Hmodels Hy']. apply Hx in Hmodels as [Hmodels Hx']. split; [assumption|].
        cbn [fst snd] in *. apply bytes_of_congruent. unfold affine_value in *. cbn [scale base shift] in *.
        rewrite Htotal', apply_scalar, Hx', Hy', !resize_bytes_of, !number_bytes_of. cbn [on_lane].
        rewrite <- Zplus_mod, Z.mul_1_l, Zplus_mod_idemp_l. f_equal. ring.
  Qed.

  Lemma scalar_sound g f n a b c : yields g (scalar g f n a b c) (applied (Lanes f n 1) a b c).
  Proof.
    set (x := as_affine g n (cut n a)). set (y := as_affine g n (cut n b)).
    assert (Hring : forall op result, Proper (eqm (span n) ==> eqm (span n) ==> eqm (span n)) op ->
      yields g result (bytes_of n (op (affine_value r x) (affine_value r y))) ->
      yields g result (bytes_of n (op (number (resize n (denote a))) (number (resize n (denote b)))))).
    { intros op result Hop Hresult. apply (yields_equal _ _ _ _ Hresult). intros Hmodels.
      rewrite <- !denote_cut. apply bytes_of_congruent, Hop; now apply as_affine_sound. }
    destruct f; try apply plain_sound; cbn [scalar]; fold x y.
    - rewrite apply_scalar. apply (Hring Z.add _ _), sum_sound.
    - rewrite apply_scalar. apply (Hring Z.sub _ _). apply (yields_equal _ _ _ _ (sum_sound _ _ _ _)).
      intros _. rewrite times_value. f_equal. ring.
    - destruct (Z.eqb_spec (scale y) 0) as [Hy|_]; [|destruct (Z.eqb_spec (scale x) 0) as [Hx|_]].
      + rewrite apply_scalar. apply (Hring Z.mul _ _), linear_equal. rewrite times_value.
        unfold affine_value. rewrite Hy. ring.
      + rewrite apply_scalar. apply (Hring Z.mul _ _), linear_equal. rewrite times_value.
        unfold affine_value. rewrite Hx. ring.
      + apply plain_sound.
  Qed.

  (** * Bitwise operations *)

  Lemma with_constant_sound f x c z : with_constant f x c = Some z ->
    cell_value r z = Program.bitwise f (cell_value r x) (c mod 256) mod 256.
  Proof.
    unfold with_constant. destruct (Z.eqb_spec c 0) as [->|_].
    - change (0 mod 256) with 0. destruct f; intros [= <-]; cbn [Program.bitwise].
      + now rewrite Z.land_0_r.
      + now rewrite Z.lor_0_r, cell_value_mod.
      + now rewrite Z.lxor_0_r, cell_value_mod.
    - destruct f; try discriminate. destruct (Z.eqb_spec c 255) as [->|_]; [|discriminate]. intros [= <-].
      change (255 mod 256) with (Z.ones 8). cbn [Program.bitwise]. rewrite Z.land_ones by lia.
      change (2 ^ 8) with 256. now rewrite !cell_value_mod.
  Qed.

  Lemma on_cell_sound f x y z : on_cell f x y = Some z ->
    cell_value r z = Program.bitwise f (cell_value r x) (cell_value r y) mod 256.
  Proof.
    assert (Hswap : forall a b, Program.bitwise f a b = Program.bitwise f b a).
    { intros a b. now injection (on_bytes_commute f 1 [a] [b]). }
    assert (Hsame : (if same_cell x y then Some match f with Program.Xor => Known 0 | _ => x end else None) = Some z ->
                    cell_value r z = Program.bitwise f (cell_value r x) (cell_value r y) mod 256).
    { destruct (same_cell x y) eqn:Hxy; [|discriminate]. rewrite <- (same_cell_eq _ _ Hxy). intros [= <-].
      destruct f; cbn [Program.bitwise]; now rewrite ?Z.land_diag, ?Z.lor_diag, ?Z.lxor_nilpotent, ?cell_value_mod. }
    destruct x, y; try exact Hsame; try apply with_constant_sound; cbn [on_cell].
    - now intros [= <-].
    - rewrite Hswap. apply with_constant_sound.
    - rewrite Hswap. apply with_constant_sound.
  Qed.

  Lemma on_cells_sound f n : forall a b v, on_cells f n a b = Some v ->
    denote v = resize n (on_bytes f n (denote a) (denote b)).
  Proof.
    induction n as [|n IH]; intros a b v; cbn [on_cells]; [now intros [= <-]|].
    destruct (on_cell f _ _) as [x|] eqn:Hx; [|discriminate].
    destruct (on_cells f n _ _) as [rest|] eqn:Hrest; [|discriminate]. intros [= <-].
    cbn [on_bytes resize hd tl]. now rewrite !denote_hd, !denote_tl, <- (IH _ _ _ Hrest), <- (on_cell_sound _ _ _ _ Hx).
  Qed.

  Lemma cancelled_sound g a b c v : models r g -> cancelled g a b = Some v ->
    denote v = applied (Bitwise Program.Xor 1) a b c.
  Proof.
    intros Hmodels. unfold cancelled.
    destruct (node_of g b) as [[[|[] n| | | |] x y z| |]|] eqn:Hnode; try discriminate.
    destruct (Nat.eqb_spec n 1) as [->|_]; [|discriminate]. rewrite (node_of_sound r _ _ _ Hmodels Hnode).
    cbn [negb node_value]. unfold apply. cbn [result_size on_bytes resize hd Program.bitwise]. rewrite lxor_mod.
    destruct (same_cells a x) eqn:Hx; [|destruct (same_cells a y) eqn:Hy; [|discriminate]];
      intros [= <-]; rewrite denote_cut.
    - now rewrite (same_cells_eq _ _ Hx), <- Z.lxor_assoc, Z.lxor_nilpotent, Z.lxor_0_l.
    - now rewrite (same_cells_eq _ _ Hy), (Z.lxor_comm (hd 0 (denote x))), <- Z.lxor_assoc, Z.lxor_nilpotent, Z.lxor_0_l.
  Qed.

  Lemma bitwise_sound g f n a b c : yields g (bitwise g f n a b c) (applied (Bitwise f n) a b c).
  Proof.
    unfold bitwise. destruct (on_cells f n a b) as [v|] eqn:Hcells.
    - apply yields_here. intros _. now apply on_cells_sound.
    - destruct (same_operator _ _) eqn:Hxor; [|apply plain_sound].
      destruct (cancelled g a b) as [v|] eqn:Hcancelled; [|apply plain_sound].
      apply yields_here. intros Hmodels. rewrite (same_operator_eq _ _ Hxor). now apply (cancelled_sound g).
  Qed.

  (** * Conditions *)

  Lemma trimmed_number v : number (denote (trimmed v)) = number (denote v).
  Proof.
    unfold Reading.denote. induction v as [|x v IH]; [easy|]. cbn [trimmed map number]. rewrite <- IH.
    destruct (trimmed v); [|reflexivity]. destruct (same_cell x _) eqn:Hx; [|reflexivity].
    now rewrite (same_cell_eq _ _ Hx).
  Qed.

  Lemma core_within_sound g fuel : models r g -> forall v,
    is_true (denote v) = eqb (snd (core_within fuel g v)) (is_true (denote (fst (core_within fuel g v)))).
  Proof.
    intros Hmodels.
    assert (Htrim : forall v, is_true (denote v) = eqb true (is_true (denote (trimmed v)))).
    { intros v. unfold is_true. rewrite trimmed_number. now destruct (_ =? _). }
    induction fuel as [|fuel IH]; intros v; cbn [core_within]; [apply Htrim|].
    destruct (node_of g (trimmed v)) as [[[| |[] w| | |] a b c| |]|] eqn:Hnode; try apply Htrim.
    destruct (trimmed (cut w b)) eqn:Hzero; [|apply Htrim]. specialize (IH (cut w a)).
    destruct (core_within fuel g (cut w a)) as [inner even]. cbn [fst snd] in *.
    rewrite Htrim, (node_of_sound r _ _ _ Hmodels Hnode). cbn [node_value]. unfold apply. cbn [passes].
    rewrite <- !denote_cut, <- (trimmed_number (cut w b)), Hzero. change (number (denote [])) with 0.
    unfold is_true in IH at 1. now destruct (number (denote (cut w a)) =? 0), even, (is_true (denote inner)).
  Qed.

  Lemma core_sound g v inner even : models r g -> core g v = (inner, even) ->
    is_true (denote v) = eqb even (is_true (denote inner)).
  Proof. intros Hmodels Hcore. rewrite (core_within_sound g 8 Hmodels v). unfold core in Hcore. now rewrite Hcore. Qed.

  (** * Expressions *)

  Lemma folded_sound o a b c v : folded o a b c = Some v -> denote v = applied o a b c.
  Proof.
    unfold folded. destruct (known a) eqn:Ha; [|now destruct o]. destruct (known b) eqn:Hb; [|now destruct o].
    destruct (known c) eqn:Hc; [|now destruct o].
    rewrite (known_sound r _ _ Ha), (known_sound r _ _ Hb), (known_sound r _ _ Hc).
    destruct o; try discriminate; intros Hv; apply (f_equal (option_map denote)) in Hv; cbn [option_map] in Hv;
      rewrite denote_constant_bytes in Hv by apply resize_bytes; symmetry; exact (f_equal (fun x => match x with Some x => x | None => [] end) Hv).
  Qed.

  Lemma select_sound g n a b c inner even : core g c = (inner, even) ->
    yields g (if even then plain g (Select n) a b inner else plain g (Select n) b a inner) (applied (Select n) a b c).
  Proof.
    intros Hcore. destruct even; apply (yields_equal _ _ _ _ (plain_sound _ _ _ _ _)); intros Hmodels; unfold apply;
      rewrite (core_sound _ _ _ _ Hmodels Hcore); now destruct (is_true (denote inner)).
  Qed.

  Lemma operate_sound g o a b c : yields g (operate g o a b c) (applied o a b c).
  Proof.
    unfold operate. destruct (folded o a b c) as [v|] eqn:Hfolded.
    { apply yields_here. intros _. now apply folded_sound. }
    destruct o as [f n count| | | | |]; try apply plain_sound.
    - destruct (Nat.eqb_spec count 1) as [->|_]; [apply scalar_sound|apply plain_sound].
    - apply bitwise_sound.
    - destruct (core g c) eqn:Hcore. now apply select_sound.
    - destruct (known b) as [mask|] eqn:Hmask; [|apply plain_sound]. apply yields_here. intros _.
      unfold apply. now rewrite denote_cut, denote_pick, denote_length, (known_sound r _ _ Hmask).
  Qed.

  (** The names need agree only later, when it is known that the reading models the graph. *)
  Theorem normalize_sound names e : forall g g' v, normalize names g e = (g', v) -> models r g' ->
    models r g /\ forall env, names_agree r names env -> denote v = eval (row_values r) env e.
  Proof.
    induction e as [l|bytes|e IH start size|low IHlow high IHhigh|e IH positions|o a IHa b IHb c IHc];
      intros g g' v; cbn [normalize eval].
    - intros [= <- <-]. auto.
    - intros [= <- <-]. auto using denote_constants.
    - destruct (normalize names g e) as [g1 x] eqn:Hx. intros [= <- <-] [Hmodels Hvalue]%(IH _ _ _ Hx).
      split; [assumption|]. intros env Henv. now rewrite denote_cut, denote_skipn, (Hvalue env).
    - destruct (normalize names g low) as [g1 x] eqn:Hx. destruct (normalize names g1 high) as [g2 y] eqn:Hy.
      intros [= <- <-] [[Hmodels Hlow]%(IHlow _ _ _ Hx) Hhigh]%(IHhigh _ _ _ Hy).
      split; [assumption|]. intros env Henv. now rewrite denote_app, (Hlow env), (Hhigh env).
    - destruct (normalize names g e) as [g1 x] eqn:Hx. intros [= <- <-] [Hmodels Hvalue]%(IH _ _ _ Hx).
      split; [assumption|]. intros env Henv. now rewrite denote_pick, (Hvalue env).
    - destruct (normalize names g a) as [g1 x] eqn:Hx. destruct (normalize names g1 b) as [g2 y] eqn:Hy.
      destruct (normalize names g2 c) as [g3 z] eqn:Hz. intros Hresult Hmodels.
      pose proof (operate_sound g3 o x y z) as Hoperate. rewrite Hresult in Hoperate.
      apply Hoperate in Hmodels as [[[[Hmodels Ha]%(IHa _ _ _ Hx) Hb]%(IHb _ _ _ Hy) Hc]%(IHc _ _ _ Hz) Hvalue].
      split; [assumption|]. intros env Henv. now rewrite <- (Ha env), <- (Hb env), <- (Hc env).
  Qed.

  Theorem normalize_all_sound A names (items : list (A * term)) : forall g g' results,
    normalize_all names g items = (g', results) -> models r g' ->
    models r g /\ forall env, names_agree r names env ->
      map (fun item => (fst item, denote (snd item))) results =
      map (fun item => (fst item, eval (row_values r) env (snd item))) items.
  Proof.
    induction items as [|[key e] rest IH]; intros g g' results; cbn [normalize_all]; [now intros [= <- <-]|].
    destruct (normalize names g e) as [g1 v] eqn:Hv. destruct (normalize_all names g1 rest) as [g2 others] eqn:Hothers.
    intros [= <- <-] [[Hmodels Hvalue]%(normalize_sound _ _ _ _ _ Hv) Hrest]%(IH _ _ _ Hothers).
    split; [assumption|]. intros env Henv. cbn [map fst snd]. now rewrite (Hvalue env), (Hrest env).
  Qed.
End Rules.
