//! The functions that a program may choose at run time, by a resolver or a global pointer.
//!
//! A resolver returns, and an initialiser stores, one of a few addresses that its own code names.
//! They are found by following the register backwards through the code. This reads code that is
//! not itself checked, so each set found is a premise of the result, and is listed with it.

mod survey;

use std::collections::{BTreeMap, BTreeSet};

use iced_x86::{
    Decoder, DecoderOptions, FlowControl, Instruction, InstructionInfoFactory, Mnemonic, OpAccess,
    OpKind, Register,
};
use x86::{Program, Slot};

use self::survey::Survey;
use crate::lower::{Code, Model, Style, is_conditional_move, model_name};
use crate::source::decode;

/// The most instructions that are followed for one pointer.
const MAX_STEPS: usize = 20_000;
/// How far before a store its function may start.
const REACH: u64 = 1 << 13;

/// Finds the values of the pointers that are set while a program starts.
pub(crate) struct Dispatch<'a> {
    program: &'a Program<'a>,
    code: Code<'a>,
    survey: Option<Survey>,
    known: BTreeMap<u64, Option<Vec<u64>>>,
}

/// For each instruction, those that can run just before it.
type Predecessors = BTreeMap<u64, Vec<Instruction>>;

fn writes(access: OpAccess) -> bool {
    !matches!(
        access,
        OpAccess::None | OpAccess::Read | OpAccess::CondRead | OpAccess::NoMemAccess
    )
}

fn fixed_address(instruction: &Instruction) -> Option<u64> {
    let direct = matches!(instruction.memory_base(), Register::None | Register::RIP)
        && instruction.memory_index() == Register::None
        && !matches!(instruction.segment_prefix(), Register::FS | Register::GS)
        && instruction.op_kinds().any(|kind| kind == OpKind::Memory);
    direct.then(|| instruction.memory_displacement64())
}

impl<'a> Dispatch<'a> {
    pub fn new(program: &'a Program<'a>) -> Dispatch<'a> {
        Dispatch {
            program,
            code: Code::new(program, Style::default(), &[]),
            survey: None,
            known: BTreeMap::new(),
        }
    }

    /// Every value of the word at this address, if it is a pointer whose values are all known.
    pub fn values(&mut self, address: u64) -> Option<Vec<u64>> {
        if !self.known.contains_key(&address) {
            let values = match self.program.slot(address..address + 8) {
                Some((start, Slot::Chosen(resolver))) if start == address => self.results(resolver),
                Some(_) => None,
                None => self.stored(address),
            };
            self.known.insert(address, values);
        }
        self.known[&address].clone()
    }

    fn successors(&self, instruction: &Instruction) -> Vec<u64> {
        let ends = || {
            model_name(self.code.callee(instruction.near_branch_target()))
                .is_some_and(|(_, model)| model == Model::End)
        };
        match instruction.flow_control() {
            FlowControl::Call if ends() => vec![],
            FlowControl::UnconditionalBranch => vec![instruction.near_branch_target()],
            FlowControl::ConditionalBranch => {
                vec![instruction.near_branch_target(), instruction.next_ip()]
            }
            FlowControl::Return | FlowControl::IndirectBranch | FlowControl::Exception => vec![],
            _ => vec![instruction.next_ip()],
        }
    }

    /// Every address that a resolver can return.
    pub fn results(&self, resolver: u64) -> Option<Vec<u64>> {
        let (mut before, mut seen, mut returns) =
            (Predecessors::new(), BTreeSet::new(), Vec::new());
        let mut pending = vec![resolver];
        while let Some(address) = pending.pop() {
            if !seen.insert(address) {
                continue;
            }
            let instruction = decode(self.program, address).filter(|_| seen.len() < MAX_STEPS)?;
            match instruction.flow_control() {
                FlowControl::Return => returns.push(address),
                FlowControl::IndirectBranch => return None,
                _ => {}
            }
            for next in self.successors(&instruction) {
                before.entry(next).or_default().push(instruction);
                pending.push(next);
            }
        }
        let mut values = BTreeSet::new();
        for address in returns {
            values.extend(self.sources(&before, address, Register::RAX)?);
        }
        values.remove(&0);
        (!values.is_empty()).then(|| values.into_iter().collect())
    }

    fn stored(&mut self, address: u64) -> Option<Vec<u64>> {
        let program = self.program;
        if program.is_imported(address) {
            return None;
        }
        let initial = program
            .initial(address)
            .first_chunk()
            .map_or(0, |bytes| u64::from_le_bytes(*bytes));
        if initial != 0 && !program.extent().contains(&initial) {
            return None;
        }
        let survey = self.survey.get_or_insert_with(|| Survey::of(program));
        let through_pointers = survey.stored_through_pointers(program, address);
        let nearby = (survey.writers)
            .range(address.saturating_sub(63)..address + 8)
            .flat_map(|(_, writers)| writers);
        let writers: Vec<Instruction> = nearby
            .filter(|writer| {
                writer.memory_displacement64() + writer.memory_size().size() as u64 > address
            })
            .copied()
            .collect();
        // A lone pointer that the file exports and never sets is there for others to set.
        let holder = program
            .name_at(address)
            .filter(|name| name.exported && name.extent == (address..address + 8));
        if holder.is_some() && writers.is_empty() {
            return None;
        }
        let mut values = BTreeSet::from([initial]);
        values.extend(through_pointers);
        for writer in writers {
            if writer.memory_displacement64() != address
                || writer.memory_size().size() != 8
                || !matches!(writer.mnemonic(), Mnemonic::Mov | Mnemonic::Xchg)
            {
                return None;
            }
            match writer.op1_kind() {
                OpKind::Register => values.extend(self.sources(
                    &self.neighbourhood(writer.ip()),
                    writer.ip(),
                    writer.op1_register(),
                )?),
                _ => values.extend(writer.try_immediate(1).ok()),
            }
        }
        let pointers = values
            .iter()
            .all(|value| *value == 0 || program.extent().contains(value));
        (pointers && values.iter().any(|&value| value != 0)).then(|| values.into_iter().collect())
    }

    /// The flow of control in the code around an instruction.
    fn neighbourhood(&self, address: u64) -> Predecessors {
        let (mut before, mut called) = (Predecessors::new(), Vec::new());
        let holder = self
            .program
            .all_code()
            .take_while(|&(start, _)| start <= address)
            .last();
        let (start, bytes) = holder.unwrap_or_default();
        let instructions = Decoder::with_ip(64, bytes, start, DecoderOptions::NONE).into_iter();
        let near = instructions.skip_while(|instruction| instruction.ip() + REACH < address);
        for instruction in near.take_while(|instruction| instruction.ip() < address + REACH) {
            // Padding that nothing reaches would look like another way in.
            if instruction.mnemonic() == Mnemonic::Nop && !before.contains_key(&instruction.ip()) {
                continue;
            }
            for next in self.successors(&instruction) {
                before.entry(next).or_default().push(instruction);
            }
            called.extend(
                instruction
                    .is_call_near()
                    .then(|| instruction.near_branch_target()),
            );
        }
        // A function's callers may pass anything.
        let exported = self
            .program
            .names()
            .iter()
            .filter(|name| name.exported)
            .map(|name| name.extent.start);
        for start in called.into_iter().chain(exported) {
            before.remove(&start);
        }
        before
    }

    /// Every value that a register can hold before an instruction, if each is a constant.
    fn sources(
        &self,
        before: &Predecessors,
        address: u64,
        register: Register,
    ) -> Option<BTreeSet<u64>> {
        let mut factory = InstructionInfoFactory::new();
        let (mut values, mut seen) = (BTreeSet::new(), BTreeSet::new());
        let mut pending = vec![(address, register)];
        while let Some((address, register)) = pending.pop() {
            if !seen.insert((address, register)) {
                continue;
            }
            for instruction in before.get(&address).filter(|_| seen.len() < MAX_STEPS)? {
                let calls = matches!(
                    instruction.flow_control(),
                    FlowControl::Call | FlowControl::IndirectCall
                );
                if calls
                    && ![
                        Register::RBX,
                        Register::RBP,
                        Register::R12,
                        Register::R13,
                        Register::R14,
                        Register::R15,
                    ]
                    .contains(&register)
                {
                    return None;
                }
                let mut used = factory.info(instruction).used_registers().iter();
                let conditional = is_conditional_move(instruction);
                let written = used.any(|used| {
                    used.register().full_register() == register && writes(used.access())
                });
                if !written || conditional {
                    pending.push((instruction.ip(), register));
                }
                if !written {
                    continue;
                }
                let (target, source) = (instruction.op0_register(), instruction.op1_register());
                match (instruction.mnemonic(), instruction.op1_kind()) {
                    _ if target.size() < 4 => return None,
                    (Mnemonic::Lea, _) => values.extend([fixed_address(instruction)?]),
                    (Mnemonic::Xor, OpKind::Register) if target == source => values.extend([0]),
                    (mnemonic, _) if mnemonic != Mnemonic::Mov && !conditional => return None,
                    (_, OpKind::Register) => {
                        pending.push((instruction.ip(), source.full_register()))
                    }
                    (_, OpKind::Memory) => {
                        let bytes = self
                            .program
                            .constant(fixed_address(instruction)?, target.size() as u64)?;
                        values.insert(u64::from_le_bytes(bytes.try_into().ok()?));
                    }
                    _ => values.extend([instruction.try_immediate(1).ok()?]),
                }
            }
        }
        Some(values)
    }
}
