//! The generators against the `fiat-crypto` crate, and their output against each compiler.

mod flags;
mod languages;
mod upstream;

use std::path::Path;
use std::process::Command;

use clap::Parser;
use limbsmith_fiat::{Arguments, Error, Proved, generate};

/// Splits a command line at the spaces outside single quotes.
fn words(line: &str) -> Vec<&str> {
    let pieces = line.split('\'').enumerate();
    let split = pieces.flat_map(|(index, piece)| match index % 2 {
        0 => piece.split_whitespace().collect(),
        _ => vec![piece],
    });
    split.collect()
}

fn parse(line: &str) -> Result<Arguments, clap::Error> {
    Arguments::try_parse_from(["fiat"].into_iter().chain(words(line)))
}

fn attempt(line: &str) -> Result<(Proved, String), Error> {
    let arguments = parse(line).unwrap();
    let proved = generate(&arguments)?;
    let text = proved.print(&arguments)?;
    Ok((proved, text))
}

fn printed(line: &str) -> String {
    attempt(line)
        .unwrap_or_else(|error| panic!("{line}: {error}"))
        .1
}

/// Runs a shell script that must succeed, and returns its standard output.
fn run(folder: &Path, script: &str) -> String {
    let output = Command::new("sh")
        .args(["-ec", script])
        .current_dir(folder)
        .output()
        .unwrap();
    let stdout = String::from_utf8(output.stdout).unwrap();
    assert!(
        output.status.success(),
        "{script}\n{stdout}{}",
        String::from_utf8_lossy(&output.stderr)
    );
    stdout
}
