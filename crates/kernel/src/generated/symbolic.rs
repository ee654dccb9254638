//! Extracted from `Limbsmith.Lift.Symbolic`. Do not edit.

use crate::prelude::*;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Deferred {
  pub saved_registers: table::Table<value::Value>,
  pub saved_temps: table::Table<value::Value>,
  pub formula: micro::Expression,
}
impl Term for Deferred {
  fn write(&self, out: &mut String) {
    match *self {
      symbolic::Deferred { saved_registers: ref x0, saved_temps: ref x1, formula: ref x2 } => write_application(out, "@Limbsmith.Lift.Symbolic.Deferred", &[x0, x1, x2]),
    }
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Footstep {
  Visit(Int),
  Touch(Int, bool, call::Block, Int, Int, Int),
}
impl Term for Footstep {
  fn write(&self, out: &mut String) {
    match *self {
      symbolic::Footstep::Visit(ref x0) => write_application(out, "@Limbsmith.Lift.Symbolic.Visit", &[x0]),
      symbolic::Footstep::Touch(ref x0, ref x1, ref x2, ref x3, ref x4, ref x5) => write_application(out, "@Limbsmith.Lift.Symbolic.Touch", &[x0, x1, x2, x3, x4, x5]),
    }
  }
}

pub fn has_returned(k: &symbolic::Knowledge) -> bool {
  value::same((match k { symbolic::Knowledge { target: target, values: _, conditions: _, stored: _, footsteps: _ } => target }), &value::Value::Pointer(value::Base::Caller, Int::small(0)))
}

pub fn is_aligned(text: &instruction::Image, size: &Int, v: &value::Value) -> bool {
  match (match (Int::ltb(&Int::small(0), size)) {
    true => Int::eqb(&Int::modulo(&Int::pow(&Int::small(2), &Int::small(64)), size), &Int::small(0)),
    false => false,
  }) {
    true => match (value::whole(v)) {
      value::Value::Pointer(b, offset) => match (b) {
        value::Base::At(b0) => match (b0) {
          call::Block::Stack => match (Int::eqb(&Int::modulo(&Int::small(16), size), &Int::small(0))) {
            true => Int::eqb(&Int::modulo(&Int::add(&Int::small(8), &offset), size), &Int::small(0)),
            false => false,
          },
          call::Block::Argument(_) => false,
          call::Block::Data(n) => match (map::item((match text { instruction::Image { code: _, segments: segments, entry: _ } => segments }), &n)) {
            Some(d) => match (match (Int::ltb(&Int::small(0), (match &d { instruction::Segment { alignment: alignment, contents: _ } => alignment }))) {
              true => Int::eqb(&Int::modulo((match &d { instruction::Segment { alignment: alignment, contents: _ } => alignment }), size), &Int::small(0)),
              false => false,
            }) {
              true => Int::eqb(&Int::modulo(&offset, size), &Int::small(0)),
              false => false,
            },
            None => false,
          },
        },
        _ => false,
      },
      _ => false,
    },
    false => false,
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Knowledge {
  pub target: value::Value,
  pub values: table::Table<value::Value>,
  pub conditions: table::Table<Option<symbolic::Deferred>>,
  pub stored: bytes::Heap,
  pub footsteps: List<symbolic::Footstep>,
}
impl Term for Knowledge {
  fn write(&self, out: &mut String) {
    match *self {
      symbolic::Knowledge { target: ref x0, values: ref x1, conditions: ref x2, stored: ref x3, footsteps: ref x4 } => write_application(out, "@Limbsmith.Lift.Symbolic.Knowledge", &[x0, x1, x2, x3, x4]),
    }
  }
}

pub fn lift_all(c: &symbolic::Setting, body: &List<micro::Micro>, k: &symbolic::Knowledge, temps: &table::Table<value::Value>, b: &value::Builder) -> refusal::Attempt<(symbolic::Knowledge, value::Builder)> {
  let mut c = c;
  let mut body = body;
  let mut k = Clone::clone(k);
  let mut temps = Clone::clone(temps);
  let mut b = Clone::clone(b);
  loop {
    let __next = match List::split(body) {
      None => return refusal::Attempt::Done((k, b)),
      Some((m, rest)) => match (symbolic::lift_micro(c, m, &k, &temps, &b)) {
        refusal::Attempt::Done(x) => match (x) {
          (p, b0) => match (p) {
            (k0, temps0) => (c, rest, k0, temps0, b0, ),
          },
        },
        refusal::Attempt::Refused(here, why) => return refusal::Attempt::Refused(here, why),
      },
    };
    (c, body, k, temps, b, ) = __next;
  }
}

pub fn lift_micro(c: &symbolic::Setting, m: &micro::Micro, k: &symbolic::Knowledge, temps: &table::Table<value::Value>, b: &value::Builder) -> refusal::Attempt<((symbolic::Knowledge, table::Table<value::Value>), value::Builder)> {
  {
    let here = (match b { value::Builder { lines: _, line_count: _, current: current } => current });
    match (m) {
      micro::Micro::Assign(t, x) => match (symbolic::symbolic((match k { symbolic::Knowledge { target: _, values: values, conditions: _, stored: _, footsteps: _ } => values }), temps, x, b)) {
        (v, b0) => refusal::Attempt::Done(((Clone::clone(k), table::insert(temps, t, &v)), b0)),
      },
      micro::Micro::Compute(low, high, w, o, x, y, z) => match (symbolic::symbolic((match k { symbolic::Knowledge { target: _, values: values, conditions: _, stored: _, footsteps: _ } => values }), temps, x, b)) {
        (x0, b0) => match (symbolic::symbolic((match k { symbolic::Knowledge { target: _, values: values, conditions: _, stored: _, footsteps: _ } => values }), temps, y, &b0)) {
          (y0, b1) => match (symbolic::symbolic((match k { symbolic::Knowledge { target: _, values: values, conditions: _, stored: _, footsteps: _ } => values }), temps, z, &b1)) {
            (z0, b2) => match (operate::operate(w, o, &x0, &y0, &z0, &b2)) {
              (r, b3) => refusal::Attempt::Done(((Clone::clone(k), table::insert(&table::insert(temps, low, (match &r { (x1, _) => x1 })), high, (match &r { (_, y1) => y1 }))), b3)),
            },
          },
        },
      },
      micro::Micro::Put(r, x) => match (symbolic::symbolic((match k { symbolic::Knowledge { target: _, values: values, conditions: _, stored: _, footsteps: _ } => values }), temps, &micro::Expression::Truncate(Int::small(64), Rc::new(Clone::clone(x))), b)) {
        (v, b0) => match (match (Int::eqb(r, &instruction::rsp())) {
          true => symbolic::release((match (match c { symbolic::Setting { abi_of: abi_of, text_of: _, aliasing_of: _ } => abi_of }) { call::Convention { argument_registers: _, preserved: _, shadow_space: _, red_zone: red_zone } => red_zone }), k, &v, here),
          false => Some(Clone::clone(k)),
        }) {
          Some(k0) => refusal::Attempt::Done(((symbolic::with_register(&k0, r, &v), Clone::clone(temps)), b0)),
          None => refusal::Attempt::Refused(Clone::clone(here), refusal::Reason::LosesStackPointer),
        },
      },
      micro::Micro::GetFlag(t, f) => match (table::lookup((match k { symbolic::Knowledge { target: _, values: _, conditions: conditions, stored: _, footsteps: _ } => conditions }), &state::flag_index(f))) {
        Some(o) => match (o) {
          Some(d) => match (symbolic::symbolic((match &d { symbolic::Deferred { saved_registers: saved_registers, saved_temps: _, formula: _ } => saved_registers }), (match &d { symbolic::Deferred { saved_registers: _, saved_temps: saved_temps, formula: _ } => saved_temps }), (match &d { symbolic::Deferred { saved_registers: _, saved_temps: _, formula: formula } => formula }), b)) {
            (v, b0) => {
              let temps0 = table::insert(temps, t, &v);
              refusal::Attempt::Done(((symbolic::with_flag(k, f, &Some(symbolic::Deferred { saved_registers: match (k) {
                  symbolic::Knowledge { target: _, values: values, conditions: _, stored: _, footsteps: _ } => Clone::clone(values),
                }, saved_temps: Clone::clone(&temps0), formula: micro::Expression::Temp(Clone::clone(t)) })), Clone::clone(&temps0)), b0))
            },
          },
          None => refusal::Attempt::Refused(Clone::clone(here), refusal::Reason::ReadsUndefinedFlag(Clone::clone(f))),
        },
        None => refusal::Attempt::Refused(Clone::clone(here), refusal::Reason::ReadsUndefinedFlag(Clone::clone(f))),
      },
      micro::Micro::SetFlag(f, x) => refusal::Attempt::Done(((symbolic::with_flag(k, f, &Some(symbolic::Deferred { saved_registers: match (k) {
          symbolic::Knowledge { target: _, values: values, conditions: _, stored: _, footsteps: _ } => Clone::clone(values),
        }, saved_temps: Clone::clone(temps), formula: Clone::clone(x) })), Clone::clone(temps)), Clone::clone(b))),
      micro::Micro::Undefine(f) => refusal::Attempt::Done(((symbolic::with_flag(k, f, &None), Clone::clone(temps)), Clone::clone(b))),
      micro::Micro::Load(t, size, a) => match (symbolic::symbolic((match k { symbolic::Knowledge { target: _, values: values, conditions: _, stored: _, footsteps: _ } => values }), temps, a, b)) {
        (a0, b0) => match (symbolic::locate(k, &a0)) {
          Some(at_) => match (bytes::load_value((match k { symbolic::Knowledge { target: _, values: _, conditions: _, stored: stored, footsteps: _ } => stored }), (match &at_ { symbolic::Position { block_of: block_of, offset_of: _, top_of: _ } => block_of }), (match &at_ { symbolic::Position { block_of: _, offset_of: offset_of, top_of: _ } => offset_of }), size, &b0)) {
            (v, b1) => refusal::Attempt::Done(((symbolic::touch(k, here, &false, &at_, size), table::insert(temps, t, &v)), b1)),
          },
          None => refusal::Attempt::Refused(Clone::clone(here), refusal::Reason::AddressesBy(Clone::clone(&a0))),
        },
      },
      micro::Micro::Store(size, a, x) => match (symbolic::symbolic((match k { symbolic::Knowledge { target: _, values: values, conditions: _, stored: _, footsteps: _ } => values }), temps, a, b)) {
        (a0, b0) => match (symbolic::symbolic((match k { symbolic::Knowledge { target: _, values: values, conditions: _, stored: _, footsteps: _ } => values }), temps, x, &b0)) {
          (v, b1) => match (symbolic::locate(k, &a0)) {
            Some(at_) => {
              let h = bytes::store_value((match c { symbolic::Setting { abi_of: _, text_of: _, aliasing_of: aliasing_of } => aliasing_of }), (match k { symbolic::Knowledge { target: _, values: _, conditions: _, stored: stored, footsteps: _ } => stored }), (match &at_ { symbolic::Position { block_of: block_of, offset_of: _, top_of: _ } => block_of }), (match &at_ { symbolic::Position { block_of: _, offset_of: offset_of, top_of: _ } => offset_of }), size, &v, here);
              refusal::Attempt::Done(((symbolic::touch(&symbolic::with_heap(k, &h), here, &true, &at_, size), Clone::clone(temps)), b1))
            },
            None => refusal::Attempt::Refused(Clone::clone(here), refusal::Reason::AddressesBy(Clone::clone(&a0))),
          },
        },
      },
      micro::Micro::RequireAligned(size, a) => match (symbolic::symbolic((match k { symbolic::Knowledge { target: _, values: values, conditions: _, stored: _, footsteps: _ } => values }), temps, a, b)) {
        (a0, b0) => match (symbolic::is_aligned((match c { symbolic::Setting { abi_of: _, text_of: text_of, aliasing_of: _ } => text_of }), size, &a0)) {
          true => refusal::Attempt::Done(((Clone::clone(k), Clone::clone(temps)), b0)),
          false => refusal::Attempt::Refused(Clone::clone(here), refusal::Reason::MaybeMisaligned),
        },
      },
      micro::Micro::JumpIf(bit, destination) => match (symbolic::symbolic((match k { symbolic::Knowledge { target: _, values: values, conditions: _, stored: _, footsteps: _ } => values }), temps, bit, b)) {
        (bit0, b0) => match (symbolic::symbolic((match k { symbolic::Knowledge { target: _, values: values, conditions: _, stored: _, footsteps: _ } => values }), temps, destination, &b0)) {
          (destination0, b1) => match (value::whole(&bit0)) {
            value::Value::Known(n) => match (n) {
              value::Number::Constant(x) => refusal::Attempt::Done(((match (Int::eqb(&x, &Int::small(0))) {
                true => Clone::clone(k),
                false => symbolic::with_target(k, &destination0),
              }, Clone::clone(temps)), b1)),
              _ => refusal::Attempt::Refused(Clone::clone(here), refusal::Reason::BranchesOn(Clone::clone(&bit0))),
            },
            _ => refusal::Attempt::Refused(Clone::clone(here), refusal::Reason::BranchesOn(Clone::clone(&bit0))),
          },
        },
      },
      micro::Micro::Fault => refusal::Attempt::Refused(Clone::clone(here), refusal::Reason::UnmodelledCase),
    }
  }
}

pub fn lift_step(c: &symbolic::Setting, k: &symbolic::Knowledge, b: &value::Builder) -> refusal::Attempt<(symbolic::Knowledge, value::Builder)> {
  match (value::whole((match k { symbolic::Knowledge { target: target, values: _, conditions: _, stored: _, footsteps: _ } => target }))) {
    value::Value::Pointer(b0, here) => match (b0) {
      value::Base::Code => match (step::fetch((match c { symbolic::Setting { abi_of: _, text_of: text_of, aliasing_of: _ } => text_of }), &here)) {
        Some(p) => match (p) {
          (i, next) => {
            let k0 = symbolic::with_target(&symbolic::with_footstep(k, &symbolic::Footstep::Visit(Clone::clone(&here))), &value::Value::Pointer(value::Base::Code, Clone::clone(&next)));
            {
              let b1 = value::Builder { lines: match (b) {
                  value::Builder { lines: lines, line_count: _, current: _ } => Clone::clone(lines),
                }, line_count: match (b) {
                  value::Builder { lines: _, line_count: line_count, current: _ } => Clone::clone(line_count),
                }, current: Clone::clone(&here) };
              match (symbolic::symbolic((match &k0 { symbolic::Knowledge { target: _, values: values, conditions: _, stored: _, footsteps: _ } => values }), &table::empty_table(), &step::control(&i), &b1)) {
                (n, b2) => match (value::whole(&n)) {
                  value::Value::Known(n0) => match (n0) {
                    value::Number::Constant(n1) => symbolic::lift_all(c, &step::meaning(&i, &here, &next, &n1), &k0, &table::empty_table(), &b2),
                    _ => refusal::Attempt::Refused(Clone::clone(&here), refusal::Reason::CountsBy(Clone::clone(&n))),
                  },
                  _ => refusal::Attempt::Refused(Clone::clone(&here), refusal::Reason::CountsBy(Clone::clone(&n))),
                },
              }
            }
          },
        },
        None => refusal::Attempt::Refused(Clone::clone(&here), refusal::Reason::MissingInstruction),
      },
      x => refusal::Attempt::Refused(match (b) {
        value::Builder { lines: _, line_count: _, current: current } => Clone::clone(current),
      }, refusal::Reason::JumpsTo(value::Value::Pointer(x, Clone::clone(&here)))),
    },
    x => refusal::Attempt::Refused(match (b) {
      value::Builder { lines: _, line_count: _, current: current } => Clone::clone(current),
    }, refusal::Reason::JumpsTo(x)),
  }
}

pub fn lift_steps(c: &symbolic::Setting, doublings: &Int, k: &symbolic::Knowledge, b: &value::Builder) -> refusal::Attempt<(symbolic::Knowledge, value::Builder)> {
  let mut c = c;
  let mut doublings = Clone::clone(doublings);
  let mut k = Clone::clone(k);
  let mut b = Clone::clone(b);
  loop {
    let __next = match (symbolic::has_returned(&k)) {
      true => return refusal::Attempt::Done((Clone::clone(&k), b)),
      false => match Int::as_nat(&doublings) {
        None => return symbolic::lift_step(c, &k, &b),
        Some(n) => match (symbolic::lift_steps(c, &n, &k, &b)) {
          refusal::Attempt::Done(x) => match (x) {
            (k0, b0) => (c, Clone::clone(&n), k0, b0, ),
          },
          refusal::Attempt::Refused(here, why) => return refusal::Attempt::Refused(here, why),
        },
      },
    };
    (c, doublings, k, b, ) = __next;
  }
}

pub fn locate(k: &symbolic::Knowledge, a: &value::Value) -> Option<symbolic::Position> {
  match (value::whole(a)) {
    value::Value::Pointer(b0, offset) => match (b0) {
      value::Base::At(b) => match (symbolic::stack_offset(&symbolic::register_value((match k { symbolic::Knowledge { target: _, values: values, conditions: _, stored: _, footsteps: _ } => values }), &instruction::rsp()))) {
        Some(top) => Some(symbolic::Position { block_of: b, offset_of: offset, top_of: top }),
        None => None,
      },
      _ => None,
    },
    _ => None,
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
  pub block_of: call::Block,
  pub offset_of: Int,
  pub top_of: Int,
}
impl Term for Position {
  fn write(&self, out: &mut String) {
    match *self {
      symbolic::Position { block_of: ref x0, offset_of: ref x1, top_of: ref x2 } => write_application(out, "@Limbsmith.Lift.Symbolic.Position", &[x0, x1, x2]),
    }
  }
}

pub fn register_value(values: &table::Table<value::Value>, r: &Int) -> value::Value {
  match (table::lookup(values, r)) {
    Some(v) => v,
    None => value::Value::Pointer(value::Base::Initial(Clone::clone(r)), Int::small(0)),
  }
}

pub fn release(red_zone: &Int, k: &symbolic::Knowledge, new_top: &value::Value, here: &Int) -> Option<symbolic::Knowledge> {
  match (symbolic::stack_offset(&symbolic::register_value((match k { symbolic::Knowledge { target: _, values: values, conditions: _, stored: _, footsteps: _ } => values }), &instruction::rsp()))) {
    Some(old) => match (symbolic::stack_offset(new_top)) {
      Some(new) => Some(symbolic::with_heap(k, &bytes::note((match k { symbolic::Knowledge { target: _, values: _, conditions: _, stored: stored, footsteps: _ } => stored }), &call::Block::Stack, &Int::sub(&old, red_zone), &Int::sub(&new, &old), &value::Value::Unknown(value::Cause::UnsetMemory, Clone::clone(here))))),
      None => None,
    },
    None => None,
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setting {
  pub abi_of: call::Convention,
  pub text_of: instruction::Image,
  pub aliasing_of: bytes::Aliasing,
}
impl Term for Setting {
  fn write(&self, out: &mut String) {
    match *self {
      symbolic::Setting { abi_of: ref x0, text_of: ref x1, aliasing_of: ref x2 } => write_application(out, "@Limbsmith.Lift.Symbolic.Setting", &[x0, x1, x2]),
    }
  }
}

pub fn stack_limit() -> Int {
  thread_local!(static VALUE: Int = Int::pow(&Int::small(2), &Int::small(20)));
  VALUE.with(Clone::clone)
}

pub fn stack_offset(v: &value::Value) -> Option<Int> {
  match (v) {
    value::Value::Pointer(b, offset) => match (b) {
      value::Base::At(b0) => match (b0) {
        call::Block::Stack => match (Int::leb(&Int::abs(offset), &symbolic::stack_limit())) {
          true => Some(Clone::clone(offset)),
          false => None,
        },
        _ => None,
      },
      _ => None,
    },
    _ => None,
  }
}

pub fn symbolic(regs: &table::Table<value::Value>, temps: &table::Table<value::Value>, e: &micro::Expression, b: &value::Builder) -> (value::Value, value::Builder) {
  match (e) {
    micro::Expression::Lit(c) => (value::constant(c), Clone::clone(b)),
    micro::Expression::Reg(r) => (symbolic::register_value(regs, r), Clone::clone(b)),
    micro::Expression::Temp(t) => (symbolic::temp_value(temps, t), Clone::clone(b)),
    micro::Expression::CodeAt(offset) => (value::Value::Pointer(value::Base::Code, Clone::clone(offset)), Clone::clone(b)),
    micro::Expression::DataAt(segment, offset) => (value::Value::Pointer(value::Base::At(call::Block::Data(Clone::clone(segment))), Clone::clone(offset)), Clone::clone(b)),
    micro::Expression::Truncate(w, x) => match (symbolic::symbolic(regs, temps, &**x, b)) {
      (x0, b0) => value::narrow(w, &x0, &b0),
    },
    micro::Expression::Merge(w, low, rest) => match (symbolic::symbolic(regs, temps, &**low, b)) {
      (low0, b0) => match (symbolic::symbolic(regs, temps, &**rest, &b0)) {
        (rest0, b1) => operate::overlay(w, &low0, &rest0, &b1),
      },
    },
    micro::Expression::First(w, o, x, y, z) => match (symbolic::symbolic(regs, temps, &**x, b)) {
      (x0, b0) => match (symbolic::symbolic(regs, temps, &**y, &b0)) {
        (y0, b1) => match (symbolic::symbolic(regs, temps, &**z, &b1)) {
          (z0, b2) => match (operate::operate(w, o, &x0, &y0, &z0, &b2)) {
            (r, b3) => (match (r) {
              (x1, _) => x1,
            }, b3),
          },
        },
      },
    },
    micro::Expression::Second(w, o, x, y, z) => match (symbolic::symbolic(regs, temps, &**x, b)) {
      (x0, b0) => match (symbolic::symbolic(regs, temps, &**y, &b0)) {
        (y0, b1) => match (symbolic::symbolic(regs, temps, &**z, &b1)) {
          (z0, b2) => match (operate::operate(w, o, &x0, &y0, &z0, &b2)) {
            (r, b3) => (match (r) {
              (_, y1) => y1,
            }, b3),
          },
        },
      },
    },
  }
}

pub fn temp_value(temps: &table::Table<value::Value>, t: &Int) -> value::Value {
  match (table::lookup(temps, t)) {
    Some(v) => v,
    None => value::constant(&Int::small(0)),
  }
}

pub fn touch(k: &symbolic::Knowledge, here: &Int, writes: &bool, at_: &symbolic::Position, size: &Int) -> symbolic::Knowledge {
  symbolic::with_footstep(k, &symbolic::Footstep::Touch(Clone::clone(here), Clone::clone(writes), match (at_) {
    symbolic::Position { block_of: block_of, offset_of: _, top_of: _ } => Clone::clone(block_of),
  }, match (at_) {
    symbolic::Position { block_of: _, offset_of: offset_of, top_of: _ } => Clone::clone(offset_of),
  }, Clone::clone(size), match (at_) {
    symbolic::Position { block_of: _, offset_of: _, top_of: top_of } => Clone::clone(top_of),
  }))
}

pub fn with_flag(k: &symbolic::Knowledge, f: &state::Flag, d: &Option<symbolic::Deferred>) -> symbolic::Knowledge {
  symbolic::Knowledge { target: match (k) {
      symbolic::Knowledge { target: target, values: _, conditions: _, stored: _, footsteps: _ } => Clone::clone(target),
    }, values: match (k) {
      symbolic::Knowledge { target: _, values: values, conditions: _, stored: _, footsteps: _ } => Clone::clone(values),
    }, conditions: table::insert((match k { symbolic::Knowledge { target: _, values: _, conditions: conditions, stored: _, footsteps: _ } => conditions }), &state::flag_index(f), d), stored: match (k) {
      symbolic::Knowledge { target: _, values: _, conditions: _, stored: stored, footsteps: _ } => Clone::clone(stored),
    }, footsteps: match (k) {
      symbolic::Knowledge { target: _, values: _, conditions: _, stored: _, footsteps: footsteps } => Clone::clone(footsteps),
    } }
}

pub fn with_footstep(k: &symbolic::Knowledge, f: &symbolic::Footstep) -> symbolic::Knowledge {
  symbolic::Knowledge { target: match (k) {
      symbolic::Knowledge { target: target, values: _, conditions: _, stored: _, footsteps: _ } => Clone::clone(target),
    }, values: match (k) {
      symbolic::Knowledge { target: _, values: values, conditions: _, stored: _, footsteps: _ } => Clone::clone(values),
    }, conditions: match (k) {
      symbolic::Knowledge { target: _, values: _, conditions: conditions, stored: _, footsteps: _ } => Clone::clone(conditions),
    }, stored: match (k) {
      symbolic::Knowledge { target: _, values: _, conditions: _, stored: stored, footsteps: _ } => Clone::clone(stored),
    }, footsteps: List::cons(Clone::clone(f), match (k) {
      symbolic::Knowledge { target: _, values: _, conditions: _, stored: _, footsteps: footsteps } => Clone::clone(footsteps),
    }) }
}

pub fn with_heap(k: &symbolic::Knowledge, h: &bytes::Heap) -> symbolic::Knowledge {
  symbolic::Knowledge { target: match (k) {
      symbolic::Knowledge { target: target, values: _, conditions: _, stored: _, footsteps: _ } => Clone::clone(target),
    }, values: match (k) {
      symbolic::Knowledge { target: _, values: values, conditions: _, stored: _, footsteps: _ } => Clone::clone(values),
    }, conditions: match (k) {
      symbolic::Knowledge { target: _, values: _, conditions: conditions, stored: _, footsteps: _ } => Clone::clone(conditions),
    }, stored: Clone::clone(h), footsteps: match (k) {
      symbolic::Knowledge { target: _, values: _, conditions: _, stored: _, footsteps: footsteps } => Clone::clone(footsteps),
    } }
}

pub fn with_register(k: &symbolic::Knowledge, r: &Int, v: &value::Value) -> symbolic::Knowledge {
  symbolic::Knowledge { target: match (k) {
      symbolic::Knowledge { target: target, values: _, conditions: _, stored: _, footsteps: _ } => Clone::clone(target),
    }, values: table::insert((match k { symbolic::Knowledge { target: _, values: values, conditions: _, stored: _, footsteps: _ } => values }), r, v), conditions: match (k) {
      symbolic::Knowledge { target: _, values: _, conditions: conditions, stored: _, footsteps: _ } => Clone::clone(conditions),
    }, stored: match (k) {
      symbolic::Knowledge { target: _, values: _, conditions: _, stored: stored, footsteps: _ } => Clone::clone(stored),
    }, footsteps: match (k) {
      symbolic::Knowledge { target: _, values: _, conditions: _, stored: _, footsteps: footsteps } => Clone::clone(footsteps),
    } }
}

pub fn with_target(k: &symbolic::Knowledge, v: &value::Value) -> symbolic::Knowledge {
  symbolic::Knowledge { target: Clone::clone(v), values: match (k) {
      symbolic::Knowledge { target: _, values: values, conditions: _, stored: _, footsteps: _ } => Clone::clone(values),
    }, conditions: match (k) {
      symbolic::Knowledge { target: _, values: _, conditions: conditions, stored: _, footsteps: _ } => Clone::clone(conditions),
    }, stored: match (k) {
      symbolic::Knowledge { target: _, values: _, conditions: _, stored: stored, footsteps: _ } => Clone::clone(stored),
    }, footsteps: match (k) {
      symbolic::Knowledge { target: _, values: _, conditions: _, stored: _, footsteps: footsteps } => Clone::clone(footsteps),
    } }
}
