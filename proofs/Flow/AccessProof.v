(** A picture of the machine, and that each access which is accepted keeps it true. *)

From Coq Require Import ZArith Zdiv Znumtheory List Bool Lia ZifyBool.
From Limbsmith Require Import Word.Table Word.TableProof Machine.Map Machine.Instruction Machine.State.
From Limbsmith Require Import Machine.Micro Machine.StateProof.
From Limbsmith Require Import Flow.Term Flow.TermProof Flow.Source Flow.Target Flow.Dag Flow.Reading Flow.DagProof.
From Limbsmith Require Import Flow.Normalize Flow.NormalizeProof Flow.StackFrame Flow.Lockstep Flow.Correctness.
From Limbsmith Require Import Flow.StackFrameProof Flow.SummaryProof.
Import ListNotations.
Local Open Scope Z_scope.

(** What does not change during one visit of a block. *)
Record scene := Scene {
  running : activation;
  values : reading;
  rules : setting;
  source_addresses : list Z;
  last_heap : Z -> Z;
  earlier : list event
}.

Record coherent (v : scene) : Prop := {
  is_ready : ready (running v);
  rows_read : row_values (values v) = opaque_rows (world (running v));
  names_read : forall o id, o <> Var -> o <> Register -> whole_value (values v) (Given o) id = fixed_value (running v) o id;
  text_set : text_of (rules v) = compiled (running v);
  pool_set : pool_size (rules v) = Z.of_nat (length (pool (compiled (running v))));
  layout_set : layout (rules v) = its_frame (running v);
  upper_set : upper (rules v) = gap_offset (running v);
  limit_set : limit (rules v) = end_offset (running v);
  base_set : wrap (affine_value (values v) (base_address (rules v))) = wrap (frame_base (running v));
  assumed_true : Forall (fun x => is_true (denote (values v) x) = true) (assumed (rules v))
}.

Definition events_of (v : scene) : list mark -> list event :=
  let k := running v in map (event_of (host k) (source k) (its_frame k) (entry_sp k) (source_addresses v)).

Definition slot_cell (t : table cell) (offset : Z) : cell :=
  match find_at t offset with Some x => x | None => Slot offset end.

Definition intact (k : activation) (s : state) : Prop := untouched k (entry_sp k + incoming (source k)) (first_state k) s.

Record depicts (v : scene) (p : picture) (s : state) : Prop := {
  registers_shown : forall x, denote (values v) (register_cells p x) = bytes_of 8 (register s x);
  flags_shown : forall i x, lookup (flagged p) i = Some (Some x) -> lookup (flags s) i = Some (Some (number (denote (values v) x)));
  slots_shown : forall offset, own (running v) offset ->
    cell_value (values v) (slot_cell (spilled p) offset) = byte_at (memory s) (locate (running v) offset);
  agenda_shown : exists h, agrees (running v) h s /\
    pending (values v) (world (running v)) (source_addresses v) (last_heap v) (agenda p) h;
  rest_intact : intact (running v) s;
  marks_shown : trace s = events_of v (marks p) ++ earlier v
}.

Lemma depicts_marked v p s m e : depicts v p s -> events_of v [m] = [e] -> depicts v (marked p m) (observe s e).
Proof.
  intros [] [= He]. constructor; try assumption. cbn [observe trace marked marks]. unfold events_of in *. cbn [map app]. congruence.
Qed.

Section Access.
  Variable v : scene.
  Hypothesis v_coherent : coherent v.
  Notation k := (running v).
  Notation r := (values v).
  Notation c := (rules v).
  Let k_ready := is_ready _ v_coherent.
  Let k_laid_out := is_laid_out _ k_ready.

  (** * Addresses *)

  Lemma offset_within_sound a from bias low high offset x :
    offset_within a from bias low high = Some offset -> wrap (affine_value r from) = wrap x ->
    low <= offset < high /\ wrap (affine_value r a) = wrap (x - bias + offset).
  Proof.
    unfold offset_within, distance. destruct (_ && (scale a =? _)) eqn:Hsame; [|discriminate].
    apply andb_prop in Hsame as [Hbase%same_cells_eq Hscale%Z.eqb_eq].
    assert (Hdistance : wrap (with_sign 8 (wrap (shift a - shift from))) = wrap (shift a - shift from)).
    { unfold with_sign, wrap. change (span 8) with (2 ^ 64). destruct (_ <? _); [apply Zmod_mod|].
      now rewrite Zminus_mod, Z_mod_same_full, Z.sub_0_r, !Zmod_mod. }
    set (d := with_sign _ _) in *. destruct (_ && _) eqn:Hwithin; [|discriminate]. intros [= <-] Hfrom. split; [lia|].
    replace (x - bias + (d + bias)) with (x + d) by lia. unfold wrap in *. rewrite (Zplus_mod x), <- Hfrom, Hdistance, <- Zplus_mod.
    unfold affine_value. rewrite Hbase, Hscale. f_equal. lia.
  Qed.

  Lemma given_word o id x : o <> Var -> o <> Register -> fixed_value k o id = bytes_of 8 x ->
    wrap (affine_value r (Affine (parts (Given o) id 8) 1 0)) = wrap x.
  Proof.
    intros Hvar Hregister Hx. unfold affine_value. cbn [base scale shift].
    rewrite denote_parts, (names_read _ v_coherent), Hx, resize_bytes_of, number_word, Z.mul_1_l, Z.add_0_r by assumption.
    apply Zmod_mod.
  Qed.

  Lemma frame_offset_sound a offset : frame_offset c a = Some offset -> wrap (affine_value r a) = locate k offset.
  Proof.
    unfold frame_offset. rewrite (upper_set _ v_coherent), (limit_set _ v_coherent), (layout_set _ v_coherent).
    pose proof (frame_bounds _ k_ready) as Hbounds. pose proof (locate_cases k offset) as Hlocate.
    destruct (offset_within a (base_address c) _ _ _) eqn:Hlow.
    - intros [= ->]. destruct (offset_within_sound _ _ _ _ _ _ _ Hlow (base_set _ v_coherent)) as [Hrange ->].
      rewrite wrap_small; lia.
    - intros Hhigh. destruct (offset_within_sound _ _ _ _ _ _ (entry_sp k) Hhigh) as [Hrange ->]; [now apply given_word|].
      unfold end_offset in Hrange. rewrite wrap_small; lia.
  Qed.

  Lemma address_value g a x : models r g -> denote r a = bytes_of 8 x -> wrap (affine_value r (as_affine g 8 a)) = wrap x.
  Proof.
    intros Hmodels Ha. etransitivity; [apply (as_affine_sound r g 8 a Hmodels)|]. rewrite Ha, number_word. apply Zmod_mod.
  Qed.

  Lemma is_slot_sound offset n i : is_slot c offset n = true -> 0 <= i < Z.of_nat n ->
    own k (offset + i) /\ locate k offset + i = locate k (offset + i).
  Proof.
    unfold is_slot, own. rewrite (upper_set _ v_coherent), (limit_set _ v_coherent), (layout_set _ v_coherent).
    pose proof (frame_bounds _ k_ready). pose proof (locate_cases k offset). pose proof (locate_cases k (offset + i)). lia.
  Qed.

  Lemma slot_offset_sound a n offset : slot_offset c a n = Some offset ->
    wrap (affine_value r a) = locate k offset /\ is_slot c offset n = true.
  Proof.
    unfold slot_offset. destruct (frame_offset c a) as [found|] eqn:Hfound; [|discriminate].
    destruct (is_slot c found n) eqn:Hslot; [|discriminate]. intros [= <-]. auto using frame_offset_sound.
  Qed.

  Lemma slot_aligned_sound alignment offset : slot_aligned c alignment offset = true -> (alignment | locate k offset).
  Proof.
    unfold slot_aligned. rewrite (upper_set _ v_coherent), (layout_set _ v_coherent).
    destruct (locate_cases k offset) as [[Hside ->]|[Hside ->]]; destruct (Z.ltb_spec offset (gap_offset k)); try lia;
      intros [Hframe%divides_sound Hoffset%divides_sound]%andb_prop.
    - apply Z.divide_add_r; [|assumption]. apply (Z.divide_trans _ _ _ Hframe), base_aligned.
    - replace (_ - _ + offset) with (entry_sp k + 8 + (offset - drop (its_frame k) + 8) - 16) by lia.
      apply Z.divide_sub_r, Hframe. apply Z.divide_add_r, Hoffset. apply (Z.divide_trans _ _ _ Hframe), k_ready.
  Qed.

  Lemma slot_access writes alignment offset n s : is_slot c offset n = true -> slot_aligned c alignment offset = true ->
    access (host k) writes alignment (locate k offset) n s =
    Continue (observe s (Access writes (locate k offset) (Z.of_nat n) (register s rsp))).
  Proof.
    intros Hslot Haligned%slot_aligned_sound. apply access_succeeds; [assumption|]. intros x Hx.
    destruct (is_slot_sound offset n (x - locate k offset) Hslot) as [Hown Hlocate]; [lia|].
    apply permits_reading, (stack_mapped _ k_laid_out). apply (own_in_stack _ k_ready) in Hown.
    rewrite <- Hlocate in Hown. now rewrite Zplus_minus in Hown.
  Qed.

  Lemma source_access writes alignment promise a n s : valid_access (world k) writes promise a n -> divides alignment promise = true ->
    access (host k) writes alignment a n s = Continue (observe s (Access writes a (Z.of_nat n) (register s rsp))).
  Proof.
    intros [Hpromise Hmay] Haligned%divides_sound. apply access_succeeds; [now apply (Z.divide_trans _ promise)|].
    intros x Hx. now apply (source_mapped _ k_laid_out), Hmay.
  Qed.

  Lemma stack_top_sound g pc p s lowest top : models r g -> depicts v p s ->
    stack_top c g pc p lowest = Accepted top -> register s rsp = locate k top.
  Proof.
    intros Hmodels Hp. unfold stack_top. destruct (frame_offset c _) as [found|] eqn:Hfound; [|discriminate].
    destruct (found <=? lowest); [|discriminate]. intros [= <-]. rewrite <- (frame_offset_sound _ _ Hfound).
    now rewrite (address_value _ _ _ Hmodels (registers_shown _ _ _ Hp rsp)), wrap_register.
  Qed.

  (** * Loads *)

  Lemma slot_cells_sound p s offset n : depicts v p s -> is_slot c offset n = true ->
    denote r (slot_cells (spilled p) offset n) = read_bytes (byte_at (memory s)) (locate k offset) n.
  Proof.
    intros Hp Hslot. transitivity (read_bytes (fun x => cell_value r (slot_cell (spilled p) x)) offset n).
    - clear Hslot. revert offset. induction n as [|n IH]; intros offset; [easy|]. cbn [read_bytes]. now rewrite <- IH.
    - apply read_bytes_ext. intros i [Hown ->]%(is_slot_sound _ _ _ Hslot). now apply Hp.
  Qed.

  Lemma pool_sound s offset n : intact k s -> 0 <= offset -> offset + Z.of_nat n <= pool_size c ->
    read_bytes (byte_at (memory s)) (data_origin (host k) 0 + offset) n = resize n (skipn (Z.to_nat offset) (pool (compiled k))).
  Proof.
    rewrite (pool_set _ v_coherent), resize_skipn. intros Hintact Hlow Hhigh. apply read_bytes_ext. intros i Hi.
    destruct (pool_loaded _ k_laid_out (Z.to_nat (offset + i))) as (_ & Hfixed & Hapart & Hbyte); [lia|].
    rewrite Z2Nat.id, Z.add_assoc in * by lia. now rewrite Hintact.
  Qed.

  Lemma pool_mapped offset : 0 <= offset < pool_size c -> permits (host k) false (data_origin (host k) 0 + offset) = true.
  Proof.
    rewrite (pool_set _ v_coherent). intros Hoffset. rewrite <- (Z2Nat.id offset) by lia. apply (pool_loaded _ k_laid_out). lia.
  Qed.

  Lemma find_load_sound a n h e todo : find_load a n todo = Some e ->
    pending r (world k) (source_addresses v) (last_heap v) todo h ->
    nth (position e) (source_addresses v) 0 = number (denote r a) /\
    valid_access (world k) false (promised e) (number (denote r a)) n /\
    denote r (errand_value e) = resize n (read_bytes h (number (denote r a)) n).
  Proof.
    induction todo as [|first rest IH]; cbn [find_load pending]; [discriminate|]. destruct (is_store first); [discriminate|].
    destruct (same_cells a _) eqn:Haddress; [destruct (Nat.eqb_spec (length (errand_value first)) n) as [<-|_]|]; try tauto.
    intros [= <-]. rewrite <- (same_cells_eq _ _ Haddress), denote_length. tauto.
  Qed.

  Lemma load_cells_sound g pc p s alignment a x n p' loaded :
    models r g -> depicts v p s -> denote r a = bytes_of 8 x -> load_cells c g pc p alignment a n = Accepted (p', loaded) ->
    exists s', access (host k) false alignment (wrap x) n s = Continue s' /\ depicts v p' s' /\
      denote r loaded = read_bytes (byte_at (memory s)) (wrap x) n.
  Proof.
    intros Hmodels Hp Ha. pose proof (address_value _ _ _ Hmodels Ha) as Haddress. unfold load_cells.
    destruct (slot_offset c _ n) as [offset|] eqn:Hoffset;
      (destruct (stack_top c g pc p _) as [top|] eqn:Htop; [apply (stack_top_sound _ _ _ s) in Htop; trivial|discriminate]).
    - apply slot_offset_sound in Hoffset as [Hlocate Hslot]. rewrite <- Haddress, Hlocate.
      destruct (slot_aligned c _ _) eqn:Haligned; [|discriminate]. intros [= <- <-].
      eexists. split; [now apply slot_access|]. split; [|now apply slot_cells_sound].
      apply depicts_marked; [assumption|]. now rewrite Htop.
    - destruct (offset_within _ _ _ _ _) as [offset|] eqn:Hpool.
      + apply (offset_within_sound _ _ _ _ _ _ (data_origin (host k) 0)) in Hpool as [Hrange Hlocate]; [|now apply given_word].
        rewrite Z.sub_0_r, (wrap_small (_ + offset)) in Hlocate by (eapply permits_range, pool_mapped; lia).
        rewrite <- Haddress, Hlocate. destruct (_ && _) eqn:Haligned; [|discriminate]. intros [= <- <-].
        apply andb_prop in Haligned as [Hbase%divides_sound Hwithin%divides_sound]. eexists. split; [apply access_succeeds|split].
        * apply Z.divide_add_r, Hwithin. apply (Z.divide_trans _ _ _ Hbase), k_laid_out.
        * intros y Hy. rewrite <- (Zplus_minus (data_origin (host k) 0) y). apply pool_mapped. lia.
        * apply depicts_marked; [assumption|]. now rewrite Htop.
        * rewrite denote_constant_bytes, (text_set _ v_coherent) by apply resize_bytes. symmetry. apply pool_sound; [apply Hp|lia..].
      + destruct (find_load a n _) as [e|] eqn:He; [|discriminate]. destruct (divides _ _) eqn:Haligned; [|discriminate].
        intros [= <- <-]. destruct (agenda_shown _ _ _ Hp) as (h & Hagrees & Hpending).
        pose proof (find_load_sound _ _ _ _ _ He Hpending) as Hload. rewrite Ha, number_word in Hload.
        destruct Hload as (Hseen & Hvalid & ->). eexists. split; [eapply source_access; eassumption|]. split.
        * apply depicts_marked; [assumption|]. now rewrite Htop, <- Hseen.
        * rewrite resize_read_bytes. apply read_bytes_ext. intros i Hi. symmetry. apply Hagrees, Hvalid. lia.
  Qed.

  (** * Stores *)

  Lemma slot_cell_fill t offset items x :
    cell_value r (slot_cell (fill t offset items) x) = write_bytes (fun y => cell_value r (slot_cell t y)) offset (denote r items) x.
  Proof.
    unfold slot_cell, write_bytes. rewrite (find_filled _ (Known 0)), denote_length. destruct (_ && _); [|reflexivity].
    symmetry. apply (map_nth (cell_value r) items (Known 0)).
  Qed.

  Lemma slot_store_sound p s offset items : depicts v p s -> is_slot c offset (length items) = true ->
    depicts v (Picture (held p) (flagged p) (fill (spilled p) offset items) (agenda p) (marks p))
            (set_memory s (fill (memory s) (locate k offset) (denote r items))).
  Proof.
    intros [Hregisters Hflags Hslots (h & Hagrees & Hpending) Hintact Hmarks] Hslot.
    assert (Hbeside : forall a, (forall y, own k y -> offset <= y < offset + Z.of_nat (length items) -> a <> locate k y) ->
              byte_at (fill (memory s) (locate k offset) (denote r items)) a = byte_at (memory s) a).
    { intros a Ha. apply byte_at_beside. rewrite denote_length. intros Hwithin.
      destruct (is_slot_sound _ _ (a - locate k offset) Hslot) as [Hown Hlocate]; [lia|]. apply (Ha _ Hown); lia. }
    constructor; try assumption; cbn [spilled agenda set_memory memory].
    - intros y Hy. rewrite <- cell_value_mod, slot_cell_fill. unfold write_bytes. destruct (_ && _) eqn:Hwithin; rewrite denote_length in Hwithin.
      + destruct (is_slot_sound _ _ (y - offset) Hslot) as [_ Hlocate]; [lia|]. rewrite Zplus_minus in Hlocate.
        rewrite byte_at_fill. unfold write_bytes. rewrite denote_length. destruct ((locate k offset <=? _) && _) eqn:Hthere; [|lia].
        do 3 f_equal. lia.
      + rewrite cell_value_mod, Hbeside; [now apply Hslots|]. intros z _ Hz Hsame%(locate_injective _ k_ready). lia.
    - exists h. split; [|assumption]. intros a Ha. cbn [set_memory memory]. rewrite Hbeside; [now apply Hagrees|].
      intros y Hy _ ->. now apply (own_is_private _ k_ready y false).
    - intros a Hfixed Hapart. cbn [set_memory memory]. rewrite Hbeside; [now apply Hintact|].
      intros y Hy _ ->. now apply Hapart, own_in_stack.
  Qed.

  Lemma next_store_sound h todo : pending r (world k) (source_addresses v) (last_heap v) todo h ->
    match next_store todo with
    | Some (e, rest) => is_store e = true /\ pending r (world k) (source_addresses v) (last_heap v) (e :: rest) h
    | None => h = last_heap v
    end.
  Proof.
    induction todo as [|e rest IH]; [easy|]. cbn [next_store]. destruct (is_store e) eqn:Hstore; [easy|].
    cbn [pending]. rewrite Hstore. tauto.
  Qed.

  Lemma source_store_sound p s h rest promise a bytes :
    depicts v p s -> agrees k h s -> valid_access (world k) true promise a (length bytes) ->
    pending r (world k) (source_addresses v) (last_heap v) rest (write_bytes h a bytes) ->
    depicts v (Picture (held p) (flagged p) (spilled p) rest (marks p)) (set_memory s (fill (memory s) a bytes)).
  Proof.
    intros [Hregisters Hflags Hslots _ Hintact Hmarks] Hagrees [_ Hmay] Hpending.
    constructor; try assumption; cbn [spilled agenda set_memory memory].
    - intros y Hy. rewrite byte_at_beside; [now apply Hslots|]. intros Hwithin%Hmay. now apply (own_is_private _ k_ready y true).
    - eexists. split; [|eassumption]. intros x Hx. cbn [set_memory memory]. rewrite byte_at_fill. unfold write_bytes.
      destruct (_ && _); [reflexivity|]. now rewrite Hagrees, Zmod_mod.
    - intros x Hfixed Hapart. cbn [set_memory memory]. rewrite byte_at_beside by auto. now apply Hintact.
  Qed.

  Lemma store_cells_sound g pc p s alignment a x items p' :
    models r g -> depicts v p s -> denote r a = bytes_of 8 x -> store_cells c g pc p alignment a items = Accepted p' ->
    exists s', access (host k) true alignment (wrap x) (length items) s = Continue s' /\
      depicts v p' (set_memory s' (fill (memory s) (wrap x) (denote r items))).
  Proof.
    intros Hmodels Hp Ha. pose proof (address_value _ _ _ Hmodels Ha) as Haddress. unfold store_cells.
    destruct (slot_offset c _ _) as [offset|] eqn:Hoffset;
      (destruct (stack_top c g pc p _) as [top|] eqn:Htop; [apply (stack_top_sound _ _ _ s) in Htop; trivial|discriminate]).
    - apply slot_offset_sound in Hoffset as [Hlocate Hslot]. rewrite <- Haddress, Hlocate.
      destruct (slot_aligned c _ _) eqn:Haligned; [|discriminate]. intros [= <-].
      eexists. split; [now apply slot_access|]. rewrite Htop.
      exact (depicts_marked _ _ _ (Touched true (InFrame offset) (length items) top) _ (slot_store_sound _ _ _ _ Hp Hslot) eq_refl).
    - destruct (agenda_shown _ _ _ Hp) as (h & Hagrees & Hnext%next_store_sound).
      destruct (next_store _) as [[e rest]|]; [|discriminate].
      destruct (same_cells a _) eqn:Hsame; [|discriminate]. destruct (same_cells items _) eqn:Hitems; [|discriminate].
      destruct (divides _ _) eqn:Haligned; [|discriminate]. intros [= <-]. destruct Hnext as [Hstore Hnext]. cbn [pending] in Hnext.
      rewrite Hstore, <- (same_cells_eq _ _ Hsame), <- (same_cells_eq _ _ Hitems), Ha, number_word in Hnext.
      destruct Hnext as (Hseen & Hvalid & Hpending). pose proof (source_store_sound _ _ _ _ _ _ _ Hp Hagrees Hvalid Hpending) as Hstored.
      rewrite denote_length in Hvalid. eexists. split; [eapply source_access; eassumption|]. rewrite Htop. rewrite <- Hseen at 1.
      exact (depicts_marked _ _ _ (Touched true (AsSource (position e)) (length items) top) _ Hstored eq_refl).
  Qed.
End Access.
