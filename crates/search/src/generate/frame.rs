//! The prologue, the epilogue and the stack layout.
//!
//! The stack pointer moves by pushes and then by at most one subtraction, and back in the opposite
//! order, so that unwind tables can be read off the code.

use x86::Abi;

use super::Generator;
use crate::instruction::Register::{Rax, Rbp, Rsp};
use crate::instruction::{Address, Listing, Mnemonic, Operand, Register};

const RED_ZONE: i32 = 128;
const PAGE: i32 = 4096;

impl Generator<'_> {
    pub(super) fn into_function(mut self) -> Listing {
        if self.target.wipe {
            self.wipe();
        }
        let has_red_zone = self.target.red_zone && self.target.abi == Abi::Sysv;
        let slot_bytes = 8 * self.slots as i32;
        let below = slot_bytes.min(if has_red_zone { RED_ZONE } else { 0 });
        let frame = slot_bytes - below;
        let saved: Vec<Register> = (self.written & self.target.callee_saved()).iter().collect();
        let pushed = saved.len() as i32 + i32::from(self.target.frame_pointer);

        let mut body = std::mem::take(&mut self.listing.instructions);
        for operand in body
            .iter_mut()
            .flat_map(|instruction| &mut instruction.operands)
        {
            let offset = match *operand {
                // Slots are first written in order, so a large frame meets each guard page in turn.
                Operand::Memory(Address::Slot(slot)) if frame >= PAGE => {
                    frame - 8 - 8 * slot as i32
                }
                Operand::Memory(Address::Slot(slot)) => 8 * slot as i32 - below,
                Operand::Memory(Address::Argument(word)) => frame + 8 * (pushed + 1 + word as i32),
                _ => continue,
            };
            *operand = Address::Based(Rsp, offset).into();
        }
        self.listing
            .instructions
            .reserve(body.len() + 2 * saved.len() + 8);
        self.prologue(&saved, frame);
        self.listing.instructions.append(&mut body);
        self.epilogue(&saved, frame);
        self.listing
    }

    fn prologue(&mut self, saved: &[Register], frame: i32) {
        if self.target.endbr64 {
            self.emit(Mnemonic::Endbr64, &[]);
        }
        if self.target.frame_pointer {
            self.emit(Mnemonic::Push, &[Rbp.into()]);
            self.emit(Mnemonic::Mov, &[Rbp.into(), Rsp.into()]);
        }
        for &register in saved {
            self.emit(Mnemonic::Push, &[register.into()]);
        }
        if frame > 0 {
            self.emit(
                Mnemonic::Sub,
                &[Rsp.into(), Operand::Immediate(frame.into())],
            );
        }
    }

    fn epilogue(&mut self, saved: &[Register], frame: i32) {
        if frame > 0 {
            self.emit(
                Mnemonic::Add,
                &[Rsp.into(), Operand::Immediate(frame.into())],
            );
        }
        for &register in saved.iter().rev() {
            self.emit(Mnemonic::Pop, &[register.into()]);
        }
        if self.target.frame_pointer {
            self.emit(Mnemonic::Pop, &[Rbp.into()]);
        }
        self.emit(Mnemonic::Ret, &[]);
    }

    /// Clears the flags, and every slot and scratch register that was written.
    fn wipe(&mut self) {
        let zero = Register::Rdx;
        let mut scratch = self.written.without(self.target.callee_saved()) | zero;
        if self.graph.returned.exists() {
            scratch = scratch.without(Rax);
        }
        for register in scratch.iter() {
            self.clear(register);
        }
        for slot in 0..self.slots {
            self.emit(
                Mnemonic::Store(8),
                &[Address::Slot(slot).into(), zero.into()],
            );
        }
        for vector in 0..self.vectors {
            self.emit(Mnemonic::Movq, &[Operand::Vector(vector), zero.into()]);
        }
    }
}
