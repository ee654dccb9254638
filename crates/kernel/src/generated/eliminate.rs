//! Extracted from `Limbsmith.Same.Eliminate`. Do not edit.

use crate::prelude::*;

pub fn dividend_of(g: &graph::Graph, n: &poly::Monomial) -> Option<(poly::Poly, Int)> {
  match List::split(n) {
    None => None,
    Some((x, l)) => match List::split(l) {
      None => table::lookup((match g { graph::Graph { intervals: _, forms: _, memo: _, dividends: dividends } => dividends }), x),
      Some((_, _)) => None,
    },
  }
}

pub fn eliminate_newest(g: &graph::Graph, p: &poly::Poly, floor: &Int) -> Option<poly::Poly> {
  let mut g = g;
  let mut p = p;
  let mut floor = Clone::clone(floor);
  loop {
    let __next = match List::split(p) {
      None => return None,
      Some((t, rest)) => match (t) {
        (c, n) => match (eliminate::dividend_of(g, n)) {
          Some(p0) => match (p0) {
            (q, m) => return Some(eliminate::without_quotient(c, &q, &m, &poly::plus(rest, &poly::constant(&floor)))),
          },
          None => match (range::least_onto((match g { graph::Graph { intervals: intervals, forms: _, memo: _, dividends: _ } => intervals }), &List::cons((Clone::clone(c), Clone::clone(n)), List::new()), &floor)) {
            Some(floor__) => (g, rest, floor__, ),
            None => return None,
          },
        },
      },
    };
    (g, p, floor, ) = __next;
  }
}

pub fn is_positive(steps: &Int, g: &graph::Graph, p: &poly::Poly) -> bool {
  let mut steps = Clone::clone(steps);
  let mut g = g;
  let mut p = Clone::clone(p);
  loop {
    let __next = match (range::exceeds((match g { graph::Graph { intervals: intervals, forms: _, memo: _, dividends: _ } => intervals }), &p, &Int::small(0))) {
      true => return true,
      false => match Int::as_nat(&steps) {
        None => return false,
        Some(fewer) => match (eliminate::eliminate_newest(g, &p, &Int::small(0))) {
          Some(p__) => (fewer, g, p__, ),
          None => return false,
        },
      },
    };
    (steps, g, p, ) = __next;
  }
}

pub fn mark_operands(used: &table::Table<()>, operands: &List<problem::Operand>) -> table::Table<()> {
  list::fold_left(&{
    Fun::new(move |t| {
      let t = Clone::clone(t);
      Fun::new(move |a| eliminate::mark_poly(&t, &problem::poly_of(a)))
    })
  }, operands, used)
}

pub fn mark_poly(used: &table::Table<()>, p: &poly::Poly) -> table::Table<()> {
  list::fold_left(&{
    Fun::new(move |t| {
      let t = Clone::clone(t);
      Fun::new(move |u| list::fold_left(&{
        Fun::new(move |t__| {
          let t__ = Clone::clone(t__);
          Fun::new(move |x| table::insert(&t__, x, &()))
        })
      }, (match u { (_, y) => y }), &t))
    })
  }, p, used)
}

pub fn one_sided(steps: &Int, g: &graph::Graph, p: &poly::Poly, m: &Int, r: &Option<range::Range>) -> Option<range::Range> {
  match (r) {
    Some(r0) => match (r0) {
      (lo, hi) => {
        let edge = Int::mul(m, &Int::div(hi, m));
        match (Int::eqb(&Int::div(hi, m), &Int::add(&Int::div(lo, m), &Int::small(1)))) {
          true => match (Int::ltb(&Int::small(0), &edge)) {
            true => match (eliminate::is_positive(&Int::to_natural(steps), g, &poly::minus(&poly::constant(&edge), p))) {
              true => Some((Clone::clone(lo), Int::sub(&edge, &Int::small(1)))),
              false => Clone::clone(r),
            },
            false => match (eliminate::is_positive(&Int::to_natural(steps), g, &poly::minus(p, &poly::constant(&Int::sub(&edge, &Int::small(1)))))) {
              true => Some((Clone::clone(&edge), Clone::clone(hi))),
              false => Clone::clone(r),
            },
          },
          false => Clone::clone(r),
        }
      },
    },
    None => None,
  }
}

pub fn used_variables(last_first: &List<problem::Definition>, count: &Int, used: &table::Table<()>) -> table::Table<()> {
  let mut last_first = last_first;
  let mut count = Clone::clone(count);
  let mut used = Clone::clone(used);
  loop {
    let __next = match List::split(last_first) {
      None => return Clone::clone(&used),
      Some((d, rest)) => {
        let i = Int::natural_pred(&count);
        (rest, Clone::clone(&i), match (d) {
          problem::Definition::Given(_) => Clone::clone(&used),
          problem::Definition::Name(p) => match (table::lookup(&used, &problem::first_var(&i))) {
            Some(_) => eliminate::mark_poly(&used, p),
            None => Clone::clone(&used),
          },
          problem::Definition::Divide(p, _) => eliminate::mark_poly(&used, p),
          problem::Definition::Logic(_, _, a, b) => eliminate::mark_operands(&used, &List::cons(Clone::clone(a), List::cons(Clone::clone(b), List::new()))),
          problem::Definition::Choice(c, a, b) => eliminate::mark_operands(&used, &List::cons(Clone::clone(c), List::cons(Clone::clone(a), List::cons(Clone::clone(b), List::new())))),
        }, )
      },
    };
    (last_first, count, used, ) = __next;
  }
}

pub fn without_quotient(c: &Int, p: &poly::Poly, m: &Int, rest: &poly::Poly) -> poly::Poly {
  {
    let rounded = match (Int::ltb(&Int::small(0), c)) {
      true => poly::plus(p, &poly::constant(&Int::sub(&Int::small(1), m))),
      false => Clone::clone(p),
    };
    match (Int::eqb(&Int::modulo(c, m), &Int::small(0))) {
      true => poly::plus(&poly::scale(&Int::div(c, m), &rounded), rest),
      false => poly::plus(&poly::scale(c, &rounded), &poly::scale(m, rest)),
    }
  }
}
