//! Extracted from `Limbsmith.Drivers.Pattern`. Do not edit.

use crate::prelude::*;

pub fn bind(body: &table::Table<program::Statement>, found: &table::Table<program::Atom>, e: &pattern::Pattern, x: &program::Atom) -> table::Table<program::Atom> {
  let mut body = body;
  let mut found = Clone::clone(found);
  let mut e = e;
  let mut x = Clone::clone(x);
  loop {
    let __next = match (e) {
      pattern::Pattern::Given(i) => return table::insert(&found, i, &x),
      pattern::Pattern::Fixed(_) => return found,
      pattern::Pattern::Formed(f, a, b, c) => match (pattern::formed_from(body, f, &x)) {
        Some(p) => match (p) {
          (p0, w) => match (p0) {
            (u, v) => (body, pattern::bind(body, &pattern::bind(body, &found, &**a, &u), &**b, &v), &**c, w, ),
          },
        },
        None => return found,
      },
    };
    (body, found, e, x, ) = __next;
  }
}

pub fn formed_from(body: &table::Table<program::Statement>, f: &pattern::Former, x: &program::Atom) -> Option<((program::Atom, program::Atom), program::Atom)> {
  match (x) {
    program::Atom::Low(i) => match (pattern::uses_high(f)) {
      true => None,
      false => match (table::lookup(body, i)) {
        Some(s) => match (Int::eqb((match &s { program::Statement { word_size: word_size, operator: _ } => word_size }), &Int::small(64))) {
          true => pattern::operands_as(f, (match &s { program::Statement { word_size: _, operator: operator } => operator })),
          false => None,
        },
        None => None,
      },
    },
    program::Atom::High(i) => match (pattern::uses_high(f)) {
      true => match (table::lookup(body, i)) {
        Some(s) => match (Int::eqb((match &s { program::Statement { word_size: word_size, operator: _ } => word_size }), &Int::small(64))) {
          true => pattern::operands_as(f, (match &s { program::Statement { word_size: _, operator: operator } => operator })),
          false => None,
        },
        None => None,
      },
      false => None,
    },
    _ => None,
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Former {
  SumOf,
  DifferenceOf,
  ProductOf,
  BitsBelow(Int),
  BitsAbove(Int),
  ShiftedLeft(Int),
  ShiftedSigned(Int),
  AndOf,
  OrOf,
  XorOf,
  ChoiceOf,
}
impl Term for Former {
  fn write(&self, out: &mut String) {
    match *self {
      pattern::Former::SumOf => write_application(out, "@Limbsmith.Drivers.Pattern.SumOf", &[]),
      pattern::Former::DifferenceOf => write_application(out, "@Limbsmith.Drivers.Pattern.DifferenceOf", &[]),
      pattern::Former::ProductOf => write_application(out, "@Limbsmith.Drivers.Pattern.ProductOf", &[]),
      pattern::Former::BitsBelow(ref x0) => write_application(out, "@Limbsmith.Drivers.Pattern.BitsBelow", &[x0]),
      pattern::Former::BitsAbove(ref x0) => write_application(out, "@Limbsmith.Drivers.Pattern.BitsAbove", &[x0]),
      pattern::Former::ShiftedLeft(ref x0) => write_application(out, "@Limbsmith.Drivers.Pattern.ShiftedLeft", &[x0]),
      pattern::Former::ShiftedSigned(ref x0) => write_application(out, "@Limbsmith.Drivers.Pattern.ShiftedSigned", &[x0]),
      pattern::Former::AndOf => write_application(out, "@Limbsmith.Drivers.Pattern.AndOf", &[]),
      pattern::Former::OrOf => write_application(out, "@Limbsmith.Drivers.Pattern.OrOf", &[]),
      pattern::Former::XorOf => write_application(out, "@Limbsmith.Drivers.Pattern.XorOf", &[]),
      pattern::Former::ChoiceOf => write_application(out, "@Limbsmith.Drivers.Pattern.ChoiceOf", &[]),
    }
  }
}

pub fn is_before(position: &Int, x: &program::Atom) -> bool {
  match (x) {
    program::Atom::Low(i) => Int::ltb(i, position),
    program::Atom::High(i) => Int::ltb(i, position),
    _ => true,
  }
}

pub fn matches(body: &table::Table<program::Statement>, stack: &List<program::Atom>, e: &pattern::Pattern, x: &program::Atom) -> bool {
  let mut body = body;
  let mut stack = stack;
  let mut e = e;
  let mut x = Clone::clone(x);
  loop {
    let __next = match (e) {
      pattern::Pattern::Given(i) => return pattern::same_atom(&x, &list::nth(&Int::clone(i), stack, &program::Atom::Const(Int::small(0)))),
      pattern::Pattern::Fixed(c) => return pattern::same_atom(&x, &program::Atom::Const(Clone::clone(c))),
      pattern::Pattern::Formed(f, a, b, c) => match (pattern::formed_from(body, f, &x)) {
        Some(p) => match (p) {
          (p0, w) => match (p0) {
            (u, v) => match (match (pattern::matches(body, stack, &**a, &u)) {
              true => pattern::matches(body, stack, &**b, &v),
              false => false,
            }) {
              true => (body, stack, &**c, w, ),
              false => return false,
            },
          },
        },
        None => return false,
      },
    };
    (body, stack, e, x, ) = __next;
  }
}

pub fn op_of(f: &pattern::Former, a: &program::Atom, b: &program::Atom, c: &program::Atom) -> program::Op {
  match (f) {
    pattern::Former::SumOf => program::Op::Add(Clone::clone(a), Clone::clone(b), Clone::clone(c)),
    pattern::Former::DifferenceOf => program::Op::Sub(Clone::clone(a), Clone::clone(b), Clone::clone(c)),
    pattern::Former::ProductOf => program::Op::Mul(Clone::clone(a), Clone::clone(b)),
    pattern::Former::BitsBelow(k) => program::Op::Split(Clone::clone(a), Clone::clone(k)),
    pattern::Former::BitsAbove(k) => program::Op::Split(Clone::clone(a), Clone::clone(k)),
    pattern::Former::ShiftedLeft(k) => program::Op::Shl(Clone::clone(a), Clone::clone(k)),
    pattern::Former::ShiftedSigned(k) => program::Op::Sar(Clone::clone(a), Clone::clone(k)),
    pattern::Former::AndOf => program::Op::Bitwise(program::BitOp::And, Clone::clone(a), Clone::clone(b)),
    pattern::Former::OrOf => program::Op::Bitwise(program::BitOp::Or, Clone::clone(a), Clone::clone(b)),
    pattern::Former::XorOf => program::Op::Bitwise(program::BitOp::Xor, Clone::clone(a), Clone::clone(b)),
    pattern::Former::ChoiceOf => program::Op::Select(Clone::clone(a), Clone::clone(b), Clone::clone(c)),
  }
}

pub fn operands_as(f: &pattern::Former, o: &program::Op) -> Option<((program::Atom, program::Atom), program::Atom)> {
  {
    let none = program::Atom::Const(Int::small(0));
    match (f) {
      pattern::Former::SumOf => match (o) {
        program::Op::Add(a, b, c) => Some(((Clone::clone(a), Clone::clone(b)), Clone::clone(c))),
        _ => None,
      },
      pattern::Former::DifferenceOf => match (o) {
        program::Op::Sub(a, b, c) => Some(((Clone::clone(a), Clone::clone(b)), Clone::clone(c))),
        _ => None,
      },
      pattern::Former::ProductOf => match (o) {
        program::Op::Mul(a, b) => Some(((Clone::clone(a), Clone::clone(b)), Clone::clone(&none))),
        _ => None,
      },
      pattern::Former::BitsBelow(k) => match (o) {
        program::Op::Split(a, j) => match (Int::eqb(k, j)) {
          true => Some(((Clone::clone(a), Clone::clone(&none)), Clone::clone(&none))),
          false => None,
        },
        _ => None,
      },
      pattern::Former::BitsAbove(k) => match (o) {
        program::Op::Split(a, j) => match (Int::eqb(k, j)) {
          true => Some(((Clone::clone(a), Clone::clone(&none)), Clone::clone(&none))),
          false => None,
        },
        _ => None,
      },
      pattern::Former::ShiftedLeft(k) => match (o) {
        program::Op::Shl(a, j) => match (Int::eqb(k, j)) {
          true => Some(((Clone::clone(a), Clone::clone(&none)), Clone::clone(&none))),
          false => None,
        },
        _ => None,
      },
      pattern::Former::ShiftedSigned(k) => match (o) {
        program::Op::Sar(a, j) => match (Int::eqb(k, j)) {
          true => Some(((Clone::clone(a), Clone::clone(&none)), Clone::clone(&none))),
          false => None,
        },
        _ => None,
      },
      pattern::Former::AndOf => match (o) {
        program::Op::Bitwise(f0, a, b) => match (f0) {
          program::BitOp::And => Some(((Clone::clone(a), Clone::clone(b)), Clone::clone(&none))),
          _ => None,
        },
        _ => None,
      },
      pattern::Former::OrOf => match (o) {
        program::Op::Bitwise(f0, a, b) => match (f0) {
          program::BitOp::Or => Some(((Clone::clone(a), Clone::clone(b)), Clone::clone(&none))),
          _ => None,
        },
        _ => None,
      },
      pattern::Former::XorOf => match (o) {
        program::Op::Bitwise(f0, a, b) => match (f0) {
          program::BitOp::Xor => Some(((Clone::clone(a), Clone::clone(b)), Clone::clone(&none))),
          _ => None,
        },
        _ => None,
      },
      pattern::Former::ChoiceOf => match (o) {
        program::Op::Select(a, b, c) => Some(((Clone::clone(a), Clone::clone(b)), Clone::clone(c))),
        _ => None,
      },
    }
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Pattern {
  Given(Int),
  Fixed(Int),
  Formed(pattern::Former, Rc<pattern::Pattern>, Rc<pattern::Pattern>, Rc<pattern::Pattern>),
}
impl Term for Pattern {
  fn write(&self, out: &mut String) {
    match *self {
      pattern::Pattern::Given(ref x0) => write_application(out, "@Limbsmith.Drivers.Pattern.Given", &[x0]),
      pattern::Pattern::Fixed(ref x0) => write_application(out, "@Limbsmith.Drivers.Pattern.Fixed", &[x0]),
      pattern::Pattern::Formed(ref x0, ref x1, ref x2, ref x3) => write_application(out, "@Limbsmith.Drivers.Pattern.Formed", &[x0, x1, x2, x3]),
    }
  }
}

pub fn performs(p: &program::Program, stages: &List<pattern::Stage>, start: &List<Int>) -> bool {
  match (pattern::uses_earlier(&Int::small(0), (match p { program::Program { input_widths: _, statements: statements, output_atoms: _ } => statements }))) {
    true => match (pattern::stack_before_all(&table::table_of((match p { program::Program { input_widths: _, statements: statements, output_atoms: _ } => statements })), stages, (match p { program::Program { input_widths: _, statements: _, output_atoms: output_atoms } => output_atoms }))) {
      Some(stack) => script::pairwise(&{
        Fun::new(move |x| {
          let x = Clone::clone(x);
          Fun::new(move |i| pattern::same_atom(&x, &program::Atom::Input(Clone::clone(i))))
        })
      }, &stack, start),
      None => false,
    },
    false => false,
  }
}

pub fn same_atom(a: &program::Atom, b: &program::Atom) -> bool {
  match (a) {
    program::Atom::Const(x) => match (b) {
      program::Atom::Const(y) => Int::eqb(x, y),
      _ => false,
    },
    program::Atom::Input(i) => match (b) {
      program::Atom::Input(j) => Int::eqb(i, j),
      _ => false,
    },
    program::Atom::Low(i) => match (b) {
      program::Atom::Low(j) => Int::eqb(i, j),
      _ => false,
    },
    program::Atom::High(i) => match (b) {
      program::Atom::High(j) => Int::eqb(i, j),
      _ => false,
    },
  }
}

pub fn stack_before(body: &table::Table<program::Statement>, s: &pattern::Stage, after: &List<program::Atom>) -> Option<List<program::Atom>> {
  {
    let made = list::firstn(&datatypes::length((match s { pattern::Stage { consumed: _, produced: produced } => produced })), after);
    {
      let found = list::fold_left(&{
        let body = Clone::clone(body);
        Fun::new(move |t| {
          let body = Clone::clone(&body);
          let t = Clone::clone(t);
          Fun::new(move |pair| pattern::bind(&body, &t, (match pair { (x, _) => x }), (match pair { (_, y) => y })))
        })
      }, &list::combine((match s { pattern::Stage { consumed: _, produced: produced } => produced }), &made), &table::empty_table());
      {
        let used = list::map(&{
          let found = found;
          Fun::new(move |i| match (table::lookup(&found, &Int::clone(i))) {
            Some(x) => x,
            None => program::Atom::Const(Int::small(0)),
          })
        }, &list::seq(&Int::small(0), (match s { pattern::Stage { consumed: consumed, produced: _ } => consumed })));
        {
          let before = datatypes::app(&used, &list::skipn(&datatypes::length((match s { pattern::Stage { consumed: _, produced: produced } => produced })), after));
          match (script::pairwise(&{
            let __1 = &before;
            {
              let __0 = body;
              {
                let __0 = Clone::clone(__0);
                let __1 = Clone::clone(__1);
                Fun::new(move |__2| {
                  let __0 = Clone::clone(&__0);
                  let __1 = Clone::clone(&__1);
                  let __2 = Clone::clone(__2);
                  Fun::new(move |__3| pattern::matches(&__0, &__1, &__2, __3))
                })
              }
            }
          }, (match s { pattern::Stage { consumed: _, produced: produced } => produced }), &made)) {
            true => Some(Clone::clone(&before)),
            false => None,
          }
        }
      }
    }
  }
}

pub fn stack_before_all(body: &table::Table<program::Statement>, stages: &List<pattern::Stage>, after: &List<program::Atom>) -> Option<List<program::Atom>> {
  match List::split(stages) {
    None => Some(Clone::clone(after)),
    Some((s, later)) => match (pattern::stack_before_all(body, later, after)) {
      Some(between) => pattern::stack_before(body, s, &between),
      None => None,
    },
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stage {
  pub consumed: Int,
  pub produced: List<pattern::Pattern>,
}
impl Term for Stage {
  fn write(&self, out: &mut String) {
    match *self {
      pattern::Stage { consumed: ref x0, produced: ref x1 } => write_application(out, "@Limbsmith.Drivers.Pattern.Stage", &[x0, x1]),
    }
  }
}

pub fn uses_earlier(position: &Int, body: &List<program::Statement>) -> bool {
  let mut position = Clone::clone(position);
  let mut body = body;
  loop {
    let __next = match List::split(body) {
      None => return true,
      Some((s, rest)) => match (list::forallb(&{
        let __0 = &position;
        {
          let __0 = Clone::clone(__0);
          Fun::new(move |__1| pattern::is_before(&__0, __1))
        }
      }, &program::operands((match s { program::Statement { word_size: _, operator: operator } => operator })))) {
        true => (Int::succ(&position), rest, ),
        false => return false,
      },
    };
    (position, body, ) = __next;
  }
}

pub fn uses_high(f: &pattern::Former) -> bool {
  match (f) {
    pattern::Former::BitsAbove(_) => true,
    _ => false,
  }
}
