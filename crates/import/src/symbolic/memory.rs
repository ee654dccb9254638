//! Memory at import time: objects of bytes, each of which names a byte of a value.
//!
//! Every address is an object and a known offset. What an argument points to is an object of its
//! own, which grows as it is touched. Where two arguments being one pointer could change a
//! result, the pair is noted as a hazard.

use std::collections::{BTreeMap, HashMap};

use ir::Atom;
use llvm::{Location, Type};

use super::wide::Int;
use super::words::ZERO;
use super::{Cause, Machine, Pointer, Result, Value};

/// The largest object, and the most that an argument may point to.
const MAX_OBJECT_BYTES: u64 = 1 << 20;
const MAX_ARGUMENT_BYTES: u64 = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Byte {
    /// Never written.
    Unset,
    /// What the argument of this number pointed to on entry, at this offset.
    Initial(u32, u32),
    /// A byte of a word.
    Of(Atom, u8),
    /// A byte of an address.
    Address(Pointer, u8),
    Undefined(Cause),
}

pub enum Owner<'a> {
    /// The null pointer, or a variable of a function that has returned.
    Nothing,
    Stack,
    Argument(usize),
    /// A global or a function that has not been read yet.
    Symbol(&'a str),
    Constant,
}

pub struct Object<'a> {
    pub owner: Owner<'a>,
    pub bytes: Vec<Byte>,
}

/// How the function uses what one argument points to.
#[derive(Clone, Default)]
pub struct Usage {
    pub object: u32,
    pub written: Vec<bool>,
    /// How many loads and stores had 1, 2, 4 and 8 or more bytes.
    pub widths: [usize; 4],
    /// The bytes up to here are touched on every path.
    pub certain: usize,
    /// The access that reached furthest, and the first store.
    pub furthest: Option<Location>,
    pub first_store: Option<Location>,
}

/// An input of the recorded operations: so many bytes at an offset of an argument.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Piece {
    pub argument: usize,
    pub offset: usize,
    pub size: usize,
}

#[derive(Default)]
pub struct Memory<'a> {
    pub objects: Vec<Object<'a>>,
    pub symbols: HashMap<&'a str, u32>,
    /// By argument.
    pub usage: Vec<Usage>,
    pub pieces: HashMap<Piece, Atom>,
    /// Where the second argument is read after a store through the first.
    pub hazards: BTreeMap<(usize, usize), Location>,
    /// Where two arguments are compared. The lesser is first.
    pub compared: BTreeMap<(usize, usize), Location>,
    /// Inside a branch, each byte that was overwritten.
    pub journal: Vec<(u32, usize, Byte)>,
}

impl<'a> Machine<'a> {
    pub fn allocate(&mut self, owner: Owner<'a>, size: u64) -> Result<Pointer> {
        if size > MAX_OBJECT_BYTES {
            return Err(self.general(format!("an object of {size} bytes")));
        }
        self.spend(size / 8)?;
        self.memory.objects.push(Object {
            owner,
            bytes: vec![Byte::Unset; size as usize],
        });
        Ok(Pointer {
            object: self.memory.objects.len() as u32 - 1,
            offset: 0,
        })
    }

    pub fn symbol(&mut self, name: &'a str) -> Result<Pointer> {
        if let Some(&object) = self.memory.symbols.get(name) {
            return Ok(Pointer { object, offset: 0 });
        }
        let pointer = self.allocate(Owner::Symbol(name), 0)?;
        self.memory.symbols.insert(name, pointer.object);
        Ok(pointer)
    }

    fn initialize(&mut self, object: usize, name: &str) -> Result<()> {
        let constant = self
            .globals
            .get(name)
            .copied()
            .filter(|global| global.constant && global.symbol.linkage != llvm::Linkage::Weak);
        let Some((ty, initializer)) =
            constant.and_then(|global| Some((&global.ty, global.initializer.as_ref()?)))
        else {
            return Err(self.general(format!(
                "the global `{name}`, which is not a constant of this file"
            )));
        };
        let mut bytes = self.blank(ty.size())?;
        let value = self.constant(ty, initializer)?;
        self.encode(&value, ty, &mut bytes)?;
        self.memory.objects[object] = Object {
            owner: Owner::Constant,
            bytes,
        };
        Ok(())
    }

    fn blank(&mut self, size: u64) -> Result<Vec<Byte>> {
        if size > MAX_OBJECT_BYTES {
            return Err(self.general(format!("an object of {size} bytes")));
        }
        self.spend(size / 8)?;
        Ok(vec![Byte::Unset; size as usize])
    }

    /// Checks an access, and returns the offsets of its bytes.
    fn reach(
        &mut self,
        pointer: Pointer,
        size: u64,
        writes: bool,
    ) -> Result<std::ops::Range<usize>> {
        let (object, verb) = (
            pointer.object as usize,
            if writes { "a write" } else { "a read" },
        );
        if let Owner::Symbol(name) = self.memory.objects[object].owner {
            self.initialize(object, name)?;
        }
        let end = u64::try_from(pointer.offset)
            .ok()
            .and_then(|start| start.checked_add(size));
        let length = self.memory.objects[object].bytes.len();
        match (&self.memory.objects[object].owner, end) {
            (Owner::Nothing, _) => {
                return Err(self.undefined(format!("{verb} through a null or dangling pointer")));
            }
            (Owner::Constant, _) if writes => return Err(self.undefined("a write to a constant")),
            (&Owner::Argument(argument), Some(end @ ..=MAX_ARGUMENT_BYTES)) => {
                self.touch(argument, pointer.offset as usize..end as usize, writes)
            }
            (Owner::Argument(_), _) => {
                return Err(self.general(format!(
                    "{verb} at offset {} of an argument",
                    pointer.offset
                )));
            }
            (_, Some(end)) if end <= length as u64 => {}
            _ => {
                let offset = pointer.offset;
                return Err(self.undefined(format!("{verb} of {size} bytes at offset {offset} is out of bounds: the object has {length} bytes")));
            }
        }
        Ok(pointer.offset as usize..pointer.offset as usize + size as usize)
    }

    fn touch(&mut self, argument: usize, range: std::ops::Range<usize>, writes: bool) {
        let Memory {
            objects,
            usage,
            hazards,
            ..
        } = &mut self.memory;
        let own = &mut usage[argument];
        let bytes = &mut objects[own.object as usize].bytes;
        if range.end > bytes.len() {
            bytes.extend(
                (bytes.len()..range.end)
                    .map(|offset| Byte::Initial(argument as u32, offset as u32)),
            );
            own.written.resize(range.end, false);
            own.furthest = Some(self.here.clone());
        }
        own.certain = own.certain.max(range.end);
        if writes {
            own.written[range].fill(true);
            own.first_store.get_or_insert_with(|| self.here.clone());
            return;
        }
        for (other, theirs) in usage
            .iter()
            .enumerate()
            .filter(|(other, _)| *other != argument)
        {
            if theirs
                .written
                .iter()
                .take(range.end)
                .skip(range.start)
                .any(|&written| written)
            {
                hazards
                    .entry((other, argument))
                    .or_insert_with(|| self.here.clone());
            }
        }
    }

    pub fn read(&mut self, pointer: Pointer, size: u64) -> Result<Vec<Byte>> {
        let range = self.reach(pointer, size, false)?;
        self.spend(size / 8)?;
        Ok(self.memory.objects[pointer.object as usize].bytes[range].to_vec())
    }

    pub fn write(&mut self, pointer: Pointer, bytes: &[Byte]) -> Result<()> {
        let range = self.reach(pointer, bytes.len() as u64, true)?;
        self.overwrite(pointer.object, range.start, bytes);
        Ok(())
    }

    /// Writes bytes that have been checked already.
    pub fn overwrite(&mut self, object: u32, start: usize, bytes: &[Byte]) {
        let held = &mut self.memory.objects[object as usize].bytes[start..start + bytes.len()];
        if !self.open_branches.is_empty() {
            self.memory.journal.extend(
                (start..)
                    .zip(&*held)
                    .map(|(offset, &byte)| (object, offset, byte)),
            );
        }
        held.copy_from_slice(bytes);
    }

    pub fn fill(&mut self, pointer: Pointer, byte: Atom, size: u64) -> Result<()> {
        self.reach(pointer, size, true)?;
        self.spend(size / 8)?;
        self.write(pointer, &vec![Byte::Of(byte, 0); size as usize])
    }

    fn note_access(&mut self, pointer: Pointer, ty: &Type, volatile: bool) -> Result<()> {
        if let Owner::Argument(argument) = self.memory.objects[pointer.object as usize].owner {
            if volatile {
                return Err(self.general("a volatile access through an argument"));
            }
            self.memory.usage[argument].widths
                [ty.lane().store_size().clamp(1, 8).ilog2() as usize] += 1;
        }
        Ok(())
    }

    pub fn load(&mut self, pointer: Pointer, ty: &Type, volatile: bool) -> Result<Value> {
        self.note_access(pointer, ty, volatile)?;
        let bytes = self.read(pointer, ty.store_size())?;
        self.decode(&bytes, ty)
    }

    pub fn store(
        &mut self,
        pointer: Pointer,
        value: &Value,
        ty: &Type,
        volatile: bool,
    ) -> Result<()> {
        self.note_access(pointer, ty, volatile)?;
        let mut bytes = self.blank(ty.store_size())?;
        self.encode(value, ty, &mut bytes)?;
        self.write(pointer, &bytes)
    }

    pub fn reinterpret(&mut self, value: &Value, from: &Type, to: &Type) -> Result<Value> {
        let mut bytes = self.blank(from.store_size())?;
        self.encode(value, from, &mut bytes)?;
        self.decode(&bytes, to)
    }

    /// The type and offset of each member of a vector, an array or a structure.
    pub fn members<'t>(&mut self, ty: &'t Type) -> Result<Vec<(&'t Type, usize)>> {
        let (count, stride) = match ty {
            Type::Vector(lanes, lane) => (u64::from(*lanes), lane.bits() / 8),
            Type::Array(count, _) => (*count, 0),
            Type::Struct(layout) => (layout.fields.len() as u64, 0),
            _ => return Err(self.unusable(ty)),
        };
        self.spend(count)?;
        let member = |index| ty.member(index).unwrap_or((ty.lane(), index * stride));
        Ok((0..count)
            .map(member)
            .map(|(ty, offset)| (ty, offset as usize))
            .collect())
    }

    fn members_in_memory<'t>(&mut self, ty: &'t Type) -> Result<Vec<(&'t Type, usize)>> {
        if matches!(ty, Type::Vector(_, lane) if lane.bits() % 8 != 0) {
            return Err(self.general(format!("the bytes of {ty}")));
        }
        self.members(ty)
    }

    pub fn encode(&mut self, value: &Value, ty: &Type, bytes: &mut [Byte]) -> Result<()> {
        let size = ty.store_size() as usize;
        match value {
            Value::Int(int) => {
                (0..size).for_each(|i| bytes[i] = Byte::Of(int.words[i / 8], i as u8 % 8))
            }
            Value::Pointer(pointer) => {
                (0..size).for_each(|i| bytes[i] = Byte::Address(*pointer, i as u8))
            }
            Value::Undefined(cause) => bytes[..size].fill(Byte::Undefined(*cause)),
            Value::Aggregate(items) => {
                for (item, (ty, offset)) in items.iter().zip(self.members_in_memory(ty)?) {
                    self.encode(item, ty, &mut bytes[offset..])?;
                }
            }
        }
        Ok(())
    }

    pub fn decode(&mut self, bytes: &[Byte], ty: &Type) -> Result<Value> {
        if !matches!(ty, Type::Int(_) | Type::Pointer) {
            let members = self.members_in_memory(ty)?.into_iter();
            return members
                .map(|(ty, offset)| self.decode(&bytes[offset..], ty))
                .collect::<Result<_>>()
                .map(Value::Aggregate);
        }
        let (bits, bytes) = (self.width(ty)?, &bytes[..ty.store_size() as usize]);
        if let Byte::Address(pointer, 0) = bytes[0]
            && bits == 64
            && (0..8).all(|i| bytes[i] == Byte::Address(pointer, i as u8))
        {
            return Ok(Value::Pointer(pointer));
        }
        // Padding is unset too, so a value is uninitialised only if a whole word of it is.
        if bytes
            .chunks(8)
            .any(|word| word.iter().all(|&byte| byte == Byte::Unset))
        {
            return Ok(self.poison(self.undefined("a read of uninitialised memory")));
        }
        for byte in bytes {
            match *byte {
                Byte::Undefined(cause) => return Ok(Value::Undefined(cause)),
                Byte::Address(..) => return Ok(self.poison(self.general("a part of an address"))),
                _ => {}
            }
        }
        let words = bytes.chunks(8).map(|word| self.gather(word)).collect();
        Ok(Value::Int(self.words.wrap(bits, words)))
    }

    /// The word of up to 8 bytes, from their runs.
    fn gather(&mut self, bytes: &[Byte]) -> Atom {
        let (mut word, mut position) = (ZERO, 0);
        for run in bytes.chunk_by(|a, b| follows(*a, *b)) {
            let bits = 8 * run.len() as u32;
            let part = match run[0] {
                Byte::Of(atom, index) => {
                    let shifted = self.words.shr(atom, 8 * u32::from(index));
                    self.words.low_bits(shifted, bits)
                }
                Byte::Initial(argument, offset) => {
                    self.piece(argument as usize, offset as usize, run.len())
                }
                _ => ZERO,
            };
            word = self.words.join(word, part, position);
            position += bits;
        }
        word
    }

    pub fn piece(&mut self, argument: usize, offset: usize, size: usize) -> Atom {
        let entry = self.memory.pieces.entry(Piece {
            argument,
            offset,
            size,
        });
        *entry.or_insert_with(|| self.words.input(8 * size as u32))
    }

    /// The word that an output cell holds.
    pub fn cell(&mut self, bytes: &[Byte]) -> Result<Atom> {
        if bytes.len() < 8 && bytes.iter().all(|&byte| byte == Byte::Unset) {
            // The padding of a structure that was copied out.
            return Ok(ZERO);
        }
        let value = self.decode(bytes, &Type::Int(8 * bytes.len() as u32))?;
        self.defined(value).map(|Int { words, .. }| words[0])
    }
}

/// Whether `b` is the byte after `a` in one value.
pub fn follows(a: Byte, b: Byte) -> bool {
    match (a, b) {
        (Byte::Of(x, i), Byte::Of(y, j)) => x == y && i + 1 == j,
        (Byte::Address(x, i), Byte::Address(y, j)) => x == y && i + 1 == j,
        (Byte::Initial(x, i), Byte::Initial(y, j)) => x == y && i + 1 == j,
        _ => a == b,
    }
}
