//! `build --formulas`.

mod random;

use ir::formula::{Effect, Fusion};
use library::Manifest;
use serde_json::json;

use crate::support::Scratch;
use random::Case;

const FP2: &str = "# Multiplication in F_p[i] / (i^2 + 1).
formula fp2_mul(a0, a1, b0, b1) -> (c0, c1)
    t0 = a0 * b0
    t1 = a1 * b1
    c0 = t0 - t1
    c1 = (a0 + a1) * (b0 + b1) - t0 - t1

formula pick(a, b, c: bit, d: bit) -> (r)
    r = select(a, 3 * b, c)
";

/// Names that the languages reserve, an unused input, and outputs that are only inputs or constants.
const AWKWARD: &str = "formula h(int, type: bit, h, unused, t0) -> (r, fn, Out, t)
    r, fn = cswap(h, int, type)
    Out = t0
    t = 2^200 + 1 # */ \\u000a ??/
formula loop() -> (r)
    r = -1
";

/// A scratch folder with the library `f` of these formulas in `out`.
fn built(field: &str, formulas: &str, options: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("f.formulas", formulas);
    scratch.expect(
        0,
        &format!("build {field} --name f -o out --formulas f.formulas {options}"),
    );
    scratch
}

fn manifest(scratch: &Scratch) -> Manifest {
    Manifest::read(&scratch.path("out")).unwrap()
}

/// Builds a random formula for each seed and number of lines, and tests it against big integers.
fn random_formulas(field: &str, options: &str, shapes: &[(u64, usize)], more: &str) -> Scratch {
    let cases: Vec<_> = shapes
        .iter()
        .map(|&(seed, lines)| Case::new(field, seed, lines))
        .collect();
    let scratch = built(
        field,
        &(Case::file(&cases) + more),
        &format!("--evals 0 {options}"),
    );
    let manifest = manifest(&scratch);
    for library in [&manifest].into_iter().chain(manifest.narrow.as_deref()) {
        cases
            .iter()
            .enumerate()
            .for_each(|(index, case)| case.test(library, index));
    }
    scratch
}

#[test]
fn random_formulas_agree_with_big_integers() {
    let fields = [
        ("7", ""),
        ("2^127-1", "--repr montgomery --abi win64 --frame-pointer"),
        ("2^128-159", "--cpu any --wipe"),
        ("2^130-5", "--repr solinas"),
        ("2^89-1", "--word 32"),
    ];
    for (seed, (field, options)) in (0..).zip(fields) {
        random_formulas(
            field,
            &format!("--ops zero {options}"),
            &[(seed, 4), (seed + 10, 4)],
            "",
        );
    }
}

#[test]
#[ignore = "takes minutes"]
fn random_formulas_agree_in_every_representation() {
    let fields = "3 2^31-1 2^64-2^32+1 2^64-59 poly1305 p224 p256 secp256k1 curve25519 bn254 bls12-381 p384 p448 p521";
    let reprs = ["auto", "montgomery", "saturated", "solinas", "dettman"];
    let kinds = [
        field::Kind::Auto,
        field::Kind::Montgomery,
        field::Kind::Saturated,
        field::Kind::Solinas,
        field::Kind::Dettman,
    ];
    let mut seed = 100;
    for field in fields.split(' ') {
        let prime: field::prime::Prime = field.parse().unwrap();
        for (repr, kind) in reprs.into_iter().zip(kinds) {
            for word in [64, 32]
                .into_iter()
                .filter(|&word| field::choose(prime.value(), word, kind, None).is_ok())
            {
                seed += 1;
                random_formulas(
                    field,
                    &format!("--ops zero --repr {repr} --word {word}"),
                    &[(seed, 5)],
                    "",
                );
            }
        }
    }
}

#[test]
#[ignore = "takes minutes"]
fn long_random_formulas_are_proved() {
    let fields = [
        "bn254",
        "curve25519",
        "p256",
        "poly1305 --repr solinas",
        "bls12-381 --abi win64",
        "secp256k1 --cpu baseline",
        "p448",
        "p521",
    ];
    for (seed, line) in (200..).zip(fields) {
        let (field, options) = line.split_once(' ').unwrap_or((line, ""));
        random_formulas(field, &format!("--ops zero {options}"), &[(seed, 100)], "");
    }
}

/// Each package's own test compares it with the word programs, which are tested here.
#[test]
fn every_language_has_them_inlined_and_as_calls() {
    let options = "--ops zero --emit x86-64,nasm,rust,go,java,zig,json --abi win64";
    let long = "formula long(t0, unused, c: bit) -> (r, same)\n same = t0\n r = select(t0, 1, c)"
        .to_owned()
        + &" * t0^65535".repeat(6);
    let scratch = random_formulas(
        "2^127-1",
        options,
        &[(1, 5), (2, 3)],
        &format!("{AWKWARD}{long}"),
    );
    let manifest = manifest(&scratch);
    let is_called = |name: &str| {
        let mut codes = manifest.codes().filter(|code| code.0 == name);
        codes.all(|(_, code)| code.algorithm.ends_with("called"))
            && scratch
                .read("out/f.c")
                .contains(&format!("f_{name}_piece0("))
    };
    assert!(is_called("long") && !is_called("f1"));
    scratch.shell(
        "cd out
         for asm in '' -DF_NO_ASM; do
             cc -Wall -Wextra -Werror $asm -I. test/known_answers.c f.c f.S -o answers; ./answers
         done
         cc -c f.S; limbsmith verify . --object f.o
         clang-19 --target=x86_64-w64-windows-gnu -c f.S -o f.obj
         (cd go; go vet; go test; go test -tags purego)
         (cd rust; RUSTFLAGS=-Dwarnings cargo test -q --test known_answers --target-dir ../target)
         javac -d classes java/src/*/java/f/*.java; java -cp classes f.FeTest
         (cd zig; zig fmt --check .; zig test src/root.zig)",
    );
    assert!(scratch.read("out/f.json").contains("\"f_long_piece0\""));
}

#[test]
fn a_library_keeps_its_formulas() {
    let scratch = built(
        "2^127-1",
        &format!("\u{feff}{}", FP2.replace('\n', "\r\n")),
        "--ops mul --evals 60",
    );
    let declaration = "void f_pick(f_fe *r, const f_fe *a, const f_fe *b, uint64_t c, uint64_t d)";
    assert!(scratch.read("out/f.h").contains(declaration));
    assert!(
        scratch.read("out/f.h").contains("c0 = t0 - t1")
            && scratch.read("out/report.html").contains("f_fp2_mul")
    );
    assert!(
        manifest(&scratch)
            .searched()
            .any(|(label, ..)| label == "fp2_mul")
    );

    let again = "build 2^127-1 --name f --formulas g.formulas --ops mul";
    scratch.write("g.formulas", FP2);
    scratch.expect(0, &format!("{again} -o out --evals 70 --resume"));
    scratch.expect(0, &format!("{again} -o shard --evals 0"));
    scratch.write("g.formulas", &FP2.replace("3 * b", "5 * b"));
    assert!(
        scratch
            .expect(2, &format!("{again} -o out --evals 80 --resume"))
            .contains("something else")
    );
    scratch.expect(0, &format!("{again} -o other --evals 0"));
    assert!(
        scratch
            .expect(2, "merge out other -o merged")
            .contains("different libraries")
    );
    scratch.shell(
        "rm *.formulas; limbsmith merge out shard -o merged; limbsmith verify merged
         limbsmith build --from out/limbsmith.json -o copy; diff -r -x report.html -x .search out copy
         limbsmith bench out > bench.txt; grep -q fp2_mul bench.txt",
    );
}

#[test]
fn wrong_code_and_edited_formulas_are_refused() {
    let scratch = built("2^127-1", FP2, "--ops zero --evals 0 --repr montgomery");
    let (assembly, stored) = (scratch.read("out/f.S"), scratch.read("out/limbsmith.json"));
    scratch.edit("out/f.S", "f_fp2_mul:", "sbb", "adc");
    assert!(scratch.expect(1, "verify out").contains("f_fp2_mul"));
    scratch.write("out/f.S", &assembly);
    scratch.edit("out/f.S", "f_fp2_mul:", "\tret", "\tnop\n\tret");
    scratch.expect(0, "verify out");
    scratch.write("out/f.S", &assembly);

    let edits: [&dyn Fn(&mut serde_json::Value); 4] = [
        &|f| {
            f[0]["source"] = json!(
                f[0]["source"]
                    .as_str()
                    .unwrap()
                    .replace("t0 - t1\n", "t0 + t1\n")
            )
        },
        &|f| f[1]["source"] = json!(f[1]["source"].as_str().unwrap().replace("b, c)", "b, d)")),
        &|f| f[0]["assembly"][0]["routine"] = f[1]["assembly"][0]["routine"].clone(),
        &|f| f[0]["assembly"][0]["fusion"] = json!(null),
    ];
    for edit in edits {
        scratch.write("out/limbsmith.json", &stored);
        scratch.edit_json("out/limbsmith.json", |manifest| {
            edit(&mut manifest["formulas"])
        });
        scratch.expect(3, "verify out");
        scratch.expect(3, "build --from out/limbsmith.json -o again");
    }
    scratch.edit_json("out/limbsmith.json", |manifest| {
        manifest["formulas"][0]["name"] = json!("a; b")
    });
    assert!(scratch.expect(2, "verify out").contains("damaged"));
}

#[test]
fn wrong_steps_are_refused() {
    let manifest = manifest(&built(
        "2^125-9",
        FP2,
        "--ops zero --evals 0 --emit c --limbs 2 --repr montgomery",
    ));
    let (r, prover) = (
        &manifest.layout.representation,
        verify::FormulaProver::default(),
    );
    let faults: [&dyn Fn(&mut Fusion); 10] = [
        &|f| f.results[0].0 = 0,
        &|f| f.results.clear(),
        &|f| f.steps.swap_remove(0).sources.clear(),
        &|f| f.steps.reverse(),
        &|f| f.steps[0].sources[0] ^= 1,
        &|f| f.steps[0].piece = 99,
        &|f| f.steps[0].claimed[0].0 += 1,
        &|f| f.pieces[0].program.outputs.swap(0, 1),
        // The piece then still meets its contract, but its readers' bounds do not follow.
        &|f| f.pieces[0].result_shape.value_max <<= 1,
        // A multiple of p as the divisor would make any result congruent.
        &|f| {
            if let Effect::Evaluates(_, polynomial, divisor) = &mut f.pieces[0].effect {
                (*polynomial, *divisor) = (Vec::new(), r.modulus.clone());
            }
        },
    ];
    for (function, formula) in manifest.formulas.iter().zip(manifest.written().unwrap()) {
        assert!(
            prover
                .prove(r, &formula.written, &function.portable)
                .is_ok()
        );
        for (index, fault) in faults.iter().enumerate() {
            let mut fusion = function.portable.clone();
            fault(&mut fusion);
            assert!(
                prover.prove(r, &formula.written, &fusion).is_err(),
                "{} with fault {index}",
                formula.name
            );
        }
    }
}

#[test]
fn mistakes_write_nothing() {
    let scratch = Scratch::with_library("2^61-1", "--emit c");
    let library = manifest(&scratch);
    let kernels = library
        .drivers
        .iter()
        .flat_map(|driver| &driver.kernels)
        .map(|kernel| kernel.0.name());
    let names = kernels.chain(["mul", "inv", "fe", "mul_adx", "g_piece0", "Element"]);
    let clashes = names.map(|name| {
        (
            format!("\nformula {name}(a) -> (r)\n r = a"),
            "rename the formula",
        )
    });
    for (text, cause) in
        clashes.chain([("formula f(a) -> (r)\n    r = b".into(), "unknown name `b`")])
    {
        scratch.write("f.formulas", &text);
        let error = &scratch.json(
            2,
            "build p256 -o new --formulas f.formulas --emit c,rust,go,java",
        )["error"];
        let error = error.as_str().unwrap();
        assert!(
            error.starts_with("f.formulas, line 2: ")
                && error.contains("|         ^")
                && error.contains(cause),
            "{error}"
        );
    }
    assert!(
        scratch
            .expect(2, "build p256 -o new --formulas missing")
            .contains("cannot read missing")
    );
    assert!(!scratch.path("new").exists());
}

#[test]
fn a_build_script_can_have_them() {
    let scratch = Scratch::new();
    scratch.write("f.formulas", FP2);
    let build = limbsmith::Build::field("2^61 - 1")
        .arg("--ops=zero")
        .formulas(scratch.path("f.formulas"));
    build.write_to(scratch.path("out")).unwrap();
    assert!(scratch.read("out/fp.S").contains("fp_fp2_mul:"));
}

#[test]
fn a_released_folder_with_formulas_verifies_and_rebuilds() {
    let scratch = Scratch::new();
    let released = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released/formulas-1");
    scratch.shell(&format!(
        "cp -r '{released}' out; limbsmith verify out
         limbsmith build --from out/limbsmith.json -o again; diff -r -x report.html out again"
    ));
}
