//! Integers of any width, as words.

use llvm::{Binary, Predicate};

use super::builder::{Builder, ones};
use crate::program::{Arithmetic, Bitwise, Condition, Op, Shift, Var};

/// An integer in the smallest word that holds it, or in several of 8 bytes, from the lowest. The
/// bits beyond its width are zero.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Number {
    pub words: Vec<Var>,
    pub bits: usize,
}

impl Number {
    /// The size of each word, and their count.
    pub fn layout(bits: usize) -> (usize, usize) {
        (
            bits.div_ceil(8).next_power_of_two().min(8),
            bits.div_ceil(64),
        )
    }

    pub fn of(word: Var, bits: usize) -> Number {
        Number {
            words: vec![word],
            bits,
        }
    }
}

impl Builder {
    /// A constant, from its words.
    pub fn number(&mut self, bits: usize, words: &[u64]) -> Number {
        let (size, count) = Number::layout(bits);
        let word = |at: usize| self.word(size, words.get(at).unwrap_or(&0) & ones(bits - 64 * at));
        Number {
            words: (0..count).map(word).collect(),
            bits,
        }
    }

    /// The value of a constant below 2^64.
    pub fn small(&self, a: &Number) -> Option<u64> {
        self.program.word(a.words[0]).filter(|_| {
            a.words[1..]
                .iter()
                .all(|&word| self.program.is_all(word, 0))
        })
    }

    /// Clears the bits beyond the width.
    pub fn wrap(&mut self, mut words: Vec<Var>, bits: usize) -> Number {
        let top = words.len() - 1;
        let mask = self.word(self.size(words[top]), ones(bits - 64 * top));
        words[top] = self.bitwise(Bitwise::And, words[top], mask);
        Number { words, bits }
    }

    /// The words, with the bits beyond the width set to the sign.
    fn signed_words(&mut self, a: &Number) -> Vec<Var> {
        let (mut words, (size, count)) = (a.words.clone(), Number::layout(a.bits));
        let spare = 8 * size * count - a.bits;
        let raised = self.shift(Shift::Left, size, words[count - 1], spare);
        words[count - 1] = self.shift(Shift::Signed, size, raised, spare);
        words
    }

    /// Truncates or extends.
    pub fn convert(&mut self, a: &Number, bits: usize, signed: bool) -> Number {
        let (size, count) = Number::layout(bits);
        if signed && a.bits == 1 {
            let (zero, bit) = (self.number(bits, &[]), self.convert(a, bits, false));
            return self.add(true, &zero, &bit);
        }
        let mut words = if signed && bits > a.bits {
            self.signed_words(a)
        } else {
            a.words.clone()
        };
        words[0] = if signed {
            self.sign_extend(words[0], size)
        } else {
            self.resize(words[0], size)
        };
        let top = words[words.len() - 1];
        let fill = if signed && count > words.len() {
            self.shift(Shift::Signed, 8, top, 63)
        } else {
            self.word(size, 0)
        };
        words.resize(count, fill);
        if signed || bits < a.bits {
            self.wrap(words, bits)
        } else {
            Number { words, bits }
        }
    }

    /// `None` for a division of more than one word.
    pub fn number_binary(&mut self, op: Binary, a: &Number, b: &Number) -> Option<Number> {
        let mut bitwise = |kind| {
            let words = a
                .words
                .iter()
                .zip(&b.words)
                .map(|(&a, &b)| self.bitwise(kind, a, b));
            Some(Number {
                words: words.collect(),
                bits: a.bits,
            })
        };
        Some(match op {
            Binary::And => return bitwise(Bitwise::And),
            Binary::Or => return bitwise(Bitwise::Or),
            Binary::Xor => return bitwise(Bitwise::Xor),
            Binary::Add | Binary::Sub => self.add(op == Binary::Sub, a, b),
            Binary::Mul => self.multiply(a, b),
            Binary::Shl => self.shift_by(Shift::Left, a, b),
            Binary::LShr => self.shift_by(Shift::Right, a, b),
            Binary::AShr => self.shift_by(Shift::Signed, a, b),
            _ if a.bits > 64 => return None,
            Binary::UDiv | Binary::URem => self.divide(false, op == Binary::URem, a, b),
            Binary::SDiv | Binary::SRem => self.divide(true, op == Binary::SRem, a, b),
        })
    }

    fn add_words(&mut self, subtracts: bool, a: &[Var], b: &[Var]) -> Vec<Var> {
        let is_zero = |word| self.program.is_all(word, 0);
        match (a, b) {
            (&[a], &[b]) => vec![self.arithmetic(
                if subtracts {
                    Arithmetic::Sub
                } else {
                    Arithmetic::Add
                },
                a,
                b,
            )],
            _ if is_zero(b[0]) => {
                [vec![a[0]], self.add_words(subtracts, &a[1..], &b[1..])].concat()
            }
            _ if is_zero(a[0]) && !subtracts => self.add_words(false, b, a),
            _ => self.chain(subtracts, a, b, None).0,
        }
    }

    fn add(&mut self, subtracts: bool, a: &Number, b: &Number) -> Number {
        let words = self.add_words(subtracts, &a.words, &b.words);
        self.wrap(words, a.bits)
    }

    /// Whether two words are a signed word and its extension.
    fn is_signed_word(&self, words: &[Var]) -> bool {
        let &[value, high] = words else { return false };
        match (self.program.word(value), self.program.word(high)) {
            (Some(low), Some(high)) => high == (low as i64 >> 63) as u64,
            _ => {
                *self.program.op(high)
                    == Op::Shift {
                        kind: Shift::Signed,
                        lane: 8,
                        value,
                        bits: 63,
                    }
            }
        }
    }

    fn multiply(&mut self, a: &Number, b: &Number) -> Number {
        if self.is_signed_word(&a.words) && self.is_signed_word(&b.words) {
            let halves = [Arithmetic::Mul, Arithmetic::MulHighSigned]
                .map(|half| self.arithmetic(half, a.words[0], b.words[0]));
            return self.wrap(halves.into(), a.bits);
        }
        let (count, zero) = (a.words.len(), self.number(a.bits, &[]).words);
        let mut sum = zero.clone();
        for (i, j) in (0..count).flat_map(|i| (0..count - i).map(move |j| (i, j))) {
            let mut product = zero.clone();
            for (word, half) in product[i + j..]
                .iter_mut()
                .zip([Arithmetic::Mul, Arithmetic::MulHigh])
            {
                *word = self.arithmetic(half, a.words[i], b.words[j]);
            }
            sum = if (i, j) == (0, 0) {
                product
            } else {
                self.add_words(false, &sum, &product)
            };
        }
        self.wrap(sum, a.bits)
    }

    /// Shifts by fewer bits than the width.
    pub fn shift_number(&mut self, kind: Shift, a: &Number, bits: usize) -> Number {
        let mut words = if kind == Shift::Signed {
            self.signed_words(a)
        } else {
            a.words.clone()
        };
        let (size, count) = Number::layout(a.bits);
        let (skipped, rest) = (bits / 64, bits % 64);
        let outermost = if kind == Shift::Left {
            words[0]
        } else {
            words[count - 1]
        };
        let mut shifted = vec![self.shift(kind, size, outermost, rest)];
        if kind == Shift::Left {
            shifted
                .extend((1..count - skipped).map(|at| self.funnel(words[at], words[at - 1], rest)));
            words = [vec![self.word(size, 0); skipped], shifted].concat();
        } else {
            shifted.extend(
                (skipped..count - 1)
                    .rev()
                    .map(|at| self.funnel(words[at + 1], words[at], 64 - rest)),
            );
            shifted.reverse();
            let fill = if kind == Shift::Signed && skipped > 0 {
                self.shift(kind, 8, outermost, 63)
            } else {
                self.word(size, 0)
            };
            words = [shifted, vec![fill; skipped]].concat();
        }
        if kind == Shift::Right {
            Number {
                words,
                bits: a.bits,
            }
        } else {
            self.wrap(words, a.bits)
        }
    }

    /// A count beyond the width gives poison, so any result will do for it.
    fn shift_by(&mut self, kind: Shift, a: &Number, count: &Number) -> Number {
        if let Some(bits) = self.small(count) {
            return self.shift_number(kind, a, bits as usize % a.bits);
        }
        let count = count.words[0];
        if a.bits <= 64 {
            let wide = self.convert(a, a.bits.next_power_of_two().max(32), kind == Shift::Signed);
            let shifted = self.op(wide.bits / 8, Op::ShiftBy(kind, wide.words[0], count));
            return self.convert(&Number::of(shifted, wide.bits), a.bits, false);
        }
        let mut result = a.clone();
        for bits in (0..)
            .map(|power| 1 << power)
            .take_while(|&bits| bits < a.bits)
        {
            let (mask, zero) = (self.word(8, bits as u64), self.word(8, 0));
            let bit = self.bitwise(Bitwise::And, count, mask);
            let is_set = self.op(1, Op::Compare(Condition::Ne, bit, zero));
            let shifted = self.shift_number(kind, &result, bits);
            result = self.select_number(is_set, &shifted, &result);
        }
        result
    }

    pub fn select_number(&mut self, condition: Var, yes: &Number, no: &Number) -> Number {
        let words = yes
            .words
            .iter()
            .zip(&no.words)
            .map(|(&yes, &no)| self.select_word(condition, yes, no));
        Number {
            words: words.collect(),
            bits: yes.bits,
        }
    }

    fn divide(&mut self, signed: bool, remainder: bool, a: &Number, b: &Number) -> Number {
        let Some(divisor) = self.small(b).filter(|&divisor| divisor != 0) else {
            let bits = a.bits.next_power_of_two().max(32);
            let [dividend, divisor] =
                [a, b].map(|number| self.convert(number, bits, signed).words[0]);
            let result = self.op(
                bits / 8,
                Op::Divide {
                    signed,
                    remainder,
                    dividend,
                    divisor,
                },
            );
            return self.convert(&Number::of(result, bits), a.bits, false);
        };
        // A divide instruction would be slow, and its time would depend on the dividend.
        let wide = self.convert(a, 64, signed).words[0];
        let quotient = if signed {
            let divisor = (divisor << (64 - a.bits)) as i64 >> (64 - a.bits);
            let (sign, other) = (
                self.shift(Shift::Signed, 8, wide, 63),
                self.word(8, (divisor >> 63) as u64),
            );
            let magnitude = self.negate_if(sign, wide);
            let (quotient, sign) = (
                self.quotient(magnitude, a.bits, divisor.unsigned_abs()),
                self.bitwise(Bitwise::Xor, sign, other),
            );
            self.negate_if(sign, quotient)
        } else {
            self.quotient(wide, a.bits, divisor)
        };
        let quotient = self.convert(&Number::of(quotient, 64), a.bits, false);
        if !remainder {
            return quotient;
        }
        let multiple = self.multiply(&quotient, b);
        self.add(true, a, &multiple)
    }

    fn negate_if(&mut self, mask: Var, word: Var) -> Var {
        let flipped = self.bitwise(Bitwise::Xor, word, mask);
        self.arithmetic(Arithmetic::Sub, flipped, mask)
    }

    /// Divides a word below 2^bits (Granlund and Montgomery, 1994, theorem 4.2 and figure 4.1).
    fn quotient(&mut self, word: Var, bits: usize, divisor: u64) -> Var {
        if divisor.is_power_of_two() {
            return self.shift(Shift::Right, 8, word, divisor.ilog2() as usize);
        }
        if bits <= 32 {
            let inverse = self.word(8, u64::MAX / divisor + 1);
            return self.arithmetic(Arithmetic::MulHigh, word, inverse);
        }
        let length = divisor.ilog2() + 1;
        let excess = (1u128 << length) - u128::from(divisor);
        let inverse = self.word(8, ((excess << 64) / u128::from(divisor) + 1) as u64);
        let high = self.arithmetic(Arithmetic::MulHigh, word, inverse);
        let rest = self.arithmetic(Arithmetic::Sub, word, high);
        let half = self.shift(Shift::Right, 8, rest, 1);
        let sum = self.arithmetic(Arithmetic::Add, half, high);
        self.shift(Shift::Right, 8, sum, length as usize - 1)
    }

    /// A byte that is 0 or 1.
    pub fn compare_numbers(&mut self, predicate: Predicate, a: &Number, b: &Number) -> Var {
        use Predicate::{Eq, Ne, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};
        let signed = matches!(predicate, Slt | Sle | Sgt | Sge);
        let [mut a, mut b] = [a, b].map(|number| {
            if signed {
                self.signed_words(number)
            } else {
                number.words.clone()
            }
        });
        let condition = match predicate {
            Eq => Condition::E,
            Ne => Condition::Ne,
            Ult => Condition::B,
            Ule => Condition::Be,
            Ugt => Condition::A,
            Uge => Condition::Ae,
            Slt => Condition::L,
            Sle => Condition::Le,
            Sgt => Condition::G,
            Sge => Condition::Ge,
        };
        let top = a.len() - 1;
        if top == 0 {
            return self.op(1, Op::Compare(condition, a[0], b[0]));
        }
        if matches!(predicate, Eq | Ne) {
            let zero = self.word(8, 0);
            let differences = a.iter().zip(&b).fold(zero, |all, (&a, &b)| {
                let difference = self.bitwise(Bitwise::Xor, a, b);
                self.bitwise(Bitwise::Or, all, difference)
            });
            return self.op(1, Op::Compare(condition, differences, zero));
        }
        let sign = self.word(8, u64::from(signed) << 63);
        (a[top], b[top]) = (
            self.bitwise(Bitwise::Xor, a[top], sign),
            self.bitwise(Bitwise::Xor, b[top], sign),
        );
        if matches!(predicate, Ugt | Sgt | Ule | Sle) {
            std::mem::swap(&mut a, &mut b);
        }
        let is_less = self.chain(true, &a, &b, None).1;
        let negation = self.word(1, matches!(predicate, Ule | Sle | Uge | Sge).into());
        self.bitwise(Bitwise::Xor, is_less, negation)
    }
}
