//! Extracted from `Limbsmith.Field.Operation`. Do not edit.

use crate::prelude::*;

pub fn any_two_of_three() -> List<(Int, Int)> {
  thread_local!(static VALUE: List<(Int, Int)> = List::cons((Int::small(0), Int::small(1)), List::cons((Int::small(0), Int::small(2)), List::cons((Int::small(1), Int::small(2)), List::new()))));
  VALUE.with(Clone::clone)
}

pub fn big_endian(bytes: &Int) -> List<Int> {
  list::rev_append(&operation::little_endian(bytes), &List::new())
}

pub fn binary(r: &representation::Representation, a: &contract::Expr, b: &contract::Expr) -> contract::Contract {
  contract::Contract { signature_of: signature::Signature { parameters: List::cons(operation::element(r, &signature::Access::Write), List::cons(operation::element(r, &signature::Access::Read), List::cons(operation::element(r, &signature::Access::Read), List::new()))), returns: None, may_alias: operation::any_two_of_three() }, requires: operation::both_valid(r), ensures: operation::valid_with(r, a, b) }
}

pub fn both_valid(r: &representation::Representation) -> contract::Formula {
  contract::Formula::All(List::cons(operation::first_valid(r), List::cons(operation::is_valid(r, &operation::second_argument(r)), List::new())))
}

pub fn checked_contract_of(r: &representation::Representation, o: &operation::Operation) -> Option<contract::Contract> {
  match (representation::is_representation(r)) {
    true => Some(operation::contract_of(r, o)),
    false => None,
  }
}

pub fn constructor(r: &representation::Representation, others: &List<signature::Passing>, aliases: &List<(Int, Int)>, x: &contract::Expr) -> contract::Contract {
  contract::Contract { signature_of: signature::Signature { parameters: List::cons(operation::element(r, &signature::Access::Write), Clone::clone(others)), returns: None, may_alias: Clone::clone(aliases) }, requires: contract::Formula::All(List::new()), ensures: operation::stands_for(r, x) }
}

pub fn contract_of(r: &representation::Representation, o: &operation::Operation) -> contract::Contract {
  {
    let a = operation::first_value(r);
    {
      let b = operation::second_value(r);
      {
        let out = operation::result_value(r);
        {
          let condition = contract::Expr::InputAt(Int::mul(&Int::small(2), &operation::limb_count(r)));
          match (o) {
            operation::Operation::FieldFromBytes => operation::from_bytes(r, &operation::little_endian(&representation::byte_count(r))),
            operation::Operation::FieldToBytes => operation::to_bytes(r, &operation::little_endian(&representation::byte_count(r))),
            operation::Operation::FieldFromBytesBe => operation::from_bytes(r, &operation::big_endian(&representation::byte_count(r))),
            operation::Operation::FieldToBytesBe => operation::to_bytes(r, &operation::big_endian(&representation::byte_count(r))),
            operation::Operation::FieldFromWide => {
              let positions = operation::little_endian(&Int::mul(&Int::small(2), &representation::byte_count(r)));
              operation::constructor(r, &List::cons(signature::Passing::Array(Int::small(8), representation::count(&positions), signature::Access::Read), List::new()), &List::cons((Int::small(0), Int::small(1)), List::new()), &operation::value_of(&positions, &operation::inputs_from(&Int::small(0), &positions)))
            },
            operation::Operation::FieldFromU64 => operation::constructor(r, &List::cons(signature::Passing::Scalar(Int::small(64)), List::new()), &List::new(), &contract::Expr::InputAt(Int::small(0))),
            operation::Operation::FieldZero => operation::constructor(r, &List::new(), &List::new(), &contract::Expr::Number(Int::small(0))),
            operation::Operation::FieldOne => operation::constructor(r, &List::new(), &List::new(), &contract::Expr::Number(Int::small(1))),
            operation::Operation::FieldAdd => operation::binary(r, &out, &contract::Expr::Sum(List::cons(Clone::clone(&a), List::cons(b, List::new())))),
            operation::Operation::FieldSub => operation::binary(r, &out, &operation::difference(&a, &b)),
            operation::Operation::FieldNeg => operation::unary(r, &out, &contract::Expr::Product(List::cons(contract::Expr::Number(Int::small(-1)), List::cons(Clone::clone(&a), List::new())))),
            operation::Operation::FieldMul => operation::binary(r, &operation::times_factor(r, &out), &contract::Expr::Product(List::cons(Clone::clone(&a), List::cons(b, List::new())))),
            operation::Operation::FieldSquare => operation::unary(r, &operation::times_factor(r, &out), &contract::Expr::Product(List::cons(Clone::clone(&a), List::cons(Clone::clone(&a), List::new())))),
            operation::Operation::FieldSelect => contract::Contract { signature_of: signature::Signature { parameters: List::cons(operation::element(r, &signature::Access::Write), List::cons(operation::element(r, &signature::Access::Read), List::cons(operation::element(r, &signature::Access::Read), List::cons(signature::Passing::Scalar(Int::small(64)), List::new())))), returns: None, may_alias: operation::any_two_of_three() }, requires: operation::both_valid(r), ensures: operation::if_zero(&condition, &operation::equalities(&operation::result(r), &operation::first_argument(r)), &operation::equalities(&operation::result(r), &operation::second_argument(r))) },
            operation::Operation::FieldCswap => {
              let results = datatypes::app(&operation::result(r), &operation::outputs_from(&operation::limb_count(r), (match r { representation::Representation { modulus: _, word_bits: _, weights: weights, limb_max: _, value_max: _, montgomery_bits: _ } => weights })));
              contract::Contract { signature_of: signature::Signature { parameters: List::cons(operation::element(r, &signature::Access::ReadWrite), List::cons(operation::element(r, &signature::Access::ReadWrite), List::cons(signature::Passing::Scalar(Int::small(64)), List::new()))), returns: None, may_alias: List::cons((Int::small(0), Int::small(1)), List::new()) }, requires: operation::both_valid(r), ensures: operation::if_zero(&condition, &operation::equalities(&results, &datatypes::app(&operation::first_argument(r), &operation::second_argument(r))), &operation::equalities(&results, &datatypes::app(&operation::second_argument(r), &operation::first_argument(r)))) }
            },
            operation::Operation::FieldEqual => contract::Contract { signature_of: signature::Signature { parameters: List::cons(operation::element(r, &signature::Access::Read), List::cons(operation::element(r, &signature::Access::Read), List::new())), returns: Some(operation::int_bits()), may_alias: List::cons((Int::small(0), Int::small(1)), List::new()) }, requires: operation::both_valid(r), ensures: operation::tests_zero(r, &operation::difference(&a, &b)) },
            operation::Operation::FieldIsZero => contract::Contract { signature_of: signature::Signature { parameters: List::cons(operation::element(r, &signature::Access::Read), List::new()), returns: Some(operation::int_bits()), may_alias: List::new() }, requires: operation::first_valid(r), ensures: operation::tests_zero(r, &a) },
            operation::Operation::FieldIsOdd => contract::Contract { signature_of: signature::Signature { parameters: List::cons(operation::element(r, &signature::Access::Read), List::new()), returns: Some(operation::int_bits()), may_alias: List::new() }, requires: operation::first_valid(r), ensures: contract::Formula::Equal(contract::Expr::OutputAt(Int::small(0)), contract::Expr::Mod(Rc::new(contract::Expr::Mod(Rc::new(contract::Expr::Product(List::cons(Clone::clone(&a), List::cons(contract::Expr::Number(operation::inverse_factor(r)), List::new())))), match (r) {
                representation::Representation { modulus: modulus, word_bits: _, weights: _, limb_max: _, value_max: _, montgomery_bits: _ } => Clone::clone(modulus),
              })), Int::small(2))) },
          }
        }
      }
    }
  }
}

pub fn difference(a: &contract::Expr, b: &contract::Expr) -> contract::Expr {
  contract::Expr::Sum(List::cons(Clone::clone(a), List::cons(contract::Expr::Product(List::cons(contract::Expr::Number(Int::small(-1)), List::cons(Clone::clone(b), List::new()))), List::new())))
}

pub fn element(r: &representation::Representation, a: &signature::Access) -> signature::Passing {
  signature::Passing::Array(match (r) {
    representation::Representation { modulus: _, word_bits: word_bits, weights: _, limb_max: _, value_max: _, montgomery_bits: _ } => Clone::clone(word_bits),
  }, operation::limb_count(r), Clone::clone(a))
}

pub fn equalities(xs: &List<contract::Expr>, ys: &List<contract::Expr>) -> List<contract::Formula> {
  match List::split(xs) {
    None => List::new(),
    Some((x, xs__)) => match List::split(ys) {
      None => List::new(),
      Some((y, ys__)) => List::cons(contract::Formula::Equal(Clone::clone(x), Clone::clone(y)), operation::equalities(xs__, ys__)),
    },
  }
}

pub fn first_argument(r: &representation::Representation) -> List<contract::Expr> {
  operation::inputs_from(&Int::small(0), (match r { representation::Representation { modulus: _, word_bits: _, weights: weights, limb_max: _, value_max: _, montgomery_bits: _ } => weights }))
}

pub fn first_valid(r: &representation::Representation) -> contract::Formula {
  operation::is_valid(r, &operation::first_argument(r))
}

pub fn first_value(r: &representation::Representation) -> contract::Expr {
  operation::value_of((match r { representation::Representation { modulus: _, word_bits: _, weights: weights, limb_max: _, value_max: _, montgomery_bits: _ } => weights }), &operation::first_argument(r))
}

pub fn from_bytes(r: &representation::Representation, positions: &List<Int>) -> contract::Contract {
  {
    let x = operation::value_of(positions, &operation::inputs_from(&Int::small(0), positions));
    {
      let answer = contract::Expr::OutputAt(operation::limb_count(r));
      contract::Contract { signature_of: signature::Signature { parameters: List::cons(operation::element(r, &signature::Access::Write), List::cons(signature::Passing::Array(Int::small(8), representation::count(positions), signature::Access::Read), List::new())), returns: Some(operation::int_bits()), may_alias: List::cons((Int::small(0), Int::small(1)), List::new()) }, requires: contract::Formula::All(List::new()), ensures: contract::Formula::All(List::cons(operation::stands_for(r, &x), List::cons(contract::Formula::Any(List::cons(contract::Formula::All(List::cons(contract::Formula::AtMost(Clone::clone(&x), contract::Expr::Number(Int::sub((match r { representation::Representation { modulus: modulus, word_bits: _, weights: _, limb_max: _, value_max: _, montgomery_bits: _ } => modulus }), &Int::small(1)))), List::cons(contract::Formula::Equal(Clone::clone(&answer), contract::Expr::Number(Int::small(1))), List::new()))), List::cons(contract::Formula::All(List::cons(contract::Formula::AtMost(contract::Expr::Number(match (r) {
          representation::Representation { modulus: modulus, word_bits: _, weights: _, limb_max: _, value_max: _, montgomery_bits: _ } => Clone::clone(modulus),
        }), Clone::clone(&x)), List::cons(contract::Formula::Equal(Clone::clone(&answer), contract::Expr::Number(Int::small(0))), List::new()))), List::new()))), List::new()))) }
    }
  }
}

pub fn if_zero(x: &contract::Expr, yes: &List<contract::Formula>, no: &List<contract::Formula>) -> contract::Formula {
  contract::Formula::Any(List::cons(contract::Formula::All(List::cons(contract::Formula::Equal(Clone::clone(x), contract::Expr::Number(Int::small(0))), Clone::clone(yes))), List::cons(contract::Formula::All(List::cons(contract::Formula::AtMost(contract::Expr::Number(Int::small(1)), Clone::clone(x)), Clone::clone(no))), List::new())))
}

pub fn indices<T1: Clone + 'static>(start: &Int, items: &List<T1>) -> List<Int> {
  match List::split(items) {
    None => List::new(),
    Some((_, rest)) => List::cons(Clone::clone(start), operation::indices(&Int::succ(start), rest)),
  }
}

pub fn inputs_from(start: &Int, positions: &List<Int>) -> List<contract::Expr> {
  list::map(&{
    Fun::new(move |x| contract::Expr::InputAt(Clone::clone(x)))
  }, &operation::indices(start, positions))
}

pub fn int_bits() -> Int {
  Int::small(32)
}

pub fn inverse_factor(r: &representation::Representation) -> Int {
  list::fold_left(&{
    let r = Clone::clone(r);
    Fun::new(move |x| {
      let r = Clone::clone(&r);
      let x = Clone::clone(x);
      Fun::new(move |_| Int::div(&match (Int::eqb(&Int::modulo(&x, &Int::small(2)), &Int::small(0))) {
        true => Clone::clone(&x),
        false => Int::add(&x, (match &r { representation::Representation { modulus: modulus, word_bits: _, weights: _, limb_max: _, value_max: _, montgomery_bits: _ } => modulus })),
      }, &Int::small(2)))
    })
  }, &list::repeat(&(), &Int::to_natural((match r { representation::Representation { modulus: _, word_bits: _, weights: _, limb_max: _, value_max: _, montgomery_bits: montgomery_bits } => montgomery_bits }))), &Int::small(1))
}

pub fn is_valid(r: &representation::Representation, limbs: &List<contract::Expr>) -> contract::Formula {
  contract::Formula::All(datatypes::app(&operation::limb_bounds((match r { representation::Representation { modulus: _, word_bits: _, weights: _, limb_max: limb_max, value_max: _, montgomery_bits: _ } => limb_max }), limbs), &List::cons(contract::Formula::AtMost(operation::value_of((match r { representation::Representation { modulus: _, word_bits: _, weights: weights, limb_max: _, value_max: _, montgomery_bits: _ } => weights }), limbs), contract::Expr::Number(match (r) {
    representation::Representation { modulus: _, word_bits: _, weights: _, limb_max: _, value_max: value_max, montgomery_bits: _ } => Clone::clone(value_max),
  })), List::new())))
}

pub fn limb_bounds(most: &List<Int>, limbs: &List<contract::Expr>) -> List<contract::Formula> {
  match List::split(most) {
    None => List::new(),
    Some((m, most__)) => match List::split(limbs) {
      None => List::new(),
      Some((x, limbs__)) => List::cons(contract::Formula::AtMost(Clone::clone(x), contract::Expr::Number(Clone::clone(m))), operation::limb_bounds(most__, limbs__)),
    },
  }
}

pub fn limb_count(r: &representation::Representation) -> Int {
  representation::count((match r { representation::Representation { modulus: _, word_bits: _, weights: weights, limb_max: _, value_max: _, montgomery_bits: _ } => weights }))
}

pub fn little_endian(bytes: &Int) -> List<Int> {
  list::map(&{
    Fun::new(move |i| Int::mul(&Int::small(8), &Int::clone(i)))
  }, &operation::indices(&Int::small(0), &list::repeat(&(), &Int::clone(bytes))))
}

#[derive(Clone, Debug, PartialEq, Eq, Copy, Hash, PartialOrd, Ord)]
pub enum Operation {
  FieldFromBytes,
  FieldToBytes,
  FieldFromBytesBe,
  FieldToBytesBe,
  FieldFromWide,
  FieldFromU64,
  FieldZero,
  FieldOne,
  FieldAdd,
  FieldSub,
  FieldNeg,
  FieldMul,
  FieldSquare,
  FieldSelect,
  FieldCswap,
  FieldEqual,
  FieldIsZero,
  FieldIsOdd,
}
impl Term for Operation {
  fn write(&self, out: &mut String) {
    match *self {
      operation::Operation::FieldFromBytes => write_application(out, "@Limbsmith.Field.Operation.FieldFromBytes", &[]),
      operation::Operation::FieldToBytes => write_application(out, "@Limbsmith.Field.Operation.FieldToBytes", &[]),
      operation::Operation::FieldFromBytesBe => write_application(out, "@Limbsmith.Field.Operation.FieldFromBytesBe", &[]),
      operation::Operation::FieldToBytesBe => write_application(out, "@Limbsmith.Field.Operation.FieldToBytesBe", &[]),
      operation::Operation::FieldFromWide => write_application(out, "@Limbsmith.Field.Operation.FieldFromWide", &[]),
      operation::Operation::FieldFromU64 => write_application(out, "@Limbsmith.Field.Operation.FieldFromU64", &[]),
      operation::Operation::FieldZero => write_application(out, "@Limbsmith.Field.Operation.FieldZero", &[]),
      operation::Operation::FieldOne => write_application(out, "@Limbsmith.Field.Operation.FieldOne", &[]),
      operation::Operation::FieldAdd => write_application(out, "@Limbsmith.Field.Operation.FieldAdd", &[]),
      operation::Operation::FieldSub => write_application(out, "@Limbsmith.Field.Operation.FieldSub", &[]),
      operation::Operation::FieldNeg => write_application(out, "@Limbsmith.Field.Operation.FieldNeg", &[]),
      operation::Operation::FieldMul => write_application(out, "@Limbsmith.Field.Operation.FieldMul", &[]),
      operation::Operation::FieldSquare => write_application(out, "@Limbsmith.Field.Operation.FieldSquare", &[]),
      operation::Operation::FieldSelect => write_application(out, "@Limbsmith.Field.Operation.FieldSelect", &[]),
      operation::Operation::FieldCswap => write_application(out, "@Limbsmith.Field.Operation.FieldCswap", &[]),
      operation::Operation::FieldEqual => write_application(out, "@Limbsmith.Field.Operation.FieldEqual", &[]),
      operation::Operation::FieldIsZero => write_application(out, "@Limbsmith.Field.Operation.FieldIsZero", &[]),
      operation::Operation::FieldIsOdd => write_application(out, "@Limbsmith.Field.Operation.FieldIsOdd", &[]),
    }
  }
}

pub fn outputs_from(start: &Int, positions: &List<Int>) -> List<contract::Expr> {
  list::map(&{
    Fun::new(move |x| contract::Expr::OutputAt(Clone::clone(x)))
  }, &operation::indices(start, positions))
}

pub fn result(r: &representation::Representation) -> List<contract::Expr> {
  operation::outputs_from(&Int::small(0), (match r { representation::Representation { modulus: _, word_bits: _, weights: weights, limb_max: _, value_max: _, montgomery_bits: _ } => weights }))
}

pub fn result_value(r: &representation::Representation) -> contract::Expr {
  operation::value_of((match r { representation::Representation { modulus: _, word_bits: _, weights: weights, limb_max: _, value_max: _, montgomery_bits: _ } => weights }), &operation::result(r))
}

pub fn second_argument(r: &representation::Representation) -> List<contract::Expr> {
  operation::inputs_from(&operation::limb_count(r), (match r { representation::Representation { modulus: _, word_bits: _, weights: weights, limb_max: _, value_max: _, montgomery_bits: _ } => weights }))
}

pub fn second_value(r: &representation::Representation) -> contract::Expr {
  operation::value_of((match r { representation::Representation { modulus: _, word_bits: _, weights: weights, limb_max: _, value_max: _, montgomery_bits: _ } => weights }), &operation::second_argument(r))
}

pub fn stands_for(r: &representation::Representation, x: &contract::Expr) -> contract::Formula {
  operation::valid_with(r, &operation::result_value(r), &operation::times_factor(r, x))
}

pub fn tests_zero(r: &representation::Representation, x: &contract::Expr) -> contract::Formula {
  operation::if_zero(&contract::Expr::Mod(Rc::new(Clone::clone(x)), match (r) {
    representation::Representation { modulus: modulus, word_bits: _, weights: _, limb_max: _, value_max: _, montgomery_bits: _ } => Clone::clone(modulus),
  }), &List::cons(contract::Formula::Equal(contract::Expr::OutputAt(Int::small(0)), contract::Expr::Number(Int::small(1))), List::new()), &List::cons(contract::Formula::Equal(contract::Expr::OutputAt(Int::small(0)), contract::Expr::Number(Int::small(0))), List::new()))
}

pub fn times_factor(r: &representation::Representation, x: &contract::Expr) -> contract::Expr {
  contract::Expr::Product(List::cons(Clone::clone(x), List::cons(contract::Expr::Number(representation::montgomery_factor(r)), List::new())))
}

pub fn to_bytes(r: &representation::Representation, positions: &List<Int>) -> contract::Contract {
  {
    let x = operation::value_of(positions, &operation::outputs_from(&Int::small(0), positions));
    contract::Contract { signature_of: signature::Signature { parameters: List::cons(signature::Passing::Array(Int::small(8), representation::count(positions), signature::Access::Write), List::cons(operation::element(r, &signature::Access::Read), List::new())), returns: None, may_alias: List::cons((Int::small(0), Int::small(1)), List::new()) }, requires: operation::first_valid(r), ensures: contract::Formula::All(List::cons(contract::Formula::AtMost(Clone::clone(&x), contract::Expr::Number(Int::sub((match r { representation::Representation { modulus: modulus, word_bits: _, weights: _, limb_max: _, value_max: _, montgomery_bits: _ } => modulus }), &Int::small(1)))), List::cons(contract::Formula::Congruent(operation::times_factor(r, &x), operation::first_value(r), match (r) {
        representation::Representation { modulus: modulus, word_bits: _, weights: _, limb_max: _, value_max: _, montgomery_bits: _ } => Clone::clone(modulus),
      }), List::new()))) }
  }
}

pub fn unary(r: &representation::Representation, a: &contract::Expr, b: &contract::Expr) -> contract::Contract {
  contract::Contract { signature_of: signature::Signature { parameters: List::cons(operation::element(r, &signature::Access::Write), List::cons(operation::element(r, &signature::Access::Read), List::new())), returns: None, may_alias: List::cons((Int::small(0), Int::small(1)), List::new()) }, requires: operation::first_valid(r), ensures: operation::valid_with(r, a, b) }
}

pub fn valid_with(r: &representation::Representation, a: &contract::Expr, b: &contract::Expr) -> contract::Formula {
  contract::Formula::All(List::cons(operation::is_valid(r, &operation::result(r)), List::cons(contract::Formula::Congruent(Clone::clone(a), Clone::clone(b), match (r) {
    representation::Representation { modulus: modulus, word_bits: _, weights: _, limb_max: _, value_max: _, montgomery_bits: _ } => Clone::clone(modulus),
  }), List::new())))
}

pub fn value_of(positions: &List<Int>, limbs: &List<contract::Expr>) -> contract::Expr {
  contract::Expr::Sum(operation::weighted_terms(positions, limbs))
}

pub fn weighted_terms(positions: &List<Int>, limbs: &List<contract::Expr>) -> List<contract::Expr> {
  match List::split(positions) {
    None => List::new(),
    Some((w, positions__)) => match List::split(limbs) {
      None => List::new(),
      Some((x, limbs__)) => List::cons(contract::Expr::Product(List::cons(contract::Expr::Number(Int::pow(&Int::small(2), w)), List::cons(Clone::clone(x), List::new()))), operation::weighted_terms(positions__, limbs__)),
    },
  }
}
