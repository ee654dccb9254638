//! Extracted from `Limbsmith.Word.Signature`. Do not edit.

use crate::prelude::*;

#[derive(Clone, Debug, PartialEq, Eq, Copy, Hash, PartialOrd, Ord)]
pub enum Access {
  Read,
  Write,
  ReadWrite,
}
impl Term for Access {
  fn write(&self, out: &mut String) {
    match *self {
      signature::Access::Read => write_application(out, "@Limbsmith.Word.Signature.Read", &[]),
      signature::Access::Write => write_application(out, "@Limbsmith.Word.Signature.Write", &[]),
      signature::Access::ReadWrite => write_application(out, "@Limbsmith.Word.Signature.ReadWrite", &[]),
    }
  }
}

pub fn is_read(a: &signature::Access) -> bool {
  match (a) {
    signature::Access::Write => false,
    _ => true,
  }
}

pub fn is_written(a: &signature::Access) -> bool {
  match (a) {
    signature::Access::Read => false,
    _ => true,
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Passing {
  Scalar(Int),
  Array(Int, Int, signature::Access),
  FixedScalar(Int),
  FixedArray(List<Int>),
}
impl Term for Passing {
  fn write(&self, out: &mut String) {
    match *self {
      signature::Passing::Scalar(ref x0) => write_application(out, "@Limbsmith.Word.Signature.Scalar", &[x0]),
      signature::Passing::Array(ref x0, ref x1, ref x2) => write_application(out, "@Limbsmith.Word.Signature.Array", &[x0, x1, x2]),
      signature::Passing::FixedScalar(ref x0) => write_application(out, "@Limbsmith.Word.Signature.FixedScalar", &[x0]),
      signature::Passing::FixedArray(ref x0) => write_application(out, "@Limbsmith.Word.Signature.FixedArray", &[x0]),
    }
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
  pub parameters: List<signature::Passing>,
  pub returns: Option<Int>,
  pub may_alias: List<(Int, Int)>,
}
impl Term for Signature {
  fn write(&self, out: &mut String) {
    match *self {
      signature::Signature { parameters: ref x0, returns: ref x1, may_alias: ref x2 } => write_application(out, "@Limbsmith.Word.Signature.Signature", &[x0, x1, x2]),
    }
  }
}

pub fn widths_in(s: &signature::Signature) -> List<Int> {
  list::flat_map(&{
    Fun::new(move |__0| signature::widths_read(__0))
  }, (match s { signature::Signature { parameters: parameters, returns: _, may_alias: _ } => parameters }))
}

pub fn widths_out(s: &signature::Signature) -> List<Int> {
  datatypes::app(&list::flat_map(&{
    Fun::new(move |__0| signature::widths_written(__0))
  }, (match s { signature::Signature { parameters: parameters, returns: _, may_alias: _ } => parameters })), &match ((match s { signature::Signature { parameters: _, returns: returns, may_alias: _ } => returns })) {
    Some(bits) => List::cons(Clone::clone(bits), List::new()),
    None => List::new(),
  })
}

pub fn widths_read(p: &signature::Passing) -> List<Int> {
  match (p) {
    signature::Passing::Scalar(bits) => List::cons(Clone::clone(bits), List::new()),
    signature::Passing::Array(bits, len, a) => match (signature::is_read(a)) {
      true => list::repeat(bits, &Int::clone(len)),
      false => List::new(),
    },
    _ => List::new(),
  }
}

pub fn widths_written(p: &signature::Passing) -> List<Int> {
  match (p) {
    signature::Passing::Array(bits, len, a) => match (signature::is_written(a)) {
      true => list::repeat(bits, &Int::clone(len)),
      false => List::new(),
    },
    _ => List::new(),
  }
}
