//! One small change to a routine at a time.
//!
//! A mutant that is proved must also pass a long carry-heavy test on the real processor. The others
//! should get a counterexample.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use clap::ValueEnum;
use iced_x86::{Code, Decoder, DecoderOptions, Encoder, Instruction, Mnemonic, OpKind, Register};
use ir::{Contract, Sampler};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use search::Executable;
use verify::foreign::{Verdict, judge};
use x86::{Abi, Claim, Function, Image};

use crate::routines::Routine;

const TEST_INPUTS: usize = 20_000;
const NOP: u8 = 0x90;

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Mutation {
    DropCarry,
    Delete,
    SwapRegister,
    ChangeConstant,
    MoveAddress,
}

impl Mutation {
    /// The new instruction's bytes, if the mutation applies.
    fn apply(self, original: &Instruction, rng: &mut impl Rng) -> Option<Vec<u8>> {
        let mut changed = *original;
        let operand = rng.random_range(0..original.op_count().max(1));
        match (self, original.op_kind(operand)) {
            (Mutation::Delete, _) if original.flow_control() == iced_x86::FlowControl::Next => {
                return Some(Vec::new());
            }
            (Mutation::DropCarry, _) => changed.set_code(without_carry(original)?),
            (Mutation::SwapRegister, OpKind::Register)
                if original.op_register(operand).is_gpr64() =>
            {
                let general: Vec<_> = Register::values()
                    .filter(|r| r.is_gpr64() && *r != Register::RSP)
                    .collect();
                changed.set_op_register(operand, *general.choose(rng)?);
            }
            (Mutation::ChangeConstant, _) => {
                let value = original.try_immediate(operand).ok()?;
                changed
                    .try_set_immediate_u64(operand, value ^ (1 << rng.random_range(0..6)))
                    .ok()?;
            }
            (Mutation::MoveAddress, OpKind::Memory) => {
                changed.set_memory_displacement64(
                    original
                        .memory_displacement64()
                        .wrapping_add_signed(*[8, -8].choose(rng)?),
                );
            }
            _ => return None,
        }
        let mut encoder = Encoder::new(64);
        let len = encoder.encode(&changed, original.ip()).ok()?;
        (changed != *original && len <= original.len()).then(|| encoder.take_buffer())
    }
}

/// The same form of addition or subtraction, without the carry in.
fn without_carry(instruction: &Instruction) -> Option<Code> {
    let mnemonic = match instruction.mnemonic() {
        Mnemonic::Adc | Mnemonic::Adcx | Mnemonic::Adox => Mnemonic::Add,
        Mnemonic::Sbb => Mnemonic::Sub,
        _ => return None,
    };
    Code::values().find(|code| {
        code.mnemonic() == mnemonic && code.op_code().op_kinds() == instruction.op_code().op_kinds()
    })
}

/// The mutant, and what was changed.
fn mutate(
    function: &Function,
    mutation: Mutation,
    rng: &mut impl Rng,
) -> Option<(Function, String)> {
    let code = function.image.decode();
    let bytes = function.image.segments.iter().flat_map(|segment| {
        (segment.address..).map_while(|at| Some((at, segment.bytes_from(at)?)))
    });
    let reachable = bytes.filter(|&(at, _)| code.text_at(at).is_some());
    let instructions: Vec<_> = reachable
        .map(|(at, rest)| Decoder::with_ip(64, rest, at, DecoderOptions::NONE).decode())
        .collect();
    let attempt = |_| {
        let original = instructions.choose(rng)?;
        Some((original, mutation.apply(original, rng)?))
    };
    let (original, mut bytes) = (0..1000).find_map(attempt)?;
    bytes.resize(original.len(), NOP);
    let (mut mutant, address) = (function.clone(), original.ip());
    let segment = mutant
        .image
        .segments
        .iter_mut()
        .find(|segment| segment.bytes_from(address).is_some())?;
    segment.bytes[(address - segment.address) as usize..][..bytes.len()].copy_from_slice(&bytes);
    let (before, after) = (
        code.text_at(address)?,
        mutant.image.decode().text_at(address)?,
    );
    Some((mutant, format!("{address:#x}: `{before}` to `{after}`")))
}

/// The image as one block that starts with a jump to its entry.
fn runnable(image: &Image) -> Result<Executable> {
    const HEADER: usize = 4096;
    const JMP: u8 = 0xe9;
    let mut code = vec![JMP];
    code.extend((HEADER as u32 - 5 + u32::try_from(image.entry)?).to_le_bytes());
    for segment in &image.segments {
        let start = HEADER + segment.address as usize;
        code.resize(code.len().max(start + segment.bytes.len()), 0);
        code[start..][..segment.bytes.len()].copy_from_slice(&segment.bytes);
    }
    Ok(Executable::new(
        &x86::Routine {
            code,
            constants: Vec::new(),
        },
        Abi::Sysv,
    )?)
}

fn passes_test(image: &Image, contract: &Contract, rng: &mut impl Rng) -> Result<bool> {
    let (code, sampler) = (runnable(image)?, Sampler::new(contract));
    let mut samples = (0..TEST_INPUTS).filter_map(|_| sampler.sample(rng));
    Ok(samples.all(|inputs| {
        contract
            .ensures
            .holds(&inputs, &code.call(&contract.signature, &inputs))
    }))
}

pub fn measure(routines: &[Routine], mutations: &[Mutation], count: usize) -> Result<()> {
    let (mut open, mut counts) = (String::new(), vec![[0; 3]; mutations.len()]);
    for routine in routines {
        let claim = Claim::Contract(&routine.contract);
        if !matches!(
            judge(&routine.function, Abi::Sysv, claim),
            Verdict::Proved(_)
        ) {
            open += &format!("- {}: not mutated, since it is not proved\n", routine.name);
            continue;
        }
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(routine.name.bytes().map(u64::from).sum());
        let mut seen = BTreeSet::new();
        for kind in (0..mutations.len()).cycle().take(count) {
            let Some((mutant, change)) = mutate(&routine.function, mutations[kind], &mut rng)
            else {
                continue;
            };
            if !seen.insert(change.clone()) {
                continue;
            }
            match judge(&mutant, Abi::Sysv, claim) {
                Verdict::Proved(_) => {
                    let passes = passes_test(&mutant.image, &routine.contract, &mut rng.clone())?;
                    ensure!(
                        passes,
                        "{} at {change} is proved, and fails on the processor",
                        routine.name
                    );
                    counts[kind][0] += 1;
                }
                Verdict::Wrong(_) => counts[kind][1] += 1,
                Verdict::Unproved(reason) => {
                    open += &format!("- {} at {change}: {reason}\n", routine.name);
                    counts[kind][2] += 1;
                }
            }
        }
    }
    println!("| Mutation | Proved, and passed the test | Refuted | Undecided |\n|---|--:|--:|--:|");
    for (mutation, [proved, refuted, undecided]) in mutations.iter().zip(&counts) {
        println!("| {mutation:?} | {proved} | {refuted} | {undecided} |");
    }
    let [refuted, undecided] =
        [1, 2].map(|column| counts.iter().map(|row| row[column]).sum::<u32>());
    let share = 100.0 * f64::from(refuted) / f64::from(refuted + undecided);
    print!("\n{share:.1}% of the mutants that were not proved got a counterexample.\n\n{open}");
    Ok(())
}
