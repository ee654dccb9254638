//! Extracted from `Limbsmith.Leak.LeakLanguage`. Do not edit.

use crate::prelude::*;

pub fn accesses(s: &leak_language::Machine, c: &leak_language::Statement) -> List<(leak_language::Datum, Int)> {
  match (c) {
    leak_language::Statement::Load(_, size, a) => List::cons((leak_language::compute(s, a), leak_language::width(size)), List::new()),
    leak_language::Statement::Store(size, a, _) => List::cons((leak_language::compute(s, a), leak_language::width(size)), List::new()),
    leak_language::Statement::Copy(a, b, n) => List::cons((leak_language::compute(s, a), match (leak_language::compute(s, n)) {
      leak_language::Datum { bits_of: bits_of, origin_of: _ } => bits_of,
    }), List::cons((leak_language::compute(s, b), match (leak_language::compute(s, n)) {
      leak_language::Datum { bits_of: bits_of, origin_of: _ } => bits_of,
    }), List::new())),
    leak_language::Statement::Fill(a, _, n) => List::cons((leak_language::compute(s, a), match (leak_language::compute(s, n)) {
      leak_language::Datum { bits_of: bits_of, origin_of: _ } => bits_of,
    }), List::new()),
    leak_language::Statement::RevealBytes(a, n) => List::cons((leak_language::compute(s, a), match (leak_language::compute(s, n)) {
      leak_language::Datum { bits_of: bits_of, origin_of: _ } => bits_of,
    }), List::new()),
    _ => List::new(),
  }
}

pub fn apply(o: &leak_language::Operator, x: &Int, y: &Int) -> Int {
  Int::modulo(&match (o) {
    leak_language::Operator::Add => Int::add(x, y),
    leak_language::Operator::Sub => Int::sub(x, y),
    leak_language::Operator::Mul => Int::mul(x, y),
    leak_language::Operator::MulHigh => Int::div(&Int::mul(x, y), &Int::small(18446744073709551616)),
    leak_language::Operator::Div => Int::div(x, y),
    leak_language::Operator::Rem => Int::modulo(x, y),
    leak_language::Operator::And => Int::land(x, y),
    leak_language::Operator::Or => Int::lor(x, y),
    leak_language::Operator::Xor => Int::lxor(x, y),
    leak_language::Operator::Shl => Int::mul(x, &Int::pow(&Int::small(2), &Int::modulo(y, &Int::small(64)))),
    leak_language::Operator::Shr => Int::div(x, &Int::pow(&Int::small(2), &Int::modulo(y, &Int::small(64)))),
    leak_language::Operator::Sar => Int::div(&leak_language::signed(x), &Int::pow(&Int::small(2), &Int::modulo(y, &Int::small(64)))),
  }, &Int::small(18446744073709551616))
}

pub fn byte_at(m: &Fun<Int, leak_language::Datum>, a: &Int) -> Int {
  Int::modulo(&match (Fun::call(m, a)) {
    leak_language::Datum { bits_of: bits_of, origin_of: _ } => bits_of,
  }, &Int::small(256))
}

pub fn byte_of(x: &Int, i: &Int) -> Int {
  Int::modulo(&Int::div(x, &Int::pow(&Int::small(256), i)), &Int::small(256))
}

pub fn compute(s: &leak_language::Machine, e: &leak_language::Expression) -> leak_language::Datum {
  let mut s = s;
  let mut e = e;
  loop {
    let __next = match (e) {
      leak_language::Expression::Lit(c) => return leak_language::Datum { bits_of: Int::modulo(c, &Int::small(18446744073709551616)), origin_of: Int::small(0) },
      leak_language::Expression::Var(v) => {
        let x = match (s) {
          leak_language::Machine { variables: variables, memory: _ } => Fun::call(variables, v),
        };
        return leak_language::Datum { bits_of: Int::modulo((match &x { leak_language::Datum { bits_of: bits_of, origin_of: _ } => bits_of }), &Int::small(18446744073709551616)), origin_of: match (&x) {
            leak_language::Datum { bits_of: _, origin_of: origin_of } => Clone::clone(origin_of),
          } }
      },
      leak_language::Expression::Binary(o, a, b) => {
        let x = leak_language::compute(s, &**a);
        {
          let y = leak_language::compute(s, &**b);
          return leak_language::Datum { bits_of: leak_language::apply(o, (match &x { leak_language::Datum { bits_of: bits_of, origin_of: _ } => bits_of }), (match &y { leak_language::Datum { bits_of: bits_of, origin_of: _ } => bits_of })), origin_of: leak_language::origin_after(o, (match &x { leak_language::Datum { bits_of: _, origin_of: origin_of } => origin_of }), (match &y { leak_language::Datum { bits_of: _, origin_of: origin_of } => origin_of })) }
        }
      },
      leak_language::Expression::Compare(r, a, b) => return leak_language::Datum { bits_of: bin_int::z_b2z(&leak_language::related(r, &match (leak_language::compute(s, &**a)) {
          leak_language::Datum { bits_of: bits_of, origin_of: _ } => bits_of,
        }, &match (leak_language::compute(s, &**b)) {
          leak_language::Datum { bits_of: bits_of, origin_of: _ } => bits_of,
        })), origin_of: Int::small(0) },
      leak_language::Expression::Low(bits, a) => return leak_language::Datum { bits_of: Int::modulo(&match (leak_language::compute(s, &**a)) {
          leak_language::Datum { bits_of: bits_of, origin_of: _ } => bits_of,
        }, &leak_language::span(bits)), origin_of: Int::small(0) },
      leak_language::Expression::Extend(bits, a) => return leak_language::Datum { bits_of: leak_language::extend(&leak_language::span(bits), &match (leak_language::compute(s, &**a)) {
          leak_language::Datum { bits_of: bits_of, origin_of: _ } => bits_of,
        }), origin_of: Int::small(0) },
      leak_language::Expression::Merge(bits, a, b) => return leak_language::Datum { bits_of: leak_language::merge(&leak_language::span(bits), &match (leak_language::compute(s, &**a)) {
          leak_language::Datum { bits_of: bits_of, origin_of: _ } => bits_of,
        }, &match (leak_language::compute(s, &**b)) {
          leak_language::Datum { bits_of: bits_of, origin_of: _ } => bits_of,
        }), origin_of: Int::small(0) },
      leak_language::Expression::Select(c, a, b) => match (Int::eqb(&match (leak_language::compute(s, &**c)) {
        leak_language::Datum { bits_of: bits_of, origin_of: _ } => bits_of,
      }, &Int::small(0))) {
        true => (s, &**b, ),
        false => (s, &**a, ),
      },
    };
    (s, e, ) = __next;
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Datum {
  pub bits_of: Int,
  pub origin_of: Int,
}
impl Term for Datum {
  fn write(&self, out: &mut String) {
    match *self {
      leak_language::Datum { bits_of: ref x0, origin_of: ref x1 } => write_application(out, "@Limbsmith.Leak.LeakLanguage.Datum", &[x0, x1]),
    }
  }
}

pub fn effect(f: &leak_language::Oracle, s: &leak_language::Machine, c: &leak_language::Statement) -> leak_language::Machine {
  match (c) {
    leak_language::Statement::Assign(v, x) => leak_language::set(s, v, &leak_language::compute(s, x)),
    leak_language::Statement::Opaque(function, outputs, inputs) => {
      let values = list::map(&{
        let s = Clone::clone(s);
        Fun::new(move |x| match (leak_language::compute(&s, x)) {
          leak_language::Datum { bits_of: bits_of, origin_of: _ } => bits_of,
        })
      }, inputs);
      leak_language::set_all(s, outputs, &{
        let f = Clone::clone(f);
        let function = Clone::clone(function);
        let values = values;
        Fun::new(move |v| Fun::call(&Fun::call(&Fun::call(&f, &function), v), &values))
      })
    },
    leak_language::Statement::Load(v, size, a) => leak_language::set(s, v, &leak_language::read((match s { leak_language::Machine { variables: _, memory: memory } => memory }), &match (leak_language::compute(s, a)) {
      leak_language::Datum { bits_of: bits_of, origin_of: _ } => bits_of,
    }, &leak_language::width(size))),
    leak_language::Statement::Store(size, a, x) => {
      let x0 = leak_language::narrow(&leak_language::width(size), &leak_language::compute(s, x));
      leak_language::write(s, &match (leak_language::compute(s, a)) {
        leak_language::Datum { bits_of: bits_of, origin_of: _ } => bits_of,
      }, &leak_language::width(size), &{
        let x0 = Clone::clone(&x0);
        Fun::new(move |i| leak_language::Datum { bits_of: leak_language::byte_of((match &x0 { leak_language::Datum { bits_of: bits_of, origin_of: _ } => bits_of }), i), origin_of: match (&x0) {
            leak_language::Datum { bits_of: _, origin_of: origin_of } => Clone::clone(origin_of),
          } })
      })
    },
    leak_language::Statement::Copy(a, b, n) => {
      let b0 = match (leak_language::compute(s, b)) {
        leak_language::Datum { bits_of: bits_of, origin_of: _ } => bits_of,
      };
      leak_language::write(s, &match (leak_language::compute(s, a)) {
        leak_language::Datum { bits_of: bits_of, origin_of: _ } => bits_of,
      }, &match (leak_language::compute(s, n)) {
        leak_language::Datum { bits_of: bits_of, origin_of: _ } => bits_of,
      }, &{
        let b0 = b0;
        let s = Clone::clone(s);
        Fun::new(move |i| match (&s) {
          leak_language::Machine { variables: _, memory: memory } => Fun::call(memory, &Int::add(&b0, i)),
        })
      })
    },
    leak_language::Statement::Fill(a, x, n) => {
      let x0 = match (leak_language::compute(s, x)) {
        leak_language::Datum { bits_of: bits_of, origin_of: _ } => bits_of,
      };
      leak_language::write(s, &match (leak_language::compute(s, a)) {
        leak_language::Datum { bits_of: bits_of, origin_of: _ } => bits_of,
      }, &match (leak_language::compute(s, n)) {
        leak_language::Datum { bits_of: bits_of, origin_of: _ } => bits_of,
      }, &{
        let x0 = x0;
        Fun::new(move |_| leak_language::Datum { bits_of: Clone::clone(&x0), origin_of: Int::small(0) })
      })
    },
    leak_language::Statement::RevealBytes(a, n) => {
      let a0 = match (leak_language::compute(s, a)) {
        leak_language::Datum { bits_of: bits_of, origin_of: _ } => bits_of,
      };
      leak_language::write(s, &a0, &match (leak_language::compute(s, n)) {
        leak_language::Datum { bits_of: bits_of, origin_of: _ } => bits_of,
      }, &{
        let a0 = Clone::clone(&a0);
        let s = Clone::clone(s);
        Fun::new(move |i| leak_language::Datum { bits_of: leak_language::byte_at((match &s { leak_language::Machine { variables: _, memory: memory } => memory }), &Int::add(&a0, i)), origin_of: Int::small(0) })
      })
    },
    _ => Clone::clone(s),
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
  Fetch(Int),
  Access(Int, Int),
  Operand(Int),
  Declared(List<Int>),
}
impl Term for Event {
  fn write(&self, out: &mut String) {
    match *self {
      leak_language::Event::Fetch(ref x0) => write_application(out, "@Limbsmith.Leak.LeakLanguage.Fetch", &[x0]),
      leak_language::Event::Access(ref x0, ref x1) => write_application(out, "@Limbsmith.Leak.LeakLanguage.Access", &[x0, x1]),
      leak_language::Event::Operand(ref x0) => write_application(out, "@Limbsmith.Leak.LeakLanguage.Operand", &[x0]),
      leak_language::Event::Declared(ref x0) => write_application(out, "@Limbsmith.Leak.LeakLanguage.Declared", &[x0]),
    }
  }
}

pub fn events(s: &leak_language::Machine, c: &leak_language::Statement) -> List<leak_language::Event> {
  datatypes::app(&list::map(&{
    Fun::new(move |access| leak_language::Event::Access(match ((match access { (x, _) => x })) {
      leak_language::Datum { bits_of: bits_of, origin_of: _ } => Clone::clone(bits_of),
    }, match (access) {
      (_, y) => Clone::clone(y),
    }))
  }, &leak_language::accesses(s, c)), &match (c) {
    leak_language::Statement::Observe(x) => List::cons(leak_language::Event::Operand(match (leak_language::compute(s, x)) {
      leak_language::Datum { bits_of: bits_of, origin_of: _ } => bits_of,
    }), List::new()),
    leak_language::Statement::Reveal(v) => List::cons(leak_language::Event::Declared(List::cons(match (leak_language::compute(s, &leak_language::Expression::Var(Clone::clone(v)))) {
      leak_language::Datum { bits_of: bits_of, origin_of: _ } => bits_of,
    }, List::new())), List::new()),
    leak_language::Statement::RevealBytes(a, n) => {
      let a0 = match (leak_language::compute(s, a)) {
        leak_language::Datum { bits_of: bits_of, origin_of: _ } => bits_of,
      };
      List::cons(leak_language::Event::Declared(list::map(&{
        let a0 = a0;
        let s = Clone::clone(s);
        Fun::new(move |i| leak_language::byte_at((match &s { leak_language::Machine { variables: _, memory: memory } => memory }), &Int::add(&a0, i)))
      }, &map::up_to(&match (leak_language::compute(s, n)) {
        leak_language::Datum { bits_of: bits_of, origin_of: _ } => bits_of,
      }))), List::new())
    },
    _ => List::new(),
  })
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Exit {
  Goto(Int),
  Branch(leak_language::Expression, Int, Int),
  Jump(leak_language::Expression),
  Stop,
}
impl Term for Exit {
  fn write(&self, out: &mut String) {
    match *self {
      leak_language::Exit::Goto(ref x0) => write_application(out, "@Limbsmith.Leak.LeakLanguage.Goto", &[x0]),
      leak_language::Exit::Branch(ref x0, ref x1, ref x2) => write_application(out, "@Limbsmith.Leak.LeakLanguage.Branch", &[x0, x1, x2]),
      leak_language::Exit::Jump(ref x0) => write_application(out, "@Limbsmith.Leak.LeakLanguage.Jump", &[x0]),
      leak_language::Exit::Stop => write_application(out, "@Limbsmith.Leak.LeakLanguage.Stop", &[]),
    }
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expression {
  Lit(Int),
  Var(Int),
  Binary(leak_language::Operator, Rc<leak_language::Expression>, Rc<leak_language::Expression>),
  Compare(leak_language::Relation, Rc<leak_language::Expression>, Rc<leak_language::Expression>),
  Low(Int, Rc<leak_language::Expression>),
  Extend(Int, Rc<leak_language::Expression>),
  Merge(Int, Rc<leak_language::Expression>, Rc<leak_language::Expression>),
  Select(Rc<leak_language::Expression>, Rc<leak_language::Expression>, Rc<leak_language::Expression>),
}
impl Term for Expression {
  fn write(&self, out: &mut String) {
    match *self {
      leak_language::Expression::Lit(ref x0) => write_application(out, "@Limbsmith.Leak.LeakLanguage.Lit", &[x0]),
      leak_language::Expression::Var(ref x0) => write_application(out, "@Limbsmith.Leak.LeakLanguage.Var", &[x0]),
      leak_language::Expression::Binary(ref x0, ref x1, ref x2) => write_application(out, "@Limbsmith.Leak.LeakLanguage.Binary", &[x0, x1, x2]),
      leak_language::Expression::Compare(ref x0, ref x1, ref x2) => write_application(out, "@Limbsmith.Leak.LeakLanguage.Compare", &[x0, x1, x2]),
      leak_language::Expression::Low(ref x0, ref x1) => write_application(out, "@Limbsmith.Leak.LeakLanguage.Low", &[x0, x1]),
      leak_language::Expression::Extend(ref x0, ref x1) => write_application(out, "@Limbsmith.Leak.LeakLanguage.Extend", &[x0, x1]),
      leak_language::Expression::Merge(ref x0, ref x1, ref x2) => write_application(out, "@Limbsmith.Leak.LeakLanguage.Merge", &[x0, x1, x2]),
      leak_language::Expression::Select(ref x0, ref x1, ref x2) => write_application(out, "@Limbsmith.Leak.LeakLanguage.Select", &[x0, x1, x2]),
    }
  }
}

pub fn extend(m: &Int, x: &Int) -> Int {
  Int::modulo(&Int::sub(&Int::modulo(&Int::add(x, &Int::div(m, &Int::small(2))), m), &Int::div(m, &Int::small(2))), &Int::small(18446744073709551616))
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instruction {
  pub body: List<leak_language::Statement>,
  pub ending: leak_language::Exit,
}
impl Term for Instruction {
  fn write(&self, out: &mut String) {
    match *self {
      leak_language::Instruction { body: ref x0, ending: ref x1 } => write_application(out, "@Limbsmith.Leak.LeakLanguage.Instruction", &[x0, x1]),
    }
  }
}

pub fn little_endian(m: &Fun<Int, leak_language::Datum>, a: &Int, n: &Int) -> Int {
  match Int::as_nat(n) {
    None => Int::small(0),
    Some(n0) => Int::add(&leak_language::byte_at(m, a), &Int::mul(&Int::small(256), &leak_language::little_endian(m, &Int::add(a, &Int::small(1)), &n0))),
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Machine {
  pub variables: Fun<Int, leak_language::Datum>,
  pub memory: Fun<Int, leak_language::Datum>,
}
impl Term for Machine {
  fn write(&self, out: &mut String) {
    match *self {
      leak_language::Machine { variables: ref x0, memory: ref x1 } => write_application(out, "@Limbsmith.Leak.LeakLanguage.Machine", &[x0, x1]),
    }
  }
}

pub fn merge(m: &Int, old: &Int, new: &Int) -> Int {
  Int::modulo(&Int::add(&Int::sub(old, &Int::modulo(old, m)), &Int::modulo(new, m)), &Int::small(18446744073709551616))
}

pub fn narrow(size: &Int, x: &leak_language::Datum) -> leak_language::Datum {
  match (Int::eqb(size, &Int::small(8))) {
    true => Clone::clone(x),
    false => leak_language::Datum { bits_of: Int::modulo((match x { leak_language::Datum { bits_of: bits_of, origin_of: _ } => bits_of }), &leak_language::span(&Int::to_natural(&Int::mul(&Int::small(8), size)))), origin_of: Int::small(0) },
  }
}

#[derive(Clone, Debug, PartialEq, Eq, Copy, Hash, PartialOrd, Ord)]
pub enum Operator {
  Add,
  Sub,
  Mul,
  MulHigh,
  Div,
  Rem,
  And,
  Or,
  Xor,
  Shl,
  Shr,
  Sar,
}
impl Term for Operator {
  fn write(&self, out: &mut String) {
    match *self {
      leak_language::Operator::Add => write_application(out, "@Limbsmith.Leak.LeakLanguage.Add", &[]),
      leak_language::Operator::Sub => write_application(out, "@Limbsmith.Leak.LeakLanguage.Sub", &[]),
      leak_language::Operator::Mul => write_application(out, "@Limbsmith.Leak.LeakLanguage.Mul", &[]),
      leak_language::Operator::MulHigh => write_application(out, "@Limbsmith.Leak.LeakLanguage.MulHigh", &[]),
      leak_language::Operator::Div => write_application(out, "@Limbsmith.Leak.LeakLanguage.Div", &[]),
      leak_language::Operator::Rem => write_application(out, "@Limbsmith.Leak.LeakLanguage.Rem", &[]),
      leak_language::Operator::And => write_application(out, "@Limbsmith.Leak.LeakLanguage.And", &[]),
      leak_language::Operator::Or => write_application(out, "@Limbsmith.Leak.LeakLanguage.Or", &[]),
      leak_language::Operator::Xor => write_application(out, "@Limbsmith.Leak.LeakLanguage.Xor", &[]),
      leak_language::Operator::Shl => write_application(out, "@Limbsmith.Leak.LeakLanguage.Shl", &[]),
      leak_language::Operator::Shr => write_application(out, "@Limbsmith.Leak.LeakLanguage.Shr", &[]),
      leak_language::Operator::Sar => write_application(out, "@Limbsmith.Leak.LeakLanguage.Sar", &[]),
    }
  }
}

pub type Oracle = Fun<Int, Fun<Int, Fun<List<Int>, Int>>>;

pub fn origin_after(o: &leak_language::Operator, a: &Int, b: &Int) -> Int {
  match (o) {
    leak_language::Operator::Add => Int::add(a, b),
    leak_language::Operator::Sub => Int::sub(a, b),
    _ => Int::small(0),
  }
}

pub fn read(m: &Fun<Int, leak_language::Datum>, a: &Int, size: &Int) -> leak_language::Datum {
  leak_language::Datum { bits_of: leak_language::little_endian(m, a, &Int::to_natural(size)), origin_of: match (Int::eqb(size, &Int::small(8))) {
      true => match (Fun::call(m, a)) {
        leak_language::Datum { bits_of: _, origin_of: origin_of } => origin_of,
      },
      false => Int::small(0),
    } }
}

pub fn related(r: &leak_language::Relation, x: &Int, y: &Int) -> bool {
  match (r) {
    leak_language::Relation::Equal => Int::eqb(x, y),
    leak_language::Relation::Below => Int::ltb(x, y),
    leak_language::Relation::Less => Int::ltb(&leak_language::signed(x), &leak_language::signed(y)),
  }
}

#[derive(Clone, Debug, PartialEq, Eq, Copy, Hash, PartialOrd, Ord)]
pub enum Relation {
  Equal,
  Below,
  Less,
}
impl Term for Relation {
  fn write(&self, out: &mut String) {
    match *self {
      leak_language::Relation::Equal => write_application(out, "@Limbsmith.Leak.LeakLanguage.Equal", &[]),
      leak_language::Relation::Below => write_application(out, "@Limbsmith.Leak.LeakLanguage.Below", &[]),
      leak_language::Relation::Less => write_application(out, "@Limbsmith.Leak.LeakLanguage.Less", &[]),
    }
  }
}

pub fn set(s: &leak_language::Machine, v: &Int, x: &leak_language::Datum) -> leak_language::Machine {
  leak_language::Machine { variables: {
      let s = Clone::clone(s);
      let v = Clone::clone(v);
      let x = Clone::clone(x);
      Fun::new(move |u| match (Int::eqb(u, &v)) {
        true => Clone::clone(&x),
        false => match (&s) {
          leak_language::Machine { variables: variables, memory: _ } => Fun::call(variables, u),
        },
      })
    }, memory: match (s) {
      leak_language::Machine { variables: _, memory: memory } => Clone::clone(memory),
    } }
}

pub fn set_all(s: &leak_language::Machine, outputs: &List<Int>, result: &Fun<Int, Int>) -> leak_language::Machine {
  let mut s = Clone::clone(s);
  let mut outputs = outputs;
  let mut result = result;
  loop {
    let __next = match List::split(outputs) {
      None => return s,
      Some((v, rest)) => (leak_language::set(&s, v, &leak_language::Datum { bits_of: Fun::call(result, v), origin_of: Int::small(0) }), rest, result, ),
    };
    (s, outputs, result, ) = __next;
  }
}

pub fn signed(x: &Int) -> Int {
  match (Int::ltb(x, &Int::small(9223372036854775808))) {
    true => Clone::clone(x),
    false => Int::sub(x, &Int::small(18446744073709551616)),
  }
}

pub fn span(bits: &Int) -> Int {
  Int::pow(&Int::small(2), &Int::min(&Int::clone(bits), &Int::small(64)))
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Statement {
  Assign(Int, leak_language::Expression),
  Opaque(Int, List<Int>, List<leak_language::Expression>),
  Load(Int, Int, leak_language::Expression),
  Store(Int, leak_language::Expression, leak_language::Expression),
  Copy(leak_language::Expression, leak_language::Expression, leak_language::Expression),
  Fill(leak_language::Expression, leak_language::Expression, leak_language::Expression),
  Observe(leak_language::Expression),
  Reveal(Int),
  RevealBytes(leak_language::Expression, leak_language::Expression),
  Name(Int, Int),
}
impl Term for Statement {
  fn write(&self, out: &mut String) {
    match *self {
      leak_language::Statement::Assign(ref x0, ref x1) => write_application(out, "@Limbsmith.Leak.LeakLanguage.Assign", &[x0, x1]),
      leak_language::Statement::Opaque(ref x0, ref x1, ref x2) => write_application(out, "@Limbsmith.Leak.LeakLanguage.Opaque", &[x0, x1, x2]),
      leak_language::Statement::Load(ref x0, ref x1, ref x2) => write_application(out, "@Limbsmith.Leak.LeakLanguage.Load", &[x0, x1, x2]),
      leak_language::Statement::Store(ref x0, ref x1, ref x2) => write_application(out, "@Limbsmith.Leak.LeakLanguage.Store", &[x0, x1, x2]),
      leak_language::Statement::Copy(ref x0, ref x1, ref x2) => write_application(out, "@Limbsmith.Leak.LeakLanguage.Copy", &[x0, x1, x2]),
      leak_language::Statement::Fill(ref x0, ref x1, ref x2) => write_application(out, "@Limbsmith.Leak.LeakLanguage.Fill", &[x0, x1, x2]),
      leak_language::Statement::Observe(ref x0) => write_application(out, "@Limbsmith.Leak.LeakLanguage.Observe", &[x0]),
      leak_language::Statement::Reveal(ref x0) => write_application(out, "@Limbsmith.Leak.LeakLanguage.Reveal", &[x0]),
      leak_language::Statement::RevealBytes(ref x0, ref x1) => write_application(out, "@Limbsmith.Leak.LeakLanguage.RevealBytes", &[x0, x1]),
      leak_language::Statement::Name(ref x0, ref x1) => write_application(out, "@Limbsmith.Leak.LeakLanguage.Name", &[x0, x1]),
    }
  }
}

pub fn successor(s: &leak_language::Machine, e: &leak_language::Exit) -> Option<Int> {
  match (e) {
    leak_language::Exit::Goto(target) => Some(Clone::clone(target)),
    leak_language::Exit::Branch(c, non_zero, zero) => Some(match (Int::eqb(&match (leak_language::compute(s, c)) {
      leak_language::Datum { bits_of: bits_of, origin_of: _ } => bits_of,
    }, &Int::small(0))) {
      true => Clone::clone(zero),
      false => Clone::clone(non_zero),
    }),
    leak_language::Exit::Jump(target) => Some(match (leak_language::compute(s, target)) {
      leak_language::Datum { bits_of: bits_of, origin_of: _ } => bits_of,
    }),
    leak_language::Exit::Stop => None,
  }
}

pub fn width(size: &Int) -> Int {
  Int::max(&Int::small(1), &Int::min(&Int::clone(size), &Int::small(8)))
}

pub fn write(s: &leak_language::Machine, a: &Int, length: &Int, bytes: &Fun<Int, leak_language::Datum>) -> leak_language::Machine {
  leak_language::Machine { variables: match (s) {
      leak_language::Machine { variables: variables, memory: _ } => Clone::clone(variables),
    }, memory: {
      let a = Clone::clone(a);
      let bytes = Clone::clone(bytes);
      let length = Clone::clone(length);
      let s = Clone::clone(s);
      Fun::new(move |b| match (match (Int::leb(&a, b)) {
        true => Int::ltb(b, &Int::add(&a, &length)),
        false => false,
      }) {
        true => Fun::call(&bytes, &Int::sub(b, &a)),
        false => match (&s) {
          leak_language::Machine { variables: _, memory: memory } => Fun::call(memory, b),
        },
      })
    } }
}
