//! Finds encodings of every instruction form that the model has, by decoding random bytes.
//!
//! No list of forms is kept here, so a form that is added to the decoder is tested at once.

use std::collections::{BTreeMap, BTreeSet};

use iced_x86::{Code, Decoder, EncodingKind, Instruction, OpKind, Register};
use limbsmith_x86::{Decoded, Image, Segment};
use rand::Rng;
use rand::seq::IndexedRandom;

use super::Machine;
use super::processor::BRANCH_DISTANCE;

const DRAWS: usize = 6_000_000;
const ENCODINGS_PER_FORM: usize = 8;
const TRIES_PER_FORM: usize = 40;

/// An opcode, and whether its operand is in memory.
pub type Form = (Code, bool);

pub struct Encoding {
    pub bytes: Vec<u8>,
    pub instruction: Instruction,
    pub decoded: Decoded,
}

pub fn has_memory_operand(instruction: &Instruction) -> bool {
    instruction.op_kinds().any(|kind| kind == OpKind::Memory)
}

fn draw(rng: &mut impl Rng, bytes: &mut Vec<u8>) {
    const PREFIXES: [u8; 8] = [0x66, 0xf2, 0xf3, 0x67, 0x2e, 0x3e, 0x64, 0xf0];
    const ESCAPES: [&[u8]; 6] = [&[], &[], &[0x0f], &[0x0f], &[0x0f, 0x38], &[0x0f, 0x3a]];
    let [choice, first, second, opcode, modrm, ..] = rng.random::<u64>().to_le_bytes();
    bytes.clear();
    if choice % 16 == 0 {
        bytes.extend(PREFIXES.choose(rng));
    }
    if rng.random() {
        bytes.extend([0x66, 0x66, 0xf2, 0xf3].get(usize::from(first % 8)));
        bytes.extend((choice & 0x30 != 0).then_some(0x40 | second & 15));
        bytes.extend(*ESCAPES.choose(rng).unwrap());
    } else {
        let no_second_source = if choice & 0x10 == 0 { 0x78 } else { 0 };
        let map = rng.random_range(1..=3);
        bytes.extend([0xc4, first & 0xe0 | map, second | no_second_source]);
    }
    bytes.extend([opcode, modrm | if choice & 0x80 == 0 { 0xc0 } else { 0 }]);
    let rest = rng.random::<u128>().to_le_bytes();
    bytes.extend(rest.map(|byte| match byte % 4 {
        0 => [0, 1, 8, 0x7f, 0x80, 0xff, 0xff, 1][usize::from(byte / 32)],
        1 => byte / 8,
        _ => byte ^ byte >> 3,
    }));
}

/// The encoding, if the model has it and a test can aim its memory operand and its branch.
fn modelled(machine: Machine, mut bytes: Vec<u8>, instruction: Instruction) -> Option<Encoding> {
    let base = instruction.memory_base();
    let can_aim = base.is_gpr() && base != instruction.memory_index() || base == Register::EIP;
    if has_memory_operand(&instruction) && !can_aim {
        return None;
    }
    if instruction.op0_kind() == OpKind::NearBranch64 {
        let is_short = instruction.code().is_jcc_short()
            || matches!(instruction.code(), Code::Jmp_rel8_64 | Code::Jrcxz_rel8_64);
        let size = if is_short { 1 } else { 4 };
        let start = bytes.len().checked_sub(size)?;
        bytes[start..].copy_from_slice(&[BRANCH_DISTANCE, 0, 0, 0][..size]);
    }
    let code = Segment {
        address: 0,
        bytes: bytes.clone(),
        executable: true,
        alignment: 1,
    };
    let segments = vec![code];
    let decoded = Image { segments, entry: 0 }.decode();
    let is_modelled = match machine {
        Machine::Base => kernel::step::fetch(&decoded.to_kernel(), &0.into()).is_some(),
        Machine::Extended => super::rows::is_in_table(&bytes),
    };
    is_modelled.then_some(Encoding {
        bytes,
        instruction,
        decoded,
    })
}

pub fn encodings(machine: Machine, rng: &mut impl Rng) -> BTreeMap<Form, Vec<Encoding>> {
    let mut found: BTreeMap<Form, Vec<Encoding>> = BTreeMap::new();
    let mut tries = vec![[0; 2]; Code::values().len()];
    let mut bytes = Vec::new();
    for _ in 0..DRAWS {
        draw(rng, &mut bytes);
        let instruction = Decoder::new(64, &bytes, 0).decode();
        let form = (instruction.code(), has_memory_operand(&instruction));
        let tried = &mut tries[form.0 as usize][usize::from(form.1)];
        if *tried < TRIES_PER_FORM {
            *tried += 1;
            if let Some(encoding) =
                modelled(machine, bytes[..instruction.len()].to_vec(), instruction)
            {
                let known = found.entry(form).or_default();
                known.push(encoding);
                if known.len() == ENCODINGS_PER_FORM {
                    *tried = TRIES_PER_FORM;
                }
            }
        }
    }
    let mnemonics: BTreeSet<_> = found.keys().map(|(code, _)| code.mnemonic()).collect();
    let is_missed = |code: &Code| {
        let info = code.op_code();
        mnemonics.contains(&code.mnemonic())
            && info.mode64()
            && info.intel_decoder64()
            && info.decoder_option() == 0
            && matches!(code.encoding(), EncodingKind::Legacy | EncodingKind::VEX)
            && tries[*code as usize] == [0, 0]
    };
    let missed: Vec<_> = Code::values().filter(is_missed).collect();
    assert_eq!(missed, [], "forms that the random bytes never spelled");
    found
}
