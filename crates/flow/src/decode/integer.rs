//! The instructions on general registers.

use iced_x86::{Code, ConditionCode, Mnemonic as M, OpKind, Register};
use kernel::state::Flag;
use kernel::target::Transfer;

use super::builder::{Builder, register};
use crate::convert::term;
use crate::{Expr, Lane, Logic, Predicate};

const RSP: u8 = 4;
const STACK: Expr = Expr::Register(RSP);

pub(super) fn describe(b: &mut Builder) -> Option<()> {
    let instruction = b.instruction;
    let size = b.size(0);
    let result = match instruction.mnemonic() {
        M::Nop | M::Endbr64 => return Some(()),
        M::Mov | M::Movzx => b.read(1)?,
        M::Movsx => b.read(1)?.sign_extend(b.size(1), size),
        M::Movsxd if size == 8 => b.read(1)?.sign_extend(4, 8),
        M::Movbe => b.read(1)?.swap_bytes(size),
        M::Bswap if size > 2 => b.read(0)?.swap_bytes(size),
        M::Lea => b.address(size)?,
        M::Not => b.read(0)?.complement(),
        M::Add | M::Adc | M::Adcx | M::Adox | M::Inc | M::Dec => add(b)?,
        M::Sub | M::Sbb | M::Neg => subtract(b)?,
        M::Cmp => return subtract(b).map(drop),
        M::And | M::Or | M::Xor | M::Andn => logic(b)?,
        M::Test => return logic(b).map(drop),
        M::Shl | M::Shr | M::Sar | M::Rol | M::Ror => shift(b, 0)?,
        M::Shlx | M::Shrx | M::Sarx | M::Rorx => shift(b, 1)?,
        M::Shld | M::Shrd if size > 2 => {
            let (x, y, bits) = (
                b.read(0)?,
                b.read(1)?,
                b.immediate(2)? as usize % (8 * size),
            );
            match instruction.mnemonic() {
                M::Shld => x.funnel(&y, size, bits),
                _ => y.funnel(&x, size, 8 * size - bits),
            }
        }
        M::Imul if instruction.op_count() > 1 => {
            let first = instruction.op_count() - 2;
            b.read(first)?.scalar(Lane::Mul, &b.read(first + 1)?)
        }
        M::Mul | M::Imul | M::Mulx | M::Div | M::Idiv => return double_word(b),
        M::Cdq => return b.set(Register::EDX, &register(Register::EAX)?.sar(4, 31)),
        M::Cqo => return b.set(Register::RDX, &register(Register::RAX)?.sar(8, 63)),
        M::Xchg if !b.is_memory(0) => {
            let (x, y) = (b.read(0)?, b.read(1)?);
            let x = b.bind(&x);
            b.write(0, &y)?;
            return b.write(1, &x);
        }
        _ if instruction.condition_code() == ConditionCode::None => return stack(b),
        // Only setcc and cmovcc have a condition and go on to the next instruction.
        _ if instruction.op_count() == 1 => b.condition()?,
        _ if instruction.op_count() == 2 => b.condition()?.select(&b.read(1)?, &b.read(0)?),
        _ => return None,
    };
    b.write(0, &result)
}

fn is_negative(x: &Expr) -> Expr {
    x.compare(Predicate::L, &Expr::int(x.size(), 0))
}

fn result_flags(b: &mut Builder, result: &Expr) {
    b.set_flag(Flag::ZF, || result.is_zero());
    b.set_flag(Flag::SF, || is_negative(result));
}

fn add(b: &mut Builder) -> Option<Expr> {
    let (mnemonic, x) = (b.instruction.mnemonic(), b.read(0)?);
    let y = match mnemonic {
        M::Inc => Expr::int(x.size(), 1),
        M::Dec => Expr::int(x.size(), -1),
        _ => b.read(1)?,
    };
    let chain = if mnemonic == M::Adox {
        Flag::OF
    } else {
        Flag::CF
    };
    let carry = matches!(mnemonic, M::Adc | M::Adcx | M::Adox).then(|| b.flag(chain));
    let (sum, carry) = x.add_with_carry(&y, carry.as_ref());
    if !matches!(mnemonic, M::Inc | M::Dec) {
        b.set_flag(chain, || carry);
    }
    if !matches!(mnemonic, M::Adcx | M::Adox) {
        result_flags(b, &sum);
    }
    Some(sum)
}

/// A difference is negative without its overflow exactly when `x < y`, which gives OF.
fn subtract(b: &mut Builder) -> Option<Expr> {
    let mnemonic = b.instruction.mnemonic();
    let (x, y) = match mnemonic {
        M::Neg => (Expr::int(b.size(0), 0), b.read(0)?),
        _ => (b.read(0)?, b.read(1)?),
    };
    let borrow = (mnemonic == M::Sbb).then(|| b.flag(Flag::CF));
    let (difference, borrow) = x.sub_with_borrow(&y, borrow.as_ref());
    b.set_flag(Flag::CF, || borrow);
    b.set_flag(Flag::SF, || is_negative(&difference));
    b.set_flag(Flag::ZF, || match mnemonic {
        M::Cmp => x.compare(Predicate::E, &y),
        _ => difference.is_zero(),
    });
    if mnemonic != M::Sbb {
        b.set_flag(Flag::OF, || {
            is_negative(&difference).bitwise(Logic::Xor, &x.compare(Predicate::L, &y))
        });
    }
    Some(difference)
}

fn logic(b: &mut Builder) -> Option<Expr> {
    let instruction = b.instruction;
    let power = b
        .immediate(1)
        .map(u64::wrapping_neg)
        .filter(|x| x.is_power_of_two());
    let result = match (instruction.mnemonic(), power) {
        (M::And, Some(power)) if instruction.op0_register() == Register::RSP => {
            STACK.scalar(Lane::RoundDown, &Expr::int(8, power.into()))
        }
        (M::Andn, _) => b.read(1)?.complement().bitwise(Logic::And, &b.read(2)?),
        (M::Or, _) => b.read(0)?.bitwise(Logic::Or, &b.read(1)?),
        (M::Xor, _) => b.read(0)?.bitwise(Logic::Xor, &b.read(1)?),
        _ => b.read(0)?.bitwise(Logic::And, &b.read(1)?),
    };
    result_flags(b, &result);
    b.set_flag(Flag::CF, || Expr::int(1, 0));
    b.set_flag(Flag::OF, || Expr::int(1, 0));
    Some(result)
}

/// The flags are left undefined.
fn shift(b: &mut Builder, source: u32) -> Option<Expr> {
    let (mnemonic, x) = (b.instruction.mnemonic(), b.read(source)?);
    let size = x.size();
    let Some(count) = b.immediate(source + 1) else {
        let count = b.read(source + 1)?;
        return match mnemonic {
            M::Shl | M::Shlx => Some(x.shift_by(Lane::Shl, &count)),
            M::Shr | M::Shrx => Some(x.shift_by(Lane::Shr, &count)),
            M::Sar | M::Sarx => Some(x.shift_by(Lane::Sar, &count)),
            _ => (size > 2).then(|| x.rotate_by(mnemonic == M::Rol, &count)),
        };
    };
    let bits = count as usize % if size == 8 { 64 } else { 32 };
    Some(match mnemonic {
        M::Shl => x.shl(size, bits),
        M::Shr => x.shr(size, bits),
        M::Sar => x.sar(size, bits),
        M::Rol => x.rotate_left(size, bits),
        _ => x.rotate_left(size, 64 - bits),
    })
}

/// Products and quotients with two results. If `mulx` names one register twice, it gets the high.
fn double_word(b: &mut Builder) -> Option<()> {
    let instruction = b.instruction;
    let (mnemonic, size) = (instruction.mnemonic(), b.size(0));
    let (rax, rdx) = match size {
        4 => (Register::EAX, Register::EDX),
        8 => (Register::RAX, Register::RDX),
        _ => return None,
    };
    let y = b.read(instruction.op_count() - 1)?;
    let product = |x: Expr, high| [x.scalar(Lane::Mul, &y), x.scalar(high, &y)];
    let [low, high] = match mnemonic {
        M::Mul => product(register(rax)?, Lane::MulHigh),
        M::Imul => product(register(rax)?, Lane::MulHighSigned),
        M::Mulx => product(register(rdx)?, Lane::MulHigh),
        _ => {
            let [fits, quotient, remainder] =
                register(rax)?.divide_double(&register(rdx)?, mnemonic == M::Idiv, &y);
            b.require(&fits);
            [quotient, remainder]
        }
    };
    let high = b.bind(&high);
    let is_mulx = mnemonic == M::Mulx;
    b.set(
        if is_mulx {
            instruction.op1_register()
        } else {
            rax
        },
        &low,
    )?;
    b.set(
        if is_mulx {
            instruction.op0_register()
        } else {
            rdx
        },
        &high,
    )
}

fn push(b: &mut Builder, value: &Expr) {
    let value = b.bind(value);
    b.set_lane(RSP, &STACK.offset(-8));
    b.store(&STACK, &value, 1);
}

fn pop(b: &mut Builder) -> Expr {
    let value = b.load(&STACK, 8, 1);
    b.set_lane(RSP, &STACK.offset(8));
    value
}

fn stack(b: &mut Builder) -> Option<()> {
    let destination = match b.instruction.code() {
        Code::Push_r64 => return b.read(0).map(|value| push(b, &value)),
        Code::Pop_r64 => b.instruction.op0_register(),
        Code::Leaveq => {
            b.set_lane(RSP, &register(Register::RBP)?);
            Register::RBP
        }
        _ => return None,
    };
    let value = pop(b);
    b.set(destination, &value)
}

pub(super) fn transfer(b: &mut Builder) -> Option<Transfer> {
    let instruction = b.instruction;
    let is_direct = instruction.op0_kind() == OpKind::NearBranch64;
    let (target, next) = (instruction.near_branch64(), instruction.next_ip());
    let callee = match instruction.code() {
        Code::Jmp_rel8_64 | Code::Jmp_rel32_64 => return Some(Transfer::Goto(target.into())),
        code if code.is_jcc_short_or_near() && is_direct => {
            return Some(Transfer::GotoIf(
                term(&b.condition()?),
                target.into(),
                next.into(),
            ));
        }
        Code::Retnq => return Some(Transfer::GotoAddress(term(&pop(b)))),
        Code::Call_rel32_64 => b.reference?.address()?,
        Code::Call_rm64 => b.read(0)?,
        _ => return None,
    };
    let callee = b.bind(&callee);
    push(b, &Expr::Code.offset(next as i64));
    Some(Transfer::GotoAddress(term(&callee)))
}
