//! Memory in which several routines stand side by side to be timed.
//!
//! Where code and data lie affects their speed, through cache sets, branch tables and false
//! matches of addresses 4 KiB apart. So each [`Stage::load`] draws every address afresh, and a
//! lucky place cannot pass for a better routine.

use memmap2::{Mmap, MmapMut};
use rand::Rng;
use rand::seq::SliceRandom;
use x86::Routine;

use super::harness::{Calls, Harness, LINE};
use crate::Error;
use crate::executable::time_loop;

const PAGE: usize = 4096;

/// A routine and the loops that call it.
#[derive(Clone, Copy)]
pub struct Entrant<'a> {
    pub harness: &'a Harness,
    pub routine: &'a Routine,
}

/// Where an entrant lies.
#[derive(Clone, Copy, Default)]
struct Place {
    entries: [usize; 2],
    routine: usize,
    data: usize,
}

#[derive(Default)]
pub struct Stage {
    code: Option<Mmap>,
    data: Vec<u64>,
    places: Vec<Place>,
}

impl Stage {
    /// Replaces whatever was loaded. Memory is never writable and executable at once.
    pub fn load(&mut self, entrants: &[Entrant], rng: &mut impl Rng) -> Result<(), Error> {
        let room = |e: &Entrant| {
            PAGE + e.harness.code.len()
                + e.routine.constants_offset()
                + 8 * e.routine.constants.len()
        };
        let size: usize = entrants.iter().map(|e| room(e) + LINE).sum();
        let mut code = match self.code.take() {
            Some(code) if code.len() >= size => code.make_mut()?,
            _ => MmapMut::map_anon(size + size / 4)?,
        };
        let mut order: Vec<usize> = (0..entrants.len()).collect();
        order.shuffle(rng);
        self.places = vec![Place::default(); entrants.len()];
        let mut end = 0usize;
        for index in order {
            let Entrant { harness, routine } = entrants[index];
            let start = end.next_multiple_of(LINE) + LINE * rng.random_range(0..PAGE / LINE);
            let block = routine.to_block();
            let place = &mut self.places[index];
            place.entries = harness.entries.map(|entry| start + entry);
            place.routine = start + harness.code.len();
            end = place.routine + block.len();
            code[start..place.routine].copy_from_slice(&harness.code);
            code[place.routine..end].copy_from_slice(&block);
        }
        self.code = Some(code.make_exec()?);
        self.load_data(entrants, rng);
        Ok(())
    }

    /// Entrants with one harness share their arrays, so that they meet the same luck.
    fn load_data(&mut self, entrants: &[Entrant], rng: &mut impl Rng) {
        let words: usize = entrants.iter().map(|e| e.harness.data.len()).sum();
        self.data.resize(words + (PAGE + LINE) / 8, 0);
        let mut end =
            self.data.as_ptr().align_offset(LINE) + rng.random_range(0..PAGE / LINE) * LINE / 8;
        for (index, entrant) in entrants.iter().enumerate() {
            let same = |other: &Entrant| std::ptr::eq(other.harness, entrant.harness);
            if let Some(earlier) = entrants[..index].iter().position(same) {
                self.places[index].data = self.places[earlier].data;
            } else {
                let data = &entrant.harness.data;
                self.data[end..][..data.len()].copy_from_slice(data);
                self.places[index].data = end;
                end += data.len();
            }
        }
    }

    fn address(&self, offset: usize) -> *const u8 {
        self.code.as_ref().expect("the stage is loaded")[offset..].as_ptr()
    }

    /// The first instruction of an entrant's routine.
    pub fn routine(&self, entrant: usize) -> *const u8 {
        self.address(self.places[entrant].routine)
    }

    /// The time-stamp ticks of one round of a loop, over this many rounds.
    pub fn time(&mut self, entrant: usize, calls: Calls, rounds: u64) -> f64 {
        let place = self.places[entrant];
        let entry = self.address(place.entries[calls as usize]);
        let data = &mut self.data[place.data..];
        // A short run first refills the caches, which the others have used since.
        time_loop(entry, data, rounds / 8 + 1);
        time_loop(entry, data, rounds) as f64 / rounds as f64
    }

    /// How many rounds of a loop take about this many ticks.
    pub fn rounds_for(&mut self, entrant: usize, calls: Calls, ticks: f64) -> u64 {
        let mut rounds = 1;
        for _ in 0..2 {
            let tries = [(); 3].map(|()| self.time(entrant, calls, rounds));
            let fastest = tries.into_iter().fold(f64::INFINITY, f64::min);
            rounds = (ticks / fastest.max(1.0)).ceil() as u64;
        }
        rounds
    }
}
