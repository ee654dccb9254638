//! Column sums on their way to being limbs again.

use dashu_int::{IBig, Sign, UBig};
use ir::Builder;

use super::radix::Radix;
use crate::multiword::{Chains, Int, Scaling, Term};
use crate::templates::Element;

/// The carries that bounds still call for after a template's own are taken, for this many passes.
const MOST_PASSES: usize = 12;

/// A number Σ columnᵢ·2^weightᵢ.
pub struct Columns<'a> {
    radix: &'a Radix,
    sums: Vec<Int>,
    /// Word products that belong to a column. They are put off until it is carried, so that few
    /// double words are alive at once.
    pending: Vec<Vec<Term>>,
    /// A constant, modulo p, that is still to be added.
    owed: UBig,
}

impl<'a> Columns<'a> {
    /// Zero.
    pub fn new(radix: &'a Radix) -> Self {
        Self::with_sums(radix, vec![Int::default(); radix.len()])
    }

    /// The number with these columns.
    pub fn with_sums(radix: &'a Radix, sums: Vec<Int>) -> Self {
        let pending = vec![Vec::new(); radix.len()];
        Columns {
            radix,
            sums,
            pending,
            owed: UBig::ZERO,
        }
    }

    /// Adds a word product to its column.
    pub fn defer(&mut self, term: Term) {
        self.pending[term.column].push(term);
    }

    /// Adds a number to a column.
    pub fn add(&mut self, ir: &mut Builder, column: usize, x: &Int) {
        self.sums[column] = self.sums[column].plus(ir, x, 0);
    }

    /// Adds x·2^weight, modulo p. Where that means subtracting a multiple of x, the multiple of
    /// max − x is added instead, and the constant is made up for later.
    pub fn add_at_weight(&mut self, ir: &mut Builder, x: &Int, weight: u32) {
        let scaling = Scaling {
            shifts: true,
            ..Scaling::plain(Chains::Short)
        };
        for (column, factor) in self.radix.landing(weight) {
            let (sign, factor) = IBig::into_parts(factor);
            let mut x = x.clone();
            if sign == Sign::Negative {
                let surplus = (x.max() * &factor) << self.radix.weights[column] as usize;
                self.owed += &self.radix.p - surplus % &self.radix.p;
                x = Int::constant(ir, x.max()).minus(ir, &x, 0);
            }
            let multiple = x.times(ir, &factor, scaling);
            self.add(ir, column, &multiple);
        }
    }

    /// Takes a column out, with its products summed.
    pub fn take(&mut self, ir: &mut Builder, column: usize) -> Int {
        let terms = std::mem::take(&mut self.pending[column]);
        let products = Int::default().plus_each(ir, terms.into_iter());
        products.plus(ir, &std::mem::take(&mut self.sums[column]), 0)
    }

    /// Moves what exceeds a limb's width to the next column, or from the top round to the bottom.
    pub fn carry(&mut self, ir: &mut Builder, column: usize) {
        let width = self.radix.width(column);
        let (limb, excess) = self.take(ir, column).split_bits(ir, width);
        self.sums[column] = limb;
        self.add_at_weight(ir, &excess, self.radix.weights[column] + width);
    }

    /// Carries whichever columns exceed the invariant, until none does. Gives up if that never ends.
    pub fn finish(mut self, ir: &mut Builder) -> Option<Element> {
        let len = self.radix.len();
        let fits = |this: &Self, i: usize| {
            this.pending[i].is_empty() && *this.sums[i].max() <= UBig::from(this.radix.limb_max[i])
        };
        for _ in 0..MOST_PASSES {
            for column in 0..len {
                if !fits(&self, column) {
                    self.carry(ir, column);
                }
            }
            let owed = std::mem::take(&mut self.owed) % &self.radix.p;
            for (column, digit) in self.radix.digits(&owed).iter().enumerate() {
                self.add(ir, column, &Int::constant(ir, digit));
            }
            if (0..len).all(|column| fits(&self, column)) {
                return Some(self.sums.iter().map(|sum| sum.word(0)).collect());
            }
        }
        None
    }
}
