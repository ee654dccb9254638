//! Extracted from `Limbsmith.Drivers.Plan`. Do not edit.

use crate::prelude::*;

pub fn check_driver(r: &representation::Representation, how: &plan::Plan, programs: &List<(script::Kernel, program::Program)>, certificates: &List<certificate::Certificate>) -> bool {
  match (plan::check_plan(r, how)) {
    true => script::pairwise(&{
      let how = Clone::clone(how);
      let programs = Clone::clone(programs);
      let r = Clone::clone(r);
      Fun::new(move |k| {
        let how = Clone::clone(&how);
        let k = Clone::clone(k);
        let programs = Clone::clone(&programs);
        let r = Clone::clone(&r);
        Fun::new(move |cert| plan::check_kernel(&r, &how, &k, &plan::program_for(&programs, &k), cert))
      })
    }, &plan::kernels_of(&plan::script_of(r, how)), certificates),
    false => false,
  }
}

pub fn check_kernel(r: &representation::Representation, how: &plan::Plan, k: &script::Kernel, p: &program::Program, cert: &certificate::Certificate) -> bool {
  match (plan::stages_of(how, k)) {
    Some(p0) => match (p0) {
      (stages, start) => match (match (bounds::well_formed(p)) {
        true => script::pairwise(&{
          Fun::new(move |__0| {
            let __0 = Clone::clone(__0);
            Fun::new(move |__1| Int::eqb(&__0, __1))
          })
        }, (match p { program::Program { input_widths: input_widths, statements: _, output_atoms: _ } => input_widths }), &signature::widths_in(&plan::kernel_signature(r, how, k))),
        false => false,
      }) {
        true => pattern::performs(p, &stages, &start),
        false => false,
      },
    },
    None => check::meets(p, &plan::kernel_contract(r, how, k), cert),
  }
}

pub fn check_plan(r: &representation::Representation, how: &plan::Plan) -> bool {
  match (match (representation::is_representation(r)) {
    true => plan::is_plan(r, how),
    false => false,
  }) {
    true => {
      let d = plan::script_of(r, how);
      match (match (Int::eqb(&script::length_of(&d, &script::result_slot()), &operation::limb_count(r))) {
        true => Int::eqb(&script::length_of(&d, &script::operand_slot()), &operation::limb_count(r)),
        false => false,
      }) {
        true => script::script_fits((match r { representation::Representation { modulus: _, word_bits: word_bits, weights: _, limb_max: _, value_max: _, montgomery_bits: _ } => word_bits }), &{
          let __1 = how;
          {
            let __0 = r;
            {
              let __0 = Clone::clone(__0);
              let __1 = Clone::clone(__1);
              Fun::new(move |__2| plan::kernel_signature(&__0, &__1, __2))
            }
          }
        }, &plan::has_result(&plan::operation_of(how)), &d),
        false => false,
      }
    },
    false => false,
  }
}

#[derive(Clone, Debug, PartialEq, Eq, Copy, Hash, PartialOrd, Ord)]
pub enum DriverOperation {
  Inverse,
  SquareRoot,
  LegendreSymbol,
}
impl Term for DriverOperation {
  fn write(&self, out: &mut String) {
    match *self {
      plan::DriverOperation::Inverse => write_application(out, "@Limbsmith.Drivers.Plan.Inverse", &[]),
      plan::DriverOperation::SquareRoot => write_application(out, "@Limbsmith.Drivers.Plan.SquareRoot", &[]),
      plan::DriverOperation::LegendreSymbol => write_application(out, "@Limbsmith.Drivers.Plan.LegendreSymbol", &[]),
    }
  }
}

pub fn driver_signature(r: &representation::Representation, o: &plan::DriverOperation) -> signature::Signature {
  match (o) {
    plan::DriverOperation::Inverse => signature::Signature { parameters: List::cons(operation::element(r, &signature::Access::Write), List::cons(operation::element(r, &signature::Access::Read), List::new())), returns: None, may_alias: List::cons((Int::small(0), Int::small(1)), List::new()) },
    plan::DriverOperation::SquareRoot => signature::Signature { parameters: List::cons(operation::element(r, &signature::Access::Write), List::cons(operation::element(r, &signature::Access::Read), List::new())), returns: Some(operation::int_bits()), may_alias: List::cons((Int::small(0), Int::small(1)), List::new()) },
    plan::DriverOperation::LegendreSymbol => signature::Signature { parameters: List::cons(operation::element(r, &signature::Access::Read), List::new()), returns: Some(operation::int_bits()), may_alias: List::new() },
  }
}

pub fn has_answer(o: &plan::DriverOperation) -> bool {
  match (o) {
    plan::DriverOperation::Inverse => false,
    _ => true,
  }
}

pub fn has_result(o: &plan::DriverOperation) -> bool {
  match (o) {
    plan::DriverOperation::LegendreSymbol => false,
    _ => true,
  }
}

pub fn invocations_of(d: &script::Script) -> List<script::Invocation> {
  datatypes::app(&list::flat_map(&{
    Fun::new(move |l| match (l) {
      script::Loop { rounds: _, invocations: invocations } => Clone::clone(invocations),
    })
  }, (match d { script::Script { lengths: _, loops: loops, last_invocation: _ } => loops })), &List::cons(match (d) {
    script::Script { lengths: _, loops: _, last_invocation: last_invocation } => Clone::clone(last_invocation),
  }, List::new()))
}

pub fn is_plan(r: &representation::Representation, how: &plan::Plan) -> bool {
  {
    let p = (match r { representation::Representation { modulus: modulus, word_bits: _, weights: _, limb_max: _, value_max: _, montgomery_bits: _ } => modulus });
    match (how) {
      plan::Plan::Fermat(_, chain) => chain::computes(chain, &List::cons((Int::small(2), Int::sub(p, &Int::small(2))), List::new())),
      plan::Plan::BernsteinYang(s) => safegcd::is_safegcd(r, s),
      plan::Plan::TonelliShanks(_, chain, two_adicity, c) => match (match (Int::leb(&Int::small(1), two_adicity)) {
        true => Int::leb(two_adicity, &Int::small(8192)),
        false => false,
      }) {
        true => {
          let half = Int::div(&Int::sub(p, &Int::small(1)), &Int::pow(&Int::small(2), &Int::add(&Int::clone(two_adicity), &Int::small(1))));
          match (match (Int::eqb(&Int::sub(p, &Int::small(1)), &Int::mul(&Int::pow(&Int::small(2), &Int::clone(two_adicity)), &Int::add(&Int::mul(&Int::small(2), &half), &Int::small(1))))) {
            true => chain::computes(chain, &List::cons((script::operand_slot(), Int::small(1)), List::cons((Int::small(2), Int::add(&half, &Int::small(1))), match (Int::eqb(two_adicity, &Int::small(1))) {
              true => List::new(),
              false => List::cons((Int::small(3), Int::add(&Int::mul(&Int::small(2), &half), &Int::small(1))), List::new()),
            }))),
            false => false,
          }) {
            true => Int::eqb(&peano_nat::nat_iter(&Int::clone(&Int::natural_sub(two_adicity, &Int::small(1))), &{
              let __0 = p;
              {
                let __0 = Clone::clone(__0);
                Fun::new(move |__1| plan::square_modulo(&__0, __1))
              }
            }, c), &Int::sub(p, &Int::small(1))),
            false => false,
          }
        },
        false => false,
      },
      plan::Plan::Euler(_, chain) => chain::computes(chain, &List::cons((Int::small(2), Int::div(&Int::sub(p, &Int::small(1)), &Int::small(2))), List::new())),
      plan::Plan::Hamburg(s, runs) => match (safegcd::is_batching(r, s)) {
        true => tally::runs_reach((match s { safegcd::Batching { batches: _, batch_steps: batch_steps, fg_words: _ } => batch_steps }), &Int::small(0), runs),
        false => false,
      },
    }
  }
}

pub fn kernel_contract(r: &representation::Representation, how: &plan::Plan, k: &script::Kernel) -> contract::Contract {
  {
    let s = match (how) {
      plan::Plan::BernsteinYang(s) => Clone::clone(s),
      _ => safegcd::Safegcd { batching_of: safegcd::Batching { batches: Int::small(0), batch_steps: Int::small(0), fg_words: Int::small(0) }, first_run: Int::small(0), second_run: Int::small(0), third_run: Int::small(0), de_words: Int::small(0), de_max: Int::small(0), de_offset: Int::small(0), first_e: Int::small(0) },
    };
    {
      let b = match (how) {
        plan::Plan::Hamburg(b, _) => Clone::clone(b),
        _ => match (&s) {
          safegcd::Safegcd { batching_of: batching_of, first_run: _, second_run: _, third_run: _, de_words: _, de_max: _, de_offset: _, first_e: _ } => Clone::clone(batching_of),
        },
      };
      match (k) {
        script::Kernel::Library(o) => operation::contract_of(r, o),
        script::Kernel::CopyElement => contract::Contract { signature_of: signature::Signature { parameters: List::cons(operation::element(r, &signature::Access::Write), List::cons(operation::element(r, &signature::Access::Read), List::new())), returns: None, may_alias: List::cons((Int::small(0), Int::small(1)), List::new()) }, requires: operation::first_valid(r), ensures: contract::Formula::All(operation::equalities(&operation::result(r), &operation::first_argument(r))) },
        script::Kernel::RootOfUnity => operation::constructor(r, &List::new(), &List::new(), &contract::Expr::Number(match (how) {
          plan::Plan::TonelliShanks(_, _, _, c) => Clone::clone(c),
          _ => Int::small(0),
        })),
        script::Kernel::KeepFlag => contract::Contract { signature_of: signature::Signature { parameters: List::cons(signature::Passing::Array(match (r) {
              representation::Representation { modulus: _, word_bits: word_bits, weights: _, limb_max: _, value_max: _, montgomery_bits: _ } => Clone::clone(word_bits),
            }, Int::small(1), signature::Access::Write), List::cons(signature::Passing::Scalar(Int::small(64)), List::new())), returns: None, may_alias: List::new() }, requires: safegcd::at_most(&contract::Expr::InputAt(Int::small(0)), &Int::small(1)), ensures: contract::Formula::Equal(contract::Expr::OutputAt(Int::small(0)), contract::Expr::InputAt(Int::small(0))) },
        script::Kernel::MakeSymbol => contract::Contract { signature_of: signature::Signature { parameters: List::cons(signature::Passing::Array(match (r) {
              representation::Representation { modulus: _, word_bits: word_bits, weights: _, limb_max: _, value_max: _, montgomery_bits: _ } => Clone::clone(word_bits),
            }, Int::small(1), signature::Access::Read), List::cons(signature::Passing::Scalar(Int::small(64)), List::new())), returns: Some(operation::int_bits()), may_alias: List::new() }, requires: contract::Formula::All(List::cons(safegcd::at_most(&contract::Expr::InputAt(Int::small(0)), &Int::small(1)), List::cons(safegcd::at_most(&contract::Expr::InputAt(Int::small(1)), &Int::small(1)), List::new()))), ensures: contract::Formula::Congruent(contract::Expr::OutputAt(Int::small(0)), contract::Expr::Sum(List::cons(safegcd::scaled(&Int::small(2), &contract::Expr::InputAt(Int::small(0))), List::cons(contract::Expr::InputAt(Int::small(1)), List::cons(contract::Expr::Number(Int::small(-1)), List::new())))), Int::pow(&Int::small(2), &operation::int_bits())) },
        script::Kernel::StartFg => safegcd::start_fg_contract(r, &b),
        script::Kernel::StartDe => safegcd::start_de_contract(&s),
        script::Kernel::UpdateFg => safegcd::update_fg_contract(&b),
        script::Kernel::UpdateDe => safegcd::update_de_contract(r, &s),
        script::Kernel::LeaveDe => safegcd::leave_de_contract(r, &s),
        script::Kernel::IsNegative => safegcd::is_negative_contract(&b),
        script::Kernel::ReadTally => safegcd::read_tally_contract(r, &b),
        script::Kernel::SignedUnit => safegcd::signed_unit_contract(),
        _ => safegcd::jump_contract(&b),
      }
    }
  }
}

pub fn kernel_number(k: &script::Kernel) -> Int {
  match (k) {
    script::Kernel::Library(o) => Int::add(&Int::small(14), &plan::operation_number(o)),
    script::Kernel::CopyElement => Int::small(0),
    script::Kernel::RootOfUnity => Int::small(1),
    script::Kernel::KeepFlag => Int::small(2),
    script::Kernel::MakeSymbol => Int::small(3),
    script::Kernel::StartFg => Int::small(4),
    script::Kernel::StartDe => Int::small(5),
    script::Kernel::JumpSteps => Int::small(6),
    script::Kernel::UpdateFg => Int::small(7),
    script::Kernel::UpdateDe => Int::small(8),
    script::Kernel::LeaveDe => Int::small(9),
    script::Kernel::IsNegative => Int::small(10),
    script::Kernel::TallySteps => Int::small(11),
    script::Kernel::ReadTally => Int::small(12),
    script::Kernel::SignedUnit => Int::small(13),
  }
}

pub fn kernel_signature(r: &representation::Representation, how: &plan::Plan, k: &script::Kernel) -> signature::Signature {
  match (plan::kernel_contract(r, how, k)) {
    contract::Contract { signature_of: signature_of, requires: _, ensures: _ } => signature_of,
  }
}

pub fn kernels_of(d: &script::Script) -> List<script::Kernel> {
  list::fold_left(&{
    Fun::new(move |__0| {
      let __0 = Clone::clone(__0);
      Fun::new(move |__1| plan::note_kernel(&__0, __1))
    })
  }, &plan::invocations_of(d), &List::new())
}

pub fn note_kernel(seen: &List<script::Kernel>, i: &script::Invocation) -> List<script::Kernel> {
  match (list::existsb(&{
    let i = Clone::clone(i);
    Fun::new(move |k| plan::same_kernel((match &i { script::Invocation { invoked: invoked, target: _, sources: _, takes_flag: _ } => invoked }), k))
  }, seen)) {
    true => Clone::clone(seen),
    false => List::cons(match (i) {
      script::Invocation { invoked: invoked, target: _, sources: _, takes_flag: _ } => Clone::clone(invoked),
    }, Clone::clone(seen)),
  }
}

pub fn operation_number(o: &operation::Operation) -> Int {
  match (o) {
    operation::Operation::FieldFromBytes => Int::small(0),
    operation::Operation::FieldToBytes => Int::small(1),
    operation::Operation::FieldFromBytesBe => Int::small(2),
    operation::Operation::FieldToBytesBe => Int::small(3),
    operation::Operation::FieldFromWide => Int::small(4),
    operation::Operation::FieldFromU64 => Int::small(5),
    operation::Operation::FieldZero => Int::small(6),
    operation::Operation::FieldOne => Int::small(7),
    operation::Operation::FieldAdd => Int::small(8),
    operation::Operation::FieldSub => Int::small(9),
    operation::Operation::FieldNeg => Int::small(10),
    operation::Operation::FieldMul => Int::small(11),
    operation::Operation::FieldSquare => Int::small(12),
    operation::Operation::FieldSelect => Int::small(13),
    operation::Operation::FieldCswap => Int::small(14),
    operation::Operation::FieldEqual => Int::small(15),
    operation::Operation::FieldIsZero => Int::small(16),
    operation::Operation::FieldIsOdd => Int::small(17),
  }
}

pub fn operation_of(how: &plan::Plan) -> plan::DriverOperation {
  match (how) {
    plan::Plan::Fermat(_, _) => plan::DriverOperation::Inverse,
    plan::Plan::BernsteinYang(_) => plan::DriverOperation::Inverse,
    plan::Plan::TonelliShanks(_, _, _, _) => plan::DriverOperation::SquareRoot,
    _ => plan::DriverOperation::LegendreSymbol,
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Plan {
  Fermat(Int, List<chain::Link>),
  BernsteinYang(safegcd::Safegcd),
  TonelliShanks(Int, List<chain::Link>, Int, Int),
  Euler(Int, List<chain::Link>),
  Hamburg(safegcd::Batching, List<Int>),
}
impl Term for Plan {
  fn write(&self, out: &mut String) {
    match *self {
      plan::Plan::Fermat(ref x0, ref x1) => write_application(out, "@Limbsmith.Drivers.Plan.Fermat", &[x0, x1]),
      plan::Plan::BernsteinYang(ref x0) => write_application(out, "@Limbsmith.Drivers.Plan.BernsteinYang", &[x0]),
      plan::Plan::TonelliShanks(ref x0, ref x1, ref x2, ref x3) => write_application(out, "@Limbsmith.Drivers.Plan.TonelliShanks", &[x0, x1, x2, x3]),
      plan::Plan::Euler(ref x0, ref x1) => write_application(out, "@Limbsmith.Drivers.Plan.Euler", &[x0, x1]),
      plan::Plan::Hamburg(ref x0, ref x1) => write_application(out, "@Limbsmith.Drivers.Plan.Hamburg", &[x0, x1]),
    }
  }
}

pub fn program_for(programs: &List<(script::Kernel, program::Program)>, k: &script::Kernel) -> program::Program {
  plan::value_for(&program::Program { input_widths: List::new(), statements: List::new(), output_atoms: List::new() }, programs, k)
}

pub fn same_kernel(a: &script::Kernel, b: &script::Kernel) -> bool {
  Int::eqb(&plan::kernel_number(a), &plan::kernel_number(b))
}

pub fn script_of(r: &representation::Representation, how: &plan::Plan) -> script::Script {
  {
    let elements = {
      let r = Clone::clone(r);
      Fun::new(move |slots| list::repeat(&operation::limb_count(&r), &Int::clone(&Int::min(slots, &Int::small(64)))))
    };
    match (how) {
      plan::Plan::Fermat(slots, chain) => script::Script { lengths: Fun::call(&elements, slots), loops: chain::chain_loops(chain), last_invocation: script::fills(&script::Kernel::CopyElement, &script::result_slot(), &List::cons(Int::small(2), List::new())) },
      plan::Plan::BernsteinYang(s) => safegcd::safegcd_script(r, s),
      plan::Plan::TonelliShanks(slots, chain, two_adicity, _) => script::Script { lengths: Fun::call(&elements, slots), loops: datatypes::app(&chain::chain_loops(chain), &datatypes::app(&plan::shanks_loops(two_adicity), &plan::settle_root())), last_invocation: script::selects(&script::result_slot(), &Int::small(2), &Int::small(4)) },
      plan::Plan::Euler(slots, chain) => script::Script { lengths: List::cons(operation::limb_count(r), List::cons(operation::limb_count(r), List::cons(operation::limb_count(r), List::cons(Int::small(1), Fun::call(&elements, &Int::natural_sub(slots, &Int::small(4))))))), loops: datatypes::app(&chain::chain_loops(chain), &script::once(&List::cons(script::tests(&script::Kernel::Library(operation::Operation::FieldIsOdd), &List::cons(Int::small(2), List::new())), List::cons(script::Invocation { invoked: script::Kernel::KeepFlag, target: Some(Int::small(3)), sources: List::new(), takes_flag: true }, List::cons(script::tests(&script::Kernel::Library(operation::Operation::FieldIsZero), &List::cons(Int::small(2), List::new())), List::new()))))), last_invocation: script::Invocation { invoked: script::Kernel::MakeSymbol, target: None, sources: List::cons(Int::small(3), List::new()), takes_flag: true } },
      plan::Plan::Hamburg(s, _) => safegcd::jacobi_script(r, s),
    }
  }
}

pub fn settle_root() -> List<script::Loop> {
  thread_local!(static VALUE: List<script::Loop> = script::once(&List::cons(script::fills(&script::Kernel::Library(operation::Operation::FieldNeg), &Int::small(3), &List::cons(Int::small(2), List::new())), List::cons(script::tests(&script::Kernel::Library(operation::Operation::FieldIsOdd), &List::cons(Int::small(2), List::new())), List::cons(script::selects(&Int::small(2), &Int::small(3), &Int::small(2)), List::cons(script::fills(&script::Kernel::Library(operation::Operation::FieldSquare), &Int::small(3), &List::cons(Int::small(2), List::new())), List::cons(script::fills(&script::Kernel::Library(operation::Operation::FieldZero), &Int::small(4), &List::new()), List::cons(script::tests(&script::Kernel::Library(operation::Operation::FieldEqual), &List::cons(Int::small(3), List::cons(script::operand_slot(), List::new()))), List::new()))))))));
  VALUE.with(Clone::clone)
}

pub fn shanks_loops(two_adicity: &Int) -> List<script::Loop> {
  match (Int::eqb(two_adicity, &Int::small(1))) {
    true => List::new(),
    false => datatypes::app(&script::once(&List::cons(script::fills(&script::Kernel::RootOfUnity, &Int::small(5), &List::new()), List::cons(script::fills(&script::Kernel::Library(operation::Operation::FieldOne), &Int::small(6), &List::new()), List::new()))), &plan::shanks_rounds(&Int::clone(&Int::natural_sub(two_adicity, &Int::small(1))))),
  }
}

pub fn shanks_round(i: &Int) -> List<script::Loop> {
  datatypes::app(&script::once(&List::cons(script::fills(&script::Kernel::CopyElement, &Int::small(4), &List::cons(Int::small(3), List::new())), List::new())), &datatypes::app(&chain::square_in_place(&Int::small(4), i), &script::once(&List::cons(script::tests(&script::Kernel::Library(operation::Operation::FieldEqual), &List::cons(Int::small(4), List::cons(Int::small(6), List::new()))), List::cons(script::fills(&script::Kernel::Library(operation::Operation::FieldMul), &Int::small(4), &List::cons(Int::small(2), List::cons(Int::small(5), List::new()))), List::cons(script::selects(&Int::small(2), &Int::small(2), &Int::small(4)), List::cons(script::fills(&script::Kernel::Library(operation::Operation::FieldSquare), &Int::small(5), &List::cons(Int::small(5), List::new())), List::cons(script::fills(&script::Kernel::Library(operation::Operation::FieldMul), &Int::small(4), &List::cons(Int::small(3), List::cons(Int::small(5), List::new()))), List::cons(script::selects(&Int::small(3), &Int::small(3), &Int::small(4)), List::new())))))))))
}

pub fn shanks_rounds(count: &Int) -> List<script::Loop> {
  match Int::as_nat(count) {
    None => List::new(),
    Some(i) => datatypes::app(&plan::shanks_round(&Int::clone(&i)), &plan::shanks_rounds(&i)),
  }
}

pub fn square_modulo(p: &Int, x: &Int) -> Int {
  Int::modulo(&Int::mul(x, x), p)
}

pub fn stages_of(how: &plan::Plan, k: &script::Kernel) -> Option<(List<pattern::Stage>, List<Int>)> {
  match (k) {
    script::Kernel::JumpSteps => match (how) {
      plan::Plan::BernsteinYang(s) => Some((jump::jump_stages((match s { safegcd::Safegcd { batching_of: _, first_run: first_run, second_run: _, third_run: _, de_words: _, de_max: _, de_offset: _, first_e: _ } => first_run }), (match s { safegcd::Safegcd { batching_of: _, first_run: _, second_run: second_run, third_run: _, de_words: _, de_max: _, de_offset: _, first_e: _ } => second_run }), (match s { safegcd::Safegcd { batching_of: _, first_run: _, second_run: _, third_run: third_run, de_words: _, de_max: _, de_offset: _, first_e: _ } => third_run })), List::cons(Int::small(0), List::cons(Int::small(5), List::cons(Int::add(&Int::small(5), (match (match s { safegcd::Safegcd { batching_of: batching_of, first_run: _, second_run: _, third_run: _, de_words: _, de_max: _, de_offset: _, first_e: _ } => batching_of }) { safegcd::Batching { batches: _, batch_steps: _, fg_words: fg_words } => fg_words })), List::new()))))),
      _ => None,
    },
    script::Kernel::TallySteps => match (how) {
      plan::Plan::Hamburg(s, runs) => Some((tally::tally_stages(runs), tally::tally_start(runs, &Int::small(0), &Int::small(1), &Int::small(5), &Int::add(&Int::small(5), (match s { safegcd::Batching { batches: _, batch_steps: _, fg_words: fg_words } => fg_words }))))),
      _ => None,
    },
    _ => None,
  }
}

pub fn value_for<T1: Clone + 'static>(otherwise: &T1, entries: &List<(script::Kernel, T1)>, k: &script::Kernel) -> T1 {
  match (list::find(&{
    let k = Clone::clone(k);
    Fun::new(move |entry| plan::same_kernel((match entry { (x, _) => x }), &k))
  }, entries)) {
    Some(entry) => match (entry) {
      (_, y) => y,
    },
    None => Clone::clone(otherwise),
  }
}
