//! Runs the libraries' own tests on the validated objects.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::corpus::{Compiler, Corpus};

/// The levels of `c/runtime.c`.
const LEVELS: [&str; 5] = ["plain C", "SSE2", "SSSE3", "SSE4.1", "AVX2 and AES-NI"];

pub fn check(corpus: &Corpus) -> Result<()> {
    // A file that limbsmith refuses comes from Clang, and `coverage` lists it.
    let library = corpus.link("tested", |file| {
        let ours = (file.is_primitive()).then(|| corpus.object(Compiler::Limbsmith, file));
        ours.and_then(Result::ok)
            .map_or_else(|| corpus.object(Compiler::Clang, file), Ok)
    })?;
    let failures = sodium(corpus, &library)?;
    ml_kem(corpus, &library)?;
    ensure!(failures.is_empty(), "failed: {}", failures.join(", "));
    Ok(())
}

/// Builds a test program, once. It finds the library of the latest run by its path.
fn program(corpus: &Corpus, mut cc: Command, source: &Path, library: &Path) -> Result<PathBuf> {
    let folder = corpus.folder.join("tests");
    let program = folder.join(source.file_stem().context("a test has a name")?);
    if !program.exists() {
        fs::create_dir_all(folder)?;
        peers::run(
            cc.arg("-O0")
                .args([source, library])
                .arg("-o")
                .arg(&program),
        )?;
    }
    Ok(program)
}

/// Each of libsodium's tests compares what it prints with a file beside it. Returns the failures.
fn sodium(corpus: &Corpus, library: &Path) -> Result<Vec<String>> {
    let folder = corpus.sodium.root.join("test/default");
    let (mut count, mut failures) = (0, Vec::new());
    for entry in fs::read_dir(&folder)? {
        let source = entry?.path();
        if source.extension() != Some(OsStr::new("c")) {
            continue;
        }
        let mut cc = corpus.command(Compiler::Gcc);
        cc.arg("-I").arg(corpus.sodium.root.join("test/quirks"));
        let program = program(corpus, cc, &source, library)?;
        count += 1;
        for (level, name) in LEVELS.iter().enumerate() {
            let mut test = Command::new(&program);
            test.env("CPU_LEVEL", level.to_string())
                .current_dir(&folder);
            if !test.output()?.status.success() {
                let test = source.file_name().unwrap_or_default().display();
                failures.push(format!("{test} ({name})"));
            }
        }
    }
    let (runs, levels) = (count * LEVELS.len(), LEVELS.join(", "));
    let passed = runs - failures.len();
    println!("libsodium: {passed} of {runs} runs pass: {count} test programs, each with {levels}.");
    Ok(failures)
}

/// PQClean publishes the hash of NIST's first known answer.
fn ml_kem(corpus: &Corpus, library: &Path) -> Result<()> {
    let mut cc = corpus.command_for_pqclean(Compiler::Gcc);
    cc.arg("-DPQCLEAN_NAMESPACE=PQCLEAN_MLKEM768_CLEAN");
    let source = corpus.pqclean.join("test/crypto_kem/nistkat.c");
    let program = program(corpus, cc, &source, library)?;
    let answer = program.with_extension("txt");
    fs::write(&answer, peers::run(&mut Command::new(program))?)?;
    let hash = String::from_utf8(peers::run(Command::new("sha256sum").arg(answer))?)?;
    let published = fs::read_to_string(corpus.pqclean.join("crypto_kem/ml-kem-768/META.yml"))?;
    let line = format!("nistkat-sha256: {}", &hash[..64]);
    ensure!(published.contains(&line), "ML-KEM's known answer is wrong");
    println!("ML-KEM-768: NIST's known answer is right.\n");
    Ok(())
}
