//! Representations, and the rule that picks one from the shape of the prime.

use std::fmt;

use dashu_int::UBig;
use ir::Representation;
use serde::{Deserialize, Serialize};

use crate::multiword::{Digits, bit_length, bits_of, power_of_two};
use crate::shape::Shape;
use crate::templates::unsaturated;

/// The representation that a user asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// Whichever a fixed rule expects to be fastest.
    #[default]
    Auto,
    /// Full words below p, with the factor R = 2^(word size · limbs).
    Montgomery,
    /// Limbs shorter than a word, at the bit positions ⌈k·i/n⌉, for p near 2^k.
    Solinas,
    /// Full words of any value, for p near a power of two.
    Saturated,
    /// Limbs shorter than a word, of one width but for the last, for p near a power of two.
    Dettman,
}

/// The family of templates that serves a layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// Full words, reduced from the low end.
    Montgomery,
    /// Full words, reduced from the high end.
    Saturated,
    /// Short limbs, reduced from the high end.
    Unsaturated,
}

/// How a library holds its elements. The templates need nothing else.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Layout {
    /// The family of templates.
    pub method: Method,
    /// The invariant that every function keeps.
    pub representation: Representation,
}

/// Why there is no such layout.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The word size is not supported.
    #[error("a word has 32 or 64 bits, not {0}")]
    WordSize(u32),
    /// The modulus is even, or 1.
    #[error("the modulus must be odd and at least 3")]
    Modulus,
    /// Folding the high bits would gain too little.
    #[error("the {0} representation needs a prime close to a power of two; use montgomery or auto")]
    NotNearPowerOfTwo(Kind),
    /// The number of limbs does not suit the representation.
    #[error("the {kind} representation of this prime cannot have {limbs} limbs; {usual} would do")]
    Limbs {
        /// The representation.
        kind: Kind,
        /// The number asked for.
        limbs: usize,
        /// The number that it has by default.
        usual: usize,
    },
    /// A layout that was read back is not one that the templates can serve.
    #[error("the recorded layout is not one that limbsmith makes for this prime")]
    Foreign,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Kind::Auto => "auto",
            Kind::Montgomery => "montgomery",
            Kind::Solinas => "solinas",
            Kind::Saturated => "saturated",
            Kind::Dettman => "dettman",
        })
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Representation {
            modulus,
            value_max,
            montgomery_bits,
            word_bits,
            ..
        } = &self.representation;
        match self.method {
            Method::Montgomery => write!(f, "Montgomery with R = 2^{montgomery_bits}")?,
            Method::Saturated => write!(f, "saturated Solinas")?,
            Method::Unsaturated => write!(f, "unsaturated Solinas")?,
        }
        write!(f, ", {} × {word_bits} bits", self.limbs())?;
        match self.method {
            Method::Unsaturated => Ok(()),
            _ if value_max < modulus => write!(f, ", below p"),
            _ if value_max + 1u8 == modulus << 1 => write!(f, ", below 2p"),
            _ => write!(f, ", any value"),
        }
    }
}

impl Layout {
    /// The number of limbs.
    pub fn limbs(&self) -> usize {
        self.representation.weights.len()
    }

    /// Checks a layout that was read from a file, before it is given to the templates.
    pub fn check(&self) -> Result<(), Error> {
        let Representation {
            modulus, word_bits, ..
        } = &self.representation;
        check_arguments(modulus, *word_bits)?;
        let kinds = [
            Kind::Auto,
            Kind::Montgomery,
            Kind::Solinas,
            Kind::Saturated,
            Kind::Dettman,
        ];
        let named = kinds.map(|kind| choose(modulus, *word_bits, kind, Some(self.limbs())).ok());
        let mut known = named
            .into_iter()
            .flatten()
            .chain(contenders(modulus, *word_bits));
        known
            .any(|layout| layout == *self)
            .then_some(())
            .ok_or(Error::Foreign)
    }
}

/// How far a value in full words may exceed p.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Slack {
    BelowP,
    Below2P,
    AnyValue,
}

/// A prime, to be held in a number of full words.
struct Words<'a> {
    p: &'a UBig,
    word_bits: u32,
    len: u32,
}

impl<'a> Words<'a> {
    fn fewest(p: &'a UBig, word_bits: u32) -> Self {
        let len = bit_length(p).div_ceil(word_bits);
        Words { p, word_bits, len }
    }

    fn spare_bits(&self) -> u32 {
        self.len * self.word_bits - bit_length(self.p)
    }

    /// The loosest bound under which a sum still needs only one correction.
    fn loose(&self) -> Slack {
        if self.spare_bits() > 0 {
            Slack::Below2P
        } else {
            Slack::BelowP
        }
    }

    fn layout(&self, method: Method, slack: Slack, rounds: u32) -> Layout {
        let Words { p, word_bits, len } = *self;
        let value_max = match slack {
            Slack::BelowP => p - 1u8,
            Slack::Below2P => (p << 1) - 1u8,
            Slack::AnyValue => power_of_two(len * word_bits) - 1u8,
        };
        let weights: Vec<u32> = (0..len).map(|i| i * word_bits).collect();
        let word_max = power_of_two(word_bits) - 1u8;
        let limb_max = |&weight: &u32| {
            bits_of(
                &(&value_max >> weight as usize).min(word_max.clone()),
                0,
                64,
            )
        };
        let representation = Representation {
            modulus: p.clone(),
            word_bits,
            limb_max: weights.iter().map(limb_max).collect(),
            weights,
            value_max,
            montgomery_bits: rounds * word_bits,
        };
        Layout {
            method,
            representation,
        }
    }

    fn montgomery(&self, slack: Slack) -> Layout {
        self.layout(Method::Montgomery, slack, self.len)
    }

    /// With 4p ≤ R, values below 2p need no final subtraction.
    fn usual_montgomery(&self) -> Layout {
        self.montgomery(if self.spare_bits() >= 2 {
            Slack::Below2P
        } else {
            Slack::BelowP
        })
    }

    fn saturated(&self, slack: Slack) -> Layout {
        self.layout(Method::Saturated, slack, 0)
    }

    /// One round more than there are words leaves a product below p + 2W^(n−1). If that fits, the
    /// round takes the place of the final subtraction.
    fn montgomery_with_extra_round(&self) -> Option<Layout> {
        let radix = power_of_two(self.len * self.word_bits);
        let fits =
            self.spare_bits() < 2 && self.p + (&radix >> (self.word_bits as usize - 2)) < radix;
        let slack = if self.spare_bits() > 0 {
            Slack::Below2P
        } else {
            Slack::AnyValue
        };
        fits.then(|| self.layout(Method::Montgomery, slack, self.len + 1))
    }

    /// Whether a Montgomery round needs no quotient word, and at most half of its products.
    fn has_cheap_rounds(&self) -> bool {
        let successor = self.p + 1u8;
        let products = Digits::Words.count(&successor, self.word_bits) as u32;
        bits_of(&successor, 0, self.word_bits) == 0 && 2 * products <= self.len
    }

    /// Whether folding the high half of a product takes few rows; or a few shifts, where
    /// Montgomery's rounds would take as many and a final subtraction too.
    fn has_cheap_fold(&self) -> bool {
        let shape = Shape::of(self.p);
        let distance = shape.distance();
        let few_words = bit_length(&distance).div_ceil(self.word_bits) <= (self.len / 4).max(1);
        let sparse = Digits::SignedBits.count(&distance, self.word_bits) <= 4;
        let short = 2 * shape.gain() >= shape.exponent.max(self.word_bits / 2);
        shape.is_below() && short && (few_words || (sparse && self.spare_bits() < 2))
    }

    fn best(&self) -> Layout {
        if self.has_cheap_rounds() {
            // With no spare bit, the sums of a point doubling lose more than its products gain.
            let pays = self.len > 2 && self.spare_bits() > 0;
            let extra_round = self.montgomery_with_extra_round().filter(|_| pays);
            extra_round.unwrap_or_else(|| self.usual_montgomery())
        } else if self.has_cheap_fold() {
            self.saturated(self.loose())
        } else {
            self.usual_montgomery()
        }
    }
}

fn check_arguments(p: &UBig, word_bits: u32) -> Result<(), Error> {
    if ![32, 64].contains(&word_bits) {
        return Err(Error::WordSize(word_bits));
    }
    if p & 1u8 == 0 || *p == UBig::ONE {
        return Err(Error::Modulus);
    }
    Ok(())
}

/// A product is folded down in at most this many steps.
const MOST_FOLDS: u32 = 8;

fn require_foldable(p: &UBig, kind: Kind) -> Result<(), Error> {
    let shape = Shape::of(p);
    let foldable = (shape.gain() + 1) * MOST_FOLDS >= shape.exponent;
    foldable.then_some(()).ok_or(Error::NotNearPowerOfTwo(kind))
}

/// The layout of this kind for the odd prime p, with the usual number of limbs unless one is given.
///
/// The result depends on the arguments alone, never on a measurement.
pub fn choose(p: &UBig, word_bits: u32, kind: Kind, limbs: Option<usize>) -> Result<Layout, Error> {
    check_arguments(p, word_bits)?;
    let usual = usual_layout(p, word_bits, kind)?;
    match limbs {
        Some(limbs) if limbs != usual.limbs() => {
            let usual = usual.limbs();
            layout_with_limbs(p, word_bits, kind, limbs).ok_or(Error::Limbs { kind, limbs, usual })
        }
        _ => Ok(usual),
    }
}

fn usual_layout(p: &UBig, word_bits: u32, kind: Kind) -> Result<Layout, Error> {
    let words = Words::fewest(p, word_bits);
    match kind {
        Kind::Auto => Ok(short_limbs_if_better(&words, false).unwrap_or_else(|| words.best())),
        Kind::Montgomery => Ok(words.montgomery(Slack::BelowP)),
        Kind::Saturated => require_foldable(p, kind).map(|()| words.saturated(Slack::AnyValue)),
        Kind::Solinas | Kind::Dettman => {
            require_foldable(p, kind)?;
            let layout = unsaturated::usual(p, word_bits, spacing(kind)).map(unsaturated_layout);
            layout.ok_or(Error::NotNearPowerOfTwo(kind))
        }
    }
}

/// Short limbs win where Karatsuba's method comes free with the reduction. For a δ small enough to
/// scale a limb by, they win too if they are as few as the words and at most four, or if a
/// compiler has to chain the carries, as it does at word size 32.
fn short_limbs_if_better(words: &Words, compiled: bool) -> Option<Layout> {
    let shape = Shape::of(words.p);
    let scales = shape.is_below() && bit_length(&shape.distance()) <= words.word_bits / 4;
    if words.len <= 2 || !(scales || shape.is_golden()) {
        return None;
    }
    let layout = usual_layout(words.p, words.word_bits, Kind::Solinas).ok()?;
    let as_few = layout.limbs() == words.len as usize && words.len <= 4;
    let compiled = compiled || words.word_bits == 32;
    let free = unsaturated::folds_for_free(&layout.representation);
    (free && (shape.is_golden() || as_few || compiled)).then_some(layout)
}

/// The layout for [`Kind::Auto`] in a library that has no assembly.
pub fn choose_portable(p: &UBig, word_bits: u32) -> Result<Layout, Error> {
    check_arguments(p, word_bits)?;
    let words = Words::fewest(p, word_bits);
    Ok(short_limbs_if_better(&words, true).unwrap_or_else(|| words.best()))
}

fn layout_with_limbs(p: &UBig, word_bits: u32, kind: Kind, limbs: usize) -> Option<Layout> {
    let mut words = Words::fewest(p, word_bits);
    let fewest = words.len as usize;
    if !(fewest..=2 * fewest + 2).contains(&limbs) {
        return None;
    }
    words.len = limbs as u32;
    match kind {
        Kind::Auto if limbs == fewest => Some(words.best()),
        Kind::Auto => {
            let short = words
                .has_cheap_fold()
                .then(|| layout_with_limbs(p, word_bits, Kind::Solinas, limbs));
            Some(
                short
                    .flatten()
                    .unwrap_or_else(|| words.montgomery(Slack::Below2P)),
            )
        }
        Kind::Montgomery => Some(words.montgomery(Slack::BelowP)),
        Kind::Saturated => None,
        Kind::Solinas | Kind::Dettman => {
            unsaturated::with_limbs(p, word_bits, spacing(kind), limbs).map(unsaturated_layout)
        }
    }
}

fn spacing(kind: Kind) -> unsaturated::Spacing {
    match kind {
        Kind::Dettman => unsaturated::Spacing::ShortTop,
        _ => unsaturated::Spacing::Even,
    }
}

fn unsaturated_layout(representation: Representation) -> Layout {
    let method = Method::Unsaturated;
    Layout {
        method,
        representation,
    }
}

/// The layouts worth racing for the odd prime p, the one that [`Kind::Auto`] picks first.
pub fn contenders(p: &UBig, word_bits: u32) -> Vec<Layout> {
    let Ok(usual) = choose(p, word_bits, Kind::Auto, None) else {
        return Vec::new();
    };
    let words = Words::fewest(p, word_bits);
    let mut layouts = vec![usual, words.usual_montgomery()];
    layouts.extend(words.montgomery_with_extra_round());

    let shape = Shape::of(p);
    if 5 * shape.gain() >= 2 * shape.exponent {
        layouts.push(words.saturated(words.loose()));

        let short = [Kind::Solinas, Kind::Dettman].map(|kind| usual_layout(p, word_bits, kind));
        layouts.extend(short.into_iter().flatten());
    }
    let mut distinct = Vec::new();
    for layout in layouts {
        if !distinct.contains(&layout) {
            distinct.push(layout);
        }
    }
    distinct
}
