//! Extracted from `PeanoNat`. Do not edit.

use crate::prelude::*;

pub fn nat_iter<T1: Clone + 'static>(n: &Int, f: &Fun<T1, T1>, x: &T1) -> T1 {
  match Int::as_nat(n) {
    None => Clone::clone(x),
    Some(n0) => Fun::call(f, &peano_nat::nat_iter(&n0, f, x)),
  }
}
