//! Extracted from `Limbsmith.Machine.Call`. Do not edit.

use crate::prelude::*;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Block {
  Stack,
  Argument(Int),
  Data(Int),
}
impl Term for Block {
  fn write(&self, out: &mut String) {
    match *self {
      call::Block::Stack => write_application(out, "@Limbsmith.Machine.Call.Stack", &[]),
      call::Block::Argument(ref x0) => write_application(out, "@Limbsmith.Machine.Call.Argument", &[x0]),
      call::Block::Data(ref x0) => write_application(out, "@Limbsmith.Machine.Call.Data", &[x0]),
    }
  }
}

pub fn cells(i: &Int, bits: &Int, len: &Int) -> List<call::Place> {
  list::map(&{
    let bits = Clone::clone(bits);
    let i = Clone::clone(i);
    Fun::new(move |k| call::Place::InArray(Clone::clone(&i), Int::mul(&Int::div(&bits, &Int::small(8)), k), Clone::clone(&bits)))
  }, &map::up_to(&Int::clone(len)))
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Convention {
  pub argument_registers: List<Int>,
  pub preserved: List<Int>,
  pub shadow_space: Int,
  pub red_zone: Int,
}
impl Term for Convention {
  fn write(&self, out: &mut String) {
    match *self {
      call::Convention { argument_registers: ref x0, preserved: ref x1, shadow_space: ref x2, red_zone: ref x3 } => write_application(out, "@Limbsmith.Machine.Call.Convention", &[x0, x1, x2, x3]),
    }
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Extent {
  pub extent_start: Int,
  pub extent_end: Int,
  pub extent_writable: bool,
}
impl Term for Extent {
  fn write(&self, out: &mut String) {
    match *self {
      call::Extent { extent_start: ref x0, extent_end: ref x1, extent_writable: ref x2 } => write_application(out, "@Limbsmith.Machine.Call.Extent", &[x0, x1, x2]),
    }
  }
}

pub fn extent_of(abi: &call::Convention, text: &instruction::Image, sg: &signature::Signature, depth: &Int, b: &call::Block) -> call::Extent {
  match (b) {
    call::Block::Stack => call::Extent { extent_start: Int::opp(depth), extent_end: call::stack_slot(abi, &map::size_of((match sg { signature::Signature { parameters: parameters, returns: _, may_alias: _ } => parameters }))), extent_writable: true },
    call::Block::Argument(i) => match (map::item((match sg { signature::Signature { parameters: parameters, returns: _, may_alias: _ } => parameters }), i)) {
      Some(p) => match (p) {
        signature::Passing::Array(bits, len, a) => call::Extent { extent_start: Int::small(0), extent_end: Int::mul(&Int::div(&bits, &Int::small(8)), &Int::clone(&len)), extent_writable: signature::is_written(&a) },
        signature::Passing::FixedArray(words) => call::Extent { extent_start: Int::small(0), extent_end: Int::mul(&Int::small(8), &map::size_of(&words)), extent_writable: false },
        _ => call::Extent { extent_start: Int::small(0), extent_end: Int::small(0), extent_writable: false },
      },
      None => call::Extent { extent_start: Int::small(0), extent_end: Int::small(0), extent_writable: false },
    },
    call::Block::Data(n) => match (map::item((match text { instruction::Image { code: _, segments: segments, entry: _ } => segments }), n)) {
      Some(d) => call::Extent { extent_start: Int::small(0), extent_end: map::size_of((match &d { instruction::Segment { alignment: _, contents: contents } => contents })), extent_writable: false },
      None => call::Extent { extent_start: Int::small(0), extent_end: Int::small(0), extent_writable: false },
    },
  }
}

pub fn input_places(sg: &signature::Signature) -> List<call::Place> {
  list::flat_map(&{
    Fun::new(move |__0| call::places_read(__0))
  }, &map::numbered((match sg { signature::Signature { parameters: parameters, returns: _, may_alias: _ } => parameters })))
}

pub fn output_places(sg: &signature::Signature) -> List<call::Place> {
  datatypes::app(&list::flat_map(&{
    Fun::new(move |__0| call::places_written(__0))
  }, &map::numbered((match sg { signature::Signature { parameters: parameters, returns: _, may_alias: _ } => parameters }))), &match ((match sg { signature::Signature { parameters: _, returns: returns, may_alias: _ } => returns })) {
    Some(bits) => List::cons(call::Place::InResult(Clone::clone(bits)), List::new()),
    None => List::new(),
  })
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
  InArgument(Int, Int),
  InArray(Int, Int, Int),
  InResult(Int),
}
impl Term for Place {
  fn write(&self, out: &mut String) {
    match *self {
      call::Place::InArgument(ref x0, ref x1) => write_application(out, "@Limbsmith.Machine.Call.InArgument", &[x0, x1]),
      call::Place::InArray(ref x0, ref x1, ref x2) => write_application(out, "@Limbsmith.Machine.Call.InArray", &[x0, x1, x2]),
      call::Place::InResult(ref x0) => write_application(out, "@Limbsmith.Machine.Call.InResult", &[x0]),
    }
  }
}

pub fn places_read(parameter: &(Int, signature::Passing)) -> List<call::Place> {
  match ((match parameter { (_, y) => y })) {
    signature::Passing::Scalar(bits) => List::cons(call::Place::InArgument(match (parameter) {
      (x, _) => Clone::clone(x),
    }, Clone::clone(bits)), List::new()),
    signature::Passing::Array(bits, len, a) => match (signature::is_read(a)) {
      true => call::cells((match parameter { (x, _) => x }), bits, len),
      false => List::new(),
    },
    _ => List::new(),
  }
}

pub fn places_written(parameter: &(Int, signature::Passing)) -> List<call::Place> {
  match ((match parameter { (_, y) => y })) {
    signature::Passing::Array(bits, len, a) => match (signature::is_written(a)) {
      true => call::cells((match parameter { (x, _) => x }), bits, len),
      false => List::new(),
    },
    _ => List::new(),
  }
}

pub fn stack_slot(abi: &call::Convention, i: &Int) -> Int {
  Int::add(&Int::add(&Int::small(8), (match abi { call::Convention { argument_registers: _, preserved: _, shadow_space: shadow_space, red_zone: _ } => shadow_space })), &Int::mul(&Int::small(8), &Int::max(&Int::small(0), &Int::sub(i, &map::size_of((match abi { call::Convention { argument_registers: argument_registers, preserved: _, shadow_space: _, red_zone: _ } => argument_registers }))))))
}

pub fn system_v() -> call::Convention {
  thread_local!(static VALUE: call::Convention = call::Convention { argument_registers: List::cons(instruction::rdi(), List::cons(instruction::rsi(), List::cons(instruction::rdx(), List::cons(instruction::rcx(), List::cons(instruction::r8(), List::cons(instruction::r9(), List::new())))))), preserved: List::cons(instruction::rbx(), List::cons(instruction::rbp(), List::cons(instruction::r12(), List::cons(instruction::r13(), List::cons(instruction::r14(), List::cons(instruction::r15(), List::new())))))), shadow_space: Int::small(0), red_zone: Int::small(128) });
  VALUE.with(Clone::clone)
}

pub fn win64() -> call::Convention {
  thread_local!(static VALUE: call::Convention = call::Convention { argument_registers: List::cons(instruction::rcx(), List::cons(instruction::rdx(), List::cons(instruction::r8(), List::cons(instruction::r9(), List::new())))), preserved: datatypes::app(&List::cons(instruction::rbx(), List::cons(instruction::rbp(), List::cons(instruction::rsi(), List::cons(instruction::rdi(), List::cons(instruction::r12(), List::cons(instruction::r13(), List::cons(instruction::r14(), List::cons(instruction::r15(), List::new())))))))), &list::flat_map(&{
      Fun::new(move |v| List::cons(instruction::lane(v, &Int::small(0)), List::cons(instruction::lane(v, &Int::small(1)), List::new())))
    }, &List::cons(Int::small(6), List::cons(Int::small(7), List::cons(Int::small(8), List::cons(Int::small(9), List::cons(Int::small(10), List::cons(Int::small(11), List::cons(Int::small(12), List::cons(Int::small(13), List::cons(Int::small(14), List::cons(Int::small(15), List::new())))))))))))), shadow_space: Int::small(32), red_zone: Int::small(0) });
  VALUE.with(Clone::clone)
}
