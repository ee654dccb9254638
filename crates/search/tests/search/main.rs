//! The back end, tested by running what it makes.

mod compile;
mod random;
mod search;
