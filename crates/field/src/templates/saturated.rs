//! Reduction by folding, in full words, for p = 2^k − δ with a small δ (Crandall; Solinas, 1999).
//!
//! As 2^k ≡ δ, the bits of a number from 2^k up may be multiplied by δ and added to the others.
//! Folding at the word boundary Wⁿ instead, by D = Wⁿ mod p, needs no shifts.

mod fused;

use dashu_int::UBig;
use ir::{Atom, Builder, Representation};

use super::packed::{self, Multiplication, Packed};
use super::{Arithmetic, Element, Recipe, Style};
use crate::multiword::{
    Int, Masks, Scaling, Term, ZERO, bit_length, multiple_above, power_of_two, words_of,
};
use crate::shape::Shape;

/// Elements that are congruent to their value.
pub struct Saturated {
    packed: Packed,
    folding: Folding,
}

/// Folds numbers at bit k.
pub struct Folding {
    p: UBig,
    shape: Shape,
}

/// How the high half of a product is folded first.
#[derive(Clone, Copy, PartialEq, Eq)]
enum FirstFold {
    /// At bit k.
    AtBit,
    /// At the word boundary.
    AtWord,
    /// At the word boundary, the highest words first, so that no word is folded twice.
    TopFirst,
    /// For a D of one word. The top word is folded first, and what that leaves above bit k joins the
    /// fold of the others. No carry has to run up the result and come round again.
    Estimate,
    /// As `Estimate`, from the highest word product alone, so that it need not wait for the carries.
    EarlyEstimate,
}

impl FirstFold {
    fn name(self) -> &'static str {
        match self {
            FirstFold::AtBit => "fold at the bit",
            FirstFold::AtWord => "fold at the word",
            FirstFold::TopFirst => "fold from the top",
            FirstFold::Estimate => "fold with an estimate",
            FirstFold::EarlyEstimate => "fold with an early estimate",
        }
    }
}

impl Folding {
    /// Folds modulo p.
    pub fn new(p: &UBig) -> Folding {
        let (p, shape) = (p.clone(), Shape::of(p));
        Folding { p, shape }
    }

    /// The bound of a number after one fold.
    fn after_fold(&self, max: &UBig) -> UBig {
        let folded = (max >> self.shape.exponent as usize) * self.shape.distance();
        let added = if self.shape.is_below() {
            folded
        } else {
            multiple_above(&self.p, &folded)
        };
        power_of_two(self.shape.exponent) - 1u8 + added
    }

    fn fold(&self, ir: &mut Builder, x: &Int, scaling: Scaling) -> Int {
        let (low, high) = x.split_bits(ir, self.shape.exponent);
        let high = high.loosened(ir);
        if self.shape.is_below() {
            return low.plus_multiple(ir, &high, &self.shape.distance(), 0, scaling);
        }
        let folded = high.times(ir, &self.shape.distance(), scaling);
        let offset = Int::constant(ir, &multiple_above(&self.p, folded.max()));
        low.plus(ir, &offset, 0).minus(ir, &folded, 0)
    }

    /// Folds until the number is at most `target`, or a conditional subtraction gains as much.
    fn fold_down(&self, ir: &mut Builder, mut x: Int, target: &UBig, scaling: Scaling) -> Int {
        while x.max() > target {
            let after = self.after_fold(x.max());
            if after > *target && &after << 1 > *x.max() {
                break;
            }
            x = self.fold(ir, &x, scaling);
        }
        x
    }

    /// x mod p.
    pub fn canonical(&self, ir: &mut Builder, x: Int, style: Style) -> Int {
        let scaling = Scaling::plain(style.usual_chains());
        let x = self.fold_down(ir, x, &((&self.p << 1) - 1u8), scaling);
        packed::canonical(ir, x, &self.p)
    }
}

impl Saturated {
    pub fn new(representation: &Representation) -> Saturated {
        Saturated {
            packed: Packed::new(representation),
            folding: Folding::new(&representation.modulus),
        }
    }

    /// D = Wⁿ mod p.
    fn wrap(&self) -> UBig {
        &self.packed.radix % &self.packed.p
    }

    /// An element congruent to x.
    pub(super) fn reduce(&self, ir: &mut Builder, mut x: Int, scaling: Scaling) -> Element {
        let Packed { p, max, radix, .. } = &self.packed;
        if !self.is_full() {
            let x = self.folding.fold_down(ir, x, max, scaling);
            return self.packed.settle(ir, x, Masks::And);
        }
        // With no spare bit, a fold cannot get rid of the last carry.

        while *x.max() >= radix << 1 {
            let loose = x.loosened(ir);
            if max < p && self.folding.after_fold(loose.max()) < p << 1 {
                return self.fold_canonically(ir, &x, scaling);
            }
            x = self.folding.fold(ir, &x, scaling);
        }
        self.packed.settle(ir, x, Masks::Select)
    }

    /// Whether p = Wⁿ − δ.
    fn is_full(&self) -> bool {
        power_of_two(self.folding.shape.exponent) == self.packed.radix
            && self.folding.shape.is_below()
    }

    /// x mod p, for p = Wⁿ − δ and an x that one fold brings below 2p. The fold adds one δ too many,
    /// so that it carries just if p is to be subtracted. If it does not, that δ is taken off again.
    fn fold_canonically(&self, ir: &mut Builder, x: &Int, scaling: Scaling) -> Element {
        let (len, delta) = (self.packed.len, self.folding.shape.distance());
        let (low, high) = x.split_words(ir, len);
        let high = high
            .loosened(ir)
            .plus(ir, &Int::constant(ir, &UBig::ONE), 0);
        let sum = low.plus_multiple(ir, &high, &delta, 0, scaling);
        let (sum, carry) = sum.split_words(ir, len);
        let carry = ir.non_zero(carry.word(0));
        let unless_carry = |word| ir.select(carry, ZERO, Atom::Const(word));
        let surplus: Vec<Atom> = words_of(&delta, self.packed.word_bits)
            .into_iter()
            .map(unless_carry)
            .collect();
        let surplus = Int::new(ir, &surplus);
        sum.minus(ir, &surplus, 0).padded(len)
    }

    /// Folds the words from n + `column` up into those from `column` up.
    fn fold_words(&self, ir: &mut Builder, x: &Int, column: usize, scaling: Scaling) -> Int {
        let (low, high) = x.split_words(ir, self.packed.len + column);
        let high = high.loosened(ir);
        low.plus_multiple(ir, &high, &self.wrap(), column, scaling)
    }

    fn fold_top_first(&self, ir: &mut Builder, x: &Int, scaling: Scaling) -> Int {
        // This many words and a carry, times D, are below Wⁿ/2.
        let room =
            (self.packed.len as u32 * ir.bits()).saturating_sub(bit_length(&self.wrap()) + 2);
        let x = self.fold_words(ir, x, (room / ir.bits()) as usize, scaling);
        // With no spare bit, the fold at bit k that follows is the one at the word boundary.
        if self.is_full() {
            x
        } else {
            self.fold_words(ir, &x, 0, scaling)
        }
    }

    /// Folds x + top·W^(2n−1), starting with `top`.
    fn fold_with_estimate(&self, ir: &mut Builder, x: &Int, top: Atom, scaling: Scaling) -> Int {
        let Shape { exponent, .. } = self.folding.shape;
        let last = self.packed.len - 1;
        let wrap = Int::constant(ir, &self.wrap());
        let upper = Int::new(ir, &[x.word(last)]).plus_row(ir, top, &wrap, 0, scaling.chains);
        let (kept, excess) = upper.split_bits(ir, exponent - last as u32 * ir.bits());
        let excess = excess.times(
            ir,
            &self.folding.shape.distance(),
            Scaling::plain(scaling.chains),
        );

        let low = Int::new(ir, &[x.padded(last), kept.padded(1)].concat());
        let (_, high) = x.split_words(ir, self.packed.len);
        let mut terms: Vec<Term> = (0..)
            .zip(excess.words())
            .map(|(i, &word)| Term::word(i, word))
            .collect();
        terms.extend(Term::row(0, wrap.word(0), high.words()));
        low.plus_terms(ir, &terms, scaling.chains)
    }

    fn multiply(
        &self,
        ir: &mut Builder,
        a: &Int,
        b: &Int,
        product: Multiplication,
        first: FirstFold,
        scaling: Scaling,
    ) -> Element {
        let x = self.multiply_loosely(ir, a, b, product, first, scaling);
        self.reduce(ir, x, scaling)
    }

    /// a·b after its first fold.
    fn multiply_loosely(
        &self,
        ir: &mut Builder,
        a: &Int,
        b: &Int,
        product: Multiplication,
        first: FirstFold,
        scaling: Scaling,
    ) -> Int {
        let (x, top) = match first {
            FirstFold::EarlyEstimate => product.product_withholding(ir, a, b, true),
            _ => (product.product(ir, a, b), ZERO),
        };
        match first {
            FirstFold::AtBit => x,
            FirstFold::AtWord => self.fold_words(ir, &x, 0, scaling),
            FirstFold::TopFirst => self.fold_top_first(ir, &x, scaling),
            FirstFold::Estimate => {
                let (x, top) = x.split_words(ir, 2 * self.packed.len - 1);
                self.fold_with_estimate(ir, &x, top.word(0), scaling)
            }
            FirstFold::EarlyEstimate => self.fold_with_estimate(ir, &x, top, scaling),
        }
    }

    /// The first folds that the prime allows.
    fn first_folds(&self) -> Vec<FirstFold> {
        let Packed { len, word_bits, .. } = self.packed;
        let wrap_bits = bit_length(&self.wrap());
        if !self.folding.shape.is_below() {
            vec![FirstFold::AtBit]
        } else if wrap_bits > word_bits {
            vec![FirstFold::AtBit, FirstFold::AtWord, FirstFold::TopFirst]
        } else if len > 1 {
            vec![
                FirstFold::AtWord,
                FirstFold::AtBit,
                FirstFold::Estimate,
                FirstFold::EarlyEstimate,
            ]
        } else {
            vec![FirstFold::AtWord, FirstFold::AtBit]
        }
    }

    /// The ways to multiply or to square, by name.
    fn algorithms(
        &self,
        square: bool,
        style: Style,
    ) -> Vec<(String, Multiplication, FirstFold, Scaling)> {
        let distance = self.folding.shape.distance();
        let mut algorithms = Vec::new();
        for product in self.packed.multiplications(square, style) {
            let scalings = Scaling::choices(&distance, self.packed.word_bits, product.chains);
            for (first, scaling) in itertools::iproduct!(self.first_folds(), scalings) {
                let name = format!("{}, {}, {}", product.name(), first.name(), scaling.name());
                algorithms.push((name, product, first, scaling));
            }
        }
        algorithms
    }

    fn recipes(&self, square: bool, style: Style) -> Vec<Recipe<'_>> {
        let recipe = |(name, product, first, scaling)| {
            // The early estimate takes a few operations more. With a spare bit, which saves
            // the last correction, it shortens the path by more than that.
            let is_late =
                first != FirstFold::EarlyEstimate && !self.is_full() && self.packed.len <= 6;
            let handicap = self.packed.handicap(product, style) + 8 * u32::from(is_late);
            Recipe::new(name, move |ir, operands| {
                let (a, b) = self.packed.operands(ir, operands);
                Some(self.multiply(ir, &a, &b, product, first, scaling))
            })
            .handicap(handicap)
        };
        self.algorithms(square, style)
            .into_iter()
            .map(recipe)
            .collect()
    }
}

impl Arithmetic for Saturated {
    fn sums(&self, style: Style) -> Vec<Recipe<'_>> {
        let mut recipes = self.packed.sums();
        recipes.push(
            Recipe::new("fold", move |ir, operands| {
                let (a, b) = self.packed.operands(ir, operands);
                let sum = a.plus(ir, &b, 0);
                Some(self.reduce(ir, sum, Scaling::plain(style.usual_chains())))
            })
            .handicap(35),
        );
        recipes
    }

    fn differences(&self, _: Style) -> Vec<Recipe<'_>> {
        self.packed.differences()
    }

    fn products(&self, style: Style) -> Vec<Recipe<'_>> {
        self.recipes(false, style)
    }

    fn squares(&self, style: Style) -> Vec<Recipe<'_>> {
        self.recipes(true, style)
    }

    fn encode(&self, ir: &mut Builder, x: &Int, style: Style) -> Element {
        self.reduce(ir, x.clone(), Scaling::plain(style.usual_chains()))
    }

    fn value(&self, ir: &mut Builder, a: &[Atom]) -> Int {
        self.packed.value(ir, a)
    }

    fn canonical(&self, ir: &mut Builder, x: Int, style: Style) -> Int {
        self.folding.canonical(ir, x, style)
    }
}
