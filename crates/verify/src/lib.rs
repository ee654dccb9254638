//! Verdicts on code: runs the prover, then the checker.

pub mod against;
pub mod contract;
mod driver;
pub mod foreign;
mod formula;
mod prove;
pub mod replay;

pub use driver::{DriverFailure, DriverProver};
pub use formula::{FormulaFailure, FormulaProver, ProvedSteps};
pub use prove::{
    Failure, Proved, Unproved, prove_decoded, prove_image, prove_program, prove_routine,
};
pub use x86::Claim;
