//! The instructions on general registers.

use std::rc::Rc;

use iced_x86::{Code, ConditionCode, Mnemonic as M, OpKind};
use kernel::instruction::{Binary, BitTest, Condition, Instruction as I, Operand, Shift, Unary};

use super::operands::Operands;

pub(super) fn translate(operands: Operands) -> Option<I> {
    arithmetic(operands)
        .or_else(|| movement(operands))
        .or_else(|| control(operands))
        .or_else(|| string(operands))
}

fn arithmetic(operands: Operands) -> Option<I> {
    let w = || operands.width(0);
    let op = |index| operands.scalar(index);
    let binary = |o| Some(I::Binary(o, w(), op(0)?, op(1)?));
    let unary = |o| Some(I::Unary(o, w(), op(0)?));
    let shift = |o| Some(I::Shift(o, w(), op(0)?, op(1)?));
    let shiftx = |o| Some(I::ShiftX(o, w(), op(0)?, op(1)?, op(2)?));
    let bit_test = |o| Some(I::BitTest(o, w(), op(0)?, op(1)?));
    match operands.instruction.mnemonic() {
        M::Add => binary(Binary::ADD),
        M::Adc => binary(Binary::ADC),
        M::Sub => binary(Binary::SUB),
        M::Sbb => binary(Binary::SBB),
        M::Cmp => binary(Binary::CMP),
        M::And => binary(Binary::AND),
        M::Or => binary(Binary::OR),
        M::Xor => binary(Binary::XOR),
        M::Test => binary(Binary::TEST),
        M::Adcx => binary(Binary::ADCX),
        M::Adox => binary(Binary::ADOX),
        M::Neg => unary(Unary::NEG),
        M::Not => unary(Unary::NOT),
        M::Inc => unary(Unary::INC),
        M::Dec => unary(Unary::DEC),
        M::Andn => Some(I::ANDN(w(), op(0)?, op(1)?, op(2)?)),
        M::Mul => Some(I::MUL(w(), op(0)?)),
        M::Imul => match operands.count() {
            1 => Some(I::IMUL1(w(), op(0)?)),
            2 => Some(I::IMUL(w(), op(0)?, op(0)?, op(1)?)),
            _ => Some(I::IMUL(w(), op(0)?, op(1)?, op(2)?)),
        },
        M::Mulx => Some(I::MULX(w(), op(0)?, op(1)?, op(2)?)),
        M::Shl | M::Sal => shift(Shift::SHL),
        M::Shr => shift(Shift::SHR),
        M::Sar => shift(Shift::SAR),
        M::Rol => shift(Shift::ROL),
        M::Ror => shift(Shift::ROR),
        M::Rcl => shift(Shift::RCL),
        M::Rcr => shift(Shift::RCR),
        M::Shlx => shiftx(Shift::SHL),
        M::Shrx => shiftx(Shift::SHR),
        M::Sarx => shiftx(Shift::SAR),
        M::Rorx => shiftx(Shift::ROR),
        M::Shld => Some(I::SHLD(w(), op(0)?, op(1)?, op(2)?)),
        M::Shrd => Some(I::SHRD(w(), op(0)?, op(1)?, op(2)?)),
        M::Bzhi => Some(I::BZHI(w(), op(0)?, op(1)?, op(2)?)),
        // AMD's form with an immediate has another encoding, which never gets here.
        M::Bextr => Some(I::BEXTR(w(), op(0)?, op(1)?, op(2)?)),
        M::Bt => bit_test(BitTest::BT),
        M::Bts => bit_test(BitTest::BTS),
        M::Btr => bit_test(BitTest::BTR),
        M::Btc => bit_test(BitTest::BTC),
        M::Clc => Some(I::CLC),
        M::Stc => Some(I::STC),
        M::Cmc => Some(I::CMC),
        _ => None,
    }
}

fn movement(operands: Operands) -> Option<I> {
    let w = || operands.width(0);
    let op = |index| operands.scalar(index);
    let rax = || Operand::Gpr(0.into());
    let extend_rax = |bits: u32| Some(I::MOVSX(bits.into(), (bits / 2).into(), rax(), rax()));
    let condition = || condition(operands.instruction.condition_code());
    match operands.instruction.mnemonic() {
        M::Nop | M::Endbr64 => Some(I::NOP),
        M::Mov => Some(I::MOV(w(), op(0)?, op(1)?)),
        M::Movzx => Some(I::MOVZX(w(), operands.width(1), op(0)?, op(1)?)),
        M::Movsx => Some(I::MOVSX(w(), operands.width(1), op(0)?, op(1)?)),
        M::Movsxd if operands.bits(0) == 64 => Some(I::MOVSX(w(), 32.into(), op(0)?, op(1)?)),
        M::Cbw => extend_rax(16),
        M::Cwde => extend_rax(32),
        M::Cdqe => extend_rax(64),
        M::Cwd => Some(I::CQO(16.into())),
        M::Cdq => Some(I::CQO(32.into())),
        M::Cqo => Some(I::CQO(64.into())),
        M::Movbe => Some(I::MOVBE(w(), op(0)?, op(1)?)),
        // The result of a 16-bit bswap is undefined.
        M::Bswap if operands.bits(0) > 16 => Some(I::MOVBE(w(), op(0)?, op(0)?)),
        M::Lea => Some(I::LEA(w(), op(0)?, operands.address()?)),
        M::Xchg => Some(I::XCHG(w(), op(0)?, op(1)?)),
        M::Cmovo
        | M::Cmovno
        | M::Cmovb
        | M::Cmovae
        | M::Cmove
        | M::Cmovne
        | M::Cmovbe
        | M::Cmova
        | M::Cmovs
        | M::Cmovns
        | M::Cmovp
        | M::Cmovnp
        | M::Cmovl
        | M::Cmovge
        | M::Cmovle
        | M::Cmovg => Some(I::CMOV(condition()?, w(), op(0)?, op(1)?)),
        M::Seto
        | M::Setno
        | M::Setb
        | M::Setae
        | M::Sete
        | M::Setne
        | M::Setbe
        | M::Seta
        | M::Sets
        | M::Setns
        | M::Setp
        | M::Setnp
        | M::Setl
        | M::Setge
        | M::Setle
        | M::Setg => Some(I::SETCC(condition()?, op(0)?)),
        _ => None,
    }
}

fn control(operands: Operands) -> Option<I> {
    let instruction = operands.instruction;
    match instruction.code() {
        Code::Push_r64 | Code::Push_rm64 | Code::Pushq_imm8 | Code::Pushq_imm32 => {
            Some(I::PUSH(operands.scalar(0)?))
        }
        Code::Pop_r64 => Some(I::POP(instruction.op0_register().number().into())),
        Code::Leaveq => Some(I::LEAVE),
        Code::Retnq => Some(I::RET),
        Code::Call_rel32_64 => Some(I::CALL(operands.target()?)),
        Code::Jmp_rel8_64 | Code::Jmp_rel32_64 => Some(I::JMP(operands.target()?)),
        Code::Jrcxz_rel8_64 => Some(I::JRCXZ(operands.target()?)),
        code if code.is_jcc_short_or_near() => {
            let condition = condition(instruction.condition_code())?;
            Some(I::JCC(condition, operands.target()?))
        }
        _ => None,
    }
}

fn string(operands: Operands) -> Option<I> {
    let instruction = operands.instruction;
    if instruction.op0_kind() != OpKind::MemoryESRDI {
        return None;
    }
    let (repeated, w) = (instruction.has_rep_prefix(), operands.width(0));
    match instruction.mnemonic() {
        M::Stosb | M::Stosw | M::Stosd | M::Stosq => Some(I::STOS(repeated, w)),
        M::Movsb | M::Movsw | M::Movsd | M::Movsq => Some(I::MOVS(repeated, w)),
        _ => None,
    }
}

fn condition(code: ConditionCode) -> Option<Condition> {
    let not = |condition| Condition::IfNot(Rc::new(condition));
    Some(match code {
        ConditionCode::None => return None,
        ConditionCode::o => Condition::IfOverflow,
        ConditionCode::no => not(Condition::IfOverflow),
        ConditionCode::b => Condition::IfBelow,
        ConditionCode::ae => not(Condition::IfBelow),
        ConditionCode::e => Condition::IfZero,
        ConditionCode::ne => not(Condition::IfZero),
        ConditionCode::be => Condition::IfBelowOrEqual,
        ConditionCode::a => not(Condition::IfBelowOrEqual),
        ConditionCode::s => Condition::IfSign,
        ConditionCode::ns => not(Condition::IfSign),
        ConditionCode::p => Condition::IfParity,
        ConditionCode::np => not(Condition::IfParity),
        ConditionCode::l => Condition::IfLess,
        ConditionCode::ge => not(Condition::IfLess),
        ConditionCode::le => Condition::IfLessOrEqual,
        ConditionCode::g => not(Condition::IfLessOrEqual),
    })
}
