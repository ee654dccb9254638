//! x86-64 instructions, as statements of the leak language.
//!
//! This translation is trusted. Moves, and the integer arithmetic that pointers, counters and
//! comparisons are made of, are exact. Any other instruction sets what it writes to an unknown
//! function of what it reads, and those two sets are the decoder's. An instruction that holds a loop
//! or a choice takes several steps, whose addresses differ from its own in their top bits.

pub mod build;
mod control;
mod flags;
mod generic;
mod integer;
mod library;
mod vector;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use iced_x86::{FlowControl, Instruction, Mnemonic, OpKind, Register};
use kernel::leak_language::{self as language, Exit, Expression};
use rustc_hash::FxHashMap;
use x86::{Program, Slot};

use self::build::*;
pub use self::library::{Model, is_model, model_address, model_name};
use crate::policy::{Release, Released};
use crate::source::{decode, is_copy_of};

/// Where the function under test returns to.
pub const EXIT: u64 = 1 << 45;
const STEP: u64 = 1 << 48;

/// The instruction that a step belongs to.
pub fn address_of(pc: u64) -> u64 {
    pc % STEP
}

pub fn is_conditional_move(instruction: &Instruction) -> bool {
    (Mnemonic::Cmova..=Mnemonic::Cmovs).contains(&instruction.mnemonic())
}

/// How an instruction bears on the structure of functions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    Within,
    /// It calls a function, which should return to this address.
    Call(u64),
    Return,
}

/// One step of an instruction.
pub struct Lowered {
    pub instruction: language::Instruction,
    pub flow: Flow,
    /// Whether an indirect jump or call follows closely, which it may compute the target of.
    pub feeds_jump: bool,
    /// Whether it makes a value public, at the request of the code or of the policy.
    pub declassifies: bool,
}

/// Choices that change how precise the translation is, and how fast, but not what it means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Style {
    /// Whether vectors have 512 bits. If not, an instruction that uses so many has no translation.
    pub wide: bool,
    /// Whether every public value that is copied gets a name, so that the copies stay related.
    pub names_copies: bool,
}

/// The translation of each step, with its leaks declared or not.
type Translations = FxHashMap<(u64, bool), Option<Rc<Lowered>>>;

/// A program's code, translated as it is needed.
pub struct Code<'a> {
    pub program: &'a Program<'a>,
    style: Style,
    /// What becomes public where a function starts, or at its returns.
    releases: BTreeMap<u64, Vec<(u64, Released)>>,
    lowered: RefCell<Translations>,
    decoded: RefCell<FxHashMap<u64, Option<Instruction>>>,
    wants_wide: Cell<bool>,
}

impl<'a> Code<'a> {
    pub fn new(program: &'a Program<'a>, style: Style, wanted: &[Release]) -> Code<'a> {
        let mut releases = BTreeMap::<_, Vec<_>>::new();
        for release in wanted {
            // A specialised copy has other arguments.
            let is_meant = |name: &str| {
                name == release.symbol
                    || release.value == Released::Result && is_copy_of(name, &release.symbol)
            };
            for name in program.names().iter().filter(|name| is_meant(&name.name)) {
                releases
                    .entry(name.extent.start)
                    .or_default()
                    .push((name.extent.end, release.value));
            }
        }
        Code {
            program,
            style,
            releases,
            lowered: RefCell::default(),
            decoded: RefCell::default(),
            wants_wide: Cell::new(false),
        }
    }

    /// The translation of a step. If it `reveals`, all that it leaks is declared.
    pub fn at(&self, pc: u64, reveals: bool) -> Option<Rc<Lowered>> {
        let mut lowered = self.lowered.borrow_mut();
        lowered
            .entry((pc, reveals))
            .or_insert_with(|| self.lower(pc, reveals).map(Rc::new))
            .clone()
    }

    /// Every step translated so far, without its declared leaks.
    pub fn steps(&self) -> Vec<u64> {
        self.lowered
            .borrow()
            .keys()
            .filter(|(_, reveals)| !reveals)
            .map(|(pc, _)| *pc)
            .collect()
    }

    /// Whether an instruction was met that needs [`Style::wide`].
    pub fn wants_wide(&self) -> bool {
        self.wants_wide.get()
    }

    pub fn decode(&self, address: u64) -> Option<Instruction> {
        *self
            .decoded
            .borrow_mut()
            .entry(address)
            .or_insert_with(|| decode(self.program, address))
    }

    /// The model of the C library's function that this address stands for.
    fn model_at(&self, address: u64) -> Option<u64> {
        if is_model(address) {
            Some(address)
        } else {
            model_address(self.program.import(address)?)
        }
    }

    /// Where a jump or a call goes, if that is the same whenever it runs.
    fn fixed_target(&self, instruction: &Instruction) -> Option<u64> {
        if instruction.op0_kind() == OpKind::NearBranch64 {
            return Some(instruction.near_branch_target());
        }
        let branches = matches!(
            instruction.flow_control(),
            FlowControl::IndirectBranch | FlowControl::IndirectCall
        );
        if !branches
            || !instruction.is_ip_rel_memory_operand()
            || instruction.has_segment_prefix() && instruction.segment_prefix() != Register::DS
        {
            return None;
        }
        let slot = instruction.memory_displacement64();
        if let Some((_, Slot::Chosen(resolver))) = self.program.slot(slot..slot.checked_add(8)?) {
            // A static executable holds the C library, which picks each routine when it starts.
            let names = self
                .program
                .names()
                .iter()
                .filter(|name| name.indirect && name.extent.start == resolver);
            return names.filter_map(|name| model_address(&name.name)).next();
        }
        Some(u64::from_le_bytes(
            self.program.constant(slot, 8)?.try_into().ok()?,
        ))
    }

    /// The function that a call of this address reaches, past any linkage table.
    pub fn callee(&self, address: u64) -> u64 {
        let mut first = self.decode(address);
        if first.is_some_and(|first| first.mnemonic() == Mnemonic::Endbr64) {
            first = self.decode(address + 4);
        }
        let stub = first.filter(|first| {
            first.flow_control() == FlowControl::IndirectBranch
                && !self.releases.contains_key(&address)
        });
        let target = stub
            .and_then(|stub| self.fixed_target(&stub))
            .unwrap_or(address);
        self.model_at(target)
            .or_else(|| self.static_library(target))
            .unwrap_or(target)
    }

    /// In an executable that holds the GNU C library, its allocator and its ways to end are models too.
    fn static_library(&self, address: u64) -> Option<u64> {
        let name = self
            .program
            .holds_c_library()
            .then(|| self.program.name_at(address))?;
        let name = name.filter(|name| name.extent.start == address)?;
        let aliases = self
            .program
            .names()
            .iter()
            .filter(|other| other.extent == name.extent);
        aliases
            .filter_map(|alias| model_address(&alias.name))
            .next()
    }

    fn feeds_jump(&self, mut address: u64) -> bool {
        const REACH: usize = 12;
        for _ in 0..REACH {
            let Some(instruction) = self.decode(address) else {
                break;
            };
            match instruction.flow_control() {
                FlowControl::Next => address = instruction.next_ip(),
                FlowControl::IndirectBranch | FlowControl::IndirectCall => {
                    return !instruction.is_ip_rel_memory_operand();
                }
                _ => break,
            }
        }
        false
    }

    fn lower(&self, pc: u64, reveals: bool) -> Option<Lowered> {
        let (address, step) = (address_of(pc), pc / STEP);
        let mut body = Body::new(pc, reveals);
        let plain = |instruction, flow| {
            Some(Lowered {
                instruction,
                flow,
                feeds_jump: false,
                declassifies: false,
            })
        };
        // Nothing is mapped at the null pointer.
        if pc == EXIT || pc == 0 {
            return plain(body.finish(Exit::Stop), Flow::Within);
        } else if is_model(address) {
            let (exit, flow) = library::lower(&mut body, address, step, self.lanes())?;
            return plain(body.finish(exit), flow);
        } else if let Some(model) = self.model_at(address) {
            return plain(body.finish(goto(model)), Flow::Within);
        }
        let instruction = self.decode(address)?;
        let declassifies = step == 0 && self.release(&mut body, &instruction);
        let feeds_jump = self.feeds_jump(address);
        let mut lowering = Lowering {
            code: self,
            instruction,
            step,
            body,
            address: None,
            flow: Flow::Within,
            feeds_jump,
            declassifies,
        };
        let exit = lowering.any()?;
        Some(Lowered {
            instruction: lowering.body.finish(exit),
            flow: lowering.flow,
            feeds_jump,
            declassifies: lowering.declassifies,
        })
    }

    /// Reveals what the policy makes public here, and says whether there is any.
    fn release(&self, body: &mut Body, instruction: &Instruction) -> bool {
        let mut any = false;
        for (&start, releases) in self.releases.range(..=instruction.ip()) {
            for &(end, value) in releases {
                match value {
                    Released::Result
                        if instruction.mnemonic() == Mnemonic::Ret && instruction.ip() < end =>
                    {
                        body.reveal(RAX)
                    }
                    Released::Argument(index) if start == instruction.ip() => {
                        body.reveal(ARGUMENTS[index])
                    }
                    Released::Block(index, size) if start == instruction.ip() => {
                        body.reveal_bytes(var(ARGUMENTS[index]), lit(size))
                    }
                    _ => continue,
                }
                any = true;
            }
        }
        any
    }

    /// The 64-bit lanes of a vector register.
    fn lanes(&self) -> usize {
        if self.style.wide { 8 } else { 4 }
    }
}

/// The translation of one step, while it is made.
struct Lowering<'a> {
    code: &'a Code<'a>,
    instruction: Instruction,
    step: u64,
    body: Body,
    /// The address of the memory operand, once it has been computed.
    address: Option<Expression>,
    flow: Flow,
    feeds_jump: bool,
    declassifies: bool,
}

impl Lowering<'_> {
    fn any(&mut self) -> Option<Exit> {
        if !self.is_supported() {
            return None;
        }
        let index = self.instruction.memory_index();
        if self.body.reveals && self.feeds_jump && index.is_gpr64() && self.step == 0 {
            // The index of a jump table is as public as the target, and must be known to follow it.
            self.body.reveal(lane(index, 0));
            self.body.name(&var(lane(index, 0)), 64);
            return Some(goto(self.at_step(1)));
        }
        if let Some(exit) = self.control() {
            return Some(exit);
        }
        if self.instruction.flow_control() != FlowControl::Next {
            return None;
        }
        self.variable_time();
        if !self.integer() && !self.vector() {
            self.generic()?;
        }
        Some(goto(self.instruction.next_ip()))
    }

    fn at_step(&self, step: u64) -> u64 {
        self.instruction.ip() + step * STEP
    }

    /// The width of an operand.
    fn bits(&self, operand: u32) -> u32 {
        8 * match self.instruction.op_kind(operand) {
            OpKind::Register => self.instruction.op_register(operand).size(),
            _ => self.instruction.memory_size().size(),
        } as u32
    }

    /// The sum that an instruction's fields stand for, without any segment.
    fn sum(
        &self,
        base: Register,
        index: Option<Expression>,
        scale: u32,
        displacement: u64,
    ) -> Expression {
        let base = base.is_gpr().then(|| var(lane(base, 0)));
        let index = index.map(|index| scaled(index, scale.into()));
        base.into_iter()
            .chain(index)
            .reduce(add)
            .map_or(lit(displacement), |sum| offset(sum, displacement))
    }

    fn effective_address(&self) -> Expression {
        let instruction = &self.instruction;
        let (base, index) = (instruction.memory_base(), instruction.memory_index());
        let narrow = base.size() == 4 || index.size() == 4;
        let displacement = lit(instruction.memory_displacement64());
        let displacement =
            literal(&extend(if narrow { 32 } else { 64 }, displacement)).unwrap_or_default();
        let index = index
            .is_gpr()
            .then(|| low(if index.size() == 1 { 8 } else { 64 }, var(lane(index, 0))));
        low(
            if narrow { 32 } else { 64 },
            self.sum(base, index, instruction.memory_index_scale(), displacement),
        )
    }

    /// The address of the memory operand. It holds only until a register is written.
    fn address(&mut self) -> Expression {
        if self.address.is_none() {
            let mut address = self.effective_address();
            if self.instruction.memory_segment() == Register::FS {
                address = add(var(THREAD), address);
            }
            self.address = Some(self.body.address(address));
        }
        self.address.clone().expect("it was just set")
    }

    /// A word whose low bits are the register's.
    fn register(&self, register: Register) -> Expression {
        let whole = var(lane(register, 0));
        if is_high_byte(register) {
            shr(low(16, whole), 8)
        } else {
            whole
        }
    }

    /// A word whose low bits are the operand's. The others are anything.
    fn read(&mut self, operand: u32) -> Expression {
        match self.instruction.op_kind(operand) {
            OpKind::Register => self.register(self.instruction.op_register(operand)),
            OpKind::Memory => {
                let address = self.address();
                self.body.load(self.bits(operand) / 8, address)
            }
            _ => lit(self.instruction.immediate(operand)),
        }
    }

    fn write_register(&mut self, register: Register, value: Expression) {
        let (variable, bits) = (lane(register, 0), 8 * register.size() as u32);
        let whole = match bits {
            32 | 64 => low(bits, value),
            _ if is_high_byte(register) => {
                let moved = merge(8, scaled(low(8, value), 256), var(variable));
                merge(16, var(variable), moved)
            }
            _ => merge(bits, var(variable), value),
        };
        self.body.assign(variable, whole);
    }

    /// Writes the low bits of a word to an operand.
    fn write(&mut self, operand: u32, value: Expression) {
        if self.instruction.op_kind(operand) == OpKind::Register {
            self.write_register(self.instruction.op_register(operand), value);
        } else {
            let address = self.address();
            self.body.store(self.bits(operand) / 8, address, value);
        }
    }

    /// The flags that the instruction may change and a later one may read.
    fn wanted_flags(&self) -> Vec<Variable> {
        let changed = flags::ALL
            .into_iter()
            .filter(|&flag| flags::parts(flag) & self.instruction.rflags_modified() != 0);
        changed
            .filter(|&flag| self.code.is_read(self.instruction.next_ip(), flag))
            .collect()
    }

    /// Sets each flag to its `exact` value, or else to a function of the inputs and of the flags
    /// that it keeps a part of. Neither may mention a flag.
    fn set_flags(
        &mut self,
        wanted: &[Variable],
        inputs: &[Expression],
        exact: impl Fn(Variable) -> Option<Expression>,
    ) {
        let instruction = self.instruction;
        let mut vague = Vec::new();
        // Conditions come first, since they may read the old flags.
        for &flag in wanted.iter().rev() {
            let kept = flags::parts(flag) & !flags::replaced(&instruction);
            let fixed = |bits: u32| flag <= flags::ADJUST && flags::parts(flag) & bits != 0;
            match exact(flag) {
                _ if kept != 0 => {
                    let inputs: Vec<_> = flags::among(kept)
                        .map(var)
                        .chain(inputs.iter().cloned())
                        .collect();
                    self.body.opaque(&[flag], &inputs);
                }
                _ if fixed(instruction.rflags_cleared()) => self.body.assign(flag, lit(0)),
                _ if fixed(instruction.rflags_set()) => self.body.assign(flag, lit(1)),
                Some(value) => self.body.assign(flag, value),
                None => vague.push(flag),
            }
        }
        self.body.opaque(&vague, inputs);
    }
}

fn is_high_byte(register: Register) -> bool {
    matches!(
        register,
        Register::AH | Register::CH | Register::DH | Register::BH
    )
}

/// A flag as 0 or 1. One that an unknown function set is any word, of which all but 0 mean "set".
fn bit(flag: Variable) -> Expression {
    select(var(flag), lit(1), lit(0))
}
