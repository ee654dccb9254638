//! Calling a function inside the extracted model, where a crash is a result.
//!
//! Only the function's own memory is mapped, with gaps between the blocks, so a stray access
//! faults at the instruction that makes it.

use ir::{Access, FromKernel, Passing, Signature, ToKernel};
use kernel::call::Convention;
use kernel::run::{Progress, run_until};
use kernel::state::{self, Mapping, Process, State};
use kernel::{Int, List, instruction, micro, table, with_stack};
use thiserror::Error;

use crate::{Abi, Decoded, Register, Site};

const RETURN_ADDRESS: u64 = 0x10;
const STACK_START: u64 = 0x1000;
const STACK_POINTER: u64 = 0x10_1008;
const CODE_ORIGIN: u64 = 1 << 40;
const GAP: u64 = 0x1000;

/// The bytes below the stack pointer that start as garbage. Deeper ones start as zero.
const DIRTY_STACK: u64 = 1024;

/// A run ends after 2^18 instructions, as `lift` does.
const STEP_DOUBLINGS: u32 = 18;

/// One call of a function.
#[derive(Clone, Copy, Debug)]
pub struct Call<'a> {
    /// The calling convention.
    pub abi: Abi,
    /// Where the inputs and outputs live.
    pub signature: &'a Signature,
    /// The inputs. Of two that are one cell, the earlier counts.
    pub inputs: &'a [u64],
    /// The pairs of parameters that are one pointer.
    pub equal: &'a [(usize, usize)],
    /// Seeds what the caller leaves unspecified: registers, stack and the outputs' old contents.
    pub garbage: u64,
}

/// A call that did not return properly.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum Crash {
    #[error("{0}: this instruction is not supported")]
    Unsupported(Site),
    #[error("execution leaves the code")]
    LeavesCode,
    #[error("{0}: it reads {1}, which is undefined here")]
    UndefinedFlag(Site, String),
    #[error("{0}: it reads memory that is not its own")]
    Reads(Site),
    #[error("{0}: it writes outside its outputs and its stack")]
    Writes(Site),
    #[error("{0}: its memory operand is not aligned")]
    Misaligned(Site),
    #[error("it returns without restoring {0}")]
    Clobbers(Register),
    #[error("it does not return within 2^18 instructions")]
    TooLong,
}

impl Decoded {
    /// The outputs of each call, in the order of its signature.
    pub fn simulate(&self, calls: &[Call]) -> Vec<Result<Vec<u64>, Crash>> {
        with_stack(|| {
            let image = self.to_kernel();
            calls.iter().map(|call| self.run(&image, call)).collect()
        })
    }

    fn run(&self, image: &instruction::Image, call: &Call) -> Result<Vec<u64>, Crash> {
        let mut caller = Caller::new(call, image);
        let data_origins = image.segments.iter().map(|d| caller.load(d)).collect();
        let pointers = caller.pass_arguments();
        let process = Process {
            image_of: image.clone(),
            code_origin: CODE_ORIGIN.into(),
            data_origins,
            mappings: caller.mappings.iter().cloned().collect(),
        };
        let (goal, doublings) = (RETURN_ADDRESS.into(), STEP_DOUBLINGS.into());
        match run_until(&process, &goal, &doublings, &caller.state) {
            Progress::Arrived(after) => caller.results(&pointers, &after),
            Progress::Running(_) => Err(Crash::TooLong),
            Progress::Stopped(state, fault) => Err(self.crash(&state, &fault)),
        }
    }

    fn crash(&self, state: &State, fault: &micro::Fault) -> Crash {
        let site = self.site(self.address_of(&state.rip.sub(&CODE_ORIGIN.into())));
        match fault {
            micro::Fault::NoInstruction if site.text.is_none() => Crash::LeavesCode,
            micro::Fault::NoInstruction | micro::Fault::NotModelled => Crash::Unsupported(site),
            micro::Fault::UndefinedFlag(flag) => Crash::UndefinedFlag(site, format!("{flag:?}")),
            micro::Fault::Forbidden(false, _) => Crash::Reads(site),
            micro::Fault::Forbidden(true, _) => Crash::Writes(site),
            micro::Fault::Misaligned(_) => Crash::Misaligned(site),
        }
    }
}

/// The state before a call, as it is built.
struct Caller<'a> {
    call: &'a Call<'a>,
    convention: Convention,
    state: State,
    mappings: Vec<Mapping>,
    free: u64,
    garbage: u64,
}

impl<'a> Caller<'a> {
    fn new(call: &'a Call, image: &instruction::Image) -> Self {
        let mut caller = Caller {
            call,
            convention: call.abi.to_kernel(),
            state: State {
                rip: image.entry.add(&CODE_ORIGIN.into()),
                registers: table::empty_table(),
                flags: table::empty_table(),
                memory: table::empty_table(),
                trace: List::default(),
            },
            mappings: Vec::new(),
            free: 0,
            garbage: call.garbage,
        };
        for register in &instruction::all_registers() {
            let garbage = caller.garbage();
            caller.set(register, garbage);
        }
        caller.set(&instruction::rsp(), STACK_POINTER);
        let top = caller.stack_slot(call.signature.parameters.len());
        caller.map(STACK_START, top - STACK_START, true);
        caller.free = top;
        caller.soil(STACK_POINTER - DIRTY_STACK, top);
        caller.store(STACK_POINTER, 8, RETURN_ADDRESS);
        caller
    }

    /// Knuth's MMIX generator, with its good bits folded into its poor ones.
    fn garbage(&mut self) -> u64 {
        let product = self.garbage.wrapping_mul(6364136223846793005);
        self.garbage = product.wrapping_add(1442695040888963407);
        self.garbage ^ (self.garbage >> 32)
    }

    fn soil(&mut self, start: u64, end: u64) {
        for address in (start..end).step_by(8) {
            let garbage = self.garbage();
            self.store(address, 8, garbage);
        }
    }

    fn set(&mut self, register: &Int, value: u64) {
        self.state = micro::set_register(&self.state, register, &value.into());
    }

    fn store(&mut self, address: u64, size: u64, value: u64) {
        let (address, size, value) = (address.into(), size.into(), value.into());
        self.state.memory = state::store(&self.state.memory, &address, &size, &value);
    }

    fn map(&mut self, start: u64, size: u64, writable: bool) {
        self.mappings.push(Mapping {
            mapping_start: start.into(),
            mapping_size: size.into(),
            mapping_writable: writable,
        });
    }

    /// An address with no more alignment than was asked for.
    fn allocate(&mut self, size: u64, alignment: u64) -> u64 {
        let start = self.free.next_multiple_of(GAP) + GAP + alignment;
        self.free = start + size;
        start
    }

    fn stack_slot(&self, index: usize) -> u64 {
        STACK_POINTER + u64::from_kernel(&kernel::call::stack_slot(&self.convention, &index.into()))
    }

    fn load(&mut self, segment: &instruction::Segment) -> Int {
        let size = segment.contents.iter().count() as u64;
        let start = self.allocate(size, u64::from_kernel(&segment.alignment));
        self.map(start, size, false);
        self.state.memory = kernel::map::fill(&self.state.memory, &start.into(), &segment.contents);
        start.into()
    }

    /// Gives each parameter an address, which only arrays use.
    fn place_arrays(&mut self) -> Vec<u64> {
        let parameters = self.call.signature.parameters.iter();
        let extents: Vec<_> = parameters.map(|p| extent(&p.passing)).collect();
        let largest = extents.iter().map(|&(size, _)| size).max().unwrap_or(0);
        let mut pointers: Vec<_> = extents.iter().map(|_| self.allocate(largest, 8)).collect();
        for &(i, j) in self.call.equal {
            let (kept, dropped) = (pointers[i], pointers[j]);
            let merged = pointers.iter_mut().filter(|pointer| **pointer == dropped);
            merged.for_each(|pointer| *pointer = kept);
        }
        for (&pointer, &(size, writable)) in pointers.iter().zip(&extents) {
            self.map(pointer, size, writable);
            self.soil(pointer, pointer + size);
        }
        pointers
    }

    fn pass_arguments(&mut self) -> Vec<u64> {
        let pointers = self.place_arrays();
        let signature = self.call.signature;
        for (index, parameter) in signature.parameters.iter().enumerate() {
            match &parameter.passing {
                Passing::FixedScalar(word) => self.pass(index, *word),
                _ => self.pass(index, pointers[index]),
            }
            if let Passing::FixedArray(words) = &parameter.passing {
                for (address, &word) in (pointers[index]..).step_by(8).zip(words) {
                    self.store(address, 8, word);
                }
            }
        }
        let inputs = signature.inputs().into_iter().zip(self.call.inputs);
        for (((index, cell), bits), &value) in inputs.rev() {
            if let Passing::Scalar(_) = signature.parameters[index].passing {
                let above = self.garbage().checked_shl(bits).unwrap_or(0);
                self.pass(index, above | value);
            } else {
                let size = u64::from(bits / 8);
                self.store(pointers[index] + size * cell as u64, size, value);
            }
        }
        pointers
    }

    fn pass(&mut self, index: usize, value: u64) {
        match self
            .convention
            .argument_registers
            .iter()
            .nth(index)
            .cloned()
        {
            Some(register) => self.set(&register, value),
            None => self.store(self.stack_slot(index), 8, value),
        }
    }

    fn results(&self, pointers: &[u64], after: &State) -> Result<Vec<u64>, Crash> {
        let register = |state, number: &Int| u64::from_kernel(&state::register(state, number));
        if register(after, &instruction::rsp()) != STACK_POINTER + 8 {
            return Err(Crash::Clobbers(Register::from_kernel(&instruction::rsp())));
        }
        let mut preserved = self.convention.preserved.iter();
        if let Some(lost) = preserved.find(|r| register(after, r) != register(&self.state, r)) {
            return Err(Crash::Clobbers(Register::from_kernel(lost)));
        }
        let stored = |((index, cell), bits): (ir::Place, u32)| {
            let size = u64::from(bits / 8);
            let address = pointers[index] + size * cell as u64;
            u64::from_kernel(&state::load(&after.memory, &address.into(), &size.into()))
        };
        let returned = |bits| register(after, &instruction::rax()) & (u64::MAX >> (64 - bits));
        let signature = self.call.signature;
        let outputs = signature.stored_outputs().into_iter().map(stored);
        Ok(outputs.chain(signature.returns.map(returned)).collect())
    }
}

/// The bytes that a parameter points to, and whether they may be written.
fn extent(passing: &Passing) -> (u64, bool) {
    match passing {
        Passing::Array {
            cell_bits,
            len,
            access,
        } => (
            u64::from(cell_bits / 8) * *len as u64,
            *access != Access::Read,
        ),
        Passing::FixedArray(words) => (8 * words.len() as u64, false),
        Passing::Scalar(_) | Passing::FixedScalar(_) => (0, false),
    }
}
