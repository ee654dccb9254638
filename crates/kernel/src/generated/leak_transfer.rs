//! Extracted from `Limbsmith.Leak.LeakTransfer`. Do not edit.

use crate::prelude::*;

pub fn advance(p: &leak_transfer::Subject, pc: &Int, a: &leak_transfer::Fact) -> leak_transfer::Outcome {
  match (match (p) {
    leak_transfer::Subject { code: code, image: _, blocks: _ } => Fun::call(code, pc),
  }) {
    Some(i) => match (leak_transfer::transfer_all(p, a, (match &i { leak_language::Instruction { body: body, ending: _ } => body }))) {
      leak_transfer::Result::Done(a0) => leak_transfer::leave(&a0, (match &i { leak_language::Instruction { body: _, ending: ending } => ending })),
      leak_transfer::Result::Objected(why) => leak_transfer::Outcome::Stuck(why),
    },
    None => leak_transfer::Outcome::Stuck(leak_transfer::Objection::NoInstruction),
  }
}

pub type Affine = (leak_linear::Terms, Int);

pub fn all_public(a: &leak_transfer::Fact, es: &List<leak_language::Expression>) -> bool {
  let mut a = a;
  let mut es = es;
  loop {
    let __next = match List::split(es) {
      None => return true,
      Some((e, rest)) => match (leak_value::is_public(&leak_transfer::value_in(a, e))) {
        true => (a, rest, ),
        false => return false,
      },
    };
    (a, es, ) = __next;
  }
}

pub fn assign(a: &leak_transfer::Fact, v: &Int, x: &leak_value::Value) -> leak_transfer::Fact {
  match (leak_transfer::useless(x)) {
    true => match (leak_transfer::is_unknown(&leak_value::variable((match a { leak_transfer::Fact { symbols: _, known: _, values: values, contents: _ } => values }), v))) {
      true => Clone::clone(a),
      false => leak_transfer::bind(a, v, &leak_value::unknown()),
    },
    false => leak_transfer::bind(a, v, x),
  }
}

pub fn assign_all(a: &leak_transfer::Fact, vs: &List<Int>, x: &leak_value::Value) -> leak_transfer::Fact {
  let mut a = Clone::clone(a);
  let mut vs = vs;
  let mut x = x;
  loop {
    let __next = match List::split(vs) {
      None => return a,
      Some((v, rest)) => (leak_transfer::assign(&a, v, x), rest, x, ),
    };
    (a, vs, x, ) = __next;
  }
}

pub fn bind(a: &leak_transfer::Fact, v: &Int, x: &leak_value::Value) -> leak_transfer::Fact {
  leak_transfer::Fact { symbols: match (a) {
      leak_transfer::Fact { symbols: symbols, known: _, values: _, contents: _ } => Clone::clone(symbols),
    }, known: match (a) {
      leak_transfer::Fact { symbols: _, known: known, values: _, contents: _ } => Clone::clone(known),
    }, values: table::insert((match a { leak_transfer::Fact { symbols: _, known: _, values: values, contents: _ } => values }), v, x), contents: match (a) {
      leak_transfer::Fact { symbols: _, known: _, values: _, contents: contents } => Clone::clone(contents),
    } }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block {
  pub block_base: leak_transfer::Affine,
  pub block_size: leak_transfer::Affine,
  pub tag: Int,
}
impl Term for Block {
  fn write(&self, out: &mut String) {
    match *self {
      leak_transfer::Block { block_base: ref x0, block_size: ref x1, tag: ref x2 } => write_application(out, "@Limbsmith.Leak.LeakTransfer.Block", &[x0, x1, x2]),
    }
  }
}

pub fn by_bounds(k: &leak_linear::Knowledge, bs: &List<leak_transfer::Block>, i: &Int, address: &leak_linear::Linear, length: &leak_linear::Linear) -> Option<leak_transfer::Place> {
  let mut k = k;
  let mut bs = bs;
  let mut i = Clone::clone(i);
  let mut address = address;
  let mut length = length;
  loop {
    let __next = match List::split(bs) {
      None => return None,
      Some((b, rest)) => match (leak_transfer::within(k, b, &i, address, length)) {
        Some(p) => return Some(p),
        None => (k, rest, Int::succ(&i), address, length, ),
      },
    };
    (k, bs, i, address, length, ) = __next;
  }
}

pub fn by_origin(bs: &List<leak_transfer::Block>, i: &Int, o: &Int) -> Option<leak_transfer::Place> {
  let mut bs = bs;
  let mut i = Clone::clone(i);
  let mut o = o;
  loop {
    let __next = match List::split(bs) {
      None => return None,
      Some((b, rest)) => match (Int::eqb((match b { leak_transfer::Block { block_base: _, block_size: _, tag: tag } => tag }), o)) {
        true => return Some(leak_transfer::Place { place_block: i, place_lo: Int::small(0), place_hi: Int::small(18446744073709551616) }),
        false => (rest, Int::succ(&i), o, ),
      },
    };
    (bs, i, o, ) = __next;
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fact {
  pub symbols: Int,
  pub known: leak_linear::Knowledge,
  pub values: table::Table<leak_value::Value>,
  pub contents: table::Table<leak_memory::Runs>,
}
impl Term for Fact {
  fn write(&self, out: &mut String) {
    match *self {
      leak_transfer::Fact { symbols: ref x0, known: ref x1, values: ref x2, contents: ref x3 } => write_application(out, "@Limbsmith.Leak.LeakTransfer.Fact", &[x0, x1, x2, x3]),
    }
  }
}

pub fn filling(x: &leak_value::Value) -> leak_memory::Content {
  match (leak_value::literal((match x { leak_value::Value { public_bits: _, origin: _, number_of: number_of } => number_of }))) {
    Some(c) => match (Int::eqb(&c, &Int::small(0))) {
      true => leak_memory::Content::Zeros,
      false => leak_memory::Content::Public,
    },
    None => match (Int::leb(&Int::small(8), (match x { leak_value::Value { public_bits: public_bits, origin: _, number_of: _ } => public_bits }))) {
      true => leak_memory::Content::Public,
      false => leak_memory::Content::Secret,
    },
  }
}

pub fn introduce(a: &leak_transfer::Fact, v: &Int, lo: &Int, hi: &Int, l: &leak_linear::Linear) -> leak_transfer::Fact {
  leak_transfer::Fact { symbols: Int::succ((match a { leak_transfer::Fact { symbols: symbols, known: _, values: _, contents: _ } => symbols })), known: leak_linear::Knowledge { ranges: table::insert((match (match a { leak_transfer::Fact { symbols: _, known: known, values: _, contents: _ } => known }) { leak_linear::Knowledge { ranges: ranges, limits: _ } => ranges }), (match a { leak_transfer::Fact { symbols: symbols, known: _, values: _, contents: _ } => symbols }), &(Clone::clone(lo), Clone::clone(hi))), limits: match ((match a { leak_transfer::Fact { symbols: _, known: known, values: _, contents: _ } => known })) {
        leak_linear::Knowledge { ranges: _, limits: limits } => Clone::clone(limits),
      } }, values: table::insert((match a { leak_transfer::Fact { symbols: _, known: _, values: values, contents: _ } => values }), v, &leak_value::Value { public_bits: Int::small(64), origin: match (leak_value::variable((match a { leak_transfer::Fact { symbols: _, known: _, values: values, contents: _ } => values }), v)) {
        leak_value::Value { public_bits: _, origin: origin, number_of: _ } => origin,
      }, number_of: leak_value::Number::Form(Clone::clone(l)) }), contents: match (a) {
      leak_transfer::Fact { symbols: _, known: _, values: _, contents: contents } => Clone::clone(contents),
    } }
}

pub fn is_some<T1: Clone + 'static>(x: &Option<T1>) -> bool {
  match (x) {
    Some(_) => true,
    None => false,
  }
}

pub fn is_unknown(v: &leak_value::Value) -> bool {
  match (v) {
    leak_value::Value { public_bits: bits, origin: origin, number_of: number_of } => match (origin) {
      Some(_) => false,
      None => match (number_of) {
        leak_value::Number::Any => Int::eqb(bits, &Int::small(0)),
        _ => false,
      },
    },
  }
}

pub fn knowing(a: &leak_transfer::Fact, k: &leak_linear::Knowledge) -> leak_transfer::Fact {
  leak_transfer::Fact { symbols: match (a) {
      leak_transfer::Fact { symbols: symbols, known: _, values: _, contents: _ } => Clone::clone(symbols),
    }, known: Clone::clone(k), values: match (a) {
      leak_transfer::Fact { symbols: _, known: _, values: values, contents: _ } => Clone::clone(values),
    }, contents: match (a) {
      leak_transfer::Fact { symbols: _, known: _, values: _, contents: contents } => Clone::clone(contents),
    } }
}

pub fn leave(a: &leak_transfer::Fact, e: &leak_language::Exit) -> leak_transfer::Outcome {
  match (e) {
    leak_language::Exit::Goto(target) => leak_transfer::Outcome::Next(Clone::clone(target), Clone::clone(a)),
    leak_language::Exit::Branch(c, non_zero, zero) => {
      let c0 = leak_transfer::value_in(a, c);
      match (leak_value::is_public(&c0)) {
        true => match (leak_value::suppose((match a { leak_transfer::Fact { symbols: _, known: known, values: _, contents: _ } => known }), (match &c0 { leak_value::Value { public_bits: _, origin: _, number_of: number_of } => number_of }), &true)) {
          Some(yes) => match (leak_value::suppose((match a { leak_transfer::Fact { symbols: _, known: known, values: _, contents: _ } => known }), (match &c0 { leak_value::Value { public_bits: _, origin: _, number_of: number_of } => number_of }), &false)) {
            Some(no) => leak_transfer::Outcome::Forked(Clone::clone(non_zero), leak_transfer::knowing(a, &yes), Clone::clone(zero), leak_transfer::knowing(a, &no)),
            None => leak_transfer::Outcome::Next(Clone::clone(non_zero), Clone::clone(a)),
          },
          None => match (leak_value::suppose((match a { leak_transfer::Fact { symbols: _, known: known, values: _, contents: _ } => known }), (match &c0 { leak_value::Value { public_bits: _, origin: _, number_of: number_of } => number_of }), &false)) {
            Some(_) => leak_transfer::Outcome::Next(Clone::clone(zero), Clone::clone(a)),
            None => leak_transfer::Outcome::Halted,
          },
        },
        false => leak_transfer::Outcome::Stuck(leak_transfer::Objection::SecretBranch),
      }
    },
    leak_language::Exit::Jump(target) => {
      let target0 = leak_transfer::value_in(a, target);
      match (leak_linear::interval((match a { leak_transfer::Fact { symbols: _, known: known, values: _, contents: _ } => known }), &leak_value::linear_of((match &target0 { leak_value::Value { public_bits: _, origin: _, number_of: number_of } => number_of })))) {
        (lo, hi) => match (Int::eqb(&lo, &hi)) {
          true => leak_transfer::Outcome::Next(Clone::clone(&lo), Clone::clone(a)),
          false => leak_transfer::Outcome::Stuck(match (leak_value::is_public(&target0)) {
            true => leak_transfer::Objection::UnknownTarget,
            false => leak_transfer::Objection::SecretTarget,
          }),
        },
      }
    },
    leak_language::Exit::Stop => leak_transfer::Outcome::Halted,
  }
}

pub fn linear_from(a: &leak_transfer::Affine) -> leak_linear::Linear {
  leak_linear::Linear { terms_of: match (a) {
      (x, _) => Clone::clone(x),
    }, least: match (a) {
      (_, y) => Clone::clone(y),
    }, most: match (a) {
      (_, y) => Clone::clone(y),
    } }
}

pub fn load(p: &leak_transfer::Subject, a: &leak_transfer::Fact, address: &leak_value::Value, size: &Int) -> leak_value::Value {
  match (leak_transfer::locate(p, (match a { leak_transfer::Fact { symbols: _, known: known, values: _, contents: _ } => known }), address, &leak_linear::exactly(size))) {
    Some(at_) => leak_memory::fetch((match p { leak_transfer::Subject { code: _, image: image, blocks: _ } => image }), (match a { leak_transfer::Fact { symbols: _, known: known, values: _, contents: _ } => known }), &leak_transfer::runs_in(a, (match &at_ { leak_transfer::Place { place_block: place_block, place_lo: _, place_hi: _ } => place_block })), (match &at_ { leak_transfer::Place { place_block: _, place_lo: place_lo, place_hi: _ } => place_lo }), (match &at_ { leak_transfer::Place { place_block: _, place_lo: _, place_hi: place_hi } => place_hi }), size),
    None => leak_memory::secret_bytes(size),
  }
}

pub fn locate(p: &leak_transfer::Subject, k: &leak_linear::Knowledge, address: &leak_value::Value, length: &leak_linear::Linear) -> Option<leak_transfer::Place> {
  match (leak_transfer::by_bounds(k, (match p { leak_transfer::Subject { code: _, image: _, blocks: blocks } => blocks }), &Int::small(0), &leak_value::linear_of((match address { leak_value::Value { public_bits: _, origin: _, number_of: number_of } => number_of })), length)) {
    Some(found) => Some(found),
    None => match ((match address { leak_value::Value { public_bits: _, origin: origin, number_of: _ } => origin })) {
      Some(o) => match (Int::eqb(o, &Int::small(0))) {
        true => None,
        false => leak_transfer::by_origin((match p { leak_transfer::Subject { code: _, image: _, blocks: blocks } => blocks }), &Int::small(0), o),
      },
      None => None,
    },
  }
}

pub fn name(p: &leak_transfer::Subject, a: &leak_transfer::Fact, v: &Int, bits: &Int) -> leak_transfer::Fact {
  {
    let x = leak_value::variable((match a { leak_transfer::Fact { symbols: _, known: _, values: values, contents: _ } => values }), v);
    {
      let l = leak_value::linear_of((match &x { leak_value::Value { public_bits: _, origin: _, number_of: number_of } => number_of }));
      {
        let m = leak_language::span(bits);
        match (leak_value::is_public(&x)) {
          true => match (match (leak_transfer::is_some(&leak_linear::window((match a { leak_transfer::Fact { symbols: _, known: known, values: _, contents: _ } => known }), &m, &Int::small(0), &l))) {
            true => true,
            false => leak_transfer::is_some(&leak_linear::window((match a { leak_transfer::Fact { symbols: _, known: known, values: _, contents: _ } => known }), &m, &Int::opp(&Int::div(&m, &Int::small(2))), &l)),
          }) {
            true => match ((match &x { leak_value::Value { public_bits: _, origin: _, number_of: number_of } => number_of })) {
              leak_value::Number::Truth(_, _, _) => Clone::clone(a),
              _ => leak_transfer::name_rest(a, v),
            },
            false => match (leak_transfer::is_some(&leak_transfer::by_bounds((match a { leak_transfer::Fact { symbols: _, known: known, values: _, contents: _ } => known }), (match p { leak_transfer::Subject { code: _, image: _, blocks: blocks } => blocks }), &Int::small(0), &l, &leak_linear::exactly(&Int::small(0))))) {
              true => Clone::clone(a),
              false => match (Int::eqb(&m, &Int::small(18446744073709551616))) {
                true => leak_transfer::introduce(a, v, &Int::small(0), &Int::sub(&Int::small(18446744073709551616), &Int::small(1)), &leak_linear::Linear { terms_of: List::cons((match (a) {
                    leak_transfer::Fact { symbols: symbols, known: _, values: _, contents: _ } => Clone::clone(symbols),
                  }, Int::small(1)), List::new()), least: Int::small(0), most: Int::small(0) }),
                false => leak_transfer::name_rest(&leak_transfer::introduce(a, v, &Int::small(0), &Int::div(&Int::sub(&Int::small(18446744073709551616), &Int::small(1)), &m), &leak_linear::Linear { terms_of: List::cons((match (a) {
                    leak_transfer::Fact { symbols: symbols, known: _, values: _, contents: _ } => Clone::clone(symbols),
                  }, Clone::clone(&m)), List::new()), least: Int::small(0), most: Int::sub(&m, &Int::small(1)) }), v),
              },
            },
          },
          false => Clone::clone(a),
        }
      }
    }
  }
}

pub fn name_rest(a: &leak_transfer::Fact, v: &Int) -> leak_transfer::Fact {
  {
    let x = leak_value::variable((match a { leak_transfer::Fact { symbols: _, known: _, values: values, contents: _ } => values }), v);
    {
      let l = leak_value::linear_of((match &x { leak_value::Value { public_bits: _, origin: _, number_of: number_of } => number_of }));
      match (match (match (leak_value::is_public(&x)) {
        true => Int::ltb((match &l { leak_linear::Linear { terms_of: _, least: least, most: _ } => least }), (match &l { leak_linear::Linear { terms_of: _, least: _, most: most } => most })),
        false => false,
      }) {
        true => leak_transfer::scoped((match a { leak_transfer::Fact { symbols: symbols, known: _, values: _, contents: _ } => symbols }), (match &l { leak_linear::Linear { terms_of: terms_of, least: _, most: _ } => terms_of })),
        false => false,
      }) {
        true => leak_transfer::introduce(a, v, (match &l { leak_linear::Linear { terms_of: _, least: least, most: _ } => least }), (match &l { leak_linear::Linear { terms_of: _, least: _, most: most } => most }), &leak_linear::Linear { terms_of: leak_linear::add_term((match a { leak_transfer::Fact { symbols: symbols, known: _, values: _, contents: _ } => symbols }), &Int::small(1), (match &l { leak_linear::Linear { terms_of: terms_of, least: _, most: _ } => terms_of })), least: Int::small(0), most: Int::small(0) }),
        false => Clone::clone(a),
      }
    }
  }
}

#[derive(Clone, Debug, PartialEq, Eq, Copy, Hash, PartialOrd, Ord)]
pub enum Objection {
  SecretAddress,
  SecretLength,
  SecretOperand,
  SecretBranch,
  SecretTarget,
  StrayStore,
  UnknownTarget,
  NoInstruction,
}
impl Term for Objection {
  fn write(&self, out: &mut String) {
    match *self {
      leak_transfer::Objection::SecretAddress => write_application(out, "@Limbsmith.Leak.LeakTransfer.SecretAddress", &[]),
      leak_transfer::Objection::SecretLength => write_application(out, "@Limbsmith.Leak.LeakTransfer.SecretLength", &[]),
      leak_transfer::Objection::SecretOperand => write_application(out, "@Limbsmith.Leak.LeakTransfer.SecretOperand", &[]),
      leak_transfer::Objection::SecretBranch => write_application(out, "@Limbsmith.Leak.LeakTransfer.SecretBranch", &[]),
      leak_transfer::Objection::SecretTarget => write_application(out, "@Limbsmith.Leak.LeakTransfer.SecretTarget", &[]),
      leak_transfer::Objection::StrayStore => write_application(out, "@Limbsmith.Leak.LeakTransfer.StrayStore", &[]),
      leak_transfer::Objection::UnknownTarget => write_application(out, "@Limbsmith.Leak.LeakTransfer.UnknownTarget", &[]),
      leak_transfer::Objection::NoInstruction => write_application(out, "@Limbsmith.Leak.LeakTransfer.NoInstruction", &[]),
    }
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
  Halted,
  Next(Int, leak_transfer::Fact),
  Forked(Int, leak_transfer::Fact, Int, leak_transfer::Fact),
  Stuck(leak_transfer::Objection),
}
impl Term for Outcome {
  fn write(&self, out: &mut String) {
    match *self {
      leak_transfer::Outcome::Halted => write_application(out, "@Limbsmith.Leak.LeakTransfer.Halted", &[]),
      leak_transfer::Outcome::Next(ref x0, ref x1) => write_application(out, "@Limbsmith.Leak.LeakTransfer.Next", &[x0, x1]),
      leak_transfer::Outcome::Forked(ref x0, ref x1, ref x2, ref x3) => write_application(out, "@Limbsmith.Leak.LeakTransfer.Forked", &[x0, x1, x2, x3]),
      leak_transfer::Outcome::Stuck(ref x0) => write_application(out, "@Limbsmith.Leak.LeakTransfer.Stuck", &[x0]),
    }
  }
}

pub fn overwrite(a: &leak_transfer::Fact, at_: &leak_transfer::Place, middle: &leak_memory::Runs) -> leak_transfer::Fact {
  {
    let rs = leak_transfer::runs_in(a, (match at_ { leak_transfer::Place { place_block: place_block, place_lo: _, place_hi: _ } => place_block }));
    match (match (leak_memory::blank((match at_ { leak_transfer::Place { place_block: _, place_lo: _, place_hi: place_hi } => place_hi }), middle)) {
      true => leak_memory::blank((match at_ { leak_transfer::Place { place_block: _, place_lo: _, place_hi: place_hi } => place_hi }), &leak_memory::skip((match at_ { leak_transfer::Place { place_block: _, place_lo: place_lo, place_hi: _ } => place_lo }), &rs)),
      false => false,
    }) {
      true => Clone::clone(a),
      false => leak_transfer::Fact { symbols: match (a) {
          leak_transfer::Fact { symbols: symbols, known: _, values: _, contents: _ } => Clone::clone(symbols),
        }, known: match (a) {
          leak_transfer::Fact { symbols: _, known: known, values: _, contents: _ } => Clone::clone(known),
        }, values: match (a) {
          leak_transfer::Fact { symbols: _, known: _, values: values, contents: _ } => Clone::clone(values),
        }, contents: table::insert((match a { leak_transfer::Fact { symbols: _, known: _, values: _, contents: contents } => contents }), (match at_ { leak_transfer::Place { place_block: place_block, place_lo: _, place_hi: _ } => place_block }), &leak_memory::splice((match at_ { leak_transfer::Place { place_block: _, place_lo: place_lo, place_hi: _ } => place_lo }), (match at_ { leak_transfer::Place { place_block: _, place_lo: _, place_hi: place_hi } => place_hi }), middle, &rs)) },
    }
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
  pub place_block: Int,
  pub place_lo: Int,
  pub place_hi: Int,
}
impl Term for Place {
  fn write(&self, out: &mut String) {
    match *self {
      leak_transfer::Place { place_block: ref x0, place_lo: ref x1, place_hi: ref x2 } => write_application(out, "@Limbsmith.Leak.LeakTransfer.Place", &[x0, x1, x2]),
    }
  }
}

pub fn pour(p: &leak_transfer::Subject, a: &leak_transfer::Fact, at_: &leak_transfer::Place, length: &leak_linear::Linear, size: &Int, s: &leak_transfer::Source) -> leak_transfer::Fact {
  match (s) {
    leak_transfer::Source::Uniform(c) => leak_transfer::update(a, at_, size, &List::cons((match (at_) {
      leak_transfer::Place { place_block: _, place_lo: _, place_hi: place_hi } => Clone::clone(place_hi),
    }, Clone::clone(c)), List::new()), &leak_memory::plain(c)),
    leak_transfer::Source::From(address) => match (leak_transfer::locate(p, (match a { leak_transfer::Fact { symbols: _, known: known, values: _, contents: _ } => known }), address, length)) {
      Some(p0) => match (p0) {
        leak_transfer::Place { place_block: b, place_lo: lo, place_hi: hi } => {
          let rs = leak_memory::skip(&lo, &leak_transfer::runs_in(a, &b));
          {
            let all_plain = Int::leb(&hi, &leak_memory::plain_until(&lo, &hi, &rs));
            leak_transfer::update(a, at_, size, &match (Int::leb(&hi, &Int::add(&lo, size))) {
              true => leak_memory::r#move(&Int::sub((match at_ { leak_transfer::Place { place_block: _, place_lo: place_lo, place_hi: _ } => place_lo }), &lo), &rs),
              false => match (&all_plain) {
                true => List::cons((match (at_) {
                  leak_transfer::Place { place_block: _, place_lo: _, place_hi: place_hi } => Clone::clone(place_hi),
                }, leak_memory::Content::Public), List::new()),
                false => List::new(),
              },
            }, &all_plain)
          }
        },
      },
      None => leak_transfer::update(a, at_, size, &List::new(), &false),
    },
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Result {
  Done(leak_transfer::Fact),
  Objected(leak_transfer::Objection),
}
impl Term for Result {
  fn write(&self, out: &mut String) {
    match *self {
      leak_transfer::Result::Done(ref x0) => write_application(out, "@Limbsmith.Leak.LeakTransfer.Done", &[x0]),
      leak_transfer::Result::Objected(ref x0) => write_application(out, "@Limbsmith.Leak.LeakTransfer.Objected", &[x0]),
    }
  }
}

pub fn runs_in(a: &leak_transfer::Fact, b: &Int) -> leak_memory::Runs {
  match (table::lookup((match a { leak_transfer::Fact { symbols: _, known: _, values: _, contents: contents } => contents }), b)) {
    Some(rs) => rs,
    None => List::new(),
  }
}

pub fn scoped(n: &Int, t: &leak_linear::Terms) -> bool {
  let mut n = n;
  let mut t = t;
  loop {
    let __next = match List::split(t) {
      None => return true,
      Some((p, rest)) => match (p) {
        (s, _) => match (Int::ltb(s, n)) {
          true => (n, rest, ),
          false => return false,
        },
      },
    };
    (n, t, ) = __next;
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
  Uniform(leak_memory::Content),
  From(leak_value::Value),
}
impl Term for Source {
  fn write(&self, out: &mut String) {
    match *self {
      leak_transfer::Source::Uniform(ref x0) => write_application(out, "@Limbsmith.Leak.LeakTransfer.Uniform", &[x0]),
      leak_transfer::Source::From(ref x0) => write_application(out, "@Limbsmith.Leak.LeakTransfer.From", &[x0]),
    }
  }
}

pub fn store(p: &leak_transfer::Subject, a: &leak_transfer::Fact, address: &leak_value::Value, size: &Int, x: &leak_value::Value) -> leak_transfer::Result {
  match (leak_transfer::locate(p, (match a { leak_transfer::Fact { symbols: _, known: known, values: _, contents: _ } => known }), address, &leak_linear::exactly(size))) {
    Some(at_) => {
      let x0 = leak_memory::narrowed((match a { leak_transfer::Fact { symbols: _, known: known, values: _, contents: _ } => known }), size, x);
      leak_transfer::Result::Done(leak_transfer::update(a, &at_, size, &List::cons((match (&at_) {
        leak_transfer::Place { place_block: _, place_lo: _, place_hi: place_hi } => Clone::clone(place_hi),
      }, leak_memory::content_of((match &at_ { leak_transfer::Place { place_block: _, place_lo: place_lo, place_hi: _ } => place_lo }), size, &x0)), List::new()), &match (leak_value::is_public(&x0)) {
        true => leak_memory::no_origin(&x0),
        false => false,
      }))
    },
    None => leak_transfer::Result::Objected(leak_transfer::Objection::StrayStore),
  }
}

pub fn store_many(p: &leak_transfer::Subject, a: &leak_transfer::Fact, address: &leak_value::Value, length: &leak_value::Value, s: &leak_transfer::Source) -> leak_transfer::Result {
  match (leak_value::is_public(address)) {
    true => match (leak_value::is_public(length)) {
      true => {
        let n = leak_value::linear_of((match length { leak_value::Value { public_bits: _, origin: _, number_of: number_of } => number_of }));
        match (leak_linear::interval((match a { leak_transfer::Fact { symbols: _, known: known, values: _, contents: _ } => known }), &n)) {
          (lo, hi) => {
            let n0 = leak_linear::residue((match a { leak_transfer::Fact { symbols: _, known: known, values: _, contents: _ } => known }), &Int::small(18446744073709551616), &Int::small(0), &n);
            match (Int::leb(&hi, &Int::small(0))) {
              true => leak_transfer::Result::Done(Clone::clone(a)),
              false => match (leak_transfer::locate(p, (match a { leak_transfer::Fact { symbols: _, known: known, values: _, contents: _ } => known }), address, &n0)) {
                Some(at_) => leak_transfer::Result::Done(leak_transfer::pour(p, a, &at_, &n0, &lo, s)),
                None => leak_transfer::Result::Objected(leak_transfer::Objection::StrayStore),
              },
            }
          },
        }
      },
      false => leak_transfer::Result::Objected(leak_transfer::Objection::SecretLength),
    },
    false => leak_transfer::Result::Objected(leak_transfer::Objection::SecretAddress),
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Subject {
  pub code: Fun<Int, Option<leak_language::Instruction>>,
  pub image: Fun<Int, Int>,
  pub blocks: List<leak_transfer::Block>,
}
impl Term for Subject {
  fn write(&self, out: &mut String) {
    match *self {
      leak_transfer::Subject { code: ref x0, image: ref x1, blocks: ref x2 } => write_application(out, "@Limbsmith.Leak.LeakTransfer.Subject", &[x0, x1, x2]),
    }
  }
}

pub fn transfer(p: &leak_transfer::Subject, a: &leak_transfer::Fact, c: &leak_language::Statement) -> leak_transfer::Result {
  match (c) {
    leak_language::Statement::Assign(v, x) => leak_transfer::Result::Done(leak_transfer::assign(a, v, &leak_transfer::value_in(a, x))),
    leak_language::Statement::Opaque(_, outputs, inputs) => leak_transfer::Result::Done(leak_transfer::assign_all(a, outputs, &match (leak_transfer::all_public(a, inputs)) {
      true => leak_value::Value { public_bits: Int::small(64), origin: Some(Int::small(0)), number_of: leak_value::Number::Any },
      false => leak_value::unknown(),
    })),
    leak_language::Statement::Load(v, size, address) => {
      let address0 = leak_transfer::value_in(a, address);
      match (leak_value::is_public(&address0)) {
        true => leak_transfer::Result::Done(leak_transfer::assign(a, v, &leak_transfer::load(p, a, &address0, &leak_language::width(size)))),
        false => leak_transfer::Result::Objected(leak_transfer::Objection::SecretAddress),
      }
    },
    leak_language::Statement::Store(size, address, x) => {
      let address0 = leak_transfer::value_in(a, address);
      match (leak_value::is_public(&address0)) {
        true => leak_transfer::store(p, a, &address0, &leak_language::width(size), &leak_transfer::value_in(a, x)),
        false => leak_transfer::Result::Objected(leak_transfer::Objection::SecretAddress),
      }
    },
    leak_language::Statement::Copy(target, from, length) => {
      let from0 = leak_transfer::value_in(a, from);
      match (leak_value::is_public(&from0)) {
        true => leak_transfer::store_many(p, a, &leak_transfer::value_in(a, target), &leak_transfer::value_in(a, length), &leak_transfer::Source::From(Clone::clone(&from0))),
        false => leak_transfer::Result::Objected(leak_transfer::Objection::SecretAddress),
      }
    },
    leak_language::Statement::Fill(target, x, length) => leak_transfer::store_many(p, a, &leak_transfer::value_in(a, target), &leak_transfer::value_in(a, length), &leak_transfer::Source::Uniform(leak_transfer::filling(&leak_transfer::value_in(a, x)))),
    leak_language::Statement::Observe(x) => match (leak_value::is_public(&leak_transfer::value_in(a, x))) {
      true => leak_transfer::Result::Done(Clone::clone(a)),
      false => leak_transfer::Result::Objected(leak_transfer::Objection::SecretOperand),
    },
    leak_language::Statement::Reveal(v) => {
      let x = leak_value::variable((match a { leak_transfer::Fact { symbols: _, known: _, values: values, contents: _ } => values }), v);
      leak_transfer::Result::Done(leak_transfer::bind(a, v, &leak_value::Value { public_bits: Int::small(64), origin: match (&x) {
          leak_value::Value { public_bits: _, origin: origin, number_of: _ } => Clone::clone(origin),
        }, number_of: match (&x) {
          leak_value::Value { public_bits: _, origin: _, number_of: number_of } => Clone::clone(number_of),
        } }))
    },
    leak_language::Statement::RevealBytes(address, length) => leak_transfer::store_many(p, a, &leak_transfer::value_in(a, address), &leak_transfer::value_in(a, length), &leak_transfer::Source::Uniform(leak_memory::Content::Public)),
    leak_language::Statement::Name(v, bits) => leak_transfer::Result::Done(leak_transfer::name(p, a, v, bits)),
  }
}

pub fn transfer_all(p: &leak_transfer::Subject, a: &leak_transfer::Fact, cs: &List<leak_language::Statement>) -> leak_transfer::Result {
  let mut p = p;
  let mut a = Clone::clone(a);
  let mut cs = cs;
  loop {
    let __next = match List::split(cs) {
      None => return leak_transfer::Result::Done(a),
      Some((c, rest)) => match (leak_transfer::transfer(p, &a, c)) {
        leak_transfer::Result::Done(a0) => (p, a0, rest, ),
        leak_transfer::Result::Objected(why) => return leak_transfer::Result::Objected(why),
      },
    };
    (p, a, cs, ) = __next;
  }
}

pub fn update(a: &leak_transfer::Fact, at_: &leak_transfer::Place, size: &Int, exact: &leak_memory::Runs, new_plain: &bool) -> leak_transfer::Fact {
  leak_transfer::overwrite(a, at_, &match (Int::leb((match at_ { leak_transfer::Place { place_block: _, place_lo: _, place_hi: place_hi } => place_hi }), &Int::add((match at_ { leak_transfer::Place { place_block: _, place_lo: place_lo, place_hi: _ } => place_lo }), size))) {
    true => Clone::clone(exact),
    false => match (new_plain) {
      true => leak_memory::blur(&leak_memory::skip((match at_ { leak_transfer::Place { place_block: _, place_lo: place_lo, place_hi: _ } => place_lo }), &leak_transfer::runs_in(a, (match at_ { leak_transfer::Place { place_block: place_block, place_lo: _, place_hi: _ } => place_block })))),
      false => List::new(),
    },
  })
}

pub fn useless(v: &leak_value::Value) -> bool {
  match (Int::eqb((match v { leak_value::Value { public_bits: public_bits, origin: _, number_of: _ } => public_bits }), &Int::small(0))) {
    true => match ((match v { leak_value::Value { public_bits: _, origin: _, number_of: number_of } => number_of })) {
      leak_value::Number::Any => true,
      leak_value::Number::Form(a) => match (a) {
        leak_linear::Linear { terms_of: terms_of, least: lo, most: hi } => match List::split(terms_of) {
          None => Int::ltb(&Int::small(1048576), &Int::sub(hi, lo)),
          Some((_, _)) => false,
        },
      },
      leak_value::Number::Truth(_, _, _) => false,
    },
    false => false,
  }
}

pub fn value_in(a: &leak_transfer::Fact, e: &leak_language::Expression) -> leak_value::Value {
  leak_value::evaluate((match a { leak_transfer::Fact { symbols: _, known: known, values: _, contents: _ } => known }), (match a { leak_transfer::Fact { symbols: _, known: _, values: values, contents: _ } => values }), e)
}

pub fn within(k: &leak_linear::Knowledge, b: &leak_transfer::Block, i: &Int, address: &leak_linear::Linear, length: &leak_linear::Linear) -> Option<leak_transfer::Place> {
  match (leak_linear::window(k, &Int::small(18446744073709551616), &Int::small(0), &leak_linear::minus(address, &leak_transfer::linear_from((match b { leak_transfer::Block { block_base: block_base, block_size: _, tag: _ } => block_base }))))) {
    Some(offset) => {
      let last = leak_linear::plus(&offset, length);
      {
        let excess = leak_linear::minus(&last, &leak_transfer::linear_from((match b { leak_transfer::Block { block_base: _, block_size: block_size, tag: _ } => block_size })));
        match (leak_linear::at_most(k, &Int::small(1), (match &excess { leak_linear::Linear { terms_of: terms_of, least: _, most: _ } => terms_of }), &Int::opp((match &excess { leak_linear::Linear { terms_of: _, least: _, most: most } => most })))) {
          true => match (leak_linear::upper(k, &Int::small(-1), (match &offset { leak_linear::Linear { terms_of: terms_of, least: _, most: _ } => terms_of }))) {
            Some(l) => match (leak_linear::upper(k, &Int::small(1), (match &last { leak_linear::Linear { terms_of: terms_of, least: _, most: _ } => terms_of }))) {
              Some(u) => Some(leak_transfer::Place { place_block: Clone::clone(i), place_lo: Int::sub((match &offset { leak_linear::Linear { terms_of: _, least: least, most: _ } => least }), &l), place_hi: Int::add((match &last { leak_linear::Linear { terms_of: _, least: _, most: most } => most }), &u) }),
              None => None,
            },
            None => None,
          },
          false => None,
        }
      }
    },
    None => None,
  }
}
