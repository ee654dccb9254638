//! Formulas and their steps.

use kernel::{circuit, formulas, steps};

use super::{FromKernel, ToKernel, mirror};
use crate::formula::{Block, Effect, Expression, Fusion, Gate, Kind, Line, Piece, Step, Written};

mirror!(Expression = formulas::Expression {
    Literal = Literal(c),
    Named = Named(i),
    Plus = Plus(a, b),
    Minus = Minus(a, b),
    Times = Times(a, b),
    Opposite = Opposite(a),
    Power = Power(a, k),
    Selected = Selected(a, b, c),
    Applied = Applied(callee, arguments),
});

mirror!(Line = formulas::Line {
    Assigned = Assigned(e),
    Swapped = Swapped(a, b, c),
    Called = Called(callee, arguments),
});

mirror!(Kind = formulas::Kind { Element = Element, Bit = Bit });

mirror!(Gate = circuit::Gate {
    Constant = Constant(c),
    Addition = Addition(a, b),
    Subtraction = Subtraction(a, b),
    Multiplication = Multiplication(a, b),
    Selection = Selection(a, b, c),
});

/// Converts a struct to the checker's, field by field.
macro_rules! record {
    ($ours:ident = $module:ident :: $theirs:ident { $($field:ident = $twin:ident),* $(,)? }) => {
        impl ToKernel for $ours {
            type Kernel = $module::$theirs;
            fn to_kernel(&self) -> Self::Kernel {
                $module::$theirs { $($twin: self.$field.to_kernel()),* }
            }
        }
    };
}

record!(Block = formulas::Block { kinds = kinds, lines = lines, results = results });

record!(Written = formulas::Written { main = main, callees = callees });

record!(Piece = steps::Piece { effect = effect_of, result_shape = result_shape, program = piece_program });

record!(Step = steps::FusedStep {
    piece = piece_index,
    sources = sources,
    destination = destination,
    claimed = claimed,
    unfolded = unfolded,
});

record!(Fusion = steps::Fusion { pieces = pieces, steps = fused_steps, results = fused_results });

impl ToKernel for Effect {
    type Kernel = steps::Effect;

    fn to_kernel(&self) -> steps::Effect {
        match self {
            Effect::Evaluates(operands, polynomial, divisor) => steps::Effect::Evaluates(
                operands.to_kernel(),
                polynomial.to_kernel(),
                divisor.to_kernel(),
            ),
            Effect::Selects => steps::Effect::Selects,
        }
    }
}
