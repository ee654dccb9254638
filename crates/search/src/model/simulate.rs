//! An idealised out-of-order core. Instructions enter in order, as fast as the issue width and
//! the scheduler's size allow, and each takes the first free port after its operands are ready.

use rustc_hash::FxHashMap;

use super::family::Family;
use super::trace::{RESOURCES, Step, Word};

/// The issue slots that a caller spends on a call and its arguments.
const CALL_SLOTS: u32 = 5;
/// The calls simulated. The first only fills the pipeline.
const CALLS: u32 = 3;

#[derive(Clone, Copy, Default)]
struct Cycle {
    ports: u8,
    loads: u8,
    stores: u8,
    /// The instructions that leave the scheduler in this cycle.
    started: u8,
}

struct Core<'a> {
    family: &'a Family,
    /// Whether only dependencies delay anything.
    unlimited: bool,
    cycles: Vec<Cycle>,
    ready: [u32; RESOURCES],
    stored: FxHashMap<Word, u32>,
    now: u32,
    slots_taken: u32,
    waiting: u32,
    finish: u32,
}

/// The cycles that one of many calls takes, each `chained` to the last through memory or not.
pub fn cycles_per_call(steps: &[Step], family: &Family, chained: bool) -> f64 {
    let mut core = Core::new(family, false);
    core.call(steps, chained);
    let first = core.finish;
    (1..CALLS).for_each(|_| core.call(steps, chained));
    f64::from(core.finish - first) / f64::from(CALLS - 1)
}

/// The cycles that one of a chain of calls takes on a core with no limit but latency.
pub fn critical_path(steps: &[Step], family: &Family) -> f64 {
    let mut core = Core::new(family, true);
    core.call(steps, true);
    let first = core.finish;
    core.call(steps, true);
    f64::from(core.finish - first)
}

fn members(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let first = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        first
    })
}

impl<'a> Core<'a> {
    fn new(family: &'a Family, unlimited: bool) -> Self {
        Core {
            family,
            unlimited,
            cycles: Vec::new(),
            ready: [0; RESOURCES],
            stored: FxHashMap::default(),
            now: 0,
            slots_taken: 0,
            waiting: 0,
            finish: 0,
        }
    }

    #[inline]
    fn cycle(&mut self, time: u32) -> &mut Cycle {
        if self.cycles.len() <= time as usize {
            self.cycles.resize(2 * time as usize + 64, Cycle::default());
        }
        &mut self.cycles[time as usize]
    }

    fn call(&mut self, steps: &[Step], chained: bool) {
        self.ready = [0; RESOURCES];
        self.issue(CALL_SLOTS);
        for step in steps {
            self.run(step, chained);
        }
    }

    fn issue(&mut self, slots: u32) {
        if self.unlimited {
            return;
        }
        self.slots_taken += slots;
        let width = self.family.issue_width;
        while self.slots_taken > width || self.waiting >= self.family.scheduler_size {
            self.slots_taken = self.slots_taken.saturating_sub(width);
            self.waiting -= u32::from(self.cycle(self.now).started);
            self.now += 1;
        }
    }

    /// The first cycle from `time` on in which `take` finds room.
    #[inline]
    fn book(&mut self, mut time: u32, take: impl Fn(&mut Cycle) -> bool) -> u32 {
        while !self.unlimited && !take(self.cycle(time)) {
            time += 1;
        }
        time
    }

    fn ready(&self, resources: u64) -> u32 {
        members(resources).fold(self.now, |time, r| time.max(self.ready[r]))
    }

    fn run(&mut self, step: &Step, chained: bool) {
        let family = self.family;
        let cost = (family.cost)(step.class);
        self.issue(cost.slots);
        let take_one = |taken: &mut u8, limit| {
            let room = *taken < limit;
            *taken += u8::from(room);
            room
        };
        let mut start = self.ready(step.reads);
        if let Some(word) = step.load {
            let stored = self.stored.get(&word).copied().unwrap_or(0);
            let earliest = self.ready(step.addresses).max(stored);
            let sent = self.book(earliest, |c| take_one(&mut c.loads, family.loads_per_cycle));
            start = start.max(sent + family.load_latency);
        }
        for (index, &ports) in cost.ports.iter().enumerate() {
            let booked = self.book(start, |cycle| {
                let free = ports & !cycle.ports;
                // The multiplier's port, bit 1, is taken last.
                let preferred = if free == 0b10 { free } else { free & !0b10 };
                cycle.ports |= preferred.checked_ilog2().map_or(0, |port| 1 << port);
                free != 0
            });
            if index == 0 {
                start = booked;
                self.waiting += 1;
                self.cycle(start).started += u8::from(!self.unlimited);
            }
        }
        let mut done = start + cost.latency;
        for resource in members(step.writes) {
            self.ready[resource] = done + (step.writes_late >> resource & 1) as u32;
        }
        if let Some(word) = step.store {
            done = self.book(done, |c| take_one(&mut c.stores, family.stores_per_cycle));
            if matches!(word, Word::Stack(_)) || chained && matches!(word, Word::Array(_)) {
                self.stored.insert(word, done);
            }
        }
        self.finish = self.finish.max(done);
    }
}
