//! Extracted from `Limbsmith.Leak.LeakLinear`. Do not edit.

use crate::prelude::*;

pub fn add_scaled(k: &Int, a: &leak_linear::Terms, b: &leak_linear::Terms) -> leak_linear::Terms {
  match List::split(a) {
    None => Clone::clone(b),
    Some((p, rest)) => match (p) {
      (s, c) => match (Int::eqb(k, &Int::small(0))) {
        true => Clone::clone(b),
        false => leak_linear::add_term(s, &Int::mul(k, c), &leak_linear::add_scaled(k, rest, b)),
      },
    },
  }
}

pub fn add_term(s: &Int, c: &Int, t: &leak_linear::Terms) -> leak_linear::Terms {
  match List::split(t) {
    None => List::cons((Clone::clone(s), Clone::clone(c)), List::new()),
    Some((p, rest)) => match (p) {
      (u, d) => match (Int::compare(s, u)) {
        Ordering::Equal => match (Int::eqb(&Int::add(c, d), &Int::small(0))) {
          true => Clone::clone(rest),
          false => List::cons((Clone::clone(u), Int::add(c, d)), Clone::clone(rest)),
        },
        Ordering::Less => List::cons((Clone::clone(s), Clone::clone(c)), Clone::clone(t)),
        Ordering::Greater => List::cons((Clone::clone(u), Clone::clone(d)), leak_linear::add_term(s, c, rest)),
      },
    },
  }
}

pub fn assume(k: &leak_linear::Knowledge, r: &leak_language::Relation, a: &leak_linear::Linear, b: &leak_linear::Linear, truth: &bool) -> Option<leak_linear::Knowledge> {
  match (r) {
    leak_language::Relation::Equal => leak_linear::assume_zero(k, &leak_linear::minus(a, b), truth),
    leak_language::Relation::Below => leak_linear::assume_order(k, &Int::small(0), a, b, truth),
    leak_language::Relation::Less => leak_linear::assume_order(k, &Int::opp(&Int::small(9223372036854775808)), a, b, truth),
  }
}

pub fn assume_at_most(k: &leak_linear::Knowledge, t: &leak_linear::Terms, bound: &Int) -> Option<leak_linear::Knowledge> {
  match (leak_linear::at_most(k, &Int::small(-1), t, &Int::sub(&Int::opp(bound), &Int::small(1)))) {
    true => None,
    false => match (leak_linear::at_most(k, &Int::small(1), t, bound)) {
      true => Some(Clone::clone(k)),
      false => {
        let g = leak_linear::common_factor(t);
        Some(match (Int::ltb(&Int::small(1), &g)) {
          true => leak_linear::record_limit(k, &leak_linear::divide(t, &g), &Int::div(bound, &g)),
          false => leak_linear::record_limit(k, t, bound),
        })
      },
    },
  }
}

pub fn assume_below(k: &leak_linear::Knowledge, a: &leak_linear::Linear, bound: &Int) -> Option<leak_linear::Knowledge> {
  leak_linear::assume_at_most(k, (match a { leak_linear::Linear { terms_of: terms_of, least: _, most: _ } => terms_of }), &Int::sub(bound, (match a { leak_linear::Linear { terms_of: _, least: least, most: _ } => least })))
}

pub fn assume_order(k: &leak_linear::Knowledge, base: &Int, a: &leak_linear::Linear, b: &leak_linear::Linear, less: &bool) -> Option<leak_linear::Knowledge> {
  {
    let a0 = leak_linear::residue(k, &Int::small(18446744073709551616), base, a);
    {
      let b0 = leak_linear::residue(k, &Int::small(18446744073709551616), base, b);
      match (less) {
        true => leak_linear::assume_below(k, &leak_linear::minus(&a0, &b0), &Int::small(-1)),
        false => leak_linear::assume_below(k, &leak_linear::minus(&b0, &a0), &Int::small(0)),
      }
    }
  }
}

pub fn assume_zero(k: &leak_linear::Knowledge, d: &leak_linear::Linear, zero: &bool) -> Option<leak_linear::Knowledge> {
  match (leak_linear::bounds(k, d)) {
    Some(p) => match (p) {
      (lo, hi) => {
        let c = Int::opp(&Int::mul(&Int::div(&Int::opp(&lo), &Int::small(18446744073709551616)), &Int::small(18446744073709551616)));
        match (Int::ltb(&hi, &Int::add(&c, &Int::small(18446744073709551616)))) {
          true => match (zero) {
            true => match (leak_linear::assume_below(k, d, &c)) {
              Some(k0) => leak_linear::assume_below(&k0, &leak_linear::times(&Int::small(-1), d), &Int::opp(&c)),
              None => None,
            },
            false => match (Int::eqb(&lo, &c)) {
              true => leak_linear::assume_below(k, &leak_linear::times(&Int::small(-1), d), &Int::sub(&Int::opp(&c), &Int::small(1))),
              false => match (Int::eqb(&hi, &c)) {
                true => leak_linear::assume_below(k, d, &Int::sub(&c, &Int::small(1))),
                false => Some(Clone::clone(k)),
              },
            },
          },
          false => Some(Clone::clone(k)),
        }
      },
    },
    None => Some(Clone::clone(k)),
  }
}

pub fn at_most(k: &leak_linear::Knowledge, sign: &Int, t: &leak_linear::Terms, bound: &Int) -> bool {
  match (leak_linear::upper(k, sign, t)) {
    Some(u) => Int::leb(&u, bound),
    None => false,
  }
}

pub fn bounds(k: &leak_linear::Knowledge, a: &leak_linear::Linear) -> Option<(Int, Int)> {
  match (leak_linear::upper(k, &Int::small(-1), (match a { leak_linear::Linear { terms_of: terms_of, least: _, most: _ } => terms_of }))) {
    Some(l) => match (leak_linear::upper(k, &Int::small(1), (match a { leak_linear::Linear { terms_of: terms_of, least: _, most: _ } => terms_of }))) {
      Some(u) => Some((Int::sub((match a { leak_linear::Linear { terms_of: _, least: least, most: _ } => least }), &l), Int::add((match a { leak_linear::Linear { terms_of: _, least: _, most: most } => most }), &u))),
      None => None,
    },
    None => None,
  }
}

pub fn box_upper(r: &table::Table<(Int, Int)>, k: &Int, t: &leak_linear::Terms) -> Option<Int> {
  match List::split(t) {
    None => Some(Int::small(0)),
    Some((p, rest)) => match (p) {
      (s, c) => match (table::lookup(r, s)) {
        Some(p0) => match (p0) {
          (lo, hi) => match (leak_linear::box_upper(r, k, rest)) {
            Some(u) => {
              let d = Int::mul(k, c);
              Some(Int::add(&u, &Int::mul(&d, &match (Int::ltb(&Int::small(0), &d)) {
                true => hi,
                false => lo,
              })))
            },
            None => None,
          },
        },
        None => None,
      },
    },
  }
}

pub fn chained_upper(depth: &Int, k: &leak_linear::Knowledge, t: &leak_linear::Terms) -> Option<Int> {
  match Int::as_nat(depth) {
    None => leak_linear::box_upper((match k { leak_linear::Knowledge { ranges: ranges, limits: _ } => ranges }), &Int::small(1), t),
    Some(depth0) => leak_linear::with_limits(&{
      let __1 = k;
      {
        let __0 = &depth0;
        {
          let __0 = Clone::clone(__0);
          let __1 = Clone::clone(__1);
          Fun::new(move |__2| leak_linear::chained_upper(&__0, &__1, __2))
        }
      }
    }, (match k { leak_linear::Knowledge { ranges: _, limits: limits } => limits }), t, &leak_linear::box_upper((match k { leak_linear::Knowledge { ranges: ranges, limits: _ } => ranges }), &Int::small(1), t)),
  }
}

pub fn coefficient(s: &Int, t: &leak_linear::Terms) -> Int {
  let mut s = s;
  let mut t = t;
  loop {
    let __next = match List::split(t) {
      None => return Int::small(0),
      Some((p, rest)) => match (p) {
        (u, c) => match (Int::eqb(s, u)) {
          true => return Clone::clone(c),
          false => (s, rest, ),
        },
      },
    };
    (s, t, ) = __next;
  }
}

pub fn common_factor(t: &leak_linear::Terms) -> Int {
  match List::split(t) {
    None => Int::small(0),
    Some((p, rest)) => match (p) {
      (_, c) => Int::gcd(c, &leak_linear::common_factor(rest)),
    },
  }
}

pub fn divide(t: &leak_linear::Terms, g: &Int) -> leak_linear::Terms {
  match List::split(t) {
    None => List::new(),
    Some((p, rest)) => match (p) {
      (s, c) => List::cons((Clone::clone(s), Int::div(c, g)), leak_linear::divide(rest, g)),
    },
  }
}

pub fn exactly(c: &Int) -> leak_linear::Linear {
  leak_linear::Linear { terms_of: List::new(), least: Clone::clone(c), most: Clone::clone(c) }
}

pub fn interval(k: &leak_linear::Knowledge, a: &leak_linear::Linear) -> (Int, Int) {
  match (leak_linear::bounds(k, &leak_linear::residue(k, &Int::small(18446744073709551616), &Int::small(0), a))) {
    Some(p) => match (p) {
      (lo, hi) => (Int::max(&Int::small(0), &lo), hi),
    },
    None => (Int::small(0), Int::sub(&Int::small(18446744073709551616), &Int::small(1))),
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Knowledge {
  pub ranges: table::Table<(Int, Int)>,
  pub limits: List<(leak_linear::Terms, Int)>,
}
impl Term for Knowledge {
  fn write(&self, out: &mut String) {
    match *self {
      leak_linear::Knowledge { ranges: ref x0, limits: ref x1 } => write_application(out, "@Limbsmith.Leak.LeakLinear.Knowledge", &[x0, x1]),
    }
  }
}

pub fn lesser(a: &Option<Int>, b: &Option<Int>) -> Option<Int> {
  match (a) {
    Some(x) => match (b) {
      Some(y) => Some(Int::min(x, y)),
      None => Clone::clone(a),
    },
    None => Clone::clone(b),
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Linear {
  pub terms_of: leak_linear::Terms,
  pub least: Int,
  pub most: Int,
}
impl Term for Linear {
  fn write(&self, out: &mut String) {
    match *self {
      leak_linear::Linear { terms_of: ref x0, least: ref x1, most: ref x2 } => write_application(out, "@Limbsmith.Leak.LeakLinear.Linear", &[x0, x1, x2]),
    }
  }
}

pub fn minus(a: &leak_linear::Linear, b: &leak_linear::Linear) -> leak_linear::Linear {
  leak_linear::Linear { terms_of: leak_linear::add_scaled(&Int::small(-1), (match b { leak_linear::Linear { terms_of: terms_of, least: _, most: _ } => terms_of }), (match a { leak_linear::Linear { terms_of: terms_of, least: _, most: _ } => terms_of })), least: Int::sub((match a { leak_linear::Linear { terms_of: _, least: least, most: _ } => least }), (match b { leak_linear::Linear { terms_of: _, least: _, most: most } => most })), most: Int::sub((match a { leak_linear::Linear { terms_of: _, least: _, most: most } => most }), (match b { leak_linear::Linear { terms_of: _, least: least, most: _ } => least })) }
}

pub fn multiple(limit: &leak_linear::Terms, t: &leak_linear::Terms) -> Int {
  let mut limit = limit;
  let mut t = t;
  loop {
    let __next = match List::split(limit) {
      None => return Int::small(0),
      Some((p, rest)) => match (p) {
        (s, c) => {
          let q = Int::div(&leak_linear::coefficient(s, t), c);
          match (Int::ltb(&Int::small(0), &q)) {
            true => return Clone::clone(&q),
            false => (rest, t, ),
          }
        },
      },
    };
    (limit, t, ) = __next;
  }
}

pub fn plus(a: &leak_linear::Linear, b: &leak_linear::Linear) -> leak_linear::Linear {
  leak_linear::Linear { terms_of: leak_linear::add_scaled(&Int::small(1), (match b { leak_linear::Linear { terms_of: terms_of, least: _, most: _ } => terms_of }), (match a { leak_linear::Linear { terms_of: terms_of, least: _, most: _ } => terms_of })), least: Int::add((match a { leak_linear::Linear { terms_of: _, least: least, most: _ } => least }), (match b { leak_linear::Linear { terms_of: _, least: least, most: _ } => least })), most: Int::add((match a { leak_linear::Linear { terms_of: _, least: _, most: most } => most }), (match b { leak_linear::Linear { terms_of: _, least: _, most: most } => most })) }
}

pub fn record_limit(k: &leak_linear::Knowledge, t: &leak_linear::Terms, bound: &Int) -> leak_linear::Knowledge {
  {
    let r = leak_linear::tighten((match k { leak_linear::Knowledge { ranges: ranges, limits: _ } => ranges }), t, t, bound);
    leak_linear::Knowledge { ranges: Clone::clone(&r), limits: match (leak_linear::at_most(&leak_linear::Knowledge { ranges: Clone::clone(&r), limits: List::new() }, &Int::small(1), t, bound)) {
        true => match (k) {
          leak_linear::Knowledge { ranges: _, limits: limits } => Clone::clone(limits),
        },
        false => List::cons((Clone::clone(t), Clone::clone(bound)), list::firstn(&Int::small(11), (match k { leak_linear::Knowledge { ranges: _, limits: limits } => limits }))),
      } }
  }
}

pub fn residue(k: &leak_linear::Knowledge, m: &Int, base: &Int, a: &leak_linear::Linear) -> leak_linear::Linear {
  match (leak_linear::window(k, m, base, a)) {
    Some(b) => b,
    None => leak_linear::Linear { terms_of: List::new(), least: Clone::clone(base), most: Int::sub(&Int::add(base, m), &Int::small(1)) },
  }
}

pub fn shifted(a: &leak_linear::Linear, c: &Int) -> leak_linear::Linear {
  leak_linear::Linear { terms_of: match (a) {
      leak_linear::Linear { terms_of: terms_of, least: _, most: _ } => Clone::clone(terms_of),
    }, least: Int::add((match a { leak_linear::Linear { terms_of: _, least: least, most: _ } => least }), c), most: Int::add((match a { leak_linear::Linear { terms_of: _, least: _, most: most } => most }), c) }
}

pub type Terms = List<(Int, Int)>;

pub fn tighten(r: &table::Table<(Int, Int)>, each: &leak_linear::Terms, t: &leak_linear::Terms, bound: &Int) -> table::Table<(Int, Int)> {
  let mut r = Clone::clone(r);
  let mut each = each;
  let mut t = t;
  let mut bound = bound;
  loop {
    let __next = match List::split(each) {
      None => return Clone::clone(&r),
      Some((p, rest)) => match (p) {
        (s, c) => (match (table::lookup(&r, s)) {
          Some(p0) => match (p0) {
            (lo, hi) => match (leak_linear::box_upper(&r, &Int::small(-1), &leak_linear::add_term(s, &Int::opp(c), t))) {
              Some(u) => match (Int::ltb(&Int::small(0), c)) {
                true => table::insert(&r, s, &(lo, Int::min(&hi, &Int::div(&Int::add(bound, &u), c)))),
                false => match (Int::ltb(c, &Int::small(0))) {
                  true => table::insert(&r, s, &(Int::max(&lo, &Int::opp(&Int::div(&Int::add(bound, &u), &Int::opp(c)))), hi)),
                  false => Clone::clone(&r),
                },
              },
              None => Clone::clone(&r),
            },
          },
          None => Clone::clone(&r),
        }, rest, t, bound, ),
      },
    };
    (r, each, t, bound, ) = __next;
  }
}

pub fn times(c: &Int, a: &leak_linear::Linear) -> leak_linear::Linear {
  {
    let t = leak_linear::add_scaled(c, (match a { leak_linear::Linear { terms_of: terms_of, least: _, most: _ } => terms_of }), &List::new());
    match (Int::leb(&Int::small(0), c)) {
      true => leak_linear::Linear { terms_of: t, least: Int::mul(c, (match a { leak_linear::Linear { terms_of: _, least: least, most: _ } => least })), most: Int::mul(c, (match a { leak_linear::Linear { terms_of: _, least: _, most: most } => most })) },
      false => leak_linear::Linear { terms_of: t, least: Int::mul(c, (match a { leak_linear::Linear { terms_of: _, least: _, most: most } => most })), most: Int::mul(c, (match a { leak_linear::Linear { terms_of: _, least: least, most: _ } => least })) },
    }
  }
}

pub fn upper(k: &leak_linear::Knowledge, sign: &Int, t: &leak_linear::Terms) -> Option<Int> {
  match List::split(t) {
    None => Some(Int::small(0)),
    Some((_, _)) => match List::split((match k { leak_linear::Knowledge { ranges: _, limits: limits } => limits })) {
      None => leak_linear::box_upper((match k { leak_linear::Knowledge { ranges: ranges, limits: _ } => ranges }), sign, t),
      Some((_, _)) => leak_linear::chained_upper(&Int::small(2), k, &leak_linear::add_scaled(sign, t, &List::new())),
    },
  }
}

pub fn window(k: &leak_linear::Knowledge, m: &Int, base: &Int, a: &leak_linear::Linear) -> Option<leak_linear::Linear> {
  {
    let a0 = match (Int::eqb(m, &Int::small(18446744073709551616))) {
      true => Clone::clone(a),
      false => leak_linear::Linear { terms_of: leak_linear::without_multiples(m, (match a { leak_linear::Linear { terms_of: terms_of, least: _, most: _ } => terms_of })), least: match (a) {
          leak_linear::Linear { terms_of: _, least: least, most: _ } => Clone::clone(least),
        }, most: match (a) {
          leak_linear::Linear { terms_of: _, least: _, most: most } => Clone::clone(most),
        } },
    };
    match (leak_linear::bounds(k, &a0)) {
      Some(p) => match (p) {
        (lo, hi) => match (match (Int::leb(base, &lo)) {
          true => Int::ltb(&hi, &Int::add(base, m)),
          false => false,
        }) {
          true => Some(Clone::clone(&a0)),
          false => {
            let c = Int::mul(&Int::div(&Int::sub(&lo, base), m), m);
            match (Int::ltb(&Int::sub(&hi, &c), &Int::add(base, m))) {
              true => Some(leak_linear::shifted(&a0, &Int::opp(&c))),
              false => None,
            }
          },
        },
      },
      None => None,
    }
  }
}

pub fn with_limits(inner: &Fun<leak_linear::Terms, Option<Int>>, ls: &List<(leak_linear::Terms, Int)>, t: &leak_linear::Terms, best: &Option<Int>) -> Option<Int> {
  let mut inner = inner;
  let mut ls = ls;
  let mut t = t;
  let mut best = Clone::clone(best);
  loop {
    let __next = match List::split(ls) {
      None => return best,
      Some((p, rest)) => match (p) {
        (l, bound) => {
          let q = leak_linear::multiple(l, t);
          (inner, rest, t, match (Int::ltb(&Int::small(0), &q)) {
            true => match (Fun::call(inner, &leak_linear::add_scaled(&Int::opp(&q), l, t))) {
              Some(u) => leak_linear::lesser(&best, &Some(Int::add(&u, &Int::mul(&q, bound)))),
              None => best,
            },
            false => best,
          }, )
        },
      },
    };
    (inner, ls, t, best, ) = __next;
  }
}

pub fn without_multiples(m: &Int, t: &leak_linear::Terms) -> leak_linear::Terms {
  let mut m = m;
  let mut t = t;
  loop {
    let __next = match List::split(t) {
      None => return List::new(),
      Some((p, rest)) => match (p) {
        (s, c) => match (Int::eqb(&Int::modulo(c, m), &Int::small(0))) {
          true => (m, rest, ),
          false => return List::cons((Clone::clone(s), Clone::clone(c)), leak_linear::without_multiples(m, rest)),
        },
      },
    };
    (m, t, ) = __next;
  }
}
