//! Checks x86-64 binaries for constant time.
//!
//! Each instruction is translated into a small language (`lower`). The analysis follows every path
//! of a call in that language, with the transfer function of a checker that is proved in Coq, and
//! finds the facts that hold where paths meet. If no secret reaches a branch, an address or a
//! variable-time instruction, those facts are a certificate for that checker. If one does, the
//! report says by which way, and the real code is run in search of two inputs that show it.

mod analysis;
pub mod arguments;
mod check;
mod dispatch;
mod lower;
pub mod native;
pub mod policy;
pub mod report;
mod sarif;
mod source;
mod witness;

pub use check::{CheckError, check};
pub use sarif::sarif;
pub use source::{Line, Site};
