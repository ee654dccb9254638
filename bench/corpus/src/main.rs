//! Measures the verifier on other people's routines, and on mutants of them.

mod mutants;
mod routines;

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, ensure};
use clap::Parser;
use itertools::Itertools;
use verify::foreign::{Verdict, judge};
use x86::{Abi, Claim};

use routines::{Group, Routine};

/// Prints how many routines of each group are proved, and how long that takes.
#[derive(Parser)]
struct Args {
    /// The groups to run [default: all]
    #[arg(long, value_delimiter = ',')]
    groups: Vec<Group>,
    /// Only routines whose name contains this
    #[arg(long, default_value = "")]
    only: String,
    /// The fields whose C is compiled
    #[arg(
        long,
        value_delimiter = ',',
        default_value = "curve25519,p224,p256,p384,p434,p448,p521,poly1305,secp256k1"
    )]
    fields: Vec<String>,
    /// More of CryptOpt's results, as folders SYMBOL/*.asm, like Fiat Cryptography's fiat-amd64
    #[arg(long, value_name = "DIR")]
    cryptopt: Option<PathBuf>,
    /// Draw this many mutants of each routine instead
    #[arg(long, value_name = "N")]
    mutants: Option<usize>,
    /// The kinds of mutant, taken in turn
    #[arg(
        long,
        value_delimiter = ',',
        default_value = "drop-carry,delete,swap-register,change-constant,move-address"
    )]
    mutations: Vec<mutants::Mutation>,
}

fn main() -> Result<()> {
    let args = Args::parse();
    let mut routines = routines::collect(&args.groups, &args.fields, args.cryptopt.as_deref())?;
    routines.retain(|routine| routine.name.contains(&args.only));
    ensure!(!routines.is_empty(), "no routine matches");
    match args.mutants {
        Some(count) => mutants::measure(&routines, &args.mutations, count),
        None => tabulate(&routines),
    }
}

/// Every routine is believed right, so a counterexample is an error.
fn tabulate(routines: &[Routine]) -> Result<()> {
    let (mut open, mut refuted) = (String::new(), 0);
    println!(
        "| Routines | Proved | Median | Slowest up to 256 bits | Slowest |\n|---|--:|--:|--:|--:|"
    );
    for set in routines.chunk_by(|a, b| a.set == b.set) {
        let mut times = Vec::new();
        for routine in set {
            let start = Instant::now();
            match judge(
                &routine.function,
                Abi::Sysv,
                Claim::Contract(&routine.contract),
            ) {
                Verdict::Proved(_) => times.push((start.elapsed().as_secs_f64(), routine.bits)),
                Verdict::Unproved(reason) => open += &format!("- {}: {reason}\n", routine.name),
                Verdict::Wrong(found) => {
                    open += &format!("- {}: WRONG\n{found}", routine.name);
                    refuted += 1;
                }
            }
        }
        times.sort_by(|a, b| a.0.total_cmp(&b.0));
        let small = times.iter().rfind(|&&(_, bits)| bits <= 256);
        let shown = [times.get(times.len() / 2), small, times.last()]
            .map(|time| time.map_or("-".into(), |(seconds, _)| format!("{seconds:.2} s")));
        println!(
            "| {} | {} of {} | {} |",
            set[0].set,
            times.len(),
            set.len(),
            shown.iter().format(" | ")
        );
    }
    print!("\n{open}");
    ensure!(refuted == 0, "{refuted} routines were refuted");
    Ok(())
}
