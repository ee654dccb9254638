//! A generator of the multiplicative group, for the Rust crate's `ff` and arkworks traits.
//!
//! g generates the group just if g^((p − 1)/q) ≠ 1 for each prime q that divides p − 1. Those are
//! found by trial division and a fixed amount of Lenstra's elliptic curve method, so the answer is
//! the same on every machine.

use dashu_int::UBig;
use dashu_int::fast_div::ConstDivisor;
use dashu_int::modular::Reduced;
use dashu_int::ops::{BitTest, Gcd};
use field::prime::Prime;

use crate::Error;

/// The bound of trial division, and of the first stage on each curve.
const SMOOTH: u32 = 2000;

/// The second stage takes this many strides of `STRIDE`.
const STRIDES: usize = 700;
const STRIDE: u32 = 210;

/// The least generator if p − 1 can be factored, or the given one if no known factor refutes it.
pub(crate) fn choose(p: &UBig, given: Option<&str>) -> Result<Option<UBig>, Error> {
    let order = p - 1u8;
    let (divisors, is_complete) = factor(&order);
    let ring = ConstDivisor::new(p.clone());
    let generates = |g: &UBig| {
        let g = ring.reduce(g.clone());
        !g.residue().is_zero()
            && divisors
                .iter()
                .all(|q| !g.pow(&(&order / q)).residue().is_one())
    };
    let Some(text) = given else {
        return Ok(is_complete
            .then(|| (2u32..).map(UBig::from).find(generates))
            .flatten());
    };
    let value = field::prime::evaluate(text)
        .map_err(|error| Error::Usage(format!("--generator: {error}")))?;
    let generator = ring.reduce(value).residue();
    if !generates(&generator) {
        let message = format!(
            "--generator: {generator} does not generate the multiplicative group\n  help: pass a primitive root modulo p"
        );
        return Err(Error::Usage(message));
    }
    Ok(Some(generator))
}

/// Divisors of n above 1, and whether they are its prime factors.
fn factor(n: &UBig) -> (Vec<UBig>, bool) {
    let (mut rest, mut divisors) = (n.clone(), Vec::new());
    for d in 2..SMOOTH {
        while &rest % d == 0 {
            rest /= d;
            divisors.push(d.into());
        }
    }
    let mut pending = Vec::from_iter((!rest.is_one()).then_some(rest));
    // A curve costs about the square of the length.
    let mut curves = 6..6 + 2000 / n.bit_len().max(256).div_ceil(64).pow(2);
    let mut is_complete = true;
    while let Some(m) = pending.pop() {
        let is_prime = Prime::new(m.clone()).is_ok();
        match (!is_prime)
            .then(|| curves.find_map(|sigma| split(&m, sigma)))
            .flatten()
        {
            Some(d) => pending.extend([&m / &d, d]),
            None => {
                is_complete &= is_prime;
                divisors.push(m);
            }
        }
    }
    divisors.dedup();
    (divisors, is_complete)
}

/// X and Z of a point on a Montgomery curve.
type Point<'a> = (Reduced<'a>, Reduced<'a>);

/// The curve's (A + 2)/4.
struct Curve<'a>(Reduced<'a>);

impl<'a> Curve<'a> {
    fn double(&self, (x, z): &Point<'a>) -> Point<'a> {
        let (sum, difference) = ((x + z).sqr(), (x - z).sqr());
        let cross = &sum - &difference;
        (sum * &difference, (&self.0 * &cross + difference) * cross)
    }

    /// a + b, given a − b.
    fn add(&self, a: &Point<'a>, b: &Point<'a>, difference: &Point<'a>) -> Point<'a> {
        let (u, v) = ((&a.0 - &a.1) * (&b.0 + &b.1), (&a.0 + &a.1) * (&b.0 - &b.1));
        (
            (&u + &v).sqr() * &difference.1,
            (u - v).sqr() * &difference.0,
        )
    }

    fn times(&self, point: &Point<'a>, k: u32) -> Point<'a> {
        let (mut low, mut high) = (point.clone(), self.double(point));
        for bit in (0..k.ilog2()).rev() {
            let sum = self.add(&low, &high, point);
            (low, high) = match k >> bit & 1 {
                0 => (self.double(&low), sum),
                _ => (sum, self.double(&high)),
            };
        }
        low
    }
}

/// A proper divisor of m, if Suyama's curve for this σ reveals one.
fn split(m: &UBig, sigma: usize) -> Option<UBig> {
    let ring = ConstDivisor::new(m.clone());
    let divisor = |x: &Reduced| Some(x.residue().gcd(m)).filter(|d| !d.is_one());
    let (u, v) = (ring.reduce(sigma * sigma - 5), ring.reduce(4 * sigma));
    let cube = |x: &Reduced<'_>| ring.reduce(x.residue().cubic());
    let denominator = (cube(&u) * &v * ring.reduce(16u8)).inv()?;
    let curve = Curve(cube(&(&v - &u)) * (&u + &u + &u + &v) * denominator);
    let mut point = (cube(&u), cube(&v));
    let primes = (2..SMOOTH).filter(|n| (2..=n.isqrt()).all(|d| n % d != 0));
    for (index, prime) in primes.enumerate() {
        point = curve.times(&point, prime.pow(SMOOTH.ilog(prime)));
        // Looking often keeps small factors from all appearing at once.
        if let Some(d) = (index < 40).then(|| divisor(&point.1)).flatten() {
            return (d != *m).then_some(d);
        }
    }
    // k·STRIDE ± j times the point is zero just if k·STRIDE and j times it have the same x.
    let offsets = (1..STRIDE / 2).filter(|&j| j.gcd(STRIDE) == 1);
    let near: Vec<Point> = offsets.map(|j| curve.times(&point, j)).collect();
    let stride = curve.times(&point, STRIDE);
    let (mut previous, mut far) = (stride.clone(), curve.double(&stride));
    let mut product = point.1;
    for _ in 0..STRIDES {
        product = near.iter().fold(product, |product, (x, z)| {
            product * (x * &far.1 - z * &far.0)
        });
        (far, previous) = (curve.add(&far, &stride, &previous), far);
    }
    divisor(&product).filter(|d| d != m)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(field: &str, given: Option<&str>) -> Result<Option<UBig>, Error> {
        choose(field.parse::<Prime>().unwrap().value(), given)
    }

    #[test]
    fn the_least_generator_is_the_customary_one() {
        for (field, generator) in [
            ("3", 2u8),
            ("41", 6),
            ("p256", 6),
            ("bls12-381-scalar", 7),
            ("bn254-scalar", 5),
        ] {
            assert_eq!(of(field, None).unwrap(), Some(generator.into()), "{field}");
        }
    }

    #[test]
    fn a_given_generator_is_tested() {
        assert_eq!(of("41", Some("-6")).unwrap(), Some(35u8.into()));
        // 3 is no square modulo 41, but its order is 8.
        for wrong in ["0", "1", "2", "3", "x"] {
            assert!(of("41", Some(wrong)).is_err(), "{wrong}");
        }
    }
}
