//! What a long job tells its caller, and how the caller stops it.

use std::time::Duration;

use crate::tune::Measurement;

/// Something that happened.
#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    /// Proofs are under way.
    Proving {
        /// How many functions are done.
        done: usize,
        /// How many there are.
        total: usize,
    },
    /// A function is being searched.
    Searching {
        /// The function.
        label: &'a str,
        /// The best candidate so far.
        progress: &'a search::Progress<'a>,
        /// What is left of the whole budget, if that is a time.
        left: Option<Duration>,
    },
    /// A function's search has ended.
    Searched {
        /// The function.
        label: &'a str,
        /// The cycles of its result, under the objective.
        cycles: f64,
        /// All that was measured.
        measurement: &'a Measurement,
    },
    /// Something that the user should know, though the job goes on.
    Warning(&'a str),
}

/// Watches a job.
pub trait Observer: Sync {
    /// Called for each event.
    fn notify(&self, event: Event);

    /// Whether the search should finish now, with the best that it has.
    fn is_interrupted(&self) -> bool {
        false
    }
}

/// Watches nothing.
#[derive(Clone, Copy, Debug)]
pub struct Silent;

impl Observer for Silent {
    fn notify(&self, _: Event) {}
}
