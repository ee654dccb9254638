//! One packed divstep, as `step_stage` of `proofs/Drivers/Jump.v` gives it, and its schedules.
//!
//! A step has eleven instructions that are not moves, and three on its longest path. Two such paths
//! cross with no slack, so its time depends on which instructions meet at an execution port. That
//! follows from their order, in a way that only timing tells.

use iced_x86::{Code, Instruction, Register};
use ir::driver::Plan;

use super::assembler::{Assembler, at};

pub(super) const Z: Register = Register::RAX;
pub(super) const MAY_SWAP: Register = Register::RDX;
pub(super) const SWAPPED_Z: Register = Register::R8;
pub(super) const ZERO: Register = Register::R10;
pub(super) const MINUS_TWO: Register = Register::R11;
/// 63, for the shifts of BMI2.
pub(super) const SIGN_POSITION: Register = Register::RBX;
/// X and Y of `proofs/Drivers/Tally.v`.
pub(super) const GATHERED: [Register; 2] = [Register::R12, Register::R13];

/// The registers that trade places from step to step.
#[derive(Clone, Copy)]
pub(super) struct Rotating {
    pub f: Register,
    pub g: Register,
    /// Becomes the next g.
    pub addend: Register,
    /// Half of g. It becomes the next f of a tallied step.
    pub half: Register,
}

/// An instruction of a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Part {
    CopyForMask,
    Mask,
    /// The two above in one, by `sarx`.
    MaskAtOnce,
    Addend,
    CopyForSign,
    Sign,
    /// The two above in one, by `shrx`.
    SignAtOnce,
    CopyMinusTwo,
    Reflect,
    Decrement,
    CopyG,
    /// Leaves the parity of g in the carry, which both selects the addend and is added.
    Halve,
    DropIfEven,
    Add,
    TestSwap,
    SelectZ,
    SelectF,
    /// As `SelectF`, but keeps the old f.
    SelectBeside,
    GatherY,
    Either,
    GatherX,
}

/// What a part reads or writes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Z,
    F,
    Addend,
    Half,
    MaySwap,
    SwappedZ,
    Flags,
}

impl Part {
    /// What it reads and what it writes, of the places that several parts share.
    fn effects(self) -> (&'static [Place], &'static [Place]) {
        use Place::*;
        match self {
            Part::CopyForMask | Part::MaskAtOnce => (&[Z], &[Addend]),
            Part::Mask => (&[Addend], &[Addend, Flags]),
            Part::Addend => (&[Addend, F], &[Addend, Flags]),
            Part::CopyForSign | Part::SignAtOnce => (&[Z], &[MaySwap]),
            Part::Sign => (&[MaySwap], &[MaySwap, Flags]),
            Part::CopyMinusTwo => (&[], &[SwappedZ]),
            Part::Reflect => (&[SwappedZ, Z], &[SwappedZ, Flags]),
            Part::Decrement => (&[Z], &[Z]),
            Part::CopyG => (&[], &[Half]),
            Part::Halve => (&[Half], &[Half, Flags]),
            Part::DropIfEven => (&[Addend, Flags], &[Addend]),
            Part::Add => (&[Addend, Half, Flags], &[Addend, Flags]),
            Part::TestSwap => (&[MaySwap], &[Flags]),
            Part::SelectZ => (&[Z, SwappedZ, Flags], &[Z]),
            Part::SelectF => (&[F, Half, Flags], &[F]),
            Part::SelectBeside => (&[F, Half, Flags], &[Half]),
            Part::GatherY | Part::GatherX => (&[F], &[Flags]),
            Part::Either => (&[F, Half], &[F, Flags]),
        }
    }

    fn assemble(self, out: &mut Assembler, Rotating { f, g, addend, half }: Rotating) {
        let shift_out = |code, target| Instruction::with3(code, target, Z, SIGN_POSITION);
        match self {
            Part::CopyForMask => out.copy(addend, Z),
            Part::Mask => out.shift_signed(addend, 63),
            Part::MaskAtOnce => out.push(shift_out(Code::VEX_Sarx_r64_rm64_r64, addend)),
            Part::Addend => out.xor(addend, f),
            Part::CopyForSign => out.copy(MAY_SWAP, Z),
            Part::Sign => out.shift_right(MAY_SWAP, 63),
            Part::SignAtOnce => out.push(shift_out(Code::VEX_Shrx_r64_rm64_r64, MAY_SWAP)),
            Part::CopyMinusTwo => out.copy(SWAPPED_Z, MINUS_TWO),
            Part::Reflect => out.registers(Code::Sub_rm64_r64, SWAPPED_Z, Z),
            Part::Decrement => out.read(Code::Lea_r64_m, Z, at(Z, -1)),
            Part::CopyG => out.copy(half, g),
            Part::Halve => out.shift_signed(half, 1),
            Part::DropIfEven => out.registers(Code::Cmovae_r64_rm64, addend, ZERO),
            Part::Add => out.registers(Code::Adc_rm64_r64, addend, half),
            Part::TestSwap => out.registers(Code::Test_rm64_r64, g, MAY_SWAP),
            Part::SelectZ => out.registers(Code::Cmovne_r64_rm64, Z, SWAPPED_Z),
            Part::SelectF => out.registers(Code::Cmovne_r64_rm64, f, half),
            Part::SelectBeside => out.registers(Code::Cmove_r64_rm64, half, f),
            Part::GatherY => out.xor(GATHERED[1], f),
            Part::Either => out.registers(Code::Or_rm64_r64, f, half),
            Part::GatherX => out.xor(GATHERED[0], f),
        }
    }
}

/// The instructions of a divstep, in order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StepSchedule(Vec<Part>);

impl StepSchedule {
    /// Schedules of different instructions, the one expected to be fastest first. For a symbol's
    /// plan they are tallied. BMI2 saves moves, which counts most on a shared core.
    pub fn starts(plan: &Plan, bmi2: bool) -> Vec<StepSchedule> {
        use Part::*;
        let plain = [
            CopyG,
            CopyMinusTwo,
            CopyForMask,
            CopyForSign,
            Mask,
            Addend,
            Reflect,
            Sign,
        ];
        let mixed = [
            CopyG,
            CopyMinusTwo,
            CopyForSign,
            MaskAtOnce,
            Addend,
            Reflect,
            Sign,
        ];
        let short = [CopyG, CopyMinusTwo, MaskAtOnce, SignAtOnce, Addend, Reflect];
        let one_test = [Halve, Decrement, DropIfEven, Add, TestSwap, SelectZ];
        let two_tests = [
            Decrement, TestSwap, SelectZ, Halve, DropIfEven, Add, TestSwap,
        ];
        let last: &[Part] = match matches!(plan, Plan::Hamburg { .. }) {
            true => &[SelectBeside, GatherY, Either, GatherX],
            false => &[SelectF],
        };
        let forms: [(&[Part], &[Part]); 5] = [
            (&mixed, &one_test),
            (&short, &two_tests),
            (&short, &one_test),
            (&plain, &one_test),
            (&plain, &two_tests),
        ];
        let schedules = forms.map(|(head, tail)| StepSchedule([head, tail, last].concat()));
        let suits = |schedule: &StepSchedule| schedule.needs_bmi2() == bmi2;
        schedules.into_iter().filter(suits).collect()
    }

    /// The schedules that compute the same with one instruction moved.
    pub fn neighbours(&self) -> Vec<StepSchedule> {
        let (len, flow) = (self.0.len(), self.flow());
        let mut found = Vec::new();
        for (from, to) in (0..len).flat_map(|from| (0..len).map(move |to| (from, to))) {
            let mut moved = self.clone();
            let part = moved.0.remove(from);
            moved.0.insert(to, part);
            if moved != *self && moved.flow() == flow && !found.contains(&moved) {
                found.push(moved);
            }
        }
        found
    }

    /// Each part with the parts whose results it reads, in an order that ignores the schedule's.
    fn flow(&self) -> Vec<(u8, Vec<Option<u8>>)> {
        let sources = |(index, &part): (usize, &Part)| {
            let writer = |place| {
                let mut earlier = self.0[..index].iter();
                let writer = earlier.rfind(|other| other.effects().1.contains(place));
                writer.map(|&writer| writer as u8)
            };
            (part as u8, part.effects().0.iter().map(writer).collect())
        };
        let mut flow: Vec<_> = self.0.iter().enumerate().map(sources).collect();
        flow.sort();
        flow
    }

    pub(super) fn needs_bmi2(&self) -> bool {
        self.0.contains(&Part::MaskAtOnce) || self.0.contains(&Part::SignAtOnce)
    }

    pub(super) fn is_tallied(&self) -> bool {
        self.0.contains(&Part::SelectBeside)
    }

    /// Writes one step, and returns where it leaves f and g.
    pub(super) fn assemble(&self, out: &mut Assembler, now: Rotating) -> Rotating {
        self.0.iter().for_each(|part| part.assemble(out, now));
        let (f, half) = match self.is_tallied() {
            true => (now.half, now.f),
            false => (now.f, now.half),
        };
        let (g, addend) = (now.addend, now.g);
        Rotating { f, g, addend, half }
    }
}
