From Coq Require Import ZArith List Bool Lia.
From Limbsmith Require Import Leak.LeakLanguage Leak.LeakLinear Leak.LeakValue Leak.LeakMemory Leak.LeakMeaning.
From Limbsmith Require Import Leak.LeakLinearProof Leak.LeakValueProof.
Import ListNotations.
Local Open Scope Z_scope.

(** * Bytes *)

Lemma power_256 n : 0 <= n -> 0 < 256 ^ n.
Proof. now apply Z.pow_pos_nonneg. Qed.

Lemma span_bytes size : 0 <= size <= 8 -> span (Z.to_N (8 * size)) = 256 ^ size.
Proof. intros Hsize. unfold span. change 256 with (2 ^ 8). rewrite <- Z.pow_mul_r by lia. f_equal. lia. Qed.

Lemma byte_of_next x i : 0 <= i -> byte_of x (i + 1) = byte_of (x / 256) i.
Proof. intros Hi. unfold byte_of. rewrite Z.add_1_r, Z.pow_succ_r, Z.div_div; auto using power_256. lia. Qed.

Lemma byte_of_first x : byte_of x 0 = x mod 256.
Proof. unfold byte_of. now rewrite Z.div_1_r. Qed.

Lemma little_endian_of m n : forall a x,
  (forall i, 0 <= i < Z.of_nat n -> byte_at m (a + i) = byte_of x i) -> little_endian m a n = x mod 256 ^ Z.of_nat n.
Proof.
  induction n as [|n IH]; intros a x Hbytes; cbn [little_endian]; [now rewrite Z.mod_1_r|].
  pose proof (power_256 (Z.of_nat n)). rewrite Nat2Z.inj_succ, Z.pow_succ_r, Z.rem_mul_r by lia.
  rewrite (IH _ (x / 256)), <- byte_of_first, <- Hbytes, Z.add_0_r; [reflexivity|lia|].
  intros i Hi. rewrite <- byte_of_next, <- Hbytes by lia. f_equal. lia.
Qed.

Lemma little_endian_bound m n : forall a, 0 <= little_endian m a n < 256 ^ Z.of_nat n.
Proof.
  induction n as [|n IH]; intros a; cbn [little_endian]; [easy|]. specialize (IH (a + 1)).
  rewrite Nat2Z.inj_succ, Z.pow_succ_r by lia. unfold byte_at. divisions.
Qed.

Lemma byte_of_little_endian m n : forall a i,
  0 <= i < Z.of_nat n -> byte_at m (a + i) = byte_of (little_endian m a n) i.
Proof.
  induction n as [|n IH]; intros a i Hi; [lia|]. cbn [little_endian]. destruct (Z.eq_dec i 0) as [->|Hlater].
  - rewrite byte_of_first, Z.add_0_r. unfold byte_at. divisions.
  - replace i with (i - 1 + 1) at 2 by lia. rewrite byte_of_next by lia.
    replace (a + i) with (a + 1 + (i - 1)) by lia. rewrite IH by lia. f_equal. unfold byte_at. divisions.
Qed.

Lemma read_bound m a size : 1 <= size <= 8 -> 0 <= bits_of (read m a size) < 256 ^ size.
Proof. intros Hsize. pose proof (little_endian_bound m (Z.to_nat size) a) as Hb. now rewrite Z2Nat.id in Hb by lia. Qed.

Lemma word_read m a size : 1 <= size <= 8 -> word (bits_of (read m a size)).
Proof.
  intros Hsize. pose proof (read_bound m a size Hsize). pose proof (span_bounds (Z.to_N (8 * size))) as Hspan.
  rewrite span_bytes in Hspan by lia. unfold word. lia.
Qed.

Lemma read_agree m m' a size count :
  0 <= count <= size -> size <= 8 -> (forall i, 0 <= i < count -> byte_at m (a + i) = byte_at m' (a + i)) ->
  agree (Z.to_N (8 * count)) (bits_of (read m a size)) (bits_of (read m' a size)).
Proof.
  intros Hcount Hsize Hsame. unfold agree. rewrite span_bytes, <- (Z2Nat.id count) by lia.
  rewrite <- !(little_endian_of m _ a); [reflexivity|..]; intros i Hi; [rewrite Hsame by lia|];
    apply byte_of_little_endian; lia.
Qed.

Lemma read_parts m a size x :
  1 <= size <= 8 -> word (bits_of x) -> (forall i, 0 <= i < size -> part x i (m (a + i))) ->
  read m a size = narrow size x.
Proof.
  intros Hsize Hw Hparts. unfold read, narrow.
  rewrite (little_endian_of _ _ _ (bits_of x)), Z2Nat.id by (lia || (intros; apply Hparts; lia)).
  destruct (Z.eqb_spec size 8) as [->|_]; [|now rewrite span_bytes by lia].
  destruct (Hparts 0 ltac:(lia)) as [_ Horigin]. rewrite Z.add_0_r in Horigin.
  rewrite Horigin, Z.mod_small by exact Hw. now destruct x.
Qed.

Lemma byte_of_zero i : byte_of 0 i = 0.
Proof. unfold byte_of. now rewrite Zdiv_0_l. Qed.

(** * Runs *)

Definition includes (V V' : view) : Prop := forall i d e, V' i d e -> V i d e.

(** Proves that one view includes another, where they differ by bounds on the offset. *)
Ltac subview := unfold includes, from, below; intros; intuition (auto; lia).

Section Runs.
Variables (image : Z -> Z) (rho : valuation).
Local Notation content_holds := (content_holds image rho).
Local Notation runs_hold := (runs_hold image rho).

Lemma content_within c V V' : content_holds c V -> includes V V' -> content_holds c V'.
Proof.
  intros Hc Hsub i d e Hi. specialize (Hc i d e (Hsub _ _ _ Hi)). destruct c; try exact Hc.
  destruct Hc as (x & y & Hv & Hparts). exists x, y. auto.
Qed.

Lemma runs_within rs : forall V V', runs_hold rs V -> includes V V' -> runs_hold rs V'.
Proof.
  induction rs as [|[upto c] rs IH]; intros V V' Hrs Hsub; [exact I|]. destruct Hrs as [Hc Hrs].
  split; [apply (content_within _ _ _ Hc)|apply (IH _ _ Hrs)]; intros i d e [Hi Hbound]; split; auto.
Qed.

Lemma runs_empty rs : forall V : view, (forall i d e, ~ V i d e) -> runs_hold rs V.
Proof.
  induction rs as [|[upto c] rs IH]; intros V Hnone; [exact I|].
  split; [|apply IH]; intros i d e [Hi _]; now apply Hnone in Hi.
Qed.

Lemma secret_holds V : content_holds Secret V.
Proof. easy. Qed.

Lemma single_run upto c V : content_holds c V -> runs_hold [(upto, c)] V.
Proof. intros Hc. split; [|exact I]. apply (content_within _ _ _ Hc). subview. Qed.

Lemma skip_sound lo rs : forall V, runs_hold rs V -> runs_hold (skip lo rs) (from lo V).
Proof.
  induction rs as [|[upto c] rs IH]; intros V Hrs; [exact I|]. cbn [skip]. destruct (Z.leb_spec upto lo).
  - apply (runs_within _ _ _ (IH _ (proj2 Hrs))). subview.
  - apply (runs_within _ _ _ Hrs). subview.
Qed.

Lemma push_sound upto c rs V :
  content_holds c (below upto V) -> runs_hold rs (from upto V) -> runs_hold (push upto c rs) V.
Proof.
  intros Hc Hrs. destruct rs as [|[next c'] rs]; cbn [push]; [now test|].
  destruct (_ && _) eqn:Halike; [|now split]. apply andb_prop in Halike as [Halike Hnext].
  destruct Hrs as [Hc' Hrs]. split; [|apply (runs_within _ _ _ Hrs); subview].
  intros i d e [Hi Hbelow]. specialize (Hc i d e). specialize (Hc' i d e). unfold below, from in *.
  destruct c, c'; try discriminate; (destruct (Z.lt_ge_cases i upto); [apply Hc|apply Hc']); auto.
Qed.

Lemma take_sound offset tail rs : forall V,
  runs_hold rs (below offset V) -> runs_hold tail (from offset V) -> runs_hold (take offset rs tail) V.
Proof.
  induction rs as [|[upto c] rs IH]; intros V Hrs Htail; cbn [take]; [now apply push_sound|].
  destruct Hrs as [Hc Hrs]. destruct (Z.ltb_spec upto offset); apply push_sound.
  - apply (content_within _ _ _ Hc). subview.
  - apply IH; [apply (runs_within _ _ _ Hrs)|apply (runs_within _ _ _ Htail)]; subview.
  - apply (content_within _ _ _ Hc). subview.
  - exact Htail.
Qed.

(** [V'] is [V], but for the bytes from [lo] up to [hi]. *)
Definition same_outside (lo hi : Z) (V V' : view) : Prop :=
  forall i d e, V' i d e -> i < lo \/ hi <= i -> V i d e.

Lemma splice_sound lo hi middle rs V V' :
  runs_hold rs V -> same_outside lo hi V V' -> runs_hold middle (below hi (from lo V')) ->
  runs_hold (splice lo hi middle rs) V'.
Proof.
  intros Hrs Hsame Hmiddle. apply take_sound; [|apply take_sound; [exact Hmiddle|]].
  - apply (runs_within _ _ _ Hrs). intros i d e [Hi Hlo]. auto.
  - apply (runs_within _ _ _ (skip_sound hi _ _ Hrs)). intros i d e [[Hi _] Hhi]. split; auto.
Qed.

Lemma blank_sound lo hi rs : forall V V',
  blank hi (skip lo rs) = true -> runs_hold rs V -> same_outside lo hi V V' -> runs_hold rs V'.
Proof.
  induction rs as [|[upto c] rs IH]; intros V V' Hblank Hrs Hsame; [exact I|].
  cbn [skip] in Hblank. destruct Hrs as [Hc Hrs]. destruct (Z.leb_spec upto lo); split.
  - apply (content_within _ _ _ Hc). intros i d e [Hi Hbelow]. split; [apply Hsame|]; auto. lia.
  - apply (IH _ _ Hblank Hrs). intros i d e [Hi Hfrom] Houtside. split; auto.
  - now destruct c.
  - apply andb_prop in Hblank as [_ Hhi]. apply (runs_within _ _ _ Hrs).
    intros i d e [Hi Hfrom]. split; [apply Hsame|]; auto. lia.
Qed.

Lemma plain_twins v x y :
  twins rho v x y -> is_public v && no_origin v = true ->
  bits_of x = bits_of y /\ origin_of x = 0 /\ origin_of y = 0.
Proof.
  intros Hv [Hpublic Horigin]%andb_prop. split; [now apply (twins_public rho v)|].
  destruct Hv as ((_ & _ & Hx) & (_ & _ & Hy) & _). unfold no_origin in Horigin.
  destruct (origin v) as [o|]; [|discriminate]. rewrite (Hx o), (Hy o) by reflexivity. lia.
Qed.

Lemma plain_parts v x y i d e :
  twins rho v x y -> is_public v && no_origin v = true -> part x i d -> part y i e -> plain_pair d e.
Proof.
  intros Hv Hplain [Hd Hod] [He Hoe]. destruct (plain_twins _ _ _ Hv Hplain) as (Hbits & Hx & Hy).
  repeat split; congruence.
Qed.

Lemma plain_sound c V i d e : content_holds c V -> plain c = true -> V i d e -> plain_pair d e.
Proof.
  intros Hc Hplain Hi. specialize (Hc i d e Hi). destruct c; try discriminate; try apply Hc.
  destruct Hc as (x & y & Hv & Hparts). destruct (Hparts _ _ _ Hi). eapply plain_parts; eassumption.
Qed.

Lemma plain_until_sound hi rs : forall lo V i d e,
  runs_hold rs V -> V i d e -> lo <= i < plain_until lo hi rs -> plain_pair d e.
Proof.
  induction rs as [|[upto c] rs IH]; intros lo V i d e Hrs Hi; cbn [plain_until]; [lia|].
  destruct (plain c) eqn:Hplain; [|lia]. destruct Hrs as [Hc Hrs]. destruct (Z.lt_ge_cases i upto).
  - intros _. now apply (plain_sound _ _ i _ _ Hc).
  - test; [lia|]. intros Hrange. apply (IH (Z.max lo upto) _ i _ _ Hrs); [now split|lia].
Qed.

Lemma blur_sound rs : forall V V' : view,
  runs_hold rs V -> (forall i d e, V' i d e -> V i d e \/ plain_pair d e) -> runs_hold (blur rs) V'.
Proof.
  induction rs as [|[upto c] rs IH]; intros V V' Hrs Hnew; [exact I|]. destruct Hrs as [Hc Hrs]. split.
  - destruct (plain c) eqn:Hplain; [|easy]. intros i d e [[Hi|Hi]%Hnew Hbelow]; [|exact Hi].
    now apply (plain_sound _ _ i _ _ Hc).
  - apply (IH _ _ Hrs). intros i d e [[Hi|Hi]%Hnew Hfrom]; [left|right]; easy.
Qed.

Lemma move_sound n rs : forall V V' : view,
  runs_hold rs V -> (forall i d e, V' i d e -> V (i - n) d e) -> runs_hold (move n rs) V'.
Proof.
  induction rs as [|[upto c] rs IH]; intros V V' Hrs Hmoved; [exact I|]. destruct Hrs as [Hc Hrs]. split.
  - assert (Hback : forall i d e, below (upto + n) V' i d e -> below upto V (i - n) d e).
    { intros i d e [Hi Hbelow]. split; [auto|lia]. }
    intros i d e Hi. specialize (Hc _ _ _ (Hback _ _ _ Hi)). destruct c; try exact Hc.
    + now replace (i + (shift - n)) with (i - n + shift) by lia.
    + destruct Hc as (x & y & Hv & Hparts). exists x, y. split; [exact Hv|]. intros j d' e' Hj.
      replace (j - (start + n)) with (j - n - start) by lia. auto.
  - apply (IH _ _ Hrs). intros i d e [Hi Hfrom]. split; [auto|lia].
Qed.

Lemma known_byte_sound rs i : forall V d e b,
  runs_hold rs V -> V i d e -> known_byte image rs i = Some b -> byte d = b /\ byte e = b.
Proof.
  unfold known_byte. induction rs as [|[upto c] rs IH]; intros V d e b Hrs Hi; [discriminate|].
  cbn [skip]. destruct Hrs as [Hc Hrs]. destruct (Z.leb_spec upto i); [now apply (IH _ _ _ _ Hrs)|].
  assert (Hin : below upto V i d e) by easy. specialize (Hc _ _ _ Hin). destruct c; try discriminate.
  1,2: intros [= <-]; destruct Hc as [[Hsame _] Hbyte]; split; congruence.
  destruct Hc as (x & y & ((Hwx & Hx & _) & (Hwy & Hy & _) & _) & Hparts).
  destruct (literal _) as [c|] eqn:Hc; [|discriminate]. intros [= <-].
  destruct (Hparts _ _ _ Hin) as [[-> _] [-> _]].
  now rewrite (literal_sound _ _ _ _ Hwx Hx Hc), (literal_sound _ _ _ _ Hwy Hy Hc).
Qed.

(** * Loads and stores *)

Lemma narrowed_sound k size v d e :
  knows rho k -> twins rho v d e -> twins rho (narrowed k size v) (narrow size d) (narrow size e).
Proof. intros Hk Hv. unfold narrowed, narrow. test; [exact Hv|now apply truncated_sound]. Qed.

Lemma read_has m a size bits o :
  1 <= size <= 8 -> (size = 8 -> forall x, o = Some x -> origin_of (m a) = x) -> (size <> 8 -> o = Some 0) ->
  has rho (Value bits o (any_of size)) (read m a size).
Proof.
  intros Hsize Hwide Hnarrow. split; [now apply word_read|]. pose proof (read_bound m a size Hsize) as Hb.
  unfold any_of. cbn [number_of origin read origin_of]. destruct (Z.eqb_spec size 8); split; auto.
  - exact I.
  - apply between_sound. lia.
  - rewrite Hnarrow by assumption. now intros x [= <-].
Qed.

Lemma secret_bytes_sound m m' a size :
  1 <= size <= 8 -> twins rho (secret_bytes size) (read m a size) (read m' a size).
Proof.
  intros Hsize. split; [|split; [|apply agree_none]]; apply read_has; auto; now destruct (Z.eqb_spec size 8).
Qed.

Section Read.
Variables (m m' : Z -> datum).

Lemma plain_prefix_sound a size count :
  1 <= count <= size -> size <= 8 -> (forall i, 0 <= i < count -> plain_pair (m (a + i)) (m' (a + i))) ->
  twins rho (Value (Z.to_N (8 * count)) (Some 0) (any_of size)) (read m a size) (read m' a size).
Proof.
  intros Hcount Hsize Hplain. destruct (Hplain 0 ltac:(lia)) as (_ & Ho & Ho'). rewrite Z.add_0_r in Ho, Ho'.
  split; [|split]; [apply read_has; [lia|congruence|easy]..|].
  apply read_agree; [lia..|]. intros i Hi. now apply Hplain.
Qed.

Lemma plain_bytes_sound a size :
  1 <= size <= 8 -> (forall i, 0 <= i < size -> plain_pair (m (a + i)) (m' (a + i))) ->
  twins rho (Value 64 (Some 0) (any_of size)) (read m a size) (read m' a size).
Proof.
  intros Hsize Hplain. destruct (plain_prefix_sound a size size) as (Hd & He & Hagree); [lia..|exact Hplain|].
  split; [exact Hd|]. split; [exact He|]. apply agree_equal. unfold agree in Hagree. cbn [public_bits] in Hagree.
  rewrite span_bytes, !Z.mod_small in Hagree; auto using read_bound. lia.
Qed.

(** The view has, from offset [lo] on, the [size] bytes at address [a]. *)
Definition shows (V : view) (lo a size : Z) : Prop := forall i, 0 <= i < size -> V (lo + i) (m (a + i)) (m' (a + i)).

Lemma known_bytes_sound rs V n : runs_hold rs V -> forall lo a x,
  shows V lo a (Z.of_nat n) -> known_bytes image rs lo n = Some x ->
  little_endian m a n = x /\ little_endian m' a n = x.
Proof.
  intros Hrs. induction n as [|n IH]; intros lo a x Hshows; cbn [known_bytes little_endian]; [now intros [= <-]|].
  destruct (known_byte _ _ _) as [b|] eqn:Hb; [|discriminate].
  destruct (known_bytes _ _ _ _) as [y|] eqn:Hy; [|discriminate].
  pose proof (Hshows 0 ltac:(lia)) as Hfirst. rewrite !Z.add_0_r in Hfirst.
  apply (known_byte_sound _ _ _ _ _ _ Hrs Hfirst) in Hb. apply (IH _ (a + 1)) in Hy.
  - unfold byte_at, byte in *. destruct Hb as [-> ->], Hy as [-> ->]. split; congruence.
  - intros i Hi. rewrite <- !Z.add_assoc. apply Hshows. lia.
Qed.

Lemma assemble_sound rs V lo a size :
  1 <= size <= 8 -> runs_hold rs V -> shows V lo a size ->
  twins rho (assemble image rs lo size) (read m a size) (read m' a size).
Proof.
  intros Hsize Hrs Hshows. unfold assemble. set (until := plain_until _ _ _).
  assert (Hplain : forall i, 0 <= i < size -> lo + i < until -> plain_pair (m (a + i)) (m' (a + i))).
  { intros i Hi Huntil. apply (plain_until_sound (lo + size) _ lo _ _ _ _ Hrs (Hshows i Hi)). lia. }
  test; [|test; [|now apply secret_bytes_sound]].
  - assert (Hall := plain_bytes_sound a size Hsize ltac:(intros; apply Hplain; lia)).
    destruct (known_bytes _ _ _ _) as [x|] eqn:Hx; [|exact Hall].
    apply (known_bytes_sound _ _ _ Hrs _ a) in Hx; [|now rewrite Z2Nat.id by lia].
    destruct Hall as ((Hw & _ & Ho) & (Hw' & _ & Ho') & Hagree).
    split; [|split; [|exact Hagree]]; (split; [assumption|split; [|assumption]]); apply between_sound; cbn [read bits_of]; lia.
  - apply plain_prefix_sound; [lia..|]. intros i Hi. apply Hplain; lia.
Qed.

Lemma fetch_sound k rs V lo hi offset a size :
  knows rho k -> 1 <= size <= 8 -> runs_hold rs V -> shows V offset a size -> lo <= offset -> offset + size <= hi ->
  twins rho (fetch image k rs lo hi size) (read m a size) (read m' a size).
Proof.
  intros Hk Hsize Hrs%(skip_sound lo) Hall Hlo Hhi. unfold fetch.
  assert (Hshows : shows (from lo V) offset a size) by (intros i Hi; split; [auto|lia]). test.
  - assert (offset = lo) as -> by lia. pose proof (assemble_sound _ _ _ _ _ Hsize Hrs Hshows) as Hpieces.
    destruct (skip lo rs) as [|[upto []] rest]; try exact Hpieces. test; [|exact Hpieces].
    assert (start = lo) as -> by lia.
    assert (Hin : shows (below upto (from lo V)) lo a size) by (intros i Hi; split; [auto|lia]).
    destruct (proj1 Hrs _ _ _ (Hin 0 ltac:(lia))) as (x & y & Hv & Hparts).
    rewrite (read_parts m a size x), (read_parts m' a size y); try exact Hsize; try apply Hv.
    { now apply narrowed_sound. }
    all: intros i Hi; specialize (Hparts _ _ _ (Hin i Hi)); now rewrite Z.add_simpl_l in Hparts.
  - test; [|now apply secret_bytes_sound]. apply plain_bytes_sound; [exact Hsize|]. intros i Hi.
    apply (plain_until_sound hi _ lo _ _ _ _ Hrs (Hshows i Hi)). lia.
Qed.

End Read.

Lemma content_of_sound start size v x y (V : view) :
  twins rho v x y -> (forall i d e, V i d e -> part x (i - start) d /\ part y (i - start) e) ->
  content_holds (content_of start size v) V.
Proof.
  intros Hv Hparts. assert (Hword : content_holds (Word start v) V) by (intros i d e Hi; now exists x, y).
  unfold content_of. test; [easy|]. destruct (_ && _) eqn:Hplain; [|exact Hword].
  assert (Hpublic : content_holds Public V) by (intros i d e; now apply (plain_sound _ _ _ _ _ Hword)).
  test; [exact Hpublic|]. destruct (literal _) as [c|] eqn:Hc; [|exact Hword].
  destruct (Z.eqb_spec c 0) as [->|_]; [|exact Hword]. intros i d e Hi. split; [exact (Hpublic _ _ _ Hi)|].
  destruct (Hparts _ _ _ Hi) as [[-> _] _], Hv as [(Hw & Hx & _) _].
  rewrite (literal_sound _ _ _ _ Hw Hx Hc). apply byte_of_zero.
Qed.

End Runs.
