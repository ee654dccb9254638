//! Which instruction does which of LLVM's operations. The validator's table says what each
//! instruction means, and tests compare that with the processor.

use iced_x86::Mnemonic::{self, *};

use crate::features::Feature::{self, Avx2, Sse2, Sse41, Sse42, Ssse3};
use crate::features::Features;

/// A generic operation on vectors, the bytes in its lanes, and the instruction with its extension.
#[rustfmt::skip]
const LANEWISE: &[(&str, usize, Mnemonic, Feature)] = &[
    ("add", 1, Paddb, Sse2), ("add", 2, Paddw, Sse2), ("add", 4, Paddd, Sse2), ("add", 8, Paddq, Sse2),
    ("sub", 1, Psubb, Sse2), ("sub", 2, Psubw, Sse2), ("sub", 4, Psubd, Sse2), ("sub", 8, Psubq, Sse2),
    ("mul", 2, Pmullw, Sse2), ("mul", 4, Pmulld, Sse41),
    ("shl", 4, Vpsllvd, Avx2), ("shl", 8, Vpsllvq, Avx2), ("lshr", 4, Vpsrlvd, Avx2), ("lshr", 8, Vpsrlvq, Avx2),
    ("ashr", 4, Vpsravd, Avx2),
    ("eq", 1, Pcmpeqb, Sse2), ("eq", 2, Pcmpeqw, Sse2), ("eq", 4, Pcmpeqd, Sse2), ("eq", 8, Pcmpeqq, Sse41),
    ("sgt", 1, Pcmpgtb, Sse2), ("sgt", 2, Pcmpgtw, Sse2), ("sgt", 4, Pcmpgtd, Sse2), ("sgt", 8, Pcmpgtq, Sse42),
    ("smin", 1, Pminsb, Sse41), ("smin", 2, Pminsw, Sse2), ("smin", 4, Pminsd, Sse41),
    ("smax", 1, Pmaxsb, Sse41), ("smax", 2, Pmaxsw, Sse2), ("smax", 4, Pmaxsd, Sse41),
    ("umin", 1, Pminub, Sse2), ("umin", 2, Pminuw, Sse41), ("umin", 4, Pminud, Sse41),
    ("umax", 1, Pmaxub, Sse2), ("umax", 2, Pmaxuw, Sse41), ("umax", 4, Pmaxud, Sse41),
    ("abs", 1, Pabsb, Ssse3), ("abs", 2, Pabsw, Ssse3), ("abs", 4, Pabsd, Ssse3),
    ("sadd.sat", 1, Paddsb, Sse2), ("sadd.sat", 2, Paddsw, Sse2), ("uadd.sat", 1, Paddusb, Sse2), ("uadd.sat", 2, Paddusw, Sse2),
    ("ssub.sat", 1, Psubsb, Sse2), ("ssub.sat", 2, Psubsw, Sse2), ("usub.sat", 1, Psubusb, Sse2), ("usub.sat", 2, Psubusw, Sse2),
];

pub fn lanewise(name: &str, lane: usize, features: Features) -> Option<Mnemonic> {
    let row = LANEWISE
        .iter()
        .find(|row| (row.0, row.1) == (name, lane) && features.has(row.3));
    row.map(|row| row.2)
}

/// The instruction that extends lanes of so many bytes with their signs.
pub fn sign_extension(from: usize, to: usize, features: Features) -> Option<Mnemonic> {
    let rows = [
        (1, 2, Pmovsxbw),
        (1, 4, Pmovsxbd),
        (1, 8, Pmovsxbq),
        (2, 4, Pmovsxwd),
        (2, 8, Pmovsxwq),
        (4, 8, Pmovsxdq),
    ];
    rows.iter()
        .find(|row| (row.0, row.1) == (from, to) && features.has(Sse41))
        .map(|row| row.2)
}

/// How an intrinsic's arguments become an instruction's operands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operands {
    /// In order.
    Plain,
    /// In order, and the last is a constant byte.
    Immediate,
    /// The last is a word, which the instruction takes in a vector.
    Count,
    /// In the opposite order.
    Reversed,
}

use Operands::{Count, Immediate, Plain, Reversed};

/// The name of an intrinsic, without `llvm.x86.`, its extension and its width.
#[rustfmt::skip]
const INTRINSICS: &[(&str, Mnemonic, Operands)] = &[
    ("pavg.b", Pavgb, Plain), ("pavg.w", Pavgw, Plain), ("psad.bw", Psadbw, Plain), ("mpsadbw", Mpsadbw, Immediate),
    ("pmulh.w", Pmulhw, Plain), ("pmulhu.w", Pmulhuw, Plain), ("pmul.hr.sw", Pmulhrsw, Plain),
    ("pmadd.wd", Pmaddwd, Plain), ("pmadd.ub.sw", Pmaddubsw, Plain), ("phminposuw", Phminposuw, Plain),
    ("phadd.w", Phaddw, Plain), ("phadd.d", Phaddd, Plain), ("phadd.sw", Phaddsw, Plain),
    ("phsub.w", Phsubw, Plain), ("phsub.d", Phsubd, Plain), ("phsub.sw", Phsubsw, Plain),
    ("psign.b", Psignb, Plain), ("psign.w", Psignw, Plain), ("psign.d", Psignd, Plain),
    ("packsswb", Packsswb, Plain), ("packssdw", Packssdw, Plain), ("packuswb", Packuswb, Plain), ("packusdw", Packusdw, Plain),
    ("psll.w", Psllw, Plain), ("psll.d", Pslld, Plain), ("psll.q", Psllq, Plain), ("psra.w", Psraw, Plain),
    ("psrl.w", Psrlw, Plain), ("psrl.d", Psrld, Plain), ("psrl.q", Psrlq, Plain), ("psra.d", Psrad, Plain),
    ("pslli.w", Psllw, Count), ("pslli.d", Pslld, Count), ("pslli.q", Psllq, Count), ("psrai.w", Psraw, Count),
    ("psrli.w", Psrlw, Count), ("psrli.d", Psrld, Count), ("psrli.q", Psrlq, Count), ("psrai.d", Psrad, Count),
    ("psllv.d", Vpsllvd, Plain), ("psllv.q", Vpsllvq, Plain), ("psrlv.d", Vpsrlvd, Plain), ("psrlv.q", Vpsrlvq, Plain),
    ("psrav.d", Vpsravd, Plain),
    ("pshuf.b", Pshufb, Plain), ("permd", Vpermd, Reversed), ("permps", Vpermd, Reversed), ("pblendvb", Pblendvb, Plain),
    ("pmovmskb", Pmovmskb, Plain),
    ("aesenc", Aesenc, Plain), ("aesenclast", Aesenclast, Plain), ("aesdec", Aesdec, Plain), ("aesdeclast", Aesdeclast, Plain),
    ("aesimc", Aesimc, Plain), ("aeskeygenassist", Aeskeygenassist, Immediate), ("pclmulqdq", Pclmulqdq, Immediate),
    ("sha1msg1", Sha1msg1, Plain), ("sha1msg2", Sha1msg2, Plain), ("sha1nexte", Sha1nexte, Plain), ("sha1rnds4", Sha1rnds4, Immediate),
    ("sha256msg1", Sha256msg1, Plain), ("sha256msg2", Sha256msg2, Plain), ("sha256rnds2", Sha256rnds2, Plain),
    ("crc32.32.8", Crc32, Plain), ("crc32.32.16", Crc32, Plain), ("crc32.32.32", Crc32, Plain), ("crc32.64.64", Crc32, Plain),
    ("pdep.32", Pdep, Plain), ("pdep.64", Pdep, Plain), ("pext.32", Pext, Plain), ("pext.64", Pext, Plain),
    ("bzhi.32", Bzhi, Plain), ("bzhi.64", Bzhi, Plain), ("bextr.32", Bextr, Plain), ("bextr.64", Bextr, Plain),
];

const EXTENSIONS: [&str; 10] = [
    "sse.", "sse2.", "sse3.", "ssse3.", "sse41.", "sse42.", "avx.", "avx2.", "aesni.", "bmi.",
];

/// The name as the table has it, given what follows `llvm.x86.`.
pub fn stem(name: &str) -> &str {
    let name = EXTENSIONS
        .iter()
        .find_map(|extension| name.strip_prefix(extension))
        .unwrap_or(name);
    [".128", ".256"]
        .iter()
        .find_map(|width| name.strip_suffix(width))
        .unwrap_or(name)
}

pub fn intrinsic(stem: &str) -> Option<(Mnemonic, Operands)> {
    INTRINSICS
        .iter()
        .find(|row| row.0 == stem)
        .map(|row| (row.1, row.2))
}
