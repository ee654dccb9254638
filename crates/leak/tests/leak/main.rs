//! The checker against forged certificates, and against the processor.

mod forged;
mod generator;
mod random;
