//! One module for each command: its arguments, and a `run` that returns an [`Outcome`].

mod bench;
mod build;
mod cc;
mod cryptopt;
mod ct;
mod fiat;
mod fields;
mod manual;
mod merge;
mod optimize;
mod verify;
mod verify_file;

use crate::outcome::Outcome;

/// The commands.
#[derive(clap::Subcommand)]
pub enum Command {
    /// Generate, search and prove the library of a prime field
    Build(build::Args),
    /// Search for the fastest x86-64 for a function of yours, and prove it equivalent
    Optimize(optimize::Args),
    /// Stand in for a C compiler, and validate every function of each object
    Cc(cc::Args),
    /// Prove or refute code: a folder of ours, or a function in any x86-64 file
    Verify(verify::Args),
    /// Check a function in any x86-64 file for constant time
    Ct(ct::Args),
    /// Time libraries side by side
    Bench(bench::Args),
    /// Combine libraries that were searched apart, keeping the best code of each
    Merge(merge::Args),
    /// Print proved code with the command line, names and bounds of Fiat Cryptography
    Fiat(Box<::fiat::Arguments>),
    /// Search and prove with the command line, symbols and result files of CryptOpt
    Cryptopt(Box<::cryptopt::Arguments>),
    /// List the fields that have names
    Fields,
    /// Print a shell's completion script
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the manual page
    Man,
}

impl Command {
    /// Runs the command.
    pub fn run(self) -> Outcome {
        match self {
            Command::Build(args) => build::run(args),
            Command::Optimize(args) => optimize::run(args),
            Command::Cc(args) => cc::run(args),
            Command::Verify(args) => verify::run(args),
            Command::Ct(args) => ct::run(args),
            Command::Bench(args) => bench::run(args),
            Command::Merge(args) => merge::run(args),
            Command::Fiat(arguments) => fiat::run(&arguments),
            Command::Cryptopt(arguments) => cryptopt::run(&arguments),
            Command::Fields => fields::run(),
            Command::Completions { shell } => manual::completions(shell),
            Command::Man => manual::man(),
        }
    }
}
