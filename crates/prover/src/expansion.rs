//! Back-substitution: rewrites a polynomial, newest variable first, by the equations that give
//! its variables, and keeps the multiples used. They are the certificate of whatever follows.
//!
//! A division v = r + m·q can give either of its results. Substituting q = (v − r)/m leaves inputs
//! and remainders; the words inside a long sum cancel, and what is left has a tight range.
//! Substituting r = v − m·q leaves inputs and quotients; the carries cancel, and what is left
//! shows congruences and dropped carries.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use dashu_int::ops::{Abs, BitTest, ExtendedGcd, Gcd, RemEuclid};
use dashu_int::{IBig, UBig};
use rustc_hash::FxHashMap;

use crate::ledger::{FactId, Multiple};
use crate::poly::{MAX_DEGREE, Monomial, Poly, Var, is_unit};
use crate::range::Ranges;
use crate::state::Prover;
use crate::system::{Definition, is_quotient, origin, partner};

/// Which variables an expansion leaves.
#[derive(Clone, Copy)]
pub enum Toward {
    /// All but those with a short alias.
    Aliases,
    /// All but those that are sums of others: names, aliases, left shifts, and remainders that
    /// have a known quotient.
    Summands,
    /// Inputs, remainders and every variable below `horizon`. Factors of products stay too,
    /// unless `products` is set.
    Remainders { horizon: Var, products: bool },
    /// Inputs and quotients.
    Quotients,
}

impl Toward {
    /// The equation by which x is substituted, if it is.
    pub fn rule(self, prover: &Prover, x: Var, is_factor: bool) -> Option<FactId> {
        let alias = prover.known(x).alias;
        let short = alias.filter(|alias| alias.is_short).map(|alias| alias.fact);
        let wants_quotient = match self {
            Toward::Aliases => return short,
            Toward::Summands => {
                let is_sum = match &prover.system.definitions[origin(x)] {
                    Definition::Divide(dividend, _) => {
                        let is_shift = dividend.as_affine().is_some_and(|(_, c)| !is_unit(c));
                        !is_quotient(x) && (is_shift || prover.is_resolved(partner(x)))
                    }
                    definition => matches!(definition, Definition::Name(_)),
                };
                let definition = prover.equations[origin(x)].filter(|_| is_sum);
                return alias.map(|alias| alias.fact).or(definition);
            }
            Toward::Remainders { .. } if !is_factor && prover.range(x).is_point() => return None,
            Toward::Remainders { horizon, products } if x < horizon || is_factor && !products => {
                return short;
            }
            Toward::Remainders { .. } => false,
            Toward::Quotients => true,
        };
        let is_given = match prover.system.definitions[origin(x)] {
            Definition::Divide(..) => {
                is_quotient(x) != wants_quotient || prover.is_resolved(partner(x))
            }
            Definition::Select(..) => wants_quotient,
            _ => true,
        };
        let definition = prover.equations[origin(x)].filter(|_| is_given);
        alias.map(|alias| alias.fact).or(definition)
    }
}

/// Keeps scale·polynomial = rest + sum, exactly or modulo a constant.
pub struct Expansion {
    toward: Toward,
    modulus: Option<IBig>,
    inverses: FxHashMap<IBig, Option<IBig>>,
    pending: BTreeMap<Monomial, IBig>,
    settled: BTreeMap<Monomial, IBig>,
    pub scale: IBig,
    pub sum: Vec<Multiple>,
    /// The operations on terms so far.
    pub work: usize,
    /// The quotients that were substituted although their remainder's weight did not match, each
    /// with the bit length of its share in the polynomial. A folded top word is one.
    pub folded: Vec<(Var, isize)>,
    /// The same for the remainders that were substituted because their quotient is known.
    pub top_words: Vec<(Var, isize)>,
}

/// The inverse modulo m, if there is one.
pub fn inverse(a: &IBig, m: &IBig) -> Option<IBig> {
    let (divisor, inverse, _) = a.gcd_ext(m);
    (divisor == UBig::ONE).then_some(inverse)
}

/// The residue modulo m that is nearest to 0.
pub fn centred(a: IBig, m: &IBig) -> IBig {
    if a.bit_len() + 1 < m.bit_len() {
        return a;
    }
    let residue = IBig::from(a.rem_euclid(m));
    if &residue << 1 > *m {
        residue - m
    } else {
        residue
    }
}

fn accumulate(terms: &mut BTreeMap<Monomial, IBig>, monomial: Monomial, c: IBig) {
    match terms.entry(monomial) {
        Entry::Vacant(entry) => drop(entry.insert(c)),
        Entry::Occupied(mut entry) => {
            *entry.get_mut() += c;
            if entry.get().is_zero() {
                entry.remove();
            }
        }
    }
}

impl Expansion {
    /// Starts an exact expansion.
    pub fn new(poly: &Poly, toward: Toward) -> Self {
        Self {
            toward,
            modulus: None,
            inverses: FxHashMap::default(),
            pending: poly.terms().iter().cloned().collect(),
            settled: BTreeMap::new(),
            scale: IBig::ONE,
            sum: Vec::new(),
            work: poly.terms().len(),
            folded: Vec::new(),
            top_words: Vec::new(),
        }
    }

    /// Starts an expansion toward quotients, exact or modulo a constant.
    pub fn modulo(poly: &Poly, modulus: Option<&IBig>) -> Self {
        Self {
            modulus: modulus.cloned(),
            ..Self::new(poly, Toward::Quotients)
        }
    }

    /// The number of terms in the rest, or a little more.
    pub fn size(&self) -> usize {
        self.pending.len() + self.settled.len()
    }

    /// What is left of the polynomial.
    pub fn rest(&self) -> Poly {
        let terms = self.settled.iter().rev().chain(self.pending.iter().rev());
        let rest: Poly = terms.map(|(m, c)| (*m, c.clone())).collect();
        let Some(modulus) = &self.modulus else {
            return rest;
        };
        let terms = rest.terms().iter();
        terms
            .map(|(m, c)| (*m, centred(c.clone(), modulus)))
            .collect()
    }

    /// A lower bound of the rest, by ranges.
    pub fn least(&self, prover: &Prover) -> IBig {
        let terms = self.settled.iter().chain(&self.pending);
        terms.map(|(m, c)| prover.least_term(*m, c)).sum()
    }

    /// Makes one substitution. Returns false if none is left.
    pub fn step(&mut self, prover: &Prover) -> bool {
        while let Some((monomial, mut c)) = self.pending.pop_last() {
            self.work += 1;
            if let Some(modulus) = &self.modulus {
                c = centred(c, modulus);
            }
            if c.is_zero() {
                continue;
            }
            let is_factor = monomial.as_var().is_none();
            let rule = monomial
                .vars()
                .find_map(|x| Some((x, self.toward.rule(prover, x, is_factor)?)));
            if rule.is_some_and(|(x, rule)| self.substitute(prover, monomial, &c, x, rule)) {
                return true;
            }
            accumulate(&mut self.settled, monomial, c);
        }
        false
    }

    /// Cancels the term c·monomial against the term of x in an equation, if that can be done.
    fn substitute(
        &mut self,
        prover: &Prover,
        monomial: Monomial,
        c: &IBig,
        x: Var,
        rule: FactId,
    ) -> bool {
        let (equation, pivot) = (prover.poly(rule), Monomial::of(x));
        let (Some(cofactor), Some(a)) = (monomial.without(x), equation.coefficient(pivot)) else {
            return false;
        };
        if cofactor != Monomial::ONE && cofactor.degree() + equation.degree() > MAX_DEGREE {
            return false;
        }
        if monomial == pivot && Some(rule) == prover.equations[origin(x)] {
            self.note_loss(prover, x, c);
        }
        let Some(multiplier) = self.divide(c, a) else {
            return false;
        };
        let negated = -&multiplier;
        for (other, d) in equation.terms().iter().filter(|(m, _)| *m != pivot) {
            accumulate(&mut self.pending, other.times(cofactor), &negated * d);
        }
        self.work += equation.terms().len();
        self.sum.push(Multiple {
            coefficient: multiplier,
            monomial: cofactor,
            fact: rule,
        });
        true
    }

    fn note_loss(&mut self, prover: &Prover, x: Var, c: &IBig) {
        let (Toward::Remainders { .. }, Some(m)) = (self.toward, prover.system.divisor(x)) else {
            return;
        };
        let (list, weight) = match self.pending.get(&Monomial::of(partner(x))) {
            _ if !is_quotient(x) => (&mut self.top_words, c.bit_len()),
            Some(aligned) => (
                &mut self.folded,
                c.bit_len().min((c - aligned * m).bit_len()),
            ),
            None => return,
        };
        if weight > 0 {
            let share = weight + prover.range(x).width().bit_len();
            list.push((x, share as isize - self.scale.bit_len() as isize));
        }
    }

    /// c/a. An exact expansion is scaled up to make that an integer.
    fn divide(&mut self, c: &IBig, a: &IBig) -> Option<IBig> {
        let twos = a.trailing_zeros()?;
        let odd = a >> twos;
        if c.trailing_zeros()? >= twos && (c % &odd).is_zero() {
            return Some((c >> twos) / odd);
        }
        if let Some(modulus) = &self.modulus {
            let inverse = self
                .inverses
                .entry(a.clone())
                .or_insert_with(|| inverse(a, modulus));
            return Some(centred(c * inverse.as_ref()?, modulus));
        }
        // Squaring the scale's power of two makes the number of rescalings logarithmic.
        let missing = twos.saturating_sub(c.trailing_zeros()?);
        let shift = if missing == 0 {
            0
        } else {
            missing.max(self.scale.trailing_zeros()?)
        };
        let factor = ((&odd).abs() / c.gcd(&odd)) << shift;
        let terms = self.pending.values_mut().chain(self.settled.values_mut());
        let multipliers = self
            .sum
            .iter_mut()
            .map(|multiple| &mut multiple.coefficient);
        for number in terms.chain(multipliers).chain([&mut self.scale]) {
            *number *= &factor;
        }
        Some(c * factor / a)
    }
}
