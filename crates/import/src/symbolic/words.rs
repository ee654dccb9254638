//! Operations on 64-bit words, which find again what C can only spell indirectly.
//!
//! Three ideas cover the usual spellings of carries and selections.
//!
//! - Whatever depends on one bit alone is a choice between two constants. So a borrow that is
//!   shifted down, narrowed, sign-extended and negated is that borrow again.
//! - A sum is less than one of its terms exactly when it carried.
//! - When x + y + bit is added in two steps, at most one of them carries, so the sum, disjunction
//!   or exclusive or of the two carries is the carry of one addition. The same holds of borrows.

use std::collections::HashMap;

use ir::{Atom, BitOp, Builder, Op, Statement};

pub const ZERO: Atom = Atom::Const(0);
pub const ONE: Atom = Atom::Const(1);
pub const ONES: Atom = Atom::Const(u64::MAX);

/// An operation and its results.
#[derive(Clone, Copy)]
pub struct Node {
    pub op: Op,
    pub results: (Atom, Atom),
    /// A later node that has the same low word, and needs nothing that this one does not.
    pub fused: Option<u32>,
}

/// The operations so far. Equal operations are one.
pub struct Words {
    ir: Builder,
    pub input_widths: Vec<u32>,
    /// By the builder's numbering, with gaps where both results are constant.
    pub nodes: Vec<Option<Node>>,
    known: HashMap<Op, (Atom, Atom)>,
}

fn index_of(atom: Atom) -> Option<u32> {
    match atom {
        Atom::Low(index) | Atom::High(index) => Some(index),
        _ => None,
    }
}

/// All the bits that a value of at most `max` may have.
fn possible_bits(max: u64) -> u64 {
    u64::MAX.checked_shr(max.leading_zeros()).unwrap_or(0)
}

impl Words {
    pub fn new() -> Words {
        Words {
            ir: Builder::new(64),
            input_widths: Vec::new(),
            nodes: Vec::new(),
            known: HashMap::new(),
        }
    }

    pub fn input(&mut self, bits: u32) -> Atom {
        self.input_widths.push(bits);
        self.ir.input(bits)
    }

    pub fn max(&self, atom: Atom) -> u64 {
        self.ir.max(atom)
    }

    fn is_bit(&self, atom: Atom) -> bool {
        self.max(atom) == 1 && atom != ONE
    }

    fn node(&self, atom: Atom) -> Option<Node> {
        self.nodes[index_of(atom)? as usize]
    }

    /// The operation whose low result this is.
    fn low_of(&self, atom: Atom) -> Option<Op> {
        self.node(atom)
            .filter(|_| matches!(atom, Atom::Low(_)))
            .map(|node| node.op)
    }

    fn high_of(&self, atom: Atom) -> Option<Op> {
        self.node(atom)
            .filter(|_| matches!(atom, Atom::High(_)))
            .map(|node| node.op)
    }

    fn push(&mut self, op: Op) -> (Atom, Atom) {
        let op = match op {
            Op::Add(a, b, ZERO) if self.is_bit(b) => Op::Add(a, ZERO, b),
            Op::Add(a, b, ZERO) if self.is_bit(a) => Op::Add(b, ZERO, a),
            Op::Add(ZERO, b, c) => Op::Add(b, ZERO, c),
            Op::Sub(a, b, ZERO) if self.is_bit(b) => Op::Sub(a, ZERO, b),
            Op::Sub(a, b, ZERO) if a == b => return (ZERO, ZERO),
            other => other,
        };
        let commuted = match op {
            Op::Add(a, b, c) => Op::Add(b, a, c),
            Op::Mul(a, b) => Op::Mul(b, a),
            Op::Bitwise(f, a, b) => Op::Bitwise(f, b, a),
            other => other,
        };
        if let Some(&results) = self.known.get(&op).or_else(|| self.known.get(&commuted)) {
            return results;
        }
        let results = self.ir.push(op);
        let index = index_of(results.0).or(index_of(results.1));
        if let Some(index) = index.filter(|&index| index as usize >= self.nodes.len()) {
            self.nodes.resize(index as usize, None);
            self.nodes.push(Some(Node {
                op,
                results,
                fused: None,
            }));
            self.known.insert(op, results);
        }
        results
    }

    /// The bit that alone decides a value, and the value when it is 1 and when it is 0.
    fn two_values(&self, atom: Atom) -> Option<(Atom, [u64; 2])> {
        match self.low_of(atom) {
            Some(Op::Select(bit, Atom::Const(a), Atom::Const(b))) => Some((bit, [a, b])),
            _ => self.is_bit(atom).then_some((atom, [1, 0])),
        }
    }

    /// The bit of which this is the negation modulo 2^64.
    pub fn mask_bit(&self, atom: Atom) -> Option<Atom> {
        self.two_values(atom)
            .filter(|(_, values)| *values == [u64::MAX, 0])
            .map(|(bit, _)| bit)
    }

    /// The results of an operation whose operands depend on one bit alone.
    fn tabulate(&mut self, op: Op) -> Option<(Atom, Atom)> {
        let mut bit = None;
        for operand in op.operands().filter(|atom| !matches!(atom, Atom::Const(_))) {
            let (own, _) = self.two_values(operand)?;
            if *bit.get_or_insert(own) != own {
                return None;
            }
        }
        let bit = bit?;
        let [set, clear] = [0, 1].map(|side| {
            let value = |atom| {
                self.two_values(atom)
                    .map_or(self.max(atom), |(_, values)| values[side])
            };
            Statement { bits: 64, op }.evaluate(value)
        });
        let mut choose = |a, b| self.push(Op::Select(bit, Atom::Const(a), Atom::Const(b))).0;
        Some((choose(set.0, clear.0), choose(set.1, clear.1)))
    }

    fn fold(&mut self, op: Op) -> (Atom, Atom) {
        self.tabulate(op).unwrap_or_else(|| self.push(op))
    }

    /// The sum and the carry.
    pub fn add(&mut self, a: Atom, b: Atom, carry: Atom) -> (Atom, Atom) {
        self.push(Op::Add(a, b, carry))
    }

    /// The difference and the borrow.
    pub fn sub(&mut self, a: Atom, b: Atom, borrow: Atom) -> (Atom, Atom) {
        self.push(Op::Sub(a, b, borrow))
    }

    /// a + b + carry modulo 2^64.
    pub fn add_low(&mut self, a: Atom, b: Atom, carry: Atom) -> Atom {
        let merged = if carry == ZERO {
            self.merge_selects(a, b)
        } else {
            None
        };
        let found = merged.or_else(|| self.fuse_terms([(a, false), (b, false), (carry, false)]));
        found.unwrap_or_else(|| self.fold(Op::Add(a, b, carry)).0)
    }

    /// a − b − borrow modulo 2^64.
    pub fn sub_low(&mut self, a: Atom, b: Atom, borrow: Atom) -> Atom {
        let found = self.fuse_terms([(a, false), (b, true), (borrow, true)]);
        found.unwrap_or_else(|| self.fold(Op::Sub(a, b, borrow)).0)
    }

    /// A sum of terms, some negated, if two carries in it are those of one addition.
    fn fuse_terms(&mut self, given: [(Atom, bool); 3]) -> Option<Atom> {
        let mut terms = Vec::new();
        for (atom, negated) in given.into_iter().filter(|term| term.0 != ZERO) {
            match (self.mask_bit(atom), self.low_of(atom)) {
                (Some(bit), _) => terms.push((bit, !negated)),
                (_, Some(Op::Add(word, ZERO, bit))) => {
                    terms.extend([(word, negated), (bit, negated)])
                }
                (_, Some(Op::Sub(word, ZERO, bit))) => {
                    terms.extend([(word, negated), (bit, !negated)])
                }
                _ => terms.push((atom, negated)),
            }
        }
        let mut pairs = (0..terms.len()).flat_map(|i| (0..i).map(move |j| (i, j)));
        let (i, j, carry) = pairs.find_map(|(i, j)| {
            let carry = if terms[i].1 == terms[j].1 {
                self.fuse(terms[i].0, terms[j].0)?
            } else {
                return None;
            };
            Some((i, j, carry))
        })?;
        terms[i].0 = carry;
        terms.remove(j);
        terms.sort_by_key(|term| term.1);
        Some(terms.into_iter().fold(ZERO, |sum, (atom, negated)| {
            self.fold(if negated {
                Op::Sub(sum, atom, ZERO)
            } else {
                Op::Add(sum, atom, ZERO)
            })
            .0
        }))
    }

    /// The sum of two carries, if it is the carry of one operation.
    fn fuse(&mut self, a: Atom, b: Atom) -> Option<Atom> {
        let (first, second) = (a.min(b), a.max(b));
        let middle = self.node(first)?.results.0;
        let others = |terms: [Atom; 3]| {
            let position = terms.iter().position(|&term| term == middle)?;
            Some([terms[(position + 1) % 3], terms[(position + 2) % 3]])
        };
        let op = match (self.high_of(first)?, self.high_of(second)?) {
            (Op::Add(x, y, z), Op::Add(u, v, w)) => {
                let [u, v] = others([u, v, w])?;
                let [x, y, bit] = self.bit_last(&[x, y, z, u, v])?;
                Op::Add(x, y, bit)
            }
            (Op::Sub(x, y, z), Op::Sub(u, v, w)) if u == middle => {
                let [y, bit] = self.bit_last(&[y, z, v, w])?;
                Op::Sub(x, y, bit)
            }
            (Op::Add(x, y, z), Op::Sub(u, v, ZERO)) if v == middle => {
                let [y, bit] = self.bit_last(&[x, y, z])?;
                Op::Sub(u, y, bit)
            }
            _ => return None,
        };
        let (low, high) = self.push(op);
        let replaced = index_of(second)?;
        if let (Atom::Low(index), Some(node)) = (low, &mut self.nodes[replaced as usize])
            && index > replaced
        {
            node.fused = Some(index);
        }
        Some(high)
    }

    /// The N terms that are not zero, if one is at most 1. The newest such comes last.
    fn bit_last<const N: usize>(&self, terms: &[Atom]) -> Option<[Atom; N]> {
        let terms: Vec<Atom> = terms.iter().copied().filter(|&term| term != ZERO).collect();
        let mut terms: [Atom; N] = terms.try_into().ok()?;
        let position = (0..N)
            .filter(|&i| self.max(terms[i]) <= 1)
            .max_by_key(|&i| terms[i])?;
        terms[position..].rotate_left(1);
        Some(terms)
    }

    pub fn mul(&mut self, a: Atom, b: Atom) -> (Atom, Atom) {
        self.fold(Op::Mul(a, b))
    }

    pub fn mul_signed(&mut self, a: Atom, b: Atom) -> (Atom, Atom) {
        self.fold(Op::MulSigned(a, b))
    }

    /// The bit a < b.
    pub fn less(&mut self, a: Atom, b: Atom) -> Atom {
        let carry_of = |words: &Self, atom| words.node(atom).map_or(ZERO, |node| node.results.1);
        match (self.low_of(a), self.low_of(b), a, b) {
            (.., ZERO) => ZERO,
            (.., Atom::Const(limit)) if self.max(a) < limit => ONE,
            (Some(Op::Add(x, y, ZERO) | Op::Add(x, ZERO, y)), ..) if b == x || b == y => {
                carry_of(self, a)
            }
            (_, Some(Op::Sub(x, _, ZERO) | Op::Sub(x, ZERO, _)), ..) if a == x => carry_of(self, b),
            (Some(Op::Bitwise(BitOp::Xor, x, ONES)), ..) => self.add(x, b, ZERO).1,
            (_, _, ZERO, _) => self.non_zero(b),
            _ => self.fold(Op::Sub(a, b, ZERO)).1,
        }
    }

    pub fn non_zero(&mut self, a: Atom) -> Atom {
        if self.max(a) <= 1 {
            a
        } else {
            self.fold(Op::NonZero(a)).0
        }
    }

    /// The other value of a bit.
    pub fn not(&mut self, bit: Atom) -> Atom {
        self.select(bit, ZERO, ONE)
    }

    pub fn select(&mut self, bit: Atom, a: Atom, b: Atom) -> Atom {
        match self.two_values(bit) {
            Some((opposite, [0, 1])) => self.fold(Op::Select(opposite, b, a)).0,
            _ => self.fold(Op::Select(bit, a, b)).0,
        }
    }

    /// a + b, if one bit makes either the one or the other zero.
    fn merge_selects(&mut self, a: Atom, b: Atom) -> Option<Atom> {
        match (self.low_of(a)?, self.low_of(b)?) {
            (Op::Select(bit, x, ZERO), Op::Select(same, ZERO, y))
            | (Op::Select(bit, ZERO, y), Op::Select(same, x, ZERO))
                if bit == same =>
            {
                Some(self.select(bit, x, y))
            }
            _ => None,
        }
    }

    /// A bitwise operation of `word` with something that a bit switches, as a selection.
    fn masked(&mut self, f: BitOp, word: Atom, other: Atom) -> Option<Atom> {
        let Op::Select(bit, a, b) = self.low_of(other)? else {
            return None;
        };
        let possible = possible_bits(self.max(word));
        let side = |atom| match (f, atom, self.low_of(atom)) {
            (BitOp::And, Atom::Const(mask), _) if mask & possible == possible => Some(word),
            (BitOp::And, Atom::Const(mask), _) if mask & possible == 0 => Some(ZERO),
            (BitOp::Xor, ZERO, _) => Some(word),
            (BitOp::Xor, _, Some(Op::Bitwise(BitOp::Xor, x, y))) if x == word => Some(y),
            (BitOp::Xor, _, Some(Op::Bitwise(BitOp::Xor, x, y))) if y == word => Some(x),
            _ => None,
        };
        let (a, b) = (side(a)?, side(b)?);
        Some(self.select(bit, a, b))
    }

    pub fn bitwise(&mut self, f: BitOp, a: Atom, b: Atom) -> Atom {
        let (a, b) = if matches!(a, Atom::Const(_)) {
            (b, a)
        } else {
            (a, b)
        };
        if let Some((low, _)) = self.tabulate(Op::Bitwise(f, a, b)) {
            return low;
        }
        let found = match (f, b) {
            (BitOp::Xor, _) if a == b => Some(ZERO),
            _ if a == b => Some(a),
            (BitOp::And, Atom::Const(mask)) if mask == possible_bits(mask) => {
                Some(self.low_bits(a, mask.count_ones()))
            }
            (BitOp::And, _) => None,
            _ => self.fuse(a, b).or_else(|| self.merge_selects(a, b)),
        };
        let found = found
            .or_else(|| self.masked(f, a, b))
            .or_else(|| self.masked(f, b, a));
        found.unwrap_or_else(|| self.push(Op::Bitwise(f, a, b)).0)
    }

    /// a modulo 2^k, for any k.
    pub fn low_bits(&mut self, a: Atom, k: u32) -> Atom {
        if k >= 64 || self.max(a) >> k == 0 {
            return a;
        }
        match self.low_of(a) {
            _ if k == 0 => ZERO,
            Some(Op::Split(whole, _)) => self.low_bits(whole, k),
            Some(Op::Sar(raised, j)) if k <= 64 - j => match self.low_of(raised) {
                Some(Op::Shl(narrow, i)) if i == j => self.low_bits(narrow, k),
                _ => self.fold(Op::Split(a, k)).0,
            },
            _ => self.fold(Op::Split(a, k)).0,
        }
    }

    /// For any k.
    pub fn shl(&mut self, a: Atom, k: u32) -> Atom {
        match k {
            0 => a,
            64.. => ZERO,
            _ => self.fold(Op::Shl(a, k)).0,
        }
    }

    /// For any k.
    pub fn shr(&mut self, a: Atom, k: u32) -> Atom {
        match k {
            0 => a,
            64.. => ZERO,
            _ => self.fold(Op::Split(a, k)).1,
        }
    }

    /// For k < 64.
    pub fn sar(&mut self, a: Atom, k: u32) -> Atom {
        match self.low_of(a) {
            _ if k == 0 || self.max(a) >> 63 == 0 => self.shr(a, k),
            Some(Op::Sar(whole, j)) => self.fold(Op::Sar(whole, (j + k).min(63))).0,
            _ => self.fold(Op::Sar(a, k)).0,
        }
    }

    /// (a modulo 2^k) + 2^k·b modulo 2^64, for any k.
    pub fn join(&mut self, a: Atom, b: Atom, k: u32) -> Atom {
        match (a, b, k) {
            (ZERO, ..) | (.., 0) => self.shl(b, k),
            (_, ZERO, _) | (.., 64..) => self.low_bits(a, k),
            _ => self.fold(Op::Join(a, b, k)).0,
        }
    }

    /// The word whose value as a signed number is that of the low `bits` of a, which has no others.
    pub fn sign_extend(&mut self, a: Atom, bits: u32) -> Atom {
        if self.max(a) >> (bits - 1) == 0 {
            return a;
        }
        let raised = self.shl(a, 64 - bits);
        self.sar(raised, 64 - bits)
    }
}
