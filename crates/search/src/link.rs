//! One routine from a straight list of calls, and a routine for each of its kernels.
//!
//! The caller saves every preserved register once, and keeps nothing in a register across a call. So
//! the kernels lose their own saves. They keep the rest of the calling convention.

use iced_x86::{Code, Decoder, DecoderOptions, Encoder, Mnemonic as Iced};
use ir::Passing;
use ir::driver::{Argument, Driver};
use x86::Routine;

use crate::Target;
use crate::encode::encode;
use crate::instruction::Register::{Rax, Rbp, Rsp};
use crate::instruction::{Address, Instruction, Listing, Mnemonic, Operand, Register};
use crate::target::{argument_registers, shadow_words};

const PAGE: i32 = 4096;

/// An instruction whose addresses are not yet known.
enum Item {
    /// With the index of the first constant of its kernel.
    Plain(iced_x86::Instruction, usize),
    Call(usize),
}

/// Links a driver that has no loop and no flag. `kernels` has a routine for each of its kernels,
/// as [`crate::compile`] or [`crate::search`] made it for the target.
pub fn link(driver: &Driver, kernels: &[Routine], target: &Target) -> Routine {
    let mut procedures = vec![Caller::new(driver, target).items()];
    let mut constants = Vec::new();
    for kernel in kernels {
        let body = without_saves(kernel, target).into_iter();
        procedures.push(
            body.map(|instruction| Item::Plain(instruction, constants.len()))
                .collect(),
        );
        constants.extend(&kernel.constants);
    }
    // No length depends on an address, so the first pass finds them all.
    let (code, entries) = assemble(&procedures, &vec![0; procedures.len()], 0);
    let offset = Routine {
        code,
        constants: Vec::new(),
    }
    .constants_offset();
    let (code, _) = assemble(&procedures, &entries, offset);
    Routine { code, constants }
}

fn assemble(
    procedures: &[Vec<Item>],
    entries: &[usize],
    constants: usize,
) -> (Vec<u8>, Vec<usize>) {
    let (mut encoder, mut length, mut starts) = (Encoder::new(64), 0, Vec::new());
    for items in procedures {
        starts.push(length);
        for item in items {
            let instruction = match *item {
                Item::Call(kernel) => iced_x86::Instruction::with_branch(
                    Code::Call_rel32_64,
                    entries[kernel + 1] as u64,
                ),
                Item::Plain(mut instruction, first) if instruction.is_ip_rel_memory_operand() => {
                    let address =
                        instruction.memory_displacement64() + (constants + 8 * first) as u64;
                    instruction.set_memory_displacement64(address);
                    Ok(instruction)
                }
                Item::Plain(instruction, _) => Ok(instruction),
            };
            let encoded =
                instruction.and_then(|instruction| encoder.encode(&instruction, length as u64));
            length += encoded.expect("each instruction has been encoded before");
        }
    }
    (encoder.take_buffer(), starts)
}

/// A kernel's instructions, with constants addressed from 0, and no push or pop but of a frame pointer.
fn without_saves(kernel: &Routine, target: &Target) -> Vec<iced_x86::Instruction> {
    use iced_x86::Register::{RBP, RSP};
    let (mut dropped, mut frame) = (0, 0);
    let mut kept = Vec::new();
    for mut instruction in Decoder::new(64, &kernel.code, DecoderOptions::NONE) {
        let is_save = !(target.frame_pointer && instruction.op0_register() == RBP);
        let displacement = instruction.memory_displacement64() as i64;
        match instruction.mnemonic() {
            Iced::Endbr64 => continue,
            Iced::Push | Iced::Pop if is_save => {
                dropped += 8 * i64::from(instruction.mnemonic() == Iced::Push);
                continue;
            }
            Iced::Sub if instruction.op0_register() == RSP => {
                frame = instruction.immediate(1) as i64
            }
            _ if instruction.is_ip_rel_memory_operand() => {
                instruction.set_memory_displacement64(
                    displacement as u64 - kernel.constants_offset() as u64,
                );
            }
            // An argument on the stack now lies nearer. Size 1 stands for the shortest that fits.
            _ if instruction.memory_base() == RSP && displacement >= frame => {
                instruction.set_memory_displacement64((displacement - dropped) as u64);
                instruction.set_memory_displ_size(1);
            }
            _ => {}
        }
        kept.push(instruction);
    }
    kept
}

/// The frame holds, from the bottom up, the arguments of a call, the locals, and the arguments that
/// came in registers.
struct Caller<'a> {
    driver: &'a Driver,
    target: &'a Target,
    saved: Vec<Register>,
    /// Where each local starts, and then where they end.
    locals: Vec<i32>,
    frame: i32,
    items: Vec<Item>,
}

impl<'a> Caller<'a> {
    fn new(driver: &'a Driver, target: &'a Target) -> Self {
        let registers = argument_registers(target.abi).len();
        let longest = driver
            .kernels
            .iter()
            .map(|kernel| kernel.signature.parameters.len())
            .max();
        let outgoing = shadow_words(target.abi) + longest.unwrap_or(0).saturating_sub(registers);
        let mut locals = vec![8 * outgoing as i32];
        for len in &driver.locals {
            locals.push(locals[locals.len() - 1] + 8 * *len as i32);
        }
        let saved: Vec<_> = (target.usable() & target.callee_saved()).iter().collect();
        let frame = locals[driver.locals.len()] + 8 * registers as i32;
        let pushed = 8 * (1 + saved.len() as i32 + i32::from(target.frame_pointer));
        Caller {
            driver,
            target,
            saved,
            locals,
            frame: frame + (frame + pushed) % 16,
            items: Vec::new(),
        }
    }

    fn emit(&mut self, mnemonic: Mnemonic, operands: &[Operand]) {
        let instructions = vec![Instruction::new(mnemonic, operands)];
        let code = encode(&Listing {
            instructions,
            constants: Vec::new(),
        })
        .code;
        let decoded = Decoder::new(64, &code, DecoderOptions::NONE).decode();
        self.items.push(Item::Plain(decoded, 0));
    }

    fn store(&mut self, offset: i32, register: Register) {
        self.emit(
            Mnemonic::Store(8),
            &[Address::Based(Rsp, offset).into(), register.into()],
        );
    }

    /// Where one of the caller's own arguments is kept.
    fn home(&self, parameter: usize) -> i32 {
        let pushed = self.saved.len() + usize::from(self.target.frame_pointer);
        match parameter.checked_sub(argument_registers(self.target.abi).len()) {
            None => self.locals[self.driver.locals.len()] + 8 * parameter as i32,
            Some(word) => {
                self.frame + 8 * (pushed + 1 + shadow_words(self.target.abi) + word) as i32
            }
        }
    }

    fn items(mut self) -> Vec<Item> {
        let (driver, target) = (self.driver, self.target);
        let frame = [Rsp.into(), Operand::Immediate(self.frame.into())];
        if target.endbr64 {
            self.emit(Mnemonic::Endbr64, &[]);
        }
        if target.frame_pointer {
            self.emit(Mnemonic::Push, &[Rbp.into()]);
            self.emit(Mnemonic::Mov, &[Rbp.into(), Rsp.into()]);
        }
        for register in self.saved.clone() {
            self.emit(Mnemonic::Push, &[register.into()]);
        }
        self.emit(Mnemonic::Sub, &frame);
        // A large frame meets each guard page in turn.
        for page in 1..=self.frame / PAGE {
            self.store(self.frame - page * PAGE, Rax);
        }
        let registers = argument_registers(target.abi)
            .iter()
            .take(driver.signature.parameters.len());
        for (parameter, &register) in registers.enumerate() {
            self.store(self.home(parameter), register);
        }
        for call in driver.body.iter().flat_map(|repeated| &repeated.calls) {
            self.pass(&call.arguments);
            self.items.push(Item::Call(call.kernel));
        }
        if target.wipe {
            self.wipe();
        }
        self.emit(Mnemonic::Add, &frame);
        for register in self
            .saved
            .clone()
            .into_iter()
            .rev()
            .chain(target.frame_pointer.then_some(Rbp))
        {
            self.emit(Mnemonic::Pop, &[register.into()]);
        }
        self.emit(Mnemonic::Ret, &[]);
        self.items
    }

    fn pass(&mut self, arguments: &[Argument]) {
        let registers = argument_registers(self.target.abi);
        for (index, &argument) in arguments.iter().enumerate() {
            let (mnemonic, offset) = match argument {
                Argument::Parameter(parameter) => (Mnemonic::Mov, self.home(parameter)),
                Argument::Local(local) => (Mnemonic::Lea, self.locals[local]),
                Argument::Flag => unreachable!("a list of calls has no flag"),
            };
            let register = registers.get(index).copied().unwrap_or(Rax);
            self.emit(
                mnemonic,
                &[register.into(), Address::Based(Rsp, offset).into()],
            );
            if let Some(word) = index.checked_sub(registers.len()) {
                self.store(8 * (shadow_words(self.target.abi) + word) as i32, Rax);
            }
        }
    }

    /// Clears the frame, and the registers that may have passed a condition. Kernels clear their own.
    fn wipe(&mut self) {
        let is_scalar = |parameter: &ir::Parameter| matches!(parameter.passing, Passing::Scalar(_));
        let has_scalar = self.driver.signature.parameters.iter().any(is_scalar);
        let passed = argument_registers(self.target.abi)
            .iter()
            .filter(|_| has_scalar);
        for &register in passed.chain(&[Rax]) {
            self.emit(Mnemonic::Clear, &[register.into()]);
        }
        for offset in (0..self.frame).step_by(8) {
            self.store(offset, Rax);
        }
    }
}
