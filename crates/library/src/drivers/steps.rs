//! Searches the order of a divstep's instructions.
//!
//! A step's time depends on what runs before and beside it, so each candidate is timed as part of
//! its whole driver. A few leaders race against some of their neighbours, round after round.

use std::time::{Duration, Instant};

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_xoshiro::Xoshiro256PlusPlus;
use search::Contender;
use x86::StepSchedule;

use crate::{Error, Observer};

const ROUND: Duration = Duration::from_millis(20);
const LEADERS: usize = 3;
const CHALLENGERS_EACH: usize = 3;

/// The last race takes this many rounds' time.
const LAST_RACE: u32 = 4;

/// A winner takes at most this share of the first schedule's time. Anything closer may be noise.
const CLEAR_GAIN: f64 = 0.995;

/// The fastest schedule found in about this time, and the first of `starts` if none beats it.
pub(super) fn fastest(
    starts: Vec<StepSchedule>,
    driver: impl Fn(&StepSchedule) -> Contender,
    (time, seed): (Duration, u64),
    observer: &dyn Observer,
) -> Result<StepSchedule, Error> {
    let race = |schedules: &[StepSchedule], time| -> Result<Vec<f64>, Error> {
        let contenders = Vec::from_iter(schedules.iter().map(&driver));
        let timings = search::measure(&contenders, time, seed)?;
        Ok(Vec::from_iter(
            timings.iter().map(|timing| timing.latency.median),
        ))
    };
    let (began, mut rng) = (Instant::now(), Xoshiro256PlusPlus::seed_from_u64(seed));
    let (first, mut leaders) = (starts[0].clone(), starts);
    while began.elapsed() + ROUND * (1 + LAST_RACE) < time && !observer.is_interrupted() {
        let mut field = leaders.clone();
        for neighbours in leaders.iter().map(StepSchedule::neighbours) {
            field.extend(
                neighbours
                    .choose_multiple(&mut rng, CHALLENGERS_EACH)
                    .cloned(),
            );
        }
        let mut ranked = Vec::from_iter(race(&field, ROUND)?.into_iter().zip(field));
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        leaders = Vec::from_iter(
            ranked
                .into_iter()
                .take(LEADERS)
                .map(|(_, schedule)| schedule),
        );
    }
    if leaders[0] == first {
        return Ok(first);
    }
    let finalists = [first, leaders.swap_remove(0)];
    let cycles = race(&finalists, ROUND * LAST_RACE)?;
    Ok(finalists[usize::from(cycles[1] < cycles[0] * CLEAR_GAIN)].clone())
}
