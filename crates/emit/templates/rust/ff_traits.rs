//! The traits of the `ff` crate.

use rand_core::TryRng;
use subtle::{Choice, CtOption};

use crate::{Fe, BYTES};

/// The little-endian encoding of an element, for [`ff::PrimeField`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Repr(pub [u8; BYTES]);

impl Default for Repr {
    fn default() -> Repr { Repr([0; BYTES]) }
}

impl AsRef<[u8]> for Repr {
    fn as_ref(&self) -> &[u8] { &self.0 }
}

impl AsMut<[u8]> for Repr {
    fn as_mut(&mut self) -> &mut [u8] { &mut self.0 }
}

impl ff::Field for Fe {
    const ZERO: Fe = Fe::ZERO;
    const ONE: Fe = Fe::ONE;

    /// Reduces at least 256 bits more than p has, so the bias is negligible for a small p too.
    fn try_random<R: TryRng + ?Sized>(rng: &mut R) -> Result<Fe, R::Error> {
        let mut bytes = [0; 2 * BYTES];
        bytes[BYTES] = 1;
        let base = Fe::from_wide(&bytes);
        let mut element = Fe::ZERO;
        for _ in 0..1 + 32_usize.div_ceil(BYTES) {
            let mut digit = [0; BYTES];
            rng.try_fill_bytes(&mut digit)?;
            element = element * base + Fe::from_bytes(&digit).0;
        }
        Ok(element)
    }

    #[inline]
    fn is_zero(&self) -> Choice { Fe::is_zero(self) }
    #[inline]
    fn square(&self) -> Fe { Fe::square(self) }
    #[inline]
    fn double(&self) -> Fe { self + self }
    fn invert(&self) -> CtOption<Fe> { CtOption::new(self.inv(), !Fe::is_zero(self)) }
    fn sqrt(&self) -> CtOption<Fe> { Fe::sqrt(self) }
    fn sqrt_ratio(num: &Fe, div: &Fe) -> (Choice, Fe) { ff::helpers::sqrt_ratio_generic(num, div) }
}

impl ff::PrimeField for Fe {
    type Repr = Repr;

    const MODULUS: &'static str = "{{modulus}}";
    const NUM_BITS: u32 = {{bits}};
    const CAPACITY: u32 = Self::NUM_BITS - 1;
    const TWO_INV: Fe = Fe::from_hex("{{half}}");
    const MULTIPLICATIVE_GENERATOR: Fe = Fe::from_hex("{{generator}}");
    const S: u32 = {{two_adicity}};
    const ROOT_OF_UNITY: Fe = Fe::from_hex("{{root}}");
    const ROOT_OF_UNITY_INV: Fe = Fe::from_hex("{{root_inverse}}");
    const DELTA: Fe = Fe::from_hex("{{delta}}");

    fn from_repr(repr: Repr) -> CtOption<Fe> { Fe::from_canonical_bytes(&repr.0) }
    fn to_repr(&self) -> Repr { Repr(self.to_bytes()) }
    fn is_odd(&self) -> Choice { Fe::is_odd(self) }
}

impl ff::FromUniformBytes<{ 2 * BYTES }> for Fe {
    fn from_uniform_bytes(bytes: &[u8; 2 * BYTES]) -> Fe { Fe::from_wide(bytes) }
}
