//! The field arithmetic of arkworks behind C symbols, for the race.

// Exporting a symbol by name counts as unsafe.
#![allow(unsafe_code)]

use std::cell::Cell;

use ark_ff::Field;

/// The arguments are cells, since a caller may pass one element twice.
macro_rules! export {
    ($field:ty: $mul:ident, $square:ident, $add:ident, $sub:ident) => {
        export!(@binary $field, $mul, *);
        export!(@binary $field, $add, +);
        export!(@binary $field, $sub, -);

        #[unsafe(no_mangle)]
        extern "C" fn $square(r: &Cell<$field>, a: &Cell<$field>) {
            r.set(a.get().square());
        }
    };
    (@binary $field:ty, $name:ident, $operator:tt) => {
        #[unsafe(no_mangle)]
        extern "C" fn $name(r: &Cell<$field>, a: &Cell<$field>, b: &Cell<$field>) {
            r.set(a.get() $operator b.get());
        }
    };
}

export!(ark_bn254::Fq: ark_bn254_mul, ark_bn254_square, ark_bn254_add, ark_bn254_sub);
export!(ark_bls12_381::Fq: ark_bls12_381_mul, ark_bls12_381_square, ark_bls12_381_add, ark_bls12_381_sub);
