//! A second look at a search whose last measurement never met a free core.
//!
//! Only timings on a free core repeat, and a neighbour can outlast one measurement. A command that
//! searches several functions tries again after each.

use std::time::Duration;

use ir::Signature;
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
use x86::Abi;

use super::{Finalist, Outcome};
use crate::timing::{Entrant, Harness, Sentry, Stage};
use crate::{Error, Floor, Objective};

impl Outcome {
    /// Whether the finalists were timed on what this floor, the latest, calls a free core.
    pub fn is_confirmed(&self, floor: Floor) -> bool {
        self.on_free_core && floor.agrees_with(self.floor)
    }

    /// Times the finalists again. If that meets a free core, its timings replace theirs, and those
    /// that are no faster than the start there are dropped.
    pub fn confirm(
        &mut self,
        (signature, abi): (&Signature, Abi),
        objective: Objective,
        duration: Duration,
        floor: &mut Floor,
    ) -> Result<(), Error> {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(self.state.evaluations);
        let harness = &Harness::new(signature, abi);
        let entrants: Vec<_> = (self.finalists.iter().chain([self.start()]))
            .map(|Finalist { routine, .. }| Entrant { harness, routine })
            .collect();
        let mut sentry = Sentry::new(*floor, rng)?;
        let timings = Stage::default().measure(&entrants, duration, &mut sentry, rng)?;
        *floor = sentry.floor;
        let Some(timings) = timings.free else {
            return Ok(());
        };
        let [copy, start] = [1, 2].map(|back| timings[timings.len() - back].cycles(objective));
        for (finalist, timing) in self.finalists.iter_mut().zip(timings) {
            finalist.timing = timing;
        }
        let unsearched = self.finalists.pop();
        (self.finalists).retain(|finalist| finalist.timing.cycles(objective) < start);
        self.finalists.extend(unsearched);
        self.noise = (copy / start - 1.0).abs();
        (self.on_free_core, self.floor) = (true, *floor);
        Ok(())
    }
}
