//! How far it is from each block's ends to the next use of each value (Braun and Hack, 2009).

use std::collections::BTreeMap;

use crate::graph::Graph;
use crate::machine::{Function, Value};

/// What leaving a loop adds to a distance, so that values of the loop come first.
pub const LOOP_EXIT: u32 = 1 << 20;

/// The live values, each with the number of instructions before its next use.
pub type Distances = BTreeMap<Value, u32>;

pub struct Liveness {
    /// At the start of each block, its parameters included.
    pub entry: Vec<Distances>,
    /// At the end of each block, the arguments of its edges included.
    pub exit: Vec<Distances>,
}

impl Liveness {
    pub fn new(function: &Function, graph: &Graph) -> Liveness {
        let empty = vec![Distances::new(); function.blocks.len()];
        let mut live = Liveness {
            entry: empty.clone(),
            exit: empty,
        };
        let mut defined_in = vec![usize::MAX; function.sizes.len()];
        let mut first_uses = Vec::new();
        for (index, block) in function.blocks.iter().enumerate() {
            let mut uses = Distances::new();
            for (position, instruction) in (0..).zip(&block.instructions) {
                for value in instruction
                    .reads()
                    .filter(|value| defined_in[value.index()] != index)
                {
                    uses.entry(value).or_insert(position);
                }
                instruction
                    .writes()
                    .for_each(|value| defined_in[value.index()] = index);
            }
            first_uses.push(uses);
        }
        let mut is_stale = vec![true; function.blocks.len()];
        while graph.order.iter().any(|&index| is_stale[index]) {
            for &index in graph.order.iter().rev() {
                if !std::mem::take(&mut is_stale[index]) {
                    continue;
                }
                live.exit[index] = live.at_exit(function, graph, index);
                let length = function.blocks[index].instructions.len() as u32;
                let through = live.exit[index]
                    .iter()
                    .filter(|(value, _)| defined_in[value.index()] != index);
                let mut entry: Distances = through
                    .map(|(&value, &distance)| (value, distance + length))
                    .collect();
                entry.extend(&first_uses[index]);
                if entry != live.entry[index] {
                    live.entry[index] = entry;
                    graph.predecessors[index]
                        .iter()
                        .for_each(|&block| is_stale[block] = true);
                }
            }
        }
        live
    }

    fn at_exit(&self, function: &Function, graph: &Graph, index: usize) -> Distances {
        let mut exit = Distances::new();
        for edge in &function.blocks[index].edges {
            let left = graph.depth[index].saturating_sub(graph.depth[edge.target]);
            let parameters = &function.blocks[edge.target].parameters;
            for (&value, &distance) in &self.entry[edge.target] {
                let position = parameters.iter().position(|&parameter| parameter == value);
                let value = position.map_or(value, |position| edge.arguments[position]);
                // A constant is worth a register across blocks only inside a loop.
                let is_made_later = position.is_some() || graph.depth[index] == 0 || left > 0;
                if !(function.is_constant(value) && is_made_later) {
                    let distance = (distance + left.min(8) * LOOP_EXIT).min(1 << 30);
                    let nearest = exit.entry(value).or_insert(distance);
                    *nearest = distance.min(*nearest);
                }
            }
        }
        exit
    }
}
