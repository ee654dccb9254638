//! Searched, proved field arithmetic for any prime, from a build script.
//!
//! ```
//! # let folder = tempfile::tempdir()?;
//! # let out_dir = folder.path();
//! let library = limbsmith::Build::field("2^61 - 1").name("m61").write_to(out_dir)?;
//! assert_eq!(library.sources(), [out_dir.join("m61.c"), out_dir.join("m61.S")]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Unlike the command, a [`Build`] does not search unless it is told to, so it gives the same
//! source on every machine. To ship searched code, run `limbsmith build` once, commit its
//! `limbsmith.json`, and use [`Build::recorded`]. Either way, only proved code is written.

use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, Command, FromArgMatches};
use library::{Options, Search, Silent};

/// A library to generate.
#[derive(Clone, Debug)]
pub struct Build {
    source: Source,
    arguments: Vec<String>,
    time: Duration,
}

#[derive(Clone, Debug)]
enum Source {
    Field(String),
    Recorded(PathBuf),
}

/// A library that was proved and written.
#[derive(Clone, Debug)]
pub struct Library {
    files: Vec<PathBuf>,
    sources: Vec<PathBuf>,
}

/// Why nothing was written. It prints as the command's message would.
#[derive(Debug)]
pub struct Error(String);

impl Build {
    /// The library of a field, given as a name, a number or an expression.
    pub fn field(field: &str) -> Build {
        Build::new(Source::Field(field.into()))
    }

    /// The library that a `limbsmith.json` records, byte for byte. It takes no further options.
    pub fn recorded(manifest: impl Into<PathBuf>) -> Build {
        Build::new(Source::Recorded(manifest.into()))
    }

    fn new(source: Source) -> Build {
        Build {
            source,
            arguments: Vec::new(),
            time: Duration::ZERO,
        }
    }

    /// The prefix of every symbol and file.
    pub fn name(self, name: &str) -> Build {
        self.arg(&format!("--name={name}"))
    }

    /// The outputs, as `--emit` takes them, such as `"x86-64,rust"`.
    pub fn emit(self, languages: &str) -> Build {
        self.arg(&format!("--emit={languages}"))
    }

    /// A file of formulas, each of which becomes one fused function.
    pub fn formulas(self, file: impl AsRef<Path>) -> Build {
        self.arg(&format!("--formulas={}", file.as_ref().display()))
    }

    /// Any other option of `limbsmith build` that shapes the library, such as `"--cpu=any"`.
    pub fn arg(mut self, argument: &str) -> Build {
        self.arguments.push(argument.into());
        self
    }

    /// Searches on this processor for this long.
    pub fn search(self, time: Duration) -> Build {
        Build { time, ..self }
    }

    /// Generates and proves the library, and writes it into a folder.
    pub fn write_to(&self, folder: impl AsRef<Path>) -> Result<Library, Error> {
        let folder = folder.as_ref();
        let manifest = match &self.source {
            Source::Field(field) => {
                let search = Search {
                    seconds: Some(self.time.as_secs_f64()),
                    ..Search::default()
                };
                library::build(
                    field,
                    &self.options().map_err(Error::of)?,
                    &search,
                    Some(folder),
                    &Silent,
                )
            }
            Source::Recorded(path) if self.arguments.is_empty() && self.time.is_zero() => {
                library::rebuild(path, Some(folder), &Silent)
            }
            Source::Recorded(_) => return Err(Error::of("a recorded library takes no options")),
        };
        let manifest = manifest.map_err(Error::of)?;
        let files: Vec<_> = manifest
            .files
            .iter()
            .map(|file| folder.join(file))
            .collect();
        let sources =
            ["c", "S"].map(|extension| folder.join(format!("{}.{extension}", manifest.name)));
        let sources = sources
            .into_iter()
            .filter(|source| files.contains(source))
            .collect();
        Ok(Library { files, sources })
    }

    fn options(&self) -> Result<Options, clap::Error> {
        let command = Options::augment_args(Command::new("build").no_binary_name(true));
        Options::from_arg_matches(&command.try_get_matches_from(&self.arguments)?)
    }
}

impl Library {
    /// Every file that was written, but for `limbsmith.json`.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// The files to hand to a C compiler.
    pub fn sources(&self) -> &[PathBuf] {
        &self.sources
    }
}

impl Error {
    fn of(cause: impl fmt::Display) -> Error {
        Error(cause.to_string())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}
