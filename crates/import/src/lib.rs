//! Reads other people's straight-line code as word programs.
//!
//! These readers are trusted: a proof speaks of the word program that they return.

mod fiat;
mod integer;

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use ir::{Contract, Formula, Program, Signature};
use serde::{Deserialize, Serialize};
use thiserror::Error;

/// The largest file that is read.
const MAX_BYTES: u64 = 256 << 20;

/// An imported function.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Source {
    /// Its name, a C identifier.
    pub name: String,
    /// Its arguments, and which may be one pointer.
    pub signature: Signature,
    /// The bounds that it states for its inputs.
    pub requires: Formula,
    /// What it computes within those bounds.
    pub program: Program,
}

impl Source {
    /// Its signature and bounds, with nothing ensured.
    pub fn contract(&self) -> Contract {
        Contract {
            signature: self.signature.clone(),
            requires: self.requires.clone(),
            ensures: Formula::All(Vec::new()),
        }
    }
}

/// Why a file gave no function.
#[derive(Debug, Error)]
#[error("{}: {cause}", path.display())]
pub struct Error {
    /// The file.
    pub path: PathBuf,
    /// What is wrong, and where in the file.
    pub cause: String,
}

/// Which function of a file to read.
#[derive(Clone, Copy, Debug)]
pub enum Choice<'a> {
    /// The one with this name.
    Named(&'a str),
    /// The only one.
    Only,
    /// The only one, or else the one with this name.
    Preferably(&'a str),
}

/// Reads one function from a file.
pub fn read(path: &Path, function: Choice) -> Result<Source, Error> {
    let attempt = || {
        let mut text = String::new();
        File::open(path)
            .and_then(|file| file.take(MAX_BYTES + 1).read_to_string(&mut text))
            .map_err(|error| error.to_string())?;
        if text.len() as u64 > MAX_BYTES {
            return Err(format!("it is larger than {} MiB", MAX_BYTES >> 20));
        }
        parse_json(&text, function)
    };
    attempt().map_err(|cause| Error {
        path: path.into(),
        cause,
    })
}

/// Reads one function from the JSON of Fiat Cryptography or CryptOpt.
pub fn parse_json(text: &str, function: Choice) -> Result<Source, String> {
    // Nested expressions are parsed, translated and dropped by recursion.
    kernel::with_stack(|| fiat::parse(text.trim_start_matches('\u{feff}'), function))
}

/// Whether C and the assembler take this as one name.
pub fn is_identifier(name: &str) -> bool {
    name.len() <= 200
        && name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}
