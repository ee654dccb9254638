//! Adds operations to a graph, folding constants and whatever an upper bound makes needless.
//!
//! Only plain interval reasoning is used, which the prover can always repeat on the machine code.

use ir::{BitOp, Passing, Signature};
use rustc_hash::FxHashMap;

use super::bytes::Run;
use crate::graph::{Graph, Kind, Node, Origin, Shift, Value};

const NONE: Value = Value::NONE;
const ZERO: Value = Value::ZERO;

pub struct Builder {
    pub graph: Graph,
    /// An upper bound on each value.
    bounds: Vec<u64>,
    leaves: FxHashMap<Origin, Value>,
    /// The values that are consecutive bytes of an input.
    pub(super) runs: FxHashMap<Value, Run>,
    /// The size of each parameter's array, in bytes.
    pub(super) sizes: Vec<u32>,
}

/// 2^bits − 1, for 1 to 64 bits.
pub fn ones(bits: u32) -> u64 {
    u64::MAX >> (64 - bits)
}

/// The least 2^k − 1 that is at least `bound`.
fn fill(bound: u64) -> u64 {
    u64::MAX.checked_shr(bound.leading_zeros()).unwrap_or(0)
}

impl Builder {
    pub fn new(signature: &Signature) -> Builder {
        let size = |parameter: &ir::Parameter| match parameter.passing {
            Passing::Array { cell_bits, len, .. } => len as u32 * (cell_bits / 8),
            _ => 0,
        };
        let mut builder = Builder {
            graph: Graph::default(),
            bounds: Vec::new(),
            leaves: FxHashMap::default(),
            runs: FxHashMap::default(),
            sizes: signature.parameters.iter().map(size).collect(),
        };
        let reserved = [builder.value(Origin::Constant(0), 0), builder.constant(0)];
        debug_assert_eq!(reserved, [NONE, ZERO]);
        builder
    }

    fn value(&mut self, origin: Origin, bound: u64) -> Value {
        self.graph.origins.push(origin);
        self.bounds.push(bound);
        Value(self.bounds.len() as u32 - 1)
    }

    /// The one value with this origin.
    pub fn leaf(&mut self, origin: Origin) -> Value {
        if let Some(&value) = self.leaves.get(&origin) {
            return value;
        }
        let bound = match origin {
            Origin::Constant(constant) => constant,
            Origin::Cell(cell) => ones(8 * u32::from(cell.bytes)),
            _ => u64::MAX,
        };
        let value = self.value(origin, bound);
        self.leaves.insert(origin, value);
        if let Origin::Cell(cell) = origin {
            self.runs.insert(value, Run::of(cell));
        }
        value
    }

    pub fn constant(&mut self, constant: u64) -> Value {
        self.leaf(Origin::Constant(constant))
    }

    pub(super) fn bound(&self, value: Value) -> u64 {
        self.bounds[value.index()]
    }

    pub(super) fn definition(&self, value: Value) -> Option<Node> {
        self.graph.producer(value).map(|n| self.graph.nodes[n])
    }

    /// A node with results up to these bounds. A result bounded by 0 is the constant.
    pub(super) fn node(
        &mut self,
        kind: Kind,
        operands: [Value; 3],
        bounds: [u64; 2],
    ) -> (Value, Value) {
        let origin = Origin::Node(self.graph.nodes.len() as u32);
        let [low, high] = bounds.map(|bound| match bound {
            0 => NONE,
            _ => self.value(origin, bound),
        });
        self.graph.nodes.push(Node {
            kind,
            operands,
            low,
            high,
        });
        (low.max(ZERO), high.max(ZERO))
    }

    fn constants<const N: usize>(&self, values: [Value; N]) -> Option<[u128; N]> {
        let mut constants = [0; N];
        for (constant, value) in constants.iter_mut().zip(values) {
            *constant = self.graph.constant(value)?.into();
        }
        Some(constants)
    }

    fn halves(&mut self, wide: u128) -> (Value, Value) {
        (
            self.constant(wide as u64),
            self.constant((wide >> 64) as u64),
        )
    }

    /// Puts a constant operand second.
    fn commute(&self, a: Value, b: Value) -> (Value, Value) {
        match self.graph.constant(a) {
            Some(_) if b != ZERO => (b, a),
            _ => (a, b),
        }
    }

    pub fn add(&mut self, a: Value, b: Value, carry: Value) -> (Value, Value) {
        if let Some([a, b, carry]) = self.constants([a, b, carry]) {
            return self.halves(a + b + carry);
        }
        let (mut a, mut b) = self.commute(a, b);
        let mut carry = carry;
        if carry == ZERO {
            if b == ZERO {
                return (a, ZERO);
            }
            if let Some(joined) = self.join_runs(a, b) {
                return (joined, ZERO);
            }
            // A carry that is added as a number goes in by the flag: the later one, of two.
            if self.graph.is_carry(a) && (a > b || !self.graph.is_carry(b)) {
                (a, b) = (b, a);
            }
            if self.graph.is_carry(b) {
                (b, carry) = (ZERO, b);
            }
        }
        let total: u128 = [a, b, carry]
            .map(|v| u128::from(self.bound(v)))
            .iter()
            .sum();
        let fits = total >> 64 == 0;
        let bounds = [total.min(u64::MAX.into()) as u64, u64::from(!fits)];
        let carry = if carry == ZERO { NONE } else { carry };
        self.node(Kind::Add { fits }, [a, b, carry], bounds)
    }

    pub fn sub(&mut self, a: Value, b: Value, borrow: Value) -> (Value, Value) {
        if let Some([a, b, borrow]) = self.constants([a, b, borrow]) {
            let (difference, borrowed) = a.overflowing_sub(b + borrow);
            return (
                self.constant(difference as u64),
                self.constant(borrowed.into()),
            );
        }
        let (b, borrow) = match borrow {
            ZERO if self.graph.is_carry(b) => (ZERO, b),
            _ => (b, borrow),
        };
        match (a, b, borrow) {
            (_, ZERO, ZERO) => (a, ZERO),
            (_, _, ZERO) if a == b => (ZERO, ZERO),
            (_, _, ZERO) => self.node(Kind::Sub, [a, b, NONE], [u64::MAX, 1]),
            _ if a == b => (self.mask(borrow), borrow),
            _ => self.node(Kind::Sub, [a, b, borrow], [u64::MAX, 1]),
        }
    }

    fn mask(&mut self, bit: Value) -> Value {
        self.node(Kind::Mask, [NONE, NONE, bit], [u64::MAX, 0]).0
    }

    fn product_bound(&self, a: Value, b: Value) -> u128 {
        u128::from(self.bound(a)) * u128::from(self.bound(b))
    }

    pub fn mul(&mut self, a: Value, b: Value) -> (Value, Value) {
        if let Some([a, b]) = self.constants([a, b]) {
            return self.halves(a * b);
        }
        let (a, b) = self.commute(a, b);
        match (self.product_bound(a, b) >> 64) as u64 {
            0 => (self.mul_low(a, b), ZERO),
            high => self.node(Kind::Mul, [a, b, NONE], [u64::MAX, high]),
        }
    }

    pub fn mul_signed(&mut self, a: Value, b: Value) -> (Value, Value) {
        let (a, b) = self.commute(a, b);
        self.node(Kind::MulSigned, [a, b, NONE], [u64::MAX; 2])
    }

    pub fn mul_low(&mut self, a: Value, b: Value) -> Value {
        if let Some([a, b]) = self.constants([a, b]) {
            return self.constant((a * b) as u64);
        }
        let (a, b) = self.commute(a, b);
        match self.graph.constant(b) {
            Some(u64::MAX) => self.sub(ZERO, a, ZERO).0,
            Some(factor) if factor.is_power_of_two() => self.shift(Shift::Left, a, factor.ilog2()),
            _ => {
                let bound = self.product_bound(a, b).min(u64::MAX.into()) as u64;
                self.node(Kind::MulLow, [a, b, NONE], [bound, 0]).0
            }
        }
    }

    pub fn shift(&mut self, shift: Shift, a: Value, k: u32) -> Value {
        let bound = self.bound(a);
        let apply = |word: u64| match shift {
            Shift::Left => word << k,
            Shift::Right => word >> k,
            Shift::Arithmetic => (word as i64 >> k) as u64,
        };
        if k == 0 {
            return a;
        }
        if let Some(constant) = self.graph.constant(a) {
            return self.constant(apply(constant));
        }
        let bound = match shift {
            Shift::Left if bound.leading_zeros() < k => u64::MAX,
            Shift::Arithmetic if bound >> 63 == 1 => u64::MAX,
            _ => apply(bound),
        };
        let count = self.constant(k.into());
        let kind = Kind::Shift(shift, k as u8);
        let shifted = self.node(kind, [a, count, NONE], [bound, 0]).0;
        if shift == Shift::Left {
            self.shift_run(a, k, shifted);
        }
        shifted
    }

    /// The low word of (low + 2^64·high) / 2^k, for k up to 64.
    pub fn funnel(&mut self, low: Value, high: Value, k: u32) -> Value {
        if k == 64 {
            return high;
        }
        let low = self.shift(Shift::Right, low, k);
        let high = self.shift(Shift::Left, high, 64 - k);
        self.add(low, high, ZERO).0
    }

    pub fn low_bits(&mut self, a: Value, bits: u32) -> Value {
        let mask = self.constant(ones(bits));
        self.bitwise(BitOp::And, a, mask)
    }

    pub fn bitwise(&mut self, op: BitOp, a: Value, b: Value) -> Value {
        if let Some([a, b]) = self.constants([a, b]) {
            return self.constant(match op {
                BitOp::And => a & b,
                BitOp::Or => a | b,
                BitOp::Xor => a ^ b,
            } as u64);
        }
        let (a, b) = self.commute(a, b);
        let possible = fill(self.bound(a));
        let bound = match (op, self.graph.constant(b)) {
            (BitOp::And, Some(mask)) if possible & !mask == 0 => return a,
            (BitOp::And, _) => self.bound(a).min(self.bound(b)),
            (_, Some(0)) => return a,
            _ => match self.join_runs(a, b) {
                Some(joined) => return joined,
                None => possible | fill(self.bound(b)),
            },
        };
        self.node(Kind::Bitwise(op), [a, b, NONE], [bound, 0]).0
    }

    pub fn select(&mut self, bit: Value, a: Value, b: Value) -> Value {
        match self.graph.constant(bit) {
            Some(0) => b,
            Some(_) => a,
            None if a == b => a,
            None if b == ZERO && self.graph.constant(a) == Some(u64::MAX) => self.mask(bit),
            None => {
                let bound = self.bound(a).max(self.bound(b));
                self.node(Kind::Select, [a, b, bit], [bound, 0]).0
            }
        }
    }

    pub fn non_zero(&mut self, a: Value) -> Value {
        match (self.graph.constant(a), self.definition(a)) {
            (Some(constant), _) => self.constant(u64::from(constant != 0)),
            (_, Some(node)) if node.kind == Kind::Mask => node.carry_in(),
            _ if self.bound(a) == 1 => a,
            _ => self.node(Kind::NonZero, [a, NONE, NONE], [0, 1]).1,
        }
    }
}
