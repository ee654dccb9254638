//! Random word programs, rich in the patterns that become double words, against their steps.

use ir::{Atom, BitOp, Op, Program, Statement, edge_word};
use limbsmith_emit::lower::{Action, Features, Form, Pair, Step, Value, lower};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

fn random_program(bits: u32, rng: &mut impl Rng) -> Program {
    const ZERO: Atom = Atom::Const(0);
    let mut words = vec![
        Atom::Input(0),
        Atom::Input(1),
        ZERO,
        Atom::Const(edge_word(rng, u64::MAX >> (64 - bits))),
    ];
    let (mut flags, mut pairs) = (vec![ZERO, Atom::Const(1)], vec![(Atom::Input(0), ZERO)]);
    let mut statements = Vec::new();
    for _ in 0..12 {
        let [a, b] = [(); 2].map(|()| *words.choose(rng).unwrap());
        let [x, y] = [(); 2].map(|()| *pairs.choose(rng).unwrap());
        let (c, k) = (*flags.choose(rng).unwrap(), rng.random_range(1..bits));
        let i = statements.len() as u32;
        let (low, high) = (Atom::Low(i), Atom::High(i));
        let ops = match rng.random_range(0..9) {
            0 => vec![
                Op::Add(x.0, y.0, *[ZERO, ZERO, c].choose(rng).unwrap()),
                Op::Add(y.1, x.1, high),
            ],
            1 => vec![
                Op::Split(x.0, k),
                Op::Join(high, x.1, *[bits - k, k].choose(rng).unwrap()),
            ],
            2 => vec![Op::Mul(a, b)],
            3 => vec![Op::MulSigned(a, b)],
            4 => vec![Op::Sub(a, b, c)],
            5 => vec![Op::Add(a, b, c)],
            6 => vec![Op::Select(c, a, b), Op::NonZero(a)],
            7 => vec![Op::Sar(a, k), Op::Shl(b, k)],
            _ => vec![Op::Join(a, b, k), Op::Bitwise(BitOp::Xor, a, b)],
        };
        let last = Atom::Low(i + ops.len() as u32 - 1);
        flags.extend(
            matches!(ops[0], Op::Add(..) | Op::Sub(..))
                .then_some(high)
                .filter(|_| rng.random()),
        );
        pairs.push((low, if ops.len() == 1 { high } else { last }));
        words.extend([low, pairs[pairs.len() - 1].1]);
        statements.extend(ops.into_iter().map(|op| Statement { bits, op }));
    }
    Program {
        inputs: vec![bits; 2],
        statements,
        outputs: words[words.len() - 8..].to_vec(),
    }
}

fn run(step: &Step, [a, b, c]: [u128; 3]) -> (u128, u128) {
    let w = step.bits;
    let signed = |x: u128| ((x << (128 - w)) as i128 >> (128 - w)) as u128;
    let exact = match step.action {
        Action::One(Form::Copy | Form::Hide) => a,
        Action::One(Form::Add | Form::WideAdd) | Action::Two(Pair::Add) => a.wrapping_add(b + c),
        Action::One(Form::Sub) | Action::Two(Pair::Sub) => a.wrapping_sub(b + c),
        Action::One(Form::Mul | Form::WideMul) | Action::Two(Pair::Mul) => a * b,
        Action::One(Form::WideMulSigned) | Action::Two(Pair::MulSigned) => {
            signed(a).wrapping_mul(signed(b))
        }
        Action::One(Form::Bitwise(BitOp::And)) => a & b,
        Action::One(Form::Bitwise(BitOp::Or)) => a | b,
        Action::One(Form::Bitwise(BitOp::Xor)) => a ^ b,
        Action::One(Form::Shl(k)) => a << k,
        Action::One(Form::Shr(k) | Form::WideShr(k)) => a >> k,
        Action::One(Form::Sar(k)) => signed(a) >> k,
        Action::One(Form::NonZero) => (a != 0).into(),
        Action::One(Form::Select) => a & b | !a & c,
        Action::One(Form::WideJoin) => a | b << w,
    };
    let mask = u128::MAX >> (128 - step.result_bits());
    (
        exact & mask,
        exact >> w
            & if step.action == Action::Two(Pair::Sub) {
                1
            } else {
                mask
            },
    )
}

#[test]
fn steps_compute_their_program() {
    let mut rng = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(2);
    let mut wide_sums = 0;
    for (bits, widest, _) in itertools::iproduct!([32, 64], [64, 128], 0..500) {
        let program = random_program(bits, &mut rng);
        let steps = lower(
            &program,
            Features {
                widest,
                barriers: true,
            },
        );
        let inputs = [(); 2].map(|()| edge_word(&mut rng, u64::MAX >> (64 - bits)));
        let mut results = vec![None::<(u128, u128)>; steps.all.len()];
        let value = |results: &[Option<(u128, u128)>], value| match value {
            Value::Const(c) => c.into(),
            Value::Input(i) => inputs[i as usize].into(),
            Value::First(step) => results[step].unwrap().0,
            Value::Second(step) => results[step].unwrap().1,
        };
        for (index, step) in steps.live() {
            assert!(step.result_bits() <= widest);
            wide_sums += usize::from(step.action == Action::One(Form::WideAdd));
            let operands =
                [0, 1, 2].map(|i| step.operands.get(i).map_or(0, |&v| value(&results, v)));
            results[index] = Some(run(step, operands));
        }
        let outputs = steps.outputs.iter().map(|&v| value(&results, v) as u64);
        assert_eq!(
            outputs.collect::<Vec<_>>(),
            program.run(&inputs),
            "{program:?}"
        );
    }
    assert!(wide_sums > 50);
}
