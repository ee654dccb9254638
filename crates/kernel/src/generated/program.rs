//! Extracted from `Limbsmith.Word.Program`. Do not edit.

use crate::prelude::*;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Atom {
  Const(Int),
  Input(Int),
  Low(Int),
  High(Int),
}
impl Term for Atom {
  fn write(&self, out: &mut String) {
    match *self {
      program::Atom::Const(ref x0) => write_application(out, "@Limbsmith.Word.Program.Const", &[x0]),
      program::Atom::Input(ref x0) => write_application(out, "@Limbsmith.Word.Program.Input", &[x0]),
      program::Atom::Low(ref x0) => write_application(out, "@Limbsmith.Word.Program.Low", &[x0]),
      program::Atom::High(ref x0) => write_application(out, "@Limbsmith.Word.Program.High", &[x0]),
    }
  }
}

pub fn atom_value(inputs: &List<Int>, results: &List<(Int, Int)>, a: &program::Atom) -> Int {
  match (a) {
    program::Atom::Const(c) => Clone::clone(c),
    program::Atom::Input(i) => list::nth(&Int::clone(i), inputs, &Int::small(0)),
    program::Atom::Low(i) => match (list::nth(&Int::clone(i), results, &(Int::small(0), Int::small(0)))) {
      (x, _) => x,
    },
    program::Atom::High(i) => match (list::nth(&Int::clone(i), results, &(Int::small(0), Int::small(0)))) {
      (_, y) => y,
    },
  }
}

#[derive(Clone, Debug, PartialEq, Eq, Copy, Hash, PartialOrd, Ord)]
pub enum BitOp {
  And,
  Or,
  Xor,
}
impl Term for BitOp {
  fn write(&self, out: &mut String) {
    match *self {
      program::BitOp::And => write_application(out, "@Limbsmith.Word.Program.And", &[]),
      program::BitOp::Or => write_application(out, "@Limbsmith.Word.Program.Or", &[]),
      program::BitOp::Xor => write_application(out, "@Limbsmith.Word.Program.Xor", &[]),
    }
  }
}

pub fn bitwise(f: &program::BitOp, a: &Int, b: &Int) -> Int {
  match (f) {
    program::BitOp::And => Int::land(a, b),
    program::BitOp::Or => Int::lor(a, b),
    program::BitOp::Xor => Int::lxor(a, b),
  }
}

pub fn evaluate(v: &Fun<program::Atom, Int>, s: &program::Statement) -> (Int, Int) {
  {
    let bits = (match s { program::Statement { word_size: word_size, operator: _ } => word_size });
    {
      let w = Int::pow(&Int::small(2), bits);
      match ((match s { program::Statement { word_size: _, operator: operator } => operator })) {
        program::Op::Add(a, b, c) => {
          let t = Int::add(&Int::add(&Fun::call(v, a), &Fun::call(v, b)), &Fun::call(v, c));
          (Int::modulo(&t, &w), Int::div(&t, &w))
        },
        program::Op::Sub(a, b, c) => {
          let t = Int::sub(&Int::sub(&Fun::call(v, a), &Fun::call(v, b)), &Fun::call(v, c));
          (Int::modulo(&t, &w), Int::opp(&Int::div(&t, &w)))
        },
        program::Op::Mul(a, b) => {
          let t = Int::mul(&Fun::call(v, a), &Fun::call(v, b));
          (Int::modulo(&t, &w), Int::div(&t, &w))
        },
        program::Op::MulSigned(a, b) => {
          let t = Int::mul(&program::signed(bits, &Fun::call(v, a)), &program::signed(bits, &Fun::call(v, b)));
          (Int::modulo(&t, &w), Int::modulo(&Int::div(&t, &w), &w))
        },
        program::Op::Split(a, k) => (Int::modulo(&Fun::call(v, a), &Int::pow(&Int::small(2), k)), Int::div(&Fun::call(v, a), &Int::pow(&Int::small(2), k))),
        program::Op::Join(a, b, k) => (Int::modulo(&Int::add(&Int::modulo(&Fun::call(v, a), &Int::pow(&Int::small(2), k)), &Int::mul(&Int::pow(&Int::small(2), k), &Fun::call(v, b))), &w), Int::small(0)),
        program::Op::Shl(a, k) => (Int::modulo(&Int::mul(&Fun::call(v, a), &Int::pow(&Int::small(2), k)), &w), Int::small(0)),
        program::Op::Sar(a, k) => (Int::modulo(&Int::div(&program::signed(bits, &Fun::call(v, a)), &Int::pow(&Int::small(2), k)), &w), Int::small(0)),
        program::Op::Bitwise(f, a, b) => (program::bitwise(f, &Fun::call(v, a), &Fun::call(v, b)), Int::small(0)),
        program::Op::Select(c, a, b) => (match (Int::eqb(&Fun::call(v, c), &Int::small(0))) {
          true => Fun::call(v, b),
          false => Fun::call(v, a),
        }, Int::small(0)),
        program::Op::NonZero(a) => (match (Int::eqb(&Fun::call(v, a), &Int::small(0))) {
          true => Int::small(0),
          false => Int::small(1),
        }, Int::small(0)),
      }
    }
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Op {
  Add(program::Atom, program::Atom, program::Atom),
  Sub(program::Atom, program::Atom, program::Atom),
  Mul(program::Atom, program::Atom),
  MulSigned(program::Atom, program::Atom),
  Split(program::Atom, Int),
  Join(program::Atom, program::Atom, Int),
  Shl(program::Atom, Int),
  Sar(program::Atom, Int),
  Bitwise(program::BitOp, program::Atom, program::Atom),
  Select(program::Atom, program::Atom, program::Atom),
  NonZero(program::Atom),
}
impl Term for Op {
  fn write(&self, out: &mut String) {
    match *self {
      program::Op::Add(ref x0, ref x1, ref x2) => write_application(out, "@Limbsmith.Word.Program.Add", &[x0, x1, x2]),
      program::Op::Sub(ref x0, ref x1, ref x2) => write_application(out, "@Limbsmith.Word.Program.Sub", &[x0, x1, x2]),
      program::Op::Mul(ref x0, ref x1) => write_application(out, "@Limbsmith.Word.Program.Mul", &[x0, x1]),
      program::Op::MulSigned(ref x0, ref x1) => write_application(out, "@Limbsmith.Word.Program.MulSigned", &[x0, x1]),
      program::Op::Split(ref x0, ref x1) => write_application(out, "@Limbsmith.Word.Program.Split", &[x0, x1]),
      program::Op::Join(ref x0, ref x1, ref x2) => write_application(out, "@Limbsmith.Word.Program.Join", &[x0, x1, x2]),
      program::Op::Shl(ref x0, ref x1) => write_application(out, "@Limbsmith.Word.Program.Shl", &[x0, x1]),
      program::Op::Sar(ref x0, ref x1) => write_application(out, "@Limbsmith.Word.Program.Sar", &[x0, x1]),
      program::Op::Bitwise(ref x0, ref x1, ref x2) => write_application(out, "@Limbsmith.Word.Program.Bitwise", &[x0, x1, x2]),
      program::Op::Select(ref x0, ref x1, ref x2) => write_application(out, "@Limbsmith.Word.Program.Select", &[x0, x1, x2]),
      program::Op::NonZero(ref x0) => write_application(out, "@Limbsmith.Word.Program.NonZero", &[x0]),
    }
  }
}

pub fn operands(o: &program::Op) -> List<program::Atom> {
  match (o) {
    program::Op::Add(a, b, c) => List::cons(Clone::clone(a), List::cons(Clone::clone(b), List::cons(Clone::clone(c), List::new()))),
    program::Op::Sub(a, b, c) => List::cons(Clone::clone(a), List::cons(Clone::clone(b), List::cons(Clone::clone(c), List::new()))),
    program::Op::Mul(a, b) => List::cons(Clone::clone(a), List::cons(Clone::clone(b), List::new())),
    program::Op::MulSigned(a, b) => List::cons(Clone::clone(a), List::cons(Clone::clone(b), List::new())),
    program::Op::Split(a, _) => List::cons(Clone::clone(a), List::new()),
    program::Op::Join(a, b, _) => List::cons(Clone::clone(a), List::cons(Clone::clone(b), List::new())),
    program::Op::Shl(a, _) => List::cons(Clone::clone(a), List::new()),
    program::Op::Sar(a, _) => List::cons(Clone::clone(a), List::new()),
    program::Op::Bitwise(_, a, b) => List::cons(Clone::clone(a), List::cons(Clone::clone(b), List::new())),
    program::Op::Select(a, b, c) => List::cons(Clone::clone(a), List::cons(Clone::clone(b), List::cons(Clone::clone(c), List::new()))),
    program::Op::NonZero(a) => List::cons(Clone::clone(a), List::new()),
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program {
  pub input_widths: List<Int>,
  pub statements: List<program::Statement>,
  pub output_atoms: List<program::Atom>,
}
impl Term for Program {
  fn write(&self, out: &mut String) {
    match *self {
      program::Program { input_widths: ref x0, statements: ref x1, output_atoms: ref x2 } => write_application(out, "@Limbsmith.Word.Program.Program", &[x0, x1, x2]),
    }
  }
}

pub fn results_of(inputs: &List<Int>, body: &List<program::Statement>) -> List<(Int, Int)> {
  list::fold_left(&{
    let inputs = Clone::clone(inputs);
    Fun::new(move |results| {
      let inputs = Clone::clone(&inputs);
      let results = Clone::clone(results);
      Fun::new(move |s| datatypes::app(&results, &List::cons(program::evaluate(&{
        let __1 = &results;
        {
          let __0 = &inputs;
          {
            let __0 = Clone::clone(__0);
            let __1 = Clone::clone(__1);
            Fun::new(move |__2| program::atom_value(&__0, &__1, __2))
          }
        }
      }, s), List::new())))
    })
  }, body, &List::new())
}

pub fn run(p: &program::Program, inputs: &List<Int>) -> List<Int> {
  list::map(&{
    let __1 = program::results_of(inputs, (match p { program::Program { input_widths: _, statements: statements, output_atoms: _ } => statements }));
    {
      let __0 = inputs;
      {
        let __0 = Clone::clone(__0);
        let __1 = __1;
        Fun::new(move |__2| program::atom_value(&__0, &__1, __2))
      }
    }
  }, (match p { program::Program { input_widths: _, statements: _, output_atoms: output_atoms } => output_atoms }))
}

pub fn signed(bits: &Int, a: &Int) -> Int {
  Int::sub(a, &Int::mul(&Int::pow(&Int::small(2), bits), &Int::div(a, &Int::pow(&Int::small(2), &Int::sub(bits, &Int::small(1))))))
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Statement {
  pub word_size: Int,
  pub operator: program::Op,
}
impl Term for Statement {
  fn write(&self, out: &mut String) {
    match *self {
      program::Statement { word_size: ref x0, operator: ref x1 } => write_application(out, "@Limbsmith.Word.Program.Statement", &[x0, x1]),
    }
  }
}
