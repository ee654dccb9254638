//! What to build. These are the arguments of `limbsmith build`, and `limbsmith.json` stores them.

use clap::{Args, ValueEnum};
use ir::Operation;
use ir::driver::DriverOperation;
use serde::{Deserialize, Serialize};
use x86::Abi;

use crate::Error;

/// The longest name of a library.
const MAX_NAME: usize = 100;

/// The shape of a library.
#[derive(Args, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    /// The prefix of every symbol and file [default: the field's name, or fp]
    #[arg(long)]
    pub name: Option<String>,
    /// Only these functions, and the conversions to and from bytes
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    pub ops: Vec<String>,
    /// A file of formulas, each of which becomes one fused function
    #[arg(long, value_name = "FILE")]
    #[serde(skip)]
    pub formulas: Option<std::path::PathBuf>,
    /// How limbs stand for elements
    #[arg(long, default_value = "auto", ignore_case = true)]
    pub repr: Repr,
    /// The number of limbs
    #[arg(long, value_name = "K")]
    pub limbs: Option<usize>,
    /// The bits in a limb's word
    #[arg(long, default_value = "64", value_name = "64|32")]
    pub word: u32,
    /// The outputs [default: x86-64,c; with --word 32, c]
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = trimmed::<Language>)]
    pub emit: Vec<Language>,
    /// A generator of the multiplicative group, for Rust's ff and arkworks traits [default: the least, if p - 1 can be factored]
    #[arg(long, value_name = "G", allow_hyphen_values = true)]
    pub generator: Option<String>,
    /// The machine code's surroundings.
    #[command(flatten)]
    #[serde(flatten)]
    pub machine: Machine,
}

/// What machine code may assume and must keep.
#[derive(Args, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Machine {
    /// The instructions that the assembly may use
    #[arg(long, default_value = "adx", ignore_case = true)]
    pub cpu: Cpu,
    /// The calling convention of the assembly
    #[arg(long, default_value = "sysv", value_name = "sysv|win64", value_parser = parse_abi)]
    pub abi: Abi,
    /// Keep a frame pointer in rbp
    #[arg(long)]
    pub frame_pointer: bool,
    /// Clear the stack and the scratch registers before returning
    #[arg(long)]
    pub wipe: bool,
}

/// A family of representations.
#[derive(ValueEnum, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Repr {
    /// By a fixed rule on the prime's shape
    Auto,
    /// By a race on this processor
    Fastest,
    /// Word-by-word Montgomery
    Montgomery,
    /// Unsaturated Solinas, with mixed radix
    Solinas,
    /// Saturated Solinas
    Saturated,
    /// Unsaturated, with Dettman's multiplication
    Dettman,
}

/// An output.
#[derive(ValueEnum, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Language {
    /// Assembly for GCC and Clang, with its C header and fallback
    #[value(name = "x86-64", aliases = ["x86_64", "amd64", "asm"])]
    #[serde(rename = "x86-64")]
    X86,
    /// The same assembly for NASM too
    Nasm,
    /// Portable C
    C,
    /// A Rust crate, with the assembly if x86-64 is emitted too
    Rust,
    /// A Go module, with assembly if x86-64 is emitted too
    #[value(alias = "golang")]
    Go,
    /// A Java package
    Java,
    /// A Zig package
    Zig,
    /// The word programs, in the shape of Fiat Cryptography's JSON
    Json,
}

/// A set of processors.
#[derive(ValueEnum, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cpu {
    /// BMI2 and ADX: Broadwell, Zen and later
    #[default]
    Adx,
    /// Any x86-64 processor
    Baseline,
    /// Both, picked at run time
    Any,
}

/// Reads an item of a list, which may have been typed with a space after each comma.
fn trimmed<T: ValueEnum>(text: &str) -> Result<T, String> {
    T::from_str(text.trim(), true).map_err(|_| {
        let values = T::value_variants().iter().filter_map(T::to_possible_value);
        let names: Vec<_> = values.map(|value| value.get_name().to_owned()).collect();
        format!("expected one of {}", names.join(", "))
    })
}

/// Reads `sysv` or `win64`.
pub fn parse_abi(text: &str) -> Result<Abi, &'static str> {
    match text.to_ascii_lowercase().as_str() {
        "sysv" => Ok(Abi::Sysv),
        "win64" => Ok(Abi::Win64),
        _ => Err("expected sysv or win64"),
    }
}

impl Default for Options {
    fn default() -> Options {
        Options {
            name: None,
            ops: Vec::new(),
            formulas: None,
            repr: Repr::Auto,
            limbs: None,
            word: 64,
            emit: Vec::new(),
            generator: None,
            machine: Machine::default(),
        }
    }
}

impl Options {
    /// Refuses what no field could satisfy.
    pub(crate) fn validate(&self) -> Result<(), Error> {
        if ![32, 64].contains(&self.word) {
            return Err(Error::Usage(format!(
                "--word is 64 or 32, not {}",
                self.word
            )));
        }
        if self.word == 32 && self.emits(Language::X86) {
            let message =
                "x86-64 assembly has 64-bit limbs\n  help: drop it from --emit, or drop --word 32";
            return Err(Error::Usage(message.into()));
        }
        if self.generator.is_some() && !self.emits(Language::Rust) {
            let message = "only the Rust crate uses --generator\n  help: add rust to --emit";
            return Err(Error::Usage(message.into()));
        }
        self.name.as_deref().map_or(Ok(()), validate_name)?;
        let wanted = self.ops.iter().map(|name| operation_key(name));
        match wanted
            .into_iter()
            .find(|name| !name.is_empty() && !function_names().any(|known| known == name))
        {
            Some(unknown) => Err(Error::Usage(format!(
                "--ops: the library has no function {unknown:?}\n  help: it has {}",
                function_names().collect::<Vec<_>>().join(", ")
            ))),
            None => Ok(()),
        }
    }

    /// The library's name, given the field's.
    pub fn name(&self, field_name: Option<&str>) -> String {
        let default = || field_name.unwrap_or("fp").replace('-', "_");
        self.name.clone().unwrap_or_else(default)
    }

    /// Whether this output is asked for, or comes with one that is.
    pub fn emits(&self, language: Language) -> bool {
        self.emit.contains(&language)
            || match language {
                Language::X86 => {
                    self.emit.is_empty() && self.word == 64 || self.emits(Language::Nasm)
                }
                Language::C => self.emit.is_empty() || self.emits(Language::X86),
                _ => false,
            }
    }

    /// Whether `--ops` leaves this function in.
    pub(crate) fn wants(&self, function: &str) -> bool {
        self.ops.is_empty()
            || function.contains("_bytes")
            || self.ops.iter().any(|name| operation_key(name) == function)
    }

    /// The straight-line functions to build.
    pub(crate) fn operations(&self) -> impl Iterator<Item = Operation> {
        Operation::ALL
            .into_iter()
            .filter(|operation| self.wants(operation.name()))
    }

    /// The drivers to build.
    pub(crate) fn drivers(&self) -> impl Iterator<Item = DriverOperation> {
        DriverOperation::ALL
            .into_iter()
            .filter(|operation| self.wants(operation.name()))
    }
}

fn function_names() -> impl Iterator<Item = &'static str> {
    let drivers = DriverOperation::ALL.map(DriverOperation::name);
    Operation::ALL
        .into_iter()
        .map(Operation::name)
        .chain(drivers)
}

fn operation_key(typed: &str) -> String {
    typed.trim().to_ascii_lowercase().replace('-', "_")
}

/// A name becomes a file name and part of every symbol, so it must be a plain identifier.
fn validate_name(name: &str) -> Result<(), Error> {
    let is_identifier = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && name.len() <= MAX_NAME;
    if is_identifier {
        return Ok(());
    }
    Err(Error::Usage(format!(
        "the name {:?} is not an identifier\n  \
         help: use at most {MAX_NAME} ASCII letters, digits and underscores, starting with a letter",
        name.chars().take(MAX_NAME).collect::<String>()
    )))
}
