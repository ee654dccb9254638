//! Extracted from `Limbsmith.Meets.Context`. Do not edit.

use crate::prelude::*;

pub fn add_ranges(known: &table::Table<range::Range>, i: &Int, d: &problem::Definition) -> Option<table::Table<range::Range>> {
  {
    let x = problem::first_var(i);
    match (d) {
      problem::Definition::Given(bits) => match (bounds::is_width(bits)) {
        true => Some(table::insert(known, &x, &(Int::small(0), Int::sub(&Int::pow(&Int::small(2), bits), &Int::small(1))))),
        false => None,
      },
      problem::Definition::Name(p) => match (range::poly_range(known, &poly::normalize(p))) {
        Some(r) => Some(table::insert(known, &x, &r)),
        None => None,
      },
      problem::Definition::Divide(p, m) => match (range::poly_range(known, &poly::normalize(p))) {
        Some(r) => match (r) {
          (lo, hi) => match (Int::ltb(&Int::small(0), m)) {
            true => Some(table::insert(&table::insert(known, &x, &(Int::small(0), Int::sub(m, &Int::small(1)))), &problem::second_var(i), &(Int::div(&lo, m), Int::div(&hi, m)))),
            false => None,
          },
        },
        None => None,
      },
      problem::Definition::Logic(_, bits, _, _) => match (bounds::is_width(bits)) {
        true => Some(table::insert(known, &x, &(Int::small(0), Int::sub(&Int::pow(&Int::small(2), bits), &Int::small(1))))),
        false => None,
      },
      problem::Definition::Choice(c, a, b) => match (context::choice_range(known, c, a, b)) {
        Some(r) => Some(table::insert(known, &x, &r)),
        None => None,
      },
    }
  }
}

pub fn choice_poly(c: &problem::Operand, a: &problem::Operand, b: &problem::Operand) -> poly::Poly {
  poly::plus(&problem::poly_of(b), &poly::times(&problem::poly_of(c), &poly::minus(&problem::poly_of(a), &problem::poly_of(b))))
}

pub fn choice_range(known: &table::Table<range::Range>, c: &problem::Operand, a: &problem::Operand, b: &problem::Operand) -> Option<range::Range> {
  match (range::stays_below(known, &problem::poly_of(c), &Int::small(2))) {
    true => match (range::poly_range(known, &problem::poly_of(a))) {
      Some(r) => match (range::poly_range(known, &problem::poly_of(b))) {
        Some(s) => Some((Int::min((match &r { (x, _) => x }), (match &s { (x, _) => x })), Int::max((match &r { (_, y) => y }), (match &s { (_, y) => y })))),
        None => None,
      },
      None => None,
    },
    false => range::poly_range(known, &context::choice_poly(c, a, b)),
  }
}

pub fn define_all(pending: &List<Int>, s: &context::Setting, known: &table::Table<range::Range>, i: &Int, ds: &List<problem::Definition>) -> context::Start {
  let mut pending = Clone::clone(pending);
  let mut s = Clone::clone(s);
  let mut known = Clone::clone(known);
  let mut i = Clone::clone(i);
  let mut ds = ds;
  loop {
    let __next = match List::split(ds) {
      None => match (poly::is_nil(&pending)) {
        true => return context::Start::Started(s, known),
        false => return context::Start::Unusable(Clone::clone(&i)),
      },
      Some((d, rest)) => match (context::add_ranges(&known, &i, d)) {
        Some(known__) => match (context::is_due(&pending, &i, d)) {
          true => (list::tl(&pending), context::record(&s, &i, d), known__, Int::succ(&i), rest, ),
          false => return context::Start::Unusable(Clone::clone(&i)),
        },
        None => return context::Start::Unusable(Clone::clone(&i)),
      },
    };
    (pending, s, known, i, ds, ) = __next;
  }
}

pub fn equation_of(i: &Int, d: &problem::Definition) -> Option<poly::Poly> {
  {
    let x = (Int::small(-1), List::cons(problem::first_var(i), List::new()));
    match (d) {
      problem::Definition::Name(p) => Some(poly::plus(&List::cons(x, List::new()), &poly::normalize(p))),
      problem::Definition::Divide(p, m) => Some(poly::plus(&List::cons((Int::opp(m), List::cons(problem::second_var(i), List::new())), List::cons(x, List::new())), &poly::normalize(p))),
      problem::Definition::Choice(c, a, b) => Some(poly::plus(&List::cons(x, List::new()), &context::choice_poly(c, a, b))),
      _ => None,
    }
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fact {
  pub is_equation: bool,
  pub body: poly::Poly,
}
impl Term for Fact {
  fn write(&self, out: &mut String) {
    match *self {
      context::Fact { is_equation: ref x0, body: ref x1 } => write_application(out, "@Limbsmith.Meets.Context.Known", &[x0, x1]),
    }
  }
}

pub fn fact_named(s: &context::Setting, k: &context::Knowledge, a: &certificate::Premise) -> Option<context::Fact> {
  match (a) {
    certificate::Premise::Equation(i) => match (table::lookup((match s { context::Setting { defined: _, equations: equations, assumed: _ } => equations }), i)) {
      Some(p) => Some(context::Fact { is_equation: true, body: p }),
      None => None,
    },
    certificate::Premise::Assumption(i) => match (table::lookup((match s { context::Setting { defined: _, equations: _, assumed: assumed } => assumed }), i)) {
      Some(c) => context::fact_of_claim(&c),
      None => None,
    },
    certificate::Premise::Derived(i) => table::lookup((match k { context::Knowledge { ranges: _, facts: facts, height: _ } => facts }), i),
    certificate::Premise::Lower(x) => match (table::lookup((match k { context::Knowledge { ranges: ranges, facts: _, height: _ } => ranges }), x)) {
      Some(r) => match (r) {
        (lo, _) => Some(context::Fact { is_equation: false, body: List::cons((Int::small(1), List::cons(Clone::clone(x), List::new())), poly::constant(&Int::opp(&lo))) }),
      },
      None => None,
    },
    certificate::Premise::Upper(x) => match (table::lookup((match k { context::Knowledge { ranges: ranges, facts: _, height: _ } => ranges }), x)) {
      Some(r) => match (r) {
        (_, hi) => Some(context::Fact { is_equation: false, body: List::cons((Int::small(-1), List::cons(Clone::clone(x), List::new())), poly::constant(&hi)) }),
      },
      None => None,
    },
    certificate::Premise::Fixed(x) => match (table::lookup((match k { context::Knowledge { ranges: ranges, facts: _, height: _ } => ranges }), x)) {
      Some(r) => match (r) {
        (lo, hi) => match (Int::eqb(&lo, &hi)) {
          true => Some(context::Fact { is_equation: true, body: List::cons((Int::small(1), List::cons(Clone::clone(x), List::new())), poly::constant(&Int::opp(&lo))) }),
          false => None,
        },
      },
      None => None,
    },
  }
}

pub fn fact_of_claim(c: &problem::Claim) -> Option<context::Fact> {
  match (c) {
    problem::Claim::IsZero(p) => Some(context::Fact { is_equation: true, body: Clone::clone(p) }),
    problem::Claim::IsNonNegative(p) => Some(context::Fact { is_equation: false, body: Clone::clone(p) }),
    _ => None,
  }
}

pub fn is_due(pending: &List<Int>, i: &Int, d: &problem::Definition) -> bool {
  match List::split(pending) {
    None => context::is_solvable(i, d),
    Some((bits, _)) => match (d) {
      problem::Definition::Given(width) => Int::eqb(bits, width),
      _ => false,
    },
  }
}

pub fn is_solvable(i: &Int, d: &problem::Definition) -> bool {
  {
    let limit = problem::first_var(i);
    match (d) {
      problem::Definition::Given(_) => false,
      problem::Definition::Name(p) => context::poly_before(&limit, p),
      problem::Definition::Divide(p, _) => context::poly_before(&limit, p),
      problem::Definition::Logic(_, _, a, b) => match (context::operand_before(&limit, a)) {
        true => context::operand_before(&limit, b),
        false => false,
      },
      problem::Definition::Choice(c, a, b) => match (match (context::operand_before(&limit, c)) {
        true => context::operand_before(&limit, a),
        false => false,
      }) {
        true => context::operand_before(&limit, b),
        false => false,
      },
    }
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Knowledge {
  pub ranges: table::Table<range::Range>,
  pub facts: table::Table<context::Fact>,
  pub height: Int,
}
impl Term for Knowledge {
  fn write(&self, out: &mut String) {
    match *self {
      context::Knowledge { ranges: ref x0, facts: ref x1, height: ref x2 } => write_application(out, "@Limbsmith.Meets.Context.Knowledge", &[x0, x1, x2]),
    }
  }
}

pub fn operand_before(limit: &poly::Var, a: &problem::Operand) -> bool {
  match (a) {
    problem::Operand::Var(x) => Int::ltb(x, limit),
    problem::Operand::Literal(_) => true,
  }
}

pub fn poly_before(limit: &poly::Var, p: &poly::Poly) -> bool {
  list::forallb(&{
    let limit = Clone::clone(limit);
    Fun::new(move |t| list::forallb(&{
      let limit = Clone::clone(&limit);
      Fun::new(move |x| Int::ltb(x, &limit))
    }, (match t { (_, y) => y })))
  }, p)
}

pub fn push(k: &context::Knowledge, f: &context::Fact) -> context::Knowledge {
  context::Knowledge { ranges: match (k) {
      context::Knowledge { ranges: ranges, facts: _, height: _ } => Clone::clone(ranges),
    }, facts: table::insert((match k { context::Knowledge { ranges: _, facts: facts, height: _ } => facts }), (match k { context::Knowledge { ranges: _, facts: _, height: height } => height }), f), height: Int::succ((match k { context::Knowledge { ranges: _, facts: _, height: height } => height })) }
}

pub fn record(s: &context::Setting, i: &Int, d: &problem::Definition) -> context::Setting {
  context::Setting { defined: table::insert((match s { context::Setting { defined: defined, equations: _, assumed: _ } => defined }), i, d), equations: match (context::equation_of(i, d)) {
      Some(p) => table::insert((match s { context::Setting { defined: _, equations: equations, assumed: _ } => equations }), i, &p),
      None => match (s) {
        context::Setting { defined: _, equations: equations, assumed: _ } => Clone::clone(equations),
      },
    }, assumed: match (s) {
      context::Setting { defined: _, equations: _, assumed: assumed } => Clone::clone(assumed),
    } }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setting {
  pub defined: table::Table<problem::Definition>,
  pub equations: table::Table<poly::Poly>,
  pub assumed: table::Table<problem::Claim>,
}
impl Term for Setting {
  fn write(&self, out: &mut String) {
    match *self {
      context::Setting { defined: ref x0, equations: ref x1, assumed: ref x2 } => write_application(out, "@Limbsmith.Meets.Context.Setting", &[x0, x1, x2]),
    }
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Start {
  Started(context::Setting, table::Table<range::Range>),
  Unusable(Int),
}
impl Term for Start {
  fn write(&self, out: &mut String) {
    match *self {
      context::Start::Started(ref x0, ref x1) => write_application(out, "@Limbsmith.Meets.Context.Started", &[x0, x1]),
      context::Start::Unusable(ref x0) => write_application(out, "@Limbsmith.Meets.Context.Unusable", &[x0]),
    }
  }
}
