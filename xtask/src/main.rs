//! Chores of the limbsmith project.

mod extract;

use std::process::ExitCode;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Chore {
    /// Regenerates crates/kernel/src/generated from the roots in every proofs/**/exports.txt.
    Extract {
        /// Writes nothing, and fails if the committed files differ.
        #[arg(long)]
        check: bool,
    },
}

fn main() -> ExitCode {
    let outcome = match Chore::parse() {
        Chore::Extract { check } => extract::run(check),
    };
    if let Err(error) = outcome {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
