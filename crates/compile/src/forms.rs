//! Which operands each mnemonic takes, as the encoder's own tables say.

use iced_x86::{
    Code, EncodingKind, Mnemonic, OpCodeOperandKind as Kind, OpKind, Register as Named,
};
use rustc_hash::FxHashMap;

use crate::machine::{
    Address, Argument, Base, Instruction, Line, Operand, RCX, Register, Size, XMM0,
};

/// The legacy and VEX forms of each mnemonic in 64-bit mode.
pub struct Forms {
    codes: FxHashMap<Mnemonic, Vec<Code>>,
    vex: FxHashMap<Mnemonic, Mnemonic>,
}

impl Forms {
    pub fn new() -> Forms {
        let mut forms: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for code in Code::values() {
            let form = code.op_code();
            let is_plain = matches!(form.encoding(), EncodingKind::Legacy | EncodingKind::VEX);
            if form.is_instruction() && form.mode64() && is_plain {
                forms.entry(form.mnemonic()).or_default().push(code);
            }
        }
        let name = |mnemonic: &Mnemonic| format!("{mnemonic:?}").to_lowercase();
        let named: FxHashMap<_, _> = forms
            .keys()
            .map(|mnemonic| (name(mnemonic), *mnemonic))
            .collect();
        let vex = forms
            .keys()
            .filter_map(|legacy| Some((*legacy, *named.get(&format!("v{}", name(legacy)))?)))
            .collect();
        Forms { codes: forms, vex }
    }

    /// The VEX form of a legacy mnemonic.
    pub fn vex(&self, legacy: Mnemonic) -> Option<Mnemonic> {
        self.vex.get(&legacy).copied()
    }

    pub fn is_vex(&self, mnemonic: Mnemonic) -> bool {
        self.codes[&mnemonic][0].encoding() == EncodingKind::VEX
    }

    /// The form that takes these operands, with the shortest immediate.
    pub fn find(&self, mnemonic: Mnemonic, arguments: &[Argument]) -> Option<Code> {
        let fits = |code: &Code| {
            let form = code.op_code();
            let memory = (mnemonic != Mnemonic::Lea).then(|| form.memory_size().size());
            let mut pairs = form.op_kinds().iter().zip(arguments);
            form.op_kinds().len() == arguments.len()
                && (form.operand_size() != 16 || !arguments.is_empty())
                && pairs.all(|(&kind, argument)| takes(kind, argument, memory))
        };
        let length = |code: &Code| match code.op_code().op_kinds().last() {
            Some(Kind::imm64) => 8,
            Some(Kind::imm32 | Kind::imm32sex64 | Kind::imm16) => 4,
            _ => 0,
        };
        self.codes
            .get(&mnemonic)?
            .iter()
            .copied()
            .filter(fits)
            .min_by_key(length)
    }

    /// Whether the instruction has a form, with the source at `in_memory` read from there.
    pub fn exists(&self, instruction: &Instruction, in_memory: Option<usize>) -> bool {
        let memory = |size| Argument::Memory(Address::at(Base::Locals), size);
        let shapes = instruction
            .operands
            .iter()
            .enumerate()
            .map(|(at, operand)| match *operand {
                Operand::Read(_, size) if Some(at) == in_memory => memory(size),
                Operand::Read(_, size) | Operand::Write(_, size) | Operand::Modify(.., size) => {
                    Argument::Register(if size > 8 { XMM0 } else { 0 }, size)
                }
                Operand::Fixed(register, size) => Argument::Register(register, size),
                Operand::Memory(_, size) => memory(size),
                Operand::Immediate(value) => Argument::Immediate(value),
                Operand::Symbol(symbol) => Argument::Symbol(symbol),
            });
        self.find(instruction.mnemonic, &shapes.collect::<Vec<_>>())
            .is_some()
    }

    /// The encoder's instruction. Anything that a symbol or a label stands for is left at zero.
    pub fn instruction(&self, line: &Line) -> iced_x86::Instruction {
        let code = self.find(line.mnemonic, &line.arguments);
        let code =
            code.unwrap_or_else(|| unreachable!("selected an instruction with no form: {line:?}"));
        let mut instruction = iced_x86::Instruction::default();
        instruction.set_code(code);
        instruction.set_code_size(iced_x86::CodeSize::Code64);
        for (at, (argument, kind)) in
            (0..).zip(line.arguments.iter().zip(code.op_code().op_kinds()))
        {
            match *argument {
                Argument::Register(register, size) => {
                    instruction.set_op_kind(at, OpKind::Register);
                    instruction.set_op_register(at, named(register, size));
                }
                Argument::Memory(address, _) => {
                    instruction.set_op_kind(at, OpKind::Memory);
                    set_address(&mut instruction, address);
                }
                Argument::Immediate(value) => {
                    instruction.set_op_kind(at, immediate_kind(*kind));
                    instruction.set_immediate_i64(at, value);
                }
                Argument::Symbol(_) | Argument::Label(_) => {
                    instruction.set_op_kind(at, OpKind::NearBranch64)
                }
            }
        }
        instruction
    }
}

fn set_address(instruction: &mut iced_x86::Instruction, address: Address<Register>) {
    instruction.set_memory_base(match address.base {
        Base::Register(base) => named(base, 8),
        _ => Named::RIP,
    });
    if let Some((index, scale)) = address.index {
        instruction.set_memory_index(named(index, 8));
        instruction.set_memory_index_scale(scale.into());
    }
    instruction.set_memory_displacement64(i64::from(address.displacement) as u64);
    instruction.set_memory_displ_size(match address.base {
        Base::Register(_) => u32::from(address.displacement != 0),
        _ => 8,
    });
}

pub fn named(register: Register, size: Size) -> Named {
    let number = u32::from(register % 16);
    match size {
        // The encoder lists ah, ch, dh and bh after the first four.
        1 => Named::AL + (number + if number < 4 { 0 } else { 4 }),
        2 => Named::AX + number,
        4 => Named::EAX + number,
        8 => Named::RAX + number,
        16 => Named::XMM0 + number,
        _ => Named::YMM0 + number,
    }
}

fn immediate_kind(kind: Kind) -> OpKind {
    match kind {
        Kind::imm8sex16 => OpKind::Immediate8to16,
        Kind::imm8sex32 => OpKind::Immediate8to32,
        Kind::imm8sex64 => OpKind::Immediate8to64,
        Kind::imm16 => OpKind::Immediate16,
        Kind::imm32 => OpKind::Immediate32,
        Kind::imm32sex64 => OpKind::Immediate32to64,
        Kind::imm64 => OpKind::Immediate64,
        _ => OpKind::Immediate8,
    }
}

/// The size of the register that an operand takes, and whether it takes memory too.
fn register_operand(kind: Kind) -> Option<(Size, bool)> {
    Some(match kind {
        Kind::r8_or_mem => (1, true),
        Kind::r16_or_mem => (2, true),
        Kind::r32_or_mem => (4, true),
        Kind::r64_or_mem => (8, true),
        Kind::xmm_or_mem => (16, true),
        Kind::ymm_or_mem => (32, true),
        Kind::r8_reg | Kind::r8_opcode => (1, false),
        Kind::r16_reg | Kind::r16_opcode => (2, false),
        Kind::r32_reg | Kind::r32_rm | Kind::r32_opcode | Kind::r32_vvvv => (4, false),
        Kind::r64_reg | Kind::r64_rm | Kind::r64_opcode | Kind::r64_vvvv => (8, false),
        Kind::xmm_reg | Kind::xmm_rm | Kind::xmm_vvvv | Kind::xmm_is4 => (16, false),
        Kind::ymm_reg | Kind::ymm_rm | Kind::ymm_vvvv | Kind::ymm_is4 => (32, false),
        _ => return None,
    })
}

fn takes(kind: Kind, argument: &Argument, memory: Option<usize>) -> bool {
    match *argument {
        Argument::Register(RCX, 1) if kind == Kind::cl => true,
        Argument::Register(_, size) => register_operand(kind).is_some_and(|taken| taken.0 == size),
        Argument::Memory(_, size) => {
            (kind == Kind::mem || register_operand(kind).is_some_and(|taken| taken.1))
                && memory.is_none_or(|bytes| bytes == usize::from(size))
        }
        Argument::Immediate(value) => match kind {
            Kind::imm8 => (-0x80..=0xff).contains(&value),
            Kind::imm8sex16 | Kind::imm8sex32 | Kind::imm8sex64 => i8::try_from(value).is_ok(),
            Kind::imm16 => (-0x8000..=0xffff).contains(&value),
            Kind::imm32 => (-0x8000_0000..=0xffff_ffff).contains(&value),
            Kind::imm32sex64 => i32::try_from(value).is_ok(),
            _ => kind == Kind::imm64,
        },
        Argument::Symbol(_) | Argument::Label(_) => kind == Kind::br64_4,
    }
}
