//! Word programs, contracts and certificates: the vocabulary that every other crate shares.
//!
//! A [`Program`] computes outputs from inputs. A [`Contract`] says what they must satisfy. The
//! checker turns the two into a [`problem::Problem`] about integers, and accepts when a
//! [`certificate::Certificate`] solves it. Each type mirrors the Coq type of the same name, and
//! the Coq definition is the one that counts.

mod builder;
pub mod certificate;
mod check;
mod contract;
mod convert;
mod describe;
pub mod driver;
pub mod formula;
mod library;
pub mod problem;
mod program;
mod sample;
mod signature;

pub use builder::Builder;
pub use check::{Rejection, meets};
pub use contract::{Contract, Expr, Formula};
pub use convert::{FromKernel, ToKernel};
pub use describe::{Description, show_number};
pub use library::{Operation, Representation};
pub use program::{Atom, BitOp, Op, Program, Statement};
pub use sample::{Sampler, edge_word};
pub use signature::{Access, Parameter, Passing, Place, Signature};
