//! Extracted from `Limbsmith.Lift.Bytes`. Do not edit.

use crate::prelude::*;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Aliasing {
  pub equal_pairs: List<(Int, Int)>,
  pub possible_pairs: List<(Int, Int)>,
}
impl Term for Aliasing {
  fn write(&self, out: &mut String) {
    match *self {
      bytes::Aliasing { equal_pairs: ref x0, possible_pairs: ref x1 } => write_application(out, "@Limbsmith.Lift.Bytes.Aliasing", &[x0, x1]),
    }
  }
}

pub fn block_cells(h: &bytes::Heap, b: &call::Block) -> table::Table<bytes::Cell> {
  match (table::lookup(h, &value::block_key(b))) {
    Some(cells) => cells,
    None => table::empty_table(),
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cell {
  pub cell_value: value::Value,
  pub cell_byte: Int,
}
impl Term for Cell {
  fn write(&self, out: &mut String) {
    match *self {
      bytes::Cell { cell_value: ref x0, cell_byte: ref x1 } => write_application(out, "@Limbsmith.Lift.Bytes.Cell", &[x0, x1]),
    }
  }
}

pub fn cell_at(cells: &table::Table<bytes::Cell>, offset: &Int, here: &Int) -> bytes::Cell {
  match (map::find_at(cells, offset)) {
    Some(c) => c,
    None => bytes::Cell { cell_value: value::Value::Unknown(value::Cause::UnsetMemory, Clone::clone(here)), cell_byte: Int::small(0) },
  }
}

pub fn cell_of(v: &value::Value, i: &Int) -> bytes::Cell {
  match (v) {
    value::Value::Prefix(k, low, all) => match (&**all) {
      value::Value::Unknown(why, origin) => bytes::Cell { cell_value: match (Int::leb(&Int::mul(&Int::small(8), &Int::add(i, &Int::small(1))), k)) {
          true => Clone::clone(&**low),
          false => value::Value::Unknown(Clone::clone(why), Clone::clone(origin)),
        }, cell_byte: Clone::clone(i) },
      _ => bytes::Cell { cell_value: Clone::clone(v), cell_byte: Clone::clone(i) },
    },
    _ => bytes::Cell { cell_value: Clone::clone(v), cell_byte: Clone::clone(i) },
  }
}

pub fn concatenate(k: &Int, low: &value::Value, high: &value::Value, b: &value::Builder) -> (value::Value, value::Builder) {
  match (operate::operate(&Int::small(64), &micro::Primitive::JoinAt(Clone::clone(k)), low, high, &value::constant(&Int::small(0)), b)) {
    (r, b0) => (match ((match &r { (x, _) => x })) {
      value::Value::Unknown(_, _) => value::prefix(k, low, (match &r { (x, _) => x })),
      x => Clone::clone(x),
    }, b0),
  }
}

pub fn gather(first: &bytes::Cell, size: &Int, others: &List<bytes::Cell>, b: &value::Builder) -> (value::Value, value::Builder) {
  let mut first = first;
  let mut size = Clone::clone(size);
  let mut others = others;
  let mut b = b;
  loop {
    let __next = match List::split(others) {
      None => return bytes::slice(first, &size, b),
      Some((c, rest)) => match (match (Int::eqb((match c { bytes::Cell { cell_value: _, cell_byte: cell_byte } => cell_byte }), &Int::add((match first { bytes::Cell { cell_value: _, cell_byte: cell_byte } => cell_byte }), &size))) {
        true => value::same((match first { bytes::Cell { cell_value: cell_value, cell_byte: _ } => cell_value }), (match c { bytes::Cell { cell_value: cell_value, cell_byte: _ } => cell_value })),
        false => false,
      }) {
        true => (first, Int::add(&size, &Int::small(1)), rest, b, ),
        false => match (bytes::slice(first, &size, b)) {
          (low, b0) => match (bytes::gather(c, &Int::small(1), rest, &b0)) {
            (high, b1) => return bytes::concatenate(&Int::mul(&Int::small(8), &size), &low, &high, &b1),
          },
        },
      },
    };
    (first, size, others, b, ) = __next;
  }
}

pub type Heap = table::Table<table::Table<bytes::Cell>>;

pub fn load_value(h: &bytes::Heap, bl: &call::Block, offset: &Int, size: &Int, b: &value::Builder) -> (value::Value, value::Builder) {
  {
    let cells = bytes::block_cells(h, bl);
    match List::split(&list::map(&{
      let b = Clone::clone(b);
      let cells = cells;
      let offset = Clone::clone(offset);
      Fun::new(move |i| bytes::cell_at(&cells, &Int::add(&offset, i), (match &b { value::Builder { lines: _, line_count: _, current: current } => current })))
    }, &map::up_to(size))) {
      None => (value::Value::Unknown(value::Cause::IllFormed, match (b) {
        value::Builder { lines: _, line_count: _, current: current } => Clone::clone(current),
      }), Clone::clone(b)),
      Some((first, others)) => match (Int::leb(size, &Int::small(8))) {
        true => bytes::gather(first, &Int::small(1), others, b),
        false => (value::Value::Unknown(value::Cause::IllFormed, match (b) {
          value::Builder { lines: _, line_count: _, current: current } => Clone::clone(current),
        }), Clone::clone(b)),
      },
    }
  }
}

pub fn note(h: &bytes::Heap, b: &call::Block, offset: &Int, size: &Int, v: &value::Value) -> bytes::Heap {
  table::insert(h, &value::block_key(b), &map::fill(&bytes::block_cells(h, b), offset, &list::map(&{
    let v = Clone::clone(v);
    Fun::new(move |i| bytes::cell_of(&v, i))
  }, &map::up_to(size))))
}

pub fn note_all(h: &bytes::Heap, blocks: &List<call::Block>, offset: &Int, size: &Int, v: &value::Value) -> bytes::Heap {
  list::fold_left(&{
    let offset = Clone::clone(offset);
    let size = Clone::clone(size);
    let v = Clone::clone(v);
    Fun::new(move |h0| {
      let h0 = Clone::clone(h0);
      let offset = Clone::clone(&offset);
      let size = Clone::clone(&size);
      let v = Clone::clone(&v);
      Fun::new(move |b| bytes::note(&h0, b, &offset, &size, &v))
    })
  }, blocks, h)
}

pub fn partners(pairs: &List<(Int, Int)>, b: &call::Block) -> List<call::Block> {
  match (b) {
    call::Block::Argument(i) => list::flat_map(&{
      let i = Clone::clone(i);
      Fun::new(move |p| datatypes::app(&match (Int::eqb((match p { (x, _) => x }), &i)) {
        true => List::cons(call::Block::Argument(match (p) {
          (_, y) => Clone::clone(y),
        }), List::new()),
        false => List::new(),
      }, &match (Int::eqb((match p { (_, y) => y }), &i)) {
        true => List::cons(call::Block::Argument(match (p) {
          (x, _) => Clone::clone(x),
        }), List::new()),
        false => List::new(),
      }))
    }, pairs),
    _ => List::new(),
  }
}

pub fn slice(c: &bytes::Cell, size: &Int, b: &value::Builder) -> (value::Value, value::Builder) {
  match (Int::eqb((match c { bytes::Cell { cell_value: _, cell_byte: cell_byte } => cell_byte }), &Int::small(0))) {
    true => value::narrow(&Int::mul(&Int::small(8), size), (match c { bytes::Cell { cell_value: cell_value, cell_byte: _ } => cell_value }), b),
    false => match (match (Int::ltb(&Int::small(0), (match c { bytes::Cell { cell_value: _, cell_byte: cell_byte } => cell_byte }))) {
      true => Int::leb(&Int::add((match c { bytes::Cell { cell_value: _, cell_byte: cell_byte } => cell_byte }), size), &Int::small(8)),
      false => false,
    }) {
      true => match (operate::operate(&Int::small(64), &micro::Primitive::SplitAt(Int::mul(&Int::small(8), (match c { bytes::Cell { cell_value: _, cell_byte: cell_byte } => cell_byte }))), (match c { bytes::Cell { cell_value: cell_value, cell_byte: _ } => cell_value }), &value::constant(&Int::small(0)), &value::constant(&Int::small(0)), b)) {
        (r, b0) => value::narrow(&Int::mul(&Int::small(8), size), (match &r { (_, y) => y }), &b0),
      },
      false => (value::spoiled((match c { bytes::Cell { cell_value: cell_value, cell_byte: _ } => cell_value }), (match b { value::Builder { lines: _, line_count: _, current: current } => current })), Clone::clone(b)),
    },
  }
}

pub fn store_value(al: &bytes::Aliasing, h: &bytes::Heap, b: &call::Block, offset: &Int, size: &Int, v: &value::Value, here: &Int) -> bytes::Heap {
  bytes::note_all(&bytes::note_all(h, &bytes::partners((match al { bytes::Aliasing { equal_pairs: _, possible_pairs: possible_pairs } => possible_pairs }), b), offset, size, &value::Value::Unknown(value::Cause::OverwrittenInPlace, Clone::clone(here))), &List::cons(Clone::clone(b), bytes::partners((match al { bytes::Aliasing { equal_pairs: equal_pairs, possible_pairs: _ } => equal_pairs }), b)), offset, size, v)
}
