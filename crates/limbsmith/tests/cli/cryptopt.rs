//! `limbsmith cryptopt`, the hints of `limbsmith fiat`, and JSON that `optimize` must refuse.

use std::fmt::Write;

use serde_json::Value;

use crate::support::Scratch;

/// r = (a0·a1 + a1) as two words. The statements are on lines 5 to 8.
const JSON: &str = r#"[{"operation": "f",
  "arguments": [{"datatype": "u64[2]", "name": "a"}],
  "returns": [{"datatype": "u64[2]", "name": "r"}],
  "body": [
    {"name": ["x"], "datatype": "u128", "operation": "*", "arguments": ["a[0]", "a[1]"]},
    {"name": ["s"], "datatype": "u128", "operation": "+", "arguments": ["x", "a[1]"]},
    {"name": ["r[0]"], "datatype": "u64", "operation": "static_cast", "arguments": ["s"]},
    {"name": ["r[1]"], "datatype": "u64", "operation": ">>", "arguments": ["s", "64"]}]},
  {"operation": "unused"}]"#;

const C: &str = "void f(unsigned long *r, const unsigned long *a) {
  unsigned __int128 s = (unsigned __int128)a[0] * a[1] + a[1];
  r[0] = s; r[1] = s >> 64;
}";

fn path<'a>(report: &'a Value, key: &str) -> &'a str {
    report[key].as_str().unwrap()
}

#[test]
fn each_family_has_its_symbol_and_meets_its_contract() {
    let scratch = Scratch::new();
    for (flags, folder, claim) in [
        (
            "",
            "fiat/fiat_curve25519_carry_square",
            "curve25519 --repr solinas --op square",
        ),
        (
            "-c p448_solinas",
            "fiat/fiat_p448_solinas_carry_square",
            "p448 --repr solinas --op square",
        ),
        (
            "-c curve25519_solinas -m mul",
            "fiat/fiat_curve25519_solinas_mul",
            "curve25519 --repr saturated --op mul",
        ),
        (
            "-c bls12_381_q",
            "fiat/fiat_bls12_381_q_square",
            "bls12-381-scalar --repr montgomery --op square",
        ),
        (
            "--bridge bitcoin-core",
            "bitcoin-core/secp256k1_fe_sqr_inner",
            "secp256k1 --repr dettman --op square",
        ),
    ] {
        let report = scratch.json(
            0,
            format!("cryptopt -e 0 -s 7 --resultDir out {flags}").trim(),
        );
        let ratio = 1e4 * report["ratio"].as_f64().unwrap();
        let (file, symbol) = (path(&report, "assembly"), path(&report, "symbol"));
        assert_eq!(
            file,
            format!("out/{folder}/seed0000000000000007_ratio{ratio:05.0}.asm")
        );
        scratch.expect(
            0,
            &format!("verify {file} --symbol {symbol} --field {claim}"),
        );
    }
}

#[test]
fn flags_decide_the_frame_and_the_spills() {
    let scratch = Scratch::new();
    let code = |flags| {
        let report = scratch.json(0, &format!("cryptopt -c p448_solinas -e 0 {flags}"));
        scratch.read(path(&report, "assembly"))
    };
    let plain = code("--no-proof --memoryConstraints all --logComment nightly");
    assert!(
        plain.contains("[rsp-")
            && plain.contains("rbp")
            && !plain.contains("xmm")
            && plain.contains("nightly")
    );
    let strict = code("--no-redzone --framePointer constant");
    assert!(strict.contains("[rsp") && !strict.contains("[rsp-") && !strict.contains("rbp"));
    let framed = code("--framePointer save -X");
    assert!(framed.contains("mov rbp, rsp") && framed.contains("xmm"));
}

#[test]
fn the_manual_bridge_goes_on_from_its_state() {
    let scratch = Scratch::new();
    scratch.write("f.json", JSON);
    scratch.write("f.c", C);
    let manual = "cryptopt --bridge manual -j f.json -f f.c --cyclegoal 1000";
    let first = scratch.json(0, &format!("{manual} -e 30 -b 2 -r 0.5 -s 1 --xmm"));
    let state = path(&first, "state");
    assert_eq!(state, "results/manual/f/seed0000000000000001.json");
    assert!(path(&first, "baseline").contains("-O3"));
    let second = scratch.json(0, &format!("{manual} -e 20 --single --startFromBestJson"));
    assert_eq!(
        (path(&second, "resumed"), &second["evals"]),
        (state, &50.into())
    );
    scratch.expect(
        0,
        &format!(
            "verify {} --symbol f --against f.json",
            path(&second, "assembly")
        ),
    );

    let refusal = scratch.expect(2, &format!("cryptopt -c poly1305 --readState {state}"));
    assert!(refusal.contains("another function"), "{refusal}");
    scratch.write("f.c", &C.replace("+ a[1]", "+ a[0]"));
    assert!(
        scratch
            .expect(2, manual)
            .contains("not the function of the JSON")
    );
}

#[test]
fn a_state_of_the_first_format_opens() {
    let scratch = Scratch::new();
    scratch.write("f.json", JSON);
    scratch.write("state.json", include_str!("cryptopt-state.json"));
    let report = scratch.json(
        0,
        "cryptopt --bridge manual -j f.json -e 5 --readState state.json",
    );
    assert_eq!(report["evals"], 35);
}

#[test]
fn bad_flags_write_nothing() {
    let scratch = Scratch::new();
    for flags in [
        "-c p255",
        "-e lots",
        "-r 2",
        "-b 0",
        "--bridge manual",
        "-j f.json",
        "--readState none.json",
    ] {
        scratch.expect(2, &format!("cryptopt {flags}"));
    }
    assert!(!scratch.path("results").exists());
}

#[test]
fn hints_are_proved_or_refuted() {
    let scratch = Scratch::new();
    let report = scratch.json(0, "cryptopt -c poly1305 -e 0");
    let assembly = scratch.read(path(&report, "assembly"));
    let fiat = |name, functions| {
        format!(
            "fiat unsaturated-solinas {name} 64 3 2^130-5 {functions} -o f.c --hints-file h.asm --output-asm out.asm"
        )
    };
    scratch.write(
        "h.asm",
        &assembly.replacen("mulx", "; mulx", 1).replacen(
            "push",
            "xor ecx, ecx\nxor r8d, r8d\npush",
            1,
        ),
    );
    assert!(
        scratch
            .expect(1, &fiat("poly1305", "carry_square"))
            .contains("wrong")
    );
    scratch.write("h.asm", &assembly);
    assert!(
        scratch
            .expect(2, &fiat("other", "carry_square add"))
            .contains("no generated function")
    );
    assert!(!scratch.path("f.c").exists() && !scratch.path("out.asm").exists());
    scratch.expect(0, &fiat("other", "carry_square"));
    scratch.expect(0, &fiat("poly1305", "add carry_square"));
    assert_eq!(scratch.read("out.asm"), assembly);
}

#[test]
fn bad_json_is_refused_with_its_file_line_and_construct() {
    let scratch = Scratch::new();
    for (text, expected) in [
        (JSON.replace(r#""+""#, r#""%""#), ["line 6", "\"%\""]),
        (
            JSON.replace(r#"["x", "#, r#"["y", "#),
            ["line 6", "y is used before"],
        ),
        (
            JSON.replace(r#"["s", "64"]"#, r#"["a[0]", "64"]"#),
            ["line 8", "shift by 64"],
        ),
        (
            JSON.replace(r#""u64[2]", "name": "a""#, r#""f64", "name": "a""#),
            ["line 2", "f64"],
        ),
        (
            JSON.replace(r#"["s"]},"#, r#"["s"}"#),
            ["line 7", "not JSON"],
        ),
        ("\n[".repeat(5000), ["line 4002", "nested"]),
    ] {
        scratch.write("bad.json", &text);
        let message = scratch.expect(2, "optimize bad.json --function f --evals 0");
        assert!(
            message.contains("bad.json") && expected.iter().all(|part| message.contains(part)),
            "{message}"
        );
    }
    assert!(!scratch.path("f").exists());
}

/// Sums, wide products and exclusive ors, each of which needs the one before.
fn long_program(operations: usize) -> String {
    let mut body = String::new();
    let word = |i: usize| {
        i.checked_sub(2)
            .map_or(format!("a[{i}]"), |i| format!("x{i}"))
    };
    for i in 0..operations {
        let (a, b) = (word(i + 1), word(i.saturating_sub(i * 7 % 20)));
        let _ = match i % 3 {
            0 => write!(
                body,
                r#"{{"name": ["_", "x{i}"], "operation": "mulx", "arguments": ["{a}", "{b}"]}},"#
            ),
            1 => write!(
                body,
                r#"{{"name": ["x{i}", "_"], "operation": "addcarryx", "arguments": ["1", "{a}", "{b}"]}},"#
            ),
            _ => write!(
                body,
                r#"{{"name": ["x{i}"], "datatype": "u64", "operation": "^", "arguments": ["{a}", "a[0]"]}},"#
            ),
        };
    }
    let start = r#"{"name": ["x"], "datatype": "u128", "operation": "*", "arguments": ["a[0]", "#;
    JSON.replace(
        start,
        &(body + &start.replace("a[0]", &word(operations + 1))),
    )
}

#[test]
#[ignore = "takes a minute"]
fn fifty_thousand_operations_are_searched_in_two_gibibytes() {
    let scratch = Scratch::new();
    scratch.write("long.json", &long_program(50_000));
    scratch.shell(
        "/usr/bin/time -f %M -o kibibytes limbsmith optimize long.json --function f --evals 50
        test $(cat kibibytes) -lt 2097152",
    );
}

#[test]
fn a_long_program_is_searched_and_proved() {
    let scratch = Scratch::new();
    scratch.write("long.json", &long_program(4200));
    scratch.expect(0, "optimize long.json --function f --evals 5");
}
