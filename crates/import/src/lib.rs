//! Reads other people's straight-line code as word programs.
//!
//! These readers are trusted: a proof speaks of the word program that they return.
//! [`Imported::test`] runs that program against the compiled source.

mod cases;
mod compiled;
mod error;
mod fiat;
mod integer;
mod line;
mod reference;
mod symbolic;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use ir::{Access, Contract, Description, Formula, Parameter, Passing, Program, Signature};
use serde::{Deserialize, Serialize};

pub use cases::{Case, MAX_CASES};
pub use compiled::choose;
pub use error::{Error, Kind, Refusal};
use reference::Reference;
pub use reference::{Mismatch, Tested};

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
    /// Its own declaration, if it came from C or LLVM IR.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub declaration: Option<Declaration>,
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

    /// The contract as text, with the sizes that a declaration in C does not show.
    pub fn describe(&self) -> Description {
        let mut description = self.contract().describe();
        for Parameter { name, passing } in self
            .declaration
            .iter()
            .flat_map(|_| &self.signature.parameters)
        {
            if let Passing::Array {
                cell_bits,
                len,
                access,
            } = passing
            {
                let verb = match access {
                    Access::Read => "read",
                    Access::Write => "written",
                    Access::ReadWrite => "read and written",
                };
                let bytes = len * *cell_bits as usize / 8;
                description
                    .layout
                    .push(format!("{name} points to {bytes} bytes, which are {verb}"));
            }
        }
        if self.declaration.is_some() && description.layout.len() > 1 {
            description
                .aliasing
                .push("what is written overlaps nothing else".into());
        }
        description
    }
}

/// A function's declaration as its C source has it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Declaration {
    /// The `#include` lines and the types that it needs.
    pub preamble: String,
    /// The declaration, without its semicolon.
    pub prototype: String,
}

/// Two pointers that the source lets be equal, and for which it then may compute something else.
#[derive(Clone, Debug)]
pub struct Hazard {
    /// The parameters.
    pub pair: (usize, usize),
    /// The access that makes the difference.
    pub cause: Refusal,
}

/// An imported function, with what its word program leaves out.
#[derive(Clone, Debug)]
pub struct Imported {
    /// The function.
    pub source: Source,
    /// The pairs of pointers that the signature keeps apart although the source does not.
    pub hazards: Vec<Hazard>,
    /// What it computes when those are equal, once [`Imported::split_cases`] has found that.
    pub cases: Vec<Case>,
    /// Why the general compiler would serve better, if it would.
    pub better_compiled: Option<Refusal>,
    /// Whether its parameters are structures that only System V passes as these words.
    pub system_v_only: bool,
    reference: Reference,
}

/// The language of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// `.c`, `.h` and `.i`.
    C,
    /// `.ll`.
    Ir,
    /// Any other name.
    Json,
}

impl Language {
    /// The language that a file's name says.
    pub fn of(path: &Path) -> Language {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        match extension.to_str() {
            Some("c" | "h" | "i") => Language::C,
            Some("ll" | "bc") => Language::Ir,
            _ => Language::Json,
        }
    }
}

/// Which function of a file to read.
#[derive(Clone, Copy, Debug)]
pub enum Choice<'a> {
    /// The one with this name.
    Named(&'a str),
    /// The only one.
    Only,
    /// The first.
    First,
    /// The only one, or else the one with this name.
    Preferably(&'a str),
}

/// Reads one function from a file. Clang gets `compiler_arguments`, if the file is C.
pub fn load(
    path: &Path,
    function: Choice,
    compiler_arguments: &[String],
) -> Result<Imported, Error> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| Error::malformed(path, error))?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(Error::malformed(
            path,
            format!("it is larger than {} MiB", MAX_BYTES >> 20),
        ));
    }
    match Language::of(path) {
        Language::C => compiled::from_c(path, function, compiler_arguments),
        Language::Ir if bytes.starts_with(b"BC") => Err(Error::malformed(
            path,
            "it is LLVM bitcode\n  help: turn it into text with llvm-dis",
        )),
        language => {
            let text = String::from_utf8(bytes).map_err(|error| {
                Error::malformed(path, format!("it is not valid UTF-8: {error}"))
            })?;
            if language == Language::Ir {
                let text = text.replace("\r\n", "\n").replace('\r', "\n");
                return compiled::from_ir(path, text, &path.display().to_string(), function);
            }
            Ok(Imported {
                source: parse_json(&text, function)
                    .map_err(|cause| Error::malformed(path, cause))?,
                hazards: Vec::new(),
                cases: Vec::new(),
                better_compiled: None,
                system_v_only: false,
                reference: Reference::Json(text.trim_start_matches('\u{feff}').into()),
            })
        }
    }
}

/// The word program alone, for [`load`] without arguments for the compiler.
pub fn read(path: &Path, function: Choice) -> Result<Source, Error> {
    load(path, function, &[]).map(|imported| imported.source)
}

/// Reads one function from the JSON of Fiat Cryptography or CryptOpt.
pub fn parse_json(text: &str, function: Choice) -> Result<Source, String> {
    // Nested expressions are parsed, translated and dropped by recursion.
    kernel::with_stack(|| fiat::parse(text.trim_start_matches('\u{feff}'), function))
}

/// Whether C and the assembler take this as one name.
pub fn is_identifier(name: &str) -> bool {
    name.len() <= 200 && llvm::is_identifier(name)
}
