//! Multiplication by a constant, which for a sparse one is a few shifts and additions.

use dashu_int::UBig;
use ir::{Atom, Builder};

use super::{Chains, Int, Term, bits_of, words_of};

/// How a constant is written as a sum of digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Digits {
    /// Its words.
    Words,
    /// Words of at most W/2 and either sign, so that a run of ones costs nothing.
    SignedWords,
    /// The fewest powers of two of either sign: the non-adjacent form.
    SignedBits,
}

/// How to multiply by a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scaling {
    /// How the constant is written.
    pub digits: Digits,
    /// Whether a digit that is a power of two is a shift, and not a multiplication.
    pub shifts: bool,
    /// How products are added.
    pub chains: Chains,
}

/// ±factor·W^column.
#[derive(Clone, Copy)]
struct Digit {
    negative: bool,
    column: usize,
    factor: u64,
}

impl Digits {
    /// The digits of c that are not zero, from the least significant.
    fn of(self, c: &UBig, word_bits: u32) -> Vec<Digit> {
        let mut digits = Vec::new();
        let (mut rest, mut position) = (c.clone(), 0);
        let step = if self == Digits::SignedBits {
            1
        } else {
            word_bits
        };
        while let Some(zeros) = rest.trailing_zeros() {
            let skipped = zeros as u32 / step * step;
            rest >>= skipped as usize;
            position += skipped;
            let low = bits_of(&rest, 0, step);
            let negative = match self {
                Digits::Words => false,
                Digits::SignedWords => low > 1 << (step - 1),
                Digits::SignedBits => bits_of(&rest, 0, 2) == 3,
            };
            let size = if negative {
                ((1u128 << step) - u128::from(low)) as u64
            } else {
                low
            };
            digits.push(Digit {
                negative,
                column: (position / word_bits) as usize,
                factor: size << (position % word_bits),
            });
            rest = (rest >> step as usize) + u8::from(negative);
            position += step;
        }
        digits
    }

    /// How many digits of c are not zero.
    pub fn count(self, c: &UBig, word_bits: u32) -> usize {
        self.of(c, word_bits).len()
    }
}

impl Scaling {
    /// Word by word, on the multiplier.
    pub fn plain(chains: Chains) -> Scaling {
        Scaling {
            digits: Digits::Words,
            shifts: false,
            chains,
        }
    }

    /// The ways that may pay for this constant, the plain one first.
    pub fn choices(c: &UBig, word_bits: u32, chains: Chains) -> Vec<Scaling> {
        const MOST_SIGNED_BITS: usize = 6;
        let count = |digits: Digits| digits.count(c, word_bits);
        let forms = [
            (Digits::Words, true),
            (
                Digits::SignedWords,
                count(Digits::SignedWords) < count(Digits::Words),
            ),
            (
                Digits::SignedBits,
                count(Digits::SignedBits) <= MOST_SIGNED_BITS,
            ),
        ];
        let mut choices = Vec::new();
        for (digits, _) in forms.into_iter().filter(|&(_, pays)| pays) {
            let can_shift = digits.of(c, word_bits).iter().any(|d| is_shift(d.factor));
            for shifts in [false, true].into_iter().filter(|&s| !s || can_shift) {
                choices.push(Scaling {
                    digits,
                    shifts,
                    chains,
                });
            }
        }
        choices
    }

    /// The name of this choice in a variant's name.
    pub fn name(self) -> String {
        let digits = match self.digits {
            Digits::Words => "",
            Digits::SignedWords => ", signed words",
            Digits::SignedBits => ", signed bits",
        };
        let shifts = if self.shifts { ", shifts" } else { "" };
        format!("{}{digits}{shifts}", self.chains.name())
    }
}

fn is_shift(factor: u64) -> bool {
    factor > 1 && factor.is_power_of_two()
}

impl Int {
    /// self + x·c·W^column.
    pub fn plus_multiple(
        &self,
        ir: &mut Builder,
        x: &Int,
        c: &UBig,
        column: usize,
        how: Scaling,
    ) -> Int {
        let digits = how.digits.of(c, ir.bits());
        match (x.words(), &digits[..]) {
            (_, [digit]) if !(how.shifts && is_shift(digit.factor)) => {
                let factor = Atom::Const(digit.factor);
                self.plus_row(ir, factor, x, column + digit.column, how.chains)
            }
            (&[word], _) if how.digits == Digits::Words => {
                let terms = row_of_constant(ir, word, c, column, how.shifts);
                let max = &self.max + ((&x.max * c) << (column * ir.bits() as usize));
                self.plus_terms(ir, &terms, how.chains).at_most(ir, max)
            }
            _ => {
                let product = x.times(ir, c, how);
                self.plus(ir, &product, column)
            }
        }
    }

    /// self·c.
    pub fn times(&self, ir: &mut Builder, c: &UBig, how: Scaling) -> Int {
        let mut digits = how.digits.of(c, ir.bits());
        // With the negative digits last, no partial sum is negative.
        digits.sort_by_key(|digit| digit.negative);
        let mut multiples: Vec<(u64, Int)> = Vec::new();
        let mut product = Int::default();
        for digit in &digits {
            let factor = Atom::Const(digit.factor);
            let shift = how.shifts && is_shift(digit.factor);
            let shared = digits.iter().filter(|d| d.factor == digit.factor).count() > 1;
            if !(digit.negative || shift || shared) {
                product = product.plus_row(ir, factor, self, digit.column, how.chains);
                continue;
            }
            let known = multiples.iter().find(|(factor, _)| *factor == digit.factor);
            let multiple = match known {
                Some((_, multiple)) => multiple.clone(),
                None if shift => self.shifted_left(ir, digit.factor.trailing_zeros()),
                None => Int::default().plus_row(ir, factor, self, 0, how.chains),
            };
            product = match digit.negative {
                true => product.minus(ir, &multiple, digit.column),
                false => product.plus(ir, &multiple, digit.column),
            };
            multiples.push((digit.factor, multiple));
        }
        product.at_most(ir, &self.max * c)
    }
}

/// The terms of x·c·W^column. Shifts overwrite the flags, so they are made here, before any chain.
fn row_of_constant(ir: &mut Builder, x: Atom, c: &UBig, column: usize, shifts: bool) -> Vec<Term> {
    let mut terms = Vec::new();
    for (column, factor) in (column..).zip(words_of(c, ir.bits())) {
        if shifts && is_shift(factor) {
            let shift = factor.trailing_zeros();
            terms.push(Term::word(column, ir.shl(x, shift)));
            terms.push(Term::word(column + 1, ir.shr(x, ir.bits() - shift)));
        } else {
            let y = Atom::Const(factor);
            terms.push(Term { column, x, y });
        }
    }
    terms
}
