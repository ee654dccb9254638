//! `limbsmith fiat`.

use std::io::Write;
use std::path::Path;

use fiat::{Arguments, Error, Function, Proved};
use serde_json::{Value, json};
use verify::foreign::judge;
use x86::{Abi, Binary, Claim};

use super::verify_file;
use crate::outcome::{Failure, Outcome, Report, Status};

pub fn run(arguments: &Arguments) -> Outcome {
    let failure = |error: Error| match error {
        Error::Usage(_) => Failure::bad_input(error),
        Error::Unproved { .. } => Failure::new(Status::Unproved, error),
    };
    let proved = fiat::generate(arguments).map_err(failure)?;
    let source = proved.print(arguments).map_err(failure)?;
    let functions: Vec<_> = proved.module().functions.iter().map(|f| &f.name).collect();
    let mut report = Report {
        status: Status::Done,
        text: String::new(),
        json: json!({ "verdict": "proved", "functions": functions }),
    };
    let (mut assembly, mut hints) = (String::new(), Vec::new());
    for path in &arguments.hints_file {
        for verdict in check_hints(path, &proved, arguments)? {
            if verdict.status != Status::Done {
                return Ok(verdict);
            }
            hints.push(verdict.json);
        }
        let text = library::stored::read_text(path).map_err(|error| in_file(path, &error))?;
        assembly += &text;
        assembly += if text.ends_with('\n') { "" } else { "\n" };
    }
    if !hints.is_empty() {
        report.json["hints"] = Value::from(hints);
    }
    let output = arguments.output.as_deref().unwrap_or(Path::new("-"));
    deliver(&mut report, source, output, ["source", "output"])?;
    if let Some(output) = &arguments.output_asm {
        deliver(&mut report, assembly, output, ["assembly", "output_asm"])?;
    }
    Ok(report)
}

fn in_file(path: &Path, cause: &dyn std::fmt::Display) -> Failure {
    Failure::bad_input(format!("{}: {cause}", path.display()))
}

/// Judges each function of a hints file against the contract of the generated one with its name.
/// If there is one of each, their names need not agree.
fn check_hints(
    path: &Path,
    proved: &Proved,
    arguments: &Arguments,
) -> Result<Vec<Report>, Failure> {
    let bytes = x86::read_or_assemble(path, &[]).map_err(Failure::bad_input)?;
    let binary = Binary::parse(&bytes).map_err(|error| in_file(path, &error))?;
    let symbols: Vec<_> = binary.function_names().collect();
    if symbols.is_empty() {
        return Err(in_file(path, &"it defines no function"));
    }
    let functions = proved.module().functions.iter();
    let asked: Vec<&Function> = functions.clone().filter(|f| !f.is_primitive).collect();
    let only = (symbols.len() == 1 && asked.len() == 1).then(|| asked[0]);
    let check = |symbol: &String| {
        let named = functions
            .clone()
            .find(|f| proved.function_name(arguments, f) == *symbol);
        let contract = &named.or(only).ok_or_else(|| {
            let cause = format!(
                "no generated function is called {symbol}\n  help: pass the NAME that the symbol has, or name just one function"
            );
            in_file(path, &cause)
        })?.contract;
        let code = binary
            .function(symbol)
            .map_err(|error| in_file(path, &error))?;
        let verdict = judge(&code, Abi::Sysv, Claim::Contract(contract));
        let json = json!({ "file": path.to_string_lossy(), "symbol": symbol });
        Ok(verify_file::report(
            symbol,
            contract,
            &contract.describe(),
            verdict,
            json,
        ))
    };
    symbols.iter().map(check).collect()
}

/// Writes a text to a file, or to stdout for `-`. The keys are the JSON's, for the text and for the path.
fn deliver(
    report: &mut Report,
    text: String,
    path: &Path,
    [inline, written]: [&str; 2],
) -> Result<(), Failure> {
    if path == Path::new("-") {
        report.text += &text;
        report.json[inline] = text.into();
        return Ok(());
    }
    report.json[written] = path.display().to_string().into();
    let cannot = |error| Failure::bad_input(format!("cannot write {}: {error}", path.display()));
    replace(path, &text).map_err(cannot)
}

/// A plain file is replaced whole, so that a failed write leaves the old one. Anything else, such
/// as a new file, a link or a device, is written in place.
fn replace(path: &Path, text: &str) -> std::io::Result<()> {
    let Some(old) = path.symlink_metadata().ok().filter(|old| old.is_file()) else {
        return std::fs::write(path, text);
    };
    let mut staged = tempfile::NamedTempFile::new_in(path.with_file_name("."))?;
    staged.write_all(text.as_bytes())?;
    staged.as_file().set_permissions(old.permissions())?;
    Ok(staged.persist(path).map(drop)?)
}
