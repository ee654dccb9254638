//! Which gates to fuse, and how far to reduce each value.
//!
//! Whether a reduction can be dropped depends on the prime's spare bits and on all that reads the
//! value, so no rule says. The planner counts the operations of the pieces that a set of choices
//! needs, and changes one choice at a time while that falls. It starts from a few sweeping
//! policies, since no single change leads from one to another.

use std::collections::HashMap;

use dashu_int::UBig;
use ir::formula::{Circuit, Fusion, Gate, Piece};
use itertools::Itertools;

use super::draft::{Choice, Draft, draft};
use super::gates::{Gates, Node};
use super::sequence;
use crate::templates::pieces::{Bounds, Candidate, Goal, Multipliers, Pieces, Sum};
use crate::{Layout, Style};

/// The gates that the improvement of one start may visit.
const EFFORT: usize = 40_000;
/// The different pieces that the improvement of all starts may ask for, times their limbs squared.
const SHELF_ROOM: usize = 12_000;
/// Above this many gates, steps share few pieces, each with the library's bounds.
const MOST_GATES_TAILORED: usize = 160;
/// How often a draft is made again without the pieces that were not proved.
const MOST_RETRIES: usize = 6;
/// A plan that costs this much more than the cheapest, in percent, has no chance.
const HOPELESS: u32 = 12;

/// What a step needs a piece for. Bounds go by their index on the shelf.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Job {
    Sum(Sum, Vec<usize>),
    Constant(UBig),
    Selection(usize),
}

/// Which pieces there are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Range {
    /// Each has the bounds of its own operands.
    Tailored,
    /// Each has the library's bounds where it can.
    Shared,
    /// Only the library's functions.
    Library,
}

/// The pieces that have been asked for.
pub struct Shelf {
    pub pieces: Pieces,
    range: Range,
    /// Each with whether it is within the library's invariant.
    bounds: Vec<(Bounds, bool)>,
    bounds_index: HashMap<Bounds, usize>,
    /// Each with the ways to do it that are left, the best last, and the index of their bounds.
    jobs: Vec<(Job, Vec<(Candidate, usize)>)>,
    job_index: HashMap<Job, usize>,
}

impl Shelf {
    /// The index of the library's invariant.
    pub const VALID: usize = 0;

    fn new(pieces: Pieces, range: Range) -> Shelf {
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
            let candidates = self.candidates(&job).into_iter().rev();
            let candidates = candidates.map(|c| (self.index_of(c.bounds.clone()), c));
            let candidates = candidates.map(|(bounds, c)| (c, bounds)).collect();
            self.job_index.insert(job.clone(), self.jobs.len());
            self.jobs.push((job, candidates));
            self.jobs.len() - 1
        });
        Some((index, self.jobs[index].1.last()?.1))
    }

    fn candidates(&self, job: &Job) -> Vec<Candidate> {
        let without_program = |bounds: Bounds, cost_per_limb: u32| {
            let (program, cost) = (
                ir::Program::default(),
                cost_per_limb * bounds.limb_max.len() as u32,
            );
            vec![Candidate {
                program,
                bounds,
                cost,
            }]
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
                    own
                }
            }
        }
    }

    fn best(&self, job: usize) -> &(Candidate, usize) {
        self.jobs[job].1.last().expect("a step's job can be done")
    }

    pub fn cost(&self, job: usize) -> u32 {
        self.best(job).0.cost
    }

    pub fn piece(&self, job: usize) -> Piece {
        let (candidate, bounds) = self.best(job);
        match &self.jobs[job].0 {
            Job::Constant(c) => self.pieces.constant(c, self.bounds(*bounds)),
            Job::Selection(_) => self.pieces.selection(self.bounds(*bounds)),
            Job::Sum(sum, operands) => {
                let operands = operands.iter().map(|&i| self.bounds(i)).collect_vec();
                self.pieces
                    .sum_piece(sum, &operands, &candidate.program, self.bounds(*bounds))
            }
        }
    }

    fn is_full(&self) -> bool {
        self.jobs.len() * self.pieces.representation().limbs().pow(2) > SHELF_ROOM
    }
}

/// A way to compute a formula, all of whose pieces were proved.
#[derive(Clone, Debug)]
pub struct Plan {
    /// Its policy, in words.
    pub name: String,
    /// Its steps.
    pub fusion: Fusion,
}

/// The choices that a search of choices starts from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Policy {
    Apart,
    Fused,
    Wide,
    MultipliedOut,
}

impl Policy {
    fn name(self) -> &'static str {
        match self {
            Policy::Apart => "lazy reductions",
            Policy::Fused => "fused sums",
            Policy::Wide => "wide products",
            Policy::MultipliedOut => "sums of products",
        }
    }

    fn choice(self, gates: &Gates, node: &Node) -> Choice {
        let (is_shared, is_factor) = (gates.uses[node.wire] > 1, gates.is_factor[node.wire]);
        let is_product = matches!(node.gate, Gate::Multiplication(..));
        let is_wide = self == Policy::Wide && is_product && !is_factor;
        Choice {
            fused: self == Policy::MultipliedOut || self != Policy::Apart && !is_shared,
            goal: if is_wide { Goal::Wide } else { Goal::Valid },
            rewritten: self == Policy::MultipliedOut,
        }
    }
}

/// Plans one formula for one style of code.
pub struct Planner<'a> {
    layout: &'a Layout,
    style: Style,
    multipliers: &'a Multipliers,
    gates: Gates,
    is_proved: &'a dyn Fn(&Piece) -> bool,
}

impl<'a> Planner<'a> {
    /// A planner that uses only the pieces that `is_proved` accepts.
    pub fn new(
        layout: &'a Layout,
        (style, multipliers): (Style, &'a Multipliers),
        circuit: &Circuit,
        is_proved: &'a dyn Fn(&Piece) -> bool,
    ) -> Self {
        Planner {
            layout,
            style,
            multipliers,
            gates: Gates::new(circuit),
            is_proved,
        }
    }

    fn shelf(&self, range: Range) -> Shelf {
        Shelf::new(
            Pieces::new(self.layout, self.style, self.multipliers),
            range,
        )
    }

    fn start(&self, policy: Policy) -> Vec<Choice> {
        let apart = Choice {
            fused: false,
            goal: Goal::Valid,
            rewritten: false,
        };
        let mut choices = vec![apart; self.gates.uses.len()];
        for node in &self.gates.nodes {
            choices[node.wire] = policy.choice(&self.gates, node);
        }
        choices
    }

    fn cost(&self, choices: &[Choice], shelf: &mut Shelf) -> Option<u32> {
        let draft = draft(&self.gates, choices, shelf)?;
        let jobs = draft
            .needed()
            .into_iter()
            .filter_map(|value| draft.values[value].job);
        Some(jobs.map(|job| shelf.cost(job)).sum())
    }

    /// Changes one choice at a time while the cost falls.
    fn improved(&self, mut choices: Vec<Choice>, shelf: &mut Shelf) -> Option<(u32, Vec<Choice>)> {
        let (mut cost, nodes) = (self.cost(&choices, shelf)?, &self.gates.nodes);
        let (mut effort, mut unchanged) = (0, 0);
        for node in nodes.iter().cycle() {
            if unchanged == nodes.len() || effort > EFFORT || shelf.is_full() {
                break;
            }
            unchanged += 1;
            for other in self.alternatives(node, choices[node.wire]) {
                let kept = std::mem::replace(&mut choices[node.wire], other);
                effort += nodes.len();
                match self.cost(&choices, shelf) {
                    Some(lower) if lower < cost => (cost, unchanged) = (lower, 0),
                    _ => choices[node.wire] = kept,
                }
            }
        }
        Some((cost, choices))
    }

    fn alternatives(&self, node: &Node, now: Choice) -> Vec<Choice> {
        if matches!(node.gate, Gate::Constant(_) | Gate::Selection(..)) {
            return Vec::new();
        }
        let goals = [Goal::Valid, Goal::Loose, Goal::Wide].into_iter();
        let goals = goals.filter(|&goal| goal != Goal::Wide || !self.gates.is_factor[node.wire]);
        let steps = goals.map(|goal| Choice {
            fused: false,
            goal,
            ..now
        });
        let others = [
            Choice { fused: true, ..now },
            Choice {
                rewritten: !now.rewritten,
                ..now
            },
        ];
        steps.chain(others).filter(|&other| other != now).collect()
    }

    /// The draft for these choices, once every piece of it is proved.
    fn proved(&self, choices: &[Choice], shelf: &mut Shelf) -> Option<Draft> {
        for _ in 0..MOST_RETRIES {
            let draft = draft(&self.gates, choices, shelf)?;
            let jobs = draft
                .needed()
                .into_iter()
                .filter_map(|value| draft.values[value].job);
            let failed = jobs
                .unique()
                .filter(|&job| !(self.is_proved)(&shelf.piece(job)))
                .collect_vec();
            if failed.is_empty() {
                return Some(draft);
            }
            failed
                .into_iter()
                .for_each(|job| drop(shelf.jobs[job].1.pop()));
        }
        None
    }

    fn plan(&self, name: &str, choices: &[Choice], shelf: &mut Shelf) -> Option<Plan> {
        let draft = self.proved(choices, shelf)?;
        let order = sequence::overlapped(&draft, shelf);
        Some(Plan {
            name: name.into(),
            fusion: sequence::fusion(&draft, &order, shelf),
        })
    }

    /// About how many statements the formula takes, inlined.
    pub fn size(&self) -> usize {
        let mut shelf = self.shelf(Range::Shared);
        let draft = draft(&self.gates, &self.start(Policy::Apart), &mut shelf);
        draft.map_or(usize::MAX, |draft| {
            let jobs = draft
                .needed()
                .into_iter()
                .filter_map(|value| draft.values[value].job);
            jobs.map(|job| shelf.best(job).0.program.statements.len())
                .sum()
        })
    }

    /// The plans for code that is all in one piece, the cheapest first. Each is proved on demand.
    pub fn tailored(&self) -> impl Iterator<Item = Plan> {
        let mut shelf = self.shelf(Range::Tailored);
        let policies = [
            Policy::Apart,
            Policy::Fused,
            Policy::Wide,
            Policy::MultipliedOut,
        ];
        let starts = policies
            .map(|policy| (policy, self.start(policy)))
            .into_iter();
        let starts = starts.filter(|_| self.gates.nodes.len() <= MOST_GATES_TAILORED);
        let starts = starts.unique_by(|start| start.1.clone());
        let ends =
            starts.filter_map(|(policy, start)| Some((policy, self.improved(start, &mut shelf)?)));
        let ends = ends
            .unique_by(|end| end.1.0)
            .sorted_by_key(|end| end.1.0)
            .collect_vec();
        let limit = ends
            .first()
            .map_or(0, |end| end.1.0 * (100 + HOPELESS) / 100);
        let ends = ends.into_iter().filter(move |end| end.1.0 <= limit);
        ends.filter_map(move |(policy, (_, choices))| {
            self.plan(policy.name(), &choices, &mut shelf)
        })
    }

    /// A plan with few pieces, for code that calls them.
    pub fn shared(&self) -> Option<Plan> {
        self.plan(
            "shared pieces",
            &self.start(Policy::Apart),
            &mut self.shelf(Range::Shared),
        )
    }

    /// A plan whose pieces are the library's functions.
    pub fn plain(&self) -> Option<Plan> {
        self.plan(
            "the library's functions",
            &self.start(Policy::Apart),
            &mut self.shelf(Range::Library),
        )
    }
}
