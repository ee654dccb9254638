(** The source language: blocks with parameters, over a flat memory in which pointers are numbers
    and may overlap in any way.

    A run that ends is a derivation of [returns]. There is none if the program touches a byte that
    it may not, misaligns an access, breaks an assumption or reaches [Unreachable]. *)

From Coq Require Import ZArith List.
From Limbsmith Require Import Word.Table Machine.State Flow.Term.
Import ListNotations.
Local Open Scope Z_scope.

(** Where an argument or a result travels. An offset counts from rsp at the callee's entry. *)
Inductive place := InRegister (r : N) | OnStack (offset : Z).

(** A variable that is set from a place. *)
Record port := Port { port_variable : N; port_place : place; port_size : nat }.

Inductive statement :=
| Assign (x : N) (e : term)
| Read (x : N) (size : nat) (alignment : Z) (address : term)
| Write (alignment : Z) (address e : term)
| Assume (e : term).

(** Each argument comes with the parameter that it sets. *)
Record edge := Edge { target : N; arguments : list (N * term) }.

Inductive terminator :=
| Jump (next : edge)
| Branch (condition : term) (yes no : edge)
| Invoke (callee : term) (passed : list (place * term)) (results : list port) (next : edge)
| Return (results : list (place * term))
| Unreachable.

Record block := Block { body : list statement; ending : terminator }.

(** It starts at block 0, and has [locals] bytes of stack arrays. *)
Record function := Function { parameters : list port; locals : Z; blocks : list block }.

(** What a timing attacker is taken to see of one block: which it is, the address of each access,
    the way that it branches, and all that its callee shows. *)
Record visit := Visit { label : N; addresses : list Z; taken : bool; callee_events : list event }.

(** [answers address arguments m results m' events]: called so in memory [m], the function at this
    address returns these results, leaves memory [m'], and shows these events. *)
Definition callees :=
  Z -> list (place * value) -> (Z -> Z) -> list (place * value) -> (Z -> Z) -> list event -> Prop.

(** What a function is run in. *)
Record surroundings := Surroundings {
  opaque_rows : rows;
  fixed : origin -> N -> value;  (** The addresses of the symbols and of the stack arrays. *)
  may_access : bool -> Z -> Prop;  (** Whether a byte may be written, or read. *)
  answers : callees
}.

Record store := Store { variables : N -> value; heap : Z -> Z }.

Section Meaning.
  Variable w : surroundings.

  Definition scope (vars : N -> value) (o : origin) (id : N) : value :=
    match o with Var => vars id | _ => fixed w o id end.

  Definition value_of (vars : N -> value) (e : term) : value := eval (opaque_rows w) (scope vars) e.

  Definition values_of {A} (vars : N -> value) (items : list (A * term)) : list (A * value) :=
    map (fun item => (fst item, value_of vars (snd item))) items.

  Definition assign_all (vars : N -> value) (items : list (N * value)) : N -> value :=
    fold_left (fun vars item => assign vars (fst item) (snd item)) items vars.

  Definition valid_access (writes : bool) (alignment a : Z) (size : nat) : Prop :=
    (alignment | a) /\ forall x, a <= x < a + Z.of_nat size -> may_access w writes x.

  Definition defined (st : statement) (s : store) : Prop :=
    let v := value_of (variables s) in
    match st with
    | Assign _ _ => True
    | Read _ size alignment a => valid_access false alignment (as_address (v a)) size
    | Write alignment a e => valid_access true alignment (as_address (v a)) (length (v e))
    | Assume e => is_true (v e) = true
    end.

  Definition perform (st : statement) (s : store) : store :=
    let v := value_of (variables s) in
    match st with
    | Assign x e => Store (assign (variables s) x (v e)) (heap s)
    | Read x size _ a =>
        Store (assign (variables s) x (resize size (read_bytes (heap s) (as_address (v a)) size))) (heap s)
    | Write _ a e => Store (variables s) (write_bytes (heap s) (as_address (v a)) (v e))
    | Assume _ => s
    end.

  Definition touched (st : statement) (s : store) : list Z :=
    match st with
    | Read _ _ _ a | Write _ a _ => [as_address (value_of (variables s) a)]
    | _ => []
    end.

  Inductive runs : list statement -> store -> list Z -> store -> Prop :=
  | runs_none s : runs [] s [] s
  | runs_one st rest s later s' :
      defined st s -> runs rest (perform st s) later s' -> runs (st :: rest) s (touched st s ++ later) s'.

  Definition follow (e : edge) (vars : N -> value) : N -> value :=
    assign_all vars (values_of vars (arguments e)).

  (** What some ports receive, if [source] is the value of each one's variable. *)
  Definition received {A} (key : port -> A) (source : N -> value) (ports : list port) : list (A * value) :=
    map (fun p => (key p, resize (port_size p) (source (port_variable p)))) ports.

  (** [leaves t s taken events e s']: the terminator goes along [e], with [s'] before its moves. *)
  Inductive leaves : terminator -> store -> bool -> list event -> edge -> store -> Prop :=
  | by_jump e s : leaves (Jump e) s true [] e s
  | by_branch c yes no s :
      let way := is_true (value_of (variables s) c) in
      leaves (Branch c yes no) s way [] (if way then yes else no) s
  | by_call f passed results e s answer m events :
      answers w (as_address (value_of (variables s) f)) (values_of (variables s) passed) (heap s)
              (received port_place answer results) m events ->
      leaves (Invoke f passed results e) s true events e
             (Store (assign_all (variables s) (received port_variable answer results)) m).

  (** [returns f l s visits results m]: from block [l], the function returns these results and
      leaves memory [m]. The visits are oldest first. *)
  Inductive returns (f : function) : N -> store -> list visit -> list (place * value) -> (Z -> Z) -> Prop :=
  | returns_here l b s seen s' results :
      nth_error (blocks f) (N.to_nat l) = Some b -> runs (body b) s seen s' -> ending b = Return results ->
      returns f l s [Visit l seen true []] (values_of (variables s') results) (heap s')
  | returns_later l b s seen s' way events e s'' visits results m :
      nth_error (blocks f) (N.to_nat l) = Some b -> runs (body b) s seen s' ->
      leaves (ending b) s' way events e s'' ->
      returns f (target e) (Store (follow e (variables s'')) (heap s'')) visits results m ->
      returns f l s (Visit l seen way events :: visits) results m.
End Meaning.
