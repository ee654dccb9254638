//! Primes, their representations and the templates of field arithmetic.

pub mod prime;
