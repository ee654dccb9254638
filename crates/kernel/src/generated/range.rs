//! Extracted from `Limbsmith.Meets.Range`. Do not edit.

use crate::prelude::*;

pub fn exceeds(ranges: &table::Table<range::Range>, p: &poly::Poly, c: &Int) -> bool {
  match (range::least(ranges, p)) {
    Some(lo) => Int::ltb(c, &lo),
    None => false,
  }
}

pub fn least(ranges: &table::Table<range::Range>, p: &poly::Poly) -> Option<Int> {
  range::least_onto(ranges, p, &Int::small(0))
}

pub fn least_onto(ranges: &table::Table<range::Range>, p: &poly::Poly, sum: &Int) -> Option<Int> {
  let mut ranges = ranges;
  let mut p = p;
  let mut sum = Clone::clone(sum);
  loop {
    let __next = match List::split(p) {
      None => return Some(sum),
      Some((t, rest)) => match (t) {
        (c, m) => match (range::monomial_range(ranges, m)) {
          Some(r) => match (r) {
            (lo, hi) => (ranges, rest, Int::add(&sum, &Int::mul(c, &match (Int::ltb(c, &Int::small(0))) {
              true => hi,
              false => lo,
            })), ),
          },
          None => return None,
        },
      },
    };
    (ranges, p, sum, ) = __next;
  }
}

pub fn monomial_range(ranges: &table::Table<range::Range>, m: &poly::Monomial) -> Option<range::Range> {
  match List::split(m) {
    None => Some((Int::small(1), Int::small(1))),
    Some((x, rest)) => match List::split(rest) {
      None => table::lookup(ranges, x),
      Some((_, _)) => match (table::lookup(ranges, x)) {
        Some(r) => match (range::monomial_range(ranges, rest)) {
          Some(s) => Some(range::range_product(&r, &s)),
          None => None,
        },
        None => None,
      },
    },
  }
}

pub fn poly_range(ranges: &table::Table<range::Range>, p: &poly::Poly) -> Option<range::Range> {
  match (range::least(ranges, p)) {
    Some(lo) => match (range::least(ranges, &poly::negate(p))) {
      Some(negated) => Some((lo, Int::opp(&negated))),
      None => None,
    },
    None => None,
  }
}

pub type Range = (Int, Int);

pub fn range_product(r: &range::Range, s: &range::Range) -> range::Range {
  match (r) {
    (a, b) => match (s) {
      (c, d) => match (match (Int::leb(&Int::small(0), a)) {
        true => Int::leb(&Int::small(0), c),
        false => false,
      }) {
        true => (Int::mul(a, c), Int::mul(b, d)),
        false => (Int::min(&Int::min(&Int::mul(a, c), &Int::mul(a, d)), &Int::min(&Int::mul(b, c), &Int::mul(b, d))), Int::max(&Int::max(&Int::mul(a, c), &Int::mul(a, d)), &Int::max(&Int::mul(b, c), &Int::mul(b, d)))),
      },
    },
  }
}

pub fn stays_below(ranges: &table::Table<range::Range>, p: &poly::Poly, limit: &Int) -> bool {
  match (range::exceeds(ranges, p, &Int::small(-1))) {
    true => range::exceeds(ranges, &poly::negate(p), &Int::opp(limit)),
    false => false,
  }
}
