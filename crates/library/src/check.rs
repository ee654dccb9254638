//! Checks a library's folder as it is now.
//!
//! The manifest's code is proved, and printed again. A file that equals what is printed is thereby
//! covered. A `.S` file that differs is assembled, and its functions are judged as anyone's would be,
//! provided that only their instructions differ: see `edits`.

use std::fs;
use std::path::Path;

use serde::Serialize;
use verify::foreign::{Verdict, judge};
use x86::{Binary, Claim, Image, LoadError};

use crate::manifest::{self, Code, Manifest};
use crate::{Error, Observer, edits, formulas, print, prove, stored};

/// What is known of one form of a function.
#[derive(Clone, Debug)]
pub struct Finding {
    /// The function's symbol.
    pub symbol: String,
    /// Where the code was found.
    pub place: String,
    /// Nothing if it was proved, and else a verdict that is not "proved".
    pub fault: Option<Verdict>,
}

/// A file that is not what the manifest gives.
#[derive(Clone, Debug, Serialize)]
pub struct Change {
    /// The file.
    pub file: String,
    /// How it differs.
    pub reason: String,
}

/// The outcome of a check. The library is proved if there is no fault and no change.
#[derive(Clone, Debug)]
pub struct Checked {
    /// The library.
    pub manifest: Manifest,
    /// The verdicts.
    pub findings: Vec<Finding>,
    /// The changes that nothing vouches for.
    pub changes: Vec<Change>,
    /// What else the user should know.
    pub notes: Vec<String>,
}

/// Checks the library in `folder`, and its functions inside `object` too, if one is given.
pub fn check(
    folder: &Path,
    object: Option<&Path>,
    observer: &dyn Observer,
) -> Result<Checked, Error> {
    let manifest = Manifest::read(folder)?;
    let linked = object.map(|path| {
        let findings = in_binary(&manifest, path, &path.display().to_string(), observer);
        findings.map_err(|error| Error::Usage(format!("{}: {error}", path.display())))
    });
    let linked = linked.transpose()?;
    let mut outcomes = prove::each(&manifest.functions, observer, |function| {
        prove::function(&manifest.layout, function)
    });
    outcomes.extend(prove::drivers(&manifest, observer));
    outcomes.extend(formulas::prove_all(&manifest, observer)?);
    let symbols = manifest.contracts().map(|(name, _)| manifest.symbol(name));
    let narrow = manifest.narrow.iter().map(|narrow| {
        (
            format!("{} with 32-bit limbs", manifest.name),
            prove::all(narrow, observer),
        )
    });
    let recorded = symbols.zip(outcomes).chain(narrow);
    let recorded = recorded
        .map(|(symbol, outcome)| Finding::of(symbol, manifest::FILE, outcome))
        .collect();
    let mut checked = Checked {
        manifest,
        findings: recorded,
        changes: Vec::new(),
        notes: Vec::new(),
    };
    // The printers take only what the checker has accepted.
    if checked
        .findings
        .iter()
        .all(|finding| finding.fault.is_none())
    {
        checked.compare_contracts();
        checked.compare_files(folder, observer)?;
    }
    if linked.is_some() && checked.manifest.arguments.machine.cpu == crate::Cpu::Any {
        let note = "the functions without _adx or _baseline only choose between those; they are C, and were not checked";
        checked.notes.push(note.into());
    }
    checked.findings.extend(linked.into_iter().flatten());
    Ok(checked)
}

impl Change {
    /// What was edited in a `.S` file that assembling it here cannot vouch for, if anything was.
    pub fn beyond_instructions(printed: &emit::File, edited: &str) -> Option<Change> {
        let line = edits::beyond_instructions(&printed.text, edited)?;
        let reason = "only edits of instructions and constants can be checked";
        Some(Change {
            file: printed.path.clone(),
            reason: format!("{reason}, and this is none: {line:.80}"),
        })
    }
}

impl Finding {
    /// The finding for a verdict on code. Proved code must also keep to `cpu`, if there is one.
    pub fn judged(
        name: &str,
        symbol: String,
        place: &str,
        verdict: Verdict,
        image: &Image,
        cpu: Option<search::Cpu>,
    ) -> Finding {
        match verdict {
            Verdict::Proved(_) => Finding::of(
                symbol,
                place,
                cpu.map_or(Ok(()), |cpu| prove::fits(name, image, cpu)),
            ),
            fault => Finding {
                symbol,
                place: place.into(),
                fault: Some(fault),
            },
        }
    }

    fn of(symbol: String, place: &str, outcome: Result<(), Error>) -> Finding {
        let fault = outcome.err().map(|error| Verdict::Unproved(error.cause()));
        Finding {
            symbol,
            place: place.into(),
            fault,
        }
    }
}

impl Checked {
    fn changed(&mut self, file: &str, reason: impl Into<String>) {
        self.changes.push(Change {
            file: file.into(),
            reason: reason.into(),
        });
    }

    fn compare_contracts(&mut self) {
        let stored = self.manifest.clone();
        self.manifest.restate_contracts();
        let pairs = stored.contracts().zip(self.manifest.contracts());
        let narrow = stored.narrow.iter().zip(&self.manifest.narrow);
        let edited: Vec<_> = pairs
            .chain(narrow.flat_map(|(stored, own)| stored.contracts().zip(own.contracts())))
            .filter(|(a, b)| a != b)
            .map(|((name, _), _)| name)
            .collect();
        if !edited.is_empty() {
            self.changed(
                manifest::FILE,
                format!(
                    "the contract of {} is not the one that is checked",
                    edited.join(", ")
                ),
            );
        }
    }

    fn compare_files(&mut self, folder: &Path, observer: &dyn Observer) -> Result<(), Error> {
        let printed = print::sources(&self.manifest)?;
        for file in &printed {
            let path = folder.join(&file.path);
            match stored::read_text(&path) {
                Ok(text) if text == file.text => {}
                Ok(text) if file.path == print::assembly_path(&self.manifest) => {
                    self.changes
                        .extend(Change::beyond_instructions(file, &text));
                    match in_binary(&self.manifest, &path, &file.path, observer) {
                        Ok(findings) => {
                            self.findings.extend(findings);
                            self.notes.push(format!(
                                "{} was edited, so it was assembled and checked",
                                file.path
                            ));
                        }
                        Err(error) => self.changed(
                            &file.path,
                            format!("it was edited, and cannot be checked: {error}"),
                        ),
                    }
                }
                Ok(text) => {
                    let same = text
                        .lines()
                        .zip(file.text.lines())
                        .take_while(|(a, b)| a == b)
                        .count();
                    self.changed(
                        &file.path,
                        format!("line {} is not what the proved code prints as", same + 1),
                    );
                }
                Err(error) => self.changed(&file.path, format!("it cannot be read: {error}")),
            }
        }
        let names = fs::read_dir(folder).into_iter().flatten().flatten();
        let names = names.map(|entry| entry.file_name().to_string_lossy().into_owned());
        let mut strangers: Vec<_> = names
            .filter(|name| name.ends_with(".c") || name.ends_with(".S"))
            .collect();
        strangers.retain(|name| printed.iter().all(|file| file.path != *name));
        strangers.sort();
        self.notes.extend(
            strangers
                .iter()
                .map(|name| format!("{name} is no part of the library, and was not checked")),
        );
        Ok(())
    }
}

/// Judges the library's functions as a binary or an assembly file has them.
fn in_binary(
    manifest: &Manifest,
    path: &Path,
    place: &str,
    observer: &dyn Observer,
) -> Result<Vec<Finding>, LoadError> {
    let bytes = x86::read_or_assemble(path, &[])?;
    let binary = Binary::parse(&bytes)?;
    let (abi, representation) = (
        manifest.arguments.machine.abi,
        &manifest.layout.representation,
    );
    let (mut functions, mut drivers) = (Vec::new(), Vec::new());
    for function in &manifest.functions {
        for (symbol, cpu) in symbols(manifest, function.name.name(), &function.assembly) {
            functions.push((binary.function(&symbol)?, function.name, symbol, cpu));
        }
    }
    for driver in &manifest.drivers {
        for (symbol, cpu) in symbols(manifest, driver.name.name(), &driver.assembly) {
            drivers.push((binary.function(&symbol)?, driver, symbol, cpu));
        }
    }
    let (written, mut fused) = (manifest.each_formula().unwrap_or_default(), Vec::new());
    for (function, formula) in &written {
        for (symbol, cpu) in symbols(manifest, &function.name, &function.assembly) {
            let code = function
                .assembly
                .iter()
                .find(|code| Some(code.target.cpu) == cpu);
            let fusion = code.map_or(Some(&function.portable), |code| code.fusion.as_ref());
            fused.push((binary.function(&symbol)?, formula, fusion, symbol, cpu));
        }
    }
    let mut findings = prove::each(
        &functions,
        observer,
        |(function, operation, symbol, cpu)| {
            let verdict = judge(function, abi, Claim::Operation(representation, *operation));
            Finding::judged(
                operation.name(),
                symbol.clone(),
                place,
                verdict,
                &function.image,
                *cpu,
            )
        },
    );
    let prover = verify::DriverProver::default();
    findings.extend(prove::each(
        &drivers,
        observer,
        |(function, driver, symbol, cpu)| {
            let proof =
                driver.prove_code(manifest, &function.image, cpu.unwrap_or_default(), &prover);
            Finding::of(symbol.clone(), place, proof)
        },
    ));
    let prover = verify::FormulaProver::default();
    findings.extend(prove::each(
        &fused,
        observer,
        |(function, formula, fusion, symbol, cpu)| {
            let verdict = match formulas::prove_steps(manifest, formula, *fusion, &prover) {
                Ok(steps) => {
                    steps.judge(function, abi, &formulas::signature(formula, representation))
                }
                Err(error) => Verdict::Unproved(error.cause()),
            };
            Finding::judged(
                &formula.name,
                symbol.clone(),
                place,
                verdict,
                &function.image,
                *cpu,
            )
        },
    ));
    Ok(findings)
}

/// The symbols of a function's code, with their instruction sets. Without assembly there is one,
/// which the user's compiler built.
fn symbols(
    manifest: &Manifest,
    function: &str,
    codes: &[Code],
) -> Vec<(String, Option<search::Cpu>)> {
    let (symbol, assembly) = (manifest.symbol(function), print::assembly(codes));
    let cpus = [
        (&assembly.adx, search::Cpu::Adx),
        (&assembly.baseline, search::Cpu::Baseline),
    ];
    let cpus = cpus.into_iter().filter(|(routine, _)| routine.is_some());
    let routines = assembly.routines().into_iter().zip(cpus);
    let symbols: Vec<_> = routines
        .map(|((suffix, _), (_, cpu))| (format!("{symbol}{suffix}"), Some(cpu)))
        .collect();
    if symbols.is_empty() {
        vec![(symbol, None)]
    } else {
        symbols
    }
}
