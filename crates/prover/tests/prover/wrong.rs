//! Wrong code gets no certificate.

use field::{Style, variants};
use ir::problem::Problem;
use ir::{Atom, Builder, Contract, Expr, Formula, Op, Operation};
use limbsmith_prover::{Stuck, counterexample, prove};
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::idioms::{ZERO, contract};
use crate::layouts;

#[test]
fn a_mutant_is_refuted_or_stuck_unless_the_checker_accepts_it() {
    let mut refuted = 0;
    for layout in layouts("2^130-5", 64) {
        let contract = Contract::of(&layout.representation, Operation::Mul);
        let original = &variants(&layout, Operation::Mul, Style::Adx)[0].program;
        for index in 0..original.statements.len() {
            let mut mutant = original.clone();
            mutant.statements[index].op = match mutant.statements[index].op {
                Op::Add(a, b, carry) if carry != ZERO => Op::Add(a, b, ZERO),
                _ => continue,
            };
            match prove(&Problem::of(&mutant, &contract).unwrap()) {
                Ok(certificate) => assert_eq!(ir::meets(&mutant, &contract, &certificate), Ok(())),
                Err(Stuck::False(inputs)) => {
                    assert!(contract.requires.holds(&inputs, &[]));
                    assert!(!contract.ensures.holds(&inputs, &mutant.run(&inputs)));
                    refuted += 1;
                }
                Err(_) => {}
            }
        }
    }
    assert!(refuted > 20, "only {refuted} mutants were refuted");
}

#[test]
fn a_carry_that_no_sample_sets_is_named() {
    // The sum overflows for one value of a in 2^64, and that is no edge value.
    let mut ir = Builder::new(64);
    let a = ir.input(64);
    let (scrambled, _) = ir.mul(a, Atom::Const(0x9e37_79b9_7f4a_7c15));
    let (next, _) = ir.add(scrambled, Atom::Const(1), ZERO);
    let program = ir.finish(vec![scrambled, next]);
    let successor = Expr::Sum(vec![Expr::Output(0), Expr::Const(1.into())]);
    let contract = contract(&program, Formula::Equal(Expr::Output(1), successor));
    let (problem, origins) = Problem::with_origins(&program, &contract).unwrap();
    let Err(Stuck::Unproved { dropped_carry, .. }) = prove(&problem) else {
        panic!("the fault should leave the goal open");
    };
    assert_eq!(origins[dropped_carry.unwrap()], Some(1));
}

#[test]
fn sampling_finds_a_carry_through_two_words_of_all_ones() {
    let mut ir = Builder::new(64);
    let (a, b) = (ir.input(64), ir.input(64));
    let (_, carry) = ir.add(a, Atom::Const(1), ZERO);
    let (_, carry) = ir.add(b, ZERO, carry);
    let program = ir.finish(vec![carry]);
    let never = Formula::Equal(Expr::Output(0), Expr::Const(0.into()));
    let problem = Problem::of(&program, &contract(&program, never)).unwrap();
    let found = counterexample(&problem, &mut Xoshiro256PlusPlus::seed_from_u64(1));
    assert_eq!(found, Some(vec![u64::MAX; 2]));
}
