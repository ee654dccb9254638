//! Extracted from `Limbsmith.Flow.Term`. Do not edit.

use crate::prelude::*;

pub fn apply(opaque: &term::Rows, o: &term::Operator, a: &term::Value, b: &term::Value, c: &term::Value) -> term::Value {
  term::resize(&term::result_size(o), &match (o) {
    term::Operator::Lanes(f, w, count) => term::on_lanes(f, w, count, a, b, c),
    term::Operator::Bitwise(f, n) => term::on_bytes(f, n, a, b),
    term::Operator::Test(t, w) => List::cons(match (term::passes(t, w, &term::number(&term::resize(w, a)), &term::number(&term::resize(w, b)), &term::number(c))) {
      true => Int::small(1),
      false => Int::small(0),
    }, List::new()),
    term::Operator::Select(_) => match (term::is_true(c)) {
      true => Clone::clone(a),
      false => Clone::clone(b),
    },
    term::Operator::Shuffle(_) => term::pick(&Int::small(0), a, &term::shuffled(&datatypes::length(a), &Int::small(0), b)),
    term::Operator::Opaque(row, _) => Fun::call(&Fun::call(&Fun::call(&Fun::call(opaque, row), a), b), c),
  })
}

pub fn as_address(v: &term::Value) -> Int {
  term::number(&term::resize(&Int::small(8), v))
}

pub fn assign(variables: &Fun<Int, term::Value>, x: &Int, v: &term::Value, y: &Int) -> term::Value {
  match (Int::eqb(y, x)) {
    true => Clone::clone(v),
    false => Fun::call(variables, y),
  }
}

pub fn bytes_of(n: &Int, x: &Int) -> term::Value {
  match Int::as_nat(n) {
    None => List::new(),
    Some(n0) => List::cons(Int::modulo(x, &Int::small(256)), term::bytes_of(&n0, &Int::div(x, &Int::small(256)))),
  }
}

pub fn eval(opaque: &term::Rows, env: &Fun<term::Origin, Fun<Int, term::Value>>, e: &term::Term) -> term::Value {
  match (e) {
    term::Term::Named(l) => term::resize((match l { term::Leaf { origin_of: _, leaf_id: _, leaf_size: leaf_size } => leaf_size }), &Fun::call(&Fun::call(env, (match l { term::Leaf { origin_of: origin_of, leaf_id: _, leaf_size: _ } => origin_of })), (match l { term::Leaf { origin_of: _, leaf_id: leaf_id, leaf_size: _ } => leaf_id }))),
    term::Term::Const(bytes) => term::resize(&datatypes::length(bytes), bytes),
    term::Term::Slice(e0, start, size) => term::resize(size, &list::skipn(start, &term::eval(opaque, env, &**e0))),
    term::Term::Concat(low, high) => datatypes::app(&term::eval(opaque, env, &**low), &term::eval(opaque, env, &**high)),
    term::Term::Pick(e0, positions) => term::pick(&Int::small(0), &term::eval(opaque, env, &**e0), positions),
    term::Term::Apply(o, a, b, c) => term::apply(opaque, o, &term::eval(opaque, env, &**a), &term::eval(opaque, env, &**b), &term::eval(opaque, env, &**c)),
  }
}

pub fn is_true(v: &term::Value) -> bool {
  match (Int::eqb(&term::number(v), &Int::small(0))) {
    true => false,
    false => true,
  }
}

#[derive(Clone, Debug, PartialEq, Eq, Copy, Hash, PartialOrd, Ord)]
pub enum LaneOp {
  Add,
  Sub,
  Mul,
  MulHigh,
  MulHighSigned,
  Shl,
  Shr,
  Sar,
  EqualMask,
  GreaterMask,
  RoundDown,
  Quotient,
  Remainder,
}
impl crate::Term for LaneOp {
  fn write(&self, out: &mut String) {
    match *self {
      term::LaneOp::Add => write_application(out, "@Limbsmith.Flow.Term.Add", &[]),
      term::LaneOp::Sub => write_application(out, "@Limbsmith.Flow.Term.Sub", &[]),
      term::LaneOp::Mul => write_application(out, "@Limbsmith.Flow.Term.Mul", &[]),
      term::LaneOp::MulHigh => write_application(out, "@Limbsmith.Flow.Term.MulHigh", &[]),
      term::LaneOp::MulHighSigned => write_application(out, "@Limbsmith.Flow.Term.MulHighSigned", &[]),
      term::LaneOp::Shl => write_application(out, "@Limbsmith.Flow.Term.Shl", &[]),
      term::LaneOp::Shr => write_application(out, "@Limbsmith.Flow.Term.Shr", &[]),
      term::LaneOp::Sar => write_application(out, "@Limbsmith.Flow.Term.Sar", &[]),
      term::LaneOp::EqualMask => write_application(out, "@Limbsmith.Flow.Term.EqualMask", &[]),
      term::LaneOp::GreaterMask => write_application(out, "@Limbsmith.Flow.Term.GreaterMask", &[]),
      term::LaneOp::RoundDown => write_application(out, "@Limbsmith.Flow.Term.RoundDown", &[]),
      term::LaneOp::Quotient => write_application(out, "@Limbsmith.Flow.Term.Quotient", &[]),
      term::LaneOp::Remainder => write_application(out, "@Limbsmith.Flow.Term.Remainder", &[]),
    }
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Leaf {
  pub origin_of: term::Origin,
  pub leaf_id: Int,
  pub leaf_size: Int,
}
impl crate::Term for Leaf {
  fn write(&self, out: &mut String) {
    match *self {
      term::Leaf { origin_of: ref x0, leaf_id: ref x1, leaf_size: ref x2 } => write_application(out, "@Limbsmith.Flow.Term.Leaf", &[x0, x1, x2]),
    }
  }
}

pub fn number(v: &term::Value) -> Int {
  match List::split(v) {
    None => Int::small(0),
    Some((b, rest)) => Int::add(b, &Int::mul(&Int::small(256), &term::number(rest))),
  }
}

pub fn on_bytes(f: &program::BitOp, n: &Int, a: &term::Value, b: &term::Value) -> term::Value {
  match Int::as_nat(n) {
    None => List::new(),
    Some(n0) => List::cons(program::bitwise(f, &list::hd(&Int::small(0), a), &list::hd(&Int::small(0), b)), term::on_bytes(f, &n0, &list::tl(a), &list::tl(b))),
  }
}

pub fn on_lane(f: &term::LaneOp, w: &Int, a: &Int, b: &Int, c: &Int) -> Int {
  {
    let power = {
      let w = Clone::clone(w);
      Fun::new(move |n| Int::pow(&Int::small(2), &Int::min(n, &Int::mul(&Int::small(8), &Int::clone(&w)))))
    };
    match (f) {
      term::LaneOp::Add => Int::add(a, b),
      term::LaneOp::Sub => Int::sub(a, b),
      term::LaneOp::Mul => Int::mul(a, b),
      term::LaneOp::MulHigh => Int::div(&Int::mul(a, b), &term::span(w)),
      term::LaneOp::MulHighSigned => Int::div(&Int::mul(&term::with_sign(w, a), &term::with_sign(w, b)), &term::span(w)),
      term::LaneOp::Shl => Int::mul(a, &Fun::call(&power, b)),
      term::LaneOp::Shr => Int::div(a, &Fun::call(&power, b)),
      term::LaneOp::Sar => Int::div(&term::with_sign(w, a), &Fun::call(&power, b)),
      term::LaneOp::EqualMask => match (Int::eqb(a, b)) {
        true => Int::small(-1),
        false => Int::small(0),
      },
      term::LaneOp::GreaterMask => match (Int::ltb(&term::with_sign(w, b), &term::with_sign(w, a))) {
        true => Int::small(-1),
        false => Int::small(0),
      },
      term::LaneOp::RoundDown => Int::sub(a, &Int::modulo(a, b)),
      term::LaneOp::Quotient => Int::div(&Int::add(a, &Int::mul(&term::span(w), c)), b),
      term::LaneOp::Remainder => Int::modulo(&Int::add(a, &Int::mul(&term::span(w), c)), b),
    }
  }
}

pub fn on_lanes(f: &term::LaneOp, w: &Int, count: &Int, a: &term::Value, b: &term::Value, c: &term::Value) -> term::Value {
  match Int::as_nat(count) {
    None => List::new(),
    Some(count0) => datatypes::app(&term::bytes_of(w, &term::on_lane(f, w, &term::number(&term::resize(w, a)), &term::number(&term::resize(w, b)), &term::number(&term::resize(w, c)))), &term::on_lanes(f, w, &count0, &list::skipn(w, a), &list::skipn(w, b), &list::skipn(w, c))),
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Operator {
  Lanes(term::LaneOp, Int, Int),
  Bitwise(program::BitOp, Int),
  Test(term::Test, Int),
  Select(Int),
  Shuffle(Int),
  Opaque(Int, Int),
}
impl crate::Term for Operator {
  fn write(&self, out: &mut String) {
    match *self {
      term::Operator::Lanes(ref x0, ref x1, ref x2) => write_application(out, "@Limbsmith.Flow.Term.Lanes", &[x0, x1, x2]),
      term::Operator::Bitwise(ref x0, ref x1) => write_application(out, "@Limbsmith.Flow.Term.Bitwise", &[x0, x1]),
      term::Operator::Test(ref x0, ref x1) => write_application(out, "@Limbsmith.Flow.Term.Test", &[x0, x1]),
      term::Operator::Select(ref x0) => write_application(out, "@Limbsmith.Flow.Term.Select", &[x0]),
      term::Operator::Shuffle(ref x0) => write_application(out, "@Limbsmith.Flow.Term.Shuffle", &[x0]),
      term::Operator::Opaque(ref x0, ref x1) => write_application(out, "@Limbsmith.Flow.Term.Opaque", &[x0, x1]),
    }
  }
}

#[derive(Clone, Debug, PartialEq, Eq, Copy, Hash, PartialOrd, Ord)]
pub enum Origin {
  Var,
  Symbol,
  Locals,
  Register,
  Code,
  Initial,
  ReturnAddress,
}
impl crate::Term for Origin {
  fn write(&self, out: &mut String) {
    match *self {
      term::Origin::Var => write_application(out, "@Limbsmith.Flow.Term.Var", &[]),
      term::Origin::Symbol => write_application(out, "@Limbsmith.Flow.Term.Symbol", &[]),
      term::Origin::Locals => write_application(out, "@Limbsmith.Flow.Term.Locals", &[]),
      term::Origin::Register => write_application(out, "@Limbsmith.Flow.Term.Register", &[]),
      term::Origin::Code => write_application(out, "@Limbsmith.Flow.Term.Code", &[]),
      term::Origin::Initial => write_application(out, "@Limbsmith.Flow.Term.Initial", &[]),
      term::Origin::ReturnAddress => write_application(out, "@Limbsmith.Flow.Term.ReturnAddress", &[]),
    }
  }
}

pub fn passes(t: &term::Test, w: &Int, a: &Int, b: &Int, c: &Int) -> bool {
  match (t) {
    term::Test::Equal => Int::eqb(a, b),
    term::Test::Less => Int::ltb(&term::with_sign(w, a), &term::with_sign(w, b)),
    term::Test::Carry => Int::leb(&term::span(w), &Int::add(&Int::add(a, b), c)),
    term::Test::Borrow => Int::ltb(&Int::sub(&Int::sub(a, b), c), &Int::small(0)),
  }
}

pub fn pick<T1: Clone + 'static>(zero: &T1, v: &List<T1>, positions: &List<Int>) -> List<T1> {
  match List::split(positions) {
    None => List::new(),
    Some((i, rest)) => List::cons(list::nth(i, v, zero), term::pick(zero, v, rest)),
  }
}

pub fn read_bytes(m: &Fun<Int, Int>, a: &Int, n: &Int) -> term::Value {
  match Int::as_nat(n) {
    None => List::new(),
    Some(n0) => List::cons(Fun::call(m, a), term::read_bytes(m, &Int::add(a, &Int::small(1)), &n0)),
  }
}

pub fn resize(n: &Int, v: &term::Value) -> term::Value {
  match Int::as_nat(n) {
    None => List::new(),
    Some(n0) => List::cons(Int::modulo(&list::hd(&Int::small(0), v), &Int::small(256)), term::resize(&n0, &list::tl(v))),
  }
}

pub fn result_size(o: &term::Operator) -> Int {
  match (o) {
    term::Operator::Lanes(_, w, count) => Int::mul(w, count),
    term::Operator::Bitwise(_, n) => Clone::clone(n),
    term::Operator::Test(_, _) => Int::small(1),
    term::Operator::Select(n) => Clone::clone(n),
    term::Operator::Shuffle(n) => Clone::clone(n),
    term::Operator::Opaque(_, n) => Clone::clone(n),
  }
}

pub type Rows = Fun<Int, Fun<term::Value, Fun<term::Value, Fun<term::Value, term::Value>>>>;

pub fn shuffled(nowhere: &Int, i: &Int, mask: &term::Value) -> List<Int> {
  match List::split(mask) {
    None => List::new(),
    Some((m, rest)) => List::cons(match (Int::ltb(m, &Int::small(128))) {
      true => Int::to_natural(&Int::add(&Int::sub(i, &Int::modulo(i, &Int::small(16))), &Int::modulo(m, &Int::small(16)))),
      false => Clone::clone(nowhere),
    }, term::shuffled(nowhere, &Int::add(i, &Int::small(1)), rest)),
  }
}

pub fn span(n: &Int) -> Int {
  Int::pow(&Int::small(256), &Int::clone(n))
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Term {
  Named(term::Leaf),
  Const(term::Value),
  Slice(Rc<term::Term>, Int, Int),
  Concat(Rc<term::Term>, Rc<term::Term>),
  Pick(Rc<term::Term>, List<Int>),
  Apply(term::Operator, Rc<term::Term>, Rc<term::Term>, Rc<term::Term>),
}
impl crate::Term for Term {
  fn write(&self, out: &mut String) {
    match *self {
      term::Term::Named(ref x0) => write_application(out, "@Limbsmith.Flow.Term.Named", &[x0]),
      term::Term::Const(ref x0) => write_application(out, "@Limbsmith.Flow.Term.Const", &[x0]),
      term::Term::Slice(ref x0, ref x1, ref x2) => write_application(out, "@Limbsmith.Flow.Term.Slice", &[x0, x1, x2]),
      term::Term::Concat(ref x0, ref x1) => write_application(out, "@Limbsmith.Flow.Term.Concat", &[x0, x1]),
      term::Term::Pick(ref x0, ref x1) => write_application(out, "@Limbsmith.Flow.Term.Pick", &[x0, x1]),
      term::Term::Apply(ref x0, ref x1, ref x2, ref x3) => write_application(out, "@Limbsmith.Flow.Term.Apply", &[x0, x1, x2, x3]),
    }
  }
}

#[derive(Clone, Debug, PartialEq, Eq, Copy, Hash, PartialOrd, Ord)]
pub enum Test {
  Equal,
  Less,
  Carry,
  Borrow,
}
impl crate::Term for Test {
  fn write(&self, out: &mut String) {
    match *self {
      term::Test::Equal => write_application(out, "@Limbsmith.Flow.Term.Equal", &[]),
      term::Test::Less => write_application(out, "@Limbsmith.Flow.Term.Less", &[]),
      term::Test::Carry => write_application(out, "@Limbsmith.Flow.Term.Carry", &[]),
      term::Test::Borrow => write_application(out, "@Limbsmith.Flow.Term.Borrow", &[]),
    }
  }
}

pub type Value = List<Int>;

pub fn with_sign(n: &Int, x: &Int) -> Int {
  match (Int::ltb(&Int::mul(&Int::small(2), x), &term::span(n))) {
    true => Clone::clone(x),
    false => Int::sub(x, &term::span(n)),
  }
}
