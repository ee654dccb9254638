//! The untrusted search for certificates and counterexamples.
//!
//! [`prove`] needs no annotations, and knows nothing of Montgomery or Solinas. It runs the program
//! on a few inputs to see what may be true, proves that by exact linear arithmetic, and splits on
//! the program's conditions. Nothing here is trusted: the checker replays the certificate.
//! `docs/prover.md` describes the method.

mod bitwise;
mod bounds;
mod canonical;
mod congruence;
mod equations;
mod expansion;
mod goal;
mod inputs;
mod ledger;
mod poly;
mod products;
mod propagate;
mod range;
mod refute;
mod residues;
mod rules;
mod samples;
mod simplex;

mod state;
mod sweep;
mod system;
mod twins;
mod write;
mod xor_choice;

use ir::certificate::Certificate;
use ir::problem::Problem;

use goal::Attempt;
pub use refute::counterexample;
use samples::Samples;
use state::Prover;
use system::System;

/// The operations on terms that any problem may take, and how many more each definition adds.
const BASE_BUDGET: u64 = 8_000_000;
const BUDGET_PER_DEFINITION: u64 = 8_000;

/// The kind of claim that could not be proved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Obstacle {
    /// An equation.
    #[error("an equation of the contract")]
    Equation,
    /// An inequality.
    #[error("a bound of the contract")]
    Bound,
    /// A congruence.
    #[error("the contract's congruence")]
    Congruence,
    /// A disjunction.
    #[error("any of the contract's alternatives")]
    Alternative,
}

/// Why there is no certificate. Only [`Stuck::False`] says that the goal does not hold.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Stuck {
    /// These inputs meet the assumptions and break the goal.
    #[error("the contract fails on a sample input")]
    False(Vec<u64>),
    /// A part of the goal is left open.
    #[error("could not show {obstacle}{}", blame(.dropped_carry))]
    Unproved {
        /// The kind of that part.
        obstacle: Obstacle,
        /// The first definition that drops a carry which was never seen to fire, but may.
        dropped_carry: Option<usize>,
    },
    /// The work budget was spent before the goal was reached.
    #[error("the search for a proof reached its limit of work")]
    OutOfWork,
    /// The problem has too many definitions, or a product of too many factors.
    #[error("the problem has over 500,000 definitions, or a degree above 6")]
    TooLarge,
}

fn blame(dropped_carry: &Option<usize>) -> &'static str {
    dropped_carry.map_or("", |_| ", nor that a dropped carry is always zero")
}

/// Searches for a certificate. The result depends only on the problem, and the work is bounded.
pub fn prove(problem: &Problem) -> Result<Certificate, Stuck> {
    let system = System::new(problem).ok_or(Stuck::TooLarge)?;
    let samples = Samples::new(&system);
    if let Some(inputs) = samples.refutation(&system) {
        return Err(Stuck::False(inputs));
    }
    let budget = BASE_BUDGET + BUDGET_PER_DEFINITION * system.definitions.len() as u64;
    let mut attempt = Attempt::new(Prover::new(&system, &samples, budget));
    let proof = attempt.run()?;
    Ok(write::certificate(&system, &attempt.prover.ledger, &proof))
}
