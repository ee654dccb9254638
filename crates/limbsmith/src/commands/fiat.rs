//! `limbsmith fiat`.

use std::io::Write;
use std::path::Path;

use fiat::{Arguments, Error};
use serde_json::json;

use crate::outcome::{Failure, Outcome, Report, Status};

pub fn run(arguments: &Arguments) -> Outcome {
    let failure = |error: Error| match error {
        Error::Usage(_) => Failure::bad_input(error),
        Error::Unproved { .. } => Failure::new(Status::Unproved, error),
    };
    let proved = fiat::generate(arguments).map_err(failure)?;
    let mut text = proved.print(arguments).map_err(failure)?;
    let functions: Vec<_> = proved.module().functions.iter().map(|f| &f.name).collect();
    let mut json = json!({ "verdict": "proved", "functions": functions });
    match arguments
        .output
        .as_deref()
        .filter(|&path| path != Path::new("-"))
    {
        Some(path) => {
            let cannot =
                |error| Failure::bad_input(format!("cannot write {}: {error}", path.display()));
            replace(path, &std::mem::take(&mut text)).map_err(cannot)?;
            json["output"] = path.display().to_string().into();
        }
        None => json["source"] = text.as_str().into(),
    }
    Ok(Report {
        status: Status::Done,
        text,
        json,
    })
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
