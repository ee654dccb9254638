//! The library's templates, for primes of each shape.

use field::{Style, variants};
use ir::problem::Problem;
use ir::{Contract, Operation};

use crate::{assert_proved, layouts};

/// Proves the first `most` algorithms for every function, in every layout.
fn prove_library(prime: &str, word_bits: u32, most: usize) {
    for layout in layouts(prime, word_bits) {
        for operation in Operation::ALL {
            let contract = Contract::of(&layout.representation, operation);
            for style in [Style::Adx, Style::Portable] {
                for variant in variants(&layout, operation, style).iter().take(most) {
                    let what = format!("{prime}, {layout}, {operation:?}, {}", variant.name);
                    assert_proved(&variant.program, &contract, &what);
                }
            }
        }
    }
}

#[test]
fn primes_of_about_one_word() {
    for prime in ["3", "65537", "2^31-1", "2^64-2^32+1", "2^64-59", "2^64+13"] {
        prove_library(prime, 64, usize::MAX);
    }
}

#[test]
fn every_algorithm_for_four_words() {
    for prime in ["p224", "bn254"] {
        prove_library(prime, 64, usize::MAX);
    }
}

#[test]
fn the_usual_algorithms_for_each_shape() {
    for prime in ["curve25519", "secp256k1", "p384", "bls12-381"] {
        prove_library(prime, 64, 1);
    }
}

#[test]
fn words_of_32_bits() {
    for prime in ["3", "poly1305"] {
        prove_library(prime, 32, 1);
    }
}

#[test]
fn a_reduction_whose_rounds_take_only_two_values() {
    let layout = &layouts("2^1023+1155", 64)[0];
    let contract = Contract::of(&layout.representation, Operation::FromU64);
    let variant = &variants(layout, Operation::FromU64, Style::Portable)[0];
    assert_proved(&variant.program, &contract, "from_u64");
}

#[test]
fn the_certificate_depends_only_on_the_problem() {
    let layout = &layouts("p256", 64)[0];
    let program = &variants(layout, Operation::Mul, Style::Adx)[0].program;
    let contract = Contract::of(&layout.representation, Operation::Mul);
    let problem = Problem::of(program, &contract).unwrap();
    let prove = || limbsmith_prover::prove(&problem).unwrap();
    assert_eq!(prove(), prove());
}
