//! Verdicts on machine code that should compute what a word program does.
//!
//! "Proved" comes only from Coq's `check_against`. To refute, the lifted program and the source
//! are run side by side, and an input on which they differ becomes a contract for [`judge`].

use ir::{Contract, Expr, Formula, FromKernel, Program, Sampler, ToKernel};
use kernel::graph::Tuning;
use kernel::{Int, with_stack};
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus as Random;
use x86::{Abi, Claim, Decoded, Footprint, Function, Obligation};

use crate::Proved;
use crate::foreign::{Verdict, judge};

/// How many statements are run in the search for a difference.
const SAMPLING_WORK: usize = 30_000_000;
const MOST_SAMPLES: usize = 20_000;

/// A program of more statements than this is compared by short forms, which keep the time linear.
const LONG: usize = 4000;
/// One of more than this is too long for its carries to be bounded as a matter of course.
const SHORT: usize = 1200;
/// The most quotients that are eliminated to show one carry to be zero.
const MOST_STEPS: i128 = 200;

/// The checker's settings, in the order to try them.
fn efforts(source: &Program) -> Vec<Tuning> {
    let length = source.statements.len();
    let (terms, other_terms) = if length <= LONG {
        (2048, 32)
    } else {
        (32, 256)
    };
    let (steps, other_steps) = match length {
        0..=SHORT => (MOST_STEPS, 0),
        _ if length <= LONG => (0, MOST_STEPS),
        _ => (0, 0),
    };
    let usual = Tuning {
        most_terms: Int::small(terms),
        cuts_bits: true,
        most_steps: Int::small(steps),
        bounds_every_carry: false,
        target_first: false,
    };
    let changes: [&dyn Fn(&mut Tuning); 7] = [
        &|_| {},
        &|effort| effort.target_first = true,
        &|effort| effort.cuts_bits = false,
        &|effort| effort.bounds_every_carry = length <= SHORT,
        &|effort| (effort.cuts_bits, effort.target_first) = (false, true),
        &|effort| effort.most_steps = Int::small(other_steps),
        &|effort| effort.most_terms = Int::small(other_terms),
    ];
    let mut efforts = Vec::new();
    for change in changes {
        let mut effort = usual.clone();
        change(&mut effort);
        if !efforts.contains(&effort) {
            efforts.push(effort);
        }
    }
    efforts
}

/// The checker's verdict on whether the code computes `source` for all calls that the contract's
/// signature and precondition allow. The postcondition plays no part.
pub fn prove(code: &Decoded, abi: Abi, contract: &Contract, source: &Program) -> Option<Footprint> {
    prove_with(code, abi, contract, source, efforts)
}

/// The same for code that, if it is long, mostly lifts to the very statements of `source`. The
/// shortest forms then do.
pub(crate) fn prove_alike(
    code: &Decoded,
    abi: Abi,
    contract: &Contract,
    source: &Program,
) -> Option<Footprint> {
    prove_with(code, abi, contract, source, |source| {
        let mut efforts = efforts(source);
        if source.statements.len() > LONG {
            let most_terms = Int::small(4);
            efforts.insert(
                0,
                Tuning {
                    most_terms,
                    ..efforts[0].clone()
                },
            );
            efforts.truncate(3);
        }
        efforts
    })
}

fn prove_with(
    code: &Decoded,
    abi: Abi,
    contract: &Contract,
    source: &Program,
    efforts: fn(&Program) -> Vec<Tuning>,
) -> Option<Footprint> {
    with_stack(|| {
        let (abi, image, program) = (abi.to_kernel(), code.to_kernel(), source.to_kernel());
        let (signature, required) = (
            contract.signature.to_kernel(),
            contract.requires.to_kernel(),
        );
        let used = efforts(source).into_iter().find_map(|effort| {
            kernel::against::check_against(&abi, &image, &signature, &required, &program, &effort)
        })?;
        Some(Footprint {
            stack_bytes: u64::from_kernel(&used.stack_bytes),
            clobbers: Vec::from_kernel(&used.clobbers),
        })
    })
}

/// Whether Coq's `same` finds that two programs agree on all inputs that satisfy `required`.
pub fn same(required: &Formula, source: &Program, target: &Program) -> bool {
    with_stack(|| {
        let (required, a, b) = (required.to_kernel(), source.to_kernel(), target.to_kernel());
        efforts(source).into_iter().any(|effort| {
            kernel::same::same(&effort, &required, &a, &b) == kernel::same::Verdict::Equivalent
        })
    })
}

/// Proves or refutes that the function computes `source`, which must be well-formed.
pub fn judge_against(
    function: &Function,
    abi: Abi,
    contract: &Contract,
    source: &Program,
) -> Verdict {
    let code = function.image.decode();
    if let Some(footprint) = prove(&code, abi, contract, source) {
        let certificates = Vec::new();
        return Verdict::Proved(Proved {
            footprint,
            certificates,
        });
    }
    // Code that cannot be lifted, or that breaks the convention, fails even the empty claim.
    let (ensures, requires) = match code.obligations(abi, contract) {
        Err(_) => (Formula::All(Vec::new()), contract.requires.clone()),
        Ok(cases) => match cases
            .iter()
            .find_map(|case| difference(contract, source, case))
        {
            Some(inputs) => (
                exactly(Expr::Output, &source.run(&inputs)),
                exactly(Expr::Input, &inputs),
            ),
            None => return unmatched(),
        },
    };
    let signature = contract.signature.clone();
    let pinned = Contract {
        signature,
        requires,
        ensures,
    };
    match judge(function, abi, Claim::Contract(&pinned)) {
        Verdict::Proved(_) => unmatched(),
        Verdict::Wrong(mut found) => {
            let mut apart = contract.clone();
            apart.signature.may_alias.clear();
            found.proved_without_aliasing &= prove(&code, abi, &apart, source).is_some();
            Verdict::Wrong(found)
        }
        unproved => unproved,
    }
}

fn unmatched() -> Verdict {
    Verdict::Unproved(
        "the two agree on every input tried, but the checker does not find them to be one computation".into(),
    )
}

fn exactly(cell: fn(u32) -> Expr, values: &[u64]) -> Formula {
    let equation =
        |(index, &value): (u32, &u64)| Formula::Equal(cell(index), Expr::Const(value.into()));
    Formula::All((0..).zip(values).map(equation).collect())
}

/// Inputs on which the lifted program and the source disagree.
fn difference(contract: &Contract, source: &Program, case: &Obligation) -> Option<Vec<u64>> {
    let size = source.statements.len() + case.program.statements.len() + source.inputs.len();
    let (sampler, mut rng) = (Sampler::new(contract), Random::seed_from_u64(0));
    let origins = shared_cells(contract, &case.equal);
    let samples = std::iter::from_fn(|| sampler.sample(&mut rng));
    samples
        .take((SAMPLING_WORK / (size + 1)).min(MOST_SAMPLES))
        .map(|drawn| {
            origins
                .iter()
                .map(|&origin| drawn[origin])
                .collect::<Vec<_>>()
        })
        .find(|inputs| {
            case.program.run(inputs) != source.run(inputs) && contract.requires.holds(inputs, &[])
        })
}

/// For each input, the first that is the same cell when these pointers are equal.
fn shared_cells(contract: &Contract, equal: &[(usize, usize)]) -> Vec<usize> {
    let mut class: Vec<usize> = (0..contract.signature.parameters.len()).collect();
    for &(a, b) in equal {
        let (kept, merged) = (class[a], class[b]);
        class
            .iter_mut()
            .filter(|c| **c == merged)
            .for_each(|c| *c = kept);
    }
    let mut first = std::collections::HashMap::new();
    let inputs = contract.signature.inputs().into_iter().enumerate();
    inputs
        .map(|(index, ((parameter, cell), bits))| {
            *first.entry((class[parameter], cell, bits)).or_insert(index)
        })
        .collect()
}
