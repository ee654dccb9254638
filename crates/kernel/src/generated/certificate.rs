//! Extracted from `Limbsmith.Meets.Certificate`. Do not edit.

use crate::prelude::*;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Certificate {
  pub extra_definitions: List<problem::Definition>,
  pub main_proof: certificate::Proof,
}
impl Term for Certificate {
  fn write(&self, out: &mut String) {
    match *self {
      certificate::Certificate { extra_definitions: ref x0, main_proof: ref x1 } => write_application(out, "@Limbsmith.Meets.Certificate.Certificate", &[x0, x1]),
    }
  }
}

pub type Combination = List<(poly::Poly, certificate::Premise)>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
  Concludes(List<certificate::Premise>),
  Contradicts(certificate::Premise),
}
impl Term for Ending {
  fn write(&self, out: &mut String) {
    match *self {
      certificate::Ending::Concludes(ref x0) => write_application(out, "@Limbsmith.Meets.Certificate.Concludes", &[x0]),
      certificate::Ending::Contradicts(ref x0) => write_application(out, "@Limbsmith.Meets.Certificate.Contradicts", &[x0]),
    }
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Premise {
  Equation(Int),
  Assumption(Int),
  Derived(Int),
  Lower(poly::Var),
  Upper(poly::Var),
  Fixed(poly::Var),
}
impl Term for Premise {
  fn write(&self, out: &mut String) {
    match *self {
      certificate::Premise::Equation(ref x0) => write_application(out, "@Limbsmith.Meets.Certificate.Equation", &[x0]),
      certificate::Premise::Assumption(ref x0) => write_application(out, "@Limbsmith.Meets.Certificate.Assumption", &[x0]),
      certificate::Premise::Derived(ref x0) => write_application(out, "@Limbsmith.Meets.Certificate.Derived", &[x0]),
      certificate::Premise::Lower(ref x0) => write_application(out, "@Limbsmith.Meets.Certificate.Lower", &[x0]),
      certificate::Premise::Upper(ref x0) => write_application(out, "@Limbsmith.Meets.Certificate.Upper", &[x0]),
      certificate::Premise::Fixed(ref x0) => write_application(out, "@Limbsmith.Meets.Certificate.Fixed", &[x0]),
    }
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Proof {
  After(List<certificate::Step>, Rc<certificate::Proof>),
  Cases(poly::Poly, Rc<certificate::Proof>, Rc<certificate::Proof>),
  Alternatives(Int, List<certificate::Proof>),
  Impossible(certificate::Premise),
  Each(List<certificate::Proof>),
  Choose(Int, Rc<certificate::Proof>),
  By(certificate::Combination),
}
impl Term for Proof {
  fn write(&self, out: &mut String) {
    match *self {
      certificate::Proof::After(ref x0, ref x1) => write_application(out, "@Limbsmith.Meets.Certificate.After", &[x0, x1]),
      certificate::Proof::Cases(ref x0, ref x1, ref x2) => write_application(out, "@Limbsmith.Meets.Certificate.Cases", &[x0, x1, x2]),
      certificate::Proof::Alternatives(ref x0, ref x1) => write_application(out, "@Limbsmith.Meets.Certificate.Alternatives", &[x0, x1]),
      certificate::Proof::Impossible(ref x0) => write_application(out, "@Limbsmith.Meets.Certificate.Impossible", &[x0]),
      certificate::Proof::Each(ref x0) => write_application(out, "@Limbsmith.Meets.Certificate.Each", &[x0]),
      certificate::Proof::Choose(ref x0, ref x1) => write_application(out, "@Limbsmith.Meets.Certificate.Choose", &[x0, x1]),
      certificate::Proof::By(ref x0) => write_application(out, "@Limbsmith.Meets.Certificate.By", &[x0]),
    }
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
  Combine(certificate::Combination),
  Multiply(certificate::Premise, certificate::Premise),
  Bound(poly::Poly, Int, certificate::Combination),
  Cancel(certificate::Premise, Int),
  Squeeze(certificate::Premise, certificate::Premise),
  Narrow(certificate::Premise),
  TruthTable(Int, List<problem::Operand>, List<(Int, problem::Operand)>),
  Disjoint(Int, Int, bool, certificate::Combination),
  Evaluate(Int),
  SameOperands(Int, certificate::Combination),
  ByCases(poly::Poly, List<certificate::Step>, certificate::Ending, List<certificate::Step>, certificate::Ending),
}
impl Term for Step {
  fn write(&self, out: &mut String) {
    match *self {
      certificate::Step::Combine(ref x0) => write_application(out, "@Limbsmith.Meets.Certificate.Combine", &[x0]),
      certificate::Step::Multiply(ref x0, ref x1) => write_application(out, "@Limbsmith.Meets.Certificate.Multiply", &[x0, x1]),
      certificate::Step::Bound(ref x0, ref x1, ref x2) => write_application(out, "@Limbsmith.Meets.Certificate.Bound", &[x0, x1, x2]),
      certificate::Step::Cancel(ref x0, ref x1) => write_application(out, "@Limbsmith.Meets.Certificate.Cancel", &[x0, x1]),
      certificate::Step::Squeeze(ref x0, ref x1) => write_application(out, "@Limbsmith.Meets.Certificate.Squeeze", &[x0, x1]),
      certificate::Step::Narrow(ref x0) => write_application(out, "@Limbsmith.Meets.Certificate.Narrow", &[x0]),
      certificate::Step::TruthTable(ref x0, ref x1, ref x2) => write_application(out, "@Limbsmith.Meets.Certificate.TruthTable", &[x0, x1, x2]),
      certificate::Step::Disjoint(ref x0, ref x1, ref x2, ref x3) => write_application(out, "@Limbsmith.Meets.Certificate.Disjoint", &[x0, x1, x2, x3]),
      certificate::Step::Evaluate(ref x0) => write_application(out, "@Limbsmith.Meets.Certificate.Evaluate", &[x0]),
      certificate::Step::SameOperands(ref x0, ref x1) => write_application(out, "@Limbsmith.Meets.Certificate.SameOperands", &[x0, x1]),
      certificate::Step::ByCases(ref x0, ref x1, ref x2, ref x3, ref x4) => write_application(out, "@Limbsmith.Meets.Certificate.ByCases", &[x0, x1, x2, x3, x4]),
    }
  }
}
