//! Instructions on general registers, and addresses.

use iced_x86::Mnemonic::{self, *};

use super::{Selector, near};
use crate::features::Feature;
use crate::machine::Operand::{Fixed, Immediate, Memory, Read, Write};
use crate::machine::{Address, Base, Home, Instruction, Operand, RAX, RCX, RDX, Size, Value};
use crate::program::{Arithmetic, Bitwise, Chain, Condition, Op, Shift, Statement, Var};

/// The jump, the move and the setting of a byte under a condition.
pub fn conditional(condition: Condition) -> [Mnemonic; 3] {
    match condition {
        Condition::E => [Je, Cmove, Sete],
        Condition::Ne => [Jne, Cmovne, Setne],
        Condition::B => [Jb, Cmovb, Setb],
        Condition::Ae => [Jae, Cmovae, Setae],
        Condition::Be => [Jbe, Cmovbe, Setbe],
        Condition::A => [Ja, Cmova, Seta],
        Condition::L => [Jl, Cmovl, Setl],
        Condition::Ge => [Jge, Cmovge, Setge],
        Condition::Le => [Jle, Cmovle, Setle],
        Condition::G => [Jg, Cmovg, Setg],
    }
}

impl Selector<'_> {
    fn immediate(&self, var: Var) -> Option<i64> {
        let spare = 64 - 8 * self.program.size(var).min(8);
        let signed = (self.program.word(var)? << spare) as i64 >> spare;
        i32::try_from(signed).ok().map(i64::from)
    }

    pub fn immediate_or_read(&mut self, var: Var) -> Operand {
        self.immediate(var)
            .map_or_else(|| self.read(var), Immediate)
    }

    /// A variable without the constants that were added to it, and their sum.
    fn without_offset(&self, var: Var) -> (Var, i32) {
        if let Op::Arithmetic(Arithmetic::Add, base, offset) = *self.local_op(var)
            && let Some(offset) = self.immediate(offset)
            && let (base, more) = self.without_offset(base)
            && let Some(sum) = near(offset + i64::from(more))
        {
            return (base, sum);
        }
        (var, 0)
    }

    fn scaled(&self, var: Var) -> (Var, u8) {
        match *self.local_op(var) {
            Op::Shift {
                kind: Shift::Left,
                value,
                bits: bits @ 1..=3,
                ..
            } => (value, 1 << bits),
            _ => (var, 1),
        }
    }

    /// The base that a variable gives, and its displacement. Only the frame takes an index too.
    fn base(&mut self, var: Var, is_indexed: bool) -> (Base<Value>, i32) {
        match *self.program.op(var) {
            Op::Local(offset) if near(offset).is_some() => (Base::Locals, offset as i32),
            Op::Symbol(symbol, offset) if near(offset).is_some() => {
                match self.symbol_base(symbol) {
                    Base::Symbol(_) if is_indexed => (Base::Register(self.value(var)), 0),
                    base => (base, offset as i32),
                }
            }
            _ => (Base::Register(self.value(var)), 0),
        }
    }

    pub fn address(&mut self, var: Var) -> Address<Value> {
        let (sum, outer) = self.without_offset(var);
        let (base, index) = match *self.local_op(sum) {
            Op::Arithmetic(Arithmetic::Add, a, b)
                if self.program.op(b).is_constant()
                    || self.scaled(a).1 > 1 && !self.program.op(a).is_constant() =>
            {
                (b, Some(a))
            }
            Op::Arithmetic(Arithmetic::Add, a, b) => (a, Some(b)),
            _ => (sum, None),
        };
        let (base, inner) = self.without_offset(base);
        let (base, start) = self.base(base, index.is_some());
        let index = index
            .map(|index| self.scaled(index))
            .map(|(index, scale)| (self.value(index), scale));
        Address {
            base,
            index,
            displacement: outer + inner + start,
        }
    }

    pub fn lea(&mut self, address: Address<Value>, size: Size) -> Value {
        self.write(Lea, size, &[Memory(address, size)])
    }

    pub fn zero_extend(&mut self, source: Operand, size: Size) -> Value {
        let value = self.write(if size == 4 { Mov } else { Movzx }, 4, &[source]);
        self.extended.insert(value, size);
        value
    }

    /// The low bytes of a value, with zeros in the rest of the register.
    fn low_bytes(&mut self, value: Value, size: Size) -> Value {
        match self.extended.get(&value) {
            Some(&extent) if extent <= size => value,
            _ => self.zero_extend(Read(value, size), size),
        }
    }

    /// Sets the flags, and returns the condition under which the byte is not zero.
    pub fn condition(&mut self, var: Var) -> Condition {
        let Op::Compare(condition, a, b) = *self.local_op(var) else {
            let byte = self.read(var);
            self.emit(Test, byte, &[byte]);
            return Condition::Ne;
        };
        let is_unsigned_order = matches!(
            condition,
            Condition::B | Condition::Ae | Condition::Be | Condition::A
        );
        let (first, second) = (self.read(a), self.immediate_or_read(b));
        match second {
            Immediate(0) if !is_unsigned_order => self.emit(Test, first, &[first]),
            _ => self.emit(Cmp, first, &[second]),
        }
        condition
    }

    fn binary(&mut self, mnemonic: Mnemonic, a: Var, b: Var) -> Value {
        let commutes = !matches!(mnemonic, Sub | Sbb);
        let (a, b) = if commutes && self.immediate(a).is_some() {
            (b, a)
        } else {
            (a, b)
        };
        let (first, second) = (self.value(a), self.immediate_or_read(b));
        let result = self.modify(mnemonic, first, self.size(a), &[second]);
        self.last().commutes = commutes;
        result
    }

    fn unary(&mut self, mnemonic: Mnemonic, a: Var, rest: &[Operand]) -> Value {
        let source = self.value(a);
        self.modify(mnemonic, source, self.size(a), rest)
    }

    /// An instruction that takes its count in cl.
    fn by_count(&mut self, mnemonic: Mnemonic, value: Var, count: Var) -> Value {
        let count = self.value(count);
        let result = self.unary(mnemonic, value, &[Fixed(RCX, 1)]);
        self.last().fixed_reads.push((count, Home::Register(RCX)));
        result
    }

    /// What the variable is the complement of.
    pub fn complemented(&self, var: Var) -> Option<Var> {
        match *self.local_op(var) {
            Op::Bitwise(Bitwise::Xor, value, ones) if self.program.is_all(ones, 255) => Some(value),
            _ => None,
        }
    }

    pub fn scalar(&mut self, var: Var) -> Value {
        let (size, has_bmi2) = (self.size(var), self.features.has(Feature::Bmi2));
        match *self.program.op(var) {
            Op::Resize(a) if self.size(a) >= size => self.value(a),
            Op::Resize(a) => {
                let value = self.value(a);
                self.low_bytes(value, self.size(a))
            }
            Op::SignExtend(a) => {
                let source = self.read(a);
                self.write(
                    if self.size(a) == 4 { Movsxd } else { Movsx },
                    size.max(4),
                    &[source],
                )
            }
            Op::SwapBytes(a) => self.unary(Bswap, a, &[]),
            Op::Arithmetic(kind, a, b) => self.arithmetic(var, kind, a, b),
            Op::Bitwise(kind, a, b) => self.bitwise(kind, a, b),
            Op::Shift {
                kind, value, bits, ..
            } => self.unary(
                [Shl, Shr, Sar][kind as usize],
                value,
                &[Immediate(bits.into())],
            ),
            Op::ShiftBy(kind, value, count) if has_bmi2 => {
                let sources = [self.read(value), Read(self.value(count), size)];
                self.write([Shlx, Shrx, Sarx][kind as usize], size, &sources)
            }
            Op::ShiftBy(kind, value, count) => {
                self.by_count([Shl, Shr, Sar][kind as usize], value, count)
            }
            Op::RotateBy { left, value, count } => {
                self.by_count(if left { Rol } else { Ror }, value, count)
            }
            Op::Funnel { high, low, bits } if high == low && has_bmi2 && size >= 4 => {
                let source = self.read(high);
                self.write(Rorx, size, &[source, Immediate((8 * size - bits).into())])
            }
            Op::Funnel { high, low, bits } if high == low => {
                self.unary(Rol, high, &[Immediate(bits.into())])
            }
            Op::Funnel { high, low, bits } => {
                let low = self.read(low);
                self.unary(Shld, high, &[low, Immediate(bits.into())])
            }
            Op::Divide {
                signed,
                remainder,
                dividend,
                divisor,
            } => self.divide(signed, dividend, divisor)[usize::from(remainder)],
            Op::Compare(..) => {
                let [.., set] = conditional(self.condition(var));
                self.flag_user(|this| this.write(set, 1, &[]))
            }
            Op::Select { condition, yes, no } => {
                let (yes, no) = (self.read(yes), self.value(no));
                let [_, choose, _] = conditional(self.condition(condition));
                self.flag_user(|this| this.modify(choose, no, size, &[yes]))
            }
            ref op => unreachable!("{op:?} gives no word"),
        }
    }

    fn flag_user(&mut self, emit: impl FnOnce(&mut Self) -> Value) -> Value {
        let value = emit(self);
        self.last().reads_flags = true;
        value
    }

    fn arithmetic(&mut self, var: Var, kind: Arithmetic, a: Var, b: Var) -> Value {
        let size = self.size(var);
        let is_absorbed =
            |term: Var| self.usage[term.index()].count == 1 && self.scaled(term).1 > 1;
        let is_address = |term: Var| matches!(self.program.op(term), Op::Local(_));
        match (kind, self.immediate(b)) {
            (Arithmetic::Add, None)
                if size >= 4
                    && [a, b]
                        .into_iter()
                        .any(|term| is_absorbed(term) || is_address(term)) =>
            {
                let address = self.address(var);
                self.lea(address, size)
            }
            (Arithmetic::Add, _) => self.binary(Add, a, b),
            (Arithmetic::Sub, _) if self.program.is_all(a, 0) => self.unary(Neg, b, &[]),
            (Arithmetic::Sub, _) => self.binary(Sub, a, b),
            _ if self.high_halves.contains_key(&(a, b)) => self.wide_product(var, a, b),
            (_, Some(factor @ (3 | 5 | 9))) => {
                let value = self.value(a);
                self.lea(
                    Address {
                        index: Some((value, factor as u8 - 1)),
                        ..Address::at(Base::Register(value))
                    },
                    size,
                )
            }
            (_, Some(factor)) => {
                let source = self.read(a);
                self.write(Imul, size, &[source, Immediate(factor)])
            }
            (_, None) => self.binary(Imul, a, b),
        }
    }

    pub fn pair_products(&mut self, body: &[Statement]) {
        self.high_halves.clear();
        self.low_halves.clear();
        for statement in body {
            let &Statement::Let(var) = statement else {
                continue;
            };
            match *self.program.op(var) {
                _ if self.usage[var.index()].count == 0 => None,
                Op::Arithmetic(Arithmetic::Mul, a, b) => self.low_halves.insert((a, b), var),
                Op::Arithmetic(Arithmetic::MulHigh | Arithmetic::MulHighSigned, a, b) => {
                    self.high_halves.insert((a, b), var)
                }
                _ => None,
            };
        }
    }

    /// Returns the half that `var` is, and defines the other.
    fn wide_product(&mut self, var: Var, a: Var, b: Var) -> Value {
        let low_half = self.low_halves.get(&(a, b)).copied();
        let high_half = if low_half == Some(var) {
            self.high_halves[&(a, b)]
        } else {
            var
        };
        let signed = matches!(
            self.program.op(high_half),
            Op::Arithmetic(Arithmetic::MulHighSigned, ..)
        );
        let (first, second, low, high) =
            (self.value(a), self.read(b), self.fresh(8), self.fresh(8));
        let mut product = Instruction::new(if signed { Imul } else { Mul }, [second]);
        (product.fixed_reads, product.fixed_writes) = (
            vec![(first, Home::Register(RAX))],
            vec![(low, RAX), (high, RDX)],
        );
        if self.features.has(Feature::Bmi2) && !signed {
            product = Instruction::new(Mulx, [Write(high, 8), Write(low, 8), second]);
            product.fixed_reads.push((first, Home::Register(RDX)));
        }
        self.instructions.push(Instruction {
            commutes: true,
            ..product
        });
        let (this, other, value) = if var == high_half {
            (high, low_half, low)
        } else {
            (low, Some(high_half), high)
        };
        if let Some(other) = other.filter(|other| self.values[other.index()].is_none()) {
            self.define(other, value);
        }
        this
    }

    fn bitwise(&mut self, kind: Bitwise, a: Var, b: Var) -> Value {
        let size = self.size(a);
        let negated = [(a, b), (b, a)]
            .into_iter()
            .find_map(|(a, b)| Some((self.complemented(a)?, b)));
        match (kind, self.program.word(b), negated) {
            (Bitwise::Xor, ..) if self.program.is_all(b, 255) => self.unary(Not, a, &[]),
            (Bitwise::And, Some(mask @ (0xff | 0xffff | 0xffff_ffff)), _) => {
                let value = self.value(a);
                self.low_bytes(value, (mask.count_ones() / 8) as Size)
            }
            (Bitwise::And, None, Some((a, b))) if size >= 4 && self.features.has(Feature::Bmi) => {
                let sources = [self.read(a), self.read(b)];
                self.write(Andn, size, &sources)
            }
            _ => self.binary([And, Or, Xor][kind as usize], a, b),
        }
    }

    /// The quotient and the remainder.
    fn divide(&mut self, signed: bool, dividend: Var, divisor: Var) -> [Value; 2] {
        let size = self.size(dividend);
        let high = if signed {
            self.unary(Sar, dividend, &[Immediate(i64::from(8 * size - 1))])
        } else {
            self.word(0)
        };
        let (low, divisor, results) = (
            self.value(dividend),
            self.read(divisor),
            [self.fresh(8), self.fresh(8)],
        );
        self.emit(if signed { Idiv } else { Div }, divisor, &[]);
        self.last().fixed_reads = vec![(low, Home::Register(RAX)), (high, Home::Register(RDX))];
        self.last().fixed_writes = vec![(results[0], RAX), (results[1], RDX)];
        results
    }

    pub fn chain(&mut self, chain: &Chain) {
        // Nothing may come between the links, so addresses are worked out first.
        let operands: Vec<_> = chain
            .words
            .iter()
            .map(|&[a, b, _]| {
                let (a, b) = if !chain.subtracts && self.immediate(a).is_some() {
                    (b, a)
                } else {
                    (a, b)
                };
                (self.value(a), self.immediate_or_read(b), self.size(a))
            })
            .collect();
        let mut has_carry = chain
            .carry_in
            .map(|byte| self.unary(Add, byte, &[Immediate(-1)]))
            .is_some();
        let mut results = Vec::new();
        for (word, (first, second, size)) in chain.words.iter().zip(operands) {
            let mnemonic =
                [[Add, Adc], [Sub, Sbb]][usize::from(chain.subtracts)][usize::from(has_carry)];
            results.push((word[2], self.modify(mnemonic, first, size, &[second])));
            (self.last().commutes, self.last().reads_flags) = (!chain.subtracts, has_carry);
            has_carry = true;
        }
        results.push((
            chain.carry_out,
            self.flag_user(|this| this.write(Setb, 1, &[])),
        ));
        results
            .into_iter()
            .for_each(|(var, value)| self.define(var, value));
    }
}
