//! The data-flow graph that is scheduled: 64-bit operations close to x86's, with no order yet.

use ir::BitOp;

/// A 64-bit value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(pub u32);

impl Value {
    /// An absent operand, or a result that nothing uses.
    pub const NONE: Value = Value(0);
    /// The constant 0.
    pub const ZERO: Value = Value(1);

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub fn exists(self) -> bool {
        self != Value::NONE
    }
}

/// Bytes of an array argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cell {
    pub pointer: Value,
    pub offset: u32,
    pub bytes: u8,
}

/// Where a value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    Constant(u64),
    /// The scalar argument at this position, with whatever the caller left in its upper bits.
    Scalar(u32),
    /// The pointer argument at this position.
    Pointer(u32),
    /// What the cell held on entry.
    Cell(Cell),
    /// A result of the node with this index.
    Node(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shift {
    Left,
    Right,
    Arithmetic,
}

/// An operation on operands `[a, b, c]`. The operand c is always a bit, best found in a flag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// a + b + c. It `fits` if the operands' ranges show that the carry out is 0.
    Add {
        fits: bool,
    },
    /// a − b − c.
    Sub,
    /// −c.
    Mask,
    /// a if c, and else b.
    Select,
    /// The high result is the bit a ≠ 0.
    NonZero,
    /// a + 2^k·b, for k up to 3.
    ScaledAdd(u8),
    Mul,
    MulSigned,
    MulLow,
    /// a shifted by k. The operand b is the constant k, for the forms that take a register.
    Shift(Shift, u8),
    /// The low word of (a + 2^64·b) / 2^k.
    Funnel(u8),
    Bitwise(BitOp),
    SwapBytes,
    /// Writes the low bytes of a to the cell, whose pointer is b.
    Store(Cell),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Node {
    pub kind: Kind,
    pub operands: [Value; 3],
    pub low: Value,
    pub high: Value,
}

impl Node {
    /// The bit that the node would like to find in a flag.
    #[inline]
    pub fn carry_in(&self) -> Value {
        self.operands[2]
    }

    /// The bit that the node leaves in a flag.
    #[inline]
    pub fn carry_out(&self) -> Value {
        match self.kind {
            Kind::Add { .. } | Kind::Sub | Kind::NonZero => self.high,
            _ => Value::NONE,
        }
    }

    #[inline]
    pub fn is_add(&self) -> bool {
        matches!(self.kind, Kind::Add { .. })
    }

    #[inline]
    pub fn is_store(&self) -> bool {
        matches!(self.kind, Kind::Store(_))
    }
}

/// A function's operations. Each comes after those that it uses, and each is needed.
#[derive(Clone, Debug, Default)]
pub struct Graph {
    pub origins: Vec<Origin>,
    pub nodes: Vec<Node>,
    pub returned: Value,
    /// For each node, the input cells that it may overwrite, and that cannot be read after it.
    pub overwrites: Vec<Vec<Value>>,
}

impl Default for Value {
    fn default() -> Self {
        Value::NONE
    }
}

impl Graph {
    #[inline]
    pub fn origin(&self, value: Value) -> Origin {
        self.origins[value.index()]
    }

    #[inline]
    pub fn constant(&self, value: Value) -> Option<u64> {
        match self.origin(value) {
            Origin::Constant(constant) => Some(constant),
            _ => None,
        }
    }

    #[inline]
    pub fn producer(&self, value: Value) -> Option<usize> {
        match self.origin(value) {
            Origin::Node(node) => Some(node as usize),
            _ => None,
        }
    }

    /// The pointer through which an input is read, if it is in memory.
    #[inline]
    pub fn pointer(&self, value: Value) -> Value {
        match self.origin(value) {
            Origin::Cell(cell) => cell.pointer,
            _ => Value::NONE,
        }
    }

    /// The nodes whose results this one uses.
    #[inline]
    pub fn predecessors(&self, node: usize) -> impl Iterator<Item = usize> {
        let operands = self.nodes[node].operands.into_iter();
        operands.filter_map(|value| self.producer(value))
    }

    /// Whether the value is born in a flag.
    pub fn is_carry(&self, value: Value) -> bool {
        let producer = self.producer(value);
        producer.is_some_and(|node| self.nodes[node].carry_out() == value)
    }

    /// How often each value is used.
    pub fn use_counts(&self) -> Vec<u32> {
        let mut counts = vec![0; self.origins.len()];
        let operands = self.nodes.iter().flat_map(|node| node.operands);
        for value in operands.chain([self.returned]) {
            counts[value.index()] += 1;
        }
        counts
    }

    /// For each node, the first node of its carry chain. Nodes that read one bit share a chain.
    pub fn chains(&self) -> Vec<usize> {
        let mut chain_of_bit = vec![None; self.origins.len()];
        let chain = |(index, node): (usize, &Node)| {
            let mut first = index;
            if node.carry_in().exists() {
                first = *chain_of_bit[node.carry_in().index()].get_or_insert(index);
            }
            chain_of_bit[node.carry_out().index()] = Some(first);
            first
        };
        self.nodes.iter().enumerate().map(chain).collect()
    }
}
