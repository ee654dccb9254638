(** What [on_entry] knows is true of every callable state. *)

From Coq Require Import ZArith Nnat List Bool Lia ZifyBool.
From Limbsmith Require Import Word.Table Word.TableProof Word.Program Word.Bounds Word.Signature Word.BitsProof.
From Limbsmith Require Import Machine.Map Machine.MapProof Machine.Instruction Machine.State Machine.StateProof Machine.Call.
From Limbsmith Require Import Lift.Value Lift.Bytes Lift.Symbolic Lift.Entry Lift.Denotation Lift.ValueProof Lift.SymbolicProof.
Import ListNotations.
Local Open Scope Z_scope.

(** * The inputs *)

Definition place_width (p : place) : Z := match p with InArgument _ bits | InArray _ _ bits | InResult bits => bits end.

Lemma value_at_fits c s p : 0 <= place_width p -> 0 <= value_at c s p < 2 ^ place_width p.
Proof.
  destruct p as [i bits|i offset bits|bits]; cbn [place_width value_at]; intros Hbits.
  1, 3: now apply Z.mod_pos_bound, pow2_pos.
  apply load_range. Z.div_mod_to_equations. lia.
Qed.

Lemma input_widths_agree sg : map place_width (input_places sg) = widths_in sg.
Proof.
  unfold input_places, widths_in, numbered. generalize 0%N.
  induction (parameters sg) as [|how rest IH]; intros i; [reflexivity|].
  cbn [numbered_from flat_map]. rewrite map_app, IH. f_equal. destruct how as [|bits len a| |]; try reflexivity.
  cbn [places_read widths_read fst snd]. destruct (is_read a); [|reflexivity].
  unfold cells, up_to. replace (Z.to_nat (Z.of_N len)) with (N.to_nat len) by lia. generalize 0.
  induction (N.to_nat len) as [|n IHn]; intros first; cbn [count_from map repeat]; [|rewrite IHn]; reflexivity.
Qed.

Lemma input_width_positive sg p : is_signature sg = true -> In p (input_places sg) -> 0 <= place_width p.
Proof.
  intros [Hparameters _]%andb_true_iff Hp%(in_map place_width). rewrite input_widths_agree in Hp.
  apply in_flat_map in Hp as (how & Hhow & Hwidth). apply (proj1 (forallb_forall _ _) Hparameters) in Hhow.
  destruct how as [bits|bits len a| |]; cbn [is_passing widths_read In] in *; unfold is_width in Hhow; try lia.
  destruct (is_read a); [|easy]. apply repeat_spec in Hwidth. lia.
Qed.

Theorem inputs_fit c s : is_signature (callee c) = true -> fit (widths_in (callee c)) (inputs c s).
Proof.
  intros Hsignature. pose proof (fun p => input_width_positive _ p Hsignature) as Hwidths.
  rewrite <- input_widths_agree. apply BytesProof.Forall2_map_both. auto using value_at_fits.
Qed.

Lemma nth_input c s i p : item (input_places (callee c)) i = Some p -> nth (N.to_nat i) (inputs c s) 0 = value_at c s p.
Proof. intros Hp. now apply nth_error_nth, map_nth_error. Qed.

Lemma coincide_sound al c s p q : covers al c -> coincide (equal_pairs al) p q = true -> value_at c s p = value_at c s q.
Proof.
  intros Hal. destruct p as [|i offset bits|], q as [|j offset' bits'|]; try discriminate. cbn [coincide value_at].
  intros [[<-%Z.eqb_eq <-%Z.eqb_eq]%andb_true_iff [<-%N.eqb_eq|Hpair]%orb_true_iff]%andb_true_iff; [reflexivity|].
  apply existsb_exists in Hpair as ([i' j'] & Hequal%(equal_are_equal _ _ Hal) & Hpair). cbn [fst snd] in Hpair.
  assert (Horder : i' = i /\ j' = j \/ i' = j /\ j' = i) by lia. destruct Horder as [[<- <-]|[<- <-]]; now rewrite Hequal.
Qed.

Theorem first_name_sound al c s i : covers al c ->
  nth (N.to_nat (first_name (equal_pairs al) (numbered (input_places (callee c))) i)) (inputs c s) 0 =
  nth (N.to_nat i) (inputs c s) 0.
Proof.
  intros Hal. pose proof (fun p q => coincide_sound al c s p q Hal) as Hcoincide. unfold first_name.
  destruct (equal_pairs al); [reflexivity|]. rewrite item_numbered.
  destruct (item _ i) as [here|] eqn:Hhere; [|reflexivity]. cbn [option_map snd].
  destruct (find _ _) as [[j there]|] eqn:Hfound; [|reflexivity]. apply find_some in Hfound as [Hthere%in_numbered Hsame].
  cbn [fst]. rewrite (nth_input _ _ _ _ Hhere), (nth_input _ _ _ _ Hthere). symmetry. now apply Hcoincide.
Qed.

(** * The facts *)

Lemma argument_is_word abi s i : 0 <= argument abi s i < 2 ^ 64.
Proof. unfold argument. destruct (item _ i); [apply wrap_range|now apply load_range]. Qed.

Section Entry.
  Variables (V : valuation) (al : aliasing).
  Local Notation c := (call_of V).
  Local Notation s := (entered V).
  Hypothesis Hcall : callable c s.
  Hypothesis Hal : covers al c.
  Hypothesis Hsignature : is_signature (callee c) = true.
  Hypothesis Hgiven : given V = inputs c s.

  Definition fact_true (f : fact) : Prop :=
    match f with
    | RegisterHolds r v => denotes V v (register s r)
    | MemoryHolds b offset size v => denotes V v (load (memory s) (block_address c b + offset) size)
    end.

  Lemma argument_holds_true i v : denotes V v (argument (convention_of c) s i) -> fact_true (argument_holds (convention_of c) i v).
  Proof. unfold argument, argument_holds. rewrite (stack_set c s Hcall). now destruct (item _ i). Qed.

  Lemma points_true i : argument (convention_of c) s i = pointer c i ->
    fact_true (argument_holds (convention_of c) i (Pointer (At (Argument i)) 0)).
  Proof.
    intros Hpointer. apply argument_holds_true. cbn [denotes base_value block_address].
    now rewrite Z.add_0_r, <- Hpointer, wrap_small by apply argument_is_word.
  Qed.

  Lemma constants_fill_true b size items :
    (forall k x, item items k = Some x -> load (memory s) (block_address c b + size * Z.of_N k) size = x) ->
    Forall fact_true (constants_fill b size items).
  Proof. intros Hitems. apply Forall_map, Forall_forall. intros [k x] Hk%in_numbered. exact (Hitems k x Hk). Qed.

  Lemma parameter_facts_true i how :
    item (parameters (callee c)) i = Some how -> Forall fact_true (parameter_facts (convention_of c) (i, how)).
  Proof.
    intros Hpassed%(arguments_passed c s Hcall). destruct how as [| | |words]; cbn [parameter_facts passed fst snd] in *.
    - constructor.
    - constructor; [now apply points_true|constructor].
    - constructor; [now apply argument_holds_true|constructor].
    - destruct Hpassed as [Hpointer Hwords]. constructor; [now apply points_true|].
      apply constants_fill_true. now rewrite Hpointer in Hwords.
  Qed.

  Lemma input_facts_true start i p : item (input_places (callee c)) i = Some p ->
    Forall fact_true (input_facts (convention_of c) start (first_name (equal_pairs al) (numbered (input_places (callee c))) i) p).
  Proof.
    intros Hp. set (name := first_name _ _ i).
    assert (Hinput : denotes V (bounded (Input name) (2 ^ place_width p - 1)) (value_at c s p)).
    { apply bounded_sound.
      - unfold val, name. cbn [atom_value]. now rewrite Hgiven, first_name_sound, (nth_input _ _ _ _ Hp).
      - pose proof (value_at_fits c s p (input_width_positive _ p Hsignature (nth_error_In _ _ Hp))). lia. }
    destruct p; repeat constructor; [now apply argument_holds_true|exact Hinput].
  Qed.

  Lemma entry_facts_true : Forall fact_true (entry_facts (setting_of c al) (callee c)).
  Proof.
    unfold entry_facts. rewrite !Forall_app, !Forall_flat_map. repeat split; [|apply Forall_forall..].
    - repeat constructor; cbn [fact_true denotes base_value block_address]; rewrite !Z.add_0_r, <- (stack_set c s Hcall).
      + symmetry. apply wrap_small, wrap_range.
      + symmetry. now apply wrap_small, load_range.
    - intros [i how] Hi%in_numbered. now apply parameter_facts_true.
    - intros [i p] Hi%in_numbered. now apply input_facts_true.
    - intros [n d] [_ Hbytes]%in_numbered%(data_loaded c s Hcall). apply constants_fill_true.
      intros k x Hk. rewrite load_byte, Z.mul_1_l. now apply Hbytes.
  Qed.

  Lemma learn_sound k f : related V k s -> fact_true f -> related V (learn k f) s.
  Proof.
    destruct f as [r v|b offset size v]; [|apply related_note]. intros [? Hregs] Hv. split; try assumption.
    intros r'. unfold register_value. cbn [learn with_register values]. rewrite lookup_insert.
    destruct (N.eqb_spec r' r) as [->|_]; [assumption|apply Hregs].
  Qed.

  Theorem on_entry_sound : related V (on_entry (setting_of c al) (callee c)) s.
  Proof.
    unfold on_entry. set (blank := Knowledge _ _ _ _ _). assert (Hblank : related V blank s).
    { split; cbn [blank target values conditions stored footsteps]; try reflexivity.
      - exact (at_entry c s Hcall).
      - intros r. unfold register_value. rewrite lookup_empty. cbn [denotes base_value].
        now rewrite Z.add_0_r, wrap_small by apply wrap_range.
      - intros f d. now rewrite lookup_empty.
      - intros b offset cell _. unfold find_at, block_cells. now rewrite !lookup_empty. }
    clearbody blank. revert blank Hblank.
    induction entry_facts_true as [|f rest Hf _ IH]; intros k Hk; cbn [fold_left]; auto using learn_sound.
  Qed.
End Entry.
