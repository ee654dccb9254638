//! x86-64 instructions over values that have no registers yet, in single-assignment form.

use iced_x86::Mnemonic;

/// A virtual register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value(pub u32);

impl Value {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A general register as it is encoded, or 16 plus the number of a vector register.
pub type Register = u8;

pub const RAX: Register = 0;
pub const RCX: Register = 1;
pub const RDX: Register = 2;
pub const RSP: Register = 4;
pub const RBP: Register = 5;
pub const R11: Register = 11;
pub const XMM0: Register = 16;
/// The general registers that carry arguments, in order.
pub const ARGUMENTS: [Register; 6] = [7, 6, RDX, RCX, 8, 9];
/// The set of registers that a callee keeps.
pub const PRESERVED: u32 = 1 << 3 | 1 << RBP | 0xf000;

/// The bytes of a register or of a memory access: 1 to 8 for a word, 16 or 32 for a vector.
pub type Size = u8;

/// What an address counts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Base<R> {
    Register(R),
    /// The function's stack arrays.
    Locals,
    /// A place for a spilled value or a stack argument.
    Slot(u32),
    /// A symbol of the unit, relative to rip.
    Symbol(u32),
    /// The entry of a symbol in the global offset table.
    Got(u32),
    /// The function's own constants.
    Pool,
}

/// base + index · scale + displacement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Address<R> {
    pub base: Base<R>,
    pub index: Option<(R, u8)>,
    pub displacement: i32,
}

impl<R: Copy> Address<R> {
    pub fn at(base: Base<R>) -> Address<R> {
        Address {
            base,
            index: None,
            displacement: 0,
        }
    }

    pub fn registers(&self) -> impl Iterator<Item = R> + use<R> {
        let base = match self.base {
            Base::Register(register) => Some(register),
            _ => None,
        };
        base.into_iter().chain(self.index.map(|(index, _)| index))
    }

    pub fn map<S>(self, f: impl Fn(R) -> S) -> Address<S> {
        let base = match self.base {
            Base::Register(register) => Base::Register(f(register)),
            Base::Locals => Base::Locals,
            Base::Slot(slot) => Base::Slot(slot),
            Base::Symbol(symbol) => Base::Symbol(symbol),
            Base::Got(symbol) => Base::Got(symbol),
            Base::Pool => Base::Pool,
        };
        let index = self.index.map(|(index, scale)| (f(index), scale));
        Address {
            base,
            index,
            displacement: self.displacement,
        }
    }
}

/// An operand, in Intel's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    Read(Value, Size),
    Write(Value, Size),
    /// One register, which holds the first value before and the second after.
    Modify(Value, Value, Size),
    /// A register that the instruction's fixed reads fill.
    Fixed(Register, Size),
    Memory(Address<Value>, Size),
    Immediate(i64),
    /// The target of a call.
    Symbol(u32),
}

/// What ties an instruction to its place among the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    None,
    /// Stays between the same two stores.
    Load {
        is_aligned: bool,
    },
    /// Keeps its order with every access. So do volatile loads and calls.
    Store,
}

/// Where the calling convention or an instruction wants a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Home {
    Register(Register),
    /// The word with this index among the arguments on the stack.
    Stack(u32),
}

/// An instruction. `Nop` with one modified operand renames a value.
#[derive(Clone, Debug)]
pub struct Instruction {
    pub mnemonic: Mnemonic,
    pub operands: Vec<Operand>,
    pub fixed_reads: Vec<(Value, Home)>,
    pub fixed_writes: Vec<(Value, Register)>,
    /// Whether its last two sources may change places. A fixed read counts as the first.
    pub commutes: bool,
    /// Whether it reads the flags, and so must directly follow the instruction before it.
    pub reads_flags: bool,
    pub effect: Effect,
}

impl Instruction {
    pub fn new(mnemonic: Mnemonic, operands: impl Into<Vec<Operand>>) -> Instruction {
        Instruction {
            mnemonic,
            operands: operands.into(),
            fixed_reads: Vec::new(),
            fixed_writes: Vec::new(),
            commutes: false,
            reads_flags: false,
            effect: Effect::None,
        }
    }

    pub fn reads(&self) -> impl Iterator<Item = Value> {
        let explicit = self.operands.iter().flat_map(|operand| match *operand {
            Operand::Read(value, _) | Operand::Modify(value, ..) => [Some(value), None],
            Operand::Memory(address, _) => {
                let mut registers = address.registers();
                [registers.next(), registers.next()]
            }
            _ => [None, None],
        });
        explicit
            .flatten()
            .chain(self.fixed_reads.iter().map(|read| read.0))
    }

    pub fn writes(&self) -> impl Iterator<Item = Value> {
        let explicit = self.operands.iter().filter_map(|operand| match *operand {
            Operand::Write(value, _) | Operand::Modify(_, value, _) => Some(value),
            _ => None,
        });
        explicit.chain(self.fixed_writes.iter().map(|write| write.0))
    }

    /// The two values that may change places.
    pub fn commuting(&mut self) -> Option<(&mut Value, &mut Value)> {
        use Operand::{Modify, Read};
        match (&mut self.operands[..], &mut self.fixed_reads[..]) {
            _ if !self.commutes => None,
            ([.., Read(second, _)], [(first, _)]) => Some((first, second)),
            ([.., Read(first, _) | Modify(first, ..), Read(second, _)], []) => {
                Some((first, second))
            }
            _ => None,
        }
    }
}

/// A value that no block defines, because one instruction makes it wherever it is needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    Word(u64),
    /// An address without registers.
    Address(Address<Register>),
    /// What an address without registers always holds.
    Stored(Address<Register>),
    ZeroVector,
}

/// A transfer of control, with a value for each parameter of the target.
#[derive(Clone, Debug)]
pub struct Edge {
    pub target: usize,
    pub arguments: Vec<Value>,
}

/// The last instruction is `ret`, `ud2`, `jmp` or `call` with one edge, or a jump along the first
/// of two.
#[derive(Clone, Debug, Default)]
pub struct Block {
    pub parameters: Vec<Value>,
    pub instructions: Vec<Instruction>,
    pub edges: Vec<Edge>,
}

#[derive(Clone, Debug, Default)]
pub struct Function {
    /// For each value 8, 16 or 32.
    pub sizes: Vec<Size>,
    pub constants: Vec<Option<Constant>>,
    /// No edge leads to the first block.
    pub blocks: Vec<Block>,
    pub arguments: Vec<(Value, Home)>,
    /// Whether vector instructions have the VEX encoding.
    pub vex: bool,
    /// Whether rbp keeps the stack pointer from before its alignment.
    pub has_frame_pointer: bool,
}

impl Function {
    pub fn is_vector(&self, value: Value) -> bool {
        self.sizes[value.index()] > 8
    }

    pub fn is_constant(&self, value: Value) -> bool {
        self.constants[value.index()].is_some()
    }

    /// The set of registers that may hold words, or vectors.
    pub fn registers(&self, is_vector: bool) -> u32 {
        match is_vector {
            true => 0xffff << XMM0,
            false => 0xffff & !(1 << RSP) & !(u32::from(self.has_frame_pointer) << RBP),
        }
    }
}

/// An operand once registers are allocated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Argument {
    Register(Register, Size),
    Memory(Address<Register>, Size),
    Immediate(i64),
    Symbol(u32),
    Label(usize),
}

/// An instruction once registers are allocated.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    pub mnemonic: Mnemonic,
    pub arguments: Vec<Argument>,
}

impl Line {
    pub fn new(mnemonic: Mnemonic, arguments: impl Into<Vec<Argument>>) -> Line {
        Line {
            mnemonic,
            arguments: arguments.into(),
        }
    }
}

/// The members of a set of registers.
pub fn members(set: u32) -> impl Iterator<Item = Register> {
    (0..32).filter(move |register| set >> register & 1 == 1)
}
