(** One statement, and one instruction, keep two runs in step. *)

From Coq Require Import ZArith List Bool Lia.
From Limbsmith Require Import Word.Table Word.TableProof Machine.Map Machine.MapProof.
From Limbsmith Require Import Leak.LeakLanguage Leak.LeakLinear Leak.LeakValue Leak.LeakMemory Leak.LeakTransfer.
From Limbsmith Require Import Leak.LeakMeaning Leak.LeakLinearProof Leak.LeakValueProof Leak.LeakMemoryProof.
From Limbsmith Require Import Leak.LeakStoreProof.
Import ListNotations.
Local Open Scope Z_scope.

Lemma variable_insert vs v x u : variable (insert vs v x) u = if N.eqb u v then x else variable vs u.
Proof. unfold variable. rewrite lookup_insert. now destruct (N.eqb u v). Qed.

Definition wrapped (d : datum) : datum := Datum (bits_of d mod W) (origin_of d).

Lemma twins_wrapped rho x d e : twins rho x d e -> twins rho x (wrapped d) (wrapped e).
Proof. intros Hx. unfold wrapped. rewrite !Z.mod_small by apply Hx. now destruct d, e. Qed.

Lemma compute_set s v d u : compute (set s v d) (Var u) = if N.eqb u v then wrapped d else compute s (Var u).
Proof. cbn [compute set variables]. now destruct (N.eqb u v). Qed.

Lemma sum_scoped n rho sigma t : same_below n rho sigma -> scoped n t = true -> sum sigma t = sum rho t.
Proof.
  intros Hsame. induction t as [|[s c] t IH]; [reflexivity|]. intros [Hs%N.ltb_lt Ht]%andb_prop.
  cbn [sum]. now rewrite IH, Hsame.
Qed.

Lemma width_bounds size : 1 <= width size <= 8.
Proof. unfold width. lia. Qed.

Lemma same_below_refl n rho : same_below n rho rho.
Proof. easy. Qed.

Section Subject.
Variables (p : subject) (L : layout) (f : oracle).
Hypothesis Hlayout : laid_out p L.

Section Valuation.
Variable rho : valuation.
Local Notation holds := (holds p L rho).

Lemma value_in_sound a s t e : holds a s t -> twins rho (value_in a e) (compute s e) (compute t e).
Proof. intros [Hk _ Hvalues _]. now apply evaluate_sound. Qed.

Lemma public_sound a s t e :
  holds a s t -> is_public (value_in a e) = true -> bits_of (compute s e) = bits_of (compute t e).
Proof. intros Ha. now apply (twins_public rho), value_in_sound. Qed.

Lemma assign_sound a s t v x d e :
  holds a s t -> twins rho x (wrapped d) (wrapped e) -> holds (assign a v x) (set s v d) (set t v e).
Proof.
  intros [Hk Hplaced Hvalues Hcontents] Hx.
  assert (Hunknown : twins rho unknown (wrapped d) (wrapped e)) by (apply twins_unknown; apply word_wrap).
  unfold assign. test; [destruct (is_unknown _) eqn:Hold|]; (split; [assumption..| |assumption]);
    intros u; rewrite !compute_set; cbn [bind values]; rewrite ?variable_insert;
    destruct (N.eqb_spec u v) as [->|_]; auto.
  destruct (variable (values a) v) as [bits [|] []]; try discriminate. now apply N.eqb_eq in Hold as ->.
Qed.

Lemma assign_all_sound x result result' vs :
  (forall v, twins rho x (wrapped (Datum (result v) 0)) (wrapped (Datum (result' v) 0))) ->
  forall a s t, holds a s t -> holds (assign_all a vs x) (set_all s vs result) (set_all t vs result').
Proof. intros Hx. induction vs as [|v vs IH]; intros a s t Ha; [exact Ha|]. now apply IH, assign_sound. Qed.

Lemma all_public_sound a s t es :
  holds a s t -> all_public a es = true ->
  map (fun e => bits_of (compute s e)) es = map (fun e => bits_of (compute t e)) es.
Proof.
  intros Ha. induction es as [|e es IH]; [reflexivity|]. intros [He Hes]%andb_prop.
  cbn [map]. now rewrite IH, (public_sound _ _ _ _ Ha He).
Qed.

Lemma filling_sound x d e n lo :
  twins rho x d e ->
  content_holds (image p) rho (filling x)
    (new_view n (fun _ => Datum (bits_of d) 0) (fun _ => Datum (bits_of e) 0) lo).
Proof.
  intros Hx i d' e' (_ & -> & ->). unfold filling. destruct (literal _) as [c|] eqn:Hc.
  - destruct Hx as ((Hwd & Hd & _) & (Hwe & He & _) & _).
    rewrite (literal_sound _ _ _ _ Hwd Hd Hc), (literal_sound _ _ _ _ Hwe He Hc).
    now destruct (Z.eqb_spec c 0) as [->|_].
  - destruct (N.leb_spec 8 (public_bits x)) as [Hbits|_]; [|exact I].
    split; [exact (twins_agree _ _ _ _ _ Hx Hbits)|easy].
Qed.

Definition is_name (c : statement) : bool := match c with Name _ _ => true | _ => false end.

Lemma transfer_holds a a' c s t :
  is_name c = false -> transfer p a c = Done a' -> holds a s t -> Forall (contained p L) (accesses s c) ->
  declared (events s c) = declared (events t c) ->
  events s c = events t c /\ holds a' (effect f s c) (effect f t c).
Proof.
  intros Hname Hdone Ha Hsafe Hdeclared. pose proof (fun e => value_in_sound a s t e Ha) as Hvalue.
  pose proof (fun e => public_sound a s t e Ha) as Hpublic. unfold events in *.
  pose proof (fun x n from H => store_many_sound p L rho Hlayout a a' s t _ _ from _ _ _ _ H Ha (Hvalue x) (Hvalue n))
    as Hmany.
  destruct c as [v x|function outputs inputs|v size x|size x y|x y n|x y n|x|v|x n|]; [..|discriminate];
    cbn [transfer effect accesses map fst snd app declared filter] in *.
  - injection Hdone as <-. auto using assign_sound, twins_wrapped.
  - injection Hdone as <-. split; [reflexivity|]. apply assign_all_sound; [|exact Ha]. intros v.
    destruct (all_public a inputs) eqn:Hall; [|apply twins_unknown; apply word_wrap].
    rewrite (all_public_sound _ _ _ _ Ha Hall).
    split; [|split; [|reflexivity]]; apply (is_datum_plain rho Any); [apply word_wrap|exact I|apply word_wrap|exact I].
  - destruct (is_public _) eqn:Hx; [|discriminate]. injection Hdone as <-. rewrite <- (Hpublic _ Hx).
    split; [reflexivity|]. apply assign_sound, twins_wrapped, (load_sound p L); auto using width_bounds.
    + apply Hvalue.
    + exact (Forall_inv Hsafe).
  - destruct (is_public _) eqn:Hx; [|discriminate]. rewrite <- (Hpublic _ Hx). split; [reflexivity|].
    exact (store_sound _ _ _ Hlayout _ _ _ _ _ _ _ _ _ _ Hdone Ha (proj1 (Hvalue x)) (Hvalue y) (Forall_inv Hsafe)).
  - destruct (is_public _) eqn:Hy; [|discriminate]. rewrite <- (Hpublic _ Hy).
    destruct (Hmany _ _ _ Hdone (Forall_inv Hsafe)) as (<- & <- & Hwrite).
    split; [reflexivity|]. apply Hwrite. exists (compute s y).
    split; [apply Hvalue|]. split; [exact (Forall_inv (Forall_inv_tail Hsafe))|easy].
  - destruct (Hmany _ _ _ Hdone (Forall_inv Hsafe)) as (<- & <- & Hwrite).
    split; [reflexivity|]. apply Hwrite. intros lo. apply filling_sound, Hvalue.
  - destruct (is_public _) eqn:Hx; [|discriminate]. injection Hdone as <-. now rewrite (Hpublic _ Hx).
  - injection Hdone as <-. split; [exact Hdeclared|]. destruct Ha as [Hk Hplaced Hvalues Hcontents].
    split; [assumption..| |assumption]. intros u. cbn [bind values]. rewrite variable_insert.
    destruct (N.eqb_spec u v) as [->|_]; [|apply Hvalues]. destruct (Hvalues v) as (Hd & He & _).
    split; [exact Hd|]. split; [exact He|]. apply agree_equal. congruence.
  - destruct (Hmany _ _ _ Hdone (Forall_inv Hsafe)) as (Hx & Hn & Hwrite).
    rewrite <- Hx, <- Hn in *. split; [now rewrite Hdeclared|]. apply Hwrite.
    injection Hdeclared as Hbytes. intros lo i d e (Hi%in_up_to & -> & ->).
    now rewrite (ext_in_map Hbytes _ Hi).
Qed.

End Valuation.

Local Notation describes := (describes p L).

Lemma symbols_assign a v x : symbols (assign a v x) = symbols a.
Proof. unfold assign. now test; [test|]. Qed.

Lemma symbols_update a at_ size exact new_plain : symbols (update a at_ size exact new_plain) = symbols a.
Proof. unfold update, overwrite. now destruct (_ && _). Qed.

Lemma symbols_store_many a a' address length from : store_many p a address length from = Done a' -> symbols a' = symbols a.
Proof.
  unfold store_many. do 2 (test; [discriminate|]). destruct (interval _ _). test; [now intros [= <-]|].
  destruct (locate _ _ _ _); [|discriminate]. intros [= <-].
  destruct from; cbn [pour]; [|destruct (locate _ _ _ _) as [[]|]]; apply symbols_update.
Qed.

Lemma symbols_transfer a a' c : is_name c = false -> transfer p a c = Done a' -> symbols a' = symbols a.
Proof.
  destruct c; [..|discriminate]; intros _; cbn [transfer]; try apply symbols_store_many.
  - intros [= <-]. apply symbols_assign.
  - generalize (if all_public a inputs then Value 64 (Some 0) Any else unknown). intros x [= <-]. revert a.
    induction outputs as [|v vs IH]; intros a; [reflexivity|]. cbn [assign_all]. now rewrite IH, symbols_assign.
  - test; [|discriminate]. intros [= <-]. apply symbols_assign.
  - test; [|discriminate]. unfold store. destruct (locate _ _ _ _); [|discriminate]. intros [= <-]. apply symbols_update.
  - test; [apply symbols_store_many|discriminate].
  - test; [now intros [= <-]|discriminate].
  - now intros [= <-].
Qed.

(** * Naming *)

Lemma introduce_sound a s t v lo hi l rho x :
  (forall sigma, same_below (symbols a) rho sigma -> holds p L sigma a s t) ->
  is_public (variable (values a) v) = true -> lo <= x <= hi ->
  (forall sigma, same_below (symbols a) rho sigma -> sigma (symbols a) = x ->
                 fits sigma l (bits_of (compute s (Var v)))) ->
  describes (introduce a v lo hi l) s t.
Proof.
  intros Ha Hpublic Hx Hfits. exists (fun u => if N.eqb u (symbols a) then x else rho u).
  cbn [introduce symbols]. intros sigma Hsigma.
  assert (Hnew : sigma (symbols a) = x) by (rewrite Hsigma, N.eqb_refl; [reflexivity|lia]).
  assert (Hold : same_below (symbols a) rho sigma).
  { intros u Hu. rewrite Hsigma by lia. destruct (N.eqb_spec u (symbols a)); [lia|reflexivity]. }
  destruct (Ha _ Hold) as [[Hranges Hlimits] Hplaced Hvalues Hcontents]. specialize (Hfits _ Hold Hnew).
  split; [|exact Hplaced| |exact Hcontents].
  - split; [|exact Hlimits]. apply in_ranges_insert; [exact Hranges|lia].
  - intros u. cbn [introduce values]. rewrite variable_insert. destruct (N.eqb_spec u v) as [->|_]; [|apply Hvalues].
    pose proof (twins_public _ _ _ _ (Hvalues v) Hpublic) as Hsame.
    destruct (Hvalues v) as ((Hw & _ & Ho) & (Hw' & _ & Ho') & _).
    split; [|split; [|now apply agree_equal]]; (split; [assumption|split; [|assumption]]);
      [|rewrite <- Hsame]; exact Hfits.
Qed.

Lemma name_rest_sound a s t v : describes a s t -> describes (name_rest a v) s t.
Proof.
  intros Ha. unfold name_rest. destruct (_ && _) eqn:Htests; [|exact Ha].
  apply andb_prop in Htests as [[Hpublic _]%andb_prop Hscoped]. destruct Ha as [rho Ha].
  destruct (Ha rho (same_below_refl _ _)) as [_ _ Hvalues _].
  destruct (has_fits _ _ _ (proj1 (Hvalues v))) as [q Hq].
  apply (introduce_sound _ _ _ _ _ _ _ _ _ Ha Hpublic Hq). intros sigma Hold Hnew. exists q.
  unfold equals. cbn [terms_of least most]. rewrite sum_add_term, (sum_scoped _ _ _ _ Hold Hscoped). lia.
Qed.

Lemma name_sound a s t v bits : describes a s t -> describes (name p a v bits) s t.
Proof.
  intros Ha. unfold name. destruct (is_public _) eqn:Hpublic; [cbn [negb]|exact Ha].
  destruct (_ || _); [destruct (number_of _); auto using name_rest_sound|]. destruct (is_some _); [exact Ha|].
  destruct Ha as [rho Ha]. pose proof (word_compute s (Var v)) as Hw. pose proof (span_bounds bits) as Hspan.
  set (x := bits_of (compute s (Var v))) in *. unfold word in Hw. destruct (_ =? _).
  - apply (introduce_sound _ _ _ _ _ _ _ _ x Ha Hpublic); [lia|]. intros sigma _ Hnew.
    apply equals_fits. fold x. unfold equals. cbn [terms_of least most sum]. lia.
  - apply name_rest_sound, (introduce_sound _ _ _ _ _ _ _ _ (x / span bits) Ha Hpublic).
    + split; [apply Z.div_pos|apply Z.div_le_mono]; lia.
    + intros sigma _ Hnew. apply equals_fits. fold x. unfold equals. cbn [terms_of least most sum]. rewrite Hnew.
      pose proof (Z.div_mod x (span bits)). pose proof (Z.mod_pos_bound x (span bits)). lia.
Qed.

(** * Statements and exits *)

Lemma transfer_sound a a' c s t :
  transfer p a c = Done a' -> describes a s t -> Forall (contained p L) (accesses s c) ->
  declared (events s c) = declared (events t c) ->
  events s c = events t c /\ describes a' (effect f s c) (effect f t c).
Proof.
  intros Hdone Ha Hsafe Hdeclared. destruct (is_name c) eqn:Hname.
  - destruct c; try discriminate. injection Hdone as <-. split; [reflexivity|now apply name_sound].
  - destruct Ha as [rho Ha]. split.
    + now apply (transfer_holds rho a a'); [..|apply Ha| |].
    + exists rho. rewrite (symbols_transfer _ _ _ Hname Hdone). intros sigma Hsigma.
      apply (transfer_holds sigma a a'); auto.
Qed.

Lemma declared_app l r : declared (l ++ r) = declared l ++ declared r.
Proof. apply filter_app. Qed.

(** Whether a statement declares a leak does not depend on the state. *)
Lemma declared_split s t c l r :
  declared (events s c ++ l) = declared (events t c ++ r) ->
  declared (events s c) = declared (events t c) /\ declared l = declared r.
Proof. unfold events. destruct c; cbn [accesses map app declared filter]; split; fold (declared l) (declared r) in *; congruence. Qed.

Lemma transfer_all_sound a' l r cs : forall a s t,
  transfer_all p a cs = Done a' -> describes a s t -> Forall (contained p L) (notes accesses f s cs) ->
  declared (notes events f s cs ++ l) = declared (notes events f t cs ++ r) ->
  notes events f s cs = notes events f t cs /\ declared l = declared r /\
  describes a' (effects f s cs) (effects f t cs).
Proof.
  induction cs as [|c cs IH]; intros a s t; cbn [transfer_all notes effects]; [now intros [= <-]|].
  destruct (transfer p a c) as [b|] eqn:Hb; [|discriminate]. rewrite <- !app_assoc.
  intros Hdone Ha [Hsafe Hlater]%Forall_app [Hdeclared Hrest]%declared_split.
  destruct (transfer_sound _ _ _ _ _ Hb Ha Hsafe Hdeclared) as [-> Hafter].
  now destruct (IH _ _ _ Hdone Hafter Hlater Hrest) as (-> & Hl & Hend).
Qed.

Lemma knowing_sound rho a k s t : holds p L rho a s t -> knows rho k -> holds p L rho (knowing a k) s t.
Proof. intros [_ Hplaced Hvalues Hcontents] Hk. now split. Qed.

(** The outcome provides for both runs going on at [next]. *)
Definition provides (o : outcome) (next : option Z) (s t : machine) : Prop :=
  match o with
  | Halted => next = None
  | Next pc a => next = Some pc /\ describes a s t
  | Forked yes a no b => (next = Some yes /\ describes a s t) \/ (next = Some no /\ describes b s t)
  | Stuck _ => False
  end.

Lemma leave_sound a e s t :
  describes a s t -> (forall why, leave a e <> Stuck why) ->
  successor s e = successor t e /\ provides (leave a e) (successor s e) s t.
Proof.
  intros Hdescribes. pose proof Hdescribes as [rho Ha]. pose proof (Ha rho (same_below_refl _ _)) as Hrho.
  destruct e as [target|c yes no|target|]; cbn [leave successor]; try easy.
  - destruct (is_public _) eqn:Hpublic; [intros _|intros Hstuck; now destruct (Hstuck SecretBranch)].
    rewrite <- (public_sound _ _ _ _ _ Hrho Hpublic). split; [reflexivity|].
    assert (Htaken : match suppose (known a) (number_of (value_in a c)) (negb (bits_of (compute s c) =? 0)) with
                     | Some k => describes (knowing a k) s t | None => False end).
    { pose proof (fun sigma (H : holds p L sigma a s t) =>
        suppose_sound _ _ _ _ (holds_known _ _ _ _ _ _ H) (proj1 (value_in_sound _ _ _ _ c H))) as Hlearned.
      destruct (suppose _ _ _); [|exact (Hlearned _ Hrho)].
      exists rho. intros sigma Hsigma%Ha. exact (knowing_sound _ _ _ _ _ Hsigma (Hlearned _ Hsigma)). }
    destruct (bits_of (compute s c) =? 0); cbn [negb] in Htaken;
      destruct (suppose _ _ true), (suppose _ _ false); cbn [provides]; tauto.
  - destruct (value_in_sound _ _ _ _ target Hrho) as (Hd & He & _). destruct Hrho as [Hk _ _ _].
    pose proof (interval_sound _ _ _ _ Hk (proj1 Hd) (has_fits _ _ _ Hd)) as Hs.
    pose proof (interval_sound _ _ _ _ Hk (proj1 He) (has_fits _ _ _ He)) as Ht.
    destruct (interval _ _) as [lo hi]. cbn [fst snd] in Hs, Ht. destruct (Z.eqb_spec lo hi).
    + intros _. split; [|split; [|exact Hdescribes]]; f_equal; lia.
    + intros Hstuck. now edestruct Hstuck.
Qed.

End Subject.
