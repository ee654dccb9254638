//! The back end, tested by running what it makes.

mod bytes;
mod checker;
mod compile;
mod encoding;
mod random;
mod search;
mod timing;
