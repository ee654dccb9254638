//! Extracted from `Datatypes`. Do not edit.

use crate::prelude::*;

pub fn app<T1: Clone + 'static>(l: &List<T1>, m: &List<T1>) -> List<T1> {
  match List::split(l) {
    None => Clone::clone(m),
    Some((a, l1)) => List::cons(Clone::clone(a), datatypes::app(l1, m)),
  }
}

pub fn length<T1: Clone + 'static>(l: &List<T1>) -> Int {
  match List::split(l) {
    None => Int::small(0),
    Some((_, l__)) => Int::succ(&datatypes::length(l__)),
  }
}

pub fn option_map<T1: Clone + 'static, T2: Clone + 'static>(f: &Fun<T1, T2>, o: &Option<T1>) -> Option<T2> {
  match (o) {
    Some(a) => Some(Fun::call(f, a)),
    None => None,
  }
}

pub fn xorb(b1: &bool, b2: &bool) -> bool {
  match (b1) {
    true => match (b2) {
      true => false,
      false => true,
    },
    false => Clone::clone(b2),
  }
}
