//! Products and squares of short limbs.

use std::collections::BTreeMap;

use dashu_int::UBig;
use ir::{Atom, Builder};

use super::columns::Columns;
use super::radix::Radix;
use crate::multiword::{Chains, Int, Scaling, Term, ZERO};
use crate::templates::{Element, Recipe, Style};

/// The order in which columns are carried.
#[derive(Clone, Copy)]
enum Carries {
    /// From the bottom up, and round again as far as the bounds ask.
    OneChain,
    /// From the two top columns round, so that the multiplication by δ is early.
    TopFirst,
    /// From the bottom and from the middle, side by side.
    TwoChains,
    /// All at once, twice over: more work, on the shortest path.
    Parallel,
}

impl Carries {
    const ALL: [Carries; 4] = [
        Carries::TopFirst,
        Carries::OneChain,
        Carries::TwoChains,
        Carries::Parallel,
    ];

    fn name(self) -> &'static str {
        match self {
            Carries::OneChain => "one carry chain",
            Carries::TopFirst => "carries from the top",
            Carries::TwoChains => "two carry chains",
            Carries::Parallel => "parallel carries",
        }
    }

    /// What compilers lose on this order beyond its count of operations, in percent.
    fn handicap(self, style: Style, len: usize) -> u32 {
        match (style, self) {
            (Style::Portable, Carries::TopFirst) if len > 4 => 5,
            (Style::Portable, Carries::OneChain) if len > 8 => 5,
            _ => 0,
        }
    }

    fn order(self, len: usize) -> Vec<usize> {
        match self {
            Carries::OneChain => (0..len).collect(),
            Carries::Parallel => (0..len).rev().chain((0..len).rev()).collect(),
            Carries::TopFirst => (0..len).map(|i| (i + 2 * len - 2) % len).collect(),
            Carries::TwoChains => itertools::interleave(0..len / 2, len / 2..len).collect(),
        }
    }
}

/// Algorithms for a·b, or for a² if they are given one operand.
pub(in crate::templates) fn recipes(radix: &Radix, style: Style) -> Vec<Recipe<'_>> {
    let mut recipes = Vec::new();
    for carries in Carries::ALL {
        let name = format!("scaled operands, {}", carries.name());
        let recipe = Recipe::new(name, move |ir, operands| {
            scaled(ir, radix, operands, carries)
        });
        recipes.push(recipe.handicap(carries.handicap(style, radix.len())));
    }
    if radix.shape.is_golden()
        && radix.weights.get(radix.len() / 2) == Some(&(radix.shape.exponent / 2))
        && has_equal_halves(radix)
    {
        recipes.push(Recipe::new("golden-ratio Karatsuba", |ir, operands| {
            golden(ir, radix, operands)
        }));
    }
    recipes.push(Recipe::new("pairwise Karatsuba", |ir, operands| {
        pairwise(ir, radix, operands)
    }));
    recipes.push(Recipe::new("Dettman", |ir, operands| {
        dettman(ir, radix, operands)
    }));
    recipes
}

fn has_equal_halves(radix: &Radix) -> bool {
    let half = radix.len() / 2;
    radix.len() == 2 * half && (0..half).all(|i| radix.width(i) == radix.width(i + half))
}

/// Small multiples of limbs, each made once.
#[derive(Default)]
struct Multiples(BTreeMap<(Atom, u64), Atom>);

impl Multiples {
    /// limb·factor, if it fits in a word.
    fn of(&mut self, ir: &mut Builder, limb: Atom, factor: u64) -> Option<Atom> {
        ir.max(limb)
            .checked_mul(factor)
            .filter(|&max| max <= ir.word_max())?;
        let scale = || match factor.is_power_of_two() {
            true => ir.shl(limb, factor.ilog2()),
            false => ir.mul(limb, Atom::Const(factor)).0,
        };
        Some(*self.0.entry((limb, factor)).or_insert_with(scale))
    }

    /// The word products of one column of a·b, times `factor`, in units of 2^weight. If a and b are
    /// the same, each product of two different limbs is taken once and doubled.
    fn column(
        &mut self,
        ir: &mut Builder,
        radix: &Radix,
        (a, b): (&[Atom], &[Atom]),
        column: usize,
        weight: u32,
        factor: u64,
    ) -> Option<Vec<Term>> {
        let mut terms = Vec::new();
        for (i, j) in (0..=column).map(|i| (i, column - i)) {
            if i >= a.len() || j >= b.len() || (a == b && i > j) {
                continue;
            }
            let shift = radix.weights[i] + radix.weights[j] - weight + u32::from(a == b && i < j);
            let (x, y) = (self.of(ir, a[i], 1 << shift)?, self.of(ir, b[j], factor)?);
            terms.push(Term { column, x, y });
        }
        Some(terms)
    }

    /// The sum of one column of a·b, in units of 2^weight.
    fn sum(
        &mut self,
        ir: &mut Builder,
        radix: &Radix,
        factors: (&[Atom], &[Atom]),
        column: usize,
        weight: u32,
    ) -> Option<Int> {
        let terms = self.column(ir, radix, factors, column, weight, 1)?;
        Some(Int::default().plus_each(ir, terms.into_iter()))
    }
}

fn factors(operands: &[Element]) -> (&[Atom], &[Atom]) {
    (&operands[0], &operands[operands.len() - 1])
}

/// The weight of a column of the product: that of its limb, if it has one.
fn weight_of(radix: &Radix, column: usize) -> u32 {
    radix
        .weights
        .get(column)
        .copied()
        .unwrap_or_else(|| radix.column_weight(column))
}

/// The first `count` columns of the product, each sent straight to where it lands.
fn scaled_columns<'a>(
    ir: &mut Builder,
    radix: &'a Radix,
    multiples: &mut Multiples,
    operands: &[Element],
    count: usize,
) -> Option<Columns<'a>> {
    let mut columns = Columns::new(radix);
    defer_columns(
        ir,
        radix,
        multiples,
        &mut columns,
        (1, factors(operands)),
        count,
    )?;
    Some(columns)
}

/// A coefficient, and two factors.
pub(super) type Product<'a> = (u64, (&'a [Atom], &'a [Atom]));

fn defer_columns(
    ir: &mut Builder,
    radix: &Radix,
    multiples: &mut Multiples,
    columns: &mut Columns,
    (coefficient, factors): Product,
    count: usize,
) -> Option<()> {
    for source in 0..count {
        let weight = weight_of(radix, source);
        for (column, factor) in radix.landing(weight) {
            let factor = u64::try_from(factor * coefficient).ok()?;
            for term in multiples.column(ir, radix, factors, source, weight, factor)? {
                columns.defer(Term { column, ..term });
            }
        }
    }
    Some(())
}

/// The sum of several products and of some columns, with one pass of carries.
pub(super) fn sum_of_products(
    ir: &mut Builder,
    radix: &Radix,
    products: &[Product],
    sums: Vec<Int>,
) -> Option<Element> {
    let (mut columns, mut multiples) = (Columns::with_sums(radix, sums), Multiples::default());
    for &product in products {
        defer_columns(
            ir,
            radix,
            &mut multiples,
            &mut columns,
            product,
            2 * radix.len() - 1,
        )?;
    }
    for column in Carries::TopFirst.order(radix.len()) {
        columns.carry(ir, column);
    }
    columns.finish(ir)
}

/// One factor of each high product is multiplied by δ beforehand, so the reduction is free.
fn scaled(
    ir: &mut Builder,
    radix: &Radix,
    operands: &[Element],
    carries: Carries,
) -> Option<Element> {
    let mut columns = scaled_columns(
        ir,
        radix,
        &mut Multiples::default(),
        operands,
        2 * radix.len() - 1,
    )?;
    for column in carries.order(radix.len()) {
        columns.carry(ir, column);
    }
    columns.finish(ir)
}

/// Dettman's method, for a δ too long to scale a limb by. One chain carries the high columns into
/// limbs, which are multiplied by δ and join a second chain through the low columns. The two top
/// low columns are carried before the others, so that the chains end without coming round again.
fn dettman(ir: &mut Builder, radix: &Radix, operands: &[Element]) -> Option<Element> {
    let len = radix.len();
    let mut multiples = Multiples::default();
    let mut columns = scaled_columns(ir, radix, &mut multiples, operands, len)?;
    if len == 1 {
        return columns.finish(ir);
    }
    let (last, top_weight) = (len - 1, weight_of(radix, 2 * len - 2));
    let top = multiples.sum(ir, radix, factors(operands), 2 * last, top_weight)?;
    for (i, &word) in (0..).zip(top.words()) {
        columns.add_at_weight(ir, &Int::from_word(ir, word), top_weight + i * ir.bits());
    }
    columns.carry(ir, last - 1);

    let first_high = weight_of(radix, len);
    let (limb, mut carry) = columns
        .take(ir, last)
        .split_bits(ir, first_high - radix.weights[last]);
    let (limb, excess) = limb.split_bits(ir, radix.width(last));
    columns.add(ir, last, &limb);
    columns.add_at_weight(ir, &excess, radix.shape.exponent);

    for column in len..2 * last {
        let weight = weight_of(radix, column);
        let sum = multiples
            .sum(ir, radix, factors(operands), column, weight)?
            .plus(ir, &carry, 0);
        let limb;
        (limb, carry) = sum.split_bits(ir, weight_of(radix, column + 1) - weight);
        columns.add_at_weight(ir, &limb, weight);
        columns.carry(ir, column - len);
    }
    columns.add_at_weight(ir, &carry, top_weight);
    columns.finish(ir)
}

/// For p = φ² − φ − 1 (Hamburg, 2015). With X = a₀b₀, Y = a₁b₁ and Z = (a₀ + a₁)(b₀ + b₁),
/// (a₀ + a₁φ)(b₀ + b₁φ) ≡ X + Y + (Z − X)·φ. Each of X, Y and Z has a low half and a high half,
/// which is worth φ again, so the result is (Xₗ + Yₗ + Zₕ − Xₕ) + (Yₕ + Zₗ + Zₕ − Xₗ)·φ.
fn golden(ir: &mut Builder, radix: &Radix, operands: &[Element]) -> Option<Element> {
    let half = radix.len() / 2;
    let sum_of_halves = |limbs: &Element| -> Element {
        (0..half)
            .map(|i| ir.add(limbs[i], limbs[half + i], ZERO).0)
            .collect()
    };
    let sums: Vec<Element> = operands.iter().map(sum_of_halves).collect();
    let (a, b) = factors(operands);
    let (x, y, z) = (
        (&a[..half], &b[..half]),
        (&a[half..], &b[half..]),
        factors(&sums),
    );
    let mut multiples = Multiples::default();
    let mut columns = Columns::new(radix);
    for low in 0..half {
        let high = low + half;
        let mut part = |ir: &mut Builder, factors, column| {
            multiples.sum(ir, radix, factors, column, radix.weights[column])
        };
        let (x_low, z_high) = (part(ir, x, low)?, part(ir, z, high)?);
        let lower = part(ir, y, low)?.plus(ir, &x_low, 0).plus(ir, &z_high, 0);
        let x_high = part(ir, x, high)?;
        let lower = lower.minus(ir, &x_high, 0);
        columns.add(ir, low, &lower);
        let upper = part(ir, z, low)?.minus(ir, &x_low, 0).plus(ir, &z_high, 0);
        let upper = part(ir, y, high)?.plus(ir, &upper, 0);
        columns.add(ir, high, &upper);
        columns.carry(ir, low);
        columns.carry(ir, high);
    }
    columns.finish(ir)
}

/// Karatsuba's identity on each pair of limbs (Scott, 2015), for limbs of one width and a δ that
/// wraps a column round with a factor f. With dᵢ = aᵢbᵢ,
/// aᵢbⱼ + aⱼbᵢ = (aᵢ + aⱼ)(bᵢ + bⱼ) − dᵢ − dⱼ. Column c so owes each dᵢ once: as it is for i ≤ c,
/// and times f for the others. That is a running sum, so little more than half the products remain.
fn pairwise(ir: &mut Builder, radix: &Radix, operands: &[Element]) -> Option<Element> {
    let ([a, b], len) = (operands, radix.len()) else {
        return None;
    };
    let uniform = (0..)
        .zip(&radix.weights)
        .all(|(i, &weight)| weight == i * radix.width(0));
    let [(0, wrap)] = &radix.landing(len as u32 * radix.width(0))[..] else {
        return None;
    };
    let wrap = u64::try_from(wrap).ok().filter(|_| uniform)?;
    let scaling = Scaling {
        shifts: true,
        ..Scaling::plain(Chains::Short)
    };
    let times = |ir: &mut Builder, x: &Int, factor: u64| x.times(ir, &factor.into(), scaling);
    let product = |ir: &mut Builder, x, y| {
        Int::default().plus_each(ir, [Term { column: 0, x, y }].into_iter())
    };

    let diagonal: Vec<Int> = (0..len).map(|i| product(ir, a[i], b[i])).collect();
    let total = diagonal
        .iter()
        .fold(Int::default(), |sum, d| sum.plus(ir, d, 0));
    let mut owed = times(ir, &total, wrap);
    let mut multiples = Multiples::default();
    let mut columns = Columns::new(radix);
    for column in 0..len {
        let mut sum = Int::default();
        for (source, factor) in [(column, 1), (column + len, wrap)] {
            for (i, j) in
                (0..len).filter_map(|j| Some((source.checked_sub(j).filter(|&i| i <= j)?, j)))
            {
                if i == j {
                    let twice = times(ir, &diagonal[i], 2 * factor);
                    sum = sum.plus(ir, &twice, 0);
                    continue;
                }
                let scaled = (
                    multiples.of(ir, b[i], factor)?,
                    multiples.of(ir, b[j], factor)?,
                );
                let (x, y) = (word_sum(ir, a[i], a[j])?, word_sum(ir, scaled.0, scaled.1)?);
                sum = sum.plus_each(ir, [Term { column, x, y }].into_iter());
            }
        }
        let relief = times(ir, &diagonal[column], wrap - 1);
        owed = owed.minus(ir, &relief, 0);
        // What is left is the plain column, of at most `len` products.
        let largest = |limbs: &Element| limbs.iter().map(|&limb| ir.max(limb)).max();
        let plain = UBig::from(largest(a)?) * largest(b)? * len * wrap;
        let sum = sum.minus(ir, &owed, 0).at_most(ir, plain);
        columns.add(ir, column, &sum);
        columns.carry(ir, column);
    }
    columns.finish(ir)
}

/// a + b, if it fits in a word.
fn word_sum(ir: &mut Builder, a: Atom, b: Atom) -> Option<Atom> {
    let (sum, carry) = ir.add(a, b, ZERO);
    (carry == ZERO).then_some(sum)
}
