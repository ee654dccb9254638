//! Compiles C in a scratch folder.

use std::path::{Path, PathBuf};
use std::process::Command;

use limbsmith_compile::{Budget, Error, Outcome, cc};
use llvm::Clang;

pub fn program(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/compile/programs/{name}.c"))
}

pub fn clang() -> Command {
    Command::new(Clang::find().unwrap().program())
}

#[track_caller]
pub fn run(command: &mut Command) {
    let output = command.output().unwrap();
    let printed = [output.stdout, output.stderr].concat();
    assert!(
        output.status.success(),
        "{command:?}: {}\n{}",
        output.status,
        String::from_utf8_lossy(&printed)
    );
}

/// `limbsmith cc OPTIONS -c SOURCE -o OBJECT`.
pub fn compile(
    options: &str,
    source: &Path,
    object: &Path,
    budget: Option<&Budget>,
) -> Result<Outcome, Error> {
    let files = [
        "-c",
        source.to_str().unwrap(),
        "-o",
        object.to_str().unwrap(),
    ];
    let arguments: Vec<_> = options
        .split_whitespace()
        .chain(files)
        .map(String::from)
        .collect();
    cc(&arguments, budget, false)
}
