//! Extracted from `Limbsmith.Word.Table`. Do not edit.

use crate::prelude::*;

pub fn empty_table<T1: Clone + 'static>() -> table::Table<T1> {
  fmap_positive::positive_map_empty()
}

pub fn insert<T1: Clone + 'static>(t0: &table::Table<T1>, i: &Int, x: &T1) -> table::Table<T1> {
  fmap_positive::positive_map_add(&Int::succ(i), x, t0)
}

pub fn insert_from<T1: Clone + 'static>(t0: &table::Table<T1>, i: &Int, items: &List<T1>) -> table::Table<T1> {
  let mut t0 = Clone::clone(t0);
  let mut i = Clone::clone(i);
  let mut items = items;
  loop {
    let __next = match List::split(items) {
      None => return t0,
      Some((x, rest)) => (table::insert(&t0, &i, x), Int::succ(&i), rest, ),
    };
    (t0, i, items, ) = __next;
  }
}

pub fn lookup<T1: Clone + 'static>(t0: &table::Table<T1>, i: &Int) -> Option<T1> {
  fmap_positive::positive_map_find(&Int::succ(i), t0)
}

pub type Table<TA> = fmap_positive::PositiveMapT<TA>;

pub fn table_of<T1: Clone + 'static>(items: &List<T1>) -> table::Table<T1> {
  table::insert_from(&table::empty_table(), &Int::small(0), items)
}
