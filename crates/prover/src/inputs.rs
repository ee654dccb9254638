//! Inputs that meet a problem's linear assumptions and make rare carries fire.

use dashu_int::IBig;
use dashu_int::ops::RemEuclid;
use itertools::Itertools;
use rand::Rng;

use crate::poly::{Poly, is_negative};
use crate::system::{Claim, Definition, System, origin, result};

/// An assumption Σ weight·input ≤ most, with positive weights, the heaviest first.
pub struct Ceiling {
    pub weights: Vec<(usize, IBig)>,
    pub most: IBig,
}

/// The assumptions that bound single inputs and whole numbers.
pub struct InputSpace {
    /// The largest value of each input.
    pub most: Vec<u64>,
    /// The bounds on several inputs together.
    pub ceilings: Vec<Ceiling>,
}

/// How the words of a sample are drawn.
#[derive(Clone, Copy)]
pub enum Flavour {
    /// Uniformly.
    Uniform,
    /// Each is an edge value with this many chances in 8.
    Edges(u32),
    /// Nearly all are as large as they can be.
    Large,
    /// Nearly all are 0.
    Small,
}

impl Flavour {
    /// Goes through the flavours in turn.
    pub fn nth(index: usize) -> Self {
        match index % 8 {
            0 | 4 => Self::Uniform,
            1 => Self::Edges(3),
            2 | 6 => Self::Edges(6),
            3 => Self::Large,
            5 => Self::Edges(8),
            _ => Self::Small,
        }
    }

    /// A value from 0 to `most`.
    pub fn word(self, most: u64, rng: &mut impl Rng) -> u64 {
        match self {
            Self::Uniform => rng.random_range(0..=most),
            Self::Large if rng.random_ratio(7, 8) => most,
            Self::Small if rng.random_ratio(7, 8) => 0,
            Self::Edges(chances) if !rng.random_ratio(chances, 8) => rng.random_range(0..=most),
            _ => edge_word(most, rng),
        }
    }
}

fn edge_word(most: u64, rng: &mut impl Rng) -> u64 {
    let power = 1u64 << rng.random_range(0..=most.max(1).ilog2());
    let word = match rng.random_range(0..10) {
        0 | 1 => 0,
        2..=4 => most,
        5 => rng.random_range(1..4),
        6 => most.saturating_sub(rng.random_range(1..40)),
        7 => power,
        8 => power - 1,
        _ => most.saturating_sub(power - 1),
    };
    word.min(most)
}

impl Ceiling {
    fn of(poly: &Poly, system: &System) -> Option<Self> {
        let weight = |(monomial, c): &(crate::poly::Monomial, IBig)| {
            let input = origin(monomial.as_var()?);
            let is_input = matches!(system.definitions[input], Definition::Input(_));
            (is_input && is_negative(c)).then(|| (input, -c))
        };
        let weights: Option<Vec<_>> = poly.varying_terms().iter().map(weight).collect();
        let weights = weights?.into_iter().sorted_by(|a, b| b.1.cmp(&a.1));
        let (weights, most) = (weights.collect(), poly.offset());
        (!is_negative(&most)).then_some(Self { weights, most })
    }

    /// The weighted sum of these inputs.
    pub fn value(&self, inputs: &[u64]) -> IBig {
        self.weights.iter().map(|(i, w)| w * inputs[*i]).sum()
    }

    /// Writes a number that is not negative in these inputs, as nearly as their bounds allow.
    pub fn store(&self, mut value: IBig, most: &[u64], inputs: &mut [u64]) {
        for (i, weight) in &self.weights {
            let digit = u64::try_from(&value / weight).unwrap_or(u64::MAX);
            inputs[*i] = digit.min(most[*i]);
            value -= weight * inputs[*i];
        }
    }
}

impl InputSpace {
    /// Reads the bounds from the assumptions.
    pub fn of(system: &System) -> Self {
        let widest = |i| u64::try_from(&system.ranges[result(i)].hi).unwrap_or(u64::MAX);
        let mut most: Vec<u64> = (0..system.input_count()).map(widest).collect();
        let ceilings = system.assumptions.iter().filter_map(|claim| match claim {
            Claim::NonNegative(poly) => Ceiling::of(poly, system),
            _ => None,
        });
        let mut ceilings: Vec<_> = ceilings.collect();
        for ceiling in &ceilings {
            for (i, weight) in &ceiling.weights {
                most[*i] = most[*i].min((&ceiling.most / weight).try_into().unwrap_or(u64::MAX));
            }
        }
        ceilings.retain(|ceiling| ceiling.weights.len() > 1);
        Self { most, ceilings }
    }

    /// Inputs within the bounds.
    pub fn draw(&self, flavour: Flavour, rng: &mut impl Rng) -> Vec<u64> {
        let words = self.most.iter().map(|&most| flavour.word(most, rng));
        let mut inputs: Vec<u64> = words.collect();
        for ceiling in &self.ceilings {
            let value = ceiling.value(&inputs);
            if value > ceiling.most {
                let excess = IBig::from((value - &ceiling.most).rem_euclid(&ceiling.most + 1));
                let shortfall = match flavour {
                    Flavour::Large if rng.random() => excess.min(rng.random_range(0..3).into()),
                    _ => excess,
                };
                ceiling.store(&ceiling.most - shortfall, &self.most, &mut inputs);
            }
        }
        inputs
    }

    /// Whether the inputs are within the bounds.
    pub fn contains(&self, inputs: &[u64]) -> bool {
        inputs.iter().zip(&self.most).all(|(x, most)| x <= most)
            && self.ceilings.iter().all(|c| c.value(inputs) <= c.most)
    }
}
