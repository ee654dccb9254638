//! Validation of x86-64 code against a source with loops, memory and calls.
//!
//! A compiler hands [`validate`] a [`Function`], its [`Code`], and a [`Certificate`] that says
//! where each block starts and where its live values are. The checker extracted from `proofs/Flow`
//! runs each block of both symbolically, and compares. See `docs/validation.md`.

mod certificate;
mod code;
mod convert;
mod decode;
mod expr;
mod rejection;
mod source;
pub mod table;

pub use certificate::{Boundary, Certificate, Frame, Location};
pub use code::{Code, Relocation, Target};
pub use convert::lanes_of;
pub use decode::decode;
pub use expr::{Expr, Lane, Logic, Op, Predicate, Test, Var};
pub use rejection::{Rejection, validate};
pub use source::{Block, Edge, Function, Statement, Terminator};
