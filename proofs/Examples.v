(** The premises of [Theorems] can be met, and the checker can refuse. *)

From Coq Require Import ZArith List Lia ZifyBool.
From Limbsmith Require Import Word.Table Word.Signature Word.Contract Meets.Certificate.
From Limbsmith Require Import Field.Representation Field.Operation.
From Limbsmith Require Import Machine.Map Machine.Instruction Machine.State Machine.Call Checker Same.Against.
Import ListNotations.
Local Open Scope Z_scope.

(** As if each instruction were one byte long. *)
Definition assemble (body : list instruction) : image :=
  Image (code_of (map (fun i => (Z.of_N (fst i), (snd i, Z.of_N (fst i) + 1))) (numbered body))) [] 0.

Definition output (offset : Z) : operand := Memory (Address (BaseRegister rdi) None offset).

(** * Addition with a carry out *)

Definition addition : contract :=
  Contract (Signature [Array 64 1 Write; Scalar 64; Scalar 64] (Some 32) []) (All [])
    (Equal (Sum [OutputAt 0; Product [Number (2 ^ 64); OutputAt 1]]) (Sum [InputAt 0; InputAt 1])).

Definition adder (offset : Z) (carry : condition) : image :=
  assemble [Binary ADD 64 (Gpr rsi) (Gpr rdx); MOV 64 (output offset) (Gpr rsi);
            SETCC carry (Gpr rax); MOVZX 32 8 (Gpr rax) (Gpr rax); RET].

Definition by_the_sum : certificate := Certificate [] (By [([(-1, [])], Equation 2)]).

Example adder_accepted :
  check system_v (adder 0 IfBelow) addition [by_the_sum] = Some (Footprint 0 [rax; rdx; rsi]).
Proof. vm_compute. reflexivity. Qed.

Example wrong_flag_refused : check system_v (adder 0 IfSign) addition [by_the_sum] = None.
Proof. vm_compute. reflexivity. Qed.

Example wrong_address_refused : check system_v (adder 8 IfBelow) addition [by_the_sum] = None.
Proof. vm_compute. reflexivity. Qed.

Example wrong_convention_refused : check win64 (adder 0 IfBelow) addition [by_the_sum] = None.
Proof. vm_compute. reflexivity. Qed.

(** * The zero of the field of 13 elements, and a call of it *)

Definition thirteen : representation := Representation 13 64 [0] [12] 12 0.

Definition zeroing : image := assemble [MOV 64 (output 0) (Immediate 0); RET].

Definition by_evaluation : certificate := Certificate [] (Each [Each [By []; By []]; By []]).

Example zeroing_accepted :
  check_operation system_v zeroing thirteen FieldZero [by_evaluation] = Some (Footprint 0 []).
Proof. vm_compute. reflexivity. Qed.

Definition a_call : call :=
  Call system_v (Process zeroing 4096 [] [Mapping 1000 8 true; Mapping 2000 8 true])
    (Signature [Array 64 1 Write] None []) 0 1000 (fun _ => 2000).

Definition a_state : state :=
  State 4096 (insert (insert empty_table rsp 1000) rdi 2000) empty_table empty_table [].

Example a_call_is_of_zero : callee a_call = signature_of (contract_of thirteen FieldZero).
Proof. reflexivity. Qed.

Lemma blocks_of_a_call writes b offset :
  within a_call writes b offset -> 0 <= offset < 8 /\ (b = Stack \/ b = Argument 0).
Proof.
  intros [Hoffset _]. destruct b as [|i|n]; cbn in Hoffset; unfold item in Hoffset.
  - auto.
  - destruct (N.to_nat i) as [|[]] eqn:Hi; cbn in Hoffset; [|lia..]. replace i with 0%N by lia. auto.
  - destruct (N.to_nat n); cbn in Hoffset; lia.
Qed.

Example a_state_is_callable : callable a_call a_state.
Proof.
  split; try reflexivity.
  - intros i how. unfold item. destruct (N.to_nat i) as [|[]] eqn:Hi; [|discriminate..].
    intros [= <-]. now replace i with 0%N by lia.
  - intros n d. unfold item. now destruct (N.to_nat n).
  - intros writes b offset [Hoffset [-> | ->]]%blocks_of_a_call; unfold permits;
      cbn [a_call block_address process_of stack_pointer pointer mappings existsb mapping_start mapping_size mapping_writable];
      lia.
  - intros b offset b' offset' [Hoffset Hb]%blocks_of_a_call [Hoffset' Hb']%blocks_of_a_call.
    destruct Hb as [-> | ->], Hb' as [-> | ->]; cbn [a_call block_address stack_pointer pointer]; auto; lia.
Qed.

(** * The adder against its word program *)

Definition sum_and_carry : Program.program :=
  Program.Program [64; 64]
    [Program.Statement 64 (Program.Add (Program.Input 1) (Program.Input 0) (Program.Const 0))]
    [Program.Low 0; Program.High 0].

Example adder_is_its_program :
  check_against system_v (adder 0 IfBelow) (signature_of addition) (All []) sum_and_carry (Graph.Tuning 32 true 0 false false)
  = Some (Footprint 0 [rax; rdx; rsi]).
Proof. vm_compute. reflexivity. Qed.

Example wrong_flag_is_another_program :
  check_against system_v (adder 0 IfSign) (signature_of addition) (All []) sum_and_carry (Graph.Tuning 32 true 0 false false) = None.
Proof. vm_compute. reflexivity. Qed.
