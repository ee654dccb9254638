//! Chores of the limbsmith project.

mod extract;
mod hull;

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
    /// Prints proofs/Divstep/Hull.v, the polygon behind the number of division steps.
    Hull,
}

fn main() -> ExitCode {
    let outcome = match Chore::parse() {
        Chore::Extract { check } => extract::run(check),
        Chore::Hull => {
            print!("{}", hull::source());
            Ok(())
        }
    };
    if let Err(error) = outcome {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
