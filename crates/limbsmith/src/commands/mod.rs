//! One module for each command: its arguments, and a `run` that returns an [`Outcome`].

mod fields;

use crate::outcome::Outcome;

/// The commands.
#[derive(clap::Subcommand)]
pub enum Command {
    /// List the fields that have names
    Fields,
}

impl Command {
    /// Runs the command.
    pub fn run(self) -> Outcome {
        match self {
            Command::Fields => fields::run(),
        }
    }
}
