//! The way by which a secret reached a leak: a slice, taken backwards along the recorded paths.

use std::collections::BTreeSet;
use std::rc::Rc;

use kernel::leak_language::{Exit, Expression, Statement};
use kernel::leak_linear::Linear;
use kernel::leak_memory as memory;
use kernel::leak_transfer::{self as transfer, Fact, Objection, Outcome};
use kernel::leak_value as value;
use kernel::{Int, List};
use rustc_hash::FxHashMap;

use super::explore::{Event, Explorer, execute};
use super::forms::{bounds, constant, is_secret, linear_of, number, variable};
use super::graph::inputs;
use super::routes::End;
use crate::arguments::{Arguments, Word};
use crate::lower::address_of;
use crate::lower::build::{ARGUMENTS, ENTROPY, operands, register_name};

/// The most places that are followed at once. One way back is enough.
const BREADTH: usize = 12;

/// A place that holds a secret.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Holder {
    Variable(u32),
    Bytes(usize, i128, i128),
    /// Memory at an address that lies in no known block.
    Anywhere,
}

/// Where a secret came from, the most telling first.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    Declared(String),
    Undescribed(String),
    /// It was loaded from an address that could not be bounded, so it may be no secret at all.
    Unbounded,
}

/// A secret that a statement wrote.
struct Flow {
    step: usize,
    address: u64,
    target: Holder,
    /// Whether all of the target was written.
    replaces: bool,
    sources: Vec<Holder>,
}

/// Holders, each with the instructions that its secret went through afterwards.
type Trails = Vec<(Holder, List<u64>)>;

/// Slices the paths of one world.
pub struct Slicer<'a> {
    explorer: &'a Explorer<'a>,
    arguments: &'a Arguments,
    predecessors: Vec<Vec<usize>>,
    /// The flows of each stretch, and the fact at its end.
    replayed: FxHashMap<usize, Rc<(Vec<Flow>, Fact)>>,
}

fn secrets_in(fact: &Fact, expression: &Expression, found: &mut Vec<Holder>) {
    match expression {
        _ if !is_secret(fact, expression) => {}
        Expression::Var(name) => found.push(Holder::Variable(number(name) as u32)),
        _ => operands(expression).for_each(|operand| secrets_in(fact, operand, found)),
    }
}

/// The part of a holder from its first secret byte to its last.
fn secret_part(fact: &Fact, holder: Holder) -> Option<Holder> {
    match holder {
        Holder::Variable(name) => (!value::is_public(&variable(fact, name))).then_some(holder),
        Holder::Bytes(block, start, end) => {
            let (low, high) = (Int::small(start), Int::small(end));
            let runs = memory::skip(&low, &transfer::runs_in(fact, &block.into()));
            let start = number(&memory::plain_until(&low, &high, &runs));
            let end = memory::skip(&Int::small(start), &runs)
                .split()
                .map_or(end, |((upto, _), _)| number(upto).min(end));
            (start < end).then_some(Holder::Bytes(block, start, end))
        }
        Holder::Anywhere => Some(holder),
    }
}

impl<'a> Slicer<'a> {
    pub fn new(explorer: &'a Explorer<'a>, arguments: &'a Arguments) -> Slicer<'a> {
        let mut predecessors = vec![Vec::new(); explorer.routes.0.len()];
        for (index, stretch) in explorer.routes.0.iter().enumerate() {
            let next = match &stretch.end {
                End::Fork(ways) | End::Cases(_, _, ways) => &ways[..],
                End::Arrive(node, _) => std::slice::from_ref(node),
                End::Lost | End::Stop => &[],
            };
            next.iter().for_each(|&next| predecessors[next].push(index));
        }
        Slicer {
            explorer,
            arguments,
            predecessors,
            replayed: FxHashMap::default(),
        }
    }

    fn bytes(&self, fact: &Fact, address: &Expression, length: &Linear) -> Holder {
        match transfer::locate(
            self.explorer.subject,
            &fact.known,
            &transfer::value_in(fact, address),
            length,
        ) {
            Some(place) => Holder::Bytes(
                number(&place.place_block) as usize,
                number(&place.place_lo),
                number(&place.place_hi),
            ),
            None => Holder::Anywhere,
        }
    }

    fn record(
        &self,
        statement: &Statement,
        fact: &Fact,
        (step, address): (usize, u64),
        flows: &mut Vec<Flow>,
    ) {
        let mut sources = Vec::new();
        let length = |length| linear_of(&transfer::value_in(fact, length));
        let name = |name: &Int| (Holder::Variable(number(name) as u32), true);
        let range = |address, length: Linear| {
            let holder = self.bytes(fact, address, &length);
            let least = bounds(&fact.known, &length).map_or(0, |(least, _)| least);
            (
                holder,
                matches!(holder, Holder::Bytes(_, start, end) if end - start <= least),
            )
        };
        let mut read =
            |address, length| sources.extend(secret_part(fact, self.bytes(fact, address, &length)));
        let (targets, values) = match statement {
            Statement::Assign(target, value) => (vec![name(target)], vec![value]),
            Statement::Opaque(_, targets, values) => {
                (targets.iter().map(name).collect(), values.iter().collect())
            }
            Statement::Load(target, size, address) => {
                read(address, constant(number(size)));
                (vec![name(target)], vec![])
            }
            Statement::Copy(target, source, size) => {
                read(source, length(size));
                (vec![range(target, length(size))], vec![])
            }
            Statement::Store(size, target, value) => {
                (vec![range(target, constant(number(size)))], vec![value])
            }
            Statement::Fill(target, value, size) => {
                (vec![range(target, length(size))], vec![value])
            }
            Statement::Observe(_)
            | Statement::Reveal(_)
            | Statement::RevealBytes(..)
            | Statement::Name(..) => return,
        };
        values
            .into_iter()
            .for_each(|value| secrets_in(fact, value, &mut sources));
        let written = targets.into_iter().filter(|_| !sources.is_empty());
        flows.extend(written.map(|(target, replaces)| Flow {
            step,
            address,
            target,
            replaces,
            sources: sources.clone(),
        }));
    }

    /// Runs a stretch again, with the branch that ends it.
    fn replay(&mut self, index: usize) -> Rc<(Vec<Flow>, Fact)> {
        if let Some(replayed) = self.replayed.get(&index) {
            return replayed.clone();
        }
        let stretch = &self.explorer.routes.0[index];
        let (mut pc, mut fact, mut flows) = (stretch.pc, stretch.fact.clone(), Vec::new());
        for step in 0..stretch.steps + usize::from(matches!(stretch.end, End::Fork(_))) {
            let count = flows.len();
            for lowered in [false, true]
                .into_iter()
                .filter_map(|reveals| self.explorer.code.at(pc, reveals))
            {
                flows.truncate(count);
                let record = |statement: &Statement, fact: &Fact| {
                    self.record(statement, fact, (step, address_of(pc)), &mut flows);
                    None::<()>
                };
                if let Ok(Outcome::Next(next, after) | Outcome::Forked(next, after, ..)) =
                    execute(self.explorer.subject, &lowered, &fact, record)
                {
                    (pc, fact) = (number(&next) as u64, after);
                    break;
                }
            }
        }
        self.replayed
            .entry(index)
            .or_insert(Rc::new((flows, fact)))
            .clone()
    }

    /// The secrets that the leaking instruction shows, as they were held before it.
    fn seeds(&self, event: &Event) -> Trails {
        let Some(lowered) = self.explorer.code.at(event.pc, false) else {
            return Vec::new();
        };
        let (mut flows, mut shown, mut last) = (Vec::new(), Vec::new(), event.fact.clone());
        let _ = execute(
            self.explorer.subject,
            &lowered,
            &event.fact,
            |statement, fact| {
                let (mut seen, after) = (
                    inputs(statement),
                    transfer::transfer(self.explorer.subject, fact, statement),
                );
                if let transfer::Result::Done(after) = after {
                    self.record(statement, fact, (0, event.site), &mut flows);
                    last = after;
                    return None;
                }
                if matches!(statement, Statement::Store(..) | Statement::Fill(..)) {
                    seen.remove(1);
                }
                seen.into_iter()
                    .for_each(|value| secrets_in(fact, value, &mut shown));
                Some(())
            },
        );
        if let (
            Some(Objection::SecretBranch | Objection::SecretTarget),
            Exit::Branch(value, ..) | Exit::Jump(value),
        ) = (&event.objection, &lowered.instruction.ending)
        {
            secrets_in(&last, value, &mut shown);
        }
        let mut trails = shown
            .into_iter()
            .map(|holder| (holder, List::new()))
            .collect();
        flows
            .iter()
            .rev()
            .for_each(|flow| step_back(&mut trails, flow));
        trails
    }

    /// The source of an event's secret, and the instructions that it went through in order.
    pub fn trace(&mut self, event: &Event) -> (Source, Vec<u64>) {
        let mut best = (Source::Unbounded, List::new());
        let mut seen = BTreeSet::new();
        let mut pending = vec![(event.stretch, event.steps, self.seeds(event))];
        while let Some((index, steps, mut trails)) = pending
            .pop()
            .filter(|_| !matches!(best.0, Source::Declared(_)))
        {
            let replayed = self.replay(index);
            replayed
                .0
                .iter()
                .rev()
                .filter(|flow| flow.step < steps)
                .for_each(|flow| step_back(&mut trails, flow));
            for (holder, trail) in &trails {
                let source = self.source(*holder).filter(|_| {
                    index == 0 || matches!(holder, Holder::Anywhere | Holder::Variable(ENTROPY))
                });
                if let Some(source) = source
                    .filter(|source| *source < best.0 || best.1.is_empty() && *source == best.0)
                {
                    best = (source, trail.clone());
                }
            }
            for before in self.predecessors[index].clone().into_iter().rev() {
                let replayed = self.replay(before);
                let held = trails.iter().filter_map(|(holder, trail)| {
                    Some((secret_part(&replayed.1, *holder)?, trail.clone()))
                });
                let held: Trails = held
                    .filter(|(holder, _)| {
                        *holder != Holder::Anywhere && seen.insert((before, *holder))
                    })
                    .collect();
                if !held.is_empty() {
                    pending.push((before, usize::MAX, held));
                }
            }
        }
        let own = |address: &u64| {
            self.explorer.code.program.code(*address).is_some() || crate::lower::is_model(*address)
        };
        (best.0, best.1.iter().copied().filter(own).collect())
    }

    /// What a holder's secret is, if it holds it when the function starts.
    fn source(&self, holder: Holder) -> Option<Source> {
        Some(match holder {
            Holder::Anywhere => Source::Unbounded,
            Holder::Variable(ENTROPY) => Source::Undescribed(
                "random bytes, or memory or a register that was never set".into(),
            ),
            Holder::Variable(name) => match ARGUMENTS.iter().position(|&register| register == name)
            {
                Some(index) if self.arguments.0.get(index) == Some(&Word::Secret) => {
                    Source::Declared(format!("argument {} (secret)", index + 1))
                }
                Some(index) => Source::Undescribed(format!(
                    "argument {}, which is not described and so counts as secret",
                    index + 1
                )),
                None => Source::Undescribed(format!(
                    "{}, which holds no argument and so counts as secret",
                    register_name(name)
                )),
            },
            Holder::Bytes(block, start, end) => {
                let mut parts = self.explorer.entry.areas[block].secrets.iter();
                match parts.find(|(part, _)| part.start < end && start < part.end) {
                    Some((_, name)) => Source::Declared(name.clone()),
                    None => Source::Undescribed(
                        "memory that may never have been written, and so counts as secret".into(),
                    ),
                }
            }
        })
    }
}

/// Replaces each holder that a flow wrote by the flow's sources.
fn step_back(trails: &mut Trails, flow: &Flow) {
    let mut written = None;
    trails.retain(|(holder, trail)| {
        let overlaps = match (*holder, flow.target) {
            (Holder::Bytes(a, start, end), Holder::Bytes(b, low, high)) => {
                a == b && start < high && low < end
            }
            _ => *holder == flow.target && *holder != Holder::Anywhere,
        };
        if overlaps {
            written.get_or_insert_with(|| trail.clone());
        }
        !(overlaps && flow.replaces)
    });
    let Some(trail) = written else { return };
    let is_repeated = trail.split().is_some_and(|(next, _)| *next == flow.address);
    let trail = if is_repeated {
        trail
    } else {
        List::cons(flow.address, trail)
    };
    for &source in &flow.sources {
        if trails.len() < BREADTH && trails.iter().all(|(holder, _)| *holder != source) {
            trails.push((source, trail.clone()));
        }
    }
}
