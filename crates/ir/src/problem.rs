//! What remains of "this program meets this contract" once words have become integers.
//!
//! The checker computes the problem, and the prover only reads it. Every addition, subtraction,
//! product, shift, contiguous mask and zero test has become a [`Definition::Divide`], and so has
//! each remainder in the contract.

use dashu_int::{IBig, UBig};

use crate::BitOp;

/// An integer variable. Definition i gives variable 2i and, if it is a division, 2i + 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Var(pub u32);

/// A sum of coefficients times products of variables, in any order.
pub type Poly = Vec<(IBig, Vec<Var>)>;

/// A variable or a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    /// A variable.
    Var(Var),
    /// A constant.
    Const(u64),
}

/// Defines variables from earlier ones, and gives each its first range.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Definition {
    /// An input of this many bits. Input i is definition i.
    Input(u32),
    /// x = poly, with the range of the polynomial. Its equation is poly − x = 0.
    Name(Poly),
    /// The remainder r and quotient q of a polynomial by m > 0. Its equation is
    /// poly − r − m·q = 0. If the polynomial ranges over [lo, hi], q ranges over [lo/m, hi/m], and
    /// r over [0, m − 1].
    Divide(Poly, UBig),
    /// `Bitwise(op, bits, a, b)`: x = a op b, on operands in [0, 2^bits), which is also x's range.
    /// It has no equation.
    Bitwise(BitOp, u32, Operand, Operand),
    /// `Select(c, a, b)`, with c in [0, 1]. Its equation is b + c·a − c·b − x = 0, and its range is
    /// the least that holds those of a and b.
    Select(Operand, Operand, Operand),
}

/// A formula with its expressions multiplied out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Claim {
    /// poly = 0.
    Zero(Poly),
    /// poly ≥ 0.
    NonNegative(Poly),
    /// The constant divides the polynomial. Only goals have this form: an assumed congruence is a
    /// division with remainder zero.
    Multiple(Poly, UBig),
    /// Every one holds.
    All(Vec<Claim>),
    /// At least one holds.
    Any(Vec<Claim>),
}

/// To show: for all inputs, the assumptions imply the goal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// The variables.
    pub definitions: Vec<Definition>,
    /// The conjuncts of the precondition. None is an `All`.
    pub assumptions: Vec<Claim>,
    /// The postcondition.
    pub goal: Claim,
}
