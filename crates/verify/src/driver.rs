//! Proving drivers: the prover solves each kernel, and the checker decides on the whole.

use std::sync::Mutex;

use ir::certificate::{Certificate, Proof};
use ir::driver::{Driver, Plan, Role, Script};
use ir::problem::Problem;
use ir::{Contract, Program, Representation};
use thiserror::Error;
use x86::{Abi, Decoded, Refusal};

use crate::{Proved, Unproved};

/// Why a driver was not proved. None of these says that it is wrong.
#[derive(Debug, Error)]
pub enum DriverFailure {
    /// The plan does not compute its function in this field.
    #[error(
        "the checker refuses the plan: its exponents, constants or step count do not suit this field"
    )]
    Plan,
    /// The driver's own code is not that of the plan.
    #[error("its loops and calls are not those of the plan")]
    Script,
    /// A kernel could not be lifted to a word program.
    #[error("kernel {}: {why}", .role.name())]
    Refused {
        /// The kernel.
        role: Role,
        /// What stopped it.
        why: Refusal,
    },
    /// A kernel was not shown to meet its contract.
    #[error("kernel {}: {why}", .role.name())]
    Kernel {
        /// The kernel.
        role: Role,
        /// What stopped it.
        why: Unproved,
    },
    /// The checker refused a kernel or its certificate.
    #[error("the checker refuses one of its kernels")]
    Rejected,
}

/// Certificates found so far, since drivers share kernels. The checker replays them every time.
#[derive(Default)]
pub struct DriverProver {
    solved: Mutex<Vec<(Program, Contract, Certificate)>>,
}

impl DriverProver {
    /// Proves a portable driver, and returns the certificates that the checker accepted.
    pub fn prove(
        &self,
        representation: &Representation,
        plan: &Plan,
        driver: &Driver,
    ) -> Result<Vec<Certificate>, DriverFailure> {
        let script = Script::of(representation, plan).ok_or(DriverFailure::Plan)?;
        let mut given = driver.kernels.iter().map(|kernel| kernel.program.clone());
        if script.driver(|_| given.next().unwrap_or_default()) != *driver {
            return Err(DriverFailure::Script);
        }
        let mut programs = Vec::new();
        let mut certificates = Vec::new();
        for ((role, contract), kernel) in script.kernels.iter().zip(&driver.kernels) {
            certificates.push(match role.takes_divsteps() {
                true => no_certificate(),
                false => self.solve(*role, &kernel.program, contract)?,
            });
            programs.push((*role, kernel.program.clone()));
        }
        let accepted = plan.check(representation, &programs, &certificates);
        accepted
            .then_some(certificates)
            .ok_or(DriverFailure::Rejected)
    }

    /// Proves a driver's machine code, loops included.
    pub fn prove_code(
        &self,
        code: &Decoded,
        abi: Abi,
        representation: &Representation,
        plan: &Plan,
    ) -> Result<Proved, DriverFailure> {
        let script = Script::of(representation, plan).ok_or(DriverFailure::Plan)?;
        // The checker reads the loops too. They are read apart only to say what went wrong.
        let proof = self.prove_kernels(code, abi, representation, plan, &script);
        proof.map_err(|why| match code.spells_script(abi, representation, plan) {
            true => why,
            false => DriverFailure::Script,
        })
    }

    fn prove_kernels(
        &self,
        code: &Decoded,
        abi: Abi,
        representation: &Representation,
        plan: &Plan,
        script: &Script,
    ) -> Result<Proved, DriverFailure> {
        let lifted = code.lift_kernels(abi, representation, plan, script);
        let mut certificates = Vec::new();
        for (&(role, ref contract), program) in script.kernels.iter().zip(lifted) {
            certificates.push(match program {
                None => no_certificate(),
                Some(Ok(program)) => self.solve(role, &program, contract)?,
                Some(Err(why)) => return Err(DriverFailure::Refused { role, why }),
            });
        }
        let footprint = code.check_driver(abi, representation, plan, &certificates);
        Ok(Proved {
            footprint: footprint.ok_or(DriverFailure::Rejected)?,
            certificates,
        })
    }

    fn solve(
        &self,
        role: Role,
        program: &Program,
        contract: &Contract,
    ) -> Result<Certificate, DriverFailure> {
        let solved = || self.solved.lock().expect("no holder of the lock panics");
        if let Some(known) = solved()
            .iter()
            .find(|known| known.0 == *program && known.1 == *contract)
        {
            return Ok(known.2.clone());
        }
        let failure = |why| DriverFailure::Kernel { role, why };
        let problem = Problem::of(program, contract).map_err(|why| failure(why.into()))?;
        let certificate = prover::prove(&problem).map_err(|why| failure(why.into()))?;
        solved().push((program.clone(), contract.clone(), certificate.clone()));
        Ok(certificate)
    }
}

/// Holds the place of a kernel that takes divsteps, which the checker recognizes without help.
fn no_certificate() -> Certificate {
    Certificate {
        definitions: Vec::new(),
        proof: Proof::Each(Vec::new()),
    }
}
