//! Contract files, and the contracts that options stand for.

use ir::{Contract, Passing};
use limbsmith_verify::contract::{ContractFile, Layout, Operation};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::{Value, json};

const BLST: &str = include_str!("../../../../contracts/blst-mul-mont-384.json");
const SECP: &str = include_str!("../../../../contracts/libsecp256k1-fe-mul.json");

fn read(text: &str) -> Result<Contract, String> {
    let resolved = ContractFile::parse(text).and_then(|file| file.resolve());
    resolved
        .map(|found| found.contract().clone())
        .map_err(|error| error.to_string())
}

/// A contract over the inputs a[0], a[1], c and the outputs a'[0], a'[1], result.
fn small(changes: Value) -> Result<Contract, String> {
    let mut file = json!({
        "version": 1,
        "field": 251,
        "parameters": [{ "name": "a", "access": "read_write", "limbs": 2, "bits": 8 }, { "name": "c" }],
        "returns": 32,
        "ensures": [],
    });
    file.as_object_mut()
        .unwrap()
        .extend(changes.as_object().unwrap().clone());
    read(&file.to_string())
}

#[test]
fn clauses_mean_what_they_say() {
    for (clause, truth) in [
        ("a = 0x0203", true),
        ("a < 515", false),
        ("a <= 515 and a >= 515 and a > 514", true),
        ("a != 515", false),
        ("a' = 2 * a", true),
        ("a'[i] = 2 * a[i]", true),
        ("a[i] > 2", false),
        ("a[0..0] > 2", true),
        ("a ≡ 13 (mod p)", true),
        ("a = 14 (mod p)", false),
        ("(a + 1) mod p = 14", true),
        ("c - a[0] - a[1] = 2", true),
        ("-c^2 = 0 - 49", true),
        ("2^3^2 = 512 and 7 / 2 = 3 and -7 mod 4 = 1", true),
        ("c * inverse(7, p) = result (mod p)", true),
        ("result = 1 or c = 0 and c = 1", true),
        ("(result = 1 or c = 0) and c = 1", false),
    ] {
        let contract = small(json!({ "ensures": [clause] })).unwrap();
        assert_eq!(
            contract.ensures.holds(&[3, 2, 7], &[6, 4, 1]),
            truth,
            "{clause}"
        );
    }
}

#[test]
fn the_examples_state_their_libraries_conventions() {
    let blst = read(BLST).unwrap();
    assert_eq!(
        blst.signature.parameters[4].passing,
        Passing::FixedScalar(0x89f3fffcfffcfffd)
    );
    assert_eq!(blst.signature.may_alias, [(0, 1), (0, 2), (1, 2)]);
    let saved_on_windows = format!("\u{feff}{}", BLST.replace('\n', "\r\n"));
    assert_eq!(read(&saved_on_windows), Ok(blst));

    let secp = read(SECP).unwrap();
    let mut inputs = [0; 10];
    inputs[4] = 16 * 0xffff_ffff_ffff;
    assert!(secp.requires.holds(&inputs, &[]));
    inputs[4] += 1;
    assert!(!secp.requires.holds(&inputs, &[]));
}

#[test]
fn unsaturated_layouts_have_fiats_bounds() {
    let dettman = 0x1f_ffff_ffff_fffe;
    for (field, layout, most_in, most_out) in [
        (
            "poly1305",
            Layout::Solinas,
            vec![3 << 44, 3 << 43, 3 << 43],
            vec![1 << 44, 1 << 43, 1 << 43],
        ),
        (
            "secp256k1",
            Layout::Dettman,
            [vec![dettman; 4], vec![0x1_ffff_ffff_fffe]].concat(),
            [vec![dettman; 4], vec![0x1_7fff_ffff_ffff]].concat(),
        ),
    ] {
        let file =
            ContractFile::of_operation(&field.parse().unwrap(), layout, Operation::Square, None)
                .unwrap();
        let contract = read(&serde_json::to_string(&file).unwrap()).unwrap();
        assert_eq!(ir::Sampler::new(&contract).input_max(), most_in);
        let beyond: Vec<u64> = most_out.iter().map(|most| most + 1).collect();
        for bound in &contract.ensures.conjuncts()[..most_out.len()] {
            assert!(bound.holds(&[], &most_out) && !bound.holds(&[], &beyond));
        }
    }
}

#[test]
fn a_precondition_needs_a_witness() {
    let contradictory = small(json!({ "requires": ["a < 5", "a > 7"] }));
    assert!(contradictory.unwrap_err().contains("contradictory"));
    let narrow = json!(["c * c = 1234567891^2"]);
    assert!(small(json!({ "requires": narrow })).is_err());
    assert!(small(json!({ "requires": narrow, "example": [0, 0, 1234567891] })).is_ok());
    let wrong = small(json!({ "requires": narrow, "example": [0, 0, 5] }));
    assert!(wrong.unwrap_err().contains("does not satisfy"));
}

#[test]
fn mistakes_are_named() {
    let deep = format!("{}1{} = 1", "(".repeat(5000), ")".repeat(5000));
    for (changes, cause) in [
        (json!({ "version": 2 }), "version 2"),
        (json!({ "require": [] }), "unknown field `require`"),
        (json!({ "field": 15 }), "composite"),
        (json!({ "requires": ["a' = 0"] }), "is an output"),
        (json!({ "ensures": ["b = 0"] }), "`b` is not defined"),
        (json!({ "ensures": ["a[2] = 0"] }), "from 0 to 1"),
        (json!({ "ensures": ["a + 1"] }), "expected a comparison"),
        (json!({ "ensures": ["0 < a < p"] }), "expected an operator"),
        (json!({ "ensures": ["a = 0 (mod 0)"] }), "must be positive"),
        (json!({ "ensures": ["a = 9^9^9^9"] }), "bits"),
        (json!({ "ensures": ["a^1000000 = 1"] }), "degree"),
        (json!({ "ensures": [deep] }), "nested"),
        (json!({ "constants": { "a": 1 } }), "already taken"),
        (json!({ "constants": { "k": 1e30 } }), "below 2^64"),
        (json!({ "may_alias": [["a", "c"]] }), "may_alias"),
        (
            json!({ "parameters": [{ "name": "n", "value": "2^64" }] }),
            "does not fit",
        ),
    ] {
        let message = small(changes).unwrap_err();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn random_text_never_causes_a_panic() {
    let tokens: Vec<&str> = "a a' a[ ] .. i c p result 0 1 7 0x 2^64 + - * / ^ mod ( ) (mod inverse( , and or = = < != é".split(' ').collect();
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(9);
    let mut accepted = 0;
    for _ in 0..20_000 {
        let length = rng.random_range(0..7);
        let words: Vec<_> = (0..length)
            .map(|_| *tokens.choose(&mut rng).unwrap())
            .collect();
        let clause = format!("c = {}", words.join(" "));
        accepted += usize::from(small(json!({ "field": null, "ensures": [clause] })).is_ok());
    }
    assert!(accepted > 500);
    for example in [BLST, SECP].repeat(500) {
        let mut bytes = example.as_bytes().to_vec();
        bytes[rng.random_range(0..example.len())] = rng.random_range(b' '..b'~');
        drop(read(&String::from_utf8(bytes).unwrap()));
    }
}
