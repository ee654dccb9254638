//! Sparse polynomials with integer coefficients, ordered so that the newest variable leads.

use std::cmp::Ordering;
use std::ops::{Add, Mul, Neg, Sub};

use dashu_int::IBig;
use dashu_int::ops::{Abs, Gcd};
use itertools::{EitherOrBoth, Itertools};

/// A variable's number. Definition i gives 2i and, if it is a division, the quotient 2i + 1.
pub type Var = usize;

const FIELD_BITS: u32 = 21;

/// The most factors that a monomial can have.
pub const MAX_DEGREE: usize = 6;

/// The most variables that a problem can have. The rest are left for slack variables.
pub const MAX_VARS: usize = (1 << FIELD_BITS) - 1024;

/// A product of variables, packed newest first, so that integer order is lexicographic order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Monomial(u128);

impl Monomial {
    /// The empty product.
    pub const ONE: Self = Self(0);

    /// One variable.
    pub fn of(x: Var) -> Self {
        Self::packed([x].into_iter())
    }

    fn packed(newest_first: impl Iterator<Item = Var>) -> Self {
        let fields = newest_first.enumerate().map(|(place, x)| {
            assert!(place < MAX_DEGREE, "callers check the degree of a product");
            (x as u128 + 1) << Self::shift(place)
        });
        Self(fields.sum())
    }

    fn shift(place: usize) -> u32 {
        (MAX_DEGREE - 1 - place) as u32 * FIELD_BITS
    }

    /// The factors, newest first.
    pub fn vars(self) -> impl Iterator<Item = Var> {
        let field = move |place| (self.0 >> Self::shift(place)) as usize & ((1 << FIELD_BITS) - 1);
        (0..MAX_DEGREE).map_while(move |place| field(place).checked_sub(1))
    }

    /// The newest factor.
    pub fn newest(self) -> Option<Var> {
        self.vars().next()
    }

    /// The number of factors.
    pub fn degree(self) -> usize {
        self.vars().count()
    }

    /// The variable, if there is exactly one factor.
    pub fn as_var(self) -> Option<Var> {
        let is_linear = self.0.trailing_zeros() >= Self::shift(0);
        self.newest().filter(|_| is_linear)
    }

    /// The product of two monomials.
    pub fn times(self, other: Self) -> Self {
        if self == Self::ONE || other == Self::ONE {
            return Self(self.0 | other.0);
        }
        Self::packed(self.vars().merge_by(other.vars(), |x, y| x >= y))
    }

    /// The quotient by x, if x is a factor.
    pub fn without(self, x: Var) -> Option<Self> {
        let place = self.vars().position(|y| y == x)?;
        let others = self.vars().enumerate().filter(|&(i, _)| i != place);
        Some(Self::packed(others.map(|(_, y)| y)))
    }
}

/// A sum of terms with distinct monomials in descending order, and no coefficient 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Poly(Vec<(Monomial, IBig)>);

impl Poly {
    /// A constant.
    pub fn constant(c: impl Into<IBig>) -> Self {
        Self::term(Monomial::ONE, c.into())
    }

    /// A variable.
    pub fn var(x: Var) -> Self {
        Self::term(Monomial::of(x), IBig::ONE)
    }

    /// One term.
    pub fn term(monomial: Monomial, coefficient: IBig) -> Self {
        [(monomial, coefficient)].into_iter().collect()
    }

    /// The terms, the one with the newest variable first.
    pub fn terms(&self) -> &[(Monomial, IBig)] {
        &self.0
    }

    /// The terms that are a constant times one variable.
    pub fn linear_terms(&self) -> impl Iterator<Item = (Var, &IBig)> {
        self.0.iter().filter_map(|(m, c)| Some((m.as_var()?, c)))
    }

    /// Every factor of every term, with repeats.
    pub fn vars(&self) -> impl Iterator<Item = Var> {
        self.0.iter().flat_map(|(monomial, _)| monomial.vars())
    }

    /// The newest variable.
    pub fn newest(&self) -> Option<Var> {
        self.vars().next()
    }

    /// Whether there is no term.
    pub fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    /// The greatest degree of a term.
    pub fn degree(&self) -> usize {
        self.0.iter().map(|(m, _)| m.degree()).max().unwrap_or(0)
    }

    /// The coefficient of a monomial, unless it is 0.
    pub fn coefficient(&self, monomial: Monomial) -> Option<&IBig> {
        let place = self.0.binary_search_by(|(m, _)| monomial.cmp(m)).ok()?;
        Some(&self.0[place].1)
    }

    /// The constant term.
    pub fn offset(&self) -> IBig {
        self.coefficient(Monomial::ONE).cloned().unwrap_or_default()
    }

    /// The terms other than the constant one.
    pub fn varying_terms(&self) -> &[(Monomial, IBig)] {
        match self.0.split_last() {
            Some(((Monomial::ONE, _), rest)) => rest,
            _ => &self.0,
        }
    }

    /// `(x, a)`, if this is a·x plus a constant.
    pub fn as_affine(&self) -> Option<(Var, &IBig)> {
        match self.varying_terms() {
            [(monomial, a)] => Some((monomial.as_var()?, a)),
            _ => None,
        }
    }

    /// This plus a constant.
    pub fn plus(&self, c: impl Into<IBig>) -> Self {
        self + &Self::constant(c)
    }

    /// This times a constant.
    pub fn scaled(&self, factor: &IBig) -> Self {
        self.0.iter().map(|(m, c)| (*m, c * factor)).collect()
    }

    /// This divided by a constant that divides every coefficient.
    pub fn divided(&self, divisor: &IBig) -> Self {
        self.0.iter().map(|(m, c)| (*m, c / divisor)).collect()
    }

    /// The greatest common divisor of the coefficients, or 1 if there is none.
    pub fn content(&self) -> IBig {
        content(self.0.iter().map(|(_, c)| c))
    }

    /// The value, given that of each variable.
    pub fn value<'a>(&self, value_of: impl Fn(Var) -> &'a IBig) -> IBig {
        let term = |(monomial, c): &(Monomial, IBig)| {
            let mut factors = monomial.vars().map(&value_of);
            let first = factors.next().map_or_else(|| c.clone(), |x| c * x);
            factors.fold(first, |product, x| product * x)
        };
        self.0.iter().map(term).sum()
    }

    /// The same polynomial in the checker's format.
    pub fn export(&self) -> ir::problem::Poly {
        let term = |(monomial, c): &(Monomial, IBig)| {
            let vars = monomial.vars().map(|x| ir::problem::Var(x as u32));
            (c.clone(), vars.collect())
        };
        self.0.iter().map(term).collect()
    }

    /// Reads the checker's format. Returns `None` if a degree is too high.
    pub fn import(poly: &ir::problem::Poly) -> Option<Self> {
        let term = |(c, vars): &(IBig, Vec<ir::problem::Var>)| {
            let newest_first = vars.iter().map(|x| x.0 as Var).sorted().rev();
            (vars.len() <= MAX_DEGREE).then(|| (Monomial::packed(newest_first), c.clone()))
        };
        poly.iter().map(term).collect()
    }

    fn merged(&self, other: &Self, combine: impl Fn(&IBig, &IBig) -> IBig) -> Self {
        let pairs = self.0.iter().merge_join_by(&other.0, |s, t| t.0.cmp(&s.0));
        let terms = pairs.map(|pair| match pair {
            EitherOrBoth::Left(term) => term.clone(),
            EitherOrBoth::Right((m, d)) => (*m, combine(&IBig::ZERO, d)),
            EitherOrBoth::Both((m, c), (_, d)) => (*m, combine(c, d)),
        });
        Self(terms.filter(|(_, c)| !c.is_zero()).collect())
    }
}

/// The greatest common divisor of the numbers, or 1 if none is other than 0.
pub fn content<'a>(numbers: impl Iterator<Item = &'a IBig> + Clone) -> IBig {
    let twos = numbers.clone().filter_map(IBig::trailing_zeros).min();
    let mut odd_parts = numbers.filter_map(|c| Some(c >> c.trailing_zeros()?));
    let mut odd = odd_parts.next().map_or(IBig::ONE, Abs::abs);
    while let Some(next) = (!odd.is_one()).then(|| odd_parts.next()).flatten() {
        odd = odd.gcd(next).into();
    }
    odd << twos.unwrap_or(0)
}

/// Whether a number is below 0.
pub fn is_negative(c: &IBig) -> bool {
    c.cmp(&IBig::ZERO) == Ordering::Less
}

/// Whether a number is 1 or −1.
pub fn is_unit(c: &IBig) -> bool {
    c.is_one() || *c == IBig::NEG_ONE
}

impl FromIterator<(Monomial, IBig)> for Poly {
    fn from_iter<I: IntoIterator<Item = (Monomial, IBig)>>(terms: I) -> Self {
        let mut terms: Vec<_> = terms.into_iter().collect();
        terms.sort_by_key(|(monomial, _)| std::cmp::Reverse(*monomial));
        terms.dedup_by(|later, kept| {
            let is_repeat = later.0 == kept.0;
            if is_repeat {
                kept.1 += &later.1;
            }
            is_repeat
        });
        terms.retain(|(_, c)| !c.is_zero());
        Self(terms)
    }
}

impl Add for &Poly {
    type Output = Poly;

    fn add(self, other: &Poly) -> Poly {
        self.merged(other, |c, d| c + d)
    }
}

impl Sub for &Poly {
    type Output = Poly;

    fn sub(self, other: &Poly) -> Poly {
        self.merged(other, |c, d| c - d)
    }
}

impl Neg for &Poly {
    type Output = Poly;

    fn neg(self) -> Poly {
        Poly(self.0.iter().map(|(m, c)| (*m, -c)).collect())
    }
}

impl Mul for &Poly {
    type Output = Poly;

    fn mul(self, other: &Poly) -> Poly {
        let pairs = self.0.iter().cartesian_product(&other.0);
        pairs.map(|(s, t)| (s.0.times(t.0), &s.1 * &t.1)).collect()
    }
}
