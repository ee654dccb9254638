//! What a structure's definition needs for its members to lie where they do.
//!
//! Debug information gives each named member's offset, but says nothing of `packed` or of unnamed
//! bit-fields. Both are worked out from the offsets. All sizes here are in bits.

use super::Printer;
use crate::MAX_NESTING;
use crate::metadata::Node;

pub struct Layout {
    pub is_packed: bool,
    /// The unnamed bit-fields before each member, and then those after the last.
    pub fillers: Vec<String>,
}

struct Member {
    offset: u64,
    size: u64,
    alignment: u64,
    is_bit_field: bool,
}

impl Member {
    /// Whether it can lie here only in a packed structure.
    fn is_misplaced(&self) -> bool {
        match self.is_bit_field {
            true => (self.offset % self.alignment).saturating_add(self.size) > self.alignment,
            false => !self.offset.is_multiple_of(self.alignment),
        }
    }
}

/// Wider gaps are not spelled out, and the declaration falls back on the IR's types.
const WIDEST_GAP: u64 = 1 << 15;

impl Layout {
    pub(super) fn of(printer: &mut Printer, node: &Node<'_>) -> Option<Layout> {
        let (members, size) = (members(printer, node, 0)?, node.number("size").unwrap_or(0));
        let is_packed = is_packed(&members, size);
        let next_place = |end: u64, alignment: u64| match is_packed {
            true => end.checked_next_multiple_of(8),
            false => end.checked_next_multiple_of(alignment),
        };
        let (mut end, mut fillers) = (0, Vec::new());
        for member in &members {
            let unaided = match member.is_bit_field {
                true => end,
                false => next_place(end, member.alignment)?,
            };
            fillers.push(filler(end, unaided, member.offset)?);
            end = end.max(member.offset.checked_add(member.size)?);
        }
        let alignment = widest(&members).max(node.number("align").unwrap_or(0));
        fillers.push(filler(end, next_place(end, alignment)?, size)?);
        Some(Layout { is_packed, fillers })
    }
}

/// Bit-fields from `end` to `wanted`, unless the compiler would get there by itself.
fn filler(end: u64, unaided: u64, wanted: u64) -> Option<String> {
    let (mut text, mut position) = (String::new(), end);
    while unaided < wanted && position < wanted {
        let bits = (8 - position % 8).min(wanted - position);
        text += &format!("    unsigned char : {bits};\n");
        position += bits;
        if position - end > WIDEST_GAP {
            return None;
        }
    }
    Some(text)
}

fn widest(members: &[Member]) -> u64 {
    members.iter().fold(8, |most, m| most.max(m.alignment))
}

fn is_packed(members: &[Member], size: u64) -> bool {
    members.iter().any(Member::is_misplaced) || !size.is_multiple_of(widest(members))
}

fn members(printer: &mut Printer, node: &Node<'_>, depth: usize) -> Option<Vec<Member>> {
    let metadata = printer.metadata;
    let member = |id: Option<u32>| {
        let member = metadata.node(id?)?;
        let natural = alignment(printer, member.reference("baseType")?, depth)?;
        Some(Member {
            offset: member.number("offset").unwrap_or(0),
            size: member.number("size").unwrap_or(0),
            alignment: member.number("align").unwrap_or(natural).max(8),
            is_bit_field: member.has_flag("DIFlagBitField"),
        })
    };
    let ids = metadata.list(node, "elements");
    ids.into_iter().map(member).collect()
}

fn alignment(printer: &mut Printer, id: u32, depth: usize) -> Option<u64> {
    printer.steps += 1;
    let (_, node) = printer.underlying(id)?;
    match node.word("tag") {
        _ if depth >= MAX_NESTING || printer.steps > super::MAX_STEPS => None,
        _ if node.number("align").is_some() => node.number("align"),
        Some("DW_TAG_array_type") if !node.has_flag("DIFlagVector") => {
            alignment(printer, node.reference("baseType")?, depth + 1)
        }
        Some("DW_TAG_structure_type" | "DW_TAG_union_type") => {
            let members = members(printer, &node, depth + 1)?;
            let is_packed = is_packed(&members, node.number("size").unwrap_or(0));
            Some(if is_packed { 8 } else { widest(&members) })
        }
        _ => node.number("size"),
    }
}
