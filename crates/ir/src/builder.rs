//! Builds word programs, folding constants and dropping what no output needs.
//!
//! The builder keeps an upper bound for every value. A result whose bound is 0 becomes the constant
//! 0, so a template may thread a carry everywhere and pay only where one can occur. Statements keep
//! the order in which they were asked for, which the back end takes as its first schedule. Equal
//! statements are not merged: recomputing a flag is often cheaper than keeping it.

use crate::{Atom, BitOp, Op, Program, Statement};

const ZERO: Atom = Atom::Const(0);

/// A word program under construction.
///
/// ```
/// use limbsmith_ir::{Atom, Builder};
///
/// let mut ir = Builder::new(64);
/// let (a, b) = (ir.input(32), ir.input(32));
/// let (low, high) = ir.mul(a, b);
/// assert_eq!(high, Atom::Const(0));
/// assert_eq!(ir.finish(vec![low]).run(&[6, 7]), [42]);
/// ```
#[derive(Clone, Debug)]
pub struct Builder {
    bits: u32,
    program: Program,
    input_max: Vec<u64>,
    result_max: Vec<(u64, u64)>,
}

impl Builder {
    /// An empty program whose statements work on words of `bits` bits.
    pub fn new(bits: u32) -> Self {
        assert!((1..=64).contains(&bits), "a word has 1 to 64 bits");
        Self {
            bits,
            program: Program::default(),
            input_max: Vec::new(),
            result_max: Vec::new(),
        }
    }

    /// The word size.
    pub fn bits(&self) -> u32 {
        self.bits
    }

    /// The largest word.
    pub fn word_max(&self) -> u64 {
        ones(self.bits)
    }

    /// Runs `build` at another word size.
    pub fn at<T>(&mut self, bits: u32, build: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.bits, bits);
        let result = build(self);
        self.bits = outer;
        result
    }

    /// Declares the next input, of `width` bits.
    pub fn input(&mut self, width: u32) -> Atom {
        self.program.inputs.push(width);
        self.input_max.push(ones(width));
        Atom::Input(self.input_max.len() as u32 - 1)
    }

    /// An upper bound of a value.
    pub fn max(&self, atom: Atom) -> u64 {
        match atom {
            Atom::Const(c) => c,
            Atom::Input(i) => self.input_max[i as usize],
            Atom::Low(i) => self.result_max[i as usize].0,
            Atom::High(i) => self.result_max[i as usize].1,
        }
    }

    /// Records a bound that intervals cannot see, and returns the value to use from now on.
    ///
    /// Nothing trusts the claim: a false one gives a program that fails its proof.
    pub fn assume_at_most(&mut self, atom: Atom, max: u64) -> Atom {
        let known = match atom {
            Atom::Const(_) => return atom,
            Atom::Input(i) => &mut self.input_max[i as usize],
            Atom::Low(i) => &mut self.result_max[i as usize].0,
            Atom::High(i) => &mut self.result_max[i as usize].1,
        };
        *known = max.min(*known);
        if *known == 0 { ZERO } else { atom }
    }

    /// Appends an operation, unless it folds, and returns its low and high results.
    pub fn push(&mut self, op: Op) -> (Atom, Atom) {
        let bits = self.bits;
        assert!(
            op.operands().all(|atom| self.max(atom) <= ones(bits)),
            "the operands of {op:?} fit in {bits} bits"
        );
        let statement = Statement { bits, op };
        if op.operands().all(|atom| matches!(atom, Atom::Const(_))) {
            let (low, high) = statement.evaluate(|atom| self.max(atom));
            return (Atom::Const(low), Atom::Const(high));
        }
        if let Some(results) = self.identity(op) {
            return results;
        }
        let index = self.program.statements.len() as u32;
        let (low_max, high_max) = self.bounds(op);
        self.program.statements.push(statement);
        self.result_max.push((low_max, high_max));
        let unless_zero = |max, atom| if max == 0 { ZERO } else { atom };
        (
            unless_zero(low_max, Atom::Low(index)),
            unless_zero(high_max, Atom::High(index)),
        )
    }

    /// The sum and carry of a + b + carry.
    pub fn add(&mut self, a: Atom, b: Atom, carry: Atom) -> (Atom, Atom) {
        assert!(self.max(carry) <= 1, "a carry is a bit");
        self.push(Op::Add(a, b, carry))
    }

    /// The difference and borrow of a − b − borrow.
    pub fn sub(&mut self, a: Atom, b: Atom, borrow: Atom) -> (Atom, Atom) {
        assert!(self.max(borrow) <= 1, "a borrow is a bit");
        self.push(Op::Sub(a, b, borrow))
    }

    /// The low and high words of a·b.
    pub fn mul(&mut self, a: Atom, b: Atom) -> (Atom, Atom) {
        self.push(Op::Mul(a, b))
    }

    /// The low and high words of a·b, in two's complement.
    pub fn mul_signed(&mut self, a: Atom, b: Atom) -> (Atom, Atom) {
        self.push(Op::MulSigned(a, b))
    }

    /// a mod 2^k and a / 2^k, for any k.
    pub fn split(&mut self, a: Atom, k: u32) -> (Atom, Atom) {
        match k {
            0 => (ZERO, a),
            _ if k >= self.bits => (a, ZERO),
            _ => self.push(Op::Split(a, k)),
        }
    }

    /// The word (a mod 2^k) + 2^k·b, for any k.
    pub fn join(&mut self, a: Atom, b: Atom, k: u32) -> Atom {
        match k {
            0 => b,
            _ if k >= self.bits => a,
            _ => self.push(Op::Join(a, b, k)).0,
        }
    }

    /// The word a·2^k, for any k.
    pub fn shl(&mut self, a: Atom, k: u32) -> Atom {
        match k {
            0 => a,
            _ if k >= self.bits => ZERO,
            _ => self.push(Op::Shl(a, k)).0,
        }
    }

    /// a / 2^k, for any k.
    pub fn shr(&mut self, a: Atom, k: u32) -> Atom {
        self.split(a, k).1
    }

    /// a / 2^k in two's complement, for k below the word size.
    pub fn sar(&mut self, a: Atom, k: u32) -> Atom {
        assert!(k < self.bits, "a shift count is below the word size");
        if k == 0 {
            a
        } else {
            self.push(Op::Sar(a, k)).0
        }
    }

    /// The bitwise conjunction.
    pub fn and(&mut self, a: Atom, b: Atom) -> Atom {
        self.push(Op::Bitwise(BitOp::And, a, b)).0
    }

    /// The bitwise disjunction.
    pub fn or(&mut self, a: Atom, b: Atom) -> Atom {
        self.push(Op::Bitwise(BitOp::Or, a, b)).0
    }

    /// The bitwise exclusive or.
    pub fn xor(&mut self, a: Atom, b: Atom) -> Atom {
        self.push(Op::Bitwise(BitOp::Xor, a, b)).0
    }

    /// a if the bit is 1, and b if it is 0.
    pub fn select(&mut self, bit: Atom, a: Atom, b: Atom) -> Atom {
        assert!(self.max(bit) <= 1, "a condition is a bit");
        self.push(Op::Select(bit, a, b)).0
    }

    /// The bit a ≠ 0.
    pub fn non_zero(&mut self, a: Atom) -> Atom {
        self.push(Op::NonZero(a)).0
    }

    /// Appends another program's statements, applied to `inputs`, and returns its outputs.
    pub fn inline(&mut self, program: &Program, inputs: &[Atom]) -> Vec<Atom> {
        let rename = |results: &[(Atom, Atom)], atom| match atom {
            Atom::Const(_) => atom,
            Atom::Input(i) => inputs[i as usize],
            Atom::Low(i) => results[i as usize].0,
            Atom::High(i) => results[i as usize].1,
        };
        let mut results = Vec::with_capacity(program.statements.len());
        for statement in &program.statements {
            let op = statement.op.map(|atom| rename(&results, atom));
            results.push(self.at(statement.bits, |ir| ir.push(op)));
        }
        let outputs = program.outputs.iter();
        outputs.map(|&atom| rename(&results, atom)).collect()
    }

    /// The program with these outputs, without the statements that they do not need.
    pub fn finish(self, outputs: Vec<Atom>) -> Program {
        let Program {
            inputs, statements, ..
        } = self.program;
        let mut live = vec![false; statements.len()];
        let mark = |live: &mut [bool], atom| {
            if let Atom::Low(i) | Atom::High(i) = atom {
                live[i as usize] = true;
            }
        };
        outputs.iter().for_each(|&atom| mark(&mut live, atom));
        for (index, statement) in statements.iter().enumerate().rev() {
            if live[index] {
                let operands = statement.op.operands();
                operands.for_each(|atom| mark(&mut live, atom));
            }
        }

        let count_before = |count: &mut u32, &is_live: &bool| {
            Some(std::mem::replace(count, *count + u32::from(is_live)))
        };
        let new_index: Vec<u32> = live.iter().scan(0, count_before).collect();
        let rename = |atom| match atom {
            Atom::Low(i) => Atom::Low(new_index[i as usize]),
            Atom::High(i) => Atom::High(new_index[i as usize]),
            other => other,
        };
        let kept = statements
            .iter()
            .zip(&live)
            .filter(|(_, is_live)| **is_live);
        let renamed = kept.map(|(&Statement { bits, op }, _)| Statement {
            bits,
            op: op.map(rename),
        });
        Program {
            inputs,
            statements: renamed.collect(),
            outputs: outputs.into_iter().map(rename).collect(),
        }
    }

    /// Whether a value is a bit by its making. The checker wants this of carries and conditions, and
    /// takes no bound that was only assumed.
    fn is_carry(&self, atom: Atom) -> bool {
        let op = |i: u32| self.program.statements[i as usize].op;
        match atom {
            Atom::Const(c) => c <= 1,
            Atom::Input(i) => self.program.inputs[i as usize] == 1,
            Atom::Low(i) => matches!(op(i), Op::NonZero(_) | Op::Split(_, 1)),
            Atom::High(i) => matches!(op(i), Op::Add(..) | Op::Sub(..)),
        }
    }

    /// The results of an operation that only passes an operand on.
    fn identity(&self, op: Op) -> Option<(Atom, Atom)> {
        use Atom::Const;
        let all_ones = self.word_max();
        let low = match op {
            Op::Add(a, ZERO, ZERO) | Op::Add(ZERO, a, ZERO) | Op::Add(ZERO, ZERO, a) => a,
            Op::Sub(a, ZERO, ZERO) => a,
            Op::Mul(a, Const(1)) | Op::Mul(Const(1), a) => a,
            Op::Split(a, k) | Op::Join(a, ZERO, k) if self.max(a) >> k == 0 => a,
            Op::Bitwise(BitOp::Or | BitOp::Xor, a, ZERO) => a,
            Op::Bitwise(BitOp::Or | BitOp::Xor, ZERO, a) => a,
            Op::Bitwise(BitOp::And, a, Const(c)) | Op::Bitwise(BitOp::And, Const(c), a)
                if c == all_ones =>
            {
                a
            }
            Op::Select(Const(1), a, _) | Op::Select(ZERO, _, a) => a,
            Op::Select(_, a, b) if a == b => a,
            Op::Select(bit, Const(1), ZERO) => bit,
            Op::NonZero(a) if self.is_carry(a) => a,
            _ => return None,
        };
        Some((low, ZERO))
    }

    /// Upper bounds of the low and high results.
    fn bounds(&self, op: Op) -> (u64, u64) {
        let all_ones = self.word_max();
        let max = |atom| u128::from(self.max(atom));
        let clamp = |v: u128| v.min(u128::from(all_ones)) as u64;
        let halves = |v: u128| (clamp(v), (v >> self.bits) as u64);
        match op {
            Op::Add(a, b, c) => halves(max(a) + max(b) + max(c)),
            Op::Sub(Atom::Const(a), b, c) if max(b) + max(c) <= u128::from(a) => (a, 0),
            Op::Sub(..) => (all_ones, 1),
            Op::Mul(a, b) => halves(max(a) * max(b)),
            Op::MulSigned(..) => (all_ones, all_ones),
            Op::Split(a, k) => (self.max(a).min(ones(k)), self.max(a) >> k),
            Op::Join(a, b, k) => (clamp(max(a).min(ones(k).into()) + (max(b) << k)), 0),
            Op::Shl(a, k) => (clamp(max(a) << k), 0),
            Op::Sar(..) => (all_ones, 0),
            Op::Bitwise(BitOp::And, a, b) => (self.max(a).min(self.max(b)), 0),
            Op::Bitwise(_, a, b) => (ones(64 - (self.max(a) | self.max(b)).leading_zeros()), 0),
            Op::Select(_, a, b) => (self.max(a).max(self.max(b)), 0),
            Op::NonZero(_) => (1, 0),
        }
    }
}

/// 2^bits − 1.
fn ones(bits: u32) -> u64 {
    ((1u128 << bits) - 1) as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Every operation on every mix of variables, narrow variables and constants, at word size 3.
    #[test]
    fn folding_and_bounds_agree_with_evaluation() {
        let widths = [3, 2, 1];
        let constants = [0, 1, 4, 7].map(Atom::Const);
        let words: Vec<Atom> = (0..3).map(Atom::Input).chain(constants).collect();
        let bits = [Atom::Input(2), ZERO, Atom::Const(1)];
        for (&a, &b, c) in itertools::iproduct!(&words, &words, bits) {
            let bitwise = [BitOp::And, BitOp::Or, BitOp::Xor].map(|op| Op::Bitwise(op, a, b));
            let arithmetic = [Op::Add(a, b, c), Op::Sub(a, b, c), Op::Mul(a, b)];
            let shifts = [
                Op::Split(a, 2),
                Op::Join(a, b, 2),
                Op::Shl(a, 1),
                Op::Sar(a, 1),
            ];
            let others = [Op::MulSigned(a, b), Op::Select(c, a, b), Op::NonZero(a)];
            for op in itertools::chain!(bitwise, arithmetic, shifts, others) {
                let mut ir = Builder::new(3);
                for width in widths {
                    ir.input(width);
                }
                let (low, high) = ir.push(op);
                let maxima = (ir.max(low), ir.max(high));
                let program = ir.finish(vec![low, high]);
                for (x, y, z) in itertools::iproduct!(0..8, 0..4, 0..2) {
                    let expected = Statement { bits: 3, op }.evaluate(|atom| match atom {
                        Atom::Input(i) => [x, y, z][i as usize],
                        Atom::Const(c) => c,
                        _ => unreachable!("there is one statement"),
                    });
                    assert_eq!(program.run(&[x, y, z]), [expected.0, expected.1], "{op:?}");
                    assert!(expected.0 <= maxima.0 && expected.1 <= maxima.1, "{op:?}");
                }
            }
        }
    }

    #[test]
    fn dead_statements_are_dropped() {
        let mut ir = Builder::new(64);
        let a = ir.input(64);
        ir.mul(a, a);
        let (_, carry) = ir.add(a, a, ZERO);
        let (sum, _) = ir.add(a, ZERO, carry);
        let program = ir.finish(vec![sum]);
        assert_eq!(program.statements.len(), 2);
        assert_eq!(program.run(&[1 << 63]), [(1 << 63) + 1]);
    }
}
