//! Flag allocation: which carry is in CF and which in OF, and what it costs to change that.

use super::{Generator, Home};
use crate::graph::Value;
use crate::instruction::{Address, Flag, Instruction, Mnemonic, Operand, Register};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FlagState {
    /// It must not be read.
    Undefined,
    /// It is defined, but of no interest.
    Stale,
    Zero,
    Holds(Value),
}

impl Generator<'_> {
    #[inline]
    pub(super) fn flag(&self, flag: Flag) -> FlagState {
        self.flags[flag as usize]
    }

    /// Records the carry that an instruction has left in the flag, which may be none.
    pub(super) fn set_flag(&mut self, flag: Flag, carry: Value) {
        self.flags[flag as usize] = match carry {
            Value::NONE => FlagState::Stale,
            Value::ZERO => FlagState::Zero,
            _ => FlagState::Holds(carry),
        };
    }

    #[inline]
    pub(super) fn flag_holding(&self, value: Value) -> Option<Flag> {
        let holds = |&flag: &Flag| self.flag(flag) == FlagState::Holds(value);
        Flag::BOTH.into_iter().find(holds)
    }

    /// The carry in the flag, if a later operation uses it.
    #[inline]
    pub(super) fn live_carry(&self, flag: Flag) -> Option<Value> {
        match self.flag(flag) {
            FlagState::Holds(carry) if self.survives(carry) => Some(carry),
            _ => None,
        }
    }

    /// Whether a later operation hopes to find a carry in a flag.
    #[inline]
    pub(super) fn flags_are_live(&self) -> bool {
        let awaited = |carry: Value| self.plan.lives[carry.index()].chain_end > self.position;
        self.live_carry(Flag::Carry).is_some_and(awaited)
            || self.live_carry(Flag::Overflow).is_some_and(awaited)
    }

    /// Whether the flags may be cleared in the middle of the present operation.
    pub(super) fn flags_are_idle(&self) -> bool {
        let idle = |state: &FlagState| !matches!(*state, FlagState::Holds(c) if self.needed(c));
        self.flags.iter().all(idle)
    }

    /// Copies a bit that exists only in a flag to a register.
    pub(super) fn materialize(&mut self, bit: Value) {
        if self.registers(bit).is_empty() && self.home(bit) == Home::None {
            let locked = self.locked;
            match self.expendable(Value::ZERO).zip(self.flag_holding(bit)) {
                Some((zero, flag)) if !locked.contains(zero) => {
                    self.emit(Mnemonic::Set(flag), &[zero.into()]);
                    self.define(bit, zero);
                }
                _ => _ = self.in_register(bit),
            }
            self.locked = locked;
        }
    }

    /// Saves the flag's carry, if it is needed later.
    pub(super) fn save_flag(&mut self, flag: Flag) {
        if let Some(carry) = self.live_carry(flag) {
            self.materialize(carry);
        }
    }

    /// Prepares for an instruction that overwrites the flags, and reads none.
    pub(super) fn clobber_flags(&mut self) {
        for flag in Flag::BOTH {
            if let FlagState::Holds(carry) = self.flag(flag)
                && self.needed(carry)
            {
                self.materialize(carry);
            }
        }
        self.flags = [FlagState::Undefined; 2];
    }

    /// Says that the flags are as an instruction without a useful carry leaves them.
    pub(super) fn flags_clobbered(&mut self) {
        self.flags = [FlagState::Undefined; 2];
    }

    pub(super) fn clear(&mut self, register: Register) {
        self.emit(Mnemonic::Clear, &[register.into()]);
        self.flags = [FlagState::Zero; 2];
    }

    /// Clears both flags, if possible by the `xor` of a register that is free, which waits for nothing.
    pub(super) fn clear_flags(&mut self) {
        self.clobber_flags();
        if let Some(register) = self.registers(Value::ZERO).first().or_else(|| self.spare()) {
            self.clear(register);
            let wanted = self.needed(Value::ZERO);
            return self.define(if wanted { Value::ZERO } else { Value::NONE }, register);
        }
        if let Some((index, register)) = self.recently_free() {
            let clear = Instruction::new(Mnemonic::Clear, &[register.into()]);
            self.listing.instructions.insert(index, clear);
        } else {
            self.emit(Mnemonic::Cmp, &[Register::Rdx.into(); 2]);
        }
        self.flags = [FlagState::Zero; 2];
    }

    /// A recent instruction that overwrote a register without reading it, since when the flags
    /// have been neither read nor written.
    fn recently_free(&self) -> Option<(usize, Register)> {
        use Mnemonic::{Mov, Mulx, Store};
        let recent = self.listing.instructions.iter().enumerate().rev().take(8);
        let mut neutral = recent.take_while(|(_, i)| matches!(i.mnemonic, Mov | Mulx | Store(_)));
        neutral.find_map(|(index, instruction)| {
            let (written, source) = match (instruction.mnemonic, instruction.operands) {
                (Mulx, [Operand::Register(high), _, source]) if high != Register::Rdx => (high, source),
                (Mov, [Operand::Register(written), source, _]) => (written, source),
                _ => return None,
            };
            let reads = matches!(source, Operand::Register(r) | Operand::Memory(Address::Based(r, _)) if r == written);
            (!reads).then_some((index, written))
        })
    }

    /// Clears one flag and leaves the other alone. OF must be defined.
    pub(super) fn clear_flag(&mut self, flag: Flag) {
        self.save_flag(flag);
        match flag {
            _ if self.flag(flag) == FlagState::Zero => {}
            Flag::Carry => self.emit(Mnemonic::Clc, &[]),
            // No instruction clears OF alone, but 0 + 0 + OF does not carry.
            Flag::Overflow => {
                let locked = self.locked;
                let scratch = self.allocate();
                self.emit(Mnemonic::Mov, &[scratch.into(), Operand::Immediate(0)]);
                self.emit(Mnemonic::Adox, &[scratch.into(), scratch.into()]);
                self.define(Value::NONE, scratch);
                self.locked = locked;
            }
        }
        self.set_flag(flag, Value::ZERO);
    }

    /// Puts a bit in CF. `others` are the operands that must outlast this.
    pub(super) fn restore_carry(&mut self, bit: Value, others: [Value; 2]) {
        if self.flag(Flag::Carry) == FlagState::Holds(bit) {
            return;
        }
        self.clobber_flags();
        let register = self.in_register(bit);
        let chain_end = self.plan.lives[bit.index()].chain_end;
        if chain_end > self.position && self.survives(bit) || others.contains(&bit) {
            self.emit(Mnemonic::Bt, &[register.into(), Operand::Immediate(0)]);
            self.flags_clobbered();
        } else {
            // bit + (2^64 − 1) carries exactly when the bit is set.
            let scratch = self.writable(bit, Value::NONE);
            self.emit(Mnemonic::Add, &[scratch.into(), Operand::Immediate(-1)]);
            self.set_flag(Flag::Overflow, Value::NONE);
            self.locked = self.locked.without(scratch);
        }
        self.set_flag(Flag::Carry, bit);
    }
}
