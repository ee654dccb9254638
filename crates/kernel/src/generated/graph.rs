//! Extracted from `Limbsmith.Same.Graph`. Do not edit.

use crate::prelude::*;

pub fn abbreviate(how: &graph::Policy, g: &graph::Graph, x: &poly::Var, long: &poly::Poly, short: &poly::Poly) -> graph::Graph {
  graph::with_forms(g, x, &match (graph::is_cut(how, g, long, short)) {
    true => Clone::clone(short),
    false => Clone::clone(long),
  }, short)
}

pub fn assign(how: &graph::Policy, g: &graph::Graph, x: &poly::Var, p: &poly::Poly) -> graph::Graph {
  match (graph::is_short(p)) {
    true => graph::with_forms(&graph::narrow_to(g, x, p), x, p, p),
    false => match (graph::recall(g, &graph::Computation::Itself(Clone::clone(p)))) {
      Some(short) => graph::abbreviate(how, &graph::narrow_to(g, x, &short), x, p, &short),
      None => graph::abbreviate(how, &graph::remember(g, &graph::Computation::Itself(Clone::clone(p)), &poly::variable(x)), x, p, &poly::variable(x)),
    },
  }
}

pub fn bucket_count() -> Int {
  Int::small(262139)
}

pub fn bucket_of(c: &graph::Computation) -> Int {
  Int::to_natural(&match (c) {
    graph::Computation::Itself(p) => graph::hash_poly(p, &Int::small(1)),
    graph::Computation::Quotient(p, m) => graph::hash_poly(p, &Int::modulo(m, &graph::bucket_count())),
    graph::Computation::Gated(_, p, q) => Int::add(&graph::hash_poly(p, &Int::small(2)), &graph::hash_poly(q, &Int::small(2))),
  })
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Computation {
  Itself(poly::Poly),
  Quotient(poly::Poly, Int),
  Gated(program::BitOp, poly::Poly, poly::Poly),
}
impl Term for Computation {
  fn write(&self, out: &mut String) {
    match *self {
      graph::Computation::Itself(ref x0) => write_application(out, "@Limbsmith.Same.Graph.Itself", &[x0]),
      graph::Computation::Quotient(ref x0, ref x1) => write_application(out, "@Limbsmith.Same.Graph.Quotient", &[x0, x1]),
      graph::Computation::Gated(ref x0, ref x1, ref x2) => write_application(out, "@Limbsmith.Same.Graph.Gated", &[x0, x1, x2]),
    }
  }
}

pub fn entries(g: &graph::Graph, bucket: &Int) -> List<(graph::Computation, poly::Poly)> {
  match (table::lookup((match g { graph::Graph { intervals: _, forms: _, memo: memo, dividends: _ } => memo }), bucket)) {
    Some(found) => found,
    None => List::new(),
  }
}

pub fn form_of(g: &graph::Graph, p: &poly::Poly) -> poly::Poly {
  match List::split(p) {
    None => List::new(),
    Some((t, rest)) => match (t) {
      (c, m) => poly::plus(&poly::scale(c, &graph::monomial_form(g, m)), &graph::form_of(g, rest)),
    },
  }
}

pub fn forms_of(g: &graph::Graph, x: &poly::Var) -> (poly::Poly, poly::Poly) {
  match (table::lookup((match g { graph::Graph { intervals: _, forms: forms, memo: _, dividends: _ } => forms }), x)) {
    Some(both) => both,
    None => (poly::variable(x), poly::variable(x)),
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Graph {
  pub intervals: table::Table<range::Range>,
  pub forms: table::Table<(poly::Poly, poly::Poly)>,
  pub memo: table::Table<List<(graph::Computation, poly::Poly)>>,
  pub dividends: table::Table<(poly::Poly, Int)>,
}
impl Term for Graph {
  fn write(&self, out: &mut String) {
    match *self {
      graph::Graph { intervals: ref x0, forms: ref x1, memo: ref x2, dividends: ref x3 } => write_application(out, "@Limbsmith.Same.Graph.Graph", &[x0, x1, x2, x3]),
    }
  }
}

pub fn hash_monomial(m: &poly::Monomial, h: &Int) -> Int {
  let mut m = m;
  let mut h = Clone::clone(h);
  loop {
    let __next = match List::split(m) {
      None => return h,
      Some((x, rest)) => (rest, Int::add(&Int::mul(&Int::small(8191), &h), &Int::clone(x)), ),
    };
    (m, h, ) = __next;
  }
}

pub fn hash_poly(p: &poly::Poly, h: &Int) -> Int {
  let mut p = p;
  let mut h = Clone::clone(h);
  loop {
    let __next = match List::split(p) {
      None => return h,
      Some((t, rest)) => match (t) {
        (c, m) => (rest, Int::modulo(&graph::hash_monomial(m, &Int::add(&Int::mul(&Int::small(127), &h), c)), &graph::bucket_count()), ),
      },
    };
    (p, h, ) = __next;
  }
}

pub fn is_cut(how: &graph::Policy, g: &graph::Graph, long: &poly::Poly, short: &poly::Poly) -> bool {
  match (rules::as_linear(short)) {
    Some(p) => match (p) {
      (p0, _) => match (p0) {
        (_, x) => match (Int::ltb(&x, (match how { graph::Policy { tuned: _, source_end: source_end, used: _ } => source_end }))) {
          true => match (graph::is_longer(long, (match (match how { graph::Policy { tuned: tuned, source_end: _, used: _ } => tuned }) { graph::Tuning { most_terms: most_terms, cuts_bits: _, most_steps: _, bounds_every_carry: _, target_first: _ } => most_terms }))) {
            true => true,
            false => match (match ((match (match how { graph::Policy { tuned: tuned, source_end: _, used: _ } => tuned }) { graph::Tuning { most_terms: _, cuts_bits: cuts_bits, most_steps: _, bounds_every_carry: _, target_first: _ } => cuts_bits })) {
              true => Int::even(&x),
              false => false,
            }) {
              true => range::stays_below((match g { graph::Graph { intervals: intervals, forms: _, memo: _, dividends: _ } => intervals }), short, &Int::small(2)),
              false => false,
            },
          },
          false => false,
        },
      },
    },
    None => false,
  }
}

pub fn is_longer(p: &poly::Poly, n: &Int) -> bool {
  let mut p = p;
  let mut n = Clone::clone(n);
  loop {
    let __next = match List::split(p) {
      None => return false,
      Some((_, rest)) => match (Int::leb(&n, &Int::small(0))) {
        true => return true,
        false => (rest, Int::sub(&n, &Int::small(1)), ),
      },
    };
    (p, n, ) = __next;
  }
}

pub fn is_short(p: &poly::Poly) -> bool {
  match (rules::as_linear(p)) {
    Some(_) => true,
    None => list::forallb(&{
      Fun::new(move |t| poly::is_nil((match t { (_, y) => y })))
    }, p),
  }
}

pub fn lengthened(g: &graph::Graph, p: &poly::Poly) -> poly::Poly {
  match List::split(p) {
    None => List::new(),
    Some((t, rest)) => match (t) {
      (c, m) => poly::plus(&poly::scale(c, &graph::lengthened_monomial(g, m)), &graph::lengthened(g, rest)),
    },
  }
}

pub fn lengthened_monomial(g: &graph::Graph, m: &poly::Monomial) -> poly::Poly {
  match List::split(m) {
    None => List::cons((Int::small(1), Clone::clone(m)), List::new()),
    Some((x, l)) => match List::split(l) {
      None => graph::long_form(g, &problem::Operand::Var(Clone::clone(x))),
      Some((y, l0)) => match List::split(l0) {
        None => match (match (Int::eqb(x, y)) {
          true => graph::lower_of_two(g, x),
          false => None,
        }) {
          Some(lo) => poly::minus(&poly::scale(&Int::add(&Int::mul(&Int::small(2), &lo), &Int::small(1)), &graph::long_form(g, &problem::Operand::Var(Clone::clone(x)))), &poly::constant(&Int::mul(&lo, &Int::add(&lo, &Int::small(1))))),
          None => List::cons((Int::small(1), Clone::clone(m)), List::new()),
        },
        Some((_, _)) => List::cons((Int::small(1), Clone::clone(m)), List::new()),
      },
    },
  }
}

pub fn long_form(g: &graph::Graph, a: &problem::Operand) -> poly::Poly {
  match (a) {
    problem::Operand::Var(x) => match (graph::forms_of(g, x)) {
      (x0, _) => x0,
    },
    problem::Operand::Literal(c) => poly::constant(c),
  }
}

pub fn lower_of_two(g: &graph::Graph, x: &poly::Var) -> Option<Int> {
  match (table::lookup((match g { graph::Graph { intervals: intervals, forms: _, memo: _, dividends: _ } => intervals }), x)) {
    Some(r) => match (r) {
      (lo, hi) => match (Int::leb(&hi, &Int::add(&lo, &Int::small(1)))) {
        true => Some(Clone::clone(&lo)),
        false => None,
      },
    },
    None => None,
  }
}

pub fn meet(r: &Option<range::Range>, s: &Option<range::Range>) -> Option<range::Range> {
  match (r) {
    Some(r0) => match (r0) {
      (a, b) => match (s) {
        Some(r1) => match (r1) {
          (c, d) => Some((Int::max(a, c), Int::min(b, d))),
        },
        None => Clone::clone(r),
      },
    },
    None => Clone::clone(s),
  }
}

pub fn monomial_form(g: &graph::Graph, m: &poly::Monomial) -> poly::Poly {
  match List::split(m) {
    None => graph::lengthened(g, &graph::product_form(g, m)),
    Some((x, l)) => match List::split(l) {
      None => graph::long_form(g, &problem::Operand::Var(Clone::clone(x))),
      Some((_, _)) => graph::lengthened(g, &graph::product_form(g, m)),
    },
  }
}

pub fn narrow_to(g: &graph::Graph, x: &poly::Var, short: &poly::Poly) -> graph::Graph {
  graph::with_range(g, x, &graph::meet(&table::lookup((match g { graph::Graph { intervals: intervals, forms: _, memo: _, dividends: _ } => intervals }), x), &range::poly_range((match g { graph::Graph { intervals: intervals, forms: _, memo: _, dividends: _ } => intervals }), short)))
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Policy {
  pub tuned: graph::Tuning,
  pub source_end: poly::Var,
  pub used: table::Table<()>,
}
impl Term for Policy {
  fn write(&self, out: &mut String) {
    match *self {
      graph::Policy { tuned: ref x0, source_end: ref x1, used: ref x2 } => write_application(out, "@Limbsmith.Same.Graph.Policy", &[x0, x1, x2]),
    }
  }
}

pub fn product_form(g: &graph::Graph, m: &poly::Monomial) -> poly::Poly {
  match List::split(m) {
    None => poly::constant(&Int::small(1)),
    Some((x, rest)) => poly::times(&graph::short_form(g, &problem::Operand::Var(Clone::clone(x))), &graph::product_form(g, rest)),
  }
}

pub fn recall(g: &graph::Graph, c: &graph::Computation) -> Option<poly::Poly> {
  graph::search_entries(c, &graph::entries(g, &graph::bucket_of(c)))
}

pub fn remember(g: &graph::Graph, c: &graph::Computation, p: &poly::Poly) -> graph::Graph {
  {
    let bucket = graph::bucket_of(c);
    graph::Graph { intervals: match (g) {
        graph::Graph { intervals: intervals, forms: _, memo: _, dividends: _ } => Clone::clone(intervals),
      }, forms: match (g) {
        graph::Graph { intervals: _, forms: forms, memo: _, dividends: _ } => Clone::clone(forms),
      }, memo: table::insert((match g { graph::Graph { intervals: _, forms: _, memo: memo, dividends: _ } => memo }), &bucket, &List::cons((Clone::clone(c), Clone::clone(p)), graph::entries(g, &bucket))), dividends: match (g) {
        graph::Graph { intervals: _, forms: _, memo: _, dividends: dividends } => Clone::clone(dividends),
      } }
  }
}

pub fn same_bit_op(f: &program::BitOp, g: &program::BitOp) -> bool {
  match (f) {
    program::BitOp::And => match (g) {
      program::BitOp::And => true,
      _ => false,
    },
    program::BitOp::Or => match (g) {
      program::BitOp::Or => true,
      _ => false,
    },
    program::BitOp::Xor => match (g) {
      program::BitOp::Xor => true,
      _ => false,
    },
  }
}

pub fn same_computation(c: &graph::Computation, d: &graph::Computation) -> bool {
  match (c) {
    graph::Computation::Itself(p) => match (d) {
      graph::Computation::Itself(q) => poly::same_poly(p, q),
      _ => false,
    },
    graph::Computation::Quotient(p, m) => match (d) {
      graph::Computation::Quotient(q, n) => match (Int::eqb(m, n)) {
        true => poly::same_poly(p, q),
        false => false,
      },
      _ => false,
    },
    graph::Computation::Gated(f, p, q) => match (d) {
      graph::Computation::Gated(g, p__, q__) => match (graph::same_bit_op(f, g)) {
        true => match (match (poly::same_poly(p, p__)) {
          true => poly::same_poly(q, q__),
          false => false,
        }) {
          true => true,
          false => match (poly::same_poly(p, q__)) {
            true => poly::same_poly(q, p__),
            false => false,
          },
        },
        false => false,
      },
      _ => false,
    },
  }
}

pub fn search_entries(c: &graph::Computation, found: &List<(graph::Computation, poly::Poly)>) -> Option<poly::Poly> {
  let mut c = c;
  let mut found = found;
  loop {
    let __next = match List::split(found) {
      None => return None,
      Some((p0, rest)) => match (p0) {
        (d, p) => match (graph::same_computation(c, d)) {
          true => return Some(Clone::clone(p)),
          false => (c, rest, ),
        },
      },
    };
    (c, found, ) = __next;
  }
}

pub fn short_form(g: &graph::Graph, a: &problem::Operand) -> poly::Poly {
  match (a) {
    problem::Operand::Var(x) => match (graph::forms_of(g, x)) {
      (_, y) => y,
    },
    problem::Operand::Literal(c) => poly::constant(c),
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tuning {
  pub most_terms: Int,
  pub cuts_bits: bool,
  pub most_steps: Int,
  pub bounds_every_carry: bool,
  pub target_first: bool,
}
impl Term for Tuning {
  fn write(&self, out: &mut String) {
    match *self {
      graph::Tuning { most_terms: ref x0, cuts_bits: ref x1, most_steps: ref x2, bounds_every_carry: ref x3, target_first: ref x4 } => write_application(out, "@Limbsmith.Same.Graph.Tuning", &[x0, x1, x2, x3, x4]),
    }
  }
}

pub fn with_dividend(g: &graph::Graph, x: &poly::Var, p: &poly::Poly, m: &Int) -> graph::Graph {
  graph::Graph { intervals: match (g) {
      graph::Graph { intervals: intervals, forms: _, memo: _, dividends: _ } => Clone::clone(intervals),
    }, forms: match (g) {
      graph::Graph { intervals: _, forms: forms, memo: _, dividends: _ } => Clone::clone(forms),
    }, memo: match (g) {
      graph::Graph { intervals: _, forms: _, memo: memo, dividends: _ } => Clone::clone(memo),
    }, dividends: table::insert((match g { graph::Graph { intervals: _, forms: _, memo: _, dividends: dividends } => dividends }), x, &(Clone::clone(p), Clone::clone(m))) }
}

pub fn with_forms(g: &graph::Graph, x: &poly::Var, long: &poly::Poly, short: &poly::Poly) -> graph::Graph {
  graph::Graph { intervals: match (g) {
      graph::Graph { intervals: intervals, forms: _, memo: _, dividends: _ } => Clone::clone(intervals),
    }, forms: table::insert((match g { graph::Graph { intervals: _, forms: forms, memo: _, dividends: _ } => forms }), x, &(Clone::clone(long), Clone::clone(short))), memo: match (g) {
      graph::Graph { intervals: _, forms: _, memo: memo, dividends: _ } => Clone::clone(memo),
    }, dividends: match (g) {
      graph::Graph { intervals: _, forms: _, memo: _, dividends: dividends } => Clone::clone(dividends),
    } }
}

pub fn with_range(g: &graph::Graph, x: &poly::Var, r: &Option<range::Range>) -> graph::Graph {
  match (r) {
    Some(r__) => graph::Graph { intervals: table::insert((match g { graph::Graph { intervals: intervals, forms: _, memo: _, dividends: _ } => intervals }), x, r__), forms: match (g) {
        graph::Graph { intervals: _, forms: forms, memo: _, dividends: _ } => Clone::clone(forms),
      }, memo: match (g) {
        graph::Graph { intervals: _, forms: _, memo: memo, dividends: _ } => Clone::clone(memo),
      }, dividends: match (g) {
        graph::Graph { intervals: _, forms: _, memo: _, dividends: dividends } => Clone::clone(dividends),
      } },
    None => Clone::clone(g),
  }
}
