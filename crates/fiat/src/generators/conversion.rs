//! `base-conversion`: the same number in limbs of another width.

use field::multiword::{Int, bit_length};
use field::prime::Prime;
use ir::Formula;

use super::{Family, MOST_LIMBS, primitives};
use crate::arguments::BoundFlags;
use crate::function::Draft;
use crate::numbers::{Fraction, limbs_of_ones, ones, widths};
use crate::{Cell, Error, Function, Type};

pub struct Conversion {
    word_bits: u32,
    source: Side,
    destination: Side,
}

struct Side {
    /// Where each limb starts, and the end of the last.
    positions: Vec<u32>,
    limbs: Type,
}

impl Side {
    fn new(
        positions: Vec<u32>,
        max: Vec<u64>,
        multiplier: Option<Fraction>,
        word_bits: u32,
    ) -> Result<Side, Error> {
        let scale = |&max| {
            u64::try_from(multiplier.unwrap_or(Fraction::ONE).times(max))
                .ok()
                .filter(|&max| max <= ones(word_bits))
        };
        let max: Option<Vec<u64>> = max.iter().map(scale).collect();
        let max =
            max.ok_or_else(|| Error::Usage(format!("the bounds do not fit in {word_bits} bits")))?;
        let cell = if max.iter().all(|&max| max <= ones(8)) {
            Cell::Byte
        } else {
            Cell::Word
        };
        Ok(Side {
            positions,
            limbs: Type::array(cell, max),
        })
    }
}

impl Conversion {
    pub fn new(
        prime: &Prime,
        word_bits: u32,
        limbs: usize,
        [from, to]: [&String; 2],
        flags: &BoundFlags,
    ) -> Result<Conversion, Error> {
        let width = |text: &String| {
            let width = text
                .parse()
                .ok()
                .filter(|width: &Fraction| width.is_within(1, word_bits));
            width.ok_or_else(|| {
                Error::Usage(format!(
                    "a limb width is a fraction from 1 to {word_bits}, not {text:?}"
                ))
            })
        };
        let (from, to) = (width(from)?.positions(limbs), width(to)?);
        let (prime_bits, source_bits) = (prime.bits() as u32, from[limbs]);
        let max = match &flags.inbounds {
            Some(bounds) if bounds.0.len() == limbs => bounds.0.clone(),
            Some(_) => {
                return Err(Error::Usage(format!(
                    "--inbounds needs {limbs} bounds, one for each limb"
                )));
            }
            None => limbs_of_ones(
                &from,
                if flags.use_bitwidth_in {
                    source_bits
                } else {
                    prime_bits
                },
            ),
        };
        let source = Side::new(from, max, flags.inbounds_multiplier, word_bits)?;

        let bits = if flags.use_bitwidth_out {
            source_bits
        } else {
            prime_bits
        };
        let limbs = flags
            .outbounds
            .as_ref()
            .map_or_else(|| to.divides(bits), |bounds| bounds.0.len().into());
        let limbs = usize::try_from(limbs)
            .ok()
            .filter(|&limbs| limbs <= MOST_LIMBS);
        let to = to.positions(limbs.ok_or_else(|| {
            Error::Usage(format!(
                "the result would have more than {MOST_LIMBS} limbs"
            ))
        })?);
        let max = match &flags.outbounds {
            Some(bounds) => bounds.0.clone(),
            None => limbs_of_ones(
                &to,
                if flags.use_bitwidth_out {
                    u32::MAX
                } else {
                    prime_bits
                },
            ),
        };
        let destination = Side::new(to, max, flags.outbounds_multiplier, word_bits)?;

        let terms = source.limbs.max.iter().zip(&source.positions);
        let largest: dashu_int::UBig = terms
            .map(|(&max, &start)| dashu_int::UBig::from(max) << start as usize)
            .sum();
        let places = widths(&destination.positions).zip(&destination.positions);
        let needed =
            places.map(|(width, &start)| (&largest >> start as usize).min(ones(width).into()));
        let fits = needed
            .zip(&destination.limbs.max)
            .all(|(needed, &max)| needed <= max.into());
        if !fits || Some(&bit_length(&largest)) > destination.positions.last() {
            let message = "the largest input does not fit the output's bounds\n  help: pass --use-bitwidth-out or --outbounds";
            return Err(Error::Usage(message.into()));
        }
        Ok(Conversion {
            word_bits,
            source,
            destination,
        })
    }
}

impl Family for Conversion {
    fn names(&self) -> &'static [&'static str] {
        &["convert_bases"]
    }

    fn facts(&self) -> Vec<String> {
        vec![format!(
            "destination limbs = {}",
            self.destination.limbs.max.len()
        )]
    }

    fn function(&self, name: &str, mut draft: Draft) -> Option<Function> {
        let Conversion {
            word_bits,
            source,
            destination,
        } = self;
        let a = draft.input(&source.limbs);
        let ir = &mut draft.ir;
        let overlap = source
            .limbs
            .max
            .iter()
            .zip(widths(&source.positions))
            .any(|(&max, width)| max > ones(width));
        let (limbs, from) = if overlap {
            let numbers = a.numbers(ir);
            let words = Int::weighted(ir, &numbers, &source.positions)
                .words()
                .to_vec();
            let positions = primitives::word_positions(words.len(), *word_bits);
            (words, positions)
        } else {
            (a.atoms.clone(), source.positions.clone())
        };
        let result = primitives::repack(ir, &limbs, &from, &destination.positions);
        let out = draft
            .output(&destination.limbs, result)
            .value(&destination.positions);
        draft
            .ensures
            .push(Formula::Equal(out, a.value(&source.positions)));
        (name == "convert_bases")
            .then(|| draft.finish(name, "gives the same number in limbs of another width."))
    }
}
