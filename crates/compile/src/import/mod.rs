//! From LLVM IR to operations on words and vectors. This is trusted, so it does little but split
//! what is too wide, and spell out what the processor lacks.
//!
//! Undefined and poison values become particular values, which LLVM allows. No branch is added or
//! removed, except that a `switch` becomes comparisons.

mod builder;
mod call;
mod idiom;
mod intrinsic;
mod memory;
mod merge;
mod number;
mod table;
mod value;
mod vector;

use llvm::{Binary, Cast, Instruction, Label, Local, Module, Operand, Predicate, Type};

use crate::Error;
use crate::features::Features;
use crate::graph::Graph;
use crate::program::{Arithmetic, Edge, Exit, Op, Program, Var};
use crate::symbols::Symbols;
use builder::Builder;
use memory::Pointer;
use number::Number;
use value::Value;

/// The name of a construct that is out of scope.
type Refusal = String;

/// The most bytes of stack arrays in one function.
const MAX_LOCALS: u64 = 1 << 28;

pub struct Imported {
    pub program: Program,
    /// How many operations on vectors the target lacks.
    pub emulated: usize,
}

struct Importer<'a> {
    module: &'a Module,
    function: &'a llvm::Function,
    symbols: &'a Symbols,
    builder: Builder,
    locals: Vec<Option<Value>>,
    definitions: Vec<Option<&'a llvm::Op>>,
    /// The first of our blocks for each of LLVM's.
    starts: Vec<usize>,
}

pub fn import(
    module: &Module,
    function: &llvm::Function,
    symbols: &Symbols,
) -> Result<Imported, Error> {
    let mut importer = Importer {
        module,
        function,
        symbols,
        builder: Builder::new(Features::of(function)),
        locals: vec![None; function.locals.len()],
        definitions: vec![None; function.locals.len()],
        starts: vec![0; function.blocks.len()],
    };
    let at = |location| move |construct| Error::unsupported(location, construct);
    let successors = function.blocks.iter().map(|block| {
        let labels = block
            .instructions
            .last()
            .map(|last| last.op.successors())
            .unwrap_or_default();
        labels.into_iter().map(|label| label.0 as usize).collect()
    });
    let graph = Graph::new(&successors.collect::<Vec<_>>());
    call::check_convention(function).map_err(at(&function.location))?;
    if !graph.predecessors[0].is_empty() {
        return Err(Error::unsupported(
            &function.location,
            "a jump to the entry block",
        ));
    }
    for index in (0..function.blocks.len()).filter(|&index| graph.rank[index] != usize::MAX) {
        importer.starts[index] = importer.builder.new_block();
        for instruction in &function.blocks[index].instructions {
            importer
                .declare(index, instruction)
                .map_err(at(&instruction.location))?;
        }
    }
    importer.parameters().map_err(at(&function.location))?;
    for &index in &graph.order {
        importer.builder.enter(importer.starts[index]);
        for instruction in &function.blocks[index].instructions {
            importer
                .instruction(Label(index as u32), instruction)
                .map_err(at(&instruction.location))?;
        }
    }
    if !importer.builder.has_volatile_bytes {
        importer.builder.merge_accesses();
    }
    Ok(Imported {
        program: importer.builder.program,
        emulated: importer.builder.emulated,
    })
}

impl<'a> Importer<'a> {
    /// Notes a definition. A phi becomes parameters of its block.
    fn declare(&mut self, block: usize, instruction: &'a Instruction) -> Result<(), Refusal> {
        let Some(Local(local)) = instruction.result else {
            return Ok(());
        };
        self.definitions[local as usize] = Some(&instruction.op);
        if let llvm::Op::Phi(_) = instruction.op {
            let value = self.builder.given(&instruction.ty)?;
            let parts = self.builder.parts(&value);
            self.builder.program.blocks[self.starts[block]]
                .parameters
                .extend(parts);
            self.locals[local as usize] = Some(value);
        }
        Ok(())
    }

    fn local(&self, local: Local) -> Result<Value, Refusal> {
        self.locals[local.0 as usize]
            .clone()
            .ok_or_else(|| "a use that its definition does not dominate".into())
    }

    fn symbol(&mut self, name: &str, offset: i64) -> Result<Var, Refusal> {
        match self.symbols.number(name) {
            Some(symbol) if self.symbols.list[symbol as usize].linking.thread_local => {
                Err("a thread-local variable".into())
            }
            Some(symbol) => Ok(self.builder.op(8, Op::Symbol(symbol, offset))),
            None => Err(format!("the address of {name}")),
        }
    }

    fn operand(&mut self, operand: &Operand) -> Result<Value, Refusal> {
        self.constant_or_local(&operand.ty, &operand.value)
    }

    fn constant_or_local(&mut self, ty: &Type, value: &llvm::Value) -> Result<Value, Refusal> {
        let bits = ty.bits() as usize;
        Ok(match value {
            llvm::Value::Local(local) => self.local(*local)?,
            llvm::Value::Zero | llvm::Value::Undefined => self.builder.zero(ty)?,
            llvm::Value::Int(number) => Value::Number(
                self.builder
                    .number(bits, &[*number as u64, (number >> 64) as u64]),
            ),
            llvm::Value::Wide(words) => Value::Number(self.builder.number(bits, words)),
            llvm::Value::Address(name, offset) => {
                Value::Number(Number::of(self.symbol(name, *offset)?, 64))
            }
            llvm::Value::Expression(op) => self.compute(op, ty)?,
            llvm::Value::Aggregate(members) if matches!(ty, Type::Vector(..)) => {
                self.builder.zero(ty)?;
                let mut lanes = Vec::new();
                for member in members {
                    lanes.push(
                        self.constant_or_local(&Type::Int(member.ty.bits() as u32), &member.value)?
                            .number()?
                            .clone(),
                    );
                }
                Value::Vector(self.builder.vector_of(&lanes))
            }
            llvm::Value::Aggregate(members) => Value::Aggregate(
                members
                    .iter()
                    .map(|member| self.operand(member))
                    .collect::<Result<_, _>>()?,
            ),
            llvm::Value::Bytes(bytes) => Value::Aggregate(
                bytes
                    .iter()
                    .map(|&byte| Value::Number(self.builder.number(8, &[byte.into()])))
                    .collect(),
            ),
            llvm::Value::Float(_) => return Err("floating point".into()),
            llvm::Value::Other(name) => return Err((*name).into()),
        })
    }

    fn allocate(&mut self, size: u64, alignment: u64) -> Result<Var, Refusal> {
        let program = &mut self.builder.program;
        let start = (program.locals as u64).next_multiple_of(alignment.max(1));
        if start.saturating_add(size) > MAX_LOCALS || alignment > 4096 {
            return Err(format!(
                "a frame of more than {MAX_LOCALS} bytes, or aligned beyond a page,"
            ));
        }
        program.locals = (start + size.max(1)) as usize;
        program.locals_alignment = program.locals_alignment.max(alignment as usize);
        Ok(self.builder.op(8, Op::Local(start as i64)))
    }

    fn edge(&mut self, from: Label, to: Label) -> Result<Edge, Refusal> {
        let mut arguments = Vec::new();
        for instruction in &self.function.blocks[to.0 as usize].instructions {
            let llvm::Op::Phi(incoming) = &instruction.op else {
                continue;
            };
            let (operand, _) = incoming
                .iter()
                .find(|(_, label)| *label == from)
                .ok_or("a phi that lacks a predecessor")?;
            let value = self.operand(operand)?;
            arguments.extend(self.builder.parts(&value));
        }
        Ok(Edge {
            target: self.starts[to.0 as usize],
            arguments,
        })
    }

    /// Finds the case by bisection. The cases are sorted.
    fn switch(
        &mut self,
        from: Label,
        value: &Value,
        cases: &[(u128, Label)],
        default: Label,
    ) -> Result<Exit, Refusal> {
        if cases.is_empty() {
            return Ok(Exit::Jump(self.edge(from, default)?));
        }
        let is_long = cases.len() > 3;
        let (below, above) = cases.split_at(if is_long { cases.len() / 2 } else { 0 });
        let pivot = self.constant_or_local(
            &Type::Int(value.bits() as u32),
            &llvm::Value::Int(above[0].0),
        )?;
        let condition = self
            .builder
            .compare(
                if is_long {
                    Predicate::Ult
                } else {
                    Predicate::Eq
                },
                value,
                &pivot,
            )?
            .word()?;
        let mut side = |cases: &[(u128, Label)], default| -> Result<Edge, Refusal> {
            if cases.is_empty() {
                return self.edge(from, default);
            }
            let target = self.builder.new_block();
            let here = self.builder.enter(target);
            let exit = self.switch(from, value, cases, default)?;
            self.builder.finish(exit);
            self.builder.enter(here);
            Ok(Edge {
                target,
                arguments: Vec::new(),
            })
        };
        Ok(match is_long {
            true => Exit::Branch(condition, side(below, default)?, side(above, default)?),
            false => Exit::Branch(
                condition,
                side(&[], above[0].1)?,
                side(&above[1..], default)?,
            ),
        })
    }

    fn instruction(&mut self, block: Label, instruction: &Instruction) -> Result<(), Refusal> {
        let exit = match &instruction.op {
            llvm::Op::Phi(_) => return Ok(()),
            // The processor keeps this order by itself, and no access is moved out of its block.
            llvm::Op::Other(name) if name == llvm::WEAK_FENCE => {
                let target = self.builder.new_block();
                self.builder.finish(Exit::Jump(Edge {
                    target,
                    arguments: Vec::new(),
                }));
                self.builder.enter(target);
                return Ok(());
            }
            llvm::Op::Unreachable => Exit::Unreachable,
            llvm::Op::Jump(to) => Exit::Jump(self.edge(block, *to)?),
            llvm::Op::Branch {
                condition,
                if_true,
                if_false,
            } => {
                let condition = self.operand(condition)?.word()?;
                Exit::Branch(
                    self.builder.nearby(condition),
                    self.edge(block, *if_true)?,
                    self.edge(block, *if_false)?,
                )
            }
            llvm::Op::Switch {
                value,
                default,
                cases,
            } => {
                let (value, mut cases) = (self.operand(value)?, cases.clone());
                cases.sort();
                self.switch(block, &value, &cases, *default)?
            }
            llvm::Op::Return(value) => {
                let value = value
                    .as_ref()
                    .map(|value| self.operand(value))
                    .transpose()?;
                Exit::Return(self.results(value)?)
            }
            llvm::Op::Alloca { .. } if block != Label(0) => {
                return Err("an array of variable length, or alloca,".into());
            }
            op => {
                let value = self.compute(op, &instruction.ty)?;
                if let Some(Local(local)) = instruction.result {
                    self.locals[local as usize] = Some(value);
                }
                return Ok(());
            }
        };
        self.builder.finish(exit);
        Ok(())
    }

    fn compute(&mut self, op: &llvm::Op, ty: &Type) -> Result<Value, Refusal> {
        match op {
            llvm::Op::Call(call) => return self.call(call, ty),
            llvm::Op::Float(_) => return Err("floating point".into()),
            llvm::Op::Other(name) if name == "va_arg" => return Err("variable arguments".into()),
            llvm::Op::Other(name) => return Err(format!("the instruction {name}")),
            _ if matches!(ty, Type::Float(_)) => return Err("floating point".into()),
            _ => {}
        }
        let values = op
            .operands()
            .into_iter()
            .map(|operand| self.operand(operand))
            .collect::<Result<Vec<_>, _>>()?;
        Ok(match (op, &values[..]) {
            (
                llvm::Op::Binary {
                    op: Binary::Mul,
                    left,
                    right,
                    ..
                },
                [Value::Vector(a), Value::Vector(b)],
            ) if ty.lane().bits() == 64 => self.multiply_quadwords([left, right], [a, b])?,
            (
                &llvm::Op::Binary {
                    op: op @ (Binary::UDiv | Binary::SDiv | Binary::URem | Binary::SRem),
                    ..
                },
                [a, b],
            ) if matches!(ty, Type::Int(65..=128)) => self.divide_wide(op, a, b)?,
            (
                llvm::Op::Binary {
                    op: Binary::Mul,
                    left,
                    right,
                    ..
                },
                [Value::Vector(a), b],
            ) if ty.lane().bits() == 32 && self.is_short(left) && self.is_short(right) => {
                self.multiply_shorts(a, b)?
            }
            (llvm::Op::Binary { op, .. }, [a, b]) => self.builder.binary(*op, a, b)?,
            (llvm::Op::Compare { predicate, .. }, [a, b]) => {
                self.builder.compare(*predicate, a, b)?
            }
            (
                llvm::Op::Cast {
                    op: Cast::Bitcast, ..
                },
                [a],
            ) => self.builder.bitcast(a, ty)?,
            (llvm::Op::Cast { op, .. }, [a]) => {
                self.builder
                    .cast(a, ty.lane().bits() as usize, *op == Cast::SExt)?
            }
            (llvm::Op::Select { .. }, [condition, yes, no]) => {
                self.builder.select(condition, yes, no)?
            }
            (llvm::Op::Freeze(_), [a]) => a.clone(),
            (llvm::Op::Alloca { element, align, .. }, [count]) => {
                let count = self
                    .builder
                    .known(count)
                    .ok_or("an array of variable length")?;
                Value::Number(Number::of(
                    self.allocate(element.size().saturating_mul(count), *align)?,
                    64,
                ))
            }
            (
                &llvm::Op::Load {
                    align, volatile, ..
                },
                [address],
            ) => self.builder.load(
                ty,
                Pointer {
                    address: address.word()?,
                    alignment: align,
                    volatile,
                },
            )?,
            (
                &llvm::Op::Store {
                    ref value,
                    align,
                    volatile,
                    ..
                },
                [stored, address],
            ) => {
                self.builder.store(
                    &value.ty,
                    stored,
                    Pointer {
                        address: address.word()?,
                        alignment: align,
                        volatile,
                    },
                );
                Value::Aggregate(Vec::new())
            }
            (
                llvm::Op::Offset {
                    offset, indices, ..
                },
                [base, ..],
            ) => Value::Number(Number::of(self.offset(base.word()?, *offset, indices)?, 64)),
            (llvm::Op::ExtractElement { .. }, [vector, index]) => {
                self.builder.extract(vector.vector()?, index)?
            }
            (llvm::Op::InsertElement { .. }, [vector, element, index]) => {
                self.builder.insert(vector.vector()?, element, index)?
            }
            (llvm::Op::Shuffle { mask, .. }, [a, b]) => {
                Value::Vector(self.builder.shuffle_lanes(a.vector()?, b.vector()?, mask))
            }
            (llvm::Op::ExtractValue { path, .. }, [aggregate]) => {
                member(&mut aggregate.clone(), path)?.clone()
            }
            (llvm::Op::InsertValue { path, .. }, [aggregate, element]) => {
                let mut aggregate = aggregate.clone();
                *member(&mut aggregate, path)? = element.clone();
                aggregate
            }
            _ => return Err("this constant expression".into()),
        })
    }

    /// The address that `getelementptr` gives. Constants in its indices are added last, so that
    /// neighbouring elements share the rest.
    fn offset(
        &mut self,
        mut address: Var,
        mut offset: i64,
        indices: &[(Operand, u64)],
    ) -> Result<Var, Refusal> {
        for (index, stride) in indices {
            let (index, constant) = self.without_constant(index);
            offset = offset.wrapping_add(constant.wrapping_mul(*stride) as i64);
            let index = self.operand(index)?;
            let (index, stride) = (
                self.builder.cast(&index, 64, true)?.word()?,
                self.builder.word(8, *stride),
            );
            let scaled = self.builder.arithmetic(Arithmetic::Mul, index, stride);
            address = self.builder.arithmetic(Arithmetic::Add, address, scaled);
        }
        Ok(self.builder.offset(address, offset))
    }
}

fn member<'a>(value: &'a mut Value, path: &[u32]) -> Result<&'a mut Value, Refusal> {
    path.iter().try_fold(value, |value, &index| match value {
        Value::Aggregate(members) => members
            .get_mut(index as usize)
            .ok_or_else(|| "an index beyond a structure".into()),
        _ => Err("an index into what is no structure".into()),
    })
}
