//! The templates against a big-integer oracle, and the rule that picks a layout.

mod formulas;
mod layouts;
mod oracle;

use dashu_int::UBig;
use limbsmith_field::prime::Prime;

fn prime(text: &str) -> UBig {
    let prime: Prime = text
        .parse()
        .unwrap_or_else(|error| panic!("{text}: {error}"));
    prime.value().clone()
}
