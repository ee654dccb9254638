//! A generated function as bytes: what the search makes, the checker reads and the printer prints.

use serde::{Deserialize, Serialize};

/// A calling convention.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Abi {
    /// System V: Linux, macOS and the BSDs.
    #[default]
    Sysv,
    /// Microsoft's x64 convention.
    Win64,
}

/// Self-contained, position-independent code that is entered at its first byte.
///
/// Jumps and calls stay inside `code`. An operand relative to the instruction pointer addresses
/// `constants`, as if they lay at [`Routine::constants_offset`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Routine {
    /// The instructions, each in the encoding that the GNU assembler picks for it.
    #[serde(with = "hex")]
    pub code: Vec<u8>,
    /// Read-only words.
    pub constants: Vec<u64>,
}

impl Routine {
    /// Where the constants lie, from the start of the code.
    pub fn constants_offset(&self) -> usize {
        self.code.len().next_multiple_of(64)
    }

    /// The code and its constants as one block, ready to run at any address.
    pub fn to_block(&self) -> Vec<u8> {
        const INT3: u8 = 0xcc;
        let mut block = self.code.clone();
        block.resize(self.constants_offset(), INT3);
        block.extend(self.constants.iter().flat_map(|word| word.to_le_bytes()));
        block
    }
}
