//! Times several loops side by side.
//!
//! Each round runs every loop for a few dozen microseconds, in a fresh random order, so that
//! whatever slows the machine slows them all alike. One of the loops is a chain of known latency,
//! which turns the round's times into core cycles whatever the clock frequency was. Another is as
//! wide as the core, and tells the rounds in which a sibling hardware thread was busy. They are dropped.

use std::time::{Duration, Instant};

use rand::{Rng, seq::SliceRandom};

use crate::contender::{CLOCK, Cell, Loop, State};

const BATCH: Duration = Duration::from_micros(60);
const ROUNDS: usize = 2001;

/// A round counts if its probe is within this factor of the fastest probes.
const UNSHARED: f64 = 1.1;

/// And if its clock is within this factor of the fastest clocks.
const STEADY: f64 = 1.03;

/// The cost of one operation.
#[derive(Clone, Copy, Debug)]
pub struct Timing {
    /// The median, in core cycles.
    pub cycles: f64,
    /// The interquartile range, as a fraction of the median.
    pub spread: f64,
}

/// One timing for each of `loops`, which all run `cell`.
pub fn race(
    clock: &Loop,
    probe: &Loop,
    loops: &[Loop],
    cell: Cell,
    rng: &mut impl Rng,
) -> Vec<Timing> {
    let mut state = State::new();
    let mut time = |run: &Loop, rounds: u64| {
        run.reset(&mut state);
        // Refills the instruction caches, which the other contenders have used since.
        run.run(&mut state, rounds.div_ceil(8));
        let start = Instant::now();
        run.run(&mut state, rounds);
        start.elapsed()
    };
    let all: Vec<&Loop> = loops.iter().chain([clock, probe]).collect();
    let batch_of = |&run: &&Loop| {
        let mut sizes = (0..).map(|doublings| 1u64 << doublings);
        let fills = |&rounds: &u64| (0..3).all(|_| 3 * time(run, rounds) > 2 * BATCH);
        sizes.find(fills).expect("a loop takes time")
    };
    let batches: Vec<u64> = all.iter().map(batch_of).collect();
    let mut order: Vec<usize> = (0..all.len()).collect();
    let round = |_| {
        order.shuffle(rng);
        let mut seconds = vec![0.0; all.len()];
        for &i in &order {
            seconds[i] = time(all[i], batches[i]).as_secs_f64() / batches[i] as f64;
        }
        seconds
    };
    let mut rounds: Vec<Vec<f64>> = (0..ROUNDS).map(round).collect();
    let (clock, probe) = (loops.len(), loops.len() + 1);
    // A busy sibling slows the clock's chain too, so each is judged by its own time.
    for (gauge, tolerance) in [(probe, UNSHARED), (clock, STEADY)] {
        rounds.sort_by(|a, b| a[gauge].total_cmp(&b[gauge]));
        let typical = rounds[rounds.len() / 20][gauge];
        rounds.retain(|round| round[gauge] <= typical * tolerance);
    }
    let scale = f64::from(CLOCK.operations) / f64::from(cell.operations);
    let each = |i: usize| {
        rounds
            .iter()
            .map(|round| scale * round[i] / round[clock])
            .collect()
    };
    (0..loops.len()).map(each).map(summarize).collect()
}

fn summarize(mut samples: Vec<f64>) -> Timing {
    samples.sort_by(f64::total_cmp);
    let quartile = |k: usize| samples[k * (samples.len() - 1) / 4];
    Timing {
        cycles: quartile(2),
        spread: (quartile(3) - quartile(1)) / quartile(2),
    }
}
