//! The flags, and the three conditions that are made of several.
//!
//! A comparison sets "above", "less" and "greater" directly, so that a branch on one of them can
//! narrow the operands. Every instruction that changes a part of a condition sets the condition too.
//! A flag that no path reads before it is set again is not computed.

use iced_x86::{ConditionCode, FlowControl, Instruction, Mnemonic, OpKind, RflagsBits};
use rustc_hash::FxHashSet;

use super::Code;
use super::build::{FLAGS, Variable};

pub const CARRY: Variable = FLAGS;
pub const ZERO: Variable = FLAGS + 1;
pub const SIGN: Variable = FLAGS + 2;
pub const OVERFLOW: Variable = FLAGS + 3;
pub const PARITY: Variable = FLAGS + 4;
pub const ADJUST: Variable = FLAGS + 5;
pub const ABOVE: Variable = FLAGS + 6;
pub const LESS: Variable = FLAGS + 7;
pub const GREATER: Variable = FLAGS + 8;
pub const ALL: [Variable; 9] = [
    CARRY, ZERO, SIGN, OVERFLOW, PARITY, ADJUST, ABOVE, LESS, GREATER,
];

/// How far to look for a reader before taking a flag to be read.
const MAX_STEPS: usize = 400;

/// The bits of `rflags` that a flag or condition is made of.
pub fn parts(flag: Variable) -> u32 {
    use RflagsBits as Bit;
    match flag {
        CARRY => Bit::CF,
        ZERO => Bit::ZF,
        SIGN => Bit::SF,
        OVERFLOW => Bit::OF,
        PARITY => Bit::PF,
        ADJUST => Bit::AF,
        ABOVE => Bit::CF | Bit::ZF,
        LESS => Bit::SF | Bit::OF,
        _ => Bit::SF | Bit::OF | Bit::ZF,
    }
}

/// The single flags among these bits.
pub fn among(bits: u32) -> impl Iterator<Item = Variable> {
    (CARRY..=ADJUST).filter(move |&flag| parts(flag) & bits != 0)
}

/// The flag that an instruction's condition tests, and whether the condition is that it is set.
pub fn condition(instruction: &Instruction) -> Option<(Variable, bool)> {
    use ConditionCode as Is;
    let code = instruction.condition_code();
    let flag = match code {
        Is::None => return None,
        Is::o | Is::no => OVERFLOW,
        Is::b | Is::ae => CARRY,
        Is::e | Is::ne => ZERO,
        Is::a | Is::be => ABOVE,
        Is::s | Is::ns => SIGN,
        Is::p | Is::np => PARITY,
        Is::l | Is::ge => LESS,
        Is::g | Is::le => GREATER,
    };
    Some((
        flag,
        matches!(
            code,
            Is::o | Is::b | Is::e | Is::a | Is::s | Is::p | Is::l | Is::g
        ),
    ))
}

/// The bits whose new value does not depend on their old one. A shift by zero changes no flag, and
/// a flag that is left undefined may keep its value.
pub fn replaced(instruction: &Instruction) -> u32 {
    use Mnemonic::*;
    let shifts = matches!(
        instruction.mnemonic(),
        Shl | Sal | Shr | Sar | Rol | Ror | Rcl | Rcr | Shld | Shrd
    );
    let by_register = shifts && instruction.op_kind(instruction.op_count() - 1) == OpKind::Register;
    if by_register || instruction.is_string_instruction() {
        return 0;
    }
    instruction.rflags_modified() & !instruction.rflags_undefined()
}

impl Code<'_> {
    /// Whether some path from this address may read the flag before setting it.
    pub(super) fn is_read(&self, address: u64, flag: Variable) -> bool {
        let mut seen = FxHashSet::default();
        let mut pending = vec![(address, flag)];
        while let Some((address, flag)) = pending.pop() {
            if !seen.insert((address, flag)) || self.model_at(address).is_some() {
                continue;
            }
            let Some(instruction) = self.decode(address).filter(|_| seen.len() < MAX_STEPS) else {
                return true;
            };
            let tested = condition(&instruction).is_some_and(|(tested, _)| tested == flag);
            if tested
                || condition(&instruction).is_none()
                    && among(instruction.rflags_read()).any(|read| read == flag)
            {
                return true;
            }
            let kept: Vec<Variable> = match parts(flag) & instruction.rflags_modified() {
                0 => vec![flag],
                _ => among(parts(flag) & !replaced(&instruction)).collect(),
            };
            let successors = match instruction.flow_control() {
                _ if kept.is_empty() => continue,
                FlowControl::Next => [Some(instruction.next_ip()), None],
                FlowControl::ConditionalBranch => [
                    Some(instruction.next_ip()),
                    Some(instruction.near_branch_target()),
                ],
                _ => match self.fixed_target(&instruction) {
                    Some(target) => [Some(target), None],
                    None => return true,
                },
            };
            for next in successors.into_iter().flatten() {
                pending.extend(kept.iter().map(|&flag| (next, flag)));
            }
        }
        false
    }
}
