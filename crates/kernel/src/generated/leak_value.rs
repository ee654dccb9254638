//! Extracted from `Limbsmith.Leak.LeakValue`. Do not edit.

use crate::prelude::*;

pub fn between(lo: &Int, hi: &Int) -> leak_value::Number {
  leak_value::form(&leak_linear::Linear { terms_of: List::new(), least: Clone::clone(lo), most: Clone::clone(hi) })
}

pub fn bits_after(o: &leak_language::Operator, a: &leak_value::Value, b: &leak_value::Value) -> Int {
  match (o) {
    leak_language::Operator::Add => Int::min(&Int::small(64), &Int::min((match a { leak_value::Value { public_bits: public_bits, origin: _, number_of: _ } => public_bits }), (match b { leak_value::Value { public_bits: public_bits, origin: _, number_of: _ } => public_bits }))),
    leak_language::Operator::Sub => Int::min(&Int::small(64), &Int::min((match a { leak_value::Value { public_bits: public_bits, origin: _, number_of: _ } => public_bits }), (match b { leak_value::Value { public_bits: public_bits, origin: _, number_of: _ } => public_bits }))),
    leak_language::Operator::Mul => Int::min(&Int::small(64), &Int::min((match a { leak_value::Value { public_bits: public_bits, origin: _, number_of: _ } => public_bits }), (match b { leak_value::Value { public_bits: public_bits, origin: _, number_of: _ } => public_bits }))),
    leak_language::Operator::And => Int::min(&Int::small(64), &Int::min((match a { leak_value::Value { public_bits: public_bits, origin: _, number_of: _ } => public_bits }), (match b { leak_value::Value { public_bits: public_bits, origin: _, number_of: _ } => public_bits }))),
    leak_language::Operator::Or => Int::min(&Int::small(64), &Int::min((match a { leak_value::Value { public_bits: public_bits, origin: _, number_of: _ } => public_bits }), (match b { leak_value::Value { public_bits: public_bits, origin: _, number_of: _ } => public_bits }))),
    leak_language::Operator::Xor => Int::min(&Int::small(64), &Int::min((match a { leak_value::Value { public_bits: public_bits, origin: _, number_of: _ } => public_bits }), (match b { leak_value::Value { public_bits: public_bits, origin: _, number_of: _ } => public_bits }))),
    _ => leak_value::both_public(a, b),
  }
}

pub fn both_public(a: &leak_value::Value, b: &leak_value::Value) -> Int {
  match (match (leak_value::is_public(a)) {
    true => leak_value::is_public(b),
    false => false,
  }) {
    true => Int::small(64),
    false => Int::small(0),
  }
}

pub fn by_intervals(k: &leak_linear::Knowledge, o: &leak_language::Operator, a: &leak_linear::Linear, b: &leak_linear::Linear) -> leak_value::Number {
  match (leak_linear::interval(k, a)) {
    (al, ah) => match (leak_linear::interval(k, b)) {
      (bl, bh) => match (match (Int::eqb(&al, &ah)) {
        true => Int::eqb(&bl, &bh),
        false => false,
      }) {
        true => leak_value::constant(&leak_language::apply(o, &al, &bl)),
        false => match (o) {
          leak_language::Operator::Mul => match (Int::eqb(&bl, &bh)) {
            true => leak_value::form(&leak_linear::times(&leak_language::signed(&bl), a)),
            false => match (Int::eqb(&al, &ah)) {
              true => leak_value::form(&leak_linear::times(&leak_language::signed(&al), b)),
              false => match (match (Int::ltb(&ah, &Int::small(9223372036854775808))) {
                true => Int::ltb(&bh, &Int::small(9223372036854775808)),
                false => false,
              }) {
                true => leak_value::between(&Int::mul(&al, &bl), &Int::mul(&ah, &bh)),
                false => leak_value::Number::Any,
              },
            },
          },
          leak_language::Operator::MulHigh => match (Int::eqb(&bl, &bh)) {
            true => leak_value::between(&Int::div(&Int::mul(&al, &bl), &Int::small(18446744073709551616)), &Int::div(&Int::mul(&ah, &bl), &Int::small(18446744073709551616))),
            false => leak_value::Number::Any,
          },
          leak_language::Operator::Div => match (match (Int::eqb(&bl, &bh)) {
            true => Int::ltb(&Int::small(0), &bl),
            false => false,
          }) {
            true => leak_value::between(&Int::div(&al, &bl), &Int::div(&ah, &bl)),
            false => leak_value::Number::Any,
          },
          leak_language::Operator::Rem => match (Int::ltb(&Int::small(0), &bl)) {
            true => leak_value::between(&Int::small(0), &Int::sub(&bh, &Int::small(1))),
            false => leak_value::Number::Any,
          },
          leak_language::Operator::And => match (Int::eqb(&bl, &bh)) {
            true => leak_value::masked(k, a, &ah, &bl),
            false => match (Int::eqb(&al, &ah)) {
              true => leak_value::masked(k, b, &bh, &al),
              false => leak_value::between(&Int::small(0), &Int::min(&ah, &bh)),
            },
          },
          leak_language::Operator::Or => match (match (Int::eqb(&bl, &bh)) {
            true => leak_value::clear_below(k, a, &bl),
            false => false,
          }) {
            true => leak_value::form(&leak_linear::shifted(a, &bl)),
            false => leak_value::between(&Int::small(0), &Int::add(&ah, &bh)),
          },
          leak_language::Operator::Xor => leak_value::between(&Int::small(0), &Int::add(&ah, &bh)),
          leak_language::Operator::Shl => match (Int::eqb(&bl, &bh)) {
            true => leak_value::form(&leak_linear::times(&Int::pow(&Int::small(2), &Int::modulo(&bl, &Int::small(64))), a)),
            false => leak_value::Number::Any,
          },
          leak_language::Operator::Shr => match (Int::eqb(&bl, &bh)) {
            true => {
              let d = Int::pow(&Int::small(2), &Int::modulo(&bl, &Int::small(64)));
              leak_value::between(&Int::div(&al, &d), &Int::div(&ah, &d))
            },
            false => leak_value::between(&Int::small(0), &ah),
          },
          leak_language::Operator::Sar => match (match (Int::eqb(&bl, &bh)) {
            true => Int::ltb(&ah, &Int::small(9223372036854775808)),
            false => false,
          }) {
            true => {
              let d = Int::pow(&Int::small(2), &Int::modulo(&bl, &Int::small(64)));
              leak_value::between(&Int::div(&al, &d), &Int::div(&ah, &d))
            },
            false => leak_value::Number::Any,
          },
          _ => leak_value::Number::Any,
        },
      },
    },
  }
}

pub fn clear_below(k: &leak_linear::Knowledge, a: &leak_linear::Linear, c: &Int) -> bool {
  {
    let m = leak_language::span(&Int::to_natural(&Int::add(&Int::log2(c), &Int::small(1))));
    match (Int::ltb(c, &m)) {
      true => match (leak_value::low_constant(k, &m, a)) {
        Some(low) => Int::eqb(&low, &Int::small(0)),
        None => false,
      },
      false => false,
    }
  }
}

pub fn compare(k: &leak_linear::Knowledge, r: &leak_language::Relation, a: &leak_value::Number, b: &leak_value::Number) -> leak_value::Number {
  match (a) {
    leak_value::Number::Any => leak_value::Number::Form(leak_linear::Linear { terms_of: List::new(), least: Int::small(0), most: Int::small(1) }),
    _ => match (b) {
      leak_value::Number::Any => leak_value::Number::Form(leak_linear::Linear { terms_of: List::new(), least: Int::small(0), most: Int::small(1) }),
      _ => {
        let a0 = leak_value::linear_of(a);
        {
          let b0 = leak_value::linear_of(b);
          match (leak_linear::assume(k, r, &a0, &b0, &true)) {
            Some(_) => match (leak_linear::assume(k, r, &a0, &b0, &false)) {
              Some(_) => leak_value::Number::Truth(Clone::clone(r), Clone::clone(&a0), Clone::clone(&b0)),
              None => leak_value::Number::Form(leak_linear::exactly(&Int::small(1))),
            },
            None => leak_value::Number::Form(leak_linear::exactly(&Int::small(0))),
          }
        }
      },
    },
  }
}

pub fn constant(c: &Int) -> leak_value::Number {
  leak_value::form(&leak_linear::exactly(c))
}

pub fn evaluate(k: &leak_linear::Knowledge, vs: &table::Table<leak_value::Value>, e: &leak_language::Expression) -> leak_value::Value {
  match (e) {
    leak_language::Expression::Lit(c) => leak_value::Value { public_bits: Int::small(64), origin: Some(Int::small(0)), number_of: leak_value::constant(c) },
    leak_language::Expression::Var(v) => leak_value::variable(vs, v),
    leak_language::Expression::Binary(o, a, b) => {
      let x = leak_value::evaluate(k, vs, &**a);
      {
        let y = leak_value::evaluate(k, vs, &**b);
        leak_value::finish(k, &leak_value::bits_after(o, &x, &y), &leak_value::origins(o, (match &x { leak_value::Value { public_bits: _, origin: origin, number_of: _ } => origin }), (match &y { leak_value::Value { public_bits: _, origin: origin, number_of: _ } => origin })), &leak_value::operate(k, o, (match &x { leak_value::Value { public_bits: _, origin: _, number_of: number_of } => number_of }), (match &y { leak_value::Value { public_bits: _, origin: _, number_of: number_of } => number_of })))
      }
    },
    leak_language::Expression::Compare(r, a, b) => {
      let x = leak_value::evaluate(k, vs, &**a);
      {
        let y = leak_value::evaluate(k, vs, &**b);
        leak_value::finish(k, &leak_value::both_public(&x, &y), &Some(Int::small(0)), &leak_value::compare(k, r, (match &x { leak_value::Value { public_bits: _, origin: _, number_of: number_of } => number_of }), (match &y { leak_value::Value { public_bits: _, origin: _, number_of: number_of } => number_of })))
      }
    },
    leak_language::Expression::Low(bits, a) => leak_value::truncated(k, bits, &leak_value::evaluate(k, vs, &**a)),
    leak_language::Expression::Extend(bits, a) => leak_value::extended(k, bits, &leak_value::evaluate(k, vs, &**a)),
    leak_language::Expression::Merge(bits, a, b) => leak_value::merged(k, bits, &leak_value::evaluate(k, vs, &**a), &leak_value::evaluate(k, vs, &**b)),
    leak_language::Expression::Select(c, a, b) => leak_value::selected(k, &leak_value::evaluate(k, vs, &**c), &leak_value::evaluate(k, vs, &**a), &leak_value::evaluate(k, vs, &**b)),
  }
}

pub fn extended(k: &leak_linear::Knowledge, bits: &Int, a: &leak_value::Value) -> leak_value::Value {
  {
    let m = leak_language::span(bits);
    leak_value::finish(k, &leak_value::if_low_public(bits, a), &Some(Int::small(0)), &leak_value::form(&leak_linear::residue(k, &m, &Int::opp(&Int::div(&m, &Int::small(2))), &leak_value::linear_of((match a { leak_value::Value { public_bits: _, origin: _, number_of: number_of } => number_of })))))
  }
}

pub fn finish(k: &leak_linear::Knowledge, bits: &Int, o: &Option<Int>, n: &leak_value::Number) -> leak_value::Value {
  leak_value::Value { public_bits: match (Int::leb(&Int::small(64), bits)) {
      true => Clone::clone(bits),
      false => match (n) {
        leak_value::Number::Form(a) => match (Int::eqb((match a { leak_linear::Linear { terms_of: _, least: least, most: _ } => least }), (match a { leak_linear::Linear { terms_of: _, least: _, most: most } => most }))) {
          true => Int::small(64),
          false => match (Int::eqb(bits, &Int::small(0))) {
            true => Clone::clone(bits),
            false => match (Int::ltb(&match (leak_linear::interval(k, a)) {
              (_, y) => y,
            }, &leak_language::span(bits))) {
              true => Int::small(64),
              false => Clone::clone(bits),
            },
          },
        },
        _ => Clone::clone(bits),
      },
    }, origin: Clone::clone(o), number_of: Clone::clone(n) }
}

pub fn form(a: &leak_linear::Linear) -> leak_value::Number {
  match (match (Int::ltb(&Int::sub((match a { leak_linear::Linear { terms_of: _, least: _, most: most } => most }), (match a { leak_linear::Linear { terms_of: _, least: least, most: _ } => least })), &Int::sub(&Int::small(18446744073709551616), &Int::small(1)))) {
    true => leak_value::modest(&Int::small(6), (match a { leak_linear::Linear { terms_of: terms_of, least: _, most: _ } => terms_of })),
    false => false,
  }) {
    true => leak_value::Number::Form(match (match (Int::leb(&Int::opp(&Int::small(9223372036854775808)), (match a { leak_linear::Linear { terms_of: _, least: least, most: _ } => least }))) {
      true => Int::ltb((match a { leak_linear::Linear { terms_of: _, least: least, most: _ } => least }), &Int::small(9223372036854775808)),
      false => false,
    }) {
      true => Clone::clone(a),
      false => leak_linear::shifted(a, &Int::opp(&Int::mul(&Int::div(&Int::add((match a { leak_linear::Linear { terms_of: _, least: least, most: _ } => least }), &Int::small(9223372036854775808)), &Int::small(18446744073709551616)), &Int::small(18446744073709551616)))),
    }),
    false => leak_value::Number::Any,
  }
}

pub fn has_origin(a: &Option<Int>) -> bool {
  match (a) {
    Some(x) => match (Int::eqb(x, &Int::small(0))) {
      true => false,
      false => true,
    },
    None => false,
  }
}

pub fn hull(ka: &leak_linear::Knowledge, kb: &leak_linear::Knowledge, a: &leak_linear::Linear, b: &leak_linear::Linear) -> leak_value::Number {
  match List::split(&match (leak_linear::minus(a, b)) {
    leak_linear::Linear { terms_of: terms_of, least: _, most: _ } => terms_of,
  }) {
    None => leak_value::form(&leak_linear::Linear { terms_of: match (a) {
        leak_linear::Linear { terms_of: terms_of, least: _, most: _ } => Clone::clone(terms_of),
      }, least: Int::min((match a { leak_linear::Linear { terms_of: _, least: least, most: _ } => least }), (match b { leak_linear::Linear { terms_of: _, least: least, most: _ } => least })), most: Int::max((match a { leak_linear::Linear { terms_of: _, least: _, most: most } => most }), (match b { leak_linear::Linear { terms_of: _, least: _, most: most } => most })) }),
    Some((_, _)) => match (leak_linear::interval(ka, a)) {
      (al, ah) => match (leak_linear::interval(kb, b)) {
        (bl, bh) => leak_value::between(&Int::min(&al, &bl), &Int::max(&ah, &bh)),
      },
    },
  }
}

pub fn if_low_public(bits: &Int, a: &leak_value::Value) -> Int {
  match (Int::leb(bits, (match a { leak_value::Value { public_bits: public_bits, origin: _, number_of: _ } => public_bits }))) {
    true => Int::small(64),
    false => Int::small(0),
  }
}

pub fn is_public(v: &leak_value::Value) -> bool {
  Int::leb(&Int::small(64), (match v { leak_value::Value { public_bits: public_bits, origin: _, number_of: _ } => public_bits }))
}

pub fn linear_of(n: &leak_value::Number) -> leak_linear::Linear {
  match (n) {
    leak_value::Number::Any => leak_linear::Linear { terms_of: List::new(), least: Int::small(0), most: Int::sub(&Int::small(18446744073709551616), &Int::small(1)) },
    leak_value::Number::Form(a) => Clone::clone(a),
    leak_value::Number::Truth(_, _, _) => leak_linear::Linear { terms_of: List::new(), least: Int::small(0), most: Int::small(1) },
  }
}

pub fn literal(n: &leak_value::Number) -> Option<Int> {
  match (n) {
    leak_value::Number::Form(a) => match (a) {
      leak_linear::Linear { terms_of: terms_of, least: lo, most: hi } => match List::split(terms_of) {
        None => match (Int::eqb(lo, hi)) {
          true => Some(Int::modulo(lo, &Int::small(18446744073709551616))),
          false => None,
        },
        Some((_, _)) => None,
      },
    },
    _ => None,
  }
}

pub fn low_constant(k: &leak_linear::Knowledge, m: &Int, a: &leak_linear::Linear) -> Option<Int> {
  match (leak_linear::interval(k, &leak_linear::residue(k, m, &Int::small(0), a))) {
    (lo, hi) => match (Int::eqb(&lo, &hi)) {
      true => Some(Clone::clone(&lo)),
      false => None,
    },
  }
}

pub fn masked(k: &leak_linear::Knowledge, a: &leak_linear::Linear, hi: &Int, mask: &Int) -> leak_value::Number {
  {
    let low = leak_language::span(&Int::to_natural(&Int::log2(&Int::add(mask, &Int::small(1)))));
    {
      let unit = leak_language::span(&Int::to_natural(&Int::log2(&Int::sub(&Int::small(18446744073709551616), mask))));
      match (Int::eqb(mask, &Int::sub(&low, &Int::small(1)))) {
        true => leak_value::form(&leak_linear::residue(k, &low, &Int::small(0), a)),
        false => match (match (Int::eqb(mask, &Int::sub(&Int::small(18446744073709551616), &unit))) {
          true => leak_value::low_constant(k, &unit, a),
          false => None,
        }) {
          Some(c) => leak_value::form(&leak_linear::shifted(a, &Int::opp(&c))),
          None => leak_value::between(&Int::small(0), &Int::min(hi, mask)),
        },
      }
    }
  }
}

pub fn merged(k: &leak_linear::Knowledge, bits: &Int, old: &leak_value::Value, new: &leak_value::Value) -> leak_value::Value {
  {
    let m = leak_language::span(bits);
    {
      let rest = leak_value::linear_of((match old { leak_value::Value { public_bits: _, origin: _, number_of: number_of } => number_of }));
      leak_value::finish(k, &match (Int::leb(bits, (match new { leak_value::Value { public_bits: public_bits, origin: _, number_of: _ } => public_bits }))) {
        true => match (leak_value::is_public(old)) {
          true => Int::small(64),
          false => Int::min(&Int::small(64), bits),
        },
        false => Int::small(0),
      }, &Some(Int::small(0)), &match (Int::ltb(&match (leak_linear::interval(k, &rest)) {
        (_, y) => y,
      }, &m)) {
        true => leak_value::form(&leak_linear::residue(k, &m, &Int::small(0), &leak_value::linear_of((match new { leak_value::Value { public_bits: _, origin: _, number_of: number_of } => number_of })))),
        false => leak_value::Number::Any,
      })
    }
  }
}

pub fn modest(room: &Int, t: &leak_linear::Terms) -> bool {
  let mut room = Clone::clone(room);
  let mut t = t;
  loop {
    let __next = match List::split(t) {
      None => return true,
      Some((p, rest)) => match (p) {
        (_, c) => match (match (Int::ltb(&Int::small(0), &room)) {
          true => Int::ltb(&Int::abs(c), &Int::small(18446744073709551616)),
          false => false,
        }) {
          true => (Int::sub(&room, &Int::small(1)), rest, ),
          false => return false,
        },
      },
    };
    (room, t, ) = __next;
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Number {
  Any,
  Form(leak_linear::Linear),
  Truth(leak_language::Relation, leak_linear::Linear, leak_linear::Linear),
}
impl Term for Number {
  fn write(&self, out: &mut String) {
    match *self {
      leak_value::Number::Any => write_application(out, "@Limbsmith.Leak.LeakValue.Any", &[]),
      leak_value::Number::Form(ref x0) => write_application(out, "@Limbsmith.Leak.LeakValue.Form", &[x0]),
      leak_value::Number::Truth(ref x0, ref x1, ref x2) => write_application(out, "@Limbsmith.Leak.LeakValue.Truth", &[x0, x1, x2]),
    }
  }
}

pub fn operate(k: &leak_linear::Knowledge, o: &leak_language::Operator, a: &leak_value::Number, b: &leak_value::Number) -> leak_value::Number {
  match (a) {
    leak_value::Number::Any => match (b) {
      leak_value::Number::Any => leak_value::Number::Any,
      _ => match (o) {
        leak_language::Operator::Add => leak_value::form(&leak_linear::plus(&leak_value::linear_of(a), &leak_value::linear_of(b))),
        leak_language::Operator::Sub => leak_value::form(&leak_linear::minus(&leak_value::linear_of(a), &leak_value::linear_of(b))),
        _ => leak_value::by_intervals(k, o, &leak_value::linear_of(a), &leak_value::linear_of(b)),
      },
    },
    _ => match (o) {
      leak_language::Operator::Add => leak_value::form(&leak_linear::plus(&leak_value::linear_of(a), &leak_value::linear_of(b))),
      leak_language::Operator::Sub => leak_value::form(&leak_linear::minus(&leak_value::linear_of(a), &leak_value::linear_of(b))),
      _ => leak_value::by_intervals(k, o, &leak_value::linear_of(a), &leak_value::linear_of(b)),
    },
  }
}

pub fn origins(o: &leak_language::Operator, a: &Option<Int>, b: &Option<Int>) -> Option<Int> {
  match (o) {
    leak_language::Operator::Add => match (a) {
      Some(x) => match (b) {
        Some(y) => Some(leak_language::origin_after(o, x, y)),
        None => None,
      },
      None => None,
    },
    leak_language::Operator::Sub => match (a) {
      Some(x) => match (b) {
        Some(y) => Some(leak_language::origin_after(o, x, y)),
        None => None,
      },
      None => None,
    },
    _ => match (match (leak_value::has_origin(a)) {
      true => true,
      false => leak_value::has_origin(b),
    }) {
      true => None,
      false => Some(Int::small(0)),
    },
  }
}

pub fn same_origin(a: &Option<Int>, b: &Option<Int>) -> Option<Int> {
  match (a) {
    Some(x) => match (b) {
      Some(y) => match (Int::eqb(x, y)) {
        true => Clone::clone(a),
        false => None,
      },
      None => None,
    },
    None => None,
  }
}

pub fn selected(k: &leak_linear::Knowledge, c: &leak_value::Value, a: &leak_value::Value, b: &leak_value::Value) -> leak_value::Value {
  match (leak_value::suppose(k, (match c { leak_value::Value { public_bits: _, origin: _, number_of: number_of } => number_of }), &true)) {
    Some(ka) => match (leak_value::suppose(k, (match c { leak_value::Value { public_bits: _, origin: _, number_of: number_of } => number_of }), &false)) {
      Some(kb) => leak_value::finish(k, &match (leak_value::is_public(c)) {
        true => Int::min((match a { leak_value::Value { public_bits: public_bits, origin: _, number_of: _ } => public_bits }), (match b { leak_value::Value { public_bits: public_bits, origin: _, number_of: _ } => public_bits })),
        false => Int::small(0),
      }, &leak_value::same_origin((match a { leak_value::Value { public_bits: _, origin: origin, number_of: _ } => origin }), (match b { leak_value::Value { public_bits: _, origin: origin, number_of: _ } => origin })), &leak_value::hull(&ka, &kb, &leak_value::linear_of((match a { leak_value::Value { public_bits: _, origin: _, number_of: number_of } => number_of })), &leak_value::linear_of((match b { leak_value::Value { public_bits: _, origin: _, number_of: number_of } => number_of })))),
      None => Clone::clone(a),
    },
    None => Clone::clone(b),
  }
}

pub fn suppose(k: &leak_linear::Knowledge, n: &leak_value::Number, non_zero: &bool) -> Option<leak_linear::Knowledge> {
  match (n) {
    leak_value::Number::Any => Some(Clone::clone(k)),
    leak_value::Number::Form(a) => leak_linear::assume_zero(k, a, &match (non_zero) {
      true => false,
      false => true,
    }),
    leak_value::Number::Truth(r, a, b) => leak_linear::assume(k, r, a, b, non_zero),
  }
}

pub fn truncated(k: &leak_linear::Knowledge, bits: &Int, a: &leak_value::Value) -> leak_value::Value {
  leak_value::finish(k, &match (Int::leb(bits, (match a { leak_value::Value { public_bits: public_bits, origin: _, number_of: _ } => public_bits }))) {
    true => Int::small(64),
    false => match (a) {
      leak_value::Value { public_bits: public_bits, origin: _, number_of: _ } => Clone::clone(public_bits),
    },
  }, &Some(Int::small(0)), &leak_value::form(&leak_linear::residue(k, &leak_language::span(bits), &Int::small(0), &leak_value::linear_of((match a { leak_value::Value { public_bits: _, origin: _, number_of: number_of } => number_of })))))
}

pub fn unknown() -> leak_value::Value {
  thread_local!(static VALUE: leak_value::Value = leak_value::Value { public_bits: Int::small(0), origin: None, number_of: leak_value::Number::Any });
  VALUE.with(Clone::clone)
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Value {
  pub public_bits: Int,
  pub origin: Option<Int>,
  pub number_of: leak_value::Number,
}
impl Term for Value {
  fn write(&self, out: &mut String) {
    match *self {
      leak_value::Value { public_bits: ref x0, origin: ref x1, number_of: ref x2 } => write_application(out, "@Limbsmith.Leak.LeakValue.Value", &[x0, x1, x2]),
    }
  }
}

pub fn variable(vs: &table::Table<leak_value::Value>, v: &Int) -> leak_value::Value {
  match (table::lookup(vs, v)) {
    Some(x) => x,
    None => leak_value::unknown(),
  }
}
