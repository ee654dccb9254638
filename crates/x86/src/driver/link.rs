//! A driver's own instructions, as `proofs/Drivers/Linkage.v` expects them, followed by its kernels.

use iced_x86::{Code, Decoder, DecoderOptions, Instruction, Register};
use ir::Passing;
use ir::driver::{Argument, Call, Loop, Script};

use super::assembler::{Assembler, frame};
use super::{Platform, argument_registers};
use crate::Routine;

/// Offsets in the frame.
const RESULT: i64 = 32;
const OPERAND: i64 = 40;
const COUNTER: i64 = 48;
const FLAG: i64 = 56;
const LOCALS: i64 = 64;

/// One routine from a script and a routine for each of its kernels, in order.
pub fn link(script: &Script, kernels: &[Routine], platform: Platform) -> Routine {
    assert_eq!(
        kernels.len(),
        script.kernels.len(),
        "one routine to a kernel"
    );
    let glue = |entries: &[u64]| {
        Glue {
            script,
            platform,
            entries,
            out: Assembler::default(),
        }
        .assemble()
    };
    // A call has one length whatever its target.
    let mut end = glue(&vec![0; kernels.len()]).len();
    let mut entries = Vec::new();
    for kernel in kernels {
        entries.push(end as u64);
        end += kernel.code.len();
    }
    let mut linked = Routine {
        code: glue(&entries),
        constants: Vec::new(),
    };
    linked.code.resize(end, 0);
    for (kernel, &entry) in kernels.iter().zip(&entries) {
        let constants = linked.constants_offset() + 8 * linked.constants.len();
        let moved = constants as i32 - entry as i32 - kernel.constants_offset() as i32;
        linked.code[entry as usize..][..kernel.code.len()]
            .copy_from_slice(&with_constants_moved(&kernel.code, moved));
        linked.constants.extend(&kernel.constants);
    }
    linked
}

/// The same code, for constants that lie this much further from it.
fn with_constants_moved(code: &[u8], distance: i32) -> Vec<u8> {
    let mut moved = code.to_vec();
    let mut decoder = Decoder::new(64, code, DecoderOptions::NONE);
    while decoder.can_decode() {
        let instruction = decoder.decode();
        if instruction.is_ip_rel_memory_operand() {
            let field = instruction.ip() as usize
                + decoder
                    .get_constant_offsets(&instruction)
                    .displacement_offset();
            let displacement = instruction
                .ip_rel_memory_address()
                .wrapping_sub(instruction.next_ip()) as i32;
            moved[field..field + 4].copy_from_slice(&(displacement + distance).to_le_bytes());
        }
    }
    moved
}

struct Glue<'a> {
    script: &'a Script,
    platform: Platform,
    entries: &'a [u64],
    out: Assembler,
}

impl Glue<'_> {
    /// The bytes from one local to the next.
    fn stride(&self) -> i64 {
        let parameters = self.script.signature.parameters.iter();
        let lengths = parameters.map(|parameter| match parameter.passing {
            Passing::Array { len, .. } => len,
            _ => 0,
        });
        let longest = lengths.chain(self.script.locals.iter().copied()).max();
        16 * longest.unwrap_or(0).div_ceil(2) as i64
    }

    fn local(&self, index: usize) -> i64 {
        LOCALS + self.stride() * index as i64
    }

    fn operand_index(&self) -> usize {
        self.script.signature.parameters.len() - 1
    }

    fn assemble(mut self) -> Vec<u8> {
        let frame_pointer = self.platform.frame_pointer;
        // One more word aligns the stack, unless the caller's rbp does.
        let padding = if frame_pointer { 0 } else { 8 };
        let frame_bytes = (self.local(self.script.locals.len()) + padding) as i32;
        let registers = argument_registers(self.platform.abi);
        if self.platform.endbr64 {
            self.out.bare(Code::Endbr64);
        }
        self.out.open_frame(frame_pointer, &[], frame_bytes);
        self.out.store(frame(RESULT), registers[0]);
        self.out
            .store(frame(OPERAND), registers[self.operand_index()]);
        for repeated in &self.script.body {
            self.repeat(repeated);
        }
        self.out
            .read(Code::Mov_r32_rm32, Register::EAX, frame(FLAG));
        if self.platform.wipe {
            self.wipe();
        }
        self.out.close_frame(frame_pointer, &[], frame_bytes);
        self.out.code
    }

    /// Clears the locals and every copy of the flag but the answer. Kernels clear what they used.
    fn wipe(&mut self) {
        let mut registers = argument_registers(self.platform.abi).to_vec();
        if self.script.signature.returns.is_none() {
            registers.push(Register::RAX);
        }
        let mut offsets = vec![FLAG];
        for (index, &len) in self.script.locals.iter().enumerate() {
            offsets.extend((self.local(index)..).step_by(8).take(len));
        }
        self.out.wipe(&registers, offsets.into_iter());
    }

    fn repeat(&mut self, Loop { count, calls }: &Loop) {
        if *count == 1 {
            return calls.iter().for_each(|call| self.call(call));
        }
        self.out.push(Instruction::with2(
            Code::Mov_rm64_imm32,
            frame(COUNTER),
            *count as i32,
        ));
        let top = self.out.here();
        calls.iter().for_each(|call| self.call(call));
        self.out
            .push(Instruction::with2(Code::Sub_rm64_imm8, frame(COUNTER), 1));
        let is_near = self.out.here() + 2 - top <= 128;
        let jump = if is_near {
            Code::Jne_rel8_64
        } else {
            Code::Jne_rel32_64
        };
        self.out.push(Instruction::with_branch(jump, top));
    }

    fn call(&mut self, call: &Call) {
        for (register, &argument) in argument_registers(self.platform.abi)
            .into_iter()
            .zip(&call.arguments)
        {
            match argument {
                Argument::Parameter(index) if index == self.operand_index() => {
                    self.out.load(register, frame(OPERAND))
                }
                Argument::Parameter(_) => self.out.load(register, frame(RESULT)),
                Argument::Local(index) => {
                    let local = frame(self.local(index));
                    self.out.read(Code::Lea_r64_m, register, local);
                }
                Argument::Flag => {
                    self.out
                        .read(Code::Mov_r32_rm32, register.full_register32(), frame(FLAG))
                }
            }
        }
        self.out.push(Instruction::with_branch(
            Code::Call_rel32_64,
            self.entries[call.kernel],
        ));
        if self.script.kernels[call.kernel]
            .1
            .signature
            .returns
            .is_some()
        {
            self.out.push(Instruction::with2(
                Code::Mov_rm32_r32,
                frame(FLAG),
                Register::EAX,
            ));
        }
    }
}
