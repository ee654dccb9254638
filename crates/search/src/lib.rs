//! The x86-64 back end: scheduling, register allocation and timing of word programs.
//!
//! [`compile`] gives good code at once, and the same bytes on every machine. Nothing here is
//! trusted: the checker proves the bytes afterwards.

mod encode;
mod error;
mod executable;
mod generate;
mod graph;
mod host;
mod instruction;
mod lower;
mod order;
mod schedule;
mod target;

use ir::{Program, Signature};
use x86::Routine;

pub use error::Error;
pub use executable::Executable;
pub use host::{host_name, host_runs};
pub use instruction::Register;
pub use target::{Cpu, Target, VectorSpills};

/// Compiles a program without timing anything.
pub fn compile(
    program: &Program,
    signature: &Signature,
    target: &Target,
) -> Result<Routine, Error> {
    target.validate()?;
    let graph = lower::lower(program, signature)?;
    let orders = order::starting_orders(&graph, target).into_iter();
    let schedules = orders.map(|order| schedule::Schedule::new(&graph, order));
    let listings = schedules.map(|schedule| generate::generate(&graph, &schedule, target));
    let best = listings.min_by_key(|listing| listing.instructions.len());
    Ok(encode::encode(&best.expect("there is always one order")))
}
