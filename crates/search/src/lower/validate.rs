//! The rules of form that lowering relies on.

use ir::{Atom, Op, Passing, Program, Signature};

use crate::Error;

/// The largest array, in bytes: every offset fits a 32-bit displacement with room to spare.
const LARGEST_ARRAY: usize = 1 << 24;

pub fn validate(program: &Program, signature: &Signature) -> Result<(), Error> {
    let require = |holds: bool, fault: &dyn Fn() -> String| match holds {
        true => Ok(()),
        false => Err(Error::Malformed(fault())),
    };
    for parameter in &signature.parameters {
        let supported = match parameter.passing {
            Passing::Scalar(bits) => (1..=64).contains(&bits),
            Passing::Array { cell_bits, len, .. } => {
                matches!(cell_bits, 8 | 16 | 32 | 64) && len <= LARGEST_ARRAY / 8
            }
            Passing::FixedScalar(_) | Passing::FixedArray(_) => true,
        };
        require(supported, &|| {
            format!("parameter {} has an unsupported size", parameter.name)
        })?;
    }
    let count = signature.parameters.len();
    let known = |&(a, b): &(usize, usize)| a < count && b < count;
    require(signature.may_alias.iter().all(known), &|| {
        "the aliasing rules name a parameter that does not exist".into()
    })?;
    let inputs = signature.inputs().len();
    let outputs = signature.stored_outputs().len() + usize::from(signature.returns.is_some());
    let found = (program.inputs.len(), program.outputs.len());
    require(found == (inputs, outputs), &|| {
        format!("it has {found:?} inputs and outputs, and its signature ({inputs}, {outputs})")
    })?;
    let mut widths = program.inputs.iter().zip(signature.inputs());
    require(
        widths.all(|(bits, (_, passed))| (1..=passed).contains(bits)),
        &|| "an input is wider than its signature allows, or has no bits".into(),
    )?;
    let defined = |atom, before: usize| match atom {
        Atom::Const(_) => true,
        Atom::Input(index) => (index as usize) < inputs,
        Atom::Low(index) | Atom::High(index) => (index as usize) < before,
    };
    for (index, statement) in program.statements.iter().enumerate() {
        let count_fits = match statement.op {
            Op::Split(_, k) | Op::Join(_, _, k) | Op::Shl(_, k) | Op::Sar(_, k) => {
                0 < k && k < statement.bits
            }
            _ => true,
        };
        require((1..=64).contains(&statement.bits) && count_fits, &|| {
            format!("statement {index} has a width or shift count out of range")
        })?;
        require(statement.op.operands().all(|a| defined(a, index)), &|| {
            format!("statement {index} uses a value that is not yet defined")
        })?;
    }
    let end = program.statements.len();
    require(program.outputs.iter().all(|&a| defined(a, end)), &|| {
        "an output is not defined".into()
    })
}
