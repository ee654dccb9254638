//! Seeded random programs: their compiled code is proved, and no wrong program is.

use ir::{
    Access, Atom, Builder, Contract, Formula, Parameter, Passing, Program, Sampler, Signature,
    edge_word,
};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;
use search::Target;
use verify::against::{prove, same};
use x86::Image;

const WORDS: usize = 4;

fn contract() -> Contract {
    let array = |name: &str, access| Parameter {
        name: name.into(),
        passing: Passing::Array {
            cell_bits: 64,
            len: WORDS,
            access,
        },
    };
    Contract {
        signature: Signature {
            parameters: vec![array("out", Access::Write), array("a", Access::Read)],
            returns: None,
            may_alias: vec![(0, 1)],
        },
        requires: Formula::All(Vec::new()),
        ensures: Formula::All(Vec::new()),
    }
}

/// Each operation takes the newest word, so that nearly all are needed.
fn program(rng: &mut Random, operations: usize) -> Program {
    let mut ir = Builder::new(64);
    let mut words: Vec<Atom> = (0..WORDS).map(|_| ir.input(64)).collect();
    let mut bit = Atom::Const(0);
    for _ in 0..operations {
        let a = words[words.len() - 1];
        let b = match rng.random_range(0..8) {
            0 => Atom::Const(edge_word(rng, u64::MAX)),
            1 => words[rng.random_range(0..WORDS)],
            _ => words[words.len() - rng.random_range(2..=words.len().min(20))],
        };
        let b = if b == a { Atom::Const(19) } else { b };
        let k = rng.random_range(1..64);
        let (low, high) = match rng.random_range(0..14) {
            0..=2 => ir.add(a, b, bit),
            3 => ir.sub(a, b, bit),
            4 | 5 => ir.mul(a, b),
            6 => ir.split(a, k),
            7 => (ir.join(b, a, k), b),
            8 => (ir.shl(a, k), b),
            9 => (ir.sar(a, k), b),
            10 => (ir.xor(a, b), b),
            11 => (ir.and(a, b), ir.or(a, b)),
            12 => (ir.select(bit, a, b), a),
            _ => (a, ir.non_zero(b)),
        };
        if ir.max(high) <= 1 {
            bit = ir.non_zero(high);
        } else {
            words.push(high);
        }
        words.push(if matches!(low, Atom::Const(_)) {
            a
        } else {
            low
        });
    }
    ir.finish(words.split_off(words.len() - WORDS))
}

fn compiles_to_proved_code(source: &Program) -> bool {
    let (contract, target) = (contract(), Target::default());
    let routine = search::compile(source, &contract.signature, &target).unwrap();
    prove(
        &Image::from(&routine).decode(),
        target.abi,
        &contract,
        source,
    )
    .is_some()
}

/// The checker is not complete: the compiler and the lifter simplify a few random programs in ways
/// that it does not follow.
#[test]
fn nearly_all_compiled_programs_are_proved() {
    let mut rng = Random::seed_from_u64(1);
    let programs = (0..200).map(|round| program(&mut rng, 1 + round / 4));
    let unproved: Vec<_> = programs
        .filter(|source| !compiles_to_proved_code(source))
        .collect();
    assert!(unproved.len() <= 4, "{unproved:?}");
}

#[test]
fn mutants_are_accepted_only_if_they_agree() {
    let mut rng = Random::seed_from_u64(2);
    let (contract, mut refuted) = (contract(), 0);
    let sampler = Sampler::new(&contract);
    for _ in 0..500 {
        let source = program(&mut rng, 8);
        let mut mutant = source.clone();
        let index = rng.random_range(0..source.statements.len().max(1));
        let Some(statement) = mutant.statements.get_mut(index) else {
            continue;
        };
        statement.op = statement
            .op
            .map(|atom| match (atom, rng.random_range(0..3)) {
                (Atom::Const(c), 0) => Atom::Const(c ^ 1),
                (Atom::Low(i), 0) => Atom::High(i),
                (Atom::High(_), 0) => Atom::Const(0),
                (Atom::Input(i), 0) => Atom::Input(i ^ 1),
                _ => atom,
            });
        let mut samples = (0..100).map(|_| sampler.sample(&mut rng).unwrap());
        if samples.any(|inputs| mutant.run(&inputs) != source.run(&inputs)) {
            refuted += 1;
            assert!(
                !same(&contract.requires, &source, &mutant),
                "{source:?}\n{mutant:?}"
            );
        }
    }
    assert!(refuted > 100);
}
