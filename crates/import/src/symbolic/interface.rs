//! A function's signature, from its type and from the memory that it touched.

use ir::{Access, Atom, Builder, Expr, Formula, Parameter, Passing, Program, Signature};
use llvm::{Function, Module, Type};

use super::memory::{Owner, Piece};
use super::words::ZERO;
use super::{Machine, Result, Subject, Value, finish};
use crate::{Declaration, Hazard, Kind, Refusal, Source, is_identifier};

const MAX_PARAMETERS: usize = 64;
/// A program of more statements, none of which carries, is taken for a cipher or a hash.
const MOST_WITHOUT_CARRIES: usize = 200;

/// An imported function, and what its word program does not say.
pub struct Translation {
    pub source: Source,
    /// The pairs of pointers that may be equal in the source and not in the signature.
    pub hazards: Vec<Hazard>,
    /// Why the general compiler would serve better.
    pub better_compiled: Option<Refusal>,
    /// Which arguments a caller extends with their sign.
    pub signed: Vec<bool>,
}

/// Translates a function. Parameter i is the same pointer as parameter `first[i]`.
pub fn translate(subject: Subject, first: &[usize]) -> Result<Translation> {
    let Subject {
        module, function, ..
    } = subject;
    let mut machine = Machine::new(subject);
    let arguments = machine.arguments(function, first)?;
    let result = machine.run(function, arguments)?;
    let returned = result
        .map(|value| machine.returned(function, value))
        .transpose()?;
    let mut outputs = machine.stored_cells()?;
    outputs.extend(returned.map(|(word, _)| word));

    let parameter = |(index, parameter)| Parameter {
        name: module.parameter_name(function, index),
        passing: machine.passing(index, parameter),
    };
    let parameters = function
        .parameters
        .iter()
        .enumerate()
        .map(parameter)
        .collect();
    let mut signature = Signature {
        parameters,
        returns: returned.map(|(_, bits)| bits),
        may_alias: Vec::new(),
    };
    let hazards = machine.aliasing(function, &mut signature)?;
    let program = machine.program(function, &signature, &outputs);
    let better_compiled = machine.better_compiled(module, function, &program);
    let llvm::Declaration {
        preamble,
        prototype,
    } = module.declaration(function);
    let source = Source {
        name: function.name.clone(),
        requires: booleans(function, &signature),
        signature,
        program,
        declaration: Some(Declaration {
            preamble,
            prototype,
        }),
    };
    let signed = function
        .parameters
        .iter()
        .map(|parameter| parameter.attributes.signext)
        .collect();
    Ok(Translation {
        source,
        hazards,
        better_compiled,
        signed,
    })
}

fn register_bits(ty: &Type) -> u32 {
    (ty.bits() as u32).next_power_of_two().max(8)
}

/// That each `_Bool` is 0 or 1.
fn booleans(function: &Function, signature: &Signature) -> Formula {
    let inputs = (0..).zip(signature.inputs());
    let bits = inputs
        .filter(|(_, ((parameter, _), _))| function.parameters[*parameter].ty == Type::Int(1));
    Formula::All(
        bits.map(|(index, _)| Formula::AtMost(Expr::Input(index), Expr::Const(1.into())))
            .collect(),
    )
}

impl<'a> Machine<'a> {
    fn check_type(&self, function: &Function) -> Result<()> {
        if function.variadic {
            return Err(self.unsupported("variable arguments"));
        }
        if let Some(convention) = function
            .convention
            .as_ref()
            .filter(|name| *name != "fastcc")
        {
            return Err(self.unsupported(format!("the calling convention `{convention}`")));
        }
        if !is_identifier(&function.name) {
            return Err(self.refuse(
                Kind::Malformed,
                format!("the name `{:.200}` is no C identifier", function.name),
            ));
        }
        if function.parameters.len() > MAX_PARAMETERS {
            return Err(self.general(format!("more than {MAX_PARAMETERS} parameters")));
        }
        let types = function.parameters.iter().map(|parameter| &parameter.ty);
        if let Some(float) = types
            .chain([&function.result])
            .find(|ty| matches!(ty.lane(), Type::Float(_)))
        {
            return Err(self.unusable(float));
        }
        if !matches!(function.result, Type::Void | Type::Int(..=64)) {
            return Err(self.general(format!(
                "a result of {} bytes that is not one integer register",
                function.result.size()
            )));
        }
        Ok(())
    }

    fn arguments(&mut self, function: &Function, first: &[usize]) -> Result<Vec<Value>> {
        self.check_type(function)?;
        self.allocate(Owner::Nothing, 0)?;
        self.memory
            .usage
            .resize(function.parameters.len(), Default::default());
        let mut values: Vec<Value> = Vec::new();
        for (index, parameter) in function.parameters.iter().enumerate() {
            values.push(match parameter.ty {
                _ if parameter.attributes.byval.is_some()
                    || parameter.attributes.sret.is_some() =>
                {
                    return Err(self.general("a structure that is passed or returned in memory"));
                }
                Type::Pointer if first[index] < index => values[first[index]].clone(),
                Type::Pointer => {
                    let pointer = self.allocate(Owner::Argument(index), 0)?;
                    self.memory.usage[index].object = pointer.object;
                    Value::Pointer(pointer)
                }
                Type::Int(bits @ ..=64) => {
                    let word = self.piece(index, 0, register_bits(&parameter.ty) as usize / 8);
                    Value::Int(self.words.wrap(bits, vec![word]))
                }
                _ => return Err(self.general(format!("a parameter of type {}", parameter.ty))),
            });
        }
        Ok(values)
    }

    /// The word in `rax`, and how many of its bits a caller may rely on.
    fn returned(&self, function: &Function, value: Value) -> Result<(Atom, u32)> {
        Ok((
            self.defined(value)?.words[0],
            register_bits(&function.result),
        ))
    }

    fn extent(&self, argument: usize) -> usize {
        self.memory.usage[argument].written.len()
    }

    /// The most usual size of an access that divides the array.
    fn cell_bytes(&self, argument: usize) -> usize {
        let widths = self.memory.usage[argument].widths;
        let usual = (0..4).max_by_key(|&log| widths[log] << log).unwrap_or(3);
        1 << usual.min(self.extent(argument).trailing_zeros() as usize)
    }

    fn stored_cells(&mut self) -> Result<Vec<Atom>> {
        let mut cells = Vec::new();
        for argument in 0..self.memory.usage.len() {
            let usage = &self.memory.usage[argument];
            if usage.first_store.is_some() {
                let bytes = self.memory.objects[usage.object as usize].bytes.clone();
                for cell in bytes.chunks(self.cell_bytes(argument)) {
                    cells.push(self.cell(cell)?);
                }
            }
        }
        Ok(cells)
    }

    fn passing(&self, argument: usize, parameter: &llvm::Parameter) -> Passing {
        if self.extent(argument) == 0 {
            return Passing::Scalar(register_bits(&parameter.ty));
        }
        let is_read = self
            .memory
            .pieces
            .keys()
            .any(|piece| piece.argument == argument);
        let access = match (&self.memory.usage[argument].first_store, is_read) {
            (None, _) => Access::Read,
            (_, false) => Access::Write,
            _ => Access::ReadWrite,
        };
        let bytes = self.cell_bytes(argument);
        Passing::Array {
            cell_bits: 8 * bytes as u32,
            len: self.extent(argument) / bytes,
            access,
        }
    }

    /// Lets two pointers be equal where the program then still is the source, and returns the other pairs.
    fn aliasing(&self, function: &Function, signature: &mut Signature) -> Result<Vec<Hazard>> {
        let usage = &self.memory.usage;
        let is_free = |&index: &usize| {
            self.extent(index) > 0 && !function.parameters[index].attributes.noalias
        };
        let free: Vec<usize> = (0..usage.len()).filter(is_free).collect();
        let mut hazards = self.compared(signature)?;
        for &output in free
            .iter()
            .filter(|&&index| usage[index].first_store.is_some())
        {
            let is_compared = |other: usize| {
                self.memory
                    .compared
                    .contains_key(&(output.min(other), output.max(other)))
            };
            for &other in free
                .iter()
                .filter(|&&other| other != output && !is_compared(other))
            {
                let (first, second) = (
                    &signature.parameters[output].name,
                    &signature.parameters[other].name,
                );
                let (location, what) = match (
                    &usage[other].first_store,
                    self.memory.hazards.get(&(output, other)),
                ) {
                    (Some(_), _) if other < output => continue,
                    (Some(location), _) => (
                        location,
                        format!(
                            "stores through both `{first}` and `{second}`, which may be one pointer"
                        ),
                    ),
                    (_, Some(location)) => (
                        location,
                        format!(
                            "a read through `{second}` after a store through `{first}`, which may be one pointer"
                        ),
                    ),
                    (None, None) => {
                        signature.may_alias.push((output, other));
                        continue;
                    }
                };
                let cause = Refusal {
                    kind: Kind::General,
                    location: location.clone(),
                    what,
                };
                hazards.push(Hazard {
                    pair: (output, other),
                    cause,
                });
            }
        }
        Ok(hazards)
    }

    /// The pairs of pointers that the function compared, and that were taken to differ.
    fn compared(&self, signature: &Signature) -> Result<Vec<Hazard>> {
        let hazard = |(&(a, b), location): (&(usize, usize), &llvm::Location)| {
            let name = |index: usize| &signature.parameters[index].name;
            let what = format!(
                "a comparison of the pointers `{}` and `{}`",
                name(a),
                name(b)
            );
            let cause = Refusal {
                kind: Kind::General,
                location: location.clone(),
                what,
            };
            if self.extent(a).min(self.extent(b)) == 0 {
                Err(cause)
            } else {
                Ok(Hazard {
                    pair: (a, b),
                    cause,
                })
            }
        };
        self.memory.compared.iter().map(hazard).collect()
    }

    fn program(&self, function: &Function, signature: &Signature, outputs: &[Atom]) -> Program {
        let mut ir = Builder::new(64);
        let mut cells = vec![Vec::new(); function.parameters.len()];
        let mut sizes = vec![8; cells.len()];
        for ((argument, _), bits) in signature.inputs() {
            cells[argument].push(ir.input(bits));
            sizes[argument] = bits as usize / 8;
        }
        let mut pieces: Vec<_> = self.memory.pieces.iter().collect();
        pieces.sort_by_key(|(_, input)| **input);
        let assemble = |(piece, _): (&Piece, _)| {
            assembled(
                &mut ir,
                *piece,
                &cells[piece.argument],
                sizes[piece.argument],
            )
        };
        let inputs: Vec<Atom> = pieces.into_iter().map(assemble).collect();
        finish::finish(&self.words, outputs, ir, &inputs)
    }

    fn better_compiled(
        &self,
        module: &Module,
        function: &Function,
        program: &Program,
    ) -> Option<Refusal> {
        let refusal = |location: &llvm::Location, what: String| {
            Some(Refusal {
                kind: Kind::General,
                location: location.clone(),
                what,
            })
        };
        if let Some(location) = self.first_variable_shift {
            return refusal(
                location,
                "a shift whose count depends on an argument".into(),
            );
        }
        for (index, usage) in self.memory.usage.iter().enumerate() {
            // An output is stored whole, and another thread may own the bytes that the source skips.
            if let (Some(location), true) = (&usage.first_store, usage.written.contains(&false)) {
                let name = module.parameter_name(function, index);
                return refusal(
                    location,
                    format!("the stores through `{name}` skip some bytes"),
                );
            }
            let promised = module
                .pointee_size(function, index)
                .max(function.parameters[index].attributes.dereferenceable);
            let is_structure = promised
                .filter(|&bytes| bytes > 8)
                .is_some_and(|bytes| self.extent(index) as u64 <= bytes);
            if usage.certain < self.extent(index) && !is_structure {
                let name = module.parameter_name(function, index);
                return refusal(
                    usage.furthest.as_ref()?,
                    format!(
                        "only some paths touch all {} bytes of `{name}`",
                        self.extent(index)
                    ),
                );
            }
        }
        let mut operands = program
            .statements
            .iter()
            .flat_map(|statement| statement.op.operands());
        let carries = operands.any(|atom| matches!(atom, Atom::High(i) if !matches!(program.statements[i as usize].op, ir::Op::Split(..))));
        match self.first_vector {
            Some(location) if !carries || 4 * self.vector_steps > self.steps => {
                refusal(location, "vector code".into())
            }
            _ if !carries && program.statements.len() > MOST_WITHOUT_CARRIES => refusal(
                &function.location,
                "long code without carries or wide products".into(),
            ),
            _ => None,
        }
    }
}

/// The word of a piece, from the cells of `size` bytes that hold it.
fn assembled(ir: &mut Builder, piece: Piece, cells: &[Atom], size: usize) -> Atom {
    let (mut word, mut done) = (ZERO, 0);
    while done < piece.size {
        let (cell, within) = ((piece.offset + done) / size, (piece.offset + done) % size);
        let taken = (size - within).min(piece.size - done);
        let shifted = ir.shr(cells[cell], 8 * within as u32);
        let part = ir.split(shifted, 8 * taken as u32).0;
        word = ir.join(word, part, 8 * done as u32);
        done += taken;
    }
    word
}
