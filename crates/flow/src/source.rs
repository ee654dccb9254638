//! The source language. `proofs/Flow/Source.v` gives its meaning.
//!
//! Variables belong to the whole function, so a value need not be passed along to be used in a
//! later block. Arguments and results travel as System V says: those of at most 8 bytes in general
//! registers, those of 16 or 32 bytes in vector registers, and what does not fit on the stack.

use crate::{Expr, Var};

/// A step within a block.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Statement {
    /// Sets a variable.
    Let(Var, Expr),
    /// Reads as many bytes as the variable has.
    Load {
        /// Receives the bytes.
        into: Var,
        /// Eight bytes.
        address: Expr,
        /// The behaviour is undefined unless this divides the address.
        alignment: usize,
    },
    /// Writes a value.
    Store {
        /// Eight bytes.
        address: Expr,
        /// What is written.
        value: Expr,
        /// The behaviour is undefined unless this divides the address.
        alignment: usize,
    },
    /// The behaviour is undefined if this is zero. See [`Expr::divide`].
    Assume(Expr),
}

/// A jump to a block, which sets all its parameters at once.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edge {
    /// An index into [`Function::blocks`].
    pub target: usize,
    /// One for each parameter.
    pub arguments: Vec<Expr>,
}

/// How a block ends.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Terminator {
    /// Goes on.
    Jump(Edge),
    /// Takes the first edge unless the condition is zero.
    Branch(Expr, Edge, Edge),
    /// Calls a function. The code of the next block starts at the return address.
    Call {
        /// Its address.
        callee: Expr,
        /// Widen to 4 bytes those that the callee expects extended.
        arguments: Vec<Expr>,
        /// In rax and rdx, or in ymm0 and ymm1.
        results: Vec<Var>,
        /// Where to go afterwards.
        next: Edge,
    },
    /// Returns these, in rax and rdx, or in ymm0 and ymm1.
    Return(Vec<Expr>),
    /// The behaviour is undefined. The block's code is not looked at.
    Unreachable,
}

/// Statements, with one way in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block {
    /// What each edge to this block sets.
    pub parameters: Vec<Var>,
    /// The statements, in order.
    pub body: Vec<Statement>,
    /// How it ends.
    pub terminator: Terminator,
}

/// A function, which starts at its first block. That block has no parameters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Function {
    /// The function's parameters.
    pub parameters: Vec<Var>,
    /// How many bytes of stack arrays there are at [`Expr::Locals`].
    pub locals: usize,
    /// The blocks.
    pub blocks: Vec<Block>,
}
