//! Tests candidates, and decides by timing which of two is faster.

use std::time::Duration;

use ir::{Program, Signature};
use rand::Rng;
use x86::{Abi, Routine};

use crate::timing::{Calls, Core, Entrant, Harness, Sentry, Stage, Timings};
use crate::{Error, Floor, Objective, executable};

/// The length of a batch in a duel, in ticks.
const BATCH_TICKS: f64 = 6000.0;

/// Inputs, and the outputs that the interpreter gives for them.
pub struct Examples(Vec<(Vec<u64>, Vec<u64>)>);

impl Examples {
    /// One random example, and one whose words are mostly all ones, which makes long carries.
    pub fn new(program: &Program, rng: &mut impl Rng) -> Examples {
        let example = |all_ones| {
            let mut word = |&bits| {
                let word = if rng.random_bool(all_ones) {
                    u64::MAX
                } else {
                    rng.random()
                };
                word >> (64 - bits)
            };
            let inputs: Vec<u64> = program.inputs.iter().map(&mut word).collect();
            let outputs = program.run(&inputs);
            (inputs, outputs)
        };
        Examples([0.0, 0.75].map(example).into())
    }
}

/// One step of a sequential test: with the routines at fresh addresses, this many more pairs of
/// batches are timed, and the challenger is out if the median of all its ratios so far is above
/// the limit.
pub struct Heat {
    pub pairs: usize,
    pub limit: f64,
}

pub enum Verdict {
    /// The challenger computes something else: a fault in the generator.
    Wrong,
    Slower,
    /// The core did not stay in the state that the duel was for.
    Disturbed,
    /// It passed every heat, and took this fraction of the holder's time.
    Passed(f64),
}

pub struct Judge<'a> {
    signature: &'a Signature,
    abi: Abi,
    objective: Objective,
    /// Duels take these in turn, so that no code wins by suiting one caller. The first is plain.
    harnesses: [Harness; 4],
    heats_run: usize,
    stage: Stage,
    pub sentry: Sentry,
    /// The rounds in a batch, by [`Calls`].
    rounds: [u64; 2],
}

impl<'a> Judge<'a> {
    /// A judge whose batches suit routines about as fast as `typical`.
    pub fn new(
        signature: &'a Signature,
        abi: Abi,
        objective: Objective,
        typical: &Routine,
        floor: Floor,
        rng: &mut impl Rng,
    ) -> Result<Self, Error> {
        let harnesses = std::array::from_fn(|padding| Harness::padded(signature, abi, padding));
        let mut stage = Stage::default();
        stage.load(
            &[Entrant {
                harness: &harnesses[0],
                routine: typical,
            }],
            rng,
        )?;
        let rounds = [Calls::Chained, Calls::Independent]
            .map(|calls| stage.rounds_for(0, calls, BATCH_TICKS));
        Ok(Judge {
            signature,
            abi,
            objective,
            harnesses,
            heats_run: 0,
            stage,
            sentry: Sentry::new(floor, rng)?,
            rounds,
        })
    }

    pub fn measure(
        &mut self,
        routines: &[&Routine],
        duration: Duration,
        rng: &mut impl Rng,
    ) -> Result<Timings, Error> {
        let harness = &self.harnesses[0];
        let entrants: Vec<_> = routines
            .iter()
            .map(|routine| Entrant { harness, routine })
            .collect();
        self.stage
            .measure(&entrants, duration, &mut self.sentry, rng)
    }

    /// Tests the challenger, and times it against the holder while the core is in this state.
    /// `handicap` multiplies its ratios.
    pub fn duel(
        &mut self,
        [challenger, holder]: [&Routine; 2],
        examples: &Examples,
        handicap: f64,
        heats: &[Heat],
        core: Core,
        rng: &mut impl Rng,
    ) -> Result<Verdict, Error> {
        let mut ratios = Vec::new();
        let mut median = 1.0;
        for heat in heats {
            self.heats_run += 1;
            let harness = &self.harnesses[self.heats_run % self.harnesses.len()];
            self.stage.load(
                &[challenger, holder].map(|routine| Entrant { harness, routine }),
                rng,
            )?;
            if ratios.is_empty() && !self.first_is_right(examples) {
                return Ok(Verdict::Wrong);
            }
            // The first run at a new address finds every cache and predictor cold.
            for &calls in self.objective.loops() {
                self.stage.time(0, calls, 1);
                self.stage.time(1, calls, 1);
            }
            let wanted = ratios.len() + heat.pairs;
            let mut before = self.sentry.core();
            for _ in 0..2 * heat.pairs {
                if ratios.len() < wanted {
                    let ratio = self.ratio(rng);
                    let after = self.sentry.core();
                    ratios.extend(([before, after] == [core; 2]).then_some(ratio));
                    before = after;
                }
            }
            if ratios.len() < wanted {
                return Ok(Verdict::Disturbed);
            }
            ratios.sort_by(f64::total_cmp);
            median = (ratios[(ratios.len() - 1) / 2] + ratios[ratios.len() / 2]) / 2.0;
            if median * handicap > heat.limit {
                return Ok(Verdict::Slower);
            }
        }
        Ok(Verdict::Passed(median))
    }

    fn first_is_right(&self, examples: &Examples) -> bool {
        let run =
            |inputs| executable::call(self.stage.routine(0), self.abi, self.signature, inputs, &[]);
        examples
            .0
            .iter()
            .all(|(inputs, outputs)| run(inputs) == *outputs)
    }

    /// The first routine's time over the second's, from one batch of each in a random order.
    fn ratio(&mut self, rng: &mut impl Rng) -> f64 {
        let loops = self.objective.loops();
        let mut product = 1.0;
        for &calls in loops {
            let mut ticks = [0.0; 2];
            let first = usize::from(rng.random::<bool>());
            for entrant in [first, 1 - first] {
                ticks[entrant] = self.stage.time(entrant, calls, self.rounds[calls as usize]);
            }
            product *= ticks[0] / ticks[1];
        }
        product.powf(1.0 / loops.len() as f64)
    }
}
