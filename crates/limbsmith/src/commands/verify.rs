//! `limbsmith verify`.

use std::path::PathBuf;

use super::verify_file;
use crate::outcome::Outcome;

#[derive(clap::Args)]
pub struct Args {
    /// An ELF file, an archive or assembly source
    #[arg(value_name = "FILE")]
    path: PathBuf,
    #[command(flatten)]
    file: verify_file::Args,
}

pub fn run(args: Args) -> Outcome {
    verify_file::run(&args.path, &args.file)
}
