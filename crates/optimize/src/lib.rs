//! From an imported function to searched assembly that is proved to compute the same.
//!
//! The function is first compiled and proved without any search. A routine that the search offers
//! takes its place only once it is proved too.

mod cases;
mod check;
pub mod compiled;
mod print;
mod record;
mod start;

use std::path::Path;

use import::{Case, Source};
use library::folder::Folder;
use library::tune::{Job, Tuner};
use library::{Error, Observer, Search};
use search::Target;
use x86::{Abi, Image, Routine};

pub use check::{Checked, check};
pub use record::{CompiledCase, Record, records_in};
pub use start::Start;

/// Searches and proves a function, and writes `F.S`, `F.h` and their record into `output`.
pub fn optimize(
    source: Source,
    target: Target,
    search: &Search,
    output: &Path,
    observer: &dyn Observer,
) -> Result<Record, Error> {
    optimize_with_cases(source, Vec::new(), target, search, output, observer)
}

/// The same, with code for these cases of equal pointers, which is proved but not searched.
pub fn optimize_with_cases(
    source: Source,
    cases: Vec<Case>,
    target: Target,
    search: &Search,
    output: &Path,
    observer: &dyn Observer,
) -> Result<Record, Error> {
    let compile = |case: Case| {
        let routine = Start::of(&case.source, &target)?.routine;
        Ok(CompiledCase { case, routine })
    };
    let cases = cases
        .into_iter()
        .map(compile)
        .collect::<Result<_, Error>>()?;
    let Start { routine, variants } = Start::of(&source, &target)?;
    let folder = Folder::open(output)?;
    let mut record = Record::new(source, target, routine, search);
    record.cases = cases;
    let files = print::files(&record)?;
    let is_again = Record::read(&output.join(record.file_name())).is_ok();
    let ours = files
        .iter()
        .filter(|_| is_again)
        .map(|file| file.path.clone());
    let ours: Vec<String> = ours.collect();
    folder.check_room(&files, &ours)?;
    improve(&mut record, variants, search, &folder, observer)?;
    folder.replace(&print::files(&record)?, &ours)?;
    Ok(record)
}

fn improve(
    record: &mut Record,
    variants: Vec<field::Variant>,
    search: &Search,
    folder: &Folder,
    observer: &dyn Observer,
) -> Result<(), Error> {
    let Record { source, target, .. } = &*record;
    let subject = serde_json::json!({ "source": source, "target": target });
    let Some(tuner) = Tuner::new(
        subject,
        search,
        std::slice::from_ref(target),
        folder,
        observer,
    )?
    else {
        return Ok(());
    };
    let job = Job {
        label: source.name.clone(),
        signature: source.signature.clone(),
        variants,
        target: target.clone(),
        weight: 1,
    };
    let winners = tuner.run(&[job], |_, routine| prove(source, target.abi, routine))?;
    if let Some(winner) = winners.into_iter().flatten().next() {
        record.routine = winner.routine;
        record.processor = Some(search::host_name());
        record.measurement = Some(winner.measurement);
    }
    Ok(())
}

/// Has the checker compare a routine with its source.
pub fn prove(source: &Source, abi: Abi, routine: &Routine) -> Result<(), Error> {
    let code = Image::from(routine).decode();
    let contract = source.contract();
    match verify::against::prove(&code, abi, &contract, &source.program) {
        Some(_) => Ok(()),
        None => Err(Error::Unproved {
            function: source.name.clone(),
            cause: match code.obligations(abi, &contract) {
                Err(refusal) => refusal.to_string(),
                Ok(_) => {
                    "the checker does not find the assembly and its source to be one computation"
                        .into()
                }
            },
        }),
    }
}
