//! Searches formulas, once the library's own functions have been.
//!
//! Inlined code is searched as any function is. For code that calls its pieces, the pieces are. The
//! two then race, since only the processor knows how much code its caches hold.

use field::Variant;
use field::formulas::{Formula, Plan};
use ir::driver::Kernel;
use search::{Finalist, Target};
use x86::{Image, Routine};

use super::make::{LONGEST_INLINED, Maker, code};
use super::prove_steps;
use crate::manifest::{Code, Manifest};
use crate::timing::{self, Recorded, rounded};
use crate::tune::{Job, Tuner, Winner};
use crate::{Error, Event, Observer};

/// The part of the budget that goes to formulas, if there are any.
const SHARE: f64 = 0.7;
/// The most plans of one formula that are searched.
const MOST_PLANS: usize = 3;
/// Code of fewer statements than this is seldom better called.
const SHORTEST_CALLED: usize = 1500;
/// The most pieces of one formula that are searched.
const MOST_KERNELS: usize = 3;

/// The part of the budget that goes to formulas.
pub(crate) fn share(manifest: &Manifest) -> f64 {
    if manifest.formulas.is_empty() {
        0.0
    } else {
        SHARE
    }
}

/// One formula's code for one target.
struct Entry<'a> {
    place: (usize, usize),
    formula: &'a Formula,
    present: &'a Code,
    inlined: Vec<Plan>,
    called: Vec<Plan>,
}

/// What a job searches.
enum Subject {
    Inlined(usize),
    Kernel(Kernel),
}

impl<'a> Entry<'a> {
    fn new(maker: &Maker, place: (usize, usize), formula: &'a Formula, present: &'a Code) -> Self {
        let (inlined, called) =
            maker
                .plans(formula, Some(&present.target))
                .with_planner(|planner| {
                    let is_short = planner.size() <= 2 * LONGEST_INLINED;
                    let tailored = is_short.then(|| planner.tailored().take(MOST_PLANS).collect());
                    let tailored: Vec<Plan> = tailored.unwrap_or_default();
                    let is_long = tailored
                        .first()
                        .is_none_or(|plan| plan.fusion.inlined_size() >= SHORTEST_CALLED);
                    let called = is_long.then(|| {
                        tailored
                            .first()
                            .cloned()
                            .into_iter()
                            .chain(planner.shared())
                            .chain(planner.plain())
                            .collect()
                    });
                    let called = called.unwrap_or_default();
                    (tailored, called)
                });
        Entry {
            place,
            formula,
            present,
            inlined,
            called,
        }
    }

    /// The jobs, with a weight that grows with the code. A helper of other formulas gets less.
    fn jobs(&self, maker: &Maker, index: usize) -> Vec<(Subject, Job)> {
        let (target, r) = (&self.present.target, &maker.manifest.layout.representation);
        let size = self
            .inlined
            .first()
            .or(self.called.first())
            .map_or(0, |plan| plan.fusion.inlined_size());
        let weight = (size.min(LONGEST_INLINED).isqrt() as u32
            / if self.formula.is_called { 4 } else { 1 })
        .max(1);
        let job = |name: &str, signature, variants, weight| Job {
            label: self.present.label(name),
            signature,
            variants,
            target: target.clone(),
            weight,
        };
        let mut jobs = Vec::new();
        if !self.inlined.is_empty() {
            let variant = |plan: &Plan| Variant {
                name: plan.name.clone(),
                program: plan.fusion.program(r, &self.formula.written),
            };
            let variants = self.inlined.iter().map(variant).collect();
            let job = job(
                &self.formula.name,
                maker.signature(self.formula),
                variants,
                weight,
            );
            jobs.push((Subject::Inlined(index), job));
        }
        if let Some(plan) = self.called.first() {
            let driver = plan
                .fusion
                .calls(&self.formula.name, &maker.signature(self.formula));
            let calls = |kernel| {
                driver.body[0]
                    .calls
                    .iter()
                    .filter(|call| call.kernel == kernel)
                    .count()
            };
            let kernels = driver.kernels.iter().enumerate();
            let mut hot: Vec<_> = kernels
                .map(|(i, k)| (calls(i) * k.program.statements.len(), k))
                .collect();
            hot.retain(|(work, kernel)| {
                10 * work >= size && maker.library_routine(kernel, target).is_none()
            });
            hot.sort_by_key(|&(work, _)| std::cmp::Reverse(work));
            for (work, kernel) in hot.into_iter().take(MOST_KERNELS) {
                let (name, program) = (plan.name.clone(), kernel.program.clone());
                let weight = (weight * work as u32 / size as u32).max(1);
                let job = job(
                    &kernel.name,
                    kernel.signature.clone(),
                    vec![Variant { name, program }],
                    weight,
                );
                jobs.push((Subject::Kernel(kernel.clone()), job));
            }
        }
        jobs
    }

    /// The fastest code that is proved: the present, the search's winner, or one of calls.
    fn fastest(
        &self,
        maker: &Maker,
        winner: Option<Winner>,
        observer: &dyn Observer,
    ) -> Result<Code, Error> {
        let (target, objective) = (&self.present.target, maker.manifest.search.objective);
        let mut codes = vec![self.present.clone()];
        codes.extend(winner.as_ref().and_then(|winner| {
            let plan = self
                .inlined
                .iter()
                .find(|plan| plan.name == winner.algorithm)?;
            Some(code(
                plan.name.clone(),
                plan,
                target,
                winner.routine.clone(),
            ))
        }));
        if let (Some(winner), [_, code], true) = (&winner, &codes[..], self.called.is_empty()) {
            return Ok(Code {
                timings: vec![Recorded::here(winner.measurement.result)],
                search: Some(winner.measurement.clone()),
                ..code.clone()
            });
        }
        let proved = codes.len();
        for plan in &self.called {
            codes.push(maker.called(self.formula, plan, target)?);
        }
        let signature = maker.signature(self.formula);
        let entrants: Vec<_> = codes
            .iter()
            .map(|code| (code.routine.clone(), signature.clone()))
            .collect();
        let timings = timing::routines(&entrants, target.abi)?;
        let cost = |index: usize| timings[index].cost(objective);
        let mut ranking: Vec<_> = (0..codes.len()).collect();
        ranking.sort_by(|&a, &b| cost(a).total_cmp(&cost(b)));
        let is_proved = |&index: &usize| {
            let proof =
                (index >= proved).then(|| maker.proved_calls(self.formula, codes[index].clone()));
            let failure = proof
                .and_then(Result::err)
                .map(|error| format!("dropped a candidate: {}", error.cause()));
            failure
                .inspect(|text| observer.notify(Event::Warning(text)))
                .is_none()
        };
        let best = ranking.into_iter().find(is_proved).unwrap_or(0);
        let mut code = codes[best].clone();
        code.timings = vec![Recorded::here(timings[best])];
        code.search = winner.map(
            |Winner {
                 mut measurement, ..
             }| {
                let called =
                    (proved..codes.len()).map(|i| (codes[i].algorithm.clone(), rounded(cost(i))));
                measurement.algorithms.extend(called);
                let statistics = search::statistics(&code.routine);
                (measurement.instructions, measurement.spills) =
                    (statistics.instructions, statistics.spills);
                (measurement.start, measurement.result) = (timings[0], timings[best]);
                measurement.gain = rounded(cost(0) / cost(best));
                measurement
            },
        );
        Ok(code)
    }
}

/// Spends the formulas' part of the budget.
pub(crate) fn improve(
    manifest: &mut Manifest,
    tuner: &mut Tuner,
    observer: &dyn Observer,
) -> Result<(), Error> {
    let (formulas, maker) = (manifest.written()?, Maker::new(manifest));
    let (mut entries, mut subjects, mut jobs) = (Vec::new(), Vec::new(), Vec::<Job>::new());
    for (index, (function, formula)) in manifest.formulas.iter().zip(&formulas).enumerate() {
        for (slot, present) in function.assembly.iter().enumerate() {
            if !search::host_runs(&present.target) || observer.is_interrupted() {
                continue;
            }
            let entry = Entry::new(&maker, (index, slot), formula, present);
            for (subject, job) in entry.jobs(&maker, entries.len()) {
                let is_twin = |other: &&mut Job| {
                    matches!(subject, Subject::Kernel(_))
                        && (&other.target, &other.signature) == (&job.target, &job.signature)
                        && other.variants[0].program == job.variants[0].program
                };
                if let Some(twin) = jobs.iter_mut().find(is_twin) {
                    twin.weight += job.weight;
                } else {
                    subjects.push(subject);
                    jobs.push(job);
                }
            }
            entries.push(entry);
        }
    }
    // A kernel is proved with each formula that comes to call it.
    let prove = |index: usize, finalist: &Finalist| {
        let Subject::Inlined(entry) = subjects[index] else {
            return Ok(());
        };
        let Entry {
            formula, inlined, ..
        } = &entries[entry];
        let steps = prove_steps(
            manifest,
            formula,
            Some(&inlined[finalist.algorithm].fusion),
            &maker.prover,
        );
        let code = Image::from(&finalist.routine).decode();
        let proof = steps
            .map_err(|error| error.cause())?
            .prove_code(&code, jobs[index].target.abi);
        proof.map(drop).map_err(|error| error.to_string())
    };
    let found = tuner.run_part(&jobs, (share(manifest), 0.0), prove)?;
    let mut winners = vec![None; entries.len()];
    for ((subject, job), winner) in subjects.iter().zip(&jobs).zip(found) {
        match (subject, winner) {
            (Subject::Inlined(entry), winner) => winners[*entry] = winner,
            (Subject::Kernel(kernel), Some(winner)) => {
                maker.keep(kernel, &job.target, winner.routine)
            }
            (Subject::Kernel(_), None) => {}
        }
    }
    let fastest =
        |(entry, winner): (&Entry, _)| Ok((entry.place, entry.fastest(&maker, winner, observer)?));
    let codes: Vec<_> = entries
        .iter()
        .zip(winners)
        .map(fastest)
        .collect::<Result<_, Error>>()?;
    for ((index, slot), code) in codes {
        manifest.formulas[index].assembly[slot] = code;
    }
    Ok(())
}

/// The code that a formula's search starts from.
pub(crate) fn unsearched_routine(
    manifest: &Manifest,
    formula: &Formula,
    target: &Target,
) -> Result<Routine, Error> {
    Ok(Maker::new(manifest)
        .unsearched_code(formula, target)?
        .routine)
}
