//! One pass over the definitions, in order, that proves what the samples suggest about each:
//! that a word is always zero, that a dropped carry never fires, or that a value has a twin.

use dashu_int::IBig;
use itertools::Itertools;

use crate::bounds::Effort;
use crate::expansion::centred;
use crate::ledger::{FactId, times};
use crate::poly::{Poly, Var};
use crate::range::Ranges;
use crate::state::{Prover, Role, Search, Task};
use crate::system::{Definition, is_quotient, origin, partner, quotient, result};
use crate::twins::Conjecture;

/// A value with at most this spread over all samples may be constant in a case that has none.
const FEW_VALUES: u8 = 4;

/// The most dropped carries that are summed for one wrapped value.
const MOST_WRAPS: usize = 96;

/// The most bits on which the proof of one bound is tried by cases.
const MOST_SPLITS: usize = 3;

impl Prover<'_> {
    /// Reaches each definition from the frontier up to `end`.
    pub fn sweep(&mut self, end: usize, twins: &[Vec<Conjecture>]) -> Search<()> {
        self.propagate()?;
        for index in self.frontier..end {
            self.frontier = index + 1;
            if !self.system.is_live(index) {
                continue;
            }
            self.reach(index)?;
            let definition = &self.system.definitions[index];
            if let Definition::Divide(dividend, m) = definition {
                self.bound_shift(index, dividend, m)?;
                self.bound_square(index, m)?;
                self.split_join(index, dividend, m)?;
            }
            for conjecture in twins.get(index).into_iter().flatten() {
                self.try_conjecture(conjecture)?;
            }
            match definition {
                Definition::Divide(_, m) => self.examine_division(index, m)?,
                Definition::Bitwise(..) => self.examine_bitwise(index)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn reach(&mut self, index: usize) -> Search<()> {
        let quotient = self.system.divisor(result(index)).map(|_| quotient(index));
        for x in [result(index)].into_iter().chain(quotient) {
            if self.range(x).is_point() && !self.is_resolved(x) {
                self.fix(x);
            }
        }
        self.agenda.insert(Task::Definition(index));
        self.propagate()
    }

    /// Tries to learn a conjecture. Returns whether it did.
    pub fn try_conjecture(&mut self, Conjecture { poly, modulus }: &Conjecture) -> Search<bool> {
        if poly.newest().is_some_and(|x| self.is_resolved(x)) {
            return Ok(false);
        }
        let mut equation = None;
        if let Some(m) = modulus {
            equation = self.zero_by_congruence(poly, m, Effort::Glance)?;
        }
        if equation.is_none() {
            equation = self.zero_by_bounds(poly, Effort::Glance)?;
        }
        equation.map_or(Ok(false), |equation| self.learn(equation).map(|()| true))
    }

    fn examine_division(&mut self, index: usize, m: &IBig) -> Search<()> {
        let (r, q) = (result(index), quotient(index));
        let is_constant = self.samples.constant(self.active, &Poly::var(r));
        if let Some(value) = is_constant.filter(|_| !self.is_resolved(r))
            && let Some(zero) =
                self.zero_by_congruence(&Poly::var(r).plus(-value), m, Effort::Glance)?
        {
            self.learn(zero)?;
        }
        let is_mask = self.known(r).role == Role::Condition && !self.is_resolved(r);
        let is_set = is_mask && self.range(r).lo > IBig::ZERO;
        if self.is_dropped(q) || is_set && !self.is_resolved(q) {
            for carries in [self.wraps(index, m), Poly::var(q)].iter().dedup() {
                if self.may_be_constant(carries) && self.pin_down(carries)? {
                    break;
                }
            }
        }
        if is_set && !self.is_resolved(r) {
            self.pin_down(&Poly::var(r))?;
        } else if !is_mask && self.seems_mask(r, m) {
            self.known_mut(r).role = Role::Condition;
        }
        Ok(())
    }

    /// Whether a word that is used several times is 0 or all ones in every sample. The top word
    /// of a signed sum is such a mask, but only because of bounds on the whole sum.
    fn seems_mask(&self, r: Var, m: &IBig) -> bool {
        let mut values = self.samples.runs(self.samples.all()).map(|run| &run[r]);
        !self.is_resolved(r)
            && self.system.users[r].len() > 1
            && self.range(r).hi == m - IBig::ONE
            && !self.is_bit(r)
            && !self.samples.all().is_empty()
            && values.all(|value| value.is_zero() || *value == self.range(r).hi)
    }

    fn is_dropped(&self, q: Var) -> bool {
        !self.system.is_used[q] && !self.is_resolved(q)
    }

    /// The dropped quotients that no sample changes, but that may differ in the present case.
    pub fn suspect_carries(&self) -> impl Iterator<Item = Var> {
        let divisions =
            (0..self.system.definitions.len()).filter(|&index| self.system.is_live(index));
        let dropped = divisions
            .map(quotient)
            .filter(|&q| self.system.divisor(q).is_some() && !self.system.is_used[q]);
        dropped.filter(|&q| {
            let usual = self.samples.constant(self.samples.all(), &Poly::var(q));
            let range = self.range(q);
            usual.is_some_and(|usual| !self.is_resolved(q) || range.is_point() && range.lo != usual)
        })
    }

    /// How often a remainder has wrapped in all, counting the wraps of its operands. A sum may
    /// pass through negative values and still end in range.
    fn wraps(&self, index: usize, m: &IBig) -> Poly {
        // The true value is pending − m·wraps.
        let (mut pending, mut wraps) = (Poly::var(result(index)), Poly::default());
        while let Some((monomial, c)) = pending.terms().first().cloned() {
            pending = &pending - &Poly::term(monomial, c.clone());
            let Some(x) = monomial.as_var() else { continue };
            // Subtracting a mask adds its bit, and wraps if that bit is set.
            let near = centred(c.clone(), m);
            wraps = &wraps - &Poly::term(monomial, (c - &near) / m);
            let source = match &self.system.definitions[origin(x)] {
                Definition::Name(poly) => poly,
                Definition::Divide(poly, divisor)
                    if x == result(index)
                        || divisor == m && !is_quotient(x) && self.is_dropped(partner(x)) =>
                {
                    wraps = &wraps + &Poly::var(partner(x)).scaled(&near);
                    poly
                }
                _ => continue,
            };
            if wraps.terms().len() > MOST_WRAPS {
                break;
            }
            pending = &pending + &self.simplified(source).scaled(&near);
        }
        wraps
    }

    /// Whether the samples leave it open that a polynomial is constant in the present case.
    pub fn may_be_constant(&self, poly: &Poly) -> bool {
        if !self.active.is_empty() {
            return self.samples.constant(self.active, poly).is_some();
        }
        let spread = self.samples.spread(self.samples.all(), poly);
        spread.is_none_or(|spread| spread.width() <= FEW_VALUES.into())
    }

    /// Tries to learn that a polynomial is constant, by bounding it from both sides.
    pub fn pin_down(&mut self, poly: &Poly) -> Search<bool> {
        let value = match self.samples.constant(self.active, poly) {
            Some(value) => value,
            None => self.least_value(poly)?,
        };
        let excess = poly.plus(-value);
        let Some(upper) = self.non_negative_by_cases(&-&excess)? else {
            return Ok(false);
        };
        let Some(lower) = self.non_negative_by_cases(&excess)? else {
            return Ok(false);
        };
        let equation = self.squeeze(lower, upper);
        self.learn(equation)?;
        Ok(true)
    }

    /// Bounds a top word on its own, which rounds where a bound on a larger sum would not.
    /// Returns whether its range narrowed.
    fn tighten(&mut self, x: Var) -> Search<bool> {
        let seen = self.samples.spread(self.samples.all(), &Poly::var(x));
        let Some(seen) = seen.filter(|seen| seen.hi < self.range(x).hi) else {
            return Ok(false);
        };
        let negated = -&Poly::var(x);
        let estimate = self.estimate(&negated, &-seen.hi, Effort::Plain)?;
        if -&estimate.bound >= self.range(x).hi {
            return Ok(false);
        }
        let bound = self.certify(negated.plus(-&estimate.bound), estimate);
        self.constrain(bound);
        self.propagate()?;
        Ok(true)
    }

    /// The best lower bound of a polynomial. Halts if its upper bound is less.
    fn least_value(&mut self, poly: &Poly) -> Search<IBig> {
        let lower = self.estimate(poly, &self.poly_range(poly).hi, Effort::Full)?;
        let least = lower.bound.clone();
        let shortfall = (-poly).plus(&least - IBig::ONE);
        let Some(upper) = self.non_negative(&shortfall, Effort::Plain)? else {
            return Ok(least);
        };
        let lower = self.certify(poly.plus(-least), lower);
        Err(self.absurd(vec![times(1, lower), times(1, upper)]))
    }

    /// Proves `poly ≥ 0`, if need be by cases on a carry that was folded back in: when that carry
    /// is set, the sum that gave it is small.
    pub fn non_negative_by_cases(&mut self, poly: &Poly) -> Search<Option<FactId>> {
        let mut estimate = self.estimate(poly, &IBig::ZERO, Effort::Full)?;
        if estimate.bound < IBig::ZERO {
            let mut has_narrowed = false;
            for &x in estimate
                .top_words
                .iter()
                .take(2)
                .chain(estimate.folded.iter().take(2))
            {
                has_narrowed |= self.tighten(x)?;
            }
            if has_narrowed {
                estimate = self.estimate(poly, &IBig::ZERO, Effort::Full)?;
            }
        }
        if estimate.bound >= IBig::ZERO {
            return Ok(Some(self.certify(poly.clone(), estimate)));
        }
        let newest = poly.newest().unwrap_or(0);
        let scaled = (0..newest)
            .rev()
            .find(|&x| self.is_open_bit(x) && self.known(x).role > Role::Plain);
        let scaled = scaled.filter(|&x| self.known(x).role == Role::Scaled);
        let own = poly.vars().filter(|&x| x < newest && self.may_vary(x));
        let bits = scaled
            .into_iter()
            .chain(own)
            .chain(estimate.folded.into_iter().take(2));
        let bits = bits
            .filter(|&x| self.is_open_bit(x))
            .unique()
            .take(MOST_SPLITS);
        for bit in bits.collect_vec() {
            let facts = self.lemma(&self.above_least(bit), |prover| {
                prover.propagate()?;
                Ok(prover
                    .non_negative(poly, Effort::Full)?
                    .map(|fact| vec![fact]))
            })?;
            if let Some(facts) = facts {
                self.give_role(bit, Role::Scaled);
                return Ok(Some(facts[0]));
            }
        }
        Ok(None)
    }

    /// Whether the samples of the present case fail to agree on a variable.
    pub fn may_vary(&self, x: Var) -> bool {
        self.samples.constant(self.active, &Poly::var(x)).is_none()
    }

    /// Whether a variable has two values, of which one is 0.
    pub fn is_bit(&self, x: Var) -> bool {
        let range = self.range(x);
        (range.lo.is_zero() || range.hi.is_zero()) && range.is_pair()
    }

    /// Whether a variable is a bit that has no alias.
    pub fn is_open_bit(&self, x: Var) -> bool {
        self.is_bit(x) && !self.is_resolved(x)
    }
}
