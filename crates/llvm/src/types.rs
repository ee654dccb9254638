//! LLVM's types, and how x86-64 lays them out.

use std::fmt;
use std::sync::Arc;

/// A type. Names are resolved, and every pointer is opaque, whichever release printed it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// No value.
    Void,
    /// An integer of so many bits.
    Int(u32),
    /// A floating-point number of so many bits.
    Float(u32),
    /// A pointer.
    Pointer,
    /// So many lanes of a type.
    Vector(u32, Arc<Type>),
    /// So many elements of a type.
    Array(u64, Arc<Type>),
    /// A structure.
    Struct(Arc<Struct>),
    /// A type without a layout: labels, metadata, tokens, functions and opaque structures.
    Other(&'static str),
}

/// The fields of a structure and their places.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Struct {
    /// Each field's type.
    pub fields: Vec<Type>,
    /// Each field's offset in bytes.
    pub offsets: Vec<u64>,
    /// The size in bytes, with the padding at the end.
    pub size: u64,
    /// The alignment in bytes.
    pub align: u64,
}

impl Struct {
    /// Lays `fields` out in order. Before release 18, LLVM aligns `i128` to 8 bytes and not to 16,
    /// which `widest` gives.
    pub fn new(fields: Vec<Type>, packed: bool, widest: u64) -> Struct {
        let (mut size, mut align, mut offsets) = (0u64, 1, Vec::new());
        for field in &fields {
            let needed = if packed {
                1
            } else {
                field.align_within(widest)
            };
            size = size.next_multiple_of(needed);
            offsets.push(size);
            size += field.size();
            align = align.max(needed);
        }
        Struct {
            fields,
            offsets,
            size: size.next_multiple_of(align),
            align,
        }
    }
}

impl Type {
    /// The bits of an integer, a float, a pointer or a vector, and otherwise 0.
    pub fn bits(&self) -> u64 {
        match self {
            Type::Int(bits) | Type::Float(bits) => u64::from(*bits),
            Type::Pointer => 64,
            Type::Vector(lanes, lane) => u64::from(*lanes) * lane.bits(),
            _ => 0,
        }
    }

    /// The bytes that a load or a store touches.
    pub fn store_size(&self) -> u64 {
        match self {
            Type::Array(..) | Type::Struct(_) => self.size(),
            _ => self.bits().div_ceil(8),
        }
    }

    /// The bytes from one element of an array to the next.
    pub fn size(&self) -> u64 {
        match self {
            Type::Array(count, element) => count.saturating_mul(element.size()),
            Type::Struct(layout) => layout.size,
            _ => self.store_size().next_multiple_of(self.align()),
        }
    }

    /// The alignment in bytes.
    pub fn align(&self) -> u64 {
        self.align_within(16)
    }

    fn align_within(&self, widest: u64) -> u64 {
        match self {
            Type::Array(_, element) => element.align_within(widest),
            Type::Struct(layout) => layout.align,
            Type::Int(_) => self.store_size().next_power_of_two().min(widest),
            _ => self.store_size().next_power_of_two(),
        }
    }

    /// The type of a vector's lanes, or else the type itself.
    pub fn lane(&self) -> &Type {
        match self {
            Type::Vector(_, lane) => lane,
            other => other,
        }
    }

    /// The type and the offset in bytes of field or element `index` of an aggregate.
    pub fn member(&self, index: u64) -> Option<(&Type, u64)> {
        match self {
            Type::Array(count, element) if index < *count => {
                Some((element, index * element.size()))
            }
            Type::Struct(layout) => {
                let index = usize::try_from(index).ok()?;
                Some((layout.fields.get(index)?, layout.offsets[index]))
            }
            _ => None,
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Type::Void => f.write_str("void"),
            Type::Int(bits) => write!(f, "i{bits}"),
            Type::Float(32) => f.write_str("float"),
            Type::Float(64) => f.write_str("double"),
            Type::Float(bits) => write!(f, "fp{bits}"),
            Type::Pointer => f.write_str("ptr"),
            Type::Vector(lanes, lane) => write!(f, "<{lanes} x {lane}>"),
            Type::Array(count, element) => write!(f, "[{count} x {element}]"),
            Type::Struct(layout) => write!(f, "a structure of {} bytes", layout.size),
            Type::Other(name) => f.write_str(name),
        }
    }
}
