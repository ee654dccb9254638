//! Slower programs that the back end and the lifter cannot simplify.
//!
//! Both fold what they can see: constants, bounds, masks, selects. Now and then that leaves code
//! whose likeness to its source the checker does not find. Neither sees through (x + z) − z, but the
//! checker's forms do. With operands hidden so, it meets the source's own operations a second time.

use ir::{Atom, Op, Program, Statement};

use crate::Variant;
use crate::number::ZERO;

/// The last resorts, the fastest first.
pub fn opaque_variants(program: &Program) -> Vec<Variant> {
    type Hides = fn(Op) -> bool;
    let kinds: [(&str, Hides); 2] = [
        ("with opaque masks", |op| matches!(op, Op::Bitwise(..))),
        ("with opaque operands", |_| true),
    ];
    let variant = |(name, hides)| Variant {
        name,
        program: hidden(program, hides),
    };
    let variants = kinds.into_iter().map(variant);
    variants
        .filter(|v| v.program != *program && v.program.is_well_formed())
        .collect()
}

fn hidden(program: &Program, hides: fn(Op) -> bool) -> Program {
    let mut statements = Vec::new();
    let mut moved: Vec<u32> = Vec::new();
    let rename = |moved: &[u32], atom| match atom {
        Atom::Low(index) => Atom::Low(moved[index as usize]),
        Atom::High(index) => Atom::High(moved[index as usize]),
        _ => atom,
    };
    let push = |statements: &mut Vec<Statement>, bits, op| {
        statements.push(Statement { bits, op });
        statements.len() as u32 - 1
    };
    for (&Statement { bits, op }, feeds_bit) in
        program.statements.iter().zip(must_stay_narrow(program))
    {
        let (mut place, bit_place) = (0, bit_place(op));
        let op = op.map(|atom| {
            let is_bit = Some(place) == bit_place;
            place += 1;
            let atom = rename(&moved, atom);
            if bits < 64 || feeds_bit || is_bit || !hides(op) || matches!(atom, Atom::Const(_)) {
                return atom;
            }
            let sum = push(&mut statements, 64, Op::Add(atom, Atom::Input(0), ZERO));
            Atom::Low(push(
                &mut statements,
                64,
                Op::Sub(Atom::Low(sum), Atom::Input(0), ZERO),
            ))
        });
        moved.push(push(&mut statements, bits, op));
    }
    Program {
        inputs: program.inputs.clone(),
        statements,
        outputs: program
            .outputs
            .iter()
            .map(|&atom| rename(&moved, atom))
            .collect(),
    }
}

/// Which operand is a carry or a condition.
fn bit_place(op: Op) -> Option<usize> {
    match op {
        Op::Add(..) | Op::Sub(..) => Some(2),
        Op::Select(..) => Some(0),
        _ => None,
    }
}

/// The statements whose operands' bounds may be what makes a later bit or narrow word fit.
fn must_stay_narrow(program: &Program) -> Vec<bool> {
    let mut needed = vec![false; program.statements.len()];
    for (index, &Statement { bits, op }) in program.statements.iter().enumerate().rev() {
        for (place, atom) in op.operands().enumerate() {
            let room = if Some(place) == bit_place(op) {
                1
            } else {
                bits
            };
            let Some(maker) = crate::sums::statement_of(atom) else {
                continue;
            };
            let widest = match (atom, program.statements[maker].op) {
                (Atom::High(_), Op::Add(..) | Op::Sub(..)) | (_, Op::NonZero(_)) => 1,
                (Atom::Low(_), Op::Split(_, k)) => k,
                (Atom::High(_), Op::Split(_, k)) => program.statements[maker].bits - k,
                _ => program.statements[maker].bits,
            };
            needed[maker] |= widest > room || needed[index] && widest > 1;
        }
    }
    needed
}
