//! Extracted from `List`. Do not edit.

use crate::prelude::*;

pub fn combine<T1: Clone + 'static, T2: Clone + 'static>(l: &List<T1>, l__: &List<T2>) -> List<(T1, T2)> {
  match List::split(l) {
    None => List::new(),
    Some((x, tl0)) => match List::split(l__) {
      None => List::new(),
      Some((y, tl__)) => List::cons((Clone::clone(x), Clone::clone(y)), list::combine(tl0, tl__)),
    },
  }
}

pub fn concat<T1: Clone + 'static>(l: &List<List<T1>>) -> List<T1> {
  match List::split(l) {
    None => List::new(),
    Some((x, l0)) => datatypes::app(x, &list::concat(l0)),
  }
}

pub fn existsb<T1: Clone + 'static>(f: &Fun<T1, bool>, l: &List<T1>) -> bool {
  let mut f = f;
  let mut l = l;
  loop {
    let __next = match List::split(l) {
      None => return false,
      Some((a, l0)) => match (Fun::call(f, a)) {
        true => return true,
        false => (f, l0, ),
      },
    };
    (f, l, ) = __next;
  }
}

pub fn filter<T1: Clone + 'static>(f: &Fun<T1, bool>, l: &List<T1>) -> List<T1> {
  let mut f = f;
  let mut l = l;
  loop {
    let __next = match List::split(l) {
      None => return List::new(),
      Some((x, l0)) => match (Fun::call(f, x)) {
        true => return List::cons(Clone::clone(x), list::filter(f, l0)),
        false => (f, l0, ),
      },
    };
    (f, l, ) = __next;
  }
}

pub fn find<T1: Clone + 'static>(f: &Fun<T1, bool>, l: &List<T1>) -> Option<T1> {
  let mut f = f;
  let mut l = l;
  loop {
    let __next = match List::split(l) {
      None => return None,
      Some((x, tl0)) => match (Fun::call(f, x)) {
        true => return Some(Clone::clone(x)),
        false => (f, tl0, ),
      },
    };
    (f, l, ) = __next;
  }
}

pub fn firstn<T1: Clone + 'static>(n: &Int, l: &List<T1>) -> List<T1> {
  match Int::as_nat(n) {
    None => List::new(),
    Some(n0) => match List::split(l) {
      None => List::new(),
      Some((a, l0)) => List::cons(Clone::clone(a), list::firstn(&n0, l0)),
    },
  }
}

pub fn flat_map<T1: Clone + 'static, T2: Clone + 'static>(f: &Fun<T1, List<T2>>, l: &List<T1>) -> List<T2> {
  match List::split(l) {
    None => List::new(),
    Some((x, t)) => datatypes::app(&Fun::call(f, x), &list::flat_map(f, t)),
  }
}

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

pub fn fold_right<T1: Clone + 'static, T2: Clone + 'static>(f: &Fun<T2, Fun<T1, T1>>, a0: &T1, l: &List<T2>) -> T1 {
  match List::split(l) {
    None => Clone::clone(a0),
    Some((b, t)) => Fun::call(&Fun::call(f, b), &list::fold_right(f, a0, t)),
  }
}

pub fn forallb<T1: Clone + 'static>(f: &Fun<T1, bool>, l: &List<T1>) -> bool {
  let mut f = f;
  let mut l = l;
  loop {
    let __next = match List::split(l) {
      None => return true,
      Some((a, l0)) => match (Fun::call(f, a)) {
        true => (f, l0, ),
        false => return false,
      },
    };
    (f, l, ) = __next;
  }
}

pub fn hd<T1: Clone + 'static>(default: &T1, l: &List<T1>) -> T1 {
  match List::split(l) {
    None => Clone::clone(default),
    Some((x, _)) => Clone::clone(x),
  }
}

pub fn map<T1: Clone + 'static, T2: Clone + 'static>(f: &Fun<T1, T2>, l: &List<T1>) -> List<T2> {
  match List::split(l) {
    None => List::new(),
    Some((a, t)) => List::cons(Fun::call(f, a), list::map(f, t)),
  }
}

pub fn nth<T1: Clone + 'static>(n: &Int, l: &List<T1>, default: &T1) -> T1 {
  let mut n = Clone::clone(n);
  let mut l = l;
  let mut default = default;
  loop {
    let __next = match Int::as_nat(&n) {
      None => match List::split(l) {
        None => return Clone::clone(default),
        Some((x, _)) => return Clone::clone(x),
      },
      Some(m) => match List::split(l) {
        None => return Clone::clone(default),
        Some((_, t)) => (m, t, default, ),
      },
    };
    (n, l, default, ) = __next;
  }
}

pub fn nth_error<T1: Clone + 'static>(l: &List<T1>, n: &Int) -> Option<T1> {
  let mut l = l;
  let mut n = Clone::clone(n);
  loop {
    let __next = match Int::as_nat(&n) {
      None => match List::split(l) {
        None => return None,
        Some((x, _)) => return Some(Clone::clone(x)),
      },
      Some(n0) => match List::split(l) {
        None => return None,
        Some((_, l0)) => (l0, n0, ),
      },
    };
    (l, n, ) = __next;
  }
}

pub fn repeat<T1: Clone + 'static>(x: &T1, n: &Int) -> List<T1> {
  match Int::as_nat(n) {
    None => List::new(),
    Some(k) => List::cons(Clone::clone(x), list::repeat(x, &k)),
  }
}

pub fn rev_append<T1: Clone + 'static>(l: &List<T1>, l__: &List<T1>) -> List<T1> {
  let mut l = l;
  let mut l__ = Clone::clone(l__);
  loop {
    let __next = match List::split(l) {
      None => return l__,
      Some((a, l0)) => (l0, List::cons(Clone::clone(a), l__), ),
    };
    (l, l__, ) = __next;
  }
}

pub fn seq(start: &Int, len: &Int) -> List<Int> {
  match Int::as_nat(len) {
    None => List::new(),
    Some(len0) => List::cons(Clone::clone(start), list::seq(&Int::succ(&Clone::clone(start)), &len0)),
  }
}

pub fn skipn<T1: Clone + 'static>(n: &Int, l: &List<T1>) -> List<T1> {
  let mut n = Clone::clone(n);
  let mut l = l;
  loop {
    let __next = match Int::as_nat(&n) {
      None => return Clone::clone(l),
      Some(n0) => match List::split(l) {
        None => return List::new(),
        Some((_, l0)) => (n0, l0, ),
      },
    };
    (n, l, ) = __next;
  }
}

pub fn tl<T1: Clone + 'static>(l: &List<T1>) -> List<T1> {
  match List::split(l) {
    None => List::new(),
    Some((_, m)) => Clone::clone(m),
  }
}
