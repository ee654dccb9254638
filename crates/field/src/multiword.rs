//! Arithmetic on numbers of several words: the pieces from which the templates are composed.
//!
//! Every number carries an upper bound, and has just as many words as that bound needs. A carry out
//! of the top word is therefore never computed, and a template states no lengths. Nothing trusts
//! the bounds: if one were wrong, the program would fail its proof.

mod chains;
mod constant;
mod correction;
mod int;
pub mod product;

pub use chains::{Chains, Term};
pub use constant::{Digits, Scaling};
pub use correction::Masks;
pub use int::Int;

use dashu_int::UBig;
use ir::Atom;

/// The constant 0.
pub const ZERO: Atom = Atom::Const(0);

/// 2^bits.
pub fn power_of_two(bits: u32) -> UBig {
    UBig::ONE << bits as usize
}

/// The number of bits of x, which is 0 for 0.
pub fn bit_length(x: &UBig) -> u32 {
    dashu_int::ops::BitTest::bit_len(x) as u32
}

/// The words of x, least significant first, without leading zeros.
pub fn words_of(x: &UBig, word_bits: u32) -> Vec<u64> {
    let count = bit_length(x).div_ceil(word_bits);
    (0..count)
        .map(|i| bits_of(x, i * word_bits, word_bits))
        .collect()
}

/// The `count` bits of x from position `from` on, where `count` is at most 64.
pub fn bits_of(x: &UBig, from: u32, count: u32) -> u64 {
    let mask = u64::MAX >> (64 - count);
    (x >> from as usize) & mask
}

/// The least multiple of p that is at least x.
pub fn multiple_above(p: &UBig, x: &UBig) -> UBig {
    (x + p - 1u8) / p * p
}

/// 2^−bits modulo an odd p.
pub fn inverse_power_of_two(bits: u32, p: &UBig) -> UBig {
    let halve = |x: UBig, _| if &x & 1u8 == 0 { x >> 1 } else { (x + p) >> 1 };
    (0..bits).fold(UBig::ONE, halve)
}
