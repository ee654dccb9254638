//! The same check, inside Coq.
//!
//! Coq evaluates the checker's own definition on the decoded code and its certificates, so neither
//! extraction, the translator nor rustc has a part in the check. Decoding and the printing of the
//! terms are still trusted. The binary carries the definitions, and compiles them afresh each time.

use std::path::Path;
use std::process::{Command, Stdio};
use std::{fs, io};

use ir::certificate::Certificate;
use ir::driver::{Plan, Role};
use ir::{Program, Representation, ToKernel};
use kernel::{Term, with_stack};
use tempfile::TempDir;
use x86::{Abi, Claim, Decoded};

/// Each module's name and text, after those that it requires.
const SOURCES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/coq_sources.rs"));

/// Why Coq did not confirm a check.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// `coqc` could not be started.
    #[error(
        "cannot run coqc: {0}\n  note: nothing was replayed\n  help: install Coq 8.16 (Debian's package is `coq`), or leave out --replay"
    )]
    NoCoq(io::Error),
    /// The scratch folder could not be written.
    #[error("cannot write the files for Coq: {0}")]
    Io(#[from] io::Error),
    /// Coq could not compile the checker.
    #[error("Coq could not compile the checker:\n{0}\n  help: it is written for Coq 8.16")]
    Definitions(String),
    /// Coq did not accept the check.
    #[error("Coq did not confirm the check:\n{0}")]
    Unconfirmed(String),
}

/// The checker, compiled by Coq in a scratch folder. Threads may share it.
pub struct Replayer {
    folder: TempDir,
}

impl Replayer {
    /// Compiles the checker's definitions.
    pub fn new() -> Result<Replayer, Error> {
        let replayer = Replayer {
            folder: tempfile::tempdir()?,
        };
        for (module, text) in SOURCES {
            let path = replayer.folder().join(module.replace('.', "/") + ".v");
            fs::create_dir_all(path.with_file_name(""))?;
            fs::write(&path, text)?;
            replayer.compile(&path, Error::Definitions)?;
        }
        Ok(replayer)
    }

    /// The folder of Coq's library `Limbsmith`.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Has Coq compute that `Checker.check` accepts the code.
    pub fn replay_code(
        &self,
        code: &Decoded,
        abi: Abi,
        claim: Claim,
        certificates: &[Certificate],
    ) -> Result<(), Error> {
        self.confirm(&with_stack(|| {
            let (check, contract) = match claim {
                Claim::Contract(contract) => ("check", contract.to_kernel().to_coq()),
                Claim::Operation(representation, operation) => {
                    let (representation, operation) = (representation.to_kernel(), operation.to_kernel());
                    ("check_operation", format!("{} {}", representation.to_coq(), operation.to_coq()))
                }
            };
            let (abi, image) = (abi.to_kernel().to_coq(), code.to_kernel().to_coq());
            let certificates = certificates.to_kernel().to_coq();
            format!("if Limbsmith.Checker.{check} {abi} {image} {contract} {certificates} then true else false")
        }))
    }

    /// Has Coq compute that `Check.meets` accepts the word program.
    pub fn replay_program(
        &self,
        program: &Program,
        claim: Claim,
        certificate: &Certificate,
    ) -> Result<(), Error> {
        self.confirm(&with_stack(|| {
            let contract = match claim {
                Claim::Contract(contract) => format!("Some {}", contract.to_kernel().to_coq()),
                Claim::Operation(representation, operation) => {
                    let (representation, operation) = (representation.to_kernel(), operation.to_kernel());
                    format!("Limbsmith.Field.Operation.checked_contract_of {} {}", representation.to_coq(), operation.to_coq())
                }
            };
            let (program, certificate) = (program.to_kernel().to_coq(), certificate.to_kernel().to_coq());
            format!("match {contract} with Some c => Limbsmith.Meets.Check.meets {program} c {certificate} | None => false end")
        }))
    }

    /// Has Coq compute that `Linkage.check_driver_code` accepts a driver's code.
    pub fn replay_driver_code(
        &self,
        code: &Decoded,
        abi: Abi,
        (representation, plan): (&Representation, &Plan),
        certificates: &[Certificate],
    ) -> Result<(), Error> {
        self.confirm(&with_stack(|| {
            let (abi, image) = (abi.to_kernel().to_coq(), code.to_kernel().to_coq());
            let (representation, plan) = (representation.to_kernel().to_coq(), plan.to_kernel().to_coq());
            let certificates = certificates.to_kernel().to_coq();
            format!("if Limbsmith.Drivers.Linkage.check_driver_code {abi} {image} {representation} {plan} {certificates} then true else false")
        }))
    }

    /// Has Coq compute that `Plan.check_driver` accepts a driver's word programs.
    pub fn replay_driver(
        &self,
        (representation, plan): (&Representation, &Plan),
        programs: &[(Role, Program)],
        certificates: &[Certificate],
    ) -> Result<(), Error> {
        self.confirm(&with_stack(|| {
            let (representation, plan) = (representation.to_kernel().to_coq(), plan.to_kernel().to_coq());
            let (programs, certificates) = (programs.to_kernel().to_coq(), certificates.to_kernel().to_coq());
            format!("Limbsmith.Drivers.Plan.check_driver {representation} {plan} {programs} {certificates}")
        }))
    }

    /// Has Coq's kernel compute that a boolean term over the checker's definitions is true.
    pub fn confirm(&self, term: &str) -> Result<(), Error> {
        let requires = SOURCES
            .iter()
            .map(|(module, _)| format!("Require Limbsmith.{module}.\n"));
        let script = format!(
            "{}Import Limbsmith.Extraction.Numeral.\nDefinition accepted : bool := {term}.\n\
             Lemma replayed : accepted = true. Proof. vm_cast_no_check (eq_refl true). Qed.\n",
            String::from_iter(requires)
        );
        let scratch = tempfile::tempdir()?;
        let path = scratch.path().join("Replay.v");
        fs::write(&path, script)?;
        self.compile(&path, Error::Unconfirmed)
    }

    fn compile(&self, file: &Path, refusal: fn(String) -> Error) -> Result<(), Error> {
        const SHOWN: usize = 600;
        let mut coqc = Command::new("coqc");
        coqc.args(["-q", "-noglob", "-Q", ".", "Limbsmith"])
            .arg(file);
        let output = coqc
            .current_dir(self.folder())
            .stdin(Stdio::null())
            .output()
            .map_err(Error::NoCoq)?;
        if output.status.success() {
            return Ok(());
        }
        Err(refusal(format!(
            "{:.SHOWN$}",
            String::from_utf8_lossy(&output.stderr).trim_end()
        )))
    }
}
