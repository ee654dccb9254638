//! `limbsmith verify`: a folder of ours, or a file of anyone's.

use std::path::{Path, PathBuf};

use library::check::{Change, Checked, Finding};
use serde_json::{Value, json};
use verify::foreign::Verdict;

use super::verify_file;
use crate::display::Display;
use crate::outcome::{Failure, Outcome, Report, Status};

#[derive(clap::Args)]
pub struct Args {
    /// A folder that limbsmith wrote, or an ELF file, an archive or assembly source
    #[arg(value_name = "DIR|FILE")]
    path: PathBuf,
    /// Also check the folder's functions inside this linked binary
    #[arg(
        long,
        value_name = "FILE",
        conflicts_with = "file",
        help_heading = "For a DIR"
    )]
    object: Option<PathBuf>,
    /// Repeat the checks inside Coq, which needs coqc and is slow
    #[arg(long, conflicts_with = "file", help_heading = "For a DIR")]
    replay: bool,
    /// Replay only these functions
    #[arg(
        long,
        value_name = "LIST",
        value_delimiter = ',',
        requires = "replay",
        help_heading = "For a DIR"
    )]
    ops: Vec<String>,
    #[command(flatten)]
    file: verify_file::Args,
}

pub fn run(args: Args) -> Outcome {
    let for_file = args.file != verify_file::Args::default();
    match (args.path.is_dir(), for_file) {
        (true, false) => folder(&args.path, &args),
        (false, _) if args.object.is_none() && !args.replay => {
            verify_file::run(&args.path, &args.file)
        }
        (true, true) => Err(Failure::bad_input(format!(
            "{} is a folder, but these options are for a file",
            args.path.display()
        ))),
        (false, _) => Err(Failure::bad_input(format!(
            "{} is not a folder",
            args.path.display()
        ))),
    }
}

fn folder(path: &Path, args: &Args) -> Outcome {
    let has_compiled = !optimize::compiled::records_in(path).is_empty();
    if has_compiled && args.object.is_some() {
        return Err(Failure::bad_input(
            "--object does not cover functions with loops, calls or vectors",
        ));
    }
    let has_optimized = has_compiled || !optimize::records_in(path).is_empty();
    if has_optimized && args.replay {
        return Err(Failure::bad_input(
            "--replay does not cover optimized functions",
        ));
    }
    let optimized = optimize::check(path, args.object.as_deref())?;
    if has_optimized && !path.join(library::manifest::FILE).exists() {
        let help = "`limbsmith optimize` writes the files again";
        return Ok(report(
            &path.display().to_string(),
            &optimized.findings,
            &optimized.changes,
            &[],
            help,
        ));
    }
    let mut checked = library::check::check(path, args.object.as_deref(), &Display::new())?;
    if args.replay {
        let replayed = library::replay(&checked.manifest, &args.ops, &Display::new())?;
        checked.findings.extend(replayed);
    }
    checked.findings.extend(optimized.findings);
    checked.changes.extend(optimized.changes);
    Ok(library_report(&checked))
}

fn library_report(checked: &Checked) -> Report {
    let (name, layout) = (&checked.manifest.name, &checked.manifest.layout);
    let help = "`limbsmith build --from` prints the recorded library again";
    let mut report = report(
        name,
        &checked.findings,
        &checked.changes,
        &checked.notes,
        help,
    );
    let modulus = &layout.representation.modulus;
    let shown = ir::show_number(&modulus.clone().into());
    report.text = format!("{name}: p = {shown}; {layout}\n{}", report.text);
    report.json["modulus"] = modulus.to_string().into();
    report
}

fn report(
    name: &str,
    findings: &[Finding],
    changes: &[Change],
    notes: &[String],
    help: &str,
) -> Report {
    let faults = || findings.iter().filter_map(|finding| finding.fault.as_ref());
    let (status, verdict) = if faults().any(|fault| matches!(fault, Verdict::Wrong(_))) {
        (Status::Wrong, "wrong")
    } else if faults().next().is_some() || !changes.is_empty() {
        (Status::Unproved, "undecided")
    } else {
        (Status::Done, "proved")
    };
    let mut text = String::new();
    for Finding {
        symbol,
        place,
        fault,
    } in findings
    {
        match fault {
            Some(Verdict::Wrong(found)) => {
                text += &format!("\n{symbol} in {place}: wrong\n{found}")
            }
            Some(Verdict::Unproved(reason)) => {
                text += &format!("\n{symbol} in {place}: undecided\n  {reason}\n")
            }
            _ => {}
        }
    }
    for change in changes {
        text += &format!("changed: {}: {}\n", change.file, change.reason);
    }
    for note in notes {
        text += &format!("note: {note}\n");
    }
    if status == Status::Done {
        for group in findings.chunk_by(|a, b| a.place == b.place) {
            text += &format!("proved: {} functions in {}\n", group.len(), group[0].place);
        }
        text += "Every source file that limbsmith wrote here is covered by these proofs.\n";
    } else {
        text += &format!("\n{name}: {verdict}\n  help: {help}\n");
    }
    let json = json!({
        "verdict": verdict,
        "name": name,
        "functions": findings.iter().map(finding_json).collect::<Value>(),
        "changes": changes,
        "notes": notes,
    });
    Report { status, text, json }
}

fn finding_json(
    Finding {
        symbol,
        place,
        fault,
    }: &Finding,
) -> Value {
    match fault {
        Some(Verdict::Wrong(found)) => {
            json!({ "symbol": symbol, "in": place, "verdict": "wrong", "counterexample": found })
        }
        Some(Verdict::Unproved(reason)) => {
            json!({ "symbol": symbol, "in": place, "verdict": "undecided", "reason": reason })
        }
        _ => json!({ "symbol": symbol, "in": place, "verdict": "proved" }),
    }
}
