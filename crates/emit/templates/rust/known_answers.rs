//! Known answers, which limbsmith computed with big integers.
// A library that was built with few functions uses few of these.
#![allow(unused)]

use subtle::{Choice, ConditionallySelectable};

use ::{{name}}::{Fe, BYTES};

#[rustfmt::skip]
const ANSWERS: &[&str] = &[
{{answers}}];

/// The little-endian numbers of a row. All but `A`, `B` and `SYMBOL` are reduced.
#[derive(Clone, Copy, Debug)]
enum Column {
    A,
    B,
    Reduced,
    Sum,
    Difference,
    Negation,
    Product,
    Square,
    Inverse,
    Root,
    Wide,
    Symbol,
    LowWord,
}
use Column::*;

fn bytes(row: &str, column: Column) -> [u8; BYTES] {
    bytes_at(row, column as usize)
}

fn bytes_at(row: &str, column: usize) -> [u8; BYTES] {
    let text = row.split(' ').nth(column).unwrap();
    core::array::from_fn(|i| u8::from_str_radix(&text[2 * i..][..2], 16).unwrap())
}

fn element(row: &str, column: Column) -> Fe {
    Fe::from_bytes(&bytes(row, column)).0
}

fn reversed(mut bytes: [u8; BYTES]) -> [u8; BYTES] {
    bytes.reverse();
    bytes
}

#[test]
#[rustfmt::skip]
fn known_answers() {
    for row in ANSWERS {
        let expect = |x: Fe, column| assert_eq!(x.to_bytes(), bytes(row, column), "{column:?}");
        let at = |column| Fe::from_bytes(&bytes_at(row, column)).0;
        let same = |first, second| bytes(row, first) == bytes(row, second);
        let (a, canonical) = Fe::from_bytes(&bytes(row, A));
        let (b, symbol) = (element(row, B), i32::from(bytes(row, Symbol)[0]) - 1);
        assert_eq!(bool::from(canonical), same(A, Reduced));
        expect(a, Reduced);
        expect(Fe::from_limbs(a.to_limbs()), Reduced);
        expect(Fe::from_hex(&format!("{a:?}")), Reduced);
        //? from_bytes_be to_bytes_be
        expect(Fe::from_bytes_be(&reversed(bytes(row, A))).0, Reduced);
        assert_eq!(a.to_bytes_be(), reversed(bytes(row, Reduced)));
        //? from_wide
        let wide = [bytes(row, A), bytes(row, B)].concat();
        expect(Fe::from_wide(&wide.try_into().unwrap()), Wide);
        //? from_u64
        let digits = reversed(bytes(row, A)).map(u64::from);
        let word = digits.iter().fold(0, |word, digit| (word << 8) | digit);
        expect(Fe::from(word), LowWord);
        expect(Fe::from_u64(word), LowWord);
        //? add
        expect(a + b + Fe::ZERO, Sum);
        //? sub
        expect(a - b, Difference);
        //? neg
        expect(-a, Negation);
        //? mul
        expect(a * b * Fe::ONE, Product);
        //? square
        expect(a.square(), Square);
        //? select
        expect(Fe::conditional_select(&a, &b, Choice::from(0)), Reduced);
        let (mut x, mut y) = (a, b);
        Fe::conditional_swap(&mut x, &mut y, Choice::from(1));
        expect(Fe::conditional_select(&x, &y, Choice::from(1)), Reduced);
        //? equal
        assert_eq!(a == element(row, Root), same(Reduced, Root));
        //? is_zero
        assert_eq!(bool::from(a.is_zero()), symbol == 0);
        //? is_odd
        assert_eq!(a.is_odd().unwrap_u8(), bytes(row, Reduced)[0] & 1);
        //? inv
        expect(a.inv(), Inverse);
        //? sqrt
        assert_eq!(bool::from(a.sqrt().is_some()), symbol >= 0);
        expect(element(row, Square).sqrt().unwrap(), Root);
        //? legendre
        assert_eq!(a.legendre(), symbol);
        //?
{{checks}}    }
}
//? +traits

#[cfg(feature = "ff")]
#[test]
fn ff_traits() {
    use ff::{Field, PrimeField};
    let order_two = (1..Fe::S).fold(Fe::ROOT_OF_UNITY, |x, _| x.square());
    let delta = (0..Fe::S).fold(Fe::MULTIPLICATIVE_GENERATOR, |x, _| x.square());
    assert_eq!((order_two, delta), (-Fe::ONE, Fe::DELTA));
    assert_eq!(Fe::ROOT_OF_UNITY * Fe::ROOT_OF_UNITY_INV, Fe::ONE);
    assert_eq!(Fe::TWO_INV.double(), Fe::ONE);
    for a in ANSWERS.iter().map(|row| element(row, A)) {
        assert_eq!(Fe::from_repr(a.to_repr()).unwrap(), a);
        assert_eq!(a.invert().unwrap_or(Fe::ZERO), a.inv());
        assert_eq!(bool::from(a.sqrt_alt().0), a.legendre() >= 0);
    }
}

#[cfg(feature = "arkworks")]
#[test]
fn arkworks_traits() {
    use ark_ff::{FftField, Field, PrimeField};
    use ark_serialize::{CanonicalDeserialize, CanonicalSerialize};
    assert_eq!(Fe::GENERATOR.pow(Fe::TRACE), Fe::TWO_ADIC_ROOT_OF_UNITY);
    assert_eq!(Fe::from(-1_i32), Fe::NEG_ONE);
    assert_eq!(Fe::from_bigint(Fe::MODULUS), None);
    for row in ANSWERS {
        let (a, mut encoded) = (Fe::from_le_bytes_mod_order(&bytes(row, A)), Vec::new());
        a.serialize_compressed(&mut encoded).unwrap();
        assert_eq!(encoded, bytes(row, Reduced));
        assert_eq!(Fe::deserialize_compressed(&encoded[..]).unwrap(), a);
        assert_eq!(a.to_string().parse(), Ok(a));
        assert_eq!(a.inverse().unwrap_or_default(), element(row, Inverse));
    }
}
