//! Fiat Cryptography's command line.
//!
//! A generator gives functions with Fiat's names, signatures, layouts and bounds, each with a word
//! program of our own and a contract. They are printed only once the checker has accepted them all.
//!
//! ```
//! use clap::Parser;
//!
//! let line = ["fiat", "unsaturated-solinas", "poly1305", "64", "3", "2^130 - 5", "carry"];
//! let arguments = limbsmith_fiat::Arguments::parse_from(line);
//! let text = limbsmith_fiat::generate(&arguments)?.print(&arguments)?;
//! assert!(text.contains("void fiat_poly1305_carry(fiat_poly1305_tight_field_element out1"));
//! # Ok::<(), limbsmith_fiat::Error>(())
//! ```

mod arguments;
mod case;
mod function;
mod generators;
mod numbers;
mod print;

use ir::problem::Problem;

pub use arguments::{Arguments, Generator, Language};
pub use function::{Cell, Function, Module, Type};
pub use generators::generate;

/// Why nothing was printed.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The arguments ask for something that cannot be.
    #[error("{0}")]
    Usage(String),
    /// A function was not proved.
    #[error(
        "could not prove {function}: {cause}\n  note: nothing was written\n  help: name only the other functions, or try another number of limbs"
    )]
    Unproved {
        /// The function's name, without its prefix.
        function: String,
        /// What the prover or the checker said.
        cause: String,
    },
}

/// A module whose every function the checker accepted.
#[derive(Clone, Debug)]
pub struct Proved(Module);

impl Function {
    /// Proves the program against the contract.
    pub fn prove(&self) -> Result<(), Error> {
        let unproved = |cause: &dyn std::fmt::Display| Error::Unproved {
            function: self.name.clone(),
            cause: cause.to_string(),
        };
        let problem = Problem::of(&self.program, &self.contract).map_err(|e| unproved(&e))?;
        let certificate = prover::prove(&problem).map_err(|e| unproved(&e))?;
        ir::meets(&self.program, &self.contract, &certificate).map_err(|e| unproved(&e))
    }
}

impl Proved {
    /// The functions and their contracts.
    pub fn module(&self) -> &Module {
        &self.0
    }

    /// The name under which a function is printed.
    pub fn function_name(&self, arguments: &Arguments, function: &Function) -> String {
        print::function_name(&self.0, arguments, function)
    }

    /// The source file.
    pub fn print(&self, arguments: &Arguments) -> Result<String, Error> {
        print::file(&self.0, arguments)
    }
}
