//! A rough count of a program's work, to put variants in order. Only the processor picks winners.

use ir::{Atom, Op, Program};

use super::Variant;

/// The search has time for about this many algorithms.
const MOST_VARIANTS: usize = 12;

/// Variants that cost this much more than the cheapest, in percent, have no chance.
const HOPELESS: u32 = 40;

/// The cost in halves of an addition.
pub fn cost(program: &Program) -> u32 {
    let mut used = vec![(false, false); program.statements.len()];
    let operands = program.statements.iter().flat_map(|s| s.op.operands());
    for atom in operands.chain(program.outputs.iter().copied()) {
        match atom {
            Atom::Low(i) => used[i as usize].0 = true,
            Atom::High(i) => used[i as usize].1 = true,
            Atom::Const(_) | Atom::Input(_) => {}
        }
    }
    let statement_cost =
        |(statement, (low, high)): (&ir::Statement, (bool, bool))| match statement.op {
            Op::Mul(..) | Op::MulSigned(..) if high => 5,
            Op::Mul(..) | Op::MulSigned(..) | Op::Select(..) => 3,
            Op::Split(..) if low && high => 4,
            _ => 2,
        };
    program
        .statements
        .iter()
        .zip(used)
        .map(statement_cost)
        .sum()
}

/// The distinct variants that stand a chance, cheapest first. Each comes with its handicap.
pub fn shortlist(variants: Vec<(Variant, u32)>) -> Vec<Variant> {
    let score =
        |(variant, handicap): (Variant, u32)| (cost(&variant.program) * (100 + handicap), variant);
    let mut scored: Vec<_> = variants.into_iter().map(score).collect();
    scored.sort_by_key(|&(score, _)| score);
    let (best, _) = *scored
        .first()
        .expect("every layout has an algorithm for every function");
    let mut kept: Vec<Variant> = Vec::new();
    for (score, variant) in scored {
        let has_chance = score <= best + best / 100 * HOPELESS && kept.len() < MOST_VARIANTS;
        if has_chance && kept.iter().all(|other| other.program != variant.program) {
            kept.push(variant);
        }
    }
    kept
}
