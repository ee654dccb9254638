//! Runs Clang, and parses textual LLVM IR into a typed syntax tree.
//!
//! The parser takes what Clang 14 and later and rustc print for x86-64. What no user of the tree
//! handles (floating point, atomics, exceptions) is kept by name and place, so that a refusal can
//! say what it met, and a module is not refused for a function that nobody asks about.

mod clang;
mod declaration;
mod lexer;
mod metadata;
mod parse;
pub mod syntax;
mod types;

pub use clang::{Clang, KEPT};
pub use declaration::{Declaration, is_identifier};
pub use parse::{MAX_BYTES, MAX_NESTING, parse};
pub use syntax::*;

/// Why there is no syntax tree.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The text is not LLVM IR, or passes a limit.
    #[error("{location}: {message}")]
    Syntax {
        /// The line of the IR.
        location: Location,
        /// What is wrong there.
        message: String,
    },
    /// Clang was not found.
    #[error(
        "reading C needs Clang, and {0}; install it (on Debian, `apt install clang-19`) or set CLANG to its path"
    )]
    NoClang(String),
    /// Clang refused the source.
    #[error("Clang could not compile {file}:\n{diagnostics}")]
    Rejected {
        /// The source file.
        file: String,
        /// What Clang printed.
        diagnostics: String,
    },
    /// The source does not declare the function that was to be kept.
    #[error("{file} has no function `{name}`")]
    NoFunction {
        /// The source file.
        file: String,
        /// The name asked for.
        name: String,
    },
}
