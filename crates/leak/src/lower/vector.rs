//! Vector instructions that move whole 64-bit lanes, or compute each lane from a few others.
//!
//! Compilers copy pointers and clear counters through vector registers, so moves are exact. A lane
//! that an instruction computes depends only on the lanes named here.

use iced_x86::{EncodingKind, Mnemonic, OpKind, Register};
use kernel::leak_language::{Expression, Operator};

use super::Lowering;
use super::build::*;

type Lanes = Vec<Expression>;

/// Those that give a constant when both sources are one register.
fn with_itself(mnemonic: Mnemonic) -> Option<u64> {
    use Mnemonic::*;
    match mnemonic {
        Pxor | Vpxor | Vpxord | Vpxorq | Xorps | Vxorps | Xorpd | Vxorpd | Pandn | Vpandn
        | Vpandnd | Vpandnq | Andnps | Vandnps | Andnpd | Vandnpd => Some(0),
        Psubb | Psubw | Psubd | Psubq | Vpsubb | Vpsubw | Vpsubd | Vpsubq | Kxorb | Kxorw
        | Kxord | Kxorq => Some(0),
        Pcmpgtb | Pcmpgtw | Pcmpgtd | Pcmpgtq | Vpcmpgtb | Vpcmpgtw | Vpcmpgtd | Vpcmpgtq => {
            Some(0)
        }
        Pcmpeqb | Pcmpeqw | Pcmpeqd | Pcmpeqq | Vpcmpeqb | Vpcmpeqw | Vpcmpeqd | Vpcmpeqq
        | Kxnorq => Some(u64::MAX),
        Kxnorb => Some(ones(8)),
        Kxnorw => Some(ones(16)),
        Kxnord => Some(ones(32)),
        _ => None,
    }
}

/// Those whose every lane is a function of the same lane of their last two operands.
fn is_lanewise(mnemonic: Mnemonic) -> bool {
    use Mnemonic::*;
    let integer = matches!(
        mnemonic,
        Paddb
            | Paddw
            | Paddd
            | Vpaddb
            | Vpaddw
            | Vpaddd
            | Pmullw
            | Pmulld
            | Pmuludq
            | Pmulhw
            | Pmulhuw
            | Vpmullw
            | Vpmulld
            | Vpmuludq
            | Vpmulhw
            | Vpmulhuw
    );
    let bitwise = matches!(
        mnemonic,
        Pand | Vpand | Vpandd | Vpandq | Andps | Vandps | Por | Vpor | Vpord | Vporq | Orps | Vorps
    );
    integer || bitwise || with_itself(mnemonic).is_some()
}

impl Lowering<'_> {
    /// Translates the instruction if it is one of these.
    pub(super) fn vector(&mut self) -> bool {
        use Mnemonic::*;
        let instruction = self.instruction;
        let (mnemonic, target) = (instruction.mnemonic(), instruction.op0_register());
        if matches!(mnemonic, Vzeroupper | Vzeroall) {
            for (number, index) in
                (0..16).flat_map(|number| (0..self.code.lanes()).map(move |index| (number, index)))
            {
                if index >= 2 || mnemonic == Vzeroall {
                    self.body
                        .assign(lane(Register::XMM0 + number as u32, index), lit(0));
                }
            }
            return true;
        }
        let has_mmx =
            (0..instruction.op_count()).any(|operand| instruction.op_register(operand).is_mm());
        let masked = instruction.op_mask() != Register::None;
        if instruction.op_count() < 2
            || instruction.is_broadcast()
            || masked && !target.is_vector_register()
            || has_mmx && !matches!(mnemonic, Movq | Movd | Pxor)
        {
            return false;
        }
        let Some(mut lanes) = self.result() else {
            return false;
        };
        if masked {
            let mask = var(lane(instruction.op_mask(), 0));
            for (index, new) in lanes.iter_mut().enumerate() {
                let old = if instruction.zeroing_masking() {
                    lit(0)
                } else {
                    var(lane(target, index))
                };
                *new = self.body.mix(&[mask.clone(), old, new.clone()]);
            }
        }
        self.write_lanes(lanes);
        true
    }

    fn lanes(&mut self, operand: u32) -> Lanes {
        if self.instruction.op_kind(operand) == OpKind::Register {
            return self.words(self.instruction.op_register(operand));
        }
        let address = self.address();
        self.load_words(&address, self.bits(operand) / 8)
    }

    /// The lanes of the first operand afterwards. Those of a register that are left out are zero.
    fn result(&mut self) -> Option<Lanes> {
        use Mnemonic::*;
        let instruction = self.instruction;
        let (mnemonic, count) = (instruction.mnemonic(), (self.bits(0) as usize).div_ceil(64));
        let immediate = instruction
            .try_immediate(instruction.op_count() - 1)
            .ok()
            .map(|value| value as usize);
        let last = instruction.op_count() - 1 - u32::from(immediate.is_some());
        let (stores, loads) = (
            instruction.op0_kind() == OpKind::Memory,
            instruction.op_kind(last) == OpKind::Memory,
        );
        let same = last > 0
            && !loads
            && instruction.op_register(last) == instruction.op_register(last - 1);
        let to_mask = instruction.op0_register().is_k() && !instruction.op1_register().is_k();
        let choice = immediate.unwrap_or(0);
        Some(match mnemonic {
            _ if to_mask && !matches!(mnemonic, Kmovb | Kmovw | Kmovd | Kmovq) => return None,
            _ if same && with_itself(mnemonic).is_some() => {
                vec![lit(with_itself(mnemonic)?); count]
            }
            Vpternlogd | Vpternlogq if choice == 0xff && !loads => vec![lit(u64::MAX); count],
            Movdqa | Movdqu | Movaps | Movups | Movapd | Movupd | Lddqu | Movntdq | Movntdqa
            | Movntps | Vmovdqa | Vmovdqu | Vmovaps | Vmovups | Vmovapd | Vmovupd | Vlddqu
            | Vmovntdq | Vmovntdqa | Vmovntps => self.lanes(1),
            Vmovdqa32 | Vmovdqa64 | Vmovdqu8 | Vmovdqu16 | Vmovdqu32 | Vmovdqu64 => self.lanes(1),
            Movq | Vmovq | Kmovq => vec![self.lanes(1).remove(0)],
            Movsd | Vmovsd | Movss | Vmovss if instruction.op_mask() != Register::None => {
                return None;
            }
            Movsd | Vmovsd if loads || stores => vec![self.lanes(1).remove(0)],
            Movss | Vmovss if loads || stores => vec![low(32, self.lanes(1).remove(0))],
            Movd | Vmovd | Kmovd => vec![low(32, self.lanes(1).remove(0))],
            Kmovw => vec![low(16, self.lanes(1).remove(0))],
            Kmovb => vec![low(8, self.lanes(1).remove(0))],
            Movlps | Movlpd | Vmovlps | Vmovlpd if stores => vec![self.lanes(1).remove(0)],
            Movhps | Movhpd | Vmovhps | Vmovhpd if stores => vec![self.lanes(1).remove(1)],
            Movsd | Vmovsd | Movlps | Movlpd | Vmovlps | Vmovlpd => {
                vec![self.lanes(last).remove(0), self.lanes(last - 1).remove(1)]
            }
            Movhps | Movhpd | Vmovhps | Vmovhpd | Movlhps | Vmovlhps => {
                vec![self.lanes(last - 1).remove(0), self.lanes(last).remove(0)]
            }
            Movhlps | Vmovhlps => vec![self.lanes(last).remove(1), self.lanes(last - 1).remove(1)],
            Movss | Vmovss => {
                let (old, new) = (self.lanes(last - 1), self.lanes(last).remove(0));
                vec![merge(32, old[0].clone(), new), old[1].clone()]
            }
            Punpcklqdq | Vpunpcklqdq | Unpcklpd | Vunpcklpd => self.interleave(last, |_| 0),
            Punpckhqdq | Vpunpckhqdq | Unpckhpd | Vunpckhpd => self.interleave(last, |_| 1),
            Shufpd | Vshufpd => self.interleave(last, |index| choice >> index & 1),
            Movddup | Vmovddup => {
                let source = self.lanes(1);
                (0..count).map(|index| source[index & !1].clone()).collect()
            }
            Vpbroadcastq | Vbroadcastsd => vec![self.lanes(1).remove(0); count],
            Vpbroadcastb | Vpbroadcastw | Vpbroadcastd | Vbroadcastss => {
                let element = [low(
                    if mnemonic == Vpbroadcastb {
                        8
                    } else if mnemonic == Vpbroadcastw {
                        16
                    } else {
                        32
                    },
                    self.lanes(1).remove(0),
                )];
                vec![self.body.mix(&element); count]
            }
            Vbroadcasti128 | Vbroadcastf128 | Vbroadcasti32x4 | Vbroadcasti64x2 => {
                self.lanes(1).into_iter().cycle().take(count).collect()
            }
            Vextracti128 | Vextractf128 | Vextracti32x4 | Vextracti64x2 | Vextracti64x4
            | Vextracti32x8 => {
                let source = self.lanes(1);
                source[choice * count % source.len()..][..count].to_vec()
            }
            Vinserti128 | Vinsertf128 | Vinserti32x4 | Vinserti64x2 | Vinserti64x4
            | Vinserti32x8 => {
                let (mut whole, part) = (self.lanes(1), self.lanes(2));
                whole[choice * part.len() % count..][..part.len()].clone_from_slice(&part);
                whole
            }
            Vperm2i128 | Vperm2f128 => {
                let both = [self.lanes(1), self.lanes(2)].concat();
                let pick = |index: usize, field: usize| {
                    if field & 8 != 0 {
                        lit(0)
                    } else {
                        both[2 * (field & 3) + index % 2].clone()
                    }
                };
                (0..4)
                    .map(|index| pick(index, choice >> (index / 2 * 4)))
                    .collect()
            }
            Vpermq | Vpermpd if immediate.is_some() => {
                let source = self.lanes(1);
                (0..count)
                    .map(|index| source[index & !3 | choice >> (index % 4 * 2) & 3].clone())
                    .collect()
            }
            Pshufd | Vpshufd => self.shuffle(1, 1, choice),
            Shufps | Vshufps => self.shuffle(last - 1, last, choice),
            Pextrb | Vpextrb => self.extract(8, choice),
            Pextrw | Vpextrw => self.extract(16, choice),
            Pextrd | Vpextrd | Extractps | Vextractps => self.extract(32, choice),
            Pextrq | Vpextrq => self.extract(64, choice),
            Pinsrb | Vpinsrb => self.insert(last, 8, choice),
            Pinsrw | Vpinsrw => self.insert(last, 16, choice),
            Pinsrd | Vpinsrd => self.insert(last, 32, choice),
            Pinsrq | Vpinsrq => self.insert(last, 64, choice),
            Psrldq | Vpsrldq | Pslldq | Vpslldq if choice == 8 => {
                let (source, kept) = (
                    self.lanes(last),
                    usize::from(matches!(mnemonic, Pslldq | Vpslldq)),
                );
                (0..count)
                    .map(|index| {
                        if index % 2 == kept {
                            source[index ^ 1].clone()
                        } else {
                            lit(0)
                        }
                    })
                    .collect()
            }
            Psllw | Pslld | Psllq | Psrlw | Psrld | Psrlq | Psraw | Psrad | Vpsllw | Vpslld
            | Vpsllq | Vpsrlw | Vpsrld | Vpsrlq | Vpsraw | Vpsrad
                if immediate.is_some() =>
            {
                self.lanes(last)
                    .into_iter()
                    .map(|source| self.body.mix(&[source]))
                    .collect()
            }
            Paddq | Vpaddq => self.lanewise(last, |_, a, b| add(a, b)),
            Psubq | Vpsubq => self.lanewise(last, |_, a, b| sub(a, b)),
            Pxor | Vpxor | Xorps | Vxorps => {
                self.lanewise(last, |_, a, b| binary(Operator::Xor, a, b))
            }
            _ if is_lanewise(mnemonic) => self.lanewise(last, |this, a, b| this.body.mix(&[a, b])),
            _ => return None,
        })
    }

    fn lanewise(
        &mut self,
        last: u32,
        combine: impl Fn(&mut Self, Expression, Expression) -> Expression,
    ) -> Lanes {
        let pairs = self.lanes(last - 1).into_iter().zip(self.lanes(last));
        pairs.map(|(a, b)| combine(self, a, b)).collect()
    }

    /// In each pair of lanes, one of the first source's and then one of the second's.
    fn interleave(&mut self, last: u32, half: impl Fn(usize) -> usize) -> Lanes {
        let sources = [self.lanes(last - 1), self.lanes(last)];
        (0..sources[0].len())
            .map(|index| sources[index % 2][index & !1 | half(index)].clone())
            .collect()
    }

    /// In each pair of lanes, two 32-bit elements of one source and then two of the other.
    fn shuffle(&mut self, first: u32, second: u32, choice: usize) -> Lanes {
        let sources = [self.lanes(first), self.lanes(second)];
        let lane = |index: usize| {
            let [lower, upper] = [0, 2].map(|shift| choice >> (index % 2 * 4 + shift) & 3);
            let word = |element: usize| sources[index % 2][index & !1 | (element / 2)].clone();
            if lower % 2 == 0 && upper == lower + 1 {
                return word(lower);
            }
            let element = |element: usize| {
                if element.is_multiple_of(2) {
                    low(32, word(element))
                } else {
                    shr(word(element), 32)
                }
            };
            merge(32, scaled(element(upper), 1 << 32), element(lower))
        };
        (0..sources[0].len()).map(lane).collect()
    }

    fn extract(&mut self, bits: u32, choice: usize) -> Lanes {
        let position = choice as u32 * bits % 128;
        let word = self.lanes(1).remove(position as usize / 64);
        vec![shr(low(position % 64 + bits, word), position % 64)]
    }

    fn insert(&mut self, last: u32, bits: u32, choice: usize) -> Lanes {
        let (position, mut lanes) = (choice as u32 * bits % 128, self.lanes(last - 1));
        let (new, start) = (self.lanes(last).remove(0), position % 64);
        let old = &mut lanes[position as usize / 64];
        let part = if start == 0 {
            new
        } else {
            merge(start, scaled(low(bits, new), 1 << start), old.clone())
        };
        *old = if start + bits == 64 {
            part
        } else {
            merge(start + bits, old.clone(), part)
        };
        lanes
    }

    fn write_lanes(&mut self, mut lanes: Lanes) {
        let target = self.instruction.op0_register();
        if self.instruction.op0_kind() == OpKind::Memory {
            let (address, size) = (self.address(), self.bits(0) / 8);
            for (start, value) in (0..size).step_by(8).zip(lanes) {
                self.body.store(
                    (size - start).min(8),
                    offset(address.clone(), start.into()),
                    value,
                );
            }
            return;
        }
        if target.is_gpr() {
            return self.write_register(target, lanes.remove(0));
        }
        // A lane that reads an earlier lane of the target is computed before that is written.
        for (index, value) in lanes.iter_mut().enumerate() {
            if (0..index).any(|earlier| mentions(value, lane(target, earlier))) {
                *value = self.body.keep(value.clone());
            }
        }
        let clears =
            target.is_vector_register() && self.instruction.encoding() != EncodingKind::Legacy;
        lanes.resize(
            if clears {
                self.code.lanes()
            } else {
                target.size() / 8
            },
            lit(0),
        );
        for (index, value) in lanes.into_iter().enumerate() {
            self.body.assign(lane(target, index), value);
        }
    }
}
