//! What the printers are given, and what they give back.

use ir::driver::{Driver, DriverOperation, Kernel};
use ir::{Contract, Passing, Program, Representation, Signature};
use itertools::Itertools;
use x86::{Abi, Routine};

use crate::{describe, text};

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
    /// The functions that loop over kernels. A kernel named after one of `functions` is printed
    /// as a call to that function.
    pub drivers: Vec<DriverFunction>,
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
    /// The contract that the program and the machine code meet.
    pub contract: Contract,
    /// The word program that portable source is printed from.
    pub program: Program,
    /// Its machine code.
    pub assembly: Assembly,
    /// What it has besides, if it is a formula. Its contract is then only a signature.
    pub fused: Option<Fused>,
}

/// What a formula has that a standard function lacks.
#[derive(Clone, Debug)]
pub struct Fused {
    /// Its text.
    pub source: String,
    /// Its steps as calls, if portable source is printed from these and not from the program.
    pub calls: Option<Driver>,
}

impl Function {
    fn calls(&self) -> Option<&Driver> {
        self.fused.as_ref()?.calls.as_ref()
    }
}

/// A function that is a driver.
#[derive(Clone, Debug)]
pub struct DriverFunction {
    /// What it computes.
    pub operation: DriverOperation,
    /// The loops and kernels that portable source is printed from.
    pub driver: Driver,
    /// Its machine code, kernels included.
    pub assembly: Assembly,
}

/// Anything that is printed as one function.
pub(crate) struct Unit<'a> {
    pub name: &'a str,
    pub signature: &'a Signature,
    pub code: Code<'a>,
    pub assembly: &'a Assembly,
    /// What it promises. Kernels that only drivers call are private, and promise nothing.
    pub promise: Option<String>,
}

#[derive(Clone, Copy)]
pub(crate) enum Code<'a> {
    Program(&'a Program),
    Driver(&'a Driver),
}

impl Unit<'_> {
    /// The printed name of a parameter.
    pub fn parameter(&self, index: usize) -> String {
        text::parameter_name(&self.signature.parameters[index].name)
    }

    /// The printed name and the passing of each parameter.
    pub fn parameters(&self) -> impl Iterator<Item = (String, &Passing)> + Clone {
        let parameters = self.signature.parameters.iter();
        parameters.map(|p| (text::parameter_name(&p.name), &p.passing))
    }

    /// A scalar parameter, or a cell of an array.
    pub fn cell(&self, (index, cell): ir::Place) -> String {
        match self.signature.parameters[index].passing {
            Passing::Scalar(_) => self.parameter(index),
            _ => format!("{}[{cell}]", self.parameter(index)),
        }
    }

    /// The parameters that a driver never passes on.
    pub fn unused_by(&self, driver: &Driver) -> Vec<String> {
        let calls = driver.body.iter().flat_map(|repeated| &repeated.calls);
        let passed = calls.flat_map(|call| &call.arguments).collect_vec();
        let indices = 0..self.signature.parameters.len();
        let unused =
            indices.filter(|&index| !passed.contains(&&ir::driver::Argument::Parameter(index)));
        unused.map(|index| self.parameter(index)).collect()
    }

    /// Its promise as a comment.
    pub fn comment(&self, prefix: &str) -> String {
        text::comment(prefix, self.promise.as_deref().unwrap_or_default())
    }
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
    /// Whether any function has machine code.
    pub fn has_assembly(&self) -> bool {
        self.units()
            .iter()
            .any(|u| !u.assembly.routines().is_empty())
    }

    /// Whether users can call a function of this name.
    pub(crate) fn has(&self, name: &str) -> bool {
        self.functions.iter().any(|f| f.name == name)
            || self.drivers.iter().any(|d| d.operation.name() == name)
    }

    /// Every function, each after those that it calls.
    pub(crate) fn units<'a>(&'a self) -> Vec<Unit<'a>> {
        const NO_ASSEMBLY: &Assembly = &Assembly {
            adx: None,
            baseline: None,
        };
        let functions = self.functions.iter().map(|function| Unit {
            name: &function.name,
            signature: &function.contract.signature,
            code: function
                .calls()
                .map_or(Code::Program(&function.program), Code::Driver),
            assembly: &function.assembly,
            promise: Some(describe::function(function)),
        });
        let pieces = self
            .functions
            .iter()
            .filter_map(Function::calls)
            .flat_map(|d| &d.kernels);
        let kernels = self.drivers.iter().flat_map(|d| &d.driver.kernels);
        let private = |kernel: &'a Kernel| Unit {
            name: &kernel.name,
            signature: &kernel.signature,
            code: Code::Program(&kernel.program),
            assembly: NO_ASSEMBLY,
            promise: None,
        };
        let drivers = self.drivers.iter().map(|function| Unit {
            name: function.operation.name(),
            signature: &function.driver.signature,
            code: Code::Driver(&function.driver),
            assembly: &function.assembly,
            promise: Some(describe::driver(function.operation)),
        });
        let units = itertools::chain!(
            pieces.map(private),
            functions,
            kernels.map(private),
            drivers
        );
        units.unique_by(|unit| unit.name).collect()
    }

    /// The public functions that are no standard operation. They take elements and conditions.
    pub(crate) fn formulas(&self) -> Vec<Unit<'_>> {
        let is_formula = |unit: &Unit| {
            self.functions
                .iter()
                .any(|f| f.name == unit.name && f.fused.is_some())
        };
        self.units().into_iter().filter(is_formula).collect()
    }

    /// A template with the sections that this library has, and its holes filled. Besides `values`,
    /// every template may use the library's `name`, `NAME`, `limbs`, `bytes`, `word` and `columns`,
    /// and its `description` as a comment with `prefix` on each line.
    pub(crate) fn fill(&self, template: &str, prefix: &str, values: &[(&str, &str)]) -> String {
        let representation = &self.representation;
        let common = [
            ("name", self.name.as_str()),
            ("NAME", &self.name.to_uppercase()),
            ("limbs", &representation.limbs().to_string()),
            ("bytes", &representation.bytes().to_string()),
            ("columns", &crate::answers::columns(self).to_string()),
            ("word", &representation.word_bits.to_string()),
            (
                "description",
                &text::comment(prefix, &describe::library(self)),
            ),
        ];
        let template = text::sections(template, |name| self.has(name));
        text::fill(&template, &[values, &common].concat())
    }

    /// Whether an argument has the shape of an element.
    pub(crate) fn is_element(&self, passing: &Passing) -> bool {
        matches!(*passing, Passing::Array { cell_bits, len, .. }
            if cell_bits == self.representation.word_bits && len == self.representation.limbs())
    }
}
