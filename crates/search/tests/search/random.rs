//! Seeded random programs, signatures and targets.

use ir::{Access, Atom, BitOp, Op, Parameter, Passing, Program, Signature, Statement};
use limbsmith_search::{Cpu, Register, Target, VectorSpills};
use rand::Rng;
use rand::seq::IndexedRandom;
use x86::Abi;

pub fn ones(bits: u32) -> u64 {
    u64::MAX >> (64 - bits)
}

/// A word that is likely to make carries.
pub fn word(rng: &mut impl Rng, bits: u32) -> u64 {
    let word = match rng.random_range(0..8) {
        0 => 0,
        1 | 2 => u64::MAX,
        3 => ones(rng.random_range(1..=8) * 8),
        4 => 1 << rng.random_range(0..64),
        5 => rng.random_range(0..40),
        _ => rng.random(),
    };
    word & ones(bits)
}

pub fn array(name: &str, cell_bits: u32, len: usize, access: Access) -> Parameter {
    Parameter {
        name: name.into(),
        passing: Passing::Array {
            cell_bits,
            len,
            access,
        },
    }
}

pub fn target(rng: &mut impl Rng) -> Target {
    use VectorSpills::*;
    // With all five and a frame pointer, the fewest registers that a target may have are left.
    let reservable = [
        Register::R14,
        Register::R15,
        Register::R10,
        Register::R11,
        Register::Rbx,
    ];
    Target {
        abi: *[Abi::Sysv, Abi::Win64].choose(rng).unwrap(),
        cpu: *[Cpu::Adx, Cpu::Adx, Cpu::Baseline].choose(rng).unwrap(),
        frame_pointer: rng.random(),
        reserved: reservable[..*[0, 0, 2, 5].choose(rng).unwrap()].to_vec(),
        red_zone: rng.random(),
        vector_spills: *[Never, Allowed, Preferred].choose(rng).unwrap(),
        wipe: rng.random(),
        endbr64: rng.random(),
    }
}

/// The first parameter is written, and may be the same array as the second, which is read.
pub fn signature(rng: &mut impl Rng) -> Signature {
    let len = rng.random_range(1..10);
    let mut parameters = vec![
        array("out", 64, len, Access::Write),
        array("a", 64, len, Access::Read),
    ];
    for index in 0..rng.random_range(0..8) {
        let name = format!("x{index}");
        let bits = *[8, 16, 32, 64, 64].choose(rng).unwrap();
        let access = [Access::Read, Access::Write, Access::ReadWrite].choose(rng);
        let mut parameter = array(&name, bits, rng.random_range(1..6), *access.unwrap());
        if rng.random_ratio(1, 4) {
            parameter.passing = Passing::Scalar(bits);
        }
        parameters.push(parameter);
    }
    Signature {
        parameters,
        returns: *[None, Some(32), Some(64)].choose(rng).unwrap(),
        may_alias: vec![(0, 1)],
    }
}

/// An operand of at most `bits` bits, most often a recent one.
fn operand(rng: &mut impl Rng, known: &[(Atom, u32)], bits: u32) -> Atom {
    let reach = *[3, 8, 40, known.len()].choose(rng).unwrap();
    let recent = &known[known.len().saturating_sub(reach)..];
    let mut tries = (0..12).map(|_| *recent.choose(rng).unwrap());
    let found = tries.find(|&(_, width)| width <= bits);
    match found {
        Some((atom, _)) if rng.random_ratio(7, 8) => atom,
        _ => Atom::Const(word(rng, bits)),
    }
}

pub fn program(rng: &mut impl Rng, signature: &Signature, length: u32) -> Program {
    let inputs: Vec<u32> = signature.inputs().iter().map(|input| input.1).collect();
    let mut known: Vec<_> = (0..).map(Atom::Input).zip(inputs.clone()).collect();
    let mut statements = Vec::new();
    let narrow = rng.random_ratio(1, 3);
    for index in 0..length {
        let widths: &[u32] = if narrow { &[8, 16, 32, 51, 64] } else { &[64] };
        let bits = *widths.choose(rng).unwrap();
        let [a, b, c] = [bits, bits, 1].map(|bits| operand(rng, &known, bits));
        let k = rng.random_range(1..bits);
        let bitwise = *[BitOp::And, BitOp::Or, BitOp::Xor].choose(rng).unwrap();
        let (op, low, high) = match rng.random_range(0..22) {
            0..=4 => (Op::Add(a, b, c), bits, 1),
            5 | 6 => (Op::Add(a, b, Atom::Const(0)), bits, 1),
            7 | 8 => (Op::Sub(a, b, c), bits, 1),
            9 => (Op::Sub(a, a, c), bits, 1),
            10..=12 => (Op::Mul(a, b), bits, bits),
            13 => (Op::MulSigned(a, b), bits, bits),
            14 => (Op::Split(a, k), k, bits - k),
            15 => match statements.last() {
                Some(&Statement {
                    op: Op::Split(_, k),
                    bits: same,
                }) if same == bits => (Op::Join(Atom::High(index - 1), b, bits - k), bits, 0),
                _ => (Op::Join(a, b, k), bits, 0),
            },
            16 => (
                Op::Shl(a, if rng.random() { k } else { 1 + k % 3 }),
                bits,
                0,
            ),
            17 => (Op::Sar(a, k), bits, 0),
            18 => (Op::Bitwise(bitwise, a, b), bits, 0),
            19 => (Op::NonZero(a), 1, 0),
            _ => (Op::Select(c, a, b), bits, 0),
        };
        statements.push(Statement { bits, op });
        known.push((Atom::Low(index), low));
        if high > 0 {
            known.push((Atom::High(index), high));
        }
    }
    let stored = signature
        .stored_outputs()
        .into_iter()
        .map(|output| output.1);
    let widths = stored.chain(signature.returns);
    Program {
        inputs,
        statements,
        outputs: widths.map(|bits| operand(rng, &known, bits)).collect(),
    }
}
