//! Times several loops side by side.
//!
//! Each round runs every loop for a few microseconds, in a fresh random order, so that whatever slows
//! the machine slows them all alike. Two gauges run between any two batches. One is a chain of known
//! latency, which turns time into core cycles whatever the clock frequency was. The other is as wide
//! as the core, and tells the batches beside which a sibling hardware thread was busy. They are dropped.

use std::time::{Duration, Instant};

use rand::{Rng, seq::SliceRandom};

use crate::contender::{CLOCK, Cell, Loop, State};

const BATCH: Duration = Duration::from_micros(20);
/// The rounds of the two gauges, which take a few microseconds together.
const GAUGE_ROUNDS: [u64; 2] = [600, 200];
/// A race takes at least this long, and goes on by as much until it has enough batches.
const PERIOD: Duration = Duration::from_millis(700);
const PATIENCE: Duration = Duration::from_secs(6);
const ENOUGH: usize = 100;

/// A batch counts if the probes beside it are within this factor of the fastest that lasted.
const UNSHARED: f64 = 1.07;

/// The cost of one operation.
#[derive(Clone, Copy, Debug)]
pub struct Timing {
    /// The median, in core cycles.
    pub cycles: f64,
    /// The interquartile range, as a fraction of the median.
    pub spread: f64,
}

struct Batch {
    index: usize,
    cycles: f64,
    /// The probe's cycles before or after it, whichever are more.
    load: f64,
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
        start.elapsed().as_secs_f64() / rounds as f64
    };
    let batch_of = |run: &Loop| {
        let seconds = (0..9).map(|_| time(run, 16)).fold(f64::INFINITY, f64::min);
        (BATCH.as_secs_f64() / seconds).ceil() as u64
    };
    let mut order: Vec<(usize, u64)> = loops.iter().map(batch_of).enumerate().collect();
    let (began, mut batches) = (Instant::now(), Vec::new());
    let mut before = [f64::INFINITY; 2];
    loop {
        let period = Instant::now();
        while period.elapsed() < PERIOD {
            order.shuffle(rng);
            for &(index, rounds) in &order {
                let seconds = time(&loops[index], rounds) / f64::from(cell.operations);
                let cycle = time(clock, GAUGE_ROUNDS[0]) / f64::from(CLOCK.operations);
                let load = time(probe, GAUGE_ROUNDS[1]) / cycle;
                batches.push(Batch {
                    index,
                    cycles: seconds / cycle.min(before[0]),
                    load: load.max(before[1]),
                });
                before = [cycle, load];
            }
        }
        let samples = unshared(&batches, loops.len());
        let timings: Vec<_> = samples.iter().filter_map(|s| summarize(s)).collect();
        let is_good = |(samples, timing): (&Vec<f64>, &Timing)| {
            samples.len() >= ENOUGH && timing.spread < 0.05
        };
        let is_whole = timings.len() == loops.len();
        if is_whole && (samples.iter().zip(&timings).all(is_good) || began.elapsed() >= PATIENCE) {
            return timings;
        }
    }
}

/// The cycles of each loop in the batches that had the core to themselves, in order.
fn unshared(batches: &[Batch], count: usize) -> Vec<Vec<f64>> {
    let highest = |window: &[Batch]| window.iter().map(|batch| batch.load).fold(0.0, f64::max);
    let floor = (batches.windows(2 * count).map(highest)).fold(f64::INFINITY, f64::min);
    let mut samples = vec![Vec::new(); count];
    for batch in batches.iter().filter(|b| b.load <= UNSHARED * floor) {
        samples[batch.index].push(batch.cycles);
    }
    samples.iter_mut().for_each(|s| s.sort_by(f64::total_cmp));
    samples
}

fn summarize(sorted: &[f64]) -> Option<Timing> {
    let last = sorted.len().checked_sub(1)?;
    let quartile = |k: usize| sorted[k * last / 4];
    Some(Timing {
        cycles: quartile(2),
        spread: (quartile(3) - quartile(1)) / quartile(2),
    })
}
