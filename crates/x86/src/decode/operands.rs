//! One instruction's operands, in the model's terms. `None` is an operand that the model lacks.

use iced_x86::{Instruction, OpKind, Register};
use kernel::Int;
use kernel::instruction::{Address, Anchor, Operand, VectorOperand};

use super::Decoded;

#[derive(Clone, Copy)]
pub(super) struct Operands<'a> {
    decoded: &'a Decoded,
    pub instruction: &'a Instruction,
}

/// Addresses computed in 32 bits are not modelled.
fn address_register(register: Register) -> Option<Int> {
    register.is_gpr64().then(|| register.number().into())
}

impl<'a> Operands<'a> {
    pub fn new(decoded: &'a Decoded, instruction: &'a Instruction) -> Self {
        Operands {
            decoded,
            instruction,
        }
    }

    pub fn count(self) -> u32 {
        self.instruction.op_count()
    }

    pub fn is_memory(self, index: u32) -> bool {
        self.instruction.op_kind(index) == OpKind::Memory
    }

    /// The size in bits of a register or memory operand.
    pub fn bits(self, index: u32) -> usize {
        8 * match self.instruction.op_kind(index) {
            OpKind::Register => self.instruction.op_register(index).size(),
            _ => self.instruction.memory_size().size(),
        }
    }

    pub fn width(self, index: u32) -> Int {
        self.bits(index).into()
    }

    pub fn immediate(self, index: u32) -> Option<Int> {
        self.instruction.try_immediate(index).ok().map(Int::from)
    }

    pub fn target(self) -> Option<Int> {
        let is_direct = self.instruction.op0_kind() == OpKind::NearBranch64;
        is_direct.then(|| self.decoded.offset_of(self.instruction.near_branch64()))
    }

    pub fn scalar(self, index: u32) -> Option<Operand> {
        match self.instruction.op_kind(index) {
            OpKind::Register => {
                let register = self.instruction.op_register(index);
                let number = register.full_register().number().into();
                match register {
                    Register::AH | Register::CH | Register::DH | Register::BH => {
                        Some(Operand::HighByte(number))
                    }
                    _ => register.is_gpr().then_some(Operand::Gpr(number)),
                }
            }
            OpKind::Memory => self.address().map(Operand::Memory),
            _ => self.immediate(index).map(Operand::Immediate),
        }
    }

    pub fn vector_register(self, index: u32) -> Option<Int> {
        let register = self.instruction.op_register(index);
        let is_vector = self.instruction.op_kind(index) == OpKind::Register
            && (register.is_xmm() || register.is_ymm());
        is_vector.then(|| register.number().into())
    }

    pub fn vector(self, index: u32, aligned: bool) -> Option<VectorOperand> {
        match (self.is_memory(index), aligned) {
            (true, true) => self.address().map(VectorOperand::Aligned),
            (true, false) => self.address().map(VectorOperand::Unaligned),
            (false, _) => self.vector_register(index).map(VectorOperand::Ymm),
        }
    }

    pub fn address(self) -> Option<Address> {
        let instruction = self.instruction;
        let index_of = match instruction.memory_index() {
            Register::None => None,
            index => {
                let shift = instruction.memory_index_scale().ilog2();
                Some((address_register(index)?, shift.into()))
            }
        };
        let written = || Int::from(instruction.memory_displacement64());
        let (anchor_of, displacement) = match instruction.memory_base() {
            Register::RIP => self.relative(instruction.ip_rel_memory_address()),
            // An absolute address would tie the code to one load address.
            Register::None if index_of.is_none() => return None,
            Register::None => (Anchor::NoBase, written()),
            base => (Anchor::BaseRegister(address_register(base)?), written()),
        };
        Some(Address {
            anchor_of,
            index_of,
            displacement,
        })
    }

    fn relative(self, address: u64) -> (Anchor, Int) {
        let mut segments = self.decoded.data.iter().enumerate();
        match segments.find(|(_, segment)| segment.bytes_from(address).is_some()) {
            Some((n, segment)) => (Anchor::InData(n.into()), (address - segment.address).into()),
            None => (Anchor::InCode, self.decoded.offset_of(address)),
        }
    }
}
