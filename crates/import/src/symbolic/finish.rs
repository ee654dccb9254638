//! From the operations that were recorded to a word program, in two passes.
//!
//! The first puts each fused addition in the place of its second half, and spells selections of
//! constants with masks. The second, which knows how often each value is used, makes one addition
//! with carry of `x + y` and `+ bit`, where the step between them is not needed.

use std::collections::HashMap;

use ir::{Atom, Builder, Op, Program};

use super::words::{ONE, ONES, Words, ZERO};

/// The program of `outputs`, built on `ir`, in which `inputs` stand for the recorded inputs.
pub fn finish(words: &Words, outputs: &[Atom], ir: Builder, inputs: &[Atom]) -> Program {
    absorb_bits(&in_order(words, outputs), ir, inputs)
}

fn renamed(results: &[(Atom, Atom)], inputs: &[Atom], atom: Atom) -> Atom {
    match atom {
        Atom::Const(_) => atom,
        Atom::Input(index) => inputs[index as usize],
        Atom::Low(index) => results[index as usize].0,
        Atom::High(index) => results[index as usize].1,
    }
}

fn in_order(words: &Words, outputs: &[Atom]) -> Program {
    let mut ir = Builder::new(64);
    let inputs: Vec<Atom> = words
        .input_widths
        .iter()
        .map(|&bits| ir.input(bits))
        .collect();
    let (mut results, mut done) = (
        vec![(ZERO, ZERO); words.nodes.len()],
        vec![false; words.nodes.len()],
    );
    let mut masks = HashMap::new();
    for first in 0..words.nodes.len() {
        let chain = std::iter::successors(Some(first), |&index| {
            Some(words.nodes[index]?.fused? as usize)
        });
        let chain: Vec<usize> = chain.collect();
        let mut low = None;
        for index in chain.into_iter().rev() {
            let Some(node) = words.nodes[index] else {
                continue;
            };
            let is_ready =
                |atom| !matches!(atom, Atom::Low(i) | Atom::High(i) if !done[i as usize]);
            if !done[index] && node.op.operands().all(is_ready) {
                let (own, high) = match node.op.map(|atom| renamed(&results, &inputs, atom)) {
                    Op::Select(bit, a, b) => (select(&mut ir, &mut masks, bit, a, b), ZERO),
                    op => ir.push(op),
                };
                results[index] = (low.unwrap_or(own), high);
                done[index] = true;
            }
            if done[index] {
                low = Some(results[index].0);
            }
        }
    }
    let outputs = outputs
        .iter()
        .map(|&atom| renamed(&results, &inputs, atom))
        .collect();
    ir.finish(outputs)
}

/// A conditional move needs the bit in a flag and both values in registers, and a mask neither.
fn select(
    ir: &mut Builder,
    masks: &mut HashMap<(Atom, bool), Atom>,
    bit: Atom,
    a: Atom,
    b: Atom,
) -> Atom {
    let mut mask = |ir: &mut Builder, set: bool| {
        *masks.entry((bit, set)).or_insert_with(|| match set {
            true => ir.push(Op::Select(bit, ONES, ZERO)).0,
            false => ir.add(ONES, bit, ZERO).0,
        })
    };
    match (a, b) {
        (Atom::Const(a), Atom::Const(b)) if a.checked_sub(b) == Some(1) => {
            ir.add(Atom::Const(b), bit, ZERO).0
        }
        (Atom::Const(a), ZERO) if a.is_power_of_two() => ir.shl(bit, a.ilog2()),
        (_, ZERO) if ir.max(a) <= 1 => ir.and(bit, a),
        (ZERO, _) if ir.max(b) <= 1 => {
            let opposite = ir.xor(bit, ONE);
            if b == ONE {
                opposite
            } else {
                ir.and(opposite, b)
            }
        }
        (value, ZERO) | (ZERO, value) => {
            let mask = mask(ir, b == ZERO);
            ir.and(mask, value)
        }
        _ => ir.push(Op::Select(bit, a, b)).0,
    }
}

fn absorb_bits(program: &Program, mut ir: Builder, inputs: &[Atom]) -> Program {
    let mut uses: HashMap<Atom, u32> = HashMap::new();
    let operands = program
        .statements
        .iter()
        .flat_map(|statement| statement.op.operands());
    for atom in operands.chain(program.outputs.iter().copied()) {
        *uses.entry(atom).or_default() += 1;
    }
    let mut results: Vec<(Atom, Atom)> = Vec::new();
    // The operation behind each word that has one use and whose carry has none, and whether it can wrap.
    let mut open: HashMap<Atom, (Op, bool)> = HashMap::new();
    for (index, statement) in (0..).zip(&program.statements) {
        let carry_is_used = uses.contains_key(&Atom::High(index));
        let inner = |atom| {
            open.get(&atom)
                .filter(|(_, wraps)| !(*wraps && carry_is_used))
                .map(|(op, _)| *op)
        };
        let name = |atom| renamed(&results, inputs, atom);
        let op = match statement.op {
            Op::Add(a, b, ZERO) | Op::Add(a, ZERO, b) => {
                let merged = |(sum, other)| merged_sum(&ir, inner(sum)?, name(other));
                [(b, a), (a, b)]
                    .into_iter()
                    .find_map(merged)
                    .unwrap_or(Op::Add(name(a), name(b), ZERO))
            }
            Op::Sub(a, b, ZERO) | Op::Sub(a, ZERO, b) => match (inner(a), inner(b)) {
                (_, Some(Op::Add(y, z, ZERO))) => merged_difference(&ir, name(a), y, z),
                (Some(Op::Sub(x, y, ZERO)), _) => merged_difference(&ir, x, y, name(b)),
                _ => None,
            }
            .unwrap_or(Op::Sub(name(a), name(b), ZERO)),
            op => op.map(name),
        };
        // The checker wants a carry or a condition that is a bit by its making.
        let op = match op {
            Op::Add(a, b, carry) => Op::Add(a, b, ir.non_zero(carry)),
            Op::Sub(a, b, borrow) => Op::Sub(a, b, ir.non_zero(borrow)),
            Op::Select(bit, a, b) => Op::Select(ir.non_zero(bit), a, b),
            op => op,
        };
        let (low, high) = ir.push(op);
        if !carry_is_used && uses.get(&Atom::Low(index)) == Some(&1) {
            open.insert(Atom::Low(index), (op, high != ZERO));
        }
        results.push((low, high));
    }
    let outputs = program
        .outputs
        .iter()
        .map(|&atom| renamed(&results, inputs, atom))
        .collect();
    ir.finish(outputs)
}

fn is_carry(ir: &Builder, atom: Atom) -> bool {
    matches!(atom, Atom::High(_)) && ir.max(atom) == 1
}

/// `inner` + `other` as one addition, if that has a carry to take by the flag.
fn merged_sum(ir: &Builder, inner: Op, other: Atom) -> Option<Op> {
    let Op::Add(x, y, ZERO) = inner else {
        return None;
    };
    let (word, carry) = match (is_carry(ir, x), is_carry(ir, y)) {
        (false, false) => return is_carry(ir, other).then_some(Op::Add(x, y, other)),
        (true, true) => (x.min(y), x.max(y)),
        (true, false) => (y, x),
        (false, true) => (x, y),
    };
    // A newer carry would take the flag, and this one would have to be saved until then.
    (!is_carry(ir, other) || other < carry).then_some(Op::Add(word, other, carry))
}

/// x − y − z as one subtraction, if y or z is a borrow.
fn merged_difference(ir: &Builder, x: Atom, y: Atom, z: Atom) -> Option<Op> {
    let (word, borrow) = [(y, z), (z, y)]
        .into_iter()
        .find(|(_, borrow)| is_carry(ir, *borrow))?;
    Some(Op::Sub(x, word, borrow))
}
