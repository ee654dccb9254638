//! Register allocation: Belady's rule, with values that can be loaded again given up first.

use super::{Generator, Home};
use crate::graph::{Cell, Origin, Value};
use crate::instruction::{Address, Mnemonic, Operand, Register, Registers, immediate};
use crate::schedule::Choices;

impl Generator<'_> {
    #[inline]
    pub(super) fn registers(&self, value: Value) -> Registers {
        self.locations[value.index()].registers
    }

    #[inline]
    pub(super) fn home(&self, value: Value) -> Home {
        self.locations[value.index()].home
    }

    #[inline]
    pub(super) fn holder(&self, register: Register) -> Value {
        self.holders[register as usize]
    }

    #[inline]
    pub(super) fn next_use(&self, value: Value) -> u32 {
        self.locations[value.index()].next_use
    }

    #[inline]
    fn is_pointer(&self, value: Value) -> bool {
        matches!(self.graph.origin(value), Origin::Pointer(_))
    }

    /// Forgets what the register holds.
    #[inline]
    pub(super) fn release(&mut self, register: Register) {
        let value = std::mem::take(&mut self.holders[register as usize]);
        let location = &mut self.locations[value.index()];
        location.registers = location.registers.without(register);
        self.occupied = self.occupied.without(register);
        self.kept = self.kept.without(register);
    }

    /// Records that the register has just been written with the value, which may be none.
    #[inline]
    pub(super) fn define(&mut self, value: Value, register: Register) {
        self.release(register);
        self.written = self.written | register;
        if value.exists() {
            self.holders[register as usize] = value;
            self.locations[value.index()].registers = self.registers(value) | register;
            self.occupied = self.occupied | register;
        }
    }

    /// Frees all that a dead value holds.
    pub(super) fn retire(&mut self, value: Value) {
        for register in self.registers(value).iter() {
            self.release(register);
        }
        match self.home(value) {
            Home::Slot(slot) => self.free_slots.push(slot),
            Home::Vector(vector) => self.free_vectors.push(vector),
            _ => return,
        }
        self.locations[value.index()].home = Home::None;
    }

    /// The registers that a coming product will claim.
    pub(super) fn claimed(&self) -> Registers {
        let rdx = Registers::from(Register::Rdx);
        match self.plan.ahead.get(self.ahead().product as usize) {
            None => Registers::NONE,
            Some(product) if product.multiplier.exists() => rdx,
            Some(_) => rdx | Register::Rax,
        }
    }

    /// Whether the next `mulx` wants the value in `rdx`.
    pub(super) fn is_next_multiplier(&self, value: Value) -> bool {
        let product = self.plan.ahead.get(self.ahead().product as usize);
        value.exists() && product.is_some_and(|product| product.multiplier == value)
    }

    /// Whether the register's value can be had elsewhere with no further instruction.
    fn is_redundant(&self, register: Register) -> bool {
        let value = self.holder(register);
        match self.home(value) {
            _ if self.registers(value).len() > 1 => true,
            Home::None | Home::Vector(_) => false,
            _ => !self.is_pointer(value),
        }
    }

    fn furthest(&self, registers: Registers) -> Option<Register> {
        let next_use = |&register: &Register| self.next_use(self.holder(register));
        registers.iter().max_by_key(next_use)
    }

    /// A register that costs nothing to take.
    pub(super) fn spare(&self) -> Option<Register> {
        let candidates = self.open.without(self.locked | self.claimed());
        candidates.without(self.occupied).first().or_else(|| {
            let loose = candidates.without(self.kept).iter();
            self.furthest(loose.filter(|&r| self.is_redundant(r)).collect())
        })
    }

    fn open_callee_saved(&mut self) -> Option<Register> {
        let register = self.unopened.first()?;
        self.unopened = self.unopened.without(register);
        self.open = self.open | register;
        Some(register)
    }

    /// A register that can be taken without a spill.
    fn without_spill(&mut self) -> Option<Register> {
        if let Some(register) = self.spare() {
            return Some(register);
        }
        let paid_for = (self.open & self.target.callee_saved()).len();
        if paid_for < self.schedule.saved_registers.into() && !self.unopened.is_empty() {
            return self.open_callee_saved();
        }
        let candidates = self.open.without(self.locked);
        let kept = (candidates & self.kept).without(self.claimed()).iter();
        let redundant = self.furthest(kept.filter(|&r| self.is_redundant(r)).collect());
        redundant.or(candidates.without(self.occupied).first())
    }

    fn victim(&self) -> Option<Register> {
        let candidates = self.open.without(self.locked | self.claimed());
        let furthest = self.furthest(candidates)?;
        match self.chose(Choices::SPILL) {
            true => self
                .furthest(candidates.without(furthest))
                .or(Some(furthest)),
            false => Some(furthest),
        }
    }

    /// An empty register, locked. It writes no register, so operands already chosen stay valid.
    pub(super) fn allocate(&mut self) -> Register {
        let found = self.without_spill().or_else(|| self.victim());
        let found = found.or_else(|| self.open_callee_saved());
        let found = found.or(self.open.without(self.locked).first());
        let register = found.expect("a valid target has registers enough for any one operation");
        self.evict(register);
        self.locked = self.locked | register;
        register
    }

    fn evict(&mut self, register: Register) {
        let value = self.holder(register);
        if value.exists() && self.registers(value).len() == 1 && self.home(value) == Home::None {
            self.spill(value, register);
        }
        self.release(register);
    }

    fn spill(&mut self, value: Value, register: Register) {
        if self.free_vectors.is_empty() && self.vectors < self.vector_limit {
            self.free_vectors.push(self.vectors);
            self.vectors += 1;
        }
        let vector = match self.is_pointer(value) {
            true => None,
            false => self.free_vectors.pop(),
        };
        self.locations[value.index()].home = if let Some(vector) = vector {
            self.emit(Mnemonic::Movq, &[Operand::Vector(vector), register.into()]);
            Home::Vector(vector)
        } else {
            let slot = self.free_slots.pop().unwrap_or(self.slots);
            self.slots = self.slots.max(slot + 1);
            let address = Address::Slot(slot);
            self.emit(Mnemonic::Store(8), &[address.into(), register.into()]);
            Home::Slot(slot)
        };
    }

    /// Makes sure that the register's value exists somewhere outside the `doomed` registers.
    pub(super) fn preserve(&mut self, register: Register, doomed: Registers) {
        let value = self.holder(register);
        self.locked = self.locked | doomed;
        if self.home(value) != Home::None {
            return;
        }
        if let Some(copy) = self.registers(value).without(doomed).first() {
            self.locked = self.locked | copy;
            return;
        }
        let sooner = |victim: &Register| self.next_use(value) < self.next_use(self.holder(*victim));
        let victim = self.victim().filter(sooner);
        match self.without_spill().or(victim) {
            Some(refuge) => {
                self.evict(refuge);
                self.copy(refuge, value);
                self.locked = self.locked | refuge;
            }
            None => self.spill(value, register),
        }
    }

    /// Empties and locks a register, whose value moves elsewhere if it is still needed.
    pub(super) fn vacate(&mut self, register: Register) {
        if self.needed(self.holder(register)) {
            self.preserve(register, register.into());
        }
        self.release(register);
        self.locked = self.locked | register;
    }

    /// Puts the value in this very register, and locks it.
    pub(super) fn move_to(&mut self, register: Register, value: Value) {
        if self.holder(register) != value {
            self.vacate(register);
            self.copy(register, value);
        }
        self.locked = self.locked | register;
    }

    pub(super) fn address(&mut self, cell: Cell) -> Address {
        Address::Based(self.in_register(cell.pointer), cell.offset as i32)
    }

    /// Writes the value to a register that is locked or free, and records nothing.
    fn fetch(&mut self, register: Register, value: Value) {
        let (mnemonic, source) = match (self.registers(value).first(), self.home(value)) {
            (_, Home::Constant(0)) if self.flags_are_idle() => {
                return self.clear(register);
            }
            (Some(source), _) => (Mnemonic::Mov, source.into()),
            (_, Home::Constant(constant))
                if is_long(constant) && !self.chose(Choices::IMMEDIATE) =>
            {
                (Mnemonic::Mov, self.pooled(constant).into())
            }
            (_, Home::Constant(constant)) => (Mnemonic::Mov, Operand::Immediate(constant as i64)),
            (_, Home::Cell(cell)) if cell.bytes == 8 => (Mnemonic::Mov, self.address(cell).into()),
            (_, Home::Cell(cell)) => (Mnemonic::Movzx(cell.bytes), self.address(cell).into()),
            (_, Home::Argument(word)) => (Mnemonic::Mov, Address::Argument(word).into()),
            (_, Home::Slot(slot)) => (Mnemonic::Mov, Address::Slot(slot).into()),
            (_, Home::Vector(vector)) => (Mnemonic::Movq, Operand::Vector(vector)),
            (_, Home::None) => {
                let flag = self
                    .flag_holding(value)
                    .expect("a needed value is somewhere");
                self.emit(Mnemonic::Mov, &[register.into(), Operand::Immediate(0)]);
                (Mnemonic::Set(flag), Operand::None)
            }
        };
        self.emit(mnemonic, &[register.into(), source]);
    }

    fn copy(&mut self, register: Register, value: Value) {
        self.fetch(register, value);
        self.define(value, register);
    }

    /// A locked register that holds the value.
    pub(super) fn in_register(&mut self, value: Value) -> Register {
        let register = self.registers(value).first().unwrap_or_else(|| {
            let register = self.allocate();
            self.copy(register, value);
            register
        });
        self.locked = self.locked | register;
        register
    }

    /// The value as a register or memory operand.
    pub(super) fn source(&mut self, value: Value) -> Operand {
        if !self.registers(value).is_empty() {
            return self.in_register(value).into();
        }
        match self.home(value) {
            _ if self.chose(Choices::LOAD) => {
                let register = self.in_register(value);
                self.kept = self.kept | register;
                register.into()
            }
            Home::Constant(constant) => self.pooled(constant).into(),
            Home::Cell(cell) if cell.bytes == 8 => self.address(cell).into(),
            Home::Argument(word) => Address::Argument(word).into(),
            Home::Slot(slot) => Address::Slot(slot).into(),
            _ => self.in_register(value).into(),
        }
    }

    /// The value as a register, memory or immediate operand.
    pub(super) fn source_or_immediate(&mut self, value: Value) -> Operand {
        match self.immediate(value) {
            Some(constant) => Operand::Immediate(constant.into()),
            None => self.source(value),
        }
    }

    /// A register that holds the value and may be overwritten.
    pub(super) fn expendable(&self, value: Value) -> Option<Register> {
        let registers = self.registers(value);
        let unclaimed = registers.without(self.claimed()).first();
        if !self.survives(value) {
            return unclaimed.or(registers.first());
        }
        unclaimed.filter(|&register| self.is_redundant(register) && !self.chose(Choices::COPY))
    }

    /// How much it costs to overwrite the value, on a scale where 4 is one instruction.
    pub(super) fn overwrite_cost(&self, value: Value) -> u32 {
        match self.expendable(value) {
            Some(_) if self.survives(value) => 2,
            Some(register) => u32::from(self.claimed().contains(register)),
            None if self.registers(value).is_empty() && self.immediate(value).is_none() => 4,
            None => 5,
        }
    }

    /// Whether a commutative operation should overwrite b, and not a.
    pub(super) fn overwrites_second(&self, a: Value, b: Value) -> bool {
        (self.overwrite_cost(b) < self.overwrite_cost(a)) != self.chose(Choices::SWAP)
    }

    fn dies_before_next_product(&self, value: Value) -> bool {
        !value.exists() || self.plan.lives[value.index()].last_use < self.ahead().product
    }

    /// An empty register for a result: the one where it will be wanted, if that is free.
    pub(super) fn allocate_for(&mut self, result: Value) -> Register {
        let wanted = match result {
            _ if self.is_next_multiplier(result) => Register::Rdx,
            _ if result.exists() && result == self.graph.returned => Register::Rax,
            _ if self.spare().is_none() && self.dies_before_next_product(result) => Register::Rdx,
            _ => return self.allocate(),
        };
        let awaited = self.is_next_multiplier(self.holder(wanted));
        let free = !self.occupied.contains(wanted) || self.is_redundant(wanted) && !awaited;
        if !free || self.locked.contains(wanted) {
            return self.allocate();
        }
        self.vacate(wanted);
        wanted
    }

    /// Spills an operand and gives its register, if a copy of it would spill a value needed sooner.
    fn spill_operand(&mut self, value: Value) -> Option<Register> {
        let register = self.registers(value).without(self.claimed()).first()?;
        if self.home(value) != Home::None
            || self.chose(Choices::COPY)
            || self.without_spill().is_some()
        {
            return None;
        }
        let operands =
            self.graph.nodes[self.schedule.order[self.position as usize] as usize].operands;
        let next_use = self.ahead().next_uses[operands.iter().position(|&v| v == value)?];
        let victim = self.holder(self.victim()?);
        (next_use >= self.next_use(victim)).then(|| {
            self.spill(value, register);
            register
        })
    }

    /// A locked register with a copy of the value, to be overwritten by the result.
    pub(super) fn writable(&mut self, value: Value, result: Value) -> Register {
        let at_hand = self.expendable(value).or_else(|| self.spill_operand(value));
        let register = at_hand.unwrap_or_else(|| {
            let register = self.allocate_for(result);
            self.fetch(register, value);
            register
        });
        self.define(Value::NONE, register);
        self.locked = self.locked | register;
        register
    }

    /// Lets the results of the operation's last instruction take the registers of its operands.
    pub(super) fn release_operands(&mut self) {
        for register in (self.locked & self.occupied).iter() {
            if !self.survives(self.holder(register)) {
                self.release(register);
            }
        }
        self.locked = self.locked & self.occupied;
    }

    /// A register for the result of an instruction that only writes its destination.
    pub(super) fn destination(&mut self, result: Value) -> Register {
        let register = self.allocate_for(result);
        self.define(result, register);
        register
    }

    /// `result = op(a)`, by an instruction that overwrites its operand.
    pub(super) fn in_place(&mut self, mnemonic: Mnemonic, a: Value, result: Value) {
        let register = self.writable(a, result);
        self.emit(mnemonic, &[register.into()]);
        self.define(result, register);
    }

    /// `result = a op b`, by an instruction that overwrites a.
    pub(super) fn two_address(&mut self, mnemonic: Mnemonic, a: Value, b: Value, result: Value) {
        use Mnemonic::{Adcx, Adox, Cmov, Imul};
        let source = match mnemonic {
            _ if a == b => None,
            Adcx | Adox | Cmov(..) | Imul => Some(self.source(b)),
            _ => Some(self.source_or_immediate(b)),
        };
        let register = self.writable(a, result);
        let source = source.unwrap_or(register.into());
        self.emit(mnemonic, &[register.into(), source]);
        self.define(result, register);
    }

    /// The same for a commutative operation, which overwrites whichever operand costs less.
    pub(super) fn commutative(&mut self, mnemonic: Mnemonic, a: Value, b: Value, result: Value) {
        match self.overwrites_second(a, b) {
            true => self.two_address(mnemonic, b, a, result),
            false => self.two_address(mnemonic, a, b, result),
        }
    }
}

/// Whether moving the constant as an immediate takes ten bytes, and an arithmetic unit.
fn is_long(constant: u64) -> bool {
    u32::try_from(constant).is_err() && immediate(constant).is_none()
}
