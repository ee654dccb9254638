(** Where a driver's arrays lie, and what stays true of its frame from prologue to epilogue. *)

From Coq Require Import ZArith List Bool Lia.
From Limbsmith Require Import Word.Table Word.Signature Machine.Map Machine.MapProof Machine.Instruction Machine.State Machine.StateProof.
From Limbsmith Require Import Machine.Micro Machine.Step Machine.Call.
From Limbsmith Require Import Drivers.Script Drivers.Linkage Drivers.InstructionProof.
Import ListNotations.
Local Open Scope Z_scope.

Lemma size_of_length {X} (items : list X) : size_of items = Z.of_nat (length items).
Proof.
  unfold size_of. induction items as [| x items IH] using rev_ind; [reflexivity |].
  rewrite fold_left_app, last_length. cbn [fold_left]. lia.
Qed.

(** One call of a driver. *)
Record activation := Activation { outer : call; script_run : script; with_result : bool; with_frame_pointer : bool }.

Section Frame.
  Variable A : activation.
  Local Notation c := (outer A).
  Local Notation d := (script_run A).
  Local Notation p := (process_of c).
  Local Notation abi := (convention_of c).
  Local Notation sp := (stack_pointer c).
  Local Notation fp := (stack_pointer c - frame_size d).
  Local Notation bottom := (stack_pointer c - stack_depth c).

  (** What the checker has established, and the premises of the theorem. *)
  Record in_order : Prop := {
    good_convention : is_driver_convention abi = true;
    driver_parameters : parameters (callee c) =
      (if with_result A then [Array 64 (length_of d 0) Write] else []) ++ [Array 64 (length_of d 1) Read];
    elements_exist : (0 < length_of d 0 /\ 0 < length_of d 1)%N;
    room_for_calls : frame_size d + 8 <= stack_depth c;
    pointer_preserved : with_frame_pointer A = true -> In rbp (preserved abi)
  }.
  Hypothesis HA : in_order.

  Definition size (slot : N) : Z := 8 * Z.of_N (length_of d slot).

  Definition slot_block (slot : N) : block :=
    if N.ltb slot 2 then Argument (if with_result A then slot else 0) else Stack.
  Definition slot_offset (slot : N) : Z := if N.ltb slot 2 then 0 else local_offset d slot - frame_size d.
  Definition slot_address (slot : N) : Z := block_address c (slot_block slot) + slot_offset slot.

  Definition usable (writes : bool) (slot : N) : Prop :=
    is_local d slot = true \/ (slot = 1%N /\ writes = false) \/ (slot = 0%N /\ with_result A = true).

  Lemma usable_read writes slot : usable writes slot -> usable false slot.
  Proof. unfold usable. tauto. Qed.

  (** * The convention *)

  Lemma convention_facts :
    0 <= shadow_space abi <= 32 /\ 0 <= red_zone abi /\ ~ In rsp (preserved abi) /\ ~ In rax (preserved abi) /\
    (4 <= length (argument_registers abi))%nat /\
    forall i, (i < 4)%nat -> argument_register abi i <> rsp /\ ~ In (argument_register abi i) (preserved abi) /\
      forall j, (j < i)%nat -> argument_register abi j <> argument_register abi i.
  Proof.
    pose proof (good_convention HA) as Hcheck. unfold is_driver_convention, argument_register in *.
    destruct (argument_registers abi) as [| w [| x [| y [| z rest]]]]; try discriminate.
    apply andb_prop in Hcheck as [[[[[Hdistinct Hstack]%andb_prop Hfree]%andb_prop Hlow%Z.leb_le]%andb_prop Hhigh%Z.leb_le]%andb_prop Hzone%Z.leb_le].
    rewrite negb_true_iff, !orb_false_iff, !N.eqb_neq in Hdistinct. rewrite forallb_forall in Hstack, Hfree.
    assert (Hvolatile : forall r, In r [rsp; rax; w; x; y; z] -> ~ In r (preserved abi)).
    { intros r Hr%Hfree Hkept. rewrite forallb_forall in Hr. apply Hr in Hkept. now rewrite N.eqb_refl in Hkept. }
    do 2 (split; [auto |]). do 2 (split; [apply Hvolatile; cbn; tauto |]). split; [cbn; lia |]. intros i Hi.
    assert (Hin : In (nth i (w :: x :: y :: z :: rest) rax) [w; x; y; z]) by (destruct i as [| [| [| [|]]]]; cbn; tauto || lia).
    split; [now apply N.eqb_neq, negb_true_iff, Hstack | split; [apply Hvolatile; now do 2 right |]].
    intros j Hj. destruct i as [| [| [| [|]]]], j as [| [| [|]]]; cbn; tauto || lia.
  Qed.

  Lemma argument_in_register s i : (i < 4)%nat -> argument abi s (N.of_nat i) = register s (argument_register abi i).
  Proof.
    intros Hi. destruct convention_facts as (_ & _ & _ & _ & Hlength & _). unfold argument, item, argument_register.
    now rewrite Nnat.Nat2N.id, (nth_error_nth' _ rax) by lia.
  Qed.

  Lemma no_stack_arguments (passed : list passing) : (length passed <= 4)%nat -> stack_slot abi (size_of passed) = 8 + shadow_space abi.
  Proof.
    destruct convention_facts as (_ & _ & _ & _ & Hlength & _). unfold stack_slot. rewrite !size_of_length. lia.
  Qed.

  (** * Layout *)

  Lemma stride_fits slot : 0 <= size slot <= stride d.
  Proof.
    unfold size, stride, length_of. assert (Hmax : (nth (N.to_nat slot) (lengths d) 0 <= fold_right N.max 0 (lengths d))%N).
    { generalize (N.to_nat slot). clear. induction (lengths d) as [| x rest IH]; intros [| i]; cbn; try specialize (IH i); lia. }
    Z.div_mod_to_equations. lia.
  Qed.

  Lemma frame_large : 72 <= frame_size d /\ bottom <= fp - 8.
  Proof. pose proof (stride_fits 0). pose proof (room_for_calls HA). split; [unfold frame_size; nia | lia]. Qed.

  Lemma local_place slot : is_local d slot = true ->
    slot_block slot = Stack /\ slot_address slot = fp + local_offset d slot /\ N.ltb slot 2 = false /\
    64 <= local_offset d slot /\ local_offset d slot + size slot <= frame_size d - 8.
  Proof.
    intros [Hlow%N.leb_le Hhigh%N.ltb_lt]%andb_prop. unfold slot_address, slot_block, slot_offset.
    rewrite (proj2 (N.ltb_ge slot 2) Hlow). cbn [block_address]. pose proof (stride_fits slot).
    do 3 (split; [reflexivity || ring |]). unfold local_offset, frame_size. clear HA. nia.
  Qed.

  Lemma stack_within writes offset : - stack_depth c <= offset < 8 -> within c writes Stack offset.
  Proof.
    intros Hoffset. destruct convention_facts as (Hshadow & _). unfold within. cbn [extent_of extent_start extent_end extent_writable].
    rewrite no_stack_arguments by (rewrite (driver_parameters HA); destruct (with_result A); cbn; lia). split; [lia | reflexivity].
  Qed.

  Lemma slot_within writes slot k : usable writes slot -> 0 <= k < size slot -> within c writes (slot_block slot) (slot_offset slot + k).
  Proof.
    intros [Hlocal | Hargument] Hk.
    - destruct (local_place slot Hlocal) as (-> & _ & Hnot_argument & Hplace). pose proof frame_large.
      apply stack_within. unfold slot_offset. rewrite Hnot_argument. lia.
    - unfold within, slot_block, extent_of. rewrite (driver_parameters HA).
      destruct Hargument as [[-> ->] | [-> ->]]; [destruct (with_result A) |]; (split; [exact Hk | easy]).
  Qed.

  Definition apart (a size_a b size_b : Z) : Prop := a + size_a <= b \/ b + size_b <= a.

  Lemma locals_apart x y : is_local d x = true -> is_local d y = true -> x <> y -> apart (slot_address x) (size x) (slot_address y) (size y).
  Proof.
    intros (_ & -> & _)%local_place (_ & -> & _)%local_place Hxy. pose proof (stride_fits x). pose proof (stride_fits y).
    unfold apart, local_offset. clear HA. destruct (N.lt_ge_cases x y); [left | right]; nia.
  Qed.

  Section Called.
    Variable s0 : state.
    Hypothesis Hcall : callable c s0.

    Lemma stack_wraps offset : - 8 <= offset < frame_size d + 8 -> wrap (fp + offset) = fp + offset.
    Proof.
      intros Hoffset. pose proof frame_large. apply wrap_small. replace (fp + offset) with (sp + (offset - frame_size d)) by ring.
      apply (permits_range p true), (blocks_mapped _ _ Hcall true Stack), stack_within. lia.
    Qed.

    Lemma stack_access writes a bytes top : fp - 8 <= a -> a + bytes <= sp + 8 -> top <= a <= sp ->
      accessible p writes a bytes = true /\ own_event c (Access writes a bytes top).
    Proof.
      intros Hlow Hhigh Htop. pose proof frame_large. destruct convention_facts as (_ & Hzone & _). split.
      - apply forallb_forall. intros i Hi%in_up_to. replace (a + i) with (sp + (a + i - sp)) by ring.
        apply (blocks_mapped _ _ Hcall writes Stack), stack_within. lia.
      - exists Stack, (a - sp). split; [cbn; ring | split; [intros i Hi; apply stack_within |]]; lia.
    Qed.

    Lemma argument_off_stack slot : usable false slot -> N.ltb slot 2 = true -> apart (slot_address slot) (size slot) bottom (stack_depth c + 8).
    Proof.
      intros Husable Hargument. assert (Hsize : 0 < size slot).
      { pose proof (elements_exist HA). unfold size. assert (slot = 0 \/ slot = 1)%N as [-> | ->] by (apply N.ltb_lt in Hargument; lia); lia. }
      pose proof frame_large. unfold apart. apply Decidable.not_not; [unfold Decidable.decidable; lia | intros Hoverlap].
      set (a := Z.max (slot_address slot) bottom).
      destruct (blocks_apart _ _ Hcall Stack (a - sp) _ _ (stack_within true (a - sp) ltac:(lia))
                  (slot_within false slot (a - slot_address slot) Husable ltac:(lia))) as [Hsame | [(i & j & [=] & _) _]].
      - unfold slot_address. cbn [block_address]. ring.
      - unfold slot_block in Hsame. now rewrite Hargument in Hsame.
    Qed.

    (** A slot lies among the locals, or off the stack. *)
    Lemma slot_place slot : usable false slot ->
      (is_local d slot = true /\ fp + 64 <= slot_address slot /\ slot_address slot + size slot <= sp - 8) \/
      (is_local d slot = false /\ (slot_address slot + size slot <= bottom \/ sp + 8 <= slot_address slot)).
    Proof.
      intros Husable. destruct (is_local d slot) eqn:Hlocal; [left; apply local_place in Hlocal | right]; (split; [reflexivity |]); [lia |].
      destruct (argument_off_stack slot Husable); [| lia ..]. destruct Husable as [| [[-> _] | [-> _]]]; reflexivity || congruence.
    Qed.

    Lemma slots_apart x y : usable false x -> usable false y -> x <> y -> is_local d x = true \/ is_local d y = true ->
      apart (slot_address x) (size x) (slot_address y) (size y).
    Proof.
      intros [[Hx ?] | [Hx ?]]%slot_place [[Hy ?] | [Hy ?]]%slot_place Hxy Hlocal; pose proof frame_large;
        [now apply locals_apart | unfold apart; lia .. | destruct Hlocal; congruence].
    Qed.

    (** * The invariant *)

    Definition may_change (a : Z) : Prop := bottom <= a < sp \/ (with_result A = true /\ slot_address 0 <= a < slot_address 0 + size 0).

    Lemma may_change_writable a : may_change a -> exists b offset, within c true b offset /\ a = block_address c b + offset /\ forall n, b <> Data n.
    Proof.
      intros [Hstack | [Hresult Ha]].
      - exists Stack, (a - sp). split; [apply stack_within; lia | split; [cbn; ring | discriminate]].
      - exists (slot_block 0), (slot_offset 0 + (a - slot_address 0)).
        split; [apply slot_within; [unfold usable; tauto | lia] | split; [unfold slot_address; ring | discriminate]].
    Qed.

    Definition words_at (m : table Z) (slot : N) : list Z :=
      map (fun k => load m (slot_address slot + 8 * k) 8) (up_to (Z.of_N (length_of d slot))).

    (** Once the result is written, the operand may be gone. *)
    Definition is_live (finished : bool) (slot : N) : Prop :=
      if finished then slot = 0%N /\ with_result A = true else slot = 1%N \/ is_local d slot = true.

    Record remembers (finished : bool) (counter : option Z) (t : store) (m : table Z) : Prop := {
      rest_unchanged : forall a, ~ may_change a -> byte_at m a = byte_at (memory s0) a;
      pointers_saved : forall slot, N.ltb slot 2 = true -> load m (fp + pointer_offset slot) 8 = slot_address slot;
      counter_saved : forall n, counter = Some n -> load m (fp + counter_offset) 8 = n;
      flag_saved : load m (fp + flag_offset) 4 = last_flag t;
      arrays_saved : forall slot, is_live finished slot -> words_at m slot = arrays t slot;
      pointer_pushed : with_frame_pointer A = true -> load m (sp - 8) 8 = register s0 rbp
    }.

    (** Nothing changed but these bytes, and the stack below the saved pointers. *)
    Definition confined (start bytes : Z) (m m' : table Z) : Prop :=
      forall a, ~ start <= a < start + bytes -> ~ bottom <= a < fp + 32 -> byte_at m' a = byte_at m a.

    Lemma confined_load start bytes m m' a width : confined start bytes m m' -> apart a width start bytes ->
      a + width <= bottom \/ fp + 32 <= a -> load m' a width = load m a width.
    Proof. intros Hconfined Hapart Habove. apply load_same. intros x Hx. unfold apart in Hapart. apply Hconfined; lia. Qed.

    Lemma confined_words start bytes m m' slot : confined start bytes m m' -> usable false slot ->
      apart (slot_address slot) (size slot) start bytes -> words_at m' slot = words_at m slot.
    Proof.
      intros Hconfined Hplace%slot_place Hapart. pose proof frame_large. apply map_ext_in. intros k Hk%in_up_to.
      apply (confined_load _ _ _ _ _ _ Hconfined); unfold apart, size in *; lia.
    Qed.

    Lemma live_usable finished slot : is_live finished slot -> usable false slot.
    Proof. unfold is_live, usable. destruct finished; tauto. Qed.

    Lemma pointer_offset_range slot : N.ltb slot 2 = true -> 32 <= pointer_offset slot <= 40.
    Proof. intros Hslot%N.ltb_lt. unfold pointer_offset. lia. Qed.

    (** After a change to the counter or the flag, or to neither. *)
    Lemma remembers_scalars finished counter t m offset bytes m' counter' flag' :
      remembers finished counter t m -> confined (fp + offset) bytes m m' -> 48 <= offset -> offset + bytes <= 64 ->
      counter' = counter /\ 56 <= offset \/ (forall n, counter' = Some n -> load m' (fp + counter_offset) 8 = n) ->
      flag' = last_flag t /\ offset + bytes <= 56 \/ load m' (fp + flag_offset) 4 = flag' ->
      remembers finished counter' (Store (arrays t) flag') m'.
    Proof.
      intros [Hrest Hpointers Hcounter Hflag Harrays Hpushed] Hconfined Hlow Hhigh Hcounter' Hflag'. pose proof frame_large. split.
      - intros a Ha. rewrite <- (Hrest a Ha). unfold may_change in Ha. apply Hconfined; lia.
      - intros slot Hslot. rewrite <- (Hpointers slot Hslot). apply pointer_offset_range in Hslot.
        apply (confined_load _ _ _ _ _ _ Hconfined); unfold apart; lia.
      - destruct Hcounter' as [[-> Habove] | Hnew]; [| exact Hnew]. intros n <-%Hcounter.
        apply (confined_load _ _ _ _ _ _ Hconfined); unfold apart, counter_offset; lia.
      - destruct Hflag' as [[-> Hbelow] | Hnew]; [| exact Hnew]. cbn [last_flag]. rewrite <- Hflag.
        apply (confined_load _ _ _ _ _ _ Hconfined); unfold apart, flag_offset; lia.
      - intros slot Hlive. cbn [arrays]. rewrite <- (Harrays slot Hlive). apply live_usable in Hlive.
        apply (confined_words _ _ _ _ _ Hconfined Hlive). apply slot_place in Hlive. unfold apart. lia.
      - intros <-%Hpushed. apply (confined_load _ _ _ _ _ _ Hconfined); unfold apart; lia.
    Qed.

    Lemma remembers_scratch finished counter t m m' : remembers finished counter t m -> confined (fp + 56) 0 m m' -> remembers finished counter t m'.
    Proof.
      intros Hremembers Hconfined. destruct t as [held flag].
      apply (remembers_scalars _ _ _ _ _ _ _ _ _ Hremembers Hconfined); [lia | lia | now left ..].
    Qed.

    (** After a kernel has filled a slot. *)
    Lemma remembers_filled counter t m slot m' : remembers false counter t m -> usable true slot ->
      confined (slot_address slot) (size slot) m m' ->
      remembers (N.eqb slot 0) counter (Store (fun x => if N.eqb x slot then words_at m' slot else arrays t x) (last_flag t)) m'.
    Proof.
      intros [Hrest Hpointers Hcounter Hflag Harrays Hpushed] Husable Hconfined. pose proof frame_large.
      pose proof (slot_place slot (usable_read _ _ Husable)) as Hplace.
      assert (Hheader : forall offset width, 32 <= offset -> offset + width <= 64 -> load m' (fp + offset) width = load m (fp + offset) width).
      { intros offset width Hlow Hhigh. apply (confined_load _ _ _ _ _ _ Hconfined); unfold apart; lia. }
      split.
      - intros a Ha. rewrite <- (Hrest a Ha). unfold may_change in Ha. apply Hconfined; [| lia].
        destruct Husable as [Hlocal | [[_ [=]] | [-> Hresult]]]; [destruct Hplace as [| []]; [lia | congruence] | tauto].
      - intros x Hx. pose proof (pointer_offset_range x Hx). rewrite Hheader by lia. now apply Hpointers.
      - rewrite Hheader by easy. exact Hcounter.
      - rewrite Hheader by easy. exact Hflag.
      - intros x Hlive. cbn [arrays]. destruct (N.eqb_spec x slot) as [-> | Hother]; [reflexivity |].
        destruct (N.eqb_spec slot 0) as [-> | Hnot_result]; [now destruct Hlive |]. rewrite <- (Harrays x Hlive).
        apply live_usable in Hlive. apply (confined_words _ _ _ _ _ Hconfined Hlive), slots_apart; eauto using usable_read.
        destruct Husable as [| [[_ [=]] | []]]; tauto.
      - intros <-%Hpushed. apply (confined_load _ _ _ _ _ _ Hconfined); unfold apart; lia.
    Qed.

    Lemma data_still_loaded finished counter t s n segment : remembers finished counter t (memory s) ->
      item (segments (image_of p)) n = Some segment -> loaded s (block_address c (Data n)) segment.
    Proof.
      intros Hremembers Hsegment. destruct (data_loaded _ _ Hcall n segment Hsegment) as [Haligned Hbytes]. split; [exact Haligned |].
      intros k byte Hbyte. rewrite <- (Hbytes k byte Hbyte). apply (rest_unchanged _ _ _ _ Hremembers).
      intros (b & offset & Hwithin & Haddress & Hnot_data)%may_change_writable.
      destruct (blocks_apart _ _ Hcall b offset (Data n) (Z.of_N k) Hwithin) as [Hsame | [(i & j & _ & [=] & _) _]];
        [| now symmetry | now apply Hnot_data in Hsame].
      unfold within, extent_of. rewrite Hsegment. split; [| discriminate]. cbn [extent_start extent_end].
      assert (Hk : (N.to_nat k < length (contents segment))%nat) by (apply nth_error_Some; unfold item in Hbyte; congruence).
      rewrite size_of_length. lia.
    Qed.
  End Called.
End Frame.
