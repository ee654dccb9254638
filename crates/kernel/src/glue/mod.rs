//! The hand-written, trusted types that extracted code runs on.

pub mod closure;
pub mod int;
pub mod list;
pub mod term;
