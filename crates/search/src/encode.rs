//! Instructions to bytes, in the encodings that the GNU assembler picks.
//!
//! That means the shortest immediate and displacement, the `r/m, reg` opcode where both operands
//! are registers, and the accumulator's short form. The printed source then assembles to the very
//! bytes that were checked.

use iced_x86::{Code, Encoder, OpKind};
use x86::Routine;

use crate::instruction::{Address, Flag, Instruction, Listing, Mnemonic, Operand, Register};

pub fn encode(listing: &Listing) -> Routine {
    let mut encoder = Encoder::try_with_capacity(64, 6 * listing.instructions.len())
        .expect("64 is a valid bitness");
    let mut length = 0;
    let mut relative = Vec::new();
    for instruction in &listing.instructions {
        let encoded = to_iced(instruction);
        let size = encoder.encode(&encoded, length as u64);
        let size = size.expect("the generator emits only forms that exist");
        if encoded.memory_base() == iced_x86::Register::RIP {
            relative.push(length + encoder.get_constant_offsets().displacement_offset());
        }
        length += size;
    }
    let mut routine = Routine {
        code: encoder.take_buffer(),
        constants: listing.constants.clone(),
    };
    // The constants were addressed as if they lay at offset 0.
    let offset = routine.constants_offset() as i32;
    for at in relative {
        let field = routine.code[at..].first_chunk_mut();
        let field = field.expect("a relative displacement has four bytes");
        *field = (i32::from_le_bytes(*field) + offset).to_le_bytes();
    }
    routine
}

fn to_iced(instruction: &Instruction) -> iced_x86::Instruction {
    let mut operands = instruction.operands;
    if instruction.mnemonic == Mnemonic::Clear {
        operands[1] = operands[0];
    }
    let code = code(instruction);
    let mut encoded = iced_x86::Instruction::with(code);
    for (index, operand) in (0..).zip(operands) {
        match operand {
            Operand::None => break,
            Operand::Register(register) => {
                encoded.set_op_register(index, sized(register, register_bytes(code, index)));
            }
            Operand::Vector(number) => {
                encoded.set_op_register(index, iced_x86::Register::XMM0 + u32::from(number));
            }
            Operand::Immediate(value) => {
                encoded.set_op_kind(index, immediate_kind(code, index));
                encoded.set_immediate_i64(index, value);
            }
            Operand::Memory(address) => {
                encoded.set_op_kind(index, OpKind::Memory);
                set_address(&mut encoded, address);
            }
        }
    }
    encoded
}

fn sized(register: Register, bytes: u8) -> iced_x86::Register {
    let number = register as u32;
    match bytes {
        // The numbering has AH, CH, DH and BH after BL.
        1 if number >= 4 => iced_x86::Register::AL + (number + 4),
        1 => iced_x86::Register::AL + number,
        2 => iced_x86::Register::AX + number,
        4 => iced_x86::Register::EAX + number,
        _ => iced_x86::Register::RAX + number,
    }
}

fn register_bytes(code: Code, index: u32) -> u8 {
    use Code::*;
    match (code, index) {
        (Setb_rm8 | Seto_rm8 | Mov_rm8_r8, _) | (Movzx_r32_rm8, 1) => 1,
        (Mov_rm16_r16, _) | (Movzx_r32_rm16, 1) => 2,
        (Movzx_r32_rm8 | Movzx_r32_rm16 | Mov_r32_imm32, _) => 4,
        (Mov_r32_rm32 | Mov_rm32_r32 | Xor_rm32_r32, _) => 4,
        _ => 8,
    }
}

fn immediate_kind(code: Code, index: u32) -> OpKind {
    use iced_x86::OpCodeOperandKind as Kind;
    match code.op_code().op_kind(index) {
        Kind::imm8sex64 => OpKind::Immediate8to64,
        Kind::imm16 => OpKind::Immediate16,
        Kind::imm32 => OpKind::Immediate32,
        Kind::imm32sex64 => OpKind::Immediate32to64,
        Kind::imm64 => OpKind::Immediate64,
        _ => OpKind::Immediate8,
    }
}

fn set_address(encoded: &mut iced_x86::Instruction, address: Address) {
    match address {
        Address::Based(base, offset) => {
            encoded.set_memory_base(sized(base, 8));
            encoded.set_memory_displacement64(i64::from(offset) as u64);
            // Size 1 stands for the shortest that fits.
            encoded.set_memory_displ_size(u32::from(offset != 0));
        }
        Address::Indexed(base, index, shift) => {
            match base {
                Some(base) => encoded.set_memory_base(sized(base, 8)),
                None => encoded.set_memory_displ_size(8),
            }
            encoded.set_memory_index(sized(index, 8));
            encoded.set_memory_index_scale(1 << shift);
        }
        Address::Constant(index) => {
            encoded.set_memory_base(iced_x86::Register::RIP);
            encoded.set_memory_displacement64(8 * u64::from(index));
            encoded.set_memory_displ_size(8);
        }
        Address::Slot(_) | Address::Argument(_) => unreachable!("the frame is laid out first"),
    }
}

#[rustfmt::skip]
fn code(instruction: &Instruction) -> Code {
    use Code::*;
    use Mnemonic as M;
    use Operand::{Immediate, Memory, Vector};
    let [first, second, third] = instruction.operands;
    let short = |value| i8::try_from(value).is_ok();
    let arithmetic = |[register, memory, imm8, accumulator, imm32]: [Code; 5]| match second {
        Memory(_) => memory,
        Immediate(value) if short(value) => imm8,
        Immediate(_) if first == Register::Rax.into() => accumulator,
        Immediate(_) => imm32,
        _ => register,
    };
    let shift = |by_one, by_many| if second == Immediate(1) { by_one } else { by_many };
    match instruction.mnemonic {
        M::Mov => match second {
            Memory(_) => Mov_r64_rm64,
            Immediate(value) if u32::try_from(value).is_ok() => Mov_r32_imm32,
            Immediate(value) if i32::try_from(value).is_ok() => Mov_rm64_imm32,
            Immediate(_) => Mov_r64_imm64,
            _ => Mov_rm64_r64,
        },
        M::Movzx(1) => Movzx_r32_rm8,
        M::Movzx(2) => Movzx_r32_rm16,
        M::Movzx(_) if matches!(second, Memory(_)) => Mov_r32_rm32,
        M::Movzx(_) => Mov_rm32_r32,
        M::Store(bytes) => {
            let forms = match second {
                Immediate(_) => [Mov_rm8_imm8, Mov_rm16_imm16, Mov_rm32_imm32, Mov_rm64_imm32],
                _ => [Mov_rm8_r8, Mov_rm16_r16, Mov_rm32_r32, Mov_rm64_r64],
            };
            forms[bytes.ilog2() as usize]
        }
        M::Movq if matches!(first, Vector(_)) => Movq_xmm_rm64,
        M::Movq => Movq_rm64_xmm,
        M::Lea => Lea_r64_m,
        M::Bswap => Bswap_r64,
        M::Clear => Xor_rm32_r32,
        M::Add => arithmetic([Add_rm64_r64, Add_r64_rm64, Add_rm64_imm8, Add_RAX_imm32, Add_rm64_imm32]),
        M::Adc => arithmetic([Adc_rm64_r64, Adc_r64_rm64, Adc_rm64_imm8, Adc_RAX_imm32, Adc_rm64_imm32]),
        M::Sub => arithmetic([Sub_rm64_r64, Sub_r64_rm64, Sub_rm64_imm8, Sub_RAX_imm32, Sub_rm64_imm32]),
        M::Sbb => arithmetic([Sbb_rm64_r64, Sbb_r64_rm64, Sbb_rm64_imm8, Sbb_RAX_imm32, Sbb_rm64_imm32]),
        M::Cmp => arithmetic([Cmp_rm64_r64, Cmp_r64_rm64, Cmp_rm64_imm8, Cmp_RAX_imm32, Cmp_rm64_imm32]),
        M::And => arithmetic([And_rm64_r64, And_r64_rm64, And_rm64_imm8, And_RAX_imm32, And_rm64_imm32]),
        M::Or => arithmetic([Or_rm64_r64, Or_r64_rm64, Or_rm64_imm8, Or_RAX_imm32, Or_rm64_imm32]),
        M::Xor => arithmetic([Xor_rm64_r64, Xor_r64_rm64, Xor_rm64_imm8, Xor_RAX_imm32, Xor_rm64_imm32]),
        M::Adcx => Adcx_r64_rm64,
        M::Adox => Adox_r64_rm64,
        M::Neg => Neg_rm64,
        M::Not => Not_rm64,
        M::Bt => Bt_rm64_imm8,
        M::Clc => Clc,
        M::Set(Flag::Carry) => Setb_rm8,
        M::Set(Flag::Overflow) => Seto_rm8,
        M::Cmov(Flag::Carry, true) => Cmovb_r64_rm64,
        M::Cmov(Flag::Carry, false) => Cmovae_r64_rm64,
        M::Cmov(Flag::Overflow, true) => Cmovo_r64_rm64,
        M::Cmov(Flag::Overflow, false) => Cmovno_r64_rm64,
        M::Mul => Mul_rm64,
        M::Mulx => VEX_Mulx_r64_r64_rm64,
        M::ImulWide => Imul_rm64,
        M::Imul => match third {
            Immediate(value) if short(value) => Imul_r64_rm64_imm8,
            Immediate(_) => Imul_r64_rm64_imm32,
            _ => Imul_r64_rm64,
        },
        M::Shl => shift(Shl_rm64_1, Shl_rm64_imm8),
        M::Shr => shift(Shr_rm64_1, Shr_rm64_imm8),
        M::Sar => shift(Sar_rm64_1, Sar_rm64_imm8),
        M::Ror => shift(Ror_rm64_1, Ror_rm64_imm8),
        M::Shlx => VEX_Shlx_r64_rm64_r64,
        M::Shrx => VEX_Shrx_r64_rm64_r64,
        M::Sarx => VEX_Sarx_r64_rm64_r64,
        M::Rorx => VEX_Rorx_r64_rm64_imm8,
        M::Shld => Shld_rm64_r64_imm8,
        M::Shrd => Shrd_rm64_r64_imm8,
        M::Push => Push_r64,
        M::Pop => Pop_r64,
        M::Jmp => Jmp_rm64,
        M::Ret => Retnq,
        M::Endbr64 => Endbr64,
    }
}
