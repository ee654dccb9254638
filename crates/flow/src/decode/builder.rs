//! Reading and writing one instruction's operands and flags. `None` is a form that the model lacks.

use iced_x86::{ConditionCode as C, EncodingKind, Instruction, OpKind, Register, RflagsBits};
use kernel::state::Flag;
use kernel::target::{Effect, Line, Transfer};

use super::Reference;
use crate::convert::{lanes_of, term};
use crate::{Expr, Lane, Logic, Target, Var};

const FLAGS: [(Flag, u32); 5] = [
    (Flag::CF, RflagsBits::CF),
    (Flag::OF, RflagsBits::OF),
    (Flag::ZF, RflagsBits::ZF),
    (Flag::SF, RflagsBits::SF),
    (Flag::PF, RflagsBits::PF),
];

/// Effects take place in order, so an instruction sets its flags before it writes its operands.
pub(super) struct Builder<'a> {
    pub instruction: &'a Instruction,
    pub reference: Option<Reference>,
    wanted: u32,
    /// The flags that the instruction changes, and that have been given no value.
    undefined: u32,
    effects: Vec<Effect>,
    temporaries: u32,
}

fn is_high_byte(register: Register) -> bool {
    matches!(
        register,
        Register::AH | Register::CH | Register::DH | Register::BH
    )
}

pub(super) fn register(name: Register) -> Option<Expr> {
    let lanes = lanes_of(name)?
        .take(name.size().div_ceil(8))
        .rev()
        .map(Expr::Register);
    let whole = lanes.reduce(|high, low| low.concat(&high))?;
    Some(whole.slice(is_high_byte(name).into(), name.size()))
}

impl<'a> Builder<'a> {
    pub fn new(instruction: &'a Instruction, reference: Option<Reference>, wanted: u32) -> Self {
        let undefined = instruction.rflags_modified();
        Builder {
            instruction,
            reference,
            wanted,
            undefined,
            effects: Vec::new(),
            temporaries: 0,
        }
    }

    pub fn next(&self) -> Transfer {
        Transfer::Goto(self.instruction.next_ip().into())
    }

    pub fn finish(mut self, transfer: Transfer) -> Line {
        let undefined = FLAGS.iter().filter(|(_, bit)| self.undefined & bit != 0);
        self.effects
            .extend(undefined.map(|(flag, _)| Effect::Forget(*flag)));
        Line {
            effects: self.effects.into_iter().collect(),
            then_: transfer,
        }
    }

    pub fn is_legacy(&self) -> bool {
        self.instruction.encoding() == EncodingKind::Legacy
    }

    pub fn is_memory(&self, index: u32) -> bool {
        self.instruction.op_kind(index) == OpKind::Memory
    }

    pub fn immediate(&self, index: u32) -> Option<u64> {
        self.instruction.try_immediate(index).ok()
    }

    /// An immediate is as large as the first operand.
    pub fn size(&self, index: u32) -> usize {
        match self.instruction.op_kind(index) {
            OpKind::Register => self.instruction.op_register(index).size(),
            OpKind::Memory => self.instruction.memory_size().size(),
            _ if index == 0 => 8,
            _ => self.size(0),
        }
    }

    fn temporary(&mut self, size: usize) -> Var {
        self.temporaries += 1;
        Var {
            id: self.temporaries,
            size,
        }
    }

    /// The value as it is now, whatever is written later.
    pub fn bind(&mut self, value: &Expr) -> Expr {
        let name = self.temporary(value.size());
        self.effects.push(Effect::Bind(name.id.into(), term(value)));
        name.into()
    }

    pub fn require(&mut self, condition: &Expr) {
        self.effects.push(Effect::FaultUnless(term(condition)));
    }

    /// The low `size` bytes of the memory operand's address.
    pub fn address(&self, size: usize) -> Option<Expr> {
        let instruction = self.instruction;
        let part = |name: Register| Some(register(name).filter(|_| name.is_gpr64())?.resize(size));
        let scale = instruction.memory_index_scale().ilog2() as usize;
        let index = match instruction.memory_index() {
            Register::None => None,
            name if scale == 0 => Some(part(name)?),
            name => Some(part(name)?.shl(size, scale)),
        };
        let sum = match (instruction.memory_base(), index) {
            (Register::RIP, None) => return Some(self.reference?.address()?.resize(size)),
            (Register::None, index) => index?,
            (base, None) => part(base)?,
            (base, Some(index)) => part(base)?.scalar(Lane::Add, &index),
        };
        Some(sum.offset(instruction.memory_displacement64() as i64))
    }

    pub fn load(&mut self, address: &Expr, size: usize, alignment: usize) -> Expr {
        let name = self.temporary(size);
        self.effects.push(Effect::FromMemory(
            name.id.into(),
            size.into(),
            alignment.into(),
            term(address),
        ));
        name.into()
    }

    pub fn store(&mut self, address: &Expr, value: &Expr, alignment: usize) {
        self.effects.push(Effect::ToMemory(
            alignment.into(),
            term(address),
            term(value),
        ));
    }

    pub fn read(&mut self, index: u32) -> Option<Expr> {
        self.read_aligned(index, 1)
    }

    pub fn read_aligned(&mut self, index: u32, alignment: usize) -> Option<Expr> {
        let size = self.size(index);
        match (self.instruction.op_kind(index), self.reference) {
            (OpKind::Register, _) => register(self.instruction.op_register(index)),
            (
                OpKind::Memory,
                Some(Reference {
                    target: Target::Got(symbol),
                    offset,
                }),
            ) => {
                let is_word =
                    offset == 0 && size == 8 && self.instruction.memory_base() == Register::RIP;
                is_word.then_some(Expr::Symbol(symbol))
            }
            (OpKind::Memory, _) => Some(self.load(&self.address(8)?, size, alignment)),
            _ => Some(Expr::int(size, (self.immediate(index)? as i64).into())),
        }
    }

    pub fn write(&mut self, index: u32, value: &Expr) -> Option<()> {
        self.write_aligned(index, value, 1)
    }

    pub fn write_aligned(&mut self, index: u32, value: &Expr, alignment: usize) -> Option<()> {
        if !self.is_memory(index) {
            return self.set(self.instruction.op_register(index), value);
        }
        self.store(
            &self.address(8)?,
            &value.resize(self.size(index)),
            alignment,
        );
        Some(())
    }

    pub fn set_lane(&mut self, lane: u8, value: &Expr) {
        self.effects
            .push(Effect::ToRegister(lane.into(), term(value)));
    }

    /// Writing 1 or 2 bytes keeps the rest of a register, as legacy SSE keeps the upper half. Other
    /// writes clear the rest.
    pub fn set(&mut self, name: Register, value: &Expr) -> Option<()> {
        let (lanes, value) = (lanes_of(name)?, value.resize(name.size()));
        match name.size() {
            1 | 2 => {
                let merged = Expr::Register(lanes.start).insert(is_high_byte(name).into(), &value);
                self.set_lane(lanes.start, &merged);
            }
            4 | 8 => self.set_lane(lanes.start, &value),
            _ => {
                let value = self.bind(&value);
                for (i, lane) in lanes.enumerate().take(if self.is_legacy() { 2 } else { 4 }) {
                    self.set_lane(lane, &value.slice(8 * i, 8));
                }
            }
        }
        Some(())
    }

    pub fn flag(&mut self, flag: Flag) -> Expr {
        let name = self.temporary(1);
        self.effects.push(Effect::FromFlag(name.id.into(), flag));
        name.into()
    }

    pub fn set_flag(&mut self, flag: Flag, value: impl FnOnce() -> Expr) {
        if let Some((_, bit)) = FLAGS
            .iter()
            .find(|(f, bit)| *f == flag && self.wanted & bit != 0)
        {
            self.undefined &= !bit;
            self.effects.push(Effect::ToFlag(flag, term(&value())));
        }
    }

    /// The instruction's condition, in the shape of [`Expr::compare`].
    pub fn condition(&mut self) -> Option<Expr> {
        let code = self.instruction.condition_code();
        let mut positive = match code {
            C::o | C::no => self.flag(Flag::OF),
            C::b | C::ae | C::be | C::a => self.flag(Flag::CF),
            C::e | C::ne => self.flag(Flag::ZF),
            C::s | C::ns => self.flag(Flag::SF),
            C::l | C::ge | C::le | C::g => self
                .flag(Flag::SF)
                .bitwise(Logic::Xor, &self.flag(Flag::OF)),
            _ => return None,
        };
        if matches!(code, C::be | C::a | C::le | C::g) {
            positive = positive.bitwise(Logic::Or, &self.flag(Flag::ZF));
        }
        let is_negated = matches!(code, C::no | C::ae | C::a | C::ne | C::ns | C::ge | C::g);
        Some(if is_negated {
            positive.is_zero()
        } else {
            positive
        })
    }
}
