//! Builds, stores and re-checks a field library.
//!
//! A library is its [`Manifest`]. Whatever makes one (a search, a rebuild or a merge) proves every
//! word program and routine in it, and only then prints it into a folder.

pub mod bench;
pub mod budget;
mod build;
pub mod check;
mod compilers;
pub mod drivers;
mod edits;
mod error;
mod fastest;
pub mod folder;
pub mod formulas;
mod generator;
mod improve;
mod languages;
pub mod manifest;
mod merge;
mod options;
mod plan;
mod print;
mod progress;
mod prove;
mod publish;
mod replay;
mod report;
pub mod stored;
pub mod timing;
pub mod tune;

pub use budget::Search;
pub use build::{build, rebuild};
pub use error::Error;
pub use manifest::Manifest;
pub use merge::{Criterion, merge};
pub use options::{Cpu, Language, Machine, Options, Repr, parse_abi};
pub use progress::{Event, Observer, Silent};
pub use replay::replay;
