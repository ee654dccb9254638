//! A formula's steps as calls, for code that is too long to be inlined.

use std::collections::HashMap;

use super::{Effect, Fusion, Piece};
use crate::driver::{Argument, Call, Driver, Kernel, Loop};
use crate::{Access, Atom, Parameter, Passing, Program, Signature};

/// What follows a formula's name in the names of its kernels, before their number.
pub const PIECE_INFIX: &str = "_piece";

impl Piece {
    /// Its result, and then its operands. The result may be any operand of the same length.
    pub fn signature(&self) -> Signature {
        let result = &self.result_shape;
        let operands = match &self.effect {
            Effect::Evaluates(shapes, ..) => shapes.iter().map(|s| Some(s.limbs())).collect(),
            Effect::Selects => vec![Some(result.limbs()), Some(result.limbs()), None],
        };
        kernel_signature(result.word_bits, result.limbs(), &operands)
    }
}

/// An operand has a length, or is a condition.
fn kernel_signature(cell_bits: u32, result: usize, operands: &[Option<usize>]) -> Signature {
    let array = |len, access| Passing::Array {
        cell_bits,
        len,
        access,
    };
    let operand = |(len, number): (&Option<usize>, usize)| Parameter {
        name: format!("a{number}"),
        passing: len.map_or(Passing::Scalar(64), |len| array(len, Access::Read)),
    };
    let (name, passing) = ("r".into(), array(result, Access::Write));
    let alike = (1..).zip(operands).filter(|(_, len)| **len == Some(result));
    Signature {
        parameters: std::iter::once(Parameter { name, passing })
            .chain(operands.iter().zip(1..).map(operand))
            .collect(),
        returns: None,
        may_alias: alike.map(|(index, _)| (0, index)).collect(),
    }
}

struct Caller<'a> {
    name: &'a str,
    driver: Driver,
    calls: Vec<Call>,
}

impl Caller<'_> {
    fn call(&mut self, signature: Signature, program: &Program, arguments: Vec<Argument>) {
        let kernels = &mut self.driver.kernels;
        let known = kernels
            .iter()
            .position(|k| k.signature == signature && k.program == *program);
        let kernel = known.unwrap_or_else(|| {
            kernels.push(Kernel {
                name: format!("{}{PIECE_INFIX}{}", self.name, kernels.len()),
                signature,
                program: program.clone(),
            });
            kernels.len() - 1
        });
        self.calls.push(Call { kernel, arguments });
    }

    fn local(&mut self, len: usize) -> Argument {
        self.driver.locals.push(len);
        Argument::Local(self.driver.locals.len() - 1)
    }

    /// Copies an element, and returns the copy. It goes to a new local unless there is a `target`.
    fn copy(&mut self, target: Option<Argument>, source: Argument) -> Argument {
        let Passing::Array { cell_bits, len, .. } = self.driver.signature.parameters[0].passing
        else {
            unreachable!("a formula's first parameter is an output");
        };
        let identity = Program {
            inputs: vec![cell_bits; len],
            statements: Vec::new(),
            outputs: (0..len as u32).map(Atom::Input).collect(),
        };
        let target = target.unwrap_or_else(|| self.local(len));
        self.call(
            kernel_signature(cell_bits, len, &[Some(len)]),
            &identity,
            vec![target, source],
        );
        target
    }
}

impl Fusion {
    /// The steps, which the checker has accepted, as the calls of a function with this name and
    /// signature. No output is written before the last call that reads an input.
    pub fn calls(&self, name: &str, signature: &Signature) -> Driver {
        let outputs = self.results.len();
        let inputs = signature.parameters.len() - outputs;
        let mut caller = Caller {
            name,
            driver: Driver {
                signature: signature.clone(),
                locals: Vec::new(),
                kernels: Vec::new(),
                body: Vec::new(),
            },
            calls: Vec::new(),
        };
        let mut places: HashMap<_, _> = (0..inputs)
            .map(|i| (i, Argument::Parameter(outputs + i)))
            .collect();
        let last_writes: HashMap<_, _> = self
            .steps
            .iter()
            .enumerate()
            .map(|(at, s)| (s.destination, at))
            .collect();
        for (variable, _) in self
            .results
            .iter()
            .filter(|result| !last_writes.contains_key(&result.0))
        {
            places.insert(*variable, caller.copy(None, places[variable]));
        }
        let last_read = self
            .steps
            .iter()
            .rposition(|step| step.sources.iter().any(|&v| v < inputs));
        let mut locals = HashMap::new();
        for (at, step) in self.steps.iter().enumerate() {
            let piece = &self.pieces[step.piece];
            let is_final = last_writes[&step.destination] == at && Some(at) >= last_read;
            let output = self
                .results
                .iter()
                .position(|result| is_final && result.0 == step.destination);
            let len = piece.result_shape.limbs();
            let target = output.map_or_else(
                || {
                    *locals
                        .entry((step.destination, len))
                        .or_insert_with(|| caller.local(len))
                },
                Argument::Parameter,
            );
            let sources = step.sources.iter().map(|source| places[source]);
            caller.call(
                piece.signature(),
                &piece.program,
                std::iter::once(target).chain(sources).collect(),
            );
            places.insert(step.destination, target);
        }
        for (output, (variable, _)) in self.results.iter().enumerate() {
            if places[variable] != Argument::Parameter(output) {
                caller.copy(Some(Argument::Parameter(output)), places[variable]);
            }
        }
        let (count, calls) = (1, caller.calls);
        Driver {
            body: vec![Loop { count, calls }],
            ..caller.driver
        }
    }
}
