//! Instruction selection. Nothing here is trusted.
//!
//! Each operation becomes instructions in turn. Where one absorbs another, as an address absorbs
//! its sum, the absorbed one's instructions are left without users, and are swept away at the end.
//! Only operations of the same block are absorbed, since the validator takes one block at a time.

pub mod fold;
mod scalar;
mod shuffle;
mod vector;

use iced_x86::Mnemonic;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::features::{Feature, Features};
use crate::forms::Forms;
use crate::graph::Graph;
use crate::machine::{
    self, ARGUMENTS, Address, Base, Constant, Effect, Home, Instruction, Operand, R11, RAX, RDX,
    Size, Value, XMM0,
};
use crate::program::{Exit, Op, Program, Statement, Var};
use crate::symbols::Symbols;
pub use shuffle::Planner;

/// What a value is in the source's terms.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Fact {
    Var(Var),
    Bytes(Vec<u8>),
    Symbol(u32),
}

pub struct Selected {
    pub function: machine::Function,
    /// For each value that may cross from one block to another.
    pub facts: Vec<Option<Fact>>,
    pub pool: Vec<u8>,
}

/// How a variable is used.
#[derive(Clone, Copy, Default)]
struct Usage {
    block: usize,
    count: u32,
    /// Whether another block reads it.
    escapes: bool,
    /// The set of its bytes that matter.
    demanded: u32,
}

struct Selector<'a> {
    program: &'a Program,
    symbols: &'a Symbols,
    forms: &'a Forms,
    planner: &'a mut Planner,
    features: Features,
    usage: Vec<Usage>,
    selected: Selected,
    values: Vec<Option<Value>>,
    constants: FxHashMap<(Constant, Size), Value>,
    pooled: FxHashMap<Vec<u8>, u32>,
    block: usize,
    instructions: Vec<Instruction>,
    /// For words of this block, the size above which their register is zero.
    extended: FxHashMap<Value, Size>,
    /// The high half of each product in this block, by its factors.
    high_halves: FxHashMap<(Var, Var), Var>,
    /// The same for low halves.
    low_halves: FxHashMap<(Var, Var), Var>,
}

pub fn select(
    program: &Program,
    symbols: &Symbols,
    features: Features,
    forms: &Forms,
    planner: &mut Planner,
) -> (Selected, Graph) {
    let successors: Vec<Vec<usize>> = program
        .blocks
        .iter()
        .map(|block| successors(&block.exit))
        .collect();
    let graph = Graph::new(&successors);
    let function = machine::Function {
        blocks: vec![machine::Block::default(); program.blocks.len()],
        vex: features.has(Feature::Avx),
        ..machine::Function::default()
    };
    let mut this = Selector {
        program,
        symbols,
        forms,
        planner,
        features,
        usage: usage(program, &graph),
        selected: Selected {
            function,
            facts: Vec::new(),
            pool: Vec::new(),
        },
        values: vec![None; program.variables.len()],
        constants: FxHashMap::default(),
        pooled: FxHashMap::default(),
        block: 0,
        instructions: Vec::new(),
        extended: FxHashMap::default(),
        high_halves: FxHashMap::default(),
        low_halves: FxHashMap::default(),
    };
    let homes = this.homes(&program.parameters, &ARGUMENTS).into_iter();
    this.selected.function.arguments = program
        .parameters
        .iter()
        .map(|&var| this.given(var))
        .zip(homes)
        .collect();
    graph.order.iter().for_each(|&index| this.block(index));
    let function = &mut this.selected.function;
    sweep(function, &graph);
    function.has_frame_pointer = program.locals_alignment > 16 || function.sizes.contains(&32);
    (this.selected, graph)
}

fn successors(exit: &Exit) -> Vec<usize> {
    match exit {
        Exit::Jump(edge) => vec![edge.target],
        Exit::Branch(_, yes, no) => vec![yes.target, no.target],
        Exit::Call { next, .. } => vec![*next],
        Exit::Return(_) | Exit::Unreachable => Vec::new(),
    }
}

/// Counts the uses by what is itself used. Uses come after definitions, so one pass back will do.
fn usage(program: &Program, graph: &Graph) -> Vec<Usage> {
    let mut usage = vec![Usage::default(); program.variables.len()];
    for (index, block) in program.blocks.iter().enumerate() {
        for statement in &block.body {
            if let Statement::Let(var) = statement {
                usage[var.index()].block = index;
            } else if let Statement::Chain(chain) = statement {
                let results = chain
                    .words
                    .iter()
                    .map(|word| word[2])
                    .chain([chain.carry_out]);
                results.for_each(|var| usage[var.index()].block = index);
            }
        }
    }
    for &index in graph.order.iter().rev() {
        let note = |usage: &mut [Usage], var: Var, bytes: u32| {
            let usage = &mut usage[var.index()];
            usage.count += 1;
            usage.escapes |= usage.block != index;
            usage.demanded |= if usage.escapes { u32::MAX } else { bytes };
        };
        let whole = |usage: &mut [Usage], vars: &[Var]| {
            vars.iter().for_each(|&var| note(usage, var, u32::MAX))
        };
        whole(&mut usage, &program.blocks[index].exit.operands());
        for statement in program.blocks[index].body.iter().rev() {
            match statement {
                Statement::Store { address, value, .. } => whole(&mut usage, &[*address, *value]),
                Statement::Chain(chain) => {
                    chain
                        .words
                        .iter()
                        .for_each(|word| whole(&mut usage, &word[..2]));
                    whole(&mut usage, chain.carry_in.as_slice());
                }
                Statement::Let(var) => match (program.op(*var), usage[var.index()]) {
                    (
                        Op::Load {
                            address,
                            volatile: true,
                            ..
                        },
                        _,
                    ) => {
                        usage[var.index()].count += 1;
                        whole(&mut usage, &[*address]);
                    }
                    (_, Usage { count: 0, .. }) => {}
                    (Op::Extract(vector, at), _) => {
                        note(&mut usage, *vector, ((1 << program.size(*var)) - 1) << at)
                    }
                    (op @ Op::Shuffle(bytes), Usage { demanded, .. }) => {
                        for source in op.operands() {
                            let wanted = bytes
                                .iter()
                                .enumerate()
                                .filter(|(at, _)| demanded >> at & 1 == 1);
                            let taken =
                                wanted.filter_map(|(_, byte)| byte.filter(|byte| byte.0 == source));
                            let taken = taken.fold(0, |set, (_, at)| set | 1 << at);
                            note(&mut usage, source, taken);
                        }
                    }
                    (op, _) => whole(&mut usage, &op.operands()),
                },
            }
        }
    }
    usage
}

/// Removes the instructions whose results nothing reads.
fn sweep(function: &mut machine::Function, graph: &Graph) {
    let mut is_read = vec![false; function.sizes.len()];
    for &index in graph.order.iter().rev() {
        let block = &mut function.blocks[index];
        block
            .edges
            .iter()
            .flat_map(|edge| &edge.arguments)
            .for_each(|value| is_read[value.index()] = true);
        let (mut kept, mut are_flags_read) = (Vec::new(), true);
        for instruction in std::mem::take(&mut block.instructions).into_iter().rev() {
            if are_flags_read
                || instruction.effect == Effect::Store
                || instruction.writes().any(|value| is_read[value.index()])
            {
                instruction
                    .reads()
                    .for_each(|value| is_read[value.index()] = true);
                are_flags_read = instruction.reads_flags;
                kept.push(instruction);
            }
        }
        kept.reverse();
        block.instructions = kept;
    }
}

impl<'a> Selector<'a> {
    fn size(&self, var: Var) -> Size {
        self.program.size(var) as Size
    }

    /// How the variable is worked out, if that is in this block.
    fn local_op(&self, var: Var) -> &'a Op {
        let op = self.program.op(var);
        if op.is_constant() || self.usage[var.index()].block == self.block {
            op
        } else {
            &Op::Given
        }
    }

    fn fresh(&mut self, size: Size) -> Value {
        self.selected.function.sizes.push(size.max(8));
        self.selected.function.constants.push(None);
        self.selected.facts.push(None);
        Value(self.selected.facts.len() as u32 - 1)
    }

    /// The value of a parameter or of a call's result.
    fn given(&mut self, var: Var) -> Value {
        self.usage[var.index()].escapes = true;
        self.values[var.index()].unwrap_or_else(|| {
            let value = self.fresh(self.size(var));
            self.define(var, value);
            value
        })
    }

    /// A value crosses to another block under one name only.
    fn define(&mut self, var: Var, mut value: Value) {
        if self.usage[var.index()].escapes {
            if self.selected.facts[value.index()].is_some() {
                value = self.rename(value, self.size(var));
            }
            value = self.exactly(value, self.size(var));
            self.selected.facts[value.index()] = Some(Fact::Var(var));
        }
        self.values[var.index()] = Some(value);
    }

    fn rename(&mut self, value: Value, size: Size) -> Value {
        let renamed = self.fresh(size);
        self.instructions.push(Instruction::new(
            Mnemonic::Nop,
            [Operand::Modify(value, renamed, size)],
        ));
        renamed
    }

    /// The value, in a virtual register of just the size for so many bytes.
    fn exactly(&mut self, value: Value, size: Size) -> Value {
        if self.selected.function.sizes[value.index()] == size.max(8) {
            value
        } else {
            self.rename(value, size)
        }
    }

    fn constant(&mut self, constant: Constant, size: Size, fact: Fact) -> Value {
        if let Some(&value) = self.constants.get(&(constant, size)) {
            return value;
        }
        let value = self.fresh(size);
        self.selected.function.constants[value.index()] = Some(constant);
        self.selected.facts[value.index()] = Some(fact);
        self.constants.insert((constant, size), value);
        value
    }

    fn word(&mut self, word: u64) -> Value {
        self.constant(
            Constant::Word(word),
            8,
            Fact::Bytes(word.to_le_bytes().into()),
        )
    }

    fn vector_constant(&mut self, bytes: &[u8]) -> Value {
        let constant = if bytes.iter().all(|&byte| byte == 0) {
            Constant::ZeroVector
        } else {
            let pool = &mut self.selected.pool;
            let offset = *self.pooled.entry(bytes.into()).or_insert_with(|| {
                pool.resize(pool.len().next_multiple_of(bytes.len()), 0);
                pool.extend(bytes);
                (pool.len() - bytes.len()) as u32
            });
            Constant::Stored(Address {
                displacement: offset as i32,
                ..Address::at(Base::Pool)
            })
        };
        self.constant(constant, bytes.len() as Size, Fact::Bytes(bytes.into()))
    }

    fn value(&mut self, var: Var) -> Value {
        if let Some(word) = self.program.word(var) {
            return self.word(word);
        }
        let (base, offset) = match *self.program.op(var) {
            Op::Constant(ref bytes) => return self.vector_constant(bytes),
            Op::Symbol(symbol, offset) => (self.symbol_base(symbol), offset),
            Op::Local(offset) => (Base::Locals, offset),
            _ => return self.values[var.index()].expect("definitions come first"),
        };
        match (base, near(offset)) {
            (Base::Register(base), Some(0)) => base,
            (Base::Locals | Base::Symbol(_), Some(displacement)) => {
                let address = Address {
                    displacement,
                    ..Address::at(base)
                }
                .map(|_| 0);
                self.constant(Constant::Address(address), 8, Fact::Var(var))
            }
            (_, Some(displacement)) => self.lea(
                Address {
                    displacement,
                    ..Address::at(base)
                },
                8,
            ),
            (_, None) => {
                let (start, offset) = (self.lea(Address::at(base), 8), self.word(offset as u64));
                self.modify(Mnemonic::Add, start, 8, &[Operand::Read(offset, 8)])
            }
        }
    }

    fn symbol_base(&mut self, symbol: u32) -> Base<Value> {
        match self.symbols.list[symbol as usize].is_near {
            true => Base::Symbol(symbol),
            false => Base::Register(self.constant(
                Constant::Stored(Address::at(Base::Got(symbol))),
                8,
                Fact::Symbol(symbol),
            )),
        }
    }

    fn read(&mut self, var: Var) -> Operand {
        Operand::Read(self.value(var), self.size(var))
    }

    fn last(&mut self) -> &mut Instruction {
        self.instructions.last_mut().expect("one was just emitted")
    }

    fn emit(&mut self, mnemonic: Mnemonic, first: Operand, rest: &[Operand]) {
        if let Operand::Write(result, 4) | Operand::Modify(_, result, 4) = first {
            self.extended.insert(result, 4);
        }
        self.instructions
            .push(Instruction::new(mnemonic, [&[first], rest].concat()));
    }

    /// An instruction that writes its first operand.
    fn write(&mut self, mnemonic: Mnemonic, size: Size, sources: &[Operand]) -> Value {
        let result = self.fresh(size);
        self.emit(mnemonic, Operand::Write(result, size), sources);
        result
    }

    /// An instruction that reads and writes its first operand.
    fn modify(&mut self, mnemonic: Mnemonic, source: Value, size: Size, rest: &[Operand]) -> Value {
        let result = self.fresh(size);
        self.emit(mnemonic, Operand::Modify(source, result, size), rest);
        result
    }

    /// Where arguments or results travel, given the general registers for them.
    fn homes(&self, vars: &[Var], general: &[machine::Register]) -> Vec<Home> {
        let (mut general, mut vectors, mut stack) = (general.iter().copied(), XMM0.., 0..);
        let home = |&var: &Var| {
            let register = if self.size(var) > 8 {
                vectors.next()
            } else {
                general.next()
            };
            register.map_or_else(
                || Home::Stack(stack.next().expect("the range is endless")),
                Home::Register,
            )
        };
        vars.iter().map(home).collect()
    }

    fn passed(&mut self, vars: &[Var]) -> Vec<Value> {
        let pass = |&var: &Var| {
            let value = self.value(var);
            self.exactly(value, self.size(var))
        };
        vars.iter().map(pass).collect()
    }

    fn block(&mut self, index: usize) {
        let block = &self.program.blocks[index];
        self.block = index;
        self.extended.clear();
        self.pair_products(&block.body);
        self.selected.function.blocks[index].parameters = block
            .parameters
            .iter()
            .map(|&var| self.given(var))
            .collect();
        for statement in &block.body {
            match *statement {
                Statement::Let(var)
                    if self.usage[var.index()].count == 0 || self.values[var.index()].is_some() => {
                }
                Statement::Let(var) => {
                    let value = self.operation(var);
                    self.define(var, value);
                }
                Statement::Store { address, value, .. } => self.store(address, value),
                Statement::Chain(ref chain) => self.chain(chain),
            }
        }
        let edges = self.exit(&block.exit);
        let selected = &mut self.selected.function.blocks[index];
        (selected.instructions, selected.edges) = (std::mem::take(&mut self.instructions), edges);
    }

    fn operation(&mut self, var: Var) -> Value {
        let size = self.size(var);
        match *self.program.op(var) {
            Op::Load {
                address,
                alignment,
                volatile,
            } => {
                let memory = Operand::Memory(self.address(address), size);
                let value = match size {
                    1 | 2 => self.zero_extend(memory, size),
                    4 | 8 => self.write(Mnemonic::Mov, size, &[memory]),
                    _ => self.write(self.encoded(Mnemonic::Movdqu), size, &[memory]),
                };
                self.last().effect = if volatile {
                    Effect::Store
                } else {
                    Effect::Load {
                        is_aligned: alignment >= 16,
                    }
                };
                value
            }
            Op::Instruction(mnemonic, ref sources, immediate) => {
                let sources: Vec<_> = sources.iter().map(|&source| self.read(source)).collect();
                self.row(mnemonic, size, &sources, immediate)
            }
            Op::Extract(vector, offset) => self.extract(vector, offset, size),
            _ if size > 8 => self.vector(var),
            _ => self.scalar(var),
        }
    }

    fn store(&mut self, address: Var, value: Var) {
        let size = self.size(value);
        let (memory, source) = (
            Operand::Memory(self.address(address), size),
            self.immediate_or_read(value),
        );
        self.emit(
            if size > 8 {
                self.encoded(Mnemonic::Movdqu)
            } else {
                Mnemonic::Mov
            },
            memory,
            &[source],
        );
        self.last().effect = Effect::Store;
    }

    fn exit(&mut self, exit: &Exit) -> Vec<machine::Edge> {
        let mut edge = |edge: &crate::program::Edge| machine::Edge {
            target: edge.target,
            arguments: self.passed(&edge.arguments),
        };
        let (mut last, edges) = match exit {
            Exit::Unreachable => (Instruction::new(Mnemonic::Ud2, []), Vec::new()),
            Exit::Jump(to) => (Instruction::new(Mnemonic::Jmp, []), vec![edge(to)]),
            Exit::Branch(condition, yes, no) => {
                let edges = vec![edge(yes), edge(no)];
                let [jump, ..] = scalar::conditional(self.condition(*condition));
                (
                    Instruction {
                        reads_flags: true,
                        ..Instruction::new(jump, [])
                    },
                    edges,
                )
            }
            Exit::Return(results) => {
                let fixed_reads = self
                    .passed(results)
                    .into_iter()
                    .zip(self.homes(results, &[RAX, RDX]))
                    .collect();
                (
                    Instruction {
                        fixed_reads,
                        ..Instruction::new(Mnemonic::Ret, [])
                    },
                    Vec::new(),
                )
            }
            Exit::Call {
                callee,
                arguments,
                results,
                next,
            } => (
                self.call(*callee, arguments, results),
                vec![machine::Edge {
                    target: *next,
                    arguments: Vec::new(),
                }],
            ),
        };
        last.effect = Effect::Store;
        self.instructions.push(last);
        edges
    }

    fn call(&mut self, callee: Var, arguments: &[Var], results: &[Var]) -> Instruction {
        let mut call = Instruction::new(Mnemonic::Call, []);
        call.fixed_reads = self
            .passed(arguments)
            .into_iter()
            .zip(self.homes(arguments, &ARGUMENTS))
            .collect();
        if let Op::Symbol(symbol, 0) = *self.program.op(callee) {
            call.operands.push(Operand::Symbol(symbol));
        } else {
            call.operands.push(Operand::Fixed(R11, 8));
            call.fixed_reads
                .push((self.value(callee), Home::Register(R11)));
        }
        for (&result, home) in results.iter().zip(self.homes(results, &[RAX, RDX])) {
            let Home::Register(register) = home else {
                unreachable!("the importer refuses more results")
            };
            call.fixed_writes.push((self.given(result), register));
        }
        call
    }
}

/// A displacement that leaves room for the frame, or for the distance to a symbol.
fn near(offset: i64) -> Option<i32> {
    i32::try_from(offset)
        .ok()
        .filter(|offset| offset.unsigned_abs() < 1 << 29)
}
