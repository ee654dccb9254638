//! What a search is asked, and what it answers.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use x86::Routine;

use super::State;
use crate::{Floor, Objective, Timing};

/// When a search ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Budget {
    /// After this much time.
    Time(Duration),
    /// After this many candidates.
    Evaluations(u64),
}

/// How to search.
#[derive(Clone, Debug)]
pub struct Settings {
    /// What to make fast.
    pub objective: Objective,
    /// The whole budget, of which `resume` may have spent a part.
    pub budget: Budget,
    /// Seeds the mutations. Timing noise makes every search differ all the same.
    pub seed: u64,
    /// How many starts are tried before the rest of the budget goes to the best ("bet and run").
    pub bets: usize,
    /// The share of the budget that goes to those bets.
    pub bet_share: f64,
    /// Earlier findings about the same algorithms, in the same order.
    pub resume: State,
    /// What an earlier search of this process has learnt about the core.
    pub floor: Floor,
}

impl Settings {
    /// A fresh search with the usual bets.
    pub fn new(objective: Objective, budget: Budget, seed: u64) -> Settings {
        Settings {
            objective,
            budget,
            seed,
            bets: 12,
            bet_share: 0.7,
            resume: State::default(),
            floor: Floor::default(),
        }
    }
}

/// A search under way.
#[derive(Clone, Debug)]
pub struct Progress<'a> {
    /// The share of the budget spent, from 0 to 1.
    pub spent: f64,
    /// The index of the leading algorithm.
    pub algorithm: usize,
    /// The leading code.
    pub routine: &'a Routine,
    /// Its cycles under the objective. This is a running figure, flattered by selection.
    pub cycles: f64,
    /// The cycles of the first algorithm, unsearched.
    pub start_cycles: f64,
    /// What to save in order to resume, with the candidates tried and the time spent.
    pub state: State,
}

/// Why a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stop {
    /// The time ran out.
    Time,
    /// The candidates ran out.
    Evaluations,
    /// The caller raised the stop flag.
    Interrupted,
}

/// A routine that a search has found.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finalist {
    /// The index of its algorithm.
    pub algorithm: usize,
    /// Its code.
    pub routine: Routine,
    /// Its speed on a free core if there was one, measured beside the other finalists after they were ranked.
    pub timing: Timing,
}

/// How one algorithm fared. Cycles are under the objective, and were measured at different times.
/// They are infinite if there was no time to try it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Standing {
    /// Its best start.
    pub start_cycles: f64,
    /// Its best schedule when it was last in the race.
    pub cycles: f64,
    /// The candidates spent on it.
    pub evaluations: u64,
}

/// The result of a search.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// The best few routines, fastest first. The last is the start: what [`crate::compile`] gives
    /// for the first algorithm. Nothing is listed that was measured as slower on a free core,
    /// or as clearly slower on a shared one.
    pub finalists: Vec<Finalist>,
    /// One standing for each algorithm.
    pub standings: Vec<Standing>,
    /// Why it ended.
    pub stop: Stop,
    /// The candidates of this run that were run and timed. The others were discarded unseen.
    pub timed: u64,
    /// The candidates that failed their test and were dropped. Any is a fault of this crate.
    pub wrong: u64,
    /// The relative difference between two copies of the start, in the last measurement.
    pub noise: f64,
    /// The share of the time in which another hardware thread was seen to use the core.
    pub shared: f64,
    /// What it has learnt about the core, for the next search.
    pub floor: Floor,
    /// Whether the last measurement met a free core.
    pub on_free_core: bool,
    /// What to save in order to resume.
    pub state: State,
}

impl Outcome {
    /// The finalists that were last measured as faster than the start, and then the start.
    pub fn winners(&self, objective: Objective) -> impl Iterator<Item = &Finalist> {
        let start = self.start().timing.cycles(objective);
        let finalists = self.finalists.iter();
        finalists.filter(move |finalist| finalist.timing.cycles(objective) <= start)
    }

    /// The unsearched routine.
    pub fn start(&self) -> &Finalist {
        &self.finalists[self.finalists.len() - 1]
    }
}
