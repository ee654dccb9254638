//! Lower bounds of polynomials, by back-substitution toward remainders and then a small linear
//! program.
//!
//! Substitution alone forgets the range of each variable that it removes, and ignores assumptions
//! such as a < p. The few of these that may matter are expanded in the same way and become rows.

use std::cmp::Reverse;

use dashu_int::IBig;
use dashu_int::ops::DivEuclid;
use itertools::Itertools;

use crate::expansion::{Expansion, Toward};
use crate::ledger::{FactId, Multiple, scaled, times};
use crate::poly::{Poly, Var, content, is_negative};
use crate::range::{Range, Ranges};
use crate::simplex::{Tableau, Verdict, slack};
use crate::state::{Prover, Search};
use crate::system::{Definition, origin};

/// How hard to try.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// Only the nearest definitions, and no rows.
    Glance,
    /// All definitions, and only the known inequalities as rows.
    Plain,
    /// Everything.
    Full,
}

/// The operations on terms that a glance may take.
pub const GLANCE: usize = 600;

/// The first number of variables that are expanded along with the rows.
const FIRST_DEPTH: usize = 96;

/// The most rows of each kind.
const PINNED_ROWS: usize = 12;
const FOLDED_ROWS: usize = 4;
const INEQUALITY_ROWS: usize = 12;
const BITWISE_ROWS: usize = 48;

/// `bound` is at most the polynomial: the whole range of scale·polynomial − sum exceeds
/// scale·(bound − 1).
pub struct Estimate {
    pub bound: IBig,
    scale: IBig,
    sum: Vec<Multiple>,
    /// The quotients that the polynomial uses at another weight than their own, the largest first.
    pub folded: Vec<Var>,
    /// The remainders that were substituted because their quotient is known, the largest first.
    pub top_words: Vec<Var>,
}

/// A polynomial with a known range.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Side {
    Variable(Var),
    Inequality(FactId),
}

fn ceiling(a: IBig, b: &IBig) -> IBig {
    -(-a).div_euclid(b)
}

fn largest(shares: &[(Var, isize)]) -> Vec<Var> {
    let sorted = shares.iter().sorted_by_key(|(_, share)| Reverse(*share));
    sorted.map(|(x, _)| *x).take(FOLDED_ROWS).collect()
}

impl Estimate {
    fn improve(&mut self, bound: IBig, scale: IBig, sum: Vec<Multiple>) {
        if bound > self.bound {
            (self.bound, self.scale, self.sum) = (bound, scale, sum);
        }
    }
}

impl Prover<'_> {
    /// Proves `poly ≥ 0`, if it can.
    pub fn non_negative(&mut self, poly: &Poly, effort: Effort) -> Search<Option<FactId>> {
        let estimate = self.estimate(poly, &IBig::ZERO, effort)?;
        let is_enough = !is_negative(&estimate.bound);
        Ok(is_enough.then(|| self.certify(poly.clone(), estimate)))
    }

    /// Records `claim ≥ 0`, where the claim is the estimated polynomial less at most its bound.
    pub fn certify(&mut self, claim: Poly, estimate: Estimate) -> FactId {
        let Estimate { scale, mut sum, .. } = estimate;
        let multipliers = sum.iter().map(|multiple| &multiple.coefficient);
        let common = content([&scale].into_iter().chain(multipliers));
        for multiple in &mut sum {
            multiple.coefficient /= &common;
        }
        self.bound(claim, scale / common, sum)
    }

    /// The best lower bound that can be found, or the first that is at least `enough`.
    pub fn estimate(&mut self, poly: &Poly, enough: &IBig, effort: Effort) -> Search<Estimate> {
        let mut best = Estimate {
            bound: self.least(poly),
            scale: IBig::ONE,
            sum: Vec::new(),
            folded: Vec::new(),
            top_words: Vec::new(),
        };
        let mut modes = Vec::new();
        for products in [false, true] {
            let toward = Toward::Remainders {
                horizon: 0,
                products,
            };
            let expansion = self.descend(poly, toward, enough, effort, &mut best)?;
            if best.bound >= *enough || effort == Effort::Glance {
                return Ok(best);
            }
            if !products {
                best.folded = largest(&expansion.folded);
                best.top_words = largest(&expansion.top_words);
            }
            let has_open_factor = self.has_open_factor(&expansion.rest());
            self.optimize(
                expansion,
                self.inequality_sides(),
                toward,
                enough,
                &mut best,
            )?;
            modes.push(products);
            if best.bound >= *enough || !has_open_factor {
                break;
            }
        }
        if effort == Effort::Plain {
            return Ok(best);
        }
        let newest = self.frontier.max(poly.newest().map_or(0, origin)) * 2;
        for products in modes {
            let mut depth = FIRST_DEPTH;
            while best.bound < *enough {
                let horizon = if 2 * depth < newest {
                    newest - depth
                } else {
                    0
                };
                let toward = Toward::Remainders { horizon, products };
                let expansion = self.expand(poly, toward)?;
                let sides = self.all_sides(&expansion, horizon);
                self.optimize(expansion, sides, toward, enough, &mut best)?;
                if horizon == 0 {
                    break;
                }
                depth *= 4;
            }
        }
        Ok(best)
    }

    /// Substitutes until the ranges give enough. Any stage may give the best bound.
    fn descend(
        &mut self,
        poly: &Poly,
        toward: Toward,
        enough: &IBig,
        effort: Effort,
        best: &mut Estimate,
    ) -> Search<Expansion> {
        let mut expansion = Expansion::new(poly, toward);
        let (mut bound, mut best_steps, mut checked, mut paid) = (best.bound.clone(), 0, 0, 0);
        let mut goes_on = true;
        while goes_on && bound < *enough {
            goes_on = expansion.step(self) && (effort != Effort::Glance || expansion.work < GLANCE);
            let steps = expansion.sum.len();
            // Checking this seldom costs no more than the substitutions do.
            if !goes_on
                || steps < 8
                || steps + expansion.size() < 48
                || steps - checked > expansion.size() / 2
            {
                checked = steps;
                self.spend(expansion.work - std::mem::replace(&mut paid, expansion.work))?;
                let found = ceiling(expansion.least(self), &expansion.scale);
                if found > bound {
                    (bound, best_steps) = (found, steps);
                }
            }
        }
        best.improve(
            bound,
            expansion.scale.clone(),
            expansion.sum[..best_steps].to_vec(),
        );
        Ok(expansion)
    }

    fn expand(&mut self, poly: &Poly, toward: Toward) -> Search<Expansion> {
        self.finish(Expansion::new(poly, toward))
    }

    /// Makes every substitution that is left.
    pub fn finish(&mut self, mut expansion: Expansion) -> Search<Expansion> {
        let mut paid = 0;
        while expansion.step(self) {
            self.spend(expansion.work - std::mem::replace(&mut paid, expansion.work))?;
        }
        Ok(expansion)
    }

    /// Whether a product has a factor that could be substituted.
    fn has_open_factor(&self, poly: &Poly) -> bool {
        let products = poly.terms().iter().filter(|(m, _)| m.as_var().is_none());
        products
            .flat_map(|(m, _)| m.vars())
            .any(|x| self.is_substituted(x))
    }

    fn is_substituted(&self, x: Var) -> bool {
        let toward = Toward::Remainders {
            horizon: 0,
            products: true,
        };
        toward.rule(self, x, false).is_some()
    }

    fn inequality_sides(&self) -> Vec<Side> {
        let newest = self.inequalities.iter().rev().take(INEQUALITY_ROWS);
        newest.copied().map(Side::Inequality).collect()
    }

    fn all_sides(&self, objective: &Expansion, horizon: Var) -> Vec<Side> {
        let rest = objective.rest();
        let met = [largest(&objective.folded), largest(&objective.top_words)].concat();
        let is_lost = |&x: &Var| x >= horizon && self.is_substituted(x);
        let pinned = self.pinned.iter().rev().copied().filter(is_lost).unique();
        let vars = pinned.take(PINNED_ROWS).chain(met);
        let vars: Vec<Var> = vars.unique().collect();
        let origins = vars.iter().map(|&x| &self.system.definitions[origin(x)]);
        let mentioned = origins.flat_map(Definition::operands).chain(rest.vars());
        let bitwise = self.bitwise_inequalities_near(mentioned.collect(), BITWISE_ROWS);
        let mut sides: Vec<Side> = vars.into_iter().map(Side::Variable).collect();
        sides.extend(self.inequality_sides());
        sides.extend(bitwise.into_iter().map(Side::Inequality));
        sides
    }

    fn side_poly(&self, side: &Side) -> Poly {
        match side {
            Side::Variable(x) => Poly::var(*x),
            Side::Inequality(fact) => self.poly(*fact).clone(),
        }
    }

    /// Improves the estimate by a linear program over the sides and their products.
    fn optimize(
        &mut self,
        objective: Expansion,
        sides: Vec<Side>,
        toward: Toward,
        enough: &IBig,
        best: &mut Estimate,
    ) -> Search<()> {
        let mut rows = Vec::new();
        for side in sides {
            let expansion = self.expand(&self.side_poly(&side), toward)?;
            rows.push((side, expansion.rest(), expansion));
        }
        let rest = objective.rest();
        let rests = [&rest]
            .into_iter()
            .chain(rows.iter().map(|(_, rest, _)| rest));
        for fact in self.products_for(&rests.collect_vec())? {
            let expansion = self.expand(&self.poly(fact).clone(), toward)?;
            rows.push((Side::Inequality(fact), expansion.rest(), expansion));
        }
        if rows.is_empty() {
            return Ok(());
        }
        let boxed = rows.iter().map(|(side, rest, expansion)| {
            let Range { lo, hi } = self.poly_range(&self.side_poly(side));
            let lo = if let Side::Inequality(_) = side {
                IBig::ZERO
            } else {
                lo
            };
            (rest, Range { lo, hi }.scaled(&expansion.scale))
        });
        let mut tableau = Tableau::new(rest, boxed.collect(), self);
        let verdict = tableau.solve(&((enough - IBig::ONE) * &objective.scale));
        self.spend(tableau.work)?;
        // A slack stands for its side, which is the row's rest plus the row's equations.
        let justify = |poly: &Poly| {
            let mut sum = Vec::new();
            for (index, (side, _, expansion)) in rows.iter().enumerate() {
                let Some(weight) = poly.coefficient(slack(index)) else {
                    continue;
                };
                sum.extend(scaled(&expansion.sum, &-weight));
                if let (Side::Inequality(fact), false) = (side, is_negative(weight)) {
                    sum.push(times(weight * &expansion.scale, *fact));
                }
            }
            sum
        };
        match verdict {
            Verdict::Infeasible(row) => Err(self.absurd(justify(&-&row))),
            Verdict::Bounded {
                scale,
                objective: last,
            } => {
                let total_scale = &scale * &objective.scale;
                let bound = ceiling(tableau.least(&last), &total_scale);
                if bound > best.bound {
                    let sum = scaled(&objective.sum, &scale).chain(justify(&last));
                    best.improve(bound, total_scale, sum.collect());
                }
                Ok(())
            }
        }
    }
}
