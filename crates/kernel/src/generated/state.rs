//! Extracted from `Limbsmith.Machine.State`. Do not edit.

use crate::prelude::*;

pub fn byte_at(m: &table::Table<Int>, a: &Int) -> Int {
  Int::modulo(&state::or_zero(&map::find_at(m, a)), &Int::small(256))
}

pub fn byte_of(x: &Int, i: &Int) -> Int {
  Int::modulo(&Int::div(x, &Int::pow(&Int::small(2), &Int::mul(&Int::small(8), i))), &Int::small(256))
}

pub fn data_origin(p: &state::Process, segment: &Int) -> Int {
  state::or_zero(&map::item((match p { state::Process { image_of: _, code_origin: _, data_origins: data_origins, mappings: _ } => data_origins }), segment))
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
  Fetch(Int),
  Access(bool, Int, Int, Int),
}
impl Term for Event {
  fn write(&self, out: &mut String) {
    match *self {
      state::Event::Fetch(ref x0) => write_application(out, "@Limbsmith.Machine.State.Fetch", &[x0]),
      state::Event::Access(ref x0, ref x1, ref x2, ref x3) => write_application(out, "@Limbsmith.Machine.State.Access", &[x0, x1, x2, x3]),
    }
  }
}

#[derive(Clone, Debug, PartialEq, Eq, Copy, Hash, PartialOrd, Ord)]
pub enum Flag {
  CF,
  OF,
  ZF,
  SF,
  PF,
}
impl Term for Flag {
  fn write(&self, out: &mut String) {
    match *self {
      state::Flag::CF => write_application(out, "@Limbsmith.Machine.State.CF", &[]),
      state::Flag::OF => write_application(out, "@Limbsmith.Machine.State.OF", &[]),
      state::Flag::ZF => write_application(out, "@Limbsmith.Machine.State.ZF", &[]),
      state::Flag::SF => write_application(out, "@Limbsmith.Machine.State.SF", &[]),
      state::Flag::PF => write_application(out, "@Limbsmith.Machine.State.PF", &[]),
    }
  }
}

pub fn flag_index(f: &state::Flag) -> Int {
  match (f) {
    state::Flag::CF => Int::small(0),
    state::Flag::OF => Int::small(1),
    state::Flag::ZF => Int::small(2),
    state::Flag::SF => Int::small(3),
    state::Flag::PF => Int::small(4),
  }
}

pub fn flag_value(s: &state::State, f: &state::Flag) -> Option<Int> {
  match (table::lookup((match s { state::State { rip: _, registers: _, flags: flags, memory: _, trace: _ } => flags }), &state::flag_index(f))) {
    Some(value) => value,
    None => None,
  }
}

pub fn little_endian(bytes: &List<Int>) -> Int {
  list::fold_right(&{
    Fun::new(move |b| {
      let b = Clone::clone(b);
      Fun::new(move |rest| Int::add(&b, &Int::mul(&Int::small(256), rest)))
    })
  }, &Int::small(0), bytes)
}

pub fn load(m: &table::Table<Int>, a: &Int, size: &Int) -> Int {
  state::little_endian(&list::map(&{
    let a = Clone::clone(a);
    let m = Clone::clone(m);
    Fun::new(move |i| state::byte_at(&m, &Int::add(&a, i)))
  }, &map::up_to(size)))
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mapping {
  pub mapping_start: Int,
  pub mapping_size: Int,
  pub mapping_writable: bool,
}
impl Term for Mapping {
  fn write(&self, out: &mut String) {
    match *self {
      state::Mapping { mapping_start: ref x0, mapping_size: ref x1, mapping_writable: ref x2 } => write_application(out, "@Limbsmith.Machine.State.Mapping", &[x0, x1, x2]),
    }
  }
}

pub fn or_zero(x: &Option<Int>) -> Int {
  match (x) {
    Some(x0) => Clone::clone(x0),
    None => Int::small(0),
  }
}

pub fn permits(p: &state::Process, writes: &bool, a: &Int) -> bool {
  match (match (Int::leb(&Int::small(0), a)) {
    true => Int::ltb(a, &Int::pow(&Int::small(2), &Int::small(64))),
    false => false,
  }) {
    true => list::existsb(&{
      let a = Clone::clone(a);
      let writes = Clone::clone(writes);
      Fun::new(move |m| match (match (Int::leb((match m { state::Mapping { mapping_start: mapping_start, mapping_size: _, mapping_writable: _ } => mapping_start }), &a)) {
        true => Int::ltb(&a, &Int::add((match m { state::Mapping { mapping_start: mapping_start, mapping_size: _, mapping_writable: _ } => mapping_start }), (match m { state::Mapping { mapping_start: _, mapping_size: mapping_size, mapping_writable: _ } => mapping_size }))),
        false => false,
      }) {
        true => match (&writes) {
          true => match (m) {
            state::Mapping { mapping_start: _, mapping_size: _, mapping_writable: mapping_writable } => Clone::clone(mapping_writable),
          },
          false => true,
        },
        false => false,
      })
    }, (match p { state::Process { image_of: _, code_origin: _, data_origins: _, mappings: mappings } => mappings })),
    false => false,
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Process {
  pub image_of: instruction::Image,
  pub code_origin: Int,
  pub data_origins: List<Int>,
  pub mappings: List<state::Mapping>,
}
impl Term for Process {
  fn write(&self, out: &mut String) {
    match *self {
      state::Process { image_of: ref x0, code_origin: ref x1, data_origins: ref x2, mappings: ref x3 } => write_application(out, "@Limbsmith.Machine.State.Process", &[x0, x1, x2, x3]),
    }
  }
}

pub fn register(s: &state::State, r: &Int) -> Int {
  state::wrap(&state::or_zero(&table::lookup((match s { state::State { rip: _, registers: registers, flags: _, memory: _, trace: _ } => registers }), r)))
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct State {
  pub rip: Int,
  pub registers: table::Table<Int>,
  pub flags: table::Table<Option<Int>>,
  pub memory: table::Table<Int>,
  pub trace: List<state::Event>,
}
impl Term for State {
  fn write(&self, out: &mut String) {
    match *self {
      state::State { rip: ref x0, registers: ref x1, flags: ref x2, memory: ref x3, trace: ref x4 } => write_application(out, "@Limbsmith.Machine.State.State", &[x0, x1, x2, x3, x4]),
    }
  }
}

pub fn store(m: &table::Table<Int>, a: &Int, size: &Int, x: &Int) -> table::Table<Int> {
  map::fill(m, a, &list::map(&{
    let __0 = x;
    {
      let __0 = Clone::clone(__0);
      Fun::new(move |__1| state::byte_of(&__0, __1))
    }
  }, &map::up_to(size)))
}

pub fn wrap(x: &Int) -> Int {
  Int::modulo(x, &Int::pow(&Int::small(2), &Int::small(64)))
}
