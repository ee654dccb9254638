//! The Rust interpreter against Coq's, and the programs that the checker refuses to flatten.

use itertools::iproduct;
use limbsmith_ir::problem::Problem;
use limbsmith_ir::{
    Atom, BitOp, Contract, Expr, Formula, FromKernel, Op, Parameter, Passing, Program, Rejection,
    Signature, Statement, ToKernel,
};

const A: Atom = Atom::Input(0);
const B: Atom = Atom::Input(1);
const BIT: Atom = Atom::Input(2);

fn program(bits: u32, op: Op, outputs: &[Atom]) -> Program {
    Program {
        inputs: vec![64, 64, 1],
        statements: vec![Statement { bits, op }],
        outputs: outputs.into(),
    }
}

#[test]
fn the_interpreter_agrees_with_coq() {
    let bitwise = [BitOp::And, BitOp::Or, BitOp::Xor].map(|op| Op::Bitwise(op, A, B));
    let arithmetic = [
        Op::Add(A, B, BIT),
        Op::Sub(A, B, BIT),
        Op::Mul(A, B),
        Op::MulSigned(A, B),
    ];
    let shifts = [
        Op::Split(A, 5),
        Op::Join(A, B, 5),
        Op::Shl(A, 5),
        Op::Sar(A, 5),
    ];
    let ops = itertools::chain!(
        bitwise,
        arithmetic,
        shifts,
        [Op::Select(BIT, A, B), Op::NonZero(A)]
    );
    for (op, bits) in iproduct!(ops, [8, 32, 64]) {
        let program = program(bits, op, &[Atom::Low(0), Atom::High(0)]);
        let ones = u64::MAX >> (64 - bits);
        let words = [0, 1, 77, ones / 2, ones / 2 + 1, ones];
        for inputs in iproduct!(words, words, 0..2).map(<[u64; 3]>::from) {
            let in_coq = kernel::program::run(&program.to_kernel(), &inputs.to_kernel());
            assert_eq!(
                program.run(&inputs),
                Vec::<u64>::from_kernel(&in_coq),
                "{op:?} on {inputs:?}"
            );
        }
    }
}

fn contract(ensures: Formula) -> Contract {
    let scalar = |bits| Parameter {
        name: "x".into(),
        passing: Passing::Scalar(bits),
    };
    Contract {
        signature: Signature {
            parameters: [64, 64, 1].map(scalar).into(),
            returns: Some(64),
            may_alias: Vec::new(),
        },
        requires: Formula::All(Vec::new()),
        ensures,
    }
}

#[test]
fn ill_formed_programs_and_contracts_pose_no_problem() {
    let (low, trivial) = ([Atom::Low(0)], contract(Formula::All(Vec::new())));
    for (bits, op) in [
        (64, Op::Add(A, B, B)),
        (64, Op::Select(A, A, B)),
        (32, Op::Mul(A, B)),
        (65, Op::Mul(A, B)),
        (64, Op::Split(A, 0)),
        (64, Op::Shl(A, 64)),
        (64, Op::NonZero(Atom::Low(0))),
        (64, Op::NonZero(Atom::Input(3))),
    ] {
        assert_eq!(
            Problem::of(&program(bits, op, &low), &trivial),
            Err(Rejection::Statement(0))
        );
    }
    let sum = |outputs| program(64, Op::Add(A, B, BIT), outputs);
    assert_eq!(
        Problem::with_origins(&sum(&low), &trivial).unwrap().1,
        [None, None, None, Some(0)]
    );
    assert_eq!(Problem::of(&sum(&[]), &trivial), Err(Rejection::Outputs));
    assert_eq!(
        Problem::of(&sum(&[Atom::Low(1)]), &trivial),
        Err(Rejection::Outputs)
    );
    assert_eq!(
        Problem::of(&Program::default(), &trivial),
        Err(Rejection::Inputs)
    );
    for wrong in [
        Formula::Equal(Expr::Output(1), Expr::Input(0)),
        Formula::Equal(Expr::Output(0), Expr::Input(3)),
        Formula::Congruent(Expr::Output(0), Expr::Input(0), 0u8.into()),
    ] {
        assert_eq!(
            Problem::of(&sum(&low), &contract(wrong)),
            Err(Rejection::Contract)
        );
    }
}
