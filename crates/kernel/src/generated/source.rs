//! Extracted from `Limbsmith.Flow.Source`. Do not edit.

use crate::prelude::*;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block {
  pub body: List<source::Statement>,
  pub ending: source::Terminator,
}
impl Term for Block {
  fn write(&self, out: &mut String) {
    match *self {
      source::Block { body: ref x0, ending: ref x1 } => write_application(out, "@Limbsmith.Flow.Source.Block", &[x0, x1]),
    }
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edge {
  pub target: Int,
  pub arguments: List<(Int, term::Term)>,
}
impl Term for Edge {
  fn write(&self, out: &mut String) {
    match *self {
      source::Edge { target: ref x0, arguments: ref x1 } => write_application(out, "@Limbsmith.Flow.Source.Edge", &[x0, x1]),
    }
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Function {
  pub parameters: List<source::Port>,
  pub locals: Int,
  pub blocks: List<source::Block>,
}
impl Term for Function {
  fn write(&self, out: &mut String) {
    match *self {
      source::Function { parameters: ref x0, locals: ref x1, blocks: ref x2 } => write_application(out, "@Limbsmith.Flow.Source.Function", &[x0, x1, x2]),
    }
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
  InRegister(Int),
  OnStack(Int),
}
impl Term for Place {
  fn write(&self, out: &mut String) {
    match *self {
      source::Place::InRegister(ref x0) => write_application(out, "@Limbsmith.Flow.Source.InRegister", &[x0]),
      source::Place::OnStack(ref x0) => write_application(out, "@Limbsmith.Flow.Source.OnStack", &[x0]),
    }
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Port {
  pub port_variable: Int,
  pub port_place: source::Place,
  pub port_size: Int,
}
impl Term for Port {
  fn write(&self, out: &mut String) {
    match *self {
      source::Port { port_variable: ref x0, port_place: ref x1, port_size: ref x2 } => write_application(out, "@Limbsmith.Flow.Source.Port", &[x0, x1, x2]),
    }
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Statement {
  Assign(Int, term::Term),
  Read(Int, Int, Int, term::Term),
  Write(Int, term::Term, term::Term),
  Assume(term::Term),
}
impl Term for Statement {
  fn write(&self, out: &mut String) {
    match *self {
      source::Statement::Assign(ref x0, ref x1) => write_application(out, "@Limbsmith.Flow.Source.Assign", &[x0, x1]),
      source::Statement::Read(ref x0, ref x1, ref x2, ref x3) => write_application(out, "@Limbsmith.Flow.Source.Read", &[x0, x1, x2, x3]),
      source::Statement::Write(ref x0, ref x1, ref x2) => write_application(out, "@Limbsmith.Flow.Source.Write", &[x0, x1, x2]),
      source::Statement::Assume(ref x0) => write_application(out, "@Limbsmith.Flow.Source.Assume", &[x0]),
    }
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Terminator {
  Jump(source::Edge),
  Branch(term::Term, source::Edge, source::Edge),
  Invoke(term::Term, List<(source::Place, term::Term)>, List<source::Port>, source::Edge),
  Return(List<(source::Place, term::Term)>),
  Unreachable,
}
impl Term for Terminator {
  fn write(&self, out: &mut String) {
    match *self {
      source::Terminator::Jump(ref x0) => write_application(out, "@Limbsmith.Flow.Source.Jump", &[x0]),
      source::Terminator::Branch(ref x0, ref x1, ref x2) => write_application(out, "@Limbsmith.Flow.Source.Branch", &[x0, x1, x2]),
      source::Terminator::Invoke(ref x0, ref x1, ref x2, ref x3) => write_application(out, "@Limbsmith.Flow.Source.Invoke", &[x0, x1, x2, x3]),
      source::Terminator::Return(ref x0) => write_application(out, "@Limbsmith.Flow.Source.Return", &[x0]),
      source::Terminator::Unreachable => write_application(out, "@Limbsmith.Flow.Source.Unreachable", &[]),
    }
  }
}
