//! A few runs of the program, which say what is worth trying to prove.

use dashu_int::IBig;
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::inputs::{Flavour, InputSpace};
use crate::poly::Poly;
use crate::range::Range;
use crate::system::{System, result};

/// The runs kept: one for each bit of a [`Selection`].
const COUNT: usize = 64;

/// The draws made before settling for fewer runs.
const DRAWS: usize = 4 * COUNT;

/// A set of runs, one bit each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Selection(u64);

impl Selection {
    /// Whether it holds no run.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The number of runs.
    pub fn len(self) -> u32 {
        self.0.count_ones()
    }
}

/// The value of every variable in each run. Every run meets the assumptions.
pub struct Samples(Vec<Vec<IBig>>);

impl Samples {
    /// Runs the definitions on the same carry-heavy inputs every time.
    pub fn new(system: &System) -> Self {
        let space = InputSpace::of(system);
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
        let runs = (0..DRAWS).map(|i| system.run(&space.draw(Flavour::nth(i), &mut rng)));
        Self(runs.filter(|run| system.admits(run)).take(COUNT).collect())
    }

    /// Every run.
    pub fn all(&self) -> Selection {
        Selection(((1u128 << self.0.len()) - 1) as u64)
    }

    /// The selected runs.
    pub fn runs(&self, selection: Selection) -> impl Iterator<Item = &[IBig]> + Clone {
        let runs = self.0.iter().enumerate();
        runs.filter_map(move |(i, run)| (selection.0 >> i & 1 == 1).then_some(&run[..]))
    }

    /// Those of the selected runs that pass a test.
    pub fn filter(&self, selection: Selection, test: impl Fn(&[IBig]) -> bool) -> Selection {
        let passes = |&i: &usize| selection.0 >> i & 1 == 1 && test(&self.0[i]);
        Selection((0..self.0.len()).filter(passes).map(|i| 1 << i).sum())
    }

    /// The value of a polynomial in each selected run.
    pub fn values(&self, selection: Selection, poly: &Poly) -> impl Iterator<Item = IBig> {
        self.runs(selection).map(|run| poly.value(|x| &run[x]))
    }

    /// The polynomial's value, if the selected runs agree on it and there is one.
    pub fn constant(&self, selection: Selection, poly: &Poly) -> Option<IBig> {
        let mut values = self.values(selection, poly);
        let first = values.next()?;
        values.all(|value| value == first).then_some(first)
    }

    /// The least and greatest value of a polynomial in the selected runs, if there is one.
    pub fn spread(&self, selection: Selection, poly: &Poly) -> Option<Range> {
        let points = self.values(selection, poly).map(Range::point);
        points.reduce(Range::hull)
    }

    /// The inputs of a run that breaks the goal.
    pub fn refutation(&self, system: &System) -> Option<Vec<u64>> {
        let run = self.0.iter().find(|run| !system.goal.holds(run))?;
        let input = |i| u64::try_from(&run[result(i)]).ok();
        (0..system.input_count()).map(input).collect()
    }
}
