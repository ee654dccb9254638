//! One pass over all of a file's code, for the stores that may set a global pointer.

use std::collections::{BTreeMap, BTreeSet};

use iced_x86::{
    Decoder, DecoderOptions, Instruction, InstructionInfoFactory, Mnemonic, OpKind, Register,
};
use x86::Program;

use super::{fixed_address, writes};

#[derive(Default)]
pub struct Survey {
    /// The instructions that write at each fixed address.
    pub writers: BTreeMap<u64, Vec<Instruction>>,
    /// The addresses within the file that its code or data holds as values.
    taken: BTreeSet<u64>,
    /// The stores of such an address through a register, each with that address.
    indirect: Vec<(Instruction, u64)>,
}

impl Survey {
    pub fn of(program: &Program) -> Survey {
        let mut survey = Survey::default();
        for (start, bytes) in program.all_code() {
            survey.read_code(program, start, bytes);
        }
        let data = program
            .areas()
            .filter(|area| program.code(area.0).is_none());
        let words = data.flat_map(|(_, bytes, _)| bytes.as_chunks().0);
        let words = words.map(|&word| u64::from_le_bytes(word));
        (survey.taken).extend(words.filter(|word| program.extent().contains(word)));
        survey
    }

    /// A register is taken to hold the address that the nearest instruction before gave it.
    fn read_code(&mut self, program: &Program, start: u64, bytes: &[u8]) {
        let mut factory = InstructionInfoFactory::new();
        let mut held = BTreeMap::new();
        let within = |address: &u64| program.extent().contains(address);
        for instruction in Decoder::with_ip(64, bytes, start, DecoderOptions::NONE) {
            let fixed = fixed_address(&instruction).filter(within);
            let value = match (instruction.mnemonic(), instruction.op1_kind()) {
                (Mnemonic::Lea, _) => fixed,
                (Mnemonic::Mov, OpKind::Register) => held.get(&instruction.op1_register()).copied(),
                (Mnemonic::Mov, OpKind::Memory) => fixed
                    .and_then(|slot| program.constant(slot, 8)?.try_into().ok())
                    .map(u64::from_le_bytes),
                (Mnemonic::Mov, _) => instruction.try_immediate(1).ok(),
                _ => None,
            };
            let value = value.filter(within);
            self.taken.extend(value);
            let info = factory.info(&instruction);
            let mut memory = info.used_memory().iter();
            if memory.any(|used| used.base() != Register::RSP && writes(used.access())) {
                match (fixed, value) {
                    (Some(address), _) => {
                        self.writers.entry(address).or_default().push(instruction)
                    }
                    (None, Some(value)) => self.indirect.push((instruction, value)),
                    (None, None) => {}
                }
            }
            for used in info.used_registers().iter().filter(|u| writes(u.access())) {
                held.remove(&used.register().full_register());
            }
            if let (OpKind::Register, Some(value)) = (instruction.op0_kind(), value) {
                held.insert(instruction.op0_register().full_register(), value);
            }
        }
    }

    /// The functions whose addresses are stored through a pointer that may lead to this word.
    pub fn stored_through_pointers(&self, program: &Program, address: u64) -> Vec<u64> {
        let holder = program.name_at(address).map_or(address, |n| n.extent.start);
        let may_reach = |store: &Instruction| {
            let distance = store.memory_displacement64();
            match store.memory_index() {
                Register::None => self.taken.contains(&address.wrapping_sub(distance)),
                _ => {
                    (holder..=address).contains(&distance)
                        || self.taken.range(holder..=address).next().is_some()
                }
            }
        };
        let stores = self.indirect.iter();
        let functions =
            stores.filter(|(store, value)| program.code(*value).is_some() && may_reach(store));
        functions.map(|&(_, function)| function).collect()
    }
}
