//! The loops that call a function to time it, as a compiled caller would.
//!
//! A loop is `extern "sysv64" fn(data, rounds)`, and each round makes [`CALLS`] direct calls on
//! arrays in `data`. In the *chain*, each call reads what the last one wrote. In the other loop no
//! call reads what another wrote.

use iced_x86::{Code, Encoder};
use ir::{Access, Passing, Signature};
use x86::{Abi, Routine};

use crate::encode::encode;
use crate::executable::array_words;
use crate::instruction::Register::{R12, Rax, Rbp, Rbx, Rdi, Rsi, Rsp};
use crate::instruction::{Address, Instruction, Listing, Mnemonic, Operand};
use crate::target::{argument_registers, shadow_words};

/// The calls in one round of a loop.
pub const CALLS: usize = 4;
/// The cycles in one round of [`Harness::clock`].
pub const CLOCK_CYCLES: usize = 24;
/// Code and arrays start at multiples of this many bytes.
pub const LINE: usize = 64;

/// How the calls of a loop depend on each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Calls {
    Chained,
    Independent,
}

/// Both loops, in position-independent code that calls whatever follows it.
#[derive(Clone, Debug)]
pub struct Harness {
    pub code: Vec<u8>,
    /// Where each loop starts, by [`Calls`].
    pub entries: [usize; 2],
    /// What `data` holds at first.
    pub data: Vec<u64>,
}

fn assemble(instructions: Vec<Instruction>) -> Vec<u8> {
    let constants = Vec::new();
    encode(&Listing {
        instructions,
        constants,
    })
    .code
}

fn branch(code: Code, from: usize, to: usize) -> Vec<u8> {
    let instruction = iced_x86::Instruction::with_branch(code, to as u64);
    let mut encoder = Encoder::new(64);
    let encoded = instruction.and_then(|i| encoder.encode(&i, from as u64));
    encoded.expect("a near branch reaches all of a harness");
    encoder.take_buffer()
}

/// Code that jumps to a function elsewhere in this process.
pub fn jump_to(address: *const u8) -> Routine {
    let target = Operand::Immediate(address as i64);
    let code = assemble(vec![
        Instruction::new(Mnemonic::Mov, &[Rax.into(), target]),
        Instruction::new(Mnemonic::Jmp, &[Rax.into()]),
    ]);
    Routine {
        code,
        constants: Vec::new(),
    }
}

impl Harness {
    pub fn new(signature: &Signature, abi: Abi) -> Harness {
        Harness::padded(signature, abi, 0)
    }

    /// The same with a few idle instructions before each call, as another caller might have.
    pub fn padded(signature: &Signature, abi: Abi, padding: usize) -> Harness {
        let idle = [R12.into(), Address::Based(Rbx, 8).into()];
        let idle = vec![Instruction::new(Mnemonic::Lea, &idle); padding];
        let layout = Layout::new(signature);
        let build = |callee| {
            let mut code = Vec::new();
            let entries = [Calls::Chained, Calls::Independent].map(|calls| {
                let setup = |call| [&idle[..], &layout.pass_arguments(abi, calls, call)].concat();
                let setups = (0..CALLS).map(setup);
                let words = (shadow_words(abi) + signature.parameters.len()).next_multiple_of(2);
                append_loop(&mut code, setups.collect(), Some(callee), 8 * words as i64)
            });
            (code, entries)
        };
        // Near calls have one size, so the first pass finds where the callee will lie.
        let (code, entries) = build(build(0).0.len());
        Harness {
            code,
            entries,
            data: layout.data(),
        }
    }

    /// A chain of multiplications, which take three cycles each on every recent core.
    pub fn clock() -> Harness {
        let square = Instruction::new(Mnemonic::Imul, &[Rax.into(), Rax.into()]);
        Harness::repeating(square, CLOCK_CYCLES / 3)
    }

    /// Instructions that need an issue slot each and nothing else, for about as long.
    pub fn issue_bound() -> Harness {
        Harness::repeating(
            Instruction::new(Mnemonic::Clear, &[Rax.into()]),
            4 * CLOCK_CYCLES,
        )
    }

    fn repeating(instruction: Instruction, count: usize) -> Harness {
        let mut code = Vec::new();
        let entry = append_loop(&mut code, vec![vec![instruction; count]], None, 0);
        Harness {
            code,
            entries: [entry; 2],
            data: Vec::new(),
        }
    }
}

/// Appends a loop over these pieces, each followed by a call if there is a callee. Returns its entry.
fn append_loop(
    code: &mut Vec<u8>,
    pieces: Vec<Vec<Instruction>>,
    callee: Option<usize>,
    frame: i64,
) -> usize {
    use Mnemonic::{Add, Mov, Pop, Push, Ret, Sub};
    const INT3: u8 = 0xcc;
    let op = Instruction::new;
    let frame = [Rsp.into(), Operand::Immediate(frame)];
    // The third push aligns the stack.
    let saved = [Rbx, Rbp, R12].map(Operand::from);
    let mut prologue = saved.map(|register| op(Push, &[register])).to_vec();
    prologue.extend([
        op(Sub, &frame),
        op(Mov, &[Rbx.into(), Rdi.into()]),
        op(Mov, &[Rbp.into(), Rsi.into()]),
    ]);
    let prologue = assemble(prologue);
    let top = (code.len() + prologue.len()).next_multiple_of(LINE);
    let entry = top - prologue.len();
    code.resize(entry, INT3);
    code.extend(prologue);
    for piece in pieces {
        code.extend(assemble(piece));
        if let Some(callee) = callee {
            code.extend(branch(Code::Call_rel32_64, code.len(), callee));
        }
    }
    code.extend(assemble(vec![op(
        Sub,
        &[Rbp.into(), Operand::Immediate(1)],
    )]));
    code.extend(branch(Code::Jne_rel32_64, code.len(), top));
    let mut epilogue = vec![op(Add, &frame)];
    epilogue.extend(saved.iter().rev().map(|&register| op(Pop, &[register])));
    epilogue.push(op(Ret, &[]));
    code.extend(assemble(epilogue));
    code.resize(code.len().next_multiple_of(LINE), INT3);
    entry
}

/// Each parameter has one array for each call of a round.
struct Layout<'a> {
    passings: Vec<&'a Passing>,
    /// Where each parameter's arrays start, in words, and then where they end.
    starts: Vec<usize>,
    /// The input that each output feeds in the chain, and the other way round.
    partners: Vec<Option<usize>>,
}

impl<'a> Layout<'a> {
    fn new(signature: &'a Signature) -> Self {
        let passings: Vec<_> = signature.parameters.iter().map(|p| &p.passing).collect();
        let mut starts = vec![0];
        for passing in &passings {
            starts.push(starts[starts.len() - 1] + CALLS * Self::stride(passing));
        }
        let shape = |index: usize, wanted| match *passings[index] {
            Passing::Array {
                cell_bits,
                len,
                access,
            } if access == wanted => Some((cell_bits, len)),
            _ => None,
        };
        let mut partners = vec![None; passings.len()];
        for output in 0..passings.len() {
            let Some(written) = shape(output, Access::Write) else {
                continue;
            };
            let fits =
                |&i: &usize| partners[i].is_none() && shape(i, Access::Read) == Some(written);
            if let Some(input) = (0..passings.len()).find(fits) {
                (partners[output], partners[input]) = (Some(input), Some(output));
            }
        }
        Layout {
            passings,
            starts,
            partners,
        }
    }

    fn stride(passing: &Passing) -> usize {
        array_words(passing).next_multiple_of(LINE / 8)
    }

    fn data(&self) -> Vec<u64> {
        let arbitrary = |index: usize| (index as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let mut data: Vec<u64> = (0..self.starts[self.passings.len()])
            .map(arbitrary)
            .collect();
        for (passing, start) in self.passings.iter().zip(&self.starts) {
            if let Passing::FixedArray(words) = passing {
                for call in 0..CALLS {
                    let start = start + call * Self::stride(passing);
                    data[start..][..words.len()].copy_from_slice(words);
                }
            }
        }
        data
    }

    /// The offset of the array that a call passes, in bytes.
    fn array(&self, parameter: usize, calls: Calls, call: usize) -> i32 {
        let passing = self.passings[parameter];
        let updated = matches!(
            passing,
            Passing::Array {
                access: Access::ReadWrite,
                ..
            }
        );
        let word = match (calls, self.partners[parameter]) {
            (Calls::Chained, Some(partner)) => self.starts[[parameter, partner][call % 2]],
            (Calls::Chained, None) if updated => self.starts[parameter],
            _ => self.starts[parameter] + call * Self::stride(passing),
        };
        8 * word as i32
    }

    fn pass_arguments(&self, abi: Abi, calls: Calls, call: usize) -> Vec<Instruction> {
        let registers = argument_registers(abi);
        let mut instructions = Vec::new();
        for (index, passing) in self.passings.iter().enumerate() {
            let register = Operand::from(registers.get(index).copied().unwrap_or(Rax));
            let (mnemonic, source) = match **passing {
                Passing::Scalar(_) => (Mnemonic::Mov, Operand::Immediate(call as i64 % 2)),
                Passing::FixedScalar(word) => (Mnemonic::Mov, Operand::Immediate(word as i64)),
                _ => (
                    Mnemonic::Lea,
                    Address::Based(Rbx, self.array(index, calls, call)).into(),
                ),
            };
            instructions.push(Instruction::new(mnemonic, &[register, source]));
            if let Some(word) = index.checked_sub(registers.len()) {
                let slot = Address::Based(Rsp, 8 * (shadow_words(abi) + word) as i32);
                instructions.push(Instruction::new(
                    Mnemonic::Store(8),
                    &[slot.into(), register],
                ));
            }
        }
        instructions
    }
}
