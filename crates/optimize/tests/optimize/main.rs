//! The allocator, the lifter and the equivalence checker, tested together.

mod folder;
mod random;
