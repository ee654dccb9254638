//! Code and read-only data, as a loader would lay them out.

use crate::Routine;

/// Bytes that nothing writes while the code runs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Segment {
    /// The address of the first byte.
    pub address: u64,
    /// The contents, with relocations applied.
    pub bytes: Vec<u8>,
    /// Whether instructions may be fetched from it.
    pub executable: bool,
    /// A power of two that divides the segment's address wherever it is loaded.
    pub alignment: u64,
}

/// One function, with all that it may call or read.
///
/// The addresses only tie the parts together. What is proved holds wherever they are loaded, so
/// data must be addressed relative to the instruction pointer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    /// The segments, which do not overlap.
    pub segments: Vec<Segment>,
    /// The address of the function's first instruction.
    pub entry: u64,
}

impl Segment {
    /// The bytes from this address to the segment's end, unless there are none.
    pub fn bytes_from(&self, address: u64) -> Option<&[u8]> {
        let offset = usize::try_from(address.checked_sub(self.address)?).ok()?;
        self.bytes.get(offset..).filter(|rest| !rest.is_empty())
    }
}

impl From<&Routine> for Image {
    fn from(routine: &Routine) -> Image {
        let code = Segment {
            address: 0,
            bytes: routine.code.clone(),
            executable: true,
            alignment: 1,
        };
        let words = routine.constants.iter();
        let constants = Segment {
            address: routine.constants_offset() as u64,
            bytes: words.flat_map(|word| word.to_le_bytes()).collect(),
            executable: false,
            alignment: 8,
        };
        Image {
            segments: vec![code, constants],
            entry: 0,
        }
    }
}
