(** Hash-consed forms of the variables of a problem.

    A variable's form is an equal polynomial over the variables that could not be explained by
    earlier ones. The memo maps a computation on forms to the form of its result, so the second
    time that it is met it brings no new variable. *)

From Coq Require Import ZArith List Bool.
From Limbsmith Require Import Word.Table Word.Program Meets.Poly Meets.Range Meets.Problem Meets.Rules.
Import ListNotations.
Local Open Scope Z_scope.

Inductive computation :=
| Itself (p : poly)
| Quotient (p : poly) (m : Z)
| Gated (f : bit_op) (p q : poly).

Definition computation_value (env : valuation) (c : computation) : Z :=
  match c with
  | Itself p => poly_value env p
  | Quotient p m => poly_value env p / m
  | Gated f p q => bitwise f (poly_value env p) (poly_value env q)
  end.

Definition same_bit_op (f g : bit_op) : bool :=
  match f, g with And, And | Or, Or | Xor, Xor => true | _, _ => false end.

Definition same_computation (c d : computation) : bool :=
  match c, d with
  | Itself p, Itself q => same_poly p q
  | Quotient p m, Quotient q n => (m =? n) && same_poly p q
  | Gated f p q, Gated g p' q' =>
      same_bit_op f g && (same_poly p p' && same_poly q q' || same_poly p q' && same_poly q p')
  | _, _ => false
  end.

(** A prime. *)
Definition bucket_count : Z := 262139.

Fixpoint hash_monomial (m : monomial) (h : Z) : Z :=
  match m with [] => h | x :: rest => hash_monomial rest (8191 * h + Z.of_N x) end.

Fixpoint hash_poly (p : poly) (h : Z) : Z :=
  match p with [] => h | (c, m) :: rest => hash_poly rest (hash_monomial m (127 * h + c) mod bucket_count) end.

Definition bucket_of (c : computation) : N :=
  Z.to_N
    match c with
    | Itself p => hash_poly p 1
    | Quotient p m => hash_poly p (m mod bucket_count)
    | Gated _ p q => hash_poly p 2 + hash_poly q 2
    end.

(** A variable's short form stands for it in products and bitwise operations, which would
    otherwise multiply out or compare long sums. *)
Record graph := Graph {
  intervals : table range;
  forms : table (poly * poly);  (** Long, and short. *)
  memo : table (list (computation * poly));
  dividends : table (poly * Z)  (** The division that a quotient variable came from. *)
}.

Definition forms_of (g : graph) (x : var) : poly * poly :=
  match lookup (forms g) x with Some both => both | None => (variable x, variable x) end.

Definition long_form (g : graph) (a : operand) : poly :=
  match a with Var x => fst (forms_of g x) | Literal c => constant c end.

Definition short_form (g : graph) (a : operand) : poly :=
  match a with Var x => snd (forms_of g x) | Literal c => constant c end.

Definition entries (g : graph) (bucket : N) : list (computation * poly) :=
  match lookup (memo g) bucket with Some found => found | None => [] end.

Fixpoint search_entries (c : computation) (found : list (computation * poly)) : option poly :=
  match found with
  | [] => None
  | (d, p) :: rest => if same_computation c d then Some p else search_entries c rest
  end.

Definition recall (g : graph) (c : computation) : option poly := search_entries c (entries g (bucket_of c)).

Definition remember (g : graph) (c : computation) (p : poly) : graph :=
  let bucket := bucket_of c in
  Graph (intervals g) (forms g) (insert (memo g) bucket ((c, p) :: entries g bucket)) (dividends g).

Definition with_dividend (g : graph) (x : var) (p : poly) (m : Z) : graph :=
  Graph (intervals g) (forms g) (memo g) (insert (dividends g) x (p, m)).

Definition with_range (g : graph) (x : var) (r : option range) : graph :=
  match r with Some r' => Graph (insert (intervals g) x r') (forms g) (memo g) (dividends g) | None => g end.

Definition with_forms (g : graph) (x : var) (long short : poly) : graph :=
  Graph (intervals g) (insert (forms g) x (long, short)) (memo g) (dividends g).

(** When a long form is cut, that is, replaced by its variable. This affects what is recognised,
    never what is true.

    Cutting forms of more than [most_terms] terms bounds the cost of a statement. Cutting bits
    makes whatever is computed from one bit linear in one variable, but hides where the bit came
    from. Carries are never cut as bits, since sums of them must cancel.

    A carry that its program drops is shown to be zero by eliminating up to [most_steps] quotients,
    and with [bounds_every_carry] so is any other. What the first program leaves unexplained gets a
    variable, which the second must then use, so the order of the programs matters too. *)
Record tuning := Tuning { most_terms : Z; cuts_bits : bool; most_steps : Z; bounds_every_carry : bool; target_first : bool }.

(** Only variables below [source_end] are cut. The second program then cuts exactly where the
    first did, whatever steps it takes in between. *)
Record policy := Policy { tuned : tuning; source_end : var; used : table unit }.

Fixpoint is_longer (p : poly) (n : Z) : bool :=
  match p with [] => false | _ :: rest => if n <=? 0 then true else is_longer rest (n - 1) end.

Definition is_cut (how : policy) (g : graph) (long short : poly) : bool :=
  match as_linear short with
  | Some (_, x, _) =>
      N.ltb x (source_end how)
      && (is_longer long (most_terms (tuned how))
          || cuts_bits (tuned how) && N.even x && stays_below (intervals g) short 2)
  | None => false
  end.

Definition is_short (p : poly) : bool :=
  match as_linear p with Some _ => true | None => forallb (fun t => is_nil (snd t)) p end.

Definition abbreviate (how : policy) (g : graph) (x : var) (long short : poly) : graph :=
  with_forms g x (if is_cut how g long short then short else long) short.

Definition meet (r s : option range) : option range :=
  match r, s with
  | Some (a, b), Some (c, d) => Some (Z.max a c, Z.min b d)
  | Some _, None => r
  | None, _ => s
  end.

(** Equal values share what is known of their range. *)
Definition narrow_to (g : graph) (x : var) (short : poly) : graph :=
  with_range g x (meet (lookup (intervals g) x) (poly_range (intervals g) short)).

(** Records that [x] equals [p]. *)
Definition assign (how : policy) (g : graph) (x : var) (p : poly) : graph :=
  if is_short p then with_forms (narrow_to g x p) x p p
  else match recall g (Itself p) with
       | Some short => abbreviate how (narrow_to g x short) x p short
       | None => abbreviate how (remember g (Itself p) (variable x)) x p (variable x)
       end.

Fixpoint product_form (g : graph) (m : monomial) : poly :=
  match m with [] => constant 1 | x :: rest => times (short_form g (Var x)) (product_form g rest) end.

(** The lower of a variable's values, if it has at most two. *)
Definition lower_of_two (g : graph) (x : var) : option Z :=
  match lookup (intervals g) x with Some (lo, hi) => if hi <=? lo + 1 then Some lo else None | None => None end.

Definition lengthened_monomial (g : graph) (m : monomial) : poly :=
  match m with
  | [x] => long_form g (Var x)
  | [x; y] =>
      match (if N.eqb x y then lower_of_two g x else None) with
      | Some lo => minus (scale (2 * lo + 1) (long_form g (Var x))) (constant (lo * (lo + 1)))
      | None => [(1, m)]
      end
  | _ => [(1, m)]
  end.

(** Short forms stay only inside products, so that a product by a constant, the square of a bit, or
    a select on a known bit has the form of the value that it comes to. *)
Fixpoint lengthened (g : graph) (p : poly) : poly :=
  match p with [] => [] | (c, m) :: rest => plus (scale c (lengthened_monomial g m)) (lengthened g rest) end.

Definition monomial_form (g : graph) (m : monomial) : poly :=
  match m with [x] => long_form g (Var x) | _ => lengthened g (product_form g m) end.

Fixpoint form_of (g : graph) (p : poly) : poly :=
  match p with [] => [] | (c, m) :: rest => plus (scale c (monomial_form g m)) (form_of g rest) end.
