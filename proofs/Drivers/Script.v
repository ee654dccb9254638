(** The driver language: counted loops of calls to straight-line kernels.

    A script computes nothing itself. Its state is some arrays and one scalar, the flag. A kernel
    either fills one array or returns the next flag. Counts are constants, so the sequence of calls
    is the same for all operands. *)

From Coq Require Import ZArith List Bool.
From Limbsmith Require Import Word.Signature Field.Operation.
Import ListNotations.
Local Open Scope Z_scope.

Inductive kernel :=
| Library (o : operation)
| CopyElement
| RootOfUnity | KeepFlag | MakeSymbol
| StartFg | StartDe | JumpSteps | UpdateFg | UpdateDe | LeaveDe | IsNegative
| TallySteps | ReadTally | SignedUnit.

(** An array: the driver's result, its operand, or from 2 on a local. *)
Definition result_slot : N := 0.
Definition operand_slot : N := 1.

(** The kernel's arguments are the target, the sources and the flag, in that order. *)
Record invocation := Invoke { invoked : kernel; target : option N; sources : list N; takes_flag : bool }.

Record loop := Loop { rounds : N; invocations : list invocation }.

(** Only the last call writes the result, and it does not read the operand, so the two may be the
    same array. A driver that returns a value returns the flag. *)
Record script := Script {
  lengths : list N;  (** Of every slot, in words. *)
  loops : list loop;
  last_invocation : invocation
}.

Definition fills (k : kernel) (slot : N) (from : list N) : invocation := Invoke k (Some slot) from false.
Definition tests (k : kernel) (from : list N) : invocation := Invoke k None from false.

(** [slot] becomes [if_set] or [if_clear], by the flag. *)
Definition selects (slot if_set if_clear : N) : invocation :=
  Invoke (Library FieldSelect) (Some slot) [if_clear; if_set] true.

Definition once (calls : list invocation) : list loop := [Loop 1 calls].
Definition times (n : N) (calls : list invocation) : list loop := if N.eqb n 0 then [] else [Loop n calls].

(** * Meaning *)

Record store := Store { arrays : N -> list Z; last_flag : Z }.

Section Meaning.
  (** The outputs of each kernel, given its inputs. *)
  Variable behaviour : kernel -> list Z -> list Z.

  Definition inputs_of (i : invocation) (s : store) : list Z :=
    flat_map (arrays s) (sources i) ++ if takes_flag i then [last_flag s] else [].

  Definition invoke (s : store) (i : invocation) : store :=
    let outputs := behaviour (invoked i) (inputs_of i s) in
    match target i with
    | Some slot => Store (fun x => if N.eqb x slot then outputs else arrays s x) (last_flag s)
    | None => Store (arrays s) (hd 0 outputs)
    end.

  Definition run_loop (s : store) (l : loop) : store :=
    Nat.iter (N.to_nat (rounds l)) (fold_left invoke (invocations l)) s.

  Definition run_loops (body : list loop) (s : store) : store := fold_left run_loop body s.

  Definition run_script (d : script) (s : store) : store := invoke (run_loops (loops d) s) (last_invocation d).
End Meaning.

(** * The check that every call fits its kernel *)

Definition length_of (d : script) (slot : N) : N := nth (N.to_nat slot) (lengths d) 0%N.

Definition is_local (d : script) (slot : N) : bool := N.leb 2 slot && N.ltb slot (N.of_nat (length (lengths d))).

Inductive actual := Written (slot : N) | Consulted (slot : N) | TheFlag.

Definition actuals (i : invocation) : list actual :=
  match target i with Some slot => [Written slot] | None => [] end
  ++ map Consulted (sources i) ++ if takes_flag i then [TheFlag] else [].

Definition passing_for (bits : Z) (d : script) (a : actual) : passing :=
  match a with
  | Written slot => Array bits (length_of d slot) Write
  | Consulted slot => Array bits (length_of d slot) Read
  | TheFlag => Scalar 64
  end.

Definition same_passing (a b : passing) : bool :=
  match a, b with
  | Scalar x, Scalar y => x =? y
  | Array x m Read, Array y n Read | Array x m Write, Array y n Write => (x =? y) && N.eqb m n
  | _, _ => false
  end.

Fixpoint pairwise {A B} (test : A -> B -> bool) (xs : list A) (ys : list B) : bool :=
  match xs, ys with
  | [], [] => true
  | x :: xs', y :: ys' => test x y && pairwise test xs' ys'
  | _, _ => false
  end.

(** The target may be the source at this position, counted from [position], only if [allowed]. *)
Fixpoint aliases_allowed (allowed : list (N * N)) (slot position : N) (from : list N) : bool :=
  match from with
  | [] => true
  | source :: rest =>
      (negb (N.eqb source slot) || existsb (fun pair => N.eqb (fst pair) 0 && N.eqb (snd pair) position) allowed)
      && aliases_allowed allowed slot (N.succ position) rest
  end.

Definition fits_kernel (bits : Z) (d : script) (sg : signature) (i : invocation) : bool :=
  pairwise same_passing (parameters sg) (map (passing_for bits d) (actuals i))
  && Nat.leb (length (actuals i)) 4
  && match target i, returns sg with
     | Some slot, None => aliases_allowed (may_alias sg) slot 1 (sources i)
     | None, Some width => width =? 32
     | _, _ => false
     end.

Definition targets (test : N -> bool) (i : invocation) : bool :=
  match target i with Some slot => test slot | None => true end.

(** [has_result] says whether the driver has a result array. *)
Definition script_fits (bits : Z) (signatures : kernel -> signature) (has_result : bool) (d : script) : bool :=
  let fits := fun i => fits_kernel bits d (signatures (invoked i)) i in
  let inner := fun i =>
    fits i && targets (is_local d) i && forallb (fun slot => N.eqb slot operand_slot || is_local d slot) (sources i) in
  let last := last_invocation d in
  forallb (fun l => N.ltb 0 (rounds l) && N.ltb (rounds l) (2 ^ 31) && forallb inner (invocations l)) (loops d)
  && fits last && forallb (is_local d) (sources last)
  && match target last with Some slot => has_result && N.eqb slot result_slot | None => negb has_result end.
