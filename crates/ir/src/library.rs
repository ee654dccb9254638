//! The field library's operations, and the invariant that they all keep.

use dashu_int::UBig;
use serde::{Deserialize, Serialize};

/// How limbs stand for a field element.
///
/// The *value* of limbs x is Σ xᵢ·2^weightsᵢ. They are *valid* when each is at most its `limb_max`
/// and their value is at most `value_max`. They stand for value / 2^`montgomery_bits` modulo p.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Representation {
    /// The odd prime p.
    pub modulus: UBig,
    /// The width of the word that holds a limb: 32 or 64.
    pub word_bits: u32,
    /// The bit position of each limb.
    pub weights: Vec<u32>,
    /// The largest value of each limb.
    pub limb_max: Vec<u64>,
    /// The largest value of all limbs together.
    pub value_max: UBig,
    /// The exponent of the Montgomery factor, or 0 where there is none.
    pub montgomery_bits: u32,
}

/// A straight-line function of the library, with the parameters of its C declaration.
///
/// Elements are arrays of limbs and byte strings are arrays of 8-bit cells. `x` and `c` are 64-bit
/// scalars at every word size, and any `c` but 0 counts as true.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Operation {
    /// `int from_bytes(r, in)`: reduces a little-endian number; 1 if it was below p.
    FromBytes,
    /// `to_bytes(out, a)`: the canonical value, little-endian.
    ToBytes,
    /// `int from_bytes_be(r, in)`.
    FromBytesBe,
    /// `to_bytes_be(out, a)`.
    ToBytesBe,
    /// `from_wide(r, in)`: reduces a little-endian number of twice as many bytes.
    FromWide,
    /// `from_u64(r, x)`.
    FromU64,
    /// `zero(r)`.
    Zero,
    /// `one(r)`.
    One,
    /// `add(r, a, b)`.
    Add,
    /// `sub(r, a, b)`.
    Sub,
    /// `neg(r, a)`.
    Neg,
    /// `mul(r, a, b)`.
    Mul,
    /// `square(r, a)`.
    Square,
    /// `select(r, a, b, c)`: the limbs of b if c, and else those of a.
    Select,
    /// `cswap(a, b, c)`.
    Cswap,
    /// `int equal(a, b)`.
    Equal,
    /// `int is_zero(a)`.
    IsZero,
    /// `int is_odd(a)`, of the canonical value.
    IsOdd,
}

impl Operation {
    /// Every operation, in the order of the library's header.
    pub const ALL: [Operation; 18] = [
        Self::FromBytes,
        Self::ToBytes,
        Self::FromBytesBe,
        Self::ToBytesBe,
        Self::FromWide,
        Self::FromU64,
        Self::Zero,
        Self::One,
        Self::Add,
        Self::Sub,
        Self::Neg,
        Self::Mul,
        Self::Square,
        Self::Select,
        Self::Cswap,
        Self::Equal,
        Self::IsZero,
        Self::IsOdd,
    ];

    /// The function's name, without the library's prefix.
    pub fn name(self) -> &'static str {
        match self {
            Self::FromBytes => "from_bytes",
            Self::ToBytes => "to_bytes",
            Self::FromBytesBe => "from_bytes_be",
            Self::ToBytesBe => "to_bytes_be",
            Self::FromWide => "from_wide",
            Self::FromU64 => "from_u64",
            Self::Zero => "zero",
            Self::One => "one",
            Self::Add => "add",
            Self::Sub => "sub",
            Self::Neg => "neg",
            Self::Mul => "mul",
            Self::Square => "square",
            Self::Select => "select",
            Self::Cswap => "cswap",
            Self::Equal => "equal",
            Self::IsZero => "is_zero",
            Self::IsOdd => "is_odd",
        }
    }
}
