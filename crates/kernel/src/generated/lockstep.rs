//! Extracted from `Limbsmith.Flow.Lockstep`. Do not edit.

use crate::prelude::*;

pub fn distance(a: &dag::Affine, from: &dag::Affine) -> Option<Int> {
  match (match (dag::same_cells((match a { dag::Affine { base: base, scale: _, shift: _ } => base }), (match from { dag::Affine { base: base, scale: _, shift: _ } => base }))) {
    true => Int::eqb((match a { dag::Affine { base: _, scale: scale, shift: _ } => scale }), (match from { dag::Affine { base: _, scale: scale, shift: _ } => scale })),
    false => false,
  }) {
    true => Some(term::with_sign(&Int::small(8), &state::wrap(&Int::sub((match a { dag::Affine { base: _, scale: _, shift: shift } => shift }), (match from { dag::Affine { base: _, scale: _, shift: shift } => shift }))))),
    false => None,
  }
}

pub fn entry_rsp() -> dag::Affine {
  thread_local!(static VALUE: dag::Affine = dag::Affine { base: dag::parts(&dag::Whole::Given(term::Origin::Initial), &instruction::rsp(), &Int::small(8)), scale: Int::small(1), shift: Int::small(0) });
  VALUE.with(Clone::clone)
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Errand {
  pub is_store: bool,
  pub position: Int,
  pub promised: Int,
  pub errand_address: dag::Cells,
  pub errand_value: dag::Cells,
}
impl Term for Errand {
  fn write(&self, out: &mut String) {
    match *self {
      lockstep::Errand { is_store: ref x0, position: ref x1, promised: ref x2, errand_address: ref x3, errand_value: ref x4 } => write_application(out, "@Limbsmith.Flow.Lockstep.Errand", &[x0, x1, x2, x3, x4]),
    }
  }
}

pub fn find_load(a: &dag::Cells, n: &Int, list_: &List<lockstep::Errand>) -> Option<lockstep::Errand> {
  let mut a = a;
  let mut n = n;
  let mut list_ = list_;
  loop {
    let __next = match List::split(list_) {
      None => return None,
      Some((e, rest)) => match ((match e { lockstep::Errand { is_store: is_store, position: _, promised: _, errand_address: _, errand_value: _ } => is_store })) {
        true => return None,
        false => match (match (dag::same_cells(a, (match e { lockstep::Errand { is_store: _, position: _, promised: _, errand_address: errand_address, errand_value: _ } => errand_address }))) {
          true => Int::eqb(&datatypes::length((match e { lockstep::Errand { is_store: _, position: _, promised: _, errand_address: _, errand_value: errand_value } => errand_value })), n),
          false => false,
        }) {
          true => return Some(Clone::clone(e)),
          false => (a, n, rest, ),
        },
      },
    };
    (a, n, list_, ) = __next;
  }
}

pub fn frame_offset(c: &lockstep::Setting, a: &dag::Affine) -> Option<Int> {
  match (lockstep::offset_within(a, (match c { lockstep::Setting { text_of: _, pool_size: _, layout: _, upper: _, limit: _, base_address: base_address, assumed: _ } => base_address }), &Int::small(0), &Int::small(-8), (match c { lockstep::Setting { text_of: _, pool_size: _, layout: _, upper: upper, limit: _, base_address: _, assumed: _ } => upper }))) {
    Some(offset) => Some(offset),
    None => lockstep::offset_within(a, &lockstep::entry_rsp(), (match (match c { lockstep::Setting { text_of: _, pool_size: _, layout: layout, upper: _, limit: _, base_address: _, assumed: _ } => layout }) { stack_frame::Frame { drop: drop, frame_alignment: _, slots: _ } => drop }), (match c { lockstep::Setting { text_of: _, pool_size: _, layout: _, upper: upper, limit: _, base_address: _, assumed: _ } => upper }), (match c { lockstep::Setting { text_of: _, pool_size: _, layout: _, upper: _, limit: limit, base_address: _, assumed: _ } => limit })),
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Halt {
  Arrived,
  Forked(dag::Cells, Int, Int),
  Left(dag::Cells),
}
impl Term for Halt {
  fn write(&self, out: &mut String) {
    match *self {
      lockstep::Halt::Arrived => write_application(out, "@Limbsmith.Flow.Lockstep.Arrived", &[]),
      lockstep::Halt::Forked(ref x0, ref x1, ref x2) => write_application(out, "@Limbsmith.Flow.Lockstep.Forked", &[x0, x1, x2]),
      lockstep::Halt::Left(ref x0) => write_application(out, "@Limbsmith.Flow.Lockstep.Left", &[x0]),
    }
  }
}

pub fn is_slot(c: &lockstep::Setting, offset: &Int, n: &Int) -> bool {
  {
    let end_ = Int::add(offset, &Int::clone(n));
    match (match (Int::leb(&Int::small(-8), offset)) {
      true => Int::leb(&end_, (match (match c { lockstep::Setting { text_of: _, pool_size: _, layout: layout, upper: _, limit: _, base_address: _, assumed: _ } => layout }) { stack_frame::Frame { drop: _, frame_alignment: _, slots: slots } => slots })),
      false => false,
    }) {
      true => true,
      false => match (Int::leb((match c { lockstep::Setting { text_of: _, pool_size: _, layout: _, upper: upper, limit: _, base_address: _, assumed: _ } => upper }), offset)) {
        true => Int::leb(&end_, (match c { lockstep::Setting { text_of: _, pool_size: _, layout: _, upper: _, limit: limit, base_address: _, assumed: _ } => limit })),
        false => false,
      },
    }
  }
}

pub fn load_cells(c: &lockstep::Setting, g: &dag::Dag, pc: &Int, p: &lockstep::Picture, alignment: &Int, a: &dag::Cells, n: &Int) -> lockstep::Verdict<(lockstep::Picture, dag::Cells)> {
  {
    let address = normalize::as_affine(g, &Int::small(8), a);
    match (lockstep::slot_offset(c, &address, n)) {
      Some(offset) => match (lockstep::stack_top(c, g, pc, p, &offset)) {
        lockstep::Verdict::Accepted(top) => match (lockstep::slot_aligned(c, alignment, &offset)) {
          true => lockstep::Verdict::Accepted((lockstep::marked(p, &lockstep::Mark::Touched(false, lockstep::Spot::InFrame(Clone::clone(&offset)), Clone::clone(n), top)), lockstep::slot_cells((match p { lockstep::Picture { held: _, flagged: _, spilled: spilled, agenda: _, marks: _ } => spilled }), &offset, n))),
          false => lockstep::Verdict::Rejected(Clone::clone(pc), lockstep::Reason::NotAligned),
        },
        lockstep::Verdict::Rejected(offset0, why) => lockstep::Verdict::Rejected(offset0, why),
      },
      None => match (lockstep::stack_top(c, g, pc, p, &Int::small(0))) {
        lockstep::Verdict::Accepted(top) => match (lockstep::offset_within(&address, &lockstep::pool_address(), &Int::small(0), &Int::small(0), &Int::sub(&Int::add((match c { lockstep::Setting { text_of: _, pool_size: pool_size, layout: _, upper: _, limit: _, base_address: _, assumed: _ } => pool_size }), &Int::small(1)), &Int::clone(&Int::max(n, &Int::small(1)))))) {
          Some(offset) => match (match (stack_frame::divides(alignment, &Int::small(32))) {
            true => stack_frame::divides(alignment, &offset),
            false => false,
          }) {
            true => lockstep::Verdict::Accepted((lockstep::marked(p, &lockstep::Mark::Touched(false, lockstep::Spot::InPool(Clone::clone(&offset)), Clone::clone(n), top)), dag::constants(&term::resize(n, &list::skipn(&Int::to_natural(&offset), (match (match c { lockstep::Setting { text_of: text_of, pool_size: _, layout: _, upper: _, limit: _, base_address: _, assumed: _ } => text_of }) { target::Text { lines: _, pool: pool } => pool })))))),
            false => lockstep::Verdict::Rejected(Clone::clone(pc), lockstep::Reason::NotAligned),
          },
          None => match (lockstep::find_load(a, n, (match p { lockstep::Picture { held: _, flagged: _, spilled: _, agenda: agenda, marks: _ } => agenda }))) {
            Some(e) => match (stack_frame::divides(alignment, (match &e { lockstep::Errand { is_store: _, position: _, promised: promised, errand_address: _, errand_value: _ } => promised }))) {
              true => lockstep::Verdict::Accepted((lockstep::marked(p, &lockstep::Mark::Touched(false, lockstep::Spot::AsSource(match (&e) {
                lockstep::Errand { is_store: _, position: position, promised: _, errand_address: _, errand_value: _ } => Clone::clone(position),
              }), Clone::clone(n), top)), match (&e) {
                lockstep::Errand { is_store: _, position: _, promised: _, errand_address: _, errand_value: errand_value } => Clone::clone(errand_value),
              })),
              false => lockstep::Verdict::Rejected(Clone::clone(pc), lockstep::Reason::NotAligned),
            },
            None => lockstep::Verdict::Rejected(Clone::clone(pc), lockstep::Reason::NoSuchLoad(Clone::clone(g), Clone::clone(a))),
          },
        },
        lockstep::Verdict::Rejected(offset, why) => lockstep::Verdict::Rejected(offset, why),
      },
    }
  }
}

pub fn machine_names(p: &lockstep::Picture, temps: &table::Table<dag::Cells>, l: &term::Leaf) -> dag::Cells {
  {
    let n = (match l { term::Leaf { origin_of: _, leaf_id: _, leaf_size: leaf_size } => leaf_size });
    match ((match l { term::Leaf { origin_of: origin_of, leaf_id: _, leaf_size: _ } => origin_of })) {
      term::Origin::Var => dag::cut(n, &match (table::lookup(temps, (match l { term::Leaf { origin_of: _, leaf_id: leaf_id, leaf_size: _ } => leaf_id }))) {
        Some(v) => v,
        None => List::new(),
      }),
      term::Origin::Symbol => dag::parts(&dag::Whole::Given(term::Origin::Symbol), (match l { term::Leaf { origin_of: _, leaf_id: leaf_id, leaf_size: _ } => leaf_id }), n),
      term::Origin::Register => dag::cut(n, &lockstep::register_cells(p, (match l { term::Leaf { origin_of: _, leaf_id: leaf_id, leaf_size: _ } => leaf_id }))),
      term::Origin::Code => dag::parts(&dag::Whole::Given(term::Origin::Code), (match l { term::Leaf { origin_of: _, leaf_id: leaf_id, leaf_size: _ } => leaf_id }), n),
      _ => dag::cut(n, &List::new()),
    }
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Mark {
  Fetched(Int),
  Touched(bool, lockstep::Spot, Int, Int),
}
impl Term for Mark {
  fn write(&self, out: &mut String) {
    match *self {
      lockstep::Mark::Fetched(ref x0) => write_application(out, "@Limbsmith.Flow.Lockstep.Fetched", &[x0]),
      lockstep::Mark::Touched(ref x0, ref x1, ref x2, ref x3) => write_application(out, "@Limbsmith.Flow.Lockstep.Touched", &[x0, x1, x2, x3]),
    }
  }
}

pub fn marked(p: &lockstep::Picture, m: &lockstep::Mark) -> lockstep::Picture {
  lockstep::Picture { held: match (p) {
      lockstep::Picture { held: held, flagged: _, spilled: _, agenda: _, marks: _ } => Clone::clone(held),
    }, flagged: match (p) {
      lockstep::Picture { held: _, flagged: flagged, spilled: _, agenda: _, marks: _ } => Clone::clone(flagged),
    }, spilled: match (p) {
      lockstep::Picture { held: _, flagged: _, spilled: spilled, agenda: _, marks: _ } => Clone::clone(spilled),
    }, agenda: match (p) {
      lockstep::Picture { held: _, flagged: _, spilled: _, agenda: agenda, marks: _ } => Clone::clone(agenda),
    }, marks: List::cons(Clone::clone(m), match (p) {
      lockstep::Picture { held: _, flagged: _, spilled: _, agenda: _, marks: marks } => Clone::clone(marks),
    }) }
}

pub fn next_store(list_: &List<lockstep::Errand>) -> Option<(lockstep::Errand, List<lockstep::Errand>)> {
  let mut list_ = list_;
  loop {
    let __next = match List::split(list_) {
      None => return None,
      Some((e, rest)) => match ((match e { lockstep::Errand { is_store: is_store, position: _, promised: _, errand_address: _, errand_value: _ } => is_store })) {
        true => return Some((Clone::clone(e), Clone::clone(rest))),
        false => (rest, ),
      },
    };
    (list_, ) = __next;
  }
}

pub fn offset_within(a: &dag::Affine, from: &dag::Affine, bias: &Int, low: &Int, high: &Int) -> Option<Int> {
  match (lockstep::distance(a, from)) {
    Some(d) => match (match (Int::leb(low, &Int::add(&d, bias))) {
      true => Int::ltb(&Int::add(&d, bias), high),
      false => false,
    }) {
      true => Some(Int::add(&d, bias)),
      false => None,
    },
    None => None,
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
  pub held: table::Table<dag::Cells>,
  pub flagged: table::Table<Option<dag::Cells>>,
  pub spilled: table::Table<dag::Cell>,
  pub agenda: List<lockstep::Errand>,
  pub marks: List<lockstep::Mark>,
}
impl Term for Picture {
  fn write(&self, out: &mut String) {
    match *self {
      lockstep::Picture { held: ref x0, flagged: ref x1, spilled: ref x2, agenda: ref x3, marks: ref x4 } => write_application(out, "@Limbsmith.Flow.Lockstep.Picture", &[x0, x1, x2, x3, x4]),
    }
  }
}

pub fn pool_address() -> dag::Affine {
  thread_local!(static VALUE: dag::Affine = dag::Affine { base: dag::parts(&dag::Whole::Given(term::Origin::Symbol), &Int::small(0), &Int::small(8)), scale: Int::small(1), shift: Int::small(0) });
  VALUE.with(Clone::clone)
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
  Differs(lockstep::Subject, dag::Dag, dag::Cells, dag::Cells),
  NoSuchLoad(dag::Dag, dag::Cells),
  NoSuchStore,
  MissingStore,
  NotAligned,
  MayFault,
  FlagUndefined,
  LostStackPointer,
  OutsideFrame(source::Place),
  NotKept(source::Place),
  NoLine,
  WrongTransfer,
  Endless,
  NoBoundary,
  BadFrame,
  Cyclic,
}
impl Term for Reason {
  fn write(&self, out: &mut String) {
    match *self {
      lockstep::Reason::Differs(ref x0, ref x1, ref x2, ref x3) => write_application(out, "@Limbsmith.Flow.Lockstep.Differs", &[x0, x1, x2, x3]),
      lockstep::Reason::NoSuchLoad(ref x0, ref x1) => write_application(out, "@Limbsmith.Flow.Lockstep.NoSuchLoad", &[x0, x1]),
      lockstep::Reason::NoSuchStore => write_application(out, "@Limbsmith.Flow.Lockstep.NoSuchStore", &[]),
      lockstep::Reason::MissingStore => write_application(out, "@Limbsmith.Flow.Lockstep.MissingStore", &[]),
      lockstep::Reason::NotAligned => write_application(out, "@Limbsmith.Flow.Lockstep.NotAligned", &[]),
      lockstep::Reason::MayFault => write_application(out, "@Limbsmith.Flow.Lockstep.MayFault", &[]),
      lockstep::Reason::FlagUndefined => write_application(out, "@Limbsmith.Flow.Lockstep.FlagUndefined", &[]),
      lockstep::Reason::LostStackPointer => write_application(out, "@Limbsmith.Flow.Lockstep.LostStackPointer", &[]),
      lockstep::Reason::OutsideFrame(ref x0) => write_application(out, "@Limbsmith.Flow.Lockstep.OutsideFrame", &[x0]),
      lockstep::Reason::NotKept(ref x0) => write_application(out, "@Limbsmith.Flow.Lockstep.NotKept", &[x0]),
      lockstep::Reason::NoLine => write_application(out, "@Limbsmith.Flow.Lockstep.NoLine", &[]),
      lockstep::Reason::WrongTransfer => write_application(out, "@Limbsmith.Flow.Lockstep.WrongTransfer", &[]),
      lockstep::Reason::Endless => write_application(out, "@Limbsmith.Flow.Lockstep.Endless", &[]),
      lockstep::Reason::NoBoundary => write_application(out, "@Limbsmith.Flow.Lockstep.NoBoundary", &[]),
      lockstep::Reason::BadFrame => write_application(out, "@Limbsmith.Flow.Lockstep.BadFrame", &[]),
      lockstep::Reason::Cyclic => write_application(out, "@Limbsmith.Flow.Lockstep.Cyclic", &[]),
    }
  }
}

pub fn register_cells(p: &lockstep::Picture, r: &Int) -> dag::Cells {
  match (table::lookup((match p { lockstep::Picture { held: held, flagged: _, spilled: _, agenda: _, marks: _ } => held }), r)) {
    Some(v) => v,
    None => dag::parts(&dag::Whole::Given(term::Origin::Register), r, &Int::small(8)),
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setting {
  pub text_of: target::Text,
  pub pool_size: Int,
  pub layout: stack_frame::Frame,
  pub upper: Int,
  pub limit: Int,
  pub base_address: dag::Affine,
  pub assumed: List<dag::Cells>,
}
impl Term for Setting {
  fn write(&self, out: &mut String) {
    match *self {
      lockstep::Setting { text_of: ref x0, pool_size: ref x1, layout: ref x2, upper: ref x3, limit: ref x4, base_address: ref x5, assumed: ref x6 } => write_application(out, "@Limbsmith.Flow.Lockstep.Setting", &[x0, x1, x2, x3, x4, x5, x6]),
    }
  }
}

pub fn slot_aligned(c: &lockstep::Setting, alignment: &Int, offset: &Int) -> bool {
  match (Int::ltb(offset, (match c { lockstep::Setting { text_of: _, pool_size: _, layout: _, upper: upper, limit: _, base_address: _, assumed: _ } => upper }))) {
    true => match (stack_frame::divides(alignment, (match (match c { lockstep::Setting { text_of: _, pool_size: _, layout: layout, upper: _, limit: _, base_address: _, assumed: _ } => layout }) { stack_frame::Frame { drop: _, frame_alignment: frame_alignment, slots: _ } => frame_alignment }))) {
      true => stack_frame::divides(alignment, offset),
      false => false,
    },
    false => match (stack_frame::divides(alignment, &Int::small(16))) {
      true => stack_frame::divides(alignment, &Int::add(&Int::sub(offset, (match (match c { lockstep::Setting { text_of: _, pool_size: _, layout: layout, upper: _, limit: _, base_address: _, assumed: _ } => layout }) { stack_frame::Frame { drop: drop, frame_alignment: _, slots: _ } => drop })), &Int::small(8))),
      false => false,
    },
  }
}

pub fn slot_cells(t: &table::Table<dag::Cell>, offset: &Int, n: &Int) -> dag::Cells {
  match Int::as_nat(n) {
    None => List::new(),
    Some(n0) => List::cons(match (map::find_at(t, offset)) {
      Some(x) => x,
      None => dag::Cell::Slot(Clone::clone(offset)),
    }, lockstep::slot_cells(t, &Int::add(offset, &Int::small(1)), &n0)),
  }
}

pub fn slot_offset(c: &lockstep::Setting, a: &dag::Affine, n: &Int) -> Option<Int> {
  match (lockstep::frame_offset(c, a)) {
    Some(offset) => match (lockstep::is_slot(c, &offset, n)) {
      true => Some(Clone::clone(&offset)),
      false => None,
    },
    None => None,
  }
}

pub fn source_names(arrays: &dag::Cells, vars: &table::Table<dag::Cells>, l: &term::Leaf) -> dag::Cells {
  {
    let n = (match l { term::Leaf { origin_of: _, leaf_id: _, leaf_size: leaf_size } => leaf_size });
    match ((match l { term::Leaf { origin_of: origin_of, leaf_id: _, leaf_size: _ } => origin_of })) {
      term::Origin::Var => match (table::lookup(vars, (match l { term::Leaf { origin_of: _, leaf_id: leaf_id, leaf_size: _ } => leaf_id }))) {
        Some(v) => dag::cut(n, &v),
        None => dag::parts(&dag::Whole::Given(term::Origin::Var), (match l { term::Leaf { origin_of: _, leaf_id: leaf_id, leaf_size: _ } => leaf_id }), n),
      },
      term::Origin::Locals => dag::cut(n, arrays),
      term::Origin::Register => dag::cut(n, &List::new()),
      x => dag::parts(&dag::Whole::Given(Clone::clone(x)), (match l { term::Leaf { origin_of: _, leaf_id: leaf_id, leaf_size: _ } => leaf_id }), n),
    }
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Spot {
  InFrame(Int),
  InPool(Int),
  AsSource(Int),
}
impl Term for Spot {
  fn write(&self, out: &mut String) {
    match *self {
      lockstep::Spot::InFrame(ref x0) => write_application(out, "@Limbsmith.Flow.Lockstep.InFrame", &[x0]),
      lockstep::Spot::InPool(ref x0) => write_application(out, "@Limbsmith.Flow.Lockstep.InPool", &[x0]),
      lockstep::Spot::AsSource(ref x0) => write_application(out, "@Limbsmith.Flow.Lockstep.AsSource", &[x0]),
    }
  }
}

pub fn stack_top(c: &lockstep::Setting, g: &dag::Dag, pc: &Int, p: &lockstep::Picture, lowest: &Int) -> lockstep::Verdict<Int> {
  match (lockstep::frame_offset(c, &normalize::as_affine(g, &Int::small(8), &lockstep::register_cells(p, &instruction::rsp())))) {
    Some(top) => match (Int::leb(&top, lowest)) {
      true => lockstep::Verdict::Accepted(Clone::clone(&top)),
      false => lockstep::Verdict::Rejected(Clone::clone(pc), lockstep::Reason::LostStackPointer),
    },
    None => lockstep::Verdict::Rejected(Clone::clone(pc), lockstep::Reason::LostStackPointer),
  }
}

pub fn store_cells(c: &lockstep::Setting, g: &dag::Dag, pc: &Int, p: &lockstep::Picture, alignment: &Int, a: &dag::Cells, v: &dag::Cells) -> lockstep::Verdict<lockstep::Picture> {
  {
    let n = datatypes::length(v);
    match (lockstep::slot_offset(c, &normalize::as_affine(g, &Int::small(8), a), &n)) {
      Some(offset) => match (lockstep::stack_top(c, g, pc, p, &offset)) {
        lockstep::Verdict::Accepted(top) => match (lockstep::slot_aligned(c, alignment, &offset)) {
          true => lockstep::Verdict::Accepted(lockstep::Picture { held: match (p) {
              lockstep::Picture { held: held, flagged: _, spilled: _, agenda: _, marks: _ } => Clone::clone(held),
            }, flagged: match (p) {
              lockstep::Picture { held: _, flagged: flagged, spilled: _, agenda: _, marks: _ } => Clone::clone(flagged),
            }, spilled: map::fill((match p { lockstep::Picture { held: _, flagged: _, spilled: spilled, agenda: _, marks: _ } => spilled }), &offset, v), agenda: match (p) {
              lockstep::Picture { held: _, flagged: _, spilled: _, agenda: agenda, marks: _ } => Clone::clone(agenda),
            }, marks: List::cons(lockstep::Mark::Touched(true, lockstep::Spot::InFrame(Clone::clone(&offset)), Clone::clone(&n), top), match (p) {
              lockstep::Picture { held: _, flagged: _, spilled: _, agenda: _, marks: marks } => Clone::clone(marks),
            }) }),
          false => lockstep::Verdict::Rejected(Clone::clone(pc), lockstep::Reason::NotAligned),
        },
        lockstep::Verdict::Rejected(offset0, why) => lockstep::Verdict::Rejected(offset0, why),
      },
      None => match (lockstep::stack_top(c, g, pc, p, &Int::small(0))) {
        lockstep::Verdict::Accepted(top) => match (lockstep::next_store((match p { lockstep::Picture { held: _, flagged: _, spilled: _, agenda: agenda, marks: _ } => agenda }))) {
          Some(p0) => match (p0) {
            (e, rest) => match (dag::same_cells(a, (match &e { lockstep::Errand { is_store: _, position: _, promised: _, errand_address: errand_address, errand_value: _ } => errand_address }))) {
              true => match (dag::same_cells(v, (match &e { lockstep::Errand { is_store: _, position: _, promised: _, errand_address: _, errand_value: errand_value } => errand_value }))) {
                true => match (stack_frame::divides(alignment, (match &e { lockstep::Errand { is_store: _, position: _, promised: promised, errand_address: _, errand_value: _ } => promised }))) {
                  true => lockstep::Verdict::Accepted(lockstep::Picture { held: match (p) {
                      lockstep::Picture { held: held, flagged: _, spilled: _, agenda: _, marks: _ } => Clone::clone(held),
                    }, flagged: match (p) {
                      lockstep::Picture { held: _, flagged: flagged, spilled: _, agenda: _, marks: _ } => Clone::clone(flagged),
                    }, spilled: match (p) {
                      lockstep::Picture { held: _, flagged: _, spilled: spilled, agenda: _, marks: _ } => Clone::clone(spilled),
                    }, agenda: rest, marks: List::cons(lockstep::Mark::Touched(true, lockstep::Spot::AsSource(match (&e) {
                      lockstep::Errand { is_store: _, position: position, promised: _, errand_address: _, errand_value: _ } => Clone::clone(position),
                    }), Clone::clone(&n), top), match (p) {
                      lockstep::Picture { held: _, flagged: _, spilled: _, agenda: _, marks: marks } => Clone::clone(marks),
                    }) }),
                  false => lockstep::Verdict::Rejected(Clone::clone(pc), lockstep::Reason::NotAligned),
                },
                false => lockstep::Verdict::Rejected(Clone::clone(pc), lockstep::Reason::Differs(lockstep::Subject::StoredValue, Clone::clone(g), match (&e) {
                  lockstep::Errand { is_store: _, position: _, promised: _, errand_address: _, errand_value: errand_value } => Clone::clone(errand_value),
                }, Clone::clone(v))),
              },
              false => lockstep::Verdict::Rejected(Clone::clone(pc), lockstep::Reason::Differs(lockstep::Subject::StoreAddress, Clone::clone(g), match (&e) {
                lockstep::Errand { is_store: _, position: _, promised: _, errand_address: errand_address, errand_value: _ } => Clone::clone(errand_address),
              }, Clone::clone(a))),
            },
          },
          None => lockstep::Verdict::Rejected(Clone::clone(pc), lockstep::Reason::NoSuchStore),
        },
        lockstep::Verdict::Rejected(offset, why) => lockstep::Verdict::Rejected(offset, why),
      },
    }
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stretch {
  pub last_dag: dag::Dag,
  pub last_picture: lockstep::Picture,
  pub last_offset: Int,
  pub halted: lockstep::Halt,
}
impl Term for Stretch {
  fn write(&self, out: &mut String) {
    match *self {
      lockstep::Stretch { last_dag: ref x0, last_picture: ref x1, last_offset: ref x2, halted: ref x3 } => write_application(out, "@Limbsmith.Flow.Lockstep.Stretch", &[x0, x1, x2, x3]),
    }
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Subject {
  StoreAddress,
  StoredValue,
  Condition,
  Destination,
  Contents(source::Place),
}
impl Term for Subject {
  fn write(&self, out: &mut String) {
    match *self {
      lockstep::Subject::StoreAddress => write_application(out, "@Limbsmith.Flow.Lockstep.StoreAddress", &[]),
      lockstep::Subject::StoredValue => write_application(out, "@Limbsmith.Flow.Lockstep.StoredValue", &[]),
      lockstep::Subject::Condition => write_application(out, "@Limbsmith.Flow.Lockstep.Condition", &[]),
      lockstep::Subject::Destination => write_application(out, "@Limbsmith.Flow.Lockstep.Destination", &[]),
      lockstep::Subject::Contents(ref x0) => write_application(out, "@Limbsmith.Flow.Lockstep.Contents", &[x0]),
    }
  }
}

pub fn summarize(arrays: &dag::Cells, code: &List<source::Statement>, g: &dag::Dag, vars: &table::Table<dag::Cells>, accesses: &Int, stores: &Int) -> lockstep::Summary {
  let mut arrays = arrays;
  let mut code = code;
  let mut g = Clone::clone(g);
  let mut vars = Clone::clone(vars);
  let mut accesses = accesses;
  let mut stores = stores;
  loop {
    let __next = match List::split(code) {
      None => return lockstep::Summary { summary_dag: g, final_variables: Clone::clone(&vars), errands: List::new(), assumptions: List::new() },
      Some((s, rest)) => match (s) {
        source::Statement::Assign(x, e) => match (normalize::normalize(&{
          let __1 = &vars;
          {
            let __0 = arrays;
            {
              let __0 = Clone::clone(__0);
              let __1 = Clone::clone(__1);
              Fun::new(move |__2| lockstep::source_names(&__0, &__1, __2))
            }
          }
        }, &g, e)) {
          (g0, v) => (arrays, rest, g0, table::insert(&vars, x, &v), accesses, stores, ),
        },
        source::Statement::Read(x, size, alignment, a) => match (normalize::normalize(&{
          let __4 = &vars;
          {
            let __3 = arrays;
            {
              let __3 = Clone::clone(__3);
              let __4 = Clone::clone(__4);
              Fun::new(move |__5| lockstep::source_names(&__3, &__4, __5))
            }
          }
        }, &g, a)) {
          (g0, a0) => match (dag::intern(&g0, &dag::Node::Loaded(Clone::clone(size), Clone::clone(stores), dag::cut(&Int::small(8), &a0)))) {
            (g1, v) => return lockstep::with_errand(&lockstep::Errand { is_store: false, position: Clone::clone(accesses), promised: Clone::clone(alignment), errand_address: dag::cut(&Int::small(8), &a0), errand_value: Clone::clone(&v) }, &lockstep::summarize(arrays, rest, &g1, &table::insert(&vars, x, &v), &Int::succ(&Clone::clone(accesses)), stores)),
          },
        },
        source::Statement::Write(alignment, a, e) => match (normalize::normalize(&{
          let __7 = &vars;
          {
            let __6 = arrays;
            {
              let __6 = Clone::clone(__6);
              let __7 = Clone::clone(__7);
              Fun::new(move |__8| lockstep::source_names(&__6, &__7, __8))
            }
          }
        }, &g, a)) {
          (g0, a0) => match (normalize::normalize(&{
            let __10 = &vars;
            {
              let __9 = arrays;
              {
                let __10 = Clone::clone(__10);
                let __9 = Clone::clone(__9);
                Fun::new(move |__11| lockstep::source_names(&__9, &__10, __11))
              }
            }
          }, &g0, e)) {
            (g1, v) => return lockstep::with_errand(&lockstep::Errand { is_store: true, position: Clone::clone(accesses), promised: Clone::clone(alignment), errand_address: dag::cut(&Int::small(8), &a0), errand_value: v }, &lockstep::summarize(arrays, rest, &g1, &vars, &Int::succ(&Clone::clone(accesses)), &Int::succ(&Clone::clone(stores)))),
          },
        },
        source::Statement::Assume(e) => match (normalize::normalize(&{
          let __13 = &vars;
          {
            let __12 = arrays;
            {
              let __12 = Clone::clone(__12);
              let __13 = Clone::clone(__13);
              Fun::new(move |__14| lockstep::source_names(&__12, &__13, __14))
            }
          }
        }, &g, e)) {
          (g0, v) => {
            let r = lockstep::summarize(arrays, rest, &g0, &vars, accesses, stores);
            return lockstep::Summary { summary_dag: match (&r) {
                lockstep::Summary { summary_dag: summary_dag, final_variables: _, errands: _, assumptions: _ } => Clone::clone(summary_dag),
              }, final_variables: match (&r) {
                lockstep::Summary { summary_dag: _, final_variables: final_variables, errands: _, assumptions: _ } => Clone::clone(final_variables),
              }, errands: match (&r) {
                lockstep::Summary { summary_dag: _, final_variables: _, errands: errands, assumptions: _ } => Clone::clone(errands),
              }, assumptions: List::cons(v, match (&r) {
                lockstep::Summary { summary_dag: _, final_variables: _, errands: _, assumptions: assumptions } => Clone::clone(assumptions),
              }) }
          },
        },
      },
    };
    (arrays, code, g, vars, accesses, stores, ) = __next;
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Summary {
  pub summary_dag: dag::Dag,
  pub final_variables: table::Table<dag::Cells>,
  pub errands: List<lockstep::Errand>,
  pub assumptions: List<dag::Cells>,
}
impl Term for Summary {
  fn write(&self, out: &mut String) {
    match *self {
      lockstep::Summary { summary_dag: ref x0, final_variables: ref x1, errands: ref x2, assumptions: ref x3 } => write_application(out, "@Limbsmith.Flow.Lockstep.Summary", &[x0, x1, x2, x3]),
    }
  }
}

pub fn surely_true(c: &lockstep::Setting, v: &dag::Cells) -> bool {
  match (dag::known(v)) {
    Some(bytes) => term::is_true(&bytes),
    None => list::existsb(&{
      let __0 = v;
      {
        let __0 = Clone::clone(__0);
        Fun::new(move |__1| dag::same_cells(&__0, __1))
      }
    }, (match c { lockstep::Setting { text_of: _, pool_size: _, layout: _, upper: _, limit: _, base_address: _, assumed: assumed } => assumed })),
  }
}

pub fn trace_effect(c: &lockstep::Setting, pc: &Int, x: &target::Effect, g: &dag::Dag, p: &lockstep::Picture, temps: &table::Table<dag::Cells>) -> lockstep::Verdict<((dag::Dag, lockstep::Picture), table::Table<dag::Cells>)> {
  {
    let names = {
      let __1 = temps;
      {
        let __0 = p;
        {
          let __0 = Clone::clone(__0);
          let __1 = Clone::clone(__1);
          Fun::new(move |__2| lockstep::machine_names(&__0, &__1, __2))
        }
      }
    };
    match (x) {
      target::Effect::Bind(t, e) => match (normalize::normalize(&names, g, e)) {
        (g0, v) => lockstep::Verdict::Accepted(((g0, Clone::clone(p)), table::insert(temps, t, &v))),
      },
      target::Effect::ToRegister(r, e) => match (normalize::normalize(&names, g, e)) {
        (g0, v) => lockstep::Verdict::Accepted(((g0, lockstep::with_register(p, r, &dag::cut(&Int::small(8), &v))), Clone::clone(temps))),
      },
      target::Effect::FromFlag(t, f) => match (table::lookup((match p { lockstep::Picture { held: _, flagged: flagged, spilled: _, agenda: _, marks: _ } => flagged }), &state::flag_index(f))) {
        Some(o) => match (o) {
          Some(v) => lockstep::Verdict::Accepted(((Clone::clone(g), Clone::clone(p)), table::insert(temps, t, &dag::cut(&Int::small(1), &v)))),
          None => lockstep::Verdict::Rejected(Clone::clone(pc), lockstep::Reason::FlagUndefined),
        },
        None => lockstep::Verdict::Rejected(Clone::clone(pc), lockstep::Reason::FlagUndefined),
      },
      target::Effect::ToFlag(f, e) => match (normalize::normalize(&names, g, e)) {
        (g0, v) => lockstep::Verdict::Accepted(((g0, lockstep::with_flag(p, f, &Some(v))), Clone::clone(temps))),
      },
      target::Effect::Forget(f) => lockstep::Verdict::Accepted(((Clone::clone(g), lockstep::with_flag(p, f, &None)), Clone::clone(temps))),
      target::Effect::FromMemory(t, n, alignment, a) => match (normalize::normalize(&names, g, a)) {
        (g0, a0) => match (lockstep::load_cells(c, &g0, pc, p, alignment, &dag::cut(&Int::small(8), &a0), n)) {
          lockstep::Verdict::Accepted(x0) => match (x0) {
            (p0, v) => lockstep::Verdict::Accepted(((Clone::clone(&g0), p0), table::insert(temps, t, &v))),
          },
          lockstep::Verdict::Rejected(offset, why) => lockstep::Verdict::Rejected(offset, why),
        },
      },
      target::Effect::ToMemory(alignment, a, e) => match (normalize::normalize(&names, g, a)) {
        (g0, a0) => match (normalize::normalize(&names, &g0, e)) {
          (g1, v) => match (lockstep::store_cells(c, &g1, pc, p, alignment, &dag::cut(&Int::small(8), &a0), &v)) {
            lockstep::Verdict::Accepted(p0) => lockstep::Verdict::Accepted(((Clone::clone(&g1), p0), Clone::clone(temps))),
            lockstep::Verdict::Rejected(offset, why) => lockstep::Verdict::Rejected(offset, why),
          },
        },
      },
      target::Effect::FaultUnless(e) => match (normalize::normalize(&names, g, e)) {
        (g0, v) => match (lockstep::surely_true(c, &v)) {
          true => lockstep::Verdict::Accepted(((g0, Clone::clone(p)), Clone::clone(temps))),
          false => lockstep::Verdict::Rejected(Clone::clone(pc), lockstep::Reason::MayFault),
        },
      },
    }
  }
}

pub fn trace_effects(c: &lockstep::Setting, pc: &Int, xs: &List<target::Effect>, g: &dag::Dag, p: &lockstep::Picture, temps: &table::Table<dag::Cells>) -> lockstep::Verdict<((dag::Dag, lockstep::Picture), table::Table<dag::Cells>)> {
  let mut c = c;
  let mut pc = pc;
  let mut xs = xs;
  let mut g = Clone::clone(g);
  let mut p = Clone::clone(p);
  let mut temps = Clone::clone(temps);
  loop {
    let __next = match List::split(xs) {
      None => return lockstep::Verdict::Accepted(((g, p), temps)),
      Some((x, rest)) => match (lockstep::trace_effect(c, pc, x, &g, &p, &temps)) {
        lockstep::Verdict::Accepted(x0) => match (x0) {
          (p0, temps0) => match (p0) {
            (g0, p1) => (c, pc, rest, g0, p1, temps0, ),
          },
        },
        lockstep::Verdict::Rejected(offset, why) => return lockstep::Verdict::Rejected(offset, why),
      },
    };
    (c, pc, xs, g, p, temps, ) = __next;
  }
}

pub fn trace_lines(fuel: &Int, c: &lockstep::Setting, goal: &Int, pc: &Int, g: &dag::Dag, p: &lockstep::Picture) -> lockstep::Verdict<lockstep::Stretch> {
  let mut fuel = Clone::clone(fuel);
  let mut c = c;
  let mut goal = goal;
  let mut pc = Clone::clone(pc);
  let mut g = Clone::clone(g);
  let mut p = Clone::clone(p);
  loop {
    let __next = match (Int::eqb(&pc, goal)) {
      true => return lockstep::Verdict::Accepted(lockstep::Stretch { last_dag: g, last_picture: p, last_offset: Clone::clone(&pc), halted: lockstep::Halt::Arrived }),
      false => match Int::as_nat(&fuel) {
        None => return lockstep::Verdict::Rejected(Clone::clone(&pc), lockstep::Reason::Endless),
        Some(fuel0) => match (map::find_at((match (match c { lockstep::Setting { text_of: text_of, pool_size: _, layout: _, upper: _, limit: _, base_address: _, assumed: _ } => text_of }) { target::Text { lines: lines, pool: _ } => lines }), &state::wrap(&pc))) {
          Some(l) => match (lockstep::trace_effects(c, &pc, (match &l { target::Line { effects: effects, then_: _ } => effects }), &g, &lockstep::marked(&p, &lockstep::Mark::Fetched(Clone::clone(&pc))), &table::empty_table())) {
            lockstep::Verdict::Accepted(x) => match (x) {
              (p0, temps) => match (p0) {
                (g0, p1) => match ((match &l { target::Line { effects: _, then_: then_ } => then_ })) {
                  target::Transfer::Goto(next) => (fuel0, c, goal, Clone::clone(next), g0, Clone::clone(&p1), ),
                  target::Transfer::GotoIf(e, yes, no) => match (normalize::normalize(&{
                    let __1 = &temps;
                    {
                      let __0 = &p1;
                      {
                        let __0 = Clone::clone(__0);
                        let __1 = Clone::clone(__1);
                        Fun::new(move |__2| lockstep::machine_names(&__0, &__1, __2))
                      }
                    }
                  }, &g0, e)) {
                    (g1, v) => return lockstep::Verdict::Accepted(lockstep::Stretch { last_dag: g1, last_picture: Clone::clone(&p1), last_offset: Clone::clone(&pc), halted: lockstep::Halt::Forked(v, Clone::clone(yes), Clone::clone(no)) }),
                  },
                  target::Transfer::GotoAddress(e) => match (normalize::normalize(&{
                    let __4 = &temps;
                    {
                      let __3 = &p1;
                      {
                        let __3 = Clone::clone(__3);
                        let __4 = Clone::clone(__4);
                        Fun::new(move |__5| lockstep::machine_names(&__3, &__4, __5))
                      }
                    }
                  }, &g0, e)) {
                    (g1, v) => return lockstep::Verdict::Accepted(lockstep::Stretch { last_dag: g1, last_picture: Clone::clone(&p1), last_offset: Clone::clone(&pc), halted: lockstep::Halt::Left(dag::cut(&Int::small(8), &v)) }),
                  },
                },
              },
            },
            lockstep::Verdict::Rejected(offset, why) => return lockstep::Verdict::Rejected(offset, why),
          },
          None => return lockstep::Verdict::Rejected(Clone::clone(&pc), lockstep::Reason::NoLine),
        },
      },
    };
    (fuel, c, goal, pc, g, p, ) = __next;
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict<TA> {
  Accepted(TA),
  Rejected(Int, lockstep::Reason),
}
impl<TA: Term> Term for Verdict<TA> {
  fn write(&self, out: &mut String) {
    match *self {
      lockstep::Verdict::Accepted(ref x0) => write_application(out, "@Limbsmith.Flow.Lockstep.Accepted _", &[x0]),
      lockstep::Verdict::Rejected(ref x0, ref x1) => write_application(out, "@Limbsmith.Flow.Lockstep.Rejected _", &[x0, x1]),
    }
  }
}

pub fn with_errand(e: &lockstep::Errand, r: &lockstep::Summary) -> lockstep::Summary {
  lockstep::Summary { summary_dag: match (r) {
      lockstep::Summary { summary_dag: summary_dag, final_variables: _, errands: _, assumptions: _ } => Clone::clone(summary_dag),
    }, final_variables: match (r) {
      lockstep::Summary { summary_dag: _, final_variables: final_variables, errands: _, assumptions: _ } => Clone::clone(final_variables),
    }, errands: List::cons(Clone::clone(e), match (r) {
      lockstep::Summary { summary_dag: _, final_variables: _, errands: errands, assumptions: _ } => Clone::clone(errands),
    }), assumptions: match (r) {
      lockstep::Summary { summary_dag: _, final_variables: _, errands: _, assumptions: assumptions } => Clone::clone(assumptions),
    } }
}

pub fn with_flag(p: &lockstep::Picture, f: &state::Flag, v: &Option<dag::Cells>) -> lockstep::Picture {
  lockstep::Picture { held: match (p) {
      lockstep::Picture { held: held, flagged: _, spilled: _, agenda: _, marks: _ } => Clone::clone(held),
    }, flagged: table::insert((match p { lockstep::Picture { held: _, flagged: flagged, spilled: _, agenda: _, marks: _ } => flagged }), &state::flag_index(f), v), spilled: match (p) {
      lockstep::Picture { held: _, flagged: _, spilled: spilled, agenda: _, marks: _ } => Clone::clone(spilled),
    }, agenda: match (p) {
      lockstep::Picture { held: _, flagged: _, spilled: _, agenda: agenda, marks: _ } => Clone::clone(agenda),
    }, marks: match (p) {
      lockstep::Picture { held: _, flagged: _, spilled: _, agenda: _, marks: marks } => Clone::clone(marks),
    } }
}

pub fn with_register(p: &lockstep::Picture, r: &Int, v: &dag::Cells) -> lockstep::Picture {
  lockstep::Picture { held: table::insert((match p { lockstep::Picture { held: held, flagged: _, spilled: _, agenda: _, marks: _ } => held }), r, v), flagged: match (p) {
      lockstep::Picture { held: _, flagged: flagged, spilled: _, agenda: _, marks: _ } => Clone::clone(flagged),
    }, spilled: match (p) {
      lockstep::Picture { held: _, flagged: _, spilled: spilled, agenda: _, marks: _ } => Clone::clone(spilled),
    }, agenda: match (p) {
      lockstep::Picture { held: _, flagged: _, spilled: _, agenda: agenda, marks: _ } => Clone::clone(agenda),
    }, marks: match (p) {
      lockstep::Picture { held: _, flagged: _, spilled: _, agenda: _, marks: marks } => Clone::clone(marks),
    } }
}
