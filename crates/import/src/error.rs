//! Why a file gave no word program.

use std::fmt;
use std::path::{Path, PathBuf};

use llvm::Location;

/// What sort of fault it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The file cannot be read, is not in its language, or lacks the function.
    Malformed,
    /// Every call of the function has undefined behaviour.
    Undefined,
    /// It uses what limbsmith does not compile, such as floating point.
    Unsupported,
    /// It is not straight-line scalar code, and needs the general compiler.
    General,
}

/// A construct of C or LLVM IR, and its place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    /// What sort of fault it is.
    pub kind: Kind,
    /// Where it is.
    pub location: Location,
    /// What it is.
    pub what: String,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.location, self.what)
    }
}

/// Why a file gave no function.
#[derive(Debug, thiserror::Error)]
#[error("{}{}: {cause}", path.display(), line.map(|line| format!(":{line}")).unwrap_or_default())]
pub struct Error {
    /// What sort of fault it is.
    pub kind: Kind,
    /// The file, which may be one that the source includes.
    pub path: PathBuf,
    /// The line, unless the cause gives the place.
    pub line: Option<u32>,
    /// What is wrong.
    pub cause: String,
}

impl Error {
    pub(crate) fn malformed(path: &Path, cause: impl fmt::Display) -> Error {
        Error {
            kind: Kind::Malformed,
            path: path.into(),
            line: None,
            cause: cause.to_string(),
        }
    }

    fn at(kind: Kind, location: &Location, cause: String) -> Error {
        Error {
            kind,
            path: location.file.as_ref().into(),
            line: Some(location.line),
            cause,
        }
    }

    pub(crate) fn from_llvm(path: &Path, error: llvm::Error) -> Error {
        match error {
            llvm::Error::Syntax { location, message } => {
                Error::at(Kind::Malformed, &location, message)
            }
            llvm::Error::Rejected { diagnostics, .. } => {
                Error::malformed(path, format!("Clang could not compile it\n{diagnostics}"))
            }
            other => Error::malformed(path, other),
        }
    }

    pub(crate) fn refused(
        function: &str,
        Refusal {
            kind,
            location,
            what,
        }: Refusal,
    ) -> Error {
        let cause = match kind {
            Kind::Malformed => what,
            Kind::Undefined => format!("undefined behaviour in {function}: {what}"),
            Kind::Unsupported => format!("{function} uses {what}, which is not supported"),
            Kind::General => format!("{function} is not straight-line scalar code: it has {what}"),
        };
        Error::at(kind, &location, cause)
    }
}
