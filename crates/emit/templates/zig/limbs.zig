//! Arithmetic on bare limbs, printed by limbsmith from word programs that the checker accepted.
//! Outputs come first, and may be the same arrays as inputs.

{{helpers}}{{functions}}