//! Proving formulas: the prover solves each piece once, and the checker decides on the whole.

use std::collections::HashMap;
use std::sync::Mutex;

use ir::certificate::Certificate;
use ir::formula::{Fusion, Piece, Written};
use ir::{Contract, Expr, Formula, Passing, Program, Representation, Signature};
use thiserror::Error;
use x86::{Abi, Claim, Decoded, Footprint, Function, Refusal};

use crate::foreign::{Argument, Fault, Verdict};
use crate::{against, prove_program};

/// Why a formula was not proved. None of these says that its code is wrong.
#[derive(Debug, Error)]
pub enum FormulaFailure {
    /// A piece was not shown to meet its contract.
    #[error("piece {0}: {1}")]
    Piece(usize, String),
    /// The checker refused the steps.
    #[error("the checker does not find its steps to compute the formula")]
    Steps,
    /// The code could not be lifted to a word program.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// The code was not shown to compute what the steps do.
    #[error("the checker does not find the code and its steps to be one computation")]
    Code,
}

/// Certificates found so far, since formulas share pieces. The checker replays them every time.
#[derive(Default)]
pub struct FormulaProver {
    solved: Mutex<HashMap<String, Result<Certificate, String>>>,
}

/// Steps that Coq's `check_formula` accepted.
pub struct ProvedSteps<'a> {
    representation: &'a Representation,
    signature: Signature,
    program: Program,
}

fn without_claims(signature: Signature) -> Contract {
    Contract {
        signature,
        requires: Formula::All(Vec::new()),
        ensures: Formula::All(Vec::new()),
    }
}

impl FormulaProver {
    /// A certificate for a piece, modulo the representation's prime.
    pub fn solve(
        &self,
        representation: &Representation,
        piece: &Piece,
    ) -> Result<Certificate, String> {
        let solved = || self.solved.lock().expect("no thread panics with the lock");
        let key = format!("{} {piece:?}", representation.modulus);
        if let Some(known) = solved().get(&key) {
            return known.clone();
        }
        let contract = piece
            .contract(&representation.modulus)
            .ok_or("it has no contract")?;
        let outcome = prove_program(&piece.program, Claim::Contract(&contract))
            .map_err(|why| why.to_string());
        solved().insert(key, outcome.clone());
        outcome
    }

    /// The piece with the program that this code lifts to, if that is proved to meet its contract.
    pub fn as_lifted(
        &self,
        representation: &Representation,
        piece: &Piece,
        code: &Decoded,
        abi: Abi,
    ) -> Option<Piece> {
        let cases = code
            .obligations(abi, &without_claims(piece.signature()))
            .ok()?;
        let lifted = Piece {
            program: cases.into_iter().next()?.program,
            ..piece.clone()
        };
        self.solve(representation, &lifted).ok().map(|_| lifted)
    }

    /// Proves that the steps compute the formula.
    pub fn prove<'a>(
        &self,
        representation: &'a Representation,
        formula: &Written,
        fusion: &Fusion,
    ) -> Result<ProvedSteps<'a>, FormulaFailure> {
        let solve = |(index, piece)| {
            self.solve(representation, piece)
                .map_err(|why| FormulaFailure::Piece(index, why))
        };
        let certificates: Vec<_> = fusion
            .pieces
            .iter()
            .enumerate()
            .map(solve)
            .collect::<Result<_, _>>()?;
        if !fusion.check(representation, formula, &certificates) {
            return Err(FormulaFailure::Steps);
        }
        Ok(ProvedSteps {
            representation,
            signature: formula.signature(representation),
            program: fusion.program(representation, formula),
        })
    }
}

impl ProvedSteps<'_> {
    /// The steps as one word program.
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// Proves that machine code computes the formula, as `check_formula_code_sound` asks.
    pub fn prove_code(&self, code: &Decoded, abi: Abi) -> Result<Footprint, FormulaFailure> {
        let contract = without_claims(self.signature.clone());
        against::prove_alike(code, abi, &contract, &self.program).ok_or_else(|| {
            let lifted = code.obligations(abi, &contract);
            lifted.map_or_else(FormulaFailure::from, |_| FormulaFailure::Code)
        })
    }

    /// Proves or refutes that a function computes the formula. `named` is its signature, with names.
    pub fn judge(&self, function: &Function, abi: Abi, named: &Signature) -> Verdict {
        if let Ok(footprint) = self.prove_code(&function.image.decode(), abi) {
            let certificates = Vec::new();
            return Verdict::Proved(crate::Proved {
                footprint,
                certificates,
            });
        }
        let contract = Contract {
            signature: named.clone(),
            requires: self.inputs_valid(),
            ensures: Formula::All(Vec::new()),
        };
        match against::judge_against(function, abi, &contract, &self.program) {
            Verdict::Wrong(found) => match &found.fault {
                Fault::WrongResult { outputs, .. } if self.is_right(&found.inputs, outputs) => {
                    Verdict::Unproved(FormulaFailure::Code.to_string())
                }
                _ => Verdict::Wrong(found),
            },
            _ => Verdict::Unproved(FormulaFailure::Code.to_string()),
        }
    }

    /// Whether the outputs stand for the right elements, although their limbs may not be the steps'.
    fn is_right(&self, inputs: &[Argument], outputs: &[Argument]) -> bool {
        let r = self.representation;
        let words: Vec<_> = inputs
            .iter()
            .flat_map(|input| input.limbs.clone())
            .collect();
        let expected = self.program.run(&words);
        let mut pairs = outputs.iter().zip(expected.chunks(r.limbs()));
        pairs.all(|(found, limbs)| {
            r.is_valid(&found.limbs) && r.decode(&found.limbs) == r.decode(limbs)
        })
    }

    fn inputs_valid(&self) -> Formula {
        let r = self.representation;
        let at_most = |e, max: dashu_int::UBig| Formula::AtMost(e, Expr::Const(max.into()));
        let mut bounds = Vec::new();
        for (((parameter, cell), _), first) in self.signature.inputs().into_iter().zip(0..) {
            if cell > 0
                || matches!(
                    self.signature.parameters[parameter].passing,
                    Passing::Scalar(_)
                )
            {
                continue;
            }
            let limbs = || (first..).map(Expr::Input);
            bounds.extend(
                limbs()
                    .zip(&r.limb_max)
                    .map(|(limb, &max)| at_most(limb, max.into())),
            );
            let term = |(limb, &weight)| {
                Expr::Product(vec![
                    Expr::Const(dashu_int::IBig::ONE << weight as usize),
                    limb,
                ])
            };
            bounds.push(at_most(
                Expr::Sum(limbs().zip(&r.weights).map(term).collect()),
                r.value_max.clone(),
            ));
        }
        Formula::All(bounds)
    }
}
