//! Formulas as they are written, and the steps that implement them.
//!
//! Each type mirrors one of `proofs/Formula`. Circuits, contracts, signatures and inlined programs
//! are all computed by the checker, so that nothing here can disagree with it.

mod calls;

pub use calls::PIECE_INFIX;

use dashu_int::{IBig, UBig};
use kernel::{circuit, formulas, fused, with_stack};
use serde::{Deserialize, Serialize};

use crate::certificate::Certificate;
use crate::{Contract, FromKernel, Program, Representation, Signature, ToKernel};

/// An expression. Names are numbered as they are introduced: the parameters, then what each line
/// defines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expression {
    /// A constant.
    Literal(UBig),
    /// The name with this number.
    Named(usize),
    /// a + b.
    Plus(Box<Expression>, Box<Expression>),
    /// a − b.
    Minus(Box<Expression>, Box<Expression>),
    /// a·b.
    Times(Box<Expression>, Box<Expression>),
    /// −a.
    Opposite(Box<Expression>),
    /// A power.
    Power(Box<Expression>, u32),
    /// a if c is 0, and else b.
    Selected(Box<Expression>, Box<Expression>, Box<Expression>),
    /// The result of a callee.
    Applied(usize, Vec<Expression>),
}

/// A line, which defines one name or several.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Line {
    /// `x = e`.
    Assigned(Expression),
    /// `x, y = cswap(a, b, c)`.
    Swapped(Expression, Expression, Expression),
    /// `x, y, … = f(a, b, …)`.
    Called(usize, Vec<Expression>),
}

/// What a parameter is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// An element of the field.
    Element,
    /// A 64-bit condition, true unless it is 0.
    Bit,
}

/// One formula's body.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block {
    /// Its parameters.
    pub kinds: Vec<Kind>,
    /// Its lines.
    pub lines: Vec<Line>,
    /// The names of its outputs.
    pub results: Vec<usize>,
}

/// A formula with all that it calls. A block calls only those after it, and numbers them from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Written {
    /// The formula.
    pub main: Block,
    /// The blocks after it.
    pub callees: Vec<Block>,
}

/// A value of a circuit. Wire 0 carries 0, the next carry the arguments, and each gate drives one more.
pub type Wire = usize;

/// An operation on wires.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Gate {
    /// A constant.
    Constant(IBig),
    /// a + b.
    Addition(Wire, Wire),
    /// a − b.
    Subtraction(Wire, Wire),
    /// a·b.
    Multiplication(Wire, Wire),
    /// a if c is 0, and else b.
    Selection(Wire, Wire, Wire),
}

/// A formula with its calls expanded, and its powers as products.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Circuit {
    /// The arguments.
    pub kinds: Vec<Kind>,
    /// The gates, in the order of their wires.
    pub gates: Vec<Gate>,
    /// The wires of the outputs.
    pub results: Vec<Wire>,
}

/// A sum of coefficients times products of numbered values.
pub type Polynomial = Vec<(IBig, Vec<usize>)>;

/// What a piece does.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Effect {
    /// `Evaluates(operands, polynomial, divisor)`: the value of the result, times the divisor, is
    /// congruent to the polynomial of the values of the operands.
    Evaluates(Vec<Representation>, Polynomial, UBig),
    /// As the library's `select`.
    Selects,
}

/// A small word program. Of its representations, only the weights and the bounds matter.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Piece {
    /// What it does.
    pub effect: Effect,
    /// The limbs of its result.
    pub result_shape: Representation,
    /// How it does it.
    pub program: Program,
}

/// A call of a piece.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Step {
    /// The index of the piece.
    pub piece: usize,
    /// The variables that it reads. The arguments are in the first ones.
    pub sources: Vec<usize>,
    /// The variable that it writes.
    pub destination: usize,
    /// A polynomial of wires, to which the value of the result is congruent.
    pub claimed: Polynomial,
    /// The wires to replace by their gates in order to see that, the newest first.
    pub unfolded: Vec<Wire>,
}

/// An implementation of a formula.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fusion {
    /// The programs that it calls.
    pub pieces: Vec<Piece>,
    /// The calls.
    pub steps: Vec<Step>,
    /// The variable of each output, and the wires to unfold in order to recognise it.
    pub results: Vec<(usize, Vec<Wire>)>,
}

impl Written {
    /// Its circuit.
    pub fn circuit(&self) -> Circuit {
        with_stack(|| {
            let (results, circuit) = circuit::circuit_of(&self.to_kernel());
            let newest_first = circuit.gates.iter();
            let mut gates: Vec<_> = newest_first.map(|g| Gate::from_kernel(&g.1)).collect();
            gates.reverse();
            Circuit {
                kinds: self.main.kinds.clone(),
                gates,
                results: Vec::from_kernel(&results),
            }
        })
    }

    /// The signature of its function, with no names.
    pub fn signature(&self, representation: &Representation) -> Signature {
        with_stack(|| {
            let (r, block) = (representation.to_kernel(), self.main.to_kernel());
            Signature::from_kernel(&formulas::formula_signature(&r, &block))
        })
    }
}

impl Piece {
    /// The limbs of its result, and those of its operands where they differ.
    pub fn shapes(&self) -> impl Iterator<Item = &Representation> {
        let operands = match &self.effect {
            Effect::Evaluates(operands, ..) => &operands[..],
            Effect::Selects => &[],
        };
        std::iter::once(&self.result_shape).chain(operands)
    }

    /// What it must be proved to do, unless the checker refuses its shapes or its divisor.
    pub fn contract(&self, prime: &UBig) -> Option<Contract> {
        with_stack(|| {
            let (prime, piece) = (prime.to_kernel(), self.to_kernel());
            fused::is_piece(&prime, &piece)
                .then(|| Contract::from_kernel(&fused::piece_contract(&prime, &piece)))
        })
    }
}

impl Fusion {
    /// Whether the steps compute the formula, provided that each piece meets its contract.
    pub fn follows(&self, representation: &Representation, formula: &Written) -> bool {
        with_stack(|| {
            let r = representation.to_kernel();
            fused::check_steps(&r, &formula.to_kernel(), &self.to_kernel())
        })
    }

    /// The verdict of Coq's `check_formula`, given one certificate for each piece.
    pub fn check(
        &self,
        representation: &Representation,
        formula: &Written,
        certificates: &[Certificate],
    ) -> bool {
        with_stack(|| {
            let (r, formula) = (representation.to_kernel(), formula.to_kernel());
            fused::check_formula(&r, &formula, &self.to_kernel(), &certificates.to_kernel())
        })
    }

    /// The steps as one word program.
    pub fn program(&self, representation: &Representation, formula: &Written) -> Program {
        with_stack(|| {
            let (r, formula) = (representation.to_kernel(), formula.to_kernel());
            Program::from_kernel(&fused::formula_program(&r, &formula, &self.to_kernel()))
        })
    }

    /// The number of statements of that program.
    pub fn inlined_size(&self) -> usize {
        let pieces = self.steps.iter().filter_map(|s| self.pieces.get(s.piece));
        pieces.map(|piece| piece.program.statements.len()).sum()
    }
}
