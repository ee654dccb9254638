//! Combines libraries that were searched apart: each function gets the best routine of any of them.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use search::Objective;

use crate::folder::Folder;
use crate::manifest::{Code, Manifest};
use crate::timing::{self, Recorded};
use crate::{Error, Event, Observer, prove, publish};

/// What makes a routine the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Criterion {
    /// Its time on this processor.
    Here,
    /// Its worst ratio to the best time, over this processor and those that timed every candidate.
    WorstCase,
}

/// Merges the libraries in `folders`, passing over any that is missing, damaged or not proved.
/// Returns the result and the folders that went into it.
pub fn merge(
    folders: &[PathBuf],
    criterion: Criterion,
    output: &Path,
    observer: &dyn Observer,
) -> Result<(Manifest, Vec<PathBuf>), Error> {
    let (used, shards): (Vec<_>, Vec<_>) = load(folders, observer).into_iter().unzip();
    let mut merged = shards
        .first()
        .cloned()
        .ok_or_else(|| Error::Usage("none of the folders holds a proved library".into()))?;
    let is_alike = |shard: &Manifest| {
        (&shard.name, &shard.arguments, &shard.layout)
            == (&merged.name, &merged.arguments, &merged.layout)
            && shard.has_formulas_of(&merged)
            && shard
                .drivers
                .iter()
                .zip(&merged.drivers)
                .all(|(a, b)| a.plan == b.plan)
    };
    if let Some(odd) = shards.iter().position(|shard| !is_alike(shard)) {
        return Err(Error::Usage(format!(
            "{} and {} are different libraries\n  help: build every shard with the same field, arguments and formulas, and not with --repr fastest",
            used[0].display(),
            used[odd].display()
        )));
    }
    let folder = Folder::open(output)?;
    let objective = merged.search.objective;
    for (index, (signature, best)) in merged.codes_mut()?.into_iter().enumerate() {
        let codes = shards.iter().filter_map(|shard| shard.codes().nth(index));
        let mut candidates = distinct(codes.map(|(_, code)| code));
        if candidates.len() > 1 && search::host_runs(&best.target) {
            let entrants = candidates
                .iter()
                .map(|code| (code.routine.clone(), signature.clone()));
            let timings = timing::routines(&entrants.collect_vec(), best.target.abi)?;
            for (code, timing) in candidates.iter_mut().zip(timings) {
                code.record(Recorded::here(timing));
            }
        }
        *best = candidates.swap_remove(choose(&candidates, criterion, objective, observer));
    }
    merged.search.shard = None;
    merged.processor = Some(search::host_name());
    merged.restate_contracts();
    Ok((publish::write(merged, &[], &folder)?, used))
}

fn load(folders: &[PathBuf], observer: &dyn Observer) -> Vec<(PathBuf, Manifest)> {
    let proved = |folder: &PathBuf| {
        let manifest = Manifest::read(folder)?;
        prove::all(&manifest, observer).map(|()| (folder.clone(), manifest))
    };
    let pass_over = |folder: &PathBuf, error: &Error| {
        observer.notify(Event::Warning(&format!(
            "passing over {}: {error}",
            folder.display()
        )));
    };
    let outcomes = folders
        .iter()
        .map(|folder| proved(folder).inspect_err(|error| pass_over(folder, error)));
    outcomes.flatten().collect()
}

/// One of each routine, with the timings that any of its copies recorded.
fn distinct<'a>(codes: impl Iterator<Item = &'a Code>) -> Vec<Code> {
    let mut distinct: Vec<Code> = Vec::new();
    for code in codes {
        match distinct
            .iter_mut()
            .find(|known| known.routine == code.routine)
        {
            Some(known) => code
                .timings
                .iter()
                .for_each(|timing| known.record(timing.clone())),
            None => distinct.push(code.clone()),
        }
    }
    distinct
}

/// The index of the best candidate.
fn choose(
    candidates: &[Code],
    criterion: Criterion,
    objective: Objective,
    observer: &dyn Observer,
) -> usize {
    if candidates.len() == 1 {
        return 0;
    }
    let here = search::host_name();
    let recorded = candidates.iter().flat_map(|code| &code.timings);
    let processors = recorded
        .map(|recorded| &recorded.processor)
        .chain([&here])
        .unique();
    let mut worst = vec![1.0f64; candidates.len()];
    for processor in processors.filter(|&name| criterion == Criterion::WorstCase || *name == here) {
        let cost = |code: &Code| {
            let recorded = code
                .timings
                .iter()
                .find(|recorded| recorded.processor == *processor);
            recorded.map(|recorded| recorded.cycles.cost(objective))
        };
        let Some(costs) = candidates.iter().map(cost).collect::<Option<Vec<_>>>() else {
            observer.notify(Event::Warning(&format!(
                "not every candidate was timed on {processor}, so it does not count\n  \
                 help: run `limbsmith bench --record` on all the shards there"
            )));
            continue;
        };
        let best = costs[timing::least(costs.iter().copied())];
        for (worst, cost) in worst.iter_mut().zip(costs) {
            *worst = worst.max(cost / best);
        }
    }
    timing::least(worst)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Silent;
    use crate::timing::Cycles;

    #[test]
    fn the_worst_case_prefers_code_that_is_good_everywhere() {
        let code = |here: f64, elsewhere: f64| {
            let cycles = |cycles| Cycles {
                latency: cycles,
                throughput: cycles,
                spread: 0.0,
            };
            let other = Recorded {
                processor: "another".into(),
                cycles: cycles(elsewhere),
            };
            Code {
                target: search::Target::default(),
                algorithm: String::new(),
                routine: x86::Routine {
                    code: Vec::new(),
                    constants: Vec::new(),
                },
                search: None,
                timings: vec![Recorded::here(cycles(here)), other],
                fusion: None,
            }
        };
        let candidates = [code(60.0, 40.0), code(50.0, 60.0), code(52.0, 42.0)];
        let best = |criterion| choose(&candidates, criterion, Objective::Mixed, &Silent);
        assert_eq!((best(Criterion::Here), best(Criterion::WorstCase)), (1, 2));
    }
}
