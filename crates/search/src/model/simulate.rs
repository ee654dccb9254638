//! An idealised out-of-order core. Instructions enter in order, as fast as the issue width and
//! the scheduler's size allow, and each takes the first free port after its operands are ready.

use rustc_hash::FxHashMap;

use super::family::{Class, Family, Port};
use super::trace::{RESOURCES, Step, Word};

/// The issue slots that a call, its arguments and two taken branches cost.
const CALL_SLOTS: u32 = 20;
/// The cycles from the start of a wide product until its high half takes a port.
const HIGH_HALF_DELAY: usize = 3;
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
    /// For each set of ports that is dealt in turn, the last one dealt.
    dealt: [u8; 16],
    now: u32,
    slots_taken: u32,
    waiting: u32,
    /// When each instruction so far retired.
    retired: Vec<u32>,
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
            dealt: [0; 16],
            now: 0,
            slots_taken: 0,
            waiting: 0,
            retired: Vec::new(),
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
        let oldest = self.retired.len().checked_sub(self.family.window);
        let room_at = oldest.map_or(0, |oldest| self.retired[oldest]);
        while self.slots_taken > width
            || self.waiting >= self.family.scheduler_size
            || self.now < room_at
        {
            self.slots_taken = self.slots_taken.saturating_sub(width);
            self.waiting -= u32::from(self.cycle(self.now).started);
            self.now += 1;
        }
    }

    /// The first cycle from `time` on that has room, judging by it and those that follow.
    #[inline]
    fn first_cycle(&mut self, mut time: u32, has_room: impl Fn(&[Cycle]) -> bool) -> u32 {
        loop {
            self.cycle(time + HIGH_HALF_DELAY as u32);
            if self.unlimited || has_room(&self.cycles[time as usize..]) {
                return time;
            }
            time += 1;
        }
    }

    fn ready(&self, resources: u64) -> u32 {
        members(resources).fold(self.now, |time, r| time.max(self.ready[r]))
    }

    fn run(&mut self, step: &Step, chained: bool) {
        let cost = (self.family.cost)(step.class);
        self.issue(cost.slots);
        let mut start = self.ready(step.reads);
        if let Some(word) = step.load {
            start = start.max(self.load(word, step));
        }
        if let Some((&first, others)) = cost.ports.split_first() {
            start = self.take_port(first, step.class == Class::WideProduct, start);
            for &port in others {
                self.take_port(port, false, start);
            }
            self.waiting += 1;
            self.cycle(start).started += u8::from(!self.unlimited);
        }
        let mut done = start + cost.latency;
        for resource in members(step.writes) {
            self.ready[resource] = done + (step.writes_late >> resource & 1) as u32;
        }
        if let Some(word) = step.store {
            if matches!(word, Word::Stack(_)) || chained && matches!(word, Word::Array(_)) {
                self.stored.insert(word, done);
            }
            let limit = self.family.stores_per_cycle;
            done = self.first_cycle(done, |cycles| cycles[0].stores < limit);
            self.cycle(done).stores += u8::from(!self.unlimited);
        }
        self.finish = self.finish.max(done);
        self.retired.push(self.finish);
    }

    /// When the loaded word arrives.
    fn load(&mut self, word: Word, step: &Step) -> u32 {
        let family = self.family;
        let addressed = self.ready(step.addresses);
        let sent = self.first_cycle(addressed, |cycles| cycles[0].loads < family.loads_per_cycle);
        self.cycle(sent).loads += u8::from(!self.unlimited);
        match self.stored.get(&word) {
            Some(&stored) => {
                sent.max(stored) + family.forwarding_latency[usize::from(step.class != Class::Move)]
            }
            None => sent + family.load_latency,
        }
    }

    /// When the micro-operation starts.
    fn take_port(&mut self, port: Port, wide: bool, earliest: u32) -> u32 {
        let ports = match port {
            Port::Any(ports) => ports,
            Port::InTurn(ports) => {
                let last = &mut self.dealt[usize::from(ports)];
                let later = ports & !(*last << 1).saturating_sub(1);
                *last = 1 << if later == 0 { ports } else { later }.trailing_zeros();
                *last
            }
        };
        let high_half = u8::from(wide) * self.family.high_half_port;
        let fits = |cycles: &[Cycle]| {
            ports & !cycles[0].ports != 0 && high_half & cycles[HIGH_HALF_DELAY].ports == 0
        };
        let start = self.first_cycle(earliest, fits);
        let free = ports & !self.cycle(start).ports;
        // The multiplier's port, bit 1, is taken last.
        let preferred = if free == 0b10 { free } else { free & !0b10 };
        self.cycle(start).ports |= preferred.checked_ilog2().map_or(0, |port| 1 << port);
        self.cycle(start + HIGH_HALF_DELAY as u32).ports |= high_half;
        start
    }
}
