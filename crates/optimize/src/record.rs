//! `F.limbsmith.json`: all that is needed to prove and print an optimized function again.
//!
//! Each function has a record of its own, so several can share a folder.

use std::fs;
use std::path::{Path, PathBuf};

use import::{Case, MAX_CASES, Source, is_identifier};
use ir::Passing;
use library::tune::Measurement;
use library::{Search, stored};
use search::Target;
use serde::{Deserialize, Serialize};
use x86::Routine;

const FORMAT: u32 = 1;
const SUFFIX: &str = ".limbsmith.json";
const MAX_PARAMETERS: usize = 64;
const MAX_CELLS: usize = 1 << 16;

/// An optimized function.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    /// The version of this format.
    pub format: u32,
    /// The release that wrote it.
    pub version: String,
    /// The version of the printer that wrote its files.
    pub printer: u32,
    /// What the code may assume and must keep.
    pub target: Target,
    /// The search that was asked for.
    pub search: Search,
    /// The processor that it was searched on.
    pub processor: Option<String>,
    /// What the search measured.
    pub measurement: Option<Measurement>,
    /// The code.
    pub routine: Routine,
    /// What the code is proved to compute.
    pub source: Source,
    /// The code for calls in which equal pointers change the result. `routine` serves the others.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cases: Vec<CompiledCase>,
}

/// A case of equal pointers, and its code.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CompiledCase {
    /// Which pointers are equal, and what the code is proved to compute.
    pub case: Case,
    /// The code.
    pub routine: Routine,
}

impl Record {
    pub(crate) fn new(source: Source, target: Target, routine: Routine, search: &Search) -> Record {
        Record {
            format: FORMAT,
            version: env!("CARGO_PKG_VERSION").into(),
            printer: emit::PRINTER_VERSION,
            target,
            search: search.clone(),
            processor: None,
            measurement: None,
            routine,
            source,
            cases: Vec::new(),
        }
    }

    /// Each routine, with its symbol and what it computes.
    pub fn routines(&self) -> impl Iterator<Item = (String, &Source, &Routine)> {
        let cases = self
            .cases
            .iter()
            .map(|stored| (&stored.case.source, &stored.routine));
        let all = [(&self.source, &self.routine)]
            .into_iter()
            .chain(cases)
            .enumerate();
        all.map(|(number, (source, routine))| (crate::cases::symbol(self, number), source, routine))
    }

    /// Its name inside the folder.
    pub fn file_name(&self) -> String {
        format!("{}{SUFFIX}", self.source.name)
    }

    /// Reads a record, and refuses one that cannot be run or printed.
    pub fn read(path: &Path) -> Result<Record, stored::Error> {
        let record: Record = stored::read(path, FORMAT)?;
        let count = record.source.signature.parameters.len();
        let is_misplaced = |(index, CompiledCase { case, .. }): (usize, &CompiledCase)| {
            case.parent > index || case.equal.0.max(case.equal.1) >= count
        };
        let is_tree =
            record.cases.len() <= MAX_CASES && !record.cases.iter().enumerate().any(is_misplaced);
        let found = record.routines().find_map(|(_, source, _)| fault(source));
        match found.or((!is_tree).then_some("its cases are not those of its parameters")) {
            None => Ok(record),
            Some(cause) => Err(stored::Error::Damaged(path.into(), cause.into())),
        }
    }
}

fn fault(source: &Source) -> Option<&'static str> {
    let signature = &source.signature;
    let count = signature.parameters.len();
    let is_c_type = |bits: u32| matches!(bits, 8 | 16 | 32 | 64);
    let is_declarable = |parameter: &ir::Parameter| {
        is_identifier(&parameter.name)
            && match parameter.passing {
                Passing::Scalar(bits) => is_c_type(bits),
                Passing::Array { cell_bits, len, .. } => is_c_type(cell_bits) && len <= MAX_CELLS,
                Passing::FixedScalar(_) | Passing::FixedArray(_) => false,
            }
    };
    if !is_identifier(&source.name)
        || count > MAX_PARAMETERS
        || !signature.parameters.iter().all(is_declarable)
        || !signature.returns.is_none_or(is_c_type)
        || signature.may_alias.iter().any(|&(a, b)| a.max(b) >= count)
    {
        return Some("its signature is not that of a C function");
    }
    let widths = signature.inputs().into_iter().map(|(_, bits)| bits);
    let fits = widths.eq(source.program.inputs.iter().copied()) && source.program.is_well_formed();
    (!fits).then_some("its program is ill-formed")
}

/// The records in a folder, in order.
pub fn records_in(folder: &Path) -> Vec<PathBuf> {
    files_ending_in(folder, SUFFIX)
}

pub(crate) fn files_ending_in(folder: &Path, suffix: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let records = entries.filter(|entry| entry.file_name().to_string_lossy().ends_with(suffix));
    let mut paths: Vec<_> = records.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}
