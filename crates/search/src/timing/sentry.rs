//! Notices when another hardware thread is using this core.
//!
//! A shared core gives each thread part of its issue slots, and code tuned meanwhile can be a fifth
//! slower than it might be once the core is free. The *load* is the time of a loop that needs every
//! issue slot over that of a loop that needs almost none, so the clock frequency cancels. The core
//! counts as free when the load is near the lowest that is common, so a core that is always shared
//! is still used.

use std::time::{Duration, Instant};

use rand::Rng;
use x86::Routine;

use super::{Calls, Entrant, Harness, Stage};
use crate::Error;

/// The share of the time that defines the usual load of a free core.
const FREE_QUANTILE: f64 = 0.1;
/// A load this many times as high means that the core is shared.
const TOLERANCE: f64 = 1.12;
/// The rounds of each loop in one reading: about half a microsecond.
const ROUNDS: u64 = 48;
/// The loads that the history tells apart, in steps of 1/`STEPS_PER_UNIT`.
const STEPS: usize = 128;
const STEPS_PER_UNIT: f64 = 40.0;
/// The longest time that one reading stands for. More means that this thread was not running.
const LONGEST_READING: Duration = Duration::from_micros(500);
/// Waiting may take this many times as long as working.
const PATIENCE: f64 = 2.0;

/// The highest load, of these, at which the core counts as free.
pub fn free_limit(loads: &[f64]) -> f64 {
    let mut sorted = loads.to_vec();
    sorted.sort_by(f64::total_cmp);
    TOLERANCE * sorted[(FREE_QUANTILE * sorted.len() as f64) as usize]
}

pub struct Sentry {
    stage: Stage,
    /// The seconds spent at each load.
    history: [f64; STEPS],
    last_reading: Instant,
    is_waiting: bool,
    waited: f64,
}

impl Sentry {
    pub fn new(rng: &mut impl Rng) -> Result<Sentry, Error> {
        let routine = &Routine {
            code: Vec::new(),
            constants: Vec::new(),
        };
        let loops = [&Harness::issue_bound(), &Harness::clock()];
        let mut stage = Stage::default();
        stage.load(&loops.map(|harness| Entrant { harness, routine }), rng)?;
        Ok(Sentry {
            stage,
            history: [0.0; STEPS],
            last_reading: Instant::now(),
            is_waiting: false,
            waited: 0.0,
        })
    }

    /// Whether to time something now: the core is free, or waiting has gone on long enough.
    pub fn allows_timing(&mut self) -> bool {
        let [busy, idle] = [0, 1].map(|entrant| self.stage.time(entrant, Calls::Chained, ROUNDS));
        let step = ((busy / idle * STEPS_PER_UNIT) as usize).min(STEPS - 1);
        let before = std::mem::replace(&mut self.last_reading, Instant::now());
        let seconds = (self.last_reading - before)
            .min(LONGEST_READING)
            .as_secs_f64();
        self.history[step] += seconds;
        if self.is_waiting {
            self.waited += seconds;
        }
        let total: f64 = self.history.iter().sum();
        self.is_waiting =
            step >= self.first_shared_step(total) && self.waited < PATIENCE * (total - self.waited);
        !self.is_waiting
    }

    /// The share of the time in which the core was seen to be shared.
    pub fn shared(&self) -> f64 {
        let total: f64 = self.history.iter().sum();
        let shared: f64 = self
            .history
            .iter()
            .skip(self.first_shared_step(total))
            .sum();
        if total > 0.0 { shared / total } else { 0.0 }
    }

    fn first_shared_step(&self, total: f64) -> usize {
        let mut below = 0.0;
        let reaches_quantile = |seconds: &f64| {
            below += seconds;
            below >= FREE_QUANTILE * total
        };
        let usual = self
            .history
            .iter()
            .position(reaches_quantile)
            .unwrap_or(STEPS);
        (TOLERANCE * (usual + 1) as f64).ceil() as usize
    }
}
