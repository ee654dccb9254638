//! Extracted from `Limbsmith.Drivers.Script`. Do not edit.

use crate::prelude::*;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Actual {
  Written(Int),
  Consulted(Int),
  TheFlag,
}
impl Term for Actual {
  fn write(&self, out: &mut String) {
    match *self {
      script::Actual::Written(ref x0) => write_application(out, "@Limbsmith.Drivers.Script.Written", &[x0]),
      script::Actual::Consulted(ref x0) => write_application(out, "@Limbsmith.Drivers.Script.Consulted", &[x0]),
      script::Actual::TheFlag => write_application(out, "@Limbsmith.Drivers.Script.TheFlag", &[]),
    }
  }
}

pub fn actuals(i: &script::Invocation) -> List<script::Actual> {
  datatypes::app(&match ((match i { script::Invocation { invoked: _, target: target, sources: _, takes_flag: _ } => target })) {
    Some(slot) => List::cons(script::Actual::Written(Clone::clone(slot)), List::new()),
    None => List::new(),
  }, &datatypes::app(&list::map(&{
    Fun::new(move |x| script::Actual::Consulted(Clone::clone(x)))
  }, (match i { script::Invocation { invoked: _, target: _, sources: sources, takes_flag: _ } => sources })), &match ((match i { script::Invocation { invoked: _, target: _, sources: _, takes_flag: takes_flag } => takes_flag })) {
    true => List::cons(script::Actual::TheFlag, List::new()),
    false => List::new(),
  }))
}

pub fn aliases_allowed(allowed: &List<(Int, Int)>, slot: &Int, position: &Int, from: &List<Int>) -> bool {
  let mut allowed = allowed;
  let mut slot = slot;
  let mut position = Clone::clone(position);
  let mut from = from;
  loop {
    let __next = match List::split(from) {
      None => return true,
      Some((source, rest)) => match (match (Int::eqb(source, slot)) {
        true => list::existsb(&{
          let position = Clone::clone(&position);
          Fun::new(move |pair| match (Int::eqb((match pair { (x, _) => x }), &Int::small(0))) {
            true => Int::eqb((match pair { (_, y) => y }), &position),
            false => false,
          })
        }, allowed),
        false => true,
      }) {
        true => (allowed, slot, Int::succ(&position), rest, ),
        false => return false,
      },
    };
    (allowed, slot, position, from, ) = __next;
  }
}

pub fn fills(k: &script::Kernel, slot: &Int, from: &List<Int>) -> script::Invocation {
  script::Invocation { invoked: Clone::clone(k), target: Some(Clone::clone(slot)), sources: Clone::clone(from), takes_flag: false }
}

pub fn fits_kernel(bits: &Int, d: &script::Script, sg: &signature::Signature, i: &script::Invocation) -> bool {
  match (match (script::pairwise(&{
    Fun::new(move |__0| {
      let __0 = Clone::clone(__0);
      Fun::new(move |__1| script::same_passing(&__0, __1))
    })
  }, (match sg { signature::Signature { parameters: parameters, returns: _, may_alias: _ } => parameters }), &list::map(&{
    let __3 = d;
    {
      let __2 = bits;
      {
        let __2 = Clone::clone(__2);
        let __3 = Clone::clone(__3);
        Fun::new(move |__4| script::passing_for(&__2, &__3, __4))
      }
    }
  }, &script::actuals(i)))) {
    true => Int::leb(&datatypes::length(&script::actuals(i)), &Int::small(4)),
    false => false,
  }) {
    true => match ((match i { script::Invocation { invoked: _, target: target, sources: _, takes_flag: _ } => target })) {
      Some(slot) => match ((match sg { signature::Signature { parameters: _, returns: returns, may_alias: _ } => returns })) {
        Some(_) => false,
        None => script::aliases_allowed((match sg { signature::Signature { parameters: _, returns: _, may_alias: may_alias } => may_alias }), slot, &Int::small(1), (match i { script::Invocation { invoked: _, target: _, sources: sources, takes_flag: _ } => sources })),
      },
      None => match ((match sg { signature::Signature { parameters: _, returns: returns, may_alias: _ } => returns })) {
        Some(width) => Int::eqb(width, &Int::small(32)),
        None => false,
      },
    },
    false => false,
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invocation {
  pub invoked: script::Kernel,
  pub target: Option<Int>,
  pub sources: List<Int>,
  pub takes_flag: bool,
}
impl Term for Invocation {
  fn write(&self, out: &mut String) {
    match *self {
      script::Invocation { invoked: ref x0, target: ref x1, sources: ref x2, takes_flag: ref x3 } => write_application(out, "@Limbsmith.Drivers.Script.Invoke", &[x0, x1, x2, x3]),
    }
  }
}

pub fn is_local(d: &script::Script, slot: &Int) -> bool {
  match (Int::leb(&Int::small(2), slot)) {
    true => Int::ltb(slot, &Int::clone(&datatypes::length((match d { script::Script { lengths: lengths, loops: _, last_invocation: _ } => lengths })))),
    false => false,
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kernel {
  Library(operation::Operation),
  CopyElement,
  RootOfUnity,
  KeepFlag,
  MakeSymbol,
  StartFg,
  StartDe,
  JumpSteps,
  UpdateFg,
  UpdateDe,
  LeaveDe,
  IsNegative,
  TallySteps,
  ReadTally,
  SignedUnit,
}
impl Term for Kernel {
  fn write(&self, out: &mut String) {
    match *self {
      script::Kernel::Library(ref x0) => write_application(out, "@Limbsmith.Drivers.Script.Library", &[x0]),
      script::Kernel::CopyElement => write_application(out, "@Limbsmith.Drivers.Script.CopyElement", &[]),
      script::Kernel::RootOfUnity => write_application(out, "@Limbsmith.Drivers.Script.RootOfUnity", &[]),
      script::Kernel::KeepFlag => write_application(out, "@Limbsmith.Drivers.Script.KeepFlag", &[]),
      script::Kernel::MakeSymbol => write_application(out, "@Limbsmith.Drivers.Script.MakeSymbol", &[]),
      script::Kernel::StartFg => write_application(out, "@Limbsmith.Drivers.Script.StartFg", &[]),
      script::Kernel::StartDe => write_application(out, "@Limbsmith.Drivers.Script.StartDe", &[]),
      script::Kernel::JumpSteps => write_application(out, "@Limbsmith.Drivers.Script.JumpSteps", &[]),
      script::Kernel::UpdateFg => write_application(out, "@Limbsmith.Drivers.Script.UpdateFg", &[]),
      script::Kernel::UpdateDe => write_application(out, "@Limbsmith.Drivers.Script.UpdateDe", &[]),
      script::Kernel::LeaveDe => write_application(out, "@Limbsmith.Drivers.Script.LeaveDe", &[]),
      script::Kernel::IsNegative => write_application(out, "@Limbsmith.Drivers.Script.IsNegative", &[]),
      script::Kernel::TallySteps => write_application(out, "@Limbsmith.Drivers.Script.TallySteps", &[]),
      script::Kernel::ReadTally => write_application(out, "@Limbsmith.Drivers.Script.ReadTally", &[]),
      script::Kernel::SignedUnit => write_application(out, "@Limbsmith.Drivers.Script.SignedUnit", &[]),
    }
  }
}

pub fn length_of(d: &script::Script, slot: &Int) -> Int {
  list::nth(&Int::clone(slot), (match d { script::Script { lengths: lengths, loops: _, last_invocation: _ } => lengths }), &Int::small(0))
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Loop {
  pub rounds: Int,
  pub invocations: List<script::Invocation>,
}
impl Term for Loop {
  fn write(&self, out: &mut String) {
    match *self {
      script::Loop { rounds: ref x0, invocations: ref x1 } => write_application(out, "@Limbsmith.Drivers.Script.Loop", &[x0, x1]),
    }
  }
}

pub fn once(calls: &List<script::Invocation>) -> List<script::Loop> {
  List::cons(script::Loop { rounds: Int::small(1), invocations: Clone::clone(calls) }, List::new())
}

pub fn operand_slot() -> Int {
  Int::small(1)
}

pub fn pairwise<T1: Clone + 'static, T2: Clone + 'static>(test: &Fun<T1, Fun<T2, bool>>, xs: &List<T1>, ys: &List<T2>) -> bool {
  let mut test = test;
  let mut xs = xs;
  let mut ys = ys;
  loop {
    let __next = match List::split(xs) {
      None => match List::split(ys) {
        None => return true,
        Some((_, _)) => return false,
      },
      Some((x, xs__)) => match List::split(ys) {
        None => return false,
        Some((y, ys__)) => match (Fun::call(&Fun::call(test, x), y)) {
          true => (test, xs__, ys__, ),
          false => return false,
        },
      },
    };
    (test, xs, ys, ) = __next;
  }
}

pub fn passing_for(bits: &Int, d: &script::Script, a: &script::Actual) -> signature::Passing {
  match (a) {
    script::Actual::Written(slot) => signature::Passing::Array(Clone::clone(bits), script::length_of(d, slot), signature::Access::Write),
    script::Actual::Consulted(slot) => signature::Passing::Array(Clone::clone(bits), script::length_of(d, slot), signature::Access::Read),
    script::Actual::TheFlag => signature::Passing::Scalar(Int::small(64)),
  }
}

pub fn result_slot() -> Int {
  Int::small(0)
}

pub fn same_passing(a: &signature::Passing, b: &signature::Passing) -> bool {
  match (a) {
    signature::Passing::Scalar(x) => match (b) {
      signature::Passing::Scalar(y) => Int::eqb(x, y),
      _ => false,
    },
    signature::Passing::Array(x, m, a0) => match (a0) {
      signature::Access::Read => match (b) {
        signature::Passing::Array(y, n, a1) => match (a1) {
          signature::Access::Read => match (Int::eqb(x, y)) {
            true => Int::eqb(m, n),
            false => false,
          },
          _ => false,
        },
        _ => false,
      },
      signature::Access::Write => match (b) {
        signature::Passing::Array(y, n, a1) => match (a1) {
          signature::Access::Write => match (Int::eqb(x, y)) {
            true => Int::eqb(m, n),
            false => false,
          },
          _ => false,
        },
        _ => false,
      },
      signature::Access::ReadWrite => false,
    },
    _ => false,
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Script {
  pub lengths: List<Int>,
  pub loops: List<script::Loop>,
  pub last_invocation: script::Invocation,
}
impl Term for Script {
  fn write(&self, out: &mut String) {
    match *self {
      script::Script { lengths: ref x0, loops: ref x1, last_invocation: ref x2 } => write_application(out, "@Limbsmith.Drivers.Script.Script", &[x0, x1, x2]),
    }
  }
}

pub fn script_fits(bits: &Int, signatures: &Fun<script::Kernel, signature::Signature>, has_result: &bool, d: &script::Script) -> bool {
  {
    let fits = {
      let bits = Clone::clone(bits);
      let d = Clone::clone(d);
      let signatures = Clone::clone(signatures);
      Fun::new(move |i| script::fits_kernel(&bits, &d, &Fun::call(&signatures, (match i { script::Invocation { invoked: invoked, target: _, sources: _, takes_flag: _ } => invoked })), i))
    };
    {
      let inner = {
        let d = Clone::clone(d);
        let fits = Clone::clone(&fits);
        Fun::new(move |i| match (match (Fun::call(&fits, i)) {
          true => script::targets(&{
            let __0 = &d;
            {
              let __0 = Clone::clone(__0);
              Fun::new(move |__1| script::is_local(&__0, __1))
            }
          }, i),
          false => false,
        }) {
          true => list::forallb(&{
            let d = Clone::clone(&d);
            Fun::new(move |slot| match (Int::eqb(slot, &script::operand_slot())) {
              true => true,
              false => script::is_local(&d, slot),
            })
          }, (match i { script::Invocation { invoked: _, target: _, sources: sources, takes_flag: _ } => sources })),
          false => false,
        })
      };
      {
        let last = (match d { script::Script { lengths: _, loops: _, last_invocation: last_invocation } => last_invocation });
        match (match (match (list::forallb(&{
          let inner = inner;
          Fun::new(move |l| match (match (Int::ltb(&Int::small(0), (match l { script::Loop { rounds: rounds, invocations: _ } => rounds }))) {
            true => Int::ltb((match l { script::Loop { rounds: rounds, invocations: _ } => rounds }), &Int::pow(&Int::small(2), &Int::small(31))),
            false => false,
          }) {
            true => list::forallb(&inner, (match l { script::Loop { rounds: _, invocations: invocations } => invocations })),
            false => false,
          })
        }, (match d { script::Script { lengths: _, loops: loops, last_invocation: _ } => loops }))) {
          true => Fun::call(&fits, last),
          false => false,
        }) {
          true => list::forallb(&{
            let __2 = d;
            {
              let __2 = Clone::clone(__2);
              Fun::new(move |__3| script::is_local(&__2, __3))
            }
          }, (match last { script::Invocation { invoked: _, target: _, sources: sources, takes_flag: _ } => sources })),
          false => false,
        }) {
          true => match ((match last { script::Invocation { invoked: _, target: target, sources: _, takes_flag: _ } => target })) {
            Some(slot) => match (has_result) {
              true => Int::eqb(slot, &script::result_slot()),
              false => false,
            },
            None => match (has_result) {
              true => false,
              false => true,
            },
          },
          false => false,
        }
      }
    }
  }
}

pub fn selects(slot: &Int, if_set: &Int, if_clear: &Int) -> script::Invocation {
  script::Invocation { invoked: script::Kernel::Library(operation::Operation::FieldSelect), target: Some(Clone::clone(slot)), sources: List::cons(Clone::clone(if_clear), List::cons(Clone::clone(if_set), List::new())), takes_flag: true }
}

pub fn targets(test: &Fun<Int, bool>, i: &script::Invocation) -> bool {
  match ((match i { script::Invocation { invoked: _, target: target, sources: _, takes_flag: _ } => target })) {
    Some(slot) => Fun::call(test, slot),
    None => true,
  }
}

pub fn tests(k: &script::Kernel, from: &List<Int>) -> script::Invocation {
  script::Invocation { invoked: Clone::clone(k), target: None, sources: Clone::clone(from), takes_flag: false }
}

pub fn times(n: &Int, calls: &List<script::Invocation>) -> List<script::Loop> {
  match (Int::eqb(n, &Int::small(0))) {
    true => List::new(),
    false => List::cons(script::Loop { rounds: Clone::clone(n), invocations: Clone::clone(calls) }, List::new()),
  }
}
