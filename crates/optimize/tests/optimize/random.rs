//! Seeded random programs: their compiled code is proved, and no wrong program is.

use import::Source;
use ir::{
    Access, Atom, Builder, Contract, Formula, Parameter, Passing, Program, Sampler, Signature,
    edge_word,
};
use limbsmith_optimize::Start;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;
use search::Target;
use verify::against::same;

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

/// The two ways in which constant-time C selects.
fn select_by_mask(ir: &mut Builder, bit: Atom, a: Atom, b: Atom, by_xor: bool) -> Atom {
    let mask = ir.sub(Atom::Const(0), bit, Atom::Const(0)).0;
    if by_xor {
        let difference = ir.xor(a, b);
        let kept = ir.and(difference, mask);
        return ir.xor(b, kept);
    }
    let opposite = ir.xor(mask, Atom::Const(u64::MAX));
    let (a, b) = (ir.and(a, mask), ir.and(b, opposite));
    ir.or(a, b)
}

/// An operation on words of 8, 16 or 32 bits.
fn narrow(ir: &mut Builder, rng: &mut Random, [a, b, bit]: [Atom; 3]) -> (Atom, Atom) {
    let bits = 8 << rng.random_range(0..3);
    let [a, b] = [a, b].map(|word| ir.split(word, bits).0);
    let k = rng.random_range(1..bits);
    ir.at(bits, |ir| match rng.random_range(0..6) {
        0 => ir.add(a, b, bit),
        1 => ir.sub(a, b, bit),
        2 => ir.mul(a, b),
        3 => ir.mul_signed(a, b),
        4 => (ir.sar(a, k), b),
        _ => (ir.shl(a, k), b),
    })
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
        let (low, high) = match rng.random_range(0..18) {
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
            13 => ir.mul_signed(a, b),
            14 => (select_by_mask(&mut ir, bit, a, b, k % 2 == 0), b),
            15 | 16 => narrow(&mut ir, rng, [a, b, bit]),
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

fn compile_and_prove(seed: u64, count: usize) {
    let mut rng = Random::seed_from_u64(seed);
    for round in 0..count {
        let Contract {
            signature,
            requires,
            ..
        } = contract();
        let program = program(&mut rng, 1 + round % 50);
        let name = "f".into();
        let source = Source {
            name,
            signature,
            requires,
            program,
            declaration: None,
        };
        if let Err(error) = Start::of(&source, &Target::default()) {
            panic!("{error}: {:?}", source.program);
        }
    }
}

#[test]
fn every_program_gets_proved_code() {
    compile_and_prove(1, 100);
}

#[test]
#[ignore = "takes minutes"]
fn so_do_many_more() {
    compile_and_prove(3, 10_000);
}

#[test]
fn regrouped_programs_agree_with_their_source() {
    let mut rng = Random::seed_from_u64(4);
    let (contract, mut compared) = (contract(), 0);
    let sampler = Sampler::new(&contract);
    for round in 0..300 {
        let source = program(&mut rng, 1 + round % 50);
        let regrouped = regroup::variants(&source, &contract.requires);
        for variant in regrouped
            .into_iter()
            .chain(regroup::opaque_variants(&source))
        {
            compared += 1;
            for inputs in (0..20).map(|_| sampler.sample(&mut rng).unwrap()) {
                assert_eq!(
                    variant.program.run(&inputs),
                    source.run(&inputs),
                    "{source:?}"
                );
            }
        }
    }
    assert!(compared > 600);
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
