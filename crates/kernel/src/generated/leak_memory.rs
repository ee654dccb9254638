//! Extracted from `Limbsmith.Leak.LeakMemory`. Do not edit.

use crate::prelude::*;

pub fn alike(a: &leak_memory::Content, b: &leak_memory::Content) -> bool {
  match (a) {
    leak_memory::Content::Secret => match (b) {
      leak_memory::Content::Secret => true,
      _ => false,
    },
    leak_memory::Content::Public => match (b) {
      leak_memory::Content::Public => true,
      _ => false,
    },
    leak_memory::Content::Zeros => match (b) {
      leak_memory::Content::Zeros => true,
      _ => false,
    },
    _ => false,
  }
}

pub fn any_of(size: &Int) -> leak_value::Number {
  match (Int::eqb(size, &Int::small(8))) {
    true => leak_value::Number::Any,
    false => leak_value::between(&Int::small(0), &Int::sub(&Int::pow(&Int::small(256), size), &Int::small(1))),
  }
}

pub fn assemble(image: &Fun<Int, Int>, rs: &leak_memory::Runs, lo: &Int, size: &Int) -> leak_value::Value {
  {
    let until = leak_memory::plain_until(lo, &Int::add(lo, size), rs);
    match (Int::leb(&Int::add(lo, size), &until)) {
      true => leak_value::Value { public_bits: Int::small(64), origin: Some(Int::small(0)), number_of: match (leak_memory::known_bytes(image, rs, lo, &Int::to_natural(size))) {
          Some(x) => leak_value::constant(&x),
          None => leak_memory::any_of(size),
        } },
      false => match (Int::ltb(lo, &until)) {
        true => leak_value::Value { public_bits: Int::to_natural(&Int::mul(&Int::small(8), &Int::sub(&until, lo))), origin: Some(Int::small(0)), number_of: leak_memory::any_of(size) },
        false => leak_memory::secret_bytes(size),
      },
    }
  }
}

pub fn blank(hi: &Int, rs: &leak_memory::Runs) -> bool {
  match List::split(rs) {
    None => true,
    Some((p, _)) => match (p) {
      (upto, c) => match (leak_memory::alike(c, &leak_memory::Content::Secret)) {
        true => Int::leb(hi, upto),
        false => false,
      },
    },
  }
}

pub fn blur(rs: &leak_memory::Runs) -> leak_memory::Runs {
  match List::split(rs) {
    None => List::new(),
    Some((p, rest)) => match (p) {
      (upto, c) => List::cons((Clone::clone(upto), match (leak_memory::plain(c)) {
        true => leak_memory::Content::Public,
        false => leak_memory::Content::Secret,
      }), leak_memory::blur(rest)),
    },
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Content {
  Secret,
  Public,
  Zeros,
  Image(Int),
  Word(Int, leak_value::Value),
}
impl Term for Content {
  fn write(&self, out: &mut String) {
    match *self {
      leak_memory::Content::Secret => write_application(out, "@Limbsmith.Leak.LeakMemory.Secret", &[]),
      leak_memory::Content::Public => write_application(out, "@Limbsmith.Leak.LeakMemory.Public", &[]),
      leak_memory::Content::Zeros => write_application(out, "@Limbsmith.Leak.LeakMemory.Zeros", &[]),
      leak_memory::Content::Image(ref x0) => write_application(out, "@Limbsmith.Leak.LeakMemory.Image", &[x0]),
      leak_memory::Content::Word(ref x0, ref x1) => write_application(out, "@Limbsmith.Leak.LeakMemory.Word", &[x0, x1]),
    }
  }
}

pub fn content_of(start: &Int, size: &Int, v: &leak_value::Value) -> leak_memory::Content {
  match (Int::eqb((match v { leak_value::Value { public_bits: public_bits, origin: _, number_of: _ } => public_bits }), &Int::small(0))) {
    true => leak_memory::Content::Secret,
    false => match (match (leak_value::is_public(v)) {
      true => leak_memory::no_origin(v),
      false => false,
    }) {
      true => match (leak_memory::vague(size, (match v { leak_value::Value { public_bits: _, origin: _, number_of: number_of } => number_of }))) {
        true => leak_memory::Content::Public,
        false => match (leak_value::literal((match v { leak_value::Value { public_bits: _, origin: _, number_of: number_of } => number_of }))) {
          Some(x) => match (Int::eqb(&x, &Int::small(0))) {
            true => leak_memory::Content::Zeros,
            false => leak_memory::Content::Word(Clone::clone(start), Clone::clone(v)),
          },
          None => leak_memory::Content::Word(Clone::clone(start), Clone::clone(v)),
        },
      },
      false => leak_memory::Content::Word(Clone::clone(start), Clone::clone(v)),
    },
  }
}

pub fn fetch(image: &Fun<Int, Int>, k: &leak_linear::Knowledge, rs: &leak_memory::Runs, lo: &Int, hi: &Int, size: &Int) -> leak_value::Value {
  {
    let rs0 = leak_memory::skip(lo, rs);
    match (Int::leb(hi, &Int::add(lo, size))) {
      true => match List::split(&rs0) {
        None => leak_memory::assemble(image, &rs0, lo, size),
        Some((p, _)) => match (p) {
          (upto, c) => match (c) {
            leak_memory::Content::Word(start, v) => match (match (Int::eqb(start, lo)) {
              true => Int::leb(&Int::add(lo, size), upto),
              false => false,
            }) {
              true => leak_memory::narrowed(k, size, v),
              false => leak_memory::assemble(image, &rs0, lo, size),
            },
            _ => leak_memory::assemble(image, &rs0, lo, size),
          },
        },
      },
      false => match (Int::leb(hi, &leak_memory::plain_until(lo, hi, &rs0))) {
        true => leak_value::Value { public_bits: Int::small(64), origin: Some(Int::small(0)), number_of: leak_memory::any_of(size) },
        false => leak_memory::secret_bytes(size),
      },
    }
  }
}

pub fn known_byte(image: &Fun<Int, Int>, rs: &leak_memory::Runs, i: &Int) -> Option<Int> {
  match List::split(&leak_memory::skip(i, rs)) {
    None => None,
    Some((p, _)) => match (p) {
      (_, c) => match (c) {
        leak_memory::Content::Zeros => Some(Int::small(0)),
        leak_memory::Content::Image(shift) => Some(Int::modulo(&Fun::call(image, &Int::add(i, shift)), &Int::small(256))),
        leak_memory::Content::Word(start, v) => match (leak_value::literal((match v { leak_value::Value { public_bits: _, origin: _, number_of: number_of } => number_of }))) {
          Some(x) => Some(leak_language::byte_of(&x, &Int::sub(i, start))),
          None => None,
        },
        _ => None,
      },
    },
  }
}

pub fn known_bytes(image: &Fun<Int, Int>, rs: &leak_memory::Runs, i: &Int, n: &Int) -> Option<Int> {
  match Int::as_nat(n) {
    None => Some(Int::small(0)),
    Some(n0) => match (leak_memory::known_byte(image, rs, i)) {
      Some(b) => match (leak_memory::known_bytes(image, rs, &Int::add(i, &Int::small(1)), &n0)) {
        Some(x) => Some(Int::add(&b, &Int::mul(&Int::small(256), &x))),
        None => None,
      },
      None => None,
    },
  }
}

pub fn r#move(by_: &Int, rs: &leak_memory::Runs) -> leak_memory::Runs {
  match List::split(rs) {
    None => List::new(),
    Some((p, rest)) => match (p) {
      (upto, c) => List::cons((Int::add(upto, by_), match (c) {
        leak_memory::Content::Image(shift) => leak_memory::Content::Image(Int::sub(shift, by_)),
        leak_memory::Content::Word(start, v) => leak_memory::Content::Word(Int::add(start, by_), Clone::clone(v)),
        _ => Clone::clone(c),
      }), leak_memory::r#move(by_, rest)),
    },
  }
}

pub fn narrowed(k: &leak_linear::Knowledge, size: &Int, v: &leak_value::Value) -> leak_value::Value {
  match (Int::eqb(size, &Int::small(8))) {
    true => Clone::clone(v),
    false => leak_value::truncated(k, &Int::to_natural(&Int::mul(&Int::small(8), size)), v),
  }
}

pub fn no_origin(v: &leak_value::Value) -> bool {
  match ((match v { leak_value::Value { public_bits: _, origin: origin, number_of: _ } => origin })) {
    Some(o) => Int::eqb(o, &Int::small(0)),
    None => false,
  }
}

pub fn plain(c: &leak_memory::Content) -> bool {
  match (c) {
    leak_memory::Content::Secret => false,
    leak_memory::Content::Word(_, v) => match (leak_value::is_public(v)) {
      true => leak_memory::no_origin(v),
      false => false,
    },
    _ => true,
  }
}

pub fn plain_until(lo: &Int, hi: &Int, rs: &leak_memory::Runs) -> Int {
  let mut lo = Clone::clone(lo);
  let mut hi = hi;
  let mut rs = rs;
  loop {
    let __next = match List::split(rs) {
      None => return lo,
      Some((p, rest)) => match (p) {
        (upto, c) => match (leak_memory::plain(c)) {
          true => match (Int::leb(hi, upto)) {
            true => return Clone::clone(hi),
            false => (Int::max(&lo, upto), hi, rest, ),
          },
          false => return lo,
        },
      },
    };
    (lo, hi, rs, ) = __next;
  }
}

pub fn push(upto: &Int, c: &leak_memory::Content, rs: &leak_memory::Runs) -> leak_memory::Runs {
  match List::split(rs) {
    None => match (leak_memory::alike(c, &leak_memory::Content::Secret)) {
      true => List::new(),
      false => List::cons((Clone::clone(upto), Clone::clone(c)), List::new()),
    },
    Some((p, _)) => match (p) {
      (next, d) => match (match (leak_memory::alike(c, d)) {
        true => Int::leb(upto, next),
        false => false,
      }) {
        true => Clone::clone(rs),
        false => List::cons((Clone::clone(upto), Clone::clone(c)), Clone::clone(rs)),
      },
    },
  }
}

pub type Runs = List<(Int, leak_memory::Content)>;

pub fn secret_bytes(size: &Int) -> leak_value::Value {
  leak_value::Value { public_bits: Int::small(0), origin: match (Int::eqb(size, &Int::small(8))) {
      true => None,
      false => Some(Int::small(0)),
    }, number_of: leak_memory::any_of(size) }
}

pub fn skip(offset: &Int, rs: &leak_memory::Runs) -> leak_memory::Runs {
  let mut offset = offset;
  let mut rs = rs;
  loop {
    let __next = match List::split(rs) {
      None => return List::new(),
      Some((p, rest)) => match (p) {
        (upto, _) => match (Int::leb(upto, offset)) {
          true => (offset, rest, ),
          false => return Clone::clone(rs),
        },
      },
    };
    (offset, rs, ) = __next;
  }
}

pub fn splice(lo: &Int, hi: &Int, middle: &leak_memory::Runs, rs: &leak_memory::Runs) -> leak_memory::Runs {
  leak_memory::take(lo, rs, &leak_memory::take(hi, middle, &leak_memory::skip(hi, rs)))
}

pub fn take(offset: &Int, rs: &leak_memory::Runs, tail: &leak_memory::Runs) -> leak_memory::Runs {
  match List::split(rs) {
    None => leak_memory::push(offset, &leak_memory::Content::Secret, tail),
    Some((p, rest)) => match (p) {
      (upto, c) => match (Int::ltb(upto, offset)) {
        true => leak_memory::push(upto, c, &leak_memory::take(offset, rest, tail)),
        false => leak_memory::push(offset, c, tail),
      },
    },
  }
}

pub fn vague(size: &Int, n: &leak_value::Number) -> bool {
  match (n) {
    leak_value::Number::Form(a) => match (a) {
      leak_linear::Linear { terms_of: terms_of, least: lo, most: hi } => match List::split(terms_of) {
        None => match (Int::ltb(lo, hi)) {
          true => match (Int::ltb(size, &Int::small(4))) {
            true => true,
            false => Int::leb(&Int::small(2147483648), &Int::sub(hi, lo)),
          },
          false => false,
        },
        Some((_, _)) => false,
      },
    },
    _ => true,
  }
}
