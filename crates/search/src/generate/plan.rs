//! What the generator knows of the future, given an order.

use crate::Target;
use crate::graph::{Graph, Kind, Value};
use crate::schedule::{Choices, Schedule};

/// A position after every other.
pub const NEVER: u32 = u32::MAX;

/// What lies ahead of one position.
#[derive(Clone, Copy)]
pub struct Ahead {
    /// For each operand, and then for each operand's pointer, the position of its next use.
    pub next_uses: [u32; 6],
    /// The next position at which a chain of additions starts.
    pub chain_start: u32,
    /// The next position of a wide product.
    pub product: u32,
    /// The factor that a `mulx` at this position takes from `rdx`.
    pub multiplier: Value,
    /// The last position of the run of products that share that factor.
    pub multiplier_until: u32,
}

/// The life of one value.
#[derive(Clone, Copy)]
pub struct Life {
    pub first_use: u32,
    pub last_use: u32,
    /// For a carry, the position at which its chain ends.
    pub chain_end: u32,
    /// Whether the chain reaches an operation that can read only the carry flag.
    pub needs_carry_flag: bool,
}

pub struct Plan {
    pub ahead: Vec<Ahead>,
    pub lives: Vec<Life>,
}

impl Plan {
    pub fn new(graph: &Graph, schedule: &Schedule, target: &Target) -> Plan {
        let unused = Life {
            first_use: NEVER,
            last_use: 0,
            chain_end: 0,
            needs_carry_flag: false,
        };
        let mut ahead = Ahead {
            next_uses: [NEVER; 6],
            chain_start: NEVER,
            product: NEVER,
            multiplier: Value::NONE,
            multiplier_until: 0,
        };
        let end = schedule.order.len();
        let mut plan = Plan {
            ahead: vec![ahead; end + 1],
            lives: vec![unused; graph.origins.len()],
        };
        plan.note_use(graph.returned, end as u32);
        plan.note_use(graph.pointer(graph.returned), end as u32);
        for position in (0..end as u32).rev() {
            let node = &graph.nodes[schedule.order[position as usize] as usize];
            let used = used_values(graph, node.operands);
            for (next_use, value) in ahead.next_uses.iter_mut().zip(used) {
                *next_use = plan.lives[value.index()].first_use;
            }
            plan.ahead[position as usize] = ahead;
            for value in used {
                plan.note_use(value, position);
            }
            if node.carry_in().exists() {
                let onward = plan.lives[node.carry_out().index()];
                let life = &mut plan.lives[node.carry_in().index()];
                life.chain_end = life.chain_end.max(position).max(onward.chain_end);
                life.needs_carry_flag |=
                    onward.needs_carry_flag || matches!(node.kind, Kind::Sub | Kind::Mask);
            } else if node.is_add() && node.high.exists() {
                ahead.chain_start = position;
            } else if matches!(node.kind, Kind::Mul | Kind::MulSigned) {
                ahead.product = position;
            }
        }
        if target.has_adx() {
            plan.choose_multipliers(graph, schedule);
        }
        plan
    }

    #[inline]
    fn note_use(&mut self, value: Value, position: u32) {
        let life = &mut self.lives[value.index()];
        life.first_use = position;
        life.last_use = life.last_use.max(position);
    }

    /// Gives `rdx` to the factor that the longest run of products shares.
    fn choose_multipliers(&mut self, graph: &Graph, schedule: &Schedule) {
        let index_at = |position: u32| schedule.order[position as usize] as usize;
        let is_mulx = |position| {
            let index = index_at(position);
            graph.nodes[index].kind == Kind::Mul && !schedule.choices[index].has(Choices::FORM)
        };
        let end = schedule.order.len() as u32;
        let products: Vec<u32> = (0..end).filter(|&position| is_mulx(position)).collect();
        let mut rest = &products[..];
        while let Some(&first) = rest.first() {
            let run = |factor| {
                let shares = |&&at: &&u32| graph.nodes[index_at(at)].operands.contains(&factor);
                (rest.iter().take_while(shares).count(), factor)
            };
            let [a, b, _] = graph.nodes[index_at(first)].operands;
            let (a, b) = (run(a), run(b));
            // On a tie, a factor that must be loaded anyway goes straight to `rdx`.
            let computed = |factor| graph.producer(factor).is_some();
            let first_wins = (a.0, !computed(a.1)) >= (b.0, !computed(b.1));
            let swap = schedule.choices[index_at(first)].has(Choices::SWAP);
            let (length, factor) = if first_wins != swap { a } else { b };
            for &position in &rest[..length] {
                let ahead = &mut self.ahead[position as usize];
                ahead.multiplier = factor;
                ahead.multiplier_until = rest[length - 1];
            }
            rest = &rest[length..];
        }
    }
}

/// The operands, and then the pointers through which they may have to be read.
#[inline]
pub fn used_values(graph: &Graph, [a, b, c]: [Value; 3]) -> [Value; 6] {
    [
        a,
        b,
        c,
        graph.pointer(a),
        graph.pointer(b),
        graph.pointer(c),
    ]
}
