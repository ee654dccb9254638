//! Interval propagation: each fact narrows the ranges of its variables, in both directions.
//!
//! Going forward, any gain is kept, which ends because definitions have no cycles. Going backward
//! only large gains are, so that two facts cannot trade tiny ones for ever.

use dashu_int::IBig;
use dashu_int::ops::Abs;
use ir::certificate::Premise;

use crate::ledger::{FactId, Reason, times};
use crate::poly::{Poly, Var, is_negative, is_unit};
use crate::range::Ranges;
use crate::state::{Prover, Search, Task};
use crate::system::{Definition, origin, partner};

/// A range this narrow counts as nearly known, so that every gain is large.
const NARROW: u8 = 64;

impl Prover<'_> {
    /// Takes on an assumption or a supposition. Call [`Self::propagate`] afterwards.
    pub fn assume(&mut self, fact: FactId) {
        let (poly, is_equation) = (&self.ledger[fact].poly, self.ledger[fact].is_equation);
        self.active = self.samples.filter(self.active, |run| {
            let value = poly.value(|x| &run[x]);
            value.is_zero() || !is_equation && !is_negative(&value)
        });
        if is_equation {
            self.agenda.insert(Task::Equation(fact));
            return;
        }
        if poly.as_affine().is_none() {
            let opposite = -poly;
            let mut earlier = self.inequalities.iter().copied();
            match earlier.find(|&other| *self.poly(other) == opposite) {
                Some(other) => {
                    let equation = self.squeeze(fact, other);
                    self.agenda.insert(Task::Equation(equation));
                }
                None => self.inequalities.push(fact),
            }
        }
        self.constrain(fact);
    }

    /// Works through the agenda.
    pub fn propagate(&mut self) -> Search<()> {
        while let Some(task) = self.agenda.pop_first() {
            match task {
                Task::Constraint(fact) => self.narrow_by(fact, false)?,
                Task::Equation(fact) => self.orient(fact)?,
                Task::Definition(index) => match self.equations[index] {
                    Some(equation) => {
                        self.narrow_by(equation, true)?;
                        self.shorten(index, equation)?;
                    }
                    None => self.simplify_bitwise(index)?,
                },
            }
        }
        Ok(())
    }

    fn narrow_by(&mut self, fact: FactId, is_definition: bool) -> Search<()> {
        self.spend(self.poly(fact).terms().len())?;
        let range = self.poly_range(self.poly(fact));
        self.narrow_within(fact, 1, &range.hi, is_definition)?;
        if self.ledger[fact].is_equation {
            let slack = -self.least(self.poly(fact));
            self.narrow_within(fact, -1, &slack, is_definition)?;
        }
        Ok(())
    }

    /// Uses sign·fact ≥ 0, whose greatest value is `slack`: no term is further below its own.
    fn narrow_within(
        &mut self,
        fact: FactId,
        sign: i8,
        slack: &IBig,
        is_definition: bool,
    ) -> Search<()> {
        if is_negative(slack) {
            return Err(self.absurd(vec![times(sign, fact)]));
        }
        let newest = self.poly(fact).newest().map(origin);
        for place in 0..self.poly(fact).terms().len() {
            let (monomial, c) = &self.poly(fact).terms()[place];
            let Some(x) = monomial.as_var() else { continue };
            let (range, scale) = (self.range(x), c.abs());
            let (old_width, width) = (range.width(), slack / &scale);
            let is_forward = Some(origin(x)) == newest;
            if width >= old_width || !(is_forward || self.is_large_gain(fact, &old_width, &width)) {
                continue;
            }
            let claim = if is_negative(c) == (sign < 0) {
                Poly::var(x).plus(width - &range.hi)
            } else {
                (-&Poly::var(x)).plus(width + &range.lo)
            };
            let bound = self.bound(claim, scale, vec![times(sign, fact)]);
            self.narrow(x, bound, is_forward && is_definition);
        }
        Ok(())
    }

    fn is_large_gain(&self, fact: FactId, old_width: &IBig, width: &IBig) -> bool {
        let is_shift = || {
            let terms = self.poly(fact).varying_terms().iter();
            let mut free = terms.filter(|(m, _)| !self.monomial_range(*m).is_point());
            free.clone().count() <= 2 && free.all(|(_, c)| is_unit(c))
        };
        *old_width <= NARROW.into()
            || width << 1 <= *old_width
            || self.ledger[fact].is_equation && is_shift()
    }

    /// Narrows a range by ±x + c ≥ 0, which must leave some value. `is_implied` says that the
    /// bound follows from the ranges of the other variables in x's definition.
    pub fn narrow(&mut self, x: Var, bound: FactId, is_implied: bool) {
        let step = Some(self.record(Poly::default(), false, Reason::Narrow(bound)));
        let (is_upper, c) = (
            self.poly(bound).terms()[0].1 < IBig::ZERO,
            self.poly(bound).offset(),
        );
        let known = self.known_mut(x);
        if is_upper {
            (known.range.hi, known.lowered_by) = (c, step);
        } else {
            (known.range.lo, known.raised_by) = (-c, step);
        }
        if !is_implied {
            self.pin(x);
        }
        self.wake(x);
        if self.range(x).is_point() {
            self.fix(x);
        }
    }

    /// Makes an alias of a range that holds one value.
    pub fn fix(&mut self, x: Var) {
        let poly = Poly::var(x).plus(-&self.range(x).lo);
        let reason = Reason::Given(Premise::Fixed(ir::problem::Var(x as u32)));
        let fact = self.record_over([x].into_iter(), (poly, true), reason);
        self.set_alias(x, fact);
    }

    /// Notes that the ranges of a variable and its partner may be worth using after they have
    /// been substituted away.
    pub fn pin(&mut self, x: Var) {
        match self.system.definitions[origin(x)] {
            Definition::Divide(..) => self.pinned.extend([partner(x), x]),
            _ => self.pinned.push(x),
        }
    }
}
