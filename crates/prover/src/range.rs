//! Interval arithmetic, term by term, exactly as the checker does it.

use dashu_int::IBig;

use crate::poly::{Monomial, Poly, Var, is_negative};

/// The integers from `lo` to `hi`, both included.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Range {
    /// The least.
    pub lo: IBig,
    /// The greatest.
    pub hi: IBig,
}

impl Range {
    /// One integer.
    pub fn point(value: IBig) -> Self {
        let lo = value.clone();
        Self { lo, hi: value }
    }

    /// From 0 to just under the limit.
    pub fn below(limit: &IBig) -> Self {
        let (lo, hi) = (IBig::ZERO, limit - IBig::ONE);
        Self { lo, hi }
    }

    /// hi − lo.
    pub fn width(&self) -> IBig {
        &self.hi - &self.lo
    }

    /// Whether there is one value.
    pub fn is_point(&self) -> bool {
        self.lo == self.hi
    }

    /// Whether there are two values.
    pub fn is_pair(&self) -> bool {
        self.width().is_one()
    }

    /// The least range that holds both.
    pub fn hull(self, other: Self) -> Self {
        let (lo, hi) = (self.lo.min(other.lo), self.hi.max(other.hi));
        Self { lo, hi }
    }

    /// The end at which `factor` times a value is least.
    pub fn worst_for(&self, factor: &IBig) -> &IBig {
        if is_negative(factor) {
            &self.hi
        } else {
            &self.lo
        }
    }

    fn times(&self, other: &Self) -> Self {
        if !is_negative(&self.lo) && !is_negative(&other.lo) {
            let (lo, hi) = (&self.lo * &other.lo, &self.hi * &other.hi);
            return Self { lo, hi };
        }
        self.scaled(&other.lo).hull(self.scaled(&other.hi))
    }

    /// The range of `factor` times a value.
    pub fn scaled(&self, factor: &IBig) -> Self {
        let (a, b) = (&self.lo * factor, &self.hi * factor);
        let (lo, hi) = if is_negative(factor) { (b, a) } else { (a, b) };
        Self { lo, hi }
    }
}

/// Gives each variable a range.
pub trait Ranges {
    /// The range of a variable.
    fn range(&self, x: Var) -> &Range;

    /// The product of the ranges of the factors.
    fn monomial_range(&self, monomial: Monomial) -> Range {
        let mut factors = monomial.vars().map(|x| self.range(x));
        let first = factors.next().cloned();
        let first = first.unwrap_or(Range::point(IBig::ONE));
        factors.fold(first, |product, factor| product.times(factor))
    }

    /// The least value of one term.
    fn least_term(&self, monomial: Monomial, c: &IBig) -> IBig {
        match monomial.as_var() {
            Some(x) => c * self.range(x).worst_for(c),
            None => c * self.monomial_range(monomial).worst_for(c),
        }
    }

    /// The sum of the least values of the terms.
    fn least(&self, poly: &Poly) -> IBig {
        let terms = poly.terms().iter();
        terms.map(|(m, c)| self.least_term(*m, c)).sum()
    }

    /// The sum of the ranges of the terms.
    fn poly_range(&self, poly: &Poly) -> Range {
        let mut total = Range::default();
        for (monomial, c) in poly.terms() {
            let term = self.monomial_range(*monomial).scaled(c);
            total.lo += term.lo;
            total.hi += term.hi;
        }
        total
    }
}

impl Ranges for [Range] {
    fn range(&self, x: Var) -> &Range {
        &self[x]
    }
}
