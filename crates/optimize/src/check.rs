//! Checks an optimized function's files as they are now.
//!
//! The record's code is proved, and printed again. A file that equals what is printed is thereby
//! covered. A `.S` file that differs is assembled, and judged as anyone's would be, provided that
//! only its instructions differ.

use std::path::Path;

use import::Source;
use library::check::{Change, Finding};
use library::{Error, stored};
use verify::against::judge_against;
use x86::{Binary, Function, Image, LoadError};

use crate::{Record, print};

/// The outcome of a check. The functions are proved if there is no fault and no change.
#[derive(Clone, Debug, Default)]
pub struct Checked {
    /// The verdicts.
    pub findings: Vec<Finding>,
    /// The changes that nothing vouches for.
    pub changes: Vec<Change>,
}

/// Checks every optimized function in `folder`, and inside `object` too, if one is given.
pub fn check(folder: &Path, object: Option<&Path>) -> Result<Checked, Error> {
    let mut checked = Checked::default();
    crate::compiled::check(folder, &mut checked)?;
    for path in crate::records_in(folder) {
        let record = Record::read(&path)?;
        let mut is_proved = true;
        for (symbol, source, routine) in record.routines() {
            let recorded = Function::from(Image::from(routine));
            is_proved &= checked.judge(&record, (symbol, source), &recorded, record.file_name());
        }
        if is_proved {
            checked.compare_files(&record, folder)?;
        }
        if let Some(object) = object {
            let place = object.display().to_string();
            checked
                .judge_file(&record, object, &place)
                .map_err(|error| Error::Usage(format!("{place}: {error}")))?;
        }
    }
    Ok(checked)
}

impl Checked {
    /// Judges the routines as a binary or an assembly file has them.
    fn judge_file(&mut self, record: &Record, path: &Path, place: &str) -> Result<(), LoadError> {
        let bytes = x86::read_or_assemble(path, &[])?;
        let binary = Binary::parse(&bytes)?;
        for (symbol, source, _) in record.routines() {
            let function = binary.function(&symbol)?;
            self.judge(record, (symbol, source), &function, place.into());
        }
        if !record.cases.is_empty() {
            let reason = format!(
                "{} chooses among its cases by comparing pointers, which is vouched for only as it was printed",
                record.source.name
            );
            self.changes.push(Change {
                file: place.into(),
                reason,
            });
        }
        Ok(())
    }

    /// Returns whether it was proved.
    fn judge(
        &mut self,
        record: &Record,
        (symbol, source): (String, &Source),
        function: &Function,
        place: String,
    ) -> bool {
        let verdict = judge_against(
            function,
            record.target.abi,
            &source.contract(),
            &source.program,
        );
        let (name, cpu) = (&source.name, Some(record.target.cpu));
        let finding = Finding::judged(name, symbol, &place, verdict, &function.image, cpu);
        let is_proved = finding.fault.is_none();
        self.findings.push(finding);
        is_proved
    }

    fn compare_files(&mut self, record: &Record, folder: &Path) -> Result<(), Error> {
        for file in print::sources(record)? {
            let path = folder.join(&file.path);
            let reason = match stored::read_text(&path) {
                Ok(text) if text == file.text => continue,
                Ok(text) if file.path.ends_with(".S") => {
                    match self.judge_file(record, &path, &file.path) {
                        Ok(()) => {
                            self.changes
                                .extend(Change::beyond_instructions(&file, &text));
                            continue;
                        }
                        Err(error) => format!("it was edited, and cannot be checked: {error}"),
                    }
                }
                Ok(_) => "it is not what the proved code prints as".into(),
                Err(error) => format!("it cannot be read: {error}"),
            };
            let file = file.path;
            self.changes.push(Change { file, reason });
        }
        Ok(())
    }
}
