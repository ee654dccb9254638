{{header}}
#![allow(non_camel_case_types, non_snake_case, unused_parens, clippy::all)]

/// An integer of one bit.
pub type {{u1}} = u8;
/// An integer of one bit and a sign.
pub type {{i1}} = i8;
/// An integer of two bits.
pub type {{u2}} = u8;
/// An integer of two bits and a sign.
pub type {{i2}} = i8;

#[allow(unused_imports)]
use self::words::*;

#[allow(dead_code)]
mod words {
{{helpers}}}
