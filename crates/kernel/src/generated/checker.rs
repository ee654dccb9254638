//! Extracted from `Limbsmith.Checker`. Do not edit.

use crate::prelude::*;

pub fn check(abi: &call::Convention, text: &instruction::Image, spec: &contract::Contract, certs: &List<certificate::Certificate>) -> Option<checker::Footprint> {
  match (checker::obligations(abi, text, spec)) {
    checker::Lifting::Owes(cases) => match (checker::discharged(&cases, certs)) {
      true => Some(checker::footprint_of(&cases)),
      false => None,
    },
    checker::Lifting::Declines(_, _, _) => None,
  }
}

pub fn check_operation(abi: &call::Convention, text: &instruction::Image, r: &representation::Representation, o: &operation::Operation, certs: &List<certificate::Certificate>) -> Option<checker::Footprint> {
  match (operation::checked_contract_of(r, o)) {
    Some(spec) => checker::check(abi, text, &spec, certs),
    None => None,
  }
}

pub fn discharged(cases: &List<checker::Obligation>, certs: &List<certificate::Certificate>) -> bool {
  let mut cases = cases;
  let mut certs = certs;
  loop {
    let __next = match List::split(cases) {
      None => match List::split(certs) {
        None => return true,
        Some((_, _)) => return false,
      },
      Some((o, cases0)) => match List::split(certs) {
        None => return false,
        Some((cert, certs0)) => match (check::meets((match (match o { checker::Obligation { case_of: _, lifted_of: lifted_of, owed: _ } => lifted_of }) { lift::Lifted { lifted_program: lifted_program, origins: _, depth_used: _, clobbered: _, path: _ } => lifted_program }), (match o { checker::Obligation { case_of: _, lifted_of: _, owed: owed } => owed }), cert)) {
          true => (cases0, certs0, ),
          false => return false,
        },
      },
    };
    (cases, certs, ) = __next;
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Footprint {
  pub stack_bytes: Int,
  pub clobbers: List<Int>,
}
impl Term for Footprint {
  fn write(&self, out: &mut String) {
    match *self {
      checker::Footprint { stack_bytes: ref x0, clobbers: ref x1 } => write_application(out, "@Limbsmith.Checker.Footprint", &[x0, x1]),
    }
  }
}

pub fn footprint_of(cases: &List<checker::Obligation>) -> checker::Footprint {
  checker::Footprint { stack_bytes: list::fold_right(&{
      Fun::new(move |o| {
        let o = Clone::clone(o);
        Fun::new(move |depth| Int::max((match (match &o { checker::Obligation { case_of: _, lifted_of: lifted_of, owed: _ } => lifted_of }) { lift::Lifted { lifted_program: _, origins: _, depth_used: depth_used, clobbered: _, path: _ } => depth_used }), depth))
      })
    }, &Int::small(0), cases), clobbers: list::filter(&{
      let cases = Clone::clone(cases);
      Fun::new(move |r| list::existsb(&{
        let r = Clone::clone(r);
        Fun::new(move |o| list::existsb(&{
          let r = Clone::clone(&r);
          Fun::new(move |r__| Int::eqb(&r, r__))
        }, (match (match o { checker::Obligation { case_of: _, lifted_of: lifted_of, owed: _ } => lifted_of }) { lift::Lifted { lifted_program: _, origins: _, depth_used: _, clobbered: clobbered, path: _ } => clobbered })))
      }, &cases))
    }, &instruction::all_registers()) }
}

pub fn in_place(equal: &List<(Int, Int)>, spec: &contract::Contract) -> contract::Contract {
  {
    let places = map::numbered(&call::input_places((match spec { contract::Contract { signature_of: signature_of, requires: _, ensures: _ } => signature_of })));
    {
      let name = {
        let equal = Clone::clone(equal);
        let places = places;
        Fun::new(move |i| entry::first_name(&equal, &places, i))
      };
      contract::Contract { signature_of: match (spec) {
          contract::Contract { signature_of: signature_of, requires: _, ensures: _ } => Clone::clone(signature_of),
        }, requires: checker::rename_formula(&name, (match spec { contract::Contract { signature_of: _, requires: requires, ensures: _ } => requires })), ensures: checker::rename_formula(&name, (match spec { contract::Contract { signature_of: _, requires: _, ensures: ensures } => ensures })) }
    }
  }
}

pub fn lift_cases(abi: &call::Convention, text: &instruction::Image, spec: &contract::Contract, cases: &List<bytes::Aliasing>) -> checker::Lifting {
  match List::split(cases) {
    None => checker::Lifting::Owes(List::new()),
    Some((al, rest)) => match (lift::lift(&symbolic::Setting { abi_of: Clone::clone(abi), text_of: Clone::clone(text), aliasing_of: Clone::clone(al) }, (match spec { contract::Contract { signature_of: signature_of, requires: _, ensures: _ } => signature_of }))) {
      refusal::Attempt::Done(l) => match (checker::lift_cases(abi, text, spec, rest)) {
        checker::Lifting::Owes(others) => checker::Lifting::Owes(List::cons(checker::Obligation { case_of: Clone::clone(al), lifted_of: l, owed: checker::in_place((match al { bytes::Aliasing { equal_pairs: equal_pairs, possible_pairs: _ } => equal_pairs }), spec) }, others)),
        checker::Lifting::Declines(equal, here, why) => checker::Lifting::Declines(equal, here, why),
      },
      refusal::Attempt::Refused(here, why) => checker::Lifting::Declines(match (al) {
        bytes::Aliasing { equal_pairs: equal_pairs, possible_pairs: _ } => Clone::clone(equal_pairs),
      }, here, why),
    },
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Lifting {
  Owes(List<checker::Obligation>),
  Declines(List<(Int, Int)>, Int, refusal::Reason),
}
impl Term for Lifting {
  fn write(&self, out: &mut String) {
    match *self {
      checker::Lifting::Owes(ref x0) => write_application(out, "@Limbsmith.Checker.Owes", &[x0]),
      checker::Lifting::Declines(ref x0, ref x1, ref x2) => write_application(out, "@Limbsmith.Checker.Declines", &[x0, x1, x2]),
    }
  }
}

pub fn most_hazards() -> Int {
  Int::small(8)
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Obligation {
  pub case_of: bytes::Aliasing,
  pub lifted_of: lift::Lifted,
  pub owed: contract::Contract,
}
impl Term for Obligation {
  fn write(&self, out: &mut String) {
    match *self {
      checker::Obligation { case_of: ref x0, lifted_of: ref x1, owed: ref x2 } => write_application(out, "@Limbsmith.Checker.Obligation", &[x0, x1, x2]),
    }
  }
}

pub fn obligations(abi: &call::Convention, text: &instruction::Image, spec: &contract::Contract) -> checker::Lifting {
  {
    let pairs = entry::hazards((match spec { contract::Contract { signature_of: signature_of, requires: _, ensures: _ } => signature_of }));
    match (checker::lift_cases(abi, text, spec, &List::cons(bytes::Aliasing { equal_pairs: List::new(), possible_pairs: Clone::clone(&pairs) }, List::new()))) {
      checker::Lifting::Owes(cases) => checker::Lifting::Owes(cases),
      checker::Lifting::Declines(_, here, _) => match (Int::leb(&map::size_of(&pairs), &checker::most_hazards())) {
        true => checker::lift_cases(abi, text, spec, &list::map(&{
          Fun::new(move |equal| bytes::Aliasing { equal_pairs: Clone::clone(equal), possible_pairs: List::new() })
        }, &checker::sublists(&pairs))),
        false => match (checker::lift_cases(abi, text, spec, &List::cons(bytes::Aliasing { equal_pairs: List::new(), possible_pairs: List::new() }, List::new()))) {
          checker::Lifting::Owes(_) => checker::Lifting::Declines(List::new(), here, refusal::Reason::TooManyAliases),
          checker::Lifting::Declines(equal, here0, why) => checker::Lifting::Declines(equal, here0, why),
        },
      },
    }
  }
}

pub fn rename_expr(name: &Fun<Int, Int>, e: &contract::Expr) -> contract::Expr {
  match (e) {
    contract::Expr::InputAt(i) => contract::Expr::InputAt(Fun::call(name, i)),
    contract::Expr::Sum(terms) => contract::Expr::Sum(list::map(&{
      let name = Clone::clone(name);
      Fun::new(move |t| checker::rename_expr(&name, t))
    }, terms)),
    contract::Expr::Product(factors) => contract::Expr::Product(list::map(&{
      let name = Clone::clone(name);
      Fun::new(move |f| checker::rename_expr(&name, f))
    }, factors)),
    contract::Expr::Mod(e0, m) => contract::Expr::Mod(Rc::new(checker::rename_expr(name, &**e0)), Clone::clone(m)),
    _ => Clone::clone(e),
  }
}

pub fn rename_formula(name: &Fun<Int, Int>, f: &contract::Formula) -> contract::Formula {
  match (f) {
    contract::Formula::Equal(a, b) => contract::Formula::Equal(checker::rename_expr(name, a), checker::rename_expr(name, b)),
    contract::Formula::AtMost(a, b) => contract::Formula::AtMost(checker::rename_expr(name, a), checker::rename_expr(name, b)),
    contract::Formula::Congruent(a, b, m) => contract::Formula::Congruent(checker::rename_expr(name, a), checker::rename_expr(name, b), Clone::clone(m)),
    contract::Formula::All(parts) => contract::Formula::All(list::map(&{
      let name = Clone::clone(name);
      Fun::new(move |part| checker::rename_formula(&name, part))
    }, parts)),
    contract::Formula::Any(parts) => contract::Formula::Any(list::map(&{
      let name = Clone::clone(name);
      Fun::new(move |part| checker::rename_formula(&name, part))
    }, parts)),
  }
}

pub fn sublists<T1: Clone + 'static>(items: &List<T1>) -> List<List<T1>> {
  match List::split(items) {
    None => List::cons(List::new(), List::new()),
    Some((x, rest)) => {
      let others = checker::sublists(rest);
      datatypes::app(&others, &list::map(&{
        let x = Clone::clone(x);
        Fun::new(move |l| List::cons(Clone::clone(&x), Clone::clone(l)))
      }, &others))
    },
  }
}
