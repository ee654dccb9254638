//! Every certificate here is replayed by the extracted checker.

mod idioms;
mod library;
mod wrong;

use field::prime::Prime;
use field::{Layout, contenders};
use ir::problem::Problem;
use ir::{Contract, Program};

/// Every layout that the templates offer for a prime.
fn layouts(prime: &str, word_bits: u32) -> Vec<Layout> {
    let prime: Prime = prime.parse().unwrap();
    contenders(prime.value(), word_bits)
}

#[track_caller]
fn assert_proved(program: &Program, contract: &Contract, what: &str) {
    let problem = Problem::of(program, contract).unwrap();
    let certificate =
        limbsmith_prover::prove(&problem).unwrap_or_else(|stuck| panic!("{what}: {stuck}"));
    assert_eq!(ir::meets(program, contract, &certificate), Ok(()), "{what}");
}
