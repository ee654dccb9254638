//! Notices when another hardware thread is using this core.
//!
//! A shared core gives each thread part of its issue slots, and that changes which code is fastest:
//! one routine can beat another by 6% on a shared core and trail it by 12% on a free one. The *load*
//! is the time of a loop that needs every issue slot over that of a loop that needs almost none, so
//! the clock frequency cancels. The core counts as free while the load is near the lowest that has
//! ever lasted. Even a busy neighbour pauses now and then, so that floor is soon known.

use rand::Rng;
use x86::Routine;

use super::{Calls, Entrant, Harness, Stage};
use crate::Error;

/// A load this many times the floor means that the core is shared.
const TOLERANCE: f64 = 1.07;
/// The rounds of each loop in one reading: about half a microsecond.
const ROUNDS: u64 = 56;
/// A load has lasted if this many readings in a row were no higher. One alone may be a fluke.
const LASTING: usize = 8;

/// Who is using the core.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Core {
    Free,
    Shared,
}

/// The lowest load that has lasted. It belongs to the processor, so one search hands it to the next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Floor(pub(super) f64);

impl Default for Floor {
    fn default() -> Floor {
        Floor(f64::INFINITY)
    }
}

impl Floor {
    /// Whether what an earlier floor called free still is.
    pub(crate) fn agrees_with(self, earlier: Floor) -> bool {
        self.classify(earlier.0) == Core::Free
    }

    pub(crate) fn classify(self, load: f64) -> Core {
        match load <= TOLERANCE * self.0 {
            true => Core::Free,
            false => Core::Shared,
        }
    }
}

pub struct Sentry {
    stage: Stage,
    recent: [f64; LASTING],
    pub floor: Floor,
}

impl Sentry {
    pub fn new(floor: Floor, rng: &mut impl Rng) -> Result<Sentry, Error> {
        let routine = &Routine {
            code: Vec::new(),
            constants: Vec::new(),
        };
        let loops = [&Harness::issue_bound(), &Harness::clock()];
        let mut stage = Stage::default();
        stage.load(&loops.map(|harness| Entrant { harness, routine }), rng)?;
        Ok(Sentry {
            stage,
            recent: [f64::INFINITY; LASTING],
            floor,
        })
    }

    /// The load now.
    pub fn read(&mut self) -> f64 {
        let [busy, idle] = [0, 1].map(|entrant| self.stage.time(entrant, Calls::Chained, ROUNDS));
        self.recent.rotate_left(1);
        self.recent[LASTING - 1] = busy / idle;
        self.floor.0 = (self.floor.0).min(self.recent.into_iter().fold(0.0, f64::max));
        busy / idle
    }

    /// Who is using the core now.
    pub fn core(&mut self) -> Core {
        let load = self.read();
        self.floor.classify(load)
    }
}
