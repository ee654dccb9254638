//! Extracted from `Limbsmith.Formula.Formulas`. Do not edit.

use crate::prelude::*;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block {
  pub kinds: List<formulas::Kind>,
  pub lines: List<formulas::Line>,
  pub results: List<Int>,
}
impl Term for Block {
  fn write(&self, out: &mut String) {
    match *self {
      formulas::Block { kinds: ref x0, lines: ref x1, results: ref x2 } => write_application(out, "@Limbsmith.Formula.Formulas.Block", &[x0, x1, x2]),
    }
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expression {
  Literal(Int),
  Named(Int),
  Plus(Rc<formulas::Expression>, Rc<formulas::Expression>),
  Minus(Rc<formulas::Expression>, Rc<formulas::Expression>),
  Times(Rc<formulas::Expression>, Rc<formulas::Expression>),
  Opposite(Rc<formulas::Expression>),
  Power(Rc<formulas::Expression>, Int),
  Selected(Rc<formulas::Expression>, Rc<formulas::Expression>, Rc<formulas::Expression>),
  Applied(Int, List<formulas::Expression>),
}
impl Term for Expression {
  fn write(&self, out: &mut String) {
    match *self {
      formulas::Expression::Literal(ref x0) => write_application(out, "@Limbsmith.Formula.Formulas.Literal", &[x0]),
      formulas::Expression::Named(ref x0) => write_application(out, "@Limbsmith.Formula.Formulas.Named", &[x0]),
      formulas::Expression::Plus(ref x0, ref x1) => write_application(out, "@Limbsmith.Formula.Formulas.Plus", &[x0, x1]),
      formulas::Expression::Minus(ref x0, ref x1) => write_application(out, "@Limbsmith.Formula.Formulas.Minus", &[x0, x1]),
      formulas::Expression::Times(ref x0, ref x1) => write_application(out, "@Limbsmith.Formula.Formulas.Times", &[x0, x1]),
      formulas::Expression::Opposite(ref x0) => write_application(out, "@Limbsmith.Formula.Formulas.Opposite", &[x0]),
      formulas::Expression::Power(ref x0, ref x1) => write_application(out, "@Limbsmith.Formula.Formulas.Power", &[x0, x1]),
      formulas::Expression::Selected(ref x0, ref x1, ref x2) => write_application(out, "@Limbsmith.Formula.Formulas.Selected", &[x0, x1, x2]),
      formulas::Expression::Applied(ref x0, ref x1) => write_application(out, "@Limbsmith.Formula.Formulas.Applied", &[x0, x1]),
    }
  }
}

pub fn formula_signature(r: &representation::Representation, b: &formulas::Block) -> signature::Signature {
  {
    let passed = {
      let r = Clone::clone(r);
      Fun::new(move |k| match (k) {
        formulas::Kind::Element => operation::element(&r, &signature::Access::Read),
        formulas::Kind::Bit => signature::Passing::Scalar(Int::small(64)),
      })
    };
    {
      let arrays = list::flat_map(&{
        Fun::new(move |p| match ((match p { (_, y) => y })) {
          formulas::Kind::Element => List::cons(match (p) {
            (x, _) => Clone::clone(x),
          }, List::new()),
          formulas::Kind::Bit => List::new(),
        })
      }, &list::combine(&operation::indices(&representation::count((match b { formulas::Block { kinds: _, lines: _, results: results } => results })), (match b { formulas::Block { kinds: kinds, lines: _, results: _ } => kinds })), (match b { formulas::Block { kinds: kinds, lines: _, results: _ } => kinds })));
      signature::Signature { parameters: datatypes::app(&list::map(&{
          let r = Clone::clone(r);
          Fun::new(move |_| operation::element(&r, &signature::Access::Write))
        }, (match b { formulas::Block { kinds: _, lines: _, results: results } => results })), &list::map(&passed, (match b { formulas::Block { kinds: kinds, lines: _, results: _ } => kinds }))), returns: None, may_alias: list::flat_map(&{
          let arrays = arrays;
          Fun::new(move |i| list::map(&{
            let i = Clone::clone(i);
            Fun::new(move |j| (Clone::clone(&i), Clone::clone(j)))
          }, &arrays))
        }, &operation::indices(&Int::small(0), (match b { formulas::Block { kinds: _, lines: _, results: results } => results }))) }
    }
  }
}

#[derive(Clone, Debug, PartialEq, Eq, Copy, Hash, PartialOrd, Ord)]
pub enum Kind {
  Element,
  Bit,
}
impl Term for Kind {
  fn write(&self, out: &mut String) {
    match *self {
      formulas::Kind::Element => write_application(out, "@Limbsmith.Formula.Formulas.Element", &[]),
      formulas::Kind::Bit => write_application(out, "@Limbsmith.Formula.Formulas.Bit", &[]),
    }
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Line {
  Assigned(formulas::Expression),
  Swapped(formulas::Expression, formulas::Expression, formulas::Expression),
  Called(Int, List<formulas::Expression>),
}
impl Term for Line {
  fn write(&self, out: &mut String) {
    match *self {
      formulas::Line::Assigned(ref x0) => write_application(out, "@Limbsmith.Formula.Formulas.Assigned", &[x0]),
      formulas::Line::Swapped(ref x0, ref x1, ref x2) => write_application(out, "@Limbsmith.Formula.Formulas.Swapped", &[x0, x1, x2]),
      formulas::Line::Called(ref x0, ref x1) => write_application(out, "@Limbsmith.Formula.Formulas.Called", &[x0, x1]),
    }
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Written {
  pub main: formulas::Block,
  pub callees: List<formulas::Block>,
}
impl Term for Written {
  fn write(&self, out: &mut String) {
    match *self {
      formulas::Written { main: ref x0, callees: ref x1 } => write_application(out, "@Limbsmith.Formula.Formulas.Written", &[x0, x1]),
    }
  }
}
