//! Versioned JSON files: `limbsmith.json` and the search's state.

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;

/// The size of the largest file that is read. The largest field takes a few megabytes.
const MAX_BYTES: u64 = 256 << 20;

/// A key of each kind of object that is kept on one line: a program, a piece and a step.
const BULKY: [&str; 3] = ["statements", "result_shape", "unfolded"];

/// Why a stored file cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// It cannot be opened, or is not UTF-8.
    #[error("cannot read {0}: {1}")]
    Unreadable(PathBuf, io::Error),
    /// It is not what limbsmith writes.
    #[error("{0} is damaged, or is not limbsmith's: {1}")]
    Damaged(PathBuf, String),
    /// A later release wrote it.
    #[error(
        "{path} has format version {found}, and this limbsmith reads up to version {known}\n  help: use the newer release that wrote it"
    )]
    Newer {
        /// The file.
        path: PathBuf,
        /// Its version.
        found: u64,
        /// The latest that this release knows.
        known: u32,
    },
}

/// A text file's contents, without a byte-order mark and with Unix line ends.
pub fn read_text(path: &Path) -> io::Result<String> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() || metadata.len() > MAX_BYTES {
        let limit = MAX_BYTES >> 20;
        return Err(io::Error::other(format!(
            "it is not a file of at most {limit} MiB"
        )));
    }
    let text = fs::read_to_string(path)?;
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n"))
}

/// Reads a file whose field `format` is between 1 and `known`.
pub fn read<T: DeserializeOwned>(path: &Path, known: u32) -> Result<T, Error> {
    #[derive(Deserialize)]
    struct Versioned {
        format: std::num::NonZeroU64,
    }
    let text = read_text(path).map_err(|error| Error::Unreadable(path.into(), error))?;
    let damaged = |error: serde_json::Error| Error::Damaged(path.into(), error.to_string());
    let found = serde_json::from_str::<Versioned>(&text)
        .map_err(damaged)?
        .format
        .get();
    if found > known.into() {
        return Err(Error::Newer {
            path: path.into(),
            found,
            known,
        });
    }
    serde_json::from_str(&text).map_err(damaged)
}

/// JSON that is indented for reading, but keeps each bulky part, such as a program, on one line.
pub fn to_text(value: &impl Serialize) -> String {
    let value = serde_json::to_value(value).expect("stored types have string keys");
    lay_out(&value, "") + "\n"
}

fn lay_out(value: &Value, indent: &str) -> String {
    let inner = format!("{indent}  ");
    let (open, lines, close): (_, Vec<_>, _) = match value {
        Value::Object(fields)
            if !fields.is_empty() && !BULKY.iter().any(|key| fields.contains_key(*key)) =>
        {
            let line = |(key, field)| {
                format!(
                    "{}: {}",
                    Value::from(String::as_str(key)),
                    lay_out(field, &inner)
                )
            };
            ('{', fields.iter().map(line).collect(), '}')
        }
        Value::Array(items)
            if items
                .iter()
                .any(|item| item.is_object() || item.is_string()) =>
        {
            (
                '[',
                items.iter().map(|item| lay_out(item, &inner)).collect(),
                ']',
            )
        }
        _ => return value.to_string(),
    };
    format!(
        "{open}\n{inner}{}\n{indent}{close}",
        lines.join(&format!(",\n{inner}"))
    )
}
