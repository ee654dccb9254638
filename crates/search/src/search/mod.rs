//! The search: race the algorithms, bet on several, and run with the best.
//!
//! Every start of every algorithm is timed once. The best few are then improved by local search
//! in rounds of equal cost, and the slower half drops out after each round (successive halving).
//! The best of many noisy timings is flattered, so the finalists are ranked by one fresh
//! measurement and reported by another.

mod api;
mod bet;
mod climb;
mod confirm;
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
use crate::timing::Timings;
use crate::{Error, Family, Target, host_runs};
pub use api::{Budget, Finalist, Outcome, Progress, Settings, Standing, Stop};
use bet::{Bet, Ratios};
use climb::{Algorithm, Climber, Fate};
use judge::{Examples, Judge};
use mutate::Mutator;
use state::Saved;
pub use state::State;

const REPORT_INTERVAL: Duration = Duration::from_millis(100);
/// A start that takes this many times as long as the best gets no bet.
const HOPELESS: f64 = 1.35;
/// The searched routines that are returned, at most.
const FINALISTS: usize = 5;
/// The share of the budget that each ranking takes, and the most seconds.
const RANKING: (f64, f64) = (0.015, 0.4);
/// The same for the two measurements at the end, which should meet the core in both its states.
const FINAL: (f64, f64) = (0.04, 1.5);
/// The rankings during the last bet's run, at which its two climbers meet.
const MEETINGS: u32 = 3;
/// A core that is free for less than this share of the time is taken to be always shared.
const HARDLY_FREE: f64 = 0.01;
/// A finalist may take this many times as long as the start on a shared core, where timings scatter.
const SHARED_MARGIN: f64 = 1.03;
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
            settings.floor,
            &mut rng,
        )?,
        standings: vec![unranked; algorithms.len()],
        settings,
        stop,
        report,
        rng,
        start,
        bets: climbers.into_iter().map(Bet::new).collect(),
        retired: Vec::new(),
        began,
        reported: began,
        evaluations: settings.resume.evaluations,
        timed: 0,
        wrong: 0,
        steps: [0; 2],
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
        // A later release may list the algorithms in another order.
        let moved = || algorithms.iter().find(fits);
        if let Some(algorithm) = algorithms.get(saved.algorithm).filter(fits).or_else(moved) {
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
    rng: Xoshiro256PlusPlus,
    start: Climber<'a>,
    /// Those still in the race, fastest first when last ranked.
    bets: Vec<Bet<'a>>,
    /// Those that had a bet and dropped out, the latest first.
    retired: Vec<Bet<'a>>,
    standings: Vec<Standing>,
    began: Instant,
    reported: Instant,
    evaluations: u64,
    timed: u64,
    wrong: u64,
    /// The steps taken, on a free core and on a shared one.
    steps: [u64; 2],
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

    fn measurement_time(&self, (share, most): (f64, f64)) -> Duration {
        let seconds = match self.settings.budget {
            Budget::Time(limit) => limit.as_secs_f64(),
            Budget::Evaluations(limit) => limit as f64 * CANDIDATE_TIME,
        };
        Duration::from_secs_f64((seconds * share).clamp(0.005, most))
    }

    /// The share of the steps that found the core shared.
    fn shared(&self) -> f64 {
        let [free, shared] = self.steps.map(|steps| steps as f64);
        shared / (free + shared).max(1.0)
    }

    fn run(&mut self) -> Result<(), Error> {
        self.rank(RANKING)?;
        for standing in &mut self.standings {
            standing.start_cycles = standing.cycles;
        }
        self.place_bets();
        let end = match self.settings.budget {
            Budget::Time(limit) => {
                1.0 - (2.0 * self.measurement_time(FINAL).div_duration_f64(limit)).min(1.0)
            }
            Budget::Evaluations(_) => 1.0,
        };
        let bets_end =
            self.spent() + (end - self.spent()) * self.settings.bet_share.clamp(0.0, 1.0);
        while self.bets.len() > 1 && self.spent() < bets_end && !self.interrupted() {
            let count = self.bets.len();
            let rounds_left = f64::from(count.next_power_of_two().ilog2());
            let (from, share) = (self.spent(), (bets_end - self.spent()) / rounds_left);
            for index in 0..count {
                self.climb(index, from + share * (index + 1) as f64 / count as f64)?;
            }
            self.rank(RANKING)?;
            let dropped = self.bets.split_off(count.div_ceil(2));
            self.retired.splice(0..0, dropped);
        }
        for meetings_left in (0..=MEETINGS).rev() {
            let from = self.spent();
            self.climb(
                0,
                end.min(from + (end - from) / f64::from(meetings_left + 1)),
            )?;
            if meetings_left > 0 && self.spent() < end && !self.interrupted() {
                self.rank(RANKING)?;
            }
        }
        Ok(())
    }

    /// Keeps the best start of each promising algorithm, and then other starts while there is room.
    fn place_bets(&mut self) {
        let limit = self.bets[0].cost * HOPELESS;
        self.bets.retain(|bet| bet.cost <= limit);
        let mut seen = vec![0; self.standings.len()];
        // Each further start of one algorithm counts as 5% slower than the last.
        let key = |bet: &Bet| {
            seen[bet.main.algorithm.index] += 1;
            bet.cost * 1.05f64.powi(seen[bet.main.algorithm.index])
        };
        let keys: Vec<f64> = self.bets.iter().map(key).collect();
        let mut keyed: Vec<_> = keys.into_iter().zip(self.bets.drain(..)).collect();
        keyed.sort_by(|a, b| a.0.total_cmp(&b.0));
        keyed.truncate(self.settings.bets.max(1));
        self.bets = keyed.into_iter().map(|(_, bet)| bet).collect();
    }

    /// Improves one bet until this share of the budget is spent.
    fn climb(&mut self, index: usize, until: f64) -> Result<(), Error> {
        while self.spent() < until && !self.interrupted() {
            self.try_mutant(index)?;
            if self.reported.elapsed() >= REPORT_INTERVAL {
                self.report();
            }
        }
        let climber = self.bets[index].climber(self.judge.sentry.core());
        climber.review(&mut self.judge, &mut self.rng)
    }

    fn try_mutant(&mut self, index: usize) -> Result<(), Error> {
        let core = self.judge.sentry.core();
        self.steps[core as usize] += 1;
        let climber = self.bets[index].climber(core);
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
        let climbers = self.bets.iter().map(|bet| &bet.main);
        let leader = climbers.min_by(|a, b| a.cycles.total_cmp(&b.cycles));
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
        let runners_up = FINALISTS.saturating_sub(self.bets.len());
        let bets = (self.bets.iter()).chain(self.retired.iter().take(runners_up));
        let rivals = self.bets.iter().filter_map(Bet::rival);
        State {
            schedules: bets.map(|bet| &bet.main).chain(rivals).map(saved).collect(),
            evaluations: self.evaluations,
            elapsed: self.elapsed(),
        }
    }

    /// Times each bet's routine, then each rival, and then two copies of the start.
    fn measure(&mut self, time: (f64, f64)) -> Result<Timings, Error> {
        let duration = self.measurement_time(if self.interrupted() { RANKING } else { time });
        let climbers = (self.bets.iter().map(|bet| &bet.main))
            .chain(self.bets.iter().filter_map(Bet::rival))
            .chain([&self.start; 2]);
        let routines: Vec<_> = climbers.map(|climber| &climber.best.routine).collect();
        self.judge.measure(&routines, duration, &mut self.rng)
    }

    /// Measures the bets side by side, and puts the fastest first.
    fn rank(&mut self, time: (f64, f64)) -> Result<(), Error> {
        let timings = self.measure(time)?;
        let objective = self.settings.objective;
        if timings.free.is_some() || self.start.cycles.is_infinite() {
            let reported = timings.reported();
            self.start.cycles = reported[reported.len() - 1].cycles(objective);
        }
        let may_replace = timings.free.is_some() || self.shared() > 1.0 - HARDLY_FREE;
        let ratios = |index| Ratios::of(&timings, index, objective);
        let mut rivals = (self.bets.len()..).map(ratios);
        for (index, bet) in self.bets.iter_mut().enumerate() {
            let rival = bet.rival().and_then(|_| rivals.next());
            bet.settle(ratios(index), rival.filter(|_| may_replace), &self.start);
        }
        self.bets.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        for bet in self.bets.iter().rev() {
            self.standings[bet.main.algorithm.index].cycles = bet.main.cycles;
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Outcome, Error> {
        self.bets.append(&mut self.retired);
        self.bets.truncate(FINALISTS);
        self.rank(FINAL)?;
        let timings = self.measure(FINAL)?;
        let objective = self.settings.objective;
        let reported = timings.reported();
        let [start, copy] = [1, 2].map(|back| reported[reported.len() - back]);
        let finalist = |climber: &Climber, timing| Finalist {
            algorithm: climber.algorithm.index,
            routine: climber.best.routine.clone(),
            timing,
        };
        let mut finalists: Vec<Finalist> = Vec::new();
        for (index, (bet, &timing)) in self.bets.iter().zip(reported).enumerate() {
            let routine = &bet.main.best.routine;
            let is_new = *routine != self.start.best.routine
                && finalists.iter().all(|f| f.routine != *routine);
            let shared = Ratios::of(&timings, index, objective).shared;
            let is_faster = bet.cost < 1.0
                && bet.main.cycles < self.start.cycles
                && (timings.free.is_none() || timing.cycles(objective) < start.cycles(objective))
                && shared.is_none_or(|ratio| ratio < SHARED_MARGIN);
            if is_new && is_faster {
                finalists.push(finalist(&bet.main, timing));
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
            shared: self.shared(),
            floor: self.judge.sentry.floor,
            on_free_core: timings.free.is_some(),
            noise: (copy.cycles(objective) / start.cycles(objective) - 1.0).abs(),
            state: self.state(),
            standings: self.standings,
        })
    }
}
