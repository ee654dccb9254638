//! Variables, expressions and statements of the leak language, made conveniently.

use std::rc::Rc;

use iced_x86::Register;
use kernel::leak_language::{Exit, Expression, Instruction, Operator, Relation, Statement};
use kernel::{Int, List};

/// A variable. The general registers come first, in the order of their encoding.
pub type Variable = u32;

pub const RAX: Variable = 0;
pub const RCX: Variable = 1;
pub const RDX: Variable = 2;
pub const RSP: Variable = 4;
pub const RBP: Variable = 5;
pub const RSI: Variable = 6;
pub const RDI: Variable = 7;
pub const R8: Variable = 8;
pub const R9: Variable = 9;
/// The registers of the first six arguments.
pub const ARGUMENTS: [Variable; 6] = [RDI, RSI, RDX, RCX, R8, R9];
/// The registers that a call may change.
pub const VOLATILE: [Variable; 9] = [RAX, RCX, RDX, RSI, RDI, R8, R9, 10, 11];
/// The first flag.
pub const FLAGS: Variable = 16;
/// Never assigned, and so always secret. It stands for randomness and for unwritten memory.
pub const ENTROPY: Variable = 25;
/// The public state of the C library and of the system.
pub const SYSTEM: Variable = 26;
/// The thread pointer, which is the base of `fs`.
pub const THREAD: Variable = 27;
/// The first free address of the heap.
pub const HEAP: Variable = 28;
/// Those that live within one instruction.
pub const TEMPORARIES: std::ops::Range<Variable> = 29..126;
const MASKS: Variable = 126;
const MMX: Variable = 134;
const VECTORS: Variable = 142;

/// A general register, a mask, or the lane of a vector register that has this index.
pub fn lane(register: Register, index: usize) -> Variable {
    let number = register.full_register().number() as Variable;
    match register {
        _ if register.is_gpr() => number,
        _ if register.is_k() => MASKS + number,
        _ if register.is_mm() => MMX + number,
        _ => VECTORS + 32 * index as Variable + number,
    }
}

/// The name of a variable that holds a register or a part of one.
pub fn register_name(variable: Variable) -> String {
    const GENERAL: [&str; 8] = ["rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi"];
    match variable {
        0..8 => GENERAL[variable as usize].to_owned(),
        8..FLAGS => format!("r{variable}"),
        FLAGS..MASKS => "a flag".to_owned(),
        MASKS..MMX => format!("k{}", variable - MASKS),
        MMX..VECTORS => format!("mm{}", variable - MMX),
        _ => format!("xmm{}", (variable - VECTORS) % 32),
    }
}

pub fn lit(value: u64) -> Expression {
    Expression::Lit(value.into())
}

pub fn var(variable: Variable) -> Expression {
    Expression::Var(variable.into())
}

pub fn binary(operator: Operator, a: Expression, b: Expression) -> Expression {
    Expression::Binary(operator, Rc::new(a), Rc::new(b))
}

pub fn add(a: Expression, b: Expression) -> Expression {
    binary(Operator::Add, a, b)
}

pub fn sub(a: Expression, b: Expression) -> Expression {
    binary(Operator::Sub, a, b)
}

pub fn offset(a: Expression, distance: u64) -> Expression {
    if distance == 0 {
        a
    } else {
        add(a, lit(distance))
    }
}

pub fn scaled(a: Expression, scale: u64) -> Expression {
    if scale == 1 {
        a
    } else {
        binary(Operator::Mul, a, lit(scale))
    }
}

pub fn shr(a: Expression, count: u32) -> Expression {
    if count == 0 {
        a
    } else {
        binary(Operator::Shr, a, lit(count.into()))
    }
}

pub fn equal(a: Expression, b: Expression) -> Expression {
    Expression::Compare(Relation::Equal, Rc::new(a), Rc::new(b))
}

pub fn below(a: Expression, b: Expression) -> Expression {
    Expression::Compare(Relation::Below, Rc::new(a), Rc::new(b))
}

pub fn less(a: Expression, b: Expression) -> Expression {
    Expression::Compare(Relation::Less, Rc::new(a), Rc::new(b))
}

/// The word whose low bits are set.
pub fn ones(bits: u32) -> u64 {
    u64::MAX >> (64 - bits)
}

/// The word of a literal.
pub fn literal(a: &Expression) -> Option<u64> {
    if let Expression::Lit(value) = a {
        value.to()
    } else {
        None
    }
}

pub fn low(bits: u32, a: Expression) -> Expression {
    match literal(&a) {
        _ if bits == 64 => a,
        Some(value) => lit(value & ones(bits)),
        None => Expression::Low(bits.into(), Rc::new(a)),
    }
}

pub fn extend(bits: u32, a: Expression) -> Expression {
    match literal(&a) {
        _ if bits == 64 => a,
        Some(value) => lit(((value << (64 - bits)) as i64 >> (64 - bits)) as u64),
        None => Expression::Extend(bits.into(), Rc::new(a)),
    }
}

pub fn merge(bits: u32, old: Expression, new: Expression) -> Expression {
    Expression::Merge(bits.into(), Rc::new(old), Rc::new(new))
}

pub fn select(condition: Expression, yes: Expression, no: Expression) -> Expression {
    Expression::Select(Rc::new(condition), Rc::new(yes), Rc::new(no))
}

pub fn goto(target: u64) -> Exit {
    Exit::Goto(target.into())
}

/// The statements of one instruction.
pub struct Body {
    statements: Vec<Statement>,
    pc: u64,
    temporaries: Variable,
    /// Whether all that the instruction shows of its operands is a declared leak.
    pub reveals: bool,
    /// The addresses that were revealed.
    addresses: Vec<Expression>,
}

impl Body {
    pub fn new(pc: u64, reveals: bool) -> Body {
        Body {
            statements: Vec::new(),
            pc,
            temporaries: TEMPORARIES.start,
            reveals,
            addresses: Vec::new(),
        }
    }

    pub fn finish(self, ending: Exit) -> Instruction {
        Instruction {
            body: self.statements.into_iter().collect(),
            ending,
        }
    }

    fn temporary(&mut self) -> Variable {
        self.temporaries += 1;
        assert!(
            self.temporaries <= TEMPORARIES.end,
            "no instruction needs more temporaries"
        );
        self.temporaries - 1
    }

    pub fn assign(&mut self, variable: Variable, value: Expression) {
        if value != var(variable) {
            self.statements
                .push(Statement::Assign(variable.into(), value));
        }
    }

    /// The value as it is now, whatever is assigned later.
    pub fn keep(&mut self, value: Expression) -> Expression {
        match &value {
            Expression::Lit(_) => value,
            Expression::Var(variable)
                if variable
                    .to()
                    .is_some_and(|variable| TEMPORARIES.contains(&variable)) =>
            {
                value
            }
            _ => {
                let temporary = self.temporary();
                self.assign(temporary, value);
                var(temporary)
            }
        }
    }

    /// Sets each output to some function of the inputs. No two statements share a function.
    pub fn opaque(&mut self, outputs: &[Variable], inputs: &[Expression]) {
        if !outputs.is_empty() {
            let function = Int::small(i128::from(self.pc) << 16 | self.statements.len() as i128);
            let outputs: List<Int> = outputs.iter().map(|&output| output.into()).collect();
            self.statements.push(Statement::Opaque(
                function,
                outputs,
                inputs.iter().cloned().collect(),
            ));
        }
    }

    /// Some function of the inputs.
    pub fn mix(&mut self, inputs: &[Expression]) -> Expression {
        let temporary = self.temporary();
        self.opaque(&[temporary], inputs);
        var(temporary)
    }

    /// Asks the checker to name the low bits of a variable, so that comparisons can narrow them.
    pub fn name(&mut self, value: &Expression, bits: u32) {
        if let Expression::Var(variable) = value {
            self.statements
                .push(Statement::Name(variable.clone(), bits.into()));
        }
    }

    pub fn reveal(&mut self, variable: Variable) {
        self.statements.push(Statement::Reveal(variable.into()));
    }

    pub fn reveal_bytes(&mut self, address: Expression, length: Expression) {
        self.statements
            .push(Statement::RevealBytes(address, length));
    }

    /// A value that the attacker is about to see. Only a copy is revealed, so that the same secret
    /// is still reported where it leaks again.
    pub fn shown(&mut self, value: Expression) -> Expression {
        if !self.reveals {
            return value;
        }
        let temporary = self.temporary();
        self.assign(temporary, value);
        self.reveal(temporary);
        var(temporary)
    }

    /// An address that is about to be used.
    pub fn address(&mut self, address: Expression) -> Expression {
        if self.reveals {
            let secrecy = self.mix(std::slice::from_ref(&address));
            self.addresses = vec![secrecy];
        }
        self.shown(address)
    }

    /// The same value, but secret if the address that chose it was.
    fn chosen(&self, value: Expression) -> Expression {
        self.addresses.iter().fold(value, |value, secrecy| {
            select(secrecy.clone(), value.clone(), value)
        })
    }

    pub fn observe(&mut self, value: Expression) {
        let value = self.shown(value);
        self.statements.push(Statement::Observe(value));
    }

    pub fn load_into(&mut self, variable: Variable, size: u32, address: Expression) {
        self.statements
            .push(Statement::Load(variable.into(), size.into(), address));
        self.assign(variable, self.chosen(var(variable)));
    }

    pub fn load(&mut self, size: u32, address: Expression) -> Expression {
        let temporary = self.temporary();
        self.load_into(temporary, size, address);
        var(temporary)
    }

    pub fn store(&mut self, size: u32, address: Expression, value: Expression) {
        self.statements
            .push(Statement::Store(size.into(), address, self.chosen(value)));
    }

    pub fn copy(&mut self, target: Expression, source: Expression, length: Expression) {
        let [target, source, length] = [target, source, length].map(|value| self.shown(value));
        self.statements
            .push(Statement::Copy(target, source, length));
    }

    pub fn fill(&mut self, target: Expression, byte: Expression, length: Expression) {
        let [target, length] = [target, length].map(|value| self.shown(value));
        self.statements.push(Statement::Fill(target, byte, length));
    }

    pub fn branch(&mut self, condition: Expression, non_zero: u64, zero: u64) -> Exit {
        let condition = match condition {
            Expression::Compare(..) => condition,
            Expression::Var(ref flag)
                if flag
                    .to()
                    .is_some_and(|flag| (FLAGS..ENTROPY).contains(&flag)) =>
            {
                condition
            }
            _ if self.reveals => below(lit(0), condition),
            _ => condition,
        };
        Exit::Branch(self.shown(condition), non_zero.into(), zero.into())
    }

    pub fn push(&mut self, value: Expression) {
        let top = self.address(sub(var(RSP), lit(8)));
        self.store(8, top, value);
        self.assign(RSP, sub(var(RSP), lit(8)));
    }

    pub fn pop(&mut self) -> Expression {
        let top = self.address(var(RSP));
        let value = self.load(8, top);
        self.assign(RSP, offset(var(RSP), 8));
        value
    }
}

/// The operands of an expression.
pub fn operands(expression: &Expression) -> impl Iterator<Item = &Expression> {
    let all = match expression {
        Expression::Lit(_) | Expression::Var(_) => [None, None, None],
        Expression::Low(_, a) | Expression::Extend(_, a) => [Some(a), None, None],
        Expression::Binary(_, a, b) | Expression::Compare(_, a, b) | Expression::Merge(_, a, b) => {
            [Some(a), Some(b), None]
        }
        Expression::Select(condition, a, b) => [Some(condition), Some(a), Some(b)],
    };
    all.into_iter().flatten().map(|operand| &**operand)
}

pub fn mentions(expression: &Expression, variable: Variable) -> bool {
    *expression == var(variable) || operands(expression).any(|operand| mentions(operand, variable))
}
