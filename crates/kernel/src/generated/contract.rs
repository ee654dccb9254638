//! Extracted from `Limbsmith.Word.Contract`. Do not edit.

use crate::prelude::*;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Contract {
  pub signature_of: signature::Signature,
  pub requires: contract::Formula,
  pub ensures: contract::Formula,
}
impl Term for Contract {
  fn write(&self, out: &mut String) {
    match *self {
      contract::Contract { signature_of: ref x0, requires: ref x1, ensures: ref x2 } => write_application(out, "@Limbsmith.Word.Contract.Contract", &[x0, x1, x2]),
    }
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expr {
  Number(Int),
  InputAt(Int),
  OutputAt(Int),
  Sum(List<contract::Expr>),
  Product(List<contract::Expr>),
  Mod(Rc<contract::Expr>, Int),
}
impl Term for Expr {
  fn write(&self, out: &mut String) {
    match *self {
      contract::Expr::Number(ref x0) => write_application(out, "@Limbsmith.Word.Contract.Number", &[x0]),
      contract::Expr::InputAt(ref x0) => write_application(out, "@Limbsmith.Word.Contract.InputAt", &[x0]),
      contract::Expr::OutputAt(ref x0) => write_application(out, "@Limbsmith.Word.Contract.OutputAt", &[x0]),
      contract::Expr::Sum(ref x0) => write_application(out, "@Limbsmith.Word.Contract.Sum", &[x0]),
      contract::Expr::Product(ref x0) => write_application(out, "@Limbsmith.Word.Contract.Product", &[x0]),
      contract::Expr::Mod(ref x0, ref x1) => write_application(out, "@Limbsmith.Word.Contract.Mod", &[x0, x1]),
    }
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Formula {
  Equal(contract::Expr, contract::Expr),
  AtMost(contract::Expr, contract::Expr),
  Congruent(contract::Expr, contract::Expr, Int),
  All(List<contract::Formula>),
  Any(List<contract::Formula>),
}
impl Term for Formula {
  fn write(&self, out: &mut String) {
    match *self {
      contract::Formula::Equal(ref x0, ref x1) => write_application(out, "@Limbsmith.Word.Contract.Equal", &[x0, x1]),
      contract::Formula::AtMost(ref x0, ref x1) => write_application(out, "@Limbsmith.Word.Contract.AtMost", &[x0, x1]),
      contract::Formula::Congruent(ref x0, ref x1, ref x2) => write_application(out, "@Limbsmith.Word.Contract.Congruent", &[x0, x1, x2]),
      contract::Formula::All(ref x0) => write_application(out, "@Limbsmith.Word.Contract.All", &[x0]),
      contract::Formula::Any(ref x0) => write_application(out, "@Limbsmith.Word.Contract.Any", &[x0]),
    }
  }
}
