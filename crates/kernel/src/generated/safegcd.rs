//! Extracted from `Limbsmith.Drivers.Safegcd`. Do not edit.

use crate::prelude::*;

pub fn at_most(x: &contract::Expr, c: &Int) -> contract::Formula {
  contract::Formula::AtMost(Clone::clone(x), contract::Expr::Number(Clone::clone(c)))
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Batching {
  pub batches: Int,
  pub batch_steps: Int,
  pub fg_words: Int,
}
impl Term for Batching {
  fn write(&self, out: &mut String) {
    match *self {
      safegcd::Batching { batches: ref x0, batch_steps: ref x1, fg_words: ref x2 } => write_application(out, "@Limbsmith.Drivers.Safegcd.Batching", &[x0, x1, x2]),
    }
  }
}

pub fn de_length(s: &safegcd::Safegcd) -> Int {
  Int::add(&Int::small(2), &Int::mul(&Int::small(2), (match s { safegcd::Safegcd { batching_of: _, first_run: _, second_run: _, third_run: _, de_words: de_words, de_max: _, de_offset: _, first_e: _ } => de_words })))
}

pub fn entries_bounded(s: &safegcd::Batching) -> List<contract::Formula> {
  list::map(&{
    let s = Clone::clone(s);
    Fun::new(move |i| safegcd::at_most(&contract::Expr::InputAt(Clone::clone(i)), &Int::mul(&Int::small(2), &Int::pow(&Int::small(2), (match &s { safegcd::Batching { batches: _, batch_steps: batch_steps, fg_words: _ } => batch_steps })))))
  }, &List::cons(Int::small(1), List::cons(Int::small(2), List::cons(Int::small(3), List::cons(Int::small(4), List::new())))))
}

pub fn fg_length(s: &safegcd::Batching) -> Int {
  Int::add(&Int::small(5), &Int::mul(&Int::small(2), (match s { safegcd::Batching { batches: _, batch_steps: _, fg_words: fg_words } => fg_words })))
}

pub fn input_number(start: &Int, words: &Int) -> contract::Expr {
  operation::value_of(&safegcd::word_positions(words), &operation::inputs_from(start, &safegcd::word_positions(words)))
}

pub fn is_batching(r: &representation::Representation, s: &safegcd::Batching) -> bool {
  {
    let bits = Int::add(&Int::log2((match r { representation::Representation { modulus: modulus, word_bits: _, weights: _, limb_max: _, value_max: _, montgomery_bits: _ } => modulus })), &Int::small(1));
    {
      let k = (match s { safegcd::Batching { batches: _, batch_steps: batch_steps, fg_words: _ } => batch_steps });
      match (match (match (match (match (match (Int::eqb((match r { representation::Representation { modulus: _, word_bits: word_bits, weights: _, limb_max: _, value_max: _, montgomery_bits: _ } => word_bits }), &Int::small(64))) {
        true => Int::leb(&bits, &Int::small(1024)),
        false => false,
      }) {
        true => Int::leb(&Int::small(1), k),
        false => false,
      }) {
        true => Int::leb(k, &Int::small(60)),
        false => false,
      }) {
        true => Int::leb((match s { safegcd::Batching { batches: batches, batch_steps: _, fg_words: _ } => batches }), &Int::small(4096)),
        false => false,
      }) {
        true => Int::leb((match s { safegcd::Batching { batches: _, batch_steps: _, fg_words: fg_words } => fg_words }), &Int::small(64)),
        false => false,
      }) {
        true => match (Int::leb(&Int::add(&Int::mul(&Int::small(9437), &bits), &Int::small(1)), &Int::mul(&Int::small(4096), &Int::mul(k, &Int::clone((match s { safegcd::Batching { batches: batches, batch_steps: _, fg_words: _ } => batches })))))) {
          true => Int::ltb((match r { representation::Representation { modulus: modulus, word_bits: _, weights: _, limb_max: _, value_max: _, montgomery_bits: _ } => modulus }), &Int::pow(&Int::small(2), &Int::mul(&Int::small(64), &Int::clone((match s { safegcd::Batching { batches: _, batch_steps: _, fg_words: fg_words } => fg_words }))))),
          false => false,
        },
        false => false,
      }
    }
  }
}

pub fn is_negative_contract(s: &safegcd::Batching) -> contract::Contract {
  contract::Contract { signature_of: signature::Signature { parameters: List::cons(safegcd::words_of(&safegcd::fg_length(s), &signature::Access::Read), List::new()), returns: Some(operation::int_bits()), may_alias: List::new() }, requires: safegcd::at_most(&contract::Expr::InputAt(Int::small(1)), &Int::small(1)), ensures: contract::Formula::Equal(contract::Expr::OutputAt(Int::small(0)), contract::Expr::InputAt(Int::small(1))) }
}

pub fn is_run(n: &Int) -> bool {
  match (Int::leb(&Int::small(1), n)) {
    true => Int::leb(n, &Int::small(20)),
    false => false,
  }
}

pub fn is_safegcd(r: &representation::Representation, s: &safegcd::Safegcd) -> bool {
  {
    let p = (match r { representation::Representation { modulus: modulus, word_bits: _, weights: _, limb_max: _, value_max: _, montgomery_bits: _ } => modulus });
    {
      let k = (match (match s { safegcd::Safegcd { batching_of: batching_of, first_run: _, second_run: _, third_run: _, de_words: _, de_max: _, de_offset: _, first_e: _ } => batching_of }) { safegcd::Batching { batches: _, batch_steps: batch_steps, fg_words: _ } => batch_steps });
      {
        let b = Int::clone((match (match s { safegcd::Safegcd { batching_of: batching_of, first_run: _, second_run: _, third_run: _, de_words: _, de_max: _, de_offset: _, first_e: _ } => batching_of }) { safegcd::Batching { batches: batches, batch_steps: _, fg_words: _ } => batches }));
        match (match (match (match (match (safegcd::is_batching(r, (match s { safegcd::Safegcd { batching_of: batching_of, first_run: _, second_run: _, third_run: _, de_words: _, de_max: _, de_offset: _, first_e: _ } => batching_of }))) {
          true => safegcd::is_run((match s { safegcd::Safegcd { batching_of: _, first_run: first_run, second_run: _, third_run: _, de_words: _, de_max: _, de_offset: _, first_e: _ } => first_run })),
          false => false,
        }) {
          true => safegcd::is_run((match s { safegcd::Safegcd { batching_of: _, first_run: _, second_run: second_run, third_run: _, de_words: _, de_max: _, de_offset: _, first_e: _ } => second_run })),
          false => false,
        }) {
          true => safegcd::is_run((match s { safegcd::Safegcd { batching_of: _, first_run: _, second_run: _, third_run: third_run, de_words: _, de_max: _, de_offset: _, first_e: _ } => third_run })),
          false => false,
        }) {
          true => Int::leb((match s { safegcd::Safegcd { batching_of: _, first_run: _, second_run: _, third_run: _, de_words: de_words, de_max: _, de_offset: _, first_e: _ } => de_words }), &Int::small(64)),
          false => false,
        }) {
          true => match (match (match (match (match (match (match (Int::eqb(k, &Int::add(&Int::add((match s { safegcd::Safegcd { batching_of: _, first_run: first_run, second_run: _, third_run: _, de_words: _, de_max: _, de_offset: _, first_e: _ } => first_run }), (match s { safegcd::Safegcd { batching_of: _, first_run: _, second_run: second_run, third_run: _, de_words: _, de_max: _, de_offset: _, first_e: _ } => second_run })), (match s { safegcd::Safegcd { batching_of: _, first_run: _, second_run: _, third_run: third_run, de_words: _, de_max: _, de_offset: _, first_e: _ } => third_run })))) {
            true => Int::leb(&Int::small(0), (match s { safegcd::Safegcd { batching_of: _, first_run: _, second_run: _, third_run: _, de_words: _, de_max: _, de_offset: _, first_e: first_e } => first_e })),
            false => false,
          }) {
            true => Int::leb((match s { safegcd::Safegcd { batching_of: _, first_run: _, second_run: _, third_run: _, de_words: _, de_max: _, de_offset: _, first_e: first_e } => first_e }), (match s { safegcd::Safegcd { batching_of: _, first_run: _, second_run: _, third_run: _, de_words: _, de_max: de_max, de_offset: _, first_e: _ } => de_max })),
            false => false,
          }) {
            true => Int::ltb((match s { safegcd::Safegcd { batching_of: _, first_run: _, second_run: _, third_run: _, de_words: _, de_max: de_max, de_offset: _, first_e: _ } => de_max }), &Int::pow(&Int::small(2), &Int::mul(&Int::small(64), &Int::clone((match s { safegcd::Safegcd { batching_of: _, first_run: _, second_run: _, third_run: _, de_words: de_words, de_max: _, de_offset: _, first_e: _ } => de_words }))))),
            false => false,
          }) {
            true => Int::eqb(&Int::modulo((match s { safegcd::Safegcd { batching_of: _, first_run: _, second_run: _, third_run: _, de_words: _, de_max: _, de_offset: de_offset, first_e: _ } => de_offset }), p), &Int::small(0)),
            false => false,
          }) {
            true => Int::leb(&Int::mul(&Int::pow(&Int::small(2), k), (match s { safegcd::Safegcd { batching_of: _, first_run: _, second_run: _, third_run: _, de_words: _, de_max: de_max, de_offset: _, first_e: _ } => de_max })), (match s { safegcd::Safegcd { batching_of: _, first_run: _, second_run: _, third_run: _, de_words: _, de_max: _, de_offset: de_offset, first_e: _ } => de_offset })),
            false => false,
          }) {
            true => Int::leb(&Int::add(&Int::add(&Int::mul(&Int::pow(&Int::small(2), k), (match s { safegcd::Safegcd { batching_of: _, first_run: _, second_run: _, third_run: _, de_words: _, de_max: de_max, de_offset: _, first_e: _ } => de_max })), (match s { safegcd::Safegcd { batching_of: _, first_run: _, second_run: _, third_run: _, de_words: _, de_max: _, de_offset: de_offset, first_e: _ } => de_offset })), &Int::mul(&Int::pow(&Int::small(2), &Int::small(64)), p)), &Int::mul(&Int::pow(&Int::small(2), &Int::small(64)), (match s { safegcd::Safegcd { batching_of: _, first_run: _, second_run: _, third_run: _, de_words: _, de_max: de_max, de_offset: _, first_e: _ } => de_max }))),
            false => false,
          }) {
            true => Int::eqb(&Int::modulo(&Int::mul((match s { safegcd::Safegcd { batching_of: _, first_run: _, second_run: _, third_run: _, de_words: _, de_max: _, de_offset: _, first_e: first_e } => first_e }), &Int::pow(&Int::small(2), &Int::mul(k, &b))), p), &Int::modulo(&Int::mul(&Int::mul(&representation::montgomery_factor(r), &representation::montgomery_factor(r)), &Int::pow(&Int::small(2), &Int::mul(&Int::small(64), &b))), p)),
            false => false,
          },
          false => false,
        }
      }
    }
  }
}

pub fn jacobi_script(r: &representation::Representation, s: &safegcd::Batching) -> script::Script {
  {
    let p = (Int::small(2), Int::small(3));
    {
      let bits = Int::small(4);
      match (p) {
        (fg, matrix) => script::Script { lengths: List::cons(operation::limb_count(r), List::cons(operation::limb_count(r), List::cons(safegcd::fg_length(s), List::cons(Int::small(5), List::cons(Int::small(2), List::new()))))), loops: datatypes::app(&script::once(&List::cons(script::fills(&script::Kernel::StartFg, &fg, &List::cons(script::operand_slot(), List::new())), List::new())), &datatypes::app(&script::times((match s { safegcd::Batching { batches: batches, batch_steps: _, fg_words: _ } => batches }), &List::cons(script::fills(&script::Kernel::TallySteps, &matrix, &List::cons(Clone::clone(&fg), List::new())), List::cons(script::fills(&script::Kernel::UpdateFg, &fg, &List::cons(Clone::clone(&matrix), List::cons(Clone::clone(&fg), List::new()))), List::new()))), &script::once(&List::cons(script::fills(&script::Kernel::ReadTally, &bits, &List::cons(Clone::clone(&fg), List::new())), List::cons(script::tests(&script::Kernel::Library(operation::Operation::FieldIsZero), &List::cons(script::operand_slot(), List::new())), List::new()))))), last_invocation: script::Invocation { invoked: script::Kernel::SignedUnit, target: None, sources: List::cons(Clone::clone(&bits), List::new()), takes_flag: true } },
      }
    }
  }
}

pub fn jump_contract(s: &safegcd::Batching) -> contract::Contract {
  contract::Contract { signature_of: signature::Signature { parameters: List::cons(safegcd::words_of(&Int::small(5), &signature::Access::Write), List::cons(safegcd::words_of(&safegcd::fg_length(s), &signature::Access::Read), List::new())), returns: None, may_alias: List::new() }, requires: contract::Formula::All(List::new()), ensures: contract::Formula::All(List::new()) }
}

pub fn leave_de_contract(r: &representation::Representation, s: &safegcd::Safegcd) -> contract::Contract {
  {
    let d = safegcd::input_number(&Int::small(2), (match s { safegcd::Safegcd { batching_of: _, first_run: _, second_run: _, third_run: _, de_words: de_words, de_max: _, de_offset: _, first_e: _ } => de_words }));
    contract::Contract { signature_of: signature::Signature { parameters: List::cons(operation::element(r, &signature::Access::Write), List::cons(safegcd::words_of(&safegcd::de_length(s), &signature::Access::Read), List::new())), returns: None, may_alias: List::new() }, requires: safegcd::at_most(&d, (match s { safegcd::Safegcd { batching_of: _, first_run: _, second_run: _, third_run: _, de_words: _, de_max: de_max, de_offset: _, first_e: _ } => de_max })), ensures: operation::valid_with(r, &operation::result_value(r), &d) }
  }
}

pub fn output_number(start: &Int, words: &Int) -> contract::Expr {
  operation::value_of(&safegcd::word_positions(words), &operation::outputs_from(start, &safegcd::word_positions(words)))
}

pub fn read_tally_contract(r: &representation::Representation, s: &safegcd::Batching) -> contract::Contract {
  {
    let start = match (match (Int::odd(&Int::add(&Int::small(1), (match r { representation::Representation { modulus: _, word_bits: _, weights: _, limb_max: _, value_max: _, montgomery_bits: montgomery_bits } => montgomery_bits })))) {
      true => jacobi::two_negative((match r { representation::Representation { modulus: modulus, word_bits: _, weights: _, limb_max: _, value_max: _, montgomery_bits: _ } => modulus })),
      false => false,
    }) {
      true => Int::small(0),
      false => Int::small(2),
    };
    contract::Contract { signature_of: signature::Signature { parameters: List::cons(safegcd::words_of(&Int::small(2), &signature::Access::Write), List::cons(safegcd::words_of(&safegcd::fg_length(s), &signature::Access::Read), List::new())), returns: None, may_alias: List::new() }, requires: contract::Formula::All(List::new()), ensures: contract::Formula::All(List::cons(safegcd::at_most(&contract::Expr::OutputAt(Int::small(0)), &Int::small(1)), List::cons(safegcd::at_most(&contract::Expr::OutputAt(Int::small(1)), &Int::small(1)), List::cons(contract::Formula::Congruent(contract::Expr::Sum(List::cons(contract::Expr::OutputAt(Int::small(0)), List::cons(safegcd::scaled(&Int::small(2), &contract::Expr::OutputAt(Int::small(1))), List::new()))), contract::Expr::Sum(List::cons(contract::Expr::InputAt(Int::small(0)), List::cons(contract::Expr::InputAt(Int::small(1)), List::cons(contract::Expr::Number(start), List::new())))), Int::small(4)), List::new())))) }
  }
}

pub fn row_times(s: &safegcd::Batching, i: &Int, x: &contract::Expr, y: &contract::Expr) -> contract::Expr {
  {
    let entry = {
      let s = Clone::clone(s);
      Fun::new(move |i0| contract::Expr::Sum(List::cons(contract::Expr::InputAt(Clone::clone(i0)), List::cons(contract::Expr::Number(Int::opp(&Int::pow(&Int::small(2), (match &s { safegcd::Batching { batches: _, batch_steps: batch_steps, fg_words: _ } => batch_steps })))), List::new()))))
    };
    contract::Expr::Sum(List::cons(contract::Expr::Product(List::cons(Fun::call(&entry, i), List::cons(Clone::clone(x), List::new()))), List::cons(contract::Expr::Product(List::cons(Fun::call(&entry, &Int::succ(i)), List::cons(Clone::clone(y), List::new()))), List::new())))
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Safegcd {
  pub batching_of: safegcd::Batching,
  pub first_run: Int,
  pub second_run: Int,
  pub third_run: Int,
  pub de_words: Int,
  pub de_max: Int,
  pub de_offset: Int,
  pub first_e: Int,
}
impl Term for Safegcd {
  fn write(&self, out: &mut String) {
    match *self {
      safegcd::Safegcd { batching_of: ref x0, first_run: ref x1, second_run: ref x2, third_run: ref x3, de_words: ref x4, de_max: ref x5, de_offset: ref x6, first_e: ref x7 } => write_application(out, "@Limbsmith.Drivers.Safegcd.Safegcd", &[x0, x1, x2, x3, x4, x5, x6, x7]),
    }
  }
}

pub fn safegcd_script(r: &representation::Representation, s: &safegcd::Safegcd) -> script::Script {
  {
    let element0 = operation::limb_count(r);
    {
      let p = (((Int::small(2), Int::small(3)), Int::small(4)), Int::small(5));
      {
        let negated = Int::small(6);
        match (p) {
          (p0, root) => match (p0) {
            (p1, matrix) => match (p1) {
              (fg, de) => script::Script { lengths: List::cons(Clone::clone(&element0), List::cons(Clone::clone(&element0), List::cons(safegcd::fg_length((match s { safegcd::Safegcd { batching_of: batching_of, first_run: _, second_run: _, third_run: _, de_words: _, de_max: _, de_offset: _, first_e: _ } => batching_of })), List::cons(safegcd::de_length(s), List::cons(Int::small(5), List::cons(Clone::clone(&element0), List::cons(Clone::clone(&element0), List::new()))))))), loops: datatypes::app(&script::once(&List::cons(script::fills(&script::Kernel::StartFg, &fg, &List::cons(script::operand_slot(), List::new())), List::cons(script::fills(&script::Kernel::StartDe, &de, &List::new()), List::new()))), &datatypes::app(&script::times((match (match s { safegcd::Safegcd { batching_of: batching_of, first_run: _, second_run: _, third_run: _, de_words: _, de_max: _, de_offset: _, first_e: _ } => batching_of }) { safegcd::Batching { batches: batches, batch_steps: _, fg_words: _ } => batches }), &List::cons(script::fills(&script::Kernel::JumpSteps, &matrix, &List::cons(Clone::clone(&fg), List::new())), List::cons(script::fills(&script::Kernel::UpdateFg, &fg, &List::cons(Clone::clone(&matrix), List::cons(Clone::clone(&fg), List::new()))), List::cons(script::fills(&script::Kernel::UpdateDe, &de, &List::cons(Clone::clone(&matrix), List::cons(Clone::clone(&de), List::new()))), List::new())))), &script::once(&List::cons(script::fills(&script::Kernel::LeaveDe, &root, &List::cons(Clone::clone(&de), List::new())), List::cons(script::fills(&script::Kernel::Library(operation::Operation::FieldNeg), &negated, &List::cons(Clone::clone(&root), List::new())), List::cons(script::tests(&script::Kernel::IsNegative, &List::cons(Clone::clone(&fg), List::new())), List::new())))))), last_invocation: script::selects(&script::result_slot(), &negated, &root) },
            },
          },
        }
      }
    }
  }
}

pub fn scaled(c: &Int, x: &contract::Expr) -> contract::Expr {
  contract::Expr::Product(List::cons(contract::Expr::Number(Clone::clone(c)), List::cons(Clone::clone(x), List::new())))
}

pub fn signed_unit_contract() -> contract::Contract {
  thread_local!(static VALUE: contract::Contract = contract::Contract { signature_of: signature::Signature { parameters: List::cons(safegcd::words_of(&Int::small(2), &signature::Access::Read), List::cons(signature::Passing::Scalar(Int::small(64)), List::new())), returns: Some(operation::int_bits()), may_alias: List::new() }, requires: contract::Formula::All(List::cons(safegcd::at_most(&contract::Expr::InputAt(Int::small(1)), &Int::small(1)), List::cons(safegcd::at_most(&contract::Expr::InputAt(Int::small(2)), &Int::small(1)), List::new()))), ensures: contract::Formula::Congruent(contract::Expr::OutputAt(Int::small(0)), contract::Expr::Product(List::cons(contract::Expr::Sum(List::cons(contract::Expr::Number(Int::small(1)), List::cons(safegcd::scaled(&Int::small(-2), &contract::Expr::InputAt(Int::small(1))), List::new()))), List::cons(contract::Expr::Sum(List::cons(contract::Expr::Number(Int::small(1)), List::cons(safegcd::scaled(&Int::small(-1), &contract::Expr::InputAt(Int::small(2))), List::new()))), List::new()))), Int::pow(&Int::small(2), &operation::int_bits())) });
  VALUE.with(Clone::clone)
}

pub fn start_de_contract(s: &safegcd::Safegcd) -> contract::Contract {
  {
    let n = (match s { safegcd::Safegcd { batching_of: _, first_run: _, second_run: _, third_run: _, de_words: de_words, de_max: _, de_offset: _, first_e: _ } => de_words });
    contract::Contract { signature_of: signature::Signature { parameters: List::cons(safegcd::words_of(&safegcd::de_length(s), &signature::Access::Write), List::new()), returns: None, may_alias: List::new() }, requires: contract::Formula::All(List::new()), ensures: contract::Formula::All(List::cons(contract::Formula::Equal(safegcd::output_number(&Int::small(2), n), contract::Expr::Number(Int::small(0))), List::cons(contract::Formula::Equal(safegcd::output_number(&Int::add(&Int::small(2), n), n), contract::Expr::Number(match (s) {
        safegcd::Safegcd { batching_of: _, first_run: _, second_run: _, third_run: _, de_words: _, de_max: _, de_offset: _, first_e: first_e } => Clone::clone(first_e),
      })), List::new()))) }
  }
}

pub fn start_fg_contract(r: &representation::Representation, s: &safegcd::Batching) -> contract::Contract {
  {
    let n = (match s { safegcd::Batching { batches: _, batch_steps: _, fg_words: fg_words } => fg_words });
    {
      let g = safegcd::output_number(&Int::add(&Int::small(5), n), n);
      contract::Contract { signature_of: signature::Signature { parameters: List::cons(safegcd::words_of(&safegcd::fg_length(s), &signature::Access::Write), List::cons(operation::element(r, &signature::Access::Read), List::new())), returns: None, may_alias: List::new() }, requires: operation::first_valid(r), ensures: contract::Formula::All(List::cons(contract::Formula::Equal(contract::Expr::OutputAt(Int::small(0)), contract::Expr::Number(Int::sub(&Int::pow(&Int::small(2), &Int::small(64)), &Int::small(1)))), List::cons(contract::Formula::Equal(contract::Expr::OutputAt(Int::small(1)), contract::Expr::Number(Int::small(0))), List::cons(contract::Formula::Equal(contract::Expr::OutputAt(Int::small(2)), contract::Expr::Number(Int::small(0))), List::cons(contract::Formula::Equal(safegcd::output_number(&Int::small(5), n), contract::Expr::Number(match (r) {
          representation::Representation { modulus: modulus, word_bits: _, weights: _, limb_max: _, value_max: _, montgomery_bits: _ } => Clone::clone(modulus),
        })), List::cons(safegcd::at_most(&g, &Int::sub((match r { representation::Representation { modulus: modulus, word_bits: _, weights: _, limb_max: _, value_max: _, montgomery_bits: _ } => modulus }), &Int::small(1))), List::cons(contract::Formula::Congruent(Clone::clone(&g), operation::first_value(r), match (r) {
          representation::Representation { modulus: modulus, word_bits: _, weights: _, limb_max: _, value_max: _, montgomery_bits: _ } => Clone::clone(modulus),
        }), List::new()))))))) }
    }
  }
}

pub fn update_de_contract(r: &representation::Representation, s: &safegcd::Safegcd) -> contract::Contract {
  {
    let n = (match s { safegcd::Safegcd { batching_of: _, first_run: _, second_run: _, third_run: _, de_words: de_words, de_max: _, de_offset: _, first_e: _ } => de_words });
    {
      let d = safegcd::input_number(&Int::small(7), n);
      {
        let e = safegcd::input_number(&Int::add(&Int::small(7), n), n);
        {
          let row = {
            let d = Clone::clone(&d);
            let e = Clone::clone(&e);
            let n = Clone::clone(n);
            let r = Clone::clone(r);
            let s = Clone::clone(s);
            Fun::new(move |entries| {
              let d = Clone::clone(&d);
              let e = Clone::clone(&e);
              let entries = Clone::clone(entries);
              let n = Clone::clone(&n);
              let r = Clone::clone(&r);
              let s = Clone::clone(&s);
              Fun::new(move |start| {
                let d = Clone::clone(&d);
                let e = Clone::clone(&e);
                let entries = Clone::clone(&entries);
                let n = Clone::clone(&n);
                let r = Clone::clone(&r);
                let s = Clone::clone(&s);
                let start = Clone::clone(start);
                Fun::new(move |multiple| contract::Formula::Congruent(safegcd::scaled(&Int::pow(&Int::small(2), &Int::small(64)), &safegcd::output_number(&start, &n)), contract::Expr::Sum(List::cons(safegcd::row_times((match &s { safegcd::Safegcd { batching_of: batching_of, first_run: _, second_run: _, third_run: _, de_words: _, de_max: _, de_offset: _, first_e: _ } => batching_of }), &entries, &d, &e), List::cons(contract::Expr::Number(match (&s) {
                  safegcd::Safegcd { batching_of: _, first_run: _, second_run: _, third_run: _, de_words: _, de_max: _, de_offset: de_offset, first_e: _ } => Clone::clone(de_offset),
                }), List::cons(safegcd::scaled((match &r { representation::Representation { modulus: modulus, word_bits: _, weights: _, limb_max: _, value_max: _, montgomery_bits: _ } => modulus }), &contract::Expr::OutputAt(Clone::clone(multiple))), List::new())))), Int::mul(&Int::pow(&Int::small(2), &Int::small(64)), &Int::pow(&Int::small(2), &Int::mul(&Int::small(64), &Int::clone(&n))))))
              })
            })
          };
          contract::Contract { signature_of: safegcd::update_signature(&safegcd::de_length(s)), requires: contract::Formula::All(List::cons(safegcd::at_most(&d, (match s { safegcd::Safegcd { batching_of: _, first_run: _, second_run: _, third_run: _, de_words: _, de_max: de_max, de_offset: _, first_e: _ } => de_max })), List::cons(safegcd::at_most(&e, (match s { safegcd::Safegcd { batching_of: _, first_run: _, second_run: _, third_run: _, de_words: _, de_max: de_max, de_offset: _, first_e: _ } => de_max })), safegcd::entries_bounded((match s { safegcd::Safegcd { batching_of: batching_of, first_run: _, second_run: _, third_run: _, de_words: _, de_max: _, de_offset: _, first_e: _ } => batching_of }))))), ensures: contract::Formula::All(List::cons(Fun::call(&Fun::call(&Fun::call(&row, &Int::small(1)), &Int::small(2)), &Int::small(0)), List::cons(Fun::call(&Fun::call(&Fun::call(&row, &Int::small(3)), &Int::add(&Int::small(2), n)), &Int::small(1)), List::new()))) }
        }
      }
    }
  }
}

pub fn update_fg_contract(s: &safegcd::Batching) -> contract::Contract {
  {
    let n = (match s { safegcd::Batching { batches: _, batch_steps: _, fg_words: fg_words } => fg_words });
    {
      let k = (match s { safegcd::Batching { batches: _, batch_steps: batch_steps, fg_words: _ } => batch_steps });
      {
        let f = safegcd::with_sign(s, &safegcd::input_number(&Int::small(10), n), &contract::Expr::InputAt(Int::small(6)));
        {
          let g = safegcd::with_sign(s, &safegcd::input_number(&Int::add(&Int::small(10), n), n), &contract::Expr::InputAt(Int::small(7)));
          {
            let row = {
              let f = f;
              let g = g;
              let k = Clone::clone(k);
              let n = Clone::clone(n);
              let s = Clone::clone(s);
              Fun::new(move |entries| {
                let entries = Clone::clone(entries);
                let f = Clone::clone(&f);
                let g = Clone::clone(&g);
                let k = Clone::clone(&k);
                let n = Clone::clone(&n);
                let s = Clone::clone(&s);
                Fun::new(move |start| {
                  let entries = Clone::clone(&entries);
                  let f = Clone::clone(&f);
                  let g = Clone::clone(&g);
                  let k = Clone::clone(&k);
                  let n = Clone::clone(&n);
                  let s = Clone::clone(&s);
                  let start = Clone::clone(start);
                  Fun::new(move |sign| {
                    let entries = Clone::clone(&entries);
                    let f = Clone::clone(&f);
                    let g = Clone::clone(&g);
                    let k = Clone::clone(&k);
                    let n = Clone::clone(&n);
                    let s = Clone::clone(&s);
                    let sign = Clone::clone(sign);
                    let start = Clone::clone(&start);
                    Fun::new(move |shifted_out| contract::Formula::All(List::cons(safegcd::at_most(&contract::Expr::OutputAt(Clone::clone(&sign)), &Int::small(1)), List::cons(safegcd::at_most(&contract::Expr::OutputAt(Clone::clone(shifted_out)), &Int::sub(&Int::pow(&Int::small(2), &k), &Int::small(1))), List::cons(contract::Formula::Congruent(contract::Expr::Sum(List::cons(safegcd::scaled(&Int::pow(&Int::small(2), &k), &safegcd::with_sign(&s, &safegcd::output_number(&start, &n), &contract::Expr::OutputAt(Clone::clone(&sign)))), List::cons(contract::Expr::OutputAt(Clone::clone(shifted_out)), List::new()))), safegcd::row_times(&s, &entries, &f, &g), Int::mul(&Int::pow(&Int::small(2), &k), &Int::mul(&Int::small(2), &Int::pow(&Int::small(2), &Int::mul(&Int::small(64), &Int::clone(&n)))))), List::new())))))
                  })
                })
              })
            };
            contract::Contract { signature_of: safegcd::update_signature(&safegcd::fg_length(s)), requires: contract::Formula::All(List::cons(safegcd::at_most(&contract::Expr::InputAt(Int::small(6)), &Int::small(1)), List::cons(safegcd::at_most(&contract::Expr::InputAt(Int::small(7)), &Int::small(1)), safegcd::entries_bounded(s)))), ensures: contract::Formula::All(List::cons(contract::Formula::Equal(contract::Expr::OutputAt(Int::small(0)), contract::Expr::InputAt(Int::small(0))), List::cons(Fun::call(&Fun::call(&Fun::call(&Fun::call(&row, &Int::small(1)), &Int::small(5)), &Int::small(1)), &Int::small(3)), List::cons(Fun::call(&Fun::call(&Fun::call(&Fun::call(&row, &Int::small(3)), &Int::add(&Int::small(5), n)), &Int::small(2)), &Int::small(4)), List::new())))) }
          }
        }
      }
    }
  }
}

pub fn update_signature(len: &Int) -> signature::Signature {
  signature::Signature { parameters: List::cons(safegcd::words_of(len, &signature::Access::Write), List::cons(safegcd::words_of(&Int::small(5), &signature::Access::Read), List::cons(safegcd::words_of(len, &signature::Access::Read), List::new()))), returns: None, may_alias: List::cons((Int::small(0), Int::small(2)), List::new()) }
}

pub fn with_sign(s: &safegcd::Batching, low: &contract::Expr, sign: &contract::Expr) -> contract::Expr {
  contract::Expr::Sum(List::cons(Clone::clone(low), List::cons(safegcd::scaled(&Int::opp(&Int::pow(&Int::small(2), &Int::mul(&Int::small(64), &Int::clone((match s { safegcd::Batching { batches: _, batch_steps: _, fg_words: fg_words } => fg_words }))))), sign), List::new())))
}

pub fn word_positions(words: &Int) -> List<Int> {
  list::map(&{
    Fun::new(move |i| Int::mul(&Int::small(64), &Int::clone(i)))
  }, &list::seq(&Int::small(0), &Int::clone(words)))
}

pub fn words_of(len: &Int, a: &signature::Access) -> signature::Passing {
  signature::Passing::Array(Int::small(64), Clone::clone(len), Clone::clone(a))
}
