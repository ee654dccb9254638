//! `inv`, `sqrt` and `legendre`: loops of calls over the library's functions and a few kernels.
//!
//! A driver's machine code holds its own copy of all that it calls, so it is linked again, and
//! proved again, once the search has improved those.

mod steps;

use std::time::Duration;

use field::{Style, Variant};
use ir::driver::{Driver, DriverOperation, Plan, Role, Script};
use ir::{Contract, Program};
use search::{Contender, Cpu, Target};
use serde::{Deserialize, Serialize};
use verify::DriverProver;
use x86::{Image, Routine, StepSchedule};

use crate::manifest::{Code, Manifest, Verdict};
use crate::tune::Job;
use crate::{Error, Observer, build, languages, plan, prove};

/// The share of a search that goes to the order of the divsteps' instructions.
const STEPS_SHARE: f64 = 0.04;

/// A function that is a driver.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DriverFunction {
    /// Which one.
    pub name: DriverOperation,
    /// Its contract, as text.
    pub contract: Vec<String>,
    /// What the checker said of all its code.
    pub verdict: Verdict,
    /// Its algorithm and constants, from which the checker computes its loops and calls.
    pub plan: Plan,
    /// The word programs that it calls, but for the library's own functions.
    pub kernels: Vec<(Role, Program)>,
    /// Its machine code, for each target.
    pub assembly: Vec<Code>,
}

/// A kernel that the search is to tune.
pub(crate) struct Tunable {
    pub role: Role,
    pub contract: Contract,
    pub job: Job,
}

/// A kernel's searched routine, for a target.
pub(crate) type Tuned = (Role, Target, Routine);

/// Picks a schedule, given some to start from and the driver that each would make.
type Choice<'a> = dyn Fn(Vec<StepSchedule>, &dyn Fn(&StepSchedule) -> Contender) -> Result<StepSchedule, Error>
    + 'a;

fn unproved(driver: DriverOperation, form: &str, cause: impl ToString) -> Error {
    Error::Unproved {
        function: format!("{} ({form})", driver.name()),
        cause: cause.to_string(),
    }
}

/// The targets of a driver's machine code. Go's drivers are Go source over the library's assembly.
pub(crate) fn targets(options: &crate::Options) -> Vec<Target> {
    let targets = plan::targets(options).into_iter();
    targets
        .filter(|target| !languages::is_for_go(target))
        .collect()
}

pub(crate) fn contract_text(operation: DriverOperation) -> Vec<String> {
    emit::driver_promise(operation)
        .lines()
        .filter(|line| !line.is_empty())
        .map(String::from)
        .collect()
}

impl DriverFunction {
    /// Its loops and calls, unless the checker refuses its plan.
    pub(crate) fn script(&self, manifest: &Manifest) -> Result<Script, Error> {
        let script = Script::of(&manifest.layout.representation, &self.plan);
        script.ok_or_else(|| unproved(self.name, "plan", verify::DriverFailure::Plan))
    }

    /// What portable source is printed from. A kernel that is missing is empty, and fails its proof.
    pub(crate) fn portable(&self, manifest: &Manifest) -> Result<Driver, Error> {
        Ok(self.script(manifest)?.driver(|role| {
            let shared = manifest
                .function_in(role)
                .map(|function| &function.portable.program);
            let own = || {
                self.kernels
                    .iter()
                    .find(|kernel| kernel.0 == role)
                    .map(|kernel| &kernel.1)
            };
            shared.or_else(own).cloned().unwrap_or_default()
        }))
    }

    /// Proves every form.
    pub(crate) fn prove(&self, manifest: &Manifest, prover: &DriverProver) -> Result<(), Error> {
        let proof = prover.prove(
            &manifest.layout.representation,
            &self.plan,
            &self.portable(manifest)?,
        );
        proof.map_err(|cause| unproved(self.name, "word programs", cause))?;
        self.prove_assembly(manifest, prover)
    }

    fn prove_assembly(&self, manifest: &Manifest, prover: &DriverProver) -> Result<(), Error> {
        let mut codes = self.assembly.iter();
        codes.try_for_each(|code| {
            self.prove_code(
                manifest,
                &Image::from(&code.routine),
                code.target.cpu,
                prover,
            )
        })
    }

    /// Proves that the code at an image's entry is this driver.
    pub(crate) fn prove_code(
        &self,
        manifest: &Manifest,
        image: &Image,
        cpu: Cpu,
        prover: &DriverProver,
    ) -> Result<(), Error> {
        let (abi, representation) = (
            manifest.arguments.machine.abi,
            &manifest.layout.representation,
        );
        let proof = prover.prove_code(&image.decode(), abi, representation, &self.plan);
        proof.map_err(|cause| unproved(self.name, "assembly", cause))?;
        prove::fits(self.name.name(), image, cpu)
    }

    /// The best routine at hand for each kernel. There is none for one that takes divsteps.
    fn routines(
        &self,
        manifest: &Manifest,
        script: &Script,
        target: &Target,
        tuned: &[Tuned],
    ) -> Result<Vec<Option<Routine>>, Error> {
        let routine = |&(role, ref contract): &(Role, Contract)| {
            let codes = manifest
                .function_in(role)
                .into_iter()
                .flat_map(|function| &function.assembly);
            let shared = codes
                .filter(|code| code.target == *target)
                .map(|code| &code.routine);
            let searched = tuned
                .iter()
                .filter(|(r, t, _)| *r == role && t == target)
                .map(|tuned| &tuned.2);
            Ok(Some(match (shared.chain(searched).next(), role) {
                (Some(routine), _) => routine.clone(),
                _ if role.takes_divsteps() => return Ok(None),
                (None, Role::Library(operation)) => {
                    build::unsearched_code(&manifest.layout, operation, target)?.routine
                }
                (None, _) => {
                    let programs = field::drivers::variants(
                        &manifest.layout,
                        &self.plan,
                        role,
                        plan::style(target),
                    );
                    search::compile(&programs[0], &contract.signature, target)?
                }
            }))
        };
        script.kernels.iter().map(routine).collect()
    }

    /// Machine code for each target. `choose` picks a schedule of the divsteps, if there are any.
    fn link(
        &self,
        manifest: &Manifest,
        tuned: &[Tuned],
        choose: &Choice,
    ) -> Result<Vec<Code>, Error> {
        let script = self.script(manifest)?;
        let link = |target: Target| {
            let routines = self.routines(manifest, &script, &target, tuned)?;
            let with = |schedule: &StepSchedule| {
                let steps = || x86::jump_routine(&self.plan, schedule, target.platform());
                let kernels = routines
                    .iter()
                    .map(|routine| routine.clone().unwrap_or_else(steps));
                x86::link(&script, &Vec::from_iter(kernels), target.platform())
            };
            let mut starts = StepSchedule::starts(&self.plan, target.cpu == Cpu::Adx);
            let schedule = if is_scheduled(self, &target) {
                choose(starts, &|schedule| {
                    Contender::new(&with(schedule), &script.signature, target.abi)
                })?
            } else {
                starts.swap_remove(0)
            };
            Ok(Code {
                algorithm: self.plan.algorithm().into(),
                routine: with(&schedule),
                target,
                search: None,
                timings: Vec::new(),
                fusion: None,
            })
        };
        targets(&manifest.arguments).into_iter().map(link).collect()
    }

    fn unsearched(name: DriverOperation, manifest: &Manifest) -> Result<DriverFunction, Error> {
        let mut driver = DriverFunction {
            name,
            contract: contract_text(name),
            verdict: Verdict::Proved,
            plan: field::drivers::plan(&manifest.layout, name),
            kernels: Vec::new(),
            assembly: Vec::new(),
        };
        for (role, _) in driver.script(manifest)?.kernels {
            let program = match role {
                _ if manifest.function_in(role).is_some() => continue,
                Role::Library(operation) => {
                    build::unsearched_program(&manifest.layout, operation)?.program
                }
                _ => {
                    field::drivers::variants(&manifest.layout, &driver.plan, role, Style::Portable)
                        .swap_remove(0)
                }
            };
            driver.kernels.push((role, program));
        }
        driver.assembly = driver.link(manifest, &[], &|mut starts, _| Ok(starts.swap_remove(0)))?;
        Ok(driver)
    }
}

/// The proved drivers of a library whose straight-line functions are in place.
pub(crate) fn unsearched(
    manifest: &Manifest,
    observer: &dyn Observer,
) -> Result<Vec<DriverFunction>, Error> {
    let names: Vec<_> = manifest.arguments.drivers().collect();
    let prover = DriverProver::default();
    let drivers = prove::each(&names, observer, |&name| {
        let driver = DriverFunction::unsearched(name, manifest)?;
        driver.prove(manifest, &prover).map(|()| driver)
    });
    drivers.into_iter().collect()
}

/// The kernels that apply a batch's matrix. Drivers that call one of them share it.
pub(crate) fn tunable(manifest: &Manifest) -> Result<Vec<Tunable>, Error> {
    let mut tunable: Vec<Tunable> = Vec::new();
    for driver in &manifest.drivers {
        let kernels = driver.script(manifest)?.kernels;
        let hot = kernels
            .iter()
            .filter(|(role, _)| matches!(role, Role::UpdateFg | Role::UpdateDe));
        let codes = driver
            .assembly
            .iter()
            .filter(|code| search::host_runs(&code.target));
        for (code, (role, contract)) in itertools::iproduct!(codes, hot) {
            if tunable
                .iter()
                .any(|known| known.role == *role && known.job.target == code.target)
            {
                continue;
            }
            let programs = field::drivers::variants(
                &manifest.layout,
                &driver.plan,
                *role,
                plan::style(&code.target),
            );
            let variants = programs
                .into_iter()
                .zip(1..)
                .map(|(program, number)| Variant {
                    name: format!("form {number}"),
                    program,
                });
            let job = Job {
                label: code.label(role.name()),
                signature: contract.signature.clone(),
                variants: variants.collect(),
                target: code.target.clone(),
                weight: 1,
            };
            tunable.push(Tunable {
                role: *role,
                contract: contract.clone(),
                job,
            });
        }
    }
    Ok(tunable)
}

/// Whether the search can time a schedule of this driver's divsteps.
fn is_scheduled(driver: &DriverFunction, target: &Target) -> bool {
    driver.plan.batching().is_some() && search::host_runs(target)
}

fn scheduled_count(manifest: &Manifest) -> usize {
    let pairs = itertools::iproduct!(&manifest.drivers, targets(&manifest.arguments));
    pairs
        .filter(|(driver, target)| is_scheduled(driver, target))
        .count()
}

/// The share of the search that [`relinked`] takes.
pub(crate) fn share(manifest: &Manifest) -> f64 {
    if scheduled_count(manifest) == 0 {
        0.0
    } else {
        STEPS_SHARE
    }
}

/// The drivers, linked with the library's present functions and these kernels, and proved. It first
/// searches the schedules of their divsteps, for `time` in all.
pub(crate) fn relinked(
    manifest: &Manifest,
    tuned: &[Tuned],
    (time, seed): (Duration, u64),
    observer: &dyn Observer,
) -> Result<Vec<DriverFunction>, Error> {
    let each = time / scheduled_count(manifest).max(1) as u32;
    let relink = |driver: &DriverFunction| {
        let assembly = driver.link(manifest, tuned, &|starts, driver| {
            steps::fastest(starts, driver, (each, seed), observer)
        })?;
        Ok(DriverFunction {
            assembly,
            ..driver.clone()
        })
    };
    // No proof runs while schedules are timed.
    let drivers = manifest
        .drivers
        .iter()
        .map(relink)
        .collect::<Result<Vec<_>, Error>>()?;
    let prover = DriverProver::default();
    let proofs = prove::each(&drivers, observer, |driver| {
        driver.prove_assembly(manifest, &prover)
    });
    proofs.into_iter().collect::<Result<(), _>>()?;
    Ok(drivers)
}
