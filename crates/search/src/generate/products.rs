//! Instruction selection for multiplications.

use super::Generator;
use crate::graph::{Node, Value};
use crate::instruction::Register::{Rax, Rdx};
use crate::instruction::{Address, Mnemonic, Operand, Registers};
use crate::schedule::Choices;

impl Generator<'_> {
    pub(super) fn mul(&mut self, node: &Node) {
        let Some(multiplier) = Some(self.ahead().multiplier).filter(|m| m.exists()) else {
            return self.mul_in_rax(node, Mnemonic::Mul);
        };
        self.move_to(Rdx, multiplier);
        if self.plan.lives[multiplier.index()].last_use <= self.ahead().multiplier_until {
            for copy in self.registers(multiplier).without(Rdx).iter() {
                self.release(copy);
            }
        }
        self.mulx(node, multiplier);
    }

    /// Multiplies by the factor in `rdx`, leaving the flags alone.
    fn mulx(&mut self, node: &Node, multiplier: Value) {
        let [a, b, _] = node.operands;
        let source = self.source(if a == multiplier { b } else { a });
        self.release_operands();
        if !self.is_next_multiplier(multiplier) {
            self.locked = self.locked.without(Rdx);
        }
        // With one register for both halves, the high half is what remains.
        let low = node.low.exists().then(|| self.destination(node.low));
        let high = self.destination(node.high);
        let low = low.unwrap_or(high);
        self.emit(Mnemonic::Mulx, &[high.into(), low.into(), source]);
    }

    /// The one-operand forms, which multiply `rax` and write `rdx` and `rax`.
    pub(super) fn mul_in_rax(&mut self, node: &Node, mnemonic: Mnemonic) {
        let [a, b, _] = node.operands;
        self.clobber_flags();
        let cost = |value| match self.registers(value) {
            registers if registers.contains(Rax) => 0,
            registers if registers.is_empty() => 1,
            _ => 2,
        };
        let swap = (cost(b) < cost(a)) != self.chose(Choices::SWAP);
        let (a, b) = if swap { (b, a) } else { (a, b) };
        let both = Registers::from(Rax) | Rdx;
        self.locked = self.locked | both;
        self.move_to(Rax, a);
        for register in [Rax, Rdx] {
            if self.survives(self.holder(register)) {
                self.preserve(register, both);
            }
        }
        let source = self.source(b);
        self.emit(mnemonic, &[source]);
        self.define(node.low, Rax);
        self.define(node.high, Rdx);
        self.flags_clobbered();
    }

    pub(super) fn mul_low(&mut self, node: &Node) {
        let [a, b, _] = node.operands;
        let factor = self.immediate(b);
        if let Some((first, second)) = factor.and_then(as_scaled_sums)
            && (self.flags_are_live() || second.is_none() != self.chose(Choices::FORM))
        {
            return self.mul_by_lea(a, first, second, node.low);
        }
        if self.flags_are_live() && self.target.has_adx() {
            let multiplier = if self.holder(Rdx) == b { b } else { a };
            self.move_to(Rdx, multiplier);
            return self.mulx(node, multiplier);
        }
        self.clobber_flags();
        if let Some(factor) = factor {
            let source = self.source(a);
            self.release_operands();
            let register = self.destination(node.low);
            let factor = Operand::Immediate(factor.into());
            self.emit(Mnemonic::Imul, &[register.into(), source, factor]);
        } else {
            self.commutative(Mnemonic::Imul, a, b, node.low);
        }
        self.flags_clobbered();
    }

    fn mul_by_lea(&mut self, a: Value, first: u8, second: Option<u8>, result: Value) {
        let base = self.in_register(a);
        let mut address = Address::Indexed(Some(base), base, first);
        if let Some(second) = second {
            let partial = self.allocate();
            self.emit(Mnemonic::Lea, &[partial.into(), address.into()]);
            self.define(Value::NONE, partial);
            address = Address::Indexed(Some(base), partial, second);
        }
        self.lea(address, result);
    }
}

/// The factor as 1 + 2^j, or else as 1 + 2^k·(1 + 2^j), with the scales that `lea` has.
fn as_scaled_sums(factor: i32) -> Option<(u8, Option<u8>)> {
    let once = (1..=3).map(|j| (1 + (1 << j), (j, None)));
    let twice =
        (1..=3).flat_map(|j| (1..=3).map(move |k| (1 + ((1 + (1 << j)) << k), (j, Some(k)))));
    let mut forms = once.chain(twice);
    forms.find_map(|(product, form)| (product == factor).then_some(form))
}
