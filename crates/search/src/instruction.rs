//! The instructions that the back end emits, typed and not yet encoded.

use std::ops::{BitAnd, BitOr, Not};

use serde::{Deserialize, Serialize};

/// A general register, in the order of its encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
#[rustfmt::skip]
pub enum Register {
    Rax, Rcx, Rdx, Rbx, Rsp, Rbp, Rsi, Rdi, R8, R9, R10, R11, R12, R13, R14, R15,
}

impl Register {
    #[rustfmt::skip]
    const ALL: [Register; 16] = {
        use Register::*;
        [Rax, Rcx, Rdx, Rbx, Rsp, Rbp, Rsi, Rdi, R8, R9, R10, R11, R12, R13, R14, R15]
    };
}

/// A set of general registers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Registers(u16);

impl Registers {
    pub const NONE: Registers = Registers(0);

    #[inline]
    pub fn contains(self, register: Register) -> bool {
        self.0 >> register as u16 & 1 == 1
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub fn len(self) -> u32 {
        self.0.count_ones()
    }

    #[inline]
    pub fn first(self) -> Option<Register> {
        Register::ALL.get(self.0.trailing_zeros() as usize).copied()
    }

    #[inline]
    pub fn without(self, other: impl Into<Registers>) -> Registers {
        self & !other.into()
    }

    #[inline]
    pub fn iter(mut self) -> impl Iterator<Item = Register> {
        std::iter::from_fn(move || {
            let first = self.first()?;
            self.0 &= self.0 - 1;
            Some(first)
        })
    }
}

impl From<Register> for Registers {
    #[inline]
    fn from(register: Register) -> Self {
        Registers(1 << register as u16)
    }
}

impl FromIterator<Register> for Registers {
    fn from_iter<I: IntoIterator<Item = Register>>(registers: I) -> Self {
        registers.into_iter().fold(Registers::NONE, BitOr::bitor)
    }
}

impl<T: Into<Registers>> BitOr<T> for Registers {
    type Output = Registers;
    #[inline]
    fn bitor(self, other: T) -> Registers {
        Registers(self.0 | other.into().0)
    }
}

impl BitAnd for Registers {
    type Output = Registers;
    #[inline]
    fn bitand(self, other: Registers) -> Registers {
        Registers(self.0 & other.0)
    }
}

impl Not for Registers {
    type Output = Registers;
    #[inline]
    fn not(self) -> Registers {
        Registers(!self.0)
    }
}

/// A flag that can hold a carry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flag {
    Carry,
    Overflow,
}

impl Flag {
    pub const BOTH: [Flag; 2] = [Flag::Carry, Flag::Overflow];
}

/// A memory operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Address {
    /// A register plus a displacement.
    Based(Register, i32),
    /// `Indexed(base, index, k)`: base + 2^k·index.
    Indexed(Option<Register>, Register, u8),
    /// A spill slot, until the frame is laid out.
    Slot(u32),
    /// A word that the caller put above the return address, until the frame is laid out.
    Argument(u32),
    /// A word of the routine's constants.
    Constant(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    None,
    Register(Register),
    Vector(u8),
    Immediate(i64),
    Memory(Address),
}

impl From<Register> for Operand {
    #[inline]
    fn from(register: Register) -> Self {
        Operand::Register(register)
    }
}

impl From<Address> for Operand {
    #[inline]
    fn from(address: Address) -> Self {
        Operand::Memory(address)
    }
}

/// An operation on 64-bit operands, unless it says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub enum Mnemonic {
    Mov, Movq, Lea, Bswap,
    /// A move of this many bytes, fewer than eight, that clears the rest of the register.
    Movzx(u8),
    /// A store of this many bytes.
    Store(u8),
    /// The 32-bit `xor` of a register with itself.
    Clear,
    Add, Adc, Adcx, Adox, Sub, Sbb, Cmp, Neg,
    And, Or, Xor, Not, Bt, Clc,
    Set(Flag),
    /// A move if the flag has this value.
    Cmov(Flag, bool),
    Mul, Mulx, Imul,
    /// The one-operand `imul`.
    ImulWide,
    Shl, Shr, Sar, Ror, Shlx, Shrx, Sarx, Rorx, Shld, Shrd,
    Push, Pop, Jmp, Ret, Endbr64,
}

/// An instruction, with its destination first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction {
    pub mnemonic: Mnemonic,
    pub operands: [Operand; 3],
}

impl Instruction {
    #[inline]
    pub fn new(mnemonic: Mnemonic, given: &[Operand]) -> Instruction {
        let operand = |index| given.get(index).copied().unwrap_or(Operand::None);
        let operands = [operand(0), operand(1), operand(2)];
        Instruction { mnemonic, operands }
    }
}

/// A whole function, with its frame laid out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Listing {
    pub instructions: Vec<Instruction>,
    pub constants: Vec<u64>,
}

/// The constant as a sign-extended 32-bit immediate, if it is one.
pub fn immediate(constant: u64) -> Option<i32> {
    i32::try_from(constant as i64).ok()
}
