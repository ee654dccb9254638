//! Adds a row of word products to a number.
//!
//! The high word of one product and the low word of the next fall in the same column, so a row is
//! two numbers, and adding it takes two carry chains. There are several ways to thread them, with
//! the same number of additions but different demands on flags and registers.

use dashu_int::UBig;
use ir::{Atom, Builder};

use super::{Int, ZERO, bit_length};

/// How the carries of a row are threaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Chains {
    /// Low words on one chain and high words on another, side by side: `adcx` and `adox`.
    Two,
    /// Every other product on one chain, then the rest on another. It needs one flag only.
    EvenOdd,
    /// The row is summed on one chain, and then added on another.
    RowFirst,
    /// Each product absorbs its column and a carry word, so that no chain crosses a multiplication.
    Short,
}

impl Chains {
    /// The name of this choice in a variant's name.
    pub fn name(self) -> &'static str {
        match self {
            Chains::Two => "two chains",
            Chains::EvenOdd => "even and odd chains",
            Chains::RowFirst => "row first",
            Chains::Short => "short chains",
        }
    }
}

/// x·y·W^column.
#[derive(Clone, Copy, Debug)]
pub struct Term {
    /// The column of the low word.
    pub column: usize,
    /// The factor that the terms of a row share.
    pub x: Atom,
    /// The other factor.
    pub y: Atom,
}

impl Term {
    /// A single word.
    pub fn word(column: usize, x: Atom) -> Term {
        let y = Atom::Const(1);
        Term { column, x, y }
    }

    /// The terms of x·y·W^column.
    pub fn row(column: usize, x: Atom, y: &[Atom]) -> Vec<Term> {
        let term = |(column, &y)| Term { column, x, y };
        (column..).zip(y).map(term).collect()
    }

    fn product_max(self, ir: &Builder) -> u128 {
        u128::from(ir.max(self.x)) * u128::from(ir.max(self.y))
    }

    /// The first column above the term.
    fn end(self, ir: &Builder) -> usize {
        self.column + 1 + usize::from(self.product_max(ir) > ir.word_max().into())
    }

    fn is_word(self) -> bool {
        self.y == Atom::Const(1)
    }
}

impl Int {
    /// self + x·y·W^column.
    pub fn plus_row(&self, ir: &mut Builder, x: Atom, y: &Int, column: usize, how: Chains) -> Int {
        let added = (&y.max * ir.max(x)) << (column * ir.bits() as usize);
        self.accumulate(ir, &Term::row(column, x, &y.words), added, how)
    }

    /// self + Σ terms.
    pub fn plus_terms(&self, ir: &mut Builder, terms: &[Term], how: Chains) -> Int {
        let max = |t: &Term| UBig::from(t.product_max(ir)) << (t.column * ir.bits() as usize);
        self.accumulate(ir, terms, terms.iter().map(max).sum(), how)
    }

    fn accumulate(&self, ir: &mut Builder, terms: &[Term], added: UBig, how: Chains) -> Int {
        let mut terms = terms.to_vec();
        terms.retain(|term| term.product_max(ir) != 0);
        terms.sort_by_key(|term| term.column);
        let lanes = lanes(ir, &terms);
        if how == Chains::RowFirst && lanes.len() > 1 && !self.words.is_empty() {
            let row = Int::default().accumulate(ir, &terms, added, how);
            return self.plus(ir, &row, 0);
        }
        let max = &self.max + added;
        let mut sum = self.padded(bit_length(&max).div_ceil(ir.bits()) as usize);
        match how {
            Chains::Short if terms.len() > 2 => short_chains(ir, &mut sum, &terms),
            Chains::Short => lanes
                .iter()
                .for_each(|lane| products_first(ir, &mut sum, lane)),
            _ if lanes.len() == 1 => one_chain(ir, &mut sum, &terms),
            Chains::EvenOdd if !self.words.is_empty() => lane_by_lane(ir, &mut sum, lanes),
            _ => two_chains(ir, &mut sum, &terms),
        }
        Int::bounded(ir, sum, max)
    }
}

/// Deals the terms out to the fewest lanes in which no two share a column.
fn lanes(ir: &Builder, terms: &[Term]) -> Vec<Vec<Term>> {
    let mut lanes: Vec<Vec<Term>> = Vec::new();
    for &term in terms {
        let has_room = |lane: &&mut Vec<Term>| lane.iter().all(|t| t.end(ir) <= term.column);
        match lanes.iter_mut().find(has_room) {
            Some(lane) => lane.push(term),
            None => lanes.push(vec![term]),
        }
    }
    lanes
}

/// A carry chain on its way up a sum. What would fall beyond the sum's words is zero, by its bound.
struct Chain {
    column: usize,
    carry: Atom,
}

impl Chain {
    const START: Chain = Chain {
        column: 0,
        carry: ZERO,
    };

    fn add(&mut self, ir: &mut Builder, sum: &mut [Atom], column: usize, word: Atom) {
        if column < sum.len() && word != ZERO {
            self.ripple(ir, &mut sum[..column]);
            (sum[column], self.carry) = ir.add(sum[column], word, self.carry);
            self.column = column + 1;
        }
    }

    fn ripple(&mut self, ir: &mut Builder, sum: &mut [Atom]) {
        for word in sum.iter_mut().skip(self.column) {
            (*word, self.carry) = ir.add(*word, ZERO, self.carry);
        }
        self.column = self.column.max(sum.len());
    }
}

fn one_chain(ir: &mut Builder, sum: &mut [Atom], lane: &[Term]) {
    let mut chain = Chain::START;
    for term in lane {
        let (low, high) = ir.mul(term.x, term.y);
        chain.add(ir, sum, term.column, low);
        chain.add(ir, sum, term.column + 1, high);
    }
    chain.ripple(ir, sum);
}

/// One chain after all its multiplications, for a multiplier that overwrites the flags.
fn products_first(ir: &mut Builder, sum: &mut [Atom], lane: &[Term]) {
    let mut words = Vec::new();
    for term in lane {
        let (low, high) = ir.mul(term.x, term.y);
        words.extend([
            Term::word(term.column, low),
            Term::word(term.column + 1, high),
        ]);
    }
    one_chain(ir, sum, &words);
}

fn lane_by_lane(ir: &mut Builder, sum: &mut [Atom], mut lanes: Vec<Vec<Term>>) {
    // The lane that reaches highest goes first, so that later carries find a word to enter.
    if sum.last() == Some(&ZERO) {
        lanes.sort_by_key(|lane| std::cmp::Reverse(lane.last().map(|term| term.end(ir))));
    }
    for lane in &lanes {
        one_chain(ir, sum, lane);
    }
}

fn two_chains(ir: &mut Builder, sum: &mut [Atom], terms: &[Term]) {
    let (mut lows, mut highs) = (Chain::START, Chain::START);
    let mut left_over = Vec::new();
    for &term in terms {
        let finished = term.column.min(sum.len());
        highs.ripple(ir, &mut sum[..finished]);
        lows.ripple(ir, &mut sum[..finished]);
        if term.is_word() && highs.column <= term.column {
            highs.add(ir, sum, term.column, term.x);
        } else if lows.column <= term.column && highs.column <= term.column + 1 {
            let (low, high) = ir.mul(term.x, term.y);
            lows.add(ir, sum, term.column, low);
            highs.add(ir, sum, term.column + 1, high);
        } else {
            left_over.push(term);
        }
    }
    for end in 1..=sum.len() {
        highs.ripple(ir, &mut sum[..end]);
        lows.ripple(ir, &mut sum[..end]);
    }
    if !left_over.is_empty() {
        two_chains(ir, sum, &left_over);
    }
}

/// Two words added to a product cannot overflow it: (W − 1)² + 2(W − 1) = W² − 1.
fn short_chains(ir: &mut Builder, sum: &mut [Atom], terms: &[Term]) {
    let mut left_over = Vec::new();
    // `carry` is a word that is still to be added at `column`.
    let (mut column, mut carry) = (0, ZERO);
    let len = sum.len();
    for &term in terms.iter().filter(|term| term.column < len) {
        if term.column < column {
            left_over.push(term);
            continue;
        }
        let mut chain = Chain::START;
        chain.add(ir, &mut sum[..term.column], column, carry);
        chain.ripple(ir, &mut sum[..term.column]);
        if column < term.column {
            carry = chain.carry;
        }
        if term.is_word() && carry == ZERO {
            (column, carry) = (term.column, term.x);
            continue;
        }
        let (mut low, mut high) = ir.mul(term.x, term.y);
        for word in [sum[term.column], carry] {
            let overflow;
            (low, overflow) = ir.add(low, word, ZERO);
            high = ir.add(high, ZERO, overflow).0;
        }
        sum[term.column] = low;
        (column, carry) = (term.column + 1, high);
    }
    one_chain(ir, sum, &[Term::word(column, carry)]);
    if !left_over.is_empty() {
        short_chains(ir, sum, &left_over);
    }
}
