(** Gives each definition's variables a form and a range.

    A remainder is never a new variable: it is p - m q. Quotients are matched modulo m, since
    (p + m s) / m = p / m + s. Together these make every order of adding a column of words give
    one low word and one total carry, and they make shifts and small multiples plain scaling. *)

From Coq Require Import ZArith List Bool.
From Limbsmith Require Import Word.Table Word.Program Word.Bounds Meets.Poly Meets.Range Meets.Problem
  Meets.Context Meets.Rules Same.Graph.
Import ListNotations.
Local Open Scope Z_scope.

(** ** Divisions *)

(** p = m * fst + snd, coefficient by coefficient. *)
Fixpoint split_by (m : Z) (p : poly) : poly * poly :=
  match p with
  | [] => ([], [])
  | (c, n) :: rest =>
      let (high, low) := split_by m rest in
      let (q, r) := Z.div_eucl c m in
      (if q =? 0 then high else (q, n) :: high, if r =? 0 then low else (r, n) :: low)
  end.

Fixpoint common_factor (p : poly) (d : Z) : Z :=
  match p with
  | [] => d
  | (c, n) :: rest => if d =? 1 then 1 else common_factor rest (if is_nil n then d else if c mod 2 =? 1 then 1 else Z.gcd d c)
  end.

(** The same quotient in lowest terms, so that a left shift and a mask share one. *)
Definition lowest_terms (g : graph) (p : poly) (m : Z) : poly * Z :=
  let d := common_factor p m in
  if 1 <? d then
    let (high, low) := split_by d p in
    if (m mod d =? 0) && stays_below (intervals g) low d then (high, m / d) else (p, m)
  else (p, m).

(** The quotient, if it is the same over the whole range. *)
Definition fixed_quotient (r : option range) (m : Z) : option Z :=
  match r with Some (lo, hi) => if lo / m =? hi / m then Some (lo / m) else None | None => None end.

(** A function of a variable with two values is linear in it. *)
Definition two_valued_quotient (g : graph) (p : poly) (m : Z) : option poly :=
  match as_linear p with
  | Some (a, x, c) =>
      match lookup (intervals g) x with
      | Some (lo, hi) =>
          let first := (a * lo + c) / m in
          let rise := (a * (lo + 1) + c) / m - first in
          if hi <=? lo + 1 then Some (plus (scale rise (variable x)) (constant (first - rise * lo))) else None
      | None => None
      end
  | None => None
  end.

(** p / m = -1 - (-1 - p) / m, which matches a borrow with the opposite carry. *)
Definition opposite_quotient (g : graph) (p : poly) (m : Z) : option poly :=
  let (high, low) := split_by m (minus (constant (-1)) p) in
  match recall g (Quotient low m) with Some q => Some (minus (constant (-1)) (plus high q)) | None => None end.

Definition known_quotient (g : graph) (p : poly) (m : Z) : option poly :=
  match recall g (Quotient p m) with
  | Some q => Some q
  | None =>
      match opposite_quotient g p m with
      | Some q => Some q
      | None =>
          match fixed_quotient (poly_range (intervals g) p) m with
          | Some c => Some (constant c)
          | None => two_valued_quotient g p m
          end
      end
  end.

Definition as_variable (p : poly) : option var :=
  match as_linear p with Some (a, x, c) => if (a =? 1) && (c =? 0) then Some x else None | None => None end.

(** Keeps a long chain of shifts from building up one huge division. *)
Definition largest_divisor : Z := 2 ^ 128.

(** (p' / m' + s) / m = (p' + m' s) / (m' m), so two right shifts are one. It is used where the
    inner quotient is all that is left of [p] modulo [m], which is [low]. *)
Definition unnested (g : graph) (p : poly) (m : Z) (low : poly) : option (poly * Z) :=
  match as_variable low with
  | Some x =>
      match lookup (dividends g) x with
      | Some (p', m') =>
          if m' <=? largest_divisor then Some (plus p' (scale m' (minus p (variable x))), m' * m) else None
      | None => None
      end
  | None => None
  end.

(** Records that (m * high + low) / m, which is p / m, has the form [new]. *)
Definition introduce (g : graph) (p : poly) (m : Z) (high low new : poly) : graph * poly :=
  let g' := remember g (Quotient low m) (minus new high) in
  (match as_variable new with Some x => with_dividend g' x p m | None => g' end, new).

Definition plain_quotient_form (g : graph) (p : poly) (m : Z) (new : poly) : graph * poly :=
  let (high, low) := split_by m p in
  match known_quotient g low m with Some q => (g, plus high q) | None => introduce g p m high low new end.

(** The form of p / m, which is [new] if it has not been met before. *)
Definition quotient_form (g : graph) (p : poly) (m : Z) (new : poly) : graph * poly :=
  let (p', m') := lowest_terms g p m in
  let (high, low) := split_by m' p' in
  match known_quotient g low m' with
  | Some q => (g, plus high q)
  | None =>
      match unnested g p' m' low with
      | Some (p'', m'') => plain_quotient_form g p'' m'' new
      | None => introduce g p' m' high low new
      end
  end.

Definition quotient_range (r : option range) (m : Z) : option range :=
  match r with Some (lo, hi) => Some (lo / m, hi / m) | None => None end.

Definition remainder_range (r : option range) (m : Z) : option range :=
  match r, fixed_quotient r m with Some (lo, hi), Some q => Some (lo - m * q, hi - m * q) | _, _ => None end.

(** A multiple of d leaves a remainder of at most m - d, so a shifted word has room below it. *)
Definition aligned_range (p : poly) (m : Z) : option range :=
  let d := common_factor p m in
  if (1 <? d) && (m mod d =? 0) && divides_all d p then Some (0, m - d) else None.

Definition explain_division (how : policy) (g : graph) (i : N) (p : poly) (m : Z) : graph :=
  let r := poly_range (intervals g) p in
  let dividend := form_of g p in
  let new := match fixed_quotient r m with Some c => constant c | None => variable (second_var i) end in
  let (g1, q) := quotient_form g dividend m new in
  let g2 := with_range (with_range g1 (first_var i) (aligned_range p m)) (first_var i) (remainder_range r m) in
  let g3 := with_range g2 (second_var i) (quotient_range r m) in
  assign how (assign how g3 (second_var i) q) (first_var i) (minus dividend (scale m q)).

(** ** Bitwise operations *)

Fixpoint substitute_term (x : var) (v c : Z) (m : monomial) : term :=
  match m with
  | [] => (c, [])
  | y :: rest => let (d, n) := substitute_term x v c rest in if N.eqb y x then (v * d, n) else (d, y :: n)
  end.

Definition vanishes_at (x : var) (v : Z) (p : poly) : bool :=
  is_nil (normalize (map (fun t => substitute_term x v (fst t) (snd t)) p)).

(** [x] has two values, and makes [p] zero at the first and [q] at the second. *)
Definition switches (g : graph) (p q : poly) (x : var) : bool :=
  match lookup (intervals g) x with
  | Some (lo, hi) => (hi =? lo + 1) && vanishes_at x lo p && vanishes_at x hi q
  | None => false
  end.

(** One of the two is zero, as the halves of a select by masks are. *)
Definition are_exclusive (g : graph) (p q : poly) : bool :=
  match p with (_, m) :: _ => existsb (fun x => switches g p q x) m | [] => false end.

(** The form of [a and b], if [a] is a mask of all bits or none, or shares no bit with [b <= most]. *)
Definition conjunction_form (g : graph) (bits : Z) (a b : operand) (most : Z) : option poly :=
  let (bit, rest) := split_by (2 ^ bits - 1) (short_form g a) in
  if is_nil rest && stays_below (intervals g) bit 2 then Some (times bit (short_form g b))
  else if divides_all (2 ^ (Z.log2 most + 1)) (long_form g a) then Some []
  else if same_poly (short_form g a) (short_form g b) then Some (long_form g a)
  else if are_exclusive g (long_form g a) (long_form g b) then Some []
  else None.

(** Or and xor follow from and. *)
Definition from_conjunction (f : bit_op) (a b both : poly) : poly :=
  match f with And => both | Or => minus (plus a b) both | Xor => minus (plus a b) (scale 2 both) end.

Definition logic_form (g : graph) (f : bit_op) (bits : Z) (a b : operand) (most_a most_b : Z) : option poly :=
  match match conjunction_form g bits a b most_b with
        | Some both => Some both
        | None => conjunction_form g bits b a most_a
        end with
  | Some both => Some (from_conjunction f (long_form g a) (long_form g b) both)
  | None => recall g (Gated f (short_form g a) (short_form g b))
  end.

Definition word_bound (g : graph) (bits : Z) (a : operand) : option Z :=
  match poly_range (intervals g) (poly_of a) with
  | Some (lo, hi) => if (0 <=? lo) && (hi <? 2 ^ bits) then Some hi else None
  | None => None
  end.

Definition explain_logic (how : policy) (g : graph) (x : var) (f : bit_op) (bits : Z) (a b : operand) : graph :=
  match word_bound g bits a, word_bound g bits b with
  | Some most_a, Some most_b =>
      let most := match f with And => Z.min most_a most_b | _ => all_ones_above (Z.max most_a most_b) end in
      let g' := with_range g x (Some (0, most)) in
      match logic_form g f bits a b most_a most_b with
      | Some p => assign how g' x p
      | None => remember g' (Gated f (short_form g a) (short_form g b)) (variable x)
      end
  | _, _ => g
  end.

(** ** All definitions *)

Definition choice_form (g : graph) (c a b : operand) : poly :=
  plus (short_form g b) (times (short_form g c) (minus (short_form g a) (short_form g b))).

Definition explain (how : policy) (g : graph) (i : N) (d : definition) : graph :=
  let x := first_var i in
  match d with
  | Given _ => g
  | Name p => assign how (with_range g x (poly_range (intervals g) p)) x (form_of g p)
  | Divide p m => if 0 <? m then explain_division how g i p m else g
  | Logic f bits a b => if 0 <? bits then explain_logic how g x f bits a b else g
  | Choice c a b => assign how (with_range g x (choice_range (intervals g) c a b)) x (choice_form g c a b)
  end.

Fixpoint explain_all (how : policy) (g : graph) (i : N) (ds : list definition) : graph :=
  match ds with [] => g | d :: rest => explain_all how (explain how g i d) (N.succ i) rest end.

(** Uses an assumption that bounds one variable, or equates two. *)
Definition assume (g : graph) (c : claim) : graph :=
  match c with
  | IsZero [(a, [x]); (b, [y])] =>
      if (a + b =? 0) && (0 <? Z.abs a) then with_forms g x (variable y) (variable y) else g
  | _ =>
      match fact_of_claim c with
      | Some f =>
          match narrowed (Knowledge (intervals g) empty_table 0) f with
          | Some k => Graph (ranges k) (forms g) (memo g) (dividends g)
          | None => g
          end
      | None => g
      end
  end.
