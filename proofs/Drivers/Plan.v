(** A plan chooses the algorithm of a driver and its constants. The script and the contract of
    every kernel are computed from it, and never read from a file. *)

From Coq Require Import ZArith List Bool.
From Limbsmith Require Import Word.Program Word.Bounds Word.Signature Word.Contract Meets.Certificate Meets.Check.
From Limbsmith Require Import Field.Representation Field.Operation.
From Limbsmith Require Import Drivers.Script Drivers.Chain Drivers.Pattern Drivers.Jump Drivers.Tally Drivers.Safegcd.
Import ListNotations.
Local Open Scope Z_scope.

Inductive driver_operation := Inverse | SquareRoot | LegendreSymbol.

(** A chain comes with the number of slots that it uses. *)
Inductive plan :=
| Fermat (slots : N) (chain : list link)
| BernsteinYang (s : safegcd)
| TonelliShanks (slots : N) (chain : list link) (two_adicity : N) (root_of_unity : Z)
| Euler (slots : N) (chain : list link)
| Hamburg (s : batching) (runs : list Z).

Definition operation_of (how : plan) : driver_operation :=
  match how with
  | Fermat _ _ | BernsteinYang _ => Inverse
  | TonelliShanks _ _ _ _ => SquareRoot
  | Euler _ _ | Hamburg _ _ => LegendreSymbol
  end.

Definition has_result (o : driver_operation) : bool := match o with LegendreSymbol => false | _ => true end.
Definition has_answer (o : driver_operation) : bool := match o with Inverse => false | _ => true end.

Definition driver_signature (r : representation) (o : driver_operation) : signature :=
  match o with
  | Inverse => Signature [element r Write; element r Read] None [(0, 1)%N]
  | SquareRoot => Signature [element r Write; element r Read] (Some int_bits) [(0, 1)%N]
  | LegendreSymbol => Signature [element r Read] (Some int_bits) []
  end.

(** * Scripts

    Every chain leaves its power in slot 2. For a square root, with p - 1 = 2^s q, that is
    z = a^((q+1)/2), and slot 3 holds t = a^q, so that z^2 = a t. Slot 4 is scratch, slot 5 holds
    a root of unity c, and slot 6 holds 1. *)

(** Halves the order of t, which divides 2^(i+1), by way of c, whose order is 2^(i+2). *)
Definition shanks_round (i : N) : list loop :=
  (once [fills CopyElement 4 [3]] ++ square_in_place 4 i ++
   once [tests (Library FieldEqual) [4; 6]; fills (Library FieldMul) 4 [2; 5]; selects 2 2 4;
         fills (Library FieldSquare) 5 [5]; fills (Library FieldMul) 4 [3; 5]; selects 3 3 4])%N.

Fixpoint shanks_rounds (count : nat) : list loop :=
  match count with O => [] | S i => shanks_round (N.of_nat i) ++ shanks_rounds i end.

Definition shanks_loops (two_adicity : N) : list loop :=
  if N.eqb two_adicity 1 then []
  else once [fills RootOfUnity 5 []; fills (Library FieldOne) 6 []] ++ shanks_rounds (N.to_nat (two_adicity - 1)).

(** Makes z even, puts 0 in slot 4, and sets the flag if z is a root. *)
Definition settle_root : list loop :=
  once [fills (Library FieldNeg) 3 [2]; tests (Library FieldIsOdd) [2]; selects 2 3 2;
        fills (Library FieldSquare) 3 [2]; fills (Library FieldZero) 4 [];
        tests (Library FieldEqual) [3; operand_slot]]%N.

Definition script_of (r : representation) (how : plan) : script :=
  let elements := fun slots => repeat (limb_count r) (N.to_nat (N.min slots 64)) in
  match how with
  | Fermat slots chain => Script (elements slots) (chain_loops chain) (fills CopyElement result_slot [2%N])
  | BernsteinYang s => safegcd_script r s
  | TonelliShanks slots chain two_adicity _ =>
      Script (elements slots) (chain_loops chain ++ shanks_loops two_adicity ++ settle_root) (selects result_slot 2 4)
  | Euler slots chain =>
      (** Of 1, 0 and p - 1, only the first is odd. Slot 3 keeps that bit. *)
      Script (limb_count r :: limb_count r :: limb_count r :: 1%N :: elements (slots - 4)%N)
        (chain_loops chain ++
         once [tests (Library FieldIsOdd) [2%N]; Invoke KeepFlag (Some 3%N) [] true; tests (Library FieldIsZero) [2%N]])
        (Invoke MakeSymbol None [3%N] true)
  | Hamburg s _ => jacobi_script r s
  end.

Definition square_modulo (p x : Z) : Z := (x * x) mod p.

Definition is_plan (r : representation) (how : plan) : bool :=
  let p := modulus r in
  match how with
  | Fermat _ chain => computes chain [(2%N, p - 2)]
  | BernsteinYang s => is_safegcd r s
  | TonelliShanks _ chain two_adicity c =>
      if N.leb 1 two_adicity && N.leb two_adicity 8192 then
        let half := (p - 1) / 2 ^ (Z.of_N two_adicity + 1) in
        (p - 1 =? 2 ^ Z.of_N two_adicity * (2 * half + 1))
        && computes chain ((operand_slot, 1) :: (2%N, half + 1) :: if N.eqb two_adicity 1 then [] else [(3%N, 2 * half + 1)])
        && (Nat.iter (N.to_nat (two_adicity - 1)) (square_modulo p) c =? p - 1)
      else false
  | Euler _ chain => computes chain [(2%N, (p - 1) / 2)]
  | Hamburg s runs => is_batching r s && runs_reach (batch_steps s) 0 runs
  end.

(** * Kernels *)

Definition kernel_contract (r : representation) (how : plan) (k : kernel) : contract :=
  let s := match how with BernsteinYang s => s | _ => Safegcd (Batching 0 0 0) 0 0 0 0 0 0 0 end in
  let b := match how with Hamburg b _ => b | _ => batching_of s end in
  match k with
  | Library o => contract_of r o
  | CopyElement =>
      Contract (Signature [element r Write; element r Read] None [(0, 1)%N]) (first_valid r)
        (All (equalities (result r) (first_argument r)))
  | RootOfUnity => constructor r [] [] (Number match how with TonelliShanks _ _ _ c => c | _ => 0 end)
  | KeepFlag =>
      Contract (Signature [Array (word_bits r) 1 Write; Scalar 64] None []) (at_most (InputAt 0) 1)
        (Equal (OutputAt 0) (InputAt 0))
  | MakeSymbol =>
      Contract (Signature [Array (word_bits r) 1 Read; Scalar 64] (Some int_bits) [])
        (All [at_most (InputAt 0) 1; at_most (InputAt 1) 1])
        (Congruent (OutputAt 0) (Sum [scaled 2 (InputAt 0); InputAt 1; Number (-1)]) (2 ^ int_bits))
  | StartFg => start_fg_contract r b
  | StartDe => start_de_contract s
  | JumpSteps | TallySteps => jump_contract b
  | UpdateFg => update_fg_contract b
  | UpdateDe => update_de_contract r s
  | LeaveDe => leave_de_contract r s
  | IsNegative => is_negative_contract b
  | ReadTally => read_tally_contract r b
  | SignedUnit => signed_unit_contract
  end.

Definition kernel_signature (r : representation) (how : plan) (k : kernel) : signature :=
  signature_of (kernel_contract r how k).

Definition operation_number (o : Operation.operation) : N :=
  match o with
  | FieldFromBytes => 0 | FieldToBytes => 1 | FieldFromBytesBe => 2 | FieldToBytesBe => 3 | FieldFromWide => 4
  | FieldFromU64 => 5 | FieldZero => 6 | FieldOne => 7 | FieldAdd => 8 | FieldSub => 9 | FieldNeg => 10
  | FieldMul => 11 | FieldSquare => 12 | FieldSelect => 13 | FieldCswap => 14 | FieldEqual => 15
  | FieldIsZero => 16 | FieldIsOdd => 17
  end.

Definition kernel_number (k : kernel) : N :=
  match k with
  | CopyElement => 0 | RootOfUnity => 1 | KeepFlag => 2 | MakeSymbol => 3 | StartFg => 4 | StartDe => 5
  | JumpSteps => 6 | UpdateFg => 7 | UpdateDe => 8 | LeaveDe => 9 | IsNegative => 10
  | TallySteps => 11 | ReadTally => 12 | SignedUnit => 13
  | Library o => 14 + operation_number o
  end.

Definition same_kernel (a b : kernel) : bool := N.eqb (kernel_number a) (kernel_number b).

Definition invocations_of (d : script) : list invocation := flat_map invocations (loops d) ++ [last_invocation d].

Definition note_kernel (seen : list kernel) (i : invocation) : list kernel :=
  if existsb (fun k => same_kernel (invoked i) k) seen then seen else invoked i :: seen.

(** Each kernel that the script calls, once. *)
Definition kernels_of (d : script) : list kernel := fold_left note_kernel (invocations_of d) [].

(** For a kernel that takes divsteps: its stages, and the inputs that they start from. *)
Definition stages_of (how : plan) (k : kernel) : option (list stage * list N) :=
  match k, how with
  | JumpSteps, BernsteinYang s => Some (jump_stages (first_run s) (second_run s) (third_run s), [0; 5; 5 + fg_words s]%N)
  | TallySteps, Hamburg s runs => Some (tally_stages runs, (tally_start runs 0 1 5 (5 + fg_words s))%N)
  | _, _ => None
  end.

(** Such a kernel is recognized, so it needs no certificate. Every other meets its contract. *)
Definition check_kernel (r : representation) (how : plan) (k : kernel) (p : program) (cert : certificate) : bool :=
  match stages_of how k with
  | Some (stages, start) =>
      well_formed p && pairwise Z.eqb (input_widths p) (widths_in (kernel_signature r how k)) && performs p stages start
  | None => meets p (kernel_contract r how k) cert
  end.

(** The plan suits the field, and its script is in order. *)
Definition check_plan (r : representation) (how : plan) : bool :=
  is_representation r && is_plan r how &&
  let d := script_of r how in
  N.eqb (length_of d result_slot) (limb_count r) && N.eqb (length_of d operand_slot) (limb_count r)
  && script_fits (word_bits r) (kernel_signature r how) (has_result (operation_of how)) d.

Definition value_for {A} (otherwise : A) (entries : list (kernel * A)) (k : kernel) : A :=
  match find (fun entry => same_kernel (fst entry) k) entries with
  | Some entry => snd entry
  | None => otherwise
  end.

Definition program_for (programs : list (kernel * program)) (k : kernel) : program :=
  value_for (Program [] [] []) programs k.

(** The checker for a portable driver. It takes one certificate for each of [kernels_of]. *)
Definition check_driver (r : representation) (how : plan) (programs : list (kernel * program))
    (certificates : list certificate) : bool :=
  check_plan r how
  && pairwise (fun k cert => check_kernel r how k (program_for programs k) cert) (kernels_of (script_of r how)) certificates.
