//! Extracted from `Limbsmith.Formula.Circuit`. Do not edit.

use crate::prelude::*;

pub fn add_gate(g: &circuit::Gate, c: &circuit::Circuit) -> (Int, circuit::Circuit) {
  (match (c) {
    circuit::Circuit { gates: _, next_wire: next_wire } => Clone::clone(next_wire),
  }, circuit::Circuit { gates: List::cons((match (c) {
      circuit::Circuit { gates: _, next_wire: next_wire } => Clone::clone(next_wire),
    }, Clone::clone(g)), match (c) {
      circuit::Circuit { gates: gates, next_wire: _ } => Clone::clone(gates),
    }), next_wire: Int::succ((match c { circuit::Circuit { gates: _, next_wire: next_wire } => next_wire })) })
}

pub fn add_power(x: &Int, k: &Int, c: &circuit::Circuit) -> (Int, circuit::Circuit) {
  match Int::as_positive(k) {
    Binary::Odd(half) => match (circuit::add_power(x, &half, c)) {
      (y, c0) => match (circuit::add_gate(&circuit::Gate::Multiplication(Clone::clone(&y), Clone::clone(&y)), &c0)) {
        (z, c1) => circuit::add_gate(&circuit::Gate::Multiplication(z, Clone::clone(x)), &c1),
      },
    },
    Binary::Even(half) => match (circuit::add_power(x, &half, c)) {
      (y, c0) => circuit::add_gate(&circuit::Gate::Multiplication(Clone::clone(&y), Clone::clone(&y)), &c0),
    },
    Binary::One => (Clone::clone(x), Clone::clone(c)),
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Circuit {
  pub gates: List<(Int, circuit::Gate)>,
  pub next_wire: Int,
}
impl Term for Circuit {
  fn write(&self, out: &mut String) {
    match *self {
      circuit::Circuit { gates: ref x0, next_wire: ref x1 } => write_application(out, "@Limbsmith.Formula.Circuit.Circuit", &[x0, x1]),
    }
  }
}

pub fn circuit_of(f: &formulas::Written) -> (List<Int>, circuit::Circuit) {
  circuit::expand_call(&List::cons(match (f) {
    formulas::Written { main: main, callees: _ } => Clone::clone(main),
  }, match (f) {
    formulas::Written { main: _, callees: callees } => Clone::clone(callees),
  }), &Int::small(0), &operation::indices(&Int::small(1), (match (match f { formulas::Written { main: main, callees: _ } => main }) { formulas::Block { kinds: kinds, lines: _, results: _ } => kinds })), &circuit::Circuit { gates: List::new(), next_wire: circuit::first_gate(f) })
}

pub fn expand_block(call: &Fun<Int, Fun<List<Int>, Fun<circuit::Circuit, (List<Int>, circuit::Circuit)>>>, b: &formulas::Block, arguments: &List<Int>, c: &circuit::Circuit) -> (List<Int>, circuit::Circuit) {
  match (circuit::expand_lines(call, arguments, (match b { formulas::Block { kinds: _, lines: lines, results: _ } => lines }), c)) {
    (names, c0) => (list::map(&{
      let names = names;
      Fun::new(move |i| list::nth(&Int::clone(i), &names, &Int::small(0)))
    }, (match b { formulas::Block { kinds: _, lines: _, results: results } => results })), c0),
  }
}

pub fn expand_call(blocks: &List<formulas::Block>, f: &Int, arguments: &List<Int>, c: &circuit::Circuit) -> (List<Int>, circuit::Circuit) {
  let mut blocks = blocks;
  let mut f = Clone::clone(f);
  let mut arguments = arguments;
  let mut c = c;
  loop {
    let __next = match List::split(blocks) {
      None => return (List::new(), Clone::clone(c)),
      Some((b, later)) => match (Int::eqb(&f, &Int::small(0))) {
        true => return circuit::expand_block(&{
          let later = Clone::clone(later);
          Fun::new(move |g| {
            let g = Clone::clone(g);
            let later = Clone::clone(&later);
            Fun::new(move |xs| {
              let g = Clone::clone(&g);
              let later = Clone::clone(&later);
              let xs = Clone::clone(xs);
              Fun::new(move |c__| circuit::expand_call(&later, &g, &xs, c__))
            })
          })
        }, b, arguments, c),
        false => (later, Int::natural_pred(&f), arguments, c, ),
      },
    };
    (blocks, f, arguments, c, ) = __next;
  }
}

pub fn expand_each(expand: &Fun<formulas::Expression, Fun<circuit::Circuit, (Int, circuit::Circuit)>>, terms: &List<formulas::Expression>, c: &circuit::Circuit) -> (List<Int>, circuit::Circuit) {
  match List::split(terms) {
    None => (List::new(), Clone::clone(c)),
    Some((e, rest)) => match (Fun::call(&Fun::call(expand, e), c)) {
      (x, c0) => match (circuit::expand_each(expand, rest, &c0)) {
        (xs, c1) => (List::cons(x, xs), c1),
      },
    },
  }
}

pub fn expand_line(call: &Fun<Int, Fun<List<Int>, Fun<circuit::Circuit, (List<Int>, circuit::Circuit)>>>, names: &List<Int>, l: &formulas::Line, c: &circuit::Circuit) -> (List<Int>, circuit::Circuit) {
  match (l) {
    formulas::Line::Assigned(e) => match (circuit::expand_term(call, names, e, c)) {
      (x, c0) => (List::cons(x, List::new()), c0),
    },
    formulas::Line::Swapped(a, b, bit) => match (circuit::expand_term(call, names, a, c)) {
      (x, c0) => match (circuit::expand_term(call, names, b, &c0)) {
        (y, c1) => match (circuit::expand_term(call, names, bit, &c1)) {
          (z, c2) => match (circuit::add_gate(&circuit::Gate::Selection(Clone::clone(&x), Clone::clone(&y), Clone::clone(&z)), &c2)) {
            (first, c3) => match (circuit::add_gate(&circuit::Gate::Selection(Clone::clone(&y), Clone::clone(&x), Clone::clone(&z)), &c3)) {
              (second, c4) => (List::cons(first, List::cons(second, List::new())), c4),
            },
          },
        },
      },
    },
    formulas::Line::Called(f, arguments) => match (circuit::expand_each(&{
      let call = Clone::clone(call);
      let names = Clone::clone(names);
      Fun::new(move |e| {
        let call = Clone::clone(&call);
        let e = Clone::clone(e);
        let names = Clone::clone(&names);
        Fun::new(move |c__| circuit::expand_term(&call, &names, &e, c__))
      })
    }, arguments, c)) {
      (xs, c0) => Fun::call(&Fun::call(&Fun::call(call, f), &xs), &c0),
    },
  }
}

pub fn expand_lines(call: &Fun<Int, Fun<List<Int>, Fun<circuit::Circuit, (List<Int>, circuit::Circuit)>>>, names: &List<Int>, ls: &List<formulas::Line>, c: &circuit::Circuit) -> (List<Int>, circuit::Circuit) {
  let mut call = call;
  let mut names = Clone::clone(names);
  let mut ls = ls;
  let mut c = Clone::clone(c);
  loop {
    let __next = match List::split(ls) {
      None => return (Clone::clone(&names), c),
      Some((l, rest)) => match (circuit::expand_line(call, &names, l, &c)) {
        (xs, c0) => (call, datatypes::app(&names, &xs), rest, c0, ),
      },
    };
    (call, names, ls, c, ) = __next;
  }
}

pub fn expand_term(call: &Fun<Int, Fun<List<Int>, Fun<circuit::Circuit, (List<Int>, circuit::Circuit)>>>, names: &List<Int>, e: &formulas::Expression, c: &circuit::Circuit) -> (Int, circuit::Circuit) {
  match (e) {
    formulas::Expression::Literal(x) => circuit::add_gate(&circuit::Gate::Constant(Clone::clone(x)), c),
    formulas::Expression::Named(i) => (list::nth(&Int::clone(i), names, &Int::small(0)), Clone::clone(c)),
    formulas::Expression::Plus(a, b) => match (circuit::expand_term(call, names, &**a, c)) {
      (x, c0) => match (circuit::expand_term(call, names, &**b, &c0)) {
        (y, c1) => circuit::add_gate(&circuit::Gate::Addition(x, y), &c1),
      },
    },
    formulas::Expression::Minus(a, b) => match (circuit::expand_term(call, names, &**a, c)) {
      (x, c0) => match (circuit::expand_term(call, names, &**b, &c0)) {
        (y, c1) => circuit::add_gate(&circuit::Gate::Subtraction(x, y), &c1),
      },
    },
    formulas::Expression::Times(a, b) => match (circuit::expand_term(call, names, &**a, c)) {
      (x, c0) => match (circuit::expand_term(call, names, &**b, &c0)) {
        (y, c1) => circuit::add_gate(&circuit::Gate::Multiplication(x, y), &c1),
      },
    },
    formulas::Expression::Opposite(a) => match (circuit::expand_term(call, names, &**a, c)) {
      (x, c0) => circuit::add_gate(&circuit::Gate::Subtraction(Int::small(0), x), &c0),
    },
    formulas::Expression::Power(a, k) => match (circuit::literal_power(&**a, k)) {
      Some(x) => circuit::add_gate(&circuit::Gate::Constant(x), c),
      None => match Int::as_n(k) {
        None => circuit::add_gate(&circuit::Gate::Constant(Int::small(1)), c),
        Some(k__) => match (circuit::expand_term(call, names, &**a, c)) {
          (x, c0) => circuit::add_power(&x, &k__, &c0),
        },
      },
    },
    formulas::Expression::Selected(a, b, bit) => match (circuit::expand_term(call, names, &**a, c)) {
      (x, c0) => match (circuit::expand_term(call, names, &**b, &c0)) {
        (y, c1) => match (circuit::expand_term(call, names, &**bit, &c1)) {
          (z, c2) => circuit::add_gate(&circuit::Gate::Selection(x, y, z), &c2),
        },
      },
    },
    formulas::Expression::Applied(f, arguments) => match (circuit::expand_each(&{
      let call = Clone::clone(call);
      let names = Clone::clone(names);
      Fun::new(move |e__| {
        let call = Clone::clone(&call);
        let e__ = Clone::clone(e__);
        let names = Clone::clone(&names);
        Fun::new(move |c__| circuit::expand_term(&call, &names, &e__, c__))
      })
    }, arguments, c)) {
      (xs, c0) => match (Fun::call(&Fun::call(&Fun::call(call, f), &xs), &c0)) {
        (ys, c1) => (list::nth(&Int::small(0), &ys, &Int::small(0)), c1),
      },
    },
  }
}

pub fn first_gate(f: &formulas::Written) -> Int {
  Int::succ(&representation::count((match (match f { formulas::Written { main: main, callees: _ } => main }) { formulas::Block { kinds: kinds, lines: _, results: _ } => kinds })))
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Gate {
  Constant(Int),
  Addition(Int, Int),
  Subtraction(Int, Int),
  Multiplication(Int, Int),
  Selection(Int, Int, Int),
}
impl Term for Gate {
  fn write(&self, out: &mut String) {
    match *self {
      circuit::Gate::Constant(ref x0) => write_application(out, "@Limbsmith.Formula.Circuit.Constant", &[x0]),
      circuit::Gate::Addition(ref x0, ref x1) => write_application(out, "@Limbsmith.Formula.Circuit.Addition", &[x0, x1]),
      circuit::Gate::Subtraction(ref x0, ref x1) => write_application(out, "@Limbsmith.Formula.Circuit.Subtraction", &[x0, x1]),
      circuit::Gate::Multiplication(ref x0, ref x1) => write_application(out, "@Limbsmith.Formula.Circuit.Multiplication", &[x0, x1]),
      circuit::Gate::Selection(ref x0, ref x1, ref x2) => write_application(out, "@Limbsmith.Formula.Circuit.Selection", &[x0, x1, x2]),
    }
  }
}

pub fn is_acyclic(first: &Int, limit: &Int, gs: &List<(Int, circuit::Gate)>) -> bool {
  let mut first = first;
  let mut limit = Clone::clone(limit);
  let mut gs = gs;
  loop {
    let __next = match List::split(gs) {
      None => return true,
      Some((p, earlier)) => match (p) {
        (i, g) => match (match (match (Int::leb(first, i)) {
          true => Int::ltb(i, &limit),
          false => false,
        }) {
          true => circuit::reads_below(i, g),
          false => false,
        }) {
          true => (first, Clone::clone(i), earlier, ),
          false => return false,
        },
      },
    };
    (first, limit, gs, ) = __next;
  }
}

pub fn literal_power(a: &formulas::Expression, k: &Int) -> Option<Int> {
  match (a) {
    formulas::Expression::Literal(x) => match (Int::leb(&Int::mul(&Int::log2(&Int::abs(x)), &Int::clone(k)), &Int::small(8192))) {
      true => Some(Int::pow(x, &Int::clone(k))),
      false => None,
    },
    _ => None,
  }
}

pub fn reads_below(i: &Int, g: &circuit::Gate) -> bool {
  match (g) {
    circuit::Gate::Constant(_) => true,
    circuit::Gate::Addition(a, b) => match (Int::ltb(a, i)) {
      true => Int::ltb(b, i),
      false => false,
    },
    circuit::Gate::Subtraction(a, b) => match (Int::ltb(a, i)) {
      true => Int::ltb(b, i),
      false => false,
    },
    circuit::Gate::Multiplication(a, b) => match (Int::ltb(a, i)) {
      true => Int::ltb(b, i),
      false => false,
    },
    circuit::Gate::Selection(a, b, c) => match (match (Int::ltb(a, i)) {
      true => Int::ltb(b, i),
      false => false,
    }) {
      true => Int::ltb(c, i),
      false => false,
    },
  }
}
