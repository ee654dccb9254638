(** What the checker knows at each point of a proof, and what it knows at the start. *)

From Coq Require Import ZArith List Bool.
From Limbsmith Require Import Word.Table Word.Bounds Meets.Poly Meets.Range Meets.Problem Meets.Certificate.
Import ListNotations.
Local Open Scope Z_scope.

(** [body] = 0 if it is an equation, and else [body] >= 0. *)
Record fact := Known { is_equation : bool; body : poly }.

(** What stays the same throughout. *)
Record setting := Setting {
  defined : table definition;
  equations : table poly;
  assumed : table claim
}.

(** What steps add to, and what a case forgets when it ends. *)
Record knowledge := Knowledge { ranges : table range; facts : table fact; height : N }.

Definition push (k : knowledge) (f : fact) : knowledge :=
  Knowledge (ranges k) (insert (facts k) (height k) f) (N.succ (height k)).

Definition fact_of_claim (c : claim) : option fact :=
  match c with
  | IsZero p => Some (Known true p)
  | IsNonNegative p => Some (Known false p)
  | _ => None
  end.

Definition fact_named (s : setting) (k : knowledge) (a : premise) : option fact :=
  match a with
  | Equation i => match lookup (equations s) i with Some p => Some (Known true p) | None => None end
  | Assumption i => match lookup (assumed s) i with Some c => fact_of_claim c | None => None end
  | Derived i => lookup (facts k) i
  | Lower x =>
      match lookup (ranges k) x with
      | Some (lo, _) => Some (Known false ((1, [x]) :: constant (- lo)))
      | None => None
      end
  | Upper x =>
      match lookup (ranges k) x with
      | Some (_, hi) => Some (Known false ((-1, [x]) :: constant hi))
      | None => None
      end
  | Fixed x =>
      match lookup (ranges k) x with
      | Some (lo, hi) => if lo =? hi then Some (Known true ((1, [x]) :: constant (- lo))) else None
      | None => None
      end
  end.

(** ** Definitions *)

Definition poly_before (limit : var) (p : poly) : bool :=
  forallb (fun t => forallb (fun x => N.ltb x limit) (snd t)) p.

Definition operand_before (limit : var) (a : operand) : bool :=
  match a with Var x => N.ltb x limit | Literal _ => true end.

(** Definition [i] is no input, and mentions only earlier variables. So it has a solution. *)
Definition is_solvable (i : N) (d : definition) : bool :=
  let limit := first_var i in
  match d with
  | Given _ => false
  | Name p | Divide p _ => poly_before limit p
  | Logic _ _ a b => operand_before limit a && operand_before limit b
  | Choice c a b => operand_before limit c && operand_before limit a && operand_before limit b
  end.

Definition choice_poly (c a b : operand) : poly :=
  plus (poly_of b) (times (poly_of c) (minus (poly_of a) (poly_of b))).

Definition equation_of (i : N) (d : definition) : option poly :=
  let x := (-1, [first_var i]) in
  match d with
  | Name p => Some (plus [x] (normalize p))
  | Divide p m => Some (plus [(- m, [second_var i]); x] (normalize p))
  | Choice c a b => Some (plus [x] (choice_poly c a b))
  | _ => None
  end.

Definition choice_range (known : table range) (c a b : operand) : option range :=
  if stays_below known (poly_of c) 2 then
    match poly_range known (poly_of a), poly_range known (poly_of b) with
    | Some r, Some s => Some (Z.min (fst r) (fst s), Z.max (snd r) (snd s))
    | _, _ => None
    end
  else poly_range known (choice_poly c a b).

(** Adds the first ranges of the variables of definition [i]. *)
Definition add_ranges (known : table range) (i : N) (d : definition) : option (table range) :=
  let x := first_var i in
  match d with
  | Given bits | Logic _ bits _ _ => if is_width bits then Some (insert known x (0, 2 ^ bits - 1)) else None
  | Name p => match poly_range known (normalize p) with Some r => Some (insert known x r) | None => None end
  | Divide p m =>
      match poly_range known (normalize p) with
      | Some (lo, hi) =>
          if 0 <? m then Some (insert (insert known x (0, m - 1)) (second_var i) (lo / m, hi / m)) else None
      | None => None
      end
  | Choice c a b => match choice_range known c a b with Some r => Some (insert known x r) | None => None end
  end.

(** The inputs come first. [pending] holds the widths of those that are still to come. *)
Definition is_due (pending : list Z) (i : N) (d : definition) : bool :=
  match pending, d with
  | [], _ => is_solvable i d
  | bits :: _, Given width => bits =? width
  | _, _ => false
  end.

Definition record (s : setting) (i : N) (d : definition) : setting :=
  Setting (insert (defined s) i d)
    match equation_of i d with Some p => insert (equations s) i p | None => equations s end
    (assumed s).

Inductive start := Started (s : setting) (known : table range) | Unusable (i : N).

Fixpoint define_all (pending : list Z) (s : setting) (known : table range) (i : N) (ds : list definition) : start :=
  match ds with
  | [] => if is_nil pending then Started s known else Unusable i
  | d :: rest =>
      match add_ranges known i d with
      | Some known' =>
          if is_due pending i d then define_all (tl pending) (record s i d) known' (N.succ i) rest else Unusable i
      | None => Unusable i
      end
  end.
