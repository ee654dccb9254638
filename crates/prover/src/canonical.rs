//! Finds the words of the program that hold a remainder which only the contract names.
//!
//! A predicate's contract speaks of a value modulo p, which the program reaches by a last
//! conditional subtraction. The words of that subtraction are congruent to the remainder. In each
//! of its two cases both are in a known range, so they differ by a known multiple of p.

use dashu_int::IBig;
use dashu_int::ops::{BitTest, DivEuclid};

use crate::bounds::Effort;
use crate::poly::{Poly, Var};
use crate::state::{Prover, Role, Search};
use crate::system::{Definition, is_quotient, origin, partner, result};

/// A remainder of the contract, and a sum of words that seems to be congruent to it.
pub struct Holder {
    remainder: Var,
    modulus: IBig,
    words: Poly,
}

impl Prover<'_> {
    /// The holders of the remainders by odd constants.
    pub fn find_holders(&self) -> Vec<Holder> {
        let holder = |(index, definition): (usize, &Definition)| {
            let remainder = result(index);
            let Definition::Divide(_, modulus) = definition else {
                return None;
            };
            if !modulus.bit(0) || !self.system.is_used[remainder] {
                return None;
            }
            let is_congruent = |words: &Poly| {
                let difference = words - &Poly::var(remainder);
                let mut values = self.samples.values(self.active, &difference);
                values.all(|value| (value % modulus).is_zero())
            };
            let borrows = (0..remainder).rev().filter(|&x| is_quotient(x));
            let conditions = borrows.filter(|&x| self.known(x).role > Role::Plain);
            Some(Holder {
                remainder,
                modulus: modulus.clone(),
                words: conditions.map(|x| self.chain_value(x)).find(is_congruent)?,
            })
        };
        let definitions = self.system.definitions.iter().enumerate();
        definitions.filter_map(holder).collect()
    }

    /// The whole sum or difference whose last carry is this quotient, in terms of its words.
    pub fn chain_value(&self, top: Var) -> Poly {
        let (mut value, mut carry) = (Poly::var(top), Some(top));
        while let Some(q) = carry
            && let Definition::Divide(dividend, m) = &self.system.definitions[origin(q)]
        {
            value = &value.scaled(m) + &Poly::var(partner(q));
            let operands = self.simplified(dividend);
            let mut carries = operands.linear_terms().filter(|(_, c)| c.is_one());
            let is_carry = |x: Var| is_quotient(x) && self.system.ranges[x].is_pair();
            let is_borrow = |x: Var| self.system.ranges[x].lo < IBig::ZERO;
            let is_alike = |x: Var| is_carry(x) && is_borrow(x) == is_borrow(top);
            carry = carries.find_map(|(x, _)| is_alike(x).then_some(x));
        }
        value
    }

    /// Tries to learn that the remainder is its holder, less a multiple of the modulus.
    pub fn identify(&mut self, holder: &Holder) -> Search<()> {
        let (words, modulus) = (&holder.words, &holder.modulus);
        if self.is_resolved(holder.remainder) {
            return Ok(());
        }
        let difference = words - &Poly::var(holder.remainder);
        let excess = match self.samples.spread(self.active, &difference) {
            Some(spread) if spread.is_point() => spread.lo,
            Some(_) => return Ok(()),
            None => {
                let least = self.estimate(words, &IBig::ZERO, Effort::Full)?.bound;
                least.div_euclid(modulus) * modulus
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
