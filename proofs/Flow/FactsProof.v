(** Facts about places: supposing them at a boundary, and confirming them at the next. *)

From Coq Require Import ZArith List Bool Lia.
From Limbsmith Require Import Word.Table Machine.Map Machine.Instruction Machine.State Machine.Call.
From Limbsmith Require Import Flow.Term Flow.TermProof Flow.Source Flow.Target Flow.Dag Flow.Reading Flow.DagProof.
From Limbsmith Require Import Flow.StackFrame Flow.Lockstep Flow.Validate Flow.Correctness.
From Limbsmith Require Import Flow.StackFrameProof Flow.SummaryProof Flow.AccessProof Flow.LockstepProof.
Import ListNotations.
Local Open Scope Z_scope.

Lemma holds_word where_ s x a : holds where_ s (InRegister x, bytes_of 8 a) -> register s x = wrap a.
Proof.
  unfold holds. cbn [fst snd]. rewrite firstn_all2 by now rewrite !bytes_of_length.
  intros Hsame%(f_equal number). now rewrite !number_word, wrap_register in Hsame.
Qed.

Lemma word_holds where_ s x : holds where_ s (InRegister x, bytes_of 8 (register s x)).
Proof. unfold holds. cbn [fst snd]. now rewrite firstn_all2 by now rewrite !bytes_of_length. Qed.

Lemma firstn_own_length A n (items : list A) : firstn (length (firstn n items)) items = firstn n items.
Proof. revert items. induction n as [|n IH]; intros [|x rest]; cbn; try easy. now rewrite IH. Qed.

Lemma holds_prefix where_ s x n bytes : holds where_ s (InRegister x, bytes) -> holds where_ s (InRegister x, firstn n bytes).
Proof. unfold holds. cbn [fst snd]. intros ->. now rewrite firstn_firstn, firstn_own_length. Qed.

Lemma confirm_sound r look g pc (P : place * value -> Prop) wanted :
  confirm look g pc wanted = Accepted tt ->
  (forall where_ n found, look where_ n = Some found -> P (where_, denote r found)) -> Forall P (denote_all r wanted).
Proof.
  intros Hconfirmed Hlook. induction wanted as [|[where_ x] rest IH]; [constructor|]. cbn [confirm] in Hconfirmed.
  destruct (look where_ _) as [found|] eqn:Hfound; [|discriminate]. destruct (same_cells x found) eqn:Hsame; [|discriminate].
  rewrite (same_cells_eq _ _ Hsame). constructor; [eapply Hlook, Hfound|now apply IH].
Qed.

Section Facts.
  Variable v : scene.
  Hypothesis v_coherent : coherent v.
  Notation k := (running v).
  Notation r := (values v).
  Notation c := (rules v).
  Let k_ready := is_ready _ v_coherent.

  Lemma suppose_sound pc s given : forall p p', suppose c pc given p = Accepted p' ->
    Forall (holds (locate k) s) (denote_all r given) -> depicts v p s -> depicts v p' s.
  Proof.
    induction given as [|[[x|offset] items] rest IH]; intros p p'; cbn [suppose]; [now intros [= <-]| |].
    - intros Hrest [Hholds Hothers]%Forall_cons_iff Hp. apply (IH _ _ Hrest Hothers). destruct Hp as [Hregisters].
      constructor; try assumption. intros y. rewrite register_cells_set. destruct (N.eqb_spec y x) as [->|_]; [|trivial].
      unfold holds in Hholds. cbn [fst snd] in Hholds. rewrite denote_app, denote_skipn, Hregisters, Hholds, denote_length.
      apply firstn_skipn.
    - destruct (is_slot c _ _) eqn:Hslot; [|discriminate].
      intros Hrest [Hholds Hothers]%Forall_cons_iff Hp. apply (IH _ _ Hrest Hothers). destruct Hp as [? ? Hslots].
      constructor; try assumption. intros y Hy. cbn [spilled]. rewrite slot_cell_fill. unfold write_bytes. rewrite denote_length.
      destruct (_ && _) eqn:Hwithin; [|now apply Hslots]. apply andb_prop in Hwithin as [Hlow%Z.leb_le Hhigh%Z.ltb_lt].
      unfold holds in Hholds. cbn [fst snd] in Hholds. rewrite Hholds, denote_length, nth_read_bytes, Z2Nat.id by lia.
      destruct (is_slot_sound v v_coherent _ _ (y - offset) Hslot) as [_ ->]; [lia|]. now rewrite Zplus_minus.
  Qed.

  Lemma register_contents where_ p s x n : depicts v p s -> holds where_ s (InRegister x, denote r (firstn n (register_cells p x))).
  Proof. intros Hp. rewrite denote_firstn, (registers_shown _ _ _ Hp). apply holds_prefix, word_holds. Qed.

  Lemma contents_sound p s where_ n found : depicts v p s -> contents c p where_ n = Some found ->
    holds (locate k) s (where_, denote r found).
  Proof.
    intros Hp. destruct where_ as [x|offset]; cbn [contents].
    - intros [= <-]. now apply register_contents.
    - destruct (is_slot c offset n) eqn:Hslot; [|discriminate]. intros [= <-]. unfold holds. cbn [fst snd].
      now rewrite (slot_cells_sound v v_coherent _ _ _ _ Hp Hslot), read_bytes_length.
  Qed.

  Lemma result_contents_sound locate_ p s where_ n found : depicts v p s -> result_contents c p where_ n = Some found ->
    holds locate_ s (where_, denote r found).
  Proof. intros Hp. destruct where_; [|discriminate]. intros [= <-]. now apply register_contents. Qed.

  Lemma argument_contents_sound p s where_ n found : depicts v p s -> argument_contents c p where_ n = Some found ->
    holds (Z.add (frame_base k - 8)) s (where_, denote r found).
  Proof.
    intros Hp. destruct where_ as [x|offset]; [intros [= <-]; now apply register_contents|].
    unfold argument_contents. rewrite (upper_set _ v_coherent). destruct (Z.ltb_spec (offset - 8) (gap_offset k)); [|discriminate].
    intros Hholds%(contents_sound _ _ _ _ _ Hp). unfold holds in *. cbn [fst snd] in *.
    pose proof (locate_cases k (offset - 8)). now replace (frame_base k - 8 + offset) with (locate k (offset - 8)) by lia.
  Qed.

  Lemma contents_after_sound p s frame_cells args answer results h events s' where_ n found :
    depicts v p s -> register s rsp = frame_base k - 8 -> denote r frame_cells = bytes_of 8 (frame_base k) ->
    whole_value r Answer = answer -> departed k args s (received port_place answer results) h events s' ->
    contents_after c p frame_cells (stack_used (sizes args)) results where_ n = Some found ->
    holds (locate k) s' (where_, denote r found).
  Proof.
    intros Hp Hsp Hframe Hanswer [_ Hpopped Hpreserved Hresults _ Huntouched _]. rewrite Hsp in *.
    destruct where_ as [x|offset]; unfold contents_after.
    - destruct (N.eqb_spec x rsp) as [->|_]; [|destruct (existsb _ _) eqn:Hkept].
      + intros [= <-]. rewrite denote_firstn, Hframe, <- word_wrap. rewrite Z.sub_add in Hpopped. rewrite <- Hpopped.
        apply holds_prefix, word_holds.
      + apply existsb_exists in Hkept as [y [Hy <-%N.eqb_eq]]. intros Hholds%(contents_sound _ _ _ _ _ Hp).
        unfold holds in *. cbn [fst snd] in *. now rewrite Hpreserved.
      + destruct (find _ _) as [result|] eqn:Hresult; [|discriminate]. intros [= <-]. rewrite denote_firstn. apply holds_prefix.
        apply find_some in Hresult as [Hin Hplace]. unfold received in Hresults. rewrite Forall_map, Forall_forall in Hresults.
        specialize (Hresults _ Hin). unfold arrives_in in Hplace. destruct (port_place result); [|discriminate].
        apply N.eqb_eq in Hplace as ->. unfold answer_cells. now rewrite denote_parts, Hanswer.
    - destruct (Z.leb_spec (stack_used (sizes args) - 8) offset); [|discriminate]. cbn [contents].
      destruct (is_slot c offset n) eqn:Hslot; [|discriminate]. intros [= <-]. unfold holds. cbn [fst snd].
      rewrite (slot_cells_sound v v_coherent _ _ _ _ Hp Hslot), read_bytes_length. apply read_bytes_ext. intros i Hi.
      destruct (is_slot_sound v v_coherent _ _ _ Hslot Hi) as [Hown ->]. symmetry. apply Huntouched; [now apply own_is_private|].
      pose proof (frame_bounds _ k_ready). pose proof (locate_cases k (offset + i)). lia.
  Qed.

  Lemma stores_done_sound pc p s : depicts v p s -> stores_done pc p = Accepted tt -> agrees k (last_heap v) s.
  Proof.
    intros (h & Hagrees & Hnext%next_store_sound)%agenda_shown. unfold stores_done.
    destruct (next_store _); [discriminate|]. now rewrite <- Hnext.
  Qed.
End Facts.
