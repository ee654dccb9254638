//! Why a library could not be built or read.

use crate::{folder, stored};

/// A failure. Each leaves the output folder as it was.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Arguments that cannot be met.
    #[error("{0}")]
    Usage(String),
    /// The field is no usable prime.
    #[error(transparent)]
    Prime(#[from] field::prime::Error),
    /// The representation does not fit the prime.
    #[error(transparent)]
    Layout(#[from] field::Error),
    /// A stored file cannot be used.
    #[error(transparent)]
    Stored(#[from] stored::Error),
    /// The output folder cannot be written.
    #[error(transparent)]
    Folder(#[from] folder::Error),
    /// The back end cannot compile or run a program.
    #[error(transparent)]
    Search(#[from] search::Error),
    /// Stored bytes cannot be printed as assembly.
    #[error(transparent)]
    Unprintable(#[from] emit::assembly::Unprintable),
    /// The checker did not accept a function.
    #[error("could not prove {function}: {cause}\n  note: unproved code is never written")]
    Unproved {
        /// The function, and which of its forms.
        function: String,
        /// What stopped the proof.
        cause: String,
    },
}

impl Error {
    /// The first line of the message, without its notes.
    pub(crate) fn cause(&self) -> String {
        self.to_string().lines().take(1).collect()
    }
}
