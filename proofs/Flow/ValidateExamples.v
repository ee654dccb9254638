(** A loop that the validator accepts, and a call of it that meets every premise of the theorem. *)

From Coq Require Import ZArith List Lia ZifyBool.
From Limbsmith Require Import Word.Table Machine.Instruction Machine.State.
From Limbsmith Require Import Flow.Term Flow.Source Flow.Target Flow.StackFrame Flow.Lockstep Flow.Validate.
From Limbsmith Require Import Flow.Correctness.
Import ListNotations.
Local Open Scope Z_scope.

Definition pointer : term := word Var 0.
Definition count : term := word Var 1.
Definition is_zero (size : nat) (e : term) : term := Apply (Test Equal size) e (Const []) (Const []).

(** [do *pointer++ = 7; while (--count);] *)
Definition fill_source : function :=
  let again := Edge 0 [(0%N, with_word Add pointer 1); (1%N, with_word Sub count 1)] in
  Function [Port 0 (InRegister rdi) 8; Port 1 (InRegister rsi) 8] 0
    [Block [Write 1 pointer (Const [7])] (Branch (with_word Sub count 1) again (Edge 1 []));
     Block [] (Return [])].

(** [mov byte [rdi], 7; lea rdi, [rdi + stride]; dec rsi; jnz 0; ret], but for the flags it never reads. *)
Definition fill_code (stride : Z) : text :=
  let plus r c := with_word Add (word Register r) c in
  Text (lines_of
    [(0, Line [ToMemory 1 (word Register rdi) (Const [7])] (Goto 3));
     (3, Line [ToRegister rdi (plus rdi stride)] (Goto 7));
     (7, Line [ToFlag ZF (is_zero 8 (plus rsi (-1))); ToRegister rsi (plus rsi (-1))] (Goto 10));
     (10, Line [FromFlag 0 ZF] (GotoIf (is_zero 1 (word Var 0)) 0 12));
     (12, Line [FromMemory 0 8 1 (word Register rsp); ToRegister rsp (plus rsp 8)] (GotoAddress (word Var 0)))]) [].

Definition fill_hints : certificate :=
  Certificate (Frame 0 8 0)
    [Boundary 12 ((InRegister rsp, word Initial rsp) :: (OnStack 0, word ReturnAddress 0) :: kept_registers)].

Example fill_is_valid : exists by_block, validate fill_source (fill_code 1) fill_hints 10 = Valid by_block.
Proof. eexists. vm_compute. reflexivity. Qed.

Example wrong_stride_is_invalid : exists g ours theirs,
  validate fill_source (fill_code 2) fill_hints 10 = Invalid 0 0 (Differs (Contents (InRegister rdi)) g ours theirs).
Proof. do 3 eexists. vm_compute. reflexivity. Qed.

(** Two bytes at 4096 are filled, with rsp at 8184. *)
Definition call_with (names : origin -> N -> value) : activation :=
  Activation fill_source (fill_code 1) (frame_of fill_hints)
    (Process (Image empty_table [] 0) 65536 [] [Mapping 4096 4096 true])
    (Surroundings (fun _ _ _ _ => []) names (fun _ a => 4096 <= a < 4098) (fun _ _ _ _ _ _ => False))
    8000
    (State 65536 (table_of [0; 0; 0; 0; 8184; 0; 2; 4096]) empty_table empty_table []).

Definition fill_call : activation := call_with (fixed_value (call_with (fun _ _ => []))).
Definition fill_store : store := Store (fun x => if N.eqb x 0 then [0; 16] else [2]) (fun _ => 0).

Lemma fill_mapped writes a : 4096 <= a < 8192 -> permits (host fill_call) writes a = true.
Proof. unfold permits. cbn [host fill_call call_with mappings existsb mapping_start mapping_size mapping_writable]. lia. Qed.

Example fill_is_laid_out : laid_out fill_call.
Proof.
  assert (Hstack : forall a, in_stack fill_call a -> 8000 <= a < 8192) by (intros a Ha; exact Ha).
  constructor.
  - reflexivity.
  - discriminate.
  - intros a Ha%Hstack. apply fill_mapped. lia.
  - intros writes a Ha. change (4096 <= a < 4098) in Ha. apply fill_mapped. lia.
  - intros writes a Ha Hin%Hstack. change (4096 <= a < 4098) in Ha. lia.
  - now exists 0.
  - intros i Hi. inversion Hi.
Qed.

Example fill_calls_nothing : callees_answer fill_call.
Proof. intros address args h results h' events s []. Qed.

Example fill_is_entered :
  entered fill_call (wrap (code_origin (host fill_call)))
    (received port_place (variables fill_store) (parameters fill_source)) (heap fill_store) (first_state fill_call).
Proof.
  constructor.
  - reflexivity.
  - now exists 512.
  - repeat constructor.
  - intros a _. unfold byte_at, Map.find_at, lookup. cbn. now rewrite FMapPositive.PositiveMap.gempty.
Qed.

Lemma fill_round s : 4096 <= as_address (value_of (world fill_call) (variables s) pointer) < 4098 ->
  let st := Write 1 pointer (Const [7]) in
  runs (world fill_call) [st] s (touched (world fill_call) st s ++ []) (perform (world fill_call) st s).
Proof.
  intros Hinside st. constructor; [|constructor]. split; [apply Z.divide_1_l|].
  intros x Hx. change (Z.of_nat (length _)) with 1 in Hx. change (4096 <= x < 4098). lia.
Qed.

Example fill_returns : exists visits h,
  returns (world fill_call) fill_source 0 fill_store visits [] h /\ map h [4096; 4097; 4098] = [7; 7; 0].
Proof.
  do 2 eexists. split.
  - eapply returns_later; [reflexivity|now apply fill_round|apply by_branch|].
    eapply returns_later; [reflexivity|now apply fill_round|apply by_branch|].
    eapply returns_here with (results := []); [reflexivity|constructor|reflexivity].
  - vm_compute. reflexivity.
Qed.
