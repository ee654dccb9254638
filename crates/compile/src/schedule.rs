//! The order of a block's instructions.
//!
//! The processor reorders what is near, so the order matters mostly for how many values are
//! spilled. A block that fits the registers keeps the author's order. For any other, several list
//! schedules are tried, and the one with the fewest spills under Belady's rule is improved by
//! random moves.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use rustc_hash::FxHashMap;

use crate::liveness::Distances;
use crate::machine::{Effect, Function, Instruction, Value};

/// How many of the nodes that are ready a list schedule looks at.
const HORIZON: usize = 512;

/// A permutation of the nodes.
pub type Order = Vec<u32>;

/// Instructions that flags tie together.
#[derive(Default)]
struct Node {
    instructions: std::ops::Range<usize>,
    reads: Vec<u32>,
    writes: Vec<u32>,
    before: Vec<u32>,
    after: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Variable {
    /// 0 for words and 1 for vectors.
    bank: usize,
    writer: Option<u32>,
    is_live_out: bool,
}

/// The dependences within a block. Constants are left out, since they need not stay in registers.
pub struct Dependences {
    nodes: Vec<Node>,
    variables: Vec<Variable>,
    registers: [usize; 2],
}

/// How a list schedule chooses among the nodes that are ready.
#[derive(Clone, Copy)]
struct Rule {
    is_backward: bool,
    /// Prefer the node that became ready last, and not the author's next.
    is_depth_first: bool,
    /// Mind the pressure once so few registers are free.
    reserve: usize,
}

impl Dependences {
    pub fn new(
        function: &Function,
        instructions: &[Instruction],
        live_out: &Distances,
    ) -> Dependences {
        let registers =
            [false, true].map(|is_vector| function.registers(is_vector).count_ones() as usize);
        let mut graph = Dependences {
            nodes: Vec::new(),
            variables: Vec::new(),
            registers,
        };
        let mut numbers: FxHashMap<Value, u32> = FxHashMap::default();
        let (mut loads, mut last_store) = (Vec::new(), None);
        for (position, instruction) in instructions.iter().enumerate() {
            if !instruction.reads_flags {
                graph.nodes.push(Node {
                    instructions: position..position,
                    ..Node::default()
                });
            }
            let node = graph.nodes.len() as u32 - 1;
            graph.nodes[node as usize].instructions.end = position + 1;
            let reads = instruction
                .reads()
                .filter(|&value| !function.is_constant(value));
            for (value, is_written) in reads
                .map(|value| (value, false))
                .chain(instruction.writes().map(|value| (value, true)))
            {
                let number = *numbers.entry(value).or_insert_with(|| {
                    let (bank, is_live_out) = (
                        function.is_vector(value).into(),
                        live_out.contains_key(&value),
                    );
                    graph.variables.push(Variable {
                        bank,
                        writer: is_written.then_some(node),
                        is_live_out,
                    });
                    graph.variables.len() as u32 - 1
                });
                let this = &mut graph.nodes[node as usize];
                if is_written {
                    this.writes.push(number);
                } else if !this.reads.contains(&number) && !this.writes.contains(&number) {
                    this.reads.push(number);
                    graph.variables[number as usize]
                        .writer
                        .into_iter()
                        .for_each(|writer| graph.link(writer, node));
                }
            }
            if position + 1 == instructions.len() {
                (0..node).for_each(|earlier| graph.link(earlier, node));
            } else if instruction.effect != Effect::None {
                last_store
                    .into_iter()
                    .for_each(|store| graph.link(store, node));
                loads.push(node);
                if instruction.effect == Effect::Store {
                    loads.drain(..).for_each(|load| graph.link(load, node));
                    last_store = Some(node);
                }
            }
        }
        graph
    }

    fn link(&mut self, earlier: u32, later: u32) {
        if earlier != later && self.nodes[earlier as usize].after.last() != Some(&later) {
            self.nodes[earlier as usize].after.push(later);
            self.nodes[later as usize].before.push(earlier);
        }
    }

    pub fn arrange(&self, instructions: &[Instruction], order: &[u32]) -> Vec<Instruction> {
        let ranges = order
            .iter()
            .map(|&node| self.nodes[node as usize].instructions.clone());
        ranges
            .flat_map(|range| instructions[range].iter().cloned())
            .collect()
    }

    pub fn as_written(&self) -> Order {
        (0..self.nodes.len() as u32).collect()
    }

    /// The author's order, then the list schedules.
    fn candidates(&self) -> impl Iterator<Item = Order> {
        let kinds = [(true, false), (false, false), (true, true), (false, true)];
        let rules = [2, 5, 64].into_iter().flat_map(move |reserve| {
            kinds.map(|(is_backward, is_depth_first)| Rule {
                is_backward,
                is_depth_first,
                reserve,
            })
        });
        std::iter::once(self.as_written()).chain(rules.map(|rule| self.list_schedule(rule)))
    }

    pub fn any_candidate(&self, rng: &mut impl Rng) -> Order {
        self.list_schedule(Rule {
            is_backward: rng.random(),
            is_depth_first: rng.random(),
            reserve: rng.random_range(0..12),
        })
    }

    /// The order with the fewest spills that so many steps, each over one node, can find.
    pub fn best(&self, steps: usize) -> Order {
        let mut best = (usize::MAX, Order::new());
        for order in self.candidates() {
            let spills = self.spills(&order);
            // Leaving the author's order costs parallelism, so it must pay.
            if spills + self.nodes.len() / 64 < best.0 {
                best = (spills, order);
            }
            if best.0 == 0 {
                return best.1;
            }
        }
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
        for _ in 0..(steps / self.nodes.len()).min(20 * self.nodes.len()) {
            let order = self.mutate(&best.1, &mut rng);
            let spills = self.spills(&order);
            if spills <= best.0 {
                best = (spills, order);
            }
            if best.0 == 0 {
                break;
            }
        }
        best.1
    }

    /// Moves one node some way, and with it those in between that it must stay behind or ahead of.
    pub fn mutate(&self, order: &[u32], rng: &mut impl Rng) -> Order {
        let mut order = order.to_vec();
        let from = rng.random_range(0..order.len());
        let reach = 1 << rng.random_range(1..7);
        let (distance, is_forward) = (rng.random_range(1..=reach), rng.random());
        let span = match is_forward {
            true => from..order.len().min(from + distance + 1),
            false => from.saturating_sub(distance)..from + 1,
        };
        let window = &mut order[span];
        if !is_forward {
            window.reverse();
        }
        let (mut staying, mut moving) = (Vec::new(), vec![window[0]]);
        for &node in &window[1..] {
            let Node { before, after, .. } = &self.nodes[node as usize];
            let is_tied = if is_forward { before } else { after }
                .iter()
                .any(|other| moving.contains(other));
            if is_tied { &mut moving } else { &mut staying }.push(node);
        }
        staying.extend(moving);
        window.copy_from_slice(&staying);
        if !is_forward {
            window.reverse();
        }
        order
    }

    fn list_schedule(&self, rule: Rule) -> Order {
        let neighbours = |node: &'_ Node| {
            if rule.is_backward {
                node.after.len()
            } else {
                node.before.len()
            }
        };
        let mut waiting: Vec<usize> = self.nodes.iter().map(neighbours).collect();
        let mut ready: Vec<(u32, usize)> = (0..)
            .zip(&waiting)
            .filter(|(_, count)| **count == 0)
            .map(|(node, _)| (node, 0))
            .collect();
        let mut pressure = Pressure::new(self, rule.is_backward);
        let mut order = Order::new();
        while !ready.is_empty() {
            let is_tight = [0, 1].map(|bank| {
                i64::from(pressure.live[bank] + rule.reserve as i64 >= self.registers[bank] as i64)
            });
            let priority = |&at: &usize| {
                let (node, since) = ready[at];
                let growth = pressure.growth(&self.nodes[node as usize]);
                let recency = if rule.is_depth_first {
                    order.len() - since
                } else {
                    0
                };
                (
                    growth[0] * is_tight[0] + growth[1] * is_tight[1],
                    recency,
                    if rule.is_backward { !node } else { node },
                )
            };
            let latest = ready.len().saturating_sub(HORIZON)..ready.len();
            let (node, _) = ready.remove(latest.min_by_key(priority).expect("one is ready"));
            let this = &self.nodes[node as usize];
            pressure.pass(this);
            order.push(node);
            for &next in if rule.is_backward {
                &this.before
            } else {
                &this.after
            } {
                waiting[next as usize] -= 1;
                if waiting[next as usize] == 0 {
                    ready.push((next, order.len()));
                }
            }
        }
        if rule.is_backward {
            order.reverse();
        }
        order
    }

    /// What spills cost in this order: 3 for a store, and 2 for a load, which may be folded.
    pub fn spills(&self, order: &[u32]) -> usize {
        const DEAD: u32 = u32::MAX;
        let mut next: Vec<u32> = self
            .variables
            .iter()
            .map(|variable| if variable.is_live_out { DEAD - 1 } else { DEAD })
            .collect();
        let mut later_uses = Vec::with_capacity(3 * order.len());
        for (position, &node) in order.iter().enumerate().rev() {
            for &variable in self.nodes[node as usize].reads.iter().rev() {
                later_uses.push(std::mem::replace(
                    &mut next[variable as usize],
                    position as u32,
                ));
            }
        }
        let mut is_stored = vec![false; next.len()];
        let mut held: [Vec<u32>; 2] = Default::default();
        let mut cost = 0;
        let mut admit = |variable: u32, held: &mut [Vec<u32>; 2], next: &[u32]| {
            let bank = self.variables[variable as usize].bank;
            let held = &mut held[bank];
            // One register is left for constants and copies.
            if held.len() + 1 >= self.registers[bank] {
                let idlest = (0..held.len()).max_by_key(|&at| next[held[at] as usize]);
                let victim = held.swap_remove(idlest.expect("there are registers")) as usize;
                cost += 2 + 3 * usize::from(!std::mem::replace(&mut is_stored[victim], true));
            }
            held.push(variable);
        };
        for (variable, _) in (0..)
            .zip(&self.variables)
            .filter(|(_, variable)| variable.writer.is_none())
        {
            admit(variable, &mut held, &next);
        }
        for &node in order {
            let Node { reads, writes, .. } = &self.nodes[node as usize];
            for &variable in reads {
                if !held[self.variables[variable as usize].bank].contains(&variable) {
                    admit(variable, &mut held, &next);
                }
            }
            for &variable in reads {
                next[variable as usize] = later_uses.pop().expect("one for each read");
                if next[variable as usize] == DEAD {
                    held[self.variables[variable as usize].bank].retain(|&other| other != variable);
                }
            }
            writes
                .iter()
                .filter(|&&variable| next[variable as usize] != DEAD)
                .for_each(|&variable| admit(variable, &mut held, &next));
        }
        cost
    }
}

/// The number of live values at the front of a list schedule.
struct Pressure<'a> {
    variables: &'a [Variable],
    is_backward: bool,
    live: [i64; 2],
    /// The reads of each value in the part that is to run later. Being live out counts as one.
    later_reads: Vec<u32>,
}

impl Pressure<'_> {
    fn new(graph: &Dependences, is_backward: bool) -> Pressure<'_> {
        let mut later_reads: Vec<u32> = graph
            .variables
            .iter()
            .map(|variable| variable.is_live_out.into())
            .collect();
        let mut live = [0; 2];
        for variable in &graph.variables {
            live[variable.bank] += i64::from(if is_backward {
                variable.is_live_out
            } else {
                variable.writer.is_none()
            });
        }
        if !is_backward {
            graph
                .nodes
                .iter()
                .flat_map(|node| &node.reads)
                .for_each(|&variable| later_reads[variable as usize] += 1);
        }
        Pressure {
            variables: &graph.variables,
            is_backward,
            live,
            later_reads,
        }
    }

    fn growth(&self, node: &Node) -> [i64; 2] {
        let mut growth = [0; 2];
        let sign = if self.is_backward { -1 } else { 1 };
        for &variable in node
            .writes
            .iter()
            .filter(|&&variable| self.later_reads[variable as usize] > 0)
        {
            growth[self.variables[variable as usize].bank] += sign;
        }
        for &variable in node.reads.iter().filter(|&&variable| {
            self.later_reads[variable as usize] == u32::from(!self.is_backward)
        }) {
            growth[self.variables[variable as usize].bank] -= sign;
        }
        growth
    }

    fn pass(&mut self, node: &Node) {
        let growth = self.growth(node);
        self.live = [self.live[0] + growth[0], self.live[1] + growth[1]];
        for &variable in &node.reads {
            let count = &mut self.later_reads[variable as usize];
            *count = if self.is_backward {
                *count + 1
            } else {
                *count - 1
            };
        }
    }
}
