//! Writes a constant as a difference with few costly words.
//!
//! A run of words that are nearly all ones is the next power of 2^64, less a short number. So the
//! four products by 2^256 − c become one product by c and a subtraction.

use dashu_int::UBig;

use crate::number::{weighted, word_count};

/// The words of a constant, the lowest first.
pub fn digits(constant: &UBig) -> impl Iterator<Item = u64> {
    let digit = move |column| (constant >> (64 * column)) & u64::MAX;
    (0..word_count(constant)).map(digit)
}

/// About the instructions that a row by this constant takes.
fn cost(constant: &UBig) -> usize {
    let digit_cost = |digit: u64| match digit {
        0 => 0,
        1 => 1,
        _ if digit.is_power_of_two() => 2,
        _ => 3,
    };
    digits(constant).map(digit_cost).sum()
}

/// The cheapest `(plus, minus)` whose difference is the constant, with one run of words negated at most.
pub fn as_difference(constant: &UBig) -> (UBig, UBig) {
    /// What a second carry chain costs.
    const SUBTRACTION: usize = 2;
    let count = word_count(constant);
    let negated = |(from, to): (usize, usize)| {
        let run = (constant % weighted(1u8, to)) >> (64 * from);
        let minus = weighted(1u8, to) - weighted(run, from);
        (constant + &minus, minus)
    };
    let runs = (0..count).flat_map(|from| (from + 1..=count).map(move |to| (from, to)));
    let plain = (constant.clone(), UBig::ZERO);
    let total = |(plus, minus): &(UBig, UBig)| match minus.is_zero() {
        true => cost(plus),
        false => cost(plus) + cost(minus) + SUBTRACTION,
    };
    let choices = std::iter::once(plain.clone()).chain(runs.map(negated));
    choices.min_by_key(total).unwrap_or(plain)
}
