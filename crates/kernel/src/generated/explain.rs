//! Extracted from `Limbsmith.Same.Explain`. Do not edit.

use crate::prelude::*;

pub fn aligned_range(p: &poly::Poly, m: &Int) -> Option<range::Range> {
  {
    let d = explain::common_factor(p, m);
    match (match (match (Int::ltb(&Int::small(1), &d)) {
      true => Int::eqb(&Int::modulo(m, &d), &Int::small(0)),
      false => false,
    }) {
      true => poly::divides_all(&d, p),
      false => false,
    }) {
      true => Some((Int::small(0), Int::sub(m, &d))),
      false => None,
    }
  }
}

pub fn are_exclusive(g: &graph::Graph, p: &poly::Poly, q: &poly::Poly) -> bool {
  list::existsb(&{
    let g = Clone::clone(g);
    let p = Clone::clone(p);
    let q = Clone::clone(q);
    Fun::new(move |x| explain::switches(&g, &p, &q, x))
  }, &datatypes::app(&match (explain::selector(g, p)) {
    Some(x) => List::cons(x, List::new()),
    None => List::new(),
  }, &match List::split(p) {
    None => List::new(),
    Some((t, _)) => match (t) {
      (_, m) => Clone::clone(m),
    },
  }))
}

pub fn as_constant(p: &poly::Poly) -> Option<Int> {
  match List::split(p) {
    None => Some(Int::small(0)),
    Some((t, l)) => match (t) {
      (c, m) => match List::split(m) {
        None => match List::split(l) {
          None => Some(Clone::clone(c)),
          Some((_, _)) => None,
        },
        Some((_, _)) => None,
      },
    },
  }
}

pub fn as_variable(p: &poly::Poly) -> Option<poly::Var> {
  match (rules::as_linear(p)) {
    Some(p0) => match (p0) {
      (p1, c) => match (p1) {
        (a, x) => match (match (Int::eqb(&a, &Int::small(1))) {
          true => Int::eqb(&c, &Int::small(0)),
          false => false,
        }) {
          true => Some(x),
          false => None,
        },
      },
    },
    None => None,
  }
}

pub fn assign_word(how: &graph::Policy, g: &graph::Graph, x: &poly::Var, p: &poly::Poly) -> graph::Graph {
  graph::assign(how, &match (match (graph::is_short(p)) {
    true => false,
    false => range::stays_below((match g { graph::Graph { intervals: intervals, forms: _, memo: _, dividends: _ } => intervals }), &poly::variable(x), &explain::word()),
  }) {
    true => match (explain::word_quotient(g, p, &List::new())) {
      (x0, _) => x0,
    },
    false => Clone::clone(g),
  }, x, p)
}

pub fn assume(g: &graph::Graph, c: &problem::Claim) -> graph::Graph {
  match (c) {
    problem::Claim::IsZero(p) => match List::split(p) {
      None => match (context::fact_of_claim(c)) {
        Some(f) => match (rules::narrowed(&context::Knowledge { ranges: match (g) {
            graph::Graph { intervals: intervals, forms: _, memo: _, dividends: _ } => Clone::clone(intervals),
          }, facts: table::empty_table(), height: Int::small(0) }, &f)) {
          Some(k) => graph::Graph { intervals: match (k) {
              context::Knowledge { ranges: ranges, facts: _, height: _ } => ranges,
            }, forms: match (g) {
              graph::Graph { intervals: _, forms: forms, memo: _, dividends: _ } => Clone::clone(forms),
            }, memo: match (g) {
              graph::Graph { intervals: _, forms: _, memo: memo, dividends: _ } => Clone::clone(memo),
            }, dividends: match (g) {
              graph::Graph { intervals: _, forms: _, memo: _, dividends: dividends } => Clone::clone(dividends),
            } },
          None => Clone::clone(g),
        },
        None => Clone::clone(g),
      },
      Some((t, l)) => match (t) {
        (a, m) => match List::split(m) {
          None => match (context::fact_of_claim(c)) {
            Some(f) => match (rules::narrowed(&context::Knowledge { ranges: match (g) {
                graph::Graph { intervals: intervals, forms: _, memo: _, dividends: _ } => Clone::clone(intervals),
              }, facts: table::empty_table(), height: Int::small(0) }, &f)) {
              Some(k) => graph::Graph { intervals: match (k) {
                  context::Knowledge { ranges: ranges, facts: _, height: _ } => ranges,
                }, forms: match (g) {
                  graph::Graph { intervals: _, forms: forms, memo: _, dividends: _ } => Clone::clone(forms),
                }, memo: match (g) {
                  graph::Graph { intervals: _, forms: _, memo: memo, dividends: _ } => Clone::clone(memo),
                }, dividends: match (g) {
                  graph::Graph { intervals: _, forms: _, memo: _, dividends: dividends } => Clone::clone(dividends),
                } },
              None => Clone::clone(g),
            },
            None => Clone::clone(g),
          },
          Some((x, l0)) => match List::split(l0) {
            None => match List::split(l) {
              None => match (context::fact_of_claim(c)) {
                Some(f) => match (rules::narrowed(&context::Knowledge { ranges: match (g) {
                    graph::Graph { intervals: intervals, forms: _, memo: _, dividends: _ } => Clone::clone(intervals),
                  }, facts: table::empty_table(), height: Int::small(0) }, &f)) {
                  Some(k) => graph::Graph { intervals: match (k) {
                      context::Knowledge { ranges: ranges, facts: _, height: _ } => ranges,
                    }, forms: match (g) {
                      graph::Graph { intervals: _, forms: forms, memo: _, dividends: _ } => Clone::clone(forms),
                    }, memo: match (g) {
                      graph::Graph { intervals: _, forms: _, memo: memo, dividends: _ } => Clone::clone(memo),
                    }, dividends: match (g) {
                      graph::Graph { intervals: _, forms: _, memo: _, dividends: dividends } => Clone::clone(dividends),
                    } },
                  None => Clone::clone(g),
                },
                None => Clone::clone(g),
              },
              Some((t0, l1)) => match (t0) {
                (b, m0) => match List::split(m0) {
                  None => match (context::fact_of_claim(c)) {
                    Some(f) => match (rules::narrowed(&context::Knowledge { ranges: match (g) {
                        graph::Graph { intervals: intervals, forms: _, memo: _, dividends: _ } => Clone::clone(intervals),
                      }, facts: table::empty_table(), height: Int::small(0) }, &f)) {
                      Some(k) => graph::Graph { intervals: match (k) {
                          context::Knowledge { ranges: ranges, facts: _, height: _ } => ranges,
                        }, forms: match (g) {
                          graph::Graph { intervals: _, forms: forms, memo: _, dividends: _ } => Clone::clone(forms),
                        }, memo: match (g) {
                          graph::Graph { intervals: _, forms: _, memo: memo, dividends: _ } => Clone::clone(memo),
                        }, dividends: match (g) {
                          graph::Graph { intervals: _, forms: _, memo: _, dividends: dividends } => Clone::clone(dividends),
                        } },
                      None => Clone::clone(g),
                    },
                    None => Clone::clone(g),
                  },
                  Some((y, l2)) => match List::split(l2) {
                    None => match List::split(l1) {
                      None => match (match (Int::eqb(&Int::add(a, b), &Int::small(0))) {
                        true => Int::ltb(&Int::small(0), &Int::abs(a)),
                        false => false,
                      }) {
                        true => graph::with_forms(g, x, &poly::variable(y), &poly::variable(y)),
                        false => Clone::clone(g),
                      },
                      Some((_, _)) => match (context::fact_of_claim(c)) {
                        Some(f) => match (rules::narrowed(&context::Knowledge { ranges: match (g) {
                            graph::Graph { intervals: intervals, forms: _, memo: _, dividends: _ } => Clone::clone(intervals),
                          }, facts: table::empty_table(), height: Int::small(0) }, &f)) {
                          Some(k) => graph::Graph { intervals: match (k) {
                              context::Knowledge { ranges: ranges, facts: _, height: _ } => ranges,
                            }, forms: match (g) {
                              graph::Graph { intervals: _, forms: forms, memo: _, dividends: _ } => Clone::clone(forms),
                            }, memo: match (g) {
                              graph::Graph { intervals: _, forms: _, memo: memo, dividends: _ } => Clone::clone(memo),
                            }, dividends: match (g) {
                              graph::Graph { intervals: _, forms: _, memo: _, dividends: dividends } => Clone::clone(dividends),
                            } },
                          None => Clone::clone(g),
                        },
                        None => Clone::clone(g),
                      },
                    },
                    Some((_, _)) => match (context::fact_of_claim(c)) {
                      Some(f) => match (rules::narrowed(&context::Knowledge { ranges: match (g) {
                          graph::Graph { intervals: intervals, forms: _, memo: _, dividends: _ } => Clone::clone(intervals),
                        }, facts: table::empty_table(), height: Int::small(0) }, &f)) {
                        Some(k) => graph::Graph { intervals: match (k) {
                            context::Knowledge { ranges: ranges, facts: _, height: _ } => ranges,
                          }, forms: match (g) {
                            graph::Graph { intervals: _, forms: forms, memo: _, dividends: _ } => Clone::clone(forms),
                          }, memo: match (g) {
                            graph::Graph { intervals: _, forms: _, memo: memo, dividends: _ } => Clone::clone(memo),
                          }, dividends: match (g) {
                            graph::Graph { intervals: _, forms: _, memo: _, dividends: dividends } => Clone::clone(dividends),
                          } },
                        None => Clone::clone(g),
                      },
                      None => Clone::clone(g),
                    },
                  },
                },
              },
            },
            Some((_, _)) => match (context::fact_of_claim(c)) {
              Some(f) => match (rules::narrowed(&context::Knowledge { ranges: match (g) {
                  graph::Graph { intervals: intervals, forms: _, memo: _, dividends: _ } => Clone::clone(intervals),
                }, facts: table::empty_table(), height: Int::small(0) }, &f)) {
                Some(k) => graph::Graph { intervals: match (k) {
                    context::Knowledge { ranges: ranges, facts: _, height: _ } => ranges,
                  }, forms: match (g) {
                    graph::Graph { intervals: _, forms: forms, memo: _, dividends: _ } => Clone::clone(forms),
                  }, memo: match (g) {
                    graph::Graph { intervals: _, forms: _, memo: memo, dividends: _ } => Clone::clone(memo),
                  }, dividends: match (g) {
                    graph::Graph { intervals: _, forms: _, memo: _, dividends: dividends } => Clone::clone(dividends),
                  } },
                None => Clone::clone(g),
              },
              None => Clone::clone(g),
            },
          },
        },
      },
    },
    _ => match (context::fact_of_claim(c)) {
      Some(f) => match (rules::narrowed(&context::Knowledge { ranges: match (g) {
          graph::Graph { intervals: intervals, forms: _, memo: _, dividends: _ } => Clone::clone(intervals),
        }, facts: table::empty_table(), height: Int::small(0) }, &f)) {
        Some(k) => graph::Graph { intervals: match (k) {
            context::Knowledge { ranges: ranges, facts: _, height: _ } => ranges,
          }, forms: match (g) {
            graph::Graph { intervals: _, forms: forms, memo: _, dividends: _ } => Clone::clone(forms),
          }, memo: match (g) {
            graph::Graph { intervals: _, forms: _, memo: memo, dividends: _ } => Clone::clone(memo),
          }, dividends: match (g) {
            graph::Graph { intervals: _, forms: _, memo: _, dividends: dividends } => Clone::clone(dividends),
          } },
        None => Clone::clone(g),
      },
      None => Clone::clone(g),
    },
  }
}

pub fn branch_form(g: &graph::Graph, f: &program::BitOp, a: &problem::Operand, b: &problem::Operand, x: &poly::Var, v: &Int) -> Option<poly::Poly> {
  {
    let p = explain::given(g, x, v, &graph::long_form(g, a));
    match (poly::is_nil(&p)) {
      true => Some(match (f) {
        program::BitOp::And => List::new(),
        _ => graph::short_form(g, b),
      }),
      false => match (poly::same_poly(&p, &explain::given(g, x, v, &graph::long_form(g, b)))) {
        true => Some(match (f) {
          program::BitOp::Xor => List::new(),
          _ => graph::short_form(g, b),
        }),
        false => graph::recall(g, &graph::Computation::Gated(Clone::clone(f), Clone::clone(&p), graph::short_form(g, b))),
      },
    }
  }
}

pub fn choice_form(g: &graph::Graph, c: &problem::Operand, a: &problem::Operand, b: &problem::Operand) -> poly::Poly {
  graph::lengthened(g, &poly::plus(&graph::short_form(g, b), &poly::times(&graph::short_form(g, c), &poly::minus(&graph::short_form(g, a), &graph::short_form(g, b)))))
}

pub fn common_factor(p: &poly::Poly, d: &Int) -> Int {
  let mut p = p;
  let mut d = Clone::clone(d);
  loop {
    let __next = match List::split(p) {
      None => return Clone::clone(&d),
      Some((t, rest)) => match (t) {
        (c, n) => match (Int::eqb(&d, &Int::small(1))) {
          true => return Int::small(1),
          false => (rest, match (poly::is_nil(n)) {
            true => Clone::clone(&d),
            false => match (Int::eqb(&Int::modulo(c, &Int::small(2)), &Int::small(1))) {
              true => Int::small(1),
              false => Int::gcd(&d, c),
            },
          }, ),
        },
      },
    };
    (p, d, ) = __next;
  }
}

pub fn conjunction_form(g: &graph::Graph, bits: &Int, a: &problem::Operand, b: &problem::Operand, most: &Int) -> Option<poly::Poly> {
  match (explain::split_by(&Int::sub(&Int::pow(&Int::small(2), bits), &Int::small(1)), &graph::short_form(g, a))) {
    (bit, rest) => match (match (poly::is_nil(&rest)) {
      true => range::stays_below((match g { graph::Graph { intervals: intervals, forms: _, memo: _, dividends: _ } => intervals }), &bit, &Int::small(2)),
      false => false,
    }) {
      true => Some(graph::lengthened(g, &poly::times(&bit, &graph::short_form(g, b)))),
      false => match (poly::divides_all(&Int::pow(&Int::small(2), &Int::add(&Int::log2(most), &Int::small(1))), &graph::long_form(g, a))) {
        true => Some(List::new()),
        false => match (poly::same_poly(&graph::short_form(g, a), &graph::short_form(g, b))) {
          true => Some(graph::long_form(g, a)),
          false => match (explain::are_exclusive(g, &graph::long_form(g, a), &graph::long_form(g, b))) {
            true => Some(List::new()),
            false => explain::evaluated_conjunction(g, a, b, most),
          },
        },
      },
    },
  }
}

pub fn constant_conjunction(p: &poly::Poly, q: &poly::Poly) -> Option<Int> {
  match (explain::as_constant(p)) {
    Some(c) => match (explain::as_constant(q)) {
      Some(d) => Some(Int::land(&c, &d)),
      None => None,
    },
    None => None,
  }
}

pub fn evaluated_conjunction(g: &graph::Graph, a: &problem::Operand, b: &problem::Operand, most: &Int) -> Option<poly::Poly> {
  match (explain::tabulated_conjunction(g, &graph::short_form(g, a), &graph::short_form(g, b))) {
    Some(p) => Some(graph::lengthened(g, &p)),
    None => match (explain::as_constant(&graph::short_form(g, a))) {
      Some(c) => explain::masked_form(g, &graph::long_form(g, b), &Int::add(&Int::log2(most), &Int::small(1)), &c),
      None => None,
    },
  }
}

pub fn evident_quotient(g: &graph::Graph, p: &poly::Poly, m: &Int) -> Option<poly::Poly> {
  match (explain::fixed_quotient(&range::poly_range((match g { graph::Graph { intervals: intervals, forms: _, memo: _, dividends: _ } => intervals }), p), m)) {
    Some(c) => Some(poly::constant(&c)),
    None => explain::two_valued_quotient(g, p, m),
  }
}

pub fn explain(how: &graph::Policy, g: &graph::Graph, i: &Int, d: &problem::Definition) -> graph::Graph {
  {
    let x = problem::first_var(i);
    match (d) {
      problem::Definition::Given(_) => Clone::clone(g),
      problem::Definition::Name(p) => explain::assign_word(how, &graph::with_range(g, &x, &range::poly_range((match g { graph::Graph { intervals: intervals, forms: _, memo: _, dividends: _ } => intervals }), p)), &x, &graph::form_of(g, p)),
      problem::Definition::Divide(p, m) => match (Int::ltb(&Int::small(0), m)) {
        true => explain::explain_division(how, g, i, p, m),
        false => Clone::clone(g),
      },
      problem::Definition::Logic(f, bits, a, b) => match (Int::ltb(&Int::small(0), bits)) {
        true => explain::explain_logic(how, g, &x, f, bits, a, b),
        false => Clone::clone(g),
      },
      problem::Definition::Choice(c, a, b) => explain::assign_word(how, &graph::with_range(g, &x, &context::choice_range((match g { graph::Graph { intervals: intervals, forms: _, memo: _, dividends: _ } => intervals }), c, a, b)), &x, &explain::choice_form(g, c, a, b)),
    }
  }
}

pub fn explain_all(how: &graph::Policy, g: &graph::Graph, i: &Int, ds: &List<problem::Definition>) -> graph::Graph {
  let mut how = how;
  let mut g = Clone::clone(g);
  let mut i = Clone::clone(i);
  let mut ds = ds;
  loop {
    let __next = match List::split(ds) {
      None => return g,
      Some((d, rest)) => (how, explain::explain(how, &g, &i, d), Int::succ(&i), rest, ),
    };
    (how, g, i, ds, ) = __next;
  }
}

pub fn explain_division(how: &graph::Policy, g: &graph::Graph, i: &Int, p: &poly::Poly, m: &Int) -> graph::Graph {
  {
    let r = range::poly_range((match g { graph::Graph { intervals: intervals, forms: _, memo: _, dividends: _ } => intervals }), p);
    {
      let dividend = graph::form_of(g, p);
      match (explain::inquire(g, &dividend, m)) {
        explain::Inquiry::Met(q) => explain::settle_division(how, &match (explain::is_narrow_borrow(&r, m)) {
          true => match (explain::word_quotient(g, &dividend, &q)) {
            (x, _) => x,
          },
          false => Clone::clone(g),
        }, i, p, &dividend, m, &r, &q),
        explain::Inquiry::Unmet(p__, m__, high, low) => {
          let r1 = graph::meet(&r, &range::poly_range((match g { graph::Graph { intervals: intervals, forms: _, memo: _, dividends: _ } => intervals }), &dividend));
          {
            let r2 = match (explain::is_worth_bounding(how, &problem::second_var(i))) {
              true => eliminate::one_sided((match (match how { graph::Policy { tuned: tuned, source_end: _, used: _ } => tuned }) { graph::Tuning { most_terms: _, cuts_bits: _, most_steps: most_steps, bounds_every_carry: _, target_first: _ } => most_steps }), g, &dividend, m, &r1),
              false => r1,
            };
            {
              let new = explain::new_quotient(i, &r2, m);
              match (match (explain::is_narrow_borrow(&r2, m)) {
                true => explain::word_quotient(g, &dividend, &new),
                false => (Clone::clone(g), new),
              }) {
                (g__, q) => explain::settle_division(how, &explain::introduce(&g__, &p__, &m__, &high, &low, &q), i, p, &dividend, m, &r2, &q),
              }
            }
          }
        },
      }
    }
  }
}

pub fn explain_logic(how: &graph::Policy, g: &graph::Graph, x: &poly::Var, f: &program::BitOp, bits: &Int, a: &problem::Operand, b: &problem::Operand) -> graph::Graph {
  match (explain::word_bound(g, bits, a)) {
    Some(most_a) => match (explain::word_bound(g, bits, b)) {
      Some(most_b) => {
        let most = match (f) {
          program::BitOp::And => Int::min(&most_a, &most_b),
          _ => bounds::all_ones_above(&Int::max(&most_a, &most_b)),
        };
        {
          let g__ = graph::with_range(g, x, &Some((Int::small(0), most)));
          match (explain::logic_form(g, f, bits, a, b, &most_a, &most_b)) {
            Some(p) => {
              let g____ = explain::assign_word(how, &g__, x, &p);
              graph::remember(&g____, &graph::Computation::Gated(Clone::clone(f), graph::short_form(g, a), graph::short_form(g, b)), &graph::short_form(&g____, &problem::Operand::Var(Clone::clone(x))))
            },
            None => explain::remember_gate(&g__, f, &graph::short_form(g, a), &graph::short_form(g, b), x),
          }
        }
      },
      None => Clone::clone(g),
    },
    None => Clone::clone(g),
  }
}

pub fn fixed_quotient(r: &Option<range::Range>, m: &Int) -> Option<Int> {
  match (r) {
    Some(r0) => match (r0) {
      (lo, hi) => match (Int::eqb(&Int::div(lo, m), &Int::div(hi, m))) {
        true => Some(Int::div(lo, m)),
        false => None,
      },
    },
    None => None,
  }
}

pub fn from_conjunction(f: &program::BitOp, a: &poly::Poly, b: &poly::Poly, both: &poly::Poly) -> poly::Poly {
  match (f) {
    program::BitOp::And => Clone::clone(both),
    program::BitOp::Or => poly::minus(&poly::plus(a, b), both),
    program::BitOp::Xor => poly::minus(&poly::plus(a, b), &poly::scale(&Int::small(2), both)),
  }
}

pub fn from_opposite(high: &poly::Poly, found: &Option<poly::Poly>) -> Option<poly::Poly> {
  match (found) {
    Some(q) => Some(poly::minus(&poly::constant(&Int::small(-1)), &poly::plus(high, q))),
    None => None,
  }
}

pub fn given(g: &graph::Graph, x: &poly::Var, v: &Int, p: &poly::Poly) -> poly::Poly {
  explain::substituted(x, v, &graph::lengthened(g, &explain::substituted(x, v, p)))
}

pub fn inquire(g: &graph::Graph, p: &poly::Poly, m: &Int) -> explain::Inquiry {
  match (explain::lowest_terms(g, p, m)) {
    (p__, m__) => match (explain::inquire_plainly(g, &p__, &m__)) {
      explain::Inquiry::Met(q) => explain::Inquiry::Met(q),
      explain::Inquiry::Unmet(p1, m1, high, low) => match (explain::unnested(g, &p1, &m1, &low)) {
        Some(p0) => match (p0) {
          (p2, m2) => explain::inquire_plainly(g, &p2, &m2),
        },
        None => explain::Inquiry::Unmet(Clone::clone(&p1), Clone::clone(&m1), high, Clone::clone(&low)),
      },
    },
  }
}

pub fn inquire_plainly(g: &graph::Graph, p: &poly::Poly, m: &Int) -> explain::Inquiry {
  match (explain::split_by(m, p)) {
    (high, low) => match (explain::known_quotient(g, &low, m)) {
      Some(q) => explain::Inquiry::Met(poly::plus(&high, &q)),
      None => explain::Inquiry::Unmet(Clone::clone(p), Clone::clone(m), high, Clone::clone(&low)),
    },
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Inquiry {
  Met(poly::Poly),
  Unmet(poly::Poly, Int, poly::Poly, poly::Poly),
}
impl Term for Inquiry {
  fn write(&self, out: &mut String) {
    match *self {
      explain::Inquiry::Met(ref x0) => write_application(out, "@Limbsmith.Same.Explain.Met", &[x0]),
      explain::Inquiry::Unmet(ref x0, ref x1, ref x2, ref x3) => write_application(out, "@Limbsmith.Same.Explain.Unmet", &[x0, x1, x2, x3]),
    }
  }
}

pub fn introduce(g: &graph::Graph, p: &poly::Poly, m: &Int, high: &poly::Poly, low: &poly::Poly, new: &poly::Poly) -> graph::Graph {
  {
    let g__ = graph::remember(g, &graph::Computation::Quotient(Clone::clone(low), Clone::clone(m)), &poly::minus(new, high));
    match (explain::as_variable(new)) {
      Some(x) => graph::with_dividend(&g__, &x, p, m),
      None => g__,
    }
  }
}

pub fn is_narrow_borrow(r: &Option<range::Range>, m: &Int) -> bool {
  match (r) {
    Some(r0) => match (r0) {
      (lo, hi) => match (match (match (Int::ltb(lo, &Int::small(0))) {
        true => Int::leb(&Int::opp(m), lo),
        false => false,
      }) {
        true => Int::ltb(hi, m),
        false => false,
      }) {
        true => Int::ltb(m, &explain::word()),
        false => false,
      },
    },
    None => false,
  }
}

pub fn is_two_valued(g: &graph::Graph, x: &poly::Var) -> bool {
  match (graph::lower_of_two(g, x)) {
    Some(_) => true,
    None => false,
  }
}

pub fn is_worth_bounding(how: &graph::Policy, x: &poly::Var) -> bool {
  match (Int::ltb(&Int::small(0), (match (match how { graph::Policy { tuned: tuned, source_end: _, used: _ } => tuned }) { graph::Tuning { most_terms: _, cuts_bits: _, most_steps: most_steps, bounds_every_carry: _, target_first: _ } => most_steps }))) {
    true => match ((match (match how { graph::Policy { tuned: tuned, source_end: _, used: _ } => tuned }) { graph::Tuning { most_terms: _, cuts_bits: _, most_steps: _, bounds_every_carry: bounds_every_carry, target_first: _ } => bounds_every_carry })) {
      true => true,
      false => match (table::lookup((match how { graph::Policy { tuned: _, source_end: _, used: used } => used }), x)) {
        Some(_) => false,
        None => true,
      },
    },
    false => false,
  }
}

pub fn known_quotient(g: &graph::Graph, p: &poly::Poly, m: &Int) -> Option<poly::Poly> {
  match (graph::recall(g, &graph::Computation::Quotient(Clone::clone(p), Clone::clone(m)))) {
    Some(q) => Some(q),
    None => match (explain::split_by(m, &poly::minus(&poly::constant(&Int::small(-1)), p))) {
      (high, low) => match (explain::from_opposite(&high, &graph::recall(g, &graph::Computation::Quotient(Clone::clone(&low), Clone::clone(m))))) {
        Some(q) => Some(q),
        None => match (explain::evident_quotient(g, p, m)) {
          Some(q) => Some(q),
          None => explain::from_opposite(&high, &explain::evident_quotient(g, &low, m)),
        },
      },
    },
  }
}

pub fn largest_divisor() -> Int {
  thread_local!(static VALUE: Int = Int::pow(&Int::small(2), &Int::small(128)));
  VALUE.with(Clone::clone)
}

pub fn logic_form(g: &graph::Graph, f: &program::BitOp, bits: &Int, a: &problem::Operand, b: &problem::Operand, most_a: &Int, most_b: &Int) -> Option<poly::Poly> {
  match (graph::recall(g, &graph::Computation::Gated(Clone::clone(f), graph::short_form(g, a), graph::short_form(g, b)))) {
    Some(p) => Some(graph::lengthened(g, &p)),
    None => match (match (explain::conjunction_form(g, bits, a, b, most_b)) {
      Some(both) => Some(both),
      None => explain::conjunction_form(g, bits, b, a, most_a),
    }) {
      Some(both) => Some(explain::from_conjunction(f, &graph::long_form(g, a), &graph::long_form(g, b), &both)),
      None => match (explain::through_select(g, f, a, b)) {
        Some(p) => Some(p),
        None => explain::through_select(g, f, b, a),
      },
    },
  }
}

pub fn lowest_terms(g: &graph::Graph, p: &poly::Poly, m: &Int) -> (poly::Poly, Int) {
  {
    let d = explain::common_factor(p, m);
    match (Int::ltb(&Int::small(1), &d)) {
      true => match (explain::split_by(&d, p)) {
        (high, low) => match (match (Int::eqb(&Int::modulo(m, &d), &Int::small(0))) {
          true => range::stays_below((match g { graph::Graph { intervals: intervals, forms: _, memo: _, dividends: _ } => intervals }), &low, &d),
          false => false,
        }) {
          true => (high, Int::div(m, &d)),
          false => (Clone::clone(p), Clone::clone(m)),
        },
      },
      false => (Clone::clone(p), Clone::clone(m)),
    }
  }
}

pub fn masked_form(g: &graph::Graph, p: &poly::Poly, k: &Int, c: &Int) -> Option<poly::Poly> {
  match (lower::as_mask(&problem::Operand::Literal(Int::modulo(c, &Int::pow(&Int::small(2), k))))) {
    Some(p0) => match (p0) {
      (lo, hi) => match (explain::shifted_right(g, p, &lo)) {
        Some(above) => match (match (Int::leb(k, &hi)) {
          true => Some(List::new()),
          false => explain::shifted_right(g, &above, &Int::sub(&hi, &lo)),
        }) {
          Some(top) => Some(poly::scale(&Int::pow(&Int::small(2), &lo), &poly::minus(&above, &poly::scale(&Int::pow(&Int::small(2), &Int::sub(&hi, &lo)), &top)))),
          None => None,
        },
        None => None,
      },
    },
    None => None,
  }
}

pub fn new_quotient(i: &Int, r: &Option<range::Range>, m: &Int) -> poly::Poly {
  match (explain::fixed_quotient(r, m)) {
    Some(c) => poly::constant(&c),
    None => poly::variable(&problem::second_var(i)),
  }
}

pub fn quotient_range(r: &Option<range::Range>, m: &Int) -> Option<range::Range> {
  match (r) {
    Some(r0) => match (r0) {
      (lo, hi) => Some((Int::div(lo, m), Int::div(hi, m))),
    },
    None => None,
  }
}

pub fn remainder_range(r: &Option<range::Range>, m: &Int) -> Option<range::Range> {
  match (r) {
    Some(r0) => match (r0) {
      (lo, hi) => match (explain::fixed_quotient(&Some((Clone::clone(lo), Clone::clone(hi))), m)) {
        Some(q) => Some((Int::sub(lo, &Int::mul(m, &q)), Int::sub(hi, &Int::mul(m, &q)))),
        None => None,
      },
    },
    None => None,
  }
}

pub fn remember_gate(g: &graph::Graph, f: &program::BitOp, p: &poly::Poly, q: &poly::Poly, x: &poly::Var) -> graph::Graph {
  {
    let g__ = graph::remember(g, &graph::Computation::Gated(Clone::clone(f), Clone::clone(p), Clone::clone(q)), &poly::variable(x));
    match (f) {
      program::BitOp::Xor => graph::remember(&graph::remember(&g__, &graph::Computation::Gated(program::BitOp::Xor, poly::variable(x), Clone::clone(p)), q), &graph::Computation::Gated(program::BitOp::Xor, poly::variable(x), Clone::clone(q)), p),
      _ => g__,
    }
  }
}

pub fn selector(g: &graph::Graph, p: &poly::Poly) -> Option<poly::Var> {
  let mut g = g;
  let mut p = p;
  loop {
    let __next = match List::split(p) {
      None => return None,
      Some((t, rest)) => match (t) {
        (_, m) => match List::split(m) {
          None => (g, rest, ),
          Some((x, l)) => match List::split(l) {
            None => (g, rest, ),
            Some((y, l0)) => match List::split(l0) {
              None => match (explain::is_two_valued(g, x)) {
                true => return Some(Clone::clone(x)),
                false => match (explain::is_two_valued(g, y)) {
                  true => return Some(Clone::clone(y)),
                  false => (g, rest, ),
                },
              },
              Some((_, _)) => (g, rest, ),
            },
          },
        },
      },
    };
    (g, p, ) = __next;
  }
}

pub fn settle_division(how: &graph::Policy, g: &graph::Graph, i: &Int, p: &poly::Poly, dividend: &poly::Poly, m: &Int, r: &Option<range::Range>, q: &poly::Poly) -> graph::Graph {
  {
    let g1 = graph::with_range(&graph::with_range(g, &problem::first_var(i), &explain::aligned_range(p, m)), &problem::first_var(i), &explain::remainder_range(r, m));
    {
      let g2 = graph::with_range(&g1, &problem::second_var(i), &explain::quotient_range(r, m));
      {
        let g3 = explain::assign_word(how, &g2, &problem::second_var(i), q);
        {
          let rest = poly::minus(dividend, &poly::scale(m, q));
          match (Int::ltb(m, &explain::word())) {
            true => explain::assign_word(how, &g3, &problem::first_var(i), &rest),
            false => graph::assign(how, &g3, &problem::first_var(i), &rest),
          }
        }
      }
    }
  }
}

pub fn shifted_right(g: &graph::Graph, p: &poly::Poly, k: &Int) -> Option<poly::Poly> {
  match (Int::eqb(k, &Int::small(0))) {
    true => Some(Clone::clone(p)),
    false => match (explain::inquire(g, p, &Int::pow(&Int::small(2), k))) {
      explain::Inquiry::Met(q) => Some(q),
      explain::Inquiry::Unmet(_, _, _, _) => None,
    },
  }
}

pub fn split_by(m: &Int, p: &poly::Poly) -> (poly::Poly, poly::Poly) {
  match List::split(p) {
    None => (List::new(), List::new()),
    Some((t, rest)) => match (t) {
      (c, n) => match (explain::split_by(m, rest)) {
        (high, low) => match (Int::div_eucl(c, m)) {
          (q, r) => (match (Int::eqb(&q, &Int::small(0))) {
            true => high,
            false => List::cons((Clone::clone(&q), Clone::clone(n)), high),
          }, match (Int::eqb(&r, &Int::small(0))) {
            true => low,
            false => List::cons((Clone::clone(&r), Clone::clone(n)), low),
          }),
        },
      },
    },
  }
}

pub fn substitute_term(x: &poly::Var, v: &Int, c: &Int, m: &poly::Monomial) -> poly::Term {
  match List::split(m) {
    None => (Clone::clone(c), List::new()),
    Some((y, rest)) => match (explain::substitute_term(x, v, c, rest)) {
      (d, n) => match (Int::eqb(y, x)) {
        true => (Int::mul(v, &d), n),
        false => (d, List::cons(Clone::clone(y), n)),
      },
    },
  }
}

pub fn substituted(x: &poly::Var, v: &Int, p: &poly::Poly) -> poly::Poly {
  poly::normalize(&list::map(&{
    let v = Clone::clone(v);
    let x = Clone::clone(x);
    Fun::new(move |t| explain::substitute_term(&x, &v, (match t { (x0, _) => x0 }), (match t { (_, y) => y })))
  }, p))
}

pub fn switches(g: &graph::Graph, p: &poly::Poly, q: &poly::Poly, x: &poly::Var) -> bool {
  match (graph::lower_of_two(g, x)) {
    Some(lo) => match (poly::is_nil(&explain::given(g, x, &lo, p))) {
      true => poly::is_nil(&explain::given(g, x, &Int::add(&lo, &Int::small(1)), q)),
      false => match (poly::is_nil(&explain::given(g, x, &Int::add(&lo, &Int::small(1)), p))) {
        true => poly::is_nil(&explain::given(g, x, &lo, q)),
        false => false,
      },
    },
    None => false,
  }
}

pub fn tabulated_conjunction(g: &graph::Graph, p: &poly::Poly, q: &poly::Poly) -> Option<poly::Poly> {
  match (rules::as_linear(p)) {
    Some(p0) => match (p0) {
      (p1, _) => match (p1) {
        (_, x) => match (graph::lower_of_two(g, &x)) {
          Some(lo) => match (explain::constant_conjunction(&explain::substituted(&x, &lo, p), &explain::substituted(&x, &lo, q))) {
            Some(first) => match (explain::constant_conjunction(&explain::substituted(&x, &Int::add(&lo, &Int::small(1)), p), &explain::substituted(&x, &Int::add(&lo, &Int::small(1)), q))) {
              Some(second) => Some(poly::plus(&poly::scale(&Int::sub(&second, &first), &poly::minus(&poly::variable(&x), &poly::constant(&lo))), &poly::constant(&first))),
              None => None,
            },
            None => None,
          },
          None => None,
        },
      },
    },
    None => match (explain::constant_conjunction(p, q)) {
      Some(c) => Some(poly::constant(&c)),
      None => None,
    },
  }
}

pub fn through_select(g: &graph::Graph, f: &program::BitOp, a: &problem::Operand, b: &problem::Operand) -> Option<poly::Poly> {
  match (explain::selector(g, &graph::long_form(g, a))) {
    Some(x) => match (graph::lower_of_two(g, &x)) {
      Some(lo) => match (explain::branch_form(g, f, a, b, &x, &lo)) {
        Some(p) => match (explain::branch_form(g, f, a, b, &x, &Int::add(&lo, &Int::small(1)))) {
          Some(q) => Some(graph::lengthened(g, &poly::plus(&p, &poly::times(&poly::minus(&poly::variable(&x), &poly::constant(&lo)), &poly::minus(&q, &p))))),
          None => None,
        },
        None => None,
      },
      None => None,
    },
    None => None,
  }
}

pub fn two_valued_quotient(g: &graph::Graph, p: &poly::Poly, m: &Int) -> Option<poly::Poly> {
  match (rules::as_linear(p)) {
    Some(p0) => match (p0) {
      (p1, c) => match (p1) {
        (a, x) => match (table::lookup((match g { graph::Graph { intervals: intervals, forms: _, memo: _, dividends: _ } => intervals }), &x)) {
          Some(r) => match (r) {
            (lo, hi) => {
              let first = Int::div(&Int::add(&Int::mul(&a, &lo), &c), m);
              {
                let rise = Int::sub(&Int::div(&Int::add(&Int::mul(&a, &Int::add(&lo, &Int::small(1))), &c), m), &first);
                match (Int::leb(&hi, &Int::add(&lo, &Int::small(1)))) {
                  true => Some(poly::plus(&poly::scale(&rise, &poly::variable(&x)), &poly::constant(&Int::sub(&first, &Int::mul(&rise, &lo))))),
                  false => None,
                }
              }
            },
          },
          None => None,
        },
      },
    },
    None => None,
  }
}

pub fn unnested(g: &graph::Graph, p: &poly::Poly, m: &Int, low: &poly::Poly) -> Option<(poly::Poly, Int)> {
  match (explain::as_variable(low)) {
    Some(x) => match (table::lookup((match g { graph::Graph { intervals: _, forms: _, memo: _, dividends: dividends } => dividends }), &x)) {
      Some(p0) => match (p0) {
        (p__, m__) => match (Int::leb(&m__, &explain::largest_divisor())) {
          true => Some((poly::plus(&p__, &poly::scale(&m__, &poly::minus(p, &poly::variable(&x)))), Int::mul(&m__, m))),
          false => None,
        },
      },
      None => None,
    },
    None => None,
  }
}

pub fn word() -> Int {
  thread_local!(static VALUE: Int = Int::pow(&Int::small(2), &Int::small(64)));
  VALUE.with(Clone::clone)
}

pub fn word_bound(g: &graph::Graph, bits: &Int, a: &problem::Operand) -> Option<Int> {
  match (range::poly_range((match g { graph::Graph { intervals: intervals, forms: _, memo: _, dividends: _ } => intervals }), &problem::poly_of(a))) {
    Some(r) => match (r) {
      (lo, hi) => match (match (Int::leb(&Int::small(0), &lo)) {
        true => Int::ltb(&hi, &Int::pow(&Int::small(2), bits)),
        false => false,
      }) {
        true => Some(Clone::clone(&hi)),
        false => None,
      },
    },
    None => None,
  }
}

pub fn word_quotient(g: &graph::Graph, dividend: &poly::Poly, new: &poly::Poly) -> (graph::Graph, poly::Poly) {
  match (explain::inquire(g, dividend, &explain::word())) {
    explain::Inquiry::Met(q) => (Clone::clone(g), q),
    explain::Inquiry::Unmet(p, m, high, low) => (explain::introduce(g, &p, &m, &high, &low, new), Clone::clone(new)),
  }
}
