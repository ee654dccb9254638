//! Random changes to a schedule. Each keeps every operation after those that it uses.
//!
//! Moving one link of a carry chain mostly breaks the chain, so whole chains move too, to places
//! where no carry is waiting in a flag. Whatever a moved operation depends on is dragged along.

use std::mem::discriminant;
use std::ops::Range;

use rand::Rng;
use rand::seq::IndexedRandom;

use crate::graph::{Graph, Kind};
use crate::order::leaves_flags;
use crate::schedule::{Choices, Schedule};
use crate::{Target, VectorSpills};

/// The longest move, in operations.
const REACH: usize = 128;

pub struct Mutator<'a> {
    graph: &'a Graph,
    target: &'a Target,
    chains: Vec<usize>,
}

impl<'a> Mutator<'a> {
    pub fn new(graph: &'a Graph, target: &'a Target) -> Self {
        let chains = graph.chains();
        Mutator {
            graph,
            target,
            chains,
        }
    }

    /// One change, or a few near each other, which may pay only together.
    pub fn mutate(&self, schedule: &mut Schedule, rng: &mut impl Rng) {
        let count = schedule.order.len();
        if count == 0 {
            return;
        }
        let mut position = rng.random_range(0..count);
        loop {
            match rng.random_range(0..100) {
                0..36 => self.move_one(schedule, position, rng),
                36..58 => self.move_chain(schedule, position, rng),
                58..84 => self.flip_one(schedule, position, rng),
                84..92 => self.flip_alike(schedule, position, rng),
                92..97 => self.space(schedule, position, rng),
                _ => self.change_storage(schedule, rng),
            }
            if rng.random_ratio(3, 4) {
                return;
            }
            position = (position + rng.random_range(0..=16))
                .saturating_sub(8)
                .min(count - 1);
        }
    }

    fn pick_choice(&self, node: usize, rng: &mut impl Rng) -> Choices {
        use Choices as C;
        let node = &self.graph.nodes[node];
        let has_constant = node
            .operands
            .iter()
            .any(|&v| self.graph.constant(v).is_some_and(|c| c >> 32 != 0));
        let relevant: &[Choices] = match node.kind {
            _ if has_constant && rng.random_ratio(1, 8) => &[C::IMMEDIATE],
            Kind::Add { .. } if node.carry_in().exists() => {
                &[C::SWAP, C::FORM, C::FORM, C::LOAD, C::COPY]
            }
            Kind::Add { .. } => &[C::SWAP, C::FORM, C::VARIANT, C::LOAD, C::COPY, C::REUSE],
            Kind::Mask => &[C::VARIANT, C::SPILL],
            Kind::Shift(..) => &[C::FORM, C::FORM, C::VARIANT, C::COPY, C::SPILL],
            Kind::Store(_) | Kind::ScaledAdd(_) | Kind::SwapBytes => &[C::SPILL],
            _ => &[C::SWAP, C::FORM, C::LOAD, C::LOAD, C::COPY, C::SPILL],
        };
        *relevant.choose(rng).expect("no list is empty")
    }

    fn flip_one(&self, schedule: &mut Schedule, position: usize, rng: &mut impl Rng) {
        let node = schedule.order[position] as usize;
        schedule.choices[node].flip(self.pick_choice(node, rng));
    }

    /// Makes one choice for all operations of a kind: in a stretch, or throughout.
    fn flip_alike(&self, schedule: &mut Schedule, position: usize, rng: &mut impl Rng) {
        let first = schedule.order[position] as usize;
        let choice = self.pick_choice(first, rng);
        let wanted = !schedule.choices[first].has(choice);
        let alike = |kind| discriminant(&kind) == discriminant(&self.graph.nodes[first].kind);
        schedule.choose(
            self.graph,
            stretch(schedule, position, rng),
            alike,
            choice,
            wanted,
        );
    }

    fn space(&self, schedule: &mut Schedule, position: usize, rng: &mut impl Rng) {
        let stretch = stretch(schedule, position, rng);
        schedule.space(self.graph, stretch, rng.random_range(0..10), rng.random());
    }

    fn change_storage(&self, schedule: &mut Schedule, rng: &mut impl Rng) {
        if self.target.vector_spills == VectorSpills::Allowed && rng.random() {
            schedule.vector_spills ^= true;
        } else {
            schedule.saved_registers = rng.random_range(0..=Schedule::ALL_SAVED);
        }
    }

    fn move_one(&self, schedule: &mut Schedule, position: usize, rng: &mut impl Rng) {
        let node = schedule.order[position] as usize;
        let mut moved = vec![false; self.graph.nodes.len()];
        moved[node] = true;
        let avoid_chains = !leaves_flags(self.graph, node, self.target) && rng.random();
        self.shift(&mut schedule.order, moved, avoid_chains, rng);
    }

    /// Moves a chain, perhaps with the products that it adds up or the chain that it overlaps.
    fn move_chain(&self, schedule: &mut Schedule, position: usize, rng: &mut impl Rng) {
        let order = &mut schedule.order;
        let chain = self.chains[order[position] as usize];
        let mut moved: Vec<bool> = self.chains.iter().map(|&c| c == chain).collect();
        if rng.random_ratio(1, 3) {
            let gaps = self.gaps(order);
            let after = gaps.partition_point(|&gap| gap <= position);
            let last = (after + rng.random_range(0..3)).min(gaps.len() - 1);
            for &node in &order[gaps[after - 1]..gaps[last]] {
                moved[node as usize] = true;
            }
        }
        if rng.random_ratio(2, 3) {
            for node in 0..moved.len() {
                if moved[node] {
                    for before in self.graph.predecessors(node) {
                        moved[before] |= self.graph.nodes[before].kind == Kind::Mul;
                    }
                }
            }
        }
        let avoid_chains = rng.random_ratio(7, 8);
        self.shift(order, moved, avoid_chains, rng);
    }

    /// The positions before which no chain is under way. The first and the end are among them.
    fn gaps(&self, order: &[u32]) -> Vec<usize> {
        let mut ends = vec![0; order.len()];
        for (position, &node) in order.iter().enumerate() {
            ends[self.chains[node as usize]] = position + 1;
        }
        let mut gaps = vec![0];
        let mut busy_until = 0;
        for (position, &node) in order.iter().enumerate() {
            busy_until = busy_until.max(ends[self.chains[node as usize]]);
            if busy_until == position + 1 {
                gaps.push(busy_until);
            }
        }
        gaps
    }

    /// Moves the marked operations a random distance up or down.
    fn shift(
        &self,
        order: &mut [u32],
        mut moved: Vec<bool>,
        avoid_chains: bool,
        rng: &mut impl Rng,
    ) {
        let is_moved = |&node: &u32| moved[node as usize];
        let mut start = order.iter().position(is_moved).expect("something moves");
        let mut end = order.iter().rposition(is_moved).expect("something moves") + 1;
        let gaps = if avoid_chains {
            self.gaps(order)
        } else {
            Vec::new()
        };
        let earlier: bool = rng.random();
        if earlier {
            start = start.saturating_sub(distance(rng));
            start = gaps
                .iter()
                .copied()
                .rfind(|&gap| gap <= start)
                .unwrap_or(start);
            for &node in order[start..end].iter().rev() {
                if moved[node as usize] {
                    self.graph
                        .predecessors(node as usize)
                        .for_each(|before| moved[before] = true);
                }
            }
        } else {
            end = order.len().min(end + distance(rng));
            end = gaps.iter().copied().find(|&gap| gap >= end).unwrap_or(end);
            for &node in &order[start..end] {
                let follows = self
                    .graph
                    .predecessors(node as usize)
                    .any(|before| moved[before]);
                moved[node as usize] |= follows;
            }
        }
        order[start..end].sort_by_key(|&node| moved[node as usize] != earlier);
    }
}

/// A distance of which each order of magnitude is about as likely.
fn distance(rng: &mut impl Rng) -> usize {
    let limit = 1 << rng.random_range(0..=REACH.ilog2());
    rng.random_range(1..=limit)
}

/// The positions from this one on for a while, or now and then all of them.
fn stretch(schedule: &Schedule, position: usize, rng: &mut impl Rng) -> Range<usize> {
    match rng.random_ratio(1, 4) {
        true => 0..schedule.order.len(),
        false => position..schedule.order.len().min(position + 4 + 2 * distance(rng)),
    }
}
