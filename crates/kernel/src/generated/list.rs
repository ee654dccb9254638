//! Extracted from `List`. Do not edit.

use crate::prelude::*;

pub fn fold_left<T1: Clone + 'static, T2: Clone + 'static>(f: &Fun<T1, Fun<T2, T1>>, l: &List<T2>, a0: &T1) -> T1 {
  let mut f = f;
  let mut l = l;
  let mut a0 = Clone::clone(a0);
  loop {
    let __next = match List::split(l) {
      None => return a0,
      Some((b, t)) => (f, t, Fun::call(&Fun::call(f, &a0), b), ),
    };
    (f, l, a0, ) = __next;
  }
}

pub fn map<T1: Clone + 'static, T2: Clone + 'static>(f: &Fun<T1, T2>, l: &List<T1>) -> List<T2> {
  match List::split(l) {
    None => List::new(),
    Some((a, t)) => List::cons(Fun::call(f, a), list::map(f, t)),
  }
}
