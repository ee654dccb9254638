//! Tests an imported program against its source, as a C compiler compiles it.
//!
//! The source runs in a process of its own. All of a call's memory is compared, so a store that the
//! importer missed shows too.

mod call;
mod json;

use std::ffi::OsString;
use std::fmt;
use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Output};

use ir::Sampler;
use llvm::{Clang, KEPT};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;
use serde::Serialize;

use crate::{Imported, Source, cases};
use call::Call;

const DRIVER: &str = include_str!("driver.c");
/// The statements and bytes that all calls together may cost.
const WORK: usize = 3_000_000;
const FEWEST_CALLS: usize = 32;
const MOST_CALLS: usize = 1000;
/// Clang's time grows faster than the length of a block: 50,000 operations take it minutes.
const MOST_LINES_OF_C: usize = 20_000;
const MOST_LINES_OF_IR: usize = 200_000;
/// How a process ends that has met an instruction which the processor lacks.
const SIGILL: i32 = 4;

/// The source, in a form that can be compiled.
#[derive(Clone, Debug)]
pub(crate) enum Reference {
    Json(String),
    Ir {
        text: String,
        /// The name under which it was parsed.
        file: String,
        /// Whether the text has the constant that holds the function's address.
        is_kept: bool,
        /// Which arguments a caller extends with their sign.
        signed: Vec<bool>,
    },
}

/// A test that found no difference.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub enum Tested {
    /// The two agreed on every call.
    Agreed {
        /// How many calls were made.
        calls: usize,
        /// How many of them had two equal pointers.
        aliased_calls: usize,
    },
    /// The source could not be compiled or run here.
    Skipped {
        /// Why not.
        reason: String,
    },
}

impl fmt::Display for Tested {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Tested::Agreed {
                calls,
                aliased_calls,
            } => write!(
                f,
                "tested: the imported program agrees with the compiled source on {calls} calls, {aliased_calls} of them with equal pointers"
            ),
            Tested::Skipped { reason } => write!(
                f,
                "note: the imported program was not tested against the compiled source: {reason}"
            ),
        }
    }
}

/// A call on which the imported program and the compiled source differ.
#[derive(Clone, Debug, thiserror::Error)]
#[error(
    "the imported program differs from the compiled {function}\n  \
     note: the inputs were {inputs:x?}{aliasing}\n  \
     note: either the source has undefined behaviour there, or the importer is wrong"
)]
pub struct Mismatch {
    function: String,
    inputs: Vec<u64>,
    aliasing: String,
}

impl Imported {
    /// Runs the word program and the compiled source on the same carry-heavy inputs, with each pair
    /// of pointers that may be equal in turn.
    pub fn test(&self) -> Result<Tested, Mismatch> {
        let calls: Vec<Call> = (0..=self.cases.len())
            .flat_map(|number| self.calls(number))
            .collect();
        let output = match self.run(&calls) {
            Ok(output) => output,
            Err(reason) => return Ok(Tested::Skipped { reason }),
        };
        let mut answers = &output.stdout[..];
        let Some(call) = calls.iter().find(|call| !call.agrees(&mut answers)) else {
            let aliased_calls = calls.iter().filter(|call| call.equal.is_some()).count();
            return Ok(Tested::Agreed {
                calls: calls.len(),
                aliased_calls,
            });
        };
        let name = |index: usize| &self.source.signature.parameters[index].name;
        Err(Mismatch {
            function: self.source.name.clone(),
            inputs: call.inputs.clone(),
            aliasing: call
                .equal
                .map(|(a, b)| format!(", with {} = {}", name(a), name(b)))
                .unwrap_or_default(),
        })
    }

    /// The calls of the case with this number, or for 0 of the function as it was imported.
    fn calls(&self, number: usize) -> Vec<Call> {
        let case = number.checked_sub(1).map(|index| &self.cases[index]);
        let source = case.map_or(&self.source, |case| &case.source);
        let first = cases::representatives(&self.cases, number, source.signature.parameters.len());
        let signed = match &self.reference {
            Reference::Ir { signed, .. } => &signed[..],
            Reference::Json(_) => &[],
        };
        let cost = source.program.statements.len()
            + 16 * (source.program.inputs.len() + source.program.outputs.len());
        let (sampler, mut rng) = (Sampler::new(&source.contract()), Random::seed_from_u64(0));
        let mut pairs = source.signature.may_alias.iter().copied().cycle();
        let call = |index: usize| {
            let equal = if index.is_multiple_of(2) {
                None
            } else {
                pairs.next()
            };
            let call = Call::new(
                source,
                signed,
                &first,
                sampler.sample(&mut rng)?,
                equal,
                || rng.random(),
            )?;
            Some(Call {
                equal: equal.or(case.map(|case| case.equal)),
                ..call
            })
        };
        (0..(WORK / (cost + 1) / (self.cases.len() + 1)).clamp(FEWEST_CALLS, MOST_CALLS))
            .filter_map(call)
            .collect()
    }

    fn run(&self, calls: &[Call]) -> Result<Output, String> {
        if !cfg!(all(unix, target_arch = "x86_64")) {
            return Err("this is not an x86-64 Unix".into());
        }
        let describe = |error: std::io::Error| error.to_string();
        let folder = tempfile::tempdir().map_err(describe)?;
        let (program, requests) = (folder.path().join("test"), folder.path().join("calls"));
        self.reference
            .compile(&self.source, folder.path(), &program)?;
        fs::write(
            &requests,
            calls
                .iter()
                .flat_map(|call| &call.request)
                .copied()
                .collect::<Vec<u8>>(),
        )
        .map_err(describe)?;
        let output = Command::new(program)
            .stdin(File::open(requests).map_err(describe)?)
            .output()
            .map_err(describe)?;
        #[cfg(unix)]
        if std::os::unix::process::ExitStatusExt::signal(&output.status) == Some(SIGILL) {
            return Err("this processor lacks one of its instructions".into());
        }
        Ok(output)
    }
}

impl Reference {
    fn compile(&self, source: &Source, folder: &Path, program: &Path) -> Result<(), String> {
        let clang = Clang::find().map(|clang| OsString::from(clang.program()));
        let (compiler, file, text) = match self {
            Reference::Json(text) => {
                let text = kernel::with_stack(|| json::to_c(text, source))
                    .ok_or("one of its operations has no form in C")?;
                (clang.unwrap_or_else(|_| "cc".into()), "source.c", text)
            }
            Reference::Ir { text, is_kept, .. } => {
                // Nothing else supplies the functions that C99 calls `inline`.
                let mut text = text
                    .trim_start_matches('\u{feff}')
                    .replace("\ndefine available_externally ", "\ndefine weak ");
                if !is_kept {
                    text += &format!("\n@{KEPT} = constant ptr @\"{}\"\n", source.name);
                }
                (clang.map_err(|_| "there is no Clang")?, "source.ll", text)
            }
        };
        let most = match self {
            Reference::Json(_) => MOST_LINES_OF_C,
            Reference::Ir { .. } => MOST_LINES_OF_IR,
        };
        if text.lines().count() > most {
            return Err(format!(
                "compiling more than {most} lines would take too long"
            ));
        }
        for (name, text) in [("driver.c", DRIVER), (file, &text)] {
            fs::write(folder.join(name), text).map_err(|error| error.to_string())?;
        }
        // The rest of the file may have a `main` of its own, and may call what is not here.
        let linking = [
            "-no-pie",
            "-ffunction-sections",
            "-fdata-sections",
            "-Wl,--gc-sections,--allow-multiple-definition",
        ];
        let mut command = Command::new(&compiler);
        command
            .args(["-O0", "-w"])
            .args(linking)
            .args([folder.join("driver.c"), folder.join(file)])
            .arg("-o")
            .arg(program);
        let output = command
            .arg("-Wl,--unresolved-symbols=ignore-all")
            .output()
            .map_err(|error| format!("`{}` did not run ({error})", compiler.display()))?;
        let diagnostics = String::from_utf8_lossy(&output.stderr);
        match output.status.success() {
            true => Ok(()),
            false => Err(format!(
                "`{}` failed: {}",
                compiler.display(),
                diagnostics.lines().next().unwrap_or_default()
            )),
        }
    }
}
