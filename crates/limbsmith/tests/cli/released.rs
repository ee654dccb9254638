//! Folders that earlier releases wrote, one for each format version, still open whole.

use crate::support::Scratch;

const RELEASED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released");

#[test]
fn compiled_format_1_verifies() {
    let scratch = Scratch::new();
    scratch.shell(&format!("cp -r '{RELEASED}/compiled-1' out"));
    scratch.expect(0, "verify out");
}

#[test]
fn format_1_verifies_rebuilds_and_resumes() {
    let scratch = Scratch::new();
    scratch.shell(&format!("cp -r '{RELEASED}/format-1' out"));
    scratch.expect(0, "verify out");
    scratch.expect(0, "build --from out/limbsmith.json -o again");
    for file in ["f.h", "f.c", "f.S"] {
        assert_eq!(
            scratch.read(&format!("out/{file}")),
            scratch.read(&format!("again/{file}"))
        );
    }
    let resumed = scratch.json(
        0,
        "build 2^61-1 --name f --ops mul,inv --evals 1 --resume -o out",
    );
    assert!(
        resumed["searched"][0]["evals"].as_u64() > Some(100),
        "the stored search counts"
    );
}

#[test]
fn an_optimized_function_of_format_1_verifies() {
    let printed = Scratch::new().shell(&format!("limbsmith verify '{RELEASED}/optimized-1'"));
    assert!(printed.contains("wide"), "{printed}");
}
