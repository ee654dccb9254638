//! Extracted from `Limbsmith.Numbers.Jacobi`. Do not edit.

use crate::prelude::*;

pub fn two_negative(m: &Int) -> bool {
  match (Int::eqb(&Int::modulo(m, &Int::small(8)), &Int::small(3))) {
    true => true,
    false => Int::eqb(&Int::modulo(m, &Int::small(8)), &Int::small(5)),
  }
}
