//! From what a user types to an odd prime.

mod expression;
mod names;
mod spelling;

use std::str::FromStr;

use dashu_int::{IBig, UBig, ops::BitTest};
use num_bigint::BigUint;
use num_prime::{PrimalityTestConfig, nt_funcs};

pub use expression::evaluate;
pub use names::{NAMED_FIELDS, NamedField};

/// The size of the largest supported prime.
pub const MAX_BITS: usize = 1024;

/// The longest text that is read as a field, in bytes.
const MAX_TEXT: usize = 1 << 16;

/// An odd prime of at most [`MAX_BITS`] bits.
///
/// It parses from a name, a number or an expression:
///
/// ```
/// use limbsmith_field::prime::Prime;
/// let named: Prime = "Curve25519".parse().unwrap();
/// let typed: Prime = "p = 2²⁵⁵ − 19".parse().unwrap();
/// assert_eq!(named.value(), typed.value());
/// assert_eq!((named.name(), typed.name()), (Some("curve25519"), None));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Prime {
    value: UBig,
    name: Option<&'static str>,
}

/// Why a text gives no usable prime.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// A word that names no field.
    #[error("no field is called {name:?}\n  help: {}", match .nearest {
        Some(nearest) => format!("did you mean {nearest}? `limbsmith fields` lists the names"),
        None => "`limbsmith fields` lists the names; a number or an expression works too".into(),
    })]
    UnknownName {
        /// What was typed.
        name: String,
        /// The closest name, if one is close.
        nearest: Option<&'static str>,
    },
    /// Neither a name, a number nor an expression.
    #[error(
        "cannot read the field: {0}\n  help: pass a name, a number or an expression, such as '2^255 - 19'"
    )]
    Syntax(String),
    /// The text has two readings.
    #[error("the field is ambiguous: {0}")]
    Ambiguous(&'static str),
    /// Evaluating it would pass a limit.
    #[error(
        "the field's expression is too large: {0}\n  note: a modulus has at most {MAX_BITS} bits"
    )]
    Limit(String),
    /// The value is below 3.
    #[error("the modulus is {0}\n  help: pass an odd prime; the least is 3")]
    TooSmall(String),
    /// The value has too many bits.
    #[error("the modulus is too large: it has {0} bits, and the limit is {MAX_BITS}")]
    TooLarge(usize),
    /// The value is even.
    #[error("the modulus {0:#x} is even\n  help: pass an odd prime, such as '2^255 - 19'")]
    Even(UBig),
    /// The value is odd and not prime.
    #[error(
        "the modulus {0:#x} is composite, not prime\n  help: compare it with its source; a field needs a prime"
    )]
    Composite(UBig),
}

impl Prime {
    /// Accepts an odd number of supported size that passes the Baillie–PSW test.
    pub fn new(value: impl Into<IBig>) -> Result<Prime, Error> {
        let value = UBig::try_from(value.into()).map_err(|_| Error::TooSmall("negative".into()))?;
        if value.bit_len() > MAX_BITS {
            Err(Error::TooLarge(value.bit_len()))
        } else if value < UBig::from(2u8) {
            Err(Error::TooSmall(format!("{value}, which is not prime")))
        } else if !value.bit(0) {
            Err(Error::Even(value))
        } else if !is_prime(&value) {
            Err(Error::Composite(value))
        } else {
            Ok(Prime { value, name: None })
        }
    }

    /// The number.
    pub fn value(&self) -> &UBig {
        &self.value
    }

    /// The number of its bits.
    pub fn bits(&self) -> usize {
        self.value.bit_len()
    }

    /// The field's name, if it was given by name.
    pub fn name(&self) -> Option<&'static str> {
        self.name
    }
}

impl FromStr for Prime {
    type Err = Error;

    fn from_str(text: &str) -> Result<Prime, Error> {
        if text.len() > MAX_TEXT {
            return Err(Error::Limit(format!("it is longer than {MAX_TEXT} bytes")));
        }
        let text = spelling::to_ascii(text);
        let text = spelling::without_label(&text);
        let named = names::find(text);
        let value = if let Some(field) = named {
            expression::evaluate(field.modulus)?
        } else if let Some(number) = spelling::grouped_number(text)? {
            number.into()
        } else if text.starts_with(|c: char| c.is_ascii_alphabetic()) {
            return Err(Error::UnknownName {
                name: text.chars().take(60).collect(),
                nearest: names::nearest(text),
            });
        } else {
            expression::evaluate(text)?
        };
        Ok(Prime {
            name: named.map(|field| field.name),
            ..Prime::new(value)?
        })
    }
}

fn is_prime(n: &UBig) -> bool {
    let n = BigUint::from_bytes_le(&n.to_le_bytes());
    nt_funcs::is_prime(&n, Some(PrimalityTestConfig::bpsw())).probably()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value(text: &str) -> UBig {
        let prime = text.parse::<Prime>();
        prime
            .unwrap_or_else(|error| panic!("{text:?}: {error}"))
            .value
    }

    fn refusal(text: &str) -> String {
        text.parse::<Prime>().unwrap_err().to_string()
    }

    #[test]
    fn every_name_and_alias_gives_its_own_prime() {
        for field in NAMED_FIELDS {
            for name in field.aliases.iter().chain([&field.name]) {
                assert_eq!(name.parse::<Prime>().unwrap().name(), Some(field.name));
            }
        }
    }

    #[test]
    fn spellings_of_curve25519() {
        let expected = (UBig::ONE << 255) - 19u8;
        for text in [
            "2^255-19",
            "2**255-19",
            "(1<<255)-19",
            "$2^{255} - 19$",
            "2^255 \u{2212} 19",
            "2^255\u{a0}\u{2013}\u{202f}19",
            "\u{feff}2²⁵⁵ - 19\r\n",
            "p = 2^255 - 19",
            "P=2·2^254 - 0x13",
            "-19 + 2^256 / 2",
            "2^(2^2^3 - 1) - 1_9",
            "0X7FFFFFFF FFFFFFFF FFFFFFFF FFFFFFFF\r\n  FFFFFFFF FFFFFFFF FFFFFFFF FFFFFFED",
            "7fffffffffffffff_ffffffffffffffff_ffffffffffffffff_ffffffffffffffed",
            "57,896,044,618,658,097,711,785,492,504,343,953,926,634,992,332,820,282,019,728,792,003,956,564,819,949",
            "578960446186580977117854925043439539266349923328202820\\\n  19728792003956564819949",
            " CURVE-25519 ",
        ] {
            assert_eq!(value(text), expected, "{text:?}");
        }
    }

    #[test]
    fn spellings_of_p256() {
        for text in [
            "P-256",
            "NIST P\u{2011}256",
            "secp256r1",
            "prime256v1",
            "FFFFFFFF 00000001 00000000 00000000 00000000 FFFFFFFF FFFFFFFF FFFFFFFF",
            "Prime:\n    00:ff:ff:ff:ff:00:00:00:01:00:00:00:00:00:00:\n    00:00:00:00:00:00:ff:ff:ff:ff:ff:ff:ff:ff:ff:\n    ff:ff:ff\n",
        ] {
            assert_eq!(value(text), value("2^256 - 2^224 + 2^192 + 2^96 - 1"));
        }
        assert_eq!(value("1 000 003"), UBig::from(1_000_003u32));
        assert_eq!(value("01:01"), UBig::from(257u32));
    }

    #[test]
    fn refusals_name_the_cause() {
        let nested = |depth| format!("{}3{}", "(".repeat(depth), ")".repeat(depth));
        assert_eq!(value(&nested(1000)), UBig::from(3u8));
        for (text, cause) in [
            ("", "ends too soon"),
            ("2", "even"),
            ("1", "not prime"),
            ("-7", "negative"),
            ("2^255 - 18", "even"),
            ("2^384 - 5*2^368 - 1", "composite"),
            ("3215031751", "composite"),
            ("2^1279 - 1", "1279 bits"),
            ("9^9^9^9", "too large"),
            ("(1<<99999999999)-1", "too large"),
            ("2^-1", "negative"),
            ("7/2", "remainder"),
            ("7/0", "zero"),
            ("(2^255 - 19", "')'"),
            ("1<<255 - 19", "ambiguous"),
            ("10000000 00000051", "ambiguous"),
            ("1,00,003", "','"),
            ("curve2551", "did you mean curve25519?"),
            ("secp256k2", "did you mean secp256k1?"),
            (&nested(1001), "nested deeper than 1000"),
            (&"-".repeat(5000), "nested deeper than 1000"),
            (&"2^".repeat(5000), "nested deeper than 1000"),
            (&"9".repeat(70_000), "longer than"),
        ] {
            let message = refusal(text);
            assert!(message.contains(cause), "{text:.40}: {message}");
        }
    }
}
