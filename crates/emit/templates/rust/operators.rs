//! The traits of `core` and `subtle`.

use core::fmt;

use crate::Fe;

/// Implements an operator and its assignment, for values and for references.
#[allow(unused_macros)]
macro_rules! operator {
    ($Op:ident::$op:ident, $Assign:ident::$assign:ident) => {
        operator!($Op::$op, $Assign::$assign, Fe);
        operator!($Op::$op, $Assign::$assign, &Fe);
    };
    ($Op:ident::$op:ident, $Assign:ident::$assign:ident, $Other:ty) => {
        impl core::ops::$Op<$Other> for Fe {
            type Output = Fe;
            #[inline]
            fn $op(self, other: $Other) -> Fe {
                Fe(crate::backend::$op(&self.0, &other.0))
            }
        }
        impl core::ops::$Op<$Other> for &Fe {
            type Output = Fe;
            #[inline]
            fn $op(self, other: $Other) -> Fe {
                Fe(crate::backend::$op(&self.0, &other.0))
            }
        }
        impl core::ops::$Assign<$Other> for Fe {
            #[inline]
            fn $assign(&mut self, other: $Other) {
                self.0 = crate::backend::$op(&self.0, &other.0);
            }
        }
    };
}
//? add

operator!(Add::add, AddAssign::add_assign);

impl<T: core::borrow::Borrow<Fe>> core::iter::Sum<T> for Fe {
    fn sum<I: Iterator<Item = T>>(terms: I) -> Fe {
        terms.fold(Fe::ZERO, |sum, term| sum + term.borrow())
    }
}
//? sub

operator!(Sub::sub, SubAssign::sub_assign);
//? mul

operator!(Mul::mul, MulAssign::mul_assign);

impl<T: core::borrow::Borrow<Fe>> core::iter::Product<T> for Fe {
    fn product<I: Iterator<Item = T>>(factors: I) -> Fe {
        factors.fold(Fe::ONE, |product, factor| product * factor.borrow())
    }
}
//? neg

impl core::ops::Neg for Fe {
    type Output = Fe;
    #[inline]
    fn neg(self) -> Fe {
        -&self
    }
}

impl core::ops::Neg for &Fe {
    type Output = Fe;
    #[inline]
    fn neg(self) -> Fe {
        Fe(crate::backend::neg(&self.0))
    }
}
//? from_u64

impl From<u64> for Fe {
    #[inline]
    fn from(x: u64) -> Fe {
        Fe(crate::backend::from_u64(x))
    }
}
//? select

impl subtle::ConditionallySelectable for Fe {
    #[inline]
    fn conditional_select(a: &Fe, b: &Fe, c: subtle::Choice) -> Fe {
        Fe(crate::backend::select(&a.0, &b.0, c.unwrap_u8().into()))
    }
    //? select cswap

    #[inline]
    fn conditional_swap(a: &mut Fe, b: &mut Fe, c: subtle::Choice) {
        (a.0, b.0) = crate::backend::cswap(&a.0, &b.0, c.unwrap_u8().into());
    }
    //? select
}
//? equal

impl subtle::ConstantTimeEq for Fe {
    #[inline]
    fn ct_eq(&self, other: &Fe) -> subtle::Choice {
        crate::choice(crate::backend::equal(&self.0, &other.0))
    }
}

impl PartialEq for Fe {
    #[inline]
    fn eq(&self, other: &Fe) -> bool {
        crate::backend::equal(&self.0, &other.0) == 1
    }
}

impl Eq for Fe {}

impl core::hash::Hash for Fe {
    fn hash<H: core::hash::Hasher>(&self, state: &mut H) {
        state.write(&self.to_bytes());
    }
}
//?

impl Default for Fe {
    fn default() -> Fe {
        Fe::ZERO
    }
}

/// The canonical value in hexadecimal.
impl fmt::Debug for Fe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("0x")?;
        let bytes = self.to_bytes();
        bytes.iter().rev().try_for_each(|b| write!(f, "{b:02x}"))
    }
}
