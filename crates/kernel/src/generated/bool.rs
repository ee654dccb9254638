//! Extracted from `Bool`. Do not edit.

use crate::prelude::*;

pub fn eqb(b1: &bool, b2: &bool) -> bool {
  match (b1) {
    true => Clone::clone(b2),
    false => match (b2) {
      true => false,
      false => true,
    },
  }
}
