//! Pairs of inputs that differ only in secrets and on which the real code behaves differently.
//!
//! The inputs are drawn from the kinds that take rare paths: zeros, ones, copies of a public block,
//! and the constants that the code itself names. A pair counts for a leak only if both runs come
//! to it by the same branches and agree on every allowed leak before it.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use iced_x86::{FlowControl, Instruction, InstructionInfoFactory, Mnemonic, OpKind, Register};
use kernel::leak_transfer::Objection;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use x86::Program;

use crate::analysis::{Attempt, Spot, address_named};
use crate::arguments::{Arguments, Field, Kind, Length, Word};
use crate::lower::build::{ARGUMENTS, RAX, RCX, RDI, RDX, RSI, RSP, ones};
use crate::lower::{Model, model_address, model_name};
use crate::native::{self, ARENA, Snapshot, Start, Watch};
use crate::report::{Input, Witness};
use crate::source::decode;

const MAX_TRIALS: usize = 160;
const MAX_SNAPSHOTS: usize = 200_000;
/// Only code that does not return comes near this.
const MAX_TIME: Duration = Duration::from_secs(20);
/// The size of a block of any length, and the largest block that is filled.
const ANY_BYTES: u64 = 256;
const MAX_BYTES: u64 = 1 << 18;
const STACK_TOP: u64 = ARENA.start + (1 << 24);

/// Bytes of an argument, or of a block that it leads to.
#[derive(Clone)]
struct Part {
    argument: usize,
    /// Its address, or none for the argument itself.
    address: Option<u64>,
    bytes: Vec<u8>,
    /// What it is, unless it is a pointer or is yet to be written.
    kind: Option<Kind>,
}

struct Sampler<'a> {
    program: &'a Program<'a>,
    arguments: &'a Arguments,
    rng: Xoshiro256PlusPlus,
    /// The code's constants, from the nearest to the leak.
    constants: Vec<u64>,
}

impl Sampler<'_> {
    fn constant(&mut self) -> u64 {
        let reach = 1 << self.rng.random_range(1..8);
        self.constants[..self.constants.len().min(reach)]
            .choose(&mut self.rng)
            .copied()
            .unwrap_or(0)
    }

    fn number(&mut self, range: RangeInclusive<u64>) -> u64 {
        let (low, high) = (*range.start(), *range.end());
        let near = |rng: &mut Xoshiro256PlusPlus, reach: u64| {
            low + rng.random_range(0..=reach.min(high - low))
        };
        let chosen = match self.rng.random_range(0..6) {
            0 | 1 => self
                .constant()
                .wrapping_add([0, 0, 0, 1, u64::MAX][self.rng.random_range(0..5)]),
            2 => near(&mut self.rng, 2),
            3 => near(&mut self.rng, 300),
            _ => near(&mut self.rng, 40),
        };
        if range.contains(&chosen) { chosen } else { low }
    }

    fn fill(&mut self, bytes: &mut [u8], like: &[u8]) {
        let word = self.constant().to_le_bytes();
        let width = (8 - u64::from_le_bytes(word).leading_zeros() as usize / 8).next_power_of_two();
        let pattern = match self.rng.random_range(0..9) {
            0 | 1 => &[0][..],
            2 => &[0xff],
            3 | 4 if !like.is_empty() => like,
            5 => &word[..width],
            6 => &word,
            _ => return self.rng.fill(bytes),
        };
        bytes
            .iter_mut()
            .zip(pattern.iter().cycle())
            .for_each(|(byte, value)| *byte = *value);
    }

    /// Lays out a block, and returns its address.
    fn block(
        &mut self,
        argument: usize,
        fields: &[Field],
        numbers: &[u64],
        parts: &mut Vec<Part>,
        free: &mut u64,
    ) -> u64 {
        let size = |field: &Field| match *field {
            Field::Bytes(_, Length::Any) => ANY_BYTES,
            Field::Bytes(
                _,
                Length::Of {
                    argument,
                    scale,
                    extra,
                },
            ) => numbers[argument]
                .saturating_mul(scale)
                .saturating_add(extra),
            _ => self.arguments.size(field).0,
        };
        let sizes: Vec<u64> = fields
            .iter()
            .map(|field| size(field).min(MAX_BYTES))
            .collect();
        let (start, mut address) = (*free, *free);
        *free = (start + sizes.iter().sum::<u64>() + MAX_BYTES).next_multiple_of(4096);
        for (field, size) in fields.iter().zip(sizes) {
            let (word, kind) = match field {
                Field::Bytes(kind, _) => (None, Some(*kind).filter(|kind| *kind != Kind::Out)),
                Field::Number(_, range) => (Some(self.number(range.clone())), Some(Kind::Public)),
                Field::Symbol(name) => (address_named(self.program, name), None),
                Field::Pointer(inner) => (
                    Some(self.block(argument, inner, numbers, parts, free)),
                    None,
                ),
            };
            let mut bytes = word.map_or(vec![0; size as usize], |word| {
                word.to_le_bytes()[..size as usize].to_vec()
            });
            match kind.filter(|_| word.is_none()) {
                Some(Kind::Public) if size <= 8 && self.rng.random() => {
                    bytes = self.number(0..=u64::MAX).to_le_bytes()[..size as usize].to_vec()
                }
                Some(Kind::Public) => self.fill(&mut bytes, &[]),
                _ => {}
            }
            parts.push(Part {
                argument,
                address: Some(address),
                bytes,
                kind,
            });
            address += size;
        }
        start
    }

    /// Two inputs that agree on all that is public.
    fn pair(&mut self, spot: &Spot) -> Option<[Vec<Part>; 2]> {
        let words = &self.arguments.0;
        let number = |(index, word): (usize, &Word)| match (word, spot.numbers.get(&index)) {
            (Word::Public(_), Some(&(low, high))) => self.number(low as u64..=high.max(low) as u64),
            (Word::Public(range), None) => self.number(range.clone()),
            _ => ANY_BYTES,
        };
        let numbers: Vec<u64> = words.iter().enumerate().map(number).collect();
        let (mut parts, mut free) = (Vec::new(), STACK_TOP + MAX_BYTES);
        for (argument, word) in words.iter().enumerate() {
            let (value, kind) = match word {
                Word::Secret => (0, Some(Kind::Secret)),
                Word::Public(_) => (numbers[argument], Some(Kind::Public)),
                Word::Symbol(name) => (address_named(self.program, name)?, None),
                Word::Pointer(fields) => (
                    self.block(argument, fields, &numbers, &mut parts, &mut free),
                    None,
                ),
            };
            parts.push(Part {
                argument,
                address: None,
                bytes: value.to_le_bytes().to_vec(),
                kind,
            });
        }
        let publics: Vec<_> = parts
            .iter()
            .filter(|part| part.kind == Some(Kind::Public))
            .map(|part| part.bytes.clone())
            .collect();
        let secrets: Vec<usize> = (0..parts.len())
            .filter(|&index| {
                parts[index].kind == Some(Kind::Secret) && !parts[index].bytes.is_empty()
            })
            .collect();
        for &index in &secrets {
            let like = publics.choose(&mut self.rng).map_or(&[][..], |like| like);
            self.fill(&mut parts[index].bytes, like);
        }
        let mut other = parts.clone();
        let changed = &mut other[*secrets.choose(&mut self.rng)?].bytes;
        let position = self.rng.random_range(0..changed.len());
        match self.rng.random_range(0..4) {
            0 => changed[0] ^= 1 << self.rng.random_range(0..8),
            1 => changed[position] ^= self.rng.random_range(1..=255),
            2 => self.fill(changed, &[]),
            _ => self.rng.fill(&mut changed[..]),
        }
        (free < ARENA.end).then_some([parts, other])
    }
}

/// Code for each function of the C library that has a model: mostly a jump to this process's own.
fn stubs(program: &Program) -> impl Iterator<Item = (u64, Vec<u8>)> {
    const RETURN_ZERO: &[u8] = &[0x31, 0xc0, 0xc3];
    // mov rdx, rsi; xor esi, esi
    const ZEROS: &[u8] = &[0x48, 0x89, 0xf2, 0x31, 0xf6];
    // mov rax, function; jmp rax
    let jump = |function: *const ()| {
        [
            &[0x48, 0xb8][..],
            &(function as u64).to_le_bytes(),
            &[0xff, 0xe0],
        ]
        .concat()
    };
    program.imports().filter_map(move |(address, name)| {
        let code = match model_name(model_address(name)?)?.1 {
            Model::Copy => jump(libc::memmove as _),
            Model::Fill => jump(libc::memset as _),
            Model::Clear => [ZEROS, &jump(libc::memset as _)].concat(),
            Model::CompareBytes => jump(libc::memcmp as _),
            Model::Length => jump(libc::strlen as _),
            Model::Allocate => jump(libc::malloc as _),
            Model::AllocateZeros => jump(libc::calloc as _),
            Model::Free | Model::Lock => RETURN_ZERO.to_vec(),
            // ud2
            _ => vec![0x0f, 0x0b],
        };
        Some((address, code))
    })
}

/// The return address is null, so the run ends with a fault.
fn start(program: &Program, spot: &Spot, parts: &[Part]) -> Start {
    let mut start = Start {
        snapshot: Snapshot {
            rip: spot.entry,
            ..Snapshot::default()
        },
        memory: stubs(program).collect(),
    };
    start.snapshot.registers[RSP as usize] = STACK_TOP - 8;
    start.memory.extend(
        spot.world
            .pointers
            .iter()
            .map(|(&address, value)| (address, value.to_le_bytes().to_vec())),
    );
    for part in parts {
        match (
            part.address,
            ARGUMENTS.get(part.argument),
            part.bytes.first_chunk(),
        ) {
            (None, Some(&register), Some(word)) => {
                start.snapshot.registers[register as usize] = u64::from_le_bytes(*word)
            }
            (Some(address), ..) => start.memory.push((address, part.bytes.clone())),
            (None, ..) => start.memory.push((
                STACK_TOP + 8 * (part.argument - ARGUMENTS.len()) as u64,
                part.bytes.clone(),
            )),
        }
    }
    start
}

fn register(snapshot: &Snapshot, register: Register) -> Option<u64> {
    if !register.is_gpr() {
        return register.is_segment_register().then_some(0);
    }
    let shift = if matches!(
        register,
        Register::AH | Register::CH | Register::DH | Register::BH
    ) {
        8
    } else {
        0
    };
    Some(
        snapshot.registers[register.full_register().number()] >> shift
            & ones(8 * register.size() as u32),
    )
}

/// Whether the general registers show what the checker objected to.
fn is_observable(instruction: &Instruction, spot: &Spot) -> bool {
    let is_general = matches!(instruction.mnemonic(), Mnemonic::Div | Mnemonic::Idiv)
        || instruction.op_count() == 1;
    match model_name(spot.address) {
        Some((_, model)) => matches!(model, Model::Copy | Model::Fill),
        None => {
            !instruction.is_vsib()
                && (spot.objection != Some(Objection::SecretOperand) || is_general)
        }
    }
}

/// What one run of an instruction showed, of the kind that the checker objected to.
fn observation(
    instruction: &Instruction,
    spot: &Spot,
    before: &Snapshot,
    after: &Snapshot,
) -> Vec<u64> {
    let held = |snapshot: &Snapshot, registers: &[u32]| {
        registers
            .iter()
            .map(|&index| snapshot.registers[index as usize])
            .collect::<Vec<_>>()
    };
    match (&spot.objection, model_name(spot.address)) {
        (Some(Objection::SecretAddress | Objection::SecretLength), Some((_, Model::Copy))) => {
            held(before, &[RDI, RSI, RDX])
        }
        (Some(Objection::SecretAddress | Objection::SecretLength), Some((_, Model::Fill))) => {
            held(before, &[RDI, RDX])
        }
        (_, Some(_)) => Vec::new(),
        _ if instruction.is_string_instruction()
            && !matches!(spot.objection, Some(Objection::SecretAddress)) =>
        {
            vec![before.registers[RCX as usize].wrapping_sub(after.registers[RCX as usize])]
        }
        (Some(Objection::SecretBranch | Objection::SecretTarget), _) => vec![after.rip],
        _ if matches!(instruction.mnemonic(), Mnemonic::Div | Mnemonic::Idiv)
            && spot.objection == Some(Objection::SecretOperand) =>
        {
            let bits = 8 * instruction
                .op0_register()
                .size()
                .max(instruction.memory_size().size()) as u32;
            let operands = [
                held(before, &[RAX]),
                held(after, &[RAX]),
                held(after, if bits > 8 { &[RDX] } else { &[] }),
            ]
            .concat();
            operands
                .into_iter()
                .map(|word| word & ones(bits))
                .chain(register(before, instruction.op0_register()))
                .collect()
        }
        _ => {
            let mut factory = InstructionInfoFactory::new();
            let used = factory.info(instruction).used_memory().iter();
            used.filter_map(|used| used.virtual_address(0, |name, _, _| register(before, name)))
                .collect()
        }
    }
}

fn constants(program: &Program, attempt: &Attempt, near: u64) -> Vec<u64> {
    let mut addresses: Vec<u64> = attempt.addresses.iter().copied().collect();
    addresses.sort_by_key(|address| address.abs_diff(near));
    let instructions = addresses
        .into_iter()
        .take(2000)
        .filter_map(|address| decode(program, address));
    let named = instructions.filter(|instruction| {
        instruction.op0_register() != Register::RSP
            && instruction.op_count() == 2
            && instruction.op1_kind() != OpKind::Register
    });
    let mut seen = BTreeSet::new();
    named
        .filter_map(|instruction| instruction.try_immediate(1).ok())
        .filter(|&constant| seen.insert(constant))
        .collect()
}

fn inputs(parts: &[Part], other: &[Part]) -> Vec<Input> {
    let shown = |part: &Part| match (part.address, part.bytes.first_chunk()) {
        (None, Some(word)) => format!("{:#x}", u64::from_le_bytes(*word)),
        _ => part
            .bytes
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect(),
    };
    let input = |(first, second): (&Part, &Part)| {
        Some(Input {
            argument: first.argument + 1,
            secret: first.kind? == Kind::Secret,
            first: shown(first),
            second: shown(second),
        })
    };
    parts.iter().zip(other).filter_map(input).collect()
}

/// For each leak of an attempt, two inputs that show it, if any are found.
pub fn demonstrate(
    program: &Program,
    arguments: &Arguments,
    attempt: &Attempt,
) -> Vec<Option<Witness>> {
    let spots: Vec<&Spot> = attempt
        .leaks
        .iter()
        .chain(attempt.allowed.iter().map(|(_, spot)| spot))
        .collect();
    let instructions: Vec<_> = spots
        .iter()
        .map(|spot| decode(program, spot.site).unwrap_or_default())
        .collect();
    let sites: Vec<u64> = spots
        .iter()
        .map(|spot| spot.site)
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect();
    let mut found: Vec<Option<Witness>> = vec![None; attempt.leaks.len()];
    let mut sampler = Sampler {
        program,
        arguments,
        rng: Xoshiro256PlusPlus::seed_from_u64(0),
        constants: Vec::new(),
    };
    let (began, mut snapshots) = (Instant::now(), 0);
    for trial in 0..MAX_TRIALS {
        let open: Vec<usize> = (0..found.len())
            .filter(|&index| {
                found[index].is_none() && is_observable(&instructions[index], spots[index])
            })
            .collect();
        if open.is_empty() || snapshots > MAX_SNAPSHOTS || began.elapsed() > MAX_TIME {
            break;
        }
        let aim = spots[open[trial % open.len()]];
        sampler.constants = constants(program, attempt, aim.site);
        let Some(pair) = sampler.pair(aim) else {
            continue;
        };
        let [first, second] = pair
            .each_ref()
            .map(|parts| native::run(program, &start(program, aim, parts), Watch::Only(&sites)));
        snapshots += first.len() + second.len();
        for (a, b) in first
            .chunks_exact(2)
            .zip(second.chunks_exact(2))
            .take_while(|(a, b)| a[0].rip == b[0].rip)
        {
            let mut parted = false;
            for index in (0..spots.len()).filter(|&index| spots[index].site == a[0].rip) {
                let seen = [a, b]
                    .map(|hit| observation(&instructions[index], spots[index], &hit[0], &hit[1]));
                let differs = seen[0] != seen[1];
                parted |= differs
                    && (index >= found.len()
                        || instructions[index].flow_control() != FlowControl::Next);
                if differs && let Some(slot @ None) = found.get_mut(index) {
                    *slot = Some(Witness {
                        inputs: inputs(&pair[0], &pair[1]),
                    });
                }
            }
            if parted || a[1].rip != b[1].rip {
                break;
            }
        }
    }
    found
}
