//! What a command hands back, and how that becomes output and an exit code.

use std::fmt::Display;
use std::io::Write;
use std::process::ExitCode;

use serde_json::{Value, json};

/// The legend under `--help`.
pub const EXIT_CODES: &str = "\
Exit codes:
  0  done, and every claim printed was established
  1  the code is wrong, with a counterexample that was run; for ct, a secret leaks
  2  bad input or usage; nothing was written
  3  could not prove, or an unsupported instruction";

/// How a command ended. The discriminant is the exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// Every claim printed was established.
    Done = 0,
    /// The code is wrong, with a counterexample that was run.
    Wrong = 1,
    /// Bad input or usage. Nothing was written.
    BadInput = 2,
    /// Neither proved nor refuted.
    Unproved = 3,
}

/// A result for stdout, in both its forms. A verdict on code is a report, whatever it says.
pub struct Report {
    /// How the command ended.
    pub status: Status,
    /// The result for people.
    pub text: String,
    /// The result for programs: an object, which gains the field `exit_code`.
    pub json: Value,
}

/// A command that gave no result.
pub struct Failure {
    status: Status,
    message: String,
}

/// What every command returns.
pub type Outcome = Result<Report, Failure>;

impl Failure {
    /// A failure whose message gives the cause and, on further lines, `note:` and `help:`.
    pub fn new(status: Status, message: impl Display) -> Failure {
        Failure {
            status,
            message: message.to_string(),
        }
    }

    /// How the command ended.
    pub fn status(&self) -> Status {
        self.status
    }

    /// A failure with exit code 2.
    pub fn bad_input(message: impl Display) -> Failure {
        Failure::new(Status::BadInput, message)
    }
}

/// Prints results on stdout and failures on stderr.
pub fn print(outcome: Outcome, as_json: bool) -> ExitCode {
    let mut report = outcome.unwrap_or_else(|Failure { status, message }| {
        eprintln!("error: {message}");
        Report {
            status,
            text: String::new(),
            json: json!({ "error": message }),
        }
    });
    let code = report.status as u8;
    if as_json {
        report.json["exit_code"] = code.into();
        report.text = format!("{:#}\n", report.json);
    }
    match std::io::stdout().write_all(report.text.as_bytes()) {
        // A reader such as `head` may leave early; the verdict stands.
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            eprintln!("error: cannot print the result: {error}");
            ExitCode::from(Status::BadInput as u8)
        }
        _ => ExitCode::from(code),
    }
}

impl From<library::Error> for Failure {
    fn from(error: library::Error) -> Failure {
        use library::Error::{Search, Unprintable, Unproved};
        match error {
            Search(_) | Unprintable(_) | Unproved { .. } => Failure::new(Status::Unproved, error),
            _ => Failure::bad_input(error),
        }
    }
}

impl From<import::Error> for Failure {
    fn from(error: import::Error) -> Failure {
        match error.kind {
            import::Kind::Malformed | import::Kind::Undefined => Failure::bad_input(error),
            import::Kind::Unsupported | import::Kind::General => {
                Failure::new(Status::Unproved, error)
            }
        }
    }
}

impl From<import::Mismatch> for Failure {
    fn from(mismatch: import::Mismatch) -> Failure {
        Failure::new(Status::Unproved, mismatch)
    }
}
