//! Printers from proved code to source files.
