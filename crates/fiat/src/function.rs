//! Functions with Fiat's kind of signature, and a way to write a program and its contract together.

use dashu_int::{IBig, UBig};
use field::multiword::Int;
use ir::{Access, Atom, Builder, Contract, Expr, Formula, Parameter, Passing, Program, Signature};

use crate::numbers::ones;

/// What one command line asks for.
#[derive(Clone, Debug)]
pub struct Module {
    /// What the generator worked out, for the head of the file.
    pub facts: Vec<String>,
    /// The named types, each with what it holds.
    pub types: Vec<(Type, &'static str)>,
    /// The primitives, then the functions that were asked for.
    pub functions: Vec<Function>,
}

/// A function that returns nothing. Its outputs come first.
#[derive(Clone, Debug)]
pub struct Function {
    /// Its name, without the prefix.
    pub name: String,
    /// What it does, as the rest of a sentence that starts with its name.
    pub purpose: String,
    /// Whether it is a helper on single words.
    pub is_primitive: bool,
    /// The type of each parameter of the contract's signature.
    pub types: Vec<Type>,
    /// What it promises.
    pub contract: Contract,
    /// What it computes.
    pub program: Program,
}

/// The kind of an integer in a signature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cell {
    /// 0 or 1.
    Bit,
    /// The carry of a primitive of this width.
    Carry(u32),
    /// Eight bits.
    Byte,
    /// A word.
    Word,
}

/// The type of a parameter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Type {
    /// Its name without the prefix, if it has one.
    pub name: Option<&'static str>,
    /// The kind of its cells.
    pub cell: Cell,
    /// The bound of each cell.
    pub max: Vec<u64>,
    /// Whether it is an array. A scalar has one cell.
    pub is_array: bool,
}

impl Type {
    pub(crate) fn scalar(cell: Cell, max: u64) -> Type {
        Type {
            name: None,
            cell,
            max: vec![max],
            is_array: false,
        }
    }

    pub(crate) fn array(cell: Cell, max: Vec<u64>) -> Type {
        Type {
            name: None,
            cell,
            max,
            is_array: true,
        }
    }

    pub(crate) fn words(len: usize, word_bits: u32) -> Type {
        Type::array(Cell::Word, vec![ones(word_bits); len])
    }

    pub(crate) fn named(self, name: &'static str) -> Type {
        Type {
            name: Some(name),
            ..self
        }
    }
}

/// A parameter, as the program and the contract see it.
#[derive(Clone)]
pub(crate) struct Operand {
    pub atoms: Vec<Atom>,
    pub cells: Vec<Expr>,
}

impl Operand {
    /// Σ cellᵢ·2^positionᵢ.
    pub fn value(&self, positions: &[u32]) -> Expr {
        let term =
            |(cell, &position): (&Expr, &u32)| times(UBig::ONE << position as usize, cell.clone());
        Expr::Sum(self.cells.iter().zip(positions).map(term).collect())
    }

    /// The first cell.
    pub fn scalar(&self) -> Expr {
        self.cells[0].clone()
    }

    /// Each cell as a number.
    pub fn numbers(&self, ir: &Builder) -> Vec<Int> {
        self.atoms
            .iter()
            .map(|&atom| Int::from_word(ir, atom))
            .collect()
    }

    /// The claim that two operands have the same cells.
    pub fn equals(&self, other: &Operand) -> Formula {
        let pairs = self.cells.iter().cloned().zip(other.cells.iter().cloned());
        Formula::All(pairs.map(|(a, b)| Formula::Equal(a, b)).collect())
    }
}

pub(crate) fn constant(value: impl Into<IBig>) -> Expr {
    Expr::Const(value.into())
}

pub(crate) fn times(factor: impl Into<IBig>, e: Expr) -> Expr {
    Expr::Product(vec![constant(factor), e])
}

pub(crate) fn plus(a: Expr, b: Expr) -> Expr {
    Expr::Sum(vec![a, b])
}

pub(crate) fn minus(a: Expr, b: Expr) -> Expr {
    plus(a, times(-1, b))
}

pub(crate) fn product(a: Expr, b: Expr) -> Expr {
    Expr::Product(vec![a, b])
}

/// A function under construction. The bounds of each type go into the contract.
pub(crate) struct Draft {
    pub ir: Builder,
    pub requires: Vec<Formula>,
    pub ensures: Vec<Formula>,
    inputs: Vec<(Type, Passing)>,
    outputs: Vec<(Type, Passing)>,
    results: Vec<Atom>,
    choice: usize,
}

impl Draft {
    pub fn new(word_bits: u32) -> Draft {
        Draft::with_choice(word_bits, 0)
    }

    /// A draft that passes over this many algorithms wherever it has a choice.
    pub fn with_choice(word_bits: u32, choice: usize) -> Draft {
        Draft {
            choice,
            ir: Builder::new(word_bits),
            requires: Vec::new(),
            ensures: Vec::new(),
            inputs: Vec::new(),
            outputs: Vec::new(),
            results: Vec::new(),
        }
    }

    /// One of some algorithms, of which there is at least one.
    pub fn choose<T>(&self, mut algorithms: Vec<T>) -> T {
        algorithms.swap_remove(self.choice % algorithms.len())
    }

    fn array(&self, of: &Type, access: Access) -> (u32, Passing) {
        let cell_bits = if of.cell == Cell::Word {
            self.ir.bits()
        } else {
            8
        };
        let len = of.max.len();
        (
            cell_bits,
            Passing::Array {
                cell_bits,
                len,
                access,
            },
        )
    }

    /// Declares the next input.
    pub fn input(&mut self, of: &Type) -> Operand {
        let (bits, passing) = match of.is_array {
            true => self.array(of, Access::Read),
            false => (
                of.max[0].ilog2() + 1,
                Passing::Scalar(of.max[0].ilog2() + 1),
            ),
        };
        let mut operand = Operand {
            atoms: Vec::new(),
            cells: Vec::new(),
        };
        for &max in &of.max {
            let atom = self.ir.input(bits);
            let Atom::Input(index) = atom else {
                unreachable!("the builder made an input")
            };
            operand.atoms.push(self.ir.assume_at_most(atom, max));
            operand.cells.push(Expr::Input(index));
            self.requires.extend(
                (max < ones(bits)).then(|| Formula::AtMost(Expr::Input(index), constant(max))),
            );
        }
        self.inputs.push((of.clone(), passing));
        operand
    }

    /// Declares the next output, and gives it its value.
    pub fn output(&mut self, of: &Type, atoms: Vec<Atom>) -> Operand {
        assert_eq!(
            atoms.len(),
            of.max.len(),
            "an output has a value for each cell"
        );
        let (bits, passing) = self.array(of, Access::Write);
        let cells: Vec<Expr> = (self.results.len() as u32..)
            .map(Expr::Output)
            .take(atoms.len())
            .collect();
        let bounds = cells
            .iter()
            .zip(&of.max)
            .filter(|&(_, &max)| max < ones(bits));
        self.ensures
            .extend(bounds.map(|(cell, &max)| Formula::AtMost(cell.clone(), constant(max))));
        self.results.extend(&atoms);
        self.outputs.push((of.clone(), passing));
        Operand { atoms, cells }
    }

    pub fn finish(self, name: &str, purpose: &str) -> Function {
        let named = |stem: &'static str, list: Vec<(Type, Passing)>| {
            let parameter = move |((of, passing), i)| {
                (
                    of,
                    Parameter {
                        name: format!("{stem}{i}"),
                        passing,
                    },
                )
            };
            list.into_iter().zip(1..).map(parameter)
        };
        let (types, parameters) = named("out", self.outputs)
            .chain(named("arg", self.inputs))
            .unzip();
        let signature = Signature {
            parameters,
            returns: None,
            may_alias: Vec::new(),
        };
        let (requires, ensures) = (Formula::All(self.requires), Formula::All(self.ensures));
        Function {
            name: name.to_owned(),
            purpose: purpose.to_owned(),
            is_primitive: false,
            types,
            contract: Contract {
                signature,
                requires,
                ensures,
            },
            program: self.ir.finish(self.results),
        }
    }
}
