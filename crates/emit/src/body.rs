//! The walk that prints a function's body in any language.
//!
//! Inputs are read where they are used, and every store comes after the last step, so the body is
//! right however its arguments overlap.

use ir::{Passing, Place, Program, Signature};

use crate::lower::{Action, Features, Form, Pair, Step, Steps, Value, lower};

/// How a language spells steps. Every operand arrives converted to the width that the step takes.
pub trait Dialect {
    /// What the language offers.
    fn features(&self) -> Features;
    /// A constant of this width.
    fn constant(&self, value: u64, bits: u32) -> String;
    /// An unsigned value, extended or truncated to another width.
    fn convert(&self, value: &str, from: u32, to: u32) -> String;
    /// The expression for a form at a word size.
    fn expression(&self, form: Form, bits: u32, operands: [&str; 3]) -> String;
    /// The statement that defines a variable of this width.
    fn define(&self, name: &str, bits: u32, expression: &str) -> String;
    /// The statement that defines the two results of a pair.
    fn define_pair(&self, pair: Pair, bits: u32, to: [Target; 2], operands: [&str; 3]) -> String;
    /// What ends a statement.
    fn terminator(&self) -> &'static str {
        ";"
    }
}

/// A result of a pair.
#[derive(Clone, Copy, Debug)]
pub struct Target<'a> {
    /// Its variable.
    pub name: &'a str,
    /// Whether anything reads it.
    pub used: bool,
}

impl Target<'_> {
    /// The name, or `_` if nothing reads it.
    pub fn or_blank(&self) -> &str {
        if self.used { self.name } else { "_" }
    }
}

/// A lowered function, ready to print.
pub struct Body<'a> {
    dialect: &'a dyn Dialect,
    signature: &'a Signature,
    cell: &'a dyn Fn(Place) -> String,
    inputs: Vec<(Place, u32)>,
    /// The number in each step's variable names. Live steps count from 1.
    numbers: Vec<usize>,
    /// The steps.
    pub steps: Steps,
}

impl<'a> Body<'a> {
    /// Lowers a function. `cell` spells a scalar argument or a cell of an array.
    pub fn new(
        dialect: &'a dyn Dialect,
        program: &Program,
        signature: &'a Signature,
        cell: &'a dyn Fn(Place) -> String,
    ) -> Self {
        let steps = lower(program, dialect.features());
        let mut numbers = vec![0; steps.all.len()];
        for (count, (index, _)) in steps.live().enumerate() {
            numbers[index] = count + 1;
        }
        Body {
            dialect,
            signature,
            cell,
            inputs: signature.inputs(),
            numbers,
            steps,
        }
    }

    /// The steps, then the stores.
    pub fn lines(&self) -> Vec<String> {
        let steps = self.steps.live();
        let steps = steps.map(|(index, step)| self.step(index, step));
        steps.chain(self.stores()).collect()
    }

    /// The stores.
    pub fn stores(&self) -> Vec<String> {
        let end = self.dialect.terminator();
        let places = self.signature.stored_outputs().into_iter();
        let store = |((place, bits), &value)| {
            let (cell, value) = ((self.cell)(place), self.operand(value, bits));
            format!("{cell} = {value}{end}")
        };
        places.zip(&self.steps.outputs).map(store).collect()
    }

    /// The value to return, if there is one.
    pub fn returned(&self) -> Option<String> {
        Some(self.operand(*self.steps.outputs.last()?, self.signature.returns?))
    }

    /// The parameters that the body never mentions.
    pub fn unused_parameters(&self) -> Vec<usize> {
        let is_read = |parameter| {
            let mut inputs = self.inputs.iter().zip(0..);
            inputs.any(|(&((p, _), _), i)| {
                p == parameter && self.steps.used.contains(&Value::Input(i))
            })
        };
        let parameters = self.signature.parameters.iter().enumerate();
        let unused = parameters.filter(|(index, parameter)| match parameter.passing {
            Passing::Array { access, .. } if access != ir::Access::Read => false,
            _ => !is_read(*index),
        });
        unused.map(|(index, _)| index).collect()
    }

    /// The statement for one step.
    pub fn step(&self, index: usize, step: &Step) -> String {
        let spelled = [0, 1, 2].map(|i| match step.operands.get(i) {
            Some(&value) => self.operand(value, step.operand_bits()),
            None => String::new(),
        });
        let operands = spelled.each_ref().map(String::as_str);
        let results = [Value::First(index), Value::Second(index)];
        let names = results.map(|result| self.name(result));
        match step.action {
            Action::One(form) => {
                let expression = self.dialect.expression(form, step.bits, operands);
                self.dialect
                    .define(&names[0], step.result_bits(), &expression)
            }
            Action::Two(pair) => {
                let to = [0, 1].map(|i| Target {
                    name: &names[i],
                    used: self.steps.used.contains(&results[i]),
                });
                self.dialect.define_pair(pair, step.bits, to, operands)
            }
        }
    }

    /// The spelling of a value at its own width.
    pub fn name(&self, value: Value) -> String {
        match value {
            Value::Const(c) => self.dialect.constant(c, 64),
            Value::Input(i) => (self.cell)(self.inputs[i as usize].0),
            Value::First(step) => format!("v{}", self.numbers[step]),
            Value::Second(step) => format!("v{}h", self.numbers[step]),
        }
    }

    /// The width of a value.
    pub fn width(&self, value: Value) -> u32 {
        match value {
            Value::Const(_) => 64,
            Value::Input(i) => self.inputs[i as usize].1,
            Value::First(step) | Value::Second(step) => self.steps.all[step].result_bits(),
        }
    }

    /// The spelling of a value at this width.
    pub fn operand(&self, value: Value, bits: u32) -> String {
        match (value, self.width(value)) {
            (Value::Const(c), _) => self.dialect.constant(c, bits),
            (_, width) if width == bits => self.name(value),
            (_, width) => self.dialect.convert(&self.name(value), width, bits),
        }
    }
}

/// The operator that every printed language shares for a bitwise operation.
pub fn operator(op: ir::BitOp) -> char {
    match op {
        ir::BitOp::And => '&',
        ir::BitOp::Or => '|',
        ir::BitOp::Xor => '^',
    }
}
