//! Encoding, decoding and loading of x86-64 code.

mod routine;

pub use routine::{Abi, Routine};
