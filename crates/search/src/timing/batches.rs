//! A measurement: short batches, each between two readings of the core's load.

use std::time::{Duration, Instant};

use rand::Rng;
use rand::seq::SliceRandom;
use x86::Routine;

use super::harness::{CALLS, CLOCK_CYCLES};
use super::{Calls, Core, Cycles, Entrant, Floor, Harness, Objective, Sentry, Stage, Timing};
use crate::Error;

/// The length of a batch, in ticks: long beside the counter's step, and short enough to fit a
/// neighbour's pause.
const BATCH_TICKS: f64 = 9000.0;
/// The rounds between two changes of address.
const ROUNDS_PER_LOAD: usize = 3;
/// The batches of each loop that make a figure. On a free core they agree within about 1%.
const ENOUGH_FREE: usize = 7;
/// On a shared core they scatter by 10% or more.
const ENOUGH_SHARED: usize = 40;
/// If most loops scatter more than this, the lowest load so far was not that of a free core.
const WIDEST_FREE_SPREAD: f64 = 0.09;
/// A measurement that has not seen a free core may take this many times as long.
const PATIENCE: u32 = 3;

/// One timing for each entrant.
pub struct Timings {
    /// On a free core, if it was free for long enough.
    pub free: Option<Vec<Timing>>,
    /// On a shared core, if it was shared for long enough.
    pub shared: Option<Vec<Timing>>,
    whole: Vec<Timing>,
}

impl Timings {
    /// Those on a free core, which are the ones that repeat. Failing that, those of all batches.
    pub fn reported(&self) -> &[Timing] {
        self.free.as_ref().unwrap_or(&self.whole)
    }
}

struct Batch {
    entrant: usize,
    calls: Calls,
    ticks: f64,
    /// The higher of the readings before and after it.
    load: f64,
}

impl Stage {
    pub(crate) fn measure(
        &mut self,
        entrants: &[Entrant],
        duration: Duration,
        sentry: &mut Sentry,
        rng: &mut impl Rng,
    ) -> Result<Timings, Error> {
        let began = Instant::now();
        let clock = Entrant {
            harness: &Harness::clock(),
            routine: &Routine {
                code: Vec::new(),
                constants: Vec::new(),
            },
        };
        let all = [entrants, &[clock]].concat();
        self.load(&all, rng)?;
        let both = Objective::Mixed.loops();
        let loops =
            (0..all.len()).flat_map(|entrant| both.iter().map(move |&calls| (entrant, calls)));
        let sized =
            |(entrant, calls)| (entrant, calls, self.rounds_for(entrant, calls, BATCH_TICKS));
        let mut loops: Vec<_> = loops.map(sized).collect();
        let mut batches = Vec::new();
        let mut periods = 1;
        loop {
            let mut after = sentry.read();
            for _ in 0..ROUNDS_PER_LOAD {
                loops.shuffle(rng);
                for &(entrant, calls, rounds) in &loops {
                    let ticks = self.time(entrant, calls, rounds);
                    let before = std::mem::replace(&mut after, sentry.read());
                    batches.push(Batch {
                        entrant,
                        calls,
                        ticks,
                        load: before.max(after),
                    });
                }
            }
            if began.elapsed() >= periods * duration {
                let timings = sort(&batches, entrants.len(), sentry.floor);
                if timings.free.is_some() || periods == PATIENCE {
                    return Ok(timings);
                }
                periods += 1;
            }
            self.load(&all, rng)?;
        }
    }
}

/// Sorts the batches by the state of the core. The entrant numbered `count` is the clock.
fn sort(batches: &[Batch], count: usize, floor: Floor) -> Timings {
    let timings = |core: Option<Core>, enough: usize| {
        let counts = |batch: &&Batch| core.is_none_or(|core| floor.classify(batch.load) == core);
        let batches = batches.iter().filter(counts);
        let mut clock = batches.clone().find(|batch| batch.entrant == count)?.ticks;
        let mut samples = vec![[Vec::new(), Vec::new()]; count];
        for batch in batches {
            match samples.get_mut(batch.entrant) {
                Some(samples) => samples[batch.calls as usize]
                    .push(batch.ticks / clock * CLOCK_CYCLES as f64 / CALLS as f64),
                None => clock = batch.ticks,
            }
        }
        let timing = |[latency, throughput]: [Vec<f64>; 2]| {
            Some(Timing {
                latency: summarize(latency, enough)?,
                throughput: summarize(throughput, enough)?,
            })
        };
        samples.into_iter().map(timing).collect::<Option<Vec<_>>>()
    };
    Timings {
        free: timings(Some(Core::Free), ENOUGH_FREE).filter(|timings| are_steady(timings)),
        shared: timings(Some(Core::Shared), ENOUGH_SHARED),
        whole: timings(None, 1).expect("every loop has run"),
    }
}

/// Whether these timings scatter as little as those on a free core do.
pub fn are_steady(timings: &[Timing]) -> bool {
    let is_steady = |timing: &&Timing| timing.spread() <= WIDEST_FREE_SPREAD;
    2 * timings.iter().filter(is_steady).count() >= timings.len()
}

fn summarize(mut samples: Vec<f64>, enough: usize) -> Option<Cycles> {
    samples.sort_by(f64::total_cmp);
    let percentile = |k: usize| samples[k * (samples.len() - 1) / 100];
    (samples.len() >= enough).then(|| Cycles {
        median: percentile(50),
        low: percentile(10),
        spread: (percentile(75) - percentile(25)) / percentile(50),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Rounds of one entrant, whose four calls take this long beside a clock of 24 ticks.
    fn rounds(count: usize, ticks: f64, load: f64) -> impl Iterator<Item = Batch> {
        let round = [
            (1, Calls::Chained, 24.0),
            (0, Calls::Chained, ticks),
            (0, Calls::Independent, ticks),
        ];
        let batch = move |(entrant, calls, ticks)| Batch {
            entrant,
            calls,
            ticks,
            load,
        };
        std::iter::repeat_n(round, count).flatten().map(batch)
    }

    #[test]
    fn a_brief_pause_of_the_neighbour_decides_the_figure() {
        let floor = Floor(1.0);
        let mostly_shared = rounds(1000, 240.0, 1.5).chain(rounds(10, 160.0, 1.02));
        let timings = sort(&mostly_shared.collect::<Vec<_>>(), 1, floor);
        assert_eq!(timings.reported()[0].latency.median, 40.0);
        assert_eq!(timings.shared.unwrap()[0].throughput.median, 60.0);

        let always_shared = sort(&rounds(10, 240.0, 1.5).collect::<Vec<_>>(), 1, floor);
        assert!(always_shared.free.is_none());
        assert_eq!(always_shared.reported()[0].latency.median, 60.0);
    }
}
