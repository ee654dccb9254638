//! `limbsmith build` gives a right library for primes of every shape.

use crate::support::Scratch;

fn builds(field: &str, options: &str) {
    let scratch = Scratch::with_library(field, options);
    scratch.agrees_with_oracle("out", field, &[]);
    scratch.agrees_with_oracle("out", field, &["-DF_NO_ASM", "-O1"]);
}

#[test]
fn one_word_primes() {
    for field in ["3", "13", "2^61-1", "2^64-59", "2^64-2^32+1"] {
        builds(field, "");
    }
}

#[test]
fn primes_one_bit_past_a_word() {
    builds("2^64+13", "");
    builds("2^128+51", "");
}

#[test]
fn each_representation() {
    for repr in ["montgomery", "solinas", "saturated", "dettman"] {
        builds("2^130-5", &format!("--repr {repr}"));
    }
}

#[test]
fn named_fields() {
    builds("p256", "");
    builds("bn254", "");
}

#[test]
fn other_targets() {
    builds("2^127-1", "--cpu baseline --frame-pointer --wipe");
    builds("2^127-1", "--cpu any");
    builds("2^127-1", "--word 32");
}

#[test]
fn an_unsearched_build_needs_no_tool_and_repeats_exactly() {
    let scratch = Scratch::with_library("2^89-1", "");
    let again = scratch
        .command("build 2^89-1 --name f -o again --evals 0")
        .env_clear()
        .output();
    crate::support::printed(0, again.unwrap());
    assert_eq!(scratch.snapshot("out"), scratch.snapshot("again"));
}

#[test]
fn a_searched_build_is_right_and_rebuilds_byte_for_byte() {
    let scratch = Scratch::new();
    let built = scratch.json(0, "build 2^130-5 --name f -o out --evals 2k --repr fastest");
    let searched = built["searched"].as_array().unwrap();
    assert!(searched.iter().any(|row| row["function"] == "mul"));
    assert!(searched.iter().all(|row| row["gain"].as_f64() >= Some(1.0)));
    scratch.agrees_with_oracle("out", "2^130-5", &[]);
    assert!(
        scratch
            .read("out/report.html")
            .contains("The algorithms that raced")
    );

    scratch.expect(0, "build --from out/limbsmith.json -o again");
    for file in ["f.h", "f.c", "f.S", "limbsmith.json"] {
        assert_eq!(
            scratch.read(&format!("out/{file}")),
            scratch.read(&format!("again/{file}"))
        );
    }
    let timings = scratch.json(0, "bench out again");
    assert!(timings["timings"][0]["latency"].as_f64() > Some(1.0));
}

#[test]
fn ops_keeps_the_named_functions_and_the_conversions() {
    let built = Scratch::new().json(0, "build P-256 --ops mul --evals 0");
    let expected = [
        "from_bytes",
        "to_bytes",
        "from_bytes_be",
        "to_bytes_be",
        "mul",
    ];
    assert_eq!(
        built["functions"],
        serde_json::json!(expected.map(|name| format!("p256_{name}")))
    );
    assert_eq!(built["folder"], "p256");
}

#[test]
fn a_new_build_removes_its_stale_files_and_no_others() {
    let scratch = Scratch::with_library("13", "");
    scratch.write("out/main.c", "mine");
    scratch.expect(0, "build 13 --name g -o out --emit c");
    let files = scratch.snapshot("out");
    assert!(files.contains_key("g.c") && !files.contains_key("f.S") && files["main.c"] == "mine");
    assert!(
        scratch
            .expect(2, "build 13 --name main -o out --evals 0")
            .contains("did not write it")
    );
    assert_eq!(scratch.snapshot("out"), files);
}

#[test]
fn odd_paths_and_fields_stay_text() {
    let scratch = Scratch::new();
    let folder = "a \"b\" <i>'*/ c";
    let output = scratch
        .command("build --evals 0 --name f -o")
        .args([folder, "p = (1<<61) \u{2212} 1"])
        .output();
    crate::support::printed(0, output.unwrap());
    scratch.agrees_with_oracle(folder, "2^61-1", &[]);
    assert!(
        scratch
            .read(&format!("{folder}/report.html"))
            .contains("(1&lt;&lt;61)")
    );
}
