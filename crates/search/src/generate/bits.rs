//! Instruction selection for shifts and bitwise operations.

use ir::BitOp;

use super::Generator;
use crate::graph::{Node, Shift, Value};
use crate::instruction::{Address, Mnemonic, Operand, Register};
use crate::schedule::Choices;

fn count(k: u8) -> Operand {
    Operand::Immediate(k.into())
}

impl Generator<'_> {
    pub(super) fn shift(&mut self, node: &Node, shift: Shift, k: u8) {
        let [a, amount, _] = node.operands;
        let (plain, by_register) = match shift {
            Shift::Left => (Mnemonic::Shl, Mnemonic::Shlx),
            Shift::Right => (Mnemonic::Shr, Mnemonic::Shrx),
            Shift::Arithmetic => (Mnemonic::Sar, Mnemonic::Sarx),
        };
        let copies = self.expendable(a).is_none();
        let live = self.flags_are_live();
        if shift == Shift::Left && k <= 3 {
            let saves_a_move = copies && !self.registers(a).is_empty();
            if live || (saves_a_move || k == 1) != self.chose(Choices::VARIANT) {
                let register = self.in_register(a);
                let address = match k {
                    1 => Address::Indexed(Some(register), register, 0),
                    _ => Address::Indexed(None, register, k),
                };
                return self.lea(address, node.low);
            }
        }
        let saves_a_move = copies && !self.registers(amount).is_empty();
        if self.target.has_adx() && (live || saves_a_move != self.chose(Choices::FORM)) {
            let (source, amount) = (self.source(a), self.in_register(amount));
            return self.three_address(by_register, source, amount.into(), node.low);
        }
        self.clobber_flags();
        let register = self.shifted(plain, a, k, node.low);
        self.define(node.low, register);
    }

    fn three_address(&mut self, mnemonic: Mnemonic, a: Operand, b: Operand, result: Value) {
        self.release_operands();
        let register = self.destination(result);
        self.emit(mnemonic, &[register.into(), a, b]);
    }

    /// A locked register with a copy of the value, shifted.
    fn shifted(&mut self, mnemonic: Mnemonic, a: Value, k: u8, result: Value) -> Register {
        let register = self.writable(a, result);
        self.emit(mnemonic, &[register.into(), count(k)]);
        self.flags_clobbered();
        register
    }

    pub(super) fn funnel(&mut self, node: &Node, k: u8) {
        let [low, high, _] = node.operands;
        if low == high && self.target.has_adx() {
            let source = self.source(low);
            return self.three_address(Mnemonic::Rorx, source, count(k), node.low);
        }
        self.clobber_flags();
        let register = if low == high {
            self.shifted(Mnemonic::Ror, low, k, node.low)
        } else if self.chose(Choices::FORM) {
            self.funnel_by_parts(low, high, k, node.low)
        } else {
            let (mnemonic, written, read, k) = match self.overwrites_second(low, high) {
                true => (Mnemonic::Shld, high, low, 64 - k),
                false => (Mnemonic::Shrd, low, high, k),
            };
            let read = self.in_register(read);
            let register = self.writable(written, node.low);
            self.emit(mnemonic, &[register.into(), read.into(), count(k)]);
            register
        };
        self.define(node.low, register);
        self.flags_clobbered();
    }

    /// Two shifts and a sum, for processors whose double shifts are slow.
    fn funnel_by_parts(&mut self, low: Value, high: Value, k: u8, result: Value) -> Register {
        let register = self.shifted(Mnemonic::Shr, low, k, result);
        if 64 - k <= 3 {
            let address = Address::Indexed(Some(register), self.in_register(high), 64 - k);
            self.emit(Mnemonic::Lea, &[register.into(), address.into()]);
        } else {
            let raised = self.shifted(Mnemonic::Shl, high, 64 - k, Value::NONE);
            self.emit(Mnemonic::Add, &[register.into(), raised.into()]);
        }
        register
    }

    pub(super) fn bitwise(&mut self, node: &Node, op: BitOp) {
        let [a, b, _] = node.operands;
        let mnemonic = match (op, self.graph.constant(b)) {
            (BitOp::Xor, Some(u64::MAX)) => return self.in_place(Mnemonic::Not, a, node.low),
            (BitOp::And, Some(mask @ (0xff | 0xffff | 0xffff_ffff))) => {
                let mnemonic = Mnemonic::Movzx((mask.count_ones() / 8) as u8);
                let source = self.in_register(a).into();
                return self.three_address(mnemonic, source, Operand::None, node.low);
            }
            (BitOp::And, _) => Mnemonic::And,
            (BitOp::Or, _) => Mnemonic::Or,
            (BitOp::Xor, _) => Mnemonic::Xor,
        };
        self.clobber_flags();
        self.commutative(mnemonic, a, b, node.low);
        self.flags_clobbered();
    }
}
