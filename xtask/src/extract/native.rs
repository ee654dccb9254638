//! The parts of Coq's standard library that become Rust's own types or the kernel's glue.
//!
//! `Z`, `N`, `positive` and `nat` are all `Int`. A function that is not listed here is translated
//! like any other, and then works one bit at a time.

use super::syntax::{Expr, Name};

/// The Rust type, with `#` for its arguments.
pub fn type_template(name: &Name) -> Option<&'static str> {
    Some(match name.0.as_str() {
        "BinNums.coq_Z" | "BinNums.coq_N" | "BinNums.positive" | "Datatypes.nat" => "Int",
        "Datatypes.bool" | "Specif.sumbool" => "bool",
        "Datatypes.unit" => "()",
        "Datatypes.comparison" => "Ordering",
        "Datatypes.option" => "Option<#>",
        "Datatypes.prod" => "(#)",
        "Datatypes.list" => "List<#>",
        _ => return None,
    })
}

/// How to build a value and how to match it, with `#` for the fields.
pub fn constructor(name: &Name) -> Option<(&'static str, &'static str)> {
    let plain = |template| (template, template);
    Some(match name.0.as_str() {
        "Datatypes.Coq_true" | "Specif.Coq_left" => plain("true"),
        "Datatypes.Coq_false" | "Specif.Coq_right" => plain("false"),
        "Datatypes.Coq_tt" => plain("()"),
        "Datatypes.Lt" => plain("Ordering::Less"),
        "Datatypes.Eq" => plain("Ordering::Equal"),
        "Datatypes.Gt" => plain("Ordering::Greater"),
        "Datatypes.None" => plain("None"),
        "Datatypes.Some" => plain("Some(#)"),
        "Datatypes.Coq_pair" => plain("(#)"),
        "Datatypes.Coq_nil" => ("List::new()", "None"),
        "Datatypes.Coq_cons" => ("List::cons(#)", "Some((#))"),
        "Datatypes.O" | "BinNums.N0" => ("Int::small(0)", "None"),
        "Datatypes.S" => ("Int::succ(&#)", "Some(#)"),
        "BinNums.Npos" => ("#", "Some(#)"),
        "BinNums.Z0" => ("Int::small(0)", "Signed::Zero"),
        "BinNums.Zpos" => ("#", "Signed::Positive(#)"),
        "BinNums.Zneg" => ("Int::opp(&#)", "Signed::Negative(#)"),
        "BinNums.Coq_xH" => ("Int::small(1)", "Binary::One"),
        "BinNums.Coq_xO" => ("Int::double(&#)", "Binary::Even(#)"),
        "BinNums.Coq_xI" => ("Int::succ_double(&#)", "Binary::Odd(#)"),
        _ => return None,
    })
}

/// The function that exposes a value to the pattern for this constructor, and whether it lends the
/// fields rather than computing them.
pub fn view(constructor: &Name) -> Option<(&'static str, bool)> {
    Some(match constructor.0.as_str() {
        "Datatypes.Coq_nil" | "Datatypes.Coq_cons" => ("List::split", true),
        "Datatypes.O" | "Datatypes.S" => ("Int::as_nat", false),
        "BinNums.N0" | "BinNums.Npos" => ("Int::as_n", false),
        "BinNums.Z0" | "BinNums.Zpos" | "BinNums.Zneg" => ("Int::as_z", false),
        "BinNums.Coq_xH" | "BinNums.Coq_xO" | "BinNums.Coq_xI" => ("Int::as_positive", false),
        _ => return None,
    })
}

/// The value of a numeral that fits an `i128`.
pub fn numeral(expr: &Expr) -> Option<i128> {
    let Expr::Construct { name, args } = expr else {
        return None;
    };
    let inner = || numeral(&args[0]);
    match name.0.as_str() {
        "Datatypes.O" | "BinNums.N0" | "BinNums.Z0" => Some(0),
        "BinNums.Coq_xH" => Some(1),
        "Datatypes.S" => inner()?.checked_add(1),
        "BinNums.Npos" | "BinNums.Zpos" => inner(),
        "BinNums.Zneg" => inner()?.checked_neg(),
        "BinNums.Coq_xO" => inner()?.checked_mul(2),
        "BinNums.Coq_xI" => inner()?.checked_mul(2)?.checked_add(1),
        _ => None,
    }
}

/// The method of `Int` that computes this function, and its arity.
pub fn function(name: &Name) -> Option<(&str, usize)> {
    let (module, function) = name.0.rsplit_once('.')?;
    let module = match module {
        "BinInt.Z" => "Z",
        "BinNat.N" => "N",
        "BinPos.Pos" => "Pos",
        "Nat" | "PeanoNat.Nat" => "Nat",
        _ => return None,
    };
    Some(match (module, function) {
        ("N" | "Nat", "sub") => ("natural_sub", 2),
        ("N" | "Nat", "pred") => ("natural_pred", 1),
        ("Z", "sub" | "quot" | "rem" | "gtb" | "geb")
        | ("Z" | "N" | "Nat", "div" | "modulo" | "land" | "lxor" | "ldiff" | "testbit")
        | ("Z" | "N", "div_eucl")
        | (_, "add" | "mul" | "pow" | "gcd" | "min" | "max" | "lor" | "shiftl")
        | (_, "compare" | "eqb" | "ltb" | "leb")
        | ("Z" | "N" | "Nat", "shiftr") => (function, 2),
        (_, "eq_dec") => ("eqb", 2),
        ("Z", "pred" | "opp" | "abs" | "sgn" | "lnot" | "to_pos")
        | ("Z" | "N" | "Nat", "even" | "odd" | "log2" | "div2" | "double")
        | (_, "succ") => (function, 1),
        ("Z", "to_nat" | "to_N") => ("to_natural", 1),
        ("Z", "abs_nat" | "abs_N") => ("abs", 1),
        ("Z", "of_nat" | "of_N") | ("N", "of_nat" | "to_nat") | ("Pos", "to_nat") => ("clone", 1),
        ("Pos", "of_succ_nat") | ("N", "succ_pos") => ("succ", 1),
        ("Pos", "of_nat") => ("to_pos", 1),
        ("Pos", "pred_N") => ("pred", 1),
        _ => return None,
    })
}
