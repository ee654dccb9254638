//! `limbsmith optimize`.
//!
//! Straight-line code becomes a word program, which is searched whole. Other C and LLVM IR goes to
//! the general compiler.

use std::path::PathBuf;

use import::{Choice, Imported, Kind, Language};
use library::{Machine, Search};
use search::Target;
use serde_json::json;
use x86::Abi;

use crate::display::Display;
use crate::outcome::{Failure, Outcome, Report, Status};

#[derive(clap::Args)]
pub struct Args {
    /// C (.c, .h), LLVM IR (.ll), or JSON from Fiat Cryptography or for CryptOpt
    file: PathBuf,
    /// The function to optimize, which may be static [default: the file's only one]
    #[arg(long, value_name = "F")]
    function: Option<String>,
    /// The folder to write [default: the function's name]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Assume that two pointers differ wherever their being equal would change the result
    #[arg(long)]
    no_alias: bool,
    /// Take the function for straight-line code, and refuse it if it is not
    #[arg(long)]
    straight_line: bool,
    #[command(flatten)]
    machine: Machine,
    #[command(flatten)]
    search: Search,
    /// Arguments for Clang, such as -I and -D
    #[arg(last = true, value_name = "COMPILER-ARGS")]
    compiler_arguments: Vec<String>,
}

pub fn run(args: Args) -> Outcome {
    let Ok([target]) = <[_; 1]>::try_from(args.machine.targets()) else {
        return Err(Failure::bad_input(
            "optimize writes one routine, all of it proved, so it takes no --cpu any: choosing at run time needs code that is not\n  \
             help: pass --cpu adx or --cpu baseline",
        ));
    };
    let choice = args.function.as_deref().map_or(Choice::Only, Choice::Named);
    let may_compile = !args.straight_line && Language::of(&args.file) != Language::Json;
    let compile = || may_compile.then(|| general(&args, &target)).flatten();
    let imported = match import::load(&args.file, choice, &args.compiler_arguments) {
        Err(error) if error.kind == Kind::General => {
            return compile().unwrap_or_else(|| Err(error.into()));
        }
        imported => imported?,
    };
    // The general compiler's proof covers the comparisons of pointers too.
    if imported.better_compiled.is_some() || !(imported.hazards.is_empty() || args.no_alias) {
        return compile()
            .and_then(Result::ok)
            .map_or_else(|| straight_line(&args, imported, &target), Ok);
    }
    straight_line(&args, imported, &target).or_else(|failure| match failure.status() {
        Status::Unproved => compile().and_then(Result::ok).ok_or(failure),
        _ => Err(failure),
    })
}

/// The general compiler's outcome, or `None` if it cannot serve these arguments.
fn general(args: &Args, target: &Target) -> Option<Outcome> {
    let keeps_state = args.search.resume || args.search.shard.is_some();
    let is_plain = target.abi == Abi::Sysv && !args.machine.frame_pointer && !args.machine.wipe;
    (is_plain && !keeps_state).then(|| compiled(args, target))
}

fn compiled(args: &Args, target: &Target) -> Outcome {
    let request = optimize::compiled::Request {
        file: &args.file,
        function: args.function.as_deref().map_or(Choice::Only, Choice::Named),
        arguments: &args.compiler_arguments,
        cpu: target.cpu,
        search: &args.search,
    };
    let record = request.compile(&Display::interruptible())?;
    let name = &record.name;
    let folder = args.output.clone().unwrap_or_else(|| name.into());
    record.write(&folder)?;
    let speed = record.searched.as_ref().map(|searched| {
        let (evals, blocks) = (searched.evals, searched.gains.len());
        let best = searched.gains.iter().copied().fold(1.0, f64::max);
        format!("{name}: {evals} candidates made {blocks} blocks faster, by up to {best:.2}x\n")
    });
    let text = format!(
        "{}proved: {name}.S gives its source's results, and branches and addresses memory as its source does\nwrote {}\n",
        speed.unwrap_or_default(),
        folder.display()
    );
    let json = json!({
        "verdict": "proved",
        "function": name,
        "folder": folder.display().to_string(),
        "processor": record.processor,
        "searched": record.searched,
        "validated": record.evidence.functions().collect::<Vec<_>>(),
        "files": [format!("{name}.S"), format!("{name}.h"), record.file_name()],
    });
    let status = Status::Done;
    Ok(Report { status, text, json })
}

/// Refuses a convention that passes the function's arguments otherwise than the importer read them.
pub fn check_convention(imported: &Imported, abi: Abi) -> Result<(), Failure> {
    if imported.system_v_only && abi != Abi::Sysv {
        let name = &imported.source.name;
        return Err(Failure::new(
            Status::Unproved,
            format!("{name} takes a structure by value, which is supported only with --abi sysv"),
        ));
    }
    Ok(())
}

fn straight_line(args: &Args, mut imported: Imported, target: &Target) -> Outcome {
    check_convention(&imported, target.abi)?;
    if !args.no_alias && !imported.hazards.is_empty() {
        let help = "note: that is when two of its pointers are equal\n  help: if they never are, declare them `restrict` or pass --no-alias";
        imported
            .split_cases()
            .map_err(|error| Failure::new(Status::Unproved, format!("{error}\n  {help}")))?;
    }
    let tested = imported.test()?;
    let name = imported.source.name.clone();
    let folder = args.output.clone().unwrap_or_else(|| name.clone().into());
    let display = Display::interruptible();
    let record = optimize::optimize_with_cases(
        imported.source,
        imported.cases,
        target.clone(),
        &args.search,
        &folder,
        &display,
    )?;
    let speed = record.measurement.as_ref().map(|m| {
        format!(
            "{name}: {:.1} cycles chained, {:.1} independent, {:.2}x the unsearched code\n",
            m.result.latency, m.result.throughput, m.gain
        )
    });
    let assumed = imported.hazards.iter().map(|hazard| match args.no_alias {
        true => format!("{}; they are assumed to differ", hazard.cause),
        false => format!(
            "{}; that case has its own proved routine, chosen by a comparison that is not proved",
            hazard.cause
        ),
    });
    let unrolled = imported
        .better_compiled
        .iter()
        .map(|cause| format!("{cause}; it was made straight-line scalar code all the same"));
    let notes: Vec<String> = assumed.chain(unrolled).collect();
    let text = format!(
        "{}{tested}\n{}proved: {name}.S computes the same as its source, within the source's bounds\nwrote {}\n",
        speed.unwrap_or_default(),
        notes
            .iter()
            .map(|note| format!("note: {note}\n"))
            .collect::<String>(),
        folder.display()
    );
    let json = json!({
        "verdict": "proved",
        "function": name,
        "folder": folder.display().to_string(),
        "processor": record.processor,
        "measurement": record.measurement,
        "files": [format!("{name}.S"), format!("{name}.h"), record.file_name()],
        "source_test": tested,
        "notes": notes,
    });
    let status = Status::Done;
    Ok(Report { status, text, json })
}
