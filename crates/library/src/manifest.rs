//! `limbsmith.json`: all that is needed to check a library and to print it again.
//!
//! The checker takes from it only the representation, each function's name, and its code. The
//! contracts and verdicts are there for people to read, and a check works them out afresh.

use std::path::Path;

use field::Layout;
use ir::driver::Role;
use ir::{Contract, Operation, Program, Signature};
use search::Target;
use serde::{Deserialize, Serialize};
use x86::Routine;

use crate::drivers::{self, DriverFunction};
use crate::formulas::{self, FormulaFunction};
use crate::timing::Recorded;
use crate::tune::Measurement;
use crate::{Error, Options, Search, stored};

/// The file's name.
pub const FILE: &str = "limbsmith.json";

/// The version of its format.
pub const FORMAT: u32 = 1;

/// A generated library.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest {
    /// The version of this format.
    pub format: u32,
    /// The release that built the library.
    pub version: String,
    /// The version of the printers that wrote its files.
    pub printer: u32,
    /// The field, as it was typed.
    pub field: String,
    /// The prefix of its symbols and files.
    pub name: String,
    /// The arguments that shaped it.
    pub arguments: Options,
    /// The arguments of the search.
    pub search: Search,
    /// The processor that the search ran on, if there was a search.
    pub processor: Option<String>,
    /// How limbs stand for elements.
    pub layout: Layout,
    /// The straight-line functions.
    pub functions: Vec<Function>,
    /// The functions that are loops of calls.
    pub drivers: Vec<DriverFunction>,
    /// The fused formulas.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub formulas: Vec<FormulaFunction>,
    /// A generator of the multiplicative group, for the Rust crate. It is not checked again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub generator: Option<dashu_int::UBig>,
    /// The same library with 32-bit limbs, for the Rust crate on small targets.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub narrow: Option<Box<Manifest>>,
    /// The files that were written beside this one.
    pub files: Vec<String>,
}

/// A straight-line function.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Function {
    /// Which one.
    pub name: Operation,
    /// Its contract, as text.
    pub contract: Vec<String>,
    /// What the checker said of all its code.
    pub verdict: Verdict,
    /// What portable source is printed from.
    pub portable: Portable,
    /// Its machine code, for each target.
    pub assembly: Vec<Code>,
}

/// Code that was not proved is never written, so there is one verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// The checker accepted it.
    Proved,
}

/// A word program.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Portable {
    /// The template that made it.
    pub algorithm: String,
    /// The program.
    pub program: Program,
}

/// Machine code.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Code {
    /// What it assumes of its surroundings.
    pub target: Target,
    /// The template that it was compiled from.
    pub algorithm: String,
    /// The bytes.
    pub routine: Routine,
    /// What the search measured, if it searched this function.
    pub search: Option<Measurement>,
    /// Its latest timing on each processor.
    pub timings: Vec<Recorded>,
    /// The steps that it takes, if it is a formula's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fusion: Option<ir::formula::Fusion>,
}

impl Code {
    /// A function's name, with the target if that is not the usual one.
    pub fn label(&self, function: &str) -> String {
        match (self.target.cpu, crate::languages::is_for_go(&self.target)) {
            (search::Cpu::Adx, false) => function.into(),
            (search::Cpu::Baseline, false) => format!("{function} (baseline)"),
            (search::Cpu::Adx, true) => format!("{function} (Go)"),
            (search::Cpu::Baseline, true) => format!("{function} (Go, baseline)"),
        }
    }

    /// Keeps a timing, in the place of any earlier one on its processor.
    pub(crate) fn record(&mut self, timing: Recorded) {
        self.timings
            .retain(|earlier| earlier.processor != timing.processor);
        self.timings.push(timing);
    }
}

impl Manifest {
    /// Reads a manifest, given its path or its folder's.
    pub fn read(path: &Path) -> Result<Manifest, Error> {
        let path = if path.is_dir() {
            path.join(FILE)
        } else {
            path.into()
        };
        let manifest: Manifest = stored::read(&path, FORMAT)?;
        let damaged = |cause: String| stored::Error::Damaged(path, cause);
        manifest.validate().map_err(damaged)?;
        Ok(manifest)
    }

    /// The parts must agree with each other, and be fit for the printers.
    fn validate(&self) -> Result<(), String> {
        let prime: field::prime::Prime = self.field.parse().map_err(|e| format!("{e}"))?;
        let representation = &self.layout.representation;
        self.arguments.validate().map_err(|e| e.to_string())?;
        let operations = self.functions.iter().map(|function| function.name);
        let targets = crate::plan::targets(&self.arguments);
        let has_targets = |f: &Function| f.assembly.iter().map(|code| &code.target).eq(&targets);
        self.narrow.as_deref().map_or(Ok(()), Manifest::validate)?;
        formulas::validate(self)?;
        let driver_targets = drivers::targets(&self.arguments);
        let is_consistent = |driver: &DriverFunction| {
            driver.plan.operation() == driver.name
                && driver
                    .assembly
                    .iter()
                    .map(|code| &code.target)
                    .eq(&driver_targets)
        };
        let driver_names = self.drivers.iter().map(|driver| driver.name);
        let faults = [
            (
                !driver_names.eq(self.arguments.drivers())
                    || !self.drivers.iter().all(is_consistent),
                "inv, sqrt or legendre is not that of its arguments",
            ),
            (
                !crate::languages::owns_narrow(self),
                "the 32-bit library is not that of its arguments",
            ),
            (
                *prime.value() != representation.modulus,
                "the modulus is not that of its field",
            ),
            (
                self.name != self.arguments.name(prime.name()),
                "the name is not that of its arguments",
            ),
            (
                self.arguments.word != representation.word_bits,
                "the word size is not that of its arguments",
            ),
            (
                !operations.eq(self.arguments.operations()),
                "the functions are not those of its arguments",
            ),
            (
                !self.functions.iter().all(has_targets),
                "the targets are not those of its arguments",
            ),
        ];
        match faults.into_iter().find(|&(is_fault, _)| is_fault) {
            Some((_, fault)) => Err(fault.into()),
            None => self.layout.check().map_err(|e| e.to_string()),
        }
    }

    /// A function's contract, which the checker computes from the representation.
    pub fn contract(&self, operation: Operation) -> Contract {
        Contract::of(&self.layout.representation, operation)
    }

    /// The function that plays a kernel's role, if the library has it.
    pub(crate) fn function_in(&self, role: Role) -> Option<&Function> {
        self.functions
            .iter()
            .find(|function| role == Role::Library(function.name))
    }

    /// Each function's name and stored contract.
    pub fn contracts(&self) -> impl Iterator<Item = (&str, &[String])> {
        let functions = self
            .functions
            .iter()
            .map(|f| (f.name.name(), &f.contract[..]));
        let drivers = self
            .drivers
            .iter()
            .map(|d| (d.name.name(), &d.contract[..]));
        let formulas = self.formulas.iter().map(|f| (&f.name[..], &f.contract[..]));
        functions.chain(drivers).chain(formulas)
    }

    /// Replaces the stored contracts, which may have been edited, by the checker's own.
    pub(crate) fn restate_contracts(&mut self) {
        self.narrow
            .iter_mut()
            .for_each(|narrow| narrow.restate_contracts());
        for function in &mut self.functions {
            function.contract =
                contract_text(&Contract::of(&self.layout.representation, function.name));
        }
        for driver in &mut self.drivers {
            driver.contract = drivers::contract_text(driver.name);
        }
        for formula in &mut self.formulas {
            formula.contract = formulas::contract_text(&formula.name, &formula.source);
        }
    }

    /// All machine code, with its function's name.
    pub fn codes(&self) -> impl Iterator<Item = (&str, &Code)> {
        let functions = self.functions.iter().map(|f| (f.name.name(), &f.assembly));
        let all = functions.chain(self.drivers.iter().map(|d| (d.name.name(), &d.assembly)));
        let all = all.chain(self.formulas.iter().map(|f| (&f.name[..], &f.assembly)));
        all.flat_map(|(name, codes)| codes.iter().map(move |code| (name, code)))
    }

    /// The same code in the same order, to change, with its function's signature.
    pub(crate) fn codes_mut(&mut self) -> Result<Vec<(Signature, &mut Code)>, Error> {
        let functions = self
            .functions
            .iter()
            .map(|f| Ok(self.contract(f.name).signature));
        let drivers = self.drivers.iter().map(|d| Ok(d.script(self)?.signature));
        let written = self.written()?;
        let formulas = written
            .iter()
            .map(|f| Ok(formulas::signature(f, &self.layout.representation)));
        let signatures = functions
            .chain(drivers)
            .chain(formulas)
            .collect::<Result<Vec<_>, Error>>()?;
        let functions = self.functions.iter_mut().map(|f| &mut f.assembly);
        let all = functions
            .chain(self.drivers.iter_mut().map(|d| &mut d.assembly))
            .chain(self.formulas.iter_mut().map(|f| &mut f.assembly))
            .zip(signatures);
        let codes = all.flat_map(|(codes, signature)| {
            codes.iter_mut().map(move |code| (signature.clone(), code))
        });
        Ok(codes.collect())
    }

    /// The label, algorithm and measurement of each routine that was searched.
    pub fn searched(&self) -> impl Iterator<Item = (String, &str, &Measurement)> {
        self.codes().filter_map(|(name, code)| {
            Some((code.label(name), &code.algorithm[..], code.search.as_ref()?))
        })
    }

    /// Whether the library has machine code.
    pub fn has_assembly(&self) -> bool {
        self.codes().next().is_some()
    }

    /// The symbol of a function.
    pub fn symbol(&self, function: &str) -> String {
        format!("{}_{function}", self.name)
    }
}

/// A contract as the manifest stores it.
pub(crate) fn contract_text(contract: &Contract) -> Vec<String> {
    contract
        .describe()
        .to_string()
        .lines()
        .map(String::from)
        .collect()
}
