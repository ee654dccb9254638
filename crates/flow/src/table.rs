//! The instruction table: what each vector and bit-counting instruction computes. It is trusted,
//! and every row is tested against the processor.
//!
//! A source's intrinsic and the instruction in the code get their meaning from the same row. A
//! row that is [`Row::Opaque`] says only that the result is a function of the operands.

use iced_x86::Mnemonic as M;

use crate::{Expr, Lane, Logic, Op};

/// What an instruction does with its sources. Numbers are sizes of lanes, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is named after its instructions")]
pub enum Row {
    /// An unknown function of so many sources, and of the immediate if there is one.
    Opaque(usize),
    /// The same, where the result is a general register of 4 bytes.
    OpaqueMask,
    Lanes(Lane, usize),
    Bitwise(Logic),
    AndNot,
    /// The products of the low halves of 64-bit lanes.
    MulHalves,
    /// By an immediate. By a register, it is opaque.
    Shift(Lane, usize),
    ShiftBytes(Lane),
    Unpack(usize, Half),
    Blend(usize),
    /// Four lanes, from an offset in each 128 bits, are chosen by the immediate.
    Permute(usize, usize),
    ShuffleBytes,
    ShuffleDwords,
    ShuffleQwords,
    Align,
    PermuteQwords,
    PermuteHalves,
    Extend {
        from: usize,
        to: usize,
        signed: bool,
    },
    Broadcast(usize),
}

/// Which half of each 128 bits is unpacked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Half {
    Low,
    High,
}

const fn extend(from: usize, to: usize, signed: bool) -> Row {
    Row::Extend { from, to, signed }
}

/// Each row, with the instructions that it describes. An opaque row is known by the first of them.
/// Legacy SSE forms need a 16-byte memory operand aligned, and VEX forms do not.
#[rustfmt::skip]
pub const ROWS: &[(&[M], Row)] = &[
    (&[M::Pand, M::Vpand, M::Andps, M::Vandps], Row::Bitwise(Logic::And)),
    (&[M::Por, M::Vpor, M::Orps, M::Vorps], Row::Bitwise(Logic::Or)),
    (&[M::Pxor, M::Vpxor, M::Xorps, M::Vxorps], Row::Bitwise(Logic::Xor)),
    (&[M::Pandn, M::Vpandn, M::Andnps, M::Vandnps], Row::AndNot),
    (&[M::Pmuludq, M::Vpmuludq], Row::MulHalves),
    (&[M::Paddb, M::Vpaddb], Row::Lanes(Lane::Add, 1)),
    (&[M::Psubb, M::Vpsubb], Row::Lanes(Lane::Sub, 1)),
    (&[M::Pcmpeqb, M::Vpcmpeqb], Row::Lanes(Lane::Equal, 1)),
    (&[M::Pcmpgtb, M::Vpcmpgtb], Row::Lanes(Lane::Greater, 1)),
    (&[M::Vpbroadcastb], Row::Broadcast(1)),
    (&[M::Paddw, M::Vpaddw], Row::Lanes(Lane::Add, 2)),
    (&[M::Psubw, M::Vpsubw], Row::Lanes(Lane::Sub, 2)),
    (&[M::Pcmpeqw, M::Vpcmpeqw], Row::Lanes(Lane::Equal, 2)),
    (&[M::Pcmpgtw, M::Vpcmpgtw], Row::Lanes(Lane::Greater, 2)),
    (&[M::Vpbroadcastw], Row::Broadcast(2)),
    (&[M::Paddd, M::Vpaddd], Row::Lanes(Lane::Add, 4)),
    (&[M::Psubd, M::Vpsubd], Row::Lanes(Lane::Sub, 4)),
    (&[M::Pcmpeqd, M::Vpcmpeqd], Row::Lanes(Lane::Equal, 4)),
    (&[M::Pcmpgtd, M::Vpcmpgtd], Row::Lanes(Lane::Greater, 4)),
    (&[M::Vpbroadcastd], Row::Broadcast(4)),
    (&[M::Paddq, M::Vpaddq], Row::Lanes(Lane::Add, 8)),
    (&[M::Psubq, M::Vpsubq], Row::Lanes(Lane::Sub, 8)),
    (&[M::Pcmpeqq, M::Vpcmpeqq], Row::Lanes(Lane::Equal, 8)),
    (&[M::Pcmpgtq, M::Vpcmpgtq], Row::Lanes(Lane::Greater, 8)),
    (&[M::Vpbroadcastq], Row::Broadcast(8)),
    (&[M::Pmullw, M::Vpmullw], Row::Lanes(Lane::Mul, 2)),
    (&[M::Pmulld, M::Vpmulld], Row::Lanes(Lane::Mul, 4)),
    (&[M::Pmulhuw, M::Vpmulhuw], Row::Lanes(Lane::MulHigh, 2)),
    (&[M::Pmulhw, M::Vpmulhw], Row::Lanes(Lane::MulHighSigned, 2)),
    (&[M::Psllw, M::Vpsllw], Row::Shift(Lane::Shl, 2)),
    (&[M::Psrlw, M::Vpsrlw], Row::Shift(Lane::Shr, 2)),
    (&[M::Psraw, M::Vpsraw], Row::Shift(Lane::Sar, 2)),
    (&[M::Pslld, M::Vpslld], Row::Shift(Lane::Shl, 4)),
    (&[M::Psrld, M::Vpsrld], Row::Shift(Lane::Shr, 4)),
    (&[M::Psrad, M::Vpsrad], Row::Shift(Lane::Sar, 4)),
    (&[M::Psllq, M::Vpsllq], Row::Shift(Lane::Shl, 8)),
    (&[M::Psrlq, M::Vpsrlq], Row::Shift(Lane::Shr, 8)),
    (&[M::Vpsllvd], Row::Lanes(Lane::Shl, 4)),
    (&[M::Vpsrlvd], Row::Lanes(Lane::Shr, 4)),
    (&[M::Vpsllvq], Row::Lanes(Lane::Shl, 8)),
    (&[M::Vpsrlvq], Row::Lanes(Lane::Shr, 8)),
    (&[M::Vpsravd], Row::Lanes(Lane::Sar, 4)),
    (&[M::Pslldq, M::Vpslldq], Row::ShiftBytes(Lane::Shl)),
    (&[M::Psrldq, M::Vpsrldq], Row::ShiftBytes(Lane::Shr)),
    (&[M::Punpcklbw, M::Vpunpcklbw], Row::Unpack(1, Half::Low)),
    (&[M::Punpckhbw, M::Vpunpckhbw], Row::Unpack(1, Half::High)),
    (&[M::Punpcklwd, M::Vpunpcklwd], Row::Unpack(2, Half::Low)),
    (&[M::Punpckhwd, M::Vpunpckhwd], Row::Unpack(2, Half::High)),
    (&[M::Punpckldq, M::Vpunpckldq], Row::Unpack(4, Half::Low)),
    (&[M::Punpckhdq, M::Vpunpckhdq], Row::Unpack(4, Half::High)),
    (&[M::Punpcklqdq, M::Vpunpcklqdq], Row::Unpack(8, Half::Low)),
    (&[M::Punpckhqdq, M::Vpunpckhqdq], Row::Unpack(8, Half::High)),
    (&[M::Pblendw, M::Vpblendw], Row::Blend(2)),
    (&[M::Vpblendd, M::Blendps, M::Vblendps], Row::Blend(4)),
    (&[M::Pshufd, M::Vpshufd], Row::Permute(4, 0)),
    (&[M::Pshuflw, M::Vpshuflw], Row::Permute(2, 0)),
    (&[M::Pshufhw, M::Vpshufhw], Row::Permute(2, 4)),
    (&[M::Pshufb, M::Vpshufb], Row::ShuffleBytes),
    (&[M::Shufps, M::Vshufps], Row::ShuffleDwords),
    (&[M::Shufpd, M::Vshufpd], Row::ShuffleQwords),
    (&[M::Palignr, M::Vpalignr], Row::Align),
    (&[M::Vpermq], Row::PermuteQwords),
    (&[M::Vperm2i128, M::Vperm2f128], Row::PermuteHalves),
    (&[M::Vbroadcasti128, M::Vbroadcastf128], Row::Broadcast(16)),
    (&[M::Pmovzxbw, M::Vpmovzxbw], extend(1, 2, false)),
    (&[M::Pmovsxbw, M::Vpmovsxbw], extend(1, 2, true)),
    (&[M::Pmovzxbd, M::Vpmovzxbd], extend(1, 4, false)),
    (&[M::Pmovsxbd, M::Vpmovsxbd], extend(1, 4, true)),
    (&[M::Pmovzxbq, M::Vpmovzxbq], extend(1, 8, false)),
    (&[M::Pmovsxbq, M::Vpmovsxbq], extend(1, 8, true)),
    (&[M::Pmovzxwd, M::Vpmovzxwd], extend(2, 4, false)),
    (&[M::Pmovsxwd, M::Vpmovsxwd], extend(2, 4, true)),
    (&[M::Pmovzxwq, M::Vpmovzxwq], extend(2, 8, false)),
    (&[M::Pmovsxwq, M::Vpmovsxwq], extend(2, 8, true)),
    (&[M::Pmovzxdq, M::Vpmovzxdq], extend(4, 8, false)),
    (&[M::Pmovsxdq, M::Vpmovsxdq], extend(4, 8, true)),
    (&[M::Paddsb, M::Vpaddsb], Row::Opaque(2)),
    (&[M::Paddsw, M::Vpaddsw], Row::Opaque(2)),
    (&[M::Paddusb, M::Vpaddusb], Row::Opaque(2)),
    (&[M::Paddusw, M::Vpaddusw], Row::Opaque(2)),
    (&[M::Psubsb, M::Vpsubsb], Row::Opaque(2)),
    (&[M::Psubsw, M::Vpsubsw], Row::Opaque(2)),
    (&[M::Psubusb, M::Vpsubusb], Row::Opaque(2)),
    (&[M::Psubusw, M::Vpsubusw], Row::Opaque(2)),
    (&[M::Pavgb, M::Vpavgb], Row::Opaque(2)),
    (&[M::Pavgw, M::Vpavgw], Row::Opaque(2)),
    (&[M::Pmaxsb, M::Vpmaxsb], Row::Opaque(2)),
    (&[M::Pmaxsw, M::Vpmaxsw], Row::Opaque(2)),
    (&[M::Pmaxsd, M::Vpmaxsd], Row::Opaque(2)),
    (&[M::Pmaxub, M::Vpmaxub], Row::Opaque(2)),
    (&[M::Pmaxuw, M::Vpmaxuw], Row::Opaque(2)),
    (&[M::Pmaxud, M::Vpmaxud], Row::Opaque(2)),
    (&[M::Pminsb, M::Vpminsb], Row::Opaque(2)),
    (&[M::Pminsw, M::Vpminsw], Row::Opaque(2)),
    (&[M::Pminsd, M::Vpminsd], Row::Opaque(2)),
    (&[M::Pminub, M::Vpminub], Row::Opaque(2)),
    (&[M::Pminuw, M::Vpminuw], Row::Opaque(2)),
    (&[M::Pminud, M::Vpminud], Row::Opaque(2)),
    (&[M::Pmaddwd, M::Vpmaddwd], Row::Opaque(2)),
    (&[M::Pmaddubsw, M::Vpmaddubsw], Row::Opaque(2)),
    (&[M::Pmulhrsw, M::Vpmulhrsw], Row::Opaque(2)),
    (&[M::Pmuldq, M::Vpmuldq], Row::Opaque(2)),
    (&[M::Psadbw, M::Vpsadbw], Row::Opaque(2)),
    (&[M::Mpsadbw, M::Vmpsadbw], Row::Opaque(2)),
    (&[M::Psignb, M::Vpsignb], Row::Opaque(2)),
    (&[M::Psignw, M::Vpsignw], Row::Opaque(2)),
    (&[M::Psignd, M::Vpsignd], Row::Opaque(2)),
    (&[M::Phaddw, M::Vphaddw], Row::Opaque(2)),
    (&[M::Phaddd, M::Vphaddd], Row::Opaque(2)),
    (&[M::Phaddsw, M::Vphaddsw], Row::Opaque(2)),
    (&[M::Phsubw, M::Vphsubw], Row::Opaque(2)),
    (&[M::Phsubd, M::Vphsubd], Row::Opaque(2)),
    (&[M::Phsubsw, M::Vphsubsw], Row::Opaque(2)),
    (&[M::Packsswb, M::Vpacksswb], Row::Opaque(2)),
    (&[M::Packssdw, M::Vpackssdw], Row::Opaque(2)),
    (&[M::Packuswb, M::Vpackuswb], Row::Opaque(2)),
    (&[M::Packusdw, M::Vpackusdw], Row::Opaque(2)),
    (&[M::Aesenc, M::Vaesenc], Row::Opaque(2)),
    (&[M::Aesenclast, M::Vaesenclast], Row::Opaque(2)),
    (&[M::Aesdec, M::Vaesdec], Row::Opaque(2)),
    (&[M::Aesdeclast, M::Vaesdeclast], Row::Opaque(2)),
    (&[M::Pclmulqdq, M::Vpclmulqdq], Row::Opaque(2)),
    (&[M::Pabsb, M::Vpabsb], Row::Opaque(1)),
    (&[M::Pabsw, M::Vpabsw], Row::Opaque(1)),
    (&[M::Pabsd, M::Vpabsd], Row::Opaque(1)),
    (&[M::Phminposuw, M::Vphminposuw], Row::Opaque(1)),
    (&[M::Aesimc, M::Vaesimc], Row::Opaque(1)),
    (&[M::Aeskeygenassist, M::Vaeskeygenassist], Row::Opaque(1)),
    (&[M::Pblendvb, M::Vpblendvb], Row::Opaque(3)),
    (&[M::Sha256rnds2], Row::Opaque(3)),
    (&[M::Vpermd], Row::Opaque(2)),
    (&[M::Sha256msg1], Row::Opaque(2)),
    (&[M::Sha256msg2], Row::Opaque(2)),
    (&[M::Sha1msg1], Row::Opaque(2)),
    (&[M::Sha1msg2], Row::Opaque(2)),
    (&[M::Sha1nexte], Row::Opaque(2)),
    (&[M::Sha1rnds4], Row::Opaque(2)),
    (&[M::Pdep], Row::Opaque(2)),
    (&[M::Pext], Row::Opaque(2)),
    (&[M::Bzhi], Row::Opaque(2)),
    (&[M::Bextr], Row::Opaque(2)),
    (&[M::Crc32], Row::Opaque(2)),
    (&[M::Popcnt], Row::Opaque(1)),
    (&[M::Lzcnt], Row::Opaque(1)),
    (&[M::Tzcnt], Row::Opaque(1)),
    (&[M::Pmovmskb, M::Vpmovmskb], Row::OpaqueMask),
    (&[M::Movmskps, M::Vmovmskps], Row::OpaqueMask),
    (&[M::Movmskpd, M::Vmovmskpd], Row::OpaqueMask),
];

/// An instruction's row, and the name that the row is known by.
pub fn row(mnemonic: M) -> Option<(M, Row)> {
    let (names, row) = ROWS.iter().find(|(names, _)| names.contains(&mnemonic))?;
    Some((names[0], *row))
}

/// The number of an opaque function. It has room for the immediate and the sizes of the sources.
pub fn opaque_number(name: M, sources: &[Expr], immediate: Option<u8>) -> u64 {
    let immediate = immediate.map_or(256, u64::from);
    let size = |i: usize| sources.get(i).map_or(0, Expr::size) as u64;
    (name as u64) << 40 | size(0) << 28 | size(1) << 16 | immediate
}

/// What an instruction computes from its sources, in Intel's order, where the result is as large
/// as the first of them. `None` unless the table has such an instruction.
pub fn operation(mnemonic: M, sources: &[Expr], immediate: Option<u8>) -> Option<Expr> {
    operation_sized(mnemonic, sources.first()?.size(), sources, immediate)
}

/// The same, for a result of this size.
pub fn operation_sized(
    mnemonic: M,
    size: usize,
    sources: &[Expr],
    immediate: Option<u8>,
) -> Option<Expr> {
    let (name, row) = row(mnemonic)?;
    let opaque = |size| {
        let op = Op::Opaque(opaque_number(name, sources, immediate), size);
        Expr::apply(op, &sources.iter().collect::<Vec<_>>())
    };
    Some(match (row, sources, immediate.map(usize::from)) {
        (Row::Opaque(count), ..) if count == sources.len() => opaque(size),
        (Row::OpaqueMask, [_], None) => opaque(4),
        (Row::Shift(..), [a, count], None) => {
            let sources = [a.clone(), count.resize(8)];
            Expr::apply(
                Op::Opaque(opaque_number(name, &sources, None), size),
                &[a, &sources[1]],
            )
        }
        (Row::Extend { from, to, signed }, [a], None) => {
            let used = a.resize(size / to * from);
            match signed {
                true => used.sign_extend(from, to),
                false => used.resize_lanes(from, to),
            }
        }
        (Row::Broadcast(lane), [a], None) => a.pick_lanes(lane, vec![Some(0); size / lane]),
        (_, [a], Some(immediate)) => of_one(row, a, immediate)?,
        (_, [a, b], None) => of_two(row, a, b)?,
        (_, [a, b], Some(immediate)) => mixed(row, a, b, immediate)?,
        _ => return None,
    })
}

/// Lane `i` of each 128 bits of the result is lane `from(i)` of the same 128 bits of `a` and then
/// `b`. The second argument of `from` counts through the whole result.
fn by_halves(
    a: &Expr,
    b: &Expr,
    lane: usize,
    from: impl Fn(usize, usize) -> Option<usize>,
) -> Expr {
    let (count, half) = (a.size() / lane, 16 / lane);
    let position = |i: usize| {
        let j = from(i % half, i).filter(|&j| j < 2 * half)?;
        Some(j / half * count + i - i % half + j % half)
    };
    a.concat(b).pick_lanes(lane, (0..count).map(position))
}

fn of_one(row: Row, a: &Expr, immediate: usize) -> Option<Expr> {
    let field = |i: usize| immediate >> (2 * i) & 3;
    Some(match row {
        Row::Shift(Lane::Shl, lane) => a.shl(lane, immediate),
        Row::Shift(Lane::Shr, lane) => a.shr(lane, immediate),
        Row::Shift(Lane::Sar, lane) => a.sar(lane, immediate),
        Row::ShiftBytes(Lane::Shl) => a.shl(16, 8 * immediate),
        Row::ShiftBytes(Lane::Shr) => a.shr(16, 8 * immediate),
        Row::Permute(lane, start) => by_halves(a, &Expr::empty(), lane, |i, _| {
            let is_chosen = (start..start + 4).contains(&i);
            Some(if is_chosen {
                start + field(i - start)
            } else {
                i
            })
        }),
        Row::PermuteQwords => a.pick_lanes(8, (0..4).map(|i| Some(field(i)))),
        _ => return None,
    })
}

fn of_two(row: Row, a: &Expr, b: &Expr) -> Option<Expr> {
    let low_halves = |x: &Expr| x.resize_lanes(8, 4).resize_lanes(4, 8);
    Some(match row {
        Row::Lanes(Lane::Equal, _) if a == b => Expr::int(a.size(), -1),
        Row::Lanes(f, lane) => a.lanes(f, lane, b),
        Row::Bitwise(f) => a.bitwise(f, b),
        Row::AndNot => a.complement().bitwise(Logic::And, b),
        Row::MulHalves => low_halves(a).lanes(Lane::Mul, 8, &low_halves(b)),
        Row::ShuffleBytes => Expr::apply(Op::Shuffle(a.size()), &[a, b]),
        Row::Unpack(lane, half) => {
            let start = if half == Half::High { 8 / lane } else { 0 };
            by_halves(a, b, lane, |i, _| Some(i % 2 * (16 / lane) + start + i / 2))
        }
        _ => return None,
    })
}

fn mixed(row: Row, a: &Expr, b: &Expr, immediate: usize) -> Option<Expr> {
    let bit = |i: usize| immediate >> (i % 8) & 1;
    Some(match row {
        Row::Blend(lane) => by_halves(a, b, lane, |i, whole| Some(i + 16 / lane * bit(whole))),
        Row::ShuffleDwords => {
            by_halves(a, b, 4, |i, _| Some(i / 2 * 4 + (immediate >> (2 * i) & 3)))
        }
        Row::ShuffleQwords => by_halves(a, b, 8, |i, whole| Some(2 * i + bit(whole))),
        Row::Align => by_halves(b, a, 1, |i, _| Some(i + immediate)),
        Row::PermuteHalves => {
            let half = |at: usize| (bit(at + 3) == 0).then_some(immediate >> at & 3);
            a.concat(b).pick_lanes(16, [half(0), half(4)])
        }
        _ => return None,
    })
}
