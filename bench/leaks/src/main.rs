//! Runs `limbsmith ct` on libsodium, AWS-LC, libsecp256k1 and ML-KEM, and prints a Markdown table.

mod libraries;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use clap::Parser;
use peers::Sources;
use serde_json::Value;

/// Checks each function of the policies as each compiler builds it at -O2.
#[derive(Parser)]
struct Args {
    /// The command to measure
    #[arg(long, value_name = "BIN")]
    limbsmith: PathBuf,
    /// The C compilers
    #[arg(long, value_delimiter = ',', default_value = "gcc,clang-19")]
    compilers: Vec<String>,
    /// Check only the libraries and functions whose names hold this
    #[arg(long, default_value = "")]
    only: String,
}

/// One run of the command.
struct Measurement {
    verdict: String,
    seconds: f64,
    mebibytes: f64,
}

/// Processor time and peak memory are GNU time's.
fn measure(limbsmith: &Path, archive: &Path, policy: &Path, symbol: &str) -> Result<Measurement> {
    let mut command = Command::new("time");
    command
        .args(["--format", "%U %S %M"])
        .arg(limbsmith)
        .arg("ct")
        .arg(archive);
    command
        .arg("--policy")
        .arg(policy)
        .args(["--symbol", symbol, "--json"]);
    let output = command.output().context("cannot run GNU time")?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    let report: Value =
        serde_json::from_slice(&output.stdout).with_context(|| complaint.to_string())?;
    let figures = complaint.lines().last().unwrap_or_default().split(' ');
    let figures: Vec<f64> = figures.map(str::parse).collect::<Result<_, _>>()?;
    Ok(Measurement {
        verdict: report["functions"][0]["verdict"]
            .as_str()
            .with_context(|| complaint.to_string())?
            .to_owned(),
        seconds: figures[0] + figures[1],
        mebibytes: figures[2] / 1024.0,
    })
}

fn main() -> Result<()> {
    let args = Args::parse();
    let sources = Sources::fetch()?;
    let folder = sources.target()?.join("leaks");
    let mut built = Vec::new();
    for library in libraries::libraries(&sources)? {
        let archives = args
            .compilers
            .iter()
            .map(|compiler| library.build(compiler, &folder));
        built.push((library.name, archives.collect::<Result<Vec<_>>>()?));
    }
    println!("| Library | Function | {} |", args.compilers.join(" | "));
    println!("|---|---|{}", "---|".repeat(args.compilers.len()));
    let (mut functions, mut proved, mut slowest, mut largest) = (0, 0, 0f64, 0f64);
    for (name, archives) in built {
        let policy = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("policies/{name}.toml"));
        let text = fs::read_to_string(&policy)?;
        let symbols = text
            .lines()
            .filter_map(|line| line.strip_prefix("symbol = \"")?.strip_suffix('"'));
        for symbol in
            symbols.filter(|symbol| name.contains(&args.only) || symbol.contains(&args.only))
        {
            let (mut cells, mut everywhere) = (Vec::new(), true);
            for archive in &archives {
                let Measurement {
                    verdict,
                    seconds,
                    mebibytes,
                } = measure(&args.limbsmith, archive, &policy, symbol)?;
                cells.push(format!("{verdict}, {seconds:.2} s, {mebibytes:.0} MiB"));
                everywhere &= verdict == "proved";
                (slowest, largest) = (slowest.max(seconds), largest.max(mebibytes));
            }
            println!("| {name} | `{symbol}` | {} |", cells.join(" | "));
            functions += 1;
            proved += usize::from(everywhere);
        }
    }
    println!(
        "\n{proved} of {functions} functions are proved under every compiler. The longest check takes {slowest:.2} s, and the largest {largest:.0} MiB."
    );
    Ok(())
}
