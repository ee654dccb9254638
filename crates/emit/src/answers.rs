//! Known answers for the tests that each package ships, computed with big integers.
//!
//! Those of a formula come from its word program, which was proved to compute it.

use std::ops::Range;

use dashu_int::UBig;
use dashu_int::fast_div::ConstDivisor;
use dashu_int::ops::BitTest;
use itertools::Itertools;

use crate::Library;
use crate::library::Unit;
use crate::text::prefixed;

/// The number of columns before those of the formulas.
const STANDARD_COLUMNS: usize = 13;

/// A call of a formula that a test makes on each row.
pub struct Check<'a> {
    /// The formula.
    pub unit: Unit<'a>,
    /// The inputs.
    pub inputs: Vec<Input>,
    /// The column of each output.
    pub outputs: Range<usize>,
}

/// What a test passes to a formula.
#[derive(Clone, Copy)]
pub enum Input {
    /// The element in this column.
    Column(usize),
    /// This condition.
    Bit(u64),
}

impl Check<'_> {
    /// Each input as a language spells it, given the column and the place among the arguments.
    pub fn arguments(&self, element: impl Fn(usize, usize) -> String) -> Vec<String> {
        let argument = |(input, place): (&Input, usize)| match *input {
            Input::Column(column) => element(column, place),
            Input::Bit(bit) => bit.to_string(),
        };
        self.inputs
            .iter()
            .zip(self.outputs.len()..)
            .map(argument)
            .collect()
    }

    /// The column and the place among the arguments of each element that is passed.
    pub fn elements(&self) -> impl Iterator<Item = (usize, usize)> {
        let inputs = self.inputs.iter().zip(self.outputs.len()..);
        inputs.filter_map(|(input, place)| match *input {
            Input::Column(column) => Some((column, place)),
            Input::Bit(_) => None,
        })
    }
}

/// One call of each formula. Its inputs are the columns from 2 on, and its outputs get new columns.
pub fn checks(library: &Library) -> Vec<Check<'_>> {
    let limbs = library.representation.limbs();
    let mut columns = STANDARD_COLUMNS;
    let mut checks = Vec::new();
    for unit in library.formulas() {
        let outputs = columns..columns + unit.signature.stored_outputs().len() / limbs;
        let parameters = unit.signature.parameters[outputs.len()..].iter();
        let input = |(parameter, column): (&ir::Parameter, usize)| match parameter.passing {
            ir::Passing::Scalar(_) => Input::Bit(column as u64 % 2),
            _ => Input::Column(column),
        };
        let inputs = parameters.zip((2..=10).cycle()).map(input).collect();
        columns = outputs.end;
        checks.push(Check {
            unit,
            inputs,
            outputs,
        });
    }
    checks
}

/// The number of columns.
pub fn columns(library: &Library) -> usize {
    checks(library)
        .last()
        .map_or(STANDARD_COLUMNS, |check| check.outputs.end)
}

/// One quoted string and a comma a line, each behind `indent`.
///
/// A string holds little-endian numbers of the library's length in hexadecimal, with a space
/// between them: any a and b, and then, modulo p,
///
/// | index | value | index | value |
/// |---|---|---|---|
/// | 2 | a | 8 | 1 / a, or 0 |
/// | 3 | a + b | 9 | the even root of a² |
/// | 4 | a − b | 10 | a + 256^length·b |
/// | 5 | −a | 11 | the Legendre symbol of a, plus 1 |
/// | 6 | a·b | 12 | a mod 2^64 |
/// | 7 | a² | | |
pub fn rows(library: &Library, indent: &str) -> String {
    let p = &library.representation.modulus;
    let bytes = library.representation.bytes();
    let limit = UBig::ONE << (8 * bytes);
    let ring = ConstDivisor::new(p.clone());
    let hexadecimal = |x: UBig| {
        let mut digits = x.to_le_bytes().into_vec();
        digits.resize(bytes, 0);
        format!("{:02x}", digits.iter().format(""))
    };
    let (checks, held) = (checks(library), &library.representation);
    let row = |(a, b): (&UBig, &UBig)| {
        let (x, y) = (ring.reduce(a.clone()), ring.reduce(b.clone()));
        let inverse = x.inv().map_or(UBig::ZERO, |inverse| inverse.residue());
        let root = if x.residue().bit(0) { -&x } else { x.clone() };
        let symbol = (x.pow(&(p >> 1)).residue() + 1u8) % p;
        let arithmetic = [x.clone(), &x + &y, &x - &y, -&x, &x * &y, x.sqr()];
        let low_word = a & UBig::from(u64::MAX);
        let rest = [
            inverse,
            root.residue(),
            (a + &limit * b) % p,
            symbol,
            low_word % p,
        ];
        let values = itertools::chain!(
            [a.clone(), b.clone()],
            arithmetic.map(|x| x.residue()),
            rest
        );
        let mut values = values.collect_vec();
        for check in &checks {
            let function = library.functions.iter().find(|f| f.name == check.unit.name);
            let program = &function.expect("a formula is a function").program;
            let inputs = check.inputs.iter().flat_map(|input| match *input {
                Input::Column(column) => held.encode(&values[column]),
                Input::Bit(bit) => vec![bit],
            });
            let outputs = program.run(&inputs.collect_vec());
            values.extend(outputs.chunks(held.limbs()).map(|limbs| held.decode(limbs)));
        }
        format!("\"{}\",", values.into_iter().map(hexadecimal).join(" "))
    };
    let operands = operands(p, bytes);
    let pairs = operands.iter().zip(operands.iter().rev());
    prefixed(
        indent,
        pairs.chain(operands.iter().tuple_windows()).map(row),
    )
}

/// Values at which carries travel far, and powers of 7, which have no pattern.
fn operands(p: &UBig, bytes: usize) -> Vec<UBig> {
    let limit = UBig::ONE << (8 * bytes);
    let ones = |bits: usize| (UBig::ONE << bits) - 1u8;
    let edges = [
        UBig::ZERO,
        UBig::ONE,
        2u8.into(),
        p >> 1,
        p - 2u8,
        p - 1u8,
        p.clone(),
    ];
    let runs = [
        ones(8 * bytes),
        ones(p.bit_len() - 1),
        ones(4 * bytes),
        ones(4 * bytes) << (4 * bytes),
    ];
    let powers = (0..5).map(|i| UBig::from(7u8).pow(9 * bytes + 31 * i) % &limit);
    itertools::chain!(edges, runs, powers).collect()
}
