//! Pairs of variables that the samples suggest are one value computed twice.
//!
//! Code often takes the two halves of one division from different instructions, such as a left and
//! a right shift, and drops the other half of each. The dropped half is then the twin of a used one.

use std::hash::{BuildHasher, Hash, Hasher};

use dashu_int::IBig;
use dashu_int::ops::RemEuclid;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::poly::{Monomial, Poly, Var, is_negative, is_unit};
use crate::samples::{Samples, Selection};
use crate::system::{Definition, System, is_quotient, origin, quotient, result};

/// The most older twins that are tried for one variable.
const MOST_TWINS: usize = 2;

/// A polynomial that is 0 in every sample.
pub struct Conjecture {
    pub poly: Poly,
    /// A constant modulo which it should vanish, if it is about remainders.
    pub modulus: Option<IBig>,
}

/// A hash that is the same for sequences that differ by a sign and an offset, with the sign and
/// offset that make this one standard. A constant sequence has none.
fn signature(mut values: impl Iterator<Item = IBig>) -> Option<(u64, i8, IBig)> {
    let offset = values.next()?;
    let (mut hasher, mut sign) = (FxBuildHasher.build_hasher(), None::<i8>);
    for value in values {
        let step = value - &offset;
        if !step.is_zero() {
            sign.get_or_insert(if is_negative(&step) { -1 } else { 1 });
        }
        (step * sign.unwrap_or(1)).hash(&mut hasher);
    }
    Some((hasher.finish(), sign?, offset))
}

/// The conjectures, each under the newest definition that it mentions.
pub fn conjectures(
    system: &System,
    samples: &Samples,
    selection: Selection,
) -> Vec<Vec<Conjecture>> {
    let mut found: Vec<Vec<Conjecture>> = system.definitions.iter().map(|_| Vec::new()).collect();
    let mut seen: FxHashMap<u64, Vec<(Var, Poly)>> = FxHashMap::default();
    let runs = samples.runs(selection);
    for x in (0..system.ranges.len()).filter(|&x| system.is_live(origin(x))) {
        let is_name = matches!(system.definitions[origin(x)], Definition::Name(_));
        let values = runs.clone().map(|run| run[x].clone());
        let Some((hash, sign, offset)) = signature(values).filter(|_| !is_name) else {
            continue;
        };
        let standard = Poly::var(x).plus(-offset).scaled(&sign.into());
        let older = seen.entry(hash).or_default();
        let is_wanted = |(y, _): &&(Var, Poly)| !system.is_used[x] || !system.is_used[*y];
        for (y, other) in older.iter().rev().filter(is_wanted).take(MOST_TWINS) {
            let remainders = [x, *y].into_iter().filter(|&z| !is_quotient(z));
            found[origin(x)].push(Conjecture {
                poly: &standard - other,
                modulus: remainders.filter_map(|z| system.divisor(z)).min().cloned(),
            });
        }
        older.push((x, standard));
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
    seen: &FxHashMap<u64, Vec<(Var, Poly)>>,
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
    let dropped = seen.get(&hash)?.iter().filter(|(y, _)| !system.is_used[*y]);
    let conjectures = dropped.filter_map(|(y, _)| {
        let poly = &(&Poly::var(x) + &Poly::var(*y)) - &carry;
        Some(Conjecture {
            poly: poly.plus(-samples.constant(selection, &poly)?),
            modulus: Some(m.clone()),
        })
    });
    Some(conjectures.collect())
}
