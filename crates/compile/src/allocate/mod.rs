//! Register allocation.
//!
//! Blocks are visited in order, and within each the value whose next use is furthest gives up its
//! register (Belady's rule). A block starts where a predecessor left things, and the other edges
//! into it get the moves that they need. The function is allocated several times, and each loop
//! then starts as it ended the time before. That takes spills and reloads of invariants out of
//! loops, and leaves few moves on their back edges.

mod instruction;
mod moves;
mod state;

use std::collections::BTreeMap;

use crate::forms::Forms;
use crate::graph::Graph;
use crate::liveness::Liveness;
use crate::machine::{Edge, Function, Home, Line, Register, Size, Value, members};
use instruction::BlockAllocator;
use state::{Slots, State};

/// A register or a slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Location {
    Register(Register),
    Slot(u32),
}

/// A place on the stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    Spill(Size),
    /// A word of the function's own arguments.
    Incoming(u32),
    /// A word of the arguments of a call.
    Outgoing(u32),
}

/// Where a value is. A constant may be nowhere.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    pub register: Option<Register>,
    pub slot: Option<u32>,
}

impl Place {
    fn best(self) -> Option<Location> {
        self.locations().next()
    }

    pub fn locations(self) -> impl Iterator<Item = Location> {
        let register = self.register.map(Location::Register);
        register.into_iter().chain(self.slot.map(Location::Slot))
    }
}

/// The places of the live values at a boundary between blocks.
pub type Places = BTreeMap<Value, Place>;

#[derive(Clone, Debug, Default)]
pub struct Allocated {
    pub entry: Places,
    /// The instructions, with a last one that lacks its target.
    pub lines: Vec<Line>,
    /// The moves along each edge.
    pub moves: Vec<Vec<Line>>,
    exit: Places,
}

#[derive(Clone, Debug)]
pub struct Allocation {
    pub blocks: Vec<Allocated>,
    pub slots: Vec<Slot>,
}

/// What a block's allocation is free to choose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Policy {
    /// In quarters, how much further a value seems if evicting it takes no store.
    pub clean_bias: u32,
}

impl Default for Policy {
    fn default() -> Policy {
        Policy { clean_bias: 6 }
    }
}

/// What stays the same while a function is allocated.
#[derive(Clone, Copy)]
pub struct Problem<'a> {
    pub function: &'a Function,
    pub graph: &'a Graph,
    pub live: &'a Liveness,
    pub forms: &'a Forms,
    pub policies: &'a [Policy],
}

pub fn allocate(problem: Problem) -> Allocation {
    let deepest = problem.graph.depth.iter().max().copied().unwrap_or(0);
    let mut slots = Slots::new(problem.function);
    let mut passes: Vec<Vec<Allocated>> = Vec::new();
    for _ in 0..=(2 * deepest).min(4) {
        let pass = Pass {
            problem,
            state: State::new(problem.function, &mut slots),
            blocks: vec![None; problem.function.blocks.len()],
        };
        passes.push(pass.run(passes.last().map(|blocks| &blocks[..])));
    }
    let blocks = passes
        .into_iter()
        .min_by_key(|blocks| cost(problem, blocks));
    Allocation {
        blocks: blocks.expect("there is a first pass"),
        slots: slots.kinds,
    }
}

/// The number of instructions that a call is guessed to run.
fn cost(
    Problem {
        function, graph, ..
    }: Problem,
    blocks: &[Allocated],
) -> u64 {
    let of_block = |&index: &usize| {
        let frequency = graph.frequency(index);
        let edges = function.blocks[index]
            .edges
            .iter()
            .zip(&blocks[index].moves);
        let moves = edges
            .map(|(edge, moves)| moves.len() as u64 * frequency.min(graph.frequency(edge.target)));
        frequency * blocks[index].lines.len() as u64 + moves.sum::<u64>()
    };
    graph.order.iter().map(of_block).sum()
}

struct Pass<'a> {
    problem: Problem<'a>,
    state: State<'a>,
    blocks: Vec<Option<Allocated>>,
}

impl Pass<'_> {
    fn run(mut self, previous: Option<&[Allocated]>) -> Vec<Allocated> {
        let Problem {
            function, graph, ..
        } = self.problem;
        let mut loops = vec![None; function.blocks.len()];
        for &header in &graph.order {
            let latch = graph.latches(header).max_by_key(|&latch| graph.rank[latch]);
            if let Some((latch, previous)) = latch.zip(previous) {
                let entry = self.inherit(latch, &previous[latch].exit, header);
                self.announce(header, &entry);
                loops[header] = Some(entry);
            }
        }
        for &index in &graph.order {
            let entry = match loops[index].take() {
                Some(entry) => entry,
                None if index == 0 => self.arguments(),
                None => self.merge(index),
            };
            self.announce(index, &entry);
            let (lines, exit) = BlockAllocator::run(self.problem, &mut self.state, index, &entry);
            self.blocks[index] = Some(Allocated {
                entry,
                lines,
                moves: Vec::new(),
                exit,
            });
        }
        let mut blocks: Vec<_> = self
            .blocks
            .into_iter()
            .map(Option::unwrap_or_default)
            .collect();
        for &index in &graph.order {
            let edges = function.blocks[index].edges.iter();
            let moves = edges.map(|edge| {
                self.state
                    .connect(&blocks[index].exit, edge, &blocks[edge.target].entry)
            });
            blocks[index].moves = moves.collect();
        }
        blocks
    }

    fn arguments(&mut self) -> Places {
        let arguments = self.problem.function.arguments.iter();
        let live = arguments.filter(|(value, _)| self.problem.live.entry[0].contains_key(value));
        let place = |&(value, home): &(Value, Home)| match home {
            Home::Register(register) => (
                value,
                Place {
                    register: Some(register),
                    slot: None,
                },
            ),
            Home::Stack(word) => (
                value,
                Place {
                    register: None,
                    slot: Some(self.state.slots.named(Slot::Incoming(word))),
                },
            ),
        };
        live.map(place).collect()
    }

    /// Follows the busiest predecessor, but counts on a second copy only if all of them have it.
    fn merge(&mut self, index: usize) -> Places {
        let Problem {
            function, graph, ..
        } = self.problem;
        let done = graph.predecessors[index].iter();
        let done: Vec<_> = done
            .filter_map(|&block| Some((block, self.blocks[block].as_ref()?.exit.clone())))
            .collect();
        let in_registers = |exit: &Places| {
            exit.values()
                .filter(|place| place.register.is_some())
                .count()
        };
        let busiest = done.iter().max_by_key(|(block, exit)| {
            (
                graph.depth[*block].min(graph.depth[index]),
                in_registers(exit),
            )
        });
        let (block, exit) = busiest.expect("a predecessor comes first in the order");
        let mut entry = self.inherit(*block, exit, index);
        entry.retain(|value, place| {
            let mut others = done
                .iter()
                .map(|(_, exit)| exit.get(value).copied().unwrap_or_default());
            if function.is_constant(*value) {
                return others.all(|other| other.register.is_some());
            }
            if place.register.is_some() && others.any(|other| other.slot != place.slot) {
                place.slot = None;
            }
            true
        });
        entry
    }

    fn edge(&self, from: usize, to: usize) -> &Edge {
        let mut edges = self.problem.function.blocks[from].edges.iter();
        edges
            .find(|edge| edge.target == to)
            .expect("it is a predecessor")
    }

    /// The places at the start of `to` that need the fewest moves after `exit`.
    fn inherit(&mut self, from: usize, exit: &Places, to: usize) -> Places {
        let Problem { function, live, .. } = self.problem;
        let (parameters, arguments) = (
            &function.blocks[to].parameters,
            self.edge(from, to).arguments.clone(),
        );
        let is_through =
            |value: &Value| live.entry[to].contains_key(value) && !parameters.contains(value);
        let mut entry: Places = exit
            .iter()
            .filter(|(value, _)| is_through(value))
            .map(|(&value, &place)| (value, place))
            .collect();
        let is_free = |entry: &Places, location| {
            entry
                .values()
                .all(|place| place.locations().all(|taken| taken != location))
        };
        let mut homeless = Vec::new();
        for (&parameter, argument) in parameters
            .iter()
            .zip(&arguments)
            .filter(|(parameter, _)| live.entry[to].contains_key(parameter))
        {
            let best = exit.get(argument).and_then(|place| place.best());
            match best.filter(|&location| {
                is_free(&entry, location) && self.state.slots.is_writable(location)
            }) {
                Some(Location::Register(register)) => {
                    entry.entry(parameter).or_default().register = Some(register)
                }
                Some(Location::Slot(slot)) => entry.entry(parameter).or_default().slot = Some(slot),
                None => homeless.push(parameter),
            }
        }
        for parameter in homeless {
            let all = members(function.registers(function.is_vector(parameter)));
            let free = all.filter(|&register| is_free(&entry, Location::Register(register)));
            let register = self.state.choose(
                parameter,
                free.fold(0, |set, register| set | 1 << register),
                0,
            );
            let slot = register
                .is_none()
                .then(|| self.state.slots.fresh(function.sizes[parameter.index()]));
            entry.insert(parameter, Place { register, slot });
        }
        entry
    }

    /// Tells the values that flow into a block where it will look for them.
    fn announce(&mut self, index: usize, entry: &Places) {
        let Problem {
            function, graph, ..
        } = self.problem;
        for (&value, &place) in entry {
            let wish = &mut self.state.wishes[value.index()];
            *wish = Place {
                register: place.register.or(wish.register),
                slot: place.slot.or(wish.slot),
            };
        }
        for &block in &graph.predecessors[index] {
            let arguments = self.edge(block, index).arguments.clone();
            for (parameter, argument) in function.blocks[index].parameters.iter().zip(arguments) {
                if let Some(&place) = entry
                    .get(parameter)
                    .filter(|_| !function.is_constant(argument))
                {
                    self.state.wishes[argument.index()] = place;
                }
            }
        }
    }
}
