//! The constants and kernels of Bernstein and Yang's inversion and of Hamburg's Jacobi symbol.
//! Their layouts and contracts are in `proofs/Drivers/Safegcd.v`.
//!
//! A matrix entry u arrives as u′ = u + 2^k, which is positive. So every product is unsigned:
//! u·x + v·y = u′·x + v′·y − 2^k·(x + y), and both rows share the last term.

use dashu_int::UBig;
use ir::driver::{Batching, Plan, Role, Safegcd};
use ir::{Atom, Builder, Program, Representation};

use crate::multiword::{
    Chains, Int, Scaling, ZERO, bit_length, bits_of, inverse_power_of_two, power_of_two,
};
use crate::templates::cost::cost;
use crate::templates::{input, reduced_value, with_value};
use crate::{Layout, Style};

/// Three runs of 20 steps.
const LONGEST_BATCH: u32 = 60;

/// A run needs 20 bits of the batch's words that are still right, so none starts later than this.
const LATEST_RUN: u32 = 44;

/// The fewest batches that reach the proved number of steps, each as short as it can be.
fn batching(p: &UBig) -> Batching {
    let steps = 9437 * bit_length(p) / 4096 + 1;
    let batches = steps.div_ceil(LONGEST_BATCH);
    Batching {
        batches,
        steps: steps.div_ceil(batches),
        fg_words: bit_length(p).div_ceil(64) as usize,
    }
}

fn thirds(steps: u32) -> [u32; 3] {
    [steps.div_ceil(3), (steps + 1) / 3, steps / 3]
}

/// The plan of the Jacobi symbol. Its batches are those of the inversion, so the two share kernels.
pub fn jacobi(p: &UBig) -> Plan {
    let Batching {
        batches,
        steps,
        fg_words,
    } = batching(p);
    let early = (3 * steps / 4).min(LATEST_RUN);
    let [first, second, third] = thirds(early);
    Plan::Hamburg {
        batches,
        runs: [first, second, third, steps - early],
        fg_words,
    }
}

/// The constants of the inversion.
pub fn parameters(representation: &Representation) -> Safegcd {
    let p = &representation.modulus;
    let Batching {
        batches,
        steps: k,
        fg_words,
    } = batching(p);
    // An update gives at most (2^k·max + offset)/2^64 + p, which is 3/16 of this, plus p.
    let de_max = p + (p >> 2);
    let de_offset = ((&de_max << (k as usize + 1)) / p + 1u8) * p;
    // Each batch divides d and e by 2^64, and f and g by only 2^k.
    let exponent = 2 * representation.montgomery_bits + (64 - k) * batches;
    Safegcd {
        batches,
        runs: thirds(k),
        fg_words,
        de_words: bit_length(&de_max).div_ceil(64) as usize,
        de_max,
        de_offset,
        first_e: power_of_two(exponent) % p,
    }
}

/// Programs for a kernel of a plan that takes divsteps.
pub fn variants(layout: &Layout, plan: &Plan, role: Role, style: Style) -> Vec<Program> {
    let p = &layout.representation.modulus;
    let batching = plan.batching().expect("the plan takes divsteps");
    let chains = style.chains().iter();
    match (role, plan) {
        (Role::JumpSteps | Role::TallySteps, _) => Vec::from_iter(plan.divsteps_program(role)),
        (Role::UpdateFg, _) => chains
            .map(|&how| build(|ir| update_fg(ir, batching, how)))
            .collect(),
        (Role::StartFg, _) => vec![build(|ir| {
            let a = input(ir, &layout.representation);
            let (f, g) = (Int::constant(ir, p), reduced_value(ir, layout, &a, style));
            let head = vec![Atom::Const(u64::MAX), ZERO, ZERO, ZERO, ZERO];
            [
                head,
                f.padded(batching.fg_words),
                g.padded(batching.fg_words),
            ]
            .concat()
        })],
        (Role::IsNegative, _) => vec![build(|ir| {
            let fg = words(ir, batching.fg_length());
            vec![ir.split(fg[1], 1).0]
        })],
        (Role::ReadTally, _) => vec![build(|ir| read_tally(ir, &layout.representation, batching))],
        (Role::UpdateDe, Plan::BernsteinYang(plan)) => chains
            .map(|&how| {
                let scalings = Scaling::choices(p, 64, how).into_iter();
                let programs = scalings.map(|how| build(|ir| update_de(ir, plan, p, how)));
                programs
                    .min_by_key(cost)
                    .expect("the plain scaling is always a choice")
            })
            .collect(),
        (Role::StartDe, Plan::BernsteinYang(plan)) => vec![build(|ir| {
            let e = Int::constant(ir, &plan.first_e);
            [vec![ZERO; 2 + plan.de_words], e.padded(plan.de_words)].concat()
        })],
        (Role::LeaveDe, Plan::BernsteinYang(plan)) => vec![build(|ir| {
            let [d, _] = input_de(ir, plan);
            with_value(ir, layout, d, style)
        })],
        _ => panic!("{} does not call {}", plan.algorithm(), role.name()),
    }
}

fn build(outputs: impl FnOnce(&mut Builder) -> Vec<Atom>) -> Program {
    let mut ir = Builder::new(64);
    let outputs = outputs(&mut ir);
    ir.finish(outputs)
}

/// The two low bits of the word of z plus the sign of f, once the symbol of the powers of two that
/// the limbs and the tally carry is taken out.
fn read_tally(ir: &mut Builder, representation: &Representation, batching: Batching) -> Vec<Atom> {
    let fg = words(ir, batching.fg_length());
    let two_is_square = matches!(bits_of(&representation.modulus, 0, 3), 1 | 7);
    let twos_are_square = two_is_square || representation.montgomery_bits % 2 == 1;
    let sum = ir.add(fg[0], fg[1], ZERO).0;
    let sum = ir
        .add(sum, Atom::Const(2 * u64::from(twos_are_square)), ZERO)
        .0;
    let (low, rest) = ir.split(sum, 1);
    vec![low, ir.split(rest, 1).0]
}

fn words(ir: &mut Builder, count: usize) -> Vec<Atom> {
    (0..count).map(|_| ir.input(64)).collect()
}

/// Declares z and the two rows as the next inputs.
fn input_matrix(ir: &mut Builder, k: u32) -> (Atom, [[Atom; 2]; 2]) {
    let z = ir.input(64);
    let mut entry = |_| {
        let word = ir.input(64);
        ir.assume_at_most(word, 2 << k)
    };
    (z, [[0, 1].map(&mut entry), [2, 3].map(&mut entry)])
}

fn input_de(ir: &mut Builder, plan: &Safegcd) -> [Int; 2] {
    words(ir, 2);
    [0, 1].map(|_| {
        let number = words(ir, plan.de_words);
        Int::bounded(ir, number, plan.de_max.clone())
    })
}

/// f, g = (u·f + v·g)/2^k, (q·f + r·g)/2^k, in two's complement with one bit above the words.
fn update_fg(ir: &mut Builder, batching: Batching, how: Chains) -> Vec<Atom> {
    let (k, n) = (batching.steps, batching.fg_words);
    let (z, rows) = input_matrix(ir, k);
    let head = words(ir, 5);
    let signs = [head[1], head[2]].map(|sign| ir.assume_at_most(sign, 1));
    let [f, g] = [0, 1].map(|_| {
        let number = words(ir, n);
        Int::new(ir, &number)
    });
    // Only the lowest bit of the sum's top word counts, so the signs may as well be added.
    let mut sum = f.plus(ir, &g, 0).padded(n + 1);
    for sign in signs {
        sum[n] = ir.add(sum[n], sign, ZERO).0;
    }
    let [f, g] = rows.map(|[u, v]| {
        let total = Int::default().plus_row(ir, u, &f, 0, how);
        let mut total = total.plus_row(ir, v, &g, 0, how).padded(n + 1);
        for (entry, sign) in [u, v].into_iter().zip(signs) {
            let excess = ir.mul(entry, sign).0;
            total[n] = ir.sub(total[n], excess, ZERO).0;
        }
        let shifted_out = ir.split(total[0], k).0;
        let mut quotient = Vec::new();
        for i in 0..=n {
            let low = ir.shr(total[i], k);
            quotient.push(
                total
                    .get(i + 1)
                    .map_or(low, |&high| ir.join(low, high, 64 - k)),
            );
        }
        let mut borrow = ZERO;
        for (word, &subtrahend) in quotient.iter_mut().zip(&sum) {
            (*word, borrow) = ir.sub(*word, subtrahend, borrow);
        }
        let sign = ir.split(quotient[n], 1).0;
        quotient.truncate(n);
        (sign, shifted_out, quotient)
    });
    [vec![z, f.0, g.0, f.1, g.1], f.2, g.2].concat()
}

/// d, e = (u·d + v·e)/2^64, (q·d + r·e)/2^64 modulo p, by one round of Montgomery reduction.
fn update_de(ir: &mut Builder, plan: &Safegcd, p: &UBig, how: Scaling) -> Vec<Atom> {
    let k = plan.batching().steps;
    let (_, rows) = input_matrix(ir, k);
    let [d, e] = input_de(ir, plan);
    let bias = d.plus(ir, &e, 0).shifted_left(ir, k);
    let start = Int::constant(ir, &plan.de_offset).minus(ir, &bias, 0);
    // 2^64·(2^−64 mod p) is one more than p times −1/p mod 2^64.
    let negated_inverse = bits_of(&((inverse_power_of_two(64, p) << 64) / p), 0, 64);
    let [d, e] = rows.map(|[u, v]| {
        let total = start
            .plus_row(ir, u, &d, 0, how.chains)
            .plus_row(ir, v, &e, 0, how.chains);
        let multiple = ir.mul(total.word(0), Atom::Const(negated_inverse)).0;
        let total = total.plus_multiple(ir, &Int::from_word(ir, multiple), p, 0, how);
        (
            multiple,
            (1..=plan.de_words).map(|i| total.word(i)).collect(),
        )
    });
    [vec![d.0, e.0], d.1, e.1].concat()
}
