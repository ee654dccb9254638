//! The generators: from a command line to functions and their contracts.

mod conversion;
mod divstep;
mod montgomery;
mod primitives;
mod saturated;
mod unsaturated;

use field::prime::Prime;
use itertools::Itertools;
use rayon::prelude::*;

use crate::function::Draft;
use crate::{Arguments, Error, Function, Generator, Module, Proved, Type};

/// More limbs than this are refused, so that every command stays quick.
const MOST_LIMBS: usize = 1024;

/// How many algorithms are tried for a function that the prover cannot settle.
const ATTEMPTS: usize = 3;

/// One generator, with its arguments read.
trait Family: Sync {
    /// The functions that are printed when none is named.
    fn names(&self) -> &'static [&'static str];
    /// Writes the function of this name into a draft, if there is one.
    fn function(&self, name: &str, draft: Draft) -> Option<Function>;
    /// What the generator worked out.
    fn facts(&self) -> Vec<String>;
    /// The helpers on single words that Fiat's callers may use.
    fn primitives(&self) -> Vec<Function> {
        Vec::new()
    }
    /// The named types.
    fn types(&self) -> Vec<(Type, &'static str)> {
        Vec::new()
    }
}

/// The functions that a command line asks for, each proved against its contract.
pub fn generate(arguments: &Arguments) -> Result<Proved, Error> {
    arguments.validate()?;
    let (word_bits, flags) = (arguments.word_bits, &arguments.bounds);
    let expected = |what| {
        Error::Usage(format!(
            "{} takes NAME WORD-BITS {what} [FUNCTION...]",
            arguments.generator_name()
        ))
    };
    let (family, names): (Box<dyn Family>, _) = match (arguments.generator, &arguments.rest[..]) {
        (Generator::UnsaturatedSolinas, [limbs, p, names @ ..]) => (
            Box::new(unsaturated::Solinas::new(
                &prime(p)?,
                word_bits,
                limbs,
                flags,
            )?),
            names,
        ),
        (Generator::UnsaturatedSolinas, _) => return Err(expected("LIMBS PRIME")),
        (Generator::DettmanMultiplication, [limbs, last, reduction, p, names @ ..]) => {
            let shape = [
                count(limbs, "LIMBS")?,
                count(last, "LAST-LIMB-WIDTH")?,
                count(reduction, "LAST-REDUCTION")?,
            ];
            (
                Box::new(unsaturated::Dettman::new(
                    &prime(p)?,
                    word_bits,
                    shape,
                    flags,
                )?),
                names,
            )
        }
        (Generator::DettmanMultiplication, _) => {
            return Err(expected("LIMBS LAST-LIMB-WIDTH LAST-REDUCTION PRIME"));
        }
        (Generator::BaseConversion, [limbs, p, from, to, names @ ..]) => {
            let limbs = count(limbs, "SOURCE-LIMBS")?;
            (
                Box::new(conversion::Conversion::new(
                    &prime(p)?,
                    word_bits,
                    limbs,
                    [from, to],
                    flags,
                )?),
                names,
            )
        }
        (Generator::BaseConversion, _) => {
            return Err(expected(
                "SOURCE-LIMBS PRIME SOURCE-WIDTH DESTINATION-WIDTH",
            ));
        }
        (Generator::WordByWordMontgomery, [p, names @ ..]) => (
            Box::new(montgomery::Montgomery::new(&prime(p)?, word_bits)?),
            names,
        ),
        (generator, [p, names @ ..]) => {
            let has_carry = generator == Generator::SaturatedSolinas;
            (
                Box::new(saturated::Saturated::new(&prime(p)?, word_bits, has_carry)?),
                names,
            )
        }
        (_, []) => return Err(expected("PRIME")),
    };
    let names = match names {
        [] => family.names().to_vec(),
        _ => names.iter().map(|name| name.trim()).unique().collect(),
    };
    let proved = |name: &&str| {
        let attempt = |choice| {
            let function = family
                .function(name, Draft::with_choice(word_bits, choice))
                .ok_or_else(|| {
                    let (generator, known) =
                        (arguments.generator_name(), family.names().join(", "));
                    Error::Usage(format!(
                        "{generator} has no function {name:?}\n  help: it has {known}"
                    ))
                })?;
            function.prove().map(|()| function)
        };
        attempt(0).or_else(|failure| {
            (1..ATTEMPTS)
                .find_map(|choice| attempt(choice).ok())
                .ok_or(failure)
        })
    };
    let requested: Vec<_> = names.par_iter().with_max_len(1).map(proved).collect();
    let mut functions = if arguments.code.no_primitives {
        Vec::new()
    } else {
        family.primitives()
    };
    functions
        .retain(|primitive| !(arguments.code.no_select && primitive.name.starts_with("cmovznz")));
    functions.iter().try_for_each(Function::prove)?;
    functions.extend(requested.into_iter().collect::<Result<Vec<_>, _>>()?);
    Ok(Proved(Module {
        facts: family.facts(),
        types: family.types(),
        functions,
    }))
}

fn prime(text: &str) -> Result<Prime, Error> {
    text.parse()
        .map_err(|error| Error::Usage(format!("{error}")))
}

fn count(text: &str, what: &str) -> Result<usize, Error> {
    let number = text
        .trim()
        .parse()
        .ok()
        .filter(|n| (1..=MOST_LIMBS).contains(n));
    number.ok_or_else(|| {
        Error::Usage(format!(
            "{what} is a number from 1 to {MOST_LIMBS}, not {text:?}"
        ))
    })
}

fn show_prime(p: &dashu_int::UBig) -> String {
    format!("p = {}", ir::show_number(&p.clone().into()))
}
