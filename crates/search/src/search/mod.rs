//! The search: race the algorithms, bet on several, and run with the best.
//!
//! Every start of every algorithm is timed once. The best few are then improved by local search
//! in rounds of equal cost, and the slower half drops out after each round (successive halving).
//! The best of many noisy timings is flattered, so the finalists are ranked by one fresh
//! measurement and reported by another.

mod api;
mod climb;
mod judge;
mod mutate;
mod state;

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use ir::{Program, Signature};
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::compile::Starts;
use crate::lower::lower;
use crate::timing::Sentry;
use crate::{Error, Family, Target, Timing, host_runs};
pub use api::{Budget, Finalist, Outcome, Progress, Settings, Standing, Stop};
use climb::{Algorithm, Climber, Fate};
use judge::{Examples, Judge};
use mutate::Mutator;
use state::Saved;
pub use state::State;

const REPORT_INTERVAL: Duration = Duration::from_millis(100);
/// A start that takes this many times as long as the best gets no bet.
const HOPELESS: f64 = 1.35;
/// The searched routines that are returned, at most.
const FINALISTS: usize = 4;
/// The share of the budget that each measurement of many routines takes.
const MEASUREMENT_SHARE: f64 = 0.015;
/// The share of a time budget after which no further algorithm is prepared.
const PREPARATION_SHARE: f64 = 0.4;
/// About what a candidate takes, to size those measurements when the budget counts candidates.
const CANDIDATE_TIME: f64 = 100e-6;

/// Searches for the fastest code for any of these algorithms, which share a signature.
///
/// `report` is called about ten times a second. Raising `stop` ends the search early, with the
/// best found so far. If the processor cannot run the target, the error is [`Error::CannotRun`].
pub fn search(
    algorithms: &[Program],
    signature: &Signature,
    target: &Target,
    settings: &Settings,
    stop: &AtomicBool,
    report: &mut dyn FnMut(Progress),
) -> Result<Outcome, Error> {
    let began = Instant::now();
    target.validate()?;
    if !host_runs(target) {
        return Err(Error::CannotRun);
    }
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(settings.seed ^ settings.resume.evaluations);
    let graphs = algorithms.iter().map(|program| lower(program, signature));
    let graphs = graphs.collect::<Result<Vec<_>, _>>()?;
    let prepare = |(index, graph)| Algorithm {
        index,
        graph,
        target,
        mutator: Mutator::new(graph, target),
        examples: Examples::new(&algorithms[index], &mut rng),
    };
    let algorithms: Vec<Algorithm> = graphs.iter().enumerate().map(prepare).collect();
    let hurried = || match settings.budget {
        _ if stop.load(Ordering::Relaxed) => true,
        Budget::Time(limit) => {
            settings.resume.elapsed.saturating_add(began.elapsed())
                > limit.mul_f64(PREPARATION_SHARE)
        }
        Budget::Evaluations(_) => false,
    };
    let climbers = entries(&algorithms, &settings.resume, hurried);
    let Some(start) = climbers.first().cloned() else {
        return Err(Error::Malformed("there is no algorithm to search".into()));
    };
    let unranked = Standing {
        start_cycles: f64::INFINITY,
        cycles: f64::INFINITY,
        evaluations: 0,
    };
    let mut race = Race {
        judge: Judge::new(
            signature,
            target.abi,
            settings.objective,
            &start.best.routine,
            &mut rng,
        )?,
        sentry: Sentry::new(&mut rng)?,
        standings: vec![unranked; algorithms.len()],
        settings,
        stop,
        report,
        rng,
        start,
        climbers,
        retired: Vec::new(),
        began,
        reported: began,
        evaluations: settings.resume.evaluations,
        timed: 0,
        wrong: 0,
    };
    race.run()?;
    race.finish()
}

/// The unsearched code, the starts of each algorithm while there is time, and the schedules to resume.
fn entries<'a>(
    algorithms: &'a [Algorithm<'a>],
    resume: &State,
    hurried: impl Fn() -> bool,
) -> Vec<Climber<'a>> {
    let unsearched = |first: &'a Algorithm| {
        Climber::new(
            first,
            Starts::new(first.graph, first.target, &Family::ALL).best(),
        )
    };
    let mut climbers: Vec<Climber> = algorithms.first().map(unsearched).into_iter().collect();
    for algorithm in algorithms.iter().take_while(|_| !hurried()) {
        let starts = Starts::new(algorithm.graph, algorithm.target, &[Family::of_host()]).several();
        climbers.extend(
            starts
                .into_iter()
                .map(|start| Climber::new(algorithm, start)),
        );
    }
    for saved in &resume.schedules {
        let fits = |algorithm: &&Algorithm| saved.schedule.fits(algorithm.graph);
        if let Some(algorithm) = algorithms.get(saved.algorithm).filter(fits) {
            climbers.push(Climber::new(algorithm, saved.schedule.clone()));
        }
    }
    climbers
}

struct Race<'a> {
    settings: &'a Settings,
    stop: &'a AtomicBool,
    report: &'a mut dyn FnMut(Progress),
    judge: Judge<'a>,
    sentry: Sentry,
    rng: Xoshiro256PlusPlus,
    start: Climber<'a>,
    /// Those still in the race, fastest first when last ranked.
    climbers: Vec<Climber<'a>>,
    /// Those that had a bet and dropped out, the latest first.
    retired: Vec<Climber<'a>>,
    standings: Vec<Standing>,
    began: Instant,
    reported: Instant,
    evaluations: u64,
    timed: u64,
    wrong: u64,
}

impl Race<'_> {
    fn elapsed(&self) -> Duration {
        self.settings
            .resume
            .elapsed
            .saturating_add(self.began.elapsed())
    }

    fn interrupted(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }

    /// The share of the budget that is spent.
    fn spent(&self) -> f64 {
        let share = match self.settings.budget {
            Budget::Time(limit) => self.elapsed().as_secs_f64() / limit.as_secs_f64(),
            Budget::Evaluations(limit) => self.evaluations as f64 / limit as f64,
        };
        // A budget of zero gives no number, and `min` then picks 1.
        share.min(1.0)
    }

    fn measurement_time(&self) -> Duration {
        let seconds = match self.settings.budget {
            Budget::Time(limit) => limit.as_secs_f64(),
            Budget::Evaluations(limit) => limit as f64 * CANDIDATE_TIME,
        };
        Duration::from_secs_f64((seconds * MEASUREMENT_SHARE).clamp(0.005, 0.3))
    }

    fn run(&mut self) -> Result<(), Error> {
        self.rank()?;
        for standing in &mut self.standings {
            standing.start_cycles = standing.cycles;
        }
        self.place_bets();
        let end = match self.settings.budget {
            Budget::Time(limit) => {
                1.0 - (2.0 * self.measurement_time().div_duration_f64(limit)).min(1.0)
            }
            Budget::Evaluations(_) => 1.0,
        };
        let bets_end =
            self.spent() + (end - self.spent()) * self.settings.bet_share.clamp(0.0, 1.0);
        while self.climbers.len() > 1 && self.spent() < bets_end && !self.interrupted() {
            let count = self.climbers.len();
            let rounds_left = f64::from(count.next_power_of_two().ilog2());
            let (from, share) = (self.spent(), (bets_end - self.spent()) / rounds_left);
            for index in 0..count {
                self.climb(index, from + share * (index + 1) as f64 / count as f64)?;
            }
            self.rank()?;
            let dropped = self.climbers.split_off(count.div_ceil(2));
            self.retired.splice(0..0, dropped);
        }
        self.climb(0, end)
    }

    /// Keeps the best start of each promising algorithm, and then other starts while there is room.
    fn place_bets(&mut self) {
        let limit = self.climbers[0].cycles * HOPELESS;
        self.climbers.retain(|climber| climber.cycles <= limit);
        let mut seen = vec![0; self.standings.len()];
        // Each further start of one algorithm counts as 5% slower than the last.
        let key = |climber: &Climber| {
            seen[climber.algorithm.index] += 1;
            climber.cycles * 1.05f64.powi(seen[climber.algorithm.index])
        };
        let keys: Vec<f64> = self.climbers.iter().map(key).collect();
        let mut keyed: Vec<_> = keys.into_iter().zip(self.climbers.drain(..)).collect();
        keyed.sort_by(|a, b| a.0.total_cmp(&b.0));
        keyed.truncate(self.settings.bets.max(1));
        self.climbers = keyed.into_iter().map(|(_, climber)| climber).collect();
    }

    /// Improves one climber until this share of the budget is spent.
    fn climb(&mut self, index: usize, until: f64) -> Result<(), Error> {
        while self.spent() < until && !self.interrupted() {
            if self.sentry.allows_timing() {
                self.try_mutant(index)?;
            }
            if self.reported.elapsed() >= REPORT_INTERVAL {
                self.report();
            }
        }
        self.climbers[index].review(&mut self.judge, &mut self.rng)
    }

    fn try_mutant(&mut self, index: usize) -> Result<(), Error> {
        let climber = &mut self.climbers[index];
        match climber.step(&mut self.judge, &mut self.rng)? {
            Fate::Untimed => {}
            Fate::Timed => self.timed += 1,
            Fate::Wrong => self.wrong += 1,
        }
        self.standings[climber.algorithm.index].evaluations += 1;
        self.evaluations += 1;
        Ok(())
    }

    fn report(&mut self) {
        let leader = self
            .climbers
            .iter()
            .min_by(|a, b| a.cycles.total_cmp(&b.cycles));
        let leader = leader.expect("the race is never empty");
        let progress = Progress {
            spent: self.spent(),
            algorithm: leader.algorithm.index,
            routine: &leader.best.routine,
            cycles: leader.cycles,
            start_cycles: self.start.cycles,
            state: self.state(),
        };
        (self.report)(progress);
        self.reported = Instant::now();
    }

    fn state(&self) -> State {
        let saved = |climber: &Climber| Saved {
            algorithm: climber.algorithm.index,
            schedule: climber.best.schedule.clone(),
        };
        let runners_up = FINALISTS.saturating_sub(self.climbers.len());
        let climbers = self
            .climbers
            .iter()
            .chain(self.retired.iter().take(runners_up));
        State {
            schedules: climbers.map(saved).collect(),
            evaluations: self.evaluations,
            elapsed: self.elapsed(),
        }
    }

    /// The timing of each climber, and then of two copies of the start.
    fn measure(&mut self) -> Result<Vec<Timing>, Error> {
        let duration = self.measurement_time();
        let waiting = Instant::now();
        while !self.sentry.allows_timing() && waiting.elapsed() < duration {}
        let climbers = self.climbers.iter().chain([&self.start; 2]);
        let routines: Vec<_> = climbers.map(|climber| &climber.best.routine).collect();
        self.judge.measure(&routines, duration, &mut self.rng)
    }

    /// Measures the climbers side by side, and puts the fastest first.
    fn rank(&mut self) -> Result<(), Error> {
        let timings = self.measure()?;
        for (climber, timing) in self
            .climbers
            .iter_mut()
            .chain([&mut self.start])
            .zip(timings)
        {
            climber.cycles = timing.cycles(self.settings.objective);
        }
        self.climbers.sort_by(|a, b| a.cycles.total_cmp(&b.cycles));
        for climber in self.climbers.iter().rev() {
            self.standings[climber.algorithm.index].cycles = climber.cycles;
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Outcome, Error> {
        self.climbers.append(&mut self.retired);
        self.climbers.truncate(FINALISTS);
        self.rank()?;
        let timings = self.measure()?;
        let cycles = |timing: &Timing| timing.cycles(self.settings.objective);
        let [start, copy] = [1, 2].map(|back| timings[timings.len() - back]);
        let finalist = |climber: &Climber, timing| Finalist {
            algorithm: climber.algorithm.index,
            routine: climber.best.routine.clone(),
            timing,
        };
        let mut finalists: Vec<Finalist> = Vec::new();
        for (climber, timing) in self.climbers.iter().zip(timings) {
            let routine = &climber.best.routine;
            let new = *routine != self.start.best.routine
                && finalists.iter().all(|f| f.routine != *routine);
            if new && climber.cycles < self.start.cycles && cycles(&timing) < cycles(&start) {
                finalists.push(finalist(climber, timing));
            }
        }
        finalists.push(finalist(&self.start, start));
        let stop = match self.settings.budget {
            _ if self.interrupted() => Stop::Interrupted,
            Budget::Time(_) => Stop::Time,
            Budget::Evaluations(_) => Stop::Evaluations,
        };
        Ok(Outcome {
            finalists,
            stop,
            timed: self.timed,
            wrong: self.wrong,
            shared: self.sentry.shared(),
            noise: (cycles(&copy) / cycles(&start) - 1.0).abs(),
            state: self.state(),
            standings: self.standings,
        })
    }
}
