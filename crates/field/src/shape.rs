//! What the templates want to know about a prime.

use dashu_int::{IBig, Sign, UBig, ops::UnsignedAbs};

use crate::multiword::{bit_length, power_of_two};

/// A prime written as 2^k − δ, for the nearer power of two. δ may be negative.
#[derive(Clone, Debug)]
pub struct Shape {
    /// The exponent k.
    pub exponent: u32,
    /// δ, which is congruent to 2^k.
    pub delta: IBig,
}

impl Shape {
    /// The shape of p.
    pub fn of(p: &UBig) -> Shape {
        let bits = bit_length(p);
        let nearer_above = power_of_two(bits) - p <= p - power_of_two(bits - 1);
        let exponent = if nearer_above { bits } else { bits - 1 };
        let delta = IBig::from(power_of_two(exponent)) - p;
        Shape { exponent, delta }
    }

    /// |δ|.
    pub fn distance(&self) -> UBig {
        (&self.delta).unsigned_abs()
    }

    /// Whether p is below 2^k.
    pub fn is_below(&self) -> bool {
        self.delta.sign() == Sign::Positive
    }

    /// How many bits shorter a number gets when its bits from 2^k up are multiplied by δ.
    pub fn gain(&self) -> u32 {
        self.exponent - bit_length(&self.distance())
    }

    /// Whether p = φ² − φ − 1 for a power of two φ (Hamburg, 2015).
    pub fn is_golden(&self) -> bool {
        self.exponent.is_multiple_of(2)
            && self.delta == IBig::from(power_of_two(self.exponent / 2) + 1u8)
    }
}
