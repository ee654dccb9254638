//! What the printers are given, and what they give back.

use ir::{Contract, Passing, Program, Representation};
use x86::{Abi, Routine};

/// A file of a generated library.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    /// Its path inside the library's folder, with `/` between the parts.
    pub path: String,
    /// Its contents.
    pub text: String,
}

impl File {
    pub(crate) fn new(path: impl Into<String>, text: impl Into<String>) -> File {
        File {
            path: path.into(),
            text: text.into(),
        }
    }
}

/// A field library that the checker has accepted. The printers check nothing.
#[derive(Clone, Debug)]
pub struct Library {
    /// The prefix of every symbol: an ASCII identifier.
    pub name: String,
    /// How limbs stand for elements.
    pub representation: Representation,
    /// The straight-line functions, in the order of the header.
    pub functions: Vec<Function>,
    /// The calling convention of the machine code.
    pub abi: Abi,
    /// How to make the same files again: tool, version and arguments.
    pub provenance: String,
}

/// A straight-line function.
#[derive(Clone, Debug)]
pub struct Function {
    /// Its name, without the library's prefix: an ASCII identifier.
    pub name: String,
    /// Whether users call it. Otherwise it only serves drivers.
    pub public: bool,
    /// The contract that the program and the machine code meet.
    pub contract: Contract,
    /// The word program that portable source is printed from.
    pub program: Program,
    /// Its machine code.
    pub assembly: Assembly,
}

/// A function's machine code. With both routines, the library picks one at run time.
#[derive(Clone, Debug, Default)]
pub struct Assembly {
    /// Code that may use BMI2 and ADX.
    pub adx: Option<Routine>,
    /// Code for any x86-64 processor.
    pub baseline: Option<Routine>,
}

impl Assembly {
    /// Each routine, with the suffix of its symbol: none, unless there are two.
    pub fn routines(&self) -> Vec<(&'static str, &Routine)> {
        match (&self.adx, &self.baseline) {
            (Some(adx), Some(baseline)) => vec![("_adx", adx), ("_baseline", baseline)],
            (adx, baseline) => adx.iter().chain(baseline).map(|r| ("", r)).collect(),
        }
    }
}

impl Library {
    /// The length of an encoded element.
    pub fn bytes(&self) -> usize {
        use dashu_int::ops::BitTest;
        self.representation.modulus.bit_len().div_ceil(8)
    }

    /// The number of limbs in an element.
    pub fn limbs(&self) -> usize {
        self.representation.weights.len()
    }

    /// Whether any function has machine code.
    pub fn has_assembly(&self) -> bool {
        self.functions
            .iter()
            .any(|f| !f.assembly.routines().is_empty())
    }

    /// Whether an argument has the shape of an element.
    pub(crate) fn is_element(&self, passing: &Passing) -> bool {
        matches!(*passing, Passing::Array { cell_bits, len, .. }
            if cell_bits == self.representation.word_bits && len == self.limbs())
    }
}
