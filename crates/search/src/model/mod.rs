//! A static estimate of what straight-line code costs.
//!
//! It ranks the starts of an unsearched build, which must be the same on every machine, and says
//! how far code is from a processor's limits. In a search only the processor picks winners.

mod family;
mod simulate;
mod trace;

use serde::{Deserialize, Serialize};
use x86::Routine;

use family::Class;
pub use family::Family;
use trace::{Step, Word};

/// Counts over a routine's instructions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Statistics {
    /// All of them.
    pub instructions: usize,
    /// Multiplications, wide or low.
    pub multiplies: usize,
    /// Stores to the stack, pushes aside, and moves to and from vector registers.
    pub spills: usize,
    /// Callee-saved registers pushed.
    pub saved_registers: usize,
}

/// Estimates of the cycles that one call of straight-line code takes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    /// The limit that the one multiplier sets.
    pub multiplier: f64,
    /// The limit that the issue width sets.
    pub issue: f64,
    /// The limit that latency sets on a chain of calls, each reading what the last wrote.
    pub critical_path: f64,
    /// The simulated time in such a chain.
    pub latency: f64,
    /// The simulated time among independent calls.
    pub throughput: f64,
}

fn multiplies(steps: &[Step]) -> usize {
    let is_product = |step: &&Step| matches!(step.class, Class::LowProduct | Class::WideProduct);
    steps.iter().filter(is_product).count()
}

fn issue_cycles(steps: &[Step], family: &Family) -> f64 {
    let slots: u32 = steps.iter().map(|s| (family.cost)(s.class).slots).sum();
    f64::from(slots) / f64::from(family.issue_width)
}

/// Counts a routine's instructions.
pub fn statistics(routine: &Routine) -> Statistics {
    let steps = trace::trace(routine);
    let count = |test: fn(&Step) -> bool| steps.iter().filter(|step| test(step)).count();
    Statistics {
        instructions: steps.len(),
        multiplies: multiplies(&steps),
        spills: count(|s| matches!(s.store, Some(Word::Stack(_))) || s.class == Class::Vector),
        saved_registers: count(|s| s.store == Some(Word::Pushed) && s.class == Class::Move),
    }
}

/// Estimates a routine's cost on a family of processors. Loops and calls are not followed.
pub fn estimate(routine: &Routine, family: &Family) -> Estimate {
    let steps = trace::trace(routine);
    Estimate {
        multiplier: multiplies(&steps) as f64,
        issue: issue_cycles(&steps, family),
        critical_path: simulate::critical_path(&steps, family),
        latency: simulate::cycles_per_call(&steps, family, true),
        throughput: simulate::cycles_per_call(&steps, family, false),
    }
}

/// One figure to rank routines by, the same on every machine: a weighted mean over all families of the
/// simulated latency, the simulated throughput and the issue time.
///
/// The issue time stands for a core that is shared with another thread.
pub fn static_cost(routine: &Routine) -> f64 {
    cost_on(routine, &Family::ALL)
}

pub(crate) fn cost_on(routine: &Routine, families: &[Family]) -> f64 {
    let steps = trace::trace(routine);
    let on = |family: &Family| {
        let simulated = [true, false].map(|c| simulate::cycles_per_call(&steps, family, c));
        0.4 * (simulated[0] + simulated[1]) + 0.2 * issue_cycles(&steps, family)
    };
    families.iter().map(on).sum::<f64>() / families.len() as f64
}
