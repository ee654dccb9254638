//! Stands in for a C compiler.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use llvm::Clang;

use crate::command_line::{CommandLine, is_ours};
use crate::{Budget, Error, Unit, assemble};

/// What became of one input.
#[derive(Debug)]
pub struct Object {
    /// The input.
    pub source: String,
    /// The object that was written.
    pub path: PathBuf,
    /// The functions that were validated.
    pub functions: Vec<String>,
    /// Why Clang compiled it instead, if it did.
    pub fallback: Option<String>,
}

/// What a command line led to.
#[derive(Debug)]
pub enum Outcome {
    /// It asked for objects from C.
    Compiled(Vec<Object>),
    /// It asked for something else, and went to Clang as it was.
    Passed {
        /// Whether Clang succeeded.
        success: bool,
        /// Whether Clang compiled C on the way, which nothing validated.
        compiled_source: bool,
    },
}

/// Runs a C compiler's command line. What cannot be validated is an error, unless it may
/// `fall_back` on Clang. No object is written unless all can be.
pub fn cc(
    arguments: &[String],
    budget: Option<&Budget>,
    fall_back: bool,
) -> Result<Outcome, Error> {
    let (line, clang) = (CommandLine::parse(arguments)?, Clang::find()?);
    if !line.writes_objects() {
        let status = Command::new(clang.program())
            .args(arguments)
            .status()
            .map_err(|error| not_run(&clang, error))?;
        return Ok(Outcome::Passed {
            success: status.success(),
            compiled_source: line.links_source(),
        });
    }
    let mut objects = Vec::new();
    for (source, language) in &line.inputs {
        let path = line.object_of(source);
        let scratch = tempfile::tempdir().map_err(|error| unwritable(&path, error))?;
        let mut input = PathBuf::from(source);
        // Clang may run more than once, and a pipe can be read only once.
        if source == "-" {
            input = scratch.path().join("stdin");
            let copied = fs::File::create(&input)
                .and_then(|mut file| std::io::copy(&mut std::io::stdin(), &mut file));
            copied.map_err(|error| unwritable(&input, error))?;
        }
        let options = [line.options.clone(), line.dependency_options(&path)].concat();
        let job = Job {
            clang: &clang,
            options,
            language,
            input,
            source,
            scratch: scratch.path(),
        };
        let mut object = Object {
            source: source.clone(),
            path,
            functions: Vec::new(),
            fallback: None,
        };
        let bytes = match is_ours(language).then(|| job.validated(budget)) {
            Some(Ok((bytes, functions))) => {
                object.functions = functions;
                bytes
            }
            Some(Err(error)) if !(fall_back && error.is_undecided()) => return Err(error),
            Some(Err(error)) => {
                object.fallback = error.to_string().lines().next().map(String::from);
                job.run(&[], &["-c", "-w"])?
            }
            None => {
                object.fallback = Some(format!("{source} is not C"));
                job.run(&[], &["-c"])?
            }
        };
        objects.push((object, bytes));
    }
    for (object, bytes) in &objects {
        fs::write(&object.path, bytes).map_err(|error| unwritable(&object.path, error))?;
    }
    Ok(Outcome::Compiled(
        objects.into_iter().map(|(object, _)| object).collect(),
    ))
}

fn not_run(clang: &Clang, error: std::io::Error) -> Error {
    llvm::Error::NoClang(format!(
        "`{}` did not run ({error})",
        clang.program().display()
    ))
    .into()
}

fn unwritable(path: &Path, error: std::io::Error) -> Error {
    Error::Usage(format!("cannot write {}: {error}", path.display()))
}

struct Job<'a> {
    clang: &'a Clang,
    options: Vec<String>,
    language: &'a str,
    input: PathBuf,
    source: &'a str,
    scratch: &'a Path,
}

impl Job<'_> {
    /// What Clang writes, given the user's options between these. Its diagnostics reach the user.
    fn run(&self, before: &[&str], after: &[&str]) -> Result<Vec<u8>, Error> {
        let output = self.scratch.join("output");
        let mut command = Command::new(self.clang.program());
        command
            .args(before)
            .args(&self.options)
            .args(after)
            .args(["-x", self.language])
            .arg(&self.input);
        let status = command
            .arg("-o")
            .arg(&output)
            .stdin(Stdio::null())
            .status()
            .map_err(|error| not_run(self.clang, error))?;
        match fs::read(&output) {
            Ok(bytes) if status.success() => Ok(bytes),
            _ => Err(Error::Usage(format!(
                "Clang could not compile {}",
                self.source
            ))),
        }
    }

    fn validated(&self, budget: Option<&Budget>) -> Result<(Vec<u8>, Vec<String>), Error> {
        let mut is_first = true;
        let unit = Unit::best(|front_end| {
            let quiet = if std::mem::take(&mut is_first) {
                &[][..]
            } else {
                &["-w"]
            };
            let text = self.run(
                &["-O3"],
                &[
                    front_end,
                    quiet,
                    &["-gline-tables-only", "-fno-lto", "-S", "-emit-llvm"],
                ]
                .concat(),
            )?;
            Unit::import(
                &llvm::parse(&String::from_utf8_lossy(&text), self.source)?,
                None,
            )
        })?;
        let assembly = unit.compile(budget);
        let object = assemble(self.clang, &assembly.text)?;
        assembly.evidence.validate(&object)?;
        Ok((
            object,
            assembly.evidence.functions().map(String::from).collect(),
        ))
    }
}
