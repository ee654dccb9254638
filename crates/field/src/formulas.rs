//! Fused formulas: reading a file of them, and planning the steps of each.
//!
//! The reader is trusted to give the checker the formula that was written. The planner is not
//! trusted at all.

mod choose;
mod draft;
mod gates;
mod read;
mod sequence;
mod shelf;
mod tokens;

pub use crate::templates::pieces::{Multipliers, Pieces};
pub use choose::{Plan, Planner};
pub use read::{Formula, MOST_BYTES, read};
pub use tokens::Mistake;
