//! Compiles LLVM IR with loops, calls and vectors to x86-64 that the extracted validator accepts.

mod allocate;
mod cc;
mod command_line;
mod data;
mod error;
mod features;
mod forms;
mod frame;
mod function;
mod graph;
mod import;
mod listing;
mod liveness;
mod machine;
mod program;
mod schedule;
mod select;
mod symbols;
mod tune;
mod unit;
mod validate;

pub use cc::{Object, Outcome, cc};
pub use error::Error;
pub use tune::{Budget, Processor, Searched};
pub use unit::{Assembly, Unit, assemble};
pub use validate::Evidence;
