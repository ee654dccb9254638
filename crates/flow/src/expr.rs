//! Expressions over strings of bytes, least significant first. `proofs/Flow/Term.v` gives their
//! meaning.
//!
//! The source and the instruction table are both written with the constructors here, so an
//! operation and the instruction that does it have one shape. The validator sees through:
//!
//! - every movement of bytes, and so shifts and rotations by whole bytes, and `pshufb` by a constant;
//! - bitwise operations in which each byte meets 0, 255, a constant or itself, and `x ^ (x ^ y)`;
//! - operations on constants, and the order of the operands of commutative operations;
//! - in scalar sums, differences, and products and left shifts by constants, where the constants
//!   are, so that `base + index * scale + displacement` matches however it was written. It does not
//!   reassociate sums of three variables;
//! - [`Expr::is_zero`] around the condition of a branch or a selection.
//!
//! It does not change an operation's width: an addition of bytes is not one of words.

use std::sync::Arc;

/// A variable of the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Var {
    /// Its number.
    pub id: u32,
    /// Its size in bytes.
    pub size: usize,
}

/// An operation on each lane. A scalar is one lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lane {
    /// `a + b`.
    Add,
    /// `a - b`.
    Sub,
    /// The low half of `a * b`.
    Mul,
    /// The high half of `a * b`.
    MulHigh,
    /// The same, with signs.
    MulHighSigned,
    /// `a << b`, which is 0 for a large `b`.
    Shl,
    /// `a >> b`, which is 0 for a large `b`.
    Shr,
    /// `a >> b` with the sign, which is all that is left for a large `b`.
    Sar,
    /// All ones if `a = b`, else 0.
    Equal,
    /// All ones if `a > b` with signs, else 0.
    Greater,
    /// `a - a mod b`.
    RoundDown,
    /// The double word `c:a` divided by `b`.
    Quotient,
    /// What that leaves.
    Remainder,
}

/// An operation on each bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Logic {
    /// Both.
    And,
    /// Either.
    Or,
    /// Just one.
    Xor,
}

/// A question about scalars, answered by one byte that is 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Test {
    /// `a = b`.
    Equal,
    /// `a < b` with signs.
    Less,
    /// `a + b + c` carries.
    Carry,
    /// `a - b - c` borrows.
    Borrow,
}

/// An operation on up to three operands `a`, `b` and `c`. Sizes are in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    /// With the size of a lane, and their number.
    Lanes(Lane, usize, usize),
    /// With the size of the result.
    Bitwise(Logic, usize),
    /// With the size of the operands.
    Test(Test, usize),
    /// `a` unless `c` is zero, else `b`; with the size of the result.
    Select(usize),
    /// `pshufb`, with the size of the result.
    Shuffle(usize),
    /// A function that the proof knows only by its number; with the size of the result.
    Opaque(u64, usize),
}

/// A comparison of scalars. Compile it as `cmp a, b`, in that order, and the condition named here
/// or its opposite. Against zero, `test a, a` does for `e`, `ne`, `l`, `ge`, `le` and `g`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "these are x86's condition codes")]
pub enum Predicate {
    E,
    Ne,
    B,
    Ae,
    Be,
    A,
    L,
    Ge,
    Le,
    G,
}

/// An expression. It is a tree: name with a variable what is large and used twice.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expr {
    /// A variable.
    Var(Var),
    /// These bytes.
    Const(Arc<[u8]>),
    /// The address of a global variable or a function.
    Symbol(u32),
    /// The address of the function's stack arrays.
    Locals,
    /// So many bytes (the last field) from an offset, with zeros past the end.
    Slice(Arc<Expr>, usize, usize),
    /// The low bytes, then the high ones.
    Concat(Arc<Expr>, Arc<Expr>),
    /// The bytes at these positions, with zeros for those past the end.
    Pick(Arc<Expr>, Arc<[usize]>),
    /// An operation. Operands that it does not use are empty.
    Apply(Op, Arc<[Expr; 3]>),
    /// Not for sources: 64 bits of the machine's registers, numbered as in `Machine/Instruction.v`.
    Register(u8),
    /// Not for sources: what such a register held at entry.
    Initial(u8),
    /// Not for sources: the function's return address.
    ReturnAddress,
    /// Not for sources: the address of the code.
    Code,
    /// Not for sources: the address of the pool.
    Pool,
}

impl From<Var> for Expr {
    fn from(variable: Var) -> Expr {
        Expr::Var(variable)
    }
}

/// A position past the end of any value.
const NOWHERE: usize = 1 << 16;

/// Movements of bytes.
impl Expr {
    /// The size in bytes.
    pub fn size(&self) -> usize {
        match self {
            Expr::Var(variable) => variable.size,
            Expr::Const(bytes) => bytes.len(),
            Expr::Slice(_, _, size) => *size,
            Expr::Concat(low, high) => low.size() + high.size(),
            Expr::Pick(_, positions) => positions.len(),
            Expr::Apply(op, _) => match *op {
                Op::Lanes(_, lane, count) => lane * count,
                Op::Test(..) => 1,
                Op::Bitwise(_, n) | Op::Select(n) | Op::Shuffle(n) | Op::Opaque(_, n) => n,
            },
            _ => 8,
        }
    }

    /// These bytes.
    pub fn bytes(bytes: &[u8]) -> Expr {
        Expr::Const(bytes.into())
    }

    /// A number in two's complement.
    pub fn int(size: usize, value: i128) -> Expr {
        Expr::splat(size, size, value)
    }

    /// A number in each lane of a vector.
    pub fn splat(size: usize, lane: usize, value: i128) -> Expr {
        let byte = |i: usize| (value >> (8 * (i % lane)).min(127)) as u8;
        Expr::Const((0..size).map(byte).collect())
    }

    /// No bytes.
    pub fn empty() -> Expr {
        Expr::bytes(&[])
    }

    /// `size` bytes from `offset`, with zeros past the end.
    pub fn slice(&self, offset: usize, size: usize) -> Expr {
        if offset == 0 && size == self.size() {
            return self.clone();
        }
        Expr::Slice(Arc::new(self.clone()), offset, size)
    }

    /// Truncates, or extends with zeros.
    pub fn resize(&self, size: usize) -> Expr {
        self.slice(0, size)
    }

    /// These bytes, then those of `high`.
    pub fn concat(&self, high: &Expr) -> Expr {
        Expr::Concat(Arc::new(self.clone()), Arc::new(high.clone()))
    }

    /// The bytes at these positions, and zero for `None`.
    pub fn pick(&self, positions: impl IntoIterator<Item = Option<usize>>) -> Expr {
        let positions = positions.into_iter().map(|at| at.unwrap_or(NOWHERE));
        Expr::Pick(Arc::new(self.clone()), positions.collect())
    }

    /// The lanes at these positions, and zero for `None`.
    pub fn pick_lanes(&self, lane: usize, lanes: impl IntoIterator<Item = Option<usize>>) -> Expr {
        let bytes = |at: Option<usize>| (0..lane).map(move |i| at.map(|at| at * lane + i));
        self.pick(lanes.into_iter().flat_map(bytes))
    }

    /// With `part` in place of the bytes from `offset`.
    pub fn insert(&self, offset: usize, part: &Expr) -> Expr {
        let end = offset + part.size();
        let above = self.slice(end, self.size().saturating_sub(end));
        self.resize(offset).concat(&part.concat(&above))
    }

    /// Reverses the bytes of each lane.
    pub fn swap_bytes(&self, lane: usize) -> Expr {
        self.within_lanes(lane, |i| Some(lane - 1 - i))
    }

    /// Truncates each lane of `from` bytes to `to` bytes, or extends it with zeros.
    pub fn resize_lanes(&self, from: usize, to: usize) -> Expr {
        let position = |i: usize| (i % to < from).then_some(i / to * from + i % to);
        self.pick((0..self.size() / from * to).map(position))
    }

    /// Extends each lane of `from` bytes to `to` bytes, with its sign.
    pub fn sign_extend(&self, from: usize, to: usize) -> Expr {
        let (size, count) = (self.size(), self.size() / from);
        let signs = self.pick((0..count).map(|lane| Some(lane * from + from - 1)));
        let signs = signs.lanes(Lane::Sar, 1, &Expr::splat(count, 1, 7));
        let position = |i: usize| match i % to < from {
            true => Some(i / to * from + i % to),
            false => Some(size + i / to),
        };
        self.concat(&signs).pick((0..count * to).map(position))
    }

    fn within_lanes(&self, lane: usize, from: impl Fn(usize) -> Option<usize>) -> Expr {
        self.pick((0..self.size()).map(|i| Some(i - i % lane + from(i % lane)?)))
    }
}

/// Arithmetic. Operands have one size, and `lane` is the size of a lane: for a scalar, its own.
impl Expr {
    /// An operation on up to three operands.
    pub fn apply(op: Op, operands: &[&Expr]) -> Expr {
        let operand = |i: usize| operands.get(i).map_or_else(Expr::empty, |&e| e.clone());
        Expr::Apply(op, Arc::new([0, 1, 2].map(operand)))
    }

    /// An operation on each lane. For shifts, use the functions below.
    pub fn lanes(&self, f: Lane, lane: usize, other: &Expr) -> Expr {
        Expr::apply(Op::Lanes(f, lane, self.size() / lane), &[self, other])
    }

    /// An operation on scalars.
    pub fn scalar(&self, f: Lane, other: &Expr) -> Expr {
        self.lanes(f, self.size(), other)
    }

    /// A scalar plus a constant.
    pub fn offset(&self, by: i64) -> Expr {
        match by {
            0 => self.clone(),
            _ => self.scalar(Lane::Add, &Expr::int(self.size(), by.into())),
        }
    }

    /// An operation on each bit.
    pub fn bitwise(&self, f: Logic, other: &Expr) -> Expr {
        Expr::apply(Op::Bitwise(f, self.size()), &[self, other])
    }

    /// Flips every bit.
    pub fn complement(&self) -> Expr {
        self.bitwise(Logic::Xor, &Expr::int(self.size(), -1))
    }

    /// Shifts each lane left by a constant.
    pub fn shl(&self, lane: usize, bits: usize) -> Expr {
        if bits.is_multiple_of(8) || bits >= 8 * lane {
            self.within_lanes(lane, |i| i.checked_sub(bits / 8))
        } else if lane == self.size() && lane <= 8 {
            self.scalar(Lane::Mul, &Expr::int(lane, 1 << bits))
        } else {
            self.by_constant(Lane::Shl, lane, bits)
        }
    }

    /// Shifts each lane right by a constant.
    pub fn shr(&self, lane: usize, bits: usize) -> Expr {
        if bits.is_multiple_of(8) || bits >= 8 * lane {
            self.within_lanes(lane, |i| Some(i + bits / 8).filter(|&from| from < lane))
        } else {
            self.by_constant(Lane::Shr, lane, bits)
        }
    }

    /// Shifts each lane right by a constant, with its sign.
    pub fn sar(&self, lane: usize, bits: usize) -> Expr {
        match bits {
            0 => self.clone(),
            _ => self.by_constant(Lane::Sar, lane, bits.min(8 * lane - 1)),
        }
    }

    fn by_constant(&self, f: Lane, lane: usize, bits: usize) -> Expr {
        self.lanes(f, lane, &Expr::splat(self.size(), lane, bits as i128))
    }

    /// The high half of each double lane `self:low`, shifted left by at most the bits of a lane:
    /// `shld`, `shrd`, or two shifts and an `or`.
    pub fn funnel(&self, low: &Expr, lane: usize, bits: usize) -> Expr {
        (self.shl(lane, bits)).bitwise(Logic::Or, &low.shr(lane, 8 * lane - bits))
    }

    /// Rotates each lane left by a constant.
    pub fn rotate_left(&self, lane: usize, bits: usize) -> Expr {
        self.funnel(self, lane, bits % (8 * lane))
    }

    /// Shifts a scalar as x86 does by a register: by the low 5 bits of `count`, or 6 for 8 bytes.
    pub fn shift_by(&self, f: Lane, count: &Expr) -> Expr {
        let mask = Expr::int(1, if self.size() == 8 { 63 } else { 31 });
        let count = count.resize(1).bitwise(Logic::And, &mask);
        self.scalar(f, &count.resize(self.size()))
    }

    /// Rotates a scalar of 4 or 8 bytes by `count`, left or right: `rol` or `ror` by cl.
    pub fn rotate_by(&self, left: bool, count: &Expr) -> Expr {
        let back = Expr::int(1, 0).scalar(Lane::Sub, &count.resize(1));
        let (up, down) = if left { (count, &back) } else { (&back, count) };
        (self.shift_by(Lane::Shl, up)).bitwise(Logic::Or, &self.shift_by(Lane::Shr, down))
    }

    /// `self + other + carry` and its carry: `add` for `None`, else `adc`. Carries are one byte.
    pub fn add_with_carry(&self, other: &Expr, carry: Option<&Expr>) -> (Expr, Expr) {
        self.chained(Lane::Add, Test::Carry, other, carry)
    }

    /// `self - other - borrow` and its borrow: `sub` for `None`, else `sbb`.
    pub fn sub_with_borrow(&self, other: &Expr, borrow: Option<&Expr>) -> (Expr, Expr) {
        self.chained(Lane::Sub, Test::Borrow, other, borrow)
    }

    fn chained(&self, f: Lane, out: Test, other: &Expr, bit: Option<&Expr>) -> (Expr, Expr) {
        let (plain, out) = (self.scalar(f, other), Op::Test(out, self.size()));
        match bit {
            None => (plain, Expr::apply(out, &[self, other])),
            Some(bit) => (
                plain.scalar(f, &bit.resize(self.size())),
                Expr::apply(out, &[self, other, bit]),
            ),
        }
    }

    /// What to [assume](crate::Statement::Assume), the quotient and the remainder, for scalars of 4
    /// or 8 bytes: `xor edx, edx; div`, or `cdq` or `cqo` and `idiv`.
    pub fn divide(&self, signed: bool, divisor: &Expr) -> [Expr; 3] {
        let size = self.size();
        let high = match signed {
            true => self.sar(size, 8 * size - 1),
            false => Expr::int(size, 0),
        };
        self.divide_double(&high, signed, divisor)
    }

    pub(crate) fn divide_double(&self, high: &Expr, signed: bool, divisor: &Expr) -> [Expr; 3] {
        let size = self.size();
        let of = |op| Expr::apply(op, &[self, divisor, high]);
        if signed {
            let row = |part: u64, size| of(Op::Opaque(Expr::SIGNED_DIVISION + part, size));
            return [row(0, 1), row(1, size), row(2, size)];
        }
        let result = |f| of(Op::Lanes(f, size, 1));
        let fits = high.compare(Predicate::B, divisor);
        [fits, result(Lane::Quotient), result(Lane::Remainder)]
    }

    /// The first of three opaque functions: whether `idiv` succeeds, its quotient, its remainder.
    pub const SIGNED_DIVISION: u64 = 0;
}

/// Conditions. Each is one byte, 0 or 1.
impl Expr {
    /// Whether a scalar is zero. This is also how a condition is negated.
    pub fn is_zero(&self) -> Expr {
        self.compare(Predicate::E, &Expr::int(self.size(), 0))
    }

    /// Compares scalars.
    pub fn compare(&self, predicate: Predicate, other: &Expr) -> Expr {
        let test = |test| Expr::apply(Op::Test(test, self.size()), &[self, other]);
        let or_equal = |strict| test(strict).bitwise(Logic::Or, &test(Test::Equal));
        match predicate {
            Predicate::E => test(Test::Equal),
            Predicate::Ne => test(Test::Equal).is_zero(),
            Predicate::B => test(Test::Borrow),
            Predicate::Ae => test(Test::Borrow).is_zero(),
            Predicate::Be => or_equal(Test::Borrow),
            Predicate::A => or_equal(Test::Borrow).is_zero(),
            Predicate::L => test(Test::Less),
            Predicate::Ge => test(Test::Less).is_zero(),
            Predicate::Le => or_equal(Test::Less),
            Predicate::G => or_equal(Test::Less).is_zero(),
        }
    }

    /// `yes` unless this is zero, else `no`: `cmov`, of the same size.
    pub fn select(&self, yes: &Expr, no: &Expr) -> Expr {
        Expr::apply(Op::Select(yes.size()), &[yes, no, self])
    }
}
