//! Shares a search budget among functions, and saves the search as it goes.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use field::Variant;
use ir::Signature;
use search::{Budget, Finalist, Floor, Objective, Outcome, Settings, Stop, Target};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use x86::Routine;

use crate::folder::Folder;
use crate::timing::{Cycles, rounded};
use crate::{Error, Event, Observer, Search, stored};

/// Where the state lies in the output folder.
const STATE_FILE: &str = ".search/state.json";

/// The version of its format.
const STATE_FORMAT: u32 = 1;

/// The most searching that a crash can lose.
const SAVE_INTERVAL: Duration = Duration::from_secs(2);

/// The longest wait for a free core after a search. It is also at most a fifth of the search.
const MOST_PATIENCE: Duration = Duration::from_secs(5);

/// A machine on which two copies of one routine differ by more than this is noisy.
const NOISY: f64 = 0.02;

/// So is one whose core another hardware thread uses for more than this share of the search.
const CROWDED: f64 = 0.3;

/// A function to search.
#[derive(Clone, Debug)]
pub struct Job {
    /// Its name in messages and in the saved state.
    pub label: String,
    /// Its signature.
    pub signature: Signature,
    /// The algorithms to race. The first is the one that an unsearched build uses.
    pub variants: Vec<Variant>,
    /// The platform, which this processor can run.
    pub target: Target,
    /// Its share of the budget, relative to the other jobs'.
    pub weight: u32,
}

/// The fastest routine of a job that was proved.
#[derive(Clone, Debug)]
pub struct Winner {
    /// Its algorithm's name.
    pub algorithm: String,
    /// Its code.
    pub routine: Routine,
    /// How it was found.
    pub measurement: Measurement,
}

/// What a search measured.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Measurement {
    /// The unsearched code.
    pub start: Cycles,
    /// The winner, measured afresh beside the start.
    pub result: Cycles,
    /// How many times as fast the winner is as the start, under the objective.
    pub gain: f64,
    /// The relative difference between two copies of the start.
    pub noise: f64,
    /// The candidates tried.
    pub evals: u64,
    /// The time spent.
    pub seconds: f64,
    /// Why the search ended.
    pub stop: Stop,
    /// The winner's instructions.
    pub instructions: usize,
    /// Its spills.
    pub spills: usize,
    /// Estimates of the fewest cycles in which this processor could run it.
    pub limits: search::Estimate,
    /// Each algorithm that raced, with the cycles of its best schedule.
    pub algorithms: Vec<(String, f64)>,
    /// The seconds spent and the leader's gain, at times along the way.
    pub history: Vec<(f64, f64)>,
}

/// All that a later run needs in order to go on.
#[derive(Debug, Default, Serialize, Deserialize)]
struct State {
    format: u32,
    /// What is being built, so that no other build goes on from here.
    subject: Value,
    /// The outcome of [`Tuner::decide_once`].
    decision: Option<usize>,
    jobs: BTreeMap<String, JobState>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
struct JobState {
    search: search::State,
    history: Vec<(f64, f64)>,
}

/// One command's search.
pub struct Tuner<'a> {
    search: &'a Search,
    folder: &'a Folder,
    observer: &'a dyn Observer,
    state: State,
    saved: Instant,
    has_failed_to_save: bool,
    floor: Floor,
}

impl<'a> Tuner<'a> {
    /// Prepares to search, unless there is no budget or this processor runs none of the targets.
    /// `subject` says what is being built.
    pub fn new(
        subject: Value,
        search: &'a Search,
        targets: &[Target],
        folder: &'a Folder,
        observer: &'a dyn Observer,
    ) -> Result<Option<Tuner<'a>>, Error> {
        if search.is_none() || targets.is_empty() {
            return Ok(None);
        }
        if !targets.iter().all(search::host_runs) {
            observer.notify(Event::Warning(
                "this processor cannot run the target's instructions, so that code is proved but unsearched\n  \
                 help: search on an x86-64 processor with BMI2 and ADX, or pass --cpu baseline",
            ));
        }
        let path = folder.path().join(STATE_FILE);
        let state = if search.resume && path.exists() {
            stored::read(&path, STATE_FORMAT)?
        } else {
            State {
                format: STATE_FORMAT,
                subject: subject.clone(),
                ..State::default()
            }
        };
        if state.subject != subject {
            return Err(Error::Usage(format!(
                "{} is the search of something else\n  help: repeat the first run's arguments, or drop --resume",
                path.display()
            )));
        }
        let tuner = Tuner {
            search,
            folder,
            observer,
            state,
            saved: Instant::now(),
            has_failed_to_save: false,
            floor: Floor::default(),
        };
        Ok(targets.iter().any(search::host_runs).then_some(tuner))
    }

    /// What the search makes fast.
    pub fn objective(&self) -> Objective {
        self.search.objective
    }

    /// This share of the budget as a time, and the seed, for a search that keeps no state.
    pub(crate) fn time_and_seed(&self, share: f64) -> (Duration, u64) {
        const PER_CANDIDATE: Duration = Duration::from_micros(100);
        const LONGEST: Duration = Duration::from_secs(20);
        let counted = PER_CANDIDATE.mul_f64(self.search.evals.unwrap_or(0) as f64);
        let time = self.search.time().unwrap_or(counted).mul_f64(share);
        (time.min(LONGEST), self.search.seed)
    }

    /// Picks one of `count` options, or repeats the pick of the run that this one resumes.
    pub fn decide_once(
        &mut self,
        count: usize,
        decide: impl FnOnce() -> Result<usize, Error>,
    ) -> Result<usize, Error> {
        let earlier = self.state.decision.filter(|&index| index < count);
        Ok(*self.state.decision.insert(earlier.map_or_else(decide, Ok)?))
    }

    /// Searches each job in turn. Its winner is the fastest finalist that `prove` accepts.
    pub fn run<E: std::fmt::Display>(
        mut self,
        jobs: &[Job],
        prove: impl Fn(usize, &Routine) -> Result<(), E>,
    ) -> Result<Vec<Option<Winner>>, Error> {
        self.run_part(jobs, (1.0, 0.0), |index, finalist| {
            prove(index, &finalist.routine)
        })
    }

    /// The same with a `part` of the budget, which leaves `rest` of it for later calls.
    pub fn run_part<E: std::fmt::Display>(
        &mut self,
        jobs: &[Job],
        (part, rest): (f64, f64),
        prove: impl Fn(usize, &Finalist) -> Result<(), E>,
    ) -> Result<Vec<Option<Winner>>, Error> {
        let total: u32 = jobs.iter().map(|job| job.weight).sum();
        let mut later = total;
        let (mut outcomes, mut shared) = (Vec::new(), 0.0);
        let began = Instant::now();
        for job in jobs {
            later -= job.weight;
            let [share, later] =
                [job.weight, later].map(|weight| f64::from(weight) / f64::from(total));
            let outcome = self.search(job, part * share, part * later + rest)?;
            shared += share * outcome.shared;
            outcomes.push(outcome);
            self.confirm(jobs, &mut outcomes, began.elapsed() / 500)?;
        }
        let (ended, patience) = (Instant::now(), (began.elapsed() / 5).min(MOST_PATIENCE));
        while ended.elapsed() < patience && !self.confirm(jobs, &mut outcomes, patience / 50)? {}
        let mut winners = Vec::new();
        for (index, (job, outcome)) in jobs.iter().zip(&outcomes).enumerate() {
            let is_proved = |finalist: &&Finalist| match prove(index, finalist) {
                Ok(()) => true,
                Err(error) => {
                    self.observer.notify(Event::Warning(&format!(
                        "{}: dropped a candidate that was not proved: {error}",
                        job.label
                    )));
                    false
                }
            };
            let winner = outcome.winners(self.objective()).find(is_proved);
            winners.push(winner.map(|finalist| self.winner(job, outcome, finalist)));
        }
        let noises = winners
            .iter()
            .flatten()
            .map(|winner| winner.measurement.noise);
        let noise = noises.fold(0.0, f64::max);
        if noise > NOISY || shared > CROWDED {
            self.observer.notify(Event::Warning(&format!(
                "this machine is noisy: two copies of one routine differed by {:.1}%, and the core was shared {:.0}% of the time, so the code may be slower than it could be\n  \
                 help: stop other programs, pin the search to an idle core (`taskset -c 1 limbsmith ...`), or search for longer",
                100.0 * noise,
                100.0 * shared
            )));
        }
        Ok(winners)
    }

    /// Times again each outcome that has not met a free core. Returns whether there was none.
    fn confirm(
        &mut self,
        jobs: &[Job],
        outcomes: &mut [Outcome],
        time: Duration,
    ) -> Result<bool, Error> {
        let mut is_done = true;
        for (job, outcome) in jobs.iter().zip(outcomes) {
            if !outcome.is_confirmed(self.floor) && !self.observer.is_interrupted() {
                let function = (&job.signature, job.target.abi);
                let time = time.min(MOST_PATIENCE / 50);
                outcome.confirm(function, self.search.objective, time, &mut self.floor)?;
                is_done = false;
            }
        }
        Ok(is_done)
    }

    /// Spends `share` of the budget on a job, which leaves `later` of it for those that follow.
    fn search(&mut self, job: &Job, share: f64, later: f64) -> Result<Outcome, Error> {
        let time = self.search.time();
        let evals = (self.search.evals.unwrap_or(0) as f64 * share).ceil() as u64;
        let budget = time.map_or(Budget::Evaluations(evals), |time| {
            Budget::Time(time.mul_f64(share))
        });
        let shard = self
            .search
            .shard
            .map_or(0, |(index, _)| u64::from(index) << 40);
        let settings = Settings {
            resume: self.job_state(job).search.clone(),
            floor: self.floor,
            ..Settings::new(self.search.objective, budget, self.search.seed ^ shard)
        };
        let programs: Vec<_> = job
            .variants
            .iter()
            .map(|variant| variant.program.clone())
            .collect();
        let stop = AtomicBool::new(self.observer.is_interrupted());
        let mut report = |progress: search::Progress| {
            let left = time.map(|time| time.mul_f64(later + share * (1.0 - progress.spent)));
            self.observer.notify(Event::Searching {
                label: &job.label,
                progress: &progress,
                left,
            });
            stop.store(self.observer.is_interrupted(), Ordering::Relaxed);
            self.job_state(job)
                .advance(progress.state, progress.start_cycles / progress.cycles);
            if self.saved.elapsed() >= SAVE_INTERVAL {
                self.save();
            }
        };
        let outcome = search::search(
            &programs,
            &job.signature,
            &job.target,
            &settings,
            &stop,
            &mut report,
        )?;
        self.job_state(job).search = outcome.state.clone();
        self.floor = outcome.floor;
        self.save();
        Ok(outcome)
    }

    fn job_state(&mut self, job: &Job) -> &mut JobState {
        self.state.jobs.entry(job.label.clone()).or_default()
    }

    /// A full disk is no reason to stop: the last state saved is still whole.
    fn save(&mut self) {
        let bytes = serde_json::to_vec(&self.state).expect("the state has string keys");
        if let Err(error) = self.folder.save(Path::new(STATE_FILE), &bytes)
            && !std::mem::replace(&mut self.has_failed_to_save, true)
        {
            self.observer.notify(Event::Warning(&format!(
                "the search goes on, but cannot be saved: {error}"
            )));
        }
        self.saved = Instant::now();
    }

    fn winner(&self, job: &Job, outcome: &Outcome, finalist: &Finalist) -> Winner {
        let (start, result) = (
            Cycles::from(outcome.start().timing),
            Cycles::from(finalist.timing),
        );
        let statistics = search::statistics(&finalist.routine);
        let standings = job.variants.iter().zip(&outcome.standings);
        let raced = standings.filter(|(_, standing)| standing.cycles.is_finite());
        let measurement = Measurement {
            start,
            result,
            gain: rounded(start.cost(self.objective()) / result.cost(self.objective())),
            noise: rounded(outcome.noise),
            evals: outcome.state.evaluations,
            seconds: rounded(outcome.state.elapsed.as_secs_f64()),
            stop: outcome.stop,
            instructions: statistics.instructions,
            spills: statistics.spills,
            limits: search::estimate(&finalist.routine, &search::Family::of_host()),
            algorithms: raced
                .map(|(variant, standing)| (variant.name.clone(), rounded(standing.cycles)))
                .collect(),
            history: self.state.jobs[&job.label].history.clone(),
        };
        self.observer.notify(Event::Searched {
            label: &job.label,
            cycles: result.cost(self.objective()),
            measurement: &measurement,
        });
        Winner {
            algorithm: job.variants[finalist.algorithm].name.clone(),
            routine: finalist.routine.clone(),
            measurement,
        }
    }
}

impl JobState {
    /// Notes progress. The history's points grow a tenth further apart each time, so that a search
    /// of days keeps about a hundred.
    fn advance(&mut self, search: search::State, gain: f64) {
        let seconds = search.elapsed.as_secs_f64();
        if gain.is_finite()
            && self
                .history
                .last()
                .is_none_or(|&(last, _)| seconds > 1.1 * last)
        {
            self.history.push((rounded(seconds), rounded(gain)));
        }
        self.search = search;
    }
}
