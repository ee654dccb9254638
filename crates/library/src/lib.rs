//! Builds, stores and re-checks a field library.
