//! The decisions that turn a graph into code. They are plain data, so they can be stored.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::graph::{Graph, Kind};
use crate::order::space_products;

/// Departures from the generator's defaults at one operation. Every combination gives right code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Choices(pub u8);

impl Choices {
    /// Overwrite the other operand, or put the other factor in `rdx`.
    pub const SWAP: Choices = Choices(1);
    /// Use the operation's second form: `adcx` for `adc`, `mul` for `mulx`, `shlx` for `shl`.
    pub const FORM: Choices = Choices(2);
    /// Start a carry chain on the other flag, or use the operation's third form.
    pub const VARIANT: Choices = Choices(4);
    /// Load the operand that could stay in memory, and keep it in its register.
    pub const LOAD: Choices = Choices(8);
    /// Copy an operand before overwriting it, although it could be loaded again.
    pub const COPY: Choices = Choices(16);
    /// Spill the value whose next use is second furthest.
    pub const SPILL: Choices = Choices(32);
    /// Start two chains on flags that are known to be clear, without clearing them again.
    pub const REUSE: Choices = Choices(64);
    /// Load a 64-bit constant as an immediate, and not from memory.
    pub const IMMEDIATE: Choices = Choices(128);

    #[inline]
    pub fn has(self, choice: Choices) -> bool {
        self.0 & choice.0 != 0
    }

    pub fn set(&mut self, choice: Choices, wanted: bool) {
        self.0 = self.0 & !choice.0 | if wanted { choice.0 } else { 0 };
    }

    pub fn flip(&mut self, choice: Choices) {
        self.0 ^= choice.0;
    }
}

/// Every decision about one program's code.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Schedule {
    /// The operations, each after those that it uses.
    pub(crate) order: Vec<u32>,
    /// The choices at each operation.
    pub(crate) choices: Vec<Choices>,
    /// How many callee-saved registers may be taken before anything is spilled.
    pub(crate) saved_registers: u8,
    /// Whether spills go to vector registers, where the target leaves that open.
    pub(crate) vector_spills: bool,
}

impl Schedule {
    /// The most registers that any convention has the callee save.
    pub(crate) const ALL_SAVED: u8 = 8;

    /// This order, with the default for everything else.
    pub(crate) fn new(graph: &Graph, order: Vec<u32>) -> Schedule {
        Schedule {
            order,
            choices: vec![Choices::default(); graph.nodes.len()],
            saved_registers: Schedule::ALL_SAVED,
            vector_spills: false,
        }
    }

    /// Makes or drops a choice at each operation of some kinds, in a stretch of the order.
    pub(crate) fn choose(
        &mut self,
        graph: &Graph,
        stretch: Range<usize>,
        kinds: impl Fn(Kind) -> bool,
        choice: Choices,
        wanted: bool,
    ) {
        for &node in &self.order[stretch] {
            if kinds(graph.nodes[node as usize].kind) {
                self.choices[node as usize].set(choice, wanted);
            }
        }
    }

    /// Spaces the products of a stretch, and prefers `adcx` to `add` and `adc`: `throughout` the
    /// stretch, or else only among products.
    pub(crate) fn space(
        &mut self,
        graph: &Graph,
        stretch: Range<usize>,
        reach: usize,
        throughout: bool,
    ) {
        const NEAR: usize = 4;
        let order = &mut self.order[stretch];
        space_products(graph, order, reach);
        for (position, &node) in order.iter().enumerate() {
            let around = &order[position.saturating_sub(NEAR)..order.len().min(position + NEAR)];
            let near = around
                .iter()
                .any(|&node| graph.nodes[node as usize].kind == Kind::Mul);
            if graph.nodes[node as usize].is_add() {
                self.choices[node as usize].set(Choices::FORM, throughout || near);
            }
        }
    }

    /// Whether it has each of the graph's operations once, after those that it uses.
    pub(crate) fn fits(&self, graph: &Graph) -> bool {
        let count = graph.nodes.len();
        let mut placed = vec![false; count];
        let place = |node: usize| {
            let ready = node < count && graph.predecessors(node).all(|before| placed[before]);
            ready && !std::mem::replace(&mut placed[node], true)
        };
        let complete = self.order.len() == count && self.choices.len() == count;
        complete && self.order.iter().map(|&node| node as usize).all(place)
    }
}
