//! The decisions that turn a graph into code. They are plain data, so they can be stored.

use serde::{Deserialize, Serialize};

use crate::graph::Graph;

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

    #[inline]
    pub fn has(self, choice: Choices) -> bool {
        self.0 & choice.0 != 0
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
