//! Why the checker would not lift some code, in the words of its signature.

use std::fmt;

use ir::{FromKernel, Signature, ToKernel};
use kernel::call::{Block, Place};
use kernel::value::{Base, Cause, Value};
use kernel::{Int, refusal};
use thiserror::Error;

use crate::Decoded;

/// A register of the model: 0 to 15 are general, and the rest are 64-bit lanes of ymm registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Register(pub u8);

/// An instruction, for a message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Site {
    /// Its address in the image.
    pub address: u64,
    /// Its text, unless there is no code at the address.
    pub text: Option<String>,
}

/// Code that the checker makes no claim about.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[error("{site}: {reason}")]
pub struct Refusal {
    /// The instruction at fault.
    pub site: Site,
    /// What is the matter.
    pub reason: Reason,
    /// The pairs of parameters that were taken to be one pointer. If there are any, the same code
    /// was lifted with its arrays apart.
    pub equal: Vec<(usize, usize)>,
}

/// What stopped the checker.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum Reason {
    #[error("the signature has a width that is not 1 to 64 bits, or cells that are not bytes")]
    BadSignature,
    #[error("an input is read after an output is written, and too many pointers may be equal")]
    TooManyAliases,
    #[error("this instruction is not supported")]
    Unsupported,
    #[error("execution leaves the code")]
    LeavesCode,
    #[error("the function does not return within 2^18 instructions")]
    TooLong,
    #[error("it reads {0}, which is undefined here")]
    UndefinedFlag(String),
    #[error("the branch depends on {0}")]
    Branch(Dependence),
    #[error("the count depends on {0}")]
    Count(Dependence),
    #[error(
        "the address is not a known place in an argument, the stack or constant data: it depends on {0}"
    )]
    Address(Dependence),
    #[error("it does not return to its caller")]
    WrongReturn,
    #[error("its memory operand must be aligned, and is not known to be")]
    Misaligned,
    #[error(
        "it {} {size} bytes at offset {offset} of {block}, which it may not",
        if *.writes { "writes" } else { "reads" }
    )]
    OutOfBounds {
        writes: bool,
        block: String,
        offset: i64,
        size: u8,
    },
    #[error("it uses the stack too far below rsp, where an interrupt may overwrite it")]
    BelowRedZone,
    #[error(
        "rsp is not restored, or is not a known distance of at most 1 MiB from its first value"
    )]
    StackPointer,
    #[error("it returns without restoring {0}")]
    Clobbers(Register),
    #[error("{output} depends on {on}")]
    Output { output: String, on: Dependence },
}

/// What a value was computed from.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum Dependence {
    #[error("the values of the operands")]
    Operands,
    #[error("an absolute address, or one outside the read-only data")]
    Absolute,
    #[error("memory that was not written first")]
    UnsetMemory,
    #[error("the value that the caller left in {0}")]
    UnsetRegister(Register),
    #[error("the bits above a narrow argument")]
    AboveArgument,
    #[error("an input that an output has overwritten")]
    OverwrittenInPlace,
    #[error("the numeric value of an address")]
    AddressArithmetic,
}

impl fmt::Display for Register {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        const NAMED: [&str; 8] = ["rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi"];
        match self.0 {
            number @ 0..8 => f.write_str(NAMED[usize::from(number)]),
            number @ 8..16 => write!(f, "r{number}"),
            lane if lane % 4 < 2 => write!(f, "xmm{}", (lane - 16) / 4),
            lane => write!(f, "ymm{}", (lane - 16) / 4),
        }
    }
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "at {:#x}", self.address)?;
        (self.text.iter()).try_for_each(|text| write!(f, ", `{text}`"))
    }
}

impl ToKernel for Register {
    type Kernel = Int;

    fn to_kernel(&self) -> Int {
        self.0.into()
    }
}

impl FromKernel for Register {
    fn from_kernel(number: &Int) -> Register {
        Register(number.to().expect("the model has 80 registers"))
    }
}

impl Decoded {
    /// The instruction at this address.
    pub fn site(&self, address: u64) -> Site {
        let text = self.text_at(address);
        Site { address, text }
    }
}

impl Refusal {
    pub(crate) fn new(
        decoded: &Decoded,
        signature: &Signature,
        equal: Vec<(usize, usize)>,
        offset: &Int,
        why: &refusal::Reason,
    ) -> Refusal {
        // A lost value is blamed on the instruction that lost it.
        let offset = match why {
            refusal::Reason::OutputUnknown(_, Value::Unknown(_, origin)) => origin,
            _ => offset,
        };
        let site = decoded.site(decoded.address_of(offset));
        Refusal {
            reason: reason(signature, &site, why),
            site,
            equal,
        }
    }
}

fn reason(signature: &Signature, site: &Site, why: &refusal::Reason) -> Reason {
    use refusal::Reason as Why;
    let name = |index: &Int| &signature.parameters[usize::from_kernel(index)].name;
    match why {
        Why::BadSignature => Reason::BadSignature,
        Why::TooManyAliases => Reason::TooManyAliases,
        Why::MissingInstruction if site.text.is_none() => Reason::LeavesCode,
        Why::MissingInstruction | Why::UnmodelledCase => Reason::Unsupported,
        Why::TooLong => Reason::TooLong,
        Why::ReadsUndefinedFlag(flag) => Reason::UndefinedFlag(format!("{flag:?}")),
        Why::BranchesOn(value) => Reason::Branch(dependence(value)),
        Why::CountsBy(value) => Reason::Count(dependence(value)),
        Why::AddressesBy(value) => Reason::Address(dependence(value)),
        Why::JumpsTo(_) => Reason::WrongReturn,
        Why::MaybeMisaligned => Reason::Misaligned,
        Why::OutOfBounds(writes, block, offset, size) => Reason::OutOfBounds {
            writes: *writes,
            block: match block {
                Block::Stack => "the stack".into(),
                Block::Argument(index) => format!("`{}`", name(index)),
                Block::Data(_) => "the constant data".into(),
            },
            offset: offset.to().expect("offsets are signed words"),
            size: size.to().expect("an access is at most a word"),
        },
        Why::BelowRedZone => Reason::BelowRedZone,
        Why::LosesStackPointer => Reason::StackPointer,
        Why::Clobbers(number) => Reason::Clobbers(Register::from_kernel(number)),
        Why::OutputUnknown(place, value) => Reason::Output {
            output: match place {
                Place::InArray(index, offset, bits) => {
                    let cell = 8 * u64::from_kernel(offset) / u64::from_kernel(bits);
                    format!("{}[{cell}]", name(index))
                }
                Place::InArgument(..) | Place::InResult(_) => "the returned value".into(),
            },
            on: dependence(value),
        },
    }
}

fn dependence(value: &Value) -> Dependence {
    match value {
        Value::Known(kernel::value::Number::Constant(_)) | Value::Pointer(Base::Code, _) => {
            Dependence::Absolute
        }
        Value::Known(_)
        | Value::Prefix(..)
        | Value::Made(..)
        | Value::Unknown(Cause::IllFormed, _) => Dependence::Operands,
        Value::Pointer(Base::Initial(number), _)
        | Value::Unknown(Cause::UnsetRegister(number), _) => {
            Dependence::UnsetRegister(Register::from_kernel(number))
        }
        Value::Pointer(..) | Value::Unknown(Cause::AddressArithmetic, _) => {
            Dependence::AddressArithmetic
        }
        Value::Unknown(Cause::UnsetMemory, _) => Dependence::UnsetMemory,
        Value::Unknown(Cause::AboveArgument, _) => Dependence::AboveArgument,
        Value::Unknown(Cause::OverwrittenInPlace, _) => Dependence::OverwrittenInPlace,
    }
}
