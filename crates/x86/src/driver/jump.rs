//! The kernels that take a batch of packed divsteps, as `proofs/Drivers/Jump.v` and `Tally.v` give
//! them.
//!
//! They are the same for every prime. Their time is that of one chain of flags, which a word program
//! cannot express, so their instructions are chosen here. The search picks the order of a step's.

use iced_x86::{Code, Instruction, MemoryOperand, Register};
use ir::driver::{Batching, Plan};

use super::assembler::{Assembler, at, frame};
use super::step::{
    GATHERED, MAY_SWAP, MINUS_TWO, Rotating, SIGN_POSITION, SWAPPED_Z, StepSchedule, Z, ZERO,
};
use super::{Platform, argument_registers};
use crate::{Abi, Routine};

/// Offsets in the frame: the output's address, the words that a matrix is applied to, and matrices.
const OUTPUT: i64 = 0;
const VECTOR: i64 = 8;
const MATRICES: [i64; 3] = [24, 56, 88];
const FRAME_BYTES: i32 = 120;

/// A tallied batch keeps one matrix, and these in place of the second.
const NEGATIVE: i64 = MATRICES[1];
const LAPS: i64 = NEGATIVE + 8;
const LATEST_V: i64 = NEGATIVE + 16;

struct Steps<'a> {
    out: &'a mut Assembler,
    schedule: &'a StepSchedule,
    now: Rotating,
}

/// The plan's kernel that [takes divsteps](ir::driver::Role::takes_divsteps). The schedule
/// comes from [`StepSchedule::starts`] for that plan.
pub fn jump_routine(plan: &Plan, schedule: &StepSchedule, platform: Platform) -> Routine {
    let batching = plan.batching().expect("the plan takes divsteps");
    let mut saved = Vec::from_iter(schedule.needs_bmi2().then_some(SIGN_POSITION));
    let mut scratch = vec![
        Z,
        MAY_SWAP,
        SWAPPED_Z,
        ZERO,
        MINUS_TWO,
        Register::RCX,
        Register::R9,
    ];
    if schedule.is_tallied() {
        saved.extend(GATHERED);
    }
    match platform.abi {
        Abi::Sysv => scratch.extend([Register::RSI, Register::RDI]),
        Abi::Win64 => saved.extend([Register::RSI, Register::RDI]),
    }
    Assembler::routine(|out| {
        out.open_frame(platform.frame_pointer, &saved, FRAME_BYTES);
        let now = Rotating {
            f: Register::RDI,
            g: Register::RCX,
            addend: Register::RSI,
            half: Register::R9,
        };
        let mut steps = Steps { out, schedule, now };
        steps.enter(batching, platform.abi);
        match plan {
            Plan::BernsteinYang(safegcd) => steps.plain_batch(safegcd.runs),
            Plan::Hamburg { runs, .. } => steps.tallied_batch(runs),
            _ => unreachable!("only these have a batching"),
        }
        if platform.wipe {
            out.wipe(&scratch, (VECTOR..FRAME_BYTES.into()).step_by(8));
        }
        out.close_frame(platform.frame_pointer, &saved, FRAME_BYTES);
    })
}

impl Steps<'_> {
    fn enter(&mut self, batching: Batching, abi: Abi) {
        let [matrix, fg, ..] = argument_registers(abi);
        self.out.store(frame(OUTPUT), matrix);
        let cells = [(Z, 0), (self.now.f, 5), (self.now.g, 5 + batching.fg_words)];
        let negative = self.schedule.is_tallied().then_some((SWAPPED_Z, 1));
        for (register, cell) in cells.into_iter().chain(negative) {
            self.out.load(register, at(fg, 8 * cell as i64));
        }
        self.out.clear(ZERO);
        self.out.constant(MINUS_TWO, -2);
        if self.schedule.needs_bmi2() {
            self.out.constant(SIGN_POSITION, 63);
        }
    }

    /// Packs, takes n steps, and unpacks the negated matrix into [`Steps::entries`]. Before each
    /// step, `meanwhile` may use the spare registers.
    fn run(&mut self, n: u32, meanwhile: impl Fn(&mut Self, u32)) {
        let Rotating { f, g, .. } = self.now;
        self.out.shift_right(f, 1);
        for (register, bits, position) in [(f, 19, 20 + n), (g, 20, 42 + n)] {
            self.out.mask(register, (1 << bits) - 1);
            self.out.add_constant(register, -(1 << position));
        }
        for step in 0..n {
            meanwhile(self, step);
            self.now = self.schedule.assemble(self.out, self.now);
        }
        let [u, v, q, r] = self.entries();
        for (middle, packed, k) in [(u, v, 20), (q, r, 21)] {
            self.out
                .read(Code::Lea_r64_m, middle, at(packed, 1 << (k - 1)));
            self.out.shift_left(middle, 43 - k);
            self.out.shift_signed(middle, 43);
            self.out
                .add_constant(packed, (1 << (k - 1)) + (1 << (k + 20)));
            self.out.shift_signed(packed, k + 21);
        }
    }

    /// Where u, v, q and r are after a run.
    fn entries(&self) -> [Register; 4] {
        [MAY_SWAP, self.now.f, SWAPPED_Z, self.now.g]
    }

    /// b = a·x + b·y, with x and y in the frame. It overwrites a.
    fn dot(&mut self, a: Register, x: i64, b: Register, y: i64) {
        self.out.read(Code::Imul_r64_rm64, a, frame(x));
        self.out.read(Code::Imul_r64_rm64, b, frame(y));
        self.out
            .read(Code::Lea_r64_m, b, MemoryOperand::with_base_index(a, b));
    }

    /// As [`Steps::dot`], but into a spare register, which it returns.
    fn dot_beside(&mut self, a: Register, x: i64, b: Register, y: i64) -> Register {
        let Rotating { addend, half, .. } = self.now;
        self.out.copy(addend, a);
        self.out.copy(half, b);
        self.dot(addend, x, half, y);
        half
    }

    /// Stores the matrix, and applies it to the vector in the frame to get the next f and g.
    fn advance(&mut self, steps: u32, matrix: i64) {
        let [u, v, q, r] = self.entries();
        for (cell, entry) in (0..).zip([u, v, q, r]) {
            self.out.store(frame(matrix + 8 * cell), entry);
        }
        for (a, b) in [(u, v), (q, r)] {
            self.dot(a, VECTOR, b, VECTOR + 8);
            self.out.shift_right(b, steps);
        }
    }

    fn plain_batch(&mut self, runs: [u32; 3]) {
        for (&n, matrix) in runs[..2].iter().zip(MATRICES) {
            // The matrix will be negated, so its vector is too.
            let Rotating { f, g, half, .. } = self.now;
            for (register, offset) in [(f, VECTOR), (g, VECTOR + 8)] {
                self.out.copy(half, register);
                self.out.negate(half);
                self.out.store(frame(offset), half);
            }
            self.run(n, |_, _| {});
            self.advance(n, matrix);
        }
        // Nothing waits for this product, so it is spread over the last run.
        self.run(runs[2], |steps, step| {
            let due = (0..4).filter(|cell| cell * runs[2] / 4 == step);
            due.for_each(|cell| steps.multiply_stored(cell.into()));
        });
        let ([u, v, q, r], product) = (self.entries(), MATRICES[2]);
        let output = self.open_output();
        for (cell, a, b) in [(1, u, v), (3, q, r)] {
            let first = self.dot_beside(a, product, b, product + 16);
            self.dot(a, product + 8, b, product + 24);
            for (cell, negated) in [(cell, first), (cell + 1, b)] {
                self.out.load_constant(Z, 1 << runs.iter().sum::<u32>());
                self.out.registers(Code::Sub_rm64_r64, Z, negated);
                self.out.store(at(output, 8 * cell), Z);
            }
        }
    }

    /// One cell of the third matrix in the frame, which is the second times the first.
    fn multiply_stored(&mut self, cell: i64) {
        let [first, second, product] = MATRICES;
        let (row, column) = (16 * (cell / 2), 8 * (cell % 2));
        let Rotating { addend, half, .. } = self.now;
        self.out.load(addend, frame(second + row));
        self.out.load(half, frame(second + row + 8));
        self.dot(addend, first + column, half, first + column + 16);
        self.out.store(frame(product + row + column), half);
    }

    /// Writes the word of z, and returns the register that points to the output.
    fn open_output(&mut self) -> Register {
        self.out.load(ZERO, frame(OUTPUT));
        self.out.store(at(ZERO, 0), Z);
        ZERO
    }

    fn tallied_batch(&mut self, runs: &[u32]) {
        self.open_tally();
        let mut taken = 0;
        for &n in runs {
            if taken > 0 {
                self.advance(taken, MATRICES[0]);
            }
            self.run(n, |_, _| {});
            for entry in self.entries() {
                self.out.negate(entry);
            }
            self.add_laps(self.now.f);
            if taken > 0 {
                self.compose();
            }
            taken += n;
        }
        self.close_tally();
        let output = self.open_output();
        for (cell, entry) in (1..).zip(self.entries()) {
            self.out.add_constant(entry, 1 << taken);
            self.out.store(at(output, 8 * cell), entry);
        }
    }

    /// `enter_stage`.
    fn open_tally(&mut self) {
        let (Rotating { f, g, addend, half }, [x, y]) = (self.now, GATHERED);
        for (offset, register) in [(VECTOR, f), (VECTOR + 8, g), (NEGATIVE, SWAPPED_Z)] {
            self.out.store(frame(offset), register);
        }
        for register in [x, addend, half] {
            self.out.copy(register, Z);
        }
        self.out.shift_signed(Z, 2);
        self.out.shift_left(x, 2);
        self.out.copy(y, x);
        self.out.registers(Code::And_rm64_r64, addend, SWAPPED_Z);
        self.out.shift_left(addend, 63);
        self.out.shift_left(half, 62);
        self.out.xor(half, addend);
        self.out.store(frame(LAPS), half);
    }

    fn add_laps(&mut self, laps: Register) {
        self.out
            .push(Instruction::with2(Code::Xor_rm64_r64, frame(LAPS), laps));
    }

    /// The rest of `later_matrix_stage`: the entries become their product with the stored matrix.
    fn compose(&mut self) {
        let ([u, v, q, r], earlier) = (self.entries(), MATRICES[0]);
        self.out.store(frame(LATEST_V), v);
        for (a, b) in [(u, v), (q, r)] {
            let first = self.dot_beside(a, earlier, b, earlier + 16);
            self.dot(a, earlier + 8, b, earlier + 24);
            self.out.copy(a, first);
        }
        let Rotating { addend, half, .. } = self.now;
        for (register, offset) in [(half, earlier + 8), (addend, LATEST_V)] {
            self.out.load(register, frame(offset));
            self.out.xor(register, v);
        }
        self.out.registers(Code::And_rm64_r64, half, addend);
        self.add_laps(half);
    }

    /// The first word of `leave_stage`.
    fn close_tally(&mut self) {
        let ([x, y], v) = (GATHERED, self.now.f);
        let (if_positive, differs) = (self.now.half, self.now.addend);
        self.out.load(if_positive, frame(LAPS));
        self.out.xor(if_positive, x);
        self.out.xor(if_positive, y);
        for (register, count) in [(x, 63), (y, 62)] {
            self.out.shift_left(register, count);
            self.out.xor(if_positive, register);
        }
        self.out.load(differs, frame(NEGATIVE));
        self.out.copy(x, differs);
        self.out.shift_left(x, 63);
        self.out.registers(Code::And_rm64_r64, x, v);
        self.out.xor(if_positive, x);
        self.out.shift_right(if_positive, 62);
        self.out.mask(if_positive, 2);
        self.out
            .push(Instruction::with2(Code::Xor_rm64_imm8, differs, 1));
        self.out.copy(y, v);
        self.out.shift_right(y, 63);
        self.out.xor(differs, y);
        self.out.mask(differs, 1);
        self.out.shift_left(Z, 2);
        for bit in [if_positive, differs] {
            self.out.registers(Code::Add_rm64_r64, Z, bit);
        }
    }
}
