//! The contract checker, through its typed entry points.

mod contracts;
mod flatten;
mod rules;
