//! A non-negative number in words, with its upper bound.

use dashu_int::UBig;
use ir::{Atom, Builder};

use super::{ZERO, bit_length, bits_of, power_of_two, words_of};

/// The prover bounds a top word by the sum that made it, which may count carries that cannot all
/// happen. So the builder is told a bound this much looser, and drops no high word on a finer one.
const CARRY_MARGIN: u64 = 4;

/// A number Σ wordᵢ·Wⁱ, where W is 2 to the builder's word size.
#[derive(Clone, Debug, Default)]
pub struct Int {
    pub(super) words: Vec<Atom>,
    pub(super) max: UBig,
}

impl Int {
    /// The number with these words, bounded by their own bounds.
    pub fn new(ir: &mut Builder, words: &[Atom]) -> Int {
        let append = |max: UBig, &word| (max << ir.bits() as usize) + ir.max(word);
        let max = words.iter().rev().fold(UBig::ZERO, append);
        Int::bounded(ir, words.to_vec(), max)
    }

    /// The number with these words, which the caller knows to be at most `max`.
    pub fn bounded(ir: &mut Builder, mut words: Vec<Atom>, max: UBig) -> Int {
        let len = bit_length(&max).div_ceil(ir.bits());
        words.resize(len as usize, ZERO);
        if let Some(top) = words.last_mut() {
            let exact = bits_of(&max, (len - 1) * ir.bits(), ir.bits());
            *top = ir.assume_at_most(*top, exact.saturating_add(CARRY_MARGIN));
        }
        Int { words, max }
    }

    /// A number of one word.
    pub fn from_word(ir: &Builder, word: Atom) -> Int {
        let max = UBig::from(ir.max(word));
        let words = if max.is_zero() {
            Vec::new()
        } else {
            vec![word]
        };
        Int { words, max }
    }

    /// A constant.
    pub fn constant(ir: &Builder, value: &UBig) -> Int {
        let words = words_of(value, ir.bits());
        Int {
            words: words.into_iter().map(Atom::Const).collect(),
            max: value.clone(),
        }
    }

    /// The words, least significant first.
    pub fn words(&self) -> &[Atom] {
        &self.words
    }

    /// Word i, which is 0 beyond the last.
    pub fn word(&self, i: usize) -> Atom {
        self.words.get(i).copied().unwrap_or(ZERO)
    }

    /// The first `len` words.
    pub fn padded(&self, len: usize) -> Vec<Atom> {
        (0..len).map(|i| self.word(i)).collect()
    }

    /// The upper bound.
    pub fn max(&self) -> &UBig {
        &self.max
    }

    /// The same number, which the caller knows to be at most `max`.
    pub fn at_most(self, ir: &mut Builder, max: UBig) -> Int {
        Int::bounded(ir, self.words, max.min(self.max))
    }

    /// The same number, bounded only as its words are. What follows from that is easy to prove.
    pub fn loosened(&self, ir: &mut Builder) -> Int {
        Int::new(ir, &self.words)
    }

    /// The lowest `count` words, and the others.
    pub fn split_words(&self, ir: &mut Builder, count: usize) -> (Int, Int) {
        let (low, high) = self.words.split_at(count.min(self.words.len()));
        let high = Int {
            words: high.to_vec(),
            max: &self.max >> (count * ir.bits() as usize),
        };
        (Int::new(ir, low).at_most(ir, self.max.clone()), high)
    }

    /// Divides by W, and returns the remainder.
    pub fn pop_low(&mut self, ir: &Builder) -> Atom {
        self.max >>= ir.bits() as usize;
        if self.words.is_empty() {
            ZERO
        } else {
            self.words.remove(0)
        }
    }

    /// The remainder and the quotient by 2^position.
    pub fn split_bits(&self, ir: &mut Builder, position: u32) -> (Int, Int) {
        let bits = ir.bits();
        let (count, shift) = ((position / bits) as usize, position % bits);
        let (_, upper) = self.split_words(ir, count);
        let mut low = self.padded(count);
        let mut high = Vec::new();
        let (kept, mut pending) = ir.split(upper.word(0), shift);
        low.push(kept);
        for &word in upper.words.iter().skip(1) {
            high.push(ir.join(pending, word, bits - shift));
            pending = ir.shr(word, shift);
        }
        high.push(pending);
        (
            Int::new(ir, &low).at_most(ir, self.max.clone()),
            Int::bounded(ir, high, &self.max >> position as usize),
        )
    }

    /// The product with 2^shift, for a shift below the word size.
    pub fn shifted_left(&self, ir: &mut Builder, shift: u32) -> Int {
        let mut words = Vec::new();
        let mut pending = ZERO;
        for &word in &self.words {
            words.push(match pending {
                ZERO => ir.shl(word, shift),
                _ => ir.join(pending, word, shift),
            });
            pending = ir.shr(word, ir.bits() - shift);
        }
        words.push(pending);
        Int::bounded(ir, words, &self.max << shift as usize)
    }

    /// self + other·W^column, by one carry chain.
    pub fn plus(&self, ir: &mut Builder, other: &Int, column: usize) -> Int {
        let max = &self.max + (&other.max << (column * ir.bits() as usize));
        let mut words = self.padded(bit_length(&max).div_ceil(ir.bits()) as usize);
        let mut carry = ZERO;
        for (i, word) in words.iter_mut().skip(column).enumerate() {
            (*word, carry) = ir.add(*word, other.word(i), carry);
        }
        Int::bounded(ir, words, max)
    }

    /// self − other·W^column, which the caller knows not to be negative.
    pub fn minus(&self, ir: &mut Builder, other: &Int, column: usize) -> Int {
        let mut words = self.words.clone();
        let mut borrow = ZERO;
        for (i, word) in words.iter_mut().skip(column).enumerate() {
            (*word, borrow) = ir.sub(*word, other.word(i), borrow);
        }
        Int::bounded(ir, words, self.max.clone())
    }

    /// self − other modulo W^len, and the bit self < other. Neither has more than `len` words.
    pub fn wrapping_minus(&self, ir: &mut Builder, other: &Int, len: usize) -> (Int, Atom) {
        let mut words = self.padded(len);
        let mut borrow = ZERO;
        for (i, word) in words.iter_mut().enumerate() {
            (*word, borrow) = ir.sub(*word, other.word(i), borrow);
        }
        let max = power_of_two(len as u32 * ir.bits()) - 1u8;
        (Int { words, max }, borrow)
    }

    /// The bit self < bound.
    pub fn is_below(&self, ir: &mut Builder, bound: &UBig) -> Atom {
        let bound = Int::constant(ir, bound);
        let len = self.words.len().max(bound.words.len());
        self.wrapping_minus(ir, &bound, len).1
    }
}
