//! Scheduling, register allocation and timing of word programs on x86-64.
