//! Equations and congruences, by back-substitution toward quotients.
//!
//! If code is right, all that survives of its congruence is dropped carries, which are zero alone
//! or cancel in small groups. Each group is then shown to be zero by bounding it.

use dashu_int::IBig;
use dashu_int::ops::BitTest;
use itertools::Itertools;

use crate::bounds::{Effort, GLANCE};
use crate::expansion::{Expansion, centred, inverse};
use crate::ledger::{FactId, Multiple, scaled, times};
use crate::poly::{Monomial, Poly, is_negative};
use crate::state::{Prover, Search};
use crate::system::{is_quotient, origin, quotient, result};

/// More survivors than this mean that something other than a dropped carry is missing.
const MOST_SURVIVORS: usize = 256;

/// The groups that are tried for each survivor: those whose weights are within so many bits of it.
const GROUP_SPANS: [usize; 4] = [0, 1, 34, 130];

/// The most equations, besides those of substitution, by which a congruence is reduced.
const MOST_UNUSED: usize = 6;

/// The groups that may fail before the survivors are given up.
const MOST_FAILURES: usize = 4;

impl Prover<'_> {
    /// Equations whose sum is the polynomial, coefficient by coefficient, modulo m.
    pub fn multiple_of(
        &mut self,
        poly: &Poly,
        m: &IBig,
        effort: Effort,
    ) -> Search<Option<Vec<Multiple>>> {
        if effort != Effort::Glance {
            let (rest, expansion) = self.reduce(poly, Some(m))?;
            return Ok(rest.is_zero().then_some(expansion.sum));
        }
        let mut expansion = Expansion::modulo(poly, Some(m));
        while expansion.work < 2 * GLANCE && expansion.step(self) {}
        self.spend(expansion.work)?;
        Ok(expansion.rest().is_zero().then_some(expansion.sum))
    }

    /// Expands a polynomial toward quotients, and eliminates what it can of the rest by the
    /// equations that substitution leaves unused.
    fn reduce(&mut self, poly: &Poly, modulus: Option<&IBig>) -> Search<(Poly, Expansion)> {
        let mut expansion = self.finish(Expansion::modulo(poly, modulus))?;
        let mut rest = expansion.rest();
        let Some(m) = modulus.filter(|_| !rest.is_zero()) else {
            return Ok((rest, expansion));
        };
        // Each row is a polynomial that is congruent to a sum of equations.
        let mut rows: Vec<(Poly, Vec<Multiple>)> = Vec::new();
        for fact in self.unused_equations(m) {
            let reduced = self.finish(Expansion::modulo(self.poly(fact), Some(m)))?;
            let (mut row, mut sum) = (-&reduced.rest(), reduced.sum);
            sum.push(times(-1, fact));
            for (other, other_sum) in &rows {
                if let Some(factor) = eliminate(&mut row, other, m) {
                    sum.extend(scaled(other_sum, &-factor));
                }
            }
            if let Some(factor) = eliminate(&mut rest, &row, m) {
                expansion.sum.extend(scaled(&sum, &factor));
            }
            rows.push((row, sum));
        }
        Ok((rest, expansion))
    }

    /// The newest equations that give no variable modulo m, since they lead with a product or with
    /// a multiple of m.
    fn unused_equations(&self, m: &IBig) -> Vec<FactId> {
        let is_unused = |fact: &FactId| {
            let lead = self.poly(*fact).terms().first();
            self.ledger[*fact].is_equation
                && lead.is_some_and(|(monomial, c)| monomial.degree() > 1 || (c % m).is_zero())
        };
        let reached = 0..self.frontier.min(self.equations.len());
        let solved = reached
            .filter(|&index| self.is_resolved(result(index)) && !self.is_resolved(quotient(index)));
        let facts = solved
            .filter_map(|index| self.equations[index])
            .chain(self.constraints.iter().copied());
        facts.rev().filter(is_unused).take(MOST_UNUSED).collect()
    }

    /// Proves `poly = 0`, because it is a multiple of m and lies between ±m.
    pub fn zero_by_congruence(
        &mut self,
        poly: &Poly,
        m: &IBig,
        effort: Effort,
    ) -> Search<Option<FactId>> {
        let Some(sum) = self.multiple_of(poly, m, effort)? else {
            return Ok(None);
        };
        let margin = m - IBig::ONE;
        let mut non_negative = |room: Poly| match effort {
            Effort::Full => self.non_negative_by_cases(&room),
            _ => self.non_negative(&room, effort),
        };
        let Some(lower) = non_negative(poly.plus(margin.clone()))? else {
            return Ok(None);
        };
        let Some(upper) = non_negative((-poly).plus(margin))? else {
            return Ok(None);
        };
        let equation = self.sum(sum);
        let k = (poly - self.poly(equation)).divided(m);
        let at_most = self.bound(-&k, m.clone(), vec![times(1, upper), times(1, equation)]);
        let at_least = self.bound(k, m.clone(), vec![times(1, lower), times(-1, equation)]);
        let k_is_zero = self.squeeze(at_least, at_most);
        Ok(Some(self.sum(vec![
            times(1, equation),
            times(m.clone(), k_is_zero),
        ])))
    }

    /// Proves `poly = 0` from its two bounds.
    pub fn zero_by_bounds(&mut self, poly: &Poly, effort: Effort) -> Search<Option<FactId>> {
        let Some(lower) = self.non_negative(poly, effort)? else {
            return Ok(None);
        };
        let upper = self.non_negative(&-poly, effort)?;
        Ok(upper.map(|upper| self.squeeze(lower, upper)))
    }

    /// Proves `poly = 0` by short aliases alone.
    pub fn zero_by_aliases(&mut self, poly: &Poly) -> Option<FactId> {
        let (rest, sum) = self.simplification(poly);
        rest.is_zero().then(|| self.sum(sum))
    }

    /// An equation that is the polynomial, exactly or modulo a constant. Learns which dropped
    /// carries cancel on the way.
    pub fn vanishes(&mut self, poly: &Poly, modulus: Option<&IBig>) -> Search<Option<FactId>> {
        loop {
            let (rest, expansion) = self.reduce(poly, modulus)?;
            if rest.is_zero() {
                let equation = self.sum(expansion.sum);
                return Ok(Some(self.cancel(equation, expansion.scale)));
            }
            if !self.cancel_survivors(rest.clone(), modulus)? {
                self.obstacles.extend(rest.vars().take(MOST_SURVIVORS));
                return Ok(None);
            }
        }
    }

    /// Learns that groups of the surviving quotients are constant. Returns whether any is.
    fn cancel_survivors(&mut self, mut rest: Poly, modulus: Option<&IBig>) -> Search<bool> {
        if rest.terms().len() > MOST_SURVIVORS {
            return Ok(false);
        }
        let (mut progress, mut failed) = (false, Vec::new());
        while failed.len() < MOST_FAILURES {
            let is_new = |group: &Poly| !failed.contains(group) && self.may_be_constant(group);
            let Some(group) = groups(&rest, modulus).find(is_new) else {
                break;
            };
            if !self.pin_down(&group)? {
                failed.push(group);
                continue;
            }
            progress = true;
            // Later carries may have been waiting for this.
            let end = self.frontier;
            self.frontier = group.newest().map_or(end, origin).min(end);
            self.sweep(end, &[])?;
            rest = self.finish(Expansion::modulo(&rest, modulus))?.rest();
        }
        Ok(progress)
    }
}

/// Subtracts the multiple of a row that cancels the row's leading term modulo m, and returns it.
fn eliminate(poly: &mut Poly, row: &Poly, m: &IBig) -> Option<IBig> {
    let (lead, c) = row.varying_terms().first()?;
    let factor = centred(poly.coefficient(*lead)? * inverse(c, m)?, m);
    let difference = &*poly - &row.scaled(&factor);
    *poly = difference
        .terms()
        .iter()
        .map(|(monomial, c)| (*monomial, centred(c.clone(), m)))
        .collect();
    Some(factor)
}

/// Sums of the terms whose coefficients are small multiples of one term's, the oldest first.
fn groups(rest: &Poly, modulus: Option<&IBig>) -> impl Iterator<Item = Poly> {
    let terms = rest
        .terms()
        .iter()
        .filter(|(m, _)| m.as_var().is_some_and(is_quotient));
    let bases = terms.clone().rev();
    let around = move |(base, weight): &(Monomial, IBig)| {
        let unit = modulus.and_then(|m| Some((m, inverse(weight, m)?)));
        let ratio = |c: &IBig| match &unit {
            Some((m, inverse)) => Some(centred(c * inverse, m)),
            None => (c % weight).is_zero().then(|| c / weight),
        };
        let ratios = terms
            .clone()
            .filter_map(|(m, c)| Some((*m, ratio(c)?)))
            .collect_vec();
        GROUP_SPANS.map(|span| {
            let is_near = |(m, c): &&(Monomial, IBig)| m == base || span > 0 && c.bit_len() <= span;
            let group: Poly = ratios.iter().filter(is_near).cloned().collect();
            let is_negated = group.terms().first().is_some_and(|(_, c)| is_negative(c));
            if is_negated { -&group } else { group }
        })
    };
    bases.flat_map(around).dedup()
}
