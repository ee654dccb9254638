//! The field traits of arkworks.
//!
//! Arithmetic is this crate's own. Parsing, sampling and serialization go through arkworks' type for
//! the same prime, so that they agree with it. Like arkworks, these are not constant time.

use core::cmp::Ordering;
use core::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Sub, SubAssign};

use ark_ff::{AdditiveGroup, BigInt, FftField, Field, Fp, LegendreSymbol, MontBackend, MontConfig, MontFp, One, PrimeField, SqrtPrecomputation, Zero};
use ark_serialize::{CanonicalDeserialize, CanonicalDeserializeWithFlags, CanonicalSerialize, CanonicalSerializeWithFlags, Compress, Flags, Read, SerializationError, Valid, Validate, Write};
use ark_std::rand::distributions::{Distribution, Standard};
use num_bigint::BigUint;

use crate::{Fe, BYTES};

const WORDS: usize = {{words}};

struct Config;

impl MontConfig<WORDS> for Config {
    const MODULUS: BigInt<WORDS> = ark_ff::BigInt!("{{modulus}}");
    const GENERATOR: Ark = MontFp!("{{generator}}");
    const TWO_ADIC_ROOT_OF_UNITY: Ark = MontFp!("{{root}}");
}

type Ark = Fp<MontBackend<Config, WORDS>, WORDS>;

fn to_ark(x: &Fe) -> Ark { Ark::new(x.into_bigint()) }

fn from_ark(x: Ark) -> Fe { reduce(x.into_bigint()) }

fn reduce(x: BigInt<WORDS>) -> Fe {
    Fe::from_bytes(&core::array::from_fn(|i| x.0[i / 8].to_le_bytes()[i % 8])).0
}

impl AdditiveGroup for Fe {
    type Scalar = Fe;
    const ZERO: Fe = Fe::ZERO;
}

impl Field for Fe {
    type BasePrimeField = Fe;
    const SQRT_PRECOMP: Option<SqrtPrecomputation<Fe>> = None;
    const ONE: Fe = Fe::ONE;
    const NEG_ONE: Fe = Fe::from_hex("{{minus_one}}");

    fn characteristic() -> &'static [u64] { Ark::characteristic() }
    fn extension_degree() -> u64 { 1 }
    fn to_base_prime_field_elements(&self) -> impl Iterator<Item = Fe> { core::iter::once(*self) }
    fn from_base_prime_field(x: Fe) -> Fe { x }
    fn frobenius_map_in_place(&mut self, _: usize) {}
    #[inline]
    fn mul_by_base_prime_field(&self, x: &Fe) -> Fe { self * x }
    #[inline]
    fn square(&self) -> Fe { Fe::square(self) }
    #[inline]
    fn square_in_place(&mut self) -> &mut Fe { *self = Fe::square(self); self }
    fn sqrt(&self) -> Option<Fe> { Fe::sqrt(self).into() }
    fn inverse(&self) -> Option<Fe> { (!Zero::is_zero(self)).then(|| self.inv()) }
    fn inverse_in_place(&mut self) -> Option<&mut Fe> { *self = self.inverse()?; Some(self) }

    fn from_base_prime_field_elems(elements: impl IntoIterator<Item = Fe>) -> Option<Fe> {
        let mut elements = elements.into_iter();
        elements.next().filter(|_| elements.next().is_none())
    }

    fn from_random_bytes_with_flags<F: Flags>(bytes: &[u8]) -> Option<(Fe, F)> {
        Ark::from_random_bytes_with_flags(bytes).map(|(x, flags)| (from_ark(x), flags))
    }

    fn legendre(&self) -> LegendreSymbol {
        match Fe::legendre(self) {
            0 => LegendreSymbol::Zero,
            1 => LegendreSymbol::QuadraticResidue,
            _ => LegendreSymbol::QuadraticNonResidue,
        }
    }
}

impl FftField for Fe {
    const GENERATOR: Fe = Fe::from_hex("{{generator}}");
    const TWO_ADICITY: u32 = {{two_adicity}};
    const TWO_ADIC_ROOT_OF_UNITY: Fe = Fe::from_hex("{{root}}");
}

impl PrimeField for Fe {
    type BigInt = BigInt<WORDS>;
    const MODULUS: BigInt<WORDS> = Config::MODULUS;
    const MODULUS_MINUS_ONE_DIV_TWO: BigInt<WORDS> = Ark::MODULUS_MINUS_ONE_DIV_TWO;
    const MODULUS_BIT_SIZE: u32 = {{bits}};
    const TRACE: BigInt<WORDS> = Ark::TRACE;
    const TRACE_MINUS_ONE_DIV_TWO: BigInt<WORDS> = Ark::TRACE_MINUS_ONE_DIV_TWO;

    fn from_bigint(x: BigInt<WORDS>) -> Option<Fe> { (x < Config::MODULUS).then(|| reduce(x)) }

    fn into_bigint(self) -> BigInt<WORDS> {
        let mut words = [0; WORDS];
        for (i, byte) in (0..BYTES).zip(self.to_bytes()) {
            words[i / 8] |= u64::from(byte) << (8 * (i % 8));
        }
        BigInt(words)
    }
}

impl Zero for Fe {
    fn zero() -> Fe { Fe::ZERO }
    #[inline]
    fn is_zero(&self) -> bool { crate::backend::is_zero(&self.0) == 1 }
}

impl One for Fe {
    fn one() -> Fe { Fe::ONE }
}

/// Panics on division by 0, as arkworks does.
impl<T: core::borrow::Borrow<Fe>> Div<T> for Fe {
    type Output = Fe;
    fn div(self, other: T) -> Fe { self.mul(other.borrow().inverse().expect("division by zero")) }
}

impl<T: core::borrow::Borrow<Fe>> DivAssign<T> for Fe {
    fn div_assign(&mut self, other: T) { *self = self.div(other) }
}

macro_rules! with_mutable_reference {
    ($($Op:ident::$op:ident, $Assign:ident::$assign:ident;)*) => {$(
        impl $Op<&mut Fe> for Fe {
            type Output = Fe;
            #[inline]
            fn $op(self, other: &mut Fe) -> Fe { self.$op(&*other) }
        }
        impl $Assign<&mut Fe> for Fe {
            #[inline]
            fn $assign(&mut self, other: &mut Fe) { self.$assign(&*other) }
        }
    )*};
}

with_mutable_reference! {
    Add::add, AddAssign::add_assign;
    Sub::sub, SubAssign::sub_assign;
    Mul::mul, MulAssign::mul_assign;
}

macro_rules! from {
    ($($T:ty),*) => {$(
        impl From<$T> for Fe {
            fn from(x: $T) -> Fe { from_ark(x.into()) }
        }
    )*};
}

from!(bool, u8, u16, u32, u128, i8, i16, i32, i64, i128, BigUint, BigInt<WORDS>);

impl From<Fe> for BigInt<WORDS> {
    fn from(x: Fe) -> Self { x.into_bigint() }
}

impl From<Fe> for BigUint {
    fn from(x: Fe) -> Self { x.into_bigint().into() }
}

impl Ord for Fe {
    fn cmp(&self, other: &Fe) -> Ordering { self.into_bigint().cmp(&other.into_bigint()) }
}

impl PartialOrd for Fe {
    fn partial_cmp(&self, other: &Fe) -> Option<Ordering> { Some(self.cmp(other)) }
}

impl core::fmt::Display for Fe {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result { core::fmt::Display::fmt(&to_ark(self), f) }
}

impl core::str::FromStr for Fe {
    type Err = ();
    fn from_str(text: &str) -> Result<Fe, ()> { text.parse().map(from_ark) }
}

impl zeroize::Zeroize for Fe {
    fn zeroize(&mut self) { self.0.zeroize() }
}

impl Distribution<Fe> for Standard {
    fn sample<R: ark_std::rand::Rng + ?Sized>(&self, rng: &mut R) -> Fe { from_ark(self.sample(rng)) }
}

impl Valid for Fe {
    const TRIVIAL_CHECK: bool = true;
    fn check(&self) -> Result<(), SerializationError> { Ok(()) }
}

impl CanonicalSerialize for Fe {
    fn serialized_size(&self, compress: Compress) -> usize { Ark::ZERO.serialized_size(compress) }
    fn serialize_with_mode<W: Write>(&self, writer: W, compress: Compress) -> Result<(), SerializationError> {
        to_ark(self).serialize_with_mode(writer, compress)
    }
}

impl CanonicalSerializeWithFlags for Fe {
    fn serialized_size_with_flags<F: Flags>(&self) -> usize { Ark::ZERO.serialized_size_with_flags::<F>() }
    fn serialize_with_flags<W: Write, F: Flags>(&self, writer: W, flags: F) -> Result<(), SerializationError> {
        to_ark(self).serialize_with_flags(writer, flags)
    }
}

impl CanonicalDeserialize for Fe {
    fn deserialize_with_mode<R: Read>(reader: R, compress: Compress, validate: Validate) -> Result<Fe, SerializationError> {
        Ark::deserialize_with_mode(reader, compress, validate).map(from_ark)
    }
}

impl CanonicalDeserializeWithFlags for Fe {
    fn deserialize_with_flags<R: Read, F: Flags>(reader: R) -> Result<(Fe, F), SerializationError> {
        Ark::deserialize_with_flags(reader).map(|(x, flags)| (from_ark(x), flags))
    }
}
