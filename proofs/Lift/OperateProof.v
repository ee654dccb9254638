(** [operate] computes [Micro.perform]: every rule keeps both results. *)

From Coq Require Import ZArith List Bool Lia ZifyBool.
From Limbsmith Require Import Word.Program Word.BitsProof Machine.State Machine.StateProof Machine.Micro.
From Limbsmith Require Import Lift.Value Lift.Operate Lift.Denotation Lift.ValueProof.
Import ListNotations.
Local Open Scope Z_scope.

(** The request's operands fit, and its results are [r]. *)
Inductive asks (V : valuation) (w : Z) : request -> Z * Z -> Prop :=
| Asks o a b c x y z r :
    denotes V a x -> denotes V b y -> denotes V c z ->
    0 <= x < 2 ^ w -> 0 <= y < 2 ^ w -> 0 <= z <= 1 ->
    r = on_constants w o x y z -> asks V w (Request o a b c) r.

Ltac open_operation :=
  unfold on_constants, evaluate; cbn [operation operator word_size atom_value bitwise fst snd].

Lemma land_all_ones w x : 0 < w -> 0 <= x < 2 ^ w -> Z.land x (2 ^ w - 1) = x.
Proof. intros Hw Hx. now rewrite Z.sub_1_r, <- Z.ones_equiv, Z.land_ones, Z.mod_small by lia. Qed.

Lemma land_small x c k : 0 <= k -> 0 <= c < 2 ^ k -> Z.land x c = Z.land (x mod 2 ^ k) c.
Proof.
  intros Hk Hc. pose proof (bitwise_mod And x c k Hk) as Hmod. cbn [bitwise] in Hmod.
  pose proof (land_at_most c x) as Hsmall. rewrite Z.land_comm in Hsmall.
  now rewrite (Z.mod_small c), (Z.mod_small (Z.land x c)) in Hmod by lia.
Qed.

Lemma commute_sound V w q r : asks V w q r -> asks V w (commute q) r.
Proof.
  intros Hq. pose proof Hq as [o a b c x y z r' Ha Hb Hc Hx Hy Hz Hr]. revert Hq.
  unfold commute. cbn [asked left right third].
  destruct o; try (intros _; now apply (Asks V w _ a b c x y z)).
  all: intros _; destruct (_ <? _); [apply (Asks V w _ b a c y x z) | apply (Asks V w _ a b c x y z)]; trivial.
  all: rewrite Hr; open_operation.
  - now rewrite (Z.add_comm x).
  - now rewrite bitwise_comm.
Qed.

Lemma restate_sound V w q r : 0 < w -> asks V w q r -> asks V w (restate w q) r.
Proof.
  intros Hw [o a b c x y z r' Ha Hb Hc Hx Hy Hz ->].
  assert (Hkeep : asks V w (Request o a b c) (on_constants w o x y z)) by now apply (Asks V w o a b c x y z).
  assert (Hzero : denotes V (constant 0) 0) by reflexivity. assert (Hfits : 0 <= 0 < 2 ^ w) by lia.
  unfold restate. cbn [asked left right third]. destruct o as [| | | | | | | |[]| |]; try exact Hkeep.
  - destruct (same a b) eqn:Hsame; [|exact Hkeep]. apply (Asks V w _ _ _ _ 0 0 z); trivial.
    rewrite (same_sound Hsame Ha Hb). open_operation. now rewrite Z.sub_diag.
  - destruct b as [[mask| |bit if_set if_clear]| | | |]; try exact Hkeep.
    + destruct a as [| |k low all| |]; try exact Hkeep. destruct (_ && _) eqn:Hsmall; [|exact Hkeep].
      pose proof (pow2_pos k ltac:(lia)) as Hk. pose proof (Z.mod_pos_bound x _ Hk). pose proof (Z.mod_le x _ (proj1 Hx) Hk).
      apply (Asks V w _ _ _ _ (x mod 2 ^ k) y z); trivial; [apply Ha|lia|].
      open_operation. cbn in Hb. now rewrite (land_small x y k) by lia.
    + destruct Hb as [Hbit Hmask]. pose proof (bit_sound V bit Hbit) as Hset.
      destruct ((if_set =? 2 ^ w - 1) && _) eqn:Hdirect; [|destruct ((if_set =? 0) && _) eqn:Hinverse; [|exact Hkeep]].
      * apply (Asks V w _ _ _ _ x 0 (val V bit)); trivial. open_operation.
        apply andb_true_iff in Hdirect as [->%Z.eqb_eq ->%Z.eqb_eq]. rewrite Hmask.
        destruct (val V bit =? 0); [now rewrite Z.land_0_r|now rewrite land_all_ones].
      * apply (Asks V w _ _ _ _ 0 x (val V bit)); trivial. open_operation.
        apply andb_true_iff in Hinverse as [->%Z.eqb_eq ->%Z.eqb_eq]. rewrite Hmask.
        destruct (val V bit =? 0); [now rewrite land_all_ones|now rewrite Z.land_0_r].
  - destruct (same a b) eqn:Hsame; [|exact Hkeep]. apply (Asks V w _ _ _ _ 0 0 z); trivial.
    rewrite (same_sound Hsame Ha Hb). open_operation. now rewrite Z.lxor_nilpotent.
  - destruct c as [[| |bit if_set if_clear]| | | |]; try exact Hkeep. destruct (_ && _) eqn:Hinverse; [|exact Hkeep].
    apply andb_true_iff in Hinverse as [->%Z.eqb_eq ->%Z.eqb_eq]. destruct Hc as [Hbit ->].
    apply (Asks V w _ _ _ _ y x (val V bit)); trivial; [now apply bit_sound|].
    open_operation. now destruct (val V bit =? 0).
Qed.

Lemma identity_sound V w q r v : 0 < w -> asks V w q r -> identity w q = Some v -> denote_both V (v, constant 0) r.
Proof.
  intros Hw [o a b c x y z r' Ha Hb Hc Hx Hy Hz ->].
  assert (Hleft : forall r, r = (x, 0) -> Some a = Some v -> denote_both V (v, constant 0) r) by now intros ? -> [= <-].
  assert (Hright : forall r, r = (y, 0) -> Some b = Some v -> denote_both V (v, constant 0) r) by now intros ? -> [= <-].
  unfold identity. cbn [asked left right third]. destruct o as [| | | |k|k| | |[]| |]; try discriminate; open_operation.
  - destruct (_ && _) eqn:Hzeros; [|discriminate]. apply andb_true_iff in Hzeros as [Hy0 Hz0]. apply Hleft.
    now rewrite (is_constant_sound Hy0 Hb), (is_constant_sound Hz0 Hc), !Z.add_0_r, Z.mod_small, Z.div_small.
  - destruct (_ && _) eqn:Hzeros; [|discriminate]. apply andb_true_iff in Hzeros as [Hy0 Hz0]. apply Hleft.
    now rewrite (is_constant_sound Hy0 Hb), (is_constant_sound Hz0 Hc), !Z.sub_0_r, Z.mod_small, Z.div_small.
  - destruct (fits k a) eqn:Hfits; [|discriminate]. apply Hleft.
    now rewrite Z.mod_small, Z.div_small by apply (fits_sound Hfits Ha).
  - destruct (_ && _) eqn:Hsmall; [|discriminate]. apply andb_true_iff in Hsmall as [Hy0 Hfits]. apply Hleft.
    now rewrite (is_constant_sound Hy0 Hb), Z.mul_0_r, Z.add_0_r, (Z.mod_small _ _ (fits_sound Hfits Ha)), Z.mod_small.
  - destruct (is_constant 0 b) eqn:Hy0; [apply Hright; now rewrite (is_constant_sound Hy0 Hb), Z.land_0_r|].
    destruct (_ || _) eqn:Hneutral; [|discriminate]. apply Hleft. apply orb_true_iff in Hneutral as [Hones|Hsame].
    + now rewrite (is_constant_sound Hones Hb), land_all_ones.
    + now rewrite <- (same_sound Hsame Ha Hb), Z.land_diag.
  - destruct (_ || _) eqn:Hneutral; [|discriminate]. apply Hleft. apply orb_true_iff in Hneutral as [Hy0|Hsame].
    + now rewrite (is_constant_sound Hy0 Hb), Z.lor_0_r.
    + now rewrite <- (same_sound Hsame Ha Hb), Z.lor_diag.
  - destruct (is_constant 0 b) eqn:Hy0; [|discriminate]. apply Hleft.
    now rewrite (is_constant_sound Hy0 Hb), Z.lxor_0_r.
  - destruct (is_constant 0 c) eqn:Hz0; [apply Hright; now rewrite (is_constant_sound Hz0 Hc)|].
    destruct (_ || _) eqn:Hfirst; [|discriminate]. apply Hleft. apply orb_true_iff in Hfirst as [Hz1|Hsame].
    + now rewrite (is_constant_sound Hz1 Hc).
    + rewrite <- (same_sound Hsame Ha Hb). now destruct (z =? 0).
Qed.

Lemma uncrossed_sound {V a b v x y} : uncrossed a b = Some v -> denotes V a x -> denotes V b y -> denotes V v (Z.lxor x y).
Proof.
  destruct b as [| | |[] first second all|]; try discriminate. cbn [uncrossed]. intros Hv Hx (_ & p & q & Hp & Hq & ->).
  destruct (same a first) eqn:Hfirst; [|destruct (same a second) eqn:Hsecond; [|discriminate]]; injection Hv as <-.
  - now rewrite (same_sound Hfirst Hx Hp), <- Z.lxor_assoc, Z.lxor_nilpotent, Z.lxor_0_l.
  - now rewrite (same_sound Hsecond Hx Hq), (Z.lxor_comm p), <- Z.lxor_assoc, Z.lxor_nilpotent, Z.lxor_0_l.
Qed.

Lemma shortcut_sound {V w f a b v x y} : shortcut w f a b = Some v -> 0 < w ->
  denotes V a x -> denotes V b y -> denotes V v (bitwise f x y) /\ 0 <= bitwise f x y < 2 ^ w.
Proof.
  unfold shortcut. intros Hv Hw Ha Hb. destruct (_ && _) eqn:Hfits; [|discriminate]. apply andb_true_iff in Hfits as [Hx Hy].
  apply (fun H => fits_sound H Ha) in Hx. apply (fun H => fits_sound H Hb) in Hy. split; [|apply bitwise_fits; lia].
  destruct (identity w _) as [same_word|] eqn:Hidentity.
  - injection Hv as <-. apply (identity_sound V w _ (bitwise f x y, 0) _ Hw) in Hidentity; [apply Hidentity|].
    now apply commute_sound, (Asks V w _ _ _ _ x y 0).
  - destruct f; try discriminate. cbn [bitwise]. destruct (uncrossed a b) eqn:Hab.
    + injection Hv as <-. exact (uncrossed_sound Hab Ha Hb).
    + rewrite Z.lxor_comm. exact (uncrossed_sound Hv Hb Ha).
Qed.

Lemma branch_sound {V v x} bit : denotes V v x ->
  exists y z, denotes V (branch bit true v) y /\ denotes V (branch bit false v) z /\ x = if val V bit =? 0 then z else y.
Proof.
  intros Hx. assert (Hplain : exists y z, denotes V v y /\ denotes V v z /\ x = if val V bit =? 0 then z else y).
  { exists x, x. now destruct (_ =? 0). }
  destruct v as [| | |[bit'| |] a b all|]; try exact Hplain. cbn [branch].
  destruct (atom_eqb bit' bit) eqn:Hbit; [|exact Hplain]. apply atom_eqb_sound in Hbit as ->. apply Hx.
Qed.

Lemma selector_sound {V v x bit} : selector v = Some bit -> denotes V v x -> 0 <= val V bit <= 1.
Proof. destruct v as [| | |[] a b all|]; try discriminate. intros [= <-] Hx. apply Hx. Qed.

Lemma through_select_sound V w q r : 0 < w -> asks V w q r -> asks V w (through_select w q) r.
Proof.
  intros Hw Hq. pose proof Hq as Hkeep. destruct Hq as [o a b c x y z r Ha Hb _ _ _ _ ->].
  unfold through_select. cbn [asked left right]. destruct o as [| | | | | | | |f| |]; try exact Hkeep.
  destruct (match selector b with Some _ => _ | None => _ end) as [bit|] eqn:Hselector; [|exact Hkeep].
  assert (Hbit : 0 <= val V bit <= 1).
  { destruct (selector b) eqn:Hright; [injection Hselector as ->|]; eauto using selector_sound. }
  destruct (branch_sound bit Ha) as (x1 & x0 & Hx1 & Hx0 & ->), (branch_sound bit Hb) as (y1 & y0 & Hy1 & Hy0 & ->).
  destruct (shortcut w f (branch bit true a) _) as [if_set|] eqn:Hset; [|exact Hkeep].
  destruct (shortcut w f (branch bit false a) _) as [if_clear|] eqn:Hclear; [|exact Hkeep].
  destruct (shortcut_sound Hset Hw Hx1 Hy1), (shortcut_sound Hclear Hw Hx0 Hy0).
  apply (Asks V w _ _ _ _ (bitwise f x1 y1) (bitwise f x0 y0) (val V bit)); trivial; [now apply bit_sound|].
  unfold on_constants, evaluate. cbn [operation operator atom_value]. now destruct (val V bit =? 0).
Qed.

Lemma moved_sound V b offset : denotes V (moved b offset) (wrap (base_value V b + offset)).
Proof.
  unfold moved, wrap. cbn [denotes]. unfold wrap. generalize (base_value V b). intros start.
  Z.div_mod_to_equations. lia.
Qed.

Lemma pointer_arithmetic_sound V w q r v : asks V w q r -> pointer_arithmetic w q = Some v -> denotes V v (fst r).
Proof.
  intros [o a b c x y z r' Ha%whole_sound Hb%whole_sound Hc _ _ _ ->].
  unfold pointer_arithmetic. cbn [asked left right third]. destruct (_ && _) eqn:Hplain; [|discriminate].
  apply andb_true_iff in Hplain as [->%Z.eqb_eq Hz0]. rewrite (is_constant_sound Hz0 Hc).
  destruct o; try discriminate; destruct (whole a) as [|base offset| | |]; try discriminate;
    destruct (whole b) as [[n| |]|base' offset'| | |]; try discriminate;
    cbn [denotes is_number] in Ha, Hb; subst x y; open_operation; unfold wrap at 1 2 || unfold wrap at 1.
  - intros [= <-]. rewrite Z.add_0_r, Zplus_mod_idemp_l, <- Z.add_assoc. apply moved_sound.
  - intros [= <-]. rewrite Z.sub_0_r, Zminus_mod_idemp_l, <- Z.add_sub_assoc. apply moved_sound.
  - destruct (base_eqb base base') eqn:Hbase; [|discriminate]. apply base_eqb_sound in Hbase as <-.
    intros [= <-]. cbn [denotes constant is_number]. unfold wrap. rewrite Z.sub_0_r, <- Zminus_mod. f_equal. lia.
Qed.

Lemma deciding_bit_sound V n x otherwise :
  is_number V n x -> 0 <= val V otherwise <= 1 -> 0 <= val V (deciding_bit n otherwise) <= 1.
Proof. destruct n; cbn; tauto. Qed.

Lemma by_bit_sound {V bit n x cases} :
  by_bit bit n = Some cases -> is_number V n x -> x = if val V bit =? 0 then snd cases else fst cases.
Proof.
  destruct n as [c| |bit' if_set if_clear]; cbn [by_bit]; try discriminate.
  - intros [= <-] ->. now destruct (_ =? 0).
  - destruct (atom_eqb bit' bit) eqn:Hbit; [|discriminate]. apply atom_eqb_sound in Hbit as ->.
    now intros [= <-] [_ ->].
Qed.

Lemma on_numbers_sound V w o n1 n2 n3 b :
  yields V b (on_numbers w o n1 n2 n3 b) (fun r => forall x y z,
    is_number V n1 x -> is_number V n2 y -> is_number V n3 z -> 0 <= x -> 0 <= y -> 0 <= z ->
    denote_both V r (on_constants w o x y z)).
Proof.
  unfold on_numbers. set (bit := deciding_bit n1 _).
  match goal with |- yields _ _ (match _ with None => ?general | _ => _ end) ?P =>
    assert (Hgeneral : yields V b general P) end.
  { bind materialize_sound as a1. bind materialize_sound as a2. bind materialize_sound as a3.
    apply (yields_weaken (emit_sound V w o a1 a2 a3 _)).
    intros r Hr H3 H2 H1 x y z [<- ?]%H1 [<- ?]%H2 [<- ?]%H3 Hx Hy Hz. now apply Hr. }
  destruct (by_bit bit n1) as [c1|] eqn:H1; [|exact Hgeneral].
  destruct (by_bit bit n2) as [c2|] eqn:H2; [|exact Hgeneral].
  destruct (by_bit bit n3) as [c3|] eqn:H3; [|exact Hgeneral].
  apply yields_return. intros x y z Hx Hy Hz _ _ _.
  assert (Hbit : 0 <= val V bit <= 1) by (repeat (eapply deciding_bit_sound; [eassumption|]); now cbn).
  rewrite (by_bit_sound H1 Hx), (by_bit_sound H2 Hy), (by_bit_sound H3 Hz).
  split; apply choice_sound; (split; [exact Hbit|]); now destruct (val V bit =? 0).
Qed.

Lemma answer_sound V w q b : 0 < w ->
  yields V b (answer w q b) (fun v => forall r, asks V w q r -> denote_both V v r).
Proof.
  intros Hw. unfold answer. destruct (identity w q) as [v|] eqn:Hidentity.
  { apply yields_return. intros r Hq. now apply (identity_sound V w q). }
  assert (Hlost : forall culprit, let lost := spoiled culprit (current b) in
    yields V b ((match pointer_arithmetic w q with Some v => v | None => lost end, lost), b)
      (fun v => forall r, asks V w q r -> denote_both V v r)).
  { intros culprit. apply yields_return. intros r Hq. split; [|apply spoiled_sound].
    destruct (pointer_arithmetic w q) eqn:Hpointer; [|apply spoiled_sound].
    now apply (pointer_arithmetic_sound V w q). }
  destruct (whole (left q)) as [n1| | | |] eqn:H1; try apply Hlost.
  destruct (whole (right q)) as [n2| | | |] eqn:H2; try apply Hlost.
  destruct (whole (third q)) as [n3| | | |] eqn:H3; try apply Hlost.
  apply (yields_weaken (on_numbers_sound V w _ n1 n2 n3 b)). intros v Hv r Hq. clear Hlost Hidentity.
  destruct Hq as [o a1 a2 a3 x y z r Hx%whole_sound Hy%whole_sound Hz%whole_sound ? ? ? ->].
  cbn [asked left right third] in *. rewrite H1 in Hx. rewrite H2 in Hy. rewrite H3 in Hz. now apply Hv.
Qed.

Lemma above_sound V v : forall k high x, above k v = Some high -> denotes V v x -> denotes V high (x / 2 ^ k).
Proof.
  induction v as [| | |[| |j] low _ rest IH all _|]; try discriminate. cbn [above]. intros k high x Hhigh (_ & _ & Hrest).
  destruct (Z.eqb_spec k j) as [->|_]; [now injection Hhigh as <-|]. destruct (_ && _) eqn:Hlower; [|discriminate].
  pose proof (pow2_pos j). pose proof (pow2_pos (k - j)). rewrite (pow2_split j k), <- Z.div_div by lia. eauto.
Qed.

Lemma remember_sound V w q r v : asks V w q r -> denote_both V v r -> denote_both V (remember w q v) r.
Proof.
  intros [o a b c x y z r' Ha Hb Hc _ _ _ Hr] Hv. unfold remember. cbn [asked left right third].
  assert (Hmade : forall how, denotes V (Made how a b (fst v)) (fst r') ->
    denote_both V match fst v with Known (Word _ _) => (Made how a b (fst v), snd v) | _ => v end r').
  { intros how Hhow. destruct (fst v) as [[]| | | |] in Hhow |- *; try exact Hv. split; [exact Hhow|apply Hv]. }
  destruct o as [| | | |k|k| | |[]| |]; try exact Hv.
  - destruct Hv as [Hlow Hhigh]. subst r'. split; cbn [fst snd].
    + destruct a as [| | |[| |j] low high all|]; try exact Hlow. destruct (Z.eqb_spec k j) as [->|_]; [apply Ha|exact Hlow].
    + destruct (above k a) eqn:Habove; [exact (above_sound V _ _ _ _ Habove Ha)|exact Hhigh].
  - destruct (_ && _) eqn:Hexact; [|exact Hv]. apply andb_true_iff in Hexact as [[Hk Hx]%andb_true_iff Hy].
    apply (fun H => fits_sound H Ha) in Hx. apply (fun H => fits_sound H Hb) in Hy.
    apply Hmade. split; [apply Hv|]. subst r'. open_operation.
    rewrite join_as_sum, (Z.mod_small x), (Z.mod_small y), (Z.mul_comm (2 ^ k)), Z_mod_plus_full, Z.div_add by lia.
    now rewrite Z.mod_small, Z.div_small.
  - apply Hmade. split; [apply Hv|]. subst r'. now exists x, y.
  - destruct c as [[| |bit if_set if_clear]| | | |]; try exact Hv. destruct (_ && _) eqn:Hplain; [|exact Hv].
    apply andb_true_iff in Hplain as [->%Z.eqb_eq ->%Z.eqb_eq]. destruct Hc as [Hbit ->].
    apply Hmade. split; [apply Hv|]. split; [assumption|]. exists x, y. subst r'. open_operation. now destruct (val V bit =? 0).
Qed.

Definition performs (V : valuation) (w : Z) (o : primitive) (a b c : value) (r : value * value) : Prop :=
  forall x y z, denotes V a x -> denotes V b y -> denotes V c z -> denote_both V r (perform w o x y z).

Lemma at_width_sound V w o a1 a2 a3 b : 0 < w -> yields V b (at_width w o a1 a2 a3 b) (performs V w o a1 a2 a3).
Proof.
  intros Hw. unfold at_width. bind narrow_sound as n1. bind narrow_sound as n2. bind narrow_sound as n3.
  set (q := through_select _ _). bind (answer_sound V w q _ Hw) as r. apply yields_return.
  intros Hr H3 H2 H1 x y z Hx%H1 Hy%H2 Hz%H3.
  enough (Hq : asks V w q (perform w o x y z)) by now apply remember_sound, Hr.
  apply through_select_sound, restate_sound, commute_sound; trivial.
  pose proof (pow2_pos w ltac:(lia)) as HW. pose proof (Z.mod_pos_bound z (2 ^ 1) eq_refl).
  apply (Asks V w o _ _ _ _ _ _ _ Hx Hy Hz); try apply Z.mod_pos_bound; trivial. lia.
Qed.

Lemma modular_sound k w o x y z : 0 <= k <= w -> is_modular o = true ->
  fst (perform w o x y z) mod 2 ^ k = fst (perform k o x y z).
Proof.
  intros Hk Ho. unfold perform. rewrite <- (mod_mod_pow2 x k w), <- (mod_mod_pow2 y k w) by assumption.
  generalize (x mod 2 ^ w) (y mod 2 ^ w) (z mod 2 ^ 1). clear x y z. intros x y z.
  destruct o; try discriminate; open_operation; rewrite ?(mod_mod_pow2 _ k w) by assumption.
  - symmetry. now rewrite <- Zplus_mod_idemp_l, <- Zplus_mod, Zplus_mod_idemp_l.
  - symmetry. now rewrite <- Zminus_mod_idemp_l, <- Zminus_mod, Zminus_mod_idemp_l.
  - apply Zmult_mod.
  - now rewrite Zmult_mod_idemp_l.
  - now apply bitwise_mod.
  - now destruct (z =? 0).
Qed.

Theorem operate_sound V w o a1 a2 a3 b : yields V b (operate w o a1 a2 a3 b) (performs V w o a1 a2 a3).
Proof.
  unfold operate. destruct (Z.ltb_spec 0 w) as [Hw|_]; [|now apply yields_return].
  bind (at_width_sound V w o a1 a2 a3 b Hw) as r. set (k := prefix_width _ _).
  destruct (_ && _) eqn:Hprefix; [|now apply yields_return].
  apply andb_true_iff in Hprefix as [[Hkw%Z.ltb_lt Hk%Z.ltb_lt]%andb_true_iff Ho].
  bind (at_width_sound V k o a1 a2 a3 _ Hk) as low. apply yields_return.
  intros Hlow Hr x y z Hx Hy Hz. split; [|now apply Hr]. apply prefix_sound; [|now apply Hr].
  rewrite modular_sound by (trivial; lia). now apply Hlow.
Qed.

Lemma join_low_bits k x y : 0 <= k <= 64 -> fst (perform 64 (JoinAt k) (x mod 2 ^ k) y 0) mod 2 ^ k = x mod 2 ^ k.
Proof.
  intros Hk. unfold perform. open_operation.
  now rewrite !(mod_mod_pow2 _ k 64), Z.mul_comm, Z_mod_plus_full, !Zmod_mod by assumption.
Qed.

Theorem overlay_sound V w low rest b :
  yields V b (overlay w low rest b) (fun r => forall x y, denotes V low x -> denotes V rest y -> denotes V r (merge w x y)).
Proof.
  unfold overlay. bind narrow_sound as bits. bind operate_sound as high. bind operate_sound as all.
  apply yields_return. intros Hall Hhigh Hbits x y Hx%Hbits Hy.
  assert (Hmerge : denotes V (fst all) (merge w x y)) by (apply Hall; try easy; now apply Hhigh).
  destruct (_ && _) eqn:Hw; [|assumption]. apply prefix_sound; [|assumption].
  unfold merge. now rewrite join_low_bits by lia.
Qed.
