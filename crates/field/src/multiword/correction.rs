//! Conditional additions and subtractions of constants, without a branch.

use dashu_int::UBig;
use ir::{Atom, Builder};

use super::{Int, ZERO, bit_length, power_of_two, words_of};

/// How a condition picks a constant or 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Masks {
    /// The condition is spread to a mask, which is `and`ed with each word.
    And,
    /// Each word is a conditional move.
    Select,
}

impl Masks {
    /// The name of this choice in a variant's name.
    pub fn name(self) -> &'static str {
        match self {
            Masks::And => "masks",
            Masks::Select => "conditional moves",
        }
    }
}

impl Int {
    /// bit·c. Equal words of c are masked once.
    pub fn masked(ir: &mut Builder, bit: Atom, c: &UBig, how: Masks) -> Int {
        let bit = ir.non_zero(bit);
        let mask = ir.sub(ZERO, ZERO, bit).0;
        let constants = words_of(c, ir.bits());
        let mut words = Vec::new();
        for (i, &word) in constants.iter().enumerate() {
            words.push(match constants[..i].iter().position(|&w| w == word) {
                Some(earlier) => words[earlier],
                None if how == Masks::And || word == ir.word_max() => {
                    ir.and(mask, Atom::Const(word))
                }
                None => ir.select(bit, Atom::Const(word), ZERO),
            });
        }
        let max = c * ir.max(bit);
        Int::bounded(ir, words, max)
    }

    /// self − m if that is not negative, and else self, by a trial subtraction and a selection.
    pub fn reduced_once(&self, ir: &mut Builder, m: &UBig) -> Int {
        if self.max < *m {
            return self.clone();
        }
        let modulus = Int::constant(ir, m);
        let (difference, below) = self.wrapping_minus(ir, &modulus, self.words.len());
        let max = (&self.max - m).max(m - 1u8);
        let len = bit_length(&max).div_ceil(ir.bits()) as usize;
        let select = |i| ir.select(below, self.word(i), difference.word(i));
        let words = (0..len).map(select).collect();
        Int::bounded(ir, words, max)
    }

    /// self − other, plus m if that is negative. Requires other ≤ m.
    pub fn minus_modulo(&self, ir: &mut Builder, other: &Int, m: &UBig, how: Masks) -> Int {
        assert!(
            other.max <= *m,
            "adding m once makes the difference non-negative"
        );
        let len = self.words.len().max(words_of(m, ir.bits()).len());
        let (difference, negative) = self.wrapping_minus(ir, other, len);
        let correction = Int::masked(ir, negative, m, how);
        // The carry out of this sum cancels the borrow.
        let sum = difference.plus(ir, &correction, 0);
        let max = self.max.clone().max(m - 1u8);
        Int::bounded(ir, sum.padded(len), max)
    }

    /// As [`Int::minus_modulo`], for an m just below W^len. A borrow has already added W^len, so the
    /// few words of W^len − m are taken off.
    pub fn minus_modulo_near(&self, ir: &mut Builder, other: &Int, len: usize, m: &UBig) -> Int {
        let complement = power_of_two(len as u32 * ir.bits()) - m;
        let (difference, negative) = self.wrapping_minus(ir, other, len);
        let correction = Int::masked(ir, negative, &complement, Masks::Select);
        difference.minus(ir, &correction, 0).at_most(ir, m - 1u8)
    }

    /// As [`Int::reduced_once`], by subtracting m and adding it back, which needs fewer registers.
    pub fn reduced_in_place(&self, ir: &mut Builder, m: &UBig, how: Masks) -> Int {
        let modulus = Int::constant(ir, m);
        let max = (&self.max - m).max(m - 1u8);
        let (difference, negative) = self.wrapping_minus(ir, &modulus, self.words.len());
        let correction = Int::masked(ir, negative, m, how);
        let sum = difference.plus(ir, &correction, 0);
        Int::bounded(ir, sum.words, max)
    }

    /// Replaces a carry out of `len` words, which is worth W^len, by W^len mod p.
    pub fn wrap_carry(&self, ir: &mut Builder, len: usize, p: &UBig, how: Masks) -> Int {
        let radix = power_of_two(len as u32 * ir.bits());
        let residue = &radix % p;
        let (low, high) = self.split_words(ir, len);
        assert!(high.max == UBig::ONE, "the excess is one bit");
        let correction = Int::masked(ir, high.word(0), &residue, how);
        // After a carry the low words are small, so the correction reaches only as far as this.
        let reach = &self.max - &radix + residue;
        let sum = low.plus(ir, &correction, 0);
        if reach >= radix {
            return sum.at_most(ir, reach);
        }
        let touched = bit_length(&reach).div_ceil(ir.bits()) as usize;
        let word = |i| {
            if i < touched {
                sum.word(i)
            } else {
                low.word(i)
            }
        };
        Int::bounded(ir, (0..len).map(word).collect(), low.max.clone())
    }

    /// A number of `len` words that is congruent to self − other, where both have `len` words.
    pub fn minus_wrapping(
        &self,
        ir: &mut Builder,
        other: &Int,
        len: usize,
        p: &UBig,
        how: Masks,
    ) -> Int {
        let residue = power_of_two(len as u32 * ir.bits()) % p;
        // Each borrow adds W^len, which is taken off again as W^len mod p.
        let (first, borrow) = self.wrapping_minus(ir, other, len);
        let correction = Int::masked(ir, borrow, &residue, how);
        let (second, borrow) = first.wrapping_minus(ir, &correction, len);
        let correction = Int::masked(ir, borrow, &residue, how);
        let (third, _) = second.wrapping_minus(ir, &correction, len);
        // After a second borrow the value is at least W^len − residue, so its high words stay.
        let touched = bit_length(&(residue << 1)).div_ceil(ir.bits()) as usize;
        let word = |i| {
            if i < touched {
                third.word(i)
            } else {
                second.word(i)
            }
        };
        Int::bounded(ir, (0..len).map(word).collect(), third.max.clone())
    }
}
