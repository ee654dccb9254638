use ir::Atom;
use limbsmith_fiat::Error;

use crate::{attempt, parse, printed};

fn bounds(line: &str) -> Vec<Vec<u64>> {
    let (proved, _) = attempt(line).unwrap_or_else(|error| panic!("{line}: {error}"));
    proved
        .module()
        .functions
        .last()
        .unwrap()
        .types
        .iter()
        .map(|of| of.max.clone())
        .collect()
}

#[test]
fn auto_counts_limbs_as_fiat_does() {
    let cases = [
        ("64 (auto) 2^255-19", 5),
        ("32 (auto) 2^255-19", 10),
        ("64 (auto) 2^521-1", 9),
        ("32 (auto) 2^521-1", 19),
        ("64 (auto1) 2^255-19", 6),
    ];
    for (arguments, limbs) in cases {
        assert_eq!(
            bounds(&format!("unsaturated-solinas f {arguments} relax"))[0].len(),
            limbs,
            "{arguments}"
        );
    }
}

#[test]
fn multipliers_scale_the_bounds() {
    let carry =
        bounds("unsaturated-solinas f 64 3 2^129-25 carry_sub carry --tight-bounds-mul-by 1.5");
    assert_eq!((carry[0][0], carry[1][0]), (3 << 42, 9 << 42));
    let mul = bounds("dettman-multiplication f 64 5 48 2 2^256-4294968273 mul --magnitude 8");
    assert_eq!((mul[0][0], mul[1][0]), ((1 << 53) - 2, (1 << 56) - 16));
}

#[test]
fn primes_of_other_shapes_are_proved() {
    printed(
        "unsaturated-solinas f 64 4 '2^192 - 2^64 - 1' carry_mul carry_opp to_bytes from_bytes",
    );
    printed("unsaturated-solinas f 64 4 '2^224 - 2^96 + 1' carry_square carry");
    printed("word-by-word-montgomery f 32 2^32+15");
    assert!(
        printed("saturated-solinas f 64 2^127-1")
            .contains("(uint64_t out1[2], uint64_t* out2, const")
    );
}

#[test]
fn bases_convert() {
    let line = "base-conversion f 64 5 2^255-19 51";
    assert_eq!(bounds(&format!("{line} 64"))[0], [!0, !0, !0, !0 >> 1]);
    assert_eq!(
        bounds(&format!("{line} 25.5"))[0][..2],
        [(1 << 26) - 1, (1 << 25) - 1]
    );
    assert_eq!(bounds(&format!("{line} 8"))[0].len(), 32);
    assert_eq!(
        bounds(&format!(
            "{line} 64 --inbounds-multiplier 1.5 --use-bitwidth-out"
        ))[0],
        [!0; 4]
    );
    assert_eq!(
        bounds(
            "base-conversion f 32 2 65521 8 32 --inbounds [2^9;7] --outbounds [2^15] --outbounds-multiplier 2"
        ),
        [vec![1 << 16], vec![512, 7]]
    );
    assert_eq!(
        bounds("base-conversion f 64 2 2^61-1 32 64 --use-bitwidth-in --use-bitwidth-out")[1],
        [(1 << 32) - 1; 2]
    );
}

#[test]
fn flags_change_the_text() {
    let line = "word-by-word-montgomery f 64 2^61-1 selectznz";
    let cases = [
        ("--use-value-barrier", "= fiat_f_hide64("),
        ("--cmovznz-by-mul", " * UINT64_C(0xffffffffffffffff)"),
        ("--widen-carry", "selectznz(uint64_t out1[1], uint64_t arg1"),
        (
            "--widen-carry-to-bytes",
            "selectznz(uint64_t out1[1], uint8_t arg1",
        ),
        (
            "--relax-primitive-carry-to-bitwidth 32,64",
            "addcarryx_u64(uint64_t* out1, uint64_t* out2",
        ),
        (
            "--doc-prepend-header-raw '#pragma once'",
            "#pragma once\n/*",
        ),
        ("--doc-prepend-header 'a */ b'", "/* a * / b\n"),
        (
            "--public-function-case SCREAMING_SNAKE_CASE",
            "void FIAT_F_SELECTZNZ(",
        ),
    ];
    let plain = printed(line);
    for (flag, expected) in cases {
        assert!(
            !plain.contains(expected) && printed(&format!("{line} {flag}")).contains(expected),
            "{flag}"
        );
    }
    assert!(
        plain.contains("mulx_u64")
            && !printed(&format!("{line} --no-primitives")).contains("mulx_u64")
    );
}

#[test]
fn bad_arguments_are_refused_with_their_cause() {
    let cases = [
        ("word-by-word-montgomery f 16 17", "not 16"),
        ("word-by-word-montgomery f-g 64 17", "not an identifier"),
        (
            "word-by-word-montgomery f 64 17 carry",
            "no function \"carry\"",
        ),
        (
            "word-by-word-montgomery f 64 17 --use-bitwidth-in",
            "--use-bitwidth-in",
        ),
        (
            "word-by-word-montgomery f 64 17 one --only-signed",
            "--only-signed",
        ),
        (
            "word-by-word-montgomery '' 64 17 one --no-prefix-fiat --lang Go",
            "--package-name",
        ),
        ("unsaturated-solinas f 64 5", "LIMBS PRIME"),
        ("unsaturated-solinas f 64 0 2^255-19", "from 1 to"),
        (
            "unsaturated-solinas f 64 4 2^255-19",
            "change the number of limbs",
        ),
        ("unsaturated-solinas f 64 5 bn254", "2^k - c"),
        (
            "unsaturated-solinas f 64 (auto99) 2^255-19",
            "no number of limbs",
        ),
        (
            "dettman-multiplication f 64 1 48 2 2^255-19",
            "LAST-REDUCTION",
        ),
        (
            "base-conversion f 64 5 2^255-19 51 64 --inbounds-multiplier 2",
            "does not fit",
        ),
        ("base-conversion f 64 5 2^255-19 51 65", "from 1 to 64"),
    ];
    for (line, cause) in cases {
        let Err(Error::Usage(message)) = attempt(line) else {
            panic!("{line} was not refused")
        };
        assert!(message.contains(cause), "{line}: {message}");
    }
    let unknown = parse("word-by-word-montgomery f 64 17 --split-multiret").unwrap_err();
    assert!(unknown.to_string().contains("--split-multiret"));
}

#[test]
fn every_contract_refuses_a_wrong_program() {
    for line in [
        "word-by-word-montgomery f 64 2^61-1",
        "unsaturated-solinas f 64 2 2^89-1",
    ] {
        for function in &attempt(line).unwrap().0.module().functions {
            for output in 0..function.program.outputs.len() {
                let mut wrong = function.clone();
                wrong.program.outputs[output] = Atom::Const(2);
                assert!(
                    matches!(wrong.prove(), Err(Error::Unproved { .. })),
                    "{}",
                    function.name
                );
            }
        }
    }
}
