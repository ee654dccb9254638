//! The moves of vectors, and the instructions of the [table](crate::table).

use iced_x86::{Instruction, Mnemonic as M, OpKind, Register};

use super::builder::{Builder, register};
use crate::Expr;
use crate::table::{self, Row};

pub(super) fn is_described(instruction: &Instruction) -> bool {
    let is_vector = |i| {
        instruction.op_kind(i) == OpKind::Register
            && instruction.op_register(i).is_vector_register()
    };
    (0..instruction.op_count()).any(is_vector)
        || instruction.mnemonic() == M::Vzeroupper
        || table::row(instruction.mnemonic()).is_some()
}

pub(super) fn describe(b: &mut Builder) -> Option<()> {
    let count = b.instruction.op_count();
    let immediate = count.checked_sub(1).and_then(|last| b.immediate(last));
    let lane = |b: &mut Builder, size: usize| {
        let vector = b.read(1)?;
        Some(vector.slice(size * immediate? as usize % vector.size(), size))
    };
    let insert = |b: &mut Builder, size: usize| {
        let (vector, part) = (b.read(count - 3)?, b.read(count - 2)?);
        Some(vector.insert(
            size * immediate? as usize % vector.size(),
            &part.resize(size),
        ))
    };
    let result = match b.instruction.mnemonic() {
        M::Vzeroupper => {
            let upper = (0..16).flat_map(|vector| [18 + 4 * vector, 19 + 4 * vector]);
            upper.for_each(|lane| b.set_lane(lane, &Expr::empty()));
            return Some(());
        }
        M::Movdqa | M::Vmovdqa | M::Movaps | M::Vmovaps => {
            let value = b.read_aligned(1, b.size(1))?;
            return b.write_aligned(0, &value, value.size());
        }
        M::Movdqu | M::Vmovdqu | M::Movups | M::Vmovups => b.read(1)?,
        M::Movd | M::Vmovd => b.read(1)?.resize(4),
        M::Movq | M::Vmovq => b.read(1)?.resize(8),
        M::Pextrb | M::Vpextrb => lane(b, 1)?,
        M::Pextrw | M::Vpextrw => lane(b, 2)?,
        M::Pextrd | M::Vpextrd => lane(b, 4)?,
        M::Pextrq | M::Vpextrq => lane(b, 8)?,
        M::Vextracti128 | M::Vextractf128 => lane(b, 16)?,
        M::Pinsrb | M::Vpinsrb => insert(b, 1)?,
        M::Pinsrw | M::Vpinsrw => insert(b, 2)?,
        M::Pinsrd | M::Vpinsrd => insert(b, 4)?,
        M::Pinsrq | M::Vpinsrq => insert(b, 8)?,
        M::Vinserti128 | M::Vinsertf128 => insert(b, 16)?,
        _ => from_table(b, immediate.map(|byte| byte as u8))?,
    };
    b.write(0, &result)
}

/// The sources are the last operands, so that in a legacy form the destination may be the first.
fn from_table(b: &mut Builder, immediate: Option<u8>) -> Option<Expr> {
    let mnemonic = b.instruction.mnemonic();
    let implicit = matches!(mnemonic, M::Pblendvb | M::Sha256rnds2);
    let arity = match table::row(mnemonic)?.1 {
        Row::Opaque(arity) => arity as u32 - u32::from(implicit),
        Row::Shift(..) if immediate.is_some() => 1,
        Row::OpaqueMask | Row::ShiftBytes(_) | Row::Permute(..) | Row::PermuteQwords => 1,
        Row::Extend { .. } | Row::Broadcast(_) => 1,
        _ => 2,
    };
    let end = b.instruction.op_count() - u32::from(immediate.is_some());
    let mut sources = Vec::new();
    for index in end.checked_sub(arity)?..end {
        let alignment = if b.is_legacy() && b.size(index) == 16 {
            16
        } else {
            1
        };
        sources.push(b.read_aligned(index, alignment)?);
    }
    sources.extend(register(Register::XMM0).filter(|_| implicit));
    table::operation_sized(mnemonic, b.size(0), &sources, immediate)
}
