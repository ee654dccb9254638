//! Executes a function of LLVM IR symbolically, and records what it computes as a word program.
//!
//! Addresses and loop counts must be known, and everything else may depend on the arguments. An
//! undefined value spreads as LLVM's poison does, and is an error once it reaches an output, a
//! branch or an address. Undefined behaviour that only some inputs cause, such as signed overflow,
//! wraps.

mod calls;
mod control;
mod evaluate;
mod finish;
mod interface;
mod meeting;
mod memory;
mod wide;
mod words;

use std::collections::HashMap;

use llvm::{Function, Global, Label, Location, Module, Type};

use crate::{Kind, Refusal};
use memory::Memory;
use wide::Int;
use words::Words;

pub use interface::translate;

/// The instructions that may be executed, beyond a few for each that the module has.
const MAX_STEPS: u64 = 2_000_000;
/// The checker follows at most 2^18 instructions.
const MAX_OPERATIONS: usize = 1 << 20;

type Result<T> = std::result::Result<T, Refusal>;

/// A function to import.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub module: &'a Module,
    /// One of the module's functions that has a body.
    pub function: &'a Function,
    /// Whether the module is C that no optimizer has seen.
    pub is_c: bool,
}

/// A byte of an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Pointer {
    object: u32,
    offset: i64,
}

const NULL: Pointer = Pointer {
    object: 0,
    offset: 0,
};

/// Why a value is undefined: an index into [`Machine::causes`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Cause(u32);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Value {
    Int(Int),
    /// A pointer, or a 64-bit integer that was made from one.
    Pointer(Pointer),
    /// A vector, an array or a structure.
    Aggregate(Vec<Value>),
    Undefined(Cause),
}

struct Frame<'a> {
    function: &'a Function,
    locals: Vec<Option<Value>>,
    /// Inside a branch, each local that was overwritten.
    journal: Vec<(usize, Option<Value>)>,
    /// The objects that end with the call.
    variables: Vec<u32>,
}

impl<'a> Frame<'a> {
    fn new(function: &'a Function) -> Frame<'a> {
        Frame {
            function,
            locals: Vec::new(),
            journal: Vec::new(),
            variables: Vec::new(),
        }
    }
}

struct Machine<'a> {
    functions: HashMap<&'a str, &'a Function>,
    globals: HashMap<&'a str, &'a Global>,
    words: Words,
    memory: Memory<'a>,
    frame: Frame<'a>,
    callers: Vec<Frame<'a>>,
    /// The depth of call and the block of each branch whose sides have not met again.
    open_branches: Vec<(usize, Label)>,
    meetings: HashMap<&'a str, Vec<Option<Label>>>,
    causes: Vec<Refusal>,
    here: &'a Location,
    is_c: bool,
    /// The address that the last instruction made with an index outside an array: both, and the length.
    overrun: Option<(Pointer, i64, u64)>,
    steps: u64,
    step_limit: u64,
    vector_steps: u64,
    first_vector: Option<&'a Location>,
    first_variable_shift: Option<&'a Location>,
}

impl<'a> Machine<'a> {
    fn new(
        Subject {
            module,
            function,
            is_c,
        }: Subject<'a>,
    ) -> Machine<'a> {
        let blocks = module
            .functions
            .iter()
            .flat_map(|function| &function.blocks);
        let size: usize = blocks.map(|block| block.instructions.len()).sum();
        Machine {
            functions: module
                .functions
                .iter()
                .map(|function| (function.name.as_str(), function))
                .collect(),
            globals: module
                .globals
                .iter()
                .map(|global| (global.name.as_str(), global))
                .collect(),
            words: Words::new(),
            memory: Memory::default(),
            frame: Frame::new(function),
            callers: Vec::new(),
            open_branches: Vec::new(),
            meetings: HashMap::new(),
            causes: Vec::new(),
            here: &function.location,
            is_c,
            overrun: None,
            steps: 0,
            step_limit: MAX_STEPS + 40 * size as u64,
            vector_steps: 0,
            first_vector: None,
            first_variable_shift: None,
        }
    }

    fn spend(&mut self, steps: u64) -> Result<()> {
        self.steps = self.steps.saturating_add(steps);
        if self.steps > self.step_limit || self.words.nodes.len() > MAX_OPERATIONS {
            return Err(self.general("too much work to unroll"));
        }
        Ok(())
    }

    fn refuse(&self, kind: Kind, what: impl Into<String>) -> Refusal {
        Refusal {
            kind,
            location: self.here.clone(),
            what: what.into(),
        }
    }

    fn general(&self, construct: impl Into<String>) -> Refusal {
        self.refuse(Kind::General, construct)
    }

    fn unsupported(&self, construct: impl Into<String>) -> Refusal {
        self.refuse(Kind::Unsupported, construct)
    }

    fn malformed(&self, fault: &str) -> Refusal {
        self.refuse(Kind::Malformed, fault)
    }

    /// Inside a branch, it may be that no call gets here, so the function is not at fault.
    fn undefined(&self, behaviour: impl Into<String>) -> Refusal {
        match self.open_branches.is_empty() {
            true => self.refuse(Kind::Undefined, behaviour),
            false => self.general(format!("a branch in which there is {}", behaviour.into())),
        }
    }

    fn unusable(&self, ty: &Type) -> Refusal {
        match ty.lane() {
            Type::Float(_) => self.unsupported(format!("floating point (`{ty}`)")),
            _ => self.unsupported(format!("a value of type {ty}")),
        }
    }

    /// A value that is refused only if it is used.
    fn poison(&mut self, cause: Refusal) -> Value {
        self.causes.push(cause);
        Value::Undefined(Cause(self.causes.len() as u32 - 1))
    }

    fn is_undefined_behaviour(&self, cause: Cause) -> bool {
        self.causes[cause.0 as usize].kind == Kind::Undefined
    }

    fn blame(&self, cause: Cause) -> Refusal {
        match &self.causes[cause.0 as usize] {
            cause if cause.kind == Kind::Undefined && !self.open_branches.is_empty() => {
                self.undefined(&*cause.what)
            }
            cause => cause.clone(),
        }
    }
}
