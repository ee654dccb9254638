//! Products of inequalities, the only step that is not linear.
//!
//! A sum of products of limbs is mostly A·Y, for a whole operand A and some words Y of the other.
//! Dividing the sum by A finds Y, and (A_max − A)·Y ≥ 0 then bounds it.

use dashu_int::IBig;
use dashu_int::ops::Abs;
use itertools::Itertools;

use crate::ledger::FactId;
use crate::poly::{Monomial, Poly, Var, is_negative};
use crate::range::Ranges;
use crate::state::{Prover, Search};

/// The most products for one linear program.
const MOST_PRODUCTS: usize = 6;

impl Prover<'_> {
    /// Products of a known inequality and a sum of words that may help to bound these polynomials.
    pub fn products_for(&mut self, polys: &[&Poly]) -> Search<Vec<FactId>> {
        let linear = self
            .inequalities
            .iter()
            .filter(|&&fact| self.poly(fact).degree() == 1);
        let pairs = polys.iter().cartesian_product(linear.copied());
        let factors = pairs.filter_map(|(poly, fact)| Some((fact, self.cofactor(poly, fact)?)));
        let factors = factors.unique().take(MOST_PRODUCTS).collect_vec();
        let mut products = Vec::new();
        for (fact, cofactor) in factors {
            self.spend(cofactor.terms().len() * self.poly(fact).terms().len())?;
            let sign = self.bound(cofactor, IBig::ONE, Vec::new());
            products.push(self.product(fact, sign));
        }
        Ok(products)
    }

    /// The quotient of the quadratic part of a polynomial by an inequality's, up to a constant
    /// factor, and less any terms that may be negative.
    fn cofactor(&self, poly: &Poly, inequality: FactId) -> Option<Poly> {
        let divisor = self.poly(inequality);
        let (top, weight) = divisor.linear_terms().max_by_key(|(_, c)| (*c).abs())?;
        let partners = poly.terms().iter().filter_map(|(monomial, c)| {
            let other = monomial.without(top).filter(|m| m.degree() == 1)?;
            Some((other, c * weight))
        });
        let mut quotient: Poly = partners.collect();
        // In a square, A·top also accounts for half of each product of top and a lower limb.
        if let Some(c) = poly.coefficient(Monomial::of(top).times(Monomial::of(top))) {
            let lower = divisor.linear_terms().filter(|(x, _)| *x != top);
            quotient = &quotient - &lower.map(|(x, d)| (Monomial::of(x), c * d)).collect();
        }
        let (_, largest) = quotient.linear_terms().max_by_key(|(_, c)| (*c).abs())?;
        let is_kept = |(x, c): &(Var, &IBig)| {
            is_negative(c) == is_negative(largest) && !is_negative(&self.range(*x).lo)
        };
        let kept = quotient.linear_terms().filter(is_kept);
        let cofactor: Poly = kept.map(|(x, c)| (Monomial::of(x), c.abs())).collect();
        (!cofactor.is_zero()).then(|| cofactor.divided(&cofactor.content()))
    }
}
