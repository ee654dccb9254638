//! The syntax tree of a module.
//!
//! Locals and blocks are numbered, each use has a definition of the same type somewhere in its
//! function, each block ends in its only terminator, and each `@name` is in the module. That
//! definitions dominate their uses is not checked. Calls of `llvm.dbg.*` are dropped.

use std::fmt;
use std::sync::Arc;

pub use crate::types::{Struct, Type};

/// The name in [`Op::Other`] of a fence that needs no instruction on x86-64.
pub const WEAK_FENCE: &str = "acquire or release fence";

/// A translation unit.
#[derive(Clone, Debug, Default)]
pub struct Module {
    /// The `target triple`, if one is stated.
    pub triple: Option<String>,
    /// Variables and constants, in the order of the text.
    pub globals: Vec<Global>,
    /// Definitions and declarations, in the order of the text.
    pub functions: Vec<Function>,
    /// Other names for globals and functions.
    pub aliases: Vec<Alias>,
    /// Where the first `module asm` is, if there is any.
    pub assembly: Option<Location>,
    pub(crate) metadata: crate::metadata::Metadata,
}

impl Module {
    /// The function of this name.
    pub fn function(&self, name: &str) -> Option<&Function> {
        self.functions.iter().find(|f| f.name == name)
    }

    /// The variable or constant of this name.
    pub fn global(&self, name: &str) -> Option<&Global> {
        self.globals.iter().find(|g| g.name == name)
    }
}

/// A line of the source where debug information names one, and else a line of the IR.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    /// The file's name.
    pub file: Arc<str>,
    /// The line, from 1.
    pub line: u32,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

/// How a symbol links.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Linkage {
    /// Visible to other objects.
    #[default]
    External,
    /// `internal`, as C's `static`.
    Internal,
    /// `private`: local, and without a symbol.
    Private,
    /// `weak`, `linkonce`, their `_odr` forms and `extern_weak`.
    Weak,
    /// `common`.
    Common,
    /// `available_externally`: a copy of a definition that another object holds.
    AvailableExternally,
    /// `appending`, as `llvm.used` and `llvm.global_ctors`.
    Appending,
}

/// Who sees a symbol outside its shared object.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Visibility {
    /// Everyone.
    #[default]
    Default,
    /// Nobody.
    Hidden,
    /// Everyone, and nobody may replace it.
    Protected,
}

/// What globals, functions and aliases share.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Symbol {
    /// How it links.
    pub linkage: Linkage,
    /// Who sees it.
    pub visibility: Visibility,
    /// Whether it is known to be in the same linked object.
    pub dso_local: bool,
    /// Whether each thread has its own.
    pub thread_local: bool,
    /// The stated alignment in bytes.
    pub align: Option<u64>,
    /// The stated section.
    pub section: Option<String>,
}

/// A variable or a constant.
#[derive(Clone, Debug)]
pub struct Global {
    /// The name, without `@`.
    pub name: String,
    /// Linkage, alignment and section.
    pub symbol: Symbol,
    /// Whether it is never written.
    pub constant: bool,
    /// Its type.
    pub ty: Type,
    /// Its first value, unless another object defines it.
    pub initializer: Option<Value>,
    /// Where it is declared.
    pub location: Location,
}

/// An `alias` or an `ifunc`.
#[derive(Clone, Debug)]
pub struct Alias {
    /// The name, without `@`.
    pub name: String,
    /// Linkage and visibility.
    pub symbol: Symbol,
    /// What it stands for, or the resolver of an `ifunc`.
    pub target: Value,
    /// Whether it is an `ifunc`.
    pub resolved_at_load: bool,
    /// Where it is declared.
    pub location: Location,
}

/// A parameter or an instruction's result: an index into [`Function::locals`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Local(pub u32);

/// An index into [`Function::blocks`]. The entry is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Label(pub u32);

/// What is said of a parameter, an argument or a result.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Attributes {
    /// C's `restrict`.
    pub noalias: bool,
    /// Extended to 32 bits with zeros.
    pub zeroext: bool,
    /// Extended to 32 bits with its sign.
    pub signext: bool,
    /// Nothing is written through it.
    pub readonly: bool,
    /// Points to a copy of this type on the stack.
    pub byval: Option<Type>,
    /// Points to the result, of this type.
    pub sret: Option<Type>,
    /// The alignment of what it points to.
    pub align: Option<u64>,
    /// So many bytes can be read through it.
    pub dereferenceable: Option<u64>,
    /// The attribute that makes it travel elsewhere than C's convention says, such as `nest`.
    pub rerouted_by: Option<String>,
}

/// A parameter. Parameter i is `Local(i)`.
#[derive(Clone, Debug)]
pub struct Parameter {
    /// The name without `%`, which may be a number or empty.
    pub name: String,
    /// Its type.
    pub ty: Type,
    /// What is said of it.
    pub attributes: Attributes,
}

/// A definition, or without blocks a declaration.
#[derive(Clone, Debug)]
pub struct Function {
    /// The name, without `@`.
    pub name: String,
    /// Linkage, alignment and section.
    pub symbol: Symbol,
    /// A calling convention other than C's, such as `fastcc` or `win64cc`, or an attribute that
    /// amounts to one.
    pub convention: Option<String>,
    /// The result's type.
    pub result: Type,
    /// What is said of the result.
    pub result_attributes: Attributes,
    /// The parameters.
    pub parameters: Vec<Parameter>,
    /// Whether it ends in `...`.
    pub variadic: bool,
    /// The enabled `target-features`, such as `avx2`.
    pub features: Vec<String>,
    /// The function attributes that are bare words, such as `noinline` and `noreturn`.
    pub keywords: Vec<String>,
    /// The type of each local.
    pub locals: Vec<Type>,
    /// The blocks, in the order of the text.
    pub blocks: Vec<Block>,
    /// Where it starts.
    pub location: Location,
    pub(crate) subprogram: Option<u32>,
}

/// A basic block.
#[derive(Clone, Debug)]
pub struct Block {
    /// The name, without `%`.
    pub name: String,
    /// Its instructions. The last is the terminator.
    pub instructions: Vec<Instruction>,
}

/// An instruction.
#[derive(Clone, Debug)]
pub struct Instruction {
    /// The local that it defines.
    pub result: Option<Local>,
    /// The result's type, or `Void`.
    pub ty: Type,
    /// What it does.
    pub op: Op,
    /// Where it came from.
    pub location: Location,
}

/// A value with its type.
#[derive(Clone, Debug, PartialEq)]
pub struct Operand {
    /// The type.
    pub ty: Type,
    /// The value.
    pub value: Value,
}

/// A local or a constant.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// A parameter or an instruction's result.
    Local(Local),
    /// An integer of at most 128 bits, as the unsigned reading of its type.
    Int(u128),
    /// A wider integer, in words from the least significant.
    Wide(Vec<u64>),
    /// A floating-point constant, as written.
    Float(String),
    /// `null` or `zeroinitializer`. A zero of at most 128 bits of integer type is `Int(0)`.
    Zero,
    /// `undef` or `poison`.
    Undefined,
    /// The address of a global, function or alias, plus bytes. Constant `getelementptr` and `bitcast`
    /// of an address are folded into this.
    Address(String, i64),
    /// The elements of a vector (`splat` too), an array or a structure.
    Aggregate(Vec<Operand>),
    /// An array of `i8` that was written as a string.
    Bytes(Vec<u8>),
    /// Any other constant expression.
    Expression(Box<Op>),
    /// Metadata, a block's address and the like, by name.
    Other(&'static str),
}

/// Promises whose breach makes a result poison.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flags {
    /// No unsigned wrap.
    pub nuw: bool,
    /// No signed wrap.
    pub nsw: bool,
    /// A division or a right shift drops nothing.
    pub exact: bool,
    /// The operands of `or` share no bit.
    pub disjoint: bool,
    /// The operand of `zext` is not negative.
    pub nneg: bool,
    /// An address stays within its object.
    pub inbounds: bool,
    /// The length of the array that the last index selects from, and that index if it is a constant.
    /// LLVM makes no promise of it, but C does.
    pub subscript: Option<(u64, Option<i64>)>,
}

/// An operation on two integers, or lane by lane on two vectors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "LLVM's own names")]
pub enum Binary {
    Add,
    Sub,
    Mul,
    UDiv,
    SDiv,
    URem,
    SRem,
    Shl,
    LShr,
    AShr,
    And,
    Or,
    Xor,
}

/// A comparison of integers or pointers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "LLVM's own names")]
pub enum Predicate {
    Eq,
    Ne,
    Ult,
    Ule,
    Ugt,
    Uge,
    Slt,
    Sle,
    Sgt,
    Sge,
}

/// A conversion to the instruction's type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "LLVM's own names")]
pub enum Cast {
    Trunc,
    ZExt,
    SExt,
    Bitcast,
    PtrToInt,
    IntToPtr,
}

/// What a call calls.
#[derive(Clone, Debug, PartialEq)]
pub enum Callee {
    /// A function or an intrinsic, by name.
    Named(String),
    /// A pointer.
    Indirect(Value),
    /// Inline assembly.
    Assembly {
        /// The template, which is empty in a barrier.
        text: String,
        /// The constraints, such as `=r,0,~{flags}`.
        constraints: String,
    },
}

/// A call.
#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    /// What is called.
    pub callee: Callee,
    /// The arguments.
    pub arguments: Vec<Operand>,
    /// What is said of each argument.
    pub attributes: Vec<Attributes>,
    /// Whether the callee's type ends in `...`.
    pub variadic: bool,
}

/// What an instruction does.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "the fields bear the names of LLVM's manual")]
pub enum Op {
    /// Arithmetic, shifts and bitwise operations.
    Binary {
        op: Binary,
        flags: Flags,
        left: Operand,
        right: Operand,
    },
    /// `icmp`.
    Compare {
        predicate: Predicate,
        left: Operand,
        right: Operand,
    },
    /// A conversion.
    Cast {
        op: Cast,
        flags: Flags,
        value: Operand,
    },
    /// `select`.
    Select {
        condition: Operand,
        if_true: Operand,
        if_false: Operand,
    },
    /// `freeze`.
    Freeze(Operand),
    /// `phi`: a value for each predecessor.
    Phi(Vec<(Operand, Label)>),
    /// `alloca` of `count` elements.
    Alloca {
        element: Type,
        count: Operand,
        align: u64,
    },
    /// `load`. An atomic one is `Other`.
    Load {
        pointer: Operand,
        align: u64,
        volatile: bool,
    },
    /// `store`. An atomic one is `Other`.
    Store {
        value: Operand,
        pointer: Operand,
        align: u64,
        volatile: bool,
    },
    /// `getelementptr`, laid out: base + offset + Σ sign-extended index · stride, in bytes.
    Offset {
        base: Operand,
        offset: i64,
        indices: Vec<(Operand, u64)>,
        flags: Flags,
    },
    /// `extractelement`.
    ExtractElement { vector: Operand, index: Operand },
    /// `insertelement`.
    InsertElement {
        vector: Operand,
        element: Operand,
        index: Operand,
    },
    /// `shufflevector`. `None` is an undefined lane.
    Shuffle {
        left: Operand,
        right: Operand,
        mask: Vec<Option<u32>>,
    },
    /// `extractvalue`.
    ExtractValue { aggregate: Operand, path: Vec<u32> },
    /// `insertvalue`.
    InsertValue {
        aggregate: Operand,
        element: Operand,
        path: Vec<u32>,
    },
    /// `call`.
    Call(Call),
    /// `ret`.
    Return(Option<Operand>),
    /// `br` without a condition.
    Jump(Label),
    /// `br` with a condition.
    Branch {
        condition: Operand,
        if_true: Label,
        if_false: Label,
    },
    /// `switch`.
    Switch {
        value: Operand,
        default: Label,
        cases: Vec<(u128, Label)>,
    },
    /// `unreachable`.
    Unreachable,
    /// Floating-point arithmetic, comparison or conversion, by its opcode. Operands are not kept.
    Float(String),
    /// Atomics, `va_arg`, exception handling, `indirectbr` and `callbr`, by opcode. Operands are not kept.
    Other(String),
}

impl Op {
    /// The operands, in the order of the text.
    pub fn operands(&self) -> Vec<&Operand> {
        match self {
            Op::Binary { left, right, .. }
            | Op::Compare { left, right, .. }
            | Op::Shuffle { left, right, .. } => vec![left, right],
            Op::Cast { value, .. } | Op::Freeze(value) | Op::Switch { value, .. } => vec![value],
            Op::Select {
                condition,
                if_true,
                if_false,
            } => vec![condition, if_true, if_false],
            Op::Phi(incoming) => incoming.iter().map(|(value, _)| value).collect(),
            Op::Alloca { count, .. } => vec![count],
            Op::Load { pointer, .. } => vec![pointer],
            Op::Store { value, pointer, .. } => vec![value, pointer],
            Op::Offset { base, indices, .. } => std::iter::once(base)
                .chain(indices.iter().map(|(index, _)| index))
                .collect(),
            Op::ExtractElement { vector, index } => vec![vector, index],
            Op::InsertElement {
                vector,
                element,
                index,
            } => vec![vector, element, index],
            Op::ExtractValue { aggregate, .. } => vec![aggregate],
            Op::InsertValue {
                aggregate, element, ..
            } => vec![aggregate, element],
            Op::Call(call) => call.arguments.iter().collect(),
            Op::Return(value) => value.iter().collect(),
            Op::Branch { condition, .. } => vec![condition],
            Op::Jump(_) | Op::Unreachable | Op::Float(_) | Op::Other(_) => Vec::new(),
        }
    }

    /// The blocks that a terminator may go to.
    pub fn successors(&self) -> Vec<Label> {
        match self {
            Op::Jump(label) => vec![*label],
            Op::Branch {
                if_true, if_false, ..
            } => vec![*if_true, *if_false],
            Op::Switch { default, cases, .. } => std::iter::once(*default)
                .chain(cases.iter().map(|case| case.1))
                .collect(),
            _ => Vec::new(),
        }
    }
}
