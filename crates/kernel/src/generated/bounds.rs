//! Extracted from `Limbsmith.Word.Bounds`. Do not edit.

use crate::prelude::*;

pub fn all_ones_above(x: &Int) -> Int {
  match (Int::eqb(x, &Int::small(0))) {
    true => Int::small(0),
    false => Int::sub(&Int::pow(&Int::small(2), &Int::add(&Int::log2(x), &Int::small(1))), &Int::small(1)),
  }
}

pub fn below(limit: &Int, x: &Int) -> bool {
  match (Int::leb(&Int::small(0), x)) {
    true => Int::ltb(x, limit),
    false => false,
  }
}

pub fn bound_statements(b: &bounds::Bounds, body: &List<program::Statement>) -> (bounds::Bounds, bool) {
  let mut b = Clone::clone(b);
  let mut body = body;
  loop {
    let __next = match List::split(body) {
      None => return (Clone::clone(&b), true),
      Some((s, rest)) => match (bounds::in_order(&{
        let __0 = &b;
        {
          let __0 = Clone::clone(__0);
          Fun::new(move |__1| bounds::largest(&__0, __1))
        }
      }, s)) {
        true => (bounds::bounds_after(&b, s), rest, ),
        false => return (Clone::clone(&b), false),
      },
    };
    (b, body, ) = __next;
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bounds {
  pub input_bounds: table::Table<Int>,
  pub result_bounds: table::Table<(Int, Int)>,
  pub statement_count: Int,
}
impl Term for Bounds {
  fn write(&self, out: &mut String) {
    match *self {
      bounds::Bounds { input_bounds: ref x0, result_bounds: ref x1, statement_count: ref x2 } => write_application(out, "@Limbsmith.Word.Bounds.Bounds", &[x0, x1, x2]),
    }
  }
}

pub fn bounds_after(b: &bounds::Bounds, s: &program::Statement) -> bounds::Bounds {
  bounds::Bounds { input_bounds: match (b) {
      bounds::Bounds { input_bounds: input_bounds, result_bounds: _, statement_count: _ } => Clone::clone(input_bounds),
    }, result_bounds: table::insert((match b { bounds::Bounds { input_bounds: _, result_bounds: result_bounds, statement_count: _ } => result_bounds }), (match b { bounds::Bounds { input_bounds: _, result_bounds: _, statement_count: statement_count } => statement_count }), &bounds::largest_results(&{
      let __0 = b;
      {
        let __0 = Clone::clone(__0);
        Fun::new(move |__1| bounds::largest(&__0, __1))
      }
    }, s)), statement_count: Int::succ((match b { bounds::Bounds { input_bounds: _, result_bounds: _, statement_count: statement_count } => statement_count })) }
}

pub fn bounds_of(p: &program::Program) -> Option<bounds::Bounds> {
  match (list::forallb(&{
    Fun::new(move |__0| bounds::is_width(__0))
  }, (match p { program::Program { input_widths: input_widths, statements: _, output_atoms: _ } => input_widths }))) {
    true => match (bounds::bound_statements(&bounds::bounds_of_inputs((match p { program::Program { input_widths: input_widths, statements: _, output_atoms: _ } => input_widths })), (match p { program::Program { input_widths: _, statements: statements, output_atoms: _ } => statements }))) {
      (b, complete) => match (match (complete) {
        true => list::forallb(&{
          let b = Clone::clone(&b);
          Fun::new(move |a| bounds::below(&Int::pow(&Int::small(2), &Int::small(64)), &bounds::largest(&b, a)))
        }, (match p { program::Program { input_widths: _, statements: _, output_atoms: output_atoms } => output_atoms })),
        false => false,
      }) {
        true => Some(Clone::clone(&b)),
        false => None,
      },
    },
    false => None,
  }
}

pub fn bounds_of_inputs(widths: &List<Int>) -> bounds::Bounds {
  bounds::Bounds { input_bounds: table::table_of(&list::map(&{
      Fun::new(move |bits| Int::sub(&Int::pow(&Int::small(2), bits), &Int::small(1)))
    }, widths)), result_bounds: table::empty_table(), statement_count: Int::small(0) }
}

pub fn in_order(m: &Fun<program::Atom, Int>, s: &program::Statement) -> bool {
  {
    let bits = (match s { program::Statement { word_size: word_size, operator: _ } => word_size });
    match (bounds::is_width(bits)) {
      true => {
        let w = Int::pow(&Int::small(2), bits);
        match (list::forallb(&{
          let m = Clone::clone(m);
          let w = w;
          Fun::new(move |a| bounds::below(&w, &Fun::call(&m, a)))
        }, &program::operands((match s { program::Statement { word_size: _, operator: operator } => operator })))) {
          true => match ((match s { program::Statement { word_size: _, operator: operator } => operator })) {
            program::Op::Add(_, _, c) => Int::leb(&Fun::call(m, c), &Int::small(1)),
            program::Op::Sub(_, _, c) => Int::leb(&Fun::call(m, c), &Int::small(1)),
            program::Op::Split(_, k) => match (Int::ltb(&Int::small(0), k)) {
              true => Int::ltb(k, bits),
              false => false,
            },
            program::Op::Join(_, _, k) => match (Int::ltb(&Int::small(0), k)) {
              true => Int::ltb(k, bits),
              false => false,
            },
            program::Op::Shl(_, k) => match (Int::ltb(&Int::small(0), k)) {
              true => Int::ltb(k, bits),
              false => false,
            },
            program::Op::Sar(_, k) => match (Int::ltb(&Int::small(0), k)) {
              true => Int::ltb(k, bits),
              false => false,
            },
            program::Op::Select(c, _, _) => Int::leb(&Fun::call(m, c), &Int::small(1)),
            _ => true,
          },
          false => false,
        }
      },
      false => false,
    }
  }
}

pub fn is_width(bits: &Int) -> bool {
  match (Int::ltb(&Int::small(0), bits)) {
    true => Int::leb(bits, &Int::small(64)),
    false => false,
  }
}

pub fn largest(b: &bounds::Bounds, a: &program::Atom) -> Int {
  match (a) {
    program::Atom::Const(c) => Clone::clone(c),
    program::Atom::Input(i) => match (table::lookup((match b { bounds::Bounds { input_bounds: input_bounds, result_bounds: _, statement_count: _ } => input_bounds }), i)) {
      Some(m) => m,
      None => Int::small(-1),
    },
    program::Atom::Low(i) => match (table::lookup((match b { bounds::Bounds { input_bounds: _, result_bounds: result_bounds, statement_count: _ } => result_bounds }), i)) {
      Some(m) => match (m) {
        (x, _) => x,
      },
      None => Int::small(-1),
    },
    program::Atom::High(i) => match (table::lookup((match b { bounds::Bounds { input_bounds: _, result_bounds: result_bounds, statement_count: _ } => result_bounds }), i)) {
      Some(m) => match (m) {
        (_, y) => y,
      },
      None => Int::small(-1),
    },
  }
}

pub fn largest_results(m: &Fun<program::Atom, Int>, s: &program::Statement) -> (Int, Int) {
  {
    let w = Int::pow(&Int::small(2), (match s { program::Statement { word_size: word_size, operator: _ } => word_size }));
    match ((match s { program::Statement { word_size: _, operator: operator } => operator })) {
      program::Op::Add(a, b, c) => {
        let t = Int::add(&Int::add(&Fun::call(m, a), &Fun::call(m, b)), &Fun::call(m, c));
        (Int::min(&t, &Int::sub(&w, &Int::small(1))), Int::div(&t, &w))
      },
      program::Op::Sub(_, _, _) => (Int::sub(&w, &Int::small(1)), Int::small(1)),
      program::Op::Mul(a, b) => {
        let t = Int::mul(&Fun::call(m, a), &Fun::call(m, b));
        (Int::min(&t, &Int::sub(&w, &Int::small(1))), Int::div(&t, &w))
      },
      program::Op::MulSigned(_, _) => (Int::sub(&w, &Int::small(1)), Int::sub(&w, &Int::small(1))),
      program::Op::Split(a, k) => (Int::min(&Fun::call(m, a), &Int::sub(&Int::pow(&Int::small(2), k), &Int::small(1))), Int::div(&Fun::call(m, a), &Int::pow(&Int::small(2), k))),
      program::Op::Join(a, b, k) => (Int::min(&Int::add(&Int::min(&Fun::call(m, a), &Int::sub(&Int::pow(&Int::small(2), k), &Int::small(1))), &Int::mul(&Int::pow(&Int::small(2), k), &Fun::call(m, b))), &Int::sub(&w, &Int::small(1))), Int::small(0)),
      program::Op::Shl(a, k) => (Int::min(&Int::mul(&Fun::call(m, a), &Int::pow(&Int::small(2), k)), &Int::sub(&w, &Int::small(1))), Int::small(0)),
      program::Op::Sar(_, _) => (Int::sub(&w, &Int::small(1)), Int::small(0)),
      program::Op::Bitwise(f, a, b) => match (f) {
        program::BitOp::And => (Int::min(&Fun::call(m, a), &Fun::call(m, b)), Int::small(0)),
        _ => (bounds::all_ones_above(&Int::max(&Fun::call(m, a), &Fun::call(m, b))), Int::small(0)),
      },
      program::Op::Select(_, a, b) => (Int::max(&Fun::call(m, a), &Fun::call(m, b)), Int::small(0)),
      program::Op::NonZero(_) => (Int::small(1), Int::small(0)),
    }
  }
}

pub fn well_formed(p: &program::Program) -> bool {
  match (bounds::bounds_of(p)) {
    Some(_) => true,
    None => false,
  }
}
