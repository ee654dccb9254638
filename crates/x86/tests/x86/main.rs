//! Tests of the crate through its public interface.

mod binary;
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod cosimulation;
mod lift;
