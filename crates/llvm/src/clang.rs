//! Finds and runs Clang.

use std::env;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::{Error, Module, Value, is_identifier};

/// The exported constant that holds the address of a kept function.
pub const KEPT: &str = "limbsmith_kept";

/// A Clang executable.
#[derive(Clone, Debug)]
pub struct Clang {
    program: PathBuf,
}

impl Clang {
    /// `$CLANG`, else `clang`, else the newest `clang-N` on the PATH.
    pub fn find() -> Result<Clang, Error> {
        if let Some(program) = env::var_os("CLANG").filter(|name| !name.is_empty()) {
            return Ok(Clang {
                program: program.into(),
            });
        }
        let path = env::var_os("PATH").unwrap_or_default();
        let files = env::split_paths(&path)
            .filter_map(|folder| folder.read_dir().ok())
            .flatten()
            .flatten();
        let ranked = files.filter_map(|file| {
            let release = match file.file_name().to_str()?.strip_prefix("clang")? {
                "" => u32::MAX,
                suffix => suffix.strip_prefix('-')?.parse().ok()?,
            };
            file.path()
                .is_file()
                .then(|| (std::cmp::Reverse(release), file.path()))
        });
        let (_, program) = ranked
            .min_by_key(|(rank, _)| *rank)
            .ok_or_else(|| Error::NoClang("neither `clang` nor `clang-N` is on the PATH".into()))?;
        Ok(Clang { program })
    }

    /// The executable.
    pub fn program(&self) -> &Path {
        &self.program
    }

    /// The IR of the C file `source`, with debug information.
    ///
    /// Clang omits a `static` or `inline` function that nothing calls, and changes the signature of
    /// one whose callers it knows. Naming it in `keep` prevents both: see [`Module::take_kept`].
    pub fn emit_ir(
        &self,
        source: &Path,
        arguments: &[impl AsRef<str>],
        keep: Option<&str>,
    ) -> Result<String, Error> {
        let mut all: Vec<&str> = arguments.iter().map(AsRef::as_ref).collect();
        all.extend([
            "-g",
            "-fno-discard-value-names",
            "-S",
            "-emit-llvm",
            "-o",
            "-",
        ]);
        let text = self.run(source, &all, keep)?;
        Ok(String::from_utf8_lossy(&text).into_owned())
    }

    /// Runs Clang on `source`, which is C unless its name ends in `.ll`, and returns what it prints.
    /// With `keep`, the constant [`KEPT`] is defined after the source as that function's address.
    pub fn run(
        &self,
        source: &Path,
        arguments: &[&str],
        keep: Option<&str>,
    ) -> Result<Vec<u8>, Error> {
        let file = source.display().to_string();
        let absent = |name: &str| Error::NoFunction {
            file: file.clone(),
            name: name.into(),
        };
        let mut command = Command::new(&self.program);
        command.args(arguments);
        let mut input = String::new();
        if let Some(name) = keep {
            if !is_identifier(name) {
                return Err(absent(name));
            }
            // Declaring it `extern` makes the definition of a C99 `inline` function an external one.
            input = format!(
                "#pragma clang diagnostic ignored \"-Weverything\"\nextern __typeof__({name}) {name};\n\
                 __attribute__((visibility(\"default\"))) void *const {KEPT} = (void *)&{name};\n"
            );
            command.arg("-include").arg(source).args(["-x", "c", "-"]);
        } else {
            let is_ir = source
                .extension()
                .is_some_and(|e| e.eq_ignore_ascii_case("ll"));
            command.args(["-x", if is_ir { "ir" } else { "c" }]);
            command.arg(if file.starts_with('-') {
                Path::new(".").join(source)
            } else {
                source.into()
            });
        }
        let failed = |error: std::io::Error| {
            Error::NoClang(format!(
                "`{}` did not run ({error})",
                self.program.display()
            ))
        };
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .map_err(failed)?;
        if let Some(mut pipe) = child.stdin.take() {
            // The write fails only if Clang has already stopped, and its own message says why.
            let _ = pipe.write_all(input.as_bytes());
        }
        let output = child.wait_with_output().map_err(failed)?;
        if output.status.success() {
            return Ok(output.stdout);
        }
        let diagnostics = String::from_utf8_lossy(&output.stderr)
            .trim_end()
            .to_owned();
        let first = diagnostics.lines().find(|line| line.contains("error:"));
        match keep {
            Some(name) if first.is_some_and(|line| line.starts_with("<stdin>")) => {
                Err(absent(name))
            }
            _ => Err(Error::Rejected { file, diagnostics }),
        }
    }
}

impl Module {
    /// Removes the constant that kept a function, and returns that function's symbol, which a macro
    /// may have made another than the name asked for.
    pub fn take_kept(&mut self) -> Option<String> {
        let index = self.globals.iter().position(|global| global.name == KEPT)?;
        match self.globals.remove(index).initializer {
            Some(Value::Address(name, 0)) => Some(name),
            _ => None,
        }
    }
}
