//! Which gates to fuse, and how far to reduce each value.
//!
//! Whether a reduction can be dropped depends on the prime's spare bits and on all that reads the
//! value, so no rule says. The planner counts the operations of the pieces that a set of choices
//! needs, and changes one choice at a time while that falls. It starts from a few sweeping
//! policies, since no single change leads from one to another.

use ir::formula::{Circuit, Fusion, Gate, Piece};
use itertools::Itertools;

use super::draft::{Choice, Draft, draft};
use super::gates::{Gates, Node};
use super::sequence;
use super::shelf::{Range, Shelf};
use crate::templates::pieces::{Goal, Pieces};

/// The gates that the improvement of one start may visit.
const EFFORT: usize = 40_000;
/// Above this many gates, no plan is tailored.
const MOST_GATES_TAILORED: usize = 160;
/// The most statements that the different pieces of a fused, shared plan may have together.
const MOST_SHARED: usize = 2000;
/// How often a draft is made again without the pieces that were not proved.
const MOST_RETRIES: usize = 6;
/// A plan that costs this much more than the cheapest, in percent, has no chance.
const HOPELESS: u32 = 12;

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

/// The job of each step that an output needs.
fn jobs(draft: &Draft) -> impl Iterator<Item = usize> {
    let needed = draft.needed().into_iter();
    needed.filter_map(|value| draft.values[value].job)
}

/// Plans one formula for one style of code.
pub struct Planner<'a> {
    pieces: &'a Pieces,
    gates: Gates,
    is_proved: &'a dyn Fn(&Piece) -> bool,
}

impl<'a> Planner<'a> {
    /// A planner that uses only the pieces that `is_proved` accepts.
    pub fn new(
        pieces: &'a Pieces,
        circuit: &Circuit,
        is_proved: &'a dyn Fn(&Piece) -> bool,
    ) -> Self {
        Planner {
            pieces,
            gates: Gates::new(circuit),
            is_proved,
        }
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
        let jobs = jobs(&draft);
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
            let jobs = jobs(&draft);
            let failed = jobs
                .unique()
                .filter(|&job| !(self.is_proved)(&shelf.piece(job)))
                .collect_vec();
            if failed.is_empty() {
                return Some(draft);
            }
            failed.into_iter().for_each(|job| shelf.reject(job));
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
        let mut shelf = Shelf::new(self.pieces, Range::Shared);
        let draft = draft(&self.gates, &self.start(Policy::Apart), &mut shelf);
        draft.map_or(usize::MAX, |draft| {
            let jobs = jobs(&draft);
            jobs.map(|job| shelf.statements(job)).sum()
        })
    }

    /// The plans for code that is all in one piece, the cheapest first. Each is proved on demand.
    pub fn tailored(&self) -> impl Iterator<Item = Plan> {
        let mut shelf = Shelf::new(self.pieces, Range::Tailored);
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

    /// A plan with few pieces, for code that calls them. A regular formula can be fused even so.
    pub fn shared(&self) -> Option<Plan> {
        let shelf = &mut Shelf::new(self.pieces, Range::Shared);
        let (apart, fused) = (self.start(Policy::Apart), self.start(Policy::Fused));
        let is_regular = draft(&self.gates, &fused, shelf).is_some_and(|draft| {
            jobs(&draft)
                .unique()
                .map(|job| shelf.statements(job))
                .sum::<usize>()
                <= MOST_SHARED
        });
        let pays =
            is_regular && self.cost(&fused, shelf) < self.cost(&apart, shelf).or(Some(u32::MAX));
        let plan = pays.then(|| self.plan("shared fused pieces", &fused, shelf));
        plan.flatten()
            .or_else(|| self.plan("shared pieces", &apart, shelf))
    }

    /// A plan whose pieces are the library's functions.
    pub fn plain(&self) -> Option<Plan> {
        self.plan(
            "the library's functions",
            &self.start(Policy::Apart),
            &mut Shelf::new(self.pieces, Range::Library),
        )
    }
}
