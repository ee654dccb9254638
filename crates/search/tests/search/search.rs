//! The search keeps its promises whatever the timings are.

use std::sync::atomic::AtomicBool;

use ir::{Program, Signature};
use limbsmith_search::{
    Budget, Objective, Outcome, Settings, State, Stop, Target, compile, host_runs, search,
};
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::compile::assert_computes;
use crate::random;

struct Job {
    algorithms: Vec<Program>,
    signature: Signature,
    target: Target,
}

impl Job {
    fn random(seed: u64) -> Option<Job> {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let (signature, target) = (random::signature(rng), random::target(rng));
        let lengths = [10 + 3 * (seed as u32 % 40), 2 * (seed as u32 % 40)];
        let algorithms = lengths
            .map(|length| random::program(rng, &signature, length))
            .into();
        host_runs(&target).then_some(Job {
            algorithms,
            signature,
            target,
        })
    }

    fn search(&self, evaluations: u64, resume: State, stopped: bool) -> Outcome {
        let budget = Budget::Evaluations(evaluations);
        let settings = Settings {
            resume,
            ..Settings::new(Objective::Mixed, budget, 1)
        };
        let stop = AtomicBool::new(stopped);
        let outcome = search(
            &self.algorithms,
            &self.signature,
            &self.target,
            &settings,
            &stop,
            &mut |_| {},
        );
        let outcome = outcome.unwrap();
        assert_eq!(outcome.wrong, 0);
        for finalist in &outcome.finalists {
            let program = &self.algorithms[finalist.algorithm];
            assert_computes(&finalist.routine, program, &self.signature, &self.target, 1);
        }
        outcome
    }
}

#[test]
fn every_mutant_is_right_and_no_finalist_is_slower_than_the_start() {
    try_mutants(0..40);
}

#[test]
#[ignore = "a longer sweep"]
fn every_mutant_of_many_programs_is_right() {
    try_mutants(40..400);
}

fn try_mutants(seeds: std::ops::Range<u64>) {
    for job in seeds.filter_map(Job::random) {
        let outcome = job.search(600, State::default(), false);
        assert_eq!(
            (outcome.stop, outcome.state.evaluations),
            (Stop::Evaluations, 600)
        );
        let start = compile(&job.algorithms[0], &job.signature, &job.target).unwrap();
        assert_eq!(outcome.start().routine, start);
        let cycles = |f: &limbsmith_search::Finalist| f.timing.cycles(Objective::Mixed);
        let is_no_slower = |f| cycles(f) <= cycles(outcome.start());
        assert!(!outcome.on_free_core || outcome.finalists.iter().all(is_no_slower));
        let last = outcome.winners(Objective::Mixed).last();
        assert_eq!(last, Some(outcome.start()));
    }
}

#[test]
fn saved_states_resume_and_foreign_ones_do_no_harm() {
    let Some((job, other)) = (10..20)
        .filter_map(Job::random)
        .zip((30..40).filter_map(Job::random))
        .next()
    else {
        return;
    };
    let saved = serde_json::to_string(&job.search(200, State::default(), false).state).unwrap();
    for job in [job, other] {
        let resumed = job.search(250, serde_json::from_str(&saved).unwrap(), false);
        let spent: u64 = resumed.standings.iter().map(|s| s.evaluations).sum();
        assert_eq!((spent, resumed.state.evaluations), (50, 250));
    }
}

#[test]
fn a_raised_flag_ends_the_search_with_a_result() {
    for job in (10..12).filter_map(Job::random) {
        let outcome = job.search(1000, State::default(), true);
        assert_eq!(
            (outcome.stop, outcome.state.evaluations),
            (Stop::Interrupted, 0)
        );
    }
}
