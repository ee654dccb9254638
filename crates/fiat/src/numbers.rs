//! The fractions and lists of the command line, and mixed radixes.

use std::str::FromStr;

use dashu_int::UBig;
use field::prime::evaluate;

/// A positive fraction, typed as `3`, `25.5` or `51/2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fraction {
    numerator: u64,
    denominator: u64,
}

impl Fraction {
    pub const ONE: Fraction = Fraction::new(1, 1);

    pub const fn new(numerator: u64, denominator: u64) -> Fraction {
        Fraction {
            numerator,
            denominator,
        }
    }

    /// ⌈self·x⌉.
    pub fn times(self, x: impl Into<UBig>) -> UBig {
        (x.into() * self.numerator + (self.denominator - 1)) / self.denominator
    }

    /// ⌈x / self⌉.
    pub fn divides(self, x: u32) -> UBig {
        Fraction::new(self.denominator, self.numerator).times(x)
    }

    /// Whether it lies between these two, inclusive.
    pub fn is_within(self, low: u32, high: u32) -> bool {
        self.numerator / self.denominator >= low.into() && self.times(1u8) <= UBig::from(high)
    }

    /// The bit positions ⌈self·i⌉ for i from 0 to `limbs`, for a width of at most a word.
    pub fn positions(self, limbs: usize) -> Vec<u32> {
        let position = |i| u32::try_from(self.times(i)).expect("limbs are few and short");
        (0..=limbs).map(position).collect()
    }
}

impl FromStr for Fraction {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Fraction, Self::Err> {
        let decimal = |text: &str| {
            let (whole, places) = text.trim().split_once('.').unwrap_or((text.trim(), ""));
            let digits: u32 = format!("{whole}{places}").parse().ok()?;
            Some((
                u64::from(digits),
                u64::from(10u32.checked_pow(places.len().try_into().ok()?)?),
            ))
        };
        let (above, below) = text.split_once('/').unwrap_or((text, "1"));
        let fraction = decimal(above)
            .zip(decimal(below))
            .map(|((a, b), (c, d))| Fraction::new(a * d, b * c));
        let positive = fraction.filter(|f| f.numerator > 0 && f.denominator > 0);
        positive.ok_or("expected a positive number of at most nine digits, such as 3, 25.5 or 51/2")
    }
}

/// Upper bounds, typed as `[2^51 - 1; 0xff]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bounds(pub Vec<u64>);

impl FromStr for Bounds {
    type Err = String;

    fn from_str(text: &str) -> Result<Bounds, String> {
        let inner = text
            .trim()
            .strip_prefix('[')
            .and_then(|rest| rest.strip_suffix(']'));
        let inner = inner.ok_or("expected a list such as [2^51 - 1; 2^51 - 1]")?;
        let bound = |item: &str| {
            let value = evaluate(item).map_err(|error| error.to_string())?;
            u64::try_from(value)
                .map_err(|_| "each bound must lie between 0 and 2^64 - 1".to_owned())
        };
        inner
            .split([';', ','])
            .map(bound)
            .collect::<Result<_, _>>()
            .map(Bounds)
    }
}

/// The width of each limb, from the positions of their ends.
pub fn widths(positions: &[u32]) -> impl Iterator<Item = u32> + Clone {
    positions.windows(2).map(|pair| pair[1] - pair[0])
}

/// 2^bits − 1, for at most 64 bits.
pub fn ones(bits: u32) -> u64 {
    ((1u128 << bits) - 1) as u64
}

/// The limbs of 2^bits − 1, cut off at the last position.
pub fn limbs_of_ones(positions: &[u32], bits: u32) -> Vec<u64> {
    let limb = |(width, &start): (u32, &u32)| ones(width.min(bits.saturating_sub(start)));
    widths(positions).zip(positions).map(limb).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fractions_are_exact() {
        for text in ["25.5", "51/2", " 51 / 2.0 "] {
            assert_eq!(
                text.parse::<Fraction>().unwrap().positions(3),
                [0, 26, 51, 77]
            );
        }
        for text in ["", "0", "-1", "1/0", "1e3", "99999999999", "0.00000000001"] {
            assert!(text.parse::<Fraction>().is_err(), "{text}");
        }
    }

    #[test]
    fn bounds_are_expressions() {
        assert_eq!("[2^8 - 1; 0x10]".parse(), Ok(Bounds(vec![255, 16])));
        assert!("[2^64]".parse::<Bounds>().is_err());
    }
}
