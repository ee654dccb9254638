//! Extracted from `Limbsmith.Machine.Micro`. Do not edit.

use crate::prelude::*;

pub fn accessible(p: &state::Process, writes: &bool, a: &Int, size: &Int) -> bool {
  list::forallb(&{
    let a = Clone::clone(a);
    let p = Clone::clone(p);
    let writes = Clone::clone(writes);
    Fun::new(move |i| state::permits(&p, &writes, &Int::add(&a, i)))
  }, &map::up_to(size))
}

pub fn execute_all(p: &state::Process, body: &List<micro::Micro>, s: &state::State, temps: &table::Table<Int>) -> micro::Outcome<state::State> {
  let mut p = p;
  let mut body = body;
  let mut s = Clone::clone(s);
  let mut temps = Clone::clone(temps);
  loop {
    let __next = match List::split(body) {
      None => return micro::Outcome::Continue(s),
      Some((m, rest)) => match (micro::execute_micro(p, m, &s, &temps)) {
        micro::Outcome::Continue(x) => match (x) {
          (s__, temps__) => (p, rest, s__, temps__, ),
        },
        micro::Outcome::Faulted(why) => return micro::Outcome::Faulted(why),
      },
    };
    (p, body, s, temps, ) = __next;
  }
}

pub fn execute_micro(p: &state::Process, m: &micro::Micro, s: &state::State, temps: &table::Table<Int>) -> micro::Outcome<(state::State, table::Table<Int>)> {
  {
    let value = {
      let __2 = temps;
      {
        let __1 = s;
        {
          let __0 = p;
          {
            let __0 = Clone::clone(__0);
            let __1 = Clone::clone(__1);
            let __2 = Clone::clone(__2);
            Fun::new(move |__3| micro::term_value(&__0, &__1, &__2, __3))
          }
        }
      }
    };
    match (m) {
      micro::Micro::Assign(t, x) => micro::Outcome::Continue((Clone::clone(s), table::insert(temps, t, &Fun::call(&value, x)))),
      micro::Micro::Compute(low, high, w, o, x, y, z) => {
        let r = micro::perform(w, o, &Fun::call(&value, x), &Fun::call(&value, y), &Fun::call(&value, z));
        micro::Outcome::Continue((Clone::clone(s), table::insert(&table::insert(temps, low, (match &r { (x0, _) => x0 })), high, (match &r { (_, y0) => y0 }))))
      },
      micro::Micro::Put(r, x) => micro::Outcome::Continue((micro::set_register(s, r, &Fun::call(&value, x)), Clone::clone(temps))),
      micro::Micro::GetFlag(t, f) => match (state::flag_value(s, f)) {
        Some(x) => micro::Outcome::Continue((Clone::clone(s), table::insert(temps, t, &x))),
        None => micro::Outcome::Faulted(micro::Fault::UndefinedFlag(Clone::clone(f))),
      },
      micro::Micro::SetFlag(f, x) => micro::Outcome::Continue((micro::set_flag(s, f, &Some(Fun::call(&value, x))), Clone::clone(temps))),
      micro::Micro::Undefine(f) => micro::Outcome::Continue((micro::set_flag(s, f, &None), Clone::clone(temps))),
      micro::Micro::Load(t, size, a) => {
        let a0 = Fun::call(&value, a);
        match (micro::accessible(p, &false, &a0, size)) {
          true => micro::Outcome::Continue((micro::observe(s, &state::Event::Access(false, Clone::clone(&a0), Clone::clone(size), state::register(s, &instruction::rsp()))), table::insert(temps, t, &state::load((match s { state::State { rip: _, registers: _, flags: _, memory: memory, trace: _ } => memory }), &a0, size)))),
          false => micro::Outcome::Faulted(micro::Fault::Forbidden(false, Clone::clone(&a0))),
        }
      },
      micro::Micro::Store(size, a, x) => {
        let a0 = Fun::call(&value, a);
        match (micro::accessible(p, &true, &a0, size)) {
          true => micro::Outcome::Continue((micro::observe(&micro::set_memory(s, &state::store((match s { state::State { rip: _, registers: _, flags: _, memory: memory, trace: _ } => memory }), &a0, size, &Fun::call(&value, x))), &state::Event::Access(true, Clone::clone(&a0), Clone::clone(size), state::register(s, &instruction::rsp()))), Clone::clone(temps))),
          false => micro::Outcome::Faulted(micro::Fault::Forbidden(true, Clone::clone(&a0))),
        }
      },
      micro::Micro::RequireAligned(size, a) => match (Int::eqb(&Int::modulo(&Fun::call(&value, a), size), &Int::small(0))) {
        true => micro::Outcome::Continue((Clone::clone(s), Clone::clone(temps))),
        false => micro::Outcome::Faulted(micro::Fault::Misaligned(Fun::call(&value, a))),
      },
      micro::Micro::JumpIf(bit, target) => micro::Outcome::Continue((match (Int::eqb(&Fun::call(&value, bit), &Int::small(0))) {
        true => Clone::clone(s),
        false => micro::set_rip(s, &Fun::call(&value, target)),
      }, Clone::clone(temps))),
      micro::Micro::Fault => micro::Outcome::Faulted(micro::Fault::NotModelled),
    }
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expression {
  Lit(Int),
  Reg(Int),
  Temp(Int),
  CodeAt(Int),
  DataAt(Int, Int),
  Truncate(Int, Rc<micro::Expression>),
  Merge(Int, Rc<micro::Expression>, Rc<micro::Expression>),
  First(Int, micro::Primitive, Rc<micro::Expression>, Rc<micro::Expression>, Rc<micro::Expression>),
  Second(Int, micro::Primitive, Rc<micro::Expression>, Rc<micro::Expression>, Rc<micro::Expression>),
}
impl Term for Expression {
  fn write(&self, out: &mut String) {
    match *self {
      micro::Expression::Lit(ref x0) => write_application(out, "@Limbsmith.Machine.Micro.Lit", &[x0]),
      micro::Expression::Reg(ref x0) => write_application(out, "@Limbsmith.Machine.Micro.Reg", &[x0]),
      micro::Expression::Temp(ref x0) => write_application(out, "@Limbsmith.Machine.Micro.Temp", &[x0]),
      micro::Expression::CodeAt(ref x0) => write_application(out, "@Limbsmith.Machine.Micro.CodeAt", &[x0]),
      micro::Expression::DataAt(ref x0, ref x1) => write_application(out, "@Limbsmith.Machine.Micro.DataAt", &[x0, x1]),
      micro::Expression::Truncate(ref x0, ref x1) => write_application(out, "@Limbsmith.Machine.Micro.Truncate", &[x0, x1]),
      micro::Expression::Merge(ref x0, ref x1, ref x2) => write_application(out, "@Limbsmith.Machine.Micro.Merge", &[x0, x1, x2]),
      micro::Expression::First(ref x0, ref x1, ref x2, ref x3, ref x4) => write_application(out, "@Limbsmith.Machine.Micro.First", &[x0, x1, x2, x3, x4]),
      micro::Expression::Second(ref x0, ref x1, ref x2, ref x3, ref x4) => write_application(out, "@Limbsmith.Machine.Micro.Second", &[x0, x1, x2, x3, x4]),
    }
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
  NoInstruction,
  UndefinedFlag(state::Flag),
  Forbidden(bool, Int),
  Misaligned(Int),
  NotModelled,
}
impl Term for Fault {
  fn write(&self, out: &mut String) {
    match *self {
      micro::Fault::NoInstruction => write_application(out, "@Limbsmith.Machine.Micro.NoInstruction", &[]),
      micro::Fault::UndefinedFlag(ref x0) => write_application(out, "@Limbsmith.Machine.Micro.UndefinedFlag", &[x0]),
      micro::Fault::Forbidden(ref x0, ref x1) => write_application(out, "@Limbsmith.Machine.Micro.Forbidden", &[x0, x1]),
      micro::Fault::Misaligned(ref x0) => write_application(out, "@Limbsmith.Machine.Micro.Misaligned", &[x0]),
      micro::Fault::NotModelled => write_application(out, "@Limbsmith.Machine.Micro.NotModelled", &[]),
    }
  }
}

pub fn merge(w: &Int, low: &Int, rest: &Int) -> Int {
  match (micro::perform(&Int::small(64), &micro::Primitive::JoinAt(Clone::clone(w)), &Int::modulo(low, &Int::pow(&Int::small(2), w)), &match (micro::perform(&Int::small(64), &micro::Primitive::SplitAt(Clone::clone(w)), rest, &Int::small(0), &Int::small(0))) {
    (_, y) => y,
  }, &Int::small(0))) {
    (x, _) => x,
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Micro {
  Assign(Int, micro::Expression),
  Compute(Int, Int, Int, micro::Primitive, micro::Expression, micro::Expression, micro::Expression),
  Put(Int, micro::Expression),
  GetFlag(Int, state::Flag),
  SetFlag(state::Flag, micro::Expression),
  Undefine(state::Flag),
  Load(Int, Int, micro::Expression),
  Store(Int, micro::Expression, micro::Expression),
  RequireAligned(Int, micro::Expression),
  JumpIf(micro::Expression, micro::Expression),
  Fault,
}
impl Term for Micro {
  fn write(&self, out: &mut String) {
    match *self {
      micro::Micro::Assign(ref x0, ref x1) => write_application(out, "@Limbsmith.Machine.Micro.Assign", &[x0, x1]),
      micro::Micro::Compute(ref x0, ref x1, ref x2, ref x3, ref x4, ref x5, ref x6) => write_application(out, "@Limbsmith.Machine.Micro.Compute", &[x0, x1, x2, x3, x4, x5, x6]),
      micro::Micro::Put(ref x0, ref x1) => write_application(out, "@Limbsmith.Machine.Micro.Put", &[x0, x1]),
      micro::Micro::GetFlag(ref x0, ref x1) => write_application(out, "@Limbsmith.Machine.Micro.GetFlag", &[x0, x1]),
      micro::Micro::SetFlag(ref x0, ref x1) => write_application(out, "@Limbsmith.Machine.Micro.SetFlag", &[x0, x1]),
      micro::Micro::Undefine(ref x0) => write_application(out, "@Limbsmith.Machine.Micro.Undefine", &[x0]),
      micro::Micro::Load(ref x0, ref x1, ref x2) => write_application(out, "@Limbsmith.Machine.Micro.Load", &[x0, x1, x2]),
      micro::Micro::Store(ref x0, ref x1, ref x2) => write_application(out, "@Limbsmith.Machine.Micro.Store", &[x0, x1, x2]),
      micro::Micro::RequireAligned(ref x0, ref x1) => write_application(out, "@Limbsmith.Machine.Micro.RequireAligned", &[x0, x1]),
      micro::Micro::JumpIf(ref x0, ref x1) => write_application(out, "@Limbsmith.Machine.Micro.JumpIf", &[x0, x1]),
      micro::Micro::Fault => write_application(out, "@Limbsmith.Machine.Micro.Fault", &[]),
    }
  }
}

pub fn observe(s: &state::State, e: &state::Event) -> state::State {
  state::State { rip: match (s) {
      state::State { rip: rip, registers: _, flags: _, memory: _, trace: _ } => Clone::clone(rip),
    }, registers: match (s) {
      state::State { rip: _, registers: registers, flags: _, memory: _, trace: _ } => Clone::clone(registers),
    }, flags: match (s) {
      state::State { rip: _, registers: _, flags: flags, memory: _, trace: _ } => Clone::clone(flags),
    }, memory: match (s) {
      state::State { rip: _, registers: _, flags: _, memory: memory, trace: _ } => Clone::clone(memory),
    }, trace: List::cons(Clone::clone(e), match (s) {
      state::State { rip: _, registers: _, flags: _, memory: _, trace: trace } => Clone::clone(trace),
    }) }
}

pub fn on_constants(w: &Int, o: &micro::Primitive, x: &Int, y: &Int, z: &Int) -> (Int, Int) {
  program::evaluate(&{
    let __1 = List::new();
    {
      let __0 = List::new();
      {
        let __0 = __0;
        let __1 = __1;
        Fun::new(move |__2| program::atom_value(&__0, &__1, __2))
      }
    }
  }, &program::Statement { word_size: Clone::clone(w), operator: micro::operation(o, &program::Atom::Const(Clone::clone(x)), &program::Atom::Const(Clone::clone(y)), &program::Atom::Const(Clone::clone(z))) })
}

pub fn operation(o: &micro::Primitive, a: &program::Atom, b: &program::Atom, c: &program::Atom) -> program::Op {
  match (o) {
    micro::Primitive::Plus => program::Op::Add(Clone::clone(a), Clone::clone(b), Clone::clone(c)),
    micro::Primitive::Minus => program::Op::Sub(Clone::clone(a), Clone::clone(b), Clone::clone(c)),
    micro::Primitive::Times => program::Op::Mul(Clone::clone(a), Clone::clone(b)),
    micro::Primitive::TimesSigned => program::Op::MulSigned(Clone::clone(a), Clone::clone(b)),
    micro::Primitive::SplitAt(k) => program::Op::Split(Clone::clone(a), Clone::clone(k)),
    micro::Primitive::JoinAt(k) => program::Op::Join(Clone::clone(a), Clone::clone(b), Clone::clone(k)),
    micro::Primitive::ShiftLeft(k) => program::Op::Shl(Clone::clone(a), Clone::clone(k)),
    micro::Primitive::ShiftSigned(k) => program::Op::Sar(Clone::clone(a), Clone::clone(k)),
    micro::Primitive::Logic(f) => program::Op::Bitwise(Clone::clone(f), Clone::clone(a), Clone::clone(b)),
    micro::Primitive::Choose => program::Op::Select(Clone::clone(c), Clone::clone(a), Clone::clone(b)),
    micro::Primitive::IsNonZero => program::Op::NonZero(Clone::clone(a)),
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome<TA> {
  Continue(TA),
  Faulted(micro::Fault),
}
impl<TA: Term> Term for Outcome<TA> {
  fn write(&self, out: &mut String) {
    match *self {
      micro::Outcome::Continue(ref x0) => write_application(out, "@Limbsmith.Machine.Micro.Continue _", &[x0]),
      micro::Outcome::Faulted(ref x0) => write_application(out, "@Limbsmith.Machine.Micro.Faulted _", &[x0]),
    }
  }
}

pub fn perform(w: &Int, o: &micro::Primitive, x: &Int, y: &Int, z: &Int) -> (Int, Int) {
  micro::on_constants(w, o, &Int::modulo(x, &Int::pow(&Int::small(2), w)), &Int::modulo(y, &Int::pow(&Int::small(2), w)), &Int::modulo(z, &Int::pow(&Int::small(2), &Int::small(1))))
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Primitive {
  Plus,
  Minus,
  Times,
  TimesSigned,
  SplitAt(Int),
  JoinAt(Int),
  ShiftLeft(Int),
  ShiftSigned(Int),
  Logic(program::BitOp),
  Choose,
  IsNonZero,
}
impl Term for Primitive {
  fn write(&self, out: &mut String) {
    match *self {
      micro::Primitive::Plus => write_application(out, "@Limbsmith.Machine.Micro.Plus", &[]),
      micro::Primitive::Minus => write_application(out, "@Limbsmith.Machine.Micro.Minus", &[]),
      micro::Primitive::Times => write_application(out, "@Limbsmith.Machine.Micro.Times", &[]),
      micro::Primitive::TimesSigned => write_application(out, "@Limbsmith.Machine.Micro.TimesSigned", &[]),
      micro::Primitive::SplitAt(ref x0) => write_application(out, "@Limbsmith.Machine.Micro.SplitAt", &[x0]),
      micro::Primitive::JoinAt(ref x0) => write_application(out, "@Limbsmith.Machine.Micro.JoinAt", &[x0]),
      micro::Primitive::ShiftLeft(ref x0) => write_application(out, "@Limbsmith.Machine.Micro.ShiftLeft", &[x0]),
      micro::Primitive::ShiftSigned(ref x0) => write_application(out, "@Limbsmith.Machine.Micro.ShiftSigned", &[x0]),
      micro::Primitive::Logic(ref x0) => write_application(out, "@Limbsmith.Machine.Micro.Logic", &[x0]),
      micro::Primitive::Choose => write_application(out, "@Limbsmith.Machine.Micro.Choose", &[]),
      micro::Primitive::IsNonZero => write_application(out, "@Limbsmith.Machine.Micro.IsNonZero", &[]),
    }
  }
}

pub fn set_flag(s: &state::State, f: &state::Flag, x: &Option<Int>) -> state::State {
  state::State { rip: match (s) {
      state::State { rip: rip, registers: _, flags: _, memory: _, trace: _ } => Clone::clone(rip),
    }, registers: match (s) {
      state::State { rip: _, registers: registers, flags: _, memory: _, trace: _ } => Clone::clone(registers),
    }, flags: table::insert((match s { state::State { rip: _, registers: _, flags: flags, memory: _, trace: _ } => flags }), &state::flag_index(f), x), memory: match (s) {
      state::State { rip: _, registers: _, flags: _, memory: memory, trace: _ } => Clone::clone(memory),
    }, trace: match (s) {
      state::State { rip: _, registers: _, flags: _, memory: _, trace: trace } => Clone::clone(trace),
    } }
}

pub fn set_memory(s: &state::State, m: &table::Table<Int>) -> state::State {
  state::State { rip: match (s) {
      state::State { rip: rip, registers: _, flags: _, memory: _, trace: _ } => Clone::clone(rip),
    }, registers: match (s) {
      state::State { rip: _, registers: registers, flags: _, memory: _, trace: _ } => Clone::clone(registers),
    }, flags: match (s) {
      state::State { rip: _, registers: _, flags: flags, memory: _, trace: _ } => Clone::clone(flags),
    }, memory: Clone::clone(m), trace: match (s) {
      state::State { rip: _, registers: _, flags: _, memory: _, trace: trace } => Clone::clone(trace),
    } }
}

pub fn set_register(s: &state::State, r: &Int, x: &Int) -> state::State {
  state::State { rip: match (s) {
      state::State { rip: rip, registers: _, flags: _, memory: _, trace: _ } => Clone::clone(rip),
    }, registers: table::insert((match s { state::State { rip: _, registers: registers, flags: _, memory: _, trace: _ } => registers }), r, x), flags: match (s) {
      state::State { rip: _, registers: _, flags: flags, memory: _, trace: _ } => Clone::clone(flags),
    }, memory: match (s) {
      state::State { rip: _, registers: _, flags: _, memory: memory, trace: _ } => Clone::clone(memory),
    }, trace: match (s) {
      state::State { rip: _, registers: _, flags: _, memory: _, trace: trace } => Clone::clone(trace),
    } }
}

pub fn set_rip(s: &state::State, a: &Int) -> state::State {
  state::State { rip: Clone::clone(a), registers: match (s) {
      state::State { rip: _, registers: registers, flags: _, memory: _, trace: _ } => Clone::clone(registers),
    }, flags: match (s) {
      state::State { rip: _, registers: _, flags: flags, memory: _, trace: _ } => Clone::clone(flags),
    }, memory: match (s) {
      state::State { rip: _, registers: _, flags: _, memory: memory, trace: _ } => Clone::clone(memory),
    }, trace: match (s) {
      state::State { rip: _, registers: _, flags: _, memory: _, trace: trace } => Clone::clone(trace),
    } }
}

pub fn term_value(p: &state::Process, s: &state::State, temps: &table::Table<Int>, e: &micro::Expression) -> Int {
  match (e) {
    micro::Expression::Lit(c) => Clone::clone(c),
    micro::Expression::Reg(r) => state::register(s, r),
    micro::Expression::Temp(t) => state::or_zero(&table::lookup(temps, t)),
    micro::Expression::CodeAt(offset) => state::wrap(&Int::add((match p { state::Process { image_of: _, code_origin: code_origin, data_origins: _, mappings: _ } => code_origin }), offset)),
    micro::Expression::DataAt(segment, offset) => state::wrap(&Int::add(&state::data_origin(p, segment), offset)),
    micro::Expression::Truncate(w, x) => Int::modulo(&micro::term_value(p, s, temps, &**x), &Int::pow(&Int::small(2), w)),
    micro::Expression::Merge(w, low, rest) => micro::merge(w, &micro::term_value(p, s, temps, &**low), &micro::term_value(p, s, temps, &**rest)),
    micro::Expression::First(w, o, x, y, z) => match (micro::perform(w, o, &micro::term_value(p, s, temps, &**x), &micro::term_value(p, s, temps, &**y), &micro::term_value(p, s, temps, &**z))) {
      (x0, _) => x0,
    },
    micro::Expression::Second(w, o, x, y, z) => match (micro::perform(w, o, &micro::term_value(p, s, temps, &**x), &micro::term_value(p, s, temps, &**y), &micro::term_value(p, s, temps, &**z))) {
      (_, y0) => y0,
    },
  }
}
