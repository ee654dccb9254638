//! Extracted from `Limbsmith.Field.Representation`. Do not edit.

use crate::prelude::*;

pub fn byte_count(r: &representation::Representation) -> Int {
  Int::to_natural(&Int::add(&Int::div(&Int::log2((match r { representation::Representation { modulus: modulus, word_bits: _, weights: _, limb_max: _, value_max: _, montgomery_bits: _ } => modulus })), &Int::small(8)), &Int::small(1)))
}

pub fn count<T1: Clone + 'static>(items: &List<T1>) -> Int {
  list::fold_left(&{
    Fun::new(move |n| {
      let n = Clone::clone(n);
      Fun::new(move |_| Int::succ(&n))
    })
  }, items, &Int::small(0))
}

pub fn is_position(k: &Int) -> bool {
  match (Int::leb(&Int::small(0), k)) {
    true => Int::leb(k, &Int::small(8192)),
    false => false,
  }
}

pub fn is_representation(r: &representation::Representation) -> bool {
  match (match (match (match (match (match (match (match (Int::leb(&Int::small(3), (match r { representation::Representation { modulus: modulus, word_bits: _, weights: _, limb_max: _, value_max: _, montgomery_bits: _ } => modulus }))) {
    true => Int::eqb(&Int::modulo((match r { representation::Representation { modulus: modulus, word_bits: _, weights: _, limb_max: _, value_max: _, montgomery_bits: _ } => modulus }), &Int::small(2)), &Int::small(1)),
    false => false,
  }) {
    true => representation::is_position(&Int::log2((match r { representation::Representation { modulus: modulus, word_bits: _, weights: _, limb_max: _, value_max: _, montgomery_bits: _ } => modulus }))),
    false => false,
  }) {
    true => match (match (Int::eqb((match r { representation::Representation { modulus: _, word_bits: word_bits, weights: _, limb_max: _, value_max: _, montgomery_bits: _ } => word_bits }), &Int::small(32))) {
      true => true,
      false => Int::eqb((match r { representation::Representation { modulus: _, word_bits: word_bits, weights: _, limb_max: _, value_max: _, montgomery_bits: _ } => word_bits }), &Int::small(64)),
    }) {
      true => list::forallb(&{
        let r = Clone::clone(r);
        Fun::new(move |most| match (Int::leb(&Int::small(0), most)) {
          true => Int::ltb(most, &Int::pow(&Int::small(2), (match &r { representation::Representation { modulus: _, word_bits: word_bits, weights: _, limb_max: _, value_max: _, montgomery_bits: _ } => word_bits }))),
          false => false,
        })
      }, (match r { representation::Representation { modulus: _, word_bits: _, weights: _, limb_max: limb_max, value_max: _, montgomery_bits: _ } => limb_max })),
      false => false,
    },
    false => false,
  }) {
    true => Int::ltb(&Int::small(0), &representation::count((match r { representation::Representation { modulus: _, word_bits: _, weights: weights, limb_max: _, value_max: _, montgomery_bits: _ } => weights }))),
    false => false,
  }) {
    true => Int::eqb(&representation::count((match r { representation::Representation { modulus: _, word_bits: _, weights: weights, limb_max: _, value_max: _, montgomery_bits: _ } => weights })), &representation::count((match r { representation::Representation { modulus: _, word_bits: _, weights: _, limb_max: limb_max, value_max: _, montgomery_bits: _ } => limb_max }))),
    false => false,
  }) {
    true => list::forallb(&{
      Fun::new(move |__0| representation::is_position(__0))
    }, (match r { representation::Representation { modulus: _, word_bits: _, weights: weights, limb_max: _, value_max: _, montgomery_bits: _ } => weights })),
    false => false,
  }) {
    true => representation::is_position((match r { representation::Representation { modulus: _, word_bits: _, weights: _, limb_max: _, value_max: _, montgomery_bits: montgomery_bits } => montgomery_bits })),
    false => false,
  }) {
    true => Int::leb(&Int::sub((match r { representation::Representation { modulus: modulus, word_bits: _, weights: _, limb_max: _, value_max: _, montgomery_bits: _ } => modulus }), &Int::small(1)), (match r { representation::Representation { modulus: _, word_bits: _, weights: _, limb_max: _, value_max: value_max, montgomery_bits: _ } => value_max })),
    false => false,
  }
}

pub fn montgomery_factor(r: &representation::Representation) -> Int {
  Int::pow(&Int::small(2), (match r { representation::Representation { modulus: _, word_bits: _, weights: _, limb_max: _, value_max: _, montgomery_bits: montgomery_bits } => montgomery_bits }))
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Representation {
  pub modulus: Int,
  pub word_bits: Int,
  pub weights: List<Int>,
  pub limb_max: List<Int>,
  pub value_max: Int,
  pub montgomery_bits: Int,
}
impl Term for Representation {
  fn write(&self, out: &mut String) {
    match *self {
      representation::Representation { modulus: ref x0, word_bits: ref x1, weights: ref x2, limb_max: ref x3, value_max: ref x4, montgomery_bits: ref x5 } => write_application(out, "@Limbsmith.Field.Representation.Representation", &[x0, x1, x2, x3, x4, x5]),
    }
  }
}
