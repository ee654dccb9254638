//! Builds, proves and tests the library of every prime in a list.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Result, ensure};
use clap::Parser;
use field::prime::{Error, Prime};

#[derive(Parser)]
#[command(about)]
struct Args {
    /// A modulus on each line; `#` starts a comment. A composite one must be refused
    primes: PathBuf,
    /// The command to test
    #[arg(long, default_value = "target/release/limbsmith")]
    limbsmith: PathBuf,
    /// Take only every Nth line
    #[arg(long, value_name = "N", default_value = "1")]
    step: std::num::NonZeroUsize,
    /// More arguments for `limbsmith build`
    #[arg(last = true)]
    build: Vec<String>,
}

fn try_one(args: &Args, modulus: &str, folder: &Path) -> Result<String> {
    let mut build = Command::new(&args.limbsmith);
    build
        .args(["build", modulus, "--evals", "0", "--name", "f", "-o"])
        .arg(folder)
        .args(&args.build);
    let prime = match modulus.parse::<Prime>() {
        Err(Error::Composite(_)) => {
            ensure!(
                build.output()?.status.code() == Some(2),
                "a composite was not refused"
            );
            return Ok("composite, refused".into());
        }
        prime => prime?,
    };
    let start = Instant::now();
    peers::run(&mut build)?;
    let seconds = start.elapsed().as_secs_f64();
    oracle::test(folder, "f", prime.value(), &[])?;
    oracle::test(folder, "f", prime.value(), &["-DF_NO_ASM", "-O0"])?;
    Ok(format!(
        "proved in {seconds:.1} s, and agrees with the oracle"
    ))
}

fn main() -> Result<()> {
    let args = Args::parse();
    let list = fs::read_to_string(&args.primes)?;
    let moduli = list
        .lines()
        .filter_map(|line| line.split('#').next())
        .map(str::trim);
    let (mut passed, mut failed) = (0, 0);
    for modulus in moduli
        .filter(|modulus| !modulus.is_empty())
        .step_by(args.step.get())
    {
        let outcome = try_one(&args, modulus, tempfile::tempdir()?.path());
        *(if outcome.is_ok() {
            &mut passed
        } else {
            &mut failed
        }) += 1;
        println!(
            "{modulus:<36} {}",
            outcome.unwrap_or_else(|error| format!("FAILED: {error}"))
        );
    }
    println!("{passed} passed, {failed} failed");
    ensure!(failed == 0 && passed > 0, "not every prime passed");
    Ok(())
}
