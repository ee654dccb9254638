//! What a search has found, as data that can be saved and resumed.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::schedule::Schedule;

/// A schedule of one of the algorithms.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Saved {
    pub algorithm: usize,
    pub schedule: Schedule,
}

/// The best schedules of a search so far, and the effort spent.
///
/// It needs no trust and no version of its own. A schedule that does not fit its algorithm is
/// ignored, and every one that fits gives right code.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct State {
    pub(crate) schedules: Vec<Saved>,
    /// The candidates tried. They count against the budget of a resumed search.
    pub evaluations: u64,
    /// The time spent. So does this.
    pub elapsed: Duration,
}
