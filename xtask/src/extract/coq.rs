//! Runs Coq's extraction on the exported roots.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::Error;
use super::syntax::{Name, Program};

const SETTINGS: &str = "Require Extraction.
Extraction Language JSON.
Set Extraction KeepSingleton.
Extraction Inline fst snd negb.
Set Warnings \"-extraction-opaque-accessed\".
";

pub fn extract(proofs: &Path) -> Result<Program, Error> {
    let files = files_under(proofs)?;
    let (mut requires, mut roots, mut targets) = (String::new(), String::new(), Vec::new());
    for list in files.iter().filter(|file| file.ends_with("exports.txt")) {
        for line in fs::read_to_string(list)?.lines().map(str::trim) {
            if line.is_empty() || line.starts_with('#') {
                continue;
            }
            let root = line.trim_start_matches("Limbsmith.");
            let mut prefixes = root.match_indices('.').map(|(end, _)| &root[..end]);
            let path = |module: &str| module.replace('.', "/");
            let module = prefixes.find(|module| proofs.join(path(module) + ".v").exists());
            let module = module.ok_or_else(|| Error::Root(list.clone(), line.to_owned()))?;
            targets.push(path(module) + ".vo");
            requires += &format!("Require Limbsmith.{module}.\n");
            roots += &format!(" Limbsmith.{root}");
        }
    }
    targets.sort();
    targets.dedup();
    let mut make = Command::new("make");
    succeed("make", make.args(["-s", "-C"]).arg(proofs).args(targets))?;

    let scratch = tempfile::tempdir()?;
    let script = format!("{requires}{SETTINGS}Separate Extraction{roots}.\n");
    fs::write(scratch.path().join("Roots.v"), script)?;
    let mut coqc = Command::new("coqc");
    coqc.current_dir(&scratch).arg("-Q").arg(proofs);
    succeed("coqc", coqc.args(["Limbsmith", "Roots.v"]))?;

    let built = files_under(proofs)?;
    let mut program = Program::default();
    for file in files_under(scratch.path())? {
        if file.extension().is_some_and(|ending| ending == "json") {
            let module = file.file_stem().unwrap_or_default().to_string_lossy();
            let added = program.add_module(&module, &fs::read_to_string(&file)?);
            added.map_err(|error| Error::Json(module.to_string(), error))?;
            let glob = format!("{module}.glob");
            for glob in built.iter().filter(|file| file.ends_with(&glob)) {
                if glob.with_extension("v").exists() {
                    read_glob(&mut program, &module, &fs::read_to_string(glob)?);
                }
            }
        }
    }
    Ok(program)
}

/// Takes a module's full path and its records' field names, which the syntax tree lacks, from the
/// index that `coqc` writes. Its lines are `FPath` and `kind position submodule name`.
fn read_glob(program: &mut Program, module: &str, glob: &str) {
    let mut records = BTreeMap::new();
    let mut fields = Vec::new();
    for line in glob.lines() {
        let start = |span: &str| span.split(':').next()?.parse::<usize>().ok();
        match line.split(' ').collect::<Vec<_>>()[..] {
            [path] if path.starts_with('F') => {
                program.paths.insert(module.into(), path[1..].into());
            }
            ["rec" | "ind", span, inner, name] => {
                let name = format!("{module}.{inner}.{name}").replace(".<>", "");
                records.insert(start(span), Name(name));
            }
            ["proj", span, _, name] => fields.push((start(span), name)),
            _ => {}
        }
    }
    fields.sort();
    for (position, field) in fields {
        if let Some((_, record)) = records.range(..position).next_back() {
            let names = program.fields.entry(record.clone()).or_default();
            names.push(field.to_owned());
        }
    }
}

fn succeed(tool: &'static str, command: &mut Command) -> Result<(), Error> {
    let succeeded = command.status().is_ok_and(|status| status.success());
    succeeded.then_some(()).ok_or(Error::Tool(tool))
}

fn files_under(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        match entry?.path() {
            path if path.is_dir() => files.extend(files_under(&path)?),
            path => files.push(path),
        }
    }
    files.sort();
    Ok(files)
}
