//! A function over machine words and vectors, in single-assignment form, and its meaning in the
//! validator's source language. The meaning is trusted.

use flow::{Expr, Lane, Logic, Predicate};
use iced_x86::Mnemonic;
use serde::{Deserialize, Serialize};

/// An index into [`Program::variables`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Var(pub u32);

impl Var {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Arithmetic {
    Add,
    Sub,
    Mul,
    MulHigh,
    MulHighSigned,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Bitwise {
    And,
    Or,
    Xor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Shift {
    Left,
    Right,
    Signed,
}

/// x86's condition codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Condition {
    E,
    Ne,
    B,
    Ae,
    Be,
    A,
    L,
    Ge,
    Le,
    G,
}

/// One byte of a variable.
pub type Byte = (Var, u8);

/// How a variable gets its value. A word has 1, 2, 4 or 8 bytes, and a vector 16 or 32.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Op {
    /// As a parameter, or from a call or a chain.
    Given,
    Constant(Vec<u8>),
    /// The address of a symbol, plus bytes.
    Symbol(u32, i64),
    /// The address of the stack arrays, plus bytes.
    Local(i64),
    Load {
        address: Var,
        alignment: u8,
        volatile: bool,
    },
    /// Truncates a word, or extends it with zeros.
    Resize(Var),
    SignExtend(Var),
    SwapBytes(Var),
    Arithmetic(Arithmetic, Var, Var),
    Bitwise(Bitwise, Var, Var),
    /// Shifts each lane of so many bytes by so many bits.
    Shift {
        kind: Shift,
        lane: u8,
        value: Var,
        bits: u8,
    },
    /// Shifts a word of 4 or 8 bytes by a count modulo its bits.
    ShiftBy(Shift, Var, Var),
    /// The high word of a pair that is shifted left.
    Funnel {
        high: Var,
        low: Var,
        bits: u8,
    },
    RotateBy {
        left: bool,
        value: Var,
        count: Var,
    },
    Divide {
        signed: bool,
        remainder: bool,
        dividend: Var,
        divisor: Var,
    },
    /// A byte that is 0 or 1.
    Compare(Condition, Var, Var),
    Select {
        condition: Var,
        yes: Var,
        no: Var,
    },
    /// A word from a vector, at a multiple of its size.
    Extract(Var, u8),
    /// A vector of these bytes, with zero for `None`.
    Shuffle(Vec<Option<Byte>>),
    /// A row of the validator's table, with its sources and immediate.
    Instruction(#[serde(with = "by_name")] Mnemonic, Vec<Var>, Option<u8>),
}

impl Op {
    /// Whether it stands in no block, and means the same everywhere.
    pub fn is_constant(&self) -> bool {
        matches!(self, Op::Constant(_) | Op::Symbol(..) | Op::Local(_))
    }

    pub fn operands(&self) -> Vec<Var> {
        match *self {
            Op::Given | Op::Constant(_) | Op::Symbol(..) | Op::Local(_) => Vec::new(),
            Op::Load { address: a, .. } | Op::Resize(a) | Op::SignExtend(a) | Op::SwapBytes(a) => {
                vec![a]
            }
            Op::Shift { value: a, .. } | Op::Extract(a, _) => vec![a],
            Op::Arithmetic(_, a, b)
            | Op::Bitwise(_, a, b)
            | Op::ShiftBy(_, a, b)
            | Op::Compare(_, a, b) => vec![a, b],
            Op::Funnel {
                high: a, low: b, ..
            }
            | Op::RotateBy {
                value: a, count: b, ..
            } => vec![a, b],
            Op::Divide {
                dividend, divisor, ..
            } => vec![dividend, divisor],
            Op::Select { condition, yes, no } => vec![condition, yes, no],
            Op::Shuffle(ref bytes) => {
                itertools::Itertools::unique(bytes.iter().flatten().map(|byte| byte.0)).collect()
            }
            Op::Instruction(_, ref sources, _) => sources.clone(),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Variable(pub u8, pub Op);

/// An addition or subtraction of several words, from the lowest.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Chain {
    pub subtracts: bool,
    /// A byte, which counts as 1 unless it is 0.
    pub carry_in: Option<Var>,
    /// Two operands and their result.
    pub words: Vec<[Var; 3]>,
    pub carry_out: Var,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Statement {
    Let(Var),
    Store {
        address: Var,
        value: Var,
        alignment: u8,
    },
    Chain(Box<Chain>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Edge {
    pub target: usize,
    pub arguments: Vec<Var>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub enum Exit {
    Jump(Edge),
    Branch(Var, Edge, Edge),
    /// Nothing else leads to the block `next`.
    Call {
        callee: Var,
        arguments: Vec<Var>,
        results: Vec<Var>,
        next: usize,
    },
    Return(Vec<Var>),
    #[default]
    Unreachable,
}

impl Exit {
    pub fn operands(&self) -> Vec<Var> {
        match self {
            Exit::Jump(edge) => edge.arguments.clone(),
            Exit::Branch(condition, yes, no) => {
                [&[*condition], &yes.arguments[..], &no.arguments].concat()
            }
            Exit::Call {
                callee, arguments, ..
            } => [&[*callee], &arguments[..]].concat(),
            Exit::Return(results) => results.clone(),
            Exit::Unreachable => Vec::new(),
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Block {
    pub parameters: Vec<Var>,
    pub body: Vec<Statement>,
    pub exit: Exit,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Program {
    pub variables: Vec<Variable>,
    pub parameters: Vec<Var>,
    pub blocks: Vec<Block>,
    /// The size of the stack arrays.
    pub locals: usize,
    pub locals_alignment: usize,
}

impl Program {
    pub fn size(&self, var: Var) -> usize {
        self.variables[var.index()].0.into()
    }

    pub fn op(&self, var: Var) -> &Op {
        &self.variables[var.index()].1
    }

    pub fn bytes(&self, var: Var) -> Option<&[u8]> {
        match self.op(var) {
            Op::Constant(bytes) => Some(bytes),
            _ => None,
        }
    }

    /// The value of a constant word.
    pub fn word(&self, var: Var) -> Option<u64> {
        let bytes = self.bytes(var).filter(|bytes| bytes.len() <= 8)?;
        Some(
            bytes
                .iter()
                .rev()
                .fold(0, |word, &byte| word << 8 | u64::from(byte)),
        )
    }

    /// Whether it is a constant with this value in every byte.
    pub fn is_all(&self, var: Var, byte: u8) -> bool {
        self.bytes(var)
            .is_some_and(|bytes| bytes.iter().all(|&other| other == byte))
    }

    /// Whether every variable that it names exists, and every size is one that a register has.
    pub fn is_well_formed(&self) -> bool {
        let mut named = self.parameters.clone();
        for Block {
            parameters,
            body,
            exit,
        } in &self.blocks
        {
            named.extend(parameters);
            named.extend(exit.operands());
            for statement in body {
                match statement {
                    Statement::Let(var) => named.push(*var),
                    Statement::Store { address, value, .. } => named.extend([address, value]),
                    Statement::Chain(chain) => named.extend(
                        chain
                            .words
                            .concat()
                            .into_iter()
                            .chain(chain.carry_in)
                            .chain([chain.carry_out]),
                    ),
                }
            }
            if let Exit::Call { results, .. } = exit {
                named.extend(results);
            }
        }
        let is_size = |size: u8| size.is_power_of_two() && size <= 32;
        let is_sound = |Variable(size, op): &Variable| match *op {
            Op::Constant(ref bytes) => bytes.len() == usize::from(*size),
            Op::Shift { lane, .. } => is_size(lane),
            Op::Funnel { bits, .. } => bits / 8 < *size,
            _ => true,
        };
        named.extend(
            self.variables
                .iter()
                .flat_map(|variable| variable.1.operands()),
        );
        self.variables
            .iter()
            .all(|variable| is_size(variable.0) && is_sound(variable))
            && named.iter().all(|var| var.index() < self.variables.len())
    }

    fn variable(&self, var: Var) -> flow::Var {
        flow::Var {
            id: var.0,
            size: self.size(var),
        }
    }

    /// What the variable's name means.
    pub fn expression(&self, var: Var) -> Expr {
        match self.op(var) {
            Op::Constant(bytes) => Expr::bytes(bytes),
            Op::Symbol(symbol, offset) => Expr::Symbol(*symbol).offset(*offset),
            Op::Local(offset) => Expr::Locals.offset(*offset),
            _ => self.variable(var).into(),
        }
    }

    /// The function in the validator's language, unless it names an instruction that has no row.
    pub fn meaning(&self) -> Option<flow::Function> {
        let block = |block: &Block| {
            let mut body = Vec::new();
            for statement in &block.body {
                self.statement(statement, &mut body)?;
            }
            Some(flow::Block {
                parameters: self.variables(&block.parameters),
                body,
                terminator: self.exit(&block.exit),
            })
        };
        let blocks = self.blocks.iter().map(block).collect::<Option<_>>()?;
        Some(flow::Function {
            parameters: self.variables(&self.parameters),
            locals: self.locals,
            blocks,
        })
    }

    fn variables(&self, vars: &[Var]) -> Vec<flow::Var> {
        vars.iter().map(|&var| self.variable(var)).collect()
    }

    fn expressions(&self, vars: &[Var]) -> Vec<Expr> {
        vars.iter().map(|&var| self.expression(var)).collect()
    }

    fn exit(&self, exit: &Exit) -> flow::Terminator {
        let edge = |edge: &Edge| flow::Edge {
            target: edge.target,
            arguments: self.expressions(&edge.arguments),
        };
        match exit {
            Exit::Jump(to) => flow::Terminator::Jump(edge(to)),
            Exit::Branch(condition, yes, no) => {
                flow::Terminator::Branch(self.expression(*condition), edge(yes), edge(no))
            }
            Exit::Call {
                callee,
                arguments,
                results,
                next,
            } => flow::Terminator::Call {
                callee: self.expression(*callee),
                arguments: self.expressions(arguments),
                results: self.variables(results),
                next: flow::Edge {
                    target: *next,
                    arguments: Vec::new(),
                },
            },
            Exit::Return(results) => flow::Terminator::Return(self.expressions(results)),
            Exit::Unreachable => flow::Terminator::Unreachable,
        }
    }

    fn statement(&self, statement: &Statement, body: &mut Vec<flow::Statement>) -> Option<()> {
        use flow::Statement::{Assume, Let, Load, Store};
        let of = |var| self.expression(var);
        match *statement {
            Statement::Store {
                address,
                value,
                alignment,
            } => {
                body.push(Store {
                    address: of(address),
                    value: of(value),
                    alignment: alignment.into(),
                });
            }
            Statement::Let(var) => match *self.op(var) {
                Op::Load {
                    address, alignment, ..
                } => {
                    body.push(Load {
                        into: self.variable(var),
                        address: of(address),
                        alignment: alignment.into(),
                    });
                }
                Op::Divide {
                    signed,
                    remainder,
                    dividend,
                    divisor,
                } => {
                    let [is_defined, quotient, rest] = of(dividend).divide(signed, &of(divisor));
                    body.extend([
                        Assume(is_defined),
                        Let(self.variable(var), if remainder { rest } else { quotient }),
                    ]);
                }
                _ => body.push(Let(self.variable(var), self.value(var)?)),
            },
            Statement::Chain(ref chain) => {
                let step = if chain.subtracts {
                    Expr::sub_with_borrow
                } else {
                    Expr::add_with_carry
                };
                let mut carry = chain
                    .carry_in
                    .map(|byte| of(byte).add_with_carry(&Expr::int(1, -1), None).1);
                for &[a, b, result] in &chain.words {
                    let (word, out) = step(&of(a), &of(b), carry.as_ref());
                    body.extend([
                        Let(self.variable(result), word),
                        Let(self.variable(chain.carry_out), out),
                    ]);
                    carry = Some(of(chain.carry_out));
                }
            }
        }
        Some(())
    }

    fn value(&self, var: Var) -> Option<Expr> {
        let (of, size) = (|var| self.expression(var), self.size(var));
        Some(match *self.op(var) {
            Op::Resize(a) => of(a).resize(size),
            Op::SignExtend(a) => of(a).sign_extend(self.size(a), size),
            Op::SwapBytes(a) => of(a).swap_bytes(size),
            Op::Arithmetic(kind, a, b) => of(a).scalar(kind.into(), &of(b)),
            Op::Bitwise(kind, a, b) => of(a).bitwise(kind.into(), &of(b)),
            Op::Shift {
                kind: Shift::Left,
                lane,
                value,
                bits,
            } => of(value).shl(lane.into(), bits.into()),
            Op::Shift {
                kind: Shift::Right,
                lane,
                value,
                bits,
            } => of(value).shr(lane.into(), bits.into()),
            Op::Shift {
                kind: Shift::Signed,
                lane,
                value,
                bits,
            } => of(value).sar(lane.into(), bits.into()),
            Op::ShiftBy(kind, value, count) => of(value).shift_by(kind.into(), &of(count)),
            Op::Funnel { high, low, bits } => of(high).funnel(&of(low), size, bits.into()),
            Op::RotateBy { left, value, count } => of(value).rotate_by(left, &of(count)),
            Op::Compare(condition, a, b) => of(a).compare(condition.into(), &of(b)),
            Op::Select { condition, yes, no } => of(condition).select(&of(yes), &of(no)),
            Op::Extract(vector, offset) => of(vector).slice(offset.into(), size),
            Op::Shuffle(ref bytes) => {
                let sources = self.op(var).operands();
                let start = |source| {
                    sources
                        .iter()
                        .take_while(|&&other| other != source)
                        .map(|&other| self.size(other))
                        .sum::<usize>()
                };
                let all = sources
                    .iter()
                    .map(|&source| of(source))
                    .reduce(|low, high| low.concat(&high))?;
                all.pick(
                    bytes
                        .iter()
                        .map(|byte| byte.map(|(source, at)| start(source) + usize::from(at))),
                )
            }
            Op::Instruction(mnemonic, ref sources, immediate) => {
                flow::table::operation_sized(mnemonic, size, &self.expressions(sources), immediate)?
            }
            Op::Given
            | Op::Constant(_)
            | Op::Symbol(..)
            | Op::Local(_)
            | Op::Load { .. }
            | Op::Divide { .. } => return None,
        })
    }
}

impl From<Arithmetic> for Lane {
    fn from(kind: Arithmetic) -> Lane {
        match kind {
            Arithmetic::Add => Lane::Add,
            Arithmetic::Sub => Lane::Sub,
            Arithmetic::Mul => Lane::Mul,
            Arithmetic::MulHigh => Lane::MulHigh,
            Arithmetic::MulHighSigned => Lane::MulHighSigned,
        }
    }
}

impl From<Shift> for Lane {
    fn from(kind: Shift) -> Lane {
        match kind {
            Shift::Left => Lane::Shl,
            Shift::Right => Lane::Shr,
            Shift::Signed => Lane::Sar,
        }
    }
}

impl From<Bitwise> for Logic {
    fn from(kind: Bitwise) -> Logic {
        match kind {
            Bitwise::And => Logic::And,
            Bitwise::Or => Logic::Or,
            Bitwise::Xor => Logic::Xor,
        }
    }
}

impl From<Condition> for Predicate {
    fn from(condition: Condition) -> Predicate {
        match condition {
            Condition::E => Predicate::E,
            Condition::Ne => Predicate::Ne,
            Condition::B => Predicate::B,
            Condition::Ae => Predicate::Ae,
            Condition::Be => Predicate::Be,
            Condition::A => Predicate::A,
            Condition::L => Predicate::L,
            Condition::Ge => Predicate::Ge,
            Condition::Le => Predicate::Le,
            Condition::G => Predicate::G,
        }
    }
}

/// Stores a mnemonic by its name, since its number changes with the encoder's release.
mod by_name {
    use iced_x86::Mnemonic;
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub fn serialize<S: Serializer>(mnemonic: &Mnemonic, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&format!("{mnemonic:?}"))
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(deserializer: D) -> Result<Mnemonic, D::Error> {
        let name = String::deserialize(deserializer)?;
        let found = Mnemonic::values().find(|mnemonic| format!("{mnemonic:?}") == name);
        found.ok_or_else(|| D::Error::custom(format!("no instruction is called {name}")))
    }
}
