(** What symbolic values and states say about one concrete call.

    The results of the word program's statements are fixed first, as any that make every emitted
    line true. A value then keeps its meaning as more lines are emitted, and each step of
    symbolic execution is justified by the lines that exist when it ends. *)

From Coq Require Import ZArith List.
From Limbsmith Require Import Word.Table Word.Program Machine.Map Machine.Instruction Machine.State.
From Limbsmith Require Import Machine.Micro Machine.Call Lift.Value Lift.Bytes Lift.Refusal Lift.Symbolic Lift.Entry.
Import ListNotations.
Local Open Scope Z_scope.

Record valuation := Valuation { call_of : call; entered : state; given : list Z; computed : list (Z * Z) }.

Definition val (V : valuation) : atom -> Z := atom_value (given V) (computed V).

Definition base_value (V : valuation) (b : base) : Z :=
  match b with
  | At bl => block_address (call_of V) bl
  | Code => code_origin (process_of (call_of V))
  | Caller => return_address (entered V)
  | Initial r => register (entered V) r
  end.

Definition true_line (v : atom -> Z) (l : line) : Prop :=
  (v (Low (line_index l)), v (High (line_index l))) = evaluate v (line_statement l).

Definition consistent (V : valuation) (b : builder) : Prop := Forall (true_line (val V)) (lines b).

(** [m] only adds lines to [b], and if they are true then its result has the property. *)
Definition yields {A} (V : valuation) (b : builder) (m : A * builder) (P : A -> Prop) : Prop :=
  consistent V (snd m) -> consistent V b /\ P (fst m).

Definition may_yield {A} (V : valuation) (b : builder) (m : attempt (A * builder)) (P : A -> Prop) : Prop :=
  match m with Done r => yields V b r P | Refused _ _ => True end.

Definition is_number (V : valuation) (n : number) (x : Z) : Prop :=
  match n with
  | Constant c => x = c
  | Word a m => x = val V a /\ 0 <= x <= m
  | Choice a if_set if_clear => 0 <= val V a <= 1 /\ x = if val V a =? 0 then if_clear else if_set
  end.

Fixpoint denotes (V : valuation) (v : value) (x : Z) : Prop :=
  match v with
  | Known n => is_number V n x
  | Pointer b offset => x = wrap (base_value V b + offset)
  | Prefix k low all => denotes V low (x mod 2 ^ k) /\ denotes V all x
  | Made how a b all =>
      denotes V all x /\
      match how with
      | Selected bit =>
          0 <= val V bit <= 1 /\ exists y z, denotes V a y /\ denotes V b z /\ x = if val V bit =? 0 then z else y
      | Xored => exists y z, denotes V a y /\ denotes V b z /\ x = Z.lxor y z
      | Joined k => denotes V a (x mod 2 ^ k) /\ denotes V b (x / 2 ^ k)
      end
  | Unknown _ _ => True
  end.

Definition denote_both (V : valuation) (v : value * value) (x : Z * Z) : Prop :=
  denotes V (fst v) (fst x) /\ denotes V (snd v) (snd x).

Definition cell_true (V : valuation) (c : cell) (byte : Z) : Prop :=
  0 <= cell_byte c /\ exists x, denotes V (cell_value c) x /\ byte = byte_of x (cell_byte c).

(** Cells outside their block claim nothing. *)
Definition heap_true (V : valuation) (h : heap) (m : table Z) : Prop :=
  forall b offset c, within (call_of V) false b offset -> find_at (block_cells h b) offset = Some c ->
    cell_true V c (byte_at m (block_address (call_of V) b + offset)).

Definition registers_true (V : valuation) (regs : table value) (s : state) : Prop :=
  forall r, denotes V (register_value regs r) (register s r).

Definition temps_true (V : valuation) (temps : table value) (concrete : table Z) : Prop :=
  forall t, denotes V (temp_value temps t) (or_zero (lookup concrete t)).

Definition deferred_true (V : valuation) (d : deferred) (flag : option Z) : Prop :=
  exists s temps, registers_true V (saved_registers d) s /\ temps_true V (saved_temps d) temps /\
    flag = Some (term_value (process_of (call_of V)) s temps (formula d)).

Definition event_of (c : call) (f : footstep) : event :=
  match f with
  | Visit offset => Fetch (wrap (code_origin (process_of c) + offset))
  | Touch _ writes b offset size top => Access writes (block_address c b + offset) size (stack_pointer c + top)
  end.

Record related (V : valuation) (k : knowledge) (s : state) : Prop := {
  rip_related : denotes V (target k) (rip s);
  registers_related : registers_true V (values k) s;
  flags_related : forall f d,
    lookup (conditions k) (flag_index f) = Some (Some d) -> deferred_true V d (flag_value s f);
  heap_related : heap_true V (stored k) (memory s);
  rest_untouched : forall a,
    (forall b offset, within (call_of V) true b offset -> a <> block_address (call_of V) b + offset) ->
    byte_at (memory s) a = byte_at (memory (entered V)) a;
  trace_related : trace s = map (event_of (call_of V)) (footsteps k) ++ trace (entered V)
}.

(** What [Lift.trespass] checks. *)
Definition allowed (c : call) (f : footstep) : Prop :=
  match f with
  | Visit _ => True
  | Touch _ writes b offset size top =>
      0 < size /\ (forall i, 0 <= i < size -> within c writes b (offset + i)) /\
      top <= 0 /\ within c false Stack top /\ (b = Stack -> top - red_zone (convention_of c) <= offset)
  end.

(** The call's pointers are a case that the aliasing covers. *)
Record covers (al : aliasing) (c : call) : Prop := {
  equal_are_equal : forall i j, In (i, j) (equal_pairs al) -> pointer c i = pointer c j;
  equal_are_listed : forall i j, In (i, j) (hazards (callee c)) -> pointer c i = pointer c j ->
    In (i, j) (equal_pairs al) \/ In (i, j) (possible_pairs al)
}.

Definition setting_of (c : call) (al : aliasing) : setting :=
  Setting (convention_of c) (image_of (process_of c)) al.
