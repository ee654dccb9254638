(** From machine code to a word program: run it symbolically from entry to return, then check
    its accesses, the registers that it must keep, and that every output is known. *)

From Coq Require Import ZArith List Bool.
From Limbsmith Require Import Word.Program Word.Signature Machine.Map Machine.Instruction Machine.Call.
From Limbsmith Require Import Lift.Value Lift.Bytes Lift.Refusal Lift.Symbolic Lift.Entry.
Import ListNotations.
Local Open Scope Z_scope.

Record lifted := Lifted {
  lifted_program : program;
  origins : list Z;  (** The offset of the instruction behind each statement. *)
  depth_used : Z;
  clobbered : list N;
  path : list footstep
}.

(** At most 2^18 instructions are executed. *)
Definition step_doublings : nat := 18.

Definition deepest (depth : Z) (f : footstep) : Z :=
  match f with
  | Touch _ _ Stack offset _ top => Z.max depth (- Z.min offset top)
  | Touch _ _ _ _ _ top => Z.max depth (- top)
  | Visit _ => depth
  end.

Definition in_extent (e : extent) (writes : bool) (offset size : Z) : bool :=
  (0 <? size) && (extent_start e <=? offset) && (offset + size <=? extent_end e)
  && (negb writes || extent_writable e).

Definition trespass (abi : convention) (extents : block -> extent) (f : footstep) : option (Z * reason) :=
  match f with
  | Visit _ => None
  | Touch origin writes b offset size top =>
      if negb ((top <=? 0) && in_extent (extents Stack) false top 1) then Some (origin, LosesStackPointer)
      else if in_extent (extents b) writes offset size then
        match b with
        | Stack => if top - red_zone abi <=? offset then None else Some (origin, BelowRedZone)
        | _ => None
        end
      else Some (origin, OutOfBounds writes b offset size)
  end.

(** The earliest access that is not allowed. *)
Fixpoint first_trespass (abi : convention) (extents : block -> extent) (path : list footstep)
    (later : option (Z * reason)) : option (Z * reason) :=
  match path with
  | [] => later
  | f :: earlier =>
      first_trespass abi extents earlier
        (match trespass abi extents f with Some found => Some found | None => later end)
  end.

Definition output_value (extents : block -> extent) (k : knowledge) (p : place) (b : builder) : value * builder :=
  match p with
  | InArray i offset bits =>
      if in_extent (extents (Argument i)) false offset (bits / 8)
      then load_value (stored k) (Argument i) offset (bits / 8) b
      else (Unknown IllFormed (current b), b)
  | InResult bits => narrow bits (register_value (values k) rax) b
  | InArgument _ _ => (Unknown IllFormed (current b), b)
  end.

Fixpoint read_outputs (extents : block -> extent) (k : knowledge) (places : list place) (b : builder)
  : attempt (list atom * builder) :=
  match places with
  | [] => Done ([], b)
  | p :: rest =>
      let (v, b) := output_value extents k p b in
      match whole v with
      | Known n =>
          let (a, b) := materialize 64 n b in
          match read_outputs extents k rest b with
          | Done (atoms, b) => Done (fst a :: atoms, b)
          | Refused here why => Refused here why
          end
      | _ => Refused (current b) (OutputUnknown p (spoiled v (current b)))
      end
  end.

Definition is_earlier (i : N) (a : atom) : bool :=
  match a with Low j | High j => N.ltb j i | _ => true end.

(** The lines are numbered downwards from [count] to 0, and each uses only earlier ones. *)
Fixpoint well_scoped (count : N) (newest_first : list line) : bool :=
  match newest_first with
  | [] => N.eqb count 0
  | l :: earlier =>
      if N.eqb count (N.succ (line_index l))
         && forallb (is_earlier (line_index l)) (operands (operator (line_statement l)))
      then well_scoped (line_index l) earlier else false
  end.

Definition is_kept (before after : knowledge) (r : N) : bool :=
  same (register_value (values after) r) (register_value (values before) r).

Definition exit_fault (abi : convention) (before after : knowledge) : option reason :=
  if negb (has_returned after) then Some TooLong
  else if negb (same (register_value (values after) rsp) (Pointer (At Stack) 8)) then Some LosesStackPointer
  else match find (fun r => negb (is_kept before after r)) (preserved abi) with
       | Some r => Some (Clobbers r)
       | None => None
       end.

Definition conclude (c : setting) (sg : signature) (before after : knowledge) (b : builder) : attempt lifted :=
  let depth := fold_left (fun depth f => deepest depth f) (footsteps after) 0 in
  let extents := fun bl => extent_of (abi_of c) (text_of c) sg depth bl in
  match first_trespass (abi_of c) extents (footsteps after) None, exit_fault (abi_of c) before after with
  | Some (here, why), _ => Refused here why
  | None, Some why => Refused (current b) why
  | None, None =>
      match read_outputs extents after (output_places sg) b with
      | Done (atoms, b) =>
          if well_scoped (line_count b) (lines b) then
            let oldest_first := rev_append (lines b) [] in
            Done (Lifted (Program (widths_in sg) (map line_statement oldest_first) atoms)
                    (map line_origin oldest_first) depth
                    (filter (fun r => negb (N.eqb r rsp || is_kept before after r)) all_registers)
                    (footsteps after))
          else Refused (current b) UnmodelledCase
      | Refused here why => Refused here why
      end
  end.

Definition lift (c : setting) (sg : signature) : attempt lifted :=
  let start := entry (text_of c) in
  if is_signature sg then
    let before := on_entry c sg in
    match lift_steps c step_doublings before (Builder [] 0 start) with
    | Done (after, b) => conclude c sg before after b
    | Refused here why => Refused here why
    end
  else Refused start BadSignature.
