//! Certificates: proofs of a [`crate::problem::Problem`] in a form that the checker replays.
//!
//! The checker keeps a range for each variable and a stack of *facts*, each `poly = 0` or
//! `poly ≥ 0`. The range of a polynomial is the sum of the ranges of its terms, and that of a term
//! is the interval product of its factors. What a case adds or narrows is forgotten when it ends.

use dashu_int::IBig;

use crate::problem::{Definition, Operand, Poly, Var};

/// Names a fact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Premise {
    /// The equation of the definition with this index.
    Equation(u32),
    /// The assumption with this index, if it is an equation or an inequality.
    Assumption(u32),
    /// The fact at this height of the stack. The first has height 0.
    Derived(u32),
    /// x − lo ≥ 0, for the variable's present range [lo, hi].
    Lower(Var),
    /// hi − x ≥ 0.
    Upper(Var),
    /// x − lo = 0, if lo = hi.
    Fixed(Var),
}

/// Σ multiplier·fact. An equation takes any multiplier, and an inequality a non-negative constant.
/// The sum is an equation if all its facts are.
pub type Combination = Vec<(Poly, Premise)>;

/// Pushes one fact, unless it says otherwise.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    /// The combination itself.
    Sum(Combination),
    /// The product of two facts, as an inequality.
    Product(Premise, Premise),
    /// `Bound(claim, scale, sum)`: claim ≥ 0, because scale > 0 and the whole range of
    /// scale·claim − sum lies above −scale. The claim is an integer, so this rounds.
    Bound(Poly, IBig, Combination),
    /// An equation divided by a constant that is not 0 and divides every coefficient.
    Cancel(Premise, IBig),
    /// poly = 0, from poly ≥ 0 and −poly ≥ 0.
    Squeeze(Premise, Premise),
    /// Narrows the range of x by a fact x + c ≥ 0, −x + c ≥ 0 or ±x + c = 0. Pushes nothing.
    Narrow(Premise),
    /// A linear fact about bitwise functions, by truth table: Σ coefficient·operand is 0 if it is 0
    /// for every choice of one bit per leaf, and else non-negative if it always is.
    TruthTable {
        /// The word size. Every leaf lies in [0, 2^bits).
        bits: u32,
        /// At most eight operands, whose bits count as independent.
        leaves: Vec<Operand>,
        /// Each operand is a leaf, 0, 2^bits − 1, or a bitwise definition over such operands.
        terms: Vec<(IBig, Operand)>,
    },
    /// A bitwise definition x = a op b whose operands share no bit: x = 0 for `And`, and
    /// a + b − x = 0 otherwise. One operand's present range lies in [0, 2^k).
    Disjoint {
        /// The index of the definition.
        definition: u32,
        /// The bit position k that parts the operands.
        position: u32,
        /// Whether a is the multiple of 2^k, and b the small one.
        first_is_high: bool,
        /// Equations whose sum equals that operand, coefficient by coefficient, modulo 2^k.
        multiple: Combination,
    },
    /// x − (a op b) = 0, for the bitwise definition with this index, if the present range of each
    /// operand is a single value.
    Evaluate(u32),
    /// A bitwise definition x = a op b whose operands are equal: x = 0 for `Xor`, and x − a = 0
    /// otherwise.
    SameOperands {
        /// The index of the definition.
        definition: u32,
        /// Equations whose sum is a − b.
        sum: Combination,
    },
    /// A lemma by cases. The first case starts by pushing poly ≥ 0, and the second by pushing
    /// −poly − 1 ≥ 0. Only the conclusions are pushed afterwards.
    Lemma(Poly, Case, Case),
}

/// One case of a lemma. Two cases that conclude must conclude the same facts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Case {
    /// After the steps, these facts are the conclusions.
    Concludes(Vec<Step>, Vec<Premise>),
    /// After the steps, this fact is false over the whole range of its polynomial.
    Impossible(Vec<Step>, Premise),
}

/// Proves a [`crate::problem::Claim`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Proof {
    /// Takes the steps, then goes on.
    After(Vec<Step>, Box<Proof>),
    /// Two cases, which start as those of [`Step::Lemma`] do.
    Cases(Poly, Box<Proof>, Box<Proof>),
    /// One case for each alternative of the `Any` assumption with this index. It starts by pushing
    /// the alternative's conjuncts that are equations or inequalities.
    Alternatives(u32, Vec<Proof>),
    /// Any goal: this fact is false over the whole range of its polynomial.
    Impossible(Premise),
    /// An `All`: one proof for each part.
    Each(Vec<Proof>),
    /// An `Any`: the index of a part, and its proof.
    Choose(u32, Box<Proof>),
    /// A `Zero` that equals this sum of equations; a `NonNegative` that this sum bounds as in
    /// [`Step::Bound`] with scale 1; or a `Multiple` of m that equals this sum of equations,
    /// coefficient by coefficient, modulo m.
    By(Combination),
}

/// A proof of a problem's goal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Certificate {
    /// More definitions, numbered after the problem's. None is an input.
    pub definitions: Vec<Definition>,
    /// The proof.
    pub proof: Proof,
}
