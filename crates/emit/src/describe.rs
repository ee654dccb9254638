//! The comments that say what a library and its functions promise.

use itertools::Itertools;

use crate::{Function, Library};

/// The prime, the layout and the invariant.
pub fn representation(library: &Library) -> String {
    let r = &library.representation;
    let weights = r.weights.iter().enumerate();
    let value = weights
        .map(|(i, weight)| format!("limb[{i}]*2^{weight}"))
        .join(" + ");
    let factor = match r.montgomery_bits {
        0 => String::new(),
        bits => format!(" / 2^{bits}"),
    };
    let bounds = r.limb_max.iter().map(|max| format!("{max:#x}")).join(", ");
    [
        format!("Prime:    p = {:#x}", r.modulus),
        format!(
            "Layout:   {} limbs of {} bits",
            library.limbs(),
            r.word_bits
        ),
        format!("Value:    {value}"),
        format!("Element:  value{factor} mod p"),
        format!("Valid:    value <= {:#x}", r.value_max),
        format!("          limbs <= {bounds}"),
    ]
    .join("\n")
}

/// A function's contract.
pub fn function(_library: &Library, function: &Function) -> String {
    function.name.clone()
}
