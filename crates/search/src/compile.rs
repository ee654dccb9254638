//! Code without timing: the starts that list scheduling gives, ranked by the static model.

use ir::{Program, Signature};
use x86::Routine;

use crate::encode::encode;
use crate::generate::generate;
use crate::graph::{Graph, Kind};
use crate::lower::lower;
use crate::model::static_cost;
use crate::order::starting_orders;
use crate::schedule::{Choices, Schedule};
use crate::{Error, Target};

/// Compiles a program without timing anything. The result is the same on every machine.
pub fn compile(
    program: &Program,
    signature: &Signature,
    target: &Target,
) -> Result<Routine, Error> {
    target.validate()?;
    let graph = lower(program, signature)?;
    Ok(starts(&graph, target).swap_remove(0).routine)
}

/// A schedule that a search may start from.
pub struct Start {
    pub schedule: Schedule,
    pub routine: Routine,
    cost: f64,
}

impl Start {
    fn new(graph: &Graph, schedule: Schedule, target: &Target) -> Start {
        let routine = encode(&generate(graph, &schedule, target));
        let cost = static_cost(&routine);
        Start {
            schedule,
            routine,
            cost,
        }
    }
}

/// At least one start, with the best first.
pub fn starts(graph: &Graph, target: &Target) -> Vec<Start> {
    let start = |schedule| Start::new(graph, schedule, target);
    let orders = starting_orders(graph, target).into_iter();
    let mut starts: Vec<Start> = orders
        .map(|order| start(Schedule::new(graph, order)))
        .collect();
    starts.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    // Double shifts are cheap on some processors and dear on others.
    let mut split = starts[0].schedule.clone();
    for (choices, node) in split.choices.iter_mut().zip(&graph.nodes) {
        if matches!(node.kind, Kind::Funnel(_)) {
            choices.flip(Choices::FORM);
        }
    }
    if split != starts[0].schedule {
        starts.push(start(split));
        starts.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    }
    starts
}
