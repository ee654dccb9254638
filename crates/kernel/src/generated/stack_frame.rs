//! Extracted from `Limbsmith.Flow.StackFrame`. Do not edit.

use crate::prelude::*;

pub fn above_rsp(where_: &source::Place) -> bool {
  match (where_) {
    source::Place::InRegister(_) => true,
    source::Place::OnStack(offset) => Int::leb(&Int::small(0), offset),
  }
}

pub fn base_term(fr: &stack_frame::Frame) -> term::Term {
  {
    let lowered = stack_frame::with_word(&term::LaneOp::Add, &stack_frame::word(&term::Origin::Initial, &instruction::rsp()), &Int::opp((match fr { stack_frame::Frame { drop: drop, frame_alignment: _, slots: _ } => drop })));
    match (stack_frame::is_static(fr)) {
      true => lowered,
      false => stack_frame::with_word(&term::LaneOp::RoundDown, &lowered, (match fr { stack_frame::Frame { drop: _, frame_alignment: frame_alignment, slots: _ } => frame_alignment })),
    }
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Boundary {
  pub start: Int,
  pub facts: List<(source::Place, term::Term)>,
}
impl Term for Boundary {
  fn write(&self, out: &mut String) {
    match *self {
      stack_frame::Boundary { start: ref x0, facts: ref x1 } => write_application(out, "@Limbsmith.Flow.StackFrame.Boundary", &[x0, x1]),
    }
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Certificate {
  pub frame_of: stack_frame::Frame,
  pub boundaries: List<stack_frame::Boundary>,
}
impl Term for Certificate {
  fn write(&self, out: &mut String) {
    match *self {
      stack_frame::Certificate { frame_of: ref x0, boundaries: ref x1 } => write_application(out, "@Limbsmith.Flow.StackFrame.Certificate", &[x0, x1]),
    }
  }
}

pub fn divides(d: &Int, x: &Int) -> bool {
  Int::eqb(&Int::modulo(x, d), &Int::small(0))
}

pub fn entry_boundary(fr: &stack_frame::Frame, f: &source::Function) -> stack_frame::Boundary {
  stack_frame::Boundary { start: Int::small(0), facts: List::cons((source::Place::InRegister(instruction::rsp()), stack_frame::word(&term::Origin::Initial, &instruction::rsp())), List::cons((source::Place::OnStack(match (fr) {
      stack_frame::Frame { drop: drop, frame_alignment: _, slots: _ } => Clone::clone(drop),
    }), stack_frame::word(&term::Origin::ReturnAddress, &Int::small(0))), datatypes::app(&stack_frame::kept_registers(), &list::map(&{
      let fr = Clone::clone(fr);
      Fun::new(move |p| (stack_frame::moved((match &fr { stack_frame::Frame { drop: drop, frame_alignment: _, slots: _ } => drop }), (match p { source::Port { port_variable: _, port_place: port_place, port_size: _ } => port_place })), term::Term::Named(term::Leaf { origin_of: term::Origin::Var, leaf_id: match (p) {
          source::Port { port_variable: port_variable, port_place: _, port_size: _ } => Clone::clone(port_variable),
        }, leaf_size: match (p) {
          source::Port { port_variable: _, port_place: _, port_size: port_size } => Clone::clone(port_size),
        } })))
    }, (match f { source::Function { parameters: parameters, locals: _, blocks: _ } => parameters }))))) }
}

pub fn exit_facts() -> List<(source::Place, term::Term)> {
  thread_local!(static VALUE: List<(source::Place, term::Term)> = List::cons((source::Place::InRegister(instruction::rsp()), stack_frame::with_word(&term::LaneOp::Add, &stack_frame::word(&term::Origin::Initial, &instruction::rsp()), &Int::small(8))), stack_frame::kept_registers()));
  VALUE.with(Clone::clone)
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
  pub drop: Int,
  pub frame_alignment: Int,
  pub slots: Int,
}
impl Term for Frame {
  fn write(&self, out: &mut String) {
    match *self {
      stack_frame::Frame { drop: ref x0, frame_alignment: ref x1, slots: ref x2 } => write_application(out, "@Limbsmith.Flow.StackFrame.Frame", &[x0, x1, x2]),
    }
  }
}

pub fn frame_fits(fr: &stack_frame::Frame, f: &source::Function) -> bool {
  match (match (match (match (match (Int::leb(&Int::small(0), (match fr { stack_frame::Frame { drop: _, frame_alignment: _, slots: slots } => slots }))) {
    true => Int::leb(&Int::small(0), (match f { source::Function { parameters: _, locals: locals, blocks: _ } => locals })),
    false => false,
  }) {
    true => Int::leb(&Int::add((match fr { stack_frame::Frame { drop: _, frame_alignment: _, slots: slots } => slots }), (match f { source::Function { parameters: _, locals: locals, blocks: _ } => locals })), (match fr { stack_frame::Frame { drop: drop, frame_alignment: _, slots: _ } => drop })),
    false => false,
  }) {
    true => Int::ltb(&Int::small(0), (match fr { stack_frame::Frame { drop: _, frame_alignment: frame_alignment, slots: _ } => frame_alignment })),
    false => false,
  }) {
    true => Int::ltb((match fr { stack_frame::Frame { drop: _, frame_alignment: frame_alignment, slots: _ } => frame_alignment }), &Int::pow(&Int::small(2), &Int::small(64))),
    false => false,
  }) {
    true => list::forallb(&{
      Fun::new(move |p| stack_frame::above_rsp((match p { source::Port { port_variable: _, port_place: port_place, port_size: _ } => port_place })))
    }, (match f { source::Function { parameters: parameters, locals: _, blocks: _ } => parameters })),
    false => false,
  }
}

pub fn incoming(f: &source::Function) -> Int {
  stack_frame::stack_used(&list::map(&{
    Fun::new(move |p| (match (p) {
      source::Port { port_variable: _, port_place: port_place, port_size: _ } => Clone::clone(port_place),
    }, match (p) {
      source::Port { port_variable: _, port_place: _, port_size: port_size } => Clone::clone(port_size),
    }))
  }, (match f { source::Function { parameters: parameters, locals: _, blocks: _ } => parameters })))
}

pub fn is_static(fr: &stack_frame::Frame) -> bool {
  match (stack_frame::divides((match fr { stack_frame::Frame { drop: _, frame_alignment: frame_alignment, slots: _ } => frame_alignment }), &Int::small(16))) {
    true => stack_frame::divides((match fr { stack_frame::Frame { drop: _, frame_alignment: frame_alignment, slots: _ } => frame_alignment }), &Int::add((match fr { stack_frame::Frame { drop: drop, frame_alignment: _, slots: _ } => drop }), &Int::small(8))),
    false => false,
  }
}

pub fn kept_registers() -> List<(source::Place, term::Term)> {
  thread_local!(static VALUE: List<(source::Place, term::Term)> = list::map(&{
    Fun::new(move |r| (source::Place::InRegister(Clone::clone(r)), stack_frame::word(&term::Origin::Initial, r)))
  }, &match (call::system_v()) {
    call::Convention { argument_registers: _, preserved: preserved, shadow_space: _, red_zone: _ } => preserved,
  }));
  VALUE.with(Clone::clone)
}

pub fn moved(by_: &Int, where_: &source::Place) -> source::Place {
  match (where_) {
    source::Place::InRegister(_) => Clone::clone(where_),
    source::Place::OnStack(offset) => source::Place::OnStack(Int::add(offset, by_)),
  }
}

pub fn sizes<T1: Clone + 'static>(passed: &List<(source::Place, List<T1>)>) -> List<(source::Place, Int)> {
  list::map(&{
    Fun::new(move |item| (match (item) {
      (x, _) => Clone::clone(x),
    }, datatypes::length((match item { (_, y) => y }))))
  }, passed)
}

pub fn stack_used(passed: &List<(source::Place, Int)>) -> Int {
  let mut passed = passed;
  loop {
    let __next = match List::split(passed) {
      None => return Int::small(8),
      Some((p, rest)) => match (p) {
        (p0, size) => match (p0) {
          source::Place::InRegister(_) => (rest, ),
          source::Place::OnStack(offset) => return Int::max(&Int::add(offset, &Int::max(&Int::small(8), &Int::clone(size))), &stack_frame::stack_used(rest)),
        },
      },
    };
    (passed, ) = __next;
  }
}

pub fn with_word(f: &term::LaneOp, e: &term::Term, c: &Int) -> term::Term {
  term::Term::Apply(term::Operator::Lanes(Clone::clone(f), Int::small(8), Int::small(1)), Rc::new(Clone::clone(e)), Rc::new(term::Term::Const(term::bytes_of(&Int::small(8), c))), Rc::new(term::Term::Const(List::new())))
}

pub fn word(o: &term::Origin, id: &Int) -> term::Term {
  term::Term::Named(term::Leaf { origin_of: Clone::clone(o), leaf_id: Clone::clone(id), leaf_size: Int::small(8) })
}
