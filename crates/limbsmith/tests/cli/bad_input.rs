//! Bad input gets exit 2 and its cause, and nothing is written.

use crate::support::Scratch;

#[test]
fn refusals_write_nothing() {
    let scratch = Scratch::new();
    let nested = format!("build {}3{}", "(".repeat(1001), ")".repeat(1001));
    for (arguments, cause) in [
        ("build 2^384-5*2^368-1", "composite"),
        ("build 2^255-18", "even"),
        ("build -7", "negative"),
        ("build 2^1279-1", "too large"),
        ("build 9^9^9^9", "too large"),
        (&nested, "nested"),
        ("build p265", "did you mean p256?"),
        ("build 13 --name 1x", "identifier"),
        ("build 13 --name ../f", "identifier"),
        ("build 13 --ops mul,div", "no function \"div\""),
        ("build 13 --word 16", "64 or 32"),
        ("build 13 --word 32 --emit x86-64", "64-bit limbs"),
        ("build 13 --emit cobol", "expected one of"),
        ("build bn254 --repr solinas", "power of two"),
        ("build p256 --limbs 0", "limbs"),
        ("build 13 --time soon", "such as 90s"),
        ("build 13 --time 1s --evals 1", "cannot be used with"),
        ("build 13 --shard 3/2", "from 1 to N"),
        ("build --from nowhere.json", "cannot read"),
        ("build --from x.json --name g", "cannot be used with"),
        ("merge a b -o c", "none of the folders"),
        ("bench .", "cannot read"),
    ] {
        let document = scratch.json(2, arguments);
        let message = document["error"].as_str().unwrap();
        assert!(message.contains(cause), "{arguments:.40}: {message}");
        assert_eq!(std::fs::read_dir(scratch.path(".")).unwrap().count(), 0);
    }
}

#[test]
fn a_damaged_or_newer_manifest_is_named() {
    let scratch = Scratch::with_library("13", "--ops mul");
    let manifest = scratch.read("out/limbsmith.json");
    for (text, cause) in [
        (&manifest[..manifest.len() / 2], "damaged"),
        (&"[".repeat(100_000), "damaged"),
        (
            &manifest.replace("\"format\": 1", "\"format\": 99"),
            "format version 99",
        ),
        (
            &manifest.replace("\"name\": \"f\"", "\"name\": \"../f\""),
            "identifier",
        ),
    ] {
        scratch.write("out/limbsmith.json", text);
        assert!(
            scratch
                .expect(2, "build --from out/limbsmith.json")
                .contains(cause)
        );
    }
}
