//! The dual simplex method, exact and with every variable boxed, on a few dense rows.
//!
//! The objective's least value over the box is always a valid lower bound. A pivot adds a multiple
//! of a violated row to the objective, and the long-step ratio test picks the multiple that raises
//! the bound most. Each row has a slack variable of its own, whose coefficient in the final
//! objective says how much of that row the certificate needs.

use std::cmp::Reverse;

use dashu_int::IBig;
use dashu_int::ops::{Abs, BitTest};
use rustc_hash::FxHashMap;

use crate::poly::{MAX_VARS, Monomial, Poly, content, is_negative};
use crate::range::{Range, Ranges};

/// The slack variable of a row.
pub fn slack(row: usize) -> Monomial {
    Monomial::of(MAX_VARS + row)
}

/// What the method found.
pub enum Verdict {
    /// scale·objective equals this polynomial, given the rows.
    Bounded { scale: IBig, objective: Poly },
    /// This polynomial is 0, given the rows, but its whole range lies below 0.
    Infeasible(Poly),
}

struct Column {
    range: Range,
    width: IBig,
    /// Where it stands while it is not basic.
    is_at_upper: bool,
}

/// `poly = 0`, in which alone the variable `basic` occurs.
struct Row {
    poly: Poly,
    basic: Monomial,
}

/// A linear program over monomials.
pub struct Tableau {
    columns: FxHashMap<Monomial, Column>,
    rows: Vec<Row>,
    objective: Poly,
    scale: IBig,
    /// The operations on terms so far.
    pub work: usize,
}

/// a·p + b·q, where a > 0 and the monomial cancels. Returns a too.
fn eliminate(p: &Poly, q: &Poly, monomial: Monomial) -> Option<(IBig, Poly)> {
    let (c, d) = (p.coefficient(monomial)?, q.coefficient(monomial)?);
    let common = content([c, d].into_iter()) * d.signum();
    let (a, b) = (d / &common, -c / &common);
    let sum = if a.is_one() {
        p + &q.scaled(&b)
    } else {
        &p.scaled(&a) + &q.scaled(&b)
    };
    Some((a, sum))
}

impl Tableau {
    /// Minimizes `objective`, given that each polynomial in `rows` lies in its range.
    pub fn new(objective: Poly, rows: Vec<(&Poly, Range)>, ranges: &impl Ranges) -> Self {
        let column = |range: Range| Column {
            width: range.width(),
            range,
            is_at_upper: false,
        };
        let mut columns = FxHashMap::default();
        let polys = rows.iter().map(|(poly, _)| *poly).chain([&objective]);
        for (monomial, _) in polys.flat_map(Poly::terms) {
            let entry = columns.entry(*monomial);
            entry.or_insert_with(|| column(ranges.monomial_range(*monomial)));
        }
        let rows = rows.into_iter().enumerate().map(|(index, (poly, range))| {
            let basic = slack(index);
            columns.insert(basic, column(range));
            let poly = poly - &Poly::term(basic, IBig::ONE);
            Row { poly, basic }
        });
        Self {
            rows: rows.collect(),
            columns,
            objective,
            scale: IBig::ONE,
            work: 0,
        }
    }

    /// The least value of a polynomial in the columns, over the box.
    pub fn least(&self, poly: &Poly) -> IBig {
        let least = |(m, c): &(Monomial, IBig)| c * self.columns[m].range.worst_for(c);
        poly.terms().iter().map(least).sum()
    }

    /// Pivots until the objective is shown to exceed `enough`, or no row is violated.
    pub fn solve(&mut self, enough: &IBig) -> Verdict {
        for _ in 0..3 * self.rows.len() + 4 {
            if self.least(&self.objective) > enough * &self.scale {
                break;
            }
            self.settle_columns();
            let Some((index, row, deficit)) = self.violated_row() else {
                break;
            };
            match self.entering_column(&row, self.rows[index].basic, deficit) {
                Some(entering) => self.pivot(index, entering),
                None => return Verdict::Infeasible(row),
            }
        }
        Verdict::Bounded {
            scale: self.scale.clone(),
            objective: self.objective.clone(),
        }
    }

    /// Puts each column of the objective at the end where its term is least.
    fn settle_columns(&mut self) {
        for (monomial, c) in self.objective.terms() {
            if let Some(column) = self.columns.get_mut(monomial) {
                column.is_at_upper = is_negative(c);
            }
        }
    }

    /// The range of a row when only the columns that `is_free` names may move.
    fn reach(&self, row: &Row, is_free: impl Fn(Monomial) -> bool) -> Range {
        let mut total = Range::default();
        for (monomial, c) in row.poly.terms() {
            let Column {
                range, is_at_upper, ..
            } = &self.columns[monomial];
            if *monomial == row.basic || is_free(*monomial) {
                let term = range.scaled(c);
                total.lo += term.lo;
                total.hi += term.hi;
            } else {
                let value = c * if *is_at_upper { &range.hi } else { &range.lo };
                total.lo += &value;
                total.hi += value;
            }
        }
        total
    }

    /// A row that its basic variable cannot bring to 0, signed so that it falls short, and by how
    /// much. A row that is sure to raise the bound comes first.
    fn violated_row(&mut self) -> Option<(usize, Poly, IBig)> {
        self.work += self
            .rows
            .iter()
            .map(|row| row.poly.terms().len())
            .sum::<usize>();
        let misses = |range: Range| is_negative(&range.hi) || range.lo > IBig::ZERO;
        let costs_nothing = |monomial| self.objective.coefficient(monomial).is_none();
        let rows = || self.rows.iter();
        let index = rows()
            .position(|row| misses(self.reach(row, costs_nothing)))
            .or_else(|| rows().position(|row| misses(self.reach(row, |_| false))))?;
        let row = &self.rows[index];
        let Range { lo, hi } = self.reach(row, |_| false);
        let (poly, deficit) = if is_negative(&hi) {
            (row.poly.clone(), -hi)
        } else {
            (-&row.poly, lo)
        };
        if let Some((column, c)) = self
            .columns
            .get_mut(&row.basic)
            .zip(poly.coefficient(row.basic))
        {
            column.is_at_upper = !is_negative(c);
        }
        Some((index, poly, deficit))
    }

    /// Moves columns across the box, the cheapest first, until the next would close the deficit.
    fn entering_column(
        &mut self,
        row: &Poly,
        basic: Monomial,
        mut deficit: IBig,
    ) -> Option<Monomial> {
        let helps = |(m, c): &&(Monomial, IBig)| {
            let column = &self.columns[m];
            *m != basic && !column.width.is_zero() && column.is_at_upper == is_negative(c)
        };
        let candidate = |(m, c): &(Monomial, IBig)| {
            let cost = self.objective.coefficient(*m).map_or(IBig::ZERO, Abs::abs);
            (*m, cost, c.abs(), c.abs() * &self.columns[m].width)
        };
        let mut candidates: Vec<_> = row.terms().iter().filter(helps).map(candidate).collect();
        self.work += 4 * candidates.len();
        candidates.sort_by_key(|(.., gain)| Reverse(gain.bit_len()));
        candidates.sort_by(|(_, a, b, _), (_, c, d, _)| {
            let (left, right) = (a.bit_len() + d.bit_len(), c.bit_len() + b.bit_len());
            if a.is_zero() || c.is_zero() {
                a.cmp(c)
            } else if left.abs_diff(right) > 1 {
                left.cmp(&right)
            } else {
                (a * d).cmp(&(c * b))
            }
        });
        for (monomial, .., gain) in candidates {
            deficit -= gain;
            if deficit <= IBig::ZERO {
                return Some(monomial);
            }
            self.columns.get_mut(&monomial)?.is_at_upper ^= true;
        }
        None
    }

    fn pivot(&mut self, index: usize, entering: Monomial) {
        let pivot = self.rows[index].poly.clone();
        self.rows[index].basic = entering;
        if let Some((factor, objective)) = eliminate(&self.objective, &pivot, entering) {
            let scale = &self.scale * factor;
            let numbers = objective.terms().iter().map(|(_, c)| c);
            let common = content([&scale].into_iter().chain(numbers));
            (self.objective, self.scale) = (objective.divided(&common), scale / common);
        }
        for (_, row) in self
            .rows
            .iter_mut()
            .enumerate()
            .filter(|(i, _)| *i != index)
        {
            if let Some((_, poly)) = eliminate(&row.poly, &pivot, entering) {
                self.work += 2 * poly.terms().len();
                row.poly = poly.divided(&poly.content());
            }
        }
    }
}
