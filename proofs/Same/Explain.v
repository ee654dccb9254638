(** Gives each definition's variables a form and a range.

    A remainder is never a new variable: it is p - m q. Quotients are matched modulo m, since
    (p + m s) / m = p / m + s. Together these make every order of adding a column of words give
    one low word and one total carry, and they make shifts and small multiples plain scaling. *)

From Coq Require Import ZArith List Bool.
From Limbsmith Require Import Word.Table Word.Program Word.Bounds Meets.Poly Meets.Range Meets.Problem
  Meets.Lower Meets.Context Meets.Rules Same.Graph Same.Eliminate.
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

Definition evident_quotient (g : graph) (p : poly) (m : Z) : option poly :=
  match fixed_quotient (poly_range (intervals g) p) m with
  | Some c => Some (constant c)
  | None => two_valued_quotient g p m
  end.

(** p / m = -1 - (-1 - p) / m, which matches a borrow with the opposite carry. *)
Definition from_opposite (high : poly) (found : option poly) : option poly :=
  match found with Some q => Some (minus (constant (-1)) (plus high q)) | None => None end.

Definition known_quotient (g : graph) (p : poly) (m : Z) : option poly :=
  match recall g (Quotient p m) with
  | Some q => Some q
  | None =>
      let (high, low) := split_by m (minus (constant (-1)) p) in
      match from_opposite high (recall g (Quotient low m)) with
      | Some q => Some q
      | None => match evident_quotient g p m with Some q => Some q | None => from_opposite high (evident_quotient g low m) end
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
Definition introduce (g : graph) (p : poly) (m : Z) (high low new : poly) : graph :=
  let g' := remember g (Quotient low m) (minus new high) in
  match as_variable new with Some x => with_dividend g' x p m | None => g' end.

(** A quotient's form, or else its division in the shape that the memo keeps: [high] and [low] are
    the parts of [p] by [m]. *)
Inductive inquiry := Met (q : poly) | Unmet (p : poly) (m : Z) (high low : poly).

Definition inquire_plainly (g : graph) (p : poly) (m : Z) : inquiry :=
  let (high, low) := split_by m p in
  match known_quotient g low m with Some q => Met (plus high q) | None => Unmet p m high low end.

Definition inquire (g : graph) (p : poly) (m : Z) : inquiry :=
  let (p', m') := lowest_terms g p m in
  match inquire_plainly g p' m' with
  | Met q => Met q
  | Unmet p1 m1 high low =>
      match unnested g p1 m1 low with Some (p2, m2) => inquire_plainly g p2 m2 | None => Unmet p1 m1 high low end
  end.

Definition quotient_range (r : option range) (m : Z) : option range :=
  match r with Some (lo, hi) => Some (lo / m, hi / m) | None => None end.

Definition remainder_range (r : option range) (m : Z) : option range :=
  match r, fixed_quotient r m with Some (lo, hi), Some q => Some (lo - m * q, hi - m * q) | _, _ => None end.

(** A multiple of d leaves a remainder of at most m - d, so a shifted word has room below it. *)
Definition aligned_range (p : poly) (m : Z) : option range :=
  let d := common_factor p m in
  if (1 <? d) && (m mod d =? 0) && divides_all d p then Some (0, m - d) else None.

Definition is_worth_bounding (how : policy) (x : var) : bool :=
  (0 <? most_steps (tuned how))
  && (bounds_every_carry (tuned how) || match lookup (used how) x with Some _ => false | None => true end).

Definition word : Z := 2 ^ 64.

(** The borrow of a narrow subtraction is a sign, which a whole word's subtraction finds too. *)
Definition is_narrow_borrow (r : option range) (m : Z) : bool :=
  match r with Some (lo, hi) => (lo <? 0) && (- m <=? lo) && (hi <? m) && (m <? word) | None => false end.

(** The form of [dividend] / 2^64, which is [new] if it has not been met. *)
Definition word_quotient (g : graph) (dividend new : poly) : graph * poly :=
  match inquire g dividend word with
  | Met q => (g, q)
  | Unmet p m high low => (introduce g p m high low new, new)
  end.

(** Records that [x] equals [p], and that a sum which comes to [p] has no carry, if [x] is a word. *)
Definition assign_word (how : policy) (g : graph) (x : var) (p : poly) : graph :=
  assign how (if negb (is_short p) && stays_below (intervals g) (variable x) word then fst (word_quotient g p []) else g) x p.

(** Records that definition [i] divides [dividend], whose range is [r], by [m] with quotient [q]. *)
Definition settle_division (how : policy) (g : graph) (i : N) (p dividend : poly) (m : Z) (r : option range) (q : poly) : graph :=
  let g1 := with_range (with_range g (first_var i) (aligned_range p m)) (first_var i) (remainder_range r m) in
  let g2 := with_range g1 (second_var i) (quotient_range r m) in
  let g3 := assign_word how g2 (second_var i) q in
  let rest := minus dividend (scale m q) in
  if m <? word then assign_word how g3 (first_var i) rest else assign how g3 (first_var i) rest.

Definition new_quotient (i : N) (r : option range) (m : Z) : poly :=
  match fixed_quotient r m with Some c => constant c | None => variable (second_var i) end.

Definition explain_division (how : policy) (g : graph) (i : N) (p : poly) (m : Z) : graph :=
  let r := poly_range (intervals g) p in
  let dividend := form_of g p in
  match inquire g dividend m with
  | Met q => settle_division how (if is_narrow_borrow r m then fst (word_quotient g dividend q) else g) i p dividend m r q
  | Unmet p' m' high low =>
      let r1 := meet r (poly_range (intervals g) dividend) in
      let r2 := if is_worth_bounding how (second_var i) then one_sided (most_steps (tuned how)) g dividend m r1 else r1 in
      let new := new_quotient i r2 m in
      let (g', q) := if is_narrow_borrow r2 m then word_quotient g dividend new else (g, new) in
      settle_division how (introduce g' p' m' high low q) i p dividend m r2 q
  end.

(** ** Bitwise operations *)

Fixpoint substitute_term (x : var) (v c : Z) (m : monomial) : term :=
  match m with
  | [] => (c, [])
  | y :: rest => let (d, n) := substitute_term x v c rest in if N.eqb y x then (v * d, n) else (d, y :: n)
  end.

Definition substituted (x : var) (v : Z) (p : poly) : poly :=
  normalize (map (fun t => substitute_term x v (fst t) (snd t)) p).

(** [p], given that [x] is [v]. Lengthening brings in [x] again. *)
Definition given (g : graph) (x : var) (v : Z) (p : poly) : poly := substituted x v (lengthened g (substituted x v p)).

Definition is_two_valued (g : graph) (x : var) : bool := match lower_of_two g x with Some _ => true | None => false end.

(** The newest bit that multiplies a value in [p]. *)
Fixpoint selector (g : graph) (p : poly) : option var :=
  match p with
  | [] => None
  | (_, [x; y]) :: rest => if is_two_valued g x then Some x else if is_two_valued g y then Some y else selector g rest
  | _ :: rest => selector g rest
  end.

(** [x] has two values, and makes [p] zero at one and [q] at the other. *)
Definition switches (g : graph) (p q : poly) (x : var) : bool :=
  match lower_of_two g x with
  | Some lo =>
      if is_nil (given g x lo p) then is_nil (given g x (lo + 1) q)
      else if is_nil (given g x (lo + 1) p) then is_nil (given g x lo q) else false
  | None => false
  end.

(** One of the two is zero, as the halves of a select by masks are. *)
Definition are_exclusive (g : graph) (p q : poly) : bool :=
  existsb (fun x => switches g p q x)
    (match selector g p with Some x => [x] | None => [] end ++ match p with (_, m) :: _ => m | [] => [] end).

Definition as_constant (p : poly) : option Z := match p with [] => Some 0 | [(c, [])] => Some c | _ => None end.

Definition constant_conjunction (p q : poly) : option Z :=
  match as_constant p, as_constant q with Some c, Some d => Some (Z.land c d) | _, _ => None end.

(** [p and q], if both are constants, or functions of one variable with two values. *)
Definition tabulated_conjunction (g : graph) (p q : poly) : option poly :=
  match as_linear p with
  | Some (_, x, _) =>
      match lower_of_two g x with
      | Some lo =>
          match constant_conjunction (substituted x lo p) (substituted x lo q),
                constant_conjunction (substituted x (lo + 1) p) (substituted x (lo + 1) q) with
          | Some first, Some second => Some (plus (scale (second - first) (minus (variable x) (constant lo))) (constant first))
          | _, _ => None
          end
      | None => None
      end
  | None => match constant_conjunction p q with Some c => Some (constant c) | None => None end
  end.

Definition shifted_right (g : graph) (p : poly) (k : Z) : option poly :=
  if k =? 0 then Some p else match inquire g p (2 ^ k) with Met q => Some q | Unmet _ _ _ _ => None end.

(** [p and c], where p < 2^k, if the low k bits of c are one run of ones whose ends have been met. *)
Definition masked_form (g : graph) (p : poly) (k c : Z) : option poly :=
  match as_mask (Literal (c mod 2 ^ k)) with
  | Some (lo, hi) =>
      match shifted_right g p lo with
      | Some above =>
          match (if k <=? hi then Some [] else shifted_right g above (hi - lo)) with
          | Some top => Some (scale (2 ^ lo) (minus above (scale (2 ^ (hi - lo)) top)))
          | None => None
          end
      | None => None
      end
  | None => None
  end.

(** The form of [a and b], if [a] is a constant, or both hang on one bit. *)
Definition evaluated_conjunction (g : graph) (a b : operand) (most : Z) : option poly :=
  match tabulated_conjunction g (short_form g a) (short_form g b) with
  | Some p => Some (lengthened g p)
  | None =>
      match as_constant (short_form g a) with
      | Some c => masked_form g (long_form g b) (Z.log2 most + 1) c
      | None => None
      end
  end.

(** The form of [a and b], if [a] is a mask of all bits or none, or shares no bit with [b <= most]. *)
Definition conjunction_form (g : graph) (bits : Z) (a b : operand) (most : Z) : option poly :=
  let (bit, rest) := split_by (2 ^ bits - 1) (short_form g a) in
  if is_nil rest && stays_below (intervals g) bit 2 then Some (lengthened g (times bit (short_form g b)))
  else if divides_all (2 ^ (Z.log2 most + 1)) (long_form g a) then Some []
  else if same_poly (short_form g a) (short_form g b) then Some (long_form g a)
  else if are_exclusive g (long_form g a) (long_form g b) then Some []
  else evaluated_conjunction g a b most.

(** Or and xor follow from and. *)
Definition from_conjunction (f : bit_op) (a b both : poly) : poly :=
  match f with And => both | Or => minus (plus a b) both | Xor => minus (plus a b) (scale 2 both) end.

(** [a f b], given that [x] is [v]. *)
Definition branch_form (g : graph) (f : bit_op) (a b : operand) (x : var) (v : Z) : option poly :=
  let p := given g x v (long_form g a) in
  if is_nil p then Some (match f with And => [] | _ => short_form g b end)
  else if same_poly p (given g x v (long_form g b)) then Some (match f with Xor => [] | _ => short_form g b end)
  else recall g (Gated f p (short_form g b)).

(** [a f b], if [a] is a select and both its branches are known, as in b xor ((a xor b) and mask). *)
Definition through_select (g : graph) (f : bit_op) (a b : operand) : option poly :=
  match selector g (long_form g a) with
  | Some x =>
      match lower_of_two g x with
      | Some lo =>
          match branch_form g f a b x lo, branch_form g f a b x (lo + 1) with
          | Some p, Some q => Some (lengthened g (plus p (times (minus (variable x) (constant lo)) (minus q p))))
          | _, _ => None
          end
      | None => None
      end
  | None => None
  end.

Definition logic_form (g : graph) (f : bit_op) (bits : Z) (a b : operand) (most_a most_b : Z) : option poly :=
  match recall g (Gated f (short_form g a) (short_form g b)) with
  | Some p => Some (lengthened g p)
  | None =>
      match match conjunction_form g bits a b most_b with
            | Some both => Some both
            | None => conjunction_form g bits b a most_a
            end with
      | Some both => Some (from_conjunction f (long_form g a) (long_form g b) both)
      | None => match through_select g f a b with Some p => Some p | None => through_select g f b a end
      end
  end.

(** Records that [x] is [p f q]. An exclusive or is undone by either operand. *)
Definition remember_gate (g : graph) (f : bit_op) (p q : poly) (x : var) : graph :=
  let g' := remember g (Gated f p q) (variable x) in
  match f with
  | Xor => remember (remember g' (Gated Xor (variable x) p) q) (Gated Xor (variable x) q) p
  | _ => g'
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
      | Some p =>
          let g'' := assign_word how g' x p in
          remember g'' (Gated f (short_form g a) (short_form g b)) (short_form g'' (Var x))
      | None => remember_gate g' f (short_form g a) (short_form g b) x
      end
  | _, _ => g
  end.

(** ** All definitions *)

Definition choice_form (g : graph) (c a b : operand) : poly :=
  lengthened g (plus (short_form g b) (times (short_form g c) (minus (short_form g a) (short_form g b)))).

Definition explain (how : policy) (g : graph) (i : N) (d : definition) : graph :=
  let x := first_var i in
  match d with
  | Given _ => g
  | Name p => assign_word how (with_range g x (poly_range (intervals g) p)) x (form_of g p)
  | Divide p m => if 0 <? m then explain_division how g i p m else g
  | Logic f bits a b => if 0 <? bits then explain_logic how g x f bits a b else g
  | Choice c a b => assign_word how (with_range g x (choice_range (intervals g) c a b)) x (choice_form g c a b)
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
