//! Extracted from `Limbsmith.Drivers.Chain`. Do not edit.

use crate::prelude::*;

pub fn chain_loops(chain: &List<chain::Link>) -> List<script::Loop> {
  list::flat_map(&{
    Fun::new(move |__0| chain::link_loops(__0))
  }, chain)
}

pub fn computes(chain: &List<chain::Link>, powers: &List<(Int, Int)>) -> bool {
  match (chain::exponents_after(&table::insert(&table::empty_table(), &script::operand_slot(), &Int::small(1)), chain)) {
    Some(known) => list::forallb(&{
      let known = known;
      Fun::new(move |power| match (table::lookup(&known, (match power { (x, _) => x }))) {
        Some(e) => Int::eqb(&e, (match power { (_, y) => y })),
        None => false,
      })
    }, powers),
    None => false,
  }
}

pub fn exponents_after(known: &table::Table<Int>, chain: &List<chain::Link>) -> Option<table::Table<Int>> {
  let mut known = Clone::clone(known);
  let mut chain = chain;
  loop {
    let __next = match List::split(chain) {
      None => return Some(Clone::clone(&known)),
      Some((l, rest)) => match (chain::link_exponent(&known, l)) {
        (slot, o) => match (o) {
          Some(e) => (table::insert(&known, &slot, &e), rest, ),
          None => return None,
        },
      },
    };
    (known, chain, ) = __next;
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Link {
  Copied(Int, Int),
  Multiplied(Int, Int, Int),
  Squared(Int, Int),
  SquaredAgain(Int, Int),
}
impl Term for Link {
  fn write(&self, out: &mut String) {
    match *self {
      chain::Link::Copied(ref x0, ref x1) => write_application(out, "@Limbsmith.Drivers.Chain.Copied", &[x0, x1]),
      chain::Link::Multiplied(ref x0, ref x1, ref x2) => write_application(out, "@Limbsmith.Drivers.Chain.Multiplied", &[x0, x1, x2]),
      chain::Link::Squared(ref x0, ref x1) => write_application(out, "@Limbsmith.Drivers.Chain.Squared", &[x0, x1]),
      chain::Link::SquaredAgain(ref x0, ref x1) => write_application(out, "@Limbsmith.Drivers.Chain.SquaredAgain", &[x0, x1]),
    }
  }
}

pub fn link_exponent(known: &table::Table<Int>, l: &chain::Link) -> (Int, Option<Int>) {
  match (l) {
    chain::Link::Copied(slot, source) => (Clone::clone(slot), table::lookup(known, source)),
    chain::Link::Multiplied(slot, a, b) => (Clone::clone(slot), match (table::lookup(known, a)) {
      Some(x) => match (table::lookup(known, b)) {
        Some(y) => Some(Int::add(&x, &y)),
        None => None,
      },
      None => None,
    }),
    chain::Link::Squared(slot, source) => (Clone::clone(slot), match (table::lookup(known, source)) {
      Some(x) => Some(Int::add(&x, &x)),
      None => None,
    }),
    chain::Link::SquaredAgain(slot, repeats) => (Clone::clone(slot), match (table::lookup(known, slot)) {
      Some(x) => match (Int::leb(repeats, &Int::small(8192))) {
        true => Some(Int::mul(&x, &Int::pow(&Int::small(2), &Int::clone(repeats)))),
        false => None,
      },
      None => None,
    }),
  }
}

pub fn link_loops(l: &chain::Link) -> List<script::Loop> {
  match (l) {
    chain::Link::Copied(slot, source) => script::once(&List::cons(script::fills(&script::Kernel::CopyElement, slot, &List::cons(Clone::clone(source), List::new())), List::new())),
    chain::Link::Multiplied(slot, a, b) => script::once(&List::cons(script::fills(&script::Kernel::Library(operation::Operation::FieldMul), slot, &List::cons(Clone::clone(a), List::cons(Clone::clone(b), List::new()))), List::new())),
    chain::Link::Squared(slot, source) => script::once(&List::cons(script::fills(&script::Kernel::Library(operation::Operation::FieldSquare), slot, &List::cons(Clone::clone(source), List::new())), List::new())),
    chain::Link::SquaredAgain(slot, repeats) => chain::square_in_place(slot, repeats),
  }
}

pub fn square_in_place(slot: &Int, repeats: &Int) -> List<script::Loop> {
  script::times(repeats, &List::cons(script::fills(&script::Kernel::Library(operation::Operation::FieldSquare), slot, &List::cons(Clone::clone(slot), List::new())), List::new()))
}
