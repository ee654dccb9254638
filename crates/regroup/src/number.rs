//! Numbers of many words, with a bound on the whole that says where a carry chain may stop.

use dashu_int::UBig;
use dashu_int::ops::BitTest;
use ir::{Atom, Builder};

pub const ZERO: Atom = Atom::Const(0);

/// value·2^(64·column).
pub fn weighted(value: impl Into<UBig>, column: usize) -> UBig {
    value.into() << (64 * column)
}

pub fn word_count(value: &UBig) -> usize {
    value.bit_len().div_ceil(64)
}

/// The words of a number, the lowest first.
#[derive(Clone, Debug, Default)]
pub struct Number {
    pub words: Vec<Atom>,
    pub max: UBig,
}

impl Number {
    pub fn word(&self, column: usize) -> Atom {
        self.words.get(column).copied().unwrap_or(ZERO)
    }

    /// Writes a word, and leaves the bound to the caller.
    pub fn set(&mut self, column: usize, word: Atom) {
        self.words.resize(self.words.len().max(column + 1), ZERO);
        self.words[column] = word;
    }

    /// The number times 2^(64·columns).
    pub fn raised(&self, columns: usize) -> Number {
        Number {
            words: [vec![ZERO; columns], self.words.clone()].concat(),
            max: weighted(self.max.clone(), columns),
        }
    }

    /// Takes out the words from this column up.
    pub fn split_off(&mut self, column: usize) -> Number {
        let high = Number {
            words: self.words.split_off(column.min(self.words.len())),
            max: &self.max >> (64 * column),
        };
        self.max = self.max.clone().min(weighted(1u8, column) - UBig::ONE);
        high.raised(column)
    }

    /// The sum, modulo 2^(64·width).
    pub fn add(&self, ir: &mut Builder, other: &Number, width: usize) -> Number {
        self.add_within(ir, other, &self.max + &other.max, width)
    }

    /// The same, for a sum that is known to be at most `max`.
    pub fn add_within(&self, ir: &mut Builder, other: &Number, max: UBig, width: usize) -> Number {
        let mut carry = ZERO;
        let add = |column| {
            let word;
            (word, carry) = ir.add(self.word(column), other.word(column), carry);
            word
        };
        let words = (0..word_count(&max).min(width)).map(add).collect();
        Number { words, max }
    }

    /// The difference, which must not be negative.
    pub fn subtract(&self, ir: &mut Builder, other: &Number) -> Number {
        let mut borrow = ZERO;
        let subtract = |(column, &own)| {
            let word;
            (word, borrow) = ir.sub(own, other.word(column), borrow);
            word
        };
        let words = self.words.iter().enumerate().map(subtract).collect();
        let max = self.max.clone();
        Number { words, max }
    }
}
