//! One function's machine code, as an object file holds it.

/// What a relocation refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// The address [`Expr::Symbol`](crate::Expr::Symbol): `R_X86_64_PC32` or `R_X86_64_PLT32`.
    Symbol(u32),
    /// The word of the global offset table that holds that address: `R_X86_64_GOTPCREL`.
    Got(u32),
    /// The start of [`Code::pool`].
    Pool,
}

/// The linker puts `target + addend - (address of the field)` in a 32-bit field, as in ELF. So the
/// addend is -4 for the target itself, if the field ends its instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Relocation {
    /// Where the field is in [`Code::bytes`].
    pub offset: usize,
    /// What it refers to.
    pub target: Target,
    /// What is added to the target's address.
    pub addend: i64,
}

/// A function, whose entry is its first byte.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Code {
    /// The instructions.
    pub bytes: Vec<u8>,
    /// One for each operand relative to rip, and for each direct call.
    pub relocations: Vec<Relocation>,
    /// The compiler's own constants: read-only, and loaded at a multiple of 32.
    pub pool: Vec<u8>,
}
