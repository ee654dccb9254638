//! Short limbs for callers who track bounds themselves: operands may have any bounds that the
//! builder knows, and results meet those of the representation.

use dashu_int::{UBig, ops::UnsignedAbs};
use ir::{Atom, Builder, Representation};

use super::columns::Columns;
use super::{Unsaturated, product};
use crate::multiword::{Int, bit_length};
use crate::shape::Shape;
use crate::templates::{Arithmetic, Element, Recipe, Style};
use crate::{Kind, choose};

/// Arithmetic from loose bounds to tight ones.
pub struct Loose(Unsaturated);

impl Loose {
    /// Requires a prime just below a power of two. Each limb's bound must allow its whole width.
    pub fn new(tight: &Representation) -> Option<Loose> {
        choose(&tight.modulus, tight.word_bits, Kind::Saturated, None).ok()?;
        Shape::of(&tight.modulus)
            .is_below()
            .then(|| Loose(Unsaturated::new(tight)))
    }

    /// The sum of the lengths of the positive parts of δ: the room that a reduction needs in a limb.
    pub fn reduction_bits(&self) -> u32 {
        let taps = self
            .0
            .radix
            .landing(self.0.radix.shape.exponent)
            .into_iter();
        let positive = taps.filter_map(|(_, factor)| UBig::try_from(factor).ok());
        positive
            .map(|factor| bit_length(&((&factor >> factor.trailing_zeros().unwrap_or(0)) - 1u8)))
            .sum()
    }

    /// Whether each column of a reduced product of limbs with these bounds fits in a double word.
    pub fn columns_fit(&self, max: &[u64]) -> bool {
        let radix = &self.0.radix;
        let mut sums = vec![UBig::ZERO; radix.len()];
        for (i, j) in itertools::iproduct!(0..radix.len(), 0..radix.len()) {
            for (column, factor) in radix.landing(radix.weights[i] + radix.weights[j]) {
                sums[column] += factor.unsigned_abs() * max[i] * max[j];
            }
        }
        sums.iter()
            .all(|sum| bit_length(sum) <= 2 * radix.word_bits)
    }

    /// The product of two operands, or the square of one, by each algorithm that their bounds
    /// allow, the shortest first. Each comes with its own copy of the builder.
    ///
    /// Where δ has negative parts, carries alone never reach tight bounds. The product is then
    /// carried to roomier ones, and reduced fully.
    pub fn products(&self, ir: &Builder, operands: &[Element]) -> Vec<(Builder, Element)> {
        let mut roomy = self.0.radix.clone();
        roomy
            .limb_max
            .iter_mut()
            .for_each(|max| *max = max.saturating_mul(3).min(ir.word_max()));
        let build = |radix| {
            let attempt = |recipe: &Recipe| {
                let mut ir = ir.clone();
                (recipe.build)(&mut ir, operands).map(|result| (ir, result))
            };
            product::recipes(radix, Style::Portable)
                .iter()
                .filter_map(attempt)
                .collect::<Vec<_>>()
        };
        let mut built = build(&self.0.radix);
        if built.is_empty() {
            built = build(&roomy);
            for (ir, result) in &mut built {
                let value = self.canonical(ir, result);
                *result = self.0.encode(ir, &value, Style::Portable);
            }
        }
        built.sort_by_cached_key(|(ir, result)| ir.clone().finish(result.clone()).statements.len());
        built
    }

    /// The element for columns of any size.
    pub fn carry(&self, ir: &mut Builder, columns: Vec<Int>) -> Element {
        let carried = Columns::with_sums(&self.0.radix, columns.clone()).finish(ir);
        carried.unwrap_or_else(|| {
            let value = Int::weighted(ir, &columns, &self.0.radix.weights);
            self.0.encode(ir, &value, Style::Portable)
        })
    }

    /// The integer below p for limbs.
    pub fn canonical(&self, ir: &mut Builder, limbs: &[Atom]) -> Int {
        self.0.decode(ir, limbs, Style::Portable)
    }
}

impl Int {
    /// Σ termᵢ·2^weightᵢ.
    pub fn weighted(ir: &mut Builder, terms: &[Int], weights: &[u32]) -> Int {
        let mut value = Int::default();
        for (term, weight) in terms.iter().zip(weights) {
            let shifted = term.shifted_left(ir, weight % ir.bits());
            value = value.plus(ir, &shifted, (weight / ir.bits()) as usize);
        }
        value
    }
}
