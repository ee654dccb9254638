//! The SSE and AVX instructions.

use iced_x86::{EncodingKind, Mnemonic as M};
use kernel::Int;
use kernel::instruction::{Encoding, Instruction as I, Packed as P, VectorOperand};

use super::operands::Operands;

pub(super) fn translate(operands: Operands) -> Option<I> {
    let is_wide = |index| operands.instruction.op_register(index).is_ymm();
    let encoding = match operands.instruction.encoding() {
        EncodingKind::Legacy => Encoding::Sse,
        _ if (0..operands.count()).any(is_wide) => Encoding::Vex256,
        _ => Encoding::Vex128,
    };
    let form = Form { operands, encoding };
    form.packed().or_else(|| form.movement())
}

#[derive(Clone, Copy)]
struct Form<'a> {
    operands: Operands<'a>,
    encoding: Encoding,
}

impl Form<'_> {
    fn is_legacy(self) -> bool {
        self.encoding == Encoding::Sse
    }

    /// The index of the first source. In legacy SSE it is also the destination.
    fn first(self) -> u32 {
        u32::from(!self.is_legacy())
    }

    fn register(self, index: u32) -> Option<Int> {
        self.operands.vector_register(index)
    }

    fn immediate(self) -> Option<Int> {
        self.operands.immediate(self.operands.count() - 1)
    }

    /// Legacy SSE arithmetic needs its memory operand aligned.
    fn with_sources(self, o: P, a: u32, b: u32) -> Option<I> {
        let (dst, a) = (self.register(0)?, self.register(a)?);
        let b = self.operands.vector(b, self.is_legacy())?;
        Some(I::Packed(o, self.encoding, dst, a, b))
    }

    fn binary(self, o: P) -> Option<I> {
        self.with_sources(o, self.first(), self.first() + 1)
    }

    fn packed(self) -> Option<I> {
        let binary = |o| self.binary(o);
        let unary = |o| self.with_sources(o, 0, 1);
        let shift = |o| self.with_sources(o, 0, self.first());
        let imm = || self.immediate();
        match self.operands.instruction.mnemonic() {
            M::Pxor | M::Vpxor | M::Xorps | M::Vxorps | M::Xorpd | M::Vxorpd => binary(P::PXOR),
            M::Pand | M::Vpand | M::Andps | M::Vandps | M::Andpd | M::Vandpd => binary(P::PAND),
            M::Por | M::Vpor | M::Orps | M::Vorps | M::Orpd | M::Vorpd => binary(P::POR),
            M::Pandn | M::Vpandn | M::Andnps | M::Vandnps | M::Andnpd | M::Vandnpd => {
                binary(P::PANDN)
            }
            M::Paddq | M::Vpaddq => binary(P::PADDQ),
            M::Psubq | M::Vpsubq => binary(P::PSUBQ),
            M::Paddd | M::Vpaddd => binary(P::PADDD),
            M::Psubd | M::Vpsubd => binary(P::PSUBD),
            M::Pmuludq | M::Vpmuludq => binary(P::PMULUDQ),
            M::Pcmpeqd | M::Vpcmpeqd => binary(P::PCMPEQD),
            M::Pcmpeqq | M::Vpcmpeqq => binary(P::PCMPEQQ),
            M::Punpcklqdq | M::Vpunpcklqdq | M::Unpcklpd | M::Vunpcklpd => binary(P::PUNPCKLQDQ),
            M::Punpckhqdq | M::Vpunpckhqdq | M::Unpckhpd | M::Vunpckhpd => binary(P::PUNPCKHQDQ),
            M::Punpckldq | M::Vpunpckldq | M::Unpcklps | M::Vunpcklps => binary(P::PUNPCKLDQ),
            M::Punpckhdq | M::Vpunpckhdq | M::Unpckhps | M::Vunpckhps => binary(P::PUNPCKHDQ),
            M::Movlhps | M::Vmovlhps => binary(P::PUNPCKLQDQ),
            M::Movhlps | M::Vmovhlps => binary(P::MOVHLPS),
            M::Shufpd | M::Vshufpd => binary(P::SHUFPD(imm()?)),
            M::Shufps | M::Vshufps => binary(P::SHUFPS(imm()?)),
            M::Vpblendd | M::Blendps | M::Vblendps => binary(P::PBLENDD(imm()?)),
            M::Palignr | M::Vpalignr => binary(P::PALIGNR(imm()?)),
            M::Pshufd | M::Vpshufd | M::Vpermilps => unary(P::PSHUFD(imm()?)),
            M::Vpermq | M::Vpermpd => unary(P::PERMQ(imm()?)),
            M::Psllq | M::Vpsllq => shift(P::PSLLQ(imm()?)),
            M::Psrlq | M::Vpsrlq => shift(P::PSRLQ(imm()?)),
            M::Pslld | M::Vpslld => shift(P::PSLLD(imm()?)),
            M::Psrld | M::Vpsrld => shift(P::PSRLD(imm()?)),
            M::Psrad | M::Vpsrad => shift(P::PSRAD(imm()?)),
            M::Pslldq | M::Vpslldq => shift(P::PSLLDQ(imm()?)),
            M::Psrldq | M::Vpsrldq => shift(P::PSRLDQ(imm()?)),
            _ => None,
        }
    }

    fn movement(self) -> Option<I> {
        let operands = self.operands;
        let unaligned = |index| operands.vector(index, false);
        let whole = |aligned| {
            let (dst, src) = (operands.vector(0, aligned)?, operands.vector(1, aligned)?);
            Some(I::MOVDQ(self.encoding, dst, src))
        };
        let between_vectors = || self.register(0).is_some() && self.register(1).is_some();
        let imm = || self.immediate();
        match operands.instruction.mnemonic() {
            M::Movdqa | M::Vmovdqa | M::Movaps | M::Vmovaps | M::Movapd | M::Vmovapd => whole(true),
            M::Movdqu | M::Vmovdqu | M::Movups | M::Vmovups | M::Movupd | M::Vmovupd => {
                whole(false)
            }
            M::Movq | M::Vmovq if between_vectors() => self.with_sources(P::MOVQ, 0, 1),
            M::Movsd | M::Vmovsd if between_vectors() => self.binary(P::MOVSD),
            M::Movq | M::Vmovq | M::Movsd | M::Vmovsd => self.lowest(64),
            M::Movd | M::Vmovd | M::Movss | M::Vmovss => self.lowest(32),
            M::Movlps | M::Vmovlps | M::Movlpd | M::Vmovlpd => self.half(0),
            M::Movhps | M::Vmovhps | M::Movhpd | M::Vmovhpd => self.half(1),
            M::Pinsrb | M::Vpinsrb => self.insert(8, imm()?),
            M::Pinsrw | M::Vpinsrw => self.insert(16, imm()?),
            M::Pinsrd | M::Vpinsrd => self.insert(32, imm()?),
            M::Pinsrq | M::Vpinsrq => self.insert(64, imm()?),
            M::Pextrb | M::Vpextrb => self.extract(8, imm()?),
            M::Pextrw | M::Vpextrw => self.extract(16, imm()?),
            M::Pextrd | M::Vpextrd => self.extract(32, imm()?),
            M::Pextrq | M::Vpextrq => self.extract(64, imm()?),
            M::Vpbroadcastq | M::Vbroadcastsd => self.broadcast(unaligned(1)?),
            M::Movddup | M::Vmovddup if self.encoding != Encoding::Vex256 => {
                self.broadcast(unaligned(1)?)
            }
            M::Vinserti128 | M::Vinsertf128 => {
                let (dst, a) = (self.register(0)?, self.register(1)?);
                Some(I::INSERT128(dst, a, unaligned(2)?, imm()?))
            }
            M::Vextracti128 | M::Vextractf128 => {
                Some(I::EXTRACT128(unaligned(0)?, self.register(1)?, imm()?))
            }
            M::Vzeroupper => Some(I::VZEROUPPER),
            _ => None,
        }
    }

    /// A move between the lowest bits of a vector and a general register or memory.
    fn lowest(self, bits: u32) -> Option<I> {
        match self.register(0) {
            Some(dst) => {
                let src = self.operands.scalar(1)?;
                Some(I::MOVD(self.encoding, bits.into(), dst, src))
            }
            None => self.extract(bits, 0.into()),
        }
    }

    fn half(self, lane: u32) -> Option<I> {
        if self.operands.is_memory(0) {
            self.extract(64, lane.into())
        } else {
            self.insert(64, lane.into())
        }
    }

    fn insert(self, bits: u32, index: Int) -> Option<I> {
        let (dst, a) = (self.register(0)?, self.register(self.first())?);
        let src = self.operands.scalar(self.first() + 1)?;
        Some(I::PINSR(self.encoding, bits.into(), dst, a, src, index))
    }

    fn extract(self, bits: u32, index: Int) -> Option<I> {
        let (dst, src) = (self.operands.scalar(0)?, self.register(1)?);
        Some(I::PEXTR(bits.into(), dst, src, index))
    }

    fn broadcast(self, src: VectorOperand) -> Option<I> {
        Some(I::BROADCASTQ(self.encoding, self.register(0)?, src))
    }
}
