//! The multiplications of Fiat Cryptography, written as plainly as they can be.
//!
//! A contract leaves room for several results: p may be added to an unsaturated one, and a
//! Montgomery product says nothing of operands above p. These programs give Fiat's very limbs, so
//! their assembly can replace CryptOpt's under tests that compare limbs. Making them fast is left to
//! the optimizer.

use dashu_int::UBig;
use field::multiword::{inverse_power_of_two, words_of};
use ir::{Atom, Builder};

const ZERO: Atom = Atom::Const(0);

/// a + b, in `count` words.
fn sum(ir: &mut Builder, a: &[Atom], b: &[Atom], count: usize) -> Vec<Atom> {
    let word = |number: &[Atom], i: usize| number.get(i).copied().unwrap_or(ZERO);
    let (mut words, mut carry) = (vec![ZERO; count], ZERO);
    for (i, result) in words.iter_mut().enumerate() {
        (*result, carry) = ir.add(word(a, i), word(b, i), carry);
    }
    words
}

/// x·a, in one word more than a.
fn row(ir: &mut Builder, x: Atom, a: &[Atom]) -> Vec<Atom> {
    let (lows, highs): (Vec<_>, Vec<_>) = a.iter().map(|&word| ir.mul(x, word)).unzip();
    sum(ir, &lows, &[&[ZERO], &highs[..]].concat(), a.len() + 1)
}

/// Word-by-word Montgomery multiplication, and one conditional subtraction.
pub fn montgomery(ir: &mut Builder, p: &UBig, a: &[Atom], b: &[Atom]) -> Vec<Atom> {
    let modulus: Vec<_> = words_of(p, 64).into_iter().map(Atom::Const).collect();
    // 2^64·(2^-64 mod p) = 1 + factor·p.
    let factor = Atom::Const(words_of(&((inverse_power_of_two(64, p) << 64) / p), 64)[0]);
    let (count, mut total) = (a.len(), Vec::new());
    for &word in a {
        let product = row(ir, word, b);
        total = sum(ir, &total, &product, count + 2);
        let quotient = ir.mul(total[0], factor).0;
        let multiple = row(ir, quotient, &modulus);
        total = sum(ir, &total, &multiple, count + 2).split_off(1);
    }
    let (mut reduced, mut borrow) = (vec![ZERO; count + 1], ZERO);
    for (i, result) in reduced.iter_mut().enumerate() {
        (*result, borrow) = ir.sub(total[i], modulus.get(i).copied().unwrap_or(ZERO), borrow);
    }
    let select = |i| ir.select(borrow, total[i], reduced[i]);
    (0..count).map(select).collect()
}

/// A product of full words, whose upper half is folded in by `fold` = 2^(64n) mod p, three times.
pub fn saturated(ir: &mut Builder, p: &UBig, a: &[Atom], b: &[Atom]) -> Vec<Atom> {
    let count = a.len();
    let fold = Atom::Const(words_of(&((UBig::ONE << (64 * count)) % p), 64)[0]);
    let mut product = Vec::new();
    for (i, &word) in a.iter().enumerate() {
        let raised = [vec![ZERO; i], row(ir, word, b)].concat();
        product = sum(ir, &product, &raised, 2 * count);
    }
    let folded = row(ir, fold, &product[count..]);
    let once = sum(ir, &product[..count], &folded, count + 1);
    let folded = ir.mul(once[count], fold).0;
    let mut twice = sum(ir, &once[..count], &[folded], count + 1);
    let carry = twice.remove(count);
    let folded = ir.select(carry, fold, ZERO);
    twice[0] = ir.add(twice[0], folded, ZERO).0;
    twice
}

/// Short limbs for p = 2^bits − Σ coefficient·2^position.
pub struct Unsaturated {
    pub bits: u32,
    pub limbs: usize,
    /// The positions and coefficients.
    pub tail: &'static [(u32, u64)],
    /// The limbs to carry from, in order.
    pub carries: &'static [usize],
}

impl Unsaturated {
    fn position(&self, limb: usize) -> u32 {
        (self.bits * limb as u32).div_ceil(self.limbs as u32)
    }

    /// coefficient·2^position modulo p, as limbs and their coefficients.
    fn reduced(&self, position: u32, coefficient: u64) -> Vec<(usize, u64)> {
        if position >= self.bits {
            let again =
                |&(at, by): &(u32, u64)| self.reduced(position - self.bits + at, coefficient * by);
            return self.tail.iter().flat_map(again).collect();
        }
        let limb = (1..self.limbs)
            .filter(|&limb| self.position(limb) <= position)
            .count();
        vec![(limb, coefficient << (position - self.position(limb)))]
    }

    /// Each limb is a pair of words until it is carried.
    pub fn product(&self, ir: &mut Builder, a: &[Atom], b: &[Atom]) -> Vec<Atom> {
        let mut limbs = vec![Vec::new(); self.limbs];
        let is_square = a == b;
        for (i, &x) in a.iter().enumerate() {
            for (j, &y) in b.iter().enumerate().skip(if is_square { i } else { 0 }) {
                let times = if is_square && i < j { 2 } else { 1 };
                for (limb, by) in self.reduced(self.position(i) + self.position(j), times) {
                    let scaled = ir.mul(y, Atom::Const(by)).0;
                    let product = row(ir, x, &[scaled]);
                    limbs[limb] = sum(ir, &limbs[limb], &product, 2);
                }
            }
        }
        for &from in self.carries {
            let width = self.position(from + 1) - self.position(from);
            let (low, high) = (limbs[from][0], limbs[from][1]);
            let (kept, above) = ir.split(low, width);
            let carry = [ir.join(above, high, 64 - width), ir.shr(high, width)];
            limbs[from] = vec![kept, ZERO];
            for (limb, by) in self.reduced(self.position(from + 1), 1) {
                let scaled = row(ir, Atom::Const(by), &carry);
                limbs[limb] = sum(ir, &limbs[limb], &scaled, 2);
            }
        }
        limbs.iter().map(|limb| limb[0]).collect()
    }
}
