//! One module for each command: its arguments, and a `run` that returns an [`Outcome`].

mod fields;
mod verify;
mod verify_file;

use crate::outcome::Outcome;

/// The commands.
#[derive(clap::Subcommand)]
pub enum Command {
    /// List the fields that have names
    Fields,
    /// Prove or refute code
    Verify(verify::Args),
}

impl Command {
    /// Runs the command.
    pub fn run(self) -> Outcome {
        match self {
            Command::Fields => fields::run(),
            Command::Verify(args) => verify::run(args),
        }
    }
}
