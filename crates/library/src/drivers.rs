//! `inv`, `sqrt` and `legendre`: loops of calls over the library's functions and a few kernels.
//!
//! A driver's machine code holds its own copy of all that it calls, so it is linked again, and
//! proved again, once the search has improved those.

use field::{Style, Variant};
use ir::driver::{Driver, DriverOperation, Plan, Role, Script};
use ir::{Contract, Program};
use search::Target;
use serde::{Deserialize, Serialize};
use verify::DriverProver;
use x86::{Image, Routine};

use crate::manifest::{Code, Manifest, Verdict};
use crate::tune::Job;
use crate::{Error, Observer, build, languages, plan, prove};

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
        cpu: search::Cpu,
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

    /// Machine code for each target, from the best routine at hand for each kernel.
    fn link(&self, manifest: &Manifest, tuned: &[Tuned]) -> Result<Vec<Code>, Error> {
        let script = self.script(manifest)?;
        let link = |target: Target| {
            let kernel = |(role, contract): &(Role, Contract)| {
                let codes = manifest
                    .function_in(*role)
                    .into_iter()
                    .flat_map(|function| &function.assembly);
                let shared = codes
                    .filter(|code| code.target == target)
                    .map(|code| &code.routine);
                let searched = tuned
                    .iter()
                    .filter(|(r, t, _)| r == role && *t == target)
                    .map(|tuned| &tuned.2);
                match (shared.chain(searched).next(), role, &self.plan) {
                    (Some(routine), ..) => Ok(routine.clone()),
                    (None, Role::JumpSteps, Plan::BernsteinYang(safegcd)) => {
                        Ok(x86::jump_routine(safegcd, target.abi))
                    }
                    (None, Role::Library(operation), _) => {
                        Ok(build::unsearched_code(&manifest.layout, *operation, &target)?.routine)
                    }
                    (None, ..) => {
                        let programs = field::drivers::variants(
                            &manifest.layout,
                            &self.plan,
                            *role,
                            plan::style(&target),
                        );
                        Ok(search::compile(&programs[0], &contract.signature, &target)?)
                    }
                }
            };
            let kernels = script
                .kernels
                .iter()
                .map(kernel)
                .collect::<Result<Vec<_>, Error>>()?;
            let routine = x86::link(&script, &kernels, target.abi, target.endbr64);
            Ok(Code {
                target,
                algorithm: self.plan.algorithm().into(),
                routine,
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
        driver.assembly = driver.link(manifest, &[])?;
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

/// The kernels that inversion spends its time in, besides the divsteps themselves.
pub(crate) fn tunable(manifest: &Manifest) -> Result<Vec<Tunable>, Error> {
    let mut tunable = Vec::new();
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

/// The drivers, linked with the library's present functions and these kernels, and proved.
pub(crate) fn relinked(
    manifest: &Manifest,
    tuned: &[Tuned],
    observer: &dyn Observer,
) -> Result<Vec<DriverFunction>, Error> {
    let prover = DriverProver::default();
    let drivers = prove::each(&manifest.drivers, observer, |driver| {
        let assembly = driver.link(manifest, tuned)?;
        for code in &assembly {
            driver.prove_code(
                manifest,
                &Image::from(&code.routine),
                code.target.cpu,
                &prover,
            )?;
        }
        Ok(DriverFunction {
            assembly,
            ..driver.clone()
        })
    });
    drivers.into_iter().collect()
}
