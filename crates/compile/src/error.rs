//! Why nothing was written.

use llvm::Location;

/// Why a compilation gave no code.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The source uses something that is out of scope.
    #[error("{location}: {construct} is not supported\n  note: nothing was written")]
    Unsupported {
        /// The line of the source.
        location: Location,
        /// The construct's name.
        construct: String,
    },
    /// The validator did not accept the code.
    #[error("could not prove {function}: {cause}\n  note: nothing was written")]
    Unproved {
        /// The function.
        function: String,
        /// What the validator said.
        cause: String,
    },
    /// The source could not be read.
    #[error(transparent)]
    Source(#[from] llvm::Error),
    /// A tool or a file failed, or the command line makes no sense.
    #[error("{0}")]
    Usage(String),
}

impl Error {
    pub(crate) fn unsupported(location: &Location, construct: impl Into<String>) -> Error {
        Error::Unsupported {
            location: location.clone(),
            construct: construct.into(),
        }
    }

    /// Whether the input was sound, and only this compiler could not handle it.
    pub fn is_undecided(&self) -> bool {
        matches!(self, Error::Unsupported { .. } | Error::Unproved { .. })
    }
}
