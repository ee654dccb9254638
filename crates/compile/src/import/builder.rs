//! Appends operations on words and vectors to a program, and leaves out those that do nothing.

use rustc_hash::FxHashMap;

use crate::features::Features;
use crate::program::{
    Arithmetic, Bitwise, Block, Byte, Chain, Exit, Op, Program, Shift, Statement, Var, Variable,
};

pub struct Builder {
    pub program: Program,
    pub features: Features,
    /// How many operations on vectors were done in a slow way, such as lane by lane.
    pub emulated: usize,
    /// Whether some store of one byte must stay as it is.
    pub has_volatile_bytes: bool,
    current: usize,
    /// The operations so far, each with its size and, unless it is constant, its block.
    known: FxHashMap<(Op, usize, Option<usize>), Var>,
}

/// A word of so many bits, all set.
pub fn ones(bits: usize) -> u64 {
    u64::MAX.checked_shr(64 - bits.min(64) as u32).unwrap_or(0)
}

impl Builder {
    pub fn new(features: Features) -> Builder {
        Builder {
            program: Program::default(),
            features,
            emulated: 0,
            has_volatile_bytes: false,
            current: 0,
            known: FxHashMap::default(),
        }
    }

    pub fn size(&self, var: Var) -> usize {
        self.program.size(var)
    }

    pub fn new_block(&mut self) -> usize {
        self.program.blocks.push(Block::default());
        self.program.blocks.len() - 1
    }

    /// Goes on in this block, and returns the one that was left.
    pub fn enter(&mut self, block: usize) -> usize {
        std::mem::replace(&mut self.current, block)
    }

    pub fn finish(&mut self, exit: Exit) {
        self.program.blocks[self.current].exit = exit;
    }

    pub fn push(&mut self, statement: Statement) {
        self.program.blocks[self.current].body.push(statement);
    }

    pub fn fresh(&mut self, size: usize, op: Op) -> Var {
        self.program.variables.push(Variable(size as u8, op));
        Var(self.program.variables.len() as u32 - 1)
    }

    /// Appends an operation, whether or not the block already has it.
    pub fn define(&mut self, size: usize, op: Op) -> Var {
        let var = self.fresh(size, op);
        self.push(Statement::Let(var));
        var
    }

    /// The result of an operation that has no effect.
    pub fn op(&mut self, size: usize, op: Op) -> Var {
        let key = (
            op.clone(),
            size,
            (!op.is_constant()).then_some(self.current),
        );
        if let Some(&var) = self.known.get(&key) {
            return var;
        }
        let var = self.fresh(size, op);
        if key.2.is_some() {
            self.push(Statement::Let(var));
        }
        self.known.insert(key, var);
        var
    }

    /// The same value, worked out again in this block if an instruction can do that for nothing.
    /// Its operands cannot have changed, since their definitions dominate its own.
    pub fn nearby(&mut self, var: Var) -> Var {
        match *self.program.op(var) {
            Op::Arithmetic(Arithmetic::Add, _, offset) if self.program.word(offset).is_some() => {}
            Op::Compare(..) => {}
            _ => return var,
        }
        self.op(self.size(var), self.program.op(var).clone())
    }

    pub fn constant(&mut self, bytes: Vec<u8>) -> Var {
        self.op(bytes.len(), Op::Constant(bytes))
    }

    pub fn word(&mut self, size: usize, value: u64) -> Var {
        self.constant(value.to_le_bytes()[..size].to_vec())
    }

    pub fn resize(&mut self, a: Var, size: usize) -> Var {
        match self.program.word(a) {
            _ if size == self.size(a) => a,
            Some(value) => self.word(size, value),
            None => self.op(size, Op::Resize(a)),
        }
    }

    pub fn sign_extend(&mut self, a: Var, size: usize) -> Var {
        let spare = 64 - 8 * self.size(a);
        match self.program.word(a) {
            _ if size <= self.size(a) => self.resize(a, size),
            Some(value) => self.word(size, ((value << spare) as i64 >> spare) as u64),
            None => self.op(size, Op::SignExtend(a)),
        }
    }

    /// A word plus a constant.
    pub fn offset(&mut self, a: Var, by: i64) -> Var {
        let size = self.size(a);
        if let Some(value) = self.program.word(a) {
            return self.word(size, value.wrapping_add(by as u64));
        }
        match *self.program.op(a) {
            _ if by == 0 => return a,
            Op::Symbol(symbol, at) => return self.op(8, Op::Symbol(symbol, at.wrapping_add(by))),
            Op::Local(at) => return self.op(8, Op::Local(at.wrapping_add(by))),
            _ => {}
        };
        let by = self.word(size, by as u64);
        self.op(size, Op::Arithmetic(Arithmetic::Add, a, by))
    }

    pub fn arithmetic(&mut self, kind: Arithmetic, a: Var, b: Var) -> Var {
        let size = self.size(a);
        match (kind, self.program.word(a), self.program.word(b)) {
            (Arithmetic::Sub, _, Some(b)) => self.offset(a, b.wrapping_neg() as i64),
            (Arithmetic::Sub, ..) => self.op(size, Op::Arithmetic(kind, a, b)),
            (_, Some(_), None) => self.arithmetic(kind, b, a),
            (Arithmetic::Add, _, Some(b)) => self.offset(a, b as i64),
            (_, _, Some(0)) => b,
            (Arithmetic::Mul, Some(a), Some(b)) => self.word(size, a.wrapping_mul(b)),
            (Arithmetic::Mul, _, Some(b)) if b.is_power_of_two() => {
                self.shift(Shift::Left, size, a, b.ilog2() as usize)
            }
            (Arithmetic::Mul, ..) if size < 4 => {
                let (a, b) = (self.resize(a, 4), self.resize(b, 4));
                let product = self.arithmetic(kind, a, b);
                self.resize(product, size)
            }
            _ => self.op(size, Op::Arithmetic(kind, a, b)),
        }
    }

    pub fn bitwise(&mut self, kind: Bitwise, a: Var, b: Var) -> Var {
        let program = &self.program;
        match (kind, program.bytes(a), program.bytes(b)) {
            (_, Some(a), Some(b)) => {
                let bytes = a.iter().zip(b).map(|(a, b)| match kind {
                    Bitwise::And => a & b,
                    Bitwise::Or => a | b,
                    Bitwise::Xor => a ^ b,
                });
                self.constant(bytes.collect())
            }
            (_, Some(_), None) => self.bitwise(kind, b, a),
            (Bitwise::And, ..) if program.is_all(b, 0) => b,
            (Bitwise::And, ..) if program.is_all(b, 255) => a,
            _ if program.is_all(b, 0) => a,
            _ => self.op(self.size(a), Op::Bitwise(kind, a, b)),
        }
    }

    /// Shifts each lane by fewer bits than it has.
    pub fn shift(&mut self, kind: Shift, lane: usize, value: Var, bits: usize) -> Var {
        let size = self.size(value);
        match (kind, self.program.word(value)) {
            _ if bits == 0 || self.program.is_all(value, 0) => value,
            (Shift::Left, Some(word)) => self.word(size, word << bits),
            (Shift::Right, Some(word)) => self.word(size, word >> bits),
            _ => self.op(
                size,
                Op::Shift {
                    kind,
                    lane: lane as u8,
                    value,
                    bits: bits as u8,
                },
            ),
        }
    }

    /// The high word of a pair that is shifted left by at most the bits of one word.
    pub fn funnel(&mut self, high: Var, low: Var, bits: usize) -> Var {
        let size = self.size(high);
        if bits == 0 || bits == 8 * size {
            return if bits == 0 { high } else { low };
        }
        if self.program.word(high).is_none()
            && self.program.word(low).is_none()
            && (size >= 4 || high == low)
        {
            return self.op(
                size,
                Op::Funnel {
                    high,
                    low,
                    bits: bits as u8,
                },
            );
        }
        let (high, low) = (
            self.shift(Shift::Left, size, high, bits),
            self.shift(Shift::Right, size, low, 8 * size - bits),
        );
        self.bitwise(Bitwise::Or, high, low)
    }

    pub fn select_word(&mut self, condition: Var, yes: Var, no: Var) -> Var {
        let (size, condition) = (self.size(yes), self.nearby(condition));
        if yes == no {
            return yes;
        }
        let (yes, no) = (self.resize(yes, size.max(4)), self.resize(no, size.max(4)));
        let chosen = self.op(size.max(4), Op::Select { condition, yes, no });
        self.resize(chosen, size)
    }

    /// The words of a sum or a difference, and what it carries or borrows.
    pub fn chain(
        &mut self,
        subtracts: bool,
        a: &[Var],
        b: &[Var],
        carry_in: Option<Var>,
    ) -> (Vec<Var>, Var) {
        let words: Vec<_> = a
            .iter()
            .zip(b)
            .map(|(&a, &b)| [a, b, self.fresh(self.size(a), Op::Given)])
            .collect();
        let (results, carry_out) = (
            words.iter().map(|word| word[2]).collect(),
            self.fresh(1, Op::Given),
        );
        let carry_in = carry_in.filter(|&carry| !self.program.is_all(carry, 0));
        self.push(Statement::Chain(Box::new(Chain {
            subtracts,
            carry_in,
            words,
            carry_out,
        })));
        (results, carry_out)
    }

    /// A vector of these bytes, with zero for `None`.
    pub fn shuffle(&mut self, bytes: Vec<Option<Byte>>) -> Var {
        let value = |byte: &Option<Byte>| {
            byte.map_or(Some(0), |(var, at)| {
                Some(self.program.bytes(var)?[usize::from(at)])
            })
        };
        if let Some(constant) = bytes.iter().map(value).collect() {
            return self.constant(constant);
        }
        match bytes[0] {
            Some((var, _))
                if self.size(var) == bytes.len()
                    && (0..).zip(&bytes).all(|(at, &byte)| byte == Some((var, at))) =>
            {
                var
            }
            _ => self.op(bytes.len(), Op::Shuffle(bytes)),
        }
    }
}
