//! Encodes the few instructions of drivers, each as the GNU assembler does.

use iced_x86::{Code, Encoder, IcedError, Instruction, MemoryOperand, Register};

/// Code so far.
#[derive(Default)]
pub(super) struct Assembler {
    pub(super) code: Vec<u8>,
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

    pub(super) fn constant(&mut self, target: Register, value: i64) {
        self.push(match i32::try_from(value) {
            Ok(value) => Instruction::with2(Code::Mov_rm64_imm32, target, value),
            Err(_) => Instruction::with2(Code::Mov_r64_imm64, target, value),
        });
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

    pub(super) fn open_frame(&mut self, bytes: i32) {
        self.move_stack([Code::Sub_rm64_imm8, Code::Sub_rm64_imm32], bytes);
    }

    pub(super) fn close_frame(&mut self, bytes: i32) {
        self.move_stack([Code::Add_rm64_imm8, Code::Add_rm64_imm32], bytes);
    }

    fn move_stack(&mut self, [short, long]: [Code; 2], bytes: i32) {
        let code = if bytes < 128 { short } else { long };
        self.push(Instruction::with2(code, Register::RSP, bytes));
    }

    pub(super) fn bare(&mut self, code: Code) {
        self.push(Ok(Instruction::with(code)));
    }
}
