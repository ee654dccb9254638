//! Timings as a library records them.

use std::time::Duration;

use ir::Signature;
use search::{Contender, Objective, Timing};
use serde::{Deserialize, Serialize};
use x86::{Abi, Routine};

use crate::Error;

/// How long each function is timed when several are raced.
const TIME_EACH: Duration = Duration::from_millis(100);

/// The longest that one race takes.
const TIME_IN_ALL: Duration = Duration::from_secs(1);

/// The core cycles of one call, as medians.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cycles {
    /// In a dependent chain of calls.
    pub latency: f64,
    /// Among independent calls.
    pub throughput: f64,
    /// The larger of their interquartile ranges, as a fraction of the median.
    pub spread: f64,
}

/// A timing on a named processor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recorded {
    /// The processor.
    pub processor: String,
    /// The timing.
    pub cycles: Cycles,
}

impl Cycles {
    /// The cycles that count under an objective.
    pub fn cost(&self, objective: Objective) -> f64 {
        match objective {
            Objective::Latency => self.latency,
            Objective::Throughput => self.throughput,
            Objective::Mixed => (self.latency * self.throughput).sqrt(),
        }
    }
}

impl From<Timing> for Cycles {
    fn from(timing: Timing) -> Cycles {
        Cycles {
            latency: rounded(timing.latency.median),
            throughput: rounded(timing.throughput.median),
            spread: rounded(timing.spread()),
        }
    }
}

impl Recorded {
    /// A timing on this processor.
    pub fn here(cycles: Cycles) -> Recorded {
        Recorded {
            processor: search::host_name(),
            cycles,
        }
    }
}

/// Drops the digits that no measurement supports.
pub(crate) fn rounded(figure: f64) -> f64 {
    (figure * 1000.0).round() / 1000.0
}

/// Times functions side by side.
pub(crate) fn race(contenders: &[Contender]) -> Result<Vec<Cycles>, Error> {
    let time = TIME_IN_ALL.min(TIME_EACH * contenders.len() as u32);
    let timings = search::measure(contenders, time, 0)?;
    Ok(timings.into_iter().map(Cycles::from).collect())
}

/// Times routines side by side. This processor must be able to run them.
pub(crate) fn routines(entrants: &[(Routine, Signature)], abi: Abi) -> Result<Vec<Cycles>, Error> {
    let contender = |(routine, signature): &_| Contender::new(routine, signature, abi);
    race(&entrants.iter().map(contender).collect::<Vec<_>>())
}

/// The index of the first least cost.
pub(crate) fn least(costs: impl IntoIterator<Item = f64>) -> usize {
    let least = costs
        .into_iter()
        .enumerate()
        .min_by(|a, b| a.1.total_cmp(&b.1));
    least.map_or(0, |(index, _)| index)
}
