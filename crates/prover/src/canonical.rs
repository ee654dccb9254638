//! Finds the words of the program that hold a remainder which only the contract names.
//!
//! A predicate's contract speaks of a value modulo p. The samples show which words are its digits.
//! Their sum is congruent to the remainder, and both are in range, so the two are equal.

use std::cmp::Reverse;

use dashu_int::IBig;
use dashu_int::ops::{BitTest, DivEuclid, RemEuclid};

use crate::bounds::Effort;
use crate::poly::{Poly, Var};
use crate::range::Ranges;
use crate::samples::Selection;
use crate::state::{Prover, Search};
use crate::system::{Definition, origin, result};

/// A remainder of the contract, and a sum of words that seems to be congruent to it.
pub struct Holder {
    remainder: Var,
    modulus: IBig,
    words: Poly,
}

impl Prover<'_> {
    /// The holders of the remainders by constants that are no power of two.
    pub fn find_holders(&self) -> Vec<Holder> {
        let holder = |(index, definition): (usize, &Definition)| match definition {
            Definition::Divide(_, m) if m.bit(0) && self.system.is_used[result(index)] => {
                Some(Holder {
                    remainder: result(index),
                    modulus: m.clone(),
                    words: self.digits_of(result(index), m)?,
                })
            }
            _ => None,
        };
        let definitions = self.system.definitions.iter().enumerate();
        definitions.filter_map(holder).collect()
    }

    /// Words whose weighted sum equals the remainder in many samples, and is congruent to it in
    /// all. If only some of the final words are computed, those before a last correction do.
    fn digits_of(&self, remainder: Var, m: &IBig) -> Option<Poly> {
        let all = self.samples.all();
        let first_digits = self.next_digits(remainder, &Poly::default(), 0, all);
        first_digits.into_iter().find_map(|first| {
            let (mut words, mut position) = (Poly::default(), 0);
            let mut digit = Some(first);
            while let Some((x, bits, runs)) = digit {
                words = &words + &Poly::var(x).scaled(&(IBig::ONE << position));
                position += bits;
                let difference = &words - &Poly::var(remainder);
                if self
                    .samples
                    .values(all, &difference)
                    .all(|v| (v % m).is_zero())
                {
                    return Some(words);
                }
                let next = self.next_digits(remainder, &words, position, runs);
                digit = next.into_iter().next().filter(|_| position <= m.bit_len());
            }
            None
        })
    }

    /// The variables that most often hold the remainder's bits from `position` on, the best first,
    /// each with its length and the runs in which it does.
    fn next_digits(
        &self,
        remainder: Var,
        lower: &Poly,
        position: usize,
        runs: Selection,
    ) -> Vec<(Var, usize, Selection)> {
        let is_new = |x: &Var| !lower.vars().any(|y| y == *x);
        let is_word = |x: &Var| self.system.is_live(origin(*x)) && self.range(*x).lo >= IBig::ZERO;
        let mut digits = Vec::new();
        for x in (0..remainder).filter(is_word).filter(is_new) {
            let bits = self.range(x).hi.bit_len();
            let limit = IBig::ONE << bits;
            let holds =
                |run: &[IBig]| run[x] == (&run[remainder] >> position).rem_euclid(&limit).into();
            // Most variables fail on the first few runs.
            if bits > 0 && self.samples.runs(runs).take(12).any(holds) {
                let agreeing = self.samples.filter(runs, holds);
                let is_telling = self.samples.filter(agreeing, |run| !run[x].is_zero());
                if 4 * agreeing.len() >= runs.len() {
                    digits.push((x, bits, agreeing, is_telling.len()));
                }
            }
        }
        digits.sort_by_key(|&(x, bits, agreeing, telling)| {
            Reverse((telling, agreeing.len(), bits, x))
        });
        let best = digits.into_iter().take(6);
        best.map(|(x, bits, agreeing, _)| (x, bits, agreeing))
            .collect()
    }

    /// Tries to learn that the remainder is its holder, less a multiple of the modulus.
    pub fn identify(&mut self, holder: &Holder) -> Search<()> {
        let Holder {
            remainder,
            modulus,
            words,
        } = holder;
        if self.is_resolved(*remainder) {
            return Ok(());
        }
        let difference = words - &Poly::var(*remainder);
        let excess = match self.samples.spread(self.active, &difference) {
            Some(spread) if spread.is_point() => spread.lo,
            Some(_) => return Ok(()),
            None => {
                self.estimate(words, modulus, Effort::Full)?
                    .bound
                    .div_euclid(modulus)
                    * modulus
            }
        };
        let difference = difference.plus(-excess);
        if self.vanishes(&difference, Some(modulus))?.is_some()
            && let Some(equation) = self.zero_by_congruence(&difference, modulus, Effort::Full)?
        {
            self.learn(equation)?;
        }
        Ok(())
    }
}
