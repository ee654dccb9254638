//! Random local search from one start.
//!
//! The *current* schedule follows any mutant that is not measurably slower, so that it crosses
//! plateaus. Noise lets it drift downhill too, so from time to time it meets the *best* schedule
//! in a longer duel, and either replaces it or goes back to it.

use rand::Rng;
use x86::Routine;

use super::judge::{Examples, Heat, Judge, Verdict};
use super::mutate::Mutator;
use crate::encode::encode;
use crate::generate::generate;
use crate::graph::Graph;
use crate::instruction::Listing;
use crate::schedule::Schedule;
use crate::timing::Core;
use crate::{Error, Target};

const fn heat(pairs: usize, limit: f64) -> Heat {
    Heat { pairs, limit }
}

/// Most mutants are slower, and fall in the first heat.
const MUTANT_HEATS: [Heat; 3] = [heat(2, 1.012), heat(3, 1.003), heat(5, 1.0005)];
/// The current schedule goes back to the best if it fails one of these.
const REVIEW_HEATS: [Heat; 8] = [const { heat(6, 1.008) }; 8];
/// The mutants accepted between two reviews.
const REVIEW_INTERVAL: u32 = 24;
/// 1% more instructions must buy this many percent of time. A loop over one function on a free
/// core hides what they cost in shared caches and issue slots, and counting them has no noise.
const SIZE_WEIGHT: f64 = 0.25;

/// One algorithm, ready to be scheduled.
pub struct Algorithm<'a> {
    pub index: usize,
    pub graph: &'a Graph,
    pub target: &'a Target,
    pub mutator: Mutator<'a>,
    pub examples: Examples,
}

#[derive(Clone)]
pub struct Candidate {
    pub schedule: Schedule,
    pub routine: Routine,
    listing: Listing,
}

impl Candidate {
    fn handicap(&self, holder: &Candidate) -> f64 {
        self.size_over(holder).powf(SIZE_WEIGHT)
    }

    /// How many times as many instructions it has.
    pub fn size_over(&self, other: &Candidate) -> f64 {
        let size = |candidate: &Candidate| candidate.listing.instructions.len() as f64;
        size(self) / size(other)
    }
}

/// What became of a mutant.
pub enum Fate {
    /// Its code was the same, or too long to be worth timing.
    Untimed,
    Timed,
    Wrong,
}

#[derive(Clone)]
pub struct Climber<'a> {
    pub algorithm: &'a Algorithm<'a>,
    pub best: Candidate,
    current: Candidate,
    unreviewed: u32,
    /// The state of the core in which its duels are fought.
    core: Core,
    /// The best schedule's cycles when last measured, less the gains since.
    pub cycles: f64,
}

impl<'a> Climber<'a> {
    pub fn new(algorithm: &'a Algorithm<'a>, schedule: Schedule) -> Self {
        let listing = generate(algorithm.graph, &schedule, algorithm.target);
        let routine = encode(&listing);
        let best = Candidate {
            schedule,
            routine,
            listing,
        };
        Climber {
            algorithm,
            current: best.clone(),
            best,
            unreviewed: 0,
            core: Core::Free,
            cycles: f64::INFINITY,
        }
    }

    /// A climber that goes on from this one's best schedule, on a core in this state.
    pub fn fork(&self, core: Core) -> Self {
        Climber {
            current: self.best.clone(),
            unreviewed: 0,
            core,
            ..self.clone()
        }
    }

    /// Tries one mutant.
    pub fn step(&mut self, judge: &mut Judge, rng: &mut impl Rng) -> Result<Fate, Error> {
        let Algorithm {
            graph,
            target,
            mutator,
            examples,
            ..
        } = self.algorithm;
        let mut schedule = self.current.schedule.clone();
        mutator.mutate(&mut schedule, rng);
        if schedule == self.current.schedule {
            return Ok(Fate::Untimed);
        }
        let listing = generate(graph, &schedule, target);
        if listing == self.current.listing {
            return Ok(Fate::Untimed);
        }
        let size = self.current.listing.instructions.len();
        let excess = listing.instructions.len().saturating_sub(size);
        if excess > 1 && !rng.random_ratio(1, 2 * excess as u32) {
            return Ok(Fate::Untimed);
        }
        let routine = encode(&listing);
        let mutant = Candidate {
            schedule,
            routine,
            listing,
        };
        let pair = [&mutant.routine, &self.current.routine];
        match judge.duel(
            pair,
            examples,
            mutant.handicap(&self.current),
            &MUTANT_HEATS,
            self.core,
            rng,
        )? {
            Verdict::Wrong => return Ok(Fate::Wrong),
            Verdict::Slower | Verdict::Disturbed => {}
            Verdict::Passed(_) => {
                self.current = mutant;
                self.unreviewed += 1;
                if self.unreviewed >= REVIEW_INTERVAL {
                    self.review(judge, rng)?;
                }
            }
        }
        Ok(Fate::Timed)
    }

    /// Compares the current schedule with the best, if it has changed.
    pub fn review(&mut self, judge: &mut Judge, rng: &mut impl Rng) -> Result<(), Error> {
        if std::mem::take(&mut self.unreviewed) == 0 {
            return Ok(());
        }
        let pair = [&self.current.routine, &self.best.routine];
        let handicap = self.current.handicap(&self.best);
        let examples = &self.algorithm.examples;
        match judge.duel(pair, examples, handicap, &REVIEW_HEATS, self.core, rng)? {
            Verdict::Disturbed => self.unreviewed = REVIEW_INTERVAL - 4,
            Verdict::Passed(ratio) if ratio * handicap < 0.999 => {
                self.best = self.current.clone();
                self.cycles *= ratio;
            }
            Verdict::Passed(_) => {}
            Verdict::Slower | Verdict::Wrong => self.current = self.best.clone(),
        }
        Ok(())
    }
}
