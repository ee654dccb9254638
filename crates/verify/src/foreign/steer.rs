//! Inputs that drive one word of a program to an edge, where random inputs never take it.
//!
//! A carry that fires once in 2^64 calls needs a word in the middle of the computation to be 0 or
//! all ones. With the other inputs fixed, such a word is usually a linear function of one input x:
//! v(x) ≈ c + σ·x mod 2^64. The slope σ is an integer for the low half of a product, a fraction for
//! the high half, and both for their sum. Three probes measure it, and Euclid's algorithm on σ
//! and 2^64 solves for x. Where the word is not linear the attempt fails, and another is drawn.

use ir::{Atom, Op, Program, Sampler};
use rand::Rng;
use rand::seq::IndexedRandom;
use x86::Obligation;

/// The statements that a whole search may evaluate, roughly.
const BUDGET: usize = 60_000_000;
const MAX_ATTEMPTS: usize = 30_000;
/// How many attempts in a row aim at one word.
const ATTEMPTS_PER_WORD: usize = 16;
/// How many inputs show which results look constant.
const SURVEY: usize = 200;
const NEWTON_ROUNDS: usize = 3;
/// The fractional bits of a slope. With 64 integer bits, sums still fit an `i128`.
const POINT: u32 = 62;

/// Searches for inputs that meet the precondition and break the postcondition. `suspect` is a
/// statement whose dropped carry the prover could not show to be zero.
pub fn search(case: &Obligation, suspect: Option<u32>, rng: &mut impl Rng) -> Option<Vec<u64>> {
    let (program, sampler) = (&case.program, Sampler::new(&case.contract));
    let (dropped, near_constants) = suspects(program, &sampler, rng)?;
    let all: Vec<u32> = (0..program.statements.len() as u32).collect();
    let pools = [Vec::from_iter(suspect), dropped, near_constants, all];
    let attempts = MAX_ATTEMPTS.min(BUDGET / (4 * program.statements.len() + 1));
    let mut last_hit = None;
    for pool in pools
        .iter()
        .filter(|pool| !pool.is_empty())
        .cycle()
        .take(attempts / ATTEMPTS_PER_WORD)
    {
        let word = Word::of(program, *pool.choose(rng)?);
        for _ in 0..ATTEMPTS_PER_WORD {
            // Going on from a hit can put a second word at its edge.
            let kept = last_hit.take().filter(|_| rng.random_ratio(1, 3));
            let mut inputs = kept.or_else(|| sampler.sample(rng))?;
            let index = rng.random_range(0..inputs.len().max(1));
            let target = *[0, 0, 0, u64::MAX, u64::MAX, 1 << 63].choose(rng)?;
            let most = *sampler.input_max().get(index)?;
            if word.steer(&mut inputs, index, most, target)
                && case.contract.requires.holds(&inputs, &[])
            {
                if !case.contract.ensures.holds(&inputs, &program.run(&inputs)) {
                    return Some(inputs);
                }
                last_hit = Some(inputs);
            }
        }
    }
    None
}

/// The sums whose carry is unused and was never seen to change, and the operands of every
/// statement that has such a constant result.
fn suspects(
    program: &Program,
    sampler: &Sampler,
    rng: &mut impl Rng,
) -> Option<(Vec<u32>, Vec<u32>)> {
    let indices = || 0..program.statements.len() as u32;
    let outputs = indices()
        .flat_map(|index| [Atom::Low(index), Atom::High(index)])
        .collect();
    let everything = Program {
        outputs,
        ..program.clone()
    };
    let first = everything.run(&sampler.sample(rng)?);
    let mut varies = vec![false; first.len()];
    for _ in 0..SURVEY {
        let values = everything.run(&sampler.sample(rng)?);
        for (index, flag) in varies.iter_mut().enumerate() {
            *flag |= values[index] != first[index];
        }
    }
    let operands = program
        .statements
        .iter()
        .flat_map(|statement| statement.op.operands());
    let used: std::collections::BTreeSet<Atom> =
        operands.chain(program.outputs.iter().copied()).collect();
    let (mut dropped, mut near) = (Vec::new(), Vec::new());
    for (index, statement) in indices().zip(&program.statements) {
        let [low_varies, high_varies] = [0, 1].map(|half| varies[2 * index as usize + half]);
        let has_fixed_carry = matches!(statement.op, Op::Add(..) | Op::Sub(..)) && !high_varies;
        if has_fixed_carry && low_varies && !used.contains(&Atom::High(index)) {
            dropped.push(index);
        }
        if has_fixed_carry || !low_varies {
            near.extend(statement.op.operands().filter_map(|atom| match atom {
                Atom::Low(source) if varies[2 * source as usize] => Some(source),
                _ => None,
            }));
        }
    }
    Some((dropped, near))
}

/// The low result of one statement, as a function of the inputs.
struct Word {
    prefix: Program,
    bits: u32,
}

impl Word {
    fn of(program: &Program, index: u32) -> Word {
        let statements = program.statements[..=index as usize].to_vec();
        let bits = statements[index as usize].bits;
        let prefix = Program {
            inputs: program.inputs.clone(),
            statements,
            outputs: vec![Atom::Low(index)],
        };
        Word { prefix, bits }
    }

    /// Sets one input, to at most `most`, so that the word comes near the target. A narrow word
    /// stands in the top bits of 64.
    fn steer(&self, inputs: &mut [u64], index: usize, most: u64, target: u64) -> bool {
        const NEAR: u64 = 4;
        let unused = u64::BITS - self.bits;
        let mut value_at = |x: u64| {
            inputs[index] = x;
            self.prefix.run(inputs)[0] << unused
        };
        let Some(reach) = (most / 2).checked_ilog2() else {
            return false;
        };
        let mut x = most / 2;
        let mut value = value_at(x);
        // Each longer step shows more of the slope's fractional bits.
        let mut slope = 0i128;
        for shift in [0, reach / 2, reach] {
            let rise = value_at(x + (1 << shift)).wrapping_sub(value);
            let error = rise.wrapping_sub((slope << shift >> POINT) as u64) as i64;
            slope += i128::from(error) << POINT >> shift;
        }
        for _ in 0..NEWTON_ROUNDS {
            x = x.wrapping_add(solve(slope, target.wrapping_sub(value) as i64));
            if slope == 0 || x > most {
                return false;
            }
            value = value_at(x);
            if (target.wrapping_sub(value) as i64).unsigned_abs() >> unused == 0 {
                return true;
            }
        }
        (target.wrapping_sub(value) as i64).unsigned_abs() >> unused <= NEAR
    }
}

/// A short step d, modulo 2^64, for which slope·d is near the distance, modulo 2^64.
///
/// Euclid's algorithm lists ever longer steps that move the word ever less. Each in turn removes
/// as much of the distance as it can, which is Babai's rounding in two dimensions.
fn solve(slope: i128, distance: i64) -> u64 {
    let nearest = |a: i128, b: i128| (a + a.signum() * (b.abs() / 2)) / b;
    let (mut coarse, mut fine) = ((0i128, 1i128 << (64 + POINT)), (1i128, slope));
    let (mut step, mut left) = (0u64, i128::from(distance) << POINT);
    while fine.1 != 0 && fine.0.unsigned_abs() >> 64 == 0 && left.abs() >> (POINT - 1) != 0 {
        let times = nearest(left, fine.1);
        step = step.wrapping_add(times.wrapping_mul(fine.0) as u64);
        left -= times * fine.1;
        let quotient = coarse.1 / fine.1;
        let longer = coarse.0.saturating_sub(quotient.saturating_mul(fine.0));
        (coarse, fine) = (fine, (longer, coarse.1 % fine.1));
    }
    step
}
