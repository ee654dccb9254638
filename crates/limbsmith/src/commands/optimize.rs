//! `limbsmith optimize`.

use std::path::PathBuf;

use import::Choice;
use library::{Machine, Search};
use serde_json::json;

use crate::display::Display;
use crate::outcome::{Failure, Outcome, Report, Status};

#[derive(clap::Args)]
pub struct Args {
    /// JSON from Fiat Cryptography or for CryptOpt
    file: PathBuf,
    /// The function to optimize [default: the file's only one]
    #[arg(long, value_name = "F")]
    function: Option<String>,
    /// The folder to write [default: the function's name]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    #[command(flatten)]
    machine: Machine,
    #[command(flatten)]
    search: Search,
}

pub fn run(args: Args) -> Outcome {
    let Ok([target]) = <[_; 1]>::try_from(args.machine.targets()) else {
        return Err(Failure::bad_input(
            "optimize writes one routine, so it takes no --cpu any\n  help: pass --cpu adx or --cpu baseline",
        ));
    };
    let choice = args.function.as_deref().map_or(Choice::Only, Choice::Named);
    let source = import::read(&args.file, choice).map_err(Failure::bad_input)?;
    let name = source.name.clone();
    let folder = args.output.unwrap_or_else(|| name.clone().into());
    let display = Display::interruptible();
    let record = optimize::optimize(source, target, &args.search, &folder, &display)?;
    let speed = record.measurement.as_ref().map(|m| {
        format!(
            "{name}: {:.1} cycles chained, {:.1} independent, {:.2}x the unsearched code\n",
            m.result.latency, m.result.throughput, m.gain
        )
    });
    let text = format!(
        "{}proved: {name}.S computes the same as its source, within the source's bounds\nwrote {}\n",
        speed.unwrap_or_default(),
        folder.display()
    );
    let json = json!({
        "verdict": "proved",
        "function": name,
        "folder": folder.display().to_string(),
        "processor": record.processor,
        "measurement": record.measurement,
        "files": [format!("{name}.S"), format!("{name}.h"), record.file_name()],
    });
    let status = Status::Done;
    Ok(Report { status, text, json })
}
