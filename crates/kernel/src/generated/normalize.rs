//! Extracted from `Limbsmith.Flow.Normalize`. Do not edit.

use crate::prelude::*;

pub fn as_affine(g: &dag::Dag, n: &Int, v: &dag::Cells) -> dag::Affine {
  match (dag::known(v)) {
    Some(bytes) => dag::Affine { base: List::new(), scale: Int::small(0), shift: term::number(&bytes) },
    None => match (dag::node_of(g, v)) {
      Some(n0) => match (n0) {
        dag::Node::Linear(n__, a) => match (Int::eqb(&n__, n)) {
          true => a,
          false => dag::Affine { base: Clone::clone(v), scale: Int::small(1), shift: Int::small(0) },
        },
        _ => dag::Affine { base: Clone::clone(v), scale: Int::small(1), shift: Int::small(0) },
      },
      None => dag::Affine { base: Clone::clone(v), scale: Int::small(1), shift: Int::small(0) },
    },
  }
}

pub fn bitwise(g: &dag::Dag, f: &program::BitOp, n: &Int, a: &dag::Cells, b: &dag::Cells, c: &dag::Cells) -> (dag::Dag, dag::Cells) {
  match (normalize::on_cells(f, n, a, b)) {
    Some(v) => (Clone::clone(g), v),
    None => match (match (dag::same_operator(&term::Operator::Bitwise(Clone::clone(f), Clone::clone(n)), &term::Operator::Bitwise(program::BitOp::Xor, Int::small(1)))) {
      true => normalize::cancelled(g, a, b),
      false => None,
    }) {
      Some(v) => (Clone::clone(g), v),
      None => normalize::plain(g, &term::Operator::Bitwise(Clone::clone(f), Clone::clone(n)), a, b, c),
    },
  }
}

pub fn cancelled(g: &dag::Dag, a: &dag::Cells, b: &dag::Cells) -> Option<dag::Cells> {
  match (dag::node_of(g, b)) {
    Some(n0) => match (n0) {
      dag::Node::Operation(o, x, y, _) => match (o) {
        term::Operator::Bitwise(f, n) => match (f) {
          program::BitOp::Xor => match (Int::eqb(&n, &Int::small(1))) {
            true => match (dag::same_cells(a, &x)) {
              true => Some(dag::cut(&Int::small(1), &y)),
              false => match (dag::same_cells(a, &y)) {
                true => Some(dag::cut(&Int::small(1), &x)),
                false => None,
              },
            },
            false => None,
          },
          _ => None,
        },
        _ => None,
      },
      _ => None,
    },
    None => None,
  }
}

pub fn commutes(o: &term::Operator) -> bool {
  match (o) {
    term::Operator::Lanes(f, _, _) => match (f) {
      term::LaneOp::Add => true,
      term::LaneOp::Mul => true,
      term::LaneOp::MulHigh => true,
      term::LaneOp::MulHighSigned => true,
      term::LaneOp::EqualMask => true,
      _ => false,
    },
    term::Operator::Bitwise(_, _) => true,
    term::Operator::Test(t, _) => match (t) {
      term::Test::Equal => true,
      term::Test::Carry => true,
      _ => false,
    },
    _ => false,
  }
}

pub fn core(g: &dag::Dag, v: &dag::Cells) -> (dag::Cells, bool) {
  normalize::core_within(&Int::small(8), g, v)
}

pub fn core_within(fuel: &Int, g: &dag::Dag, v: &dag::Cells) -> (dag::Cells, bool) {
  {
    let v0 = normalize::trimmed(v);
    match Int::as_nat(fuel) {
      None => (Clone::clone(&v0), true),
      Some(fuel0) => match (dag::node_of(g, &v0)) {
        Some(n) => match (n) {
          dag::Node::Operation(o, a, b, _) => match (o) {
            term::Operator::Test(t, w) => match (t) {
              term::Test::Equal => match List::split(&normalize::trimmed(&dag::cut(&w, &b))) {
                None => match (normalize::core_within(&fuel0, g, &dag::cut(&w, &a))) {
                  (inner, even) => (inner, match (even) {
                    true => false,
                    false => true,
                  }),
                },
                Some((_, _)) => (Clone::clone(&v0), true),
              },
              _ => (Clone::clone(&v0), true),
            },
            _ => (Clone::clone(&v0), true),
          },
          _ => (Clone::clone(&v0), true),
        },
        None => (Clone::clone(&v0), true),
      },
    }
  }
}

pub fn folded(o: &term::Operator, a: &dag::Cells, b: &dag::Cells, c: &dag::Cells) -> Option<dag::Cells> {
  match (o) {
    term::Operator::Opaque(_, _) => None,
    _ => match (dag::known(a)) {
      Some(x) => match (dag::known(b)) {
        Some(y) => match (dag::known(c)) {
          Some(z) => Some(dag::constants(&term::apply(&{
            Fun::new(move |__0| {
              let __0 = Clone::clone(__0);
              Fun::new(move |__1| {
                let __0 = Clone::clone(&__0);
                let __1 = Clone::clone(__1);
                Fun::new(move |__2| {
                  let __0 = Clone::clone(&__0);
                  let __1 = Clone::clone(&__1);
                  let __2 = Clone::clone(__2);
                  Fun::new(move |__3| normalize::no_rows(&__0, &__1, &__2, __3))
                })
              })
            })
          }, o, &x, &y, &z))),
          None => None,
        },
        None => None,
      },
      None => None,
    },
  }
}

pub fn in_order(a: &dag::Cells, b: &dag::Cells) -> bool {
  match (dag::known(b)) {
    Some(_) => true,
    None => match (dag::known(a)) {
      Some(_) => false,
      None => normalize::precedes(a, b),
    },
  }
}

pub fn linear(g: &dag::Dag, n: &Int, a: &dag::Affine) -> (dag::Dag, dag::Cells) {
  {
    let m = term::span(n);
    {
      let k = Int::modulo((match a { dag::Affine { base: _, scale: scale, shift: _ } => scale }), &m);
      {
        let c = Int::modulo((match a { dag::Affine { base: _, scale: _, shift: shift } => shift }), &m);
        match (Int::eqb(&k, &Int::small(0))) {
          true => (Clone::clone(g), dag::constants(&term::bytes_of(n, &c))),
          false => match (match (Int::eqb(&k, &Int::small(1))) {
            true => Int::eqb(&c, &Int::small(0)),
            false => false,
          }) {
            true => (Clone::clone(g), dag::cut(n, (match a { dag::Affine { base: base, scale: _, shift: _ } => base }))),
            false => dag::intern(g, &dag::Node::Linear(Clone::clone(n), dag::Affine { base: match (a) {
                dag::Affine { base: base, scale: _, shift: _ } => Clone::clone(base),
              }, scale: Clone::clone(&k), shift: Clone::clone(&c) })),
          },
        }
      }
    }
  }
}

pub fn no_rows(_: &Int, _: &term::Value, _: &term::Value, _: &term::Value) -> term::Value {
  List::new()
}

pub fn normalize(names: &Fun<term::Leaf, dag::Cells>, g: &dag::Dag, e: &term::Term) -> (dag::Dag, dag::Cells) {
  match (e) {
    term::Term::Named(l) => (Clone::clone(g), Fun::call(names, l)),
    term::Term::Const(bytes) => (Clone::clone(g), dag::constants(bytes)),
    term::Term::Slice(e0, start, size) => match (normalize::normalize(names, g, &**e0)) {
      (g0, v) => (g0, dag::cut(size, &list::skipn(start, &v))),
    },
    term::Term::Concat(low, high) => match (normalize::normalize(names, g, &**low)) {
      (g0, a) => match (normalize::normalize(names, &g0, &**high)) {
        (g1, b) => (g1, datatypes::app(&a, &b)),
      },
    },
    term::Term::Pick(e0, positions) => match (normalize::normalize(names, g, &**e0)) {
      (g0, v) => (g0, term::pick(&dag::Cell::Known(Int::small(0)), &v, positions)),
    },
    term::Term::Apply(o, a, b, c) => match (normalize::normalize(names, g, &**a)) {
      (g0, a0) => match (normalize::normalize(names, &g0, &**b)) {
        (g1, b0) => match (normalize::normalize(names, &g1, &**c)) {
          (g2, c0) => normalize::operate(&g2, o, &a0, &b0, &c0),
        },
      },
    },
  }
}

pub fn normalize_all<T1: Clone + 'static>(names: &Fun<term::Leaf, dag::Cells>, g: &dag::Dag, items: &List<(T1, term::Term)>) -> (dag::Dag, List<(T1, dag::Cells)>) {
  match List::split(items) {
    None => (Clone::clone(g), List::new()),
    Some((p, rest)) => match (p) {
      (key, e) => match (normalize::normalize(names, g, e)) {
        (g0, v) => match (normalize::normalize_all(names, &g0, rest)) {
          (g1, others) => (g1, List::cons((Clone::clone(key), v), others)),
        },
      },
    },
  }
}

pub fn on_cell(f: &program::BitOp, x: &dag::Cell, y: &dag::Cell) -> Option<dag::Cell> {
  match (x) {
    dag::Cell::Known(c) => match (y) {
      dag::Cell::Known(d) => Some(dag::Cell::Known(program::bitwise(f, &Int::modulo(c, &Int::small(256)), &Int::modulo(d, &Int::small(256))))),
      _ => normalize::with_constant(f, y, c),
    },
    _ => match (y) {
      dag::Cell::Known(d) => normalize::with_constant(f, x, d),
      _ => match (dag::same_cell(x, y)) {
        true => Some(match (f) {
          program::BitOp::Xor => dag::Cell::Known(Int::small(0)),
          _ => Clone::clone(x),
        }),
        false => None,
      },
    },
  }
}

pub fn on_cells(f: &program::BitOp, n: &Int, a: &dag::Cells, b: &dag::Cells) -> Option<dag::Cells> {
  match Int::as_nat(n) {
    None => Some(List::new()),
    Some(n0) => match (normalize::on_cell(f, &list::hd(&dag::Cell::Known(Int::small(0)), a), &list::hd(&dag::Cell::Known(Int::small(0)), b))) {
      Some(x) => match (normalize::on_cells(f, &n0, &list::tl(a), &list::tl(b))) {
        Some(rest) => Some(List::cons(x, rest)),
        None => None,
      },
      None => None,
    },
  }
}

pub fn operate(g: &dag::Dag, o: &term::Operator, a: &dag::Cells, b: &dag::Cells, c: &dag::Cells) -> (dag::Dag, dag::Cells) {
  match (normalize::folded(o, a, b, c)) {
    Some(v) => (Clone::clone(g), v),
    None => match (o) {
      term::Operator::Lanes(f, n, count) => match (Int::eqb(count, &Int::small(1))) {
        true => normalize::scalar(g, f, n, a, b, c),
        false => normalize::plain(g, o, a, b, c),
      },
      term::Operator::Bitwise(f, n) => normalize::bitwise(g, f, n, a, b, c),
      term::Operator::Select(_) => match (normalize::core(g, c)) {
        (condition, even) => match (even) {
          true => normalize::plain(g, o, a, b, &condition),
          false => normalize::plain(g, o, b, a, &condition),
        },
      },
      term::Operator::Shuffle(n) => match (dag::known(b)) {
        Some(mask) => (Clone::clone(g), dag::cut(n, &term::pick(&dag::Cell::Known(Int::small(0)), a, &term::shuffled(&datatypes::length(a), &Int::small(0), &mask)))),
        None => normalize::plain(g, o, a, b, c),
      },
      _ => normalize::plain(g, o, a, b, c),
    },
  }
}

pub fn plain(g: &dag::Dag, o: &term::Operator, a: &dag::Cells, b: &dag::Cells, c: &dag::Cells) -> (dag::Dag, dag::Cells) {
  match (match (normalize::commutes(o)) {
    true => normalize::in_order(a, b),
    false => true,
  }) {
    true => dag::intern(g, &dag::Node::Operation(Clone::clone(o), Clone::clone(a), Clone::clone(b), Clone::clone(c))),
    false => dag::intern(g, &dag::Node::Operation(Clone::clone(o), Clone::clone(b), Clone::clone(a), Clone::clone(c))),
  }
}

pub fn precedes(a: &dag::Cells, b: &dag::Cells) -> bool {
  let mut a = a;
  let mut b = b;
  loop {
    let __next = match List::split(a) {
      None => return true,
      Some((x, a0)) => match List::split(b) {
        None => return true,
        Some((y, b0)) => match (Int::eqb(&dag::cell_code(x), &dag::cell_code(y))) {
          true => (a0, b0, ),
          false => return Int::ltb(&dag::cell_code(x), &dag::cell_code(y)),
        },
      },
    };
    (a, b, ) = __next;
  }
}

pub fn scalar(g: &dag::Dag, f: &term::LaneOp, n: &Int, a: &dag::Cells, b: &dag::Cells, c: &dag::Cells) -> (dag::Dag, dag::Cells) {
  match (f) {
    term::LaneOp::Add => normalize::sum(g, n, &normalize::as_affine(g, n, &dag::cut(n, a)), &normalize::as_affine(g, n, &dag::cut(n, b))),
    term::LaneOp::Sub => normalize::sum(g, n, &normalize::as_affine(g, n, &dag::cut(n, a)), &normalize::times(&normalize::as_affine(g, n, &dag::cut(n, b)), &Int::small(-1))),
    term::LaneOp::Mul => {
      let x = normalize::as_affine(g, n, &dag::cut(n, a));
      {
        let y = normalize::as_affine(g, n, &dag::cut(n, b));
        match (Int::eqb((match &y { dag::Affine { base: _, scale: scale, shift: _ } => scale }), &Int::small(0))) {
          true => normalize::linear(g, n, &normalize::times(&x, (match &y { dag::Affine { base: _, scale: _, shift: shift } => shift }))),
          false => match (Int::eqb((match &x { dag::Affine { base: _, scale: scale, shift: _ } => scale }), &Int::small(0))) {
            true => normalize::linear(g, n, &normalize::times(&y, (match &x { dag::Affine { base: _, scale: _, shift: shift } => shift }))),
            false => normalize::plain(g, &term::Operator::Lanes(Clone::clone(f), Clone::clone(n), Int::small(1)), a, b, c),
          },
        }
      }
    },
    _ => normalize::plain(g, &term::Operator::Lanes(Clone::clone(f), Clone::clone(n), Int::small(1)), a, b, c),
  }
}

pub fn sum(g: &dag::Dag, n: &Int, a: &dag::Affine, b: &dag::Affine) -> (dag::Dag, dag::Cells) {
  {
    let c = Int::add((match a { dag::Affine { base: _, scale: _, shift: shift } => shift }), (match b { dag::Affine { base: _, scale: _, shift: shift } => shift }));
    match (Int::eqb((match a { dag::Affine { base: _, scale: scale, shift: _ } => scale }), &Int::small(0))) {
      true => normalize::linear(g, n, &dag::Affine { base: match (b) {
          dag::Affine { base: base, scale: _, shift: _ } => Clone::clone(base),
        }, scale: match (b) {
          dag::Affine { base: _, scale: scale, shift: _ } => Clone::clone(scale),
        }, shift: c }),
      false => match (Int::eqb((match b { dag::Affine { base: _, scale: scale, shift: _ } => scale }), &Int::small(0))) {
        true => normalize::linear(g, n, &dag::Affine { base: match (a) {
            dag::Affine { base: base, scale: _, shift: _ } => Clone::clone(base),
          }, scale: match (a) {
            dag::Affine { base: _, scale: scale, shift: _ } => Clone::clone(scale),
          }, shift: c }),
        false => match (dag::same_cells((match a { dag::Affine { base: base, scale: _, shift: _ } => base }), (match b { dag::Affine { base: base, scale: _, shift: _ } => base }))) {
          true => normalize::linear(g, n, &dag::Affine { base: match (a) {
              dag::Affine { base: base, scale: _, shift: _ } => Clone::clone(base),
            }, scale: Int::add((match a { dag::Affine { base: _, scale: scale, shift: _ } => scale }), (match b { dag::Affine { base: _, scale: scale, shift: _ } => scale })), shift: c }),
          false => match (normalize::linear(g, n, &dag::Affine { base: match (a) {
              dag::Affine { base: base, scale: _, shift: _ } => Clone::clone(base),
            }, scale: match (a) {
              dag::Affine { base: _, scale: scale, shift: _ } => Clone::clone(scale),
            }, shift: Int::small(0) })) {
            (g0, x) => match (normalize::linear(&g0, n, &dag::Affine { base: match (b) {
                dag::Affine { base: base, scale: _, shift: _ } => Clone::clone(base),
              }, scale: match (b) {
                dag::Affine { base: _, scale: scale, shift: _ } => Clone::clone(scale),
              }, shift: Int::small(0) })) {
              (g1, y) => match (normalize::plain(&g1, &term::Operator::Lanes(term::LaneOp::Add, Clone::clone(n), Int::small(1)), &x, &y, &List::new())) {
                (g2, total) => normalize::linear(&g2, n, &dag::Affine { base: total, scale: Int::small(1), shift: c }),
              },
            },
          },
        },
      },
    }
  }
}

pub fn times(a: &dag::Affine, k: &Int) -> dag::Affine {
  dag::Affine { base: match (a) {
      dag::Affine { base: base, scale: _, shift: _ } => Clone::clone(base),
    }, scale: Int::mul((match a { dag::Affine { base: _, scale: scale, shift: _ } => scale }), k), shift: Int::mul((match a { dag::Affine { base: _, scale: _, shift: shift } => shift }), k) }
}

pub fn trimmed(v: &dag::Cells) -> dag::Cells {
  match List::split(v) {
    None => List::new(),
    Some((x, rest)) => match List::split(&normalize::trimmed(rest)) {
      None => match (dag::same_cell(x, &dag::Cell::Known(Int::small(0)))) {
        true => List::new(),
        false => List::cons(Clone::clone(x), List::new()),
      },
      Some((c, l)) => List::cons(Clone::clone(x), List::cons(Clone::clone(c), Clone::clone(l))),
    },
  }
}

pub fn with_constant(f: &program::BitOp, x: &dag::Cell, c: &Int) -> Option<dag::Cell> {
  match (f) {
    program::BitOp::And => match (Int::eqb(c, &Int::small(0))) {
      true => Some(dag::Cell::Known(Int::small(0))),
      false => match (Int::eqb(c, &Int::small(255))) {
        true => Some(Clone::clone(x)),
        false => None,
      },
    },
    _ => match (Int::eqb(c, &Int::small(0))) {
      true => Some(Clone::clone(x)),
      false => None,
    },
  }
}
