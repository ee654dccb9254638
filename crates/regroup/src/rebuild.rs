//! Writes the program again, with each sum added group by group.
//!
//! A value is written when it is first wanted. Adding a group early may then ask for a word of a sum
//! that is under way, and the attempt ends with `None`.

use std::collections::HashMap;

use dashu_int::UBig;
use ir::{Atom, Builder, Op, Program, Statement};

use crate::Style;
use crate::groups::{Group, Plan, Shape, plan};
use crate::multiple::{as_difference, digits};
use crate::number::{Number, ZERO, weighted, word_count};
use crate::sums::{Addend, Analysis, start};

/// A sum under way.
#[derive(Default)]
struct Progress {
    total: Number,
    /// The upper words, set aside until the lower ones are done, and the column that they start at.
    aside: Option<(usize, Number)>,
    /// The stages whose words have been read.
    stages: usize,
}

struct Rebuilder<'a> {
    source: &'a Analysis,
    plan: &'a Plan,
    style: Style,
    ir: Builder,
    inputs: Vec<Atom>,
    results: Vec<Option<(Atom, Atom)>>,
    /// The sum of each root.
    sum_of: HashMap<usize, usize>,
    /// `None` while a sum is being added to.
    progress: Vec<Option<Progress>>,
    subtotals: Vec<Option<Number>>,
    products: HashMap<(Atom, Atom), (Atom, Atom)>,
    /// The words that are another times a constant, modulo 2^64.
    scaled: HashMap<Atom, (Atom, u64)>,
}

pub fn rebuild(source: &Analysis, maxima: &[u64], style: Style) -> Option<Program> {
    let (program, plan) = (&source.program, &plan(&source.sums, style.is_separated));
    let (ir, inputs) = start(program, maxima);
    let sums = source.sums.iter().enumerate();
    let roots = sums.flat_map(|(index, sum)| sum.stages.iter().map(move |s| (s.root, index)));
    let fresh = |_| Some(Progress::default());
    let mut rebuilder = Rebuilder {
        source,
        plan,
        style,
        ir,
        inputs,
        results: vec![None; program.statements.len()],
        sum_of: roots.collect(),
        progress: source.sums.iter().map(fresh).collect(),
        subtotals: vec![None; plan.subtotals.len()],
        products: HashMap::new(),
        scaled: HashMap::new(),
    };
    // All but the products keep their order, so that carry chains stay together.
    for (index, statement) in program.statements.iter().enumerate() {
        let is_inner = source.is_summed[index] && !rebuilder.sum_of.contains_key(&index);
        if !is_inner && !matches!(statement.op, Op::Mul(..)) {
            rebuilder.result(index)?;
        }
    }
    let outputs = program.outputs.iter().map(|&atom| rebuilder.value(atom));
    let outputs = outputs.collect::<Option<_>>()?;
    Some(rebuilder.ir.finish(outputs))
}

impl Rebuilder<'_> {
    fn value(&mut self, atom: Atom) -> Option<Atom> {
        Some(match atom {
            Atom::Const(_) => atom,
            Atom::Input(index) => self.inputs[index as usize],
            Atom::Low(index) => self.result(index as usize)?.0,
            Atom::High(index) => self.result(index as usize)?.1,
        })
    }

    fn result(&mut self, index: usize) -> Option<(Atom, Atom)> {
        while self.results[index].is_none() {
            match self.sum_of.get(&index) {
                Some(&sum) => self.advance(sum)?,
                None => self.results[index] = Some(self.copy(index)?),
            }
        }
        self.results[index]
    }

    /// A statement outside the sums.
    fn copy(&mut self, index: usize) -> Option<(Atom, Atom)> {
        let Statement { bits, op } = self.source.program.statements[index];
        let operands: Option<Vec<Atom>> = op.operands().map(|atom| self.value(atom)).collect();
        let mut operands = operands?.into_iter();
        let op = op.map(|atom| operands.next().unwrap_or(atom));
        match op {
            _ if op
                .operands()
                .any(|atom| self.ir.max(atom) >> (bits - 1) > 1) =>
            {
                None
            }
            Op::Mul(a, b) if bits == 64 && self.source.has_high[index] => Some(self.product(a, b)),
            Op::Mul(a, Atom::Const(c)) | Op::Mul(Atom::Const(c), a) if bits == 64 => {
                Some((self.scale(a, c), ZERO))
            }
            _ => Some(self.ir.at(bits, |ir| ir.push(op))),
        }
    }

    /// a·c modulo 2^64.
    fn scale(&mut self, a: Atom, c: u64) -> Atom {
        // The back end has `lea` for the small ones.
        let low = if self.style.shifts && c > 9 && (c - 1).is_power_of_two() {
            let shifted = self.ir.shl(a, c.ilog2());
            self.ir.add(a, shifted, ZERO).0
        } else {
            self.ir.mul(a, Atom::Const(c)).0
        };
        self.scaled.insert(low, (a, c));
        low
    }

    fn product(&mut self, a: Atom, b: Atom) -> (Atom, Atom) {
        let (ir, key) = (&mut self.ir, (a.min(b), a.max(b)));
        *self.products.entry(key).or_insert_with(|| match key {
            (Atom::Const(c), word) if self.style.shifts && c.is_power_of_two() => {
                (ir.shl(word, c.ilog2()), ir.shr(word, 64 - c.ilog2()))
            }
            _ => ir.mul(a, b),
        })
    }

    /// Adds what the sum's next stage needs, and reads its word.
    fn advance(&mut self, index: usize) -> Option<()> {
        let (sum, groups) = (&self.source.sums[index], &self.plan.sums[index]);
        let mut progress = self.progress[index].take()?;
        let (stage, is_separated) = (progress.stages, self.style.is_separated);
        let multiple_column = |group: &Group| match group.shape {
            Shape::Multiple { column, .. } => Some(column),
            _ => None,
        };
        let is_early = |g: &&Group| is_separated && g.phase == 0 && multiple_column(g).is_none();
        if stage == 0 {
            for group in groups.iter().filter(is_early) {
                progress.total = self.add(progress.total, group, sum.width)?;
            }
            if let Some(last) = groups.iter().filter_map(multiple_column).max() {
                progress.aside = Some((last + 1, progress.total.split_off(last + 1)));
            }
        }
        for group in groups.iter().filter(|g| g.stage == stage && !is_early(g)) {
            progress.total = self.add(progress.total, group, sum.width)?;
        }
        let (column, root) = (sum.stages[stage].column, sum.stages[stage].root);
        if let Some((_, aside)) = progress.aside.take_if(|(from, _)| *from <= column) {
            progress.total = progress.total.add(&mut self.ir, &aside, sum.width);
        }
        self.results[root] = Some((progress.total.word(column), ZERO));
        progress.stages += 1;
        self.progress[index] = Some(progress);
        Some(())
    }

    fn add(&mut self, total: Number, group: &Group, width: usize) -> Option<Number> {
        let number = match &group.shape {
            Shape::Row(terms) => {
                let mut products = Vec::new();
                for term in terms {
                    let (a, b) = match term.addend {
                        Addend::Word(a) => (a, Atom::Const(1)),
                        Addend::Product(a, b) => (a, b),
                    };
                    products.push((term.column, self.value(a)?, self.value(b)?));
                }
                self.row(&products, width)
            }
            &Shape::Shared {
                subtotal,
                column,
                times,
            } => {
                let once = self.subtotal(subtotal)?.raised(column);
                let again = |so_far: Number, _| so_far.add(&mut self.ir, &once, width);
                (1..times).fold(once.clone(), again)
            }
            Shape::Multiple {
                factor,
                constant,
                column,
            } => {
                let factor = self.value(*factor)?;
                return Some(self.add_multiple(total, factor, constant, *column, width));
            }
        };
        Some(total.add(&mut self.ir, &number, width))
    }

    fn subtotal(&mut self, index: usize) -> Option<Number> {
        if self.subtotals[index].is_none() {
            let mut total = Number::default();
            for group in &self.plan.subtotals[index] {
                total = self.add(total, group, usize::MAX)?;
            }
            self.subtotals[index] = Some(total);
        }
        self.subtotals[index].clone()
    }

    /// The total of products in different columns: their low words plus their high words.
    fn row(&mut self, products: &[(usize, Atom, Atom)], width: usize) -> Number {
        let (mut lows, mut highs, mut max) = (Number::default(), Number::default(), UBig::ZERO);
        for &(column, a, b) in products {
            let (low, high) = self.product(a, b);
            lows.set(column, low);
            highs.set(column + 1, high);
            let largest = u128::from(self.ir.max(a)) * u128::from(self.ir.max(b));
            max += weighted(largest, column);
        }
        highs.add_within(&mut self.ir, &lows, max, width)
    }

    fn row_by(&mut self, factor: Atom, constant: &UBig, column: usize, width: usize) -> Number {
        let words = (column..).zip(digits(constant)).filter(|word| word.1 != 0);
        let products: Vec<_> = words.map(|(at, c)| (at, factor, Atom::Const(c))).collect();
        self.row(&products, width)
    }

    /// total + factor·constant·2^(64·column). Where the factor was made to clear the total's word
    /// in that column, the words that cancel are not computed.
    fn add_multiple(
        &mut self,
        mut total: Number,
        factor: Atom,
        constant: &UBig,
        column: usize,
        width: usize,
    ) -> Number {
        let largest = self.ir.max(factor);
        let bound = |total: &Number, c: &UBig| &total.max + weighted(c * largest, column);
        let max = bound(&total, constant);
        let is_absorbed = total.word(column) == factor && constant & u64::MAX == u64::MAX;
        let (plus, minus) = as_difference(&(constant + u8::from(is_absorbed)));
        let before_subtracting = bound(&total, &(constant + &minus));
        let added = self.row_by(factor, &plus, column, width);
        let mut subtracted = self.row_by(factor, &minus, column, width);
        let cancels = self.scaled.get(&factor).is_some_and(|&(word, inverse)| {
            word == total.word(column) && inverse.wrapping_mul(&minus & u64::MAX) == 1
        });
        if is_absorbed {
            total.set(column, ZERO);
        } else if cancels {
            total.set(column, ZERO);
            subtracted.set(column, ZERO);
        }
        let mut total = total.add_within(&mut self.ir, &added, before_subtracting, width);
        if !minus.is_zero() {
            total = total.subtract(&mut self.ir, &subtracted);
            // The checker can show a carry to be zero, but not a whole word.
            if word_count(&max) == word_count(&total.max) {
                total.max = max;
            }
        }
        total
    }
}
