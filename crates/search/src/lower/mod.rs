//! From a word program to a graph of 64-bit operations.
//!
//! A narrow word is held zero-extended, so its operations are wide ones followed by a mask.

mod builder;
mod bytes;
mod tidy;
mod validate;

use ir::{Atom, Op, Passing, Program, Signature, Statement};

use crate::Error;
use crate::graph::{Cell, Graph, Origin, Shift, Value};
use builder::Builder;

pub fn lower(program: &Program, signature: &Signature) -> Result<Graph, Error> {
    validate::validate(program, signature)?;
    let mut builder = Builder::new(signature);
    let input = |((parameter, index), bits): (ir::Place, u32)| match signature.parameters[parameter]
        .passing
    {
        Passing::Scalar(_) => {
            let whole = builder.leaf(Origin::Scalar(parameter as u32));
            builder.low_bits(whole, bits)
        }
        _ => {
            let cell = cell(&mut builder, parameter, index, bits);
            builder.leaf(Origin::Cell(cell))
        }
    };
    let inputs: Vec<Value> = signature.inputs().into_iter().map(input).collect();
    let mut results: Vec<(Value, Value)> = Vec::with_capacity(program.statements.len());
    let value = |builder: &mut Builder, results: &[(Value, Value)], atom| match atom {
        Atom::Const(constant) => builder.constant(constant),
        Atom::Input(index) => inputs[index as usize],
        Atom::Low(index) => results[index as usize].0,
        Atom::High(index) => results[index as usize].1,
    };
    for (statement, high_used) in program.statements.iter().zip(used_highs(program)) {
        let mut operands = [Value::ZERO; 3];
        for (operand, atom) in operands.iter_mut().zip(statement.op.operands()) {
            *operand = value(&mut builder, &results, atom);
        }
        results.push(operation(&mut builder, *statement, operands, high_used));
    }
    let mut stores = Vec::new();
    for (((parameter, index), bits), &atom) in
        signature.stored_outputs().into_iter().zip(&program.outputs)
    {
        let cell = cell(&mut builder, parameter, index, bits);
        stores.push((cell, value(&mut builder, &results, atom)));
    }
    builder.store_all(&stores);
    if let (Some(_), Some(&atom)) = (signature.returns, program.outputs.last()) {
        builder.graph.returned = value(&mut builder, &results, atom);
    }
    Ok(tidy::tidy(builder.graph, signature))
}

fn cell(builder: &mut Builder, parameter: usize, index: usize, bits: u32) -> Cell {
    Cell {
        pointer: builder.leaf(Origin::Pointer(parameter as u32)),
        offset: index as u32 * (bits / 8),
        bytes: (bits / 8) as u8,
    }
}

/// Whether anything mentions each statement's high result.
fn used_highs(program: &Program) -> Vec<bool> {
    let mut used = vec![false; program.statements.len()];
    let operands = program.statements.iter().flat_map(|s| s.op.operands());
    for atom in operands.chain(program.outputs.iter().copied()) {
        if let Atom::High(index) = atom {
            used[index as usize] = true;
        }
    }
    used
}

fn operation(
    builder: &mut Builder,
    Statement { bits, op }: Statement,
    [a, b, c]: [Value; 3],
    high_used: bool,
) -> (Value, Value) {
    let (low, high) = match op {
        Op::Add(..) if bits == 64 => builder.add(a, b, c),
        Op::Add(..) => {
            let sum = builder.add(a, b, c).0;
            (sum, builder.shift(Shift::Right, sum, bits))
        }
        Op::Sub(..) => builder.sub(a, b, c),
        Op::Mul(..) | Op::MulSigned(..) if !high_used => (builder.mul_low(a, b), Value::ZERO),
        Op::Mul(..) => {
            let (low, high) = builder.mul(a, b);
            (low, builder.funnel(low, high, bits))
        }
        Op::MulSigned(..) if bits == 64 => builder.mul_signed(a, b),
        // The unsigned high word, less each factor if the other is negative. The checker would not
        // relate the product of two sign-extended words to that of the narrow ones.
        Op::MulSigned(..) => {
            let (low, high) = builder.mul(a, b);
            let mut high = builder.funnel(low, high, bits);
            for (factor, other) in [(a, b), (b, a)] {
                let sign = builder.shift(Shift::Right, other, bits - 1);
                let excess = builder.mul_low(sign, factor);
                high = builder.sub(high, excess, Value::ZERO).0;
            }
            (low, builder.low_bits(high, bits))
        }
        // The shift comes first, so that the mask may overwrite the operand.
        Op::Split(_, k) => {
            let high = builder.shift(Shift::Right, a, k);
            (builder.low_bits(a, k), high)
        }
        Op::Join(_, _, k) => {
            let (low, high) = (builder.low_bits(a, k), builder.shift(Shift::Left, b, k));
            (builder.add(low, high, Value::ZERO).0, Value::ZERO)
        }
        Op::Shl(_, k) => (builder.shift(Shift::Left, a, k), Value::ZERO),
        Op::Sar(_, k) if bits == 64 => (builder.shift(Shift::Arithmetic, a, k), Value::ZERO),
        // The plain shift, plus k copies of the sign: the shape in which the checker reads it.
        Op::Sar(_, k) => {
            let sign = builder.shift(Shift::Right, a, bits - 1);
            let copies = builder.constant(builder::ones(k) << (bits - k));
            let (low, top) = (
                builder.shift(Shift::Right, a, k),
                builder.mul_low(sign, copies),
            );
            (builder.add(low, top, Value::ZERO).0, Value::ZERO)
        }
        Op::Bitwise(op, ..) => (builder.bitwise(op, a, b), Value::ZERO),
        Op::Select(..) => (builder.select(a, b, c), Value::ZERO),
        Op::NonZero(_) => (builder.non_zero(a), Value::ZERO),
    };
    (builder.low_bits(low, bits), high)
}
