//! The generated crate's operations, under the names and signatures of the C library.
use f::Fe;
use subtle::{Choice, ConditionallySelectable, ConstantTimeEq, CtOption};

macro_rules! export {
    ($($name:ident($($argument:ident: $type:ty),*) $body:block)*) => {$(
        #[no_mangle]
        pub extern "C" fn $name($($argument: $type),*) {
            std::hint::black_box($body);
        }
    )*};
}

export! {
    f_from_bytes(r: &mut Fe, bytes: &[u8; 16]) { *r = Fe::from_bytes(bytes).0 }
    f_to_bytes(r: &mut [u8; 16], a: &Fe) { *r = a.to_bytes() }
    f_add(r: &mut Fe, a: &Fe, b: &Fe) { *r = a + b }
    f_sub(r: &mut Fe, a: &Fe, b: &Fe) { *r = a - b }
    f_neg(r: &mut Fe, a: &Fe) { *r = -a }
    f_mul(r: &mut Fe, a: &Fe, b: &Fe) { *r = a * b }
    f_square(r: &mut Fe, a: &Fe) { *r = a.square() }
    f_select(r: &mut Fe, a: &Fe, b: &Fe, c: u8) { *r = Fe::conditional_select(a, b, Choice::from(c)) }
    f_cswap(a: &mut Fe, b: &mut Fe, c: u8) { Fe::conditional_swap(a, b, Choice::from(c)) }
    f_equal(a: &Fe, b: &Fe) { a.ct_eq(b) }
    f_inv(r: &mut Fe, a: &Fe) { *r = a.inv() }
    f_sqrt(_r: &mut Fe, a: &Fe) { CtOption::<Fe>::is_some(&a.sqrt()) }
    f_legendre(a: &Fe) { a.legendre() }
}
