//! Side-by-side timing, in core cycles.
//!
//! The time-stamp counter ticks at a fixed rate whatever the core's clock, so every round also
//! times a chain of known latency. A round runs each loop for a few microseconds in a fresh random
//! order: whatever slows the machine slows them all alike, and medians ignore interruptions. Rounds in
//! which another thread shared the core are left out: see [`sentry`].

mod harness;
mod sentry;
mod stage;

use std::time::{Duration, Instant};

use ir::Signature;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde::{Deserialize, Serialize};
use x86::{Abi, Routine};

use crate::Error;
use harness::{CALLS, CLOCK_CYCLES};
pub(crate) use harness::{Calls, Harness};
pub(crate) use sentry::Sentry;
pub(crate) use stage::{Entrant, Stage};

/// The length of a batch, in ticks: long beside the counter's step, and short beside a time slice.
const BATCH_TICKS: f64 = 16_000.0;
/// The rounds between two changes of address.
const ROUNDS_PER_LOAD: usize = 3;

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

/// Times the contenders side by side, for about this long in all. A second is plenty.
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
    Stage::default().measure(&entrants.collect::<Vec<_>>(), duration, rng)
}

impl Stage {
    pub(crate) fn measure(
        &mut self,
        entrants: &[Entrant],
        duration: Duration,
        rng: &mut impl Rng,
    ) -> Result<Vec<Timing>, Error> {
        let began = Instant::now();
        let nothing = Routine {
            code: Vec::new(),
            constants: Vec::new(),
        };
        let clock = Entrant {
            harness: &Harness::clock(),
            routine: &nothing,
        };
        let probe = Entrant {
            harness: &Harness::issue_bound(),
            ..clock
        };
        let all = [entrants, &[clock, probe]].concat();
        self.load(&all, rng)?;
        let both = Objective::Mixed.loops();
        let loops =
            (0..all.len()).flat_map(|entrant| both.iter().map(move |&calls| (entrant, calls)));
        let sized =
            |(entrant, calls)| (entrant, calls, self.rounds_for(entrant, calls, BATCH_TICKS));
        let mut batches: Vec<_> = loops.map(sized).collect();
        let mut ticks = vec![[0.0; 2]; all.len()];
        let mut samples = vec![[Vec::new(), Vec::new()]; entrants.len()];
        let mut loads = Vec::new();
        loop {
            for _ in 0..ROUNDS_PER_LOAD {
                batches.shuffle(rng);
                for &(entrant, calls, rounds) in &batches {
                    ticks[entrant][calls as usize] = self.time(entrant, calls, rounds);
                }
                let [first, second] = ticks[entrants.len()];
                let cycle = first.min(second) / CLOCK_CYCLES as f64;
                loads.push(ticks[entrants.len() + 1].iter().sum::<f64>() / cycle);
                for (samples, ticks) in samples.iter_mut().flatten().zip(ticks.iter().flatten()) {
                    samples.push(ticks / cycle / CALLS as f64);
                }
            }
            if began.elapsed() >= duration {
                break;
            }
            self.load(&all, rng)?;
        }
        let limit = sentry::free_limit(&loads);
        let undisturbed = |samples: Vec<f64>| {
            let rounds = samples.into_iter().zip(&loads);
            rounds
                .filter_map(|(sample, &load)| (load <= limit).then_some(sample))
                .collect()
        };
        let timing = |samples: [Vec<f64>; 2]| {
            let [latency, throughput] = samples.map(undisturbed).map(summarize);
            Timing {
                latency,
                throughput,
            }
        };
        Ok(samples.into_iter().map(timing).collect())
    }
}

fn summarize(mut samples: Vec<f64>) -> Cycles {
    samples.sort_by(f64::total_cmp);
    let percentile = |k: usize| samples[k * (samples.len() - 1) / 100];
    Cycles {
        median: percentile(50),
        low: percentile(10),
        spread: (percentile(75) - percentile(25)) / percentile(50),
    }
}
