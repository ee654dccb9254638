//! The checker extracted from the Coq proofs.
