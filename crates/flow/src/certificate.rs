//! What the compiler says about its code. None of it is trusted.

use iced_x86::Register;

use crate::Expr;

/// The stack frame. Its base is `entry rsp - drop`, rounded down to a multiple of `alignment`, and
/// rsp is the base at every boundary and call.
///
/// From the base up lie `slots` bytes of outgoing arguments and spills, the source's locals,
/// perhaps a gap, and the pushed registers. If `alignment` is at most 16 and divides `drop + 8`,
/// nothing is rounded. Otherwise the prologue must be like
/// `push rbp; mov rbp, rsp; push ...; sub rsp, n; and rsp, -alignment`, in that order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
    /// All that the prologue pushes and subtracts.
    pub drop: usize,
    /// A power of two: at least 8, and at least 16 if there are calls.
    pub alignment: usize,
    /// Where [`Expr::Locals`] is, from the base. Keep it a multiple of the locals' alignment.
    pub slots: usize,
    /// Where the prologue saves registers. The callee-saved ones not listed stay in place.
    pub saved: Vec<(Register, Location)>,
    /// A register that holds `entry rsp + offset` at every boundary, such as `(RBP, -8)`.
    pub pointer: Option<(Register, i64)>,
}

/// Where a value is. It fills the lowest bytes, and nothing is said of the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Location {
    /// A general or vector register, by any of its names.
    Register(Register),
    /// Bytes from the frame's base.
    Slot(usize),
    /// Bytes from rsp at entry: -8 is the first push, and 8 the first argument on the stack.
    Entry(i64),
}

/// The start of a block.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Boundary {
    /// Where its code starts. The prologue lies before the first block's.
    pub offset: usize,
    /// What is where, once the block's parameters are set: a variable, its zero extension, a
    /// constant or any other expression. Flags do not cross boundaries.
    pub facts: Vec<(Location, Expr)>,
}

/// All that the validator needs to be told.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Certificate {
    /// The frame.
    pub frame: Frame,
    /// One for each block.
    pub boundaries: Vec<Boundary>,
}
