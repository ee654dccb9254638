//! One start, improved for a free core and for a shared one.
//!
//! Code that is tuned on a shared core can lose all that made it fast on a free one, and a neighbour
//! may stay for many seconds. So a bet has one climber for each state of the core, and each takes
//! its steps only in its own state. They meet when the bets are ranked, and both go on from the
//! routine that is better over the two states together.

use super::climb::Climber;
use crate::timing::{Core, Timings};
use crate::{Objective, Timing};

/// How much a shared core counts, beside a free one.
const SHARED_WEIGHT: f64 = 0.4;

#[derive(Clone)]
pub struct Bet<'a> {
    /// The climber on a free core, whose best routine is the bet's.
    pub main: Climber<'a>,
    on_shared: Climber<'a>,
    /// The routine's time over the start's when last ranked, over both states.
    pub cost: f64,
}

/// A routine's time over the start's.
#[derive(Clone, Copy)]
pub struct Ratios {
    pub free: Option<f64>,
    pub shared: Option<f64>,
}

impl Ratios {
    /// Of the entrant with this index, in a measurement whose last entrant was the start.
    pub fn of(timings: &Timings, index: usize, objective: Objective) -> Ratios {
        let ratio = |timings: &[Timing]| {
            timings[index].cycles(objective) / timings[timings.len() - 1].cycles(objective)
        };
        let shared = timings.shared.as_deref().map(ratio);
        // A measurement too short to tell the states apart counts as one on a free core.
        let is_free = timings.free.is_some() || shared.is_none();
        Ratios {
            free: is_free.then(|| ratio(timings.reported())),
            shared,
        }
    }

    /// A ratio that is missing is estimated. On a free core it is what the climber's duels have
    /// added up to. On a shared core, time follows the number of instructions about half way.
    fn cost(self, climber: &Climber, start: &Climber) -> f64 {
        let tracked = Some(climber.cycles / start.cycles).filter(|ratio| ratio.is_finite());
        let free = self.free.or(tracked).or(self.shared).unwrap_or(1.0);
        let estimate = (free * climber.best.size_over(&start.best)).sqrt();
        free.powf(1.0 - SHARED_WEIGHT) * self.shared.unwrap_or(estimate).powf(SHARED_WEIGHT)
    }
}

impl<'a> Bet<'a> {
    pub fn new(main: Climber<'a>) -> Self {
        Bet {
            on_shared: main.fork(Core::Shared),
            main,
            cost: f64::INFINITY,
        }
    }

    pub fn climber(&mut self, core: Core) -> &mut Climber<'a> {
        match core {
            Core::Free => &mut self.main,
            Core::Shared => &mut self.on_shared,
        }
    }

    /// The climber on a shared core, if it has a routine of its own.
    pub fn rival(&self) -> Option<&Climber<'a>> {
        Some(&self.on_shared).filter(|rival| rival.best.routine != self.main.best.routine)
    }

    /// Takes the measurement of the main routine, and that of its rival if it may replace it.
    pub fn settle(&mut self, main: Ratios, rival: Option<Ratios>, start: &Climber) {
        let measure = |climber: &mut Climber, ratios: Ratios| {
            let free = ratios.free.map(|ratio| ratio * start.cycles);
            let first = ratios.shared.filter(|_| climber.cycles.is_infinite());
            let cycles = free.or(first.map(|ratio| ratio * start.cycles));
            climber.cycles = cycles.unwrap_or(climber.cycles);
            ratios.cost(climber, start)
        };
        self.cost = measure(&mut self.main, main);
        if let Some(rival) = rival {
            let cost = measure(&mut self.on_shared, rival);
            if cost < self.cost {
                (self.main, self.cost) = (self.on_shared.fork(Core::Free), cost);
            }
        }
        self.on_shared = self.main.fork(Core::Shared);
    }
}
