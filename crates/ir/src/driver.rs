//! Drivers: functions too long to unroll, written as counted loops of calls to word programs.
//!
//! A driver computes nothing itself. Its state is its parameters, its local arrays and one scalar,
//! the *flag*, which holds the value last returned by a kernel. Counts are constants, so the
//! sequence of calls and of their addresses is the same for all operands.

mod jump;
mod plan;

pub use plan::{Batching, Link, Plan, Role, Safegcd, Script};

use serde::{Deserialize, Serialize};

use crate::{Access, Passing, Program, Signature};

/// A function of the library that is a driver.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DriverOperation {
    /// `inv(r, a)`: the inverse, and 0 for 0.
    Inv,
    /// `int sqrt(r, a)`: 1 and the even root, or 0 and r = 0.
    Sqrt,
    /// `int legendre(a)`: −1, 0 or 1, in two's complement.
    Legendre,
}

impl DriverOperation {
    /// Every operation, in the order of the library's header.
    pub const ALL: [Self; 3] = [Self::Inv, Self::Sqrt, Self::Legendre];

    /// The function's name, without the library's prefix.
    pub fn name(self) -> &'static str {
        match self {
            Self::Inv => "inv",
            Self::Sqrt => "sqrt",
            Self::Legendre => "legendre",
        }
    }
}

/// A straight-line function that a driver calls.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Kernel {
    /// An identifier. Within one library, kernels of one name are equal, and a kernel named after
    /// an [`crate::Operation`] is that operation.
    pub name: String,
    /// Arrays of words, and 64-bit scalars: at most four, but in a formula. A returned value has 32 bits.
    pub signature: Signature,
    /// What it computes.
    pub program: Program,
}

/// What a call passes for one parameter of its kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Argument {
    /// The driver's parameter with this index: an array, or a formula's condition.
    Parameter(usize),
    /// The local array with this index.
    Local(usize),
    /// The flag, for a scalar parameter.
    Flag,
}

/// A call. If the kernel returns a value, that becomes the flag.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Call {
    /// The index of the kernel.
    pub kernel: usize,
    /// Arrays have exactly the length that the kernel expects, and repeat only where it allows.
    pub arguments: Vec<Argument>,
}

/// Calls made in order, `count` times over. Loops do not nest.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Loop {
    /// At least 1.
    pub count: u32,
    /// The body.
    pub calls: Vec<Call>,
}

/// A driver.
///
/// No output is written before the last call that reads an input, so the two may be
/// the same array. No result depends on what the locals hold at the start.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Driver {
    /// Arrays of words. If it returns a value, that is the flag, which starts at 0.
    pub signature: Signature,
    /// The length of each local array, in words.
    pub locals: Vec<usize>,
    /// The functions that it calls.
    pub kernels: Vec<Kernel>,
    /// The loops, in order.
    pub body: Vec<Loop>,
}

/// The arrays and the flag of a running driver.
struct State {
    /// The parameters, then the locals.
    arrays: Vec<Vec<u64>>,
    flag: u64,
}

impl Driver {
    /// The outputs for these inputs, both in the order of the signature.
    pub fn run(&self, inputs: &[u64]) -> Vec<u64> {
        let parameters = self.signature.parameters.iter();
        let lengths = parameters.map(|parameter| match parameter.passing {
            Passing::Array { len, .. } => len,
            _ => 0,
        });
        let lengths = lengths.chain(self.locals.iter().copied());
        let arrays = lengths.map(|len| vec![0; len]).collect();
        let mut state = State { arrays, flag: 0 };
        for (((array, cell), _), &input) in self.signature.inputs().into_iter().zip(inputs) {
            state.arrays[array][cell] = input;
        }
        for Loop { count, calls } in &self.body {
            for call in (0..*count).flat_map(|_| calls) {
                self.call(call, &mut state);
            }
        }
        let stored = self.signature.stored_outputs().into_iter();
        let stored = stored.map(|((array, cell), _)| state.arrays[array][cell]);
        let returned = self.signature.returns.map(|_| state.flag);
        stored.chain(returned).collect()
    }

    fn call(&self, call: &Call, state: &mut State) {
        let kernel = &self.kernels[call.kernel];
        let mut inputs = Vec::new();
        let mut written = Vec::new();
        for (parameter, argument) in kernel.signature.parameters.iter().zip(&call.arguments) {
            let array = match *argument {
                Argument::Parameter(index) => index,
                Argument::Local(index) => self.signature.parameters.len() + index,
                Argument::Flag => {
                    inputs.push(state.flag);
                    continue;
                }
            };
            if let Passing::Array { access, .. } = parameter.passing {
                if access != Access::Write {
                    inputs.extend(&state.arrays[array]);
                }
                if access != Access::Read {
                    written.push(array);
                }
            }
        }
        let mut outputs = kernel.program.run(&inputs).into_iter();
        for array in written {
            for (cell, output) in state.arrays[array].iter_mut().zip(&mut outputs) {
                *cell = output;
            }
        }
        state.flag = outputs.next().unwrap_or(state.flag);
    }
}
