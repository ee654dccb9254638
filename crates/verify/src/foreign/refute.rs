//! The search for a call that breaks the contract, and for the instruction to blame.

use std::collections::BTreeSet;

use ir::problem::Problem;
use ir::{Contract, Sampler, ToKernel};
use kernel::with_stack;
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus as Random;
use x86::{Abi, Decoded, Function, Obligation};

use super::counterexample::{Counterexample, Culprit, Fault, arguments};
use super::execute::{Aliasing, Ending, Machine, Run};
use super::steer;

/// The most calls, and the most instructions over all calls, for code that cannot be lifted.
const MAX_CALLS: usize = 400;
const MAX_STEPS: usize = 100_000;
/// How many other calls are run to tell a harmful dropped carry from the harmless ones.
const COMPARISONS: usize = 48;

pub struct Refuter<'a> {
    pub function: &'a Function,
    pub code: &'a Decoded,
    pub abi: Abi,
    pub contract: &'a Contract,
}

/// A call that broke the contract.
struct Breach {
    run: Run,
    fault: Fault,
    at: Option<u64>,
}

impl Refuter<'_> {
    /// Tries carry-heavy inputs on the lifted program.
    pub fn by_sampling(&self, case: &Obligation, count: usize) -> Option<Box<Counterexample>> {
        let mut candidates = samples(&case.contract).take(count);
        self.confirm(case, candidates.find(|inputs| !is_right(case, inputs))?)
    }

    /// Drives words of the lifted program to their edges, first of all the suspect statement's.
    pub fn by_steering(
        &self,
        case: &Obligation,
        suspect: Option<u32>,
    ) -> Option<Box<Counterexample>> {
        self.confirm(
            case,
            steer::search(case, suspect, &mut Random::seed_from_u64(0))?,
        )
    }

    /// Tries the prover's own kinds of input.
    pub fn by_prover(&self, case: &Obligation) -> Option<Box<Counterexample>> {
        let problem = Problem::of(&case.program, &case.contract).ok()?;
        self.confirm(
            case,
            prover::counterexample(&problem, &mut Random::seed_from_u64(0))?,
        )
    }

    /// Runs in the model an input that the lifted program gets wrong.
    pub fn confirm(&self, case: &Obligation, inputs: Vec<u64>) -> Option<Box<Counterexample>> {
        self.first_breach([inputs].into_iter(), &case.equal, Some(case))
    }

    /// Tries carry-heavy inputs in the model, with the arrays apart and with these pairs equal.
    pub fn by_running(&self, equal: &[(usize, usize)]) -> Option<Box<Counterexample>> {
        self.first_breach(samples(self.contract).take(MAX_CALLS), equal, None)
    }

    fn first_breach(
        &self,
        candidates: impl Iterator<Item = Vec<u64>> + Send,
        equal: &[(usize, usize)],
        case: Option<&Obligation>,
    ) -> Option<Box<Counterexample>> {
        let mut aliasings = vec![self.aliasing(&[]), self.aliasing(equal)];
        aliasings.dedup();
        aliasings.retain(|aliasing| self.is_allowed(aliasing));
        with_stack(|| {
            let (image, abi) = (self.code.to_kernel(), self.abi.to_kernel());
            let is_void = |place| self.is_void(place);
            let machine = Machine {
                image: &image,
                abi: &abi,
                signature: &self.contract.signature,
                is_void: &is_void,
            };
            let (mut rng, mut steps) = (Random::seed_from_u64(1), 0);
            for inputs in candidates {
                for aliasing in &aliasings {
                    let run = machine.run(&inputs, aliasing, &mut rng);
                    steps += run.observed.steps;
                    if let Some(breach) = self.breach(run) {
                        return Some(Box::new(self.report(&machine, breach, aliasing, case)));
                    }
                }
                if steps > MAX_STEPS {
                    break;
                }
            }
            None
        })
    }

    /// Whether an offset from a data segment, or else from the code, lies in no part of the file.
    fn is_void(&self, (segment, offset): (Option<usize>, i64)) -> bool {
        let start = segment.map_or(Some(self.code.address_of(&0.into())), |n| {
            self.code.data_addresses().nth(n)
        });
        start.is_some_and(|start| {
            self.function
                .is_between_sections(start.wrapping_add_signed(offset))
        })
    }

    fn aliasing(&self, equal: &[(usize, usize)]) -> Aliasing {
        let mut first: Aliasing = (0..self.contract.signature.parameters.len()).collect();
        for &(a, b) in equal {
            let (kept, dropped) = (first[a].min(first[b]), first[a].max(first[b]));
            first
                .iter_mut()
                .filter(|index| **index == dropped)
                .for_each(|index| *index = kept);
        }
        first
    }

    /// Equality is transitive, and the contract's permission need not be. Arrays that are only
    /// read may always overlap.
    fn is_allowed(&self, aliasing: &Aliasing) -> bool {
        let signature = &self.contract.signature;
        let written: BTreeSet<usize> = signature
            .stored_outputs()
            .iter()
            .map(|((parameter, _), _)| *parameter)
            .collect();
        let may_be_equal = |a, b| {
            a == b || signature.may_alias.contains(&(a, b)) || signature.may_alias.contains(&(b, a))
        };
        written
            .iter()
            .all(|&a| (0..aliasing.len()).all(|b| aliasing[a] != aliasing[b] || may_be_equal(a, b)))
    }

    fn breach(&self, run: Run) -> Option<Breach> {
        if !self.contract.requires.holds(&run.inputs, &[]) {
            return None;
        }
        let (fault, at) = match &run.ending {
            Ending::Returned(outputs) => {
                (Fault::of_result(self.contract, &run.inputs, outputs)?, None)
            }
            Ending::Faulted(fault, at) => (fault.clone(), Some(*at)),
            Ending::Unknown => return None,
        };
        Some(Breach { run, fault, at })
    }

    fn report(
        &self,
        machine: &Machine,
        breach: Breach,
        aliasing: &Aliasing,
        case: Option<&Obligation>,
    ) -> Counterexample {
        let signature = &self.contract.signature;
        let name = |index: usize| signature.parameters[index].name.clone();
        let repeats = aliasing
            .iter()
            .enumerate()
            .filter(|&(index, &first)| index != first);
        let in_place: Vec<_> = repeats
            .map(|(index, &first)| (name(first), name(index)))
            .collect();
        let blamed = |(offset, reason): (u64, String)| (offset, Some(reason));
        let culprit = match (breach.at, &breach.run.observed.uninitialised_read) {
            (Some(offset), _) => Some((offset, None)),
            (_, Some((offset, location))) => Some((
                *offset,
                Some(format!("it reads {location}, which is uninitialised")),
            )),
            _ if !in_place.is_empty() => self
                .overwritten_input(machine, &breach.run, aliasing)
                .map(blamed),
            _ => case
                .and_then(|case| self.dropped_carry(machine, &breach.run, case))
                .map(blamed),
        };
        let culprit = culprit.map(|(offset, reason)| {
            let address = self.code.address_of(&offset.into());
            let text = self.code.text_at(address).unwrap_or_default();
            Culprit {
                instruction: format!("{}: {text}", self.function.label(address)),
                reason,
            }
        });
        Counterexample {
            inputs: arguments(self.contract, &signature.inputs(), &breach.run.inputs),
            fault: breach.fault,
            in_place,
            culprit,
            proved_without_aliasing: false,
        }
    }

    /// The first read of a byte that a store through an equal pointer has replaced. With the arrays
    /// apart, the same call shows which pointer each access goes through.
    fn overwritten_input(
        &self,
        machine: &Machine,
        run: &Run,
        aliasing: &Aliasing,
    ) -> Option<(u64, String)> {
        let apart = machine.run(
            &run.inputs,
            &self.aliasing(&[]),
            &mut Random::seed_from_u64(2),
        );
        let mut stored = BTreeSet::new();
        for (offset, writes, parameter, byte) in apart.observed.array_accesses {
            let mut others = (0..aliasing.len())
                .filter(|&other| other != parameter && aliasing[other] == aliasing[parameter]);
            if writes {
                stored.insert((parameter, byte));
            } else if let Some(other) = others.find(|&other| stored.contains(&(other, byte))) {
                let [read, written] =
                    [parameter, other].map(|index| &self.contract.signature.parameters[index].name);
                return Some((
                    offset,
                    format!("it reads {read} after a store to {written} has overwritten it"),
                ));
            }
        }
        None
    }

    /// A carry that this call drops, and that is dropped in no other call that comes out right.
    fn dropped_carry(
        &self,
        machine: &Machine,
        run: &Run,
        case: &Obligation,
    ) -> Option<(u64, String)> {
        let (mut suspects, mut compared) = (run.observed.dropped_carries.clone(), 0);
        let right = samples(&case.contract)
            .take(20 * COMPARISONS)
            .filter(|inputs| is_right(case, inputs));
        for inputs in right.take(COMPARISONS) {
            suspects.first()?;
            let other = machine.run(&inputs, &self.aliasing(&[]), &mut Random::seed_from_u64(3));
            suspects.retain(|suspect| !other.observed.dropped_carries.contains(suspect));
            compared += 1;
        }
        let &(_, offset) = suspects.first().filter(|_| compared == COMPARISONS)?;
        let reason = format!(
            "its carry is set and never read; in {compared} calls with the right result it was clear"
        );
        Some((offset, reason))
    }
}

fn is_right(case: &Obligation, inputs: &[u64]) -> bool {
    case.contract
        .ensures
        .holds(inputs, &case.program.run(inputs))
}

fn samples(contract: &Contract) -> impl Iterator<Item = Vec<u64>> + Send + use<> {
    let (sampler, mut rng) = (Sampler::new(contract), Random::seed_from_u64(0));
    std::iter::from_fn(move || sampler.sample(&mut rng))
}
