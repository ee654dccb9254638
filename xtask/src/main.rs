//! Chores of the limbsmith project.

fn main() {}
