//! The validator takes the importer and the table on trust, so these are compared with Clang.

use std::cell::Cell;
use std::process::Command;

use limbsmith_compile::{Budget, Processor};

use crate::support::{clang, compile, program, run};

fn agrees(name: &str, options: &str, budget: Option<&Budget>) {
    let scratch = tempfile::tempdir().unwrap();
    let [ours, harness] = ["ours.o", "harness"].map(|file| scratch.path().join(file));
    let options = format!("{options} -fwrapv -fno-strict-aliasing");
    compile(&options, &program(name), &ours, budget).unwrap_or_else(|error| panic!("{error}"));
    let reference = scratch.path().join("reference.o");
    run(clang()
        .args(options.split(' '))
        .args(["-O1", "-Dtest=reference", "-c", "-o"])
        .arg(&reference)
        .arg(program(name)));
    run(clang()
        .args(["-O1", "-o"])
        .arg(&harness)
        .arg(program("harness"))
        .args([ours, reference]));
    if runs_here(&options) {
        run(&mut Command::new(harness));
    }
}

/// Code for extensions that this processor lacks is still compiled and validated.
fn runs_here(options: &str) -> bool {
    use std::arch::is_x86_feature_detected as has;
    let needs = [
        ("haswell", has!("avx2") && has!("bmi2")),
        ("sse4", has!("sse4.2")),
        ("aes", has!("aes")),
        ("sha", has!("sha")),
    ];
    needs
        .iter()
        .all(|(option, is_present)| *is_present || !options.contains(option))
}

#[test]
fn integers_of_every_width() {
    agrees("scalars", "-O2", None);
    agrees("scalars", "-O2 -march=haswell", None);
}

#[test]
fn loops_calls_and_tables() {
    agrees("control", "-O3 -fPIC", None);
    agrees("control", "-O0", None);
}

#[test]
fn sse2_alone() {
    agrees("sse", "-O2", None);
}

#[test]
fn sse4_aes_pclmul_and_sha() {
    agrees("sse", "-O2 -msse4.2 -maes -mpclmul -msha", None);
}

#[test]
fn avx2() {
    agrees("sse", "-O2 -march=haswell -maes", None);
    agrees("avx2", "-O2 -march=haswell", None);
}

/// Calls every candidate a winner, so that the result is a random order and allocation.
struct Credulous(Cell<u32>);

impl Processor for Credulous {
    fn race(&self, _: &[u8], _: &[u8]) -> Option<f64> {
        self.0.set(self.0.get() + 1);
        Some(0.5)
    }

    fn is_interrupted(&self) -> bool {
        false
    }
}

#[test]
fn whatever_the_search_picks() {
    let processor = Credulous(Cell::new(0));
    agrees(
        "control",
        "-O2",
        Some(&Budget {
            evals: Some(60),
            time: None,
            seed: 1,
            processor: &processor,
        }),
    );
    assert!(
        processor.0.get() > 20,
        "only {} candidates were raced",
        processor.0.get()
    );
}
