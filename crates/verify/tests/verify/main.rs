//! Tests of the crate through its public interface.

mod contract;
mod coq;
mod drivers;
mod foreign;
mod generated;
mod hardest;
mod mutation;
