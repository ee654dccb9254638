//! Vectors of any length, in the target's registers.
//!
//! An operation that the target has is done register by register. The functions here return `None`
//! for any other, which the caller then does lane by lane.

use iced_x86::Mnemonic;
use llvm::{Binary, Predicate};

use super::builder::{Builder, ones};
use super::number::Number;
use super::table;
use crate::features::Feature;
use crate::program::{Bitwise, Byte, Op, Shift, Var};

/// The lanes lie one after another in the registers. The bytes after the last have no meaning.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Vector {
    pub parts: Vec<Var>,
    /// The bytes in a lane.
    pub lane: usize,
    pub count: usize,
    /// Whether the lanes are single bits, each of which fills its lane.
    pub is_mask: bool,
}

impl Vector {
    pub fn with(&self, parts: Vec<Var>) -> Vector {
        Vector { parts, ..*self }
    }
}

impl Builder {
    /// The size and the count of the registers for so many bytes.
    pub fn vector_layout(&self, bytes: usize) -> (usize, usize) {
        let size = if bytes <= 16 {
            16
        } else {
            self.features.vector_size()
        };
        (size, bytes.div_ceil(size))
    }

    /// Byte `at` of these equal registers or words.
    pub fn byte(&self, parts: &[Var], at: usize) -> Byte {
        let size = self.size(parts[0]);
        (parts[at / size], (at % size) as u8)
    }

    /// The vector whose lanes have these bytes, with zero for `None`.
    pub fn gather(
        &mut self,
        lane: usize,
        count: usize,
        byte: impl Fn(&Builder, usize, usize) -> Option<Byte>,
    ) -> Vector {
        let (size, registers) = self.vector_layout(lane * count);
        let mut bytes: Vec<_> = (0..lane * count)
            .map(|at| byte(self, at / lane, at % lane))
            .collect();
        bytes.resize(size * registers, None);
        let parts = bytes
            .chunks(size)
            .map(|bytes| self.shuffle(bytes.to_vec()))
            .collect();
        Vector {
            parts,
            lane,
            count,
            is_mask: false,
        }
    }

    pub fn splat(&mut self, like: &Vector, value: u64) -> Vector {
        let bytes = value.to_le_bytes()[..like.lane].repeat(self.size(like.parts[0]) / like.lane);
        like.with(vec![self.constant(bytes); like.parts.len()])
    }

    /// The constant that all lanes hold.
    pub fn uniform(&self, a: &Vector) -> Option<u64> {
        let byte = |at| {
            let (part, at) = self.byte(&a.parts, at);
            Some(self.program.bytes(part)?[usize::from(at)])
        };
        let bytes: Vec<u8> = (0..a.lane * a.count).map(byte).collect::<Option<_>>()?;
        let first = bytes[..a.lane]
            .iter()
            .rev()
            .fold(0, |word, &byte| word << 8 | u64::from(byte));
        bytes
            .chunks(a.lane)
            .all(|lane| lane == &bytes[..a.lane])
            .then_some(first)
    }

    /// The word of `size` bytes at `offset`, which is a multiple of it.
    pub fn extract_word(&mut self, parts: &[Var], offset: usize, size: usize) -> Var {
        let (part, at) = self.byte(parts, offset);
        match self.program.bytes(part) {
            Some(bytes) => self.constant(bytes[usize::from(at)..][..size].to_vec()),
            None => self.op(size, Op::Extract(part, at)),
        }
    }

    pub fn lane(&mut self, a: &Vector, index: usize) -> Number {
        let word = Number::of(
            self.extract_word(&a.parts, index * a.lane, a.lane),
            8 * a.lane,
        );
        self.convert(&word, if a.is_mask { 1 } else { word.bits }, false)
    }

    /// The bytes in a lane of so many bits, unless something suggests others for a mask.
    pub fn usual_lane(bits: usize, count: usize) -> usize {
        if bits == 1 {
            (16 / count.next_power_of_two()).clamp(1, 8)
        } else {
            bits / 8
        }
    }

    pub fn vector_of(&mut self, lanes: &[Number]) -> Vector {
        let (lane, is_mask) = (
            Builder::usual_lane(lanes[0].bits, lanes.len()),
            lanes[0].bits == 1,
        );
        let words: Vec<_> = lanes
            .iter()
            .map(|number| self.convert(number, 8 * lane, true).words[0])
            .collect();
        Vector {
            is_mask,
            ..self.gather(lane, lanes.len(), |_, index, at| {
                Some((words[index], at as u8))
            })
        }
    }

    /// Truncates the lanes, or extends them with zeros. A mask stays the same mask.
    pub fn resize_lanes(&mut self, a: &Vector, lane: usize) -> Vector {
        if lane == a.lane {
            return a.clone();
        }
        if lane < a.lane && a.lane <= 4 && !a.is_mask {
            let halved = self.halve_lanes(a);
            return self.resize_lanes(&halved, lane);
        }
        let byte = |this: &Builder, index, at| {
            (at < a.lane || a.is_mask).then(|| this.byte(&a.parts, index * a.lane + at % a.lane))
        };
        Vector {
            is_mask: a.is_mask,
            ..self.gather(lane, a.count, byte)
        }
    }

    /// Truncates lanes of 2 or 4 bytes to half. They are first brought into the range that packing
    /// does not saturate. A pack takes 8 bytes from each operand in turn.
    fn halve_lanes(&mut self, a: &Vector) -> Vector {
        let (mnemonic, in_range) = if a.lane == 2 {
            (Mnemonic::Packuswb, self.with_constant(Bitwise::And, a, 255))
        } else {
            let raised = self.shift_lanes(Shift::Left, a, 16);
            (
                Mnemonic::Packssdw,
                self.shift_lanes(Shift::Signed, &raised, 16),
            )
        };
        let size = self.size(a.parts[0]);
        let pack = |pair: &[Var]| {
            self.op(
                size,
                Op::Instruction(mnemonic, vec![pair[0], pair[pair.len() - 1]], None),
            )
        };
        let packed: Vec<_> = in_range.parts.chunks(2).map(pack).collect();
        self.gather(a.lane / 2, a.count, |_, index, at| {
            let (part, offset) = (index * a.lane / size, index * a.lane % size);
            Some((
                packed[part / 2],
                (offset / 16 * 16 + part % 2 * 8 + offset % 16 / 2 + at) as u8,
            ))
        })
    }

    pub fn sign_extend_lanes(&mut self, a: &Vector, lane: usize) -> Vector {
        if let (Some(mnemonic), (size, 1)) = (
            table::sign_extension(a.lane, lane, self.features),
            self.vector_layout(lane * a.count),
        ) {
            return Vector {
                parts: vec![self.op(size, Op::Instruction(mnemonic, a.parts.clone(), None))],
                lane,
                ..*a
            };
        }
        let signs = self.shift_lanes(Shift::Signed, a, 8 * a.lane - 1);
        self.gather(lane, a.count, |this, index, at| {
            Some(this.byte(
                if at < a.lane { &a.parts } else { &signs.parts },
                index * a.lane + at % a.lane,
            ))
        })
    }

    /// One instruction on each register of the operands.
    pub fn each(
        &mut self,
        mnemonic: Mnemonic,
        operands: &[&Vector],
        immediate: Option<u8>,
    ) -> Vector {
        let part = |at: usize| {
            let sources: Vec<_> = operands.iter().map(|operand| operand.parts[at]).collect();
            self.op(
                self.size(sources[0]),
                Op::Instruction(mnemonic, sources, immediate),
            )
        };
        operands[0].with((0..operands[0].parts.len()).map(part).collect())
    }

    /// The operation of this name, if the target has it.
    pub fn native(&mut self, name: &str, operands: &[&Vector]) -> Option<Vector> {
        let mnemonic = table::lanewise(name, operands[0].lane, self.features)
            .filter(|_| !operands[0].is_mask)?;
        Some(self.each(mnemonic, operands, None))
    }

    pub fn bitwise_lanes(&mut self, kind: Bitwise, a: &Vector, b: &Vector) -> Vector {
        let b = self.resize_lanes(b, a.lane);
        a.with(
            a.parts
                .iter()
                .zip(&b.parts)
                .map(|(&a, &b)| self.bitwise(kind, a, b))
                .collect(),
        )
    }

    fn with_constant(&mut self, kind: Bitwise, a: &Vector, constant: u64) -> Vector {
        let constant = self.splat(a, constant);
        self.bitwise_lanes(kind, a, &constant)
    }

    /// Shifts by fewer bits than a lane has.
    pub fn shift_lanes(&mut self, kind: Shift, a: &Vector, bits: usize) -> Vector {
        let mut shift = |lane, bits| {
            a.with(
                a.parts
                    .iter()
                    .map(|&part| self.shift(kind, lane, part, bits))
                    .collect(),
            )
        };
        match (kind, a.lane) {
            (Shift::Signed, 8) if bits == 63 => {
                let signs = shift(4, 31);
                self.gather(8, a.count, |this, index, at| {
                    Some(this.byte(&signs.parts, 8 * index + 4 + at % 4))
                })
            }
            (Shift::Signed, 1 | 8) => {
                let (shifted, sign) = (
                    self.shift_lanes(Shift::Right, a, bits),
                    1 << (8 * a.lane - 1 - bits),
                );
                let (flipped, sign) = (
                    self.with_constant(Bitwise::Xor, &shifted, sign),
                    self.splat(a, sign),
                );
                self.native("sub", &[&flipped, &sign])
                    .expect("every target subtracts")
            }
            (_, 1) => {
                let shifted = shift(2, bits);
                self.with_constant(
                    Bitwise::And,
                    &shifted,
                    if kind == Shift::Left {
                        255 << bits
                    } else {
                        255 >> bits
                    },
                )
            }
            _ => shift(a.lane, bits),
        }
    }

    /// The products of 64-bit lanes. An operand is narrow if the high halves of its lanes are zero.
    pub fn multiply_quadwords(&mut self, operands: [&Vector; 2], is_narrow: [bool; 2]) -> Vector {
        // The instruction ignores the high halves, so nothing need clear them for it.
        let low_halves = self.splat(operands[0], ones(32)).parts[0];
        let unmasked = |&part: &Var| match *self.program.op(part) {
            Op::Bitwise(Bitwise::And, value, mask) if mask == low_halves => value,
            _ => part,
        };
        let low =
            operands.map(|operand| operand.with(operand.parts.iter().map(unmasked).collect()));
        let mut product = self.each(Mnemonic::Pmuludq, &[&low[0], &low[1]], None);
        for wide in (0..2).filter(|&at| !is_narrow[at]) {
            self.emulated += 1;
            let high = self.shift_lanes(Shift::Right, operands[wide], 32);
            let cross = self.each(Mnemonic::Pmuludq, &[&high, &low[1 - wide]], None);
            let cross = self.shift_lanes(Shift::Left, &cross, 32);
            product = self.each(Mnemonic::Paddq, &[&product, &cross], None);
        }
        product
    }

    /// The products of 32-bit lanes, with SSE2 alone.
    fn multiply_doublewords(&mut self, a: &Vector, b: &Vector) -> Vector {
        let odd = [a, b].map(|operand| {
            operand.with(
                operand
                    .parts
                    .iter()
                    .map(|&part| self.shift(Shift::Right, 8, part, 32))
                    .collect(),
            )
        });
        let products = [[a, b], [&odd[0], &odd[1]]]
            .map(|operands| self.each(Mnemonic::Pmuludq, &operands, None));
        self.gather(4, a.count, |this, index, at| {
            Some(this.byte(&products[index % 2].parts, index / 2 * 8 + at))
        })
    }

    pub fn vector_binary(&mut self, op: Binary, a: &Vector, b: &Vector) -> Option<Vector> {
        let mut shift = |kind, name| match self.uniform(b) {
            Some(bits) => Some(self.shift_lanes(kind, a, bits as usize % (8 * a.lane))),
            None => self.native(name, &[a, b]),
        };
        match op {
            Binary::And => Some(self.bitwise_lanes(Bitwise::And, a, b)),
            Binary::Or => Some(self.bitwise_lanes(Bitwise::Or, a, b)),
            Binary::Xor => Some(self.bitwise_lanes(Bitwise::Xor, a, b)),
            _ if a.is_mask => None,
            Binary::Shl => shift(Shift::Left, "shl"),
            Binary::LShr => shift(Shift::Right, "lshr"),
            Binary::AShr => shift(Shift::Signed, "ashr"),
            Binary::Add => self.native("add", &[a, b]),
            Binary::Sub => self.native("sub", &[a, b]),
            Binary::Mul if a.lane == 8 => Some(self.multiply_quadwords([a, b], [false; 2])),
            Binary::Mul if a.lane == 4 && !self.features.has(Feature::Sse41) => {
                Some(self.multiply_doublewords(a, b))
            }
            Binary::Mul => self.native("mul", &[a, b]),
            Binary::UDiv | Binary::SDiv | Binary::URem | Binary::SRem => None,
        }
    }

    pub fn compare_vectors(
        &mut self,
        predicate: Predicate,
        a: &Vector,
        b: &Vector,
    ) -> Option<Vector> {
        use Predicate::{Eq, Ne, Sge, Sle, Slt, Uge, Ugt, Ule, Ult};
        let bias = u64::from(matches!(predicate, Ult | Ule | Ugt | Uge)) << (8 * a.lane - 1);
        let (a, b) = if matches!(predicate, Slt | Ult | Sge | Uge) {
            (b, a)
        } else {
            (a, b)
        };
        if a.is_mask {
            return None;
        }
        let [a, b] = [a, b].map(|operand| self.with_constant(Bitwise::Xor, operand, bias));
        let mask = self.native(
            if matches!(predicate, Eq | Ne) {
                "eq"
            } else {
                "sgt"
            },
            &[&a, &b],
        )?;
        let negation = if matches!(predicate, Ne | Sle | Ule | Sge | Uge) {
            u64::MAX
        } else {
            0
        };
        Some(Vector {
            is_mask: true,
            ..self.with_constant(Bitwise::Xor, &mask, negation)
        })
    }

    pub fn select_lanes(&mut self, mask: &Vector, yes: &Vector, no: &Vector) -> Vector {
        let (mask, no) = (
            self.resize_lanes(mask, yes.lane),
            self.resize_lanes(no, yes.lane),
        );
        let others = self.with_constant(Bitwise::Xor, &mask, u64::MAX);
        let (yes, no) = (
            self.bitwise_lanes(Bitwise::And, yes, &mask),
            self.bitwise_lanes(Bitwise::And, &no, &others),
        );
        self.bitwise_lanes(Bitwise::Or, &yes, &no)
    }

    /// A number with a bit for each lane of a mask.
    pub fn mask_bits(&mut self, mask: &Vector) -> Number {
        let bytes = self.resize_lanes(mask, 1);
        let mut all = self.number(mask.count, &[]);
        for (index, &part) in bytes.parts.iter().enumerate() {
            let signs = Number::of(
                self.op(4, Op::Instruction(Mnemonic::Pmovmskb, vec![part], None)),
                32,
            );
            let signs = self.convert(&signs, mask.count, false);
            let signs = self.shift_number(Shift::Left, &signs, index * self.size(part));
            all = self
                .number_binary(Binary::Or, &all, &signs)
                .expect("it is no division");
        }
        all
    }
}
