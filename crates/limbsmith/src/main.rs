//! The command line: parses arguments, calls one command and prints its outcome.

mod commands;
mod display;
mod outcome;

use std::process::ExitCode;

use clap::Parser;

use outcome::{Failure, Status};

/// Field arithmetic for any prime: searched on your processor, and proved by a checker that is
/// itself proved in Coq.
#[derive(Parser)]
#[command(version, after_help = outcome::EXIT_CODES)]
struct Cli {
    /// Print one JSON document on stdout
    #[arg(long, global = true)]
    json: bool,
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    match Cli::try_parse() {
        Ok(cli) => outcome::print(cli.command.run(), cli.json),
        Err(error) if error.use_stderr() && std::env::args_os().any(|arg| arg == "--json") => {
            let message = error.to_string();
            let message = message.trim_start_matches("error: ").trim_end();
            outcome::print(Err(Failure::new(Status::BadInput, message)), true)
        }
        Err(error) => error.exit(),
    }
}
