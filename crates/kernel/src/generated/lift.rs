//! Extracted from `Limbsmith.Lift.Lift`. Do not edit.

use crate::prelude::*;

pub fn conclude(c: &symbolic::Setting, sg: &signature::Signature, before: &symbolic::Knowledge, after: &symbolic::Knowledge, b: &value::Builder) -> refusal::Attempt<lift::Lifted> {
  {
    let depth = list::fold_left(&{
      Fun::new(move |__0| {
        let __0 = Clone::clone(__0);
        Fun::new(move |__1| lift::deepest(&__0, __1))
      })
    }, (match after { symbolic::Knowledge { target: _, values: _, conditions: _, stored: _, footsteps: footsteps } => footsteps }), &Int::small(0));
    {
      let extents = {
        let c = Clone::clone(c);
        let depth = Clone::clone(&depth);
        let sg = Clone::clone(sg);
        Fun::new(move |bl| call::extent_of((match &c { symbolic::Setting { abi_of: abi_of, text_of: _, aliasing_of: _ } => abi_of }), (match &c { symbolic::Setting { abi_of: _, text_of: text_of, aliasing_of: _ } => text_of }), &sg, &depth, bl))
      };
      match (lift::first_trespass((match c { symbolic::Setting { abi_of: abi_of, text_of: _, aliasing_of: _ } => abi_of }), &extents, (match after { symbolic::Knowledge { target: _, values: _, conditions: _, stored: _, footsteps: footsteps } => footsteps }), &None)) {
        Some(p) => match (p) {
          (here, why) => refusal::Attempt::Refused(here, why),
        },
        None => match (lift::exit_fault((match c { symbolic::Setting { abi_of: abi_of, text_of: _, aliasing_of: _ } => abi_of }), before, after)) {
          Some(why) => refusal::Attempt::Refused(match (b) {
            value::Builder { lines: _, line_count: _, current: current } => Clone::clone(current),
          }, why),
          None => match (lift::read_outputs(&extents, after, &call::output_places(sg), b)) {
            refusal::Attempt::Done(x) => match (x) {
              (atoms, b0) => match (lift::well_scoped((match &b0 { value::Builder { lines: _, line_count: line_count, current: _ } => line_count }), (match &b0 { value::Builder { lines: lines, line_count: _, current: _ } => lines }))) {
                true => {
                  let oldest_first = list::rev_append((match &b0 { value::Builder { lines: lines, line_count: _, current: _ } => lines }), &List::new());
                  refusal::Attempt::Done(lift::Lifted { lifted_program: program::Program { input_widths: signature::widths_in(sg), statements: list::map(&{
                        Fun::new(move |l| match (l) {
                          value::Line { line_index: _, line_origin: _, line_statement: line_statement } => Clone::clone(line_statement),
                        })
                      }, &oldest_first), output_atoms: atoms }, origins: list::map(&{
                      Fun::new(move |l| match (l) {
                        value::Line { line_index: _, line_origin: line_origin, line_statement: _ } => Clone::clone(line_origin),
                      })
                    }, &oldest_first), depth_used: Clone::clone(&depth), clobbered: list::filter(&{
                      let after = Clone::clone(after);
                      let before = Clone::clone(before);
                      Fun::new(move |r| match (match (Int::eqb(r, &instruction::rsp())) {
                        true => true,
                        false => lift::is_kept(&before, &after, r),
                      }) {
                        true => false,
                        false => true,
                      })
                    }, &instruction::all_registers()), path: match (after) {
                      symbolic::Knowledge { target: _, values: _, conditions: _, stored: _, footsteps: footsteps } => Clone::clone(footsteps),
                    } })
                },
                false => refusal::Attempt::Refused(match (&b0) {
                  value::Builder { lines: _, line_count: _, current: current } => Clone::clone(current),
                }, refusal::Reason::UnmodelledCase),
              },
            },
            refusal::Attempt::Refused(here, why) => refusal::Attempt::Refused(here, why),
          },
        },
      }
    }
  }
}

pub fn deepest(depth: &Int, f: &symbolic::Footstep) -> Int {
  match (f) {
    symbolic::Footstep::Visit(_) => Clone::clone(depth),
    symbolic::Footstep::Touch(_, _, b, offset, _, top) => match (b) {
      call::Block::Stack => Int::max(depth, &Int::opp(&Int::min(offset, top))),
      _ => Int::max(depth, &Int::opp(top)),
    },
  }
}

pub fn exit_fault(abi: &call::Convention, before: &symbolic::Knowledge, after: &symbolic::Knowledge) -> Option<refusal::Reason> {
  match (symbolic::has_returned(after)) {
    true => match (value::same(&symbolic::register_value((match after { symbolic::Knowledge { target: _, values: values, conditions: _, stored: _, footsteps: _ } => values }), &instruction::rsp()), &value::Value::Pointer(value::Base::At(call::Block::Stack), Int::small(8)))) {
      true => match (list::find(&{
        let after = Clone::clone(after);
        let before = Clone::clone(before);
        Fun::new(move |r| match (lift::is_kept(&before, &after, r)) {
          true => false,
          false => true,
        })
      }, (match abi { call::Convention { argument_registers: _, preserved: preserved, shadow_space: _, red_zone: _ } => preserved }))) {
        Some(r) => Some(refusal::Reason::Clobbers(r)),
        None => None,
      },
      false => Some(refusal::Reason::LosesStackPointer),
    },
    false => Some(refusal::Reason::TooLong),
  }
}

pub fn first_trespass(abi: &call::Convention, extents: &Fun<call::Block, call::Extent>, path: &List<symbolic::Footstep>, later: &Option<(Int, refusal::Reason)>) -> Option<(Int, refusal::Reason)> {
  let mut abi = abi;
  let mut extents = extents;
  let mut path = path;
  let mut later = Clone::clone(later);
  loop {
    let __next = match List::split(path) {
      None => return later,
      Some((f, earlier)) => (abi, extents, earlier, match (lift::trespass(abi, extents, f)) {
        Some(found) => Some(found),
        None => later,
      }, ),
    };
    (abi, extents, path, later, ) = __next;
  }
}

pub fn in_extent(e: &call::Extent, writes: &bool, offset: &Int, size: &Int) -> bool {
  match (match (match (Int::ltb(&Int::small(0), size)) {
    true => Int::leb((match e { call::Extent { extent_start: extent_start, extent_end: _, extent_writable: _ } => extent_start }), offset),
    false => false,
  }) {
    true => Int::leb(&Int::add(offset, size), (match e { call::Extent { extent_start: _, extent_end: extent_end, extent_writable: _ } => extent_end })),
    false => false,
  }) {
    true => match (writes) {
      true => match (e) {
        call::Extent { extent_start: _, extent_end: _, extent_writable: extent_writable } => Clone::clone(extent_writable),
      },
      false => true,
    },
    false => false,
  }
}

pub fn is_earlier(i: &Int, a: &program::Atom) -> bool {
  match (a) {
    program::Atom::Low(j) => Int::ltb(j, i),
    program::Atom::High(j) => Int::ltb(j, i),
    _ => true,
  }
}

pub fn is_kept(before: &symbolic::Knowledge, after: &symbolic::Knowledge, r: &Int) -> bool {
  value::same(&symbolic::register_value((match after { symbolic::Knowledge { target: _, values: values, conditions: _, stored: _, footsteps: _ } => values }), r), &symbolic::register_value((match before { symbolic::Knowledge { target: _, values: values, conditions: _, stored: _, footsteps: _ } => values }), r))
}

pub fn lift(c: &symbolic::Setting, sg: &signature::Signature) -> refusal::Attempt<lift::Lifted> {
  {
    let start = (match (match c { symbolic::Setting { abi_of: _, text_of: text_of, aliasing_of: _ } => text_of }) { instruction::Image { code: _, segments: _, entry: entry } => entry });
    match (entry::is_signature(sg)) {
      true => {
        let before = entry::on_entry(c, sg);
        match (symbolic::lift_steps(c, &lift::step_doublings(), &before, &value::Builder { lines: List::new(), line_count: Int::small(0), current: Clone::clone(start) })) {
          refusal::Attempt::Done(x) => match (x) {
            (after, b) => lift::conclude(c, sg, &before, &after, &b),
          },
          refusal::Attempt::Refused(here, why) => refusal::Attempt::Refused(here, why),
        }
      },
      false => refusal::Attempt::Refused(Clone::clone(start), refusal::Reason::BadSignature),
    }
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lifted {
  pub lifted_program: program::Program,
  pub origins: List<Int>,
  pub depth_used: Int,
  pub clobbered: List<Int>,
  pub path: List<symbolic::Footstep>,
}
impl Term for Lifted {
  fn write(&self, out: &mut String) {
    match *self {
      lift::Lifted { lifted_program: ref x0, origins: ref x1, depth_used: ref x2, clobbered: ref x3, path: ref x4 } => write_application(out, "@Limbsmith.Lift.Lift.Lifted", &[x0, x1, x2, x3, x4]),
    }
  }
}

pub fn output_value(extents: &Fun<call::Block, call::Extent>, k: &symbolic::Knowledge, p: &call::Place, b: &value::Builder) -> (value::Value, value::Builder) {
  match (p) {
    call::Place::InArgument(_, _) => (value::Value::Unknown(value::Cause::IllFormed, match (b) {
      value::Builder { lines: _, line_count: _, current: current } => Clone::clone(current),
    }), Clone::clone(b)),
    call::Place::InArray(i, offset, bits) => match (lift::in_extent(&Fun::call(extents, &call::Block::Argument(Clone::clone(i))), &false, offset, &Int::div(bits, &Int::small(8)))) {
      true => bytes::load_value((match k { symbolic::Knowledge { target: _, values: _, conditions: _, stored: stored, footsteps: _ } => stored }), &call::Block::Argument(Clone::clone(i)), offset, &Int::div(bits, &Int::small(8)), b),
      false => (value::Value::Unknown(value::Cause::IllFormed, match (b) {
        value::Builder { lines: _, line_count: _, current: current } => Clone::clone(current),
      }), Clone::clone(b)),
    },
    call::Place::InResult(bits) => value::narrow(bits, &symbolic::register_value((match k { symbolic::Knowledge { target: _, values: values, conditions: _, stored: _, footsteps: _ } => values }), &instruction::rax()), b),
  }
}

pub fn read_outputs(extents: &Fun<call::Block, call::Extent>, k: &symbolic::Knowledge, places: &List<call::Place>, b: &value::Builder) -> refusal::Attempt<(List<program::Atom>, value::Builder)> {
  match List::split(places) {
    None => refusal::Attempt::Done((List::new(), Clone::clone(b))),
    Some((p, rest)) => match (lift::output_value(extents, k, p, b)) {
      (v, b0) => match (value::whole(&v)) {
        value::Value::Known(n) => match (value::materialize(&Int::small(64), &n, &b0)) {
          (a, b1) => match (lift::read_outputs(extents, k, rest, &b1)) {
            refusal::Attempt::Done(x) => match (x) {
              (atoms, b2) => refusal::Attempt::Done((List::cons(match (a) {
                (x0, _) => x0,
              }, atoms), b2)),
            },
            refusal::Attempt::Refused(here, why) => refusal::Attempt::Refused(here, why),
          },
        },
        _ => refusal::Attempt::Refused(match (&b0) {
          value::Builder { lines: _, line_count: _, current: current } => Clone::clone(current),
        }, refusal::Reason::OutputUnknown(Clone::clone(p), value::spoiled(&v, (match &b0 { value::Builder { lines: _, line_count: _, current: current } => current })))),
      },
    },
  }
}

pub fn step_doublings() -> Int {
  Int::small(18)
}

pub fn trespass(abi: &call::Convention, extents: &Fun<call::Block, call::Extent>, f: &symbolic::Footstep) -> Option<(Int, refusal::Reason)> {
  match (f) {
    symbolic::Footstep::Visit(_) => None,
    symbolic::Footstep::Touch(origin, writes, b, offset, size, top) => match (match (Int::leb(top, &Int::small(0))) {
      true => lift::in_extent(&Fun::call(extents, &call::Block::Stack), &false, top, &Int::small(1)),
      false => false,
    }) {
      true => match (lift::in_extent(&Fun::call(extents, b), writes, offset, size)) {
        true => match (b) {
          call::Block::Stack => match (Int::leb(&Int::sub(top, (match abi { call::Convention { argument_registers: _, preserved: _, shadow_space: _, red_zone: red_zone } => red_zone })), offset)) {
            true => None,
            false => Some((Clone::clone(origin), refusal::Reason::BelowRedZone)),
          },
          _ => None,
        },
        false => Some((Clone::clone(origin), refusal::Reason::OutOfBounds(Clone::clone(writes), Clone::clone(b), Clone::clone(offset), Clone::clone(size)))),
      },
      false => Some((Clone::clone(origin), refusal::Reason::LosesStackPointer)),
    },
  }
}

pub fn well_scoped(count: &Int, newest_first: &List<value::Line>) -> bool {
  let mut count = Clone::clone(count);
  let mut newest_first = newest_first;
  loop {
    let __next = match List::split(newest_first) {
      None => return Int::eqb(&count, &Int::small(0)),
      Some((l, earlier)) => match (match (Int::eqb(&count, &Int::succ((match l { value::Line { line_index: line_index, line_origin: _, line_statement: _ } => line_index })))) {
        true => list::forallb(&{
          let __0 = (match l { value::Line { line_index: line_index, line_origin: _, line_statement: _ } => line_index });
          {
            let __0 = Clone::clone(__0);
            Fun::new(move |__1| lift::is_earlier(&__0, __1))
          }
        }, &program::operands((match (match l { value::Line { line_index: _, line_origin: _, line_statement: line_statement } => line_statement }) { program::Statement { word_size: _, operator: operator } => operator }))),
        false => false,
      }) {
        true => (match (l) {
          value::Line { line_index: line_index, line_origin: _, line_statement: _ } => Clone::clone(line_index),
        }, earlier, ),
        false => return false,
      },
    };
    (count, newest_first, ) = __next;
  }
}
