//! One field's contenders, and their results in a cell.

use std::path::Path;

use anyhow::{Context, Result};
use field::prime::Prime;
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::contender::{CLOCK, Cell, Contender, PROBE, Recipe};
use crate::timing::{self, Timing};

/// Contenders loaded side by side. The first two are copies of ours.
pub struct Heat(Vec<Contender>);

/// The timings of one cell.
pub struct Results<'a> {
    pub ours: Timing,
    /// How far our second copy's time lies from the first's, as a fraction.
    pub noise: f64,
    pub others: Vec<(&'a Recipe, Timing)>,
}

impl Heat {
    pub fn load(prime: &Prime, ours: &Recipe, others: Vec<Recipe>, folder: &Path) -> Result<Heat> {
        // The loader tells libraries apart by path, so each heat links into a folder of its own.
        let folder = tempfile::tempdir_in(folder)?;
        let recipes = [ours.clone(), ours.clone()].into_iter().chain(others);
        let load = |(index, recipe)| {
            Contender::load(
                recipe,
                prime.value(),
                &folder.path().join(format!("{index}.so")),
            )
        };
        Ok(Heat(recipes.enumerate().map(load).collect::<Result<_>>()?))
    }

    /// Whether all contenders give one result in a cell, which is not 0.
    pub fn agrees(&self, cell: Cell) -> bool {
        let ours = self.0[0].result(cell);
        ours != Some([0; 24]) && self.0.iter().all(|other| other.result(cell) == ours)
    }

    /// Races every contender that has the cell's operations.
    pub fn run(&self, cell: Cell) -> Result<Results<'_>> {
        let clock = self.0[0].cell(CLOCK).context("no clock")?;
        let probe = self.0[0].cell(PROBE).context("no probe")?;
        self.0[0]
            .cell(cell)
            .with_context(|| format!("our library has no {}", cell.title))?;
        let entrants = self
            .0
            .iter()
            .filter_map(|c| Some((&c.recipe, c.cell(cell)?)));
        let (recipes, loops): (Vec<_>, Vec<_>) = entrants.unzip();
        let timings = timing::race(
            &clock,
            &probe,
            &loops,
            cell,
            &mut Xoshiro256PlusPlus::seed_from_u64(1),
        );
        Ok(Results {
            ours: timings[0],
            noise: (timings[1].cycles / timings[0].cycles - 1.0).abs(),
            others: recipes.into_iter().zip(timings).skip(2).collect(),
        })
    }
}

impl Results<'_> {
    /// The fastest rival.
    pub fn best(&self) -> Option<(&Recipe, Timing)> {
        let rivals = self.others.iter().filter(|(recipe, _)| recipe.rival);
        rivals
            .min_by(|a, b| a.1.cycles.total_cmp(&b.1.cycles))
            .copied()
    }

    /// How many times as fast ours is as another.
    pub fn lead(&self, other: Timing) -> f64 {
        other.cycles / self.ours.cycles
    }
}
