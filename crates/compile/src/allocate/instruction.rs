//! Allocation within a block, instruction by instruction.

use iced_x86::Mnemonic;
use rustc_hash::FxHashMap;

use super::moves::{Move, copy, fetch};
use super::state::State;
use super::{Location, Places, Policy, Problem, Slot};
use crate::liveness::{Distances, LOOP_EXIT};
use crate::machine::{
    Address, Argument, Base, Constant, Home, Instruction, Line, Operand, PRESERVED, Register,
    Value, members,
};

/// The position of the next use of a dead value.
const NEVER: u32 = u32::MAX;

/// A reload that only one instruction has used so far, which could read the memory itself.
#[derive(Clone, Copy)]
struct Reload {
    load: usize,
    user: usize,
    position: usize,
    memory: Argument,
}

pub struct BlockAllocator<'a, 'b> {
    problem: Problem<'a>,
    state: &'b mut State<'a>,
    policy: Policy,
    live_out: &'a Distances,
    lines: Vec<Option<Line>>,
    now: u32,
    /// The position of each value's next use, after the current instruction.
    next: FxHashMap<Value, u32>,
    /// The registers that the current instruction needs as they are.
    locked: u32,
    /// The registers that values of this block wish for.
    sought: u32,
    keeps_flags: bool,
    ends_in_call: bool,
    reloads: [Option<Reload>; 32],
}

impl<'a, 'b> BlockAllocator<'a, 'b> {
    /// The block's instructions, and where they leave the live values.
    pub fn run(
        problem: Problem<'a>,
        state: &'b mut State<'a>,
        index: usize,
        entry: &Places,
    ) -> (Vec<Line>, Places) {
        let instructions = &problem.function.blocks[index].instructions;
        let live_out = &problem.live.exit[index];
        let length = instructions.len() as u32;
        let mut this = BlockAllocator {
            problem,
            state,
            policy: problem.policies[index],
            live_out,
            lines: Vec::new(),
            now: 0,
            next: live_out
                .iter()
                .map(|(&value, &distance)| (value, length + distance))
                .collect(),
            locked: 0,
            sought: 0,
            keeps_flags: false,
            ends_in_call: instructions
                .last()
                .is_some_and(|last| last.mnemonic == Mnemonic::Call),
            reloads: [None; 32],
        };
        let mut later_uses = this.look_ahead(instructions);
        this.state.enter(entry);
        for (position, instruction) in instructions.iter().enumerate() {
            (this.now, this.locked, this.keeps_flags) =
                (position as u32, 0, instruction.reads_flags);
            let count = instruction.reads().count() + instruction.writes().count();
            this.next
                .extend(later_uses.drain(later_uses.len() - count..));
            let sets_flags = instructions
                .get(position + 1)
                .is_some_and(|next| next.reads_flags);
            match instruction.mnemonic {
                Mnemonic::Call | Mnemonic::Ret => this.call(instruction),
                _ => this.instruction(instruction.clone(), sets_flags),
            }
        }
        let exit = this.state.leave(live_out.keys().copied());
        (this.lines.into_iter().flatten().collect(), exit)
    }

    /// Walks back through the block, and passes wishes on to the values that could fulfil them.
    /// Returns the next use of each operand after its instruction, with the first instruction last.
    fn look_ahead(&mut self, instructions: &[Instruction]) -> Vec<(Value, u32)> {
        let function = self.problem.function;
        let mut later_uses = Vec::new();
        for (position, instruction) in instructions.iter().enumerate().rev() {
            let operands = instruction.reads().chain(instruction.writes());
            later_uses.extend(operands.map(|value| (value, self.next_use(value))));
            if let Some(Operand::Write(result, _) | Operand::Modify(_, result, _)) =
                instruction.operands.first()
            {
                let is_heir = |&value: &Value| {
                    self.dies(value) && function.is_vector(value) == function.is_vector(*result)
                };
                let wish = self.state.wishes[result.index()].register;
                if let Some(source) = instruction.reads().find(is_heir).filter(|_| wish.is_some()) {
                    self.state.wishes[source.index()].register = wish;
                }
                self.sought |= wish.map_or(0, |register| 1 << register);
            }
            for &(value, home) in &instruction.fixed_reads {
                if let (Home::Register(register), true) = (home, self.dies(value)) {
                    self.state.wishes[value.index()].register = Some(register);
                }
            }
            if !matches!(instruction.mnemonic, Mnemonic::Call | Mnemonic::Ret) {
                self.sought |= fixed_registers(instruction);
            }
            self.next
                .extend(instruction.reads().map(|value| (value, position as u32)));
        }
        later_uses
    }

    fn next_use(&self, value: Value) -> u32 {
        self.next.get(&value).copied().unwrap_or(NEVER)
    }

    fn dies(&self, value: Value) -> bool {
        self.next_use(value) == NEVER
    }

    fn register(&self, value: Value) -> Option<Register> {
        self.state.place(value).register
    }

    fn emit(&mut self, line: Line) {
        self.lines.push(Some(line));
    }

    fn fetch(&mut self, value: Value, to: Register) {
        let from = self.state.place(value).best();
        self.emit(fetch(
            self.problem.function,
            value,
            from,
            to,
            self.keeps_flags,
        ));
    }

    /// Where the value can be read without a register.
    fn in_memory(&self, value: Value) -> Option<Address<Register>> {
        match (
            self.state.place(value).slot,
            self.problem.function.constants[value.index()],
        ) {
            (Some(slot), _) => Some(Address::at(Base::Slot(slot))),
            (_, Some(Constant::Stored(address))) => Some(address),
            _ => None,
        }
    }

    fn is_clean(&self, value: Value) -> bool {
        self.state.place(value).slot.is_some() || self.problem.function.is_constant(value)
    }

    /// How little the value needs a register.
    fn idleness(&self, value: Value) -> u64 {
        let bias = if self.is_clean(value) {
            self.policy.clean_bias
        } else {
            4
        };
        u64::from(self.next_use(value) - self.now) * u64::from(bias)
    }

    fn usable(&self, like: Value) -> u32 {
        let function = self.problem.function;
        function.registers(function.is_vector(like)) & !self.locked
    }

    fn idlest(&self, registers: u32) -> Option<Value> {
        let holders =
            members(registers).filter_map(|register| self.state.holders[usize::from(register)]);
        holders.max_by_key(|&value| self.idleness(value))
    }

    /// Whether a register can be had without evicting a value that is needed before this one.
    fn deserves_register(&self, value: Value) -> bool {
        let usable = self.usable(value);
        usable & !self.state.taken() != 0
            || self
                .idlest(usable)
                .is_some_and(|victim| self.idleness(victim) > self.idleness(value))
    }

    /// Takes the value out of its register, which is returned.
    fn evict(&mut self, value: Value) -> Register {
        let register = self.register(value).expect("only holders are evicted");
        if !self.is_clean(value) {
            let slot = self
                .state
                .reserve(value, self.live_out.contains_key(&value));
            self.emit(copy(
                self.problem.function,
                value,
                Location::Register(register),
                Location::Slot(slot),
            ));
        }
        if let Some(Reload {
            load,
            user,
            position,
            memory,
        }) = self.reloads[usize::from(register)].take()
        {
            self.lines[load] = None;
            self.lines[user].as_mut().expect("users are kept").arguments[position] = memory;
        }
        self.state.unassign(value);
        register
    }

    /// Empties and locks a register for this value.
    fn claim(&mut self, value: Value) -> Register {
        let usable = self.usable(value);
        let mut free = usable & !self.state.taken();
        if self.ends_in_call && self.live_out.contains_key(&value) && free & PRESERVED != 0 {
            free &= PRESERVED;
        }
        let register = match self.state.choose(value, free, self.sought) {
            Some(register) => register,
            None => self.evict(
                self.idlest(usable)
                    .expect("no instruction needs every register"),
            ),
        };
        self.locked |= 1 << register;
        register
    }

    /// Moves the value to one of these registers if one is free or has an idler holder, and
    /// otherwise to memory.
    fn displace(&mut self, value: Value, registers: u32, margin: u64) {
        let idler = self
            .idlest(registers)
            .filter(|&other| self.idleness(other) > self.idleness(value) + margin);
        let free = self
            .state
            .choose(value, registers & !self.state.taken(), self.sought);
        match free.or_else(|| idler.map(|other| self.evict(other))) {
            Some(register) => {
                self.touch(value);
                self.fetch(value, register);
                self.state.assign(value, register);
            }
            None => _ = self.evict(value),
        }
    }

    /// Notes that the value's register is read, so that its reload must stay.
    fn touch(&mut self, value: Value) {
        if let Some(register) = self.register(value) {
            self.reloads[usize::from(register)] = None;
        }
    }

    fn call(&mut self, call: &Instruction) {
        let function = self.problem.function;
        call.reads().for_each(|value| self.touch(value));
        let sources: Vec<_> = call
            .reads()
            .map(|value| self.state.place(value).best())
            .collect();
        let read = call.reads().filter_map(|value| self.register(value));
        self.locked = read.fold(!PRESERVED, |set, register| set | 1 << register);
        let exposed =
            members(!PRESERVED).filter_map(|register| self.state.holders[usize::from(register)]);
        let mut exposed: Vec<_> = exposed.filter(|&value| !self.dies(value)).collect();
        exposed.sort_by_key(|&value| self.next_use(value));
        for value in exposed {
            let shelters = if function.is_constant(value) {
                0
            } else {
                self.usable(value)
            };
            self.displace(value, shelters, LOOP_EXIT.into());
        }
        let (mut moves, mut kept) = (Vec::new(), self.state.taken() & PRESERVED);
        for (&(value, home), from) in call.fixed_reads.iter().zip(sources) {
            match home {
                Home::Register(register) if from == Some(Location::Register(register)) => {
                    kept |= 1 << register
                }
                Home::Register(register) => moves.push(Move {
                    value,
                    from,
                    to: Location::Register(register),
                }),
                Home::Stack(word) => {
                    moves.push(Move {
                        value,
                        from,
                        to: Location::Slot(self.state.slots.named(Slot::Outgoing(word))),
                    });
                }
            }
        }
        let lines = self.state.move_at_once(moves, kept);
        self.lines.extend(lines.into_iter().map(Some));
        let arguments: Vec<_> = call
            .operands
            .iter()
            .map(|operand| self.argument(operand))
            .collect();
        self.emit(Line::new(call.mnemonic, arguments));
        self.release_dead(call.reads());
        call.fixed_writes
            .iter()
            .for_each(|&(value, register)| self.state.assign(value, register));
        self.release_dead(call.writes());
    }

    fn release_dead(&mut self, values: impl Iterator<Item = Value>) {
        for value in values {
            if self.dies(value) {
                self.state.release(value);
            }
        }
    }

    /// Puts first the source that is the cheaper to overwrite, and second the one in memory.
    fn commute(&self, instruction: &mut Instruction) {
        let (wish, overwrites) = match (
            instruction.operands.first(),
            instruction.fixed_reads.first(),
        ) {
            (_, Some(&(_, Home::Register(register)))) => (Some(register), true),
            (Some(Operand::Modify(_, result, _)), _) => {
                (self.state.wishes[result.index()].register, true)
            }
            _ => (None, false),
        };
        let is_fixed = !instruction.fixed_reads.is_empty();
        let merit = |value: Value| match self.register(value) {
            Some(_) if !overwrites => 1,
            Some(register) if Some(register) == wish && (is_fixed || self.dies(value)) => 6,
            Some(register) if self.dies(value) && !is_fixed => 5 - (self.sought >> register & 1),
            Some(_) => 1,
            None if overwrites => 2,
            None => 0,
        };
        if let Some((first, second)) = instruction.commuting()
            && merit(*second) > merit(*first)
        {
            std::mem::swap(first, second);
        }
    }

    /// Fills the registers that the instruction reads by name, and saves what it overwrites.
    fn prepare_fixed(&mut self, instruction: &Instruction) {
        let fixed = fixed_registers(instruction);
        let before = self.state.holders;
        let read = instruction.reads().filter_map(|value| self.register(value));
        self.locked = read.fold(fixed, |set, register| set | 1 << register);
        let wanted_in = |register| {
            instruction
                .fixed_reads
                .iter()
                .find(|read| read.1 == Home::Register(register))
        };
        for register in members(fixed) {
            let Some(holder) = before[usize::from(register)] else {
                continue;
            };
            let is_filled = wanted_in(register).is_some_and(|read| read.0 != holder);
            let is_written = instruction
                .fixed_writes
                .iter()
                .any(|write| write.1 == register);
            if is_filled || (is_written && !self.dies(holder)) {
                self.displace(holder, self.usable(holder), 0);
                if instruction.reads().any(|value| value == holder) {
                    self.locked |= self.register(holder).map_or(0, |register| 1 << register);
                }
            }
        }
        for register in members(fixed) {
            let Some(&(value, _)) = wanted_in(register) else {
                continue;
            };
            if before[usize::from(register)] != Some(value) {
                self.fetch(value, register);
                if self.register(value).is_none()
                    && instruction
                        .fixed_writes
                        .iter()
                        .all(|write| write.1 != register)
                {
                    self.state.assign(value, register);
                }
            }
        }
    }

    /// Brings the sources into registers, but for one that may stay in memory. Returns a reload
    /// that could have been left out.
    fn prepare_sources(
        &mut self,
        instruction: &Instruction,
        arguments: &mut [Option<Argument>],
    ) -> Option<(Value, Reload)> {
        let mut reload = None;
        let mut has_memory = false;
        for (position, operand) in instruction.operands.iter().enumerate().rev() {
            match *operand {
                Operand::Read(value, size) if self.register(value).is_none() => {
                    let is_read_once =
                        instruction.reads().filter(|&read| read == value).count() == 1;
                    let memory = self
                        .in_memory(value)
                        .filter(|_| !has_memory && is_read_once);
                    let memory = memory.filter(|_| {
                        size <= self.problem.function.sizes[value.index()]
                            && self.problem.forms.exists(instruction, Some(position))
                    });
                    let memory = memory.map(|address| Argument::Memory(address, size));
                    has_memory |= memory.is_some();
                    if memory.is_some() && (self.dies(value) || !self.deserves_register(value)) {
                        arguments[position] = memory;
                        continue;
                    }
                    self.load(value);
                    let load = self.lines.len() - 1;
                    reload = memory
                        .map(|memory| {
                            (
                                value,
                                Reload {
                                    load,
                                    user: 0,
                                    position,
                                    memory,
                                },
                            )
                        })
                        .or(reload);
                }
                Operand::Memory(address, _) => {
                    address.registers().for_each(|value| self.load(value))
                }
                _ => {}
            }
        }
        reload
    }

    fn load(&mut self, value: Value) {
        if self.register(value).is_none() {
            let register = self.claim(value);
            self.fetch(value, register);
            self.state.assign(value, register);
        }
    }

    fn argument(&self, operand: &Operand) -> Argument {
        let register = |value| self.register(value).expect("sources are loaded first");
        match *operand {
            Operand::Read(value, size)
            | Operand::Write(value, size)
            | Operand::Modify(value, _, size) => Argument::Register(register(value), size),
            Operand::Fixed(register, size) => Argument::Register(register, size),
            Operand::Memory(address, size) => Argument::Memory(address.map(register), size),
            Operand::Immediate(value) => Argument::Immediate(value),
            Operand::Symbol(symbol) => Argument::Symbol(symbol),
        }
    }

    /// A register that holds `source` and may be overwritten.
    fn overwritable(&mut self, source: Value, result: Value) -> Register {
        match self.register(source) {
            Some(register) if self.dies(source) => register,
            Some(_) if !self.deserves_register(source) => self.evict(source),
            _ => {
                let register = self.claim(result);
                self.fetch(source, register);
                register
            }
        }
    }

    /// Turns an addition that would need a copy into `lea`.
    fn add_without_copy(&self, instruction: &mut Instruction) {
        let (Mnemonic::Add, &[Operand::Modify(source, result, size @ (4 | 8)), addend]) =
            (instruction.mnemonic, &instruction.operands[..])
        else {
            return;
        };
        let base = Address::at(Base::Register(source));
        let address = match addend {
            _ if self.dies(source) || self.register(source).is_none() => return,
            Operand::Read(index, _) if self.register(index).is_some() => Address {
                index: Some((index, 1)),
                ..base
            },
            Operand::Immediate(value) => Address {
                displacement: value as i32,
                ..base
            },
            _ => return,
        };
        *instruction = Instruction::new(
            Mnemonic::Lea,
            [Operand::Write(result, size), Operand::Memory(address, size)],
        );
    }

    fn instruction(&mut self, mut instruction: Instruction, sets_flags: bool) {
        self.commute(&mut instruction);
        if !sets_flags {
            self.add_without_copy(&mut instruction);
        }
        instruction.reads().for_each(|value| self.touch(value));
        self.prepare_fixed(&instruction);
        let mut arguments = vec![None; instruction.operands.len()];
        let reload = self.prepare_sources(&instruction, &mut arguments);
        for (argument, operand) in arguments.iter_mut().zip(&instruction.operands) {
            if argument.is_none() && !matches!(operand, Operand::Write(..) | Operand::Modify(..)) {
                *argument = Some(self.argument(operand));
            }
        }
        let mut results = instruction.fixed_writes.clone();
        if let Some(&Operand::Modify(source, result, size)) = instruction.operands.first() {
            let register = self.overwritable(source, result);
            arguments[0] = Some(Argument::Register(register, size));
            results.push((result, register));
        }
        // A result may take the register of a source, but no spill may take a source's slot yet.
        instruction
            .reads()
            .filter(|&value| self.dies(value))
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|value| self.state.unassign(value));
        self.locked = results.iter().fold(0, |set, result| set | 1 << result.1);
        for (argument, operand) in arguments.iter_mut().zip(&instruction.operands) {
            if let Operand::Write(result, size) = *operand {
                let register = self.claim(result);
                *argument = Some(Argument::Register(register, size));
                results.push((result, register));
            }
        }
        self.release_dead(instruction.reads());
        if instruction.mnemonic != Mnemonic::Nop {
            self.emit(Line::new(
                instruction.mnemonic,
                arguments.into_iter().flatten().collect::<Vec<_>>(),
            ));
        }
        if let Some((value, reload)) = reload
            && let Some(register) = self.register(value)
        {
            self.reloads[usize::from(register)] = Some(Reload {
                user: self.lines.len() - 1,
                ..reload
            });
        }
        results
            .into_iter()
            .for_each(|(value, register)| self.state.assign(value, register));
        self.release_dead(instruction.writes());
    }
}

/// The set of registers that an instruction reads or writes without a choice.
fn fixed_registers(instruction: &Instruction) -> u32 {
    let read = instruction
        .fixed_reads
        .iter()
        .filter_map(|read| match read.1 {
            Home::Register(register) => Some(register),
            Home::Stack(_) => None,
        });
    read.chain(instruction.fixed_writes.iter().map(|write| write.1))
        .fold(0, |set, register| set | 1 << register)
}
