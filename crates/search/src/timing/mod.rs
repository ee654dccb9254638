//! Side-by-side timing, in core cycles.
//!
//! The time-stamp counter ticks at a fixed rate whatever the core's clock, so every round also
//! times a chain of known latency. A round runs each loop for a few microseconds in a fresh random
//! order: whatever slows the machine slows them all alike, and medians ignore interruptions. Batches
//! on a free core are kept apart from those on a shared one: see [`sentry`].

mod batches;
mod harness;
mod sentry;
mod stage;

use std::time::Duration;

use ir::Signature;
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
use serde::{Deserialize, Serialize};
use x86::{Abi, Routine};

use crate::Error;
pub(crate) use batches::Timings;
pub use batches::are_steady;
pub(crate) use harness::{Calls, Harness};
pub use sentry::Floor;
pub(crate) use sentry::{Core, Sentry};
pub(crate) use stage::{Entrant, Stage};

/// What to make fast.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Objective {
    /// A chain of calls, each reading what the last wrote.
    Latency,
    /// Independent calls.
    Throughput,
    /// The geometric mean of the two.
    #[default]
    Mixed,
}

impl Objective {
    pub(crate) fn loops(self) -> &'static [Calls] {
        match self {
            Objective::Latency => &[Calls::Chained],
            Objective::Throughput => &[Calls::Independent],
            Objective::Mixed => &[Calls::Chained, Calls::Independent],
        }
    }
}

/// The core cycles that one call takes, the caller's part included.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cycles {
    /// The median over the batches that had the core to themselves, as far as any did.
    pub median: f64,
    /// The first decile, which is nearer to what an idle machine gives.
    pub low: f64,
    /// The interquartile range, as a fraction of the median.
    pub spread: f64,
}

/// The speed of a function.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Timing {
    /// In a chain of calls, where each output feeds the first free input of its shape.
    pub latency: Cycles,
    /// Among independent calls.
    pub throughput: Cycles,
}

impl Timing {
    /// The median cycles that count under an objective.
    pub fn cycles(&self, objective: Objective) -> f64 {
        match objective {
            Objective::Latency => self.latency.median,
            Objective::Throughput => self.throughput.median,
            Objective::Mixed => (self.latency.median * self.throughput.median).sqrt(),
        }
    }

    /// The larger of the two spreads.
    pub fn spread(&self) -> f64 {
        self.latency.spread.max(self.throughput.spread)
    }
}

/// A function to time. It is given arbitrary operands, which suits code that runs in constant time.
#[derive(Clone, Debug)]
pub struct Contender {
    routine: Routine,
    harness: Harness,
}

impl Contender {
    /// A routine whose instructions this processor has: see [`crate::host_runs`].
    pub fn new(routine: &Routine, signature: &Signature, abi: Abi) -> Contender {
        Contender {
            routine: routine.clone(),
            harness: Harness::new(signature, abi),
        }
    }

    /// A function of this process. Each call of it takes one indirect jump more.
    ///
    /// # Safety
    ///
    /// The function must follow the signature and the convention on any operands, for as long as
    /// the contender is used.
    #[allow(unsafe_code)]
    pub unsafe fn at(address: *const u8, signature: &Signature, abi: Abi) -> Contender {
        Contender::new(&harness::jump_to(address), signature, abi)
    }
}

/// Times the contenders side by side, for about this long in all, and up to three times as long
/// while the core is shared. A second is plenty.
pub fn measure(
    contenders: &[Contender],
    duration: Duration,
    seed: u64,
) -> Result<Vec<Timing>, Error> {
    if !cfg!(target_arch = "x86_64") {
        return Err(Error::CannotRun);
    }
    let entrants = contenders
        .iter()
        .map(|Contender { routine, harness }| Entrant { harness, routine });
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
    let entrants: Vec<_> = entrants.collect();
    let sentry = &mut Sentry::new(Floor::default(), rng)?;
    let timings = Stage::default().measure(&entrants, duration, sentry, rng)?;
    Ok(timings.reported().to_vec())
}
