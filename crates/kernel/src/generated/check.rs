//! Extracted from `Limbsmith.Meets.Check`. Do not edit.

use crate::prelude::*;

pub fn assuming(k: &context::Knowledge, c: &problem::Claim) -> context::Knowledge {
  list::fold_left(&{
    Fun::new(move |k__| {
      let k__ = Clone::clone(k__);
      Fun::new(move |part| match (context::fact_of_claim(part)) {
        Some(f) => context::push(&k__, &f),
        None => Clone::clone(&k__),
      })
    })
  }, &problem::conjuncts(c), k)
}

pub fn check_parts(check: &Fun<problem::Claim, Fun<certificate::Proof, check::Outcome<()>>>, i: &Int, claims: &List<problem::Claim>, proofs: &List<certificate::Proof>) -> check::Outcome<()> {
  let mut check = check;
  let mut i = Clone::clone(i);
  let mut claims = claims;
  let mut proofs = proofs;
  loop {
    let __next = match List::split(proofs) {
      None => match List::split(claims) {
        None => return check::Outcome::Done(()),
        Some((_, _)) => return check::Outcome::Refused(List::cons(check::Turn::AtEnd, List::new())),
      },
      Some((x, proofs__)) => match List::split(claims) {
        None => return check::Outcome::Refused(List::cons(check::Turn::AtEnd, List::new())),
        Some((c, claims__)) => match (Fun::call(&Fun::call(check, c), x)) {
          check::Outcome::Done(_) => (check, Int::succ(&i), claims__, proofs__, ),
          check::Outcome::Refused(path) => return check::Outcome::Refused(List::cons(check::Turn::InCase(i), path)),
        },
      },
    };
    (check, i, claims, proofs, ) = __next;
  }
}

pub fn check_problem(widths: &List<Int>, q: &problem::Problem, cert: &certificate::Certificate) -> check::Outcome<()> {
  {
    let ds = list::rev_append(&list::rev_append((match q { problem::Problem { definitions: definitions, assumptions: _, goal: _ } => definitions }), &List::new()), (match cert { certificate::Certificate { extra_definitions: extra_definitions, main_proof: _ } => extra_definitions }));
    match (context::define_all(widths, &context::Setting { defined: table::empty_table(), equations: table::empty_table(), assumed: table::table_of((match q { problem::Problem { definitions: _, assumptions: assumptions, goal: _ } => assumptions })) }, &table::empty_table(), &Int::small(0), &ds)) {
      context::Start::Started(s, known) => check::check_proof(&s, &context::Knowledge { ranges: known, facts: table::empty_table(), height: Int::small(0) }, (match q { problem::Problem { definitions: _, assumptions: _, goal: goal } => goal }), (match cert { certificate::Certificate { extra_definitions: _, main_proof: main_proof } => main_proof })),
      context::Start::Unusable(i) => check::Outcome::Refused(List::cons(check::Turn::AtDefinition(i), List::new())),
    }
  }
}

pub fn check_proof(s: &context::Setting, k: &context::Knowledge, c: &problem::Claim, x: &certificate::Proof) -> check::Outcome<()> {
  match (x) {
    certificate::Proof::After(steps, rest) => match (check::take_steps(&{
      let s = Clone::clone(s);
      Fun::new(move |k__| {
        let k__ = Clone::clone(k__);
        let s = Clone::clone(&s);
        Fun::new(move |y| check::check_step(&s, &k__, y))
      })
    }, k, &Int::small(0), steps)) {
      check::Outcome::Done(k__) => check::inside(&check::Turn::InCase(Int::small(0)), &check::check_proof(s, &k__, c, &**rest)),
      check::Outcome::Refused(path) => check::Outcome::Refused(path),
    },
    certificate::Proof::Cases(p, proof_if, proof_else) => {
      let q = poly::normalize(p);
      match (check::check_proof(s, &check::supposing(k, &q), c, &**proof_if)) {
        check::Outcome::Done(_) => check::inside(&check::Turn::InCase(Int::small(1)), &check::check_proof(s, &check::denying(k, &q), c, &**proof_else)),
        check::Outcome::Refused(path) => check::Outcome::Refused(List::cons(check::Turn::InCase(Int::small(0)), path)),
      }
    },
    certificate::Proof::Alternatives(i, cases) => match (table::lookup((match s { context::Setting { defined: _, equations: _, assumed: assumed } => assumed }), i)) {
      Some(c0) => match (c0) {
        problem::Claim::AnyOf(parts) => check::check_parts(&{
          let c = Clone::clone(c);
          let k = Clone::clone(k);
          let s = Clone::clone(s);
          Fun::new(move |part| {
            let c = Clone::clone(&c);
            let k = Clone::clone(&k);
            let part = Clone::clone(part);
            let s = Clone::clone(&s);
            Fun::new(move |y| check::check_proof(&s, &check::assuming(&k, &part), &c, y))
          })
        }, &Int::small(0), &parts, cases),
        _ => check::Outcome::Refused(List::cons(check::Turn::AtEnd, List::new())),
      },
      None => check::Outcome::Refused(List::cons(check::Turn::AtEnd, List::new())),
    },
    certificate::Proof::Impossible(a) => check::ends_if(&rules::is_false(s, k, a)),
    certificate::Proof::Each(proofs) => match (c) {
      problem::Claim::AllOf(parts) => check::check_parts(&{
        let k = Clone::clone(k);
        let s = Clone::clone(s);
        Fun::new(move |part| {
          let k = Clone::clone(&k);
          let part = Clone::clone(part);
          let s = Clone::clone(&s);
          Fun::new(move |y| check::check_proof(&s, &k, &part, y))
        })
      }, &Int::small(0), parts, proofs),
      _ => check::Outcome::Refused(List::cons(check::Turn::AtEnd, List::new())),
    },
    certificate::Proof::Choose(i, y) => match (c) {
      problem::Claim::AnyOf(parts) => match (table::lookup(&table::table_of(parts), i)) {
        Some(part) => check::inside(&check::Turn::InCase(Int::small(0)), &check::check_proof(s, k, &part, &**y)),
        None => check::Outcome::Refused(List::cons(check::Turn::AtEnd, List::new())),
      },
      _ => check::Outcome::Refused(List::cons(check::Turn::AtEnd, List::new())),
    },
    certificate::Proof::By(sum) => check::ends_if(&check::shows(s, k, c, sum)),
  }
}

pub fn check_step(s: &context::Setting, k: &context::Knowledge, x: &certificate::Step) -> check::Outcome<context::Knowledge> {
  match (x) {
    certificate::Step::Combine(sum) => check::pushing(k, &rules::combined(s, k, sum)),
    certificate::Step::Multiply(a, b) => check::pushing(k, &rules::multiplied(s, k, a, b)),
    certificate::Step::Bound(p, factor, sum) => {
      let q = poly::normalize(p);
      match (rules::bounds_below(s, k, &q, factor, sum)) {
        true => check::Outcome::Done(check::supposing(k, &q)),
        false => check::Outcome::Refused(List::new()),
      }
    },
    certificate::Step::Cancel(a, divisor) => check::pushing(k, &rules::cancelled(s, k, a, divisor)),
    certificate::Step::Squeeze(a, b) => check::pushing(k, &rules::squeezed(s, k, a, b)),
    certificate::Step::Narrow(a) => match (context::fact_named(s, k, a)) {
      Some(f) => match (rules::narrowed(k, &f)) {
        Some(k__) => check::Outcome::Done(k__),
        None => check::Outcome::Refused(List::new()),
      },
      None => check::Outcome::Refused(List::new()),
    },
    certificate::Step::TruthTable(bits, leaves, terms) => check::pushing(k, &rules::tabulated(s, k, bits, leaves, terms)),
    certificate::Step::Disjoint(i, position, first_is_high, sum) => check::pushing(k, &rules::disjoint(s, k, i, position, first_is_high, sum)),
    certificate::Step::Evaluate(i) => check::pushing(k, &rules::evaluated(s, k, i)),
    certificate::Step::SameOperands(i, sum) => check::pushing(k, &rules::idempotent(s, k, i, sum)),
    certificate::Step::ByCases(p, steps_if, end_if, steps_else, end_else) => {
      let q = poly::normalize(p);
      check::rejoin(k, &check::conclusions(s, &check::take_steps(&{
        let s = Clone::clone(s);
        Fun::new(move |k__| {
          let k__ = Clone::clone(k__);
          let s = Clone::clone(&s);
          Fun::new(move |y| check::check_step(&s, &k__, y))
        })
      }, &check::supposing(k, &q), &Int::small(0), steps_if), end_if), &check::conclusions(s, &check::take_steps(&{
        let s = Clone::clone(s);
        Fun::new(move |k__| {
          let k__ = Clone::clone(k__);
          let s = Clone::clone(&s);
          Fun::new(move |y| check::check_step(&s, &k__, y))
        })
      }, &check::denying(k, &q), &Int::small(0), steps_else), end_else))
    },
  }
}

pub fn conclusions(s: &context::Setting, o: &check::Outcome<context::Knowledge>, e: &certificate::Ending) -> check::Outcome<Option<List<context::Fact>>> {
  match (o) {
    check::Outcome::Done(k) => match (e) {
      certificate::Ending::Concludes(premises) => match (check::facts_named(s, k, premises)) {
        Some(fs) => check::Outcome::Done(Some(fs)),
        None => check::Outcome::Refused(List::cons(check::Turn::AtEnd, List::new())),
      },
      certificate::Ending::Contradicts(a) => match (rules::is_false(s, k, a)) {
        true => check::Outcome::Done(None),
        false => check::Outcome::Refused(List::cons(check::Turn::AtEnd, List::new())),
      },
    },
    check::Outcome::Refused(path) => check::Outcome::Refused(Clone::clone(path)),
  }
}

pub fn denying(k: &context::Knowledge, p: &poly::Poly) -> context::Knowledge {
  context::push(k, &context::Fact { is_equation: false, body: poly::minus(&poly::constant(&Int::small(-1)), p) })
}

pub fn ends_if(ok: &bool) -> check::Outcome<()> {
  match (ok) {
    true => check::Outcome::Done(()),
    false => check::Outcome::Refused(List::cons(check::Turn::AtEnd, List::new())),
  }
}

pub fn facts_named(s: &context::Setting, k: &context::Knowledge, premises: &List<certificate::Premise>) -> Option<List<context::Fact>> {
  match List::split(premises) {
    None => Some(List::new()),
    Some((a, rest)) => match (context::fact_named(s, k, a)) {
      Some(f) => match (check::facts_named(s, k, rest)) {
        Some(fs) => Some(List::cons(f, fs)),
        None => None,
      },
      None => None,
    },
  }
}

pub fn inside<T1: Clone + 'static>(t: &check::Turn, o: &check::Outcome<T1>) -> check::Outcome<T1> {
  match (o) {
    check::Outcome::Done(x) => check::Outcome::Done(Clone::clone(x)),
    check::Outcome::Refused(path) => check::Outcome::Refused(List::cons(Clone::clone(t), Clone::clone(path))),
  }
}

pub fn meets(p: &program::Program, c: &contract::Contract, cert: &certificate::Certificate) -> bool {
  match (flatten::problem_of(p, c)) {
    flatten::Posed::Posed(q, _, _) => match (check::check_problem((match p { program::Program { input_widths: input_widths, statements: _, output_atoms: _ } => input_widths }), &q, cert)) {
      check::Outcome::Done(_) => true,
      check::Outcome::Refused(_) => false,
    },
    _ => false,
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome<TA> {
  Done(TA),
  Refused(List<check::Turn>),
}
impl<TA: Term> Term for Outcome<TA> {
  fn write(&self, out: &mut String) {
    match *self {
      check::Outcome::Done(ref x0) => write_application(out, "@Limbsmith.Meets.Check.Done _", &[x0]),
      check::Outcome::Refused(ref x0) => write_application(out, "@Limbsmith.Meets.Check.Refused _", &[x0]),
    }
  }
}

pub fn pushing(k: &context::Knowledge, f: &Option<context::Fact>) -> check::Outcome<context::Knowledge> {
  match (f) {
    Some(f__) => check::Outcome::Done(context::push(k, f__)),
    None => check::Outcome::Refused(List::new()),
  }
}

pub fn rejoin(k: &context::Knowledge, first: &check::Outcome<Option<List<context::Fact>>>, second: &check::Outcome<Option<List<context::Fact>>>) -> check::Outcome<context::Knowledge> {
  match (first) {
    check::Outcome::Done(result) => match (result) {
      Some(fs) => match (second) {
        check::Outcome::Done(result0) => match (result0) {
          Some(gs) => match (check::same_facts(fs, gs)) {
            true => check::Outcome::Done(list::fold_left(&{
              Fun::new(move |__0| {
                let __0 = Clone::clone(__0);
                Fun::new(move |__1| context::push(&__0, __1))
              })
            }, fs, k)),
            false => check::Outcome::Refused(List::new()),
          },
          None => check::Outcome::Done(list::fold_left(&{
            Fun::new(move |__2| {
              let __2 = Clone::clone(__2);
              Fun::new(move |__3| context::push(&__2, __3))
            })
          }, fs, k)),
        },
        check::Outcome::Refused(path) => check::Outcome::Refused(List::cons(check::Turn::InCase(Int::small(1)), Clone::clone(path))),
      },
      None => match (second) {
        check::Outcome::Done(result0) => match (result0) {
          Some(fs) => check::Outcome::Done(list::fold_left(&{
            Fun::new(move |__4| {
              let __4 = Clone::clone(__4);
              Fun::new(move |__5| context::push(&__4, __5))
            })
          }, fs, k)),
          None => check::Outcome::Done(Clone::clone(k)),
        },
        check::Outcome::Refused(path) => check::Outcome::Refused(List::cons(check::Turn::InCase(Int::small(1)), Clone::clone(path))),
      },
    },
    check::Outcome::Refused(path) => check::Outcome::Refused(List::cons(check::Turn::InCase(Int::small(0)), Clone::clone(path))),
  }
}

pub fn same_facts(fs: &List<context::Fact>, gs: &List<context::Fact>) -> bool {
  let mut fs = fs;
  let mut gs = gs;
  loop {
    let __next = match List::split(fs) {
      None => match List::split(gs) {
        None => return true,
        Some((_, _)) => return false,
      },
      Some((f, fs__)) => match List::split(gs) {
        None => return false,
        Some((g, gs__)) => match (match (bool::eqb((match f { context::Fact { is_equation: is_equation, body: _ } => is_equation }), (match g { context::Fact { is_equation: is_equation, body: _ } => is_equation }))) {
          true => poly::same_poly((match f { context::Fact { is_equation: _, body: body } => body }), (match g { context::Fact { is_equation: _, body: body } => body })),
          false => false,
        }) {
          true => (fs__, gs__, ),
          false => return false,
        },
      },
    };
    (fs, gs, ) = __next;
  }
}

pub fn shows(s: &context::Setting, k: &context::Knowledge, c: &problem::Claim, sum: &certificate::Combination) -> bool {
  match (c) {
    problem::Claim::IsZero(p) => rules::shows_zero(s, k, p, sum),
    problem::Claim::IsNonNegative(p) => rules::bounds_below(s, k, p, &Int::small(1), sum),
    problem::Claim::IsMultiple(p, m) => rules::shows_multiple(s, k, p, m, sum),
    _ => false,
  }
}

pub fn supposing(k: &context::Knowledge, p: &poly::Poly) -> context::Knowledge {
  context::push(k, &context::Fact { is_equation: false, body: Clone::clone(p) })
}

pub fn take_steps(check: &Fun<context::Knowledge, Fun<certificate::Step, check::Outcome<context::Knowledge>>>, k: &context::Knowledge, i: &Int, steps: &List<certificate::Step>) -> check::Outcome<context::Knowledge> {
  let mut check = check;
  let mut k = Clone::clone(k);
  let mut i = Clone::clone(i);
  let mut steps = steps;
  loop {
    let __next = match List::split(steps) {
      None => return check::Outcome::Done(k),
      Some((x, rest)) => match (Fun::call(&Fun::call(check, &k), x)) {
        check::Outcome::Done(k__) => (check, k__, Int::succ(&i), rest, ),
        check::Outcome::Refused(path) => return check::Outcome::Refused(List::cons(check::Turn::AtStep(i), path)),
      },
    };
    (check, k, i, steps, ) = __next;
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Turn {
  AtDefinition(Int),
  AtStep(Int),
  InCase(Int),
  AtEnd,
}
impl Term for Turn {
  fn write(&self, out: &mut String) {
    match *self {
      check::Turn::AtDefinition(ref x0) => write_application(out, "@Limbsmith.Meets.Check.AtDefinition", &[x0]),
      check::Turn::AtStep(ref x0) => write_application(out, "@Limbsmith.Meets.Check.AtStep", &[x0]),
      check::Turn::InCase(ref x0) => write_application(out, "@Limbsmith.Meets.Check.InCase", &[x0]),
      check::Turn::AtEnd => write_application(out, "@Limbsmith.Meets.Check.AtEnd", &[]),
    }
  }
}
