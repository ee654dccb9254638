//! How a function receives its inputs and hands back its outputs.

use serde::{Deserialize, Serialize};

/// What a function may do to an array.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Access {
    /// Its cells are inputs.
    Read,
    /// Its cells are outputs.
    Write,
    /// Its cells are both.
    ReadWrite,
}

/// How one argument is passed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Passing {
    /// One input of this many bits, by value.
    Scalar(u32),
    /// A pointer to little-endian cells.
    Array {
        /// The width of a cell: 8, 16, 32 or 64.
        cell_bits: u32,
        /// The number of cells.
        len: usize,
        /// Whether the cells are inputs, outputs or both.
        access: Access,
    },
    /// A public 64-bit value that the caller always passes, such as Montgomery's n0. Not an input.
    FixedScalar(u64),
    /// A pointer to public 64-bit words that the caller always passes, such as a modulus.
    FixedArray(Vec<u64>),
}

/// A named argument.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Parameter {
    /// Its name in headers and messages. The checker ignores it.
    pub name: String,
    /// How it is passed.
    pub passing: Passing,
}

/// A function's arguments and result.
///
/// The inputs are the scalars and the cells read, in the order of the parameters. The outputs are
/// the cells written, in the order of the parameters, and then the returned value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Signature {
    /// The arguments, in order.
    pub parameters: Vec<Parameter>,
    /// The width of the returned value, if there is one. A C `int` has 32 bits.
    pub returns: Option<u32>,
    /// Pairs of array parameters that may be the same pointer. Otherwise an array that is written
    /// overlaps no other.
    pub may_alias: Vec<(usize, usize)>,
}

/// Where an input or an output lives: `(parameter, cell)`. A scalar is cell 0 of its parameter.
pub type Place = (usize, usize);

impl Signature {
    /// The place and width of each input.
    pub fn inputs(&self) -> Vec<(Place, u32)> {
        self.cells(Access::Read)
    }

    /// The place and width of each output but the returned value.
    pub fn stored_outputs(&self) -> Vec<(Place, u32)> {
        self.cells(Access::Write)
    }

    fn cells(&self, wanted: Access) -> Vec<(Place, u32)> {
        let cells_of = |(index, parameter): (usize, &Parameter)| {
            let (bits, len) = match parameter.passing {
                Passing::Scalar(bits) if wanted == Access::Read => (bits, 1),
                Passing::Array {
                    cell_bits,
                    len,
                    access,
                } if access == wanted || access == Access::ReadWrite => (cell_bits, len),
                _ => (0, 0),
            };
            (0..len).map(move |cell| ((index, cell), bits))
        };
        let parameters = self.parameters.iter().enumerate();
        parameters.flat_map(cells_of).collect()
    }
}
