//! Primes, their representations and the templates of field arithmetic.
//!
//! [`choose`] picks a [`Layout`] from the shape of a prime, and [`variants`] gives word programs
//! for each function of the library. Nothing here is trusted: every program is proved afterwards.
//!
//! ```
//! use dashu_int::UBig;
//! use ir::Operation;
//! use limbsmith_field::{Kind, Style, choose, variants};
//!
//! let layout = choose(&UBig::from(1_000_003u32), 64, Kind::Auto, None)?;
//! let square = &variants(&layout, Operation::Square, Style::Portable)[0];
//! let held = &layout.representation;
//! let result = square.program.run(&held.encode(&UBig::from(1001u32)));
//! assert_eq!(held.decode(&result), UBig::from(1998u32));
//! # Ok::<(), limbsmith_field::Error>(())
//! ```

pub mod drivers;
pub mod formulas;
mod layout;
pub mod multiword;
pub mod prime;
mod shape;
mod templates;

pub use layout::{Error, Kind, Layout, Method, choose, choose_portable, contenders};
pub use templates::unsaturated::Loose;
pub use templates::{Style, Variant, variants};
