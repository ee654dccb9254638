//! `limbsmith cc`.

use compile::Outcome::{Compiled, Passed};
use library::{Search, Silent};
use optimize::compiled::Host;
use serde_json::{Value, json};

use crate::outcome::{Failure, Outcome, Report, Status};

#[derive(clap::Args)]
#[command(
    after_help = "Its own options come first. Unlike other commands, it searches only if it is given a budget."
)]
pub struct Args {
    /// Let Clang compile a file that cannot be validated, and say so
    #[arg(long)]
    fallback: bool,
    #[command(flatten)]
    search: Search,
    /// A C compiler's arguments. Without -c, they go to Clang
    #[arg(
        value_name = "ARGS",
        required = true,
        trailing_var_arg = true,
        allow_hyphen_values = true
    )]
    arguments: Vec<String>,
}

pub fn run(args: Args) -> Outcome {
    if args.search.resume || args.search.shard.is_some() {
        return Err(Failure::bad_input(
            "cc keeps no state, so it takes neither --resume nor --shard",
        ));
    }
    let host = Host(&Silent);
    let is_given = args.search.seconds.is_some() || args.search.evals.is_some();
    let budget = host.budget(&args.search).filter(|_| is_given);
    let json = match compile::cc(&args.arguments, budget.as_ref(), args.fallback)? {
        Passed { success: false, .. } => return Err(Failure::bad_input("Clang failed")),
        Passed {
            compiled_source, ..
        } => {
            if compiled_source {
                eprintln!("note: without -c, Clang compiled the source, and nothing was validated");
            }
            json!({ "verdict": "passed to Clang", "objects": [] })
        }
        Compiled(objects) => {
            for cause in objects.iter().filter_map(|object| object.fallback.as_ref()) {
                eprintln!(
                    "note: {cause}; Clang compiled the file, and nothing in it was validated"
                );
            }
            let is_proved = objects.iter().all(|object| object.fallback.is_none());
            let objects = objects.iter().map(|object| {
                json!({
                    "source": object.source,
                    "object": object.path.display().to_string(),
                    "validated": object.functions,
                    "fallback": object.fallback,
                })
            });
            json!({ "verdict": if is_proved { "proved" } else { "fell back" }, "objects": objects.collect::<Value>() })
        }
    };
    // A compiler that succeeds prints nothing.
    Ok(Report {
        status: Status::Done,
        text: String::new(),
        json,
    })
}

impl From<compile::Error> for Failure {
    fn from(error: compile::Error) -> Failure {
        Failure::new(
            if error.is_undecided() {
                Status::Unproved
            } else {
                Status::BadInput
            },
            error,
        )
    }
}
