//! Instruction selection for the operations that read or write a carry.

use super::Generator;
use super::flags::FlagState;
use crate::graph::{Node, Value};
use crate::instruction::{Address, Flag, Mnemonic, Operand};
use crate::schedule::Choices;

impl Generator<'_> {
    /// Moves operands that are needed as numbers out of the flags.
    fn materialize_operands(&mut self, operands: [Value; 2]) {
        for operand in operands {
            if self.flag_holding(operand).is_some() {
                self.materialize(operand);
                self.locked = self.locked | self.registers(operand);
            }
        }
    }

    pub(super) fn add(&mut self, node: &Node, fits: bool) {
        let [a, mut b, mut carry] = node.operands;
        if carry.exists() && b == Value::ZERO && self.flag_holding(carry).is_none() {
            (b, carry) = (carry, Value::NONE);
        }
        self.materialize_operands([a, b]);
        if !carry.exists() && !node.high.exists() {
            return self.add_without_carries(a, b, node.low);
        }
        let flag = match self.flag_holding(carry) {
            Some(flag) => Some(flag),
            None if carry.exists() => {
                self.restore_carry(carry, [a, b]);
                Some(Flag::Carry)
            }
            None => self.start_chain(node),
        };
        let mnemonic = match flag {
            None => Mnemonic::Add,
            Some(Flag::Overflow) => Mnemonic::Adox,
            Some(Flag::Carry) if self.must_keep_overflow(node) => Mnemonic::Adcx,
            Some(Flag::Carry) if carry.exists() => Mnemonic::Adc,
            Some(Flag::Carry) => Mnemonic::Add,
        };
        let flag = flag.unwrap_or(Flag::Carry);
        let writes_both = matches!(mnemonic, Mnemonic::Add | Mnemonic::Adc);
        self.save_flag(flag);
        if writes_both {
            self.save_flag(Flag::Overflow);
        }
        self.commutative(mnemonic, a, b, node.low);
        if writes_both {
            self.set_flag(Flag::Overflow, Value::NONE);
        }
        self.set_flag(flag, if fits { Value::ZERO } else { node.high });
    }

    /// Whether another chain of additions starts before this node's has ended.
    fn chain_is_overlapped(&self, node: &Node) -> bool {
        self.ahead().chain_start < self.plan.lives[node.high.index()].chain_end
    }

    fn must_keep_overflow(&self, node: &Node) -> bool {
        let awaited =
            self.flag(Flag::Overflow) == FlagState::Zero && self.chain_is_overlapped(node);
        let chosen = self.chose(Choices::FORM);
        self.target.has_adx() && (self.live_carry(Flag::Overflow).is_some() || awaited || chosen)
    }

    /// Picks and clears the flag for a new chain, or none if a plain `add` will do.
    fn start_chain(&mut self, node: &Node) -> Option<Flag> {
        if !self.target.has_adx() {
            return None;
        }
        if !self.flags_are_live() {
            let overlapped = self.chain_is_overlapped(node);
            if !overlapped && !self.chose(Choices::FORM) {
                return None;
            }
            if self.flags != [FlagState::Zero; 2] || !self.chose(Choices::REUSE) {
                self.clear_flags();
            }
            return Some(if overlapped {
                self.first_of_two_flags(node)
            } else {
                Flag::Carry
            });
        }
        let wanted_at = |flag| match self.live_carry(flag) {
            Some(carry) if self.plan.lives[carry.index()].chain_end > self.position => {
                self.next_use(carry)
            }
            _ => u32::MAX,
        };
        let flag = match wanted_at(Flag::Carry) > wanted_at(Flag::Overflow) {
            true => Flag::Carry,
            false if self.flag(Flag::Overflow) == FlagState::Undefined => return None,
            false => Flag::Overflow,
        };
        self.clear_flag(flag);
        Some(flag)
    }

    /// CF goes to the chain that needs it, or else to the one that ends last, with a plain `adc`.
    fn first_of_two_flags(&self, node: &Node) -> Flag {
        let other = self.schedule.order[self.ahead().chain_start as usize];
        let claim = |node: &Node| {
            let life = self.plan.lives[node.high.index()];
            (life.needs_carry_flag, life.chain_end)
        };
        let stronger = claim(node) > claim(&self.graph.nodes[other as usize]);
        match stronger != self.chose(Choices::VARIANT) {
            true => Flag::Carry,
            false => Flag::Overflow,
        }
    }

    fn add_without_carries(&mut self, a: Value, b: Value, result: Value) {
        let at_hand = |value| !self.registers(value).is_empty() || self.immediate(value).is_some();
        let copies = self.overwrite_cost(a).min(self.overwrite_cost(b)) > 1;
        let saves_a_move = copies && at_hand(a) && at_hand(b);
        if self.flags_are_live() || saves_a_move != self.chose(Choices::VARIANT) {
            return self.scaled_add(a, b, 0, result);
        }
        self.clobber_flags();
        self.commutative(Mnemonic::Add, a, b, result);
        self.flags_clobbered();
    }

    /// `result = a + 2^k·b`, leaving the flags alone.
    pub(super) fn scaled_add(&mut self, a: Value, b: Value, k: u8, result: Value) {
        let base = self.in_register(a);
        let address = match self.immediate(b) {
            Some(offset) if k == 0 => Address::Based(base, offset),
            _ => Address::Indexed(Some(base), self.in_register(b), k),
        };
        self.lea(address, result);
    }

    pub(super) fn lea(&mut self, address: Address, result: Value) {
        self.release_operands();
        let register = self.destination(result);
        self.emit(Mnemonic::Lea, &[register.into(), address.into()]);
    }

    pub(super) fn sub(&mut self, node: &Node) {
        let [a, mut b, mut borrow] = node.operands;
        let in_carry_flag = self.flag(Flag::Carry) == FlagState::Holds(borrow);
        if borrow.exists() && b == Value::ZERO && !in_carry_flag {
            (b, borrow) = (borrow, Value::NONE);
        }
        self.materialize_operands([a, b]);
        if borrow.exists() {
            self.restore_carry(borrow, [a, b]);
            self.save_flag(Flag::Carry);
            self.save_flag(Flag::Overflow);
            self.two_address(Mnemonic::Sbb, a, b, node.low);
        } else {
            self.clobber_flags();
            if !node.low.exists() {
                let (left, right) = (self.in_register(a), self.source_or_immediate(b));
                self.emit(Mnemonic::Cmp, &[left.into(), right]);
            } else if a == Value::ZERO
                && (self.expendable(b).is_some() != self.chose(Choices::FORM))
            {
                self.in_place(Mnemonic::Neg, b, node.low);
            } else {
                self.two_address(Mnemonic::Sub, a, b, node.low);
            }
        }
        self.set_flag(Flag::Carry, node.high);
        self.set_flag(Flag::Overflow, Value::NONE);
    }

    pub(super) fn mask(&mut self, node: &Node) {
        let bit = node.carry_in();
        if self.flag(Flag::Carry) == FlagState::Holds(bit) {
            return self.mask_of_carry(node.low);
        }
        self.clobber_flags();
        self.in_place(Mnemonic::Neg, bit, node.low);
        self.set_flag(Flag::Carry, bit);
        self.set_flag(Flag::Overflow, Value::NONE);
    }

    /// `sbb r, r`, which leaves CF as it was. Intel's processors wait for the old r, unless it is
    /// set first.
    fn mask_of_carry(&mut self, result: Value) {
        self.save_flag(Flag::Overflow);
        let register = self.allocate_for(result);
        if self.chose(Choices::VARIANT) {
            self.emit(Mnemonic::Mov, &[register.into(), Operand::Immediate(0)]);
        }
        self.emit(Mnemonic::Sbb, &[register.into(), register.into()]);
        self.define(result, register);
        self.set_flag(Flag::Overflow, Value::NONE);
    }

    pub(super) fn select(&mut self, node: &Node) {
        let [a, b, bit] = node.operands;
        self.materialize_operands([a, b]);
        let flag = self.flag_holding(bit).unwrap_or_else(|| {
            self.restore_carry(bit, [a, b]);
            Flag::Carry
        });
        let small = self.immediate(a).filter(|_| b == Value::ZERO);
        if let Some(constant) = small
            && flag == Flag::Carry
            && !self.survives(bit)
            && !self.chose(Choices::FORM)
        {
            self.mask_of_carry(node.low);
            let register = self.in_register(node.low);
            self.emit(
                Mnemonic::And,
                &[register.into(), Operand::Immediate(constant.into())],
            );
            return self.flags_clobbered();
        }
        match self.overwrites_second(a, b) {
            true => self.two_address(Mnemonic::Cmov(flag, true), b, a, node.low),
            false => self.two_address(Mnemonic::Cmov(flag, false), a, b, node.low),
        }
    }

    /// 0 − a borrows exactly when a is not 0.
    pub(super) fn non_zero(&mut self, node: &Node) {
        self.clobber_flags();
        self.in_place(Mnemonic::Neg, node.operands[0], Value::NONE);
        self.set_flag(Flag::Carry, node.high);
        self.set_flag(Flag::Overflow, Value::NONE);
    }
}
