//! Extracted from `Limbsmith.Lift.Value`. Do not edit.

use crate::prelude::*;

pub fn append(s: &program::Statement, b: &value::Builder) -> value::Builder {
  value::Builder { lines: List::cons(value::Line { line_index: match (b) {
        value::Builder { lines: _, line_count: line_count, current: _ } => Clone::clone(line_count),
      }, line_origin: match (b) {
        value::Builder { lines: _, line_count: _, current: current } => Clone::clone(current),
      }, line_statement: Clone::clone(s) }, match (b) {
      value::Builder { lines: lines, line_count: _, current: _ } => Clone::clone(lines),
    }), line_count: Int::succ((match b { value::Builder { lines: _, line_count: line_count, current: _ } => line_count })), current: match (b) {
      value::Builder { lines: _, line_count: _, current: current } => Clone::clone(current),
    } }
}

pub fn atom_eqb(a: &program::Atom, b: &program::Atom) -> bool {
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

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Base {
  At(call::Block),
  Code,
  Caller,
  Initial(Int),
}
impl Term for Base {
  fn write(&self, out: &mut String) {
    match *self {
      value::Base::At(ref x0) => write_application(out, "@Limbsmith.Lift.Value.At", &[x0]),
      value::Base::Code => write_application(out, "@Limbsmith.Lift.Value.Code", &[]),
      value::Base::Caller => write_application(out, "@Limbsmith.Lift.Value.Caller", &[]),
      value::Base::Initial(ref x0) => write_application(out, "@Limbsmith.Lift.Value.Initial", &[x0]),
    }
  }
}

pub fn base_eqb(a: &value::Base, b: &value::Base) -> bool {
  match (a) {
    value::Base::At(x) => match (b) {
      value::Base::At(y) => Int::eqb(&value::block_key(x), &value::block_key(y)),
      _ => false,
    },
    value::Base::Code => match (b) {
      value::Base::Code => true,
      _ => false,
    },
    value::Base::Caller => match (b) {
      value::Base::Caller => true,
      _ => false,
    },
    value::Base::Initial(r) => match (b) {
      value::Base::Initial(r__) => Int::eqb(r, r__),
      _ => false,
    },
  }
}

pub fn block_key(b: &call::Block) -> Int {
  match (b) {
    call::Block::Stack => Int::small(0),
    call::Block::Argument(i) => Int::add(&Int::mul(&Int::small(2), i), &Int::small(1)),
    call::Block::Data(n) => Int::add(&Int::mul(&Int::small(2), n), &Int::small(2)),
  }
}

pub fn bounded(a: &program::Atom, at_most: &Int) -> value::Value {
  match (Int::eqb(at_most, &Int::small(0))) {
    true => value::constant(&Int::small(0)),
    false => match (Int::eqb(at_most, &Int::small(1))) {
      true => value::Value::Known(value::Number::Choice(Clone::clone(a), Int::small(1), Int::small(0))),
      false => value::Value::Known(value::Number::Word(Clone::clone(a), Clone::clone(at_most))),
    },
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Builder {
  pub lines: List<value::Line>,
  pub line_count: Int,
  pub current: Int,
}
impl Term for Builder {
  fn write(&self, out: &mut String) {
    match *self {
      value::Builder { lines: ref x0, line_count: ref x1, current: ref x2 } => write_application(out, "@Limbsmith.Lift.Value.Builder", &[x0, x1, x2]),
    }
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cause {
  UnsetMemory,
  UnsetRegister(Int),
  AboveArgument,
  OverwrittenInPlace,
  AddressArithmetic,
  IllFormed,
}
impl Term for Cause {
  fn write(&self, out: &mut String) {
    match *self {
      value::Cause::UnsetMemory => write_application(out, "@Limbsmith.Lift.Value.UnsetMemory", &[]),
      value::Cause::UnsetRegister(ref x0) => write_application(out, "@Limbsmith.Lift.Value.UnsetRegister", &[x0]),
      value::Cause::AboveArgument => write_application(out, "@Limbsmith.Lift.Value.AboveArgument", &[]),
      value::Cause::OverwrittenInPlace => write_application(out, "@Limbsmith.Lift.Value.OverwrittenInPlace", &[]),
      value::Cause::AddressArithmetic => write_application(out, "@Limbsmith.Lift.Value.AddressArithmetic", &[]),
      value::Cause::IllFormed => write_application(out, "@Limbsmith.Lift.Value.IllFormed", &[]),
    }
  }
}

pub fn choice(bit: &program::Atom, if_set: &Int, if_clear: &Int) -> value::Value {
  match (Int::eqb(if_set, if_clear)) {
    true => value::constant(if_set),
    false => value::Value::Known(value::Number::Choice(Clone::clone(bit), Clone::clone(if_set), Clone::clone(if_clear))),
  }
}

pub fn constant(c: &Int) -> value::Value {
  value::Value::Known(value::Number::Constant(Clone::clone(c)))
}

pub fn emit(w: &Int, o: &micro::Primitive, x: &(program::Atom, Int), y: &(program::Atom, Int), z: &(program::Atom, Int), b: &value::Builder) -> ((value::Value, value::Value), value::Builder) {
  {
    let limits = {
      let x = Clone::clone(x);
      let y = Clone::clone(y);
      let z = Clone::clone(z);
      Fun::new(move |a| value::of_three((match &x { (_, y0) => y0 }), (match &y { (_, y0) => y0 }), (match &z { (_, y0) => y0 }), a))
    };
    match (bounds::in_order(&limits, &value::shape(w, o))) {
      true => {
        let m = bounds::largest_results(&limits, &value::shape(w, o));
        ((value::bounded(&program::Atom::Low(match (b) {
          value::Builder { lines: _, line_count: line_count, current: _ } => Clone::clone(line_count),
        }), (match &m { (x0, _) => x0 })), value::bounded(&program::Atom::High(match (b) {
          value::Builder { lines: _, line_count: line_count, current: _ } => Clone::clone(line_count),
        }), (match &m { (_, y0) => y0 }))), value::append(&program::Statement { word_size: Clone::clone(w), operator: micro::operation(o, (match x { (x0, _) => x0 }), (match y { (x0, _) => x0 }), (match z { (x0, _) => x0 })) }, b))
      },
      false => ((value::Value::Unknown(value::Cause::IllFormed, match (b) {
        value::Builder { lines: _, line_count: _, current: current } => Clone::clone(current),
      }), value::Value::Unknown(value::Cause::IllFormed, match (b) {
        value::Builder { lines: _, line_count: _, current: current } => Clone::clone(current),
      })), Clone::clone(b)),
    }
  }
}

pub fn fits(k: &Int, v: &value::Value) -> bool {
  match (value::whole(v)) {
    value::Value::Known(n) => match (n) {
      value::Number::Constant(c) => bounds::below(&Int::pow(&Int::small(2), k), &c),
      value::Number::Word(_, m) => Int::ltb(&m, &Int::pow(&Int::small(2), k)),
      value::Number::Choice(_, x, y) => match (bounds::below(&Int::pow(&Int::small(2), k), &x)) {
        true => bounds::below(&Int::pow(&Int::small(2), k), &y),
        false => false,
      },
    },
    _ => false,
  }
}

pub fn is_constant(c: &Int, v: &value::Value) -> bool {
  match (v) {
    value::Value::Known(n) => match (n) {
      value::Number::Constant(c__) => Int::eqb(c__, c),
      _ => false,
    },
    _ => false,
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
  pub line_index: Int,
  pub line_origin: Int,
  pub line_statement: program::Statement,
}
impl Term for Line {
  fn write(&self, out: &mut String) {
    match *self {
      value::Line { line_index: ref x0, line_origin: ref x1, line_statement: ref x2 } => write_application(out, "@Limbsmith.Lift.Value.Line", &[x0, x1, x2]),
    }
  }
}

pub fn materialize(w: &Int, n: &value::Number, b: &value::Builder) -> ((program::Atom, Int), value::Builder) {
  match (n) {
    value::Number::Constant(c) => ((program::Atom::Const(Clone::clone(c)), Clone::clone(c)), Clone::clone(b)),
    value::Number::Word(a, m) => ((Clone::clone(a), Clone::clone(m)), Clone::clone(b)),
    value::Number::Choice(bit, x, y) => match (match (Int::eqb(x, &Int::small(1))) {
      true => Int::eqb(y, &Int::small(0)),
      false => false,
    }) {
      true => ((Clone::clone(bit), Int::small(1)), Clone::clone(b)),
      false => ((program::Atom::Low(match (b) {
        value::Builder { lines: _, line_count: line_count, current: _ } => Clone::clone(line_count),
      }), Int::max(x, y)), value::append(&program::Statement { word_size: Clone::clone(w), operator: program::Op::Select(Clone::clone(bit), program::Atom::Const(Clone::clone(x)), program::Atom::Const(Clone::clone(y))) }, b)),
    },
  }
}

pub fn narrow(k: &Int, v: &value::Value, b: &value::Builder) -> (value::Value, value::Builder) {
  let mut k = k;
  let mut v = v;
  let mut b = b;
  loop {
    let __next = match (v) {
      value::Value::Known(n) => match (n) {
        value::Number::Constant(c) => return (value::constant(&Int::modulo(c, &Int::pow(&Int::small(2), k))), Clone::clone(b)),
        value::Number::Word(a, m) => match (Int::ltb(m, &Int::pow(&Int::small(2), k))) {
          true => return (Clone::clone(v), Clone::clone(b)),
          false => match (value::emit(&Int::small(64), &micro::Primitive::SplitAt(Clone::clone(k)), &(Clone::clone(a), Clone::clone(m)), &(program::Atom::Const(Int::small(0)), Int::small(0)), &(program::Atom::Const(Int::small(0)), Int::small(0)), b)) {
            (r, b0) => return (match (r) {
              (x, _) => x,
            }, b0),
          },
        },
        value::Number::Choice(bit, x, y) => return (value::choice(bit, &Int::modulo(x, &Int::pow(&Int::small(2), k)), &Int::modulo(y, &Int::pow(&Int::small(2), k))), Clone::clone(b)),
      },
      value::Value::Pointer(_, _) => return (match (Int::eqb(k, &Int::small(64))) {
        true => Clone::clone(v),
        false => value::spoiled(v, (match b { value::Builder { lines: _, line_count: _, current: current } => current })),
      }, Clone::clone(b)),
      value::Value::Prefix(j, low, all) => match (match (Int::leb(&Int::small(0), k)) {
        true => Int::leb(k, j),
        false => false,
      }) {
        true => (k, &**low, b, ),
        false => match (value::narrow(k, &**all, b)) {
          (all0, b0) => return (match (match (Int::leb(&Int::small(0), j)) {
            true => Int::leb(j, k),
            false => false,
          }) {
            true => value::prefix(j, &**low, &all0),
            false => all0,
          }, b0),
        },
      },
      value::Value::Made(how, low, high, all) => match (value::fits(k, &**all)) {
        true => return (Clone::clone(v), Clone::clone(b)),
        false => match (how) {
          value::Recipe::Joined(j) => match (match (Int::leb(&Int::small(0), k)) {
            true => Int::leb(k, j),
            false => false,
          }) {
            true => (k, &**low, b, ),
            false => match (match (Int::leb(&Int::small(0), j)) {
              true => Int::leb(j, k),
              false => false,
            }) {
              true => match (value::narrow(&Int::sub(k, j), &**high, b)) {
                (high0, b0) => match (value::narrow(k, &**all, &b0)) {
                  (all0, b1) => return (match (&all0) {
                    value::Value::Known(n) => match (n) {
                      value::Number::Word(_, _) => value::Value::Made(Clone::clone(how), low.clone(), Rc::new(high0), Rc::new(Clone::clone(&all0))),
                      _ => Clone::clone(&all0),
                    },
                    _ => Clone::clone(&all0),
                  }, b1),
                },
              },
              false => (k, &**all, b, ),
            },
          },
          _ => (k, &**all, b, ),
        },
      },
      value::Value::Unknown(_, _) => return (Clone::clone(v), Clone::clone(b)),
    };
    (k, v, b, ) = __next;
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Number {
  Constant(Int),
  Word(program::Atom, Int),
  Choice(program::Atom, Int, Int),
}
impl Term for Number {
  fn write(&self, out: &mut String) {
    match *self {
      value::Number::Constant(ref x0) => write_application(out, "@Limbsmith.Lift.Value.Constant", &[x0]),
      value::Number::Word(ref x0, ref x1) => write_application(out, "@Limbsmith.Lift.Value.Word", &[x0, x1]),
      value::Number::Choice(ref x0, ref x1, ref x2) => write_application(out, "@Limbsmith.Lift.Value.Choice", &[x0, x1, x2]),
    }
  }
}

pub fn of_three(x: &Int, y: &Int, z: &Int, a: &program::Atom) -> Int {
  match (a) {
    program::Atom::Low(_) => Clone::clone(x),
    program::Atom::High(_) => Clone::clone(y),
    _ => Clone::clone(z),
  }
}

pub fn prefix(k: &Int, low: &value::Value, all: &value::Value) -> value::Value {
  match (low) {
    value::Value::Unknown(_, _) => value::whole(all),
    _ => match (value::whole(all)) {
      value::Value::Known(n) => match (&n) {
        value::Number::Word(a, m) => match (Int::ltb(m, &Int::pow(&Int::small(2), k))) {
          true => value::Value::Known(value::Number::Word(Clone::clone(a), Clone::clone(m))),
          false => value::Value::Prefix(Clone::clone(k), Rc::new(Clone::clone(low)), Rc::new(value::Value::Known(value::Number::Word(Clone::clone(a), Clone::clone(m))))),
        },
        _ => value::Value::Known(Clone::clone(&n)),
      },
      x => value::Value::Prefix(Clone::clone(k), Rc::new(Clone::clone(low)), Rc::new(x)),
    },
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Recipe {
  Selected(program::Atom),
  Xored,
  Joined(Int),
}
impl Term for Recipe {
  fn write(&self, out: &mut String) {
    match *self {
      value::Recipe::Selected(ref x0) => write_application(out, "@Limbsmith.Lift.Value.Selected", &[x0]),
      value::Recipe::Xored => write_application(out, "@Limbsmith.Lift.Value.Xored", &[]),
      value::Recipe::Joined(ref x0) => write_application(out, "@Limbsmith.Lift.Value.Joined", &[x0]),
    }
  }
}

pub fn same(v: &value::Value, v__: &value::Value) -> bool {
  match (value::whole(v)) {
    value::Value::Known(n) => match (n) {
      value::Number::Constant(c) => match (value::whole(v__)) {
        value::Value::Known(n0) => match (n0) {
          value::Number::Constant(c__) => Int::eqb(&c, &c__),
          _ => false,
        },
        _ => false,
      },
      value::Number::Word(a, _) => match (value::whole(v__)) {
        value::Value::Known(n0) => match (n0) {
          value::Number::Word(a__, _) => value::atom_eqb(&a, &a__),
          _ => false,
        },
        _ => false,
      },
      value::Number::Choice(a, x, y) => match (value::whole(v__)) {
        value::Value::Known(n0) => match (n0) {
          value::Number::Choice(a__, x__, y__) => match (match (value::atom_eqb(&a, &a__)) {
            true => Int::eqb(&x, &x__),
            false => false,
          }) {
            true => Int::eqb(&y, &y__),
            false => false,
          },
          _ => false,
        },
        _ => false,
      },
    },
    value::Value::Pointer(b, o) => match (value::whole(v__)) {
      value::Value::Pointer(b__, o__) => match (value::base_eqb(&b, &b__)) {
        true => Int::eqb(&o, &o__),
        false => false,
      },
      _ => false,
    },
    _ => false,
  }
}

pub fn shape(w: &Int, o: &micro::Primitive) -> program::Statement {
  program::Statement { word_size: Clone::clone(w), operator: micro::operation(o, &program::Atom::Low(Int::small(0)), &program::Atom::High(Int::small(0)), &program::Atom::Input(Int::small(0))) }
}

pub fn spoiled(v: &value::Value, here: &Int) -> value::Value {
  match (value::whole(v)) {
    value::Value::Pointer(b, _) => match (b) {
      value::Base::Initial(r) => value::Value::Unknown(value::Cause::UnsetRegister(r), Clone::clone(here)),
      _ => value::Value::Unknown(value::Cause::AddressArithmetic, Clone::clone(here)),
    },
    value::Value::Unknown(why, origin) => value::Value::Unknown(why, origin),
    _ => value::Value::Unknown(value::Cause::AddressArithmetic, Clone::clone(here)),
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
  Known(value::Number),
  Pointer(value::Base, Int),
  Prefix(Int, Rc<value::Value>, Rc<value::Value>),
  Made(value::Recipe, Rc<value::Value>, Rc<value::Value>, Rc<value::Value>),
  Unknown(value::Cause, Int),
}
impl Term for Value {
  fn write(&self, out: &mut String) {
    match *self {
      value::Value::Known(ref x0) => write_application(out, "@Limbsmith.Lift.Value.Known", &[x0]),
      value::Value::Pointer(ref x0, ref x1) => write_application(out, "@Limbsmith.Lift.Value.Pointer", &[x0, x1]),
      value::Value::Prefix(ref x0, ref x1, ref x2) => write_application(out, "@Limbsmith.Lift.Value.Prefix", &[x0, x1, x2]),
      value::Value::Made(ref x0, ref x1, ref x2, ref x3) => write_application(out, "@Limbsmith.Lift.Value.Made", &[x0, x1, x2, x3]),
      value::Value::Unknown(ref x0, ref x1) => write_application(out, "@Limbsmith.Lift.Value.Unknown", &[x0, x1]),
    }
  }
}

pub fn whole(v: &value::Value) -> value::Value {
  let mut v = v;
  loop {
    let __next = match (v) {
      value::Value::Prefix(_, _, all) => (&**all, ),
      value::Value::Made(_, _, _, all) => (&**all, ),
      _ => return Clone::clone(v),
    };
    (v, ) = __next;
  }
}
