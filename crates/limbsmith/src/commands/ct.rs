//! `limbsmith ct FILE`: checks functions of any x86-64 file for constant time.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use leak::arguments::Arguments;
use leak::policy::{MAX_POLICY_BYTES, Place, Policy, Release, Request};
use leak::report::Verdict;
use serde_json::json;
use x86::Program;

use crate::outcome::{Failure, Outcome, Report, Status};

#[derive(clap::Args)]
pub struct Args {
    /// An ELF object, archive, shared library or executable, or .S, .s or .asm source
    file: PathBuf,
    /// The function to check. With --policy, check only this one of its functions
    #[arg(long, value_name = "S", required_unless_present = "policy")]
    symbol: Option<String>,
    /// Its arguments in order, such as '&out[32],&secret[arg3],public'
    ///
    /// Each is public, secret, public=32, public=0..64, @symbol, or a pointer: &secret[32],
    /// &public[16], &out[64], &secret[*], &secret[arg3] or &{secret[32],public[8],&secret[16]}.
    /// Sizes are in bytes, blocks do not overlap, and &out starts secret.
    #[arg(
        long,
        value_name = "LIST",
        required_unless_present = "policy",
        conflicts_with = "policy"
    )]
    args: Option<Arguments>,
    /// Accept a deliberate leak at SYMBOL, FILE:LINE, SYMBOL+0xOFFSET or 0xADDRESS
    #[arg(long, value_name = "PLACE")]
    allow: Vec<Place>,
    /// Take a value to be public: SYMBOL:return, or SYMBOL:argN or SYMBOL:argN[BYTES] when it is called
    #[arg(long, value_name = "VALUE")]
    declassify: Vec<Release>,
    /// Take a global variable to be secret
    #[arg(long, value_name = "SYMBOL")]
    secret: Vec<String>,
    /// A file that says all this for many functions
    #[arg(long, value_name = "POLICY.toml")]
    policy: Option<PathBuf>,
    /// Write the result as SARIF to this file, or with no file to stdout
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-")]
    sarif: Option<PathBuf>,
    /// Arguments for the assembler, such as -I and -D
    #[arg(last = true, value_name = "ASSEMBLER-ARGS")]
    assembler_arguments: Vec<OsString>,
}

fn read_policy(path: &Path) -> Result<Vec<Request>, Failure> {
    let refuse = |cause: &dyn std::fmt::Display| {
        Failure::bad_input(format!(
            "cannot read the policy {}: {cause}",
            path.display()
        ))
    };
    let mut text = String::new();
    let read =
        File::open(path).and_then(|file| file.take(MAX_POLICY_BYTES + 1).read_to_string(&mut text));
    if read.map_err(|error| refuse(&error))? as u64 > MAX_POLICY_BYTES {
        return Err(refuse(&"it is over 1 MiB"));
    }
    Policy::requests(&text).map_err(|error| refuse(&error))
}

fn requests(args: &Args) -> Result<Vec<Request>, Failure> {
    let symbol = args.symbol.as_deref().map(str::trim);
    let mut requests = match &args.policy {
        Some(path) => read_policy(path)?,
        None => vec![Request {
            symbol: symbol.unwrap_or_default().to_owned(),
            arguments: args.args.clone().unwrap_or_default(),
            ..Request::default()
        }],
    };
    if let Some(symbol) = symbol {
        requests.retain(|request| request.symbol == symbol);
        if requests.is_empty() {
            return Err(Failure::bad_input(format!(
                "the policy does not name {symbol:?}\n  help: add it there, or pass --args in place of --policy"
            )));
        }
    }
    for request in &mut requests {
        request.allow.extend_from_slice(&args.allow);
        request.declassify.extend_from_slice(&args.declassify);
        request.secret.extend_from_slice(&args.secret);
    }
    Ok(requests)
}

pub fn run(args: Args) -> Outcome {
    let requests = requests(&args)?;
    let bytes =
        x86::read_or_assemble(&args.file, &args.assembler_arguments).map_err(Failure::bad_input)?;
    let program = Program::load(&bytes).map_err(Failure::bad_input)?;
    let reports = leak::check(&program, &requests).map_err(Failure::bad_input)?;
    let verdict = reports
        .iter()
        .map(|report| report.verdict)
        .max()
        .unwrap_or(Verdict::Unknown);
    let file = args.file.to_string_lossy();
    let mut text: String = reports.iter().map(ToString::to_string).collect();
    if let Some(path) = &args.sarif {
        let log = format!("{:#}\n", leak::sarif(&file, &reports));
        if path == Path::new("-") {
            text = log;
        } else {
            fs::write(path, log).map_err(|error| {
                Failure::bad_input(format!("cannot write {}: {error}", path.display()))
            })?;
        }
    }
    let status = match verdict {
        Verdict::Proved | Verdict::Analysed => Status::Done,
        Verdict::Unknown => Status::Unproved,
        Verdict::Leaks => Status::Wrong,
    };
    Ok(Report {
        status,
        text,
        json: json!({ "file": file, "verdict": verdict, "functions": reports }),
    })
}
