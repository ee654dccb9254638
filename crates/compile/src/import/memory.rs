//! Loads, stores and copies of any size, as accesses of words and vectors.

use llvm::Type;

use super::Refusal;
use super::builder::Builder;
use super::number::Number;
use super::value::Value;
use crate::program::{Arithmetic, Op, Shift, Statement, Var};

/// The most accesses that stand in for a call of `memcpy`, `memmove` or `memset`.
const MAX_PIECES: usize = 12;

/// An address, and what is promised of it.
#[derive(Clone, Copy)]
pub struct Pointer {
    pub address: Var,
    pub alignment: u64,
    pub volatile: bool,
}

impl Pointer {
    pub fn plain(address: Var) -> Pointer {
        Pointer {
            address,
            alignment: 1,
            volatile: false,
        }
    }
}

/// The offsets and sizes of accesses that cover so many bytes once. Vectors come first.
fn pieces(bytes: usize, widest: usize) -> Vec<(usize, usize)> {
    let (mut pieces, mut offset) = (Vec::new(), 0);
    while offset < bytes {
        let size = widest.min(1 << (bytes - offset).ilog2());
        pieces.push((offset, size));
        offset += size;
    }
    pieces
}

impl Builder {
    /// An address plus a constant, with one addition for all the constants in it.
    pub fn address(&mut self, address: Var, offset: i64) -> Var {
        match *self.program.op(address) {
            Op::Arithmetic(Arithmetic::Add, base, more) => match self.program.word(more) {
                Some(more) => self.address(base, offset.wrapping_add(more as i64)),
                None => self.offset(address, offset),
            },
            _ => self.offset(address, offset),
        }
    }

    fn advance(&mut self, pointer: Pointer, offset: usize) -> Pointer {
        let alignment = 1 << (pointer.alignment | offset as u64 | 32).trailing_zeros();
        Pointer {
            address: self.address(pointer.address, offset as i64),
            alignment,
            ..pointer
        }
    }

    /// Only vector instructions can depend on alignment, so nothing else relies on the promise.
    fn access(&mut self, pointer: Pointer, offset: usize, size: usize) -> (Var, u8) {
        let Pointer {
            address, alignment, ..
        } = self.advance(pointer, offset);
        (address, if size >= 16 && alignment >= 16 { 16 } else { 1 })
    }

    pub fn load_piece(&mut self, pointer: Pointer, offset: usize, size: usize) -> Var {
        let (address, alignment) = self.access(pointer, offset, size);
        self.define(
            size,
            Op::Load {
                address,
                alignment,
                volatile: pointer.volatile,
            },
        )
    }

    pub fn store_piece(&mut self, pointer: Pointer, offset: usize, value: Var) {
        let (address, alignment) = self.access(pointer, offset, self.size(value));
        self.has_volatile_bytes |= pointer.volatile && self.size(value) == 1;
        self.push(Statement::Store {
            address,
            value,
            alignment,
        });
    }

    pub fn load(&mut self, ty: &Type, pointer: Pointer) -> Result<Value, Refusal> {
        let bytes = ty.store_size() as usize;
        Ok(match self.zero(ty)? {
            Value::Number(mut number) => {
                for (offset, size) in pieces(bytes, 8) {
                    let (piece, word) = (
                        self.load_piece(pointer, offset, size),
                        &mut number.words[offset / 8],
                    );
                    let piece = self.resize(piece, self.size(*word));
                    let piece = self.shift(Shift::Left, self.size(piece), piece, offset % 8 * 8);
                    *word = self.bitwise(crate::program::Bitwise::Or, *word, piece);
                }
                Value::Number(self.wrap(number.words, number.bits))
            }
            Value::Vector(vector) if vector.is_mask => {
                let bits = self.load(&Type::Int(vector.count as u32), pointer)?;
                self.bitcast(&bits, ty)?
            }
            Value::Vector(vector) => {
                let mut loaded = Vec::new();
                for (offset, size) in pieces(bytes, self.size(vector.parts[0])) {
                    let piece = self.load_piece(pointer, offset, size);
                    loaded.extend((0..size as u8).map(|at| (piece, at)));
                }
                Value::Vector(self.gather(vector.lane, vector.count, |_, index, at| {
                    Some(loaded[index * vector.lane + at])
                }))
            }
            Value::Aggregate(_) => {
                let members = (0..)
                    .map_while(|index| ty.member(index))
                    .map(|(ty, offset)| {
                        let pointer = self.advance(pointer, offset as usize);
                        self.load(ty, pointer)
                    });
                Value::Aggregate(members.collect::<Result<_, _>>()?)
            }
        })
    }

    pub fn store(&mut self, ty: &Type, value: &Value, pointer: Pointer) {
        let bytes = ty.store_size() as usize;
        match value {
            Value::Number(Number { words, .. }) => {
                for (offset, size) in pieces(bytes, 8) {
                    let word = words[offset / 8];
                    let piece = self.shift(Shift::Right, self.size(word), word, offset % 8 * 8);
                    let piece = self.resize(piece, size);
                    self.store_piece(pointer, offset, piece);
                }
            }
            Value::Vector(mask) if mask.is_mask => {
                let bits = Value::Number(self.mask_bits(mask));
                self.store(&Type::Int(mask.count as u32), &bits, pointer);
            }
            Value::Vector(vector) => {
                for (offset, size) in pieces(bytes, self.size(vector.parts[0])) {
                    let piece = match size {
                        ..16 => self.extract_word(&vector.parts, offset, size),
                        _ => self.shuffle(
                            (offset..offset + size)
                                .map(|at| Some(self.byte(&vector.parts, at)))
                                .collect(),
                        ),
                    };
                    self.store_piece(pointer, offset, piece);
                }
            }
            Value::Aggregate(members) => {
                for (member, (ty, offset)) in members
                    .iter()
                    .zip((0..).map_while(|index| ty.member(index)))
                {
                    let pointer = self.advance(pointer, offset as usize);
                    self.store(ty, member, pointer);
                }
            }
        }
    }

    fn few_pieces(&self, bytes: u64) -> Option<Vec<(usize, usize)>> {
        let widest = self.features.vector_size();
        let pieces =
            (bytes <= (MAX_PIECES * widest) as u64).then(|| pieces(bytes as usize, widest));
        pieces.filter(|pieces| pieces.len() <= MAX_PIECES)
    }

    /// Copies as `memmove` does, unless there are too many bytes.
    pub fn copy(&mut self, to: Pointer, from: Pointer, bytes: u64) -> Option<()> {
        let pieces = self.few_pieces(bytes)?.into_iter();
        let loaded: Vec<_> = pieces
            .map(|(offset, size)| (offset, self.load_piece(from, offset, size)))
            .collect();
        loaded
            .into_iter()
            .for_each(|(offset, piece)| self.store_piece(to, offset, piece));
        Some(())
    }

    /// Does what `memset` does, unless there are too many bytes.
    pub fn fill(&mut self, to: Pointer, byte: Var, bytes: u64) -> Option<()> {
        let pieces = self.few_pieces(bytes)?;
        let (wide, ones) = (self.resize(byte, 8), self.word(8, u64::MAX / 255));
        let word = self.arithmetic(Arithmetic::Mul, wide, ones);
        for (offset, size) in pieces {
            let piece = match size {
                ..16 => self.resize(word, size),
                _ => self.shuffle((0..size as u8).map(|at| Some((word, at % 8))).collect()),
            };
            self.store_piece(to, offset, piece);
        }
        Some(())
    }
}
