//! The races, each printed as a Markdown table.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use dashu_int::UBig;
use field::prime::Prime;
use itertools::Itertools;
use rand::{RngCore, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::contender::*;
use crate::heat::Heat;
use crate::ours::Builder;
use crate::plot::{self, Bars};
use crate::rivals::{self, Rivals};
use crate::timing::Timing;

pub const PRODUCTS: [Cell; 4] = [MUL_CHAIN, MUL_APART, SQUARE_CHAIN, SQUARE_APART];
const ARITHMETIC: [Cell; 5] = [MUL_CHAIN, MUL_APART, SQUARE_CHAIN, SQUARE_APART, DOUBLING];
const HAND_TUNED: [&str; 7] = [
    "curve25519",
    "p256",
    "p384",
    "p521",
    "secp256k1",
    "bn254",
    "bls12-381",
];
const CRYPTOPT: [&str; 9] = [
    "curve25519",
    "p224",
    "p256",
    "p384",
    "p434",
    "p448",
    "p521",
    "poly1305",
    "secp256k1",
];

/// A race.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Suite {
    /// Against the best peer, on seven fields that experts have tuned
    Peers,
    /// Against Fiat Cryptography's C, on the nine fields of the CryptOpt paper
    Fiat,
    /// `optimize` on Fiat Cryptography's JSON for those fields, against compilers on the same program
    Optimize,
    /// Against blst's generic routines, on seeded random primes
    Untuned,
    /// Inversion, square root and Legendre symbol
    Inversion,
    /// No search, and a short one, against the full one
    Budget,
    /// Cycles per word product from 4 to 16 words, unsearched
    Wide,
    /// The examples' fused formulas, against calls to the same library
    Formulas,
    /// Key exchanges, point operations and F_p², against hand-written ones
    Curves,
    /// `optimize` on libsecp256k1's C, against compilers on the same file
    Secp256k1,
}

/// What every race needs.
pub struct Race {
    pub builder: Builder,
    pub rivals: Rivals,
    pub time: String,
    pub short_time: String,
    /// If any, these take the place of a suite's own fields.
    pub fields: Vec<String>,
    pub plot: Option<PathBuf>,
}

/// A field's label in tables and its prime.
pub type Field = (String, Prime);

fn random_field(bits: usize) -> Field {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(bits as u64);
    let mut bytes = vec![0; bits / 8 + 1];
    loop {
        rng.fill_bytes(&mut bytes);
        let top = UBig::ONE << (bits - 1);
        if let Ok(prime) = Prime::new(UBig::from_le_bytes(&bytes) % &top + top) {
            return (format!("random-{bits}"), prime);
        }
    }
}

fn geometric_mean(ratios: &[f64]) -> f64 {
    (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
}

pub fn summary(ratios: &[f64]) -> String {
    let least = ratios.iter().copied().fold(f64::INFINITY, f64::min);
    format!(
        "geometric mean {:.3}, least {least:.3}",
        geometric_mean(ratios)
    )
}

pub fn cycles(timing: Timing) -> String {
    format!("{:.1} ±{:.0}%", timing.cycles, 50.0 * timing.spread)
}

pub fn header(columns: &[&str]) {
    println!(
        "| {} |\n|{}",
        columns.join(" | "),
        "---|".repeat(columns.len())
    );
}

impl Race {
    pub fn run(&self, suite: Suite) -> Result<()> {
        let named = |names: &[&str]| -> Result<Vec<Field>> {
            names
                .iter()
                .map(|&name| Ok((name.into(), name.parse()?)))
                .collect()
        };
        let fields = match suite {
            Suite::Formulas | Suite::Curves | Suite::Secp256k1 => Vec::new(),
            _ if !self.fields.is_empty() => {
                named(&self.fields.iter().map(String::as_str).collect_vec())?
            }
            Suite::Peers | Suite::Inversion | Suite::Budget => named(&HAND_TUNED)?,
            Suite::Fiat | Suite::Optimize => named(&CRYPTOPT)?,
            Suite::Untuned => [251, 256, 378, 384].map(random_field).into(),
            Suite::Wide => (4..=16).map(|words| random_field(64 * words)).collect(),
        };
        match suite {
            Suite::Peers => {
                let leads = self.against_best(&fields, &ARITHMETIC)?;
                self.plot
                    .as_ref()
                    .map_or(Ok(()), |path| plot::draw(path, &ARITHMETIC, &leads))
            }
            Suite::Untuned => self.against_best(&fields, &ARITHMETIC).map(drop),
            Suite::Inversion => self.against_best(&fields, &[INV, SQRT, LEGENDRE]).map(drop),
            Suite::Fiat => {
                ensure!(
                    self.rivals.fiat_json.is_some(),
                    "this race needs --fiat-json"
                );
                self.against_each(&fields, |(_, prime)| self.rivals.fiat(prime))
            }
            Suite::Optimize => crate::imported::run(self, &fields),
            Suite::Budget => self.against_each(&fields, |field| {
                let after = |(name, time): (&str, &str)| {
                    let recipe = self.library(field, time)?.recipe;
                    Ok(Recipe {
                        name: name.into(),
                        ..recipe
                    })
                };
                let budgets = [("no search", "0"), (&self.short_time, &self.short_time)];
                budgets.into_iter().map(after).collect()
            }),
            Suite::Wide => self.per_word_product(&fields),
            Suite::Formulas => self.fused_against_calls(),
            Suite::Curves => self.whole_operations(),
            Suite::Secp256k1 => crate::secp256k1::run(self),
        }
    }

    fn library(&self, (label, prime): &Field, time: &str) -> Result<crate::ours::Library> {
        let tag = label.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        self.builder.library(&prime.value().to_string(), &tag, time)
    }

    /// A row for each cell: ours, the best rival, and the rest. Returns our leads.
    fn against_best(&self, fields: &[Field], cells: &[Cell]) -> Result<Vec<Bars>> {
        header(&[
            "field",
            "cell",
            "limbsmith",
            "best peer",
            "lead",
            "noise",
            "limit",
            "others",
        ]);
        let mut all = Vec::new();
        for field @ (label, prime) in fields {
            let ours = self.library(field, &self.time)?;
            let mut others = [self.rivals.libraries(prime)?, self.rivals.fiat(prime)?].concat();
            others.extend(rivals::gmp(prime));
            others.push(ours.fermat(prime.value()));
            let heat = Heat::load(prime, &ours.recipe, others, &self.rivals.folder)?;
            let mut leads = Vec::new();
            for &cell in cells {
                let results = heat.run(cell)?;
                let (mut peer, mut lead) = (String::new(), String::new());
                if let Some((best, timing)) = results.best() {
                    let stricter = best.limbs.canonical && !ours.recipe.limbs.canonical;
                    peer = format!(
                        "{} {}{}",
                        cycles(timing),
                        best.name,
                        if stricter { "†" } else { "" }
                    );
                    lead = format!("**{:.2}**", results.lead(timing));
                    leads.push(results.lead(timing));
                }
                let limit = ours.limit(cell).map_or(String::new(), |(limit, kind)| {
                    format!(
                        "{:.2} × {}",
                        results.ours.cycles / limit,
                        kind.replace('_', " ")
                    )
                });
                let is_best = |recipe: &Recipe| {
                    results
                        .best()
                        .is_some_and(|best| best.0.name == recipe.name)
                };
                let rest = results.others.iter().filter(|(recipe, _)| !is_best(recipe));
                let mut rest =
                    rest.map(|(recipe, timing)| format!("{} {:.0}", recipe.name, timing.cycles));
                let (title, time, noise) =
                    (cell.title, cycles(results.ours), 100.0 * results.noise);
                println!(
                    "| {label} | {title} | {time} | {peer} | {lead} | {noise:.1}% | {limit} | {} |",
                    rest.join("; ")
                );
            }
            all.push(Bars {
                label: label.clone(),
                leads,
            });
        }
        let leads = all
            .iter()
            .flat_map(|bars| &bars.leads)
            .copied()
            .collect_vec();
        println!("\nLead over the best peer: {}.", summary(&leads));
        println!("† The peer's results are below p, and ours need not be.\n");
        Ok(all)
    }

    /// A row for each field and contender, with our lead in each cell.
    fn against_each(
        &self,
        fields: &[Field],
        others: impl Fn(&Field) -> Result<Vec<Recipe>>,
    ) -> Result<()> {
        header(
            &[
                &["field", "lead over"],
                &PRODUCTS.map(|cell| cell.title)[..],
            ]
            .concat(),
        );
        let mut leads: Vec<(String, f64)> = Vec::new();
        for field @ (label, prime) in fields {
            let ours = self.library(field, &self.time)?;
            let heat = Heat::load(prime, &ours.recipe, others(field)?, &self.rivals.folder)?;
            let cells: Vec<_> = PRODUCTS.iter().map(|&cell| heat.run(cell)).try_collect()?;
            for (index, (recipe, _)) in cells[0].others.iter().enumerate() {
                print!("| {label} | {} |", recipe.name);
                for results in &cells {
                    let timing = results.others[index].1;
                    let lead = results.lead(timing);
                    print!(
                        " {lead:.2} ({:.0} / {:.0}) |",
                        timing.cycles, results.ours.cycles
                    );
                    leads.push((recipe.name.clone(), lead));
                }
                println!();
            }
        }
        println!();
        for name in leads.iter().map(|(name, _)| name).unique() {
            let over = leads
                .iter()
                .filter(|(other, _)| other == name)
                .map(|&(_, lead)| lead);
            println!("Lead over {name}: {}.", summary(&over.collect_vec()));
        }
        println!();
        Ok(())
    }

    fn per_word_product(&self, fields: &[Field]) -> Result<()> {
        header(&[
            "words",
            "mul, independent",
            "per word product",
            "square, independent",
        ]);
        for field @ (_, prime) in fields {
            let ours = self.library(field, "0")?;
            let heat = Heat::load(prime, &ours.recipe, Vec::new(), &self.rivals.folder)?;
            let (mul, square) = (heat.run(MUL_APART)?.ours, heat.run(SQUARE_APART)?.ours);
            let words = prime.bits().div_ceil(64);
            // Montgomery multiplication of n words takes 2n² + n word products.
            let each = mul.cycles / (2 * words * words + words) as f64;
            println!(
                "| {words} | {} | {each:.2} | {} |",
                cycles(mul),
                cycles(square)
            );
        }
        println!();
        Ok(())
    }
}
