//! The search for inputs that break a goal.

use ir::problem::Problem;
use rand::Rng;

use crate::inputs::{Flavour, InputSpace};
use crate::system::System;

/// The definitions that sampling may evaluate.
const SAMPLING_BUDGET: usize = 2_000_000;

/// Searches for inputs that meet the assumptions and break the goal.
pub fn counterexample(problem: &Problem, rng: &mut impl Rng) -> Option<Vec<u64>> {
    let system = System::new(problem)?;
    let space = InputSpace::of(&system);
    let draws = 0..SAMPLING_BUDGET / (system.definitions.len() + 1);
    draws
        .map(|i| space.draw(Flavour::nth(i), rng))
        .find(|inputs| {
            let values = system.run(inputs);
            space.contains(inputs) && system.admits(&values) && !system.goal.holds(&values)
        })
}
