//! The field library's operations, and the invariant that they all keep.

use dashu_int::UBig;
use dashu_int::ops::BitTest;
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

impl Representation {
    /// The number of limbs.
    pub fn limbs(&self) -> usize {
        self.weights.len()
    }

    /// The length of an element as a byte string.
    pub fn bytes(&self) -> usize {
        self.modulus.bit_len().div_ceil(8)
    }

    /// Σ limbᵢ·2^weightᵢ.
    pub fn value(&self, limbs: &[u64]) -> UBig {
        let terms = limbs.iter().zip(&self.weights);
        terms
            .map(|(&limb, &weight)| UBig::from(limb) << weight as usize)
            .sum()
    }

    /// Whether the limbs keep the invariant.
    pub fn is_valid(&self, limbs: &[u64]) -> bool {
        limbs.len() == self.limbs()
            && limbs.iter().zip(&self.limb_max).all(|(x, max)| x <= max)
            && self.value(limbs) <= self.value_max
    }

    /// Limbs whose value is the least that stands for x. The weights must ascend from 0.
    pub fn encode(&self, x: &UBig) -> Vec<u64> {
        let mut rest = (x << self.montgomery_bits as usize) % &self.modulus;
        let mut limbs = vec![0; self.limbs()];
        for (limb, &weight) in limbs.iter_mut().zip(&self.weights).rev() {
            let (low, high) = rest.split_bits(weight as usize);
            *limb = u64::try_from(high).expect("the limbs span the modulus");
            rest = low;
        }
        limbs
    }

    /// The element that the limbs stand for, below p.
    pub fn decode(&self, limbs: &[u64]) -> UBig {
        let halve = |x: UBig, _| if x.bit(0) { x + &self.modulus } else { x } >> 1;
        (0..self.montgomery_bits).fold(self.value(limbs) % &self.modulus, halve)
    }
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

    /// The names of its parameters, in order.
    pub fn parameter_names(self) -> &'static [&'static str] {
        match self {
            Self::FromBytes | Self::FromBytesBe | Self::FromWide => &["r", "in"],
            Self::ToBytes | Self::ToBytesBe => &["out", "a"],
            Self::FromU64 => &["r", "x"],
            Self::Zero | Self::One => &["r"],
            Self::Add | Self::Sub | Self::Mul => &["r", "a", "b"],
            Self::Neg | Self::Square => &["r", "a"],
            Self::Select => &["r", "a", "b", "c"],
            Self::Cswap => &["a", "b", "c"],
            Self::Equal => &["a", "b"],
            Self::IsZero | Self::IsOdd => &["a"],
        }
    }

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
