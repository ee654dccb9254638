//! Conversions between this crate's types and those of the extracted checker.
//!
//! They go constructor for constructor. Call them inside [`kernel::with_stack`].

mod driver;
mod formula;
mod meets;
mod word;

use std::rc::Rc;

use dashu_int::{IBig, UBig};
use kernel::{Int, List};

/// A value that the checker has a type for.
pub trait ToKernel {
    /// The checker's type.
    type Kernel;

    /// The same value, as the checker holds it.
    fn to_kernel(&self) -> Self::Kernel;
}

/// A value that the checker can hand back.
pub trait FromKernel: ToKernel {
    /// The same value. Panics on a number outside its type, which no checked value holds.
    fn from_kernel(value: &Self::Kernel) -> Self;
}

macro_rules! primitive {
    ($($primitive:ty),*) => {$(
        impl ToKernel for $primitive {
            type Kernel = Int;
            fn to_kernel(&self) -> Int {
                (*self).into()
            }
        }

        impl FromKernel for $primitive {
            fn from_kernel(value: &Int) -> Self {
                value.to().expect("the checker's indices and words fit their types")
            }
        }
    )*};
}

primitive!(u8, u32, u64, usize);

impl ToKernel for IBig {
    type Kernel = Int;
    fn to_kernel(&self) -> Int {
        self.into()
    }
}

impl FromKernel for IBig {
    fn from_kernel(value: &Int) -> Self {
        value.to_ibig()
    }
}

impl ToKernel for UBig {
    type Kernel = Int;
    fn to_kernel(&self) -> Int {
        self.into()
    }
}

impl FromKernel for UBig {
    fn from_kernel(value: &Int) -> Self {
        UBig::try_from(value.to_ibig()).expect("the checker's moduli are positive")
    }
}

impl<T: ToKernel> ToKernel for [T] {
    type Kernel = List<T::Kernel>;
    fn to_kernel(&self) -> Self::Kernel {
        let prepend = |tail, item: &T| List::cons(item.to_kernel(), tail);
        self.iter().rev().fold(List::new(), prepend)
    }
}

impl<T: ToKernel> ToKernel for Vec<T> {
    type Kernel = List<T::Kernel>;
    fn to_kernel(&self) -> Self::Kernel {
        self[..].to_kernel()
    }
}

impl<T: FromKernel> FromKernel for Vec<T> {
    fn from_kernel(value: &Self::Kernel) -> Self {
        value.iter().map(T::from_kernel).collect()
    }
}

impl<T: ToKernel> ToKernel for Box<T> {
    type Kernel = Rc<T::Kernel>;
    fn to_kernel(&self) -> Self::Kernel {
        Rc::new(T::to_kernel(self))
    }
}

impl<T: FromKernel> FromKernel for Box<T> {
    fn from_kernel(value: &Self::Kernel) -> Self {
        Box::new(T::from_kernel(value))
    }
}

impl<A: ToKernel, B: ToKernel> ToKernel for (A, B) {
    type Kernel = (A::Kernel, B::Kernel);
    fn to_kernel(&self) -> Self::Kernel {
        (self.0.to_kernel(), self.1.to_kernel())
    }
}

impl<A: FromKernel, B: FromKernel> FromKernel for (A, B) {
    fn from_kernel((a, b): &Self::Kernel) -> Self {
        (A::from_kernel(a), B::from_kernel(b))
    }
}

/// Converts both ways between two enums whose variants have the same fields in the same order.
macro_rules! mirror {
    ($ours:ident = $theirs:ty { $($variant:ident = $twin:ident $(($($field:ident),*))?),* $(,)? }) => {
        impl ToKernel for $ours {
            type Kernel = $theirs;
            fn to_kernel(&self) -> $theirs {
                type Theirs = $theirs;
                match self {
                    $($ours::$variant $(($($field),*))? => Theirs::$twin $(($($field.to_kernel()),*))?,)*
                }
            }
        }

        impl FromKernel for $ours {
            fn from_kernel(value: &$theirs) -> Self {
                type Theirs = $theirs;
                match value {
                    $(Theirs::$twin $(($($field),*))? => $ours::$variant $(($(FromKernel::from_kernel($field)),*))?,)*
                }
            }
        }
    };
}

use mirror;
