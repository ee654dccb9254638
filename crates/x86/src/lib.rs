//! Encoding, decoding and loading of x86-64 code.
//!
//! An [`Image`] is decoded once. The [`Decoded`] code can then be lifted to word programs
//! and checked with their certificates, both by functions extracted from Coq.

mod binary;
mod check;
mod decode;
mod driver;
mod image;
mod refusal;
mod routine;

pub use binary::{Binary, Function, LoadError, Name, Program, Slot, read_or_assemble};
pub use check::{Claim, Footprint, Obligation};
pub use decode::Decoded;
pub use driver::{Platform, StepSchedule, jump_routine, link};
pub use image::{Image, Segment};
pub use refusal::{Dependence, Reason, Refusal, Register, Site};
pub use routine::{Abi, Routine};
