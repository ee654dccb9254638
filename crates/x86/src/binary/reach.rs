//! Links one function: the code that it can reach, and the constants that this refers to.
//!
//! An instruction with a relocated address field is rewritten to address its target relative to
//! rip, as linkers do when they relax code. One whose target is not certain is left out of the
//! image, with the cause. So are all other relocated bytes, and all writable memory.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use iced_x86::{
    Code, ConstantOffsets, Decoder, DecoderOptions, Encoder, FlowControl, Instruction,
    MemoryOperand, OpKind, Register,
};

use super::{Binary, Function, Kind, Place, Placement, Relocation, Symbol, Target, printable};
use crate::{Image, Segment};

/// The empty space between an object's sections. A reference may overshoot by half of it.
const GAP: u64 = 1 << 16;
const MAX_INSTRUCTIONS: usize = 1 << 19;
const NOP: u8 = 0x90;

/// Why an instruction is left out.
type Obstacle = String;

/// A reachable instruction that the image does not hold as the file has it.
struct Change {
    len: i64,
    bytes: Result<Vec<u8>, Obstacle>,
}

struct Linker<'b, 'a> {
    binary: &'b Binary<'a>,
    /// The address of each region in use.
    bases: BTreeMap<usize, u64>,
    free: u64,
    code: BTreeSet<Place>,
    data: BTreeSet<Place>,
    changes: BTreeMap<Place, Change>,
}

impl Binary<'_> {
    pub(super) fn reach(&self, entry: Place) -> Function {
        let mut linker = Linker {
            binary: self,
            bases: BTreeMap::new(),
            free: 0,
            code: BTreeSet::new(),
            data: BTreeSet::new(),
            changes: BTreeMap::new(),
        };
        let mut pending = vec![entry];
        while let Some(place) = pending.pop() {
            if self.regions[place.region].holds(place.offset) && linker.code.insert(place) {
                pending.extend(linker.visit(place));
            }
        }
        linker.finish(entry)
    }

    fn is_linked(&self) -> bool {
        self.placement != Placement::Unlinked
    }

    fn resolve(&self, relocation: &Relocation) -> Result<Place, Obstacle> {
        match relocation.target {
            Target::At(place) => Ok(place),
            Target::External(name) => match self.definitions(name)[..] {
                [
                    Symbol {
                        place,
                        indirect: false,
                        binding,
                        ..
                    },
                ] if binding != super::Binding::Local => Ok(place),
                _ => Err(format!(
                    "it refers to `{}`, which this file does not define for certain",
                    printable(name)
                )),
            },
        }
    }

    /// The place at a distance from a symbol. A linker moves each entry of a mergeable section on its
    /// own, so there the distance must stay within the symbol's entry.
    fn displaced(&self, symbol: Place, distance: i64) -> Result<Place, Obstacle> {
        let (region, place) = (&self.regions[symbol.region], symbol.plus(distance));
        let entry = |place: Place| {
            region
                .entry_size
                .map(|size| place.offset.div_euclid(size as i64))
        };
        if entry(place) == entry(symbol) {
            Ok(place)
        } else {
            Err(format!(
                "it reaches from one entry of {} into another, and the linker may part them",
                region.name
            ))
        }
    }

    /// What a pointer at this place points to, if nothing but the linker ever sets it.
    fn pointer_at(&self, slot: Place) -> Option<Result<Place, Obstacle>> {
        let region = &self.regions[slot.region];
        if !region.holds(slot.offset) {
            return None;
        }
        let overlapping: Vec<_> = region
            .relocations_over(slot.offset..slot.offset + 8)
            .collect();
        let [(offset, relocation)] = overlapping[..] else {
            return None;
        };
        let is_final = match relocation.kind {
            Kind::Absolute => relocation.size == 8 && !region.writable,
            kind => kind == Kind::JumpSlot && self.is_linked(),
        };
        (offset == slot.offset && is_final)
            .then(|| self.displaced(self.resolve(relocation)?, relocation.addend))
    }

    fn name_of(&self, place: Place) -> String {
        let is_there = |symbols: &[Symbol]| symbols.iter().any(|symbol| symbol.place == place);
        match self.symbols.iter().find(|(_, symbols)| is_there(symbols)) {
            Some((name, _)) => format!("`{}`", printable(name)),
            None if self.is_linked() => format!(
                "address {:#x}",
                self.regions[place.region]
                    .address
                    .wrapping_add_signed(place.offset)
            ),
            None => format!("section {}", self.regions[place.region].name),
        }
    }
}

/// The field of an instruction that holds an address.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Field {
    Branch,
    RipRelative,
    /// A memory operand with no register.
    Direct,
    /// The source of a `mov` to a 64-bit register.
    Immediate,
}

/// The field, and where it lies in the instruction.
fn address_field(
    instruction: &Instruction,
    offsets: &ConstantOffsets,
) -> Option<(Field, usize, usize)> {
    let immediate = |field| (field, offsets.immediate_offset(), offsets.immediate_size());
    let displacement = |field| {
        (
            field,
            offsets.displacement_offset(),
            offsets.displacement_size(),
        )
    };
    let has_memory = instruction.op_kinds().any(|kind| kind == OpKind::Memory);
    match (
        instruction.code(),
        instruction.memory_base(),
        instruction.memory_index(),
    ) {
        _ if instruction.op0_kind() == OpKind::NearBranch64 => Some(immediate(Field::Branch)),
        (_, Register::RIP, _) => Some(displacement(Field::RipRelative)),
        (_, Register::None, Register::None) if has_memory => Some(displacement(Field::Direct)),
        (Code::Mov_r64_imm64 | Code::Mov_rm64_imm32, ..) if !has_memory => {
            Some(immediate(Field::Immediate))
        }
        _ => None,
    }
}

impl Linker<'_, '_> {
    fn address(&mut self, place: Place) -> u64 {
        let region = &self.binary.regions[place.region];
        let base = self.bases.entry(place.region).or_insert_with(|| {
            let base = self.free;
            self.free += (region.bytes.len() as u64 + GAP).next_multiple_of(GAP);
            if self.binary.is_linked() {
                region.address
            } else {
                base
            }
        });
        base.wrapping_add_signed(place.offset)
    }

    /// Links the instruction, and gives the places where execution may go on.
    fn visit(&mut self, place: Place) -> Vec<Place> {
        let bytes = &self.binary.regions[place.region].bytes[place.offset as usize..];
        let mut decoder = Decoder::with_ip(64, bytes, self.address(place), DecoderOptions::NONE);
        let original = decoder.decode();
        let len = original.len().max(1) as i64;
        let linked = match self.code.len() {
            ..=MAX_INSTRUCTIONS => {
                self.link(place, &original, &decoder.get_constant_offsets(&original))
            }
            _ => Err(format!(
                "more than {MAX_INSTRUCTIONS} instructions are reachable"
            )),
        };
        let (linked, target) = match linked {
            Ok(linked) => linked,
            Err(obstacle) => {
                self.changes.insert(
                    place,
                    Change {
                        len,
                        bytes: Err(obstacle),
                    },
                );
                return Vec::new();
            }
        };
        let is_relocated = self.binary.regions[place.region]
            .relocations_over(place.offset..place.offset + len)
            .next()
            .is_some();
        if is_relocated || linked != original {
            self.changes.insert(
                place,
                Change {
                    len,
                    bytes: encode_over(&linked, &original),
                },
            );
        }
        let next = Some(place.plus(len));
        let successors = match linked.flow_control() {
            FlowControl::Next => [next, None],
            FlowControl::UnconditionalBranch => [target, None],
            FlowControl::ConditionalBranch | FlowControl::Call => [next, target],
            _ => [None, None],
        };
        successors
            .into_iter()
            .flatten()
            .map(|place| self.normalised(place))
            .collect()
    }

    /// In a linked file, a place past the end of one region may be in another.
    fn normalised(&self, place: Place) -> Place {
        let address = self.binary.regions[place.region]
            .address
            .wrapping_add_signed(place.offset);
        let found = self
            .binary
            .place_of(address)
            .filter(|_| self.binary.is_linked());
        found.unwrap_or(place)
    }

    /// The instruction with its address filled in, and the place that this names.
    fn link(
        &mut self,
        place: Place,
        original: &Instruction,
        offsets: &ConstantOffsets,
    ) -> Result<(Instruction, Option<Place>), Obstacle> {
        let Some((field, mut target, mut through_slot)) =
            self.reference(place, original, offsets)?
        else {
            return Ok((*original, None));
        };
        target = self.normalised(target);
        let takes_pointer = matches!(
            original.code(),
            Code::Mov_r64_rm64 | Code::Jmp_rm64 | Code::Call_rm64
        ) && !matches!(original.segment_prefix(), Register::FS | Register::GS);
        if let Some(pointee) = self
            .binary
            .pointer_at(target)
            .filter(|_| takes_pointer && !through_slot)
        {
            (target, through_slot) = (self.normalised(pointee?), true);
        }
        let address = self.address(target);
        let operand = MemoryOperand::with_base_displ(Register::RIP, address as i64);
        let mut linked = *original;
        match (field, through_slot, original.code()) {
            (_, true, _) if !takes_pointer => {
                return Err("it uses the global offset table in an unusual way".into());
            }
            (_, true, Code::Jmp_rm64) => {
                linked = built(Instruction::with_branch(Code::Jmp_rel32_64, address))?
            }
            (_, true, Code::Call_rm64) => {
                linked = built(Instruction::with_branch(Code::Call_rel32_64, address))?
            }
            (_, true, _) | (Field::Immediate, ..) => {
                linked = built(Instruction::with2(
                    Code::Lea_r64_m,
                    original.op0_register(),
                    operand,
                ))?
            }
            (Field::Branch, ..) => linked.set_near_branch64(address),
            (Field::RipRelative | Field::Direct, ..) => {
                linked.set_memory_base(Register::RIP);
                linked.set_memory_displ_size(8);
                linked.set_memory_displacement64(address);
            }
        }
        self.admit(target, linked.op0_kind() == OpKind::NearBranch64)?;
        Ok((linked, Some(target)))
    }

    /// The address field, the place that it names, and whether it names a slot that points there.
    fn reference(
        &self,
        place: Place,
        instruction: &Instruction,
        offsets: &ConstantOffsets,
    ) -> Result<Option<(Field, Place, bool)>, Obstacle> {
        let (binary, len) = (self.binary, instruction.len() as i64);
        let relocations =
            binary.regions[place.region].relocations_over(place.offset..place.offset + len);
        let relocations: Vec<_> = relocations.collect();
        let unfollowed = || {
            "it has a relocation that cannot be followed; position-independent code avoids this"
                .to_owned()
        };
        let Some((field, start, size)) = address_field(instruction, offsets) else {
            return if relocations.is_empty() {
                Ok(None)
            } else {
                Err(unfollowed())
            };
        };
        let nearby = |address: u64| place.plus(address.wrapping_sub(instruction.ip()) as i64);
        let (offset, relocation) = match (&relocations[..], field) {
            ([], Field::Direct) if binary.placement != Placement::Fixed => return Ok(None),
            ([], Field::Immediate) => return Ok(None),
            ([], Field::Branch) => {
                return Ok(Some((field, nearby(instruction.near_branch64()), false)));
            }
            ([], _) => {
                return Ok(Some((
                    field,
                    nearby(instruction.memory_displacement64()),
                    false,
                )));
            }
            (&[only], _) if (only.0, only.1.size) == (place.offset + start as i64, size as i64) => {
                only
            }
            _ => return Err(unfollowed()),
        };
        // The processor counts from the end of the instruction, and the linker from the field.
        let beyond = relocation.addend.wrapping_add(place.offset + len - offset);
        let target = binary.resolve(relocation)?;
        match (field, relocation.kind) {
            (Field::Branch | Field::RipRelative, Kind::Relative) => {
                Ok(Some((field, binary.displaced(target, beyond)?, false)))
            }
            (Field::Direct | Field::Immediate, Kind::Absolute) => Ok(Some((
                field,
                binary.displaced(target, relocation.addend)?,
                false,
            ))),
            (Field::RipRelative, Kind::ThroughSlot) if beyond == 0 => {
                Ok(Some((field, target, true)))
            }
            _ => Err(unfollowed()),
        }
    }

    fn admit(&mut self, target: Place, as_code: bool) -> Result<(), Obstacle> {
        let region = &self.binary.regions[target.region];
        let slack = if as_code || self.binary.is_linked() {
            0
        } else {
            GAP as i64 / 2
        };
        if region.writable {
            let name = self.binary.name_of(target);
            Err(format!(
                "it refers to {name}, which is writable and so no constant"
            ))
        } else if !(-slack..region.bytes.len() as i64 + slack).contains(&target.offset) {
            Err("it refers to memory outside the file's code and constants".into())
        } else if as_code && !region.executable {
            Err("it jumps to memory that is not executable".into())
        } else {
            self.data
                .extend(Some(target).filter(|_| !as_code && region.holds(target.offset)));
            Ok(())
        }
    }

    /// The longest stretch around a place that the image can hold as the file has it. Each entry of
    /// a mergeable section stands alone.
    fn stretch(&self, place: Place) -> Range<i64> {
        let region = &self.binary.regions[place.region];
        let size = region
            .entry_size
            .map_or(region.bytes.len(), |size| size as usize) as i64;
        let mut start = place.offset / size * size;
        let mut end = (start + size).min(region.bytes.len() as i64);
        let relocated = region
            .relocations_over(start..end)
            .map(|(offset, found)| offset..offset + found.size);
        let changed = self.changes.range(
            Place { offset: 0, ..place }..Place {
                offset: end,
                ..place
            },
        );
        for hole in relocated.chain(changed.map(|(at, change)| at.offset..at.offset + change.len)) {
            if hole.start > place.offset {
                end = end.min(hole.start);
            } else {
                start = start.max(hole.end);
            }
        }
        start..end
    }

    fn finish(mut self, entry: Place) -> Function {
        let mut segments = Vec::new();
        let mut covered = Place {
            offset: -1,
            ..entry
        };
        for place in self.code.union(&self.data).copied().collect::<Vec<_>>() {
            let is_changed = self.changes.contains_key(&place);
            if is_changed || (place.region == covered.region && place < covered) {
                continue;
            }
            let (region, stretch) = (&self.binary.regions[place.region], self.stretch(place));
            if !stretch.contains(&place.offset) {
                continue;
            }
            // A later start may show more alignment.
            let fits = |alignment: &u64| {
                place.offset / *alignment as i64 * *alignment as i64 >= stretch.start
            };
            let alignment = (0..=region.alignment.ilog2())
                .rev()
                .map(|bits| 1 << bits)
                .find(fits)
                .unwrap_or(1);
            let start = (stretch.start as u64).next_multiple_of(alignment) as usize;
            segments.push(Segment {
                address: self.address(Place {
                    offset: start as i64,
                    ..place
                }),
                bytes: region.bytes[start..stretch.end as usize].to_vec(),
                executable: region.executable && !region.writable,
                alignment: region
                    .entry_size
                    .map_or(alignment, |size| alignment.min(1 << size.trailing_zeros())),
            });
            covered = Place {
                offset: stretch.end,
                ..place
            };
        }
        let mut obstacles = BTreeMap::new();
        for (place, change) in std::mem::take(&mut self.changes) {
            let (address, end) = (self.address(place), place.plus(change.len));
            let is_exposed = self
                .code
                .range(place.plus(1)..end)
                .chain(self.data.range(place..end))
                .next()
                .is_some();
            match change.bytes {
                Ok(bytes) if !is_exposed => segments.push(Segment {
                    address,
                    bytes,
                    executable: true,
                    alignment: 1,
                }),
                Ok(_) => drop(obstacles.insert(
                    address,
                    "its relocated bytes are also used in another way".into(),
                )),
                Err(obstacle) => drop(obstacles.insert(address, obstacle)),
            }
        }
        let span = |(&region, &base): (&usize, &u64)| {
            base..base + self.binary.regions[region].bytes.len() as u64
        };
        Function {
            sections: (!self.binary.is_linked()).then(|| self.bases.iter().map(span).collect()),
            labels: self.labels(),
            image: Image {
                segments,
                entry: self.address(entry),
            },
            obstacles,
        }
    }

    /// The names of the places that execution reaches.
    fn labels(&self) -> BTreeMap<u64, String> {
        let mut labels = BTreeMap::new();
        for (name, symbols) in &self.binary.symbols {
            for Symbol { place, .. } in symbols
                .iter()
                .filter(|symbol| self.code.contains(&symbol.place))
            {
                let address = self.bases[&place.region] + place.offset as u64;
                labels.entry(address).or_insert_with(|| printable(name));
            }
        }
        labels
    }
}

fn built(instruction: Result<Instruction, iced_x86::IcedError>) -> Result<Instruction, Obstacle> {
    instruction.map_err(|error| error.to_string())
}

/// The bytes of `linked`, padded to take the place of `original`.
fn encode_over(linked: &Instruction, original: &Instruction) -> Result<Vec<u8>, Obstacle> {
    let mut encoder = Encoder::new(64);
    let len = encoder
        .encode(linked, original.ip())
        .ok()
        .filter(|&len| len <= original.len());
    len.ok_or("its address cannot be rewritten in place")?;
    let mut bytes = encoder.take_buffer();
    bytes.resize(original.len(), NOP);
    Ok(bytes)
}
