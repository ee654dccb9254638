//! The x86-64 back end: scheduling, register allocation and timing of word programs.
//!
//! [`compile`] gives good code at once, and the same bytes on every machine. [`search`] races
//! several algorithms for one function and tunes the best by timing it on this processor.
//! [`measure`] times routines side by side. Nothing here is trusted: the checker proves the bytes
//! afterwards.
//!
//! A program is lowered to a graph of 64-bit operations. A *schedule* is an order of them and a few
//! choices at each, from which one deterministic pass generates the instructions.

mod compile;
mod encode;
mod error;
mod executable;
mod generate;
mod graph;
mod host;
mod instruction;
mod link;
mod lower;
mod model;
mod order;
mod schedule;
mod search;
mod target;
mod timing;

pub use compile::compile;
pub use error::Error;
pub use executable::Executable;
pub use host::{host_name, host_runs};
pub use instruction::Register;
pub use link::link;
pub use model::{Estimate, Family, Statistics, estimate, static_cost, statistics};
pub use search::{Budget, Finalist, Outcome, Progress, Settings, Standing, State, Stop, search};
pub use target::{Cpu, Target, VectorSpills};
pub use timing::{Contender, Cycles, Floor, Objective, Timing, are_steady, measure};
