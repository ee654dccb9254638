//! A function with loops, calls or vectors: compiled, validated, written and checked again.
//!
//! Its record, `F.limbsmith-flow.json`, holds the files as they were written, the source as it was
//! imported, and the certificate. So it can be checked again without the C, by any later release.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use compile::{Budget, Error, Evidence, Processor, Searched, Unit, assemble};
use emit::File;
use emit::text::block_comment;
use import::{Choice, Language};
use ir::Signature;
use library::check::{Change, Finding};
use library::folder::Folder;
use library::{Observer, Search, stored};
use llvm::{Clang, Declaration, Module};
use search::{Cpu, Executable};
use serde::{Deserialize, Serialize};
use verify::foreign::Verdict;
use x86::{Abi, Routine};

use crate::{Checked, print};

const FORMAT: u32 = 1;
const SUFFIX: &str = ".limbsmith-flow.json";

/// A compiled function.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    /// The version of this format.
    pub format: u32,
    /// The release that wrote it.
    pub version: String,
    /// The function's symbol.
    pub name: String,
    /// The search that was asked for.
    pub search: Search,
    /// The processor that it was searched on.
    pub processor: Option<String>,
    /// What the search did.
    pub searched: Option<Searched>,
    /// The text of `F.h`.
    pub header: String,
    /// The text of `F.S`.
    pub assembly: String,
    /// The source and the certificate of the function and of its callees.
    pub evidence: Evidence,
}

/// What to compile.
pub struct Request<'a> {
    /// C or LLVM IR.
    pub file: &'a Path,
    /// Which of its functions.
    pub function: Choice<'a>,
    /// For Clang, if the file is C.
    pub arguments: &'a [String],
    /// What the code may use besides what those arguments allow.
    pub cpu: Cpu,
    /// The budget.
    pub search: &'a Search,
}

/// Times the search's candidates on this processor.
pub struct Host<'a>(pub &'a dyn Observer);

impl Host<'_> {
    /// The budget that these arguments give, unless it is zero.
    pub fn budget(&self, search: &Search) -> Option<Budget<'_>> {
        let budget = Budget {
            evals: search.evals,
            time: search.time(),
            seed: search.seed,
            processor: self,
        };
        (!search.is_none()).then_some(budget)
    }
}

impl Processor for Host<'_> {
    /// The least of several interleaved runs, which other load on the machine disturbs least.
    fn race(&self, incumbent: &[u8], candidate: &[u8]) -> Option<f64> {
        const RUNS: usize = 24;
        let load = |code: &[u8]| {
            Executable::new(
                &Routine {
                    code: code.into(),
                    constants: Vec::new(),
                },
                Abi::Sysv,
            )
            .ok()
        };
        let functions = [load(incumbent)?, load(candidate)?];
        let signature = Signature {
            parameters: Vec::new(),
            returns: None,
            may_alias: Vec::new(),
        };
        let mut least = [Duration::MAX; 2];
        for side in (0..2 * RUNS).map(|run| run.div_ceil(2) % 2) {
            let start = Instant::now();
            functions[side].call(&signature, &[]);
            least[side] = least[side].min(start.elapsed());
        }
        Some(least[1].div_duration_f64(least[0]))
    }

    fn is_interrupted(&self) -> bool {
        self.0.is_interrupted()
    }
}

impl Request<'_> {
    /// The module, with C optimized under these further options, and the function's symbol.
    fn read(&self, clang: &Clang, front_end: &[&str]) -> Result<(Module, String), Error> {
        let file = self.file.display().to_string();
        let text = if Language::of(self.file) == Language::C {
            let extensions = if self.cpu == Cpu::Adx {
                &["-mbmi", "-mbmi2", "-madx"][..]
            } else {
                &[]
            };
            let own = ["-O3", "-fPIC", "-fno-semantic-interposition", "-w"]
                .iter()
                .chain(extensions)
                .copied();
            let all: Vec<_> = own
                .chain(self.arguments.iter().map(String::as_str))
                .chain(front_end.iter().copied())
                .collect();
            let keep = if let Choice::Named(name) = self.function {
                Some(name)
            } else {
                None
            };
            match clang.emit_ir(self.file, &all, keep) {
                Err(llvm::Error::NoFunction { .. }) => clang.emit_ir(self.file, &all, None)?,
                text => text?,
            }
        } else {
            stored::read_text(self.file)
                .map_err(|error| Error::Usage(format!("cannot read {file}: {error}")))?
        };
        let mut module = llvm::parse(&text, &file)?;
        let kept = module.take_kept();
        let function = import::choose(
            &module,
            kept.as_deref().map_or(self.function, Choice::Named),
        );
        let name = function
            .map_err(|cause| Error::Usage(format!("{file}: {cause}")))?
            .name
            .clone();
        match llvm::is_identifier(&name) {
            true => Ok((module, name)),
            false => Err(Error::Usage(format!(
                "{file}: C cannot declare a function called {name:?}"
            ))),
        }
    }

    /// Compiles, searches and validates.
    pub fn compile(&self, observer: &dyn Observer) -> Result<Record, Error> {
        let clang = Clang::find()?;
        let mut declared = None;
        let unit = Unit::best(|front_end| {
            let (module, name) = self.read(&clang, front_end)?;
            let unit = Unit::import(&module, Some(&name));
            declared = module
                .function(&name)
                .map(|function| (module.declaration(function), name.clone()));
            unit
        })?;
        let (declaration, name): (Declaration, String) = declared.expect("a unit was imported");
        let extensions: String = unit
            .extensions()
            .iter()
            .map(|extension| format!(", {extension}"))
            .collect();
        let comment = block_comment(&format!(
            "{name}\n\n\
             Ensures:  the result and the memory of its source, wherever that is defined\n\
             Target:   x86-64 System V, ELF{extensions}\n\
             Timing:   branches and addresses are the source's, but for the frame and constants\n\
             Checked:  the assembled code, by the validator of proofs/Flow; Clang up to its IR, the\n\
             \x20         importer, the instruction table and the printing of data are trusted"
        ));
        let host = Host(observer);
        let assembly = unit.compile(host.budget(self.search).as_ref());
        let text = format!(
            "/* Generated by limbsmith. `limbsmith verify` on this folder checks it again. */\n\n{comment}{}",
            assembly.text
        );
        assembly.evidence.validate(&assemble(&clang, &text)?)?;
        Ok(Record {
            format: FORMAT,
            version: env!("CARGO_PKG_VERSION").into(),
            header: print::guarded_header(
                &name,
                &declaration.preamble,
                &format!("{comment}{}", declaration.prototype),
            ),
            name,
            search: self.search.clone(),
            processor: assembly.searched.is_some().then(search::host_name),
            searched: assembly.searched,
            assembly: text,
            evidence: assembly.evidence,
        })
    }
}

impl Record {
    /// Its name inside the folder.
    pub fn file_name(&self) -> String {
        format!("{}{SUFFIX}", self.name)
    }

    fn sources(&self) -> [File; 2] {
        [("S", &self.assembly), ("h", &self.header)].map(|(extension, text)| File {
            path: format!("{}.{extension}", self.name),
            text: text.clone(),
        })
    }

    /// Writes `F.S`, `F.h` and the record, in place of any that an earlier run wrote.
    pub fn write(&self, output: &Path) -> Result<(), library::Error> {
        let text = serde_json::to_string(self).expect("stored types have string keys") + "\n";
        let files: Vec<_> = self
            .sources()
            .into_iter()
            .chain([File {
                path: self.file_name(),
                text,
            }])
            .collect();
        let folder = Folder::open(output)?;
        let straight =
            crate::Record::read(&output.join(format!("{}.limbsmith.json", self.name))).ok();
        let is_again = straight.is_some() || Record::read(&output.join(self.file_name())).is_ok();
        let ours = files
            .iter()
            .filter(|_| is_again)
            .map(|file| file.path.clone());
        let ours: Vec<_> = ours
            .chain(straight.map(|record| record.file_name()))
            .collect();
        Ok(folder.replace(&files, &ours)?)
    }

    /// Reads a record.
    pub fn read(path: &Path) -> Result<Record, stored::Error> {
        let record: Record = stored::read(path, FORMAT)?;
        let is_whole = record.evidence.is_well_formed()
            && record.evidence.functions().any(|name| name == record.name);
        match is_whole && llvm::is_identifier(&record.name) {
            true => Ok(record),
            false => Err(stored::Error::Damaged(
                path.into(),
                "its source is ill-formed".into(),
            )),
        }
    }
}

/// The records of compiled functions in a folder, in order.
pub fn records_in(folder: &Path) -> Vec<PathBuf> {
    crate::record::files_ending_in(folder, SUFFIX)
}

/// Validates each recorded function again, and notes each file that is not as it was written.
pub(crate) fn check(folder: &Path, checked: &mut Checked) -> Result<(), library::Error> {
    for path in records_in(folder) {
        let record = Record::read(&path)?;
        let clang = Clang::find().map_err(|error| library::Error::Usage(error.to_string()))?;
        let outcome =
            assemble(&clang, &record.assembly).and_then(|object| record.evidence.validate(&object));
        let finding = |symbol: &str, fault| Finding {
            symbol: symbol.into(),
            place: record.file_name(),
            fault,
        };
        match outcome {
            Ok(()) => checked.findings.extend(
                record
                    .evidence
                    .functions()
                    .map(|symbol| finding(symbol, None)),
            ),
            Err(Error::Unproved { function, cause }) => checked
                .findings
                .push(finding(&function, Some(Verdict::Unproved(cause)))),
            Err(error) => return Err(library::Error::Usage(error.to_string())),
        }
        for file in record.sources() {
            let reason = match stored::read_text(&folder.join(&file.path)) {
                Ok(text) if text == file.text => continue,
                Ok(_) => "it is not what was validated".into(),
                Err(error) => format!("it cannot be read: {error}"),
            };
            checked.changes.push(Change {
                file: file.path,
                reason,
            });
        }
    }
    Ok(())
}
