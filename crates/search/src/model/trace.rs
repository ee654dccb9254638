//! Machine code reduced to what its timing depends on.

use iced_x86::{
    Decoder, DecoderOptions, Instruction, InstructionInfoFactory, Mnemonic, OpAccess, OpKind,
    Register, RflagsBits,
};
use x86::Routine;

use super::family::Class;

/// The registers that carry dependencies: 16 general, 16 vector, OF, and the other flags as one.
pub const RESOURCES: usize = 34;
const OVERFLOW: u64 = 1 << 32;
const CARRY: u64 = 1 << 33;

/// A word of memory. Arrays are told apart by offset alone, as if every call were in place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Word {
    Constant,
    Pushed,
    Stack(i32),
    Array(i32),
}

#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub class: Class,
    /// Sets of resources.
    pub reads: u64,
    pub addresses: u64,
    pub writes: u64,
    /// Where the high half of a wide product goes.
    pub writes_late: u64,
    pub load: Option<Word>,
    pub store: Option<Word>,
}

/// The instructions in the order of their addresses. Branches are not followed.
pub fn trace(routine: &Routine) -> Vec<Step> {
    let mut factory = InstructionInfoFactory::new();
    let decoder = Decoder::new(64, &routine.code, DecoderOptions::NONE);
    decoder
        .into_iter()
        .map(|i| step(&i, &mut factory))
        .collect()
}

/// The stack pointer is left out, since a dedicated adder keeps it.
fn resource(register: Register) -> u64 {
    match register.full_register() {
        Register::RSP => 0,
        full if full.is_gpr64() => 1 << full.number(),
        full if full.is_zmm() => 1 << (16 + full.number() % 16),
        _ => 0,
    }
}

fn flags(bits: u32) -> u64 {
    let overflow = u64::from(bits & RflagsBits::OF != 0) * OVERFLOW;
    overflow | (u64::from(bits & !RflagsBits::OF != 0) * CARRY)
}

fn step(instruction: &Instruction, factory: &mut InstructionInfoFactory) -> Step {
    use OpAccess::*;
    let reads = |access| {
        matches!(
            access,
            Read | CondRead | ReadWrite | ReadCondWrite | CondWrite
        )
    };
    let writes = |access| matches!(access, Write | CondWrite | ReadWrite | ReadCondWrite);
    let mut step = Step {
        class: class(instruction),
        reads: flags(instruction.rflags_read()),
        addresses: 0,
        writes: flags(instruction.rflags_modified()),
        writes_late: 0,
        load: Option::None,
        store: Option::None,
    };
    let info = factory.info(instruction);
    for used in info.used_registers() {
        step.reads |= u64::from(reads(used.access())) * resource(used.register());
        step.writes |= u64::from(writes(used.access())) * resource(used.register());
    }
    for used in info.used_memory() {
        let word = match used.base() {
            _ if instruction.is_stack_instruction() => Word::Pushed,
            Register::None => Word::Constant,
            Register::RSP => Word::Stack(used.displacement() as i32),
            _ => Word::Array(used.displacement() as i32),
        };
        step.addresses |= resource(used.base()) | resource(used.index());
        step.load = step.load.or(reads(used.access()).then_some(word));
        step.store = step.store.or(writes(used.access()).then_some(word));
    }
    if step.class == Class::WideProduct {
        step.writes_late = match instruction.mnemonic() {
            Mnemonic::Mulx => resource(instruction.op0_register()),
            _ => resource(Register::RDX),
        };
    }
    step
}

fn class(instruction: &Instruction) -> Class {
    use Mnemonic::*;
    let same = instruction.op_count() == 2
        && instruction.op1_kind() == OpKind::Register
        && instruction.op0_register() == instruction.op1_register();
    let loads_constant = instruction.op0_kind() == OpKind::Register
        && !matches!(instruction.op1_kind(), OpKind::Register | OpKind::Memory);
    match instruction.mnemonic() {
        Mov if loads_constant => Class::Simple,
        Xor | Cmp if same => Class::Move,
        Mov | Push | Pop | Nop | Endbr64 | Clc => Class::Move,
        Adc | Sbb => Class::WithCarry,
        Adcx | Adox => Class::WithOneFlag,
        Shl | Shr | Sar | Rol | Ror | Shlx | Shrx | Sarx | Rorx | Bt => Class::Shift,
        Shld | Shrd => Class::DoubleShift,
        Lea if instruction.memory_index_scale() > 1 => Class::ScaledSum,
        Imul if instruction.op_count() > 1 => Class::LowProduct,
        Mul | Mulx | Imul => Class::WideProduct,
        Movq | Movd => Class::Vector,
        Ret | Call | Jmp => Class::Branch,
        _ if instruction.rflags_read() != 0 => Class::Conditional,
        _ => Class::Simple,
    }
}
