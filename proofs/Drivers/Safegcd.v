(** Inversion and the Jacobi symbol by jump divsteps: parameters, scripts, and the kernels' contracts.

    Three arrays hold the state. With n words to a number:
    - fg: z, the signs of f and g, the bits last shifted out of each, then f and g modulo 2^(64n);
    - de: the multiples of p last added to d and e, then d and e, which are not negative;
    - the matrix: the next z, then u, v, q and r, each plus 2^k for k steps to a batch.

    The bits shifted out and the multiples are never read. They let the contracts be plain
    congruences, and leave all reasoning about sizes to [SafegcdProof]. *)

From Coq Require Import ZArith List Bool.
From Limbsmith Require Import Numbers.Jacobi Word.Signature Word.Contract Field.Representation Field.Operation.
From Limbsmith Require Import Drivers.Script.
Import ListNotations.
Local Open Scope Z_scope.

Record batching := Batching { batches : N; batch_steps : Z; fg_words : N }.

Record safegcd := Safegcd {
  batching_of :> batching;
  first_run : Z; second_run : Z; third_run : Z;  (** The steps of a batch. *)
  de_words : N;
  de_max : Z;
  de_offset : Z;  (** A multiple of p that keeps d and e from going negative. *)
  first_e : Z     (** Cancels every power of two that the result would otherwise carry. *)
}.

Definition fg_length (s : batching) : N := 5 + 2 * fg_words s.
Definition de_length (s : safegcd) : N := 2 + 2 * de_words s.

Definition is_run (n : Z) : bool := (1 <=? n) && (n <=? 20).

(** The batches take g to 0. *)
Definition is_batching (r : representation) (s : batching) : bool :=
  let bits := Z.log2 (modulus r) + 1 in
  let k := batch_steps s in
  if (word_bits r =? 64) && (bits <=? 1024) && (1 <=? k) && (k <=? 60) && N.leb (batches s) 4096 && N.leb (fg_words s) 64
  then (9437 * bits + 1 <=? 4096 * (k * Z.of_N (batches s))) && (modulus r <? 2 ^ (64 * Z.of_N (fg_words s)))
  else false.

Definition is_safegcd (r : representation) (s : safegcd) : bool :=
  let p := modulus r in
  let k := batch_steps s in
  let b := Z.of_N (batches s) in
  if is_batching r s && is_run (first_run s) && is_run (second_run s) && is_run (third_run s) && N.leb (de_words s) 64
  then
    (k =? first_run s + second_run s + third_run s)
    && (0 <=? first_e s) && (first_e s <=? de_max s) && (de_max s <? 2 ^ (64 * Z.of_N (de_words s)))
    && (de_offset s mod p =? 0) && (2 ^ k * de_max s <=? de_offset s)
    && (2 ^ k * de_max s + de_offset s + 2 ^ 64 * p <=? 2 ^ 64 * de_max s)
    && ((first_e s * 2 ^ (k * b)) mod p =? (montgomery_factor r * montgomery_factor r * 2 ^ (64 * b)) mod p)
  else false.

Definition safegcd_script (r : representation) (s : safegcd) : script :=
  let element := limb_count r in
  let '(fg, de, matrix, root, negated) := (2, 3, 4, 5, 6)%N in
  Script [element; element; fg_length s; de_length s; 5%N; element; element]
    (once [fills StartFg fg [operand_slot]; fills StartDe de []]
     ++ times (batches s) [fills JumpSteps matrix [fg]; fills UpdateFg fg [matrix; fg]; fills UpdateDe de [matrix; de]]
     ++ once [fills LeaveDe root [de]; fills (Library FieldNeg) negated [root]; tests IsNegative [fg]])
    (selects result_slot negated root).

(** The Jacobi symbol needs no d and e. It travels in the word of z, as [Tally] describes. *)
Definition jacobi_script (r : representation) (s : batching) : script :=
  let '(fg, matrix, bits) := (2, 3, 4)%N in
  Script [limb_count r; limb_count r; fg_length s; 5%N; 2%N]
    (once [fills StartFg fg [operand_slot]]
     ++ times (batches s) [fills TallySteps matrix [fg]; fills UpdateFg fg [matrix; fg]]
     ++ once [fills ReadTally bits [fg]; tests (Library FieldIsZero) [operand_slot]])
    (Invoke SignedUnit None [bits] true).

(** * Contracts *)

(** 0, 64, 128 and so on. *)
Definition word_positions (words : N) : list Z := map (fun i => 64 * Z.of_nat i) (seq 0 (N.to_nat words)).

Definition input_number (start words : N) : expr :=
  value_of (word_positions words) (inputs_from start (word_positions words)).
Definition output_number (start words : N) : expr :=
  value_of (word_positions words) (outputs_from start (word_positions words)).

Definition scaled (c : Z) (x : expr) : expr := Product [Number c; x].
Definition at_most (x : expr) (c : Z) : formula := AtMost x (Number c).

Definition words_of (len : N) (a : access) : passing := Array 64 len a.

Definition with_sign (s : batching) (low sign : expr) : expr := Sum [low; scaled (- 2 ^ (64 * Z.of_N (fg_words s))) sign].

(** The row of the matrix at inputs [i] and [i + 1], applied to x and y. *)
Definition row_times (s : batching) (i : N) (x y : expr) : expr :=
  let entry := fun i => Sum [InputAt i; Number (- 2 ^ batch_steps s)] in
  Sum [Product [entry i; x]; Product [entry (N.succ i); y]].

Definition entries_bounded (s : batching) : list formula :=
  map (fun i => at_most (InputAt i) (2 * 2 ^ batch_steps s)) [1; 2; 3; 4]%N.

Definition update_signature (len : N) : signature :=
  Signature [words_of len Write; words_of 5 Read; words_of len Read] None [(0, 2)%N].

Definition start_fg_contract (r : representation) (s : batching) : contract :=
  let n := fg_words s in
  let g := output_number (5 + n) n in
  Contract (Signature [words_of (fg_length s) Write; element r Read] None []) (first_valid r)
    (All [Equal (OutputAt 0) (Number (2 ^ 64 - 1)); Equal (OutputAt 1) (Number 0); Equal (OutputAt 2) (Number 0);
          Equal (output_number 5 n) (Number (modulus r));
          at_most g (modulus r - 1); Congruent g (first_value r) (modulus r)]).

Definition start_de_contract (s : safegcd) : contract :=
  let n := de_words s in
  Contract (Signature [words_of (de_length s) Write] None []) (All [])
    (All [Equal (output_number 2 n) (Number 0); Equal (output_number (2 + n) n) (Number (first_e s))]).

(** The rest of this kernel's meaning is [Jump.jump_stages], or [Tally.tally_stages]. *)
Definition jump_contract (s : batching) : contract :=
  Contract (Signature [words_of 5 Write; words_of (fg_length s) Read] None []) (All []) (All []).

Definition update_fg_contract (s : batching) : contract :=
  let n := fg_words s in
  let k := batch_steps s in
  let f := with_sign s (input_number 10 n) (InputAt 6) in
  let g := with_sign s (input_number (10 + n) n) (InputAt 7) in
  let row := fun entries start sign shifted_out =>
    All [at_most (OutputAt sign) 1; at_most (OutputAt shifted_out) (2 ^ k - 1);
         Congruent (Sum [scaled (2 ^ k) (with_sign s (output_number start n) (OutputAt sign)); OutputAt shifted_out])
                   (row_times s entries f g) (2 ^ k * (2 * 2 ^ (64 * Z.of_N n)))] in
  Contract (update_signature (fg_length s))
    (All (at_most (InputAt 6) 1 :: at_most (InputAt 7) 1 :: entries_bounded s))
    (All [Equal (OutputAt 0) (InputAt 0); row 1%N 5%N 1%N 3%N; row 3%N (5 + n)%N 2%N 4%N]).

Definition update_de_contract (r : representation) (s : safegcd) : contract :=
  let n := de_words s in
  let d := input_number 7 n in
  let e := input_number (7 + n) n in
  let row := fun entries start multiple =>
    Congruent (scaled (2 ^ 64) (output_number start n))
              (Sum [row_times s entries d e; Number (de_offset s); scaled (modulus r) (OutputAt multiple)])
              (2 ^ 64 * 2 ^ (64 * Z.of_N n)) in
  Contract (update_signature (de_length s))
    (All (at_most d (de_max s) :: at_most e (de_max s) :: entries_bounded s))
    (All [row 1%N 2%N 0%N; row 3%N (2 + n)%N 1%N]).

Definition leave_de_contract (r : representation) (s : safegcd) : contract :=
  let d := input_number 2 (de_words s) in
  Contract (Signature [element r Write; words_of (de_length s) Read] None []) (at_most d (de_max s))
    (valid_with r (result_value r) d).

Definition is_negative_contract (s : batching) : contract :=
  Contract (Signature [words_of (fg_length s) Read] (Some int_bits) []) (at_most (InputAt 1) 1)
    (Equal (OutputAt 0) (InputAt 1)).

(** Output 1 says that the symbol is -1. The tally starts set, and follows twice the value of the
    limbs, which is 2^(1 + montgomery_bits) times the element. *)
Definition read_tally_contract (r : representation) (s : batching) : contract :=
  let start := if Z.odd (1 + montgomery_bits r) && two_negative (modulus r) then 0 else 2 in
  Contract (Signature [words_of 2 Write; words_of (fg_length s) Read] None []) (All [])
    (All [at_most (OutputAt 0) 1; at_most (OutputAt 1) 1;
          Congruent (Sum [OutputAt 0; scaled 2 (OutputAt 1)]) (Sum [InputAt 0; InputAt 1; Number start]) 4]).

(** 0 if the flag is set, and else -1 to the power of the second word. *)
Definition signed_unit_contract : contract :=
  Contract (Signature [words_of 2 Read; Scalar 64] (Some int_bits) []) (All [at_most (InputAt 1) 1; at_most (InputAt 2) 1])
    (Congruent (OutputAt 0) (Product [Sum [Number 1; scaled (-2) (InputAt 1)]; Sum [Number 1; scaled (-1) (InputAt 2)]]) (2 ^ int_bits)).
