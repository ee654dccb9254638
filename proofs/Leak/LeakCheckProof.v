(** Implication between facts, and the theorem on constant time. *)

From Coq Require Import ZArith NArith List Bool Lia FMapPositive.
From Limbsmith Require Import Word.Table Word.TableProof Machine.Map.
From Limbsmith Require Import Leak.LeakLanguage Leak.LeakLinear Leak.LeakValue Leak.LeakMemory Leak.LeakTransfer.
From Limbsmith Require Import Leak.LeakCheck Leak.LeakMeaning Leak.LeakLinearProof Leak.LeakValueProof.
From Limbsmith Require Import Leak.LeakMemoryProof Leak.LeakStoreProof Leak.LeakTransferProof.
Import ListNotations.
Local Open Scope Z_scope.

Lemma all_entries A (test : N * A -> bool) t i x :
  forallb test (entries t) = true -> lookup t i = Some x -> test (i, x) = true.
Proof.
  intros Hall Hx%PositiveMap.elements_correct. rewrite forallb_forall in Hall. apply Hall, in_map_iff.
  exists (N.succ_pos i, x). cbn [fst snd]. now rewrite N.pos_pred_succ.
Qed.

Definition witnessed (rho : valuation) (w : witness) : valuation := fun s => affine_value rho (meaning_of w s).

Lemma substitute_sound rho w t : affine_value rho (substitute w t) = sum (witnessed rho w) t.
Proof.
  induction t as [|[s c] t IH]; [reflexivity|]. cbn [substitute sum]. rewrite <- IH. unfold witnessed.
  destruct (meaning_of w s), (substitute w t). unfold affine_value. cbn [fst snd]. rewrite sum_add_scaled. ring.
Qed.

Section Arrival.
Variables (r : arrival) (rho sigma : valuation).
Hypothesis Hk : knows rho (arrival_known r).
Hypothesis Hsigma : same_below (arrival_symbols r) (witnessed rho (arrival_witness r)) sigma.

Lemma sum_arrived t :
  scoped (arrival_symbols r) t = true -> sum sigma t = affine_value rho (substitute (arrival_witness r) t).
Proof. intros Ht. rewrite substitute_sound. exact (sum_scoped _ _ _ _ Hsigma Ht). Qed.

Lemma implies_limit_sound t bound : implies_limit r t bound = true -> sum sigma t <= bound.
Proof.
  unfold implies_limit. pose proof (sum_arrived t) as Hsum. destruct (substitute _ t) as [u c].
  intros [->%Hsum Hbound%(at_most_sound _ _ _ _ _ Hk)]%andb_prop. unfold affine_value. cbn [fst snd]. lia.
Qed.

Lemma implies_number_sound n target x :
  implies_number r n target = true -> fits rho (linear_of n) x -> is_number sigma target x.
Proof.
  destruct target as [|t|]; [easy| |discriminate]. cbn [implies_number is_number].
  pose proof (sum_arrived (terms_of t)) as Hsum. destruct (substitute _ _) as [u c].
  intros [Ht%Hsum Hwidth]%andb_prop Hx.
  pose proof (fits_minus _ _ _ _ _ Hx (equals_fits _ _ _ (equals_affine rho (u, c + least t)))) as Hexcess.
  apply fits_wrap, (interval_sound _ _ _ _ Hk (word_wrap _)) in Hexcess.
  exists (- ((x - affine_value rho (u, c + least t)) / W)). unfold equals. rewrite Ht.
  set (range := interval _ _) in *. clearbody range. unfold affine_value in *. cbn [fst snd] in *.
  apply Z.leb_le in Hwidth. clear Hsum. divisions.
Qed.

Lemma implies_value_sound v target d e : implies_value r v target = true -> twins rho v d e -> twins sigma target d e.
Proof.
  intros [[Hbits%N.leb_le Horigin]%andb_prop Hnumber]%andb_prop Hv.
  assert (Hone : forall d, has rho v d -> has sigma target d).
  { intros x Hx. split; [apply Hx|]. split; [exact (implies_number_sound _ _ _ Hnumber (has_fits _ _ _ Hx))|].
    intros o Ho. rewrite Ho in Horigin. destruct (same_origin _ _) eqn:Hsame; [|discriminate].
    apply same_origin_sound in Hsame as [Hsame [= ->]]. now apply Hx. }
  split; [apply Hone, Hv|]. split; [apply Hone, Hv|]. exact (twins_agree _ _ _ _ _ Hv Hbits).
Qed.

Variable image : Z -> Z.

(** What a content other than a word says of one byte. *)
Definition at_byte (c : content) (i : Z) (d e : datum) : Prop :=
  match c with
  | Secret => True
  | Public => plain_pair d e
  | Zeros => plain_pair d e /\ byte d = 0
  | Image shift => plain_pair d e /\ byte d = image (i + shift) mod 256
  | Word _ _ => False
  end.

Lemma all_imply_sound hi target i d e rs : forall V,
  all_imply r rs hi target = true -> runs_hold image rho rs V -> V i d e -> i < hi -> at_byte target i d e.
Proof.
  induction rs as [|[upto c] rs IH]; intros V; cbn [all_imply]; [now destruct target|].
  intros [Hcontent Hrest]%andb_prop [Hc Hrs] Hi Hhi. destruct (Z.lt_ge_cases i upto).
  - assert (Hin : below upto V i d e) by easy. destruct target; cbn [at_byte implies_content] in *.
    + exact I.
    + exact (plain_sound _ _ _ _ _ _ _ Hc Hcontent Hin).
    + destruct c; try discriminate. exact (Hc _ _ _ Hin).
    + destruct c; try discriminate. apply Z.eqb_eq in Hcontent as ->. exact (Hc _ _ _ Hin).
    + discriminate.
  - apply orb_prop in Hrest as [Hend|Hrest]; [lia|]. now apply (IH _ Hrest Hrs).
Qed.

Section Block.
Variables (L : layout) (s t : machine) (b : N) (size : Z).
Hypothesis Hsize : size <= length_of L b.
Local Notation V := (block_view L s t b).

Lemma implies_run_sound rs lo hi target :
  0 <= lo < hi -> implies_run image r size rs lo hi target = true -> runs_hold image rho rs (from lo V) ->
  content_holds image sigma target (below hi (from lo V)).
Proof.
  intros Hlo Himplies Hrs i d e [Hi Hhi].
  destruct target as [| | | |start v]; try exact (all_imply_sound _ _ _ _ _ _ _ Himplies Hrs Hi Hhi).
  apply orb_prop in Himplies as [Hword|Hpieces].
  - destruct rs as [|[upto [| | | |other u]] rs]; try discriminate.
    apply andb_prop in Hword as [[<-%Z.eqb_eq Hupto]%andb_prop Hvalue].
    destruct (proj1 Hrs i d e) as (x & y & Hu & Hparts); [split; [exact Hi|lia]|].
    exists x, y. split; [exact (implies_value_sound _ _ _ _ Hvalue Hu)|].
    intros j d' e' [Hj Hbelow]. apply Hparts. split; [exact Hj|lia].
  - apply andb_prop in Hpieces as [[[->%Z.eqb_eq Hshort]%andb_prop Hplain]%andb_prop Hvalue].
    set (a := start_of L b + lo).
    assert (Hshows : shows (memory s) (memory t) (from lo V) lo a (hi - lo)).
    { intros j Hj. split; [split; [|split; f_equal]|]; lia. }
    assert (Hall : forall j, 0 <= j < hi - lo -> plain_pair (memory s (a + j)) (memory t (a + j))).
    { intros j Hj. apply (plain_until_sound _ _ hi _ lo _ _ _ _ Hrs (Hshows j Hj)). lia. }
    exists (read (memory s) a (hi - lo)), (read (memory t) a (hi - lo)). split.
    + apply (implies_value_sound _ _ _ _ Hvalue), (assemble_sound _ _ _ _ _ (from lo V)); auto. lia.
    + intros j d' e' [[(_ & -> & ->) Hfrom] Hbelow]. replace (start_of L b + j) with (a + (j - lo)) by lia.
      destruct (Hall 0 ltac:(lia)) as (_ & Hfirst), (Hall (j - lo) ltac:(lia)) as (_ & Hthis).
      rewrite Z.add_0_r in Hfirst.
      split; (split; [apply byte_of_little_endian; lia|cbn [read origin_of]; test; lia]).
Qed.

Lemma implies_runs_sound target : forall rs lo V',
  0 <= lo -> implies_runs image r size rs lo target = true -> runs_hold image rho rs (from lo V) ->
  includes (from lo V) V' -> runs_hold image sigma target V'.
Proof.
  induction target as [|[hi c] target IH]; intros rs lo V' Hlo; [easy|]. cbn [implies_runs].
  intros [Hrun Hrest]%andb_prop Hskipped%(skip_sound _ _ lo) Hsub.
  assert (Hrs : runs_hold image rho (skip lo rs) (from lo V)) by (apply (runs_within _ _ _ _ _ Hskipped); subview).
  split.
  - destruct (Z.leb_spec hi lo); [intros i d e [[_ Hi]%Hsub Hhi]; lia|].
    apply (content_within _ _ _ _ _ (implies_run_sound _ lo hi _ ltac:(lia) Hrun Hrs)).
    intros i d e [Hi%Hsub Hhi]. now split.
  - apply (IH (skip lo rs) (Z.max lo hi)); [lia|exact Hrest| |].
    + apply (runs_within _ _ _ _ _ Hrs). intros i d e [Hi Hfrom]. split; [exact Hi|lia].
    + intros i d e [[Hi Hfrom]%Hsub Hhi]. split; [exact Hi|lia].
Qed.

End Block.

Lemma keeps_sound t : keeps r t = true -> sum sigma t = sum rho t.
Proof.
  intros [Hscoped Hkept]%andb_prop. rewrite (sum_scoped _ _ _ _ Hsigma Hscoped). clear Hscoped.
  induction t as [|[s c] t IH]; [reflexivity|]. apply andb_prop in Hkept as [Hs Hkept]. cbn [sum fst] in *.
  rewrite (IH Hkept). unfold witnessed, meaning_of. destruct (lookup _ s); [discriminate|].
  unfold affine_value. cbn [fst snd sum]. ring.
Qed.

End Arrival.

Lemma implies_blocks_each image r a target bs : forall first n b,
  implies_blocks image r a target bs first = true -> nth_error bs n = Some b ->
  let i := (first + N.of_nat n)%N in
  keeps r (fst (block_base b)) = true /\ keeps r (fst (block_size b)) = true /\
  implies_runs image r (least_size (known a) b) (runs_in a i) 0 (runs_in target i) = true.
Proof.
  induction bs as [|c bs IH]; intros first [|n] b; try discriminate; cbn [implies_blocks nth_error];
    intros [[[Hbase Hsize]%andb_prop Hruns]%andb_prop Hrest]%andb_prop.
  - intros [= ->]. now rewrite N.add_0_r.
  - replace (first + N.of_nat (S n))%N with (N.succ first + N.of_nat n)%N by lia. now apply IH.
Qed.

Lemma implies_sound p L a target w s t : implies p a target w = true -> describes p L a s t -> describes p L target s t.
Proof.
  intros [[[Hranges Hlimits]%andb_prop Hvariables]%andb_prop Hblocks]%andb_prop [rho Ha].
  destruct (Ha rho (same_below_refl _ _)) as [Hk Hplaced Hvalues Hcontents].
  exists (witnessed rho w). intros sigma Hsigma. set (r := Arrival _ _ _) in *.
  pose proof (implies_limit_sound r rho sigma Hk Hsigma) as Hlimit.
  pose proof (fun i b (Hb : item (blocks p) i = Some b) => implies_blocks_each _ _ _ _ _ _ _ _ Hblocks Hb) as Hblock.
  split; [split|..].
  - intros u lo hi Hu. apply (all_entries _ _ _ _ _ Hranges), andb_prop in Hu as [Hhi%Hlimit Hlo%Hlimit].
    cbn [sum] in Hhi, Hlo. lia.
  - apply Forall_forall. intros limit Hin. rewrite forallb_forall in Hlimits. auto.
  - intros i b Hb. destruct (Hblock _ _ Hb) as (Hbase & Hsize & _). unfold affine_value.
    rewrite !(keeps_sound r rho sigma Hsigma) by assumption. exact (Hplaced _ _ Hb).
  - intros v. unfold variable. destruct (lookup (values target) v) as [x|] eqn:Hx.
    + exact (implies_value_sound r _ _ Hk Hsigma _ _ _ _ (all_entries _ _ _ _ _ Hvariables Hx) (Hvalues v)).
    + apply twins_unknown; apply word_compute.
  - intros i b Hb. destruct (Hblock _ _ Hb) as (_ & _ & Hruns). rewrite N.add_0_l, N2Nat.id in Hruns.
    destruct (Z.lt_ge_cases (length_of L i) 0); [apply runs_empty; intros j d e [Hj _]; lia|].
    refine (implies_runs_sound r rho sigma Hk Hsigma _ L s t i _ _ _ _ 0 _ (Z.le_refl 0) Hruns _ _).
    + unfold least_size. destruct (upper _ _ _) eqn:Hu; [|assumption]. apply (upper_sound _ _ _ _ _ Hk) in Hu.
      destruct (Hplaced _ _ Hb) as [_ Hsize]. unfold affine_value in Hsize. lia.
    + apply (runs_within _ _ _ _ _ (Hcontents _ _ Hb)). now intros j d e [Hj _].
    + intros j d e Hj. split; [exact Hj|apply Hj].
Qed.

(** * Routes *)

Section Subject.
Variables (p : subject) (L : layout) (f : oracle).
Hypothesis Hlayout : laid_out p L.

(** The two runs from [pc] look the same for [n] instructions. *)
Definition in_step (n : nat) (pc : Z) (s t : machine) : Prop :=
  stays_in_tagged_blocks p L f n pc s ->
  declared (trace f (code p) n pc s) = declared (trace f (code p) n pc t) ->
  trace f (code p) n pc s = trace f (code p) n pc t.

Definition secure (n : nat) (pc : Z) (a : fact) : Prop := forall s t, describes p L a s t -> in_step n pc s t.

Lemma secure_at_once pc a : secure 0 pc a.
Proof. easy. Qed.

Lemma advance_sound n pc a :
  match advance p pc a with
  | Halted => True
  | Next next b => secure n next b
  | Forked yes b no c => secure n yes b /\ secure n no c
  | Stuck _ => False
  end -> secure (S n) pc a.
Proof.
  unfold advance. intros Hlater s t Ha. unfold in_step, stays_in_tagged_blocks, trace. cbn [history].
  destruct (code p pc) as [i|]; [|contradiction].
  destruct (transfer_all p a (body i)) as [b|] eqn:Hb; [|contradiction]. cbn [app].
  intros [Hsafe Hsafe_later]%Forall_app Hdeclared.
  destruct (transfer_all_sound p L f Hlayout _ _ _ _ _ _ _ Hb Ha Hsafe Hdeclared) as (-> & Hrest & Hafter).
  do 2 f_equal. destruct (leave_sound p L b (ending i) _ _ Hafter) as [Hsame Hnext].
  { intros why Hstuck. now rewrite Hstuck in Hlater. }
  rewrite <- Hsame in *. destruct (leave b (ending i)); cbn [provides] in Hnext.
  - now rewrite Hnext.
  - destruct Hnext as [Hnext Hfact]. rewrite Hnext in *. now apply Hlater.
  - destruct Hnext as [[Hnext Hfact]|[Hnext Hfact]]; rewrite Hnext in *;
      [apply (proj1 Hlater)|apply (proj2 Hlater)]; assumption.
  - contradiction.
Qed.

Lemma advance_by_sound next b count : forall n pc a,
  advance_by p count pc a = Some (next, b) -> secure (n - count) next b -> secure n pc a.
Proof.
  induction count as [|count IH]; intros [|n] pc a; try (intros; apply secure_at_once); cbn [advance_by].
  - now intros [= <- <-].
  - intros Hsteps Hend. apply advance_sound. destruct (advance p pc a); try discriminate. now apply IH.
Qed.

Lemma case_sound a s t rho u bound :
  (forall sigma, same_below (symbols a) rho sigma -> holds p L sigma a s t) ->
  (forall sigma, same_below (symbols a) rho sigma -> sum sigma u <= bound) ->
  match assume_at_most (known a) u bound with Some k => describes p L (knowing a k) s t | None => False end.
Proof.
  intros Ha Hbound.
  pose proof (fun sigma H => assume_at_most_sound _ _ _ _ (holds_known _ _ _ _ _ _ (Ha sigma H)) (Hbound sigma H)) as Hlearned.
  destruct (assume_at_most _ _ _); [|exact (Hlearned rho (same_below_refl _ _))].
  exists rho. intros sigma Hsigma. apply knowing_sound; [apply Ha|apply Hlearned]; exact Hsigma.
Qed.

Lemma follow_sound nodes limit :
  (forall n i x, (n < limit)%nat -> lookup nodes i = Some x -> secure n (node_pc x) (node_fact x)) ->
  forall r moved n pc a, follow p nodes r moved pc a = true ->
  (n + Nat.b2n moved <= limit)%nat -> secure n pc a.
Proof.
  intros Hnodes. induction r as [i w|count r IH|yes IHyes no IHno|u bound low IHlow high IHhigh|];
    intros moved [|n] pc a; try (intros; apply secure_at_once); cbn [follow]; intros Hfollow Hlimit.
  - destruct (lookup nodes i) as [x|] eqn:Hx; [|discriminate].
    apply andb_prop in Hfollow as [[-> ->%Z.eqb_eq]%andb_prop Himplies]. intros s t Ha.
    apply (Hnodes _ i); [cbn in Hlimit; lia|exact Hx|exact (implies_sound _ _ _ _ _ _ _ Himplies Ha)].
  - destruct (advance_by p count pc a) as [[next b]|] eqn:Hsteps; [|discriminate].
    apply (advance_by_sound _ _ _ _ _ _ Hsteps), (IH _ _ _ _ Hfollow).
    destruct moved, (Nat.ltb_spec 0 count); cbn [orb Nat.b2n] in *; lia.
  - apply advance_sound. destruct (advance p pc a); try discriminate. apply andb_prop in Hfollow as [Hyes Hno].
    split; [apply (IHyes true)|apply (IHno true)]; cbn [Nat.b2n]; assumption || lia.
  - apply andb_prop in Hfollow as [[Hscoped Hlow]%andb_prop Hhigh]. intros s t [rho Ha].
    destruct (Z.le_gt_cases (sum rho u) bound).
    + assert (Hcase := case_sound a s t rho u bound Ha
        ltac:(intros sigma Hsigma; now rewrite (sum_scoped _ _ _ _ Hsigma Hscoped))).
      destruct (assume_at_most _ u _); [|contradiction]. now apply (IHlow _ _ _ _ Hlow).
    + assert (Hcase := case_sound a s t rho (add_scaled (-1) u []) (- bound - 1) Ha
        ltac:(intros sigma Hsigma; rewrite sum_add_scaled, (sum_scoped _ _ _ _ Hsigma Hscoped); cbn [sum]; lia)).
      destruct (assume_at_most _ (add_scaled _ _ _) _); [|contradiction]. now apply (IHhigh _ _ _ _ Hhigh).
  - apply advance_sound. now destruct (advance p pc a).
Qed.

Theorem check_leaks_secure pc entry first nodes n : check_leaks p pc entry first nodes = true -> secure n pc entry.
Proof.
  intros [Hfirst Hnodes]%andb_prop. rewrite forallb_forall in Hnodes.
  assert (Hall : forall n i x, lookup (table_of nodes) i = Some x -> secure n (node_pc x) (node_fact x)).
  { intros m. induction m as [m IH] using lt_wf_ind. intros i x Hx.
    rewrite lookup_table_of in Hx. apply nth_error_In, Hnodes in Hx.
    apply (follow_sound (table_of nodes) m) with (2 := Hx); [eauto|cbn; lia]. }
  apply (follow_sound (table_of nodes) (S n)) with (2 := Hfirst); [eauto|cbn; lia].
Qed.

End Subject.

Theorem check_leaks_sound p pc entry first nodes :
  check_leaks p pc entry first nodes = true ->
  forall L f n s t, laid_out p L -> describes p L entry s t -> stays_in_tagged_blocks p L f n pc s ->
    declared (trace f (code p) n pc s) = declared (trace f (code p) n pc t) ->
    trace f (code p) n pc s = trace f (code p) n pc t.
Proof. intros Hcheck L f n s t Hlayout. exact (check_leaks_secure p L f Hlayout _ _ _ _ n Hcheck s t). Qed.
