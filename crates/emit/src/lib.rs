//! Printers from proved code to source files.
//!
//! The printers are trusted, so they share all that they can: [`lower`] turns a word program into
//! one-line steps, [`body`] walks them, and each language adds a table of spellings and the
//! templates of its package. The same [`Library`] always gives the same files.

mod answers;
pub mod assembly;
pub mod body;
pub mod c;
mod calls;
mod describe;
pub mod go;
pub mod java;
pub mod json;
mod library;
pub mod lower;
pub mod names;
pub mod rust;
pub mod text;
pub mod zig;

pub use c::assembly_condition;
pub use describe::{driver as driver_promise, formula as formula_promise};
pub use library::{Assembly, DriverFunction, File, Function, Fused, Library};

/// Changes whenever the same library would be printed differently.
pub const PRINTER_VERSION: u32 = 1;
