//! Why a program cannot be compiled, run or searched.

use crate::Register;

/// A refusal by the back end.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The program breaks a rule of word programs, or does not fit its signature.
    #[error("malformed word program: {0}")]
    Malformed(String),
    /// The target reserves a register that the calling convention or multiplication needs.
    #[error("cannot reserve {0:?}: it carries an argument or a result")]
    ReservedRegister(Register),
    /// The target reserves too many registers.
    #[error("too many registers are reserved: at least {0} must stay free")]
    TooFewRegisters(u32),
    /// This processor cannot run code for the target.
    #[error("this processor cannot run the target's instructions")]
    CannotRun,
    /// The system refused memory to run code in.
    #[error("cannot map executable memory: {0}")]
    Map(#[from] std::io::Error),
}
