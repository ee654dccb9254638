//! Word programs: straight-line single-assignment code over words and bits.

use serde::{Deserialize, Serialize};

/// An operand: a constant, an input, or one of the two results of an earlier statement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Atom {
    /// A constant.
    Const(u64),
    /// The input with this index.
    Input(u32),
    /// The first result of the statement with this index.
    Low(u32),
    /// Its second result, which is 0 where the operation has only one.
    High(u32),
}

/// A bitwise operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum BitOp {
    /// Conjunction.
    And,
    /// Disjunction.
    Or,
    /// Exclusive or.
    Xor,
}

/// An operation on words below W = 2^bits. `signed(a)` reads a word in two's complement, division
/// rounds down, and every shift count k has 0 < k < bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Op {
    /// `Add(a, b, carry)`: low + W·high = a + b + carry. The carry is a bit.
    Add(Atom, Atom, Atom),
    /// `Sub(a, b, borrow)`: low − W·high = a − b − borrow. The borrow is a bit.
    Sub(Atom, Atom, Atom),
    /// `Mul(a, b)`: low + W·high = a·b.
    Mul(Atom, Atom),
    /// `MulSigned(a, b)`: low + W·signed(high) = signed(a)·signed(b).
    MulSigned(Atom, Atom),
    /// `Split(a, k)`: low = a mod 2^k and high = a / 2^k, a mask and a right shift.
    Split(Atom, u32),
    /// `Join(a, b, k)`: low = (a mod 2^k + 2^k·b) mod W, the inverse of `Split`.
    Join(Atom, Atom, u32),
    /// `Shl(a, k)`: low = a·2^k mod W.
    Shl(Atom, u32),
    /// `Sar(a, k)`: signed(low) = signed(a) / 2^k.
    Sar(Atom, u32),
    /// `Bitwise(op, a, b)`: low = a op b.
    Bitwise(BitOp, Atom, Atom),
    /// `Select(bit, a, b)`: low = a if the bit is 1, and b if it is 0.
    Select(Atom, Atom, Atom),
    /// `NonZero(a)`: low is the bit a ≠ 0.
    NonZero(Atom),
}

/// An operation at a word size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Statement {
    /// The word size, at most 64. Every operand is below 2^bits.
    pub bits: u32,
    /// The operation.
    pub op: Op,
}

/// A word program. A [`crate::Signature`] says where its inputs and outputs live.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Program {
    /// The width of each input, in bits.
    pub inputs: Vec<u32>,
    /// The statements, each using only inputs and earlier results.
    pub statements: Vec<Statement>,
    /// The outputs.
    pub outputs: Vec<Atom>,
}

impl Op {
    /// The same operation on the operands that `rename` gives.
    pub fn map(self, mut rename: impl FnMut(Atom) -> Atom) -> Op {
        match self {
            Op::Add(a, b, c) => Op::Add(rename(a), rename(b), rename(c)),
            Op::Sub(a, b, c) => Op::Sub(rename(a), rename(b), rename(c)),
            Op::Mul(a, b) => Op::Mul(rename(a), rename(b)),
            Op::MulSigned(a, b) => Op::MulSigned(rename(a), rename(b)),
            Op::Split(a, k) => Op::Split(rename(a), k),
            Op::Join(a, b, k) => Op::Join(rename(a), rename(b), k),
            Op::Shl(a, k) => Op::Shl(rename(a), k),
            Op::Sar(a, k) => Op::Sar(rename(a), k),
            Op::Bitwise(op, a, b) => Op::Bitwise(op, rename(a), rename(b)),
            Op::Select(c, a, b) => Op::Select(rename(c), rename(a), rename(b)),
            Op::NonZero(a) => Op::NonZero(rename(a)),
        }
    }

    /// The operands, in order.
    pub fn operands(self) -> impl Iterator<Item = Atom> {
        let mut operands = [None; 3];
        let mut count = 0;
        self.map(|atom| {
            operands[count] = Some(atom);
            count += 1;
            atom
        });
        operands.into_iter().flatten()
    }
}

impl Statement {
    /// The low and high results, given the value of each operand.
    pub fn evaluate(self, value: impl Fn(Atom) -> u64) -> (u64, u64) {
        let bits = self.bits;
        let word = |v: u128| v as u64 & (u64::MAX >> (64 - bits));
        let halves = |v: u128| (word(v), word(v >> bits));
        let wide = |a| u128::from(value(a));
        let signed = |a| i128::from((value(a) << (64 - bits)) as i64 >> (64 - bits));
        match self.op {
            Op::Add(a, b, c) => halves(wide(a) + wide(b) + wide(c)),
            Op::Sub(a, b, c) => {
                let (difference, borrowed) = wide(a).overflowing_sub(wide(b) + wide(c));
                (word(difference), u64::from(borrowed))
            }
            Op::Mul(a, b) => halves(wide(a) * wide(b)),
            Op::MulSigned(a, b) => halves((signed(a) * signed(b)) as u128),
            Op::Split(a, k) => (value(a) & ((1 << k) - 1), value(a) >> k),
            Op::Join(a, b, k) => (word(wide(a) & ((1 << k) - 1) | wide(b) << k), 0),
            Op::Shl(a, k) => (word(wide(a) << k), 0),
            Op::Sar(a, k) => (word((signed(a) >> k) as u128), 0),
            Op::Bitwise(BitOp::And, a, b) => (value(a) & value(b), 0),
            Op::Bitwise(BitOp::Or, a, b) => (value(a) | value(b), 0),
            Op::Bitwise(BitOp::Xor, a, b) => (value(a) ^ value(b), 0),
            Op::Select(c, a, b) => (value(if value(c) == 0 { b } else { a }), 0),
            Op::NonZero(a) => (u64::from(value(a) != 0), 0),
        }
    }
}

impl Program {
    /// The outputs for these inputs.
    pub fn run(&self, inputs: &[u64]) -> Vec<u64> {
        let value = |results: &[(u64, u64)], atom| match atom {
            Atom::Const(c) => c,
            Atom::Input(i) => inputs[i as usize],
            Atom::Low(i) => results[i as usize].0,
            Atom::High(i) => results[i as usize].1,
        };
        let mut results = Vec::with_capacity(self.statements.len());
        for statement in &self.statements {
            results.push(statement.evaluate(|atom| value(&results, atom)));
        }
        let outputs = self.outputs.iter();
        outputs.map(|&atom| value(&results, atom)).collect()
    }
}
