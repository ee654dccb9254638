//! Compiles small C programs, and runs them beside Clang's own code.

mod differential;
mod refusals;
mod support;
mod validation;
