//! Integers of up to 128 bits, as pairs of words.
//!
//! Every value is held sign- or zero-extended to 128 bits, and every operation works modulo 2^128.
//! The builder folds the words that its bounds show to be zero and drops those that nothing reads,
//! which leaves one instruction for a 64-bit operation, a carry chain for a 128-bit sum, and one
//! wide product for the product of two words.

use ir::{Atom, BitOp, Builder, Op};

const ZERO: Atom = Atom::Const(0);

/// An integer type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Type {
    /// Its width: 1 to 64, or 128.
    pub bits: u32,
    pub signed: bool,
}

impl Type {
    pub const fn unsigned(bits: u32) -> Type {
        let signed = false;
        Type { bits, signed }
    }
}

/// A value, in two's complement if it is signed.
#[derive(Clone, Copy, Debug)]
pub struct Integer {
    pub low: Atom,
    pub high: Atom,
    pub signed: bool,
}

impl Integer {
    pub fn word(low: Atom) -> Integer {
        Integer::pair((low, ZERO))
    }

    pub fn pair((low, high): (Atom, Atom)) -> Integer {
        let signed = false;
        Integer { low, high, signed }
    }

    pub fn constant(value: u128) -> Integer {
        Integer::pair((Atom::Const(value as u64), Atom::Const((value >> 64) as u64)))
    }

    /// The value, if it is a constant.
    pub fn known(self) -> Option<u128> {
        match (self.low, self.high) {
            (Atom::Const(low), Atom::Const(high)) => Some(u128::from(high) << 64 | u128::from(low)),
            _ => None,
        }
    }

    /// Wraps into a type.
    pub fn cast(self, ir: &mut Builder, Type { bits, signed }: Type) -> Integer {
        let (low, high) = if bits == 128 {
            (self.low, self.high)
        } else if !signed || ir.max(self.low) >> (bits - 1) == 0 {
            (ir.split(self.low, bits).0, ZERO)
        } else {
            let raised = ir.shl(self.low, 64 - bits);
            let low = ir.sar(raised, 64 - bits);
            (low, ir.sar(low, 63))
        };
        Integer { low, high, signed }
    }

    pub fn add(self, ir: &mut Builder, other: Integer) -> Integer {
        let (low, carry) = ir.add(self.low, other.low, ZERO);
        Integer::pair((low, ir.add(self.high, other.high, carry).0))
    }

    pub fn sub(self, ir: &mut Builder, other: Integer) -> Integer {
        let (low, borrow) = ir.sub(self.low, other.low, ZERO);
        Integer::pair((low, ir.sub(self.high, other.high, borrow).0))
    }

    pub fn mul(self, ir: &mut Builder, other: Integer) -> Integer {
        let (low, mut high) = ir.mul(self.low, other.low);
        for (a, b) in [(self.low, other.high), (self.high, other.low)] {
            if a != ZERO && b != ZERO {
                let cross = ir.mul(a, b).0;
                high = ir.add(high, cross, ZERO).0;
            }
        }
        Integer::pair((low, high))
    }

    pub fn bitwise(self, ir: &mut Builder, op: BitOp, other: Integer) -> Integer {
        let low = match (op, self.low, other.low) {
            // As a split, the lowest bit is a condition with no test for zero.
            (BitOp::And, a, Atom::Const(1)) | (BitOp::And, Atom::Const(1), a) => ir.split(a, 1).0,
            (_, a, b) => ir.push(Op::Bitwise(op, a, b)).0,
        };
        Integer::pair((low, ir.push(Op::Bitwise(op, self.high, other.high)).0))
    }

    /// For k < 128.
    pub fn shl(self, ir: &mut Builder, k: u32) -> Integer {
        if k >= 64 {
            return Integer::pair((ZERO, ir.shl(self.low, k - 64)));
        }
        let carried = ir.shr(self.low, 64 - k);
        Integer::pair((ir.shl(self.low, k), ir.join(carried, self.high, k)))
    }

    /// Rounds down. For k < 128.
    pub fn shr(self, ir: &mut Builder, k: u32) -> Integer {
        let (top, fill) = match self.signed {
            true => (ir.sar(self.high, k % 64), ir.sar(self.high, 63)),
            false => (ir.shr(self.high, k % 64), ZERO),
        };
        let (low, high) = if k >= 64 {
            (top, fill)
        } else {
            let kept = ir.shr(self.low, k);
            (ir.join(kept, self.high, 64 - k), top)
        };
        Integer { low, high, ..self }
    }

    /// The bit that says whether it is not 0.
    pub fn non_zero(self, ir: &mut Builder) -> Atom {
        let any = ir.or(self.low, self.high);
        ir.non_zero(any)
    }

    /// This value if the bit is 1, and else the other.
    pub fn select(self, ir: &mut Builder, bit: Atom, other: Integer) -> Integer {
        let low = ir.select(bit, self.low, other.low);
        Integer::pair((low, ir.select(bit, self.high, other.high)))
    }
}
