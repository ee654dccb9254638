//! Code without timing: list schedules, and a few sweeping choices, ranked by the static model.

use ir::{Program, Signature};
use x86::Routine;

use crate::encode::encode;
use crate::generate::generate;
use crate::graph::{Graph, Kind};
use crate::instruction::Listing;
use crate::lower::lower;
use crate::model::{cost_on, statistics};
use crate::order::starting_orders;
use crate::schedule::{Choices, Schedule};
use crate::{Error, Family, Target};

/// Compiles a program without timing anything. The result is the same on every machine.
pub fn compile(
    program: &Program,
    signature: &Signature,
    target: &Target,
) -> Result<Routine, Error> {
    target.validate()?;
    let graph = lower(program, signature)?;
    let schedule = Starts::new(&graph, target, &Family::ALL).best();
    Ok(encode(&generate(&graph, &schedule, target)))
}

/// Code for more operations than this does not fit a processor's cache of decoded instructions.
/// Its size is then the better guide.
const LARGEST_MODELLED: usize = 4000;
/// The starts of one algorithm that a search times.
const SEVERAL: usize = 3;
/// How far products are brought forward.
const USUAL_REACH: usize = 3;
/// Spaced products run about this much faster than the model says, since it does not see all that
/// decides a port.
const SPACING_BONUS: f64 = 0.96;

struct Costed {
    schedule: Schedule,
    listing: Listing,
    cost: f64,
}

/// Makes the schedules that a search starts from, for some families of processors.
pub struct Starts<'a> {
    graph: &'a Graph,
    target: &'a Target,
    families: &'a [Family],
}

impl<'a> Starts<'a> {
    pub fn new(graph: &'a Graph, target: &'a Target, families: &'a [Family]) -> Self {
        Starts {
            graph,
            target,
            families,
        }
    }

    /// The start that the model likes best.
    pub fn best(&self) -> Schedule {
        self.tune(self.orders().swap_remove(0)).schedule
    }

    /// The best of each of the most promising orders.
    pub fn several(&self) -> Vec<Schedule> {
        let orders = self.orders().into_iter().take(SEVERAL);
        orders.map(|start| self.tune(start).schedule).collect()
    }

    fn is_large(&self) -> bool {
        self.graph.nodes.len() > LARGEST_MODELLED
    }

    fn costed(&self, schedule: Schedule, listing: Listing) -> Costed {
        let cost = match self.is_large() {
            true => listing.instructions.len() as f64,
            false => cost_on(&encode(&listing), self.families),
        };
        Costed {
            schedule,
            listing,
            cost,
        }
    }

    /// Each list schedule that is not much too long, as it is and spaced, the best first.
    fn orders(&self) -> Vec<Costed> {
        let start = |schedule| {
            let listing = generate(self.graph, &schedule, self.target);
            (schedule, listing)
        };
        let orders = starting_orders(self.graph, self.target).into_iter();
        let mut starts: Vec<_> = orders
            .map(|order| start(Schedule::new(self.graph, order)))
            .collect();
        let shortest = starts
            .iter()
            .map(|start| start.1.instructions.len())
            .min()
            .unwrap_or(0);
        starts.retain(|start| 4 * start.1.instructions.len() <= 5 * shortest);
        let mut ranked: Vec<(f64, Costed)> = Vec::new();
        for (plain, listing) in starts {
            let mut forms = vec![(1.0, (plain.clone(), listing))];
            if self.target.has_adx() && !self.is_large() {
                for throughout in [false, true] {
                    let mut spaced = plain.clone();
                    spaced.space(
                        self.graph,
                        0..self.graph.nodes.len(),
                        USUAL_REACH,
                        throughout,
                    );
                    forms.push((SPACING_BONUS, start(spaced)));
                }
            }
            for (factor, (schedule, listing)) in forms {
                if ranked.iter().all(|(_, earlier)| earlier.listing != listing) {
                    let costed = self.costed(schedule, listing);
                    ranked.push((factor * costed.cost, costed));
                }
            }
        }
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        ranked.into_iter().map(|(_, costed)| costed).collect()
    }

    /// Tries each sweeping choice once, and keeps those that help.
    fn tune(&self, mut best: Costed) -> Costed {
        type Kinds = fn(Kind) -> bool;
        let sweeps: [(Kinds, Choices); 3] = [
            (|kind| matches!(kind, Kind::Funnel(_)), Choices::FORM),
            (|kind| matches!(kind, Kind::Shift(..)), Choices::FORM),
            (|kind| matches!(kind, Kind::MulLow), Choices::FORM),
        ];
        for (kinds, choice) in sweeps {
            let mut schedule = best.schedule.clone();
            self.choose_all(&mut schedule, kinds, choice);
            self.keep_better(&mut best, schedule);
        }
        let loading = self.loading_inputs(best.schedule.clone());
        self.keep_better(&mut best, loading);
        let callee_saved = (self.target.usable() & self.target.callee_saved()).len() as u8;
        // A push waits for nothing, but the model underrates what a spill holds up.
        let spills = |listing: &Listing| statistics(&encode(listing)).spills;
        let most_spills = spills(&best.listing) + 1;
        for saved_registers in (0..callee_saved).rev() {
            let schedule = Schedule {
                saved_registers,
                ..best.schedule.clone()
            };
            if self.is_large()
                || spills(&generate(self.graph, &schedule, self.target)) > most_spills
                || self.keep_better(&mut best, schedule) > 1.03 * best.cost
            {
                break;
            }
        }
        best
    }

    /// Has each input loaded by a `mov` at its first product. If the caller has just stored it,
    /// some processors hand it to a `mov` at once, and to nothing else.
    fn loading_inputs(&self, mut schedule: Schedule) -> Schedule {
        let mut seen = vec![false; self.graph.origins.len()];
        for &index in &schedule.order {
            let node = &self.graph.nodes[index as usize];
            for operand in node.operands {
                let first = !std::mem::replace(&mut seen[operand.index()], true);
                if first && node.kind == Kind::Mul && self.graph.pointer(operand).exists() {
                    schedule.choices[index as usize].set(Choices::LOAD, true);
                }
            }
        }
        schedule
    }

    fn choose_all(&self, schedule: &mut Schedule, kinds: fn(Kind) -> bool, choice: Choices) {
        schedule.choose(self.graph, 0..self.graph.nodes.len(), kinds, choice, true);
    }

    /// Takes the schedule if it costs less than the best, and returns its cost.
    fn keep_better(&self, best: &mut Costed, schedule: Schedule) -> f64 {
        if schedule == best.schedule {
            return best.cost;
        }
        let listing = generate(self.graph, &schedule, self.target);
        if listing == best.listing {
            return best.cost;
        }
        let other = self.costed(schedule, listing);
        let cost = other.cost;
        if cost < best.cost {
            *best = other;
        }
        cost
    }
}
