//! Primes and operands that need nearly all of the proved number of divsteps.
//!
//! Random operands take about 2.0 steps a bit, and the bound is 2.3. So these are built backwards
//! from the last step, keeping at each depth the smallest states of each kind. A kind
//! is a value of d, and whether 0 < g < f as at a start.

use std::collections::BTreeMap;

use dashu_int::ops::{Abs, BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};
use field::prime::Prime;

/// How many states are kept of each kind, and how far d may stray from 0.
const BEAM: usize = 60;
const WIDEST_D: i32 = 3;

/// How many half-delta divsteps take g to 0.
pub fn divsteps(p: &UBig, g: &UBig) -> u32 {
    let (mut d, mut f, mut g, mut count) = (0, IBig::from(p.clone()), IBig::from(g.clone()), 0);
    while g != IBig::ZERO {
        (d, f, g) = match g.bit(0) {
            true if d >= 0 => (-d, g.clone(), (g - f) >> 1),
            true => (d + 1, f.clone(), (g + f) >> 1),
            false => (d + 1, f, g >> 1),
        };
        count += 1;
    }
    count
}

/// The states from which one step leads to this one. Negating both f and g changes no step, so f
/// is kept positive.
fn earlier(d: i32, (f, g): &(IBig, IBig)) -> Vec<(i32, (IBig, IBig))> {
    let twice: IBig = g << 1;
    let mut states = vec![(d - 1, (f.clone(), twice.clone()))];
    if d <= 0 {
        let swapped = f - &twice;
        states.push((d - 1, (f.clone(), -&swapped)));
        states.push((-d, (swapped.clone().abs(), f * swapped.signum())));
    }
    states.retain(|(d, (_, g))| d.abs() <= WIDEST_D && *g != IBig::ZERO);
    states
}

/// A prime of this many bits, and a g below it, from the deepest state found that starts so.
pub fn hardest(bits: usize) -> (UBig, UBig) {
    let last = (-WIDEST_D..=WIDEST_D).map(|d| ((d, false), vec![(IBig::ONE, IBig::ZERO)]));
    let mut beams = BTreeMap::from_iter(last);
    let mut starts = Vec::new();
    while !beams.is_empty() {
        for ((d, _), states) in std::mem::take(&mut beams) {
            for (d, state) in states.iter().flat_map(|state| earlier(d, state)) {
                if state.0.bit_len().max(state.1.bit_len()) <= bits + 2 {
                    let kind = (d, IBig::ZERO < state.1 && state.1 < state.0);
                    beams.entry(kind).or_default().push(state);
                }
            }
        }
        for states in beams.values_mut() {
            states.sort_by_cached_key(|(f, g)| f.sqr() + g.sqr());
            states.truncate(BEAM);
        }
        let found = beams.get(&(0, true)).into_iter().flatten();
        starts.extend(found.filter(|(f, _)| f.bit_len() == bits).cloned());
    }
    let is_prime = |(f, _): &(IBig, IBig)| f.to_string().parse::<Prime>().is_ok();
    let (p, g) = starts.into_iter().rfind(is_prime).expect("some f is prime");
    (p.unsigned_abs(), g.unsigned_abs())
}
