//! Contracts that are not vacuous, and the test for those that no code could meet.

use dashu_int::IBig;
use ir::{Contract, Expr, Formula, Passing, Program, Signature};

use crate::{Claim, prove_program};

/// A contract, with inputs that satisfy its precondition.
#[derive(Clone, Debug)]
pub struct Satisfiable {
    pub(super) contract: Contract,
    pub(super) witness: Vec<u64>,
}

impl Satisfiable {
    /// The contract.
    pub fn contract(&self) -> &Contract {
        &self.contract
    }

    /// The inputs.
    pub fn witness(&self) -> &[u64] {
        &self.witness
    }

    /// Whether the checker proves that no outputs at all meet the postcondition.
    pub fn is_impossible(&self) -> bool {
        let Contract {
            signature,
            requires,
            ensures,
        } = &self.contract;
        let cells = signature
            .inputs()
            .into_iter()
            .chain(signature.stored_outputs());
        let widths: Vec<u32> = cells
            .map(|(_, bits)| bits)
            .chain(signature.returns)
            .collect();
        let scalar = |&bits| ir::Parameter {
            name: String::new(),
            passing: Passing::Scalar(bits),
        };
        let absurd = Contract {
            signature: Signature {
                parameters: widths.iter().map(scalar).collect(),
                returns: None,
                may_alias: Vec::new(),
            },
            requires: Formula::All(vec![
                requires.clone(),
                outputs_as_inputs(ensures, self.witness.len() as u32),
            ]),
            ensures: Formula::AtMost(Expr::Const(IBig::ONE), Expr::Const(IBig::ZERO)),
        };
        let program = Program {
            inputs: widths,
            ..Program::default()
        };
        prove_program(&program, Claim::Contract(&absurd)).is_ok()
    }
}

/// Makes output i the input `first + i`.
fn outputs_as_inputs(formula: &Formula, first: u32) -> Formula {
    fn renamed(expr: &Expr, first: u32) -> Expr {
        let all = |parts: &[Expr]| parts.iter().map(|part| renamed(part, first)).collect();
        match expr {
            Expr::Output(index) => Expr::Input(first + index),
            Expr::Sum(terms) => Expr::Sum(all(terms)),
            Expr::Product(factors) => Expr::Product(all(factors)),
            Expr::Mod(inner, modulus) => Expr::Mod(renamed(inner, first).into(), modulus.clone()),
            Expr::Const(_) | Expr::Input(_) => expr.clone(),
        }
    }
    let side = |expr| renamed(expr, first);
    let all = |parts: &[Formula]| {
        parts
            .iter()
            .map(|part| outputs_as_inputs(part, first))
            .collect()
    };
    match formula {
        Formula::Equal(a, b) => Formula::Equal(side(a), side(b)),
        Formula::AtMost(a, b) => Formula::AtMost(side(a), side(b)),
        Formula::Congruent(a, b, modulus) => Formula::Congruent(side(a), side(b), modulus.clone()),
        Formula::All(parts) => Formula::All(all(parts)),
        Formula::Any(parts) => Formula::Any(all(parts)),
    }
}
