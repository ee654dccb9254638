//! From bytes and relocations to the lines of `proofs/Flow/Target.v`. This module is trusted, and
//! every form that it accepts is tested against the processor.
//!
//! An instruction that it lacks gets no line, so only code that reaches it is refused. A flag that
//! no nearby instruction reads is called undefined. That is safe, since reading it would be
//! refused, and it spares the validator most of its work.

mod builder;
mod integer;
mod vector;

use std::collections::BTreeMap;

use iced_x86::{Decoder, DecoderOptions, EncodingKind, FlowControl, Instruction, RflagsBits};
use kernel::target::{self, Line, Text};

use crate::{Code, Expr, Relocation, Target};
use builder::Builder;

/// What a relocated field refers to, once the instruction's own address is added.
#[derive(Clone, Copy)]
struct Reference {
    target: Target,
    offset: i64,
}

impl Reference {
    fn address(self) -> Option<Expr> {
        match self.target {
            Target::Symbol(symbol) => Some(Expr::Symbol(symbol).offset(self.offset)),
            Target::Pool => Some(Expr::Pool.offset(self.offset)),
            Target::Got(_) => None,
        }
    }
}

/// The instructions from the first byte on, each with its relocation. Those that Intel and AMD
/// read differently, and those with a relocation anywhere but in a relative address, are left out.
fn instructions(code: &Code) -> Vec<(Instruction, Option<Reference>)> {
    let mut fields: BTreeMap<usize, Vec<&Relocation>> = BTreeMap::new();
    for relocation in &code.relocations {
        fields
            .entry(relocation.offset)
            .or_default()
            .push(relocation);
    }
    let mut intel = Decoder::new(64, &code.bytes, DecoderOptions::NONE);
    let mut found = Vec::new();
    while intel.can_decode() {
        let start = intel.position();
        let instruction = intel.decode();
        let end = start + instruction.len();
        let amd =
            Decoder::with_ip(64, &code.bytes[start..], start as u64, DecoderOptions::AMD).decode();
        if !instruction.eq_all_bits(&amd) || !has_plain_prefixes(&instruction) {
            continue;
        }
        let field = if instruction.is_ip_rel_memory_operand() {
            Some(
                start
                    + intel
                        .get_constant_offsets(&instruction)
                        .displacement_offset(),
            )
        } else {
            instruction.is_call_near().then(|| end - 4)
        };
        let overlapping = fields.range(start.saturating_sub(3)..end);
        match overlapping.flat_map(|(_, here)| here).collect::<Vec<_>>()[..] {
            [] => found.push((instruction, None)),
            [relocation] if Some(relocation.offset) == field => {
                let offset = relocation
                    .addend
                    .wrapping_add((end - relocation.offset) as i64);
                let target = relocation.target;
                found.push((instruction, Some(Reference { target, offset })));
            }
            _ => {}
        }
    }
    found
}

fn has_plain_prefixes(instruction: &Instruction) -> bool {
    use iced_x86::Register::{FS, GS};
    matches!(
        instruction.encoding(),
        EncodingKind::Legacy | EncodingKind::VEX
    ) && !matches!(instruction.segment_prefix(), FS | GS)
        && !instruction.has_lock_prefix()
        && !instruction.has_rep_prefix()
        && !instruction.has_repne_prefix()
}

fn line(instruction: &Instruction, reference: Option<Reference>, wanted: u32) -> Option<Line> {
    let mut builder = Builder::new(instruction, reference, wanted);
    let transfer = match instruction.flow_control() {
        FlowControl::Next if vector::is_described(instruction) => {
            vector::describe(&mut builder).map(|()| builder.next())
        }
        FlowControl::Next => integer::describe(&mut builder).map(|()| builder.next()),
        _ => integer::transfer(&mut builder),
    };
    Some(builder.finish(transfer?))
}

/// The code as the model has it, with `flags_at_end` defined where its last instruction defines
/// them. Call it inside [`kernel::with_stack`].
pub fn decode(code: &Code, flags_at_end: bool) -> Text {
    let mut wanted = if flags_at_end { !0 } else { RflagsBits::NONE };
    let mut listing = Vec::new();
    for (instruction, reference) in instructions(code).iter().rev() {
        listing.extend(
            line(instruction, *reference, wanted).map(|line| (instruction.ip().into(), line)),
        );
        wanted = wanted & !instruction.rflags_modified() | instruction.rflags_read();
    }
    Text {
        lines: target::lines_of(&listing.into_iter().collect()),
        pool: code.pool.iter().map(|&byte| byte.into()).collect(),
    }
}
