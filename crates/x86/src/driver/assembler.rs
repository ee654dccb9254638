//! Encodes the few instructions of drivers, each as the GNU assembler does.

use iced_x86::{Code, Encoder, IcedError, Instruction, MemoryOperand, Register};

use crate::Routine;

/// Code so far.
#[derive(Default)]
pub(super) struct Assembler {
    pub(super) code: Vec<u8>,
    constants: Vec<u64>,
    /// Where the constants will lie.
    constants_offset: usize,
}

/// The word at this offset from a register.
pub(super) fn at(base: Register, offset: i64) -> MemoryOperand {
    MemoryOperand::with_base_displ_size(base, offset, u32::from(offset != 0))
}

/// The word at this offset from rsp.
pub(super) fn frame(offset: i64) -> MemoryOperand {
    at(Register::RSP, offset)
}

impl Assembler {
    /// What `write` writes. It runs twice, since the place of the constants depends on the code.
    pub(super) fn routine(write: impl Fn(&mut Assembler)) -> Routine {
        let pass = |constants_offset| {
            let mut out = Assembler {
                constants_offset,
                ..Assembler::default()
            };
            write(&mut out);
            Routine {
                code: out.code,
                constants: out.constants,
            }
        };
        pass(pass(0).constants_offset())
    }

    pub(super) fn here(&self) -> u64 {
        self.code.len() as u64
    }

    pub(super) fn push(&mut self, instruction: Result<Instruction, IcedError>) {
        let mut encoder = Encoder::new(64);
        let encoded = instruction.and_then(|instruction| encoder.encode(&instruction, self.here()));
        encoded.expect("the operands suit the instruction");
        self.code.extend(encoder.take_buffer());
    }

    pub(super) fn registers(&mut self, code: Code, target: Register, source: Register) {
        self.push(Instruction::with2(code, target, source));
    }

    pub(super) fn copy(&mut self, target: Register, source: Register) {
        self.registers(Code::Mov_rm64_r64, target, source);
    }

    pub(super) fn read(&mut self, code: Code, target: Register, source: MemoryOperand) {
        self.push(Instruction::with2(code, target, source));
    }

    pub(super) fn load(&mut self, target: Register, source: MemoryOperand) {
        self.read(Code::Mov_r64_rm64, target, source);
    }

    pub(super) fn store(&mut self, target: MemoryOperand, source: Register) {
        self.push(Instruction::with2(Code::Mov_rm64_r64, target, source));
    }

    pub(super) fn xor(&mut self, target: Register, source: Register) {
        self.registers(Code::Xor_rm64_r64, target, source);
    }

    pub(super) fn negate(&mut self, target: Register) {
        self.push(Instruction::with1(Code::Neg_rm64, target));
    }

    pub(super) fn clear(&mut self, target: Register) {
        self.push(Instruction::with2(
            Code::Mov_r32_imm32,
            target.full_register32(),
            0,
        ));
    }

    pub(super) fn constant(&mut self, target: Register, value: i32) {
        self.push(Instruction::with2(Code::Mov_rm64_imm32, target, value));
    }

    pub(super) fn mask(&mut self, target: Register, mask: i32) {
        self.immediate([Code::And_rm64_imm8, Code::And_rm64_imm32], target, mask);
    }

    pub(super) fn load_constant(&mut self, target: Register, value: i64) {
        let source = self.pooled(value);
        self.load(target, source);
    }

    pub(super) fn add_constant(&mut self, target: Register, value: i64) {
        let source = self.pooled(value);
        self.read(Code::Add_r64_rm64, target, source);
    }

    fn pooled(&mut self, value: i64) -> MemoryOperand {
        let known = self.constants.iter().position(|&word| word == value as u64);
        let index = known.unwrap_or_else(|| {
            self.constants.push(value as u64);
            self.constants.len() - 1
        });
        MemoryOperand::with_base_displ(Register::RIP, (self.constants_offset + 8 * index) as i64)
    }

    pub(super) fn shift_left(&mut self, target: Register, count: u32) {
        self.shift([Code::Shl_rm64_1, Code::Shl_rm64_imm8], target, count);
    }

    pub(super) fn shift_right(&mut self, target: Register, count: u32) {
        self.shift([Code::Shr_rm64_1, Code::Shr_rm64_imm8], target, count);
    }

    pub(super) fn shift_signed(&mut self, target: Register, count: u32) {
        self.shift([Code::Sar_rm64_1, Code::Sar_rm64_imm8], target, count);
    }

    fn shift(&mut self, [by_one, by_more]: [Code; 2], target: Register, count: u32) {
        let code = if count == 1 { by_one } else { by_more };
        self.push(Instruction::with2(code, target, count));
    }

    /// Saves registers, and then takes `bytes` more of the stack.
    pub(super) fn open_frame(&mut self, frame_pointer: bool, saved: &[Register], bytes: i32) {
        if frame_pointer {
            self.push(Instruction::with1(Code::Push_r64, Register::RBP));
            self.copy(Register::RBP, Register::RSP);
        }
        for &register in saved {
            self.push(Instruction::with1(Code::Push_r64, register));
        }
        self.immediate(
            [Code::Sub_rm64_imm8, Code::Sub_rm64_imm32],
            Register::RSP,
            bytes,
        );
    }

    /// Undoes [`Assembler::open_frame`], and returns.
    pub(super) fn close_frame(&mut self, frame_pointer: bool, saved: &[Register], bytes: i32) {
        self.immediate(
            [Code::Add_rm64_imm8, Code::Add_rm64_imm32],
            Register::RSP,
            bytes,
        );
        for &register in saved
            .iter()
            .rev()
            .chain(frame_pointer.then_some(&Register::RBP))
        {
            self.push(Instruction::with1(Code::Pop_r64, register));
        }
        self.bare(Code::Retnq);
    }

    /// Clears these registers, of which there is at least one, and these words of the frame.
    pub(super) fn wipe(&mut self, registers: &[Register], offsets: impl Iterator<Item = i64>) {
        registers.iter().for_each(|&register| self.clear(register));
        offsets.for_each(|offset| self.store(frame(offset), registers[0]));
    }

    fn immediate(&mut self, [short, long]: [Code; 2], target: Register, value: i32) {
        let code = if value < 128 { short } else { long };
        self.push(Instruction::with2(code, target, value));
    }

    pub(super) fn bare(&mut self, code: Code) {
        self.push(Ok(Instruction::with(code)));
    }
}
