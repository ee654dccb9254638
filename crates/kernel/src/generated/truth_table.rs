//! Extracted from `Limbsmith.Meets.TruthTable`. Do not edit.

use crate::prelude::*;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Circuit {
  Leaf(problem::Operand),
  Zeros,
  Ones,
  Gate(program::BitOp, Rc<truth_table::Circuit>, Rc<truth_table::Circuit>),
}
impl Term for Circuit {
  fn write(&self, out: &mut String) {
    match *self {
      truth_table::Circuit::Leaf(ref x0) => write_application(out, "@Limbsmith.Meets.TruthTable.Leaf", &[x0]),
      truth_table::Circuit::Zeros => write_application(out, "@Limbsmith.Meets.TruthTable.Zeros", &[]),
      truth_table::Circuit::Ones => write_application(out, "@Limbsmith.Meets.TruthTable.Ones", &[]),
      truth_table::Circuit::Gate(ref x0, ref x1, ref x2) => write_application(out, "@Limbsmith.Meets.TruthTable.Gate", &[x0, x1, x2]),
    }
  }
}

pub fn circuit_of(depth: &Int, defined: &table::Table<problem::Definition>, bits: &Int, leaves: &List<problem::Operand>, a: &problem::Operand) -> Option<truth_table::Circuit> {
  match (truth_table::is_among(a, leaves)) {
    true => Some(truth_table::Circuit::Leaf(Clone::clone(a))),
    false => match (a) {
      problem::Operand::Var(x) => match Int::as_nat(depth) {
        None => None,
        Some(depth__) => {
          let i = Int::div(x, &Int::small(2));
          match (table::lookup(defined, &i)) {
            Some(d) => match (d) {
              problem::Definition::Logic(f, width, b, c) => match (match (Int::eqb(x, &problem::first_var(&i))) {
                true => Int::leb(bits, &width),
                false => false,
              }) {
                true => match (truth_table::circuit_of(&depth__, defined, bits, leaves, &b)) {
                  Some(b__) => match (truth_table::circuit_of(&depth__, defined, bits, leaves, &c)) {
                    Some(c__) => Some(truth_table::Circuit::Gate(f, Rc::new(b__), Rc::new(c__))),
                    None => None,
                  },
                  None => None,
                },
                false => None,
              },
              _ => None,
            },
            None => None,
          }
        },
      },
      problem::Operand::Literal(c) => match (Int::eqb(c, &Int::small(0))) {
        true => Some(truth_table::Circuit::Zeros),
        false => match (Int::eqb(c, &Int::sub(&Int::pow(&Int::small(2), bits), &Int::small(1)))) {
          true => Some(truth_table::Circuit::Ones),
          false => None,
        },
      },
    },
  }
}

pub fn circuits_of(defined: &table::Table<problem::Definition>, bits: &Int, leaves: &List<problem::Operand>, terms: &List<(Int, problem::Operand)>) -> Option<List<(Int, truth_table::Circuit)>> {
  match List::split(terms) {
    None => Some(List::new()),
    Some((p, rest)) => match (p) {
      (c, a) => match (truth_table::circuit_of(&truth_table::deepest_circuit(), defined, bits, leaves, a)) {
        Some(g) => match (truth_table::circuits_of(defined, bits, leaves, rest)) {
          Some(gs) => Some(List::cons((Clone::clone(c), g), gs)),
          None => None,
        },
        None => None,
      },
    },
  }
}

pub fn deepest_circuit() -> Int {
  Int::small(16)
}

pub fn gate(f: &program::BitOp, a: &bool, b: &bool) -> bool {
  match (f) {
    program::BitOp::And => match (a) {
      true => Clone::clone(b),
      false => false,
    },
    program::BitOp::Or => match (a) {
      true => true,
      false => Clone::clone(b),
    },
    program::BitOp::Xor => datatypes::xorb(a, b),
  }
}

pub fn is_among(a: &problem::Operand, items: &List<problem::Operand>) -> bool {
  list::existsb(&{
    let __0 = a;
    {
      let __0 = Clone::clone(__0);
      Fun::new(move |__1| truth_table::same_operand(&__0, __1))
    }
  }, items)
}

pub fn output_bit(row: &List<problem::Operand>, g: &truth_table::Circuit) -> bool {
  match (g) {
    truth_table::Circuit::Leaf(a) => truth_table::is_among(a, row),
    truth_table::Circuit::Zeros => false,
    truth_table::Circuit::Ones => true,
    truth_table::Circuit::Gate(f, a, b) => truth_table::gate(f, &truth_table::output_bit(row, &**a), &truth_table::output_bit(row, &**b)),
  }
}

pub fn row_sum(row: &List<problem::Operand>, terms: &List<(Int, truth_table::Circuit)>) -> Int {
  match List::split(terms) {
    None => Int::small(0),
    Some((p, rest)) => match (p) {
      (c, g) => Int::add(&match (truth_table::output_bit(row, g)) {
        true => Clone::clone(c),
        false => Int::small(0),
      }, &truth_table::row_sum(row, rest)),
    },
  }
}

pub fn rows(leaves: &List<problem::Operand>) -> List<List<problem::Operand>> {
  match List::split(leaves) {
    None => List::cons(List::new(), List::new()),
    Some((a, rest)) => {
      let others = truth_table::rows(rest);
      datatypes::app(&list::map(&{
        let a = Clone::clone(a);
        Fun::new(move |row| List::cons(Clone::clone(&a), Clone::clone(row)))
      }, &others), &others)
    },
  }
}

pub fn same_operand(a: &problem::Operand, b: &problem::Operand) -> bool {
  match (a) {
    problem::Operand::Var(x) => match (b) {
      problem::Operand::Var(y) => Int::eqb(x, y),
      problem::Operand::Literal(_) => false,
    },
    problem::Operand::Literal(c) => match (b) {
      problem::Operand::Var(_) => false,
      problem::Operand::Literal(d) => Int::eqb(c, d),
    },
  }
}
