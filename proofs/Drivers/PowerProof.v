(** The drivers that rest on a power: Fermat's inversion, Euler's criterion, and Tonelli-Shanks. *)

From Coq Require Import ZArith Znumtheory List Bool Lia.
From Limbsmith Require Import Numbers.Congruence Numbers.Euler Word.Table Word.TableProof Word.Program Word.Signature Word.Contract.
From Limbsmith Require Import Field.Representation Field.RepresentationProof Field.Operation Field.Meaning Field.MeaningProof.
From Limbsmith Require Import Drivers.Script Drivers.Chain Drivers.Plan Drivers.Specification Drivers.ScriptProof.
Import ListNotations.
Local Open Scope Z_scope.

(** Run from any store whose operand stands for [x], the script gives what is specified. *)
Definition script_meets (r : representation) (how : plan) (behaviour : kernel -> list Z -> list Z) : Prop :=
  forall s x, represents r (arrays s operand_slot) x ->
    let s' := run_script behaviour (script_of r how) s in
    specified r (operation_of how) x (arrays s' result_slot) (last_flag s').

Section Powers.
  Variables (r : representation) (how : plan) (behaviour : kernel -> list Z -> list Z).
  Hypothesis Hr : is_representation r = true.
  Hypothesis Hprime : prime (modulus r).
  Local Notation p := (modulus r).
  Local Notation holds_in s slot x := (represents r (arrays s slot%N) x).
  Local Notation usable body := (available r how behaviour (flat_map invocations body)).

  Lemma modulus_halved : p = 2 * ((p - 1) / 2) + 1 /\ 3 <= p.
  Proof. destruct (is_representation_spec r Hr) as [Hlarge Hodd]. Z.div_mod_to_equations. lia. Qed.

  (** * Chains *)

  Definition powers_held (x : Z) (known : table Z) (s : store) : Prop :=
    forall slot e, lookup known slot = Some e -> 0 <= e /\ holds_in s slot (x ^ e).

  Lemma link_sound x known s l slot e : powers_held x known s -> usable (link_loops l) ->
    link_exponent known l = (slot, Some e) -> powers_held x (insert known slot e) (run_loops behaviour (link_loops l) s).
  Proof.
    intros Hheld Husable Hlink. set (v := View (fun slot => option_map (Z.pow x) (lookup known slot)) None).
    assert (Hshows : shows r v s).
    { split; [| discriminate]. intros other y. cbn. destruct (lookup known other) eqn:Hknown; [| discriminate].
      intros [= <-]. now apply Hheld. }
    assert (Hview : exists v', shows r v' (run_loops behaviour (link_loops l) s) /\ 0 <= e /\
                      forall other, element_in v' other = if N.eqb other slot then Some (x ^ e) else element_in v other).
    { destruct l as [into a | into a b | into a | a n]; cbn [link_exponent] in Hlink;
        (destruct (lookup known a) as [i |] eqn:Ha; [destruct (Hheld _ _ Ha) as [Hi _] | discriminate]).
      - injection Hlink as <- <-. eexists. split; [exact (once_sound _ _ _ Hr _ _ _ Hshows Husable) |]. cbn. now rewrite Ha.
      - destruct (lookup known b) as [j |] eqn:Hb; [destruct (Hheld _ _ Hb) as [Hj _] | discriminate].
        injection Hlink as <- <-. eexists. split; [exact (once_sound _ _ _ Hr _ _ _ Hshows Husable) |].
        cbn. rewrite Ha, Hb, Z.pow_add_r by assumption. split; [lia | reflexivity].
      - injection Hlink as <- <-. eexists. split; [exact (once_sound _ _ _ Hr _ _ _ Hshows Husable) |].
        cbn. rewrite Ha, Z.pow_add_r by assumption. split; [lia | reflexivity].
      - destruct (N.leb n 8192); [| discriminate]. injection Hlink as <- <-. eexists. split.
        + apply (square_in_place_sound r how behaviour Hr v s a n (x ^ i) Hshows); [cbn; now rewrite Ha | exact Husable].
        + rewrite Z.pow_mul_r by lia. split; [apply Z.mul_nonneg_nonneg; lia | reflexivity]. }
    destruct Hview as (v' & [Helements _] & He & Hv'). intros other i. rewrite lookup_insert. specialize (Hv' other).
    destruct (N.eqb other slot).
    - intros [= <-]. split; [exact He | now apply Helements].
    - intros Hi. split; [now apply (Hheld other) |]. apply Helements. rewrite Hv'. cbn. now rewrite Hi.
  Qed.

  Lemma links_sound x chain : forall known s final, powers_held x known s -> usable (chain_loops chain) ->
    exponents_after known chain = Some final -> powers_held x final (run_loops behaviour (chain_loops chain) s).
  Proof.
    induction chain as [| l chain IH]; intros known s final Hheld; cbn [chain_loops flat_map exponents_after].
    - now intros _ [= <-].
    - intros [Hfirst Hrest]%available_app. destruct (link_exponent known l) as [slot [e |]] eqn:Hlink; [| discriminate].
      rewrite run_loops_app. apply IH; [now apply link_sound | exact Hrest].
  Qed.

  Theorem chain_sound chain powers s x : computes chain powers = true -> usable (chain_loops chain) -> holds_in s 1 x ->
    forall slot e, In (slot, e) powers -> holds_in (run_loops behaviour (chain_loops chain) s) slot (x ^ e).
  Proof.
    unfold computes. destruct (exponents_after _ chain) as [final |] eqn:Hfinal; [| discriminate].
    rewrite forallb_forall. intros Hpowers Husable Hx slot e Hpower%Hpowers. cbn [fst snd] in Hpower.
    destruct (lookup final slot) as [found |] eqn:Hfound; [| discriminate]. apply Z.eqb_eq in Hpower as ->.
    refine (proj2 (links_sound x chain _ s final _ Husable Hfinal _ _ Hfound)).
    intros other i. rewrite lookup_insert, lookup_empty. destruct (N.eqb_spec other operand_slot) as [-> |]; [| discriminate].
    intros [= <-]. now rewrite Z.pow_1_r.
  Qed.

  (** * Inversion and the Legendre symbol *)

  Lemma zero_power x e : 0 < e -> x == 0 [mod p] -> x ^ e == 0 [mod p].
  Proof. intros He ->. now rewrite Z.pow_0_l. Qed.

  Theorem fermat_sound slots chain : how = Fermat slots chain -> is_plan r how = true ->
    available r how behaviour (invocations_of (script_of r how)) -> script_meets r how behaviour.
  Proof.
    intros Hhow Hplan [Hloops Hlast%Forall_inv]%Forall_app s x Hx. destruct modulus_halved as [Hhalf Hlarge].
    rewrite Hhow in Hplan. rewrite (f_equal (script_of r) Hhow) in Hloops, Hlast. rewrite Hhow. cbn in Hplan, Hloops, Hlast.
    pose proof (chain_sound _ _ s x Hplan Hloops Hx _ _ (or_introl eq_refl)) as Hpower.
    exists (x ^ (p - 2)). split; [| split].
    - rewrite <- (copy_means _ _ _ Hr _ _ Hlast Hpower) in Hpower. cbn. rewrite !app_nil_r. exact Hpower.
    - apply zero_power. lia.
    - intros Hunit. rewrite <- Z.pow_succ_r, <- (fermat _ _ Hprime Hhalf x Hunit) by lia. apply congruent_eq. f_equal. ring.
  Qed.

  Lemma flag_fits bits b : 0 < bits -> 0 <= flag b < 2 ^ bits.
  Proof. intros Hbits. pose proof (Z.pow_gt_1 2 bits). destruct b; cbn [flag]; lia. Qed.

  Lemma symbol_means a b : works r how behaviour KeepFlag -> works r how behaviour MakeSymbol ->
    behaviour MakeSymbol (behaviour KeepFlag [flag a] ++ [flag b]) = [(2 * flag a + flag b - 1) mod 2 ^ 32].
  Proof.
    intros Hkeep Hmake. destruct (Hkeep [flag a]) as [Hfit Hkept].
    { constructor; [now apply flag_fits | constructor]. } { now destruct a. }
    destruct (behaviour KeepFlag [flag a]) as [| kept [| ? ?]]; try (apply ContractProof.fit_length in Hfit; discriminate).
    change (kept = flag a) in Hkept. subst kept. cbn [app]. destruct (Hmake [flag a; flag b]) as [Hfit' Hsymbol].
    { inversion_clear Hfit. constructor; [assumption |]. constructor; [now apply flag_fits | constructor]. } { now destruct a, b. }
    destruct (behaviour MakeSymbol _) as [| symbol [| ? ?]]; try (apply ContractProof.fit_length in Hfit'; discriminate).
    inversion_clear Hfit' as [| ? ? ? ? Hrange _].
    change (symbol mod 2 ^ 32 = (2 * (flag a * 1) + (flag b + (-1 + 0))) mod 2 ^ 32) in Hsymbol.
    rewrite (Z.mod_small symbol) in Hsymbol by exact Hrange. rewrite Hsymbol. do 2 f_equal. ring.
  Qed.

  Theorem euler_sound slots chain : how = Euler slots chain -> is_plan r how = true ->
    available r how behaviour (invocations_of (script_of r how)) -> script_meets r how behaviour.
  Proof.
    intros Hhow Hplan [Hloops Hlast%Forall_inv]%Forall_app s x Hx. destruct modulus_halved as [Hhalf Hlarge].
    rewrite Hhow in Hplan. rewrite (f_equal (script_of r) Hhow) in Hloops, Hlast. rewrite Hhow. cbn [is_plan script_of loops] in Hplan, Hloops.
    apply available_app in Hloops as [Hchain [Hodd [Hkeep Hzero%Forall_inv]%Forall_cons_iff]%Forall_cons_iff].
    pose proof (chain_sound _ _ s x Hplan Hchain Hx _ _ (or_introl eq_refl)) as Hpower. set (t := x ^ _) in Hpower.
    unfold run_script. cbn [script_of loops last_invocation operation_of specified]. rewrite run_loops_app, run_once.
    set (s1 := run_loops _ _ s) in *. clearbody s1.
    match goal with |- context [last_flag ?s] => assert (Hanswer : last_flag s = (2 * flag (Z.odd (t mod p)) + flag (t mod p =? 0) - 1) mod 2 ^ 32) end.
    { cbn [fold_left invoke inputs_of tests target invoked sources takes_flag arrays last_flag flat_map N.eqb Pos.eqb app].
      rewrite !app_nil_r, (library_means _ _ _ Hr FieldIsOdd _ Hodd _ Hpower), (library_means _ _ _ Hr FieldIsZero _ Hzero _ Hpower), Zmod_odd.
      cbn [hd]. now rewrite (symbol_means (Z.odd (t mod p)) _ Hkeep Hlast). }
    rewrite Hanswer. split; [| split].
    - intros Hx0. assert (t mod p = 0) as -> by (apply (zero_power x); [lia | exact Hx0]). reflexivity.
    - intros Hsquare Hunit. unfold t. now rewrite (euler_square _ _ Hprime Hhalf x Hsquare Hunit), Z.mod_1_l by lia.
    - intros Hnone. assert (t mod p = 2 * ((p - 1) / 2)) as ->.
      { unfold t. rewrite (euler_non_square _ _ Hprime Hhalf x Hnone). symmetry. apply Z.mod_unique with (-1); lia. }
      rewrite Z.odd_mul, (proj2 (Z.eqb_neq _ 0)) by lia. reflexivity.
  Qed.

  (** * Square roots *)

  Definition is_residue (x : Z) : Prop := is_square p x /\ ~ x == 0 [mod p].

  (** With [i] rounds to go, the order of t divides 2^i, and that of c is 2^(i+1). *)
  Definition shanks_invariant (x i : Z) (s : store) : Prop :=
    exists z t c, holds_in s 1 x /\ holds_in s 2 z /\ holds_in s 3 t /\ holds_in s 5 c /\ holds_in s 6 1 /\
      z * z == x * t [mod p] /\ c ^ 2 ^ i == -1 [mod p] /\ (is_residue x -> t ^ 2 ^ i == 1 [mod p]).

  Lemma doubled_power y i : 0 <= i -> y ^ 2 ^ Z.succ i = (y * y) ^ 2 ^ i.
  Proof. intros Hi. now rewrite Z.pow_succ_r, Z.pow_mul_r, Z.pow_2_r by lia. Qed.

  Lemma shanks_round_sound x i s : usable (shanks_round i) ->
    shanks_invariant x (Z.succ (Z.of_N i)) s -> shanks_invariant x (Z.of_N i) (run_loops behaviour (shanks_round i) s).
  Proof.
    unfold shanks_round. intros [Hcopy [Hsquares Hrest]%available_app]%available_app.
    intros (z & t & c & Hx & Hz & Ht & Hc & Hone & Hzt & Hc_order & Ht_order). rewrite !run_loops_app.
    rewrite doubled_power in Hc_order, Ht_order by lia. pose proof (shows_nothing r s) as Hshows.
    apply (shows_also _ _ _ _ _ Hshows) in Hx. apply (shows_also _ _ _ _ _ Hx) in Hz. apply (shows_also _ _ _ _ _ Hz) in Ht.
    apply (shows_also _ _ _ _ _ Ht) in Hc. apply (shows_also _ _ _ _ _ Hc) in Hone.
    apply (once_sound r how behaviour Hr _ _ _ Hone) in Hcopy. apply (square_in_place_sound r how behaviour Hr _ _ 4%N i t Hcopy eq_refl) in Hsquares.
    apply (once_sound r how behaviour Hr _ _ _ Hsquares) in Hrest as [Hfinal _].
    set (settled := (t ^ 2 ^ Z.of_N i) mod p =? 1 mod p).
    exists (if settled then z else z * c), (if settled then t else t * (c * c)), (c * c).
    do 5 (split; [now apply Hfinal |]). clear - Hprime Hzt Hc_order Ht_order. subst settled.
    destruct (Z.eqb_spec ((t ^ 2 ^ Z.of_N i) mod p) (1 mod p)) as [Hsettled | Hunsettled]; [tauto |].
    split; [| split; [exact Hc_order |]].
    - transitivity (z * z * (c * c)); [| rewrite Hzt]; apply congruent_eq; ring.
    - intros Hresidue%Ht_order. rewrite Z.pow_mul_l in Hresidue |- *.
      destruct (prime_roots p _ 1 Hprime Hresidue) as [Hone | Hminus]; [contradiction |]. now rewrite Hminus, Hc_order.
  Qed.

  Lemma shanks_rounds_sound x count : forall s, usable (shanks_rounds count) ->
    shanks_invariant x (Z.of_nat count) s -> shanks_invariant x 0 (run_loops behaviour (shanks_rounds count) s).
  Proof.
    induction count as [| i IH]; intros s; cbn [shanks_rounds]; [easy |].
    intros [Hround Hrest]%available_app Hinvariant. rewrite run_loops_app. apply (IH _ Hrest).
    rewrite <- nat_N_Z. apply (shanks_round_sound _ _ _ Hround). now rewrite nat_N_Z, <- Nat2Z.inj_succ.
  Qed.

  (** Slot 2 holds a root of the operand, if it has one. *)
  Definition has_candidate (x : Z) (s : store) : Prop :=
    exists z, holds_in s 1 x /\ holds_in s 2 z /\ (is_square p x -> z * z == x [mod p]).

  Lemma candidate_from x z t : z * z == x * t [mod p] -> (is_residue x -> t == 1 [mod p]) -> is_square p x -> z * z == x [mod p].
  Proof.
    intros -> Ht Hsquare. destruct (congruent_dec p x 0) as [-> | Hunit]; [reflexivity |].
    now rewrite (Ht (conj Hsquare Hunit)), Z.mul_1_r.
  Qed.

  Lemma settle_root_sound x s : usable settle_root -> works r how behaviour (Library FieldSelect) -> has_candidate x s ->
    let s' := invoke behaviour (run_loops behaviour settle_root s) (selects result_slot 2 4) in
    specified r SquareRoot x (arrays s' result_slot) (last_flag s').
  Proof.
    intros Husable Hselect (z & Hx & Hz & Hroot) s'. destruct modulus_halved as [Hhalf Hlarge].
    apply (shows_also _ _ _ _ _ (shows_nothing r s)) in Hx. apply (shows_also _ _ _ _ _ Hx) in Hz.
    apply (once_sound r how behaviour Hr _ _ _ Hz) in Husable.
    destruct (view_after_sound _ _ _ Hr _ _ (selects result_slot 2 4) Husable Hselect) as [Helements Hflag].
    set (y := if Z.odd (z mod p) then - z else z). set (found := (y * y) mod p =? x mod p).
    specialize (Helements result_slot (if found then y else 0) eq_refl). specialize (Hflag found eq_refl).
    fold settle_root in Helements, Hflag. fold s' in Helements, Hflag. clearbody s'. clear Husable Hx Hz.
    assert (Hyy : y * y = z * z) by (unfold y; destruct (Z.odd _); ring).
    assert (Heven : (y mod p) mod 2 = 0).
    { pose proof (Zmod_odd (z mod p)) as Hparity. unfold y. destruct (Z.odd (z mod p)); [| exact Hparity].
      rewrite Z.mod_opp_l_nz by (lia || now intros Hzero; rewrite Hzero in Hparity).
      revert Hparity Hhalf. generalize (z mod p) ((p - 1) / 2). clear. intros. Z.div_mod_to_equations. lia. }
    rewrite Hflag. subst found. destruct (Z.eqb_spec ((y * y) mod p) (x mod p)) as [Hfound | Hmissed]; split.
    - intros _. split; [reflexivity |]. exists (y mod p). split; [| split; [apply Z.mod_pos_bound; lia | split; [exact Heven |]]].
      + apply (represents_congruent _ _ _ _ Helements). now rewrite mod_congruent.
      + now rewrite mod_congruent.
    - intros []. now exists y.
    - intros Hsquare%Hroot. now rewrite Hyy in Hmissed.
    - now split.
  Qed.

  Lemma squares_modulo c n : Nat.iter n (square_modulo p) c == c ^ 2 ^ Z.of_nat n [mod p].
  Proof.
    induction n as [| n IH]; [now rewrite Z.pow_1_r |]. rewrite Nat2Z.inj_succ, doubled_power, Z.pow_mul_l, <- IH by lia.
    apply mod_congruent.
  Qed.

  Lemma shanks_candidate slots chain n c x s : how = TonelliShanks slots chain n c -> is_plan r how = true ->
    usable (chain_loops chain) -> usable (shanks_loops n) -> holds_in s 1 x ->
    has_candidate x (run_loops behaviour (shanks_loops n) (run_loops behaviour (chain_loops chain) s)).
  Proof.
    intros Hhow Hplan Hchain Hshanks Hx. destruct modulus_halved as [Hhalf Hlarge]. rewrite Hhow in Hplan. cbn [is_plan] in Hplan.
    destruct (N.leb_spec 1 n) as [Hn |]; [| discriminate]. destruct (N.leb n 8192); [| discriminate]. cbn [andb] in Hplan.
    set (half := (p - 1) / 2 ^ _) in Hplan. assert (Hhalf_positive : 0 <= half) by (apply Z.div_pos; [| apply Z.pow_pos_nonneg]; lia).
    apply andb_prop in Hplan as [[Hfactors%Z.eqb_eq Hcomputes]%andb_prop Horder%Z.eqb_eq]. clearbody half.
    pose proof (chain_sound _ _ s x Hcomputes Hchain Hx) as Hpowers. set (s1 := run_loops _ (chain_loops chain) s) in *. clearbody s1.
    pose proof (Hpowers _ _ (or_introl eq_refl)) as Hx1. rewrite Z.pow_1_r in Hx1.
    pose proof (Hpowers _ _ (or_intror (or_introl eq_refl))) as Hz.
    assert (Hzt : x ^ (half + 1) * x ^ (half + 1) == x * x ^ (2 * half + 1) [mod p]).
    { rewrite <- Z.pow_add_r, <- Z.pow_succ_r by lia. apply congruent_eq. f_equal. ring. }
    set (rounds := N.to_nat (n - 1)) in *.
    assert (Ht_order : is_residue x -> (x ^ (2 * half + 1)) ^ 2 ^ Z.of_nat rounds == 1 [mod p]).
    { intros [Hsquare Hunit]. rewrite <- Z.pow_mul_r by lia. apply (euler_square p _ Hprime); try assumption.
      replace (Z.of_N n) with (Z.succ (Z.of_nat rounds)) in Hfactors by lia. rewrite Z.pow_succ_r in Hfactors by lia. lia. }
    unfold shanks_loops in *. destruct (N.eqb_spec n 1) as [-> | Hmore].
    - exists (x ^ (half + 1)). do 2 (split; [assumption |]). apply (candidate_from _ _ _ Hzt). now rewrite Z.pow_1_r in Ht_order.
    - pose proof (Hpowers _ _ (or_intror (or_intror (or_introl eq_refl)))) as Ht.
      apply available_app in Hshanks as [Hstart Hrounds]. rewrite run_loops_app.
      apply (shows_also _ _ _ _ _ (shows_nothing r s1)) in Hx1. apply (shows_also _ _ _ _ _ Hx1) in Hz. apply (shows_also _ _ _ _ _ Hz) in Ht.
      apply (once_sound r how behaviour Hr _ _ _ Ht) in Hstart as [Hstart _]. rewrite Hhow in Hstart.
      set (s2 := run_loops _ (once _) s1) in *.
      destruct (shanks_rounds_sound x _ s2 Hrounds) as (z & t & c' & Hx' & Hz' & _ & _ & _ & Hzt' & _ & Ht'); cycle 1.
      + exists z. split; [exact Hx' | split; [exact Hz' |]]. apply (candidate_from _ _ _ Hzt'). now rewrite Z.pow_1_r in Ht'.
      + exists (x ^ (half + 1)), (x ^ (2 * half + 1)), c. do 5 (split; [now apply Hstart |]).
        split; [exact Hzt | split; [| exact Ht_order]]. fold rounds. rewrite <- squares_modulo, Horder. apply congruent_by with 1. ring.
  Qed.

  Theorem tonelli_shanks_sound slots chain n c : how = TonelliShanks slots chain n c -> is_plan r how = true ->
    available r how behaviour (invocations_of (script_of r how)) -> script_meets r how behaviour.
  Proof.
    intros Hhow Hplan [Hloops Hlast%Forall_inv]%Forall_app s x Hx.
    rewrite (f_equal (script_of r) Hhow) in Hloops, Hlast. rewrite Hhow.
    apply available_app in Hloops as [Hchain [Hshanks Hsettle]%available_app].
    unfold run_script. cbn [script_of loops last_invocation operation_of]. rewrite !run_loops_app.
    apply (settle_root_sound x _ Hsettle Hlast). now apply (shanks_candidate slots chain n c).
  Qed.
End Powers.
