//! Turns equations into aliases, so that each variable is given by at most one equation in terms
//! of older ones, and substitution needs no search.

use dashu_int::IBig;
use dashu_int::ops::{Abs, DivEuclid, Gcd};
use itertools::Itertools;

use crate::expansion::{Expansion, Toward};
use crate::ledger::{FactId, Multiple, times};
use crate::poly::{Poly, Var, is_unit};
use crate::range::Ranges;
use crate::state::{Alias, Prover, Role, Search, Task};
use crate::system::{
    Definition, choice, is_quotient, operand_poly, origin, partner, quotient, result,
};

/// The operations on terms that may go into finding the parts of a joined word.
const MOST_SUMMANDS: usize = 100;

/// Whether an equation gives x as a constant or as an affine function of one other variable.
fn is_short(poly: &Poly, x: Var) -> bool {
    let mut linear = poly.linear_terms();
    poly.varying_terms().len() <= 2
        && poly.degree() == 1
        && linear.next().is_some_and(|(y, c)| y == x && is_unit(c))
}

impl Prover<'_> {
    /// Adds a derived equation to what is known, with all that follows by propagation.
    pub fn learn(&mut self, equation: FactId) -> Search<()> {
        self.agenda.insert(Task::Equation(equation));
        self.propagate()
    }

    /// The polynomial with every short alias substituted.
    pub fn simplified(&self, poly: &Poly) -> Poly {
        self.simplification(poly).0
    }

    /// The same, and the multiples of equations that were subtracted.
    pub fn simplification(&self, poly: &Poly) -> (Poly, Vec<Multiple>) {
        let is_short = |x| self.known(x).alias.is_some_and(|alias| alias.is_short);
        if !poly.vars().any(is_short) {
            return (poly.clone(), Vec::new());
        }
        let mut expansion = Expansion::new(poly, Toward::Aliases);
        while expansion.step(self) {}
        (expansion.rest(), expansion.sum)
    }

    /// The equation less multiples of others.
    fn subtract(&mut self, equation: FactId, mut sum: Vec<Multiple>) -> FactId {
        if sum.is_empty() {
            return equation;
        }
        for multiple in &mut sum {
            multiple.coefficient = -&multiple.coefficient;
        }
        sum.push(times(1, equation));
        self.sum(sum)
    }

    /// Makes an equation the alias of x. The equation that gave x before is used afresh.
    pub fn set_alias(&mut self, x: Var, fact: FactId) {
        let is_division = self.system.divisor(x).is_some();
        let displaced = match self.known(x).alias {
            Some(alias) => Some(alias.fact),
            None if is_division && !self.is_resolved(partner(x)) => None,
            None => self.equations[origin(x)],
        };
        self.agenda.extend(displaced.map(Task::Equation));
        let is_short = is_short(self.poly(fact), x);
        self.known_mut(x).alias = Some(Alias { fact, is_short });
        self.wake(x);
    }

    /// Solves an equation for its newest variable.
    pub fn orient(&mut self, equation: FactId) -> Search<()> {
        let (poly, sum) = self.simplification(self.poly(equation));
        self.spend(poly.terms().len() + sum.len())?;
        if poly.is_zero() {
            return Ok(());
        }
        let equation = self.subtract(equation, sum);
        let equation = self.cancel(equation, poly.content());
        if self.split_digits(equation) {
            return Ok(());
        }
        self.constrain(equation);
        let poly = self.poly(equation);
        // Propagation fixes a lone variable, and no alias can give a product.
        let Some(x) = poly.terms()[0]
            .0
            .as_var()
            .filter(|_| poly.as_affine().is_none())
        else {
            return Ok(());
        };
        let has_partner = is_quotient(x) && poly.vars().contains(&partner(x));
        let is_name = matches!(self.system.definitions[origin(x)], Definition::Name(_));
        let rule = match self.known(x).alias {
            Some(alias) if !is_short(poly, x) => Some(alias.fact),
            None if has_partner || is_name && !is_short(poly, x) => self.equations[origin(x)],
            _ => None,
        };
        match rule {
            Some(rule) => {
                let (c, d) = (
                    poly.terms()[0].1.clone(),
                    self.poly(rule).terms()[0].1.clone(),
                );
                let rest = self.sum(vec![times(d, equation), times(-c, rule)]);
                self.agenda.insert(Task::Equation(rest));
            }
            None => {
                self.pin(x);
                self.set_alias(x, equation);
            }
        }
        Ok(())
    }

    /// If the equation is low + m·high = 0, with low between ±m, schedules low = 0 and high = 0.
    fn split_digits(&mut self, equation: FactId) -> bool {
        let poly = self.poly(equation);
        let terms = poly.varying_terms().iter().cloned();
        let terms: Vec<_> = terms.sorted_by_cached_key(|(_, c)| c.abs()).collect();
        let mut divisors = vec![IBig::ZERO; terms.len() + 1];
        for (place, (_, c)) in terms.iter().enumerate().rev() {
            divisors[place] = c.gcd(&divisors[place + 1]).into();
        }
        let mut low = crate::range::Range::point(poly.offset());
        for place in 1..terms.len() {
            let (monomial, c) = &terms[place - 1];
            let term = self.monomial_range(*monomial).scaled(c);
            (low.lo, low.hi) = (low.lo + term.lo, low.hi + term.hi);
            let m = &divisors[place];
            let carried = (&low.hi).div_euclid(m);
            if low.lo > (&carried - IBig::ONE) * m {
                let high: Poly = terms[place..].iter().cloned().collect();
                let high = self.round(high.divided(m).plus(carried), m, equation);
                let low = self.sum(vec![times(1, equation), times(-m, high)]);
                self.agenda.extend([low, high].map(Task::Equation));
                return true;
            }
        }
        false
    }

    /// Gives the results of a definition short aliases, where its operands allow that.
    pub fn shorten(&mut self, index: usize, equation: FactId) -> Search<()> {
        let (r, q) = (result(index), quotient(index));
        if self.known(r).alias.is_some_and(|alias| alias.is_short) {
            return Ok(());
        }
        let (poly, sum) = self.simplification(self.poly(equation));
        self.spend(poly.terms().len() + sum.len())?;
        self.note_roles(index);
        if is_short(&poly, r) {
            let fact = self.subtract(equation, sum);
            self.constrain(fact);
            self.set_alias(r, fact);
        } else if !self.is_resolved(q)
            && let Some(m) = self.system.divisor(q)
            && let Some(line) = self.quotient_line(index, &poly, m)
        {
            let fact = self.subtract(equation, sum);
            let negated = self.round(&line - &Poly::var(q), m, fact);
            self.constrain(negated);
            self.set_alias(q, negated);
        }
        Ok(())
    }

    /// Undoes a join: if a word is the sum of m·high and a part that lies between two multiples of
    /// m, its quotient by m is high. Byte swaps take loaded words apart like this.
    pub fn split_join(&mut self, index: usize, dividend: &Poly, m: &IBig) -> Search<()> {
        let q = quotient(index);
        let is_split = dividend.as_affine().is_some() && !self.is_resolved(q);
        let Some(equation) = self.equations[index].filter(|_| is_split) else {
            return Ok(());
        };
        let mut expansion = Expansion::new(dividend, Toward::Summands);
        while expansion.work < MOST_SUMMANDS && expansion.step(self) && expansion.scale.is_one() {
            let rest = expansion.rest();
            let (high, low): (Vec<_>, Vec<_>) = rest
                .terms()
                .iter()
                .cloned()
                .partition(|(_, c)| (c % m).is_zero());
            let range = self.poly_range(&low.into_iter().collect());
            let carried = range.lo.div_euclid(m);
            if carried == range.hi.div_euclid(m) {
                let high = high.into_iter().collect::<Poly>().divided(m).plus(carried);
                let joined = self.subtract(equation, expansion.sum);
                let fact = self.round(&high - &Poly::var(q), m, joined);
                let low = self.sum(vec![times(1, joined), times(-m, fact)]);
                self.agenda.insert(Task::Equation(low));
                return self.learn(fact);
            }
        }
        self.spend(expansion.work)
    }

    /// Every function of one bit is affine. This is the quotient as such a function, if the
    /// simplified equation of a division has no other unknown.
    fn quotient_line(&self, index: usize, equation: &Poly, m: &IBig) -> Option<Poly> {
        let terms = equation.terms().iter().cloned();
        let is_operand = |monomial: crate::poly::Monomial| monomial.newest() < Some(result(index));
        let dividend: Poly = terms
            .filter(|(monomial, _)| is_operand(*monomial))
            .collect();
        let (bit, _) = dividend
            .as_affine()
            .filter(|(x, _)| self.range(*x).is_pair())?;
        let range = self.range(bit);
        let [at_lo, at_hi] = [&range.lo, &range.hi].map(|v| dividend.value(|_| v).div_euclid(m));
        Some(self.line(bit, at_lo, at_hi))
    }

    /// The affine function of a bit that takes these values at its two ends.
    pub fn line(&self, bit: Var, at_lo: IBig, at_hi: IBig) -> Poly {
        let step = Poly::var(bit).plus(-&self.range(bit).lo);
        step.scaled(&(at_hi - &at_lo)).plus(at_lo)
    }

    /// Marks the bits that a definition multiplies by a constant or by a variable.
    fn note_roles(&mut self, index: usize) {
        let source = match &self.system.definitions[index] {
            Definition::Name(poly) | Definition::Divide(poly, _) => self.simplified(poly),
            Definition::Select(c, a, b) => {
                if let Some((bit, _)) = self.simplified(&operand_poly(*c)).as_affine() {
                    self.give_role(bit, Role::Scaled);
                }
                self.simplified(&choice(*c, *a, *b))
            }
            _ => return,
        };
        for (monomial, c) in source.terms() {
            let role = match monomial.degree() {
                1 if is_unit(c) => continue,
                1 => Role::Scaled,
                _ => Role::Condition,
            };
            for x in monomial.vars() {
                self.give_role(x, role);
            }
        }
    }

    /// Marks a variable, if it is a bit.
    pub fn give_role(&mut self, x: Var, role: Role) {
        if self.known(x).role < role && self.is_bit(x) {
            self.known_mut(x).role = role;
        }
    }
}
