//! Verdicts on code: runs the prover, then the checker.

pub mod contract;
