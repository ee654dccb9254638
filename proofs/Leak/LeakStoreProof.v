(** Accesses to memory: where they land, and what is known afterwards. *)

From Coq Require Import ZArith List Bool Lia.
From Limbsmith Require Import Word.Table Word.TableProof Machine.Map.
From Limbsmith Require Import Leak.LeakLanguage Leak.LeakLinear Leak.LeakValue Leak.LeakMemory Leak.LeakTransfer.
From Limbsmith Require Import Leak.LeakMeaning Leak.LeakLinearProof Leak.LeakValueProof Leak.LeakMemoryProof.
Import ListNotations.
Local Open Scope Z_scope.

Lemma equals_affine rho a : equals rho (linear_from a) (affine_value rho a).
Proof. unfold equals, affine_value. cbn. lia. Qed.

(** [bs] are the blocks from number [i] on. *)
Definition suffix (p : subject) (bs : list block) (i : N) : Prop :=
  forall n, nth_error bs n = item (blocks p) (i + N.of_nat n).

Lemma suffix_all p : suffix p (blocks p) 0.
Proof. intros n. unfold item. f_equal. lia. Qed.

Lemma suffix_cons p b bs i : suffix p (b :: bs) i -> item (blocks p) i = Some b /\ suffix p bs (N.succ i).
Proof.
  intros Hsuffix. split.
  - specialize (Hsuffix O). now rewrite N.add_0_r in Hsuffix.
  - intros n. etransitivity; [exact (Hsuffix (S n))|]. f_equal. lia.
Qed.

Section Blocks.
Variables (p : subject) (L : layout) (rho : valuation).
Hypothesis Hlayout : laid_out p L.
Local Notation holds := (holds p L rho).
Local Notation runs_hold := (runs_hold (image p) rho).

(** The [n] bytes at [a] lie in the place, and in its block. *)
Definition lands (at_ : place) (a n : Z) : Prop :=
  let offset := a - start_of L (place_block at_) in
  (exists b, item (blocks p) (place_block at_) = Some b) /\
  (0 < n -> 0 <= offset /\ offset + n <= length_of L (place_block at_) /\
            place_lo at_ <= offset /\ offset + n <= place_hi at_).

Lemma within_sound k b i address length a n at_ :
  knows rho k -> placed p L rho -> item (blocks p) i = Some b -> word a -> fits rho address a ->
  equals rho length n -> within k b i address length = Some at_ -> lands at_ a n.
Proof.
  intros Hk Hplaced Hb Hw Ha Hn. unfold within. destruct (window _ _ _ _) as [offset|] eqn:Hwindow; [|discriminate].
  destruct (Hplaced _ _ Hb) as [Hstart Hsize], (Hlayout _ _ Hb) as (Hfirst & Hlast & _).
  apply (window_sound rho _ _ _ _ _ (a - start_of L i) ((a - start_of L i) mod W)) in Hwindow;
    [|exact Hk|apply modulus_W| |now apply divides_mod|now apply Z.mod_pos_bound].
  2: { rewrite Hstart. apply fits_minus; [exact Ha|apply equals_fits, equals_affine]. }
  pose proof (equals_plus _ _ _ _ _ Hwindow Hn) as Hend.
  pose proof (equals_minus _ _ _ _ _ Hend (equals_affine rho (block_size b))) as Hexcess.
  set (last := plus offset length) in *. set (excess := minus last _) in *. clearbody excess last.
  destruct (at_most _ _ _ _) eqn:Hinside; [|discriminate]. apply (at_most_sound _ _ _ _ _ Hk) in Hinside.
  destruct (upper k (-1) _) eqn:Hl; [|discriminate]. destruct (upper k 1 _) eqn:Hu; [|discriminate].
  apply (upper_sound _ _ _ _ _ Hk) in Hl, Hu. intros [= <-]. split; [now exists b|].
  cbn [place_block place_lo place_hi]. unfold equals, word in *. divisions.
Qed.

Lemma locate_sound k address length d n at_ :
  knows rho k -> placed p L rho -> has rho address d -> equals rho length n -> contained p L (d, n) ->
  locate p k address length = Some at_ -> lands at_ (bits_of d) n.
Proof.
  intros Hk Hplaced Hd Hn Hcontained. unfold locate. pose proof (suffix_all p) as Hsuffix.
  destruct (by_bounds _ _ _ _ _) as [found|] eqn:Hfound.
  - intros [= ->]. revert Hsuffix Hfound. generalize (blocks p) 0%N.
    induction l as [|b bs IH]; intros i; [discriminate|]. intros [Hb Hrest]%suffix_cons. cbn [by_bounds].
    destruct (within _ _ _ _ _) eqn:Hwithin; [|now apply IH]. intros [= ->].
    exact (within_sound _ _ _ _ _ _ _ _ Hk Hplaced Hb (proj1 Hd) (has_fits _ _ _ Hd) Hn Hwithin).
  - clear Hfound. destruct (origin address) as [o|] eqn:Ho; [|discriminate]. apply Hd in Ho.
    destruct (Z.eqb_spec o 0); [discriminate|]. revert Hsuffix. generalize (blocks p) 0%N.
    induction l as [|b bs IH]; intros i; [discriminate|]. intros [Hb Hrest]%suffix_cons. cbn [by_origin].
    destruct (Z.eqb_spec (tag b) o); [|now apply IH]. intros [= <-]. split; [now exists b|].
    cbn [place_block place_lo place_hi]. specialize (Hcontained _ _ Hb).
    destruct (Hlayout _ _ Hb) as (Hfirst & Hlast & _). lia.
Qed.

Lemma lands_shows at_ a n s t :
  lands at_ a n ->
  shows (memory s) (memory t) (block_view L s t (place_block at_)) (a - start_of L (place_block at_)) a n.
Proof. intros [_ Hinside] i Hi. split; [lia|]. split; f_equal; lia. Qed.

Lemma load_sound a s t address d size :
  holds a s t -> has rho address d -> contained p L (d, size) -> 1 <= size <= 8 ->
  twins rho (load p a address size) (read (memory s) (bits_of d) size) (read (memory t) (bits_of d) size).
Proof.
  intros [Hk Hplaced _ Hcontents] Hd Hcontained Hsize. unfold load.
  destruct (locate _ _ _ _) as [at_|] eqn:Hat; [|now apply secret_bytes_sound].
  apply (locate_sound _ _ _ d size) in Hat; auto; [|apply equals_range; lia].
  pose proof (lands_shows _ _ _ s t Hat) as Hshows. destruct Hat as [[b Hb] Hinside].
  eapply fetch_sound; [exact Hk|exact Hsize|exact (Hcontents _ _ Hb)|exact Hshows|lia..].
Qed.

Section Write.
Variables (s t : machine) (address n : Z) (bytes bytes' : Z -> datum).
Local Notation s' := (write s address n bytes).
Local Notation t' := (write t address n bytes').

Lemma written_view b i d e :
  block_view L s' t' b i d e ->
  let j := start_of L b + i - address in
  (0 <= j < n /\ d = bytes j /\ e = bytes' j) \/ (~ 0 <= j < n /\ block_view L s t b i d e).
Proof.
  intros (Hi & -> & ->). cbn [write memory]. test; [left|right]; (split; [lia|easy]).
Qed.

Lemma overwrite_sound a at_ middle :
  holds a s t -> lands at_ address n ->
  runs_hold middle (below (place_hi at_) (from (place_lo at_) (block_view L s' t' (place_block at_)))) ->
  holds (overwrite a at_ middle) s' t'.
Proof.
  intros [Hk Hplaced Hvalues Hcontents] [[b Hb] Hinside] Hmiddle.
  assert (Hsame : same_outside (place_lo at_) (place_hi at_)
                    (block_view L s t (place_block at_)) (block_view L s' t' (place_block at_))).
  { intros i d e [[Hj _]|[_ Hold]]%written_view Houtside; [lia|exact Hold]. }
  assert (Hothers : forall j c, item (blocks p) j = Some c -> j <> place_block at_ ->
                      runs_hold (runs_in a j) (block_view L s' t' j)).
  { intros j c Hc Hother. apply (runs_within _ _ _ _ _ (Hcontents _ _ Hc)). intros i d e Hi.
    destruct (written_view _ _ _ _ Hi) as [[Hj _]|[_ Hold]]; [exfalso|exact Hold].
    destruct (Hlayout _ _ Hc) as (_ & _ & Hapart), Hi as [Hi _]. specialize (Hapart _ _ Hb Hother). lia. }
  unfold overwrite. destruct (_ && _) eqn:Hblank; (split; [assumption..|]); intros j c Hc.
  - destruct (N.eq_dec j (place_block at_)) as [->|Hother]; [|eauto].
    apply andb_prop in Hblank as [_ Hblank]. exact (blank_sound _ _ _ _ _ _ _ Hblank (Hcontents _ _ Hc) Hsame).
  - unfold runs_in at 1. cbn [contents]. rewrite lookup_insert.
    destruct (N.eqb_spec j (place_block at_)) as [->|Hother]; [|exact (Hothers _ _ Hc Hother)].
    exact (splice_sound _ _ _ _ _ _ _ _ (Hcontents _ _ Hc) Hsame Hmiddle).
Qed.

(** The new bytes, at offsets from [lo]. *)
Definition new_view (lo : Z) : view := fun i d e => 0 <= i - lo < n /\ d = bytes (i - lo) /\ e = bytes' (i - lo).

Lemma update_sound a at_ size exact new_plain :
  holds a s t -> lands at_ address n -> size <= n ->
  (size = n -> runs_hold exact (new_view (place_lo at_))) ->
  (new_plain = true -> forall j, 0 <= j < n -> plain_pair (bytes j) (bytes' j)) ->
  holds (update a at_ size exact new_plain) s' t'.
Proof.
  intros Ha Hlands Hsize Hexact Hplain. apply overwrite_sound; [exact Ha|exact Hlands|].
  destruct Hlands as [[b Hb] Hinside]. test; [destruct (Z.lt_ge_cases 0 n)|destruct new_plain; [|exact I]].
  - apply (runs_within _ _ _ _ _ (Hexact ltac:(lia))). intros i d e [[Hi Hlo] Hhi].
    destruct (written_view _ _ _ _ Hi) as [Hnew|[Hj _]]; [|lia]. unfold new_view.
    now replace (i - place_lo at_) with (start_of L (place_block at_) + i - address) by lia.
  - apply runs_empty. intros i d e [[_ Hlo] Hhi]. lia.
  - apply (blur_sound _ _ _ _ _ (skip_sound _ _ (place_lo at_) _ _ (holds_contents _ _ _ _ _ _ Ha _ _ Hb))).
    intros i d e [[[(Hj & -> & ->)|[_ Hold]]%written_view Hlo] _]; [right; auto|now left].
Qed.

Lemma write_nothing a : holds a s t -> n <= 0 -> holds a s' t'.
Proof.
  intros [Hk Hplaced Hvalues Hcontents] Hn. split; [assumption..|]. intros j c Hc.
  apply (runs_within _ _ _ _ _ (Hcontents _ _ Hc)). intros i d e [[Hj _]|[_ Hold]]%written_view; [lia|exact Hold].
Qed.

(** The bytes that are written are those of the source. *)
Definition supplies (from : source) : Prop :=
  match from with
  | Uniform c => forall lo, content_holds (image p) rho c (new_view lo)
  | From v => exists d, has rho v d /\ contained p L (d, n) /\
                        forall j, bytes j = memory s (bits_of d + j) /\ bytes' j = memory t (bits_of d + j)
  end.

Lemma pour_sound a at_ length size from :
  holds a s t -> lands at_ address n -> equals rho length n -> size <= n -> supplies from ->
  holds (pour p a at_ length size from) s' t'.
Proof.
  intros Ha Hlands Hn Hsize Hfrom. destruct from as [c|v]; cbn [pour].
  - apply update_sound; auto using single_run. intros Hplain j Hj.
    apply (plain_sound _ _ _ _ j _ _ (Hfrom 0) Hplain). unfold new_view. now rewrite Z.sub_0_r.
  - destruct Hfrom as (d & Hd & Hcontained & Hbytes).
    destruct (locate _ _ _ _) as [[b lo hi]|] eqn:Hat; [|now apply update_sound].
    apply (locate_sound _ _ _ d n) in Hat; try apply Ha; auto.
    pose proof (lands_shows _ _ _ s t Hat) as Hshows. destruct Hat as [[c Hc] Hinside].
    cbn [place_block place_lo place_hi] in *.
    pose proof (skip_sound _ _ lo _ _ (holds_contents _ _ _ _ _ _ Ha _ _ Hc)) as Hrs.
    assert (Hin : forall j, 0 <= j < n ->
                    from lo (block_view L s t b) (bits_of d - start_of L b + j) (bytes j) (bytes' j)).
    { intros j Hj. destruct (Hbytes j) as [-> ->]. split; [auto|lia]. }
    assert (Hplain : (hi <=? plain_until lo hi (skip lo (runs_in a b))) = true ->
                       forall j, 0 <= j < n -> plain_pair (bytes j) (bytes' j)).
    { intros Hall j Hj. apply (plain_until_sound _ _ hi _ lo _ _ _ _ Hrs (Hin j Hj)). lia. }
    apply update_sound; auto. intros ->. test; [|test; [|exact I]].
    + apply (move_sound _ _ _ _ _ _ Hrs). intros i x y (Hj & -> & ->).
      replace (i - (place_lo at_ - lo)) with (bits_of d - start_of L b + (i - place_lo at_)) by lia. auto.
    + apply single_run. intros i x y (Hj & -> & ->). auto.
Qed.

End Write.

Lemma store_many_sound a a' s t address length from d e dn en :
  store_many p a address length from = Done a' -> holds a s t ->
  twins rho address d e -> twins rho length dn en -> contained p L (d, bits_of dn) ->
  bits_of d = bits_of e /\ bits_of dn = bits_of en /\
  (forall bytes bytes', supplies s t (bits_of dn) bytes bytes' from ->
   holds a' (write s (bits_of d) (bits_of dn) bytes) (write t (bits_of d) (bits_of dn) bytes')).
Proof.
  unfold store_many. intros Hdone Ha Hd Hn Hcontained. pose proof Ha as [Hk Hplaced _ _].
  destruct (is_public address) eqn:Haddress; [|discriminate]. destruct (is_public length) eqn:Hlength; [|discriminate].
  split; [now apply (twins_public rho address)|]. split; [now apply (twins_public rho length)|].
  intros bytes bytes' Hfrom.
  destruct Hn as [Hn _], Hd as [Hd _]. cbn [negb] in Hdone.
  pose proof (interval_sound _ _ _ _ Hk (proj1 Hn) (has_fits _ _ _ Hn)) as Hrange.
  pose proof (residue_unsigned _ _ _ _ Hk (proj1 Hn) (has_fits _ _ _ Hn)) as Hexact.
  destruct (interval _ _) as [lo hi]. cbn [fst snd] in Hrange. destruct (Z.leb_spec hi 0).
  - injection Hdone as <-. apply write_nothing; [exact Ha|lia].
  - destruct (locate _ _ _ _) as [at_|] eqn:Hat; [|discriminate]. injection Hdone as <-.
    apply (locate_sound _ _ _ d (bits_of dn)) in Hat; auto. apply pour_sound; auto. lia.
Qed.

Definition bytes_of (x : datum) (i : Z) : datum := Datum (byte_of (bits_of x) i) (origin_of x).

Lemma part_bytes_of x i : part x i (bytes_of x i).
Proof. split; [now apply Z.mod_mod|reflexivity]. Qed.

Lemma store_sound a a' s t address size v d x y :
  store p a address size v = Done a' -> holds a s t -> has rho address d -> twins rho v x y ->
  contained p L (d, size) ->
  holds a' (write s (bits_of d) size (bytes_of (narrow size x))) (write t (bits_of d) size (bytes_of (narrow size y))).
Proof.
  unfold store. intros Hdone Ha Hd Hv Hcontained. pose proof Ha as [Hk Hplaced _ _].
  apply (narrowed_sound _ _ size _ _ _ Hk) in Hv.
  destruct (locate _ _ _ _) as [at_|] eqn:Hat; [|discriminate]. injection Hdone as <-.
  apply (locate_sound _ _ _ d size) in Hat; auto; [|apply equals_range; lia].
  apply update_sound; [exact Ha|exact Hat|lia| |].
  - intros _. apply single_run, (content_of_sound _ _ _ _ _ _ _ _ Hv).
    intros i x' y' (_ & -> & ->). auto using part_bytes_of.
  - intros Hplain j _. apply (plain_parts _ _ _ _ j _ _ Hv Hplain); apply part_bytes_of.
Qed.

End Blocks.
