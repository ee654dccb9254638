//! Contract files: what a user claims of a function that we did not write.
//!
//! A file names the parameters and states its claims as text, such as `out * R = a * b (mod p)`.
//! `contracts/schema.json` is its schema. `--op` and `--repr` make such a file too, so every
//! contract takes one path to the checker. A proof from a precondition that nothing satisfies would
//! say nothing, so a [`Satisfiable`] contract comes with inputs that do.

mod clause;
mod operation;
mod satisfiable;

use std::collections::BTreeSet;

use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};
use field::prime::Prime;
use ir::{Access, Contract, Expr, Formula, Passing, Signature};
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
use serde::{Deserialize, Serialize};

use clause::{Meaning, Names};
pub use operation::{Layout, Operation};
pub use satisfiable::Satisfiable;

/// The version of the format that this release reads and writes.
pub const VERSION: u64 = 1;

/// The size of the largest contract file.
pub const MAX_BYTES: usize = 1 << 20;
const MAX_PARAMETERS: usize = 32;
const MAX_LIMBS: usize = 1024;

/// Why a contract cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// It does not follow the schema.
    #[error("not a contract file: {0}\n  help: docs/verify.md describes the format")]
    Json(#[from] serde_json::Error),
    /// It has another version.
    #[error("the contract has version {0}, and this release reads version {VERSION}")]
    Version(serde_json::Value),
    /// It is too long.
    #[error("the contract is longer than {MAX_BYTES} bytes")]
    TooLong,
    /// Its field is no prime.
    #[error(transparent)]
    Field(#[from] field::prime::Error),
    /// One part makes no sense.
    #[error("in {place}: {cause}")]
    Invalid {
        /// The parameter, constant or clause.
        place: String,
        /// What is wrong with it.
        cause: String,
    },
    /// No input was found that satisfies the precondition.
    #[error(
        "the contract's `requires` look contradictory: no input was found that satisfies them\n  \
         note: any code would meet such a contract, so nothing was checked\n  \
         help: mend them, or give such an input as \"example\""
    )]
    Unsatisfiable,
}

fn invalid(place: impl ToString, cause: impl ToString) -> Error {
    const SHOWN: usize = 80;
    let place = format!(
        "`{:.SHOWN$}`",
        place
            .to_string()
            .escape_debug()
            .to_string()
            .replace("\\'", "'")
    );
    Error::Invalid {
        place,
        cause: cause.to_string(),
    }
}

/// A contract as the user writes it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ContractFile {
    #[serde(rename = "$schema", default, skip_serializing)]
    _schema: Option<String>,
    version: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    description: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    field: Option<Constant>,
    #[serde(default, skip_serializing_if = "Definitions::is_empty")]
    constants: Definitions,
    parameters: Vec<Parameter>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    returns: Option<u32>,
    #[serde(default)]
    may_alias: Vec<Vec<String>>,
    #[serde(default)]
    requires: Vec<String>,
    ensures: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    example: Option<Vec<Constant>>,
}

/// Names and their values, in the order of the file.
type Definitions = serde_json::Map<String, serde_json::Value>;

/// A constant expression. JSON's own numbers lose digits, so only small ones are taken.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "expected a string, or a whole number below 2^64"
)]
enum Constant {
    Text(String),
    Number(u64),
}

impl Constant {
    fn text(&self) -> String {
        match self {
            Constant::Text(text) => text.clone(),
            Constant::Number(number) => number.to_string(),
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Parameter {
    name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    access: Option<Direction>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    limbs: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    bits: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    weights: Option<Vec<u16>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    value: Option<Constant>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Direction {
    Read,
    Write,
    ReadWrite,
}

impl ContractFile {
    /// Reads the text of a contract file.
    pub fn parse(text: &str) -> Result<ContractFile, Error> {
        if text.len() > MAX_BYTES {
            return Err(Error::TooLong);
        }
        let text = text.trim_start_matches('\u{feff}');
        let mut document: Definitions = serde_json::from_str(text)?;
        match document.remove("version") {
            Some(version) if version != VERSION => Err(Error::Version(version)),
            _ => Ok(serde_json::from_str(text)?),
        }
    }

    /// Makes `p` this prime, whatever the file says.
    pub fn set_field(&mut self, prime: &Prime) {
        let text = prime
            .name()
            .map_or_else(|| format!("{:#x}", prime.value()), str::to_owned);
        self.field = Some(Constant::Text(text));
    }

    /// Lets no two pointers be equal.
    pub fn forbid_aliasing(&mut self) {
        self.may_alias.clear();
    }

    /// The contract that the file states.
    pub fn resolve(&self) -> Result<Satisfiable, Error> {
        let mut names = self.constant_names()?;
        let signature = self.signature(&mut names)?;
        let all = |clauses: &[String], names: &mut Names| -> Result<Formula, Error> {
            let parsed = clauses
                .iter()
                .map(|text| names.claims(text).map_err(|cause| invalid(text, cause)));
            Ok(Formula::All(
                parsed.collect::<Result<Vec<_>, _>>()?.concat(),
            ))
        };
        let requires = all(&self.requires, &mut names)?;
        names.allow_outputs();
        let ensures = all(&self.ensures, &mut names)?;
        let contract = Contract {
            signature,
            requires,
            ensures,
        };
        let witness = match &self.example {
            Some(example) => checked_example(example, &contract, &mut names)?,
            None => contract
                .sample(&mut Xoshiro256PlusPlus::seed_from_u64(0))
                .ok_or(Error::Unsatisfiable)?,
        };
        Ok(Satisfiable { contract, witness })
    }

    fn constant_names(&self) -> Result<Names, Error> {
        let mut names = Names::default();
        if let Some(field) = &self.field {
            let p = field.text().parse::<Prime>()?.value().clone();
            define(&mut names, "p", Meaning::Scalar(Expr::Const(p.into())))?;
        }
        for (name, value) in &self.constants {
            let value = Constant::deserialize(value).map_err(|cause| invalid(name, cause))?;
            let value = evaluate(&value, &mut names)?;
            define(&mut names, name, Meaning::Scalar(Expr::Const(value)))?;
        }
        Ok(names)
    }

    /// Also gives each parameter's name its meaning.
    fn signature(&self, names: &mut Names) -> Result<Signature, Error> {
        if self.parameters.len() > MAX_PARAMETERS {
            return Err(invalid(
                "parameters",
                format!("there are more than {MAX_PARAMETERS}"),
            ));
        }
        let (mut inputs, mut outputs) = ((0..).map(Expr::Input), (0..).map(Expr::Output));
        let mut parameters = Vec::new();
        for parameter in &self.parameters {
            let (name, passing) = (&parameter.name, parameter.passing(names)?);
            match passing {
                Passing::Scalar(_) => define(
                    names,
                    name,
                    Meaning::Scalar(inputs.next().expect("endless")),
                )?,
                Passing::Array {
                    cell_bits,
                    len,
                    access,
                } => {
                    let weights = parameter.weights(len, cell_bits)?;
                    let array = |cells: &mut dyn Iterator<Item = Expr>| {
                        Meaning::Array(weights.iter().copied().zip(cells).collect())
                    };
                    if access != Access::Write {
                        define(names, name, array(&mut inputs))?;
                    }
                    match access {
                        Access::Read => {}
                        Access::Write => define(names, name, array(&mut outputs))?,
                        Access::ReadWrite => names.define_updated(name, array(&mut outputs)),
                    }
                }
                Passing::FixedScalar(_) | Passing::FixedArray(_) => {
                    parameter.name_fixed_value(names)?
                }
            }
            parameters.push(ir::Parameter {
                name: name.clone(),
                passing,
            });
        }
        if let Some(bits) = self.returns {
            width("returns", bits)?;
            define(
                names,
                "result",
                Meaning::Scalar(outputs.next().expect("endless")),
            )?;
        }
        let may_alias = self.alias_pairs(&parameters)?;
        Ok(Signature {
            parameters,
            returns: self.returns,
            may_alias,
        })
    }

    fn alias_pairs(&self, parameters: &[ir::Parameter]) -> Result<Vec<(usize, usize)>, Error> {
        let index = |name: &String| {
            let is_it =
                |p: &ir::Parameter| p.name == *name && matches!(p.passing, Passing::Array { .. });
            let cause = "`may_alias` takes only the names of parameters that have an `access`";
            parameters
                .iter()
                .position(is_it)
                .ok_or_else(|| invalid(name, cause))
        };
        let mut pairs = BTreeSet::new();
        for group in &self.may_alias {
            let group: BTreeSet<usize> = group.iter().map(index).collect::<Result<_, _>>()?;
            for &first in &group {
                pairs.extend(group.range(first + 1..).map(|&second| (first, second)));
            }
        }
        Ok(pairs.into_iter().collect())
    }
}

impl Parameter {
    fn passing(&self, names: &mut Names) -> Result<Passing, Error> {
        let refuse = |cause: &str| Err(invalid(&self.name, cause));
        let bits = width(&self.name, self.bits.unwrap_or(64))?;
        match (self.limbs, self.access, &self.value) {
            (Some(len), ..) if !(1..=MAX_LIMBS).contains(&len) => {
                refuse(&format!("`limbs` must be from 1 to {MAX_LIMBS}"))
            }
            (_, Some(_), Some(_)) => refuse("a parameter with a `value` takes no `access`"),
            (_, _, Some(_)) if bits != 64 || self.weights.is_some() => {
                refuse("a `value` is passed in whole 64-bit words")
            }
            (None, Some(_), None) => refuse("a pointer needs `limbs`, the length of its array"),
            (Some(_), None, None) => {
                refuse("a pointer needs an `access` (read, write or read_write) or a `value`")
            }
            (None, None, None) if self.weights.is_some() => refuse("only a pointer has `weights`"),
            (None, None, None) => Ok(Passing::Scalar(bits)),
            (Some(len), Some(direction), None) => {
                let access = match direction {
                    Direction::Read => Access::Read,
                    Direction::Write => Access::Write,
                    Direction::ReadWrite => Access::ReadWrite,
                };
                Ok(Passing::Array {
                    cell_bits: bits,
                    len,
                    access,
                })
            }
            (limbs, None, Some(value)) => {
                match (words(evaluate(value, names)?, limbs.unwrap_or(1)), limbs) {
                    (None, _) => refuse("the `value` is negative or does not fit"),
                    (Some(words), None) => Ok(Passing::FixedScalar(words[0])),
                    (Some(words), Some(_)) => Ok(Passing::FixedArray(words)),
                }
            }
        }
    }

    /// A fixed parameter may share the name of the constant that it passes.
    fn name_fixed_value(&self, names: &mut Names) -> Result<(), Error> {
        match &self.value {
            Some(value) if value.text().trim() != self.name => {
                let value = evaluate(value, names)?;
                define(names, &self.name, Meaning::Scalar(Expr::Const(value)))
            }
            _ => Ok(()),
        }
    }

    fn weights(&self, len: usize, bits: u32) -> Result<Vec<usize>, Error> {
        match &self.weights {
            None => Ok((0..len).map(|index| index * bits as usize).collect()),
            Some(weights) if weights.len() == len => {
                Ok(weights.iter().map(|&w| w.into()).collect())
            }
            Some(weights) => Err(invalid(
                &self.name,
                format!("{} `weights` for {len} limbs", weights.len()),
            )),
        }
    }
}

fn define(names: &mut Names, name: &str, meaning: Meaning) -> Result<(), Error> {
    names
        .define(name, meaning)
        .map_err(|cause| invalid(name, cause))
}

fn evaluate(constant: &Constant, names: &mut Names) -> Result<IBig, Error> {
    let text = constant.text();
    names.constant(&text).map_err(|cause| invalid(text, cause))
}

fn width(place: &str, bits: u32) -> Result<u32, Error> {
    let known = [8, 16, 32, 64].contains(&bits).then_some(bits);
    known.ok_or_else(|| invalid(place, "the width must be 8, 16, 32 or 64 bits"))
}

fn words(value: IBig, count: usize) -> Option<Vec<u64>> {
    let value = UBig::try_from(value)
        .ok()
        .filter(|value| value.bit_len() <= 64 * count)?;
    Some(
        (0..count)
            .map(|index| (&value >> (64 * index)) & u64::MAX)
            .collect(),
    )
}

fn checked_example(
    example: &[Constant],
    contract: &Contract,
    names: &mut Names,
) -> Result<Vec<u64>, Error> {
    let cells = contract.signature.inputs();
    if example.len() != cells.len() {
        return Err(invalid(
            "example",
            format!(
                "it needs {} values, one for each scalar and each limb read",
                cells.len()
            ),
        ));
    }
    let mut inputs = Vec::new();
    for (value, (_, bits)) in example.iter().zip(cells) {
        let word = u64::try_from(evaluate(value, names)?)
            .ok()
            .filter(|word| u128::from(*word) >> bits == 0);
        inputs.push(
            word.ok_or_else(|| invalid(value.text(), format!("it does not fit {bits} bits")))?,
        );
    }
    let satisfies = contract.requires.holds(&inputs, &[]);
    satisfies
        .then_some(inputs)
        .ok_or_else(|| invalid("example", "it does not satisfy `requires`"))
}
