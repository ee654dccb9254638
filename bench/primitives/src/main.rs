//! Compiles real cryptographic C, unmodified, with `limbsmith cc`: all of libsodium's primitives,
//! and PQClean's ML-KEM and Keccak.

mod corpus;
mod coverage;
mod speed;
mod vectors;

use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;

use corpus::Corpus;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Suite {
    /// Which source files compile and validate, and why the others do not
    Coverage,
    /// The libraries' own test vectors, on each implementation
    Vectors,
    /// The named primitives, against GCC and Clang at -O3
    Speed,
}

#[derive(Parser)]
#[command(about)]
struct Args {
    /// What to run
    #[arg(default_values = ["coverage", "vectors", "speed"])]
    suites: Vec<Suite>,
    /// The Clang to compare with
    #[arg(long, default_value = "clang-19")]
    clang: String,
    /// The command to test, in place of a fresh release build
    #[arg(long, value_name = "FILE")]
    limbsmith: Option<PathBuf>,
    /// Reuse limbsmith's objects from the last run. Those of the other compilers always are
    #[arg(long)]
    keep: bool,
    /// Time only the primitives whose names hold this text
    #[arg(long, default_value = "")]
    only: String,
}

fn main() -> Result<()> {
    let args = Args::parse();
    let sources = peers::Sources::fetch()?;
    let limbsmith = sources.limbsmith(args.limbsmith)?;
    let corpus = Corpus::new(&sources, limbsmith, args.clang)?;
    let ours = corpus.folder.join(corpus::Compiler::Limbsmith.name());
    if ours.exists() && !args.keep {
        fs::remove_dir_all(ours)?;
    }
    args.suites.into_iter().try_for_each(|suite| match suite {
        Suite::Coverage => coverage::report(&corpus),
        Suite::Vectors => vectors::check(&corpus),
        Suite::Speed => speed::race(&corpus, &args.only),
    })
}
