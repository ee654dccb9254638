//! Verdicts on code that we did not write: proved, wrong, or neither.
//!
//! "Proved" comes only from the checker. "Wrong" comes only from a call that meets the
//! precondition, was run in the model, and broke the contract. Candidates for such a call are tried
//! first on the lifted word program, which runs a thousand times as fast as the model.

mod counterexample;
mod execute;
mod refute;
mod steer;

use ir::problem::Problem;
use ir::{Contract, Signature};
use prover::Stuck;
use x86::{Abi, Claim, Decoded, Function, Obligation, Refusal};

pub use counterexample::{Argument, Counterexample, Culprit, Fault, Location, Mismatch};
use refute::Refuter;

use crate::{Failure, Proved, Unproved, prove_decoded};

/// Carry-heavy inputs that are tried before the proof, and after it has failed.
const QUICK_SAMPLES: usize = 64;
const LONG_SAMPLES: usize = 20_000;

/// What is known of a function and its contract.
#[derive(Clone, Debug)]
pub enum Verdict {
    /// The checker accepted it.
    Proved(Proved),
    /// A run refuted it.
    Wrong(Box<Counterexample>),
    /// Neither, for this reason.
    Unproved(String),
}

/// Proves or refutes a claim. The same arguments always give the same verdict.
pub fn judge(function: &Function, abi: Abi, claim: Claim) -> Verdict {
    let Some(contract) = claim.contract() else {
        return Verdict::Unproved(Failure::Representation.to_string());
    };
    let code = function.image.decode();
    let mut verdict = settle(function, &code, abi, claim, &contract);
    if let Verdict::Wrong(found) = &mut verdict
        && !found.in_place.is_empty()
    {
        let signature = Signature {
            may_alias: Vec::new(),
            ..contract.signature.clone()
        };
        let apart = Contract {
            signature,
            ..contract
        };
        found.proved_without_aliasing = prove_decoded(&code, abi, Claim::Contract(&apart)).is_ok();
    }
    verdict
}

fn settle(
    function: &Function,
    code: &Decoded,
    abi: Abi,
    claim: Claim,
    contract: &Contract,
) -> Verdict {
    let refuter = Refuter {
        function,
        code,
        abi,
        contract,
    };
    let obligations = match code.obligations(abi, contract) {
        Ok(obligations) => obligations,
        Err(refusal) => {
            let unproved = || Verdict::Unproved(explain_refusal(function, contract, &refusal));
            return refuter
                .by_running(&refusal.equal)
                .map_or_else(unproved, Verdict::Wrong);
        }
    };
    if let Some(found) = obligations
        .iter()
        .find_map(|case| refuter.by_sampling(case, QUICK_SAMPLES))
    {
        return Verdict::Wrong(found);
    }
    match prove_decoded(code, abi, claim) {
        Ok(proved) => Verdict::Proved(proved),
        Err(Failure::Lifted(case, why)) => {
            let known = match &why {
                Unproved::Stuck(Stuck::False(inputs)) => Some(inputs.clone()),
                _ => None,
            };
            let found = known.and_then(|inputs| refuter.confirm(&case, inputs));
            let suspect = dropped_carry(&case, &why);
            let found = found.or_else(|| refuter.by_prover(&case));
            let found = found.or_else(|| refuter.by_steering(&case, suspect));
            let found = found.or_else(|| refuter.by_sampling(&case, LONG_SAMPLES));
            let site = suspect.and_then(|statement| {
                let address = case.addresses[statement as usize];
                Some(format!(
                    ", at {}, `{}`",
                    function.label(address),
                    code.text_at(address)?
                ))
            });
            let unproved = || Verdict::Unproved(format!("{why}{}", site.unwrap_or_default()));
            found.map_or_else(unproved, Verdict::Wrong)
        }
        Err(failure) => Verdict::Unproved(failure.to_string()),
    }
}

fn explain_refusal(function: &Function, contract: &Contract, refusal: &Refusal) -> String {
    let address = refusal.site.address;
    let reason = function
        .obstacle(address)
        .map_or_else(|| refusal.reason.to_string(), str::to_owned);
    let text = refusal.site.text.iter().map(|text| format!(", `{text}`"));
    let mut message = format!(
        "at {}{}: {reason}",
        function.label(address),
        String::from_iter(text)
    );
    for &(first, second) in &refusal.equal {
        let [first, second] =
            [first, second].map(|index| &contract.signature.parameters[index].name);
        message += &format!(", when {first} is {second}");
    }
    message
}

/// The statement whose carry the prover could not show to be zero.
fn dropped_carry(case: &Obligation, why: &Unproved) -> Option<u32> {
    let Unproved::Stuck(Stuck::Unproved { dropped_carry, .. }) = why else {
        return None;
    };
    let (_, origins) = Problem::with_origins(&case.program, &case.contract).ok()?;
    *origins.get((*dropped_carry)?)?
}
