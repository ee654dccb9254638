//! One call of foreign code, on given inputs, in the extracted model of the processor.
//!
//! The code never runs on the real processor, so it cannot crash or hang us. Only the memory that
//! the contract grants is mapped. Whatever the contract leaves open is random: other registers,
//! the upper bits of narrow arguments, outputs before they are written, and the unwritten stack.

use std::collections::{BTreeMap, BTreeSet};

use ir::{Access, Passing, Signature};
use kernel::call::{self, Convention};
use kernel::instruction::{Binary, Image, Instruction};
use kernel::micro::{self, Micro, Outcome};
use kernel::state::{self, Event, Flag, Mapping, Process, State};
use kernel::{Int, List, map, step, table};
use rand::Rng;

use super::counterexample::{Fault, Location};

const CODE: u64 = 0x5601_0000_0000;
const DATA: u64 = 0x5602_0000_0000;
const ARRAYS: u64 = 0x5603_0000_0000;
/// The distance between two arrays or two segments.
const STRIDE: u64 = 1 << 24;
const STACK_POINTER: u64 = 0x7ffc_8000_0008;
const STACK_BYTES: u64 = 1 << 20;
const RETURN_ADDRESS: u64 = 0x5600_1234_5678;
const RAX: u64 = 0;
const RSP: u64 = 4;
const REGISTERS: u64 = 80;
const MAX_STEPS: usize = 1 << 18;

/// For each parameter, the first that is the same pointer.
pub type Aliasing = Vec<usize>;

/// How a call ended.
pub enum Ending {
    /// It kept the calling convention, and gave these outputs.
    Returned(Vec<u64>),
    /// It did what no caller allows, at the instruction with this offset.
    Faulted(Fault, u64),
    /// It left the model, or ran for too long.
    Unknown,
}

/// A call and what was seen during it. Instructions are named by their offsets.
pub struct Run {
    /// The inputs as they stood in memory, where arrays that coincide have the first one's value.
    pub inputs: Vec<u64>,
    pub ending: Ending,
    pub observed: Observations,
}

#[derive(Default)]
pub struct Observations {
    pub steps: usize,
    /// Each step that set a carry which nothing read, and its instruction.
    pub dropped_carries: BTreeSet<(usize, u64)>,
    /// The first read of stack or output memory that was never written.
    pub uninitialised_read: Option<(u64, Location)>,
    /// Every access to an array: the instruction, whether it writes, the parameter and the byte.
    pub array_accesses: Vec<(u64, bool, usize, u64)>,
    /// The addresses of the unwritten stack that were read.
    stale: BTreeSet<u64>,
    written: BTreeSet<u64>,
    unread_carries: BTreeMap<Flag, (usize, u64)>,
    /// The instruction that last changed each preserved register.
    last_change: BTreeMap<u64, u64>,
}

pub struct Machine<'a> {
    pub image: &'a Image,
    pub abi: &'a Convention,
    pub signature: &'a Signature,
    /// Whether an offset from a data segment, or else from the code, holds nothing of the file's.
    pub is_void: &'a dyn Fn((Option<usize>, i64)) -> bool,
}

fn word(value: &Int) -> u64 {
    value.to().expect("the model's values are words")
}

fn register(state: &State, index: u64) -> u64 {
    word(&state::register(state, &index.into()))
}

fn load(state: &State, address: u64, bits: u32) -> u64 {
    word(&state::load(
        &state.memory,
        &address.into(),
        &(bits / 8).into(),
    ))
}

fn store(state: &mut State, address: u64, bits: u32, value: u64) {
    state.memory = state::store(
        &state.memory,
        &address.into(),
        &(bits / 8).into(),
        &value.into(),
    );
}

fn set_register(state: &mut State, index: &Int, value: u64) {
    *state = micro::set_register(state, index, &value.into());
}

impl Machine<'_> {
    pub fn run(&self, inputs: &[u64], aliasing: &Aliasing, rng: &mut impl Rng) -> Run {
        let process = self.process(aliasing);
        let mut start = self.entry_state(inputs, aliasing, rng);
        let first = self.run_from(&process, &start, aliasing);
        if first.observed.stale.is_empty() {
            return first;
        }
        // The model's memory starts as zeros, which would hide the fault.
        for &address in &first.observed.stale {
            store(&mut start, address, 8, rng.random());
        }
        self.run_from(&process, &start, aliasing)
    }

    /// Arrays get the alignment of a word, and no more.
    fn pointer(aliasing: &Aliasing, parameter: usize) -> u64 {
        ARRAYS + STRIDE * aliasing[parameter] as u64 + 8
    }

    fn cell(aliasing: &Aliasing, ((parameter, index), bits): (ir::Place, u32)) -> u64 {
        Self::pointer(aliasing, parameter) + index as u64 * u64::from(bits / 8)
    }

    fn stack_slot(&self, parameter: usize) -> u64 {
        STACK_POINTER + word(&call::stack_slot(self.abi, &parameter.into()))
    }

    fn process(&self, aliasing: &Aliasing) -> Process {
        let mapping = |start: u64, size: u64, writable| Mapping {
            mapping_start: start.into(),
            mapping_size: size.into(),
            mapping_writable: writable,
        };
        let bottom = STACK_POINTER - STACK_BYTES;
        let mut mappings = vec![mapping(
            bottom,
            self.stack_slot(aliasing.len()) - bottom,
            true,
        )];
        for (index, parameter) in self.signature.parameters.iter().enumerate() {
            let (size, writable) = match &parameter.passing {
                Passing::Array {
                    cell_bits,
                    len,
                    access,
                } => (*cell_bits as usize / 8 * len, *access != Access::Read),
                Passing::FixedArray(words) => (8 * words.len(), false),
                Passing::Scalar(_) | Passing::FixedScalar(_) => continue,
            };
            mappings.push(mapping(
                Self::pointer(aliasing, index),
                size as u64,
                writable,
            ));
        }
        let origins = || {
            (0..)
                .map(|index| DATA + STRIDE * index)
                .zip(&self.image.segments)
        };
        mappings.extend(origins().map(|(origin, segment)| {
            mapping(origin, segment.contents.iter().count() as u64, false)
        }));
        Process {
            image_of: self.image.clone(),
            code_origin: CODE.into(),
            data_origins: origins().map(|(origin, _)| origin.into()).collect(),
            mappings: mappings.into_iter().collect(),
        }
    }

    fn entry_state(&self, inputs: &[u64], aliasing: &Aliasing, rng: &mut impl Rng) -> State {
        let mut state = State {
            rip: self.image.entry.add(&CODE.into()),
            registers: table::table_of(
                &(0..REGISTERS).map(|_| rng.random::<u64>().into()).collect(),
            ),
            flags: table::empty_table(),
            memory: table::empty_table(),
            trace: List::new(),
        };
        set_register(&mut state, &RSP.into(), STACK_POINTER);
        store(&mut state, STACK_POINTER, 64, RETURN_ADDRESS);
        for (index, segment) in (0..).zip(&self.image.segments) {
            state.memory = map::fill(
                &state.memory,
                &(DATA + STRIDE * index).into(),
                &segment.contents,
            );
        }
        for cell in self.signature.stored_outputs() {
            store(&mut state, Self::cell(aliasing, cell), cell.1, rng.random());
        }
        let mut arguments: Vec<u64> = (0..aliasing.len())
            .map(|index| Self::pointer(aliasing, index))
            .collect();
        for (cell @ ((parameter, _), bits), &value) in
            self.signature.inputs().into_iter().zip(inputs).rev()
        {
            match self.signature.parameters[parameter].passing {
                Passing::Scalar(_) => {
                    arguments[parameter] = value | rng.random::<u64>().unbounded_shl(bits)
                }
                _ => store(&mut state, Self::cell(aliasing, cell), bits, value),
            }
        }
        let mut registers = self.abi.argument_registers.iter();
        for (index, (parameter, mut argument)) in
            self.signature.parameters.iter().zip(arguments).enumerate()
        {
            match &parameter.passing {
                Passing::FixedScalar(value) => argument = *value,
                Passing::FixedArray(words) => {
                    for (position, &value) in (0..).zip(words) {
                        store(&mut state, argument + 8 * position, 64, value);
                    }
                }
                Passing::Scalar(_) | Passing::Array { .. } => {}
            }
            match registers.next() {
                Some(register) => set_register(&mut state, register, argument),
                None => store(&mut state, self.stack_slot(index), 64, argument),
            }
        }
        state
    }

    fn run_from(&self, process: &Process, start: &State, aliasing: &Aliasing) -> Run {
        let input = |cell @ ((parameter, _), bits): (ir::Place, u32)| match self
            .signature
            .parameters[parameter]
            .passing
        {
            Passing::Scalar(_) => {
                let passed = match self.abi.argument_registers.iter().nth(parameter) {
                    Some(index) => register(start, word(index)),
                    None => load(start, self.stack_slot(parameter), 64),
                };
                passed & (u64::MAX >> (64 - bits))
            }
            _ => load(start, Self::cell(aliasing, cell), bits),
        };
        let inputs = self.signature.inputs().into_iter().map(input).collect();
        let mut observed = Observations::default();
        for cell in self.signature.inputs() {
            observed
                .written
                .extend((0..u64::from(cell.1 / 8)).map(|byte| Self::cell(aliasing, cell) + byte));
        }
        let ending = match self.run_to_return(process, start, &mut observed) {
            Ok((end, last)) => self.returned(start, &end, last, aliasing, &observed),
            Err(ending) => ending,
        };
        let unread = std::mem::take(&mut observed.unread_carries);
        observed.dropped_carries.extend(unread.into_values());
        Run {
            inputs,
            ending,
            observed,
        }
    }

    /// The state on return, and the last instruction.
    fn run_to_return(
        &self,
        process: &Process,
        start: &State,
        observed: &mut Observations,
    ) -> Result<(State, u64), Ending> {
        let (mut state, mut checkpoint) = (start.clone(), start.clone());
        while observed.steps < MAX_STEPS {
            let here = word(&state.rip).wrapping_sub(CODE);
            let faulted = |fault| Err(Ending::Faulted(fault, here));
            let (instruction, _) = step::fetch(self.image, &here.into()).ok_or(Ending::Unknown)?;
            let mut next = match step::step(process, &state) {
                Outcome::Continue(next) => next,
                Outcome::Faulted(fault) => {
                    return self.explain(&fault).map_or(Err(Ending::Unknown), faulted);
                }
            };
            for event in &std::mem::take(&mut next.trace) {
                if let Some(fault) = self.observe_access(event, here, observed) {
                    return faulted(fault);
                }
            }
            self.observe_effects(&instruction, here, &state, &next, observed);
            let target = word(&next.rip);
            if target == RETURN_ADDRESS {
                return Ok((next, here));
            } else if instruction == Instruction::RET && target.wrapping_sub(CODE) >> 32 != 0 {
                return faulted(Fault::ReturnsTo(target));
            } else if next == checkpoint {
                return faulted(Fault::NeverReturns);
            }
            // Brent's method: a state that recurs is met again before the next power of two.
            observed.steps += 1;
            if observed.steps.is_power_of_two() {
                checkpoint = next.clone();
            }
            state = next;
        }
        Err(Ending::Unknown)
    }

    /// The fault, if a real process would have it too.
    fn explain(&self, fault: &micro::Fault) -> Option<Fault> {
        match fault {
            micro::Fault::UndefinedFlag(flag) => Some(Fault::UndefinedFlag(format!("{flag:?}"))),
            micro::Fault::Misaligned(address) => {
                Some(Fault::Misaligned(self.locate(word(address))))
            }
            micro::Fault::Forbidden(writes, address) => match self.locate(word(address)) {
                // The file may hold more constants, and a real stack may be deeper.
                Location::Constants if !writes && !(self.is_void)(in_image(word(address))) => None,
                Location::Stack(offset) if offset < 0 => None,
                location => Some(Fault::OutOfBounds {
                    writes: *writes,
                    location,
                }),
            },
            micro::Fault::NoInstruction | micro::Fault::NotModelled => None,
        }
    }

    fn locate(&self, address: u64) -> Location {
        let from = |base: u64| address.wrapping_sub(base) as i64;
        let nearest = from(ARRAYS - STRIDE / 2).div_euclid(STRIDE as i64);
        match self.signature.parameters.get(nearest as usize) {
            Some(parameter) => Location::Array(
                parameter.name.clone(),
                from(ARRAYS + 8) - nearest * STRIDE as i64,
            ),
            None if address.abs_diff(STACK_POINTER) < 1 << 31 => {
                Location::Stack(from(STACK_POINTER))
            }
            None if (CODE - STRIDE..ARRAYS - STRIDE).contains(&address) => Location::Constants,
            None => Location::Address(address),
        }
    }

    fn observe_access(
        &self,
        event: &Event,
        here: u64,
        observed: &mut Observations,
    ) -> Option<Fault> {
        let Event::Access(writes, address, size, top) = event else {
            return None;
        };
        let (address, size) = (word(address), word(size));
        let is_local = (STACK_POINTER - STACK_BYTES..STACK_POINTER).contains(&address);
        if is_local && address + word(&self.abi.red_zone) < word(top) {
            return Some(Fault::BelowRedZone(word(top) - address));
        }
        let parameter = (address.wrapping_sub(ARRAYS) / STRIDE) as usize;
        let passing = self.signature.parameters.get(parameter).map(|p| &p.passing);
        let is_array = matches!(passing, Some(Passing::Array { .. }));
        for byte in address..address + size {
            if is_array {
                observed
                    .array_accesses
                    .push((here, *writes, parameter, byte % STRIDE));
            }
            if *writes {
                observed.written.insert(byte);
            } else if (is_local || is_array) && !observed.written.contains(&byte) {
                observed.stale.extend(is_local.then_some(byte));
                observed
                    .uninitialised_read
                    .get_or_insert_with(|| (here, self.locate(byte)));
            }
        }
        None
    }

    fn observe_effects(
        &self,
        instruction: &Instruction,
        here: u64,
        before: &State,
        after: &State,
        observed: &mut Observations,
    ) {
        for index in self.abi.preserved.iter().map(word) {
            if register(before, index) != register(after, index) {
                observed.last_change.insert(index, here);
            }
        }
        let any = Int::from(1);
        for effect in &step::meaning(instruction, &any, &any, &any) {
            match effect {
                Micro::GetFlag(_, flag) => drop(observed.unread_carries.remove(flag)),
                Micro::SetFlag(flag, _) | Micro::Undefine(flag) => observed
                    .dropped_carries
                    .extend(observed.unread_carries.remove(flag)),
                _ => {}
            }
        }
        let carry = match instruction {
            Instruction::Binary(Binary::ADOX, ..) => Flag::OF,
            Instruction::Binary(
                Binary::ADD | Binary::ADC | Binary::ADCX | Binary::SUB | Binary::SBB,
                ..,
            ) => Flag::CF,
            _ => return,
        };
        if state::flag_value(after, &carry) == Some(1.into()) {
            observed
                .unread_carries
                .insert(carry, (observed.steps, here));
        }
    }

    fn returned(
        &self,
        start: &State,
        end: &State,
        last: u64,
        aliasing: &Aliasing,
        observed: &Observations,
    ) -> Ending {
        let kept = self
            .abi
            .preserved
            .iter()
            .map(|index| (word(index), register(start, word(index))));
        for (index, expected) in kept.chain([(RSP, STACK_POINTER + 8)]) {
            let actual = register(end, index);
            if actual != expected {
                let culprit = observed.last_change.get(&index).unwrap_or(&last);
                let register = x86::Register(index as u8).to_string();
                return Ending::Faulted(
                    Fault::Clobbers {
                        register,
                        expected,
                        actual,
                    },
                    *culprit,
                );
            }
        }
        let stored = self.signature.stored_outputs().into_iter();
        let stored = stored.map(|cell| load(end, Self::cell(aliasing, cell), cell.1));
        let result = self
            .signature
            .returns
            .map(|bits| register(end, RAX) & (u64::MAX >> (64 - bits)));
        Ending::Returned(stored.chain(result).collect())
    }
}

/// The nearest data segment, unless the code is nearer, and the distance from its start.
fn in_image(address: u64) -> (Option<usize>, i64) {
    match address.checked_sub(DATA - STRIDE / 2) {
        Some(above) => (
            Some((above / STRIDE) as usize),
            (above % STRIDE) as i64 - STRIDE as i64 / 2,
        ),
        None => (None, address as i64 - CODE as i64),
    }
}
