//! The comments that say what a library and its functions promise.

use ir::driver::DriverOperation;
use ir::{Operation, show_number};
use itertools::Itertools;

use crate::{Function, Library};

/// The prime, the layout, the invariant and how to make the library again.
pub fn library(library: &Library) -> String {
    let r = &library.representation;
    let number = |x: dashu_int::UBig| show_number(&x.into());
    let factor = match r.montgomery_bits {
        0 => String::new(),
        bits => format!(" / 2^{bits}"),
    };
    let bounds = match r.limb_max.iter().all_equal_value() {
        Ok(&max) => number(max.into()),
        Err(_) => format!("{{{:#x}}}[i]", r.limb_max.iter().format(", ")),
    };
    [
        format!("Prime:    p = {}", number(r.modulus.clone())),
        format!(
            "Limbs:    {} of {} bits, with weights w = {{{}}}",
            r.limbs(),
            r.word_bits,
            r.weights.iter().format(", ")
        ),
        "Value:    the sum of limb[i] * 2^w[i]".to_owned(),
        format!("Valid:    value <= {}", number(r.value_max.clone())),
        format!("          limb[i] <= {bounds}"),
        format!("Element:  value{factor} mod p"),
        format!("Recreate: {}", library.provenance),
    ]
    .join("\n")
}

/// A function's purpose, then the contract that was checked.
pub fn function(function: &Function) -> String {
    if let Some(fused) = &function.fused {
        return formula(&function.name, &fused.source);
    }
    let operation = Operation::ALL
        .into_iter()
        .find(|op| op.name() == function.name);
    let purpose = operation.map_or("", purpose);
    let mut contract = function.contract.describe();
    contract.layout.retain(|clause| !clause.starts_with("p = "));
    format!("{}: {purpose}\n\n{contract}", function.name)
}

/// What a formula computes.
pub fn formula(name: &str, source: &str) -> String {
    let text = source.lines().map(|line| {
        format!("  {}", line.replace('\t', "    "))
            .trim_end()
            .to_owned()
    });
    format!(
        "{name}: a fused formula.\n\n{}\n\n\
         Requires: each element is valid; a bit counts as 1 unless it is 0\n\
         Aliasing: an output may be any input, but no other output\n\
         Ensures:  each output is valid, and is the formula's value modulo p",
        text.format("\n")
    )
}

fn purpose(operation: Operation) -> &'static str {
    match operation {
        Operation::FromBytes => "reduces a little-endian number; returns 1 if it was below p.",
        Operation::ToBytes => "the canonical value of a, little-endian.",
        Operation::FromBytesBe => "reduces a big-endian number; returns 1 if it was below p.",
        Operation::ToBytesBe => "the canonical value of a, big-endian.",
        Operation::FromWide => "reduces a little-endian number of twice the length.",
        Operation::FromU64 => "r = x.",
        Operation::Zero => "r = 0.",
        Operation::One => "r = 1.",
        Operation::Add => "r = a + b.",
        Operation::Sub => "r = a - b.",
        Operation::Neg => "r = -a.",
        Operation::Mul => "r = a * b.",
        Operation::Square => "r = a * a.",
        Operation::Select => "r = a if c is 0, and else b.",
        Operation::Cswap => "swaps a and b unless c is 0.",
        Operation::Equal => "1 if a and b are the same element, and else 0.",
        Operation::IsZero => "1 if a is 0, and else 0.",
        Operation::IsOdd => "1 if the canonical value of a is odd, and else 0.",
    }
}

/// What a driver computes.
pub fn driver(operation: DriverOperation) -> String {
    let purpose = match operation {
        DriverOperation::Inv => "r = 1 / a, and 0 if a is 0.",
        DriverOperation::Sqrt => {
            "1 and the even square root of a, or 0 and r = 0 if there is none."
        }
        DriverOperation::Legendre => "1 if a is a non-zero square, 0 if it is 0, and else -1.",
    };
    let name = operation.name();
    format!(
        "{name}: {purpose}\n\nRequires: a is valid\nEnsures:  any output is valid\nAssumes:  p is prime"
    )
}
