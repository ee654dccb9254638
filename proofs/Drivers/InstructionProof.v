(** The effect of each instruction that a driver uses, read off the machine's step function. *)

From Coq Require Import ZArith List Bool Lia.
From Limbsmith Require Import Word.Table Word.TableProof Word.Program.
From Limbsmith Require Import Machine.Map Machine.MapProof Machine.Instruction Machine.State Machine.StateProof.
From Limbsmith Require Import Machine.Micro Machine.Operands Machine.Integer Machine.Step Drivers.Linkage.
Import ListNotations.
Local Open Scope Z_scope.

Lemma same_address_eq a b : same_address a b = true -> a = b.
Proof.
  unfold same_address, frame_offset_of. destruct a as [[| r | |] [] x], b as [[| r' | |] [] y]; cbn [anchor_of index_of displacement];
    try discriminate; destruct (N.eqb_spec r rsp); try discriminate. destruct (N.eqb_spec r' rsp); [| discriminate].
  intros ->%Z.eqb_eq. congruence.
Qed.

Lemma same_operand_eq a b : same_operand a b = true -> a = b.
Proof.
  destruct a, b; try discriminate; cbn; [intros ->%N.eqb_eq | intros ->%Z.eqb_eq | intros ->%same_address_eq]; reflexivity.
Qed.

Lemma same_instruction_eq i j : same_instruction i j = true -> i = j.
Proof.
  destruct i; try discriminate; unfold same_instruction;
    repeat match goal with |- match ?x with _ => _ end = true -> _ => is_var x; destruct x; try discriminate end;
    rewrite ?andb_true_iff, ?Z.eqb_eq, ?N.eqb_eq; intuition (f_equal; auto using same_operand_eq, same_address_eq).
Qed.

Lemma spells_cons text offset i rest last : spells text offset (i :: rest) = Some last ->
  exists next, fetch text offset = Some (i, next) /\ spells text next rest = Some last.
Proof.
  cbn [spells]. destruct (fetch text offset) as [[found next] |]; [| discriminate].
  destruct (same_instruction i found) eqn:Hsame; [| discriminate]. apply same_instruction_eq in Hsame as ->. now exists next.
Qed.

Lemma spells_app text first second last : forall offset, spells text offset (first ++ second) = Some last ->
  exists middle, spells text offset first = Some middle /\ spells text middle second = Some last.
Proof.
  induction first as [| i first IH]; intros offset; cbn [app spells]; [now exists offset |].
  destruct (fetch text offset) as [[found next] |]; [| discriminate]. destruct (same_instruction i found); [apply IH | discriminate].
Qed.

(** * Memory *)

Lemma load_same m m' a size : (forall x, a <= x < a + size -> byte_at m' x = byte_at m x) -> load m' a size = load m a size.
Proof. intros Hsame. unfold load. f_equal. apply map_ext_in. intros i Hi%in_up_to. apply Hsame. lia. Qed.

Lemma store_elsewhere m a size x other : ~ a <= other < a + size -> byte_at (store m a size x) other = byte_at m other.
Proof. intros Hother. rewrite byte_at_store. destruct (Z.leb_spec a other), (Z.ltb_spec other (a + size)); reflexivity || lia. Qed.

Lemma load_store m a size x : 0 <= size -> load (store m a size x) a size = x mod 2 ^ (8 * size).
Proof.
  intros Hsize. unfold load. rewrite (map_ext_in _ (byte_of x)).
  - assert (Hbytes : forall n i, 0 <= i -> little_endian (map (byte_of x) (count_from i n)) = (x / 2 ^ (8 * i)) mod 2 ^ (8 * Z.of_nat n)).
    { clear. induction n as [| n IH]; intros i Hi; [now rewrite Z.mod_1_r |]. cbn [count_from map little_endian fold_right].
      fold (little_endian (map (byte_of x) (count_from (i + 1) n))).
      rewrite IH, Nat2Z.inj_succ, <- Z.add_1_r, !next_byte, (Z.mul_comm (2 ^ (8 * Z.of_nat n))), Z.rem_mul_r, Z.div_div by lia. reflexivity. }
    unfold up_to. now rewrite Hbytes, Z2Nat.id, Z.div_1_r.
  - intros i Hi%in_up_to. rewrite byte_at_store, Z.add_simpl_l.
    destruct (Z.leb_spec a (a + i)), (Z.ltb_spec (a + i) (a + size)); reflexivity || lia.
Qed.

(** * The entry point plays no part in a step *)

Definition entered (p : process) (offset : Z) : process :=
  Process (entered_at (image_of p) offset) (code_origin p) (data_origins p) (mappings p).

Lemma term_value_entered p offset s temps e : term_value (entered p offset) s temps e = term_value p s temps e.
Proof. induction e; cbn [term_value]; reflexivity || congruence. Qed.

Lemma executes_entered p offset s s' : executes (entered p offset) s s' -> executes p s s'.
Proof.
  assert (Hall : forall body s temps, execute_all (entered p offset) body s temps = execute_all p body s temps).
  { induction body as [| m body IH]; intros t temps; [reflexivity |]. cbn [execute_all].
    replace (execute_micro (entered p offset) m t temps) with (execute_micro p m t temps)
      by (destruct m; cbn [execute_micro]; rewrite ?term_value_entered; reflexivity).
    now destruct (execute_micro p m t temps) as [[] |]. }
  induction 1 as [| s s1 s2 Hstep _ IH]; [constructor |]. apply (executes_step p s s1 s2); [| exact IH]. rewrite <- Hstep.
  unfold step. change (fetch (image_of (entered p offset))) with (fetch (image_of p)). cbn [code_origin entered].
  destruct (fetch _ _) as [[i next] |]; [| reflexivity]. now rewrite Hall, term_value_entered.
Qed.

(** * Instructions *)

Section Instructions.
  Variable p : process.

  Definition code_at (offset : Z) : Z := wrap (code_origin p + offset).

  (** Execution reaches [s'], at [address], having set register [r] to [x] and memory to [m]. *)
  Record stepped (s s' : state) (address : Z) (events : list event) (r : N) (x : Z) (m : table Z) : Prop := {
    stepped_executes : executes p s s';
    stepped_rip : rip s' = address;
    stepped_trace : trace s' = events ++ trace s;
    stepped_registers : forall q, register s' q = if N.eqb q r then x else register s q;
    stepped_memory : memory s' = m
  }.

  Variables (s : state) (here next : Z).
  Hypothesis Hrip : rip s = code_at here.
  Local Notation fetches i := (fetch (image_of p) here = Some (i, next)).
  Local Notation top := (register s rsp).

  Definition started : state := set_rip (observe s (Fetch (code_at here))) (code_at next).

  Lemma one_step i s' : fetches i ->
    execute_all p (meaning i here next (term_value p started empty_table (control i))) started empty_table = Continue s' ->
    executes p s s'.
  Proof.
    intros Hfetch Hmeaning. apply (executes_step p s s' s'); [| constructor]. unfold step.
    assert (Hhere : wrap (code_at here - code_origin p) = here).
    { unfold code_at, wrap. rewrite Zminus_mod_idemp_l, Z.add_simpl_l. apply Z.mod_small. unfold fetch in Hfetch.
      destruct (Z.leb_spec 0 here), (Z.ltb_spec here (2 ^ 31)); discriminate || lia. }
    rewrite Hrip, Hhere, Hfetch. exact Hmeaning.
  Qed.

  Lemma plus_wraps x y : fst (perform 64 Plus x y 0) = wrap (x + y).
  Proof. change ((x mod 2 ^ 64 + y mod 2 ^ 64 + 0) mod 2 ^ 64 = (x + y) mod 2 ^ 64). now rewrite Z.add_0_r, <- Zplus_mod. Qed.

  Lemma minus_wraps x y : fst (perform 64 Minus x y 0) = wrap (x - y).
  Proof. change ((x mod 2 ^ 64 - y mod 2 ^ 64 - 0) mod 2 ^ 64 = (x - y) mod 2 ^ 64). now rewrite Z.sub_0_r, <- Zminus_mod. Qed.

  Lemma wrap_wrap x : wrap (wrap x) = wrap x.
  Proof. apply Zmod_mod. Qed.

  Lemma frame_address t temps offset : term_value p t temps (address_term (in_frame offset)) = wrap (register t rsp + offset).
  Proof.
    unfold address_term. cbn [in_frame anchor_of index_of displacement]. destruct (Z.eqb_spec offset 0) as [-> |].
    - rewrite Z.add_0_r. symmetry. apply wrap_wrap.
    - apply plus_wraps.
  Qed.

  Lemma unchanged_registers q : register s q = if N.eqb q rsp then top else register s q.
  Proof. now destruct (N.eqb_spec q rsp) as [-> |]. Qed.

  Ltac read_registers :=
    repeat match goal with
    | |- context [register (set_flag ?t ?f ?x) ?q] => change (register (set_flag t f x) q) with (register t q)
    | |- context [register (observe ?t ?e) ?q] => change (register (observe t e) q) with (register t q)
    | |- context [register (set_rip ?t ?a) ?q] => change (register (set_rip t a) q) with (register t q)
    | |- context [register (set_memory ?t ?m) ?q] => change (register (set_memory t m) q) with (register t q)
    | |- context [register started ?q] => change (register started q) with (register s q)
    | |- context [register (set_register ?t ?r ?x) ?q] => rewrite (register_set t r x q)
    end.

  (** Runs micro-operations up to the next access to memory. *)
  Ltac run_micro :=
    cbn [meaning read write app execute_all execute_micro Z.eqb Pos.eqb binary_meaning cancels same_register andb
         sum difference result_flags push pop advance];
    rewrite ?frame_address; change (64 / 8) with 8; change (32 / 8) with 4.

  Ltac read_terms :=
    repeat (cbn [term_value or_zero N.eqb Pos.eqb ta tb tlow thigh zero one plus rsp]; rewrite ?lookup_insert); fold rsp.

  Lemma nop_steps : fetches NOP -> stepped s started (code_at next) [Fetch (code_at here)] rsp top (memory s).
  Proof. intros Hfetch. split; try reflexivity; [now apply (one_step _ _ Hfetch) | exact unchanged_registers]. Qed.

  Lemma lea_steps r offset : fetches (LEA 64 (Gpr r) (in_frame offset)) ->
    exists s', stepped s s' (code_at next) [Fetch (code_at here)] r (wrap (top + offset)) (memory s).
  Proof.
    intros Hfetch. eexists. split; [apply (one_step _ _ Hfetch); run_micro | ..]; try reflexivity.
    intros q. read_registers. now rewrite wrap_wrap.
  Qed.

  Lemma load_steps w size r offset a : (w, size) = (64, 8) \/ (w, size) = (32, 4) ->
    fetches (MOV w (Gpr r) (Memory (in_frame offset))) -> wrap (top + offset) = a -> accessible p false a size = true ->
    exists s', stepped s s' (code_at next) [Access false a size top; Fetch (code_at here)] r (load (memory s) a size) (memory s).
  Proof.
    intros [[= -> ->] | [= -> ->]] Hfetch Ha Haccessible; eexists;
      (split; [apply (one_step _ _ Hfetch); run_micro; read_registers; rewrite Ha, Haccessible | ..]; try reflexivity);
      intros q; read_registers; read_terms; change (memory started) with (memory s);
      rewrite ?(Z.mod_small _ (2 ^ 32)), wrap_small by (now apply load_range); reflexivity.
  Qed.

  Definition operand_value (o : operand) : Z := match o with Gpr r => register s r | Immediate x => x | _ => 0 end.

  Lemma store_steps w size source offset a : (w, size) = (64, 8) \/ (w, size) = (32, 4) ->
    (exists r, source = Gpr r) \/ (exists x, source = Immediate x) ->
    fetches (MOV w (Memory (in_frame offset)) source) -> wrap (top + offset) = a -> accessible p true a size = true ->
    exists s', stepped s s' (code_at next) [Access true a size top; Fetch (code_at here)] rsp top
                 (store (memory s) a size (operand_value source mod 2 ^ w)).
  Proof.
    intros [[= -> ->] | [= -> ->]] [[r ->] | [x ->]] Hfetch Ha Haccessible; eexists;
      (split; [apply (one_step _ _ Hfetch); run_micro; read_registers; rewrite Ha, Haccessible; read_terms | ..]; try reflexivity);
      exact unchanged_registers.
  Qed.

  Lemma stack_steps o bytes : o = ADD \/ o = SUB -> fetches (Binary o 64 (Gpr rsp) (Immediate bytes)) ->
    exists s', stepped s s' (code_at next) [Fetch (code_at here)] rsp
                 (wrap (match o with ADD => top + bytes | _ => top - bytes end)) (memory s).
  Proof.
    intros [-> | ->] Hfetch; eexists; (split; [apply (one_step _ _ Hfetch); run_micro; reflexivity | try reflexivity ..]);
      intros q; rewrite register_set; (destruct (N.eqb q rsp); [| reflexivity]); read_terms; read_registers;
      rewrite ?plus_wraps, ?minus_wraps, wrap_wrap; unfold wrap; now rewrite <- ?Zplus_mod, <- ?Zminus_mod.
  Qed.

  Lemma count_steps offset a n : fetches (Binary SUB 64 (Memory (in_frame offset)) (Immediate 1)) -> wrap (top + offset) = a ->
    accessible p false a 8 = true -> accessible p true a 8 = true -> load (memory s) a 8 = n + 1 -> 0 <= n < 2 ^ 64 ->
    exists s', stepped s s' (code_at next) [Access true a 8 top; Access false a 8 top; Fetch (code_at here)] rsp top
                 (store (memory s) a 8 n) /\ flag_value s' ZF = Some (if n =? 0 then 1 else 0).
  Proof.
    intros Hfetch Ha Hreadable Hwritable Hcount Hn.
    assert (Hresult : fst (perform 64 Minus (load (memory started) a 8) (1 mod 2 ^ 64) 0) = n).
    { change (memory started) with (memory s). rewrite minus_wraps, Hcount, Z.add_simpl_r. now apply wrap_small. }
    assert (Hzero : forall t temps, lookup temps tlow = Some n -> term_value p t temps (is_zero 64 (Temp tlow)) = if n =? 0 then 1 else 0).
    { intros t temps Htemp. cbn [is_zero complement logic non_zero term_value zero]. rewrite Htemp.
      change (fst (perform 64 IsNonZero (or_zero (Some n)) 0 0)) with (if n mod 2 ^ 64 =? 0 then 0 else 1).
      rewrite (Z.mod_small n) by exact Hn. now destruct (n =? 0). }
    eexists. split; [split |].
    - apply (one_step _ _ Hfetch). run_micro. read_registers. rewrite Ha, Hreadable. run_micro. read_registers. rewrite Ha, Hwritable.
      rewrite Hzero by (read_terms; now rewrite Hresult). read_terms. rewrite Hresult. reflexivity.
    - reflexivity.
    - reflexivity.
    - exact unchanged_registers.
    - reflexivity.
    - unfold flag_value. cbn [flags observe set_memory set_flag]. now rewrite !lookup_insert.
  Qed.

  Lemma branch_steps target (finished : bool) : fetches (JCC (IfNot IfZero) target) -> flag_value s ZF = Some (if finished then 1 else 0) ->
    exists s', stepped s s' (code_at (if finished then next else target)) [Fetch (code_at here)] rsp top (memory s).
  Proof.
    intros Hfetch Hflag. change (flag_value s ZF) with (flag_value started ZF) in Hflag.
    exists (if finished then started else set_rip started (code_at target)).
    destruct finished; (split; [apply (one_step _ _ Hfetch) | reflexivity | reflexivity | exact unchanged_registers | reflexivity]);
      cbn [meaning read_flags flags_read map app execute_all execute_micro]; rewrite Hflag; reflexivity.
  Qed.

  Lemma call_steps target a : fetches (CALL target) -> wrap (top + -8) = a -> accessible p true a 8 = true ->
    exists s', stepped s s' (code_at target) [Access true a 8 a; Fetch (code_at here)] rsp a (store (memory s) a 8 (code_at next)).
  Proof.
    intros Hfetch Ha Haccessible. eexists. split.
    - apply (one_step _ _ Hfetch). run_micro. read_terms. rewrite plus_wraps. read_registers. rewrite N.eqb_refl, wrap_wrap, Ha, Haccessible.
      run_micro. reflexivity.
    - reflexivity.
    - reflexivity.
    - intros q. cbn [term_value one Z.eqb]. read_registers. now rewrite <- Ha, wrap_wrap.
    - reflexivity.
  Qed.

  Lemma copy_steps r source : fetches (MOV 64 (Gpr r) (Gpr source)) ->
    exists s' x, stepped s s' (code_at next) [Fetch (code_at here)] r x (memory s).
  Proof. intros Hfetch. do 2 eexists. split; [apply (one_step _ _ Hfetch); run_micro | ..]; try reflexivity. intros q. read_registers. reflexivity. Qed.

  Lemma clear_steps r : fetches (MOV 32 (Gpr r) (Immediate 0)) -> exists s', stepped s s' (code_at next) [Fetch (code_at here)] r 0 (memory s).
  Proof. intros Hfetch. eexists. split; [apply (one_step _ _ Hfetch); run_micro | ..]; try reflexivity. intros q. now read_registers. Qed.

  Lemma push_steps r a : fetches (PUSH (Gpr r)) -> wrap (top + -8) = a -> accessible p true a 8 = true ->
    exists s', stepped s s' (code_at next) [Access true a 8 a; Fetch (code_at here)] rsp a (store (memory s) a 8 (wrap (register s r))).
  Proof.
    intros Hfetch Ha Haccessible. eexists. split.
    - apply (one_step _ _ Hfetch). run_micro. read_terms. rewrite plus_wraps. read_registers. rewrite N.eqb_refl, wrap_wrap, Ha, Haccessible.
      reflexivity.
    - reflexivity.
    - reflexivity.
    - intros q. read_registers. now rewrite <- Ha, wrap_wrap.
    - reflexivity.
  Qed.

  Lemma pop_steps r : fetches (POP r) -> accessible p false top 8 = true ->
    exists s', executes p s s' /\ rip s' = code_at next /\ trace s' = [Access false top 8 top; Fetch (code_at here)] ++ trace s /\ memory s' = memory s /\
      forall q, register s' q = if N.eqb q r then wrap (load (memory s) top 8) else if N.eqb q rsp then wrap (top + 8) else register s q.
  Proof.
    intros Hfetch Haccessible. eexists. split; [| split; [| split; [| split]]].
    - apply (one_step _ _ Hfetch). run_micro. cbn [term_value]. read_registers. rewrite Haccessible. run_micro. read_terms.
      rewrite plus_wraps. reflexivity.
    - reflexivity.
    - reflexivity.
    - reflexivity.
    - intros q. read_registers. now rewrite wrap_wrap.
  Qed.

  Lemma return_steps : fetches RET -> accessible p false top 8 = true ->
    exists s', stepped s s' (load (memory s) top 8) [Access false top 8 top; Fetch (code_at here)] rsp (wrap (top + 8)) (memory s).
  Proof.
    intros Hfetch Haccessible. eexists. split.
    - apply (one_step _ _ Hfetch). run_micro. cbn [term_value]. read_registers. rewrite Haccessible. run_micro. read_terms.
      cbn [Z.eqb]. rewrite plus_wraps. reflexivity.
    - reflexivity.
    - reflexivity.
    - intros q. read_registers. now rewrite wrap_wrap.
    - reflexivity.
  Qed.
End Instructions.
