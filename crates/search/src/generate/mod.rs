//! From a scheduled graph to instructions, in one pass.
//!
//! Instruction selection, register allocation and flag allocation happen together, since each
//! depends on where the operands are at that moment. The invariant: every value that is still
//! needed is in a register, in a flag, or at its *home*, from which it can be loaded. Moves, loads
//! and spills never touch the flags, so they may fall anywhere in a carry chain. Every order and
//! every choice gives right code; a poor one only gives more of it.

mod bits;
mod flags;
mod frame;
mod plan;
mod products;
mod registers;
mod sums;

use rustc_hash::FxHashMap;

use crate::graph::{Cell, Graph, Kind, Node, Origin, Value};
use crate::instruction::{
    Address, Instruction, Listing, Mnemonic, Operand, Register, Registers, immediate,
};
use crate::schedule::{Choices, Schedule};
use crate::target::{argument_registers, shadow_words};
use crate::{Target, VectorSpills};
use flags::FlagState;
use plan::{Ahead, NEVER, Plan};

/// Where a value can be fetched from when it is in no register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Home {
    None,
    Constant(u64),
    Cell(Cell),
    Argument(u32),
    Slot(u32),
    Vector(u8),
}

/// Where a value is now.
#[derive(Clone, Copy)]
struct Location {
    registers: Registers,
    home: Home,
    next_use: u32,
}

struct Generator<'a> {
    graph: &'a Graph,
    schedule: &'a Schedule,
    target: &'a Target,
    plan: Plan,
    /// The position in the order, and the choices there.
    position: u32,
    choices: Choices,

    locations: Vec<Location>,
    holders: [Value; 16],
    flags: [FlagState; 2],
    /// Registers that hold a value.
    occupied: Registers,
    /// Registers that the present operation needs to stay as they are.
    locked: Registers,
    /// Registers loaded on purpose, to be given up reluctantly.
    kept: Registers,
    /// Registers that may be written at no further cost.
    open: Registers,
    /// Callee-saved registers not yet paid for.
    unopened: Registers,
    /// Registers that this function has written.
    written: Registers,

    slots: u32,
    free_slots: Vec<u32>,
    vectors: u8,
    free_vectors: Vec<u8>,
    vector_limit: u8,
    constant_indices: FxHashMap<u64, u32>,
    listing: Listing,
}

pub fn generate(graph: &Graph, schedule: &Schedule, target: &Target) -> Listing {
    let mut generator = Generator::new(graph, schedule, target);
    for &index in &schedule.order {
        generator.step(index as usize);
    }
    generator.choices = Choices::default();
    if graph.returned.exists() {
        generator.locked = Registers::NONE;
        generator.move_to(Register::Rax, graph.returned);
    }
    generator.into_function()
}

impl<'a> Generator<'a> {
    fn new(graph: &'a Graph, schedule: &'a Schedule, target: &'a Target) -> Self {
        let use_vectors = match target.vector_spills {
            VectorSpills::Never => false,
            VectorSpills::Allowed => schedule.vector_spills,
            VectorSpills::Preferred => true,
        };
        let mut generator = Generator {
            graph,
            schedule,
            target,
            plan: Plan::new(graph, schedule, target),
            position: 0,
            choices: Choices::default(),
            locations: Vec::with_capacity(graph.origins.len()),
            holders: [Value::NONE; 16],
            flags: [FlagState::Undefined; 2],
            occupied: Registers::NONE,
            locked: Registers::NONE,
            kept: Registers::NONE,
            open: target.usable().without(target.callee_saved()),
            unopened: target.usable() & target.callee_saved(),
            written: Registers::NONE,
            slots: 0,
            free_slots: Vec::new(),
            vectors: 0,
            free_vectors: Vec::new(),
            vector_limit: u8::from(use_vectors) * target.scratch_vectors(),
            constant_indices: FxHashMap::default(),
            listing: Listing::default(),
        };
        generator
            .listing
            .instructions
            .reserve(2 * graph.nodes.len());
        generator.receive_arguments();
        generator
    }

    fn receive_arguments(&mut self) {
        let in_registers = argument_registers(self.target.abi);
        for (index, &origin) in self.graph.origins.iter().enumerate() {
            let mut location = Location {
                registers: Registers::NONE,
                home: Home::None,
                next_use: self.plan.lives[index].first_use,
            };
            match origin {
                Origin::Constant(constant) => location.home = Home::Constant(constant),
                Origin::Cell(cell) => location.home = Home::Cell(cell),
                Origin::Node(_) => {}
                Origin::Scalar(n) | Origin::Pointer(n) => match in_registers.get(n as usize) {
                    Some(&register) => {
                        location.registers = register.into();
                        self.holders[register as usize] = Value(index as u32);
                        self.occupied = self.occupied | register;
                    }
                    None => {
                        let word = n as usize - in_registers.len() + shadow_words(self.target.abi);
                        location.home = Home::Argument(word as u32);
                    }
                },
            }
            self.locations.push(location);
        }
    }

    fn step(&mut self, index: usize) {
        let node = self.graph.nodes[index];
        self.choices = self.schedule.choices[index];
        self.lock_operands(&node);
        match node.kind {
            Kind::Add { fits } => self.add(&node, fits),
            Kind::Sub => self.sub(&node),
            Kind::Mask => self.mask(&node),
            Kind::Select => self.select(&node),
            Kind::NonZero => self.non_zero(&node),
            Kind::ScaledAdd(k) => self.scaled_add(node.operands[0], node.operands[1], k, node.low),
            Kind::Mul => self.mul(&node),
            Kind::MulSigned => self.mul_in_rax(&node, Mnemonic::ImulWide),
            Kind::MulLow => self.mul_low(&node),
            Kind::Shift(shift, k) => self.shift(&node, shift, k),
            Kind::Funnel(k) => self.funnel(&node, k),
            Kind::Bitwise(op) => self.bitwise(&node, op),
            Kind::SwapBytes => self.in_place(Mnemonic::Bswap, node.operands[0], node.low),
            Kind::Store(cell) => self.store(index, cell),
        }
        let used = plan::used_values(self.graph, node.operands);
        for (value, next_use) in used.into_iter().zip(self.ahead().next_uses) {
            if value.exists() {
                self.locations[value.index()].next_use = next_use;
                if next_use == NEVER {
                    self.retire(value);
                }
            }
        }
        self.position += 1;
    }

    fn lock_operands(&mut self, node: &Node) {
        let [a, b, c] = node.operands.map(|value| self.registers(value));
        self.locked = a | b | c;
    }

    /// Writes an output. An input that may lie at the same address is rescued first.
    fn store(&mut self, index: usize, cell: Cell) {
        let node = self.graph.nodes[index];
        let overwritten = &self.graph.overwrites[index];
        for &input in overwritten {
            if matches!(self.home(input), Home::Cell(_)) && self.needed(input) {
                self.in_register(input);
                self.locations[input.index()].home = Home::None;
                self.lock_operands(&node);
            }
        }
        let value = node.operands[0];
        let source = match self.graph.constant(value).and_then(immediate) {
            Some(constant) if self.registers(value).is_empty() => {
                Operand::Immediate(constant.into())
            }
            _ => self.in_register(value).into(),
        };
        let address = self.address(cell);
        self.emit(Mnemonic::Store(cell.bytes), &[address.into(), source]);
    }

    #[inline]
    fn emit(&mut self, mnemonic: Mnemonic, operands: &[Operand]) {
        let instruction = Instruction::new(mnemonic, operands);
        self.listing.instructions.push(instruction);
    }

    #[inline]
    fn ahead(&self) -> Ahead {
        self.plan.ahead[self.position as usize]
    }

    #[inline]
    fn chose(&self, choice: Choices) -> bool {
        self.choices.has(choice)
    }

    /// Whether this operation or a later one uses the value.
    #[inline]
    fn needed(&self, value: Value) -> bool {
        value.exists() && self.locations[value.index()].next_use != NEVER
    }

    /// Whether a later operation uses the value.
    #[inline]
    fn survives(&self, value: Value) -> bool {
        value.exists() && self.plan.lives[value.index()].last_use > self.position
    }

    /// The value as a 32-bit immediate, if it is such a constant.
    #[inline]
    fn immediate(&self, value: Value) -> Option<i32> {
        self.graph.constant(value).and_then(immediate)
    }

    fn pooled(&mut self, constant: u64) -> Address {
        let constants = &mut self.listing.constants;
        let index = self.constant_indices.entry(constant).or_insert_with(|| {
            constants.push(constant);
            constants.len() as u32 - 1
        });
        Address::Constant(*index)
    }
}
