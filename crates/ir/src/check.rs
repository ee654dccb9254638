//! Typed entry points to the extracted checker. Every verdict here is the checker's own.

use kernel::check::{self, Outcome, Turn};
use kernel::flatten::{self, Posed};
use kernel::{List, with_stack};
use thiserror::Error;

use crate::certificate::{Case, Certificate, Proof, Step};
use crate::problem::{Definition, Problem};
use crate::{Contract, FromKernel, Operation, Program, Representation, ToKernel};

/// Why the checker did not accept.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
pub enum Rejection {
    /// The program's inputs are not the signature's.
    #[error("the program's inputs do not have the widths that the signature gives")]
    Inputs,
    /// The statement with this index is ill-formed.
    #[error(
        "statement {0} has an operand that is undefined or may not fit its word, \
         a carry or selector that may not be a bit, or a shift count out of range"
    )]
    Statement(u32),
    /// The program's outputs are not the signature's.
    #[error("the program's outputs are undefined, or not as many as the signature gives")]
    Outputs,
    /// The contract is ill-formed.
    #[error("the contract mentions an input or output that does not exist, or a modulus of 0")]
    Contract,
    /// The certificate does not solve the problem. The text says where it fails.
    #[error("the checker refused the certificate at {0}")]
    Certificate(String),
}

/// Checks that the program meets the contract, with Coq's `meets`.
pub fn meets(
    program: &Program,
    contract: &Contract,
    certificate: &Certificate,
) -> Result<(), Rejection> {
    let accepted = with_stack(|| {
        let (program, contract) = (program.to_kernel(), contract.to_kernel());
        check::meets(&program, &contract, &certificate.to_kernel())
    });
    if accepted {
        return Ok(());
    }
    let replayed = Problem::of(program, contract)?.check(certificate);
    Err(replayed.expect_err("`meets` is `problem_of` and then `check_problem`"))
}

impl Program {
    /// Whether every operand is defined and fits its statement, whatever the inputs are.
    pub fn is_well_formed(&self) -> bool {
        with_stack(|| kernel::bounds::well_formed(&self.to_kernel()))
    }
}

impl Representation {
    /// Whether the checker computes contracts for it: the modulus is odd and at least 3, there is
    /// a bound that fits a word for each limb, and `value_max` is at least p − 1.
    pub fn is_well_formed(&self) -> bool {
        with_stack(|| kernel::representation::is_representation(&self.to_kernel()))
    }
}

impl Contract {
    /// The contract of a library function, as Coq's `contract_of` computes it.
    ///
    /// Panics unless [`Representation::is_well_formed`], so check one that comes from a file.
    pub fn of(representation: &Representation, operation: Operation) -> Contract {
        let computed = with_stack(|| {
            let (representation, operation) = (representation.to_kernel(), operation.to_kernel());
            let contract = kernel::operation::checked_contract_of(&representation, &operation);
            contract.as_ref().map(Contract::from_kernel)
        });
        let mut contract = computed.expect("the representation is well-formed");
        let parameters = contract.signature.parameters.iter_mut();
        for (parameter, &name) in parameters.zip(operation.parameter_names()) {
            parameter.name = name.into();
        }
        contract
    }
}

impl Problem {
    /// The problem that the checker poses for this program and contract.
    pub fn of(program: &Program, contract: &Contract) -> Result<Problem, Rejection> {
        Ok(Problem::with_origins(program, contract)?.0)
    }

    /// The same, with the index of the statement that each definition came from, if any.
    pub fn with_origins(
        program: &Program,
        contract: &Contract,
    ) -> Result<(Problem, Vec<Option<u32>>), Rejection> {
        with_stack(
            || match flatten::problem_of(&program.to_kernel(), &contract.to_kernel()) {
                Posed::Posed(problem, newest_first, contract_start) => {
                    let problem = Problem::from_kernel(&problem);
                    let mut origins = vec![None; problem.definitions.len()];
                    let mut end = usize::from_kernel(&contract_start);
                    for (statement, start) in Vec::<(u32, usize)>::from_kernel(&newest_first) {
                        origins[start..end].fill(Some(statement));
                        end = start;
                    }
                    Ok((problem, origins))
                }
                Posed::WrongInputs => Err(Rejection::Inputs),
                Posed::WrongStatement(i) => Err(Rejection::Statement(u32::from_kernel(&i))),
                Posed::WrongOutputs => Err(Rejection::Outputs),
                Posed::WrongContract => Err(Rejection::Contract),
            },
        )
    }

    /// Replays a certificate against this problem alone. Only [`meets`] speaks of a program.
    pub fn check(&self, certificate: &Certificate) -> Result<(), Rejection> {
        let width = |definition: &Definition| match definition {
            Definition::Input(bits) => Some(*bits),
            _ => None,
        };
        let widths: Vec<u32> = self.definitions.iter().map_while(width).collect();
        with_stack(|| {
            let (problem, replayed) = (self.to_kernel(), certificate.to_kernel());
            match check::check_problem(&widths.to_kernel(), &problem, &replayed) {
                Outcome::Done(_) => Ok(()),
                Outcome::Refused(path) => Err(Rejection::Certificate(locate(certificate, &path))),
            }
        })
    }
}

/// A part of a certificate.
#[derive(Clone, Copy)]
enum Part<'a> {
    Proof(&'a Proof),
    Step(&'a Step),
    Steps(&'a [Step]),
}

impl<'a> Part<'a> {
    /// The part that this turn leads to, and the turn's name.
    fn enter(self, turn: &Turn) -> Option<(Part<'a>, Option<String>)> {
        let (Turn::AtStep(index) | Turn::InCase(index)) = turn else {
            return None;
        };
        let index = usize::from_kernel(index);
        let case = |part| Some((part, Some(format!("case {index}"))));
        let step = |steps: &'a [Step]| {
            let step = steps.get(index)?;
            Some((Part::Step(step), Some(format!("step {index}"))))
        };
        match self {
            Part::Steps(steps) => step(steps),
            Part::Proof(Proof::After(steps, _)) if matches!(turn, Turn::AtStep(_)) => step(steps),
            Part::Proof(Proof::After(_, rest) | Proof::Choose(_, rest)) => {
                Some((Part::Proof(rest), None))
            }
            Part::Proof(Proof::Cases(_, first, second)) => {
                case(Part::Proof([first, second].get(index)?))
            }
            Part::Proof(Proof::Alternatives(_, cases)) => case(Part::Proof(cases.get(index)?)),
            Part::Proof(Proof::Each(parts)) => {
                let part = Part::Proof(parts.get(index)?);
                Some((part, Some(format!("part {index} of the goal"))))
            }
            Part::Step(Step::Lemma(_, first, second)) => {
                let (Case::Concludes(steps, _) | Case::Impossible(steps, _)) =
                    [first, second].get(index)?;
                case(Part::Steps(steps))
            }
            Part::Proof(_) | Part::Step(_) => None,
        }
    }

    fn rule(self) -> &'static str {
        match self {
            Part::Steps(_) => "the end of the case",
            Part::Step(Step::Sum(_)) => "Sum",
            Part::Step(Step::Product(..)) => "Product",
            Part::Step(Step::Bound(..)) => "Bound",
            Part::Step(Step::Cancel(..)) => "Cancel",
            Part::Step(Step::Squeeze(..)) => "Squeeze",
            Part::Step(Step::Narrow(_)) => "Narrow",
            Part::Step(Step::TruthTable { .. }) => "TruthTable",
            Part::Step(Step::Disjoint { .. }) => "Disjoint",
            Part::Step(Step::Evaluate(_)) => "Evaluate",
            Part::Step(Step::SameOperands { .. }) => "SameOperands",
            Part::Step(Step::Lemma(..)) => "Lemma",
            Part::Proof(Proof::After(..)) => "After",
            Part::Proof(Proof::Cases(..)) => "Cases",
            Part::Proof(Proof::Alternatives(..)) => "Alternatives",
            Part::Proof(Proof::Impossible(_)) => "Impossible",
            Part::Proof(Proof::Each(_)) => "Each",
            Part::Proof(Proof::Choose(..)) => "Choose",
            Part::Proof(Proof::By(_)) => "By",
        }
    }
}

/// The checker's path in words, ending in the rule that did not apply.
fn locate(certificate: &Certificate, path: &List<Turn>) -> String {
    let mut part = Part::Proof(&certificate.proof);
    let mut names = Vec::new();
    for turn in path {
        if let Turn::AtDefinition(index) = turn {
            return format!("definition {index}");
        }
        if let Some((inner, name)) = part.enter(turn) {
            part = inner;
            names.extend(name);
        }
    }
    names.push(part.rule().into());
    names.join(", ")
}
