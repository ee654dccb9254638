//! Conversions, constants, selections and predicates, for any representation.

use dashu_int::UBig;
use ir::{Atom, Builder, Operation, Program, Representation};

use super::{Arithmetic, Style, input};
use crate::multiword::{Int, ZERO, bit_length, multiple_above};

/// The program for any operation but the five of arithmetic.
pub(super) fn program(
    representation: &Representation,
    arithmetic: &dyn Arithmetic,
    operation: Operation,
    style: Style,
) -> Program {
    let p = &representation.modulus;
    let byte_count = bit_length(p).div_ceil(8) as usize;
    let mut builder = Builder::new(representation.word_bits);
    let ir = &mut builder;
    let outputs = match operation {
        Operation::FromBytes | Operation::FromBytesBe => {
            let x = load(ir, byte_count, operation == Operation::FromBytesBe);
            let below = x.is_below(ir, p);
            [arithmetic.encode(ir, &x, style), vec![below]].concat()
        }
        Operation::ToBytes | Operation::ToBytesBe => {
            let a = input(ir, representation);
            let x = arithmetic.decode(ir, &a, style);
            store(ir, &x, byte_count, operation == Operation::ToBytesBe)
        }
        Operation::FromWide => {
            let x = load(ir, 2 * byte_count, false);
            arithmetic.encode(ir, &x, style)
        }
        Operation::FromU64 => {
            let (x, word_bits) = (ir.input(64), ir.bits());
            let (low, high) = ir.at(64, |ir| ir.split(x, word_bits));
            let x = Int::new(ir, &[low, high]);
            arithmetic.encode(ir, &x, style)
        }
        Operation::Zero => vec![ZERO; representation.weights.len()],
        Operation::One => {
            let one = Int::constant(ir, &UBig::ONE);
            arithmetic.encode(ir, &one, style)
        }
        Operation::Select | Operation::Cswap => {
            let (a, b) = (input(ir, representation), input(ir, representation));
            let c = ir.input(64);
            let c = ir.at(64, |ir| ir.non_zero(c));
            let (mut first, mut second) = (Vec::new(), Vec::new());
            for (a, b) in a.into_iter().zip(b) {
                first.push(ir.select(c, b, a));
                second.extend((operation == Operation::Cswap).then(|| ir.select(c, a, b)));
            }
            [first, second].concat()
        }
        Operation::Equal => {
            let (a, b) = (input(ir, representation), input(ir, representation));
            let (a, b) = (arithmetic.value(ir, &a), arithmetic.value(ir, &b));
            let offset = Int::constant(ir, &multiple_above(p, b.max()));
            let difference = a.plus(ir, &offset, 0).minus(ir, &b, 0);
            let residue = arithmetic.canonical(ir, difference, style);
            vec![residue.is_below(ir, &UBig::ONE)]
        }
        Operation::IsZero => {
            let a = input(ir, representation);
            let residue = arithmetic.residue(ir, &a, style);
            vec![residue.is_below(ir, &UBig::ONE)]
        }
        Operation::IsOdd => {
            let a = input(ir, representation);
            let x = arithmetic.decode(ir, &a, style);
            vec![ir.split(x.word(0), 1).0]
        }
        Operation::Add | Operation::Sub | Operation::Neg | Operation::Mul | Operation::Square => {
            unreachable!("arithmetic has variants of its own")
        }
    };
    builder.finish(outputs)
}

/// Declares bytes as the next inputs, and returns the number that they spell.
fn load(ir: &mut Builder, count: usize, big_endian: bool) -> Int {
    let mut bytes: Vec<Atom> = (0..count).map(|_| ir.input(8)).collect();
    if big_endian {
        bytes.reverse();
    }
    let mut words = Vec::new();
    for chunk in bytes.chunks(ir.bits() as usize / 8) {
        let append = |word, (i, &byte): (u32, _)| ir.join(word, byte, 8 * i);
        words.push((0..).zip(chunk).fold(ZERO, append));
    }
    Int::new(ir, &words)
}

/// The bytes of a number that fits in them.
fn store(ir: &mut Builder, x: &Int, count: usize, big_endian: bool) -> Vec<Atom> {
    let per_word = ir.bits() as usize / 8;
    let mut bytes = Vec::new();
    let mut rest = ZERO;
    for i in 0..count {
        if i % per_word == 0 {
            rest = x.word(i / per_word);
        }
        let byte;
        (byte, rest) = ir.split(rest, 8);
        bytes.push(byte);
    }
    if big_endian {
        bytes.reverse();
    }
    bytes
}
