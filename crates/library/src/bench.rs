//! Times stored libraries side by side, each beside its own unsearched code.

use std::path::{Path, PathBuf};
use std::time::Duration;

use ir::Operation;
use search::Contender;
use serde::Serialize;

use crate::folder::Folder;
use crate::manifest::{self, Manifest};
use crate::timing::{Cycles, Recorded, rounded};
use crate::{Error, Event, Observer, formulas, improve, plan, prove, stored};

/// How long the race takes: longer than a busy neighbour usually goes without a pause.
const TIME: Duration = Duration::from_secs(3);

/// One routine's timing.
#[derive(Clone, Debug, Serialize)]
pub struct Row {
    /// The library's folder.
    pub folder: String,
    /// The function.
    pub function: String,
    /// Its cycles.
    #[serde(flatten)]
    pub cycles: Cycles,
    /// The cycles of the code that its search started from.
    pub start: Cycles,
    /// How many times as fast it is as that, under the search's objective.
    pub gain: f64,
    /// The gain that its build reported.
    pub reported_gain: Option<f64>,
}

/// Proves the libraries, then times their searched functions. With `record`, each library's
/// manifest keeps the timings for [`crate::merge`].
pub fn bench(
    folders: &[PathBuf],
    record: bool,
    observer: &dyn Observer,
) -> Result<Vec<Row>, Error> {
    let proved = |folder: &PathBuf| {
        let manifest = Manifest::read(folder)?;
        prove::all(&manifest, observer).map(|()| manifest)
    };
    let mut manifests = folders.iter().map(proved).collect::<Result<Vec<_>, _>>()?;
    let rows = race(folders, &mut manifests, observer)?;
    if rows.is_empty() {
        return Err(Error::Usage(
            "there is no assembly for mul, square, add or sub that this processor can run".into(),
        ));
    }
    for (folder, manifest) in folders.iter().zip(&manifests).filter(|_| record) {
        Folder::open(folder)?.save(
            Path::new(manifest::FILE),
            stored::to_text(manifest).as_bytes(),
        )?;
    }
    Ok(rows)
}

/// All functions are timed in one race, so that each has the whole of it to meet a free core.
fn race(
    folders: &[PathBuf],
    manifests: &mut [Manifest],
    observer: &dyn Observer,
) -> Result<Vec<Row>, Error> {
    let (mut contenders, mut entrants) = (Vec::new(), Vec::new());
    for (folder, manifest) in folders.iter().zip(manifests) {
        let mut starts = Vec::new();
        for (function, formula) in manifest.each_formula()? {
            let signature = formulas::signature(&formula, &manifest.layout.representation);
            for code in function
                .assembly
                .iter()
                .filter(|code| search::host_runs(&code.target))
            {
                starts.push((
                    formulas::unsearched_routine(manifest, &formula, &code.target)?,
                    signature.clone(),
                ));
            }
        }
        let signatures: Vec<_> = (manifest.functions.iter())
            .map(|function| manifest.contract(function.name).signature)
            .collect();
        for (function, signature) in manifest.functions.iter_mut().zip(signatures) {
            let operation = function.name;
            let codes = function.assembly.iter_mut();
            let is_timed = |target: &_| improve::weight(operation) > 0 && search::host_runs(target);
            for code in codes.filter(|code| is_timed(&code.target)) {
                let style = plan::style(&code.target);
                let variants = field::variants(&manifest.layout, operation, style);
                let start = search::compile(&variants[0].program, &signature, &code.target)?;
                contenders.extend(
                    [&code.routine, &start]
                        .map(|routine| Contender::new(routine, &signature, code.target.abi)),
                );
                entrants.push((operation.name(), folder, manifest.search.objective, code));
            }
        }
        let codes = manifest
            .formulas
            .iter_mut()
            .flat_map(|f| f.assembly.iter_mut().map(|code| (&f.name[..], code)));
        for ((name, code), (start, signature)) in codes
            .filter(|(_, code)| search::host_runs(&code.target))
            .zip(starts)
        {
            contenders.extend(
                [&code.routine, &start]
                    .map(|routine| Contender::new(routine, &signature, code.target.abi)),
            );
            entrants.push((name, folder, manifest.search.objective, code));
        }
    }
    if contenders.is_empty() {
        return Ok(Vec::new());
    }
    let timings = search::measure(&contenders, TIME, 0)?;
    if !search::are_steady(&timings) {
        observer.notify(Event::Warning(
            "this machine is noisy: another thread used the core throughout, so these figures will not repeat\n  \
             help: stop other programs, and run it again",
        ));
    }
    let timings: Vec<_> = timings.into_iter().map(Cycles::from).collect();
    let mut entrants: Vec<_> = entrants.into_iter().zip(timings.chunks(2)).collect();
    let rank = |name: &str| {
        Operation::ALL
            .iter()
            .position(|o| o.name() == name)
            .unwrap_or(usize::MAX)
    };
    entrants.sort_by_key(|((name, ..), _)| (rank(name), *name));
    let mut rows = Vec::new();
    for ((name, folder, objective, code), pair) in entrants {
        code.record(Recorded::here(pair[0]));
        rows.push(Row {
            folder: folder.display().to_string(),
            function: code.label(name),
            cycles: pair[0],
            start: pair[1],
            gain: rounded(pair[1].cost(objective) / pair[0].cost(objective)),
            reported_gain: code.search.as_ref().map(|measurement| measurement.gain),
        });
    }
    Ok(rows)
}
