//! `limbsmith merge`.

use std::path::PathBuf;

use library::Criterion;

use crate::display::Display;
use crate::outcome::Outcome;

#[derive(clap::Args)]
pub struct Args {
    /// Libraries built with the same arguments, such as the shards of one search
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// The folder to write
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Pick the code whose worst ratio is best, over this processor and those of `bench --record`
    #[arg(long)]
    worst_case: bool,
}

pub fn run(args: Args) -> Outcome {
    let criterion = if args.worst_case {
        Criterion::WorstCase
    } else {
        Criterion::Here
    };
    let (manifest, used) = library::merge(&args.folders, criterion, &args.output, &Display::new())?;
    let mut report = super::build::report(&manifest, &args.output);
    report.text = format!(
        "merged {} of {} folders\n{}",
        used.len(),
        args.folders.len(),
        report.text
    );
    report.json["merged"] = used
        .iter()
        .map(|folder| folder.display().to_string())
        .collect();
    Ok(report)
}
