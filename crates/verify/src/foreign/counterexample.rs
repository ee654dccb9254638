//! What a refuting run showed, in words.

use std::fmt;

use dashu_int::ops::{ExtendedGcd, RemEuclid};
use dashu_int::{IBig, UBig};
use ir::{Contract, Formula, Place};
use itertools::Itertools;
use serde::Serialize;

/// A call that meets the precondition, was run in the model, and broke the contract.
#[derive(Clone, Debug, Serialize)]
pub struct Counterexample {
    /// What went wrong.
    pub fault: Fault,
    /// The arguments.
    pub inputs: Vec<Argument>,
    /// The pairs of pointers that were equal.
    pub in_place: Vec<(String, String)>,
    /// The instruction at fault, where one can be named.
    pub culprit: Option<Culprit>,
    /// Whether the checker accepts the code when no two pointers may be equal.
    pub proved_without_aliasing: bool,
}

/// A parameter and its limbs, in the order of memory.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Argument {
    /// Its name.
    pub name: String,
    /// Its limbs.
    #[serde(serialize_with = "hexadecimal_words")]
    pub limbs: Vec<u64>,
}

/// An instruction, and why it is blamed.
#[derive(Clone, Debug, Serialize)]
pub struct Culprit {
    /// Its symbol, offset and text.
    pub instruction: String,
    /// What it did, unless the fault says it all.
    pub reason: Option<String>,
}

/// How a call broke its contract.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Fault {
    /// It returned, and the postcondition is false.
    WrongResult {
        /// The first clause that is false.
        clause: String,
        /// The outputs.
        outputs: Vec<Argument>,
        /// The output's value and the one that the contract fixes, where it fixes one.
        value: Option<Mismatch>,
    },
    /// It did not restore a register that the caller keeps.
    Clobbers {
        /// The register.
        register: String,
        /// What it should hold on return.
        #[serde(serialize_with = "hexadecimal")]
        expected: u64,
        /// What it held.
        #[serde(serialize_with = "hexadecimal")]
        actual: u64,
    },
    /// It touched memory in a way that the contract does not grant.
    OutOfBounds {
        /// Whether it wrote.
        writes: bool,
        /// Where.
        location: Location,
    },
    /// It read this flag while the processor's manual leaves it undefined.
    UndefinedFlag(String),
    /// It used an aligned vector access on an address that need not be aligned.
    Misaligned(Location),
    /// It kept data this many bytes below rsp, where a signal handler may overwrite it.
    BelowRedZone(u64),
    /// It returned to this address, and not to its caller.
    ReturnsTo(#[serde(serialize_with = "hexadecimal")] u64),
    /// It came back to an earlier state.
    NeverReturns,
}

/// The value of the output, as a number.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Mismatch {
    /// What the contract asks for. Under a congruence, this is the least residue.
    #[serde(serialize_with = "hexadecimal")]
    pub expected: IBig,
    /// What the code gave.
    #[serde(serialize_with = "hexadecimal")]
    pub actual: IBig,
}

/// A byte of memory.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Location {
    /// An offset from a pointer argument.
    Array(String, i64),
    /// An offset from rsp at entry.
    Stack(i64),
    /// In or near the file's own code and constants.
    Constants,
    /// Anywhere else.
    Address(#[serde(serialize_with = "hexadecimal")] u64),
}

/// JSON's numbers lose digits beyond 2^53.
fn hexadecimal<S: serde::Serializer>(
    value: &impl fmt::LowerHex,
    out: S,
) -> Result<S::Ok, S::Error> {
    out.collect_str(&format_args!("{value:#x}"))
}

fn hexadecimal_words<S: serde::Serializer>(words: &[u64], out: S) -> Result<S::Ok, S::Error> {
    out.collect_seq(words.iter().map(|word| format!("{word:#x}")))
}

/// Groups cells by their parameter.
pub(super) fn arguments(
    contract: &Contract,
    cells: &[(Place, u32)],
    values: &[u64],
) -> Vec<Argument> {
    let groups = cells
        .iter()
        .zip(values)
        .chunk_by(|(((parameter, _), _), _)| *parameter);
    let argument = |(parameter, group): (usize, _)| Argument {
        name: contract.signature.parameters[parameter].name.clone(),
        limbs: Iterator::map(group, |(_, &value): (_, &u64)| value).collect(),
    };
    groups.into_iter().map(argument).collect()
}

impl Fault {
    /// The fault, if the outputs break the postcondition.
    pub(super) fn of_result(contract: &Contract, inputs: &[u64], outputs: &[u64]) -> Option<Fault> {
        let conjuncts = contract.ensures.conjuncts();
        let broken = conjuncts
            .iter()
            .find(|clause| !clause.holds(inputs, outputs))?;
        let cells = contract.signature.stored_outputs();
        let mut named = arguments(contract, &cells, outputs);
        let result = outputs.get(cells.len());
        named.extend(result.map(|&value| Argument {
            name: "result".into(),
            limbs: vec![value],
        }));
        Some(Fault::WrongResult {
            clause: describe(contract, broken),
            outputs: named,
            value: std::iter::once(broken)
                .chain(&conjuncts)
                .find_map(|clause| solve(clause, inputs, outputs)),
        })
    }
}

/// The clause in the words of the whole contract's description.
fn describe(contract: &Contract, clause: &Formula) -> String {
    let description = Contract {
        requires: contract.ensures.clone(),
        ensures: clause.clone(),
        ..contract.clone()
    }
    .describe();
    description.ensures.join(" and ")
}

/// Solves c·out + d = 0 for the output, taking c as the coefficient of its lightest limb.
fn solve(clause: &Formula, inputs: &[u64], outputs: &[u64]) -> Option<Mismatch> {
    let (left, right, modulus) = match clause {
        Formula::Equal(left, right) => (left, right, None),
        Formula::Congruent(left, right, modulus) => {
            (left, right, Some(IBig::from(UBig::clone(modulus))))
        }
        _ => return None,
    };
    let excess = |outputs: &[u64]| left.value(inputs, outputs) - right.value(inputs, outputs);
    let constant = excess(&[]);
    let coefficient = |index: usize| excess(&[vec![0; index], vec![1]].concat()) - &constant;
    let coefficients: Vec<IBig> = (0..outputs.len()).map(coefficient).collect();
    let linear: IBig = coefficients
        .iter()
        .zip(outputs)
        .map(|(c, &limb)| c * limb)
        .sum();
    let unit = coefficients
        .iter()
        .filter(|c| !c.is_zero())
        .min_by_key(|&c| c * c)?;
    if &linear + &constant != excess(outputs) || coefficients.iter().any(|c| !(c % unit).is_zero())
    {
        return None;
    }
    let expected = match modulus {
        None => (&constant % unit).is_zero().then(|| -constant / unit)?,
        Some(modulus) => {
            let (gcd, inverse, _) = unit.gcd_ext(&modulus);
            gcd.is_one()
                .then(|| (-constant * inverse).rem_euclid(modulus).into())?
        }
    };
    Some(Mismatch {
        expected,
        actual: linear / unit,
    })
}

impl fmt::Display for Location {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Location::Array(name, offset) => write!(out, "byte {offset} of {name}"),
            Location::Stack(offset) => write!(out, "the stack at rsp{offset:+} (rsp as on entry)"),
            Location::Constants => write!(out, "memory at or beside its constants"),
            Location::Address(address) => write!(out, "address {address:#x}"),
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Fault::WrongResult { clause, .. } => write!(out, "the result breaks `{clause}`"),
            Fault::Clobbers { register, .. } => write!(
                out,
                "it does not restore {register}, which the caller keeps"
            ),
            Fault::OutOfBounds {
                writes: true,
                location,
            } => write!(out, "it writes {location}, outside its outputs"),
            Fault::OutOfBounds { location, .. } => {
                write!(out, "it reads {location}, outside what it was given")
            }
            Fault::UndefinedFlag(flag) => {
                write!(out, "it reads the flag {flag} while that is undefined")
            }
            Fault::Misaligned(location) => write!(
                out,
                "it needs {location} aligned, which callers do not promise"
            ),
            Fault::BelowRedZone(depth) => write!(
                out,
                "it keeps data {depth} bytes below rsp, past the red zone"
            ),
            Fault::ReturnsTo(address) => {
                write!(out, "it returns to {address:#x}, and not to its caller")
            }
            Fault::NeverReturns => write!(out, "it loops for ever"),
        }
    }
}

impl fmt::Display for Argument {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(
            out,
            "{} = {{{:#x}}}",
            self.name,
            self.limbs.iter().format(", ")
        )
    }
}

impl fmt::Display for Counterexample {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut line = |title: &str, text: &dyn fmt::Display| writeln!(out, "{title:<10}{text}");
        line("Fault:", &self.fault)?;
        if let Some(Culprit {
            instruction,
            reason,
        }) = &self.culprit
        {
            line("At:", instruction)?;
            reason.iter().try_for_each(|reason| line("", reason))?;
        }
        self.inputs
            .iter()
            .try_for_each(|argument| line("Input:", argument))?;
        for (first, second) in &self.in_place {
            line(
                "In place:",
                &format_args!("{first} and {second} are the same pointer"),
            )?;
        }
        match &self.fault {
            Fault::WrongResult { outputs, value, .. } => {
                outputs
                    .iter()
                    .try_for_each(|argument| line("Output:", argument))?;
                if let Some(Mismatch { expected, actual }) = value {
                    line("Expected:", &format_args!("{expected:#x}"))?;
                    line("Actual:", &format_args!("{actual:#x}"))?;
                }
            }
            Fault::Clobbers {
                register,
                expected,
                actual,
            } => {
                line("Expected:", &format_args!("{register} = {expected:#x}"))?;
                line("Actual:", &format_args!("{register} = {actual:#x}"))?;
            }
            _ => {}
        }
        if self.proved_without_aliasing {
            line(
                "Note:",
                &"the code is proved on distinct buffers, so --no-alias would pass",
            )?;
        }
        Ok(())
    }
}
