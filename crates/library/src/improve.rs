//! Searches the functions that matter, and keeps the fastest routine of each that is proved.

use ir::Operation;
use x86::Claim;

use crate::manifest::Manifest;
use crate::timing::Recorded;
use crate::tune::{Job, Tuner};
use crate::{Error, Event, Observer, drivers, formulas, plan};

/// An operation's share of the search: about its share of the time of curve arithmetic.
pub(crate) fn weight(operation: Operation) -> u32 {
    match operation {
        Operation::Mul => 9,
        Operation::Square => 7,
        Operation::Add | Operation::Sub => 1,
        _ => 0,
    }
}

/// A job for each routine to search, with the indices of its function and its target.
fn function_jobs(manifest: &Manifest) -> Vec<((usize, usize), Job)> {
    let mut jobs = Vec::new();
    for (index, function) in manifest.functions.iter().enumerate() {
        for (slot, code) in function.assembly.iter().enumerate() {
            if weight(function.name) == 0 || !search::host_runs(&code.target) {
                continue;
            }
            let variants =
                field::variants(&manifest.layout, function.name, plan::style(&code.target));
            // The search starts from the unsearched code; whatever came before it was not proved.
            let variants = variants
                .into_iter()
                .skip_while(|variant| variant.name != code.algorithm);
            let job = Job {
                label: code.label(function.name.name()),
                signature: manifest.contract(function.name).signature,
                variants: variants.collect(),
                target: code.target.clone(),
                weight: weight(function.name),
            };
            jobs.push(((index, slot), job));
        }
    }
    jobs
}

/// Spends the tuner's budget on a library that is proved, and stays so.
pub(crate) fn improve(
    manifest: &mut Manifest,
    mut tuner: Tuner,
    observer: &dyn Observer,
) -> Result<(), Error> {
    let (places, mut jobs): (Vec<_>, Vec<_>) = function_jobs(manifest).into_iter().unzip();
    let kernels = drivers::tunable(manifest)?;
    jobs.extend(kernels.iter().map(|kernel| kernel.job.clone()));
    let prove = |index: usize, finalist: &search::Finalist| {
        let claim = match places.get(index) {
            Some(&(function, _)) => Claim::Operation(
                &manifest.layout.representation,
                manifest.functions[function].name,
            ),
            None => Claim::Contract(&kernels[index - places.len()].contract),
        };
        verify::prove_routine(&finalist.routine, jobs[index].target.abi, claim).map(drop)
    };
    let steps_share = drivers::share(manifest);
    let later = formulas::share(manifest) + steps_share;
    let mut winners = tuner
        .run_part(&jobs, (1.0 - later, later), prove)?
        .into_iter();
    for ((function, slot), winner) in places.into_iter().zip(&mut winners) {
        if let Some(winner) = winner {
            let code = &mut manifest.functions[function].assembly[slot];
            code.timings = vec![Recorded::here(winner.measurement.result)];
            (code.algorithm, code.routine) = (winner.algorithm, winner.routine);
            code.search = Some(winner.measurement);
        }
    }
    let tuned = kernels.into_iter().zip(winners);
    let tuned = tuned
        .filter_map(|(kernel, winner)| Some((kernel.role, kernel.job.target, winner?.routine)));
    let steps = tuner.time_and_seed(steps_share);
    match drivers::relinked(manifest, &tuned.collect::<Vec<_>>(), steps, observer) {
        Ok(drivers) => manifest.drivers = drivers,
        Err(error) => observer.notify(Event::Warning(&format!(
            "inv, sqrt and legendre keep their unsearched code: {}",
            error.cause()
        ))),
    }
    formulas::improve(manifest, &mut tuner, observer)?;
    if observer.is_interrupted() {
        observer.notify(Event::Warning(
            "interrupted: the library has the best code found so far; --resume goes on",
        ));
    }
    Ok(())
}
