//! The stack frame, and the code that builds it and takes it down.
//!
//! From the stack pointer up lie outgoing arguments, spills, stack arrays and saved registers.

use iced_x86::Mnemonic;
use serde::{Deserialize, Serialize};

use crate::allocate::{Allocation, Slot};
use crate::machine::{
    Address, Argument, Base, Function, Line, PRESERVED, RBP, RSP, Register, members,
};
use crate::program::Program;

/// The frame as the validator is told of it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Shape {
    /// The registers that the prologue pushes, in order.
    pub pushed: Vec<Register>,
    /// What it then subtracts from the stack pointer.
    pub size: usize,
    pub alignment: usize,
    /// Where the stack arrays start.
    pub locals: usize,
    pub has_pointer: bool,
}

impl Shape {
    pub fn drop(&self) -> usize {
        8 * self.pushed.len() + self.size
    }
}

pub struct Frame {
    pub shape: Shape,
    slots: Vec<Slot>,
    offsets: Vec<usize>,
}

/// An instruction, or a directive that describes the frame to unwinders.
pub enum Step {
    Line(Line),
    Unwind(String),
}

impl Frame {
    pub fn new(
        program: &Program,
        function: &Function,
        allocation: &Allocation,
        weights: impl Fn(usize) -> u64,
    ) -> Frame {
        let (mut uses, mut touched, mut has_call) = (vec![0; allocation.slots.len()], 0, false);
        for (index, block) in allocation.blocks.iter().enumerate() {
            for line in block.lines.iter().chain(block.moves.iter().flatten()) {
                has_call |= line.mnemonic == Mnemonic::Call;
                for argument in &line.arguments {
                    match *argument {
                        Argument::Register(register, _) => touched |= 1 << register,
                        Argument::Memory(
                            Address {
                                base: Base::Slot(slot),
                                ..
                            },
                            _,
                        ) => uses[slot as usize] += weights(index),
                        _ => {}
                    }
                }
            }
        }
        let (mut offsets, mut end, mut spills) = (vec![0; uses.len()], 0, Vec::new());
        for (slot, &kind) in allocation
            .slots
            .iter()
            .enumerate()
            .filter(|&(slot, _)| uses[slot] > 0)
        {
            match kind {
                Slot::Outgoing(word) => {
                    (offsets[slot], end) = (8 * word as usize, end.max(8 * word as usize + 8))
                }
                Slot::Spill(size) => spills.push((usize::from(size), slot)),
                Slot::Incoming(_) => {}
            }
        }
        // The busiest slots get the shortest displacements.
        spills.sort_by_key(|&(size, slot)| (size, std::cmp::Reverse(uses[slot])));
        let mut alignment = program.locals_alignment.max(if has_call { 16 } else { 8 });
        for (size, slot) in spills {
            offsets[slot] = end.next_multiple_of(size);
            (end, alignment) = (offsets[slot] + size, alignment.max(size));
        }
        let has_pointer = alignment > 16;
        debug_assert!(
            function.has_frame_pointer || !has_pointer,
            "rbp is reserved if the frame may be realigned"
        );
        let pushed: Vec<_> = has_pointer
            .then_some(RBP)
            .into_iter()
            .chain(members(touched & PRESERVED))
            .collect();
        let (locals, above) = (
            end.next_multiple_of(program.locals_alignment.max(8)),
            8 * pushed.len() + 8,
        );
        let size = (locals + program.locals + above).next_multiple_of(alignment.min(16)) - above;
        Frame {
            shape: Shape {
                pushed,
                size,
                alignment,
                locals,
                has_pointer,
            },
            slots: allocation.slots.clone(),
            offsets,
        }
    }

    /// A slot's offset from the stack pointer at entry, if it is an argument, and else from the base.
    pub fn offset(&self, slot: u32) -> Result<usize, usize> {
        match self.slots[slot as usize] {
            Slot::Incoming(word) => Err(8 + 8 * word as usize),
            _ => Ok(self.offsets[slot as usize]),
        }
    }

    /// The instruction, with places in the frame addressed through registers.
    pub fn resolve(&self, mut line: Line) -> Line {
        for argument in &mut line.arguments {
            let Argument::Memory(address, _) = argument else {
                continue;
            };
            let (register, offset) = match address.base {
                Base::Locals => (RSP, self.shape.locals),
                Base::Slot(slot) => match self.offset(slot) {
                    Ok(offset) => (RSP, offset),
                    Err(offset) if self.shape.has_pointer => (RBP, 8 + offset),
                    Err(offset) => (RSP, self.shape.drop() + offset),
                },
                _ => continue,
            };
            (address.base, address.displacement) = (
                Base::Register(register),
                address.displacement + offset as i32,
            );
        }
        line
    }

    pub fn prologue(&self) -> Vec<Step> {
        let Shape {
            pushed,
            size,
            alignment,
            has_pointer,
            ..
        } = &self.shape;
        let mut steps = Vec::new();
        for (count, &register) in (2..).zip(pushed) {
            steps.push(Step::Line(Line::new(Mnemonic::Push, [whole(register)])));
            if !has_pointer || register == RBP {
                steps.push(Step::Unwind(format!("def_cfa_offset {}", 8 * count)));
            }
            steps.push(Step::Unwind(format!(
                "offset {}, -{}",
                dwarf_number(register),
                8 * count
            )));
            if *has_pointer && register == RBP {
                steps.push(Step::Line(Line::new(
                    Mnemonic::Mov,
                    [whole(RBP), whole(RSP)],
                )));
                steps.push(Step::Unwind(format!(
                    "def_cfa_register {}",
                    dwarf_number(RBP)
                )));
            }
        }
        steps.extend((*size > 0).then(|| on_stack_pointer(Mnemonic::Sub, *size as i64)));
        if *has_pointer {
            steps.push(on_stack_pointer(Mnemonic::And, -(*alignment as i64)));
        } else if *size > 0 {
            steps.push(Step::Unwind(format!(
                "def_cfa_offset {}",
                self.shape.drop() + 8
            )));
        }
        steps
    }

    /// All that ends a call, `ret` included.
    pub fn epilogue(&self) -> Vec<Step> {
        let Shape {
            pushed,
            size,
            has_pointer,
            ..
        } = &self.shape;
        let mut steps = vec![Step::Unwind("remember_state".into())];
        if *has_pointer {
            let last_push = Address {
                displacement: 8 - 8 * pushed.len() as i32,
                ..Address::at(Base::Register(RBP))
            };
            steps.push(Step::Line(Line::new(
                Mnemonic::Lea,
                [whole(RSP), Argument::Memory(last_push, 8)],
            )));
        } else if *size > 0 {
            steps.push(on_stack_pointer(Mnemonic::Add, *size as i64));
            steps.push(Step::Unwind(format!(
                "def_cfa_offset {}",
                8 * pushed.len() + 8
            )));
        }
        for (left, &register) in pushed.iter().enumerate().rev() {
            steps.push(Step::Line(Line::new(Mnemonic::Pop, [whole(register)])));
            if !has_pointer || register == RBP {
                steps.push(Step::Unwind(format!(
                    "def_cfa {}, {}",
                    dwarf_number(RSP),
                    8 * left + 8
                )));
            }
        }
        steps.extend([
            Step::Line(Line::new(Mnemonic::Ret, [])),
            Step::Unwind("restore_state".into()),
        ]);
        steps
    }
}

fn whole(register: Register) -> Argument {
    Argument::Register(register, 8)
}

fn on_stack_pointer(mnemonic: Mnemonic, immediate: i64) -> Step {
    Step::Line(Line::new(
        mnemonic,
        [whole(RSP), Argument::Immediate(immediate)],
    ))
}

/// DWARF numbers the first eight registers in another order.
fn dwarf_number(register: Register) -> Register {
    *[0, 2, 1, 3, 7, 6, 4, 5]
        .get(usize::from(register))
        .unwrap_or(&register)
}
