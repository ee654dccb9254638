//! `limbsmith build`.

use std::path::{Path, PathBuf};

use library::{Manifest, Options, Search};
use serde_json::json;

use crate::display::Display;
use crate::outcome::{Outcome, Report, Status};

#[derive(clap::Args)]
pub struct Args {
    /// A name (see `limbsmith fields`), a number, or an expression such as '2^255 - 19'
    #[arg(required_unless_present = "from", allow_hyphen_values = true)]
    field: Option<String>,
    /// The folder to write [default: the library's name]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Prove and print again the library that this limbsmith.json records
    #[arg(long, value_name = "FILE", conflicts_with_all = shaping_arguments())]
    from: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    search: Search,
}

/// The arguments whose place `--from` takes.
fn shaping_arguments() -> Vec<clap::Id> {
    use clap::Args;
    let command = Search::augment_args(Options::augment_args(clap::Command::new("build")));
    let ids = command
        .get_arguments()
        .map(|argument| argument.get_id().clone());
    ids.chain(["field".into()]).collect()
}

pub fn run(args: Args) -> Outcome {
    let output = args.output.as_deref();
    let manifest = match (&args.from, args.field.unwrap_or_default()) {
        (Some(from), _) => library::rebuild(from, output, &Display::new())?,
        (None, field) => library::build(
            &field,
            &args.options,
            &args.search,
            output,
            &Display::interruptible(),
        )?,
    };
    Ok(report(
        &manifest,
        output.unwrap_or(Path::new(&manifest.name)),
    ))
}

/// What was written to a folder.
pub fn report(manifest: &Manifest, folder: &Path) -> Report {
    let mut text = format!("{}: {}\n", manifest.name, manifest.layout);
    let mut searched = Vec::new();
    for (label, algorithm, m) in manifest.searched() {
        if searched.is_empty() {
            text += &format!(
                "\n{:<18} {:>8} {:>12} {:>6}  algorithm\n",
                "cycles", "chained", "independent", "gain"
            );
        }
        text += &format!(
            "{label:<18} {:>8.1} {:>12.1} {:>5.2}x  {algorithm}\n",
            m.result.latency, m.result.throughput, m.gain
        );
        searched.push(json!({
            "function": label,
            "algorithm": algorithm,
            "latency": m.result.latency,
            "throughput": m.result.throughput,
            "gain": m.gain,
            "evals": m.evals,
            "seconds": m.seconds,
        }));
    }
    let functions: Vec<_> = manifest
        .contracts()
        .map(|(name, _)| manifest.symbol(name))
        .collect();
    let forms = if manifest.has_assembly() {
        "assembly and word programs"
    } else {
        "word programs"
    };
    text += &format!(
        "\nproved: {} functions, as {forms}\nwrote {}\n",
        functions.len(),
        folder.display()
    );
    let representation = &manifest.layout.representation;
    Report {
        status: Status::Done,
        text,
        json: json!({
            "verdict": "proved",
            "name": manifest.name,
            "folder": folder.display().to_string(),
            "modulus": representation.modulus.to_string(),
            "representation": manifest.layout.to_string(),
            "limbs": representation.limbs(),
            "processor": manifest.processor,
            "functions": functions,
            "searched": searched,
            "files": manifest.files,
        }),
    }
}
