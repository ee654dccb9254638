//! Extracted from `Limbsmith.Meets.Problem`. Do not edit.

use crate::prelude::*;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Claim {
  IsZero(poly::Poly),
  IsNonNegative(poly::Poly),
  IsMultiple(poly::Poly, Int),
  AllOf(List<problem::Claim>),
  AnyOf(List<problem::Claim>),
}
impl Term for Claim {
  fn write(&self, out: &mut String) {
    match *self {
      problem::Claim::IsZero(ref x0) => write_application(out, "@Limbsmith.Meets.Problem.IsZero", &[x0]),
      problem::Claim::IsNonNegative(ref x0) => write_application(out, "@Limbsmith.Meets.Problem.IsNonNegative", &[x0]),
      problem::Claim::IsMultiple(ref x0, ref x1) => write_application(out, "@Limbsmith.Meets.Problem.IsMultiple", &[x0, x1]),
      problem::Claim::AllOf(ref x0) => write_application(out, "@Limbsmith.Meets.Problem.AllOf", &[x0]),
      problem::Claim::AnyOf(ref x0) => write_application(out, "@Limbsmith.Meets.Problem.AnyOf", &[x0]),
    }
  }
}

pub fn conjuncts(c: &problem::Claim) -> List<problem::Claim> {
  match (c) {
    problem::Claim::AllOf(parts) => list::flat_map(&{
      Fun::new(move |__0| problem::conjuncts(__0))
    }, parts),
    _ => List::cons(Clone::clone(c), List::new()),
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Definition {
  Given(Int),
  Name(poly::Poly),
  Divide(poly::Poly, Int),
  Logic(program::BitOp, Int, problem::Operand, problem::Operand),
  Choice(problem::Operand, problem::Operand, problem::Operand),
}
impl Term for Definition {
  fn write(&self, out: &mut String) {
    match *self {
      problem::Definition::Given(ref x0) => write_application(out, "@Limbsmith.Meets.Problem.Given", &[x0]),
      problem::Definition::Name(ref x0) => write_application(out, "@Limbsmith.Meets.Problem.Name", &[x0]),
      problem::Definition::Divide(ref x0, ref x1) => write_application(out, "@Limbsmith.Meets.Problem.Divide", &[x0, x1]),
      problem::Definition::Logic(ref x0, ref x1, ref x2, ref x3) => write_application(out, "@Limbsmith.Meets.Problem.Logic", &[x0, x1, x2, x3]),
      problem::Definition::Choice(ref x0, ref x1, ref x2) => write_application(out, "@Limbsmith.Meets.Problem.Choice", &[x0, x1, x2]),
    }
  }
}

pub fn first_var(i: &Int) -> poly::Var {
  Int::mul(&Int::small(2), i)
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Operand {
  Var(poly::Var),
  Literal(Int),
}
impl Term for Operand {
  fn write(&self, out: &mut String) {
    match *self {
      problem::Operand::Var(ref x0) => write_application(out, "@Limbsmith.Meets.Problem.Var", &[x0]),
      problem::Operand::Literal(ref x0) => write_application(out, "@Limbsmith.Meets.Problem.Literal", &[x0]),
    }
  }
}

pub fn poly_of(a: &problem::Operand) -> poly::Poly {
  match (a) {
    problem::Operand::Var(x) => poly::variable(x),
    problem::Operand::Literal(c) => poly::constant(c),
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
  pub definitions: List<problem::Definition>,
  pub assumptions: List<problem::Claim>,
  pub goal: problem::Claim,
}
impl Term for Problem {
  fn write(&self, out: &mut String) {
    match *self {
      problem::Problem { definitions: ref x0, assumptions: ref x1, goal: ref x2 } => write_application(out, "@Limbsmith.Meets.Problem.Problem", &[x0, x1, x2]),
    }
  }
}

pub fn second_var(i: &Int) -> poly::Var {
  Int::add(&Int::mul(&Int::small(2), i), &Int::small(1))
}
