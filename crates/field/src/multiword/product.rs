//! Full products and squares.

use ir::{Atom, Builder};

use super::{Chains, Int, Term, ZERO};

/// The word products whose sum is a product or a square, grouped in rows.
///
/// Each row shares one factor, and starts no lower than the one before it. Row i has no term below
/// column i, so that a Montgomery round can follow it.
#[derive(Clone, Debug)]
pub struct Rows(pub Vec<Vec<Term>>);

/// The order in which word products are summed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scan {
    /// Row by row: operand scanning.
    Rows,
    /// Column by column: product scanning (Comba, 1990).
    Columns,
}

impl Scan {
    /// The name of this choice in a variant's name.
    pub fn name(self) -> &'static str {
        match self {
            Scan::Rows => "rows",
            Scan::Columns => "columns",
        }
    }
}

impl Rows {
    /// The rows of a·b. Each word of a is needed only when its row begins.
    pub fn product(a: &Int, b: &Int) -> Rows {
        let row = |(i, &x)| Term::row(i, x, b.words());
        Rows(a.words().iter().enumerate().map(row).collect())
    }

    /// The rows of a² = Σ aᵢ·(aᵢ + 2·Σⱼ aⱼ·W^(j−i))·W^2i, over j > i.
    ///
    /// The doubling is done once, on the operand. That pays when its top bit is clear.
    pub fn square_of_doubled(ir: &mut Builder, a: &Int) -> Rows {
        let doubled = a.shifted_left(ir, 1);
        let row = |(i, &x): (usize, &Atom)| {
            let mut factors = vec![x, ir.shl(a.word(i + 1), 1)];
            if i + 1 < a.words().len() {
                factors.extend(doubled.words().iter().skip(i + 2));
            }
            Term::row(2 * i, x, &factors)
        };
        Rows(a.words().iter().enumerate().map(row).collect())
    }

    /// The products aᵢ·aⱼ with i < j, which a square holds twice.
    pub fn triangle(a: &Int) -> Rows {
        let row = |(i, &x)| Term::row(2 * i + 1, x, &a.words()[i + 1..]);
        Rows(a.words().iter().enumerate().map(row).collect())
    }

    /// The products aᵢ², as one row.
    pub fn diagonal(a: &Int) -> Rows {
        let square = |(i, &x): (usize, &Atom)| Term {
            column: 2 * i,
            x,
            y: x,
        };
        Rows(vec![a.words().iter().enumerate().map(square).collect()])
    }

    /// Multiplies the highest term now, and leaves its high word out of the sum. Returns that word.
    pub fn withhold_top(&mut self, ir: &mut Builder) -> Atom {
        let last_row = self.0.last_mut().into_iter().flatten();
        let Some(corner) = last_row.filter(|term| term.y != ZERO).last() else {
            return ZERO;
        };
        let (low, high) = ir.mul(corner.x, corner.y);
        *corner = Term::word(corner.column, low);
        high
    }

    /// The terms in one column.
    pub fn column(&self, column: usize) -> impl Iterator<Item = Term> {
        self.0
            .iter()
            .flatten()
            .copied()
            .filter(move |term| term.column == column)
    }

    /// The sum of all terms.
    pub fn sum(&self, ir: &mut Builder, scan: Scan, chains: Chains) -> Int {
        match scan {
            Scan::Rows => self.sum_by_rows(ir, chains),
            Scan::Columns => self.sum_by_columns(ir),
        }
    }

    /// Row i, as if column i were the lowest. Beyond the last row there are no terms.
    pub fn lowered(&self, i: usize) -> Vec<Term> {
        let lower = |&term: &Term| Term {
            column: term.column - i,
            ..term
        };
        self.0.get(i).into_iter().flatten().map(lower).collect()
    }

    fn sum_by_rows(&self, ir: &mut Builder, chains: Chains) -> Int {
        let mut finished = Vec::new();
        let mut window = Int::default();
        for i in 0..self.0.len() {
            window = window.plus_terms(ir, &self.lowered(i), chains);
            finished.push(window.pop_low(ir));
        }
        finished.extend(window.words());
        Int::new(ir, &finished)
    }

    fn sum_by_columns(&self, ir: &mut Builder) -> Int {
        let last = self.0.iter().flatten().map(|term| term.column).max();
        let mut finished = Vec::new();
        let mut window = Int::default();
        for column in 0..=last.unwrap_or(0) {
            window = window.plus_each(ir, self.column(column));
            finished.push(window.pop_low(ir));
        }
        finished.extend(window.words());
        Int::new(ir, &finished)
    }
}

impl Int {
    /// Adds the terms of one column, as if it were the lowest, each on a chain of its own.
    pub fn plus_each(self, ir: &mut Builder, terms: impl Iterator<Item = Term>) -> Int {
        terms.fold(self, |sum, term| {
            sum.plus_terms(ir, &[Term { column: 0, ..term }], Chains::Short)
        })
    }

    /// self·other = z₀ + ((a₀ + a₁)(b₀ + b₁) − z₀ − z₂)·B + z₂·B², where z₀ = a₀b₀ and z₂ = a₁b₁ are
    /// the products of the halves below and above B.
    pub fn karatsuba(&self, ir: &mut Builder, other: &Int, scan: Scan, chains: Chains) -> Int {
        let half = self.words().len().div_ceil(2);

        let product =
            |ir: &mut Builder, a: &Int, b: &Int| Rows::product(a, b).sum(ir, scan, chains);
        let ((a0, a1), (b0, b1)) = (self.split_words(ir, half), other.split_words(ir, half));
        let (z0, z2) = (product(ir, &a0, &b0), product(ir, &a1, &b1));
        let (a, b) = (a0.plus(ir, &a1, 0), b0.plus(ir, &b1, 0));
        let middle = product(ir, &a, &b).minus(ir, &z0, 0).minus(ir, &z2, 0);
        let outer = z0.plus(ir, &z2, 2 * half);
        outer
            .plus(ir, &middle, half)
            .at_most(ir, self.max() * other.max())
    }

    /// 2·self + the one row of `diagonal`: the last step of a square.
    pub fn doubled_plus(&self, ir: &mut Builder, diagonal: &Rows, chains: Chains) -> Int {
        let terms = &diagonal.0[0];
        if chains != Chains::Two {
            return self.plus(ir, self, 0).plus_terms(ir, terms, chains);
        }
        let len = (self.words().len() + 1).max(2 * terms.len());
        let mut words = self.padded(len);
        let (mut doubling, mut adding) = (ZERO, ZERO);
        for (i, pair) in words.chunks_mut(2).enumerate() {
            let square = terms
                .get(i)
                .map_or((ZERO, ZERO), |term| ir.mul(term.x, term.y));
            for (word, addend) in pair.iter_mut().zip([square.0, square.1]) {
                // With no word to double, the carry enters the addend, and need not become a word.
                let (first, second) = if *word == ZERO {
                    (addend, ZERO)
                } else {
                    (*word, addend)
                };
                (*word, doubling) = ir.add(first, *word, doubling);
                (*word, adding) = ir.add(*word, second, adding);
            }
        }
        let bits = ir.bits() as usize;
        let max =
            |t: &Term| (dashu_int::UBig::from(ir.max(t.x)) * ir.max(t.y)) << (t.column * bits);
        let max = terms
            .iter()
            .map(max)
            .fold(self.max() << 1, |sum, term| sum + term);
        Int::bounded(ir, words, max)
    }
}
