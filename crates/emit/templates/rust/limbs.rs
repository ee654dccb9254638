//! Portable code, printed from word programs that the checker accepted.
//!
//! ```text
{{description}}//! ```
// Printed code favours regularity over style.
#![allow(non_snake_case, unused, clippy::all)]

use crate::words::*;

pub type Limb = u{{word}};
pub const LIMBS: usize = {{limbs}};

{{functions}}
/// The constructors again, for constants.
pub mod constant {
    use crate::words::constant::*;

{{constructors}}}
