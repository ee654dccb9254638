//! What the generated code may assume and must respect.

use serde::{Deserialize, Serialize};
use x86::Abi;

use crate::Error;
use crate::instruction::{Register, Registers};

/// The instructions that code may use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Cpu {
    /// BMI1, BMI2 and ADX as well: Broadwell, Zen and later.
    #[default]
    Adx,
    /// Only what every x86-64 processor has.
    Baseline,
}

/// Whether values that do not fit the general registers may wait in vector registers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum VectorSpills {
    /// Every spill goes to the stack.
    #[default]
    Never,
    /// The search decides.
    Allowed,
    /// The stack is used only when the vector registers are full.
    Preferred,
}

/// The platform that a routine is made for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Target {
    /// The calling convention.
    pub abi: Abi,
    /// The instruction set.
    pub cpu: Cpu,
    /// Whether to keep a frame pointer in `rbp`.
    pub frame_pointer: bool,
    /// Registers to leave alone, such as Go's `r14` and `r15`.
    pub reserved: Vec<Register>,
    /// Whether the 128 bytes below the stack pointer may be used. Win64 has no such zone.
    pub red_zone: bool,
    /// Where spills go.
    pub vector_spills: VectorSpills,
    /// Whether to clear the stack slots and scratch registers used, before returning.
    pub wipe: bool,
    /// Whether to start with `endbr64`.
    pub endbr64: bool,
}

impl Default for Target {
    fn default() -> Self {
        Target {
            abi: Abi::Sysv,
            cpu: Cpu::Adx,
            frame_pointer: false,
            reserved: Vec::new(),
            red_zone: true,
            vector_spills: VectorSpills::Never,
            wipe: false,
            endbr64: true,
        }
    }
}

/// The most registers that one operation holds at once: operands, their pointers and results.
const FEWEST_REGISTERS: u32 = 9;

impl Target {
    /// What it asks of a driver's own code.
    pub fn platform(&self) -> x86::Platform {
        x86::Platform {
            abi: self.abi,
            frame_pointer: self.frame_pointer,
            wipe: self.wipe,
            endbr64: self.endbr64,
        }
    }

    pub(crate) fn has_adx(&self) -> bool {
        self.cpu == Cpu::Adx
    }

    /// The registers that code may write.
    pub(crate) fn usable(&self) -> Registers {
        let frame = self.frame_pointer.then_some(Register::Rbp);
        let kept = self.reserved.iter().copied().chain(frame);
        !(kept.collect::<Registers>() | Register::Rsp)
    }

    /// The registers that must be restored before returning.
    pub(crate) fn callee_saved(&self) -> Registers {
        use Register::*;
        let common: Registers = [Rbx, Rbp, R12, R13, R14, R15].into_iter().collect();
        match self.abi {
            Abi::Sysv => common,
            Abi::Win64 => common | Rsi | Rdi,
        }
    }

    /// How many vector registers, from `xmm0` up, may hold spills. Go keeps `xmm15` zero.
    pub(crate) fn scratch_vectors(&self) -> u8 {
        match self.abi {
            Abi::Sysv => 15,
            Abi::Win64 => 6,
        }
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        let usable = self.usable();
        let mut needed = argument_registers(self.abi).iter().chain(&[Register::Rax]);
        if let Some(&register) = needed.find(|&&register| !usable.contains(register)) {
            return Err(Error::ReservedRegister(register));
        }
        if usable.len() < FEWEST_REGISTERS {
            return Err(Error::TooFewRegisters(FEWEST_REGISTERS));
        }
        Ok(())
    }
}

/// The registers that carry the first arguments.
pub(crate) fn argument_registers(abi: Abi) -> &'static [Register] {
    use Register::*;
    match abi {
        Abi::Sysv => &[Rdi, Rsi, Rdx, Rcx, R8, R9],
        Abi::Win64 => &[Rcx, Rdx, R8, R9],
    }
}

/// The words that a caller leaves free below its first stack argument.
pub(crate) fn shadow_words(abi: Abi) -> usize {
    match abi {
        Abi::Sysv => 0,
        Abi::Win64 => 4,
    }
}
