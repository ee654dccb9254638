//! Where the limbs lie, how many there are, and where a weight beyond them lands.

use std::collections::BTreeMap;

use dashu_int::{IBig, UBig, ops::UnsignedAbs};
use ir::Representation;

use super::Unsaturated;
use crate::multiword::{bit_length, power_of_two};
use crate::shape::Shape;
use crate::templates::{Arithmetic, Style, build};

/// How k bits are dealt out to n limbs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spacing {
    /// Limb i starts at bit ⌈k·i/n⌉, as in Fiat Cryptography.
    Even,
    /// Limb i starts at bit ⌈k/n⌉·i, so the top limb is the short one, as in libsecp256k1.
    ShortTop,
}

/// A mixed radix for numbers below about 2^k.
#[derive(Clone)]
pub struct Radix {
    pub p: UBig,
    pub shape: Shape,
    pub word_bits: u32,
    pub weights: Vec<u32>,
    pub limb_max: Vec<u64>,
    /// δ as Σ coefficient·2^position, with coefficients of either sign that are shorter than a limb.
    taps: Vec<(u32, IBig)>,
}

impl Radix {
    pub fn new(representation: &Representation) -> Radix {
        let mut radix = Radix {
            p: representation.modulus.clone(),
            shape: Shape::of(&representation.modulus),
            word_bits: representation.word_bits,
            weights: representation.weights.clone(),
            limb_max: representation.limb_max.clone(),
            taps: Vec::new(),
        };
        let mut rest = radix.shape.delta.clone();
        for i in 0..radix.len() {
            let half = IBig::from(power_of_two(radix.width(i) - 1));
            let is_top = i + 1 == radix.len();
            let above = if is_top {
                IBig::ZERO
            } else {
                (&rest + half - 1u8) >> radix.width(i) as usize
            };
            let digit = rest - (&above << radix.width(i) as usize);
            if let Some(zeros) = digit.trailing_zeros() {
                radix
                    .taps
                    .push((radix.weights[i] + zeros as u32, digit >> zeros));
            }
            rest = above;
        }

        radix
    }

    /// The number of limbs.
    pub fn len(&self) -> usize {
        self.weights.len()
    }

    /// The number of bits from limb i to the next, or to bit k.
    pub fn width(&self, i: usize) -> u32 {
        self.weights.get(i + 1).unwrap_or(&self.shape.exponent) - self.weights[i]
    }

    /// The least weight of a product aᵢ·bⱼ with i + j = column.
    pub fn column_weight(&self, column: usize) -> u32 {
        let pair = |(i, weight)| Some(weight + self.weights.get(column.checked_sub(i)?)?);
        let weights = self.weights.iter().enumerate().filter_map(pair);
        weights.min().expect("the column is one of a product's")
    }

    /// The limbs of a constant. The top one takes whatever is left.
    pub fn digits(&self, x: &UBig) -> Vec<UBig> {
        let digit = |i: usize| {
            let upper = x >> self.weights[i] as usize;
            if i + 1 == self.len() {
                upper
            } else {
                upper % power_of_two(self.width(i))
            }
        };
        (0..self.len()).map(digit).collect()
    }

    /// Limbs i and factors f with 2^weight ≡ Σ f·2^weightᵢ.
    pub fn landing(&self, weight: u32) -> Vec<(usize, IBig)> {
        let mut powers = BTreeMap::from([(weight, IBig::ONE)]);
        let mut factors = BTreeMap::<usize, IBig>::new();
        while let Some((weight, factor)) = powers.pop_last() {
            if let Some(excess) = weight.checked_sub(self.shape.exponent) {
                for (position, coefficient) in &self.taps {
                    *powers.entry(excess + position).or_default() += &factor * coefficient;
                }
            } else {
                let limb = self.weights.partition_point(|&start| start <= weight) - 1;
                *factors.entry(limb).or_default() +=
                    factor << (weight - self.weights[limb]) as usize;
            }
        }
        factors
            .into_iter()
            .filter(|(_, factor)| !factor.is_zero())
            .collect()
    }

    /// Whether some part of δ is subtracted.
    fn subtracts(&self) -> bool {
        self.taps
            .iter()
            .any(|(_, coefficient)| *coefficient < IBig::ZERO)
    }
}

/// Whether every product can be scaled and sent straight to its columns, and their sums still
/// fit in double words.
pub fn folds_for_free(representation: &Representation) -> bool {
    let radix = Radix::new(representation);
    let mut sums = vec![UBig::ZERO; radix.len()];
    for (i, j) in itertools::iproduct!(0..radix.len(), 0..radix.len()) {
        for (column, factor) in radix.landing(radix.weights[i] + radix.weights[j]) {
            sums[column] += factor.unsigned_abs() * radix.limb_max[i] * radix.limb_max[j];
        }
    }
    !radix.subtracts()
        && sums
            .iter()
            .all(|sum| bit_length(sum) <= 2 * radix.word_bits)
}

/// The representation with this many limbs, if every function can restore its bounds.
pub fn with_limbs(
    p: &UBig,
    word_bits: u32,
    spacing: Spacing,
    limbs: usize,
) -> Option<Representation> {
    let (k, n) = (Shape::of(p).exponent, limbs as u32);
    let weight = |i: u32| match spacing {
        Spacing::Even => (k * i).div_ceil(n),
        Spacing::ShortTop => k.div_ceil(n) * i,
    };
    // A difference needs two spare bits before its carry, and the top limb a bit of its own.
    if k.div_ceil(n) + 3 > word_bits || weight(n - 1) + 1 >= k || k < 2 * n {
        return None;
    }
    let mut representation = Representation {
        modulus: p.clone(),
        word_bits,
        weights: (0..n).map(weight).collect(),
        limb_max: Vec::new(),
        value_max: UBig::ZERO,
        montgomery_bits: 0,
    };
    let radix = Radix::new(&representation);
    for i in 0..limbs {
        // Subtracting a carry takes a multiple of p, which adds up to a whole limb to each limb.
        let full = 1u64 << radix.width(i);
        let max = (full << u32::from(radix.subtracts())) + full.div_ceil(16);
        representation.limb_max.push(max);
        representation.value_max += UBig::from(max) << radix.weights[i] as usize;
    }
    is_closed(&representation).then_some(representation)
}

fn is_closed(representation: &Representation) -> bool {
    let arithmetic = Unsaturated::new(representation);
    let style = Style::Portable;

    let functions = [
        (arithmetic.sums(style), 2),
        (arithmetic.differences(style), 2),
        (arithmetic.products(style), 2),
        (arithmetic.squares(style), 1),
    ];
    functions.iter().all(|(recipes, arity)| {
        recipes
            .iter()
            .any(|recipe| build(representation, recipe, *arity).is_some())
    })
}

/// The representation with the fewest limbs whose columns fit in double words, or with a few more
/// if then the reduction comes free.
pub fn usual(p: &UBig, word_bits: u32, spacing: Spacing) -> Option<Representation> {
    let k = Shape::of(p).exponent;
    let columns_fit = |&n: &u32| {
        2 * k.div_ceil(n) + (n - 1).checked_ilog2().map_or(0, |log| log + 1) < 2 * word_bits
    };
    let fewest = (1..).find(columns_fit)? as usize;
    let counts = fewest..=fewest + fewest.div_ceil(5);
    let mut closed = counts
        .filter_map(|limbs| with_limbs(p, word_bits, spacing, limbs))
        .peekable();
    let first = closed.peek()?.clone();

    Some(
        closed
            .find(|representation| spacing == Spacing::ShortTop || folds_for_free(representation))
            .unwrap_or(first),
    )
}
