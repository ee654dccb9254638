//! Pairs of variables that the samples suggest are one value computed twice.
//!
//! Code often takes the two halves of one division from different instructions, such as a left and
//! a right shift, and drops the other half of each. The dropped half is then the twin of a used one.

use std::hash::{BuildHasher, Hash, Hasher};

use dashu_int::IBig;
use dashu_int::ops::{Abs, RemEuclid};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::poly::{Monomial, Poly, Var, content, is_unit};
use crate::samples::{Samples, Selection};
use crate::system::{Definition, System, is_quotient, origin, partner, quotient, result};

/// The most older twins that are tried for one variable.
const MOST_TWINS: usize = 2;

/// A polynomial that is 0 in every sample.
pub struct Conjecture {
    pub poly: Poly,
    /// A constant modulo which it should vanish, if it is about remainders.
    pub modulus: Option<IBig>,
}

/// A hash that is the same for sequences that are affine images of each other, with the step and
/// offset that turn a standard one into this one. A constant sequence has none.
fn signature(mut values: impl Iterator<Item = IBig>) -> Option<(u64, IBig, IBig)> {
    let offset = values.next()?;
    let changes: Vec<IBig> = values.map(|value| value - &offset).collect();
    let sign = changes.iter().find(|change| !change.is_zero())?.signum();
    let step = content(changes.iter()) * sign;
    let mut hasher = FxBuildHasher.build_hasher();
    changes
        .iter()
        .for_each(|change| (change / &step).hash(&mut hasher));
    Some((hasher.finish(), step, offset))
}

/// A variable, less its offset, and its step.
type Standard = (Var, Poly, IBig);

/// The conjectures, each under the newest definition that it mentions.
pub fn conjectures(
    system: &System,
    samples: &Samples,
    selection: Selection,
) -> Vec<Vec<Conjecture>> {
    let mut found: Vec<Vec<Conjecture>> = system.definitions.iter().map(|_| Vec::new()).collect();
    let mut seen: FxHashMap<u64, Vec<Standard>> = FxHashMap::default();
    let runs = samples.runs(selection);
    for x in (0..system.ranges.len()).filter(|&x| system.is_live(origin(x))) {
        let is_name = matches!(system.definitions[origin(x)], Definition::Name(_));
        let values = runs.clone().map(|run| run[x].clone());
        let Some((hash, step, offset)) = signature(values).filter(|_| !is_name) else {
            continue;
        };
        let shifted = Poly::var(x).plus(-offset);
        let older = seen.entry(hash).or_default();
        let is_shifted_out =
            !is_unit(&step) && system.divisor(x).is_some() && !system.is_used[partner(x)];
        let is_wanted =
            |(y, ..): &&Standard| is_shifted_out || !system.is_used[x] || !system.is_used[*y];
        for (y, other, other_step) in older.iter().rev().filter(is_wanted).take(MOST_TWINS) {
            let poly = &shifted.scaled(other_step) - &other.scaled(&step);
            let poly = poly.divided(&poly.content());
            // Any two values that depend on one bit are affine images of each other. An alias with
            // an odd factor would only block congruences modulo the word size.
            let is_shift = |c: &IBig| c.trailing_zeros().is_some_and(|twos| is_unit(&(c >> twos)));
            if !poly.linear_terms().all(|(_, c)| is_shift(c)) {
                continue;
            }
            let modulus_of = |z: Var| {
                let m = system.divisor(z).filter(|_| !is_quotient(z))?;
                Some(m * poly.coefficient(Monomial::of(z))?.abs())
            };
            let modulus = [x, *y].into_iter().filter_map(modulus_of).min();
            found[origin(x)].push(Conjecture { poly, modulus });
        }
        older.push((x, shifted, step));
    }
    for index in 0..system.definitions.len() {
        for conjecture in skipped_sums(system, samples, selection, &seen, index)
            .into_iter()
            .flatten()
        {
            found[conjecture.poly.newest().map_or(0, origin)].push(conjecture);
        }
    }
    found
}

/// Montgomery code may skip a sum x + y that is sure to be 0 or m, drop y, and get the carry by
/// testing x for zero. If this definition is such a test, these are the conjectures x + y = m·carry.
fn skipped_sums(
    system: &System,
    samples: &Samples,
    selection: Selection,
    seen: &FxHashMap<u64, Vec<Standard>>,
    index: usize,
) -> Option<Vec<Conjecture>> {
    let Definition::Divide(dividend, m) = &system.definitions[index] else {
        return None;
    };
    let (x, _) = dividend.as_affine().filter(|(_, c)| is_unit(c))?;
    if system.is_used[result(index)] || !(dividend.offset() + IBig::ONE).rem_euclid(m).is_zero() {
        return None;
    }
    let runs = samples.runs(selection);
    let (hash, ..) = signature(runs.map(|run| (-&run[x]).rem_euclid(m).into()))?;
    let carry = Poly::term(Monomial::of(quotient(index)), m.clone());
    let dropped = seen
        .get(&hash)?
        .iter()
        .filter(|(y, ..)| !system.is_used[*y]);
    let conjectures = dropped.filter_map(|(y, ..)| {
        let poly = &(&Poly::var(x) + &Poly::var(*y)) - &carry;
        Some(Conjecture {
            poly: poly.plus(-samples.constant(selection, &poly)?),
            modulus: Some(m.clone()),
        })
    });
    Some(conjectures.collect())
}
