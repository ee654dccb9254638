//! Proving code: the checker poses problems, the prover solves them, and the checker decides.

use ir::certificate::Certificate;
use ir::problem::Problem;
use ir::{Contract, Program, Rejection};
use thiserror::Error;
use x86::{Abi, Claim, Decoded, Footprint, Image, Obligation, Refusal, Routine};

/// Machine code that the checker accepted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proved {
    /// The stack and registers that it uses.
    pub footprint: Footprint,
    /// What the checker replayed: one for each case of aliasing.
    pub certificates: Vec<Certificate>,
}

/// Why a word program was not proved.
#[derive(Debug, Error)]
pub enum Unproved {
    /// The prover found no certificate.
    #[error(transparent)]
    Stuck(#[from] prover::Stuck),
    /// The checker refused the program, the contract or the prover's certificate.
    #[error(transparent)]
    Rejected(#[from] Rejection),
}

/// Why code was not proved. None of these says that it is wrong.
#[derive(Debug, Error)]
pub enum Failure {
    /// The checker computes no contracts for the representation.
    #[error("the representation is ill-formed")]
    Representation,
    /// The code could not be lifted to a word program.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// The program that the code was lifted to was not shown to meet the contract.
    #[error("{1}")]
    Lifted(Box<Obligation>, Unproved),
    /// The word program was not shown to meet the contract.
    #[error(transparent)]
    Program(#[from] Unproved),
}

/// Proves a generated routine.
pub fn prove_routine(routine: &Routine, abi: Abi, claim: Claim) -> Result<Proved, Failure> {
    prove_image(&Image::from(routine), abi, claim)
}

/// Proves the function at an image's entry.
pub fn prove_image(image: &Image, abi: Abi, claim: Claim) -> Result<Proved, Failure> {
    prove_decoded(&image.decode(), abi, claim)
}

/// The same, for a caller that has a further use for the decoded code.
pub fn prove_decoded(code: &Decoded, abi: Abi, claim: Claim) -> Result<Proved, Failure> {
    let contract = claim.contract().ok_or(Failure::Representation)?;
    let obligations = code.obligations(abi, &contract)?;
    let certificates = solve_all(&obligations)?;
    match code.check(abi, claim, &certificates) {
        Some(footprint) => Ok(Proved {
            footprint,
            certificates,
        }),
        None => Err(explain(obligations, &certificates)),
    }
}

/// Proves a word program, and returns the certificate that the checker accepted.
pub fn prove_program(program: &Program, claim: Claim) -> Result<Certificate, Failure> {
    let contract = claim.contract().ok_or(Failure::Representation)?;
    let certificate = solve(program, &contract)?;
    ir::meets(program, &contract, &certificate).map_err(Unproved::from)?;
    Ok(certificate)
}

fn solve(program: &Program, contract: &Contract) -> Result<Certificate, Unproved> {
    Ok(prover::prove(&Problem::of(program, contract)?)?)
}

/// Cases of aliasing often lift to the same program, which is then solved once.
fn solve_all(obligations: &[Obligation]) -> Result<Vec<Certificate>, Failure> {
    let mut certificates: Vec<Certificate> = Vec::new();
    for case in obligations {
        let mut solved = obligations.iter().zip(&certificates);
        let twin = solved.find(|(o, _)| o.program == case.program && o.contract == case.contract);
        let certificate = match twin {
            Some((_, certificate)) => certificate.clone(),
            None => solve(&case.program, &case.contract)
                .map_err(|why| Failure::Lifted(Box::new(case.clone()), why))?,
        };
        certificates.push(certificate);
    }
    Ok(certificates)
}

/// Finds the certificate that made the checker refuse.
fn explain(obligations: Vec<Obligation>, certificates: &[Certificate]) -> Failure {
    let refused = |(case, certificate): (Obligation, _)| {
        let rejection = ir::meets(&case.program, &case.contract, certificate).err()?;
        Some(Failure::Lifted(Box::new(case), rejection.into()))
    };
    let failure = obligations.into_iter().zip(certificates).find_map(refused);
    failure.expect("`check` accepts when `meets` accepts every obligation")
}
