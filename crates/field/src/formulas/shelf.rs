//! The pieces that the drafts of one formula ask for, by index.

use std::collections::HashMap;
use std::sync::Arc;

use dashu_int::UBig;
use ir::formula::Piece;
use itertools::Itertools;

use crate::templates::pieces::{Bounds, Candidate, Goal, Pieces, Sum};

/// The different pieces that the improvement of all starts may ask for, times their limbs squared.
const SHELF_ROOM: usize = 12_000;

/// What a step needs a piece for. Bounds go by their index on the shelf.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Job {
    Sum(Sum, Vec<usize>),
    Constant(UBig),
    Selection(usize),
}

/// Which pieces there are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Range {
    /// Each has the bounds of its own operands.
    Tailored,
    /// Each has the library's bounds where it can.
    Shared,
    /// Only the library's functions.
    Library,
}

/// A job, and the ways to do it.
struct Order {
    job: Job,
    candidates: Arc<[Candidate]>,
    /// How many of them were not proved.
    rejected: usize,
    /// The index of the bounds of the next, if there is one.
    bounds: Option<usize>,
}

/// The pieces that one formula has asked for.
pub struct Shelf<'a> {
    pub pieces: &'a Pieces,
    range: Range,
    /// Each with whether it is within the library's invariant.
    bounds: Vec<(Bounds, bool)>,
    bounds_index: HashMap<Bounds, usize>,
    jobs: Vec<Order>,
    job_index: HashMap<Job, usize>,
}

impl<'a> Shelf<'a> {
    /// The index of the library's invariant.
    pub const VALID: usize = 0;

    pub fn new(pieces: &'a Pieces, range: Range) -> Self {
        Shelf {
            bounds: vec![(pieces.valid(), true)],
            bounds_index: [(pieces.valid(), Shelf::VALID)].into(),
            pieces,
            range,
            jobs: Vec::new(),
            job_index: HashMap::new(),
        }
    }

    pub fn largest_coefficient(&self) -> i64 {
        match self.range {
            Range::Library => 1,
            _ => 1 << (self.pieces.representation().word_bits / 2 + 4),
        }
    }

    pub fn bounds(&self, index: usize) -> &Bounds {
        &self.bounds[index].0
    }

    pub fn meets(&self, index: usize, goal: Goal) -> bool {
        match goal {
            Goal::Valid => self.bounds[index].1,
            Goal::Loose => !self.bounds(index).wide,
            Goal::Wide => true,
        }
    }

    fn index_of(&mut self, bounds: Bounds) -> usize {
        let is_valid = self.pieces.is_valid(&bounds);
        if is_valid && self.range != Range::Tailored {
            return Shelf::VALID;
        }
        *self
            .bounds_index
            .entry(bounds)
            .or_insert_with_key(|bounds| {
                self.bounds.push((bounds.clone(), is_valid));
                self.bounds.len() - 1
            })
    }

    pub fn either(&mut self, [a, b]: [usize; 2]) -> usize {
        self.index_of(self.pieces.either(self.bounds(a), self.bounds(b)))
    }

    /// The index of a job and of its result's bounds, unless there is no way to do it.
    pub fn order(&mut self, job: Job) -> Option<(usize, usize)> {
        let index = self.job_index.get(&job).copied().unwrap_or_else(|| {
            let candidates = self.candidates(&job);
            let bounds = candidates
                .first()
                .map(|best| self.index_of(best.bounds.clone()));
            self.job_index.insert(job.clone(), self.jobs.len());
            self.jobs.push(Order {
                job,
                candidates,
                rejected: 0,
                bounds,
            });
            self.jobs.len() - 1
        });
        Some((index, self.jobs[index].bounds?))
    }

    /// Gives up the present way to do a job.
    pub fn reject(&mut self, job: usize) {
        let order = &mut self.jobs[job];
        order.rejected += 1;
        let bounds = order
            .candidates
            .get(order.rejected)
            .map(|next| next.bounds.clone());
        self.jobs[job].bounds = bounds.map(|bounds| self.index_of(bounds));
    }

    fn candidates(&self, job: &Job) -> Arc<[Candidate]> {
        let without_program = |bounds: Bounds, cost_per_limb: u32| {
            let (program, cost) = (
                ir::Program::default(),
                cost_per_limb * bounds.limb_max.len() as u32,
            );
            Arc::from([Candidate {
                program,
                bounds,
                cost,
            }])
        };
        match job {
            Job::Constant(_) => without_program(self.pieces.constant_bounds(), 0),
            Job::Selection(bounds) => without_program(self.bounds(*bounds).clone(), 6),
            Job::Sum(sum, operands) => {
                let operands = operands.iter().map(|&i| self.bounds(i)).collect_vec();
                let own = match self.range {
                    Range::Tailored => Vec::new(),
                    _ => self.pieces.as_in_library(sum, &operands, false),
                };
                if own.is_empty() {
                    self.pieces.sums(sum, &operands)
                } else {
                    own.into()
                }
            }
        }
    }

    fn best(&self, job: usize) -> &Candidate {
        &self.jobs[job].candidates[self.jobs[job].rejected]
    }

    pub fn cost(&self, job: usize) -> u32 {
        self.best(job).cost
    }

    pub fn statements(&self, job: usize) -> usize {
        self.best(job).program.statements.len()
    }

    pub fn piece(&self, job: usize) -> Piece {
        let (candidate, order) = (self.best(job), &self.jobs[job]);
        let bounds = self.bounds(order.bounds.expect("a step's job can be done"));
        match &order.job {
            Job::Constant(c) => self.pieces.constant(c, bounds),
            Job::Selection(_) => self.pieces.selection(bounds),
            Job::Sum(sum, operands) => {
                let operands = operands.iter().map(|&i| self.bounds(i)).collect_vec();
                self.pieces
                    .sum_piece(sum, &operands, &candidate.program, bounds)
            }
        }
    }

    /// Whether enough pieces have been built for one formula.
    pub fn is_full(&self) -> bool {
        self.jobs.len() * self.pieces.representation().limbs().pow(2) > SHELF_ROOM
    }
}
