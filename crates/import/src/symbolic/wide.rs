//! LLVM's integers of any width, as words from the least significant. Bits above the width are zero.

use ir::{Atom, BitOp};
use llvm::Predicate;

use super::words::{ONE, ONES, Words, ZERO};

/// An integer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Int {
    pub bits: u32,
    pub words: Vec<Atom>,
}

impl Int {
    /// A word that is known to fit the width.
    pub fn of(bits: u32, word: Atom) -> Int {
        let mut words = vec![word];
        words.resize(bits.div_ceil(64) as usize, ZERO);
        Int { bits, words }
    }

    /// A constant, modulo 2^bits.
    pub fn constant(bits: u32, value: u128) -> Int {
        let value = if bits < 128 {
            value & ((1 << bits) - 1)
        } else {
            value
        };
        let mut words = vec![Atom::Const(value as u64), Atom::Const((value >> 64) as u64)];
        words.resize(bits.div_ceil(64) as usize, ZERO);
        Int { bits, words }
    }

    /// The value, if it is a constant below 2^128.
    pub fn known(&self) -> Option<u128> {
        self.words
            .iter()
            .rev()
            .try_fold(0u128, |value, word| match word {
                Atom::Const(word) if value >> 64 == 0 => Some(value << 64 | u128::from(*word)),
                _ => None,
            })
    }

    /// The value in two's complement, if it is a constant of at most 128 bits.
    pub fn known_signed(&self) -> Option<i128> {
        let spare = 128u32.checked_sub(self.bits)?;
        Some((self.known()? << spare) as i128 >> spare)
    }

    /// The bits in the last word.
    fn top_bits(&self) -> u32 {
        (self.bits - 1) % 64 + 1
    }

    fn top(&self) -> Atom {
        self.words[self.words.len() - 1]
    }
}

impl Words {
    /// The low `bits` of these words.
    pub fn wrap(&mut self, bits: u32, mut words: Vec<Atom>) -> Int {
        words.resize(bits.div_ceil(64) as usize, ZERO);
        let last = words.len() - 1;
        words[last] = self.low_bits(words[last], (bits - 1) % 64 + 1);
        Int { bits, words }
    }

    /// Truncates or extends.
    pub fn resize(&mut self, a: &Int, bits: u32, signed: bool) -> Int {
        let mut words = a.words.clone();
        if signed && bits > a.bits {
            let top = self.sign_extend(a.top(), a.top_bits());
            words[a.words.len() - 1] = top;
            words.resize(bits.div_ceil(64) as usize, self.sar(top, 63));
        }
        self.wrap(bits, words)
    }

    pub fn sign_bit(&mut self, a: &Int) -> Atom {
        self.shr(a.top(), a.top_bits() - 1)
    }

    /// The magnitude of a number of several words that is a small negative constant, or minus a bit.
    fn negated(&self, a: &Int) -> Option<Int> {
        let (low, rest) = a.words.split_first().filter(|(_, rest)| !rest.is_empty())?;
        let magnitude = match *low {
            Atom::Const(low) if low != 0 && rest.iter().all(|&word| word == ONES) => {
                Atom::Const(low.wrapping_neg())
            }
            low if rest.iter().all(|&word| word == low) => self.mask_bit(low)?,
            _ => return None,
        };
        Some(Int::of(a.bits, magnitude))
    }

    fn chain(&mut self, a: &Int, b: &Int, subtract: bool) -> Int {
        let (mut words, mut carry) = (Vec::new(), ZERO);
        for (&x, &y) in a.words.iter().zip(&b.words).take(a.words.len() - 1) {
            let word;
            (word, carry) = if subtract {
                self.sub(x, y, carry)
            } else {
                self.add(x, y, carry)
            };
            words.push(word);
        }
        words.push(if subtract {
            self.sub_low(a.top(), b.top(), carry)
        } else {
            self.add_low(a.top(), b.top(), carry)
        });
        self.wrap(a.bits, words)
    }

    pub fn sum(&mut self, a: &Int, b: &Int) -> Int {
        match (self.negated(a), self.negated(b)) {
            (_, Some(b)) => self.chain(a, &b, true),
            (Some(a), _) => self.chain(b, &a, true),
            _ => self.chain(a, b, false),
        }
    }

    pub fn difference(&mut self, a: &Int, b: &Int) -> Int {
        match self.negated(b) {
            Some(b) => self.chain(a, &b, false),
            None => self.chain(a, b, true),
        }
    }

    pub fn product(&mut self, a: &Int, b: &Int) -> Int {
        for (a, b) in [(a, b), (b, a)] {
            if let Some(power) = b.known().filter(|b| b.is_power_of_two()) {
                return self.shift_left(a, power.ilog2());
            }
        }
        if let ([x, x_high], [y, y_high]) = (&a.words[..], &b.words[..])
            && (*x_high, *y_high) != (ZERO, ZERO)
            && (*x_high, *y_high) == (self.sar(*x, 63), self.sar(*y, 63))
        {
            let (low, high) = self.mul_signed(*x, *y);
            return self.wrap(a.bits, vec![low, high]);
        }
        let whole = 64 * a.words.len() as u32;
        let mut total = Int::of(whole, ZERO);
        for (i, &x) in a.words.iter().enumerate() {
            for (j, &y) in b.words.iter().enumerate().take(a.words.len() - i) {
                let (low, high) = self.mul(x, y);
                let term = self.wrap(whole, [vec![ZERO; i + j], vec![low, high]].concat());
                total = self.chain(&total, &term, false);
            }
        }
        self.wrap(a.bits, total.words)
    }

    /// a / divisor, for a of at most 64 bits, by Granlund and Montgomery's multiplication.
    pub fn quotient(&mut self, a: &Int, divisor: u64) -> Int {
        if divisor.is_power_of_two() {
            return self.shift_right(a, divisor.ilog2(), false);
        }
        let (length, divisor) = (divisor.ilog2() + 1, u128::from(divisor));
        let reciprocal = (((1 << length) - divisor) << 64) / divisor + 1;
        let estimate = self.mul(a.words[0], Atom::Const(reciprocal as u64)).1;
        let rest = self.sub_low(a.words[0], estimate, ZERO);
        let half = self.shr(rest, 1);
        let sum = self.add_low(estimate, half, ZERO);
        let quotient = self.shr(sum, length - 1);
        self.wrap(a.bits, vec![quotient])
    }

    /// −a if the bit is 1, and else a.
    pub fn negate_if(&mut self, bit: Atom, a: &Int) -> Int {
        let negative = self.difference(&Int::of(a.bits, ZERO), a);
        self.choose(bit, &negative, a)
    }

    pub fn logic(&mut self, f: BitOp, a: &Int, b: &Int) -> Int {
        let words = a
            .words
            .iter()
            .zip(&b.words)
            .map(|(&x, &y)| self.bitwise(f, x, y))
            .collect();
        Int {
            bits: a.bits,
            words,
        }
    }

    pub fn choose(&mut self, bit: Atom, a: &Int, b: &Int) -> Int {
        let words = a
            .words
            .iter()
            .zip(&b.words)
            .map(|(&x, &y)| self.select(bit, x, y))
            .collect();
        Int {
            bits: a.bits,
            words,
        }
    }

    /// The low word of (low + 2^64·high) / 2^k, for k up to 64.
    pub fn funnel(&mut self, low: Atom, high: Atom, k: u32) -> Atom {
        let kept = self.shr(low, k);
        self.join(kept, high, 64 - k)
    }

    pub fn shift_left(&mut self, a: &Int, k: u32) -> Int {
        let padded = [vec![ZERO; k as usize / 64 + 1], a.words.clone()].concat();
        let words = padded
            .windows(2)
            .take(a.words.len())
            .map(|pair| self.funnel(pair[0], pair[1], 64 - k % 64))
            .collect();
        self.wrap(a.bits, words)
    }

    /// For k below the width.
    pub fn shift_right(&mut self, a: &Int, k: u32, signed: bool) -> Int {
        let whole = self.resize(a, 64 * a.words.len() as u32, signed);
        let kept = &whole.words[k as usize / 64..];
        let mut words: Vec<Atom> = kept
            .windows(2)
            .map(|pair| self.funnel(pair[0], pair[1], k % 64))
            .collect();
        if signed {
            words.push(self.sar(whole.top(), k % 64));
            words.resize(a.words.len(), self.sar(whole.top(), 63));
        } else {
            words.push(self.shr(whole.top(), k % 64));
        }
        self.wrap(a.bits, words)
    }

    /// The low half of `high` and `low` side by side, shifted right by k, which is at most the width.
    pub fn double_shift(&mut self, high: &Int, low: &Int, k: u32) -> Int {
        if k == 0 || k == low.bits {
            return if k == 0 { low } else { high }.clone();
        }
        let (high, low) = (
            self.shift_left(high, low.bits - k),
            self.shift_right(low, k, false),
        );
        self.logic(BitOp::Or, &high, &low)
    }

    pub fn differs(&mut self, a: &Int, b: &Int) -> Atom {
        let apart = self.logic(BitOp::Xor, a, b);
        let any = apart
            .words
            .into_iter()
            .fold(ZERO, |any, word| self.bitwise(BitOp::Or, any, word));
        self.non_zero(any)
    }

    fn below(&mut self, a: &Int, b: &Int) -> Atom {
        let first = self.less(a.words[0], b.words[0]);
        let rest = a.words.iter().zip(&b.words).skip(1);
        rest.fold(first, |borrow, (&x, &y)| {
            if x == y {
                borrow
            } else {
                self.sub(x, y, borrow).1
            }
        })
    }

    fn below_signed(&mut self, a: &Int, b: &Int) -> Atom {
        let (a_sign, b_sign) = (self.sign_bit(a), self.sign_bit(b));
        if b.known() == Some(0) {
            return a_sign;
        }
        if a.known_signed() == Some(-1) {
            return self.not(b_sign);
        }
        if a_sign == b_sign {
            return self.below(a, b);
        }
        let sign = self.shift_left(&Int::of(a.bits, ONE), a.bits - 1);
        let (a, b) = (
            self.logic(BitOp::Xor, a, &sign),
            self.logic(BitOp::Xor, b, &sign),
        );
        self.below(&a, &b)
    }

    pub fn compare(&mut self, predicate: Predicate, a: &Int, b: &Int) -> Atom {
        use Predicate::{Eq, Ne, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};
        let bit = match predicate {
            Eq | Ne => self.differs(a, b),
            Ult | Uge => self.below(a, b),
            Ugt | Ule => self.below(b, a),
            Slt | Sge => self.below_signed(a, b),
            Sgt | Sle => self.below_signed(b, a),
        };
        if matches!(predicate, Eq | Uge | Ule | Sge | Sle) {
            self.not(bit)
        } else {
            bit
        }
    }
}
