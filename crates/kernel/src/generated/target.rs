//! Extracted from `Limbsmith.Flow.Target`. Do not edit.

use crate::prelude::*;

pub fn access(p: &state::Process, writes: &bool, alignment: &Int, a: &Int, size: &Int, s: &state::State) -> micro::Outcome<state::State> {
  match (Int::eqb(&Int::modulo(a, alignment), &Int::small(0))) {
    true => match (micro::accessible(p, writes, a, &Int::clone(size))) {
      true => micro::Outcome::Continue(micro::observe(s, &state::Event::Access(Clone::clone(writes), Clone::clone(a), Int::clone(size), state::register(s, &instruction::rsp())))),
      false => micro::Outcome::Faulted(micro::Fault::Forbidden(Clone::clone(writes), Clone::clone(a))),
    },
    false => micro::Outcome::Faulted(micro::Fault::Misaligned(Clone::clone(a))),
  }
}

pub fn advance(opaque: &term::Rows, p: &state::Process, code: &target::Text, s: &state::State) -> micro::Outcome<state::State> {
  match (map::find_at((match code { target::Text { lines: lines, pool: _ } => lines }), &state::wrap(&Int::sub((match s { state::State { rip: rip, registers: _, flags: _, memory: _, trace: _ } => rip }), (match p { state::Process { image_of: _, code_origin: code_origin, data_origins: _, mappings: _ } => code_origin }))))) {
    Some(l) => match (target::take_effects(opaque, p, (match &l { target::Line { effects: effects, then_: _ } => effects }), &micro::observe(s, &state::Event::Fetch(match (s) {
      state::State { rip: rip, registers: _, flags: _, memory: _, trace: _ } => Clone::clone(rip),
    })), &{
      Fun::new(move |_| List::new())
    })) {
      micro::Outcome::Continue(x) => match (x) {
        (s__, temps) => micro::Outcome::Continue(micro::set_rip(&s__, &target::destination(opaque, p, (match &l { target::Line { effects: _, then_: then_ } => then_ }), &s__, &temps))),
      },
      micro::Outcome::Faulted(why) => micro::Outcome::Faulted(why),
    },
    None => step::step(p, s),
  }
}

pub fn destination(opaque: &term::Rows, p: &state::Process, t: &target::Transfer, s: &state::State, temps: &Fun<Int, term::Value>) -> Int {
  {
    let v = {
      let opaque = Clone::clone(opaque);
      let p = Clone::clone(p);
      let s = Clone::clone(s);
      let temps = Clone::clone(temps);
      Fun::new(move |e| term::eval(&opaque, &{
        let __2 = &temps;
        {
          let __1 = &s;
          {
            let __0 = &p;
            {
              let __0 = Clone::clone(__0);
              let __1 = Clone::clone(__1);
              let __2 = Clone::clone(__2);
              Fun::new(move |__3| {
                let __0 = Clone::clone(&__0);
                let __1 = Clone::clone(&__1);
                let __2 = Clone::clone(&__2);
                let __3 = Clone::clone(__3);
                Fun::new(move |__4| target::machine_scope(&__0, &__1, &__2, &__3, __4))
              })
            }
          }
        }
      }, e))
    };
    match (t) {
      target::Transfer::Goto(next) => state::wrap(&Int::add((match p { state::Process { image_of: _, code_origin: code_origin, data_origins: _, mappings: _ } => code_origin }), next)),
      target::Transfer::GotoIf(c, yes, no) => state::wrap(&Int::add((match p { state::Process { image_of: _, code_origin: code_origin, data_origins: _, mappings: _ } => code_origin }), &match (term::is_true(&Fun::call(&v, c))) {
        true => Clone::clone(yes),
        false => Clone::clone(no),
      })),
      target::Transfer::GotoAddress(e) => term::as_address(&Fun::call(&v, e)),
    }
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Effect {
  Bind(Int, term::Term),
  ToRegister(Int, term::Term),
  FromFlag(Int, state::Flag),
  ToFlag(state::Flag, term::Term),
  Forget(state::Flag),
  FromMemory(Int, Int, Int, term::Term),
  ToMemory(Int, term::Term, term::Term),
  FaultUnless(term::Term),
}
impl Term for Effect {
  fn write(&self, out: &mut String) {
    match *self {
      target::Effect::Bind(ref x0, ref x1) => write_application(out, "@Limbsmith.Flow.Target.Bind", &[x0, x1]),
      target::Effect::ToRegister(ref x0, ref x1) => write_application(out, "@Limbsmith.Flow.Target.ToRegister", &[x0, x1]),
      target::Effect::FromFlag(ref x0, ref x1) => write_application(out, "@Limbsmith.Flow.Target.FromFlag", &[x0, x1]),
      target::Effect::ToFlag(ref x0, ref x1) => write_application(out, "@Limbsmith.Flow.Target.ToFlag", &[x0, x1]),
      target::Effect::Forget(ref x0) => write_application(out, "@Limbsmith.Flow.Target.Forget", &[x0]),
      target::Effect::FromMemory(ref x0, ref x1, ref x2, ref x3) => write_application(out, "@Limbsmith.Flow.Target.FromMemory", &[x0, x1, x2, x3]),
      target::Effect::ToMemory(ref x0, ref x1, ref x2) => write_application(out, "@Limbsmith.Flow.Target.ToMemory", &[x0, x1, x2]),
      target::Effect::FaultUnless(ref x0) => write_application(out, "@Limbsmith.Flow.Target.FaultUnless", &[x0]),
    }
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
  pub effects: List<target::Effect>,
  pub then_: target::Transfer,
}
impl Term for Line {
  fn write(&self, out: &mut String) {
    match *self {
      target::Line { effects: ref x0, then_: ref x1 } => write_application(out, "@Limbsmith.Flow.Target.Line", &[x0, x1]),
    }
  }
}

pub fn lines_of(listing: &List<(Int, target::Line)>) -> table::Table<target::Line> {
  list::fold_left(&{
    Fun::new(move |m| {
      let m = Clone::clone(m);
      Fun::new(move |entry| map::add_at(&m, (match entry { (x, _) => x }), (match entry { (_, y) => y })))
    })
  }, listing, &table::empty_table())
}

pub fn machine_scope(p: &state::Process, s: &state::State, temps: &Fun<Int, term::Value>, o: &term::Origin, id: &Int) -> term::Value {
  match (o) {
    term::Origin::Var => Fun::call(temps, id),
    term::Origin::Symbol => term::bytes_of(&Int::small(8), &state::data_origin(p, id)),
    term::Origin::Register => term::bytes_of(&Int::small(8), &state::register(s, id)),
    term::Origin::Code => term::bytes_of(&Int::small(8), (match p { state::Process { image_of: _, code_origin: code_origin, data_origins: _, mappings: _ } => code_origin })),
    _ => List::new(),
  }
}

pub fn take_effect(opaque: &term::Rows, p: &state::Process, x: &target::Effect, s: &state::State, temps: &Fun<Int, term::Value>) -> micro::Outcome<(state::State, Fun<Int, term::Value>)> {
  {
    let v = {
      let opaque = Clone::clone(opaque);
      let p = Clone::clone(p);
      let s = Clone::clone(s);
      let temps = Clone::clone(temps);
      Fun::new(move |e| term::eval(&opaque, &{
        let __2 = &temps;
        {
          let __1 = &s;
          {
            let __0 = &p;
            {
              let __0 = Clone::clone(__0);
              let __1 = Clone::clone(__1);
              let __2 = Clone::clone(__2);
              Fun::new(move |__3| {
                let __0 = Clone::clone(&__0);
                let __1 = Clone::clone(&__1);
                let __2 = Clone::clone(&__2);
                let __3 = Clone::clone(__3);
                Fun::new(move |__4| target::machine_scope(&__0, &__1, &__2, &__3, __4))
              })
            }
          }
        }
      }, e))
    };
    match (x) {
      target::Effect::Bind(t, e) => micro::Outcome::Continue((Clone::clone(s), {
        let __7 = Fun::call(&v, e);
        {
          let __6 = t;
          {
            let __5 = temps;
            {
              let __5 = Clone::clone(__5);
              let __6 = Clone::clone(__6);
              let __7 = __7;
              Fun::new(move |__8| term::assign(&__5, &__6, &__7, __8))
            }
          }
        }
      })),
      target::Effect::ToRegister(r, e) => micro::Outcome::Continue((micro::set_register(s, r, &term::number(&Fun::call(&v, e))), Clone::clone(temps))),
      target::Effect::FromFlag(t, f) => match (state::flag_value(s, f)) {
        Some(bit) => micro::Outcome::Continue((Clone::clone(s), {
          let __11 = term::bytes_of(&Int::small(1), &bit);
          {
            let __10 = t;
            {
              let __9 = temps;
              {
                let __10 = Clone::clone(__10);
                let __11 = __11;
                let __9 = Clone::clone(__9);
                Fun::new(move |__12| term::assign(&__9, &__10, &__11, __12))
              }
            }
          }
        })),
        None => micro::Outcome::Faulted(micro::Fault::UndefinedFlag(Clone::clone(f))),
      },
      target::Effect::ToFlag(f, e) => micro::Outcome::Continue((micro::set_flag(s, f, &Some(term::number(&Fun::call(&v, e)))), Clone::clone(temps))),
      target::Effect::Forget(f) => micro::Outcome::Continue((micro::set_flag(s, f, &None), Clone::clone(temps))),
      target::Effect::FromMemory(t, size, alignment, a) => {
        let a0 = term::as_address(&Fun::call(&v, a));
        match (target::access(p, &false, alignment, &a0, size, s)) {
          micro::Outcome::Continue(s__) => micro::Outcome::Continue((s__, {
            let __15 = term::read_bytes(&{
              let __17 = (match s { state::State { rip: _, registers: _, flags: _, memory: memory, trace: _ } => memory });
              {
                let __17 = Clone::clone(__17);
                Fun::new(move |__18| state::byte_at(&__17, __18))
              }
            }, &a0, size);
            {
              let __14 = t;
              {
                let __13 = temps;
                {
                  let __13 = Clone::clone(__13);
                  let __14 = Clone::clone(__14);
                  let __15 = __15;
                  Fun::new(move |__16| term::assign(&__13, &__14, &__15, __16))
                }
              }
            }
          })),
          micro::Outcome::Faulted(why) => micro::Outcome::Faulted(why),
        }
      },
      target::Effect::ToMemory(alignment, a, e) => {
        let a0 = term::as_address(&Fun::call(&v, a));
        match (target::access(p, &true, alignment, &a0, &datatypes::length(&Fun::call(&v, e)), s)) {
          micro::Outcome::Continue(s__) => micro::Outcome::Continue((micro::set_memory(&s__, &map::fill((match s { state::State { rip: _, registers: _, flags: _, memory: memory, trace: _ } => memory }), &a0, &Fun::call(&v, e))), Clone::clone(temps))),
          micro::Outcome::Faulted(why) => micro::Outcome::Faulted(why),
        }
      },
      target::Effect::FaultUnless(e) => match (term::is_true(&Fun::call(&v, e))) {
        true => micro::Outcome::Continue((Clone::clone(s), Clone::clone(temps))),
        false => micro::Outcome::Faulted(micro::Fault::NotModelled),
      },
    }
  }
}

pub fn take_effects(opaque: &term::Rows, p: &state::Process, xs: &List<target::Effect>, s: &state::State, temps: &Fun<Int, term::Value>) -> micro::Outcome<(state::State, Fun<Int, term::Value>)> {
  let mut opaque = opaque;
  let mut p = p;
  let mut xs = xs;
  let mut s = Clone::clone(s);
  let mut temps = Clone::clone(temps);
  loop {
    let __next = match List::split(xs) {
      None => return micro::Outcome::Continue((s, temps)),
      Some((x, rest)) => match (target::take_effect(opaque, p, x, &s, &temps)) {
        micro::Outcome::Continue(x0) => match (x0) {
          (s__, temps__) => (opaque, p, rest, s__, temps__, ),
        },
        micro::Outcome::Faulted(why) => return micro::Outcome::Faulted(why),
      },
    };
    (opaque, p, xs, s, temps, ) = __next;
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Text {
  pub lines: table::Table<target::Line>,
  pub pool: term::Value,
}
impl Term for Text {
  fn write(&self, out: &mut String) {
    match *self {
      target::Text { lines: ref x0, pool: ref x1 } => write_application(out, "@Limbsmith.Flow.Target.Text", &[x0, x1]),
    }
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Transfer {
  Goto(Int),
  GotoIf(term::Term, Int, Int),
  GotoAddress(term::Term),
}
impl Term for Transfer {
  fn write(&self, out: &mut String) {
    match *self {
      target::Transfer::Goto(ref x0) => write_application(out, "@Limbsmith.Flow.Target.Goto", &[x0]),
      target::Transfer::GotoIf(ref x0, ref x1, ref x2) => write_application(out, "@Limbsmith.Flow.Target.GotoIf", &[x0, x1, x2]),
      target::Transfer::GotoAddress(ref x0) => write_application(out, "@Limbsmith.Flow.Target.GotoAddress", &[x0]),
    }
  }
}
