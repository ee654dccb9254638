//! Primes, their representations and the templates of field arithmetic.
