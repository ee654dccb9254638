//! Extracted from `Limbsmith.Meets.Rules`. Do not edit.

use crate::prelude::*;

pub fn as_linear(p: &poly::Poly) -> Option<((Int, poly::Var), Int)> {
  match List::split(p) {
    None => None,
    Some((t, l)) => match (t) {
      (a, m) => match List::split(m) {
        None => None,
        Some((x, l0)) => match List::split(l0) {
          None => match List::split(l) {
            None => Some(((Clone::clone(a), Clone::clone(x)), Int::small(0))),
            Some((t0, l1)) => match (t0) {
              (c, m0) => match List::split(m0) {
                None => match List::split(l1) {
                  None => Some(((Clone::clone(a), Clone::clone(x)), Clone::clone(c))),
                  Some((_, _)) => None,
                },
                Some((_, _)) => None,
              },
            },
          },
          Some((_, _)) => None,
        },
      },
    },
  }
}

pub fn bounds_below(s: &context::Setting, k: &context::Knowledge, p: &poly::Poly, factor: &Int, sum: &certificate::Combination) -> bool {
  match (rules::combined(s, k, sum)) {
    Some(f) => match (Int::ltb(&Int::small(0), factor)) {
      true => range::exceeds((match k { context::Knowledge { ranges: ranges, facts: _, height: _ } => ranges }), &poly::minus(&poly::scale(factor, p), (match &f { context::Fact { is_equation: _, body: body } => body })), &Int::opp(factor)),
      false => false,
    },
    None => false,
  }
}

pub fn cancelled(s: &context::Setting, k: &context::Knowledge, a: &certificate::Premise, divisor: &Int) -> Option<context::Fact> {
  match (context::fact_named(s, k, a)) {
    Some(f) => match (Int::eqb(divisor, &Int::small(0))) {
      true => None,
      false => match (match ((match &f { context::Fact { is_equation: is_equation, body: _ } => is_equation })) {
        true => poly::divides_all(divisor, (match &f { context::Fact { is_equation: _, body: body } => body })),
        false => false,
      }) {
        true => Some(context::Fact { is_equation: true, body: poly::divide_all(divisor, (match &f { context::Fact { is_equation: _, body: body } => body })) }),
        false => None,
      },
    },
    None => None,
  }
}

pub fn combine_onto(s: &context::Setting, k: &context::Knowledge, sum: &certificate::Combination, exact: &bool, so_far: &poly::PartialSum) -> Option<context::Fact> {
  let mut s = s;
  let mut k = k;
  let mut sum = sum;
  let mut exact = Clone::clone(exact);
  let mut so_far = Clone::clone(so_far);
  loop {
    let __next = match List::split(sum) {
      None => return Some(context::Fact { is_equation: exact, body: poly::total(&so_far) }),
      Some((p, rest)) => match (p) {
        (multiplier, a) => match (context::fact_named(s, k, a)) {
          Some(f) => match (match ((match &f { context::Fact { is_equation: is_equation, body: _ } => is_equation })) {
            true => true,
            false => rules::is_non_negative_constant(multiplier),
          }) {
            true => (s, k, rest, match (exact) {
              true => match (&f) {
                context::Fact { is_equation: is_equation, body: _ } => Clone::clone(is_equation),
              },
              false => false,
            }, poly::add_product(&so_far, multiplier, (match &f { context::Fact { is_equation: _, body: body } => body })), ),
            false => return None,
          },
          None => return None,
        },
      },
    };
    (s, k, sum, exact, so_far, ) = __next;
  }
}

pub fn combined(s: &context::Setting, k: &context::Knowledge, sum: &certificate::Combination) -> Option<context::Fact> {
  rules::combine_onto(s, k, sum, &true, &List::new())
}

pub fn disjoint(s: &context::Setting, k: &context::Knowledge, i: &Int, position: &Int, first_is_high: &bool, sum: &certificate::Combination) -> Option<context::Fact> {
  match (table::lookup((match s { context::Setting { defined: defined, equations: _, assumed: _ } => defined }), i)) {
    Some(d) => match (d) {
      problem::Definition::Logic(f, bits, a, b) => {
        let upper = match (first_is_high) {
          true => Clone::clone(&a),
          false => Clone::clone(&b),
        };
        {
          let lower = match (first_is_high) {
            true => Clone::clone(&b),
            false => Clone::clone(&a),
          };
          match (match (Int::leb(&Int::small(0), position)) {
            true => Int::leb(position, &bits),
            false => false,
          }) {
            true => match (match (match (rules::is_word(k, &bits, &upper)) {
              true => rules::is_word(k, position, &lower),
              false => false,
            }) {
              true => rules::shows_multiple(s, k, &problem::poly_of(&upper), &Int::pow(&Int::small(2), position), sum),
              false => false,
            }) {
              true => Some(context::Fact { is_equation: true, body: match (f) {
                  program::BitOp::And => poly::variable(&problem::first_var(i)),
                  _ => lower::affine(&Int::small(0), &List::cons((Int::small(1), Clone::clone(&a)), List::cons((Int::small(1), Clone::clone(&b)), List::cons((Int::small(-1), lower::first_of(i)), List::new())))),
                } }),
              false => None,
            },
            false => None,
          }
        }
      },
      _ => None,
    },
    None => None,
  }
}

pub fn evaluated(s: &context::Setting, k: &context::Knowledge, i: &Int) -> Option<context::Fact> {
  match (table::lookup((match s { context::Setting { defined: defined, equations: _, assumed: _ } => defined }), i)) {
    Some(d) => match (d) {
      problem::Definition::Logic(f, bits, a, b) => match (rules::only_value(k, &a)) {
        Some(x) => match (rules::only_value(k, &b)) {
          Some(y) => Some(context::Fact { is_equation: true, body: lower::affine(&Int::opp(&Int::modulo(&program::bitwise(&f, &x, &y), &Int::pow(&Int::small(2), &bits))), &List::cons((Int::small(1), lower::first_of(i)), List::new())) }),
          None => None,
        },
        None => None,
      },
      _ => None,
    },
    None => None,
  }
}

pub fn idempotent(s: &context::Setting, k: &context::Knowledge, i: &Int, sum: &certificate::Combination) -> Option<context::Fact> {
  match (table::lookup((match s { context::Setting { defined: defined, equations: _, assumed: _ } => defined }), i)) {
    Some(d) => match (d) {
      problem::Definition::Logic(f, bits, a, b) => match (rules::shows_zero(s, k, &lower::affine(&Int::small(0), &List::cons((Int::small(1), Clone::clone(&a)), List::cons((Int::small(-1), b), List::new()))), sum)) {
        true => match (f) {
          program::BitOp::Xor => Some(context::Fact { is_equation: true, body: poly::variable(&problem::first_var(i)) }),
          _ => match (rules::is_word(k, &bits, &a)) {
            true => Some(context::Fact { is_equation: true, body: lower::affine(&Int::small(0), &List::cons((Int::small(1), lower::first_of(i)), List::cons((Int::small(-1), Clone::clone(&a)), List::new()))) }),
            false => None,
          },
        },
        false => None,
      },
      _ => None,
    },
    None => None,
  }
}

pub fn is_false(s: &context::Setting, k: &context::Knowledge, a: &certificate::Premise) -> bool {
  match (context::fact_named(s, k, a)) {
    Some(f) => match (range::exceeds((match k { context::Knowledge { ranges: ranges, facts: _, height: _ } => ranges }), &poly::negate((match &f { context::Fact { is_equation: _, body: body } => body })), &Int::small(0))) {
      true => true,
      false => match ((match &f { context::Fact { is_equation: is_equation, body: _ } => is_equation })) {
        true => range::exceeds((match k { context::Knowledge { ranges: ranges, facts: _, height: _ } => ranges }), (match &f { context::Fact { is_equation: _, body: body } => body }), &Int::small(0)),
        false => false,
      },
    },
    None => false,
  }
}

pub fn is_non_negative_constant(p: &poly::Poly) -> bool {
  list::forallb(&{
    Fun::new(move |t| match (poly::is_nil((match t { (_, y) => y }))) {
      true => Int::leb(&Int::small(0), (match t { (x, _) => x })),
      false => false,
    })
  }, p)
}

pub fn is_word(k: &context::Knowledge, bits: &Int, a: &problem::Operand) -> bool {
  range::stays_below((match k { context::Knowledge { ranges: ranges, facts: _, height: _ } => ranges }), &problem::poly_of(a), &Int::pow(&Int::small(2), bits))
}

pub fn most_leaves() -> Int {
  Int::small(8)
}

pub fn multiplied(s: &context::Setting, k: &context::Knowledge, a: &certificate::Premise, b: &certificate::Premise) -> Option<context::Fact> {
  match (context::fact_named(s, k, a)) {
    Some(f) => match (context::fact_named(s, k, b)) {
      Some(g) => Some(context::Fact { is_equation: false, body: poly::times((match &f { context::Fact { is_equation: _, body: body } => body }), (match &g { context::Fact { is_equation: _, body: body } => body })) }),
      None => None,
    },
    None => None,
  }
}

pub fn narrow_range(r: &range::Range, exact: &bool, a: &Int, c: &Int) -> Option<range::Range> {
  match (Int::eqb(a, &Int::small(1))) {
    true => Some((Int::max((match r { (x, _) => x }), &Int::opp(c)), match (exact) {
      true => Int::min((match r { (_, y) => y }), &Int::opp(c)),
      false => match (r) {
        (_, y) => Clone::clone(y),
      },
    })),
    false => match (Int::eqb(a, &Int::small(-1))) {
      true => Some((match (exact) {
        true => Int::max((match r { (x, _) => x }), c),
        false => match (r) {
          (x, _) => Clone::clone(x),
        },
      }, Int::min((match r { (_, y) => y }), c))),
      false => None,
    },
  }
}

pub fn narrowed(k: &context::Knowledge, f: &context::Fact) -> Option<context::Knowledge> {
  match (rules::as_linear((match f { context::Fact { is_equation: _, body: body } => body }))) {
    Some(p) => match (p) {
      (p0, c) => match (p0) {
        (a, x) => match (table::lookup((match k { context::Knowledge { ranges: ranges, facts: _, height: _ } => ranges }), &x)) {
          Some(r) => match (rules::narrow_range(&r, (match f { context::Fact { is_equation: is_equation, body: _ } => is_equation }), &a, &c)) {
            Some(r__) => Some(context::Knowledge { ranges: table::insert((match k { context::Knowledge { ranges: ranges, facts: _, height: _ } => ranges }), &x, &r__), facts: match (k) {
                context::Knowledge { ranges: _, facts: facts, height: _ } => Clone::clone(facts),
              }, height: match (k) {
                context::Knowledge { ranges: _, facts: _, height: height } => Clone::clone(height),
              } }),
            None => None,
          },
          None => None,
        },
      },
    },
    None => None,
  }
}

pub fn only_value(k: &context::Knowledge, a: &problem::Operand) -> Option<Int> {
  match (range::poly_range((match k { context::Knowledge { ranges: ranges, facts: _, height: _ } => ranges }), &problem::poly_of(a))) {
    Some(r) => match (r) {
      (lo, hi) => match (Int::eqb(&lo, &hi)) {
        true => Some(Clone::clone(&lo)),
        false => None,
      },
    },
    None => None,
  }
}

pub fn shows_multiple(s: &context::Setting, k: &context::Knowledge, p: &poly::Poly, m: &Int, sum: &certificate::Combination) -> bool {
  match (rules::combined(s, k, sum)) {
    Some(f) => match ((match &f { context::Fact { is_equation: is_equation, body: _ } => is_equation })) {
      true => poly::divides_all(m, &poly::minus(p, (match &f { context::Fact { is_equation: _, body: body } => body }))),
      false => false,
    },
    None => false,
  }
}

pub fn shows_zero(s: &context::Setting, k: &context::Knowledge, p: &poly::Poly, sum: &certificate::Combination) -> bool {
  match (rules::combined(s, k, sum)) {
    Some(f) => match ((match &f { context::Fact { is_equation: is_equation, body: _ } => is_equation })) {
      true => poly::same_poly(p, (match &f { context::Fact { is_equation: _, body: body } => body })),
      false => false,
    },
    None => false,
  }
}

pub fn squeezed(s: &context::Setting, k: &context::Knowledge, a: &certificate::Premise, b: &certificate::Premise) -> Option<context::Fact> {
  match (context::fact_named(s, k, a)) {
    Some(f) => match (context::fact_named(s, k, b)) {
      Some(g) => match (poly::is_nil(&poly::plus((match &f { context::Fact { is_equation: _, body: body } => body }), (match &g { context::Fact { is_equation: _, body: body } => body })))) {
        true => Some(context::Fact { is_equation: true, body: match (&f) {
            context::Fact { is_equation: _, body: body } => Clone::clone(body),
          } }),
        false => None,
      },
      None => None,
    },
    None => None,
  }
}

pub fn tabulated(s: &context::Setting, k: &context::Knowledge, bits: &Int, leaves: &List<problem::Operand>, terms: &List<(Int, problem::Operand)>) -> Option<context::Fact> {
  match (match (bounds::is_width(bits)) {
    true => Int::leb(&list::fold_left(&{
      Fun::new(move |n| {
        let n = Clone::clone(n);
        Fun::new(move |_| Int::add(&n, &Int::small(1)))
      })
    }, leaves, &Int::small(0)), &rules::most_leaves()),
    false => false,
  }) {
    true => match (truth_table::circuits_of((match s { context::Setting { defined: defined, equations: _, assumed: _ } => defined }), bits, leaves, terms)) {
      Some(gs) => {
        let sums = list::map(&{
          let gs = gs;
          Fun::new(move |row| truth_table::row_sum(row, &gs))
        }, &truth_table::rows(leaves));
        match (match (list::forallb(&{
          let __1 = bits;
          {
            let __0 = k;
            {
              let __0 = Clone::clone(__0);
              let __1 = Clone::clone(__1);
              Fun::new(move |__2| rules::is_word(&__0, &__1, __2))
            }
          }
        }, leaves)) {
          true => list::forallb(&{
            Fun::new(move |x| Int::leb(&Int::small(0), x))
          }, &sums),
          false => false,
        }) {
          true => Some(context::Fact { is_equation: list::forallb(&{
              Fun::new(move |x| Int::eqb(x, &Int::small(0)))
            }, &sums), body: lower::affine(&Int::small(0), terms) }),
          false => None,
        }
      },
      None => None,
    },
    false => None,
  }
}
