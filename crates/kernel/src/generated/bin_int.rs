//! Extracted from `BinInt`. Do not edit.

use crate::prelude::*;

pub fn z_b2z(b: &bool) -> Int {
  match (b) {
    true => Int::small(1),
    false => Int::small(0),
  }
}
