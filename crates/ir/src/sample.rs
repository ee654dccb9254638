//! Inputs that satisfy a precondition and provoke carries.
//!
//! Uniform words almost never carry through a whole limb or land on the modulus, which is where
//! arithmetic goes wrong. So words are drawn mostly from the ends of their ranges, and each
//! multi-limb number is often put at its bound, at a multiple of the modulus, or at another number.

use std::collections::BTreeMap;

use dashu_int::ops::{BitTest, DivEuclid};
use dashu_int::{IBig, UBig};
use rand::Rng;

use crate::{Contract, Expr, Formula};

/// How many draws may fail the precondition before the sampler gives up.
const ATTEMPTS: usize = 2000;

/// A word of at most `max`, usually one with long runs of equal bits.
pub fn edge_word(rng: &mut impl Rng, max: u64) -> u64 {
    let bits = (u64::BITS - max.leading_zeros()).max(1);
    let ones = u64::MAX >> (u64::BITS - bits);
    let power = 1u64 << rng.random_range(0..bits);
    let word = match rng.random_range(0..12) {
        0 | 1 => 0,
        2..=4 => max,
        5 => max.saturating_sub(rng.random_range(1..40)),
        6 => rng.random_range(1..40),
        7 => power - rng.random_range(0..2),
        8 => ones - (power - rng.random_range(0..2)),
        _ => rng.random_range(0..=max),
    };
    word.min(max)
}

/// A constant plus multiples of inputs.
#[derive(Clone, Default)]
struct Linear {
    constant: IBig,
    coefficients: BTreeMap<u32, IBig>,
}

impl Linear {
    fn of(e: &Expr) -> Option<Linear> {
        let constant = |constant: IBig| Linear {
            constant,
            ..Linear::default()
        };
        match e {
            Expr::Const(c) => Some(constant(c.clone())),
            Expr::Input(i) => Some(Linear {
                constant: IBig::ZERO,
                coefficients: BTreeMap::from([(*i, IBig::ONE)]),
            }),
            Expr::Sum(terms) => terms.iter().try_fold(Linear::default(), |sum, term| {
                Some(sum.plus(&IBig::ONE, Linear::of(term)?))
            }),
            Expr::Product(factors) => factors.iter().try_fold(constant(IBig::ONE), |a, factor| {
                let b = Linear::of(factor)?;
                match (a.coefficients.is_empty(), b.coefficients.is_empty()) {
                    (true, _) => Some(Linear::default().plus(&a.constant, b)),
                    (_, true) => Some(Linear::default().plus(&b.constant, a)),
                    _ => None,
                }
            }),
            Expr::Output(_) | Expr::Mod(..) => None,
        }
    }

    fn plus(mut self, scale: &IBig, other: Linear) -> Linear {
        self.constant += scale * other.constant;
        for (input, c) in other.coefficients {
            *self.coefficients.entry(input).or_default() += scale * c;
        }
        self.coefficients.retain(|_, c| !c.is_zero());
        self
    }
}

/// Inputs that the contract reads as one number.
#[derive(Clone, Debug)]
struct Number {
    /// Each limb's weight and input index, heaviest first.
    limbs: Vec<(UBig, usize)>,
    max: UBig,
}

impl Number {
    fn value(&self, inputs: &[u64]) -> UBig {
        self.limbs.iter().map(|(w, i)| w * inputs[*i]).sum()
    }
}

/// Draws inputs for one contract.
#[derive(Clone, Debug)]
pub struct Sampler {
    requires: Formula,
    modulus: Option<UBig>,
    min: Vec<u64>,
    max: Vec<u64>,
    numbers: Vec<Number>,
}

impl Sampler {
    /// Reads the bounds on single inputs and on weighted sums. Whatever else the precondition
    /// says is met by trial.
    pub fn new(contract: &Contract) -> Sampler {
        let all_ones = |bits: u32| u64::MAX >> (u64::BITS - bits.clamp(1, u64::BITS));
        let widths = contract.signature.inputs();
        let mut sampler = Sampler {
            requires: contract.requires.clone(),
            modulus: contract.modulus().filter(|m| !m.is_zero()).cloned(),
            min: vec![0; widths.len()],
            max: widths.iter().map(|&(_, bits)| all_ones(bits)).collect(),
            numbers: Vec::new(),
        };
        for conjunct in contract.requires.conjuncts() {
            match conjunct {
                Formula::AtMost(a, b) => sampler.require_at_most(a, b),
                Formula::Equal(a, b) => {
                    sampler.require_at_most(a, b);
                    sampler.require_at_most(b, a);
                }
                _ => {}
            }
        }
        for e in contract.expressions() {
            if matches!(e, Expr::Sum(terms) if !terms.iter().any(|t| matches!(t, Expr::Sum(_)))) {
                sampler.note_number(e);
            }
        }
        for number in &mut sampler.numbers {
            number.max = number.value(&sampler.max).min(number.max.clone());
        }
        sampler
    }

    /// The largest value that each input may take, judged by itself.
    pub fn input_max(&self) -> &[u64] {
        &self.max
    }

    fn require_at_most(&mut self, a: &Expr, b: &Expr) {
        let Some((a, b)) = Linear::of(a).zip(Linear::of(b)) else {
            return;
        };
        let excess = a.plus(&IBig::NEG_ONE, b);
        let room = -&excess.constant;
        if let Some(limbs) = self.limbs_of(&excess) {
            let max = UBig::try_from(room).unwrap_or_default();
            for (weight, i) in &limbs {
                self.max[*i] = self.max[*i].min(saturate(&max / weight));
            }
            if limbs.len() > 1 {
                self.numbers.push(Number { limbs, max });
            }
        } else if let [(&i, c)] = excess.coefficients.iter().collect::<Vec<_>>()[..]
            && let Some(min) = self.min.get_mut(i as usize)
            && let Ok(least) = UBig::try_from(-room.div_euclid(-c))
        {
            *min = saturate(least).max(*min);
        }
    }

    /// Notes a weighted sum that the precondition does not bound.
    fn note_number(&mut self, e: &Expr) {
        let Some(limbs) = Linear::of(e).and_then(|sum| self.limbs_of(&sum)) else {
            return;
        };
        if !limbs.is_empty() && self.numbers.iter().all(|known| known.limbs != limbs) {
            let max = limbs.iter().map(|(w, i)| w * self.max[*i]).sum();
            self.numbers.push(Number { limbs, max });
        }
    }

    fn limbs_of(&self, sum: &Linear) -> Option<Vec<(UBig, usize)>> {
        let limb = |(&input, c): (&u32, &IBig)| {
            let weight = UBig::try_from(c.clone()).ok()?;
            ((input as usize) < self.max.len()).then_some((weight, input as usize))
        };
        let mut limbs: Vec<_> = sum.coefficients.iter().map(limb).collect::<Option<_>>()?;
        limbs.sort_by(|a, b| b.cmp(a));
        Some(limbs)
    }

    /// Inputs that satisfy the precondition, or `None` if many draws found none.
    pub fn sample(&self, rng: &mut impl Rng) -> Option<Vec<u64>> {
        (0..ATTEMPTS)
            .map(|_| self.draw(rng))
            .find(|inputs| self.requires.holds(inputs, &[]))
    }

    fn draw(&self, rng: &mut impl Rng) -> Vec<u64> {
        let style = rng.random_range(0..16);
        let word = |(&min, &max): (&u64, &u64)| {
            let span = max.saturating_sub(min);
            min + match style {
                0..=2 => rng.random_range(0..=span),
                3 if rng.random_ratio(7, 8) => span,
                4 if rng.random_ratio(7, 8) => 0,
                _ => edge_word(rng, span),
            }
        };
        let mut inputs: Vec<u64> = self.min.iter().zip(&self.max).map(word).collect();
        for (index, number) in self.numbers.iter().enumerate() {
            if style > 4 && rng.random_ratio(1, 2) {
                let target = self.target(rng, index, &inputs);
                self.spread(number, target, &self.max, &mut inputs);
            } else {
                let drawn = inputs.clone();
                self.spread(number, number.max.clone(), &drawn, &mut inputs);
            }
        }
        inputs
    }

    /// A remarkable value for the number with this index.
    fn target(&self, rng: &mut impl Rng, index: usize, inputs: &[u64]) -> UBig {
        let max = &self.numbers[index].max;
        let modulus = self.modulus.clone().unwrap_or_else(|| max + 1u8);
        let multiple = IBig::from(&modulus * edge_word(rng, saturate(max / &modulus) | 1));
        let other = IBig::from(self.numbers[index.saturating_sub(1)].value(inputs) % &modulus);
        let power = IBig::ONE << rng.random_range(0..=max.bit_len());
        let centre = match rng.random_range(0..8) {
            0 => max.clone().into(),
            1 | 2 => multiple,
            3 => other,
            4 => multiple + other,
            5 => multiple - other,
            6 => multiple - power,
            _ => power,
        };
        let offset = [0, 0, 0, 1, -1, -1, 2, -2][rng.random_range(0..8)];
        let target = UBig::try_from(centre + IBig::from(offset)).unwrap_or_default();
        target.min(max.clone())
    }

    /// Fills the limbs, heaviest first, as far as `budget` and each one's ceiling allow.
    fn spread(&self, number: &Number, mut budget: UBig, ceilings: &[u64], inputs: &mut [u64]) {
        for (weight, i) in &number.limbs {
            let limb = saturate(&budget / weight).min(ceilings[*i]);
            budget -= weight * limb;
            inputs[*i] = limb.max(self.min[*i]);
        }
    }
}

fn saturate(x: UBig) -> u64 {
    u64::try_from(x).unwrap_or(u64::MAX)
}

impl Contract {
    /// Carry-heavy inputs that satisfy the precondition. For many draws, keep a [`Sampler`].
    pub fn sample(&self, rng: &mut impl Rng) -> Option<Vec<u64>> {
        Sampler::new(self).sample(rng)
    }
}
