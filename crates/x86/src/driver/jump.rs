//! The packed divsteps, as `proofs/Drivers/Jump.v` gives them.
//!
//! The kernel is the same for every prime, and its time is that of one chain of flags, which a word
//! program cannot express. So its instructions are chosen here, and not by the search. A step has
//! eleven that are not moves, and three on its longest path.

use iced_x86::{Code, Instruction, Register};
use ir::driver::Safegcd;

use super::argument_registers;
use super::assembler::{Assembler, at, frame};
use crate::{Abi, Routine};

const Z: Register = Register::RAX;
const F: Register = Register::RDI;
const MAY_SWAP: Register = Register::RDX;
const SWAPPED_Z: Register = Register::R8;
const HALF: Register = Register::R9;
const ZERO: Register = Register::R10;
const MINUS_TWO: Register = Register::R11;

/// Offsets in the frame: the output's address, −f and −g, and three matrices.
const OUTPUT: i64 = 0;
const NEGATED: i64 = 8;
const MATRICES: [i64; 3] = [24, 56, 88];
const FRAME_BYTES: i32 = 120;

/// A step builds the next g in `spare`, and the two registers then trade places.
struct Steps {
    out: Assembler,
    g: Register,
    spare: Register,
}

/// The kernel [`ir::driver::Role::JumpSteps`]. It needs no extension of x86-64.
pub fn jump_routine(plan: &Safegcd, abi: Abi) -> Routine {
    let saved: &[Register] = match abi {
        Abi::Sysv => &[],
        Abi::Win64 => &[Register::RSI, Register::RDI],
    };
    let mut steps = Steps {
        out: Assembler::default(),
        g: Register::RCX,
        spare: Register::RSI,
    };
    for &register in saved {
        steps.out.push(Instruction::with1(Code::Push_r64, register));
    }
    steps.enter(plan, abi);
    for (run, matrix) in plan.runs[..2].iter().zip(MATRICES) {
        steps.keep();
        steps.run(*run);
        steps.advance(*run, matrix);
    }
    steps.multiply_stored();
    steps.run(plan.runs[2]);
    steps.leave(plan.batch_steps());
    for &register in saved.iter().rev() {
        steps.out.push(Instruction::with1(Code::Pop_r64, register));
    }
    steps.out.bare(Code::Retnq);
    Routine {
        code: steps.out.code,
        constants: Vec::new(),
    }
}

impl Steps {
    fn enter(&mut self, plan: &Safegcd, abi: Abi) {
        let [matrix, fg, ..] = argument_registers(abi);
        self.out.open_frame(FRAME_BYTES);
        self.out.store(frame(OUTPUT), matrix);
        for (register, cell) in [Z, F, self.g].into_iter().zip(plan.jump_inputs()) {
            self.out.load(register, at(fg, 8 * cell as i64));
        }
        self.out
            .registers(Code::Xor_rm32_r32, Register::R10D, Register::R10D);
        self.out.constant(MINUS_TWO, -2);
    }

    fn keep(&mut self) {
        for (register, offset) in [(F, NEGATED), (self.g, NEGATED + 8)] {
            self.out.copy(HALF, ZERO);
            self.out.registers(Code::Sub_rm64_r64, HALF, register);
            self.out.store(frame(offset), HALF);
        }
    }

    /// Packs, takes n steps, and unpacks into [`Steps::entries`].
    fn run(&mut self, n: u32) {
        self.out.shift_right(F, 1);
        for (register, bits, position) in [(self.g, 20, 42 + n), (F, 19, 20 + n)] {
            self.out.push(Instruction::with2(
                Code::And_rm64_imm32,
                register,
                (1 << bits) - 1,
            ));
            self.out.constant(HALF, -(1 << position));
            self.out.registers(Code::Add_rm64_r64, register, HALF);
        }
        for _ in 0..n {
            self.step();
        }
        let [u, v, q, r] = self.entries();
        for (packed, k, middle, top) in [(F, 20, u, v), (self.g, 21, q, r)] {
            self.out
                .read(Code::Lea_r64_m, middle, at(packed, 1 << (k - 1)));
            self.out.shift_left(middle, 43 - k);
            self.out.shift_signed(middle, 43);
            self.out.constant(top, (1 << (k - 1)) + (1 << (k + 20)));
            self.out.registers(Code::Add_rm64_r64, top, packed);
            self.out.shift_signed(top, k + 21);
        }
    }

    fn step(&mut self) {
        let (out, g, addend) = (&mut self.out, self.g, self.spare);
        out.copy(addend, Z);
        out.shift_signed(addend, 63);
        out.registers(Code::Xor_rm64_r64, addend, F);
        out.copy(MAY_SWAP, Z);
        out.shift_right(MAY_SWAP, 63);
        out.copy(SWAPPED_Z, MINUS_TWO);
        out.registers(Code::Sub_rm64_r64, SWAPPED_Z, Z);
        // Halving leaves the parity of g in the carry, which both selects the addend and is added.
        out.copy(HALF, g);
        out.shift_signed(HALF, 1);
        out.read(Code::Lea_r64_m, Z, at(Z, -1));
        out.registers(Code::Cmovae_r64_rm64, addend, ZERO);
        out.registers(Code::Adc_rm64_r64, addend, HALF);
        out.registers(Code::Test_rm64_r64, g, MAY_SWAP);
        out.registers(Code::Cmovne_r64_rm64, Z, SWAPPED_Z);
        out.registers(Code::Cmovne_r64_rm64, F, HALF);
        (self.g, self.spare) = (addend, g);
    }

    /// Where a run leaves −u, −v, −q and −r.
    fn entries(&self) -> [Register; 4] {
        [MAY_SWAP, SWAPPED_Z, HALF, self.spare]
    }

    /// a = a·x + b·y, with x and y in the frame. It overwrites b.
    fn dot(&mut self, a: Register, x: i64, b: Register, y: i64) {
        self.out.read(Code::Imul_r64_rm64, a, frame(x));
        self.out.read(Code::Imul_r64_rm64, b, frame(y));
        self.out.registers(Code::Add_rm64_r64, a, b);
    }

    fn advance(&mut self, n: u32, matrix: i64) {
        let [u, v, q, r] = self.entries();
        for (cell, entry) in (0..).zip([u, v, q, r]) {
            self.out.store(frame(matrix + 8 * cell), entry);
        }
        for (target, a, b) in [(F, u, v), (self.g, q, r)] {
            self.dot(a, NEGATED, b, NEGATED + 8);
            self.out.shift_right(a, n);
            self.out.copy(target, a);
        }
    }

    /// The third matrix in the frame becomes the second times the first.
    fn multiply_stored(&mut self) {
        let [first, second, product] = MATRICES;
        for (row, column) in [(0, 0), (0, 8), (16, 0), (16, 8)] {
            self.out.load(HALF, frame(second + row));
            self.out.load(MAY_SWAP, frame(second + row + 8));
            self.dot(HALF, first + column, MAY_SWAP, first + column + 16);
            self.out.store(frame(product + row + column), HALF);
        }
    }

    fn leave(&mut self, k: u32) {
        let [u, v, q, r] = self.entries();
        let (output, bias) = (ZERO, MINUS_TWO);
        self.out.load(output, frame(OUTPUT));
        self.out.store(at(output, 0), Z);
        self.out.constant(bias, 1 << k);
        for (cell, (a, b, column)) in (1..).zip([(u, v, 0), (u, v, 8), (q, r, 0), (q, r, 8)]) {
            self.out.copy(F, a);
            self.out.copy(Z, b);
            self.dot(F, MATRICES[2] + column, Z, MATRICES[2] + column + 16);
            self.out.copy(Z, bias);
            self.out.registers(Code::Sub_rm64_r64, Z, F);
            self.out.store(at(output, 8 * cell), Z);
        }
        self.out.close_frame(FRAME_BYTES);
    }
}
