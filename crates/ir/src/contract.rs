//! Contracts: what a function requires of its inputs and ensures of its outputs.

use dashu_int::{IBig, UBig};
use serde::{Deserialize, Serialize};

use crate::Signature;

/// An integer expression over a function's inputs and outputs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Expr {
    /// A constant.
    Const(IBig),
    /// The input with this index.
    Input(u32),
    /// The output with this index.
    Output(u32),
    /// A sum.
    Sum(Vec<Expr>),
    /// A product.
    Product(Vec<Expr>),
    /// The least non-negative remainder by a positive constant.
    Mod(Box<Expr>, UBig),
}

/// A claim about inputs and outputs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Formula {
    /// a = b.
    Equal(Expr, Expr),
    /// a ≤ b.
    AtMost(Expr, Expr),
    /// a ≡ b modulo a positive constant.
    Congruent(Expr, Expr, UBig),
    /// Every one holds.
    All(Vec<Formula>),
    /// At least one holds.
    Any(Vec<Formula>),
}

/// A function's signature, precondition and postcondition.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contract {
    /// Where the inputs and outputs live.
    pub signature: Signature,
    /// What the caller must establish. It mentions no output.
    pub requires: Formula,
    /// What the function establishes.
    pub ensures: Formula,
}
