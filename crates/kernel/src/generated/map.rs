//! Extracted from `Limbsmith.Machine.Map`. Do not edit.

use crate::prelude::*;

pub fn add_at<T1: Clone + 'static>(m: &table::Table<T1>, z: &Int, x: &T1) -> table::Table<T1> {
  table::insert(m, &map::key(z), x)
}

pub fn count_from(start: &Int, n: &Int) -> List<Int> {
  match Int::as_nat(n) {
    None => List::new(),
    Some(n0) => List::cons(Clone::clone(start), map::count_from(&Int::add(start, &Int::small(1)), &n0)),
  }
}

pub fn fill<T1: Clone + 'static>(m: &table::Table<T1>, start: &Int, items: &List<T1>) -> table::Table<T1> {
  let mut m = Clone::clone(m);
  let mut start = Clone::clone(start);
  let mut items = items;
  loop {
    let __next = match List::split(items) {
      None => return m,
      Some((x, rest)) => (map::add_at(&m, &start, x), Int::add(&start, &Int::small(1)), rest, ),
    };
    (m, start, items, ) = __next;
  }
}

pub fn find_at<T1: Clone + 'static>(m: &table::Table<T1>, z: &Int) -> Option<T1> {
  table::lookup(m, &map::key(z))
}

pub fn item<T1: Clone + 'static>(items: &List<T1>, i: &Int) -> Option<T1> {
  list::nth_error(items, &Int::clone(i))
}

pub fn key(z: &Int) -> Int {
  Int::to_natural(&match (Int::ltb(z, &Int::small(0))) {
    true => Int::sub(&Int::small(-1), &Int::mul(&Int::small(2), z)),
    false => Int::mul(&Int::small(2), z),
  })
}

pub fn numbered<T1: Clone + 'static>(items: &List<T1>) -> List<(Int, T1)> {
  map::numbered_from(&Int::small(0), items)
}

pub fn numbered_from<T1: Clone + 'static>(i: &Int, items: &List<T1>) -> List<(Int, T1)> {
  match List::split(items) {
    None => List::new(),
    Some((x, rest)) => List::cons((Clone::clone(i), Clone::clone(x)), map::numbered_from(&Int::succ(i), rest)),
  }
}

pub fn size_of<T1: Clone + 'static>(items: &List<T1>) -> Int {
  list::fold_left(&{
    Fun::new(move |n| {
      let n = Clone::clone(n);
      Fun::new(move |_| Int::add(&n, &Int::small(1)))
    })
  }, items, &Int::small(0))
}

pub fn up_to(n: &Int) -> List<Int> {
  map::count_from(&Int::small(0), &Int::to_natural(n))
}
