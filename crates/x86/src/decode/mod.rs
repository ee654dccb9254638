//! From bytes to the instructions of the Coq model. This module is trusted.
//!
//! Decoding follows every direct branch from the entry. An instruction that the model lacks is
//! left out, so the model has nothing to execute there, and only code that reaches it is refused.

mod integer;
mod operands;
mod vector;

use std::collections::BTreeMap;
use std::ops::Range;

use iced_x86::{
    Decoder, DecoderOptions, EncodingKind, FlowControl, Formatter, Instruction, IntelFormatter,
    Mnemonic, Register,
};
use kernel::Int;
use kernel::instruction as model;

use crate::{Image, Segment};
use operands::Operands;

/// More than `lift` executes. Whatever lies beyond is not decoded.
const MOST_INSTRUCTIONS: usize = 1 << 19;

/// How far the data that the model is shown reaches, behind and ahead of each reference to it.
const DATA_BEHIND: u64 = 256;
const DATA_AHEAD: u64 = 4096;

/// No instruction needs more alignment than this.
const MOST_ALIGNMENT: u64 = 32;

/// The instructions that a function can reach, and the read-only data that they refer to.
#[derive(Clone, Debug)]
pub struct Decoded {
    instructions: BTreeMap<u64, Instruction>,
    data: Vec<Segment>,
    origin: u64,
    entry: u64,
}

impl Image {
    /// Decodes all that is reachable from the entry.
    pub fn decode(&self) -> Decoded {
        let instructions = self.reachable();
        let relative = instructions.values();
        let relative = relative.filter(|instruction| instruction.is_ip_rel_memory_operand());
        let mut references: Vec<_> = relative.map(Instruction::ip_rel_memory_address).collect();
        references.sort_unstable();
        let segments = self.segments.iter();
        Decoded {
            data: segments.flat_map(|s| referenced(s, &references)).collect(),
            origin: instructions.keys().next().copied().unwrap_or(self.entry),
            entry: self.entry,
            instructions,
        }
    }

    fn reachable(&self) -> BTreeMap<u64, Instruction> {
        let mut found = BTreeMap::new();
        let mut pending = vec![self.entry];
        while let Some(address) = pending.pop() {
            if found.contains_key(&address) || found.len() >= MOST_INSTRUCTIONS {
                continue;
            }
            let Some(instruction) = self.instruction_at(address) else {
                continue;
            };
            let (next, target) = (instruction.next_ip(), instruction.near_branch_target());
            match instruction.flow_control() {
                FlowControl::Next => pending.push(next),
                FlowControl::UnconditionalBranch => pending.push(target),
                FlowControl::ConditionalBranch | FlowControl::Call => {
                    pending.extend([target, next])
                }
                _ => {}
            }
            found.insert(address, instruction);
        }
        found
    }

    /// Bytes that Intel and AMD read differently count as an invalid instruction.
    fn instruction_at(&self, address: u64) -> Option<Instruction> {
        let mut code = self.segments.iter().filter(|segment| segment.executable);
        let bytes = code.find_map(|segment| segment.bytes_from(address))?;
        let [intel, amd] = [DecoderOptions::NONE, DecoderOptions::AMD]
            .map(|options| Decoder::with_ip(64, bytes, address, options).decode());
        Some(if intel.eq_all_bits(&amd) {
            intel
        } else {
            Instruction::default()
        })
    }
}

/// The parts of a segment around the references, which are sorted.
fn referenced(segment: &Segment, references: &[u64]) -> Vec<Segment> {
    let size = segment.bytes.len() as u64;
    let alignment = segment.alignment.clamp(1, MOST_ALIGNMENT);
    let mut parts: Vec<Range<u64>> = Vec::new();
    let offsets = references.iter().map(|r| r.wrapping_sub(segment.address));
    for offset in offsets.filter(|&offset| offset < size) {
        let start = offset.saturating_sub(DATA_BEHIND) / alignment * alignment;
        let end = size.min(offset + DATA_AHEAD);
        match parts.last_mut() {
            Some(last) if start <= last.end => last.end = end,
            _ => parts.push(start..end),
        }
    }
    let part = |range: Range<u64>| Segment {
        address: segment.address.wrapping_add(range.start),
        bytes: segment.bytes[range.start as usize..range.end as usize].to_vec(),
        executable: false,
        alignment,
    };
    parts.into_iter().map(part).collect()
}

impl Decoded {
    /// The first extension of x86-64 that the code needs, beyond BMI and ADX if those are allowed.
    pub fn extension_beyond(&self, adx_allowed: bool) -> Option<String> {
        use iced_x86::CpuidFeature::*;
        let is_allowed = |feature: &&iced_x86::CpuidFeature| match feature {
            BMI1 | BMI2 | ADX => adx_allowed,
            // A processor without CET takes `endbr64` for a no-op.
            INTEL8086 | INTEL186 | INTEL286 | INTEL386 | INTEL486 | X64 | CMOV | SSE | SSE2
            | MULTIBYTENOP | CET_IBT => true,
            _ => false,
        };
        let mut features = self
            .instructions
            .values()
            .flat_map(Instruction::cpuid_features);
        features
            .find(|feature| !is_allowed(feature))
            .map(|feature| format!("{feature:?}"))
    }

    /// The instruction at this address in Intel's syntax, unless no code was found there.
    pub fn text_at(&self, address: u64) -> Option<String> {
        let mut formatter = IntelFormatter::new();
        let options = formatter.options_mut();
        options.set_hex_prefix("0x");
        options.set_hex_suffix("");
        options.set_uppercase_hex(false);
        options.set_branch_leading_zeros(false);
        options.set_space_after_operand_separator(true);
        let mut text = String::new();
        formatter.format(self.instructions.get(&address)?, &mut text);
        Some(text)
    }

    /// The address of one of the model's code offsets.
    pub fn address_of(&self, offset: &Int) -> u64 {
        let offset = kernel::state::wrap(offset).to();
        (self.origin).wrapping_add(offset.expect("a wrapped number is a word"))
    }

    /// The address of each of the model's data segments.
    pub fn data_addresses(&self) -> impl Iterator<Item = u64> {
        self.data.iter().map(|segment| segment.address)
    }

    /// The model's image. Call it inside [`kernel::with_stack`].
    pub fn to_kernel(&self) -> model::Image {
        let line = |(&address, instruction): (&u64, &Instruction)| {
            let next = self.offset_of(instruction.next_ip());
            Some((
                self.offset_of(address),
                (self.translate(instruction)?, next),
            ))
        };
        let segment = |segment: &Segment| model::Segment {
            alignment: segment.alignment.into(),
            contents: segment.bytes.iter().map(|&byte| byte.into()).collect(),
        };
        model::Image {
            code: model::code_of(&self.instructions.iter().filter_map(line).collect()),
            segments: self.data.iter().map(segment).collect(),
            entry: self.offset_of(self.entry),
        }
    }

    fn offset_of(&self, address: u64) -> Int {
        address.wrapping_sub(self.origin).into()
    }

    fn translate(&self, instruction: &Instruction) -> Option<model::Instruction> {
        let operands = Operands::new(self, instruction);
        has_plain_prefixes(instruction)
            .then(|| integer::translate(operands).or_else(|| vector::translate(operands)))?
    }
}

/// In 64-bit mode, the overrides other than fs and gs are padding. So is the `rep` of `rep ret`.
fn has_plain_prefixes(instruction: &Instruction) -> bool {
    let may_repeat = instruction.is_string_instruction() || instruction.mnemonic() == Mnemonic::Ret;
    matches!(
        instruction.encoding(),
        EncodingKind::Legacy | EncodingKind::VEX
    ) && !matches!(instruction.segment_prefix(), Register::FS | Register::GS)
        && !instruction.has_lock_prefix()
        && !instruction.has_repne_prefix()
        && (may_repeat || !instruction.has_rep_prefix())
}
