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
  match List::split(p) {
    None => false,
    Some((t, _)) => match (t) {
      (_, m) => list::existsb(&{
        let g = Clone::clone(g);
        let p = Clone::clone(p);
        let q = Clone::clone(q);
        Fun::new(move |x| explain::switches(&g, &p, &q, x))
      }, m),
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

pub fn choice_form(g: &graph::Graph, c: &problem::Operand, a: &problem::Operand, b: &problem::Operand) -> poly::Poly {
  poly::plus(&graph::short_form(g, b), &poly::times(&graph::short_form(g, c), &poly::minus(&graph::short_form(g, a), &graph::short_form(g, b))))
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
      true => Some(poly::times(&bit, &graph::short_form(g, b))),
      false => match (poly::divides_all(&Int::pow(&Int::small(2), &Int::add(&Int::log2(most), &Int::small(1))), &graph::long_form(g, a))) {
        true => Some(List::new()),
        false => match (poly::same_poly(&graph::short_form(g, a), &graph::short_form(g, b))) {
          true => Some(graph::long_form(g, a)),
          false => match (explain::are_exclusive(g, &graph::long_form(g, a), &graph::long_form(g, b))) {
            true => Some(List::new()),
            false => None,
          },
        },
      },
    },
  }
}

pub fn explain(how: &graph::Policy, g: &graph::Graph, i: &Int, d: &problem::Definition) -> graph::Graph {
  {
    let x = problem::first_var(i);
    match (d) {
      problem::Definition::Given(_) => Clone::clone(g),
      problem::Definition::Name(p) => graph::assign(how, &graph::with_range(g, &x, &range::poly_range((match g { graph::Graph { intervals: intervals, forms: _, memo: _, dividends: _ } => intervals }), p)), &x, &graph::form_of(g, p)),
      problem::Definition::Divide(p, m) => match (Int::ltb(&Int::small(0), m)) {
        true => explain::explain_division(how, g, i, p, m),
        false => Clone::clone(g),
      },
      problem::Definition::Logic(f, bits, a, b) => match (Int::ltb(&Int::small(0), bits)) {
        true => explain::explain_logic(how, g, &x, f, bits, a, b),
        false => Clone::clone(g),
      },
      problem::Definition::Choice(c, a, b) => graph::assign(how, &graph::with_range(g, &x, &context::choice_range((match g { graph::Graph { intervals: intervals, forms: _, memo: _, dividends: _ } => intervals }), c, a, b)), &x, &explain::choice_form(g, c, a, b)),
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
      {
        let new = match (explain::fixed_quotient(&r, m)) {
          Some(c) => poly::constant(&c),
          None => poly::variable(&problem::second_var(i)),
        };
        match (explain::quotient_form(g, &dividend, m, &new)) {
          (g1, q) => {
            let g2 = graph::with_range(&graph::with_range(&g1, &problem::first_var(i), &explain::aligned_range(p, m)), &problem::first_var(i), &explain::remainder_range(&r, m));
            {
              let g3 = graph::with_range(&g2, &problem::second_var(i), &explain::quotient_range(&r, m));
              graph::assign(how, &graph::assign(how, &g3, &problem::second_var(i), &q), &problem::first_var(i), &poly::minus(&dividend, &poly::scale(m, &q)))
            }
          },
        }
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
            Some(p) => graph::assign(how, &g__, x, &p),
            None => graph::remember(&g__, &graph::Computation::Gated(Clone::clone(f), graph::short_form(g, a), graph::short_form(g, b)), &poly::variable(x)),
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

pub fn introduce(g: &graph::Graph, p: &poly::Poly, m: &Int, high: &poly::Poly, low: &poly::Poly, new: &poly::Poly) -> (graph::Graph, poly::Poly) {
  {
    let g__ = graph::remember(g, &graph::Computation::Quotient(Clone::clone(low), Clone::clone(m)), &poly::minus(new, high));
    (match (explain::as_variable(new)) {
      Some(x) => graph::with_dividend(&g__, &x, p, m),
      None => g__,
    }, Clone::clone(new))
  }
}

pub fn known_quotient(g: &graph::Graph, p: &poly::Poly, m: &Int) -> Option<poly::Poly> {
  match (graph::recall(g, &graph::Computation::Quotient(Clone::clone(p), Clone::clone(m)))) {
    Some(q) => Some(q),
    None => match (explain::opposite_quotient(g, p, m)) {
      Some(q) => Some(q),
      None => match (explain::fixed_quotient(&range::poly_range((match g { graph::Graph { intervals: intervals, forms: _, memo: _, dividends: _ } => intervals }), p), m)) {
        Some(c) => Some(poly::constant(&c)),
        None => explain::two_valued_quotient(g, p, m),
      },
    },
  }
}

pub fn largest_divisor() -> Int {
  thread_local!(static VALUE: Int = Int::pow(&Int::small(2), &Int::small(128)));
  VALUE.with(Clone::clone)
}

pub fn logic_form(g: &graph::Graph, f: &program::BitOp, bits: &Int, a: &problem::Operand, b: &problem::Operand, most_a: &Int, most_b: &Int) -> Option<poly::Poly> {
  match (match (explain::conjunction_form(g, bits, a, b, most_b)) {
    Some(both) => Some(both),
    None => explain::conjunction_form(g, bits, b, a, most_a),
  }) {
    Some(both) => Some(explain::from_conjunction(f, &graph::long_form(g, a), &graph::long_form(g, b), &both)),
    None => graph::recall(g, &graph::Computation::Gated(Clone::clone(f), graph::short_form(g, a), graph::short_form(g, b))),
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

pub fn opposite_quotient(g: &graph::Graph, p: &poly::Poly, m: &Int) -> Option<poly::Poly> {
  match (explain::split_by(m, &poly::minus(&poly::constant(&Int::small(-1)), p))) {
    (high, low) => match (graph::recall(g, &graph::Computation::Quotient(low, Clone::clone(m)))) {
      Some(q) => Some(poly::minus(&poly::constant(&Int::small(-1)), &poly::plus(&high, &q))),
      None => None,
    },
  }
}

pub fn plain_quotient_form(g: &graph::Graph, p: &poly::Poly, m: &Int, new: &poly::Poly) -> (graph::Graph, poly::Poly) {
  match (explain::split_by(m, p)) {
    (high, low) => match (explain::known_quotient(g, &low, m)) {
      Some(q) => (Clone::clone(g), poly::plus(&high, &q)),
      None => explain::introduce(g, p, m, &high, &low, new),
    },
  }
}

pub fn quotient_form(g: &graph::Graph, p: &poly::Poly, m: &Int, new: &poly::Poly) -> (graph::Graph, poly::Poly) {
  match (explain::lowest_terms(g, p, m)) {
    (p__, m__) => match (explain::split_by(&m__, &p__)) {
      (high, low) => match (explain::known_quotient(g, &low, &m__)) {
        Some(q) => (Clone::clone(g), poly::plus(&high, &q)),
        None => match (explain::unnested(g, &p__, &m__, &low)) {
          Some(p0) => match (p0) {
            (p____, m____) => explain::plain_quotient_form(g, &p____, &m____, new),
          },
          None => explain::introduce(g, &p__, &m__, &high, &low, new),
        },
      },
    },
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

pub fn switches(g: &graph::Graph, p: &poly::Poly, q: &poly::Poly, x: &poly::Var) -> bool {
  match (table::lookup((match g { graph::Graph { intervals: intervals, forms: _, memo: _, dividends: _ } => intervals }), x)) {
    Some(r) => match (r) {
      (lo, hi) => match (match (Int::eqb(&hi, &Int::add(&lo, &Int::small(1)))) {
        true => explain::vanishes_at(x, &lo, p),
        false => false,
      }) {
        true => explain::vanishes_at(x, &hi, q),
        false => false,
      },
    },
    None => false,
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

pub fn vanishes_at(x: &poly::Var, v: &Int, p: &poly::Poly) -> bool {
  poly::is_nil(&poly::normalize(&list::map(&{
    let v = Clone::clone(v);
    let x = Clone::clone(x);
    Fun::new(move |t| explain::substitute_term(&x, &v, (match t { (x0, _) => x0 }), (match t { (_, y) => y })))
  }, p)))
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
