//! Limbs shorter than a word, for p = 2^k − δ with a small or sparse δ.
//!
//! The spare bits let a whole column of word products be summed in a double word, with no carry
//! between columns until the end. An element's limbs may exceed their width a little, so that one
//! pass of carries, all at once, closes a sum or a difference.

mod columns;
mod fused;
mod loose;
mod product;
mod radix;

use dashu_int::UBig;
use ir::{Atom, Builder, Representation};

use self::columns::Columns;
pub use self::loose::Loose;
use self::radix::Radix;
pub use self::radix::{Spacing, folds_for_free, usual, with_limbs};
use super::saturated::Folding;
use super::{Arithmetic, Element, Recipe, Style};
use crate::multiword::{Int, ZERO};

/// Elements in short limbs.
pub struct Unsaturated {
    radix: Radix,
    folding: Folding,
}

impl Unsaturated {
    pub(super) fn new(representation: &Representation) -> Unsaturated {
        Unsaturated {
            radix: Radix::new(representation),
            folding: Folding::new(&representation.modulus),
        }
    }

    /// The element for limbs that are a few bits too long. From the top down, each limb gives up
    /// its excess before it receives any, so the carries do not wait for each other.
    fn tighten(&self, ir: &mut Builder, limbs: Vec<Int>) -> Option<Element> {
        let mut columns = Columns::with_sums(&self.radix, limbs);
        for column in (0..self.radix.len()).rev() {
            columns.carry(ir, column);
        }
        columns.finish(ir)
    }

    /// A multiple of p, each of whose limbs is at least that of `least`.
    fn balance(&self, least: &[UBig]) -> Vec<UBig> {
        let Radix { p, weights, .. } = &self.radix;
        let terms = least.iter().zip(weights);
        let value: UBig = terms.map(|(limb, &weight)| limb << weight as usize).sum();
        let digits = self.radix.digits(&(p - value % p)).into_iter();
        digits
            .zip(least)
            .map(|(digit, limb)| digit + limb)
            .collect()
    }
}

impl Arithmetic for Unsaturated {
    fn sums(&self, _: Style) -> Vec<Recipe<'_>> {
        vec![Recipe::new("parallel carries", |ir, operands| {
            let sum = |(&a, &b)| Int::from_word(ir, a).plus(ir, &Int::from_word(ir, b), 0);
            let sums = operands[0].iter().zip(&operands[1]).map(sum).collect();
            self.tighten(ir, sums)
        })]
    }

    fn differences(&self, _: Style) -> Vec<Recipe<'_>> {
        vec![Recipe::new("parallel carries", |ir, operands| {
            let mut differences = Vec::new();
            let largest: Vec<_> = self.radix.limb_max.iter().map(|&max| max.into()).collect();
            for (i, balance) in self.balance(&largest).iter().enumerate() {
                let [a, b] = [0, 1].map(|operand| Int::from_word(ir, operands[operand][i]));
                let raised = a.plus(ir, &Int::constant(ir, balance), 0);
                differences.push(raised.minus(ir, &b, 0));
            }
            self.tighten(ir, differences)
        })]
    }

    fn products(&self, style: Style) -> Vec<Recipe<'_>> {
        product::recipes(&self.radix, style)
    }

    fn squares(&self, style: Style) -> Vec<Recipe<'_>> {
        product::recipes(&self.radix, style)
    }

    fn encode(&self, ir: &mut Builder, x: &Int, style: Style) -> Element {
        let x = self.folding.canonical(ir, x.clone(), style);
        let mut words = x.words().iter().copied();
        // `rest` holds the next `available` bits of x.
        let (mut rest, mut available) = (ZERO, 0);
        let mut limbs = Vec::new();
        for i in 0..self.radix.len() {
            // The top limb takes one bit more, which is set only if p is above 2^k.
            let width = self.radix.width(i) + u32::from(i + 1 == self.radix.len());
            let (mut limb, mut left) = ir.split(rest, width);
            if available < width {
                let upper;
                (upper, left) = ir.split(words.next().unwrap_or(ZERO), width - available);
                limb = ir.join(limb, upper, available);
                available += ir.bits();
            }
            (rest, available) = (left, available - width);
            limbs.push(limb);
        }
        limbs
    }

    fn value(&self, ir: &mut Builder, a: &[Atom]) -> Int {
        let mut value = Int::default();
        for (&limb, weight) in a.iter().zip(&self.radix.weights) {
            let shifted = Int::from_word(ir, limb).shifted_left(ir, weight % ir.bits());
            value = value.plus(ir, &shifted, (weight / ir.bits()) as usize);
        }
        value
    }

    fn canonical(&self, ir: &mut Builder, x: Int, style: Style) -> Int {
        self.folding.canonical(ir, x, style)
    }
}
