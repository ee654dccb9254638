//! Extracted from `Limbsmith.Lift.Entry`. Do not edit.

use crate::prelude::*;

pub fn argument_holds(abi: &call::Convention, i: &Int, v: &value::Value) -> entry::Fact {
  match (map::item((match abi { call::Convention { argument_registers: argument_registers, preserved: _, shadow_space: _, red_zone: _ } => argument_registers }), i)) {
    Some(r) => entry::Fact::RegisterHolds(r, Clone::clone(v)),
    None => entry::Fact::MemoryHolds(call::Block::Stack, call::stack_slot(abi, &Int::clone(i)), Int::small(8), Clone::clone(v)),
  }
}

pub fn coincide(equal: &List<(Int, Int)>, p: &call::Place, q: &call::Place) -> bool {
  match (p) {
    call::Place::InArray(i, offset, bits) => match (q) {
      call::Place::InArray(j, offset__, bits__) => match (match (Int::eqb(offset, offset__)) {
        true => Int::eqb(bits, bits__),
        false => false,
      }) {
        true => match (Int::eqb(i, j)) {
          true => true,
          false => entry::is_pair(equal, i, j),
        },
        false => false,
      },
      _ => false,
    },
    _ => false,
  }
}

pub fn constants_fill(b: &call::Block, size: &Int, items: &List<Int>) -> List<entry::Fact> {
  list::map(&{
    let b = Clone::clone(b);
    let size = Clone::clone(size);
    Fun::new(move |x| entry::Fact::MemoryHolds(Clone::clone(&b), Int::mul(&size, &Int::clone((match x { (x0, _) => x0 }))), Clone::clone(&size), value::constant((match x { (_, y) => y }))))
  }, &map::numbered(items))
}

pub fn entry_facts(c: &symbolic::Setting, sg: &signature::Signature) -> List<entry::Fact> {
  {
    let places = map::numbered(&call::input_places(sg));
    {
      let equal = (match (match c { symbolic::Setting { abi_of: _, text_of: _, aliasing_of: aliasing_of } => aliasing_of }) { bytes::Aliasing { equal_pairs: equal_pairs, possible_pairs: _ } => equal_pairs });
      datatypes::app(&List::cons(entry::Fact::RegisterHolds(instruction::rsp(), value::Value::Pointer(value::Base::At(call::Block::Stack), Int::small(0))), List::cons(entry::Fact::MemoryHolds(call::Block::Stack, Int::small(0), Int::small(8), value::Value::Pointer(value::Base::Caller, Int::small(0))), List::new())), &datatypes::app(&list::flat_map(&{
        let __0 = (match c { symbolic::Setting { abi_of: abi_of, text_of: _, aliasing_of: _ } => abi_of });
        {
          let __0 = Clone::clone(__0);
          Fun::new(move |__1| entry::parameter_facts(&__0, __1))
        }
      }, &map::numbered((match sg { signature::Signature { parameters: parameters, returns: _, may_alias: _ } => parameters }))), &datatypes::app(&list::flat_map(&{
        let c = Clone::clone(c);
        let equal = Clone::clone(equal);
        let places = Clone::clone(&places);
        Fun::new(move |p| entry::input_facts((match &c { symbolic::Setting { abi_of: abi_of, text_of: _, aliasing_of: _ } => abi_of }), (match (match &c { symbolic::Setting { abi_of: _, text_of: text_of, aliasing_of: _ } => text_of }) { instruction::Image { code: _, segments: _, entry: entry } => entry }), &entry::first_name(&equal, &places, (match p { (x, _) => x })), (match p { (_, y) => y })))
      }, &places), &list::flat_map(&{
        Fun::new(move |d| entry::constants_fill(&call::Block::Data(match (d) {
          (x, _) => Clone::clone(x),
        }), &Int::small(1), (match (match d { (_, y) => y }) { instruction::Segment { alignment: _, contents: contents } => contents })))
      }, &map::numbered((match (match c { symbolic::Setting { abi_of: _, text_of: text_of, aliasing_of: _ } => text_of }) { instruction::Image { code: _, segments: segments, entry: _ } => segments }))))))
    }
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fact {
  RegisterHolds(Int, value::Value),
  MemoryHolds(call::Block, Int, Int, value::Value),
}
impl Term for Fact {
  fn write(&self, out: &mut String) {
    match *self {
      entry::Fact::RegisterHolds(ref x0, ref x1) => write_application(out, "@Limbsmith.Lift.Entry.RegisterHolds", &[x0, x1]),
      entry::Fact::MemoryHolds(ref x0, ref x1, ref x2, ref x3) => write_application(out, "@Limbsmith.Lift.Entry.MemoryHolds", &[x0, x1, x2, x3]),
    }
  }
}

pub fn first_name(equal: &List<(Int, Int)>, places: &List<(Int, call::Place)>, i: &Int) -> Int {
  match List::split(equal) {
    None => Clone::clone(i),
    Some((_, _)) => match (map::item(places, i)) {
      Some(p) => match (list::find(&{
        let equal = Clone::clone(equal);
        let p = p;
        Fun::new(move |q| entry::coincide(&equal, (match &p { (_, y) => y }), (match q { (_, y) => y })))
      }, places)) {
        Some(q) => match (q) {
          (x, _) => x,
        },
        None => Clone::clone(i),
      },
      None => Clone::clone(i),
    },
  }
}

pub fn hazards(sg: &signature::Signature) -> List<(Int, Int)> {
  list::filter(&{
    let sg = Clone::clone(sg);
    Fun::new(move |p| match (entry::is_output(&sg, (match p { (x, _) => x }))) {
      true => true,
      false => entry::is_output(&sg, (match p { (_, y) => y })),
    })
  }, (match sg { signature::Signature { parameters: _, returns: _, may_alias: may_alias } => may_alias }))
}

pub fn input_facts(abi: &call::Convention, start: &Int, name: &Int, p: &call::Place) -> List<entry::Fact> {
  match (p) {
    call::Place::InArgument(i, bits) => List::cons(entry::argument_holds(abi, i, &value::Value::Prefix(Clone::clone(bits), Rc::new(value::bounded(&program::Atom::Input(Clone::clone(name)), &Int::sub(&Int::pow(&Int::small(2), bits), &Int::small(1)))), Rc::new(value::Value::Unknown(value::Cause::AboveArgument, Clone::clone(start))))), List::new()),
    call::Place::InArray(i, offset, bits) => List::cons(entry::Fact::MemoryHolds(call::Block::Argument(Clone::clone(i)), Clone::clone(offset), Int::div(bits, &Int::small(8)), value::bounded(&program::Atom::Input(Clone::clone(name)), &Int::sub(&Int::pow(&Int::small(2), bits), &Int::small(1)))), List::new()),
    call::Place::InResult(_) => List::new(),
  }
}

pub fn is_output(sg: &signature::Signature, i: &Int) -> bool {
  match (map::item((match sg { signature::Signature { parameters: parameters, returns: _, may_alias: _ } => parameters }), i)) {
    Some(p) => match (p) {
      signature::Passing::Array(_, _, a) => signature::is_written(&a),
      _ => false,
    },
    None => false,
  }
}

pub fn is_pair(pairs: &List<(Int, Int)>, i: &Int, j: &Int) -> bool {
  list::existsb(&{
    let i = Clone::clone(i);
    let j = Clone::clone(j);
    Fun::new(move |p| match (match (Int::eqb((match p { (x, _) => x }), &i)) {
      true => Int::eqb((match p { (_, y) => y }), &j),
      false => false,
    }) {
      true => true,
      false => match (Int::eqb((match p { (x, _) => x }), &j)) {
        true => Int::eqb((match p { (_, y) => y }), &i),
        false => false,
      },
    })
  }, pairs)
}

pub fn is_passing(how: &signature::Passing) -> bool {
  match (how) {
    signature::Passing::Scalar(bits) => bounds::is_width(bits),
    signature::Passing::Array(bits, _, _) => match (bounds::is_width(bits)) {
      true => Int::eqb(&Int::modulo(bits, &Int::small(8)), &Int::small(0)),
      false => false,
    },
    _ => true,
  }
}

pub fn is_signature(sg: &signature::Signature) -> bool {
  match (list::forallb(&{
    Fun::new(move |__0| entry::is_passing(__0))
  }, (match sg { signature::Signature { parameters: parameters, returns: _, may_alias: _ } => parameters }))) {
    true => match ((match sg { signature::Signature { parameters: _, returns: returns, may_alias: _ } => returns })) {
      Some(bits) => bounds::is_width(bits),
      None => true,
    },
    false => false,
  }
}

pub fn learn(k: &symbolic::Knowledge, f: &entry::Fact) -> symbolic::Knowledge {
  match (f) {
    entry::Fact::RegisterHolds(r, v) => symbolic::with_register(k, r, v),
    entry::Fact::MemoryHolds(b, offset, size, v) => symbolic::with_heap(k, &bytes::note((match k { symbolic::Knowledge { target: _, values: _, conditions: _, stored: stored, footsteps: _ } => stored }), b, offset, size, v)),
  }
}

pub fn on_entry(c: &symbolic::Setting, sg: &signature::Signature) -> symbolic::Knowledge {
  list::fold_left(&{
    Fun::new(move |__0| {
      let __0 = Clone::clone(__0);
      Fun::new(move |__1| entry::learn(&__0, __1))
    })
  }, &entry::entry_facts(c, sg), &symbolic::Knowledge { target: value::Value::Pointer(value::Base::Code, match ((match c { symbolic::Setting { abi_of: _, text_of: text_of, aliasing_of: _ } => text_of })) {
      instruction::Image { code: _, segments: _, entry: entry } => Clone::clone(entry),
    }), values: table::empty_table(), conditions: table::empty_table(), stored: table::empty_table(), footsteps: List::new() })
}

pub fn parameter_facts(abi: &call::Convention, parameter: &(Int, signature::Passing)) -> List<entry::Fact> {
  {
    let i = (match parameter { (x, _) => x });
    {
      let points = entry::argument_holds(abi, i, &value::Value::Pointer(value::Base::At(call::Block::Argument(Clone::clone(i))), Int::small(0)));
      match ((match parameter { (_, y) => y })) {
        signature::Passing::Scalar(_) => List::new(),
        signature::Passing::Array(_, _, _) => List::cons(points, List::new()),
        signature::Passing::FixedScalar(word) => List::cons(entry::argument_holds(abi, i, &value::constant(word)), List::new()),
        signature::Passing::FixedArray(words) => List::cons(points, entry::constants_fill(&call::Block::Argument(Clone::clone(i)), &Int::small(8), words)),
      }
    }
  }
}
