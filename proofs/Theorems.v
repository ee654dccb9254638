(** What "proved" means.

    The machine is [Machine.Step], and [callable], [returned] and [own_event] are in
    [Machine.Call]. [Examples] shows that the premises can be met. *)

From Coq Require Import ZArith Znumtheory List.
From Limbsmith Require Import Word.Program Word.Contract Meets.Check Meets.CheckProof.
From Limbsmith Require Import Machine.State Machine.Step Machine.Call Checker CheckerProof.
From Limbsmith Require Import Field.Operation Field.Meaning Field.MeaningProof.
From Limbsmith Require Import Same.Against Same.AgainstProof.
From Limbsmith Require Drivers.PlanProof Drivers.DriverProof.
From Limbsmith Require Import Field.Representation Drivers.Script Drivers.Plan Drivers.Linkage Drivers.Specification.
From Limbsmith Require Formula.Formulas Formula.Steps Formula.Fused Formula.FusedProof.
From Limbsmith Require Leak.LeakCheckProof Flow.ValidateProof.
Local Open Scope Z_scope.

(** Accepted code, called as its signature says and with as much stack as the checker asked for:
    - returns, keeping the calling convention, all registers but its [clobbers], and all memory
      but its outputs and its stack;
    - reads and writes only its own memory;
    - has one trace of instructions and addresses, [events], whatever its operands are;
    - meets its contract.

    The call [c] fixes only what is public: the convention, load addresses, rsp and pointers. *)
Theorem check_sound : forall c spec certificates used,
  check (convention_of c) (image_of (process_of c)) spec certificates = Some used ->
  callee c = signature_of spec ->
  stack_bytes used <= stack_depth c ->
  exists events, forall s, callable c s ->
    exists s',
      executes (process_of c) s s' /\
      returned c (clobbers used) s s' /\
      trace s' = events ++ trace s /\
      Forall (own_event c) events /\
      (precondition spec (inputs c s) -> postcondition spec (inputs c s) (outputs c s')).
Proof.
  intros c spec certificates used Hcheck Hcallee Hdepth.
  destruct (check_calls _ _ _ _ Hcheck Hcallee Hdepth) as [events Hcalls]. exists events.
  intros s (s' & Hcall)%Hcalls. exists s'. tauto.
Qed.

(** The same for a function of the field library. It keeps the representation's invariant and
    computes its operation modulo p, as [Field.Meaning.meaning] says. *)
Theorem check_operation_sound : forall c r o certificates used,
  check_operation (convention_of c) (image_of (process_of c)) r o certificates = Some used ->
  callee c = signature_of (contract_of r o) ->
  stack_bytes used <= stack_depth c ->
  exists events, forall s, callable c s ->
    exists s',
      executes (process_of c) s s' /\
      returned c (clobbers used) s s' /\
      trace s' = events ++ trace s /\
      Forall (own_event c) events /\
      Meaning.meaning r (inputs c s) (outputs c s') o.
Proof.
  unfold check_operation, checked_contract_of. intros c r o certificates used Hcheck Hcallee Hdepth.
  destruct (Representation.is_representation r) eqn:Hr; [|discriminate].
  destruct (check_calls _ _ _ _ Hcheck Hcallee Hdepth) as [events Hcalls]. exists events.
  intros s (s' & Hcall)%Hcalls. exists s'.
  pose proof (field_contract_sound r o (inputs c s) (outputs c s') Hr) as Hmeaning. unfold keeps in Hmeaning. tauto.
Qed.

(** The same for code that is checked against a word program: on inputs within the stated bounds,
    its outputs are the program's. *)
Theorem check_against_sound : forall c required source effort used,
  check_against (convention_of c) (image_of (process_of c)) (callee c) required source effort = Some used ->
  stack_bytes used <= stack_depth c ->
  exists events, forall s, callable c s ->
    exists s',
      executes (process_of c) s s' /\
      returned c (clobbers used) s s' /\
      trace s' = events ++ trace s /\
      Forall (own_event c) events /\
      (Contract.holds (inputs c s) nil required -> outputs c s' = run source (inputs c s)).
Proof. exact check_against_calls. Qed.

(** A fused formula's machine code computes the formula as it is written, and gives valid elements.
    Each output may be the same array as any input. [Formula.Formulas] has the vocabulary. *)
Theorem check_formula_code_sound : forall c r f plan certificates effort used,
  Fused.check_formula r f plan certificates = true ->
  callee c = Formulas.formula_signature r (Formulas.main f) ->
  check_against (convention_of c) (image_of (process_of c)) (callee c) (All nil) (Fused.formula_program r f plan) effort = Some used ->
  stack_bytes used <= stack_depth c ->
  exists events, forall s, callable c s ->
    exists s',
      executes (process_of c) s s' /\
      returned c (clobbers used) s s' /\
      trace s' = events ++ trace s /\
      Forall (own_event c) events /\
      Formulas.computes_formula r f (inputs c s) (outputs c s').
Proof.
  intros c r f plan certificates effort used Hformula _ Hcode Hdepth.
  destruct (check_against_sound _ _ _ _ _ Hcode Hdepth) as [events Hcalls]. exists events.
  intros s (s' & Hexecutes & Hreturned & Htrace & Hown & Houtputs)%Hcalls. exists s'. rewrite (Houtputs I).
  pose proof (FusedProof.check_formula_program _ _ _ _ (inputs c s) Hformula). tauto.
Qed.

(** So do its steps, one by one or as one word program. The other languages are printed from these. *)
Theorem check_formula_sound : forall r f plan certificates,
  Fused.check_formula r f plan certificates = true ->
  (forall words xs, Formulas.passes r (Formulas.kinds (Formulas.main f)) words xs ->
     Forall2 (represents r) (Steps.run_steps plan words) (Formulas.formula_values f xs)) /\
  (forall inputs, Formulas.computes_formula r f inputs (run (Fused.formula_program r f plan) inputs)).
Proof.
  intros r f plan certificates Hformula. split.
  - intros words xs. exact (FusedProof.check_formula_steps _ _ _ _ words xs Hformula).
  - intros inputs. exact (FusedProof.check_formula_program _ _ _ _ inputs Hformula).
Qed.

(** An accepted word program meets its contract. The other languages are printed from these. *)
Theorem program_sound : forall p spec certificate, meets p spec certificate = true -> satisfies p spec.
Proof. exact meets_sound. Qed.

Theorem program_operation_sound : forall p r o spec certificate inputs,
  checked_contract_of r o = Some spec -> meets p spec certificate = true ->
  Meaning.meaning r inputs (run p inputs) o.
Proof.
  unfold checked_contract_of. intros p r o spec certificate inputs Hspec Hmeets%meets_sound.
  destruct (Representation.is_representation r) eqn:Hr; [|discriminate].
  injection Hspec as <-. now apply field_program_sound.
Qed.

(** The same for inversion, square roots and Legendre symbols, loops included. Primality is the one
    hypothesis, and only the result depends on it. [Drivers.Specification] says what that is. *)
Theorem check_driver_code_sound : forall c r plan certificates used,
  check_driver_code (convention_of c) (image_of (process_of c)) r plan certificates = Some used ->
  callee c = driver_signature r (operation_of plan) ->
  stack_bytes used <= stack_depth c ->
  exists events, forall s, callable c s ->
    exists s',
      executes (process_of c) s s' /\
      returned c (clobbers used) s s' /\
      trace s' = events ++ trace s /\
      Forall (own_event c) events /\
      (prime (modulus r) -> forall x, represents r (inputs c s) x ->
       exists limbs answer,
         outputs c s' = driver_outputs (operation_of plan) limbs answer /\
         specified r (operation_of plan) x limbs answer).
Proof. exact DriverProof.check_driver_code_calls. Qed.

(** And for the script and word programs from which the other languages are printed, whatever
    the locals hold at the start. *)
Theorem check_driver_sound : forall r plan programs certificates,
  check_driver r plan programs certificates = true -> prime (modulus r) ->
  forall s x, represents r (arrays s operand_slot) x ->
    let s' := run_script (fun k => run (program_for programs k)) (script_of r plan) s in
    specified r (operation_of plan) x (arrays s' result_slot) (last_flag s').
Proof. exact PlanProof.check_driver_sound. Qed.

(** Constant time, for [limbsmith ct]. Take two states that agree on all that [entry] calls public,
    and any meaning [f] of the opaque instructions. If the runs give away the same declared leaks,
    then for any number of instructions they take the same branches, touch the same addresses and
    give the same operands to variable-time instructions. Where the subject tags a block, one of
    the runs must keep the pointers derived from it inside it. The vocabulary is in
    [Leak.LeakLanguage] and [Leak.LeakMeaning], and [Leak.LeakExamples] meets the premises. *)
Section ConstantTime.
Import Leak.LeakLanguage Leak.LeakTransfer Leak.LeakCheck Leak.LeakMeaning.

Theorem check_leaks_sound : forall p pc entry first nodes,
  check_leaks p pc entry first nodes = true ->
  forall L f n s t, laid_out p L -> describes p L entry s t -> stays_in_tagged_blocks p L f n pc s ->
    declared (trace f (code p) n pc s) = declared (trace f (code p) n pc t) ->
    trace f (code p) n pc s = trace f (code p) n pc t.
Proof. exact LeakCheckProof.check_leaks_sound. Qed.

End ConstantTime.

(** Compiled C, with loops, memory and calls. Where the source returns, so does the accepted code:
    it keeps the calling convention, gives the same results and memory, and changes nothing else
    but its stack. Its trace is computed from the source's [visits] and from what is public, so it
    branches and addresses memory only as the source does. Its callees must do as much for theirs.
    The vocabulary is in [Flow.Source] and [Flow.Correctness], and [Flow.ValidateExamples] meets
    the premises. *)
Section Compilation.
Import Flow.Source Flow.StackFrame Flow.Validate Flow.Correctness.

Theorem validate_sound : forall k hints effort by_block,
  validate (source k) (compiled k) hints effort = Valid by_block -> its_frame k = frame_of hints ->
  laid_out k -> callees_answer k ->
  forall vars h visits results h',
    let args := received port_place vars (Source.parameters (source k)) in
    let events := trace_for (host k) (source k) (its_frame k) (entry_sp k) by_block visits in
    entered k (wrap (code_origin (host k))) args h (first_state k) ->
    Source.returns (world k) (source k) 0 (Source.Store vars h) visits results h' ->
    exists s', runs_to k (first_state k) s' /\ departed k args (first_state k) results h' events s'.
Proof. exact ValidateProof.validate_sound. Qed.

End Compilation.

Print Assumptions check_sound.
Print Assumptions check_operation_sound.
Print Assumptions check_against_sound.
Print Assumptions check_formula_code_sound.
Print Assumptions check_formula_sound.
Print Assumptions program_sound.
Print Assumptions program_operation_sound.
Print Assumptions check_driver_code_sound.
Print Assumptions check_driver_sound.
Print Assumptions check_leaks_sound.
Print Assumptions validate_sound.
