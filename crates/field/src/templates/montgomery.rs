//! Montgomery multiplication (Montgomery, 1985).
//!
//! A *round* divides by W modulo p. The ordinary round adds the multiple m·p that clears the low
//! word t₀, and drops that word. A *fold* drops t₀ at once and adds t₀·(W⁻¹ mod p), which saves the
//! multiplication that finds m, and the wait for it. If p ≡ −1 (mod W), the two are the same.
//! Otherwise a fold adds W times as much, which the next round divides away: so all rounds but the
//! last two can be folds for nothing, and one more if the bounds have room.
//!
//! After r rounds a product of a, b ≤ V is below V²/Wʳ + p. For V < 2p and 4p ≤ Wʳ, that is below
//! 2p again, and no final subtraction is needed (Walter, 1999).

mod fused;

use dashu_int::UBig;
use ir::{Atom, Builder, Representation};

use super::packed::{self, Factors, Multiplication, Packed};
use super::{Arithmetic, Element, Recipe, Style};
use crate::multiword::product::{Rows, Scan};
use crate::multiword::{
    Int, Masks, Scaling, Term, ZERO, bits_of, inverse_power_of_two, power_of_two,
};

/// Elements x·Wʳ mod p.
pub struct Montgomery {
    packed: Packed,
    /// The number of rounds, r.
    rounds: usize,
    /// −1/p mod W.
    quotient_factor: u64,
    /// W⁻ⁱ mod p, for i up to r.
    inverse_powers: Vec<UBig>,
    /// The number of low words of p that are all ones.
    friendly_words: usize,
}

/// Where the rounds go.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Order {
    /// One after each row or column of the product.
    Interleaved,
    /// After the product, on its low half. The high half is added last, so that no round has to
    /// carry through it.
    Separate,
    /// As `Separate`, but the folds do not wait for each other: word i of f is multiplied by W^(i−f).
    ParallelFolds,
    /// After the product, on all of it, as many at once as p has low words of all ones.
    Blocks,
}

/// How to reduce.
#[derive(Clone, Copy)]
struct Reduction {
    order: Order,
    /// How many of the first rounds are folds.
    folds: usize,
    scaling: Scaling,
}

impl Reduction {
    fn name(self) -> String {
        let order = match self.order {
            Order::Interleaved => "interleaved rounds",
            Order::Separate => "separate rounds",
            Order::ParallelFolds => "parallel rounds",
            Order::Blocks => "rounds in blocks",
        };
        let folds = match self.folds {
            0 => String::new(),
            folds => format!(" ({folds} folded)"),
        };
        format!("{order}{folds}, {}", self.scaling.name())
    }
}

impl Montgomery {
    pub fn new(representation: &Representation) -> Montgomery {
        let Representation {
            modulus: p,
            word_bits,
            ..
        } = representation;
        let rounds = (representation.montgomery_bits / word_bits) as usize;
        let inverse = inverse_power_of_two(*word_bits, p);
        let powers = std::iter::successors(Some(UBig::ONE), |power| Some(power * &inverse % p));
        let ones = (p + 1u8).trailing_zeros().expect("p + 1 is not 0");
        Montgomery {
            packed: Packed::new(representation),
            rounds,
            // W·W⁻¹ − 1 is the multiple of p that is −1 modulo W.
            quotient_factor: bits_of(&(((&inverse << *word_bits as usize) - 1u8) / p), 0, 64),
            inverse_powers: powers.take(rounds + 1).collect(),
            friendly_words: ones / *word_bits as usize,
        }
    }

    /// The m for which t + m·p is a multiple of W.
    fn quotient(&self, ir: &mut Builder, t: &Int) -> Atom {
        if self.quotient_factor == ir.word_max() {
            return ir.sub(ZERO, t.word(0), ZERO).0;
        }
        ir.mul(t.word(0), Atom::Const(self.quotient_factor)).0
    }

    /// t/W modulo p.
    fn round(&self, ir: &mut Builder, mut t: Int, fold: bool, scaling: Scaling) -> Int {
        if fold || self.friendly_words > 0 {
            return self.fold(ir, t, 1, scaling);
        }
        let m = self.quotient(ir, &t);
        let m = Int::from_word(ir, m);
        t = t.plus_multiple(ir, &m, &self.packed.p, 0, scaling);
        t.pop_low(ir);
        t
    }

    /// t/W^count modulo p, with no word waiting for another.
    fn fold(&self, ir: &mut Builder, t: Int, count: usize, scaling: Scaling) -> Int {
        let (low, mut sum) = t.split_words(ir, count);
        if count <= self.friendly_words {
            sum = sum.plus_multiple(ir, &low, &self.inverse_powers[count], 0, scaling);
            return sum.at_most(ir, self.after_rounds(t.max(), count));
        }
        for (i, &word) in low.words().iter().enumerate() {
            let word = Int::from_word(ir, word);
            sum = sum.plus_multiple(ir, &word, &self.inverse_powers[count - i], 0, scaling);
        }
        sum
    }

    /// The bound of a number after ordinary rounds.
    fn after_rounds(&self, max: &UBig, rounds: usize) -> UBig {
        let bits = rounds as u32 * self.packed.word_bits;
        (max + (power_of_two(bits) - 1u8) * &self.packed.p) >> bits as usize
    }

    /// t/Wʳ modulo p.
    fn reduce(&self, ir: &mut Builder, mut t: Int, how: Reduction) -> Int {
        if how.order == Order::Blocks {
            for done in (0..self.rounds).step_by(self.friendly_words) {
                t = self.fold(
                    ir,
                    t,
                    self.friendly_words.min(self.rounds - done),
                    how.scaling,
                );
            }
            return t;
        }
        let len = self.packed.len;
        let (mut low, high) = t.split_words(ir, len);
        let at_once = match how.order {
            Order::ParallelFolds => how.folds.min(self.rounds - 2),
            _ => 0,
        };
        low = self.fold(ir, low, at_once, how.scaling);
        for round in at_once..len {
            low = self.round(ir, low, round < how.folds, how.scaling);
        }
        t = low.plus(ir, &high, 0);
        (len..self.rounds).fold(t, |t, round| {
            self.round(ir, t, round < how.folds, how.scaling)
        })
    }

    /// The sum of the rows over Wʳ, modulo p: coarsely integrated operand scanning.
    fn interleave_rows(&self, ir: &mut Builder, rows: &Rows, how: Reduction) -> Int {
        let mut t = Int::default();
        for round in 0..self.rounds {
            t = t.plus_terms(ir, &rows.lowered(round), how.scaling.chains);
            t = self.round(ir, t, round < how.folds, how.scaling);
        }
        t
    }

    /// The sum of the rows over Wʳ, modulo p: finely integrated product scanning.
    fn interleave_columns(&self, ir: &mut Builder, rows: &Rows, folds: usize) -> Int {
        let p = Int::constant(ir, &self.packed.p);
        let inverse = Int::constant(ir, &self.inverse_powers[1]);
        let mut multiples = Rows(Vec::new());
        let mut finished = Vec::new();
        let mut window = Int::default();
        for column in 0..self.rounds + self.packed.len {
            window = window.plus_each(ir, rows.column(column).chain(multiples.column(column)));
            if column >= self.rounds {
                finished.push(window.word(0));
            } else if column < folds || self.friendly_words > 0 {
                multiples
                    .0
                    .push(Term::row(column + 1, window.word(0), inverse.words()));
            } else {
                let row = Term::row(column, self.quotient(ir, &window), p.words());
                window = window.plus_each(ir, row[..1].iter().copied());
                multiples.0.push(row);
            }
            window.pop_low(ir);
        }
        finished.extend(window.words());
        Int::new(ir, &finished)
    }

    /// The bound of a number after all rounds, of which the first `folds` are folds.
    fn after_reduction(&self, max: UBig, folds: usize) -> UBig {
        let word_max = power_of_two(self.packed.word_bits) - 1u8;
        let fold = |max: UBig, _| {
            (max >> self.packed.word_bits as usize) + &word_max * &self.inverse_powers[1]
        };
        self.after_rounds(&(0..folds).fold(max, fold), self.rounds - folds)
    }

    fn multiply(
        &self,
        ir: &mut Builder,
        a: &Int,
        b: &Int,
        product: Multiplication,
        how: Reduction,
    ) -> Element {
        let t = self.multiply_loosely(ir, a, b, product, how);
        self.packed.settle(ir, t, Masks::And)
    }

    /// a·b/Wʳ modulo p, with no final subtraction.
    fn multiply_loosely(
        &self,
        ir: &mut Builder,
        a: &Int,
        b: &Int,
        product: Multiplication,
        how: Reduction,
    ) -> Int {
        if how.order == Order::Interleaved {
            let rows = product.rows(ir, a, b);
            let t = match product.scan {
                Scan::Columns => self.interleave_columns(ir, &rows, how.folds),
                Scan::Rows => self.interleave_rows(ir, &rows, how),
            };
            t.at_most(ir, self.after_reduction(a.max() * b.max(), how.folds))
        } else {
            let t = product.product(ir, a, b);
            self.reduce(ir, t, how)
        }
    }

    /// The numbers of folds to try: none, and the most that cost no further correction.
    fn fold_counts(&self) -> Vec<usize> {
        let max = &self.packed.max;
        let after = |folds| self.after_reduction(max * max, folds);
        let limit = if after(0) <= *max {
            max.clone()
        } else {
            (max << 1) + 1u8
        };
        let most = (1..self.rounds).rev().find(|&folds| after(folds) <= limit);
        most.filter(|_| self.friendly_words == 0)
            .into_iter()
            .chain([0])
            .collect()
    }

    /// The reductions that go with a way to multiply.
    fn reductions(&self, product: Multiplication) -> Vec<Reduction> {
        let Packed { p, word_bits, .. } = &self.packed;
        let plain = Scaling::plain(product.chains);
        let has_rows = matches!(product.factors, Factors::Product | Factors::DoubledOperand);
        let mut reductions = Vec::new();
        for folds in self.fold_counts() {
            let scalings = match (folds, self.friendly_words) {
                (0, 0) => Scaling::choices(p, *word_bits, product.chains),
                (0, _) => Scaling::choices(&self.inverse_powers[1], *word_bits, product.chains),
                _ => vec![plain],
            };
            for scaling in scalings {
                let interleaves = has_rows && (product.scan == Scan::Rows || scaling == plain);
                let orders = [
                    (Order::Interleaved, interleaves),
                    (Order::Separate, true),
                    (Order::ParallelFolds, folds > 1),
                    (Order::Blocks, self.friendly_words > 1),
                ];
                let possible = orders.into_iter().filter(|&(_, possible)| possible);
                reductions.extend(possible.map(|(order, _)| Reduction {
                    order,
                    folds,
                    scaling,
                }));
            }
        }
        reductions
    }

    /// What a reduction loses beyond its count of operations, in percent.
    fn handicap(&self, how: Reduction, square: bool) -> u32 {
        let len = self.packed.len;
        // A square has too few products to fill the wait of each round, unless the rounds are cheap.
        // Beyond twelve words the rows spill anyway.
        let should_interleave = len <= 12 && (!square || (len >= 9 && self.friendly_words > 0));
        match how.order {
            Order::Interleaved if should_interleave => 0,
            Order::Interleaved => 8,
            _ if should_interleave => 6,
            Order::Separate if self.friendly_words == 0 && (how.folds == 0 || len <= 4) => 3,
            _ => 0,
        }
    }

    /// The ways to multiply or to square, by name.
    fn algorithms(&self, square: bool, style: Style) -> Vec<(String, Multiplication, Reduction)> {
        let mut algorithms = Vec::new();
        for product in self.packed.multiplications(square, style) {
            for how in self.reductions(product) {
                algorithms.push((format!("{}, {}", product.name(), how.name()), product, how));
            }
        }
        algorithms
    }

    fn recipes(&self, square: bool, style: Style) -> Vec<Recipe<'_>> {
        let recipe = |(name, product, how)| {
            let handicap = self.packed.handicap(product, style) + self.handicap(how, square);
            Recipe::new(name, move |ir, operands| {
                let (a, b) = self.packed.operands(ir, operands);
                Some(self.multiply(ir, &a, &b, product, how))
            })
            .handicap(handicap)
        };
        self.algorithms(square, style)
            .into_iter()
            .map(recipe)
            .collect()
    }

    /// The plainest product and reduction, for the conversions.
    fn plain(&self, style: Style) -> (Multiplication, Reduction) {
        let (scan, chains) = (Scan::Rows, style.usual_chains());
        let (factors, order, scaling) = (Factors::Product, Order::Separate, Scaling::plain(chains));
        (
            Multiplication {
                factors,
                scan,
                chains,
            },
            Reduction {
                order,
                folds: 0,
                scaling,
            },
        )
    }
}

impl Arithmetic for Montgomery {
    fn sums(&self, _: Style) -> Vec<Recipe<'_>> {
        self.packed.sums()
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

    /// Multiplies by R². A number of more than n words is first divided by R, and multiplied by R³.
    fn encode(&self, ir: &mut Builder, x: &Int, style: Style) -> Element {
        let Packed {
            p,
            word_bits,
            radix,
            ..
        } = &self.packed;
        let (product, how) = self.plain(style);
        let (mut x, mut power) = (x.clone(), 2);
        if x.max() >= radix {
            (x, power) = (self.reduce(ir, x, how), 3);
        }
        if x.max() >= radix {
            x = x.reduced_once(ir, p);
        }
        let factor = power_of_two(power * self.rounds as u32 * word_bits) % p;
        self.multiply(ir, &x, &Int::constant(ir, &factor), product, how)
    }

    fn decode(&self, ir: &mut Builder, a: &[Atom], style: Style) -> Int {
        let value = self.packed.value(ir, a);
        let x = self.reduce(ir, value, self.plain(style).1);
        // Where x is already below p the subtraction never happens. It makes every word of x count
        // towards the result, and the checker knows nothing of words that do not.
        let loose = x.max().max(&self.packed.p).clone();
        let x = Int::bounded(ir, x.words().to_vec(), loose);
        packed::canonical(ir, x, &self.packed.p)
    }

    fn value(&self, ir: &mut Builder, a: &[Atom]) -> Int {
        self.packed.value(ir, a)
    }

    fn canonical(&self, ir: &mut Builder, x: Int, _: Style) -> Int {
        packed::canonical(ir, x, &self.packed.p)
    }
}
