//! The exact meaning of the integer instructions that pointers, counters and comparisons use.

use iced_x86::{Mnemonic, OpKind, Register};
use kernel::leak_language::{Expression, Operator};

use super::build::*;
use super::flags::{self, ABOVE, CARRY, GREATER, LESS, SIGN, ZERO};
use super::{Lowering, bit, is_conditional_move};

/// The flags after `a - b`.
fn after_subtraction(
    flag: Variable,
    bits: u32,
    a: &Expression,
    b: &Expression,
) -> Option<Expression> {
    let (unsigned, signed) = (
        |x: &Expression| low(bits, x.clone()),
        |x: &Expression| extend(bits, x.clone()),
    );
    Some(match flag {
        ZERO => equal(unsigned(a), unsigned(b)),
        CARRY => below(unsigned(a), unsigned(b)),
        ABOVE => below(unsigned(b), unsigned(a)),
        LESS => less(signed(a), signed(b)),
        GREATER => less(signed(b), signed(a)),
        SIGN => less(signed(&sub(a.clone(), b.clone())), lit(0)),
        _ => return None,
    })
}

/// The flags that depend on a result alone.
fn after_result(flag: Variable, bits: u32, result: &Expression) -> Option<Expression> {
    after_subtraction(flag, bits, result, &lit(0)).filter(|_| matches!(flag, ZERO | SIGN))
}

/// The flags after `a + b`. Adding a constant is much like subtracting its negation.
fn after_addition(flag: Variable, bits: u32, a: &Expression, b: &Expression) -> Option<Expression> {
    let sum = add(a.clone(), b.clone());
    let constant = literal(&low(bits, b.clone())).filter(|&constant| constant << (65 - bits) != 0);
    match (flag, constant) {
        (CARRY, Some(constant)) => Some(below(low(bits, lit(!constant)), low(bits, a.clone()))),
        (CARRY, None) => Some(below(low(bits, sum), low(bits, a.clone()))),
        (ZERO | LESS | GREATER, Some(constant)) => {
            after_subtraction(flag, bits, a, &lit(constant.wrapping_neg()))
        }
        _ => after_result(flag, bits, &sum),
    }
}

impl Lowering<'_> {
    /// Translates the instruction if it is one of these.
    pub(super) fn integer(&mut self) -> bool {
        use Mnemonic::*;
        let instruction = self.instruction;
        let general = |operand| {
            instruction.op_kind(operand) != OpKind::Register
                || instruction.op_register(operand).is_gpr()
        };
        if !(0..instruction.op_count()).all(general) {
            return false;
        }
        match instruction.mnemonic() {
            Nop | Endbr64 | Pause | Cld | Lfence | Sfence | Mfence | Emms | Reservednop => {}
            Mov | Movnti | Movzx | Movsx | Movsxd => self.movement(),
            Lea => self.write(0, self.effective_address()),
            Push if instruction.stack_pointer_increment() == -8 => {
                let value = self.read(0);
                self.body.push(value);
            }
            Pop if instruction.stack_pointer_increment() == 8 => {
                let value = self.body.pop();
                self.write(0, value);
            }
            Leave if instruction.code() == iced_x86::Code::Leaveq => {
                self.body.assign(RSP, var(RBP));
                let value = self.body.pop();
                self.body.assign(RBP, value);
            }
            Xchg => {
                let (a, b) = (self.read(0), self.read(1));
                let (a, b) = (self.body.keep(a), self.body.keep(b));
                self.write(0, b);
                self.write(1, a);
            }
            Cbw => self.write_register(Register::AX, extend(8, var(RAX))),
            Cwde => self.write_register(Register::EAX, extend(16, var(RAX))),
            Cdqe => self.write_register(Register::RAX, extend(32, var(RAX))),
            Cdq => self.write_register(
                Register::EDX,
                binary(Operator::Sar, extend(32, var(RAX)), lit(63)),
            ),
            Cqo => self.write_register(Register::RDX, binary(Operator::Sar, var(RAX), lit(63))),
            Not => {
                let value = self.read(0);
                self.write(0, sub(lit(u64::MAX), value));
            }
            Add | Sub | Cmp | Inc | Dec | Neg => self.additive(),
            Adc | Sbb => self.with_carry(),
            And | Or | Xor | Test | Andn => self.bitwise(),
            Shl | Sal | Shr | Sar | Shlx | Shrx | Sarx => self.shift(),
            Imul if instruction.op_count() > 1 => {
                let (a, b) = (
                    self.read(instruction.op_count() - 2),
                    self.read(instruction.op_count() - 1),
                );
                let narrowed = [&a, &b].map(|factor| low(self.bits(0), factor.clone()));
                self.set_flags(&self.wanted_flags(), &narrowed, |_| None);
                self.write(0, binary(Operator::Mul, a, b));
            }
            Mul if self.bits(0) == 64 => {
                let (a, b) = (var(RAX), self.read(0));
                self.set_flags(&self.wanted_flags(), &[a.clone(), b.clone()], |_| None);
                let high = self
                    .body
                    .keep(binary(Operator::MulHigh, a.clone(), b.clone()));
                self.body.assign(RAX, binary(Operator::Mul, a, b));
                self.body.assign(RDX, high);
            }
            Div if self.bits(0) >= 32 => self.division(),
            Bt if instruction.op0_kind() == OpKind::Register
                || instruction.op1_kind() != OpKind::Register =>
            {
                let (bits, value, index) = (self.bits(0), self.read(0), self.read(1));
                let index = low(bits.ilog2(), index);
                let reach = literal(&index).map_or(bits, |index| index as u32 + 1);
                let inputs = [low(reach, value), index];
                let tested = low(
                    1,
                    binary(Operator::Shr, inputs[0].clone(), inputs[1].clone()),
                );
                self.set_flags(&self.wanted_flags(), &inputs, |flag| {
                    (flag == CARRY).then(|| tested.clone())
                });
            }
            _ => return self.conditional(),
        }
        true
    }

    fn conditional(&mut self) -> bool {
        let Some((flag, set)) = flags::condition(&self.instruction) else {
            return false;
        };
        let (yes, no) = match self.instruction.op_count() {
            1 => (lit(1), lit(0)),
            _ if is_conditional_move(&self.instruction) => (self.read(1), self.read(0)),
            _ => return false,
        };
        let (yes, no) = if set { (yes, no) } else { (no, yes) };
        self.write(0, select(var(flag), yes, no));
        true
    }

    fn movement(&mut self) {
        let instruction = self.instruction;
        let (target, loads) = (
            instruction.op0_register(),
            instruction.op1_kind() == OpKind::Memory,
        );
        let signed = matches!(instruction.mnemonic(), Mnemonic::Movsx | Mnemonic::Movsxd);
        if loads && !signed && target.size() >= 4 {
            let address = self.address();
            self.body
                .load_into(lane(target, 0), self.bits(1) / 8, address);
        } else {
            let value = self.read(1);
            if self.code.style.names_copies && instruction.op1_register().size() >= 4 {
                self.body.name(&value, 64);
            }
            let value = match instruction.mnemonic() {
                _ if signed => extend(self.bits(1), value),
                Mnemonic::Movzx => low(self.bits(1), value),
                _ => value,
            };
            self.write(0, value);
        }
        if self.feeds_jump && target.size() >= 4 && instruction.mnemonic() == Mnemonic::Movzx {
            self.body.name(&var(lane(target, 0)), 64);
        }
    }

    fn is_with_itself(&self) -> bool {
        let instruction = &self.instruction;
        instruction.op_count() == 2
            && instruction.op1_kind() == OpKind::Register
            && instruction.op0_register() == instruction.op1_register()
    }

    fn additive(&mut self) {
        use Mnemonic::*;
        let (mnemonic, bits, wanted) = (
            self.instruction.mnemonic(),
            self.bits(0),
            self.wanted_flags(),
        );
        let (a, b) = match mnemonic {
            Sub | Cmp if self.is_with_itself() => (lit(0), lit(0)),
            Neg => (lit(0), self.read(0)),
            Inc | Dec => (self.read(0), lit(1)),
            _ => (self.read(0), self.read(1)),
        };
        // A register that only feeds a carry into the next word is data, and not worth a name.
        if matches!(mnemonic, Cmp | Sub) && !wanted.is_empty()
            || wanted.iter().any(|&flag| flag != CARRY)
        {
            self.body.name(&a, bits);
            self.body.name(&b, bits);
        }
        let (adds, inputs) = (
            matches!(mnemonic, Add | Inc),
            [low(bits, a.clone()), low(bits, b.clone())],
        );
        let flags_after = if adds {
            after_addition
        } else {
            after_subtraction
        };
        self.set_flags(&wanted, &inputs, |flag| flags_after(flag, bits, &a, &b));
        if mnemonic != Cmp {
            self.write(0, if adds { add(a, b) } else { sub(a, b) });
        }
    }

    fn with_carry(&mut self) {
        let (bits, adds) = (self.bits(0), self.instruction.mnemonic() == Mnemonic::Adc);
        let (a, b) = if !adds && self.is_with_itself() {
            (lit(0), lit(0))
        } else {
            (self.read(0), self.read(1))
        };
        let carry = self.body.keep(bit(CARRY));
        self.set_flags(
            &self.wanted_flags(),
            &[low(bits, a.clone()), low(bits, b.clone()), carry.clone()],
            |_| None,
        );
        self.write(
            0,
            if adds {
                add(add(a, b), carry)
            } else {
                sub(sub(a, b), carry)
            },
        );
    }

    fn bitwise(&mut self) {
        use Mnemonic::*;
        let (mnemonic, bits, wanted) = (
            self.instruction.mnemonic(),
            self.bits(0),
            self.wanted_flags(),
        );
        let last = self.instruction.op_count() - 1;
        let (a, b) = (self.read(last - 1), self.read(last));
        let mask = literal(&low(bits, b.clone()));
        let mut result = match (mnemonic, mask) {
            (Xor, _) if self.is_with_itself() => lit(0),
            (_, _) if self.is_with_itself() => a,
            (Xor, _) => binary(Operator::Xor, a, b),
            (Or, Some(mask)) if mask == ones(bits) => lit(mask),
            (Or, _) => binary(Operator::Or, a, b),
            (Andn, _) => binary(Operator::And, sub(lit(u64::MAX), a), b),
            (_, Some(0)) => lit(0),
            (And, Some(mask))
                if mask != ones(bits)
                    && mask | (mask - 1) == ones(bits)
                    && mask.trailing_zeros() <= 16 =>
            {
                // Rounding down is a subtraction, which keeps a pointer's block and a length's bounds.
                let excess = self.body.keep(low(mask.trailing_zeros(), a.clone()));
                self.body.name(&excess, 64);
                sub(a, excess)
            }
            (_, Some(mask)) if mask & mask.wrapping_add(1) == 0 => low(mask.count_ones(), a),
            (_, Some(mask)) => binary(Operator::And, low(mask.ilog2() + 1, a), lit(mask)),
            (_, None) => binary(Operator::And, a, b),
        };
        let small = mnemonic == And && mask.is_some_and(|mask| mask < 1 << 16);
        if small || !wanted.is_empty() {
            if !(mnemonic == Test && self.is_with_itself()) {
                result = self.body.keep(low(bits, result));
            }
            self.body.name(&result, bits);
            self.set_flags(&wanted, &[low(bits, result.clone())], |flag| {
                after_subtraction(flag, bits, &result, &lit(0))
            });
        }
        if mnemonic != Test {
            self.write(0, result);
        }
    }

    fn shift(&mut self) {
        use Mnemonic::*;
        let (mnemonic, bits, wanted) = (
            self.instruction.mnemonic(),
            self.bits(0),
            self.wanted_flags(),
        );
        let last = self.instruction.op_count() - 1;
        let (value, count) = (self.read(last - 1), self.read(last));
        let count = low(if bits == 64 { 6 } else { 5 }, count);
        let inputs = [low(bits, value.clone()), count.clone()];
        let mut result = match (mnemonic, literal(&count)) {
            (Shr | Shrx, _) => binary(Operator::Shr, low(bits, value), count.clone()),
            (Sar | Sarx, _) => binary(Operator::Sar, extend(bits, value), count.clone()),
            (_, Some(count @ 0..63)) => scaled(value, 1 << count),
            (_, _) => binary(Operator::Shl, low(bits, value), count.clone()),
        };
        if mnemonic == Shr && literal(&count).is_some() || !wanted.is_empty() {
            result = self.body.keep(low(bits, result));
            self.body.name(&result, bits);
            self.set_flags(&wanted, &inputs, |flag| after_result(flag, bits, &result));
        }
        self.write(0, result);
    }

    /// Exact where the upper half of the dividend is zero.
    fn division(&mut self) {
        let (bits, divisor) = (self.bits(0), self.read(0));
        let inputs = [var(RDX), var(RAX), divisor].map(|input| low(bits, input));
        self.set_flags(&self.wanted_flags(), &inputs, |_| None);
        let [quotient, remainder] = [Operator::Div, Operator::Rem].map(|operator| {
            let unknown = low(bits, self.body.mix(&inputs));
            self.body.keep(select(
                inputs[0].clone(),
                unknown,
                binary(operator, inputs[1].clone(), inputs[2].clone()),
            ))
        });
        self.body.assign(RAX, quotient);
        self.body.assign(RDX, remainder);
    }
}
