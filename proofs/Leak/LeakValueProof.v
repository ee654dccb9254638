From Coq Require Import ZArith Znumtheory List Bool Lia.
From Limbsmith Require Import Word.Table Leak.LeakLanguage Leak.LeakLinear Leak.LeakValue Leak.LeakMeaning.
From Limbsmith Require Import Leak.LeakLinearProof.
Import ListNotations.
Local Open Scope Z_scope.

(** * Words and their low bits *)

Lemma word_wrap x : word (x mod W).
Proof. now apply Z.mod_pos_bound. Qed.

Lemma span_divides a b : (N.min a 64 <= b)%N -> (span a | span b).
Proof.
  intros Hab. unfold span. exists (2 ^ (Z.min (Z.of_N b) 64 - Z.min (Z.of_N a) 64)).
  rewrite <- Z.pow_add_r by lia. f_equal. lia.
Qed.

Lemma modulus_span bits : modulus (span bits).
Proof. split; [apply Z.pow_pos_nonneg; lia|apply (span_divides bits 64); lia]. Qed.

Lemma span_bounds bits : 0 < span bits <= W.
Proof. destruct (modulus_span bits) as [Hpos Hdivides]. split; [|apply Z.divide_pos_le]; easy. Qed.

Lemma word_low x bits : word (x mod span bits).
Proof. pose proof (span_bounds bits). pose proof (Z.mod_pos_bound x (span bits)). unfold word. lia. Qed.

Lemma mod_span_span a b x : (N.min a 64 <= b)%N -> x mod span b mod span a = x mod span a.
Proof. intros Hab. symmetry. apply Zmod_div_mod; [apply span_bounds..|now apply span_divides]. Qed.

Lemma mod_wrap_span x bits : x mod W mod span bits = x mod span bits.
Proof. apply (mod_span_span bits 64). lia. Qed.

Lemma agree_fewer a b x y : agree b x y -> (N.min a 64 <= b)%N -> agree a x y.
Proof. unfold agree. intros Hb Hab. now rewrite <- (mod_span_span a b x), Hb, mod_span_span. Qed.

Lemma agree_none x y : agree 0 x y.
Proof. unfold agree. change (span 0) with 1. now rewrite !Z.mod_1_r. Qed.

Lemma agree_equal bits x y : x = y -> agree bits x y.
Proof. now intros ->. Qed.

Lemma land_low x bits : Z.land x (span bits - 1) = x mod span bits.
Proof. unfold span. rewrite <- Z.land_ones, Z.ones_equiv by lia. reflexivity. Qed.

Lemma bitwise_low (f : Z -> Z -> Z) (g : bool -> bool -> bool) bits x y :
  (forall a b i, Z.testbit (f a b) i = g (Z.testbit a i) (Z.testbit b i)) -> g false false = false ->
  f x y mod span bits = f (x mod span bits) (y mod span bits).
Proof.
  intros Hf Hg. rewrite <- !land_low. apply Z.bits_inj. intros i. rewrite Z.land_spec, !Hf, !Z.land_spec.
  destruct (Z.testbit (span bits - 1) i); now rewrite ?andb_true_r, ?andb_false_r.
Qed.

Lemma lor_plus_land x y : Z.lor x y + Z.land x y = x + y.
Proof.
  assert (Hsplit : forall a b, Z.ldiff a b + Z.land a b = a).
  { intros a b. rewrite Z.add_nocarry_lxor; apply Z.bits_inj'; intros i _;
      rewrite ?Z.lxor_spec, !Z.land_spec, Z.ldiff_spec, ?Z.bits_0; now destruct (Z.testbit a i), (Z.testbit b i). }
  enough (Z.ldiff x y + y = Z.lor x y) by (specialize (Hsplit x y); lia).
  rewrite Z.add_nocarry_lxor; apply Z.bits_inj'; intros i _;
    rewrite ?Z.lxor_spec, ?Z.land_spec, ?Z.lor_spec, Z.ldiff_spec, ?Z.bits_0;
    now destruct (Z.testbit x i), (Z.testbit y i).
Qed.

Lemma lxor_plus_land x y : Z.lxor x y + Z.land x y = Z.lor x y.
Proof.
  rewrite Z.add_nocarry_lxor; apply Z.bits_inj'; intros i _;
    repeat rewrite ?Z.lxor_spec, ?Z.land_spec, ?Z.lor_spec, ?Z.bits_0; now destruct (Z.testbit x i), (Z.testbit y i).
Qed.

Lemma land_bounds x y : 0 <= x -> 0 <= y -> 0 <= Z.land x y <= x.
Proof.
  intros Hx Hy. split; [apply Z.land_nonneg; auto|]. apply Z.ldiff_le; [exact Hx|].
  apply Z.bits_inj'. intros i _. rewrite Z.ldiff_spec, Z.land_spec, Z.bits_0.
  now destruct (Z.testbit x i), (Z.testbit y i).
Qed.

Lemma land_high x bits : word x -> Z.land x (W - span bits) = x - x mod span bits.
Proof.
  intros Hx. pose proof (span_bounds bits) as Hspan.
  assert (Hlow : Z.land (W - 1) (span bits - 1) = span bits - 1).
  { rewrite Z.land_comm, (land_low _ 64). apply Z.mod_small. change (span 64) with W. lia. }
  assert (Hall : Z.land x (W - 1) = x) by (rewrite (land_low _ 64); now apply Z.mod_small).
  replace (W - span bits) with (W - 1 - (span bits - 1)) by lia. rewrite <- land_low, <- Hall at 1.
  set (all := W - 1) in *. set (low := span bits - 1) in *. clearbody all low.
  rewrite (Z.sub_nocarry_ldiff all), (Z.sub_nocarry_ldiff x); apply Z.bits_inj'; intros i _;
    apply (f_equal (fun z => Z.testbit z i)) in Hall, Hlow; rewrite Z.land_spec in Hall, Hlow;
    repeat rewrite ?Z.land_spec, ?Z.ldiff_spec, ?Z.bits_0;
    now destruct (Z.testbit x i), (Z.testbit all i), (Z.testbit low i).
Qed.

Lemma lor_clear x c bits : x mod span bits = 0 -> 0 <= c < span bits -> Z.lor x c = x + c.
Proof.
  intros Hx Hc. rewrite <- (lor_plus_land x c). enough (Z.land x c = 0) by lia.
  rewrite <- (Z.mod_small c _ Hc), <- land_low, (Z.land_comm c), Z.land_assoc, land_low, Hx. reflexivity.
Qed.

Lemma word_compute s e : word (bits_of (compute s e)).
Proof.
  induction e; cbn [compute bits_of]; try apply word_wrap.
  - now destruct (related _ _ _).
  - apply word_low.
  - now test.
Qed.

Section Valuation.
Variable rho : valuation.

(** * Numbers *)

Lemma fits_linear_of n x : word x -> is_number rho n x -> fits rho (linear_of n) x.
Proof.
  unfold word. intros Hw. destruct n as [|a|r a b]; cbn [is_number linear_of].
  - intros _. apply equals_fits, equals_range. lia.
  - easy.
  - intros (u & v & _ & _ & _ & _ & ->). apply equals_fits, equals_range. now destruct (related r u v).
Qed.

Lemma has_fits v d : has rho v d -> fits rho (linear_of (number_of v)) (bits_of d).
Proof. intros (Hw & Hn & _). now apply fits_linear_of. Qed.

Lemma form_sound a x : fits rho a x -> is_number rho (form a) x.
Proof.
  intros Hx. unfold form. test; [|exact I]. cbn [is_number]. test; [exact Hx|].
  destruct Hx as [q Hq]. eapply (fits_of _ _ _ _ (q - (least a + HALF) / W)); [apply equals_shifted, Hq|lia].
Qed.

Lemma between_sound lo hi x : lo <= x <= hi -> is_number rho (between lo hi) x.
Proof. intros Hx. now apply form_sound, equals_fits, equals_range. Qed.

Lemma between_wrap lo hi x : lo <= x <= hi -> is_number rho (between lo hi) (x mod W).
Proof. intros Hx. now apply form_sound, fits_wrap, equals_fits, equals_range. Qed.

Lemma literal_sound n x c : word x -> is_number rho n x -> literal n = Some c -> x = c.
Proof.
  destruct n as [|[[|] lo hi]|]; try discriminate. cbn [literal]. intros Hw [q Hq]. test; [|discriminate].
  intros [= <-]. reflect_tests. unfold equals, word in *. cbn [terms_of least most sum] in Hq. divisions.
Qed.

Lemma low_constant_sound k bits a x c :
  knows rho k -> fits rho a x -> low_constant k (span bits) a = Some c -> x mod span bits = c.
Proof.
  intros Hk Hx. unfold low_constant.
  pose proof (residue_low _ _ _ _ _ Hk (modulus_span bits) Hx) as Hlow. apply equals_fits in Hlow.
  apply (interval_sound _ _ _ _ Hk (word_low _ _)) in Hlow.
  destruct (interval k _) as [lo hi]. cbn [fst snd] in Hlow. test; [|discriminate]. intros [= <-]. lia.
Qed.

Lemma masked_sound k a hi x mask :
  knows rho k -> word x -> fits rho a x -> x <= hi -> 0 <= mask ->
  is_number rho (masked k a hi mask) (Z.land x mask mod W).
Proof.
  intros Hk Hw Hx Hhi Hmask. unfold masked.
  generalize (Z.to_N (Z.log2 (mask + 1))) (Z.to_N (Z.log2 (W - mask))). intros low unit.
  assert (Hrange : is_number rho (between 0 (Z.min hi mask)) (Z.land x mask mod W)).
  { apply between_wrap. pose proof (land_bounds x mask). pose proof (land_bounds mask x) as Hother.
    rewrite Z.land_comm in Hother. unfold word in Hw. lia. }
  destruct (Z.eqb_spec mask (span low - 1)) as [->|_].
  - rewrite land_low. apply form_sound, fits_wrap, equals_fits, residue_low; auto using modulus_span.
  - destruct (Z.eqb_spec mask (W - span unit)) as [->|_]; [|exact Hrange].
    destruct (low_constant _ _ _) as [c|] eqn:Hc; [|exact Hrange].
    rewrite land_high, (low_constant_sound _ _ _ _ _ Hk Hx Hc) by exact Hw.
    now apply form_sound, fits_wrap, fits_shifted.
Qed.

Lemma scaled_sound a x c : fits rho a x -> is_number rho (form (times (signed c) a)) ((x * c) mod W).
Proof.
  intros Hx. replace ((x * c) mod W) with ((x * signed c) mod W).
  - now apply form_sound, fits_wrap, fits_times.
  - unfold signed. test; [reflexivity|]. rewrite <- (Z.mod_add (x * (c - W)) x) by lia. f_equal. ring.
Qed.

Lemma quotient_sound lo hi x d : lo <= x <= hi -> 0 < d -> is_number rho (between (lo / d) (hi / d)) (x / d mod W).
Proof. intros Hx Hd. apply between_wrap. split; apply Z.div_le_mono; lia. Qed.

Lemma by_intervals_sound k o a b x y :
  knows rho k -> word x -> word y -> fits rho a x -> fits rho b y ->
  is_number rho (by_intervals k o a b) (apply o x y).
Proof.
  intros Hk Hwx Hwy Ha Hb. unfold by_intervals.
  pose proof (interval_sound _ _ _ _ Hk Hwx Ha) as Hx. pose proof (interval_sound _ _ _ _ Hk Hwy Hb) as Hy.
  destruct (interval k a) as [al ah], (interval k b) as [bl bh]. cbn [fst snd] in Hx, Hy.
  destruct ((al =? ah) && (bl =? bh)) eqn:Hboth.
  { replace al with x by lia. replace bl with y by lia. apply between_sound. lia. }
  clear Hboth. assert (Hpower : 0 < 2 ^ (y mod 64)) by (apply Z.pow_pos_nonneg; divisions).
  pose proof (land_bounds x y ltac:(lia) ltac:(lia)) as Hand.
  pose proof (lor_plus_land x y) as Hor.
  assert (Hfixed : (bl =? bh) = true -> bl = y) by lia.
  destruct o; unfold apply; try exact I.
  - destruct (bl =? bh); [rewrite Hfixed by easy; now apply scaled_sound|]. test.
    + replace al with x by lia. rewrite Z.mul_comm. now apply scaled_sound.
    + test; [|exact I]. apply between_wrap. split; apply Z.mul_le_mono_nonneg; lia.
  - destruct (bl =? bh); [rewrite Hfixed by easy|exact I]. apply quotient_sound; [|lia].
    split; apply Z.mul_le_mono_nonneg_r; lia.
  - test; [|exact I]. replace bl with y by lia. apply quotient_sound; lia.
  - test; [|exact I]. apply between_wrap. pose proof (Z.mod_pos_bound x y). lia.
  - destruct (bl =? bh); [rewrite Hfixed by easy; apply masked_sound; auto; lia|]. test.
    + replace al with x by lia. rewrite Z.land_comm. apply masked_sound; auto; lia.
    + apply between_wrap. pose proof (land_bounds y x) as Hother. rewrite Z.land_comm in Hother. lia.
  - destruct (_ && _) eqn:Hclear; [|apply between_wrap; lia].
    apply andb_prop in Hclear as [Hconstant Hclear]. rewrite (Hfixed Hconstant) in *.
    apply andb_prop in Hclear as [Hsmall Hclear]. destruct (low_constant _ _ _) eqn:Hlow; [|discriminate].
    apply (low_constant_sound _ _ _ _ _ Hk Ha) in Hlow.
    rewrite (lor_clear x y (Z.to_N (Z.log2 y + 1))) by lia. now apply form_sound, fits_wrap, fits_shifted.
  - apply between_wrap. pose proof (lxor_plus_land x y). pose proof (Z.lxor_nonneg x y). lia.
  - destruct (bl =? bh); [rewrite Hfixed by easy|exact I]. now apply form_sound, fits_wrap, fits_times.
  - destruct (bl =? bh); [rewrite Hfixed by easy; apply quotient_sound; lia|]. apply between_wrap.
    split; [apply Z.div_pos; lia|apply Z.div_le_upper_bound; nia].
  - test; [|exact I]. replace bl with y by lia. unfold signed. replace (x <? HALF) with true by lia.
    apply quotient_sound; lia.
Qed.

Lemma operate_sound k o a b x y :
  knows rho k -> word x -> word y -> is_number rho a x -> is_number rho b y ->
  is_number rho (operate k o a b) (apply o x y).
Proof.
  intros Hk Hwx Hwy Ha%fits_linear_of Hb%fits_linear_of; try assumption.
  assert (Hlinear : is_number rho match o with
    | Add => form (plus (linear_of a) (linear_of b)) | Sub => form (minus (linear_of a) (linear_of b))
    | _ => by_intervals k o (linear_of a) (linear_of b) end (apply o x y)).
  { destruct o; try now apply by_intervals_sound.
    - now apply form_sound, fits_wrap, fits_plus.
    - now apply form_sound, fits_wrap, fits_minus. }
  destruct a, b; exact Hlinear || exact I.
Qed.

Lemma compare_sound k r a b x y :
  knows rho k -> word x -> word y -> is_number rho a x -> is_number rho b y ->
  is_number rho (compare k r a b) (Z.b2z (related r x y)).
Proof.
  intros Hk Hwx Hwy Ha%fits_linear_of Hb%fits_linear_of; try assumption.
  assert (Hbit : is_number rho (Form (Linear [] 0 1)) (Z.b2z (related r x y))).
  { apply equals_fits, equals_range. now destruct (related r x y). }
  pose proof (assume_sound _ _ r _ _ _ _ Hk Hwx Hwy Ha Hb) as Hlearned.
  assert (Hdecided : is_number rho
    match assume k r (linear_of a) (linear_of b) true with
    | None => Form (exactly 0)
    | Some _ => match assume k r (linear_of a) (linear_of b) false with
                | None => Form (exactly 1) | Some _ => Truth r (linear_of a) (linear_of b) end
    end (Z.b2z (related r x y))).
  { destruct (assume k r _ _ true) eqn:Htrue; [destruct (assume k r _ _ false) eqn:Hfalse|].
    - now exists x, y.
    - destruct (related r x y); [now apply equals_fits, equals_range|now rewrite Hfalse in Hlearned].
    - destruct (related r x y); [now rewrite Htrue in Hlearned|now apply equals_fits, equals_range]. }
  destruct a, b; exact Hbit || exact Hdecided.
Qed.

Lemma suppose_sound k v d :
  knows rho k -> has rho v d -> learned rho (suppose k (number_of v) (negb (bits_of d =? 0))).
Proof.
  intros Hk (Hw & Hn & _). destruct (number_of v) as [|a|r a b]; cbn [suppose].
  - exact Hk.
  - rewrite negb_involutive. unfold word in Hw. apply assume_zero_sound; auto. lia.
  - destruct Hn as (x & y & Hx & Hy & Ha & Hb & ->).
    replace (negb _) with (related r x y) by now destruct (related r x y). now apply assume_sound.
Qed.

(** * Values *)

Lemma twins_unknown d e : word (bits_of d) -> word (bits_of e) -> twins rho unknown d e.
Proof. intros Hd He. split; [|split; [|apply agree_none]]; now split. Qed.

Lemma twins_agree v d e bits : twins rho v d e -> (bits <= public_bits v)%N -> agree bits (bits_of d) (bits_of e).
Proof. intros (_ & _ & Hagree) Hbits. apply (agree_fewer _ _ _ _ Hagree). lia. Qed.

Lemma twins_public v d e : twins rho v d e -> is_public v = true -> bits_of d = bits_of e.
Proof.
  intros Hv Hpublic%N.leb_le. pose proof (twins_agree _ _ _ _ Hv Hpublic) as Hagree.
  destruct Hv as ([Hd _] & [He _] & _). unfold agree in Hagree. now rewrite !Z.mod_small in Hagree.
Qed.

(** The part of [has] that does not speak of secrecy. *)
Definition is_datum (o : option Z) (n : number) (d : datum) : Prop := has rho (Value 0 o n) d.

Lemma is_datum_plain n x : word x -> is_number rho n x -> is_datum (Some 0) n (Datum x 0).
Proof. intros Hw Hn. split; [exact Hw|]. split; [exact Hn|]. now intros o [= <-]. Qed.

Lemma finish_sound k bits o n d e :
  knows rho k -> is_datum o n d -> is_datum o n e -> agree bits (bits_of d) (bits_of e) ->
  twins rho (finish k bits o n) d e.
Proof.
  intros Hk Hd He Hagree. split; [exact Hd|]. split; [exact He|]. cbn [finish public_bits].
  destruct Hd as (Hwd & Hd & _), He as (Hwe & He & _). cbn [number_of] in Hd, He.
  test; [exact Hagree|]. destruct n as [|a|]; try exact Hagree. cbn [is_number] in Hd, He. test.
  - apply agree_equal. destruct Hd as [q Hq], He as [r Hr]. unfold equals, word in *. lia.
  - test; [exact Hagree|]. test; [|exact Hagree]. apply agree_equal.
    apply (interval_sound _ _ _ _ Hk) in Hd, He; try assumption.
    unfold agree in Hagree. rewrite !Z.mod_small in Hagree; lia.
Qed.

Lemma both_public_sound (f : Z -> Z -> Z) a b d e d' e' :
  twins rho a d e -> twins rho b d' e' ->
  agree (both_public a b) (f (bits_of d) (bits_of d')) (f (bits_of e) (bits_of e')).
Proof.
  intros Ha Hb. unfold both_public. destruct (_ && _) eqn:Hboth; [|apply agree_none].
  apply andb_prop in Hboth as [Hpa Hpb]. now rewrite (twins_public _ _ _ Ha), (twins_public _ _ _ Hb).
Qed.

Lemma bits_after_sound o a b d e d' e' :
  twins rho a d e -> twins rho b d' e' ->
  agree (bits_after o a b) (apply o (bits_of d) (bits_of d')) (apply o (bits_of e) (bits_of e')).
Proof.
  intros Ha Hb. set (bits := N.min 64 (N.min (public_bits a) (public_bits b))).
  pose proof (twins_agree _ _ _ bits Ha ltac:(lia)) as Hx. pose proof (twins_agree _ _ _ bits Hb ltac:(lia)) as Hy.
  destruct o; try (now apply (both_public_sound (apply _))); cbn [bits_after]; fold bits;
    unfold agree, apply in *; rewrite !mod_wrap_span.
  - now rewrite Zplus_mod, Hx, Hy, <- Zplus_mod.
  - now rewrite Zminus_mod, Hx, Hy, <- Zminus_mod.
  - now rewrite Zmult_mod, Hx, Hy, <- Zmult_mod.
  - now rewrite !(bitwise_low _ _ _ _ _ Z.land_spec), Hx, Hy.
  - now rewrite !(bitwise_low _ _ _ _ _ Z.lor_spec), Hx, Hy.
  - now rewrite !(bitwise_low _ _ _ _ _ Z.lxor_spec), Hx, Hy.
Qed.

Lemma binary_datum k o a b d d' :
  knows rho k -> has rho a d -> has rho b d' ->
  is_datum (origins o (origin a) (origin b)) (operate k o (number_of a) (number_of b))
    (Datum (apply o (bits_of d) (bits_of d')) (origin_after o (origin_of d) (origin_of d'))).
Proof.
  intros Hk (Hwa & Ha & Hoa) (Hwb & Hb & Hob). split; [apply word_wrap|]. split; [now apply operate_sound|].
  cbn [origin origin_of]. intros x.
  destruct o; cbn [origins]; try (test; [discriminate|now intros [= <-]]);
    destruct (origin a), (origin b); try discriminate;
    rewrite (Hoa _ eq_refl), (Hob _ eq_refl); now intros [= <-].
Qed.

Lemma low_number k bits a d :
  knows rho k -> has rho a d ->
  is_number rho (form (residue k (span bits) 0 (linear_of (number_of a)))) (bits_of d mod span bits).
Proof. intros Hk Ha. apply form_sound, equals_fits, residue_low; auto using modulus_span, has_fits. Qed.

Lemma truncated_sound k bits a d e :
  knows rho k -> twins rho a d e ->
  twins rho (truncated k bits a) (Datum (bits_of d mod span bits) 0) (Datum (bits_of e mod span bits) 0).
Proof.
  intros Hk Ha. pose proof Ha as (Hd & He & Hagree).
  apply finish_sound; auto using is_datum_plain, word_low, low_number. cbn [bits_of].
  destruct (N.leb_spec bits (public_bits a)) as [Hbits|Hbits].
  - apply agree_equal, (twins_agree _ _ _ _ Ha Hbits).
  - unfold agree. now rewrite !mod_span_span by lia.
Qed.

Lemma extended_sound k bits a d e :
  knows rho k -> twins rho a d e ->
  twins rho (extended k bits a) (Datum (extend (span bits) (bits_of d)) 0) (Datum (extend (span bits) (bits_of e)) 0).
Proof.
  intros Hk Ha. pose proof (span_bounds bits) as Hspan.
  assert (Hone : forall d, has rho a d -> is_datum (Some 0)
    (form (residue k (span bits) (- (span bits / 2)) (linear_of (number_of a))))
    (Datum (extend (span bits) (bits_of d)) 0)).
  { intros x Hx. apply is_datum_plain; [apply word_wrap|]. unfold extend. generalize (span bits / 2). intros half.
    apply form_sound, fits_wrap, equals_fits, (residue_sound _ _ _ _ _ (bits_of x));
      auto using modulus_span, has_fits.
    - destruct (divides_mod (span bits) (bits_of x + half)) as [q Hq]; [lia|]. exists q. lia.
    - pose proof (Z.mod_pos_bound (bits_of x + half) (span bits)). lia. }
  apply finish_sound; [exact Hk|apply Hone, Ha..|]. cbn [bits_of]. unfold if_low_public.
  destruct (N.leb_spec bits (public_bits a)) as [Hbits|_]; [|apply agree_none].
  apply agree_equal. unfold extend. now rewrite Zplus_mod, (twins_agree _ _ _ _ Ha Hbits), <- Zplus_mod.
Qed.

Lemma merged_sound k bits a b d e d' e' :
  knows rho k -> twins rho a d e -> twins rho b d' e' ->
  twins rho (merged k bits a b) (Datum (merge (span bits) (bits_of d) (bits_of d')) 0)
    (Datum (merge (span bits) (bits_of e) (bits_of e')) 0).
Proof.
  intros Hk Ha Hb. pose proof (span_bounds bits) as Hspan. unfold merged.
  set (n := if snd _ <? _ then _ else Any).
  assert (Hone : forall d d', has rho a d -> has rho b d' ->
    is_datum (Some 0) n (Datum (merge (span bits) (bits_of d) (bits_of d')) 0)).
  { intros x y Hx Hy. apply is_datum_plain; [apply word_wrap|]. subst n. test; [|exact I].
    pose proof (interval_sound _ _ _ _ Hk (proj1 Hx) (has_fits _ _ Hx)). unfold merge.
    rewrite (Z.mod_small (bits_of x)), Z.sub_diag, Z.add_0_l, Z.mod_small by (apply word_low || lia).
    now apply low_number. }
  apply finish_sound; [exact Hk|apply Hone; [apply Ha|apply Hb]..|]. cbn [bits_of].
  destruct (N.leb_spec bits (public_bits b)) as [Hbits|_]; [|apply agree_none].
  pose proof (twins_agree _ _ _ _ Hb Hbits) as Hlow. unfold merge. rewrite Hlow.
  destruct (is_public a) eqn:Hpublic; [now rewrite (twins_public _ _ _ Ha)|].
  apply (agree_fewer _ bits); [|lia]. unfold agree. rewrite !mod_wrap_span.
  assert (Hrest : forall x y, (x - x mod span bits + y) mod span bits = y mod span bits).
  { intros x y. rewrite <- (Z.mod_add y (x / span bits)), (Z.mod_eq x) by lia. f_equal. ring. }
  now rewrite !Hrest.
Qed.

Lemma hull_sound ka kb a b x :
  word x -> (knows rho ka /\ fits rho a x) \/ (knows rho kb /\ fits rho b x) -> is_number rho (hull ka kb a b) x.
Proof.
  intros Hw Hx. unfold hull. destruct (terms_of (minus a b)) eqn:Hsame.
  - apply (f_equal (sum rho)) in Hsame. cbn [minus terms_of sum] in Hsame. rewrite sum_add_scaled in Hsame.
    apply form_sound. destruct Hx as [[_ [q Hq]]|[_ [q Hq]]]; exists q; unfold equals in *;
      cbn [terms_of least most]; lia.
  - pose proof (interval_sound rho ka a x) as Ha. pose proof (interval_sound rho kb b x) as Hb.
    destruct (interval ka a), (interval kb b). cbn [fst snd] in Ha, Hb. apply between_sound.
    destruct Hx as [[Hk Hx]|[Hk Hx]]; [specialize (Ha Hk Hw Hx)|specialize (Hb Hk Hw Hx)]; lia.
Qed.

Lemma same_origin_sound a b o : same_origin a b = Some o -> a = Some o /\ b = Some o.
Proof.
  destruct a as [x|], b as [y|]; try discriminate. cbn. now destruct (Z.eqb_spec x y) as [->|].
Qed.

Lemma selected_sound k c a b dc ec da ea db eb :
  knows rho k -> twins rho c dc ec -> twins rho a da ea -> twins rho b db eb ->
  twins rho (selected k c a b) (if bits_of dc =? 0 then db else da) (if bits_of ec =? 0 then eb else ea).
Proof.
  intros Hk Hc Ha Hb. unfold selected.
  pose proof (suppose_sound _ _ _ Hk (proj1 Hc)) as Hd. pose proof (suppose_sound _ _ _ Hk (proj1 (proj2 Hc))) as He.
  destruct (suppose k _ true) as [ka|] eqn:Htrue; [destruct (suppose k _ false) as [kb|] eqn:Hfalse|].
  2,3: destruct (bits_of dc =? 0), (bits_of ec =? 0); cbn [negb] in Hd, He;
    rewrite ?Htrue, ?Hfalse in Hd; rewrite ?Htrue, ?Hfalse in He; assumption || contradiction.
  assert (Hone : forall zero x y, learned rho (suppose k (number_of c) (negb zero)) -> has rho a x -> has rho b y ->
    is_datum (same_origin (origin a) (origin b)) (hull ka kb (linear_of (number_of a)) (linear_of (number_of b)))
      (if zero then y else x)).
  { intros zero x y Hlearned Hx Hy.
    destruct zero; cbn [negb] in Hlearned; rewrite ?Htrue, ?Hfalse in Hlearned.
    - split; [apply Hy|]. split; [apply hull_sound; [apply Hy|auto using has_fits]|].
      intros o [_ Ho]%same_origin_sound. now apply Hy.
    - split; [apply Hx|]. split; [apply hull_sound; [apply Hx|auto using has_fits]|].
      intros o [Ho _]%same_origin_sound. now apply Hx. }
  apply finish_sound; [exact Hk|apply Hone; [assumption|apply Ha|apply Hb]..|].
  destruct (is_public c) eqn:Hpublic; [|apply agree_none]. rewrite (twins_public _ _ _ Hc Hpublic).
  destruct (bits_of ec =? 0); [apply (twins_agree _ _ _ _ Hb)|apply (twins_agree _ _ _ _ Ha)]; lia.
Qed.

Lemma evaluate_sound k vs s t e :
  knows rho k -> (forall v, twins rho (variable vs v) (compute s (Var v)) (compute t (Var v))) ->
  twins rho (evaluate k vs e) (compute s e) (compute t e).
Proof.
  intros Hk Hvs. induction e as [c|v|o a Ha b Hb|r a Ha b Hb|bits a Ha|bits a Ha|bits a Ha b Hb|c Hc a Ha b Hb].
  - assert (Hc : is_datum (Some 0) (constant c) (Datum (c mod W) 0)).
    { apply is_datum_plain; [apply word_wrap|apply between_wrap; lia]. }
    now split; [|split].
  - apply Hvs.
  - apply finish_sound; [exact Hk|apply binary_datum; [exact Hk|apply Ha|apply Hb]..|].
    now apply bits_after_sound.
  - apply finish_sound; [exact Hk|..|now apply (both_public_sound (fun x y => Z.b2z (related r x y)))].
    all: apply is_datum_plain; [now destruct (related _ _ _)|].
    all: apply compare_sound; auto using word_compute; apply Ha || apply Hb.
  - now apply truncated_sound.
  - now apply extended_sound.
  - now apply merged_sound.
  - now apply selected_sound.
Qed.

End Valuation.
