//! Coq's `Z`, `N`, `positive` and `nat`, as one integer type.
//!
//! Each method computes the function of the same name in Coq's `Z`, with Coq's conventions:
//! division rounds down, x / 0 = 0, x mod 0 = x, and a negative exponent gives 0. Words, their
//! ranges and their sums fit an `i128`, so most arithmetic allocates nothing.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::rc::Rc;

use dashu_int::ops::{BitTest, DivRem, Gcd, UnsignedAbs};
use dashu_int::{IBig, Sign, UBig};

/// An integer of any size.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Int(Repr);

/// Every value that fits is `Small`, so equal integers have equal representations.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Repr {
    Small(Inline),
    Big(Rc<IBig>),
}

/// Word alignment saves a quarter of each integer's size.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(C, packed(8))]
struct Inline(i128);

/// The constructors of `Z`, with the absolute value.
pub enum Signed {
    Zero,
    Positive(Int),
    Negative(Int),
}

/// The constructors of `positive`, with the bits above the lowest.
pub enum Binary {
    One,
    Even(Int),
    Odd(Int),
}

const ZERO: Int = Int::small(0);
const ONE: Int = Int::small(1);

impl Int {
    /// An integer that needs no allocation.
    #[inline]
    pub const fn small(value: i128) -> Int {
        Int(Repr::Small(Inline(value)))
    }

    /// The value as a primitive integer, if it fits.
    #[inline]
    pub fn to<T: TryFrom<i128>>(&self) -> Option<T> {
        match self.0 {
            Repr::Small(Inline(value)) => value.try_into().ok(),
            Repr::Big(_) => None,
        }
    }

    /// The value as a big integer.
    pub fn to_ibig(&self) -> IBig {
        self.big().into_owned()
    }

    fn big(&self) -> Cow<'_, IBig> {
        match &self.0 {
            Repr::Small(value) => Cow::Owned(IBig::from(value.0)),
            Repr::Big(value) => Cow::Borrowed(value),
        }
    }

    /// Tries `small`, which gives up on overflow, and then `big`.
    #[inline]
    fn binary(
        &self,
        other: &Int,
        small: impl Fn(i128, i128) -> Option<i128>,
        big: fn(&IBig, &IBig) -> IBig,
    ) -> Int {
        match self.to().zip(other.to()).and_then(|(a, b)| small(a, b)) {
            Some(value) => Int::small(value),
            None => self.binary_big(other, big),
        }
    }

    #[inline(never)]
    fn binary_big(&self, other: &Int, big: fn(&IBig, &IBig) -> IBig) -> Int {
        big(&self.big(), &other.big()).into()
    }

    #[inline]
    fn is_negative(&self) -> bool {
        match &self.0 {
            Repr::Small(value) => (value.0) < 0,
            Repr::Big(value) => value.sign() == Sign::Negative,
        }
    }

    /// An exponent or a left shift that is this large could not be computed in Coq either.
    fn exponent(&self) -> usize {
        self.to().expect("a power fits in memory")
    }
}

#[allow(missing_docs, reason = "Coq's standard library documents these")]
impl Int {
    #[inline]
    pub fn add(&self, other: &Int) -> Int {
        self.binary(other, i128::checked_add, |a, b| a + b)
    }

    #[inline]
    pub fn sub(&self, other: &Int) -> Int {
        self.binary(other, i128::checked_sub, |a, b| a - b)
    }

    pub fn mul(&self, other: &Int) -> Int {
        match (self, other) {
            (&ONE, factor) | (factor, &ONE) => factor.clone(),
            _ => self.binary(other, i128::checked_mul, |a, b| a * b),
        }
    }

    /// The quotient rounded toward zero, and its remainder.
    fn quot_rem(&self, divisor: &Int) -> (Int, Int) {
        match (self.to::<i128>(), divisor.to::<i128>()) {
            (_, Some(0)) => (ZERO, self.clone()),
            (Some(a), Some(b)) if a != i128::MIN => (Int::small(a / b), Int::small(a % b)),
            _ => {
                let (quotient, remainder) = (&*self.big()).div_rem(&*divisor.big());
                (quotient.into(), remainder.into())
            }
        }
    }

    pub fn div_eucl(&self, divisor: &Int) -> (Int, Int) {
        let (quotient, remainder) = self.quot_rem(divisor);
        if remainder == ZERO || *divisor == ZERO || remainder.is_negative() == divisor.is_negative()
        {
            (quotient, remainder)
        } else {
            (quotient.pred(), remainder.add(divisor))
        }
    }

    pub fn div(&self, divisor: &Int) -> Int {
        self.div_eucl(divisor).0
    }

    pub fn modulo(&self, divisor: &Int) -> Int {
        self.div_eucl(divisor).1
    }

    pub fn quot(&self, divisor: &Int) -> Int {
        self.quot_rem(divisor).0
    }

    pub fn rem(&self, divisor: &Int) -> Int {
        self.quot_rem(divisor).1
    }

    pub fn pow(&self, exponent: &Int) -> Int {
        match self.to() {
            _ if exponent.is_negative() => ZERO,
            Some(2) => ONE.shiftl(exponent),
            _ => self.big().pow(exponent.exponent()).into(),
        }
    }

    pub fn gcd(&self, other: &Int) -> Int {
        match (self, other) {
            (&ZERO, value) | (value, &ZERO) => value.abs(),
            _ => (&*self.big()).gcd(&*other.big()).into(),
        }
    }

    pub fn shiftl(&self, count: &Int) -> Int {
        if count.is_negative() {
            return self.shiftr(&count.opp());
        }
        match (self.to::<i128>(), count.exponent()) {
            (Some(value), count @ ..128) if value << count >> count == value => {
                Int::small(value << count)
            }
            (_, count) => (&*self.big() << count).into(),
        }
    }

    pub fn shiftr(&self, count: &Int) -> Int {
        if count.is_negative() {
            return self.shiftl(&count.opp());
        }
        let count = count.to().unwrap_or(usize::MAX);
        match &self.0 {
            Repr::Small(value) => Int::small(value.0 >> count.min(127)),
            // Complementing keeps the shift on non-negative numbers.
            _ if self.is_negative() => self.lnot().shiftr(&count.into()).lnot(),
            Repr::Big(value) => (&**value >> count).into(),
        }
    }

    pub fn land(&self, other: &Int) -> Int {
        self.binary(other, |a, b| Some(a & b), |a, b| a & b)
    }

    pub fn lor(&self, other: &Int) -> Int {
        self.binary(other, |a, b| Some(a | b), |a, b| a | b)
    }

    pub fn lxor(&self, other: &Int) -> Int {
        self.binary(other, |a, b| Some(a ^ b), |a, b| a ^ b)
    }

    pub fn ldiff(&self, other: &Int) -> Int {
        self.land(&other.lnot())
    }

    pub fn lnot(&self) -> Int {
        Int::small(-1).sub(self)
    }

    pub fn testbit(&self, index: &Int) -> bool {
        !index.is_negative() && self.shiftr(index).odd()
    }

    pub fn log2(&self) -> Int {
        if self.leb(&ZERO) {
            return ZERO;
        }
        ((&*self.big()).unsigned_abs().bit_len() - 1).into()
    }

    #[inline]
    pub fn compare(&self, other: &Int) -> Ordering {
        match (self.to::<i128>(), other.to::<i128>()) {
            (Some(a), Some(b)) => a.cmp(&b),
            _ => self.compare_big(other),
        }
    }

    fn compare_big(&self, other: &Int) -> Ordering {
        self.big().cmp(&other.big())
    }

    #[inline]
    pub fn eqb(&self, other: &Int) -> bool {
        self == other
    }

    #[inline]
    pub fn ltb(&self, other: &Int) -> bool {
        self.compare(other).is_lt()
    }

    #[inline]
    pub fn leb(&self, other: &Int) -> bool {
        self.compare(other).is_le()
    }

    pub fn gtb(&self, other: &Int) -> bool {
        other.ltb(self)
    }

    pub fn geb(&self, other: &Int) -> bool {
        other.leb(self)
    }

    pub fn min(&self, other: &Int) -> Int {
        if self.leb(other) { self } else { other }.clone()
    }

    pub fn max(&self, other: &Int) -> Int {
        if self.leb(other) { other } else { self }.clone()
    }

    #[inline]
    pub fn odd(&self) -> bool {
        match &self.0 {
            Repr::Small(value) => value.0 & 1 == 1,
            Repr::Big(value) => value.trailing_zeros() == Some(0),
        }
    }

    pub fn even(&self) -> bool {
        !self.odd()
    }

    pub fn opp(&self) -> Int {
        ZERO.sub(self)
    }

    pub fn abs(&self) -> Int {
        if self.is_negative() {
            self.opp()
        } else {
            self.clone()
        }
    }

    pub fn sgn(&self) -> Int {
        Int::small(self.compare(&ZERO) as i128)
    }

    pub fn succ(&self) -> Int {
        self.add(&ONE)
    }

    pub fn pred(&self) -> Int {
        self.sub(&ONE)
    }

    pub fn double(&self) -> Int {
        self.add(self)
    }

    pub fn succ_double(&self) -> Int {
        self.double().succ()
    }

    #[inline]
    pub fn div2(&self) -> Int {
        match self.to::<i128>() {
            Some(value) => Int::small(value >> 1),
            None => self.shiftr(&ONE),
        }
    }

    pub fn to_pos(&self) -> Int {
        self.max(&ONE)
    }

    /// `Z.to_nat` and `Z.to_N`.
    pub fn to_natural(&self) -> Int {
        self.max(&ZERO)
    }

    /// `Nat.sub` and `N.sub`.
    pub fn natural_sub(&self, other: &Int) -> Int {
        self.sub(other).to_natural()
    }

    /// `Nat.pred` and `N.pred`.
    pub fn natural_pred(&self) -> Int {
        self.natural_sub(&ONE)
    }
}

/// What generated code matches on in place of Coq's constructors.
#[allow(dead_code, reason = "which are used depends on the Coq sources")]
impl Int {
    #[inline]
    pub(crate) fn as_nat(&self) -> Option<Int> {
        debug_assert!(!self.is_negative(), "a nat is not negative");
        ZERO.ltb(self).then(|| self.pred())
    }

    #[inline]
    pub(crate) fn as_n(&self) -> Option<Int> {
        debug_assert!(!self.is_negative(), "an N is not negative");
        ZERO.ltb(self).then(|| self.clone())
    }

    #[inline]
    pub(crate) fn as_z(&self) -> Signed {
        match self.compare(&ZERO) {
            Ordering::Equal => Signed::Zero,
            Ordering::Greater => Signed::Positive(self.clone()),
            Ordering::Less => Signed::Negative(self.opp()),
        }
    }

    #[inline]
    pub(crate) fn as_positive(&self) -> Binary {
        match self.compare(&ONE) {
            Ordering::Equal => Binary::One,
            Ordering::Greater if self.odd() => Binary::Odd(self.div2()),
            Ordering::Greater => Binary::Even(self.div2()),
            Ordering::Less => panic!("a positive is at least 1"),
        }
    }
}

impl From<IBig> for Int {
    fn from(value: IBig) -> Int {
        i128::try_from(&value).map_or_else(|_| Int(Repr::Big(Rc::new(value))), Int::small)
    }
}

impl From<&IBig> for Int {
    fn from(value: &IBig) -> Int {
        value.clone().into()
    }
}

impl From<UBig> for Int {
    fn from(value: UBig) -> Int {
        IBig::from(value).into()
    }
}

impl From<&UBig> for Int {
    fn from(value: &UBig) -> Int {
        value.clone().into()
    }
}

macro_rules! from_primitive {
    ($($primitive:ty),*) => {$(
        impl From<$primitive> for Int {
            fn from(value: $primitive) -> Int {
                Int::small(value as i128)
            }
        }
    )*};
}

from_primitive!(u8, u16, u32, u64, usize, i32, i64);

impl fmt::Display for Int {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(&self.big(), out)
    }
}

impl fmt::Debug for Int {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}
