//! Sums in full words.
//!
//! The products are summed first and reduced once. The result, still uncorrected, joins the other
//! terms, and one last reduction serves them all.

use dashu_int::UBig;
use dashu_int::ops::Gcd;
use ir::{Atom, Builder, Representation};
use itertools::Itertools;

use super::{Bounds, Goal, Products, Sum, Summand};
use crate::multiword::{
    Chains, Int, Masks, Scaling, bit_length, bits_of, multiple_above, power_of_two,
};
use crate::shape::Shape;
use crate::templates::packed::Packed;
use crate::templates::saturated::Saturated;
use crate::templates::{Element, Style, cost, input};

/// The prover's work doubles with each conditional subtraction.
const MOST_CORRECTIONS: usize = 2;

/// The ways to multiply by δ that are tried.
const MOST_FOLDS: usize = 2;

/// How a difference is kept from being negative.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Negatives {
    /// A multiple of p is added beforehand.
    Offset,
    /// It is added if there was a borrow.
    AddBack,
    /// The same for a multiple just below Wⁿ, whose complement is taken off.
    Complement,
    /// Each borrow is replaced by Wⁿ mod p.
    Wrap,
}

/// How the last reduction goes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Finish {
    /// By conditional subtractions.
    Corrections,
    /// By folding at the nearest power of two.
    Fold(Scaling),
    /// By subtracting the multiple of p that the top word suggests (Barrett, 1986).
    Estimate,
}

/// A program so far, and the number that it has reached.
pub type Stage = (Builder, Int);

/// Each way to go on from a program that `step` has.
fn branches<T>(
    ir: &Builder,
    ways: impl IntoIterator<Item = T>,
    step: impl Fn(&mut Builder, T) -> Option<Int>,
) -> Vec<Stage> {
    let branch = |way| {
        let mut ir = ir.clone();
        let x = step(&mut ir, way)?;
        Some((ir, x))
    };
    ways.into_iter().filter_map(branch).collect()
}

/// Elements as one goal bounds them.
struct Bounded {
    packed: Packed,
    folded: Saturated,
}

pub struct Words {
    valid: Bounded,
    loose: Bounded,
    chains: Chains,
    folds: Vec<Scaling>,
    products: Box<dyn Products>,
}

fn is_product(term: &Summand, operands: &[&Bounds]) -> bool {
    term.second.is_some() || operands[term.first].wide
}

/// The common factor of the products' coefficients, which is negative if they all are.
fn common_factor<'a>(products: impl Iterator<Item = &'a Summand> + Clone) -> i64 {
    let sizes = products.clone().map(|term| term.coefficient.unsigned_abs());
    let size = sizes.reduce(Gcd::gcd).unwrap_or(1) as i64;
    if products.clone().any(|term| term.coefficient > 0) {
        size
    } else {
        -size
    }
}

/// The cost of adding a small multiple of δ to an element.
fn fold_cost(r: &Representation, shape: &Shape, scaling: Scaling) -> u32 {
    let mut ir = Builder::new(r.word_bits);
    let (limbs, excess) = (input(&mut ir, r), ir.input(8));
    let (x, excess) = (Int::new(&mut ir, &limbs), Int::from_word(&ir, excess));
    let sum = x.plus_multiple(&mut ir, &excess, &shape.distance(), 0, scaling);
    cost::cost(&ir.finish(sum.words().to_vec()))
}

impl Words {
    pub fn new(r: &Representation, style: Style, products: Box<dyn Products>) -> Words {
        let bounded = |r: &Representation| Bounded {
            packed: Packed::new(r),
            folded: Saturated::new(r),
        };
        let any_value = Representation {
            value_max: power_of_two(r.limbs() as u32 * r.word_bits) - 1u8,
            ..r.clone()
        };
        let (shape, chains) = (Shape::of(&r.modulus), style.usual_chains());
        let mut folds = Scaling::choices(&shape.distance(), r.word_bits, chains);
        folds.retain(|_| 2 * shape.gain() >= r.word_bits);
        folds.sort_by_cached_key(|&scaling| fold_cost(r, &shape, scaling));
        folds.truncate(MOST_FOLDS);
        Words {
            valid: bounded(r),
            loose: bounded(&any_value),
            chains,
            folds,
            products,
        }
    }

    /// Each way to compute a sum of these operands.
    pub fn sums(
        &self,
        mut ir: Builder,
        sum: &Sum,
        bounds: &[&Bounds],
        limbs: &[Element],
    ) -> Vec<Stage> {
        let value = |(limbs, bounds): (&Element, &&Bounds)| {
            Int::new(&mut ir, limbs).at_most(&mut ir, bounds.value_max.clone())
        };
        let values = limbs.iter().zip(bounds).map(value).collect_vec();
        let (products, linear): (Vec<_>, Vec<_>) =
            sum.terms.iter().partition(|t| is_product(t, bounds));
        let goal = match sum.goal {
            Goal::Wide if linear.is_empty() => return self.wide_sums(ir, &products, 1, &values),
            Goal::Wide => return Vec::new(),
            Goal::Valid => &self.valid,
            Goal::Loose => &self.loose,
        };
        let factor = common_factor(products.iter().copied());
        let mut stages = Vec::new();
        for (mut ir, narrow) in self.narrow_sums(ir, &products, factor, &values) {
            let mut sides = [Int::default(), Int::default()];
            self.accumulate(&mut ir, &mut sides, factor, &narrow);
            for term in &linear {
                self.accumulate(&mut ir, &mut sides, term.coefficient, &values[term.first]);
            }
            let ways = [
                Negatives::Offset,
                Negatives::AddBack,
                Negatives::Complement,
                Negatives::Wrap,
            ];
            for (ir, x) in self.differences(ir, sides, &ways, 0) {
                if *x.max() <= goal.packed.max {
                    stages.push((ir, x));
                    continue;
                }
                let folds = self.folds.iter().copied().map(Finish::Fold);
                let finishes = [Finish::Corrections, Finish::Estimate]
                    .into_iter()
                    .chain(folds);
                stages.extend(branches(&ir, finishes, |ir, how| {
                    self.finish(ir, x.clone(), goal, how)
                }));
            }
        }
        stages
    }

    /// Each way to the sum of the products over their common factor, reduced but not corrected.
    fn narrow_sums(
        &self,
        ir: Builder,
        terms: &[&Summand],
        factor: i64,
        values: &[Int],
    ) -> Vec<Stage> {
        if terms.is_empty() {
            return vec![(ir, Int::default())];
        }
        let factors = |t: &&Summand| {
            (t.coefficient == factor).then_some((&values[t.first], &values[t.second?]))
        };
        let mut stages = match terms.iter().map(factors).collect::<Option<Vec<_>>>() {
            Some(factors) => branches(&ir, [false, true], |ir, sparing| {
                self.products.narrow(ir, &factors, sparing)
            }),
            None => Vec::new(),
        };
        if stages.is_empty() || terms.len() > 1 {
            for (ir, wide) in self.wide_sums(ir, terms, factor, values) {
                let narrowed =
                    |ir: &mut Builder, sparing| self.products.narrowed(ir, wide.clone(), sparing);
                stages.extend(branches(&ir, [false, true], narrowed));
            }
        }
        stages
    }

    /// The same with no reduction.
    fn wide_sums(
        &self,
        mut ir: Builder,
        terms: &[&Summand],
        factor: i64,
        values: &[Int],
    ) -> Vec<Stage> {
        let mut sides = [Int::default(), Int::default()];
        for term in terms {
            let x = match term.second {
                Some(second) => self
                    .products
                    .wide(&mut ir, &values[term.first], &values[second]),
                None => values[term.first].clone(),
            };
            self.accumulate(&mut ir, &mut sides, term.coefficient / factor, &x);
        }
        self.differences(
            ir,
            sides,
            &[Negatives::Offset, Negatives::AddBack],
            self.valid.packed.len,
        )
    }

    /// Each way to the difference of the sides. The multiple of p that keeps it from being negative
    /// starts at `column`, or for an offset a word below, which lets it be tight.
    fn differences(
        &self,
        ir: Builder,
        [added, taken]: [Int; 2],
        ways: &[Negatives],
        column: usize,
    ) -> Vec<Stage> {
        if taken.max().is_zero() {
            return vec![(ir, added)];
        }
        branches(&ir, ways, |ir, &how| {
            let column = column.saturating_sub(usize::from(how == Negatives::Offset));
            self.difference(ir, [&added, &taken], column, how)
        })
    }

    /// Adds a multiple of x to the positive side or to the negative one.
    fn accumulate(&self, ir: &mut Builder, sides: &mut [Int; 2], coefficient: i64, x: &Int) {
        let side = &mut sides[usize::from(coefficient < 0)];
        *side = match coefficient.unsigned_abs() {
            size @ 1..=2 => (0..size).fold(side.clone(), |sum, _| sum.plus(ir, x, 0)),
            size => side.plus_row(ir, Atom::Const(size), x, 0, self.chains),
        };
    }

    /// The difference of the sides, plus a multiple of p·W^column.
    fn difference(
        &self,
        ir: &mut Builder,
        [added, taken]: [&Int; 2],
        column: usize,
        how: Negatives,
    ) -> Option<Int> {
        let Packed { p, len, radix, .. } = &self.valid.packed;
        let m = multiple_above(&(p << (column * ir.bits() as usize)), taken.max());
        match how {
            Negatives::Offset => Some(
                added
                    .plus(ir, &Int::constant(ir, &m), 0)
                    .minus(ir, taken, 0),
            ),
            Negatives::AddBack => Some(added.minus_modulo(ir, taken, &m, Masks::And)),
            Negatives::Complement => {
                let is_near =
                    *added.max() < m && m < *radix && bit_length(&(radix - &m)) <= ir.bits();
                is_near.then(|| added.minus_modulo_near(ir, taken, *len, &m))
            }
            Negatives::Wrap => {
                let fits =
                    added.max().max(taken.max()) < radix && bit_length(&(radix % p)) < ir.bits();
                (fits && *len > 1).then(|| added.minus_wrapping(ir, taken, *len, p, Masks::Select))
            }
        }
    }

    fn finish(&self, ir: &mut Builder, x: Int, goal: &Bounded, how: Finish) -> Option<Int> {
        let Packed { p, max, radix, .. } = &goal.packed;
        let x = match how {
            Finish::Corrections => x,
            Finish::Estimate => self.less_estimate(ir, &x)?,
            Finish::Fold(scaling) => {
                let limbs = goal.folded.reduce(ir, x, scaling);
                return Some(Int::new(ir, &limbs).at_most(ir, max.clone()));
            }
        };
        // Wrapping a carry round ends only if Wⁿ mod p is small.
        let wraps_well = max + 1u8 < *radix || (radix % p) << 1 < *radix;
        (*x.max() <= (max + 1u8) << MOST_CORRECTIONS && wraps_well).then(|| {
            let limbs = goal.packed.settle(ir, x, Masks::And);
            Int::new(ir, &limbs).at_most(ir, max.clone())
        })
    }

    /// x − q·p, for a q that is at most x/p and hardly more than 1 below it.
    fn less_estimate(&self, ir: &mut Builder, x: &Int) -> Option<Int> {
        const LEAST_PRECISION: u32 = 8;
        let (p, bits) = (&self.valid.packed.p, ir.bits());
        let (length, aligned) = (bit_length(x.max()), (x.words().len() as u32 - 1) * bits);
        let position = match aligned + LEAST_PRECISION <= bit_length(p) {
            true => aligned,
            false => length.checked_sub(bits - LEAST_PRECISION)?,
        };
        if position + LEAST_PRECISION > bit_length(p) {
            return None;
        }
        let (_, top) = x.split_bits(ir, position);
        let reciprocal = bits_of(&(power_of_two(position + bits) / p), 0, bits);
        let (_, q) = ir.mul(top.word(0), Atom::Const(reciprocal));
        let multiple = Int::default().plus_row(ir, q, &Int::constant(ir, p), 0, self.chains);
        let max: UBig = p + power_of_two(position) + (((top.max() + 1u8) * p) >> bits as usize);
        Some(x.minus(ir, &multiple, 0).at_most(ir, max))
    }
}
